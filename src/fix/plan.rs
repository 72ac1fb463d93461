//! Mending in memory: edit, diagnose again, and keep the pass only if it did no harm.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::edit::{self, Edit};
use super::shift::{self, Shift, State};
use super::{Diff, Obstacle};
use crate::finding::{Finding, Safety};
use crate::machine::{Machine, Overlay};
use crate::report::Report;
use crate::rules::Rule;

/// Ends a run whose edits keep calling for more edits.
const MOST_DIAGNOSES: usize = 1_000;

/// Which findings to mend.
pub struct Selection {
    /// The boldest edits allowed.
    pub safety: Safety,
    /// Empty for all.
    pub rules: Vec<&'static Rule>,
}

impl Selection {
    pub fn covers(&self, finding: &Finding) -> bool {
        self.rules.is_empty() || self.rules.iter().any(|rule| rule.id == finding.rule.id)
    }

    fn admits(&self, finding: &Finding) -> bool {
        self.covers(finding) && finding.mend.as_ref().is_some_and(|mend| mend.safety <= self.safety)
    }
}

/// A file or folder that the plan changes.
#[derive(Debug, Default)]
pub struct Changed {
    /// As the findings name it, before any move.
    pub path: PathBuf,
    /// Its bytes before and after.
    pub contents: Option<(Vec<u8>, Vec<u8>)>,
    pub made_executable: bool,
    pub moved_to: Option<PathBuf>,
    /// One for each finding that this mends.
    pub mended: Vec<(&'static Rule, Safety)>,
}

impl Changed {
    pub fn diff(&self) -> Option<Diff> {
        self.contents.as_ref().map(|(old, new)| Diff::new(&self.path, old, new))
    }
}

/// An edit that was thrown away.
#[derive(Debug)]
pub struct HeldBack {
    pub rule: &'static Rule,
    pub path: PathBuf,
    pub obstacle: Obstacle,
    fingerprint: String,
}

pub struct Plan {
    pub before: Report,
    /// The machine with every edit in its overlay.
    pub machine: Machine,
    /// By real path, before any move.
    pub changed: BTreeMap<PathBuf, Changed>,
    pub held_back: Vec<HeldBack>,
    pub shifts: Vec<Shift>,
    /// False if it stopped at its limit, and another run has more to do.
    pub is_complete: bool,
    after: Option<Report>,
}

impl Plan {
    pub fn new(machine: &Machine, selection: &Selection, diagnose: impl Fn(&Machine) -> Report) -> Self {
        let before = diagnose(machine);
        let start = State { machine, report: &before };
        let mut planner = Planner {
            diagnose: &diagnose,
            start,
            originals: BTreeMap::new(),
            changed: BTreeMap::new(),
            held_back: Vec::new(),
            visited: HashSet::new(),
            diagnoses: 0,
        };
        let (mut edited, mut after) = (machine.clone(), None);
        let mut has_advanced = false;
        while planner.diagnoses < MOST_DIAGNOSES {
            let now = State { machine: &edited, report: after.as_ref().unwrap_or(&before) };
            let refused: HashSet<_> = planner.held_back.iter().map(|held| &held.fingerprint).collect();
            let open = now.report.findings.iter();
            let open =
                open.filter(|finding| selection.admits(finding) && !refused.contains(&finding.fingerprint));
            let pass = edit::next_pass(&edited, open);
            if pass.is_empty() {
                // What did harm earlier may do none now, and a second run must find nothing to do.
                if !std::mem::take(&mut has_advanced) {
                    break;
                }
                planner.held_back.clear();
            } else if let Some((machine, report)) = planner.advance(now, pass) {
                (edited, after, has_advanced) = (machine, Some(report), true);
            }
        }
        let Planner { mut originals, mut changed, held_back, diagnoses, .. } = planner;
        for (real, file) in &mut changed {
            let contents = originals.remove(real).zip(edited.overlay.contents.get(real).cloned());
            file.contents = contents.filter(|(old, new)| old != new);
        }
        changed.retain(|_, file| file.contents.is_some() || file.made_executable || file.moved_to.is_some());
        let shifts = after.as_ref().map(|report| shift::shifts(start, State { machine: &edited, report }));
        Self {
            shifts: shifts.unwrap_or_default(),
            is_complete: diagnoses < MOST_DIAGNOSES,
            machine: edited,
            before,
            after,
            changed,
            held_back,
        }
    }

    /// The report once every edit is made.
    pub fn after(&self) -> &Report {
        self.after.as_ref().unwrap_or(&self.before)
    }

    pub fn mended(&self) -> usize {
        self.changed.values().map(|file| file.mended.len()).sum()
    }
}

struct Planner<'p> {
    diagnose: &'p dyn Fn(&Machine) -> Report,
    start: State<'p>,
    /// Each file's bytes when they were first read, by real path.
    originals: BTreeMap<PathBuf, Vec<u8>>,
    changed: BTreeMap<PathBuf, Changed>,
    held_back: Vec<HeldBack>,
    visited: HashSet<u64>,
    diagnoses: usize,
}

impl Planner<'_> {
    /// The next state, or `None` if every edit of the pass had to be held back.
    fn advance(&mut self, now: State, mut pass: Vec<Edit>) -> Option<(Machine, Report)> {
        let mut pinned = now.machine.clone();
        pass.retain(|edit| {
            let vetted = edit.vet(now.machine).and_then(|()| check_links(now, edit));
            let ready = vetted.and_then(|()| self.pin(&mut pinned, edit));
            ready.map_err(|obstacle| self.hold_back(edit, &obstacle)).is_ok()
        });
        if pinned.overlay.contents.len() > now.machine.overlay.contents.len() {
            let report = self.diagnose(&pinned);
            return Some((pinned, report));
        }
        self.visited.insert(digest(&now.machine.overlay));
        self.attempt(now, &pass)
    }

    /// Copies a file into the overlay. Its patches are taken from the diagnosis that follows, so
    /// they fit these very bytes even if someone is saving the file just now.
    fn pin(&mut self, machine: &mut Machine, edit: &Edit) -> Result<(), Obstacle> {
        if edit.rewrites() && !self.originals.contains_key(&edit.real) {
            let bytes = machine.read(&edit.mend.path).map_err(|_| Obstacle::Edited)?;
            machine.overlay.contents.insert(edit.real.clone(), bytes.clone());
            self.originals.insert(edit.real.clone(), bytes);
        }
        Ok(())
    }

    /// Tries the edits together, and then by halves, until some of them do no harm.
    fn attempt(&mut self, now: State, edits: &[Edit]) -> Option<(Machine, Report)> {
        if edits.is_empty() || self.diagnoses >= MOST_DIAGNOSES {
            return None;
        }
        match (self.try_out(now, edits), edits) {
            (Ok(next), _) => {
                edits.iter().for_each(|edit| self.keep(now.machine, edit));
                Some(next)
            }
            (Err(obstacle), [edit]) => {
                self.hold_back(edit, &obstacle);
                None
            }
            (Err(_), _) => {
                let (first, second) = edits.split_at(edits.len() / 2);
                self.attempt(now, first).or_else(|| self.attempt(now, second))
            }
        }
    }

    fn try_out(&mut self, now: State, edits: &[Edit]) -> Result<(Machine, Report), Obstacle> {
        let machine = edit::apply(now.machine, edits)?;
        if self.visited.contains(&digest(&machine.overlay)) {
            return Err(Obstacle::Circular);
        }
        let report = self.diagnose(&machine);
        for earlier in [now, self.start] {
            shift::check_nothing_lost(earlier, State { machine: &machine, report: &report })?;
        }
        Ok((machine, report))
    }

    fn diagnose(&mut self, machine: &Machine) -> Report {
        self.diagnoses += 1;
        (self.diagnose)(machine)
    }

    fn keep(&mut self, machine: &Machine, edit: &Edit) {
        let path = machine.overlay.before_moves(&edit.mend.path);
        let file = self.changed.entry(edit.real.clone()).or_insert(Changed { path, ..Changed::default() });
        file.mended.extend(edit.findings.iter().map(|finding| (finding.rule, edit.mend.safety)));
        match edit.target() {
            Some(target) => file.moved_to = Some(target.to_owned()),
            None => file.made_executable |= !edit.rewrites(),
        }
    }

    fn hold_back(&mut self, edit: &Edit, obstacle: &Obstacle) {
        self.held_back.extend(edit.findings.iter().map(|finding| HeldBack {
            rule: finding.rule,
            path: edit.mend.path.clone(),
            obstacle: obstacle.clone(),
            fingerprint: finding.fingerprint.clone(),
        }));
    }
}

/// The overlay does not follow links, so it would not show one that a move leaves dangling.
fn check_links(now: State, edit: &Edit) -> Result<(), Obstacle> {
    let is_linked = |path: &Path| {
        !path.starts_with(&edit.mend.path)
            && now.machine.real_path(path).is_some_and(|real| real.starts_with(&edit.real))
    };
    let mut paths = now.report.entries.iter().filter_map(|entry| entry.path.as_deref());
    if edit.target().is_some() && paths.any(is_linked) { Err(Obstacle::BreaksLink) } else { Ok(()) }
}

/// Moves count by where things end up, so that moving there and back is seen as a circle.
fn digest(overlay: &Overlay) -> u64 {
    let mut hasher = DefaultHasher::new();
    let ends = overlay.moves.iter().filter_map(|(_, to)| Some((overlay.origin(to)?, to)));
    let ends: BTreeMap<_, _> = ends.filter(|(start, end)| start != *end).collect();
    (&overlay.contents, &overlay.executables, ends).hash(&mut hasher);
    hasher.finish()
}
