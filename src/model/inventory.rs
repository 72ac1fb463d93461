//! The entries that a host finds, and the one place where their status is decided.

use std::collections::{HashMap, HashSet};
use std::ops::{Deref, Index};
use std::path::{Path, PathBuf};

use super::{Decision, Details, Entry, EntryId, Kind, Policy, Reference, Shadowing, Status, precedence};

#[derive(Debug, Default)]
pub struct Inventory {
    entries: Vec<Entry>,
    /// For a rejected file, the entries of other files that would fare otherwise if it were read.
    blamed: HashMap<EntryId, Vec<EntryId>>,
    stable_ids: Vec<String>,
}

/// Why entries are not active. The first status change on an entry stands.
#[derive(Clone, Copy, Debug)]
pub enum StatusChange {
    /// Their author wants them active, so they are checked further.
    Held(Status),
    /// They are off or elsewhere on purpose.
    SetAside(Status),
    /// The host never reads them, which outranks whatever is wrong inside them.
    Unread,
    LostTo(EntryId),
}

impl Deref for Inventory {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        &self.entries
    }
}

impl Index<EntryId> for Inventory {
    type Output = Entry;

    fn index(&self, id: EntryId) -> &Entry {
        &self.entries[id.0]
    }
}

impl Inventory {
    pub fn reserve(&mut self, entries: usize) {
        self.entries.reserve(entries);
    }

    pub fn ids(&self) -> impl Iterator<Item = EntryId> + Clone + use<> {
        (0..self.len()).map(EntryId)
    }

    /// In the order that they were found.
    pub fn of_kind(&self, kind: Kind) -> Vec<EntryId> {
        self.ids().filter(|id| self[*id].kind == kind).collect()
    }

    /// The path of an entry that is not built in.
    pub fn path(&self, id: EntryId) -> PathBuf {
        self[id].path.clone().unwrap_or_default()
    }

    /// An entry's name in the JSON, the same from run to run and from checkout to checkout.
    pub fn stable_id(&self, id: EntryId) -> &str {
        &self.stable_ids[id.0]
    }

    /// The file or plugin that takes an entry out of action, then what does so to that, and so on.
    pub fn blockers(&self, id: EntryId) -> impl Iterator<Item = EntryId> {
        std::iter::successors(self[id].origin.blocker, |blocker| self[*blocker].origin.blocker)
    }

    /// Those of `ids` whose entry passes `test`.
    pub fn select(&self, ids: &[EntryId], test: impl Fn(&Entry) -> bool) -> Vec<EntryId> {
        ids.iter().copied().filter(|id| test(&self[*id])).collect()
    }

    /// Runs the active ones of `candidates` against each other, under the name each goes by.
    pub fn contest(&self, candidates: &[EntryId], policy: Policy) -> Vec<Shadowing> {
        let competing = candidates.iter().filter_map(|id| {
            let entry = &self[*id];
            // The parts of a plugin that is not installed compete only with each other.
            let within = entry.origin.blocker.filter(|_| entry.awaits_install() && entry.should_check);
            (entry.is_active() || within.is_some()).then(|| (*id, (within, entry.full_name())))
        });
        precedence::contest(competing, policy)
    }

    /// Lists an entry, with the status of the file or plugin that blocks it if there is one.
    pub fn add(&mut self, entry: Entry) -> EntryId {
        let (id, blocker) = (EntryId(self.len()), entry.origin.blocker);
        self.entries.push(entry);
        blocker.into_iter().for_each(|blocker| self.block(id, blocker, self[blocker].status));
        id
    }

    /// Takes over entries that name no others yet. Their findings are now numbered from `first_finding`.
    pub fn append(&mut self, mut other: Self, first_finding: usize) {
        other
            .decisions_mut()
            .filter_map(|decision| decision.cause.as_mut())
            .for_each(|cause| *cause += first_finding);
        self.entries.extend(other.entries);
    }

    /// Gives an entry `status` because of what has happened to a file or plugin.
    pub fn block(&mut self, id: EntryId, blocker: EntryId, status: Status) {
        let Entry { kind, status: theirs, decision, .. } = &self[blocker];
        let (cause, inherited) = decision.as_ref().map_or((None, None), |own| (own.cause, own.blocked_by));
        let blocked_by = if (*kind, status) == (Kind::Plugin, Status::Ignored) {
            inherited
        } else {
            Some((*kind, *theirs))
        };
        let entry = &mut self.entries[id.0];
        (entry.status, entry.origin.blocker) = (status, Some(blocker));
        entry.decision = Some(Box::new(Decision { cause, blocked_by, ..Decision::default() }));
    }

    /// `cause` is the number of the finding that says why.
    pub fn decide(&mut self, id: EntryId, status_change: StatusChange, cause: usize) {
        let entry = &mut self.entries[id.0];
        let (status, winner) = match status_change {
            StatusChange::Held(status) | StatusChange::SetAside(status) => (status, None),
            StatusChange::Unread => (Status::Ignored, None),
            StatusChange::LostTo(winner) => (Status::Shadowed, Some(winner)),
        };
        entry.should_check &= matches!(status_change, StatusChange::Held(_));
        if entry.is_active()
            || (matches!(status_change, StatusChange::Unread) && entry.origin.blocker.is_none())
        {
            entry.status = status;
            entry.decision = Some(Box::new(Decision { cause: Some(cause), winner, ..Decision::default() }));
        }
    }

    /// Spares an entry any further checks, unless `is_worth_it`.
    pub fn check_only_if(&mut self, id: EntryId, is_worth_it: bool) {
        self.entries[id.0].should_check &= is_worth_it;
    }

    pub fn observe(&mut self, id: EntryId, observed: super::Observed) {
        self.entries[id.0].observed = Some(observed);
    }

    pub fn mark_unapproved(&mut self, id: EntryId) {
        self.entries[id.0].origin.approved = false;
    }

    pub fn details_mut(&mut self, id: EntryId) -> &mut Details {
        &mut self.entries[id.0].details
    }

    pub fn references_mut(&mut self, id: EntryId) -> &mut Vec<Reference> {
        &mut self.entries[id.0].references
    }

    /// Says that `ids` would fare otherwise if the file `rejected` were read.
    pub fn blame(&mut self, rejected: EntryId, ids: &[EntryId]) {
        self.blamed.entry(rejected).or_default().extend(ids);
    }

    pub fn take_blame(&mut self, rejected: EntryId) -> Vec<EntryId> {
        self.blamed.remove(&rejected).unwrap_or_default()
    }

    pub fn decisions_mut(&mut self) -> impl Iterator<Item = &mut Decision> {
        self.entries.iter_mut().filter_map(|entry| entry.decision.as_deref_mut())
    }

    /// Takes over another session's entries in the files that `keep` accepts, and gives each one's new id.
    pub fn absorb(&mut self, other: Self, keep: impl Fn(&Path) -> bool) -> Vec<Option<EntryId>> {
        let in_kept_file: Vec<_> = other.iter().map(|entry| entry.path.as_deref().map(&keep)).collect();
        let kept = other.ids().filter(|id| in_kept_file[id.0] != Some(false));
        let winners: HashSet<_> = kept.clone().filter_map(|id| other[id].winner()).collect();
        let named = kept.flat_map(|id| &other[id].references).filter_map(|reference| reference.found.entry());
        let pointed_at: HashSet<_> = named.chain(winners.iter().copied()).collect();
        // A built-in is listed only as the winner of something that is.
        let is_kept = |id: EntryId| in_kept_file[id.0].unwrap_or_else(|| winners.contains(&id));
        let listed_already = |entry: &Entry| {
            let key = (entry.host, entry.kind, &entry.path, &entry.name);
            self.iter().position(|own| (own.host, own.kind, &own.path, &own.name) == key)
        };
        let mut next = self.len()..;
        let new_id = |id| match is_kept(id) {
            true => next.next(),
            false => pointed_at.contains(&id).then(|| listed_already(&other[id])).flatten(),
        };
        let new_ids: Vec<_> = other.ids().map(new_id).map(|index| index.map(EntryId)).collect();
        let (mut ids, mut entries) = (other.ids(), other.entries);
        entries.retain(|_| ids.next().is_some_and(is_kept));
        for entry in &mut entries {
            entry.origin.blocker = entry.origin.blocker.and_then(|id| new_ids[id.0]);
            entry.decision.iter_mut().for_each(|own| own.winner = own.winner.and_then(|id| new_ids[id.0]));
            entry.references.iter_mut().for_each(|reference| reference.found.renumber(|id| new_ids[id.0]));
        }
        // The first session's list may be very long, and need not be copied.
        if self.entries.is_empty() {
            self.entries = entries
        } else {
            self.entries.extend(entries)
        }
        new_ids
    }

    /// `portable` writes a path as it is in every checkout.
    pub fn name_entries(&mut self, portable: impl Fn(&Path) -> String + Sync) {
        let ids = crate::base::threads::map(&self.entries, |entry| {
            let path = entry.path.as_deref().map_or("builtin".into(), &portable);
            [entry.host.id.0, ":", entry.kind.id(), ":", &path, "#", &entry.name].concat()
        });
        // Only a JSON file can hold two entries of one name.
        let mut seen = HashMap::new();
        let name = |(entry, id): (&Entry, String)| {
            let may_repeat = !matches!(entry.kind, Kind::Skill | Kind::Command)
                || entry.origin.plugin.is_some()
                || entry.path.is_none();
            match may_repeat.then(|| *seen.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1)) {
                Some(count) if count > 1 => format!("{id}#{count}"),
                _ => id,
            }
        };
        self.stable_ids = self.entries.iter().zip(ids).map(name).collect();
    }
}
