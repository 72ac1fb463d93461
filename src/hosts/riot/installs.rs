//! Telling Riot's release from files. It writes its version to no settings file.

use crate::base::{Machine, PathExt};
use crate::hosts::common::bundle_release;
use crate::model::{Install, Release, ReleaseSource};
use crate::rules::differences::riot::{PLUGINS, PROJECT_TRUST};
use crate::rules::{Phrase, messages};

/// The most reliable first.
pub fn find(machine: &Machine) -> Vec<Install> {
    let folder = super::config_folder(machine);
    let install = |release, source, marker| vec![Install { release, source, marker: Some(marker) }];
    let bundles = machine.system_root.iter().chain([&machine.home]);
    let mut bundles = bundles.map(|root| root.under("Applications/Riot.app/Contents/Info.plist"));
    if let Some((release, plist)) = bundles.find_map(|plist| Some((bundle_release(machine, &plist)?, plist)))
    {
        return install(release, ReleaseSource::Desktop, plist);
    }
    // A crash shows only what ran then, so it gives way to what a later release has written.
    let (log, store) = (folder.join("crash.log"), folder.join(super::trust::FILE));
    let least = if has_marketplaces(machine) { PLUGINS.first_new } else { Release(0, 0, 0) };
    match last_crash(&machine.read(&log).unwrap_or_default()) {
        crashed if machine.is_file(&store) && crashed <= Some(PROJECT_TRUST.first_new) => {
            install(PROJECT_TRUST.first_new, ReleaseSource::TrustStore, store)
        }
        Some(release) if release >= least => install(release, ReleaseSource::CrashLog, log),
        _ => Vec::new(),
    }
}

/// Each record starts `=== TIME SOURCE vX.Y.Z`.
fn last_crash(log: &[u8]) -> Option<Release> {
    let log = String::from_utf8_lossy(log);
    let headings = log.lines().rev().filter_map(|line| line.strip_prefix("=== "));
    headings.flat_map(str::split_whitespace).find_map(|word| word.strip_prefix('v')?.parse().ok())
}

fn has_marketplaces(machine: &Machine) -> bool {
    let config = machine.read(&super::config_folder(machine).join(super::config::FILE)).unwrap_or_default();
    memchr::memmem::find(&config, b"\"pluginMarketplaces\"").is_some()
}

/// What suggests an older release, but could as well be a file written by hand.
pub fn signs(machine: &Machine) -> Vec<Phrase> {
    let folder = super::config_folder(machine);
    let has_packs = machine.children(&folder.join("packs")).iter().any(|pack| !pack.name.starts_with('.'));
    if has_packs && !has_marketplaces(machine) {
        vec![messages::packs_suggest(PLUGINS.last_old)]
    } else if machine.is_file(&folder.join(super::config::FILE)) {
        vec![messages::no_trust_store_suggests(PROJECT_TRUST.last_old)]
    } else {
        Vec::new()
    }
}
