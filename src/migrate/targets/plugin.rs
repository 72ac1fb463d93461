//! The files of a plugin that need converting, as the user's own would.

use std::path::Path;

use serde_json::Value;

use super::Writer;
use crate::base::{PathExt, json};
use crate::fix::gate::{self, Risk};
use crate::migrate::item::{Content, Item, Plugin};
use crate::migrate::planned_write::Write;
use crate::migrate::sources::files;
use crate::migrate::sources::hooks::GUARD_EVENTS;
use crate::migrate::{Note, Reason};
use crate::model::Kind;

const HOOKS_FILE: &str = "hooks/hooks.json";

impl Writer<'_> {
    /// The whole folder, then each file that differs in the copy.
    pub(super) fn plugin_files(&mut self, plugin: &Plugin, folder: &Path) -> Result<Vec<Write>, Reason> {
        let mut writes = vec![Write::Folder { from: plugin.root.clone(), to: folder.into() }];
        for part in &plugin.parts {
            let inside = part.location.path.relative_to(&plugin.root);
            let text = self.part(part).map_err(|reason| Reason::InPart(inside.clone(), reason.into()))?;
            writes.extend(text.map(|text| Write::Text(folder.under(&inside), text)));
        }
        let hooks = self.usable_hooks(&plugin.root.under(HOOKS_FILE));
        writes.extend(hooks.map(|text| Write::Text(folder.under(HOOKS_FILE), text)));
        Ok(writes)
    }

    /// `None` leaves the file as it is, for the engine to judge.
    fn part(&mut self, part: &Item) -> Result<Option<String>, Reason> {
        let mut notes = part.notes.clone();
        let mut writer = Writer { name: &part.name, location: &part.location, notes: &mut notes, ..*self };
        let document = match &part.content {
            Ok(Content::Skill(skill)) => writer.skill_document(skill).ok(),
            Ok(Content::Command(command)) => writer.command_document(&command.prompt).ok(),
            Ok(Content::Subagent(subagent)) if writer.format().has_subagents => {
                Some(writer.subagent_document(subagent)?)
            }
            _ => None,
        };
        self.risks(notes.iter().filter_map(Note::risk).map(|risk| risk.in_part(&part.name)));
        Ok(document.map(|document| document.render()))
    }

    /// The file in the host's words, less the handlers that it cannot run as written. `None` if it needs no change.
    fn usable_hooks(&mut self, path: &Path) -> Option<String> {
        let source = files::source(self.target.machine, path).ok()?;
        let original: Value = serde_json::from_str(source.without_bom()).ok()?;
        let (mut file, mut lost) = (original.clone(), Vec::new());
        let events = file.get_mut("hooks")?.as_object_mut()?;
        for (event, groups) in events.iter_mut() {
            let Some(groups) = groups.as_array_mut() else { continue };
            groups.retain_mut(|group| {
                let Some(handlers) = group.get_mut("hooks").and_then(Value::as_array_mut) else {
                    return true;
                };
                handlers.retain_mut(|handler| {
                    let Err(label) = self.translate(event, handler) else { return true };
                    if GUARD_EVENTS.contains(&event.as_str()) {
                        self.risks([Risk::LostGuard(label.clone())]);
                    }
                    lost.push(label);
                    false
                });
                !handlers.is_empty()
            });
        }
        events.retain(|_, groups| groups.as_array().is_none_or(|groups| !groups.is_empty()));
        lost.dedup();
        if !lost.is_empty() {
            self.notes.push(Note::HooksLeft(lost));
        }
        (file != original).then(|| format!("{file:#}\n"))
    }

    /// Puts a handler in the host's words. Fails with its event, and the type or key that the host lacks.
    fn translate(&self, event: &str, handler: &mut Value) -> Result<(), String> {
        let lacks = |word: &str| Err(format!("{event} ({word})"));
        self.target.host.hooks.event(event).ok_or(event)?;
        if let Some(word) = handler["type"].as_str().filter(|word| !matches!(*word, "command" | "process")) {
            return lacks(word);
        }
        let node = json::parse(&handler.to_string()).root.ok_or(event)?;
        let own = (self.format().fail_closed)(self.target.host, event).filter(|_| handler["async"] != true);
        for member in node.members() {
            match (gate::in_key(Kind::Hook, member), own, handler.as_object_mut()) {
                (None, ..) => {}
                (Some(Risk::FailsOpen(written)), Some((key, value)), Some(keys)) => {
                    keys.shift_remove(&written);
                    keys.insert(key.into(), value.into());
                }
                _ => return lacks(&member.key),
            }
        }
        Ok(())
    }
}
