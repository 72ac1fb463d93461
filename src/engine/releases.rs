//! Choosing the release whose rules apply, and saying what that choice leaves in doubt.

use std::path::PathBuf;

use super::Request;
use crate::base::Machine;
use crate::hosts;
use crate::model::{Difference, EntryId, Install, Inventory, Kind, Profile, ReleaseSource, Side};
use crate::rules::{Draft, messages, releases as rules};

/// A difference between releases, and the files whose fate it decides, sorted.
pub type Dependency = (&'static Difference, Vec<PathBuf>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Report,
    /// Programs will be started, so a repository has no say: an old release would let it set the user's options.
    Run,
}

/// The command line outranks `zdiag.toml`, and that outranks what is installed.
pub fn profile(
    machine: &Machine,
    request: &Request,
    newest: &'static Profile,
    purpose: Purpose,
) -> &'static Profile {
    let host = hosts::of(newest);
    let named = |release, source, marker| Install { release, source, marker };
    if let Some(release) = request.releases.get(&newest.id).copied() {
        return host.profile(vec![named(release, ReleaseSource::Flag, None)]);
    }
    let settings = || Some(machine.root.join(super::settings::FILE));
    let set = request
        .settings
        .releases
        .get(&newest.id)
        .copied()
        .filter(|_| purpose == Purpose::Report)
        .map(|release| named(release, ReleaseSource::Settings, settings()));
    let installed = machine.reads_user().then(|| (host.installs)(machine)).into_iter().flatten();
    host.profile(set.into_iter().chain(installed).collect())
}

/// Sorts what the loaders have noted by difference, in the profile's order.
pub fn dependencies(host: &Profile, noted: &[(&'static Difference, PathBuf)]) -> Vec<Dependency> {
    let with_files = |difference: &&'static Difference| {
        let own = noted.iter().filter(|(other, _)| std::ptr::eq(*other, *difference));
        let mut files: Vec<_> = own.map(|(_, path)| path.clone()).collect();
        files.sort();
        files.dedup();
        (!files.is_empty()).then_some((*difference, files))
    };
    host.differences.iter().filter_map(with_files).collect()
}

pub fn notices(
    machine: &Machine,
    host: &Profile,
    inventory: &Inventory,
    dependencies: &[Dependency],
) -> Vec<Draft<'static>> {
    let Some(applied) = host.installs.first() else {
        return Vec::from_iter(machine.reads_user().then(|| unknown(machine, host, dependencies)).flatten());
    };
    let place = applied.marker.as_ref().unwrap_or(&machine.root);
    let mut notices = Vec::new();
    if applied.release > host.release {
        notices.push(rules::RELEASE_NEWER.on(place).with("version", applied.release));
    } else if applied.release < host.oldest_read {
        notices.push(rules::RELEASE_NOT_READ.on(place).with("version", host.oldest_read));
    }
    notices.extend(rivals(applied, &host.installs).map(|draft| draft.with("agent", host.id.0)));
    let in_doubt = dependencies.iter().filter(|(difference, _)| host.side(difference) == Side::Unknown);
    notices.extend(in_doubt.map(|dependency| uncertain(inventory, dependency)));
    notices
}

fn unknown(machine: &Machine, host: &Profile, dependencies: &[Dependency]) -> Option<Draft<'static>> {
    // The likeliest to matter come first, since most people are only a little behind.
    let mut known =
        dependencies.iter().rev().filter(|(difference, _)| difference.last_old.is_some()).peekable();
    let draft = rules::RELEASE_UNKNOWN.on(&known.peek()?.1[0]).with("agent", host.id.0);
    let draft = (hosts::of(host).release_signs)(machine).into_iter().fold(draft, Draft::note);
    Some(known.fold(draft, |draft, (difference, files)| {
        with_files(draft.note(messages::up_to(difference.last_old, difference.old)), files)
    }))
}

fn uncertain(inventory: &Inventory, (difference, files): &Dependency) -> Draft<'static> {
    let is_affected = |id: &EntryId| {
        let entry = &inventory[*id];
        let mut paths = entry.path.as_deref().into_iter().chain(entry.origin.listed_in.as_deref());
        [entry.kind, Kind::Config].contains(&difference.kind)
            && paths.any(|path| files.binary_search_by(|file| file.as_path().cmp(path)).is_ok())
    };
    let draft = rules::RELEASE_UNCERTAIN.on(&files[0]).with("version", difference.first_new);
    let draft = draft.kind(difference.kind).about_all(inventory.ids().filter(is_affected));
    let before = difference.last_old.map(|last_old| messages::up_to(last_old, difference.old));
    with_files(draft.note(before).note(messages::from_on(difference.first_new, difference.new)), files)
}

fn with_files(draft: Draft<'static>, files: &[PathBuf]) -> Draft<'static> {
    const MOST_RELATED: usize = 20;
    files.iter().take(MOST_RELATED).fold(draft, |draft, file| {
        if draft.path == *file || draft.related.contains(file) { draft } else { draft.related(file) }
    })
}

fn rivals(applied: &Install, installs: &[Install]) -> Option<Draft<'static>> {
    let others: Vec<_> = installs.iter().filter(|other| other.release != applied.release).collect();
    let draft = rules::RELEASES_DIFFER.on(applied.marker.as_ref()?).with("other", others.first()?.release);
    let draft = draft.with("version", applied.release).with("source", applied.source.noun());
    Some(others.iter().filter_map(|other| Some((other, other.marker.as_ref()?))).fold(
        draft,
        |draft, (other, marker)| {
            let place = crate::rules::Value::Path(marker.clone());
            draft.note(messages::other_install(other.source.noun(), other.release, place)).related(marker)
        },
    ))
}
