//! One thing naming another, and where the name leads.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Entry, EntryId, Kind};
use crate::base::{Source, Span};

pub const MCP_PREFIX: &str = "mcp__";

#[derive(Clone, Debug)]
pub struct Reference {
    pub wants: Wants,
    /// The key that holds it, or nothing in a prompt's text.
    pub key: &'static str,
    /// It may hold a secret; see [`Self::shown`].
    pub written: String,
    pub source: Arc<Source>,
    pub span: Span,
    pub found: Found,
    /// What would work in place of `written`.
    pub meant: Option<String>,
}

/// What a name must lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wants {
    /// By its full name.
    Server,
    /// A server's tool: `mcp__SERVER__TOOL`, or a pattern in its place.
    ServerTool,
    /// One of the host's own.
    Tool,
    Skill,
    /// By its id.
    Plugin,
    /// A path that a server needs in order to start.
    Path,
    /// A file of the plugin, by way of a variable that is not filled in there.
    PluginFile,
    Variable,
    /// A key of the plugin's `userConfig`.
    PluginOption,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    Nothing,
    /// Whatever its status.
    Entry(EntryId),
    /// The name misses this entry narrowly.
    NearMiss(EntryId),
    File(PathBuf),
    /// The host or the user's settings supply it, with no entry.
    Supplied,
    /// Only another machine, or files outside this run's scope, can tell.
    Elsewhere,
}

impl Wants {
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Server | Self::ServerTool => Some(Kind::Mcp),
            Self::Skill => Some(Kind::Skill),
            Self::Plugin => Some(Kind::Plugin),
            _ => None,
        }
    }
}

impl Found {
    pub fn entry(&self) -> Option<EntryId> {
        if let Self::Entry(id) | Self::NearMiss(id) = self { Some(*id) } else { None }
    }

    pub fn renumber(&mut self, new_id: impl Fn(EntryId) -> Option<EntryId>) {
        if let Self::Entry(id) | Self::NearMiss(id) = self {
            match new_id(*id) {
                Some(new) => *id = new,
                None => *self = Self::Elsewhere,
            }
        }
    }
}

impl Reference {
    /// One that has not been followed yet.
    pub fn new(wants: Wants, key: &'static str, written: &str, source: &Arc<Source>, span: Span) -> Self {
        let (written, source) = (written.into(), source.clone());
        Self { wants, key, written, source, span, found: Found::Nothing, meant: None }
    }

    /// For `part`, a slice of the file's own text.
    pub fn in_text(wants: Wants, key: &'static str, part: &str, source: &Arc<Source>) -> Self {
        Self::new(wants, key, part, source, Span::locate(&source.text, part))
    }

    pub fn shown(&self) -> String {
        self.source.shown(&self.written).into()
    }

    pub fn shown_meant(&self) -> Option<String> {
        self.meant.as_deref().map(|meant| self.source.shown(meant).into())
    }

    pub fn line(&self) -> usize {
        self.source.position(self.span.start).line
    }

    /// The name of the entry that it asks for.
    pub fn name(&self) -> &str {
        match self.wants {
            Wants::ServerTool => self.server_and_tool().0,
            Wants::Plugin => self.written.split('@').next().unwrap_or_default(),
            _ => &self.written,
        }
    }

    /// The two parts of `mcp__SERVER__TOOL`.
    pub fn server_and_tool(&self) -> (&str, Option<&str>) {
        let rest = self.written.strip_prefix(MCP_PREFIX).unwrap_or(&self.written);
        rest.split_once("__").map_or((rest, None), |(server, tool)| (server, Some(tool)))
    }

    /// Whether `holder` suffers if it is not met. A switch for a plugin has its own findings.
    pub fn is_needed_by(&self, holder: &Entry) -> bool {
        match self.wants {
            Wants::Plugin | Wants::Tool => false,
            // One dead name among a matcher's alternatives does no harm, and has a finding where it does.
            Wants::ServerTool => !holder.matcher().contains('|'),
            Wants::Path => self.found != Found::Elsewhere,
            _ => true,
        }
    }

    /// Whether `holder` gets what it names. What waits with its plugin will be there once the holder is.
    pub fn is_met(&self, holder: &Entry, entries: &[Entry]) -> bool {
        match self.found {
            Found::Entry(id) => entries[id.0].serves(holder),
            Found::File(_) => self.wants == Wants::Path && self.meant.is_none(),
            Found::Supplied => true,
            Found::Nothing | Found::NearMiss(_) | Found::Elsewhere => false,
        }
    }
}

impl Entry {
    pub fn serves(&self, holder: &Self) -> bool {
        let blocker = self.origin.blocker;
        self.is_active() || (blocker.is_some() && blocker == holder.origin.blocker)
    }

    pub fn shares_plugin_with(&self, other: &Self) -> bool {
        let plugins = self.origin.plugin.as_ref().zip(other.origin.plugin.as_ref());
        plugins.is_some_and(|(own, theirs)| Arc::ptr_eq(own, theirs))
    }
}
