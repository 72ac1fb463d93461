//! The conformance cases. `testdata/conformance/README.md` gives their format.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use super::Tree;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub id: String,
    pub about: String,
    pub basis: String,
    pub host: Option<String>,
    pub cwd: Option<String>,
    pub git: Option<bool>,
    pub env: BTreeMap<String, String>,
    pub args: Vec<String>,
    pub before: Vec<Vec<String>>,
    pub executable: Vec<String>,
    pub links: BTreeMap<String, String>,
    pub dirs: Vec<String>,
    pub clean: bool,
    pub only: Vec<String>,
    pub entries: Vec<Entry>,
    pub findings: Vec<Finding>,
    pub hidden: Vec<String>,
    pub never: Vec<String>,
    pub max_alarms: Option<usize>,
    pub asks: Vec<Ask>,
    pub after: Vec<After>,
    pub files: BTreeMap<String, Content>,
    /// The file that holds it, such as `zcode/hooks`.
    #[serde(skip)]
    pub group: String,
}

/// What someone does who follows the Fix of a rule.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct After {
    pub rule: String,
    pub says: Vec<String>,
    pub edits: Vec<Vec<String>>,
    pub brings: Vec<String>,
    /// The command that raises the finding, if it is not `doctor`.
    pub run: Vec<String>,
    /// The alarm becomes a note.
    pub leaves_note: bool,
    pub active: Vec<String>,
}

/// A further command, and what its output must and must not hold.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ask {
    pub args: Vec<String>,
    pub says: Vec<String>,
    pub never: Vec<String>,
    pub max_lines: Option<usize>,
    pub exit: Option<i32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub kind: String,
    pub name: Option<String>,
    pub path: String,
    /// One status, or a list of acceptable ones.
    pub status: serde_json::Value,
    #[serde(default)]
    pub details: BTreeMap<String, serde_json::Value>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finding {
    pub path: String,
    pub severity: String,
    pub rule: Option<String>,
    pub line: Option<u64>,
    #[serde(default)]
    pub mentions: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Content {
    Text(String),
    Parts { parts: Vec<Part>, encoding: Option<String> },
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Part {
    Text(String),
    Repeated { repeat: String, times: usize },
}

pub fn all() -> &'static [Case] {
    static ALL: LazyLock<Vec<Case>> = LazyLock::new(|| {
        let folder = super::project().join("testdata/conformance");
        super::files_below(&folder, "toml").iter().flat_map(|path| read(&folder, path)).collect()
    });
    &ALL
}

pub fn named(id: &str) -> &'static Case {
    all().iter().find(|case| case.id == id).unwrap_or_else(|| panic!("no case has the id {id}"))
}

fn read(folder: &Path, path: &Path) -> Vec<Case> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        case: Vec<Case>,
    }
    let file: File = toml::from_str(&std::fs::read_to_string(path).unwrap())
        .unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let group = path.strip_prefix(folder).unwrap().with_extension("").to_string_lossy().replace('\\', "/");
    file.case.into_iter().map(|case| Case { group: group.clone(), ..case }).collect()
}

impl Case {
    pub fn build(&self) -> Tree {
        let mut tree = if self.git == Some(false) { Tree::without_git() } else { Tree::new() };
        tree.cwd = self.cwd.clone().unwrap_or(tree.cwd);
        tree.env = self.env.clone().into_iter().collect();
        for folder in self.dirs.iter().chain([&tree.cwd]) {
            tree.folder(folder);
        }
        for (name, content) in &self.files {
            tree.write(name, content.bytes(&tree));
        }
        #[cfg(unix)]
        {
            self.links.iter().for_each(|(name, target)| _ = tree.link(name, target));
            self.executable.iter().for_each(|name| _ = tree.chmod(name, 0o755));
        }
        #[cfg(target_os = "linux")]
        add_programs(&mut tree);
        tree
    }

    /// `command`, followed by the case's own arguments.
    pub fn arguments<'a>(&'a self, command: &[&'a str]) -> Vec<&'a str> {
        let host = self.host.iter().flat_map(|host| ["--host", host]);
        command.iter().copied().chain(host).chain(self.args.iter().map(String::as_str)).collect()
    }
}

/// Gives the tree a `PATH` of its own, so that what is installed on this machine does not show in it.
#[cfg(target_os = "linux")]
fn add_programs(tree: &mut Tree) {
    const REAL: [&str; 6] = ["sh", "cat", "date", "env", "grep", "sleep"];
    const STAND_INS: [&str; 7] = ["bash", "curl", "git", "jq", "node", "npx", "python3"];
    tree.env.insert(0, ("PATH".into(), "{{root}}/programs".into()));
    for name in REAL {
        let mut places = ["/usr/bin", "/bin"].iter().map(|folder| format!("{folder}/{name}"));
        tree.link(&format!("programs/{name}"), &places.find(|path| std::fs::exists(path).unwrap()).unwrap());
    }
    for name in STAND_INS.map(|name| format!("programs/{name}")) {
        tree.write(&name, "").chmod(&name, 0o755);
    }
}

impl Content {
    fn bytes(&self, tree: &Tree) -> Vec<u8> {
        let (parts, encoding) = match self {
            Self::Text(text) => return tree.fill(text).into(),
            Self::Parts { parts, encoding } => (parts, encoding.as_deref().unwrap_or("utf-8")),
        };
        let expand = |part: &Part| match part {
            Part::Text(text) => tree.fill(text),
            Part::Repeated { repeat, times } => tree.fill(repeat).repeat(*times),
        };
        let text: String = parts.iter().map(expand).collect();
        match encoding {
            "utf-8" => text.into(),
            "utf-8-sig" => format!("\u{feff}{text}").into(),
            "utf-16" => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "utf-16-le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "latin-1" => text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
            _ => panic!("unknown encoding {encoding}"),
        }
    }
}
