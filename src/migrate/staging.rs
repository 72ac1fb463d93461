//! Planned writes as changes to whole files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::item::ItemLocation;
use super::merge::{self, MergeError};
use super::planned_write::{Merge, PlannedWrite, Write};
use super::sources::files;
use super::{Note, Reason, folder};
use crate::base::machine::{MAX_FILE_BYTES, Machine, Node};
use crate::base::{Encoding, Source, paths, sha256};
use crate::fix::{self, Content, FileChange, LinkChange, TextDiff, WriteCommand};
use crate::model::{Kind, Scope};

/// Stands before a link's target, where a file has its digest.
const LINK: &str = "-> ";

#[derive(Clone, Debug, Default, PartialEq)]
pub enum NewContent {
    Text(String),
    /// What the file that it is copied from holds.
    Copy {
        sha256: String,
    },
    Link(PathBuf),
    #[default]
    Removed,
}

/// A file that the migration makes, changes or removes.
#[derive(Clone, Debug, Default)]
pub struct StagedFile {
    /// The digest of what is there. `None` if it is new.
    pub old: Option<String>,
    /// What is there, if it is text to be changed.
    pub(super) old_text: String,
    pub new: NewContent,
    /// Its original, if it is a plain copy.
    pub copied_from: Option<PathBuf>,
    /// The copied folder that it lies in, which an undo takes back whole.
    pub folder: Option<PathBuf>,
    pub is_executable: bool,
    /// It gains a secret, or something that only the original's owner could read.
    pub is_secret: bool,
    /// The user's config is where keys go, today or later.
    pub(super) is_user_config: bool,
    /// It exists, and has readers from whom what it gains was kept.
    pub(super) is_too_readable: bool,
}

impl StagedFile {
    pub fn of(new: NewContent) -> Self {
        Self { new, ..Self::default() }
    }

    /// Whether it is made, or closed, so that its owner alone can read it.
    pub fn is_private(&self) -> bool {
        if self.old.is_none() { self.is_secret || self.is_user_config } else { self.is_too_readable }
    }

    pub fn is_removed(&self) -> bool {
        self.new == NewContent::Removed
    }

    pub fn text(&self) -> Option<&str> {
        if let NewContent::Text(text) = &self.new { Some(text) } else { None }
    }

    /// `None` for a plain copy, unless it replaces a text.
    pub fn diff(&self, path: &Path) -> Option<TextDiff> {
        let new = self.text().filter(|_| self.copied_from.is_none() || self.old.is_some())?;
        Some(TextDiff::new(path, self.old_text.as_bytes(), new.as_bytes()))
    }

    /// What [`digest_at`] gives once it is written.
    pub fn digest(&self) -> Option<String> {
        match &self.new {
            NewContent::Text(text) => Some(sha256(text)),
            NewContent::Copy { sha256 } => Some(sha256.clone()),
            NewContent::Link(target) => Some(format!("{LINK}{}", target.display())),
            NewContent::Removed => None,
        }
    }
}

/// The digest of a file, or where a link leads. `None` if nothing is there.
pub fn digest_at(machine: &Machine, path: &Path) -> Option<String> {
    machine.is_taken(path).then(|| match path.read_link() {
        Ok(target) => format!("{LINK}{}", target.display()),
        Err(_) => fix::digest(path).ok().flatten().unwrap_or_default(),
    })
}

pub type StagedFiles = BTreeMap<PathBuf, StagedFile>;

/// The machine as it would be with these files written.
pub fn overlaid(machine: &Machine, files: &StagedFiles) -> Machine {
    let mut overlaid = machine.clone();
    for (index, (path, file)) in files.iter().enumerate() {
        let overlay = &mut overlaid.overlay;
        match (&file.new, &file.copied_from) {
            (NewContent::Text(text), _) => _ = overlay.put(path, text.clone().into()),
            (NewContent::Removed, _) => {
                overlay.add_move(path, &fix::state_folder(machine).join(index.to_string()))
            }
            (_, Some(original)) if machine.is_file(original) => overlay.put_copy(path, original),
            _ => {}
        }
    }
    overlaid
}

/// Writes all of them or none, and records how to take them back.
pub fn write(machine: &Machine, files: &StagedFiles) -> Result<Option<PathBuf>, String> {
    let (mut changes, mut links) = (Vec::new(), Vec::new());
    for (path, file) in files {
        let (group, source) = (file.folder.as_deref(), file.copied_from.as_deref());
        let old_target = file.old.as_ref().and_then(|old| old.strip_prefix(LINK)).map(Path::new);
        let new = match &file.new {
            NewContent::Link(target) => {
                links.push(LinkChange { path, targets: [old_target, Some(target)], group });
                continue;
            }
            NewContent::Removed if old_target.is_some() => {
                links.push(LinkChange { path, targets: [old_target, None], group });
                continue;
            }
            NewContent::Removed => None,
            NewContent::Text(text) => Some(Content::Bytes(text.as_bytes())),
            NewContent::Copy { .. } => source.map(Content::File),
        };
        let mode = fix::new_file_mode(file.is_executable, file.is_private());
        changes.push(FileChange { path, old_sha256: file.old.clone(), new, mode, group, source });
    }
    fix::write_files(machine, WriteCommand::Migrate, changes, &links)
}

/// A part of an earlier copy, as it stands now.
#[derive(Clone, Debug)]
pub enum OldPart {
    File { path: PathBuf, digest: String, folder: Option<PathBuf> },
    Value { file: PathBuf, keys: Vec<String>, digest: String },
    Passage { file: PathBuf, text: String },
}

impl OldPart {
    pub fn path(&self) -> &Path {
        match self {
            Self::File { path, .. } => path,
            Self::Value { file, .. } | Self::Passage { file, .. } => file,
        }
    }

    fn is_replaced_by(&self, write: &Write) -> bool {
        self.path() == write.path()
            && match (self, write) {
                (Self::Value { keys, .. }, Write::Json { keys: new, .. }) => keys == new,
                (Self::Passage { .. }, Write::Passage(..)) => true,
                _ => false,
            }
    }
}

/// A planned write with all of its files, and what it takes the place of.
pub struct PreparedWrite {
    pub planned: PlannedWrite,
    /// Those that it has to itself.
    pub files: StagedFiles,
    pub replaces: Vec<OldPart>,
    /// The file that it is made from.
    pub original: PathBuf,
    is_secret: bool,
    /// The files that it adds to which more people can read than its original.
    too_readable: Vec<PathBuf>,
}

impl PreparedWrite {
    /// `original` is what the planned write was made from. A quick look opens no folder.
    pub fn new(
        machine: &Machine,
        planned: PlannedWrite,
        original: &ItemLocation,
        opens_folder: bool,
        needs_modes: bool,
        notes: &mut Vec<Note>,
    ) -> Result<Self, Reason> {
        let mut files = match planned.folder().filter(|_| opens_folder) {
            Some(ends) => folder::copy(machine, ends, &planned, needs_modes, notes)?,
            None => StagedFiles::new(),
        };
        let mut too_readable = Vec::new();
        for write in &planned.writes {
            let path = write.path();
            let own = planned.original_of(path);
            let is_too_readable = || {
                let mut originals = original.files().chain(own.as_ref().filter(|own| **own != original.path));
                originals.any(|original| fix::is_more_readable(path, original))
            };
            match write {
                Write::Text(_, text) => {
                    let is_same =
                        |own: &PathBuf| machine.read(own).is_ok_and(|bytes| bytes == text.as_bytes());
                    let file = StagedFile {
                        is_secret: needs_modes && is_too_readable(),
                        copied_from: own.clone().filter(is_same),
                        ..StagedFile::of(NewContent::Text(text.clone()))
                    };
                    files.insert(path.into(), file);
                }
                // Of a plugin, a config gains only where it lies.
                Write::Json { .. } | Write::Passage(..) if planned.kind != Kind::Plugin => {
                    too_readable.extend(is_too_readable().then(|| path.to_owned()));
                }
                _ => {}
            }
        }
        files.values_mut().for_each(|file| file.folder = planned.folder().map(|(_, to)| to.into()));
        let original = original.path.clone();
        Ok(Self { planned, files, replaces: Vec::new(), original, is_secret: false, too_readable })
    }

    /// Whether its converted texts hold a secret, in which case they are written for their owner alone.
    pub fn search_for_secrets(&mut self) -> bool {
        let is_secret = self.planned.writes.iter().any(Write::holds_secret);
        self.files
            .values_mut()
            .filter(|file| file.text().is_some())
            .for_each(|file| file.is_secret |= is_secret);
        self.is_secret = is_secret;
        is_secret
    }

    /// Makes this an update of `old`, which leaves alone the files that are right as they are.
    pub fn replace(&mut self, machine: &Machine, old: Vec<OldPart>) -> Result<(), Reason> {
        for part in old {
            let (OldPart::File { path, digest, .. }, Some(file)) = (&part, self.files.get_mut(part.path()))
            else {
                self.replaces.push(part);
                continue;
            };
            let lacks_bit =
                file.is_executable && matches!(machine.node(path), Node::File { executable: false, .. });
            if file.digest().as_ref() == Some(digest) && !lacks_bit {
                self.files.remove(path);
            } else if digest.starts_with(LINK) != matches!(file.new, NewContent::Link(_)) {
                return Err(Reason::ChangedType(path.clone()));
            } else {
                let old_text = file.text().and_then(|_| machine.read(path).ok()).unwrap_or_default();
                (file.old, file.old_text) = (Some(digest.clone()), String::from_utf8_lossy(&old_text).into());
            }
        }
        Ok(())
    }

    /// The writes to files that it shares with others.
    fn additions(&self) -> impl Iterator<Item = &Write> {
        self.planned.writes.iter().filter(|write| matches!(write, Write::Json { .. } | Write::Passage(..)))
    }

    pub fn changes_nothing(&self) -> bool {
        self.files.is_empty() && self.replaces.is_empty() && self.additions().next().is_none()
    }

    pub fn check_writable(&self) -> Result<(), Reason> {
        let changed = self.files.iter().filter(|(_, file)| file.old.is_some()).map(|(path, _)| &**path);
        let targets = self.planned.paths();
        let is_new_or_shared = |path: &&Path| !path.exists() || self.additions().any(|it| it.path() == *path);
        let old = self.replaces.iter().map(OldPart::path);
        changed.chain(targets.filter(is_new_or_shared)).chain(old).try_for_each(check_writable)
    }

    /// Adds this planned write to `files`, wholly or not at all.
    pub fn stage(&self, machine: &Machine, files: &mut StagedFiles) -> Result<(), Reason> {
        if let Some(taken) =
            self.files.keys().find(|path| files.get(*path).is_some_and(|it| !it.is_removed()))
        {
            return Err(Reason::NameTaken(taken.clone()));
        }
        let mut staged = StagedFiles::new();
        for part in self.replaces.iter().filter(|part| !self.additions().any(|it| part.is_replaced_by(it))) {
            remove_part(machine, part, files, &mut staged)?;
        }
        for write in self.additions() {
            let (path, old) = (write.path(), self.replaces.iter().find(|part| part.is_replaced_by(write)));
            let blank = if matches!(write, Write::Json { .. }) { merge::NEW_JSON } else { "" };
            // Appending cannot fail, so it needs no copy of a file that may be long.
            if self.replaces.is_empty() && matches!(write, Write::Passage(..)) {
                staged.extend(files.remove_entry(path));
            }
            let file = edit(machine, path, blank, files, &mut staged, |text| match (write, old) {
                (Write::Json { keys, value, .. }, Some(OldPart::Value { digest, .. })) => {
                    merge::replace_value(text, keys, digest, Some(value)).map(|new| *text = new)
                }
                (Write::Json { keys, how, value, .. }, _) => {
                    let root = merge::parse(text)?;
                    let is_listed = |slot: &merge::Slot| {
                        self.planned.kind == Kind::Plugin && lists(&slot.value, &self.planned.path)
                    };
                    let how =
                        if merge::slots(&root, keys).iter().any(is_listed) { Merge::Default } else { *how };
                    merge::value(text, keys, how, value).map(|new| *text = new)
                }
                (Write::Passage(_, new), Some(OldPart::Passage { text: old, .. })) => {
                    merge::replace_passage(text, old, Some(new)).then_some(()).ok_or(MergeError::Taken)
                }
                (Write::Passage(_, new), _) => {
                    merge::append(text, new);
                    Ok(())
                }
                _ => Ok(()),
            })?;
            file.is_too_readable |= self.too_readable.iter().any(|it| it == path);
            file.is_secret |= self.is_secret || file.is_too_readable;
            file.is_user_config = self.planned.scope == Scope::User && matches!(write, Write::Json { .. });
        }
        for (path, file) in &self.files {
            let removed = files.get(path).and_then(|removed| removed.old.clone());
            let is_too_readable = file.is_secret;
            let old = removed.or(file.old.clone());
            staged.insert(path.clone(), StagedFile { old, is_too_readable, ..file.clone() });
        }
        files.extend(staged);
        Ok(())
    }
}

/// Whether an item in a config's list of plugins is the plugin in this folder.
pub fn lists(item: &serde_json::Value, folder: &Path) -> bool {
    item.as_str().is_some_and(|path| folder == Path::new(path))
        || item["id"].as_str().is_some_and(|id| folder.ends_with(id))
}

fn check_writable(path: &Path) -> Result<(), Reason> {
    let checked =
        if path.is_symlink() && path.is_dir() { Ok(()) } else { fix::check_writable(&paths::resolved(path)) };
    checked.map_err(|skip_reason| Reason::Unwritable(path.into(), skip_reason.to_string()))
}

/// Takes a whole copy out, or none of it.
pub fn remove(machine: &Machine, parts: &[OldPart], files: &mut StagedFiles) -> Result<(), Reason> {
    let mut staged = StagedFiles::new();
    for part in parts {
        check_writable(part.path())?;
        remove_part(machine, part, files, &mut staged)?;
    }
    files.extend(staged);
    Ok(())
}

fn remove_part(
    machine: &Machine,
    part: &OldPart,
    files: &StagedFiles,
    staged: &mut StagedFiles,
) -> Result<(), Reason> {
    match part {
        OldPart::File { path, digest, folder } => {
            let (old, folder) = (Some(digest.clone()), folder.clone());
            staged.insert(path.clone(), StagedFile { old, folder, ..StagedFile::of(NewContent::Removed) });
        }
        OldPart::Value { file, keys, digest } => {
            edit(machine, file, "", files, staged, |text| {
                merge::replace_value(text, keys, digest, None).map(|new| *text = new)
            })?;
        }
        OldPart::Passage { file, text: old } => {
            let file = edit(machine, file, "", files, staged, |text| {
                merge::replace_passage(text, old, None).then_some(()).ok_or(MergeError::Taken)
            })?;
            // A blank file of instructions would hide those further up.
            if file.text().is_some_and(|text| text.trim().is_empty()) {
                file.new = NewContent::Removed;
            }
        }
    }
    Ok(())
}

/// Changes a text as it is in `staged`, or else in `files` or on disk. A new one starts as `blank`.
fn edit<'s>(
    machine: &Machine,
    path: &Path,
    blank: &str,
    files: &StagedFiles,
    staged: &'s mut StagedFiles,
    change: impl FnOnce(&mut String) -> Result<(), MergeError>,
) -> Result<&'s mut StagedFile, Reason> {
    let earlier = staged.remove(path).or_else(|| files.get(path).cloned());
    let mut file = earlier.map_or_else(|| as_on_disk(machine, path), Ok)?;
    let mut text = if let NewContent::Text(text) = file.new { text } else { blank.into() };
    change(&mut text).map_err(|error| match error {
        MergeError::Broken(offset) => {
            Reason::BrokenDestination(path.into(), Some(text[..offset].matches('\n').count() + 1))
        }
        MergeError::Taken => Reason::NameTaken(path.into()),
    })?;
    file.new = NewContent::Text(text);
    Ok(staged.entry(path.into()).or_insert(file))
}

fn as_on_disk(machine: &Machine, path: &Path) -> Result<StagedFile, Reason> {
    if !machine.is_taken(path) {
        return Ok(StagedFile::of(NewContent::Removed));
    }
    let bytes = files::bytes(machine, path, MAX_FILE_BYTES)?;
    let (old, source) = (Some(sha256(&bytes)), Source::new(path.into(), bytes, false));
    let offset = match source.encoding {
        Encoding::Other(offset) => offset,
        Encoding::Utf16 => 0,
        _ => {
            let old_text = source.text.clone();
            return Ok(StagedFile { old, old_text, ..StagedFile::of(NewContent::Text(source.text)) });
        }
    };
    Err(Reason::BrokenDestination(path.into(), Some(source.position(offset).line)))
}
