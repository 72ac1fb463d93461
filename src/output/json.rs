//! The JSON report. `docs/report.schema.json` is generated from these types.

pub mod context;
pub mod diff;
pub mod fix;
pub mod manual;
pub mod migrate;
mod preview;
pub mod why;
mod writer;

use std::borrow::Cow;
use std::io::{self, Write};

use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::base::PathExt;
use crate::engine::{self, Evidence, Health, Suppressor, View};
use crate::live::hooks::Firing;
use crate::live::mcp::Probe;
use crate::model::{self, EntryId, ImportOutcome, Kind, ReleaseSource, Safety, Scope, Severity, Status};
pub use preview::preview;
pub use writer::write_value;

pub const SCHEMA_VERSION: u32 = 1;

/// What `zdiag --format json` prints. Some commands add keys of their own; `explain`, `guide` and `fix --undo` print only theirs.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "zdiag report", transform = or_other_document)]
pub struct Report<'r> {
    /// Changes only if a key is removed or changes its meaning.
    schema_version: u32,
    zdiag_version: &'static str,
    /// The hosts that were diagnosed.
    hosts: Vec<Host>,
    /// The folder that the hosts were taken to be opened in.
    working_folder: Cow<'r, str>,
    /// The git root, or the working folder outside a repository.
    repository_root: Cow<'r, str>,
    summary: Summary,
    /// In each host's order of precedence, within a kind.
    entries: Vec<Entry<'r>>,
    /// Worst first.
    findings: Vec<Finding<'r>>,
    /// Where the hosts look, in order.
    looked_in: Vec<Place<'r>>,
    /// Deeper folders whose set-up `--scope workspace` has left out.
    skipped_folders: Vec<SkippedFolder<'r>>,
    #[serde(flatten)]
    #[schemars(with = "Additions")]
    extra: Map<String, Value>,
}

#[derive(Serialize, JsonSchema)]
struct Host {
    id: &'static str,
    name: &'static str,
    /// The release whose rules were applied.
    release: String,
    release_source: ReleaseSource,
    /// Each release that was named or found. The first is `release`, unless it is newer than any that zdiag knows.
    releases_found: Vec<Install>,
}

#[derive(Serialize, JsonSchema)]
struct Install {
    release: String,
    source: ReleaseSource,
    /// The file or folder that tells it. Null for the command line.
    path: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Summary {
    errors: usize,
    warnings: usize,
    infos: usize,
    /// Findings that `zdiag fix` fixes.
    fixable: usize,
    /// Further findings that `zdiag fix --unsafe` fixes.
    fixable_unsafe: usize,
    /// Findings that `zdiag.toml` switched off.
    suppressed: usize,
    /// Findings that the baseline already had.
    baselined: usize,
    /// Entries of the baseline that match no finding. Only `doctor` counts them.
    stale_in_baseline: usize,
}

#[derive(Serialize, JsonSchema)]
struct Entry<'r> {
    /// The same from run to run, and wherever the repository is checked out.
    id: &'r str,
    host: &'static str,
    kind: Kind,
    /// Without a plugin's prefix. For a hook, its event.
    name: &'r str,
    scope: Scope,
    /// Absolute, with links unresolved. Null for what is built into the host.
    path: Option<Cow<'r, str>>,
    /// Where a hook or a server is declared.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    status: Status,
    health: Health,
    /// What the files alone give, where the host's records have changed `health`. `diff` compares this.
    #[serde(skip_serializing_if = "Option::is_none")]
    health_by_files: Option<Health>,
    /// Why it has that status.
    reason: &'r str,
    /// What to do if it is not active.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_step: Option<&'r str>,
    /// The id of the entry that shadows it.
    winner: Option<&'r str>,
    /// The folder that it was found through. Null for what is built into the host.
    resolved_from: Option<Cow<'r, str>>,
    /// The id of the plugin that supplies it.
    #[serde(skip_serializing_if = "Option::is_none")]
    plugin: Option<&'r str>,
    /// What the host's own records say of it. Null if they say nothing, or were not read.
    observed: Option<model::Observed>,
    details: Details<'r>,
}

/// Secrets are masked throughout.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Details<'r> {
    /// A skill, command or subagent.
    Described { description: &'r str },
    /// An MCP server.
    Server {
        transport: Option<&'static str>,
        timeout_ms: u64,
        /// The name that the host keys it by.
        full_name: &'r str,
        /// Its command or URL.
        target: String,
        /// Changes with its arguments, less their secrets.
        args_digest: String,
    },
    /// One handler of a hook.
    Hook {
        command: String,
        args: Vec<String>,
        matcher: Option<String>,
        timeout_ms: u64,
        /// The host blocks the action if it fails.
        fails_closed: bool,
        /// The host does not wait for it.
        background: bool,
        /// It runs in the host's desktop app and not in its terminal.
        desktop_only: bool,
    },
    /// A plugin.
    Plugin { id: &'r str, root: Cow<'r, str> },
    /// An AGENTS.md.
    Instructions {
        /// 0 is injected first. Null if it is not injected.
        order: Option<usize>,
        imports: Vec<Import<'r>>,
    },
    /// A config file, or an entry that could not be read.
    #[schemars(extend("maxProperties" = 0))]
    None {},
}

#[derive(Serialize, JsonSchema)]
struct Import<'r> {
    path: Cow<'r, str>,
    /// 1 for an import in the top file.
    depth: usize,
    outcome: ImportOutcome,
}

#[derive(Serialize, JsonSchema)]
struct Finding<'r> {
    /// An id that `zdiag explain` knows.
    rule: String,
    severity: Severity,
    host: &'static str,
    kind: Kind,
    title: &'static str,
    path: Cow<'r, str>,
    /// From 1. Null if the finding is about the whole file.
    line: Option<usize>,
    /// From 1, in characters.
    column: Option<usize>,
    end_line: Option<usize>,
    /// Just past the text at fault.
    end_column: Option<usize>,
    symptom: &'r str,
    cause: &'r str,
    check: &'r str,
    fix: &'r str,
    /// Whether `zdiag fix` has an edit for it.
    fixable: bool,
    fix_safety: Option<Safety>,
    /// The ids of the entries that it affects.
    entries: Vec<&'r str>,
    /// Other files that take part, such as the copy that wins.
    related: Vec<Cow<'r, str>>,
    /// Ignores language, line numbers and where the repository is checked out.
    fingerprint: &'r str,
    /// The same mistake further on in the file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    repeats: Vec<Repeat<'r>>,
}

#[derive(Serialize, JsonSchema)]
struct Repeat<'r> {
    line: Option<usize>,
    column: Option<usize>,
    fingerprint: &'r str,
}

#[derive(Serialize, JsonSchema)]
struct Place<'r> {
    host: &'static str,
    kind: Kind,
    scope: Scope,
    path: Cow<'r, str>,
}

#[derive(Serialize, JsonSchema)]
struct SkippedFolder<'r> {
    path: Cow<'r, str>,
    reason: engine::SkipCause,
}

/// Writes the report, with `extra` keys after the standard ones.
pub fn write<'r>(out: &mut impl Write, view: &'r View<'r>, extra: Map<String, Value>) -> io::Result<()> {
    let place = |place: &'r model::Place| Place {
        host: place.host.id.0,
        kind: place.kind,
        scope: place.scope,
        path: place.path.text(),
    };
    let report = Report {
        schema_version: SCHEMA_VERSION,
        zdiag_version: env!("CARGO_PKG_VERSION"),
        hosts: view.report.hosts.iter().copied().map(host).collect(),
        working_folder: view.machine.cwd.text(),
        repository_root: view.machine.root.text(),
        summary: Summary {
            errors: view.count(Severity::Error),
            warnings: view.count(Severity::Warning),
            infos: view.count(Severity::Info),
            fixable: view.count_fixable(Safety::Safe),
            fixable_unsafe: view.count_fixable(Safety::Unsafe),
            suppressed: view.count_suppressed(Suppressor::Settings),
            baselined: view.count_suppressed(Suppressor::Baseline),
            stale_in_baseline: view.report.stale_in_baseline,
        },
        entries: Vec::new(),
        findings: Vec::new(),
        looked_in: view.places().map(place).collect(),
        skipped_folders: (view.report.skipped.iter())
            .map(|(path, reason)| SkippedFolder { path: path.text(), reason: *reason })
            .collect(),
        extra,
    };
    let mut writer = writer::ObjectWriter::new(out, &report)?;
    writer.list("entries", &view.entries, |id| entry(view, *id))?;
    writer.list("findings", &view.findings, |found| finding(view, found))?;
    writer.finish()
}

fn host(host: &model::Profile) -> Host {
    let install = |install: &model::Install| Install {
        release: install.release.to_string(),
        source: install.source,
        path: install.marker.as_ref().map(|path| path.text().into()),
    };
    Host {
        id: host.id.0,
        name: host.name,
        release: host.release.to_string(),
        release_source: host.release_source(),
        releases_found: host.installs.iter().map(install).collect(),
    }
}

fn entry<'r>(view: &View<'r>, id: EntryId) -> Entry<'r> {
    let (report, entry) = (view.report, &view.report[id]);
    Entry {
        id: report.stable_id(id),
        host: entry.host.id.0,
        kind: entry.kind,
        name: &entry.name,
        scope: entry.origin.scope,
        path: entry.path.as_deref().map(|path| path.text()),
        line: entry.declaration().map(|declared| declared.line),
        status: entry.status,
        health: report.health(id),
        health_by_files: report.health_by_files(id),
        reason: entry.reason(),
        next_step: entry.decision.as_ref().map(|decision| decision.next_step.as_str()),
        winner: entry.winner().map(|winner| report.stable_id(winner)),
        resolved_from: entry.path.as_ref().map(|_| entry.origin.folder.text()),
        plugin: entry.origin.plugin.as_ref().map(|plugin| plugin.id.as_str()),
        observed: entry.observed,
        details: details(entry),
    }
}

fn details(entry: &model::Entry) -> Details<'_> {
    match &entry.details {
        model::Details::None => Details::None {},
        model::Details::Skill { description, .. } | model::Details::Described(description) => {
            Details::Described { description }
        }
        model::Details::Server(server) => Details::Server {
            transport: server.transport.as_ref().map(|transport| transport.id()),
            timeout_ms: server.timeout_ms,
            full_name: &server.full_name,
            target: server.shown_target(),
            args_digest: server.arguments_digest(),
        },
        model::Details::Hook(hook) => Details::Hook {
            command: hook.shown_command(),
            args: hook.shown_arguments(),
            matcher: hook.shown_matcher(),
            timeout_ms: hook.timeout_ms,
            fails_closed: hook.fails_closed,
            background: hook.background,
            desktop_only: hook.desktop_only,
        },
        model::Details::Plugin(plugin) => Details::Plugin { id: &plugin.id, root: plugin.root.text() },
        model::Details::Instructions { order, imports } => {
            let imports = imports.iter().map(|import| Import {
                path: import.path.text(),
                depth: import.depth,
                outcome: import.outcome,
            });
            Details::Instructions { order: *order, imports: imports.collect() }
        }
    }
}

fn finding<'r>(view: &View<'r>, finding: &'r engine::Finding) -> Finding<'r> {
    let (start, end) = finding.range.unzip();
    Finding {
        rule: finding.rule.id.to_string(),
        severity: finding.severity,
        host: finding.host.id.0,
        kind: finding.kind,
        title: finding.rule.title.get(),
        path: finding.path.text(),
        line: start.map(|at| at.line),
        column: start.map(|at| at.column),
        end_line: end.map(|at| at.line),
        end_column: end.map(|at| at.column),
        symptom: &finding.symptom,
        cause: &finding.cause,
        check: &finding.check,
        fix: &finding.fix,
        fixable: finding.autofix.is_some(),
        fix_safety: finding.fix_safety(),
        entries: finding.entries.iter().map(|id| view.report.stable_id(*id)).collect(),
        related: finding.related.iter().map(|path| path.text()).collect(),
        fingerprint: &finding.fingerprint,
        repeats: Vec::from_iter(finding.repeats.iter().map(|repeat| {
            let (line, column) = repeat.range.map(|(at, _)| (at.line, at.column)).unzip();
            Repeat { line, column, fingerprint: &repeat.fingerprint }
        })),
    }
}

/// Each is printed with `schema_version` alone, in place of a report.
const DOCUMENTS: [&str; 3] = ["rules", "guides", "undo"];

#[derive(JsonSchema)]
#[schemars(transform = all_optional)]
#[expect(
    dead_code,
    reason = "each command writes its own keys, and tests/integration/json_schema.rs holds it to these"
)]
pub(super) struct Additions<'r> {
    /// From `why`: an answer for each host that has to do with the target.
    why: Vec<why::Answer<'r>>,
    /// From `why` with no argument: the files that were saved last, newest first.
    recent: Vec<why::RecentFile<'r>>,
    /// From `why`, and from any command whose NAME matches nothing: the nearest names.
    suggestions: Vec<String>,
    /// From `why`, `hooks` and `mcp`: what the host's own log says.
    log: Vec<Evidence>,
    /// From `doctor`: deeper folders that have a set-up of their own, which this run did not check.
    unchecked_folders: Vec<String>,
    /// From `mcp --probe`.
    probes: Vec<Probe>,
    /// From `hooks --event`.
    events: Vec<Firing>,
    /// From `--listing`, `--args` and `--print`.
    previews: Vec<preview::ModelText>,
    /// From `context`.
    context: Vec<context::Context<'r>>,
    /// From `fix`.
    fix: fix::Fix<'r>,
    #[schemars(flatten)]
    migrate: migrate::Keys<'r>,
    /// From `fix --undo`.
    undo: fix::Undo<'r>,
    /// From `explain`.
    rules: Vec<manual::RulePage>,
    /// From `guide`.
    guides: Vec<manual::Guide<'r>>,
}

fn all_optional(schema: &mut Schema) {
    schema.remove("required");
}

/// Lets one of the other documents stand in for the keys of a report.
pub(super) fn or_other_document(schema: &mut Schema) {
    let of_report = schema.insert("required".into(), json!(["schema_version"]));
    let choices = std::iter::once(json!(of_report)).chain(DOCUMENTS.map(|key| json!([key])));
    schema.insert("oneOf".into(), choices.map(|keys| json!({"required": keys})).collect());
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;

    use super::*;

    #[test]
    fn the_published_schemas_are_current() {
        assert_published::<Report>("docs/report.schema.json");
        assert_published::<diff::Document>("docs/diff.schema.json");
    }

    fn assert_published<T: JsonSchema>(name: &str) {
        let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
        let mut fresh = Vec::new();
        write_value(&mut fresh, &generator.into_root_schema_for::<T>()).unwrap();
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(&path, &fresh).unwrap();
        }
        let is_current = std::fs::read(path).is_ok_and(|stored| stored == fresh);
        assert!(is_current, "{name} is stale; run `UPDATE_GENERATED=1 cargo test`");
    }
}
