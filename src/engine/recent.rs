//! The set-up files that were saved last, misplaced ones included.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::{Explanation, Report, Request};
use crate::base::Machine;
use crate::model::{Entry, Scope};
use crate::rules::observed;

const MOST_FILES: usize = 5;

pub struct Recent<'r> {
    pub path: PathBuf,
    pub saved: Timestamp,
    pub explanation: Explanation<'r>,
}

impl<'r> Recent<'r> {
    /// Newest first.
    pub fn files(machine: &'r Machine, request: &Request, report: &'r Report) -> Vec<Self> {
        let unlisted = unlisted(machine, report);
        // Nobody edits what a host has unpacked for itself.
        let own =
            report.entries.iter().filter(|entry| entry.origin.scope != Scope::Builtin && !entry.origin.quiet);
        let of_entries = own.flat_map(|entry| files_of(entry).map(move |path| (path, plugin_of(entry))));
        let of_findings =
            report.findings.iter().filter(|it| it.entries.is_empty() && !observed::has(it.rule));
        let others =
            of_findings.map(|finding| finding.path.as_path()).chain(unlisted.iter().map(PathBuf::as_path));
        let mut seen = HashSet::new();
        let files = of_entries.chain(others.map(|path| (path, None))).filter(|(path, _)| seen.insert(*path));
        let mut files: Vec<_> =
            files.filter_map(|(path, plugin)| Some((machine.modified(path)?, path, plugin))).collect();
        files.sort_by_key(|(saved, ..)| std::cmp::Reverse(*saved));
        // An update saves all of a plugin's files at once.
        let mut plugins = HashSet::new();
        let files = files.into_iter().filter(|(_, path, plugin)| {
            machine.is_file(path) && plugin.is_none_or(|root| plugins.insert(root))
        });
        let explained = |(saved, path, _): (_, &Path, _)| {
            let explanation =
                Explanation::about(machine, request, report, &path.to_string_lossy(), Some(path.into()));
            Self { path: path.into(), saved, explanation }
        };
        files.take(MOST_FILES).map(explained).collect()
    }
}

fn files_of(entry: &Entry) -> impl Iterator<Item = &Path> {
    let script = entry.hook().and_then(|hook| hook.script.as_deref());
    let imports = entry.imports().iter().map(|import| import.path.as_path());
    entry.path.as_deref().into_iter().chain(script).chain(imports)
}

fn plugin_of(entry: &Entry) -> Option<&Path> {
    entry.origin.plugin.as_deref().or(entry.plugin()).map(|plugin| plugin.root.as_path())
}

/// The files that lie just where a host looks, such as `commands/review.txt`. Some have no entry.
fn unlisted(machine: &Machine, report: &Report) -> Vec<PathBuf> {
    let roots = report
        .places
        .iter()
        .filter(|place| place.kind.is_prompt() && matches!(place.scope, Scope::User | Scope::Workspace));
    let children = roots.flat_map(|place| machine.children(&place.path));
    let is_a_leftover =
        |name: &str| name.starts_with(['.', '#']) || name.ends_with('~') || name == "Thumbs.db";
    children
        .filter(|child| !child.is_plain_folder && !is_a_leftover(&child.name))
        .map(|child| child.path)
        .collect()
}
