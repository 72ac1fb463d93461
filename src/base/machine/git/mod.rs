//! What git knows, read from its files without running it.

mod ignore;
mod repository;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::paths::{self, PathExt};
use super::{Machine, folder_cache};
pub use ignore::GitIgnore;
use repository::{IndexEntry, Repository, first_line};

/// What is too slow to work out for each path that is asked about.
#[derive(Debug, Default)]
pub(super) struct Cache {
    /// By work tree, and by whether the user's settings are in reach.
    repositories: Mutex<HashMap<(PathBuf, bool), Arc<Repository>>>,
    dotfiles: OnceLock<Vec<Arc<Repository>>>,
    /// By the bytes of the ignore file, which an overlay may change.
    patterns: Mutex<HashMap<Vec<u8>, Arc<gix_ignore::Search>>>,
}

/// As many as the system follows for one path.
const MOST_LINKS: usize = 40;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn root_above(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder_cache::exists(&folder.join(".git")))
}

/// The file that a write to `path` ends up in, even through a link to a file that is not there yet.
fn written_file(path: &Path) -> PathBuf {
    let follow = |file: &PathBuf| Some(paths::resolved(&file.folder().under(file.read_link().ok()?)));
    let files = std::iter::successors(Some(paths::resolved(path)), follow);
    files.take(MOST_LINKS).last().unwrap_or_default()
}

/// Where each link really lies that is followed on the way to `path`, also one that another link leads to.
fn links_to(path: &Path) -> Vec<PathBuf> {
    let (mut links, mut ways) = (Vec::new(), vec![path.to_owned()]);
    while let Some(way) = ways.pop().filter(|_| links.len() < MOST_LINKS) {
        // A closing `/` would hide that the last part is a link.
        for (part, target) in
            way.components().as_path().ancestors().filter_map(|part| Some((part, part.read_link().ok()?)))
        {
            let folder = paths::resolved(part.folder());
            let link = folder.join(part.file_name().unwrap_or_default());
            if !links.contains(&link) {
                links.push(link);
                ways.push(folder.join(target));
            }
        }
    }
    links
}

impl Machine {
    /// Whether `git add -A` would take a file that is written to this path, in any repository that
    /// it really lies in. In doubt, it would.
    pub fn git_would_commit(&self, path: &Path) -> bool {
        let file = written_file(path);
        self.repositories_over(&file).iter().any(|repository| {
            // Git adds nothing from its own folder, or from inside another repository.
            let mut between = file.ancestors().skip(1).take_while(|up| *up != repository.work_tree);
            let is_apart = between.any(|up| up.ends_with(".git") || folder_cache::exists(&up.join(".git")));
            let rules = || GitIgnore::in_repository(self, repository, file.folder());
            repository.tracks(&file) != Some(false) || !(is_apart || rules().excludes(&file, false))
        })
    }

    /// Whether this file's text is shared through git: it is tracked, and neither `skip-worktree` nor
    /// `assume-unchanged`. In doubt, it is not.
    pub fn git_shares(&self, file: &Path) -> bool {
        self.index_entry(file).is_some_and(|entry| entry.is_shared)
    }

    /// Whether a clone gets this file with its execute bit. `None` if git does not track it.
    pub fn is_executable_in_git(&self, file: &Path) -> Option<bool> {
        self.index_entry(file).map(|entry| entry.is_executable)
    }

    /// The path under which git has a workspace file, which goes through no link.
    pub fn path_in_git(&self, path: &Path) -> PathBuf {
        match paths::resolved(path).strip_prefix(paths::resolved(&self.root)) {
            Ok(inside) if self.in_workspace(path) => self.root.under(inside),
            _ => path.into(),
        }
    }

    /// This file, or a link on the way to it, if git does not ignore that and a commit would still lack it.
    /// In doubt, there is none.
    pub fn left_out_of_commit(&self, file: &Path) -> Option<PathBuf> {
        let root = paths::resolved(&self.root);
        let links = links_to(file).into_iter().filter(|link| link.starts_with(&root));
        let is_left_out = |real: &PathBuf| {
            self.repositories_over(real).first().is_some_and(|nearest| match nearest.entry(real) {
                Some(entry) => entry.is_only_intended,
                None if nearest.tracks(real) != Some(false) => false,
                // Git takes the link itself, and not the file behind it.
                None if self.is_link(real) => {
                    !GitIgnore::in_repository(self, nearest, real.folder()).excludes(real, false)
                }
                None => self.git_would_commit(real),
            })
        };
        let real = Some(paths::resolved(file)).filter(|real| real.is_file() && real.starts_with(&root))?;
        let lacking = std::iter::once(real).chain(links).find(is_left_out)?;
        Some(self.root.under(lacking.strip_prefix(root).ok()?))
    }

    /// Whether git ignores this workspace file, or a folder above it. Links are not followed.
    pub fn git_ignores(&self, file: &Path) -> bool {
        file.folder().starts_with(&self.root)
            && GitIgnore::for_folder(self, file.folder()).ignores(file, false)
    }

    /// Whether the repositories in which a file really lies ignore it. `None` outside any.
    pub fn git_ignores_where_it_lies(&self, file: &Path) -> Option<bool> {
        (!self.repositories_over(&written_file(file)).is_empty()).then(|| !self.git_would_commit(file))
    }

    /// Whether moving a file or folder would let git commit something that it ignores now.
    pub fn move_unignores(&self, from: &Path, to: &Path) -> bool {
        if ![from, to].iter().all(|path| path.folder().starts_with(&self.root)) {
            return false;
        }
        let side = |path: &Path| (GitIgnore::for_folder(self, path.folder()), path.to_owned());
        let mut pending = vec![(side(from), side(to), self.is_folder(from))];
        while let Some(((here, from), (there, to), is_folder)) = pending.pop() {
            if there.ignores(&to, is_folder) {
                continue;
            }
            if !is_folder && here.ignores(&from, false) {
                return true;
            }
            if is_folder {
                let (here, mut there) = (here.entering(self, &from, true), there.entering(self, &to, false));
                there.add_own(self, &to, &from);
                pending.extend(self.children(&from).into_iter().map(|child| {
                    ((here.clone(), child.path), (there.clone(), to.join(child.name)), child.is_plain_folder)
                }));
            }
        }
        false
    }

    /// The main checkout, if `folder` is a linked worktree of it.
    pub fn main_checkout(&self, folder: &Path) -> Option<PathBuf> {
        let git_folder = self.linked_git_folder(folder)?;
        let worktrees = git_folder.folder();
        worktrees.ends_with(".git/worktrees").then(|| worktrees.folder().folder().to_owned())
    }

    /// Where the `.git` file of a worktree or submodule points.
    fn linked_git_folder(&self, folder: &Path) -> Option<PathBuf> {
        Some(folder.under(first_line(self, &folder.join(".git"))?.strip_prefix("gitdir:")?.trim()))
    }

    fn index_entry(&self, file: &Path) -> Option<IndexEntry> {
        let file = paths::resolved(file);
        self.repositories_over(&file).iter().find_map(|repository| repository.entry(&file))
    }

    fn repository_at(&self, root: &Path) -> Arc<Repository> {
        let open =
            || Repository::open(self, root, &self.linked_git_folder(root).unwrap_or(root.join(".git")));
        let mut known = locked(&self.git.repositories);
        known.entry((root.into(), self.reads_user())).or_insert_with(|| Arc::new(open())).clone()
    }

    /// Each repository whose work tree has this resolved path, nearest first.
    fn repositories_over(&self, file: &Path) -> Vec<Arc<Repository>> {
        let roots = std::iter::successors(root_above(file.folder()), |root| root_above(root.parent()?));
        let mut found: Vec<_> = roots.map(|root| self.repository_at(root)).collect();
        if self.reads_user() {
            let dotfiles = self.git.dotfiles.get_or_init(|| self.dotfile_repositories());
            found.extend(dotfiles.iter().filter(|found| file.starts_with(&found.work_tree)).cloned());
        }
        found
    }

    /// The repositories that have the home folder as their work tree and leave no `.git` in it: yadm's,
    /// vcsh's, and one such as `~/.dotfiles` that is used with `--git-dir`.
    fn dotfile_repositories(&self) -> Vec<Arc<Repository>> {
        let config = self.base_folder("XDG_CONFIG_HOME", ".config");
        let parents = [
            self.base_folder("XDG_DATA_HOME", ".local/share").join("yadm"),
            self.home.join(".yadm"),
            config.join("yadm"),
            config.under("vcsh/repo.d"),
            config,
            self.home.clone(),
        ];
        let folders = parents.iter().flat_map(|parent| self.children(parent));
        // A bare repository that only serves clones has no index.
        let has_work_tree = |folder: &Path| ["index", "HEAD"].iter().all(|name| folder.join(name).is_file());
        let home = paths::resolved(&self.home);
        let found = folders.filter(|folder| folder.name != ".git" && has_work_tree(&folder.path));
        found.map(|folder| Arc::new(Repository::open(self, &home, &folder.path))).collect()
    }

    /// The folder that an XDG variable names, or its default below the home folder.
    fn base_folder(&self, variable: &str, default: &str) -> PathBuf {
        self.home.under(self.variable(variable).filter(|folder| !folder.is_empty()).unwrap_or(default))
    }
}
