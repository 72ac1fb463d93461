//! Asking the engine: which planned writes load, without harm to what works now or to each other.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::planned_write::{PlannedWrite, Write};
use super::staging::{self, OldPart, PreparedWrite, StagedFiles};
use super::{Reason, RowOutcome};
use crate::base::{Machine, PathExt};
use crate::engine::{Comparison, Diagnosis, Finding, Report};
use crate::fix::gate::{self, Gate};
use crate::fix::halving::{Attempt, by_halves};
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
    pub on_disk: &'j Machine,
    /// What `--prune` takes out. `machine` and `before` are without it.
    pub removals: &'j StagedFiles,
    pub machine: &'j Machine,
    pub before: &'j Report,
    pub diagnose: &'j dyn Fn(&Machine) -> Report,
    pub assume_trusted: bool,
    pub gate: &'j Gate,
}

/// The last trial that passed, and why each planned write that is not in it stays behind.
#[derive(Default)]
pub struct Admission {
    pub passed: Option<MigrationTrial>,
    pub admitted: Vec<usize>,
    pub refused: HashMap<usize, Reason>,
}

impl Validator<'_> {
    /// The earlier of `writes` win where two cannot both be had.
    pub fn verdict(&self, writes: &[&PreparedWrite]) -> Admission {
        let (mut verdict, all) = (Admission::default(), Vec::from_iter(0..writes.len()));
        by_halves(&all, &mut |batch| self.admit(writes, &mut verdict, batch));
        verdict
    }

    fn try_out(&self, files: StagedFiles) -> MigrationTrial {
        let machine = staging::overlaid(self.on_disk, &files);
        MigrationTrial { report: (self.diagnose)(&machine), machine, files }
    }

    /// For each of these plugins, the parts that would not work, by their index at the source.
    pub fn faulty_parts(&self, plugins: &[&PreparedWrite]) -> Vec<Vec<(usize, Reason)>> {
        if plugins.is_empty() {
            return Vec::new();
        }
        let mut files = self.removals.clone();
        plugins.iter().for_each(|plugin| _ = plugin.stage(self.on_disk, &mut files));
        let trial = self.try_out(files);
        let result = TrialResult::new(self, &trial);
        let faults = |plugin: &&PreparedWrite| {
            let is_loaded = result.entry_of(&plugin.planned).is_some_and(|id| trial.report[id].is_loaded());
            let parts = plugin.planned.parts.iter().filter(|_| is_loaded);
            parts.filter_map(|(index, part)| Some((*index, result.check_part(part).err()?))).collect()
        };
        plugins.iter().map(faults).collect()
    }

    /// Tries a batch on top of what is admitted, and again without those that are surely at fault.
    fn admit(&self, writes: &[&PreparedWrite], verdict: &mut Admission, batch: &[usize]) -> Attempt<()> {
        loop {
            let mut files = verdict.passed.as_ref().map_or(self.removals, |trial| &trial.files).clone();
            let mut batch = batch.to_vec();
            batch.retain(|index| {
                !verdict.refused.contains_key(index)
                    && writes[*index]
                        .stage(self.on_disk, &mut files)
                        .map_err(|reason| verdict.refused.insert(*index, reason))
                        .is_ok()
            });
            if batch.is_empty() {
                return Attempt::Settled;
            }
            let trial = self.try_out(files);
            let result = TrialResult::new(self, &trial);
            let fault_of = |index: &usize| Some((*index, result.outcome(&writes[*index].planned).err()?));
            let own: Vec<_> = batch.iter().filter_map(fault_of).collect();
            let in_place = verdict.admitted.iter().chain(&batch).map(|index| writes[*index]);
            let replaced = Replaced::by(in_place);
            let certain = result.culprits(writes, &batch, &own, &replaced);
            if !certain.is_empty() {
                verdict.refused.extend(certain);
                continue;
            }
            let harm = result.harm(&replaced).or_else(|| {
                let planned = &writes[verdict.admitted.iter().find_map(fault_of)?.0].planned;
                Some(self.displaces(planned))
            });
            match (own.into_iter().next().map(|(_, reason)| reason).or(harm), &batch[..]) {
                (None, _) => {
                    verdict.admitted.extend(batch);
                    verdict.passed = Some(trial);
                }
                (Some(reason), [index]) => _ = verdict.refused.insert(*index, reason),
                _ => return Attempt::Unclear,
            }
            return Attempt::Settled;
        }
    }

    fn displaces(&self, planned: &PlannedWrite) -> Reason {
        Reason::Displaces(format!("{} ({})", planned.name, self.machine.show(&planned.path)))
    }
}

/// What some writes take the place of, and so may change or take away.
#[derive(Default)]
struct Replaced<'r> {
    /// Files and folders.
    paths: HashSet<&'r Path>,
    /// Configs, each with the name of a server or an event.
    values: HashSet<(&'r Path, &'r str)>,
}

impl<'r> Replaced<'r> {
    fn by(writes: impl Iterator<Item = &'r PreparedWrite>) -> Self {
        let mut replaced = Self::default();
        for write in writes {
            replaced.paths.extend(write.planned.folder().map(|(_, to)| to));
            replaced.paths.extend(write.files.keys().map(PathBuf::as_path));
            replaced.paths.extend(write.planned.passage().map(|_| &*write.original));
            for part in &write.replaces {
                match part {
                    OldPart::Value { file, keys, .. } => {
                        let names = keys.last().into_iter().chain([&write.planned.name]);
                        replaced.values.extend(names.map(|name| (&**file, &**name)));
                    }
                    OldPart::File { path, .. } => _ = replaced.paths.insert(path),
                    OldPart::Passage { .. } => {}
                }
            }
        }
        replaced
    }

    fn has(&self, entry: &Entry) -> bool {
        entry.path.as_deref().is_some_and(|path| {
            self.values.contains(&(path, &*entry.name)) || path.ancestors().any(|it| self.paths.contains(it))
        })
    }
}

/// One trial's report, set beside the report from before.
pub struct TrialResult<'l> {
    validator: &'l Validator<'l>,
    pub trial: &'l MigrationTrial,
    comparison: Comparison,
    by_name: HashMap<&'l str, Vec<EntryId>>,
    pub new_findings: Vec<&'l Finding>,
    /// The new findings that list each entry.
    by_entry: HashMap<EntryId, Vec<&'l Finding>>,
}

impl<'l> TrialResult<'l> {
    pub fn new(validator: &'l Validator, trial: &'l MigrationTrial) -> Self {
        let (before, after) = (validator.before, &trial.report);
        let comparison = Comparison::of(
            Diagnosis { machine: validator.machine, report: before },
            Diagnosis { machine: &trial.machine, report: after },
        );
        let mut by_name = HashMap::<_, Vec<_>>::new();
        after.ids().for_each(|id| by_name.entry(after[id].name.as_str()).or_default().push(id));
        let new_findings: Vec<_> =
            comparison.new_findings.iter().map(|index| after.finding(*index)).collect();
        let mut by_entry = HashMap::<_, Vec<_>>::new();
        for finding in new_findings.iter().copied() {
            finding.entries.iter().for_each(|id| by_entry.entry(*id).or_default().push(finding));
        }
        Self { validator, trial, comparison, by_name, new_findings, by_entry }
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
        let is_plugin = planned.kind == Kind::Plugin;
        let all =
            if is_plugin { &self.new_findings[..] } else { self.by_entry.get(&id).map_or(&[][..], |it| it) };
        all.iter()
            .copied()
            .filter(move |it| !is_plugin || it.path.starts_with(&planned.path) || it.entries.contains(&id))
    }

    /// Why an entry cannot work, unless it only waits for a value. A plugin's parts are judged one by one.
    fn fatal_finding(&self, planned: &PlannedWrite, id: EntryId) -> Option<&'l Finding> {
        let after = self.report();
        let is_own = planned.kind != Kind::Plugin && after.cannot_work(id);
        let worst = after.worst_finding(id).filter(|finding| is_own && !finding.rule.awaits_value);
        self.findings_about(planned, id).find(is_fatal).or(worst)
    }

    /// Fails if a part of a plugin that loads would not work.
    fn check_part(&self, part: &PlannedWrite) -> Result<(), Reason> {
        let (after, id) = (&self.trial.report, self.entry_of(part).ok_or(Reason::Unread(part.path.clone()))?);
        match self.fatal_finding(part, id) {
            Some(finding) => Err(fails(finding)),
            None if matches!(after[id].status, Status::Dropped | Status::Ignored) => {
                Err(why_unused(after, id))
            }
            None => Ok(()),
        }
    }

    /// Those of a batch that are at fault whatever else is in it. `own` are those that fail in this trial.
    fn culprits(
        &self,
        writes: &[&PreparedWrite],
        batch: &[usize],
        own: &[(usize, Reason)],
        replaced: &Replaced,
    ) -> HashMap<usize, Reason> {
        let after = &self.trial.report;
        let entry = |index: usize| self.entry_of(&writes[index].planned);
        // A config that is rejected takes the innocent with it.
        let is_alone = |(index, reason): &&(usize, Reason)| match writes[*index].planned.kind {
            _ if matches!(reason, Reason::NameTaken(_)) => false,
            Kind::Skill | Kind::Command | Kind::Subagent => true,
            Kind::Instructions => false,
            _ => entry(*index).is_some_and(|id| after[id].is_loaded()),
        };
        let mut culprits: HashMap<_, _> = own.iter().filter(is_alone).cloned().collect();
        let makers: HashMap<_, _> = batch.iter().filter_map(|index| Some((entry(*index)?, *index))).collect();
        let winner = |loser: EntryId| makers.get(&after[loser].winner()?).copied();
        for (was, now) in self.ids().filter(|(was, _)| !replaced.has(&self.validator.before[*was])) {
            let was = &self.validator.before[was];
            if let Some(index) =
                now.and_then(winner).filter(|_| self.is_lost(was, now.map(|now| &after[now])))
            {
                culprits
                    .entry(index)
                    .or_insert_with(|| Reason::Displaces(model::summarise([was].into_iter())));
            }
        }
        // Of two with one name the later stays behind, unless the other is out anyway.
        let clashes = own.iter().filter(|(_, reason)| matches!(reason, Reason::NameTaken(_)));
        let losers = clashes.filter_map(|(index, reason)| match entry(*index).and_then(winner) {
            Some(other) if culprits.contains_key(&other) => None,
            Some(other) if other > *index => Some((other, self.validator.displaces(&writes[*index].planned))),
            _ => Some((*index, reason.clone())),
        });
        let losers: Vec<_> = losers.collect();
        culprits.extend(losers);
        culprits
    }

    /// What becomes of a planned write that is in place.
    pub fn outcome(&self, planned: &PlannedWrite) -> Result<(EntryId, RowOutcome), Reason> {
        let after = &self.trial.report;
        let Some(id) = self.entry_of(planned) else {
            let about = self.new_findings.iter().find(|finding| finding.path.starts_with(&planned.path));
            return Err(about.map_or(Reason::Unread(planned.path.clone()), |finding| fails(finding)));
        };
        if let Some(finding) = self.fatal_finding(planned, id) {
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
        let risks = if planned.kind == Kind::Subagent { gate::in_entry(machine, entry) } else { Vec::new() };
        self.validator
            .gate
            .check(machine, entry.host, &planned.gate_name, &risks)
            .map_err(Reason::Refused)?;
        let outcome = match (entry.status, entry.winner().map(|winner| &after[winner])) {
            (Status::Active, _)
                if after.cannot_work(id)
                    && after.worst_finding(id).is_some_and(|it| it.rule.awaits_value) =>
            {
                RowOutcome::AwaitsVariable
            }
            (Status::Active, _)
                if entry.origin.approved || starts_unasked(entry) || self.validator.assume_trusted =>
            {
                RowOutcome::Active
            }
            (Status::Active | Status::Untrusted, _) => RowOutcome::AwaitsApproval,
            (Status::Disabled, _) if planned.is_off || self.was_off(id) => RowOutcome::Off,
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

    /// Whether a copy that is updated had been switched off in the host.
    fn was_off(&self, id: EntryId) -> bool {
        let was = self.comparison.earlier(id).map(|was| &self.validator.before[was]);
        was.is_some_and(|was| was.status == Status::Disabled)
    }

    /// A host cuts a long file at its end, which is where a passage goes that follows other text.
    fn cut_off(&self, planned: &PlannedWrite) -> Option<&'l Finding> {
        let [Write::Passage(path, passage)] = planned.writes.as_slice() else { return None };
        let first_line = passage.lines().next()?;
        let follows = !self.trial.files.get(path)?.text()?.starts_with(first_line);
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

    /// Whether an entry worked and no longer does. One that is switched off also keeps its name switched off.
    fn is_lost(&self, was: &Entry, now: Option<&Entry>) -> bool {
        let still_works = |now: &Entry| {
            now.is_loaded()
                || now.winner().is_some_and(|winner| self.are_alike(now, &self.trial.report[winner]))
        };
        match was.status {
            Status::Disabled => now.is_some_and(|now| now.status == Status::Shadowed && !still_works(now)),
            _ => was.is_loaded() && !now.is_some_and(still_works),
        }
    }

    /// What the trial does to the things that were there before.
    fn harm(&self, replaced: &Replaced) -> Option<Reason> {
        let (before, after) = (self.validator.before, &self.trial.report);
        let those = |is_so: &dyn Fn(&Entry, Option<&Entry>) -> bool| {
            let found = self.pairs().filter(|(was, now)| is_so(was, *now) && !replaced.has(was));
            let found: Vec<_> = found.map(|(was, _)| was).collect();
            (!found.is_empty()).then(|| model::summarise(found.into_iter()))
        };
        let lost = those(&|was, now| self.is_lost(was, now));
        let woken = || those(&|was, now| was.status == Status::Disabled && now.is_some_and(Entry::is_loaded));
        let fatal = || {
            let mut worked = before.ids().filter(|id| {
                before[*id].is_loaded() && !before.cannot_work(*id) && !replaced.has(&before[*id])
            });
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
        self.ids().map(move |(was, now)| (&before[was], now.map(|now| &after[now])))
    }

    fn ids(&self) -> impl Iterator<Item = (EntryId, Option<EntryId>)> + Clone {
        let before = self.validator.before;
        before.ids().filter(|id| before[*id].path.is_some()).map(|id| (id, self.comparison.later(id)))
    }
}
