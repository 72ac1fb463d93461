//! `zdiag.toml`: a repository's own severities, failure threshold and target systems.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use toml::{Table, Value};

use super::{Report, Suppressor, portable};
use crate::finding::Severity;
use crate::lang;
use crate::machine::{Machine, Os, ReadError};
use crate::rules::{self, RuleId};
use crate::source::{Encoding, Source};
use crate::syntax::suggest;

const FILE: &str = "zdiag.toml";
const LEVELS: [(&str, Option<Severity>); 4] = [
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("info", Some(Severity::Info)),
    ("off", None),
];
const THRESHOLDS: [(&str, FailOn); 4] = [
    ("error", FailOn::Error),
    ("warning", FailOn::Warning),
    ("info", FailOn::Info),
    ("never", FailOn::Never),
];
const SYSTEMS: [(&str, Os); 3] = [("linux", Os::Linux), ("macos", Os::Macos), ("windows", Os::Windows)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum FailOn {
    #[default]
    Error,
    Warning,
    Info,
    Never,
}

impl FailOn {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Never => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Settings {
    pub fail_on: Option<FailOn>,
    pub os: Vec<Os>,
    /// The last that applies wins.
    overrides: Vec<Override>,
}

#[derive(Debug)]
struct Override {
    /// `None` for every file of the repository.
    paths: Option<GlobSet>,
    /// A severity of `None` switches the rule off.
    levels: Vec<(RuleId, Option<Severity>)>,
}

impl Settings {
    pub fn load(machine: &Machine) -> Result<Self, String> {
        let path = machine.root.join(FILE);
        let source = match machine.read(&path) {
            Err(ReadError::Missing) => return Ok(Self::default()),
            _ if !machine.reads_workspace() => return Ok(Self::default()),
            Ok(bytes) if !machine.leads_outside(&path) => Source::new(path, bytes, true),
            _ => {
                return Err(tr!(
                    "{FILE} is not a readable file inside the repository",
                    "{FILE} 不是仓库内的可读文件"
                ));
            }
        };
        if source.encoding != Encoding::Utf8 {
            return Err(tr!(
                "{FILE} is not UTF-8; save it as UTF-8",
                "{FILE} 不是 UTF-8 编码，请另存为 UTF-8"
            ));
        }
        let table = source.text.parse::<Table>().map_err(|error| {
            let line = error.span().map_or(1, |span| source.position(span.start.min(source.text.len())).line);
            format!("{FILE}:{line}: {}", error.message())
        })?;
        Self::from_table(&table).map_err(|problem| format!("{FILE}: {problem}"))
    }

    fn from_table(table: &Table) -> Result<Self, String> {
        check_keys(table, &["fail-on", "os", "rules", "overrides"])?;
        let mut overrides = vec![Override { paths: None, levels: levels(table)? }];
        for item in items(table, "overrides") {
            let item = item.as_table().ok_or_else(|| {
                tr!("write each override as `[[overrides]]`", "每条覆盖规则都应写成 `[[overrides]]`")
            })?;
            check_keys(item, &["paths", "rules"])?;
            overrides.push(Override { paths: Some(globs(item)?), levels: levels(item)? });
        }
        Ok(Self {
            fail_on: table.get("fail-on").map(|value| word("fail-on", value, &THRESHOLDS)).transpose()?,
            os: items(table, "os")
                .iter()
                .map(|value| word("os", value, &SYSTEMS))
                .collect::<Result<_, _>>()?,
            overrides,
        })
    }

    /// A repository has no say over findings about the user's own files.
    pub fn apply(&self, machine: &Machine, report: &mut Report) {
        if self.overrides.is_empty() {
            return;
        }
        report.suppress(Suppressor::Settings, |finding| {
            let path = portable(machine, &finding.path);
            let applies = |item: &&Override| item.paths.as_ref().is_none_or(|globs| globs.is_match(&path));
            let levels = self.overrides.iter().filter(applies).flat_map(|item| &item.levels);
            let level = levels
                .rev()
                .find(|(rule, _)| *rule == finding.rule.id)
                .filter(|_| machine.in_workspace(&finding.path));
            finding.severity = level.and_then(|(_, level)| *level).unwrap_or(finding.severity);
            level.is_some_and(|(_, level)| level.is_none())
        });
        report.sort();
    }
}

/// A list, or one value standing for a list of one.
fn items<'t>(table: &'t Table, key: &str) -> &'t [Value] {
    table.get(key).map_or(&[], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
}

fn check_keys(table: &Table, known: &[&str]) -> Result<(), String> {
    let Some(key) = table.keys().find(|key| !known.contains(&key.as_str())) else { return Ok(()) };
    Err(unknown(tr!("unknown key `{key}`", "未知的键 `{key}`"), key, known))
}

fn unknown(problem: String, word: &str, known: &[&str]) -> String {
    match suggest::nearest(word, known.iter().copied()).first() {
        Some(meant) => tr!("{problem}; did you mean `{meant}`?", "{problem}；是否想写 `{meant}`？"),
        None => tr!("{problem}; expected {}", "{problem}；应为 {}", lang::list(known, 6)),
    }
}

fn word<T: Copy>(key: &str, value: &Value, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(word, _)| value.as_str() == Some(word)).map(|(_, choice)| *choice);
    let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
    found.ok_or_else(|| {
        unknown(
            tr!("`{key}` cannot be {value}", "`{key}` 不能是 {value}"),
            value.as_str().unwrap_or_default(),
            &words,
        )
    })
}

fn levels(table: &Table) -> Result<Vec<(RuleId, Option<Severity>)>, String> {
    let Some(rules) = table.get("rules") else { return Ok(Vec::new()) };
    let rules = rules
        .as_table()
        .ok_or_else(|| tr!("`rules` must be a table of rule ids", "`rules` 必须是以规则 id 为键的表"))?;
    rules.iter().map(|(id, level)| Ok((rules::named(id)?.id, word(id, level, &LEVELS)?))).collect()
}

fn globs(table: &Table) -> Result<GlobSet, String> {
    let patterns: Option<Vec<_>> = items(table, "paths").iter().map(Value::as_str).collect();
    let patterns = patterns.filter(|patterns| !patterns.is_empty());
    let mut set = GlobSetBuilder::new();
    for written in patterns.ok_or_else(|| {
        tr!("each override needs `paths`, a list of globs", "每条覆盖规则都需要 `paths`（glob 列表）")
    })? {
        let pattern = written.replace('\\', "/");
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        // Naming a folder covers everything in it.
        for pattern in [pattern.to_owned(), format!("{pattern}/**")] {
            set.add(
                GlobBuilder::new(&pattern)
                    .literal_separator(true)
                    .backslash_escape(false)
                    .build()
                    .map_err(|error| error.to_string())?,
            );
        }
    }
    set.build().map_err(|error| error.to_string())
}
