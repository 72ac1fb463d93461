//! Git's ignore rules, stacked folder by folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix_ignore::Search;

use super::locked;
use super::repository::Repository;
use crate::base::{Machine, PathExt};

/// The ignore rules in force in one folder.
#[derive(Clone)]
pub struct GitIgnore {
    repository: Arc<Repository>,
    /// The patterns of each file, with the folder that they start from. Weakest first.
    files: Vec<(PathBuf, Arc<Search>)>,
    /// A pattern matches this folder or one above it, which no deeper pattern can take back.
    is_excluded: bool,
}

impl GitIgnore {
    /// The rules in force in `folder`, which lies in the workspace.
    pub fn for_folder(machine: &Machine, folder: &Path) -> Self {
        Self::in_repository(machine, &machine.repository_at(&machine.root), folder)
    }

    pub(super) fn in_repository(machine: &Machine, repository: &Arc<Repository>, folder: &Path) -> Self {
        let mut rules = Self { repository: repository.clone(), files: Vec::new(), is_excluded: false };
        for file in &repository.exclude_files {
            rules.add(machine, &repository.work_tree, file);
        }
        let folders: Vec<_> =
            folder.ancestors().take_while(|up| up.starts_with(&repository.work_tree)).collect();
        folders.into_iter().rev().fold(rules, |rules, folder| rules.entering(machine, folder, true))
    }

    /// The rules in force in a child folder.
    pub fn entering(mut self, machine: &Machine, folder: &Path, may_have_own: bool) -> Self {
        self.is_excluded = folder != self.repository.work_tree && self.excludes(folder, true);
        if may_have_own {
            self.add_own(machine, folder, folder);
        }
        self
    }

    /// Git keeps what has been committed, whatever the patterns say.
    pub fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        self.excludes(path, is_folder) && self.repository.tracks(path) != Some(true)
    }

    /// Whether a pattern matches, even if git tracks the path.
    pub fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        let mut matches = self.files.iter().rev().filter_map(|(base, patterns)| {
            let name = path.relative_to(base);
            patterns.pattern_matching_relative_path(
                name.as_str().into(),
                Some(is_folder),
                self.repository.case,
            )
        });
        self.is_excluded || matches.next().is_some_and(|found| !found.pattern.is_negative())
    }

    /// Adds the `.gitignore` of `folder` as if it lay in `base`. Git does not read one that is a link.
    pub(super) fn add_own(&mut self, machine: &Machine, base: &Path, folder: &Path) {
        let file = folder.join(".gitignore");
        if !machine.is_link(&file) {
            self.add(machine, base, &file);
        }
    }

    fn add(&mut self, machine: &Machine, base: &Path, file: &Path) {
        let Ok(bytes) = machine.read(file) else { return };
        let mut parsed = locked(&machine.git.patterns);
        let patterns = parsed.entry(bytes).or_insert_with_key(|bytes| {
            let mut patterns = Search::default();
            // It fails only over the root, and none is given.
            _ = patterns.add_patterns_buffer(bytes, file, None, Default::default());
            Arc::new(patterns)
        });
        self.files.push((base.into(), patterns.clone()));
    }
}
