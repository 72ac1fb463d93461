//! Changes that exist only in memory, laid over the real files.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::paths;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overlay {
    /// New contents, by each file's real path before any move.
    pub contents: BTreeMap<PathBuf, Vec<u8>>,
    /// Files given an execute bit, by real path before any move.
    pub executables: BTreeSet<PathBuf>,
    /// Renames of files or folders as `(from, to)`, in the order that they happen.
    pub moves: Vec<(PathBuf, PathBuf)>,
}

impl Overlay {
    /// Where `path` was before the moves. `None` if it has been moved away.
    pub fn origin<'p>(&self, path: &'p Path) -> Option<Cow<'p, Path>> {
        self.moves.iter().rev().try_fold(Cow::from(path), |path, (from, to)| match rebase(&path, to, from) {
            Some(before) => Some(before.into()),
            None => (!path.starts_with(from)).then_some(path),
        })
    }

    /// As [`Self::origin`], where a path that has been moved away stands for itself.
    pub fn before_moves(&self, path: &Path) -> PathBuf {
        self.origin(path).unwrap_or(path.into()).into_owned()
    }

    /// The children that moves have added to `folder`.
    pub(super) fn arrivals(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        self.moves.iter().filter_map(move |(_, to)| {
            let child = folder.join(to.strip_prefix(folder).ok()?.iter().next()?);
            self.origin(&child).is_some().then_some(child)
        })
    }

    pub(super) fn content(&self, on_disk: &Path) -> Option<&[u8]> {
        if self.contents.is_empty() {
            return None;
        }
        self.contents.get(&paths::real(on_disk).ok()?).map(Vec::as_slice)
    }

    pub(super) fn made_executable(&self, on_disk: &Path) -> bool {
        !self.executables.is_empty()
            && paths::real(on_disk).is_ok_and(|real| self.executables.contains(&real))
    }
}

fn rebase(path: &Path, old: &Path, new: &Path) -> Option<PathBuf> {
    Some(new.iter().chain(path.strip_prefix(old).ok()?).collect())
}

#[cfg(test)]
mod tests {
    use super::super::paths::PathExt;
    use super::super::{Os, testing};

    #[test]
    fn a_moved_folder_is_seen_only_in_its_new_place() {
        let (_folder, mut machine) = testing::machine(Os::THIS, &[("repo/old/a/f", "x")]);
        let repo = machine.cwd.clone();
        machine.overlay.moves.push((repo.under("old/a"), repo.under("new/deep/a")));
        assert_eq!(machine.read(&repo.under("new/deep/a/f")).unwrap(), b"x");
        assert_eq!(machine.children(&repo.join("new"))[0].name, "deep");
        assert!(machine.children(&repo.join("old")).is_empty());
        assert!(!machine.is_taken(&repo.under("old/a/f")));
    }
}
