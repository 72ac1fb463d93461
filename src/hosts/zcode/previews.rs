//! What ZCode gives the model.

use super::config::{self, Configs};
use super::instructions::LONGEST_BYTES;
use super::skill_file::{self, LISTED_LENGTH, LONGEST_FILE_BYTES};
use super::{command_file, hook_handler};
use crate::base::{Fences, Frontmatter, Machine, PathExt, js, lang, prompt, template, threads};
use crate::hosts::Preview;
use crate::load::{Journal, Reader};
use crate::model::{Details, Entry, Inventory, Kind, Status};
use crate::rules::{differences, messages};

const DEFAULT_BUDGET: f64 = 20_000.0;
pub const HEADING_LENGTH: usize = 65;

pub fn budget(configs: &Configs) -> f64 {
    configs
        .setting(&["skills", "metadataBudget"])
        .and_then(|budget| budget.number())
        .unwrap_or(DEFAULT_BUDGET)
}

/// Shadowed skills stay in the listing.
pub fn is_listed(entry: &Entry) -> bool {
    entry.kind == Kind::Skill
        && matches!(entry.status, Status::Active | Status::Shadowed)
        && entry.origin.blocker.is_none()
}

/// A skill's line, and the part of its text that is cut off.
pub fn line(skill: &Entry, with_text: bool) -> (String, String) {
    let text = match &skill.details {
        Details::Skill { description, when_to_use, .. } if with_text => {
            skill_file::listed_text(description, when_to_use.as_deref())
        }
        _ => String::new(),
    };
    let kept = if js::length(&text) > LISTED_LENGTH { js::prefix(&text, LISTED_LENGTH - 1) } else { &text };
    let (colon, dots) = (if with_text { ": " } else { "" }, if kept.len() < text.len() { "..." } else { "" });
    let plugin = skill.origin.plugin.as_ref();
    let alias = plugin.map(|_| format!(" (also loadable as {})", skill.name)).unwrap_or_default();
    let path = skill.path.as_deref().map(PathExt::text).unwrap_or_default();
    let line = ["- ", &skill.full_name(), colon, kept, dots, &alias, " (file: ", &path, ")"].concat();
    (line, text[kept.len()..].into())
}

pub fn listing_length(skills: &[&Entry]) -> usize {
    let lengths = threads::map(skills, |skill| js::length(&line(skill, true).0) + 1);
    HEADING_LENGTH + lengths.iter().sum::<usize>().saturating_sub(1)
}

pub fn listing(machine: &Machine, entries: &[&Entry]) -> Preview {
    let mut skills: Vec<&Entry> = entries.iter().copied().filter(|entry| is_listed(entry)).collect();
    skills.sort_by(|a, b| js::by_locale(&a.full_name(), &b.full_name()));
    let configs =
        config::load(Reader::new(machine, &super::NEWEST, &Journal::default()), &mut Inventory::default());
    let (used, budget) = (listing_length(&skills), budget(&configs));
    let fits = used as f64 <= budget;
    let mut preview = Preview::default();
    for skill in &skills {
        let (line, lost) = line(skill, fits);
        preview.text(&line);
        preview.cut_description(LISTED_LENGTH, &lost);
        if skill.status == Status::Shadowed {
            preview.remark(messages::LISTED_THOUGH_SHADOWED);
        }
    }
    let share = (used as f64 / budget * 100.0).ceil();
    preview.remark(messages::budget_used(used, budget, share));
    if !fits {
        preview.remark(messages::OVER_BUDGET);
    }
    preview
}

fn words(typed: &str) -> Vec<String> {
    prompt::split_arguments(typed, true).into_iter().filter(|word| !word.is_empty()).collect()
}

pub fn prompt(machine: &Machine, command: &Entry, typed: &str) -> Preview {
    let mut preview = Preview::default();
    let Some(source) = preview.open(machine, command.path.as_deref()) else { return preview };
    let text = &source.text[..source.text.floor_char_boundary(LONGEST_FILE_BYTES)];
    let fences = Fences::whole_lines(text);
    let skills: Vec<_> = Frontmatter::read(text, fences, js::is_space)
        .get("skills")
        .into_iter()
        .flat_map(command_file::list)
        .collect();
    if !skills.is_empty() {
        let skills = lang::list(&skills, skills.len());
        preview.remark(messages::loads_skills_first(skills));
    }
    let (body, typed) = (js::trim(&text[fences.body_start()..]), js::trim(typed));
    let mut arguments = Arguments { typed, words: words(typed), are_used: false };
    if prompt::glued_step(body).is_some() && command.host.predates(&differences::SHELL_STEP_START) {
        preview.remark(messages::TEXT_TAKEN_FOR_STEP);
    }
    let mut at = 0;
    for step in prompt::shell_steps(body) {
        preview.text(&arguments.fill(&body[at..step.span.start]));
        at = step.span.end;
        match command_file::unfillable_variable(step.command, command.origin.plugin.is_some()) {
            _ if command.host.predates(&differences::SHELL_STEPS) => preview.remark(messages::STEP_REFUSED),
            Some(name) => preview.remark(messages::step_not_run(name)),
            None => {
                preview.remark(messages::STEP_STARTS);
                let line = with_plugin_variables(machine, command, js::trim(step.command));
                preview.text(&arguments.fill(&line));
                preview.remark(messages::STEP_ENDS);
            }
        }
    }
    let rest = arguments.fill(&body[at..]);
    preview.text(&if arguments.are_used || typed.is_empty() {
        rest
    } else {
        format!("{rest}\n\nUser arguments:\n{typed}")
    });
    if text.len() < source.text.len() {
        preview.remark(messages::cut_at_bytes(LONGEST_FILE_BYTES));
    }
    preview
}

fn with_plugin_variables(machine: &Machine, command: &Entry, step: &str) -> String {
    let Some(plugin) = command.origin.plugin.as_deref() else { return step.into() };
    let mut values = hook_handler::variables(&machine.cwd, Some(plugin));
    values.retain(|(name, _)| name.contains("_PLUGIN_"));
    values.extend([("ZCODE_PLUGIN_ID", plugin.id.clone()), ("ZCODE_PLUGIN_NAME", plugin.name.clone())]);
    let value_of = |name: &str| {
        values.iter().find(|(known, _)| *known == name).map(|(_, value)| value.replace('\\', "/"))
    };
    let braced = template::expand(step, value_of);
    values.iter().fold(braced, |text, (name, _)| {
        text.replace(&format!("${name}"), &value_of(name).unwrap_or_default())
    })
}

struct Arguments<'t> {
    typed: &'t str,
    words: Vec<String>,
    are_used: bool,
}

impl Arguments<'_> {
    fn fill(&mut self, text: &str) -> String {
        self.are_used |= text.contains("$ARGUMENTS");
        // JavaScript reads `$$` in a replacement as one `$`.
        let text = text.replace("$ARGUMENTS", &self.typed.replace("$$", "$"));
        let word_at = |span: crate::base::syntax::Span| {
            let index =
                span.of(&text)[1..].parse::<usize>().ok().and_then(|position| position.checked_sub(1));
            (span, index.and_then(|index| self.words.get(index)).cloned().unwrap_or_default())
        };
        let patch = crate::base::syntax::Patch {
            edits: prompt::positions(&text).map(word_at).collect(),
            claim: Default::default(),
        };
        self.are_used |= !patch.edits.is_empty();
        patch.apply(&text)
    }
}

pub fn instructions(machine: &Machine, file: &Entry) -> Preview {
    let mut preview = Preview::default();
    let Some(source) = preview.open(machine, file.path.as_deref()) else { return preview };
    let kept = source.text.floor_char_boundary(LONGEST_BYTES);
    preview.text(js::trim(&source.text[..kept]));
    if kept < source.text.len() {
        let lost = source.text.len() - kept;
        preview.remark(messages::bytes_lost(LONGEST_BYTES, lost));
    }
    preview
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_fill_as_zcode_fills_them() {
        let typed = r#""a b" $2 $$"#;
        let mut arguments = Arguments { typed, words: words(typed), are_used: false };
        assert_eq!(
            arguments.fill("[$1] [$0] [$500] ${1} $ARGUMENTS[0]"),
            r#"[a b] [] [] ${1} "a b" $2 $[0]"#
        );
    }
}
