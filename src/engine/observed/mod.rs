//! Setting a finished report beside what the hosts recorded. A diagnosis that is only a trial never comes here.

mod failures;
mod loaded;
mod log;
mod mismatches;
mod uses;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;

use super::wording::Wording;
use super::{Finding, Report, Request};
use crate::base::{Machine, lang};
use crate::hosts;
use crate::model::{Entry, EntryId, Kind, Observed, Profile, ReleaseSource, Severity};
use crate::records::{Records, Session, Unreadable};
use crate::rules::guidance::{File, Step, Timing};
use crate::rules::{Draft, Role, Rule, guidance, messages, observed as rules};
pub use log::Evidence;

/// One host's records of the working folder.
#[derive(Debug)]
pub struct HostRecords {
    /// The release that wrote them, as far as that is known. It decides when an edit takes effect.
    pub running: Profile,
    pub records: Records,
}

/// The report that `diagnose` gives, with what the records add. They are read meanwhile, on another thread.
pub fn with_records(machine: &Machine, request: &Request, diagnose: impl FnOnce() -> Report) -> Report {
    if !machine.reads_user() {
        return diagnose();
    }
    let is_asked = |host: &Profile| request.hosts.is_empty() || request.hosts.contains(&host);
    let asked: Vec<_> = hosts::ALL.iter().filter(|host| is_asked(host.newest)).collect();
    let (mut report, all) = std::thread::scope(|scope| {
        let reading = scope.spawn(|| Vec::from_iter(asked.iter().map(|host| (host.recorder.read)(machine))));
        (diagnose(), reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    report.health_by_files = report.ids().map(|id| report.health(id)).collect();
    let mut findings = Vec::new();
    for (host, records) in asked.into_iter().zip(all) {
        if let Some(&host) = report.hosts.iter().find(|chosen| **chosen == host.newest) {
            findings.extend(observe(machine, request, &mut report, host, records));
        }
    }
    if !findings.is_empty() {
        believe_the_records(&mut report);
        report.add_observed(machine, request, findings);
    }
    report
}

fn observe(
    machine: &Machine,
    request: &Request,
    report: &mut Report,
    host: &'static Profile,
    records: Records,
) -> Vec<Finding> {
    let mut running = host.clone();
    if let Some(release) = records.release.filter(|_| host.release_source() == ReleaseSource::Assumed) {
        running.release = release;
    }
    let ids = report.ids().filter(|id| report[*id].host == host && report[*id].path.is_some()).collect();
    let scene =
        Scene { machine, report, running: &running, records: &records, ids, saved: RefCell::default() };
    let (calls, log) = (uses::Calls::of(&scene), log::summarise(&scene));
    let seen = loaded::judge(&scene, &calls);
    let mut drafts = mismatches::findings(&scene, &seen);
    drafts.extend(failures::findings(&scene, &calls, &log, &seen));
    drafts.extend(records.unreadable.as_ref().map(|(path, problem)| unreadable(path, *problem)));
    let wording = Wording { machine, host, inventory: &report.entries, request, protected: &[] };
    let word = |draft: Draft| {
        let mut finding = wording.finding(draft.detach(true), Role::Remark);
        // The wording knows only the release that the files were judged by.
        if finding.fix != finding.remedy {
            let step = scene.timing(&report[finding.entries[0]]).step.after_fix(&running);
            finding.fix = lang::sentences(&finding.remedy, step.map_or("", |step| step.get()));
        }
        finding
    };
    let findings = drafts.into_iter().map(word).collect();
    let observed = |id: &EntryId| {
        let (uses, last_used) = calls.uses(&scene, *id).unzip();
        (*id, Observed { loaded: seen.get(id).map(|seen| seen.loaded), uses, last_used: last_used.flatten() })
    };
    let observed: Vec<_> =
        scene.ids.iter().map(observed).filter(|(_, it)| *it != Observed::default()).collect();
    drop(scene);
    for (id, observed) in observed {
        report.entries.observe(id, observed);
    }
    report.log.extend(log);
    report.records.push(HostRecords { running, records });
    findings
}

fn unreadable(path: &Path, problem: Unreadable) -> Draft<'static> {
    let problem = match problem {
        Unreadable::Locked => messages::STORE_LOCKED,
        Unreadable::Denied => messages::STORE_DENIED,
        Unreadable::Damaged => messages::STORE_DAMAGED,
        Unreadable::Unfamiliar => messages::STORE_UNFAMILIAR,
    };
    rules::RECORDS_UNREADABLE.on(path).problem(problem)
}

/// A finding that says why something does not load is only a note once the record shows that it did.
fn believe_the_records(report: &mut Report) {
    for finding in report.findings.iter_mut().filter(|finding| finding.role != Role::Remark) {
        if finding.entries.iter().any(|id| report.entries[*id].is_loaded_all_the_same()) {
            (finding.severity, finding.usual_severity, finding.autofix) =
                (Severity::Info, Severity::Info, None);
            finding.cause = lang::sentences(&finding.cause, messages::OVERRULED_BY_RECORD.get());
        }
    }
}

impl Finding {
    pub fn is_unseen_edit(&self) -> bool {
        self.rule.id == rules::SESSION_OUTDATED.id
    }

    pub fn is_contradiction(&self) -> bool {
        self.rule.id == rules::RECORD_DISAGREES.id
    }

    pub fn is_unreadable_record(&self) -> bool {
        self.rule.id == rules::RECORDS_UNREADABLE.id
    }
}

impl Report {
    /// `None` if the records were not read.
    pub fn records_of(&self, host: &Profile) -> Option<&Records> {
        self.records.iter().find(|own| own.running == *host).map(|own| &own.records)
    }

    /// The release that says when an edit takes effect.
    pub fn running<'r>(&'r self, host: &'r Profile) -> &'r Profile {
        self.records.iter().map(|own| &own.running).find(|running| *running == host).unwrap_or(host)
    }
}

/// One host's entries and records.
struct Scene<'s> {
    machine: &'s Machine,
    report: &'s Report,
    running: &'s Profile,
    records: &'s Records,
    /// Its entries that have a file.
    ids: Vec<EntryId>,
    saved: RefCell<HashMap<&'s Path, Option<Timestamp>>>,
}

impl<'s> Scene<'s> {
    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (EntryId, &'s Entry)> {
        self.ids.iter().map(|id| (*id, &self.report[*id])).filter(move |(_, entry)| entry.kind == kind)
    }

    fn modified(&self, path: &'s Path) -> Option<Timestamp> {
        *self.saved.borrow_mut().entry(path).or_insert_with(|| self.machine.modified(path))
    }

    /// When its file, or one that it imports, was last saved. `None` while an editor has unsaved changes.
    fn saved(&self, entry: &'s Entry) -> Option<Timestamp> {
        let imports = entry.imports().iter().filter_map(|import| self.modified(&import.path));
        imports.chain([self.modified(entry.path.as_deref()?)?]).max()
    }

    fn timing(&self, entry: &Entry) -> &'static Timing {
        guidance::timing(self.running, entry.kind, File::declaring(entry))
    }

    /// Whether a server's last connection, at `time`, was of the server as it is now declared.
    fn still_holds(&self, server: &'s Entry, time: Timestamp) -> bool {
        let Some(saved) = self.saved(server) else { return false };
        // A session that follows edits would have connected again, had the save changed this server.
        let has_passed_over = |session: &Session| {
            self.timing(server).step == Step::Nothing
                && session.started <= time
                && session.has_prompt_since(saved)
        };
        saved <= time || self.records.session.as_ref().is_some_and(has_passed_over)
    }

    /// A finding on an entry's declaration, or else on its file.
    fn draft(&self, rule: &'static Rule, id: EntryId) -> Draft<'s> {
        let declared = rule.live("").on_declaration(&self.report[id]);
        declared.unwrap_or_else(|| rule.on(&self.report.entries.path(id))).about(id)
    }
}
