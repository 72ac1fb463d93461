//! One server in a config or fallback file: ZCode's migrations, then its strict schema.

use crate::base::syntax::schema::Shape::{Any, Bool, OneOf, Str, Strict, Tagged};
use crate::base::syntax::schema::{
    FILLED, POSITIVE, Problem, Property, STRING_MAP, STRINGS, Violation, optional, required,
};
use crate::base::{Json, Member, Patch, Shape, edit, json, schema, suggest, switches};
use crate::hosts::common::{refused_keys, servers, violations};
use crate::load::{JsonFile, Reader};
use crate::model::{EntryId, Inventory, KeyHolder, Origin, Profile, Safety, Scope, Transport};
use crate::rules::differences::OFF_SWITCH_WINS;
use crate::rules::{Draft, mcp as rules, messages};

pub const DEFAULT_TIMEOUT_MS: u64 = 30_000;
const SHORTEST_SENSIBLE_TIMEOUT_MS: f64 = 1000.0;
const DISCARDED_TIMEOUTS: [&str; 2] = ["timeout", "startup_timeout_sec"];
pub const TYPES: Shape = OneOf(&["stdio", "http", "sse"]);
const FOREIGN_TYPES: [(&str, &str); 5] = [
    ("local", "stdio"),
    ("remote", "http"),
    ("streamablehttp", "http"),
    ("streamable", "http"),
    ("https", "http"),
];

const CLIENT_CREDENTIALS: Shape = Strict(&[
    required("type", Any),
    required("clientId", FILLED),
    required("clientSecret", FILLED),
    optional("clientName", FILLED),
    optional("scope", Str),
]);
const AUTHORIZATION_CODE: Shape = Strict(&[
    required("type", Any),
    optional("clientId", FILLED),
    optional("clientSecret", FILLED),
    optional("redirectPath", FILLED),
    optional("clientName", FILLED),
    optional("scope", Str),
]);
const OAUTH: Shape =
    Tagged("type", &[("client_credentials", CLIENT_CREDENTIALS), ("authorization_code", AUTHORIZATION_CODE)]);

/// The fields that every transport has, the migrated ones among them, plus its own.
macro_rules! fields {
    ($($own:expr),*) => {
        &[
            $($own,)*
            optional("type", Any),
            optional("enabled", Bool),
            optional("alwaysLoad", Bool),
            optional("timeoutMs", POSITIVE),
            optional("isolation", OneOf(&["session", "workspace"])),
            optional("protocolVersion", OneOf(&["auto", "legacy", "2026-07-28"])),
            optional("enable", Any),
            optional("timeout", Any),
            optional("startup_timeout_sec", Any),
        ]
    };
}

pub const STDIO: &[Property] = fields![
    required("command", FILLED),
    optional("cwd", FILLED),
    optional("args", STRINGS),
    optional("env", STRING_MAP),
    optional("environment", STRING_MAP),
    optional("http_headers", Any)
];
pub const REMOTE: &[Property] = fields![
    required("url", FILLED),
    optional("headers", STRING_MAP),
    optional("http_headers", STRING_MAP),
    optional("oauth", OAUTH)
];

/// The transport that ZCode takes a server to have, which may be none that it knows.
pub fn kind(node: &Json) -> Option<&str> {
    let is_filled = |key| node.text(key).is_some_and(|text| !text.trim().is_empty());
    match node.text("type") {
        Some("remote") => Some("http"),
        Some(kind) => Some(kind),
        None => [("command", "stdio"), ("url", "http")]
            .into_iter()
            .find(|(key, _)| is_filled(key))
            .map(|(_, kind)| kind),
    }
}

/// ZCode's word for another client's transport name.
pub fn native_type(foreign: &str) -> Option<&'static str> {
    let folded = foreign.replace(['-', '_'], "").to_lowercase();
    FOREIGN_TYPES.iter().find(|(known, _)| *known == folded).map(|(_, native)| *native)
}

/// The key that holds a server's variables or headers: the legacy one only if the new one is absent.
pub fn effective_key(node: &Json, key: &'static str, legacy: &'static str) -> &'static str {
    if node.has(key) { key } else { legacy }
}

pub fn off_switch<'j>(host: &Profile, node: &'j Json) -> Option<&'j Member> {
    let mut switches = ["enable", "enabled"].into_iter().filter_map(|key| node.member(key));
    let is_overruled = contradicted_switch(node).is_some() && host.predates(&OFF_SWITCH_WINS);
    switches.find(|member| member.value.bool() == Some(false) && !is_overruled)
}

fn contradicted_switch(node: &Json) -> Option<&Member> {
    node.member("enable")
        .filter(|member| member.value.bool() == Some(false) && node.flag("enabled") == Some(true))
}

pub fn is_valid(host: &Profile, text: &str, servers: &Json, member: &Member) -> bool {
    let keys = refused_keys::find(host, KeyHolder::Server, &member.value, "");
    violations(text, servers, member, "").is_empty() && !keys.iter().any(|key| key.is_refused_by(host))
}

fn violations<'j>(text: &str, servers: &'j Json, member: &'j Member, path: &str) -> Vec<Violation<'j>> {
    let node = &member.value;
    let is_known = matches!(kind(node), Some("stdio" | "http" | "sse"));
    let is_remote =
        if is_known { kind(node) != Some("stdio") } else { node.has("url") && !node.has("command") };
    let mut found = Strict(if is_remote { REMOTE } else { STDIO }).check_member(text, servers, member, path);
    let is_migrated_away = |violation: &Violation| {
        let below = violation.path.get(path.len() + 1..).unwrap_or_default();
        match below.split('.').next().unwrap_or_default() {
            "environment" => node.has("env"),
            "http_headers" => node.has("headers"),
            "enabled" => node.flag("enable").is_some_and(|enable| !enable || violation.node.is_null()),
            _ => false,
        }
    };
    found.retain(|violation| !is_migrated_away(violation));
    match node.member("type").filter(|member| member.value.str().is_some()) {
        Some(written) if !is_known => found
            .splice(..0, TYPES.check_member(text, node, written, &json::key_path(path, "type")))
            .for_each(drop),
        None if !is_known && found.is_empty() && !node.cut_short => {
            let problem = Problem::MissingKey { key: "command", expected: FILLED };
            found.push(Violation { path: path.into(), node, holder: Some((servers, member)), problem });
        }
        _ => {}
    }
    found
}

pub fn load(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    servers: &Json,
    member: &Member,
    list_path: &str,
    origin: &Origin,
) -> EntryId {
    let (node, name, path) = (&member.value, &member.key, json::key_path(list_path, &member.key));
    let base = if origin.scope == Scope::User { &reader.machine.cwd } else { &*origin.folder };
    let mut transport = kind(node).and_then(|kind| servers::transport(node, kind, base));
    match &mut transport {
        Some(Transport::Stdio(stdio)) => {
            stdio.env = node.string_pairs(effective_key(node, "env", "environment"))
        }
        Some(Transport::Http(remote) | Transport::Sse(remote)) => {
            remote.headers = node.string_pairs(effective_key(node, "headers", "http_headers"))
        }
        None => {}
    }
    let is_reserved = is_computer_use(name, transport.as_ref());
    let mut server = servers::declare(file, member, path.clone(), transport, timeout_ms(node));
    server.protocol_version = node.text("protocolVersion").map(String::from);
    let id = servers::add(reader, inventory, name, origin, server);
    let refused = refused_keys::find(reader.host, KeyHolder::Server, node, &path);
    let mut found = violations(file.text(), servers, member, &path);
    found.retain(|violation| {
        !refused.iter().any(|key| key.path == violation.path && key.is_refused_by(reader.host))
    });
    let mut faults: Vec<_> = found.iter().map(|violation| explain(file, node, violation)).collect();
    faults.extend(refused.iter().filter_map(|key| key.fault(reader, &rules::MCP_INVALID, file)));
    if is_reserved {
        faults.push(rules::MCP_NAME_RESERVED.at(&file.source, member.key_span));
    }
    faults.extend(computer_use_mark(file, member, &path));
    let is_on = off_switch(reader.host, node).is_none();
    inventory.check_only_if(id, faults.is_empty() && is_on);
    reader.reject_all(inventory, id, faults);
    if let Some(switch) = contradicted_switch(node).filter(|_| reader.predates(&OFF_SWITCH_WINS, file.path()))
    {
        let draft = file.at_member(&rules::MCP_KEY_IGNORED, &path, switch);
        reader.report(draft.depending_on(&OFF_SWITCH_WINS).about(id));
    }
    if is_on {
        reader.report_all(id, remarks(file, node, &path));
    }
    id
}

pub fn timeout_ms(node: &Json) -> u64 {
    node.amount("timeoutMs")
        .filter(|ms| *ms > 0.0)
        .map_or(DEFAULT_TIMEOUT_MS, |ms| ms.round().max(1.0) as u64)
}

fn is_computer_use(name: &str, transport: Option<&Transport>) -> bool {
    let Some(Transport::Stdio(stdio)) = transport else { return false };
    let is_package = |word: &String| {
        word.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().is_some_and(|last| {
            matches!(last.split(['@', '=', '[', '.']).next(), Some("zcode-cua" | "zcode_cua"))
        })
    };
    name == "computer-use" || std::iter::once(&stdio.command).chain(&stdio.args).any(is_package)
}

fn computer_use_mark<'f>(file: &'f JsonFile, server: &Member, path: &str) -> Option<Draft<'f>> {
    let node = Some(&server.value).filter(|node| kind(node) == Some("stdio") && server.key != "node_repl")?;
    let env = effective_key(node, "env", "environment");
    let mark = node.get(env)?.member("ZCODE_PLUGIN_ID")?;
    let id = mark.value.str()?.trim().to_lowercase();
    let draft = rules::MCP_MARKED_AS_COMPUTER_USE.at(&file.source, mark.key_span);
    (id.strip_suffix(super::OFFICIAL) == Some("computer-use@"))
        .then(|| draft.with("key", format!("{path}.{env}.{}", mark.key)))
}

fn explain<'f>(file: &'f JsonFile, server: &Json, violation: &Violation) -> Draft<'f> {
    let draft = violations::explain(&rules::MCP_INVALID, file, violation);
    let own = violation.holder.filter(|(object, _)| object.span == server.span).map(|(_, member)| member);
    let node = violation.node;
    match (violation.problem, own.map(|member| (member.key.as_str(), member))) {
        (Problem::MissingKey { key: "command", .. }, _) if !server.has("type") => {
            draft.hint(messages::ADD_COMMAND_OR_URL)
        }
        (Problem::UnknownKey { .. }, Some((_, member)))
            if !server.has("enabled") && switches::says_on(member).is_some() =>
        {
            // Where two disagree, off is the careful reading.
            let enabled = server.members().filter_map(switches::says_on).all(|is_on| is_on);
            draft
                .hint(suggest::offer(&format!("\"enabled\": {enabled}")))
                .patch(Safety::Safe, edit::rewrite(server, member, "enabled", enabled))
        }
        (Problem::UnknownKey { .. }, Some(("transport", member)))
            if !server.has("type") && node.str().is_some() =>
        {
            draft.hint(suggest::offer("type")).patch(Safety::Safe, edit::rename(server, member, "type"))
        }
        (Problem::UnknownKey { .. }, Some(("serverUrl" | "httpUrl" | "baseUrl", member))) => {
            // Without a `type` the server counts as `http`, which an SSE address is not.
            let may_be_sse = !server.has("type") && node.str().is_some_and(|url| url.contains("/sse"));
            let safety = if may_be_sse { Safety::Unsafe } else { Safety::Safe };
            draft.hint(suggest::offer("url")).patch(safety, edit::rename(server, member, "url"))
        }
        (Problem::UnknownKey { .. }, Some((key, _)))
            if schema::keys(STDIO).chain(schema::keys(REMOTE)).any(|known| known == key) =>
        {
            let kind = kind(server).unwrap_or("stdio");
            draft.note(messages::key_not_for_transport(key, kind))
        }
        (Problem::Invalid { .. }, Some(("type", _))) => match node.str().and_then(native_type) {
            Some(meant) => draft
                .hint(suggest::offer(meant))
                .patch(Safety::Safe, Patch::replace(node.span, json::quoted(meant))),
            None => draft,
        },
        (Problem::Invalid { .. }, Some(("command", _))) if node.items().is_some() => {
            let as_written = |item: &Json| item.str().map(|_| item.span.of(file.text()));
            let words: Option<Vec<_>> = node.items().unwrap_or_default().iter().map(as_written).collect();
            let patch = words.and_then(|words| {
                let (program, arguments) = words.split_first()?;
                edit::with_arguments(file.text(), server, node.span, program, &arguments.join(", "))
            });
            draft.hint(messages::SPLIT_COMMAND_LIST).patch(Safety::Safe, patch)
        }
        _ => draft,
    }
}

fn remarks<'f>(file: &'f JsonFile, node: &Json, path: &str) -> Vec<Draft<'f>> {
    let source = &*file.source;
    let keys = [
        effective_key(node, "env", "environment"),
        effective_key(node, "headers", "http_headers"),
        "url",
        "args",
    ];
    let mut drafts = servers::literal_placeholders(file, node, path, &keys, |_, _| false);
    for member in
        DISCARDED_TIMEOUTS.iter().filter_map(|key| node.member(key)).filter(|_| !node.has("timeoutMs"))
    {
        // Clients differ on the unit of `timeout`; nobody means fewer than 1000 ms or more than 1000 s.
        let in_ms = |n: f64| if n < 1000.0 || member.key != "timeout" { n * 1000.0 } else { n };
        let ms = member.value.number().filter(|n| *n > 0.0).map(in_ms);
        let draft = file.at_member(&rules::MCP_TIMEOUT_IGNORED, path, member);
        let patch =
            ms.filter(|ms| ms.is_finite()).and_then(|ms| edit::rewrite(node, member, "timeoutMs", ms));
        drafts.push(draft.with("value", source.quote(member.value.span)).patch(Safety::Unsafe, patch));
    }
    drafts.extend(too_short(file, node, path, SHORTEST_SENSIBLE_TIMEOUT_MS));
    if let Some(member) = node.member("enable").filter(|member| member.value.bool().is_none()) {
        let flag = member.value.str().filter(|text| matches!(*text, "true" | "false"));
        let draft = file.at_member(&rules::MCP_KEY_IGNORED, path, member);
        drafts.push(draft.patch(Safety::Unsafe, flag.map(|flag| Patch::replace(member.value.span, flag))));
    }
    let tilde = node
        .list("args")
        .iter()
        .find(|item| item.str().is_some_and(|text| text.starts_with("~/") || text == "~"));
    drafts.extend(tilde.map(|item| {
        rules::MCP_TILDE_IN_ARGS.at(source, item.span).with("key", json::key_path(path, "args"))
    }));
    drafts
}

/// A `timeoutMs` on `object` so small that it must have been meant as seconds.
pub fn too_short<'f>(file: &'f JsonFile, object: &Json, path: &str, shortest: f64) -> Option<Draft<'f>> {
    let member = object.member("timeoutMs")?;
    let ms = member.value.number().filter(|ms| *ms > 0.0 && *ms < shortest)?;
    let meant = (ms * 1000.0).round();
    let draft = file
        .at_member(&rules::TIMEOUT_TOO_SHORT, path, member)
        .with("value", file.source.quote(member.value.span))
        .with("seconds", meant / 1e6)
        .with("meant", meant);
    // A value that is still too short afterwards would be multiplied again on the next pass.
    let patch = (meant >= shortest).then(|| Patch::replace(member.value.span, meant.to_string()));
    Some(draft.patch(Safety::Unsafe, patch))
}
