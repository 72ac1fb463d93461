//! What can be known of an item without trying it: it is there already, it must not move, or it may.

mod existing;

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use self::existing::{Comparison, files_digest};
use super::destination::Destination;
use super::item::{Content, Item};
use super::planned_write::{PlannedWrite, Write};
use super::record::{self, EarlierCopies};
use super::row::CopyState;
use super::sources::SourceItems;
use super::staging::{OldPart, PreparedWrite};
use super::targets::{PartChoice, Target};
use super::{MigrationOptions, Note, Reason, privacy};
use crate::base::syntax::line_end;
use crate::base::{PathExt, paths, sha256};
use crate::fix::TextDiff;
use crate::fix::gate::{Gate, Risk};
use crate::model::{EntryId, Kind, Scope, Status};
use crate::rules::Role;
use crate::stored::migration::{CopyRecord, Written};

pub enum PrecheckResult {
    /// The target has it at this path, as this entry if it reads that.
    Present(PathBuf, Option<EntryId>),
    Candidate(Box<PreparedWrite>),
    Stays(Reason),
}

/// What is known of an item beside the result.
#[derive(Default)]
pub struct Facts {
    pub notes: Vec<Note>,
    pub state: Option<CopyState>,
    /// What the record should say of its copy, if that is there or gets written.
    pub record: Option<CopyRecord>,
    /// Where a recorded copy still is.
    pub earlier_copy: Option<PathBuf>,
    /// Of a conflict: from the copy to what would be written.
    pub differences: Vec<(PathBuf, TextDiff)>,
}

pub struct Precheck<'s> {
    target: &'s Target<'s>,
    source: &'s SourceItems<'s>,
    options: &'s MigrationOptions,
    earlier: &'s EarlierCopies<'s>,
    destination: Destination<'s>,
    by_name: HashMap<&'s str, Vec<EntryId>>,
    /// How long each file of instructions is with the candidates so far.
    lengths: RefCell<HashMap<PathBuf, usize>>,
    // Resolving every link costs as much as a whole diagnosis, so these wait until they are needed.
    /// The target's entries that are whole files, by real path.
    by_file: RefCell<HashMap<Kind, HashMap<PathBuf, EntryId>>>,
    /// The source's folders and files, with links resolved.
    source_paths: OnceCell<(Vec<PathBuf>, HashSet<PathBuf>)>,
    /// What each of the source's hooks would be written as.
    source_hooks: OnceCell<Vec<PlannedWrite>>,
}

fn entries_read<'t>(target: &'t Target) -> impl Iterator<Item = EntryId> + 't {
    let (report, host) = (target.report, target.host);
    report.ids().filter(move |id| report[*id].host == host && report[*id].status != Status::Ignored)
}

impl<'s> Precheck<'s> {
    pub fn new(
        target: &'s Target,
        source: &'s SourceItems,
        earlier: &'s EarlierCopies,
        options: &'s MigrationOptions,
    ) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for id in entries_read(target) {
            by_name.entry(target.report[id].name.as_str()).or_default().push(id);
        }
        let (lengths, by_file, source_paths, source_hooks) = Default::default();
        let destination = Destination::new(target.machine, &earlier.values);
        Self {
            target,
            source,
            options,
            earlier,
            destination,
            by_name,
            lengths,
            by_file,
            source_paths,
            source_hooks,
        }
    }

    /// The target's entry that is this very file, by whatever path.
    fn entry_at(&self, kind: Kind, path: &Path) -> Option<EntryId> {
        let report = self.target.report;
        let file = |id: EntryId| {
            let is_file = report[id].kind == kind && report[id].declaration().is_none();
            Some((paths::resolved(report[id].path.as_deref().filter(|_| is_file)?), id))
        };
        let index = || {
            let mut files: Vec<_> = entries_read(self.target).filter_map(file).collect();
            // Of two paths to one file, the one in use comes last and stays.
            files.sort_by_key(|(_, id)| std::cmp::Reverse(report[*id].status));
            files.into_iter().collect()
        };
        let mut by_file = self.by_file.borrow_mut();
        let files: &HashMap<_, _> = by_file.entry(kind).or_insert_with(index);
        (!files.is_empty()).then(|| files.get(&paths::resolved(path)).copied())?
    }

    /// `left` are the parts of a plugin that are known not to come, by index.
    pub fn decide(&self, item: &Item, left: &[(usize, Reason)]) -> (PrecheckResult, Facts) {
        let mut facts = Facts { notes: item.notes.clone(), ..Facts::default() };
        let result = self.examine(item, left, &mut facts).unwrap_or_else(|reason| {
            // Such advice is to add it by hand, which may have been followed.
            let may_be = self.earlier.of(item).is_none()
                && !matches!(reason, Reason::NameTaken(_) | Reason::Conflict(..));
            match self.added_by_hand(item).filter(|_| may_be) {
                Some(id) => {
                    facts.notes = vec![Note::NotCompared];
                    self.present(id)
                }
                None => PrecheckResult::Stays(reason),
            }
        });
        let result = match result {
            // An entry that the host throws away is no copy to be content with.
            PrecheckResult::Present(_, Some(id)) if self.target.report[id].status == Status::Dropped => {
                facts.earlier_copy = None;
                PrecheckResult::Stays(super::trial::why_unused(self.target.report, id))
            }
            PrecheckResult::Present(..) => {
                facts.notes.retain(|note| matches!(note, Note::NotCompared | Note::PartsLeft(..)));
                result
            }
            result => result,
        };
        (result, facts)
    }

    pub fn ask_gate(&self, name: &str, risks: &[Risk]) -> Result<(), Reason> {
        self.options.gate.check(self.target.machine, self.target.host, name, risks).map_err(Reason::Refused)
    }

    fn examine(
        &self,
        item: &Item,
        left: &[(usize, Reason)],
        facts: &mut Facts,
    ) -> Result<PrecheckResult, Reason> {
        let machine = self.target.machine;
        if let Some(id) = self.read_in_place(item) {
            return Ok(self.present(id));
        }
        let earlier = self.earlier.of(item);
        let is_there = |old: &&CopyRecord| match &old.written {
            Written::Files { files, .. } => files.keys().any(|name| machine.is_taken(&old.path.under(name))),
            written => self.destination.has(&old.path, written),
        };
        let old = earlier.filter(is_there);
        facts.earlier_copy = old.map(|old| old.path.clone());
        let is_server = matches!(item.content, Ok(Content::Server(_)));
        let is_ignored =
            |path: &PathBuf| machine.in_workspace(path) && privacy::is_kept_from_git(machine, path);
        let is_private = item.location.scope == Scope::Workspace
            && (item.location.is_personal || item.location.files().any(is_ignored));
        let was_moved = old.is_some_and(|old| old.scope == Scope::User);
        let moves_to_user = is_private && is_server && (self.options.private_to_user || was_moved);
        facts.notes.extend(moves_to_user.then_some(Note::NowEverywhere));
        if item.location.is_personal && is_private && !moves_to_user && item.content.is_ok() {
            return Err(if is_server { Reason::PersonalServer } else { Reason::Personal });
        }
        let scope = if moves_to_user { Scope::User } else { item.location.scope };
        let is_compared = self.source.glance.is_none() || old.is_some();
        let stamp = is_compared.then(|| record::stamp(machine, item)).flatten();
        // What was allowed of a plugin still is until the plugin changes, or the next run would take it out.
        let mut allowed = self.options.gate.allowed.clone();
        allowed.extend(old.iter().filter(|old| old.stamp == stamp).flat_map(|old| old.allowed.clone()));
        allowed.retain(|name| item.kind == Kind::Plugin && item.with_parts().any(|it| it.gate_name == *name));
        allowed.sort();
        allowed.dedup();
        let choice =
            PartChoice { gate: &Gate { allowed: allowed.clone() }, gate_name: &item.gate_name, left };
        let mut planned = self.target.convert(item, scope, &choice, &mut facts.notes)?;
        planned.gate_name.clone_from(&item.gate_name);
        let whole_text = planned.passage().map(sha256);
        if planned.kind == Kind::Instructions && !self.choose_passage(&mut planned, old, &mut facts.notes)? {
            return Ok(PrecheckResult::Present(planned.path, None));
        }
        let (location, needs_modes) = (&item.location, self.options.needs_modes);
        let mut new =
            PreparedWrite::new(machine, planned, location, is_compared, needs_modes, &mut facts.notes)?;
        let (path, written) = self.destination.describe(&new);
        let source_sha256 = whole_text.unwrap_or_else(|| match &written {
            Written::Value { keys, sha256: value, .. } => {
                sha256(format!("{}{value}", keys.last().map_or("", |it| it)))
            }
            _ => files_digest(&new.files),
        });
        let record = facts.record.insert(CopyRecord {
            from: self.target.route.from.id().into(),
            to: self.target.route.to().id().into(),
            kind: item.kind,
            name: item.name.clone(),
            project: (item.location.scope == Scope::Workspace).then(|| machine.root.clone()),
            source: item.location.path.clone(),
            hook: item.hook.clone(),
            stamp,
            source_sha256,
            allowed,
            scope,
            path,
            written,
            run: None,
            removed: false,
            previous: None,
        });
        let comparison = match old {
            Some(old) => self.compare_recorded(old, record, &mut new)?,
            None => self.compare_unrecorded(item, record, &mut new)?,
        };
        let present = |new: &PreparedWrite, path: &Path| {
            let id = self
                .namesakes(new.planned.kind, &new.planned.name)
                .find(|id| new.planned.made(&self.target.report[*id]));
            PrecheckResult::Present(if id.is_some() { &new.planned.path } else { path }.into(), id)
        };
        match comparison {
            Comparison::Write(state) => facts.state = Some(state),
            Comparison::Keep(state) => {
                facts.state = Some(state);
                return Ok(present(&new, &record.path));
            }
            Comparison::Alike(id) => {
                facts.record = None;
                return Ok(id.map_or_else(|| present(&new, &new.planned.path), |id| self.present(id)));
            }
            Comparison::Conflict(_) if self.options.keep.contains(&item.gate_name) => {
                // The copy then counts as an edit of the original as it is now.
                match (&mut record.written, old.map(|old| &old.written)) {
                    (Written::Value { others, .. }, Some(Written::Value { others: known, .. })) => {
                        others.clone_from(known)
                    }
                    (Written::Value { others, .. }, _) => others.clear(),
                    (Written::Passage { marked, .. }, _) => {
                        let mark = new.planned.passage().and_then(|text| text.lines().next());
                        *marked = self.destination.file(&record.path).has_lines(mark.unwrap_or_default());
                    }
                    _ => {}
                }
                facts.state = Some(CopyState::Edited);
                return Ok(present(&new, &record.path));
            }
            Comparison::Conflict(conflict) => {
                if self.source.glance.is_none() {
                    let copy = old.unwrap_or(record);
                    facts.differences = self.destination.differences(&copy.path, &copy.written, &new);
                }
                (facts.state, facts.record, facts.earlier_copy) = (Some(CopyState::Conflict), None, None);
                return Err(Reason::Conflict(conflict, item.gate_name.clone()));
            }
        }
        let risks: Vec<_> = facts.notes.iter().filter_map(Note::risk).collect();
        choice
            .gate
            .check(machine, self.target.host, &item.gate_name, &risks)
            .or_else(|_| self.ask_gate(&item.gate_name, &risks))?;
        self.check_write(item, &mut new, is_private)?;
        Ok(PrecheckResult::Candidate(new.into()))
    }

    /// The entry, if the host reads the original where it lies and will go on doing so.
    fn read_in_place(&self, item: &Item) -> Option<EntryId> {
        let is_whole_file = item.kind != Kind::Config && item.location.line.is_none();
        let id = is_whole_file.then(|| self.entry_at(item.kind, &item.location.path))??;
        let entry = &self.target.report[id];
        // A host that falls back on this file stops reading it once the others make an AGENTS.md.
        let is_another = |other: &Item| {
            matches!(&other.content, Ok(Content::Instructions(it)) if !it.text.is_empty())
                && (other.location.scope, other.location.is_personal) == (item.location.scope, false)
                && other.location.path != item.location.path
        };
        let is_fallback = entry.kind == Kind::Instructions && entry.name != "AGENTS.md";
        (entry.status != Status::Shadowed && !(is_fallback && self.source.items.iter().any(is_another)))
            .then_some(id)
    }

    fn present(&self, id: EntryId) -> PrecheckResult {
        PrecheckResult::Present(self.target.report[id].path.clone().unwrap_or_default(), Some(id))
    }

    /// Puts a rule's pointer in place of its text, unless that is there already or has room to spare.
    /// False if there is nothing to add, as for a file that only imports AGENTS.md.
    fn choose_passage(
        &self,
        planned: &mut PlannedWrite,
        old: Option<&CopyRecord>,
        notes: &mut Vec<Note>,
    ) -> Result<bool, Reason> {
        let file = self.destination.file(&planned.path);
        let Some(text) = planned.passage() else {
            return if file.is_blank() { Err(Reason::Empty) } else { Ok(false) };
        };
        let Some((pointer, is_better)) = planned.pointer.clone() else { return Ok(true) };
        // Half of the file is left to pointers, and to rules that always apply.
        let has_room = self.length_of(&planned.path) + self.size(text)
            <= self.target.route.format.longest_instructions / 2;
        let was_pasted = old.is_some_and(|old| matches!(old.written, Written::Passage { lines: 3.., .. }));
        if file.has_lines(text) || (!is_better && !file.has_lines(&pointer) && (has_room || was_pasted)) {
            notes.push(Note::AlwaysLoaded);
        } else {
            planned.writes = vec![Write::Passage(planned.path.clone(), pointer)];
            notes.retain(|note| !matches!(note, Note::LeftOut(_)));
            notes.push(Note::BecomesPointer);
        }
        Ok(true)
    }

    fn size(&self, text: &str) -> usize {
        (self.target.route.format.length_of)(text)
    }

    fn length_of(&self, path: &Path) -> usize {
        let mut lengths = self.lengths.borrow_mut();
        *lengths.entry(path.into()).or_insert_with(|| self.size(&self.destination.file(path).text))
    }

    /// Fails if the host would cut a passage off. The first in a file is as well cut here as at the source.
    fn take_room(&self, new: &PreparedWrite) -> Result<(), Reason> {
        let (Some(passage), path) = (new.planned.passage(), &new.planned.path) else { return Ok(()) };
        let freed = new
            .replaces
            .iter()
            .map(|old| if let OldPart::Passage { text, .. } = old { self.size(text) } else { 0 });
        let (freed, limit) = (freed.sum::<usize>(), self.target.route.format.longest_instructions);
        let is_crlf = line_end(&self.destination.file(path).text).len() > 1;
        let crlf = if is_crlf { passage.lines().count() + 2 } else { 0 };
        let (others, needed) = (self.length_of(path).saturating_sub(freed), self.size(passage) + crlf + 2);
        if others > 2 && others + needed > limit && needed > freed + crlf + 2 {
            return Err(Reason::NoRoom(path.clone(), limit));
        }
        self.lengths.borrow_mut().insert(path.clone(), others + needed);
        Ok(())
    }

    /// Fails if writing this would change the source, expose something or cannot be done.
    fn check_write(&self, item: &Item, new: &mut PreparedWrite, is_private: bool) -> Result<(), Reason> {
        let (machine, scope) = (self.target.machine, new.planned.scope);
        let files = || item.location.files();
        new.planned.paths().try_for_each(|path| self.check_destination(path, &new.planned))?;
        let committed = new.planned.paths().find(|path| machine.git_would_commit(path)).map(Path::to_owned);
        // A secret that is committed at the source is no more private for being copied.
        let may_expose =
            committed.is_some() && (scope == Scope::User || !files().all(|it| machine.git_shares(it)));
        let is_secret = (may_expose || self.options.needs_modes) && new.search_for_secrets();
        let is_kept =
            || scope == Scope::User && files().any(|path| privacy::is_kept_from_dotfiles(machine, path));
        if let Some(path) = committed.filter(|_| is_private || (may_expose && is_secret) || is_kept()) {
            let key = new.planned.value().and_then(|(.., server)| privacy::doubtful_key(server));
            return Err(match key.filter(|_| !is_private && !is_kept()) {
                Some(key) => Reason::MayBeSecret(key, path, scope),
                None => Reason::WouldCommit(path),
            });
        }
        // A folder inside a copy may have been replaced by a link since.
        let changed = new.files.keys().map(PathBuf::as_path).chain(new.replaces.iter().map(OldPart::path));
        let is_update = new.planned.folder().is_some_and(|(_, to)| machine.is_taken(to));
        changed
            .filter(|_| is_update)
            .try_for_each(|path| self.check_destination(path.folder(), &new.planned))?;
        if scope == Scope::Workspace && privacy::lies_outside(machine, &item.location.path) {
            return Err(Reason::LinksOutside(item.location.path.clone()));
        }
        new.check_writable()?;
        self.take_room(new)
    }

    fn check_destination(&self, path: &Path, planned: &PlannedWrite) -> Result<(), Reason> {
        let machine = self.target.machine;
        let (folders, files) = self.source_paths.get_or_init(|| {
            let folders = self.source.folders.iter().map(|folder| paths::resolved(folder));
            let files = self.source.items.iter().map(|item| paths::resolved(&item.location.path));
            (folders.collect(), files.collect())
        });
        // AGENTS.md is the host's own file, whoever else reads it.
        let (real, is_own) =
            (paths::resolved(path), planned.kind == Kind::Instructions && !machine.is_link(path));
        if (files.contains(&real) && !is_own) || folders.iter().any(|folder| real.starts_with(folder)) {
            return Err(Reason::IntoSource(path.into()));
        }
        if planned.scope == Scope::Workspace && privacy::lies_outside(machine, path) {
            return Err(Reason::LinksOutside(path.into()));
        }
        let findings = if path.name().ends_with(".json") { &self.target.report.findings[..] } else { &[] };
        match findings.iter().find(|finding| finding.role == Role::RootCause && finding.path == path) {
            Some(fault) => Err(Reason::BrokenDestination(path.into(), fault.position().map(|at| at.line))),
            None => Ok(()),
        }
    }

    fn namesakes(&self, kind: Kind, name: &str) -> impl Iterator<Item = EntryId> {
        let ids = self.by_name.get(name).into_iter().flatten().copied();
        ids.filter(move |id| self.target.report[*id].kind == kind)
    }

    /// Whether the target has anything by this item's name, however unlike it.
    pub fn has_namesake(&self, item: &Item) -> bool {
        // An event or a file's name tells nothing apart.
        !matches!(item.kind, Kind::Hook | Kind::Instructions)
            && self.namesakes(item.kind, &item.name).next().is_some()
    }

    fn added_by_hand(&self, item: &Item) -> Option<EntryId> {
        let is_loaded = |id: &EntryId| self.target.report[*id].is_loaded();
        let is_own =
            |id: &EntryId| self.target.report[*id].origin.scope != Scope::Plugin || item.kind == Kind::Plugin;
        let may_be = matches!(item.kind, Kind::Mcp | Kind::Plugin);
        self.namesakes(item.kind, &item.name).filter(is_own).find(is_loaded).filter(|_| may_be)
    }
}
