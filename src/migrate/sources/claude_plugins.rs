//! Claude Code's installed plugins.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::{Data, DataFormat};
use super::{Layer, SourceItems, prompts};
use crate::base::syntax::json::Json;
use crate::base::{Machine, PathExt};
use crate::fix::gate::Risk;
use crate::migrate::item::{Content, ItemLocation, Plugin};
use crate::migrate::{Note, Reason};
use crate::model::Kind;

const SWITCHES: &str = "enabledPlugins";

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
        let records = plugin.value.items().unwrap_or(std::slice::from_ref(&plugin.value));
        let Some(record) = records.iter().find(|record| matches!(record.text("scope"), None | Some("user")))
        else {
            continue;
        };
        let mut switches = settings.iter().rev().filter_map(|file| Some((file, switch(&plugin.key, file)?)));
        let is_on_here = switches.clone().next().is_some_and(|(_, is_on)| is_on);
        let is_on_for_user =
            switches.any(|(file, is_on)| is_on && file.location.scope == data.location.scope);
        let root = record.text("installPath").map(|path| data.location.path.folder().under(path));
        let content = match root.filter(|root| machine.is_file(&root.under(".claude-plugin/plugin.json"))) {
            _ if !is_on_here => Err(Reason::Off(SWITCHES.into())),
            _ if !is_on_for_user => Err(Reason::ProjectPlugin),
            Some(root) => Ok(root),
            None => Err(Reason::NoManifest),
        };
        let declared = content.as_deref().ok().and_then(|root| manifest(machine, root));
        let name = declared
            .as_ref()
            .and_then(|manifest| manifest.text("name"))
            .map(str::trim)
            .unwrap_or(bare_name(&plugin.key));
        let location = data.at(plugin.key_span);
        let content = content.map(|root| Content::Plugin(with_parts(reading, &location, root)));
        reading.add(Kind::Plugin, name, location, content);
        listed.insert(plugin.key.as_str());
    }
    for data in settings.iter().rev() {
        for plugin in data.root.entries(SWITCHES).filter(|plugin| listed.insert(&plugin.key)) {
            let reason = match plugin.value.bool() {
                Some(false) => Reason::Off(SWITCHES.into()),
                _ if user.is_some_and(|user| user.scope == data.location.scope) => Reason::NoManifest,
                _ => Reason::ProjectPlugin,
            };
            reading.add(Kind::Plugin, bare_name(&plugin.key), data.at(plugin.key_span), Err(reason));
        }
    }
}

fn with_parts(reading: &mut SourceItems, listed: &ItemLocation, root: PathBuf) -> Plugin {
    let machine = reading.machine;
    let folder = |name: &str| ItemLocation::new(listed.scope, &listed.base, &root.join(name));
    let mut parts = SourceItems { glance: reading.glance, ..SourceItems::empty(machine) };
    parts.skills(&folder("skills"), true);
    parts.commands(&folder("commands"), true);
    parts.subagents(&folder("agents"), prompts::listed_tools);
    reading.glance = parts.glance;
    Plugin { has_servers: declares(machine, &root, ".mcp.json", "mcpServers"), root, parts: parts.items }
}

fn bare_name(id: &str) -> &str {
    id.split_once('@').map_or(id, |(name, _)| name)
}

pub fn has_hooks(machine: &Machine, root: &Path) -> bool {
    declares(machine, root, "hooks/hooks.json", "hooks")
}

/// Whether a plugin has parts of one kind, in their usual `file` or under `key` in its manifest.
pub fn declares(machine: &Machine, root: &Path, file: &str, key: &str) -> bool {
    machine.is_file(&root.under(file)) || manifest(machine, root).is_some_and(|manifest| manifest.has(key))
}

/// A folder under `skills` that has a manifest is the plugin `NAME@skills-dir`. Its skills are carried
/// one by one, so its switch and its hooks bear on each.
pub fn limit_skill_folders(reading: &mut SourceItems, layer: &Layer, settings: &[Data]) {
    let (machine, skills) = (reading.machine, layer.folder.join("skills"));
    for item in reading.items.iter_mut().filter(|item| item.kind == Kind::Skill && item.content.is_ok()) {
        let Some(folder) =
            item.location.path.strip_prefix(&skills).ok().and_then(|below| below.iter().next())
        else {
            continue;
        };
        let root = skills.join(folder);
        let Some(manifest) = manifest(machine, &root) else { continue };
        let id = format!("{}@skills-dir", manifest.text("name").unwrap_or(&root.name()));
        if super::claude::decided(settings, item.location.scope, &[SWITCHES, &id])
            .any(|it| it.bool() == Some(false))
        {
            item.switch_off(SWITCHES);
        } else if has_hooks(machine, &root) {
            item.notes.push(Note::Risk(Risk::LostGuard(id)));
        }
    }
}

fn manifest(machine: &Machine, root: &Path) -> Option<Json> {
    let source = super::files::source(machine, &root.under(".claude-plugin/plugin.json")).ok()?;
    crate::base::syntax::json::parse(&source.text).root
}
