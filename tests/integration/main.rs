//! Every test of the binary, in one program: the `#[test]` functions of these modules, the conformance cases and the mocks.

#[macro_use]
extern crate zdiag_test_macros;

mod advice;
mod agent_hook;
mod bad_input;
mod baselines;
mod ci_action;
mod ci_commit;
mod ci_formats;
mod ci_scope;
mod ci_settings;
mod cli;
mod concise;
mod conformance;
mod context;
mod diff;
mod fix;
mod fix_harm;
mod fix_round_trip;
mod gate;
mod generated;
mod health;
mod help;
mod hook_loop;
mod json_schema;
mod large_folders;
mod layers;
mod live_hooks;
mod live_log;
mod live_mocks;
mod live_network;
mod live_remote;
mod live_stdio;
mod lsp;
mod migrate;
mod migrate_again;
mod migrate_limits;
mod migrate_plugins;
mod migrate_round_trip;
mod migrate_sequences;
mod one_screen;
mod paste;
mod plugin;
mod records;
mod releases;
mod report;
mod riot_json;
mod schema;
mod secrets;
mod support;
mod systems;
mod text;
mod undo;
mod undo_sequences;
mod watch;
mod whole_run;
mod why;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use crate::support::mocks;

/// A function marked `#[test]`.
struct Test {
    path: &'static str,
    run: fn(),
    is_ignored: bool,
}

inventory::collect!(Test);

impl Test {
    fn trial(&'static self) -> Trial {
        let run = || {
            (self.run)();
            Ok(())
        };
        Trial::test(self.path.trim_start_matches("integration::"), run).with_ignored_flag(self.is_ignored)
    }
}

fn main() -> ExitCode {
    // A mock's stdio server is this program, started again.
    if let [_, flag, name] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == mocks::SERVE
    {
        mocks::all()[name].serve_stdio();
        return ExitCode::SUCCESS;
    }
    let mut trials: Vec<_> = inventory::iter::<Test>().map(Test::trial).collect();
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    trials.extend(live_mocks::trials());
    trials.extend(conformance::trials());
    let mut arguments = Arguments::from_args();
    // Two more than the cores, because the tests of timeouts mostly wait.
    arguments.test_threads.get_or_insert(std::thread::available_parallelism().map_or(1, usize::from) + 2);
    let conclusion = libtest_mimic::run(&arguments, trials);
    conformance::update_snapshots();
    conclusion.exit_code()
}
