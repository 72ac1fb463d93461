//! One item in the target's dialect: what to write, and the entry that must then appear.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::privacy;
use crate::model::{Entry, Kind, Launch, Scope, Status};

#[derive(Clone, Debug)]
pub struct PlannedWrite {
    pub kind: Kind,
    /// As the target will call it.
    pub name: String,
    /// What `--allow` calls its original.
    pub gate_name: String,
    pub scope: Scope,
    /// The file of its entry, or a plugin's folder.
    pub path: PathBuf,
    /// What tells a hook from the others of its event.
    pub hook: Option<(Option<String>, Launch)>,
    pub is_off: bool,
    pub writes: Vec<Write>,
    /// A line that can stand in for a passage, and whether it should even where there is room.
    pub pointer: Option<(String, bool)>,
    /// The entries that a plugin brings, each with the index of the part that it is made from.
    pub parts: Vec<(usize, PlannedWrite)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    /// A new file.
    Text(PathBuf, String),
    /// A new folder, with the files of another that no other write supplies.
    Folder { from: PathBuf, to: PathBuf },
    /// A file of that folder that is not copied.
    Omit(PathBuf),
    /// A passage at the end of a file, which may be new.
    Passage(PathBuf, String),
    /// A value in a JSON file, which may be new.
    Json { file: PathBuf, keys: Vec<String>, how: Merge, value: Value },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    /// The last key must be new.
    Add,
    /// A value that is there already stands.
    Default,
    /// At the end of the list under the last key.
    Push,
}

impl Write {
    pub fn json(file: &Path, keys: &[&str], how: Merge, value: Value) -> Self {
        Self::Json { file: file.into(), keys: keys.iter().map(ToString::to_string).collect(), how, value }
    }

    pub fn holds_secret(&self) -> bool {
        match self {
            Self::Text(_, text) | Self::Passage(_, text) => privacy::holds_secret(text),
            Self::Json { value, .. } => {
                privacy::doubtful_key(value).is_some()
                    // With its arguments joined, a flag stands beside its value.
                    || privacy::holds_secret(&value.to_string().replace("\",\"", " "))
            }
            Self::Folder { .. } | Self::Omit(_) => false,
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Text(path, _) | Self::Passage(path, _) | Self::Omit(path) => path,
            Self::Folder { to, .. } => to,
            Self::Json { file, .. } => file,
        }
    }
}

impl PlannedWrite {
    pub fn new(kind: Kind, name: &str, scope: Scope, path: &Path, writes: Vec<Write>) -> Self {
        Self {
            kind,
            name: name.into(),
            gate_name: name.into(),
            scope,
            path: path.into(),
            hook: None,
            is_off: false,
            writes,
            pointer: None,
            parts: Vec::new(),
        }
    }

    /// The folder that it copies, and the copy.
    pub fn folder(&self) -> Option<(&Path, &Path)> {
        self.writes.iter().find_map(|write| match write {
            Write::Folder { from, to } => Some((&**from, &**to)),
            _ => None,
        })
    }

    /// The file in the copied folder that `copy` stands for.
    pub fn original_of(&self, copy: &Path) -> Option<PathBuf> {
        self.folder().and_then(|(from, to)| Some(from.join(copy.strip_prefix(to).ok()?)))
    }

    /// The files and folders that it writes.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.writes.iter().filter(|write| !matches!(write, Write::Omit(_))).map(Write::path)
    }

    /// The server, hook or listing that it puts in a config, with the file and the keys.
    pub fn value(&self) -> Option<(&Path, &[String], &Value)> {
        match self.writes.last()? {
            Write::Json { file, keys, value, .. } => Some((file, keys, value)),
            _ => None,
        }
    }

    pub fn passage(&self) -> Option<&str> {
        if let [Write::Passage(_, text)] = &self.writes[..] { Some(text) } else { None }
    }

    /// Whether an entry of the target goes by this one's name. For a hook, it also runs the same command.
    pub fn is_namesake(&self, entry: &Entry) -> bool {
        let is_same_hook = self.hook.as_ref().zip(entry.hook()).is_none_or(|((matcher, launch), hook)| {
            let written = hook.matcher.as_ref().map(|(matcher, _)| matcher.as_str());
            narrowing(written) == matcher.as_deref() && runs_the_same(&hook.launch, launch)
        });
        entry.kind == self.kind
            && entry.name == self.name
            && entry.origin.scope == self.scope
            && entry.status != Status::Ignored
            && is_same_hook
    }

    /// Whether a later planned write would only write this one again.
    pub fn is_repeated_by(&self, later: &Self) -> bool {
        self.path == later.path
            && (self.writes == later.writes
                || (self.hook.is_some() && (&self.name, &self.hook) == (&later.name, &later.hook)))
    }

    /// Whether an entry is what this planned write's writes make.
    pub fn made(&self, entry: &Entry) -> bool {
        let Some(path) = entry.path.as_deref().filter(|_| entry.kind == self.kind) else { return false };
        match self.kind {
            Kind::Plugin => path.starts_with(&self.path),
            Kind::Mcp | Kind::Hook => path == self.path && self.is_namesake(entry),
            _ => path == self.path,
        }
    }
}

/// An earlier import of a line may name no shell, and a second copy would run it twice.
fn runs_the_same(a: &Launch, b: &Launch) -> bool {
    match (a, b) {
        (Launch::Shell { line: a, .. }, Launch::Shell { line: b, .. }) => a == b,
        _ => a == b,
    }
}

/// A matcher, unless it matches everything.
pub fn narrowing(matcher: Option<&str>) -> Option<&str> {
    matcher.filter(|matcher| !matches!(matcher.trim(), "" | "*"))
}
