//! Codex.

use std::sync::LazyLock;

use regex::Regex;

use super::files::{self, Data, DataFormat};
use super::servers::Placeholders;
use super::{Layer, SourceItems};
use crate::base::Machine;
use crate::base::PathExt;
use crate::migrate::item::{Content, Item};
use crate::migrate::{Note, Reason};
use crate::model::{Kind, Scope};

const SERVERS: &str = "mcp_servers";
/// `projects` records which folders are trusted, and `notice` which hints have been seen.
const TAKEN: [&str; 8] =
    ["mcp_servers", "skills", "hooks", "plugins", "projects", "notice", "approval_policy", "sandbox_mode"];

pub fn read(reading: &mut SourceItems) {
    let user_folder = reading.folder_in("CODEX_HOME").unwrap_or(reading.machine.home.join(".codex"));
    let mut configs = Vec::new();
    for layer in reading.layers(user_folder, ".codex") {
        reading.skills(&layer.file("skills"), false);
        reading.shared_skills(&layer);
        reading.commands(&layer.file("prompts"), false);
        reading.leave_files(Kind::Subagent, &layer.file("agents"), &["toml"], &Reason::ForeignSubagent);
        reading.leave_files(Kind::Config, &layer.file("rules"), &["rules"], &Reason::Guard);
        instructions(reading, &layer);
        if let Some(data) = reading.data(layer.file("hooks.json"), DataFormat::Json) {
            reading.foreign_hooks(&data);
        }
        configs.extend(reading.data(layer.file("config.toml"), DataFormat::Toml));
    }
    let machine = reading.machine;
    let tables: Vec<_> =
        configs.iter().flat_map(|data| data.root.entries(SERVERS).map(move |it| (data, it))).collect();
    reading.merged_servers(&tables, SERVERS, Placeholders::None);
    let mut projects = configs
        .iter()
        .filter(|data| data.location.scope == Scope::User)
        .flat_map(|data| data.root.entries("projects"));
    let is_trusted = projects.any(|project| {
        project.value.text("trust_level") == Some("trusted")
            && machine.same_file(project.key.as_ref(), &machine.root)
    });
    reading.ask_for_project_servers(|_| is_trusted);
    configs.iter().for_each(|data| config(reading, data));
    reading.items.iter_mut().for_each(|item| refine(machine, item));
}

fn instructions(reading: &mut SourceItems, layer: &Layer) {
    let folder = if layer.is_user() { &layer.folder } else { &layer.base };
    let replacement = layer.at(&folder.join("AGENTS.override.md"));
    let has_text = |bytes: Vec<u8>| !bytes.trim_ascii().is_empty();
    let is_replaced = layer.is_user() && reading.machine.read(&replacement.path).is_ok_and(has_text);
    if is_replaced && reading.machine.is_file(&folder.join("AGENTS.md")) {
        let unused = Err(Reason::Off("AGENTS.override.md".into()));
        reading.add(Kind::Instructions, "AGENTS.md", layer.file("AGENTS.md"), unused);
    } else {
        reading.instructions(layer.at(&folder.join("AGENTS.md")), None);
    }
    reading.instructions(if layer.is_user() { replacement } else { replacement.personal() }, None);
}

fn config(reading: &mut SourceItems, data: &Data) {
    let machine = reading.machine;
    if data.root.get(SERVERS).is_some_and(|servers| !servers.is_object()) {
        reading.servers(data, SERVERS, Placeholders::None);
    }
    reading.foreign_hooks(data);
    for plugin in data.root.entries("plugins") {
        reading.add(Kind::Plugin, &plugin.key, data.location.clone(), Err(Reason::NoManifest));
    }
    let guards = ["approval_policy", "sandbox_mode"].into_iter();
    let guards = guards.filter_map(|key| Some(format!("{key} = {}", data.root.get(key)?.plain())));
    reading.leave("sandbox", data.location.clone(), Reason::Guard, guards.collect());
    reading.leave_settings(data, &TAKEN);
    let switches = data.root.get("skills").map_or(&[][..], |skills| skills.list("config"));
    for switch in switches.iter().filter(|switch| switch.flag("enabled") == Some(false)) {
        let path = switch.text("path").map(|path| machine.expand_home(data.location.path.folder(), path));
        let is_meant = |item: &&mut Item| {
            let own = [&item.location.path, item.location.path.folder()];
            item.kind == Kind::Skill
                && (switch.text("name") == Some(&item.name)
                    || path.as_ref().is_some_and(|path| own.iter().any(|own| machine.same_file(own, path))))
        };
        reading.items.iter_mut().filter(is_meant).for_each(|item| item.switch_off("skills.config"));
    }
}

/// A skill's policy lies in a file of its own, and a prompt may name its arguments.
fn refine(machine: &Machine, item: &mut Item) {
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$+[A-Z][A-Z0-9_]*").expect("the pattern is valid"));
    match &mut item.content {
        Ok(Content::Skill(skill)) => {
            skill.is_manual |= is_manual(machine, item.location.path.folder());
        }
        Ok(Content::Command(command)) => {
            let found = NAMED.find_iter(&command.prompt.document.body).map(|found| found.as_str());
            let names: std::collections::BTreeSet<_> = found
                .filter(|name| *name != "$ARGUMENTS" && !name.starts_with("$$"))
                .map(String::from)
                .collect();
            item.notes.extend((!names.is_empty()).then(|| Note::NoEffect(names.into_iter().collect())));
        }
        _ => {}
    }
}

/// A policy that is there and cannot be read may forbid anything.
fn is_manual(machine: &Machine, skill: &std::path::Path) -> bool {
    let path = skill.under("agents/openai.yaml");
    let read =
        || yaml_serde::from_str::<serde_json::Value>(files::source(machine, &path).ok()?.without_bom()).ok();
    machine.is_taken(&path) && read().is_none_or(|it| it["policy"]["allow_implicit_invocation"] == false)
}
