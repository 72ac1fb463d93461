//! What can be known of an item without trying it: it is there already, it must not move, or it may.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::item::{Content, Item};
use super::planned_write::{PlannedWrite, Write};
use super::sources::SourceItems;
use super::targets::Target;
use super::{Note, Reason, privacy, staging};
use crate::base::{PathExt, paths};
use crate::fix::gate::{Gate, Risk};
use crate::model::{Entry, EntryId, Kind, Scope, Status};
use crate::rules::Role;

pub enum PrecheckResult {
    /// The target has it as this entry.
    Present(EntryId),
    Candidate(PlannedWrite),
    Stays(Reason),
}

pub struct Precheck<'s> {
    target: &'s Target<'s>,
    source: &'s SourceItems<'s>,
    private_to_user: bool,
    gate: &'s Gate,
    by_name: HashMap<&'s str, Vec<EntryId>>,
    // Resolving every link costs as much as a whole diagnosis, so these wait until they are needed.
    /// The target's entries that are whole files, by real path.
    by_file: RefCell<HashMap<Kind, HashMap<PathBuf, EntryId>>>,
    /// The source's folders and files, with links resolved.
    source_paths: OnceCell<(Vec<PathBuf>, HashSet<PathBuf>)>,
}

fn entries_read<'t>(target: &'t Target) -> impl Iterator<Item = EntryId> + 't {
    let (report, host) = (target.report, target.host);
    report.ids().filter(move |id| report[*id].host == host && report[*id].status != Status::Ignored)
}

impl<'s> Precheck<'s> {
    pub fn new(target: &'s Target, source: &'s SourceItems, private_to_user: bool, gate: &'s Gate) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for id in entries_read(target) {
            by_name.entry(target.report[id].name.as_str()).or_default().push(id);
        }
        let (by_file, source_paths) = Default::default();
        Self { target, source, private_to_user, gate, by_name, by_file, source_paths }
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
        self.by_file.borrow_mut().entry(kind).or_insert_with(index).get(&paths::resolved(path)).copied()
    }

    fn is_in_source(&self, path: &Path) -> bool {
        let (folders, files) = self.source_paths.get_or_init(|| {
            let folders = self.source.folders.iter().map(|folder| paths::resolved(folder));
            let files = self.source.items.iter().map(|item| paths::resolved(&item.location.path));
            (folders.collect(), files.collect())
        });
        let real = paths::resolved(path);
        files.contains(&real) || folders.iter().any(|folder| real.starts_with(folder))
    }

    pub fn decision(&self, item: &Item) -> (PrecheckResult, Vec<Note>) {
        let mut notes = item.notes.clone();
        match self.examine(item, &mut notes) {
            Ok(PrecheckResult::Present(id)) => (self.present(id), Vec::new()),
            Ok(decision) => (decision, notes),
            // Such advice is to add it by hand, which may have been followed.
            Err(reason) => match self.added_by_hand(item).filter(|_| !matches!(reason, Reason::NameTaken(_)))
            {
                Some(id) => (PrecheckResult::Present(id), vec![Note::NotCompared]),
                None => (PrecheckResult::Stays(reason), Vec::new()),
            },
        }
    }

    pub fn ask_gate(&self, item: &Item, risks: &[Risk]) -> Result<(), Reason> {
        self.gate
            .check(self.target.machine, self.target.host, &item.gate_name(), risks)
            .map_err(Reason::Refused)
    }

    fn examine(&self, item: &Item, notes: &mut Vec<Note>) -> Result<PrecheckResult, Reason> {
        let (machine, report) = (self.target.machine, self.target.report);
        let in_place = self.entry_at(item.kind, &item.location.path);
        let is_whole_file = item.kind != Kind::Config && item.location.line.is_none();
        if let Some(id) = in_place.filter(|id| is_whole_file && report[*id].status != Status::Shadowed) {
            return Ok(PrecheckResult::Present(id));
        }
        let is_server = matches!(item.content, Ok(Content::Server(_)));
        let is_ignored = item
            .location
            .files()
            .any(|path| machine.in_workspace(path) && privacy::is_kept_from_git(machine, path));
        let is_private = item.location.scope == Scope::Workspace && (item.location.is_personal || is_ignored);
        let moves_to_user = is_private && is_server && self.private_to_user;
        notes.extend(moves_to_user.then_some(Note::NowEverywhere));
        if item.location.is_personal && is_private && !moves_to_user && item.content.is_ok() {
            return Err(if is_server { Reason::PersonalServer } else { Reason::Personal });
        }
        let scope = if moves_to_user { Scope::User } else { item.location.scope };
        let planned = self.target.convert(item, scope, notes)?;
        if let Some(id) = self.copy_of(item, &planned)? {
            return Ok(PrecheckResult::Present(id));
        }
        self.ask_gate(item, &notes.iter().filter_map(Note::risk).collect::<Vec<_>>())?;
        let is_secret = planned.writes.iter().any(Write::holds_secret);
        let files = || item.location.files();
        let must_stay_out = is_private
            || match scope {
                Scope::User => is_secret || files().any(|path| privacy::is_kept_from_dotfiles(machine, path)),
                // A secret that is committed at the source is no more private for being copied.
                _ => is_secret && !files().all(|path| machine.git_shares(path)),
            };
        for path in planned.writes.iter().map(Write::path) {
            self.check_destination(path, scope)?;
            if must_stay_out && machine.git_would_commit(path) {
                return Err(Reason::WouldCommit(path.into()));
            }
        }
        if scope == Scope::Workspace && privacy::lies_outside(machine, &item.location.path) {
            return Err(Reason::LinksOutside(item.location.path.clone()));
        }
        Ok(PrecheckResult::Candidate(planned))
    }

    /// An entry that the host throws away is no copy to be content with.
    fn present(&self, id: EntryId) -> PrecheckResult {
        let report = self.target.report;
        if report[id].status == Status::Dropped {
            PrecheckResult::Stays(super::trial::why_unused(report, id))
        } else {
            PrecheckResult::Present(id)
        }
    }

    fn namesakes(&self, kind: Kind, name: &str) -> impl Iterator<Item = EntryId> {
        self.by_name
            .get(name)
            .into_iter()
            .flatten()
            .copied()
            .filter(move |id| self.target.report[*id].kind == kind)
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

    /// The entry that is this item already. Fails if something else has its name or its place.
    fn copy_of(&self, item: &Item, planned: &PlannedWrite) -> Result<Option<EntryId>, Reason> {
        let (machine, report) = (self.target.machine, self.target.report);
        let at_path = || self.entry_at(planned.kind, &planned.path);
        if planned.kind == Kind::Instructions {
            let unread = || Reason::OtherInstructions(planned.path.clone());
            return planned.writes.is_empty().then(|| at_path().ok_or_else(unread)).transpose();
        }
        let is_same = |entry: &Entry| match (planned.writes.first(), entry.server()) {
            (Some(Write::Json { value, .. }), Some(server)) => {
                is_same_server(value, &server.declared.node.plain())
            }
            (Some(Write::Text(_, text)), _) => entry.path.as_deref().is_some_and(|path| {
                let has_its_files = |write: &Write| match write {
                    Write::Folder { from, .. } if self.source.glance.is_none() => {
                        staging::has_files_of(machine, from, path.folder(), planned.scope, path)
                    }
                    _ => true,
                };
                (machine.read(path).is_ok_and(|bytes| bytes == text.as_bytes())
                    || machine.same_bytes(path, &item.location.path))
                    && planned.writes.iter().all(has_its_files)
            }),
            _ => true,
        };
        let rivals: Vec<_> = self
            .namesakes(planned.kind, &planned.name)
            .filter(|id| planned.is_namesake(&report[*id]))
            .collect();
        if let Some(id) = rivals.iter().find(|id| is_same(&report[**id])) {
            return Ok(Some(*id));
        }
        let rival = rivals.iter().find_map(|id| report[*id].path.as_deref());
        let mut new_paths =
            planned.writes.iter().filter(|write| matches!(write, Write::Text(..) | Write::Folder { .. }));
        let taken = new_paths.find(|write| machine.is_taken(write.path())).map(Write::path);
        rival.or(taken).map_or(Ok(None), |path| Err(Reason::NameTaken(path.into())))
    }

    fn check_destination(&self, path: &Path, scope: Scope) -> Result<(), Reason> {
        let machine = self.target.machine;
        if self.is_in_source(path) {
            return Err(Reason::IntoSource(path.into()));
        }
        if scope == Scope::Workspace && privacy::lies_outside(machine, path) {
            return Err(Reason::LinksOutside(path.into()));
        }
        let is_json = path.name().ends_with(".json");
        let mut findings = self.target.report.findings.iter().filter(|_| is_json);
        match findings.find(|finding| finding.role == Role::RootCause && finding.path == path) {
            Some(fault) => Err(Reason::BrokenDestination(path.into(), fault.position().map(|at| at.line))),
            None => Ok(()),
        }
    }
}

fn is_same_server(new: &Value, old: &Value) -> bool {
    let is_empty = |value: &&Value| {
        value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(|map| map.is_empty())
    };
    let part = |server: &Value, key| server.get(key).filter(|value| !is_empty(value)).cloned();
    let folder = |server: &Value| part(server, "cwd").filter(|cwd| cwd != ".");
    ["command", "args", "env", "url", "headers"].into_iter().all(|key| part(new, key) == part(old, key))
        && folder(new) == folder(old)
}
