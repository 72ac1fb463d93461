//! The facts of a case that decide which of a rule's fixes it gets.

use super::live::NetworkFailure;
use crate::base::Text;
use crate::model::variable::Meaning;
use crate::model::{Difference, HostId, Kind};

/// A fix for the findings of which every fact holds.
pub type FixFor = (&'static [When], Text);

#[derive(Clone, Copy, Debug)]
pub enum When {
    Host(HostId),
    /// The release is known to be older than this change.
    Before(&'static Difference),
    Of(Kind),
    /// The entry comes from a plugin.
    Plugin,
    /// The file is the repository's, so other people and machines use it too.
    Shared,
    /// The file is the user's own, and no plugin's.
    Personal,
    /// The file must work on Windows.
    Windows,
    /// The file must work on Linux or macOS.
    Unix,
    OutsideGit,
    /// The hook starts a program without a shell.
    Process,
    /// A server is reached by URL.
    Remote,
    /// The case is harmless or deliberate, and so only a note.
    Harmless,
    /// Something else is at `{target}` already.
    TargetTaken,
    /// A link makes the file and `{winner}` one.
    LinkedToWinner,
    /// `{winner}` is in a deeper folder, so sessions opened outside that one use this file.
    UsedElsewhere,
    /// The code that raised the finding says so.
    Is(Fact),
    /// The finding has this phrase, as a value or a note.
    With(&'static super::Phrase),
    /// The finding has a `{value}` of this name.
    Has(&'static str),
    /// The file's name contains one of these.
    FileNamed(&'static [&'static str]),
    /// The file name of `{target}` ends with this.
    TargetNamed(&'static str),
}

pub const ZCODE: When = When::Host(HostId("zcode"));
pub const RIOT: When = When::Host(HostId("riot"));

/// What only the code that raises a finding can know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    /// It is about a variable with this meaning.
    Variable(Meaning),
    /// The variable stands for a plugin's root or its data folder.
    PluginFolder,
    /// The variable stands for a skill's folder.
    SkillFolder,
    /// The host would fill in the variable if it were written `${NAME}`.
    LacksBraces,
    /// The variable is written with a modifier, such as `:-default`.
    HasDefault,
    PercentVariable,
    InEnvironment,
    InEnvOrHeaders,
    /// A plugin may use a variable under this key.
    TakesVariables,
    WindowsPowerShell,
    PathWrittenByUser,
    Network(NetworkFailure),
    /// The proxy failed, not the server.
    AtProxy,
    /// The host's log says that the server did not answer in time.
    TimedOut,
    /// The host's log says that the server refused its credentials.
    Unauthorized,
    /// The host fills in this variable nowhere.
    OtherAgentsVariable,
    /// The path is in a line for a shell.
    InShellLine,
    /// A frontmatter value goes on below its key's line.
    ValueWraps,
    /// A frontmatter key is there, and is not read as it is written.
    KeyMistyped,
    /// The matcher is tested against how a session began, and names nothing like those ways.
    UnknownSource,
    /// The list is of what is allowed.
    Allows,
}
