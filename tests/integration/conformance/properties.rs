//! What must hold of every case, whatever it is about.

use serde_json::Value;

use crate::support::cases::Case;
use crate::support::{Run, Tree};
use crate::{ci_scope, ci_settings, fix_round_trip, health, json_schema, lsp, schema};

/// A case as it is written, before any of its commands has run.
pub struct Sample<'a> {
    pub case: &'a Case,
    /// All properties share it, so one that writes to it builds its own with `case.build()`.
    pub tree: &'a Tree,
    /// What `doctor --json` printed, with the case's arguments.
    pub report: &'a Value,
    /// The same command with `--scope workspace`.
    pub in_workspace: &'a Run,
}

pub enum Check {
    /// Panics if the property does not hold.
    Plain(fn(&Sample)),
    /// Also names what it could try in this case. All cases together must name `at_least` different things.
    Counted { check: fn(&Sample) -> Vec<String>, at_least: usize },
}

pub const ALL: &[(&str, Check)] = &[
    ("the JSON satisfies its schema", Check::Plain(json_schema::holds_for)),
    ("no fingerprint depends on the language", Check::Plain(ci_settings::fingerprints_ignore_the_language)),
    ("`--scope workspace` ignores the machine", Check::Plain(ci_scope::ignores_the_machine)),
    #[cfg(unix)]
    ("`report` leaks nothing", Check::Plain(crate::report::leaks_nothing)),
    // Each of the three schemas must both accept and reject a file.
    ("schemas and loader agree", Check::Counted { check: schema::agrees_with_the_loader, at_least: 6 }),
    ("the language server agrees", Check::Counted { check: lsp::cases::agrees_with_doctor, at_least: 26 }),
    ("each entry has one health", Check::Counted { check: health::is_the_same_everywhere, at_least: 4 }),
    ("safe fixes hold", Check::Counted { check: fix_round_trip::safe_fixes_hold, at_least: 31 }),
    ("unsafe fixes hold", Check::Counted { check: fix_round_trip::unsafe_fixes_hold, at_least: 31 }),
];

impl Check {
    pub fn run(&self, sample: &Sample) -> Vec<String> {
        match self {
            Self::Plain(check) => {
                check(sample);
                Vec::new()
            }
            Self::Counted { check, .. } => check(sample),
        }
    }
}
