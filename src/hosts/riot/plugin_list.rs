//! Which plugins Riot loads: those that `config.json` lists.

use std::path::Path;
use std::sync::Arc;

use super::config::{self, Config};
use super::plugins::RiotPlugin;
use super::{extension, manifest, serde_rules};
use crate::base::{Json, PathExt, lang, schema};
use crate::hosts::common::{self, violations};
use crate::load::Reader;
use crate::model::{
    Details, Inventory, Kind, Origin, Plugin, Policy, Reference, Scope, Severity, Status, Wants,
};
use crate::rules::differences::riot::PLUGINS;
use crate::rules::{Fact, messages, plugins as rules, releases};

pub fn discover(reader: Reader, inventory: &mut Inventory, config: Option<&Config>) -> Vec<RiotPlugin> {
    let machine = reader.machine;
    let store = super::config_folder(machine).join("plugins");
    reader.protect([store.clone()]);
    let mut sources = common::plugin_sources::here(machine, manifest::marks_a_plugin);
    sources.retain(|root| !machine.plugin_folders.iter().any(|named| named == root));
    // In CI the repository's own plugin is what is being checked.
    let own = sources.iter().copied().filter(|_| !machine.reads_user());
    let mut plugins = Vec::new();
    for root in machine.plugin_folders.iter().map(|root| &**root).chain(own) {
        plugins.extend(load(reader, inventory, root, None, &common::plugin_sources::origin(machine, root)));
    }
    let mut records: Vec<_> = config
        .iter()
        .flat_map(|config| config.json.root.list("plugins").iter().map(move |record| (*config, record)))
        .collect();
    records.sort_by_key(|(_, record)| record.text("id"));
    let mut roots = machine.plugin_folders.clone();
    for (config, record) in records {
        let Some(id) = record.text("id") else { continue };
        let listed = Reference::new(Wants::Plugin, "plugins", id, &config.json.source, record.span_of("id"));
        inventory.references_mut(config.id).push(listed);
        let root = record.text("linkedPath").map_or(store.under(id), |path| machine.cwd.under(path));
        if !machine.plugin_folders.contains(&root) {
            plugins.extend(load_listed(reader, inventory, config, record, id, &root));
        }
        roots.push(root);
    }
    let is_unlisted = |root: &Path| {
        !root.name().starts_with('.')
            && !roots.iter().any(|listed| machine.same_file(listed, root))
            && !manifest::find(machine, root).is_empty()
    };
    let config_file = store.with_file_name(config::FILE);
    let unlisted = |inventory: &Inventory, id| {
        rules::PLUGIN_NOT_REGISTERED.about(inventory, id).path("target", &config_file)
    };
    for root in sources.iter().filter(|root| machine.reads_user() && is_unlisted(root)) {
        let origin = common::plugin_sources::origin(machine, root);
        let Some(plugin) = load(reader, inventory, root, None, &origin) else { continue };
        reader.set_status(inventory, Status::Ignored, unlisted(inventory, plugin.id));
        plugins.push(plugin);
    }
    let copied_in = machine
        .children(&machine.cwd.under(".riot/plugins"))
        .into_iter()
        .filter(|_| machine.reads_workspace());
    for child in machine
        .children(&store)
        .into_iter()
        .chain(copied_in)
        .filter(|child| is_unlisted(&child.path) && !sources.contains(&&*child.path))
    {
        let scope = if machine.in_workspace(&child.path) { Scope::Workspace } else { Scope::User };
        let Some(plugin) =
            load(reader.muted(), inventory, &child.path, None, &Origin::new(scope, &child.path))
        else {
            continue;
        };
        reader.ignore(inventory, unlisted(inventory, plugin.id).severity(Severity::Warning));
        plugins.push(plugin);
    }
    for shadowing in
        inventory.contest(&plugins.iter().map(|plugin| plugin.id).collect::<Vec<_>>(), Policy::FirstWins)
    {
        let is_expected = !inventory[shadowing.winner].origin.approved;
        let draft = rules::PLUGIN_SHADOWED.about(inventory, shadowing.loser).info_if(is_expected);
        reader.shadow(inventory, shadowing, draft);
    }
    for plugin in &mut plugins {
        if reader.predates(&PLUGINS, &inventory.path(plugin.id)) && inventory[plugin.id].is_active() {
            let draft = releases::RELEASE_TOO_OLD.about(inventory, plugin.id);
            reader.ignore(inventory, releases::lacking(draft, &PLUGINS));
        }
        let entry = &inventory[plugin.id];
        plugin.origin.blocker = (!entry.is_active()).then_some(plugin.id);
        plugin.origin.quiet = !entry.is_active()
            && !entry.origin.is_plugin_source
            && (entry.status != Status::Dropped || entry.origin.blocker.is_some());
        plugin.check_unsupported(reader.muted_if(plugin.origin.quiet));
    }
    plugins
}

fn load_listed(
    reader: Reader,
    inventory: &mut Inventory,
    config: &Config,
    record: &Json,
    id: &str,
    root: &Path,
) -> Option<RiotPlugin> {
    let (source, is_off) = (&config.json.source, record.flag("enabled") == Some(false));
    reader.look_in(Kind::Plugin, Scope::User, root);
    if !reader.machine.is_folder(root) {
        let key = if record.has("linkedPath") { "linkedPath" } else { "id" };
        let draft = rules::PLUGIN_FOLDER_MISSING
            .at(source, record.span_of(key))
            .with("key", format!("plugins.{key}"))
            .fact_if(record.has("linkedPath"), Fact::PathWrittenByUser);
        let draft = draft
            .quoting("value", record.text(key).unwrap_or(id))
            .quoting("folder", &root.to_string_lossy())
            .info_if(is_off);
        reader.report(draft);
        return None;
    }
    let plugin = load(reader.muted_if(is_off), inventory, root, Some(id), &config.origin.in_folder(root))?;
    if is_off {
        let switch = record.span_of("enabled");
        common::switch_off(reader, inventory, &[plugin.id], source, switch, "plugins.enabled");
    }
    Some(plugin)
}

fn load(
    reader: Reader,
    inventory: &mut Inventory,
    root: &Path,
    listed_id: Option<&str>,
    origin: &Origin,
) -> Option<RiotPlugin> {
    let data = super::config_folder(reader.machine).join("plugin-data");
    let describe = |name: &str| {
        let id = listed_id.unwrap_or(name);
        Arc::new(Plugin { name: id.into(), id: id.into(), root: root.to_owned(), data: data.join(name) })
    };
    let (mut manifests, mut identity) = (Vec::new(), None);
    for path in manifest::find(reader.machine, root) {
        let read = reader.with_json(Kind::Plugin, &path, |file, mut faults| {
            faults.extend(serde_rules::text_faults(file));
            if identity.is_some() {
                faults.extend(violations::check_file(
                    &rules::PLUGIN_MANIFEST_INVALID,
                    file,
                    &schema::open(&[]),
                ));
            }
            let (id, _) = identity.get_or_insert_with(|| {
                faults.extend(manifest::faults(file, root));
                let written = file.root.text("name").filter(|_| !file.source.private).map(str::trim);
                let name = written.filter(|name| !name.is_empty()).map_or(root.name(), Into::into);
                let plugin = describe(&name);
                (
                    reader.add(inventory, Kind::Plugin, name, &path, origin, Details::Plugin(plugin.clone())),
                    plugin,
                )
            });
            reader.rejected(inventory, *id, faults);
        });
        manifests.extend(read.map(|(file, ())| file));
    }
    let Some((id, plugin)) = identity else {
        let details = Details::Plugin(describe(&root.name()));
        let id = reader.add(inventory, Kind::Plugin, root.name(), root, origin, details);
        let draft = rules::PLUGIN_MANIFEST_MISSING
            .on(root)
            .with("manifests", lang::list(manifest::NAMES, manifest::NAMES.len()));
        let zcode_only = messages::MANIFEST_IS_ZCODES;
        let is_zcodes = reader.machine.is_folder(&root.join(".zcode-plugin"));
        let faults = [draft.path("target", &root.under(manifest::NAMES[1])).note_if(is_zcodes, zcode_only)];
        reader.rejected(inventory, id, faults);
        return None;
    };
    let origin = Origin { scope: Scope::Plugin, plugin: Some(plugin.clone()), ..origin.clone() };
    let loaded = RiotPlugin { id, plugin, manifests, origin };
    extension::apply(reader, inventory, &loaded);
    Some(loaded)
}
