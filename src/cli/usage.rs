//! Parsing the command line, and what to say when it is wrong.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{FromArgMatches, ValueEnum};

use super::args::{self, Cli};
use super::{CliError, help};
use crate::base::{Lang, Text, lang, suggest};

/// Other tools' names for a command, and what to run instead.
const OTHER_NAMES: [(&[&str], Text); 4] = [
    (
        &["check", "lint", "validate", "verify", "scan", "status", "diagnose"],
        Text("Run `zdiag doctor` to check everything.", "请运行 `zdiag doctor` 检查全部内容。"),
    ),
    (
        &["list", "ls", "show"],
        Text(
            "Run `zdiag skills` to list skills. The other kinds are `commands`, `mcp`, `hooks`, `plugins` and `agents`.",
            "请运行 `zdiag skills` 列出技能。其他类型有 `commands`、`mcp`、`hooks`、`plugins` 和 `agents`。",
        ),
    ),
    (
        &["rule", "rules"],
        Text("Run `zdiag explain` to list the rules.", "请运行 `zdiag explain` 列出全部规则。"),
    ),
    (
        &["undo"],
        Text("Run `zdiag fix --undo` to undo the last write.", "请运行 `zdiag fix --undo` 撤销上一次写入。"),
    ),
];

/// The language must be known before the parser is built, since its help is part of it.
pub fn language(arguments: &[OsString]) -> Lang {
    let words: Vec<_> =
        arguments.iter().filter_map(|argument| argument.to_str()).take_while(|word| *word != "--").collect();
    let chosen =
        words.iter().enumerate().rev().find_map(|(index, word)| match word.strip_prefix("--lang")? {
            "" => words.get(index + 1).copied(),
            rest => rest.strip_prefix('='),
        });
    chosen.and_then(|word| Lang::from_str(word, false).ok()).unwrap_or_else(Lang::of_system)
}

/// Ends the process if it has printed the help, the version or one of clap's own errors.
pub fn parse(mut arguments: Vec<OsString>) -> Result<Cli, CliError> {
    let parsed = args::grammar().try_get_matches_from(&arguments);
    let error = match parsed.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => return Ok(cli),
        Err(error) => error,
    };
    match error.get(ContextKind::InvalidSubcommand).map(ToString::to_string) {
        // clap's own `help` command describes itself in English.
        Some(word) if word == "help" => {
            arguments.retain(|word| word != "help");
            arguments.push("--help".into());
        }
        Some(word) => match command_meant(&word) {
            Some(advice) => {
                let problem = tr!("`{word}` is not a command.", "没有 `{word}` 这个命令。");
                return Err(lang::sentences(&problem, &advice).into());
            }
            // `zdiag PATH` is `zdiag doctor PATH`.
            None => arguments.insert(1, "doctor".into()),
        },
        None if error.kind() == ErrorKind::DisplayHelp => {
            help::screens().try_get_matches_from(arguments).err().unwrap_or(error).exit()
        }
        None if let Some(advice) = advice_on_option(&error) => {
            return Err(advice.into());
        }
        None if error.use_stderr() && Lang::current() == Lang::Zh => return Err(in_chinese(&error).into()),
        None => error.exit(),
    }
    parse(arguments)
}

/// A sentence that names the command which `word` stands for.
fn command_meant(word: &str) -> Option<String> {
    if let Some((_, advice)) = OTHER_NAMES.iter().find(|(names, _)| names.contains(&word)) {
        return Some(advice.to_string());
    }
    let grammar = args::grammar();
    let names: Vec<_> = grammar.get_subcommands().map(clap::Command::get_name).collect();
    let meant = suggest::closest_or_begun(word, names.into_iter());
    meant.filter(|_| !Path::new(word).exists()).map(suggest::offer)
}

/// What to say of an unknown or missing option, where the grammar knows more than clap tells.
fn advice_on_option(error: &clap::Error) -> Option<String> {
    let option = error.get(ContextKind::InvalidArg)?.to_string();
    match error.kind() {
        ErrorKind::UnknownArgument => option_elsewhere(&option),
        ErrorKind::MissingRequiredArgument => choices(&option),
        _ => None,
    }
}

/// A sentence that names the commands which take an option that this one does not.
fn option_elsewhere(option: &str) -> Option<String> {
    let (name, grammar) = (option.strip_prefix("--")?, args::grammar());
    let takers = grammar
        .get_subcommands()
        .filter(|command| command.get_arguments().any(|it| it.get_long() == Some(name)));
    let commands = lang::list(takers.map(|command| format!("`zdiag {}`", command.get_name())), usize::MAX);
    (!commands.is_empty())
        .then(|| tr!("`{option}` is only for {commands}.", "`{option}` 仅适用于 {commands}。"))
}

/// A sentence that lists the values of a missing option.
fn choices(missing: &str) -> Option<String> {
    let mut grammar = args::grammar();
    grammar.build();
    let mut arguments = grammar.get_subcommands().flat_map(clap::Command::get_arguments);
    let values = arguments
        .find(|it| it.is_required_set() && it.to_string() == missing && !it.is_positional())?
        .get_possible_values();
    let names = lang::list(values.iter().map(|value| value.get_name()), usize::MAX);
    (!names.is_empty())
        .then(|| tr!("add `{missing}`, with one of {names}.", "请加上 `{missing}`，可选值：{names}。"))
}

/// A usage error in Chinese. clap's own English is left as it is.
fn in_chinese(error: &clap::Error) -> String {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (argument, value) = (part(ContextKind::InvalidArg), part(ContextKind::InvalidValue));
    let problem = match error.kind() {
        ErrorKind::InvalidValue if value.is_empty() => format!("`{argument}` 需要一个值"),
        ErrorKind::InvalidValue => {
            format!("`{argument}` 不能是 `{value}`；可选值：{}", part(ContextKind::ValidValue))
        }
        ErrorKind::UnknownArgument => format!("未知的参数 `{argument}`"),
        ErrorKind::MissingRequiredArgument => format!("缺少必需的参数 `{argument}`"),
        ErrorKind::ArgumentConflict => {
            format!("`{argument}` 不能与 `{}` 同时使用", part(ContextKind::PriorArg))
        }
        _ => format!("参数有误 {argument}"),
    };
    let suggested =
        [ContextKind::SuggestedSubcommand, ContextKind::SuggestedArg, ContextKind::SuggestedValue]
            .map(part)
            .concat();
    let offer = if suggested.is_empty() { String::new() } else { format!("是否想写 `{suggested}`？") };
    format!("{problem}。{offer}详见 `zdiag --help`。")
}
