//! Whether a migration is worth pointing to.

use std::collections::BTreeMap;
use std::path::Path;

use super::item::Item;
use super::precheck::{Precheck, PrecheckResult};
use super::sources::SourceItems;
use super::targets::Target;
use super::{Agent, MigrationPlan, MigrationRequest, Reason, Route, RowOutcome};
use crate::base::Machine;
use crate::engine::{Report, Settings};
use crate::model::{Kind, Status};
use crate::rules::files::OTHER_AGENTS_FILE;

/// So few may be what an earlier migration could not carry, and are cheap to try.
const MOST_TRIED: usize = 8;
/// A trial diagnoses everything again, which a large set-up would feel.
const MOST_ENTRIES_TRIED: usize = 1_000;

/// What another agent has and a host lacks.
pub struct MigrationHint {
    pub route: Route,
    pub kinds: BTreeMap<Kind, usize>,
}

/// A name that was asked about, and the file that it may be.
#[derive(Clone, Copy)]
pub struct Question<'q> {
    pub name: &'q str,
    pub path: Option<&'q Path>,
}

impl Question<'_> {
    fn is_about(&self, item: &Item) -> bool {
        item.name == self.name.trim_start_matches('/')
            || self.path.is_some_and(|path| item.location.path.starts_with(path))
    }
}

/// The largest lead comes first. A run for CI has none, and `zdiag.toml` hushes them with `other-agents-file`.
pub fn hints(
    machine: &Machine,
    report: &Report,
    settings: &Settings,
    question: Option<Question>,
) -> Vec<MigrationHint> {
    let mut hints = Vec::new();
    // The hosts themselves are left out: someone may well use both, each in its own way.
    for from in Agent::OTHERS.into_iter().filter(|_| machine.reads_user()) {
        let source = SourceItems::own_files_of(from, machine);
        let is_asked =
            |item: &&Item| item.kind != Kind::Config && question.is_none_or(|it| it.is_about(item));
        let is_hushed =
            |item: &Item| settings.level(machine, &OTHER_AGENTS_FILE, &item.location.path) == Some(None);
        let items: Vec<_> = source.items.iter().filter(is_asked).filter(|item| !is_hushed(item)).collect();
        for host in &report.hosts {
            // Often all that is found is the AGENTS.md that every agent reads.
            let is_read = |item: &&Item| {
                let mut entries = report.ids().map(|id| &report[id]).filter(|entry| entry.kind == item.kind);
                item.kind == Kind::Instructions
                    && entries.any(|entry| {
                        (entry.host, entry.status) == (host, Status::Active)
                            && entry.path.as_ref() == Some(&item.location.path)
                    })
            };
            let Some(route) = Route::new(from, host).filter(|_| !items.iter().all(is_read)) else { continue };
            let (target, mut kinds) = (Target { machine, report, route, host }, BTreeMap::new());
            for kind in lacking(&target, &source, &items, question.is_some()) {
                *kinds.entry(kind).or_default() += 1;
            }
            hints.extend((!kinds.is_empty()).then_some(MigrationHint { route: target.route, kinds }));
        }
    }
    hints.sort_by_key(|hint| {
        (!hint.route.is_to_default(), std::cmp::Reverse(hint.kinds.values().sum::<usize>()))
    });
    hints
}

/// The kind of each item that could be carried. If it `was_asked` about, one that would stay behind
/// counts too, as the plan would say why.
fn lacking(target: &Target, source: &SourceItems, items: &[&Item], was_asked: bool) -> Vec<Kind> {
    let precheck = Precheck::new(target, source, false);
    let (mut candidates, mut private) = (Vec::new(), Vec::new());
    for item in items.iter().filter(|item| !precheck.has_namesake(item)) {
        match precheck.decision(item).0 {
            PrecheckResult::Present(_) => {}
            PrecheckResult::Stays(Reason::PersonalServer | Reason::WouldCommit(_)) => private.push(item.kind),
            PrecheckResult::Stays(_) if !was_asked => {}
            _ => candidates.push(*item),
        }
    }
    // Whoever has migrated has seen how to carry these, and chosen not to.
    let has_copy = |item: &&Item| match precheck.decision(item).0 {
        PrecheckResult::Present(id) => target.report[id].path.as_ref() != Some(&item.location.path),
        _ => false,
    };
    if !private.is_empty() && !was_asked && items.iter().any(has_copy) {
        private.clear();
    }
    let is_large = target.report.ids().nth(MOST_ENTRIES_TRIED).is_some();
    if was_asked || is_large || !(1..=MOST_TRIED).contains(&candidates.len()) {
        return candidates.iter().map(|item| item.kind).chain(private).collect();
    }
    let (route, to) = (target.route, target.host);
    let release = to.installs.first().map(|install| install.release);
    let request = MigrationRequest {
        route,
        to,
        release,
        only: Vec::new(),
        private_to_user: false,
        assume_trusted: false,
    };
    let rows = MigrationPlan::for_items(target.machine, source, candidates, &request).rows;
    rows.iter().filter(|row| row.outcome != RowOutcome::Stays).map(|row| row.kind).chain(private).collect()
}
