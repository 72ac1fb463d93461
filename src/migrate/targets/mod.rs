//! Writing the neutral model in a host's dialect. Nothing here decides whether the result loads: the
//! engine is asked that afterwards.

mod instructions;
mod plugin;
mod prompts;
mod riot;
mod subagent;
mod zcode;

use std::path::{Path, PathBuf};

use serde_json::json;

use super::item::{Content, Hook, Item, ItemLocation, Plugin, Server, Transport};
use super::planned_write::{self, PlannedWrite, Write};
use super::{Agent, Note, Reason, Route};
use crate::base::Machine;
use crate::checks;
use crate::engine::Report;
use crate::fix::gate::{Gate, Risk};
use crate::hosts::Host;
use crate::model::{Kind, Launch, PATH_KEYS, Profile, Scope, Subject};

/// An event that a host may lack, and what comes closest, best first.
const NEAREST_EVENTS: [(&str, &str); 10] = [
    ("Notification", "PermissionRequest"),
    ("Notification", "Stop"),
    ("SessionEnd", "Stop"),
    ("StopFailure", "Stop"),
    ("SubagentStart", "PreToolUse"),
    ("SubagentStop", "PostToolUse"),
    ("PostCompact", "SessionStart"),
    ("Setup", "SessionStart"),
    ("PermissionRequest", "PreToolUse"),
    ("PostToolUseFailure", "PostToolUse"),
];

/// The hosts that can be written for. The first is the default.
pub static ALL: [&HostFormat; 2] = [&zcode::FORMAT, &riot::FORMAT];

type Convert<T> = fn(&mut Writer, &T) -> Result<PlannedWrite, Reason>;

/// How one host wants its files. No other code in `migrate` tells hosts apart.
pub struct HostFormat {
    pub host: &'static Host,
    /// Names of the folders that hold its files. The first is a project's.
    pub folders: [&'static str; 2],
    user_folder: fn(&Target) -> PathBuf,
    server: Convert<Server>,
    hook: Convert<Hook>,
    plugin: Convert<Plugin>,
    has_subagents: bool,
    /// The key and value that make a failed hook block on this event, if the host has them.
    fail_closed: fn(&Profile, event: &str) -> Option<(&'static str, &'static str)>,
    /// It honours `disable-model-invocation`.
    has_manual_skills: bool,
    skills_take_arguments: bool,
    skill_folder_variable: &'static str,
    /// It does not look for skills in folders of these names.
    skipped_folders: &'static [&'static str],
    /// In UTF-16 units.
    longest_description: usize,
    longest_command_name: usize,
    /// A command's name must be in lower-case ASCII.
    has_ascii_names: bool,
    /// It hands a command's shell steps to the model.
    passes_on_steps: bool,
    /// It reads the AGENTS.md of the working folder, rather than the one nearest to that.
    reads_instructions_in_place: bool,
    /// It cuts an AGENTS.md after this much, as `length_of` counts.
    pub longest_instructions: usize,
    pub length_of: fn(&str) -> usize,
    plugins: plugin::PluginFormat,
    /// What a plugin's server is called in the names of its tools.
    pub plugin_server: fn(plugin: &str, server: &str) -> String,
    pub expands_imports: bool,
    /// This release fills in `${env:NAME}` in a server's `env`.
    pub fills_env: fn(&Profile) -> bool,
    /// A hook that is listed twice runs twice.
    pub repeats_hooks: bool,
    /// What to say once about all that is carried.
    pub remarks: fn(&Profile, &[&PlannedWrite]) -> Vec<Option<String>>,
}

impl PartialEq for HostFormat {
    fn eq(&self, other: &Self) -> bool {
        self.host.newest == other.host.newest
    }
}

impl Eq for HostFormat {}

impl std::fmt::Debug for HostFormat {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.host.newest.name)
    }
}

/// A host as it stands before the migration.
pub struct Target<'t> {
    pub machine: &'t Machine,
    pub report: &'t Report,
    pub route: Route,
    pub host: &'static Profile,
}

/// Which parts of a plugin to carry.
pub struct PartChoice<'c> {
    pub gate: &'c Gate,
    /// What the gate calls the whole plugin.
    pub gate_name: &'c str,
    /// Those that are known not to come, by index.
    pub left: &'c [(usize, Reason)],
}

/// One item on its way into one scope.
struct Writer<'w> {
    target: &'w Target<'w>,
    name: &'w str,
    location: &'w ItemLocation,
    /// Where it goes, which is not its own scope if it is private.
    scope: Scope,
    choice: &'w PartChoice<'w>,
    notes: &'w mut Vec<Note>,
}

impl Target<'_> {
    pub fn convert(
        &self,
        item: &Item,
        scope: Scope,
        choice: &PartChoice,
        notes: &mut Vec<Note>,
    ) -> Result<PlannedWrite, Reason> {
        let mut writer =
            Writer { target: self, name: &item.name, location: &item.location, scope, choice, notes };
        let format = self.route.format;
        match item.content.as_ref().map_err(Reason::clone)? {
            Content::Skill(skill) => writer.skill(skill),
            Content::Command(command) => writer.command(&command.parts, &command.prompt),
            Content::Instructions(instructions) => writer.instructions(instructions),
            Content::Subagent(_) if !format.has_subagents => Err(Reason::NoSubagents),
            Content::Subagent(subagent) => writer.subagent(subagent),
            Content::Server(server) => (format.server)(&mut writer, server),
            Content::Hook(hook) => writer.hook(hook),
            Content::Plugin(plugin) => (format.plugin)(&mut writer, plugin),
        }
    }

    /// The first place where the host looks for a user's things of this kind. Settings can move it.
    fn user_place(&self, kind: Kind) -> PathBuf {
        let mut places = self.report.places.iter().filter(|place| place.host == self.host);
        let place = places.find(|place| place.kind == kind && place.scope == Scope::User);
        place.map_or(self.machine.home.clone(), |place| place.path.clone())
    }
}

impl Writer<'_> {
    fn format(&self) -> &'static HostFormat {
        self.target.route.format
    }

    /// The host's own folder in this scope.
    fn folder(&self) -> PathBuf {
        match self.scope {
            Scope::User => (self.format().user_folder)(self.target),
            _ => self.location.base.join(self.format().folders[0]),
        }
    }

    fn planned(&self, kind: Kind, name: &str, path: &Path, writes: Vec<Write>) -> PlannedWrite {
        PlannedWrite::new(kind, name, self.scope, path, writes)
    }

    fn no_effect(&mut self, words: Vec<String>) {
        self.notes.extend((!words.is_empty()).then_some(Note::NoEffect(words)));
    }

    fn risks(&mut self, risks: impl IntoIterator<Item = Risk>) {
        self.notes.extend(risks.into_iter().map(Note::Risk));
    }

    fn hook(&mut self, hook: &Hook) -> Result<PlannedWrite, Reason> {
        let hook = self.with_own_input_keys(hook);
        (self.format().hook)(self, &hook)
    }

    /// What keeps a hook failing closed, if it does so at the source and the host can.
    fn fail_closed(&mut self, hook: &Hook) -> Option<(&'static str, &'static str)> {
        let key = hook.fails_closed.as_ref()?;
        let own = (self.format().fail_closed)(self.target.host, self.name).filter(|_| !hook.is_background);
        if own.is_none() {
            self.risks([Risk::FailsOpen(key.clone())]);
        }
        own
    }

    /// A script is not copied, so only the command itself can be made to read this host's keys.
    fn with_own_input_keys(&mut self, hook: &Hook) -> Hook {
        let (mut hook, dialect) = (hook.clone(), self.target.host.hooks);
        let foreign = match self.target.route.from {
            Agent::Host(format) => format.host.newest.hooks.path_key,
            _ => PATH_KEYS[0],
        };
        let words = match &mut hook.launch {
            Launch::Shell { line, .. } => std::slice::from_mut(line),
            Launch::Program { arguments, .. } => arguments.as_mut_slice(),
        };
        let is_on_tools = dialect.event(self.name).is_some_and(|event| event.subject == Subject::Tool);
        let matcher = hook.matcher.as_deref().unwrap_or_default();
        for word in words.iter_mut().filter(|_| is_on_tools) {
            if let Some(changed) = checks::with_own_path_key(dialect, matcher, word, foreign) {
                *word = changed;
                self.notes.push(Note::InputKey(foreign, dialect.path_key));
            }
        }
        hook
    }

    /// The matcher that the host needs for this hook, if it has the hook's event.
    fn matcher(&mut self, hook: &Hook) -> Result<Option<String>, Reason> {
        let hooks = self.target.host.hooks;
        let is_near = |(foreign, near): &(&str, &str)| *foreign == self.name && hooks.event(near).is_some();
        let nearest = NEAREST_EVENTS.into_iter().find(is_near).map(|(_, near)| near);
        let event = hooks.event(self.name).ok_or(Reason::NoSuchEvent(nearest))?;
        let matcher = planned_write::narrowing(hook.matcher.as_deref());
        if event.subject != Subject::Nothing {
            return Ok(matcher.map(String::from));
        }
        // No agent tests a matcher on these two.
        if !matches!(self.name, "UserPromptSubmit" | "Stop") {
            self.risks(matcher.map(|matcher| Risk::Limit(format!("matcher: {matcher}"))));
        }
        Ok(None)
    }
}

/// A name as one part of a path, on any system.
fn file_name(name: &str) -> Result<String, Reason> {
    let safe = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "-");
    let safe = safe.trim_matches(['.', ' ']);
    if safe.is_empty() { Err(Reason::NoUsableName) } else { Ok(safe.into()) }
}

/// Whole seconds where they are exact, as people write them.
fn seconds(milliseconds: u64) -> serde_json::Value {
    if milliseconds.is_multiple_of(1000) {
        (milliseconds / 1000).into()
    } else {
        (milliseconds as f64 / 1000.0).into()
    }
}

/// How a server is reached, in the keys that every host reads.
fn transport_value(transport: &Transport) -> serde_json::Value {
    match transport {
        Transport::Stdio { command, args, env, cwd } => {
            json!({"type": "stdio", "command": command, "args": args, "env": object(env), "cwd": cwd})
        }
        Transport::Remote { is_sse, url, headers, .. } => {
            json!({"type": if *is_sse { "sse" } else { "http" }, "url": url, "headers": object(headers)})
        }
    }
}

fn object(pairs: &[(String, String)]) -> serde_json::Value {
    pairs.iter().cloned().collect()
}

/// An object without the members that are null or empty.
fn compact(mut value: serde_json::Value) -> serde_json::Value {
    use serde_json::Value;
    if let Value::Object(members) = &mut value {
        members.retain(|_, member| match member {
            Value::Null => false,
            Value::Array(items) => !items.is_empty(),
            Value::Object(inner) => !inner.is_empty(),
            _ => true,
        });
    }
    value
}
