//! OpenCode.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::files::{self, Data, DataFormat};
use super::servers::Placeholders;
use super::{Layer, SourceItems, instructions, opencode_agents};
use crate::base::Machine;
use crate::base::PathExt;
use crate::base::syntax::json::Json;
use crate::base::syntax::switches;
use crate::migrate::document::Document;
use crate::migrate::item::{ItemLocation, Prompt};
use crate::migrate::{Note, Reason};
use crate::model::Kind;

/// Strongest first.
const CONFIGS: [&str; 2] = ["opencode.jsonc", "opencode.json"];
const TAKEN: [&str; 7] = ["mcp", "command", "agent", "permission", "tools", "plugin", "instructions"];

pub fn read(reading: &mut SourceItems) {
    let settings = reading.folder_in("XDG_CONFIG_HOME").unwrap_or(reading.machine.home.join(".config"));
    let mut configs = Vec::new();
    for layer in reading.layers(settings.join("opencode"), ".opencode") {
        for ending in ["s", ""] {
            let folder = |name: &str| layer.file(&format!("{name}{ending}"));
            reading.skills(&folder("skill"), false);
            reading.commands(&folder("command"), false);
            reading.subagents(&folder("agent"), opencode_agents::limits);
            reading.leave_files(Kind::Subagent, &folder("mode"), &["md"], &Reason::PrimaryAgent);
            for code in ["plugin", "tool"] {
                reading.leave_files(Kind::Plugin, &folder(code), &["js", "ts"], &Reason::ForeignPlugin);
            }
        }
        reading.shared_skills(&layer);
        let beside = if layer.is_user() { &layer.folder } else { &layer.base };
        reading.instructions(layer.at(&beside.join("AGENTS.md")), None);
        let folders = std::iter::once(&layer.folder).chain((!layer.is_user()).then_some(&layer.base));
        for path in folders.flat_map(|folder| CONFIGS.map(|name| folder.join(name))) {
            if let Some(data) = reading.data(layer.at(&path), DataFormat::Jsonc) {
                config(reading, &layer, &data);
                configs.push(data);
            }
        }
    }
    configs.iter().for_each(|data| switch_off(reading, data));
}

fn config(reading: &mut SourceItems, layer: &Layer, data: &Data) {
    let machine = reading.machine;
    // The newer schema has a `servers` level.
    let is_server = |node: &Json| node.has("type") || node.has("command") || node.has("url");
    let nested = data.root.at(&["mcp", "servers"]).filter(|node| !is_server(node));
    for server in nested.or(data.root.get("mcp")).into_iter().flat_map(Json::members) {
        // A bare switch only overrides a server of another file.
        if !server.value.is_object() || !server.value.members().all(|it| switches::says_on(it).is_some()) {
            reading.server(&server.key, data.at(server.key_span), &server.value, Placeholders::Braces);
        }
    }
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
        reading.subagent(agent.key.clone(), location, document, opencode_agents::limits);
    }
    for plugin in data.root.list("plugin") {
        let name = plugin.str().or(plugin.items().and_then(|with_options| with_options.first()?.str()));
        reading.add(Kind::Plugin, name.unwrap_or("plugin"), data.at(plugin.span), Err(Reason::ForeignPlugin));
    }
    for written in data.root.strings("instructions") {
        let base = if layer.is_user() { &layer.folder } else { &layer.base };
        let paths = matching(machine, &machine.expand_home(base, &written));
        if paths.is_empty() {
            let location = data.at_key("instructions");
            reading.add(Kind::Instructions, &written, location, Err(Reason::NoSuchFile));
        }
        for path in paths {
            let text =
                instructions::may_paste(machine, &data.location, &path).then_some(()).ok_or(Reason::Personal);
            let text = text.and_then(|()| files::source(machine, &path));
            reading.rule(layer.at(&path), text.map(|source| source.without_bom().into()), &[], None);
        }
    }
    for key in ["permission", "tools"] {
        let rules = data.root.get(key).map(|node| opencode_agents::restrictions(key, &node.plain()));
        reading.leave(key, data.at_key(key), Reason::Guard, rules.unwrap_or_default());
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
    let body = match written.trim().strip_prefix("{file:").and_then(|rest| rest.strip_suffix('}')) {
        Some(name) => {
            let path = machine.expand_home(location.path.folder(), name);
            if !instructions::may_paste(machine, location, &path) {
                return Err(Reason::Personal);
            }
            files::source(machine, location.pasted.push_mut(path))?.without_bom().into()
        }
        None if written.contains("{file:") || written.contains("{env:") => {
            return Err(Reason::Needs("{…:…}".into()));
        }
        None => format!("{}\n", written.trim_end()),
    };
    let mut document = Document::of_body(body);
    for member in node.members().filter(|member| member.key != body_key) {
        document.set_value(&member.key, member.value.plain());
    }
    Ok(document)
}

/// One file can switch off or limit another's server or agent, and `tools` can take all of a server's away.
fn switch_off(reading: &mut SourceItems, data: &Data) {
    for (key, kind) in [("mcp", Kind::Mcp), ("agent", Kind::Subagent)] {
        for member in data.root.entries(key).filter(|member| member.value.members().any(switches::is_off)) {
            for item in
                reading.named(kind, &member.key).filter(|item| item.location.path != data.location.path)
            {
                item.switch_off(&format!("{key}.{}", member.key));
                item.notes.push(Note::OffForAll(format!("{key}.{}", member.key)));
            }
        }
    }
    for key in ["tools", "permission"] {
        for agent in data.root.entries("agent") {
            let limits = agent.value.get(key).map(|rules| opencode_agents::restrictions(key, &rules.plain()));
            for item in reading
                .named(Kind::Subagent, &agent.key)
                .filter(|item| item.location.path != data.location.path)
            {
                item.notes.extend(limits.iter().flatten().cloned().map(Note::Widened));
            }
        }
        let denied = data
            .root
            .entries(key)
            .filter(|it| it.value.bool() == Some(false) || it.value.str() == Some("deny"));
        for rule in denied {
            for item in reading.items.iter_mut().filter(|item| item.kind == Kind::Mcp) {
                let tools = format!("{}_", item.name);
                let covers_all = rule.key.strip_suffix('*').is_some_and(|start| tools.starts_with(start));
                if covers_all || rule.key == item.name {
                    item.switch_off(key);
                } else if rule.key.starts_with(&tools) {
                    item.notes.push(Note::Widened(format!("{key}.{}", rule.key)));
                }
            }
        }
    }
}
