//! What git knows, read from its files without running it.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Machine;
use super::paths::PathExt;

/// The ignore rules in force in one folder, outermost first.
#[derive(Clone, Default)]
pub struct GitIgnore(Vec<std::sync::Arc<Gitignore>>);

impl GitIgnore {
    /// The rules in force in `folder`, which lies in the workspace.
    pub fn for_folder(machine: &Machine, folder: &Path) -> Self {
        let mut rules = Self::default();
        rules.add(machine, &machine.root, &machine.global_ignore_file());
        rules.add(machine, &machine.root, &machine.root.under(".git/info/exclude"));
        let folders: Vec<_> = folder.ancestors().take_while(|up| up.starts_with(&machine.root)).collect();
        folders.into_iter().rev().fold(rules, |rules, folder| rules.entering(machine, folder))
    }

    /// These rules plus those of a child folder.
    pub fn entering(&self, machine: &Machine, folder: &Path) -> Self {
        let mut rules = self.clone();
        rules.add(machine, folder, &folder.join(".gitignore"));
        rules
    }

    pub fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.0.iter().rev().map(|rules| rules.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    fn add(&mut self, machine: &Machine, base: &Path, file: &Path) {
        let Ok(bytes) = machine.read(file) else { return };
        let mut builder = GitignoreBuilder::new(base);
        for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
            // Git, too, passes over a pattern that it cannot read.
            _ = builder.add_line(None, line);
        }
        self.0.extend(builder.build().ok().map(Into::into));
    }
}

impl Machine {
    /// The user's `core.excludesFile`, or git's default for it.
    fn global_ignore_file(&self) -> PathBuf {
        let settings = self.variable("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
        let settings = self.home.under(settings.unwrap_or(".config")).join("git");
        let named_in = |config: PathBuf| {
            let text = String::from_utf8(self.read(&config).ok()?).ok()?;
            let mut pairs = text.lines().rev().filter_map(|line| line.split_once('='));
            let (_, file) = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case("excludesFile"))?;
            Some(self.expand_home(&self.root, file.trim().trim_matches('"')))
        };
        let configs = [self.home.join(".gitconfig"), settings.join("config")];
        configs.into_iter().find_map(named_in).unwrap_or(settings.join("ignore"))
    }

    /// The main checkout, if `folder` is a linked worktree of it.
    pub fn main_checkout(&self, folder: &Path) -> Option<PathBuf> {
        let pointer = String::from_utf8(self.read(&folder.join(".git")).ok()?).ok()?;
        let git_folder = folder.under(pointer.lines().next()?.strip_prefix("gitdir:")?.trim());
        let worktrees = git_folder.folder();
        worktrees.ends_with(".git/worktrees").then(|| worktrees.folder().folder().to_owned())
    }

    /// Whether git ignores this workspace file, or a folder above it.
    pub fn git_ignores(&self, file: &Path) -> bool {
        let inside = |part: &&Path| part.starts_with(&self.root) && *part != self.root;
        let parts: Vec<_> = file.ancestors().take_while(inside).collect();
        let Some((_, folders)) = parts.split_first() else { return false };
        let mut rules = GitIgnore::for_folder(self, &self.root);
        for folder in folders.iter().rev() {
            if rules.ignores(folder, true) {
                return true;
            }
            rules = rules.entering(self, folder);
        }
        rules.ignores(file, false)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Os, testing};
    use super::*;

    #[test]
    fn deeper_rules_win_and_folders_take_their_files() {
        let files = [("repo/.gitignore", "*.json\nout/\n"), ("repo/a/.gitignore", "!keep.json\n")];
        let (_folder, machine) = testing::machine(Os::THIS, &files);
        let ignored = |path| machine.git_ignores(&machine.root.under(path));
        assert_eq!(["a/x.json", "a/keep.json", "out/f.md", "f.md"].map(ignored), [true, false, true, false]);
    }
}
