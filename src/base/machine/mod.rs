//! Home, working folder, variables and OS as data, and bounded reads.
//!
//! Nothing else asks the process or the OS about them, so Windows rules can be tested anywhere
//! and `fix` can preview on an overlay.

pub mod access_log;
mod files;
mod folder_cache;
mod git;
mod overlay;
pub mod paths;
mod programs;
mod walk;

use std::collections::BTreeMap;
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::Arc;

use super::syntax::paste::{Argument, Shell};
pub use access_log::AccessLog;
pub use files::{Child, LinkText, MAX_FILE_BYTES, Node, ReadError};
pub use folder_cache::FolderCache;
pub use git::GitIgnore;
pub use overlay::Overlay;
use paths::PathExt;
pub use programs::Program;

enum_with_words! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
    pub enum Os, pub fn name() -> &'static str {
        Linux => "Linux",
        Macos => "macOS",
        Windows => "Windows",
    }
}

impl Os {
    pub const THIS: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::Macos
    } else {
        Self::Linux
    };
}

/// Whose files a run may read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ScopeFilter {
    #[default]
    All,
    User,
    Workspace,
}

#[derive(Clone, Debug)]
pub struct Machine {
    pub home: PathBuf,
    /// The folder that the host is opened in.
    pub cwd: PathBuf,
    /// The git root, or `cwd` outside a repository.
    pub root: PathBuf,
    pub in_repository: bool,
    pub os: Os,
    /// The systems that the set-up must work on.
    pub targets: Vec<Os>,
    /// The repository chose `targets`, so the user's own files need only work here.
    pub targets_are_the_repositorys: bool,
    pub scope: ScopeFilter,
    /// The session was opened for what is in `cwd` itself; another one answers for the folders above.
    pub is_deeper_session: bool,
    /// Folders named with `--plugin`, readable whatever the reach.
    pub plugin_folders: Vec<PathBuf>,
    /// What stands for `/` in looking for machine-wide installs. `None` if `--home` rules them out.
    pub system_root: Option<PathBuf>,
    pub overlay: Overlay,
    pub access_log: AccessLog,
    terminal: Terminal,
    variables: BTreeMap<String, String>,
    git: Arc<git::Cache>,
}

impl Machine {
    pub fn new(home: PathBuf, cwd: PathBuf, os: Os, variables: BTreeMap<String, String>) -> Self {
        let git_root = git::root_above(&cwd);
        Self {
            root: git_root.unwrap_or(&cwd).to_owned(),
            in_repository: git_root.is_some(),
            terminal: Terminal { folder: cwd.clone(), home: Some(home.clone()) },
            home,
            cwd,
            os,
            targets: vec![os],
            targets_are_the_repositorys: false,
            scope: ScopeFilter::All,
            is_deeper_session: false,
            plugin_folders: Vec::new(),
            system_root: None,
            overlay: Overlay::default(),
            access_log: AccessLog::default(),
            variables,
            git: Arc::default(),
        }
    }

    /// This process's machine, opened in `cwd` and with `home` standing in for the real home.
    pub fn detect(cwd: PathBuf, home: Option<PathBuf>) -> Self {
        let mut variables: BTreeMap<String, String> = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into()))
            .collect();
        let real_home = std::env::home_dir().map(|home| cwd.under(home));
        if let Some(home) = &home
            && Some(home) != real_home.as_ref()
        {
            // These would lead back into the home folder that `--home` replaces.
            const LOCATORS: [&str; 7] = [
                "APPDATA",
                "CLAUDE_CONFIG_DIR",
                "CODEX_HOME",
                "GIT_CONFIG_GLOBAL",
                "XDG_CONFIG_HOME",
                "XDG_DATA_HOME",
                "ZCODE_STORAGE_DIR",
            ];
            variables.retain(|name, value| {
                let value = Path::new(value);
                let in_real_home = real_home.as_ref().is_some_and(|real| value.starts_with(real));
                !(LOCATORS.contains(&name.as_str()) && in_real_home && !value.starts_with(home))
            });
        }
        let folder = std::env::current_dir().unwrap_or_else(|_| cwd.clone());
        let terminal = Terminal { folder, home: real_home.clone() };
        let system_root =
            home.is_none().then(|| variables.get("ZDIAG_SYSTEM_ROOT").map_or("/".into(), PathBuf::from));
        let home = home.or(real_home).unwrap_or_else(|| cwd.under("/nonexistent"));
        Self { terminal, system_root, ..Self::new(home, cwd, Os::THIS, variables) }
    }

    /// Sets the systems that the set-up must work on. None means this one.
    pub fn set_target_os(&mut self, systems: &[Os]) {
        let is_wanted = |os: &Os| systems.contains(os) || (systems.is_empty() && *os == self.os);
        self.targets = [Os::Linux, Os::Macos, Os::Windows].into_iter().filter(is_wanted).collect();
    }

    /// The same machine, with the host opened in a deeper folder of the workspace.
    pub fn opened_in(&self, cwd: PathBuf) -> Self {
        Self { cwd, is_deeper_session: true, ..self.clone() }
    }

    /// A variable of this machine. A workspace-only run sees none, so that it repeats anywhere.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let found = match self.os {
            _ if !self.reads_user() => None,
            Os::Windows => {
                let mut variables = self.variables.iter();
                variables.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
            }
            _ => self.variables.get(name),
        };
        found.map(String::as_str)
    }

    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    /// Whether a host that is installed at `path` can be the one that this home folder is for.
    pub fn may_hold_install(&self, path: &Path) -> bool {
        self.system_root.is_some() || path.starts_with(&self.home)
    }

    pub fn reads_user(&self) -> bool {
        self.scope != ScopeFilter::Workspace
    }

    pub fn reads_workspace(&self) -> bool {
        self.scope != ScopeFilter::User
    }

    /// Whether this machine's programs and modes say anything about the systems being checked.
    pub fn is_a_target(&self) -> bool {
        self.targets.contains(&self.os)
    }

    /// Whether `written` is a drive path, which only the Windows being checked can have.
    pub fn is_for_target_only(&self, written: &str) -> bool {
        self.targets == [Os::Windows] && self.os != Os::Windows && paths::has_drive(written)
    }

    /// The working folder and its parents up to the git root, nearest first.
    pub fn levels(&self) -> Vec<&Path> {
        match (self.reads_workspace(), self.in_repository) {
            (false, _) => Vec::new(),
            (true, false) => vec![&self.cwd],
            (true, true) => self.cwd.ancestors().take_while(|up| up.starts_with(&self.root)).collect(),
        }
    }

    /// Whether a path belongs to the repository rather than to the user.
    pub fn in_workspace(&self, path: &Path) -> bool {
        path.below(&self.root).is_some() && self.is_not_the_users(path)
    }

    /// Whether this run reads the files of whoever `path` belongs to.
    pub fn is_in_scope(&self, path: &Path) -> bool {
        if self.in_workspace(path) { self.reads_workspace() } else { self.reads_user() }
    }

    /// The home folder may lie inside the repository, or be it.
    fn is_not_the_users(&self, path: &Path) -> bool {
        if !self.reads_user() || !self.home.starts_with(&self.root) {
            return true;
        }
        let Ok(below_home) = path.strip_prefix(&self.home) else { return true };
        let is_settings = |part: Component| {
            let name = part.as_os_str().to_string_lossy();
            name.starts_with('.') || name == "Library" || name == "AppData"
        };
        self.cwd.starts_with(&self.home) && !below_home.components().next().is_some_and(is_settings)
    }

    /// A path as people read it: from the repository root, from `~`, or absolute.
    pub fn show(&self, path: &Path) -> String {
        match path.below(&self.root) {
            Some(inside) if self.is_not_the_users(path) => match inside.text() {
                relative if relative.is_empty() => ".".into(),
                relative => relative.into(),
            },
            _ => self.show_from_home(path),
        }
    }

    /// As [`Self::show`], with the line if there is one.
    pub fn show_line(&self, path: &Path, line: Option<usize>) -> String {
        line.map_or_else(|| self.show(path), |line| format!("{}:{line}", self.show(path)))
    }

    pub fn show_from_home(&self, path: &Path) -> String {
        match path.below(&self.home) {
            Some(inside) if inside.as_os_str().is_empty() => "~".into(),
            Some(inside) => ["~", MAIN_SEPARATOR_STR, &inside.text()].concat(),
            None => path.to_string_lossy().into(),
        }
    }

    /// Resolves `text` against `base`, reading a leading `~/` as the home folder.
    pub fn expand_home(&self, base: &Path, text: &str) -> PathBuf {
        match text.strip_prefix("~/") {
            Some(rest) => self.home.under(rest.trim_start_matches('/')),
            None => base.under(text),
        }
    }
}

#[cfg(test)]
pub mod testing {
    use super::*;

    /// A machine over a temporary folder holding `home/`, `repo/` and the given files.
    pub fn machine(os: Os, files: &[(&str, &str)]) -> (tempfile::TempDir, Machine) {
        let folder = tempfile::tempdir().unwrap();
        let base = paths::real(folder.path()).unwrap();
        for (name, text) in [("repo/.git/HEAD", ""), ("home/.keep", "")].iter().chain(files) {
            let path = base.under(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let variables = [("PATH".into(), base.join("bin").to_string_lossy().into())].into();
        (folder, Machine::new(base.join("home"), base.join("repo"), os, variables))
    }
}

/// Unlike the machine's own folders, these do not follow `-C` and `--home`.
#[derive(Clone, Debug)]
pub(super) struct Terminal {
    pub folder: PathBuf,
    pub home: Option<PathBuf>,
}

impl Machine {
    pub fn shell(&self) -> Shell {
        if self.os == Os::Windows { Shell::Windows } else { Shell::Posix }
    }

    /// A path as that shell will find it.
    pub fn argument(&self, path: &Path) -> Argument {
        let Terminal { folder, home } = &self.terminal;
        if self.in_workspace(path)
            && (folder.starts_with(&self.root) || self.root.starts_with(folder) && folder.parent().is_some())
        {
            return Argument::Path(path.relative_to(folder));
        }
        match home.as_ref().and_then(|home| path.strip_prefix(home).ok()) {
            _ if self.os == Os::Windows => Argument::Path(path.to_string_lossy().replace('\\', "/")),
            Some(rest) => Argument::UnderHome(rest.to_string_lossy().into()),
            None => Argument::Path(path.to_string_lossy().into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_stay_the_users_when_home_is_the_repository() {
        let (_folder, base) = testing::machine(Os::THIS, &[("home/.git/HEAD", "")]);
        let machine = Machine::new(base.home.clone(), base.home, Os::THIS, BTreeMap::new());
        assert!(!machine.in_workspace(&machine.home.under(".zcode/cli/config.json")));
        assert!(machine.in_workspace(&machine.home.under("AGENTS.md")));
    }

    #[test]
    fn variable_names_ignore_case_on_windows_only() {
        assert!(testing::machine(Os::Windows, &[]).1.variable("Path").is_some());
        assert!(testing::machine(Os::Linux, &[]).1.variable("Path").is_none());
    }
}
