//! Folders and files that look like Riot's, but that it never opens.

use std::path::Path;

use super::{Folders, commands, config, frontmatter, hooks, skills};
use crate::base::{Fences, PathExt};
use crate::hosts::common::strays::{self, Stray, Why};
use crate::hosts::common::unread_json::{self, FileContent};
use crate::hosts::common::{command_files, markdown, skill_folders};
use crate::load::Reader;
use crate::model::{Details, EntryId, Inventory, Kind, Origin, Scope};
use crate::rules::{messages, subagents};

pub fn discover(reader: Reader, inventory: &mut Inventory, folders: &Folders) {
    let machine = reader.machine;
    for own in folders.global.iter().chain(&folders.project) {
        list_folder(reader, inventory, own, own, &["skill", "command"], None);
    }
    if let Some(global) =
        folders.global.as_ref().filter(|_| machine.cwd != machine.home || !machine.reads_workspace())
    {
        let origin = Origin::new(Scope::User, &machine.home.join(".riot"));
        list_folder(reader, inventory, &origin, global, &["skills", "commands"], None);
    }
    // These are right for a session opened up there, so they are never moved.
    for (project, level) in folders
        .project
        .iter()
        .flat_map(|project| machine.levels().into_iter().skip(1).map(move |level| (project, level)))
    {
        let origin = Origin::new(Scope::Workspace, &level.join(".riot"));
        list_folder(reader, inventory, &origin, project, &["skills", "commands"], Some(level));
    }
}

/// Lists what Riot does not read in `origin`'s folder, and would read in `home`'s.
fn list_folder(
    reader: Reader,
    inventory: &mut Inventory,
    origin: &Origin,
    home: &Origin,
    [skills_name, commands_name]: &[&str; 2],
    level_above: Option<&Path>,
) {
    let (machine, folder) = (reader.machine, &*origin.folder);
    if !machine.is_folder(folder) {
        return;
    }
    let is_elsewhere = origin.scope == Scope::User && origin.folder != home.folder;
    let reason = is_elsewhere.then(|| messages::own_folder_is(machine.show(&home.folder)));
    let explained = |stray: Stray, name: &str| match level_above {
        Some(level) => Stray {
            why: Why::Above(level.into(), home.folder.join(name)),
            origin: stray.origin.in_folder(&folder.join(name)),
            ..stray
        },
        None => stray.because(reason.clone()),
    };
    let wrong = origin.in_folder(&folder.join(skills_name));
    let found = skill_folders::find_under(machine, &wrong.folder)
        .into_iter()
        .map(|path| skill_folders::misplaced(path, &home.folder.join("skills"), &wrong));
    strays::list(
        reader,
        inventory,
        Kind::Skill,
        found.map(|stray| explained(stray, "skills")).collect(),
        &skills::load,
    );
    let wrong = folder.join(commands_name);
    let found = command_files::in_wrong_folder(machine, &wrong, &home.folder.join("commands"), origin);
    let found = found.into_iter().map(|stray| explained(stray, "commands")).collect();
    strays::list(reader, inventory, Kind::Command, found, &commands::load);
    let agents = machine
        .children(&folder.join("agents"))
        .into_iter()
        .filter(|child| child.name.ends_with(".md") && child.name != "README.md");
    let agents = agents.map(|child| Stray {
        why: Why::Custom(subagents::SUBAGENT_UNSUPPORTED.on(&child.path).into()),
        path: child.path,
        origin: origin.clone(),
    });
    strays::list(reader, inventory, Kind::Subagent, agents.collect(), &list_subagent);

    let (config_path, hooks_path) =
        (super::config_folder(machine).join(config::FILE), home.folder.join(hooks::FILE));
    let files = [
        (hooks::FILE, FileContent::Hooks),
        ("hooks/hooks.json", FileContent::Hooks),
        ("settings.json", FileContent::Hooks),
        ("mcp.json", FileContent::Servers),
        (config::FILE, FileContent::Config),
    ];
    for (name, content) in files {
        let path = folder.under(name);
        let is_read = path == hooks_path || path == config_path;
        let Some(draft) =
            (!is_read).then(|| unread_json::list(reader, inventory, &path, content, origin)).flatten()
        else {
            continue;
        };
        if let Some(level) = level_above.filter(|_| name == hooks::FILE && !draft.entries.is_empty()) {
            strays::ignore_above(reader, inventory, draft.entries, [level, &path, &hooks_path]);
            continue;
        }
        let draft = match content {
            FileContent::Hooks if level_above.is_none() && name.ends_with(hooks::FILE) => {
                draft.belongs_at(&path, &hooks_path)
            }
            FileContent::Hooks => draft.path("target", &hooks_path),
            // A workspace-only run does not know where this user's config is.
            _ if !machine.reads_user() => draft.with("target", messages::RIOTS_OWN_CONFIG),
            _ => draft.path("target", &config_path),
        };
        reader.ignore(inventory, draft);
    }
}

fn list_subagent(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin) -> Option<EntryId> {
    let source = reader.peek(path)?;
    let head = frontmatter::read(&source.text, Fences::whole_lines(&source.text));
    let [name, description] = ["name", "description"].map(|key| frontmatter::value(&head, key));
    let details = Details::Described(markdown::description(&source, &description.unwrap_or_default()));
    Some(reader.add(inventory, Kind::Subagent, name.unwrap_or(path.stem().into()), path, origin, details))
}
