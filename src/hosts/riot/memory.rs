//! The index of the notes that Riot keeps for a project, which follows AGENTS.md into each session.

use std::path::{Path, PathBuf};

use crate::base::{Machine, PathExt, Source, Span, sha256};
use crate::hosts::common::instruction_files;
use crate::load::Reader;
use crate::model::{Details, Entry, Inventory, Kind, Origin};
use crate::rules::instructions as rules;

const FILE: &str = "MEMORY.md";
const MOST_LINES: usize = 200;

pub fn is_index(entry: &Entry) -> bool {
    entry.kind == Kind::Instructions && entry.name == FILE
}

/// The lines that the model gets.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty()).take(MOST_LINES)
}

pub fn discover(reader: Reader, inventory: &mut Inventory, global: &Origin, order: usize) {
    let Some(path) = find(reader.machine, &global.folder.join("projects")) else { return };
    let is_read = |source: &Source| {
        super::frontmatter::unreadable(source).is_none() && lines(&source.text).next().is_some()
    };
    let Some(source) = reader.peek(&path).filter(is_read) else { return };
    reader.protect([path.folder().into()]);
    let Some(id) = instruction_files::list(reader, inventory, &path, global) else { return };
    *inventory.details_mut(id) = Details::Instructions { order: Some(order), imports: Vec::new() };
    let has_note = |line: &str| {
        let name = line.strip_prefix("- [").and_then(|rest| rest.split_once(']'));
        name.is_some_and(|(name, _)| reader.machine.is_file(&path.with_file_name(format!("{name}.md"))))
    };
    if let Some(line) = lines(&source.text).find(|line| !has_note(line)) {
        reader.report(rules::MEMORY_INDEX_EDITED.at(&source, Span::locate(&source.text, line)).about(id));
    }
}

fn find(machine: &Machine, projects: &Path) -> Option<PathBuf> {
    let root = machine.main_checkout(&machine.cwd).unwrap_or(machine.cwd.clone());
    // Riot may have spelt the root otherwise, and then only its own record tells the folder.
    let records_root = |folder: &PathBuf| {
        let record = machine.read(&folder.join("project.json")).unwrap_or_default();
        let record: serde_json::Value = serde_json::from_slice(&record).unwrap_or_default();
        record["root"].as_str().is_some_and(|recorded| machine.same_file(Path::new(recorded), &root))
    };
    let recorded = machine.children(projects).into_iter().map(|child| child.path).filter(records_root);
    let folders = std::iter::once(projects.join(folder_name(&root))).chain(recorded);
    folders.map(|folder| folder.join("memory").join(FILE)).find(|path| machine.is_file(path))
}

/// The readable end of the path, then the start of its hash.
fn folder_name(root: &Path) -> String {
    const KEPT: usize = 60;
    let root = root.to_string_lossy();
    let plain = root.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let plain = plain.trim_matches('-');
    format!("{}-{}", plain[plain.len().saturating_sub(KEPT)..].trim_matches('-'), &sha256(&*root)[..8])
}
