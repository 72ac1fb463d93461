//! Whether a migration is worth pointing to. This runs with every `zdiag`, so it tries nothing out, opens only
//! a sample of the files, and reads a skill's other files only if they have changed since they were copied.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::destination::Destination;
use super::item::{Content, Item, Server, Transport};
use super::precheck::{Precheck, PrecheckResult};
use super::record::{self, EarlierCopies};
use super::sources::{Seen, SourceItems};
use super::targets::Target;
use super::{Agent, CopyState, MigrationOptions, Reason, Route};
use crate::base::{FolderCache, Machine, PathExt, Program, secrets};
use crate::engine::{Report, Settings};
use crate::model::{Kind, Status};
use crate::rules::files::OTHER_AGENTS_FILE;

/// What another agent has and a host lacks.
pub struct MigrationHint {
    pub route: Route,
    pub kinds: BTreeMap<Kind, usize>,
    /// The things whose original has changed or gone since they were copied.
    pub drifted: Vec<(Kind, String)>,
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
    let (mut hints, known, _folders) = (Vec::new(), OnceCell::new(), FolderCache::start());
    let mut copies = machine.reads_user().then(|| record::open(machine).ok()).flatten().unwrap_or_default();
    copies.retain(|copy| report.hosts.iter().any(|host| host.id.0 == copy.to));
    let mut stamps = HashMap::<_, Vec<_>>::new();
    for copy in &copies {
        stamps.entry(key(copy.kind, &copy.name, &copy.source)).or_default().push(copy.stamp.as_deref());
    }
    let seen = |kind, name: &str, path: &Path| match stamps.get(key(kind, name, path)) {
        Some(stamps) => {
            let now = record::stamp_at(machine, path);
            if stamps.iter().all(|stamp| *stamp == Some(&now)) { Seen::Known } else { Seen::Changed }
        }
        None if known.get_or_init(|| known_names(report)).contains(&(kind, name.to_owned())) => Seen::Known,
        None => Seen::Unknown,
    };
    // The hosts themselves are left out: someone may well use both, each in its own way.
    for from in Agent::OTHERS.into_iter().filter(|_| machine.reads_user()) {
        let source = SourceItems::glance_at(from, machine, &seen);
        // Every agent reads a project's AGENTS.md, so that is no sign of this one.
        let is_own = |item: &Item| item.location.path != item.location.base.join("AGENTS.md");
        if !source.items.iter().any(is_own) && !source.glance.is_some_and(|glance| glance.has_met_known) {
            continue;
        }
        let is_asked =
            |item: &&Item| item.kind != Kind::Config && question.is_none_or(|it| it.is_about(item));
        let is_hushed =
            |item: &Item| settings.level(machine, &OTHER_AGENTS_FILE, &item.location.path) == Some(None);
        // A plugin's own `.mcp.json` is a part of it, and no set-up of another agent.
        let is_plugins = |item: &Item| {
            let mut parts = report.entries.iter().filter(|it| it.origin.plugin.is_some());
            item.kind == Kind::Mcp
                && parts.any(|it| it.kind == Kind::Mcp && it.path.as_ref() == Some(&item.location.path))
        };
        let asked = source.items.iter().filter(is_asked);
        let items: Vec<_> = asked.filter(|item| !is_hushed(item) && !is_plugins(item)).collect();
        for host in &report.hosts {
            let Some(route) = Route::new(from, host) else { continue };
            let mut earlier = EarlierCopies::new(machine, &copies, route, &source);
            earlier.orphans.retain(|copy| {
                question.is_none_or(|it| it.name == copy.name)
                    && (copy.project.is_none() || machine.reads_workspace())
                    && settings.level(machine, &OTHER_AGENTS_FILE, &copy.source) != Some(None)
            });
            let hint =
                hint(&Target { machine, report, route, host }, &source, &earlier, &items, question.is_some());
            hints.extend((!hint.kinds.is_empty() || !hint.drifted.is_empty()).then_some(hint));
        }
    }
    hints.sort_by_key(|hint| {
        (!hint.route.is_to_default(), std::cmp::Reverse(hint.kinds.values().sum::<usize>()))
    });
    hints
}

/// What a copy is known by. A plugin's folder changes with its version, so it goes by its name.
fn key<'k>(kind: Kind, name: &'k str, path: &'k Path) -> &'k Path {
    if kind == Kind::Plugin { Path::new(name) } else { path }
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
            names.extend(folder.map(|name| (entry.kind, String::from(name))));
            names.insert((entry.kind, entry.name.clone()));
        }
        names
    };
    report.hosts.iter().copied().map(names_in).reduce(|all, more| &all & &more).unwrap_or_default()
}

/// Counts the items that could be carried. If it `was_asked` about, one that would stay behind
/// counts too, as the plan would say why.
fn hint(
    target: &Target,
    source: &SourceItems,
    earlier: &EarlierCopies,
    items: &[&Item],
    was_asked: bool,
) -> MigrationHint {
    let options = MigrationOptions::default();
    let precheck = Precheck::new(target, source, earlier, &options);
    let (mut lacking, mut private, mut unopened, mut drifted) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut has_copy = source.glance.as_ref().is_some_and(|glance| glance.has_met_known);
    for item in items {
        if matches!(item.content, Err(Reason::NotOpened)) {
            match item.kind {
                Kind::Plugin if precheck.has_namesake(item) || earlier.of(item).is_some() => {}
                Kind::Plugin => lacking.push(item.kind),
                kind => unopened.push(kind),
            }
            continue;
        }
        let (result, facts) = precheck.decide(item, &[]);
        match result {
            PrecheckResult::Present(path, _) => has_copy |= path != item.location.path,
            _ if facts.earlier_copy.is_some() || facts.state == Some(CopyState::Conflict) => {
                has_copy = true;
                drifted.push((item.kind, secrets::mask(&item.name).into_owned()));
            }
            _ if precheck.has_namesake(item) => {}
            PrecheckResult::Stays(
                Reason::PersonalServer | Reason::WouldCommit(_) | Reason::MayBeSecret(..),
            ) => private.push(item.kind),
            PrecheckResult::Stays(_) if !was_asked => {}
            _ if !was_asked && lacks_its_program(target.machine, item) => {}
            _ => lacking.push(item.kind),
        }
    }
    let destination = Destination::new(target.machine, &earlier.values);
    for copy in earlier.orphans.iter().filter(|copy| !earlier.is_shared(copy)) {
        let is_there = destination.has(&copy.path, &copy.written);
        drifted.extend(is_there.then(|| (copy.kind, secrets::mask(&copy.name).into_owned())));
    }
    // Whoever has migrated has seen how to carry these, and chosen not to.
    if was_asked || !has_copy {
        lacking.append(&mut private);
    }
    // What was not opened is taken to be like the rest of its kind.
    let mut kinds = BTreeMap::new();
    unopened.retain(|kind| was_asked || lacking.contains(kind));
    lacking.into_iter().chain(unopened).for_each(|kind| *kinds.entry(kind).or_default() += 1);
    MigrationHint { route: target.route, kinds, drifted }
}

fn lacks_its_program(machine: &Machine, item: &Item) -> bool {
    matches!(&item.content, Ok(Content::Server(Server { transport: Transport::Stdio { command, .. }, is_off: false, .. }))
        if machine.program(command, &machine.cwd, None) == Program::Missing)
}
