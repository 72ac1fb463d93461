//! Asking the engine: which planned writes load, without harm to what works now or to each other.

use std::collections::HashMap;

use super::planned_write::{PlannedWrite, Write};
use super::staging::{Packed, StagedFiles};
use super::{Reason, RowOutcome};
use crate::base::{Machine, PathExt};
use crate::engine::{Comparison, Finding, Report, State};
use crate::fix::gate::{self, Gate};
use crate::model::{self, Entry, EntryId, Kind, Scope, Severity, Status};
use crate::rules::differences::starts_unasked;

/// The engine's reason why an entry is out of action.
pub fn why_unused(report: &Report, id: EntryId) -> Reason {
    match report.cause_of_health(id) {
        Some(finding) => fails(finding),
        None => {
            let next_step = report[id].decision.as_ref().map(|decision| decision.next_step.clone());
            Reason::Fails(report[id].reason().into(), next_step.unwrap_or_default())
        }
    }
}

fn fails(finding: &Finding) -> Reason {
    Reason::Fails(finding.cause.clone(), finding.remedy.clone())
}

fn is_fatal(finding: &&Finding) -> bool {
    finding.severity == Severity::Error && !finding.rule.awaits_value
}

/// The target with some planned writes in place.
pub struct MigrationTrial {
    pub files: StagedFiles,
    pub machine: Machine,
    pub report: Report,
}

pub struct Validator<'j> {
    pub machine: &'j Machine,
    pub before: &'j Report,
    pub diagnose: &'j dyn Fn(&Machine) -> Report,
    pub assume_trusted: bool,
    pub gate: &'j Gate,
    /// The earlier win where two cannot both be had.
    pub planned_writes: &'j [Packed],
}

/// The last trial that passed, and why each planned write that is not in it stays behind.
#[derive(Default)]
pub struct Admission {
    pub passed: Option<MigrationTrial>,
    pub admitted: Vec<usize>,
    pub refused: HashMap<usize, Reason>,
}

impl Validator<'_> {
    pub fn verdict(&self) -> Admission {
        let mut verdict = Admission::default();
        self.admit(&mut verdict, (0..self.planned_writes.len()).collect());
        verdict
    }

    /// Tries a batch on top of what is admitted, and then by halves, until each fault has its planned write.
    fn admit(&self, verdict: &mut Admission, mut batch: Vec<usize>) {
        let mut files = verdict.passed.as_ref().map(|trial| trial.files.clone()).unwrap_or_default();
        batch.retain(|index| {
            let staged = self.planned_writes[*index].stage(self.machine, &mut files);
            staged.map_err(|reason| verdict.refused.insert(*index, reason)).is_ok()
        });
        if batch.is_empty() {
            return;
        }
        let machine = super::staging::overlaid(self.machine, &files);
        let trial = MigrationTrial { report: (self.diagnose)(&machine), machine, files };
        let result = TrialResult::new(self, &trial);
        let fault_of =
            |index: &usize| Some((*index, result.outcome(&self.planned_writes[*index].planned).err()?));
        let own: Vec<_> = batch.iter().filter_map(fault_of).collect();
        let harm = result.harm().or_else(|| {
            let (victim, _) = verdict.admitted.iter().find_map(fault_of)?;
            let planned = &self.planned_writes[victim].planned;
            Some(Reason::Displaces(format!("{} ({})", planned.name, self.machine.show(&planned.path))))
        });
        // A fault in a file that one planned write has to itself is that planned write's.
        let is_certain = |(index, reason): &(usize, Reason)| {
            let is_alone = matches!(self.planned_writes[*index].planned.kind, Kind::Skill | Kind::Command);
            batch.len() == 1 || (is_alone && matches!(reason, Reason::Fails(..)))
        };
        let certain: HashMap<_, _> = own.iter().filter(|fault| is_certain(fault)).cloned().collect();
        match (harm, batch.as_slice()) {
            _ if !certain.is_empty() => {
                batch.retain(|index| !certain.contains_key(index));
                verdict.refused.extend(certain);
                self.admit(verdict, batch);
            }
            (None, _) if own.is_empty() => {
                verdict.admitted.extend(batch);
                verdict.passed = Some(trial);
            }
            (Some(reason), [index]) => _ = verdict.refused.insert(*index, reason),
            _ => {
                drop(trial);
                let second = batch.split_off(batch.len() / 2);
                self.admit(verdict, batch);
                self.admit(verdict, second);
            }
        }
    }
}

/// One trial's report, set beside the report from before.
pub struct TrialResult<'l> {
    validator: &'l Validator<'l>,
    pub trial: &'l MigrationTrial,
    comparison: Comparison,
    by_name: HashMap<&'l str, Vec<EntryId>>,
    pub new_findings: Vec<&'l Finding>,
}

impl<'l> TrialResult<'l> {
    pub fn new(validator: &'l Validator, trial: &'l MigrationTrial) -> Self {
        let (before, after) = (validator.before, &trial.report);
        let comparison = Comparison::of(
            State { machine: validator.machine, report: before },
            State { machine: &trial.machine, report: after },
        );
        let mut by_name = HashMap::<_, Vec<_>>::new();
        after.ids().for_each(|id| by_name.entry(after[id].name.as_str()).or_default().push(id));
        Self {
            validator,
            trial,
            new_findings: comparison.new_findings.iter().map(|index| after.finding(*index)).collect(),
            comparison,
            by_name,
        }
    }

    pub fn report(&self) -> &'l Report {
        &self.trial.report
    }

    fn entry_of(&self, planned: &PlannedWrite) -> Option<EntryId> {
        let after = &self.trial.report;
        let named = self.by_name.get(planned.name.as_str()).into_iter().flatten().copied();
        named.chain(after.ids()).find(|id| planned.made(&after[*id]))
    }

    /// The new findings about a planned write's entry, or about a file in the folder of a plugin.
    pub fn findings_about(&self, planned: &PlannedWrite, id: EntryId) -> impl Iterator<Item = &'l Finding> {
        self.new_findings.iter().copied().filter(move |finding| {
            finding.entries.contains(&id)
                || (planned.kind == Kind::Plugin && finding.path.starts_with(&planned.path))
        })
    }

    /// What becomes of a planned write that is in place.
    pub fn outcome(&self, planned: &PlannedWrite) -> Result<(EntryId, RowOutcome), Reason> {
        let after = &self.trial.report;
        let Some(id) = self.entry_of(planned) else {
            let about = self.new_findings.iter().find(|finding| finding.path.starts_with(&planned.path));
            return Err(about.map_or(Reason::Unread(planned.path.clone()), |finding| fails(finding)));
        };
        let error = self.findings_about(planned, id).find(is_fatal);
        let worst =
            after.worst_finding(id).filter(|finding| after.cannot_work(id) && !finding.rule.awaits_value);
        if let Some(finding) = error.or(worst) {
            let is_in_part = planned.kind == Kind::Plugin && finding.path.starts_with(&planned.path);
            return Err(if is_in_part {
                Reason::InPart(finding.path.relative_to(&planned.path), fails(finding).into())
            } else {
                fails(finding)
            });
        }
        if let Some(finding) = self.cut_off(planned) {
            return Err(Reason::InPart(self.trial.machine.show(&finding.path), fails(finding).into()));
        }
        let (entry, machine) = (&after[id], &self.trial.machine);
        let risks = match planned.kind {
            Kind::Subagent => gate::in_entry(machine, entry),
            // A manifest can name parts that no converter has seen.
            Kind::Plugin => {
                let parts = after.entries.iter().filter(|part| part.is_loaded());
                let inside = parts
                    .filter_map(|part| Some((part, part.path.as_ref()?.strip_prefix(&planned.path).ok()?)));
                let risks_of = |(part, path): (_, &std::path::Path)| {
                    let file = path.relative_to("".as_ref());
                    gate::in_entry(machine, part).into_iter().map(move |risk| risk.in_part(&file))
                };
                inside.flat_map(risks_of).collect()
            }
            _ => Vec::new(),
        };
        self.validator.gate.check(machine, entry.host, &planned.name, &risks).map_err(Reason::Refused)?;
        let outcome = match (entry.status, entry.winner().map(|winner| &after[winner])) {
            (Status::Active, _) if after.cannot_work(id) => RowOutcome::AwaitsVariable,
            (Status::Active, _)
                if entry.origin.approved || starts_unasked(entry) || self.validator.assume_trusted =>
            {
                RowOutcome::Active
            }
            (Status::Active | Status::Untrusted, _) => RowOutcome::AwaitsApproval,
            (Status::Disabled, _) if planned.is_off => RowOutcome::Off,
            // It still serves the team, or the user's other projects.
            (Status::Shadowed, Some(winner))
                if self.are_alike(entry, winner)
                    || (planned.scope, winner.origin.scope) == (Scope::User, Scope::Workspace) =>
            {
                if planned.is_off { RowOutcome::Off } else { RowOutcome::Active }
            }
            (Status::Shadowed, Some(Entry { path: Some(path), .. })) => {
                return Err(Reason::NameTaken(path.clone()));
            }
            _ => return Err(why_unused(after, id)),
        };
        Ok((id, outcome))
    }

    /// A host cuts a long file at its end, which is where a passage goes that follows other text.
    fn cut_off(&self, planned: &PlannedWrite) -> Option<&'l Finding> {
        let [Write::Passage(path, passage)] = planned.writes.as_slice() else { return None };
        let first_line = passage.lines().next()?;
        let follows = !self.trial.files.get(path)?.new.starts_with(first_line.as_bytes());
        let is_cut = |finding: &&Finding| finding.rule.over_budget && finding.path == *path;
        self.trial.report.findings.iter().find(is_cut).filter(|_| follows)
    }

    fn are_alike(&self, loser: &Entry, winner: &Entry) -> bool {
        match (loser.server().zip(winner.server()), loser.path.as_ref().zip(winner.path.as_ref())) {
            (Some((a, b)), _) => a.declared.node.plain() == b.declared.node.plain(),
            (None, Some((a, b))) => self.trial.machine.same_bytes(a, b),
            _ => false,
        }
    }

    /// What the trial does to the things that were there before.
    fn harm(&self) -> Option<Reason> {
        let (before, after) = (self.validator.before, &self.trial.report);
        let those = |is_so: &dyn Fn(&Entry, Option<&Entry>) -> bool| {
            let found: Vec<_> =
                self.pairs().filter(|(was, now)| is_so(was, *now)).map(|(was, _)| was).collect();
            (!found.is_empty()).then(|| model::summarise(found.into_iter()))
        };
        let still_works = |now: &Entry| {
            now.is_loaded() || now.winner().is_some_and(|winner| self.are_alike(now, &after[winner]))
        };
        // One that is switched off also keeps its name switched off.
        let is_outranked = |now: &Entry| now.status == Status::Shadowed && !still_works(now);
        let lost = those(&|was, now| match was.status {
            Status::Disabled => now.is_some_and(is_outranked),
            _ => was.is_loaded() && !now.is_some_and(still_works),
        });
        let woken = || those(&|was, now| was.status == Status::Disabled && now.is_some_and(Entry::is_loaded));
        let fatal = || {
            let mut worked = before.ids().filter(|id| before[*id].is_loaded() && !before.cannot_work(*id));
            let broken =
                worked.find_map(|was| self.comparison.later(was).filter(|now| after.cannot_work(*now)));
            let error = self.new_findings.iter().copied().find(is_fatal);
            error.or_else(|| after.worst_finding(broken?)).map(fails)
        };
        lost.map(Reason::Displaces).or_else(|| woken().map(Reason::Wakes)).or_else(fatal)
    }

    /// What was approved as it stood before.
    pub fn lapsed(&self) -> impl Iterator<Item = &'l Entry> + Clone {
        let active = self.pairs().filter(|(was, _)| was.is_active());
        active.filter_map(|(_, now)| now).filter(|now| now.status == Status::Untrusted)
    }

    /// Each earlier entry that has a file, and what it is now.
    fn pairs(&self) -> impl Iterator<Item = (&'l Entry, Option<&'l Entry>)> + Clone {
        let (before, after) = (self.validator.before, &self.trial.report);
        let in_files = before.ids().filter(|id| before[*id].path.is_some());
        in_files.map(move |id| (&before[id], self.comparison.later(id).map(|now| &after[now])))
    }
}
