//! Telling when something changes that a run has looked at, or looked for in vain.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Config, ErrorKind, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::machine::access_log::{Access, AccessRecord};
use super::{PathExt, paths};

/// Saving a file takes several steps, and what lies between them is not worth reporting.
const DEBOUNCE: Duration = Duration::from_millis(60);
/// A running host writes its log many times a second, and each line is not worth a run.
const BUSY_DEBOUNCE: Duration = Duration::from_secs(3);
/// These systems watch a whole tree at no cost, and Windows cannot rename a folder above a watched one.
const WATCHES_TREES: bool = cfg!(any(windows, target_os = "macos"));
const MOST_LINKS: usize = 40;
const SPARE_NAMES: usize = 1_000;

pub type Notice = notify::Result<notify::Event>;

pub struct Watch {
    watcher: RecommendedWatcher,
    steps: Vec<AccessRecord>,
    watch_set: WatchSet,
    watched: BTreeMap<PathBuf, RecursiveMode>,
    /// The same steps may now lead elsewhere.
    is_stale: bool,
}

impl Watch {
    /// `tell` is called on another thread. Hand what it gets to [`Self::due`].
    pub fn new(tell: impl FnMut(Notice) + Send + 'static) -> Result<Self, String> {
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(tell, config).map_err(cannot_watch)?;
        Ok(Self {
            watcher,
            steps: Vec::new(),
            watch_set: WatchSet::default(),
            watched: BTreeMap::new(),
            is_stale: true,
        })
    }

    /// Watches what a run looked at. True if that took a new watch: the run may have missed a change there.
    /// `anchors` are the home folder and those that a host is opened in.
    pub fn follow(&mut self, anchors: &[&Path], steps: Vec<AccessRecord>) -> Result<bool, String> {
        // Each keystroke in a path leaves a name behind, so the sight starts afresh before they pile up.
        if std::mem::take(&mut self.is_stale) || self.watch_set.known.len() > 2 * steps.len() + SPARE_NAMES {
            self.watch_set = WatchSet::default();
        } else if steps == self.steps {
            return Ok(false);
        }
        let folders = self.watch_set.folders.len();
        self.watch_set.extend(&steps);
        self.steps = steps;
        if self.watch_set.folders.len() == folders {
            return Ok(false);
        }
        let anchors: Vec<_> = anchors.iter().map(|folder| paths::resolved(folder)).collect();
        let wanted = self.watch_set.watches(WATCHES_TREES.then_some(&anchors[..]));
        self.forget(|folder, mode| wanted.get(folder) != Some(&mode));
        let mut has_grown = false;
        for (folder, mode) in wanted {
            if self.watched.insert(folder.clone(), mode).is_some() {
                continue;
            }
            match self.watcher.watch(&folder, mode) {
                Ok(()) => has_grown = true,
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    return Err(cannot_watch(error));
                }
                // It is gone or closed to us, and the folder above it tells when that changes.
                Err(_) => _ = self.watched.remove(&folder),
            }
        }
        Ok(has_grown)
    }

    /// When to run again, if the run could come out differently now.
    pub fn due(&mut self, notice: Notice) -> Option<Instant> {
        let Some(event) = notice.ok().filter(|event| !event.need_rescan()) else {
            self.forget(|_, _| true);
            self.is_stale = true;
            return Some(Instant::now() + DEBOUNCE);
        };
        let is_replaced = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        // Windows calls a folder modified whenever anything in it is.
        let is_echo = |path: &Path| event.kind == EventKind::Modify(ModifyKind::Any) && path.is_dir();
        let changed: Vec<_> = event.paths.iter().filter(|path| self.covers(path) && !is_echo(path)).collect();
        if is_replaced && changed.iter().any(|path| self.watched.contains_key(*path)) {
            self.forget(|folder, _| changed.iter().any(|path| folder.starts_with(path)));
        }
        self.is_stale |= !changed.is_empty();
        let wait =
            |path: &&PathBuf| if self.watch_set.busy.contains(&key(path)) { BUSY_DEBOUNCE } else { DEBOUNCE };
        Some(Instant::now() + changed.iter().map(wait).min()?)
    }

    /// Whether the run depended on what is at this real path.
    pub fn covers(&self, real: &Path) -> bool {
        self.watch_set.names.contains(&key(real)) || self.watch_set.listed.contains(&key(real.folder()))
    }

    fn forget(&mut self, is_gone: impl Fn(&Path, RecursiveMode) -> bool) {
        for (folder, _) in self.watched.extract_if(.., |folder, mode| is_gone(folder, *mode)) {
            // The system drops the watch of a deleted folder by itself.
            _ = self.watcher.unwatch(&folder);
        }
    }
}

fn cannot_watch(error: notify::Error) -> String {
    tr!("cannot watch for changes: {error}", "无法监视文件变化：{error}")
}

/// Letter case is left out, since some systems ignore it.
fn key(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// Everything that an access log leads through, by real path, which is how the system reports a change.
#[derive(Default)]
struct WatchSet {
    /// Each part of each path, and of each link's target.
    names: HashSet<String>,
    listed: HashSet<String>,
    busy: HashSet<String>,
    /// The folders that hold those names, or would.
    folders: HashSet<PathBuf>,
    /// Where each path traced so far leads.
    known: HashMap<PathBuf, PathBuf>,
}

impl WatchSet {
    fn extend(&mut self, steps: &[AccessRecord]) {
        for (path, access) in steps {
            let real = self.trace(Path::new(path), 0);
            match access {
                Access::At => {}
                Access::Busy => _ = self.busy.insert(key(&real)),
                Access::Into => {
                    self.listed.insert(key(&real));
                    self.folders.insert(real);
                }
            }
        }
    }

    /// The real path, noting every name on the way to it. A link need not lead anywhere yet.
    fn trace(&mut self, path: &Path, links: usize) -> PathBuf {
        if let Some(real) = self.known.get(path) {
            return real.clone();
        }
        let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else {
            return paths::resolved(path);
        };
        let folder = self.trace(parent, links);
        let mut real = folder.under(last);
        self.names.insert(key(&real));
        self.known.insert(path.to_owned(), real.clone());
        if let Some(target) = real.read_link().ok().filter(|_| links < MOST_LINKS) {
            real = self.trace(&folder.join(dunce::simplified(&target)), links + 1);
            self.known.insert(path.to_owned(), real.clone());
        }
        self.folders.insert(folder);
        real
    }

    /// A watch for each folder. With `anchors`, only those and the folders above them have their own, and the rest go by trees.
    fn watches(&self, anchors: Option<&[PathBuf]>) -> BTreeMap<PathBuf, RecursiveMode> {
        let stands_alone = |folder: &Path| {
            folder.parent().is_none()
                || anchors.is_none_or(|anchors| anchors.iter().any(|anchor| anchor.starts_with(folder)))
        };
        let mode = |folder: &PathBuf| match stands_alone(folder) {
            true => Some((folder.clone(), RecursiveMode::NonRecursive)),
            false => stands_alone(folder.folder()).then(|| (folder.clone(), RecursiveMode::Recursive)),
        };
        self.folders.iter().filter_map(mode).filter(|(folder, _)| folder.is_dir()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::machine::{AccessLog, Os, testing};
    use super::*;

    #[test]
    fn where_trees_are_watched_no_watch_lies_inside_another() {
        let (_folder, mut machine) = testing::machine(Os::THIS, &[("repo/.a/b/c/file", "")]);
        machine.access_log = AccessLog::recording();
        machine.node(&machine.cwd.under(".a/b/c/file"));
        machine.node(&machine.cwd.under("missing/file"));
        let mut watch_set = WatchSet::default();
        watch_set.extend(&machine.access_log.take());
        let below = |anchors| {
            let watches =
                watch_set.watches(anchors).into_iter().filter(|(path, _)| path.starts_with(&machine.cwd));
            watches.map(|(path, mode)| (path.relative_to(&machine.cwd), mode)).collect::<Vec<_>>()
        };
        let (flat, tree) = (RecursiveMode::NonRecursive, RecursiveMode::Recursive);
        assert_eq!(below(None), [".", ".a", ".a/b", ".a/b/c"].map(|path| (path.to_owned(), flat)));
        let anchors = std::slice::from_ref(&machine.cwd);
        assert_eq!(below(Some(anchors)), [(".".into(), flat), (".a".into(), tree)]);
    }
}
