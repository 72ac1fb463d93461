//! A manifest's `ui.surfaces`: the panels that a plugin's servers show in the desktop app.

use std::collections::HashSet;

use super::ZcodePlugin;
use crate::base::syntax::schema::Shape::{Any, List, OneOf, Scalar, Str};
use crate::base::syntax::schema::{open, optional, required};
use crate::base::{Json, Shape, suggest};
use crate::hosts::common::violations;
use crate::model::{Inventory, Kind};
use crate::rules::extensions::PLUGIN_PANEL_INVALID;
use crate::rules::{Draft, messages};

const LONGEST_ID: usize = 128;
const LONGEST_URI: usize = 2048;
const UI: Shape = open(&[optional("surfaces", List(&Any))]);
pub const TITLE: Shape =
    Scalar(|node, _| has_text(node) || node.members().any(|it| has_text(&it.value)), messages::PART_TITLE);
const PANEL: Shape = open(&[
    required("id", Scalar(|node, _| node.str().is_some_and(|id| is_id(id.trim())), messages::PART_ID)),
    required("title", TITLE),
    required("availability", OneOf(&["session"])),
    required("server", Str),
    required(
        "resourceUri",
        Scalar(
            |node, _| {
                node.str()
                    .map(str::trim)
                    .is_some_and(|uri| uri.starts_with("ui://") && uri.len() <= LONGEST_URI)
            },
            messages::PANEL_URI,
        ),
    ),
]);

fn has_text(node: &Json) -> bool {
    node.str().is_some_and(|text| !text.trim().is_empty())
}

fn is_id(id: &str) -> bool {
    id.len() <= LONGEST_ID
        && id.starts_with(|c: char| c.is_ascii_alphanumeric())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

/// The first fault of each panel.
pub fn check<'p>(inventory: &Inventory, plugin: &'p ZcodePlugin) -> Vec<Draft<'p>> {
    let file = &plugin.manifest;
    let Some(ui) = file.root.get("ui") else { return Vec::new() };
    let first_violation = |shape: &Shape, node: &Json, path: &str| {
        let violations = shape.check(file.text(), node, path);
        Some(violations::explain(&PLUGIN_PANEL_INVALID, file, violations.first()?).without_edit())
    };
    let own = inventory.iter().filter(|entry| {
        entry.kind == Kind::Mcp && entry.origin.plugin.as_ref().is_some_and(|own| own.root == plugin.root())
    });
    let (servers, mut ids): (Vec<_>, _) = (own.map(|entry| entry.name.as_str()).collect(), HashSet::new());
    let fault = |(index, panel): (usize, &'p Json)| {
        let path = format!("ui.surfaces[{index}]");
        if let Some(draft) = first_violation(&PANEL, panel, &path) {
            return Some(draft);
        }
        let at = |key| PLUGIN_PANEL_INVALID.at(&file.source, panel.span_of(key));
        let server = panel.text("server")?.trim();
        if !servers.contains(&server) {
            let problem = messages::panel_server_unknown(format!("{path}.server"), file.source.shown(server));
            let draft = at("server").problem(problem);
            return Some(match suggest::closest(server, servers.iter().copied()) {
                Some(meant) => draft.hint(suggest::offer(&file.source.shown(meant))),
                None => draft.hint(messages::NAME_OWN_SERVER),
            });
        }
        let is_repeated = !ids.insert(panel.text("id")?.trim());
        is_repeated.then(|| {
            at("id").problem(messages::id_repeated(format!("{path}.id"))).hint(messages::GIVE_OWN_ID)
        })
    };
    let of_panels: Vec<_> = ui.list("surfaces").iter().enumerate().filter_map(fault).collect();
    first_violation(&UI, ui, "ui").into_iter().chain(of_panels).collect()
}
