//! What a path is to the hosts: the holder of entries, a file that they use, or nothing.

use std::path::{Path, PathBuf};

use super::occurrences::SUBFOLDERS;
use super::{Report, Topic};
use crate::base::{Machine, PathExt, Text, paths};
use crate::hosts;
use crate::model::{Entry, EntryId, Kind, Profile};

/// What a path that has no entry is to one host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathRole<'p> {
    /// The host uses it for this purpose, and zdiag has no rules for it.
    Used(Text),
    /// It is in this plugin, which the host does not list.
    InPlugin(&'p Path),
    /// It belongs to a session opened in this folder.
    OtherSession(&'p Path),
    /// It is just where the host looks for skills.
    LacksSkillFile,
    /// It is below a folder of this name, which the host does not enter.
    InSkippedFolder(&'static str),
    /// It is where the host looks for Markdown files.
    NotMarkdown,
    /// Its name says what it is, and the host does not look for such things there.
    NeverRead,
    /// No rule says whether the host reads it.
    NotChecked,
}

impl<'p> PathRole<'p> {
    pub fn of(machine: &Machine, report: &Report, host: &Profile, path: &'p Path) -> Self {
        let places = report.places.iter().filter(|place| place.host == host);
        let mut roots = places.filter(|place| place.kind.is_prompt());
        if let Some(root) = roots.find(|place| path.folder().starts_with(&place.path)) {
            let is_in = |name: &&str| {
                path.strip_prefix(&root.path).is_ok_and(|below| below.iter().any(|part| part == *name))
            };
            return match (root.kind, ["node_modules", ".git"].into_iter().find(is_in)) {
                (Kind::Skill, Some(name)) => Self::InSkippedFolder(name),
                (Kind::Skill, _)
                    if root.path == path.folder()
                        && machine.is_folder(path)
                        && !machine.is_taken(&path.join("SKILL.md")) =>
                {
                    Self::LacksSkillFile
                }
                (Kind::Skill, _) => Self::NeverRead,
                _ if machine.is_file(path) && !path.name().ends_with(".md") => Self::NotMarkdown,
                _ => Self::NeverRead,
            };
        }
        if let Some(purpose) = (hosts::of(host).purpose_of)(machine, path) {
            return Self::Used(purpose);
        }
        if let Some(root) =
            hosts::plugin_around(machine, host, path).filter(|root| !machine.cwd.starts_with(root))
        {
            return Self::InPlugin(root);
        }
        match session_of(machine, host, path) {
            Some(folder) => Self::OtherSession(folder),
            None if !machine.cwd.starts_with(path)
                && machine.in_workspace(path)
                && machine.children(path).iter().any(|child| host.opens_for(&child.name)) =>
            {
                Self::OtherSession(path)
            }
            None if has_telling_name(machine, path) => Self::NeverRead,
            None => Self::NotChecked,
        }
    }
}

/// The other project folder, in this repository or not, whose set-up holds `path`.
fn session_of<'p>(machine: &Machine, host: &Profile, path: &'p Path) -> Option<&'p Path> {
    let top = if path.starts_with(&machine.root) { &machine.root } else { &machine.home };
    let parts = path.ancestors().take_while(|part| !top.starts_with(part));
    let folder = parts.filter(|part| host.opens_for(&part.name())).last()?.folder();
    let in_home = folder.strip_prefix(&machine.home).ok().filter(|_| !machine.in_workspace(folder));
    let is_the_users = in_home
        .is_some_and(|below| below.iter().next().is_none_or(|top| top.as_encoded_bytes().starts_with(b".")));
    (!is_the_users && !machine.cwd.starts_with(folder)).then_some(folder)
}

/// Whether a file can only be a skill, a command, a subagent, instructions, or a list of servers or hooks.
fn has_telling_name(machine: &Machine, path: &Path) -> bool {
    const FILES: [&str; 7] =
        ["skill.md", "agents.md", "claude.md", "mcp.json", ".mcp.json", "hooks.json", "plugin.json"];
    let (name, folder) = (path.name().to_lowercase(), path.folder().name().to_lowercase());
    FILES.contains(&name.as_str())
        || (name.ends_with(".md") && SUBFOLDERS.iter().any(|(known, _)| *known == folder))
        || machine.is_file(&path.join("SKILL.md"))
}

type AsTopic = fn(PathBuf) -> Topic;
pub type Test<'t> = &'t dyn Fn(&Entry) -> bool;
pub type Matching<'m> = &'m dyn Fn(Test) -> Vec<EntryId>;

pub fn by_path(
    machine: &Machine,
    report: &Report,
    path: PathBuf,
    matching: Matching,
) -> (Vec<EntryId>, Topic) {
    let real = machine.real_path(&path).unwrap_or(path.clone());
    let is_at = |other: &Path| other.starts_with(&path);
    let is_really_at = |other: &Path| machine.real_path(other).is_some_and(|other| other.starts_with(&real));
    let holds = |folder: &Path| {
        path.starts_with(folder) || machine.real_path(folder).is_some_and(|folder| real.starts_with(folder))
    };
    // Whatever lies in one of these folders and has no entry is passed over, in a plugin too.
    let passed_over =
        report.places.iter().find(|place| place.kind.is_prompt() && path.folder().starts_with(&place.path));
    let holds_skill = |entry: &Entry| {
        let folder = entry.path.as_deref().filter(|_| entry.kind == Kind::Skill).map(Path::folder);
        folder.is_some_and(|folder| folder != &*entry.origin.folder && holds(folder))
    };
    let holds_plugin = |entry: &Entry| entry.plugin().is_some_and(|plugin| holds(&plugin.root));
    let tests: [(Test, AsTopic); 5] = [
        (&|entry| entry.path.as_deref().is_some_and(is_at), Topic::Holder),
        (&|entry| entry.path.as_deref().is_some_and(is_really_at), Topic::Holder),
        (&|entry| uses(machine, entry, &path, &is_really_at), Topic::Part),
        (&holds_skill, Topic::Part),
        (&|entry| passed_over.is_none() && holds_plugin(entry), Topic::Part),
    ];
    let mut outcomes = tests.into_iter().map(|(test, topic)| (matching(test), topic));
    match outcomes.find(|(subjects, _)| !subjects.is_empty()) {
        Some((subjects, topic)) => (subjects, topic(path.clone())),
        None if report.findings.iter().any(|finding| is_at(&finding.path))
            || report.hosts.iter().any(|host| looks_at(machine, report, host, &path)) =>
        {
            (Vec::new(), Topic::Holder(path.clone()))
        }
        None => {
            let is_used =
                report.hosts.iter().any(|host| (hosts::of(host).purpose_of)(machine, &path).is_some());
            let kinds = match passed_over {
                Some(place) => vec![place.kind],
                None if is_used => Vec::new(),
                None => kinds_like(machine, &path),
            };
            (Vec::new(), Topic::Unread(path.clone(), kinds))
        }
    }
}

/// Whether `host` reads this very file or folder, though it may hold no entry.
pub fn looks_at(machine: &Machine, report: &Report, host: &Profile, path: &Path) -> bool {
    let places = report.places.iter().map(|place| (place.host, &place.path));
    let mut known = places.chain(report.consulted.iter().map(|(reader, file)| (*reader, file)));
    let is_memory = |host: &&'static Profile| {
        let loads = (hosts::of(host).loads)(machine, host, &report.entries);
        loads.iter().filter_map(|load| load.path.as_deref()).any(|memory| machine.same_file(memory, path))
    };
    known.any(|(reader, known)| reader == host && machine.same_file(known, path))
        || (path.name() == "MEMORY.md" && report.hosts.iter().filter(|it| **it == host).any(is_memory))
}

/// Whether an entry runs or imports the file at `path`.
fn uses(machine: &Machine, entry: &Entry, path: &Path, is_it: &dyn Fn(&Path) -> bool) -> bool {
    let name = path.name();
    // A command that is not plainly `program script` can only be searched for the file's name.
    let mentions = |text: &str| {
        path.extension().is_some()
            && crate::base::shell::mentions(text)
                .flat_map(|word| word.split(['/', '\\']))
                .any(|part| part == name)
    };
    let by_hook = entry.hook().is_some_and(|hook| match &hook.script {
        Some(script) if is_it(script) => true,
        script => {
            script.as_deref().is_none_or(|script| script.name() != name || !machine.is_file(script))
                && hook.words().any(mentions)
        }
    });
    let by_server = entry.stdio().is_some_and(|stdio| {
        let mut words = std::iter::once(&stdio.command).chain(&stdio.args);
        words.any(|word| mentions(word) && is_it(&stdio.cwd.under(word)))
    });
    by_hook || by_server || entry.imports().iter().any(|import| is_it(&import.path))
}

/// What a file was probably meant to be, by its name and its folder's.
fn kinds_like(machine: &Machine, path: &Path) -> Vec<Kind> {
    let (name, folder) = (path.name().to_lowercase(), path.folder().name().to_lowercase());
    let is_json = name.contains(".json");
    match name.as_str() {
        _ if name.starts_with("skill")
            || folder.starts_with("skill")
            || machine.is_file(&path.join("SKILL.md")) =>
        {
            vec![Kind::Skill]
        }
        _ if name.starts_with("agent") && name.contains(".md") || name.starts_with("claude.") => {
            vec![Kind::Instructions]
        }
        "plugin.json" | "marketplace.json" => vec![Kind::Plugin],
        _ if is_json && name.contains("mcp") => vec![Kind::Mcp],
        _ if is_json && !name.contains("hook") => vec![Kind::Config],
        _ if folder.contains("agent") && name.ends_with(".md") => vec![Kind::Subagent],
        _ if folder.starts_with("command") || folder.starts_with("prompt") => vec![Kind::Command],
        _ if name.ends_with(".md") || machine.is_folder(path) => {
            vec![Kind::Skill, Kind::Command, Kind::Instructions]
        }
        _ if name.contains("hook") || folder.contains("hook") || paths::is_script(&name) => vec![Kind::Hook],
        _ => Vec::new(),
    }
}
