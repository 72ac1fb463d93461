//! Finding a name in the sessions that could be opened elsewhere in the repository, or in its main checkout.

use std::collections::HashSet;
use std::path::PathBuf;

use super::folders::{Effort, Folders};
use super::replay::Replay;
use super::{Report, Request, occurrences};
use crate::base::machine::AccessLog;
use crate::base::{Machine, PathExt, ScopeFilter};
use crate::hosts;
use crate::model::{Entry, Kind, Profile, Status, agents};

const INSTRUCTIONS: &str = "AGENTS.md";

/// An entry that only a session in another folder has.
pub struct OtherSession {
    pub host: &'static Profile,
    pub folder: PathBuf,
    pub kind: Kind,
    pub label: String,
    pub path: PathBuf,
    pub place: OtherPlace,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OtherPlace {
    Folder,
    /// The source of a plugin, which opening its folder does not load.
    Plugin,
    MainCheckout,
    /// A folder whose own session does not load it either.
    Faulty,
}

pub fn having(machine: &Machine, request: &Request, report: &Report, name: &str) -> Vec<OtherSession> {
    if !machine.reads_user() || !machine.reads_workspace() {
        return Vec::new();
    }
    let mut here = machine.clone();
    here.access_log = AccessLog::default();
    let found = in_checkout(&here, request, report, name, OtherPlace::Folder);
    match machine.main_checkout(&machine.root).filter(|_| found.is_empty()) {
        Some(main) => {
            (here.cwd, here.root) = (main.clone(), main);
            in_checkout(&here, request, report, name, OtherPlace::MainCheckout)
        }
        None => found,
    }
}

fn in_checkout(
    machine: &Machine,
    request: &Request,
    report: &Report,
    name: &str,
    place: OtherPlace,
) -> Vec<OtherSession> {
    let mut folders = Folders::below(machine, &machine.root, Effort::Search).found;
    folders.retain(|folder| name == INSTRUCTIONS || folder.markers != [INSTRUCTIONS]);
    // The user's own files are the same in every session, so they are not read again.
    let mut machine = machine.clone();
    machine.scope = ScopeFilter::Workspace;
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for asked in request.asked_hosts() {
        let host = report.hosts.iter().copied().find(|host| *host == asked).unwrap_or(asked);
        let is_in_use = report.hosts.contains(&host);
        let own = folders.iter().filter(|folder| match is_in_use {
            true => {
                folder.is_for(host)
                    || folder.markers.iter().any(|marker| marker == agents::CLAUDE_FOLDER)
                    || (hosts::of(host).is_plugin)(&machine, &folder.path)
            }
            false => folder.markers.iter().any(|marker| host.markers.contains(&marker.as_str())),
        });
        let root = Some(&machine.root).filter(|root| {
            (is_in_use || host.markers.iter().any(|marker| machine.is_taken(&root.join(marker))))
                && place == OtherPlace::MainCheckout
        });
        for folder in root.into_iter().chain(own.map(|folder| &folder.path)) {
            let session = Replay::run(&machine.opened_in(folder.clone()), host, request, None);
            let is_it = |entry: &&Entry| entry.goes_by(name) || entry.answers_to_command(name);
            let entries = session.inventory.iter().filter(is_it).filter_map(|entry| {
                let place = match (place, entry.status) {
                    (OtherPlace::Folder, _) if entry.origin.is_plugin_source => OtherPlace::Plugin,
                    (OtherPlace::Folder, Status::Dropped | Status::Ignored) => OtherPlace::Faulty,
                    _ => place,
                };
                Some((entry.path.as_ref()?, entry.kind, entry.label(), place))
            });
            let files = session.consulted.iter().filter(|file| occurrences::is_called(file, name));
            for (path, kind, label, place) in
                entries.chain(files.map(|file| (file, Kind::Config, file.name().into(), place)))
            {
                if path.starts_with(folder) && seen.insert((host.id, path.clone())) {
                    let (folder, path) = (folder.clone(), path.clone());
                    found.push(OtherSession { host, folder, kind, label, path, place });
                }
            }
        }
    }
    found
}
