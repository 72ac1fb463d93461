//! Opening a source's files. One that cannot be read becomes an item that says so.

use std::path::{Path, PathBuf};

use super::SourceItems;
use crate::base::machine::{MAX_FILE_BYTES, Machine, ReadError};
use crate::base::syntax::document::Document;
use crate::base::syntax::json::{self, FaultKind, Json};
use crate::base::{Encoding, PathExt, Source, Span, Text, lang};
use crate::migrate::item::ItemLocation;
use crate::migrate::{Reason, privacy};
use crate::model::Kind;

const DEEPEST: usize = 12;
const GUARDS: [&str; 2] = ["deny", "ask"];
pub const NOT_JSON: Text = Text("it is not valid JSON", "不是合法的 JSON");

/// A JSON or TOML file.
pub struct Data {
    pub location: ItemLocation,
    pub root: Json,
    /// The text that the spans of `root` lie in, if it is the file's own.
    source: Option<Source>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DataFormat {
    Json,
    /// With comments and trailing commas.
    Jsonc,
    Toml,
}

impl Data {
    pub fn of_value(location: ItemLocation, value: &impl serde::Serialize) -> Self {
        let text = serde_json::to_string(value).unwrap_or_default();
        Self { location, root: json::parse(&text).root.unwrap_or(Json::NOTHING), source: None }
    }

    pub fn at(&self, span: Span) -> ItemLocation {
        ItemLocation {
            line: self.source.as_ref().map(|source| source.position(span.start).line),
            ..self.location.clone()
        }
    }

    pub fn at_key(&self, key: &str) -> ItemLocation {
        self.at(self.root.span_of(key))
    }
}

pub fn unreadable(path: &Path, line: Option<usize>, problem: impl ToString) -> Reason {
    Reason::Unreadable(path.into(), line, problem.to_string())
}

pub fn bytes(machine: &Machine, path: &Path, most: u64) -> Result<Vec<u8>, Reason> {
    if machine.in_workspace(path) && privacy::lies_outside(machine, path) {
        return Err(Reason::LinksOutside(path.into()));
    }
    machine.read_at_most(path, most).map_err(|error| match error {
        ReadError::OutOfReach => Reason::LinksOutside(path.into()),
        ReadError::TooLarge => unreadable(path, None, Text("it is too large", "文件太大")),
        ReadError::Missing => unreadable(path, None, Text("it is a broken link", "目标不存在")),
        ReadError::Folder | ReadError::Special => {
            unreadable(path, None, Text("it is not a regular file", "不是普通文件"))
        }
        ReadError::Io(error) => unreadable(path, None, error),
    })
}

pub fn source(machine: &Machine, path: &Path) -> Result<Source, Reason> {
    let source = Source::new(path.into(), bytes(machine, path, MAX_FILE_BYTES)?, false);
    match source.encoding {
        Encoding::Other(at) => {
            Err(unreadable(path, Some(source.position(at).line), Text("it is not UTF-8", "不是 UTF-8 编码")))
        }
        _ => Ok(source),
    }
}

/// Without a byte order mark.
pub fn text(machine: &Machine, path: &Path) -> Result<String, Reason> {
    Ok(source(machine, path)?.without_bom().into())
}

pub fn document(machine: &Machine, path: &Path) -> Result<Document, Reason> {
    Document::parse(source(machine, path)?.without_bom()).ok_or_else(|| {
        unreadable(path, Some(1), Text("its frontmatter is never closed", "frontmatter 没有闭合"))
    })
}

fn parse(machine: &Machine, location: &ItemLocation, dialect: DataFormat) -> Result<Data, Reason> {
    let source = source(machine, &location.path)?;
    let fault = |offset, problem| unreadable(&location.path, Some(source.position(offset).line), problem);
    if dialect == DataFormat::Toml {
        let table = source.text.parse::<toml::Table>().map_err(|error| {
            fault(error.span().unwrap_or_default().start, Text("it is not valid TOML", "不是合法的 TOML"))
        })?;
        return Ok(Data::of_value(location.clone(), &table));
    }
    let parsed = json::parse(&source.text);
    let is_allowed = |kind| match kind {
        FaultKind::Bom | FaultKind::Empty => true,
        FaultKind::Comment | FaultKind::TrailingComma => dialect == DataFormat::Jsonc,
        _ => false,
    };
    if let Some(mistake) = parsed.faults.iter().find(|mistake| !is_allowed(mistake.kind)) {
        return Err(fault(mistake.span.start, NOT_JSON));
    }
    if parsed.too_complex || parsed.root.as_ref().is_some_and(|root| !root.is_object()) {
        return Err(fault(0, Text("it does not hold a JSON object", "内容不是配置对象")));
    }
    Ok(Data { location: location.clone(), root: parsed.root.unwrap_or(Json::NOTHING), source: Some(source) })
}

impl SourceItems<'_> {
    /// `None` if it is missing, or has been listed as unreadable.
    pub(super) fn data(&mut self, location: ItemLocation, dialect: DataFormat) -> Option<Data> {
        let parsed =
            self.machine.is_taken(&location.path).then(|| parse(self.machine, &location, dialect))?;
        self.opened.extend(parsed.is_ok().then(|| location.path.clone()));
        let may_limit = parsed.is_err() && !location.path.name().ends_with("mcp.json");
        self.unread_settings.extend(may_limit.then(|| location.path.clone()));
        self.or_listed(location, parsed)
    }

    pub(super) fn or_listed<T>(&mut self, location: ItemLocation, result: Result<T, Reason>) -> Option<T> {
        let name = location.path.name().into_owned();
        result.map_err(|reason| _ = self.add(Kind::Config, &name, location, Err(reason))).ok()
    }

    /// The files below a folder that have one of these extensions.
    pub(super) fn files(&mut self, folder: &ItemLocation, extensions: &[&str]) -> Vec<PathBuf> {
        let walk = self.machine.walk(&folder.path, DEEPEST, |child| child.name != "node_modules");
        let lost = walk.unreadable.iter().map(|(path, error)| (path, unreadable(path, None, error)));
        let whole = walk.gave_up.then_some(Reason::TooLarge);
        for (path, reason) in lost.chain(whole.map(|reason| (&folder.path, reason))) {
            self.or_listed::<()>(folder.with_path(path), Err(reason));
        }
        let has_extension = |path: &PathBuf| {
            extensions.iter().any(|wanted| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted)))
        };
        walk.files.into_iter().map(|(child, _)| child.path).filter(has_extension).collect()
    }

    /// Lists each file below a folder as staying behind.
    pub(super) fn leave_files(
        &mut self,
        kind: Kind,
        folder: &ItemLocation,
        extensions: &[&str],
        reason: &Reason,
    ) {
        for path in self.files(folder, extensions) {
            self.add(kind, &path.stem(), folder.with_path(&path), Err(reason.clone()));
        }
    }

    /// Names, never quotes, the settings that no reader has taken: their values may be secrets.
    pub(super) fn leave_settings(&mut self, data: &Data, taken: &[&str]) {
        let is_left = |key: &&String| *key != "$schema" && !taken.contains(&key.as_str());
        let keys: Vec<_> = data.root.members().map(|member| &member.key).filter(is_left).collect();
        let env = data.root.entries("env").map(|member| format!("env.{}", member.key));
        let grants = data.root.entries("permissions").filter(|member| !GUARDS.contains(&member.key.as_str()));
        let grants = grants.map(|member| format!("permissions.{}", member.key));
        let names: Vec<_> =
            keys.into_iter().filter(|key| *key != "env").cloned().chain(grants).chain(env).collect();
        let quotes = Vec::from_iter((!names.is_empty()).then(|| lang::list(&names, names.len())));
        self.leave(&data.location.path.name(), data.location.clone(), Reason::Setting, quotes);
    }

    /// Quotes each rule under `permissions` that forbids or asks.
    pub(super) fn leave_permissions(&mut self, data: &Data) {
        let Some(permissions) = data.root.get("permissions") else { return };
        for key in GUARDS {
            let location = data.at(permissions.span_of(key));
            self.leave(&format!("permissions.{key}"), location, Reason::Guard, permissions.strings(key));
        }
    }
}
