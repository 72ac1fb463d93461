//! Finding skills that are nearly, but not quite, `ROOT/FOLDER/SKILL.md`.

use std::path::{Path, PathBuf};

use super::strays::{Stray, Why};
use crate::base::{Child, Fences, Frontmatter, Machine, PathExt, js, stray_chars};
use crate::model::Origin;
use crate::rules::skills as rules;

pub const FILE: &str = "SKILL.md";
const DEEPEST: usize = 8;

/// The name that a skill has when its file gives none.
pub fn default_name(path: &Path) -> String {
    if is_skill_name(&path.name()) { path.folder().name().into() } else { path.stem().into() }
}

fn is_skill_name(name: &str) -> bool {
    if name == FILE {
        return true;
    }
    let name = stray_chars::visible(name);
    ["skill.md", "skill.md.txt", "skill.md.md", "skills.md", "skill.markdown"]
        .iter()
        .any(|known| name.trim().eq_ignore_ascii_case(known))
}

/// Every skill file at any depth under `folder`, less those inside another skill's own folder.
pub fn find_under(machine: &Machine, folder: &Path) -> Vec<PathBuf> {
    let is_inside_skill =
        |child: &Child| child.path.folder() != folder && machine.is_file(&child.path.folder().join(FILE));
    let enter =
        |child: &Child| !matches!(child.name.as_str(), "node_modules" | ".git") && !is_inside_skill(child);
    let is_skill = |file: &Child| {
        let is_variant = || is_skill_name(&file.name) && !machine.is_file(&file.path.with_file_name(FILE));
        // A `skills.md` is usually notes about skills, unless it describes one.
        file.name == FILE
            || (is_variant()
                && (file.name.eq_ignore_ascii_case(FILE) || describes_skill(machine, &file.path)))
    };
    machine
        .walk(folder, DEEPEST, enter)
        .files
        .into_iter()
        .map(|(file, _)| file)
        .filter(is_skill)
        .map(|file| file.path)
        .collect()
}

/// What a child of `root` holds in the way of skills, given that it is not one itself.
pub fn near_misses(machine: &Machine, root: &Path, child: &Child, origin: &Origin) -> Vec<Stray> {
    let paths = if machine.is_folder(&child.path) {
        find_under(machine, &child.path)
    } else {
        let is_loose = child.name != FILE
            && child.name.to_ascii_lowercase().ends_with(".md")
            && describes_skill(machine, &child.path);
        is_loose.then(|| child.path.clone()).into_iter().collect()
    };
    paths.into_iter().map(|path| misplaced(path, root, origin)).collect()
}

/// A skill that belongs directly under `root`.
pub fn misplaced(path: PathBuf, root: &Path, origin: &Origin) -> Stray {
    let folder = root.join(default_name(&path));
    let has_own_folder =
        is_skill_name(&path.name()) && path.folder() != folder && !root.starts_with(path.folder());
    let is_parked = path
        .folder()
        .strip_prefix(root)
        .is_ok_and(|below| below.iter().any(|part| part.as_encoded_bytes().starts_with(b".")));
    let why = match (is_parked, has_own_folder) {
        (true, _) => {
            Why::Parked(&rules::SKILL_MISPLACED, root.join(default_name(&path).trim_start_matches('.')))
        }
        (false, true) => Why::Misplaced(&rules::SKILL_MISPLACED, path.folder().to_owned(), folder),
        (false, false) => Why::Misplaced(&rules::SKILL_MISPLACED, path.clone(), folder.join(FILE)),
    };
    Stray { path, origin: origin.clone(), why }
}

/// Whether a manifest's `declared` folders pick some of the skills in `folder`, and not the one at `path`.
pub fn is_left_out(path: &Path, folder: &Path, declared: &[PathBuf]) -> bool {
    let mut picks = declared.iter().filter(|pick| pick.starts_with(folder) && *pick != folder).peekable();
    picks.peek().is_some() && !picks.any(|pick| path.starts_with(pick))
}

/// A skill that a manifest leaves in its group's folder is parked there.
pub fn unless_left_out(stray: Stray, declared: &[PathBuf]) -> Stray {
    let is_in_group = stray.path.name() == FILE && is_left_out(&stray.path, &stray.origin.folder, declared);
    match stray.why {
        Why::Misplaced(rule, _, target) if is_in_group => Stray { why: Why::Parked(rule, target), ..stray },
        _ => stray,
    }
}

fn describes_skill(machine: &Machine, path: &Path) -> bool {
    machine.source(path).is_some_and(|source| {
        let head = Frontmatter::read(&source.text, Fences::whole_lines(&source.text), js::is_space);
        head.get("name").is_some() && head.get("description").is_some()
    })
}
