//! The agents that a set-up can come from and go to.

use std::borrow::Cow;
use std::sync::LazyLock;

use clap::builder::PossibleValue;

use super::targets::{self, HostFormat};
use crate::model::Profile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
    Opencode,
    /// One that zdiag can diagnose and write for.
    Host(&'static HostFormat),
}

impl Agent {
    /// Those that are only ever a source.
    pub const OTHERS: [Self; 4] = [Self::Claude, Self::Codex, Self::Cursor, Self::Opencode];

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Claude => ("claude", "Claude Code"),
            Self::Codex => ("codex", "Codex"),
            Self::Cursor => ("cursor", "Cursor"),
            Self::Opencode => ("opencode", "OpenCode"),
            Self::Host(format) => (format.host.newest.id.0, format.host.newest.name),
        }
    }

    pub fn id(self) -> &'static str {
        self.words().0
    }

    pub fn name(self) -> &'static str {
        self.words().1
    }

    /// The first is the default.
    pub fn hosts() -> impl Iterator<Item = &'static Profile> {
        targets::ALL.iter().map(|format| format.host.newest)
    }

    fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Agent>> =
            LazyLock::new(|| Agent::OTHERS.into_iter().chain(targets::ALL.map(Agent::Host)).collect());
        &ALL
    }
}

impl clap::ValueEnum for Agent {
    fn value_variants<'a>() -> &'a [Self] {
        Self::all()
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.id()).aliases((*self == Self::Claude).then_some("claude-code")))
    }
}

impl serde::Serialize for Agent {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

impl schemars::JsonSchema for Agent {
    fn schema_name() -> Cow<'static, str> {
        "Agent".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let ids: Vec<_> = Self::all().iter().map(|agent| agent.id()).collect();
        schemars::json_schema!({"type": "string", "enum": ids})
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub from: Agent,
    pub format: &'static HostFormat,
}

impl Route {
    /// `None` if nothing can be written for this host.
    pub fn new(from: Agent, to: &Profile) -> Option<Self> {
        targets::ALL.into_iter().find(|format| format.host.newest == to).map(|format| Self { from, format })
    }

    pub fn to(self) -> Agent {
        Agent::Host(self.format)
    }

    pub fn is_to_default(self) -> bool {
        self.format == targets::ALL[0]
    }

    pub fn command(self) -> String {
        let to = if self.is_to_default() { String::new() } else { format!(" --to {}", self.to().id()) };
        crate::base::paste::with_options(&format!("zdiag migrate --from {}{to}", self.from.id()))
    }
}
