//! The programs that a hook's command surely starts, and the script that each is given.

use std::path::PathBuf;

use super::hook_words::{self, posix_line, value_of};
use super::launchers;
use crate::base::posix::{self, Command, CommandList, Operator};
use crate::base::shell::{self, Dialect, Word};
use crate::base::{Machine, Node, PathExt, paths};
use crate::model::Hook;

const INTERPRETERS: [&str; 9] = ["sh", "bash", "zsh", "dash", "node", "python", "python3", "ruby", "perl"];
/// These print nothing, make no file and test for none.
const SILENT: [&str; 6] = [":", "cd", "exit", "export", "set", "true"];

pub struct Call {
    /// The program and its arguments. After a `cd`, the paths of program and script start at that folder.
    pub words: Vec<Word>,
    /// Which of them is the file that an interpreter is given.
    argument: Option<usize>,
    /// It is all that the command does.
    pub is_whole: bool,
    /// The line goes on if it fails, as after `|| true`.
    pub is_optional: bool,
    /// What it prints is all that the hook prints.
    pub prints_alone: bool,
    /// The hook exits with the status of a later command.
    pub loses_status: bool,
}

impl Call {
    fn new(machine: &Machine, words: &[Word], folder: Option<&Word>) -> Option<Self> {
        let (mut words, mut folder) = (unwrapped(words).to_vec(), folder.cloned());
        words.first().filter(|word| !word.uncertain && !word.text.is_empty())?;
        if machine.names_a_path(&words[0].text) {
            words[0] = inside(folder.as_ref(), &words[0]);
        }
        // uv's own options end at the script. `--directory` is a `cd`, and `--project` moves nothing.
        while shell::program_name(&words[0].text) == "uv"
            && let Some(at) = words
                .iter()
                .take_while(|word| !launchers::is_script(&word.text))
                .position(|word| matches!(&*word.text, "--directory" | "--project"))
            && at + 1 < words.len()
        {
            if words[at].text == "--directory" {
                folder = Some(inside(folder.as_ref(), &words[at + 1]));
            }
            words.drain(at..=at + 1);
        }
        if let Some(at) = argument(&words) {
            words[at] = inside(folder.as_ref(), &words[at]);
        }
        // A file that is read into the shell is no program to check, but it must be there.
        let mut argument = argument(&words);
        if let [program, file, ..] = &mut words[..]
            && reads_into_shell(program)
        {
            *file = inside(folder.as_ref(), file);
            let is_named = !file.uncertain && machine.names_a_path(&file.text);
            argument = (is_named
                && machine.node(&machine.reached(&machine.cwd, &file.text)) == Node::Missing)
                .then_some(1);
        }
        Some(Self {
            words,
            argument,
            is_whole: true,
            is_optional: false,
            prints_alone: true,
            loses_status: false,
        })
    }

    pub fn program(&self) -> &Word {
        &self.words[0]
    }

    pub fn argument(&self) -> Option<&Word> {
        self.words.get(self.argument?)
    }

    pub fn script(&self, machine: &Machine) -> Option<&Word> {
        self.argument().or(Some(self.program()).filter(|word| machine.names_a_path(&word.text)))
    }

    pub fn script_path(&self, machine: &Machine) -> Option<PathBuf> {
        Some(machine.script_for(&self.program().text, &machine.cwd, &self.script(machine)?.text))
    }
}

/// The one call of a plain command, or the calls of scripts in a longer line.
pub fn calls(machine: &Machine, hook: &Hook) -> Vec<Call> {
    let Some(words) = hook_words::words(machine, hook) else {
        let list = posix_line(machine, hook).filter(|_| hook.command().len() <= shell::LONGEST_LINE);
        return list.map_or_else(Vec::new, |list| in_list(machine, list));
    };
    let inline = match &words[..] {
        [program, option, text]
            if shell::is_posix_shell(&program.text)
                && option.text == "-c"
                && !text.uncertain
                && hook_words::shell_dialect(machine, None) == Some(Dialect::Posix) =>
        {
            let fill = |name: &str, filler| value_of(machine, hook, Dialect::Posix, name, filler);
            in_list(machine, &posix::parse(&text.text, &fill))
        }
        _ => Vec::new(),
    };
    Call::new(machine, &words, None).into_iter().chain(inline).collect()
}

/// The first call that runs a script.
pub fn of_script(machine: &Machine, hook: &Hook) -> Option<Call> {
    calls(machine, hook).into_iter().find(|call| call.script(machine).is_some())
}

pub fn script_of(machine: &Machine, hook: &Hook) -> Option<PathBuf> {
    of_script(machine, hook)?.script_path(machine)
}

/// Follows a line for as long as nothing in it may test for a script, make one or change how it is found.
fn in_list(machine: &Machine, list: &CommandList) -> Vec<Call> {
    let commands: Vec<_> = list.top_level().filter(|_| list.is_flat).collect();
    let is_piped = |index: usize| commands.get(index + 1).is_some_and(|next| next.operator == Operator::Pipe);
    let (mut calls, mut folder) = (Vec::new(), None);
    for (index, command) in commands.iter().enumerate() {
        let mut words = command.assignments.iter().chain(&command.words);
        if command.operator == Operator::Or || words.any(|word| word.written.starts_with("PATH=")) {
            break;
        }
        let later = &commands[index + 1..];
        let call = Call::new(machine, &command.words, folder.as_ref());
        match (&command.words[..], call.filter(|call| call.script(machine).is_some())) {
            ([cd, to], _) if cd.text == "cd" && !to.uncertain && !to.text.starts_with('-') => {
                let to = inside(folder.as_ref(), to);
                // Other projects may have that folder.
                if !paths::looks_absolute(&to.text) && !machine.is_folder(&machine.cwd.under(&to.text)) {
                    break;
                }
                folder = Some(to);
            }
            ([first, ..], _) if matches!(&*first.text, "cd" | "exit") => break,
            (_, Some(call)) => calls.push(Call {
                is_whole: false,
                is_optional: later.iter().any(|next| next.operator == Operator::Or)
                    && !later.iter().any(|next| fails(next)),
                prints_alone: later.iter().all(|next| is_silent(next))
                    && (0..index).all(|earlier| is_silent(commands[earlier]) || is_piped(earlier)),
                loses_status: later.iter().any(|next| next.operator != Operator::And)
                    && !later.iter().any(|next| next.texts() == ["exit"])
                    && !["$?", "PIPESTATUS", "set -", "exec "]
                        .iter()
                        .any(|sign| list.expanded.contains(sign)),
                ..call
            }),
            _ if is_silent(command) || is_piped(index) => {}
            ([first, ..], _)
                if first.text == "echo" && command.redirections.iter().all(|(how, _)| how.ends_with('&')) => {
            }
            _ => break,
        }
        if command.words.first().is_some_and(reads_into_shell) {
            break;
        }
    }
    calls
}

fn reads_into_shell(program: &Word) -> bool {
    matches!(&*program.text, "." | "source")
}

fn is_silent(command: &Command) -> bool {
    command.words.first().is_none_or(|word| SILENT.contains(&&*word.text))
}

/// Whether a command is an `exit` that reports a failure.
pub fn fails(command: &Command) -> bool {
    matches!(command.texts()[..], ["exit", ref status @ ..] if status != ["0"])
}

/// A path as it would be written before a `cd` to `folder`.
fn inside(folder: Option<&Word>, path: &Word) -> Word {
    match folder.filter(|_| !paths::looks_absolute(&path.text)) {
        Some(folder) => Word {
            written: format!("{}/{}", folder.written, path.written),
            text: format!("{}/{}", folder.text, path.text.trim_start_matches("./")),
            splits: folder.splits || path.splits,
            uncertain: folder.uncertain || path.uncertain,
            computed: path.computed,
        },
        None => path.clone(),
    }
}

/// The command that `exec`, `env` or `nohup` starts.
fn unwrapped(words: &[Word]) -> &[Word] {
    let [first, rest @ ..] = words else { return words };
    let is_setting = |word: &&Word| word.text.contains('=') && !word.text.starts_with("PATH=");
    match (shell::program_name(&first.text).as_str(), &rest[rest.iter().take_while(is_setting).count()..]) {
        ("env" | "exec" | "nohup", started @ [next, ..])
            if !next.text.starts_with('-') && !next.text.contains('=') =>
        {
            started
        }
        _ => words,
    }
}

/// Where the file is that an interpreter is given, perhaps behind a launcher.
fn argument(words: &[Word]) -> Option<usize> {
    let program = &words[0].text;
    let is_interpreter = INTERPRETERS.contains(&shell::program_name(program).as_str());
    let is_option = |word: &Word| shell::is_posix_shell(program) && shell::is_plain_option(&word.text);
    let first = (1..words.len()).find(|index| !is_option(&words[*index]));
    let behind_launcher = || {
        let texts: Vec<_> = words[1..].iter().map(|word| word.text.clone()).collect();
        let found = launchers::find(program, &texts).filter(|found| found.is_required)?;
        Some(found.index + 1)
            .filter(|_| texts.get(found.index).is_some_and(|text| launchers::is_script(text)))
    };
    first
        .filter(|index| is_interpreter && !words[*index].text.starts_with('-'))
        .or_else(behind_launcher)
        .filter(|index| !words[*index].uncertain)
}
