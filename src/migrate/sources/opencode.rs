//! OpenCode.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use serde_json::Value;

use super::files::{self, Data, DataFormat};
use super::opencode_agents::Action;
use super::servers::{self, Placeholders};
use super::{Layer, SourceItems, instructions, opencode_agents};
use crate::base::syntax::document::Document;
use crate::base::{Json, Machine, Member, PathExt, paths, prompt};
use crate::migrate::item::{Content, Instructions, Item, ItemLocation, Prompt};
use crate::migrate::{Note, Reason};
use crate::model::{Kind, Scope};

/// Weakest first.
const CONFIGS: [&str; 2] = ["opencode.json", "opencode.jsonc"];
const TAKEN: [&str; 8] =
    ["skills", "mcp", "command", "agent", "permission", "tools", "plugin", "instructions"];

pub fn read(reading: &mut SourceItems) {
    let settings = reading.folder_in("XDG_CONFIG_HOME").unwrap_or(reading.machine.home.join(".config"));
    let mut configs = Vec::new();
    let (machine, user_folder) = (reading.machine, settings.join("opencode"));
    let mut layers = reading.layers(user_folder.clone(), ".opencode");
    let others = [Some(machine.home.join(".opencode")), reading.folder_in("OPENCODE_CONFIG_DIR")];
    for folder in others.into_iter().flatten().filter(|_| machine.reads_user()) {
        // These outrank the project's files, but a copy of one is the user's like any other.
        if layers.iter().all(|layer| layer.folder != folder) {
            reading.folders.push(folder.clone());
            layers.push(Layer { scope: Scope::User, base: machine.home.clone(), folder });
        }
    }
    for layer in &layers {
        let is_main = !layer.is_user() || layer.folder == user_folder;
        for ending in ["s", ""] {
            let folder = |name: &str| layer.file(&format!("{name}{ending}"));
            reading.nested_skills(&folder("skill"), false);
            reading.commands(&folder("command"), false);
            reading.subagents(&folder("agent"), |_, _| Ok(()));
            reading.leave_files(Kind::Subagent, &folder("mode"), &["md"], &Reason::PrimaryAgent);
            for code in ["plugin", "tool"] {
                reading.leave_files(Kind::Plugin, &folder(code), &["js", "ts"], &Reason::ForeignPlugin);
            }
        }
        if is_main {
            shared_files(reading, layer);
        }
        let is_users_main = is_main && layer.is_user();
        let first = is_users_main.then(|| layer.folder.join("config.json"));
        let last = reading.folder_in("OPENCODE_CONFIG").filter(|_| is_users_main);
        let folders = (!layer.is_user()).then_some(&layer.base).into_iter().chain([&layer.folder]);
        let usual = folders.flat_map(|folder| CONFIGS.map(|name| folder.join(name)));
        for path in first.into_iter().chain(usual).chain(last) {
            if let Some(data) = reading.data(layer.at(&path), DataFormat::Jsonc) {
                config(reading, layer, &data);
                configs.push(data);
            }
        }
    }
    skill_paths(reading, &configs);
    reading.items.iter_mut().for_each(last_position);
    let tables: Vec<_> =
        configs.iter().flat_map(|data| server_tables(data).map(move |it| (data, it))).collect();
    reading.merged_servers(&tables, "mcp", Placeholders::Braces);
    apply_permissions(reading, &configs);
}

/// AGENTS.md, and what OpenCode takes from other agents' files.
fn shared_files(reading: &mut SourceItems, layer: &Layer) {
    let (machine, beside) = (reading.machine, if layer.is_user() { &layer.folder } else { &layer.base });
    let is_set = |name: &str| {
        machine.variable(&format!("OPENCODE_DISABLE_{name}")).is_some_and(|it| matches!(it, "1" | "true"))
    };
    reading.instructions(layer.at(&beside.join("AGENTS.md")), None);
    if !is_set("EXTERNAL_SKILLS") {
        reading.shared_skills(layer);
    }
    if !["CLAUDE_CODE", "CLAUDE_CODE_SKILLS", "EXTERNAL_SKILLS"].into_iter().any(is_set) {
        reading.borrow(|reading| reading.nested_skills(&layer.at(&layer.base.under(".claude/skills")), true));
    }
    let fallback = if layer.is_user() { ".claude/CLAUDE.md" } else { "CLAUDE.md" };
    if !["CLAUDE_CODE", "CLAUDE_CODE_PROMPT"].into_iter().any(is_set) && reading.falls_back(beside, fallback)
    {
        reading.borrow(|reading| reading.claude_instructions(layer.at(&layer.base.under(fallback))));
    }
}

/// The folders in `skills.paths`. The strongest file's list counts, and a relative path starts in the project.
fn skill_paths(reading: &mut SourceItems, configs: &[Data]) {
    let machine = reading.machine;
    let listed = |key: &'static str| {
        let data = configs.iter().rfind(|data| data.root.get("skills").is_some_and(|it| it.has(key)))?;
        Some((data, data.root.get("skills")?.strings(key)))
    };
    if let Some((data, urls)) = listed("urls") {
        reading.leave("skills.urls", data.at_key("skills"), Reason::Setting, urls);
    }
    let Some((data, paths)) = listed("paths") else { return };
    for path in paths.iter().map(|path| machine.expand_home(&machine.cwd, path)) {
        let location = if machine.in_workspace(&path) {
            ItemLocation::new(Scope::Workspace, &machine.root, &path)
        } else {
            ItemLocation { path, ..data.location.clone() }
        };
        if reading.glance.is_none() {
            reading.borrow(|reading| reading.nested_skills(&location, false));
        } else {
            reading.skills(&location, false);
        }
    }
}

/// The highest position takes all the remaining words.
fn last_position(item: &mut Item) {
    let Ok(Content::Command(command)) = &mut item.content else { return };
    let body = &mut command.prompt.document.body;
    match prompt::positions(body).filter_map(|span| span.of(body)[1..].parse::<u32>().ok()).max() {
        Some(1) => {
            *body = body.replace("$1", "$ARGUMENTS");
            item.notes.push(Note::LastTakesAll);
        }
        Some(last @ 2..) => item.notes.push(Note::LastTakesOne(format!("${last}"))),
        _ => {}
    }
}

/// The newer schema has a `servers` level.
fn server_tables(data: &Data) -> impl Iterator<Item = &Member> {
    let is_server = |node: &Json| node.has("type") || node.has("command") || node.has("url");
    let nested = data.root.at(&["mcp", "servers"]).filter(|node| !is_server(node));
    nested.or(data.root.get("mcp")).into_iter().flat_map(Json::members)
}

fn config(reading: &mut SourceItems, layer: &Layer, data: &Data) {
    let machine = reading.machine;
    for command in data.root.entries("command") {
        let mut location = data.at(command.key_span);
        let document = inline(machine, &mut location, &command.value, "template");
        let prompt = document.map(|document| Prompt { document, counts_from_zero: false });
        reading.command(command.key.split('/').map(String::from).collect(), location, prompt);
    }
    for agent in data.root.entries("agent") {
        let mut location = data.at(agent.key_span);
        let is_primary =
            matches!(&*agent.key, "build" | "plan") || agent.value.text("mode") == Some("primary");
        let document = if is_primary {
            Err(Reason::PrimaryAgent)
        } else {
            inline(machine, &mut location, &agent.value, "prompt")
        };
        reading.subagent(agent.key.clone(), location, document, |_, _| Ok(()));
    }
    for plugin in data.root.list("plugin") {
        let name = plugin.str().or(plugin.items().and_then(|with_options| with_options.first()?.str()));
        reading.add(Kind::Plugin, name.unwrap_or("plugin"), data.at(plugin.span), Err(Reason::ForeignPlugin));
    }
    for written in data.root.strings("instructions") {
        // A relative path in the user's file means that file of whichever project is open.
        if layer.is_user()
            && !written.starts_with('~')
            && !written.contains("://")
            && !paths::looks_absolute(&written)
        {
            let text = format!("If the project has `{written}`, read it before you start, and follow it.");
            let pointer = Content::Instructions(Instructions { text, is_rule: true, patterns: Vec::new() });
            let item = reading.add(Kind::Instructions, &written, data.at_key("instructions"), Ok(pointer));
            item.notes.push(Note::BecomesPointer);
            continue;
        }
        let paths = matching(machine, &machine.expand_home(&layer.base, &written));
        if paths.is_empty() {
            let location = data.at_key("instructions");
            reading.add(Kind::Instructions, &written, location, Err(Reason::NoSuchFile));
        }
        for path in paths {
            let may_paste = instructions::may_paste(machine, &data.location, &path);
            let text = if may_paste { files::text(machine, &path) } else { Err(Reason::Personal) };
            reading.rule(layer.at(&path), text, &[], None);
        }
    }
    for key in ["permission", "tools"] {
        let rules = opencode_agents::rules(&Value::from_iter([(key, data.root.get(key).map(Json::plain))]));
        let rules = rules.into_iter().filter(|rule| rule.action != Action::Allow).map(|rule| rule.written);
        reading.leave(key, data.at_key(key), Reason::Guard, rules.collect());
    }
    reading.leave_settings(data, &TAKEN);
}

/// The files that a path names, which may be a glob.
fn matching(machine: &Machine, pattern: &Path) -> Vec<PathBuf> {
    const DEEPEST: usize = 8;
    let is_literal = |part: &&Path| !part.to_string_lossy().contains(['*', '?', '[', '{']);
    let Some(start) = pattern.ancestors().find(is_literal).filter(|start| *start != pattern) else {
        return Vec::from_iter(machine.is_file(pattern).then(|| pattern.to_owned()));
    };
    let below = pattern.relative_to(start);
    let Ok(glob) = GlobBuilder::new(&below).literal_separator(true).build() else { return Vec::new() };
    let depth = if below.contains("**") { DEEPEST } else { below.matches('/').count() };
    let walk = machine.walk(start, depth, |child| !matches!(&*child.name, ".git" | "node_modules"));
    let (glob, paths) = (glob.compile_matcher(), walk.files.into_iter().map(|(child, _)| child.path));
    paths.filter(|path| glob.is_match(path.relative_to(start))).collect()
}

/// A command or an agent that is declared in a config, as the file that would say the same.
fn inline(
    machine: &Machine,
    location: &mut ItemLocation,
    node: &Json,
    body_key: &'static str,
) -> Result<Document, Reason> {
    let written = node.text(body_key).ok_or(Reason::Incomplete(body_key))?;
    if written.contains("{env:") {
        return Err(Reason::Needs("{env:…}".into()));
    }
    let (mut body, mut rest) = (String::new(), written);
    while let Some((before, inside)) = rest.split_once("{file:")
        && let Some((name, after)) = inside.split_once('}')
    {
        let path = machine.expand_home(location.path.folder(), name);
        if !instructions::may_paste(machine, location, &path) {
            return Err(Reason::Personal);
        }
        body = body + before + files::source(machine, location.pasted.push_mut(path))?.without_bom().trim();
        rest = after;
    }
    let body = format!("{}\n", (body + rest).trim_end());
    let mut document = Document::of_body(body);
    for member in node.members().filter(|member| member.key != body_key) {
        document.set_value(&member.key, member.value.plain());
    }
    Ok(document)
}

/// Applies the merged files to each thing. A copy also serves other projects or other people, for whom
/// only the files of its own scope decide, so it gets the limits of both.
fn apply_permissions(reading: &mut SourceItems, configs: &[Data]) {
    // An agent's file outranks its tables in the configs.
    let mut agents = HashMap::<String, Vec<(Scope, Value)>>::new();
    for data in configs {
        for table in data.root.entries("agent") {
            agents.entry(table.key.clone()).or_default().push((data.location.scope, table.value.plain()));
        }
    }
    for item in reading.items.iter().filter(|item| item.location.line.is_none()) {
        if let Ok(Content::Subagent(subagent)) = &item.content {
            let mut tables = agents.remove(&item.name).unwrap_or_default();
            if subagent.file_stem != item.name {
                tables.extend(agents.get(&subagent.file_stem).into_iter().flatten().cloned());
            }
            tables.push((item.location.scope, subagent.document.fields()));
            agents.insert(item.name.clone(), tables);
        }
    }
    // A table without a prompt only adjusts an agent that is declared elsewhere.
    reading.items.retain(|item| {
        !matches!(item.content, Err(Reason::Incomplete("prompt")))
            || agents.get(&item.name).is_none_or(|all| all.len() == 1)
    });
    for only in [None, Some(Scope::User), Some(Scope::Workspace)] {
        let counts = |scope: Scope| only.is_none_or(|only| only == scope);
        let configs = configs.iter().filter(|data| counts(data.location.scope));
        let rules = opencode_agents::rules(&servers::merged(configs.map(|data| data.root.plain())));
        for item in reading.items.iter_mut().filter(|item| counts(item.location.scope)) {
            let permission = match &mut item.content {
                Ok(Content::Server(_)) => {
                    match opencode_agents::on_server(&rules, &item.name) {
                        Ok(risks) => item.notes.extend(risks),
                        Err(rule) => {
                            item.switch_off(&rule);
                            item.notes.push(Note::WasOff(rule));
                        }
                    }
                    continue;
                }
                Ok(Content::Subagent(subagent)) => {
                    let tables =
                        agents.get(&item.name).into_iter().flatten().filter(|(scope, _)| counts(*scope));
                    let agent = servers::merged(tables.map(|(_, table)| table.clone()));
                    if let Err(reason) = opencode_agents::limit(subagent, &agent, &rules, &mut item.notes) {
                        item.content = Err(reason);
                    }
                    "task"
                }
                Ok(Content::Skill(_)) => "skill",
                _ => continue,
            };
            match opencode_agents::deciding(&rules, permission, &item.name) {
                Some(rule) if rule.action == Action::Deny && item.kind == Kind::Skill => {
                    item.switch_off(&rule.written)
                }
                Some(rule) if rule.action != Action::Allow => item.notes.push(rule.risk()),
                _ => {}
            }
        }
    }
}
