//! Taking back a project's last run, as far as its files are still as it left them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::drafts::Drafts;
use super::store::{self, KEPT, Store};
use super::{Action, Content, Run, SkipReason, Step, disk};
use crate::base::lang::sentences;
use crate::base::{Machine, PathExt, paths};

/// What tools add to a folder that is in use. It goes with the folder, and is kept like the rest.
const LITTER: [&str; 4] = ["__pycache__", ".DS_Store", ".in_use", "Thumbs.db"];

/// The lists are in the order tried, which is the reverse of the run's.
#[derive(Debug)]
pub struct Undone {
    pub run: Run,
    pub restored: Vec<Step>,
    /// These needed nothing: a new file is gone already, or an old one is as it was.
    pub unchanged: Vec<Step>,
    /// These stay in the record, for another try.
    pub refused: Vec<(Step, SkipReason)>,
    /// The folder with what the undo removed or overwrote.
    pub kept: Option<PathBuf>,
    /// Later runs, of which an earlier undo left something that still cannot be taken back.
    pub passed_over: Vec<Run>,
    /// The run that the next undo would take back.
    pub next: Option<Run>,
}

pub fn undo(machine: &Machine) -> Result<Undone, String> {
    if !Store::exists(machine) {
        return Err(nothing_to_undo(machine, None));
    }
    let mut store = Store::open(machine).map_err(|error| store::unusable(machine, &error))?;
    let mut runs =
        store.runs(machine).into_iter().filter(|run| !run.as_ref().is_ok_and(|run| run.record.is_undone()));
    let (mut stuck, mut elsewhere) = (Vec::<Undone>::new(), None);
    while let Some(run) = runs.next() {
        // It may be this project's, and then any earlier run would be the wrong one.
        let run = run.map_err(|(file, reason)| unreadable(machine, &file, &reason))?;
        if !run.record.belongs_to(machine) {
            elsewhere = elsewhere.or(run.record.project);
            continue;
        }
        let was_tried = run.record.undo_tried;
        let mut undone = take_back(machine, &mut store, run);
        if was_tried && undone.restored.is_empty() && undone.unchanged.is_empty() {
            stuck.push(undone);
            continue;
        }
        undone.passed_over = stuck.into_iter().map(|stuck| stuck.run).collect();
        undone.next = runs.flatten().find(|run| !run.record.undo_tried && run.record.belongs_to(machine));
        return Ok(undone);
    }
    stuck.into_iter().next().ok_or_else(|| match store.unreadable.last() {
        Some((file, reason)) => unreadable(machine, file, reason),
        None => nothing_to_undo(machine, elsewhere.as_deref()),
    })
}

fn unreadable(machine: &Machine, file: &Path, reason: &str) -> String {
    let [file, folder] = [file, file.folder()].map(|path| machine.show_from_home(path));
    let problem = tr!("cannot read the undo record {file}: {reason}.", "无法读取撤销记录 {file}：{reason}。");
    if !file.ends_with("run.json") {
        return problem;
    }
    sentences(
        &problem,
        &tr!("Move {folder} elsewhere to undo earlier runs.", "如需撤销更早的运行，请先移走 {folder}。"),
    )
}

/// `elsewhere` is the project of the last run that could be taken back.
fn nothing_to_undo(machine: &Machine, elsewhere: Option<&Path>) -> String {
    let nothing = tr!("there is nothing to undo in this project.", "此项目中没有可撤销的修改。");
    let Some(project) = elsewhere else { return nothing };
    let command =
        machine.shell().command("zdiag -C {project} fix --undo", |_| Some(machine.argument(project)));
    let shown = machine.show_from_home(project);
    let advice = if project.is_dir() {
        tr!(
            "Run `{command}` to undo the last run, which was made from {shown}.",
            "最近一次运行是在 {shown} 中进行的，可用 `{command}` 撤销。"
        )
    } else {
        tr!(
            "The last run was made from {shown}, which is gone. Put that folder back, then run `{command}`.",
            "最近一次运行是在 {shown} 中进行的，但该目录已不存在。请先恢复该目录，再运行 `{command}`。"
        )
    };
    sentences(&nothing, &advice)
}

fn take_back(machine: &Machine, store: &mut Store, mut run: Run) -> Undone {
    let (steps, state_folder) = (&run.record.steps, paths::resolved(&store.folder));
    let edited = edited_since(steps);
    let needed = needed_folders(machine, steps);
    let check = |step: &Step| {
        let in_scope = match step.repository {
            Some(_) => machine.reads_workspace(),
            None => machine.reads_user() || step.path.starts_with(&state_folder),
        };
        if !in_scope {
            Err(SkipReason::OutOfScope)
        } else if edited.iter().any(|path| step.path.starts_with(path)) {
            Err(SkipReason::Edited)
        } else if matches!(&step.action, Action::Move { to, .. } if machine.move_unignores(to, &step.path)) {
            Err(SkipReason::Unignores)
        } else {
            Ok(())
        }
    };
    let mut reverter = Reverter { run: &run, drafts: &mut store.drafts, keeps_for: Some(machine) };
    let (mut restored, mut unchanged, mut refused, mut done) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for unit in units(steps) {
        let members: Vec<_> = unit.iter().map(|index| &steps[*index]).collect();
        let outcome = match members[0].group.as_ref().and_then(|folder| needed.get(folder)) {
            Some(file) => Err(((*file).clone(), SkipReason::Names)),
            None => reverter.revert_together(&members, check),
        };
        match outcome {
            Ok(changed) => {
                for (step, is_changed) in members.into_iter().zip(changed) {
                    if is_changed { &mut restored } else { &mut unchanged }.push(step.clone());
                }
                done.extend(unit);
            }
            Err((culprit, skip_reason)) => refused.extend(members.into_iter().map(|step| {
                let is_culprit = step.path == culprit;
                let blamed = || SkipReason::Together(machine.show(&culprit), skip_reason.clone().into());
                (step.clone(), if is_culprit { skip_reason.clone() } else { blamed() })
            })),
        }
    }
    store.drafts.clear();
    done.into_iter().for_each(|index| run.record.steps[index].undone = true);
    run.record.steps.iter().rev().filter(|step| step.undone).for_each(remove_created_folders);
    run.record.undo_tried = true;
    // Without room for this the old record stays, and the next undo finds those steps done.
    _ = run.save();
    let kept = Some(run.folder.join(KEPT)).filter(|kept| kept.exists());
    Undone { run, restored, unchanged, refused, kept, passed_over: Vec::new(), next: None }
}

/// The indexes of the steps that are left, last first, with those of one copied folder together.
fn units(steps: &[Step]) -> Vec<Vec<usize>> {
    let left = (0..steps.len()).rev().filter(|index| !steps[*index].undone);
    crate::base::grouped(left, |index| steps[*index].group.as_ref().ok_or(*index))
}

/// Each fixed file that has been edited since, and whatever was moved with it inside.
/// Such a file keeps its mode and its place as well as its text.
fn edited_since(steps: &[Step]) -> Vec<&Path> {
    let steps = steps.iter().filter(|step| !step.undone);
    let moves: Vec<_> = steps
        .clone()
        .filter_map(|step| match &step.action {
            Action::Move { to, .. } if !disk::is_taken(&step.path) => Some((&*step.path, to)),
            _ => None,
        })
        .collect();
    let mut edited = Vec::new();
    for step in steps.filter(|step| matches!(step.action, Action::Write { .. })) {
        let (mut moved, mut carriers) = (step.clone(), vec![&*step.path]);
        for (from, to) in moves.iter().copied() {
            if let Ok(below) = moved.path.strip_prefix(from) {
                moved.path = to.iter().chain(below).collect();
                carriers.push(from);
            }
        }
        if is_in_effect(&moved) == Err(SkipReason::Edited) {
            edited.extend(carriers);
        }
    }
    edited
}

/// Each copied folder that is named in a file of the run that has been edited, with that file.
/// A config that cannot be taken back must not be left with the path of a plugin that is gone.
fn needed_folders<'s>(machine: &Machine, steps: &'s [Step]) -> HashMap<&'s PathBuf, &'s PathBuf> {
    let steps = steps.iter().filter(|step| !step.undone);
    let copies = steps.clone().filter(|step| matches!(step.action, Action::Create { .. }));
    let folders: HashSet<_> =
        copies.filter_map(|step| step.group.as_ref()).filter(|path| path.exists()).collect();
    let mut needed = HashMap::new();
    for step in steps.filter(|step| step.group.is_none() && is_in_effect(step) == Err(SkipReason::Edited)) {
        let text = machine.read_text(&step.path).unwrap_or_default().replace(r"\\", "/").replace('\\', "/");
        let is_named = |folder: &&&PathBuf| {
            let end = format!("{}/{}", folder.folder().name(), folder.name());
            let goes_on = |next: char| next.is_alphanumeric() || "-_".contains(next);
            text.match_indices(&end).any(|(at, _)| !text[at + end.len()..].starts_with(goes_on))
        };
        needed.extend(folders.iter().filter(is_named).map(|folder| (*folder, &step.path)));
    }
    needed
}

/// True if things are as the step left them, and false if they are as it found them.
fn is_in_effect(step: &Step) -> Result<bool, SkipReason> {
    step.check_paths()?;
    let path = &step.path;
    match &step.action {
        Action::Chmod { original_mode, written_mode } => match disk::mode(path)? {
            now if now == *original_mode => Ok(false),
            now if now == *written_mode => Ok(true),
            _ => Err(SkipReason::Edited),
        },
        Action::Move { to, .. } => Ok(disk::is_taken(to) || !disk::is_taken(path)),
        Action::Link { original_target, written_target, .. } => match disk::link_target(path)? {
            now if now == *original_target => Ok(false),
            now if now == *written_target => Ok(true),
            _ => Err(SkipReason::Edited),
        },
        _ => match disk::digest(path)?.as_deref() {
            now if now == step.original() => Ok(false),
            now if now == step.written() => Ok(true),
            None => Err(SkipReason::Gone),
            Some(_) => Err(SkipReason::Edited),
        },
    }
}

/// Takes back the steps of one run.
pub(super) struct Reverter<'r> {
    pub run: &'r Run,
    pub drafts: &'r mut Drafts,
    /// `None` while a failed run puts back what it wrote a moment ago, which needs no keeping.
    pub keeps_for: Option<&'r Machine>,
}

impl Reverter<'_> {
    /// Takes back all of these steps or none. Says of each whether it needed anything, or else which file is in the way.
    fn revert_together(
        &mut self,
        steps: &[&Step],
        check: impl Fn(&Step) -> Result<(), SkipReason>,
    ) -> Result<Vec<bool>, (PathBuf, SkipReason)> {
        for step in steps {
            let possible = check(step).and_then(|()| match is_in_effect(step)? {
                true if step.group.is_some() => disk::check_folder(&step.path),
                _ => Ok(()),
            });
            possible.map_err(|skip_reason| (step.path.clone(), skip_reason))?;
        }
        let new_folder = steps[0].group.as_ref().filter(|group| {
            steps.iter().all(|step| step.creates())
                && self.run.record.steps.iter().flat_map(Step::created_folders).any(|folder| folder == *group)
        });
        let litter = new_folder.map(|folder| litter_in(folder, steps)).transpose()?.unwrap_or_default();
        let mut changed = Vec::new();
        for step in steps {
            match self.revert(step) {
                Ok(is_changed) => changed.push(is_changed),
                Err(skip_reason) => {
                    let reverted = steps.iter().zip(changed).filter(|(_, is_changed)| *is_changed);
                    reverted.for_each(|(step, _)| _ = self.redo(step));
                    return Err((step.path.clone(), skip_reason));
                }
            }
        }
        for path in litter {
            _ = if path.is_dir() { fs::remove_dir(path) } else { self.remove(&path) };
        }
        Ok(changed)
    }

    /// Takes one step back. False if it was never made, or is taken back already.
    pub fn revert(&mut self, step: &Step) -> Result<bool, SkipReason> {
        if !is_in_effect(step)? {
            return Ok(false);
        }
        let (path, original) = (&step.path, self.run.original(step));
        let intact = |draft: Result<disk::DraftFile, SkipReason>| match draft {
            Ok(draft) if Some(&*draft.sha256) == step.original() => Ok(draft),
            Err(skip_reason) if original.exists() => Err(skip_reason),
            _ => Err(SkipReason::OriginalLost),
        };
        match &step.action {
            Action::Write { .. } => {
                let draft = intact(self.drafts.replacement(path, Content::File(&original)))?;
                self.keep_copy(path)?;
                // Someone may have saved the file while those two were written.
                is_in_effect(step)?;
                disk::replace(path, draft)?;
            }
            Action::Create { .. } => self.remove(path)?,
            Action::Delete { original_mode, .. } => {
                let draft = intact(self.drafts.new_file(path, Content::File(&original), 0o600))?;
                disk::set_mode(&draft.file, *original_mode)?;
                disk::create(path, draft)?;
            }
            Action::Chmod { original_mode, .. } => disk::set_mode(path, *original_mode)?,
            Action::Link { original_target, .. } => disk::set_link(path, original_target.as_deref())?,
            Action::Move { to, .. } => {
                self.drafts.clear();
                disk::rename(to, path)?;
                remove_created_folders(step);
            }
        }
        Ok(true)
    }

    /// Makes a step of a copied folder again, from what was kept.
    fn redo(&mut self, step: &Step) -> Result<(), SkipReason> {
        let (path, Some(machine)) = (&step.path, self.keeps_for) else { return Ok(()) };
        let kept = self.run.kept(machine, path);
        Ok(match step.action {
            Action::Write { .. } => disk::replace(path, self.drafts.replacement(path, Content::File(&kept))?),
            Action::Create { .. } => {
                disk::create(path, self.drafts.new_file(path, Content::File(&kept), disk::mode(&kept)?)?)
            }
            Action::Delete { .. } => fs::remove_file(path),
            Action::Link { ref written_target, .. } => disk::set_link(path, written_target.as_deref()),
            Action::Chmod { .. } | Action::Move { .. } => Ok(()),
        }?)
    }

    fn keep_copy(&self, path: &Path) -> io::Result<()> {
        let Some(machine) = self.keeps_for else { return Ok(()) };
        let kept = self.run.kept(machine, path);
        disk::save(&kept, Content::File(path))?;
        disk::set_mode(&kept, disk::mode(path)?)
    }

    /// Moves a file to where it is kept. That takes no room, unless it is on another file system.
    fn remove(&self, path: &Path) -> io::Result<()> {
        let Some(machine) = self.keeps_for else { return fs::remove_file(path) };
        let kept = self.run.kept(machine, path);
        disk::create_folders(kept.folder())?;
        match fs::rename(path, kept) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                self.keep_copy(path).and_then(|()| fs::remove_file(path))
            }
            moved => moved,
        }
    }
}

/// What else must go for a copied folder to be gone, deepest first. Fails if someone has added a file.
fn litter_in(folder: &Path, steps: &[&Step]) -> Result<Vec<PathBuf>, (PathBuf, SkipReason)> {
    let copies: HashSet<_> = steps.iter().map(|step| &*step.path).collect();
    let mut litter = Vec::new();
    for found in WalkDir::new(folder).contents_first(true).into_iter().flatten() {
        let (path, kind) = (found.path(), found.file_type());
        let is_litter = || path.ancestors().take(found.depth()).any(|part| LITTER.contains(&&*part.name()));
        if copies.contains(path) {
            continue;
        } else if kind.is_dir() || (kind.is_file() && is_litter()) {
            litter.push(path.to_owned());
        } else {
            return Err((path.to_owned(), SkipReason::Added));
        }
    }
    Ok(litter)
}

/// A folder that has gained anything since stays.
pub(super) fn remove_created_folders(step: &Step) {
    if step.created_folders().next().is_some() && step.check_paths().is_ok() {
        step.created_folders().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
