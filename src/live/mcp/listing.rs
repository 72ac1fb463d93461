//! Whether a host takes a result, and what it makes of the tools listed.

use std::collections::HashSet;

use serde_json::Value;
use ureq::http::HeaderName;

use super::ProbeTarget;
use super::channel::ProbeError;
use crate::base::{Shape, json};
use crate::launch::Client;

pub struct Tool {
    /// As the server gives it.
    pub name: String,
    /// The size of its name, description and input schema, as the model gets them.
    pub chars: usize,
}

impl Tool {
    /// `None` for a tool that is not meant for the model.
    pub fn shown(target: ProbeTarget, listed: &Value) -> Option<Self> {
        let (server, name) = (&target.server.full_name, listed["name"].as_str()?);
        let rest = (target.client.wire.shown)(target.entry.host, server, listed)?;
        Some(Self { name: name.into(), chars: (target.entry.host.tool_name)(server, name).len() + rest })
    }
}

/// The first way in which a result breaks its shape.
pub fn problem(result: &Value, shape: Shape) -> Option<String> {
    let text = result.to_string();
    let root = json::parse(&text).root?;
    shape.check(&text, &root, "result").iter().find_map(|violation| violation.requirement())
}

pub fn check(page: &Value, client: &Client, is_modern: bool) -> Result<(), ProbeError> {
    let tools = page["tools"].as_array().into_iter().flatten();
    let mut without_schema = tools.filter(|tool| client.is_strict && tool["inputSchema"]["type"] != "object");
    if let Some(name) = without_schema.find_map(|tool| tool["name"].as_str()) {
        return Err(ProbeError::ToolWithoutSchema(name.into()));
    }
    let shape = if is_modern { client.wire.modern_page } else { client.wire.page };
    problem(page, shape).map_or(Ok(()), |problem| Err(ProbeError::unusable(problem)))
}

/// Keywords that hold a schema or a list of them, and those that hold schemas by name.
const HOLDERS: &[&str] = &[
    "items",
    "prefixItems",
    "contains",
    "additionalProperties",
    "unevaluatedProperties",
    "unevaluatedItems",
    "propertyNames",
    "oneOf",
    "anyOf",
    "allOf",
    "not",
    "if",
    "then",
    "else",
];
const NAMED_HOLDERS: &[&str] = &["patternProperties", "dependentSchemas", "$defs", "definitions"];

/// `x-mcp-header` has a parameter sent as an HTTP header. Each must be a header name, used once, on a plain
/// value that is reached through `properties` alone.
pub fn header_params_are_sound(input_schema: &Value) -> bool {
    let (mut unvisited, mut names) = (vec![(input_schema, true)], HashSet::new());
    while let Some((schema, is_reachable)) = unvisited.pop() {
        if let Some(declared) = schema.get("x-mcp-header") {
            let is_plain =
                matches!(schema["type"].as_str(), Some("string" | "integer" | "number" | "boolean"));
            let name = declared.as_str().and_then(|name| HeaderName::try_from(name).ok());
            if !(is_reachable && is_plain && name.is_some_and(|name| names.insert(name.to_string()))) {
                return false;
            }
        }
        let named = |key: &str| schema[key].as_object().into_iter().flat_map(|members| members.values());
        let held = |key: &str| {
            schema.get(key).map(|one| one.as_array().map_or(std::slice::from_ref(one), Vec::as_slice))
        };
        let others = HOLDERS.iter().filter_map(|key| held(key)).flatten();
        let others = others.chain(NAMED_HOLDERS.iter().flat_map(|key| named(key)));
        unvisited.extend(others.map(|inner| (inner, false)));
        unvisited.extend(named("properties").map(|inner| (inner, is_reachable)));
    }
    true
}
