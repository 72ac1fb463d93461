//! Whether a migration is worth pointing to. This runs with every `zdiag`, so it tries nothing out,
//! opens only a sample of the files, and reads none of a skill's other files.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::item::{Content, Item, Server, Transport};
use super::precheck::{Precheck, PrecheckResult};
use super::sources::SourceItems;
use super::targets::Target;
use super::{Agent, Reason, Route};
use crate::base::{Machine, PathExt, Program};
use crate::engine::{Report, Settings};
use crate::fix::gate::Gate;
use crate::model::{Kind, Status};
use crate::rules::files::OTHER_AGENTS_FILE;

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
    let (mut hints, known) = (Vec::new(), std::cell::OnceCell::new());
    let is_known =
        |kind, name: &str| known.get_or_init(|| known_names(report)).contains(&(kind, name.to_owned()));
    // The hosts themselves are left out: someone may well use both, each in its own way.
    for from in Agent::OTHERS.into_iter().filter(|_| machine.reads_user()) {
        let source = SourceItems::glance_at(from, machine, &is_known);
        let is_asked =
            |item: &&Item| item.kind != Kind::Config && question.is_none_or(|it| it.is_about(item));
        let is_hushed =
            |item: &Item| settings.level(machine, &OTHER_AGENTS_FILE, &item.location.path) == Some(None);
        // A plugin's own `.mcp.json` is a part of it, and no set-up of another agent.
        let is_plugins = |item: &Item| {
            let mut parts = report
                .entries
                .iter()
                .filter(|entry| entry.kind == Kind::Mcp && entry.origin.plugin.is_some());
            item.kind == Kind::Mcp && parts.any(|entry| entry.path.as_ref() == Some(&item.location.path))
        };
        let items: Vec<_> = source
            .items
            .iter()
            .filter(is_asked)
            .filter(|item| !is_hushed(item) && !is_plugins(item))
            .collect();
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

/// What every host has, by name and by a skill's folder.
fn known_names(report: &Report) -> HashSet<(Kind, String)> {
    let names_in = |host| {
        let mut names = HashSet::new();
        for entry in
            report.entries.iter().filter(|entry| entry.host == host && entry.status != Status::Ignored)
        {
            let folder =
                entry.path.as_deref().filter(|_| entry.kind == Kind::Skill).map(|path| path.folder().name());
            names.extend(
                folder
                    .map(String::from)
                    .into_iter()
                    .chain([entry.name.clone()])
                    .map(|name| (entry.kind, name)),
            );
        }
        names
    };
    report.hosts.iter().copied().map(names_in).reduce(|all, more| &all & &more).unwrap_or_default()
}

/// The kind of each item that could be carried. If it `was_asked` about, one that would stay behind
/// counts too, as the plan would say why.
fn lacking(target: &Target, source: &SourceItems, items: &[&Item], was_asked: bool) -> Vec<Kind> {
    let gate = Gate::default();
    let precheck = Precheck::new(target, source, false, &gate);
    let (mut lacking, mut private, mut unopened) = (Vec::new(), Vec::new(), Vec::new());
    let mut has_copy = source.glance.as_ref().is_some_and(|glance| glance.has_met_known);
    for item in items {
        if matches!(item.content, Err(Reason::NotOpened)) {
            unopened.push(item.kind);
            continue;
        }
        match precheck.decision(item).0 {
            PrecheckResult::Present(id) => {
                has_copy |= target.report[id].path.as_ref() != Some(&item.location.path)
            }
            _ if precheck.has_namesake(item) => {}
            PrecheckResult::Stays(Reason::PersonalServer | Reason::WouldCommit(_)) => private.push(item.kind),
            PrecheckResult::Stays(_) if !was_asked => {}
            _ if !was_asked && lacks_its_program(target.machine, item) => {}
            _ => lacking.push(item.kind),
        }
    }
    // Whoever has migrated has seen how to carry these, and chosen not to.
    if was_asked || !has_copy {
        lacking.append(&mut private);
    }
    // What was not opened is taken to be like the rest of its kind.
    let kinds: HashSet<_> = lacking.iter().copied().collect();
    lacking.extend(unopened.into_iter().filter(|kind| was_asked || kinds.contains(kind)));
    lacking
}

fn lacks_its_program(machine: &Machine, item: &Item) -> bool {
    matches!(&item.content, Ok(Content::Server(Server { transport: Transport::Stdio { command, .. }, is_off: false, .. }))
        if machine.program(command, &machine.cwd, None) == Program::Missing)
}
