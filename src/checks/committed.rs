//! Whether a clone gets the scripts that committed hooks and servers run, going by git's index.

use std::path::PathBuf;

use super::{Setup, hook_calls};
use crate::base::{Machine, Node, Os, paths};
use crate::model::{Entry, Found, Transport, Wants};
use crate::rules::{Draft, Rule, scripts as rules};

struct Script {
    path: PathBuf,
    /// It is the program, and not an interpreter's argument.
    is_run_directly: bool,
}

pub fn check(setup: Setup<'_>) -> Vec<Draft<'_>> {
    let machine = setup.machine;
    if machine.reads_user() {
        return Vec::new();
    }
    setup.each(|entry| {
        let declared = entry.declaration().filter(|_| entry.should_check)?;
        Some(scripts_of(machine, entry).into_iter().filter_map(move |script| {
            // A file that is not committed itself promises a clone nothing.
            machine.is_executable_in_git(&declared.source.path)?;
            let (rule, path) = script.fault(machine)?;
            Some(rule.at(&declared.source, declared.node.span_of("command")).path("script", &path))
        }))
    })
}

impl Script {
    /// The rule, and the path to give to git.
    fn fault(&self, machine: &Machine) -> Option<(&'static Rule, PathBuf)> {
        let Node::File { executable, .. } = machine.node(&self.path) else { return None };
        let is_for_unix = || {
            machine.targets != [Os::Windows]
                || machine.read_part(&self.path, 0, 2).is_some_and(|start| start == b"#!")
        };
        // Where the bit is missing on disk, that has its own finding, and `fix` may be about to set it.
        let has_bit_on_disk =
            || executable && !machine.overlay.executables.contains(&paths::resolved(&self.path));
        if let Some(lacking) = machine.left_out_of_commit(&self.path) {
            return Some((&rules::SCRIPT_NOT_COMMITTED, lacking));
        }
        let lacks_bit = machine.is_executable_in_git(&self.path) == Some(false);
        (lacks_bit && self.is_run_directly && has_bit_on_disk() && is_for_unix())
            .then(|| (&rules::SCRIPT_MODE_NOT_COMMITTED, machine.path_in_git(&self.path)))
    }
}

fn scripts_of(machine: &Machine, entry: &Entry) -> Vec<Script> {
    let Some(hook) = entry.hook() else { return Vec::from_iter(servers_script(machine, entry)) };
    let needed = hook_calls::calls(machine, hook).into_iter().filter(|call| !call.is_optional);
    let scripts = needed.filter_map(|call| {
        let path = call.script_path(machine)?;
        Some(Script { path, is_run_directly: call.argument().is_none() })
    });
    scripts.collect()
}

fn servers_script(machine: &Machine, entry: &Entry) -> Option<Script> {
    let Some(Transport::Stdio(stdio)) = &entry.server()?.transport else { return None };
    let argument = entry.references.iter().find_map(|reference| match (reference.wants, &reference.found) {
        (Wants::Path, Found::File(path)) if reference.key == "args" => Some(path.clone()),
        _ => None,
    });
    match argument {
        Some(path) => Some(Script { path, is_run_directly: false }),
        None if machine.names_a_path(&stdio.command) => {
            Some(Script { path: machine.reached(&stdio.cwd, &stdio.command), is_run_directly: true })
        }
        None => None,
    }
}
