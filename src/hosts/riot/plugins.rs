//! A Riot plugin's variables, and where its components are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::{Json, Machine, Node, PathExt, Text, template};
use crate::hosts::common;
use crate::load::{JsonFile, Reader};
use crate::model::{EntryId, Origin, Plugin};
use crate::rules::{Value, messages, plugins as rules};

const COMPONENT_KEYS: [&str; 4] = ["skills", "commands", "hooks", "mcpServers"];
const ROOT_VARIABLES: [&str; 3] = ["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT"];
const UNSUPPORTED_PATHS: [&str; 5] =
    ["agents/", "rules/", ".lsp.json", "settings.json", "monitors/monitors.json"];
const UNSUPPORTED_KEYS: [&str; 7] =
    ["lspServers", "outputStyles", "monitors", "themes", "dependencies", "variables", "experimental"];

pub struct RiotPlugin {
    pub id: EntryId,
    pub plugin: Arc<Plugin>,
    /// The first gives the identity.
    pub manifests: Vec<JsonFile>,
    /// What its components inherit.
    pub origin: Origin,
}

pub fn variables(plugin: &Plugin) -> Vec<(&'static str, String)> {
    let roots = ROOT_VARIABLES.map(|name| (name, &plugin.root));
    let data = ["PLUGIN_DATA", "CLAUDE_PLUGIN_DATA", "CURSOR_PLUGIN_DATA"].map(|name| (name, &plugin.data));
    roots.into_iter().chain(data).map(|(name, folder)| (name, folder.to_string_lossy().into())).collect()
}

/// Those that a child process gets, and that a plugin may not set. The others are only filled into text.
pub fn exported(mut variables: Vec<(&'static str, String)>) -> Vec<(&'static str, String)> {
    variables.retain(|(name, _)| !name.starts_with("CURSOR_"));
    variables
}

pub fn expand(plugin: &Plugin, text: &str) -> String {
    let variables = variables(plugin);
    template::expand(text, |name| {
        variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone())
    })
}

/// Whether a link takes `path` out of the plugin.
pub fn leaves(machine: &Machine, plugin: &Plugin, path: &Path) -> bool {
    let real = machine.real_path(path).zip(machine.real_path(&plugin.root));
    real.is_some_and(|(path, root)| !path.starts_with(root))
}

/// Whether Riot fills in this use of the plugin's root when it expands a command.
pub fn fills(used: &common::plugin_files::Use) -> bool {
    used.braced && ROOT_VARIABLES.contains(&used.name)
}

impl RiotPlugin {
    /// The manifests whose keys add components. Those of the standard one do not.
    fn declared(&self, key: &str) -> impl Iterator<Item = (&JsonFile, &Json)> {
        let foreign = self.manifests.iter().filter(|file| file.path().folder() != self.plugin.root);
        let values = foreign.filter_map(move |file| Some((file, file.root.get(key)?)));
        values.flat_map(|(file, value)| value.items_or_self().iter().map(move |item| (file, item)))
    }

    pub fn inline(&self, key: &str) -> impl Iterator<Item = (&JsonFile, &Json)> {
        self.declared(key).filter(|(_, node)| node.is_object())
    }

    /// The real place of a path, if it exists and lies inside the plugin.
    pub fn inside(&self, machine: &Machine, written: &str) -> Result<PathBuf, Text> {
        let (root, path) = (&self.plugin.root, self.plugin.root.under(written));
        match (machine.node(&path), machine.real_path(&path).zip(machine.real_path(root))) {
            (Node::Missing, _) if path.starts_with(root) => Err(messages::DOES_NOT_EXIST),
            (Node::File { .. } | Node::Folder, Some((real, real_root))) if real.starts_with(&real_root) => {
                Ok(path)
            }
            _ => Err(messages::LEAVES_PLUGIN),
        }
    }

    /// The `defaults` that exist, then what the manifests declare under `key`.
    pub fn paths(&self, reader: Reader, key: &str, defaults: &[&str]) -> Vec<PathBuf> {
        let machine = reader.machine;
        let mut paths = Vec::new();
        for path in defaults.iter().map(|default| self.plugin.root.under(default)) {
            // Riot follows a link to the usual file of servers wherever it leads.
            if key != "mcpServers" && leaves(machine, &self.plugin, &path) {
                reader.report(rules::PLUGIN_LINK_OUTSIDE.on(&path).about(self.id));
            } else if matches!(machine.node(&path), Node::File { .. } | Node::Folder) {
                paths.push(path);
            }
        }
        for (file, node) in self.declared(key) {
            let Some(written) = node.str() else { continue };
            let is_skills = key == "skills";
            let expanded = if is_skills { expand(&self.plugin, written) } else { written.into() };
            let found = self.inside(machine, &expanded).map_err(Value::from).and_then(|path| {
                if is_skills && !machine.is_folder(&path) {
                    Err(messages::ONLY_A_FOLDER.into())
                } else {
                    Ok(path)
                }
            });
            match found {
                Ok(path) if paths.contains(&path) => {}
                Ok(path) => paths.push(path),
                Err(problem) => {
                    let draft = rules::PLUGIN_PATH_INVALID
                        .at(&file.source, node.span)
                        .with("key", key)
                        .quoting("value", written);
                    reader.report(draft.problem(problem).about(self.id));
                }
            }
        }
        paths
    }

    pub fn check_unsupported(&self, reader: Reader) {
        let Some(first) = self.manifests.first() else { return };
        let root = &self.plugin.root;
        let is_there = |part: &&&str| match part.ends_with('/') {
            true => reader.machine.is_folder(&root.under(part)),
            false => reader.machine.is_file(&root.under(part)),
        };
        let parts = UNSUPPORTED_PATHS.iter().filter(is_there);
        let parts = parts.map(|part| rules::PLUGIN_PART_UNSUPPORTED.on(first.path()).with("key", part));
        let foreign = self.manifests.iter().filter(|file| file.path().folder() != root);
        let keys = foreign.flat_map(|file| {
            let members = UNSUPPORTED_KEYS.iter().filter_map(|key| file.root.member(key));
            members.map(|member| file.at_key(&rules::PLUGIN_PART_UNSUPPORTED, "", member))
        });
        reader.report_all(self.id, parts.chain(keys).map(|draft| draft.info_if(true)));
        let is_standard = first.path().folder() == root;
        for member in COMPONENT_KEYS.iter().filter_map(|key| first.root.member(key)).filter(|_| is_standard) {
            let note = messages::STANDARD_MANIFEST_DECLARES_NOTHING;
            let is_default = member.value.str().is_some_and(|path| {
                [&member.key, "hooks/hooks.json", "mcp.json", ".mcp.json"]
                    .iter()
                    .any(|default| root.under(path) == root.under(default))
            });
            let draft = first.at_key(&rules::PLUGIN_PART_UNSUPPORTED, "", member).note(note);
            reader.report(draft.about(self.id).info_if(is_default));
        }
    }
}
