//! Which sessions an editor's folders and open files call for, and their diagnoses.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::document::{Documents, OpenFile};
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
}

impl FolderSession {
    pub fn run(
        setup: &ServerSetup,
        folder: &Path,
        prepare: &mut dyn FnMut(&mut Machine),
    ) -> Result<Self, String> {
        let (mut machine, request, complaint) = setup(folder, prepare)?;
        let report = engine::with_records(&machine, &request, || engine::diagnose(&machine, &request));
        machine.access_log = AccessLog::default();
        Ok(Self { machine, request, report, complaint, is_for_a_file: false })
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

#[derive(Default)]
pub struct FolderSessions {
    pub all: Vec<FolderSession>,
    /// Why a folder has no session.
    pub failures: Vec<String>,
    /// Each open file, by its real path.
    open: HashMap<PathBuf, PathBuf>,
}

impl FolderSessions {
    pub fn run(
        setup: &ServerSetup,
        folders: &[PathBuf],
        documents: &mut Documents,
        access_log: &AccessLog,
    ) -> Self {
        let open: Vec<_> = documents.keys().cloned().collect();
        let by_real_path = open.iter().map(|path| (paths::resolved(path), path.clone()));
        let (mut sessions, mut overlay) = (Self { open: by_real_path.collect(), ..Self::default() }, None);
        let mut prepare = |machine: &mut Machine| {
            machine.overlay = overlay.get_or_insert_with(|| unsaved(documents, machine)).clone();
            machine.access_log = access_log.clone();
        };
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
                }
            }
        }
        sessions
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

fn unsaved(documents: &mut Documents, disk: &Machine) -> Overlay {
    let mut overlay = Overlay::default();
    for (path, document) in documents {
        if let Some(bytes) = document.unsaved(disk) {
            overlay.put(path, bytes);
        }
    }
    overlay
}
