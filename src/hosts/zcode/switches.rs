//! Per-file on/off switches for skills and commands.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::config::{ConfigFile, Configs};
use crate::base::{Json, Member, PathExt, Text, edit, json, paths};
use crate::hosts::common::{self, skill_folders};
use crate::load::Reader;
use crate::load::home_paths::committed_home_path;
use crate::model::{EntryId, Inventory, Kind, Safety};
use crate::rules::differences::SWITCHES_MERGE;
use crate::rules::{config as rules, messages, releases};

struct Switch<'c> {
    file: &'c ConfigFile,
    section: &'static str,
    holder: &'c Json,
    member: &'c Member,
}

/// The entries that a key might mean, by each way of naming them.
#[derive(Default)]
struct Targets {
    by_path: HashMap<PathBuf, Vec<EntryId>>,
    by_real_path: HashMap<PathBuf, Vec<EntryId>>,
    by_name: HashMap<String, EntryId>,
}

/// Turns off those of `ids` that a switch names, and explains the switches that name none.
pub fn apply(reader: Reader, inventory: &mut Inventory, configs: &Configs, kind: Kind, ids: &[EntryId]) {
    let sections: &[&str] = if kind == Kind::Skill { &["skill", "skills"] } else { &["command"] };
    let mut switches = Vec::new();
    for (file, section) in configs.all().flat_map(|file| sections.iter().map(move |section| (file, *section)))
    {
        let Some(holder) = file.json.root.get(section) else { continue };
        switches.extend(holder.members().filter(|member| member.value.is_object()).map(|member| Switch {
            file,
            section,
            holder,
            member,
        }));
    }
    if switches.is_empty() {
        return;
    }
    let mut targets = Targets::default();
    for id in ids.iter().copied() {
        targets
            .by_real_path
            .entry(reader.machine.real_path(&inventory.path(id)).unwrap_or_default())
            .or_default()
            .push(id);
        targets.by_path.entry(inventory.path(id)).or_default().push(id);
        targets.by_name.entry(inventory[id].name.clone()).or_insert(id);
    }
    let (switches, rejected): (Vec<_>, Vec<_>) =
        switches.into_iter().partition(|switch| switch.file.is_valid());
    for Switch { file, member, .. } in
        rejected.iter().filter(|switch| switch.member.value.flag("enable") == Some(false))
    {
        let still_on = targets.by_path.get(&reader.machine.cwd.under(&member.key));
        inventory.blame(file.id, still_on.map_or(&[], Vec::as_slice));
    }
    // A later switch replaces an earlier one with exactly the same key.
    let read = switches.iter().enumerate().filter(|(_, switch)| switch.is_read());
    let last: HashMap<&str, usize> =
        read.map(|(index, switch)| (switch.member.key.as_str(), index)).collect();
    let has_switches = |file: &&ConfigFile| match kind {
        Kind::Skill => switches.iter().any(|switch| switch.file.id == file.id && switch.is_read()),
        _ => file.json.root.has("command"),
    };
    let last_file = configs.valid().rfind(has_switches);
    for (index, switch) in switches.iter().enumerate() {
        if !switch.is_read() || last.get(switch.member.key.as_str()) == Some(&index) {
            let later_file = last_file.filter(|file| file.id != switch.file.id);
            switch.apply(reader, inventory, kind, &targets, later_file);
        }
    }
}

impl Switch<'_> {
    fn is_read(&self) -> bool {
        self.section != "skills" || paths::looks_absolute(&self.member.key)
    }

    fn apply(
        &self,
        reader: Reader,
        inventory: &mut Inventory,
        kind: Kind,
        targets: &Targets,
        later_file: Option<&ConfigFile>,
    ) {
        let (machine, source) = (reader.machine, &self.file.json.source);
        let Member { key, key_span, value, .. } = self.member;
        let key_path = json::key_path(self.section, key);
        let path = machine.cwd.under(key);
        let through_link = machine.real_path(&path).and_then(|real| targets.by_real_path.get(&real));
        let matched = through_link
            .filter(|_| kind == Kind::Skill)
            .or(targets.by_path.get(&path))
            .filter(|_| self.is_read());
        let at =
            |rule: &'static crate::rules::Rule, span| rule.at(source, span).kind(kind).with("key", &key_path);
        let ineffective = |span, problem: Text| at(&rules::SWITCH_INEFFECTIVE, span).problem(problem);
        if let Some(misspelt) = value
            .member("enabled")
            .filter(|member| !value.has("enable") && member.value.bool() == Some(false))
        {
            let draft = ineffective(misspelt.key_span, messages::ENABLE_NOT_ENABLED);
            let draft = draft
                .about_all(matched.into_iter().flatten().copied())
                .patch(Safety::Unsafe, edit::rename(value, misspelt, "enable"));
            reader.report(draft);
            return;
        }
        if value.flag("enable") != Some(false) {
            if let Some(template) = value.member("template") {
                reader.report(
                    at(&rules::SWITCH_INEFFECTIVE, template.key_span)
                        .problem(messages::NO_COMMANDS_IN_CONFIG),
                );
            }
            return;
        }
        if let Some(draft) = committed_home_path(machine, source, *key_span, key) {
            reader.report(draft.kind(kind).with("key", &key_path));
        }
        if let Some(ids) = matched {
            if let Some(later) = later_file.filter(|_| reader.predates(&SWITCHES_MERGE, &source.path)) {
                let draft = at(&releases::SWITCHES_REPLACED, *key_span).depending_on(&SWITCHES_MERGE);
                let draft = draft.path("target", later.json.path()).related(later.json.path());
                return reader.muted_if(!inventory[ids[0]].is_active()).report(draft.about(ids[0]));
            }
            common::switch_off(reader, inventory, ids, source, *key_span, &key_path);
            if !paths::looks_absolute(key) {
                reader.report(at(&rules::SWITCH_RELATIVE, *key_span));
            }
            return;
        }
        let by_path = |path: &Path| {
            targets
                .by_path
                .get(path)
                .or(targets.by_path.get(&path.join(skill_folders::FILE)))
                .map(|ids| ids[0])
        };
        let named = targets.by_name.get(key.trim_start_matches('/')).copied();
        let (problem, meant) = if key.starts_with('~') {
            (messages::TILDE_NOT_EXPANDED, by_path(&machine.expand_home(&machine.cwd, key)))
        } else if named.is_some() || !key.contains(['/', '\\']) {
            (messages::SWITCH_NEEDS_PATH, named)
        } else if !self.is_read() {
            (messages::SWITCH_NEEDS_ABSOLUTE_PATH, by_path(&path))
        } else if machine.is_folder(&path) {
            (messages::SWITCH_NEEDS_FILE, by_path(&path))
        } else if let Some(ids) = through_link {
            (messages::SWITCH_NEEDS_LINK, Some(ids[0]))
        } else {
            // A file that exists may belong to another workspace.
            if machine.node(&path) == crate::base::machine::Node::Missing {
                // A relative key may be right for a session opened in another folder.
                let removal =
                    |_: &str| paths::looks_absolute(key).then(|| edit::remove(self.holder, self.member));
                let removal = self.file.json.when_sound(removal);
                reader.report(at(&rules::SWITCH_STALE, *key_span).patch(Safety::Unsafe, removal));
            }
            return;
        };
        // An absolute path would tie a shared file to one machine.
        let right_key =
            meant.filter(|_| self.file.is_user()).map(|id| inventory.path(id).to_string_lossy().into_owned());
        let patch = right_key.and_then(|right_key| edit::rename(self.holder, self.member, &right_key));
        reader.report(ineffective(*key_span, problem).about_all(meant).patch(Safety::Unsafe, patch));
    }
}
