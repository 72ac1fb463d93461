//! What edits do to the entries: two reports, set side by side.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;

use serde::Serialize;

use super::Obstacle;
use crate::finding::Severity;
use crate::inventory::{self, Entry, EntryId, Kind, Status};
use crate::machine::Machine;
use crate::report::Report;

/// A report, and the machine whose overlay it was made on.
#[derive(Clone, Copy)]
pub struct State<'s> {
    pub machine: &'s Machine,
    pub report: &'s Report,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Turn {
    Revived,
    /// It is read now, and has yet to be approved.
    AwaitsApproval,
    /// It was approved as it stood before the edit.
    ApprovalLapsed,
    Shadowed,
    SwitchedOff,
    Renamed,
}

#[derive(Debug)]
pub struct Shift {
    pub turn: Turn,
    /// In the earlier report, if it was listed there.
    pub was: Option<EntryId>,
    pub now: EntryId,
}

pub fn shifts(before: State, after: State) -> Vec<Shift> {
    let earlier: HashMap<_, _> = pair(before, after).into_iter().map(|(was, now)| (now, was)).collect();
    let shift = |now| {
        let was = earlier.get(&now).copied();
        Some(Shift { turn: turn(was.map(|was| &before.report[was]), &after.report[now])?, was, now })
    };
    after.report.ids().filter(|id| after.report[*id].path.is_some()).filter_map(shift).collect()
}

fn turn(was: Option<&Entry>, now: &Entry) -> Option<Turn> {
    let Some(was) = was.filter(|was| is_loaded(was)) else {
        return match now.status {
            Status::Active => Some(Turn::Revived),
            Status::Untrusted => Some(Turn::AwaitsApproval),
            _ => None,
        };
    };
    match now.status {
        Status::Shadowed => Some(Turn::Shadowed),
        Status::Disabled => Some(Turn::SwitchedOff),
        _ if was.origin.approved && !now.origin.approved => Some(Turn::ApprovalLapsed),
        Status::Untrusted if was.is_active() => Some(Turn::ApprovalLapsed),
        Status::Active if !was.is_active() => Some(Turn::Revived),
        _ => (was.name != now.name).then_some(Turn::Renamed),
    }
}

/// It works, or only an approval is missing.
fn is_loaded(entry: &Entry) -> bool {
    matches!(entry.status, Status::Active | Status::Untrusted)
}

/// Fails if something that was loaded is now dropped, ignored or gone.
pub fn check_nothing_lost(before: State, after: State) -> Result<(), Obstacle> {
    let later = pair(before, after);
    let (was_faulty, is_faulty) = (faulty(before.report), faulty(after.report));
    let has_moved = before.machine.overlay.moves.len() < after.machine.overlay.moves.len();
    let is_lost = |was: &EntryId| {
        later
            .get(was)
            .is_none_or(|now| matches!(after.report[*now].status, Status::Dropped | Status::Ignored))
    };
    // A move can also take away what an entry needs, such as its script.
    let is_robbed = |was: &EntryId| {
        has_moved && !was_faulty.contains(was) && later.get(was).is_some_and(|now| is_faulty.contains(now))
    };
    let loaded =
        before.report.ids().filter(|id| is_loaded(&before.report[*id]) && before.report[*id].path.is_some());
    let lost: Vec<_> =
        loaded.filter(|id| is_lost(id) || is_robbed(id)).map(|id| &before.report[id]).collect();
    if lost.is_empty() { Ok(()) } else { Err(Obstacle::Loses(inventory::summarise(lost.into_iter()))) }
}

fn faulty(report: &Report) -> HashSet<EntryId> {
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    errors.flat_map(|finding| finding.entries.iter().copied()).collect()
}

/// Finds each earlier entry again. An edit may change its name or its command, and a move its path,
/// so entries of one file are matched by less and less.
fn pair(before: State, after: State) -> HashMap<EntryId, EntryId> {
    let likenesses: [fn(&Entry) -> String; 4] = [
        |entry| format!("{}\0{}", entry.name, entry.hook().map_or("", |hook| hook.command())),
        |entry| entry.hook().map_or(entry.name.as_str(), |hook| hook.command()).into(),
        |entry| entry.name.clone(),
        |_| String::new(),
    ];
    let (mut earlier, mut later) = (homes(before), homes(after));
    let mut pairs = HashMap::new();
    for likeness in likenesses {
        let mut waiting: HashMap<_, VecDeque<EntryId>> = HashMap::new();
        for (id, home) in &later {
            waiting.entry((home, likeness(&after.report[*id]))).or_default().push_back(*id);
        }
        for (id, home) in &earlier {
            let found = waiting.get_mut(&(home, likeness(&before.report[*id]))).and_then(VecDeque::pop_front);
            pairs.extend(found.map(|now| (*id, now)));
        }
        let taken: HashSet<_> = pairs.values().collect();
        earlier.retain(|(id, _)| !pairs.contains_key(id));
        later.retain(|(id, _)| !taken.contains(id));
    }
    pairs
}

/// An entry's host, its kind, and its file's path before any move.
type Home = (&'static str, Kind, PathBuf);

/// What is loaded comes first, so that among equals it pairs with what is loaded.
fn homes(State { machine, report }: State) -> Vec<(EntryId, Home)> {
    let home = |id: EntryId| {
        let (entry, path) = (&report[id], report[id].path.as_deref()?);
        Some((id, (entry.host.id, entry.kind, machine.overlay.before_moves(path))))
    };
    let mut homes: Vec<_> = report.ids().filter_map(home).collect();
    homes.sort_by_key(|(id, _)| !is_loaded(&report[*id]));
    homes
}
