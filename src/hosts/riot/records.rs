//! What Riot writes for itself: its session files, with their instructions and calls, and its memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::frontmatter::LONGEST_TEXT;
use crate::base::{Machine, PathExt};
use crate::model::{Entry, Kind, Load, Size};
use crate::records::{
    self, Backwards, Call, History, Item, Received, Recorder, Records, Session, State, Unreadable,
};

/// How much of the folder's sessions is read, from the newest end.
const MOST_BYTES: u64 = 32 << 20;
const MOST_MEMORY_LINES: usize = 200;

pub static RECORDER: Recorder = Recorder { read, is_same, names_hook: |_, _| None };

#[derive(Deserialize)]
struct Index {
    sessions: Vec<Listed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    id: String,
    root: String,
    created_at_ms: i64,
}

/// What one session's file holds.
#[derive(Default)]
struct Transcript {
    calls: Vec<Call>,
    /// The instruction files of the first message, or of the last compaction, and that message's time.
    instructions: Option<(Vec<Item>, Option<Timestamp>)>,
    has_messages: bool,
    is_whole: bool,
}

fn read(machine: &Machine) -> Records {
    let folder = super::config_folder(machine).join("sessions");
    let path = folder.join("index.json");
    if !machine.is_file(&path) {
        return Records::default();
    }
    let Some(index) = machine.read(&path).ok().and_then(|bytes| records::parse::<Index>(&bytes)) else {
        return Records { unreadable: Some((path, Unreadable::Unfamiliar)), ..Records::default() };
    };
    let is_here = |it: &Listed| !it.id.contains(['/', '\\']) && records::is_working_folder(machine, &it.root);
    let with_file = |listed: Listed| {
        let file = folder.join(format!("{}.jsonl", listed.id));
        Some((machine.modified(&file)?, file, listed))
    };
    let mut sessions: Vec<(Timestamp, PathBuf, Listed)> =
        index.sessions.into_iter().filter(is_here).filter_map(with_file).collect();
    sessions.sort_by_key(|(written, _, listed)| std::cmp::Reverse((*written, listed.created_at_ms)));

    let kinds = vec![Kind::Skill, Kind::Mcp];
    let mut history =
        History { path: folder.clone(), sessions: 0, is_partial: false, kinds, calls: Vec::new() };
    let (mut left, mut newest) = (MOST_BYTES, None);
    for (written, file, listed) in sessions {
        if left == 0 || history.sessions == records::MOST_SESSIONS {
            history.is_partial = true;
            break;
        }
        let mut own = transcript(machine, &file, written, &mut left);
        history.is_partial |= !own.is_whole;
        if !own.has_messages {
            continue;
        }
        history.sessions += 1;
        history.calls.append(&mut own.calls);
        for child in machine.children(&folder.join("subagents").under(&listed.id)) {
            history.calls.extend(transcript(machine, &child.path, written, &mut left).calls);
        }
        newest = newest.or_else(|| session(listed, written, own));
    }
    history.calls.reverse();
    history.calls.sort_by_key(|call| call.time);
    Records { history: newest.is_some().then_some(history), session: newest, ..Records::default() }
}

fn session(listed: Listed, written: Timestamp, transcript: Transcript) -> Option<Session> {
    let created = Timestamp::from_millisecond(listed.created_at_ms).ok()?;
    // Riot reads the files for the first message and after a compaction, and never on opening a session.
    let instructions = transcript.instructions.or(transcript.is_whole.then(Default::default));
    let read_at = instructions.as_ref().and_then(|(_, time)| *time);
    let started = read_at.unwrap_or(created);
    Some(Session {
        folder: listed.root.into(),
        state: State::guess(written),
        started,
        started_by: read_at.unwrap_or(written),
        first_prompt: Some(created),
        last_prompt: Some(written),
        instructions: instructions.map(|(items, _)| Received { items, time: started }),
        skills: None,
        tools: None,
    })
}

/// Its calls come newest first. A message of an older release has no time, and gets `written`.
fn transcript(machine: &Machine, path: &Path, written: Timestamp, left: &mut u64) -> Transcript {
    let wanted = regex!(bytes, r#""Skill"|"mcp__|"is_error": ?true|"kind": ?"memory""#);
    let (mut found, mut errors) = (Transcript::default(), HashMap::new());
    let Some(mut file) = Backwards::open(machine, path) else { return found };
    while *left > 0
        && let Some(block) = file.block()
    {
        *left = left.saturating_sub(block.len() as u64);
        found.has_messages |= memchr::memmem::find(block, br#""message""#).is_some();
        for line in records::lines_with(block, wanted).into_iter().filter_map(records::parse::<Value>) {
            let message = &line["message"];
            let time =
                message["meta"]["created_at_ms"].as_i64().and_then(|ms| Timestamp::from_millisecond(ms).ok());
            let mut files = Vec::new();
            for part in message["content"].as_array().into_iter().flatten().rev() {
                let text = |key: &str| part[key].as_str().map(String::from);
                match part["type"].as_str() {
                    Some("tool_result") => _ = errors.insert(text("tool_use_id"), part["is_error"] == true),
                    Some("tool_use") => {
                        let failed = errors.remove(&text("id")).unwrap_or(false);
                        found.calls.extend(called(part).map(|(kind, name)| Call {
                            time: time.unwrap_or(written),
                            kind,
                            name: name.into(),
                            failed,
                        }));
                    }
                    Some("attachment") if part["kind"] == "memory" => {
                        files.extend(text("path").map(|path| Item {
                            path,
                            text: text("content"),
                            ..Item::default()
                        }))
                    }
                    _ => {}
                }
            }
            if !files.is_empty() {
                found.instructions.get_or_insert((files, time));
            }
        }
    }
    Transcript { is_whole: file.is_finished(), ..found }
}

fn called(call: &Value) -> Option<(Kind, &str)> {
    match call["name"].as_str()? {
        "Skill" => Some((Kind::Skill, call["input"]["name"].as_str()?)),
        tool => tool.starts_with("mcp__").then_some((Kind::Mcp, tool)),
    }
}

/// The record has the text with its imports expanded and cut, so only a plain file can be compared.
fn is_same(machine: &Machine, entry: &Entry, item: &Item) -> Option<bool> {
    let text = String::from_utf8(machine.read(entry.path.as_deref()?).ok()?).ok()?;
    let recorded = item.text.as_deref()?;
    let is_plain = entry.imports().is_empty() && text.chars().count() < LONGEST_TEXT;
    is_plain.then(|| text.trim().lines().eq(recorded.trim().lines()))
}

/// The project's `MEMORY.md`, which the model gets after AGENTS.md.
pub fn memory(machine: &Machine) -> Option<Load> {
    let is_here = |folder: &PathBuf| {
        let project =
            machine.read(&folder.join("project.json")).ok().and_then(|it| records::parse::<Value>(&it));
        project.is_some_and(|it| {
            it["root"].as_str().is_some_and(|root| records::is_working_folder(machine, root))
        })
    };
    let mut projects =
        machine.children(&super::config_folder(machine).join("projects")).into_iter().map(|it| it.path);
    let path = projects.find(is_here)?.under("memory/MEMORY.md");
    let text = String::from_utf8(machine.read(&path).ok()?).ok()?;
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).take(MOST_MEMORY_LINES).collect();
    Load::of_memory(path, Size::of(&lines.join("\n")))
}
