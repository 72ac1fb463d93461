//! The servers in Riot's `config.json`, and how they stand to plugins' servers.

use std::collections::HashMap;

use regex::{Captures, Regex};

use super::config::{Config, declare_server, has_blank_command};
use super::plugin_servers;
use super::plugins::RiotPlugin;
use crate::base::{Json, Member, Patch, edit, json, literals};
use crate::hosts::common::{self, servers};
use crate::load::{JsonFile, Reader};
use crate::model::{Declaration, EntryId, Inventory, Origin, Policy, Safety, Server, Side, Transport};
use crate::rules::differences::riot::ENV_REFERENCES;
use crate::rules::{Draft, MAX_FINDINGS_PER_RULE_AND_FILE, mcp as rules, messages};

const LONGEST_TOOL_NAME: usize = 64;

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

/// A name that could be another tool's too gets a suffix.
pub fn tool_name(server: &str, tool: &str) -> String {
    const DIGITS: usize = 8;
    let name: String =
        format!("mcp__{server}__{tool}").chars().map(|c| if is_plain(c) { c } else { '_' }).collect();
    let is_kept = |part: &str| part.chars().all(is_plain) && !part.contains("__");
    let ending = name.rsplit('_').next().unwrap_or_default();
    let seems_suffixed = ending.len() == DIGITS && ending.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f'));
    if name.len() <= LONGEST_TOOL_NAME && is_kept(server) && is_kept(tool) && !seems_suffixed {
        return name;
    }
    let hash = fnv_1a(&[server.as_bytes(), tool.as_bytes()].join(&0xff));
    format!("{name:.0$}_{1:0DIGITS$x}", LONGEST_TOOL_NAME - DIGITS - 1, (hash >> 32) as u32 ^ hash as u32)
}

fn fnv_1a(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}

pub fn discover(reader: Reader, inventory: &mut Inventory, config: Option<&Config>, plugins: &[RiotPlugin]) {
    let own = config.map(|config| from_config(reader, inventory, config)).unwrap_or_default();
    let repeated = servers::resolve(reader, inventory, &own, Policy::LastWins);
    for (loser, source) in repeated.into_iter().zip(config.iter().cycle().map(|config| &config.json.source)) {
        let span = inventory[loser].server().map(|server| server.name_span).unwrap_or_default();
        reader.report(rules::MCP_ID_INVALID.at(source, span).about(loser));
    }
    let mut all = own;
    for plugin in plugins {
        all.extend(plugin_servers::load(reader.muted_if(plugin.origin.quiet), inventory, plugin));
    }
    servers::resolve(reader, inventory, &all, Policy::FirstWins);
}

fn from_config(
    reader: Reader,
    inventory: &mut Inventory,
    Config { json: file, origin, .. }: &Config,
) -> Vec<EntryId> {
    servers::list_unread(reader, inventory, file, file.root.entries("mcpServers"), "mcpServers", origin);
    if let Some(mcp) = file.root.member("mcp").filter(|mcp| mcp.value.has("servers")) {
        let origin = Origin { blocker: None, ..origin.clone() };
        let members = mcp.value.entries("servers");
        let unread = servers::list_unread(reader, inventory, file, members, "mcp.servers", &origin);
        let draft = rules::MCP_WRONG_KEY
            .at(&file.source, mcp.key_span)
            .with("key", "mcp.servers")
            .with("meant", "mcpServers");
        if !unread.is_empty() {
            let patch = file.when_sound(|text| into_list(text, &file.root, mcp));
            let draft = draft.note(messages::ZCODE_MANNER).about_all(unread).patch(Safety::Safe, patch);
            reader.ignore(inventory, draft);
        }
    }
    let listed = file.root.list("mcpServers").iter().enumerate().filter(|(_, node)| node.is_object());
    listed
        .map(|(index, node)| add(reader, inventory, file, node, format!("mcpServers[{index}]"), origin))
        .collect()
}

/// Turns `mcp.servers` into the `mcpServers` list in one edit, since a map there would invalidate the file.
fn into_list(text: &str, root: &Json, mcp: &Member) -> Option<Patch> {
    let [servers] = mcp.value.all_members() else { return None };
    let listed = super::config::map_to_list(text, &servers.value)?.apply(text);
    let reread = json::parse(&listed).root?;
    let outer = reread.member("mcp")?;
    let (_, written) =
        edit::lift_as(&listed, &reread, outer, outer.value.member("servers")?, "mcpServers").edits.pop()?;
    match root.member("mcpServers") {
        None => Some(Patch::replace(mcp.span(), written).claiming(root.span)),
        Some(old) => old
            .value
            .items()?
            .is_empty()
            .then(|| Patch::replace(old.span(), written).and(edit::remove(root, mcp))),
    }
}

fn add(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    node: &Json,
    path: String,
    origin: &Origin,
) -> EntryId {
    let name = node.text("id").or(node.text("name")).unwrap_or_default();
    let mut server = declare_server(reader, Declaration::new(&file.source, node, path.clone()), name);
    let unset = fill_references(reader, file, node, &path, &mut server);
    let id = servers::add(reader, inventory, name, origin, server);
    if node.has("id") && (name.is_empty() || !name.chars().all(is_plain)) {
        reader.report(rules::MCP_ID_INVALID.at(&file.source, node.span_of("id")).about(id));
    }
    if node.flag("enabled") == Some(false) {
        let key = format!("{path}.enabled");
        common::switch_off(reader, inventory, &[id], &file.source, node.span_of("enabled"), &key);
        return id;
    }
    reader.report_all(id, remarks(reader, file, node, &path).into_iter().chain(unset));
    if has_blank_command(node) {
        let draft = rules::MCP_INVALID
            .at(&file.source, node.span_of("command"))
            .problem(messages::command_blank(&path));
        reader.reject(inventory, draft.hint(messages::NAME_THE_PROGRAM).about(id));
    }
    id
}

/// `${env:NAME}`, as the name in it.
fn reference() -> &'static Regex {
    regex!(r"\$\{env:([A-Za-z_][A-Za-z0-9_]*)\}")
}

/// Fills in the variables of Riot's Settings. If one is not set the server is never started, and the drafts say so.
fn fill_references<'f>(
    reader: Reader,
    file: &'f JsonFile,
    node: &Json,
    path: &str,
    server: &mut Server,
) -> Vec<Draft<'f>> {
    let Some(Transport::Stdio(stdio)) = &mut server.transport else { return Vec::new() };
    if !stdio.env.iter().any(|(_, value)| reference().is_match(value))
        || reader.predates(&ENV_REFERENCES, file.path())
    {
        return Vec::new();
    }
    // Riot takes a store with any mistake for an empty one.
    let store = reader.machine.read(&file.path().with_file_name("auth.json")).unwrap_or_default();
    let store: HashMap<String, String> = serde_json::from_slice(&store).unwrap_or_default();
    let mut unset = Vec::new();
    for (key, value) in &mut stdio.env {
        let filled = reference().replace_all(value, |found: &Captures| {
            let set = store.get(&format!("env:{}", &found[1])).filter(|value| !value.is_empty());
            if set.is_none() && unset.len() < MAX_FINDINGS_PER_RULE_AND_FILE {
                let span = node.get("env").map_or(node.span, |env| env.span_of(key));
                let draft =
                    rules::MCP_VARIABLE_NOT_IN_SETTINGS.at(&file.source, span).with("variable", &found[1]);
                unset.push(draft.with("key", json::key_path(&format!("{path}.env"), key)));
            }
            set.map_or("", String::as_str)
        });
        *value = filled.into();
    }
    server.is_withheld = !unset.is_empty();
    unset
}

fn remarks<'f>(reader: Reader, file: &'f JsonFile, node: &Json, path: &str) -> Vec<Draft<'f>> {
    let has_references = !reader.host.predates(&ENV_REFERENCES);
    let is_filled = |key: &str, body: &str| {
        key == "env" && has_references && reference().is_match(&format!("${{{body}}}"))
    };
    let with_advice = |draft: Draft<'f>| match reader.host.side(&ENV_REFERENCES) {
        Side::New => draft.with("reference", "env"),
        _ if draft.place().is_some_and(|(source, span)| reference().is_match(span.of(&source.text))) => {
            draft.depending_on(&ENV_REFERENCES)
        }
        _ => draft,
    };
    let mut drafts: Vec<_> = servers::literal_placeholders(file, node, path, &["env"], is_filled)
        .into_iter()
        .map(with_advice)
        .collect();
    let with_way_round = |draft: Draft<'f>| {
        let written = draft.place().map_or("", |(source, span)| span.of(&source.text));
        let is_secret =
            reference().is_match(written) || literals::is_secret_name(written.trim_end_matches(['"', '}']));
        if has_references && is_secret { draft.with("moved", "env") } else { draft }
    };
    let in_arguments = servers::literal_placeholders(file, node, path, &["args"], is_filled);
    drafts.extend(in_arguments.into_iter().map(with_way_round));
    // An `enabled` of the wrong type has invalidated the file.
    if node.get("enabled").is_none_or(|enabled| enabled.bool().is_some()) {
        drafts.extend(servers::unheeded(file, node, path, true));
    }
    drafts
}
