//! What the subjects of an explanation name, and what names them.

use std::collections::{BTreeSet, HashSet};

use super::{Explanation, Finding, Report, Topic};
use crate::model::{Entry, EntryId, Found, Kind, Profile, Reference, Wants};
use crate::rules::{Impact, Role};

/// A subagent needs a server, which needs its script.
const DEEPEST: usize = 2;

#[derive(Clone, Copy)]
pub struct Link<'r> {
    pub holder: EntryId,
    pub reference: &'r Reference,
    /// 0 for what a subject names itself.
    pub depth: usize,
    /// The name leads to something that the holder gets, and that has no error.
    pub holds: bool,
}

impl<'r> Link<'r> {
    fn new(report: &'r Report, holder: EntryId, reference: &'r Reference, depth: usize) -> Self {
        let holds = is_met(report, holder, reference)
            && !target(reference).is_some_and(|id| is_broken(report, reference, id));
        Self { holder, reference, depth, holds }
    }

    /// Whether it leads to an entry that is active and cannot work.
    pub fn has_broken_target(&self, report: &Report) -> bool {
        target(self.reference)
            .is_some_and(|id| report[id].is_active() && is_broken(report, self.reference, id))
    }
}

/// Whether the holder gets what it names. A name may lead to a server and yet be none of its tools.
fn is_met(report: &Report, holder: EntryId, reference: &Reference) -> bool {
    let is_no_tool = |finding: &Finding| finding.impact() >= Impact::Doubtful && is_at(finding, reference);
    reference.is_met(&report[holder], &report.entries)
        && !(reference.wants == Wants::ServerTool && report.findings.iter().any(is_no_tool))
}

fn is_broken(report: &Report, reference: &Reference, target: EntryId) -> bool {
    reference.wants != Wants::Plugin && report.cannot_work(target)
}

fn target(reference: &Reference) -> Option<EntryId> {
    if let Found::Entry(id) = reference.found { Some(id) } else { None }
}

/// The references that are worth a line: all but the host's own tools.
fn notable_references(entry: &Entry) -> impl Iterator<Item = &Reference> {
    entry.references.iter().filter(|reference| reference.wants != Wants::Tool || reference.meant.is_some())
}

/// Every reference, with its holder.
fn references(report: &Report) -> impl Iterator<Item = (EntryId, &Reference)> {
    report.ids().flat_map(|id| report[id].references.iter().map(move |reference| (id, reference)))
}

/// Each reference that asks for `name`, with its holder.
pub fn asking_for<'r>(report: &'r Report, name: &str) -> Vec<(EntryId, &'r Reference)> {
    let asks = |(_, reference): &(_, &Reference)| {
        reference.wants.kind().is_some()
            && reference.found != Found::Supplied
            && (reference.name() == name || reference.written == name)
    };
    references(report).filter(asks).collect()
}

/// The entries that others reach under `name`, such as the server of `mcp__db__query`.
pub fn reached_as(report: &Report, name: &str) -> Vec<EntryId> {
    let ids: BTreeSet<_> =
        asking_for(report, name).into_iter().filter_map(|(_, reference)| target(reference)).collect();
    ids.into_iter().collect()
}

pub fn is_at(finding: &Finding, reference: &Reference) -> bool {
    let start = reference.source.position(reference.span.start);
    finding.path == reference.source.path
        && finding.range.is_some_and(|(from, to)| from <= start && start < to)
}

/// The findings that say why something which `subjects` need is of no use to them.
pub fn causes_upstream<'r>(report: &'r Report, subjects: &[EntryId]) -> impl Fn(&Finding) -> bool + use<'r> {
    let needed = subjects
        .iter()
        .map(|id| &report[*id])
        .filter(|entry| entry.should_check && entry.kind != Kind::Config);
    let needed: HashSet<_> = needed.flat_map(|entry| &entry.references).filter_map(target).collect();
    move |finding| {
        let explains = |id: &EntryId| {
            needed.contains(id)
                && (finding.impact() >= Impact::Breaks && finding.role == Role::Remark
                    || finding.role != Role::Remark && !report[*id].is_active())
        };
        finding.entries.iter().any(explains)
    }
}

impl<'r> Explanation<'r> {
    /// What the subjects name, each followed by what that names in turn. Broken links come first.
    pub fn needs(&self, host: &'static Profile) -> Vec<Link<'r>> {
        const MOST_LINKS: usize = 500;
        let report = self.view.report;
        let holders = self.subject_ids(host);
        let mut seen = HashSet::new();
        let named =
            holders.flat_map(|id| notable_references(&report[id]).map(move |reference| (id, reference)));
        // One line for a server, however many of its tools are listed, and for a matcher that handlers share.
        let is_new = |(id, reference): &(EntryId, &'r Reference)| {
            seen.insert((&reference.source.path, &report[*id].name, reference.key, reference.name()))
        };
        let links = named.filter(is_new).take(MOST_LINKS);
        let mut first: Vec<_> = links.map(|(id, reference)| Link::new(report, id, reference, 0)).collect();
        first.sort_by_key(|link| link.holds);
        first.into_iter().flat_map(|link| with_onward(report, link)).collect()
    }

    /// The references of other entries that lead to a subject, nearly do, or ask for the name in vain.
    pub fn needed_by(&self, host: &'static Profile) -> Vec<Link<'r>> {
        let report = self.view.report;
        let found = match &self.topic {
            Topic::Wanted(name) => asking_for(report, name),
            _ => {
                let subjects: HashSet<_> = self.subjects.iter().collect();
                let is_subject = |id| subjects.contains(&id);
                let of_others = references(report).filter(|(id, _)| !is_subject(*id));
                of_others.filter(|(_, reference)| reference.found.entry().is_some_and(is_subject)).collect()
            }
        };
        let mut seen = HashSet::new();
        let is_new = |(id, reference): &(EntryId, &'r Reference)| {
            report[*id].host == host
                && seen.insert((&reference.source.path, reference.line(), reference.name()))
        };
        let link = |(holder, reference)| Link {
            holder,
            reference,
            depth: 0,
            holds: is_met(report, holder, reference),
        };
        found.into_iter().filter(is_new).map(link).collect()
    }

    /// Whether an active subject may lack something that it needs, if only because this run cannot tell.
    pub fn lacks_something(&self, host: &'static Profile) -> bool {
        let is_lacking = |link: &Link| {
            let holder = &self.view.report[link.holder];
            !link.holds && holder.is_active() && link.reference.is_needed_by(holder)
        };
        self.needs(host).iter().any(is_lacking)
    }
}

fn with_onward<'r>(report: &'r Report, link: Link<'r>) -> Vec<Link<'r>> {
    let next = target(link.reference).filter(|_| link.depth + 1 < DEEPEST);
    let onward = next.into_iter().flat_map(|id| {
        notable_references(&report[id]).map(move |reference| Link::new(report, id, reference, link.depth + 1))
    });
    // What works further down is of no interest.
    let broken = onward.filter(|link| !link.holds).flat_map(|link| with_onward(report, link));
    std::iter::once(link).chain(broken).collect()
}
