//! Cursor.

use std::path::Path;

use super::files::{self, DataFormat};
use super::{Layer, SourceItems, deny_rules, prompts};
use crate::base::PathExt;
use crate::migrate::item::{Content, Prompt, Skill, Subagent};
use crate::migrate::{Note, Reason};
use crate::model::Kind;

pub fn read(reading: &mut SourceItems) {
    let mut permissions = Vec::new();
    for layer in reading.layers(reading.machine.home.join(".cursor"), ".cursor") {
        reading.skills(&layer.file("skills"), false);
        reading.shared_skills(&layer);
        reading.commands(&layer.file("commands"), false);
        reading.subagents(&layer.file("agents"), limits);
        for (other, counts_from_zero) in [(".claude", true), (".codex", false)] {
            let folder = |name: &str| layer.at(&layer.base.join(other).join(name));
            reading.borrow(|reading| {
                reading.skills(&folder("skills"), counts_from_zero);
                reading.subagents(&folder("agents"), limits);
            });
        }
        reading.server_file(layer.file("mcp.json"), DataFormat::Jsonc);
        if let Some(data) = reading.data(layer.file("hooks.json"), DataFormat::Jsonc) {
            reading.foreign_hooks(&data);
        }
        let cli = layer.file(if layer.is_user() { "cli-config.json" } else { "cli.json" });
        if let Some(data) = reading.data(cli, DataFormat::Jsonc) {
            reading.leave_permissions(&data);
            reading.leave_settings(&data, &["permissions", "version"]);
            permissions.push(data);
        }
        if !layer.is_user() {
            project_files(reading, &layer);
        }
        for path in reading.files(&layer.file("rules"), &["mdc", "md"]) {
            if reading.opens(Kind::Instructions, &path.name(), &layer.at(&path)) {
                rule(reading, &layer, &path);
            }
        }
    }
    // Cursor keeps its approvals in the app.
    reading.ask_for_project_servers(|_| false);
    for data in &permissions {
        for rule in data.root.get("permissions").map(|node| node.strings("deny")).unwrap_or_default() {
            let Some(pattern) = rule.strip_prefix("Mcp(").and_then(|rest| rest.strip_suffix(')')) else {
                continue;
            };
            reading.limit_servers(data, "permissions.deny", &rule, |name| {
                deny_rules::coverage(pattern, &format!("{name}:"))
            });
        }
    }
}

fn project_files(reading: &mut SourceItems, layer: &Layer) {
    let machine = reading.machine;
    let text = |name: &str| {
        let path = layer.base.join(name);
        machine.is_taken(&path).then(|| (layer.at(&path), files::text(machine, &path)))
    };
    reading.instructions(layer.at(&layer.base.join("AGENTS.md")), None);
    reading.borrow(|reading| reading.claude_instructions(layer.at(&layer.base.join("CLAUDE.md"))));
    if let Some((location, text)) = text(".cursorrules") {
        reading.rule(location, text, &[], None);
    }
    if let Some((location, text)) = text(".cursorignore")
        && let Some(text) = reading.or_listed(location.clone(), text)
    {
        let patterns = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        reading.leave(".cursorignore", location, Reason::Guard, patterns.map(String::from).collect());
    }
}

/// What a rule becomes follows from when Cursor applies it.
fn rule(reading: &mut SourceItems, layer: &Layer, path: &Path) {
    let location = layer.at(path);
    if path.name().ends_with(".md") && path.stem() != "RULE" {
        return reading.rule(location, Err(Reason::UnreadAtSource), &[], None);
    }
    let mut document = match files::document(reading.machine, path) {
        Ok(document) => document,
        Err(reason) => return reading.rule(location, Err(reason), &[], None),
    };
    let (is_always, globs) = (document.is_on("alwaysApply"), document.list("globs").unwrap_or_default());
    if is_always || !globs.is_empty() {
        return reading.rule(location, Ok(document.body), if is_always { &[] } else { &globs }, None);
    }
    let name = if path.stem() == "RULE" { path.folder().name() } else { path.stem() }.into_owned();
    let is_described = document.text("description").is_some();
    document.remove("alwaysApply");
    document.remove("globs");
    if is_described {
        let prompt = Prompt { document, counts_from_zero: false };
        let skill =
            Skill { prompt, folder_name: name.clone(), folder: None, has_files: false, is_manual: false };
        reading.add(Kind::Skill, &name, location, Ok(Content::Skill(skill)));
    } else {
        document.remove("description");
        reading.command(vec![name], location, Ok(Prompt { document, counts_from_zero: false }));
    }
}

fn limits(subagent: &mut Subagent, notes: &mut Vec<Note>) -> Result<(), Reason> {
    prompts::listed_tools(subagent, notes)?;
    if subagent.document.is_on("readonly") {
        subagent.denied_tools.extend(["Write", "Edit", "Bash"].map(String::from));
        notes.push(Note::WhollyDenied("Bash".into()));
    }
    if subagent.document.is_on("is_background") {
        subagent.document.set_value("background", true.into());
    }
    subagent.document.remove("readonly");
    subagent.document.remove("is_background");
    Ok(())
}
