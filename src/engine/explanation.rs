//! What a report has to say about one name or one path. It decides nothing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::occurrences::{self, Occurrence};
use super::path_topic::{Matching, Test, by_path, looks_at};
use super::{Finding, Health, OtherSession, PathRole, Report, Request, View, chain, other_sessions};
use crate::base::{Json, Machine, PathExt, Text};
use crate::model::{Entry, EntryId, HostId, Kind, Place, Profile};
use crate::rules::protection;

pub struct Explanation<'r> {
    /// The subjects and their other copies, with the findings that bear on the subjects.
    pub view: View<'r>,
    /// What was asked about.
    pub subjects: Vec<EntryId>,
    pub topic: Topic,
    /// Where a name occurs that has no entry.
    pub occurrences: Vec<Occurrence>,
    /// The sessions in other folders that have the name, if this one does not.
    pub other_sessions: Vec<OtherSession>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Topic {
    Name(String),
    /// The file or folder of the subjects themselves.
    Holder(PathBuf),
    /// A file that the subjects use: a script, an import, a file in a skill or plugin.
    Part(PathBuf),
    /// A path that has no entry, and the kinds that it looks like.
    Unread(PathBuf, Vec<Kind>),
    /// A name that needs no file, or an event without hooks.
    Undeclared(String),
    /// A name that other entries ask for, and that nothing has.
    Wanted(String),
    /// A name that occurs only where no host takes it from.
    Elsewhere(String),
    /// A name that only a session in another folder has.
    OtherFolder(String),
    /// Neither a name nor a path, with the nearest names.
    Unknown(String, Vec<String>),
}

impl<'r> Explanation<'r> {
    /// `path` is where `target` leads if it is a path that exists.
    pub fn about(
        machine: &'r Machine,
        request: &Request,
        report: &'r Report,
        target: &str,
        path: Option<PathBuf>,
    ) -> Self {
        let matching = |test: Test| report.ids().filter(|id| test(&report[*id])).collect::<Vec<_>>();
        let is_also_a_path = path.is_some();
        let (subjects, mut topic) = find(machine, report, target, path, &matching);
        let name = target.trim_start_matches('/');
        let is_unexplained = match &topic {
            Topic::Unread(path, _) => {
                is_also_a_path && machine.is_folder(path) && !name.contains(['/', '\\'])
            }
            Topic::Unknown(..) | Topic::Undeclared(_) | Topic::Wanted(_) => true,
            _ => false,
        };
        let (mut occurrences, mut other_sessions) = (Vec::new(), Vec::new());
        if is_unexplained {
            occurrences = occurrences::elsewhere(machine, report, name);
            occurrences.retain(|occurrence| name == target || occurrence.kind == Kind::Command);
            other_sessions = other_sessions::having(machine, request, report, target);
        }
        if !other_sessions.is_empty() && matches!(topic, Topic::Unknown(..) | Topic::Unread(..)) {
            topic = Topic::OtherFolder(target.into());
        } else if !occurrences.is_empty() && matches!(topic, Topic::Unknown(..) | Topic::Unread(..)) {
            topic = Topic::Elsewhere(target.into());
        }
        let own_files: HashSet<_> = subjects.iter().filter_map(|id| report[*id].path.as_deref()).collect();
        let askers =
            if let Topic::Wanted(name) = &topic { chain::asking_for(report, name) } else { Vec::new() };
        let is_upstream = chain::causes_upstream(report, &subjects);
        let causes = subjects.iter().filter_map(|id| report.cause_of_health(*id));
        let causes: HashSet<_> = causes.map(|cause| &cause.fingerprint).collect();
        let is_at_path = |finding: &Finding| match &topic {
            _ if is_upstream(finding) || causes.contains(&finding.fingerprint) => true,
            Topic::Wanted(_) => askers.iter().any(|(_, reference)| chain::is_at(finding, reference)),
            Topic::Holder(path) | Topic::Part(path) | Topic::Unread(path, _) => {
                finding.files().any(|file| file.starts_with(path))
            }
            _ => {
                finding.rule.bears_on_related
                    && finding.entries.iter().all(|id| report[*id].kind == Kind::Plugin)
                    && finding.files().any(|file| own_files.contains(file))
            }
        };
        let mut view = View::of(machine, report, subjects.clone(), is_at_path);
        let rivals: HashSet<_> = subjects.iter().filter_map(|id| rivalry(&report[*id])).collect();
        let copies = matching(&|entry| rivalry(entry).is_some_and(|key| rivals.contains(&key)));
        view.entries.extend(copies);
        view.entries.sort_unstable();
        view.entries.dedup();
        Self { view, subjects, topic, occurrences, other_sessions }
    }

    /// Whether the target is something that a host knows, for better or worse.
    pub fn is_known(&self) -> bool {
        match self.topic {
            Topic::Holder(_) => true,
            Topic::Wanted(_) => false,
            Topic::Unread(..) if self.view.report.hosts.iter().any(|host| self.purpose(host).is_some()) => {
                true
            }
            _ => !self.subjects.is_empty() || !self.view.findings.is_empty(),
        }
    }

    /// Whether `host` reads this very file or folder.
    pub fn is_read_by(&self, host: &Profile, path: &Path) -> bool {
        looks_at(self.view.machine, self.view.report, host, path)
    }

    /// What the target is to `host`, if it is a path that has no entry.
    pub fn path_role(&self, host: &Profile) -> Option<PathRole<'_>> {
        let Topic::Unread(path, _) = &self.topic else { return None };
        Some(PathRole::of(self.view.machine, self.view.report, host, path))
    }

    /// Whether a subject is a hook before tools that subagents pass by, and no finding says so.
    pub fn lacks_word_on_subagents(&self, host: &'static Profile) -> bool {
        let mut subjects = self.subjects_of(host).filter(|entry| entry.is_loaded());
        let is_told = self.view.findings.iter().any(|it| it.rule.id == protection::GUARD_SKIPS_SUBAGENTS.id);
        host.hooks.skips_subagents
            && !is_told
            && subjects.any(|it| it.hook().is_some() && it.name == "PreToolUse")
    }

    fn purpose(&self, host: &Profile) -> Option<Text> {
        if let PathRole::Used(purpose) = self.path_role(host)? { Some(purpose) } else { None }
    }

    /// The hosts that have anything to do with it, or else all of them.
    pub fn hosts(&self) -> Vec<&'static Profile> {
        let report = self.view.report;
        if matches!(self.topic, Topic::OtherFolder(_)) {
            let mut hosts: Vec<_> = self.other_sessions.iter().map(|session| session.host).collect();
            hosts.dedup();
            return hosts;
        }
        let has_a_part = |host: &&'static Profile| {
            self.subjects_of(host).next().is_some()
                || self.view.findings.iter().any(|finding| finding.host == *host)
        };
        let knows_it = |host: &&'static Profile| match &self.topic {
            Topic::Undeclared(name) => host.kind_called(name).is_some(),
            Topic::Wanted(_) => !self.needed_by(host).is_empty(),
            Topic::Holder(path) => looks_at(self.view.machine, report, host, path),
            Topic::Unread(..) if self.is_known() => self.purpose(host).is_some(),
            _ => true,
        };
        let involved: Vec<_> = report.hosts.iter().copied().filter(has_a_part).collect();
        if involved.is_empty() { report.hosts.iter().copied().filter(knows_it).collect() } else { involved }
    }

    pub fn subject_ids(&self, host: &'static Profile) -> impl Iterator<Item = EntryId> + Clone {
        self.subjects.iter().copied().filter(move |id| self.view.report[*id].host == host)
    }

    pub fn subjects_of(&self, host: &'static Profile) -> impl Iterator<Item = &'r Entry> + Clone {
        self.subject_ids(host).map(|id| &self.view.report[id])
    }

    /// The kinds that the explanation is about. A config file stands for everything in it.
    pub fn kinds(&self, host: &'static Profile) -> Vec<Kind> {
        let machine = self.view.machine;
        let is_one_container = match &self.topic {
            Topic::Unread(_, kinds) => {
                let is_in_place =
                    matches!(self.path_role(host), Some(PathRole::InPlugin(_) | PathRole::OtherSession(_)));
                return if is_in_place { Vec::new() } else { kinds.clone() };
            }
            Topic::OtherFolder(_) => return Vec::new(),
            Topic::Undeclared(name) => return host.kind_called(name).into_iter().collect(),
            Topic::Wanted(_) => {
                let kinds: HashSet<_> =
                    self.needed_by(host).iter().map(|link| link.reference.wants.kind()).collect();
                return Kind::ALL.into_iter().filter(|kind| kinds.contains(&Some(*kind))).collect();
            }
            Topic::Elsewhere(_) => return self.occurrences.iter().take(1).map(|first| first.kind).collect(),
            Topic::Name(_) | Topic::Unknown(..) => false,
            Topic::Part(_) => true,
            Topic::Holder(path) => {
                let mut plugins = self.subjects_of(host).filter_map(Entry::plugin);
                !machine.is_folder(path)
                    || plugins
                        .any(|plugin| path.starts_with(&plugin.root) || machine.same_file(path, &plugin.root))
            }
        };
        let is_present = |kind: &Kind| self.subjects_of(host).any(|entry| entry.kind == *kind);
        let container =
            [Kind::Config, Kind::Plugin].into_iter().find(is_present).filter(|_| is_one_container);
        container.map_or_else(|| Kind::ALL.into_iter().filter(is_present).collect(), |kind| vec![kind])
    }

    /// The worst health among the subjects. A copy that is not in use does not count beside one that is.
    pub fn health(&self, host: &'static Profile) -> Option<Health> {
        let (report, kinds) = (self.view.report, self.kinds(host));
        let subjects = self.subject_ids(host).filter(|id| kinds.contains(&report[*id].kind));
        let in_use: HashSet<_> =
            self.subjects_of(host).filter(|it| it.is_active()).filter_map(rivalry).collect();
        let is_spare =
            |entry: &Entry| !entry.is_active() && rivalry(entry).is_some_and(|key| in_use.contains(&key));
        // Hiding a skill is no fault, but someone who asks why it does nothing must not hear "ok".
        let health = |id| match report.health(id) {
            Health::Ok if report[id].is_hidden_from_model() => Health::Doubtful,
            health => health,
        };
        subjects.filter(|id| !is_spare(&report[*id])).map(health).max()
    }

    /// The parts that make a subject, which is a plugin, less healthy.
    pub fn faulty_parts(&self, host: &'static Profile) -> Vec<EntryId> {
        let report = self.view.report;
        let is_subject = |plugin: EntryId| report[plugin].host == host && self.subjects.contains(&plugin);
        report.ids().filter(|id| report.impairs(*id).is_some_and(is_subject)).collect()
    }

    /// Where the host looks for `kind`, in order, each with the copies found there.
    pub fn search_order(
        &self,
        host: &'static Profile,
        kind: Kind,
    ) -> Vec<(Option<&'r Place>, Vec<&'r Entry>)> {
        let places = self.view.report.places.iter().filter(|place| place.host == host && place.kind == kind);
        let mut search_order: Vec<(_, Vec<_>)> =
            places.map(|place| (Some(place), Vec::new())).chain([(None, Vec::new())]).collect();
        for entry in self.view.listed().filter(|entry| entry.host == host && entry.kind == kind) {
            let holds = |(place, _): &&mut (Option<&Place>, _)| {
                place.is_none_or(|place| {
                    entry.path.as_ref().is_some_and(|path| path.starts_with(&place.path))
                        || (kind == Kind::Plugin && entry.origin.listed_in.as_deref() == Some(&place.path))
                })
            };
            if let Some((_, copies)) = search_order.iter_mut().find(holds) {
                copies.push(entry);
            }
        }
        search_order.retain(|(place, copies)| place.is_some() || !copies.is_empty());
        search_order
    }
}

/// What `target` means: a name, a path, or failing those whatever else people call things by.
fn find(
    machine: &Machine,
    report: &Report,
    target: &str,
    path: Option<PathBuf>,
    matching: Matching,
) -> (Vec<EntryId>, Topic) {
    let offers_tool = |entry: &Entry| {
        let prefix = entry.server().map(|server| (entry.host.tool_name)(&server.full_name, "x"));
        prefix.is_some_and(|prefix| format!("{target}__").starts_with(prefix.trim_end_matches('x')))
    };
    let tests: [Test; 3] =
        [&|entry| entry.goes_by(target), &|entry| entry.answers_to_command(target), &|entry| {
            offers_tool(entry) && chain::asking_for(report, target).is_empty()
        }];
    let mut named = tests.into_iter().map(matching).find(|named| !named.is_empty()).unwrap_or_default();
    if named.is_empty() && path.is_none() {
        named = chain::reached_as(report, target);
    }
    // A bare word is a name before it is a folder.
    if let Some(path) = path.filter(|path| named.is_empty() || machine.is_file(path)) {
        return by_path(machine, report, path, matching);
    }
    if !named.is_empty() {
        return (named, Topic::Name(target.into()));
    }
    if report.hosts.iter().any(|host| host.kind_called(target).is_some()) {
        return (named, Topic::Undeclared(target.into()));
    }
    if let Some(path) = occurrences::in_own_places(machine, report, target)
        .or_else(|| occurrences::in_records(report, target))
    {
        return by_path(machine, report, path, matching);
    }
    if !chain::asking_for(report, target).is_empty() {
        return (named, Topic::Wanted(target.into()));
    }
    // A hook's script may be asked about because it is missing.
    let path = machine.expand_home(&machine.cwd, target);
    let mut scripts = report.entries.iter().filter_map(|entry| entry.hook()?.script.as_ref());
    match scripts.find(|script| **script == path || script.name() == target || script.stem() == target) {
        Some(script) => (
            matching(&|entry| entry.hook().is_some_and(|hook| hook.script.as_ref() == Some(script))),
            Topic::Part(script.clone()),
        ),
        None => match matching(&|entry| starts(entry, target)) {
            starters if !starters.is_empty() => (starters, Topic::Part(target.into())),
            _ => (named, Topic::Unknown(target.into(), View::whole(machine, report).nearest_names(target))),
        },
    }
}

/// Whether the command line of a hook or a server has this file or package.
fn starts(entry: &Entry, name: &str) -> bool {
    let Some(node) = entry.declaration().map(|declared| &declared.node) else { return false };
    let arguments = node.list("args").iter().filter_map(Json::str);
    let mut words = node.text("command").into_iter().chain(arguments).flat_map(crate::base::shell::mentions);
    let is_it = |word: &str| {
        let unpinned = word.rsplit_once('@').map(|(package, _)| package);
        word == name || unpinned == Some(name) || word.rsplit(['/', '\\']).next() == Some(name)
    };
    // A plain word, such as `run` or `node`, is in too many lines to mean one.
    name.contains(['.', '-']) && !name.starts_with('-') && words.any(is_it)
}

/// Entries with the same key are copies of one thing.
fn rivalry(entry: &Entry) -> Option<(HostId, Kind, [&str; 3])> {
    let name = match entry.kind {
        // Only a plugin's source and its installed copy can hold the same hook.
        Kind::Hook => [&entry.name, &entry.origin.plugin.as_ref()?.name, entry.hook()?.command()],
        Kind::Instructions | Kind::Config => [""; 3],
        _ => [&entry.name, "", ""],
    };
    Some((entry.host.id, entry.kind, name))
}
