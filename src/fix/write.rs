//! Carrying out a plan: all of it, or none.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::record::{Action, Original, Record, Step};
use super::store::{self, Store};
use super::{Changed, SkipReason, disk, undo};
use crate::base::lang::sentences;
use crate::base::{Machine, paths, sha256};

/// Makes the changes in the overlay of `machine`, whose files `changed` describes by real path.
/// Everything that needs room on the disk is written before any of the user's files is touched.
/// Returns where the originals of an earlier run now are, if its undo was refused.
pub fn write(machine: &Machine, changed: &BTreeMap<PathBuf, Changed>) -> Result<Option<PathBuf>, String> {
    let untouched = |problem: String| sentences(&problem, &tr!("Nothing was changed.", "没有改动任何文件。"));
    let (steps, staged): (Vec<_>, Vec<_>) = prepare(machine, changed)
        .map_err(|(path, skip_reason)| untouched(skip_reason.at(machine, &path)))?
        .into_iter()
        .unzip();
    let (record, folder) = (Record::new(steps), store::folder(machine));
    let unrecorded = |error: std::io::Error| {
        let folder = machine.show_from_home(&folder);
        tr!("cannot keep the originals in {folder}: {error}.", "无法把原始内容保存到 {folder}：{error}。")
    };
    let store = Store::open(folder.clone()).and_then(|store| store.begin(&record).map(|()| store));
    let store = store.map_err(|error| untouched(unrecorded(error)))?;
    // Staged files that are not reached are deleted here, before their folders move back.
    let failure = record.steps.iter().zip(staged).enumerate().find_map(|(index, (step, staged))| {
        perform(step, staged).err().map(|skip_reason| (index, skip_reason))
    });
    let Some((index, skip_reason)) = failure else { return store.confirm().map_err(unrecorded) };
    let problem = skip_reason.at(machine, &record.steps[index].path);
    undo::remove_created_folders(&record.steps[index]);
    if record.steps[..index].iter().rev().try_for_each(undo::revert).is_ok() && store.abandon().is_ok() {
        return Err(untouched(problem));
    }
    let advice = tr!(
        "Some files have been changed; `zdiag fix --undo` restores them.",
        "部分文件已被改动，可用 `zdiag fix --undo` 还原。"
    );
    Err(sentences(&problem, &advice))
}

/// A step, with its new contents if it has any.
type Prepared = (Step, Option<TempPath>);

/// Contents and modes come before moves, since they are known by their paths before any move.
fn prepare(
    machine: &Machine,
    changed: &BTreeMap<PathBuf, Changed>,
) -> Result<Vec<Prepared>, (PathBuf, SkipReason)> {
    let root = paths::resolved(&machine.root);
    let step = |named: &Path, real: &Path, action| Step {
        path: real.to_owned(),
        repository: machine.in_workspace(named).then(|| root.clone()),
        action,
    };
    let (mut prepared, mut created) = (Vec::new(), HashSet::new());
    let mut folders_for = |path: &Path| -> Vec<PathBuf> {
        let missing = path.ancestors().skip(1).take_while(|folder| !disk::is_taken(folder));
        missing.map(Path::to_owned).filter(|folder| created.insert(folder.clone())).collect()
    };
    for (real, file) in changed {
        let at_fault = |skip_reason| (file.path.clone(), skip_reason);
        if let Some((_, new)) = file.contents.as_ref().filter(|_| machine.overlay.creates(real)) {
            let action = Action::Create { written_sha256: sha256(new), created_folders: folders_for(real) };
            let step = step(&file.path, real, action);
            let mode = if file.made_executable { 0o777 } else { 0o666 }
                & if file.is_private { 0o700 } else { 0o777 };
            let staged =
                step.check_paths().and_then(|()| disk::stage_new(real, new, mode)).map_err(at_fault)?;
            prepared.push((step, Some(staged)));
            continue;
        }
        if let Some((old, new)) = &file.contents {
            let action = Action::Write { original: Original::new(old.clone()), written_sha256: sha256(new) };
            let step = step(&file.path, real, action);
            let staged = step.check_paths().and_then(|()| disk::stage(real, new)).map_err(at_fault)?;
            prepared.push((step, Some(staged)));
        }
        if file.made_executable {
            let original_mode = disk::mode(real).map_err(|error| at_fault(error.into()))?;
            // The owner, and whoever else may read it, may run it.
            let written_mode = original_mode | 0o100 | (original_mode & 0o044) >> 2;
            prepared.push((step(&file.path, real, Action::Chmod { original_mode, written_mode }), None));
        }
    }
    for (from, to) in machine.overlay.moves() {
        let to = paths::resolved(to);
        let created_folders = folders_for(&to);
        prepared.push((step(from, &paths::resolved(from), Action::Move { to, created_folders }), None));
    }
    Ok(prepared)
}

fn perform(step: &Step, staged: Option<TempPath>) -> Result<(), SkipReason> {
    step.check_paths()?;
    match (&step.action, staged) {
        (Action::Write { original, .. }, Some(staged)) if disk::read(&step.path)? == original.bytes() => {
            Ok(disk::replace(&step.path, staged)?)
        }
        (Action::Create { .. }, Some(staged)) => disk::create(&step.path, staged),
        (Action::Write { .. } | Action::Create { .. }, _) => Err(SkipReason::Edited),
        (Action::Chmod { written_mode, .. }, _) => Ok(disk::set_mode(&step.path, *written_mode)?),
        (Action::Move { to, .. }, _) => disk::rename(&step.path, to),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::super::{FixSelection, Plan};
    use super::*;
    use crate::base::machine::paths::PathExt;
    use crate::base::machine::{Os, testing};
    use crate::engine::{Request, diagnose};
    use crate::model::Safety;

    const WITH_BOM: &str = "\u{feff}{}";
    /// In the order that they are written.
    const FILES: [&str; 2] = ["home/.zcode/cli/config.json", "repo/.zcode/config.json"];

    fn planned() -> (tempfile::TempDir, Plan, [PathBuf; 2]) {
        let (folder, machine) = testing::machine(Os::THIS, &FILES.map(|name| (name, WITH_BOM)));
        let selection = FixSelection { safety: Safety::Safe, rules: Vec::new() };
        let plan = Plan::new(&machine, &selection, |machine| diagnose(machine, &Request::default()));
        assert_eq!(plan.changed.len(), 2);
        (folder, plan, FILES.map(|name| machine.home.folder().under(name)))
    }

    #[test]
    fn a_file_saved_since_the_plan_stops_the_whole_run() {
        let (_folder, plan, [first, second]) = planned();
        fs::write(&second, "{ }").unwrap();
        let message = write(&plan.machine, &plan.changed).unwrap_err();
        assert!(message.ends_with("changed in the meantime. Nothing was changed."), "{message}");
        assert_eq!([&first, &second].map(|path| fs::read_to_string(path).unwrap()), [WITH_BOM, "{ }"]);
        assert_eq!(fs::read_dir(second.folder()).unwrap().count(), 1);
        assert!(Store::open(store::folder(&plan.machine)).unwrap().last().unwrap().is_none());
    }

    #[cfg(unix)]
    #[test]
    fn a_link_made_since_the_plan_is_not_followed() {
        let (_folder, plan, [_, second]) = planned();
        let outside = plan.machine.home.join("elsewhere");
        fs::rename(second.folder(), &outside).unwrap();
        std::os::unix::fs::symlink(&outside, second.folder()).unwrap();
        assert!(write(&plan.machine, &plan.changed).unwrap_err().contains("outside the repository"));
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
        write(&machine, &changed).unwrap();
        assert_eq!((fs::read_to_string(&real).unwrap(), disk::mode(&real).unwrap()), ("Go.".into(), 0o600));
        assert!(write(&machine, &changed).unwrap_err().contains("in the way"));
        assert!(undo::undo(&machine).unwrap().refused.is_empty() && !machine.cwd.join(".zcode").exists());
    }

    #[test]
    fn one_run_writes_at_a_time() {
        let (_folder, plan, [first, _]) = planned();
        let _held = Store::open(store::folder(&plan.machine)).unwrap();
        assert!(write(&plan.machine, &plan.changed).unwrap_err().contains("another `zdiag fix` is running"));
        assert_eq!(fs::read_to_string(first).unwrap(), WITH_BOM);
    }
}
