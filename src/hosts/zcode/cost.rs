//! How much ZCode puts in front of the model before the first prompt.

use super::config::{self, Configs};
use super::instructions::LONGEST_BYTES;
use super::previews::{self, HEADING_LENGTH};
use super::{memory, skill_cuts};
use crate::base::{Machine, js};
use crate::load::{Journal, Reader};
use crate::model::{Budget, Details, EntryId, Inventory, Kind, Load, Profile, Size, Unit};

pub fn loads(machine: &Machine, host: &'static Profile, inventory: &Inventory) -> Vec<Load> {
    let ids = inventory.ids().filter(|id| inventory[*id].host == host);
    let active = ids.clone().filter(|id| inventory[*id].is_active());
    let subagent = |id: EntryId| match (&inventory[id].details, inventory[id].kind) {
        (Details::Described(description), Kind::Subagent) => {
            Some((id, Size::of(&format!("- {}: {description}\n", inventory[id].full_name()))))
        }
        _ => None,
    };
    let skills = ids.filter(|id| previews::is_listed(&inventory[*id])).collect();
    let subagents = Load::new(Kind::Subagent, active.clone().filter_map(subagent).collect());
    let files = active.filter_map(|id| instructions(machine, inventory, id));
    let configs = config::load(Reader::new(machine, host, &Journal::default()), &mut Inventory::default());
    let files = files.chain(memory::load(machine, host, &configs));
    files.chain([listing(machine, &configs, inventory, skills), subagents]).collect()
}

fn instructions(machine: &Machine, inventory: &Inventory, id: EntryId) -> Option<Load> {
    let Details::Instructions { order: Some(_), .. } = inventory[id].details else { return None };
    let bytes = machine.read(&inventory.path(id)).ok()?;
    let kept = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_BYTES)]);
    let budget = Budget { limit: LONGEST_BYTES, needed: bytes.len(), unit: Unit::Bytes };
    Some(Load::of_instructions(id, Size::of(js::trim(&kept)), budget))
}

fn listing(machine: &Machine, configs: &Configs, inventory: &Inventory, skills: Vec<EntryId>) -> Load {
    let needed = previews::listing_length(&Vec::from_iter(skills.iter().map(|id| &inventory[*id])));
    let budget = Budget { limit: previews::budget(configs) as usize, needed, unit: Unit::Characters };
    let share =
        |id: &EntryId| (*id, Size::of(&(previews::line(&inventory[*id], !budget.is_passed()).0 + "\n")));
    let load = Load::new(Kind::Skill, skills.iter().map(share).collect());
    Load {
        // The last line has no line end.
        size: load.size.with_length(load.size.characters + HEADING_LENGTH - 1),
        budget: Some(budget),
        cuts: skill_cuts::plan(machine, inventory, configs, skills, budget),
        setting: Some((configs.user_path.clone(), "skills.metadataBudget")),
        ..load
    }
}
