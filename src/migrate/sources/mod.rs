//! Reading another agent's files into the neutral model. Each agent has a small reader here, and what
//! they share is a method of [`SourceItems`].

mod claude;
mod claude_plugins;
mod claude_state;
mod codex;
mod codex_hooks;
mod cursor;
pub mod deny_rules;
pub mod files;
pub mod hooks;
mod host;
mod instructions;
mod opencode;
mod opencode_agents;
mod plugins;
mod prompts;
mod servers;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use self::files::Data;
use super::item::{Content, Item, ItemLocation, visit_all};
use super::{Agent, Note, Reason, names};
use crate::base::{Machine, PathExt};
use crate::fix::gate::Risk;
use crate::model::{Kind, NamedReleases, Scope};

/// What a source holds.
pub struct SourceItems<'m> {
    machine: &'m Machine,
    pub items: Vec<Item>,
    /// The source's own folders, which are never written to.
    pub folders: Vec<PathBuf>,
    /// The configs that were read whole, so that what has no item is not in them.
    pub opened: HashSet<PathBuf>,
    /// The files of settings or hooks that cannot be read.
    unread_settings: Vec<PathBuf>,
    /// Files of instructions that the source is told not to load.
    excludes: Vec<globset::GlobMatcher>,
    /// `None` if everything is read.
    pub glance: Option<Glance<'m>>,
}

/// A quick look, which passes over what the hosts have and opens only so many of the other files.
#[derive(Clone, Copy)]
pub struct Glance<'g> {
    /// By a thing's name, and its main file or a plugin's folder.
    seen: &'g dyn Fn(Kind, &str, &Path) -> Seen,
    files_left: usize,
    pub has_met_known: bool,
}

/// What a quick look can tell of a thing without opening it.
#[derive(PartialEq, Eq)]
pub enum Seen {
    /// The hosts have it.
    Known,
    /// It may have changed since it was copied.
    Changed,
    Unknown,
}

/// One of the places where an agent keeps a set-up.
struct Layer {
    scope: Scope,
    base: PathBuf,
    /// The agent's own folder there, such as `.claude`.
    folder: PathBuf,
}

impl Layer {
    fn is_user(&self) -> bool {
        self.scope == Scope::User
    }

    fn at(&self, path: &Path) -> ItemLocation {
        ItemLocation::new(self.scope, &self.base, path)
    }

    fn file(&self, name: &str) -> ItemLocation {
        self.at(&self.folder.under(name))
    }
}

impl<'m> SourceItems<'m> {
    fn empty(machine: &'m Machine) -> Self {
        Self {
            machine,
            items: Vec::new(),
            folders: Vec::new(),
            opened: HashSet::new(),
            unread_settings: Vec::new(),
            excludes: Vec::new(),
            glance: None,
        }
    }

    pub fn of(agent: Agent, machine: &'m Machine, releases: &NamedReleases) -> Self {
        let mut source = Self::empty(machine).read(agent, releases);
        source.look_below(agent);
        source.with_names()
    }

    /// Takes what a project's rules and hooks say of the user's servers from `whole`, which has read both scopes.
    pub fn with_limits_of(mut self, whole: SourceItems) -> Self {
        let key = |item: &Item| (item.kind, item.name.clone(), item.location.path.clone());
        let indexes: HashMap<_, _> = self.items.iter().map(key).zip(0_usize..).collect();
        for item in whole.items {
            if item.location.scope == Scope::Workspace {
                self.items.extend(item.guards.is_some().then_some(item));
            } else if matches!(item.content, Ok(Content::Server(_) | Content::Plugin(_)))
                && let Some(index) = indexes.get(&key(&item))
            {
                self.items[*index] = item;
            }
        }
        self.with_names()
    }

    fn with_names(mut self) -> Self {
        names::assign(self.machine, &mut self.items);
        self
    }

    /// Without the shared folders, which are no sign that someone uses this agent.
    pub fn glance_at(
        agent: Agent,
        machine: &'m Machine,
        seen: &'m dyn Fn(Kind, &str, &Path) -> Seen,
    ) -> Self {
        const MOST_OPENED: usize = 64;
        let glance = Some(Glance { seen, files_left: MOST_OPENED, has_met_known: false });
        Self { glance, ..Self::empty(machine) }.read(agent, &NamedReleases::new()).with_names()
    }

    /// Whether to read the file of a thing whose path gives it this name. One that is not may be listed.
    fn opens(&mut self, kind: Kind, name: &str, location: &ItemLocation) -> bool {
        let Some(glance) = &mut self.glance else { return true };
        let seen = (glance.seen)(kind, name, &location.path);
        if seen != Seen::Unknown {
            glance.has_met_known = true;
            return seen == Seen::Changed;
        } else if glance.files_left > 0 {
            glance.files_left -= 1;
            return true;
        } else {
            self.add(kind, name, location.clone(), Err(Reason::NotOpened));
        }
        false
    }

    fn read(mut self, agent: Agent, releases: &NamedReleases) -> Self {
        match agent {
            Agent::Claude => claude::read(&mut self),
            Agent::Codex => codex::read(&mut self),
            Agent::Cursor => cursor::read(&mut self),
            Agent::Opencode => opencode::read(&mut self),
            Agent::Host(format) => host::read(&mut self, format, releases),
        }
        for file in &self.unread_settings {
            visit_all(&mut self.items, |item, _| {
                if matches!(&item.content, Ok(Content::Server(server)) if !server.is_off) {
                    item.notes.push(Note::Risk(Risk::UnreadSettings(self.machine.show(file))));
                }
            });
        }
        self
    }

    /// Names what the agent has below the working folder. This walks the repository.
    fn look_below(&mut self, agent: Agent) {
        const DEEPEST: usize = 6;
        let (machine, own_folder) = (self.machine, format!(".{}", agent.id()));
        if !machine.in_repository || !machine.reads_workspace() {
            return;
        }
        let mut pending = vec![(machine.cwd.clone(), 0)];
        while let Some((folder, depth)) = pending.pop() {
            let children = machine.children(&folder);
            if depth > 0 && children.iter().any(|child| child.name == ".git") {
                continue;
            }
            for child in children {
                let location = || ItemLocation::new(Scope::Workspace, &folder, &child.path);
                let is_read_there = match agent {
                    Agent::Claude => child.name == "CLAUDE.md",
                    Agent::Host(_) => false,
                    _ => child.name == "AGENTS.md",
                };
                if depth > 0 && is_read_there {
                    // The source reads a main file down there for work in that folder.
                    if agent != Agent::Claude || !claude::is_excluded(self, &location()) {
                        self.instructions(location(), None);
                    }
                } else if depth > 0 && child.name == own_folder {
                    let reason = Reason::SetUpInSubfolder(folder.clone());
                    self.add(Kind::Config, &child.name, location(), Err(reason));
                } else if child.is_plain_folder
                    && depth < DEEPEST
                    && !child.name.starts_with('.')
                    && child.name != "node_modules"
                    && !machine.git_ignores(&child.path.join("any"))
                {
                    pending.push((child.path, depth + 1));
                }
            }
        }
    }

    /// The user's folder, then `name` in each folder of the workspace from its root down.
    fn layers(&mut self, user_folder: PathBuf, name: &str) -> Vec<Layer> {
        let machine = self.machine;
        let user = Layer { scope: Scope::User, base: machine.home.clone(), folder: user_folder };
        let levels = machine.levels().into_iter().rev();
        let levels = levels.filter(|base| !machine.reads_user() || base.join(name) != user.folder);
        let workspace: Vec<_> = levels
            .map(|base| Layer { scope: Scope::Workspace, base: base.into(), folder: base.join(name) })
            .collect();
        let layers: Vec<_> = machine.reads_user().then_some(user).into_iter().chain(workspace).collect();
        // Each of these may be a link of its own.
        let own = |layer: &Layer| [".", "skills", "commands", "agents"].map(|name| layer.folder.under(name));
        self.folders.extend(layers.iter().flat_map(own));
        layers
    }

    /// Adds what this agent loads of another's files, unless it has its own of that name. A quick look skips them.
    fn borrow(&mut self, read: impl FnOnce(&mut Self)) {
        if self.glance.is_some() {
            return;
        }
        let own = self.items.len();
        read(self);
        let mut borrowed = self.items.split_off(own);
        let key = |item: &Item| (item.kind, item.name.clone(), item.location.base.clone());
        let names: HashSet<_> = self.items.iter().map(key).collect();
        borrowed.retain(|item| item.kind == Kind::Instructions || !names.contains(&key(item)));
        self.items.extend(borrowed);
    }

    /// The folder that a variable names, if it is set.
    fn folder_in(&self, variable: &str) -> Option<PathBuf> {
        let value = self.machine.variable(variable).filter(|value| !value.is_empty())?;
        Some(self.machine.expand_home(&self.machine.cwd, value))
    }

    fn add(
        &mut self,
        kind: Kind,
        name: &str,
        location: ItemLocation,
        content: Result<Content, Reason>,
    ) -> &mut Item {
        self.items.push_mut(Item::new(kind, name, location, content))
    }

    /// One item for several lines of a file that stay behind, if there are any.
    fn leave(&mut self, name: &str, location: ItemLocation, reason: Reason, quotes: Vec<String>) {
        if !quotes.is_empty() {
            self.add(Kind::Config, name, location, Err(reason)).quotes = quotes;
        }
    }

    fn named(&mut self, kind: Kind, name: &str) -> impl Iterator<Item = &mut Item> {
        self.items.iter_mut().filter(move |item| item.kind == kind && item.name == name)
    }
}

impl Item {
    /// A server is carried switched off. Anything else that is off stays behind.
    fn switch_off(&mut self, key: &str) {
        match &mut self.content {
            Ok(Content::Server(server)) => server.is_off = true,
            content => *content = Err(Reason::Off(key.into())),
        }
    }

    /// The target has one switch, on the server itself, however narrow the file that had it off.
    fn switch_off_in(&mut self, data: &Data, key: &str) {
        let is_narrower = (data.location.is_personal || data.location.scope != self.location.scope)
            && !self.location.is_personal;
        self.switch_off(key);
        self.notes.push(if is_narrower { Note::OffForAll(key.into()) } else { Note::WasOff(key.into()) });
    }
}
