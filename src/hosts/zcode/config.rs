//! Reading the user's and the workspace's config files, and what invalidates or silences a key in them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config_schema::{self, SWITCH, USER_FIELDS, WORKSPACE_FIELDS};
use super::hook_dialect::DIALECT;
use super::hook_handler;
use crate::base::syntax::schema::{Problem, Violation};
use crate::base::{
    Json, Machine, Member, Patch, PathExt, edit, json, lang, paths, schema, suggest, switches,
};
use crate::hosts::common::{self, handlers, refused_keys, violations};
use crate::load::{EncodingFaults, JsonFile, Reader};
pub use crate::model::agents::{ZCODE_FALLBACK_FILE as FALLBACK_FILE, ZCODE_USER_FILE as USER_FILE};
use crate::model::{
    Details, EntryId, Inventory, KeyHolder, Kind, Origin, Profile, Safety, Scope, Side, agents,
};
use crate::rules::differences::{PLUGIN_OPTIONS_IGNORED, WORKSPACE_KEYS};
use crate::rules::{Draft, config as rules, messages};

pub const WORKSPACE_FILE: &str = agents::ZCODE_WORKSPACE_FILES[1];
/// Each of these replaces a whole section, and fills one key of it.
const VARIABLES: [(&str, &str, &str); 9] = [
    ("ZCODE_STORAGE_DIR", "storage", "dir"),
    ("ZCODE_SESSION_DB_PATH", "storage", "sessionDbPath"),
    ("ZCODE_SESSION_DB", "storage", "sessionDbPath"),
    ("ZCODE_HTTP_PROXY", "network", "httpProxy"),
    ("ZCODE_NO_PROXY", "network", "noProxy"),
    ("ZCODE_AGENT_CA_CERT", "network", "caCertFile"),
    ("ZCODE_HTTP_TIMEOUT", "network", "timeout"),
    ("ZCODE_TIMEOUT", "network", "timeout"),
    ("ZCODE_LOG_FORMAT", "logging", "format"),
];

pub struct ConfigFile {
    pub id: EntryId,
    pub json: JsonFile,
    /// Its folder is the file's base. It is blocked if the file is rejected.
    pub origin: Origin,
}

pub struct Configs {
    pub host: &'static Profile,
    pub user: Option<ConfigFile>,
    /// In reading order, rejected ones included.
    pub workspace: Vec<ConfigFile>,
    pub user_path: PathBuf,
    /// Holds the user's subagents.
    pub store: PathBuf,
    /// Holds plugins and their secrets.
    pub cli: PathBuf,
    pub trust_folder: PathBuf,
}

impl ConfigFile {
    pub fn is_valid(&self) -> bool {
        self.origin.blocker.is_none()
    }

    pub fn is_user(&self) -> bool {
        self.origin.scope == Scope::User
    }
}

impl Configs {
    /// The user file, then the workspace files in reading order.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &ConfigFile> + Clone {
        self.user.iter().chain(&self.workspace)
    }

    pub fn valid(&self) -> impl DoubleEndedIterator<Item = &ConfigFile> + Clone {
        self.all().filter(|file| file.is_valid())
    }

    pub fn valid_user(&self) -> Option<&ConfigFile> {
        self.user.as_ref().filter(|file| file.is_valid())
    }

    /// The file that has the last word on a setting: the user's, unless an old release lets a workspace file set it.
    pub fn setter(&self, path: &[&str]) -> Option<&ConfigFile> {
        let overrides = |file: &&ConfigFile| match (path, &file.json.root) {
            (["plugins", "options", ..], root) => {
                applies_plugin_options(self.host) && root.at(path).is_some()
            }
            _ if !self.host.predates(&WORKSPACE_KEYS) => false,
            (["plugins", ..], root) => root.at(path).is_some(),
            // Any other section is replaced whole. Switches under `skills` do not count as part of it.
            (["skills", ..], root) => root.entries("skills").any(|member| !member.value.is_object()),
            (_, root) => root.has(path[0]),
        };
        self.workspace.iter().filter(|file| file.is_valid()).rfind(overrides).or(self.valid_user())
    }

    pub fn setting(&self, path: &[&str]) -> Option<&Json> {
        self.setter(path)?.json.root.at(path)
    }

    /// Disables `ids` if the setting `section.key` is `false`.
    pub fn apply_master_switch(
        &self,
        reader: Reader,
        inventory: &mut Inventory,
        section: &str,
        key: &str,
        ids: &[EntryId],
    ) {
        if let Some(file) = self.setter(&[section, key])
            && let Some(section_node) =
                file.json.root.get(section).filter(|node| node.flag(key) == Some(false))
        {
            let key_path = format!("{section}.{key}");
            let span = section_node.span_of(key);
            common::switch_off(reader, inventory, ids, &file.json.source, span, &key_path);
        }
    }
}

pub fn load(reader: Reader, inventory: &mut Inventory) -> Configs {
    let machine = reader.machine;
    let user_path = machine.home.under(USER_FILE);
    let user = machine
        .reads_user()
        .then(|| load_file(reader, inventory, &user_path, Origin::new(Scope::User, &machine.home)))
        .flatten();
    let outermost_first = machine.levels().into_iter().rev();
    let places = outermost_first.flat_map(|base| agents::ZCODE_WORKSPACE_FILES.map(|name| (base, name)));
    let workspace = places
        .filter_map(|(base, name)| {
            load_file(reader, inventory, &base.under(name), Origin::new(Scope::Workspace, base))
        })
        .collect();

    let written =
        user.as_ref().and_then(|file| Some((file, file.json.root.at(&["storage", "dir"])?.str()?.trim())));
    let default = machine.home.join(".zcode");
    // The trust stores follow the file's raw value, even in a rejected file, and never the variable.
    let trust_base = written.filter(|(file, dir)| file.json.parses() && !dir.is_empty());
    let trust_folder = trust_base
        .map_or(default.clone(), |(_, dir)| machine.expand_home(&machine.home, dir))
        .join("security");
    let is_beta =
        machine.variable("ZCODE_BETA") == Some("1") || machine.variable("ZCODE_ENV") == Some("beta");
    let is_wiped = is_replaced_by_variable(machine, "storage");
    let chosen = machine
        .variable("ZCODE_STORAGE_DIR")
        .filter(|dir| !dir.trim().is_empty())
        .or(is_beta.then_some("~/.zcode-beta"));
    let chosen = chosen.or(written.filter(|(file, _)| file.is_valid() && !is_wiped).map(|(_, dir)| dir));
    let store = chosen.map_or(default, |dir| machine.expand_home(&machine.cwd, dir));
    let cli = if store.name() == "cli" { store.clone() } else { store.join("cli") };
    reader.protect([trust_folder.clone(), cli.join("plugins"), cli.join("plugin-secrets.json")]);
    Configs { host: reader.host, user, workspace, user_path, store, cli, trust_folder }
}

/// Where that is in doubt they are taken to apply, since a server that lacks one is an error.
fn applies_plugin_options(host: &Profile) -> bool {
    host.side(&PLUGIN_OPTIONS_IGNORED) != Side::New
}

/// Whether a variable takes the place of this whole section of the config.
pub fn is_replaced_by_variable(machine: &Machine, section: &str) -> bool {
    VARIABLES.iter().any(|(name, of, _)| *of == section && is_set(machine, name))
}

fn is_set(machine: &Machine, variable: &str) -> bool {
    machine.variable(variable).is_some_and(|value| !value.trim().is_empty())
}

fn load_file(reader: Reader, inventory: &mut Inventory, path: &Path, origin: Origin) -> Option<ConfigFile> {
    reader.look_in(Kind::Config, origin.scope, path);
    common::check_link(reader, Kind::Config, path);
    let is_user = origin.scope == Scope::User;
    let (json, (id, blocker)) = reader.with_json(Kind::Config, path, |file, mut faults| {
        let id = reader.add(inventory, Kind::Config, path.name(), path, &origin, Details::None);
        faults.extend(schema_faults(reader, file, is_user));
        let refused = refused_keys::find(reader.host, KeyHolder::Config, &file.root, "").into_iter();
        let refused =
            refused.filter(|key| takes_every_key(reader.host, is_user) || key.path.starts_with("hooks."));
        faults.extend(refused.filter_map(|key| key.fault(reader, &rules::CONFIG_INVALID, file)));
        let blocker = reader.rejected(inventory, id, faults);
        let by_scope =
            if is_user { overridden_settings(reader.machine, file) } else { user_only_keys(reader, file) };
        let garbled = file.source.encoding_fault().filter(|_| file.parses());
        let remarks = by_scope
            .into_iter()
            .chain(misspelt_keys(file, takes_every_key(reader.host, is_user)))
            .chain(file.duplicate_keys())
            .chain(garbled);
        reader.report_all(id, remarks);
        (id, blocker)
    })?;
    Some(ConfigFile { id, json, origin: origin.blocked_by(blocker) })
}

pub fn takes_every_key(host: &Profile, is_user: bool) -> bool {
    is_user || host.predates(&WORKSPACE_KEYS)
}

fn is_under_user_key(path: &str) -> bool {
    !path.is_empty() && !schema::keys(WORKSPACE_FIELDS).any(|key| path.starts_with(key))
}

fn schema_faults<'f>(reader: Reader, file: &'f JsonFile, is_user: bool) -> Vec<Draft<'f>> {
    if !file.has_root() {
        return Vec::new();
    }
    let is_whole = takes_every_key(reader.host, is_user);
    let shape = schema::open(if is_whole { USER_FIELDS } else { WORKSPACE_FIELDS });
    let mut violations = shape.check(file.text(), &file.root, "");
    if !is_whole && let Some(skills) = file.root.get("skills") {
        let switches = skills.members().filter(|member| paths::looks_absolute(&member.key));
        violations.extend(switches.flat_map(|member| {
            SWITCH.check_member(file.text(), skills, member, &json::key_path("skills", &member.key))
        }));
    }
    // Moving an event under `events` must not reveal a second mistake in it.
    for event in file.root.entries("hooks").filter(|member| DIALECT.event(&member.key).is_some()) {
        let key_path = json::key_path("hooks", &event.key);
        violations.extend(config_schema::GROUPS.check(file.text(), &event.value, &key_path));
    }
    violations.retain(|violation| hook_handler::is_validated(reader, file, violation));
    let is_event = |member: &Member| DIALECT.event(&member.key).is_some() || handlers::is_event_like(member);
    let nest = |text: &str| {
        let hooks = file.root.get("hooks")?;
        // An event that stands in both places is joined first, and a later pass moves the rest.
        let join = |member: &Member| {
            edit::join_lists(text, hooks, member, hooks.get("events")?.member(&member.key)?)
        };
        edit::nest(text, hooks, "events", is_event)
            .or_else(|| hooks.members().filter(|member| is_event(member)).find_map(join))
    };
    let nesting = file.when_sound(nest).map(Arc::new);
    let explain = |violation: &Violation| match (violation.problem, violation.holder) {
        (Problem::UnknownKey { .. }, Some((object, member)))
            if violation.path == json::key_path("hooks.events", &member.key) =>
        {
            unknown_event(file, object, member)
        }
        (Problem::UnknownKey { .. }, Some((_, member)))
            if violation.path == json::key_path("hooks", &member.key) && is_event(member) =>
        {
            let draft = file.at_key(&rules::CONFIG_EVENTS_LEVEL_MISSING, "hooks", member);
            draft.with("event", &member.key).shared_patch(Safety::Safe, nesting.clone())
        }
        _ if is_whole && !is_user && is_under_user_key(&violation.path) => {
            explain_value(file, violation).depending_on(&WORKSPACE_KEYS)
        }
        _ => explain_value(file, violation),
    };
    // A handler that lacks its group breaks the group's shape in several ways; one finding says it all.
    let is_echo = |violation: &&Violation| {
        let is_bare_handler = |(object, _): (&Json, &Member)| object.has("command") && !object.has("hooks");
        matches!(violation.problem, Problem::UnknownKey { .. })
            && violation.path.starts_with("hooks.")
            && violation.holder.is_some_and(is_bare_handler)
    };
    violations.iter().filter(|violation| !is_echo(violation)).map(explain).collect()
}

fn unknown_event<'f>(file: &'f JsonFile, events: &Json, member: &Member) -> Draft<'f> {
    let draft = file.at_key(&rules::CONFIG_UNKNOWN_HOOK_EVENT, "hooks.events", member);
    if switches::is_parked(&member.key) {
        return handlers::name_events(draft, &DIALECT, member).hint(rules::NO_PARKED_EVENTS);
    }
    let may_go = !switches::restrains(member) || handlers::is_event_like(member);
    let draft = draft.patch(Safety::Unsafe, file.removal(events, member).filter(|_| may_go));
    handlers::offer_event(draft, &DIALECT, events, member)
}

fn explain_value<'f>(file: &'f JsonFile, violation: &Violation) -> Draft<'f> {
    let draft = violations::explain(&rules::CONFIG_INVALID, file, violation);
    let node = violation.node;
    match violation.problem {
        Problem::MissingKey { key: "hooks", .. } if node.has("command") => {
            handlers::offer_group(draft, file, node)
        }
        Problem::MissingKey { key: "type", .. } if node.has("command") && !node.has("_type") => {
            // With `args`, a command that has spaces may be a program's path or a line for the shell.
            let is_plain =
                !node.has("args") || node.text("command").is_some_and(|command| !command.contains(' '));
            let safety = if is_plain { Safety::Safe } else { Safety::Unsafe };
            let kind = json::quoted(if node.has("args") { "process" } else { "command" });
            draft.patch(safety, file.when_sound(|text| Some(edit::insert(text, node, "type", &kind))))
        }
        Problem::Invalid { .. }
            if node.bool().is_some()
                && ["skills.", "skill.", "command."]
                    .iter()
                    .any(|section| violation.path.starts_with(section)) =>
        {
            let is_path = violation.key().is_some_and(paths::looks_absolute);
            let hint = messages::SWITCH_SHAPE;
            let patch: Option<Patch> = is_path.then(|| edit::surround(node, "{\"enable\": ", "}"));
            draft.hint(hint).patch(Safety::Unsafe, patch)
        }
        _ => draft,
    }
}

fn user_only_keys<'f>(reader: Reader, file: &'f JsonFile) -> Vec<Draft<'f>> {
    let root = &file.root;
    let is_known = |fields, member: &Member| schema::keys(fields).any(|key| key == member.key);
    let is_removed = |member: &&Member| {
        member.key != "$schema" && is_known(USER_FIELDS, member) && !is_known(WORKSPACE_FIELDS, member)
    };
    let plugin_keys = config_schema::section(USER_FIELDS, "plugins").unwrap_or_default();
    let in_plugins = root.entries("plugins").filter(|member| {
        is_known(plugin_keys, member) && !matches!(member.key.as_str(), "dirs" | "enabledPlugins")
    });
    // Other keys under `skills` that hold an object are switches, and are explained as such.
    let in_skills = root.entries("skills").filter(|member| {
        !paths::looks_absolute(&member.key) && !member.value.is_object() && member.key != "$comment"
    });
    let removed = root.members().filter(is_removed).map(|member| ("", member));
    let removed = removed
        .chain(in_plugins.map(|member| ("plugins", member)))
        .chain(in_skills.map(|member| ("skills", member)));
    let draft = |(section, member): (&str, &Member)| {
        let kind = violations::kind_of_key(section)
            .or(member.value.members().find_map(|inner| violations::kind_of_key(&inner.key)));
        let draft =
            rules::CONFIG_USER_ONLY_KEY.at(&file.source, member.key_span).kind(kind.unwrap_or(Kind::Config));
        let (difference, is_read) = match (section, member.key.as_str()) {
            ("plugins", "options") => (&PLUGIN_OPTIONS_IGNORED, applies_plugin_options(reader.host)),
            _ => (&WORKSPACE_KEYS, reader.host.predates(&WORKSPACE_KEYS)),
        };
        reader.depends_on(difference, file.path());
        (!is_read).then(|| draft.with("key", json::key_path(section, &member.key)).depending_on(difference))
    };
    removed.filter(|(_, member)| !violations::is_empty_object(&member.value)).filter_map(draft).collect()
}

/// Whether an item of a permission list is written as another agent's rule, such as `Bash(rm:*)`.
pub fn is_pattern(item: &str) -> bool {
    item.contains(['(', '*', '|', ',']) || item.trim().contains(' ')
}

fn misspelt_keys(file: &JsonFile, takes_every_key: bool) -> Vec<Draft<'_>> {
    const NAMED: [(&str, &str); 2] = [("allow", "allowedTools"), ("deny", "disallowedTools")];
    let mut drafts = violations::misspelt_keys(file, &file.root, USER_FIELDS, "");
    let read = if takes_every_key { USER_FIELDS } else { WORKSPACE_FIELDS };
    for draft in &mut drafts {
        if !draft.value("meant").is_some_and(|meant| schema::keys(read).any(|key| key == meant.to_string())) {
            draft.notes.push(messages::ONLY_USER_FILE_SETS_IT.into());
        }
    }
    // In these an unknown key is an error or a switch, and so has a finding already.
    for section in file.root.members().filter(|section| !matches!(section.key.as_str(), "hooks" | "skills")) {
        let fields = config_schema::section(read, &section.key).unwrap_or_default();
        drafts.extend(violations::misspelt_keys(file, &section.value, fields, &section.key));
    }
    for member in file.root.entries("permission").filter(|_| takes_every_key) {
        let meant = NAMED.iter().find(|(written, _)| {
            suggest::near_miss(&member.key, [*written]).is_some() || member.key == *written
        });
        let draft = file.at_key(&rules::CONFIG_KEY_MISSPELT, "permission", member);
        let mut items = member.value.items().unwrap_or_default().iter().filter_map(Json::str);
        let draft = draft.note_if(items.any(is_pattern), messages::PATTERNS_NEVER_MATCH);
        drafts.extend(meant.map(|(_, meant)| draft.with("meant", meant)));
    }
    drafts
}

/// Settings in the user file that a higher layer replaces along with their whole section.
fn overridden_settings<'f>(machine: &Machine, file: &'f JsonFile) -> Vec<Draft<'f>> {
    let mut drafts = Vec::new();
    for section in file.root.members() {
        let set: Vec<_> =
            VARIABLES.iter().filter(|(name, of, _)| *of == section.key && is_set(machine, name)).collect();
        let Some((variable, ..)) = set.first() else { continue };
        let known = config_schema::section(USER_FIELDS, &section.key).unwrap_or_default();
        let is_lost = |member: &&Member| {
            schema::keys(known).any(|key| key == member.key)
                && !set.iter().any(|(.., key)| *key == member.key)
        };
        let lost: Vec<_> = section.value.members().filter(is_lost).collect();
        if let Some(first) = lost.first() {
            let keys =
                lang::list(lost.iter().map(|member| format!("`{}.{}`", section.key, member.key)), lost.len());
            let draft =
                rules::CONFIG_SECTION_WIPED.at(&file.source, first.key_span).with("variable", variable);
            drafts.push(draft.with("section", &section.key).with("keys", keys));
        }
    }
    let lists = file.root.entries("permission").filter(|member| {
        matches!(member.key.as_str(), "allowedTools" | "disallowedTools" | "autoApproveHighRisk")
    });
    let in_use = lists.filter(|member| {
        member.value.items().is_some_and(|items| !items.is_empty()) || member.value.bool() == Some(true)
    });
    drafts.extend(in_use.map(|member| {
        rules::CONFIG_PERMISSION_UNUSED
            .at(&file.source, member.key_span)
            .with("key", format!("permission.{}", member.key))
    }));
    drafts
}
