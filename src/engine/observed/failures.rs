//! Failures that the records show, and that nothing later has cleared.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use super::loaded::Seen;
use super::uses::Calls;
use super::{Evidence, Scene};
use crate::base::{Program, Text, lang, suggest};
use crate::model::{Entry, EntryId, Kind, Transport};
use crate::records::{Call, Failure, LoggedConnection, Occurrence, Owner, START_UP, State, What};
use crate::rules::guidance::Step;
use crate::rules::{Draft, Fact, messages, observed as rules};

/// An older failed call is forgotten, as the log's lines are.
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);
const LONGEST_NAME: usize = 64;
const MOST_MISSES: usize = 10;

pub fn findings<'s>(
    scene: &Scene<'s>,
    calls: &Calls,
    log: &[Evidence],
    seen: &HashMap<EntryId, Seen>,
) -> Vec<Draft<'s>> {
    // What the files already explain is told once, and an open session that predates an edit has its own finding.
    let is_open = scene.records.session.as_ref().is_some_and(|session| session.state != State::Closed);
    let is_unexplained = |(id, entry): &(EntryId, &Entry)| {
        entry.is_active()
            && !scene.report.cannot_work(*id)
            && !seen.get(id).is_some_and(|seen| seen.predates_edit() && (is_open || entry.kind == Kind::Hook))
    };
    let servers = scene.of_kind(Kind::Mcp).filter(is_unexplained);
    let servers =
        servers.filter_map(|(id, _)| connection(scene, calls, id).or_else(|| failed_calls(scene, calls, id)));
    let hooks = scene.of_kind(Kind::Hook).filter(is_unexplained).filter_map(|(id, _)| hook(scene, log, id));
    let rejections = log.iter().filter_map(|line| rejection(scene, line));
    servers.chain(hooks).chain(rejections).chain(missed_skills(scene)).collect()
}

/// How each of a server's connections went, oldest first. That of the Settings page proves nothing about a session.
pub fn connections<'s>(
    scene: &Scene<'s>,
    entry: &'s Entry,
) -> impl DoubleEndedIterator<Item = (Timestamp, LoggedConnection)> {
    let is_shared =
        entry.declaration().is_some_and(|declared| declared.node.text("isolation") == Some("workspace"));
    let name = entry.full_name();
    scene.records.events.iter().filter_map(move |event| match &event.fact {
        Occurrence::Server(server, connection)
            if *server == name && (event.owner != Owner::Folder || is_shared) =>
        {
            Some((event.time, *connection))
        }
        _ => None,
    })
}

/// Whether the newest session started after `time`, and has had a prompt.
fn is_before_newest_session(scene: &Scene, time: Timestamp) -> bool {
    let session = scene.records.session.as_ref();
    session.is_some_and(|it| it.started.duration_since(time) > START_UP && it.has_prompt_since(it.started))
}

fn connection<'s>(scene: &Scene<'s>, calls: &Calls, id: EntryId) -> Option<Draft<'s>> {
    let entry = &scene.report[id];
    let (time, connection) = connections(scene, entry).next_back()?;
    // The time of a file does not tell whether this server was edited, so a later save only casts doubt.
    let is_saved_since = !scene.still_holds(entry, time);
    let is_stale = is_saved_since && (scene.saved(entry).is_none() || is_before_newest_session(scene, time));
    if is_stale || calls.last_success(id) > Some(time) {
        return None;
    }
    let draft = |rule| {
        let draft = scene.draft(rule, id).with("time", lang::clock(time));
        draft.note_if(is_saved_since, messages::SAVED_SINCE).info_if(is_saved_since)
    };
    let failed = || draft(&rules::MCP_CONNECTION_FAILED);
    Some(match (connection, &entry.server()?.transport) {
        (LoggedConnection::Made, _) => return None,
        (LoggedConnection::Late, _) => draft(&rules::MCP_CONNECTED_LATE),
        (LoggedConnection::Failed(Failure::ProgramNotFound), Some(Transport::Stdio(stdio))) => {
            match scene.machine.program(&stdio.command, &stdio.cwd, stdio.search_path()) {
                Program::Found(path) if !scene.machine.names_a_path(&stdio.command) => {
                    failed().note(messages::LOGGED_NOT_FOUND).with("program", &*path.to_string_lossy())
                }
                _ => failed(),
            }
        }
        (LoggedConnection::Failed(Failure::TimedOut), _) => {
            failed().note(messages::LOGGED_TIMEOUT).fact_if(true, Fact::TimedOut)
        }
        (LoggedConnection::Failed(Failure::Unauthorized), Some(Transport::Http(_) | Transport::Sse(_))) => {
            failed().note(messages::LOGGED_UNAUTHORIZED).fact_if(true, Fact::Unauthorized)
        }
        (LoggedConnection::Failed(_), _) => failed(),
    })
}

fn is_recent(time: Timestamp) -> bool {
    Timestamp::now().duration_since(time) < REMEMBERED_FOR
}

fn failed_calls<'s>(scene: &Scene<'s>, calls: &Calls, id: EntryId) -> Option<Draft<'s>> {
    let (entry, records) = (&scene.report[id], scene.records);
    let mut failures: Vec<Timestamp> = match &records.history {
        Some(history) if history.kinds.contains(&Kind::Mcp) => {
            calls.to(id).iter().rev().take_while(|call| call.failed).map(|call| call.time).collect()
        }
        // The log has no line for a call that works, so only a new connection clears these.
        _ => {
            let connected = connections(scene, entry).next_back().map(|(time, _)| time);
            let since = records.events.iter().rev().take_while(|event| Some(event.time) >= connected);
            let own = since.filter(
                |event| matches!(&event.fact, Occurrence::CallFailed(name) if *name == entry.full_name()),
            );
            own.filter(|event| event.owner != Owner::Folder).map(|event| event.time).collect()
        }
    };
    let saved = scene.saved(entry)?;
    failures.retain(|time| *time >= saved && is_recent(*time));
    let (time, count) = (lang::clock(*failures.first()?), failures.len());
    let problem =
        if count == 1 { messages::last_call_failed(time) } else { messages::last_calls_failed(count, time) };
    // One error from a server that works is more often the model's mistake.
    let is_a_slip = count == 1 && calls.last_success(id).is_some();
    Some(scene.draft(&rules::MCP_CALLS_FAIL, id).problem(problem).info_if(is_a_slip))
}

fn hook<'s>(scene: &Scene<'s>, log: &[Evidence], id: EntryId) -> Option<Draft<'s>> {
    let (last, hook) = (log.iter().find(|line| line.id == Some(id))?, scene.report[id].hook()?);
    if hook.script.as_deref().and_then(|script| scene.modified(script)) > Some(last.time) {
        return None;
    }
    let (draft, time) = (scene.draft(&rules::HOOK_FAILED_IN_SESSION, id), lang::clock(last.time));
    let draft = match last.what {
        What::HookFailed => draft.problem(messages::hook_failed_at(time)),
        What::HookTimedOut => {
            draft.problem(messages::hook_timed_out_at(time)).with("limit", lang::duration(hook.timeout_ms))
        }
        _ => return None,
    };
    // Most events log no success, so a later session without a failure is the best sign of one.
    let is_past = is_before_newest_session(scene, last.time);
    let draft = draft.note_if(!last.certain, messages::MAY_BE_ANOTHER_HOOK);
    Some(draft.note_if(is_past, messages::NOT_IN_LATER_SESSION).info_if(is_past))
}

/// The host rejected a file or a server that zdiag takes to be valid. It logs that at every start.
fn rejection<'s>(scene: &Scene<'s>, line: &Evidence) -> Option<Draft<'s>> {
    let is_its_file = |entry: &Entry| entry.path.as_deref() == Some(Path::new(&line.path));
    let id = match line.what {
        What::FileInvalid => scene.of_kind(Kind::Config).find(|(_, entry)| is_its_file(entry))?.0,
        What::ServerSkipped => line.id?,
        _ => return None,
    };
    if !scene.report[id].is_active() || is_before_newest_session(scene, line.time) {
        return None;
    }
    let held = scene
        .ids
        .iter()
        .filter(|other| line.id.is_none() && **other != id && is_its_file(&scene.report[**other]));
    let step = Step::Reload.instruction(scene.running).unwrap_or(Text("", ""));
    let draft = scene.draft(&rules::RECORD_DISAGREES, id).about_all(held.copied());
    Some(draft.problem(messages::log_rejects(lang::clock(line.time))).with("step", step))
}

fn missed_skills<'s>(scene: &Scene<'s>) -> Vec<Draft<'s>> {
    let Some(history) = &scene.records.history else { return Vec::new() };
    let mut last_calls = BTreeMap::new();
    for call in history.calls.iter().filter(|call| call.kind == Kind::Skill) {
        last_calls.insert(call.name.trim_start_matches('/'), call);
    }
    let loaded: Vec<_> =
        last_calls.iter().filter(|(_, call)| !call.failed).map(|(name, call)| (*name, call.time)).collect();
    // The model may have put anything in place of a name.
    let is_a_name = |name: &str| {
        (1..=LONGEST_NAME).contains(&name.chars().count())
            && name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c))
    };
    let draft = |(name, call): (&str, &Call)| {
        let namesakes = || scene.of_kind(Kind::Skill).filter(|(_, entry)| entry.goes_by(name));
        let draft = match namesakes().find(|(_, entry)| entry.is_active()).or(namesakes().next()) {
            Some((id, entry)) if entry.is_active() => {
                let was_loaded = loaded.iter().any(|(other, time)| entry.goes_by(other) && *time > call.time);
                if was_loaded || scene.saved(entry)? > call.time {
                    return None;
                }
                scene.draft(&rules::SKILL_CALL_MISSED, id).path("winner", entry.path.as_deref()?)
            }
            Some((id, entry)) => {
                scene.draft(&rules::SKILL_CALL_MISSED, id).with("status", entry.status.word())
            }
            None => {
                let active = scene.of_kind(Kind::Skill).filter(|(_, entry)| entry.is_active());
                let names: Vec<_> = active.map(|(_, entry)| entry.name.as_str()).collect();
                let meant = suggest::closest(name, names).map(String::from);
                rules::SKILL_CALL_MISSED.on(&history.path).kind(Kind::Skill).meaning(meant)
            }
        };
        let is_past = is_before_newest_session(scene, call.time);
        let draft = draft.quoting("skill", name).with("time", lang::clock(call.time));
        Some(draft.note_if(is_past, messages::NOT_IN_LATER_SESSION).info_if(is_past))
    };
    let misses = last_calls.iter().map(|(name, call)| (*name, *call));
    let misses = misses.filter(|(name, call)| call.failed && is_recent(call.time) && is_a_name(name));
    misses.filter_map(draft).take(MOST_MISSES).collect()
}
