//! The event that is tried, and the sample payload for it.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::base::{lang, suggest};
use crate::launch::{Payload, Runner, Sample};
use crate::model::{Event, FILE_TOOLS, Inventory, PATH_KEYS, Profile, Subject};
use crate::rules::differences::FAILURE_EVENT;
use crate::rules::messages;

const EVENT_KEY: &str = "hook_event_name";
const INPUT_KEY: &str = "tool_input";
const TOOL_KEYS: &[&str] = &["tool_name"];
const SOURCE_KEYS: &[&str] = &["source", "reason"];

#[derive(Debug, Serialize, JsonSchema)]
pub struct Trigger {
    #[serde(serialize_with = "host_id")]
    #[schemars(with = "String")]
    pub host: &'static Profile,
    #[serde(serialize_with = "event_name")]
    #[schemars(with = "String")]
    pub event: &'static Event,
    /// What matchers are tested against.
    pub subject: Option<String>,
    /// Nobody named the subject, so zdiag chose one.
    pub subject_assumed: bool,
    #[serde(skip)]
    pub(super) runner: &'static Runner,
    #[serde(skip)]
    overrides: Payload,
}

fn host_id<S: Serializer>(host: &&Profile, serializer: S) -> Result<S::Ok, S::Error> {
    host.id.serialize(serializer)
}

fn event_name<S: Serializer>(event: &&Event, serializer: S) -> Result<S::Ok, S::Error> {
    event.name.serialize(serializer)
}

impl Trigger {
    /// The error says why this host never sends such an event.
    pub fn new(
        inventory: &Inventory,
        host: &'static Profile,
        runner: &'static Runner,
        name: &str,
        subject: Option<&str>,
        mut overrides: Payload,
        command: Option<&str>,
    ) -> Result<Self, String> {
        let agent = host.name;
        let event = host.hooks.event(name).ok_or_else(|| {
            let events = lang::list(host.hooks.event_names(), usize::MAX);
            let problem = tr!(
                "{agent} has no event `{name}`; it has {events}.",
                "{agent} 没有 `{name}` 事件，只有 {events}。"
            );
            lang::sentences(&problem, &suggest::did_you_mean(name, host.hooks.event_names()))
        })?;
        for [key, twin] in runner.twins {
            if let Some(value) = overrides.remove(*twin) {
                overrides.entry(*key).or_insert(value);
            }
        }
        if let Some(other) = overrides.get(EVENT_KEY).filter(|other| **other != name) {
            return Err(tr!(
                "--input is for the event {other}, not `{name}`.",
                "--input 对应的事件是 {other}，而不是 `{name}`。"
            ));
        }
        if event.subject == Subject::Tool {
            gather_tool_input(runner, event, &mut overrides, command);
        } else if command.is_some() {
            return Err(tr!(
                "`{name}` has no tool, so give its values with --input in place of --command.",
                "`{name}` 事件与工具无关，请改用 --input 提供数据，不要用 --command。"
            ));
        }
        let (keys, usual) = match event.subject {
            Subject::Tool => (TOOL_KEYS, host.hooks.tools),
            Subject::OneOf(sources) => (SOURCE_KEYS, sources),
            Subject::Nothing => (&[][..], &[][..]),
        };
        let in_input: Vec<_> = keys.iter().filter_map(|key| overrides.remove(*key)).collect();
        let named = subject.or(in_input.iter().find_map(Value::as_str));
        match (event.subject, named) {
            (Subject::Nothing, Some(_)) => {
                return Err(tr!(
                    "`{name}` has no tool, so leave out --tool.",
                    "`{name}` 事件与工具无关，请去掉 --tool。"
                ));
            }
            (Subject::OneOf(sources), Some(named)) if !sources.contains(&named) => {
                let sources = lang::list(sources, usize::MAX);
                return Err(tr!(
                    "{agent} sends `{name}` for {sources}, never for `{named}`.",
                    "{agent} 只在 {sources} 时触发 `{name}`，`{named}` 时不会。"
                ));
            }
            _ => {}
        }
        use_own_path_key(host, named, &mut overrides);
        let takers = tools_taking(runner, event, usual, &overrides);
        let subject = named.or_else(|| likeliest(inventory, host, event, usual, &takers)).map(String::from);
        Ok(Self {
            host,
            runner,
            event,
            subject_assumed: named.is_none() && subject.is_some(),
            subject,
            overrides,
        })
    }

    /// A sentence for a tool name that looks like a slip, or for an event that this release sends less often.
    pub fn doubt(&self) -> Option<String> {
        let may_fail =
            self.subject.as_deref().is_some_and(|tool| tool == "Bash" || tool.starts_with("mcp__"));
        if self.event.name == "PostToolUseFailure" && may_fail && self.host.predates(&FAILURE_EVENT) {
            return Some(messages::up_to(FAILURE_EVENT.last_old, FAILURE_EVENT.old).to_string());
        }
        let (tools, agent) = (self.host.hooks.tools, self.host.name);
        let tool = self
            .subject
            .as_deref()
            .filter(|tool| self.event.subject == Subject::Tool && !tools.contains(tool))?;
        let meant = suggest::closest(tool, tools.iter().copied())?;
        let problem = tr!("`{tool}` is not a known tool of {agent}.", "`{tool}` 不是 {agent} 的已知工具。");
        Some(lang::sentences(&problem, &suggest::offer(meant)))
    }

    /// The host's sample with the user's values on top.
    pub(super) fn payload(&self, sample: &Sample) -> Payload {
        let runner = self.runner;
        let mut payload = (runner.payload)(sample);
        merge(&mut payload, &self.overrides);
        for [key, twin] in runner.twins {
            let value = payload.get(*key).cloned();
            payload.extend(value.map(|value| (twin.to_string(), value)));
        }
        payload
    }
}

/// Puts `command`, and the keys that are none of the payload's own, into the tool's input.
fn gather_tool_input(runner: &Runner, event: &Event, overrides: &mut Payload, command: Option<&str>) {
    let own = (runner.payload)(&Sample::blank(event, ""));
    let is_whole_payload = [EVENT_KEY, INPUT_KEY].iter().any(|key| overrides.contains_key(*key));
    let is_own = |key: &str| own.contains_key(key) || runner.twins.iter().any(|[first, _]| *first == key);
    let (kept, mut input): (Payload, Payload) =
        std::mem::take(overrides).into_iter().partition(|(key, _)| is_whole_payload || is_own(key));
    *overrides = kept;
    input.extend(command.map(|command| ("command".into(), command.into())));
    if !input.is_empty() {
        merge(overrides, &Payload::from_iter([(INPUT_KEY.into(), input.into())]));
    }
}

/// Moves a file's path to the key under which this host sends it.
fn use_own_path_key(host: &Profile, tool: Option<&str>, overrides: &mut Payload) {
    let Some(Value::Object(input)) = overrides.get_mut(INPUT_KEY) else { return };
    // Other tools have a `path` too.
    let is_a_files = |key: &str| tool.map_or(key != "path", |tool| FILE_TOOLS.contains(&tool));
    for key in PATH_KEYS.into_iter().filter(|key| *key != host.hooks.path_key && is_a_files(key)) {
        if let Some(path) = input.remove(key) {
            input.entry(host.hooks.path_key).or_insert(path);
        }
    }
}

/// Those of `tools` whose input has the most of the keys that the user gave, if any has one.
fn tools_taking<'t>(runner: &Runner, event: &Event, tools: &[&'t str], overrides: &Payload) -> Vec<&'t str> {
    let Some(Value::Object(given)) = overrides.get(INPUT_KEY) else { return Vec::new() };
    let shared_keys = |tool: &&str| {
        let sample = Value::from((runner.payload)(&Sample::blank(event, tool)));
        given.keys().filter(|key| sample[INPUT_KEY].get(key).is_some()).count()
    };
    let most = tools.iter().map(shared_keys).max().unwrap_or_default().max(1);
    tools.iter().copied().filter(|tool| shared_keys(tool) == most).collect()
}

/// The first of the usual subjects that some hook of this event listens for, or else an MCP tool that one names.
/// If there are `takers` of the given input, it is one of them, so that a guard on the wrong tool is not let off.
fn likeliest<'r>(
    inventory: &'r Inventory,
    host: &Profile,
    event: &Event,
    usual: &[&'r str],
    takers: &[&'r str],
) -> Option<&'r str> {
    let mut usual = if takers.is_empty() { usual } else { takers }.to_vec();
    usual.sort_by_key(|subject| *subject != "Bash");
    let hooks =
        inventory.iter().filter(|entry| entry.host == host && entry.name == event.name && entry.should_check);
    let is_heard = |subject: &&str| {
        hooks
            .clone()
            .any(|entry| entry.hook().is_some_and(|hook| super::accepts(entry, hook, subject) == Ok(true)))
    };
    let matchers = hooks.clone().filter_map(|entry| entry.hook()?.matcher.as_ref());
    let is_served =
        |name: &&str| event.subject == Subject::Tool && name.starts_with("mcp__") && !name.ends_with('_');
    let served =
        matchers.flat_map(|(text, _)| text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)));
    let served = served.filter(|name| takers.is_empty() && is_served(name));
    usual.iter().copied().chain(served).find(is_heard).or(usual.first().copied())
}

fn merge(base: &mut Payload, overrides: &Payload) {
    for (key, value) in overrides {
        match (base.get_mut(key), value) {
            (Some(Value::Object(inner)), Value::Object(more)) => merge(inner, more),
            _ => _ = base.insert(key.clone(), value.clone()),
        }
    }
}
