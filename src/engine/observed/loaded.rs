//! Has the newest session seen each entry as it is now? Its record decides, and failing that the times.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::Scene;
use super::failures::connections;
use super::uses::{Calls, tool_prefix};
use crate::base::PathExt;
use crate::hosts;
use crate::model::{Details, Entry, EntryId, Kind, Loaded, Status};
use crate::records::{self, Item, LoggedConnection, Occurrence, Received, Session};
use crate::rules::guidance::{self, File, Step};
use crate::rules::skills::SKILL_LISTING_OVER_BUDGET;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seen {
    pub loaded: Loaded,
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Basis {
    Record,
    /// The listing gave only its name, and would now fit its budget.
    NameOnly,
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

pub struct Judge<'j, 's> {
    pub scene: &'j Scene<'s>,
    pub session: &'s Session,
    is_listing_over_budget: bool,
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
            Kind::Mcp => judge.server(*id, calls.last_success(*id)),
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
    pub fn new(scene: &'j Scene<'s>) -> Option<Self> {
        let is_listing_over_budget =
            scene.report.every_finding().any(|it| it.rule.id == SKILL_LISTING_OVER_BUDGET.id);
        let session = scene.records.session.as_ref()?;
        Some(Self { scene, session, is_listing_over_budget, settings_saved: OnceCell::new() })
    }

    /// As zdiag spells it, though the session may have been opened through a link.
    pub fn path_of(&self, item: &Item) -> PathBuf {
        let below = Path::new(&item.path).strip_prefix(&self.session.folder);
        below.map_or_else(|_| PathBuf::from(&item.path), |below| self.scene.machine.cwd.join(below))
    }

    pub fn key(&self, path: &Path) -> String {
        records::path_key(self.scene.machine, &path.to_string_lossy())
    }

    fn by_path(&self, received: &'s Option<Received>) -> HashMap<String, Vec<&'s Item>> {
        let mut found = HashMap::<_, Vec<_>>::new();
        for item in received.iter().flat_map(|received| &received.items) {
            found.entry(self.key(&self.path_of(item))).or_default().push(item);
        }
        found
    }

    /// When the session first started.
    pub fn began(&self) -> Timestamp {
        self.session.first_prompt.map_or(self.session.started, |first| first.min(self.session.started))
    }

    pub fn have_settings_changed(&self, since: Timestamp) -> bool {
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
        // A plugin may have been switched on since, whatever the time of its own files.
        if entry.kind == Kind::Plugin && self.have_settings_changed(session.started) {
            return None;
        }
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
        let items = items.get(&self.key(entry.path.as_deref()?)).map_or(&[][..], Vec::as_slice);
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
            return match items.last() {
                Some(item) if item.is_name_only && self.awaits_whole_listing(received) => {
                    seen(Loaded::Outdated, Basis::NameOnly)
                }
                _ => seen(Loaded::Current, Basis::Record),
            };
        }
        let is_blank = matches!(entry.details, Details::Instructions { order: None, .. });
        if verdicts.contains(&None) {
            return self.by_times(entry);
        } else if !self.is_real(entry) || (is_blank && items.is_empty()) {
            return None;
        }
        let loaded = if items.is_empty() { Loaded::Missing } else { Loaded::Outdated };
        match (self.scene.saved(entry)? > session.started, received.time >= session.started) {
            // A resume may have listed this description unrecorded, before a save of the body alone.
            (true, false) if (entry.kind, loaded) == (Kind::Skill, Loaded::Outdated) => {
                seen(loaded, Basis::Times)
            }
            (true, _) => seen(loaded, Basis::Record),
            // The session has been resumed since its record was written.
            (false, false) => seen(Loaded::Current, Basis::Times),
            (false, true) => seen(loaded, Basis::Contradiction).filter(|_| machine.reads_workspace()),
        }
    }

    /// Whether the listing would now have descriptions, and no resume has given the session those.
    fn awaits_whole_listing(&self, listing: &Received) -> bool {
        let step = guidance::timing(self.scene.running, Kind::Skill, File::Listing).step;
        self.scene.machine.reads_workspace()
            && !self.is_listing_over_budget
            && (step == Step::NewSession || listing.time >= self.session.started)
    }

    /// Whether all that decides its status is as it was when the session first started.
    fn has_never_changed(&self, entry: &'s Entry) -> bool {
        let (began, report) = (self.began(), self.scene.report);
        let mut deciders =
            entry.winner().into_iter().chain(entry.origin.blocker).map(|id| &report[id]).chain([entry]);
        self.scene.machine.reads_workspace()
            && !self.have_settings_changed(began)
            && deciders.all(|it| self.scene.saved(it).is_some_and(|saved| saved <= began))
            && entry.winner().is_none_or(|winner| !self.may_have_moved(&report[winner], began))
    }

    /// A move keeps a file's time, and changes that of the folder that it lands in.
    pub fn may_have_moved(&self, entry: &'s Entry, since: Timestamp) -> bool {
        let folders = entry.path.iter().flat_map(|path| path.folder().ancestors());
        let mut folders = folders.take_while(|folder| folder.starts_with(entry.origin.folder.folder()));
        let is_its = |folder: &&Path| entry.kind == Kind::Skill || folder.starts_with(&entry.origin.folder);
        folders
            .any(|folder| is_its(&folder) && self.scene.modified(folder).is_some_and(|saved| saved > since))
    }

    fn server(&self, id: EntryId, last_success: Option<Timestamp>) -> Option<Seen> {
        let (scene, session) = (self.scene, self.session);
        let entry = &scene.report[id];
        let is_of_runtime = |time: Timestamp| session.started.duration_since(time) < records::START_UP;
        let last = connections(scene, entry).next_back().filter(|(time, _)| is_of_runtime(*time));
        let seen = |loaded, basis| Some(Seen { loaded, basis });
        if !entry.is_active() {
            let has_its_name = |(_, other): (_, &Entry)| {
                !std::ptr::eq(other, entry) && other.full_name() == entry.full_name()
            };
            let is_connected = matches!(last, Some((_, LoggedConnection::Made)));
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
                let logs_others = events.any(|event| matches!(event.fact, Occurrence::Server(..)));
                seen(if logs_others { Loaded::Missing } else { Loaded::Outdated }, Basis::Times)
            }
            _ if by_times.is_some_and(Seen::predates_edit) => by_times,
            Some((time, LoggedConnection::Late | LoggedConnection::Failed(_))) if !has_worked => {
                seen(Loaded::Missing, Basis::Connection).filter(|_| scene.still_holds(entry, time))
            }
            Some(_) if by_times.is_some() => seen(Loaded::Current, Basis::Connection),
            _ if has_worked && last_success >= Some(saved) => seen(Loaded::Current, Basis::Connection),
            _ => self.unlogged_server(id, by_times.filter(|_| saved <= session.started)?),
        }
    }

    /// A server that the session should have, and of which its part of the log says nothing.
    fn unlogged_server(&self, id: EntryId, by_times: Seen) -> Option<Seen> {
        let (scene, entry) = (self.scene, &self.scene.report[id]);
        let prefix = tool_prefix(entry)?;
        match &self.session.tools {
            None => Some(by_times).filter(|_| !self.session.is_start_known()),
            Some(tools) if tools.iter().any(|tool| tool.starts_with(&prefix)) => Some(by_times),
            Some(_) => {
                let has_failed = connections(scene, entry)
                    .next_back()
                    .is_some_and(|(_, last)| last != LoggedConnection::Made);
                let is_explained = has_failed || scene.report.cannot_work(id);
                let basis = if is_explained { Basis::Connection } else { Basis::Contradiction };
                Some(Seen { loaded: Loaded::Missing, basis }).filter(|_| scene.machine.reads_workspace())
            }
        }
    }
}
