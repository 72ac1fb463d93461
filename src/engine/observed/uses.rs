//! Which entry each recorded call was a call of.

use std::collections::HashMap;

use jiff::Timestamp;

use super::Scene;
use crate::model::{Details, Entry, EntryId, Kind};
use crate::records::Call;

#[derive(Default)]
pub struct Calls<'s> {
    /// Oldest first.
    of_entry: HashMap<EntryId, Vec<&'s Call>>,
}

impl<'s> Calls<'s> {
    pub fn of(scene: &Scene<'s>) -> Self {
        let Some(history) = &scene.records.history else { return Self::default() };
        let active =
            || scene.ids.iter().map(|id| (*id, &scene.report[*id])).filter(|(_, entry)| entry.is_active());
        // A plugin's entry has its bare name only if no other has that as its full name.
        let mut names = HashMap::new();
        for (id, entry) in active() {
            names.entry((entry.kind, entry.full_name())).or_insert(id);
        }
        for (id, entry) in active().filter(|(_, entry)| entry.origin.plugin.is_some()) {
            names.entry((entry.kind, entry.name.as_str().into())).or_insert(id);
        }
        let prefixes: Vec<_> = active().filter_map(|(id, entry)| Some((tool_prefix(entry)?, id))).collect();
        let mut of_entry = HashMap::<_, Vec<_>>::new();
        for call in &history.calls {
            let id = match call.kind {
                Kind::Mcp => {
                    let servers = prefixes.iter().filter(|(prefix, _)| call.name.starts_with(prefix));
                    servers.max_by_key(|(prefix, _)| prefix.len()).map(|(_, id)| id)
                }
                Kind::Command => names.get(&(call.kind, call.name.to_lowercase().into())),
                kind => names.get(&(kind, call.name.trim_start_matches('/').into())),
            };
            if let Some(id) = id {
                of_entry.entry(*id).or_default().push(call);
            }
        }
        Self { of_entry }
    }

    pub fn to(&self, id: EntryId) -> &[&'s Call] {
        self.of_entry.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn last_success(&self, id: EntryId) -> Option<Timestamp> {
        self.to(id).iter().rfind(|call| !call.failed).map(|call| call.time)
    }

    /// How often, and when last. `None` if its uses are not all recorded.
    pub fn uses(&self, scene: &Scene, id: EntryId) -> Option<(usize, Option<Timestamp>)> {
        let entry = &scene.report[id];
        let is_only_typed = matches!(entry.details, Details::Skill { for_model: false, .. });
        if !entry.is_active() || is_only_typed || !scene.records.history.as_ref()?.kinds.contains(&entry.kind)
        {
            return None;
        }
        // A skill that the model could not get was not used.
        let uses = self.to(id).iter().filter(|call| !call.failed || call.kind != Kind::Skill);
        Some((uses.clone().count(), uses.map(|call| call.time).max()))
    }
}

/// How the model's names for a server's tools start.
pub fn tool_prefix(entry: &Entry) -> Option<String> {
    let name = (entry.host.tool_name)(&entry.server()?.full_name, "x");
    Some(name.rfind("__x").map_or(name.clone(), |at| name[..at + 2].into()))
}
