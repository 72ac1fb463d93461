//! zdiag's state folder, which holds the history of runs: a numbered folder for each.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicU8, Ordering};

use super::disk::{self, Content};
use super::drafts::{self, Drafts};
use super::record::{Record, Step};
use crate::base::{Machine, Os, PathExt, paths};
use crate::stored;

const RUNS: &str = "runs";
/// Takes a run's originals and record. It gets its number just before the first file changes.
const NEXT: &str = "next";
const RECORD: &str = "run.json";
pub const ORIGINALS: &str = "originals";
pub const KEPT: &str = "kept";

/// Held by one run at a time. Ctrl+C waits until it is dropped.
pub struct Store {
    pub folder: PathBuf,
    pub drafts: Drafts,
    /// Records of earlier releases that could not be read, with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
    pub interrupt: Deferred,
    _lock: Lock,
}

/// One run in the history.
#[derive(Clone, Debug)]
pub struct Run {
    pub number: u64,
    pub folder: PathBuf,
    pub record: Record,
}

pub fn state_folder(machine: &Machine) -> PathBuf {
    let is_own_home = dirs::home_dir().is_some_and(|home| machine.same_file(&home, &machine.home));
    let configured = dirs::state_dir().or_else(dirs::data_local_dir).filter(|_| is_own_home);
    let usual = match machine.os {
        Os::Linux => ".local/state",
        Os::Macos => "Library/Application Support",
        Os::Windows => "AppData/Local",
    };
    configured.unwrap_or_else(|| machine.home.under(usual)).join("zdiag")
}

/// Removes the drafts of a run that was killed, for a `--write` that has nothing to write.
pub fn remove_drafts(machine: &Machine) {
    if state_folder(machine).join(drafts::LIST).exists() {
        _ = Store::open(machine);
    }
}

/// Writes a file in the state folder while no other run can. `make` gets the number of the newest run.
pub fn save_state(
    machine: &Machine,
    name: &str,
    make: impl FnOnce(u64) -> io::Result<Vec<u8>>,
) -> io::Result<()> {
    let store = Store::open(machine)?;
    let bytes = make(store.numbered().last().map_or(0, |(number, _)| *number))?;
    disk::save(&store.folder.join(name), Content::Bytes(&bytes)).map(drop)
}

/// Says that the state folder cannot be used.
pub fn unusable(machine: &Machine, error: &io::Error) -> String {
    let folder = machine.show_from_home(&state_folder(machine));
    tr!("cannot use the undo history in {folder}: {error}.", "无法使用 {folder} 中的撤销历史：{error}。")
}

struct Lock(File);

impl Drop for Lock {
    // Closing is not enough while a process that another thread is starting has the file open too.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

impl Store {
    pub fn exists(machine: &Machine) -> bool {
        state_folder(machine).exists()
    }

    pub fn open(machine: &Machine) -> io::Result<Self> {
        let folder = state_folder(machine);
        disk::create_folders(&folder)?;
        disk::set_mode(&folder, 0o700)?;
        let [lock_file, ignore_file] = ["lock", ".gitignore"].map(|name| folder.join(name));
        let lock = File::options().create(true).truncate(false).write(true).open(&lock_file)?;
        disk::hand_over(&lock_file, &folder)?;
        // A file system without locks is no reason to refuse.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(io::Error::other(tr!("another zdiag is writing", "另一个 zdiag 正在写入")));
        }
        // The home folder may be a repository of dotfiles, and the history holds whole files.
        if !ignore_file.metadata().is_ok_and(|found| found.len() > 0) {
            disk::save(&ignore_file, Content::Bytes(b"*\n"))?;
        }
        let (drafts, interrupt) = (Drafts::new(&folder), Deferred::new());
        let mut store = Self { folder, drafts, unreadable: Vec::new(), interrupt, _lock: Lock(lock) };
        store.discard_next();
        for file in stored::undo::files(&store.folder) {
            store.import(file)?;
        }
        Ok(store)
    }

    /// Makes an earlier release's record the newest run.
    fn import(&mut self, file: PathBuf) -> io::Result<()> {
        let upgraded = stored::undo::upgrade(&file).and_then(|upgraded| {
            Ok((Record::parse(upgraded.record.to_string().as_bytes())?, upgraded.originals))
        });
        match upgraded {
            Ok((record, originals)) => {
                for (step, original) in record.steps.iter().zip(originals) {
                    if let Some(bytes) = original {
                        self.save_original(step, Content::Bytes(&bytes))?;
                    }
                }
                stored::undo::retire(&file, &self.add(record)?.folder)?;
            }
            Err(reason) => self.unreadable.push((file, reason)),
        }
        Ok(())
    }

    /// Every run, newest first. One that cannot be read gives its record's path and the reason.
    pub fn runs(&self, machine: &Machine) -> Vec<Result<Run, (PathBuf, String)>> {
        let root = paths::resolved(&machine.root);
        let read = |(number, folder): (u64, PathBuf)| {
            let file = folder.join(RECORD);
            let bytes = fs::read(&file).map_err(|error| error.to_string());
            let mut record =
                bytes.and_then(|bytes| Record::parse(&bytes)).map_err(|reason| (file, reason))?;
            record.follow_rename(&root);
            Ok(Run { number, folder, record })
        };
        self.numbered().into_iter().rev().map(read).collect()
    }

    fn numbered(&self) -> Vec<(u64, PathBuf)> {
        let listed = fs::read_dir(self.folder.join(RUNS)).into_iter().flatten().flatten();
        let numbered =
            listed.filter_map(|found| Some((found.file_name().to_str()?.parse().ok()?, found.path())));
        let mut numbered: Vec<_> = numbered.collect();
        numbered.sort();
        numbered
    }

    /// Keeps what a step of the next run replaces. Returns its digest.
    pub fn save_original(&self, step: &Step, content: Content) -> io::Result<String> {
        disk::save(&original_in(&self.folder.join(NEXT), step), content)
    }

    /// Adds the next run to the history. It is on disk when this returns.
    pub fn add(&self, record: Record) -> io::Result<Run> {
        let (runs, number) = (self.folder.join(RUNS), self.numbered().last().map_or(1, |(last, _)| last + 1));
        let next = Run { number, folder: self.folder.join(NEXT), record };
        let folder = runs.join(number.to_string());
        next.save()?;
        disk::create_folders(&runs)?;
        fs::rename(&next.folder, &folder)?;
        #[cfg(unix)]
        for folder in [&folder.join(ORIGINALS), &folder, &runs].into_iter().filter(|folder| folder.exists()) {
            File::open(folder)?.sync_all()?;
        }
        Ok(Run { folder, ..next })
    }

    /// Takes a run that has changed nothing out of the history.
    pub fn remove(&self, run: &Run) -> io::Result<()> {
        fs::rename(&run.folder, self.folder.join(NEXT))
    }

    fn discard_next(&self) {
        _ = fs::remove_dir_all(self.folder.join(NEXT));
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.discard_next();
    }
}

impl Run {
    pub fn save(&self) -> io::Result<()> {
        let bytes = serde_json::to_vec_pretty(&self.record)?;
        disk::save(&self.folder.join(RECORD), Content::Bytes(&bytes)).map(drop)
    }

    /// Where the contents are that a step replaced.
    pub fn original(&self, step: &Step) -> PathBuf {
        original_in(&self.folder, step)
    }

    /// Where the originals are that have not been restored: the file, or the folder if there are several.
    pub fn unrestored(&self) -> Option<PathBuf> {
        let mut steps = self.record.steps.iter().filter(|step| !step.undone && step.original().is_some());
        let first = steps.next()?;
        Some(if steps.next().is_some() { self.folder.join(ORIGINALS) } else { self.original(first) })
    }

    /// Where an undo keeps the file that it takes from `path`.
    pub fn kept(&self, machine: &Machine, path: &Path) -> PathBuf {
        let below = |name: &str, base: &Path| Some(Path::new(name).join(path.strip_prefix(base).ok()?));
        let elsewhere = || {
            let names = path.components().filter(|part| matches!(part, std::path::Component::Normal(_)));
            Path::new("other").join(names.collect::<PathBuf>())
        };
        let in_project = self.record.project.as_ref().and_then(|project| below("project", project));
        let place = in_project.or_else(|| below("home", &paths::resolved(&machine.home)));
        self.folder.join(KEPT).join(place.unwrap_or_else(elsewhere))
    }
}

/// Named by the start of its digest, and by the end of its file's name for people to know it by.
fn original_in(run_folder: &Path, step: &Step) -> PathBuf {
    let digest: String =
        step.original().unwrap_or_default().chars().filter(char::is_ascii_hexdigit).take(12).collect();
    let name = step.path.name();
    let end = &name[name.ceil_char_boundary(name.len().saturating_sub(100))..];
    run_folder.join(ORIGINALS).join(format!("{digest}-{end}"))
}

/// The status that a shell gives a program ended by Ctrl+C.
const EXIT_STATUS: i32 = 130;

const IDLE: u8 = 0;
const DEFERRING: u8 = 1;
const REQUESTED: u8 = 2;

static STATE: AtomicU8 = AtomicU8::new(IDLE);

/// While it lives, the first Ctrl+C or request to terminate is only noted. A second ends the process.
pub struct Deferred(());

impl Deferred {
    pub fn new() -> Self {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            _ = ctrlc::set_handler(|| {
                if STATE.swap(REQUESTED, Ordering::SeqCst) != DEFERRING {
                    std::process::exit(EXIT_STATUS);
                }
            });
        });
        STATE.store(DEFERRING, Ordering::SeqCst);
        Self(())
    }

    pub fn is_requested(&self) -> bool {
        STATE.load(Ordering::SeqCst) == REQUESTED
    }
}

impl Drop for Deferred {
    fn drop(&mut self) {
        STATE.store(IDLE, Ordering::SeqCst);
    }
}
