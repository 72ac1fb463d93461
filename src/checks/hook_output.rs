//! What a host makes of a hook that does nothing but print, or that opens with a banner.

use std::collections::HashSet;

use super::hook_words::{parsed, words};
use super::{ScriptFiles, Setup, guards, hook_calls};
use crate::base::posix::{Command, CommandList, Operator};
use crate::base::syntax::shell::Word;
use crate::base::{Machine, Os, PathExt};
use crate::launch::{Reply, Runner};
use crate::model::{Entry, Hook, Launch};
use crate::rules::{Draft, messages};

/// On other events a line of text is usually a trace, and not meant for the model.
const FOR_CONTEXT: [&str; 2] = ["SessionStart", "UserPromptSubmit"];
const REPLY_KEYS: [&str; 4] = ["hookSpecificOutput", "additionalContext", "\"decision", "permissionDecision"];
/// Stands for output of which it is only known that it is not JSON.
const PROSE: &str = "text\n";

pub fn check<'s>(setup: Setup<'s>, runner: &Runner) -> Vec<Draft<'s>> {
    let others = setup.inventory.iter().filter(|entry| entry.name != "Stop");
    let of_other_events: HashSet<_> = others.filter_map(|entry| entry.hook()?.script.as_deref()).collect();
    setup.each(|entry| {
        let hook = entry.hook().filter(|hook| entry.should_check && !hook.background)?;
        let event = entry.host.hooks.event(&entry.name)?;
        let printer = Printer { machine: setup.machine, scripts: setup.scripts, hook };
        let is_for_stop_alone = || {
            event.name == "Stop" && hook.script.as_deref().is_some_and(|path| !of_other_events.contains(path))
        };
        let stdout =
            printer.stdout().or_else(|| is_for_stop_alone().then(|| printer.context_only(entry))?)?;
        let draft = (runner.read)(event, &Reply::Printed(stdout.trim())).draft?;
        let is_trace = !FOR_CONTEXT.contains(&event.name) && !stdout.contains('{');
        let consequence =
            if hook.fails_closed { messages::FAILURE_BLOCKS } else { messages::FAILURE_ONLY_LOGGED };
        Some([draft.with("consequence", consequence).on_declaration(entry)?.info_if(is_trace)])
    })
}

struct Printer<'p> {
    machine: &'p Machine,
    scripts: &'p ScriptFiles,
    hook: &'p Hook,
}

impl Printer<'_> {
    /// `None` if it may do anything else, or print something that the files do not show.
    fn stdout(&self) -> Option<String> {
        let line = self.hook.command();
        let is_line = matches!(self.hook.launch, Launch::Shell { .. });
        let list = || parsed(self.machine, self.hook);
        let stdout = match &self.hook.script {
            Some(_)
                if (!is_line || list().commands.iter().all(keeps_stdout))
                    && hook_calls::of_script(self.machine, self.hook)?.prints_alone =>
            {
                self.of_script()?
            }
            _ if is_line => self.of_list(list())?,
            _ => self.of_words(&words(self.machine, self.hook)?)?,
        };
        // Each of Windows' shells has its own idea of the quotes round JSON.
        let is_doubtful =
            self.machine.targets.contains(&Os::Windows) && line.contains(['{', '}']) && stdout.contains('{');
        (!is_doubtful).then_some(stdout)
    }

    /// A sample of the reply of a script, in any language, that adds context and has no way to decide anything.
    fn context_only(&self, entry: &Entry) -> Option<String> {
        const DECIDING: [&str; 6] =
            ["decision", "block", "\"continue", "'continue", "continue:", "hook_event_name"];
        let script = self.scripts.of_hook(self.machine, self.hook)?;
        let has = |word: &str| script.code_lines().any(|line| line.contains(word));
        let mut other_events = entry.host.hooks.events.iter().filter(|event| event.name != "Stop");
        let only_adds = has("additionalContext")
            && !DECIDING.into_iter().any(has)
            && !guards::refuses(&script.text)
            && !other_events.any(|event| has(event.name));
        only_adds.then(|| {
            r#"{"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "text"}}"#.into()
        })
    }

    fn of_script(&self) -> Option<String> {
        let script = self.scripts.of_hook(self.machine, self.hook)?;
        if !script.is_shell {
            return printed_banner(&script.text);
        }
        // Most scripts show by their first command that they do more than print, and have no banner.
        let mut openings = script.code_lines().filter_map(|line| line.split_whitespace().next());
        let first = openings.find(|word| *word != "set").unwrap_or("exit");
        let may_only_print = ["echo", "printf", "cat", "git", "exit"].contains(&first)
            || (first.contains('=') && !first.contains("$("));
        let may_be_banner = |line: &str| {
            ["echo ", "printf ", "cat <<"].iter().any(|start| line.starts_with(start))
                && !line.contains(">&2")
                && !line.contains("echo \"$")
        };
        (may_only_print || script.code_lines().any(may_be_banner))
            .then(|| self.of_list(script.parsed(self.machine, Some(self.hook))))?
    }

    fn of_list(&self, list: &CommandList) -> Option<String> {
        let whole = list.is_flat.then(|| list.top_level().map(|command| self.of_command(command)).collect());
        whole.flatten().or_else(|| self.after_banner(list))
    }

    /// Output that surely opens with a line of prose is not one JSON object, whatever follows.
    fn after_banner(&self, list: &CommandList) -> Option<String> {
        let commands = if list.is_understood { &list.commands[..] } else { &[] };
        for (index, command) in commands.iter().enumerate() {
            // A reply that comes first may be all that is printed.
            if holds_reply(command) || ends_a_branch_that_prints(&commands[..=index]) {
                return None;
            }
            let rest = &commands[index + 1..];
            let is_piped = || {
                rest.iter().find(|next| !next.is_nested).is_some_and(|next| next.operator == Operator::Pipe)
            };
            match command.words.first().map(|word| word.text.as_str()) {
                _ if command.is_nested || command.is_conditional => {}
                Some("exec" | "exit") => return None,
                Some("echo" | "printf" | "cat")
                    if !is_piped() && keeps_stdout(command) && command.texts().get(1) != Some(&"-v") =>
                {
                    let printed = self.of_command(command)?;
                    if !printed.trim().is_empty() {
                        // What is lost with it is then a decision, and not only a trace.
                        let reply = if rest.iter().any(holds_reply) { "{}\n" } else { "" };
                        let prints =
                            |next: &Command| matches!(next.texts()[..], ["echo" | "printf" | "cat", ..]);
                        // One line such as `installing` says what the script does, and is not for the model.
                        let is_progress =
                            printed.split([' ', '.', '\n']).next().is_some_and(|word| word.ends_with("ing"))
                                && reply.is_empty()
                                && !rest.iter().any(prints);
                        return Some(prose(printed.trim_start()).filter(|_| !is_progress)? + reply);
                    }
                }
                _ => {}
            }
        }
        None
    }

    fn of_command(&self, command: &Command) -> Option<String> {
        match (&command.redirections[..], &command.document, &command.words[..]) {
            _ if matches!(command.operator, Operator::Or | Operator::Pipe) => None,
            ([(_, end)], Some(document), [program]) if program.text == "cat" => {
                let is_known = end.written != end.text || !document.contains(['$', '`', '\\']);
                if is_known { Some(document.clone()) } else { prose(document) }
            }
            ([], _, _) if let Some(words) = command.plain_words() => self.of_words(words),
            ([], _, [program, text, ..]) if program.text == "echo" => prose(text.written.strip_prefix('"')?),
            _ => None,
        }
    }

    fn of_words(&self, words: &[Word]) -> Option<String> {
        let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
        let is_known = words.iter().all(|word| !word.uncertain);
        let line = |parts: &[&str]| match parts.join(" ") {
            text if is_known && !text.contains('\\') => Some(text + "\n"),
            text => prose(&text),
        };
        match texts[..] {
            [] | ["set", ..] | ["exit", "0"] => Some(String::new()),
            ["echo", "-e" | "-n", ref rest @ ..] | ["echo", ref rest @ ..] => line(rest),
            ["printf", "%s" | "%s\\n", text] => line(&[text]),
            ["printf", format, _, ..] if format.ends_with("\\n") => prose(format),
            ["printf", text] if !text.contains('%') => line(&[text.trim_end_matches("\\n")]),
            ["cat", ref files @ ..] if is_known && !files.is_empty() => files
                .iter()
                .map(|file| Some(self.machine.source(&self.machine.cwd.under(file))?.text))
                .collect(),
            ["git", "status" | "log" | "diff", ref options @ ..] => {
                let other_uses = ["{", "--output", "--exit-code", "--quiet", "--check"];
                let has_other_use = |option: &&str| other_uses.iter().any(|part| option.contains(part));
                (!options.iter().any(has_other_use)).then(|| PROSE.into())
            }
            _ => None,
        }
    }
}

fn keeps_stdout(command: &Command) -> bool {
    command.redirections.iter().all(|(operator, _)| operator.starts_with(['2', '<']))
}

/// Whether the last of `commands` leaves a branch in which another program may have replied.
fn ends_a_branch_that_prints(commands: &[Command]) -> bool {
    let [.., before, last] = commands else { return false };
    let may_reply = |name: &&str| !["[", "[[", "test", "echo", "cd", "grep", "command"].contains(name);
    match last.texts()[..] {
        ["exec", _, ..] => true,
        ["exit", ..] => {
            before.is_conditional && keeps_stdout(before) && before.texts().first().is_some_and(may_reply)
        }
        _ => false,
    }
}

/// The same for Python or JavaScript whose first output is a line of prose outside every block.
fn printed_banner(text: &str) -> Option<String> {
    const PRINTS: [&str; 2] = ["print(", "console.log("];
    let at = ["print", "console.", "stdout"].iter().filter_map(|word| text.find(word)).min()?;
    let (before, line) = (&text[..at], text[at..].lines().next()?);
    let in_text = ["\"\"\"", "'''", "`"].iter().any(|quote| before.matches(quote).count() % 2 == 1);
    let in_block = before.matches('{').count() != before.matches('}').count()
        || before.matches("/*").count() > before.matches("*/").count();
    let is_sure = (before.is_empty() || before.ends_with('\n'))
        && !in_text
        && !in_block
        && !line.contains("file=")
        && line.trim_end_matches([';', ' ']).ends_with(')');
    let arguments = PRINTS.iter().find_map(|call| line.strip_prefix(call)).filter(|_| is_sure)?;
    let literal = arguments.trim_start_matches('f').strip_prefix(['"', '\'', '`'])?;
    let reply = if REPLY_KEYS.iter().any(|key| text.contains(key)) { "{}\n" } else { "" };
    Some(prose(literal.split('{').next()?)? + reply)
}

fn holds_reply(command: &Command) -> bool {
    let words = command.assignments.iter().chain(&command.words).map(|word| &word.text);
    words.chain(&command.document).any(|text| REPLY_KEYS.iter().any(|key| text.contains(key)))
}

/// Text that is not JSON, whatever a shell fills in.
fn prose(text: &str) -> Option<String> {
    let text =
        text.trim_start_matches("\\n").trim_start_matches("\\033").trim_start_matches("\\e").trim_start();
    let is_prose = text.starts_with(|c: char| {
        c.is_ascii_alphanumeric() || "#=-*[<>+".contains(c) || !c.is_ascii() && c != '\u{feff}'
    });
    (is_prose && !text.replace("${", "").contains('{')).then(|| PROSE.into())
}
