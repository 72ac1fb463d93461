//! Choosing the fix that fits a finding, and what must follow it.

use std::path::PathBuf;

use crate::base::{Machine, Os, PathExt, Text};
use crate::model::{Entry, Inventory, Kind, Launch, Profile, Scope, Status, Transport};
use crate::rules::{Draft, Value, When, differences, messages};

pub struct Case<'c> {
    pub machine: &'c Machine,
    pub host: &'static Profile,
    pub inventory: &'c Inventory,
    pub draft: &'c Draft<'c>,
    pub kind: Kind,
}

impl Case<'_> {
    /// The first of the rule's fixes whose facts all hold, else its general one.
    pub fn fix(&self) -> Text {
        let rule = self.draft.rule;
        let fitting = rule.fixes.iter().find(|(facts, _)| facts.iter().all(|fact| self.holds(*fact)));
        fitting.map_or(rule.fix, |(_, fix)| *fix)
    }

    /// What an edit to this entry's file sets off. `stores` are the folders that the host writes.
    pub fn side_effect(&self, stores: &[PathBuf]) -> Option<Text> {
        let (entry, rule) = (self.entries().next()?, self.draft.rule);
        if !rule.needs_reload || entry.path.as_ref() != Some(&self.draft.path) {
            return None;
        }
        // Any other finding about a plugin as a whole is fixed in the config.
        let broken = entry.plugin().filter(|_| entry.status == Status::Dropped);
        let root = entry.origin.plugin.as_deref().or(broken).map(|plugin| &plugin.root);
        if root.is_some_and(|root| stores.iter().any(|store| root.starts_with(store))) {
            return (!rule.local && !self.draft.is_info()).then_some(messages::UPDATE_OVERWRITES);
        }
        self.was_approved(entry).then_some(messages::APPROVE_AGAIN)
    }

    /// Whether it runs on the strength of an approval that covers its text.
    fn was_approved(&self, entry: &Entry) -> bool {
        let origin = &entry.origin;
        let is_workspaces = origin.scope == Scope::Workspace
            || origin.listed_in.as_ref().is_some_and(|file| self.machine.in_workspace(file));
        self.host.approves_by_content
            && !differences::starts_unasked(entry)
            && is_workspaces
            && origin.approved
            && entry.is_active()
            && entry.declaration().is_some()
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.draft.entries.iter().map(|id| &self.inventory[*id])
    }

    fn path(&self, name: &str) -> Option<&PathBuf> {
        if let Value::Path(path) = self.draft.value(name)? { Some(path) } else { None }
    }

    fn systems(&self) -> &[Os] {
        let machine = self.machine;
        // The systems that a repository names are not those of the user's own files.
        let is_here_only = machine.targets_are_the_repositorys && !self.holds(When::Shared);
        if is_here_only { std::slice::from_ref(&machine.os) } else { &machine.targets }
    }

    fn holds(&self, fact: When) -> bool {
        let (machine, draft, first) = (self.machine, self.draft, self.entries().next());
        match fact {
            When::Host(id) => self.host.id == id,
            When::Before(difference) => self.host.predates(difference),
            When::Of(kind) => self.kind == kind,
            When::Plugin => first.is_some_and(|entry| entry.origin.plugin.is_some()),
            When::Shared => machine.in_workspace(&draft.path),
            When::Personal => !self.holds(When::Shared) && !self.holds(When::Plugin),
            When::Windows => self.systems().contains(&Os::Windows),
            When::Unix => self.systems().iter().any(|os| *os != Os::Windows),
            When::OutsideGit => !machine.in_repository,
            When::Process => {
                first.and_then(Entry::hook).is_some_and(|hook| matches!(hook.launch, Launch::Program { .. }))
            }
            When::Remote => {
                self.entries().any(|entry| entry.transport().and_then(Transport::remote).is_some())
            }
            When::Harmless => draft.is_info(),
            When::TargetTaken => self
                .path("target")
                .is_some_and(|target| machine.is_taken(target) && !machine.same_file(target, &draft.path)),
            When::LinkedToWinner => {
                self.path("winner").is_some_and(|winner| machine.same_file(winner, &draft.path))
            }
            When::UsedElsewhere => self.path("winner").is_some_and(|winner| {
                let parts_them =
                    |level: &&std::path::Path| winner.starts_with(level) && !draft.path.starts_with(level);
                first.is_some_and(|entry| entry.origin.scope == Scope::Workspace)
                    && machine.levels().iter().any(parts_them)
            }),
            When::Is(fact) => draft.facts.contains(&fact),
            When::With(phrase) => draft.has(phrase),
            When::Has(name) => self.draft.value(name).is_some(),
            When::FileNamed(parts) => parts.iter().any(|part| draft.path.name().contains(part)),
            When::TargetNamed(end) => self.path("target").is_some_and(|target| target.name().ends_with(end)),
        }
    }
}
