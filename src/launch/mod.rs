//! How a host starts servers and hooks and reads their answers: what `hosts` tells `live`.

mod invocation;
mod live_draft;
pub mod log;
mod reading;
mod sample;
mod wire;

use crate::base::Machine;
use crate::model::{Entry, Event, Hook, Server, Stdio};
pub use invocation::{Environment, Invocation};
pub use live_draft::LiveDraft;
pub use reading::{Effect, HookOutcome, ParsedReply, Reply};
pub use sample::{Payload, Sample};
pub use wire::{Carrier, Wire};

#[derive(Debug)]
pub struct Runtime {
    pub servers: Client,
    pub hooks: Runner,
    pub log: Option<log::LogFormat>,
}

/// How a host's MCP client behaves.
#[derive(Debug)]
pub struct Client {
    pub invocation: fn(&Machine, &Server, &Stdio) -> Invocation,
    /// It tries `server/discover` before `initialize`, unless `protocolVersion` says otherwise.
    pub discovers: bool,
    /// The version that `initialize` offers.
    pub offers: &'static str,
    /// The versions that it takes in return. `None` takes any.
    pub accepts: Option<&'static [&'static str]>,
    /// It holds servers to the specification: envelopes, content types, capabilities, tools and SSE origins.
    pub is_strict: bool,
    /// A limit for each page of tools, in place of the server's timeout for all of them.
    pub page_timeout_ms: Option<u64>,
    pub most_pages: usize,
    /// It keeps this many tools, and what it has after `most_pages`. `None` fails there instead.
    pub most_tools: Option<usize>,
    /// The key that lengthens a server's timeout.
    pub timeout_key: Option<&'static str>,
    /// A 401 starts a sign-in, unless an `Authorization` header is set.
    pub has_oauth: bool,
    pub wire: &'static Wire,
}

/// How a host runs hooks.
#[derive(Debug)]
pub struct Runner {
    /// What a hook gets on stdin, with one name for each of `twins`.
    pub payload: fn(&Sample) -> Payload,
    /// Keys that are sent under a second name too.
    pub twins: &'static [[&'static str; 2]],
    /// The text of the file at `transcript_path`.
    pub transcript: fn(&Payload) -> String,
    /// The error says why the host would not start it.
    pub invocation: fn(&Machine, &Entry, &Hook, &Payload) -> Result<Invocation, String>,
    pub timeout_ms: fn(&Event, subject: Option<&str>, &Hook) -> u64,
    /// Hooks run side by side, and a repeated command once. Otherwise each runs, in turn.
    pub is_parallel: bool,
    /// How long a hook's children may hold its pipes after it exits. `None` waits out the timeout.
    pub linger_ms: Option<u64>,
    /// How much of stdout is read, unless the hook has a limit of its own.
    pub output_bytes: u64,
    pub read: fn(&Event, &Reply) -> ParsedReply,
}
