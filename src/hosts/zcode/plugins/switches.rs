//! What turns a plugin on or off.

use std::collections::HashMap;

use super::manifest::Listing;
use super::{OFFICIAL, ZcodePlugin};
use crate::base::{Member, edit, json, suggest};
use crate::hosts::common;
use crate::hosts::zcode::config::{ConfigFile, Configs};
use crate::load::Reader;
use crate::model::{Found, Inventory, Reference, Safety, Status, Wants};
use crate::rules::plugins as rules;

const ON_BY_DEFAULT: [&str; 11] = [
    "node-repl-host",
    "browser-use",
    "documents",
    "pdf",
    "presentations",
    "spreadsheets",
    "image-search",
    "plugin-creator",
    "skill-creator",
    "zcode-guide",
    "zcode-site",
];

fn canonical(id: &str) -> String {
    if id == format!("zcode-cua@{OFFICIAL}") { format!("computer-use@{OFFICIAL}") } else { id.into() }
}

fn switches_of(file: &ConfigFile) -> impl Iterator<Item = &Member> {
    file.json.root.get("plugins").into_iter().flat_map(|plugins| plugins.entries("enabledPlugins"))
}

/// Whether the user has switched off every plugin.
pub fn all_are_off(configs: &Configs) -> bool {
    configs.setting(&["plugins", "enabled"]).and_then(|flag| flag.bool()) == Some(false)
}

/// Whether a switch turns `id` off, which makes it no matter that the plugin cannot be read.
pub fn is_off(configs: &Configs, id: &str) -> bool {
    let switch = configs.valid().flat_map(switches_of).filter(|member| member.key == id).last();
    all_are_off(configs) || switch.is_some_and(|member| member.value.bool() == Some(false))
}

pub fn suppress_builtins(
    reader: Reader,
    inventory: &mut Inventory,
    configs: &Configs,
    plugins: &[ZcodePlugin],
) {
    let Some(file) = configs.setter(&["plugins", "suppressedBuiltins"]) else { return };
    for item in file.json.root.get("plugins").map_or(&[][..], |plugins| plugins.list("suppressedBuiltins")) {
        let id = canonical(item.str().unwrap_or_default());
        let named =
            plugins.iter().filter(|plugin| plugin.listing == Listing::Builtin && plugin.plugin().id == id);
        let draft = rules::PLUGIN_SUPPRESSED.at(&file.json.source, item.span).quoting("id", &id);
        reader.set_aside(inventory, Status::Disabled, draft.about_all(named.map(|plugin| plugin.id)));
    }
}

pub fn apply(reader: Reader, inventory: &mut Inventory, configs: &Configs, plugins: &[ZcodePlugin]) {
    let listed: Vec<_> = plugins.iter().filter(|plugin| plugin.is_listed()).collect();
    let ids = listed.iter().map(|plugin| plugin.id).collect::<Vec<_>>();
    configs.apply_master_switch(reader, inventory, "plugins", "enabled", &ids);
    let mut switches: HashMap<String, (&ConfigFile, &Member)> = HashMap::new();
    let are_off = all_are_off(configs);
    for file in configs.valid() {
        for member in switches_of(file) {
            check_key(reader.muted_if(are_off), file, member, plugins);
            if member.value.bool() == Some(true) {
                inventory.references_mut(file.id).push(reference(file, member, plugins));
            }
            switches.insert(canonical(&member.key), (file, member));
        }
    }
    for own in configs.valid_user().into_iter().flat_map(switches_of) {
        if let Some((file, member)) =
            switches.get(&canonical(&own.key)).filter(|(_, member)| member.value.bool() != own.value.bool())
        {
            let named = plugins
                .iter()
                .filter(|plugin| plugin.plugin().id == canonical(&own.key))
                .map(|plugin| plugin.id);
            let draft = rules::PLUGIN_SWITCH_REVERSED
                .at(&file.json.source, member.span())
                .with("id", &member.key)
                .about_all(named);
            reader.report(draft);
        }
    }
    for plugin in listed {
        if inventory[plugin.id].is_active() {
            apply_to(reader, inventory, configs, plugin, switches.get(&plugin.plugin().id).copied());
        }
    }
}

fn apply_to(
    reader: Reader,
    inventory: &mut Inventory,
    configs: &Configs,
    plugin: &ZcodePlugin,
    switch: Option<(&ConfigFile, &Member)>,
) {
    let id = &plugin.plugin().id;
    // ZCode rewrites a `true` for this one to `false`, once.
    let awaits_reset = |file: &ConfigFile| {
        *id == format!("visualize@{OFFICIAL}")
            && file.is_user()
            && file.json.root.at(&["plugins", "visualizeDefaultOffMigrated"]).and_then(|flag| flag.bool())
                != Some(true)
    };
    let is_on_by_default = match plugin.listing {
        Listing::Builtin => ON_BY_DEFAULT.contains(&plugin.plugin().name.as_str()),
        Listing::Installed(_) => false,
        _ => true,
    };
    match switch {
        Some((file, member)) if member.value.bool() == Some(false) || awaits_reset(file) => {
            let key_path = json::key_path("plugins.enabledPlugins", &member.key);
            common::switch_off(reader, inventory, &[plugin.id], &file.json.source, member.span(), &key_path);
        }
        None if !is_on_by_default => {
            let rejected = configs.all().find(|file| {
                !file.is_valid()
                    && switches_of(file).any(|member| member.key == *id && member.value.bool() == Some(true))
            });
            if let Some(file) = rejected {
                return inventory.block(plugin.id, file.id, Status::Disabled);
            }
            let place = configs.user.as_ref().map_or(plugin.manifest.path(), |file| file.json.path());
            let is_expected = plugin.listing == Listing::Builtin;
            let draft =
                rules::PLUGIN_NOT_ENABLED.on(place).with("id", id).about(plugin.id).info_if(is_expected);
            reader.muted_if(is_expected).set_aside(inventory, Status::Disabled, draft);
        }
        _ => {}
    }
}

fn may_be_built_in(id: &str, plugins: &[ZcodePlugin]) -> bool {
    // Until ZCode has unpacked its built-ins, nobody can tell which exist.
    let are_unpacked = plugins.iter().any(|plugin| plugin.listing == Listing::Builtin);
    let is_standard = ON_BY_DEFAULT
        .iter()
        .chain(&["computer-use", "visualize"])
        .any(|name| id.split('@').next() == Some(name));
    id.ends_with(&format!("@{OFFICIAL}")) && (is_standard || !are_unpacked)
}

fn reference(file: &ConfigFile, switch: &Member, plugins: &[ZcodePlugin]) -> Reference {
    let id = canonical(&switch.key);
    let found = if may_be_built_in(&id, plugins) { Found::Elsewhere } else { Found::Nothing };
    Reference {
        found,
        ..Reference::new(Wants::Plugin, "enabledPlugins", &id, &file.json.source, switch.key_span)
    }
}

fn check_key(reader: Reader, file: &ConfigFile, member: &Member, plugins: &[ZcodePlugin]) {
    let (key, json) = (canonical(&member.key), &file.json);
    let ids = || {
        plugins
            .iter()
            .filter(|plugin| plugin.listing != Listing::Unregistered)
            .map(|plugin| plugin.plugin().id.as_str())
    };
    // An install whose manifest has another name has a finding of its own.
    let is_recorded = |plugin: &ZcodePlugin| matches!(&plugin.listing, Listing::Installed(name) if key.split('@').next() == Some(name) && *name != plugin.plugin().name);
    let by_name: Vec<_> = ids().filter(|id| id.split('@').next() == key.split('@').next()).collect();
    let is_bare = !key.contains('@');
    let is_harmless = member.value.bool() == Some(false) && (!is_bare || by_name.is_empty());
    if ids().any(|id| id == key)
        || may_be_built_in(&key, plugins)
        || is_harmless
        || plugins.iter().any(is_recorded)
    {
        return;
    }
    let meant = by_name.first().copied().or(suggest::closest(&key, ids()));
    let holder = json.root.at(&["plugins", "enabledPlugins"]).filter(|_| is_bare && by_name.len() == 1);
    let patch = holder.zip(meant).and_then(|(holder, meant)| edit::rename(holder, member, meant));
    let named =
        plugins.iter().filter(|plugin| Some(plugin.plugin().id.as_str()) == meant).map(|plugin| plugin.id);
    let draft = rules::PLUGIN_SWITCH_UNKNOWN
        .at(&json.source, member.key_span)
        .with("id", &member.key)
        .about_all(named);
    // What is installed differs from user to user, but a bare name is wrong for all of them.
    let draft = draft.info_if(!is_bare && !reader.machine.reads_user());
    reader.report(draft.hint(meant.map(suggest::offer).unwrap_or_default()).patch(Safety::Unsafe, patch));
}
