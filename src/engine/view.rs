//! The part of a report that one command is about.

use std::collections::HashSet;

use globset::{GlobBuilder, GlobMatcher};

use super::{FailOn, Finding, Report, Suppressor};
use crate::base::{Machine, suggest};
use crate::model::{Area, Entry, EntryId, Place, Profile, Safety, Severity, Status};
use crate::rules::{Role, files};

const NAMES_OFFERED: usize = 5;

#[derive(Clone)]
pub struct View<'r> {
    pub machine: &'r Machine,
    pub report: &'r Report,
    /// The area that it is limited to, if any.
    pub area: Option<Area>,
    /// The user picked these entries, and so wants to see each.
    pub is_selection: bool,
    /// A choice by status has left out an error or a warning.
    pub hides_alarms: bool,
    pub entries: Vec<EntryId>,
    pub findings: Vec<&'r Finding>,
    suppressed: Vec<&'r (Finding, Suppressor)>,
}

impl<'r> View<'r> {
    pub fn whole(machine: &'r Machine, report: &'r Report) -> Self {
        Self::of(machine, report, report.ids().collect(), |_| true)
    }

    /// One area's entries, with its findings and those of whatever took one of them down.
    pub fn area(machine: &'r Machine, report: &'r Report, area: Area) -> Self {
        let entries = report.ids().filter(|id| report[*id].kind.area() == area).collect();
        // Nobody can say what a file that does not parse was meant to hold.
        let may_hide_some = |finding: &Finding| {
            finding.role == Role::RootCause
                && files::ALL.iter().any(|rule| rule.id == finding.rule.id)
                && report.places.iter().any(|place| place.kind.area() == area && place.path == finding.path)
        };
        Self {
            area: Some(area),
            ..Self::of(machine, report, entries, |finding| {
                finding.kind.area() == area || may_hide_some(finding)
            })
        }
    }

    /// These entries, with the findings that bear on them and any others that `also` accepts.
    pub fn of(
        machine: &'r Machine,
        report: &'r Report,
        entries: Vec<EntryId>,
        also: impl Fn(&Finding) -> bool,
    ) -> Self {
        let mut is_chosen = vec![false; report.entries.len()];
        entries.iter().for_each(|id| is_chosen[id.0] = true);
        // A plugin answers for its parts.
        for id in report.ids() {
            is_chosen[id.0] |= report.impairs(id).is_some_and(|plugin| is_chosen[plugin.0]);
        }
        let blockers: HashSet<_> = entries.iter().flat_map(|id| report.entries.blockers(*id)).collect();
        let bears = |finding: &Finding| {
            let is_hit =
                |entry: &Entry| entry.is_active() && (entry.host, entry.kind) == (finding.host, finding.kind);
            let hits_kind = finding.rule.bears_on_kind && entries.iter().any(|id| is_hit(&report[*id]));
            let concerns =
                |id: &EntryId| is_chosen[id.0] || (finding.role != Role::Remark && blockers.contains(id));
            !finding.is_repeat && (also(finding) || hits_kind || finding.entries.iter().any(concerns))
        };
        let findings = report.findings.iter().filter(|finding| bears(finding)).collect();
        let suppressed = report.suppressed.iter().filter(|(finding, _)| bears(finding)).collect();
        Self {
            machine,
            report,
            area: None,
            is_selection: false,
            hides_alarms: false,
            entries,
            findings,
            suppressed,
        }
    }

    /// Narrows it to the entries that go by `name`.
    pub fn named(&self, name: &str) -> Self {
        self.narrowed(|entry| entry.goes_by(name))
    }

    pub fn narrowed(&self, keep: impl Fn(&Entry) -> bool) -> Self {
        let entries = self.entries.iter().copied().filter(|id| keep(&self.report[*id])).collect();
        Self {
            area: self.area,
            is_selection: true,
            ..Self::of(self.machine, self.report, entries, |_| false)
        }
    }

    pub fn for_host(&self, host: &Profile) -> Self {
        let mut view = self.clone();
        view.entries.retain(|id| self.report[*id].host == host);
        view.findings.retain(|finding| finding.host == host);
        view.suppressed.retain(|(finding, _)| finding.host == host);
        view
    }

    pub fn listed(&self) -> impl Iterator<Item = &'r Entry> + Clone + use<'_, 'r> {
        self.entries.iter().map(|id| &self.report[*id])
    }

    /// Where the hosts look for the kinds of its area.
    pub fn places(&self) -> impl Iterator<Item = &'r Place> + use<'_, 'r> {
        self.report.places.iter().filter(|place| self.area.is_none_or(|area| area == place.kind.area()))
    }

    /// The names here that `name` may have been meant as, best first.
    pub fn nearest_names(&self, name: &str) -> Vec<String> {
        let bare = name.trim_start_matches('/');
        let as_typed = bare.trim_end_matches(".md").replace(['/', '\\', ' ', '.'], ":").to_lowercase();
        let names = || self.listed().map(|entry| entry.name.as_str());
        let exact = names().filter(|other| other.to_lowercase() == as_typed);
        let partial =
            names().filter(|other| bare.chars().count() > 1 && other.to_lowercase().contains(&as_typed));
        let mut seen = HashSet::new();
        let close =
            exact.chain(suggest::nearest(bare, names())).chain(partial).filter(|other| seen.insert(*other));
        close
            .take(NAMES_OFFERED)
            .filter_map(|other| self.listed().find(|entry| entry.name == other))
            .map(Entry::label)
            .collect()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn has_alarms(&self) -> bool {
        self.findings.iter().any(|finding| finding.is_alarm())
    }

    pub fn count_fixable(&self, safety: Safety) -> usize {
        self.findings.iter().filter(|finding| finding.fix_safety() == Some(safety)).count()
    }

    pub fn count_suppressed(&self, by: Suppressor) -> usize {
        self.suppressed.iter().filter(|(_, suppressor)| *suppressor == by).count()
    }

    pub fn fails(&self, threshold: FailOn) -> bool {
        threshold.severity().is_some_and(|least| self.findings.iter().any(|found| found.severity >= least))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub name: Option<String>,
    glob: Option<GlobMatcher>,
    /// Empty for any.
    pub statuses: Vec<Status>,
}

impl Selection {
    /// An entry's name may hold `*` or `[`, so a glob also stands for itself.
    pub fn new(name: Option<&str>, statuses: &[Status]) -> Self {
        let glob = name
            .filter(|name| name.contains(['*', '?', '[', '{']))
            .and_then(|name| GlobBuilder::new(name).case_insensitive(true).build().ok());
        Self {
            name: name.map(String::from),
            glob: glob.map(|glob| glob.compile_matcher()),
            statuses: statuses.into(),
        }
    }

    pub fn is_everything(&self) -> bool {
        self.name.is_none() && self.statuses.is_empty()
    }

    pub fn is_glob(&self) -> bool {
        self.glob.is_some()
    }

    pub fn names(&self, entry: &Entry) -> bool {
        let fits = |glob: &GlobMatcher| {
            [entry.name.as_str(), &entry.full_name(), &entry.label()].iter().any(|name| glob.is_match(name))
        };
        self.name.as_deref().is_none_or(|name| entry.goes_by(name)) || self.glob.as_ref().is_some_and(fits)
    }

    pub fn has(&self, entry: &Entry) -> bool {
        self.names(entry) && (self.statuses.is_empty() || self.statuses.contains(&entry.status))
    }
}
