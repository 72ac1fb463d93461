//! Trust in the plugins that a workspace lists.

use serde_json::json;

use super::ZcodePlugin;
use super::manifest::Listing;
use crate::base::syntax::schema::{FILLED, required};
use crate::base::{Json, Machine, PathExt, Shape, js};
use crate::hosts::zcode::config::Configs;
use crate::hosts::zcode::trust::{Approval, DIGEST, GRANTED, IDENTITY, TrustStore, VERSION};
use crate::load::Reader;
use crate::model::{EntryId, Inventory, Kind, Side};
use crate::rules::differences::{PLUGIN_FOLDERS_IGNORED, PLUGIN_TRUST};
use crate::rules::{config, plugins as rules};

const RECORD: Shape = Shape::Strict(&[
    IDENTITY,
    GRANTED,
    required("pluginRoot", FILLED),
    required("declarationDigest", DIGEST),
]);
const STORE: Shape = Shape::Strict(&[VERSION, required("records", Shape::List(&RECORD))]);

pub fn apply(reader: Reader, inventory: &mut Inventory, configs: &Configs, plugins: &[ZcodePlugin]) {
    let machine = reader.machine;
    let listed = plugins.iter().filter(|plugin| plugin.listing == Listing::WorkspaceFolder);
    if reader.host.predates(&PLUGIN_TRUST) {
        return without_trust(reader, inventory, configs, listed);
    }
    let store = TrustStore::open(reader, inventory, configs, Kind::Plugin, &STORE, &PLUGIN_TRUST);
    for plugin in listed {
        let root = plugin.root().relative_to(&machine.cwd);
        let is_same = |record: &Json| record.text("pluginRoot") == Some(&root);
        let approval = store.approval("declarationDigest", || Some(digest(machine, plugin, &root)), is_same);
        if inventory[plugin.id].is_active()
            && let Some(file) = &inventory[plugin.id].origin.listed_in
        {
            reader.depends_on(&PLUGIN_TRUST, file);
        }
        store.gate(reader, inventory, plugin.id, approval, |approval| match approval {
            Approval::Lapsed => rules::PLUGIN_TRUST_LAPSED.on(plugin.manifest.path()),
            _ => rules::PLUGIN_UNTRUSTED.on(plugin.manifest.path()),
        });
    }
}

/// Before there was trust, these plugins at first loaded unasked, and later not at all.
fn without_trust<'p>(
    reader: Reader,
    inventory: &mut Inventory,
    configs: &Configs,
    plugins: impl Iterator<Item = &'p ZcodePlugin> + Clone,
) {
    plugins.clone().for_each(|plugin| inventory.mark_unapproved(plugin.id));
    for file in &configs.workspace {
        let is_listed = |id: &EntryId| {
            inventory[*id].is_active() && inventory[*id].origin.listed_in.as_deref() == Some(file.json.path())
        };
        let ids: Vec<_> = plugins.clone().map(|plugin| plugin.id).filter(is_listed).collect();
        let Some(dirs) = file.json.root.get("plugins").and_then(|section| section.member("dirs")) else {
            continue;
        };
        if ids.is_empty() {
            continue;
        }
        reader.depends_on(&PLUGIN_TRUST, file.json.path());
        let difference = match reader.host.side(&PLUGIN_FOLDERS_IGNORED) {
            Side::Old => {
                reader.depends_on(&PLUGIN_FOLDERS_IGNORED, file.json.path());
                continue;
            }
            Side::Unknown => &PLUGIN_FOLDERS_IGNORED,
            Side::New => &PLUGIN_TRUST,
        };
        let draft =
            config::CONFIG_USER_ONLY_KEY.at(&file.json.source, dirs.key_span).with("key", "plugins.dirs");
        reader.ignore(inventory, draft.depending_on(difference).about_all(ids));
    }
}

fn digest(machine: &Machine, plugin: &ZcodePlugin, root: &str) -> String {
    let declared = ["hooks", "mcpServers"]
        .into_iter()
        .flat_map(|key| plugin.declared(key))
        .filter_map(|node| node.str());
    let files = ["hooks/hooks.json", ".mcp.json"]
        .into_iter()
        .chain(declared)
        .filter_map(|written| plugin.inside(written));
    let mut names: Vec<String> = files
        .chain([plugin.manifest.path().to_owned()])
        .map(|path| path.relative_to(plugin.root()))
        .collect();
    names.sort_by(|a, b| js::by_units(a, b));
    names.dedup();
    let text_of = |name: &str| Some(machine.read_text(&plugin.root().under(name))?.replace("\r\n", "\n"));
    let files: Vec<_> = names.iter().map(|name| json!({"path": name, "text": text_of(name)})).collect();
    crate::base::sha256(json!({"version": 1, "pluginRoot": root, "files": files}).to_string())
}
