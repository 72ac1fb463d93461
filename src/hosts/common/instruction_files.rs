//! AGENTS.md, and the names that people give it by mistake.

use std::path::{Path, PathBuf};

use super::strays::{Stray, Why};
use crate::base::{Machine, PathExt, stray_chars};
use crate::load::Reader;
use crate::model::{Details, EntryId, Inventory, Kind, Origin, Scope};
use crate::rules::{Draft, instructions as rules, messages};

pub const FILE: &str = "AGENTS.md";
const NEAR_NAMES: [&str; 4] = [FILE, "AGENT.md", "AGENTS.md.txt", "AGENTS.md.md"];

/// Lists a file that is not injected, without reading it.
pub fn list(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin) -> Option<EntryId> {
    let details = Details::Instructions { order: None, imports: Vec::new() };
    reader
        .machine
        .is_file(path)
        .then(|| reader.add(inventory, Kind::Instructions, path.name(), path, origin, details))
}

/// A file that would be read at `target`.
pub fn misplaced(path: &Path, target: &Path) -> Draft<'static> {
    let exact = messages::EXACT_INSTRUCTIONS_NAME;
    rules::INSTRUCTIONS_MISPLACED.on(path).path("target", target).note_if(path.name() != FILE, exact)
}

/// Files that would be read at `target`, each with the offer to move it there.
pub fn movable(scope: Scope, paths: impl IntoIterator<Item = PathBuf>, target: &Path) -> Vec<Stray> {
    let why = |path: &Path| Why::Custom(misplaced(path, target).belongs_at(path, target).into());
    paths.into_iter().map(|path| Stray::new(scope, &path, why(&path))).collect()
}

/// Files in `folder` that were meant as its AGENTS.md, if it has none.
pub fn misnamed(machine: &Machine, folder: &Path) -> Vec<PathBuf> {
    // Among documentation, a lower-case `agents.md` is a page about agents.
    let is_documentation = ["doc", "docs"].contains(&folder.name().as_ref()) && folder != machine.root;
    // Listing `packages/` again for each package would take quadratic time.
    let is_done = machine.is_deeper_session && folder != machine.cwd;
    if is_documentation || is_done || machine.is_taken(&folder.join(FILE)) {
        return Vec::new();
    }
    let children = machine.children(folder).into_iter();
    children
        .filter(|child| {
            NEAR_NAMES.iter().any(|name| stray_chars::visible(&child.name).trim().eq_ignore_ascii_case(name))
        })
        .map(|child| child.path)
        .collect()
}
