//! What ZCode's MCP client, `@modelcontextprotocol/client`, sends and takes.

use serde_json::{Value, json};

use crate::base::schema::Shape::{self, Any, Bool, List, OneOf, Str};
use crate::base::schema::{STRINGS, WHOLE, map, open, optional, required};
use crate::launch::{Carrier, Wire};
use crate::model::Profile;
use crate::rules::differences::APP_TOOLS;

pub const WIRE: Wire = Wire {
    capabilities,
    first_id: 0,
    longest_request_ms: Some(60_000),
    is_javascript: true,
    uses_fetch: true,
    skips_proxy: super::network::skips_proxy,
    most_redirects: 20,
    encodings: &["gzip", "x-gzip", "deflate", "br"],
    has_standard_events: true,
    batches: &[Carrier::Body],
    longest_line_mib: 10,
    hello: open(&[
        required("protocolVersion", Str),
        required("capabilities", CAPABILITIES),
        required("serverInfo", SERVER_INFO),
        optional("instructions", Str),
    ]),
    page: open(&[required("tools", List(&TOOL)), optional("nextCursor", Str)]),
    modern_hello: open(&[
        required("supportedVersions", STRINGS),
        required("capabilities", CAPABILITIES),
        optional("instructions", Str),
    ]),
    modern_page: open(&[
        required("resultType", OneOf(&["complete"])),
        required("ttlMs", WHOLE),
        required("cacheScope", OneOf(&["public", "private"])),
        required("tools", List(&MODERN_TOOL)),
        optional("nextCursor", Str),
    ]),
    shown,
};

const OBJECT: Shape = map(&Any);
const CHANGING_LIST: Shape = open(&[optional("listChanged", Bool)]);
const CAPABILITIES: Shape = open(&[
    optional("tools", CHANGING_LIST),
    optional("prompts", CHANGING_LIST),
    optional("resources", open(&[optional("subscribe", Bool), optional("listChanged", Bool)])),
    optional("logging", OBJECT),
    optional("completions", OBJECT),
    optional("tasks", OBJECT),
    optional("experimental", map(&OBJECT)),
    optional("extensions", map(&OBJECT)),
]);
const ICONS: Shape = List(&open(&[
    required("src", Str),
    optional("mimeType", Str),
    optional("sizes", STRINGS),
    optional("theme", OneOf(&["light", "dark"])),
]));
const SERVER_INFO: Shape = open(&[
    required("name", Str),
    required("version", Str),
    optional("title", Str),
    optional("description", Str),
    optional("websiteUrl", Str),
    optional("icons", ICONS),
]);
const ANNOTATIONS: Shape = open(&[
    optional("title", Str),
    optional("readOnlyHint", Bool),
    optional("destructiveHint", Bool),
    optional("idempotentHint", Bool),
    optional("openWorldHint", Bool),
]);
const SCHEMA: Shape = open(&[
    required("type", OneOf(&["object"])),
    optional("properties", OBJECT),
    optional("required", STRINGS),
]);
const MODERN_SCHEMA: Shape = open(&[optional("$schema", Str)]);

macro_rules! tool {
    ($schema:expr $(, $more:expr)?) => {
        open(&[
            required("name", Str),
            optional("title", Str),
            optional("description", Str),
            optional("icons", ICONS),
            optional("annotations", ANNOTATIONS),
            required("inputSchema", $schema),
            optional("outputSchema", $schema),
            optional("_meta", OBJECT),
            $($more)?
        ])
    };
}
const EXECUTION: Shape = open(&[optional("taskSupport", OneOf(&["required", "optional", "forbidden"]))]);
const TOOL: Shape = tool!(SCHEMA, optional("execution", EXECUTION));
const MODERN_TOOL: Shape = tool!(MODERN_SCHEMA);

fn capabilities(host: &Profile) -> Value {
    if host.predates(&APP_TOOLS) {
        return json!({});
    }
    json!({"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}})
}

fn shown(host: &Profile, _server: &str, tool: &Value) -> Option<usize> {
    let is_for = |user: &str| {
        tool["_meta"]["ui"]["visibility"].as_array().is_some_and(|users| users.contains(&user.into()))
    };
    if is_for("app") && !is_for("model") && !host.predates(&APP_TOOLS) {
        return None;
    }
    let mut schema = tool["inputSchema"].clone();
    if let Some(members) = schema.as_object_mut()
        && !members.get("properties").is_some_and(Value::is_object)
    {
        members.insert("properties".into(), json!({}));
    }
    let description = tool["description"].as_str().unwrap_or_default();
    Some(description.chars().count() + schema.to_string().chars().count())
}
