//! Whether a host takes a result, and what it makes of the tools listed.

use serde_json::Value;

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
        let rest = (target.client.wire.shown)(server, listed)?;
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
