//! Holding what the hooks did against what their author expects.

use schemars::JsonSchema;
use serde::Serialize;

use super::Firing;
use crate::launch::{Effect, HookOutcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Expected {
    #[value(alias = "proceed")]
    Allow,
    #[value(alias = "block")]
    Deny,
    Ask,
    Context,
}

impl Expected {
    pub fn id(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Deny => "deny",
            Self::Ask => "ask",
            Self::Context => "context",
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Expectation {
    pub expected: Expected,
    /// Null if a hook that was not run could change it.
    pub actual: Option<Expected>,
    pub met: bool,
}

impl Firing {
    pub fn hold_against(&mut self, expected: Expected) {
        let mut effects = self.hooks.iter().flat_map(|step| &step.run).flat_map(|run| &run.effects);
        let adds_context = effects.any(|effect| matches!(effect, Effect::Context(_)));
        let actual = match self.outcome {
            Some(HookOutcome::Block | HookOutcome::Continue) => Some(Expected::Deny),
            _ if self.hooks.iter().any(|step| step.skipped.is_some()) => None,
            Some(HookOutcome::Ask) => Some(Expected::Ask),
            // A call that gains context is allowed as well.
            _ if adds_context && expected != Expected::Allow => Some(Expected::Context),
            _ => Some(Expected::Allow),
        };
        self.expectation = Some(Expectation { expected, actual, met: actual == Some(expected) });
    }
}
