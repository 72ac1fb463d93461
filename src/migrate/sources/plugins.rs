//! The parts of a plugin, from its usual folders and its manifest.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::files::{self, Data, DataFormat};
use super::servers::Placeholders;
use super::{Seen, SourceItems, prompts};
use crate::base::syntax::document::Document;
use crate::base::{Machine, PathExt};
use crate::migrate::Reason;
use crate::migrate::item::{Content, Item, ItemLocation, Plugin, Prompt};
use crate::model::Kind;

/// A plugin as it lies on disk.
pub struct PluginFolder {
    pub root: PathBuf,
    pub manifest_path: &'static str,
    pub manifest: Value,
    /// The manifest's `skills` stands in for `skills/`, rather than adding to it.
    pub replaces_skills: bool,
}

impl PluginFolder {
    /// With the first of `manifests` that it has. One without any has an empty one.
    pub fn open(machine: &Machine, root: &Path, manifests: &[&'static str]) -> Result<Self, Reason> {
        let found = manifests.iter().find(|name| machine.is_taken(&root.under(name)));
        let manifest = match found {
            Some(name) => read_json(machine, &root.under(name))?,
            None if machine.is_folder(root) => json!({}),
            None => return Err(Reason::NoManifest),
        };
        let manifest_path = found.unwrap_or(&manifests[0]);
        Ok(Self { root: root.into(), manifest_path, manifest, replaces_skills: false })
    }

    pub fn name(&self) -> Option<&str> {
        self.manifest["name"].as_str().map(str::trim)
    }

    /// What the manifest lists under `key`, which may be one thing.
    fn listed(&self, key: &str) -> &[Value] {
        let value = self.manifest.get(key).filter(|value| !value.is_null());
        value.map_or(&[], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
    }

    /// The paths under `key` that stay inside, after the `usual` one unless they replace it.
    fn paths(&self, key: &str, usual: &str, replace: bool) -> Vec<PathBuf> {
        let usual = (!replace || self.manifest[key].is_null()).then_some(usual);
        let mut paths = Vec::new();
        let listed = self.listed(key).iter().filter_map(Value::as_str);
        for path in usual.into_iter().chain(listed).map(|it| self.root.under(it)) {
            paths.extend((path.starts_with(&self.root) && !paths.contains(&path)).then_some(path));
        }
        paths
    }
}

pub fn read_json(machine: &Machine, path: &Path) -> Result<Value, Reason> {
    serde_json::from_str(files::source(machine, path)?.without_bom())
        .map_err(|error| files::unreadable(path, Some(error.line()), files::NOT_JSON))
}

impl SourceItems<'_> {
    /// `read_hooks` lists those of one file. A quick look opens only a plugin that has changed since it was copied.
    pub(super) fn plugin(
        &mut self,
        name: &str,
        location: ItemLocation,
        folder: Result<PluginFolder, Reason>,
        read_hooks: &dyn Fn(&mut SourceItems, &Data),
    ) -> &mut Item {
        let name = folder.as_ref().ok().and_then(PluginFolder::name).unwrap_or(name).to_owned();
        let content = folder.and_then(|folder| {
            let seen = self.glance.map(|glance| (glance.seen)(Kind::Plugin, &name, &folder.root));
            if seen.is_some_and(|seen| seen != Seen::Changed) {
                return Err(Reason::NotOpened);
            }
            let mut parts = SourceItems::empty(self.machine);
            parts.prompts_of(&folder, &location);
            for data in parts.configs_of(&folder, &location, "hooks", "hooks/hooks.json") {
                read_hooks(&mut parts, &data);
            }
            // A file of hooks that cannot be read may hold a guard.
            for unread in parts.items.iter_mut().filter(|it| it.kind == Kind::Config) {
                unread.guards = Some(String::new());
            }
            for data in parts.configs_of(&folder, &location, "mcpServers", ".mcp.json") {
                let names: Vec<_> = data.root.entries("mcpServers").map(|server| &server.key).collect();
                parts.items.retain(|earlier| earlier.kind != Kind::Mcp || !names.contains(&&earlier.name));
                parts.servers(&data, "mcpServers", Placeholders::InPlugin);
            }
            let PluginFolder { root, manifest_path, manifest, .. } = folder;
            let manifest_path = manifest_path.into();
            Ok(Content::Plugin(Plugin { root, manifest_path, manifest, parts: parts.items }))
        });
        self.add(Kind::Plugin, &name, location, content)
    }

    fn prompts_of(&mut self, folder: &PluginFolder, listed: &ItemLocation) {
        let (machine, at) = (self.machine, |path: &Path| ItemLocation::new(listed.scope, &listed.base, path));
        let mut skills = folder.paths("skills", "skills", folder.replaces_skills);
        skills.extend(machine.is_file(&folder.root.join("SKILL.md")).then(|| folder.root.clone()));
        for path in skills {
            if machine.is_file(&path.join("SKILL.md")) {
                self.skill(at(&path.join("SKILL.md")), true);
            } else {
                self.skills(&at(&path), true);
            }
        }

        for path in folder.paths("commands", "commands", true) {
            if machine.is_file(&path) {
                self.command_file(vec![path.stem().into()], at(&path), true);
            } else {
                self.commands(&at(&path), true);
            }
        }
        for path in folder.paths("agents", "agents", true) {
            if machine.is_file(&path) {
                self.subagent_file(at(&path));
            } else {
                self.subagents(&at(&path), prompts::listed_tools);
            }
        }
        // Below `agents/`, a text without frontmatter is one that the subagents refer to.
        let mut seen = std::collections::HashSet::new();
        self.items.retain(|item| {
            let is_reference = matches!(&item.content, Ok(Content::Subagent(it)) if it.document.keys().next().is_none())
                && !item.location.path.folder().ends_with("agents");
            !is_reference && seen.insert(item.location.path.clone())
        });
        for (name, command) in folder.manifest["commands"].as_object().into_iter().flatten() {
            let path = command["source"].as_str().map(|path| folder.root.under(path));
            let text =
                command["content"].as_str().map(Document::of_body).ok_or(Reason::Incomplete("content"));
            let inside = path.filter(|path| path.starts_with(&folder.root));
            let mut document = inside.as_ref().map_or(text, |path| files::document(machine, path));
            if let (Ok(document), Some(description)) = (&mut document, command.get("description")) {
                document.set_value("description", description.clone());
            }
            let path = inside.unwrap_or_else(|| folder.root.under(folder.manifest_path));
            let prompt = document.map(|document| Prompt { document, counts_from_zero: true });
            self.command(vec![name.clone()], at(&path), prompt);
        }
    }

    /// The files of one kind, then the objects in the manifest, each with its content under `key`.
    fn configs_of(
        &mut self,
        folder: &PluginFolder,
        listed: &ItemLocation,
        key: &str,
        usual: &str,
    ) -> Vec<Data> {
        let at = |path: &Path| ItemLocation::new(listed.scope, &listed.base, path);
        let wrapped = |location, value: Value| match value.get(key) {
            Some(_) => Data::of_value(location, &value),
            None => Data::of_value(location, &json!({key: value})),
        };
        let paths = folder.paths(key, usual, false);
        let files = paths.into_iter().filter_map(|path| self.data(at(&path), DataFormat::Json));
        let inline = folder.listed(key).iter().filter(|value| value.is_object());
        let manifest = at(&folder.root.under(folder.manifest_path));
        let files = files.map(|data| wrapped(data.location, data.root.plain()));
        files.chain(inline.map(|value| wrapped(manifest.clone(), value.clone()))).collect()
    }
}
