//! ZCode's log: which sessions ran where, and what happened to their hooks, servers and config files.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::Deserialize;

use crate::base::{Machine, PathExt};
use crate::model::{Entry, Scope, Status};
use crate::records::{
    self, Backwards, Certainty, Failure, HookName, LogEvent, LoggedConnection, Occurrence, Owner, What,
};

const EVENTS: &str = r"hook\.run\.|config\.file\.invalid|config\.mcp_server\.|mcp\.server\.connected|mcp\.server\.failed|mcp\.tool\.call|mcp\.tools\.|startup\.completed|resident_deactivated";
const DAYS_KEPT: usize = 7;
/// Every session's lines are read this far back.
const TAIL_BYTES: u64 = 8 << 20;
/// One session's lines are followed this far back.
const MOST_BYTES: u64 = 256 << 20;
const MOST_LINES: usize = 50_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Written {
    timestamp: String,
    #[serde(default)]
    event: String,
    session_id: Option<String>,
    #[serde(default)]
    context: LogContext,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct LogContext {
    session_id: Option<String>,
    workspace_key: Option<String>,
    working_directory: Option<String>,
    source: Option<String>,
    matcher: Option<String>,
    outcome: Option<String>,
    config_path: Option<PathBuf>,
    diagnostic_path: Option<String>,
    mcp_server_name: Option<String>,
    error: Option<serde_json::Value>,
}

struct Line {
    time: Timestamp,
    session: Option<String>,
    workspace: Option<String>,
    says: Says,
}

enum Says {
    /// A runtime started in this folder.
    Started(String),
    Closed,
    /// The runtime took its servers' tools, once and for all.
    ToolsTaken,
    ToolsRenewed,
    Occurrence(Occurrence),
}

/// A session's last runtime.
pub struct Runtime {
    pub folder: String,
    pub started: Timestamp,
}

pub struct Log<'m> {
    machine: &'m Machine,
    /// The files not yet opened, newest last.
    files: Vec<PathBuf>,
    file: Option<Backwards>,
    bytes_read: u64,
    /// Newest first.
    lines: Vec<Line>,
    /// The time of the oldest line that was looked at.
    pub reaches_back_to: Option<Timestamp>,
}

impl<'m> Log<'m> {
    pub fn tail(machine: &'m Machine) -> Self {
        let moved = machine.variable("ZCODE_LOG_DIR").map(str::trim).filter(|folder| !folder.is_empty());
        let folder =
            moved.map_or_else(|| machine.home.under(".zcode/cli/log"), |folder| machine.cwd.under(folder));
        let mut files = machine.children(&folder);
        files.retain(|child| child.name.starts_with("zcode-2") && child.name.ends_with(".jsonl"));
        let files = files.drain(files.len().saturating_sub(DAYS_KEPT)..).map(|child| child.path).collect();
        let mut log =
            Self { machine, files, file: None, bytes_read: 0, lines: Vec::new(), reaches_back_to: None };
        while log.bytes_read < TAIL_BYTES && log.read_block(None) {}
        log
    }

    /// Reads on, for this session's lines alone, until the start of its last runtime or its end.
    pub fn follow(&mut self, session: &str) {
        let is_a_bound = |line: &Line| {
            line.session.as_deref() == Some(session) && matches!(line.says, Says::Started(_) | Says::Closed)
        };
        let mut searched = 0;
        while !self.lines[searched..].iter().any(is_a_bound) {
            searched = self.lines.len();
            if self.bytes_read >= MOST_BYTES || searched >= MOST_LINES || !self.read_block(Some(session)) {
                break;
            }
        }
    }

    /// False once there is no more.
    fn read_block(&mut self, session: Option<&str>) -> bool {
        let Some(block) = self.file.as_mut().and_then(Backwards::block) else {
            let Some(path) = self.files.pop() else { return false };
            self.file = Backwards::open(self.machine, &path);
            return true;
        };
        self.bytes_read += block.len() as u64;
        let time_of = |line| records::parse::<Written>(line)?.timestamp.parse::<Timestamp>().ok();
        let first = block.split(|byte| *byte == b'\n').find(|line| !line.is_empty()).and_then(time_of);
        self.reaches_back_to = self.reaches_back_to.into_iter().chain(first).min();
        let is_wanted =
            |text: &&[u8]| session.is_none_or(|id| memchr::memmem::find(text, id.as_bytes()).is_some());
        if is_wanted(&block) {
            let lines = records::lines_with(block, regex!(bytes, EVENTS));
            self.lines.extend(lines.into_iter().filter(is_wanted).filter_map(parse));
        }
        true
    }

    /// The last runtime of each session whose start was read.
    pub fn runtimes(&self) -> HashMap<&str, Runtime> {
        let mut runtimes = HashMap::new();
        for line in &self.lines {
            if let (Some(session), Says::Started(folder)) = (&line.session, &line.says) {
                let runtime = || Runtime { folder: folder.clone(), started: line.time };
                let newest = runtimes.entry(session.as_str()).or_insert_with(runtime);
                newest.started = newest.started.max(line.time);
            }
        }
        runtimes
    }

    /// Whether the desktop app has dropped the session's last runtime.
    pub fn has_closed(&self, session: &str) -> bool {
        let mut own = self.lines.iter().filter(|line| line.session.as_deref() == Some(session));
        own.find(|line| matches!(line.says, Says::Started(_) | Says::Closed))
            .is_some_and(|line| matches!(line.says, Says::Closed))
    }

    /// `is_here` says whether a session is of this folder, if that is known.
    pub fn events(mut self, is_here: impl Fn(&str) -> Option<bool>) -> Vec<LogEvent> {
        self.lines.reverse();
        self.lines.sort_by_key(|line| line.time);
        let (mut events, mut folders) = (Vec::new(), HashMap::new());
        let mut connections = HashMap::<Option<String>, Connections>::new();
        for Line { time, session, workspace, says } in self.lines {
            let in_folder = workspace.map(|key| {
                *folders.entry(key).or_insert_with_key(|key| records::is_working_folder(self.machine, key))
            });
            let owner = match (session.as_deref().map(&is_here), in_folder) {
                (_, Some(true)) if session.is_some() => Owner::Session,
                (Some(Some(true)), _) => Owner::Session,
                (None, Some(true)) => Owner::Folder,
                // Any folder's session reads the same file by that path.
                _ if matches!(says, Says::Occurrence(Occurrence::Config(..))) => Owner::Unknown,
                (Some(Some(false)), _) | (_, Some(false)) => continue,
                _ => Owner::Unknown,
            };
            let fact = match session {
                Some(_) => connections.entry(session).or_default().follow(time, says, &mut events),
                None => Connections::default().follow(time, says, &mut events),
            };
            events.extend(fact.map(|fact| LogEvent { time, fact, owner }));
        }
        events
    }
}

/// One session's servers, to tell which connected after it had taken its tools.
#[derive(Default)]
struct Connections {
    has_started: bool,
    has_taken_tools: bool,
    in_time: HashMap<String, Timestamp>,
    /// Places in the list of events.
    late: HashSet<usize>,
}

impl Connections {
    /// The fact of a line, which goes at the end of `events`.
    fn follow(&mut self, time: Timestamp, says: Says, events: &mut [LogEvent]) -> Option<Occurrence> {
        match says {
            Says::Started(_) => {
                self.in_time.retain(|_, connected| time.duration_since(*connected) < records::START_UP);
                (self.has_started, self.has_taken_tools) = (true, false);
            }
            Says::Closed => *self = Self::default(),
            Says::ToolsTaken => self.has_taken_tools = self.has_started,
            Says::ToolsRenewed => {
                for index in self.late.drain() {
                    if let Occurrence::Server(_, connection) = &mut events[index].fact {
                        *connection = LoggedConnection::Made;
                    }
                }
            }
            Says::Occurrence(Occurrence::Server(name, LoggedConnection::Made)) => {
                if self.has_taken_tools && !self.in_time.contains_key(&name) {
                    self.late.insert(events.len());
                    return Some(Occurrence::Server(name, LoggedConnection::Late));
                }
                self.in_time.insert(name.clone(), time);
                return Some(Occurrence::Server(name, LoggedConnection::Made));
            }
            Says::Occurrence(fact) => return Some(fact),
        }
        None
    }
}

fn parse(line: &[u8]) -> Option<Line> {
    let Written { timestamp, event, session_id, context } = records::parse(line)?;
    let hook = |what| {
        let name = HookName {
            source: context.source.clone()?,
            matcher: context.matcher.clone().unwrap_or_default(),
        };
        Some(Says::Occurrence(Occurrence::Hook(name, what)))
    };
    let config = |what| {
        let key = context.diagnostic_path.clone().unwrap_or_default();
        Some(Says::Occurrence(Occurrence::Config(context.config_path.clone()?, key, what)))
    };
    let server =
        |connection| Some(Says::Occurrence(Occurrence::Server(context.mcp_server_name.clone()?, connection)));
    let says = match (event.as_str(), context.outcome.as_deref()) {
        (_, Some("cancelled")) => return None,
        ("hook.run.allowed", _) => hook(What::HookRan)?,
        ("hook.run.failed", Some("timed_out")) => hook(What::HookTimedOut)?,
        ("hook.run.failed" | "hook.run.async_failed", _) => hook(What::HookFailed)?,
        ("config.file.invalid", _) => config(What::FileInvalid)?,
        ("config.mcp_server.skipped", _) => config(What::ServerSkipped)?,
        ("mcp.server.connected", _) => server(LoggedConnection::Made)?,
        ("mcp.server.failed", _) => server(LoggedConnection::Failed(failure(context.error.as_ref())?))?,
        ("mcp.tool.call", _) => Says::Occurrence(Occurrence::CallFailed(context.mcp_server_name?)),
        ("mcp.tools.registered", _) => Says::ToolsTaken,
        ("mcp.tools.reregistered" | "mcp.tools.snapshot_applied", _) => Says::ToolsRenewed,
        ("bootstrap.app.startup.completed", _) => Says::Started(context.working_directory?),
        ("zcode_protocol.session.resident_deactivated", _) => Says::Closed,
        _ => return None,
    };
    let session = session_id.or(context.session_id);
    Some(Line { time: timestamp.parse().ok()?, session, workspace: context.workspace_key, says })
}

/// `None` if the session gave up waiting because it was closing.
fn failure(error: Option<&serde_json::Value>) -> Option<Failure> {
    let text = error.map(|error| error.to_string().to_lowercase()).unwrap_or_default();
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    Some(match () {
        () if has(&["spawn"]) && has(&["enoent"]) => Failure::ProgramNotFound,
        () if has(&["timed out", "timeout", "etimedout"]) => Failure::TimedOut,
        () if has(&["unauthorized", "forbidden", "http 401", "http 403"]) => Failure::Unauthorized,
        () if has(&["operation was aborted"]) => return None,
        () => Failure::Other,
    })
}

pub fn names_hook(name: &HookName, entry: &Entry) -> Option<Certainty> {
    let (hook, event) = (entry.hook()?, &entry.name);
    // Only a plugin's hook needs its matcher to be told from the others.
    let has_matcher = name.matcher == hook.matcher.as_ref().map_or("", |(text, _)| text)
        || (name.matcher.is_empty() && entry.origin.plugin.is_none());
    if !name.source.contains(event) || !has_matcher {
        return None;
    }
    let (before, handler) = hook.declared.key_path.strip_suffix(']')?.rsplit_once("].hooks[")?;
    let (_, group) = before.rsplit_once('[')?;
    let source = name.source.as_str();
    match (&entry.origin.plugin, entry.origin.scope) {
        _ if entry.status == Status::Ignored => None,
        // A plugin's groups are numbered after those of the user and of other plugins.
        (Some(plugin), _) => {
            let (numbered, index) =
                source.strip_prefix(&format!("plugin.{}.{event}.", plugin.id))?.split_once('.')?;
            let is_possible = index == handler && numbered.parse::<usize>().ok()? >= group.parse().ok()?;
            is_possible.then_some(Certainty::Likely)
        }
        (None, Scope::Workspace) => {
            let (_file, rest) = source.strip_prefix("project.workspace-hook-")?.split_once('-')?;
            (rest == format!("{event}-{group}-{handler}")).then_some(Certainty::WithinFolder)
        }
        (None, _) => (source == format!("config.{event}.{group}.{handler}")).then_some(Certainty::Sure),
    }
}
