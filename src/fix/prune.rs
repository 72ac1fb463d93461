//! Bounding the history without dropping the only copy of anything.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::store::{KEPT, ORIGINALS, Store};
use super::{Run, WriteCommand, disk};
use crate::base::Machine;

const MOST_RUNS_OF_A_PROJECT: usize = 50;
const MOST_RUNS: usize = 500;
const MOST_UNDONE_RUNS: usize = 10;
const ARCHIVE: &str = "archive";

/// Takes the oldest runs out of the history. `runs` are all of them, newest first.
pub fn prune(machine: &Machine, store: &Store, runs: Vec<Run>) {
    let (mut of_project, mut undone, mut live) = (HashMap::<Option<PathBuf>, usize>::new(), 0, 0);
    let (staying, leaving): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| {
        if run.record.is_undone() {
            undone += 1;
            return undone <= MOST_UNDONE_RUNS;
        }
        let count = of_project.entry(run.record.project.clone()).or_default();
        (*count, live) = (*count + 1, live + 1);
        *count <= MOST_RUNS_OF_A_PROJECT && live <= MOST_RUNS
    });
    if leaving.is_empty() {
        return;
    }
    let mut held = HashMap::new();
    for (run, step) in staying.iter().flat_map(|run| run.record.steps.iter().map(move |step| (run, step))) {
        if let Some(digest) = step.original() {
            held.insert(digest, run.original(step));
        }
        if let Some(digest) = step.written().filter(|_| step.undone && !is_fix(run)) {
            held.insert(digest, run.kept(machine, &step.path));
        }
    }
    for run in &leaving {
        // A run that cannot be archived now is tried again by the next write.
        _ = archive(&store.folder.join(ARCHIVE), run, &held);
    }
}

fn is_fix(run: &Run) -> bool {
    run.record.command != WriteCommand::Migrate
}

/// Moves a run to the archive and deletes each of its files that has a copy. If all have, the run goes.
/// `held` is where the remaining runs hold a file with each digest.
fn archive(archive: &Path, run: &Run, held: &HashMap<&str, PathBuf>) -> io::Result<()> {
    let digest = |path: &Path| disk::digest(path).ok().flatten();
    let steps = &run.record.steps;
    let in_place = steps.iter().flat_map(|step| step.source.iter().chain([&step.path]));
    let in_place: HashSet<_> = in_place.filter_map(|path| digest(path)).collect();
    // What a fix wrote follows from its original.
    let derived: HashSet<_> =
        steps.iter().filter(|_| is_fix(run)).filter_map(|step| step.written()).collect();
    let folder = archive.join(run.number.to_string());
    disk::create_folders(archive)?;
    fs::rename(&run.folder, &folder)?;
    for part in [ORIGINALS, KEPT] {
        let has_copy = |own: String| {
            in_place.contains(&own)
                || (part == KEPT && derived.contains(&*own))
                || held.get(&*own).is_some_and(|copy| digest(copy).as_ref() == Some(&own))
        };
        for found in WalkDir::new(folder.join(part)).contents_first(true).into_iter().flatten() {
            if found.file_type().is_dir() {
                _ = fs::remove_dir(found.path());
            } else if digest(found.path()).is_some_and(has_copy) {
                fs::remove_file(found.path())?;
            }
        }
    }
    if [ORIGINALS, KEPT].iter().all(|part| !folder.join(part).exists()) {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
