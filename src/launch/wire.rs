//! What one host's MCP client sends and takes, where the specification leaves room or the client strays.

use crate::base::schema::Shape;

/// What a message arrives in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    Line,
    Body,
    Event,
}

#[derive(Debug)]
pub struct Wire {
    /// What it says that it can do, as JSON. Servers offer tools accordingly.
    pub capabilities: &'static str,
    pub first_id: u64,
    /// No request waits longer, whatever the server's timeout.
    pub longest_request_ms: Option<u64>,
    /// It reads with `JSON.parse`, takes `"1"` for the id 1, and leaves out empty `params`.
    pub is_javascript: bool,
    /// It calls with `fetch`, which refuses some URLs and headers, and drops a body's BOM.
    pub uses_fetch: bool,
    pub most_redirects: usize,
    /// The values of `content-encoding` that it undoes.
    pub encodings: &'static [&'static str],
    /// It reads event streams by their standard: a BOM, CR as a line end, event names and resumption.
    pub has_standard_events: bool,
    /// Where it takes a list of messages.
    pub batches: &'static [Carrier],
    pub longest_line_mib: u64,
    /// The shapes of the results of `initialize` and `tools/list`.
    pub hello: Shape,
    pub page: Shape,
    /// Those of `server/discover`, and of `tools/list` after it.
    pub modern_hello: Shape,
    pub modern_page: Shape,
    /// The characters of a tool's description and schema as the model gets them. `None` if it gets neither.
    pub shown: fn(server: &str, tool: &serde_json::Value) -> Option<usize>,
}
