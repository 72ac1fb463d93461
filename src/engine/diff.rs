//! What `zdiag diff` tells: a comparison, with the cause of each change.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::compare::{Edit, edits};
use super::{Comparison, Diagnosis, EntryState, Finding, FindingState, Health, Report, Snapshot};
use crate::base::{Machine, Text, lang, shorten};
use crate::model::{Difference, EntryId, Kind, Profile, Release, Severity, Side, Status};
use crate::rules::releases;

const LONGEST_VALUE: usize = 120;

pub struct Diff<'d> {
    pub machine: &'d Machine,
    pub before: &'d Snapshot<'d>,
    pub after: &'d Snapshot<'d>,
    /// The host as it is installed, if the later side is an upgrade that has not happened.
    pub upgrade_of: Option<&'static Profile>,
    /// What changed in the host between the two releases, as far as these files depend on it.
    pub differences: Vec<&'static Difference>,
    /// What no longer works comes first.
    pub changes: Vec<EntryChange<'d>>,
    pub new_findings: Vec<&'d FindingState<'d>>,
    pub resolved_findings: Vec<&'d FindingState<'d>>,
}

pub struct EntryChange<'d> {
    pub kind: ChangeKind,
    /// As it is, or as it was if it has vanished.
    pub entry: &'d EntryState<'d>,
    pub before: Option<&'d EntryState<'d>>,
    pub after: Option<&'d EntryState<'d>>,
    pub edits: Vec<Edit>,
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
    /// It loaded and could not work, and now it can.
    Repaired,
    /// Only its matcher, command, arguments, URL, timeout, description, `onError` or `async` is another.
    Edited,
}

impl<'d> Diff<'d> {
    /// `after` is the snapshot of `now`. `earlier` is the report behind `before`, unless that was stored.
    pub fn new(
        before: &'d Snapshot,
        after: &'d Snapshot,
        now: Diagnosis<'d>,
        earlier: Option<&Report>,
    ) -> Self {
        let comparison = Comparison::new(before, after);
        let is_shown =
            |report: Option<&Report>, index: usize| report.is_none_or(|it| index < it.findings.len());
        let listed = |side: &'d Snapshot, report: Option<&Report>, indices: &[usize]| -> Vec<_> {
            let shown =
                indices.iter().filter(|index| is_shown(report, **index)).map(|index| &side.findings[*index]);
            shown.filter(|finding| !is_about_the_run(finding)).collect()
        };
        let mut new_findings = listed(after, Some(now.report), &comparison.new_findings);
        let mut resolved_findings = listed(before, earlier, &comparison.resolved_findings);
        leave_out_kept_notes([&mut resolved_findings, &mut new_findings]);
        let could_be_known = |finding: &&&FindingState| match finding.severity {
            Severity::Error => true,
            Severity::Warning => {
                before.known_warnings.is_none_or(|known| known.contains(&finding.rule.as_str()))
            }
            Severity::Info => false,
        };
        // Under another name it is not there for whoever used the old one.
        let kept = |now: EntryId| {
            comparison.earlier(now).filter(|was| before.entries[was.0].name == after.entries[now.0].name)
        };
        let has_stopped = |id: &EntryId| {
            kept(*id).is_some_and(|was| before.entries[was.0].health.works())
                && !after.entries[id.0].health.works()
        };
        let stopped = now.report.ids().filter(has_stopped);
        let causes = Causes {
            now,
            told_by_parts: stopped.filter_map(|id| now.report.impairs(id)).collect(),
            after,
            alarms: new_findings.iter().filter(could_be_known).map(|finding| &*finding.fingerprint).collect(),
            then_by_file: by_file(before),
            now_by_file: by_file(after),
        };
        let present = now.report.ids().map(|id| (kept(id).map(|was| &before.entries[was.0]), Some(id)));
        let gone = before.entries.iter().enumerate();
        let gone = gone.filter(|(was, _)| comparison.later(EntryId(*was)).and_then(kept).is_none());
        let pairs = present.chain(gone.map(|(_, entry)| (Some(entry), None)));
        let mut changes: Vec<_> = pairs.filter_map(|(was, id)| causes.change(was, id)).collect();
        excuse_moves(now.machine, &mut changes);
        changes.sort_by_key(|change| !change.breaks);
        Self {
            machine: now.machine,
            before,
            after,
            upgrade_of: None,
            differences: crossed(before, after, &Vec::from_iter(earlier.into_iter().chain([now.report]))),
            changes,
            new_findings,
            resolved_findings,
        }
    }

    pub fn count_broken(&self) -> usize {
        self.changes.iter().filter(|change| change.breaks).count()
    }
}

/// An edit changes the fingerprint of a note on that line, which is no news.
fn leave_out_kept_notes<'d>(sides: [&mut Vec<&'d FindingState>; 2]) {
    let place = |it: &'d FindingState| (&it.host, &it.rule, &it.path, it.line, it.severity == Severity::Info);
    let [old, new] = sides.each_ref().map(|side| side.iter().map(|it| place(it)).collect::<HashSet<_>>());
    let is_kept = |it| old.contains(&place(it)) && new.contains(&place(it)) && it.severity == Severity::Info;
    sides.into_iter().for_each(|side| side.retain(|it| !is_kept(it)));
}

/// The notes on how the release was chosen come and go with no file changed.
fn is_about_the_run(finding: &FindingState) -> bool {
    [&releases::RELEASE_UNKNOWN, &releases::RELEASES_DIFFER]
        .iter()
        .any(|rule| rule.id.to_string() == finding.rule)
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
    reports[0].hosts.iter().filter_map(of_host).flatten().filter(is_met).collect()
}

/// The entries of each host and file.
type ByFile<'d> = HashMap<(&'d str, &'d Path), Vec<EntryId>>;

fn by_file<'d>(side: &'d Snapshot) -> ByFile<'d> {
    let mut files = ByFile::new();
    for (index, entry) in side.entries.iter().enumerate() {
        if let Some(path) = entry.path.as_deref() {
            files.entry((&entry.host, path)).or_default().push(EntryId(index));
        }
    }
    files
}

struct Causes<'d> {
    now: Diagnosis<'d>,
    after: &'d Snapshot<'d>,
    /// The fingerprints of the errors and warnings that are new and shown.
    alarms: HashSet<&'d str>,
    /// The plugins of which a part has stopped working. That part's change speaks for them.
    told_by_parts: HashSet<EntryId>,
    then_by_file: ByFile<'d>,
    now_by_file: ByFile<'d>,
}

impl<'d> Causes<'d> {
    fn change(&self, before: Option<&'d EntryState>, id: Option<EntryId>) -> Option<EntryChange<'d>> {
        let (report, after) = (self.now.report, id.map(|id| &self.after.entries[id.0]));
        let entry = after.or(before)?;
        let file = (&*entry.host, entry.path.as_deref()?);
        let finding = match id {
            Some(id) => report.cause_of_health(id).filter(|_| !entry.health.works()),
            None => self.rejection(file),
        };
        let is_failing = |id: EntryId| {
            !self.told_by_parts.contains(&id)
                && finding.is_some_and(|finding| self.alarms.contains(&*finding.fingerprint))
        };
        let breaks = before.is_some_and(|was| was.health.works())
            && id.is_none_or(|id| {
                entry.health == Health::Inactive || (entry.health == Health::Broken && is_failing(id))
            });
        let edits = before.zip(after).map(|(was, now)| edits(was, now)).unwrap_or_default();
        let kind = match (before, after) {
            (None, _) => ChangeKind::Appeared,
            (_, None) => ChangeKind::Vanished,
            (Some(was), _) if was.status != entry.status => ChangeKind::Status,
            (Some(was), _) if was.winner != entry.winner => ChangeKind::Winner,
            _ if breaks => ChangeKind::Failing,
            (Some(was), _) if was.health == Health::Broken && entry.health.works() => ChangeKind::Repaired,
            _ if !edits.is_empty() => ChangeKind::Edited,
            _ => return None,
        };
        let edited = lang::paragraph(edits.iter().map(describe));
        let (cause, next_step) = match (kind, finding, id.map(|id| &report[id])) {
            (ChangeKind::Edited, ..) => (String::new(), None),
            (ChangeKind::Repaired, ..) => (tr!("The earlier fault is gone.", "此前的问题已消除。"), None),
            (_, Some(finding), _) => (finding.cause.clone(), Some(finding.fix.as_str())),
            (_, None, None) => (self.why_vanished(entry, file), None),
            (_, None, Some(now)) => match (&now.decision, before) {
                (Some(decision), _) => (decision.reason.clone(), Some(decision.next_step.as_str())),
                (None, Some(was)) => {
                    (tr!("The earlier cause is gone: {}.", "此前的原因已消除：{}。", was.reason), None)
                }
                (None, None) => (self.why_appeared(file).to_string(), None),
            },
        };
        let cause = lang::sentences(&edited, &cause);
        Some(EntryChange { kind, entry, before, after, edits, cause, next_step, breaks })
    }

    fn now_in(&self, file: (&'d str, &'d Path)) -> impl Iterator<Item = EntryId> {
        self.now_by_file.get(&file).into_iter().flatten().copied()
    }

    /// The finding for which the host now rejects this whole file.
    fn rejection(&self, file: (&'d str, &'d Path)) -> Option<&'d Finding> {
        let report = self.now.report;
        let is_rejected =
            |id: &EntryId| (report[*id].kind, report[*id].status) == (Kind::Config, Status::Dropped);
        report.cause_of_health(self.now_in(file).find(is_rejected)?)
    }

    fn why_vanished(&self, entry: &EntryState, file: (&'d str, &'d Path)) -> String {
        let Diagnosis { machine, report } = self.now;
        let is_read =
            self.now_in(file).next().is_some() || report.consulted.iter().any(|(_, path)| path == file.1);
        match self.now_in(file).find(|id| report[*id].kind == entry.kind && entry.line.is_none()) {
            Some(renamed) => tr!("It is now called `{}`.", "它现在名为 `{}`。", report[renamed].label()),
            None if !machine.is_taken(file.1) => tr!("Its file is gone.", "文件已不存在。"),
            None if is_read => tr!("Its file no longer declares it.", "文件中已不再声明它。"),
            None => tr!("Its file is still there, but is no longer read.", "文件仍在，但已不再被读取。"),
        }
    }

    fn why_appeared(&self, file: (&'d str, &'d Path)) -> Text {
        match self.then_by_file.contains_key(&file) {
            true => Text("Its file did not declare it before.", "文件中此前没有声明它。"),
            false => Text("Its file is new, or was not read before.", "文件是新增的，或此前未被读取。"),
        }
    }
}

fn describe(Edit { field, values }: &Edit) -> String {
    let noun = field.noun();
    let quoted = |value: &String| match value.is_empty() {
        true => tr!("empty", "空"),
        false => format!("`{}`", shorten(value, LONGEST_VALUE)),
    };
    match values.as_ref().map(|values| values.each_ref().map(quoted)) {
        Some([was, now]) => tr!("Its {noun} was {was}, and is now {now}.", "{noun}原为 {was}，现为 {now}。"),
        None => tr!("Its {noun} has changed.", "{noun}已改变。"),
    }
}

/// Nothing is broken if the same thing now works from another file, as after a move or a plugin's update.
fn excuse_moves<'d>(machine: &Machine, changes: &mut [EntryChange<'d>]) {
    let key = |entry: &'d EntryState| {
        let EntryState { host, kind, name, plugin, details, .. } = entry;
        (host, kind, name, plugin, &details.command, &details.args, &details.matcher)
    };
    let arrived = changes.iter().filter_map(|change| change.after).filter(|entry| entry.health.works());
    let arrived: HashMap<_, _> = arrived.map(|entry| (key(entry), entry)).collect();
    for change in changes.iter_mut().filter(|change| change.kind == ChangeKind::Vanished) {
        if let Some(path) = arrived.get(&key(change.entry)).and_then(|entry| entry.path.as_deref()) {
            change.breaks = false;
            change.cause = tr!("It now comes from {}.", "它现在来自 {}。", machine.show(path));
        }
    }
}
