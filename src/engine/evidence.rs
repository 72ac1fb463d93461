//! What a host's own log says about the things in a view.
//!
//! Only times, outcomes and key paths are taken from it. Its free text may quote prompts or secrets.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Machine, secrets, shorten};
use crate::engine::View;
use crate::hosts;
use crate::launch::log::{Certainty, Concern, LogFormat, LogRecord, What};
use crate::model::{Entry, EntryId, HostId, Kind, Profile};

/// How much is read in all, from the newest end.
const TAIL_BYTES: u64 = 8 << 20;
const LONGEST_KEY: usize = 120;

/// The newest line of one sort about one thing, written since its file last changed.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Evidence {
    pub host: HostId,
    pub what: What,
    #[serde(serialize_with = "in_iso")]
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub time: Timestamp,
    /// How many such lines the tail holds.
    pub count: usize,
    #[serde(skip)]
    pub id: Option<EntryId>,
    pub entry: Option<String>,
    pub path: String,
    pub key: Option<String>,
    /// False if the line could be about another hook, such as one of another workspace.
    pub certain: bool,
}

fn in_iso<S: serde::Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(time)
}

/// Newest first within each host. A workspace-only run reads no log.
pub fn gather(view: &View) -> Vec<Evidence> {
    let hosts = view.report.hosts.iter().filter(|_| view.machine.reads_user());
    hosts
        .filter_map(|host| Some(of_host(&view.for_host(host), host, hosts::of(host).runtime.log.as_ref()?)))
        .flatten()
        .collect()
}

/// Whether the newest line about some one thing is a failure.
pub fn ends_in_failure(evidence: &[Evidence]) -> bool {
    let mut seen = std::collections::HashSet::new();
    let mut newest = evidence.iter().filter(|line| seen.insert((line.id, &line.path)));
    newest.any(|line| line.what != What::HookRan)
}

fn of_host(view: &View, host: &Profile, format: &LogFormat) -> Vec<Evidence> {
    let of_kind = |kind| view.entries.iter().copied().filter(move |id| view.report[*id].kind == kind);
    let paths = view.listed().filter_map(|entry| entry.path.as_deref());
    let paths: std::collections::HashSet<&Path> =
        paths.chain(view.findings.iter().map(|finding| finding.path.as_path())).collect();
    let mut records = if paths.is_empty() { Vec::new() } else { records(view.machine, format) };
    records.sort_by_key(|record| std::cmp::Reverse(record.time));
    let mut changed = std::collections::HashMap::new();
    let mut found: Vec<Evidence> = Vec::new();
    for LogRecord { time, what, concern } in &records {
        let mut about: Vec<(Option<EntryId>, &Path, bool)> = Vec::new();
        let mut key = None;
        match concern {
            Concern::Hook(name) => about.extend(of_kind(Kind::Hook).filter_map(|id| {
                let entry = &view.report[id];
                let certainty = (format.names_hook)(name, entry)?;
                Some((Some(id), entry.path.as_deref()?, certainty == Certainty::Sure))
            })),
            Concern::Config(path, at) if *what == What::ServerSkipped => {
                let is_named = |entry: &Entry| {
                    entry.path.as_ref() == Some(path)
                        && at.split_once('.').is_some_and(|(_, rest)| {
                            rest == entry.name || rest.strip_prefix("servers.") == Some(&entry.name)
                        })
                };
                about.extend(
                    of_kind(Kind::Mcp)
                        .filter(|id| is_named(&view.report[*id]))
                        .map(|id| (Some(id), path.as_path(), true)),
                );
            }
            Concern::Config(path, at) => {
                key = (!at.is_empty()).then(|| shorten(&secrets::mask(at), LONGEST_KEY).into_owned());
                about.extend(paths.get(path.as_path()).map(|path| (None, *path, true)));
            }
        }
        for (id, path, certain) in about {
            if changed.entry(path).or_insert_with(|| last_change(path)).is_none_or(|changed| changed > *time)
            {
                continue;
            }
            let path = path.to_string_lossy();
            match found.iter_mut().find(|old| (old.what, old.id, old.path.as_str()) == (*what, id, &path)) {
                Some(newer) => newer.count += 1,
                None => found.push(Evidence {
                    host: host.id,
                    what: *what,
                    time: *time,
                    count: 1,
                    id,
                    entry: id.map(|id| view.report.stable_id(id).into()),
                    path: path.into(),
                    key: key.clone(),
                    certain,
                }),
            }
        }
    }
    found
}

fn last_change(path: &Path) -> Option<Timestamp> {
    std::fs::metadata(path).and_then(|metadata| metadata.modified()).ok()?.try_into().ok()
}

fn records(machine: &Machine, format: &LogFormat) -> Vec<LogRecord> {
    let mut left = TAIL_BYTES;
    let mut records = Vec::new();
    for path in (format.files)(machine).iter().filter(|path| machine.is_file(path)) {
        let bytes = tail(path, left).unwrap_or_default();
        left -= bytes.len() as u64;
        // A line that the cut has halved does not parse, and so drops out.
        records.extend(String::from_utf8_lossy(&bytes).lines().filter_map(format.parse));
    }
    records
}

fn tail(path: &Path, most: u64) -> std::io::Result<Vec<u8>> {
    let mut file = std::fs::File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(most)))?;
    let mut bytes = Vec::new();
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
