//! One hook handler, and the facts about a host that decide when it fires.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::{Declaration, Difference};
use crate::base::Span;
use crate::base::posix::CommandList;
use crate::base::syntax::matcher::Flavor;

#[derive(Debug)]
pub struct Hook {
    pub declared: Declaration,
    /// The group's matcher, and where its value is written.
    pub matcher: Option<(String, Span)>,
    pub launch: Launch,
    pub timeout_ms: u64,
    pub max_output_bytes: Option<u64>,
    /// The host does not wait for it, or read its result.
    pub background: bool,
    /// The host's terminal never runs it.
    pub desktop_only: bool,
    /// A failure counts as a block.
    pub fails_closed: bool,
    /// What the host puts in place of `${NAME}`. Values that exist only in a session are absent.
    pub variables: Vec<(&'static str, String)>,
    /// The script that it plainly runs, once the checks have found one.
    pub script: Option<PathBuf>,
    /// Its command as `sh` reads it, once a check has asked.
    pub parsed: OnceLock<CommandList>,
}

/// A handler's command, as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Launch {
    /// A line for the system's shell, or for the one named.
    Shell {
        line: String,
        shell: Option<String>,
    },
    Program {
        program: String,
        arguments: Vec<String>,
    },
}

impl Hook {
    pub fn command(&self) -> &str {
        match &self.launch {
            Launch::Shell { line, .. } => line,
            Launch::Program { program, .. } => program,
        }
    }

    pub fn arguments(&self) -> &[String] {
        match &self.launch {
            Launch::Shell { .. } => &[],
            Launch::Program { arguments, .. } => arguments,
        }
    }

    /// The command and each of its arguments, unmasked.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.command()).chain(self.arguments().iter().map(String::as_str))
    }

    /// The command with its arguments, unmasked.
    pub fn line(&self) -> String {
        Vec::from_iter(self.words()).join(" ")
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone())
    }

    pub fn shown_command(&self) -> String {
        self.declared.source.shown(self.command()).into()
    }

    pub fn shown_matcher(&self) -> Option<String> {
        self.matcher.as_ref().map(|(matcher, _)| self.declared.source.shown(matcher).into())
    }

    pub fn shown_arguments(&self) -> Vec<String> {
        self.declared.shown_arguments(self.arguments().iter().map(String::as_str))
    }

    /// The command with its arguments, masked.
    pub fn shown_line(&self) -> String {
        std::iter::once(self.shown_command()).chain(self.shown_arguments()).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Debug)]
pub struct HookDialect {
    pub events: &'static [Event],
    pub tools: &'static [&'static str],
    /// Names that a matcher treats as one.
    pub aliases: &'static [[&'static str; 2]],
    /// The start of the names of tools that `tools` leaves out.
    pub unlisted_tools: &'static [&'static str],
    pub flavor: Flavor,
    /// Variables that people expect, but that the host sets for some hooks or none.
    pub doubtful_variables: &'static [&'static str],
    /// Hooks start wherever the agent's last `cd` left it.
    pub follows_cd: bool,
    /// No hook runs for a subagent's tool calls.
    pub skips_subagents: bool,
    /// The key under which [`FILE_TOOLS`] send their file.
    pub path_key: &'static str,
    pub additions: &'static [Addition],
}

pub const FILE_TOOLS: [&str; 3] = ["Read", "Write", "Edit"];
/// The keys under which one agent or another sends a tool's file, the usual one first.
pub const PATH_KEYS: [&str; 2] = ["file_path", "path"];

/// An event, or one subject of it, that old releases never send.
#[derive(Debug)]
pub struct Addition {
    pub difference: &'static Difference,
    pub event: &'static str,
    pub subject: Option<&'static str>,
}

#[derive(Debug)]
pub struct Event {
    pub name: &'static str,
    pub subject: Subject,
    pub can_block: bool,
}

/// What an event's matcher is tested against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Tool,
    OneOf(&'static [&'static str]),
    /// The matcher is ignored.
    Nothing,
}

impl HookDialect {
    pub fn event(&self, name: &str) -> Option<&'static Event> {
        self.events.iter().find(|event| event.name == name)
    }

    /// The difference that brought this event, or this subject of it.
    pub fn addition(&self, event: &str, subject: Option<&str>) -> Option<&'static Difference> {
        let is_it =
            |added: &&Addition| added.event == event && (added.subject.is_none() || added.subject == subject);
        self.additions.iter().find(is_it).map(|added| added.difference)
    }

    pub fn can_block(&self, event: &str) -> bool {
        self.event(event).is_some_and(|event| event.can_block)
    }

    pub fn event_names(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.events.iter().map(|event| event.name)
    }
}
