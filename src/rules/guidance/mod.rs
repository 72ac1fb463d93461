//! What people need to know about each kind in each host.

mod riot;
mod zcode;

use super::{Rule, differences};
use crate::base::Text;
use crate::model::{HostId, Kind, Profile};

pub type About = fn(Kind) -> &'static Guidance;

const HOSTS: [(HostId, &str, About); 2] =
    [(HostId("zcode"), "ZCode", zcode::about), (HostId("riot"), "Riot", riot::about)];

/// A host's name, and its guidance.
pub fn of(host: HostId) -> (&'static str, About) {
    let (_, name, about) = HOSTS.iter().find(|(id, ..)| *id == host).expect("every host has guidance");
    (name, *about)
}

pub fn about(host: HostId, kind: Kind) -> &'static Guidance {
    of(host).1(kind)
}

/// When an edit takes effect in this release.
pub fn timing(host: &Profile, kind: Kind) -> Text {
    differences::old_timing(host, kind).map_or(about(host.id, kind).timing, |[timing, _]| timing)
}

/// What a fix must add, if an edit does not reach a running session of this release.
pub fn reload(host: &Profile, kind: Kind) -> Option<Text> {
    differences::old_timing(host, kind).map(|[_, reload]| reload).or(about(host.id, kind).reload)
}

/// The rules behind the usual complaints that this release can raise.
pub fn troubleshooting(host: &Profile, kind: Kind) -> impl Iterator<Item = &'static Rule> {
    let can_raise = |rule: &&Rule| differences::that_brought(rule).is_none_or(|later| !host.predates(later));
    about(host.id, kind).troubleshooting.iter().copied().filter(can_raise)
}

/// What people need to know about one kind in one host.
pub struct Guidance {
    pub precedence: Text,
    /// How to see what the host itself has loaded.
    pub verify: Text,
    /// When an edit takes effect.
    pub timing: Text,
    /// What a fix must add, if an edit does not reach a running session.
    pub reload: Option<Text>,
    /// Where the user's own and a project's belong.
    pub homes: [&'static str; 2],
    /// The rules behind the usual complaints, in the order worth trying.
    pub troubleshooting: &'static [&'static Rule],
}
