//! The few ways in which zdiag changes a file. Every path here has its links resolved.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tempfile::{NamedTempFile, TempPath};

use super::SkipReason;
use crate::base::{Machine, PathExt, hex, paths};

/// What to put in a file.
#[derive(Clone, Copy, Debug)]
pub enum Content<'c> {
    Bytes(&'c [u8]),
    /// What this file holds. It is streamed, so it may be of any size.
    File(&'c Path),
}

/// A file that is complete on disk, and is deleted unless it is renamed into place.
pub struct DraftFile {
    pub file: TempPath,
    pub sha256: String,
}

/// Fails if a link has appeared on the way to a path that had none.
pub fn check_direct(path: &Path) -> Result<(), SkipReason> {
    let is_direct =
        path.is_absolute() && paths::resolved(path) == path && !path.ancestors().any(Path::is_symlink);
    if is_direct { Ok(()) } else { Err(SkipReason::Relinked) }
}

pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether a file could be replaced or, if there is none, created.
pub fn check_writable(path: &Path) -> Result<(), SkipReason> {
    if is_taken(path) { check_replaceable(path) } else { check_folder(path) }
}

/// A rename would replace a read-only file, and root may write to one, so the bits are asked.
pub fn check_replaceable(path: &Path) -> Result<(), SkipReason> {
    let found = follow(path)?;
    if found.permissions().readonly() {
        return Err(SkipReason::ReadOnly);
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let user = nix::unistd::geteuid();
        // Its replacement could not be given the same owner.
        if !user.is_root() && user.as_raw() != found.uid() {
            return Err(SkipReason::OtherOwner);
        }
        if found.is_file() && found.nlink() > 1 {
            return Err(SkipReason::HardLinked);
        }
    }
    // This asks the access list, and changes nothing.
    #[cfg(windows)]
    if found.is_file() {
        File::options().write(true).open(path)?;
    }
    check_folder(path)
}

/// Whether names may come and go beside `path`. On Windows a folder's read-only flag means nothing.
pub fn check_folder(path: &Path) -> Result<(), SkipReason> {
    let folder = nearest_folder(path);
    let found = follow(folder)?;
    if !found.is_dir() {
        return Err(SkipReason::Taken);
    }
    #[cfg(unix)]
    {
        use nix::unistd::{AccessFlags, access};
        if found.permissions().readonly() || access(folder, AccessFlags::W_OK | AccessFlags::X_OK).is_err() {
            return Err(SkipReason::FolderReadOnly);
        }
    }
    Ok(())
}

/// The first name above `path` that is taken.
pub fn nearest_folder(path: &Path) -> &Path {
    path.ancestors().skip(1).find(|folder| is_taken(folder)).unwrap_or(path)
}

fn follow(path: &Path) -> Result<fs::Metadata, SkipReason> {
    fs::metadata(path).map_err(|error| if path.is_symlink() { SkipReason::DeadLink } else { error.into() })
}

/// The digest of a plain file, or `None` if nothing is there. Anything else is not what zdiag saw.
pub fn digest(path: &Path) -> Result<Option<String>, SkipReason> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => Ok(Some(stream(File::open(path)?, io::sink())?)),
        Ok(_) => Err(SkipReason::Edited),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}

/// Copies everything, and returns its digest.
fn stream(mut from: impl Read, mut to: impl Write) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 64 << 10]);
    loop {
        match from.read(&mut buffer) {
            Ok(0) => return Ok(hex(&hasher.finalize())),
            Ok(length) => {
                hasher.update(&buffer[..length]);
                to.write_all(&buffer[..length])?;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

/// Writes a draft in `folder`. The umask narrows `mode`.
#[cfg_attr(not(unix), allow(unused_variables, reason = "only Unix has modes"))]
pub fn draft(folder: &Path, content: Content, mode: u32) -> io::Result<DraftFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    let file: NamedTempFile = builder.prefix(".zdiag-").tempfile_in(folder)?;
    let sha256 = match content {
        Content::Bytes(bytes) => stream(bytes, file.as_file())?,
        Content::File(path) => stream(File::open(path)?, file.as_file())?,
    };
    file.as_file().sync_all()?;
    Ok(DraftFile { file: file.into_temp_path(), sha256 })
}

/// Writes a file of zdiag's own, for its owner alone, whole or not at all. Returns its digest.
pub fn save(path: &Path, content: Content) -> io::Result<String> {
    create_folders(path.folder())?;
    let DraftFile { file, sha256 } = draft(path.folder(), content, 0o600)?;
    // A copy must not give root's file to another user.
    hand_over(&file, if let Content::File(source) = content { source } else { path.folder() })?;
    file.persist(path)?;
    Ok(sha256)
}

/// Gives a draft the owner and mode of the file that it is to replace.
pub fn copy_owner_and_mode(from: &Path, to: &Path) -> io::Result<()> {
    let found = from.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, lchown};
        let ours = to.metadata()?;
        if (ours.uid(), ours.gid()) != (found.uid(), found.gid()) {
            lchown(to, Some(found.uid()), Some(found.gid()))?;
        }
    }
    fs::set_permissions(to, found.permissions())
}

/// If root has just made `path`, gives it to the owner of `like`, who could not use it otherwise.
#[cfg_attr(not(unix), allow(unused_variables, reason = "Windows inherits a folder's access list"))]
pub fn hand_over(path: &Path, like: &Path) -> io::Result<()> {
    #[cfg(unix)]
    if nix::unistd::geteuid().is_root() {
        use std::os::unix::fs::{MetadataExt, lchown};
        let found = like.metadata()?;
        if found.uid() != 0 {
            lchown(path, Some(found.uid()), Some(found.gid()))?;
        }
    }
    Ok(())
}

/// Makes a folder and those on the way to it.
pub fn create_folders(folder: &Path) -> io::Result<()> {
    let missing: Vec<_> = folder.ancestors().take_while(|folder| !folder.is_dir()).collect();
    fs::create_dir_all(folder)?;
    missing.iter().rev().try_for_each(|folder| hand_over(folder, folder.folder()))
}

/// Puts a new file in place without overwriting, and makes the folders on the way.
pub fn create(path: &Path, draft: DraftFile) -> io::Result<()> {
    create_folders(path.folder())?;
    Ok(draft.file.persist_noclobber(path)?)
}

pub fn replace(path: &Path, draft: DraftFile) -> io::Result<()> {
    Ok(draft.file.persist(path)?)
}

/// Where a link leads, or `None` if nothing is there. Anything else is not what zdiag saw.
pub fn link_target(path: &Path) -> Result<Option<PathBuf>, SkipReason> {
    is_taken(path).then(|| path.read_link().map_err(|_| SkipReason::Edited)).transpose()
}

/// Makes, changes or removes a symbolic link.
pub fn set_link(path: &Path, target: Option<&Path>) -> io::Result<()> {
    if path.is_symlink() {
        fs::remove_file(path)?;
    }
    let Some(target) = target else { return Ok(()) };
    create_folders(path.folder())?;
    #[cfg(unix)]
    std::os::unix::fs::symlink(target, path)?;
    #[cfg(windows)]
    std::os::windows::fs::symlink_file(target, path)?;
    hand_over(path, path.folder())
}

/// Renames without overwriting, and makes the folders on the way.
pub fn rename(from: &Path, to: &Path) -> Result<(), SkipReason> {
    if is_taken(to) {
        return Err(SkipReason::Taken);
    }
    [from, to].into_iter().try_for_each(check_folder)?;
    fs::symlink_metadata(from)?;
    create_folders(to.folder())?;
    Ok(fs::rename(from, to)?)
}

/// Who but the owner may enter each of these folders, as the bits with which they would read a file there.
fn readers<'p>(folders: impl Iterator<Item = &'p Path>) -> u32 {
    folders
        .filter_map(|folder| mode(folder).ok())
        .fold(0o044, |readers, mode| readers & ((mode & 0o011) << 2))
}

/// Whether others than its owner could read `copy`, which may be new, and cannot read `original`.
pub fn is_more_readable(copy: &Path, original: &Path) -> bool {
    let (copy, original) = (paths::resolved(copy), paths::resolved(original));
    let own_folders = original.ancestors().skip(1).take_while(|folder| !copy.starts_with(folder));
    let [theirs, ours] = [&copy, &original].map(|path| mode(path).unwrap_or(0o777));
    cfg!(unix) && theirs & 0o044 & !(ours & readers(own_folders)) != 0
}

/// Refuses a move after which git would commit a file, or other users could read it.
pub fn check_stays_private(machine: &Machine, from: &Path, to: &Path) -> Result<(), SkipReason> {
    let readers = |path: &Path| readers(path.ancestors().skip(1));
    if machine.move_unignores(from, to) {
        Err(SkipReason::Unignores)
    } else if mode(from).is_ok_and(|mode| mode & readers(to) & !readers(from) != 0) {
        Err(SkipReason::LeavesPrivateFolder)
    } else {
        Ok(())
    }
}

#[cfg(unix)]
pub fn mode(path: &Path) -> io::Result<u32> {
    Ok(std::os::unix::fs::PermissionsExt::mode(&fs::metadata(path)?.permissions()) & 0o7777)
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

/// Only Unix has modes.
#[cfg(not(unix))]
pub fn mode(_: &Path) -> io::Result<u32> {
    Ok(0o666)
}

#[cfg(not(unix))]
pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
