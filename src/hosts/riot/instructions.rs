//! The global AGENTS.md, then the project's, for which CLAUDE.md stands in.

use std::path::Path;

use super::frontmatter::{self, LONGEST_TEXT};
use super::{Folders, imports};
use crate::base::{Machine, PathExt};
use crate::hosts::common;
use crate::hosts::common::instruction_files::{self, FILE};
use crate::hosts::common::strays::{self, Stray, Why};
use crate::load::Reader;
use crate::model::{Details, EntryId, Inventory, Kind, Origin, Scope, Severity, Shadowing};
use crate::rules::instructions as rules;

const FALLBACK: &str = "CLAUDE.md";
const LOGGED_LENGTH: usize = 40_960;

pub fn discover(reader: Reader, inventory: &mut Inventory, folders: &Folders) {
    let machine = reader.machine;
    let global = folders
        .global
        .as_ref()
        .and_then(|global| load(reader, inventory, &global.folder.join(FILE), global, 0));
    if machine.reads_workspace() {
        let (origin, order) = (Origin::new(Scope::Workspace, &machine.cwd), usize::from(global.is_some()));
        let fallback = machine.cwd.join(FALLBACK);
        match load(reader, inventory, &machine.cwd.join(FILE), &origin, order) {
            Some(winner) => shadow_fallback(reader, inventory, &fallback, &origin, winner),
            None => _ = load(reader, inventory, &fallback, &origin, order),
        }
    }
    if let Some(global) = folders.global.as_ref().filter(|_| machine.reads_workspace()) {
        let order =
            inventory.iter().filter(|entry| entry.kind == Kind::Instructions && entry.is_active()).count();
        super::memory::discover(reader, inventory, global, order);
    }
    let imported: Vec<_> =
        inventory.iter().flat_map(|entry| entry.imports()).map(|import| import.path.clone()).collect();
    let mut found = unread(machine, folders);
    found.retain(|stray| machine.is_file(&stray.path) && !imported.contains(&stray.path));
    strays::list(reader, inventory, Kind::Instructions, found, &instruction_files::list);
}

/// Lists the file at `path`, and returns it if it is injected.
fn load(
    reader: Reader,
    inventory: &mut Inventory,
    path: &Path,
    origin: &Origin,
    order: usize,
) -> Option<EntryId> {
    if !reader.look_in(Kind::Instructions, origin.scope, path) {
        return None;
    }
    common::check_link(reader, Kind::Instructions, path);
    let source = reader.read_entry(inventory, Kind::Instructions, &path.name(), path, origin).ok()?;
    let id = instruction_files::list(reader, inventory, path, origin)?;
    if let Some(fault) = frontmatter::unreadable(&source) {
        reader.reject(inventory, fault.severity(Severity::Error).about(id));
        return None;
    }
    if source.text.trim().is_empty() {
        reader.ignore(inventory, rules::INSTRUCTIONS_BLANK.on(path).about(id));
        return None;
    }
    let imports::Expansion { imports, length, .. } = imports::expand(reader, &source, Some(id));
    *inventory.details_mut(id) = Details::Instructions { order: Some(order), imports };
    let large = (LOGGED_LENGTH + 1..=LONGEST_TEXT)
        .contains(&length)
        .then(|| rules::INSTRUCTIONS_LARGE.on(path).with("length", length));
    reader.report_all(id, large.or(frontmatter::cut(&source, length)));
    reader.report_all(id, frontmatter::garbled(&source));
    Some(id)
}

fn shadow_fallback(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin, winner: EntryId) {
    let is_imported = inventory[winner].imports().iter().any(|import| import.path == path);
    if !is_imported && let Some(loser) = instruction_files::list(reader, inventory, path, origin) {
        let draft = rules::INSTRUCTIONS_SHADOWED.about(inventory, loser).info_if(true);
        reader.shadow(inventory, Shadowing { loser, winner }, draft);
    }
}

fn unread(machine: &Machine, folders: &Folders) -> Vec<Stray> {
    let mut found = Vec::new();
    if let Some(global) = &folders.global {
        let named = [global.folder.join(FALLBACK), machine.home.join(".riot").join(FILE)];
        let paths = instruction_files::misnamed(machine, &global.folder).into_iter().chain(named);
        found.extend(instruction_files::movable(Scope::User, paths, &global.folder.join(FILE)));
    }
    let target = machine.cwd.join(FILE);
    if let Some(project) = &folders.project {
        let paths = instruction_files::misnamed(machine, &machine.cwd).into_iter();
        let paths = paths.chain([project.folder.join(FILE)]);
        found.extend(instruction_files::movable(Scope::Workspace, paths, &target));
    }
    for path in machine.levels().into_iter().skip(1).map(|folder| folder.join(FILE)) {
        let import = path.relative_to(&machine.cwd);
        let why = Why::Custom(instruction_files::misplaced(&path, &target).with("import", import).into());
        found.push(Stray::new(Scope::Workspace, &path, why));
    }
    found
}
