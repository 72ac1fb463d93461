//! What Riot's own MCP client sends and takes.

use serde_json::{Value, json};

use crate::base::json::{self, Json};
use crate::base::schema::Shape::{self, Any, List, OrNull, Scalar, Str};
use crate::base::schema::{open, optional, required};
use crate::launch::{Carrier, Wire};
use crate::rules::messages;

/// Riot ends each description with a note of this length, which also names the server.
const NOTE_CHARS: usize = 58;

pub const WIRE: Wire = Wire {
    capabilities: "{}",
    first_id: 1,
    longest_request_ms: None,
    is_javascript: false,
    uses_fetch: false,
    most_redirects: 10,
    encodings: &["gzip", "br"],
    has_standard_events: false,
    batches: &[Carrier::Body, Carrier::Event],
    longest_line_mib: 16,
    hello: open(&[
        optional("protocolVersion", Str),
        optional("serverInfo", open(&[optional("name", Str), optional("version", Str)])),
    ]),
    page: open(&[optional("tools", List(&TOOL)), optional("nextCursor", OrNull(&Str))]),
    modern_hello: Any,
    modern_page: Any,
    shown,
};

const TOOL: Shape = open(&[
    required("name", Str),
    optional("description", OrNull(&Str)),
    optional("annotations", OrNull(&Scalar(are_hints, messages::BOOLEAN_HINTS))),
]);

fn are_hints(node: &Json, _: &str) -> bool {
    let is_flag = |hint: &Json| matches!(hint.value, json::Value::Bool(_) | json::Value::Null);
    match &node.value {
        json::Value::Object(_) => {
            ["readOnlyHint", "destructiveHint"].iter().filter_map(|key| node.get(key)).all(is_flag)
        }
        // PHP writes an empty object so, and serde reads a struct from a list.
        json::Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

fn shown(server: &str, tool: &Value) -> Option<usize> {
    let schema = match &tool["inputSchema"] {
        given @ (Value::Object(_) | Value::Bool(_)) => given.to_string(),
        _ => json!({"type": "object"}).to_string(),
    };
    let description = tool["description"].as_str().unwrap_or_default().trim();
    Some(NOTE_CHARS + [description, server, &schema].iter().map(|text| text.chars().count()).sum::<usize>())
}
