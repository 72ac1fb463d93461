//! Which plugins ZCode loads. Each kind's own module then reads their components.

mod candidates;
mod catalogue_entry;
mod extension;
pub mod hooks;
mod manifest;
mod marketplace;
mod panels;
pub mod servers;
mod switches;
mod trust;

use std::path::Path;

use super::OFFICIAL;
use super::config::Configs;
use crate::base::Machine;
use crate::load::Reader;
use crate::model::{Inventory, Kind, Policy, Status};
use crate::rules::plugins as rules;
use manifest::Listing;
pub use manifest::{PathKind, ZcodePlugin, manifest_shape};

/// Every plugin that has a manifest, in loading order, whatever its status.
pub fn discover(reader: Reader, inventory: &mut Inventory, configs: &Configs) -> Vec<ZcodePlugin> {
    let catalogues = marketplace::check_all(reader, inventory, configs);
    let mut plugins = Vec::new();
    for candidate in candidates::list(reader, inventory, configs, &catalogues) {
        let is_off = match &candidate.listing {
            Listing::Installed(name) => {
                switches::is_off(configs, &format!("{name}@{}", candidate.marketplace))
            }
            Listing::Assumed | Listing::Unregistered => false,
            _ => switches::all_are_off(configs),
        };
        plugins.extend(manifest::load(reader, inventory, configs, candidate, is_off));
    }
    for plugin in plugins.iter().filter(|plugin| plugin.listing == Listing::Unregistered) {
        let draft = match plugins
            .iter()
            .find(|copy| marketplace::source_of(copy, &catalogues) == Some(plugin.root()))
        {
            Some(copy) => rules::PLUGIN_SOURCE_NOT_RUN
                .about(inventory, plugin.id)
                .with("id", &copy.plugin().id)
                .path("copy", copy.root()),
            None => rules::PLUGIN_NOT_REGISTERED
                .about(inventory, plugin.id)
                .path("target", &configs.user_path)
                .note_if(plugin.is_generated, crate::rules::messages::ONLY_THROUGH_MARKETPLACE),
        };
        reader.set_status(inventory, Status::Ignored, draft);
    }
    switches::suppress_builtins(reader, inventory, configs, &plugins);
    let ids: Vec<_> = plugins.iter().map(|plugin| plugin.id).collect();
    for shadowing in inventory.contest(&ids, Policy::FirstWins) {
        let is_expected = |plugin: &ZcodePlugin| {
            (plugin.id == shadowing.loser && plugin.listing == Listing::Builtin)
                || (plugin.id == shadowing.winner && plugin.listing == Listing::Assumed)
        };
        let draft =
            rules::PLUGIN_SHADOWED.about(inventory, shadowing.loser).info_if(plugins.iter().any(is_expected));
        reader.shadow(inventory, shadowing, draft);
    }
    switches::apply(reader, inventory, configs, &plugins);
    trust::apply(reader, inventory, configs, &plugins);
    for plugin in &mut plugins {
        let entry = &inventory[plugin.id];
        plugin.origin.blocker = (!entry.is_active()).then_some(plugin.id);
        plugin.origin.approved = entry.origin.approved;
        plugin.origin.quiet |=
            matches!(entry.status, Status::Disabled | Status::Shadowed) || entry.origin.blocker.is_some();
        plugin.check_unsupported(reader.muted_if(plugin.origin.quiet));
        if inventory[plugin.id].is_active() {
            marketplace::check_installed_copy(reader, inventory, plugin, &catalogues);
        }
    }
    plugins
}

pub fn is_plugin(machine: &Machine, folder: &Path) -> bool {
    manifest::find(machine, folder).is_some()
}

/// Checks what plugins add to the desktop app. Their servers must have been listed.
pub fn check_app_parts(reader: Reader, inventory: &Inventory, plugins: &[ZcodePlugin]) {
    for plugin in plugins.iter().filter(|plugin| !plugin.origin.quiet && plugin.manifest.parses()) {
        let drafts =
            panels::check(inventory, plugin).into_iter().chain(extension::check(reader.machine, plugin));
        reader.report_all(plugin.id, drafts);
    }
}

/// A name as ZCode spells it in a folder of its own.
fn folder_name(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() || "_.@-".contains(c) { c } else { '-' }).collect()
}

fn look_in_store(reader: Reader, path: &Path) {
    if reader.machine.reads_user() {
        reader.look_in(Kind::Plugin, crate::model::Scope::User, path);
    }
}
