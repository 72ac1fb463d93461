//! One line of the plan: a thing at the source, and what becomes of it.

use std::collections::HashSet;
use std::mem::Discriminant;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::item::Item;
use super::planned_write::PlannedWrite;
use super::precheck::Facts;
use super::trial::TrialResult;
use super::{Note, Reason, Route};
use crate::base::paste::Argument;
use crate::base::{Machine, lang, secrets};
use crate::fix::TextDiff;
use crate::model::{Kind, Scope, Severity};
use crate::stored::migration::CopyRecord;

/// What becomes of a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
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
    /// Its original is gone, and `--prune` takes it out.
    Removed,
}

/// How a copy stands to its original.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CopyState {
    /// This run makes it.
    New,
    /// Only the original has changed, and this run brings the copy up to date.
    Updated,
    /// Neither has changed.
    Current,
    /// Only the copy has changed, and it is kept.
    Edited,
    /// Both have changed, or no record says which. The copy is kept.
    Conflict,
    /// The original has changed and can no longer be carried. The copy is kept.
    Outdated,
    /// The original is gone.
    Orphaned,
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
    pub copy: Option<CopyState>,
    pub destination: Option<PathBuf>,
    /// The same for rows that stay behind for the same sort of reason.
    pub topic: Option<Topic>,
    /// Of a conflict: from the copy to what would be written.
    pub differences: Vec<(PathBuf, TextDiff)>,
    /// Why it stays behind, and the nearest thing to do.
    pub reason: Option<(String, String)>,
    /// A file could not be read or written.
    pub is_fault: bool,
    pub notes: Vec<String>,
    /// Ways in which the copy may not do what the original does.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Topic(Discriminant<Reason>);

impl Row {
    /// For a copy whose original is gone. `removal` is `None` unless `--prune` asks for it.
    pub fn of_orphan(
        copy: &CopyRecord,
        is_edited: bool,
        removal: Option<Result<(), Reason>>,
        route: Route,
        machine: &Machine,
    ) -> Self {
        let gone = tr!("The original is no longer in {}.", "{} 中已没有它的原件。", route.from.name());
        let keep = machine.shell().command("--keep {name}", |_| Some(Argument::Name(copy.name.clone())));
        let (outcome, reason) = match &removal {
            Some(Ok(())) => (RowOutcome::Removed, None),
            Some(Err(reason)) => {
                (RowOutcome::Present, Some((reason.cause(route, machine), reason.advice(route, machine))))
            }
            None if is_edited => {
                let edited = tr!(
                    "The copy has been edited, so --prune does not remove it.",
                    "副本被改动过，因此 --prune 不会删除它。"
                );
                let advice = tr!(
                    "Delete it yourself, or add `{keep}` to keep it.",
                    "请自行删除，或加上 `{keep}` 保留它。"
                );
                (RowOutcome::Present, Some((lang::sentences(&gone, &edited), advice)))
            }
            None => {
                let advice = tr!(
                    "Add --prune to remove the copy, or `{keep}` to keep it.",
                    "加 --prune 可删除副本，加 `{keep}` 可保留它。"
                );
                (RowOutcome::Present, Some((gone, advice)))
            }
        };
        Self {
            kind: copy.kind,
            name: secrets::mask(&copy.name).into(),
            scope: if copy.project.is_some() { Scope::Workspace } else { Scope::User },
            path: copy.source.clone(),
            line: None,
            quotes: Vec::new(),
            outcome,
            copy: Some(CopyState::Orphaned),
            destination: Some(copy.path.clone()),
            topic: None,
            differences: Vec::new(),
            reason,
            is_fault: removal.is_some_and(|result| result.is_err_and(|reason| reason.is_fault())),
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

/// A row in the making.
pub struct Pending<'p> {
    pub item: &'p Item,
    pub facts: Facts,
    pub result: Result<(RowOutcome, PathBuf), Reason>,
    /// The host's diagnosis has a warning about the copy.
    pub is_doubted: bool,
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
                self.is_doubted = true;
                let is_news = told.insert(&finding.fingerprint) && winner.is_none();
                warnings
                    .extend(is_news.then(|| Note::Warning(lang::sentences(&finding.cause, &finding.remedy))));
            }
            let as_users = PlannedWrite { scope: Scope::User, ..planned.clone() };
            let runs_twice = planned.kind == Kind::Hook
                && planned.scope == Scope::Workspace
                && report.entries.iter().any(|entry| entry.is_active() && as_users.is_namesake(entry));
            self.facts.notes.extend(winner.map(Note::OutrankedHere).into_iter().chain(warnings));
            self.facts.notes.extend(runs_twice.then_some(Note::RunsTwice));
            (outcome, planned.path.clone())
        });
    }

    pub fn worded(mut self, route: Route, machine: &Machine) -> Row {
        let copy = match (&mut self.result, self.facts.earlier_copy.take()) {
            (Err(reason), Some(path)) => {
                *reason = Reason::Outdated(path, reason.clone().into());
                Some(CopyState::Outdated)
            }
            (Err(_), None) => self.facts.state.filter(|state| *state == CopyState::Conflict),
            (Ok(_), _) => self.facts.state,
        };
        let differences = std::mem::take(&mut self.facts.differences);
        let masked = |text: &str| secrets::mask(text).into_owned();
        let (item, reason) = (self.item, self.result.as_ref().err());
        let notes = |are_warnings: bool| {
            let applies = |note: &&Note| **note != Note::RunsTwice || route.format.repeats_hooks;
            let mut notes = Vec::new();
            for note in self.facts.notes.iter().filter(applies) {
                if reason.is_none() && note.is_warning() == are_warnings && !notes.contains(&note) {
                    notes.push(note);
                }
            }
            notes.into_iter().map(|note| masked(&note.words(route, machine))).collect()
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
            copy,
            topic: reason.map(|reason| Topic(std::mem::discriminant(reason))),
            differences,
            notes: notes(false),
            warnings: notes(true),
        }
    }
}
