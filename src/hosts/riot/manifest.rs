//! The three manifests that Riot knows, and what each must hold.

use std::path::{Path, PathBuf};

use crate::base::syntax::schema::Shape::{Scalar, Str, Strict};
use crate::base::syntax::schema::{Problem, STRINGS, open, optional, required};
use crate::base::{Machine, PathExt, Shape, json};
use crate::hosts::common::violations;
use crate::load::JsonFile;
use crate::model::Safety;
use crate::rules::{Draft, messages, plugins as rules};

pub const NAMES: [&str; 3] = ["plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"];
const SCHEMAS: &str = "https://agent-plugins.org/schemas/";
const LONGEST_NAME: usize = 64;

const STANDARD: Shape = open(&[
    required(
        "$schema",
        Scalar(
            |node, _| node.str().and_then(|url| schema_version(url, "plugin")).is_some(),
            messages::PLUGIN_SCHEMA_URL,
        ),
    ),
    required(
        "name",
        Scalar(|node, _| node.str().is_some_and(is_standard_name), messages::STANDARD_PLUGIN_NAME),
    ),
    optional("author", Strict(&[optional("name", Str), optional("email", Str), optional("url", Str)])),
    optional("keywords", STRINGS),
    optional("version", Str),
    optional("description", Str),
    optional("homepage", Str),
    optional("repository", Str),
    optional("license", Str),
]);
const FOREIGN: Shape = open(&[required(
    "name",
    Scalar(
        |node, _| node.str().is_some_and(|name| is_foreign_name(name.trim())),
        messages::FOREIGN_PLUGIN_NAME,
    ),
)]);

/// The version in the URL of the schema for `file`, if its first part is 1.
pub fn schema_version<'u>(url: &'u str, file: &str) -> Option<&'u str> {
    let version = url.strip_prefix(SCHEMAS)?.strip_suffix(&format!("/{file}.schema.json"))?;
    (version.split('.').next() == Some("1") && !version.contains('/')).then_some(version)
}

fn is_foreign_name(name: &str) -> bool {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'));
    is_plain && (1..=LONGEST_NAME).contains(&name.len()) && !name.starts_with('.') && !name.contains("..")
}

fn is_standard_name(name: &str) -> bool {
    let has_odd_part = name.contains(|c: char| c == '_' || c.is_ascii_uppercase()) || name.contains("--");
    is_foreign_name(name) && !has_odd_part && !name.starts_with('-') && !name.ends_with(['-', '.'])
}

/// The manifests that a folder has. The first gives the plugin its identity.
pub fn find(machine: &Machine, root: &Path) -> Vec<PathBuf> {
    NAMES.iter().map(|name| root.under(name)).filter(|path| machine.is_file(path)).collect()
}

/// Whether a repository is a plugin. Many tools call a file `plugin.json`, so that one must say so.
pub fn marks_a_plugin(machine: &Machine, root: &Path) -> bool {
    find(machine, root).iter().any(|path| path.folder() != root) || is_standard(machine, root)
}

pub fn is_standard(machine: &Machine, root: &Path) -> bool {
    standard_says(machine, root, SCHEMAS)
}

/// Whether the vendor-neutral manifest has Riot's own extension.
pub fn names_riot(machine: &Machine, root: &Path) -> bool {
    standard_says(machine, root, "\"dev.riot\"")
}

/// Whether a plugin has the vendor-neutral manifest, and none of one vendor's beside it.
pub fn is_only_standard(machine: &Machine, root: &Path) -> bool {
    let has = |folder: &&str| machine.is_file(&root.join(folder).join(NAMES[0]));
    is_standard(machine, root) && ![".zcode-plugin", ".claude-plugin", ".codex-plugin"].iter().any(has)
}

fn standard_says(machine: &Machine, root: &Path, text: &str) -> bool {
    machine.read_text(&root.join(NAMES[0])).is_some_and(|manifest| manifest.contains(text))
}

/// What is wrong with the manifest that gives the identity.
pub fn faults<'f>(file: &'f JsonFile, root: &Path) -> Vec<Draft<'f>> {
    let shape = if file.path().folder() == root { STANDARD } else { FOREIGN };
    let found = if file.has_root() { shape.check(file.text(), &file.root, "") } else { Vec::new() };
    let explain = |violation| {
        let draft = violations::explain(&rules::PLUGIN_MANIFEST_INVALID, file, violation);
        let url = json::quoted(&format!("{SCHEMAS}1.0.0/plugin.schema.json"));
        match violation.problem {
            Problem::MissingKey { key: "$schema", .. } => draft.patch(
                Safety::Safe,
                file.when_sound(|text| Some(json::edit::insert(text, &file.root, "$schema", &url))),
            ),
            _ => draft,
        }
    };
    found.iter().map(explain).collect()
}
