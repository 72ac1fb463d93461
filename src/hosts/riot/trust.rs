//! Whether the user trusts the project, without which its skills, commands and hooks wait.

use std::path::{Path, PathBuf};

use super::config::Config;
use crate::base::syntax::schema::{STRINGS, open, optional};
use crate::base::{Os, Shape};
use crate::hosts::common::violations;
use crate::load::Reader;
use crate::model::{EntryId, Inventory, Kind, Origin, Scope, Status};
use crate::rules::config as rules;
use crate::rules::differences::riot::PROJECT_TRUST;

pub const FILE: &str = "trusted_projects.json";
const VARIABLE: &str = "RIOT_TRUSTED_PROJECTS";
const STORE: Shape = open(&[optional("projects", STRINGS)]);

pub fn covers_project(
    reader: Reader,
    inventory: &mut Inventory,
    global: &Origin,
    config: Option<&Config>,
) -> bool {
    let (machine, path) = (reader.machine, global.folder.join(FILE));
    reader.protect([path.clone()]);
    if reader.host.predates(&PROJECT_TRUST) {
        return false;
    }
    let stored = reader.with_json(Kind::Config, &path, |file, mut faults| {
        faults.extend(violations::check_file(&rules::TRUST_STORE_INVALID, file, &STORE));
        if reader.rejected_file(inventory, Kind::Config, global, faults).blocker.is_some() {
            return Vec::new();
        }
        for item in file.root.list("projects").iter().filter(|item| item.str() == Some("")) {
            reader.report(rules::TRUST_ENTRY_EMPTY.at(&file.source, item.span).with("key", "projects"));
        }
        file.root.strings("projects")
    });
    // Until the store exists, start-up seeds it with the projects already opened.
    let seeded = || {
        config
            .filter(|config| config.origin.blocker.is_none())
            .map(|config| config.json.root.strings("projects"))
    };
    let mut entries = stored.map(|(_, entries)| entries).or_else(seeded).unwrap_or_default();
    let separator = if machine.os == Os::Windows { ';' } else { ':' };
    let listed: Vec<_> =
        machine.variable(VARIABLE).into_iter().flat_map(|list| list.split(separator)).collect();
    if listed.contains(&"") {
        reader.report(rules::TRUST_ENTRY_EMPTY.on(&path).with("key", VARIABLE));
    }
    entries.extend(listed.into_iter().map(String::from));

    let real = |path: &Path| machine.real_path(path).unwrap_or(path.to_owned());
    let roots: Vec<PathBuf> = [Some(machine.cwd.clone()), machine.main_checkout(&machine.cwd)]
        .into_iter()
        .flatten()
        .map(|root| real(&root))
        .collect();
    entries.iter().any(|entry| {
        entry.is_empty() || roots.iter().any(|root| root.starts_with(real(&machine.cwd.join(entry))))
    })
}

/// Holds back those of `ids` that come from a project not yet trusted, with a note on each file.
pub fn hold_back(reader: Reader, inventory: &mut Inventory, ids: &[EntryId]) {
    let waits = |id: &EntryId| {
        let entry = &inventory[*id];
        !reader.assume_trusted
            && entry.origin.scope == Scope::Workspace
            && !entry.origin.approved
            && entry.is_active()
    };
    let waiting: Vec<_> = ids.iter().copied().filter(waits).map(|id| (inventory.path(id), id)).collect();
    for file in waiting.chunk_by(|(a, _), (b, _)| a == b) {
        if reader.predates(&PROJECT_TRUST, &file[0].0) {
            continue;
        }
        let draft = rules::PROJECT_UNTRUSTED.on(&file[0].0).about_all(file.iter().map(|(_, id)| *id));
        reader.set_status(inventory, Status::Untrusted, draft);
    }
}
