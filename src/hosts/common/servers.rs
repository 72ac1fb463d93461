//! MCP server declarations, in the shape that every client gives them.

use std::path::Path;

use crate::base::{Json, Member, PathExt, edit, json, shell, switches, template};
use crate::load::{JsonFile, Reader};
use crate::model::variable::Meaning;
use crate::model::{
    Declaration, Details, EntryId, Inventory, Kind, Origin, Policy, Remote, Safety, Server, Stdio, Transport,
};
use crate::rules::{Draft, Fact, MAX_FINDINGS_PER_RULE_AND_FILE, mcp as rules};

/// The keys under which one client or another keeps its map of servers.
const SERVER_MAPS: [&[&str]; 4] = [&["mcpServers"], &["mcp_servers"], &["servers"], &["mcp", "servers"]];

pub fn looks_like_server(node: &Json) -> bool {
    node.has("command") || node.has("url")
}

/// A server as written, with nothing expanded. `kind` is `stdio`, `http` or `sse`.
pub fn transport(node: &Json, kind: &str, base: &Path) -> Option<Transport> {
    let remote = || Some(Remote { url: node.text("url")?.into(), headers: node.string_pairs("headers") });
    Some(match kind {
        "stdio" => Transport::Stdio(Stdio {
            command: node.text("command")?.into(),
            args: node.strings("args"),
            env: node.string_pairs("env"),
            cwd: base.under(node.text("cwd").unwrap_or(".")),
        }),
        "http" => Transport::Http(remote()?),
        "sse" => Transport::Sse(remote()?),
        _ => return None,
    })
}

pub fn declare(
    file: &JsonFile,
    member: &Member,
    key_path: String,
    transport: Option<Transport>,
    timeout_ms: u64,
) -> Server {
    let declared = Declaration::new(&file.source, &member.value, key_path);
    let (name_span, full_name) = (member.key_span, member.key.clone());
    Server {
        declared,
        name_span,
        full_name,
        transport,
        timeout_ms,
        protocol_version: None,
        network: Default::default(),
        is_withheld: false,
    }
}

pub fn add(
    reader: Reader,
    inventory: &mut Inventory,
    name: &str,
    origin: &Origin,
    server: Server,
) -> EntryId {
    let path = server.declared.source.path.clone();
    reader.add(inventory, Kind::Mcp, name, &path, origin, Details::Server(server.into()))
}

/// Shadows all but one server of each name, and returns the losers.
pub fn resolve(reader: Reader, inventory: &mut Inventory, ids: &[EntryId], policy: Policy) -> Vec<EntryId> {
    let shadowings = inventory.contest(ids, policy);
    for shadowing in &shadowings {
        let Some(loser) = inventory[shadowing.loser].server() else { continue };
        let is_harmless =
            inventory[shadowing.winner].server().is_some_and(|winner| meaning(loser) == meaning(winner))
                || inventory[shadowing.loser].origin.plugin.is_some();
        let (source, span) = (loser.declared.source.clone(), loser.name_span);
        let draft = rules::MCP_SHADOWED.at(&source, span).about(shadowing.loser).info_if(is_harmless);
        reader.shadow(inventory, *shadowing, draft);
    }
    shadowings.into_iter().map(|shadowing| shadowing.loser).collect()
}

/// A declaration, less the ways in which the same one can be spelt.
fn meaning(server: &Server) -> (Option<Transport>, Vec<(&str, serde_json::Value)>) {
    const IN_TRANSPORT: [&str; 6] = ["type", "args", "env", "environment", "headers", "http_headers"];
    let mut transport = server.transport.clone();
    if let Some(Transport::Stdio(stdio)) = &mut transport {
        stdio.cwd.clear();
        stdio.env.sort();
    } else if let Some(Transport::Http(remote) | Transport::Sse(remote)) = &mut transport {
        remote.headers.sort();
    }
    let members = server.declared.node.members().map(|member| (member.key.as_str(), member.value.plain()));
    let is_default = |key: &str, value: &serde_json::Value| key == "enabled" && *value == true;
    let mut rest: Vec<_> =
        members.filter(|(key, value)| !IN_TRANSPORT.contains(key) && !is_default(key, value)).collect();
    rest.sort_by_key(|(key, _)| *key);
    (transport, rest)
}

/// Lists servers that the host will never start, for the caller to say why.
pub fn list_unread<'j>(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    members: impl IntoIterator<Item = &'j Member>,
    path: &str,
    origin: &Origin,
) -> Vec<EntryId> {
    let list = |member: &Member| {
        let node = &member.value;
        let kind = if node.has("command") {
            "stdio"
        } else {
            node.text("type").filter(|kind| *kind == "sse").unwrap_or("http")
        };
        let transport = transport(node, kind, &origin.folder);
        let key_path = json::key_path(path, &member.key);
        let server = declare(file, member, key_path, transport, reader.host.server_timeout_ms);
        add(reader.muted(), inventory, &member.key, origin, server)
    };
    members.into_iter().filter(|member| member.value.is_object()).map(list).collect()
}

/// Lists the servers in a file of any client's layout.
pub fn list_any_layout(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    origin: &Origin,
) -> Vec<EntryId> {
    let bare = file.root.members().filter(|member| looks_like_server(&member.value));
    let mut ids = list_unread(reader, inventory, file, bare, "", origin);
    for path in SERVER_MAPS {
        let members = file.root.at(path).into_iter().flat_map(Json::members);
        ids.extend(list_unread(reader, inventory, file, members, &path.join("."), origin));
    }
    ids
}

/// Warns of the switches and filters on a server whose unknown keys the host passes over.
/// `reads_enabled` says whether `"enabled": false` would work there.
pub fn unheeded<'f>(file: &'f JsonFile, node: &Json, path: &str, reads_enabled: bool) -> Vec<Draft<'f>> {
    let draft = |member: &Member| match reads_enabled && switches::is_off(member) {
        true => file
            .at_member(&rules::MCP_KEY_IGNORED, path, member)
            .patch(Safety::Unsafe, edit::rewrite(node, member, "enabled", false)),
        false => file.at_member(&rules::MCP_RESTRICTION_IGNORED, path, member),
    };
    node.members().filter(|member| switches::restrains(member)).map(draft).collect()
}

/// The strings under `key` of a server, each with its key path below the server.
pub fn strings_under<'j>(node: &'j Json, key: &str) -> Vec<(String, &'j Json)> {
    let Some(value) = node.get(key) else { return Vec::new() };
    let in_list =
        std::iter::once(value).chain(value.items().unwrap_or_default()).map(|item| (key.to_owned(), item));
    let in_map = value.members().map(|member| (json::key_path(key, &member.key), &member.value));
    in_list.chain(in_map).filter(|(_, node)| node.str().is_some()).collect()
}

/// Warns of each `${…}` under `keys` that the host leaves as written, and nothing later expands.
pub fn literal_placeholders<'f>(
    file: &'f JsonFile,
    node: &Json,
    path: &str,
    keys: &[&str],
    is_expanded: impl Fn(&str, &str) -> bool,
) -> Vec<Draft<'f>> {
    let (program, arguments) = (node.text("command").unwrap_or_default(), node.strings("args"));
    let is_javascript = matches!(shell::program_name(program).as_str(), "node" | "bun" | "deno")
        && arguments.first().is_some_and(|flag| matches!(flag.as_str(), "-e" | "--eval" | "eval"));
    let code = arguments.get(1).filter(|_| is_javascript).map(String::as_str);
    let is_script = shell::runs_inline_script(program, &arguments);
    let defines = |name: &str| ["env", "environment"].iter().any(|env| node.at(&[env, name]).is_some());
    let mut drafts = Vec::new();
    for key in keys {
        for (below, value) in strings_under(node, key).into_iter().take(MAX_FINDINGS_PER_RULE_AND_FILE) {
            let is_literal = |variable: &template::Variable| {
                !is_expanded(key, variable.body)
                    && !(*key == "args" && (is_script || value.str() == code || defines(variable.name())))
            };
            let Some(variable) = template::variables(value.str().unwrap_or_default()).find(is_literal) else {
                continue;
            };
            let (prefix, name) = match variable.body.strip_prefix("env:") {
                Some(name) if template::is_identifier(name) => ("env:", name),
                _ => ("", variable.name()),
            };
            let more = if variable.body.len() == prefix.len() + name.len() { "" } else { "…" };
            let draft = rules::MCP_PLACEHOLDER_LITERAL
                .at(&file.source, value.span)
                .with("key", format!("{path}.{below}"));
            let draft = draft
                .with("placeholder", format!("${{{prefix}{name}{more}}}"))
                .with("variable", name)
                .on_variable(name);
            let draft = draft
                .fact_if(matches!(*key, "env" | "headers"), Fact::InEnvOrHeaders)
                .fact_if(!more.is_empty(), Fact::HasDefault);
            let meant = Meaning::of(name).and_then(Meaning::common_name).filter(|own| is_expanded(key, own));
            let draft = draft.meaning(meant.map(|own| format!("${{{own}}}")));
            let is_own =
                below.split_once('.').is_some_and(|(map, own)| map.starts_with("env") && own == name);
            drafts.push(if is_own { draft.with("inherited", name) } else { draft });
        }
    }
    drafts
}
