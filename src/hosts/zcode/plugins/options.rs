//! The options that a plugin's server names as `${user_config.KEY}`.

use super::LoadedPlugin;
use crate::base::{Json, edit, suggest, template};
use crate::hosts::common::servers::strings_under;
use crate::load::JsonFile;
use crate::model::{Found, Reference, Safety, Wants};
use crate::rules::{Draft, plugins as rules};

pub const PREFIX: &str = "user_config.";
const EMPTY: &str = "\"\"";
const MOST_OPTIONS: usize = 100;

/// Each option under `keys` of a server, once. `found` says where its value comes from.
pub fn references(
    plugin: &LoadedPlugin,
    (file, server): (&JsonFile, &Json),
    keys: &[&str],
    found: impl Fn(&str) -> Found,
) -> Vec<Reference> {
    let mut references: Vec<Reference> = Vec::new();
    for key in keys {
        for (_, value) in strings_under(server, key) {
            let variables = template::variables(value.str().unwrap_or_default());
            for name in variables.filter_map(|variable| variable.body.strip_prefix(PREFIX)) {
                if references.len() < MOST_OPTIONS && references.iter().all(|known| known.written != name) {
                    let reference =
                        Reference::new(Wants::PluginOption, "user_config", name, &file.source, value.span);
                    references.push(Reference {
                        found: found(name),
                        meant: meant(plugin, name),
                        ..reference
                    });
                }
            }
        }
    }
    references
}

/// The declared option that an undeclared one is a slip for.
pub fn meant(plugin: &LoadedPlugin, name: &str) -> Option<String> {
    let declared = plugin.manifest.root.entries("userConfig").map(|member| member.key.as_str());
    let is_declared = declared.clone().any(|key| key == name);
    suggest::nearest(name, declared).first().filter(|_| !is_declared).map(|key| key.to_string())
}

/// Tells a plugin's author of an option that users may skip, and that the server cannot do without.
pub fn without_default<'p>(plugin: &'p LoadedPlugin, reference: &Reference) -> Option<Draft<'p>> {
    let manifest = &plugin.manifest;
    let option = manifest.root.get("userConfig")?.member(&reference.written)?;
    let required = option.value.flag("required");
    if reference.found != Found::Elsewhere || required == Some(true) {
        return None;
    }
    let is_text = matches!(option.value.text("type"), None | Some("string" | "directory" | "file"));
    let may_be_empty = required == Some(false) && is_text;
    let draft = rules::PLUGIN_OPTION_WITHOUT_DEFAULT
        .at(&manifest.source, option.key_span)
        .quoting("option", &option.key);
    if !may_be_empty {
        return Some(draft.info_if(required.is_none()));
    }
    let patch = manifest.when_sound(|text| Some(edit::insert(text, &option.value, "default", EMPTY)));
    Some(draft.with("default", EMPTY).patch(Safety::Unsafe, patch))
}
