//! Where a name occurs, though no host has an entry that goes by it.

use std::path::{Path, PathBuf};

use super::Report;
use crate::base::{Json, Machine, PathExt, json};
use crate::model::{Kind, agents};
use crate::rules::observed;

/// The names that agents give their folders of skills, commands and subagents.
pub const SUBFOLDERS: [(&str, Kind); 7] = [
    ("skills", Kind::Skill),
    ("skill", Kind::Skill),
    ("commands", Kind::Command),
    ("command", Kind::Command),
    ("prompts", Kind::Command),
    ("agents", Kind::Subagent),
    ("agent", Kind::Subagent),
];
/// In an agent's folder, or beside it.
const SETTINGS: [&str; 8] = [
    "settings.json",
    "settings.local.json",
    "mcp.json",
    "hooks.json",
    "opencode.json",
    "opencode.jsonc",
    "plugins/installed_plugins.json",
    "config.toml",
];

#[derive(Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub kind: Kind,
    pub path: PathBuf,
    pub line: Option<usize>,
}

/// A file or folder of that name, just where a host looks for such things.
pub fn in_own_places(machine: &Machine, report: &Report, name: &str) -> Option<PathBuf> {
    let roots = report.places.iter().filter(|place| place.kind.is_prompt());
    let (name, is_typed) = name.strip_prefix('/').map_or((name, false), |name| (name, true));
    let roots = roots.filter(|place| !is_typed || place.kind == Kind::Command);
    let used =
        report.consulted.iter().map(|(_, file)| file).filter(|file| !is_typed && is_called(file, name));
    roots.flat_map(|place| called(machine, &place.path, name)).chain(used.cloned()).next()
}

/// Whether a file that has no entry, such as a saved workflow, is used under this name.
pub fn is_called(file: &Path, name: &str) -> bool {
    file.name().strip_prefix(name).is_some_and(|rest| rest.starts_with('.') && !rest.ends_with(".json"))
}

/// The file of a skill of that name which only a host's record shows to load.
pub fn in_records(report: &Report, name: &str) -> Option<PathBuf> {
    let mut notes = report.findings.iter().filter(|it| observed::has(it.rule) && it.entries.is_empty());
    notes.find(|it| it.path.name() == "SKILL.md" && it.path.folder().name() == name).map(|it| it.path.clone())
}

/// In other agents' files, and in parts of the hosts' own that declare nothing.
pub fn elsewhere(machine: &Machine, report: &Report, name: &str) -> Vec<Occurrence> {
    let bases = machine.levels().into_iter().chain(machine.reads_user().then_some(&*machine.home));
    let mut files = Vec::new();
    let mut found = Vec::new();
    for base in bases {
        files.extend(agents::ALL.iter().flat_map(|agent| agent.files).map(|file| base.under(file)));
        for folder in
            agents::ALL.iter().flat_map(|agent| agent.folders).chain(&["."]).map(|folder| base.under(folder))
        {
            files.extend(SETTINGS.map(|file| folder.under(file)));
            for (subfolder, kind) in SUBFOLDERS {
                let paths = called(machine, &folder.join(subfolder), name).into_iter();
                found.extend(paths.map(|path| Occurrence { kind, path, line: None }));
            }
        }
    }
    files.extend(report.consulted.iter().map(|(_, file)| file.clone()));
    found.extend(files.iter().flat_map(|file| in_file(machine, file, name)));
    let mut seen = std::collections::HashSet::new();
    found.retain(|occurrence| seen.insert((occurrence.path.clone(), occurrence.line)));
    found
}

/// What in `folder` has that name, with any ending. A `:` in the name steps into a folder.
fn called(machine: &Machine, folder: &Path, name: &str) -> Vec<PathBuf> {
    let mut parts: Vec<_> = name.split(':').collect();
    let Some(last) = parts.pop().filter(|last| !last.is_empty() && !name.contains(['/', '\\'])) else {
        return Vec::new();
    };
    let children = machine.children(&parts.iter().fold(folder.to_owned(), |path, part| path.join(part)));
    let has_it =
        |own: &str| own.strip_prefix(last).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    children.into_iter().filter(|child| has_it(&child.name)).map(|child| child.path).collect()
}

fn in_file(machine: &Machine, path: &Path, name: &str) -> Vec<Occurrence> {
    let Some(source) = machine.source(path) else { return Vec::new() };
    let occurrence = |kind, line| Occurrence { kind, path: path.into(), line };
    if path.extension().is_some_and(|ending| ending == "toml") {
        let table = source.without_bom().parse::<toml::Table>().unwrap_or_default();
        let server = table.get("mcp_servers").and_then(|servers| servers.get(name));
        return Vec::from_iter(server.map(|_| occurrence(Kind::Mcp, None)));
    }
    // A plugin goes by its name alone, too.
    let is_it = |own: &str| own == name || own.split_once('@').is_some_and(|(plugin, _)| plugin == name);
    let root = json::parse(&source.text).root.unwrap_or(Json::NOTHING);
    let (mut pending, mut found) = (vec![&root], Vec::new());
    while let Some(node) = pending.pop() {
        for holder in node.members() {
            pending.push(&holder.value);
            let Some(kind) = kind_under(&holder.key) else { continue };
            let keys =
                holder.value.members().filter(|member| is_it(&member.key)).map(|member| member.key_span);
            let items = holder.value.items().unwrap_or_default().iter();
            let named = items.filter(|item| item.text("id").or(item.text("name")).is_some_and(is_it));
            let spans = keys.chain(named.map(|item| item.span));
            found.extend(spans.map(|span| occurrence(kind, Some(source.position(span.start).line))));
        }
    }
    found
}

fn kind_under(key: &str) -> Option<Kind> {
    Some(match key {
        "mcpServers" | "mcp_servers" | "servers" | "mcp" => Kind::Mcp,
        "hooks" | "events" => Kind::Hook,
        "plugins" | "enabledPlugins" => Kind::Plugin,
        "agent" | "agents" => Kind::Subagent,
        "command" | "commands" => Kind::Command,
        _ => return None,
    })
}
