//! The MCP servers of a Riot plugin, which must keep to the plugin's own folder.

use super::plugins::{self, RiotPlugin};
use super::{manifest, serde_rules};
use crate::base::syntax::schema::Shape::{Any, OneOf, Scalar, Str, Strict};
use crate::base::syntax::schema::{FILLED, Property, STRING_MAP, STRINGS, open, optional, required};
use crate::base::{Json, Machine, Member, PathExt, Shape, edit, json};
use crate::hosts::common::{servers, violations};
use crate::load::{JsonFile, Reader};
use crate::model::{EntryId, Inventory, Kind, Origin, Remote, Safety, Stdio, Transport};
use crate::rules::{Draft, config, mcp as rules, messages};

const TYPE: Shape = open(&[optional("type", OneOf(&["stdio", "http", "streamable-http", "sse"]))]);
const REQUIRED_TYPE: Shape = open(&[required("type", OneOf(&["stdio", "http", "streamable-http", "sse"]))]);
const STDIO: &[Property] = &[
    optional("type", Any),
    required("command", FILLED),
    optional("args", STRINGS),
    optional("env", STRING_MAP),
    optional("cwd", Str),
];
const URL: Shape = Scalar(|node, _| node.str().is_some_and(is_allowed_url), messages::SECURE_URL);
const REMOTE: &[Property] = &[optional("type", Any), required("url", URL), optional("headers", STRING_MAP)];
/// What a strict file's `cwd` must start with.
const CWD_STARTS: [&str; 5] =
    ["./", "${PLUGIN_ROOT}", "${PLUGIN_DATA}", "${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_DATA}"];
const STRICT_FILE: Shape = Strict(&[
    required(
        "$schema",
        Scalar(
            |node, _| node.str().and_then(|url| manifest::schema_version(url, "mcp")).is_some(),
            messages::MCP_SCHEMA_URL,
        ),
    ),
    required("mcpServers", open(&[])),
]);
const LENIENT_FILE: Shape = open(&[optional("mcpServers", open(&[]))]);

fn is_allowed_url(text: &str) -> bool {
    url::Url::parse(text.trim()).is_ok_and(|url| {
        let is_loopback = Remote { url: url.to_string(), headers: Vec::new() }.is_loopback();
        let is_bare = url.username().is_empty() && url.password().is_none() && url.fragment().is_none();
        is_bare && (url.scheme() == "https" || (url.scheme() == "http" && is_loopback))
    })
}

pub fn load(reader: Reader, inventory: &mut Inventory, plugin: &RiotPlugin) -> Vec<EntryId> {
    let mut ids = Vec::new();
    for path in plugin.paths(reader, "mcpServers", &["mcp.json", ".mcp.json"]) {
        reader.look_in(Kind::Mcp, plugin.origin.scope, &path);
        reader.with_json(Kind::Mcp, &path, |file, mut faults| {
            faults.extend(serde_rules::text_faults(file));
            ids.extend(from_value(reader, inventory, plugin, file, &file.root, faults));
        });
    }
    for (file, inline) in plugin.inline("mcpServers") {
        ids.extend(from_value(reader, inventory, plugin, file, inline, Vec::new()));
    }
    ids
}

fn from_value<'f>(
    reader: Reader,
    inventory: &mut Inventory,
    plugin: &RiotPlugin,
    file: &'f JsonFile,
    top: &Json,
    mut faults: Vec<Draft<'f>>,
) -> Vec<EntryId> {
    let is_strict = top.has("$schema") && top.has("mcpServers");
    let shape = if is_strict { STRICT_FILE } else { LENIENT_FILE };
    faults.extend(violations::check_value(&config::CONFIG_INVALID, file, top, &shape));
    let version = |node: &Json, file| {
        node.text("$schema").and_then(|url| manifest::schema_version(url, file)).map(String::from)
    };
    let versions = version(top, "mcp").zip(
        plugin
            .manifests
            .first()
            .filter(|first| first.path().folder() == plugin.plugin.root)
            .and_then(|first| version(&first.root, "plugin")),
    );
    if let Some((own, wanted)) = versions.filter(|(own, wanted)| is_strict && own != wanted) {
        let problem = messages::schema_versions_differ(own, &wanted);
        let draft = config::CONFIG_INVALID
            .at(&file.source, top.span_of("$schema"))
            .problem(problem)
            .hint(messages::use_one_schema_version(wanted));
        faults.push(draft);
    }
    let origin = reader.rejected_file(inventory, Kind::Mcp, &plugin.origin, faults);
    let (table, path) = top.get("mcpServers").map_or((top, ""), |table| (table, "mcpServers"));
    let loader = ServerLoader { machine: reader.machine, plugin, file, is_strict };
    table
        .members()
        .filter(|member| member.value.is_object())
        .map(|member| loader.add(reader, inventory, member, &json::key_path(path, &member.key), &origin))
        .collect()
}

struct ServerLoader<'a, 'f> {
    machine: &'a Machine,
    plugin: &'a RiotPlugin,
    file: &'f JsonFile,
    is_strict: bool,
}

impl<'f> ServerLoader<'_, 'f> {
    fn expand(&self, text: &str) -> String {
        plugins::expand(&self.plugin.plugin, text)
    }

    fn add(
        &self,
        reader: Reader,
        inventory: &mut Inventory,
        member: &Member,
        path: &str,
        origin: &Origin,
    ) -> EntryId {
        let (node, root) = (&member.value, &self.plugin.plugin.root);
        let kind = node.text("type").unwrap_or("stdio").trim_start_matches("streamable-");
        let transport = servers::transport(node, kind, root).map(|transport| match transport {
            Transport::Stdio(stdio) => Transport::Stdio(self.expand_stdio(stdio, node)),
            Transport::Http(remote) => Transport::Http(Remote { url: remote.url.trim().into(), ..remote }),
            sse => sse,
        });
        let mut faults = self.shape_faults(node, kind, path);
        if let (Some(Transport::Stdio(stdio)), true) = (&transport, faults.is_empty()) {
            faults.extend(self.confinement_fault(node, stdio, path));
        }
        if kind != "stdio" && faults.is_empty() {
            faults.extend(self.header_fault(node, path));
        }
        let mut server =
            servers::declare(self.file, member, path.into(), transport, super::SERVER_TIMEOUT_MS);
        server.full_name = format!("{}--{}", self.plugin.plugin.id, member.key);
        let id = servers::add(reader, inventory, &member.key, origin, server);
        inventory.check_only_if(id, faults.is_empty());
        if faults.is_empty() {
            reader.report_all(id, servers::unheeded(self.file, node, path, false));
        }
        reader.reject_all(inventory, id, faults);
        let is_expanded = |key: &str, body: &str| {
            matches!(key, "args" | "env") && !self.expand(&format!("${{{body}}}")).starts_with("${")
        };
        let keys = ["args", "env", "url", "headers"];
        let literal = servers::literal_placeholders(self.file, node, path, &keys, is_expanded);
        reader.report_all(id, literal);
        id
    }

    fn expand_stdio(&self, stdio: Stdio, node: &Json) -> Stdio {
        let (root, command) = (&self.plugin.plugin.root, self.expand(stdio.command.trim()));
        let own = plugins::exported(plugins::variables(&self.plugin.plugin))
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value));
        Stdio {
            command: if is_path(&command) { root.under(&command).to_string_lossy().into() } else { command },
            args: stdio.args.iter().map(|argument| self.expand(argument)).collect(),
            env: stdio
                .env
                .iter()
                .map(|(name, value)| (name.clone(), self.expand(value)))
                .chain(own)
                .collect(),
            cwd: root.under(self.expand(node.text("cwd").unwrap_or(".").trim())),
        }
    }

    fn shape_faults(&self, node: &Json, kind: &str, path: &str) -> Vec<Draft<'f>> {
        let (file, fields) = (self.file, if kind == "stdio" { STDIO } else { REMOTE });
        if !node.has("type") && node.has("url") && !node.has("command") {
            let problem = messages::url_without_type(path);
            let draft = rules::MCP_INVALID
                .at(&file.source, node.span_of("url"))
                .problem(problem)
                .hint(messages::ADD_HTTP_TYPE);
            let may_be_sse = node.text("url").is_some_and(|url| url.contains("/sse"));
            let patch = file.when_sound(|text| Some(edit::insert(text, node, "type", "\"http\"")));
            return vec![draft.patch(if may_be_sse { Safety::Unsafe } else { Safety::Safe }, patch)];
        }
        let kinds = match (self.is_strict, node.text("type")) {
            (true, _) => REQUIRED_TYPE,
            (false, Some(_)) => TYPE,
            (false, None) => Any,
        };
        let mut found = kinds.check(file.text(), node, path);
        if found.is_empty() {
            found = if self.is_strict { Strict(fields) } else { open(fields) }.check(file.text(), node, path);
        }
        let explain = |violation| {
            let draft = violations::explain(&rules::MCP_INVALID, file, violation);
            let lacks_type = self.is_strict && !node.has("type") && node.has("command");
            let patch =
                file.when_sound(|text| lacks_type.then(|| edit::insert(text, node, "type", "\"stdio\"")));
            draft.patch(Safety::Safe, patch)
        };
        found.iter().map(explain).collect()
    }

    fn header_fault(&self, node: &Json, path: &str) -> Option<Draft<'f>> {
        let mut seen = std::collections::HashSet::new();
        let (header, problem) = node.entries("headers").find_map(|header| {
            if header.key.is_empty() || !header.key.chars().all(|c| c.is_ascii_graphic() && c != ':') {
                return Some((header, messages::header_name_invalid(path, &header.key)));
            }
            (!seen.insert(header.key.to_ascii_lowercase()))
                .then(|| (header, messages::header_repeated(path, &header.key)))
        })?;
        let draft = rules::MCP_INVALID.at(&self.file.source, header.key_span).problem(problem);
        Some(draft.hint(messages::delete_key(&header.key)))
    }

    fn confinement_fault(&self, node: &Json, stdio: &Stdio, path: &str) -> Option<Draft<'f>> {
        let plugin = &self.plugin.plugin;
        let is_reserved = |member: &&Member| {
            plugins::exported(plugins::variables(plugin)).iter().any(|(name, _)| *name == member.key)
        };
        let command = node.text("command").unwrap_or_default();
        let (key, problem) = if self.is_strict && command.contains("${") {
            ("command".into(), messages::PLACEHOLDER_IN_STRICT_COMMAND)
        } else if let Some(problem) =
            is_path(&stdio.command).then(|| self.plugin.inside(self.machine, &stdio.command).err()).flatten()
        {
            ("command".into(), problem)
        } else if !is_path(&stdio.command) && stdio.command.contains(char::is_whitespace) {
            ("command".into(), messages::ARGUMENTS_IN_PROGRAM)
        } else if !stdio.cwd.starts_with(&plugin.root) && !stdio.cwd.starts_with(&plugin.data) {
            ("cwd".into(), messages::LEAVES_PLUGIN)
        } else if self.is_strict
            && node
                .text("cwd")
                .is_some_and(|cwd| !CWD_STARTS.iter().any(|start| cwd.trim().starts_with(start)))
        {
            ("cwd".into(), messages::STRICT_CWD_START)
        } else {
            (json::key_path("env", &node.entries("env").find(is_reserved)?.key), messages::VARIABLE_RESERVED)
        };
        let written = key.split('.').try_fold(node, |node, part| node.get(part)).unwrap_or(node);
        let (value, is_unsplit) =
            (self.file.source.quote(written.span), problem == messages::ARGUMENTS_IN_PROGRAM);
        let problem = messages::value_refused(path, &key, value, problem);
        let hint = match key.strip_prefix("env.") {
            Some(name) => messages::delete_key(name).into(),
            None if command.contains("://") => messages::ADDRESS_BELONGS_IN_URL.into(),
            None if is_unsplit => messages::SPLIT_COMMAND_LIST.into(),
            None => crate::rules::Value::from(messages::KEEP_INSIDE_PLUGIN),
        };
        Some(rules::MCP_INVALID.at(&self.file.source, written.span).problem(problem).hint(hint))
    }
}

fn is_path(command: &str) -> bool {
    command.contains(['/', '\\']) || command.starts_with('.')
}
