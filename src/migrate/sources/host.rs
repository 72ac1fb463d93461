//! ZCode and Riot as sources. The engine already knows what each of them loads.

use std::path::Path;

use super::files::{Data, DataFormat};
use super::instructions::Imports;
use super::servers::Placeholders;
use super::{SourceItems, deny_rules, hooks, plugins, servers};
use crate::base::{Machine, PathExt};
use crate::engine::{self, Report, Request};
use crate::fix::gate;
use crate::migrate::item::{Content, Hook, ItemLocation, Plugin};
use crate::migrate::targets::HostFormat;
use crate::migrate::{Note, Reason, record};
use crate::model::{Entry, Kind, Launch, NamedReleases, Scope, Status};

const DENIED: &str = "permission.disallowedTools";

/// A host, and what the engine has found in it.
struct SourceHost<'s> {
    format: &'s HostFormat,
    report: &'s Report,
}

pub fn read(reading: &mut SourceItems, format: &HostFormat, releases: &NamedReleases) {
    let machine = reading.machine;
    let request =
        Request { hosts: vec![format.host.newest], releases: releases.clone(), ..Request::default() };
    let report = engine::diagnose(machine, &request);
    let is_prompt = |kind| matches!(kind, Kind::Skill | Kind::Command | Kind::Subagent);
    let roots = report.places.iter().filter(|place| is_prompt(place.kind));
    reading.folders.extend(roots.map(|place| place.path.clone()));
    let mut configs = Vec::new();
    for entry in report.entries.iter() {
        let Some(path) = entry.path.as_deref() else { continue };
        let base = match entry.origin.scope {
            Scope::User => &*machine.home,
            Scope::Workspace => match machine.levels().into_iter().find(|base| path.starts_with(base)) {
                Some(base) => base,
                None => continue,
            },
            Scope::Plugin | Scope::Builtin => continue,
        };
        let line = entry.declaration().map(|declared| declared.line);
        let location = ItemLocation { line, ..ItemLocation::new(entry.origin.scope, base, path) };
        let is_own = path.iter().any(|part| format.folders.iter().any(|own| part == *own));
        match entry.status {
            Status::Ignored if !is_own => {}
            // The index of a host's own notes means nothing without them.
            _ if entry.kind == Kind::Instructions && entry.name == "MEMORY.md" => {}
            _ if entry.kind == Kind::Config => configs.extend(config(reading, entry, location)),
            _ => list(reading, &SourceHost { format, report: &report }, entry, location),
        }
    }
    for data in &configs {
        for rule in denied_tools(data) {
            reading.limit_servers(data, DENIED, &rule, |name| deny_rules::mcp_coverage(&rule, name));
        }
    }
    // A file of hooks or servers that does not parse has no entry of its own.
    let mut files: Vec<_> =
        report.places.iter().filter(|place| matches!(place.kind, Kind::Hook | Kind::Mcp)).collect();
    files.retain(|place| {
        place.scope != Scope::Plugin && matches!(&*place.path.name(), "hooks.json" | "mcp.json")
    });
    for place in files {
        reading.data(ItemLocation::new(place.scope, place.path.folder(), &place.path), DataFormat::Json);
    }
}

fn list(reading: &mut SourceItems, host: &SourceHost, entry: &Entry, location: ItemLocation) {
    let count = reading.items.len();
    if entry.is_loaded() || (entry.status, entry.kind) == (Status::Disabled, Kind::Mcp) {
        carry(reading, host, entry, location);
    } else {
        reading.add(entry.kind, &entry.name, location, Err(Reason::UnusedAtSource(entry.reason().into())));
    }
    for item in &mut reading.items[count..] {
        if let Some(hook) = entry.hook() {
            item.quotes.extend(hooks::quote(hook.shown_matcher().as_deref(), Some(&hook.shown_line())));
        }
        item.hook = entry.hook().map(|hook| record::hook_digests(entry.matcher(), &hook.line()));
        if (entry.status, entry.kind) == (Status::Disabled, Kind::Mcp) {
            item.switch_off("enabled");
        }
    }
}

/// With the parts that the host finds in it.
fn plugin(
    machine: &Machine,
    host: &SourceHost,
    root: &Path,
    listed: &ItemLocation,
) -> Result<Plugin, Reason> {
    let mut parts = SourceItems::empty(machine);
    let entries = host.report.entries.iter();
    for entry in entries.filter(|it| it.kind != Kind::Plugin && it.status != Status::Ignored) {
        if let Some(path) =
            entry.path.as_deref().filter(|_| entry.origin.plugin.as_ref().is_some_and(|it| it.root == root))
        {
            list(&mut parts, host, entry, ItemLocation::new(listed.scope, &listed.base, path));
        }
    }
    for part in &mut parts.items {
        if let Ok(Content::Hook(Hook { launch: Launch::Shell { line, .. }, .. })) = &mut part.content {
            *line = servers::with_claudes_variables(line);
        }
    }
    let manifest = plugins::read_json(machine, &listed.path)?;
    let manifest_path = listed.path.relative_to(root);
    Ok(Plugin { root: root.into(), manifest_path, manifest, parts: parts.items })
}

/// The file, if it is in force.
fn config(reading: &mut SourceItems, entry: &Entry, location: ItemLocation) -> Option<Data> {
    let data = reading.data(location, DataFormat::Json).filter(|_| entry.is_active())?;
    reading.leave(DENIED, data.at_key("permission"), Reason::Guard, denied_tools(&data));
    reading.leave_settings(&data, &["mcp", "mcpServers", "hooks", "plugins", "skill", "command"]);
    Some(data)
}

fn denied_tools(data: &Data) -> Vec<String> {
    data.root.get("permission").map(|node| node.strings("disallowedTools")).unwrap_or_default()
}

fn carry(reading: &mut SourceItems, host: &SourceHost, entry: &Entry, location: ItemLocation) {
    let machine = reading.machine;
    if let Some(server) = entry.server().filter(|_| entry.origin.plugin.is_some()) {
        reading.server(&entry.name, location, &server.declared.node, Placeholders::InPlugin);
    } else if let Some(server) = entry.server() {
        let placeholders =
            if (host.format.fills_env)(entry.host) { Placeholders::InEnv } else { Placeholders::None };
        reading.server(&entry.name, location, &server.declared.node, placeholders);
    } else if let Some(hook) = entry.hook() {
        let carried = Hook {
            matcher: hook.matcher.clone().map(|(matcher, _)| matcher.trim().into()),
            launch: hook.launch.clone(),
            timeout_ms: hook.timeout_ms,
            windows_shell: None,
            is_background: hook.background,
            fails_closed: hook.fails_closed.then(|| "onError".into()),
            status_message: None,
        };
        let item = reading.add(Kind::Hook, &entry.name, location, Ok(Content::Hook(carried)));
        item.notes.extend(gate::in_entry(machine, entry).into_iter().map(Note::Risk));
        item.guards = hooks::GUARD_EVENTS.contains(&entry.name.as_str()).then(|| entry.matcher().into());
    } else if let Some(own) = entry.plugin() {
        let content = match location.scope {
            Scope::User => plugin(machine, host, &own.root, &location).map(Content::Plugin),
            _ => Err(Reason::ProjectPlugin),
        };
        reading.add(Kind::Plugin, &entry.name, location, content);
    } else if entry.kind == Kind::Skill {
        reading.skill(location, false);
    } else if entry.kind == Kind::Command {
        reading.command_file(entry.name.split(':').map(String::from).collect(), location, false);
    } else if entry.kind == Kind::Subagent {
        reading.subagent_file(location);
    } else {
        let mut imports = Imports::beside([location.path.clone()]);
        reading.instructions(location, host.format.expands_imports.then_some(&mut imports));
    }
}
