//! Hooks that are meant to stop a tool: those that cannot, and the subagents that use it without them.

use super::{ScriptFiles, Setup, hook_calls};
use crate::base::syntax::matcher::Matcher;
use crate::base::{Machine, lang, shell};
use crate::model::{Entry, Hook, Kind, Wants};
use crate::rules::{Draft, hooks, protection as rules};

/// The tools that people guard, most harmful first.
const GUARDED_TOOLS: [&str; 5] = ["Bash", "Write", "Edit", "WebFetch", "Read"];
const SUBAGENTS_NAMED: usize = 4;

pub fn check(setup: Setup<'_>) -> Vec<Draft<'_>> {
    let dialect = setup.host.hooks;
    let subagents = setup.inventory.iter().filter(|entry| {
        dialect.skips_subagents && entry.kind == Kind::Subagent && entry.is_active() && entry.should_check
    });
    let subagents: Vec<_> = subagents.collect();
    let users = GUARDED_TOOLS.map(|tool| {
        let able = subagents.iter().filter(|subagent| can_use(subagent, tool));
        (tool, lang::list(able.map(|subagent| format!("`{}`", subagent.name)), SUBAGENTS_NAMED))
    });
    setup.each(|entry| {
        let hook =
            entry.hook().filter(|_| entry.name == "PreToolUse" && entry.should_check && entry.is_loaded())?;
        let is_matched = |tool: &str| Matcher::new(entry.matcher(), dialect.flavor).count(&[tool]) == Ok(1);
        let (tool, names) = users.iter().find(|(tool, names)| !names.is_empty() && is_matched(tool))?;
        let draft = rules::GUARD_SKIPS_SUBAGENTS.at_command(hook);
        is_guard(setup, hook).then(|| [draft.with("tool", tool).with("subagents", names)])
    })
}

fn can_use(subagent: &Entry, tool: &str) -> bool {
    let under = |key: &'static str| subagent.references.iter().filter(move |named| named.key == key);
    // With `skills` and no `tools`, it has only the tool for skills.
    let has_all = under("tools").next().is_none()
        && !subagent.references.iter().any(|named| named.wants == Wants::Skill);
    (has_all || under("tools").any(|named| named.written == tool))
        && !under("disallowedTools").any(|named| named.written == tool)
}

/// Whether a hook's command or script has a way to refuse.
fn is_guard(setup: Setup, hook: &Hook) -> bool {
    let script = || setup.scripts.of_hook(setup.machine, hook);
    !hook.background
        && (hook.fails_closed
            || refuses(&hook.line())
            || script().is_some_and(|script| refuses(&script.text)))
}

/// A script that objects, and whose objection never reaches the host. On other events that is often meant.
pub fn fails_open<'h>(
    machine: &Machine,
    files: &ScriptFiles,
    entry: &Entry,
    hook: &'h Hook,
) -> Option<Draft<'h>> {
    const OBJECTIONS: [&str; 11] = [
        "block",
        "deny",
        "denied",
        "refus",
        "not allowed",
        "forbid",
        "danger",
        "禁止",
        "拦截",
        "拒绝",
        "阻止",
    ];
    let script = files.of_hook(machine, hook).filter(|_| entry.name == "PreToolUse" && !hook.background)?;
    let has = |test: &dyn Fn(&str) -> bool| script.code_lines().any(test);
    let rule = if decides(&script.text) || refuses(&hook.line()) {
        None
    } else if has(&|line| exits_with(line, 2)) {
        hook_calls::of_script(machine, hook)?.loses_status.then_some(&rules::GUARD_STATUS_LOST)
    } else {
        // `cd x || exit 1` is an honest failure, and so is any `exit(1)` of a script that objects to nothing.
        let objects = has(&|line| OBJECTIONS.iter().any(|word| line.to_lowercase().contains(word)));
        let is_objection =
            |line: &str| exits_with(line, 1) && (objects || script.is_shell && !line.contains("||"));
        let may_exit_two =
            has(&|line| line.contains("return 2") || line.trim_end_matches(';').ends_with("= 2"));
        (has(&is_objection) && !may_exit_two && !hook.fails_closed).then_some(&hooks::HOOK_EXIT_ONE)
    };
    Some(rule?.at_command(hook))
}

pub fn refuses(text: &str) -> bool {
    exits_with(text, 2) || decides(text)
}

/// In a shell, Python or JavaScript.
fn exits_with(text: &str, status: u8) -> bool {
    shell::exits_with(text, status)
        || [format!("exit({status})"), format!("Exit({status})"), format!("exitCode = {status}")]
            .iter()
            .any(|call| text.contains(call))
}

/// Whether `text` has a reply that stops a call.
fn decides(text: &str) -> bool {
    const REPLIES: [&str; 6] = ["\"ask\"", "\"deny", "'deny", "\"block\"", "'block'", "\\\"block\\\""];
    REPLIES.iter().any(|reply| text.contains(reply))
}
