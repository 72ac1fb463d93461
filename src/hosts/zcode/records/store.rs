//! ZCode's session store. Every query but the last resort of `sessions` goes by an index to one folder's rows.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use rusqlite::{Result, Row, Statement, params};
use serde_json::Value;

use super::received;
use crate::base::{Machine, PathExt};
use crate::hosts::zcode::slug;
use crate::model::{Kind, Release};
use crate::records::{self, Call, Database, Item, Received, Unreadable};

const LONGEST_PROJECT_SLUG: usize = 80;
/// Sessions are read whole, until they have this many messages in all.
const MOST_MESSAGES: i64 = 30_000;
/// How much of the conversations is searched for calls that `tool_usage` has lost.
const MOST_SEARCHED_BYTES: usize = 32 << 20;
/// How many of a tool's last calls are looked at for the server's own errors, at most.
const MOST_FAILURES: usize = 20;
/// The words of an error that is the user's doing.
const STOPPED: [&str; 5] = ["denied", "rejected", "cancel", "abort", "interrupt"];
/// The oldest release that each migration, or any before it, can be the last of.
const MIGRATIONS: [(&str, Release); 3] =
    [("0023", Release(3, 14, 0)), ("0025", Release(3, 16, 2)), ("0026", Release(3, 18, 0))];

pub struct SessionStore(Database);

pub struct SessionRow {
    pub id: String,
    pub folder: String,
    pub created: Timestamp,
    pub updated: Timestamp,
    /// It is a subagent's or a workflow's.
    pub is_child: bool,
    pub is_deleted: bool,
}

/// What a session's hidden reminders gave its model.
#[derive(Default)]
pub struct Reminders {
    pub last_prompt: Option<Timestamp>,
    pub instructions: Option<Received>,
    pub skills: Option<Received>,
}

fn time(row: &Row, index: usize) -> Result<Timestamp> {
    let milliseconds = row.get(index)?;
    Timestamp::from_millisecond(milliseconds)
        .map_err(|_| rusqlite::Error::IntegralValueOutOfRange(index, milliseconds))
}

/// A row that does not parse has no keys.
fn json(row: &Row, index: usize) -> Result<Value> {
    Ok(row.get_ref(index)?.as_bytes().ok().and_then(records::parse).unwrap_or_default())
}

impl SessionStore {
    pub fn new(database: Database) -> Result<Self, Unreadable> {
        let is_familiar = database.has("session", &["id", "directory", "time_created", "time_updated"])?
            && database.has("message", &["id", "session_id", "time_created", "data"])?
            && database.has("part", &["message_id", "data"])?
            && database.is_indexed("message", "session_id")?
            && database.is_indexed("part", "message_id")?;
        if is_familiar { Ok(Self(database)) } else { Err(Unreadable::Unfamiliar) }
    }

    pub fn release(&self) -> Result<Option<Release>> {
        if !self.0.has("schema_migration", &["id"])? {
            return Ok(None);
        }
        let last: Option<String> =
            self.0.query_row("select cast(max(id) as text) from schema_migration", [], |row| row.get(0))?;
        let is_older = |next: &str| last.as_deref().is_some_and(|last| last.starts_with("00") && last < next);
        Ok(MIGRATIONS.iter().find(|(next, _)| is_older(next)).map(|(_, release)| *release))
    }

    /// The working folder's sessions, newest first.
    pub fn sessions(&self, machine: &Machine) -> Result<Vec<SessionRow>> {
        let column = |name, expression| {
            Ok::<_, rusqlite::Error>(self.0.has("session", &[name])?.then_some(expression))
        };
        let is_child = column("task_type", "ifnull(task_type glob '*_child', 0)")?;
        let is_child = is_child.or(column("parent_id", "parent_id is not null")?).unwrap_or("0");
        let is_deleted = column("time_deleted", "time_deleted is not null")?.unwrap_or("0");
        let select = |condition: &str, value: &str| -> Result<Vec<SessionRow>> {
            let columns = format!("id, directory, time_created, time_updated, {is_child}, {is_deleted}");
            let mut query = self.0.prepare(&format!("select {columns} from session where {condition}"))?;
            let (mut rows, mut found, mut folders) = (query.query([value])?, Vec::new(), HashMap::new());
            while let Some(row) = rows.next()? {
                let folder: String = row.get(1)?;
                let is_here = |folder: &String| records::is_working_folder(machine, folder);
                if *folders.entry(folder.clone()).or_insert_with_key(is_here) {
                    let (created, updated) = (time(row, 2)?, time(row, 3)?);
                    let (id, is_child, is_deleted) = (row.get(0)?, row.get(4)?, row.get(5)?);
                    found.push(SessionRow { id, folder, created, updated, is_child, is_deleted });
                }
            }
            Ok(found)
        };
        let project = slug(&machine.cwd.to_string_lossy(), LONGEST_PROJECT_SLUG).unwrap_or("default".into());
        let mut found = match self.0.has("session", &["project_id"])? {
            true => select("project_id = 'proj_' || ?1", &project)?,
            false => Vec::new(),
        };
        if found.is_empty() {
            // The folder may have been opened through a link, or the id made in another way.
            found = select("directory like '%' || ?1 || '%'", &machine.cwd.name())?;
        }
        found.sort_by_key(|row| std::cmp::Reverse(row.updated));
        Ok(found)
    }

    /// The sessions that a process holds, and whether that is known to run. `None` if this release does not say.
    pub fn open_sessions(&self) -> Result<Option<HashMap<String, bool>>> {
        if !self.0.has("session_runtime_presence", &["session_id", "process_id"])? {
            return Ok(None);
        }
        let mut query = self.0.prepare("select session_id, process_id from session_runtime_presence")?;
        let (mut rows, mut open, mut running) = (query.query([])?, HashMap::new(), HashMap::new());
        while let Some(row) = rows.next()? {
            let process = row.get(1).unwrap_or(0);
            let is_running = *running.entry(process).or_insert_with(|| records::is_running(process));
            if is_running != Some(false) {
                open.insert(row.get(0)?, is_running.is_some());
            }
        }
        Ok(Some(open))
    }

    /// As many of these sessions, from the first, as can be read in a bounded time.
    pub fn within_limits<'r>(
        &self,
        sessions: impl Iterator<Item = &'r SessionRow>,
    ) -> Result<Vec<&'r SessionRow>> {
        let mut count =
            self.0.prepare("select count(*) from (select 1 from message where session_id = ?1 limit ?2)")?;
        let (mut taken, mut left) = (Vec::new(), MOST_MESSAGES);
        for session in sessions.take(records::MOST_SESSIONS) {
            left -= count.query_row(params![session.id, left + 1], |row| row.get::<_, i64>(0))?;
            if left < 0 {
                break;
            }
            taken.push(session);
        }
        Ok(taken)
    }

    /// The time of the oldest row of `tool_usage`. Releases before 3.18 may have deleted earlier ones.
    fn usage_starts(&self) -> Result<Timestamp> {
        if !self.0.is_indexed("tool_usage", "started_at")? {
            return Ok(Timestamp::MIN);
        }
        let sql = "select min(started_at) from tool_usage";
        self.0.query_row(sql, [], |row| Ok(time(row, 0).unwrap_or(Timestamp::MAX)))
    }

    /// A session's calls before `end`, from the conversation itself. `None` if that takes more than `bytes_left`.
    fn search<'s>(
        &self,
        session: &'s str,
        end: Timestamp,
        bytes_left: &mut usize,
    ) -> Result<Option<Vec<Usage<'s>>>> {
        let mut query = self.0.prepare(
            "select p.data, m.time_created from message m cross join part p on p.message_id = m.id
            where m.session_id = ?1 and m.time_created < ?2 and octet_length(p.data) < 4194304",
        )?;
        let call = regex!(bytes, r#""tool": ?"(Skill"|Agent"|Task"|mcp__)"#);
        let (mut rows, mut found) = (query.query(params![session, end.as_millisecond()])?, Vec::new());
        while let Some(row) = rows.next()? {
            let data = row.get_ref(0)?.as_bytes().unwrap_or_default();
            let Some(left) = bytes_left.checked_sub(data.len()) else { return Ok(None) };
            *bytes_left = left;
            if call.is_match(data) {
                let part = json(row, 0)?;
                let [id, tool, status] = [&part["callID"], &part["tool"], &part["state"]["status"]]
                    .map(|value| value.as_str().unwrap_or_default().to_owned());
                found.push(Usage { session, id, tool, status, time: time(row, 1)? });
            }
        }
        Ok(Some(found))
    }

    /// A session that is `held` by a process runs on a release that stores reminders, so there none means none.
    pub fn reminders(&self, session: &str, is_held: bool) -> Result<Reminders> {
        let mut query = self.0.prepare(
            "select id, time_created, data from message
            where session_id = ?1 and octet_length(data) < 4194304
                and (instr(data, 'system_reminder') or instr(data, 'user_prompt'))
            order by time_created",
        )?;
        let mut parts =
            self.0.prepare("select data from part where message_id = ?1 and octet_length(data) < 4194304")?;
        let (mut rows, mut found) = (query.query([session])?, Reminders::default());
        let (mut files, mut skills, mut has_fingerprints) = (Vec::new(), Vec::new(), false);
        let (mut files_time, mut skills_time, mut has_hashes) = (None, None, false);
        while let Some(row) = rows.next()? {
            let (id, created, data): (String, _, _) = (row.get(0)?, time(row, 1)?, json(row, 2)?);
            let facts = &data["metadata"]["runtimeMessage"];
            let mut text = || -> Result<String> {
                let texts =
                    parts.query_map([&id], |part| Ok(json(part, 0)?["text"].as_str().map(String::from)))?;
                texts.filter_map(Result::transpose).collect()
            };
            match facts["source"].as_str().or(data["semantics"]["source"].as_str()) {
                _ if data["semantics"]["kind"] == "user_prompt" => found.last_prompt = Some(created),
                Some("context_prefix") => {
                    (files_time, has_hashes) = (Some(created), facts["instructions"]["files"].is_array());
                    match has_hashes {
                        true => apply(&facts["instructions"], &mut files),
                        false => files = received::instruction_files(&text()?),
                    }
                }
                Some("skills_listing") => {
                    let delta = &facts["skillsListingDelta"];
                    (skills_time, has_fingerprints) = (Some(created), delta["fingerprints"].is_array());
                    // Each compaction lists every skill again.
                    let listed = received::skills(&text()?, delta);
                    let lines: HashSet<_> = listed.iter().map(|item| &item.text).collect();
                    skills.retain(|old: &Item| !lines.contains(&old.text));
                    skills.extend(listed);
                }
                _ => {}
            }
        }
        // A release that stores hashes adds to them at each prompt. An older one rebuilds its text unrecorded.
        let last_prompt = found.last_prompt;
        let stores_reminders = files_time.or(skills_time).is_some() || is_held;
        let received = |items, time: Option<Timestamp>, is_kept_current: bool| {
            let time = if is_kept_current || time.is_none() { time.max(last_prompt) } else { time };
            Some(Received { items, time: time.filter(|_| stores_reminders)? })
        };
        found.instructions = received(files, files_time, has_hashes);
        // A listing of which no line can be read is in a form that zdiag does not know.
        let is_familiar = skills_time.is_none() || !skills.is_empty();
        found.skills = received(skills, skills_time, has_fingerprints).filter(|_| is_familiar);
        Ok(found)
    }

    /// The commands typed in these sessions, whether or not they were found.
    pub fn commands(&self, sessions: &[&SessionRow]) -> Result<Vec<Call>> {
        // `octet_length` leaves a long value unread: a listing, or a pasted image.
        let mut query = self.0.prepare(
            r#"select m.time_created, p.data from message m cross join part p on p.message_id = m.id
            where m.session_id = ?1 and octet_length(m.data) < 32768
                and instr(m.data, '"user"') and not instr(m.data, 'system_reminder')
                and octet_length(p.data) < 65536 and instr(p.data, '"/')"#,
        )?;
        let mut calls = Vec::new();
        for session in sessions {
            let mut rows = query.query([&session.id])?;
            while let Some(row) = rows.next()? {
                let part = json(row, 1)?;
                let typed = part["text"].as_str().filter(|_| part["synthetic"] != true).unwrap_or_default();
                if let Some(name) = typed.split_whitespace().next().and_then(|word| word.strip_prefix('/')) {
                    calls.push(Call {
                        time: time(row, 0)?,
                        kind: Kind::Command,
                        name: name.into(),
                        failed: false,
                    });
                }
            }
        }
        Ok(calls)
    }

    /// The calls of skills, subagents and servers' tools, and the kinds of which none was missed.
    /// `sessions` is cut off at the first whose calls cannot all be read.
    pub fn calls(&self, sessions: &mut Vec<&SessionRow>) -> Result<(Vec<Call>, Vec<Kind>)> {
        let columns = ["session_id", "tool_call_id", "tool_name", "status", "started_at"];
        if !self.0.has("tool_usage", &columns)? || !self.0.is_indexed("tool_usage", "session_id")? {
            return Ok(Default::default());
        }
        let mut query = self.0.prepare(
            "select tool_call_id, tool_name, status, started_at from tool_usage
            where session_id = ?1 and (tool_name in ('Skill', 'Agent', 'Task') or tool_name glob 'mcp__*')",
        )?;
        let (mut usages, mut counted) = (Vec::new(), 0);
        let (usage_starts, mut bytes_left) = (self.usage_starts()?, MOST_SEARCHED_BYTES);
        for &session in sessions.iter() {
            let usage = |row: &Row| {
                let (id, tool, status, time) = (row.get(0)?, row.get(1)?, row.get(2)?, time(row, 3)?);
                Ok(Usage { session: &session.id, id, tool, status, time })
            };
            let kept = query.query_map([&session.id], usage)?.collect::<Result<Vec<_>>>()?;
            if session.created < usage_starts {
                let Some(earlier) = self.search(&session.id, usage_starts, &mut bytes_left)? else { break };
                let ids: HashSet<_> = kept.iter().map(|usage| &usage.id).collect();
                usages.extend(earlier.into_iter().filter(|usage| !ids.contains(&usage.id)));
            }
            usages.extend(kept);
            counted += 1;
        }
        sessions.truncate(counted);
        usages.sort_by_key(|usage| std::cmp::Reverse(usage.time));
        // No index leads from a call to its part, but its message is among the last before it.
        let mut parts = self.0.prepare(
            "select p.data from (select id from message where session_id = ?1 and time_created <= ?2
                order by time_created desc limit 8) m
            cross join part p on p.message_id = m.id where octet_length(p.data) < 4194304 and instr(p.data, ?3)",
        )?;
        let (mut calls, mut kinds) = (Vec::new(), vec![Kind::Skill, Kind::Subagent, Kind::Mcp]);
        let mut failures = HashMap::new();
        for usage in &usages {
            let (kind, key) = match usage.tool.as_str() {
                "Skill" => (Kind::Skill, "skill"),
                "Agent" | "Task" => (Kind::Subagent, "subagent_type"),
                _ => (Kind::Mcp, ""),
            };
            // Once a tool has had a success, its earlier calls are only counted.
            let run = failures.entry(&usage.tool).or_insert(0);
            let state =
                if kind != Kind::Mcp || *run < MOST_FAILURES { usage.state(&mut parts)? } else { None };
            let Some(failed) = usage.has_failed(state.as_ref().unwrap_or_default()) else { continue };
            *run = if failed { *run + 1 } else { MOST_FAILURES };
            let name = match (kind, &state) {
                (Kind::Mcp, _) => Some(usage.tool.as_str()),
                (_, Some(state)) => state["input"][key].as_str(),
                (_, None) => {
                    kinds.retain(|known| *known != kind);
                    None
                }
            };
            calls.extend(name.map(|name| Call { time: usage.time, kind, name: name.into(), failed }));
        }
        Ok((calls, kinds))
    }
}

/// A row of `tool_usage`, which has no input and no output.
struct Usage<'s> {
    session: &'s str,
    id: String,
    tool: String,
    status: String,
    time: Timestamp,
}

impl Usage<'_> {
    fn state(&self, parts: &mut Statement) -> Result<Option<Value>> {
        let mut rows = parts.query(params![self.session, self.time.as_millisecond(), self.id])?;
        while let Some(row) = rows.next()? {
            let mut part = json(row, 0)?;
            if part["callID"] == self.id.as_str() {
                return Ok(Some(part["state"].take()));
            }
        }
        Ok(None)
    }

    /// `None` if it is still running, or the user stopped it.
    fn has_failed(&self, state: &Value) -> Option<bool> {
        let error = state["error"].as_str().unwrap_or_default().to_lowercase();
        let is_answered_with_error = state["metadata"]["providerIsError"] == true
            || state["output"].as_str().is_some_and(|text| text.starts_with("MCP tool returned an error"));
        match self.status.as_str() {
            "completed" => Some(is_answered_with_error),
            "error" if self.tool == "Skill" => {
                (error.contains("skill not found") || error.contains("unknown skill")).then_some(true)
            }
            "error" => {
                (is_answered_with_error || !STOPPED.iter().any(|word| error.contains(word))).then_some(true)
            }
            _ => None,
        }
    }
}

/// A record with a `reason` changes the files before it, and any other replaces them.
fn apply(record: &Value, files: &mut Vec<Item>) {
    let list = |key: &str| record[key].as_array().into_iter().flatten();
    let is_replaced = |old: &Item| {
        let mut paths = list("files").map(|file| &file["path"]).chain(list("removed"));
        record["reason"].is_null() || paths.any(|path| path == old.path.as_str())
    };
    files.retain(|old| !is_replaced(old));
    files.extend(list("files").filter_map(|file| {
        let (path, digest) = (file["path"].as_str()?.into(), file["hash"].as_str().map(String::from));
        Some(Item { path, digest, ..Item::default() })
    }));
}
