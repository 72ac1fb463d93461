//! Taking back the last run, as far as its files are still as it left them.

use std::fs;
use std::path::Path;

use super::record::{Action, Record, Step};
use super::store::{self, Store};
use super::{SkipReason, disk};
use crate::base::Machine;

/// Both lists are in the order tried, which is the reverse of the run's.
#[derive(Debug, Default)]
pub struct Undone {
    pub restored: Vec<Step>,
    /// These stay in the record, for another try.
    pub refused: Vec<(Step, SkipReason)>,
}

pub fn undo(machine: &Machine) -> Result<Undone, String> {
    let folder = store::folder(machine);
    let shown = machine.show_from_home(&folder);
    let unusable = |error| {
        tr!("cannot use the undo record in {shown}: {error}", "无法使用 {shown} 中的撤销记录：{error}")
    };
    let nothing = || tr!("there is nothing to undo", "没有可撤销的修复");
    if !folder.exists() {
        return Err(nothing());
    }
    let store = Store::open(folder).map_err(unusable)?;
    let mut undone = Undone::default();
    let steps = store.last().map_err(unusable)?.ok_or_else(nothing)?.steps;
    let edited = edited_since(&steps);
    for step in steps.iter().rev().cloned() {
        let in_scope =
            if step.repository.is_some() { machine.reads_workspace() } else { machine.reads_user() };
        let outcome = if !in_scope {
            Err(SkipReason::OutOfScope)
        } else if edited.iter().any(|path| step.path.starts_with(path)) {
            Err(SkipReason::Edited)
        } else {
            revert(&step)
        };
        match outcome {
            Ok(()) => undone.restored.push(step),
            Err(skip_reason) => undone.refused.push((step, skip_reason)),
        }
    }
    if undone.refused.is_empty() {
        store.forget().map_err(unusable)?;
    } else {
        let rest = Record::new(undone.refused.iter().rev().map(|(step, _)| step.clone()).collect());
        store.keep_refused(&rest);
    }
    Ok(undone)
}

/// Each fixed file that has been edited since, and whatever was moved with it inside.
/// Such a file keeps its mode and its place as well as its text.
fn edited_since(steps: &[Step]) -> Vec<&Path> {
    let moves: Vec<_> = steps
        .iter()
        .filter_map(|step| match &step.action {
            Action::Move { to, .. } if !disk::is_taken(&step.path) => Some((&*step.path, to)),
            _ => None,
        })
        .collect();
    let mut edited = Vec::new();
    for step in steps {
        let Action::Write { original, written_sha256 } = &step.action else { continue };
        let (mut moved, mut carriers) = (step.clone(), vec![&*step.path]);
        for (from, to) in moves.iter().copied() {
            if let Ok(below) = moved.path.strip_prefix(from) {
                moved.path = to.iter().chain(below).collect();
                carriers.push(from);
            }
        }
        let now = moved.check_paths().and_then(|()| disk::read(&moved.path));
        if now.is_ok_and(|now| now != original.bytes() && crate::base::sha256(&now) != *written_sha256) {
            edited.extend(carriers);
        }
    }
    edited
}

/// Takes one step back. One that was never made, or is already taken back, needs nothing.
pub(super) fn revert(step: &Step) -> Result<(), SkipReason> {
    step.check_paths()?;
    let path = &step.path;
    match &step.action {
        Action::Write { original, written_sha256 } => match disk::read(path)? {
            now if now == original.bytes() => Ok(()),
            now if crate::base::sha256(&now) == *written_sha256 => {
                Ok(disk::replace(path, disk::stage(path, original.bytes())?)?)
            }
            _ => Err(SkipReason::Edited),
        },
        Action::Chmod { original_mode, written_mode } => match disk::mode(path)? {
            now if now == *original_mode => Ok(()),
            now if now == *written_mode => Ok(disk::set_mode(path, *original_mode)?),
            _ => Err(SkipReason::Edited),
        },
        Action::Move { to, .. } => {
            if disk::is_taken(to) || !disk::is_taken(path) {
                disk::rename(to, path)?;
            }
            remove_created_folders(step);
            Ok(())
        }
        Action::Create { written_sha256, .. } => {
            match disk::read(path) {
                Ok(now) if crate::base::sha256(&now) == *written_sha256 => fs::remove_file(path)?,
                Ok(_) => return Err(SkipReason::Edited),
                Err(SkipReason::Gone) => {}
                Err(skip_reason) => return Err(skip_reason),
            }
            remove_created_folders(step);
            Ok(())
        }
    }
}

/// A folder that has gained anything since stays.
pub(super) fn remove_created_folders(step: &Step) {
    let (end, folders) = match &step.action {
        Action::Move { to, created_folders } => (to, created_folders),
        Action::Create { created_folders, .. } => (&step.path, created_folders),
        Action::Write { .. } | Action::Chmod { .. } => return,
    };
    if step.check_paths().is_ok() {
        folders.iter().filter(|folder| end.starts_with(folder)).for_each(|folder| _ = fs::remove_dir(folder));
    }
}
