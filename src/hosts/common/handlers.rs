//! Hook handlers under an event, however well or badly they are laid out.

use crate::base::{Json, Member, Text, edit, json, lang, matcher, shorten, suggest, switches};
use crate::load::{JsonFile, Reader};
use crate::model::{
    Declaration, Details, EntryId, Hook, HookDialect, Inventory, Kind, Launch, Origin, Safety,
};
use crate::rules::{Draft, files, hooks as rules, messages};

pub const DEFAULT_TIMEOUT_MS: u64 = 60_000;
/// Every handler keeps its own copy of its event and matcher.
const LONGEST_COPIED: usize = matcher::LONGEST_PATTERN;
/// Every handler looks through the keys round it for a switch.
const KEYS_READ: usize = 64;
/// Where one agent or another keeps its events.
const LEVELS: [&[&str]; 4] = [&[], &["events"], &["hooks"], &["hooks", "events"]];
/// Events that some agent has. In a host that lacks one, it is no slip for another.
const OTHER_AGENTS_EVENTS: &str = "SubagentStart SubagentStop Notification PreCompact PostCompact SessionEnd Setup \
    PermissionRequest PermissionDenied PostToolUseFailure StopFailure TaskCreated TaskCompleted TeammateIdle \
    ConfigChange CwdChanged FileChanged InstructionsLoaded WorktreeCreate WorktreeRemove Elicitation";

pub struct Handler<'j> {
    pub event: &'j Member,
    /// For a handler written straight under its event, the handler itself.
    pub group: &'j Json,
    pub node: &'j Json,
    pub group_index: usize,
    pub index: usize,
    pub key_path: String,
}

/// The handlers under `event`, a member of the object at `path`.
pub fn under<'j>(event: &'j Member, path: &str) -> Vec<Handler<'j>> {
    let path = json::key_path(path, &event.key);
    let mut handlers = Vec::new();
    for (group_index, group) in event.value.items_or_self().iter().enumerate() {
        let handler = |index, node, key_path| Handler { event, group, node, group_index, index, key_path };
        match group.get("hooks") {
            Some(listed) => {
                let nodes = listed.items_or_self().iter().enumerate().filter(|(_, node)| node.is_object());
                handlers.extend(nodes.map(|(index, node)| {
                    handler(index, node, format!("{path}[{group_index}].hooks[{index}]"))
                }));
            }
            None if group.has("command") => {
                handlers.push(handler(0, group, format!("{path}[{group_index}]")))
            }
            None => {}
        }
    }
    handlers
}

/// The handlers in a file of any agent's layout: with or without the `hooks` and `events` levels.
pub fn in_any_layout(root: &Json) -> Vec<Handler<'_>> {
    let mut handlers = Vec::new();
    for path in LEVELS {
        let events = root.at(path).into_iter().flat_map(Json::members).filter(|member| is_event_like(member));
        handlers.extend(events.flat_map(|event| under(event, &path.join("."))));
    }
    handlers
}

/// Whether a member looks like an event with its groups.
pub fn is_event_like(member: &Member) -> bool {
    let has_hooks = member
        .value
        .items()
        .is_some_and(|groups| groups.iter().any(|group| group.has("hooks") || group.has("command")));
    has_hooks
        && !member.key.to_ascii_lowercase().ends_with("servers")
        && member.key != "hooks"
        && !switches::is_parked(&member.key)
}

impl Handler<'_> {
    pub fn is_in_group(&self) -> bool {
        self.group.span != self.node.span
    }

    /// Whether a member of it or of its group switches it off or narrows it, other than as the group's matcher does.
    fn is_disabling_key(&self, member: &Member) -> bool {
        switches::restrains(member)
            && !(member.key == "matcher" && member.value.str() == self.group.text("matcher"))
    }

    fn disabling_key(&self, file: &JsonFile) -> Option<String> {
        let mut members = self.node.members().chain(self.group.members().take(KEYS_READ));
        let levels = LEVELS.iter().filter_map(|path| file.root.at(path));
        let mut above = levels.flat_map(|level| level.members().take(KEYS_READ));
        let found = members.find(|member| self.is_disabling_key(member));
        found.or_else(|| above.find(|member| switches::is_off(member))).map(|member| member.key.clone())
    }

    /// Its own switches and filters.
    pub fn disabling_keys(&self) -> impl Iterator<Item = &Member> {
        self.node.members().filter(|member| self.is_disabling_key(member))
    }

    /// Warns of the switches and filters on its group, if it is the group's first handler.
    pub fn unheeded_in_group<'f>(&self, file: &'f JsonFile, to_stop: Text) -> Vec<Draft<'f>> {
        let Some((path, _)) = self.key_path.rsplit_once(".hooks[").filter(|_| self.index == 0) else {
            return Vec::new();
        };
        let disabling_keys = self.group.members().filter(|member| self.is_disabling_key(member));
        disabling_keys.map(|member| unheeded(file, path, member, to_stop)).collect()
    }

    /// The hook as any host would read a plain shell command, for the host to refine.
    pub fn hook(&self, file: &JsonFile) -> Hook {
        let matcher = self.group.get("matcher");
        let is_extra = |member: &&Member| self.is_in_group() && !matches!(&*member.key, "hooks" | "matcher");
        Hook {
            declared: Declaration {
                disabling_key: self.disabling_key(file),
                group_members: self.group.members().take(KEYS_READ).filter(is_extra).cloned().collect(),
                ..Declaration::new(&file.source, self.node, self.key_path.clone())
            },
            matcher: matcher.and_then(|node| Some((shorten(node.str()?, LONGEST_COPIED).into(), node.span))),
            launch: Launch::Shell { line: self.node.text("command").unwrap_or_default().into(), shell: None },
            timeout_ms: DEFAULT_TIMEOUT_MS,
            max_output_bytes: None,
            background: false,
            desktop_only: false,
            fails_closed: false,
            variables: Vec::new(),
            script: None,
            parsed: Default::default(),
        }
    }

    pub fn add(&self, reader: Reader, inventory: &mut Inventory, origin: &Origin, hook: Hook) -> EntryId {
        let path = hook.declared.source.path.clone();
        let name = shorten(&self.event.key, LONGEST_COPIED);
        reader.add(inventory, Kind::Hook, name, &path, origin, Details::Hook(hook.into()))
    }
}

/// Lists handlers that the host will never run, for the caller to say why.
pub fn list_unread(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    handlers: &[Handler],
    origin: &Origin,
) -> Vec<EntryId> {
    handlers
        .iter()
        .map(|handler| handler.add(reader.muted(), inventory, origin, handler.hook(file)))
        .collect()
}

/// Fills `{event}` with an unknown one, and `{events}` with the host's own.
pub fn name_events<'f>(draft: Draft<'f>, dialect: &HookDialect, member: &Member) -> Draft<'f> {
    draft.with("event", &member.key).with("events", lang::list(dialect.event_names(), usize::MAX))
}

/// Offers the event that a misspelt one stands for, in place of any edit offered so far.
pub fn offer_event<'f>(draft: Draft<'f>, dialect: &HookDialect, events: &Json, member: &Member) -> Draft<'f> {
    let draft = name_events(draft, dialect, member);
    if is_other_agents_event(&member.key) {
        return draft.note(messages::OTHER_AGENTS_EVENT);
    }
    let near = suggest::near_miss(&member.key, dialect.event_names());
    let Some(meant) = near.or(suggest::closest(&member.key, dialect.event_names())) else {
        return draft;
    };
    let safety = if near.is_some() { Safety::Safe } else { Safety::Unsafe };
    draft.without_edit().hint(suggest::offer(meant)).patch(safety, edit::rename(events, member, meant))
}

pub fn is_other_agents_event(name: &str) -> bool {
    OTHER_AGENTS_EVENTS.split(' ').any(|event| event == name)
}

/// Offers to put a handler that stands straight under its event into a group.
pub fn offer_group<'f>(draft: Draft<'f>, file: &JsonFile, handler: &Json) -> Draft<'f> {
    let wrap = |text: &str| match handler.member("matcher") {
        Some(matcher) => {
            let opening = format!("{{{}, \"hooks\": [", matcher.span().of(text));
            Some(edit::surround(handler, &opening, "]}").and(edit::remove(handler, matcher)))
        }
        None => Some(edit::surround(handler, "{\"hooks\": [", "]}")),
    };
    let hint = messages::PUT_IN_GROUP;
    draft.hint(hint).patch(Safety::Safe, file.when_sound(wrap))
}

/// An event that its author has put out of action by its name, such as `_Stop`.
pub fn parked_event<'f>(file: &'f JsonFile, member: &Member, path: &str) -> Draft<'f> {
    let draft = files::SWITCHED_OFF.at(&file.source, member.key_span);
    draft.with("key", json::key_path(path, &member.key)).path("place", file.path())
}

/// A key that the host skips as no event of its own.
pub fn unknown_event<'f>(
    file: &'f JsonFile,
    dialect: &HookDialect,
    events: &Json,
    member: &Member,
    path: &str,
) -> Draft<'f> {
    offer_event(file.at_key(&rules::HOOK_EVENT_UNKNOWN, path, member), dialect, events, member)
}

/// A level, such as `events`, that this file's layout does not have. `shape` shows the right layout.
pub fn extra_level<'f>(
    file: &'f JsonFile,
    object: &Json,
    level: &Member,
    path: &str,
    shape: &str,
) -> Draft<'f> {
    let draft = file.at_key(&rules::HOOK_NESTING_WRONG, path, level);
    let problem = messages::no_such_level(&level.key);
    draft
        .problem(problem)
        .with("shape", shape)
        .patch(Safety::Safe, file.when_sound(|text| edit::unwrap(text, object, level)))
}

/// A key on a handler that the host accepts and never reads.
pub fn ignored_key<'f>(
    file: &'f JsonFile,
    path: &str,
    member: &Member,
    problem: Text,
    hint: Text,
) -> Draft<'f> {
    file.at_key(&rules::HOOK_KEY_IGNORED, path, member).problem(problem).hint(hint)
}

/// A switch or filter that the host passes over. `to_stop` says how a hook is switched off there.
pub fn unheeded<'f>(file: &'f JsonFile, path: &str, member: &Member, to_stop: Text) -> Draft<'f> {
    let (problem, hint) = match member.key.as_str() {
        _ if switches::is_off(member) => (rules::STAYS_ON, to_stop),
        "once" => rules::ALWAYS_RUNS,
        _ => (rules::ALWAYS_RUNS.0, rules::NARROW_IT),
    };
    ignored_key(file, path, member, problem, hint)
}

/// A `timeout`, in seconds, that looks like milliseconds. `meant` is the member to write instead.
pub fn timeout_in_ms<'f>(
    file: &'f JsonFile,
    handler: &Json,
    member: &Member,
    effective_ms: u64,
    meant: (&str, String),
) -> Draft<'f> {
    let written_ms = (member.value.number().unwrap_or_default() * 1000.0) as u64;
    let draft = rules::HOOK_TIMEOUT_IN_MS
        .at(&file.source, member.span())
        .with("seconds", file.source.quote(member.value.span));
    let draft =
        draft.with("time", lang::duration(written_ms)).with("effective", lang::duration(effective_ms));
    draft
        .with("meant", format!("\"{}\": {}", meant.0, meant.1))
        .patch(Safety::Unsafe, edit::rewrite(handler, member, meant.0, meant.1))
}
