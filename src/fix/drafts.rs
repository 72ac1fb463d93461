//! Where a file's next contents wait until they are renamed into place.
//!
//! A rename cannot leave its file system, so drafts lie near their destination, in a private folder
//! that git ignores. The state folder lists those folders, so that the run after a kill can remove them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::SkipReason;
use super::disk::{self, Content, DraftFile};
use crate::base::PathExt;

/// In the state folder: one JSON string to a line.
pub const LIST: &str = "drafts.jsonl";
const PREFIX: &str = ".zdiag-drafts-";
const IGNORE_FILE: &str = ".gitignore";

pub struct Drafts {
    list: PathBuf,
    folders: HashSet<PathBuf>,
}

impl Drafts {
    /// Removes what a killed run has left. The state folder must be locked.
    pub fn new(state_folder: &Path) -> Self {
        let mut drafts = Self { list: state_folder.join(LIST), folders: HashSet::new() };
        drafts.clear();
        drafts
    }

    /// The next contents of a file that exists, with its owner and mode.
    pub fn replacement(&mut self, path: &Path, content: Content) -> Result<DraftFile, SkipReason> {
        disk::check_replaceable(path)?;
        let draft = disk::draft(&self.folder_for(path)?, content, 0o600)?;
        disk::copy_owner_and_mode(path, &draft.file)?;
        Ok(draft)
    }

    /// The contents of a new file. The umask narrows `mode`.
    pub fn new_file(&mut self, path: &Path, content: Content, mode: u32) -> Result<DraftFile, SkipReason> {
        disk::check_folder(path)?;
        let folder = self.folder_for(path)?;
        let draft = disk::draft(&folder, content, mode)?;
        disk::hand_over(&draft.file, &folder)?;
        Ok(draft)
    }

    fn folder_for(&mut self, path: &Path) -> io::Result<PathBuf> {
        let folder = disk::nearest_folder(path).join(format!("{PREFIX}{}", std::process::id()));
        if self.folders.contains(&folder) {
            return Ok(folder);
        }
        let line = format!("{}\n", serde_json::to_string(&folder)?);
        File::options().create(true).append(true).open(&self.list)?.write_all(line.as_bytes())?;
        disk::hand_over(&self.list, self.list.folder())?;
        #[cfg_attr(not(unix), allow(unused_mut, reason = "only Unix has modes"))]
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.create(&folder)?;
        fs::write(folder.join(IGNORE_FILE), "*\n")?;
        disk::hand_over(&folder, folder.folder())?;
        self.folders.insert(folder.clone());
        Ok(folder)
    }

    /// Removes every folder of drafts. One that cannot be removed stays listed.
    pub fn clear(&mut self) {
        self.folders.clear();
        let Ok(list) = fs::read_to_string(&self.list) else { return };
        let listed = list.lines().filter_map(|line| serde_json::from_str::<PathBuf>(line).ok());
        let ours = listed.filter(|folder| folder.name().starts_with(PREFIX) && !folder.is_symlink());
        if ours.filter(|folder| folder.is_dir() && remove(folder).is_err()).count() == 0 {
            _ = fs::remove_file(&self.list);
        }
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        self.clear();
    }
}

/// The ignore file goes last, so that git never sees a draft.
fn remove(folder: &Path) -> io::Result<()> {
    for found in fs::read_dir(folder)? {
        let path = found?.path();
        if !path.ends_with(IGNORE_FILE) {
            fs::remove_file(path)?;
        }
    }
    fs::remove_dir_all(folder)
}
