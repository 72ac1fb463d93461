//! The record of what `migrate` wrote from what. `docs/migrate.md` gives its format, and every later
//! release must still read it. It holds paths, names and digests, and none of the text that was copied.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::{Kind, Scope};

/// In the state folder.
pub const FILE: &str = "copies.json";
const VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    version: u64,
    pub copies: Vec<CopyRecord>,
}

/// One copy, as `migrate` last wrote it or found it to be identical.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CopyRecord {
    pub from: String,
    pub to: String,
    /// These two are the original's.
    pub kind: Kind,
    pub name: String,
    /// The root of the original's project. `None` for the user's own.
    pub project: Option<PathBuf>,
    /// The file in which the original stands.
    pub source: PathBuf,
    /// For a hook, what tells it from the others in that file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hook: Option<HookDigests>,
    /// The digest of the sizes and times of the original's files, if it has them to itself.
    pub stamp: Option<String>,
    /// The digest of the original, converted whole.
    pub source_sha256: String,
    /// The names that `--allow` was given for a plugin and its parts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed: Vec<String>,
    /// These two are the copy's.
    pub scope: Scope,
    pub path: PathBuf,
    #[serde(flatten)]
    pub written: Written,
    /// The run of the undo history that wrote or removed it. `None` if it was adopted.
    pub run: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
    /// What holds again once that run is undone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<Box<CopyRecord>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HookDigests {
    pub matcher: String,
    pub command: String,
    /// Of the script that the command runs, or else of its first word.
    pub program: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "form", rename_all = "lowercase")]
pub enum Written {
    Files {
        /// By the way from `path`, which is `.` for a single file. A link has `-> ` and its target.
        files: BTreeMap<String, String>,
        /// The config that lists a plugin, and the keys of its list.
        listed_in: Option<(PathBuf, Vec<String>)>,
    },
    /// A JSON value under `keys`, or in the list there.
    Value {
        keys: Vec<String>,
        /// What a list knows a server by.
        id: Option<String>,
        sha256: String,
        /// The digests of the hooks beside it that were no copies.
        others: Vec<String>,
    },
    /// Lines in a file of instructions.
    Passage { first_line_sha256: String, lines: usize, sha256: String, marked: bool },
}

impl Record {
    /// A missing file is an empty record.
    pub fn open(state_folder: &Path) -> Result<Self, String> {
        match std::fs::read(state_folder.join(FILE)) {
            Ok(bytes) => super::undo::parse(&bytes, VERSION..=VERSION),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Ok(Self { version: VERSION, copies: Vec::new() })
            }
            Err(error) => Err(error.to_string()),
        }
    }
}
