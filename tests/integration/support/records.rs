//! Writes what ZCode and Riot record of a session, in the shapes of `docs/hosts/`.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Tree;

pub const STORE: &str = "home/.zcode/cli/db/db.sqlite";
pub const LOG: &str = "home/.zcode/cli/log/zcode-2027-01-01.jsonl";
/// It stands in every prompt, reply and error, and must never be printed.
pub const PRIVATE: &str = "private-words";

const SCHEMA: &str = "pragma journal_mode = wal; pragma synchronous = off;
    create table schema_migration (id text primary key);
    create table session (id text primary key, project_id text, parent_id text, directory text, title text,
        task_type text, time_created integer, time_updated integer);
    create table message (id text primary key, session_id text, time_created integer, data text);
    create table part (id text primary key, message_id text, session_id text, time_created integer, data text);
    create table tool_usage (session_id text, tool_call_id text, tool_name text, status text, started_at integer);
    create index session_project on session(project_id);
    create index message_session on message(session_id, time_created, id);
    create index part_message on part(message_id, id);
    create index usage_time on tool_usage(started_at, tool_name);
    create index usage_session on tool_usage(session_id, tool_call_id);";
const FROM_3_18: &str = "alter table session add time_deleted integer;
    create table session_runtime_presence (session_id text primary key, process_id integer);";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Release {
    V3_11,
    V3_18,
    V4,
}

pub const RELEASES: [Release; 3] = [Release::V3_11, Release::V3_18, Release::V4];

/// Whether a finding comes from a log, which no baseline hides and `diff` does not read.
pub fn is_observed(finding: &Value) -> bool {
    ["mcp-connection-failed", "hook-failed-in-session"].iter().any(|rule| finding["rule"] == *rule)
}

fn minutes_ago(minutes: u64) -> SystemTime {
    SystemTime::now() - Duration::from_secs(minutes * 60)
}

fn milliseconds(minutes: u64) -> i64 {
    Timestamp::try_from(minutes_ago(minutes)).unwrap().as_millisecond()
}

fn iso(milliseconds: i64) -> String {
    Timestamp::from_millisecond(milliseconds).unwrap().to_string()
}

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Tree {
    /// Writes a file as though that were done some minutes ago.
    pub fn save(&self, name: &str, text: &str, minutes: u64) -> &Self {
        self.write(name, self.fill(text));
        File::options()
            .write(true)
            .open(self.path(name))
            .unwrap()
            .set_modified(minutes_ago(minutes))
            .unwrap();
        self
    }

    pub fn append(&self, name: &str, line: &Value) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let mut file = File::options().create(true).append(true).open(self.path(name)).unwrap();
        file.write_all(format!("{line}\n").as_bytes()).unwrap();
    }
}

/// Dates a folder and those in it, as though nothing had been moved there since.
#[cfg(unix)]
pub fn settle(folder: &Path, minutes: u64) {
    File::open(folder).unwrap().set_modified(minutes_ago(minutes)).unwrap();
    let children = fs::read_dir(folder).unwrap().map(|child| child.unwrap().path());
    children.filter(|child| child.is_dir()).for_each(|child| settle(&child, minutes));
}

/// A running ZCode. Until it is dropped, its rows are in the WAL.
pub struct ZCode<'t> {
    tree: &'t Tree,
    release: Release,
    pub store: Connection,
    serial: Cell<u32>,
}

impl<'t> ZCode<'t> {
    pub fn new(tree: &'t Tree, release: Release) -> Self {
        tree.folder("home/.zcode/cli/db");
        let store = Connection::open(tree.path(STORE)).unwrap();
        store.execute_batch(SCHEMA).unwrap();
        let migration = ["0018_input", "0025_deletion", "0026_index"][release as usize];
        store.execute("insert into schema_migration values (?1)", [migration]).unwrap();
        if release != Release::V3_11 {
            store.execute_batch(FROM_3_18).unwrap();
        }
        Self { tree, release, store, serial: Cell::new(0) }
    }

    fn id(&self, prefix: &str) -> String {
        format!("{prefix}_{:06}", self.serial.replace(self.serial.get() + 1))
    }

    /// An open session in `folder`, which reads these instruction files and skills as they are now.
    pub fn start(&self, folder: &str, minutes: u64, files: &[&str]) -> Session<'_> {
        let folder = self.tree.path(folder).to_string_lossy().into();
        let (files_read, skills_read, told) = Default::default();
        let (id, at) = (self.id("sess"), 0);
        let mut session = Session {
            zcode: self,
            id,
            folder,
            at,
            files_read,
            skills_read,
            told,
            prompts: 0,
            servers: vec!["docs".into()],
            is_over_budget: false,
            is_child: false,
        };
        session.resume(minutes, files);
        session
    }
}

pub struct Session<'z> {
    zcode: &'z ZCode<'z>,
    pub id: String,
    folder: String,
    /// In Unix milliseconds. Each step takes a second.
    at: i64,
    /// Each path and its text.
    files_read: Vec<(String, String)>,
    /// Each name and its line.
    skills_read: Vec<(String, String)>,
    /// The texts and lines that the model has had.
    told: Vec<String>,
    /// Since the runtime started.
    prompts: usize,
    /// The servers whose tools are on offer. At first that is `docs`.
    pub servers: Vec<String>,
    pub is_child: bool,
    /// Skills are listed by name alone.
    pub is_over_budget: bool,
}

impl Session<'_> {
    /// Starts another runtime, as `/reload` does.
    pub fn resume(&mut self, minutes: u64, files: &[&str]) -> &mut Self {
        let tree = self.zcode.tree;
        (self.at, self.prompts, self.files_read, self.skills_read) =
            (milliseconds(minutes), 0, vec![], vec![]);
        for name in files {
            let (path, text) = (tree.path(name).to_string_lossy().into_owned(), tree.read(name));
            let value = |key| text.lines().find_map(|line| line.strip_prefix(key));
            match value("name: ").zip(value("description: ")) {
                Some((name, about)) => {
                    self.skills_read.push((name.into(), format!("- {name}: {about} (file: {path})")))
                }
                None => self.files_read.push((path, text.trim().trim_start_matches('\u{feff}').into())),
            }
        }
        self.held_by(std::process::id());
        self.log("bootstrap.app.startup.completed", json!({"workingDirectory": self.folder}))
    }

    pub fn held_by(&mut self, process: u32) -> &mut Self {
        if self.zcode.release != Release::V3_11 {
            let sql = "insert or replace into session_runtime_presence values (?1, ?2)";
            self.zcode.store.execute(sql, params![self.id, process]).unwrap();
        }
        self
    }

    pub fn close(&mut self) {
        if self.zcode.release != Release::V3_11 {
            self.zcode
                .store
                .execute("delete from session_runtime_presence where session_id = ?1", [&self.id])
                .unwrap();
        }
        self.log("zcode_protocol.session.resident_deactivated", json!({}));
    }

    pub fn at(&mut self, minutes: u64) -> &mut Self {
        self.at = milliseconds(minutes);
        self
    }

    pub fn log(&mut self, event: &str, context: Value) -> &mut Self {
        self.log_as(json!(self.id), event, context)
    }

    fn log_as(&mut self, session: Value, event: &str, context: Value) -> &mut Self {
        let line = json!({"timestamp": iso(self.at), "event": event, "sessionId": session, "message": PRIVATE, "context": context});
        self.zcode.tree.append(LOG, &line);
        self.at += 1000;
        self
    }

    /// A connection, which fails if there is an error.
    pub fn connect(&mut self, server: &str, error: Option<&str>) -> &mut Self {
        self.connection(json!(self.id), server, error)
    }

    pub fn connect_in_settings(&mut self, server: &str, error: Option<&str>) -> &mut Self {
        self.connection(Value::Null, server, error)
    }

    fn connection(&mut self, session: Value, server: &str, error: Option<&str>) -> &mut Self {
        let event = if error.is_some() { "mcp.server.failed" } else { "mcp.server.connected" };
        let error = error.map(|error| format!("{error} {PRIVATE}"));
        self.log_as(
            session,
            event,
            json!({"workspaceKey": self.folder, "mcpServerName": server, "error": error}),
        )
    }

    pub fn prompt(&mut self, text: &str) -> &mut Self {
        let slug = regex::Regex::new("[^a-z0-9._-]+")
            .unwrap()
            .replace_all(&self.folder.to_lowercase(), "-")
            .into_owned();
        let project = format!("proj_{:.80}", slug.trim_matches('-'));
        let sql = "insert or ignore into session (id, project_id, directory, title, task_type, time_created, time_updated)
            values (?1, ?2, ?3, ?4, ?5, ?6, ?6)";
        let kind = if self.is_child { "subagent_child" } else { "interactive" };
        self.zcode
            .store
            .execute(sql, params![self.id, project, self.folder, PRIVATE, kind, self.at])
            .unwrap();
        let part = json!({"type": "text", "text": format!("{text} {PRIVATE}")});
        self.message(json!({"role": "user", "semantics": {"kind": "user_prompt"}}), part);
        if self.zcode.release != Release::V3_11 {
            self.remind();
        }
        self.record_request();
        self.prompts += 1;
        match self.zcode.release {
            Release::V4 => self.log("mcp.tools.snapshot_applied", json!({})),
            _ if self.prompts == 1 => self.log("mcp.tools.registered", json!({})),
            _ => self,
        }
    }

    /// Only a runtime's first request has the texts, which 3.11 stores nowhere else.
    fn record_request(&mut self) {
        let texts = [listing(&self.skills_read, self.is_over_budget), instructions(&self.files_read)]
            .into_iter()
            .flatten();
        let texts = texts
            .filter(|_| self.prompts == 0)
            .map(|text| format!("<system-reminder>\n{text}\n</system-reminder>"));
        let messages: Vec<_> =
            texts.chain([PRIVATE.into()]).map(|text| json!({"role": "user", "content": text})).collect();
        let kind = if self.prompts == 0 { "full" } else { "delta" };
        let tools = self.servers.iter().map(|server| format!("mcp__{server}__search"));
        let tools: Vec<_> = tools.chain(["Skill".into()]).collect();
        let request = json!({"messages": messages, "messagesKind": kind, "toolNames": tools});
        let line = json!({"type": "model_io", "completedAt": iso(self.at), "querySource": "main_turn", "request": request});
        self.zcode.tree.append(&format!("home/.zcode/cli/rollout/model-io-{}.jsonl", self.id), &line);
    }

    /// Later releases store what the history lacks. 3.18 stores one listing, and rebuilds it unrecorded.
    fn remind(&mut self) {
        let (is_first, is_live) = (self.told.is_empty(), self.zcode.release == Release::V4);
        let new = |all: &[(String, String)]| {
            Vec::from_iter(all.iter().filter(|(_, it)| !self.told.contains(it)).cloned())
        };
        let (skills, files) = (new(&self.skills_read), new(&self.files_read));
        if let Some(text) = listing(&skills, self.is_over_budget).filter(|_| is_live || is_first) {
            let (names, prints): (Vec<_>, Vec<_>) =
                skills.iter().map(|(name, line)| (name, sha256(line)[..16].to_owned())).unzip();
            let delta = is_live.then(|| json!({"names": names, "fingerprints": prints}));
            self.reminder(json!({"source": "skills_listing", "skillsListingDelta": delta}), &text);
        }
        if let Some(text) = instructions(&files) {
            let hashes: Vec<_> =
                files.iter().map(|(path, text)| json!({"path": path, "hash": sha256(text)})).collect();
            let record = json!({"files": hashes, "reason": (!is_first).then_some("session_start")});
            self.reminder(json!({"source": "context_prefix", "instructions": record}), &text);
        }
        self.told.extend(skills.into_iter().chain(files).map(|(_, text)| text));
    }

    fn reminder(&mut self, facts: Value, text: &str) {
        let data = json!({"role": "user", "semantics": {"kind": "system_reminder"}, "metadata": {"runtimeMessage": facts}});
        self.message(data, json!({"type": "text", "text": text, "synthetic": true}));
    }

    fn message(&mut self, data: Value, part: Value) {
        let (store, id) = (&self.zcode.store, self.zcode.id("msg"));
        store
            .execute(
                "insert into message values (?1, ?2, ?3, ?4)",
                params![id, self.id, self.at, data.to_string()],
            )
            .unwrap();
        store
            .execute(
                "insert into part values (?1, ?1, ?2, ?3, ?4)",
                params![id, self.id, self.at, part.to_string()],
            )
            .unwrap();
        store
            .execute("update session set time_updated = ?1 where id = ?2", params![self.at, self.id])
            .unwrap();
        self.at += 1000;
    }

    /// `state` holds the call's `output` or its `error`. The call starts a little after its message.
    pub fn call(&mut self, tool: &str, input: Value, mut state: Value) -> &mut Self {
        let (id, status) =
            (self.zcode.id("call"), if state["error"].is_null() { "completed" } else { "error" });
        (state["input"], state["status"]) = (input, status.into());
        let row = params![self.id, id, tool, status, self.at + 400];
        self.zcode.store.execute("insert into tool_usage values (?1, ?2, ?3, ?4, ?5)", row).unwrap();
        self.message(
            json!({"role": "assistant"}),
            json!({"type": "tool", "callID": id, "tool": tool, "state": state}),
        );
        self
    }

    pub fn skill(&mut self, name: &str) -> &mut Self {
        self.call("Skill", json!({"skill": name}), json!({"output": PRIVATE}))
    }

    pub fn miss(&mut self, name: &str) -> &mut Self {
        let error = if self.zcode.release == Release::V4 { "Unknown skill" } else { "Skill not found" };
        self.call("Skill", json!({"skill": name}), json!({"error": format!("{error}: {name}")}))
    }

    /// A server's own error counts as a completed call.
    pub fn tool(&mut self, server: &str, works: bool) -> &mut Self {
        let output = if works { PRIVATE.into() } else { format!("MCP tool returned an error:\n{PRIVATE}") };
        self.call(&format!("mcp__{server}__search"), json!({}), json!({"output": output}))
    }
}

fn listing(skills: &[(String, String)], is_over_budget: bool) -> Option<String> {
    let line = |(name, line): &(String, String)| match line.rsplit_once(" (file: ") {
        Some((_, path)) if is_over_budget => format!("- {name} (file: {path}"),
        _ => line.clone(),
    };
    let lines = skills.iter().map(line).reduce(|text, line| text + "\n" + &line)?;
    Some(format!("The following skills are available for use with the Skill tool:\n\n{lines}"))
}

fn instructions(files: &[(String, String)]) -> Option<String> {
    let blocks =
        files.iter().map(|(path, text)| format!("Contents of {path} (workspace instructions):\n\n{text}"));
    blocks.reduce(|text, block| text + "\n\n" + &block)
}

/// Writes Riot's only session, in `repo`: a first message with AGENTS.md as it is now, and then these calls.
pub fn riot_session(tree: &Tree, minutes: u64, calls: &[(&str, Value, bool)]) {
    let (file, at) = ("home/.config/riot/sessions/s1.jsonl", milliseconds(minutes));
    let listed = json!({"id": "s1", "root": tree.path("repo"), "createdAtMs": at});
    tree.write("home/.config/riot/sessions/index.json", json!({"sessions": [listed]}).to_string())
        .write(file, "");
    let message = |role: &str, part: Value| {
        tree.append(file, &json!({"type": "message", "message": {"role": role, "content": [part], "meta": {"created_at_ms": at}}}));
    };
    let (path, content) = (tree.path("repo/AGENTS.md"), tree.read("repo/AGENTS.md"));
    message("user", json!({"type": "attachment", "kind": "memory", "path": path, "content": content}));
    for (index, (tool, input, works)) in calls.iter().enumerate() {
        let id = format!("t{index}");
        message("assistant", json!({"type": "tool_use", "id": id, "name": tool, "input": input}));
        message(
            "user",
            json!({"type": "tool_result", "tool_use_id": id, "is_error": !works, "content": PRIVATE}),
        );
    }
}
