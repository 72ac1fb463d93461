//! Claude Code's installed plugins.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::{Data, DataFormat};
use super::{Layer, SourceItems, prompts};
use crate::base::syntax::json::Json;
use crate::base::{Machine, PathExt};
use crate::migrate::Reason;
use crate::migrate::item::{Content, ItemLocation, Plugin};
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
        let content = content.map(|root| Content::Plugin(with_parts(reading.machine, &location, root)));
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

fn with_parts(machine: &Machine, listed: &ItemLocation, root: PathBuf) -> Plugin {
    let folder = |name: &str| ItemLocation::new(listed.scope, &listed.base, &root.join(name));
    let mut parts = SourceItems::empty(machine);
    parts.skills(&folder("skills"), true);
    parts.commands(&folder("commands"), true);
    parts.subagents(&folder("agents"), prompts::listed_tools);
    Plugin { root, parts: parts.items }
}

fn bare_name(id: &str) -> &str {
    id.split_once('@').map_or(id, |(name, _)| name)
}

pub fn has_hooks(machine: &Machine, plugin: &Plugin) -> bool {
    machine.is_file(&plugin.root.under("hooks/hooks.json"))
        || manifest(machine, &plugin.root).is_some_and(|manifest| manifest.has("hooks"))
}

fn manifest(machine: &Machine, root: &Path) -> Option<Json> {
    let source = super::files::source(machine, &root.under(".claude-plugin/plugin.json")).ok()?;
    crate::base::syntax::json::parse(&source.text).root
}
