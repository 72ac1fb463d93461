//! What a host recorded of its sessions in one folder, as plain data, and the means to read it without a trace.
//!
//! The records hold whole conversations. Only names, counts and times may leave this data for an output.

mod database;
mod lines;

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Machine, Os, Text, paths};
use crate::model::{Entry, Kind, Release};
pub use database::{Database, Unreadable};
pub use lines::{Backwards, lines_with, parse};

/// Uses are counted in this many of a folder's sessions, from the newest.
pub const MOST_SESSIONS: usize = 300;
/// A server may connect this long before its session is logged as started.
pub const START_UP: SignedDuration = SignedDuration::from_secs(5);
/// A session with no record of its end counts as open for this long after its last activity.
const PROBABLY_OPEN_FOR: SignedDuration = SignedDuration::from_hours(8);

/// How to read one host's records, and to set them beside its entries.
pub struct Recorder {
    pub read: fn(&Machine) -> Records,
    /// Whether the session got what the entry would give now. `None` if the record cannot tell.
    pub is_same: fn(&Machine, &Entry, &Item) -> Option<bool>,
    /// How surely a line about a hook is about this one.
    pub names_hook: fn(&HookName, &Entry) -> Option<Certainty>,
}

#[derive(Debug, Default)]
pub struct Records {
    /// The folder's newest session.
    pub session: Option<Session>,
    /// The log's lines that are not about another folder, oldest first.
    pub events: Vec<LogEvent>,
    /// `None` if the folder has had no session, or its calls cannot be read.
    pub history: Option<History>,
    /// The release that the records have the shape of, if it is not the newest.
    pub release: Option<Release>,
    pub unreadable: Option<(PathBuf, Unreadable)>,
}

#[derive(Debug)]
pub struct Session {
    /// The folder, as the host spells it.
    pub folder: PathBuf,
    pub state: State,
    /// When it last read its files, as far as is known: its start, or its last resume.
    pub started: Timestamp,
    /// It has not started again after this. That is later than `started` if a resume may have gone unrecorded.
    pub started_by: Timestamp,
    /// `None` for a draft.
    pub first_prompt: Option<Timestamp>,
    pub last_prompt: Option<Timestamp>,
    pub instructions: Option<Received>,
    pub skills: Option<Received>,
    /// The tools that its last request offered, if it has made one since it started.
    pub tools: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Open,
    /// Its end would have left no record, and it was active lately.
    ProbablyOpen,
    Closed,
}

impl State {
    pub fn guess(last_active: Timestamp) -> Self {
        let is_recent = Timestamp::now().duration_since(last_active) < PROBABLY_OPEN_FOR;
        if is_recent { Self::ProbablyOpen } else { Self::Closed }
    }
}

impl Session {
    /// Whether the records that were read reach back to its last start.
    pub fn is_start_known(&self) -> bool {
        self.started == self.started_by
    }

    pub fn has_prompt_since(&self, time: Timestamp) -> bool {
        self.last_prompt.is_some_and(|prompt| prompt >= time)
    }
}

/// All the instruction files, or all the skills, that a session's model was given.
#[derive(Debug)]
pub struct Received {
    pub items: Vec<Item>,
    /// When the host last brought this up to date. A later resume may have read other files.
    pub time: Timestamp,
}

/// One instruction file, or one skill's line in the listing.
#[derive(Debug, Default)]
pub struct Item {
    pub path: String,
    /// The host's hash of it.
    pub digest: Option<String>,
    /// The text from its start on. Where it ends may not be known.
    pub text: Option<String>,
    /// A skill was listed without its description.
    pub is_name_only: bool,
}

#[derive(Debug)]
pub struct History {
    /// The file or folder that holds it.
    pub path: PathBuf,
    /// How many sessions were counted, less subagents'.
    pub sessions: usize,
    /// Older sessions were left out.
    pub is_partial: bool,
    /// The kinds whose every use is recorded.
    pub kinds: Vec<Kind>,
    /// Oldest first.
    pub calls: Vec<Call>,
}

#[derive(Debug)]
pub struct Call {
    pub time: Timestamp,
    pub kind: Kind,
    /// As it was asked for. For a server, the name that the model has for the tool.
    pub name: String,
    pub failed: bool,
}

#[derive(Debug)]
pub struct LogEvent {
    pub time: Timestamp,
    pub fact: Occurrence,
    pub owner: Owner,
}

/// Whose line it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// A session in this folder.
    Session,
    /// This folder and no session: the Settings page, or a connection that sessions share.
    Folder,
    Unknown,
}

#[derive(Debug)]
pub enum Occurrence {
    Hook(HookName, What),
    /// A file, and the key path of what is wrong in it.
    Config(PathBuf, String, What),
    Server(String, LoggedConnection),
    /// A call to a tool of this server failed.
    CallFailed(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoggedConnection {
    Made,
    /// The session had already taken its tools.
    Late,
    Failed(Failure),
}

/// What the log's free text comes to. The text itself may hold a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    ProgramNotFound,
    TimedOut,
    Unauthorized,
    Other,
}

/// How the log identifies a hook.
#[derive(Debug)]
pub struct HookName {
    pub source: String,
    pub matcher: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    /// A hook of another workspace, or of another file in this one, could go by the same name.
    WithinFolder,
    /// Another hook could go by the same name.
    Likely,
}

enum_with_words! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
    #[serde(rename_all = "kebab-case")]
    pub enum What, pub fn word() -> Text {
        HookRan => Text("last ran", "最近一次运行"),
        HookFailed => Text("last failed", "最近一次失败"),
        HookTimedOut => Text("last timed out", "最近一次超时"),
        FileInvalid => Text("file rejected", "文件被拒绝"),
        ServerSkipped => Text("server skipped", "服务器被跳过"),
    }
}

/// A path in the form in which two spellings of it are equal.
pub fn path_key(machine: &Machine, path: &str) -> String {
    let path = path.trim_end_matches(['/', '\\']);
    if machine.os == Os::Windows { path.replace('\\', "/").to_lowercase() } else { path.into() }
}

/// Whether a record's folder is the working folder, by any spelling or link.
pub fn is_working_folder(machine: &Machine, recorded: &str) -> bool {
    let (recorded_path, cwd) = (Path::new(recorded), &machine.cwd);
    // Most are other projects, perhaps on a drive that is slow to answer.
    let has_same_name = recorded_path.file_name().is_some_and(|name| {
        recorded_path.is_absolute() && cwd.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
    });
    path_key(machine, recorded) == path_key(machine, &cwd.to_string_lossy())
        || (has_same_name && paths::resolved(recorded_path) == paths::resolved(cwd))
}

/// `None` on a system where that cannot be asked.
#[cfg(unix)]
pub fn is_running(process: i32) -> Option<bool> {
    use nix::{errno::Errno, sys::signal::kill, unistd::Pid};
    // With no signal, this only asks.
    Some(process > 0 && kill(Pid::from_raw(process), None) != Err(Errno::ESRCH))
}

#[cfg(not(unix))]
pub fn is_running(_process: i32) -> Option<bool> {
    None
}
