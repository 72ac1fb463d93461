//! What a report has to say about one name or one path. It decides nothing.

use std::path::{Path, PathBuf};

use super::{Report, View};
use crate::hosts::Host;
use crate::inventory::{Entry, EntryId, Kind, Place, Transport};
use crate::machine::Machine;
use crate::machine::paths::PathExt;

const SCRIPT_EXTENSIONS: [&str; 12] =
    ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "ps1", "cmd", "bat"];

pub struct Story<'r> {
    /// The subjects and their other copies, with the findings that bear on the subjects.
    pub view: View<'r>,
    /// What was asked about.
    pub subjects: Vec<EntryId>,
    pub topic: Topic,
    /// The host's log has a failure that the files do not explain.
    pub has_logged_failure: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Topic {
    Name(String),
    /// The file or folder of the subjects themselves.
    Holder(PathBuf),
    /// A file that the subjects use: a script, an import, a file in a skill or plugin.
    Part(PathBuf),
    /// A path that no host reads, and the kinds that it looks like.
    Unread(PathBuf, Vec<Kind>),
    /// Neither a name nor a path, with the nearest names.
    Unknown(String, Vec<String>),
}

impl<'r> Story<'r> {
    /// `path` is where `target` leads if it is a path that exists.
    pub fn about(machine: &'r Machine, report: &'r Report, target: &str, path: Option<PathBuf>) -> Self {
        let matching = |test: Test| report.ids().filter(|id| test(&report[*id])).collect::<Vec<_>>();
        let named = matching(&|entry| entry.goes_by(target));
        // A bare word is a name before it is a folder.
        let (subjects, topic) = match path {
            Some(path) if named.is_empty() || machine.is_file(&path) => {
                by_path(machine, report, path, &matching)
            }
            None if named.is_empty() => {
                // A hook's script may be asked about because it is missing.
                let path = machine.expand_home(&machine.cwd, target);
                match matching(&|entry| entry.hook().is_some_and(|hook| hook.script.as_ref() == Some(&path)))
                {
                    hooks if hooks.is_empty() => (
                        named,
                        Topic::Unknown(target.into(), View::whole(machine, report).nearest_names(target)),
                    ),
                    hooks => (hooks, Topic::Part(path)),
                }
            }
            _ => (named, Topic::Name(target.into())),
        };
        let is_at_path = |finding: &crate::finding::Finding| match &topic {
            Topic::Holder(path) | Topic::Part(path) | Topic::Unread(path, _) => {
                finding.path.starts_with(path)
            }
            _ => false,
        };
        let mut view = View::of(machine, report, subjects.clone(), is_at_path);
        let rivals: std::collections::HashSet<_> =
            subjects.iter().filter_map(|id| rivalry(&report[*id])).collect();
        let copies = matching(&|entry| rivalry(entry).is_some_and(|key| rivals.contains(&key)));
        view.entries.extend(copies);
        view.entries.sort_unstable();
        view.entries.dedup();
        Self { view, subjects, topic, has_logged_failure: false }
    }

    /// Whether the target is something that a host knows, for better or worse.
    pub fn is_known(&self) -> bool {
        !self.subjects.is_empty() || !self.view.findings.is_empty()
    }

    /// For an unread file of another project folder: where `host` would have to be opened.
    pub fn other_session(&self, host: &Host) -> Option<&Path> {
        let (Topic::Unread(path, _), machine) = (&self.topic, self.view.machine) else { return None };
        let is_marker = |part: &&Path| host.opens_for(&part.name());
        let folder =
            path.ancestors().take_while(|part| machine.in_workspace(part)).filter(is_marker).last()?.folder();
        (machine.in_workspace(folder) && !machine.cwd.starts_with(folder)).then_some(folder)
    }

    /// The hosts that have anything to do with it, or else all of them.
    pub fn hosts(&self) -> Vec<&'static Host> {
        let is_involved = |host: &&'static Host| {
            !self.is_known()
                || self.subjects_of(host).next().is_some()
                || self.view.findings.iter().any(|finding| finding.host == *host)
        };
        self.view.report.hosts.iter().copied().filter(is_involved).collect()
    }

    pub fn subjects_of(&self, host: &'static Host) -> impl Iterator<Item = &'r Entry> + Clone {
        self.subjects.iter().map(|id| &self.view.report[*id]).filter(move |entry| entry.host == host)
    }

    /// The kinds that the story is about. A config file stands for everything in it.
    pub fn kinds(&self, host: &'static Host) -> Vec<Kind> {
        if let Topic::Unread(_, kinds) = &self.topic {
            return kinds.clone();
        }
        let is_present = |kind: &Kind| self.subjects_of(host).any(|entry| entry.kind == *kind);
        let container = [Kind::Config, Kind::Plugin]
            .into_iter()
            .find(is_present)
            .filter(|_| !matches!(self.topic, Topic::Name(_)));
        container.map_or_else(|| Kind::ALL.into_iter().filter(is_present).collect(), |kind| vec![kind])
    }

    /// Where the host looks for `kind`, in order, each with the copies found there.
    pub fn trail(&self, host: &'static Host, kind: Kind) -> Vec<(Option<&'r Place>, Vec<&'r Entry>)> {
        let places = self.view.report.places.iter().filter(|place| place.host == host && place.kind == kind);
        let mut trail: Vec<_> =
            places.map(|place| (Some(place), Vec::new())).chain([(None, Vec::new())]).collect();
        for entry in self.view.listed().filter(|entry| entry.host == host && entry.kind == kind) {
            let holds = |(place, _): &&mut (Option<&Place>, _)| {
                place
                    .is_none_or(|place| entry.path.as_ref().is_some_and(|path| path.starts_with(&place.path)))
            };
            trail
                .iter_mut()
                .find(holds)
                .into_iter()
                .for_each(|(_, copies): &mut (_, Vec<_>)| copies.push(entry));
        }
        trail.retain(|(place, copies)| place.is_some() || !copies.is_empty());
        trail
    }
}

/// Entries with the same key are copies of one thing.
fn rivalry(entry: &Entry) -> Option<(&str, Kind, &str)> {
    match entry.kind {
        Kind::Hook => None,
        Kind::Instructions | Kind::Config => Some((entry.host.id, entry.kind, "")),
        kind => Some((entry.host.id, kind, &entry.name)),
    }
}

type AsTopic = fn(PathBuf) -> Topic;
type Test<'t> = &'t dyn Fn(&Entry) -> bool;
type Matching<'m> = &'m dyn Fn(Test) -> Vec<EntryId>;

fn by_path(machine: &Machine, report: &Report, path: PathBuf, matching: Matching) -> (Vec<EntryId>, Topic) {
    let real = machine.real_path(&path).unwrap_or(path.clone());
    let is_at = |other: &Path| other.starts_with(&path);
    let is_really_at = |other: &Path| machine.real_path(other).is_some_and(|other| other.starts_with(&real));
    let holds = |folder: &Path| {
        path.starts_with(folder) || machine.real_path(folder).is_some_and(|folder| real.starts_with(folder))
    };
    let tests: [(Test, AsTopic); 5] = [
        (&|entry| entry.path.as_deref().is_some_and(is_at), Topic::Holder),
        (&|entry| entry.path.as_deref().is_some_and(is_really_at), Topic::Holder),
        (&|entry| uses(machine, entry, &path, &is_really_at), Topic::Part),
        (
            &|entry| {
                entry.kind == Kind::Skill
                    && entry
                        .path
                        .as_deref()
                        .is_some_and(|file| file.folder() != &*entry.origin.folder && holds(file.folder()))
            },
            Topic::Part,
        ),
        (&|entry| entry.plugin().is_some_and(|plugin| holds(&plugin.root)), Topic::Part),
    ];
    match tests
        .into_iter()
        .map(|(test, topic)| (matching(test), topic))
        .find(|(subjects, _)| !subjects.is_empty())
    {
        Some((subjects, topic)) => (subjects, topic(path.clone())),
        None if report.findings.iter().any(|finding| is_at(&finding.path)) => {
            (Vec::new(), Topic::Holder(path.clone()))
        }
        None => (Vec::new(), Topic::Unread(path.clone(), kinds_like(machine, &path))),
    }
}

/// Whether an entry runs or imports the file at `path`.
fn uses(machine: &Machine, entry: &Entry, path: &Path, is_it: &dyn Fn(&Path) -> bool) -> bool {
    let name = path.name();
    let is_separator = |c: char| c.is_whitespace() || "/\\\"';&|()".contains(c);
    // A command that is not plainly `program script` can only be searched for the file's name.
    let mentions =
        |text: &str| path.extension().is_some() && text.split(is_separator).any(|word| word == name);
    let by_hook = entry.hook().is_some_and(|hook| match &hook.script {
        Some(script) if is_it(script) => true,
        script => {
            script.as_deref().is_none_or(|script| script.name() != name || !machine.is_file(script))
                && std::iter::once(hook.command())
                    .chain(hook.arguments().iter().map(String::as_str))
                    .any(mentions)
        }
    });
    let by_server = match entry.server().and_then(|server| server.transport.as_ref()) {
        Some(Transport::Stdio(stdio)) => std::iter::once(&stdio.command)
            .chain(&stdio.args)
            .any(|word| mentions(word) && is_it(&stdio.cwd.under(word))),
        _ => false,
    };
    by_hook || by_server || entry.imports().iter().any(|import| is_it(&import.path))
}

/// What a file was probably meant to be, by its name and its folder's.
fn kinds_like(machine: &Machine, path: &Path) -> Vec<Kind> {
    let (name, folder) = (path.name().to_lowercase(), path.folder().name().to_lowercase());
    let is_json = name.contains(".json");
    let is_script =
        name.rsplit_once('.').is_some_and(|(_, extension)| SCRIPT_EXTENSIONS.contains(&extension));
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
        _ if name.contains("hook") || folder.contains("hook") || is_script => vec![Kind::Hook],
        _ => Vec::new(),
    }
}
