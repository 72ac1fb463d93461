//! One try at a server: agree on a protocol version, then list the tools.

use std::collections::HashSet;
use std::time::Instant;

use serde_json::{Value, json};

use super::channel::{Channel, ProbeError};
use super::http::HttpChannel;
use super::listing::Tool;
use super::stdio::Pipes;
use super::{ProbeTarget, listing};
use crate::live::{milliseconds_since, process};
use crate::model::Transport;
use crate::rules::messages;

/// The version that has `server/discover` in place of `initialize`.
pub const MODERN: &str = "2026-07-28";
pub const DISCOVER: &str = "server/discover";
pub const INITIALIZE: &str = "initialize";
pub const INITIALIZED: &str = "notifications/initialized";
const LIST: &str = "tools/list";
const LONGEST_DISCOVERY_MS: u64 = 5_000;
const UNSUPPORTED_VERSION: i64 = -32022;

/// The first thing that a client sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Initialize,
    DiscoverOrInitialize,
    DiscoverOnly,
}

impl Opening {
    pub fn of(target: ProbeTarget) -> Self {
        match target.server.protocol_version.as_deref() {
            _ if !target.client.discovers => Self::Initialize,
            Some(MODERN) => Self::DiscoverOnly,
            Some("legacy") => Self::Initialize,
            _ if matches!(target.transport, Transport::Sse(_)) => Self::Initialize,
            _ => Self::DiscoverOrInitialize,
        }
    }
}

/// How far a try got. Nothing here is masked yet.
#[derive(Default)]
pub struct Attempt {
    /// The last request made, and the time that it was allowed.
    pub method: &'static str,
    pub limit_ms: u64,
    /// That limit is the client's own, which no setting lengthens.
    pub is_limit_fixed: bool,
    pub connect_ms: u64,
    pub list_ms: Option<u64>,
    /// Set once the handshake is done.
    pub version: Option<String>,
    pub identity: Option<String>,
    pub tools: Vec<Tool>,
    /// The tools that the host drops from the list for a faulty `x-mcp-header`.
    pub dropped: Vec<String>,
    /// The host would stop listing before the end.
    pub is_cut: bool,
    pub fault: Option<ProbeError>,
    pub stderr: String,
}

impl Attempt {
    pub fn make(target: ProbeTarget, opening: Opening) -> Self {
        let mut dialogue = Dialogue {
            target,
            channel: None,
            next_id: target.client.wire.first_id,
            attempt: Self::default(),
        };
        let start = Instant::now();
        let has_tools = dialogue.connect(opening);
        dialogue.attempt.connect_ms = milliseconds_since(start);
        let listed = has_tools.and_then(|has_tools| {
            let start = Instant::now();
            let listed = if has_tools { dialogue.list_tools() } else { Ok(()) };
            dialogue.attempt.list_ms = has_tools.then(|| milliseconds_since(start));
            listed
        });
        let stderr = dialogue.channel.map(|channel| channel.stderr()).unwrap_or_default();
        Self { fault: listed.err(), stderr, ..dialogue.attempt }
    }
}

struct Dialogue<'t> {
    target: ProbeTarget<'t>,
    channel: Option<Box<dyn Channel>>,
    next_id: u64,
    attempt: Attempt,
}

impl Dialogue<'_> {
    /// The open channel, or a new one.
    fn channel(&mut self, deadline: Instant) -> Result<&mut Box<dyn Channel>, ProbeError> {
        let ProbeTarget { machine, server, transport, .. } = self.target;
        let client = self.target.client;
        let channel: Box<dyn Channel> = match (self.channel.take(), transport) {
            (Some(open), _) => open,
            (None, Transport::Stdio(stdio)) => {
                Box::new(Pipes::open(machine, &(client.invocation)(machine, server, stdio), client.wire)?)
            }
            (None, Transport::Http(remote)) => Box::new(HttpChannel::streamable(self.target, remote)?),
            (None, Transport::Sse(remote)) => Box::new(HttpChannel::sse(self.target, remote, deadline)?),
        };
        Ok(self.channel.insert(channel))
    }

    fn request(
        &mut self,
        method: &'static str,
        params: Value,
        deadline: Instant,
    ) -> Result<Value, ProbeError> {
        let client = self.target.client;
        let id = if method == DISCOVER { json!("server-discover-probe-1") } else { json!(self.next_id) };
        self.next_id += u64::from(id.is_number());
        let mut request = json!({"jsonrpc": "2.0", "id": id, "method": method});
        if params != json!({}) || !client.wire.is_javascript {
            request["params"] = params;
        }
        let is_modern = method == DISCOVER || self.is_modern();
        if is_modern {
            request["params"]["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": MODERN,
                "io.modelcontextprotocol/clientInfo": self.client_info(),
                "io.modelcontextprotocol/clientCapabilities": self.capabilities(),
            });
        }
        self.attempt.method = method;
        let channel = self.channel(deadline)?;
        if is_modern {
            channel.speak(MODERN);
        }
        let own_limit = client.wire.longest_request_ms.filter(|_| method != DISCOVER);
        let own_limit = own_limit.filter(|limit_ms| process::after(*limit_ms) < deadline);
        let result = channel.request(&request, client, own_limit.map_or(deadline, process::after));
        if let (Err(ProbeError::Silent { .. }), Some(limit_ms)) = (&result, own_limit) {
            (self.attempt.limit_ms, self.attempt.is_limit_fixed) = (limit_ms, true);
        }
        result
    }

    fn is_modern(&self) -> bool {
        self.attempt.version.as_deref() == Some(MODERN)
    }

    fn capabilities(&self) -> Value {
        (self.target.client.wire.capabilities)(self.target.entry.host)
    }

    fn client_info(&self) -> Value {
        let host = self.target.entry.host;
        json!({"name": host.id, "version": host.release})
    }

    /// Whether the host would go on to ask for tools.
    fn connect(&mut self, opening: Opening) -> Result<bool, ProbeError> {
        let timeout_ms = self.target.server.timeout_ms;
        let deadline = process::after(timeout_ms);
        let discovered = match opening {
            Opening::Initialize => None,
            Opening::DiscoverOnly => Some(self.discover(timeout_ms)?),
            Opening::DiscoverOrInitialize => match self.discover(LONGEST_DISCOVERY_MS.min(timeout_ms / 2)) {
                Err(fault) if !self.falls_back_after(&fault) => return Err(fault),
                discovered => discovered.ok(),
            },
        };
        // Discovery has a process of its own, so a stdio server starts twice.
        if discovered.is_none() || matches!(self.target.transport, Transport::Stdio(_)) {
            self.channel = None;
        }
        self.attempt.limit_ms = timeout_ms;
        let hello = discovered.map_or_else(|| self.initialize(deadline), Ok)?;
        let info = hello.get("serverInfo").unwrap_or(&hello["_meta"]["io.modelcontextprotocol/serverInfo"]);
        self.attempt.identity = info["name"]
            .as_str()
            .map(|name| format!("{name} {}", info["version"].as_str().unwrap_or_default()).trim().into());
        Ok(!self.target.client.is_strict || !hello["capabilities"]["tools"].is_null())
    }

    fn discover(&mut self, limit_ms: u64) -> Result<Value, ProbeError> {
        self.attempt.limit_ms = limit_ms;
        let mut ask = || self.request(DISCOVER, json!({}), process::after(limit_ms));
        let hello = match ask() {
            Err(fault) if versions_wanted(&fault).contains(&MODERN.into()) => ask(),
            answer => answer,
        }?;
        let versions = hello["supportedVersions"].as_array();
        let problem = match versions.is_some_and(|versions| versions.contains(&MODERN.into())) {
            true => listing::problem(&hello, self.target.client.wire.modern_hello),
            false => Some(messages::version_unspoken(MODERN).to_string()),
        };
        if let Some(message) = problem {
            return Err(ProbeError::Rpc { code: 0, message, supported: Vec::new() });
        }
        self.attempt.version = Some(MODERN.into());
        Ok(hello)
    }

    fn falls_back_after(&self, fault: &ProbeError) -> bool {
        match fault {
            ProbeError::CannotStart(_) => false,
            _ if versions_wanted(fault).iter().any(|version| version.as_str() >= MODERN) => false,
            ProbeError::Rpc { .. } => true,
            ProbeError::Status(refusal) => refusal.status < 500 && !fault.is_refusal(),
            _ => matches!(self.target.transport, Transport::Stdio(_)),
        }
    }

    fn initialize(&mut self, deadline: Instant) -> Result<Value, ProbeError> {
        let client = self.target.client;
        let params = json!({
            "protocolVersion": client.offers,
            "capabilities": self.capabilities(),
            "clientInfo": self.client_info(),
        });
        let hello = self.request(INITIALIZE, params, deadline)?;
        if let Some(problem) = listing::problem(&hello, client.wire.hello) {
            return Err(ProbeError::unusable(problem));
        }
        let version = hello["protocolVersion"].as_str().unwrap_or_default();
        if client.accepts.is_some_and(|accepted| !accepted.contains(&version)) {
            return Err(ProbeError::Unusable(messages::VERSION_UNSUPPORTED.to_string(), version.into()));
        }
        self.attempt.method = INITIALIZED;
        let channel = self.channel(deadline)?;
        channel.speak(version);
        let sent = channel.send(&json!({"jsonrpc": "2.0", "method": INITIALIZED}), deadline);
        if client.is_strict {
            sent?;
        }
        self.attempt.version = Some(version.into());
        Ok(hello)
    }

    fn list_tools(&mut self) -> Result<(), ProbeError> {
        let client = self.target.client;
        self.attempt.limit_ms = client.page_timeout_ms.unwrap_or(self.target.server.timeout_ms);
        let for_all_pages = process::after(self.attempt.limit_ms);
        let (mut params, mut cursors) = (json!({}), HashSet::new());
        for _ in 0..client.most_pages {
            let page =
                self.request(LIST, params, client.page_timeout_ms.map_or(for_all_pages, process::after))?;
            listing::check(&page, client, self.is_modern())?;
            let sends_headers = self.is_modern() && !matches!(self.target.transport, Transport::Stdio(_));
            for listed in page["tools"].as_array().into_iter().flatten() {
                if client.most_tools == Some(self.attempt.tools.len()) {
                    self.attempt.is_cut = true;
                    return Ok(());
                }
                let Some(tool) = Tool::shown(self.target, listed) else { continue };
                match sends_headers && !listing::header_params_are_sound(&listed["inputSchema"]) {
                    true => self.attempt.dropped.push(tool.name),
                    false => self.attempt.tools.push(tool),
                }
            }
            match page["nextCursor"].as_str().filter(|cursor| client.is_strict || !cursor.is_empty()) {
                Some(cursor) if cursors.insert(cursor.to_owned()) => params = json!({"cursor": cursor}),
                _ => return Ok(()),
            }
        }
        self.attempt.is_cut = true;
        client
            .most_tools
            .map(drop)
            .ok_or_else(|| ProbeError::unusable(messages::too_many_pages(client.most_pages)))
    }
}

/// The protocol versions that a server names as it turns down the one offered.
fn versions_wanted(fault: &ProbeError) -> Vec<String> {
    match fault {
        ProbeError::Rpc { code: UNSUPPORTED_VERSION, supported, .. } => supported.clone(),
        ProbeError::Status(refusal) => serde_json::from_str::<Value>(&refusal.body)
            .map(|body| versions_wanted(&ProbeError::of_error(&body["error"])))
            .unwrap_or_default(),
        _ => Vec::new(),
    }
}
