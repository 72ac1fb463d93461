//! Asking the system only once about a folder or a missing path. A file is looked at anew each time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};

use foldhash::fast::RandomState;

/// Keyed by text, which is hashed faster than a path.
#[derive(Default)]
struct Known {
    real: HashMap<OsString, PathBuf, RandomState>,
    /// `None` for a path that is missing.
    folders: HashMap<OsString, Option<Box<Metadata>>, RandomState>,
}

thread_local! {
    static KNOWN: RefCell<Option<Known>> = const { RefCell::new(None) };
}

/// While this lives, its thread remembers. It is for work that changes no file.
pub struct FolderCache {
    is_outermost: bool,
}

impl FolderCache {
    pub fn start() -> Self {
        let is_outermost = !is_on();
        KNOWN.with_borrow_mut(|known| _ = known.get_or_insert_default());
        Self { is_outermost }
    }
}

impl Drop for FolderCache {
    fn drop(&mut self) {
        if self.is_outermost {
            KNOWN.set(None);
        }
    }
}

pub(super) fn is_on() -> bool {
    KNOWN.with_borrow(Option::is_some)
}

/// What `resolve` gives for a folder.
pub(super) fn real_folder(folder: &Path, resolve: fn(&Path) -> io::Result<PathBuf>) -> io::Result<PathBuf> {
    if let Some(real) = KNOWN.with_borrow(|known| known.as_ref()?.real.get(folder.as_os_str()).cloned()) {
        return Ok(real);
    }
    let real = resolve(folder)?;
    KNOWN.with_borrow_mut(|known| known.as_mut()?.real.insert(folder.into(), real.clone()));
    Ok(real)
}

pub(super) fn symlink_metadata(path: &Path) -> io::Result<Metadata> {
    KNOWN.with_borrow_mut(|known| {
        let Some(Known { folders, .. }) = known else { return path.symlink_metadata() };
        if let Some(found) = folders.get(path.as_os_str()) {
            return found.as_deref().cloned().ok_or(io::ErrorKind::NotFound.into());
        }
        let found = path.symlink_metadata();
        if found.as_ref().map_or_else(|error| error.kind() == io::ErrorKind::NotFound, Metadata::is_dir) {
            folders.insert(path.into(), found.as_ref().ok().cloned().map(Box::new));
        }
        found
    })
}

pub(super) fn is_link(path: &Path) -> bool {
    symlink_metadata(path).is_ok_and(|found| found.is_symlink())
}

pub(super) fn exists(path: &Path) -> bool {
    symlink_metadata(path).is_ok_and(|found| !found.is_symlink() || path.exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_folders_and_missing_paths_are_remembered_and_only_for_a_while() {
        let base = tempfile::tempdir().unwrap();
        let [folder, file, missing] = ["folder", "file", "missing"].map(|name| base.path().join(name));
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(&file, "a").unwrap();
        let look = || (exists(&folder), symlink_metadata(&file).unwrap().len(), exists(&missing));
        let cache = FolderCache::start();
        assert_eq!(look(), (true, 1, false));
        std::fs::rename(&folder, &missing).unwrap();
        std::fs::write(&file, "ab").unwrap();
        drop(FolderCache::start());
        assert_eq!(look(), (true, 2, false));
        drop(cache);
        assert_eq!(look(), (false, 2, true));
    }
}
