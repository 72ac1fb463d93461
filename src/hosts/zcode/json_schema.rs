//! JSON Schemas of ZCode's files, made from the tables that load them.

use serde_json::{Value, json};

use super::config_schema::{GROUPS, PLUGIN_GROUP, SWITCH, USER_FIELDS, WORKSPACE_FIELDS};
use super::hook_dialect::DIALECT;
use super::mcp_server::{REMOTE, STDIO, TYPES};
use super::plugins::manifest_shape;
use crate::base::syntax::json_schema::{also, having, of, offering};
use crate::base::{Shape, schema};
use crate::model::{KeyHolder, Profile, Side};
use crate::rules::differences::ON_ERROR;

/// What `paths::looks_absolute` accepts.
const ABSOLUTE: &str = r"^([A-Za-z]:)?[/\\]";

/// Rejects what invalidates the file or drops a server.
pub fn config(host: &Profile, is_user: bool) -> Value {
    let is_whole = super::config::takes_every_key(host, is_user);
    let mut file = of(&schema::open(if is_whole { USER_FIELDS } else { WORKSPACE_FIELDS }));
    let keys = &mut file["properties"];
    if !is_whole {
        keys["skills"]["patternProperties"] = json!({ABSOLUTE: of(&SWITCH)});
    }
    keys["mcp"]["properties"]["servers"] = json!({"type": "object", "additionalProperties": server(host)});
    for event in DIALECT.event_names() {
        keys["hooks"]["properties"]["events"]["properties"][event] = json!({"$ref": "#/definitions/groups"});
    }
    refuse_keys(host, KeyHolder::Config, &mut file, |path| is_whole || path.starts_with("hooks."));
    file["definitions"]["groups"] = of(&GROUPS);
    if host.side(&ON_ERROR) != Side::New {
        forget_key(&mut file["definitions"], "onError");
    }
    file
}

/// Rejects what drops the plugin. Its components are only completed, since a bad one loses only itself.
pub fn plugin(host: &Profile, _: bool) -> Value {
    let mut file = of(&manifest_shape(host));
    let (path, paths) = (of(&Shape::Str), of(&schema::STRINGS));
    let events: Value =
        DIALECT.event_names().map(|event| (event, json!({"$ref": "#/definitions/groups"}))).collect();
    let servers =
        [STDIO, REMOTE].concat().into_iter().filter(|field| PLUGIN_SERVER_KEYS.contains(&field.key));
    let mut server: Value = servers.map(|field| (field.key, of(&field.shape))).collect();
    server["type"] = of(&TYPES);
    let inline = [
        ("skills", None),
        ("commands", None),
        ("agents", None),
        ("hooks", Some(json!({"type": "object", "properties": events}))),
        ("mcpServers", Some(json!({"type": "object", "additionalProperties": {"properties": server}}))),
    ];
    for (key, inline) in inline {
        let forms: Vec<_> = [path.clone(), paths.clone()].into_iter().chain(inline).collect();
        file["properties"][key] = offering(json!({"anyOf": forms}));
    }
    for key in ["version", "description"] {
        file["properties"][key] = offering(path.clone());
    }
    file["definitions"]["groups"] = of(&Shape::List(&PLUGIN_GROUP));
    file
}

/// A plugin's servers get none of the migrations.
const PLUGIN_SERVER_KEYS: [&str; 9] =
    ["command", "args", "cwd", "env", "url", "headers", "oauth", "enabled", "timeoutMs"];

/// Follows `mcp_server::kind` in choosing the transport.
fn server(host: &Profile) -> Value {
    let filled = |key| having(key, json!({"type": "string", "pattern": r"\S"}));
    let is_typed = having("type", json!({"type": "string"}));
    let is_remote = json!({"anyOf": [
        having("type", json!({"enum": ["http", "sse", "remote"]})),
        {"not": {"anyOf": [is_typed, filled("command")]}, "allOf": [filled("url")]},
    ]});
    let types = json!({"anyOf": [of(&TYPES), {"const": "remote", "doNotSuggest": true}, {"not": {"type": "string"}}]});
    let mut server = json!({
        "type": "object",
        "properties": {"type": types, "url": {}},
        "if": is_remote,
        "then": migrated(REMOTE),
        "else": migrated(STDIO),
    });
    also(&mut server, json!({"anyOf": [filled("command"), filled("url"), is_typed]}));
    refuse_keys(host, KeyHolder::Server, &mut server, |_| true);
    server
}

/// A key that a migration throws away may hold anything.
fn migrated(fields: &'static [schema::Property]) -> Value {
    let mut server = of(&Shape::Strict(fields));
    let is_overruled = json!({"anyOf": [
        having("enable", json!({"const": false})),
        {"allOf": [having("enable", json!({"const": true})), having("enabled", json!({"type": "null"}))]},
    ]});
    let discarded = [
        ("environment", having("env", json!({}))),
        ("http_headers", having("headers", json!({}))),
        ("enabled", is_overruled),
    ];
    for (key, condition) in discarded {
        if let Some(own) = server["properties"].get_mut(key).map(|own| std::mem::replace(own, json!({}))) {
            also(&mut server, json!({"if": condition, "else": {"properties": {key: own}}}));
        }
    }
    // ZCode takes these from other clients' files, and nobody should be led to write them.
    for field in fields.iter().filter(|field| field.key != "type" && matches!(field.shape, Shape::Any)) {
        server["properties"][field.key]["doNotSuggest"] = true.into();
    }
    server
}

/// Adds the keys that this release rejects, and a later one takes.
fn refuse_keys(host: &Profile, holder: KeyHolder, schema: &mut Value, is_read: impl Fn(&str) -> bool) {
    let old = host.differences.iter().filter(|difference| host.predates(difference));
    let keys = old.filter_map(|difference| difference.refused_key.as_ref());
    for key in keys.filter(|key| key.holder == holder && is_read(key.path)) {
        let refusal = key.value.map_or(json!(false), |value| json!({"not": {"const": value}}));
        let nest = |inner: Value, step| match step {
            "*" => json!({"additionalProperties": inner, "items": inner}),
            _ => json!({"properties": {step: inner}}),
        };
        also(schema, key.path.rsplit('.').fold(refusal, nest));
    }
}

fn forget_key(schema: &mut Value, key: &str) {
    match schema {
        Value::Object(members) => {
            members.shift_remove(key);
            members.values_mut().for_each(|inner| forget_key(inner, key));
        }
        Value::Array(items) => items.iter_mut().for_each(|inner| forget_key(inner, key)),
        _ => {}
    }
}
