//! ZCode and Riot as sources. The engine already knows what each of them loads.

use super::files::{self, Data, DataFormat};
use super::instructions::Imports;
use super::servers::Placeholders;
use super::{SourceItems, claude_plugins, deny_rules, hooks, prompts};
use crate::base::PathExt;
use crate::engine::{self, Request};
use crate::fix::gate;
use crate::migrate::item::{Content, Hook, ItemLocation, Plugin, Prompt};
use crate::migrate::targets::HostFormat;
use crate::migrate::{Note, Reason};
use crate::model::{Entry, Kind, NamedReleases, Scope, Status};

const DENIED: &str = "permission.disallowedTools";

pub fn read(reading: &mut SourceItems, format: &HostFormat, releases: &NamedReleases) {
    let machine = reading.machine;
    let report = engine::diagnose(
        machine,
        &Request { hosts: vec![format.host.newest], releases: releases.clone(), ..Request::default() },
    );
    let roots = report
        .places
        .iter()
        .filter(|place| matches!(place.kind, Kind::Skill | Kind::Command | Kind::Subagent));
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
            Status::Active | Status::Untrusted => carry(reading, format, entry, location),
            Status::Disabled if entry.kind == Kind::Mcp => {
                carry(reading, format, entry, location);
                reading.items.last_mut().into_iter().for_each(|item| item.switch_off("enabled"));
            }
            _ => {
                let item = reading.add(
                    entry.kind,
                    &entry.name,
                    location,
                    Err(Reason::UnusedAtSource(entry.reason().into())),
                );
                item.quotes.extend(quote(entry));
            }
        }
    }
    for data in &configs {
        for rule in denied_tools(data) {
            reading.limit_servers(data, DENIED, &rule, |item| deny_rules::mcp_coverage(&rule, item));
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

fn quote(entry: &Entry) -> Vec<String> {
    entry
        .hook()
        .map(|hook| hooks::quote(hook.shown_matcher().as_deref(), Some(&hook.shown_line())))
        .unwrap_or_default()
}

fn carry(reading: &mut SourceItems, format: &HostFormat, entry: &Entry, location: ItemLocation) {
    let machine = reading.machine;
    if let Some(server) = entry.server() {
        let placeholders =
            if (format.fills_env)(entry.host) { Placeholders::InEnv } else { Placeholders::None };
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
        item.quotes.extend(quote(entry));
        item.notes.extend(gate::in_entry(machine, entry).into_iter().map(Note::Risk));
        item.guards = hooks::GUARD_EVENTS.contains(&entry.name.as_str()).then(|| entry.matcher().into());
    } else if let Some(plugin) = entry.plugin() {
        let is_users = location.scope == Scope::User;
        let content = if is_users {
            Ok(Content::Plugin(Plugin {
                root: plugin.root.clone(),
                parts: Vec::new(),
                has_servers: claude_plugins::declares(machine, &plugin.root, ".mcp.json", "mcpServers"),
            }))
        } else {
            Err(Reason::ProjectPlugin)
        };
        reading.add(Kind::Plugin, &entry.name, location, content);
    } else if entry.kind == Kind::Skill {
        reading.skill(location, false);
    } else if entry.kind == Kind::Command {
        let document = files::document(machine, &location.path);
        let prompt = document.map(|document| Prompt { document, counts_from_zero: false });
        reading.command(entry.name.split(':').map(String::from).collect(), location, prompt);
    } else if entry.kind == Kind::Subagent {
        let document = files::document(machine, &location.path);
        reading.subagent(location.path.stem().into(), location, document, prompts::listed_tools);
    } else {
        let mut imports = Imports::beside([location.path.clone()]);
        reading.instructions(location, format.expands_imports.then_some(&mut imports));
    }
}
