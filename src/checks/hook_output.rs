//! What a host makes of a hook that does nothing but print.

use std::path::Path;

use super::Setup;
use super::hook_words::{parsed, value_of, words};
use crate::base::posix::{self, Command, CommandList, Operator};
use crate::base::syntax::shell::{Dialect, Word};
use crate::base::{Machine, Os, PathExt, Source, shell};
use crate::launch::{Reply, Runner};
use crate::model::{Hook, Launch};
use crate::rules::{Draft, messages};

/// On other events a line of text is usually a trace, and not meant for the model.
const FOR_CONTEXT: [&str; 2] = ["SessionStart", "UserPromptSubmit"];
const LONGEST_SCRIPT: usize = 16 << 10;
/// Stands for output of which it is only known that it is not JSON.
const PROSE: &str = "text\n";

pub fn check<'s>(setup: Setup<'s>, runner: &Runner) -> Vec<Draft<'s>> {
    setup.each(|entry| {
        let hook = entry.hook().filter(|hook| entry.should_check && !hook.background)?;
        let event = entry.host.hooks.event(&entry.name)?;
        let stdout = Printer { machine: setup.machine, hook }.stdout()?;
        let live_draft = (runner.read)(event, &Reply::Printed(stdout.trim())).live_draft?;
        let is_trace = !FOR_CONTEXT.contains(&event.name) && !stdout.contains('{');
        let consequence =
            if hook.fails_closed { messages::FAILURE_BLOCKS } else { messages::FAILURE_ONLY_LOGGED };
        Some([live_draft.with("consequence", consequence).draft(entry, false)?.info_if(is_trace)])
    })
}

struct Printer<'p> {
    machine: &'p Machine,
    hook: &'p Hook,
}

impl Printer<'_> {
    /// `None` if it may do anything else, or print something that the files do not show.
    fn stdout(&self) -> Option<String> {
        let line = self.hook.command();
        let is_line = matches!(self.hook.launch, Launch::Shell { .. });
        let list = || parsed(self.machine, self.hook);
        let stdout = match &self.hook.script {
            Some(script) if !is_line || list().commands.iter().all(|it| it.redirections.is_empty()) => {
                self.of_script(script)?
            }
            _ if is_line => self.of_list(list())?,
            _ => self.of_words(&words(self.machine, self.hook)?)?,
        };
        // Each of Windows' shells has its own idea of the quotes round JSON.
        let is_doubtful =
            self.machine.targets.contains(&Os::Windows) && line.contains(['{', '}']) && stdout.contains('{');
        (!is_doubtful).then_some(stdout)
    }

    fn read(&self, path: &Path) -> Option<String> {
        Some(Source::new(path.into(), self.machine.read(path).ok()?, false).text)
    }

    fn of_script(&self, path: &Path) -> Option<String> {
        let text = self.read(path).filter(|text| text.len() <= LONGEST_SCRIPT)?;
        let shebang = text.lines().next()?.strip_prefix("#!");
        let is_shell =
            shebang.map_or(path.name().ends_with(".sh"), |line| line.split(' ').any(shell::is_posix_shell));
        let fill = |name: &str, filler| value_of(self.machine, self.hook, Dialect::Posix, name, filler);
        // Most scripts show by their first command that they do more than print, which spares parsing them.
        let mut openings = text.lines().filter_map(|line| line.split_whitespace().next());
        let first = openings.find(|word| !word.starts_with('#') && *word != "set").unwrap_or("exit");
        let may_only_print = ["echo", "printf", "cat", "git", "exit"].contains(&first)
            || (first.contains('=') && !first.contains("$("));
        (is_shell && may_only_print).then(|| self.of_list(&posix::parse(&text, &fill)))?
    }

    fn of_list(&self, list: &CommandList) -> Option<String> {
        list.is_flat.then(|| list.top_level().map(|command| self.of_command(command)).collect())?
    }

    fn of_command(&self, command: &Command) -> Option<String> {
        match (&command.redirections[..], &command.document, &command.words[..]) {
            _ if matches!(command.operator, Operator::Or | Operator::Pipe) => None,
            ([(_, end)], Some(document), [program]) if program.text == "cat" => {
                let is_known = end.written != end.text || !document.contains(['$', '`', '\\']);
                if is_known { Some(document.clone()) } else { prose(document) }
            }
            ([], _, _) if let Some(words) = command.plain_words() => self.of_words(words),
            ([], _, [program, text]) if program.text == "echo" => prose(text.written.strip_prefix('"')?),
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
            ["printf", text] if !text.contains('%') => line(&[text.trim_end_matches("\\n")]),
            ["cat", ref files @ ..] if is_known => files
                .iter()
                .map(|file| self.read(&self.machine.cwd.under(file)))
                .collect::<Option<_>>()
                .filter(|_| !files.is_empty()),
            ["git", "status" | "log" | "diff", ref options @ ..] => {
                let has_other_use = |option: &&str| {
                    ["{", "--output", "--exit-code", "--quiet", "--check"]
                        .iter()
                        .any(|part| option.contains(part))
                };
                (!options.iter().any(has_other_use)).then(|| PROSE.into())
            }
            _ => None,
        }
    }
}

/// Text that is not JSON, whatever a shell fills in.
fn prose(text: &str) -> Option<String> {
    let is_prose = text.starts_with(|c: char| c.is_alphanumeric() || "#=-*".contains(c));
    (is_prose && !text.replace("${", "").contains('{')).then(|| PROSE.into())
}
