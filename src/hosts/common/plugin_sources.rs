//! Which folders are the source of a plugin that someone is writing. Every command decides that here.
//!
//! Such a plugin keeps the status that the host gives it, and is checked as its users will get it.

use std::path::Path;

use crate::base::Machine;
use crate::model::{Origin, Scope};

pub type IsPlugin = fn(&Machine, &Path) -> bool;

/// A folder and those round it, nearest first, up to its git root or short of the home folder.
pub fn surroundings<'p>(machine: &Machine, folder: &'p Path) -> Vec<&'p Path> {
    let mut folders: Vec<_> = folder.ancestors().take_while(|up| !machine.home.starts_with(up)).collect();
    let root = folders.iter().position(|folder| machine.is_taken(&folder.join(".git")));
    folders.truncate(root.map_or(usize::MAX, |root| root + 1));
    folders
}

/// The root of the nearest plugin that is `folder` or holds it.
pub fn around<'p>(machine: &Machine, folder: &'p Path, is_plugin: IsPlugin) -> Option<&'p Path> {
    surroundings(machine, folder).into_iter().find(|folder| is_plugin(machine, folder))
}

/// The roots of the plugins that the working folder lies in, nearest first.
pub fn here(machine: &Machine, is_plugin: IsPlugin) -> Vec<&Path> {
    let mut roots = machine.levels();
    roots.retain(|folder| is_plugin(machine, folder));
    if roots.is_empty() && !machine.in_repository && machine.reads_workspace() {
        roots.extend(around(machine, &machine.cwd, is_plugin));
    }
    roots
}

/// The origin of a plugin that no file of the host lists.
pub fn origin(machine: &Machine, root: &Path) -> Origin {
    let scope = if machine.in_workspace(root) { Scope::Workspace } else { Scope::User };
    let is_plugin_source = scope == Scope::Workspace || machine.cwd.starts_with(root);
    Origin { approved: false, is_plugin_source, ..Origin::new(scope, root) }
}
