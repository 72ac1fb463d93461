//! Claude Code.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::deny_rules::{self, Coverage};
use super::files::{self, Data, DataFormat};
use super::instructions::Imports;
use super::{Layer, SourceItems, claude_plugins, claude_state, prompts};
use crate::base::{Json, PathExt, paths};
use crate::migrate::item::{Content, Item, ItemLocation, Subagent, visit_all};
use crate::migrate::{Note, Reason};
use crate::model::{Kind, Scope, agents};

const EXCLUDES: &str = "claudeMdExcludes";
const TAKEN: [&str; 11] = [
    EXCLUDES,
    "hooks",
    "disableAllHooks",
    "permissions",
    "mcpServers",
    "enabledPlugins",
    "skillOverrides",
    "disabledMcpjsonServers",
    "enabledMcpjsonServers",
    "enableAllProjectMcpServers",
    "extraKnownMarketplaces",
];

pub fn read(reading: &mut SourceItems) {
    let moved = reading.folder_in("CLAUDE_CONFIG_DIR");
    let state = moved.as_ref().unwrap_or(&reading.machine.home).join(agents::CLAUDE_STATE);
    let layers = reading
        .layers(moved.unwrap_or(reading.machine.home.join(agents::CLAUDE_FOLDER)), agents::CLAUDE_FOLDER);
    // Weakest first.
    let mut settings = Vec::new();
    for layer in &layers {
        settings.extend(reading.data(layer.file("settings.json"), DataFormat::Json));
        settings.extend(reading.data(layer.file("settings.local.json").personal(), DataFormat::Json));
    }
    let patterns = settings.iter().flat_map(|data| data.root.strings(EXCLUDES));
    reading.excludes = patterns.filter_map(|pattern| exclude(reading, &pattern)).collect();
    for layer in &layers {
        reading.skills(&layer.file("skills"), true);
        reading.commands(&layer.file("commands"), true);
        reading.subagents(&layer.file("agents"), limits);
        reading.leave_files(Kind::Config, &layer.file("output-styles"), &["md"], &Reason::Setting);
        instructions(reading, layer);
        claude_plugins::in_skills_folder(reading, layer, &settings);
    }
    reading.hide_commands_behind_skills();
    instructions_above(reading);
    for base in reading.machine.levels() {
        let location = ItemLocation::new(Scope::Workspace, base, &base.join(agents::CLAUDE_SERVERS));
        reading.server_file(location, DataFormat::Json);
    }
    let projects = claude_state::read(reading, &state);
    for data in &settings {
        reading.claude_hooks(data);
        reading.leave_permissions(data);
        reading.leave_settings(data, &TAKEN);
        for server in data.root.entries("mcpServers") {
            reading.add(Kind::Mcp, &server.key, data.at(server.key_span), Err(Reason::UnreadAtSource));
        }
    }
    claude_plugins::read(reading, layers.iter().find(|layer| layer.is_user()), &settings);
    settings.iter().chain(&projects).for_each(|data| switch_servers_off(reading, data));
    reading.ask_for_project_servers(|name| {
        settings.iter().chain(&projects).any(|data| {
            data.root.flag("enableAllProjectMcpServers") == Some(true)
                || data.root.strings("enabledMcpjsonServers").iter().any(|it| it == name)
        })
    });
    settings.iter().for_each(|data| apply_permissions(reading, data));
    limit_unprompted_subagents(reading, &settings);
    apply_overrides(reading, &settings);
}

fn exclude(reading: &SourceItems, pattern: &str) -> Option<GlobMatcher> {
    let home = reading.machine.home.to_string_lossy().replace('\\', "/");
    let pattern = pattern
        .strip_prefix("~/")
        .map_or(pattern.into(), |rest| format!("{}/{rest}", globset::escape(&home)));
    Some(GlobBuilder::new(&pattern).literal_separator(true).build().ok()?.compile_matcher())
}

/// Lists a file as switched off, if a setting excludes it.
pub fn is_excluded(reading: &mut SourceItems, location: &ItemLocation) -> bool {
    let (machine, path) = (reading.machine, &location.path);
    let is_picked = |glob: &GlobMatcher| {
        [&location.base, &machine.root].iter().any(|base| glob.is_match(path.relative_to(base)))
            || glob.is_match(path)
            || glob.is_match(paths::resolved(path))
    };
    let is_excluded = reading.excludes.iter().any(is_picked) && machine.is_taken(path);
    if is_excluded {
        reading.add(Kind::Instructions, &path.name(), location.clone(), Err(Reason::Off(EXCLUDES.into())));
    }
    is_excluded
}

fn instructions(reading: &mut SourceItems, layer: &Layer) {
    let machine = reading.machine;
    let mut mains = vec![layer.file("CLAUDE.md")];
    if !layer.is_user() {
        mains.insert(0, layer.at(&layer.base.join("CLAUDE.md")));
        mains.push(layer.at(&layer.base.join("CLAUDE.local.md")).personal());
        let has_own = |base: &&Path| {
            ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]
                .iter()
                .any(|it| machine.is_file(&base.under(it)))
        };
        mains.extend((!machine.levels().iter().any(has_own)).then(|| layer.file("AGENTS.md")));
    }
    let (mut rules, mut always) = (Vec::new(), Vec::new());
    for path in reading.files(&layer.file("rules"), &["md"]) {
        let location = layer.at(&path);
        let is_read =
            !is_excluded(reading, &location) && reading.opens(Kind::Instructions, &path.name(), &location);
        let document = is_read.then(|| files::document(machine, &path));
        let patterns =
            document.iter().flatten().find_map(|document| document.list("paths")).unwrap_or_default();
        always.extend(patterns.is_empty().then_some(path));
        rules.extend(document.map(|document| (location, document, patterns)));
    }
    let shared = mains.iter().filter(|location| !location.is_personal).map(|location| location.path.clone());
    let read_already = (!layer.is_user()).then(|| layer.base.join("AGENTS.md"));
    let mut imports = Imports::beside(shared.chain(always).chain(read_already));
    for location in mains {
        if !is_excluded(reading, &location) {
            let imports = (!location.is_personal).then_some(&mut imports);
            reading.instructions(location, imports);
        }
    }
    for (location, document, patterns) in rules {
        // A rule for some files may become a pointer, so no other text can count on what it imports.
        let own = &mut if patterns.is_empty() { None } else { Some(imports.clone()) };
        let imports = own.as_mut().unwrap_or(&mut imports);
        reading.rule(location, document.map(|it| it.body), &patterns, Some(imports));
    }
}

/// Claude Code reads on past the repository's root.
fn instructions_above(reading: &mut SourceItems) {
    let machine = reading.machine;
    let folders =
        machine.root.ancestors().skip(1).filter(|_| machine.reads_user() && machine.reads_workspace());
    for folder in folders.filter(|folder| machine.is_file(&folder.join("CLAUDE.md"))) {
        let location = ItemLocation::new(Scope::User, folder, &folder.join("CLAUDE.md"));
        reading.add(Kind::Instructions, "CLAUDE.md", location, Err(Reason::AboveRepository));
    }
}

fn limits(subagent: &mut Subagent, notes: &mut Vec<Note>) -> Result<(), Reason> {
    subagent.document.text("description").ok_or(Reason::Incomplete("description"))?;
    prompts::listed_tools(subagent, notes)
}

fn switch_servers_off(reading: &mut SourceItems, data: &Data) {
    // These lists can also go by a command or a URL, which may be any server's.
    for (key, allows) in [("allowedMcpServers", true), ("deniedMcpServers", false)] {
        let Some(listed) = data.root.get(key).and_then(Json::items) else { continue };
        let is_by_name = listed.iter().all(|it| it.has("serverName"));
        reading.limit_servers(data, key, "…", |name| {
            let is_named = listed
                .iter()
                .any(|it| it.text("serverName").is_some_and(|it| it == name || it.replace(':', "_") == name));
            if !is_by_name && (allows || !is_named) {
                Coverage::Some
            } else if is_named == allows {
                Coverage::None
            } else {
                Coverage::All
            }
        });
    }
    for (key, covers_user) in [("disabledMcpjsonServers", false), ("disabledMcpServers", true)] {
        for name in data.root.strings(key) {
            let is_covered =
                |item: &&mut Item| covers_user || item.location.path.ends_with(agents::CLAUDE_SERVERS);
            for item in reading.named(Kind::Mcp, &name).filter(is_covered) {
                item.switch_off_in(data, key);
            }
            if let Some((plugin, server)) = name.strip_prefix("plugin:").and_then(|rest| rest.split_once(':'))
            {
                let parts = reading.named(Kind::Plugin, plugin).flat_map(Item::parts_mut);
                parts
                    .filter(|part| part.kind == Kind::Mcp && part.name == server)
                    .for_each(|part| part.switch_off_in(data, key));
            }
        }
    }
}

/// A rule may deny, or ask before, a skill, a subagent, a server or some of a server's tools.
fn apply_permissions(reading: &mut SourceItems, data: &Data) {
    for (list, denies) in [("deny", true), ("ask", false)] {
        let key = format!("permissions.{list}");
        for rule in data.root.get("permissions").map(|node| node.strings(list)).unwrap_or_default() {
            reading.limit_servers(data, &key, &rule, |name| deny_rules::mcp_coverage(&rule, name));
            visit_all(&mut reading.items, |item, plugin| {
                let full_name = format!("{}:{}", plugin.unwrap_or_default(), item.name);
                if picks(&rule, item.kind, &item.name) || picks(&rule, item.kind, &full_name) {
                    match &mut item.content {
                        // The rule binds the model, and the user may still type the name.
                        Ok(Content::Skill(skill)) if denies => skill.is_manual = true,
                        Ok(Content::Subagent(_)) if denies => item.switch_off(&key),
                        _ => item.notes.push(Note::limit(format!("{key}: {rule}"))),
                    }
                }
            });
        }
    }
}

/// Whether a rule such as `Skill`, `Skill(deploy *)` or `Agent(db-*)` covers the skill or subagent of this name.
fn picks(rule: &str, kind: Kind, name: &str) -> bool {
    let tools: &[&str] = match kind {
        Kind::Skill => &["Skill"],
        Kind::Subagent => &["Agent", "Task"],
        _ => &[],
    };
    let (tool, inside) = rule.strip_suffix(')').and_then(|rest| rest.split_once('(')).unwrap_or((rule, "*"));
    let pattern = inside.trim_start_matches('/').split(' ').next().unwrap_or(inside);
    tools.iter().any(|known| deny_rules::matches(tool, known))
        && (deny_rules::matches(pattern, name) || pattern.strip_suffix(":*") == Some(name))
}

/// Deny rules and hooks still bind a subagent that skips prompts. In a host, nothing would.
fn limit_unprompted_subagents(reading: &mut SourceItems, settings: &[Data]) {
    let is_set = |key: &&str| {
        let mut values = settings.iter().filter_map(|data| data.root.at(&["permissions", key]));
        values.any(|value| value.items().is_none_or(|rules| !rules.is_empty()))
    };
    let rules = ["deny", "ask", "disableBypassPermissionsMode"].into_iter().filter(is_set);
    let mut limits: Vec<_> = rules.map(|key| format!("permissions.{key}")).collect();
    limits.extend(
        reading.items.iter().find(|item| item.guards.is_some()).map(|hook| format!("hooks.{}", hook.name)),
    );
    for item in reading.items.iter_mut().filter(|item| item.location.scope == Scope::User) {
        if let Ok(Content::Subagent(subagent)) = &item.content
            && crate::fix::gate::spares_prompts(subagent.document.text("permissionMode").as_deref())
        {
            item.notes.extend(limits.iter().map(|limit| Note::limit(limit.clone())));
        }
    }
}

/// The values of a setting that bear on a thing of this scope. Its copy also serves other projects or
/// other people, for whom fewer files decide.
pub fn decided<'d>(
    settings: &'d [Data],
    scope: Scope,
    path: &[&str],
) -> impl Iterator<Item = &'d Json> + use<'d> {
    let binds_all =
        |data: &&Data| data.location.scope == scope && (scope == Scope::User || !data.location.is_personal);
    let here = settings.iter().rev().find_map(|data| data.root.at(path));
    here.into_iter().chain(settings.iter().rev().filter(binds_all).find_map(|data| data.root.at(path)))
}

/// Settings of which the strongest file decides.
fn apply_overrides(reading: &mut SourceItems, settings: &[Data]) {
    const NO_HOOKS: &str = "disableAllHooks";
    for item in &mut reading.items {
        let scope = item.location.scope;
        let decided = |path: &[&str]| decided(settings, scope, path);
        let hooks_are_off = || decided(&[NO_HOOKS]).any(|flag| flag.bool() == Some(true));
        match (item.kind, &item.content) {
            (Kind::Hook, _) if hooks_are_off() => item.switch_off(NO_HOOKS),
            (Kind::Plugin, _) if hooks_are_off() => {
                let hooks = item.parts_mut().iter_mut().filter(|part| part.kind == Kind::Hook);
                hooks.for_each(|hook| hook.switch_off(NO_HOOKS));
            }
            (Kind::Skill | Kind::Command, _) => {
                let folder = item.location.path.parent().and_then(|folder| folder.file_name()?.to_str());
                let names = [Some(item.name.as_str()), folder.filter(|_| item.kind == Kind::Skill)];
                let states = names.into_iter().flatten().flat_map(|name| decided(&["skillOverrides", name]));
                let states: Vec<_> = states.filter_map(|state| state.str()).collect();
                match &mut item.content {
                    _ if states.contains(&"off") => item.switch_off("skillOverrides"),
                    Ok(Content::Skill(skill)) => skill.is_manual |= states.contains(&"user-invocable-only"),
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
