//! The shape of a config file. Any violation invalidates the whole file.

use crate::base::Shape;
use crate::base::syntax::schema::Shape::{
    Any, Bool, FilledList, List, Object, OneOf, Stated, Str, Strict, Tagged,
};
use crate::base::syntax::schema::{
    FILLED, PLAIN_VALUE, POSITIVE, Property, STRING_MAP, STRINGS, WHOLE, WHOLE_POSITIVE, map, open, optional,
    required,
};
use crate::rules::messages;

pub const SWITCH: Shape = open(&[optional("enable", Bool)]);
pub const FOLDERS: Shape = List(&FILLED);
const ENABLED_PLUGINS: Property = optional("enabledPlugins", map(&Bool));

const GIT_REF: Property = optional("ref", FILLED);
const GIT_PATH: Property = optional("path", FILLED);
const SPARSE_PATHS: Property = optional("sparsePaths", List(&FILLED));
const SOURCE_TAG: Property = required("source", Any);
const LOCAL_SOURCE: Shape = Strict(&[SOURCE_TAG, required("path", FILLED)]);
const MARKETPLACE_SOURCE: Shape = Tagged(
    "source",
    &[
        ("url", Strict(&[SOURCE_TAG, required("url", FILLED), optional("headers", STRING_MAP)])),
        ("github", Strict(&[SOURCE_TAG, required("repo", FILLED), GIT_REF, GIT_PATH, SPARSE_PATHS])),
        ("git", Strict(&[SOURCE_TAG, required("url", FILLED), GIT_REF, GIT_PATH, SPARSE_PATHS])),
        ("npm", Strict(&[SOURCE_TAG, required("package", FILLED)])),
        ("file", LOCAL_SOURCE),
        ("directory", LOCAL_SOURCE),
    ],
);

const SHELL: Shape = Stated(
    |node, _| node.bool() == Some(true) || node.str().is_some_and(|shell| !shell.is_empty()),
    messages::TRUE_OR_SHELL,
    r#"{"anyOf": [{"const": true}, {"type": "string", "minLength": 1}]}"#,
);

/// A handler's shape, given the two fields on which plugins and config files differ.
macro_rules! handler {
    ($timeout_ms:expr, $status_message:expr) => {
        Tagged("type", &[
            ("command", handler!(@fields $timeout_ms, $status_message, optional("async", Bool), optional("shell", SHELL), optional("timeout", POSITIVE))),
            ("process", handler!(@fields $timeout_ms, $status_message, optional("args", STRINGS))),
        ])
    };
    (@fields $timeout_ms:expr, $status_message:expr, $($extra:expr),*) => {
        open(&[
            required("command", FILLED),
            optional("enabled", Bool),
            optional("timeoutMs", $timeout_ms),
            optional("statusMessage", $status_message),
            optional("onError", OneOf(&["allow", "deny"])),
            $($extra),*
        ])
    };
}

pub const HANDLER: Shape = handler!(POSITIVE, FILLED);
const PLUGIN_HANDLER: Shape = handler!(WHOLE_POSITIVE, Str);
pub const PLUGIN_GROUP: Shape =
    open(&[optional("matcher", Str), required("hooks", FilledList(&PLUGIN_HANDLER))]);
pub const GROUPS: Shape = List(&Strict(&[optional("matcher", Str), required("hooks", FilledList(&HANDLER))]));

const EVENTS: Shape = Strict(&[
    optional("SessionStart", GROUPS),
    optional("UserPromptSubmit", GROUPS),
    optional("PreToolUse", GROUPS),
    optional("PermissionRequest", GROUPS),
    optional("PostToolUse", GROUPS),
    optional("PostToolUseFailure", GROUPS),
    optional("Stop", GROUPS),
]);
const HOOK_SETTINGS: Shape = Strict(&[
    optional("enabled", Bool),
    optional("timeoutMs", POSITIVE),
    optional("maxOutputBytes", POSITIVE),
    optional("events", EVENTS),
]);
const HOOKS: Property = optional("hooks", HOOK_SETTINGS);
/// A bad server loses only itself, so servers are checked elsewhere.
const MCP: Property = optional("mcp", open(&[]));
const SKILL: Property = optional("skill", map(&SWITCH));
const COMMAND: Property = optional("command", map(&SWITCH));

const PERMISSION: Shape = open(&[
    optional("mode", OneOf(&["plan", "build", "edit", "yolo", "guarded", "auto"])),
    optional("allowedTools", STRINGS),
    optional("disallowedTools", STRINGS),
    optional("autoApproveHighRisk", Bool),
    optional("allowMediumRiskInAuto", Bool),
]);
const NETWORK: Shape = open(&[
    optional("httpProxy", FILLED),
    optional("noProxy", FILLED),
    optional("caCertFile", FILLED),
    optional("timeout", POSITIVE),
]);
const FEATURES: Shape = open(&[
    optional("compact", Bool),
    optional("rewind", Bool),
    optional("subagent", Bool),
    optional("memory", Bool),
    optional("skill", Bool),
    optional("mcp", Bool),
]);
const LOGGING: Shape = open(&[
    optional("level", OneOf(&["debug", "info", "warn", "error"])),
    optional("format", OneOf(&["text", "json"])),
]);
const UI: Shape = open(&[
    optional("locale", OneOf(&["auto", "en-US", "zh-CN"])),
    optional("theme", OneOf(&["auto", "dark", "light"])),
]);
const MODEL_ANOMALY_GUARD: Shape = open(&[
    optional("toolCallWarningThreshold", WHOLE_POSITIVE),
    optional("repeatedToolCallWarningThreshold", WHOLE_POSITIVE),
    optional("maxBudgetWarningsPerTurn", WHOLE),
]);
const SKILLS: Shape = Object(
    &[
        optional("enabled", Bool),
        optional("includeInstructions", Bool),
        optional("metadataBudget", POSITIVE),
        optional("roots", STRINGS),
    ],
    &SWITCH,
);
const PLUGINS: Shape = open(&[
    optional("enabled", Bool),
    optional("dirs", FOLDERS),
    optional("suppressedBuiltins", FOLDERS),
    ENABLED_PLUGINS,
    optional("options", map(&map(&PLAIN_VALUE))),
    optional("extraKnownMarketplaces", map(&Strict(&[required("source", MARKETPLACE_SOURCE)]))),
]);

pub const USER_FIELDS: &[Property] = &[
    optional("$schema", Str),
    optional("permission", PERMISSION),
    optional("storage", open(&[optional("dir", FILLED), optional("sessionDbPath", FILLED)])),
    optional("network", NETWORK),
    optional("features", FEATURES),
    optional("memory", open(&[optional("use", Bool)])),
    optional("modelStream", open(&[optional("idleTimeoutMs", POSITIVE)])),
    optional("logging", LOGGING),
    optional("ui", UI),
    optional("toolConcurrency", open(&[optional("maxConcurrency", POSITIVE)])),
    optional("modelAnomalyGuard", MODEL_ANOMALY_GUARD),
    optional("skills", SKILLS),
    optional("plugins", PLUGINS),
    MCP,
    SKILL,
    COMMAND,
    HOOKS,
];

/// What is left of a workspace file once the user-only keys are removed.
/// Under `skills` only switches remain, and they are checked by key.
pub const WORKSPACE_FIELDS: &[Property] = &[
    optional("skills", open(&[])),
    optional("plugins", open(&[ENABLED_PLUGINS, optional("dirs", Any)])),
    MCP,
    SKILL,
    COMMAND,
    HOOKS,
];

/// The fields of an object's shape.
pub fn fields_of(shape: Shape) -> &'static [Property] {
    match shape {
        Object(fields, _) | Strict(fields) => fields,
        _ => &[],
    }
}

pub fn section(fields: &'static [Property], key: &str) -> Option<&'static [Property]> {
    fields.iter().find(|field| field.key == key).map(|field| fields_of(field.shape))
}
