//! A host as data: who it is, and the facts of one of its releases.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Difference, HookDialect, Install, Kind, Release, ReleaseSource, Side};
use crate::base::shorten;

/// A host's name on the command line and in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
pub struct HostId(pub &'static str);

impl fmt::Display for HostId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0)
    }
}

#[derive(Clone, Debug)]
pub struct Profile {
    pub id: HostId,
    pub name: &'static str,
    /// The release whose rules these are.
    pub release: Release,
    /// The oldest release whose source was read.
    pub oldest_read: Release,
    /// A lower number is not a release, but that of some part of the host.
    pub lowest_release: Release,
    /// What has changed from release to release, oldest first.
    pub differences: &'static [&'static Difference],
    /// The releases that were named or found. The first decided `release`; with none, that is the newest.
    pub installs: Vec<Install>,
    /// Names that show a folder to be set up for this host.
    pub markers: &'static [&'static str],
    pub hooks: &'static HookDialect,
    /// The name that the model and hook matchers see for a server's tool.
    pub tool_name: fn(server: &str, tool: &str) -> String,
    /// How long a server may take when its entry sets no timeout.
    pub server_timeout_ms: u64,
    /// Its client refuses a login in a server's URL, and a header beyond Latin-1.
    pub vets_requests: bool,
    /// Programs that the host may bring along when PATH lacks them, and the difference from which it does.
    pub supplied_programs: Option<(&'static [&'static str], &'static Difference)>,
    /// The names that need no file.
    pub built_in: &'static [(Kind, &'static [&'static str])],
    /// A skill can be typed as `/name`, unless a command has that name.
    pub skills_are_commands: bool,
    /// The model always has to look a server's tool up before it gets the definition.
    pub lists_tools_by_name: bool,
    /// An approval covers a hook's or server's text, and lapses when that is edited.
    pub approves_by_content: bool,
    /// The variable that stands for a skill's folder in its text.
    pub skill_folder_variable: &'static str,
    /// A plugin's server starts in the plugin's folder, and not in the session's.
    pub starts_servers_in_plugin: bool,
    /// Its desktop app takes the login shell's variables, tokens included.
    pub app_has_shell_variables: bool,
}

/// A report has one release of each host.
impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Profile {
    /// Another host's difference never applies.
    pub fn side(&self, difference: &Difference) -> Side {
        if difference.host == self.id { difference.side(self.release) } else { Side::New }
    }

    /// The flag, less its dashes, and the key in `zdiag.toml` that name this host's release.
    pub fn version_key(&self) -> String {
        format!("{}-version", self.id)
    }

    /// Reads a release of this host that the user has written.
    pub fn parse_release(&self, text: &str) -> Result<Release, String> {
        let (shown, name, sample) = (shorten(text, 40), self.name, self.release);
        match text.parse() {
            Err(()) => Err(tr!(
                "`{shown}` is not a release; write three numbers, such as {sample}",
                "`{shown}` 不是有效的版本号；请写三段数字，例如 {sample}"
            )),
            Ok(release) if release < self.lowest_release => Err(tr!(
                "`{shown}` is the number of {name}'s agent; its release looks like {sample}",
                "`{shown}` 是 {name} 内部智能体的版本号；{name} 本身的版本号形如 {sample}"
            )),
            Ok(release) => Ok(release),
        }
    }

    /// The difference from which this host may bring `program` along.
    pub fn supplies_since(&self, program: &str) -> Option<&'static Difference> {
        self.supplied_programs.filter(|(programs, _)| programs.contains(&program)).map(|(_, since)| since)
    }

    /// Whether this release is known to do the old thing.
    pub fn predates(&self, difference: &Difference) -> bool {
        self.side(difference) == Side::Old
    }

    /// Whether the terminal is installed and the desktop app is not, or the reverse. `None` if both are, or nobody knows.
    pub fn has_only_terminal(&self) -> Option<bool> {
        let mut found = self.installs.iter().filter_map(|install| install.source.is_terminal());
        found.next().filter(|first| found.all(|other| other == *first))
    }

    pub fn release_source(&self) -> ReleaseSource {
        self.installs.first().map_or(ReleaseSource::Assumed, |install| install.source)
    }

    /// What `name` is to this host when no file declares it: something built in, or a hook's event.
    pub fn kind_called(&self, name: &str) -> Option<Kind> {
        let is_typed = |kind| kind == Kind::Command || (kind == Kind::Skill && self.skills_are_commands);
        let has_it = |(kind, names): &&(Kind, &[&str])| {
            names.contains(&name.strip_prefix('/').filter(|_| is_typed(*kind)).unwrap_or(name))
        };
        self.built_in
            .iter()
            .find(has_it)
            .map(|(kind, _)| *kind)
            .or(self.hooks.event(name).map(|_| Kind::Hook))
    }

    /// Whether a file or folder of this name makes the folder that holds it worth a session.
    pub fn opens_for(&self, name: &str) -> bool {
        const SHARED_MARKERS: [&str; 2] = ["AGENTS.md", ".agents"];
        self.markers.contains(&name) || SHARED_MARKERS.contains(&name)
    }
}
