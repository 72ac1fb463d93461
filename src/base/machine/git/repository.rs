//! One repository's folders, settings and index.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gix_config::file::{Metadata, includes, init};
use gix_ignore::glob::pattern::Case;
use gix_index::entry::{Flags, Mode};
use gix_index::hash::Kind;

use crate::base::{Machine, PathExt, Program, paths};

#[derive(Debug)]
pub struct Repository {
    pub work_tree: PathBuf,
    index_file: PathBuf,
    /// The files of patterns that hold in the whole tree, weakest first.
    pub exclude_files: [PathBuf; 2],
    pub case: Case,
    /// `None` if there is one that cannot be read.
    index: OnceLock<Option<BTreeMap<Vec<u8>, IndexEntry>>>,
}

#[derive(Clone, Copy, Debug)]
pub struct IndexEntry {
    pub is_executable: bool,
    /// Git has a text for the file, and has not been told to overlook changes to it.
    pub is_shared: bool,
    /// It was added with `git add -N`, so a commit leaves it out.
    pub is_only_intended: bool,
}

impl Repository {
    pub fn open(machine: &Machine, work_tree: &Path, git_folder: &Path) -> Self {
        // A linked worktree has the settings of the repository that it was added to.
        let common = git_folder.under(first_line(machine, &git_folder.join("commondir")).unwrap_or_default());
        let user_folder = machine.base_folder("XDG_CONFIG_HOME", ".config").join("git");
        let config = read_config(machine, git_folder, &common, &user_folder);
        let global = match config.string("core.excludesFile") {
            Some(file) => machine.expand_home(work_tree, &file.to_string()),
            None => user_folder.join("ignore"),
        };
        Self {
            work_tree: work_tree.into(),
            index_file: index_file(machine, work_tree, git_folder),
            exclude_files: [global, common.under("info/exclude")],
            case: if is_on(&config, "core.ignoreCase") { Case::Fold } else { Case::Sensitive },
            index: OnceLock::new(),
        }
    }

    pub fn entry(&self, file: &Path) -> Option<IndexEntry> {
        self.index()?.get(&self.key(file)).copied()
    }

    /// Whether the index has this file, or one in this folder. `None` if it cannot be read.
    pub fn tracks(&self, path: &Path) -> Option<bool> {
        let (index, key) = (self.index()?, self.key(path));
        let folder = [&key[..], b"/"].concat();
        let has_below =
            index.range(folder.clone()..).next().is_some_and(|(name, _)| name.starts_with(&folder));
        // A sparse index has one entry, which ends in a slash, for a folder that is not checked out.
        let is_sparse = (0..key.len()).any(|at| key[at] == b'/' && index.contains_key(&key[..=at]));
        Some(index.contains_key(&key) || has_below || is_sparse)
    }

    fn key(&self, path: &Path) -> Vec<u8> {
        self.folded(path.relative_to(&self.work_tree).as_bytes())
    }

    fn folded(&self, name: &[u8]) -> Vec<u8> {
        if self.case == Case::Fold { name.to_ascii_lowercase() } else { name.to_vec() }
    }

    fn index(&self) -> Option<&BTreeMap<Vec<u8>, IndexEntry>> {
        const LARGEST_ALLOCATION: usize = 256 << 20;
        let read = || {
            let path = &self.index_file;
            if !path.is_file() {
                return Some(BTreeMap::new());
            }
            let options = gix_index::decode::Options {
                alloc_limit_bytes: Some(LARGEST_ALLOCATION),
                ..Default::default()
            };
            let read = |hash| gix_index::File::at(path, hash, false, options).ok();
            let index = [Kind::Sha1, Kind::Sha256].into_iter().find_map(read)?;
            let unshared = Flags::SKIP_WORKTREE | Flags::ASSUME_VALID | Flags::INTENT_TO_ADD;
            let entries = index.entries().iter().map(|entry| {
                let is_executable = entry.mode == Mode::FILE_EXECUTABLE;
                let is_shared = !entry.flags.intersects(unshared);
                let is_only_intended = entry.flags.contains(Flags::INTENT_TO_ADD);
                (self.folded(entry.path(&index)), IndexEntry { is_executable, is_shared, is_only_intended })
            });
            Some(entries.collect())
        };
        self.index.get_or_init(read).as_ref()
    }
}

/// During `git commit -a`, a hook is told of a temporary index, which has what the commit will have.
fn index_file(machine: &Machine, work_tree: &Path, git_folder: &Path) -> PathBuf {
    let named = machine.variables().get("GIT_INDEX_FILE").map(|file| work_tree.under(file));
    let is_its_own = |file: &PathBuf| paths::resolved(file.folder()) == paths::resolved(git_folder);
    named.filter(is_its_own).unwrap_or_else(|| git_folder.join("index"))
}

pub fn first_line(machine: &Machine, file: &Path) -> Option<String> {
    Some(String::from_utf8(machine.read(file).ok()?).ok()?.lines().next()?.trim().into())
}

fn is_on(config: &gix_config::File, key: &str) -> bool {
    matches!(config.boolean(key), Ok(Some(true)))
}

/// The settings of the system, the user, the repository and the environment, with their includes.
fn read_config(machine: &Machine, git_folder: &Path, common: &Path, user_folder: &Path) -> gix_config::File {
    let mut config = gix_config::File::new(Metadata::api());
    let mut options =
        init::Options { includes: includes::Options::no_follow(), lossy: true, ignore_io_errors: true };
    let add = |config: &mut gix_config::File, path: &Path| {
        if let Ok(mut bytes) = machine.read(path)
            && let Ok(file) =
                gix_config::File::from_bytes_owned(&mut bytes, Metadata::api().at(path), options)
        {
            _ = config.append(file);
        }
    };
    let user = match machine.variable("GIT_CONFIG_GLOBAL") {
        Some(file) => vec![machine.cwd.under(file)],
        None => vec![user_folder.join("config"), machine.home.join(".gitconfig")],
    };
    for path in system_config(machine).into_iter().chain(user).chain([common.join("config")]) {
        add(&mut config, &path);
    }
    if is_on(&config, "extensions.worktreeConfig") {
        add(&mut config, &git_folder.join("config.worktree"));
    }

    // Includes come last, since `hasconfig:` looks at the remotes of every file.
    let head = first_line(machine, &git_folder.join("HEAD")).unwrap_or_default();
    options.includes = includes::Options::follow_without_conditional(Some(&machine.home));
    options.includes.conditional.git_dir = Some(git_folder);
    options.includes.conditional.branch_name =
        head.strip_prefix("ref: ").and_then(|name| name.try_into().ok());
    _ = config.resolve_includes(options);

    let count = machine.variable("GIT_CONFIG_COUNT").and_then(|count| count.parse().ok()).unwrap_or(0_usize);
    let part = |part: &str, number: usize| machine.variable(&format!("GIT_CONFIG_{part}_{number}"));
    for (key, value) in (0..count).map_while(|number| part("KEY", number).zip(part("VALUE", number))) {
        if let Some((section, name)) = key.split_once('.')
            && let Ok(mut section) = config.new_section(section, None)
        {
            _ = section.set(name, value);
        }
    }
    config
}

/// Git for Windows and Homebrew keep it in an `etc` beside the program's folder.
fn system_config(machine: &Machine) -> Option<PathBuf> {
    let is_off = machine
        .variable("GIT_CONFIG_NOSYSTEM")
        .and_then(|text| gix_config::Boolean::try_from(std::ffi::OsString::from(text)).ok());
    if is_off.is_some_and(|is_off| is_off.0) {
        return None;
    }
    if let Some(file) = machine.variable("GIT_CONFIG_SYSTEM") {
        return Some(machine.cwd.under(file));
    }
    let usual = machine.system_root.as_ref()?.under("etc/gitconfig");
    let Program::Found(git) = machine.program("git", &machine.home, None) else { return Some(usual) };
    // Git Bash finds it one folder deeper, in `mingw64/bin`.
    let up = if git.folder().folder().name().starts_with("mingw") { "../.." } else { ".." };
    let beside = git.folder().under(up).under("etc/gitconfig");
    Some(if machine.is_file(&beside) { beside } else { usual })
}
