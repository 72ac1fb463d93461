//! The finished diagnosis: every host's entries and findings, ordered and given stable names.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::health::{self, Verdict};
use super::observed::HostRecords;
use super::replay::Replay;
use super::wording::Wording;
use super::{Evidence, Finding, Health, Request, SkipCause, finding};
use crate::base::{FolderCache, Machine, threads};
use crate::model::{self, Difference, Entry, EntryId, Inventory, Place, Profile, Severity};
use crate::rules::{Draft, Role, Rule};

const FINGERPRINT_DIGITS: usize = 32;

#[derive(Debug, Default)]
pub struct Report {
    pub hosts: Vec<&'static Profile>,
    pub entries: Inventory,
    /// Worst first, and a root cause before anything else of its severity.
    pub findings: Vec<Finding>,
    pub places: Vec<Place>,
    /// Files that bear on a host without having an entry, such as its trust stores.
    pub consulted: Vec<(&'static Profile, PathBuf)>,
    /// The differences between releases that these files depend on.
    pub differences: Vec<&'static Difference>,
    /// Deeper folders whose set-up a workspace-only run has left out.
    pub skipped: Vec<(PathBuf, SkipCause)>,
    /// How many entries of the baseline match no finding. Only `doctor` counts them.
    pub stale_in_baseline: usize,
    /// Findings that `zdiag.toml` or the baseline left out.
    pub suppressed: Vec<(Finding, Suppressor)>,
    /// What each host recorded of the working folder. Empty unless the records were read.
    pub(super) records: Vec<HostRecords>,
    /// What the hosts' logs say of hooks and config files.
    pub(super) log: Vec<Evidence>,
    /// Each entry's health before the records were read. Empty unless they were.
    pub(super) health_by_files: Vec<Health>,
    /// One for each entry, once the report is concluded.
    pub(super) verdicts: Vec<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suppressor {
    Settings,
    Baseline,
}

impl std::ops::Index<EntryId> for Report {
    type Output = Entry;

    fn index(&self, id: EntryId) -> &Entry {
        &self.entries[id]
    }
}

impl Report {
    pub fn stable_id(&self, id: EntryId) -> &str {
        self.entries.stable_id(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = EntryId> + Clone + use<> {
        self.entries.ids()
    }

    /// Those that are shown, and then those that are hidden. Hiding one does not make it harmless.
    pub fn every_finding(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().chain(self.suppressed.iter().map(|(finding, _)| finding))
    }

    /// The finding at this place in [`Self::every_finding`].
    pub fn finding(&self, index: usize) -> &Finding {
        self.findings.get(index).unwrap_or_else(|| &self.suppressed[index - self.findings.len()].0)
    }

    /// Takes over what a session found in the files that `keep` accepts.
    pub(super) fn absorb(&mut self, session: Replay, keep: impl Fn(&Path) -> bool) {
        let Replay { host, inventory, findings, places, consulted, differences } = session;
        self.differences.extend(differences);
        let new_ids = self.entries.absorb(inventory, &keep);
        for mut finding in findings.into_iter().filter(|finding| finding.files().any(&keep)) {
            finding.entries = finding.entries.iter().filter_map(|id| new_ids[id.0]).collect();
            finding.covered_hook = finding.covered_hook.and_then(|id| new_ids[id.0]);
            self.findings.push(finding);
        }
        self.places.extend(places.into_iter().filter(|place| keep(&place.path)));
        self.consulted.extend(consulted.into_iter().filter(|path| keep(path)).map(|path| (host, path)));
    }

    /// Fingerprints and lost entries follow the usual order, so that no setting changes them.
    pub(super) fn name_everything(&mut self, machine: &Machine) {
        self.sort_by(|finding| finding.usual_severity);
        take_fingerprints(machine, &mut self.findings);
        self.entries.name_entries(|path| portable(machine, path));
        self.list_lost_entries();
    }

    /// Adds what live checks found, and leaves out what `zdiag.toml` and the baseline hide.
    pub(super) fn conclude(
        mut self,
        machine: &Machine,
        request: &Request,
        drafts: impl IntoIterator<Item = (EntryId, Draft<'static>)>,
    ) -> Self {
        let word = |(id, draft): (EntryId, Draft<'static>)| {
            let mut errors = self.findings.iter().filter(|finding| finding.usual_severity == Severity::Error);
            let is_known = draft.may_be_known && errors.any(|finding| finding.entries.contains(&id));
            let draft = draft.on_declaration(&self[id]).filter(|_| !is_known)?;
            let wording =
                Wording { machine, host: self[id].host, inventory: &self.entries, request, protected: &[] };
            Some(wording.finding(draft.about(id).detach(true), Role::Remark))
        };
        let mut live: Vec<_> = drafts.into_iter().filter_map(word).collect();
        take_fingerprints(machine, &mut live);
        // What a hook really printed outranks what it was foreseen to.
        self.findings
            .retain(|old| !live.iter().any(|new| (new.rule.id, &new.entries) == (old.rule.id, &old.entries)));
        self.findings.extend(live);
        self.apply_settings(machine, request);
        let hidden = request.baseline.hidden(machine, &self);
        self.suppress(Suppressor::Baseline, |finding| {
            hidden.contains(&finding.fingerprint)
                && (!request.baseline.is_the_repositorys || machine.in_workspace(&finding.path))
        });
        // Only now, so that a baseline hides no repeat that is new.
        let may_quote = request.anonymizer.is_none();
        finding::fold_repeats(self.findings.iter_mut(), may_quote);
        finding::fold_repeats(self.suppressed.iter_mut().map(|(finding, _)| finding), may_quote);
        self.verdicts = health::judge(&self);
        self
    }

    /// Adds what the hosts' records show to a concluded report. No baseline hides it.
    pub(super) fn add_observed(&mut self, machine: &Machine, request: &Request, mut findings: Vec<Finding>) {
        take_fingerprints(machine, &mut findings);
        self.findings.extend(findings);
        self.apply_settings(machine, request);
        self.verdicts = health::judge(self);
    }

    fn apply_settings(&mut self, machine: &Machine, request: &Request) {
        // A glob is also tried on each file's real path.
        let _folders = FolderCache::start();
        self.suppress(Suppressor::Settings, |finding| {
            request.settings.level(machine, finding.rule, &finding.path) == Some(None)
        });
        self.sort_by(|finding| finding.severity);
    }

    fn sort_by(&mut self, severity: fn(&Finding) -> Severity) {
        let rank = |finding: &Finding| {
            (Reverse(severity(finding)), finding.role != Role::RootCause, finding.host.id)
        };
        self.findings.sort_by(|a, b| {
            rank(a)
                .cmp(&rank(b))
                .then_with(|| (a.path.as_os_str(), a.position()).cmp(&(b.path.as_os_str(), b.position())))
        });
    }

    /// The first finding that takes a file or plugin out of action lists everything that went with it.
    fn list_lost_entries(&mut self) {
        let mut lost_with: HashMap<EntryId, Vec<EntryId>> = HashMap::new();
        for id in self.ids() {
            self.entries.blockers(id).for_each(|blocker| lost_with.entry(blocker).or_default().push(id));
        }
        for finding in self.findings.iter_mut().filter(|finding| finding.role != Role::Remark) {
            let lost: Vec<_> =
                finding.entries.iter().filter_map(|blocker| lost_with.remove(blocker)).flatten().collect();
            if finding.role == Role::RootCause && !lost.is_empty() {
                let listed = model::summarise(lost.iter().map(|id| &self.entries[*id]));
                finding.symptom = tr!("Not loaded as a result: {listed}.", "随之失效的有：{listed}。");
            }
            finding.entries.extend(lost);
        }
    }

    fn suppress(&mut self, suppressor: Suppressor, is_hidden: impl FnMut(&mut Finding) -> bool) {
        self.suppressed.extend(self.findings.extract_if(.., is_hidden).map(|finding| (finding, suppressor)));
    }
}

fn take_fingerprints(machine: &Machine, findings: &mut [Finding]) {
    let texts = threads::map(&*findings, |it| fingerprinted_text(machine, it, it.rule, &it.identity));
    let mut seen = HashMap::with_capacity(texts.len());
    let counted =
        texts.iter().map(|text| (text, *seen.entry(text).and_modify(|count| *count += 1).or_insert(0)));
    let fingerprints = threads::map(counted, |(text, repeats)| fingerprint(text, repeats));
    findings.iter_mut().zip(fingerprints).for_each(|(finding, own)| finding.fingerprint = own);
}

/// What the fingerprint of a finding with this rule and identity is made from.
pub fn fingerprinted_text(machine: &Machine, finding: &Finding, rule: &Rule, identity: &str) -> String {
    format!("{}\0{}\0{}\0{identity}", finding.host.id, rule.id, portable(machine, &finding.path))
}

/// `repeats` counts the earlier findings with the same text.
pub fn fingerprint(text: &str, repeats: usize) -> String {
    crate::base::sha256(format!("{text}\0{repeats}"))[..FINGERPRINT_DIGITS].to_owned()
}

/// A path written the same way on every system and in every checkout.
pub fn portable(machine: &Machine, path: &Path) -> String {
    let shown = machine.show(path);
    if cfg!(windows) { shown.replace('\\', "/") } else { shown }
}

/// Gives today's fingerprints of the findings that another release knew by the given ones.
pub type Migration = fn(&HashSet<String>, &Machine, &Report) -> HashSet<String>;

#[derive(Debug, Default)]
pub struct Baseline {
    pub fingerprints: HashSet<String>,
    /// `None` if this release wrote it.
    pub migration: Option<Migration>,
    /// `zdiag.toml` names it, so it hides nothing in the user's own files.
    pub is_the_repositorys: bool,
}

impl Baseline {
    /// The fingerprints to leave out of this report.
    pub(super) fn hidden(&self, machine: &Machine, report: &Report) -> Cow<'_, HashSet<String>> {
        match self.migration {
            Some(migrate) => Cow::Owned(migrate(&self.fingerprints, machine, report)),
            None => Cow::Borrowed(&self.fingerprints),
        }
    }
}
