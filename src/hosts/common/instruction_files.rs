//! AGENTS.md, and the names that people give it by mistake.

use std::path::{Path, PathBuf};

use crate::inventory::{Details, EntryId, Kind, Origin};
use crate::machine::Machine;
use crate::machine::paths::PathExt;
use crate::survey::Survey;

pub const FILE: &str = "AGENTS.md";
const NEAR_NAMES: [&str; 4] = [FILE, "AGENT.md", "AGENTS.md.txt", "AGENTS.md.md"];

/// Lists a file that is not injected, without reading it.
pub fn list(survey: &mut Survey, path: &Path, origin: &Origin) -> Option<EntryId> {
    let details = Details::Instructions { order: None, imports: Vec::new() };
    survey.machine.is_file(path).then(|| survey.add(Kind::Instructions, path.name(), path, origin, details))
}

/// Files in `folder` that were meant as its AGENTS.md, if it has none.
pub fn misnamed(machine: &Machine, folder: &Path) -> Vec<PathBuf> {
    // Among documentation, a lower-case `agents.md` is a page about agents.
    let is_documentation = ["doc", "docs"].contains(&folder.name().as_ref()) && folder != machine.root;
    if is_documentation || machine.is_taken(&folder.join(FILE)) {
        return Vec::new();
    }
    let children = machine.children(folder).into_iter();
    children
        .filter(|child| NEAR_NAMES.iter().any(|name| child.name.eq_ignore_ascii_case(name)))
        .map(|child| child.path)
        .collect()
}
