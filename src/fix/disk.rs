//! The few ways in which zdiag changes a file. Every path here has its links resolved.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

use super::SkipReason;
use crate::base::{MAX_FILE_BYTES, PathExt, paths};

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
    let found = fs::metadata(path)?;
    if found.permissions().readonly() {
        return Err(SkipReason::ReadOnly);
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&found) > 1 {
        return Err(SkipReason::HardLinked);
    }
    check_folder(path)
}

/// Whether names may come and go beside `path`. On Windows a folder's read-only flag means nothing.
pub fn check_folder(path: &Path) -> Result<(), SkipReason> {
    match path.folder().ancestors().find_map(|folder| fs::metadata(folder).ok()) {
        Some(found) if !found.is_dir() => Err(SkipReason::Taken),
        Some(found) if cfg!(unix) && found.permissions().readonly() => Err(SkipReason::FolderReadOnly),
        _ => Ok(()),
    }
}

/// A plain file's bytes. Anything else, or anything far larger than zdiag reads, is not what it saw.
pub fn read(path: &Path) -> Result<Vec<u8>, SkipReason> {
    if !fs::metadata(path)?.is_file() {
        return Err(SkipReason::Edited);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(4 * MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes `bytes` to a file in `folder`, ready to be renamed into place. The umask narrows `mode`.
#[cfg_attr(not(unix), allow(unused_variables, reason = "only Unix has modes"))]
pub fn draft(folder: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    let mut file = builder.prefix(".zdiag-").tempfile_in(folder)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// A file's next contents, complete on disk and with its owner and mode.
pub fn stage(path: &Path, bytes: &[u8]) -> Result<TempPath, SkipReason> {
    check_replaceable(path)?;
    // This asks the system whether this user may write to it, and changes nothing.
    let found = File::options().write(true).open(path)?.metadata()?;
    let staged = draft(path.folder(), bytes, 0o600)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let ours = staged.as_file().metadata()?;
        if (ours.uid(), ours.gid()) != (found.uid(), found.gid()) {
            fchown(staged.as_file(), Some(found.uid()), Some(found.gid()))?;
        }
    }
    staged.as_file().set_permissions(found.permissions())?;
    Ok(staged.into_temp_path())
}

/// A new file, complete on disk in the nearest folder that exists.
pub fn stage_new(path: &Path, bytes: &[u8], mode: u32) -> Result<TempPath, SkipReason> {
    check_folder(path)?;
    let nearest = path.folder().ancestors().find(|folder| folder.is_dir()).ok_or(SkipReason::Gone)?;
    Ok(draft(nearest, bytes, mode)?.into_temp_path())
}

/// Puts a new file in place without overwriting, and makes the folders on the way.
pub fn create(path: &Path, staged: TempPath) -> Result<(), SkipReason> {
    fs::create_dir_all(path.folder())?;
    Ok(staged.persist_noclobber(path).map_err(io::Error::from)?)
}

pub fn replace(path: &Path, staged: TempPath) -> io::Result<()> {
    Ok(staged.persist(path)?)
}

/// Renames without overwriting, and makes the folders on the way.
pub fn rename(from: &Path, to: &Path) -> Result<(), SkipReason> {
    if is_taken(to) {
        return Err(SkipReason::Taken);
    }
    [from, to].into_iter().try_for_each(check_folder)?;
    fs::symlink_metadata(from)?;
    fs::create_dir_all(to.folder())?;
    Ok(fs::rename(from, to)?)
}

#[cfg(unix)]
pub fn mode(path: &Path) -> io::Result<u32> {
    Ok(std::os::unix::fs::PermissionsExt::mode(&fs::metadata(path)?.permissions()) & 0o7777)
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
pub fn mode(_: &Path) -> io::Result<u32> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(unix))]
pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
