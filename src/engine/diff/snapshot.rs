//! As much of a report as a comparison needs, from a stored JSON report or from a fresh diagnosis.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::{Machine, Text, secrets};
use crate::engine::{Finding, Report, Request, baseline};
use crate::model::{Entry, EntryId, Kind, Scope, Severity, Status};
use crate::rules::{self, Role, releases};

#[derive(Debug, Deserialize)]
pub struct Snapshot {
    pub hosts: Vec<HostState>,
    pub working_folder: PathBuf,
    repository_root: PathBuf,
    pub(super) entries: Vec<EntryState>,
    pub(super) findings: Vec<FindingState>,
}

#[derive(Debug, Deserialize)]
pub struct HostState {
    pub id: String,
    pub name: String,
    pub release: String,
    /// Only reports of zdiag's first release lack it.
    release_source: Option<IgnoredAny>,
}

#[derive(Debug, Deserialize)]
pub struct EntryState {
    pub id: String,
    pub host: String,
    pub kind: Kind,
    pub name: String,
    scope: Scope,
    pub path: Option<PathBuf>,
    pub line: Option<usize>,
    pub status: Status,
    pub reason: String,
    pub next_step: Option<String>,
    pub winner: Option<String>,
    pub plugin: Option<String>,
    pub(super) details: HookState,
}

/// What tells the hooks of one event apart. It is empty for other entries.
#[derive(Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub(super) struct HookState {
    command: String,
    args: Vec<String>,
    matcher: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct FindingState {
    pub rule: String,
    pub severity: Severity,
    pub host: String,
    pub title: String,
    pub path: PathBuf,
    pub line: Option<usize>,
    pub entries: Vec<String>,
    pub fingerprint: String,
    /// The findings that a stored report folds into this one.
    #[serde(default)]
    repeats: Vec<Repeat>,
    /// This and what follows are known of a fresh finding only.
    #[serde(skip)]
    pub cause: String,
    #[serde(skip)]
    pub fix: String,
    #[serde(skip)]
    pub(super) decides: bool,
    #[serde(skip)]
    pub(super) is_suppressed: bool,
}

#[derive(Debug, Deserialize)]
struct Repeat {
    fingerprint: String,
}

impl Snapshot {
    /// Reads an earlier report, without what this run would not look at, and as though it were of this checkout.
    pub fn read(path: &Path, machine: &Machine, request: &Request) -> Result<Self, String> {
        let mut stored: Self = baseline::read_report(path, Text("the report", "报告"))?;
        let root = stored.repository_root.clone();
        let rebase = |path: &mut PathBuf| {
            if let Ok(inside) = path.strip_prefix(&root) {
                *path = machine.root.join(inside).components().collect();
            }
        };
        let is_asked =
            |id: &str| request.hosts.is_empty() || request.hosts.iter().any(|host| host.id.0 == id);
        let is_in_reach = |path: &Path| match machine.in_workspace(path) {
            true => machine.reads_workspace(),
            false => machine.reads_user(),
        };
        rebase(&mut stored.working_folder);
        stored.hosts.retain(|host| is_asked(&host.id));
        stored.entries.retain_mut(|entry| {
            entry.path.iter_mut().for_each(rebase);
            // The zdiag that wrote it may have masked less.
            entry.reason = secrets::mask(&entry.reason).into();
            let is_seen = match entry.scope {
                Scope::User => machine.reads_user(),
                Scope::Workspace => machine.reads_workspace(),
                Scope::Plugin | Scope::Builtin => entry.path.as_deref().is_none_or(is_in_reach),
            };
            is_asked(&entry.host) && is_seen
        });
        stored.findings.retain_mut(|finding| {
            rebase(&mut finding.path);
            is_asked(&finding.host) && is_in_reach(&finding.path)
        });
        let titles: std::collections::HashMap<_, _> =
            rules::all().map(|rule| (rule.id.to_string(), rule.title)).collect();
        for finding in &mut stored.findings {
            titles.get(&finding.rule).into_iter().for_each(|title| finding.title = title.to_string());
        }
        Ok(stored.of_the_files())
    }

    pub fn of(machine: &Machine, report: &Report) -> Self {
        let suppressed = report.suppressed.iter().map(|(finding, _)| (finding, true));
        let findings = report.findings.iter().map(|finding| (finding, false)).chain(suppressed);
        let host = |host: &&crate::model::Profile| HostState {
            id: host.id.to_string(),
            name: host.name.into(),
            release: host.release.to_string(),
            release_source: Some(IgnoredAny),
        };
        let snapshot = Self {
            hosts: report.hosts.iter().map(host).collect(),
            working_folder: machine.cwd.clone(),
            repository_root: machine.root.clone(),
            entries: report.ids().map(|id| EntryState::of(report, id)).collect(),
            findings: findings
                .map(|(finding, is_hidden)| FindingState::of(report, finding, is_hidden))
                .collect(),
        };
        snapshot.of_the_files()
    }

    pub(super) fn is_of_first_release(&self) -> bool {
        self.hosts.iter().any(|host| host.release_source.is_none())
    }

    /// Leaves out the notes on how the release was chosen, which come and go with no file changed.
    fn of_the_files(mut self) -> Self {
        let about_the_run =
            [&releases::RELEASE_UNKNOWN, &releases::RELEASES_DIFFER].map(|rule| rule.id.to_string());
        self.findings.retain(|finding| !about_the_run.contains(&finding.rule));
        self
    }
}

impl EntryState {
    fn of(report: &Report, id: EntryId) -> Self {
        let entry: &Entry = &report[id];
        let handler = entry.hook().map(|hook| HookState {
            command: hook.shown_command(),
            args: hook.shown_arguments(),
            matcher: hook.shown_matcher(),
        });
        Self {
            id: report.stable_id(id).into(),
            host: entry.host.id.to_string(),
            kind: entry.kind,
            name: entry.name.clone(),
            scope: entry.origin.scope,
            path: entry.path.clone(),
            line: entry.declaration().map(|declared| declared.line),
            status: entry.status,
            reason: entry.reason().into(),
            next_step: entry.decision.as_ref().map(|decision| decision.next_step.clone()),
            winner: entry.winner().map(|winner| report.stable_id(winner).into()),
            plugin: entry.origin.plugin.as_ref().map(|plugin| plugin.id.clone()),
            details: handler.unwrap_or_default(),
        }
    }

    /// The name as people type it.
    pub fn label(&self) -> String {
        if self.kind == Kind::Command { format!("/{}", self.name) } else { self.name.clone() }
    }
}

impl FindingState {
    pub(super) fn fingerprints(&self) -> impl Iterator<Item = &str> {
        let repeats = self.repeats.iter().map(|repeat| repeat.fingerprint.as_str());
        repeats.chain([self.fingerprint.as_str()])
    }

    fn of(report: &Report, finding: &Finding, is_suppressed: bool) -> Self {
        Self {
            rule: finding.rule.id.to_string(),
            severity: finding.severity,
            host: finding.host.id.to_string(),
            title: finding.rule.title.to_string(),
            path: finding.path.clone(),
            line: finding.position().map(|at| at.line),
            entries: finding.entries.iter().map(|id| report.stable_id(*id).into()).collect(),
            fingerprint: finding.fingerprint.clone(),
            repeats: Vec::new(),
            cause: finding.cause.clone(),
            fix: finding.fix.clone(),
            decides: finding.role != Role::Remark,
            is_suppressed,
        }
    }
}
