//! What differs between two diagnoses, and why.

mod pairing;
mod snapshot;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::Report;
use crate::base::{Machine, Text};
use crate::model::{Difference, Kind, Profile, Release, Side, Status};
use crate::rules::fatal;
pub use snapshot::{EntryState, FindingState, Snapshot};

pub struct Diff<'d> {
    pub machine: &'d Machine,
    pub before: &'d Snapshot,
    pub after: &'d Snapshot,
    /// The host as it is installed, if the later side is an upgrade that has not happened.
    pub upgrade_of: Option<&'static Profile>,
    /// What changed in the host between the two releases, as far as these files depend on it.
    pub differences: Vec<&'static Difference>,
    /// What no longer works comes first.
    pub changes: Vec<EntryChange<'d>>,
    pub new_findings: Vec<&'d FindingState>,
    pub resolved_findings: Vec<&'d FindingState>,
}

pub struct EntryChange<'d> {
    pub kind: ChangeKind,
    /// As it is, or as it was if it has vanished.
    pub entry: &'d EntryState,
    pub before: Option<&'d EntryState>,
    pub after: Option<&'d EntryState>,
    pub cause: String,
    pub next_step: Option<&'d str>,
    pub breaks: bool,
}

/// What happened to an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Appeared,
    Vanished,
    /// It has another status.
    Status,
    /// It is still shadowed, by another copy.
    Winner,
    /// It still loads, and now has a finding which says that it cannot work.
    Failing,
}

/// One side, with what is looked up for each entry.
struct Index<'d> {
    findings: HashMap<&'d str, Vec<&'d FindingState>>,
    /// The finding of each entry that loads and cannot work.
    failures: HashMap<&'d str, &'d FindingState>,
    by_path: HashMap<(&'d str, &'d Path), Vec<&'d EntryState>>,
    fingerprints: HashSet<&'d str>,
}

impl<'d> Index<'d> {
    /// `earlier` is the side that the comparison starts from.
    fn of(Snapshot { entries, findings: all, .. }: &'d Snapshot, earlier: &Snapshot) -> Self {
        let active = entries.iter().filter(|entry| entry.status == Status::Active);
        let active: HashSet<_> = active.map(|entry| &entry.id).collect();
        let (mut findings, mut failures) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for finding in all {
            // A rejected file's finding also lists what its switches no longer turn off.
            let is_failure = fatal::is_fatal(&finding.rule, finding.severity)
                && !(earlier.is_of_first_release() && fatal::is_added_later(&finding.rule))
                && !finding.is_suppressed
                && finding.entries.iter().all(|id| active.contains(id));
            for id in &finding.entries {
                findings.entry(id.as_str()).or_default().push(finding);
                failures.extend(is_failure.then_some((id.as_str(), finding)));
            }
        }
        let mut by_path = HashMap::<_, Vec<_>>::new();
        for (entry, path) in entries.iter().filter_map(|entry| Some((entry, entry.path.as_deref()?))) {
            by_path.entry((entry.host.as_str(), path)).or_default().push(entry);
        }
        let fingerprints = all.iter().flat_map(FindingState::fingerprints).collect();
        Self { findings, failures, by_path, fingerprints }
    }

    fn works(&self, entry: &EntryState) -> bool {
        entry.status == Status::Active && !self.failures.contains_key(entry.id.as_str())
    }

    fn findings_of(&self, entry: &EntryState) -> impl Iterator<Item = &'d FindingState> {
        self.findings.get(entry.id.as_str()).into_iter().flatten().copied()
    }

    fn in_file_of(&self, entry: &'d EntryState) -> &[&'d EntryState] {
        let found = entry.path.as_deref().and_then(|path| self.by_path.get(&(entry.host.as_str(), path)));
        found.map_or(&[], Vec::as_slice)
    }
}

impl<'d> Diff<'d> {
    /// `reports` are the fresh diagnoses among the two sides, the later last.
    pub fn new(machine: &'d Machine, before: &'d Snapshot, after: &'d Snapshot, reports: &[&Report]) -> Self {
        let consulted = reports.last().into_iter().flat_map(|report| &report.consulted);
        let read = consulted.map(|(_, path)| path.clone()).collect();
        let sides = Sides { machine, read, then: Index::of(before, before), now: Index::of(after, before) };
        let pairs = pairing::pair(&before.entries, &after.entries);
        let mut changes: Vec<_> = pairs.into_iter().filter_map(|pair| sides.change(pair)).collect();
        sides.excuse_moves(&mut changes);
        changes.sort_by_key(|change| !change.breaks);
        let only_in = |own: &'d Snapshot, other: &Index| {
            let shown = own.findings.iter().filter(|finding| !finding.is_suppressed);
            shown.filter(|finding| !other.fingerprints.contains(finding.fingerprint.as_str())).collect()
        };
        Self {
            machine,
            before,
            after,
            upgrade_of: None,
            differences: crossed(before, after, reports),
            changes,
            new_findings: only_in(after, &sides.then),
            resolved_findings: only_in(before, &sides.now),
        }
    }

    pub fn count_broken(&self) -> usize {
        self.changes.iter().filter(|change| change.breaks).count()
    }
}

fn crossed(before: &Snapshot, after: &Snapshot, reports: &[&Report]) -> Vec<&'static Difference> {
    let is_met =
        |difference: &&Difference| reports.iter().any(|report| report.differences.contains(difference));
    let of_host = |host: &&Profile| {
        let release = |side: &Snapshot| -> Option<Release> {
            side.hosts.iter().find(|other| other.id == host.id.0)?.release.parse().ok()
        };
        let (then, now) = release(before).zip(release(after))?;
        let is_crossed = move |difference: &&Difference| {
            difference.side(then) != Side::New && difference.side(now) == Side::New
        };
        Some(host.differences.iter().copied().filter(is_crossed))
    };
    reports
        .iter()
        .take(1)
        .flat_map(|report| &report.hosts)
        .filter_map(of_host)
        .flatten()
        .filter(is_met)
        .collect()
}

struct Sides<'d> {
    machine: &'d Machine,
    /// The JSON files that the host now reads, whether or not they yield an entry.
    read: HashSet<PathBuf>,
    then: Index<'d>,
    now: Index<'d>,
}

impl<'d> Sides<'d> {
    fn change(&self, (before, after): pairing::Pair<'d>) -> Option<EntryChange<'d>> {
        let breaks = before.is_some_and(|entry| self.then.works(entry))
            && !after.is_some_and(|entry| self.now.works(entry));
        let kind = match (before, after) {
            (None, _) => ChangeKind::Appeared,
            (_, None) => ChangeKind::Vanished,
            (Some(before), Some(after)) if before.status != after.status => ChangeKind::Status,
            (Some(before), Some(after)) if before.winner != after.winner => ChangeKind::Winner,
            _ if breaks => ChangeKind::Failing,
            _ => return None,
        };
        let entry = after.or(before)?;
        let (cause, next_step) = match (self.cause(entry, after.is_some()), before, after) {
            (Some(finding), ..) => (finding.cause.clone(), Some(finding.fix.as_str())),
            (None, _, None) => (self.why_vanished(entry), None),
            _ if entry.status != Status::Active => (entry.reason.clone(), entry.next_step.as_deref()),
            (None, Some(before), _) => {
                (tr!("The earlier cause is gone: {}.", "此前的原因已消除：{}。", before.reason), None)
            }
            (None, None, _) => (self.why_appeared(entry).to_string(), None),
        };
        Some(EntryChange { kind, entry, before, after, cause, next_step, breaks })
    }

    /// The finding that accounts for what has become of an entry.
    fn cause(&self, entry: &'d EntryState, is_still_listed: bool) -> Option<&'d FindingState> {
        let deciding = |entry| self.now.findings_of(entry).find(|finding| finding.decides);
        if !is_still_listed {
            let is_rejected =
                |file: &&&EntryState| file.kind == Kind::Config && file.status == Status::Dropped;
            return deciding(self.now.in_file_of(entry).iter().find(is_rejected)?);
        }
        deciding(entry).or(self.now.failures.get(entry.id.as_str()).copied())
    }

    fn why_vanished(&self, entry: &'d EntryState) -> String {
        let file = self.now.in_file_of(entry);
        match file.iter().find(|other| other.kind == entry.kind && entry.line.is_none()) {
            Some(renamed) => tr!("It is now called `{}`.", "它现在名为 `{}`。", renamed.label()),
            None if !entry.path.as_deref().is_some_and(|path| self.machine.is_taken(path)) => {
                tr!("Its file is gone.", "文件已不存在。")
            }
            None if !file.is_empty()
                || entry.path.as_deref().is_some_and(|path| self.read.contains(path)) =>
            {
                tr!("Its file no longer declares it.", "文件中已不再声明它。")
            }
            None => tr!("Its file is still there, but is no longer read.", "文件仍在，但已不再被读取。"),
        }
    }

    fn why_appeared(&self, entry: &'d EntryState) -> Text {
        match self.then.in_file_of(entry).is_empty() {
            true => Text("Its file is new, or was not read before.", "文件是新增的，或此前未被读取。"),
            false => Text("Its file did not declare it before.", "文件中此前没有声明它。"),
        }
    }

    /// Nothing is broken if the same thing now works from another file, as after a move or a plugin's update.
    fn excuse_moves(&self, changes: &mut [EntryChange<'d>]) {
        let key =
            |entry: &'d EntryState| (&entry.host, entry.kind, &entry.name, &entry.plugin, &entry.details);
        let arrived = changes.iter().filter_map(|change| change.after).filter(|entry| self.now.works(entry));
        let arrived: HashMap<_, _> = arrived.map(|entry| (key(entry), entry)).collect();
        for change in changes.iter_mut().filter(|change| change.kind == ChangeKind::Vanished) {
            if let Some(path) = arrived.get(&key(change.entry)).and_then(|entry| entry.path.as_deref()) {
                change.breaks = false;
                change.cause = tr!("It now comes from {}.", "它现在来自 {}。", self.machine.show(path));
            }
        }
    }
}
