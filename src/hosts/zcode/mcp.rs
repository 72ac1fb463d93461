//! Where ZCode gets its MCP servers, and which of them it starts.

use std::collections::HashMap;
use std::path::Path;

use super::config::{ConfigFile, Configs, FALLBACK_FILE, WORKSPACE_FILE};
use super::plugins::{self, ZcodePlugin};
use super::{mcp_server, mcp_trust};
use crate::base::syntax::switches::is_parked;
use crate::base::{Json, Member, Patch, PathExt, Span, edit, json, paths, schema, suggest};
use crate::hosts::common::{self, servers, violations};
use crate::load::{JsonFile, Reader};
use crate::model::{
    Details, Entry, EntryId, Inventory, Kind, Origin, Policy, Safety, Scope, Severity, Status,
};
use crate::rules::differences::LIVE_SERVERS;
use crate::rules::{config, mcp as rules, messages, releases};

pub fn tool_name(server: &str, tool: &str) -> String {
    let part = |name: &str| {
        let mut safe: Vec<char> =
            name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect();
        safe.dedup_by(|a, b| *a == '_' && *b == '_');
        if safe.is_empty() { "unknown".into() } else { String::from_iter(safe) }
    };
    format!("mcp__{}__{}", part(server), part(tool))
}

pub fn discover(reader: Reader, inventory: &mut Inventory, configs: &Configs, plugins: &[ZcodePlugin]) {
    let machine = reader.machine;
    // Highest first: the user, the workspace's fallback, its files from the last read, then plugins.
    let mut ids = Vec::new();
    if machine.reads_user() {
        reader.look_in(Kind::Mcp, Scope::User, &configs.user_path);
        ids.extend(configs.user.iter().flat_map(|file| from_config(reader, inventory, file)));
        // Opened in the home folder, ZCode gives a fallback that the user file hides a second chance.
        let is_the_workspaces = machine.reads_workspace()
            && machine.cwd == machine.home
            && configs.user.as_ref().is_some_and(|file| yields_a_server(reader, file));
        if !is_the_workspaces {
            let origin = Origin::new(Scope::User, &machine.home);
            ids.extend(from_fallback(reader, inventory, &origin, configs.user.as_ref()));
        }
    }
    if machine.reads_workspace() {
        let own_path = machine.cwd.under(WORKSPACE_FILE);
        let own_file = configs.workspace.iter().find(|file| file.json.path() == own_path);
        ids.extend(from_fallback(reader, inventory, &Origin::new(Scope::Workspace, &machine.cwd), own_file));
        reader.look_in(Kind::Mcp, Scope::Workspace, &own_path);
    }
    for file in configs.workspace.iter().rev() {
        reader.look_in(Kind::Mcp, Scope::Workspace, file.json.path());
        ids.extend(from_config(reader, inventory, file));
    }
    let secrets = plugins.first().and_then(|_| plugins::servers::read_secrets(reader, configs));
    for plugin in plugins.iter().rev() {
        let reader = reader.muted_if(plugin.origin.quiet);
        ids.extend(plugins::servers::load(reader, inventory, configs, plugin, secrets.as_ref()));
    }
    yield_to_builtin(reader, inventory, &ids, plugins);
    servers::resolve(reader, inventory, &ids, Policy::FirstWins);
    configs.apply_master_switch(reader, inventory, "features", "mcp", &ids);
    let network = super::network::settings(machine, configs);
    for id in ids.iter().copied() {
        apply_own_switch(reader, inventory, id);
        if let Details::Server(server) = inventory.details_mut(id) {
            server.network = network.clone();
        }
    }
    check_fallbacks(reader, inventory, configs, &ids);
    mcp_trust::apply(reader, inventory, configs, &ids);
    check_names(reader, inventory, &ids);
}

/// ZCode's own `node_repl` replaces any other while a plugin that needs it is on.
fn yield_to_builtin(reader: Reader, inventory: &mut Inventory, ids: &[EntryId], plugins: &[ZcodePlugin]) {
    const NAME: &str = "node_repl";
    let needs_it = |plugin: &ZcodePlugin| {
        let official = plugin.plugin().id.strip_suffix(super::OFFICIAL);
        inventory[plugin.id].is_active() && matches!(official, Some("browser-use@" | "computer-use@"))
    };
    let rivals = inventory.select(ids, |entry| entry.is_active() && entry.full_name() == NAME);
    if !rivals.is_empty() && plugins.iter().any(needs_it) {
        let builtin = reader.add_builtin(inventory, Kind::Mcp, NAME);
        servers::resolve(reader, inventory, &[vec![builtin], rivals].concat(), Policy::FirstWins);
    }
}

/// The file that a new server must join, if another would hide or strand the servers of `scope`.
pub fn place_for_servers(
    inventory: &Inventory,
    configs: &Configs,
    scope: Scope,
) -> Option<std::path::PathBuf> {
    let in_use = inventory.iter().filter(|entry| {
        entry.kind == Kind::Mcp && entry.origin.scope == scope && entry.status != Status::Ignored
    });
    let fallback =
        in_use.filter_map(|entry| entry.path.as_deref()).find(|path| path.ends_with(FALLBACK_FILE));
    let mut with_key = configs.all().filter(|file| file.origin.scope == scope && file.json.root.has("mcp"));
    fallback.or_else(|| Some(with_key.next_back()?.json.path())).map(Path::to_owned)
}

/// Where a server's key is written.
fn name_span(entry: &Entry) -> Span {
    entry.server().map(|server| server.name_span).unwrap_or_default()
}

fn apply_own_switch(reader: Reader, inventory: &mut Inventory, id: EntryId) {
    let Some(declared) = inventory[id].declaration() else { return };
    // A plugin's servers get none of the migrations, `enable` included.
    let switch = match inventory[id].origin.plugin {
        Some(_) => declared.node.member("enabled").filter(|member| member.value.bool() == Some(false)),
        None => mcp_server::off_switch(reader.host, &declared.node),
    };
    if let Some(member) = switch {
        let (source, span, key) =
            (declared.source.clone(), member.span(), json::key_path(&declared.key_path, &member.key));
        let reader = reader.muted_if(inventory[id].origin.quiet);
        common::switch_off(reader, inventory, &[id], &source, span, &key);
    }
}

fn from_config(reader: Reader, inventory: &mut Inventory, file: &ConfigFile) -> Vec<EntryId> {
    let (json, root) = (&file.json, &file.json.root);
    let ids = root
        .get("mcp")
        .map(|mcp| from_map(reader, inventory, json, mcp, "servers", "mcp.servers", &file.origin))
        .unwrap_or_default();
    let origin = Origin { blocker: None, ..file.origin.clone() };
    for member in root.members().filter(|member| {
        member.key == "mcpServers" || suggest::near_miss(&member.key, ["mcpServers"]).is_some()
    }) {
        let patch = json.when_sound(|text| into_mcp_servers(text, root, member));
        wrong_key(reader, inventory, json, &origin, member, ["", "mcp.servers"], patch);
    }
    let Some(mcp) = root.get("mcp") else { return ids };
    let is_bare = |member: &Member| {
        member.key != "servers"
            && !is_parked(&member.key)
            && !paths::looks_absolute(&member.key)
            && servers::looks_like_server(&member.value)
    };
    let nesting = json.when_sound(|text| edit::nest(text, mcp, "servers", is_bare)).map(std::sync::Arc::new);
    for member in mcp.members() {
        if is_bare(member) {
            let unread = servers::list_unread(reader, inventory, json, [member], "mcp", &origin);
            let draft = json
                .at_key(&rules::MCP_WRONG_KEY, "mcp", member)
                .with("meant", "mcp.servers")
                .about_all(unread)
                .shared_patch(Safety::Safe, nesting.clone());
            reader.ignore(inventory, draft);
        } else if member.key == "mcpServers" || suggest::near_miss(&member.key, ["servers"]).is_some() {
            let patch = edit::rename(mcp, member, "servers");
            wrong_key(reader, inventory, json, &origin, member, ["mcp", "mcp.servers"], patch);
        }
    }
    ids
}

fn into_mcp_servers(text: &str, root: &Json, member: &Member) -> Option<Patch> {
    match root.get("mcp").and_then(|mcp| mcp.member("servers")) {
        Some(target) => edit::merge_into(text, root, member, target),
        None => edit::nest_as(text, root, member, "mcp", "servers"),
    }
}

fn wrong_key(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    origin: &Origin,
    member: &Member,
    [path, meant]: [&str; 2],
    patch: Option<Patch>,
) {
    let members = member.value.members();
    let key_path = json::key_path(path, &member.key);
    let unread = servers::list_unread(reader, inventory, file, members, &key_path, origin);
    let draft = file.at_key(&rules::MCP_WRONG_KEY, path, member).with("meant", meant);
    if !unread.is_empty() {
        reader.ignore(inventory, draft.about_all(unread).patch(Safety::Safe, patch));
    } else if member.value.items().is_some_and(|items| !items.is_empty()) {
        reader.report(draft.with("entries", messages::LISTED_SERVERS));
    }
}

fn from_map(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    holder: &Json,
    key: &str,
    path: &str,
    origin: &Origin,
) -> Vec<EntryId> {
    let Some(listed) = holder.member(key) else { return Vec::new() };
    if !listed.value.is_object() {
        reader.report(rules::MCP_LIST_INVALID.at(&file.source, listed.key_span).with("key", path));
    }
    listed
        .value
        .members()
        .map(|member| mcp_server::load(reader, inventory, file, &listed.value, member, path, origin))
        .collect()
}

fn yields_a_server(reader: Reader, file: &ConfigFile) -> bool {
    let is_valid = |servers: &Json| {
        servers.members().any(|member| mcp_server::is_valid(reader.host, file.json.text(), servers, member))
    };
    file.is_valid() && file.json.root.at(&["mcp", "servers"]).is_some_and(is_valid)
}

/// `.agents/mcp.json` under the origin's folder, which counts only while `config` yields no server.
fn from_fallback(
    reader: Reader,
    inventory: &mut Inventory,
    origin: &Origin,
    config: Option<&ConfigFile>,
) -> Vec<EntryId> {
    let path = origin.folder.under(FALLBACK_FILE);
    if !reader.look_in(Kind::Mcp, origin.scope, &path) {
        return Vec::new();
    }
    if let Some(config) = config.filter(|config| yields_a_server(reader, config)) {
        list_hidden(reader, inventory, &path, origin, config);
        return Vec::new();
    }
    let read = reader.with_json(Kind::Mcp, &path, |file, mut faults| {
        faults.extend(violations::check_file(&config::CONFIG_INVALID, file, &schema::open(&[])));
        let loading = reader.rejected_file(inventory, Kind::Mcp, origin, faults);
        let root = &file.root;
        if let Some(mcp) = root.member("mcp")
            && let Some(member) = mcp.value.member("servers")
        {
            let patch = file.when_sound(|text| out_of_mcp(text, root, mcp, member));
            wrong_key(reader, inventory, file, origin, member, ["mcp", "mcpServers"], patch);
        }
        for member in root.members().filter(|member| {
            member.key == "servers" || suggest::near_miss(&member.key, ["mcpServers"]).is_some()
        }) {
            let patch = edit::rename(root, member, "mcpServers");
            wrong_key(reader, inventory, file, origin, member, ["", "mcpServers"], patch);
        }
        reader.report_each(Kind::Mcp, file.duplicate_keys());
        from_map(reader, inventory, file, root, "mcpServers", "mcpServers", &loading)
    });
    read.map(|(_, ids)| ids).unwrap_or_default()
}

fn out_of_mcp(text: &str, root: &Json, mcp: &Member, servers: &Member) -> Option<Patch> {
    let alone = mcp.value.all_members().len() == 1;
    match root.member("mcpServers") {
        Some(target) => edit::merge_into(text, &mcp.value, servers, target),
        None if alone => Some(edit::lift_as(text, root, mcp, servers, "mcpServers")),
        None => None,
    }
}

fn list_hidden(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin, config: &ConfigFile) {
    let Some(file) = reader.peek_json(path) else { return };
    let unread = servers::list_any_layout(reader, inventory, &file, origin);
    if !unread.is_empty() {
        let draft = rules::MCP_FALLBACK_HIDDEN
            .on(path)
            .path("target", config.json.path())
            .related(config.json.path());
        reader.ignore(inventory, draft.about_all(unread));
    }
}

fn check_fallbacks(reader: Reader, inventory: &Inventory, configs: &Configs, ids: &[EntryId]) {
    let ids = inventory.select(ids, |entry| {
        let is_fallback = entry.path.as_ref().is_some_and(|path| path.ends_with(FALLBACK_FILE));
        entry.is_active() && entry.origin.plugin.is_none() && is_fallback
    });
    let has_only_terminal = reader.host.has_only_terminal() == Some(true);
    for alike in ids.chunk_by(|a, b| inventory[*a].path == inventory[*b].path) {
        let (path, origin) = (inventory.path(alike[0]), &inventory[alike[0]].origin);
        if reader.predates(&LIVE_SERVERS, &path) {
            let target = if origin.scope == Scope::User {
                configs.user_path.clone()
            } else {
                origin.folder.under(WORKSPACE_FILE)
            };
            let draft = releases::MCP_FALLBACK_DESKTOP_ONLY
                .on(&path)
                .path("target", &target)
                .depending_on(&LIVE_SERVERS);
            let severity = if has_only_terminal { Severity::Warning } else { Severity::Info };
            reader.report(draft.severity(severity).about_all(alike.iter().copied()));
        }
    }
}

fn check_names(reader: Reader, inventory: &mut Inventory, ids: &[EntryId]) {
    let live = inventory.select(ids, Entry::is_loaded);
    let plugin_servers: HashMap<String, EntryId> = live
        .iter()
        .filter(|id| inventory[**id].origin.plugin.is_some() && inventory[**id].is_active())
        .map(|id| (inventory[*id].name.clone(), *id))
        .collect();
    let mut prefixes: HashMap<String, EntryId> = HashMap::new();
    for id in live {
        let entry = &inventory[id];
        let Some(source) = entry.declaration().map(|declared| declared.source.clone()) else { continue };
        let at = |rule: &'static crate::rules::Rule, other: EntryId| {
            rule.at(&source, name_span(entry))
                .about_all([id, other])
                .with("other", inventory[other].full_name())
                .related(&inventory.path(other))
        };
        let prefix = tool_name(&entry.full_name(), "tool").trim_end_matches("tool").to_owned();
        let first = *prefixes.entry(prefix.clone()).or_insert(id);
        let clashes = inventory[first].full_name() != entry.full_name() && !entry.origin.quiet;
        let clash = clashes.then(|| at(&rules::MCP_TOOL_PREFIX_CLASH, first).with("prefix", prefix));
        let twin = plugin_servers
            .get(&entry.name)
            .filter(|_| entry.origin.plugin.is_none())
            .map(|other| at(&rules::MCP_BESIDE_PLUGIN, *other));
        for draft in clash.into_iter().chain(twin) {
            reader.report(draft);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tool_names_keep_only_plain_characters() {
        assert_eq!(tool_name("io.example/a  b", "get-x"), "mcp__io_example_a_b__get-x");
        assert_eq!(tool_name("文档", ""), "mcp_____unknown");
    }
}
