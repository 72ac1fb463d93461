//! Carrying out a plan: all of it, or none.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::disk::{self, Content, DraftFile};
use super::record::{self, Action, Record, Step, WriteCommand};
use super::store::{self, Run, Store};
use super::undo::{self, Reverter};
use super::{Changed, SkipReason, prune};
use crate::base::lang::sentences;
use crate::base::{Machine, PathExt, paths, sha256};

/// A file to create, replace or delete.
pub struct FileChange<'c> {
    /// As the user knows it.
    pub path: &'c Path,
    /// The digest of what the plan saw there. `None` for a new file.
    pub old_sha256: Option<String>,
    /// `None` deletes it, and the folders of its group that this leaves empty.
    pub new: Option<Content<'c>>,
    /// A new file's, before the umask. If it is private, a file that is replaced is closed to others too.
    pub mode: u32,
    /// The copied folder with which an undo takes it back. The file need not lie in it.
    pub group: Option<&'c Path>,
    /// The file that it is a plain copy of.
    pub source: Option<&'c Path>,
}

/// A symbolic link in a copied folder, to create, point elsewhere or delete.
pub struct LinkChange<'c> {
    pub path: &'c Path,
    /// Where it led when the plan was made, and where it is to lead. `None` is no link.
    pub targets: [Option<&'c Path>; 2],
    pub group: Option<&'c Path>,
}

/// The mode of a new file, before the umask.
pub fn new_file_mode(is_executable: bool, is_private: bool) -> u32 {
    (if is_executable { 0o777 } else { 0o666 }) & if is_private { 0o700 } else { 0o777 }
}

/// Makes the changes in the overlay of `machine`, whose files `changed` describes by real path.
/// Returns where the originals are that the project's last undo could not restore, if there are any.
pub fn write(
    machine: &Machine,
    command: WriteCommand,
    changed: &BTreeMap<PathBuf, Changed>,
) -> Result<Option<PathBuf>, String> {
    // Contents and modes come before moves, since they are known by their paths before any move.
    Writer::run(machine, command, |writer| {
        for (real, file) in changed {
            let is_new = machine.overlay.creates(real);
            if let Some((old, new)) = &file.contents {
                let change = FileChange {
                    path: &file.path,
                    old_sha256: (!is_new).then(|| sha256(old)),
                    new: Some(Content::Bytes(new)),
                    mode: new_file_mode(file.made_executable, file.is_private),
                    group: None,
                    source: None,
                };
                writer.add_file(real, &change)?;
            }
            if file.made_executable && !is_new {
                writer.add_execute_bit(&file.path, real, None)?;
            }
        }
        machine.overlay.moves().iter().for_each(|(from, to)| writer.add_move(from, to));
        Ok(())
    })
}

/// As [`write`], for whole files and links.
pub fn write_files<'c>(
    machine: &Machine,
    command: WriteCommand,
    changes: impl IntoIterator<Item = FileChange<'c>>,
    links: &[LinkChange],
) -> Result<Option<PathBuf>, String> {
    Writer::run(machine, command, |writer| {
        for change in changes {
            let real = paths::resolved(change.path);
            writer.add_file(&real, &change)?;
            let lacks_bit = || cfg!(unix) && disk::mode(&real).is_ok_and(|mode| mode & 0o111 == 0);
            if change.mode & 0o100 != 0 && change.new.is_some() && lacks_bit() {
                writer.add_execute_bit(change.path, &real, change.group)?;
            }
        }
        links.iter().for_each(|link| writer.add_link(link));
        Ok(())
    })
}

/// Everything that needs room on the disk is written before any of the user's files is touched.
struct Writer<'m> {
    machine: &'m Machine,
    root: PathBuf,
    /// Each with its new contents, if it has any.
    steps: Vec<(Step, Option<DraftFile>)>,
    created_folders: HashSet<PathBuf>,
    store: Store,
}

impl<'m> Writer<'m> {
    fn run(
        machine: &'m Machine,
        command: WriteCommand,
        prepare: impl FnOnce(&mut Self) -> Result<(), String>,
    ) -> Result<Option<PathBuf>, String> {
        let untouched =
            |problem: String| sentences(&problem, &tr!("Nothing was changed.", "没有改动任何文件。"));
        let unrecorded = |error| untouched(store::unusable(machine, &error));
        let (root, store) = (paths::resolved(&machine.root), Store::open(machine).map_err(unrecorded)?);
        let mut writer = Self { machine, root, steps: Vec::new(), created_folders: HashSet::new(), store };
        prepare(&mut writer).map_err(untouched)?;
        let (steps, drafts): (Vec<_>, Vec<_>) = std::mem::take(&mut writer.steps).into_iter().unzip();
        let run = writer.store.add(Record::new(machine, command, steps)).map_err(unrecorded)?;
        let failure = run.record.steps.iter().zip(drafts).enumerate().find_map(|(index, (step, draft))| {
            let performed = writer.check_interrupt().and_then(|()| {
                writer.perform(step, draft).map_err(|skip_reason| skip_reason.at(machine, &step.path))
            });
            performed.err().map(|problem| (index, problem))
        });
        let Some((index, problem)) = failure else { return Ok(writer.finish()) };
        if writer.roll_back(&run, index) {
            return Err(untouched(problem));
        }
        let advice = tr!(
            "Some files have been changed. Run `zdiag fix --undo` to restore them.",
            "部分文件已被改动，可用 `zdiag fix --undo` 还原。"
        );
        Err(sentences(&problem, &advice))
    }

    fn check_interrupt(&self) -> Result<(), String> {
        if self.store.interrupt.is_requested() { Err(tr!("interrupted.", "已中断。")) } else { Ok(()) }
    }

    fn repository(&self, named: &Path) -> Option<PathBuf> {
        self.machine.in_workspace(named).then(|| self.root.clone())
    }

    fn step(&self, named: &Path, real: &Path, action: Action) -> Step {
        let (path, repository) = (real.to_owned(), self.repository(named));
        Step { path, repository, group: None, source: None, action, undone: false }
    }

    /// The folders that `path` needs, and that no earlier step makes.
    fn folders_for(&mut self, path: &Path) -> Vec<PathBuf> {
        let missing = path.ancestors().skip(1).take_while(|folder| !disk::is_taken(folder));
        missing.map(Path::to_owned).filter(|folder| self.created_folders.insert(folder.clone())).collect()
    }

    fn add_file(&mut self, real: &Path, change: &FileChange) -> Result<(), String> {
        self.check_interrupt()?;
        let machine = self.machine;
        let at_fault = |skip_reason: SkipReason| skip_reason.at(machine, change.path);
        record::check_path(real, self.repository(change.path).as_deref()).map_err(at_fault)?;
        let (action, draft) = match (change.old_sha256.clone(), change.new) {
            (Some(original_sha256), Some(content)) => {
                let draft = self.store.drafts.replacement(real, content).map_err(at_fault)?;
                #[cfg(unix)]
                if change.mode & 0o077 == 0 {
                    let set = disk::mode(real).and_then(|mode| disk::set_mode(&draft.file, mode & 0o700));
                    set.map_err(|error| at_fault(error.into()))?;
                }
                (Action::Write { original_sha256, written_sha256: draft.sha256.clone() }, Some(draft))
            }
            (None, Some(content)) => {
                let draft = self.store.drafts.new_file(real, content, change.mode).map_err(at_fault)?;
                let (written_sha256, created_folders) = (draft.sha256.clone(), self.folders_for(real));
                (Action::Create { written_sha256, created_folders }, Some(draft))
            }
            (Some(original_sha256), None) => {
                let original_mode =
                    disk::check_folder(real).and_then(|()| Ok(disk::mode(real)?)).map_err(at_fault)?;
                (Action::Delete { original_sha256, original_mode }, None)
            }
            (None, None) => return Ok(()),
        };
        let (group, source) = (change.group.map(paths::resolved), change.source.map(paths::resolved));
        let step = Step { group, source, ..self.step(change.path, real, action) };
        if let Some(expected) = step.original() {
            let saved = self.store.save_original(&step, Content::File(real));
            if saved.map_err(|error| store::unusable(machine, &error))? != expected {
                return Err(at_fault(SkipReason::Edited));
            }
        }
        self.steps.push((step, draft));
        Ok(())
    }

    fn add_execute_bit(&mut self, named: &Path, real: &Path, group: Option<&Path>) -> Result<(), String> {
        let original_mode =
            disk::mode(real).map_err(|error| SkipReason::from(error).at(self.machine, named))?;
        // The owner, and whoever else may read it, may run it.
        let written_mode = original_mode | 0o100 | (original_mode & 0o044) >> 2;
        let step = self.step(named, real, Action::Chmod { original_mode, written_mode });
        self.steps.push((Step { group: group.map(paths::resolved), ..step }, None));
        Ok(())
    }

    fn add_link(&mut self, &LinkChange { path, targets, group }: &LinkChange) {
        let real = paths::resolved(path.folder()).join(path.file_name().unwrap_or_default());
        let [original_target, written_target] = targets.map(|target| target.map(Path::to_owned));
        let action =
            Action::Link { original_target, written_target, created_folders: self.folders_for(&real) };
        self.steps.push((Step { group: group.map(paths::resolved), ..self.step(path, &real, action) }, None));
    }

    fn add_move(&mut self, from: &Path, to: &Path) {
        let to = paths::resolved(to);
        let created_folders = self.folders_for(&to);
        self.steps
            .push((self.step(from, &paths::resolved(from), Action::Move { to, created_folders }), None));
    }

    fn perform(&mut self, step: &Step, draft: Option<DraftFile>) -> Result<(), SkipReason> {
        step.check_paths()?;
        let path = &step.path;
        if step.original().is_some() && disk::digest(path)?.as_deref() != step.original() {
            return Err(SkipReason::Edited);
        }
        match (&step.action, draft) {
            (Action::Create { .. }, Some(draft)) => disk::create(path, draft)?,
            (_, Some(draft)) => disk::replace(path, draft)?,
            (Action::Chmod { written_mode, .. }, None) => disk::set_mode(path, *written_mode)?,
            (Action::Move { to, .. }, None) => {
                // No draft is needed any more, and their folders must not move along.
                self.store.drafts.clear();
                disk::rename(path, to)?;
            }
            (Action::Link { original_target, written_target, .. }, None) => {
                if disk::link_target(path)? != *original_target {
                    return Err(SkipReason::Edited);
                }
                disk::set_link(path, written_target.as_deref())?;
            }
            (_, None) => fs::remove_file(path)?,
        }
        Ok(())
    }

    /// Takes back the steps before the one that failed. True if that left no trace.
    fn roll_back(&mut self, run: &Run, failed: usize) -> bool {
        let steps = &run.record.steps;
        let mut reverter = Reverter { run, drafts: &mut self.store.drafts, keeps_for: None };
        undo::remove_created_folders(&steps[failed]);
        let is_whole = steps[..failed].iter().rev().all(|step| reverter.revert(step).is_ok());
        self.store.drafts.clear();
        steps[..failed].iter().rev().for_each(undo::remove_created_folders);
        is_whole && self.store.remove(run).is_ok()
    }

    fn finish(&mut self) -> Option<PathBuf> {
        self.store.drafts.clear();
        let runs: Vec<_> = self.store.runs(self.machine).into_iter().flatten().collect();
        let (this, earlier) = runs.split_first()?;
        for step in &this.record.steps {
            if let (Action::Delete { .. } | Action::Link { .. }, Some(group)) = (&step.action, &step.group) {
                let folders = step.path.ancestors().skip(1).take_while(|folder| folder.starts_with(group));
                folders.for_each(|folder| _ = fs::remove_dir(folder));
            }
        }
        let previous = earlier.iter().find(|run| run.record.belongs_to(self.machine));
        let unrestored = previous.filter(|run| run.record.undo_tried).and_then(Run::unrestored);
        prune::prune(self.machine, &self.store, runs);
        unrestored
    }
}

#[cfg(test)]
mod tests {
    use super::super::{FixSelection, Plan};
    use super::*;
    use crate::base::machine::{Os, testing};
    use crate::engine::{Request, diagnose};
    use crate::model::Safety;

    const WITH_BOM: &str = "\u{feff}{}";
    /// In the order that they are written.
    const FILES: [&str; 2] = ["home/.zcode/cli/config.json", "repo/.zcode/config.json"];

    fn planned() -> (tempfile::TempDir, Plan, [PathBuf; 2]) {
        let (folder, machine) = testing::machine(Os::THIS, &FILES.map(|name| (name, WITH_BOM)));
        let selection = FixSelection { safety: Safety::Safe, rules: Vec::new(), gate: Default::default() };
        let plan = Plan::new(&machine, &selection, |machine| diagnose(machine, &Request::default()));
        assert_eq!(plan.changed.len(), 2);
        (folder, plan, FILES.map(|name| machine.home.folder().under(name)))
    }

    fn refusal(plan: &Plan) -> String {
        write(&plan.machine, WriteCommand::Fix, &plan.changed).unwrap_err()
    }

    #[test]
    fn a_file_saved_since_the_plan_stops_the_whole_run() {
        let (_folder, plan, [first, second]) = planned();
        fs::write(&second, "{ }").unwrap();
        let message = refusal(&plan);
        assert!(message.ends_with("changed in the meantime. Nothing was changed."), "{message}");
        assert_eq!([&first, &second].map(|path| fs::read_to_string(path).unwrap()), [WITH_BOM, "{ }"]);
        assert_eq!(fs::read_dir(second.folder()).unwrap().count(), 1);
        assert!(Store::open(&plan.machine).unwrap().runs(&plan.machine).is_empty());
    }

    #[cfg(unix)]
    #[test]
    fn a_link_made_since_the_plan_is_not_followed() {
        let (_folder, plan, [_, second]) = planned();
        let outside = plan.machine.home.join("elsewhere");
        fs::rename(second.folder(), &outside).unwrap();
        std::os::unix::fs::symlink(&outside, second.folder()).unwrap();
        assert!(refusal(&plan).contains("outside the repository"));
        assert_eq!(fs::read_to_string(second).unwrap(), WITH_BOM);
    }

    #[cfg(unix)]
    #[test]
    fn a_new_file_is_seen_in_the_overlay_then_written_then_taken_back() {
        let (_folder, mut machine) = testing::machine(Os::THIS, &[]);
        let (path, text) = (machine.cwd.under(".zcode/commands/a.md"), b"Go.".to_vec());
        let real = machine.overlay.put(&path, text.clone());
        assert!(diagnose(&machine, &Request::default()).entries.iter().any(|entry| entry.name == "a"));
        let file =
            Changed { path, contents: Some((Vec::new(), text)), is_private: true, ..Changed::default() };
        let changed = BTreeMap::from([(real.clone(), file)]);
        write(&machine, WriteCommand::Fix, &changed).unwrap();
        assert_eq!((fs::read_to_string(&real).unwrap(), disk::mode(&real).unwrap()), ("Go.".into(), 0o600));
        assert!(write(&machine, WriteCommand::Fix, &changed).unwrap_err().contains("already exists"));
        assert!(undo::undo(&machine).unwrap().refused.is_empty() && !machine.cwd.join(".zcode").exists());
    }

    #[test]
    fn one_run_writes_at_a_time() {
        let (_folder, plan, [first, _]) = planned();
        let _held = Store::open(&plan.machine).unwrap();
        assert!(refusal(&plan).contains("another zdiag is writing"));
        assert_eq!(fs::read_to_string(first).unwrap(), WITH_BOM);
    }

    #[test]
    fn a_copied_folder_is_updated_with_a_record_in_the_state_folder_and_all_go_back_together() {
        let files =
            [("repo/s/changed", "old"), ("repo/s/deep/dropped", "dropped"), ("home/source", "streamed")];
        let (_folder, machine) = testing::machine(Os::THIS, &files);
        let (group, source) = (machine.root.join("s"), machine.home.join("source"));
        let [changed, dropped] = ["changed", "deep/dropped"].map(|name| group.under(name));
        let own_record = Store::open(&machine).unwrap().folder.join("copies.json");
        let change = |path, old: Option<&str>, new| {
            let old_sha256 = old.map(sha256);
            FileChange { path, old_sha256, new, mode: 0o600, group: Some(&group), source: None }
        };
        let changes = [
            change(&changed, Some("old"), Some(Content::File(&source))),
            change(&dropped, Some("dropped"), None),
            change(&own_record, None, Some(Content::Bytes(b"{}"))),
        ];
        write_files(&machine, WriteCommand::Migrate, changes, &[]).unwrap();
        let now =
            || [&changed, &dropped, &own_record].map(|path| fs::read_to_string(path).unwrap_or_default());
        assert_eq!(now(), ["streamed", "", "{}"]);
        assert!(!dropped.folder().exists());
        fs::write(&changed, "edited").unwrap();
        assert_eq!(undo::undo(&machine).unwrap().refused.len(), 3);
        assert_eq!(now(), ["edited", "", "{}"]);
        fs::write(&changed, "streamed").unwrap();
        assert_eq!(undo::undo(&machine).unwrap().restored.len(), 3);
        assert_eq!(now(), ["old", "dropped", ""]);
    }

    #[test]
    fn old_runs_leave_the_history_and_only_copies_stay_in_the_archive() {
        let (_folder, machine) = testing::machine(Os::THIS, &[]);
        let path = machine.root.join("file");
        for round in 0..56 {
            let old = if round == 1 { "the only copy" } else { "the same each time" };
            fs::write(&path, old).unwrap();
            let (old_sha256, new) = (Some(sha256(old)), Some(Content::Bytes(b"new")));
            let change = FileChange { path: &path, old_sha256, new, mode: 0, group: None, source: None };
            write_files(&machine, WriteCommand::Fix, [change], &[]).unwrap();
        }
        let store = Store::open(&machine).unwrap();
        assert_eq!(store.runs(&machine).len(), 50);
        let archived = walkdir::WalkDir::new(store.folder.join("archive")).min_depth(3).into_iter();
        let archived: Vec<_> =
            archived.map(|found| fs::read_to_string(found.unwrap().path()).unwrap()).collect();
        assert_eq!(archived, ["the only copy"]);
        assert_eq!(fs::read_dir(store.folder.join("archive")).unwrap().count(), 1);
    }
}
