//! The one engine that decides which of several same-named candidates a host uses.

use std::collections::HashMap;
use std::hash::Hash;

use crate::model::EntryId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    FirstWins,
    LastWins,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shadowing {
    pub loser: EntryId,
    pub winner: EntryId,
}

/// Takes candidates in the host's loading order, each with the name that it competes under.
/// Kinds that add up, as hooks do, never compete.
pub fn contest<N: Eq + Hash>(
    candidates: impl IntoIterator<Item = (EntryId, N)>,
    policy: Policy,
) -> Vec<Shadowing> {
    let mut candidates: Vec<_> = candidates.into_iter().collect();
    if policy == Policy::LastWins {
        candidates.reverse();
    }
    let mut winners =
        HashMap::with_capacity_and_hasher(candidates.len(), foldhash::fast::RandomState::default());
    let meet = |(id, name)| Some(Shadowing { loser: id, winner: *winners.entry(name).or_insert(id) });
    candidates.into_iter().filter_map(meet).filter(|shadowing| shadowing.loser != shadowing.winner).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_loser_points_at_the_final_winner() {
        let candidates =
            || ["a", "b", "a", "a"].into_iter().enumerate().map(|(index, name)| (EntryId(index), name));
        let pairs = |policy| {
            contest(candidates(), policy).iter().map(|d| (d.loser.0, d.winner.0)).collect::<Vec<_>>()
        };
        assert_eq!(pairs(Policy::FirstWins), [(2, 0), (3, 0)]);
        assert_eq!(pairs(Policy::LastWins), [(2, 3), (0, 3)]);
    }
}
