//! Connecting to MCP servers as a host would, and listing their tools.

mod channel;
mod connector;
mod findings;
mod handshake;
mod http;
mod http_client;
mod listing;
mod message;
mod stdio;
mod streams;
mod tls;

use schemars::JsonSchema;
use serde::Serialize;

use super::redact::{Redactor, error_line};
use super::{Standing, progress};
use crate::base::Machine;
use crate::launch::{Client, Route};
use crate::model::{Entry, EntryId, HostId, Inventory, Server, Severity, Transport};
use crate::rules::{Draft, live as rules, messages};
use channel::ProbeError;
use handshake::{Attempt, Opening};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProbeResult {
    Connected,
    Failed,
    /// The host may hold a sign-in that zdiag does not use.
    NeedsSignIn,
    /// It waits for approval, or zdiag cannot connect in the way that the host would.
    Skipped,
    Inactive,
}

/// What became of one server. Everything here is masked.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Probe {
    pub entry: String,
    pub host: HostId,
    pub name: String,
    pub result: ProbeResult,
    /// Why it is not connected.
    pub reason: Option<String>,
    /// Whether the host would start it without asking.
    pub approved: bool,
    pub timeout_ms: u64,
    pub connect_ms: Option<u64>,
    pub list_ms: Option<u64>,
    pub protocol_version: Option<String>,
    /// The name and version that the server gives.
    pub server: Option<String>,
    /// As the model and hook matchers see them.
    pub tools: Vec<String>,
    /// The characters in the names, descriptions and input schemas of `tools`, as the model gets them.
    pub tool_chars: Option<usize>,
    /// The end of a failed server's stderr.
    pub stderr: Option<String>,
}

/// Probes the servers among `ids` side by side.
pub fn probe(
    machine: &Machine,
    inventory: &Inventory,
    ids: &[EntryId],
    client_of: fn(&Entry) -> &'static Client,
    run_untrusted: bool,
) -> Vec<(Probe, Option<Draft<'static>>)> {
    progress::run_all(
        ids,
        progress::SIDE_BY_SIDE,
        |id| inventory[*id].full_name().into(),
        |id| probe_one(machine, inventory, *id, client_of(&inventory[*id]), run_untrusted),
    )
}

fn probe_one(
    machine: &Machine,
    inventory: &Inventory,
    id: EntryId,
    client: &'static Client,
    run_untrusted: bool,
) -> (Probe, Option<Draft<'static>>) {
    let entry = &inventory[id];
    let standing = Standing::of(machine, entry);
    let mut probe = Probe {
        entry: inventory.stable_id(id).into(),
        host: entry.host.id,
        name: entry.full_name().into(),
        result: ProbeResult::Inactive,
        reason: Some(super::why_inactive(entry)),
        approved: standing == Standing::Approved,
        timeout_ms: entry.server().map_or(0, |server| server.timeout_ms),
        connect_ms: None,
        list_ms: None,
        protocol_version: None,
        server: None,
        tools: Vec::new(),
        tool_chars: None,
        stderr: None,
    };
    let target = entry.server().and_then(|server| {
        Some(ProbeTarget { machine, entry, server, client, transport: server.transport.as_ref()? })
    });
    let draft = match target {
        _ if standing == Standing::Inactive => None,
        None => {
            probe.reason = Some(tr!("it has no command or URL", "没有可启动的目标"));
            None
        }
        Some(target) if target.server.is_withheld => {
            probe.reason = Some(tr!("a variable that it needs is not set", "它需要的变量尚未设置"));
            None
        }
        Some(_) if !standing.may_start(run_untrusted) => {
            (probe.result, probe.reason) = (ProbeResult::Skipped, Some(super::held_back(entry)));
            None
        }
        Some(target) => target.probe(&mut probe),
    };
    (probe, draft)
}

/// A server, and the host whose part is being played.
#[derive(Clone, Copy)]
struct ProbeTarget<'t> {
    machine: &'t Machine,
    entry: &'t Entry,
    server: &'t Server,
    transport: &'t Transport,
    client: &'static Client,
}

/// The change that made a failed server connect on a second try.
#[derive(Clone, Copy, Debug)]
enum Workaround {
    Legacy,
    Transport(&'static str),
}

impl ProbeTarget<'_> {
    fn route(self) -> Route {
        (self.client.route)(self.machine, self.entry, self.server)
    }

    fn probe(self, probe: &mut Probe) -> Option<Draft<'static>> {
        let redactor = Redactor::for_server(self.machine, self.transport)
            .hiding_login(self.server.network.proxy.as_deref());
        let mut attempt = Attempt::make(self, Opening::of(self));
        let workaround = self.find_workaround(&mut attempt);
        (probe.connect_ms, probe.list_ms) = (Some(attempt.connect_ms), attempt.list_ms);
        probe.protocol_version = attempt.version.as_deref().map(|version| redactor.name(version));
        probe.server = attempt.identity.as_deref().map(|identity| redactor.name(identity));
        let Some(fault) = &attempt.fault else {
            let seen_as = |tool: &listing::Tool| {
                (self.entry.host.tool_name)(&self.server.full_name, &redactor.name(&tool.name))
            };
            (probe.result, probe.reason) = (ProbeResult::Connected, None);
            probe.tools = attempt.tools.iter().map(seen_as).collect();
            probe.tool_chars = Some(attempt.tools.iter().map(|tool| tool.chars).sum());
            return findings::too_late(self, &attempt).or_else(|| findings::lost_tools(&attempt, &redactor));
        };
        probe.stderr = Some(redactor.tail(&attempt.stderr)).filter(|stderr| !stderr.is_empty());
        let draft = findings::explain(self, &attempt, fault, workaround, &redactor)
            .note(probe.stderr.as_deref().and_then(error_line).map(messages::on_stderr));
        probe.result = match draft.rule.id {
            id if id == rules::MCP_NEEDS_AUTH.id && draft.severity.is_some_and(|it| it < Severity::Error) => {
                ProbeResult::NeedsSignIn
            }
            id if id == rules::MCP_NOT_PROBED.id => ProbeResult::Skipped,
            _ => ProbeResult::Failed,
        };
        probe.reason = Some(draft.problem_text());
        Some(draft)
    }

    /// Tries the same server in the ways that people usually meant, so that a fix is known to work.
    fn find_workaround(self, attempt: &mut Attempt) -> Option<Workaround> {
        let is_hopeless = |fault: &ProbeError| {
            fault.is_refusal()
                || matches!(
                    fault,
                    ProbeError::CannotStart(_) | ProbeError::Unreachable(_) | ProbeError::Network(_)
                )
        };
        if attempt.version.is_some() || attempt.fault.as_ref().is_none_or(is_hopeless) {
            return None;
        }
        if attempt.method == handshake::DISCOVER {
            let legacy = Attempt::make(self, Opening::Initialize);
            if legacy.version.is_some() {
                return Some(Workaround::Legacy);
            }
            *attempt = legacy;
        }
        let other = match (self.transport, attempt.fault.as_ref()?) {
            (_, fault) if is_hopeless(fault) => return None,
            (Transport::Stdio(_), _) | (Transport::Http(_), ProbeError::Silent { .. }) => return None,
            (Transport::Http(remote), _) => Transport::Sse(remote.clone()),
            (Transport::Sse(remote), _) => Transport::Http(remote.clone()),
        };
        let retried = ProbeTarget { transport: &other, ..self };
        let mut openings = vec![Opening::of(retried), Opening::Initialize];
        openings.dedup();
        let connects = |opening| Attempt::make(retried, opening).version.is_some();
        openings.into_iter().any(connects).then(|| Workaround::Transport(other.id()))
    }
}
