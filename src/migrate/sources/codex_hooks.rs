//! Codex's hooks. They have Claude Code's shape, and its input too but for the tools that edit files.

use super::SourceItems;
use super::files::Data;
use super::hooks::{self, Handler};
use crate::base::{Json, Os};
use crate::migrate::item::Content;
use crate::migrate::{Note, Reason};
use crate::model::{Launch, MCP_PREFIX, Scope};

const TOOL_EVENTS: [&str; 3] = ["PreToolUse", "PostToolUse", "PermissionRequest"];
const WINDOWS_KEYS: [&str; 2] = ["commandWindows", "command_windows"];
const KNOWN_KEYS: [&str; 3] = [WINDOWS_KEYS[0], WINDOWS_KEYS[1], "additionalContextLimit"];
const DEFAULT_TIMEOUT_MS: u64 = 600_000;

/// `file` is what Codex calls the file in the keys under `hooks.state`. `configs` come weakest first.
pub fn read(reading: &mut SourceItems, data: &Data, file: &str, configs: &[Data]) {
    let (is_windows, users) =
        (reading.machine.os == Os::Windows, configs.iter().filter(|it| it.location.scope == Scope::User));
    let states: Vec<_> = users.filter_map(|config| config.root.at(&["hooks", "state"])).collect();
    let feature =
        |key| Some((key, configs.iter().rev().find_map(|it| it.root.at(&["features", key])?.bool())?));
    let switch = feature("hooks").or(feature("codex_hooks")).filter(|(_, is_on)| !is_on);
    for handler in hooks::handlers(data).filter(|handler| handler.event != "state") {
        let Handler { event, group, node, place: (outer, inner) } = handler;
        let key = format!("{file}:{}:{outer}:{inner}", in_snake_case(event));
        let state = states.iter().find_map(|state| state.get(&key));
        let item = reading.claude_hook(data, &handler, &KNOWN_KEYS);
        if let Ok(Content::Hook(hook)) = &mut item.content {
            hook.windows_shell = None;
            hook.timeout_ms = if node.has("timeout") { hook.timeout_ms } else { DEFAULT_TIMEOUT_MS };
            if let Some(line) = WINDOWS_KEYS.iter().find_map(|key| node.text(key)).filter(|_| is_windows) {
                hook.launch = Launch::Shell { line: line.into(), shell: None };
            }
        }
        if let Some((key, _)) = switch {
            item.switch_off(&format!("features.{key}"));
        } else if state.and_then(|state| state.flag("enabled")) == Some(false) {
            item.switch_off("hooks.state");
        } else if TOOL_EVENTS.contains(&event) && !has_same_input(group) {
            item.content = Err(Reason::ForeignHook);
        } else if item.location.scope == Scope::User && !state.is_some_and(|state| state.has("trusted_hash"))
        {
            // A host asks before it runs a project's hook. Older releases of Codex asked for none, and kept no state.
            item.notes.push(if states.is_empty() { Note::TrustUnknown } else { Note::limit("hooks.state") });
        }
    }
}

/// Whether the matcher picks only the shell and servers' tools.
fn has_same_input(group: &Json) -> bool {
    let names = group.text("matcher").unwrap_or_default().split('|');
    names
        .map(|name| name.trim_matches(['^', '$', '(', ')']))
        .all(|name| name == "Bash" || name.starts_with(MCP_PREFIX))
}

fn in_snake_case(event: &str) -> String {
    let marked = event
        .chars()
        .flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()]));
    marked.skip(1).collect()
}
