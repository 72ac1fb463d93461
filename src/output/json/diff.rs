//! The JSON of `zdiag diff`. `docs/diff.schema.json` is generated from these types.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::diff::{ChangeKind, Diff, EntryChange};
use crate::engine::{Edit, EntryState, FindingState, Health};
use crate::model::{Kind, ReleaseSource, Severity, Status};

/// What `zdiag diff --format json` prints.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "zdiag diff")]
pub struct Document<'d> {
    /// Changes only if a key is removed or changes its meaning.
    schema_version: u32,
    zdiag_version: &'static str,
    diff: Comparison<'d>,
}

#[derive(Serialize, JsonSchema)]
struct Comparison<'d> {
    hosts: Vec<Host<'d>>,
    /// With `--upgrade`, how the present release was found. If it was `assumed`, nothing was compared.
    release_source: Option<ReleaseSource>,
    /// How many entries worked and no longer do. Any gives exit status 1.
    broken: usize,
    /// What the later release changes, as far as these files depend on it.
    release_changes: Vec<ReleaseChange>,
    /// What no longer works comes first.
    entries: Vec<Entry<'d>>,
    new_findings: Vec<Finding<'d>>,
    resolved_findings: Vec<Finding<'d>>,
}

#[derive(Serialize, JsonSchema)]
struct Host<'d> {
    id: &'d str,
    /// The release whose rules were applied. Null if the earlier report lacks this host.
    before: Option<&'d str>,
    after: &'d str,
}

#[derive(Serialize, JsonSchema)]
struct ReleaseChange {
    /// The first release that is known to do so.
    since: String,
    behaviour: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Entry<'d> {
    /// As in the later report, unless it has vanished.
    id: &'d str,
    host: &'d str,
    kind: Kind,
    name: &'d str,
    path: Option<Cow<'d, str>>,
    line: Option<usize>,
    change: ChangeKind,
    /// It worked, and neither it nor a moved copy does now.
    broken: bool,
    /// Null if it has appeared.
    before: Option<State<'d>>,
    /// Null if it has vanished.
    after: Option<State<'d>>,
    /// The parts of it that differ.
    edits: &'d [Edit],
    cause: &'d str,
    next_step: Option<&'d str>,
}

#[derive(Serialize, JsonSchema)]
struct State<'d> {
    status: Status,
    health: Health,
    /// The id of the entry that shadows it.
    winner: Option<&'d str>,
}

#[derive(Serialize, JsonSchema)]
struct Finding<'d> {
    rule: &'d str,
    severity: Severity,
    host: &'d str,
    title: &'d str,
    path: Cow<'d, str>,
    line: Option<usize>,
    /// This and `fix` are null for a finding of a stored report.
    cause: Option<&'d str>,
    fix: Option<&'d str>,
    entries: &'d [Cow<'d, str>],
    fingerprint: &'d str,
}

impl<'d> Document<'d> {
    pub fn of(diff: &'d Diff) -> Self {
        let before = |id: &str| Some(diff.before.hosts.iter().find(|then| then.id == id)?.release.as_str());
        let hosts =
            diff.after.hosts.iter().map(|it| Host { id: &it.id, before: before(&it.id), after: &it.release });
        let release_changes = diff.differences.iter().map(|changed| ReleaseChange {
            since: changed.first_new.to_string(),
            behaviour: changed.new.get(),
        });
        let diff = Comparison {
            hosts: hosts.collect(),
            release_source: diff.upgrade_of.map(|host| host.release_source()),
            broken: diff.count_broken(),
            release_changes: release_changes.collect(),
            entries: diff.changes.iter().map(entry).collect(),
            new_findings: diff.new_findings.iter().copied().map(finding).collect(),
            resolved_findings: diff.resolved_findings.iter().copied().map(finding).collect(),
        };
        Self { schema_version: super::SCHEMA_VERSION, zdiag_version: env!("CARGO_PKG_VERSION"), diff }
    }
}

fn entry<'d>(change: &'d EntryChange) -> Entry<'d> {
    let entry = change.entry;
    let state = |entry: &'d EntryState| State {
        status: entry.status,
        health: entry.health,
        winner: entry.winner.as_deref(),
    };
    Entry {
        id: &entry.id,
        host: &entry.host,
        kind: entry.kind,
        name: &entry.name,
        path: entry.path.as_deref().map(|path| path.to_string_lossy()),
        line: entry.line,
        change: change.kind,
        broken: change.breaks,
        before: change.before.map(state),
        after: change.after.map(state),
        edits: &change.edits,
        cause: &change.cause,
        next_step: change.next_step,
    }
}

fn finding<'d>(finding: &'d FindingState) -> Finding<'d> {
    let (cause, fix) = finding.fresh.map(|fresh| (fresh.cause.as_str(), fresh.fix.as_str())).unzip();
    Finding {
        rule: &finding.rule,
        severity: finding.severity,
        host: &finding.host,
        title: &finding.title,
        path: finding.path.to_string_lossy(),
        line: finding.line,
        cause,
        fix,
        entries: &finding.entries,
        fingerprint: &finding.fingerprint,
    }
}
