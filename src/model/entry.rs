//! What a host finds: typed entries, each with its status and the reason for it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Hook, Kind, Profile, Server, Stdio, Transport};
use crate::base::{Json, Source, Text, lang, secrets};

enum_with_words! {
    /// Whether the host uses an entry, and if not, in what way.
    #[derive(
        Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
    )]
    #[serde(rename_all = "lowercase")]
    pub enum Status, pub fn word() -> Text {
        /// The host loads it.
        Active => Text("active", "生效"),
        /// It is valid, but another copy wins.
        Shadowed => Text("shadowed", "被遮蔽"),
        /// The host reads it and rejects it, or rejects the file that holds it.
        Dropped => Text("dropped", "被丢弃"),
        /// A switch turns it off.
        Disabled => Text("disabled", "已禁用"),
        /// It waits for the user's approval in the host.
        Untrusted => Text("untrusted", "未被信任"),
        /// It sits where the host never looks.
        Ignored => Text("ignored", "未被读取"),
    }
}

impl Status {
    /// It is active, or only an approval is missing.
    pub fn is_loaded(self) -> bool {
        matches!(self, Self::Active | Self::Untrusted)
    }
}

/// Who supplies an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    Workspace,
    Plugin,
    Builtin,
}

/// An index into a report's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(pub usize);

#[derive(Debug)]
pub struct Plugin {
    pub name: String,
    pub id: String,
    pub root: PathBuf,
    pub data: PathBuf,
}

/// What the entries of one root or file have in common.
#[derive(Clone, Debug)]
pub struct Origin {
    pub scope: Scope,
    /// The folder that its entries were resolved from.
    pub folder: Arc<Path>,
    pub plugin: Option<Arc<Plugin>>,
    /// For a plugin, the file that told the host where it is.
    pub listed_in: Option<Arc<Path>>,
    /// The file or plugin that is out of action, and takes these entries with it.
    pub blocker: Option<EntryId>,
    /// False if the host would ask before running these, whatever `--assume-trusted` reports.
    pub approved: bool,
    /// What is wrong here is not worth telling: its plugin is built in, off or outranked.
    pub quiet: bool,
    /// The plugin is being written here, so it is checked as though it were installed.
    pub is_plugin_source: bool,
}

impl Origin {
    pub fn new(scope: Scope, folder: &Path) -> Self {
        Self {
            scope,
            folder: folder.into(),
            plugin: None,
            listed_in: None,
            blocker: None,
            approved: true,
            quiet: false,
            is_plugin_source: false,
        }
    }

    pub fn in_folder(&self, folder: &Path) -> Self {
        Self { folder: folder.into(), ..self.clone() }
    }

    pub fn listed_in(self, file: &Path) -> Self {
        Self { listed_in: Some(file.into()), ..self }
    }

    pub fn blocked_by(&self, blocker: Option<EntryId>) -> Self {
        Self { blocker: self.blocker.or(blocker), ..self.clone() }
    }
}

#[derive(Debug)]
pub struct Entry {
    pub host: &'static Profile,
    pub kind: Kind,
    pub name: String,
    /// `None` for what is built into the host.
    pub path: Option<PathBuf>,
    pub origin: Origin,
    pub status: Status,
    /// Why it is not active.
    pub decision: Option<Box<Decision>>,
    /// Worth checking further: it is active, or its author evidently wants it to be.
    pub should_check: bool,
    pub details: Details,
    /// The other things that it names.
    pub references: Vec<super::Reference>,
    /// `None` if the host's records say nothing of it, or were not read.
    pub observed: Option<super::Observed>,
}

#[derive(Debug, Default)]
pub struct Decision {
    /// The number of the finding that decided it, or that decided its blocker.
    pub cause: Option<usize>,
    /// What the file or plugin that took it down is, and what became of that.
    pub blocked_by: Option<(Kind, Status)>,
    pub winner: Option<EntryId>,
    /// This and the next step are empty until the report is worded.
    pub reason: String,
    pub next_step: String,
}

#[derive(Debug)]
pub enum Details {
    None,
    Skill { description: Description, when_to_use: Option<String>, for_model: bool },
    Described(Description),
    Server(Box<Server>),
    Hook(Box<Hook>),
    Plugin(Arc<Plugin>),
    Instructions { order: Option<usize>, imports: Vec<Import> },
}

/// A description as the host parses it, with secrets masked.
pub type Description = String;

/// One `@path` in an instruction file, in the order met.
#[derive(Clone, Debug)]
pub struct Import {
    pub path: PathBuf,
    /// 1 for an import in the top file.
    pub depth: usize,
    pub outcome: ImportOutcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ImportOutcome {
    Included,
    /// Already included, which is also how a cycle ends.
    Repeated,
    Missing,
    TooDeep,
    NotRead,
}

/// Where in a JSON file a hook or a server is declared.
#[derive(Debug)]
pub struct Declaration {
    pub source: Arc<Source>,
    pub node: Json,
    pub key_path: String,
    pub line: usize,
    /// The key, on it or round it, with which its author switched it off, parked it or narrowed it.
    pub disabling_key: Option<String>,
    /// The keys of a hook's group, but for its handlers and its matcher.
    pub group_members: Vec<crate::base::Member>,
}

impl Declaration {
    pub fn new(source: &Arc<Source>, node: &Json, key_path: String) -> Self {
        let (line, disabling_key) =
            (source.position(node.span.start).line, crate::base::switches::disabling_key(node));
        Self {
            line,
            source: source.clone(),
            node: node.clone(),
            key_path,
            disabling_key,
            group_members: Vec::new(),
        }
    }

    /// Arguments of its program, masked.
    pub fn shown_arguments<'a>(&self, arguments: impl Iterator<Item = &'a str>) -> Vec<String> {
        let program = self.node.text("command").unwrap_or_default();
        let masked = secrets::mask_arguments(program, &Vec::from_iter(arguments));
        masked.iter().map(|argument| self.source.shown(argument).into()).collect()
    }
}

/// A file or folder that a host looks in.
#[derive(Clone, Debug)]
pub struct Place {
    pub host: &'static Profile,
    pub kind: Kind,
    pub scope: Scope,
    pub path: PathBuf,
}

impl Entry {
    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    pub fn is_loaded(&self) -> bool {
        self.status.is_loaded()
    }

    /// It is a skill that only the user can call.
    pub fn is_hidden_from_model(&self) -> bool {
        matches!(self.details, Details::Skill { for_model: false, .. })
    }

    /// It is a part of a plugin's source, and would load if that were installed.
    pub fn awaits_install(&self) -> bool {
        self.status == Status::Ignored && self.origin.is_plugin_source && self.origin.plugin.is_some()
    }

    /// The host never reads it, so what is wrong in it does no harm.
    pub fn is_unread(&self) -> bool {
        self.status == Status::Ignored && !(self.awaits_install() && self.should_check)
    }

    /// A hook's matcher as written, or nothing.
    pub fn matcher(&self) -> &str {
        self.hook().and_then(|hook| hook.matcher.as_ref()).map_or("", |(text, _)| text)
    }

    pub fn reason(&self) -> &str {
        self.decision
            .as_ref()
            .map_or(Text("the host loads it", "已加载").get(), |decision| &decision.reason)
    }

    pub fn winner(&self) -> Option<EntryId> {
        self.decision.as_ref()?.winner
    }

    /// The name that the host keys it by, with any plugin prefix.
    pub fn full_name(&self) -> Cow<'_, str> {
        match (&self.details, &self.origin.plugin) {
            (Details::Server(server), _) => (&server.full_name).into(),
            (Details::Plugin(plugin), _) => (&plugin.id).into(),
            (_, Some(plugin)) if matches!(self.kind, Kind::Skill | Kind::Subagent) => {
                format!("{}:{}", plugin.name, self.name).into()
            }
            _ => (&self.name).into(),
        }
    }

    pub fn goes_by(&self, name: &str) -> bool {
        self.name == name
            || self.full_name() == name
            || (self.kind == Kind::Command && name.strip_prefix('/') == Some(&self.name))
    }

    /// Whether this is a skill that typing `name` as a command would run, if no command has it.
    pub fn answers_to_command(&self, name: &str) -> bool {
        self.kind == Kind::Skill
            && self.host.skills_are_commands
            && self.goes_by(name.strip_prefix('/').unwrap_or(name))
    }

    /// The name as people type it.
    pub fn label(&self) -> String {
        if self.kind == Kind::Command { format!("/{}", self.name) } else { self.name.clone() }
    }

    pub fn imports(&self) -> &[Import] {
        if let Details::Instructions { imports, .. } = &self.details { imports } else { &[] }
    }

    pub fn hook(&self) -> Option<&Hook> {
        if let Details::Hook(hook) = &self.details { Some(hook) } else { None }
    }

    pub fn server(&self) -> Option<&Server> {
        if let Details::Server(server) = &self.details { Some(server) } else { None }
    }

    pub fn transport(&self) -> Option<&Transport> {
        self.server()?.transport.as_ref()
    }

    pub fn stdio(&self) -> Option<&Stdio> {
        if let Transport::Stdio(stdio) = self.transport()? { Some(stdio) } else { None }
    }

    pub fn plugin(&self) -> Option<&Plugin> {
        if let Details::Plugin(plugin) = &self.details { Some(plugin) } else { None }
    }

    pub fn declaration(&self) -> Option<&Declaration> {
        self.hook().map(|hook| &hook.declared).or(self.server().map(|server| &server.declared))
    }
}

/// Counts and names entries by kind: "2 MCP servers (db, docs), 1 hook (Stop)".
pub fn summarise<'e>(entries: impl Iterator<Item = &'e Entry> + Clone) -> String {
    const NAMES_SHOWN: usize = 6;
    let kinds = Kind::ALL.into_iter().filter(|kind| entries.clone().any(|entry| entry.kind == *kind));
    let groups = kinds.map(|kind| {
        let mut names: Vec<String> =
            entries.clone().filter(|entry| entry.kind == kind).map(Entry::label).collect();
        let count = kind.counted(names.len());
        names.dedup();
        let listed = lang::list(names.iter().map(|name| crate::base::source::shorten(name, 60)), NAMES_SHOWN);
        tr!("{count} ({listed})", "{count}（{listed}）")
    });
    lang::list(groups, Kind::ALL.len())
}

/// What the host's own records say of an entry, in the working folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Observed {
    /// What the folder's newest session has of it. Null if the records do not tell.
    pub loaded: Option<Loaded>,
    /// How often it was called in the folder's sessions. Null if its calls are not recorded.
    pub uses: Option<usize>,
    #[serde(serialize_with = "in_iso")]
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    pub last_used: Option<Timestamp>,
}

fn in_iso<S: serde::Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(|time| time.to_string()).serialize(serializer)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Loaded {
    /// The session has it as it is now.
    Current,
    /// The session read it before the last edit.
    Outdated,
    /// The session does not have it.
    Missing,
}

impl super::Entry {
    pub fn loaded(&self) -> Option<Loaded> {
        self.observed?.loaded
    }

    pub fn uses(&self) -> Option<usize> {
        self.observed?.uses
    }

    /// By zdiag's rules it does not load, and the record shows that it did.
    pub fn is_loaded_all_the_same(&self) -> bool {
        !self.is_active() && self.loaded() == Some(Loaded::Current)
    }
}
