//! The files of a plugin that need converting, as the user's own would.

use std::path::Path;

use serde_json::Value;

use super::Writer;
use crate::base::{PathExt, json, switches};
use crate::migrate::item::{Content, Item, Plugin};
use crate::migrate::planned_write::Write;
use crate::migrate::{Note, Reason};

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
            Ok(Content::Skill(skill)) => {
                let is_widened = skill.is_manual && !writer.format().has_manual_skills;
                writer.notes.extend(is_widened.then(|| Note::Widened("disable-model-invocation".into())));
                writer.skill_document(skill).ok()
            }
            Ok(Content::Command(command)) => writer.command_document(&command.prompt).ok(),
            Ok(Content::Subagent(subagent)) if writer.format().has_subagents => {
                Some(writer.subagent_document(subagent)?)
            }
            _ => None,
        };
        self.notes.extend(notes.into_iter().filter_map(|note| match note {
            Note::Widened(limit) => Some(Note::Widened(format!("{limit} ({})", part.name))),
            _ => None,
        }));
        Ok(document.map(|document| document.render()))
    }

    /// The file less the handlers that the host cannot run as written. `None` if it can run them all.
    fn usable_hooks(&mut self, path: &Path) -> Option<String> {
        let bytes = self.target.machine.read(path).ok()?;
        let mut file: Value = serde_json::from_slice(&bytes).ok()?;
        let (events, mut lost) = (file.get_mut("hooks")?.as_object_mut()?, Vec::new());
        for (event, groups) in events.iter_mut() {
            let is_known = self.target.host.hooks.event(event).is_some();
            let Some(groups) = groups.as_array_mut() else { continue };
            groups.retain_mut(|group| {
                let Some(handlers) = group.get_mut("hooks").and_then(Value::as_array_mut) else {
                    return true;
                };
                let unusable = handlers.extract_if(.., |handler| !is_known || skip_reason(handler).is_some());
                lost.extend(
                    unusable
                        .map(|it| skip_reason(&it).map_or(event.clone(), |key| format!("{event} ({key})"))),
                );
                !handlers.is_empty()
            });
        }
        events.retain(|_, groups| groups.as_array().is_none_or(|groups| !groups.is_empty()));
        lost.dedup();
        (!lost.is_empty()).then(|| {
            self.notes.push(Note::HooksLeft(lost));
            format!("{file:#}\n")
        })
    }
}

/// A handler's foreign type, or the key that narrows it.
fn skip_reason(handler: &Value) -> Option<String> {
    let foreign_type = handler["type"].as_str().filter(|word| !matches!(*word, "command" | "process"));
    foreign_type
        .map(String::from)
        .or_else(|| switches::disabling_key(&json::parse(&handler.to_string()).root?))
}
