//! What Riot's own MCP client sends and takes.

use serde_json::{Value, json};
use url::Url;

use crate::base::schema::Shape::{self, Any, List, OrNull, Scalar, Str};
use crate::base::schema::{open, optional, required};
use crate::base::{Json, Machine, json};
use crate::launch::{Carrier, Route, Wire, is_in_domain};
use crate::model::Profile;
use crate::rules::messages;

/// Riot ends each description with a note of this length, which also names the server.
const NOTE_CHARS: usize = 58;

pub const WIRE: Wire = Wire {
    capabilities: |_| json!({}),
    first_id: 1,
    longest_request_ms: None,
    is_javascript: false,
    uses_fetch: false,
    skips_proxy,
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

fn shown(_: &Profile, server: &str, tool: &Value) -> Option<usize> {
    let schema = match &tool["inputSchema"] {
        given @ (Value::Object(_) | Value::Bool(_)) => given.to_string(),
        _ => json!({"type": "object"}).to_string(),
    };
    let description = tool["description"].as_str().unwrap_or_default().trim();
    Some(NOTE_CHARS + [description, server, &schema].iter().map(|text| text.chars().count()).sum::<usize>())
}

/// Riot's HTTP library takes the usual proxy variables, and trusts only the public authorities.
pub fn route(machine: &Machine) -> Route {
    let variable = |name: &str| {
        let value = machine.variable(name).or(machine.variable(&name.to_ascii_lowercase()));
        value.filter(|value| !value.is_empty()).map(String::from)
    };
    Route {
        http_proxy: variable("HTTP_PROXY").or(variable("ALL_PROXY")),
        https_proxy: variable("HTTPS_PROXY").or(variable("ALL_PROXY")),
        no_proxy: variable("NO_PROXY").unwrap_or_default(),
        ..Route::default()
    }
}

/// An item is a domain, an address or a range such as `10.0.0.0/8`.
fn skips_proxy(item: &str, url: &Url) -> bool {
    let address =
        url.host_str().and_then(|host| host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().ok());
    match item.parse::<ipnet::IpNet>() {
        Ok(range) => address.is_some_and(|address| range.contains(&address)),
        Err(_) => is_in_domain(url, item),
    }
}
