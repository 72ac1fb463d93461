//! The skills and the plugin's files that a skill, a command or a subagent names.

use super::{Holder, at, rewritten};
use crate::base::suggest;
use crate::model::{Found, Kind, Reference, Wants};
use crate::rules::{Draft, commands, messages, plugins, subagents};

pub fn check(holder: Holder<'_>) -> Vec<Draft<'_>> {
    holder.unmet(Wants::Skill).map(|skill| unknown_skill(holder, skill)).chain(plugin_file(holder)).collect()
}

fn unknown_skill<'s>(holder: Holder<'s>, reference: &'s Reference) -> Draft<'s> {
    let rule = match holder.entry.kind {
        Kind::Command => &commands::COMMAND_SKILL_UNKNOWN,
        _ => &subagents::SUBAGENT_SKILL_UNKNOWN,
    };
    let is_inactive = matches!(reference.found, Found::Entry(_));
    // A subagent's list only narrows what it sees, and may name skills of other projects.
    let is_spare = holder.entry.kind == Kind::Subagent && reference.found == Found::Nothing;
    at(rule, reference)
        .quoting("skill", &reference.written)
        .note_if(is_inactive, messages::in_fact(holder.problem(reference, Kind::Skill)))
        .hint(reference.shown_meant().as_deref().map(suggest::offer))
        .info_if(is_spare || holder.is_excused(reference))
}

/// One finding for the file, whose edit fixes every such path in it.
fn plugin_file(holder: Holder<'_>) -> Option<Draft<'_>> {
    let all = holder.references(Wants::PluginFile);
    let first = all.clone().next()?;
    let Found::File(path) = &first.found else { return None };
    let others = all.clone().count() - 1;
    let draft = at(&plugins::PLUGIN_VARIABLE_UNFILLED, first).path("path", path);
    // In a plugin for both hosts, either spelling of the skill's folder is wrong for one of them.
    let is_shared = holder.entry.origin.plugin.is_some() && first.written.contains("_SKILL_DIR");
    Some(rewritten(draft.info_if(is_shared).note_if(others > 0, messages::more_such_paths(others)), all))
}
