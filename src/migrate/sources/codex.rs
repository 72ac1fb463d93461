//! Codex.

use std::collections::HashSet;
use std::path::Path;

use super::files::{self, Data, DataFormat};
use super::plugins::PluginFolder;
use super::servers::Placeholders;
use super::{Layer, SourceItems, codex_hooks, servers};
use crate::base::{Machine, PathExt, switches};
use crate::fix::gate;
use crate::migrate::item::{Content, Item, Transport, visit_all};
use crate::migrate::{Note, Reason};
use crate::model::{Kind, Launch, Scope};

const SERVERS: &str = "mcp_servers";
const FALLBACKS: &str = "project_doc_fallback_filenames";
const MANIFESTS: [&str; 2] = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];
/// `projects` records which folders are trusted, and `notice` which hints have been seen.
const TAKEN: [&str; 9] = [
    FALLBACKS,
    "mcp_servers",
    "skills",
    "hooks",
    "plugins",
    "projects",
    "notice",
    "approval_policy",
    "sandbox_mode",
];

pub fn read(reading: &mut SourceItems) {
    let user_folder = reading.folder_in("CODEX_HOME").unwrap_or(reading.machine.home.join(".codex"));
    let layers = reading.layers(user_folder.clone(), ".codex");
    let configs: Vec<_> =
        layers.iter().filter_map(|it| reading.data(it.file("config.toml"), DataFormat::Toml)).collect();
    let fallbacks =
        configs.iter().rfind(|data| data.root.has(FALLBACKS)).map(|data| data.root.strings(FALLBACKS));
    for layer in &layers {
        reading.nested_skills(&layer.file("skills"), false);
        reading.shared_skills(layer);
        reading.commands(&layer.file("prompts"), false);
        reading.leave_files(Kind::Subagent, &layer.file("agents"), &["toml"], &Reason::ForeignSubagent);
        reading.leave_files(Kind::Config, &layer.file("rules"), &["rules"], &Reason::Guard);
        instructions(reading, layer, fallbacks.as_deref().unwrap_or_default());
        let hooks = reading.data(layer.file("hooks.json"), DataFormat::Json);
        for data in
            hooks.iter().chain(configs.iter().filter(|data| data.location.path.folder() == layer.folder))
        {
            codex_hooks::read(reading, data, &data.location.path.to_string_lossy(), &configs);
        }
        for profile in
            reading.machine.children(&layer.folder).iter().filter(|it| it.name.ends_with(".config.toml"))
        {
            reading.add(Kind::Config, &profile.name, layer.at(&profile.path), Err(Reason::Setting));
        }
    }
    plugins(reading, &user_folder, &configs);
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

/// Each lies in `plugins/cache/MARKET/NAME/VERSION`, and the highest version is the one in use.
fn plugins(reading: &mut SourceItems, user_folder: &Path, configs: &[Data]) {
    let (machine, mut listed) = (reading.machine, HashSet::new());
    let tables = configs.iter().flat_map(|data| data.root.entries("plugins").map(move |it| (data, it)));
    for (data, plugin) in tables.clone().filter(|(_, plugin)| listed.insert(&plugin.key)) {
        let own = tables.clone().filter(|(_, other)| other.key == plugin.key).map(|(_, it)| it.value.plain());
        let settings = Data::of_value(data.location.clone(), &servers::merged(own)).root;
        let (name, market) = plugin.key.split_once('@').unwrap_or((&plugin.key, ""));
        let versions =
            machine.children(&user_folder.under(format!("plugins/cache/{market}/{name}"))).into_iter();
        let newest = versions
            .filter(|it| it.is_plain_folder)
            .max_by_key(|it| (it.name == "local", semver::Version::parse(&it.name).ok(), it.name.clone()));
        let folder = match newest {
            _ if [&plugin.value, &settings].iter().any(|it| it.flag("enabled") == Some(false)) => {
                Err(Reason::Off("enabled".into()))
            }
            _ if data.location.scope != Scope::User => Err(Reason::ProjectPlugin),
            Some(version) => PluginFolder::open(machine, &version.path, &MANIFESTS),
            None => Err(Reason::NoManifest),
        };
        let root = folder.as_ref().map(|folder| folder.root.clone()).unwrap_or_default();
        let read_hooks = |parts: &mut SourceItems, hooks: &Data| {
            let file = format!("{}:{}", plugin.key, hooks.location.path.relative_to(&root));
            codex_hooks::read(parts, hooks, &file, configs);
        };
        let folder = folder.map(|folder| PluginFolder { replaces_skills: true, ..folder });
        for part in reading.plugin(name, data.location.clone(), folder, &read_hooks).parts_mut() {
            refine(machine, part);
            in_hosts_words(part);
            let own = settings.at(&[SERVERS, &part.name]).filter(|_| part.kind == Kind::Mcp);
            for member in own.into_iter().flat_map(|table| table.members()) {
                if switches::is_off(member) {
                    part.switch_off(&member.key);
                } else {
                    part.notes.extend(gate::in_key(Kind::Mcp, member).map(Note::Risk));
                }
            }
        }
    }
}

/// Codex has names of its own for a plugin's folders, and starts a server's `cwd` at the plugin's root.
fn in_hosts_words(part: &mut Item) {
    match &mut part.content {
        Ok(Content::Hook(hook)) => {
            if let Launch::Shell { line, .. } = &mut hook.launch {
                *line = servers::with_claudes_variables(line);
            }
        }
        Ok(Content::Server(server)) => {
            if let Transport::Stdio { cwd: Some(cwd), .. } = &mut server.transport
                && !cwd.starts_with('$')
                && !crate::base::paths::looks_absolute(cwd)
            {
                *cwd = format!("${{CLAUDE_PLUGIN_ROOT}}/{cwd}").trim_end_matches(['.', '/']).into();
            }
        }
        _ => {}
    }
}

fn instructions(reading: &mut SourceItems, layer: &Layer, fallbacks: &[String]) {
    let fallback =
        fallbacks.iter().find(|name| !layer.is_user() && reading.machine.is_file(&layer.base.under(name)));
    if let Some(name) = fallback.filter(|name| reading.falls_back(&layer.base, name)) {
        reading.instructions(layer.at(&layer.base.under(name)), None);
    }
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
    let guards = ["approval_policy", "sandbox_mode"].into_iter();
    let guards = guards.filter_map(|key| Some(format!("{key} = {}", data.root.get(key)?.plain())));
    reading.leave("sandbox", data.location.clone(), Reason::Guard, guards.collect());
    reading.leave_settings(data, &TAKEN);
    let switches = data.root.get("skills").map_or(&[][..], |skills| skills.list("config"));
    for switch in switches.iter().filter(|switch| switch.flag("enabled") == Some(false)) {
        let path = switch.text("path").map(|path| machine.expand_home(data.location.path.folder(), path));
        let is_meant = |item: &Item, name: &str| {
            let own = [&item.location.path, item.location.path.folder()];
            item.kind == Kind::Skill
                && (switch.text("name") == Some(name)
                    || path.as_ref().is_some_and(|path| own.iter().any(|own| machine.same_file(own, path))))
        };
        visit_all(&mut reading.items, |item, plugin| {
            if is_meant(item, &plugin.map_or(item.name.clone(), |plugin| format!("{plugin}:{}", item.name))) {
                item.switch_off("skills.config");
            }
        });
    }
}

/// A skill's policy lies in a file of its own, and a prompt may name its arguments.
fn refine(machine: &Machine, item: &mut Item) {
    match &mut item.content {
        Ok(Content::Skill(skill)) => {
            skill.is_manual |= is_manual(machine, item.location.path.folder());
        }
        Ok(Content::Command(command)) => {
            let named = regex!(r"\$+[A-Z][A-Z0-9_]*");
            let found = named.find_iter(&command.prompt.document.body).map(|found| found.as_str());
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
fn is_manual(machine: &Machine, skill: &Path) -> bool {
    let path = skill.under("agents/openai.yaml");
    let read = || yaml_serde::from_str::<serde_json::Value>(&files::text(machine, &path).ok()?).ok();
    machine.is_taken(&path) && read().is_none_or(|it| it["policy"]["allow_implicit_invocation"] == false)
}
