//! The `.zcode` and `.agents` folders that skills and commands are read from, and who outranks whom.

use std::path::{Path, PathBuf};

use crate::base::{Machine, PathExt, threads};
use crate::load::Reader;
use crate::model::{EntryId, Inventory, Origin, Policy, Scope};
use crate::rules::{Rule, messages};

/// Home, then the working folder and its parents.
pub fn bases(machine: &Machine) -> Vec<(Scope, &Path)> {
    let home = machine.reads_user().then_some((Scope::User, machine.home.as_path()));
    home.into_iter().chain(machine.levels().into_iter().map(|level| (Scope::Workspace, level))).collect()
}

/// The standard roots called `name`, highest first.
pub fn standard(machine: &Machine, name: &str) -> Vec<Origin> {
    let pair = |(scope, base): (Scope, &Path)| {
        [".zcode", ".agents"].map(|folder| Origin::new(scope, &base.join(folder).join(name)))
    };
    bases(machine).into_iter().flat_map(pair).collect()
}

/// Folders that people take for a root called `name`, each with the root that they meant.
pub fn near_misses(machine: &Machine, name: &str) -> Vec<(PathBuf, Origin)> {
    let mut found = Vec::new();
    for origin in standard(machine, name) {
        let holder = origin.folder.folder();
        let is_near = |other: &str| crate::base::syntax::suggest::near_miss(other, [name]).is_some();
        let beside =
            machine.children(holder).into_iter().filter(|child| is_near(&child.name)).map(|child| child.path);
        let in_cli = (holder.name() == ".zcode").then(|| holder.join("cli").join(name));
        found.extend(beside.chain(in_cli).map(|wrong| (wrong, origin.clone())));
    }
    found
}

/// Shadows every later copy of a name.
pub fn resolve(reader: Reader, inventory: &mut Inventory, candidates: &[EntryId], rule: &'static Rule) {
    let (machine, shadowings) = (reader.machine, inventory.contest(candidates, Policy::FirstWins));
    let are_copies = threads::map(&shadowings, |it| {
        machine.same_bytes(&inventory.path(it.loser), &inventory.path(it.winner))
    });
    for (shadowing, is_copy) in shadowings.into_iter().zip(are_copies) {
        let (loser, winner) = (&inventory[shadowing.loser].origin, &inventory[shadowing.winner].origin);
        let (loser_holder, winner_holder) = (loser.folder.folder(), winner.folder.folder());
        let agents_loses = loser_holder.name() == ".agents" && winner_holder.name() == ".zcode";
        let is_beside = agents_loses && loser_holder.folder() == winner_holder.folder();
        let is_deeper = [loser.scope, winner.scope] == [Scope::Workspace; 2]
            && loser_holder.folder() != winner_holder.folder();
        let is_plugins = loser.plugin.is_some()
            && loser.plugin.as_ref().map(|plugin| &plugin.id)
                != winner.plugin.as_ref().map(|plugin| &plugin.id);
        let deliberate = is_beside || is_deeper || is_plugins || loser.quiet;
        let guide_differs = is_deeper && winner_holder.name() == ".agents" && loser_holder.name() == ".zcode";
        let draft = rule
            .about(inventory, shadowing.loser)
            .info_if(deliberate || is_copy)
            .note_if(guide_differs, messages::GUIDE_ON_ROOT_ORDER);
        reader.shadow(inventory, shadowing, draft);
    }
}
