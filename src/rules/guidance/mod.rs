//! What people need to know about each kind in each host.

mod riot;
mod timing;
mod zcode;

use super::{Rule, differences};
use crate::base::Text;
use crate::model::{HostId, Kind, Profile};
pub use timing::{File, Step, Timing, timing};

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

/// When an edit to an entry's own file takes effect in this release.
pub fn usual_timing(host: &Profile, kind: Kind) -> String {
    timing(host, kind, File::Own).text(host)
}

/// What a fix must add, if its edit does not reach a running session of this release.
pub fn reload(host: &Profile, kind: Kind, file: File) -> Option<Text> {
    timing(host, kind, file).step.after_fix(host)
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
    /// Where the user's own and a project's belong.
    pub homes: [&'static str; 2],
    /// The rules behind the usual complaints, in the order worth trying.
    pub troubleshooting: &'static [&'static Rule],
}
