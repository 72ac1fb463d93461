//! Which earlier copy is of which item, and keeping the record of them true.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::{io, ptr};

use super::item::{Content, Item};
use super::sources::SourceItems;
use super::{Agent, Reason, Route, folder};
use crate::base::{Machine, PathExt, paths, sha256};
use crate::fix::{self, Undone, WriteCommand};
use crate::model::{Kind, Scope};
use crate::stored::migration::{CopyRecord, FILE, HookDigests, Record, Written};

/// How many undos in a row the record can follow for one copy. After more, the copy counts as edited.
const MOST_EARLIER_STATES: usize = 10;
/// The undo history holds no more.
const MOST_RUNS: u64 = 500;

/// The copies of the user's things and of this project's.
pub fn open(machine: &Machine) -> Result<Vec<CopyRecord>, Reason> {
    let folder = fix::state_folder(machine);
    let record =
        Record::open(&folder).map_err(|problem| Reason::Unreadable(folder.join(FILE), None, problem))?;
    let is_here = |copy: &CopyRecord| copy.project.as_ref().is_none_or(|root| *root == machine.root);
    Ok(record.copies.into_iter().filter(|copy| !copy.removed && is_here(copy)).collect())
}

/// The name of the script that a hook's command runs.
pub fn script_name(command: &str) -> Option<&str> {
    let words = command.split_whitespace().map(|word| word.trim_matches(['"', '\'', ';']));
    let is_script = |(index, word): &(usize, &str)| {
        paths::is_script(word) || (*index == 0 && word.contains(['/', '\\']) && !word.contains("/bin/"))
    };
    words.enumerate().find(is_script)?.1.rsplit(['/', '\\']).next()
}

pub fn hook_digests(matcher: &str, command: &str) -> HookDigests {
    let program = script_name(command).or(command.split_whitespace().next()).unwrap_or_default();
    HookDigests { matcher: sha256(matcher), command: sha256(command), program: sha256(program) }
}

/// `None` for a thing that shares its file, or takes text from others.
pub fn stamp(machine: &Machine, item: &Item) -> Option<String> {
    let own = match item.content.as_ref().ok()? {
        Content::Plugin(plugin) => &plugin.root,
        Content::Server(_) | Content::Hook(_) => return None,
        _ if item.location.line.is_some() || !item.location.pasted.is_empty() => return None,
        _ => &item.location.path,
    };
    Some(stamp_at(machine, own))
}

/// The stamp of a plugin's folder, or of the thing whose main file this is.
pub fn stamp_at(machine: &Machine, path: &Path) -> String {
    folder::stamp(machine, if path.ends_with("SKILL.md") { path.folder() } else { path })
}

/// The recorded copies for one host, set beside the items of one source.
#[derive(Default)]
pub struct EarlierCopies<'r> {
    by_item: HashMap<*const Item, &'r CopyRecord>,
    /// Those whose original is gone.
    pub orphans: Vec<&'r CopyRecord>,
    /// The digests of the servers and hooks among them.
    pub values: HashSet<&'r str>,
}

/// What an item and a copy must share to be paired, in order of certainty: their file, their name, and of a
/// hook its matcher, its command and its program.
const ROUNDS: [[bool; 5]; 9] = [
    [true, true, true, true, true],
    [false, true, true, true, true],
    [true, true, false, true, true],
    [true, true, true, false, true],
    [true, true, false, false, true],
    [true, false, true, true, true],
    [true, false, false, true, true],
    [true, true, true, false, false],
    [false, true, true, false, true],
];

impl<'r> EarlierCopies<'r> {
    pub fn new(machine: &Machine, copies: &'r [CopyRecord], route: Route, source: &SourceItems) -> Self {
        let mut single: Vec<_> = copies.iter().filter(|copy| copy.to == route.to().id()).collect();
        let value = |copy: &&'r CopyRecord| match &copy.written {
            Written::Value { sha256, .. } => Some(sha256.as_str()),
            _ => None,
        };
        let (values, mut by_item) = (single.iter().filter_map(value).collect(), HashMap::new());
        let unread: Vec<_> = source
            .items
            .iter()
            .filter(|item| item.content.as_ref().is_err_and(Reason::hides_others))
            .collect();
        // A rule of Cursor's becomes another kind of thing when its frontmatter changes.
        let readable = source.items.iter().filter(|item| item.content.is_ok());
        let kinds: HashMap<_, _> = readable.map(|item| (&item.location.path, item.kind)).collect();
        let has_changed_kind = |copy: &CopyRecord| {
            route.from == Agent::Cursor && kinds.get(&copy.source).is_some_and(|kind| *kind != copy.kind)
        };
        let may_be_gone = |copy: &CopyRecord| {
            copy.from == route.from.id()
                && (source.opened.contains(&copy.source)
                    || !machine.is_taken(&copy.source)
                    || has_changed_kind(copy))
                && !unread.iter().any(|item| copy.source.starts_with(&item.location.path))
        };
        for (round, [by_file, by_name, by_matcher, by_command, by_program]) in ROUNDS.into_iter().enumerate()
        {
            let key = |kind, is_users: bool, file: &Path, name: &str, hook: Option<&HookDigests>| {
                let hook = hook.map(|HookDigests { matcher, command, program }| {
                    [(by_matcher, matcher), (by_command, command), (by_program, program)]
                        .map(|(counts, digest)| counts.then(|| digest.clone()))
                });
                (kind, is_users, by_file.then(|| file.to_owned()), by_name.then(|| name.to_owned()), hook)
            };
            // A config holds many things, so only a hook is known there without its name.
            let takes_part = |copy: &CopyRecord| match copy.kind {
                _ if round == 0 => true,
                Kind::Instructions => false,
                Kind::Skill | Kind::Subagent if !by_name => copy.stamp.is_some(),
                kind => (by_name || kind == Kind::Hook) && may_be_gone(copy),
            };
            let mut waiting = HashMap::<_, VecDeque<_>>::new();
            for copy in single.iter().copied().filter(|copy| takes_part(copy)) {
                let key =
                    key(copy.kind, copy.project.is_none(), &copy.source, &copy.name, copy.hook.as_ref());
                waiting.entry(key).or_default().push_back(copy);
            }
            for item in source.items.iter().filter(|item| !matches!(item.content, Err(Reason::NoManifest))) {
                if !waiting.is_empty() && !by_item.contains_key(&ptr::from_ref(item)) {
                    let (is_users, file) = (item.location.scope == Scope::User, &item.location.path);
                    let found =
                        waiting.get_mut(&key(item.kind, is_users, file, &item.name, item.hook.as_ref()));
                    by_item
                        .extend(found.and_then(VecDeque::pop_front).map(|copy| (ptr::from_ref(item), copy)));
                }
            }
            let paired: HashSet<_> = by_item.values().map(|copy| ptr::from_ref(*copy)).collect();
            single.retain(|copy| !paired.contains(&ptr::from_ref(*copy)));
        }
        single.retain(|copy| may_be_gone(copy));
        Self { by_item, orphans: single, values }
    }

    /// Whether the copy of an original that is gone also stands for one that is not.
    pub fn is_shared(&self, orphan: &CopyRecord) -> bool {
        self.by_item
            .values()
            .any(|copy| copy.path == orphan.path && copy.source_sha256 == orphan.source_sha256)
    }

    pub fn of(&self, item: &Item) -> Option<&'r CopyRecord> {
        self.by_item.get(&ptr::from_ref(item)).copied()
    }
}

/// One entry of the record that a migration adds, replaces or takes out.
pub struct RecordChange {
    pub old: Option<CopyRecord>,
    pub new: Option<CopyRecord>,
    /// The migration writes or removes the copy itself, so that an undo takes this back too.
    pub is_written: bool,
}

/// Follows the files' write, so that a run that is killed leaves copies to adopt and no false entry.
pub fn save(machine: &Machine, changes: &[RecordChange]) -> Result<(), String> {
    if changes.is_empty() {
        return Ok(());
    }
    update(machine, |copies, run| {
        let key = |copy: &CopyRecord| (copy.source.clone(), copy.path.clone(), copy.source_sha256.clone());
        let old: HashSet<_> = changes.iter().flat_map(|change| &change.old).map(key).collect();
        let host = changes.iter().flat_map(|change| &change.old).map(|old| &old.to).next();
        copies.retain(|copy| {
            if copy.removed {
                copy.run.is_some_and(|it| it + MOST_RUNS > run)
            } else {
                Some(&copy.to) != host || !old.contains(&key(copy))
            }
        });
        // Both hosts read a project's AGENTS.md, so the other's entry for a passage follows this one's.
        let written = changes.iter().filter(|change| change.is_written);
        let passages: HashMap<_, _> = written
            .filter_map(|change| change.old.as_ref().zip(change.new.as_ref()))
            .filter(|(old, _)| matches!(old.written, Written::Passage { .. }))
            .map(|(old, new)| (key(old), new))
            .collect();
        for copy in copies.iter_mut().filter(|copy| !copy.removed) {
            if let Some(&new) = passages.get(&key(copy)) {
                let previous = Some(Box::new(copy.clone()));
                *copy = CopyRecord { to: copy.to.clone(), run: Some(run), previous, ..new.clone() };
                forget_oldest(copy, MOST_EARLIER_STATES);
            }
        }
        for RecordChange { old, new, is_written } in changes {
            let Some(mut copy) = new.clone() else { continue };
            (copy.run, copy.previous) = match old {
                Some(old) if !is_written => (old.run, old.previous.clone()),
                _ => (is_written.then_some(run), old.clone().map(Box::new)),
            };
            forget_oldest(&mut copy, MOST_EARLIER_STATES);
            // JSON holds only Unicode.
            copies.extend(serde_json::to_value(&copy).is_ok().then_some(copy));
        }
    })
}

fn forget_oldest(copy: &mut CopyRecord, kept: usize) {
    match &mut copy.previous {
        Some(previous) if kept > 0 => forget_oldest(previous, kept - 1),
        previous => *previous = None,
    }
}

/// Puts the record back as it was for each copy that an undo has taken back.
pub fn follow_undo(machine: &Machine, undone: &Undone) -> Result<(), String> {
    let run = &undone.run;
    let is_its = |copy: &CopyRecord| copy.run == Some(run.number);
    let opened =
        (run.record.command == WriteCommand::Migrate).then(|| Record::open(&fix::state_folder(machine)));
    if !opened.is_some_and(|record| record.is_ok_and(|record| record.copies.iter().any(is_its))) {
        return Ok(());
    }
    let left: HashSet<&PathBuf> =
        undone.refused.iter().flat_map(|(step, _)| step.group.iter().chain([&step.path])).collect();
    update(machine, |copies, _| {
        let restored = |copy: CopyRecord| {
            let is_undone = is_its(&copy) && !left.contains(&paths::resolved(&copy.path));
            if is_undone { copy.previous.map(|previous| *previous) } else { Some(copy) }
        };
        *copies = std::mem::take(copies).into_iter().filter_map(restored).collect();
    })
}

fn update(machine: &Machine, change: impl FnOnce(&mut Vec<CopyRecord>, u64)) -> Result<(), String> {
    let folder = fix::state_folder(machine);
    let saved = fix::save_state(machine, FILE, |run| {
        let mut record = Record::open(&folder).map_err(io::Error::other)?;
        change(&mut record.copies, run);
        Ok(serde_json::to_vec(&record)?)
    });
    let file = machine.show_from_home(&folder.join(FILE));
    saved.map_err(|error| {
        tr!(
            "the files are in place, but the record of copies in {file} cannot be saved: {error}",
            "文件已写入，但无法保存副本记录 {file}：{error}"
        )
    })
}
