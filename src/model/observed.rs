//! What a host's records say of one entry.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

/// What the host's own records say of an entry, in the working folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Observed {
    /// What the folder's newest session has of it. Null if the records do not tell.
    pub loaded: Option<Loaded>,
    /// How often it was called in the folder's sessions. Null if its calls are not recorded.
    pub uses: Option<usize>,
    #[serde(serialize_with = "in_iso")]
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    pub last_used: Option<Timestamp>,
}

fn in_iso<S: serde::Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(|time| time.to_string()).serialize(serializer)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Loaded {
    /// The session has it as it is now.
    Current,
    /// The session read it before the last edit.
    Outdated,
    /// The session does not have it.
    Missing,
}

impl super::Entry {
    pub fn loaded(&self) -> Option<Loaded> {
        self.observed?.loaded
    }

    pub fn uses(&self) -> Option<usize> {
        self.observed?.uses
    }

    /// By zdiag's rules it does not load, and the record shows that it did.
    pub fn is_loaded_all_the_same(&self) -> bool {
        !self.is_active() && self.loaded() == Some(Loaded::Current)
    }
}
