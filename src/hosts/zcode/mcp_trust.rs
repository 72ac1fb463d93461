//! Approval of workspace servers.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::config::{ConfigFile, Configs, FALLBACK_FILE};
use super::trust::{self, Approval, DIGEST, GRANTED, IDENTITY, TrustStore, VERSION};
use super::{mcp_server, runtime};
use crate::base::syntax::schema::{FILLED, required};
use crate::base::{Os, Shape, js};
use crate::load::Reader;
use crate::model::{Entry, EntryId, Inventory, Kind, Scope, Server, Side, Status, Transport};
use crate::rules::differences::{LIVE_SERVERS, SERVER_APPROVAL};
use crate::rules::{Phrase, mcp as rules, messages};

const RECORD: Shape = Shape::Strict(&[
    IDENTITY,
    GRANTED,
    required("serverName", FILLED),
    required("declarationDigest", DIGEST),
]);
const STORE: Shape = Shape::Strict(&[VERSION, required("records", Shape::List(&RECORD))]);
/// Keys that the digest takes as written, if they are there.
const VERBATIM_KEYS: [&str; 5] = ["alwaysLoad", "timeoutMs", "isolation", "protocolVersion", "oauth"];

pub fn apply(reader: Reader, inventory: &mut Inventory, configs: &Configs, ids: &[EntryId]) {
    let machine = reader.machine;
    let own = inventory.select(ids, |entry| entry.origin.scope == Scope::Workspace);
    if reader.host.side(&SERVER_APPROVAL) != Side::New {
        own.iter().for_each(|id| lose_if_replaced(reader, inventory, configs, *id));
    }
    if reader.host.predates(&SERVER_APPROVAL) {
        for id in own {
            // ZCode starts it unasked, but zdiag does not.
            inventory.mark_unapproved(id);
            reader.muted_if(!inventory[id].is_active()).depends_on(&SERVER_APPROVAL, &inventory.path(id));
        }
        return;
    }
    let store = TrustStore::open(reader, inventory, configs, Kind::Mcp, &STORE, &SERVER_APPROVAL);
    let identity = trust::identity(reader);
    let config_paths: Vec<&Path> =
        configs.workspace.iter().filter(|file| file.is_valid()).map(|file| file.json.path()).collect();
    let blocker = own.iter().copied().find(|id| breaks_the_list(reader, configs, &inventory[*id]));
    let mut blocked = Vec::new();
    for id in own {
        let entry = &inventory[id];
        let Some(server) = entry.server().filter(|_| entry.is_active()) else { continue };
        let (source, span) = (server.declared.source.clone(), server.name_span);
        if let Some((problem, rival)) = why_stranded(reader, configs, &source.path) {
            inventory.mark_unapproved(id);
            let draft = rules::MCP_STRANDED.at(&source, span).about(id).problem(problem);
            reader.set_status(
                inventory,
                Status::Untrusted,
                rival.into_iter().fold(draft, |draft, rival| draft.path("target", rival).related(rival)),
            );
            continue;
        }
        if reader.host.side(&LIVE_SERVERS) == Side::New && runtime::gains_working_folder(machine, server) {
            inventory.mark_unapproved(id);
            let draft = rules::MCP_APPROVAL_NEVER_MATCHES.at(&source, span).depending_on(&LIVE_SERVERS);
            reader.set_status(inventory, Status::Untrusted, draft.about(id));
            continue;
        }
        let own_path = [source.path.as_path()];
        let sources = if source.path.ends_with(FALLBACK_FILE) { &own_path[..] } else { &config_paths };
        let digest =
            || Some(digest(&entry.name, config(server, machine.os)?, sources, &machine.cwd, &identity));
        let approval = store
            .approval("declarationDigest", digest, |record| record.text("serverName") == Some(&entry.name));
        if approval != Approval::Trusted && blocker.is_some_and(|blocker| blocker != id) {
            inventory.mark_unapproved(id);
            blocked.push(id);
            continue;
        }
        store.gate(reader, inventory, id, approval, |approval| match approval {
            Approval::Lapsed => rules::MCP_TRUST_LAPSED.at(&source, span),
            _ => rules::MCP_UNTRUSTED.at(&source, span),
        });
    }
    if let Some(declared) = blocker.and_then(|id| inventory[id].declaration()).filter(|_| !blocked.is_empty())
    {
        let source = declared.source.clone();
        let draft = rules::MCP_APPROVAL_BLOCKED.at(&source, declared.node.span_of("url"));
        let draft = draft.with("key", format!("{}.url", declared.key_path)).about_all(blocked);
        match reader.assume_trusted {
            true => reader.report(draft),
            false => reader.set_status(inventory, Status::Untrusted, draft),
        }
    }
}

/// The list that Settings offers for approval shows each server's URL, and fails as a whole if one does not parse.
fn breaks_the_list(reader: Reader, configs: &Configs, entry: &Entry) -> bool {
    let Some(server) = entry.server() else { return false };
    matches!(entry.status, Status::Active | Status::Disabled)
        && matches!(&server.transport, Some(Transport::Http(remote) | Transport::Sse(remote)) if url::Url::parse(&remote.url).is_err())
        && why_stranded(reader, configs, &server.declared.source.path).is_none()
}

/// The approval step merges files differently from the loader, and so misses some servers.
/// The reason comes with the file that is taken instead, if there is one.
fn why_stranded<'c>(
    reader: Reader,
    configs: &'c Configs,
    declared_in: &Path,
) -> Option<(Phrase, Option<&'c Path>)> {
    let show = |file: &ConfigFile| reader.machine.show(file.json.path());
    if let Some(rejected) = configs.workspace.iter().find(|file| !file.is_valid()).map(show) {
        return Some((messages::file_is_rejected(rejected), None));
    }
    let mut with_key = configs.workspace.iter().filter(|file| file.json.root.has("mcp"));
    let (problem, rival) = if declared_in.ends_with(FALLBACK_FILE) {
        let other = with_key.find(|file| {
            file.json.root.at(&["mcp", "servers"]).is_some_and(|servers| servers.members().next().is_some())
        })?;
        (messages::also_declares_servers(show(other)), other)
    } else {
        let last = with_key.next_back().filter(|last| last.json.path() != declared_in)?;
        let problem = messages::last_mcp_key_counts(show(last));
        (problem, last)
    };
    Some((problem, Some(rival.json.path())))
}

/// Before approvals, the workspace files were merged first, and a later `mcp` replaced an earlier one whole.
fn lose_if_replaced(reader: Reader, inventory: &mut Inventory, configs: &Configs, id: EntryId) {
    let Some(server) = inventory[id].server().filter(|_| inventory[id].is_active()) else { return };
    let (source, span) = (server.declared.source.clone(), server.name_span);
    let last = configs.workspace.iter().rfind(|file| file.is_valid() && file.json.root.has("mcp"));
    if let Some(last) = last.map(|file| file.json.path())
        && last != source.path
        && !source.path.ends_with(FALLBACK_FILE)
    {
        let draft =
            crate::rules::releases::MCP_SECTION_REPLACED.at(&source, span).path("target", last).related(last);
        reader.ignore(inventory, draft.about(id));
    }
}

/// The server as ZCode holds it when it asks for approval.
fn config(server: &Server, os: Os) -> Option<Map<String, Value>> {
    let node = &server.declared.node;
    let transport = server.transport.as_ref()?;
    let mut config: Map<_, _> =
        VERBATIM_KEYS.iter().filter_map(|key| Some((key.to_string(), node.get(key)?.plain()))).collect();
    let map_under = |key, legacy| {
        node.get(mcp_server::effective_key(node, key, legacy)).map_or(json!({}), |map| map.plain())
    };
    let own = match transport {
        Transport::Stdio(stdio) => {
            let (command, args) = runtime::unwrap_cmd(&stdio.command, &stdio.args, os);
            let written = node.text("cwd").filter(|cwd| Path::new(cwd).is_absolute());
            let cwd = written.map_or(stdio.cwd.to_string_lossy(), Into::into);
            json!({"command": command, "args": args, "env": map_under("env", "environment"), "cwd": cwd})
        }
        Transport::Http(remote) | Transport::Sse(remote) => {
            json!({"url": remote.url, "headers": map_under("headers", "http_headers")})
        }
    };
    config.extend(own.as_object()?.clone());
    config.insert("type".into(), transport.id().into());
    Some(config)
}

fn digest(name: &str, config: Map<String, Value>, sources: &[&Path], cwd: &Path, identity: &str) -> String {
    let sources: Vec<_> = sources.iter().map(|path| path.to_string_lossy()).collect();
    let declaration = json!({
        "version": 1,
        "workspaceIdentity": identity,
        "workingDirectory": cwd.to_string_lossy(),
        "serverName": name,
        "sourcePaths": sources,
        "config": config,
    });
    crate::base::sha256(sorted(declaration).to_string())
}

/// Keys in the order that JavaScript gives a sorted object: array indexes first, numerically.
fn sorted(value: Value) -> Value {
    let Value::Object(map) = value else { return value };
    let index =
        |key: &str| key.parse::<u32>().ok().filter(|index| index.to_string() == key).unwrap_or(u32::MAX);
    let mut members: Vec<_> = map.into_iter().map(|(key, value)| (key, sorted(value))).collect();
    members.sort_by(|(a, _), (b, _)| index(a).cmp(&index(b)).then_with(|| js::by_units(a, b)));
    members.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_reference_digest() {
        let config = json!({"type": "stdio", "command": "cat", "args": [], "env": {}, "cwd": "/r"});
        let found = digest(
            "docs",
            config.as_object().unwrap().clone(),
            &[Path::new("/r/zcode.json")],
            Path::new("/r"),
            "/r",
        );
        assert_eq!(found, "36e79f692c818733d9d5a99714f565d74d7b7bca8418c705e5b463baefd47238");
    }

    #[test]
    fn index_keys_sort_first_and_numerically() {
        assert_eq!(
            sorted(json!({"b": 0, "10": 0, "A": 0, "9": 0, "01": 0})).to_string(),
            r#"{"9":0,"10":0,"01":0,"A":0,"b":0}"#
        );
    }

    #[test]
    fn cmd_is_unwrapped_on_windows_only() {
        let args = ["/c", "npx", "-y"].map(String::from);
        assert_eq!(runtime::unwrap_cmd("cmd.exe", &args, Os::Windows), ("npx", &args[2..]));
        assert_eq!(runtime::unwrap_cmd("cmd.exe", &args, Os::Linux).0, "cmd.exe");
    }
}
