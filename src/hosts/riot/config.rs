//! `config.json`, which Riot sets aside whole for any mistake.

use std::path::Path;

use super::config_schema::{self, FIELDS, OLD_FIELDS};
use super::serde_rules;
use crate::base::syntax::schema::{Property, Violation, open};
use crate::base::{Encoding, Json, Member, Patch, Span, json};
use crate::hosts::common::{servers, violations};
use crate::load::{JsonFile, Reader};
use crate::model::{
    Declaration, Details, EntryId, Inventory, Kind, Origin, Safety, Server, Severity, Side, Transport,
};
use crate::rules::{Draft, Value, config as rules, messages};

pub const FILE: &str = "config.json";

pub struct Config {
    pub id: EntryId,
    pub json: JsonFile,
    /// Blocked if the file is rejected.
    pub origin: Origin,
    /// It has the shape for one model, which holds no servers or plugins.
    pub is_old: bool,
}

pub fn load(reader: Reader, inventory: &mut Inventory, global: &Origin) -> Option<Config> {
    let path = global.folder.join(FILE);
    for kind in [Kind::Config, Kind::Mcp, Kind::Plugin] {
        reader.look_in(kind, global.scope, &path);
    }
    let read = reader.with_json(Kind::Config, &path, |file, mut faults| {
        let id = reader.add(inventory, Kind::Config, FILE, &path, global, Details::None);
        let (root, is_old, in_values) = parse(reader, file);
        faults.extend(serde_rules::not_utf8(file).into_iter().chain(in_values));
        let is_text = file.source.encoding == Encoding::Utf8 || file.source.passes_as_utf8;
        let fate = if is_text { messages::CONFIG_SET_ASIDE } else { messages::CONFIG_OVERWRITTEN };
        let faults = faults.into_iter().enumerate().map(|(index, fault)| fault.note_if(index == 0, fate));
        let blocker = reader.rejected(inventory, id, faults);
        if !is_old {
            reader.report_all(id, violations::misspelt_keys(file, &file.root, FIELDS, ""));
        }
        Config { id, json: file.part(root), origin: global.blocked_by(blocker), is_old }
    });
    let config = read.map(|(_, config)| config);
    if let Some(config) = config.as_ref().filter(|config| config.is_old) {
        explain_old_shape(reader, inventory, config);
    }
    for child in reader.machine.children(&global.folder) {
        let number = child.name.strip_prefix(FILE).and_then(|rest| rest.strip_suffix(".bak"));
        if number.is_some_and(|number| number.chars().all(|c| c == '.' || c.is_ascii_digit())) {
            check_backup(reader, inventory, &child.path, global, config.as_ref());
        }
    }
    config
}

/// The value that Riot reads, whether it has the old shape, and why Riot rejects it.
fn parse<'f>(reader: Reader, file: &'f JsonFile) -> (Json, bool, Vec<Draft<'f>>) {
    let (root, faults) = parse_as(reader, file, FIELDS);
    let mut old_keys = OLD_FIELDS.iter().filter(|field| field.required);
    if !faults.is_empty() && old_keys.all(|field| root.has(field.key)) {
        let (old_root, old_faults) = parse_as(reader, file, OLD_FIELDS);
        if old_faults.is_empty() || !root.has("providers") {
            return (old_root, true, old_faults);
        }
    }
    (root, false, faults)
}

fn parse_as<'f>(reader: Reader, file: &'f JsonFile, fields: &'static [Property]) -> (Json, Vec<Draft<'f>>) {
    let shape = open(fields);
    let root = serde_rules::as_read(file.text(), &file.root, &shape);
    let wrong = if file.has_root() { shape.check(file.text(), &root, "") } else { Vec::new() };
    let drafts = wrong.iter().map(|violation| explain(file, violation));
    let mut faults = Vec::new();
    for draft in drafts.chain(serde_rules::direct_faults(file, &root, &shape, "")) {
        match draft.value("key").and_then(|path| config_schema::added_by(&path.to_string())) {
            Some(difference) if reader.predates(difference, file.path()) => {}
            Some(difference) if reader.host.side(difference) == Side::Unknown => {
                reader.report(draft.depending_on(difference))
            }
            _ => faults.push(draft),
        }
    }
    (root, faults)
}

pub fn has_blank_command(server: &Json) -> bool {
    server.text("command").is_some_and(|command| command.trim().is_empty())
}

pub fn declare_server(reader: Reader, declared: Declaration, name: &str) -> Server {
    let node = &declared.node;
    let mut transport =
        servers::transport(node, "stdio", &reader.machine.cwd).filter(|_| !has_blank_command(node));
    if let Some(Transport::Stdio(stdio)) = &mut transport {
        stdio.cwd.clone_from(&reader.machine.cwd);
    }
    Server {
        name_span: node.span_of("id"),
        declared,
        full_name: name.into(),
        transport,
        timeout_ms: super::SERVER_TIMEOUT_MS,
        protocol_version: None,
        network: Default::default(),
        is_withheld: false,
    }
}

/// Lists the servers of a file from which Riot takes none.
fn list_servers(
    reader: Reader,
    inventory: &mut Inventory,
    file: &JsonFile,
    origin: &Origin,
    skips: impl Fn(&str) -> bool,
) -> Vec<EntryId> {
    let mut ids = Vec::new();
    for (index, node) in file.root.list("mcpServers").iter().enumerate() {
        let Some(name) = node.text("id").filter(|name| !skips(name)) else { continue };
        let server = declare_server(
            reader,
            Declaration::new(&file.source, node, format!("mcpServers[{index}]")),
            name,
        );
        ids.push(servers::add(reader.muted(), inventory, name, origin, server));
    }
    let in_map = file.root.entries("mcpServers").filter(|member| !skips(&member.key));
    ids.extend(servers::list_unread(reader, inventory, file, in_map, "mcpServers", origin));
    ids
}

fn explain_old_shape(reader: Reader, inventory: &mut Inventory, Config { json: file, origin, .. }: &Config) {
    for key in ["mcpServers", "plugins"] {
        let is_filled =
            |member: &&Member| !file.root.list(key).is_empty() || member.value.members().next().is_some();
        let Some(member) = file.root.member(key).filter(is_filled) else { continue };
        let draft = rules::CONFIG_OLD_SHAPE.at(&file.source, member.key_span).with("key", key);
        let lost = if key == "plugins" {
            Vec::new()
        } else {
            list_servers(reader, inventory, file, origin, |_| false)
        };
        reader.ignore(inventory, draft.about_all(lost));
    }
}

/// A rejected file that Riot has renamed is all that a user has after a restart.
fn check_backup(
    reader: Reader,
    inventory: &mut Inventory,
    path: &Path,
    global: &Origin,
    current: Option<&Config>,
) {
    let Some(file) = reader.peek_json(path) else { return };
    let first_fault = file.syntax_faults().into_iter().chain(parse(reader.muted(), &file).2).next();
    let root = current.map(|config| &config.json.root);
    let has_server = |name: &str| {
        root.is_some_and(|root| root.list("mcpServers").iter().any(|server| server.text("id") == Some(name)))
    };
    // Someone may keep a sound copy of their own under this name.
    if current.is_some() && first_fault.is_none() {
        return;
    }
    let lost = list_servers(reader, inventory, &file, global, has_server);
    let lacks = |key| root.is_none_or(|root| root.list(key).is_empty() && !file.root.list(key).is_empty());
    let is_on_defaults = lacks("providers")
        || (lacks("mcpServers") && root.is_some_and(|root| root.list("providers").is_empty()));
    if is_on_defaults || !lost.is_empty() {
        let line = first_fault
            .and_then(|fault| fault.place())
            .map(|(source, span)| source.position(span.start).line);
        let draft = rules::CONFIG_SET_ASIDE.on(path).path("target", &global.folder.join(FILE));
        let draft = draft.note(Value::from(line.map(messages::first_mistake_on_line))).about_all(lost);
        reader
            .ignore(inventory, draft.severity(if is_on_defaults { Severity::Error } else { Severity::Info }));
    }
}

fn explain<'f>(file: &'f JsonFile, violation: &Violation) -> Draft<'f> {
    let draft = violations::explain(&rules::CONFIG_INVALID, file, violation);
    let is_remote = |server: &Json| server.has("url") && !server.has("command");
    let node = violation.node;
    if violation.path.starts_with("mcpServers")
        && (is_remote(node) || node.members().any(|member| is_remote(&member.value)))
    {
        return draft.hint("").note(messages::ONLY_PROGRAMS_LISTED);
    }
    if violation.path != "mcpServers" || !violation.node.is_object() {
        return draft;
    }
    let hint = messages::WRITE_SERVERS_AS_LIST;
    draft.hint(hint).patch(Safety::Safe, file.when_sound(|text| map_to_list(text, violation.node)))
}

/// Turns `{"db": {…}}` into `[{"id": "db", …}]`.
pub fn map_to_list(text: &str, map: &Json) -> Option<Patch> {
    let bracket = |at: usize, text: &str| Patch::replace(Span::new(at, at + 1), text);
    let with_id = |member: &Member| {
        let server = Some(&member.value)
            .filter(|server| server.has("command") && !server.has("id") && !member.overridden)?;
        let key = Patch::replace(Span::new(member.key_span.start, server.span.start), "");
        let listed = key.and(json::edit::insert(text, server, "id", member.key_span.of(text)));
        // The list does not read `disabled`, and the server must not start because of this edit.
        match server.member("disabled").filter(|switch| switch.value.bool() != Some(false)) {
            Some(switch) if switch.value.bool().is_none() => None,
            Some(switch) => Some(listed.and(json::edit::rewrite(server, switch, "enabled", false)?)),
            None => Some(listed),
        }
    };
    let brackets = bracket(map.span.start, "[").and(bracket(map.span.end - 1, "]"));
    map.all_members().iter().try_fold(brackets, |patch, member| Some(patch.and(with_id(member)?)))
}
