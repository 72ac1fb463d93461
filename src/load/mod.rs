//! Reading files on a host's behalf, and noting what is found. It knows no host's folders.

pub mod home_paths;
mod json_file;
mod links;
mod parallel;
pub mod pasting;
mod reading;
mod statuses;

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::{Machine, Node};
use crate::model::{Difference, EntryId, Kind, Place, Profile, Scope, Side};
use crate::rules::{Draft, Findings, Role, encoding};
pub use json_file::JsonFile;
pub use reading::{EncodingFaults, Unread};

/// What the readers of one session leave behind. It only grows.
#[derive(Default)]
pub struct Journal {
    pub findings: Findings,
    pub places: RefCell<Vec<Place>>,
    /// JSON files read on the host's behalf, which need not have an entry.
    pub consulted: RefCell<Vec<PathBuf>>,
    /// Files and folders that are the host's to write, never zdiag's.
    pub protected: RefCell<Vec<PathBuf>>,
    /// Files that would fare otherwise on the other side of a difference between releases.
    pub dependent: RefCell<Vec<(&'static Difference, PathBuf)>>,
    /// Where each value ends whose stray characters have been reported.
    pasted: RefCell<HashSet<(PathBuf, usize)>>,
    links: RefCell<Vec<links::TextLink>>,
    /// The links out of the repository that a workspace-only run has not followed.
    unfollowed: RefCell<Vec<(Kind, PathBuf)>>,
    /// The folder last asked about, and whether it leads outside the repository.
    last_folder: RefCell<(PathBuf, bool)>,
}

#[derive(Clone, Copy)]
pub struct Reader<'r> {
    pub machine: &'r Machine,
    pub host: &'static Profile,
    pub assume_trusted: bool,
    journal: &'r Journal,
    is_muted: bool,
    found: Option<Found<'r>>,
}

/// What a scan has learnt of a file, so that reading it need not ask again.
#[derive(Clone, Copy)]
pub struct Found<'f> {
    pub path: &'f Path,
    pub node: Node,
    /// A folder above it, with no link between the two.
    pub folder: &'f Path,
}

impl<'r> Reader<'r> {
    pub fn new(machine: &'r Machine, host: &'static Profile, journal: &'r Journal) -> Self {
        Self { machine, host, assume_trusted: !machine.reads_user(), journal, is_muted: false, found: None }
    }

    /// A reader whose findings are not shown if `muted`. Statuses are still decided.
    pub fn muted_if(self, muted: bool) -> Self {
        Self { is_muted: self.is_muted || muted, ..self }
    }

    pub fn having_found(self, found: Found<'r>) -> Self {
        Self { found: Some(found), ..self }
    }

    pub fn muted(self) -> Self {
        self.muted_if(true)
    }

    /// Records a place that the host looks in. False if it has looked there already.
    pub fn look_in(self, kind: Kind, scope: Scope, path: &Path) -> bool {
        let is_new = !self.has_looked_in(kind, path);
        if is_new {
            self.journal.places.borrow_mut().push(Place { host: self.host, kind, scope, path: path.into() });
            self.look_for_link_above(kind, path);
        }
        is_new
    }

    pub fn has_looked_in(self, kind: Kind, path: &Path) -> bool {
        let places = self.journal.places.borrow();
        places.iter().any(|place| place.kind == kind && place.path.as_os_str() == path.as_os_str())
    }

    pub fn protect(self, paths: impl IntoIterator<Item = PathBuf>) {
        self.journal.protected.borrow_mut().extend(paths);
    }

    /// Notes that what becomes of `file` depends on `difference`. This spares replaying each other release.
    pub fn depends_on(self, difference: &'static Difference, file: &Path) {
        if !self.is_muted {
            self.journal.dependent.borrow_mut().push((difference, file.to_owned()));
        }
    }

    /// Whether this release does the old thing. To be asked only where that matters to `file`.
    pub fn predates(self, difference: &'static Difference, file: &Path) -> bool {
        self.depends_on(difference, file);
        self.host.predates(difference)
    }

    /// Whether this release is known to do the new thing. To be asked only where that matters to `file`.
    pub fn is_since(self, difference: &'static Difference, file: &Path) -> bool {
        self.depends_on(difference, file);
        self.host.side(difference) == Side::New
    }

    pub fn report(self, draft: Draft) {
        self.raise(draft, Role::Remark);
    }

    /// Returns the number of the finding, which names a deeper cause than `draft` does if there is one.
    fn raise(self, draft: Draft, role: Role) -> usize {
        let draft = pasting::blame_stray_chars(self.blame_link(draft));
        // Stray characters may fail one value in several ways.
        let stray = draft.place().filter(|_| draft.rule.id == encoding::TEXT_PASTED.id && !self.is_muted);
        let is_new = stray
            .is_none_or(|(_, span)| self.journal.pasted.borrow_mut().insert((draft.path.clone(), span.end)));
        self.journal.findings.push(draft, role, is_new && !self.is_muted)
    }

    /// Reports findings that name no entry.
    pub fn report_each<'s>(self, kind: Kind, drafts: impl IntoIterator<Item = Draft<'s>>) {
        drafts.into_iter().for_each(|draft| self.report(draft.kind(kind)));
    }

    pub fn report_all<'s>(self, id: EntryId, drafts: impl IntoIterator<Item = Draft<'s>>) {
        drafts.into_iter().for_each(|draft| self.report(draft.about(id)));
    }
}
