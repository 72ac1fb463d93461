//! The plugins that Riot's `config.json` lists. Each kind's own module then reads their components.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{self, Config};
use super::{extension, manifest, serde_rules};
use crate::base::{Json, Machine, Node, PathExt, Text, lang, schema, template};
use crate::hosts::common::{self, violations};
use crate::load::{JsonFile, Reader};
use crate::model::{
    Details, EntryId, Inventory, Kind, Origin, Plugin, Policy, Reference, Scope, Severity, Status, Wants,
};
use crate::rules::differences::riot::PLUGINS;
use crate::rules::{Fact, Value, messages, plugins as rules, releases};

const COMPONENT_KEYS: [&str; 4] = ["skills", "commands", "hooks", "mcpServers"];
const ROOT_VARIABLES: [&str; 3] = ["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT"];
const UNSUPPORTED_PATHS: [&str; 5] =
    ["agents/", "rules/", ".lsp.json", "settings.json", "monitors/monitors.json"];
const UNSUPPORTED_KEYS: [&str; 7] =
    ["lspServers", "outputStyles", "monitors", "themes", "dependencies", "variables", "experimental"];

pub struct LoadedPlugin {
    pub id: EntryId,
    pub plugin: Arc<Plugin>,
    /// The first gives the identity.
    pub manifests: Vec<JsonFile>,
    /// What its components inherit.
    pub origin: Origin,
}

pub fn variables(plugin: &Plugin) -> Vec<(&'static str, String)> {
    let roots = ROOT_VARIABLES.map(|name| (name, &plugin.root));
    let data = ["PLUGIN_DATA", "CLAUDE_PLUGIN_DATA", "CURSOR_PLUGIN_DATA"].map(|name| (name, &plugin.data));
    roots.into_iter().chain(data).map(|(name, folder)| (name, folder.to_string_lossy().into())).collect()
}

/// Those that a child process gets, and that a plugin may not set. The others are only filled into text.
pub fn exported(mut variables: Vec<(&'static str, String)>) -> Vec<(&'static str, String)> {
    variables.retain(|(name, _)| !name.starts_with("CURSOR_"));
    variables
}

pub fn expand(plugin: &Plugin, text: &str) -> String {
    let variables = variables(plugin);
    template::expand(text, |name| {
        variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone())
    })
}

/// Whether a link takes `path` out of the plugin.
pub fn leaves(machine: &Machine, plugin: &Plugin, path: &Path) -> bool {
    let real = machine.real_path(path).zip(machine.real_path(&plugin.root));
    real.is_some_and(|(path, root)| !path.starts_with(root))
}

/// Whether Riot fills in this use of the plugin's root when it expands a command.
pub fn fills(used: &common::plugin_files::Use) -> bool {
    used.braced && ROOT_VARIABLES.contains(&used.name)
}

pub fn discover(reader: Reader, inventory: &mut Inventory, config: Option<&Config>) -> Vec<LoadedPlugin> {
    let machine = reader.machine;
    let store = super::config_folder(machine).join("plugins");
    reader.protect([store.clone()]);
    // In CI the repository's own plugin is what is being checked.
    let own = Some(&machine.cwd).filter(|root| {
        !machine.reads_user()
            && manifest::marks_a_plugin(machine, root)
            && !machine.plugin_folders.contains(root)
    });
    let mut plugins = Vec::new();
    for root in machine.plugin_folders.iter().chain(own) {
        let scope = if machine.in_workspace(root) { Scope::Workspace } else { Scope::User };
        let origin = Origin { approved: false, ..Origin::new(scope, root) };
        plugins.extend(load(reader, inventory, root, None, &origin));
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
    let copied_in = machine
        .children(&machine.cwd.under(".riot/plugins"))
        .into_iter()
        .filter(|_| machine.reads_workspace());
    for child in
        machine.children(&store).into_iter().chain(copied_in).filter(|child| is_unlisted(&child.path))
    {
        let scope = if machine.in_workspace(&child.path) { Scope::Workspace } else { Scope::User };
        let Some(plugin) =
            load(reader.muted(), inventory, &child.path, None, &Origin::new(scope, &child.path))
        else {
            continue;
        };
        let draft = rules::PLUGIN_NOT_REGISTERED
            .about(inventory, plugin.id)
            .path("target", &store.with_file_name(config::FILE));
        reader.ignore(inventory, draft.severity(Severity::Warning));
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
        plugin.origin.quiet =
            !entry.is_active() && (entry.status != Status::Dropped || entry.origin.blocker.is_some());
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
) -> Option<LoadedPlugin> {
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
) -> Option<LoadedPlugin> {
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
    let loaded = LoadedPlugin { id, plugin, manifests, origin };
    extension::apply(reader, inventory, &loaded);
    Some(loaded)
}

impl LoadedPlugin {
    /// The manifests whose keys add components. Those of the standard one do not.
    fn declared(&self, key: &str) -> impl Iterator<Item = (&JsonFile, &Json)> {
        let foreign = self.manifests.iter().filter(|file| file.path().folder() != self.plugin.root);
        let values = foreign.filter_map(move |file| Some((file, file.root.get(key)?)));
        values.flat_map(|(file, value)| {
            value.items().unwrap_or(std::slice::from_ref(value)).iter().map(move |item| (file, item))
        })
    }

    pub fn inline(&self, key: &str) -> impl Iterator<Item = (&JsonFile, &Json)> {
        self.declared(key).filter(|(_, node)| node.is_object())
    }

    /// The real place of a path, if it exists and lies inside the plugin.
    pub fn inside(&self, machine: &Machine, written: &str) -> Result<PathBuf, Text> {
        let (root, path) = (&self.plugin.root, self.plugin.root.under(written));
        match (machine.node(&path), machine.real_path(&path).zip(machine.real_path(root))) {
            (Node::Missing, _) if path.starts_with(root) => Err(messages::DOES_NOT_EXIST),
            (Node::File { .. } | Node::Folder, Some((real, real_root))) if real.starts_with(&real_root) => {
                Ok(path)
            }
            _ => Err(messages::LEAVES_PLUGIN),
        }
    }

    /// The `defaults` that exist, then what the manifests declare under `key`.
    pub fn paths(&self, reader: Reader, key: &str, defaults: &[&str]) -> Vec<PathBuf> {
        let machine = reader.machine;
        let mut paths = Vec::new();
        for path in defaults.iter().map(|default| self.plugin.root.under(default)) {
            // Riot follows a link to the usual file of servers wherever it leads.
            if key != "mcpServers" && leaves(machine, &self.plugin, &path) {
                reader.report(rules::PLUGIN_LINK_OUTSIDE.on(&path).about(self.id));
            } else if matches!(machine.node(&path), Node::File { .. } | Node::Folder) {
                paths.push(path);
            }
        }
        for (file, node) in self.declared(key) {
            let Some(written) = node.str() else { continue };
            let is_skills = key == "skills";
            let expanded = if is_skills { expand(&self.plugin, written) } else { written.into() };
            let found = self.inside(machine, &expanded).map_err(Value::from).and_then(|path| {
                if is_skills && !machine.is_folder(&path) {
                    Err(messages::ONLY_A_FOLDER.into())
                } else {
                    Ok(path)
                }
            });
            match found {
                Ok(path) if paths.contains(&path) => {}
                Ok(path) => paths.push(path),
                Err(problem) => {
                    let draft = rules::PLUGIN_PATH_INVALID
                        .at(&file.source, node.span)
                        .with("key", key)
                        .quoting("value", written);
                    reader.report(draft.with("problem", problem).about(self.id));
                }
            }
        }
        paths
    }

    fn check_unsupported(&self, reader: Reader) {
        let Some(first) = self.manifests.first() else { return };
        let root = &self.plugin.root;
        let is_there = |part: &&&str| match part.ends_with('/') {
            true => reader.machine.is_folder(&root.under(part)),
            false => reader.machine.is_file(&root.under(part)),
        };
        let parts = UNSUPPORTED_PATHS.iter().filter(is_there);
        let parts = parts.map(|part| rules::PLUGIN_PART_UNSUPPORTED.on(first.path()).with("key", part));
        let foreign = self.manifests.iter().filter(|file| file.path().folder() != root);
        let keys = foreign.flat_map(|file| {
            let members = UNSUPPORTED_KEYS.iter().filter_map(|key| file.root.member(key));
            members.map(|member| {
                rules::PLUGIN_PART_UNSUPPORTED.at(&file.source, member.key_span).with("key", &member.key)
            })
        });
        reader.report_all(self.id, parts.chain(keys).map(|draft| draft.info_if(true)));
        let is_standard = first.path().folder() == root;
        for member in COMPONENT_KEYS.iter().filter_map(|key| first.root.member(key)).filter(|_| is_standard) {
            let note = messages::STANDARD_MANIFEST_DECLARES_NOTHING;
            let is_default = member.value.str().is_some_and(|path| {
                [&member.key, "hooks/hooks.json", "mcp.json", ".mcp.json"]
                    .iter()
                    .any(|default| root.under(path) == root.under(default))
            });
            reader.report(
                rules::PLUGIN_PART_UNSUPPORTED
                    .at(&first.source, member.key_span)
                    .with("key", &member.key)
                    .note(note)
                    .about(self.id)
                    .info_if(is_default),
            );
        }
    }
}
