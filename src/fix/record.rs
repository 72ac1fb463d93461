//! The undo record. `docs/fix.md` gives its format, and every later release must still read it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{SkipReason, disk};
use crate::base::paths;

/// Version 1 is this without `create`.
const VERSION: u64 = 2;

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    version: u64,
    /// In the order that they are made.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub path: PathBuf,
    /// The repository that it must stay inside. `None` for the user's own files.
    pub repository: Option<PathBuf>,
    #[serde(flatten)]
    pub action: Action,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Action {
    Write { original: Original, written_sha256: String },
    Chmod { original_mode: u32, written_mode: u32 },
    Move { to: PathBuf, created_folders: Vec<PathBuf> },
    Create { written_sha256: String, created_folders: Vec<PathBuf> },
}

/// Text where it can be, so that people can recover it by hand.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Original {
    Text(String),
    Bytes(Vec<u8>),
}

impl Original {
    pub fn new(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }
}

impl Record {
    pub fn new(steps: Vec<Step>) -> Self {
        Self { version: VERSION, steps }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        // serde's own message may quote a value, and the record holds secrets.
        let damaged =
            |error: serde_json::Error| tr!("it is damaged at line {}", "第 {} 行已损坏", error.line());
        match serde_json::from_slice::<Versioned>(bytes).map_err(damaged)?.version {
            1..=VERSION => serde_json::from_slice(bytes).map_err(damaged),
            version => Err(tr!(
                "it has format version {version}, which needs a newer zdiag",
                "其格式版本为 {version}，请升级 zdiag"
            )),
        }
    }
}

impl Step {
    /// Fails unless each of its paths still means the place that it meant when it was planned.
    pub fn check_paths(&self) -> Result<(), SkipReason> {
        let target = if let Action::Move { to, .. } = &self.action { Some(to) } else { None };
        [&self.path].into_iter().chain(target).try_for_each(|path| self.check_path(path))
    }

    fn check_path(&self, path: &Path) -> Result<(), SkipReason> {
        if self.repository.as_ref().is_some_and(|root| !paths::resolved(path).starts_with(root)) {
            return Err(SkipReason::Outside);
        }
        disk::check_direct(path)
    }
}
