//! Riot's hooks, which are always on and add up: global, the project's, then plugins'.

use std::path::Path;

use super::plugins::{self, RiotPlugin};
use super::{Folders, serde_rules, trust};
use crate::base::syntax::matcher::Flavor;
use crate::base::syntax::schema::Shape::{List, OneOf, OrNull, Scalar, Str};
use crate::base::syntax::schema::{Property, open, optional, required};
use crate::base::{Json, Machine, Member, Patch, PathExt, Shape, Text, edit, json, lang, switches};
use crate::hosts::common::handlers::{self, Handler};
use crate::hosts::common::violations;
use crate::load::{JsonFile, Reader};
use crate::model::{
    Addition, Entry, EntryId, Event, HookDialect, Inventory, Kind, Origin, Safety, Severity, Subject,
};
use crate::rules::differences::riot::SESSION_EVENTS;
use crate::rules::{Draft, config, hooks as rules, messages, plugins as plugin_rules, releases};

pub static DIALECT: HookDialect = HookDialect {
    events: &[
        Event { name: "PreToolUse", subject: Subject::Tool, can_block: true },
        Event { name: "PostToolUse", subject: Subject::Tool, can_block: false },
        Event { name: "UserPromptSubmit", subject: Subject::Nothing, can_block: true },
        Event { name: "Stop", subject: Subject::Nothing, can_block: true },
        Event { name: "SessionStart", subject: Subject::OneOf(&["startup", "compact"]), can_block: false },
        Event { name: "SessionEnd", subject: Subject::OneOf(&["delete", "shutdown"]), can_block: false },
    ],
    tools: &[
        "Read",
        "Write",
        "Edit",
        "Delete",
        "Grep",
        "Glob",
        "Bash",
        "TerminalOutput",
        "TerminalKill",
        "TerminalList",
        "WebSearch",
        "WebFetch",
        "TodoWrite",
        "AskUserQuestion",
        "Diagnostics",
        "PreviewFile",
        "ShowBrowser",
        "CreatePlan",
        "SwitchMode",
        "ToolSearch",
        "RequestEnv",
        "Skill",
        "Task",
        "Memory",
        "Lsp",
        "ReloadConfig",
        "Schedule",
        "NextStep",
    ],
    aliases: &[],
    unlisted_tools: &["Browser"],
    flavor: Flavor::Lite,
    doubtful_variables: &[
        "CLAUDE_PROJECT_DIR",
        "ZCODE_PROJECT_DIR",
        "CLAUDE_PLUGIN_ROOT",
        "ZCODE_PLUGIN_ROOT",
        "PLUGIN_ROOT",
    ],
    follows_cd: false,
    path_key: "path",
    additions: &[
        Addition { difference: &SESSION_EVENTS, event: "SessionStart", subject: None },
        Addition { difference: &SESSION_EVENTS, event: "SessionEnd", subject: None },
    ],
    skips_subagents: false,
};

pub const FILE: &str = "hooks.json";
const LAYOUT: &str = r#"{"Stop": [{"hooks": […]}]}"#;
const SECONDS: std::ops::RangeInclusive<f64> = 1.0..=600.0;

const WHOLE_SECONDS: Shape = Scalar(|_, written| written.parse::<u64>().is_ok(), messages::WHOLE_SECONDS);
const HANDLER: Shape =
    open(&[optional("type", Str), optional("command", Str), optional("timeout", OrNull(&WHOLE_SECONDS))]);
const GROUPS: Shape = List(&open(&[optional("matcher", Str), optional("hooks", List(&HANDLER))]));
const EVENTS: &[Property] = &[
    optional("PreToolUse", GROUPS),
    optional("PostToolUse", GROUPS),
    optional("Stop", GROUPS),
    optional("UserPromptSubmit", GROUPS),
    optional("SessionStart", GROUPS),
    optional("SessionEnd", GROUPS),
];
/// What a handler needs in order to run, as opposed to parse.
const RUNNABLE_TYPE: Shape = open(&[optional("type", OneOf(&["command"]))]);
const NOT_BLANK: Shape =
    Scalar(|node, _| node.str().is_some_and(|text| !text.trim().is_empty()), messages::NOT_BLANK);
const RUNNABLE_COMMAND: Shape = open(&[required("command", NOT_BLANK)]);

pub fn discover(reader: Reader, inventory: &mut Inventory, folders: &Folders, plugins: &[RiotPlugin]) {
    for origin in folders.global.iter().chain(&folders.project) {
        reader.look_in(Kind::Hook, origin.scope, &origin.folder.join(FILE));
        let ids = from_file(reader, inventory, &origin.folder.join(FILE), origin);
        trust::hold_back(reader, inventory, &ids);
    }
    for plugin in plugins {
        let reader = reader.muted_if(plugin.origin.quiet);
        for path in plugin.paths(reader, "hooks", &["hooks/hooks.json", "dev.riot/hooks/hooks.json"]) {
            from_file(reader, inventory, &path, &plugin.origin);
        }
        for (manifest, inline) in plugin.inline("hooks") {
            if manifest.root.get("hooks").is_some_and(Json::is_object) {
                from_value(reader, inventory, manifest, inline, &plugin.origin, Vec::new());
                continue;
            }
            let found = handlers::in_any_layout(inline);
            let unread = handlers::list_unread(reader, inventory, manifest, &found, &plugin.origin);
            let draft = plugin_rules::PLUGIN_HOOKS_IN_LIST.at(&manifest.source, inline.span);
            reader.ignore(inventory, draft.about_all(unread));
        }
    }
}

fn from_file(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin) -> Vec<EntryId> {
    let read = reader.with_json(Kind::Hook, path, |file, mut faults| {
        reader.look_in(Kind::Hook, origin.scope, path);
        faults.extend(serde_rules::text_faults(file));
        reader.report_each(Kind::Hook, file.duplicate_keys());
        from_value(reader, inventory, file, &file.root, origin, faults)
    });
    read.map(|(_, ids)| ids).unwrap_or_default()
}

fn from_value<'f>(
    reader: Reader,
    inventory: &mut Inventory,
    file: &'f JsonFile,
    top: &Json,
    origin: &Origin,
    mut faults: Vec<Draft<'f>>,
) -> Vec<EntryId> {
    let (events, path) = top.get("hooks").map_or((top, ""), |events| (events, "hooks"));
    let events = &serde_rules::as_read(file.text(), events, &open(EVENTS));
    let (known, unknown): (Vec<_>, Vec<_>) =
        events.members().partition(|member| DIALECT.event(&member.key).is_some());
    let (too_new, known): (Vec<_>, Vec<_>) = known.into_iter().partition(|member| {
        DIALECT.addition(&member.key, None).is_some_and(|difference| reader.predates(difference, file.path()))
    });
    let mut found = if file.has_root() { open(&[]).check(file.text(), events, path) } else { Vec::new() };
    found.extend(known.iter().flat_map(|event| {
        GROUPS.check_member(file.text(), events, event, &json::key_path(path, &event.key))
    }));
    faults
        .extend(found.iter().map(|violation| violations::explain(&config::CONFIG_INVALID, file, violation)));
    let loading = reader.rejected_file(inventory, Kind::Hook, origin, faults);

    let declared = known.iter().flat_map(|event| handlers::under(event, path));
    let ids = declared.map(|handler| add(reader, inventory, file, &handler, &loading)).collect();
    for member in too_new {
        let unread = handlers::list_unread(reader, inventory, file, &handlers::under(member, path), origin);
        if !unread.is_empty() {
            let draft = releases::RELEASE_TOO_OLD.at(&file.source, member.key_span);
            reader.ignore(inventory, releases::lacking(draft, &SESSION_EVENTS).about_all(unread));
        }
    }
    for member in unknown {
        let is_level = member.key == "events" && member.value.is_object();
        let found =
            if is_level { handlers::in_any_layout(&member.value) } else { handlers::under(member, path) };
        let draft = match member.key.as_str() {
            _ if is_level => {
                handlers::extra_level(file, events, member, path, LAYOUT).note(messages::ZCODE_MANNER)
            }
            key if !found.is_empty() && switches::is_parked(key) => {
                handlers::parked_event(file, member, path)
            }
            _ if !found.is_empty() => {
                // A plugin for several agents has their events on purpose.
                let is_meant = origin.plugin.is_some() && handlers::is_other_agents_event(&member.key);
                let severity = if is_meant { Severity::Warning } else { Severity::Error };
                handlers::unknown_event(file, &DIALECT, events, member, path).severity(severity)
            }
            _ => {
                reader.report_each(Kind::Hook, foreign_key(file, events, member, path));
                continue;
            }
        };
        let unread = handlers::list_unread(reader, inventory, file, &found, origin);
        reader.ignore(inventory, draft.about_all(unread));
    }
    if top.has("hooks") {
        beside_the_wrapper(reader, inventory, file, top, origin);
    }
    ids
}

fn beside_the_wrapper(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    top: &Json,
    origin: &Origin,
) {
    let nesting = file
        .when_sound(|text| edit::nest(text, top, "hooks", handlers::is_event_like))
        .map(std::sync::Arc::new);
    for member in top.members() {
        if handlers::is_event_like(member) {
            let problem = messages::ONLY_WRAPPER_READ;
            let draft = rules::HOOK_NESTING_WRONG
                .at(&file.source, member.key_span)
                .with("key", &member.key)
                .problem(problem);
            let unread = handlers::list_unread(reader, inventory, file, &handlers::under(member, ""), origin);
            let draft = draft
                .with("shape", r#"{"hooks": {"Stop": […]}}"#)
                .shared_patch(Safety::Safe, nesting.clone())
                .about_all(unread);
            reader.ignore(inventory, draft);
        } else if let Some(draft) = foreign_key(file, top, member, "") {
            reader.report(draft.kind(Kind::Hook));
        }
    }
}

fn add(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    handler: &Handler,
    origin: &Origin,
) -> EntryId {
    let (node, path) = (handler.node, &handler.key_path);
    let mut hook = handler.hook(file);
    hook.timeout_ms = node
        .amount("timeout")
        .map_or(hook.timeout_ms, |seconds| seconds.clamp(*SECONDS.start(), *SECONDS.end()) as u64 * 1000);
    hook.variables = origin.plugin.as_deref().map(plugins::variables).unwrap_or_default();
    let timeout = odd_timeout(file, node, hook.timeout_ms);
    let id = handler.add(reader, inventory, origin, hook);
    let unrunnable =
        [RUNNABLE_TYPE, RUNNABLE_COMMAND].iter().find_map(|shape| shape.check(file.text(), node, path).pop());
    if !handler.is_in_group() {
        let problem = messages::HANDLER_OUTSIDE_GROUP;
        let draft = rules::HOOK_NESTING_WRONG
            .at(&file.source, node.span)
            .with("key", path)
            .problem(problem)
            .with("shape", LAYOUT);
        reader.ignore(inventory, handlers::offer_group(draft, file, node).hint("").about(id));
    } else if let Some(violation) =
        unrunnable.filter(|violation| violation.node.str().is_some() || violation.node.is_object())
    {
        let draft = violations::explain(&rules::HOOK_INVALID, file, &violation)
            .note_if(node.text("type") == Some("process"), messages::ZCODE_MANNER);
        reader.ignore(inventory, draft.about(id));
    } else {
        let foreign = node.members().filter_map(|member| foreign_key(file, node, member, path));
        let filters = handler.disabling_keys().filter(|member| !switches::is_off(member));
        let filters = filters.map(|member| handlers::unheeded(file, path, member, rules::REMOVE_TO_STOP));
        let in_group = handler.unheeded_in_group(file, rules::REMOVE_TO_STOP);
        reader.report_all(id, timeout.into_iter().chain(foreign).chain(filters).chain(in_group));
    }
    id
}

fn odd_timeout<'f>(file: &'f JsonFile, node: &Json, effective_ms: u64) -> Option<Draft<'f>> {
    let member = node.member("timeout")?;
    let seconds = member.value.number().filter(|seconds| *seconds >= 0.0 && !SECONDS.contains(seconds))?;
    if seconds >= 1000.0 && seconds % 500.0 == 0.0 && seconds / 1000.0 <= *SECONDS.end() {
        let meant = ("timeout", (seconds / 1000.0).ceil().to_string());
        let draft = handlers::timeout_in_ms(file, node, member, effective_ms, meant);
        return Some(draft.note(messages::TIMEOUT_CEILING));
    }
    let draft = rules::HOOK_TIMEOUT_CLAMPED
        .at(&file.source, member.span())
        .with("value", file.source.quote(member.value.span));
    Some(
        draft
            .with("effective", lang::duration(effective_ms))
            .patch(Safety::Unsafe, Patch::replace(member.value.span, (effective_ms / 1000).to_string())),
    )
}

/// A key of another agent's that Riot passes over, although it asks for something.
pub fn guide_on(machine: &Machine, entry: &Entry) -> Option<Text> {
    let hook = entry.hook()?;
    let lacks_shebang = |script: &std::path::Path| {
        let is_run_directly = hook.command().split_whitespace().count() == 1;
        is_run_directly
            && script.name().ends_with(".sh")
            && machine.read(script).is_ok_and(|text| !text.starts_with(b"#!"))
    };
    if entry.name.starts_with("Session") {
        return Some(messages::GUIDE_ON_SESSION_EVENTS);
    }
    hook.script.as_deref().is_some_and(lacks_shebang).then_some(messages::GUIDE_ON_SHEBANG)
}

fn foreign_key<'f>(file: &'f JsonFile, object: &Json, member: &Member, path: &str) -> Option<Draft<'f>> {
    let ignored = |problem, hint| handlers::ignored_key(file, path, member, problem, hint);
    Some(match (member.key.as_str(), member.value.bool()) {
        (key, _) if switches::is_off(member) => ignored(messages::HOOKS_ALWAYS_ON, rules::REMOVE_TO_STOP)
            .note_if(key == "enabled", messages::ZCODE_MANNER),
        (key, _) if switches::fails_closed(member) == Some(true) => {
            ignored(messages::FAILURE_BLOCKS_NOTHING, messages::EXIT_TWO_ON_FAILURE)
                .note_if(key == "onError", messages::ZCODE_MANNER)
        }
        ("timeoutMs", _) => {
            let seconds =
                member.value.number().map(|ms| (ms / 1000.0).ceil().clamp(*SECONDS.start(), *SECONDS.end()));
            let patch = seconds
                .filter(|_| object.has("command"))
                .and_then(|seconds| edit::rewrite(object, member, "timeout", seconds));
            let hint = messages::SET_TIMEOUT_SECONDS;
            ignored(messages::ONLY_TIMEOUT_READ, hint)
                .note(messages::ZCODE_MANNER)
                .patch(Safety::Unsafe, patch)
        }
        ("args", _) if !member.value.items().is_some_and(<[Json]>::is_empty) => {
            ignored(messages::ONLY_COMMAND_RUN, messages::ARGUMENTS_IN_COMMAND)
        }
        ("async", Some(true)) => {
            ignored(messages::ALWAYS_WAITED_FOR, messages::BACKGROUND_ITSELF).info_if(true)
        }
        _ => return None,
    })
}
