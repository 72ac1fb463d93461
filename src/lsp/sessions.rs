//! Which sessions an editor's folders and open files call for, and their diagnoses.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::document::{Documents, OpenFile};
use crate::base::machine::access_log::AccessRecord;
use crate::base::machine::{AccessLog, Overlay};
use crate::base::{Machine, PathExt, paths};
use crate::engine::{self, Finding, Report, Request};

/// Sets up a run in a folder, as the command line would. It calls back before any file is read.
/// If the settings are at fault, it does without them and says why.
pub type ServerSetup<'s> =
    dyn Fn(&Path, &mut dyn FnMut(&mut Machine)) -> Result<(Machine, Request, Option<String>), String> + 's;

pub struct FolderSession {
    pub machine: Machine,
    pub request: Request,
    pub report: Report,
    pub complaint: Option<String>,
    /// It is no folder of the editor's, but one in which a host would read an open file.
    pub is_for_a_file: bool,
    /// The paths that its diagnosis asked about.
    steps: Vec<AccessRecord>,
}

impl FolderSession {
    pub fn run(
        setup: &ServerSetup,
        folder: &Path,
        prepare: &mut dyn FnMut(&mut Machine),
    ) -> Result<Self, String> {
        let (mut machine, request, complaint) = setup(folder, prepare)?;
        let report = engine::with_records(&machine, &request, || engine::diagnose(&machine, &request));
        let mut steps = std::mem::take(&mut machine.access_log).take();
        // The records are read on another thread, so the order says nothing.
        steps.sort_unstable();
        steps.dedup();
        Ok(Self { machine, request, report, complaint, is_for_a_file: false, steps })
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        let of_entries = self.report.entries.iter().filter_map(|entry| entry.path.as_deref());
        of_entries.chain(self.report.findings.iter().map(|finding| finding.path.as_path()))
    }

    fn knows(&self, path: &Path) -> bool {
        let real = self.machine.real_path(path);
        self.files().any(|file| file == path)
            || (real.is_some() && self.files().any(|file| self.machine.real_path(file) == real))
    }
}

/// What typing has changed about the sessions.
#[derive(Debug, PartialEq, Eq)]
pub enum Typed {
    SameReads,
    /// There are other paths to watch.
    OtherReads,
    /// A session lists other files now, so the open files may call for other sessions.
    OtherFiles,
}

#[derive(Default)]
pub struct FolderSessions {
    pub all: Vec<FolderSession>,
    /// Those that were tried for an open file, and do not read it.
    unused: Vec<FolderSession>,
    /// Why a folder has no session.
    pub failures: Vec<String>,
    /// Each open file, by its real path.
    open: HashMap<PathBuf, PathBuf>,
}

impl FolderSessions {
    pub fn run(setup: &ServerSetup, folders: &[PathBuf], documents: &mut Documents) -> Self {
        let open: Vec<_> = documents.keys().cloned().collect();
        let by_real_path = open.iter().map(|path| (paths::resolved(path), path.clone()));
        let (mut sessions, mut overlay) = (Self { open: by_real_path.collect(), ..Self::default() }, None);
        let mut prepare = |machine: &mut Machine| prepare(machine, documents, &mut overlay);
        for folder in folders {
            match FolderSession::run(setup, folder, &mut prepare) {
                Ok(session) => sessions.all.push(session),
                Err(why) => sessions.failures.push(why),
            }
        }
        let mut tried = Vec::new();
        for path in &open {
            if let Some(folder) = sessions.folder_for(path).filter(|folder| !tried.contains(folder))
                && !sessions.all.iter().any(|session| session.knows(path))
                && let Ok(session) = FolderSession::run(setup, folder, &mut prepare)
            {
                tried.push(folder);
                if open.iter().any(|path| path.starts_with(folder) && session.knows(path)) {
                    sessions.all.push(FolderSession { is_for_a_file: true, ..session });
                } else {
                    sessions.unused.push(FolderSession { is_for_a_file: true, ..session });
                }
            }
        }
        sessions
    }

    /// Diagnoses the editor's folders again, and of the others only those that hold an `edited` file.
    /// The rest show only their own files, and catch up when a file is saved.
    pub fn after_typing(
        &mut self,
        setup: &ServerSetup,
        documents: &mut Documents,
        edited: &[PathBuf],
    ) -> Typed {
        let real: Vec<_> = edited.iter().map(|path| paths::resolved(path)).collect();
        let (mut overlay, mut outcome) = (None, Typed::SameReads);
        for session in self.all.iter_mut().chain(&mut self.unused) {
            let folder = &session.machine.cwd;
            if session.is_for_a_file && !edited.iter().chain(&real).any(|path| path.starts_with(folder)) {
                continue;
            }
            match FolderSession::run(setup, folder, &mut |machine| prepare(machine, documents, &mut overlay))
            {
                Ok(fresh) if fresh.files().collect::<HashSet<_>>() == session.files().collect() => {
                    if fresh.steps != session.steps {
                        outcome = Typed::OtherReads;
                    }
                    *session = FolderSession { is_for_a_file: session.is_for_a_file, ..fresh };
                }
                _ => return Typed::OtherFiles,
            }
        }
        // A quick fix must see every unsaved text.
        if let Some(overlay) = overlay {
            self.all.iter_mut().for_each(|session| session.machine.overlay.clone_from(&overlay));
        }
        outcome
    }

    /// The paths that the sessions asked about.
    pub fn steps(&self) -> Vec<AccessRecord> {
        self.all.iter().chain(&self.unused).flat_map(|session| session.steps.clone()).collect()
    }

    /// The nearest folder above a file that is set up for a host, unless a session reads it already.
    fn folder_for<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let machine = &self.all.first()?.machine;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_read = |folder: &Path| {
            folder == machine.home
                || self.all.iter().any(|session| session.machine.levels().contains(&folder))
        };
        let mut folders = path.folder().ancestors().take_while(|folder| !is_read(folder));
        (extension == "md" || extension == "json")
            .then(|| folders.find(|folder| engine::is_set_up(machine, folder)))?
    }

    /// Each finding to show, after the numbers of its session and of itself.
    pub fn findings(&self) -> impl Iterator<Item = ((usize, usize), &Finding)> {
        self.all.iter().enumerate().flat_map(move |(number, session)| {
            let is_its_own = move |finding: &Finding| {
                let mut known = self.all[..number].iter().flat_map(FolderSession::files);
                finding.path.starts_with(&session.machine.cwd) && !known.any(|file| file == finding.path)
            };
            let findings = session.report.findings.iter().enumerate();
            findings
                .filter(move |(_, finding)| !session.is_for_a_file || is_its_own(finding))
                .map(move |(index, finding)| ((number, index), finding))
        })
    }

    /// The open file that `path` leads to.
    pub fn document<'d>(&self, documents: &'d Documents, path: &Path) -> Option<&'d OpenFile> {
        documents.get(path).or_else(|| documents.get(self.open.get(&paths::resolved(path))?))
    }
}

/// Shows a machine the unsaved texts, which are worked out once, and records what it reads.
fn prepare(machine: &mut Machine, documents: &mut Documents, overlay: &mut Option<Overlay>) {
    machine.overlay = overlay.get_or_insert_with(|| unsaved(documents, machine)).clone();
    machine.access_log = AccessLog::recording();
}

fn unsaved(documents: &mut Documents, disk: &Machine) -> Overlay {
    let mut overlay = Overlay::default();
    for (path, document) in documents {
        if let Some(bytes) = document.unsaved(disk) {
            overlay.put(path, bytes);
        }
    }
    overlay
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::BTreeMap;

    use super::*;
    use crate::base::Os;
    use crate::base::machine::testing;

    const SKILL: &str = "---\nname: a\ndescription: Use when shipping.\n---\nSteps.\n";

    /// The diagnoses and the reads of one keystroke in the first of some packages, each with an open file.
    fn cost_of_keystroke(packages: usize) -> (usize, usize) {
        let names =
            Vec::from_iter((0..packages).map(|number| format!("repo/p{number}/.zcode/skills/a/SKILL.md")));
        let (_folder, base) =
            testing::machine(Os::THIS, &Vec::from_iter(names.iter().map(|name| (&**name, SKILL))));
        let diagnosed = RefCell::new(Vec::new());
        let setup = |folder: &Path, prepare: &mut dyn FnMut(&mut Machine)| {
            diagnosed.borrow_mut().push(folder.to_owned());
            let mut machine = Machine::new(base.home.clone(), folder.into(), Os::THIS, BTreeMap::new());
            prepare(&mut machine);
            Ok((machine, Request::default(), None))
        };
        let paths = Vec::from_iter(names.iter().map(|name| base.root.folder().under(name)));
        let open =
            |path| OpenFile::new(lsp_types::Url::from_file_path(path).unwrap(), 1, SKILL.into()).unwrap();
        let mut documents: Documents = paths.iter().map(|path| (path.clone(), open(path))).collect();
        let mut sessions = FolderSessions::run(&setup, std::slice::from_ref(&base.cwd), &mut documents);
        assert_eq!(diagnosed.take().len(), packages + 1);

        documents.get_mut(&paths[0]).unwrap().edit(2, SKILL.replace("name: a", "nam: a"));
        assert_ne!(sessions.after_typing(&setup, &mut documents, &paths[..1]), Typed::OtherFiles);
        assert!(sessions.findings().any(|(_, finding)| finding.path == paths[0]));
        let diagnosed = diagnosed.take();
        let fresh = sessions.all.iter().filter(|session| diagnosed.contains(&session.machine.cwd));
        (diagnosed.len(), fresh.map(|session| session.steps.len()).sum())
    }

    #[test]
    fn a_keystroke_costs_the_same_with_files_open_in_many_packages() {
        assert_eq!(cost_of_keystroke(20), cost_of_keystroke(1));
    }
}
