//! The undo record of one run. `docs/fix.md` gives its format, and every later release must still read it.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{SkipReason, disk};
use crate::base::{Machine, PathExt, paths};
use crate::stored;

const OLDEST_VERSION: u64 = 3;
/// It adds the action `link`.
const VERSION: u64 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    version: u64,
    pub command: WriteCommand,
    /// In RFC 3339.
    pub time: String,
    /// The project that the run was made from. `None` if an earlier release did not record it.
    pub project: Option<PathBuf>,
    /// Tells the project's folder after a rename.
    project_id: Option<String>,
    /// Whether an undo has been tried on it.
    pub undo_tried: bool,
    /// In the order that they are made.
    pub steps: Vec<Step>,
}

/// What made a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum WriteCommand {
    Fix,
    Migrate,
    QuickFix,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub path: PathBuf,
    /// The repository that it must stay inside. `None` for the user's own files.
    pub repository: Option<PathBuf>,
    /// The copied folder that it belongs to. The steps of one are taken back together or not at all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<PathBuf>,
    /// The file that it is a plain copy of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<PathBuf>,
    #[serde(flatten)]
    pub action: Action,
    #[serde(default)]
    pub undone: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Action {
    Write { original_sha256: String, written_sha256: String },
    Create { written_sha256: String, created_folders: Vec<PathBuf> },
    Delete { original_sha256: String, original_mode: u32 },
    Chmod { original_mode: u32, written_mode: u32 },
    Move { to: PathBuf, created_folders: Vec<PathBuf> },
    Link { original_target: Option<PathBuf>, written_target: Option<PathBuf>, created_folders: Vec<PathBuf> },
}

impl Record {
    pub fn new(machine: &Machine, command: WriteCommand, steps: Vec<Step>) -> Self {
        let project = paths::resolved(&machine.root);
        Self {
            version: VERSION,
            command,
            time: format!("{:.0}", Timestamp::now()),
            project_id: folder_id(&project),
            // JSON holds only Unicode. A project with another name is still known by its id.
            project: Some(project.to_string_lossy().as_ref().into()),
            undo_tried: false,
            steps,
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        stored::undo::parse(bytes, OLDEST_VERSION..=VERSION)
    }

    pub fn is_undone(&self) -> bool {
        self.steps.iter().all(|step| step.undone)
    }

    /// Whether the run was made from this project, or changed a file in it.
    pub fn belongs_to(&self, machine: &Machine) -> bool {
        let root = paths::resolved(&machine.root);
        let is_inside = |step: &Step| {
            let Ok(below) = step.path.strip_prefix(&root) else { return false };
            let is_in_another = || step.repository.as_ref().is_some_and(|own| own.join(".git").exists());
            step.repository.as_ref() == Some(&root)
                || (machine.in_repository
                    && machine.in_workspace(&machine.root.join(below))
                    && !is_in_another())
        };
        self.project.as_ref().is_none_or(|project| *project == root) || self.steps.iter().any(is_inside)
    }

    /// Points the record at `root`, if that is its project under a new name.
    pub fn follow_rename(&mut self, root: &Path) {
        let is_renamed = |old: &mut PathBuf| {
            old != root && self.project_id.is_some() && self.project_id == folder_id(root)
        };
        let Some(old) = self.project.take_if(is_renamed) else { return };
        self.project = Some(root.to_owned());
        for Step { path, repository, group, source, action, .. } in &mut self.steps {
            let mut named = vec![path];
            named.extend([repository, group, source].into_iter().flatten());
            match action {
                Action::Create { created_folders, .. } | Action::Link { created_folders, .. } => {
                    named.extend(created_folders)
                }
                Action::Move { to, created_folders } => named.extend(created_folders.iter_mut().chain([to])),
                Action::Write { .. } | Action::Delete { .. } | Action::Chmod { .. } => {}
            }
            for path in named {
                if let Ok(below) = path.strip_prefix(&old) {
                    *path = root.under(below);
                }
            }
        }
    }
}

/// What a rename leaves the same. Inode numbers are used again, so the time of creation is part of it.
fn folder_id(folder: &Path) -> Option<String> {
    let found = folder.metadata().ok()?;
    let created = found.created().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    #[cfg(unix)]
    let created = format!("{created}-{}", std::os::unix::fs::MetadataExt::ino(&found));
    Some(created.to_string())
}

impl Step {
    /// The digest of the contents that it replaced or deleted.
    pub fn original(&self) -> Option<&str> {
        match &self.action {
            Action::Write { original_sha256, .. } | Action::Delete { original_sha256, .. } => {
                Some(original_sha256)
            }
            _ => None,
        }
    }

    /// The digest of the contents that it wrote.
    pub fn written(&self) -> Option<&str> {
        match &self.action {
            Action::Write { written_sha256, .. } | Action::Create { written_sha256, .. } => {
                Some(written_sha256)
            }
            _ => None,
        }
    }

    /// Whether it made a file or a link where there was none.
    pub fn creates(&self) -> bool {
        matches!(self.action, Action::Create { .. } | Action::Link { original_target: None, .. })
    }

    /// The folders that were made for it, deepest first.
    pub fn created_folders(&self) -> impl Iterator<Item = &PathBuf> {
        let (end, folders) = match &self.action {
            Action::Move { to, created_folders } => (to, &created_folders[..]),
            Action::Create { created_folders, .. } | Action::Link { created_folders, .. } => {
                (&self.path, &created_folders[..])
            }
            _ => (&self.path, &[][..]),
        };
        folders.iter().filter(move |folder| end.starts_with(folder))
    }

    /// Fails unless each of its paths still means the place that it meant when it was planned.
    pub fn check_paths(&self) -> Result<(), SkipReason> {
        let target = if let Action::Move { to, .. } = &self.action { Some(to) } else { None };
        let own = if let Action::Link { .. } = self.action { self.path.folder() } else { &self.path };
        [own]
            .into_iter()
            .chain(target.map(PathBuf::as_path))
            .try_for_each(|path| check_path(path, self.repository.as_deref()))
    }
}

pub fn check_path(path: &Path, repository: Option<&Path>) -> Result<(), SkipReason> {
    match repository {
        Some(root) if !root.is_dir() => Err(SkipReason::Gone),
        Some(root) if !paths::resolved(path).starts_with(root) => Err(SkipReason::Outside),
        _ => disk::check_direct(path),
    }
}
