//! Commands that work on one system and fail on another that the set-up must also work on.

use super::hook_words::parsed;
use crate::base::posix::{CommandList, Operator};
use crate::base::{Machine, Node, Os, PathExt, Program, lang, paths, shell, template};
use crate::model::{Declaration, Hook, Launch, Server, Severity, Stdio, variable};
use crate::rules::{Draft, Fact, Rule, portability as rules};

const POSIX_SYNTAX: [&str; 7] = ["$(", "`", "/dev/null", "; then", "; do", "[ -", " ~/"];
/// These have a `$` of their own in the text that they are handed.
const DOLLAR_READERS: [&str; 8] = ["jq", "awk", "sed", "perl", "php", "pwsh", "powershell", "wsl"];
const WINDOWS_EXTENSIONS: [&str; 3] = [".exe", ".cmd", ".bat"];

pub fn check_hook<'h>(machine: &Machine, hook: &'h Hook) -> Vec<Draft<'h>> {
    let Declaration { source, node, .. } = &hook.declared;
    let at = |rule: &'static Rule, key| rule.at(source, node.span_of(key));
    let (words, later, named_shell) = match &hook.launch {
        Launch::Program { program, arguments } => {
            (std::iter::once(program).chain(arguments).cloned().collect(), Vec::new(), None)
        }
        Launch::Shell { line, shell } => {
            (leading_words(line), later_programs(parsed(machine, hook)), shell.as_deref())
        }
    };
    let mut drafts = Vec::new();
    let Some((program, arguments)) = words.split_first() else { return drafts };
    let programs = || std::iter::once(program).chain(&later).map(String::as_str);
    if machine.targets.contains(&Os::Windows) {
        match (named_shell, &hook.launch) {
            (Some("bash" | "bash.exe"), _) if !has_own_bash(machine) => {
                drafts.push(at(&rules::WINDOWS_BASH_IS_WSL, "shell"))
            }
            (Some(shell), _) if shell.starts_with('/') => {
                drafts.push(at(&rules::WINDOWS_POSIX_SYNTAX, "shell").quoting("syntax", shell))
            }
            (Some(_), _) => {}
            (None, launch) => {
                let syntax = if let Launch::Shell { line, .. } = launch {
                    posix_syntax(machine, hook, line, program, arguments)
                } else {
                    None
                };
                if let Some(syntax) = syntax {
                    let name = syntax.strip_prefix('$').unwrap_or_default();
                    let draft = at(&rules::WINDOWS_POSIX_SYNTAX, "command")
                        .quoting("syntax", &syntax)
                        .on_variable(name);
                    drafts.push(draft.fact_if(variable::is_filled_in_braces(name), Fact::LacksBraces));
                }
                drafts.extend(programs().find_map(|name| {
                    Some(at(unix_only(machine, name)?, "command").quoting("program", name))
                }));
            }
        }
    }
    let is_drive_argument = |word: &&String| paths::has_drive(word);
    let windows_part = named_shell
        .into_iter()
        .chain(programs())
        .find(|word| is_windows_only(machine, word) && !is_also_a_shell_script(machine, hook, word));
    let percent =
        hook.command().split('%').skip(1).step_by(2).find(|name| is_windows_variable(name, hook.command()));
    let part = windows_part.or(arguments.first().filter(is_drive_argument).map(String::as_str));
    let is_variable = part.is_none_or(|part| part.contains('%'));
    if let Some(part) = part.map(String::from).or(percent.map(|name| format!("%{name}%"))) {
        let draft = at(&rules::WINDOWS_ONLY_COMMAND, "command")
            .quoting("program", &part)
            .fact_if(is_powershell(&part), Fact::WindowsPowerShell)
            .fact_if(is_variable, Fact::PercentVariable);
        drafts.extend(windows_only(machine, draft));
    }
    drafts
}

pub fn check_server<'s>(machine: &Machine, server: &'s Server, stdio: &Stdio) -> Vec<Draft<'s>> {
    let Declaration { source, node, .. } = &server.declared;
    let at =
        |rule: &'static Rule, key| rule.at(source, node.span_of(key)).with("program", server.shown_target());
    // What is written counts here: an expanded plugin folder is a drive path on Windows alone.
    let written = node.text("command").unwrap_or(&stdio.command);
    let mut drafts = Vec::new();
    if machine.targets.contains(&Os::Windows) {
        drafts.extend(unix_only(machine, written).map(|rule| at(rule, "command")));
    }
    if is_windows_only(machine, written) {
        let fails_here = machine.reads_user() && machine.os != Os::Windows && machine.is_a_target();
        let severity = if fails_here { Severity::Error } else { Severity::Warning };
        let draft = at(&rules::WINDOWS_ONLY_COMMAND, "command")
            .severity(severity)
            .fact_if(is_powershell(written), Fact::WindowsPowerShell)
            .fact_if(written.contains('%'), Fact::PercentVariable);
        drafts.extend(windows_only(machine, draft));
    } else if let Some(key) = ["cwd", "args"].into_iter().find(|key| has_drive_path(server, key)) {
        let is_windows_program = WINDOWS_EXTENSIONS.iter().any(|extension| written.ends_with(extension));
        let draft = at(&rules::WINDOWS_ONLY_COMMAND, key).with("program", key);
        drafts.extend(windows_only(machine, draft).filter(|_| !is_windows_program));
    }
    drafts
}

fn is_powershell(program: &str) -> bool {
    shell::program_name(program) == "powershell"
}

fn has_drive_path(server: &Server, key: &str) -> bool {
    let node = &server.declared.node;
    node.text(key)
        .into_iter()
        .chain(node.list(key).iter().filter_map(|item| item.str()))
        .any(paths::has_drive)
}

/// The words before the first operator, with backslashes kept.
fn leading_words(line: &str) -> Vec<String> {
    match shell::cmd_words(line, &|_, _| None).filter(|(_, rest)| !rest.starts_with(['(', ')'])) {
        Some((words, _)) => words.into_iter().map(|word| word.text).collect(),
        None => line.split_whitespace().map(String::from).collect(),
    }
}

/// The programs after each `&&` or `|`, unless the line has a test or a fallback for them.
fn later_programs(list: &CommandList) -> Vec<String> {
    const GUARDS: [&str; 7] = ["||", "if ", "[ ", "test ", "command -v", "which ", "where "];
    const MOST: usize = 32;
    if GUARDS.iter().any(|guard| list.code.contains(guard)) {
        return Vec::new();
    }
    let later =
        list.commands.iter().filter(|command| matches!(command.operator, Operator::And | Operator::Pipe));
    later.take(MOST).filter_map(|command| Some(command.words.first()?.written.replace('"', ""))).collect()
}

fn posix_syntax(
    machine: &Machine,
    hook: &Hook,
    line: &str,
    program: &str,
    arguments: &[String],
) -> Option<String> {
    let reads_dollars =
        shell::mentions(line).any(|word| DOLLAR_READERS.contains(&shell::program_name(word).as_str()));
    let has_inline_code = arguments.iter().any(|flag| matches!(flag.as_str(), "-c" | "-e" | "-p"));
    if reads_dollars || has_inline_code || shell::runs_inline_script(program, arguments) {
        return parsed(machine, hook).code.contains("/dev/null").then(|| "/dev/null".into());
    }
    let is_filled = |name: &str| hook.variable(name).is_some() || name.ends_with("_SESSION_ID");
    let braced = template::variables(line).find(|variable| !is_filled(variable.body));
    let bare = template::shell_uses(line).find(|used| !used.braced);
    let assignment = program.split_once('=').filter(|(name, _)| template::is_identifier(name));
    braced
        .map(|variable| {
            format!("${{{}{}}}", variable.name(), if variable.body.contains(":-") { ":-…" } else { "" })
        })
        .or(bare.map(|used| format!("${}", used.name)))
        .or(assignment.map(|(name, _)| format!("{name}=…")))
        .or(line.starts_with("~/").then(|| "~/".into()))
        .or(POSIX_SYNTAX.into_iter().find(|syntax| line.contains(syntax)).map(|syntax| syntax.trim().into()))
}

fn unix_only(machine: &Machine, program: &str) -> Option<&'static Rule> {
    if program.ends_with(".sh") {
        return Some(&rules::WINDOWS_SHELL_SCRIPT);
    }
    // Windows ships an empty `python3` that only opens the Store; a real one next to Python is fine.
    let is_real = |path: &std::path::Path| {
        let is_alias = path.folder().name() == "WindowsApps";
        !is_alias
            || machine
                .children(path.folder())
                .iter()
                .any(|child| child.name.starts_with("PythonSoftwareFoundation"))
    };
    (program == "python3" && !found_on(machine, Os::Windows, program).is_some_and(|path| is_real(&path)))
        .then_some(&rules::WINDOWS_PYTHON3)
}

fn has_own_bash(machine: &Machine) -> bool {
    let is_wsl = |path: &std::path::Path| {
        ["system32", "windowsapps"].contains(&path.folder().name().to_lowercase().as_str())
    };
    found_on(machine, Os::Windows, "bash").is_some_and(|path| !is_wsl(&path))
}

fn found_on(machine: &Machine, os: Os, program: &str) -> Option<std::path::PathBuf> {
    match machine.program(program, &machine.cwd, None) {
        Program::Found(path) if machine.os == os && machine.node(&path) != Node::OutOfReach => Some(path),
        _ => None,
    }
}

fn is_windows_only(machine: &Machine, program: &str) -> bool {
    let lower = program.to_ascii_lowercase();
    let looks_windows = matches!(lower.as_str(), "cmd" | "powershell")
        || lower.starts_with("cmd /")
        || lower.starts_with(".\\")
        || paths::has_drive(program)
        || WINDOWS_EXTENSIONS.iter().any(|extension| lower.ends_with(extension));
    // WSL runs Windows programs, and then they are found.
    let runs_here = || {
        machine.targets == [Os::Linux]
            && machine.reads_user()
            && found_on(machine, Os::Linux, program).is_some()
    };
    looks_windows && !runs_here()
}

/// Some plugins ship one `.cmd` file that `sh` can run too.
fn is_also_a_shell_script(machine: &Machine, hook: &Hook, program: &str) -> bool {
    let path = machine.cwd.under(template::expand(program, |name| hook.variable(name)));
    let starts_as_one =
        |bytes: Vec<u8>| [": ", ":;", ":<<", "#!"].iter().any(|start| bytes.starts_with(start.as_bytes()));
    program.ends_with(".cmd") && machine.read(&path).is_ok_and(starts_as_one)
}

fn is_windows_variable(name: &str, line: &str) -> bool {
    name.len() > 3
        && template::is_identifier(name)
        && !name.contains(char::is_lowercase)
        && line.contains(&format!("%{name}%"))
}

fn windows_only<'s>(machine: &Machine, draft: Draft<'s>) -> Option<Draft<'s>> {
    let others: Vec<_> =
        machine.targets.iter().filter(|os| **os != Os::Windows).map(|os| os.name()).collect();
    (!others.is_empty()).then(|| draft.with("systems", lang::list(others, 2)))
}
