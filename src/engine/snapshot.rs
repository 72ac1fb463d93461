//! As much of a report as a comparison needs, from a stored JSON report or from a fresh diagnosis.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Diagnosis, Finding, Health, Request};
use crate::base::Machine;
use crate::model::{Details, Entry, EntryId, Kind, Scope, Severity, Status};
use crate::rules;

#[derive(Debug, Deserialize)]
pub struct Snapshot<'s> {
    pub hosts: Vec<HostState>,
    pub working_folder: PathBuf,
    repository_root: PathBuf,
    /// In the report's order.
    pub entries: Vec<EntryState<'s>>,
    /// In the order of [`super::Report::every_finding`].
    pub findings: Vec<FindingState<'s>>,
    /// For a report of an earlier zdiag, the only warnings with which it could say that an entry cannot work.
    #[serde(skip)]
    pub known_warnings: Option<&'static [&'static str]>,
}

#[derive(Debug, Deserialize)]
pub struct HostState {
    pub id: String,
    pub name: String,
    pub release: String,
    /// Only reports of zdiag's first release lack it.
    pub release_source: Option<IgnoredAny>,
}

#[derive(Debug, Deserialize)]
pub struct EntryState<'s> {
    pub id: Cow<'s, str>,
    pub host: Cow<'s, str>,
    pub kind: Kind,
    pub name: Cow<'s, str>,
    scope: Scope,
    pub path: Option<Cow<'s, Path>>,
    pub line: Option<usize>,
    pub status: Status,
    #[serde(default)]
    pub health: Health,
    /// Only a stored report has this, where the host's records changed `health`.
    pub health_by_files: Option<Health>,
    pub reason: Cow<'s, str>,
    pub winner: Option<Cow<'s, str>>,
    pub plugin: Option<Cow<'s, str>>,
    pub details: EntryDetails<'s>,
    /// Where a hook or a server stands in its file. This and what follows are known of a fresh entry only.
    #[serde(skip)]
    pub key_path: &'s str,
    #[serde(skip)]
    moved_from: Option<PathBuf>,
}

/// What an entry says, masked. Each kind has only some of these.
#[derive(Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct EntryDetails<'s> {
    pub description: Option<Cow<'s, str>>,
    pub command: Option<String>,
    pub args: Vec<String>,
    pub matcher: Option<String>,
    pub target: Option<String>,
    pub args_digest: Option<String>,
    pub timeout_ms: Option<u64>,
    pub fails_closed: Option<bool>,
    pub background: Option<bool>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct FindingState<'s> {
    pub rule: String,
    pub severity: Severity,
    pub host: Cow<'s, str>,
    pub title: Cow<'s, str>,
    pub path: Cow<'s, Path>,
    pub line: Option<usize>,
    pub entries: Vec<Cow<'s, str>>,
    pub fingerprint: Cow<'s, str>,
    /// The findings that a stored report folds into this one.
    #[serde(default)]
    repeats: Vec<StoredRepeat>,
    /// This and what follows are known of a fresh finding only.
    #[serde(skip)]
    pub fresh: Option<&'s Finding>,
    #[serde(skip)]
    moved_from: Option<PathBuf>,
}

#[derive(Clone, Debug, Deserialize)]
struct StoredRepeat {
    line: Option<usize>,
    fingerprint: String,
}

impl Snapshot<'static> {
    /// A stored report without what this run would not look at, and as though it were of this checkout.
    pub fn for_this_run(self, machine: &Machine, request: &Request) -> Self {
        let mut stored = self;
        let root = stored.repository_root.clone();
        let rebase = |path: &mut PathBuf| {
            if let Ok(inside) = path.strip_prefix(&root) {
                *path = machine.root.join(inside).components().collect();
            }
        };
        let is_asked =
            |id: &str| request.hosts.is_empty() || request.hosts.iter().any(|host| host.id.0 == id);
        let is_in_scope = |path: &Path| machine.is_in_scope(path);
        rebase(&mut stored.working_folder);
        stored.hosts.retain(|host| is_asked(&host.id));
        stored.entries.retain_mut(|entry| {
            entry.path.iter_mut().for_each(|path| rebase(path.to_mut()));
            let is_seen = match entry.scope {
                Scope::User => machine.reads_user(),
                Scope::Workspace => machine.reads_workspace(),
                Scope::Plugin | Scope::Builtin => entry.path.as_deref().is_none_or(is_in_scope),
            };
            is_asked(&entry.host) && is_seen
        });
        let titles: HashMap<_, _> = rules::all().map(|rule| (rule.id.to_string(), rule.title)).collect();
        for mut finding in std::mem::take(&mut stored.findings) {
            rebase(finding.path.to_mut());
            if let Some(title) = titles.get(&finding.rule) {
                finding.title = title.get().into();
            }
            if is_asked(&finding.host) && is_in_scope(&finding.path) {
                let repeats = std::mem::take(&mut finding.repeats);
                stored.findings.push(finding.clone());
                for StoredRepeat { line, fingerprint } in repeats {
                    stored.findings.push(FindingState {
                        line,
                        fingerprint: fingerprint.into(),
                        ..finding.clone()
                    });
                }
            }
        }
        stored
    }
}

impl<'s> Snapshot<'s> {
    pub fn of(state: Diagnosis<'s>) -> Self {
        let Diagnosis { machine, report } = state;
        let host = |host: &&crate::model::Profile| HostState {
            id: host.id.to_string(),
            name: host.name.into(),
            release: host.release.to_string(),
            release_source: Some(IgnoredAny),
        };
        Self {
            hosts: report.hosts.iter().map(host).collect(),
            working_folder: machine.cwd.clone(),
            repository_root: machine.root.clone(),
            entries: report.ids().map(|id| EntryState::of(state, id)).collect(),
            findings: report.every_finding().map(|finding| FindingState::of(state, finding)).collect(),
            known_warnings: None,
        }
    }
}

fn moved_from(state: Diagnosis, path: &Path) -> Option<PathBuf> {
    (!state.machine.overlay.moves().is_empty()).then(|| state.home(path))
}

impl<'s> EntryState<'s> {
    fn of(state: Diagnosis<'s>, id: EntryId) -> Self {
        let (report, entry) = (state.report, &state.report[id]);
        Self {
            id: report.stable_id(id).into(),
            host: entry.host.id.0.into(),
            kind: entry.kind,
            name: entry.name.as_str().into(),
            scope: entry.origin.scope,
            path: entry.path.as_deref().map(Cow::Borrowed),
            line: entry.declaration().map(|declared| declared.line),
            status: entry.status,
            health: report.health(id),
            health_by_files: None,
            reason: entry.reason().into(),
            winner: entry.winner().map(|winner| report.stable_id(winner).into()),
            plugin: entry.origin.plugin.as_ref().map(|plugin| plugin.id.as_str().into()),
            details: EntryDetails::of(entry),
            key_path: entry.declaration().map_or("", |declared| &declared.key_path),
            moved_from: entry.path.as_deref().and_then(|path| moved_from(state, path)),
        }
    }

    /// Its file before any move.
    pub fn home(&self) -> Option<&Path> {
        self.moved_from.as_deref().or(self.path.as_deref())
    }

    pub fn place(&self, machine: &Machine) -> String {
        self.path.as_ref().map(|path| machine.show_line(path, self.line)).unwrap_or_default()
    }

    /// The name as people type it.
    pub fn label(&self) -> String {
        if self.kind == Kind::Command { format!("/{}", self.name) } else { self.name.to_string() }
    }
}

impl<'s> EntryDetails<'s> {
    fn of(entry: &'s Entry) -> Self {
        match &entry.details {
            Details::Skill { description, .. } | Details::Described(description) => {
                Self { description: Some(description.into()), ..Self::default() }
            }
            Details::Hook(hook) => Self {
                command: Some(hook.shown_command()),
                args: hook.shown_arguments(),
                matcher: hook.shown_matcher(),
                timeout_ms: Some(hook.timeout_ms),
                fails_closed: Some(hook.fails_closed),
                background: Some(hook.background),
                ..Self::default()
            },
            Details::Server(server) => Self {
                target: Some(server.shown_target()),
                args_digest: Some(server.arguments_digest()),
                timeout_ms: Some(server.timeout_ms),
                ..Self::default()
            },
            _ => Self::default(),
        }
    }
}

impl<'s> FindingState<'s> {
    fn of(state: Diagnosis<'s>, finding: &'s Finding) -> Self {
        Self {
            rule: finding.rule.id.to_string(),
            severity: finding.severity,
            host: finding.host.id.0.into(),
            title: finding.rule.title.get().into(),
            path: finding.path.as_path().into(),
            line: finding.position().map(|at| at.line),
            entries: finding.entries.iter().map(|id| state.report.stable_id(*id).into()).collect(),
            fingerprint: finding.fingerprint.as_str().into(),
            repeats: Vec::new(),
            fresh: Some(finding),
            moved_from: moved_from(state, &finding.path),
        }
    }

    /// Its file before any move.
    pub fn home(&self) -> &Path {
        self.moved_from.as_deref().unwrap_or(&self.path)
    }
}
