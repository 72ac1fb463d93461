//! Where ZCode looks for subagents. Unlike skills, the last of a name wins.

use std::path::{Path, PathBuf};

use super::config::Configs;
use super::plugins::{PathKind, ZcodePlugin};
use super::{roots, subagent_file};
use crate::base::{Child, Fences, Machine, PathExt, js};
use crate::hosts::common;
use crate::hosts::common::strays::{self, Stray, Why};
use crate::load::Reader;
use crate::model::{EntryId, Inventory, Kind, Origin, Policy, Scope, agents};
use crate::rules::differences::{FLAT_SUBAGENTS, PLUGIN_SUBAGENT_PATH};
use crate::rules::{messages, releases, subagents as rules};

const DEEPEST: usize = 8;

pub fn discover(reader: Reader, inventory: &mut Inventory, configs: &Configs, plugins: &[ZcodePlugin]) {
    let machine = reader.machine;
    let user = Origin::new(Scope::User, &configs.store.join("agents"));
    let workspace = Origin::new(Scope::Workspace, &machine.cwd.under(".zcode/agents"));
    let mut strays = Vec::new();
    let is_own_folder =
        machine.reads_workspace() && !(machine.reads_user() && workspace.folder == user.folder);
    let in_workspace =
        if is_own_folder { scan(reader, inventory, &workspace, &mut strays) } else { Vec::new() };
    let in_user = if machine.reads_user() { scan(reader, inventory, &user, &mut strays) } else { Vec::new() };
    let mut in_plugins = Vec::new();
    for plugin in plugins {
        let found = scan_plugin(reader.muted_if(plugin.origin.quiet), inventory, plugin, &mut strays);
        shadow_all(reader, inventory, &found, Policy::FirstWins);
        in_plugins.extend(found);
    }
    apply_state_file(reader, inventory, configs, &in_user);
    let all = [in_user, in_workspace, in_plugins].concat();
    configs.apply_master_switch(reader, inventory, "features", "subagent", &all);
    shadow_all(reader, inventory, &all, Policy::LastWins);

    for (scope, base) in roots::bases(machine) {
        let home = if scope == Scope::User { &user } else { &workspace };
        let wrong = [".zcode/agents", ".zcode/agent", ".zcode/subagents", ".agents/agents"]
            .map(|name| base.under(name));
        let is_own = |folder: &Path| folder == &*user.folder || folder == &*workspace.folder;
        let theirs = base.join(agents::CLAUDE_FOLDER).join("agents");
        for folder in wrong.iter().filter(|folder| !is_own(folder)).chain([&theirs]) {
            for mut stray in unread_in(machine, folder, DEEPEST, home) {
                // Other agents keep theirs in `.agents` too.
                if folder.folder().name() != ".zcode" {
                    stray.why = Why::OtherAgent(home.folder.to_path_buf());
                }
                strays.push(stray);
            }
        }
    }
    // Below its top level this folder holds the output of runs.
    strays.extend(unread_in(machine, &configs.cli.join("agents"), 0, &user));
    strays::list(reader, inventory, Kind::Subagent, strays, &subagent_file::load);
}

fn shadow_all(reader: Reader, inventory: &mut Inventory, candidates: &[EntryId], policy: Policy) {
    for shadowing in inventory.contest(candidates, policy) {
        let order = match (
            policy,
            inventory[shadowing.loser].origin.scope == inventory[shadowing.winner].origin.scope,
        ) {
            (Policy::FirstWins, _) => messages::FIRST_IN_PLUGIN_WINS,
            (_, true) => messages::LAST_READ_WINS,
            (_, false) => messages::WORKSPACE_OUTRANKS_USER,
        };
        let is_harmless = inventory[shadowing.loser].origin.quiet
            || reader.machine.same_bytes(&inventory.path(shadowing.loser), &inventory.path(shadowing.winner));
        let draft =
            rules::SUBAGENT_SHADOWED.about(inventory, shadowing.loser).note(order).info_if(is_harmless);
        reader.shadow(inventory, shadowing, draft);
    }
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        extension.eq_ignore_ascii_case("md") || extension.eq_ignore_ascii_case("markdown")
    })
}

/// Lists one folder's subagents in loading order.
fn scan(reader: Reader, inventory: &mut Inventory, origin: &Origin, strays: &mut Vec<Stray>) -> Vec<EntryId> {
    let children = common::open_root(reader, Kind::Subagent, origin).unwrap_or_default();
    scan_children(reader, inventory, origin, children, strays)
}

fn scan_children(
    reader: Reader,
    inventory: &mut Inventory,
    origin: &Origin,
    mut children: Vec<Child>,
    strays: &mut Vec<Stray>,
) -> Vec<EntryId> {
    let machine = reader.machine;
    if origin.plugin.is_none() {
        children.sort_by(|a, b| js::by_locale(&a.name, &b.name));
    }
    let mut ids = Vec::new();
    for child in children {
        let is_read =
            if origin.plugin.is_some() { child.name.ends_with(".md") } else { is_markdown(&child.path) };
        if machine.is_folder(&child.path) {
            let below = unread_in(machine, &child.path, DEEPEST, origin);
            let is_walked = |stray: &Stray| {
                origin.plugin.is_none()
                    && child.is_plain_folder
                    && !reader.is_since(&FLAT_SUBAGENTS, &stray.path)
            };
            if below.first().is_some_and(is_walked) {
                ids.extend(scan_children(reader, inventory, origin, machine.children(&child.path), strays));
            } else {
                strays.extend(below);
            }
        } else if is_read && !child.is_link {
            ids.extend(subagent_file::load(reader, inventory, &child.path, origin));
        } else if is_markdown(&child.path) {
            common::check_link(reader, Kind::Subagent, &child.path);
            strays.push(misplaced(child.path, origin));
        }
    }
    ids
}

fn misplaced(path: PathBuf, home: &Origin) -> Stray {
    let target = home.folder.join(format!("{}.md", path.stem()));
    // A file above the working folder is right for a session opened there.
    let is_right_elsewhere = path.folder().ends_with(".zcode/agents") && path.folder() != &*home.folder;
    if is_right_elsewhere && home.scope == Scope::Workspace {
        let why = Why::Above(path.folder().folder().folder().into(), home.folder.to_path_buf());
        return Stray { origin: home.in_folder(path.folder()), path, why };
    }
    let moved = messages::USER_FOLDER_MOVED;
    let draft =
        rules::SUBAGENT_MISPLACED.on(&path).note_if(is_right_elsewhere && home.scope == Scope::User, moved);
    let draft =
        if is_right_elsewhere { draft.path("target", &target) } else { draft.belongs_at(&path, &target) };
    Stray { origin: home.in_folder(path.folder()), path, why: Why::Custom(draft.into()) }
}

/// Files under `folder` that read like subagents, and belong in `home`.
fn unread_in(machine: &Machine, folder: &Path, depth: usize, home: &Origin) -> Vec<Stray> {
    let has_frontmatter = |file: &Child| {
        let text = machine.read_text(&file.path).unwrap_or_default();
        matches!(Fences::whole_lines(&text), Fences::Found { head, .. } if head.of(&text).contains("description") || head.of(&text).contains("name"))
    };
    let files = machine
        .walk(folder, depth, |child| !child.name.starts_with('.') && child.name != "node_modules")
        .files
        .into_iter();
    files
        .filter(|(file, _)| is_markdown(&file.path) && has_frontmatter(file))
        .map(|(file, _)| misplaced(file.path, home))
        .collect()
}

fn scan_plugin(
    reader: Reader,
    inventory: &mut Inventory,
    plugin: &ZcodePlugin,
    strays: &mut Vec<Stray>,
) -> Vec<EntryId> {
    let declared =
        plugin.declared_paths(reader, "agents", PathKind::Folder).into_iter().map(|(_, folder)| folder);
    let folders: Vec<_> = std::iter::once(plugin.root().join("agents")).chain(declared).collect();
    let ids: Vec<_> = folders
        .iter()
        .flat_map(|folder| scan(reader, inventory, &plugin.origin.in_folder(folder), strays))
        .collect();
    for id in ids.iter().copied() {
        if plugin.manifest.root.at(&["agents", &inventory[id].name]).is_some() {
            let draft = crate::rules::plugins::PLUGIN_PART_UNREAD
                .about(inventory, id)
                .problem(messages::HIDDEN_BY_AGENTS_MAP);
            reader.ignore(inventory, draft);
        }
        let (path, opened) =
            (inventory.path(id), plugin.root().join("agents").join(format!("{}.md", inventory[id].name)));
        if inventory[id].is_active()
            && !reader.machine.same_file(&path, &opened)
            && reader.predates(&PLUGIN_SUBAGENT_PATH, &path)
        {
            let draft = releases::SUBAGENT_FILE_MISNAMED.about(inventory, id).path("target", &opened);
            reader.reject(inventory, draft.depending_on(&PLUGIN_SUBAGENT_PATH));
        }
    }
    plugin.ignore_listed_files(reader, inventory, "agents", &subagent_file::load);
    let beside = unread_in(reader.machine, &plugin.manifest_folder().join("agents"), DEEPEST, &plugin.origin)
        .into_iter();
    strays.extend(beside.map(|stray| Stray { why: Why::PluginPart(messages::BESIDE_MANIFEST), ..stray }));
    ids
}

/// Settings keeps its own list of the user's subagents that are off.
fn apply_state_file(reader: Reader, inventory: &mut Inventory, configs: &Configs, ids: &[EntryId]) {
    let state = reader.consult_json(&configs.store.under("v2/agents-state.json"));
    let Some(state) = state.filter(|file| file.parses()) else { return };
    for item in state.root.list("disabledAgentIds") {
        let name = item.str().and_then(|id| id.strip_prefix("user:user:"));
        let named = inventory.select(ids, |entry| Some(entry.name.to_lowercase().as_str()) == name);
        common::switch_off(reader, inventory, &named, &state.source, item.span, "disabledAgentIds");
    }
}
