//! The neutral model: what a set-up holds, in no one agent's dialect.

use std::path::{Path, PathBuf};

use super::{Note, Reason};
use crate::base::syntax::document::Document;
use crate::model::{Kind, Launch, Scope};
use crate::stored::migration::HookDigests;

/// One thing found at the source.
#[derive(Debug)]
pub struct Item {
    pub kind: Kind,
    pub name: String,
    pub location: ItemLocation,
    /// Or why no target could take it.
    pub content: Result<Content, Reason>,
    /// Text of the source that tells it apart or is lost with it, such as a command or a deny rule.
    pub quotes: Vec<String>,
    pub notes: Vec<Note>,
    /// For a hook that can refuse a tool's call, its matcher.
    pub guards: Option<String>,
    /// For a hook, what it is known by from one run to the next.
    pub hook: Option<HookDigests>,
    /// The names that a user may give it, shortest first.
    pub spellings: Vec<String>,
    /// The first of those that nothing else has, which is what `--allow` and `--keep` call it.
    pub gate_name: String,
}

impl Item {
    pub fn new(kind: Kind, name: &str, location: ItemLocation, content: Result<Content, Reason>) -> Self {
        Self {
            kind,
            name: name.into(),
            location,
            content,
            quotes: Vec::new(),
            notes: Vec::new(),
            guards: None,
            hook: None,
            spellings: Vec::new(),
            gate_name: name.into(),
        }
    }

    pub fn plugin(&self) -> Option<&Plugin> {
        if let Ok(Content::Plugin(plugin)) = &self.content { Some(plugin) } else { None }
    }

    pub fn parts_mut(&mut self) -> &mut [Item] {
        if let Ok(Content::Plugin(plugin)) = &mut self.content { &mut plugin.parts } else { &mut [] }
    }

    pub fn with_parts(&self) -> impl Iterator<Item = &Item> {
        std::iter::once(self).chain(self.plugin().into_iter().flat_map(|plugin| &plugin.parts))
    }
}

/// Visits each item, and then each of its parts with the name of their plugin.
pub fn visit_all(items: &mut [Item], mut visit: impl FnMut(&mut Item, Option<&str>)) {
    for item in items {
        let name = item.name.clone();
        visit(item, None);
        item.parts_mut().iter_mut().for_each(|part| visit(part, Some(&name)));
    }
}

/// Where an item stands, and whose it is.
#[derive(Clone, Debug)]
pub struct ItemLocation {
    pub scope: Scope,
    /// The home folder, or the folder of the workspace that it applies to.
    pub base: PathBuf,
    pub path: PathBuf,
    pub line: Option<usize>,
    /// It applies to one project, for one person.
    pub is_personal: bool,
    /// Other files whose text is pasted into it.
    pub pasted: Vec<PathBuf>,
}

impl ItemLocation {
    pub fn new(scope: Scope, base: &Path, path: &Path) -> Self {
        Self {
            scope,
            base: base.into(),
            path: path.into(),
            line: None,
            is_personal: false,
            pasted: Vec::new(),
        }
    }

    /// Every file that its text comes from.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.path).chain(&self.pasted)
    }

    pub fn with_path(&self, path: &Path) -> Self {
        Self { path: path.into(), ..self.clone() }
    }

    pub fn personal(self) -> Self {
        Self { is_personal: true, ..self }
    }
}

#[derive(Debug)]
pub enum Content {
    Skill(Skill),
    Command(Command),
    Subagent(Subagent),
    Server(Server),
    Hook(Hook),
    Instructions(Instructions),
    Plugin(Plugin),
}

#[derive(Debug)]
pub struct Plugin {
    pub root: PathBuf,
    /// The way from `root` to its manifest, which may not exist.
    pub manifest_path: String,
    pub manifest: serde_json::Value,
    /// All that the source loads of it.
    pub parts: Vec<Item>,
}

#[derive(Debug)]
pub struct Skill {
    pub prompt: Prompt,
    pub folder_name: String,
    /// `None` if it is no skill at the source, and so has no folder.
    pub folder: Option<PathBuf>,
    /// It needs more than its text.
    pub has_files: bool,
    /// Only the user may call it.
    pub is_manual: bool,
}

#[derive(Debug)]
pub struct Command {
    pub prompt: Prompt,
    /// Its folders, then its file's stem.
    pub parts: Vec<String>,
}

/// A text that takes arguments.
#[derive(Clone, Debug)]
pub struct Prompt {
    pub document: Document,
    /// `$0` may be the first argument.
    pub counts_from_zero: bool,
}

#[derive(Debug)]
pub struct Subagent {
    /// The fields below are no longer in it.
    pub document: Document,
    pub file_stem: String,
    /// `None` allows every tool.
    pub tools: Option<Vec<String>>,
    pub denied_tools: Vec<String>,
}

/// Its values are literal, but for `references`: every other placeholder of the source has been resolved.
#[derive(Debug)]
pub struct Server {
    pub transport: Transport,
    pub timeout_ms: Option<u64>,
    /// Its tools are offered from the start, rather than searched for.
    pub always_loads: bool,
    pub is_off: bool,
    /// The source would ask before it connects.
    pub needs_approval: bool,
    /// Variables that it expects from the agent's own environment.
    pub inherited: Vec<String>,
    /// Variables that the values of its `env` hold as `${env:NAME}`.
    pub references: Vec<String>,
}

pub type Pairs = Vec<(String, String)>;

#[derive(Debug)]
pub enum Transport {
    Stdio { command: String, args: Vec<String>, env: Pairs, cwd: Option<String> },
    Remote { is_sse: bool, url: String, headers: Pairs, oauth: Pairs },
}

#[derive(Clone, Debug)]
pub struct Hook {
    /// `None` matches everything.
    pub matcher: Option<String>,
    pub launch: Launch,
    /// The source's default, if none is written.
    pub timeout_ms: u64,
    /// Git Bash, where the source would run it in that.
    pub windows_shell: Option<PathBuf>,
    pub is_background: bool,
    /// The key that makes its failure block.
    pub fails_closed: Option<String>,
    pub status_message: Option<String>,
}

#[derive(Debug)]
pub struct Instructions {
    /// With its imports pasted in.
    pub text: String,
    /// It adds to the main file of instructions, rather than being it.
    pub is_rule: bool,
    /// The files that it is for, from its base. Empty if it always applies.
    pub patterns: Vec<String>,
}

impl Instructions {
    /// Whether each of its patterns keeps to one folder.
    pub fn is_for_folders(&self) -> bool {
        let names_folder = |pattern: &String| {
            pattern.trim_start_matches("**/").split_once('/').is_some_and(|(first, _)| !first.contains('*'))
        };
        self.patterns.iter().all(names_folder)
    }
}
