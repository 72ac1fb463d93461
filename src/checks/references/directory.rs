//! Looking up the entry that a name leads to, or narrowly misses.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;

use super::{Setup, sees_everything};
use crate::base::suggest;
use crate::model::{Entry, EntryId, Found, Kind, MCP_PREFIX, Reference, Wants};

/// Each search for a near miss compares a name with every entry of its kind.
const MOST_SEARCHES: usize = 500;

pub struct Directory<'s> {
    setup: Setup<'s>,
    names: OnceCell<Names>,
    searches: Cell<usize>,
}

#[derive(Default)]
struct Names {
    exact: HashMap<(Kind, String), Vec<EntryId>>,
    /// Servers, by the way that their tools' names start.
    by_prefix: HashMap<String, Vec<EntryId>>,
    of_kind: HashMap<Kind, Vec<EntryId>>,
}

/// `mcp__SERVER__`, as the host spells it.
pub fn tool_prefix(server: &Entry) -> String {
    let name = (server.host.tool_name)(&server.full_name(), "x");
    // A host may add to the end of a name.
    name.rfind("__x").map_or(name.as_str(), |tool| &name[..tool + "__".len()]).into()
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `name` is this server's but for its form: letter case, punctuation or a plugin's prefix.
pub fn is_other_form(name: &str, server: &Entry) -> bool {
    let (folded, key) = (letters(name), letters(&server.name));
    match &server.origin.plugin {
        _ if key.is_empty() => false,
        Some(plugin) => {
            let own = letters(&plugin.name) + &key;
            folded == key || folded == own || folded.strip_prefix("plugin") == Some(&own)
        }
        None => folded == key || (name.starts_with("plugin") && name.ends_with(&format!("_{}", server.name))),
    }
}

impl<'s> Directory<'s> {
    pub fn new(setup: Setup<'s>) -> Self {
        Self { setup, names: OnceCell::new(), searches: Cell::new(0) }
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let (inventory, mut names) = (self.setup.inventory, Names::default());
            for (id, entry) in inventory.ids().zip(inventory.iter()) {
                if !matches!(entry.kind, Kind::Mcp | Kind::Skill | Kind::Plugin) {
                    continue;
                }
                names.of_kind.entry(entry.kind).or_default().push(id);
                names.exact.entry((entry.kind, entry.full_name().into())).or_default().push(id);
                if entry.kind == Kind::Mcp {
                    names.by_prefix.entry(tool_prefix(entry)).or_default().push(id);
                } else if entry.kind == Kind::Skill && entry.origin.plugin.is_some() {
                    names.exact.entry((entry.kind, entry.name.clone())).or_default().push(id);
                }
            }
            names
        })
    }

    pub fn follow(&self, holder: &Entry, reference: &mut Reference) {
        let Some(kind) = reference.wants.kind() else { return };
        let named = self.named(holder, reference, kind);
        let serves = |id: &EntryId| self.setup.inventory[*id].serves(holder);
        let is_built_in = |(own, names): &(Kind, &[&str])| *own == kind && names.contains(&reference.name());
        let is_usable = named.as_ref().is_some_and(serves);
        if !is_usable && self.setup.host.built_in.iter().any(is_built_in) {
            reference.found = Found::Supplied;
            return;
        }
        // A copy that is never read, such as one in `.mcp.json`, must not hide the plugin's server.
        let near = (!is_usable).then(|| self.near_miss(holder, reference, kind)).flatten();
        let near = near.filter(|id| named.is_none() || (serves(id) && self.is_sure(reference, *id)));
        if let Some(id) = near {
            (reference.found, reference.meant) = (Found::NearMiss(id), Some(self.spelling(reference, id)));
        } else if let Some(id) = named {
            reference.found = Found::Entry(id);
        } else if !sees_everything(self.setup.machine) {
            reference.found = Found::Elsewhere;
        }
    }

    fn is_sure(&self, reference: &Reference, id: EntryId) -> bool {
        let target = &self.setup.inventory[id];
        target.kind == Kind::Mcp && is_other_form(reference.name(), target)
    }

    /// Of several copies, the one that the holder gets, or else comes closest to getting.
    fn best(&self, holder: &Entry, ids: impl IntoIterator<Item = EntryId>) -> Option<EntryId> {
        ids.into_iter().min_by_key(|id| {
            let entry = &self.setup.inventory[*id];
            (
                !entry.serves(holder),
                !entry.shares_plugin_with(holder),
                entry.winner().is_some(),
                entry.status,
                *id,
            )
        })
    }

    fn named(&self, holder: &Entry, reference: &Reference, kind: Kind) -> Option<EntryId> {
        let (names, (server, tool)) = (self.names(), reference.server_and_tool());
        let exact = match reference.wants {
            Wants::ServerTool => {
                // A server's own part may end in `_`, or hold `__`.
                let written = &reference.written;
                let ends = (MCP_PREFIX.len()..=written.len().min(256)).filter_map(|end| written.get(..end));
                ends.filter(|start| start.ends_with("__")).find_map(|start| names.by_prefix.get(start))
            }
            _ => names.exact.get(&(kind, reference.written.clone())),
        };
        if exact.is_some() || reference.wants != Wants::ServerTool {
            return self.best(holder, exact.into_iter().flatten().copied());
        }
        let server = server.to_lowercase();
        let fits = |prefix: &str| match tool {
            None => prefix.starts_with(&reference.written),
            _ => prefix[MCP_PREFIX.len()..].to_lowercase().contains(&server),
        };
        let is_loose = tool.is_none() || (tool == Some("*") && holder.kind == Kind::Subagent);
        let servers = is_loose.then_some(&names.by_prefix).into_iter().flatten();
        self.best(holder, servers.filter(|(prefix, _)| fits(prefix)).flat_map(|(_, ids)| ids).copied())
    }

    fn search(&self, kind: Kind) -> impl Iterator<Item = EntryId> + Clone {
        let is_affordable = self.searches.replace(self.searches.get() + 1) < MOST_SEARCHES;
        self.names().of_kind.get(&kind).filter(|_| is_affordable).into_iter().flatten().copied()
    }

    fn near_miss(&self, holder: &Entry, reference: &Reference, kind: Kind) -> Option<EntryId> {
        let (inventory, name) = (self.setup.inventory, reference.name());
        let usable =
            self.search(kind).filter(|id| inventory[*id].serves(holder) || inventory[*id].should_check);
        let same_name = |id: &EntryId| {
            self.is_sure(reference, *id) || (kind == Kind::Plugin && inventory[*id].name == name)
        };
        self.best(holder, usable.clone().filter(same_name)).or_else(|| {
            let bare = name.rsplit(':').next().unwrap_or(name);
            let names = || usable.clone().map(|id| inventory[id].name.as_str());
            let is_slip = |other: &&str| kind != Kind::Mcp || suggest::is_one_slip(bare, other);
            let meant = names().find(|other| *other == bare);
            let meant = meant.or_else(|| suggest::nearest(bare, names()).into_iter().find(is_slip))?;
            self.best(holder, usable.clone().filter(|id| inventory[*id].name == meant))
        })
    }

    /// How `reference` would be written to lead to this entry.
    fn spelling(&self, reference: &Reference, id: EntryId) -> String {
        let target = &self.setup.inventory[id];
        match (reference.wants, reference.server_and_tool().1) {
            (Wants::ServerTool, Some(tool)) => tool_prefix(target) + tool,
            (Wants::ServerTool, None) => tool_prefix(target).trim_end_matches('_').into(),
            (Wants::Skill, _) if !reference.written.contains(':') => target.name.clone(),
            _ => target.full_name().into(),
        }
    }
}
