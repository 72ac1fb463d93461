//! Temporary trees, and running the real binary in them.
// Much of this serves tests that run only on Linux.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

pub mod cases;
pub mod large;
pub mod live;
pub mod mocks;
pub mod records;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use serde_json::Value;

/// A temporary folder that holds `home/` and `repo/`. A clone is the same folder.
#[derive(Clone)]
pub struct Tree {
    _folder: Arc<tempfile::TempDir>,
    pub root: PathBuf,
    /// Where zdiag is started, below `root`.
    pub cwd: String,
    pub env: Vec<(String, String)>,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Tree {
    /// An empty home folder, and a repository with only its `.git`.
    pub fn new() -> Self {
        let tree = Self::without_git();
        tree.folder("repo/.git");
        tree
    }

    pub fn without_git() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let tree = Self {
            root: dunce::canonicalize(folder.path()).unwrap(),
            _folder: Arc::new(folder),
            cwd: "repo".into(),
            env: Vec::new(),
        };
        tree.folder("home").folder("repo");
        tree
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let tree = Self::new();
        for (name, text) in files {
            tree.write(name, tree.fill(text));
        }
        tree
    }

    /// A copy of `testdata/demo`.
    pub fn demo() -> Self {
        let tree = Self::new();
        copy(&project().join("testdata/demo"), &tree.root);
        tree
    }

    pub fn path(&self, name: &str) -> PathBuf {
        name.split('/').fold(self.root.clone(), |path, part| path.join(part))
    }

    /// Puts the tree's own path in place of `{{root}}`.
    pub fn fill(&self, text: &str) -> String {
        text.replace("{{root}}", &self.root.to_string_lossy().replace('\\', "/"))
    }

    pub fn folder(&self, name: &str) -> &Self {
        fs::create_dir_all(self.path(name)).unwrap();
        self
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(self.fill(target), self.path(name)).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn chmod(&self, name: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(name), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
        self
    }

    /// The binary, in an environment that holds nothing of the machine that runs the tests.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_zdiag"));
        command
            .args(arguments.iter().map(|argument| self.fill(argument)))
            .current_dir(self.path(&self.cwd))
            .stdin(Stdio::null());
        command.env_clear().env("HOME", self.path("home")).env("USERPROFILE", self.path("home"));
        command.envs([("PATH", "/usr/bin:/bin"), ("LANG", "C.UTF-8"), ("COLUMNS", "80")]);
        #[cfg(windows)]
        command.env("PATH", stand_ins());
        command.env("ZDIAG_SYSTEM_ROOT", &self.root);
        command.envs(self.env.iter().map(|(name, value)| (name, self.fill(value))));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_at_width(arguments, None)
    }

    pub fn run_at_width(&self, arguments: &[&str], columns: Option<usize>) -> Run {
        let width = columns.map(|columns| ("COLUMNS", columns.to_string()));
        let output = self.command(arguments).envs(width).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Run { code: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--json"]].concat()).json()
    }

    /// What a user would read, with the temporary folder's path taken out.
    pub fn text(&self, arguments: &[&str]) -> String {
        self.run(arguments).stdout.replace(&*self.root.to_string_lossy(), "[root]")
    }
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

#[derive(Debug, PartialEq)]
pub enum Node {
    Folder,
    Link(PathBuf),
    File(Vec<u8>, fs::Permissions),
}

/// Everything in the tree but zdiag's own state, and the folders that hold only that.
pub fn contents(tree: &Tree) -> BTreeMap<PathBuf, Node> {
    fn gather(path: &Path, found: &mut BTreeMap<PathBuf, Node>) {
        let about = path.symlink_metadata().unwrap();
        let node = match about.file_type() {
            kind if kind.is_symlink() => Node::Link(path.read_link().unwrap()),
            kind if kind.is_dir() => Node::Folder,
            _ => Node::File(fs::read(path).unwrap(), about.permissions()),
        };
        if node == Node::Folder {
            fs::read_dir(path).unwrap().for_each(|child| gather(&child.unwrap().path(), found));
        }
        found.insert(path.to_owned(), node);
    }
    let mut found = BTreeMap::new();
    gather(&tree.root, &mut found);
    // A case may name any folder of the tree as its home.
    let places = [".local/state/zdiag", "Library/Application Support/zdiag", "AppData/Local/zdiag"];
    let homes =
        found.iter().filter(|(path, node)| **node == Node::Folder && path.parent() == Some(&tree.root));
    let homes = homes.map(|(home, _)| home).filter(|home| !home.ends_with("repo"));
    let states: Vec<_> = homes.flat_map(|home| places.map(|place| home.join(place))).collect();
    found.retain(|path, _| !states.iter().any(|state| path.starts_with(state) || state.starts_with(path)));
    found
}

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The items of a list in a report, such as `findings`.
pub fn items<'v>(report: &'v Value, key: &str) -> &'v [Value] {
    report[key].as_array().map_or(&[], Vec::as_slice)
}

/// The rule of each finding that is a warning or an error.
pub fn problems(report: &Value) -> Vec<&str> {
    items(report, "findings")
        .iter()
        .filter(|finding| finding["severity"] != "info")
        .map(|finding| finding["rule"].as_str().unwrap())
        .collect()
}

/// The files below `folder` that have this extension, in order.
pub fn files_below(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    let files = walk.map(Result::unwrap).filter(|file| file.file_type().is_some_and(|kind| kind.is_file()));
    files
        .map(ignore::DirEntry::into_path)
        .filter(|path| path.extension() == Some(extension.as_ref()))
        .collect()
}

pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for child in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if child.path().is_dir() {
            copy(&child.path(), &to.join(child.file_name()));
        } else {
            fs::copy(child.path(), to.join(child.file_name())).unwrap();
        }
    }
}

/// Fails if a generated file is stale. `UPDATE_GENERATED=1 cargo test` rewrites it instead.
pub fn assert_current(name: &str, fresh: &str) {
    let path = project().join(name);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&path, fresh).unwrap();
    }
    assert!(
        fs::read_to_string(path).is_ok_and(|stored| stored == fresh),
        "{name} is stale; run `UPDATE_GENERATED=1 cargo test`"
    );
}

/// A folder with empty files for the Unix programs that the tests' servers name.
#[cfg(windows)]
fn stand_ins() -> PathBuf {
    let folder = std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap();
    for name in ["cat.exe", "sh.exe"] {
        _ = std::fs::File::create_new(folder.join(name));
    }
    folder
}
