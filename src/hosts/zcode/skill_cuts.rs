//! What to switch off or shorten so that the skill listing fits its budget, the least missed first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::config::Configs;
use super::previews;
use crate::base::{Machine, PathExt, js};
use crate::model::{Budget, Cut, CutReason, EntryId, Inventory, Kind, Loaded, Remedy, Scope, Status};

/// Room for the line of ZCode's built-in skill, which has no file to measure.
const HEADROOM: usize = 400;
/// A description of this length still says when to use the skill.
const SHORT_DESCRIPTION: usize = 120;
/// Rewriting more descriptions than this is no short list.
const MOST_REWRITES: usize = 10;
const MOST_LINK_HOPS: usize = 40;

struct ListedSkill {
    id: EntryId,
    real_path: PathBuf,
    length: usize,
}

struct CutPlanner<'p> {
    machine: &'p Machine,
    inventory: &'p Inventory,
    configs: &'p Configs,
    /// What is still listed, in order of precedence.
    listed: BTreeMap<EntryId, ListedSkill>,
    /// How many characters have yet to go.
    excess: usize,
    cuts: Vec<Cut>,
}

/// Identical copies are named even within the budget, since nothing is lost with them.
pub fn plan(
    machine: &Machine,
    inventory: &Inventory,
    configs: &Configs,
    skills: Vec<EntryId>,
    budget: Budget,
) -> Vec<Cut> {
    let measure = |id: EntryId| {
        let real_path = machine.real_path(&inventory.path(id)).unwrap_or_else(|| inventory.path(id));
        (id, ListedSkill { id, real_path, length: js::length(&previews::line(&inventory[id], true).0) + 1 })
    };
    let excess = if budget.is_passed() { budget.needed + HEADROOM - budget.limit } else { 0 };
    let listed = skills.into_iter().map(measure).collect();
    let mut planner = CutPlanner { machine, inventory, configs, listed, excess, cuts: Vec::new() };
    planner.cut_copies();
    planner.switch_off_longest(CutReason::Shadowed);
    planner.switch_off_longest(CutReason::Unused);
    if !planner.shorten() {
        planner.switch_off_plugins();
        if !planner.shorten() {
            planner.switch_off_longest(CutReason::Long);
        }
    }
    planner.cuts
}

impl CutPlanner<'_> {
    fn record(&mut self, entry: EntryId, reason: CutReason, action: Remedy, saves: usize) {
        self.excess = self.excess.saturating_sub(saves);
        self.cuts.push(Cut { entry, reason, action, saves });
    }

    fn unlist(&mut self, id: EntryId) -> usize {
        self.listed.remove(&id).map_or(0, |skill| skill.length)
    }

    /// In the file that has the last word on that key, or else the user's.
    fn switch(&self, keys: [&str; 3], named_by: usize) -> Remedy {
        let holder = self.configs.valid().rfind(|file| file.json.root.at(&keys[..named_by]).is_some());
        let file = holder.map_or(self.configs.user_path.as_path(), |file| file.json.path());
        Remedy::SwitchOff(file.into(), keys.map(String::from))
    }

    fn switch_off(&mut self, id: EntryId, reason: CutReason) {
        let action = self.switch(["skills", &self.inventory.path(id).to_string_lossy(), "enable"], 2);
        let saves = self.unlist(id);
        self.record(id, reason, action, saves);
    }

    fn cut_copies(&mut self) {
        let (machine, inventory) = (self.machine, self.inventory);
        let mut namesakes: BTreeMap<&str, Vec<EntryId>> = BTreeMap::new();
        self.listed.keys().for_each(|id| namesakes.entry(&inventory[*id].name).or_default().push(*id));
        let mut copies: BTreeMap<(&str, Vec<u8>), Vec<EntryId>> = BTreeMap::new();
        for id in namesakes.into_values().filter(|ids| ids.len() > 1).flatten() {
            let Ok(bytes) = machine.read(&inventory.path(id)) else { continue };
            copies.entry((&inventory[id].name, bytes)).or_default().push(id);
        }
        let mut links = Vec::new();
        for ids in copies.into_values() {
            let (twins, others): (Vec<_>, Vec<_>) =
                ids.iter().partition(|id| self.listed[*id].real_path == self.listed[&ids[0]].real_path);
            others.into_iter().for_each(|id| self.switch_off(id, CutReason::IdenticalCopy));
            // The others may lead through the most direct one.
            let Some(kept) = twins.iter().copied().min_by_key(|id| self.link_hops(*id)) else { continue };
            let spare = twins.into_iter().filter(|id| *id != kept);
            links.extend(spare.filter_map(|id| Some((id, self.spare_link(id, kept)?))));
        }
        for (id, link) in links {
            let saves = self.unlist(id);
            self.record(id, CutReason::IdenticalCopy, Remedy::RemoveLink(link), saves);
        }
    }

    /// Its file, its folder and its root.
    fn parts(&self, id: EntryId) -> Vec<PathBuf> {
        let (path, root) = (self.inventory.path(id), &self.inventory[id].origin.folder);
        path.ancestors().take_while(|part| part.starts_with(root)).map(Path::to_owned).collect()
    }

    /// Those within its root, then those of the folder above.
    fn link_hops(&self, id: EntryId) -> (usize, usize) {
        let next = |link: &PathBuf| Some(link.folder().under(link.read_link().ok()?));
        let hops = |part: PathBuf| std::iter::successors(next(&part), next).take(MOST_LINK_HOPS).count();
        (self.parts(id).into_iter().map(hops).sum(), hops(self.inventory[id].origin.folder.folder().into()))
    }

    /// The link that lists the file of `kept` a second time, as `id`.
    fn spare_link(&self, id: EntryId, kept: EntryId) -> Option<PathBuf> {
        let mut parts = self.parts(id);
        let root = parts.pop()?;
        let is_same_root = self.machine.same_file(&root, &self.inventory[kept].origin.folder);
        if is_same_root && *root != *self.inventory[kept].origin.folder {
            // A linked folder above the root is spare too, if it leads to nothing else.
            let above = root.folder().to_owned();
            let holds_no_more = self.machine.children(&above).len() == 1;
            parts = holds_no_more.then_some(above).into_iter().chain([root]).collect();
        }
        parts.into_iter().rfind(|part| self.machine.is_link(part))
    }

    /// Those that are called, and then the project's own, come last, as the likeliest to be wanted here.
    fn switch_off_longest(&mut self, reason: CutReason) {
        let inventory = self.inventory;
        // One switch turns a file off by every path to it.
        let mut files: BTreeMap<&Path, Vec<&ListedSkill>> = BTreeMap::new();
        self.listed.values().for_each(|skill| files.entry(&skill.real_path).or_default().push(skill));
        let has_reason = |skill: &&ListedSkill| match (reason, &inventory[skill.id]) {
            (CutReason::Shadowed, entry) => entry.status == Status::Shadowed,
            // A skill that the last session lacked has had no chance yet.
            (CutReason::Unused, entry) => entry.uses() == Some(0) && entry.loaded() != Some(Loaded::Missing),
            _ => true,
        };
        let mut files: Vec<_> = files.into_values().filter(|paths| paths.iter().all(has_reason)).collect();
        files.sort_by_key(|paths| {
            let length: usize = paths.iter().map(|skill| skill.length).sum();
            let entry = &inventory[paths[0].id];
            (entry.uses() > Some(0), entry.origin.scope == Scope::Workspace, Reverse(length))
        });
        let files: Vec<Vec<EntryId>> =
            files.iter().map(|paths| paths.iter().map(|skill| skill.id).collect()).collect();
        for ids in files {
            if self.excess > 0 {
                ids.into_iter().for_each(|id| self.switch_off(id, reason));
            }
        }
    }

    /// Plans to shorten a few descriptions, if that is enough.
    fn shorten(&mut self) -> bool {
        let saving = |skill: &ListedSkill| {
            let entry = &self.inventory[skill.id];
            let text = skill.length - 1 - js::length(&previews::line(entry, false).0) - ": ".len();
            // An update would undo an edit to a plugin's.
            entry.origin.plugin.is_none().then(|| (skill.id, text.saturating_sub(SHORT_DESCRIPTION)))
        };
        let mut savings: Vec<_> = self.listed.values().filter_map(saving).collect();
        savings.sort_by_key(|(_, saves)| Reverse(*saves));
        savings.truncate(MOST_REWRITES);
        let is_enough = savings.iter().map(|(_, saves)| saves).sum::<usize>() >= self.excess;
        for (id, saves) in savings {
            if is_enough && self.excess > 0 {
                self.record(id, CutReason::Long, Remedy::Shorten(SHORT_DESCRIPTION), saves);
            }
        }
        is_enough
    }

    /// Only a plugin that supplies nothing but skills, none known to be called, and not many more than have to go.
    fn switch_off_plugins(&mut self) {
        let inventory = self.inventory;
        let Some(host) = self.listed.keys().next().map(|id| inventory[*id].host) else { return };
        let active = inventory.ids().filter(|id| inventory[*id].host == host && inventory[*id].is_active());
        let mut plugins = Vec::new();
        for (id, plugin) in active.clone().filter_map(|id| Some((id, inventory[id].plugin()?))) {
            let is_its = |part: &EntryId| {
                inventory[*part].origin.plugin.as_ref().is_some_and(|own| own.id == plugin.id)
            };
            let is_more = |part: EntryId| {
                !matches!(inventory[part].kind, Kind::Skill | Kind::Plugin)
                    || inventory[part].uses() > Some(0)
            };
            if !active.clone().filter(is_its).any(is_more)
                && !self.machine.plugin_folders.contains(&plugin.root)
            {
                let skills: Vec<EntryId> = self.listed.keys().copied().filter(is_its).collect();
                plugins.push((
                    skills.iter().map(|id| self.listed[id].length).sum::<usize>(),
                    id,
                    plugin,
                    skills,
                ));
            }
        }
        plugins.sort_by_key(|(saves, ..)| Reverse(*saves));
        for (saves, id, plugin, skills) in plugins {
            if skills.len() > 1 && saves <= 2 * self.excess {
                skills.into_iter().for_each(|skill| _ = self.unlist(skill));
                let action = self.switch(["plugins", "enabledPlugins", &plugin.id], 3);
                self.record(id, CutReason::Long, action, saves);
            }
        }
    }
}
