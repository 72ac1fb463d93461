//! The shape of `config.json`. Fields stand in Riot's order, which counts where a list stands for an object.

use super::serde_rules::{NUMBER, U16, U32, U64};
use crate::base::Shape;
use crate::base::syntax::schema::Shape::{Any, Bool, List, OneOf, OrNull, Str, StringOr, Tagged};
use crate::base::syntax::schema::{Property, STRING_MAP, STRINGS, open, optional, required};
use crate::model::Difference;
use crate::rules::differences::riot::{LATER_SETTINGS, PLUGINS};

const MODE: Shape =
    OrNull(&OneOf(&["default", "acceptEdits", "plan", "auto", "bypassPermissions", "unattended", "dontAsk"]));
const SAMPLING: Shape = open(&[
    optional("temperature", OrNull(&NUMBER)),
    optional("topP", OrNull(&NUMBER)),
    optional("topK", OrNull(&U32)),
    optional("maxOutputTokens", OrNull(&U32)),
]);
const MODEL: Shape = StringOr(&open(&[
    required("id", Str),
    optional("name", Str),
    optional("vision", Bool),
    optional("contextWindow", OrNull(&U32)),
    optional("sampling", SAMPLING),
]));
const PROVIDER: Shape = open(&[
    required("id", Str),
    required("name", Str),
    required("protocol", OneOf(&["openai", "anthropic"])),
    optional("openaiApi", OneOf(&["chat_completions", "responses"])),
    required("baseUrl", Str),
    optional("apiPath", Str),
    required("apiKeyEnv", Str),
    optional("models", List(&MODEL)),
    optional("fallbackModel", OrNull(&Str)),
    optional("sampling", SAMPLING),
    optional("extraHeaders", STRING_MAP),
    optional("vision", Bool),
]);
const WEB: Shape = open(&[
    optional("fetchEnabled", Bool),
    optional("searchEnabled", Bool),
    optional("searxngUrl", Str),
    optional("distillModel", Str),
]);
const SERVER: Shape = open(&[
    required("id", Str),
    optional("name", Str),
    required("command", Str),
    optional("args", STRINGS),
    optional("env", STRING_MAP),
    optional("enabled", Bool),
]);
const KIND: Property = optional("kind", Any);
const GIT: Shape = open(&[
    KIND,
    required("url", Str),
    optional("git_ref", OrNull(&Str)),
    optional("subdir", OrNull(&Str)),
    optional("commit", OrNull(&Str)),
]);
const ARCHIVE: Shape = open(&[KIND, required("url", Str), required("sha256", Str), optional("size", U64)]);
const SOURCE: Shape = Tagged(
    "kind",
    &[("local", open(&[KIND])), ("legacy", open(&[KIND])), ("git", GIT), ("archive", ARCHIVE)],
);
const PLUGIN: Shape = open(&[
    required("id", Str),
    optional("enabled", Bool),
    optional("version", Str),
    required("source", SOURCE),
    optional("marketplace", OrNull(&Str)),
    optional("linkedPath", OrNull(&Str)),
]);
const MARKETPLACE: Shape = open(&[required("id", Str), required("source", Str), optional("enabled", Bool)]);
const PROMPT: Shape = open(&[required("id", Str), optional("title", Str), optional("body", Str)]);
const REMOTE: Shape =
    open(&[optional("enabled", Bool), optional("bind", OneOf(&["loopback", "lan"])), optional("port", U16)]);

pub const FIELDS: &[Property] = &[
    required("providers", List(&PROVIDER)),
    required("activeProvider", Str),
    required("activeModel", Str),
    optional("sampling", SAMPLING),
    optional("projects", STRINGS),
    optional("defaultMode", MODE),
    optional("askTimeoutSecs", U32),
    optional("maxTurns", U32),
    optional("web", WEB),
    optional("mcpServers", List(&SERVER)),
    optional("prompts", List(&PROMPT)),
    optional("compactThresholdTokens", U32),
    optional("visionModel", Str),
    optional("subagentModel", Str),
    optional("sandbox", OneOf(&["workspaceWrite", "workspaceWriteNoNet", "off"])),
    optional("sandboxAllowRead", STRINGS),
    optional("sessionRecall", Bool),
    optional("remote", REMOTE),
    optional("plugins", List(&PLUGIN)),
    optional("pluginMarketplaces", List(&MARKETPLACE)),
];

/// The first shape, for one model, which Riot converts if the file does not fit `FIELDS`.
pub const OLD_FIELDS: &[Property] = &[
    required("provider", Str),
    required("model", Str),
    required("baseUrl", Str),
    required("apiKeyEnv", Str),
    optional("projects", STRINGS),
    optional("defaultMode", MODE),
    optional("fallbackModel", OrNull(&Str)),
    optional("maxOutputTokens", OrNull(&U32)),
];

/// The difference before which the key at `path` is unknown, and so never wrong.
pub fn added_by(path: &str) -> Option<&'static Difference> {
    let keys: Vec<_> = path.split('.').map(|step| step.split('[').next().unwrap_or(step)).collect();
    match keys[..] {
        ["plugins" | "pluginMarketplaces", ..] => Some(&PLUGINS),
        ["prompts" | "sandboxAllowRead" | "sessionRecall" | "remote", ..]
        | ["providers", "openaiApi" | "extraHeaders", ..]
        | ["providers", "models", "contextWindow"] => Some(&LATER_SETTINGS),
        _ => None,
    }
}
