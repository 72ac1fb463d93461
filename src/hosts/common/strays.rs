//! Files that sit where a host never looks.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::other_agents::{self, Own};
use crate::load::Reader;
use crate::model::{EntryId, Inventory, Kind, Origin};
use crate::rules::{Draft, Phrase, Rule, Value};

/// A host's way of listing one file.
pub type Loader<'l> = &'l dyn Fn(Reader, &mut Inventory, &Path, &Origin) -> Option<EntryId>;

pub struct Stray {
    pub path: PathBuf,
    pub origin: Origin,
    pub why: Why,
}

pub enum Why {
    /// Moving the first path, the file or its folder, to the second would fix it.
    Misplaced(&'static Rule, PathBuf, PathBuf),
    /// The same, in a place where people park things on purpose.
    Parked(&'static Rule, PathBuf),
    /// It belongs to another agent; the path is the host's own folder for such things.
    OtherAgent(PathBuf),
    /// It belongs to another agent, and the host has it as this file of another kind.
    Converted(PathBuf),
    /// A plugin's file, and the reason that it is not read.
    PluginPart(Phrase),
    Custom(Box<Draft<'static>>),
}

impl Stray {
    /// The same misplaced file, with a `reason` why the host does not look there.
    pub fn because(self, reason: impl Into<Value>, may_move: bool) -> Self {
        let Why::Misplaced(rule, from, target) = &self.why else { return self };
        let draft = rule.on(&self.path).belongs_at(from, target).note(reason);
        Self { why: Why::Custom(if may_move { draft } else { draft.without_edit() }.into()), ..self }
    }
}

/// Lists each stray as ignored, unless the host also reads it under some other path.
pub fn list(reader: Reader, inventory: &mut Inventory, kind: Kind, strays: Vec<Stray>, load: Loader) {
    if strays.is_empty() {
        return;
    }
    let machine = reader.machine;
    let listed =
        inventory.iter().filter(|entry| entry.kind == kind).filter_map(|entry| entry.path.as_deref());
    let mut seen_paths: HashSet<PathBuf> = listed.clone().map(Path::to_owned).collect();
    let read: HashSet<PathBuf> = listed.filter_map(|path| machine.real_path(path)).collect();
    let own = Own::of(inventory, kind);
    for Stray { path, origin, why } in strays {
        if machine.real_path(&path).is_some_and(|real| read.contains(&real))
            || !seen_paths.insert(path.clone())
        {
            continue;
        }
        let Some(id) = load(reader.muted(), inventory, &path, &origin) else { continue };
        if let Some(link) = reader.link_meant_for(kind, &path) {
            reader.muted().ignore(inventory, link.about(id));
            continue;
        }
        let draft = match why {
            Why::Misplaced(rule, from, target) => rule.on(&path).belongs_at(&from, &target),
            Why::Parked(rule, target) => rule.on(&path).path("target", &target).info_if(true),
            Why::OtherAgent(target) => {
                own.ignore(reader, inventory, &[id], &target);
                continue;
            }
            Why::Converted(copy) => {
                other_agents::ignore_original(reader, inventory, id, &copy);
                continue;
            }
            Why::PluginPart(problem) => {
                crate::rules::plugins::PLUGIN_PART_UNREAD.on(&path).with("problem", problem)
            }
            Why::Custom(draft) => *draft,
        };
        reader.muted_if(origin.quiet).ignore(inventory, draft.about(id));
    }
}
