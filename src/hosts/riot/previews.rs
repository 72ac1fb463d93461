//! What Riot gives the model.

use super::frontmatter::{self, LONGEST_TEXT};
use super::imports::{self, Piece};
use super::skills::LISTED_LENGTH;
use super::{memory, plugins};
use crate::base::{Fences, Machine, PathExt, prompt, template};
use crate::hosts::Preview;
use crate::load::{Journal, Reader};
use crate::model::{Budget, Details, Entry, EntryId, Inventory, Kind, Load, Profile, Size, Unit};
use crate::rules::messages;

fn split_at_character(text: &str, count: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(count).map_or(text.len(), |(at, _)| at))
}

/// The line of a skill that the model may call, and the part of its description that is cut off.
pub fn line(skill: &Entry) -> Option<(String, &str)> {
    let Details::Skill { description, for_model: true, .. } = &skill.details else { return None };
    let (kept, lost) = split_at_character(description, LISTED_LENGTH);
    Some((format!("- {}: {kept}", skill.full_name()), lost))
}

pub fn listing(_: &Machine, entries: &[&Entry]) -> Preview {
    let (mut preview, mut used) = (Preview::default(), 0);
    for (line, lost) in entries.iter().filter(|entry| entry.is_active()).filter_map(|skill| line(skill)) {
        used += line.chars().count();
        preview.text(&line);
        preview.cut_description(LISTED_LENGTH, lost);
    }
    preview.remark(messages::listing_without_budget(used));
    preview
}

pub fn prompt(machine: &Machine, command: &Entry, typed: &str) -> Preview {
    let mut preview = Preview::default();
    if matches!(command.details, Details::Skill { for_model: true, .. }) {
        preview.remark(messages::SKILL_NOT_EXPANDED);
        return preview;
    }
    let Some(source) = preview.open(machine, command.path.as_deref()) else { return preview };
    let (body, lost) =
        split_at_character(frontmatter::body(&source.text, Fences::prefixes(&source.text)), LONGEST_TEXT);
    let mut variables = command.origin.plugin.as_deref().map(plugins::variables).unwrap_or_default();
    if command.kind == Kind::Skill {
        variables.push(("SKILL_DIR", source.path.folder().to_string_lossy().into()));
    }
    preview.text(&template::expand(&fill(body, typed.trim()), |name| {
        variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone())
    }));
    if !lost.is_empty() {
        preview.remark(messages::cut_at_characters(LONGEST_TEXT));
    }
    preview
}

fn fill(body: &str, typed: &str) -> String {
    let words = prompt::split_arguments(typed, false);
    let mut parts = body.split('$');
    let (mut filled, mut is_used) = (parts.next().unwrap_or_default().to_owned(), false);
    for part in parts {
        let position = part.chars().next().and_then(|c| c.to_digit(10)).filter(|digit| *digit > 0);
        let by_position =
            position.map(|digit| [words.get(digit as usize - 1).map_or("", String::as_str), &part[1..]]);
        let replaced = part.strip_prefix("ARGUMENTS").map(|rest| [typed, rest]).or(by_position);
        is_used |= replaced.is_some();
        filled.extend(replaced.unwrap_or(["$", part]));
    }
    if is_used || typed.is_empty() { filled } else { format!("{filled}\n\nARGUMENTS: {typed}") }
}

pub fn instructions(machine: &Machine, file: &Entry) -> Preview {
    let mut preview = Preview::default();
    let Some(source) = preview.open(machine, file.path.as_deref()) else { return preview };
    if memory::is_index(file) {
        preview.text(&memory::lines(&source.masked_text()).collect::<Vec<_>>().join("\n"));
        return preview;
    }
    let expansion = imports::expand(Reader::new(machine, file.host, &Journal::default()), &source, None);
    for piece in &expansion.pieces {
        match piece {
            Piece::Lines(lines) => preview.text(lines.trim_end()),
            Piece::Start(path) => preview.remark(messages::import_starts(machine.show(path))),
            Piece::End(path) => preview.remark(messages::import_ends(machine.show(path))),
            Piece::Withheld => preview.withhold(),
        }
    }
    if let Some(lost) = expansion.length.checked_sub(LONGEST_TEXT).filter(|lost| *lost > 0) {
        preview.remark(messages::characters_lost(LONGEST_TEXT, lost));
    }
    preview
}

/// How much Riot puts in front of the model before the first prompt.
pub fn loads(machine: &Machine, host: &'static Profile, inventory: &Inventory) -> Vec<Load> {
    let active = inventory.ids().filter(|id| inventory[*id].host == host && inventory[*id].is_active());
    let share = |id: EntryId| Some((id, Size::of(&(line(&inventory[id])?.0 + "\n"))));
    let listing = Load::new(Kind::Skill, active.clone().filter_map(share).collect());
    active
        .filter_map(|id| instructions_load(machine, inventory, id))
        .chain(super::records::memory(machine))
        .chain([listing])
        .collect()
}

fn instructions_load(machine: &Machine, inventory: &Inventory, id: EntryId) -> Option<Load> {
    let Details::Instructions { order: Some(_), .. } = inventory[id].details else { return None };
    let path = inventory.path(id);
    let source = machine.source(&path)?;
    if memory::is_index(&inventory[id]) {
        let size = memory::lines(&source.text).map(|line| Size::of(&format!("{line}\n"))).sum();
        return Some(Load::new(Kind::Instructions, vec![(id, size)]));
    }
    let expansion =
        imports::expand(Reader::new(machine, inventory[id].host, &Journal::default()), &source, None);
    let shown = expansion.pieces.iter().map(|piece| match piece {
        Piece::Lines(lines) => Size::of(lines),
        _ => Size::default(),
    });
    let size = shown.sum::<Size>().with_length(expansion.length.min(LONGEST_TEXT));
    let budget = Budget { limit: LONGEST_TEXT, needed: expansion.length, unit: Unit::Characters };
    Some(Load::of_instructions(id, size, budget))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_digit_counts_as_a_position() {
        assert_eq!(fill("$10 $0 ${ARGUMENTS} [$3] $ARGUMENTS", "'a b' c"), "a b0 $0 ${ARGUMENTS} [] 'a b' c");
        assert_eq!(fill("Go.", "now"), "Go.\n\nARGUMENTS: now");
    }
}
