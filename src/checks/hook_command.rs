//! What a hook's command line says, before any file is looked for.

use super::hook_script::HookCall;
use super::hook_words::{parsed, posix_line};
use super::script_text::bash_syntax_under_dash;
use super::{ScriptFiles, guards, hook_calls, portability, script_needs};
use crate::base::posix::{Command, CommandList};
use crate::base::{Machine, shell, template};
use crate::model::{Entry, Hook, Launch, variable};
use crate::rules::{Draft, Fact, Rule, hooks as rules, messages, scripts};

pub fn check<'h>(machine: &Machine, files: &ScriptFiles, entry: &Entry, hook: &'h Hook) -> Vec<Draft<'h>> {
    let dialect = entry.host.hooks;
    let at = |rule: &'static Rule| rule.at_command(hook);
    let mut drafts = Vec::new();
    if let Launch::Shell { line, shell } = &hook.launch {
        let can_block = dialect.can_block(&entry.name);
        if can_block
            && !hook.fails_closed
            && !hook.background
            && shell::exits_with(line, 1)
            && !shell::exits_with(line, 2)
        {
            drafts.push(at(&rules::HOOK_EXIT_ONE));
        }
        if shell.is_none()
            && let Some(syntax) = bash_syntax_under_dash(machine, parsed(machine, hook))
        {
            drafts.push(at(&rules::HOOK_BASH_SYNTAX).with("syntax", syntax));
        }
    }
    drafts.extend(guards::fails_open(machine, files, entry, hook));
    let foreign = portability::check_hook(machine, hook);
    let is_foreign = !foreign.is_empty();
    drafts.extend(foreign);

    let is_missing = |name: &&str| {
        hook.line().contains(name)
            && hook.variable(name).is_none()
            && machine.variable(name).is_none()
            && !sets_or_tests(hook.command(), parsed(machine, hook), name)
    };
    let missing: Vec<_> = dialect.doubtful_variables.iter().copied().filter(is_missing).collect();
    let is_unset = |used: &template::ShellUse| !used.modified && missing.contains(&used.name);
    if let Some(quote) = posix_line(machine, hook).and_then(|list| list.unclosed) {
        if !is_foreign {
            drafts.push(at(&rules::HOOK_QUOTE_UNCLOSED).with("quote", quote));
        }
    } else if let Some(used) = template::shell_uses(&relied_on(machine, hook)).find(is_unset) {
        drafts.push(at(&rules::HOOK_VARIABLE_UNSET).with("variable", used.name).on_variable(used.name));
    } else if let Some(literal) = unexpanded_path(hook) {
        let lacks_braces = template::shell_uses(literal)
            .any(|used| !used.braced && variable::is_filled_in_braces(used.name));
        drafts.push(
            at(&rules::HOOK_PATH_UNEXPANDED)
                .quoting("value", literal)
                .fact_if(lacks_braces, Fact::LacksBraces),
        );
    } else if !is_foreign {
        let call = HookCall { machine, files, hook, origin: &entry.origin, follows_cd: dialect.follows_cd };
        let calls = hook_calls::calls(machine, hook);
        let of_calls: Vec<_> = calls.iter().flat_map(|each| call.check(each)).collect();
        if of_calls.iter().all(Draft::is_info)
            && !calls.iter().any(|each| each.is_whole)
            && let Some(list) = posix_line(machine, hook)
            && let Some(program) = script_needs::missing_in(machine, hook.command(), list, None)
        {
            drafts.push(at(&scripts::SCRIPT_PROGRAM_MISSING).problem(messages::program_not_found(program)));
        }
        drafts.extend(of_calls);
    }
    drafts
}

/// The part of a command whose variables must have values, as against text that only names them.
pub fn relied_on(machine: &Machine, hook: &Hook) -> String {
    let list = posix_line(machine, hook).filter(|list| !list.commands.iter().any(Command::runs_its_text));
    let Some(list) = list else { return hook.line() };
    // However it is quoted, a path that starts with a variable is meant to be filled in.
    let is_path = |text: &&str| {
        let word = text.split(char::is_whitespace).next().unwrap_or_default();
        word.starts_with('$') && word.trim_end_matches('/').contains('/')
    };
    hook.command()
        .split(['\'', '\n'])
        .filter(is_path)
        .fold(list.expanded.clone(), |text, path| text + " " + path)
}

/// Text that assigns a variable, or tests it first, expects that it may be unset.
pub fn sets_or_tests(text: &str, parsed: &CommandList, variable: &str) -> bool {
    text.contains(&format!("{variable}=")) || parsed.tests(variable)
}

/// A path of a directly started program that only a shell would make sense of.
fn unexpanded_path(hook: &Hook) -> Option<&str> {
    let Launch::Program { program, arguments } = &hook.launch else { return None };
    let paths = arguments.iter().filter(|_| !shell::runs_inline_script(program, arguments));
    std::iter::once(program).chain(paths).map(String::as_str).find(|text| {
        let variable =
            template::shell_uses(text).next().filter(|_| text.starts_with('$') && text.contains(['/', '\\']));
        let is_filled = |used: &template::ShellUse| {
            used.braced
                && !used.modified
                && (hook.variable(used.name).is_some() || used.name.ends_with("_SESSION_ID"))
        };
        text.starts_with("~/") || text.starts_with("~\\") || variable.is_some_and(|used| !is_filled(&used))
    })
}
