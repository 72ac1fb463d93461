//! One hook handler, from a config file or a plugin.

use std::path::Path;

use super::command_file::SKILL_VARIABLES;
use super::config_schema::{self, HANDLER};
use super::mcp_server;
use crate::base::syntax::schema::Violation;
use crate::base::{Json, Member, Shape, Text, edit, json, lang, shell, suggest, switches};
use crate::hosts::common::handlers::{DEFAULT_TIMEOUT_MS, Handler};
use crate::hosts::common::{self, handlers, violations};
use crate::load::{JsonFile, Reader};
use crate::model::{Entry, EntryId, Inventory, Launch, Origin, Plugin, Safety, Severity, Side};
use crate::rules::config::WRITE_ENABLED_FALSE;
use crate::rules::differences::ON_ERROR;
use crate::rules::{Draft, hooks as rules, mcp, messages};

const LARGEST_TIMER_MS: f64 = 2_147_483_647.0;
const SHORTEST_SENSIBLE_TIMEOUT_MS: f64 = 250.0;
/// Starting a shell and an interpreter takes about this long.
const SHORTEST_GUARD_TIMEOUT_MS: u64 = 100;

/// What a handler gets when it says nothing itself.
#[derive(Clone, Copy)]
pub struct Limits {
    pub timeout_ms: f64,
    pub max_output_bytes: f64,
}

impl Limits {
    /// The last of each that is set in these `hooks` sections.
    pub fn of<'j>(sections: impl Iterator<Item = &'j Json> + Clone) -> Self {
        let last = |key| {
            sections.clone().filter_map(|section| section.amount(key)).filter(|amount| *amount > 0.0).last()
        };
        Self {
            timeout_ms: last("timeoutMs").unwrap_or(DEFAULT_TIMEOUT_MS as f64),
            max_output_bytes: last("maxOutputBytes").unwrap_or(32_768.0),
        }
    }
}

fn is_process(node: &Json) -> bool {
    node.text("type") == Some("process")
}

pub fn variables(cwd: &Path, plugin: Option<&Plugin>) -> Vec<(&'static str, String)> {
    let mut folders = vec![(["ZCODE_PROJECT_DIR", "CLAUDE_PROJECT_DIR"], cwd)];
    if let Some(plugin) = plugin {
        folders.push((["ZCODE_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"], &plugin.root));
        folders.push((["ZCODE_PLUGIN_DATA", "CLAUDE_PLUGIN_DATA"], &plugin.data));
    }
    folders
        .into_iter()
        .flat_map(|(names, folder)| names.map(|name| (name, folder.to_string_lossy().into())))
        .collect()
}

/// Lists a handler and reports on its own keys. `limits` are the defaults in force for it.
pub fn add(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    handler: &Handler,
    origin: &Origin,
    limits: Limits,
) -> EntryId {
    let node = handler.node;
    let mut hook = handler.hook(file);
    let command = hook.command().to_owned();
    hook.launch = match is_process(node) {
        true => Launch::Program { program: command, arguments: node.strings("args") },
        false => Launch::Shell { line: command, shell: node.text("shell").map(String::from) },
    };
    let seconds = node.amount("timeout").filter(|_| !is_process(node));
    hook.timeout_ms = node
        .amount("timeoutMs")
        .or(seconds.map(|seconds| seconds * 1000.0))
        .unwrap_or(limits.timeout_ms)
        .round()
        .max(1.0) as u64;
    hook.max_output_bytes = Some(limits.max_output_bytes.round().max(1.0) as u64);
    hook.background = !is_process(node) && node.flag("async") == Some(true);
    hook.fails_closed =
        node.text("onError") == Some("deny") && handler.event.key == "PreToolUse" && !hook.background;
    let is_unguarded = hook.fails_closed && reader.predates(&ON_ERROR, file.path());
    hook.fails_closed &= !is_unguarded;
    hook.desktop_only = origin.scope == crate::model::Scope::Workspace;
    hook.variables = variables(&reader.machine.cwd, origin.plugin.as_deref());
    let mut remarks = timeout_remarks(file, handler, hook.timeout_ms);
    if hook.fails_closed && hook.timeout_ms < SHORTEST_GUARD_TIMEOUT_MS {
        let too_short = remarks.extract_if(.., |draft| draft.rule.id == mcp::TIMEOUT_TOO_SHORT.id).next();
        remarks.extend(too_short.map(|draft| draft.severity(Severity::Error).note(messages::TIMEOUT_BLOCKS)));
    }
    remarks.extend(key_remarks(file, handler, hook.background));
    if node.flag("enabled") != Some(false) {
        remarks.extend(super::hook_dialect::missed_calls(reader, file, &handler.event.key, &hook));
    }
    if is_unguarded && let Some(member) = node.member("onError") {
        let (problem, hint) = (messages::ON_ERROR_UNKNOWN, messages::EXIT_TWO_ON_FAILURE);
        let draft = handlers::ignored_key(file, &handler.key_path, member, problem, hint);
        remarks.push(draft.depending_on(&ON_ERROR));
    }
    let is_foreign =
        |member: &&Member| member.key != "onError" && switches::fails_closed(member) == Some(true);
    if let Some(member) = node.members().find(is_foreign).filter(|_| !hook.fails_closed) {
        let can_deny =
            handler.event.key == "PreToolUse" && !hook.background && !reader.predates(&ON_ERROR, file.path());
        let hint = if can_deny { messages::USE_ON_ERROR } else { messages::EXIT_TWO_ON_FAILURE };
        let draft =
            handlers::ignored_key(file, &handler.key_path, member, messages::FAILURE_BLOCKS_NOTHING, hint);
        let patch = edit::rewrite(node, member, "onError", "\"deny\"").filter(|_| can_deny);
        remarks.push(draft.patch(Safety::Safe, patch));
    }
    let is_used = |name: &&str| hook.words().any(|text| text.contains(&format!("${{{name}}}")));
    let skill_variable = SKILL_VARIABLES.into_iter().find(is_used);
    remarks.extend(skill_variable.map(|name| {
        rules::HOOK_SKILL_VARIABLE.at(&file.source, node.span_of("command")).with("variable", name)
    }));

    let id = handler.add(reader, inventory, origin, hook);
    let is_runnable =
        skill_variable.is_none() && matches!(node.text("type"), None | Some("command" | "process"));
    inventory.check_only_if(id, is_runnable);
    if node.flag("enabled") != Some(false) {
        reader.report_all(id, remarks);
    }
    id
}

/// False for a bad `onError` in a release that is not known to look at it.
pub fn is_validated(reader: Reader, file: &JsonFile, violation: &Violation) -> bool {
    let is_on_error =
        violation.key() == Some("onError") && violation.holder.is_some_and(|(node, _)| node.has("type"));
    reader.muted_if(!is_on_error).depends_on(&ON_ERROR, file.path());
    !is_on_error || reader.host.side(&ON_ERROR) == Side::New
}

/// Disables a handler that has `"enabled": false` of its own.
pub fn apply_own_switch(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    handler: &Handler,
    id: EntryId,
) {
    if handler.node.flag("enabled") == Some(false) {
        let key_path = json::key_path(&handler.key_path, "enabled");
        let span = handler.node.span_of("enabled");
        common::switch_off(reader, inventory, &[id], &file.source, span, &key_path);
    }
}

/// What is wrong with the `timeoutMs` of a handler or of a whole `hooks` section.
pub fn timeout_ms_remark<'f>(file: &'f JsonFile, object: &Json, path: &str) -> Option<Draft<'f>> {
    let member = object.member("timeoutMs")?;
    let overflows = member.value.number().is_some_and(|ms| ms > LARGEST_TIMER_MS);
    overflows
        .then(|| overflow(file, member, path))
        .or_else(|| mcp_server::too_short(file, object, path, SHORTEST_SENSIBLE_TIMEOUT_MS))
}

fn overflow<'f>(file: &'f JsonFile, member: &Member, path: &str) -> Draft<'f> {
    let draft = file.at_member(&rules::HOOK_TIMEOUT_OVERFLOWS, path, member);
    draft.with("value", file.source.quote(member.value.span))
}

fn timeout_remarks<'f>(file: &'f JsonFile, handler: &Handler, effective_ms: u64) -> Vec<Draft<'f>> {
    let (node, path) = (handler.node, &handler.key_path);
    let mut drafts: Vec<_> = timeout_ms_remark(file, node, path).into_iter().collect();
    let Some((member, seconds)) =
        node.member("timeout").and_then(|member| Some((member, member.value.number()?)))
    else {
        return drafts;
    };
    let looks_like_ms = seconds > 0.0 && seconds % 500.0 == 0.0;
    let written = member.value.span.of(file.text());
    drafts.extend(if is_process(node) {
        let problem = messages::PROCESS_READS_TIMEOUT_MS;
        let draft = handlers::ignored_key(file, path, member, problem, messages::SET_TIMEOUT_MS);
        let ms = if looks_like_ms { seconds } else { (seconds * 1000.0).round() };
        let patch =
            edit::rewrite(node, member, "timeoutMs", ms).filter(|_| (1.0..LARGEST_TIMER_MS).contains(&ms));
        Some(draft.patch(Safety::Unsafe, patch))
    } else if node.has("timeoutMs") {
        let draft = rules::HOOK_TIMEOUT_TWICE
            .at(&file.source, member.span())
            .with("effective", lang::duration(effective_ms));
        Some(draft.patch(Safety::Unsafe, file.removal(node, member)))
    } else if seconds * 1000.0 > LARGEST_TIMER_MS {
        let patch = edit::rename(node, member, "timeoutMs").filter(|_| seconds <= LARGEST_TIMER_MS);
        Some(overflow(file, member, path).patch(Safety::Unsafe, patch))
    } else {
        looks_like_ms
            .then(|| handlers::timeout_in_ms(file, node, member, effective_ms, ("timeoutMs", written.into())))
    });
    drafts
}

fn key_remarks<'f>(file: &'f JsonFile, handler: &Handler, background: bool) -> Vec<Draft<'f>> {
    let (node, path) = (handler.node, &handler.key_path);
    let denies = node.text("onError") == Some("deny");
    let ignored = |member: &Member| {
        let says_nothing =
            member.value.bool() == Some(false) || member.value.items().is_some_and(<[Json]>::is_empty);
        let (problem, hint) = match member.key.as_str() {
            _ if says_nothing => return None,
            "asyncRewake" if background => (messages::NEVER_WAKES_MODEL, messages::WAIT_TO_BE_HEARD),
            "asyncRewake" => (messages::SESSION_WAITS, messages::RUN_IN_BACKGROUND),
            "async" | "shell" if is_process(node) => {
                (messages::NOT_FOR_PROCESS_HOOK, messages::USE_COMMAND_TYPE)
            }
            "args" if !is_process(node) => (messages::ARGS_NEED_PROCESS_HOOK, messages::ARGUMENTS_IN_COMMAND),
            "onError" if denies && handler.event.key != "PreToolUse" => {
                let can_block = super::hook_dialect::DIALECT.can_block(&handler.event.key);
                let hint =
                    if can_block { messages::EXIT_TWO_ON_FAILURE } else { messages::EVENT_CANNOT_BLOCK };
                (messages::DENY_NEEDS_PRE_TOOL_USE, hint)
            }
            _ => return None,
        };
        Some(handlers::ignored_key(file, path, member, problem, hint))
    };
    let mut drafts: Vec<_> = node.members().filter_map(ignored).collect();
    // A wrong or misspelt `enabled` has a finding of its own.
    let is_foreign =
        |member: &&Member| member.key != "enabled" && suggest::near_miss(&member.key, ["enabled"]).is_none();
    drafts.extend(handler.disabling_keys().filter(is_foreign).map(|member| {
        let translation = edit::rewrite(node, member, "enabled", false).filter(|_| switches::is_off(member));
        handlers::unheeded(file, path, member, WRITE_ENABLED_FALSE).patch(Safety::Unsafe, translation)
    }));
    if let Shape::Tagged(_, variants) = HANDLER
        && let Some((_, shape)) = variants.iter().find(|(kind, _)| node.text("type") == Some(kind))
    {
        drafts.extend(violations::misspelt_keys(file, node, config_schema::fields_of(*shape), path));
    }
    if let Some(member) = node.member("async").filter(|_| background) {
        drafts.push(if denies || shell::exits_with(node.text("command").unwrap_or_default(), 2) {
            rules::HOOK_ASYNC_GUARD
                .at(&file.source, member.span())
                .patch(Safety::Unsafe, file.removal(node, member))
        } else {
            rules::HOOK_ASYNC.at(&file.source, member.span())
        });
    }
    drafts
}

/// Warns of a switch at the top of a file, such as `disableAllHooks`, if any of `ids` runs despite it.
pub fn report_file_switches(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    ids: &[EntryId],
    to_stop: Text,
) {
    let running = inventory.select(ids, Entry::is_active);
    for member in file.root.members().filter(|member| !running.is_empty() && switches::is_off(member)) {
        reader.report(handlers::unheeded(file, "", member, to_stop).about_all(running.iter().copied()));
    }
}
