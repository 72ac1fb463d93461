//! The coding agents whose rules zdiag replays. Each has a folder here and a line in [`ALL`].

mod common;
mod preview;
mod riot;
mod zcode;

use std::sync::{Mutex, PoisonError};

use crate::base::Machine;
use crate::launch::Runtime;
use crate::load::Reader;
use crate::model::{Entry, Install, Inventory, Load, Profile, Revision};
pub use preview::{Part, Preview};
pub use riot::HOST as RIOT;
pub use zcode::{HOST as ZCODE, agent_hook};

/// The first is the default.
pub static ALL: &[&Host] = &[&zcode::HOST, &riot::HOST];

pub fn of(profile: &Profile) -> &'static Host {
    ALL.iter().find(|host| host.newest == profile).expect("every profile comes from a host")
}

type Schema = fn(&Profile, is_user: bool) -> serde_json::Value;

/// What a host does. What it is, release by release, is in its [`Profile`].
pub struct Host {
    pub newest: &'static Profile,
    /// Whether it has files of its own that no marker shows, such as the user's.
    pub has_other_files: fn(&Machine) -> bool,
    /// The releases of it that this machine has, the most reliably known first.
    pub installs: fn(&Machine) -> Vec<Install>,
    /// Whether it alone reads a vendor-neutral file here. That counts only if no host has files of its own.
    pub reads_neutral_files: fn(&Machine) -> bool,
    /// Lists every entry, and reports what is invalid or misplaced.
    pub discover: fn(Reader, &mut Inventory),
    /// The JSON Schemas of its files, by the names that `zdiag schema` takes.
    pub schemas: &'static [(&'static str, Schema)],
    pub runtime: &'static Runtime,
    /// The skill listing that the model gets, given every entry of this host.
    pub listing: fn(&Machine, &[&Entry]) -> Preview,
    /// What the model gets before the first prompt, servers' tools aside.
    pub loads: fn(&Machine, &'static Profile, &Inventory) -> Vec<Load>,
    /// The prompt that a command becomes with the given arguments.
    pub prompt: fn(&Machine, &Entry, &str) -> Preview,
    /// The text that an instruction file contributes.
    pub instructions: fn(&Machine, &Entry) -> Preview,
}

impl Host {
    /// The profile of the first of `installs`. A release that is newer than any known gets the newest rules.
    pub fn profile(&self, installs: Vec<Install>) -> &'static Profile {
        // Entries and findings refer to their profile for good, and an editor diagnoses without end.
        static MADE: Mutex<Vec<&'static Profile>> = Mutex::new(Vec::new());
        let Some((newest, first)) = self.newest.release.number().zip(installs.first()) else {
            return self.newest;
        };
        let (release, mut made) =
            (first.release.min(newest), MADE.lock().unwrap_or_else(PoisonError::into_inner));
        let known =
            made.iter().copied().find(|profile| *profile == self.newest && profile.installs == installs);
        known.unwrap_or_else(|| {
            let profile = Profile { release: Revision::Release(release), installs, ..self.newest.clone() };
            made.push(Box::leak(profile.into()));
            made[made.len() - 1]
        })
    }
}
