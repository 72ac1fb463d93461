//! A JSON file at a path that the host never opens.

use std::path::Path;

use super::{handlers, servers, violations};
use crate::base::PathExt;
use crate::load::Reader;
use crate::model::{Details, EntryId, Inventory, Kind, Origin};
use crate::rules::{Draft, config, hooks, mcp, messages};

/// What a file's name says that it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileContent {
    Config,
    Servers,
    Hooks,
}

/// Lists what the file holds, and starts the finding that says so. It still needs its `{target}`.
pub fn list(
    reader: Reader,
    inventory: &mut Inventory,
    path: &Path,
    content: FileContent,
    origin: &Origin,
) -> Option<Draft<'static>> {
    let ids = entries(reader, inventory, path, content, origin)?;
    let rule = match content {
        FileContent::Config => &config::CONFIG_MISPLACED,
        FileContent::Servers => &mcp::MCP_MISPLACED,
        FileContent::Hooks => &hooks::HOOK_MISPLACED,
    };
    let needs_plugin =
        |id: &EntryId| inventory[*id].hook().is_some_and(|hook| hook.line().contains("_PLUGIN_ROOT"));
    let is_plugins = content == FileContent::Hooks && ids.iter().any(needs_plugin);
    Some(rule.on(path).note_if(is_plugins, messages::USES_PLUGIN_VARIABLE).about_all(ids))
}

/// `None` if there is no such file, if it says nothing, or if the host does read it by some path.
pub fn entries(
    reader: Reader,
    inventory: &mut Inventory,
    path: &Path,
    content: FileContent,
    origin: &Origin,
) -> Option<Vec<EntryId>> {
    let machine = reader.machine;
    let file = reader.peek_json(path).filter(|file| !violations::is_empty_object(&file.root))?;
    let listed = inventory.iter().filter(|entry| matches!(entry.kind, Kind::Config | Kind::Mcp | Kind::Hook));
    let mut listed: Vec<&Path> = listed.filter_map(|entry| entry.path.as_deref()).collect();
    listed.dedup();
    if listed.iter().any(|other| machine.same_file(other, path)) {
        return None;
    }
    let mut ids = Vec::new();
    if content == FileContent::Config {
        ids.push(reader.add(inventory, Kind::Config, path.name(), path, origin, Details::None));
    }
    if content != FileContent::Hooks {
        ids.extend(servers::list_any_layout(reader, inventory, &file, origin));
    }
    if content != FileContent::Servers {
        let hooks =
            handlers::list_unread(reader, inventory, &file, &handlers::in_any_layout(&file.root), origin);
        ids.extend(hooks);
    }
    (!ids.is_empty()
        || !file.parses()
        || file.root.members().any(|member| member.value.items().is_some_and(|items| !items.is_empty())))
    .then_some(ids)
}
