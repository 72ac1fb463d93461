//! Changes that exist only in memory, laid over the real files.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use foldhash::fast::RandomState;

use super::{folder_cache, paths};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overlay {
    /// New contents, by each file's real path before any move.
    pub contents: BTreeMap<PathBuf, Vec<u8>>,
    /// Files given an execute bit, by real path before any move.
    pub executables: BTreeSet<PathBuf>,
    /// Files that have the contents of another, which is read only if they are.
    copies: HashMap<PathBuf, PathBuf>,
    /// Those of `contents` and `copies` that are not on disk.
    created: BTreeSet<PathBuf>,
    /// The size on disk of each file that [`Self::put`] has covered.
    sizes: BTreeMap<PathBuf, u64>,
    moves: Vec<(PathBuf, PathBuf)>,
    /// The indexes of the moves that start or end at each path.
    moves_at: HashMap<PathBuf, Vec<usize>, RandomState>,
    /// For each folder, its children that a move ends at or below.
    arrivals: HashMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Overlay {
    /// Gives a file these contents, creating it and its folders if need be. Returns its real path.
    pub fn put(&mut self, path: &Path, bytes: Vec<u8>) -> PathBuf {
        let real = paths::resolved(&self.before_moves(path));
        if !folder_cache::exists(&real) {
            self.created.insert(real.clone());
        }
        self.sizes.insert(real.clone(), real.metadata().map_or(0, |found| found.len()));
        self.contents.insert(real.clone(), bytes);
        real
    }

    /// Makes `path` a copy of the file `original`, creating it and its folders if need be.
    pub fn put_copy(&mut self, path: &Path, original: &Path) {
        let real = paths::resolved(path);
        if !folder_cache::exists(&real) {
            self.created.insert(real.clone());
        }
        self.copies.extend([path.to_owned(), real].map(|path| (path, original.to_owned())));
    }

    /// The file on disk that holds a path's contents.
    pub(super) fn holder<'p>(&'p self, on_disk: &'p Path) -> &'p Path {
        self.copies.get(on_disk).map_or(on_disk, PathBuf::as_path)
    }

    pub fn creates(&self, real: &Path) -> bool {
        self.created.contains(real)
    }

    /// The real path of a file or folder, which may exist only here.
    pub(super) fn real(&self, on_disk: &Path) -> Option<PathBuf> {
        if self.created_in(on_disk).next().is_some() {
            return Some(on_disk.to_owned());
        }
        let planned = || Some(paths::resolved(on_disk)).filter(|real| self.created_in(real).next().is_some());
        paths::real(on_disk).ok().or_else(|| (!self.created.is_empty()).then(planned)?)
    }

    /// The way down from a real path to each new file.
    fn created_in(&self, real: &Path) -> impl Iterator<Item = &Path> {
        let later = self.created.range::<Path, _>((Bound::Included(real), Bound::Unbounded));
        later.map_while(move |file| file.strip_prefix(real).ok())
    }

    /// Whether a folder that is not on disk holds anything here.
    pub(super) fn makes_folder(&self, folder: &Path) -> bool {
        let holds_new_file = || self.real(folder).is_some_and(|real| self.created_in(&real).next().is_some());
        (!self.created.is_empty() && holds_new_file())
            || self.arrivals.get(folder).is_some_and(|all| all.iter().any(|it| self.origin(it).is_some()))
    }

    /// Renames of files or folders as `(from, to)`, in the order that they happen.
    pub fn moves(&self) -> &[(PathBuf, PathBuf)] {
        &self.moves
    }

    pub fn add_move(&mut self, from: &Path, to: &Path) {
        for end in [from, to] {
            self.moves_at.entry(end.to_owned()).or_default().push(self.moves.len());
        }
        for (child, folder) in to.ancestors().zip(to.ancestors().skip(1)) {
            self.arrivals.entry(folder.to_owned()).or_default().insert(child.to_owned());
        }
        self.moves.push((from.to_owned(), to.to_owned()));
    }

    /// Where `path` was before the moves. `None` if it has been moved away.
    pub fn origin<'p>(&self, path: &'p Path) -> Option<Cow<'p, Path>> {
        let (mut path, mut undone) = (Cow::from(path), self.moves.len());
        while undone > 0 {
            let bearing = path.ancestors().filter_map(|part| self.moves_at.get(part)).flatten();
            let Some(&latest) = bearing.filter(|index| **index < undone).max() else { break };
            let (from, to) = &self.moves[latest];
            (path, undone) = (rebase(&path, to, from)?.into(), latest);
        }
        Some(path)
    }

    /// As [`Self::origin`], where a path that has been moved away stands for itself.
    pub fn before_moves(&self, path: &Path) -> PathBuf {
        self.origin(path).unwrap_or(path.into()).into_owned()
    }

    /// The children that moves and new files have added to `folder`.
    pub(super) fn arrivals(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let moved = self.arrivals.get(folder).into_iter().flatten().cloned();
        let real = (!self.created.is_empty()).then(|| self.real(folder)).flatten();
        let created =
            real.iter().flat_map(|real| self.created_in(real)).filter_map(|below| below.iter().next());
        let children: BTreeSet<_> = moved.chain(created.map(|name| folder.join(name))).collect();
        children.into_iter().filter(|child| self.origin(child).is_some())
    }

    /// Spares nearly every file the resolving of its path, which costs more than reading it.
    pub(super) fn may_cover(&self, size: u64) -> bool {
        let has_other_sizes = self.sizes.len() < self.contents.len() || !self.created.is_empty();
        has_other_sizes || self.sizes.values().any(|known| *known == size)
    }

    pub(super) fn new_content(&self, on_disk: &Path) -> Option<&[u8]> {
        if self.created.is_empty() { None } else { self.content(on_disk) }
    }

    pub(super) fn content(&self, on_disk: &Path) -> Option<&[u8]> {
        if self.contents.is_empty() {
            return None;
        }
        self.contents.get(on_disk).or_else(|| self.contents.get(&self.real(on_disk)?)).map(Vec::as_slice)
    }

    pub(super) fn made_executable(&self, on_disk: &Path) -> bool {
        !self.executables.is_empty()
            && self.real(on_disk).is_some_and(|real| self.executables.contains(&real))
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
        machine.overlay.add_move(&repo.under("old/a"), &repo.under("new/deep/a"));
        assert_eq!(machine.read(&repo.under("new/deep/a/f")).unwrap(), b"x");
        assert_eq!(machine.children(&repo.join("new"))[0].name, "deep");
        assert!(machine.children(&repo.join("old")).is_empty());
        assert!(!machine.is_taken(&repo.under("old/a/f")));
    }
}
