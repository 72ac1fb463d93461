//! A plugin's hooks, which are laid out and judged more leniently than a config file's.

use std::path::{Path, PathBuf};

use super::{PathKind, ZcodePlugin};
use crate::base::syntax::schema::Problem;
use crate::base::{Json, Member, PathExt, Shape, edit, json, switches};
use crate::hosts::common::{handlers, violations};
use crate::hosts::zcode::config_schema::PLUGIN_GROUP;
use crate::hosts::zcode::hook_dialect::DIALECT;
use crate::hosts::zcode::hook_handler::{self, Limits};
use crate::load::{JsonFile, Reader};
use crate::model::{EntryId, Inventory, Kind, Origin, Safety, Severity};
use crate::rules::{hooks as rules, messages};

const DEFAULT_FILE: &str = "hooks/hooks.json";
const FILE_LAYOUT: &str = r#"{"hooks": {"Stop": […]}}"#;
const INLINE_LAYOUT: &str = r#""hooks": {"Stop": […]}"#;

/// Lists a plugin's hooks. True if it is active and has a valid group, which wakes the user's hooks.
pub fn load(reader: Reader, inventory: &mut Inventory, plugin: &ZcodePlugin, limits: Limits) -> bool {
    let mut loader =
        HookLoader { limits, is_generated: plugin.is_generated, has_valid_group: false, read: Vec::new() };
    loader.file(reader, inventory, &plugin.root().under(DEFAULT_FILE), &plugin.origin);
    for node in plugin.declared("hooks") {
        if node.is_object() {
            reader.look_in(Kind::Hook, plugin.origin.scope, plugin.manifest.path());
            loader.events(reader, inventory, &plugin.manifest, node, &plugin.origin, INLINE_LAYOUT);
        } else if let Some(path) = plugin.resolve(reader, "hooks", node, PathKind::File) {
            loader.file(reader, inventory, &path, &plugin.origin);
        }
    }
    for (path, draft) in plugin.near_misses(reader, DEFAULT_FILE, &["hooks.json"], &loader.read) {
        let unread = reader.peek_json(&path).map(|file| {
            let found = handlers::in_any_layout(&file.root);
            handlers::list_unread(reader, inventory, &file, &found, &plugin.origin)
        });
        reader.ignore(inventory, draft.kind(Kind::Hook).about_all(unread.unwrap_or_default()));
    }
    loader.has_valid_group
}

struct HookLoader {
    limits: Limits,
    /// Its folder may be that of other entries of the catalogue, whose files are listed once.
    is_generated: bool,
    has_valid_group: bool,
    read: Vec<PathBuf>,
}

impl HookLoader {
    fn file(&mut self, reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin) {
        if !reader.machine.is_taken(path)
            || (self.is_generated && reader.has_looked_in(Kind::Hook, path))
            || self.read.iter().any(|earlier| reader.machine.same_file(earlier, path))
        {
            return;
        }
        self.read.push(path.to_owned());
        reader.look_in(Kind::Hook, origin.scope, path);
        reader.with_json(Kind::Hook, path, |file, mut faults| {
            let wrapped = file.root.get("hooks").filter(|hooks| hooks.is_object());
            if wrapped.is_none() && file.has_root() {
                let first = file.root.members().find(|member| handlers::is_event_like(member));
                let draft = rules::HOOK_NESTING_WRONG
                    .at(&file.source, first.map_or(file.root.span, |member| member.key_span));
                let problem = messages::NO_HOOKS_OBJECT;
                let draft = draft
                    .with("key", first.map_or("…", |member| &member.key))
                    .problem(problem)
                    .with("shape", FILE_LAYOUT);
                let patch =
                    file.when_sound(|text| edit::nest(text, &file.root, "hooks", handlers::is_event_like));
                faults.push(draft.patch(Safety::Safe, patch));
            }
            let origin = reader.rejected_file(inventory, Kind::Hook, origin, faults);
            match wrapped {
                Some(events) => {
                    let ids = self.events(reader, inventory, file, events, &origin, FILE_LAYOUT);
                    let to_stop = rules::SWITCH_EACH_HANDLER;
                    hook_handler::report_file_switches(reader, inventory, file, &ids, to_stop);
                }
                None => {
                    let found = handlers::in_any_layout(&file.root);
                    handlers::list_unread(reader, inventory, file, &found, &origin);
                }
            }
            reader.report_each(Kind::Hook, file.duplicate_keys());
        });
    }

    fn events(
        &mut self,
        reader: Reader,
        inventory: &mut Inventory,
        file: &JsonFile,
        events: &Json,
        origin: &Origin,
        layout: &str,
    ) -> Vec<EntryId> {
        let mut ids = Vec::new();
        for member in events.members() {
            if DIALECT.event(&member.key).is_some() {
                ids.extend(self.event(reader, inventory, file, events, member, origin));
                continue;
            }
            let is_level = matches!(member.key.as_str(), "events" | "hooks") && member.value.is_object();
            let (draft, found) = if is_level {
                (
                    handlers::extra_level(file, events, member, "hooks", layout).severity(Severity::Warning),
                    handlers::in_any_layout(&member.value),
                )
            } else {
                let found = handlers::under(member, "hooks");
                match switches::is_parked(&member.key) && !found.is_empty() {
                    true => (handlers::parked_event(file, member, "hooks"), found),
                    false => (handlers::unknown_event(file, &DIALECT, events, member, "hooks"), found),
                }
            };
            let unread = handlers::list_unread(reader, inventory, file, &found, origin);
            // A note or a switch among the events loses nothing.
            let loses_nothing =
                found.is_empty() && member.value.bool() != Some(false) && !switches::is_off(member);
            reader.reject(inventory, draft.about_all(unread).info_if(loses_nothing));
        }
        ids
    }

    fn event(
        &mut self,
        reader: Reader,
        inventory: &mut Inventory,
        file: &JsonFile,
        events: &Json,
        event: &Member,
        origin: &Origin,
    ) -> Vec<EntryId> {
        let path = json::key_path("hooks", &event.key);
        let found = handlers::under(event, "hooks");
        let ids: Vec<EntryId> = found
            .iter()
            .map(|handler| hook_handler::add(reader, inventory, file, handler, origin, self.limits))
            .collect();
        for violation in Shape::List(&Shape::Any).check_member(file.text(), events, event, &path) {
            let draft =
                violations::explain(&rules::HOOK_INVALID, file, &violation).about_all(ids.iter().copied());
            reader.reject(inventory, draft);
        }
        for (index, group) in event.value.items().unwrap_or_default().iter().enumerate() {
            let mut faults = PLUGIN_GROUP.check(file.text(), group, &format!("{path}[{index}]"));
            faults.retain(|violation| hook_handler::is_validated(reader, file, violation));
            self.has_valid_group |= faults.is_empty() && origin.blocker.is_none();
            let members = &ids[found.partition_point(|handler| handler.group_index < index)
                ..found.partition_point(|handler| handler.group_index <= index)];
            for violation in faults {
                let draft = violations::explain(&rules::HOOK_INVALID, file, &violation);
                let lacks_group = matches!(violation.problem, Problem::MissingKey { key: "hooks", .. })
                    && group.has("command");
                let draft = if lacks_group { handlers::offer_group(draft, file, group) } else { draft };
                let note = messages::GROUP_GOES_TOO;
                let draft = draft.note_if(members.len() > 1, note).about_all(members.iter().copied());
                reader.reject(inventory, draft);
            }
        }
        for (handler, id) in found.iter().zip(&ids) {
            hook_handler::apply_own_switch(reader, inventory, file, handler, *id);
        }
        for (handler, first) in found.iter().zip(0..).filter(|(handler, _)| handler.index == 0) {
            let group = found[first..]
                .iter()
                .zip(&ids[first..])
                .take_while(|(other, _)| other.group_index == handler.group_index);
            if let Some(running) = group.map(|(_, id)| *id).find(|id| inventory[*id].should_check) {
                reader.report_all(running, handler.unheeded_in_group(file, rules::SWITCH_EACH_HANDLER));
            }
        }
        ids
    }
}
