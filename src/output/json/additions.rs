//! The schema's account of the keys that only some commands print.

use schemars::{JsonSchema, Schema};
use serde_json::json;

use super::{ModelText, context, fix, manual, migrate, why};
use crate::engine::Evidence;
use crate::live::hooks::Firing;
use crate::live::mcp::Probe;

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
    previews: Vec<ModelText>,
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
