//! The log's lines about each hook and config file, as `log` in the JSON gives them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::Scene;
use crate::base::{secrets, shorten};
use crate::engine::View;
use crate::hosts;
use crate::model::{Entry, EntryId, HostId, Kind};
use crate::records::{Certainty, LogEvent, Occurrence, Owner, What};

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

impl<'r> View<'r> {
    /// What the log says of its entries and files. Newest first within each host.
    pub fn log(&self) -> Vec<&'r Evidence> {
        let paths = self.listed().filter_map(|entry| entry.path.as_deref());
        let paths: HashSet<_> =
            paths.chain(self.findings.iter().map(|finding| finding.path.as_path())).collect();
        let is_shown = |line: &&Evidence| match line.id {
            Some(id) => self.entries.contains(&id),
            None => paths.contains(Path::new(&line.path)),
        };
        self.report.log.iter().filter(is_shown).collect()
    }
}

/// What a line may be about, and whether that is certain.
type LogSubject<'s> = (Option<EntryId>, &'s Path, bool);

pub fn summarise<'s>(scene: &Scene<'s>) -> Vec<Evidence> {
    let (mut found, mut places, mut known) = (Vec::<Evidence>::new(), HashMap::new(), HashMap::new());
    for event in scene.records.events.iter().rev() {
        let (what, name, key) = match &event.fact {
            Occurrence::Hook(name, what) => (*what, (Path::new(&name.source), name.matcher.as_str()), None),
            Occurrence::Config(path, key, what) => (*what, (path.as_path(), key.as_str()), Some(key)),
            Occurrence::Server(..) | Occurrence::CallFailed(_) => continue,
        };
        let subjects = known
            .entry((what, name, event.owner == Owner::Session))
            .or_insert_with(|| subjects(scene, event));
        for &(id, path, certain) in subjects.iter() {
            if scene.modified(path).is_none_or(|saved| saved > event.time) {
                continue;
            }
            let place = *places.entry((what, id, path)).or_insert(found.len());
            if let Some(newer) = found.get_mut(place) {
                newer.count += 1;
                continue;
            }
            let key = key.filter(|key| id.is_none() && !key.is_empty());
            found.push(Evidence {
                host: scene.running.id,
                what,
                time: event.time,
                count: 1,
                id,
                entry: id.map(|id| scene.report.stable_id(id).into()),
                path: path.to_string_lossy().into(),
                key: key.map(|key| shorten(&secrets::mask(key), LONGEST_KEY).into()),
                certain,
            });
        }
    }
    found
}

fn subjects<'s>(scene: &Scene<'s>, event: &'s LogEvent) -> Vec<LogSubject<'s>> {
    match &event.fact {
        Occurrence::Hook(name, _) => {
            let names_hook = hosts::of(scene.running).recorder.names_hook;
            let named =
                |(id, entry): (_, &'s Entry)| Some((id, entry.path.as_deref()?, names_hook(name, entry)?));
            let named: Vec<_> = scene.of_kind(Kind::Hook).filter_map(named).collect();
            let is_alone_here = event.owner == Owner::Session && named.len() == 1;
            let is_sure = |it| it == Certainty::Sure || (it == Certainty::WithinFolder && is_alone_here);
            named.iter().map(|(id, path, certainty)| (Some(*id), *path, is_sure(*certainty))).collect()
        }
        Occurrence::Config(path, key, What::ServerSkipped) => {
            let name = key.split_once('.').map(|(_, rest)| rest).unwrap_or_default();
            let is_named =
                |entry: &Entry| name == entry.name || name.strip_prefix("servers.") == Some(&entry.name);
            let servers = scene.of_kind(Kind::Mcp).filter(|(_, entry)| is_in(entry, path) && is_named(entry));
            servers.map(|(id, _)| (Some(id), path.as_path(), true)).collect()
        }
        Occurrence::Config(path, ..) if scene.ids.iter().any(|id| is_in(&scene.report[*id], path)) => {
            vec![(None, path, true)]
        }
        _ => Vec::new(),
    }
}

fn is_in(entry: &Entry, file: &PathBuf) -> bool {
    entry.path.as_ref() == Some(file)
}
