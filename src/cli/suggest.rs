//! Which of this run's options a suggested command needs, to see what this run saw.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::args::Command;
use super::options::{Format, Options};
use crate::base::paste::{self, Argument, CarriedOption, Shell};
use crate::base::{Os, ScopeFilter};

/// Asked about what follows `zdiag` in a command.
type IsNeededBy = fn(&str) -> bool;

/// From here on, each `zdiag` command in a message has the options that it needs.
pub fn carry_options(command: &Command, options: &Options) {
    let is_posted = matches!(command, Command::Report | Command::AgentHook)
        || !matches!(options.format, None | Some(Format::Text | Format::Json));
    if is_posted {
        return;
    }
    // An editor's terminal is not in the server's folder, and each of its projects has its own `-C`.
    let is_server = matches!(command, Command::Lsp { .. });
    let path = |typed: &PathBuf| {
        let whole = std::path::absolute(typed).ok().filter(|_| is_server);
        path_argument(whole.as_ref().unwrap_or(typed))
    };
    let paths = |typed: &Option<PathBuf>| typed.iter().map(path).collect();
    let names = |typed: &Option<String>| typed.iter().cloned().map(Argument::Name).collect();
    // With only the workspace in scope, the home folder holds nothing but the undo history.
    let needs_home = if options.scope == Some(ScopeFilter::Workspace) { undoes } else { reads_files };
    let given: [(&str, Vec<Argument>, IsNeededBy); 9] = [
        ("-C", if is_server { Vec::new() } else { paths(&options.directory) }, reads_files),
        ("--home", paths(&options.home), needs_home),
        ("--host", names(&options.host), |rest| name(rest) == "guide" || reports(rest)),
        ("--zcode-version", names(&options.zcode_version), diagnoses),
        ("--riot-version", names(&options.riot_version), diagnoses),
        ("--scope", options.scope.iter().filter_map(word).collect(), diagnoses),
        ("--plugin", options.plugin.iter().map(path).collect(), reports),
        ("--os", options.os.iter().filter_map(word).collect(), diagnoses),
        ("--baseline", paths(&options.baseline), |rest| {
            (matches!(name(rest), "" | "fix") || rest.ends_with(" --prune-baseline")) && !undoes(rest)
        }),
    ];
    let shell = if Os::THIS == Os::Windows { Shell::Windows } else { Shell::Posix };
    let mut carried = Vec::new();
    for (flag, values, is_needed_by) in given.into_iter().filter(|(_, values, _)| !values.is_empty()) {
        let template = format!(" {flag} {{value}}");
        let words = values.iter().map(|value| shell.command(&template, |_| Some(value.clone()))).collect();
        carried.push(CarriedOption { flag, words, is_needed_by });
    }
    let switches = [("--assume-trusted", options.assume_trusted), ("--no-baseline", options.no_baseline)];
    for (flag, _) in switches.into_iter().filter(|(_, is_given)| *is_given) {
        carried.push(CarriedOption { flag, words: format!(" {flag}"), is_needed_by: diagnoses });
    }
    paste::carry(carried);
}

fn path_argument(path: &Path) -> Argument {
    Argument::Path(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

fn word(value: &impl ValueEnum) -> Option<Argument> {
    Some(Argument::Name(value.to_possible_value()?.get_name().into()))
}

/// The first word after `zdiag`.
fn name(rest: &str) -> &str {
    rest.split_whitespace().next().unwrap_or_default()
}

fn reads_files(rest: &str) -> bool {
    !matches!(name(rest), "guide" | "explain" | "schema" | "completions" | "--help")
}

fn undoes(rest: &str) -> bool {
    rest.ends_with(" fix --undo")
}

fn diagnoses(rest: &str) -> bool {
    reads_files(rest) && !undoes(rest)
}

/// `migrate` has `--to` for its host.
fn reports(rest: &str) -> bool {
    diagnoses(rest) && name(rest) != "migrate"
}
