//! What a host makes of a hook that does nothing but print.

use std::path::Path;

use super::Setup;
use super::hook_script::words;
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
        let stdout = match &self.hook.script {
            Some(script) if !is_line || statements(line).is_some() => self.of_script(script)?,
            _ if is_line => self.of_lines(line)?,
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
        is_shell.then(|| self.of_lines(&text))?
    }

    fn of_lines(&self, text: &str) -> Option<String> {
        let Some((before, rest)) = text.split_once("cat <<") else {
            return statements(text)?.into_iter().map(|statement| self.of_statement(statement)).collect();
        };
        let (opening, rest) = rest.split_once('\n')?;
        let end = opening.trim().trim_matches(['\'', '"']);
        let (document, after) = rest.split_once(&format!("\n{end}"))?;
        let is_known = opening.contains(['\'', '"']) || !document.contains(['$', '`', '\\']);
        let document = if is_known { format!("{document}\n") } else { prose(document)? };
        Some([self.of_lines(before)?, document, self.of_lines(after)?].concat())
    }

    fn of_statement(&self, statement: &str) -> Option<String> {
        let fill = |name: &str, _| {
            let is_home = name == "HOME" && self.machine.reads_user();
            self.hook.variable(name).or_else(|| is_home.then(|| self.machine.home.to_string_lossy().into()))
        };
        match shell::simple_command(statement, Dialect::Posix, &fill) {
            Some(words) => self.of_words(&words),
            None => prose(statement.trim().strip_prefix("echo \"")?),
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

/// The commands of a plain sequence. `None` if there is a pipe, a redirection, a choice or a group.
fn statements(text: &str) -> Option<Vec<&str>> {
    let (mut found, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let (mut quote, mut is_escaped) = (None, false);
        let ends = |c: char| {
            let was_escaped = std::mem::take(&mut is_escaped);
            match (c, quote) {
                _ if was_escaped => {}
                ('\\', None | Some('"')) => is_escaped = true,
                _ if quote == Some(c) => quote = None,
                ('"' | '\'', None) => quote = Some(c),
                _ => return quote.is_none() && "\n;&|<>(`".contains(c),
            }
            false
        };
        let end = if rest.starts_with('#') { rest.find('\n') } else { rest.find(ends) };
        let (statement, after) = rest.split_at(end.unwrap_or(rest.len()));
        found.push(statement);
        rest = ["\n", ";", "&&"]
            .iter()
            .find_map(|joint| after.strip_prefix(joint))
            .or(after.is_empty().then_some(""))?
            .trim_start();
    }
    Some(found)
}
