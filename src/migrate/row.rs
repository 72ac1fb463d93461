//! One line of the plan: a thing at the source, and what becomes of it.

use std::collections::HashSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::item::Item;
use super::planned_write::PlannedWrite;
use super::trial::TrialResult;
use super::{Note, Reason, Route};
use crate::base::{Machine, lang, secrets};
use crate::model::{Kind, Scope, Severity};

/// What becomes of a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RowOutcome {
    /// It is carried, and the host loads it.
    Active,
    /// It is carried, and waits for the user's approval in the host.
    AwaitsApproval,
    /// It is carried, and starts once a variable is set in the host.
    AwaitsVariable,
    /// It is carried switched off, as it was.
    Off,
    /// The host has it already.
    Present,
    /// It stays behind.
    Stays,
}

/// One thing at the source, in words that are fit to print.
#[derive(Debug)]
pub struct Row {
    pub kind: Kind,
    pub name: String,
    pub scope: Scope,
    pub path: PathBuf,
    pub line: Option<usize>,
    pub quotes: Vec<String>,
    pub outcome: RowOutcome,
    pub destination: Option<PathBuf>,
    /// Why it stays behind, and the nearest thing to do.
    pub reason: Option<(String, String)>,
    /// A file could not be read or written.
    pub is_fault: bool,
    pub notes: Vec<String>,
    /// Ways in which the copy may not do what the original does.
    pub warnings: Vec<String>,
}

/// A row in the making.
pub struct Pending<'p> {
    pub item: &'p Item,
    pub notes: Vec<Note>,
    pub result: Result<(RowOutcome, PathBuf), Reason>,
}

impl Pending<'_> {
    /// `told` holds the fingerprints of the findings that a row has shown.
    pub fn land<'l>(
        &mut self,
        result: &TrialResult<'l>,
        planned: &PlannedWrite,
        told: &mut HashSet<&'l str>,
    ) {
        self.result = result.outcome(planned).map(|(id, outcome)| {
            let (report, mut warnings) = (result.report(), Vec::new());
            let winner = report[id].winner().and_then(|winner| report[winner].path.clone());
            for finding in result.findings_about(planned, id).filter(|it| it.severity > Severity::Info) {
                let is_news = told.insert(&finding.fingerprint) && winner.is_none();
                warnings
                    .extend(is_news.then(|| Note::Warning(lang::sentences(&finding.cause, &finding.remedy))));
            }
            let as_users = PlannedWrite { scope: Scope::User, ..planned.clone() };
            let runs_twice = planned.kind == Kind::Hook
                && planned.scope == Scope::Workspace
                && report.entries.iter().any(|entry| entry.is_active() && as_users.is_namesake(entry));
            self.notes.extend(winner.map(Note::OutrankedHere).into_iter().chain(warnings));
            self.notes.extend(runs_twice.then_some(Note::RunsTwice));
            (outcome, planned.path.clone())
        });
    }

    pub fn worded(self, route: Route, machine: &Machine) -> Row {
        let masked = |text: &str| secrets::mask(text).into_owned();
        let (item, reason) = (self.item, self.result.as_ref().err());
        let notes = |are_warnings: bool| {
            let applies = |note: &&Note| **note != Note::RunsTwice || route.format.repeats_hooks;
            let mut notes: Vec<_> =
                self.notes.iter().filter(applies).filter(|note| note.is_warning() == are_warnings).collect();
            let mut seen = Vec::new();
            notes.retain(|note| {
                !seen.contains(note) && {
                    seen.push(*note);
                    true
                }
            });
            notes
                .into_iter()
                .filter(|_| reason.is_none())
                .map(|note| masked(&note.words(route, machine)))
                .collect()
        };
        Row {
            kind: item.kind,
            name: masked(&item.name),
            scope: item.location.scope,
            path: item.location.path.clone(),
            line: item.location.line,
            quotes: item.quotes.iter().map(|quote| masked(quote)).collect(),
            outcome: self.result.as_ref().map_or(RowOutcome::Stays, |(outcome, _)| *outcome),
            destination: self.result.as_ref().ok().map(|(_, path)| path.clone()),
            reason: reason.map(|it| (masked(&it.cause(route, machine)), masked(&it.advice(route, machine)))),
            is_fault: reason.is_some_and(Reason::is_fault),
            notes: notes(false),
            warnings: notes(true),
        }
    }
}
