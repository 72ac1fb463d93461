//! A plugin's keys for Riot alone: its platforms, and what it adds to the agent's shell.

use super::plugins::{self, RiotPlugin};
use crate::base::syntax::schema::Shape::{List, Str};
use crate::base::syntax::schema::{STRING_MAP, STRINGS, open, optional, required};
use crate::base::{Json, Machine, Os, PathExt, Shape, json};
use crate::hosts::common::{self, violations};
use crate::load::{JsonFile, Reader};
use crate::model::{Inventory, Severity};
use crate::rules::{Value, messages, plugins as rules};

const SHAPE: Shape = open(&[
    optional("platforms", STRINGS),
    optional("env", STRING_MAP),
    optional("pathPrepend", STRINGS),
    optional("selfCheck", List(&open(&[required("command", Str)]))),
]);

/// They come from the first manifest that has them, or else from a file of their own.
pub fn apply(reader: Reader, inventory: &mut Inventory, plugin: &RiotPlugin) {
    let in_manifest =
        plugin.manifests.iter().find_map(|file| Some((file, file.root.at(&["extensions", "dev.riot"])?)));
    if let Some((file, node)) = in_manifest {
        read(reader, inventory, plugin, file, node, "extensions.dev.riot");
    } else if let Some(file) = reader.consult_json(&plugin.plugin.root.under("dev.riot/riot.json"))
        && file.parses()
    {
        read(reader, inventory, plugin, &file, &file.root, "");
    }
}

fn read(
    reader: Reader,
    inventory: &mut Inventory,
    plugin: &RiotPlugin,
    file: &JsonFile,
    node: &Json,
    path: &str,
) {
    let machine = reader.machine;
    let platforms = node.strings("platforms");
    if !platforms.is_empty() && !platforms.contains(&platform(machine)) {
        let key = json::key_path(path, "platforms");
        return common::switch_off(
            reader,
            inventory,
            &[plugin.id],
            &file.source,
            node.span_of("platforms"),
            &key,
        );
    }
    let wrong = SHAPE.check(file.text(), node, path);
    reader.report_all(
        plugin.id,
        wrong.iter().map(|violation| violations::explain(&rules::PLUGIN_EXTENSION_INVALID, file, violation)),
    );

    let starts = |node: &&Json, prefixes: &[&str]| {
        node.str().is_some_and(|text| prefixes.iter().any(|start| text.starts_with(start)))
    };
    let variables = node.entries("env").map(|member| &member.value).filter(|value| starts(value, &["./"]));
    let programs = node.list("selfCheck").iter().filter_map(|check| check.get("command"));
    let programs = programs.filter(|command| starts(command, &[".", "/", "${"]));
    let folders = node.list("pathPrepend").iter().map(|folder| ("pathPrepend", folder));
    for (key, value) in
        folders.chain(variables.map(|value| ("env", value))).chain(programs.map(|value| ("selfCheck", value)))
    {
        let Some(written) = value.str() else { continue };
        let problem = match plugin.inside(machine, &plugins::expand(&plugin.plugin, written)) {
            Ok(path) if key == "pathPrepend" && !machine.is_folder(&path) => {
                Value::from(messages::ONLY_A_FOLDER)
            }
            Ok(_) => continue,
            Err(problem) => problem.into(),
        };
        let draft =
            rules::PLUGIN_PATH_INVALID.at(&file.source, value.span).with("key", json::key_path(path, key));
        reader.report(
            draft.quoting("value", written).problem(problem).severity(Severity::Warning).about(plugin.id),
        );
    }
}

fn platform(machine: &Machine) -> String {
    let system = match machine.os {
        Os::Linux => "linux",
        Os::Macos => "darwin",
        Os::Windows => "win",
    };
    format!("{system}-{}", if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" })
}
