//! A finished finding.

use std::path::{Path, PathBuf};

use crate::base::Span;
use crate::base::source::{Excerpt, Position};
use crate::model::{EntryId, Fix, Kind, Profile, Severity};
use crate::rules::{Impact, Role, Rule};

#[derive(Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Before `zdiag.toml` had its say.
    pub usual_severity: Severity,
    pub host: &'static Profile,
    pub kind: Kind,
    pub role: Role,
    pub path: PathBuf,
    /// Where the text at fault starts and ends.
    pub range: Option<(Position, Position)>,
    pub excerpt: Option<Excerpt>,
    /// A few words on this case, for under the excerpt or for one line of a list.
    pub label: String,
    pub symptom: String,
    pub cause: String,
    /// The part of the cause that is particular to this case.
    pub particulars: String,
    pub check: String,
    pub fix: String,
    /// The fix, less what makes the host see the edit.
    pub remedy: String,
    pub entries: Vec<EntryId>,
    /// Other files that take part, such as the copy that wins.
    pub related: Vec<PathBuf>,
    /// Tells it from others of its rule in its file, in no language and without line numbers.
    pub identity: String,
    /// The hook whose command its identity covers.
    pub covered_hook: Option<EntryId>,
    /// The bytes of `range`, whose masked text its identity covers.
    pub span: Option<Span>,
    /// Set once the report is finished.
    pub fingerprint: String,
    pub autofix: Option<Fix>,
    /// The same mistake further on in the file.
    pub repeats: Vec<Repeat>,
    /// It is among another finding's `repeats`, and is not shown by itself.
    pub is_repeat: bool,
}

#[derive(Debug)]
pub struct Repeat {
    pub range: Option<(Position, Position)>,
    pub fingerprint: String,
}

impl Finding {
    /// The files that it bears on, its own first.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.path)
            .chain(self.related.iter().filter(|_| self.rule.bears_on_related))
            .map(PathBuf::as_path)
    }

    /// Its rule's impact, unless this case is milder or worse than the usual one.
    pub fn impact(&self) -> Impact {
        self.rule.impact_at(self.usual_severity)
    }

    pub fn position(&self) -> Option<Position> {
        self.range.map(|(start, _)| start)
    }
}
