//! What a copy of a folder holds. Files are read a piece at a time, and never kept.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use sha2::{Digest, Sha256};

use super::planned_write::{PlannedWrite, Write};
use super::sources::files;
use super::staging::{NewContent, StagedFile, StagedFiles};
use super::{Note, Reason, privacy};
use crate::base::{Child, Machine, Node, PathExt, hex, paths};
use crate::model::{Kind, Scope};

const DEEPEST: usize = 32;
const MOST_FILES: usize = 20_000;
const MOST_BYTES: u64 = 4 << 30;
const PIECE_BYTES: u64 = 256 << 10;
/// Of one piece, this much is searched again with the next, in case a secret lies across the two.
const OVERLAP_BYTES: usize = 4 << 10;
/// What tools leave in a folder, and no copy needs.
const LITTER: [&str; 5] = [".git", "__pycache__", ".DS_Store", ".in_use", ".orphaned_at"];
const PACKAGES: &str = "node_modules";

fn is_wanted(child: &Child) -> bool {
    !LITTER.contains(&child.name.as_str())
}

/// The files and links below a folder, less what tools leave there.
pub fn contents(machine: &Machine, folder: &Path) -> Vec<PathBuf> {
    let walk = machine.walk(folder, DEEPEST, |child| is_wanted(child) && !child.is_link);
    walk.files.into_iter().filter(|(child, _)| is_wanted(child)).map(|(child, _)| child.path).collect()
}

/// Changes whenever a file, or a file in a folder, does. It opens none of them.
pub fn stamp(machine: &Machine, path: &Path) -> String {
    let walk = machine.walk(path, DEEPEST, |child| is_wanted(child) && child.name != PACKAGES);
    let inside = walk.files.iter().filter(|(child, _)| is_wanted(child)).map(|(child, _)| &*child.path);
    let mut hasher = Sha256::new();
    for file in inside.chain(walk.files.is_empty().then_some(path)) {
        let found = file.metadata().ok();
        let time = found.as_ref().and_then(|it| it.modified().ok()?.duration_since(UNIX_EPOCH).ok());
        hasher.update(file.as_os_str().as_encoded_bytes());
        hasher.update(found.map_or(0, |it| it.len()).to_le_bytes());
        hasher.update(time.unwrap_or_default().as_nanos().to_le_bytes());
    }
    hex(&hasher.finalize())
}

/// The copies of the files in `from` that no other write of `planned` supplies or leaves out.
pub fn copy(
    machine: &Machine,
    (from, to): (&Path, &Path),
    planned: &PlannedWrite,
    needs_modes: bool,
    notes: &mut Vec<Note>,
) -> Result<StagedFiles, Reason> {
    let (is_shared, real_from) = (planned.scope == Scope::Workspace, paths::resolved(from));
    let copy_of = |path: &Path| to.under(path.strip_prefix(from).unwrap_or(path));
    // Where letter case does not count, the original of a `SKILL.md` may be a `skill.md`.
    let folded = |path: &Path| PathBuf::from(path.as_os_str().to_ascii_lowercase());
    let others = planned.writes.iter().filter(|write| matches!(write, Write::Text(..) | Write::Omit(_)));
    let others: BTreeSet<_> = others.map(|write| folded(write.path())).collect();
    let is_covered = |path: &Path| {
        let copy = folded(&copy_of(path));
        others.range(copy.clone()..).next().is_some_and(|other| other.starts_with(&copy))
    };
    // A host does not follow links to a plugin's parts, so there only those between packages are kept.
    let inner_link = |child: &Child| {
        let may_be = planned.kind != Kind::Plugin || child.path.iter().any(|part| part == PACKAGES);
        let real = (cfg!(unix) && child.is_link && may_be).then(|| paths::real(&child.path).ok())??;
        let target = to.under(real.strip_prefix(&real_from).ok().filter(|_| !is_covered(&child.path))?);
        Some(PathBuf::from(target.relative_to(copy_of(&child.path).folder())))
    };
    let (left_out, copies) = (RefCell::new(Vec::new()), RefCell::new(StagedFiles::new()));
    let add_link = |path: &Path, target| {
        let link = StagedFile { copied_from: Some(path.into()), ..StagedFile::of(NewContent::Link(target)) };
        copies.borrow_mut().insert(copy_of(path), link);
    };
    let walk = machine.walk(from, DEEPEST, |child| {
        if is_shared && child.is_link && privacy::lies_outside(machine, &child.path) {
            left_out.borrow_mut().push(child.path.clone());
            return false;
        }
        is_wanted(child) && inner_link(child).map(|target| add_link(&child.path, target)).is_none()
    });
    if let Some((folder, error)) = walk.unreadable.first() {
        return Err(files::unreadable(folder, None, error));
    }
    if walk.gave_up || walk.files.len() > MOST_FILES {
        return Err(Reason::TooLarge);
    }
    let mut total = 0;
    for (child, _) in walk.files.iter().filter(|(child, _)| is_wanted(child) && !is_covered(&child.path)) {
        let (path, copy) = (&child.path, copy_of(&child.path));
        let is_private = if is_shared { privacy::is_kept_from_git } else { privacy::is_kept_from_dotfiles };
        let would_leak = (is_shared && privacy::lies_outside(machine, path))
            || (is_private(machine, path) && machine.git_would_commit(&copy));
        let (Node::File { executable, bytes, .. }, false) = (machine.node(path), would_leak) else {
            left_out.borrow_mut().push(path.clone());
            continue;
        };
        if let Some(target) = inner_link(child) {
            add_link(path, target);
            continue;
        }
        if let Some(real) = displaced_program(from, &real_from, path, executable) {
            let inside =
                real.strip_prefix(&real_from).map(|inside| to.join(inside).relative_to(copy.folder()));
            let shared = || is_shared.then(|| real.relative_to(&paths::resolved(copy.folder())));
            if !cfg!(unix) {
                return Err(Reason::LinkedProgram(path.clone()));
            }
            add_link(path, inside.ok().or_else(shared).map_or(real.clone(), PathBuf::from));
            continue;
        }
        total += bytes;
        if total > MOST_BYTES {
            return Err(Reason::TooLarge);
        }
        let would_be_shared = machine.git_would_commit(&copy) && !machine.git_shares(path);
        let (sha256, holds_secret) = scan(path, bytes, needs_modes || would_be_shared)
            .map_err(|error| files::unreadable(path, None, error))?;
        if holds_secret && would_be_shared {
            return Err(Reason::InPart(path.relative_to(from), Reason::WouldCommit(copy).into()));
        }
        let file = StagedFile {
            copied_from: Some(path.clone()),
            is_executable: executable,
            is_secret: holds_secret || crate::fix::is_more_readable(&copy, path),
            ..StagedFile::of(NewContent::Copy { sha256 })
        };
        copies.borrow_mut().insert(copy, file);
    }
    let left_out = left_out.into_inner();
    notes.extend((!left_out.is_empty()).then_some(Note::LeftOut(left_out)));
    Ok(copies.into_inner())
}

/// A file's digest, and if it `searches`, whether it is text that holds a secret.
fn scan(path: &Path, bytes: u64, searches: bool) -> io::Result<(String, bool)> {
    let (mut file, mut hasher, mut piece) = (File::open(path)?.take(bytes), Sha256::new(), Vec::new());
    let (mut is_text, mut holds_secret) = (searches, false);
    loop {
        let start = piece.len();
        if file.by_ref().take(PIECE_BYTES).read_to_end(&mut piece)? == 0 {
            return Ok((hex(&hasher.finalize()), holds_secret));
        }
        hasher.update(&piece[start..]);
        is_text &= !piece.contains(&0)
            && (start > 0 || !str::from_utf8(&piece).is_err_and(|it| it.error_len().is_some()));
        holds_secret = holds_secret || (is_text && privacy::holds_secret(&String::from_utf8_lossy(&piece)));
        piece.drain(..piece.len().saturating_sub(OVERLAP_BYTES));
    }
}

/// The real path of a file that may be code, if a link shows it in another folder than its own, where it
/// looks for the rest.
fn displaced_program(from: &Path, real_from: &Path, path: &Path, is_executable: bool) -> Option<PathBuf> {
    const DATA: &str = "md mdc txt json yaml yml toml csv xml html css png jpg jpeg gif svg pdf ttf otf";
    let extension = path.extension().unwrap_or_default();
    if DATA.split(' ').any(|it| extension.eq_ignore_ascii_case(it))
        || (extension.is_empty() && !is_executable)
    {
        return None;
    }
    let (real, below) = (paths::resolved(path), path.strip_prefix(from).unwrap_or(path));
    let inside = real.strip_prefix(real_from).ok().map(|inside| inside.folder() == below.folder());
    // A dotfiles manager links each file into a tree of the same layout.
    let keeps_its_place = inside.unwrap_or_else(|| real.ends_with(Path::new(&*from.name()).join(below)));
    (!keeps_its_place).then_some(real)
}
