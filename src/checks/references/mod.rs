//! Following what each entry names, once the inventory is finished, and reporting what leads nowhere.
//!
//! Hosts declare the references that only their parsers can see. Those of hooks and servers are read here.

mod directory;
mod matcher;
mod prompts;
mod server_paths;
mod variables;

use std::path::Path;

use super::Setup;
use crate::base::{Machine, Node, Patch};
use crate::model::{Entry, Found, Inventory, Kind, Profile, Reference, Safety, Status, Wants};
use crate::rules::{Draft, Phrase, Rule, hooks, mcp, messages};
use directory::Directory;

pub fn resolve(machine: &Machine, host: &'static Profile, inventory: &mut Inventory) {
    let setup = Setup { machine, host, inventory, scripts: &super::ScriptFiles::default() };
    let directory = Directory::new(setup);
    let mut scripts = variables::Scripts::new();
    let mut followed = |entry: &Entry| {
        let mut references = entry.references.clone();
        if let Some(hook) = entry.hook().filter(|_| is_checked(entry)) {
            references.extend(matcher::references(entry, hook));
            references.extend(variables::references(setup, hook, &mut scripts));
        } else if let Some(server) = entry.server().filter(|_| is_checked(entry)) {
            references.extend(server_paths::reference(setup, entry, server));
        }
        references.iter_mut().for_each(|reference| directory.follow(entry, reference));
        references
    };
    let all = inventory.ids().map(|id| (id, followed(&inventory[id])));
    for (id, references) in all.filter(|(_, references)| !references.is_empty()).collect::<Vec<_>>() {
        *inventory.references_mut(id) = references;
    }
}

/// A server whose values are not all known yet is spared the start-up checks, but its paths can be followed.
fn is_checked(entry: &Entry) -> bool {
    entry.should_check
        || (entry.kind == Kind::Mcp && (entry.is_active() || entry.awaits_install()) && !entry.origin.quiet)
}

pub fn check(setup: Setup<'_>) -> Vec<Draft<'_>> {
    let mut last_matcher = None;
    setup.each(|entry| {
        if entry.references.is_empty() || !is_checked(entry) {
            return None;
        }
        let holder = Holder { setup, entry };
        let drafts = match entry.kind {
            Kind::Subagent => [prompts::check_subagent(holder), prompts::check_prompt(holder)].concat(),
            Kind::Skill | Kind::Command => prompts::check_prompt(holder),
            Kind::Hook => [matcher::check(holder, &mut last_matcher), variables::check(holder)].concat(),
            Kind::Mcp => server_paths::check(holder)
                .or_else(|| server_paths::check_packages(holder))
                .into_iter()
                .collect(),
            _ => Vec::new(),
        };
        // Nothing goes wrong yet in someone else's plugin that is not installed.
        Some(
            drafts
                .into_iter()
                .map(move |draft| draft.info_if(entry.status == Status::Ignored && !entry.awaits_install())),
        )
    })
}

/// Adds the near miss to a start-up finding that a reference explains.
pub fn explain<'s>(entry: &'s Entry, draft: Draft<'s>) -> Draft<'s> {
    let of_rule = |rule: &Rule| rule.id == draft.rule.id;
    let key = match () {
        () if of_rule(&mcp::MCP_CWD_MISSING) => "cwd",
        () if of_rule(&mcp::MCP_PROGRAM_MISSING) || of_rule(&hooks::HOOK_PATH_UNEXPANDED) => "command",
        () => return draft,
    };
    let Some(reference) = entry.references.iter().find(|reference| reference.key == key) else {
        return draft;
    };
    match (reference.wants, &reference.meant) {
        (Wants::Path, Some(meant)) => {
            server_paths::anchored(draft.note(messages::STARTS_IN_PROJECT).quoting("meant", meant), reference)
        }
        (Wants::Variable, Some(meant)) => draft.with("meant", format!("${{{meant}}}")),
        _ => draft,
    }
}

/// An entry whose references have been followed.
#[derive(Clone, Copy)]
struct Holder<'s> {
    setup: Setup<'s>,
    entry: &'s Entry,
}

impl<'s> Holder<'s> {
    fn references(self, wants: Wants) -> impl Iterator<Item = &'s Reference> + Clone {
        self.entry.references.iter().filter(move |reference| reference.wants == wants)
    }

    fn is_met(self, reference: &Reference) -> bool {
        reference.is_met(self.entry, self.setup.inventory)
    }

    fn unmet(self, wants: Wants) -> impl Iterator<Item = &'s Reference> {
        self.references(wants).filter(move |reference| !self.is_met(reference))
    }

    /// Whether an unmet reference deserves only a note: another person's files may supply what it
    /// names, or that waits for something which has a finding of its own.
    fn is_excused(self, reference: &Reference) -> bool {
        let target = reference.found.entry().map(|id| &self.setup.inventory[id]);
        let waits = |target: &Entry| {
            target.status == Status::Untrusted || (target.should_check && target.origin.blocker.is_some())
        };
        match (&reference.found, target) {
            (_, Some(target)) if target.shares_plugin_with(self.entry) => false,
            (Found::Entry(_), Some(target)) if waits(target) => true,
            _ => !sees_everything(self.setup.machine),
        }
    }

    /// Why an entry's name is not met, as the end of a sentence.
    fn problem(self, reference: &Reference, kind: Kind) -> Phrase {
        match reference.found {
            Found::Entry(id) => {
                let target = &self.setup.inventory[id];
                let path = crate::rules::Value::Path(target.path.clone().unwrap_or_default());
                messages::target_not_active(kind.noun(), path, target.status.word())
            }
            Found::NearMiss(id) if self.setup.inventory[id].origin.plugin.is_some() && kind == Kind::Mcp => {
                let server = &self.setup.inventory[id];
                messages::named_after_plugin(&server.name, server.full_name())
            }
            Found::NearMiss(id) if self.setup.inventory[id].name == reference.name() && kind == Kind::Mcp => {
                messages::spelt_in_tool_names(directory::tool_prefix(&self.setup.inventory[id]))
            }
            Found::Elsewhere => messages::target_out_of_scope(kind.noun()),
            _ => messages::no_such_target(kind.noun()),
        }
    }
}

fn sees_everything(machine: &Machine) -> bool {
    machine.reads_user() && machine.reads_workspace()
}

/// A finding at the name, with `{key}`, `{value}` and any `{meant}` filled.
fn at<'s>(rule: &'static Rule, reference: &'s Reference) -> Draft<'s> {
    rule.at(&reference.source, reference.span)
        .with("key", reference.key)
        .quoting("value", &reference.written)
        .meaning(reference.meant.clone())
}

/// Writes what was meant in place of each of `references`, where the file holds it as it was read.
fn rewritten<'s>(draft: Draft<'s>, references: impl IntoIterator<Item = &'s Reference>) -> Draft<'s> {
    let replace = |reference: &Reference| {
        let is_verbatim = reference.span.of(&reference.source.text) == reference.written;
        Some(Patch::replace(reference.span, reference.meant.as_ref().filter(|_| is_verbatim)?))
    };
    draft.patch(Safety::Unsafe, references.into_iter().filter_map(replace).reduce(Patch::and))
}

/// Whether a hook of the entry's plugin may put in place what its server lacks.
fn has_installer(Holder { setup, entry }: Holder) -> bool {
    const WORDS: [&str; 6] = ["install", " ci", "setup", "build", "bootstrap", "deps"];
    let hooks =
        setup.inventory.iter().filter(|other| other.shares_plugin_with(entry)).filter_map(Entry::hook);
    entry.origin.plugin.is_some()
        && hooks.map(|hook| hook.shown_line()).any(|line| WORDS.iter().any(|word| line.contains(word)))
}

/// The text of a script or its like. A larger file is taken for a bundle or a program, and not read.
fn text_of(machine: &Machine, path: &Path) -> Option<String> {
    const LARGEST_BYTES: u64 = 200 << 10;
    let is_small = matches!(machine.node(path), Node::File { bytes, .. } if bytes <= LARGEST_BYTES);
    String::from_utf8((is_small && !machine.leads_outside(path)).then(|| machine.read(path).ok())??).ok()
}
