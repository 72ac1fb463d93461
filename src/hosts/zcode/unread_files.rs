//! JSON files that ZCode never opens, and what in them is therefore missing.

use std::path::{Path, PathBuf};

use super::config::{Configs, FALLBACK_FILE, WORKSPACE_FILE};
use super::{mcp, roots};
use crate::base::PathExt;
use crate::hosts::common::other_agents::Own;
use crate::hosts::common::unread_json::FileContent;
use crate::hosts::common::{handlers, servers, strays, unread_json};
use crate::load::Reader;
use crate::model::{Inventory, Kind, Origin, Scope, Status, agents};
use crate::rules::{config, messages};

const USER_FILES: [(&str, FileContent); 14] = [
    (".zcode/config.json", FileContent::Config),
    (".zcode/config.jsonc", FileContent::Config),
    (".zcode/settings.json", FileContent::Config),
    (".zcode/cli/config.jsonc", FileContent::Config),
    (".zcode/cli/settings.json", FileContent::Config),
    (".zcode/cli/config.json.txt", FileContent::Config),
    ("zcode.json", FileContent::Config),
    (".zcode.json", FileContent::Config),
    (".zcode/mcp.json", FileContent::Servers),
    (".zcode/cli/mcp.json", FileContent::Servers),
    (".zcode/hooks.json", FileContent::Hooks),
    (".zcode/hooks/hooks.json", FileContent::Hooks),
    (".zcode/cli/hooks.json", FileContent::Hooks),
    (".zcode/cli/hooks/hooks.json", FileContent::Hooks),
];
const WORKSPACE_FILES: [(&str, FileContent); 13] = [
    ("zcode.jsonc", FileContent::Config),
    (".zcode.json", FileContent::Config),
    (".zcode/config.jsonc", FileContent::Config),
    (".zcode/config.json.txt", FileContent::Config),
    (".zcode/settings.json", FileContent::Config),
    (".zcode/config.local.json", FileContent::Config),
    (".zcode/zcode.json", FileContent::Config),
    (".zcode/cli/config.json", FileContent::Config),
    (".zcode/mcp.json", FileContent::Servers),
    (".zcode/.mcp.json", FileContent::Servers),
    (".zcode/cli/mcp.json", FileContent::Servers),
    (".zcode/hooks.json", FileContent::Hooks),
    (".zcode/hooks/hooks.json", FileContent::Hooks),
];

pub fn discover(reader: Reader, inventory: &mut Inventory, configs: &Configs) {
    let machine = reader.machine;
    for (scope, base) in roots::bases(machine) {
        let origin = Origin::new(scope, base);
        let (names, target) = if scope == Scope::User {
            (&USER_FILES[..], configs.user_path.clone())
        } else {
            (&WORKSPACE_FILES[..], base.under(WORKSPACE_FILE))
        };
        // Servers stay in the folder that they were written for.
        let is_beside = |file: &PathBuf| {
            scope == Scope::User
                || agents::ZCODE_WORKSPACE_FILES
                    .iter()
                    .chain([&FALLBACK_FILE])
                    .any(|name| base.under(name) == *file)
        };
        let for_servers =
            mcp::place_for_servers(inventory, configs, scope).filter(is_beside).unwrap_or(target.clone());
        for (name, content) in names {
            let path = base.under(name);
            let has_servers = || reader.peek_json(&path).is_some_and(|file| file.root.has("mcp"));
            let target = match content {
                FileContent::Servers => &for_servers,
                FileContent::Config if !for_servers.ends_with(FALLBACK_FILE) && has_servers() => &for_servers,
                _ => &target,
            };
            if let Some(draft) = unread_json::list(reader, inventory, &path, *content, &origin) {
                let draft = draft.note_if(name.ends_with(".zcode/hooks.json"), messages::RIOT_HOOKS_LAYOUT);
                // A personal file must not become the shared one, nor a file with comments the real one.
                let can_move =
                    !name.contains(".local.") && reader.peek_json(&path).is_some_and(|file| file.parses());
                let draft =
                    if can_move { draft.belongs_at(&path, target) } else { draft.path("target", target) };
                reader.ignore(inventory, draft);
            }
        }
        other_agents_files(reader, inventory, &origin, &target, &for_servers);
    }
    for level in machine.levels().into_iter().skip(1) {
        let path = level.under(FALLBACK_FILE);
        if !reader.has_looked_in(Kind::Mcp, &path)
            && let Some(draft) = unread_json::list(
                reader,
                inventory,
                &path,
                FileContent::Servers,
                &Origin::new(Scope::Workspace, level),
            )
        {
            let target = level.under(WORKSPACE_FILE);
            // Servers in that file hide the fallback from a session opened up there too.
            let is_hidden = reader.peek_json(&target).and_then(|file| {
                file.root.at(&["mcp", "servers"]).map(|servers| servers.members().next().is_some())
            });
            if draft.entries.is_empty() || is_hidden == Some(true) {
                reader.ignore(
                    inventory,
                    draft.note(messages::FALLBACK_IN_WORKING_FOLDER).path("target", &target),
                );
            } else {
                strays::ignore_above(reader, inventory, draft.entries, [level, &path, &target]);
            }
        }
    }
    if machine.reads_user() && machine.reads_workspace() {
        above_the_walk(reader, inventory);
    }
}

fn other_agents_files(
    reader: Reader,
    inventory: &mut Inventory,
    origin: &Origin,
    target: &Path,
    for_servers: &Path,
) {
    let open = |inventory: &Inventory, name: &str| {
        let path = origin.folder.under(name);
        reader.peek_json(&path).filter(|_| !inventory.iter().any(|entry| entry.path.as_ref() == Some(&path)))
    };
    let [own_hooks, own_servers] = [Kind::Hook, Kind::Mcp].map(|kind| Own::of(inventory, kind));
    for name in agents::CLAUDE_SETTINGS.into_iter().chain([".agents/settings.json"]) {
        let Some(file) = open(inventory, name) else { continue };
        let unread =
            handlers::list_unread(reader, inventory, &file, &handlers::in_any_layout(&file.root), origin);
        own_hooks.ignore(reader, inventory, &unread, target);
    }
    if let Some(file) = open(inventory, agents::CLAUDE_SERVERS) {
        let unread = servers::list_any_layout(reader, inventory, &file, origin);
        own_servers.ignore(reader, inventory, &unread, for_servers);
    }
    // The rest of this file is the account's, and other projects'.
    if let Some(file) = (origin.scope == Scope::User).then(|| open(inventory, agents::CLAUDE_STATE)).flatten()
    {
        let levels = reader.machine.levels();
        let here = file.root.entries("projects").filter(|project| levels.contains(&Path::new(&project.key)));
        let holders = std::iter::once(&file.root).chain(here.map(|project| &project.value));
        let members = holders.flat_map(|holder| holder.entries("mcpServers"));
        let unread = servers::list_unread(reader, inventory, &file, members, "mcpServers", origin);
        own_servers.ignore(reader, inventory, &unread, for_servers);
    }
}

/// Config files in the folders above where the search stopped, short of the home folder.
fn above_the_walk(reader: Reader, inventory: &mut Inventory) {
    let machine = reader.machine;
    for folder in machine.root.ancestors().skip(1).filter(|folder| !machine.home.starts_with(folder)) {
        for path in agents::ZCODE_WORKSPACE_FILES.map(|name| folder.under(name)) {
            let origin = Origin::new(Scope::Workspace, folder);
            let ids = unread_json::entries(reader, inventory, &path, FileContent::Config, &origin);
            if let Some(ids) = ids {
                let draft = config::CONFIG_OUTSIDE_WALK.on(&path).about_all(ids);
                reader.set_aside(inventory, Status::Ignored, draft);
            }
        }
    }
}
