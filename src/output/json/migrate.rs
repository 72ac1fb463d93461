//! What `zdiag migrate` adds to the JSON report, and the key with which `doctor` and `why` point to it.

use std::borrow::Cow;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::migrate::{Agent, CopyState, MigrationHint, MigrationPlan, Row, RowOutcome};
use crate::model::{Kind, Scope};

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Keys<'p> {
    /// Only `zdiag migrate` has this key.
    #[serde(skip_serializing_if = "Option::is_none")]
    migrate: Option<Migration<'p>>,
    /// From `doctor` and `why`, if another agent has something that a host lacks, or a copy has drifted.
    #[serde(skip_serializing_if = "Option::is_none")]
    migratable: Option<Vec<Migratable>>,
}

impl Keys<'_> {
    fn into_map(self) -> Map<String, Value> {
        serde_json::to_value(self).and_then(serde_json::from_value).expect("it is an object")
    }
}

#[derive(Serialize, JsonSchema)]
struct Migratable {
    from: Agent,
    to: Agent,
    /// How many things the host lacks.
    count: usize,
    /// The things whose original has changed or gone since they were copied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    drifted: Vec<DriftedCopy>,
    /// It previews the migration.
    command: String,
}

#[derive(Serialize, JsonSchema)]
struct DriftedCopy {
    kind: Kind,
    name: String,
}

/// What `zdiag migrate` would do, or has done.
#[derive(Serialize, JsonSchema)]
struct Migration<'p> {
    from: Agent,
    to: Agent,
    /// False for a preview, and if there was nothing to write.
    written: bool,
    /// Everything that was found at the source, and each copy whose original is gone.
    items: Vec<MigrationItem<'p>>,
    files: Vec<MigrationFile<'p>>,
    /// What holds for the migration as a whole.
    remarks: &'p [String],
    /// Where the originals went that an earlier undo could not restore.
    earlier_originals: Option<Cow<'p, str>>,
}

#[derive(Serialize, JsonSchema)]
struct MigrationItem<'p> {
    /// `config` stands for settings, such as permission rules.
    kind: Kind,
    name: &'p str,
    scope: Scope,
    /// Where it is at the source.
    path: Cow<'p, str>,
    line: Option<usize>,
    /// Text that tells it apart or is lost with it, such as a hook's command or each deny rule.
    quotes: &'p [String],
    outcome: RowOutcome,
    /// Null if it has no copy, or the host has it in a form of its own.
    copy: Option<CopyState>,
    /// Of a conflict: from the copy to what would be written. Unified, with secrets masked.
    conflict_diff: Option<String>,
    /// Its copy, or a plugin's folder. Null if it stays behind.
    destination: Option<Cow<'p, str>>,
    /// Why it stays behind, or why a copy without an original is still there.
    reason: Option<&'p str>,
    /// The nearest thing to do, if it stays behind.
    next_step: Option<&'p str>,
    /// A file could not be read or written, which makes the exit status 1.
    failed: bool,
    /// What changes about it.
    notes: &'p [String],
    /// Ways in which the copy may not do what the original does.
    warnings: &'p [String],
}

#[derive(Serialize, JsonSchema)]
struct MigrationFile<'p> {
    path: Cow<'p, str>,
    /// False if it exists.
    created: bool,
    removed: bool,
    /// Its original, if it is a plain copy.
    copied_from: Option<Cow<'p, str>>,
    /// On Unix, only its owner may read it.
    private: bool,
    /// Unified, with secrets masked. Null for a plain copy.
    diff: Option<String>,
}

pub fn keys(plan: &MigrationPlan, written: bool, earlier_originals: Option<&Path>) -> Map<String, Value> {
    let files = plan.files.iter().map(|(path, file)| MigrationFile {
        path: path.to_string_lossy(),
        created: file.old.is_none(),
        removed: file.is_removed(),
        copied_from: file.copied_from.as_deref().map(Path::to_string_lossy),
        private: file.is_private(),
        diff: file.diff(path).map(|diff| diff.unified()),
    });
    let migration = Migration {
        from: plan.route.from,
        to: plan.route.to(),
        written,
        items: plan.rows.iter().map(item).collect(),
        files: files.collect(),
        remarks: &plan.remarks,
        earlier_originals: earlier_originals.map(Path::to_string_lossy),
    };
    Keys { migrate: Some(migration), ..Keys::default() }.into_map()
}

pub fn hints(hints: &[MigrationHint]) -> Map<String, Value> {
    let migratable = |MigrationHint { route, kinds, drifted }: &MigrationHint| Migratable {
        from: route.from,
        to: route.to(),
        count: kinds.values().sum(),
        drifted: drifted.iter().cloned().map(|(kind, name)| DriftedCopy { kind, name }).collect(),
        command: route.command(),
    };
    let migratable = (!hints.is_empty()).then(|| hints.iter().map(migratable).collect());
    Keys { migratable, ..Keys::default() }.into_map()
}

fn item(row: &Row) -> MigrationItem<'_> {
    MigrationItem {
        kind: row.kind,
        name: &row.name,
        scope: row.scope,
        path: row.path.to_string_lossy(),
        line: row.line,
        quotes: &row.quotes,
        outcome: row.outcome,
        copy: row.copy,
        conflict_diff: row.differences.iter().map(|(_, diff)| diff.unified()).reduce(|all, next| all + &next),
        destination: row.destination.as_deref().map(Path::to_string_lossy),
        reason: row.reason.as_ref().map(|(cause, _)| cause.as_str()),
        next_step: row.reason.as_ref().map(|(_, advice)| advice.as_str()),
        failed: row.is_fault,
        notes: &row.notes,
        warnings: &row.warnings,
    }
}
