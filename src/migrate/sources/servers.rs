//! MCP servers, in the spellings of every source. A placeholder is resolved here, becomes a reference in `env`,
//! or keeps its server behind. No variable's value is ever read.

use std::collections::BTreeMap;

use super::SourceItems;
use super::files::{Data, DataFormat};
use crate::base::syntax::json::{Json, Member, Value};
use crate::base::{Machine, PathExt, shell, switches, template};
use crate::fix::gate;
use crate::migrate::item::{Content, Item, ItemLocation, Pairs, Server, Transport};
use crate::migrate::{Note, Reason};
use crate::model::{Kind, Scope};

/// The keys that the neutral model takes in.
const TAKEN: [&str; 21] = [
    "scopes",
    "alwaysLoad",
    "type",
    "transport",
    "command",
    "args",
    "env",
    "environment",
    "env_vars",
    "cwd",
    "url",
    "headers",
    "http_headers",
    "oauth",
    "timeout",
    "timeoutMs",
    "startup_timeout_sec",
    "startup_timeout_ms",
    "tool_timeout_sec",
    "id",
    "name",
];
/// Without what these do, a server cannot start or sign in.
const NEEDED: [&str; 5] = ["headersHelper", "http_headers_helper", "envFile", "auth", "bearer_token"];
/// These decide what a server can reach.
const SETTINGS: [&str; 9] =
    ["command", "args", "env", "environment", "cwd", "url", "headers", "http_headers", "oauth"];
const OAUTH_KEYS: [&str; 5] = ["type", "clientId", "clientSecret", "scope", "redirectPath"];
const CODEX_TOOL_TIMEOUT_MS: f64 = 60_000.0;
/// Claude Code ignores a shorter one.
const SHORTEST_TIMEOUT_MS: f64 = 1_000.0;

/// How a source writes a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placeholders {
    None,
    /// `${NAME}`, `${NAME:-default}`, `${env:NAME}` and an editor's `${workspaceFolder}`.
    Dollar,
    /// `{env:NAME}` and `{file:PATH}`.
    Braces,
    /// `${env:NAME}`, and only in `env`.
    InEnv,
    /// As `Dollar`, in a plugin, where the hosts fill some in themselves. The engine judges the rest.
    InPlugin,
}

impl SourceItems<'_> {
    /// A file that holds only `mcpServers`.
    pub(super) fn server_file(&mut self, location: ItemLocation, dialect: DataFormat) {
        let Some(data) = self.data(location, dialect) else { return };
        self.servers(&data, "mcpServers", Placeholders::Dollar);
        self.leave_settings(&data, &["mcpServers"]);
    }

    /// Each server in the map under `key`.
    pub(super) fn servers(&mut self, data: &Data, key: &str, placeholders: Placeholders) {
        if data.root.get(key).is_some_and(|map| !map.is_object() && !map.is_null()) {
            self.add(Kind::Mcp, key, data.at_key(key), Err(Reason::UnreadAtSource));
        }
        for member in data.root.entries(key) {
            self.server(&member.key, data.at(member.key_span), &member.value, placeholders);
        }
    }

    /// Servers whose tables of one name are merged key by key. `tables` come weakest first.
    pub(super) fn merged_servers(
        &mut self,
        tables: &[(&Data, &Member)],
        key: &str,
        placeholders: Placeholders,
    ) {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        tables.iter().for_each(|table| by_name.entry(&table.1.key).or_default().push(*table));
        for (_, Member { key: name, .. }) in tables {
            let Some(all) = by_name.remove(name) else { continue };
            let (users, projects): (Vec<_>, Vec<_>) =
                all.iter().copied().partition(|(data, _)| data.location.scope == Scope::User);
            let is_own = projects.iter().any(|(_, table)| declares(&table.value));
            if let Some(item) = self.merged_server(&users, &users, placeholders) {
                // In this project the copy would stand in for the adjusted server.
                for (data, table) in projects.iter().filter(|_| !is_own) {
                    for member in table.value.members() {
                        let path = format!("{key}.{name}.{}", member.key);
                        if switches::is_off(member) {
                            item.switch_off_in(data, &path);
                        } else if gate::in_key(Kind::Mcp, member).is_some()
                            || SETTINGS.contains(&member.key.as_str())
                        {
                            item.notes.push(Note::limit(path));
                        }
                    }
                }
            }
            if is_own {
                self.merged_server(&projects, &all, placeholders);
            } else if let Some((data, table)) = projects.last() {
                self.add(Kind::Mcp, name, data.at(table.key_span), Err(Reason::Adjustment));
            }
        }
    }

    /// The server that `own` declare, with what `all` of the tables in force add to it.
    fn merged_server(
        &mut self,
        own: &[(&Data, &Member)],
        all: &[(&Data, &Member)],
        placeholders: Placeholders,
    ) -> Option<&mut Item> {
        let (data, table) = own.iter().rfind(|(_, table)| declares(&table.value)).or(own.last())?;
        let [alone, whole] =
            [own, all].map(|tables| merged(tables.iter().map(|(_, table)| table.value.plain())));
        let mut location = data.at(table.key_span);
        location.pasted.extend(
            all.iter().map(|(data, _)| data.location.path.clone()).filter(|path| *path != data.location.path),
        );
        // What the user's file adds is not the project's to share.
        location.is_personal |= SETTINGS.iter().any(|key| alone.get(key) != whole.get(key));
        let node = Data::of_value(location.clone(), &whole).root;
        Some(self.server(&table.key, location, &node, placeholders))
    }

    /// Marks the project's servers for which the source would ask first.
    pub(super) fn ask_for_project_servers(&mut self, is_approved: impl Fn(&str) -> bool) {
        for item in self.items.iter_mut().filter(|item| item.location.scope == Scope::Workspace) {
            if let Ok(Content::Server(server)) = &mut item.content {
                server.needs_approval = !is_approved(&item.name);
            }
        }
    }

    pub(super) fn server(
        &mut self,
        name: &str,
        location: ItemLocation,
        node: &Json,
        placeholders: Placeholders,
    ) -> &mut Item {
        let mut reader = ServerReader {
            machine: self.machine,
            is_users: location.scope == Scope::User || location.is_personal,
            node,
            placeholders,
            notes: Vec::new(),
            references: Vec::new(),
        };
        let server = reader.server().map(Content::Server);
        let item = self.add(Kind::Mcp, name, location, server);
        item.notes = reader.notes;
        item
    }
}

/// With a plugin's folders under the names that every host knows.
pub fn with_claudes_variables(text: &str) -> String {
    regex!(r"\$(?:\{(?:ZCODE_|CURSOR_)?PLUGIN_(ROOT|DATA)\}|(?:ZCODE_|CURSOR_)?PLUGIN_(ROOT|DATA)\b)")
        .replace_all(text, "$${CLAUDE_PLUGIN_${1}${2}}")
        .into()
}

fn declares(table: &Json) -> bool {
    table.has("command") || table.has("url")
}

/// Later values replace earlier ones, but objects are merged key by key.
pub fn merged(values: impl IntoIterator<Item = serde_json::Value>) -> serde_json::Value {
    use serde_json::Value;
    fn merge(old: &mut Value, new: Value) {
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => {
                new.into_iter().for_each(|(key, value)| merge(old.entry(key).or_insert(Value::Null), value));
            }
            (old, new) => *old = new,
        }
    }
    let mut all = Value::Null;
    values.into_iter().for_each(|value| merge(&mut all, value));
    all
}

struct ServerReader<'r> {
    machine: &'r Machine,
    /// Only then may the home folder's path be written out.
    is_users: bool,
    node: &'r Json,
    placeholders: Placeholders,
    notes: Vec<Note>,
    references: Vec<String>,
}

impl ServerReader<'_> {
    fn server(&mut self) -> Result<Server, Reason> {
        let node = self.node;
        let from_variable = node.string_pairs("env_http_headers").into_iter().map(|(_, name)| name);
        if let Some(name) =
            node.text("bearer_token_env_var").map(String::from).into_iter().chain(from_variable).next()
        {
            return Err(Reason::Variable(name));
        }
        let mut unused = Vec::new();
        for member in node.members().filter(|member| !TAKEN.contains(&member.key.as_str())) {
            if NEEDED.contains(&member.key.as_str()) {
                return Err(Reason::Needs(member.key.clone()));
            } else if switches::says_on(member).is_some() {
                continue;
            } else if let Some(risk) = gate::in_key(Kind::Mcp, member) {
                self.notes.push(Note::Risk(risk));
            } else {
                unused.push(member.key.clone());
            }
        }
        let named = node.list("env_vars").iter().filter_map(|it| it.str().or(it.text("name")));
        let mut inherited = named.map(String::from).collect();
        let word = node.text("type").or(node.text("transport"));
        let transport = match word.unwrap_or(if node.has("url") { "http" } else { "stdio" }) {
            "stdio" | "local" => self.stdio(&mut inherited)?,
            // OpenCode and Cursor try SSE if the newer transport fails.
            _ if self.falls_back_to_sse(word) => {
                self.notes.push(Note::OverSse);
                self.remote(true, &mut unused)?
            }
            "http" | "streamable-http" | "streamableHttp" | "remote" => self.remote(false, &mut unused)?,
            "sse" => self.remote(true, &mut unused)?,
            other => return Err(Reason::Transport(other.into())),
        };
        self.notes.extend((!unused.is_empty()).then_some(Note::NoEffect(unused)));
        Ok(Server {
            transport,
            timeout_ms: timeout_ms(node),
            always_loads: node.flag("alwaysLoad") == Some(true),
            is_off: node.members().any(switches::is_off),
            needs_approval: false,
            inherited,
            references: std::mem::take(&mut self.references),
        })
    }

    fn falls_back_to_sse(&self, word: Option<&str>) -> bool {
        let path = self.node.text("url").and_then(|url| url.split(['?', '#']).next()).unwrap_or_default();
        let may = word == Some("remote") || (word.is_none() && self.placeholders == Placeholders::Dollar);
        may && path.trim_end_matches('/').ends_with("/sse")
    }

    fn stdio(&mut self, inherited: &mut Vec<String>) -> Result<Transport, Reason> {
        let node = self.node;
        let mut words = texts(node.get("command")).ok_or(Reason::Incomplete("command"))?;
        if words.first().is_none_or(|program| program.trim().is_empty()) {
            return Err(Reason::Incomplete("command"));
        }
        words.extend(texts(node.get("args")).ok_or(Reason::Incomplete("args"))?);
        let mut env = Pairs::new();
        for (name, value) in pairs(node, ["env", "environment"])? {
            let own = ["", ":-"].map(|default| format!("${{{name}{default}}}"));
            if self.placeholders != Placeholders::None && own.contains(&self.in_one_syntax(&value)?) {
                inherited.push(name);
            } else {
                env.push((name, self.with_references(&value)?));
            }
        }
        // A shell fills in its script's variables itself, and `mcp-remote` those that `env` defines.
        let is_script = shell::runs_inline_script(&words[0], &words[1..]);
        let is_filled_later = |name: &str| is_script || env.iter().any(|(defined, _)| defined == name);
        let command = self.resolve(&words.remove(0), |_| false)?;
        let args = words.iter().map(|word| self.resolve(word, is_filled_later)).collect::<Result<_, _>>()?;
        let cwd = node.text("cwd").filter(|cwd| !cwd.is_empty());
        let cwd = cwd.map(|cwd| self.resolve(cwd, |_| false)).transpose()?;
        Ok(Transport::Stdio { command, args, cwd, env })
    }

    fn remote(&mut self, is_sse: bool, unused: &mut Vec<String>) -> Result<Transport, Reason> {
        let node = self.node;
        let url = node.text("url").filter(|url| !url.is_empty()).ok_or(Reason::Incomplete("url"))?;
        let url = self.resolve(url, |_| false)?;
        let mut oauth = Pairs::new();
        for Member { key, value, .. } in node.entries("oauth") {
            let known = match key.as_str() {
                "scopes" => "scope",
                "client_id" => "clientId",
                "client_secret" => "clientSecret",
                key => key,
            };
            match texts(Some(value)).filter(|_| OAUTH_KEYS.contains(&known)) {
                Some(words) => oauth.push((known.into(), words.join(" "))),
                None => unused.push(format!("oauth.{key}")),
            }
        }
        match texts(node.get("scopes")) {
            Some(scopes) if scopes.is_empty() => {}
            Some(scopes) if !oauth.iter().any(|(key, _)| key == "scope") => {
                oauth.push(("scope".into(), scopes.join(" ")))
            }
            _ => self.notes.push(Note::limit("scopes")),
        }
        self.notes.extend((!oauth.is_empty()).then_some(Note::SignInAgain));
        let mut resolved = |pairs: Pairs| -> Result<Pairs, Reason> {
            pairs.into_iter().map(|(key, value)| Ok((key, self.resolve(&value, |_| false)?))).collect()
        };
        let headers = resolved(pairs(node, ["headers", "http_headers"])?)?;
        Ok(Transport::Remote { is_sse, url, headers, oauth: resolved(oauth)? })
    }

    /// A value of `env`, with each variable that cannot be resolved written as `${env:NAME}`.
    fn with_references(&mut self, text: &str) -> Result<String, Reason> {
        let is_the_users = |name: &str| {
            template::is_identifier(name) && !["workspace", "CLAUDE_"].iter().any(|own| name.starts_with(own))
        };
        let text = self.resolve(text, is_the_users)?;
        let mut needed = None;
        let written = template::expand(&text, |body| {
            let name = match self.placeholders {
                Placeholders::None | Placeholders::InPlugin => return None,
                Placeholders::InEnv => {
                    body.strip_prefix("env:").filter(|name| template::is_identifier(name))?
                }
                _ => body.strip_suffix(":-").unwrap_or(body),
            };
            // A default would be lost.
            if let Some((name, _)) = name.split_once(":-") {
                needed.get_or_insert(name.to_owned());
            }
            self.references.push(name.into());
            Some(format!("${{env:{name}}}"))
        });
        needed.map_or(Ok(written), |name| Err(Reason::Variable(name)))
    }

    /// With every variable written as `${NAME…}`.
    fn in_one_syntax(&self, text: &str) -> Result<String, Reason> {
        match self.placeholders {
            Placeholders::Braces if text.contains("{file:") => Err(Reason::Needs("{file:…}".into())),
            Placeholders::Braces => Ok(text.replace("{env:", "${")),
            Placeholders::Dollar | Placeholders::InEnv => Ok(text.replace("${env:", "${")),
            Placeholders::InPlugin => Ok(with_claudes_variables(text)),
            Placeholders::None => Ok(text.into()),
        }
    }

    fn resolve(&mut self, text: &str, is_filled_later: impl Fn(&str) -> bool) -> Result<String, Reason> {
        match self.placeholders {
            Placeholders::None | Placeholders::InEnv => return Ok(text.into()),
            Placeholders::InPlugin => return self.in_one_syntax(text),
            Placeholders::Dollar | Placeholders::Braces => {}
        }
        let mut needed = None;
        let resolved = template::expand(&self.in_one_syntax(text)?, |body| {
            // A default counts only while the variable is unset, which no copy can know.
            let name = body.split_once(":-").map_or(body, |(name, _)| name);
            match name {
                "CLAUDE_PROJECT_DIR" | "workspaceFolder" => Some(".".into()),
                "workspaceFolderBasename" if !self.is_users => Some(self.machine.root.name().into()),
                "pathSeparator" | "/" => Some("/".into()),
                "HOME" | "USERPROFILE" | "userHome" if self.is_users => {
                    Some(self.machine.home.to_string_lossy().into())
                }
                _ if is_filled_later(name) && name != "userHome" => None,
                _ => {
                    needed.get_or_insert(name.to_owned());
                    None
                }
            }
        });
        needed.map_or(Ok(resolved), |name| Err(Reason::Variable(name)))
    }
}

fn text(node: &Json) -> Option<String> {
    match &node.value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(node.plain().to_string()),
        _ => None,
    }
}

/// One text or a list of them. `None` for any other shape.
fn texts(node: Option<&Json>) -> Option<Vec<String>> {
    match node.filter(|node| !node.is_null()) {
        Some(node) => node.items_or_self().iter().map(text).collect(),
        None => Some(Vec::new()),
    }
}

/// The map under either of a key's two spellings.
fn pairs(node: &Json, keys: [&'static str; 2]) -> Result<Pairs, Reason> {
    let map = keys.iter().find_map(|key| node.get(key)).filter(|map| !map.is_null());
    let pair = |member: &Member| Some((member.key.clone(), text(&member.value)?));
    let read = |map: &Json| map.is_object().then(|| map.members().map(pair).collect()).flatten();
    map.map_or(Some(Pairs::new()), read).ok_or(Reason::Incomplete(keys[0]))
}

/// The hosts have one limit for starting and for each call, so the longest of the source's is taken.
fn timeout_ms(node: &Json) -> Option<u64> {
    let seconds = |key| node.amount(key).map(|seconds| seconds * 1000.0);
    let start = seconds("startup_timeout_sec").or(node.amount("startup_timeout_ms"));
    let call = seconds("tool_timeout_sec").or(start.map(|_| CODEX_TOOL_TIMEOUT_MS));
    let phases = node.entries("timeout").map(|phase| phase.value.number());
    let all = [start, call, node.amount("timeout"), node.amount("timeoutMs")].into_iter().chain(phases);
    all.flatten().filter(|ms| *ms >= SHORTEST_TIMEOUT_MS).map(|ms| ms as u64).max()
}
