//! A plugin's MCP servers, the one place where ZCode expands `${…}`.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{PathKind, ZcodePlugin};
use crate::base::syntax::json::Value;
use crate::base::syntax::schema::{FILLED, open, optional, required};
use crate::base::{Json, Machine, Member, Patch, Shape, edit, json, suggest, template};
use crate::hosts::common::servers::strings_under;
use crate::hosts::common::{servers, violations};
use crate::hosts::zcode::config::Configs;
use crate::hosts::zcode::{hook_handler, mcp_server};
use crate::load::{JsonFile, Reader};
use crate::model::variable::Meaning;
use crate::model::{EntryId, Found, Inventory, Kind, Origin, Reference, Safety, Status, Wants};
use crate::rules::differences::PLUGIN_SECRETS;
use crate::rules::{Draft, Fact, config, mcp, messages, plugins as rules};

const DEFAULT_FILE: &str = ".mcp.json";
const TYPE: Shape = open(&[optional("type", Shape::OneOf(&["stdio", "http", "sse"]))]);
const STDIO: Shape = open(&[required("command", FILLED)]);
const REMOTE: Shape = open(&[required("url", FILLED)]);
const OAUTH: Shape = open(&[required("type", Shape::OneOf(&["client_credentials", "authorization_code"]))]);
const SESSION_VARIABLES: [&str; 5] = [
    "ZCODE_SESSION_ID",
    "CLAUDE_SESSION_ID",
    "CLAUDE_CODE_SESSION_ID",
    "ZCODE_SKILL_DIR",
    "CLAUDE_SKILL_DIR",
];

/// The secrets that Settings has stored for plugins, if ZCode can use the file.
pub fn read_secrets(reader: Reader, configs: &Configs) -> Option<JsonFile> {
    let file = reader.consult_json(&configs.cli.join("plugin-secrets.json"));
    let file = file.filter(|file| file.parses() && file.root.amount("version") == Some(1.0))?;
    reader.depends_on(&PLUGIN_SECRETS, file.path());
    Some(file)
}

/// Lists a plugin's servers, highest first: a later source replaces an earlier one's.
pub fn load(
    reader: Reader,
    inventory: &mut Inventory,
    configs: &Configs,
    plugin: &ZcodePlugin,
    secrets: Option<&JsonFile>,
) -> Vec<EntryId> {
    let loader = ServerLoader { machine: reader.machine, configs, plugin, secrets, keys: RefCell::default() };
    let (mut ids, mut read) = (Vec::new(), Vec::<PathBuf>::new());
    let default = plugin.root().join(DEFAULT_FILE);
    for node in plugin.declared("mcpServers").into_iter().rev().map(Some).chain([None]) {
        let path = match node {
            Some(inline) if inline.is_object() => {
                reader.look_in(Kind::Mcp, plugin.origin.scope, plugin.manifest.path());
                let declared =
                    loader.source(reader, inventory, &plugin.manifest, inline, "mcpServers", &plugin.origin);
                ids.extend(declared);
                continue;
            }
            Some(node) => plugin.resolve(reader, "mcpServers", node, PathKind::File),
            None => Some(default.clone()),
        };
        if let Some(path) = path.filter(|path| !read.contains(path)) {
            ids.extend(loader.file(reader, inventory, &path));
            read.push(path);
        }
    }
    for (path, draft) in plugin.near_misses(reader, DEFAULT_FILE, &["mcp.json"], &read) {
        let unread = reader
            .peek_json(&path)
            .map(|file| servers::list_any_layout(reader, inventory, &file, &plugin.origin));
        reader.ignore(inventory, draft.kind(Kind::Mcp).about_all(unread.unwrap_or_default()));
    }
    ids
}

struct ServerLoader<'a> {
    machine: &'a Machine,
    configs: &'a Configs,
    plugin: &'a ZcodePlugin,
    secrets: Option<&'a JsonFile>,
    /// The keys met so far. A server that one of them replaces is never validated.
    keys: RefCell<HashSet<String>>,
}

enum Filling {
    Value(String),
    AsWritten,
    /// It depends on a user whose files this run does not read.
    Unknown,
    UnsetVariable,
    /// The value is in a file that this release does not read.
    OnlyInSecrets,
    Refused(crate::rules::Value),
}

impl ServerLoader<'_> {
    fn file(&self, reader: Reader, inventory: &mut Inventory, path: &Path) -> Vec<EntryId> {
        if self.plugin.is_generated && reader.has_looked_in(Kind::Mcp, path) {
            return Vec::new();
        }
        let read = reader.with_json(Kind::Mcp, path, |file, mut faults| {
            reader.look_in(Kind::Mcp, self.plugin.origin.scope, path);
            faults.extend(violations::check_file(&config::CONFIG_INVALID, file, &open(&[])));
            let origin = reader.rejected_file(inventory, Kind::Mcp, &self.plugin.origin, faults);
            self.source(reader, inventory, file, &file.root, "", &origin)
        });
        read.map(|(_, ids)| ids).unwrap_or_default()
    }

    fn source(
        &self,
        reader: Reader,
        inventory: &mut Inventory,
        file: &JsonFile,
        source: &Json,
        path: &str,
        origin: &Origin,
    ) -> Vec<EntryId> {
        let wrapped = source.get("mcpServers").filter(|servers| servers.is_object());
        let path = if wrapped.is_some() { json::key_path(path, "mcpServers") } else { path.into() };
        let members = wrapped.unwrap_or(source).members().filter(|member| member.value.is_object());
        members
            .map(|member| {
                self.server(reader, inventory, file, member, &json::key_path(&path, &member.key), origin)
            })
            .collect()
    }

    fn server(
        &self,
        reader: Reader,
        inventory: &mut Inventory,
        file: &JsonFile,
        member: &Member,
        path: &str,
        origin: &Origin,
    ) -> EntryId {
        let node = &member.value;
        let kind = node.text("type").unwrap_or(if node.text("command").is_some() { "stdio" } else { "http" });
        let keys: &[&str] =
            if kind == "stdio" { &["command", "args", "cwd", "env"] } else { &["url", "headers", "oauth"] };
        let mut faults = shape_faults(file, node, kind, path);
        let mut expanded = node.clone();
        let mut is_known = true;
        if let Value::Object(members) = &mut expanded.value {
            for member in members.iter_mut().filter(|member| keys.contains(&member.key.as_str())) {
                self.expand(file, &mut member.value, &member.key, path, &mut faults, &mut is_known);
            }
        }
        let is_replaced = !self.keys.borrow_mut().insert(member.key.clone());
        faults.retain(|_| !is_replaced);
        let transport = servers::transport(&expanded, kind, &self.machine.cwd);
        let mut server = servers::declare(file, member, path.into(), transport, mcp_server::timeout_ms(node));
        server.full_name = format!("plugin:{}:{}", self.plugin.plugin().name, member.key);
        server.protocol_version = node.text("protocolVersion").map(String::from);
        let id = servers::add(reader, inventory, &member.key, origin, server);
        inventory.check_only_if(id, faults.is_empty() && is_known && inventory[id].status != Status::Ignored);
        let quiet = reader.muted_if(is_replaced || node.flag("enabled") == Some(false));
        for fault in faults {
            quiet.set_status(inventory, Status::Dropped, fault.about(id));
        }
        let named = references(self.plugin, (file, node), keys, |key| match self.option(key, true) {
            Filling::Value(_) => Found::Supplied,
            Filling::Unknown => Found::Elsewhere,
            _ => Found::Nothing,
        });
        let is_idle = inventory[id].status == Status::Ignored;
        let without_default = named.iter().filter_map(|option| without_default(self.plugin, option));
        quiet.report_all(id, without_default.map(|draft| draft.info_if(is_idle)));
        inventory.references_mut(id).extend(named);
        let is_expanded =
            |key: &str, body: &str| !matches!(self.fill(body, is_secret(key)), Filling::AsWritten);
        quiet.report_all(id, servers::literal_placeholders(file, node, path, keys, is_expanded));
        quiet.report_all(id, mcp_server::too_short(file, node, path, 1000.0));
        quiet.report_all(id, servers::unheeded(file, node, path, true));
        id
    }

    fn expand<'f>(
        &self,
        file: &'f JsonFile,
        node: &mut Json,
        key: &str,
        path: &str,
        faults: &mut Vec<Draft<'f>>,
        is_known: &mut bool,
    ) {
        match &mut node.value {
            Value::Array(items) => {
                items.iter_mut().for_each(|item| self.expand(file, item, key, path, faults, is_known))
            }
            Value::Object(members) => {
                for member in members {
                    let key = json::key_path(key, &member.key);
                    self.expand(file, &mut member.value, &key, path, faults, is_known);
                }
            }
            Value::String(text) => {
                *text = template::expand(text, |body| {
                    let at = |rule: &'static crate::rules::Rule| {
                        rule.at(&file.source, node.span).with("key", format!("{path}.{key}"))
                    };
                    match self.fill(body, is_secret(key)) {
                        Filling::Value(value) => return Some(value),
                        Filling::AsWritten => {}
                        Filling::Unknown => *is_known = false,
                        Filling::UnsetVariable => {
                            let meant = Meaning::of(body).and_then(Meaning::common_name);
                            let meant = meant.map(|name| format!("${{{name}}}"));
                            faults.push(
                                at(&rules::PLUGIN_SERVER_VARIABLE_UNSET)
                                    .with("variable", body)
                                    .meaning(meant),
                            )
                        }
                        Filling::OnlyInSecrets => faults.push(
                            at(&rules::PLUGIN_SERVER_VALUE_MISSING)
                                .with("placeholder", format!("${{{body}}}"))
                                .problem(messages::SECRETS_FILE_UNREAD)
                                .depending_on(&PLUGIN_SECRETS),
                        ),
                        Filling::Refused(problem) => {
                            let meant = body.strip_prefix(PREFIX).and_then(|key| meant(self.plugin, key));
                            faults.push(
                                at(&rules::PLUGIN_SERVER_VALUE_MISSING)
                                    .with("placeholder", format!("${{{body}}}"))
                                    .problem(problem)
                                    .fact_if(body.contains("SKILL"), Fact::SkillFolder)
                                    .meaning(meant.map(|key| format!("${{{}{key}}}", PREFIX))),
                            );
                        }
                    }
                    None
                });
            }
            _ => {}
        }
    }

    fn fill(&self, name: &str, in_secret_field: bool) -> Filling {
        let folders = hook_handler::variables(&self.machine.cwd, Some(self.plugin.plugin()));
        if let Some((_, folder)) = folders.into_iter().find(|(known, _)| *known == name) {
            return Filling::Value(folder);
        }
        if SESSION_VARIABLES.contains(&name) {
            return Filling::Refused(messages::NO_SESSION_FOR_SERVERS.into());
        }
        if let Some(key) = name.strip_prefix(PREFIX) {
            return self.option(key, in_secret_field);
        }
        let is_read = name.starts_with("ZCODE_") || (in_secret_field && template::is_identifier(name));
        match self.machine.variable(name) {
            _ if !is_read => Filling::AsWritten,
            Some(value) => Filling::Value(value.into()),
            // Nobody has another agent's variable for a folder.
            None if self.machine.reads_user()
                || Meaning::of(name).and_then(Meaning::common_name).is_some() =>
            {
                Filling::UnsetVariable
            }
            None => Filling::Unknown,
        }
    }

    fn option(&self, key: &str, in_secret_field: bool) -> Filling {
        let (id, declared) =
            (self.plugin.plugin().id.as_str(), self.plugin.manifest.root.at(&["userConfig", key]));
        if !in_secret_field && declared.is_some_and(|option| option.flag("sensitive") == Some(true)) {
            return Filling::Refused(messages::SENSITIVE_OPTION_REFUSED.into());
        }
        let stored = |path: &[&str]| self.secrets?.root.at(path);
        let innermost_first = self.configs.valid().rev().filter(|file| !file.is_user());
        let mut folders = innermost_first.map(|file| file.origin.folder.to_string_lossy());
        let secret = folders
            .find_map(|folder| stored(&["workspaces", &folder, id, key]))
            .or(stored(&["user", id, key]));
        let value = secret.filter(|_| !self.configs.host.predates(&PLUGIN_SECRETS));
        let value = value.or(self.configs.setting(&["plugins", "options", id, key]));
        match value.or(declared.and_then(|option| option.get("default"))) {
            Some(value) => Filling::Value(value.str().map_or(value.plain().to_string(), String::from)),
            None if secret.is_some() => Filling::OnlyInSecrets,
            // Nobody has had the chance to fill in the options of a plugin that is not installed.
            None if declared.is_some() && (!self.machine.reads_user() || !self.plugin.is_listed()) => {
                Filling::Unknown
            }
            None => Filling::Refused(messages::OPTION_HAS_NO_VALUE.into()),
        }
    }
}

fn is_secret(key: &str) -> bool {
    matches!(key.split('.').next(), Some("env" | "headers")) || key == "oauth.clientSecret"
}

fn shape_faults<'f>(file: &'f JsonFile, node: &Json, kind: &str, path: &str) -> Vec<Draft<'f>> {
    let text = file.text();
    let mut found = match kind {
        "stdio" => STDIO.check(text, node, path),
        "http" | "sse" => REMOTE.check(text, node, path),
        _ => TYPE.check(text, node, path),
    };
    if let Some(oauth) = node.get("oauth").filter(|oauth| oauth.is_object() && kind != "stdio") {
        found.extend(OAUTH.check(text, oauth, &json::key_path(path, "oauth")));
    }
    let explain = |violation| {
        let draft = violations::explain(&mcp::MCP_INVALID, file, violation);
        match mcp_server::native_type(kind).zip(node.get("type")) {
            Some((meant, written)) => draft
                .hint(suggest::offer(meant))
                .patch(Safety::Safe, Patch::replace(written.span, json::quoted(meant))),
            None => draft,
        }
    };
    found.iter().map(explain).collect()
}

pub const PREFIX: &str = "user_config.";
const EMPTY: &str = "\"\"";
const MOST_OPTIONS: usize = 100;

/// Each option under `keys` of a server, once. `found` says where its value comes from.
pub fn references(
    plugin: &ZcodePlugin,
    (file, server): (&JsonFile, &Json),
    keys: &[&str],
    found: impl Fn(&str) -> Found,
) -> Vec<Reference> {
    let mut references: Vec<Reference> = Vec::new();
    for key in keys {
        for (_, value) in strings_under(server, key) {
            let variables = template::variables(value.str().unwrap_or_default());
            for name in variables.filter_map(|variable| variable.body.strip_prefix(PREFIX)) {
                if references.len() < MOST_OPTIONS && references.iter().all(|known| known.written != name) {
                    let reference =
                        Reference::new(Wants::PluginOption, "user_config", name, &file.source, value.span);
                    references.push(Reference {
                        found: found(name),
                        meant: meant(plugin, name),
                        ..reference
                    });
                }
            }
        }
    }
    references
}

/// The declared option that an undeclared one is a slip for.
pub fn meant(plugin: &ZcodePlugin, name: &str) -> Option<String> {
    let declared = plugin.manifest.root.entries("userConfig").map(|member| member.key.as_str());
    let is_declared = declared.clone().any(|key| key == name);
    suggest::closest(name, declared).filter(|_| !is_declared).map(String::from)
}

/// Tells a plugin's author of an option that users may skip, and that the server cannot do without.
pub fn without_default<'p>(plugin: &'p ZcodePlugin, reference: &Reference) -> Option<Draft<'p>> {
    let manifest = &plugin.manifest;
    let option = manifest.root.get("userConfig")?.member(&reference.written)?;
    let required = option.value.flag("required");
    if reference.found != Found::Elsewhere || required == Some(true) {
        return None;
    }
    let is_text = matches!(option.value.text("type"), None | Some("string" | "directory" | "file"));
    let may_be_empty = required == Some(false) && is_text;
    let draft = rules::PLUGIN_OPTION_WITHOUT_DEFAULT
        .at(&manifest.source, option.key_span)
        .quoting("option", &option.key);
    if !may_be_empty {
        return Some(draft.info_if(required.is_none()));
    }
    let patch = manifest.when_sound(|text| Some(edit::insert(text, &option.value, "default", EMPTY)));
    Some(draft.with("default", EMPTY).patch(Safety::Unsafe, patch))
}
