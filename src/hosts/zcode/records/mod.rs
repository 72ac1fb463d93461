//! What ZCode recorded of the working folder, as `docs/hosts/zcode-records.md` describes it.

mod log;
mod received;
mod store;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::config;
use crate::base::{Machine, PathExt};
use crate::load::{Journal, Reader};
use crate::model::{Inventory, Kind, Release};
use crate::records::{self, Database, History, Recorder, Records, Session, State, Unreadable};
use log::Log;
use store::{Reminders, SessionRow, SessionStore};

pub static RECORDER: Recorder = Recorder { read, is_same: received::is_same, names_hook: log::names_hook };

/// All that is wanted of the store, which is closed again before any long read of the log.
#[derive(Default)]
struct Stored {
    rows: Vec<SessionRow>,
    /// The place in `rows` of the newest session of the user's.
    newest: Option<usize>,
    /// The sessions that a process holds, and whether that is known to run. `None` if this release does not say.
    open: Option<HashMap<String, bool>>,
    reminders: Reminders,
    history: Option<History>,
    release: Option<Release>,
}

fn read(machine: &Machine) -> Records {
    let (mut log, path) = (Log::tail(machine), store_path(machine));
    let (stored, unreadable) = match read_store(machine, &path, &log) {
        Ok(stored) => (stored, None),
        Err(problem) => (None, Some((path, problem))),
    };
    let has_store = stored.is_some();
    let mut stored = stored.unwrap_or_default();
    let mut folders = HashMap::new();
    let mut is_here: HashMap<String, bool> = HashMap::new();
    for (id, runtime) in log.runtimes() {
        let here =
            folders.entry(runtime.folder).or_insert_with_key(|it| records::is_working_folder(machine, it));
        is_here.insert(id.into(), *here);
    }
    // Without the store, the log cannot tell a draft or a closed session from the one in use.
    let draft = newest_draft(&log, &stored, &is_here).filter(|_| unreadable.is_none());
    let session = match (newest_session(machine, &mut log, &mut stored), draft) {
        (Some(session), Some(draft)) if session.state == State::Closed && draft.started > session.started => {
            Some(if draft.state == State::Closed { session } else { draft })
        }
        (session, draft) => session.or(draft),
    };
    is_here.extend(stored.rows.into_iter().map(|row| (row.id, true)));
    let events = log.events(|id| is_here.get(id).copied().or(has_store.then_some(false)));
    Records { session, events, history: stored.history, release: stored.release, unreadable }
}

fn store_path(machine: &Machine) -> PathBuf {
    const KEY: &str = "sessionDbPath";
    let set = |name| machine.variable(name).map(str::trim).filter(|value| !value.is_empty());
    // Few set it, and whether a file is valid takes long to tell.
    let is_named =
        machine.read_text(&machine.home.under(config::USER_FILE)).is_some_and(|text| text.contains(KEY));
    let configs = is_named.then(|| {
        config::load(Reader::new(machine, &super::NEWEST, &Journal::default()), &mut Inventory::default())
    });
    let written =
        configs.as_ref().and_then(|configs| configs.valid_user()?.json.root.at(&["storage", KEY])?.str());
    let written = written.filter(|_| set("ZCODE_STORAGE_DIR").is_none());
    let chosen = set("ZCODE_SESSION_DB_PATH").or(set("ZCODE_SESSION_DB")).or(written);
    machine.expand_home(&machine.cwd, chosen.unwrap_or("~/.zcode/cli/db/db.sqlite"))
}

fn read_store(machine: &Machine, path: &Path, log: &Log) -> Result<Option<Stored>, Unreadable> {
    let Some(database) = Database::open(machine, path)? else { return Ok(None) };
    let store = SessionStore::new(database)?;
    let (rows, open, runtimes) = (store.sessions(machine)?, store.open_sessions()?, log.runtimes());
    let last_active =
        |row: &SessionRow| runtimes.get(&*row.id).map_or(row.updated, |it| it.started.max(row.updated));
    let is_the_users = |row: &SessionRow| !row.is_child && !row.is_deleted;
    let newest = (0..rows.len()).filter(|index| is_the_users(&rows[*index]));
    let newest = newest.rev().max_by_key(|index| last_active(&rows[*index]));
    let mut stored = Stored { newest, release: store.release()?, ..Stored::default() };
    if let Some(row) = newest.map(|index| &rows[index]) {
        if !store.within_limits([row].into_iter())?.is_empty() {
            let is_held = open.as_ref().is_some_and(|open| open.contains_key(&row.id));
            stored.reminders = store.reminders(&row.id, is_held)?;
        }
        stored.history = history(&store, path, &rows)?;
    }
    Ok(Some(Stored { rows, open, ..stored }))
}

/// The calls in the newest sessions, as far back as all of them can be read.
fn history(store: &SessionStore, path: &Path, rows: &[SessionRow]) -> rusqlite::Result<Option<History>> {
    let present = rows.iter().filter(|row| !row.is_deleted);
    let mut counted = store.within_limits(present.clone())?;
    let (mut calls, mut kinds) = store.calls(&mut counted)?;
    let own: Vec<_> = counted.iter().copied().filter(|row| !row.is_child).collect();
    calls.reverse();
    calls.extend(store.commands(&own)?);
    calls.sort_by_key(|call| call.time);
    kinds.push(Kind::Command);
    let is_partial = present.count() > counted.len();
    Ok((!own.is_empty()).then(|| History {
        path: path.into(),
        sessions: own.len(),
        is_partial,
        kinds,
        calls,
    }))
}

fn state(log: &Log, stored: &Stored, id: &str, last_active: Timestamp) -> State {
    match stored.open.as_ref().map(|open| open.get(id)) {
        Some(Some(true)) => State::Open,
        Some(Some(false)) | None if !log.has_closed(id) => State::guess(last_active),
        _ => State::Closed,
    }
}

fn newest_session(machine: &Machine, log: &mut Log, stored: &mut Stored) -> Option<Session> {
    let Reminders { last_prompt, mut instructions, mut skills } = std::mem::take(&mut stored.reminders);
    let row = &stored.rows[stored.newest?];
    if state(log, stored, &row.id, row.updated) != State::Closed {
        log.follow(&row.id);
    }
    let logged = log.runtimes().get(&*row.id).map(|runtime| runtime.started);
    // A log that reaches back to the session's first prompt, and lacks its start, is not its log.
    let started_by =
        logged.or(log.reaches_back_to.filter(|oldest| *oldest > row.created)).unwrap_or(Timestamp::MAX);
    let started = logged.unwrap_or(row.created);
    let name = format!("model-io-{}.jsonl", row.id.replace(['/', '\\'], "_"));
    let requests = machine.home.under(".zcode/cli/rollout").join(name);
    if instructions.is_none()
        && let Some((files, listing)) = received::in_requests(machine, &requests)
    {
        (instructions, skills) = (Some(files), listing);
    }
    Some(Session {
        folder: row.folder.clone().into(),
        state: state(log, stored, &row.id, row.updated.max(started)),
        started,
        started_by,
        first_prompt: Some(row.created),
        last_prompt: last_prompt.or(Some(row.updated)),
        instructions,
        skills,
        tools: received::tools_since(machine, &requests, started),
    })
}

/// The desktop app starts a runtime before the first prompt, and such a draft has no row in the store.
fn newest_draft(log: &Log, stored: &Stored, is_here: &HashMap<String, bool>) -> Option<Session> {
    let rows: HashSet<_> = stored.rows.iter().map(|row| row.id.as_str()).collect();
    let is_draft = |id: &str| is_here[id] && !rows.contains(id) && !id.starts_with("sess_subagent");
    let drafts = log.runtimes().into_iter().filter(|(id, _)| is_draft(id));
    let (id, runtime) = drafts.max_by_key(|(id, runtime)| (runtime.started, *id))?;
    Some(Session {
        folder: runtime.folder.into(),
        state: state(log, stored, id, runtime.started),
        started: runtime.started,
        started_by: runtime.started,
        first_prompt: None,
        last_prompt: None,
        instructions: None,
        skills: None,
        tools: None,
    })
}
