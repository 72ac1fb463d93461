//! The other folders of a repository that someone might open a host in.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Report, Request};
use crate::base::machine::{AccessLog, GitIgnore};
use crate::base::{Child, Machine};
use crate::hosts;
use crate::model::{Profile, agents};

/// Folders that hold other people's projects, or copies of this one, even where git keeps them.
const NEVER_OPENED: [&str; 3] = [".git", agents::CLAUDE_FOLDER, "node_modules"];
/// Listing a folder takes about as long as reading this many of its names.
const COST_OF_FOLDER: usize = 15;

/// How much of a tree is worth walking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// What every run can afford.
    Glance,
    /// For a name that nothing here has. It also finds plugins, and set-ups that git ignores.
    Search,
    /// All that git keeps.
    Everything,
}

impl Effort {
    /// In names read.
    fn budget(self, machine: &Machine) -> usize {
        match self {
            Self::Everything => usize::MAX,
            Self::Search if machine.in_repository => 100_000,
            Self::Search | Self::Glance => 2_500,
        }
    }
}

pub struct Folder {
    pub path: PathBuf,
    /// The names in it that show a set-up.
    pub markers: Vec<String>,
}

impl Folder {
    pub fn is_for(&self, host: &Profile) -> bool {
        self.markers.iter().any(|marker| host.opens_for(marker))
    }
}

#[derive(Default)]
pub struct Folders {
    /// Each comes before those inside it.
    pub found: Vec<Folder>,
    /// What git ignores, which is one person's and not the team's. Only [`Effort::Everything`] lists it.
    ignored: HashSet<PathBuf>,
}

impl Folders {
    /// The folders below `top` that have a set-up of their own.
    pub fn below(machine: &Machine, top: &Path, effort: Effort) -> Self {
        let (mut folders, mut budget) = (Self::default(), effort.budget(machine));
        let is_marker = |child: &Child| {
            let may_be_plugins =
                child.name == "plugin.json" || child.name.ends_with("-plugin") && child.name.starts_with('.');
            is_marker(child)
                || (effort == Effort::Search && (may_be_plugins || child.name == agents::CLAUDE_FOLDER))
        };
        // A folder with few siblings comes first, so that one wide tree of sources cannot use up the budget.
        // Paths are kept as text, which is compared far faster.
        let mut pending = BTreeMap::from([(
            (1_usize, top.as_os_str().to_owned()),
            (GitIgnore::for_folder(machine, top), false),
        )]);
        while budget > 0
            && let Some(((breadth, folder), (outer_rules, in_marker))) = pending.pop_first()
        {
            let folder = PathBuf::from(folder);
            let mut children = machine.children(&folder);
            budget = budget.saturating_sub(COST_OF_FOLDER + children.len());
            let is_below = folder != top;
            let has = |name: &str| is_below && children.iter().any(|child| child.name == name);
            if has(".git") {
                continue;
            }
            let is_skill = has("SKILL.md");
            let rules = if is_below {
                outer_rules.entering(machine, &folder, has(".gitignore"))
            } else {
                outer_rules
            };
            if effort == Effort::Everything {
                let left_out =
                    children.extract_if(.., |child| rules.ignores(&child.path, child.is_plain_folder));
                folders.ignored.extend(left_out.map(|child| child.path));
            } else {
                // Asking git's index what is tracked all the same would cost more than the walk.
                children.retain(|child| match is_marker(child) {
                    true if effort == Effort::Search => true,
                    false if !child.is_plain_folder => false,
                    _ => !rules.excludes(&child.path, child.is_plain_folder),
                });
            }
            let markers: Vec<_> =
                children.iter().filter(|child| is_marker(child)).map(|child| child.name.clone()).collect();
            if is_below && !in_marker && !is_skill && !markers.is_empty() {
                folders.found.push(Folder { path: folder, markers });
            }
            // Inside a marker folder, the walk only learns what git ignores.
            children.retain(|child| {
                child.is_plain_folder
                    && !NEVER_OPENED.contains(&child.name.as_str())
                    && (effort == Effort::Everything
                        || !is_marker(child)
                            && child.path != machine.home
                            && machine.in_workspace(&child.path))
            });
            let breadth = breadth.saturating_mul(children.len());
            for child in children {
                let in_marker = in_marker || is_marker(&child);
                pending.insert((breadth, child.path.into()), (rules.clone(), in_marker));
            }
        }
        folders.found.sort_by(|a, b| a.path.cmp(&b.path));
        folders
    }

    pub fn is_ignored(&self, path: &Path) -> bool {
        path.ancestors().any(|part| self.ignored.contains(part))
    }
}

fn is_marker(child: &Child) -> bool {
    hosts::ALL.iter().any(|host| host.newest.opens_for(&child.name))
}

/// Whether a folder has files of its own for some host, or is a plugin.
pub fn is_set_up(machine: &Machine, folder: &Path) -> bool {
    machine.children(folder).iter().any(is_marker) || hosts::is_plugin(machine, folder)
}

/// The set-ups near the working folder that a run has not checked.
#[derive(Default)]
pub struct Unchecked {
    /// As far as a short walk finds them.
    pub below: Vec<PathBuf>,
    /// What the main checkout has at its root, and this worktree lacks.
    pub in_main_checkout: Vec<PathBuf>,
}

impl Unchecked {
    pub fn by(machine: &Machine, request: &Request, report: &Report) -> Self {
        if !machine.reads_user() || !machine.reads_workspace() {
            return Self::default();
        }
        // Otherwise `--watch` would follow every folder on the way.
        let mut machine = machine.clone();
        machine.access_log = AccessLog::default();
        let is_wanted = |name: &str| request.asked_hosts().any(|host| host.opens_for(name));
        let plugins: HashSet<_> =
            report.entries.iter().filter_map(|entry| Some(&entry.plugin()?.root)).collect();
        let mut below = Folders::below(&machine, &machine.cwd, Effort::Glance).found;
        below.retain(|folder| {
            folder.markers.iter().any(|name| is_wanted(name))
                && !plugins.contains(&folder.path)
                && request.settings.skips(&machine, &folder.path).is_none()
        });
        let in_main =
            machine.main_checkout(&machine.root).into_iter().flat_map(|main| machine.children(&main));
        let lacking = in_main
            .filter(|child| is_wanted(&child.name) && !machine.is_taken(&machine.root.join(&child.name)));
        Self {
            below: below.into_iter().map(|folder| folder.path).collect(),
            in_main_checkout: lacking.map(|child| child.path).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Os;
    use crate::base::machine::testing;

    #[test]
    fn a_glance_finds_a_package_beside_a_wide_tree_without_walking_it() {
        let sources: Vec<_> = (0..400).map(|number| format!("repo/src/part_{number}/unit/a.rs")).collect();
        let files = sources.iter().map(String::as_str).chain(["repo/web/apps/shop/AGENTS.md"]);
        let (_folder, mut machine) =
            testing::machine(Os::THIS, &Vec::from_iter(files.map(|name| (name, ""))));
        machine.access_log = AccessLog::recording();
        let found = Folders::below(&machine, &machine.cwd, Effort::Glance).found;
        assert_eq!(Vec::from_iter(found.iter().map(|it| &it.path)), [&machine.cwd.join("web/apps/shop")]);
        let steps = machine.access_log.take();
        let listed =
            steps.iter().filter(|(_, access)| *access == crate::base::machine::access_log::Access::Into);
        assert!(listed.count() < 200);
    }
}
