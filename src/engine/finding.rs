//! A finished finding. One mistake, made several times in a file, is one finding.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use crate::base::{Excerpt, Position, Span, lang};
use crate::model::{EntryId, Fix, Kind, Profile, Safety, Severity};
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

    /// Whether it is an error or a warning.
    pub fn is_alarm(&self) -> bool {
        self.severity >= Severity::Warning
    }

    /// `None` if `zdiag fix` has no edit for it.
    pub fn fix_safety(&self) -> Option<Safety> {
        self.autofix.as_ref().map(|autofix| autofix.safety)
    }

    pub fn position(&self) -> Option<Position> {
        self.range.map(|(start, _)| start)
    }
}

const PLACES_NAMED: usize = 8;

/// The same for findings that are shown as one.
pub fn run_of(finding: &Finding) -> Option<impl Eq + Hash + use<>> {
    let Finding { host, rule, severity, path, fix, .. } = finding;
    rule.once_per_file.then(|| (host.id, rule.id, *severity, path.clone(), fix.clone()))
}

/// Gives the first of each such run the places of the others. They stay, so that `fix` fixes each.
pub fn fold_repeats<'f>(findings: impl Iterator<Item = &'f mut Finding>, may_quote: bool) {
    let mut runs: HashMap<_, Vec<&mut Finding>> = HashMap::new();
    for finding in findings {
        if let Some(run) = run_of(finding) {
            runs.entry(run).or_default().push(finding);
        }
    }
    for mut run in runs.into_values() {
        let Some((first, rest)) = run.split_first_mut().filter(|(_, rest)| !rest.is_empty()) else {
            continue;
        };
        let own = first.excerpt.as_ref().map(|excerpt| &excerpt.focus);
        let mut places: Vec<_> = rest.iter().filter_map(|repeat| place(repeat, own, may_quote)).collect();
        places.dedup();
        let places = lang::list(places, PLACES_NAMED);
        let sentence =
            tr!("The same problem occurs in this file at: {places}.", "此文件中的同类问题还有：{places}。");
        first.cause = lang::sentences(&first.cause, &sentence);
        for repeat in rest {
            repeat.is_repeat = true;
            first.repeats.push(Repeat { range: repeat.range, fingerprint: repeat.fingerprint.clone() });
        }
    }
}

/// Its line, with its text if that is one word and not the same as `shown`.
fn place(repeat: &Finding, shown: Option<&String>, may_quote: bool) -> Option<String> {
    let line = repeat.position()?.line;
    let text = repeat.excerpt.as_ref().map(|excerpt| &excerpt.focus);
    Some(match text.filter(|text| may_quote && Some(*text) != shown && !text.contains([' ', '`'])) {
        Some(text) => tr!("`{text}` (line {line})", "`{text}`（第 {line} 行）"),
        None => tr!("line {line}", "第 {line} 行"),
    })
}
