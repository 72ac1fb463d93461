//! The `permission` section: lists of whole tool names, and the modes that skip them.

use super::config::{self, ConfigFile, Configs, is_pattern};
use super::subagent_needs;
use crate::base::{Json, Patch, json};
use crate::load::Reader;
use crate::model::{Inventory, Kind, MCP_PREFIX, Profile, Safety};
use crate::rules::{Draft, Fact, protection as rules, skill_choice};

/// These ask the user in every mode, and `disallowedTools` is looked at first.
const ALWAYS_ASKING: [&str; 2] = ["AskUserQuestion", "ExitPlanMode"];
const MOST_COMPARED: usize = 1_000;

pub fn check(reader: Reader, inventory: &Inventory, configs: &Configs) {
    for file in configs.all().filter(|file| config::takes_every_key(reader.host, file.is_user())) {
        let Some(section) = file.json.root.get("permission") else { continue };
        let items = ["disallowedTools", "allowedTools"].into_iter().flat_map(|key| {
            section.list(key).iter().filter_map(move |item| dead_item(reader.host, file, section, key, item))
        });
        reader.report_all(file.id, items.chain(mode(file, section)));
        let is_skipped = matches!(section.text("mode"), Some("yolo" | "guarded"));
        let refusal = section.list("disallowedTools").iter().find(|item| item.str() == Some("Skill"));
        if let Some(item) = refusal.filter(|_| !is_skipped) {
            let skills = inventory.of_kind(Kind::Skill).into_iter().filter(|id| inventory[*id].is_active());
            let draft = skill_choice::SKILL_TOOL_REFUSED.at(&file.json.source, item.span).about_all(skills);
            reader.muted_if(draft.entries.is_empty()).report(draft);
        }
    }
}

fn dead_item<'f>(
    host: &Profile,
    file: &'f ConfigFile,
    section: &Json,
    key: &str,
    item: &Json,
) -> Option<Draft<'f>> {
    let written = item.str()?;
    let is_listed =
        |name: &str| section.list(key).iter().take(MOST_COMPARED).any(|other| other.str() == Some(name));
    let draft = rules::PERMISSION_ITEM_DEAD
        .at(&file.json.source, item.span)
        .with("key", json::key_path("permission", key))
        .quoting("value", written)
        .fact_if(key == "allowedTools", Fact::Allows);
    if let Some(rest) = written.strip_prefix(MCP_PREFIX) {
        let (server, tool) = rest.split_once("__").unwrap_or((rest, ""));
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        let server = if is_pattern(server) { "SERVER".into() } else { server.replace(|c| !is_plain(c), "_") };
        return (tool.is_empty() || !rest.chars().all(is_plain))
            .then(|| draft.quoting("prefix", &format!("{MCP_PREFIX}{server}__")));
    }
    if is_pattern(written) {
        // Beside the whole tool, a rule for a part of it changes nothing.
        return Some(draft).filter(|_| !written.split_once('(').is_some_and(|(tool, _)| is_listed(tool)));
    }
    // The list of tools is open, so only a slip for a known one is surely wrong.
    let meant = subagent_needs::meant_tool(host, written).filter(|meant| !is_listed(meant))?;
    let patch = (key != "allowedTools").then(|| Patch::replace(item.span, json::quoted(meant)));
    Some(draft.with("meant", meant).patch(Safety::Unsafe, patch))
}

fn mode<'f>(file: &'f ConfigFile, section: &Json) -> Option<Draft<'f>> {
    let (source, span) = (&file.json.source, section.span_of("mode"));
    let mut refused = section.list("disallowedTools").iter().filter_map(Json::str);
    match section.text("mode")? {
        "auto" => Some(rules::PERMISSION_MODE_RESERVED.at(source, span)),
        mode @ ("yolo" | "guarded") if refused.any(|tool| !ALWAYS_ASKING.contains(&tool)) => {
            Some(rules::PERMISSION_MODE_SKIPS_LIST.at(source, span).with("mode", mode))
        }
        _ => None,
    }
}
