//! Parcels as the bytes of whole files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::item::ItemLocation;
use super::merge::{self, MergeError};
use super::planned_write::{PlannedWrite, Write};
use super::sources::files;
use super::{Note, Reason, privacy};
use crate::base::machine::{Child, MAX_FILE_BYTES, Machine, Node};
use crate::base::source::{Encoding, Source};
use crate::base::{PathExt, paths, sha256};
use crate::fix::{self, Content, FileChange, TextDiff, WriteCommand};
use crate::model::{Kind, Scope};

const DEEPEST: usize = 32;
const MOST_FILES: usize = 20_000;
const MOST_BYTES: usize = 256 << 20;
/// What tools leave in a folder, and no copy needs.
const LITTER: [&str; 5] = [".git", "__pycache__", ".DS_Store", ".in_use", ".orphaned_at"];

/// A file that the migration makes or adds to.
#[derive(Clone, Debug, Default)]
pub struct StagedFile {
    /// `None` if it is new.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
    /// Its original, if it is a plain copy.
    pub copied_from: Option<PathBuf>,
    /// The copied folder that it lies in, which an undo takes back whole.
    folder: Option<PathBuf>,
    pub is_executable: bool,
    /// It gains a secret, or something that only the original's owner could read.
    pub is_secret: bool,
    /// The user's config is where keys go, today or later.
    is_user_config: bool,
    /// It exists, and has readers from whom what it gains was kept.
    is_too_readable: bool,
}

impl StagedFile {
    /// Whether it is made, or closed, so that its owner alone can read it.
    pub fn is_private(&self) -> bool {
        if self.old.is_none() { self.is_secret || self.is_user_config } else { self.is_too_readable }
    }

    /// `None` for a plain copy.
    pub fn diff(&self, path: &Path) -> Option<TextDiff> {
        self.copied_from
            .is_none()
            .then(|| TextDiff::new(path, self.old.as_deref().unwrap_or_default(), &self.new))
    }
}

pub type StagedFiles = BTreeMap<PathBuf, StagedFile>;

/// The machine as it would be with these files written.
pub fn overlaid(machine: &Machine, files: &StagedFiles) -> Machine {
    let mut machine = machine.clone();
    for (path, file) in files {
        let real = machine.overlay.put(path, file.new.clone());
        machine.overlay.executables.extend(file.is_executable.then_some(real));
    }
    machine
}

/// Writes all of them or none, and records how to take them back.
pub fn write(machine: &Machine, files: &StagedFiles) -> Result<Option<PathBuf>, String> {
    let changes = files.iter().map(|(path, file)| FileChange {
        path,
        old_sha256: file.old.as_ref().map(sha256),
        new: Some(Content::Bytes(&file.new)),
        mode: fix::new_file_mode(file.is_executable, file.is_private()),
        group: file.folder.as_deref(),
        source: file.copied_from.as_deref(),
    });
    fix::write_files(machine, WriteCommand::Migrate, changes, &[])
}

/// A planned write, with the files of any folder that it copies.
pub struct Packed {
    pub planned: PlannedWrite,
    copies: StagedFiles,
    is_secret: bool,
    /// The files that it writes to which more people can read than its original.
    too_readable: Vec<PathBuf>,
}

impl Packed {
    /// `original` is what the planned write was made from.
    pub fn new(
        machine: &Machine,
        planned: PlannedWrite,
        original: &ItemLocation,
        notes: &mut Vec<Note>,
    ) -> Result<Self, Reason> {
        let mut copies = StagedFiles::new();
        for write in &planned.writes {
            fix::check_writable(&paths::resolved(write.path()))
                .map_err(|skip_reason| Reason::Unwritable(write.path().into(), skip_reason.to_string()))?;
            if let Write::Folder { from, to } = write {
                copies = copy_folder(machine, from, to, planned.scope, notes)?;
            }
        }
        let mut converted = Vec::new();
        for write in &planned.writes {
            if copies.get(write.path()).is_some_and(|copy| copy.is_secret) {
                converted.push(write.path().to_owned());
            }
            // A text that needed no change is a plain copy.
            let is_same =
                |copy: &StagedFile| matches!(write, Write::Text(_, text) if text.as_bytes() == copy.new);
            // Where letter case does not count, the original may be a `skill.md`.
            let is_replaced = |path: &Path| path.as_os_str().eq_ignore_ascii_case(write.path());
            copies.retain(|path, copy| !is_replaced(path) || (path == write.path() && is_same(copy)));
        }
        let is_secret = planned.writes.iter().any(Write::holds_secret);
        let is_too_readable =
            |copy: &&Path| original.files().any(|path| privacy::is_more_readable(copy, path));
        // Of a plugin, a config gains only where it lies.
        let writes = planned
            .writes
            .iter()
            .filter(|write| planned.kind != Kind::Plugin || !matches!(write, Write::Json { .. }));
        let mut too_readable: Vec<_> =
            writes.map(Write::path).filter(is_too_readable).map(PathBuf::from).collect();
        too_readable.append(&mut converted);
        Ok(Self { planned, copies, is_secret, too_readable })
    }

    /// Adds this planned write to `files`, wholly or not at all.
    pub fn stage(&self, machine: &Machine, files: &mut StagedFiles) -> Result<(), Reason> {
        let mut staged = StagedFiles::new();
        for write in self.planned.writes.iter().filter(|write| !self.copies.contains_key(write.path())) {
            let path = write.path();
            let earlier = staged.remove(path).or_else(|| files.get(path).cloned());
            let mut file = match (write, earlier) {
                (Write::Folder { .. }, _) => continue,
                (Write::Text(..), Some(_)) => return Err(Reason::NameTaken(path.into())),
                (_, Some(file)) => file,
                (_, None) => as_on_disk(machine, write)?,
            };
            file.new = extended(write, &file.new)?.into_bytes();
            file.is_too_readable |= self.too_readable.iter().any(|it| it == path);
            file.is_secret |= self.is_secret || file.is_too_readable;
            file.is_user_config = self.planned.scope == Scope::User && matches!(write, Write::Json { .. });
            staged.insert(path.into(), file);
        }
        if let Some(taken) = self.copies.keys().find(|path| files.contains_key(*path)) {
            return Err(Reason::NameTaken(taken.clone()));
        }
        staged.extend(self.copies.clone());
        for write in self.planned.writes.iter().filter(|write| matches!(write, Write::Folder { .. })) {
            let inside = staged.iter_mut().filter(|(path, _)| path.starts_with(write.path()));
            inside.for_each(|(_, file)| file.folder = Some(write.path().into()));
        }
        files.extend(staged);
        Ok(())
    }
}

fn as_on_disk(machine: &Machine, write: &Write) -> Result<StagedFile, Reason> {
    let path = write.path();
    let old = machine.is_taken(path).then(|| files::bytes(machine, path, MAX_FILE_BYTES)).transpose()?;
    let blank = if matches!(write, Write::Json { .. }) { merge::NEW_JSON } else { "" };
    Ok(StagedFile { new: old.clone().unwrap_or(blank.into()), old, ..StagedFile::default() })
}

fn extended(write: &Write, bytes: &[u8]) -> Result<String, Reason> {
    let source = Source::new(write.path().into(), bytes.into(), false);
    let broken = |offset| Reason::BrokenDestination(source.path.clone(), Some(source.position(offset).line));
    match (write, source.encoding) {
        (_, Encoding::Other(offset)) => Err(broken(offset)),
        (_, Encoding::Utf16) => Err(broken(0)),
        (Write::Text(_, text), _) => Ok(text.clone()),
        (Write::Passage(_, passage), _) => Ok(merge::passage(&source.text, passage)),
        (Write::Json { keys, how, value, .. }, _) => {
            merge::value(&source.text, keys, *how, value).map_err(|refusal| match refusal {
                MergeError::Broken(offset) => broken(offset),
                MergeError::Taken => Reason::NameTaken(source.path.clone()),
            })
        }
        (Write::Folder { .. }, _) => Ok(source.text),
    }
}

/// Whether the folder `to` has each file that a copy of `from` would bring, but for `converted`.
pub fn has_files_of(machine: &Machine, from: &Path, to: &Path, scope: Scope, converted: &Path) -> bool {
    let copies = copy_folder(machine, from, to, scope, &mut Vec::new()).unwrap_or_default();
    copies.iter().all(|(path, copy)| {
        path.as_os_str().eq_ignore_ascii_case(converted)
            || machine.read(path).is_ok_and(|bytes| bytes == copy.new)
    })
}

fn copy_folder(
    machine: &Machine,
    from: &Path,
    to: &Path,
    scope: Scope,
    notes: &mut Vec<Note>,
) -> Result<StagedFiles, Reason> {
    let is_shared = scope == Scope::Workspace;
    let is_wanted = |child: &Child| !LITTER.contains(&child.name.as_str());
    let escapes = |child: &Child| is_shared && child.is_link && privacy::lies_outside(machine, &child.path);
    let left_out = std::cell::RefCell::new(Vec::new());
    let enters = |child: &Child| {
        left_out.borrow_mut().extend(escapes(child).then(|| child.path.clone()));
        is_wanted(child) && !escapes(child)
    };
    let walk = machine.walk(from, DEEPEST, enters);
    if let Some((folder, error)) = walk.unreadable.first() {
        return Err(files::unreadable(folder, None, error));
    }
    if walk.gave_up || walk.files.len() > MOST_FILES {
        return Err(Reason::TooLarge);
    }
    let (mut copies, mut left_out, mut total) = (StagedFiles::new(), left_out.into_inner(), 0);
    for Child { path, .. } in walk.files.iter().map(|(child, _)| child).filter(|child| is_wanted(child)) {
        let copy = to.under(path.strip_prefix(from).unwrap_or(path));
        let would_leak = is_shared
            && (privacy::lies_outside(machine, path)
                || (privacy::is_kept_from_git(machine, path) && machine.git_would_commit(&copy)));
        let (Node::File { executable, bytes }, false) = (machine.node(path), would_leak) else {
            left_out.push(path.clone());
            continue;
        };
        total += bytes as usize;
        if total > MOST_BYTES || bytes > MAX_FILE_BYTES {
            return Err(Reason::TooLarge);
        }
        let new = files::bytes(machine, path, MAX_FILE_BYTES)?;
        if !is_shared && privacy::is_kept_from_dotfiles(machine, path) && machine.git_would_commit(&copy) {
            left_out.push(path.clone());
            continue;
        }
        let holds_secret = str::from_utf8(&new).is_ok_and(privacy::holds_secret);
        if holds_secret && !machine.git_shares(path) && machine.git_would_commit(&copy) {
            return Err(Reason::InPart(path.relative_to(from), Reason::WouldCommit(copy).into()));
        }
        if is_displaced_program(from, path, executable) {
            return Err(Reason::LinkedProgram(path.clone()));
        }
        let is_secret = holds_secret || privacy::is_more_readable(&copy, path);
        copies.insert(
            copy,
            StagedFile {
                old: None,
                new,
                copied_from: Some(path.clone()),
                is_executable: executable,
                is_secret,
                ..StagedFile::default()
            },
        );
    }
    notes.extend((!left_out.is_empty()).then_some(Note::LeftOut(left_out)));
    Ok(copies)
}

/// Whether a link shows a file that may be code in another folder than its own, where it looks for the rest.
fn is_displaced_program(from: &Path, path: &Path, is_executable: bool) -> bool {
    const DATA: &str = "md mdc txt json yaml yml toml csv xml html css png jpg jpeg gif svg pdf ttf otf";
    let extension = path.extension().unwrap_or_default();
    let is_data = DATA.split(' ').any(|it| extension.eq_ignore_ascii_case(it))
        || (extension.is_empty() && !is_executable);
    // A dotfiles manager links each file into a tree of the same layout.
    let keeps_its_place = || {
        let (real, below) = (paths::resolved(path), path.strip_prefix(from).unwrap_or(path));
        let inside =
            real.strip_prefix(paths::resolved(from)).ok().map(|inside| inside.folder() == below.folder());
        inside.unwrap_or_else(|| real.ends_with(Path::new(&*from.name()).join(below)))
    };
    !is_data && !keeps_its_place()
}
