//! What loads and yet will not work. Each check is written once, with the host's facts passed in.

mod committed;
mod guards;
mod hook_calls;
mod hook_command;
mod hook_input;
mod hook_matcher;
mod hook_output;
mod hook_script;
mod hook_words;
mod launchers;
mod pasted;
mod portability;
mod references;
mod script_files;
mod script_needs;
mod script_text;
mod server;
mod shared_files;
mod shell_variables;
mod skill_descriptions;

use crate::base::{Machine, threads};
use crate::launch::Runner;
use crate::model::{Entry, EntryId, Inventory, Profile};
use crate::rules::Draft;
pub use hook_calls::script_of;
pub use hook_input::with_own_path_key;
pub use references::resolve;
pub use script_files::ScriptFiles;

/// A finished inventory, and what it was found on.
#[derive(Clone, Copy)]
pub struct Setup<'s> {
    pub machine: &'s Machine,
    pub host: &'static Profile,
    pub inventory: &'s Inventory,
    pub scripts: &'s ScriptFiles,
}

const CHECKS: &[fn(Setup<'_>) -> Vec<Draft<'_>>] = &[
    shared_files::check,
    hook_matcher::check,
    hook_input::check,
    pasted::check,
    launches,
    committed::check,
    references::check,
    shell_variables::check,
    guards::check,
];

/// `runner` says how the host reads a hook's reply.
pub fn run(setup: Setup<'_>, runner: &Runner, report: impl Fn(Draft)) {
    let report_apart = |draft: Draft| report(draft.apart_from_command());
    let in_turn = || {
        CHECKS.iter().flat_map(|check| check(setup)).for_each(report_apart);
        hook_output::check(setup, runner).into_iter().for_each(&report);
    };
    let skills = skill_descriptions::listed(setup.inventory);
    let ((), alike) = threads::join(&skills, in_turn, || skill_descriptions::check(&skills));
    alike.into_iter().for_each(report_apart);
}

impl<'s> Setup<'s> {
    /// What `check` says of each entry, as findings about that entry.
    fn each<D: IntoIterator<Item = Draft<'s>>>(
        self,
        mut check: impl FnMut(&'s Entry) -> Option<D>,
    ) -> Vec<Draft<'s>> {
        let found =
            self.inventory.iter().enumerate().filter_map(|(index, entry)| Some((index, check(entry)?)));
        found
            .flat_map(|(index, drafts)| drafts.into_iter().map(move |draft| draft.about(EntryId(index))))
            .collect()
    }
}

/// Whether each hook and server can start.
fn launches(setup: Setup<'_>) -> Vec<Draft<'_>> {
    // The systems that a repository names are not those of the user's own files.
    let here_only = setup.machine.targets_are_the_repositorys.then(|| {
        let mut machine = setup.machine.clone();
        machine.targets = vec![machine.os];
        machine
    });
    setup.each(|entry| {
        let path = &entry.declaration().filter(|_| entry.should_check)?.source.path;
        let machine =
            here_only.as_ref().filter(|machine| !machine.in_workspace(path)).unwrap_or(setup.machine);
        let of_hook = entry.hook().map(|hook| hook_command::check(machine, setup.scripts, entry, hook));
        let drafts =
            of_hook.or_else(|| Some(server::check(entry.host, machine, setup.scripts, entry.server()?)))?;
        Some(drafts.into_iter().map(move |draft| references::explain(entry, draft)))
    })
}
