//! What `zdiag fix` would do, has done or has taken back.

use std::borrow::Cow;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::engine::View;
use crate::fix::{Action, Changed, FixEffect, Plan, Run, Step, TextDiff, Undone, WriteCommand};
use crate::model::{EntryId, HostId, Kind, Safety, Severity};
use crate::output::text;

/// What `zdiag fix` would do, or has done.
#[derive(Serialize, JsonSchema)]
pub(super) struct Fix<'p> {
    /// False for a preview, and if there was nothing to write.
    written: bool,
    /// False if another run could fix more.
    complete: bool,
    changes: Vec<FixChange<'p>>,
    /// The entries that fare differently afterwards.
    effects: Vec<FixEffectItem<'p>>,
    /// The hooks and servers that begin to run.
    starts: Vec<FixStart<'p>>,
    /// Edits that were not made.
    held_back: Vec<FixHeldBack<'p>>,
    /// The findings that remain afterwards.
    left: Vec<FixLeft<'p>>,
    /// Where the originals are that this project's last undo could not restore.
    earlier_originals: Option<Cow<'p, str>>,
}

#[derive(Serialize, JsonSchema)]
struct FixChange<'p> {
    path: Cow<'p, str>,
    #[serde(rename = "mended")]
    fixed: Vec<FixApplied>,
    /// A unified diff with secrets masked. Null if the text stays as it is.
    diff: Option<String>,
    /// The user's own text that goes.
    deleted: Vec<String>,
    /// UTF-16 becomes UTF-8.
    re_encoded: bool,
    made_executable: bool,
    moved_to: Option<Cow<'p, str>>,
}

#[derive(Serialize, JsonSchema)]
struct FixApplied {
    rule: String,
    safety: Safety,
}

#[derive(Serialize, JsonSchema)]
struct Named<'p> {
    host: HostId,
    kind: Kind,
    name: &'p str,
    /// The entry's id after the changes.
    id: &'p str,
}

#[derive(Serialize, JsonSchema)]
struct FixEffectItem<'p> {
    effect: FixEffect,
    #[serde(flatten)]
    entry: Named<'p>,
    /// Null if it was not listed before.
    previous_id: Option<&'p str>,
}

#[derive(Serialize, JsonSchema)]
struct FixStart<'p> {
    #[serde(flatten)]
    entry: Named<'p>,
    /// Its command or URL, masked.
    runs: String,
}

#[derive(Serialize, JsonSchema)]
struct FixHeldBack<'p> {
    rule: String,
    path: Cow<'p, str>,
    reason: String,
}

#[derive(Serialize, JsonSchema)]
struct FixLeft<'p> {
    rule: String,
    severity: Severity,
    path: Cow<'p, str>,
    fix_safety: Option<Safety>,
}

/// What `zdiag fix --undo` has taken back, and what it could not.
#[derive(Serialize, JsonSchema)]
pub(super) struct Undo<'u> {
    run: UndoRun<'u>,
    restored: Vec<UndoStep<'u>>,
    /// Steps that needed nothing, such as a new file that is gone already.
    unchanged: Vec<UndoStep<'u>>,
    refused: Vec<UndoStep<'u>>,
    /// The folder with what the undo removed or overwrote.
    kept: Option<Cow<'u, str>>,
    /// Later runs, of which something still cannot be taken back.
    passed_over: Vec<UndoRun<'u>>,
    /// The run that another undo would take back.
    next: Option<UndoRun<'u>>,
}

#[derive(Serialize, JsonSchema)]
struct UndoRun<'u> {
    number: u64,
    command: WriteCommand,
    /// In RFC 3339.
    time: &'u str,
    /// The project that it was made from. Null if an earlier release did not record it.
    project: Option<Cow<'u, str>>,
    /// The file or folder with the originals that have not been restored.
    originals: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct UndoStep<'u> {
    path: Cow<'u, str>,
    /// What had been done to it.
    #[schemars(extend("enum" = ["write", "chmod", "move", "create", "delete", "link"]))]
    action: &'static str,
    /// Why it was refused.
    reason: Option<String>,
}

pub fn plan(plan: &Plan, left: &View, is_written: bool, kept: Option<&Path>) -> Value {
    let effects = plan.affected.iter().map(|affected| FixEffectItem {
        effect: affected.effect,
        entry: named(plan, affected.now),
        previous_id: affected.was.map(|was| plan.before.stable_id(was)),
    });
    let start =
        |id: &EntryId| FixStart { entry: named(plan, *id), runs: text::fix::what_runs(&plan.after()[*id]) };
    let held_back = plan.held_back.iter().map(|held| FixHeldBack {
        rule: held.rule.id.to_string(),
        path: held.path.to_string_lossy(),
        reason: held.skip_reason.to_string(),
    });
    let left = left.findings.iter().map(|finding| FixLeft {
        rule: finding.rule.id.to_string(),
        severity: finding.severity,
        path: finding.path.to_string_lossy(),
        fix_safety: finding.fix_safety(),
    });
    json!(Fix {
        written: is_written,
        complete: plan.is_complete,
        changes: plan.changed.values().map(change).collect(),
        effects: effects.collect(),
        starts: plan.starts.iter().map(start).collect(),
        held_back: held_back.collect(),
        left: left.collect(),
        earlier_originals: kept.map(Path::to_string_lossy),
    })
}

fn change(file: &Changed) -> FixChange<'_> {
    let diff = file.diff();
    let fixed =
        file.fixed.iter().map(|(rule, safety)| FixApplied { rule: rule.id.to_string(), safety: *safety });
    FixChange {
        path: file.path.to_string_lossy(),
        fixed: fixed.collect(),
        diff: diff.as_ref().map(TextDiff::unified),
        deleted: text::fix::deletions(file),
        re_encoded: diff.is_some_and(|diff| diff.was_utf16),
        made_executable: file.made_executable,
        moved_to: file.moved_to.as_deref().map(Path::to_string_lossy),
    }
}

fn named(plan: &Plan, id: EntryId) -> Named<'_> {
    let entry = &plan.after()[id];
    Named { host: entry.host.id, kind: entry.kind, name: &entry.name, id: plan.after().stable_id(id) }
}

fn step(step: &Step, reason: Option<String>) -> UndoStep<'_> {
    let action = match step.action {
        Action::Write { .. } => "write",
        Action::Chmod { .. } => "chmod",
        Action::Move { .. } => "move",
        Action::Create { .. } => "create",
        Action::Delete { .. } => "delete",
        Action::Link { .. } => "link",
    };
    UndoStep { path: step.path.to_string_lossy(), action, reason }
}

fn run(run: &Run) -> UndoRun<'_> {
    UndoRun {
        number: run.number,
        command: run.record.command,
        time: &run.record.time,
        project: run.record.project.as_deref().map(Path::to_string_lossy),
        originals: run.unrestored().map(|path| path.to_string_lossy().into()),
    }
}

pub fn undone(undone: &Undone) -> Value {
    let refused = undone.refused.iter().map(|(kept, skip_reason)| step(kept, Some(skip_reason.to_string())));
    json!(Undo {
        restored: undone.restored.iter().map(|done| step(done, None)).collect(),
        run: run(&undone.run),
        unchanged: undone.unchanged.iter().map(|done| step(done, None)).collect(),
        refused: refused.collect(),
        kept: undone.kept.as_deref().map(Path::to_string_lossy),
        passed_over: undone.passed_over.iter().map(run).collect(),
        next: undone.next.as_ref().map(run),
    })
}
