//! Claude Code.

use super::files::{self, Data, DataFormat};
use super::instructions::Imports;
use super::servers::Placeholders;
use super::{Layer, SourceItems, claude_plugins, claude_state, prompts};
use crate::migrate::item::{Content, Item, ItemLocation, Subagent};
use crate::migrate::{Note, Reason};
use crate::model::{Kind, Scope, agents};

const TAKEN: [&str; 10] = [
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
        reading.skills(&layer.file("skills"), true);
        reading.commands(&layer.file("commands"), true);
        reading.subagents(&layer.file("agents"), limits);
        reading.leave_files(Kind::Config, &layer.file("output-styles"), &["md"], &Reason::Setting);
        instructions(reading, layer);
        settings.extend(reading.data(layer.file("settings.json"), DataFormat::Json));
        settings.extend(reading.data(layer.file("settings.local.json").personal(), DataFormat::Json));
    }
    instructions_above(reading);
    for base in reading.machine.levels() {
        let location = ItemLocation::new(Scope::Workspace, base, &base.join(agents::CLAUDE_SERVERS));
        if let Some(data) = reading.data(location, DataFormat::Json) {
            reading.servers(&data, "mcpServers", Placeholders::Dollar);
            reading.leave_settings(&data, &["mcpServers"]);
        }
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
    settings.iter().for_each(|data| apply_deny_rules(reading, data));
    apply_overrides(reading, &settings);
}

fn instructions(reading: &mut SourceItems, layer: &Layer) {
    let machine = reading.machine;
    let mut mains = vec![layer.file("CLAUDE.md")];
    if !layer.is_user() {
        mains.insert(0, layer.at(&layer.base.join("CLAUDE.md")));
        mains.push(layer.at(&layer.base.join("CLAUDE.local.md")).personal());
    }
    let rules = reading.files(&layer.file("rules"), &["md"]);
    let shared = mains.iter().filter(|location| !location.is_personal).map(|location| location.path.clone());
    let read_already = (!layer.is_user()).then(|| layer.base.join("AGENTS.md"));
    let mut imports = Imports::beside(shared.chain(rules.iter().cloned()).chain(read_already));
    for location in mains {
        let imports = (!location.is_personal).then_some(&mut imports);
        reading.instructions(location, imports);
    }
    for path in rules {
        let document = files::document(machine, &path);
        let patterns = document.as_ref().ok().and_then(|document| document.list("paths")).unwrap_or_default();
        reading.rule(layer.at(&path), document.map(|document| document.body), &patterns, Some(&mut imports));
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
    for (key, covers_user) in [("disabledMcpjsonServers", false), ("disabledMcpServers", true)] {
        for name in data.root.strings(key) {
            let is_covered =
                |item: &&mut Item| covers_user || item.location.path.ends_with(agents::CLAUDE_SERVERS);
            for item in reading.named(Kind::Mcp, &name).filter(is_covered) {
                item.switch_off_in(data, key);
            }
            if let Some((plugin, server)) = name.strip_prefix("plugin:").and_then(|rest| rest.split_once(':'))
            {
                reading.named(Kind::Plugin, plugin).for_each(|item| item.switch_part_off(server, key));
            }
        }
    }
}

/// A rule may deny a whole skill, subagent or server, or some of a server's tools.
fn apply_deny_rules(reading: &mut SourceItems, data: &Data) {
    const KEY: &str = "permissions.deny";
    const CALLS: [(&str, Kind); 4] = [
        ("Skill(", Kind::Skill),
        ("Skill(", Kind::Command),
        ("Agent(", Kind::Subagent),
        ("Task(", Kind::Subagent),
    ];
    for rule in data.root.get("permissions").map(|node| node.strings("deny")).unwrap_or_default() {
        for (call, kind) in CALLS {
            if let Some(inside) = rule.strip_prefix(call).and_then(|rest| rest.strip_suffix(')')) {
                if let Some((plugin, _)) = inside.split_once(':') {
                    lose_limit(reading.named(Kind::Plugin, plugin), &rule);
                }
                for item in reading.named(kind, inside.trim_end_matches(['*', ' ', ':'])) {
                    // The rule binds the model, and the user may still type the name.
                    match &mut item.content {
                        Ok(Content::Skill(skill)) => skill.is_manual = true,
                        Ok(Content::Subagent(_)) => item.switch_off(KEY),
                        _ => {}
                    }
                }
            }
        }
        if let Some(rest) = rule.strip_prefix("mcp__") {
            let (server, tool) = rest.split_once("__").unwrap_or((rest, "*"));
            for item in reading.items.iter_mut().filter(|item| item.kind == Kind::Plugin) {
                match server.strip_prefix(&format!("plugin_{}_", item.name)) {
                    Some(own) if tool == "*" => item.switch_part_off(own, KEY),
                    Some(_) => lose_limit([item], &rule),
                    None => {}
                }
            }
            for item in reading.named(Kind::Mcp, server) {
                if tool == "*" {
                    item.switch_off_in(data, KEY);
                } else {
                    lose_limit([item], &rule);
                }
            }
        }
    }
}

fn lose_limit<'i>(items: impl IntoIterator<Item = &'i mut Item>, rule: &str) {
    items.into_iter().for_each(|item| item.notes.push(Note::Widened(format!("deny {rule}"))));
}

/// Settings of which the strongest file decides.
fn apply_overrides(reading: &mut SourceItems, settings: &[Data]) {
    const NO_HOOKS: &str = "disableAllHooks";
    let machine = reading.machine;
    for item in &mut reading.items {
        // A copy also serves other projects or other people, for whom fewer files decide.
        let binds_all = |data: &&Data| {
            data.location.scope == item.location.scope
                && (data.location.scope == Scope::User || !data.location.is_personal)
        };
        let decided = |path: &[&str]| {
            let here = settings.iter().rev().find_map(|data| data.root.at(path));
            here.into_iter()
                .chain(settings.iter().rev().filter(binds_all).find_map(|data| data.root.at(path)))
        };
        let hooks_are_off = || decided(&[NO_HOOKS]).any(|flag| flag.bool() == Some(true));
        match (item.kind, &item.content) {
            (Kind::Hook, _) if hooks_are_off() => item.switch_off(NO_HOOKS),
            (_, Ok(Content::Plugin(plugin)))
                if hooks_are_off() && claude_plugins::has_hooks(machine, plugin) =>
            {
                item.switch_part_off("hooks", NO_HOOKS);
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
