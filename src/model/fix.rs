//! The edit that would fix a finding.

use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::Patch;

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
pub struct Fix {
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
