//! The programs that a script needs: the interpreter on its `#!` line, and those that it calls.

use std::collections::HashSet;
use std::path::Path;

use super::hook_calls::fails;
use super::script_files::ScriptFile;
use super::script_text::Script;
use crate::base::posix::{self, Command, CommandList};
use crate::base::{Machine, Node, Os, PathExt, Program, shell};
use crate::model::{Hook, Severity};
use crate::rules::{Draft, Phrase, Value, messages, scripts as rules};

/// Every Unix has these, even where the PATH that zdiag was given lacks them.
const STANDARD: &str = "awk base64 basename cat chmod cmp comm cp cut date dd df diff dirname du env expr find grep egrep head \
    hostname id ln ls mkdir mktemp mv nohup od paste ps readlink realpath rm rmdir sed seq sh sleep sort stat tail tee touch tr \
    uname uniq wc which whoami xargs";
/// A script reads its input with these, so it needs them even if it calls them in a branch or a function.
const JSON_READERS: [&str; 3] = ["jq", "yq", "python3"];
/// A script with one of these finds programs in its own way, or picks them by system.
const DOUBTS: [&str; 9] =
    ["PATH=", "PATH+=", "uname", "OSTYPE", "alias ", "command_not_found", "/etc/os-release", "WSL_", "\r"];
const BEFORE_A_COMMAND: [&str; 11] =
    ["!", "{", "do", "done", "elif", "else", "exec", "if", "then", "until", "while"];
const TOOL_FOLDERS: [&str; 6] = [".local/bin", ".cargo/bin", ".bun/bin", ".deno/bin", ".volta/bin", "go/bin"];
const MOST_LOOKUPS: usize = 64;
const LONGEST_SHEBANG: u64 = 512;

/// Whether this machine's PATH says anything about what a script will find.
fn can_tell(machine: &Machine) -> bool {
    machine.reads_user() && machine.is_a_target() && machine.os != Os::Windows
}

/// Adds where `program` is, if an installer put it in a folder of the user's that PATH lacks.
pub fn with_place_off_path<'s>(machine: &Machine, draft: Draft<'s>, program: &str) -> Draft<'s> {
    if !machine.reads_user() || machine.names_a_path(program) {
        return draft;
    }
    let of_nvm = machine.children(&machine.home.under(".nvm/versions/node")).into_iter().rev();
    let mut folders =
        TOOL_FOLDERS.iter().map(|name| machine.home.under(name)).chain(of_nvm.map(|it| it.path.join("bin")));
    let found = folders.find_map(|folder| match machine.program(&format!("./{program}"), &folder, None) {
        Program::Found(path) => Some(path),
        _ => None,
    });
    found.iter().fold(draft, |draft, path| draft.path("installed", path))
}

impl<'s> Script<'_, 's> {
    /// For a script that is run directly. `search_path` replaces this machine's PATH.
    pub fn missing_interpreter(&self, search_path: Option<&str>) -> Option<Draft<'s>> {
        let machine = self.machine;
        let Node::File { bytes, .. } = can_tell(machine).then(|| machine.node(self.path))? else {
            return None;
        };
        let start = if bytes <= LONGEST_SHEBANG {
            machine.read(self.path).ok()?
        } else {
            machine.read_part(self.path, 0, LONGEST_SHEBANG)?
        };
        let mut lines = start.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').map(str::from_utf8);
        let mut words = lines.next()?.ok()?.split_whitespace();
        let mut interpreter = words.next().filter(|word| word.starts_with('/'))?;
        // For a path that is long or has a space, pip and uv start Python from the second line.
        if let Some(Ok(line)) = lines.next()
            && let Some((quoted, _)) =
                line.strip_prefix("'''exec' ").and_then(|rest| rest.split_once(" \"$0\""))
        {
            interpreter = Some(quoted.trim_matches(['"', '\''])).filter(|path| path.starts_with('/'))?;
        }
        if shell::program_name(interpreter) == "env" {
            interpreter =
                words.find(|word| *word != "-S").filter(|word| is_name(word) && !is_standard(word))?;
        }
        (machine.program(interpreter, &machine.cwd, search_path) == Program::Missing).then(|| {
            (self.at)(&rules::SCRIPT_INTERPRETER_MISSING)
                .path("script", self.path)
                .quoting("interpreter", interpreter)
                // The host's PATH may not be this one.
                .severity(if interpreter.starts_with('/') { Severity::Error } else { Severity::Warning })
        })
    }
}

/// Says which program a script calls that is not on PATH.
pub fn missing_program(
    machine: &Machine,
    script: &ScriptFile,
    hook: Option<&Hook>,
    search_path: Option<&str>,
) -> Option<Phrase> {
    let openings = script.code_lines().flat_map(|line| line.split(['|', ';', '&', '(', ')', '`']));
    let names = openings.filter_map(|part| {
        part.split_whitespace().find(|word| !word.contains('=') && !BEFORE_A_COMMAND.contains(word))
    });
    let is_worth_parsing = script.is_shell
        && can_tell(machine)
        && !has_doubt(&script.text)
        && not_on_path(machine, &script.text, names, search_path).next().is_some();
    let list = is_worth_parsing.then(|| script.parsed(machine, hook))?;
    let program = missing_in(machine, &script.text, list, search_path)?;
    Some(messages::script_calls_missing(Value::Path(script.path.clone()), program))
}

/// The first program that text for a shell surely calls, and that is not on PATH.
pub fn missing_in(
    machine: &Machine,
    text: &str,
    list: &CommandList,
    search_path: Option<&str>,
) -> Option<String> {
    let is_opaque = |command: &Command| match command.texts()[..] {
        ["." | "source" | "eval", ..] => true,
        // It tests for programs that it names elsewhere.
        ["command" | "which" | "type" | "hash", ..] => command.words.iter().any(|word| word.uncertain),
        _ => false,
    };
    if !can_tell(machine) || !list.is_understood || has_doubt(text) || list.commands.iter().any(is_opaque) {
        return None;
    }
    let is_tested = |name: &str| {
        list.commands.iter().any(|command| match command.texts()[..] {
            ["command" | "which" | "type" | "hash" | "[" | "[[" | "test", ref rest @ ..] => {
                rest.contains(&name)
            }
            [program, "--version"] => program == name,
            _ => false,
        })
    };
    let (mut called, mut looks_for_a_file, mut may_have_left) = (Vec::new(), false, false);
    for (index, command) in list.commands.iter().enumerate() {
        let texts = command.texts();
        let word = command.words.iter().find(|word| word.text != "exec").filter(|word| !word.uncertain);
        // `a || true` expects that it may fail.
        let next = list.commands.get(index + 1).filter(|next| next.operator == posix::Operator::Or);
        let is_sure = !(command.is_conditional || may_have_left || next.is_some_and(|next| !fails(next)));
        called.extend(
            word.map(|word| word.text.as_str()).filter(|name| is_sure || JSON_READERS.contains(name)),
        );
        match texts[..] {
            ["exit", ..] | ["exec", _, ..] if !command.is_conditional && !command.is_nested => break,
            // After `[ -f Cargo.toml ] || exit 0`, the rest is for some projects only.
            ["exit", ..] => may_have_left |= looks_for_a_file,
            ["[" | "[[" | "test", ..] => {
                looks_for_a_file = texts.iter().any(|it| matches!(*it, "-f" | "-d" | "-e" | "-x"))
            }
            _ => {}
        }
    }
    not_on_path(machine, text, called.into_iter(), search_path)
        .find(|name| !is_tested(name))
        .map(String::from)
}

/// The `names` that are no builtin, no function that `text` defines, and no program on PATH.
fn not_on_path<'n>(
    machine: &Machine,
    text: &str,
    names: impl Iterator<Item = &'n str>,
    search_path: Option<&str>,
) -> impl Iterator<Item = &'n str> {
    let mut seen = HashSet::new();
    let is_defined = move |name: &str| {
        text.match_indices(name).any(|(at, _)| {
            text[at + name.len()..].trim_start().starts_with("()")
                || text[..at].trim_end().ends_with("function")
        })
    };
    names
        .filter(move |name| {
            (is_name(name) || is_system_path(name))
                && seen.insert(*name)
                && !shell::is_builtin(name)
                && !is_standard(name)
        })
        .take(MOST_LOOKUPS)
        .filter(move |name| {
            // The desktop app may bring its own Node.
            !matches!(*name, "fi" | "esac" | "node" | "npm" | "npx")
                && !is_defined(name)
                && machine.program(name, Path::new("/"), search_path) == Program::Missing
        })
}

fn has_doubt(text: &str) -> bool {
    DOUBTS.iter().any(|doubt| text.contains(doubt))
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(&byte))
}

/// A path where package managers install, which no script makes for itself.
fn is_system_path(word: &str) -> bool {
    word.starts_with("/usr/local/") || word.starts_with("/opt/")
}

fn is_standard(name: &str) -> bool {
    STANDARD.split_whitespace().any(|known| known == name)
}
