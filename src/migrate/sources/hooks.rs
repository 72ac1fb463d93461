//! Hooks in Claude Code's shape, and the naming of those in shapes that no host understands.

use std::path::{Path, PathBuf};

use super::SourceItems;
use super::files::Data;
use crate::base::{Json, Machine, Os, PathExt, secrets, switches};
use crate::fix::gate;
use crate::migrate::item::{Content, Hook, Item, ItemLocation};
use crate::migrate::{Note, Reason, record};
use crate::model::{Kind, Launch};

const DEFAULT_TIMEOUT_SECONDS: f64 = 600.0;
const PROMPT_TIMEOUT_SECONDS: f64 = 30.0;
/// The events on which a hook can refuse a tool's call, in each source's words.
pub const GUARD_EVENTS: [&str; 4] = ["PreToolUse", "PermissionRequest", "preToolUse", CURSOR_MCP_EVENT];
const CURSOR_MCP_EVENT: &str = "beforeMCPExecution";

/// One handler of a file of hooks. A group without `hooks` is its own handler.
pub struct Handler<'h> {
    pub event: &'h str,
    pub group: &'h Json,
    pub node: &'h Json,
    /// The index of its group in the event, and its own in the group.
    pub place: (usize, usize),
}

pub fn handlers(data: &Data) -> impl Iterator<Item = Handler<'_>> {
    fn listed(node: &Json) -> impl Iterator<Item = (usize, &Json)> {
        node.items_or_self().iter().enumerate()
    }
    let events = data.root.entries("hooks");
    let groups = events.flat_map(|event| listed(&event.value).map(move |group| (&*event.key, group)));
    groups.flat_map(|(event, (outer, group))| {
        listed(group.get("hooks").unwrap_or(group)).map(move |(inner, node)| Handler {
            event,
            group,
            node,
            place: (outer, inner),
        })
    })
}

impl SourceItems<'_> {
    pub(super) fn claude_hooks(&mut self, data: &Data) {
        handlers(data).for_each(|handler| _ = self.claude_hook(data, &handler, &[]));
    }

    /// `known` are further keys that the source has, and that limit nothing.
    pub(super) fn claude_hook(&mut self, data: &Data, handler: &Handler, known: &[&str]) -> &mut Item {
        let &Handler { event, group, node: handler, .. } = handler;
        let members = || handler.members().chain(group.members()).filter(|it| !known.contains(&&*it.key));
        let hook = match members().find(|member| switches::is_off(member)) {
            _ if std::ptr::eq(group, handler) => Err(Reason::UnreadAtSource),
            Some(member) => Err(Reason::Off(member.key.clone())),
            None => claude_hook(event, group, handler, git_bash(self.machine)),
        };
        let item = self.hook(event, data.at(handler.span), group, handler, hook);
        // Outside a skill, `once` has no effect to lose. How a hook fails is the target's to keep.
        let others =
            members().filter(|member| member.key != "once" && switches::fails_closed(member).is_none());
        item.notes.extend(others.filter_map(|member| gate::in_key(Kind::Hook, member)).map(Note::Risk));
        if handler.text("command").is_some_and(|command| command.contains("CLAUDE_ENV_FILE")) {
            item.notes.push(Note::NoEffect(vec!["$CLAUDE_ENV_FILE".into()]));
        }
        item
    }

    pub(super) fn foreign_hooks(&mut self, data: &Data) {
        for Handler { event, group, node, .. } in handlers(data) {
            self.hook(event, data.at(node.span), group, node, Err(Reason::ForeignHook));
        }
    }

    fn hook(
        &mut self,
        event: &str,
        location: ItemLocation,
        group: &Json,
        handler: &Json,
        hook: Result<Hook, Reason>,
    ) -> &mut Item {
        let item = self.add(Kind::Hook, event, location, hook.map(Content::Hook));
        let matcher =
            if event == CURSOR_MCP_EVENT { "mcp__.*" } else { group.text("matcher").unwrap_or_default() };
        item.guards = GUARD_EVENTS.contains(&event).then(|| matcher.into());
        let words =
            [vec![handler.text("command").unwrap_or_default().into()], handler.strings("args")].concat();
        item.hook = Some(record::hook_digests(matcher, &words.join(" ")));
        let command = handler.text("command").map(secrets::mask);
        item.quotes.extend(quote(group.text("matcher"), command.as_deref()));
        item
    }
}

/// What tells one hook of an event from the next.
pub fn quote(matcher: Option<&str>, masked_command: Option<&str>) -> Vec<String> {
    const LONGEST_COMMAND: usize = 70;
    let matcher = matcher.filter(|matcher| !matcher.is_empty()).map(|matcher| format!("matcher: {matcher}"));
    let command = masked_command.map(|it| format!("$ {}", crate::base::source::shorten(it, LONGEST_COMMAND)));
    matcher.into_iter().chain(command).collect()
}

/// On Windows, Claude Code runs a hook's line in Git Bash.
fn git_bash(machine: &Machine) -> Option<PathBuf> {
    let named = machine.variable("CLAUDE_CODE_GIT_BASH_PATH").map(PathBuf::from);
    let installed =
        machine.variable("ProgramFiles").map(|folder| Path::new(folder).under("Git/bin/bash.exe"));
    named.into_iter().chain(installed).find(|path| machine.os == Os::Windows && machine.is_file(path))
}

fn claude_hook(
    event: &str,
    group: &Json,
    handler: &Json,
    windows_shell: Option<PathBuf>,
) -> Result<Hook, Reason> {
    if let Some(other) = handler.text("type").filter(|word| *word != "command") {
        return Err(Reason::HookType(other.into()));
    }
    if handler.flag("asyncRewake") == Some(true) {
        return Err(Reason::Needs("asyncRewake".into()));
    }
    if group.get("matcher").is_some_and(|matcher| matcher.str().is_none() && !matcher.is_null()) {
        return Err(Reason::Incomplete("matcher"));
    }
    let command =
        handler.text("command").filter(|it| !it.trim().is_empty()).ok_or(Reason::Incomplete("command"))?;
    let launch = match handler.get("args").and_then(Json::items) {
        Some(items) if items.iter().any(|item| item.str().is_none()) => {
            return Err(Reason::Incomplete("args"));
        }
        Some(_) => Launch::Program { program: command.into(), arguments: handler.strings("args") },
        None => Launch::Shell { line: command.into(), shell: handler.text("shell").map(String::from) },
    };
    let default = if event == "UserPromptSubmit" { PROMPT_TIMEOUT_SECONDS } else { DEFAULT_TIMEOUT_SECONDS };
    let seconds = handler.amount("timeout").filter(|seconds| *seconds > 0.0).unwrap_or(default);
    Ok(Hook {
        matcher: group.text("matcher").map(with_bars),
        launch,
        timeout_ms: (seconds * 1000.0).ceil() as u64,
        windows_shell,
        is_background: handler.flag("async") == Some(true),
        fails_closed: (handler.members().chain(group.members()))
            .find(|member| switches::fails_closed(member) == Some(true))
            .map(|member| member.key.clone()),
        status_message: handler.text("statusMessage").filter(|it| !it.is_empty()).map(String::from),
    })
}

/// Claude Code takes commas and spaces in a list of names, where the hosts would see a pattern.
fn with_bars(matcher: &str) -> String {
    if !matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c)) {
        return matcher.into();
    }
    let names = matcher.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty());
    names.collect::<Vec<_>>().join("|")
}
