//! A finished finding, and the edit that would mend it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::hosts::Host;
use crate::inventory::{EntryId, Kind};
use crate::lang::Text;
use crate::rules::Rule;
use crate::source::{Excerpt, Position};
use crate::syntax::Patch;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing, or a deliberate state.
    Info,
    /// It loads or is outranked, and very likely does not do what its author meant.
    Warning,
    /// The host throws it away, or it cannot work.
    Error,
}

impl Severity {
    pub fn word(self) -> Text {
        match self {
            Self::Info => Text("info", "提示"),
            Self::Warning => Text("warning", "警告"),
            Self::Error => Text("error", "错误"),
        }
    }
}

/// What a finding does to the entries that it lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// They keep their status.
    Remark,
    /// It is why they are not active.
    Decides,
    /// It takes a whole file or plugin out of action, with everything inside.
    RootCause,
}

#[derive(Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub host: &'static Host,
    pub kind: Kind,
    pub effect: Effect,
    pub path: PathBuf,
    /// Where the text at fault starts and ends.
    pub range: Option<(Position, Position)>,
    pub excerpt: Option<Excerpt>,
    /// A few words on this case, for under the excerpt or for one line of a list.
    pub label: String,
    pub symptom: String,
    pub cause: String,
    pub check: String,
    pub fix: String,
    pub entries: Vec<EntryId>,
    /// Other files that take part, such as the copy that wins.
    pub related: Vec<PathBuf>,
    /// Tells it from others of its rule in its file, in no language and without line numbers.
    pub identity: String,
    /// Set once the report is finished.
    pub fingerprint: String,
    pub mend: Option<Mend>,
}

impl Finding {
    /// The files that it bears on, its own first.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.path)
            .chain(self.related.iter().filter(|_| self.rule.spreads))
            .map(PathBuf::as_path)
    }

    pub fn position(&self) -> Option<Position> {
        self.range.map(|(start, _)| start)
    }
}

/// Whether `zdiag fix` applies an edit unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// The author's intent is beyond doubt.
    Safe,
    /// It guesses, deletes the user's text or moves files, and needs `--unsafe`.
    Unsafe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mend {
    pub safety: Safety,
    /// The file or folder to change, which need not be the finding's own.
    pub path: PathBuf,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Edits to a file that is valid UTF-8. Several findings may share them.
    Patch(Arc<Patch>),
    /// UTF-16 becomes UTF-8 without a BOM.
    ToUtf8,
    MakeExecutable,
    MoveTo(PathBuf),
}
