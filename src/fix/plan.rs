//! Fixing in memory: edit, diagnose again, and keep the pass only if it did no harm.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::edit::{self, Deleted, Edit};
use super::effect::{self, Affected, Harm, Trial};
use super::gate::Gate;
use super::halving::{Attempt, by_halves};
use super::{SkipReason, TextDiff};
use crate::base::machine::Overlay;
use crate::base::{FolderCache, Machine, PathExt, threads};
use crate::engine::{Comparison, Diagnosis, Finding, Report};
use crate::model::{EntryId, Fix, Safety};
use crate::rules::Rule;

/// Ends a run whose edits keep calling for more edits.
const MOST_DIAGNOSES: usize = 1_000;
/// Keeps a diagnosis linear. What takes more passes to show is not promised.
const MOST_DIAGNOSES_TO_CONFIRM: usize = 64;

/// Which findings to fix.
pub struct FixSelection {
    /// The boldest edits allowed.
    pub safety: Safety,
    /// Empty for all.
    pub rules: Vec<&'static Rule>,
    pub gate: Gate,
}

impl FixSelection {
    pub fn covers(&self, finding: &Finding) -> bool {
        self.rules.is_empty() || self.rules.iter().any(|rule| rule.id == finding.rule.id)
    }

    fn admits(&self, finding: &Finding) -> bool {
        self.covers(finding) && finding.autofix.as_ref().is_some_and(|autofix| autofix.safety <= self.safety)
    }
}

/// A file or folder that the plan changes.
#[derive(Debug, Default)]
pub struct Changed {
    /// As the findings name it, before any move.
    pub path: PathBuf,
    /// Its bytes before and after. A new file had none.
    pub contents: Option<(Vec<u8>, Vec<u8>)>,
    pub made_executable: bool,
    /// If the overlay creates it, only its owner may read it.
    pub is_private: bool,
    pub moved_to: Option<PathBuf>,
    pub deleted: Vec<Deleted>,
    /// One for each finding that this fixes.
    pub fixed: Vec<(&'static Rule, Safety)>,
}

impl Changed {
    pub fn diff(&self) -> Option<TextDiff> {
        self.contents.as_ref().map(|(old, new)| TextDiff::new(&self.path, old, new))
    }
}

/// An edit that was thrown away.
#[derive(Debug)]
pub struct HeldBack {
    pub rule: &'static Rule,
    pub path: PathBuf,
    pub skip_reason: SkipReason,
    fingerprint: String,
}

pub struct Plan {
    pub before: Report,
    /// The machine with every edit in its overlay.
    pub machine: Machine,
    /// By real path, before any move.
    pub changed: BTreeMap<PathBuf, Changed>,
    pub held_back: Vec<HeldBack>,
    pub affected: Vec<Affected>,
    /// The hooks and servers that start to run, in the report [`Self::after`].
    pub starts: Vec<EntryId>,
    /// False if it stopped at its limit, and another run has more to do.
    pub is_complete: bool,
    after: Option<Report>,
}

impl Plan {
    pub fn new(machine: &Machine, selection: &FixSelection, diagnose: impl Fn(&Machine) -> Report) -> Self {
        let mut before = diagnose(machine);
        let start = Diagnosis { machine, report: &before };
        let mut planner = Planner::new(start, &diagnose, true);
        let end = planner.run(selection, None);
        let Planner { mut originals, mut changed, held_back, diagnoses_left, .. } = planner;
        let (edited, mut after) =
            end.map_or((machine.clone(), None), |(edited, after)| (edited, Some(after)));
        for (real, file) in &mut changed {
            let unsaved = || machine.overlay.contents.get(real).cloned();
            let contents =
                originals.remove(real).or_else(unsaved).zip(edited.overlay.contents.get(real).cloned());
            file.contents = contents.filter(|(old, new)| old != new);
        }
        changed.retain(|_, file| file.contents.is_some() || file.made_executable || file.moved_to.is_some());
        let (mut affected, mut starts) = Default::default();
        if let Some(after) = &after {
            let comparison = Comparison::of(start, Diagnosis { machine: &edited, report: after });
            affected = effect::affected(&before, after, &comparison);
            starts = effect::starts(&before, after, &comparison);
            name_deleted_entries(&before, &comparison, &mut changed);
        }
        confirm_fixes(&edited, after.as_mut().unwrap_or(&mut before), &diagnose);
        let is_complete = diagnoses_left > 0;
        Self { affected, starts, is_complete, machine: edited, before, after, changed, held_back }
    }

    /// The report once every edit is made.
    pub fn after(&self) -> &Report {
        self.after.as_ref().unwrap_or(&self.before)
    }

    pub fn fixed(&self) -> usize {
        self.changed.values().map(|file| file.fixed.len()).sum()
    }
}

fn name_deleted_entries(before: &Report, comparison: &Comparison, changed: &mut BTreeMap<PathBuf, Changed>) {
    let gone: Vec<_> =
        before.ids().filter(|id| comparison.later(*id).is_none()).map(|id| &before[id]).collect();
    for file in changed.values_mut().filter(|file| !file.deleted.is_empty()) {
        let own = gone.iter().copied().filter(|entry| entry.path.as_ref() == Some(&file.path));
        let entries = Some(crate::model::summarise(own)).filter(|entries| !entries.is_empty());
        file.deleted.extend(entries.map(Deleted::Entries));
    }
}

/// Leaves each finding its edit only if `fix` would make it, and marks it unsafe if that takes `--unsafe`.
pub fn confirm_fixes(machine: &Machine, report: &mut Report, diagnose: &dyn Fn(&Machine) -> Report) {
    let start = Diagnosis { machine, report };
    let offered: Vec<_> =
        (0..report.findings.len()).filter(|at| report.findings[*at].autofix.is_some()).collect();
    let mut planner = Planner::new(start, diagnose, false);
    let (mut confirmed, mut end) = (vec![None; offered.len()], None);
    for safety in [Safety::Safe, Safety::Unsafe] {
        if !confirmed.contains(&None) {
            break;
        }
        end = planner.run(&FixSelection { safety, rules: Vec::new(), gate: Default::default() }, end);
        let Some((machine, report)) = &end else { continue };
        let comparison = Comparison::of(start, Diagnosis { machine, report });
        for (index, least) in offered.iter().zip(&mut confirmed) {
            // Another edit may have taken its own away, as a move does that takes its target.
            let is_edited = || {
                let real = start.report.findings[*index]
                    .autofix
                    .as_ref()
                    .and_then(|fix| start.machine.real_path(&fix.path));
                real.is_some_and(|real| planner.changed.contains_key(&real))
            };
            let is_left = (comparison.later_finding(*index))
                .is_some_and(|now| report.finding(now).autofix.is_some() || !is_edited());
            *least = least.or((!is_left).then_some(safety));
        }
    }
    for (index, least) in offered.into_iter().zip(confirmed) {
        let autofix = &mut report.findings[index].autofix;
        *autofix = autofix.take().zip(least).map(|(fix, least)| Fix { safety: fix.safety.max(least), ..fix });
    }
}

/// A machine with edits in its overlay, and its diagnosis.
type Edited = (Machine, Report);

struct Planner<'p> {
    diagnose: &'p dyn Fn(&Machine) -> Report,
    start: Diagnosis<'p>,
    /// Each file's bytes when they were first read, by real path.
    originals: BTreeMap<PathBuf, Vec<u8>>,
    changed: BTreeMap<PathBuf, Changed>,
    held_back: Vec<HeldBack>,
    visited: HashSet<u64>,
    diagnoses_left: usize,
    /// False if it only finds out which edits would be made.
    may_be_written: bool,
}

impl<'p> Planner<'p> {
    fn new(start: Diagnosis<'p>, diagnose: &'p dyn Fn(&Machine) -> Report, may_be_written: bool) -> Self {
        let diagnoses_left = if may_be_written { MOST_DIAGNOSES } else { MOST_DIAGNOSES_TO_CONFIRM };
        let (originals, changed, held_back, visited) = Default::default();
        Self { diagnose, start, originals, changed, held_back, visited, diagnoses_left, may_be_written }
    }

    /// Goes on from `reached`, or from the start, until nothing is left to do.
    fn run(&mut self, selection: &FixSelection, mut reached: Option<Edited>) -> Option<Edited> {
        let (mut is_worth_retrying, _folders) = (false, FolderCache::start());
        while self.diagnoses_left > 0 {
            let now = reached.as_ref().map_or(self.start, |(machine, report)| Diagnosis { machine, report });
            let refused: HashSet<_> = self.held_back.iter().map(|held| &held.fingerprint).collect();
            let open = now.report.findings.iter();
            let open =
                open.filter(|finding| selection.admits(finding) && !refused.contains(&finding.fingerprint));
            let pass = edit::next_pass(now.machine, open);
            if pass.is_empty() {
                // What did harm earlier may do none now, and a second run must find nothing to do.
                if !std::mem::take(&mut is_worth_retrying) {
                    break;
                }
                self.held_back.clear();
            } else if let Some(next) = self.advance(now, pass, selection) {
                (reached, is_worth_retrying) = (Some(next), true);
            }
        }
        reached
    }

    /// The next state, or `None` if edits of the pass had to be held back.
    fn advance(&mut self, now: Diagnosis, mut pass: Vec<Edit>, selection: &FixSelection) -> Option<Edited> {
        let linked = if pass[0].target().is_some() { linked_entries(now) } else { BTreeSet::new() };
        let moves: Vec<_> =
            pass.iter().filter_map(|edit| Some((&*edit.autofix.path, edit.target()?))).collect();
        let named = selection.gate.check_moves(now, &moves);
        let mut pinned = now.machine.clone();
        let mut vetted = threads::map(&pass, |edit| edit.vet(now.machine)).into_iter();
        pass.retain(|edit| {
            let path = &edit.autofix.path;
            let refused =
                named.get(path).map(|it| SkipReason::Refused(format!("`{}`", path.name()), it.clone()));
            let vetted = vetted.next().unwrap_or(Ok(())).and_then(|()| check_links(&linked, edit));
            let ready = vetted.and(refused.map_or(Ok(()), Err)).and_then(|()| self.pin(&mut pinned, edit));
            ready.map_err(|skip_reason| self.hold_back(edit, &skip_reason)).is_ok()
        });
        if self.may_be_written && pinned.overlay.contents.len() > now.machine.overlay.contents.len() {
            let report = self.diagnose(&pinned);
            return Some((pinned, report));
        }
        self.visited.insert(digest(&pinned.overlay));
        by_halves(&pass, &mut |edits| self.attempt(Diagnosis { machine: &pinned, ..now }, edits, selection))
    }

    /// Copies a file into the overlay. Its patches are taken from the diagnosis that follows, so
    /// they fit these very bytes even if someone is saving the file just now.
    fn pin(&mut self, machine: &mut Machine, edit: &Edit) -> Result<(), SkipReason> {
        if edit.rewrites() && !machine.overlay.contents.contains_key(&edit.real) {
            let bytes = machine.read(&edit.autofix.path).map_err(|_| SkipReason::Edited)?;
            machine.overlay.contents.insert(edit.real.clone(), bytes.clone());
            self.originals.insert(edit.real.clone(), bytes);
        }
        Ok(())
    }

    /// Tries the edits together. If they do harm, it holds back those that are surely at fault.
    fn attempt(&mut self, now: Diagnosis, edits: &[Edit], selection: &FixSelection) -> Attempt<Edited> {
        if edits.is_empty() || self.diagnoses_left == 0 {
            return Attempt::Settled;
        }
        match (self.try_out(now, edits, selection), edits) {
            (Ok(next), _) => {
                edits.iter().for_each(|edit| self.keep(now.machine, edit));
                Attempt::Done(next)
            }
            (Err(harms), [edit]) => {
                self.hold_back(edit, &harms[0].skip_reason);
                Attempt::Settled
            }
            (Err(harms), _) if self.blame(now, edits, selection, &harms) => Attempt::Settled,
            (Err(_), _) => Attempt::Unclear,
        }
    }

    /// Holds back each edit that alone bears on a harm, if the harm goes with it. This finds any
    /// number of them in one diagnosis. False if it finds none.
    fn blame(&mut self, now: Diagnosis, edits: &[Edit], selection: &FixSelection, harms: &[Harm]) -> bool {
        let mut bearing: HashMap<_, BTreeSet<usize>> = HashMap::new();
        for (index, edit) in edits.iter().enumerate() {
            for finding in &edit.findings {
                for entry in finding.entries.iter().copied().map(Some).chain([None]) {
                    bearing.entry((entry, now.home(&finding.path))).or_default().insert(index);
                }
            }
        }
        let sole = |subject: &(_, PathBuf)| {
            let suspects = bearing.get(subject).or_else(|| bearing.get(&(None, subject.1.clone())))?;
            suspects.first().copied().filter(|_| suspects.len() == 1)
        };
        let mut suspects: BTreeMap<_, _> =
            harms.iter().filter_map(|harm| Some((sole(&harm.subject)?, harm))).collect();
        let others = edits.iter().enumerate().filter(|(index, _)| !suspects.contains_key(index));
        let others: Vec<_> = others.map(|(_, edit)| edit.clone()).collect();
        if !suspects.is_empty() && !others.is_empty() {
            let remaining = self.try_out(now, &others, selection).err().unwrap_or_default();
            let remaining: HashSet<_> = remaining.iter().map(|harm| &harm.subject).collect();
            suspects.retain(|_, harm| !remaining.contains(&harm.subject));
        }
        suspects.iter().for_each(|(index, harm)| self.hold_back(&edits[*index], &harm.skip_reason));
        !suspects.is_empty()
    }

    fn try_out(
        &mut self,
        now: Diagnosis,
        edits: &[Edit],
        selection: &FixSelection,
    ) -> Result<Edited, Vec<Harm>> {
        let of_no_entry = |skip_reason| vec![Harm { subject: Default::default(), skip_reason }];
        let machine = edit::apply(now.machine, edits).map_err(of_no_entry)?;
        if self.visited.contains(&digest(&machine.overlay)) {
            return Err(of_no_entry(SkipReason::Circular));
        }
        let report = self.diagnose(&machine);
        let after = Diagnosis { machine: &machine, report: &report };
        let mut harms =
            Trial { before: now, after, comparison: Comparison::of(now, after), edits, selection }.harms();
        if harms.is_empty() && !self.changed.is_empty() {
            // What was shadowed by one pass can be lost by the next.
            let so_far = LazyCell::new(|| Comparison::of(self.start, now));
            let broke_earlier = |id| so_far.later(id).is_some_and(|id| now.report.cannot_work(id));
            harms = effect::losses(self.start, after, &Comparison::of(self.start, after), broke_earlier);
            harms.iter_mut().for_each(|harm| harm.subject.0 = None);
        }
        if harms.is_empty() { Ok((machine, report)) } else { Err(harms) }
    }

    fn diagnose(&mut self, machine: &Machine) -> Report {
        self.diagnoses_left = self.diagnoses_left.saturating_sub(1);
        (self.diagnose)(machine)
    }

    fn keep(&mut self, machine: &Machine, edit: &Edit) {
        let path = machine.overlay.before_moves(&edit.autofix.path);
        let file = self.changed.entry(edit.real.clone()).or_insert(Changed { path, ..Changed::default() });
        file.fixed.extend(edit.findings.iter().map(|finding| (finding.rule, edit.autofix.safety)));
        file.deleted.extend(
            machine.overlay.contents.get(&edit.real).into_iter().flat_map(|text| edit.deletions(text)),
        );
        match edit.target() {
            Some(target) => file.moved_to = Some(target.to_owned()),
            None => file.made_executable |= !edit.rewrites(),
        }
    }

    fn hold_back(&mut self, edit: &Edit, skip_reason: &SkipReason) {
        self.held_back.extend(edit.findings.iter().map(|finding| HeldBack {
            rule: finding.rule,
            path: edit.autofix.path.clone(),
            skip_reason: skip_reason.clone(),
            fingerprint: finding.fingerprint.clone(),
        }));
    }
}

/// Each entry's real path, with the path that its host finds it by.
fn linked_entries<'s>(now: Diagnosis<'s>) -> BTreeSet<(PathBuf, &'s Path)> {
    let paths = now.report.entries.iter().filter_map(|entry| entry.path.as_deref());
    paths.filter_map(|path| Some((now.machine.real_path(path)?, path))).collect()
}

/// The overlay does not follow links, so it would not show one that a move leaves dangling.
fn check_links(entries: &BTreeSet<(PathBuf, &Path)>, edit: &Edit) -> Result<(), SkipReason> {
    let later = entries.range((edit.real.clone(), Path::new(""))..);
    let mut moved = later.take_while(|(real, _)| real.starts_with(&edit.real));
    if moved.all(|(_, path)| path.starts_with(&edit.autofix.path)) {
        Ok(())
    } else {
        Err(SkipReason::BreaksLink)
    }
}

/// Moves count by where things end up, so that moving there and back is seen as a circle.
fn digest(overlay: &Overlay) -> u64 {
    let mut hasher = DefaultHasher::new();
    let ends = overlay.moves().iter().filter_map(|(_, to)| Some((overlay.origin(to)?, to)));
    let ends: BTreeMap<_, _> = ends.filter(|(start, end)| start != *end).collect();
    (&overlay.contents, &overlay.executables, ends).hash(&mut hasher);
    hasher.finish()
}
