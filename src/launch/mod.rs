//! How a host starts servers and hooks and reads their answers: what `hosts` tells `live`.

mod reading;
mod route;
mod sample;

use std::path::{Path, PathBuf};

use crate::base::{Machine, Os, Shape};
use crate::model::{Difference, Entry, Event, Hook, Profile, Server, Stdio};
pub use reading::{Effect, HookOutcome, ParsedReply, Reply};
pub use route::{Route, Trust, is_in_domain};
pub use sample::{Payload, Sample};

#[derive(Debug)]
pub struct Runtime {
    pub servers: Client,
    pub hooks: Runner,
}

/// How a host's MCP client behaves.
#[derive(Debug)]
pub struct Client {
    pub invocation: fn(&Machine, &Server, &Stdio) -> Invocation,
    pub route: fn(&Machine, &Entry, &Server) -> Route,
    /// Before this difference, a session does without the servers that take longer than this.
    pub session_wait_ms: Option<(&'static Difference, u64)>,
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
    /// What it takes off the ends of stdout. Only JavaScript counts a BOM as white space.
    pub trim: fn(&str) -> &str,
    pub read: fn(&Event, &Reply) -> ParsedReply,
}

/// What a message arrives in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    Line,
    Body,
    Event,
}

/// What an MCP client sends and takes, where the specification leaves room or the client strays.
#[derive(Debug)]
pub struct Wire {
    /// What a release says that it can do. Servers offer tools accordingly.
    pub capabilities: fn(&Profile) -> serde_json::Value,
    pub first_id: u64,
    /// No request waits longer, whatever the server's timeout.
    pub longest_request_ms: Option<u64>,
    /// It reads with `JSON.parse`, takes `"1"` for the id 1, and leaves out empty `params`.
    pub is_javascript: bool,
    /// It calls with `fetch`, which refuses some URLs and headers, and drops a body's BOM. Its TLS is Node's.
    pub uses_fetch: bool,
    /// Whether one item of its list of hosts that need no proxy covers a URL.
    pub skips_proxy: fn(item: &str, &url::Url) -> bool,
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
    pub shown: fn(&Profile, server: &str, tool: &serde_json::Value) -> Option<usize>,
}

/// A child's variables. On Windows their names ignore case.
#[derive(Clone, Debug)]
pub struct Environment {
    pub variables: Vec<(String, String)>,
    ignores_case: bool,
}

impl Environment {
    /// The variables of this machine whose names `passes` accepts, with the home folder that is diagnosed.
    pub fn inherited(machine: &Machine, passes: impl Fn(&str) -> bool) -> Self {
        let ignores_case = machine.os == Os::Windows;
        let variables = machine.variables().clone().into_iter().filter(|(name, _)| passes(name)).collect();
        let home = if ignores_case { "USERPROFILE" } else { "HOME" };
        Self { variables, ignores_case }.with([(home, machine.home.to_string_lossy())])
    }

    pub fn with(mut self, more: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        for (name, value) in more {
            let name = name.into();
            if let Some(index) = self.position(&name) {
                self.variables.remove(index);
            }
            self.variables.push((name, value.into()));
        }
        self
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.position(name).map(|index| self.variables[index].1.as_str())
    }

    fn position(&self, name: &str) -> Option<usize> {
        let is_same = |known: &str| known == name || (self.ignores_case && known.eq_ignore_ascii_case(name));
        self.variables.iter().position(|(known, _)| is_same(known))
    }
}

/// What a host would start. It holds secrets, and is never printed.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub program: String,
    pub arguments: Vec<String>,
    /// Windows gets the arguments unquoted, as cmd.exe needs them.
    pub verbatim: bool,
    pub cwd: PathBuf,
    pub environment: Environment,
}

impl Invocation {
    pub fn new(program: &str, arguments: &[impl AsRef<str>], cwd: &Path, environment: Environment) -> Self {
        let arguments = arguments.iter().map(|argument| argument.as_ref().to_owned()).collect();
        Self { program: program.into(), arguments, verbatim: false, cwd: cwd.to_owned(), environment }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::machine::testing;

    #[test]
    fn a_variable_replaces_one_of_another_case_on_windows_only() {
        let path_after_override = |os| {
            let environment = Environment::inherited(&testing::machine(os, &[]).1, |_| true);
            environment.with([("Path", "mine")]).get("PATH") == Some("mine")
        };
        assert_eq!([Os::Windows, Os::Linux].map(path_after_override), [true, false]);
    }
}
