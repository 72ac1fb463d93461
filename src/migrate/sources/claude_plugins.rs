//! Claude Code's installed plugins.

use std::collections::BTreeSet;
use std::path::Path;

use super::files::{Data, DataFormat};
use super::plugins::{self, PluginFolder};
use super::{Layer, SourceItems};
use crate::base::{Machine, PathExt};
use crate::fix::gate::Risk;
use crate::migrate::{Note, Reason};
use crate::model::Kind;

const SWITCHES: &str = "enabledPlugins";
const MANIFEST: &str = ".claude-plugin/plugin.json";
const SKILLS_MARKET: &str = "@skills-dir";

/// `settings` come weakest first.
pub fn read(reading: &mut SourceItems, user: Option<&Layer>, settings: &[Data]) {
    let machine = reading.machine;
    let installed =
        user.and_then(|user| reading.data(user.file("plugins/installed_plugins.json"), DataFormat::Json));
    let switch = |id: &str, data: &Data| data.root.get(SWITCHES)?.flag(id);
    let mut listed = BTreeSet::new();
    for (data, plugin) in
        installed.iter().flat_map(|data| data.root.entries("plugins").map(move |it| (data, it)))
    {
        let records = plugin.value.items_or_self();
        let Some(record) = records.iter().find(|record| matches!(record.text("scope"), None | Some("user")))
        else {
            continue;
        };
        let mut switches = settings.iter().rev().filter_map(|file| Some((file, switch(&plugin.key, file)?)));
        let is_on_here = switches.clone().next().is_some_and(|(_, is_on)| is_on);
        let is_on_for_user =
            switches.any(|(file, is_on)| is_on && file.location.scope == data.location.scope);
        let root = record.text("installPath").map(|path| data.location.path.folder().under(path));
        let mut folder =
            root.ok_or(Reason::NoManifest).and_then(|root| open(machine, &root, &plugin.key, data));
        let name =
            folder.as_ref().ok().and_then(PluginFolder::name).unwrap_or(bare_name(&plugin.key)).to_owned();
        if !is_on_here {
            folder = Err(Reason::Off(SWITCHES.into()));
        } else if !is_on_for_user {
            folder = Err(Reason::ProjectPlugin);
        }
        reading.plugin(&name, data.at(plugin.key_span), folder, &|parts, data| parts.claude_hooks(data));
        listed.insert(plugin.key.as_str());
    }
    for data in settings.iter().rev() {
        let plugins = data.root.entries(SWITCHES).filter(|plugin| !plugin.key.ends_with(SKILLS_MARKET));
        for plugin in plugins.filter(|plugin| listed.insert(&plugin.key)) {
            let reason = match plugin.value.bool() {
                Some(false) => Reason::Off(SWITCHES.into()),
                _ if user.is_some_and(|user| user.scope == data.location.scope) => Reason::NoManifest,
                _ => Reason::ProjectPlugin,
            };
            reading.add(Kind::Plugin, bare_name(&plugin.key), data.at(plugin.key_span), Err(reason));
        }
    }
}

/// Where it has no manifest, its entry in the marketplace's catalogue is one.
fn open(machine: &Machine, root: &Path, id: &str, installed: &Data) -> Result<PluginFolder, Reason> {
    const CATALOGUE_KEYS: [&str; 4] = ["source", "strict", "category", "tags"];
    let mut folder = PluginFolder::open(machine, root, &[MANIFEST])?;
    let (name, market) = id.split_once('@').unwrap_or_default();
    let own = format!("marketplaces/{market}/.claude-plugin/marketplace.json");
    let catalogue = installed.location.path.folder().under(own);
    if folder.name().is_none()
        && let Ok(catalogue) = plugins::read_json(machine, &catalogue)
        && let Some(entry) =
            catalogue["plugins"].as_array().into_iter().flatten().find(|it| it["name"] == name)
    {
        folder.replaces_skills = matches!(entry["source"].as_str(), Some("." | "./"));
        let members = entry.as_object().into_iter().flatten();
        let keys = members.filter(|(key, _)| !CATALOGUE_KEYS.contains(&key.as_str()));
        folder.manifest = keys.map(|(key, value)| (key, value.clone())).collect();
    }
    Ok(folder)
}

fn bare_name(id: &str) -> &str {
    id.split_once('@').map_or(id, |(name, _)| name)
}

/// A folder under `skills` that has a manifest is the plugin `NAME@skills-dir`. A project's cannot come as
/// a plugin, so its skills are carried one by one, and its switch and its hooks bear on each.
pub fn in_skills_folder(reading: &mut SourceItems, layer: &Layer, settings: &[Data]) {
    let machine = reading.machine;
    let mut roots = machine.children(&layer.folder.join("skills"));
    roots.retain(|root| machine.is_file(&root.path.under(MANIFEST)));
    for root in roots {
        let folder = PluginFolder::open(machine, &root.path, &[MANIFEST]);
        let name = folder.as_ref().ok().and_then(PluginFolder::name).unwrap_or(&root.name).to_owned();
        let id = format!("{name}{SKILLS_MARKET}");
        let is_off = super::claude::decided(settings, layer.scope, &[SWITCHES, &id])
            .any(|it| it.bool() == Some(false));
        let has_hooks = machine.is_file(&root.path.under("hooks/hooks.json"))
            || folder.as_ref().is_ok_and(|folder| folder.manifest.get("hooks").is_some());
        reading.items.retain_mut(|item| {
            let is_inside = item.location.path.starts_with(&root.path);
            if is_inside && is_off {
                item.switch_off(SWITCHES);
            } else if is_inside && has_hooks {
                item.notes.push(Note::Risk(Risk::LostGuard(id.clone())));
            }
            !(is_inside && layer.is_user())
        });
        let folder = match folder {
            _ if is_off => Err(Reason::Off(SWITCHES.into())),
            _ if !layer.is_user() => Err(Reason::ProjectPlugin),
            folder => folder,
        };
        reading.plugin(&name, layer.at(&root.path.under(MANIFEST)), folder, &|parts, data| {
            parts.claude_hooks(data)
        });
    }
}
