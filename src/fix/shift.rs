//! What edits do to the entries: two reports, set side by side.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::harm::every_finding;
use crate::base::Machine;
use crate::engine::{Finding, Report};
use crate::model::{Entry, EntryId, Severity, Status};
use crate::rules::{files, hooks, scripts};

/// A report, and the machine whose overlay it was made on.
#[derive(Clone, Copy)]
pub struct State<'s> {
    pub machine: &'s Machine,
    pub report: &'s Report,
}

impl State<'_> {
    /// A path before any move, by which two states can be compared.
    pub fn home(&self, path: &Path) -> PathBuf {
        self.machine.overlay.before_moves(path)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FixEffect {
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
pub struct EntryChange {
    pub turn: FixEffect,
    /// In the earlier report, if it was listed there.
    pub was: Option<EntryId>,
    pub now: EntryId,
}

pub fn shifts(before: State, after: State) -> Vec<EntryChange> {
    let earlier: HashMap<_, _> = pair(before, after).into_iter().map(|(was, now)| (now, was)).collect();
    let shift = |now| {
        let was = earlier.get(&now).copied();
        Some(EntryChange { turn: turn(was.map(|was| &before.report[was]), &after.report[now])?, was, now })
    };
    after.report.ids().filter(|id| after.report[*id].path.is_some()).filter_map(shift).collect()
}

/// The hooks and servers of the later report that run, and did not or not on as much.
pub fn starts(before: State, after: State) -> Vec<EntryId> {
    let (was_stalled, is_stalled) = (stalled(before.report), stalled(after.report));
    let ran: HashSet<_> = (pair(before, after).into_iter())
        .filter(|(was, _)| before.report[*was].is_active() && !was_stalled.contains(was))
        .filter(|(was, now)| {
            let old = matcher(&before.report[*was]);
            matches!(old, "" | "*") || old == matcher(&after.report[*now])
        })
        .map(|(_, now)| now)
        .collect();
    let runs = |id: &EntryId| {
        after.report[*id].is_active() && after.report[*id].declaration().is_some() && !is_stalled.contains(id)
    };
    after.report.ids().filter(|id| runs(id) && !ran.contains(id)).collect()
}

fn turn(was: Option<&Entry>, now: &Entry) -> Option<FixEffect> {
    let Some(was) = was.filter(|was| is_loaded(was)) else {
        return match now.status {
            Status::Active => Some(FixEffect::Revived),
            Status::Untrusted => Some(FixEffect::AwaitsApproval),
            _ => None,
        };
    };
    match now.status {
        Status::Shadowed => Some(FixEffect::Shadowed),
        Status::Disabled => Some(FixEffect::SwitchedOff),
        _ if was.origin.approved && !now.origin.approved => Some(FixEffect::ApprovalLapsed),
        Status::Untrusted if was.is_active() => Some(FixEffect::ApprovalLapsed),
        Status::Active if !was.is_active() => Some(FixEffect::Revived),
        _ => (was.name != now.name).then_some(FixEffect::Renamed),
    }
}

/// It works, or only an approval is missing.
pub fn is_loaded(entry: &Entry) -> bool {
    matches!(entry.status, Status::Active | Status::Untrusted)
}

pub fn matcher(entry: &Entry) -> &str {
    entry.hook().and_then(|hook| hook.matcher.as_ref()).map_or("", |(text, _)| text)
}

/// A shell that misreads a script exits with 2, which a host takes for a refusal.
pub fn is_misread_script(finding: &Finding) -> bool {
    let mut rules = scripts::ALL.iter().copied().chain([&files::SCRIPT_CRLF_SHEBANG]);
    finding.severity > Severity::Info && rules.any(|rule| rule.id == finding.rule.id)
}

/// The entries that cannot work, even if they load.
pub fn stalled(report: &Report) -> HashSet<EntryId> {
    let group = |id: EntryId| Some((report[id].path.as_ref()?, report[id].hook()?.matcher.as_ref()?.1.start));
    let (mut stalled, mut dead_groups) = (HashSet::new(), HashSet::new());
    for finding in every_finding(report) {
        let Finding { rule, severity, entries, .. } = finding;
        if [hooks::HOOK_MATCHER_DEAD.id, hooks::HOOK_MATCHER_INVALID.id].contains(&rule.id) {
            // A matcher is reported once, for all the handlers of its group.
            dead_groups.extend(entries.iter().copied().filter_map(group));
        } else if *severity == Severity::Error
            || (rule.local && rule.severity == Severity::Error)
            || is_misread_script(finding)
        {
            stalled.extend(entries);
        }
    }
    stalled.extend(report.ids().filter(|id| group(*id).is_some_and(|group| dead_groups.contains(&group))));
    stalled
}

/// Finds each earlier entry again. An edit may change its name or its command, and a move its path,
/// so entries of one file are matched by less and less.
pub fn pair(before: State, after: State) -> HashMap<EntryId, EntryId> {
    let [earlier, later] = [before, after].map(|state| {
        let described = |id: EntryId| {
            let (entry, name) = (&state.report[id], state.report[id].name.as_str());
            let home = (entry.host.id, entry.kind, state.home(entry.path.as_deref()?));
            let (place, command) =
                entry.hook().map_or(("", name), |hook| (hook.declared.key_path.as_str(), hook.command()));
            let likenesses =
                [[name, command, place], [name, command, ""], ["", command, ""], [name, "", ""], [""; 3]];
            Some((id, home, likenesses))
        };
        let mut entries: Vec<_> = state.report.ids().filter_map(described).collect();
        // Among equals, what is loaded pairs with what is loaded.
        entries.sort_by_key(|(id, ..)| !is_loaded(&state.report[*id]));
        entries
    });
    pair_by_likeness(earlier, later)
}

/// As [`pair`], by index, for some of each state's findings. An edit nearby may change what one quotes.
pub fn pair_findings(before: (State, &[&Finding]), after: (State, &[&Finding])) -> HashMap<usize, usize> {
    let [earlier, later] = [before, after].map(|(state, findings)| {
        let described = findings.iter().enumerate().map(|(index, finding)| {
            let (identity, home) = (finding.identity.as_str(), state.home(&finding.path));
            let (subject, quote) = identity.split_once('\0').unwrap_or_default();
            (index, (finding.host.id, finding.rule.id, home), [identity, subject, quote, ""])
        });
        described.collect()
    });
    pair_by_likeness(earlier, later)
}

/// Pairs the items of one home that agree in their first likeness, then the rest by the next, and so on.
fn pair_by_likeness<Id: Copy + Eq + Hash, Home: Eq + Hash, Likeness: Eq + Hash, const N: usize>(
    mut earlier: Vec<(Id, Home, [Likeness; N])>,
    mut later: Vec<(Id, Home, [Likeness; N])>,
) -> HashMap<Id, Id> {
    let mut pairs = HashMap::new();
    for round in 0..N {
        let mut waiting: HashMap<_, VecDeque<Id>> = HashMap::new();
        for (id, home, likenesses) in &later {
            waiting.entry((home, &likenesses[round])).or_default().push_back(*id);
        }
        for (id, home, likenesses) in &earlier {
            let found = waiting.get_mut(&(home, &likenesses[round])).and_then(VecDeque::pop_front);
            pairs.extend(found.map(|now| (*id, now)));
        }
        let taken: HashSet<_> = pairs.values().collect();
        earlier.retain(|(id, ..)| !pairs.contains_key(id));
        later.retain(|(id, ..)| !taken.contains(id));
    }
    pairs
}
