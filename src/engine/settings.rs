//! `zdiag.toml`: a repository's own severities, failure threshold, target systems, baseline and exclusions.

mod schema;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::portable;
use crate::base::machine::ReadError;
use crate::base::{Machine, Os, PathExt, lang, paths, stray_chars, suggest};
use crate::load::pasting;
use crate::model::{NamedReleases, Profile, Release, Severity};
use crate::rules::{self, Rule, RuleId};

pub const FILE: &str = "zdiag.toml";
const KEYS: [&str; 9] = [
    "fail-on",
    "os",
    "rules",
    "overrides",
    "zcode-version",
    "riot-version",
    "baseline",
    "exclude",
    "skip-fixtures",
];
const OVERRIDE_KEYS: [&str; 2] = ["paths", "rules"];
const LEVELS: [(&str, Option<Severity>); 4] = [
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("info", Some(Severity::Info)),
    ("off", None),
];
/// The folders in which tests keep their input, which is often broken on purpose.
const FIXTURE_FOLDERS: [&str; 8] = [
    "fixtures",
    "__fixtures__",
    "test-fixtures",
    "test_fixtures",
    "testdata",
    "test-data",
    "test_data",
    "__testdata__",
];
const TEST_FOLDERS: [&str; 5] = ["test", "tests", "__tests__", "spec", "e2e"];

/// Why a deeper folder's set-up is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SkipCause {
    /// It lies in a folder of test fixtures.
    Fixture,
    /// `exclude` in `zdiag.toml` matches it.
    Excluded,
}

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
    pub releases: NamedReleases,
    /// A file's path from the repository root.
    pub baseline: Option<String>,
    exclude: GlobSet,
    checks_fixtures: bool,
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

/// What is wrong in the file, and at which byte.
struct Mistake(usize, String);

type TomlValue<'t> = Spanned<DeValue<'t>>;

/// Why the file cannot be used.
pub struct SettingsError {
    pub line: Option<usize>,
    pub problem: String,
}

impl Settings {
    pub fn path(machine: &Machine) -> PathBuf {
        machine.root.join(FILE)
    }

    pub fn load(machine: &Machine) -> Result<Self, String> {
        Self::read(machine).map_err(|SettingsError { line, problem }| match line {
            Some(line) => format!("{FILE}:{line}: {problem}"),
            None => problem,
        })
    }

    pub fn read(machine: &Machine) -> Result<Self, SettingsError> {
        if !machine.reads_workspace() {
            return Ok(Self::default());
        }
        let (path, unusable) = (Self::path(machine), |problem| Err(SettingsError { line: None, problem }));
        let bytes = match machine.read(&path) {
            Err(ReadError::Missing) => return Ok(Self::default()),
            Ok(bytes) if !machine.leads_outside(&path) => bytes,
            _ => {
                return unusable(tr!(
                    "{FILE} is not a readable file inside the repository",
                    "{FILE} 不是仓库内的可读文件"
                ));
            }
        };
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed || text.contains('\0') {
            return unusable(tr!(
                "{FILE} is not UTF-8; save it as UTF-8",
                "{FILE} 不是 UTF-8 编码，请另存为 UTF-8"
            ));
        }
        Self::parse(&text).map_err(|Mistake(offset, problem)| {
            let line = text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
            let written = text.lines().nth(line - 1).unwrap_or_default();
            let problem = match stray_chars::invisible(written).map(pasting::code_point) {
                Some(code) => tr!(
                    "{problem} (the line holds the invisible character {code})",
                    "{problem}（该行含有不可见字符 {code}）"
                ),
                None if written.starts_with("```") => {
                    tr!("a code fence was pasted with it", "粘贴时带上了代码块标记")
                }
                None => problem,
            };
            SettingsError { line: Some(line), problem }
        })
    }

    fn parse(text: &str) -> Result<Self, Mistake> {
        let document = DeTable::parse(text).map_err(|error| {
            let problem = tr!("not valid TOML: {}", "不是合法的 TOML：{}", error.message());
            Mistake(error.span().map_or(0, |span| span.start), problem)
        })?;
        let table = document.get_ref();
        check_keys(table, &KEYS)?;
        let mut overrides = vec![Override { paths: None, levels: levels(table)? }];
        for item in items(table, "overrides") {
            overrides.push(Override::parse(item)?);
        }
        let mut releases = NamedReleases::new();
        for host in crate::hosts::ALL.iter().map(|host| host.newest) {
            if let Some(value) = table.get(host.version_key().as_str()) {
                releases.insert(host.id, release(host, value)?);
            }
        }
        let systems = items(table, "os").iter().map(|value| word("os", value, &words()));
        let skips_fixtures = table.get("skip-fixtures").map(|value| switch("skip-fixtures", value));
        Ok(Self {
            fail_on: table.get("fail-on").map(|value| word("fail-on", value, &words())).transpose()?,
            os: systems.collect::<Result<_, _>>()?,
            releases,
            baseline: table.get("baseline").map(baseline).transpose()?,
            exclude: globs(table, "exclude")?,
            checks_fixtures: skips_fixtures.transpose()? == Some(false),
            overrides,
        })
    }

    /// Whether to leave out the set-up of a folder below the working one.
    pub(super) fn skips(&self, machine: &Machine, folder: &Path) -> Option<SkipCause> {
        if self.excludes(machine, folder) {
            return Some(SkipCause::Excluded);
        }
        let way = folder.relative_to(&machine.cwd).to_ascii_lowercase();
        let names: Vec<_> = way.split('/').collect();
        let first = names.iter().position(|name| FIXTURE_FOLDERS.contains(name))?;
        // A package may itself be called `fixtures`.
        let may_be_package =
            names[first..] == ["fixtures"] && !names.iter().any(|name| TEST_FOLDERS.contains(name));
        (!self.checks_fixtures && !may_be_package).then_some(SkipCause::Fixture)
    }

    /// A run that is pointed at an excluded folder checks it.
    fn excludes(&self, machine: &Machine, path: &Path) -> bool {
        let matches = |path: &Path| self.exclude.is_match(portable(machine, path));
        !self.exclude.is_empty()
            && machine.in_workspace(path)
            && (matches(path) || matches(&machine.path_in_git(path)))
            && (machine.cwd == machine.root || !matches(&machine.cwd))
    }

    /// The severity that it sets, or `Some(None)` for "off". A repository has no say over the user's own files.
    pub fn level(&self, machine: &Machine, rule: &Rule, path: &Path) -> Option<Option<Severity>> {
        if self.excludes(machine, path) {
            return Some(None);
        }
        if self.overrides.is_empty() || !machine.in_workspace(path) {
            return None;
        }
        let names = LazyCell::new(|| [path, &machine.path_in_git(path)].map(|path| portable(machine, path)));
        let applies = |item: &&Override| {
            item.paths.as_ref().is_none_or(|globs| names.iter().any(|name| globs.is_match(name)))
        };
        let mut levels = self.overrides.iter().filter(applies).flat_map(|item| &item.levels);
        levels.rfind(|(id, _)| *id == rule.id).map(|(_, level)| *level)
    }
}

impl Override {
    fn parse(item: &TomlValue) -> Result<Self, Mistake> {
        let incomplete = || {
            let problem = tr!(
                "each `[[overrides]]` needs `paths`, a list of globs, and `rules`",
                "每个 `[[overrides]]` 都需要 `paths`（glob 列表）和 `rules`"
            );
            Mistake::at(item, problem)
        };
        let table = item.get_ref().as_table().ok_or_else(incomplete)?;
        check_keys(table, &OVERRIDE_KEYS)?;
        if items(table, "paths").is_empty() || !table.contains_key("rules") {
            return Err(incomplete());
        }
        Ok(Self { paths: Some(globs(table, "paths")?), levels: levels(table)? })
    }
}

impl Mistake {
    fn at<T>(place: &Spanned<T>, problem: String) -> Self {
        Self(place.span().start, problem)
    }
}

/// A list, or one value standing for a list of one.
fn items<'v, 't>(table: &'v DeTable<'t>, key: &str) -> &'v [TomlValue<'t>] {
    let Some(value) = table.get(key) else { return &[] };
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list)
}

fn check_keys(table: &DeTable, known: &[&str]) -> Result<(), Mistake> {
    let Some(place) = table.keys().find(|key| !known.contains(&&**key.get_ref())) else { return Ok(()) };
    let key = place.get_ref();
    let problem = match rules::named(key) {
        Ok(_) => tr!("`{key}` is a rule, and belongs under `rules`", "`{key}` 是规则，应写在 `rules` 下"),
        Err(_) => unknown(tr!("unknown key `{key}`", "未知的键 `{key}`"), key, known),
    };
    Err(Mistake::at(place, problem))
}

fn unknown(problem: String, word: &str, known: &[&str]) -> String {
    match suggest::closest_or_begun(word, known.iter().copied()) {
        Some(meant) => tr!("{problem}; did you mean `{meant}`?", "{problem}；是否想写 `{meant}`？"),
        None => tr!("{problem}; expected one of {}", "{problem}；可选值：{}", lang::list(known, known.len())),
    }
}

/// The words that the command line has for these values.
fn words<T: clap::ValueEnum + Copy>() -> Vec<(String, T)> {
    T::value_variants()
        .iter()
        .filter_map(|it| Some((it.to_possible_value()?.get_name().into(), *it)))
        .collect()
}

fn word<T: Copy>(key: &str, value: &TomlValue, choices: &[(impl AsRef<str>, T)]) -> Result<T, Mistake> {
    let written = value.get_ref().as_str();
    let found = choices.iter().find(|(word, _)| written == Some(word.as_ref())).map(|(_, choice)| *choice);
    found.ok_or_else(|| {
        let problem = match written {
            Some(written) => tr!("`{key}` cannot be `{written}`", "`{key}` 不能是 `{written}`"),
            None => tr!("`{key}` needs a word in quotes", "`{key}` 的值必须是字符串"),
        };
        let words: Vec<_> = choices.iter().map(|(word, _)| word.as_ref()).collect();
        Mistake::at(value, unknown(problem, written.unwrap_or_default(), &words))
    })
}

/// What `read` makes of a value, which must be a string.
fn quoted<T>(
    value: &TomlValue,
    problem: String,
    read: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T, Mistake> {
    value.get_ref().as_str().ok_or(problem).and_then(read).map_err(|problem| Mistake::at(value, problem))
}

fn release(host: &Profile, value: &TomlValue) -> Result<Release, Mistake> {
    let (key, sample) = (host.version_key(), host.release);
    let unquoted = tr!(
        "`{key}` needs a release in quotes, such as \"{sample}\"",
        "`{key}` 的值必须是字符串，例如 \"{sample}\""
    );
    quoted(value, unquoted, |text| host.parse_release(text))
}

fn levels(table: &DeTable) -> Result<Vec<(RuleId, Option<Severity>)>, Mistake> {
    let Some(value) = table.get("rules") else { return Ok(Vec::new()) };
    let rules = value.get_ref().as_table().ok_or_else(|| {
        Mistake::at(value, tr!("`rules` must be a table of rule ids", "`rules` 必须是以规则 id 为键的表"))
    })?;
    let mut levels = Vec::new();
    for (place, level) in rules {
        let id = place.get_ref();
        let rule = rules::named(id).map_err(|problem| {
            // In TOML, a key that is added at the end of the file joins the last table.
            let is_setting = KEYS.contains(&&**id) || OVERRIDE_KEYS.contains(&&**id);
            let move_up = tr!("`{id}` belongs above the `rules` table", "`{id}` 应写在 `rules` 表之前");
            Mistake::at(place, if is_setting { move_up } else { problem })
        })?;
        levels.push((rule.id, word(id, level, &LEVELS)?));
    }
    Ok(levels)
}

fn switch(key: &str, value: &TomlValue) -> Result<bool, Mistake> {
    let problem = || tr!("`{key}` must be `true` or `false`", "`{key}` 的值必须是 `true` 或 `false`");
    value.get_ref().as_bool().ok_or_else(|| Mistake::at(value, problem()))
}

fn baseline(value: &TomlValue) -> Result<String, Mistake> {
    let unquoted = tr!("`baseline` needs a file's path in quotes", "`baseline` 的值必须是文件路径字符串");
    quoted(value, unquoted, |text| Ok(parts_from_root(text)?.join("/")))
}

fn globs(table: &DeTable, key: &str) -> Result<GlobSet, Mistake> {
    let mut set = GlobSetBuilder::new();
    for value in items(table, key) {
        let unquoted = tr!("`{key}` needs a list of globs in quotes", "`{key}` 的值必须是 glob 字符串的列表");
        quoted(value, unquoted, |written| add_glob(&mut set, written))?;
    }
    set.build()
        .map_err(|error| Mistake(table.get(key).map_or(0, |value| value.span().start), error.to_string()))
}

/// A backslash separates folders and never escapes, so that a path means the same on every system.
fn parts_from_root(written: &str) -> Result<Vec<&str>, String> {
    let parts: Vec<_> = written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if written.is_empty() || parts.contains(&"..") || paths::has_drive(written) || parts.first() == Some(&"~")
    {
        return Err(tr!(
            "`{written}` is not a path from the repository root",
            "`{written}` 不是从仓库根目录起算的路径"
        ));
    }
    Ok(parts)
}

fn add_glob(set: &mut GlobSetBuilder, written: &str) -> Result<(), String> {
    let parts = parts_from_root(written)?;
    // Naming a folder covers everything in it.
    for pattern in [parts.join("/"), [&parts[..], &["**"]].concat().join("/")] {
        let glob = GlobBuilder::new(&pattern).literal_separator(true).build().map_err(|error| {
            tr!("`{written}` is not a valid glob: {}", "`{written}` 不是有效的 glob：{}", error.kind())
        })?;
        set.add(glob);
    }
    Ok(())
}
