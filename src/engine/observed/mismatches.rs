//! Findings on what the newest session has not seen, and on what its record contradicts.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::Scene;
use super::loaded::{Basis, Judge, Seen};
use crate::base::{PathExt, Text, lang};
use crate::model::{Entry, EntryId, Kind, Loaded, Status};
use crate::records::{Received, State};
use crate::rules::guidance::{self, File, Step};
use crate::rules::{Draft, messages, observed as rules};

/// More files than this that fare alike share one finding.
const MOST_FINDINGS: usize = 5;
/// A user's file is at most as far below home as `.claude/skills/NAME/SKILL.md`. A host's own lie deeper.
const DEEPEST_USER_FILE: usize = 4;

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
        let is_one_of_many =
            counts[&likeness(&ids)] > MOST_FINDINGS || seen[&ids[0]].basis == Basis::NameOnly;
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
    let unlisted = [(Kind::Instructions, &judge.session.instructions), (Kind::Skill, &judge.session.skills)];
    let unlisted =
        unlisted.into_iter().filter_map(|(kind, received)| Some(judge.unlisted(kind, received.as_ref()?)));
    groups.into_iter().map(draft).chain(unlisted.flatten()).collect()
}

impl<'s> Judge<'_, 's> {
    /// Where an edit should have needed nothing, a reload is still the least that can help.
    fn instruction(&self, kind: Kind, file: File) -> Text {
        let running = self.scene.running;
        let step = guidance::timing(running, kind, file).step;
        step.instruction(running).or(Step::Reload.instruction(running)).unwrap_or(Text("", ""))
    }

    /// The user's files that the session got and that have no entry: deleted, or where zdiag's rules never look.
    fn unlisted(&self, kind: Kind, received: &Received) -> Vec<Draft<'s>> {
        let (machine, session) = (self.scene.machine, self.session);
        let files = self.scene.of_kind(kind).flat_map(|(_, entry)| {
            entry.path.iter().chain(entry.imports().iter().map(|import| &import.path))
        });
        let files: Vec<_> = files.collect();
        let mut known: HashSet<_> = files.iter().map(|path| self.key(path)).collect();
        let is_the_users = |path: &Path| {
            let is_in_home =
                path.strip_prefix(&machine.home).is_ok_and(|it| it.iter().count() <= DEEPEST_USER_FILE);
            (is_in_home || machine.in_workspace(path)) && path.name() != "MEMORY.md"
        };
        let paths = received.items.iter().map(|item| self.path_of(item));
        let paths = paths.filter(|path| known.insert(self.key(path)) && is_the_users(path));
        let time = || lang::clock(session.started);
        let draft = |path: &Path| {
            if !machine.is_file(path) {
                let is_held = kind == Kind::Instructions && session.state != State::Closed;
                let draft = rules::SESSION_OUTDATED.on(path).problem(messages::has_deleted_file(time()));
                let draft = draft.with("step", self.instruction(kind, File::Own));
                return is_held
                    .then_some(draft.note_if(session.state == State::ProbablyOpen, messages::MAY_BE_CLOSED));
            }
            let is_unchanged =
                machine.modified(path)? <= self.began() && !self.have_settings_changed(self.began());
            let is_new_to_zdiag = is_unchanged && !files.iter().any(|file| machine.same_file(file, path));
            is_new_to_zdiag.then(|| self.loaded_all_the_same(path, Status::Ignored))
        };
        let is_comparable = machine.reads_workspace() && received.time >= session.started;
        let paths = paths.take(if is_comparable { MOST_FINDINGS } else { 0 });
        paths.filter_map(|path| draft(&path)).map(|draft| draft.kind(kind)).collect()
    }

    fn loaded_all_the_same(&self, path: &Path, status: Status) -> Draft<'s> {
        let problem = messages::record_has(lang::clock(self.session.started), status.word());
        rules::RECORD_DISAGREES.on(path).problem(problem).with("expected", status.word()).info_if(true)
    }

    fn unseen(&self, entry: &'s Entry, Seen { loaded, basis }: Seen) -> Draft<'s> {
        let (scene, session, time) = (self.scene, self.session, lang::clock(self.session.started));
        let problem = match (loaded, basis) {
            (Loaded::Missing, _) => messages::started_without_it(time),
            (_, Basis::Record) => messages::has_earlier_text(time),
            (_, Basis::NameOnly) => messages::has_names_only(time),
            _ => messages::started_before_save(time),
        };
        let is_live = |(_, server): (_, &Entry)| {
            server.path == entry.path && scene.timing(server).step == Step::Nothing
        };
        // The time of a file does not tell which part of it was edited.
        let doubt = match entry.kind {
            _ if basis != Basis::Times || loaded == Loaded::Missing => None,
            Kind::Skill => Some(messages::ONLY_IF_LISTED_PART),
            _ => scene.of_kind(Kind::Mcp).any(is_live).then_some(messages::UNLESS_ONLY_SERVERS),
        };
        let is_new = loaded == Loaded::Missing && entry.origin.plugin.is_none();
        let is_new = is_new && scene.saved(entry).is_some_and(|saved| !session.has_prompt_since(saved));
        let if_new = guidance::timing(scene.running, entry.kind, File::New);
        let needs_nothing = is_new && if_new.step == Step::Nothing;
        let file = if basis == Basis::NameOnly { File::Listing } else { File::declaring(entry) };
        rules::SESSION_OUTDATED
            .on(entry.path.as_deref().unwrap_or(&entry.origin.folder))
            .problem(problem)
            .with("step", if needs_nothing { if_new.reason } else { self.instruction(entry.kind, file) })
            .note(doubt)
            .note_if(session.state == State::ProbablyOpen, messages::MAY_BE_CLOSED)
            .info_if(doubt.is_some() || needs_nothing)
    }

    fn contradiction(&self, entry: &'s Entry, loaded: Loaded) -> Draft<'s> {
        let (started, time) = (self.session.started, lang::clock(self.session.started));
        let path = entry.path.as_deref().unwrap_or(&entry.origin.folder);
        if loaded == Loaded::Current {
            return self.loaded_all_the_same(path, entry.status);
        }
        let problem = match (entry.kind, loaded) {
            (Kind::Mcp, _) => messages::no_tools_offered(time),
            (_, Loaded::Missing) => messages::record_lacks(time),
            _ => messages::record_differs(time),
        };
        let may_be_new = self.may_have_moved(entry, started) || self.have_settings_changed(started);
        let may_be_left_out = match entry.kind {
            // The host leaves some skills of its own plugins out, by the kind of session.
            Kind::Skill => entry.origin.plugin.is_some(),
            // Only the log tells a server without tools from one that never connected.
            Kind::Mcp => !self.session.is_start_known() || self.session.state == State::Closed,
            _ => false,
        };
        rules::RECORD_DISAGREES
            .on(path)
            .problem(problem)
            .with("step", self.instruction(entry.kind, File::declaring(entry)))
            .note_if(may_be_new, messages::MAY_HAVE_ARRIVED_LATER)
            .info_if(may_be_left_out || (may_be_new && self.session.state == State::Closed))
    }
}
