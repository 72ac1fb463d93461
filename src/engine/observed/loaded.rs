//! Has the newest session seen each entry as it is now? Its record decides, and failing that the times.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use super::Scene;
use super::failures::connections;
use super::uses::Calls;
use crate::base::{PathExt, Text, lang};
use crate::hosts;
use crate::model::{Details, Entry, EntryId, Kind, Loaded, Status};
use crate::records::{self, Connection, Fact, Item, Received, Session, State};
use crate::rules::guidance::{self, File, Step};
use crate::rules::{Draft, messages, observed as rules};

/// More files than this that fare alike share one finding.
const MOST_FINDINGS: usize = 5;
/// A server may connect this long before its session is logged as started.
pub const START_UP: SignedDuration = SignedDuration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seen {
    pub loaded: Loaded,
    basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Basis {
    Record,
    Times,
    /// The record is not what the unchanged file should give.
    Contradiction,
    /// The log says how its connection went, which has findings of its own.
    Connection,
}

impl Seen {
    /// The session still goes by an earlier declaration.
    pub fn predates_edit(self) -> bool {
        self.loaded != Loaded::Current && self.basis == Basis::Times
    }
}

struct Judge<'j, 's> {
    scene: &'j Scene<'s>,
    session: &'s Session,
    /// The newest of the files that switch things on and off.
    settings_saved: OnceCell<Option<Timestamp>>,
}

pub fn judge(scene: &Scene, calls: &Calls) -> HashMap<EntryId, Seen> {
    let Some(judge) = Judge::new(scene) else { return HashMap::new() };
    let (files, skills) = (judge.by_path(&judge.session.instructions), judge.by_path(&judge.session.skills));
    let seen = |id: &EntryId| {
        let entry = &scene.report[*id];
        let seen = match entry.kind {
            Kind::Instructions => judge.text(entry, &judge.session.instructions, &files),
            Kind::Skill => judge.text(entry, &judge.session.skills, &skills),
            Kind::Mcp => judge.server(entry, calls.last_success(*id)),
            // Most edits to these need nothing, and what they declare is judged by itself.
            Kind::Config | Kind::Plugin => {
                judge.by_times(entry).filter(|seen| seen.loaded == Loaded::Current)
            }
            Kind::Command | Kind::Hook | Kind::Subagent => judge.by_times(entry),
        };
        Some((*id, seen?))
    };
    scene.ids.iter().filter_map(seen).collect()
}

impl<'j, 's> Judge<'j, 's> {
    fn new(scene: &'j Scene<'s>) -> Option<Self> {
        Some(Self { scene, session: scene.records.session.as_ref()?, settings_saved: OnceCell::new() })
    }

    /// Under each spelling that an entry's path may have.
    fn by_path(&self, received: &'s Option<Received>) -> HashMap<String, Vec<&'s Item>> {
        let (machine, mut found) = (self.scene.machine, HashMap::<_, Vec<_>>::new());
        for item in received.iter().flat_map(|received| &received.items) {
            let below = Path::new(&item.path).strip_prefix(&self.session.folder);
            let path =
                below.map_or(item.path.clone(), |below| machine.cwd.join(below).to_string_lossy().into());
            found.entry(records::path_key(machine, &path)).or_default().push(item);
        }
        found
    }

    fn have_settings_changed(&self, since: Timestamp) -> bool {
        let Scene { report, running, .. } = self.scene;
        let newest = self.settings_saved.get_or_init(|| {
            let places =
                report.places.iter().filter(|it| matches!(it.kind, Kind::Config | Kind::Plugin | Kind::Mcp));
            let places = places.map(|place| (place.host, &place.path));
            let files = places.chain(report.consulted.iter().map(|(host, file)| (*host, file)));
            files.filter(|(host, _)| host == running).filter_map(|(_, file)| self.scene.modified(file)).max()
        });
        newest.is_some_and(|saved| saved > since)
    }

    /// Whether the host was ever asked to load it, or only zdiag was, by a flag.
    fn is_real(&self, entry: &Entry) -> bool {
        let machine = self.scene.machine;
        let is_named =
            entry.origin.plugin.as_ref().is_some_and(|plugin| machine.plugin_folders.contains(&plugin.root));
        entry.origin.approved && !is_named
    }

    fn by_times(&self, entry: &'s Entry) -> Option<Seen> {
        let (session, step) = (self.session, self.scene.timing(entry).step);
        if !entry.is_active() || !self.is_real(entry) {
            return None;
        }
        let seen = |loaded| Some(Seen { loaded, basis: Basis::Times });
        if step == Step::Nothing {
            return seen(Loaded::Current);
        }
        // A new session reads these at its first prompt.
        let prompt = if matches!(entry.kind, Kind::Instructions | Kind::Skill) {
            session.first_prompt?
        } else {
            Timestamp::MIN
        };
        let read =
            if entry.kind == Kind::Instructions { session.started.max(prompt) } else { session.started };
        match (self.scene.saved(entry)?, step) {
            // When the app itself started is not recorded.
            (_, Step::Restart) => None,
            (saved, _) if saved <= read => {
                let may_be_new = entry.origin.plugin.is_some() && self.have_settings_changed(read);
                seen(Loaded::Current).filter(|_| !may_be_new)
            }
            (saved, Step::Reload | Step::NewSession) if saved > session.started_by.max(prompt) => {
                seen(Loaded::Outdated)
            }
            _ => None,
        }
    }

    /// An instruction file or a skill, of which the session may have a record.
    fn text(
        &self,
        entry: &'s Entry,
        received: &Option<Received>,
        items: &HashMap<String, Vec<&Item>>,
    ) -> Option<Seen> {
        let (Scene { machine, running, .. }, session) = (self.scene, self.session);
        let Some(received) = received else { return self.by_times(entry) };
        let path = entry.path.as_deref()?;
        let items =
            items.get(&records::path_key(machine, &path.to_string_lossy())).map_or(&[][..], Vec::as_slice);
        let seen = |loaded, basis| Some(Seen { loaded, basis });
        if !entry.is_active() {
            return match items {
                // A shadowed skill stays in the listing.
                _ if (entry.kind, entry.status) == (Kind::Skill, Status::Shadowed) => None,
                [] => seen(Loaded::Missing, Basis::Record),
                _ if self.has_never_changed(entry) => seen(Loaded::Current, Basis::Contradiction),
                _ => None,
            };
        }
        let is_same = hosts::of(running).recorder.is_same;
        let verdicts: Vec<_> = items.iter().map(|item| is_same(machine, entry, item)).collect();
        if verdicts.contains(&Some(true)) {
            return seen(Loaded::Current, Basis::Record);
        }
        let is_blank = matches!(entry.details, Details::Instructions { order: None, .. });
        if verdicts.contains(&None) {
            return self.by_times(entry);
        } else if !self.is_real(entry) || (is_blank && items.is_empty()) {
            return None;
        }
        let loaded = if items.is_empty() { Loaded::Missing } else { Loaded::Outdated };
        match (self.scene.saved(entry)? > session.started, received.time >= session.started) {
            (true, _) => seen(loaded, Basis::Record),
            // The session has been resumed since its record was written.
            (false, false) => seen(Loaded::Current, Basis::Times),
            (false, true) => seen(loaded, Basis::Contradiction).filter(|_| machine.reads_workspace()),
        }
    }

    /// Whether all that decides its status is as it was when the session first started.
    fn has_never_changed(&self, entry: &'s Entry) -> bool {
        let began =
            self.session.first_prompt.map_or(self.session.started, |first| first.min(self.session.started));
        let report = self.scene.report;
        let mut deciders =
            entry.winner().into_iter().chain(entry.origin.blocker).map(|id| &report[id]).chain([entry]);
        self.scene.machine.reads_workspace()
            && !self.have_settings_changed(began)
            && deciders.all(|it| self.scene.saved(it).is_some_and(|saved| saved <= began))
            && entry.winner().is_none_or(|winner| !self.may_have_moved(&report[winner], began))
    }

    /// A move keeps a file's time, and changes that of the folder that it lands in.
    fn may_have_moved(&self, entry: &'s Entry, since: Timestamp) -> bool {
        let folders = entry.path.iter().flat_map(|path| path.folder().ancestors());
        let mut folders = folders.take_while(|folder| folder.starts_with(entry.origin.folder.folder()));
        let is_its = |folder: &&Path| entry.kind == Kind::Skill || folder.starts_with(&entry.origin.folder);
        folders
            .any(|folder| is_its(&folder) && self.scene.modified(folder).is_some_and(|saved| saved > since))
    }

    fn server(&self, entry: &'s Entry, last_success: Option<Timestamp>) -> Option<Seen> {
        let (scene, session) = (self.scene, self.session);
        let is_of_runtime = |time: Timestamp| session.started.duration_since(time) < START_UP;
        let last = connections(scene, entry).next_back().filter(|(time, _)| is_of_runtime(*time));
        let seen = |loaded, basis| Some(Seen { loaded, basis });
        if !entry.is_active() {
            let has_its_name = |(_, other): (_, &Entry)| {
                !std::ptr::eq(other, entry) && other.full_name() == entry.full_name()
            };
            let is_connected = matches!(last, Some((_, Connection::Made)));
            let is_contradicted =
                is_connected && !scene.of_kind(Kind::Mcp).any(has_its_name) && self.has_never_changed(entry);
            return seen(Loaded::Current, Basis::Contradiction).filter(|_| is_contradicted);
        }
        let (saved, by_times) = (scene.saved(entry)?, self.by_times(entry));
        let has_worked =
            last_success.is_some_and(|call| is_of_runtime(call) && last.is_none_or(|(time, _)| call > time));
        match last {
            None if by_times.is_some_and(Seen::predates_edit) && !has_worked => {
                let mut events = scene.records.events.iter().filter(|event| is_of_runtime(event.time));
                let logs_others = events.any(|event| matches!(event.fact, Fact::Server(..)));
                seen(if logs_others { Loaded::Missing } else { Loaded::Outdated }, Basis::Times)
            }
            _ if by_times.is_some_and(Seen::predates_edit) => by_times,
            Some((time, Connection::Late | Connection::Failed(_))) if !has_worked => {
                seen(Loaded::Missing, Basis::Connection).filter(|_| time >= saved)
            }
            Some(_) if by_times.is_some() => seen(Loaded::Current, Basis::Connection),
            _ if has_worked && last_success >= Some(saved) => seen(Loaded::Current, Basis::Connection),
            _ => by_times.filter(|_| saved <= session.started),
        }
    }
}

/// One finding for each file that the session has not seen, or that its record contradicts.
pub fn findings<'s>(scene: &Scene<'s>, seen: &HashMap<EntryId, Seen>) -> Vec<Draft<'s>> {
    let Some(judge) = Judge::new(scene) else { return Vec::new() };
    let mut files = BTreeMap::<_, Vec<EntryId>>::new();
    for (id, seen) in scene.ids.iter().filter_map(|id| Some((*id, seen.get(id)?))) {
        let entry = &scene.report[id];
        let is_unseen =
            entry.is_active() && seen.loaded != Loaded::Current && judge.session.state != State::Closed;
        if seen.basis == Basis::Contradiction || (is_unseen && seen.basis != Basis::Connection) {
            files.entry((entry.path.as_deref(), seen.basis == Basis::Contradiction)).or_default().push(id);
        }
    }
    let mut files: Vec<_> = files.into_values().collect();
    files.sort_by_cached_key(|ids| std::cmp::Reverse(scene.saved(&scene.report[ids[0]])));
    let likeness = |ids: &[EntryId]| (scene.report[ids[0]].kind, seen[&ids[0]]);
    let mut counts = HashMap::new();
    files.iter().for_each(|ids| *counts.entry(likeness(ids)).or_insert(0) += 1);
    let (mut groups, mut shared) = (Vec::<Vec<EntryId>>::new(), HashMap::new());
    for ids in files {
        let is_one_of_many = counts[&likeness(&ids)] > MOST_FINDINGS;
        let place =
            if is_one_of_many { *shared.entry(likeness(&ids)).or_insert(groups.len()) } else { groups.len() };
        match groups.get_mut(place) {
            Some(group) => group.extend(ids),
            None => groups.push(ids),
        }
    }
    let draft = |ids: Vec<EntryId>| {
        let (entry, seen) = (&scene.report[ids[0]], seen[&ids[0]]);
        let draft = match seen.basis {
            Basis::Contradiction => judge.contradiction(entry, seen.loaded),
            _ => judge.unseen(entry, seen),
        };
        draft.about_all(ids)
    };
    groups.into_iter().map(draft).collect()
}

impl<'s> Judge<'_, 's> {
    fn instruction(&self, entry: &Entry) -> Text {
        self.scene.timing(entry).step.instruction(self.scene.running).unwrap_or(Text("", ""))
    }

    fn unseen(&self, entry: &'s Entry, Seen { loaded, basis }: Seen) -> Draft<'s> {
        let (scene, session, time) = (self.scene, self.session, lang::clock(self.session.started));
        let problem = match (loaded, basis) {
            (Loaded::Missing, _) => messages::started_without_it(time),
            (_, Basis::Record) => messages::has_earlier_text(time),
            _ => messages::started_before_save(time),
        };
        let is_live = |(_, server): (_, &Entry)| {
            server.path == entry.path && scene.timing(server).step == Step::Nothing
        };
        // The time of a file does not tell which part of it was edited.
        let doubt = match entry.kind {
            _ if basis == Basis::Record || loaded == Loaded::Missing => None,
            Kind::Skill => Some(messages::ONLY_IF_LISTED_PART),
            _ => scene.of_kind(Kind::Mcp).any(is_live).then_some(messages::UNLESS_ONLY_SERVERS),
        };
        let is_new = loaded == Loaded::Missing && entry.origin.plugin.is_none();
        let is_new = is_new && scene.saved(entry).is_some_and(|saved| !session.has_prompt_since(saved));
        let if_new = guidance::timing(scene.running, entry.kind, File::New);
        let needs_nothing = is_new && if_new.step == Step::Nothing;
        rules::SESSION_OUTDATED
            .on(entry.path.as_deref().unwrap_or(&entry.origin.folder))
            .with("problem", problem)
            .with("step", if needs_nothing { if_new.reason } else { self.instruction(entry) })
            .note(doubt)
            .note_if(session.state == State::ProbablyOpen, messages::MAY_BE_CLOSED)
            .info_if(doubt.is_some() || needs_nothing)
    }

    fn contradiction(&self, entry: &'s Entry, loaded: Loaded) -> Draft<'s> {
        let (started, time) = (self.session.started, lang::clock(self.session.started));
        let draft = rules::RECORD_DISAGREES.on(entry.path.as_deref().unwrap_or(&entry.origin.folder));
        if loaded == Loaded::Current {
            let expected = entry.status.word();
            return draft
                .with("problem", messages::record_has(time, expected))
                .with("expected", expected)
                .info_if(true);
        }
        let problem = if loaded == Loaded::Missing {
            messages::record_lacks(time)
        } else {
            messages::record_differs(time)
        };
        let may_be_new = self.may_have_moved(entry, started) || self.have_settings_changed(started);
        // The host leaves some skills of its own plugins out, by the kind of session.
        let may_be_left_out = entry.origin.plugin.is_some() && entry.kind == Kind::Skill;
        draft
            .with("problem", problem)
            .with("step", self.instruction(entry))
            .note_if(may_be_new, messages::MAY_HAVE_ARRIVED_LATER)
            .info_if(may_be_left_out || (may_be_new && self.session.state == State::Closed))
    }
}
