//! What a subagent's frontmatter names: servers, tools, skills and a model.

use std::sync::Arc;

use super::subagent_values::{has_provider, names, text};
use crate::base::{Frontmatter, Patch, Source, suggest};
use crate::model::{Found, MCP_PREFIX, Profile, Reference, Safety, Wants};
use crate::rules::{Draft, messages, subagents as rules};

const MOST_NAMES: usize = 200;
/// A subagent has subagents switched off, so these names grant nothing.
pub const DISPATCH_TOOLS: [&str; 2] = ["Agent", "Task"];
const TOOL_ALIAS: &str = "web_search";

/// The names under `key`. In a list of tools, everything from `(` is cut.
pub fn listed<'t>(head: &Frontmatter<'t>, key: &str) -> Vec<&'t str> {
    let items = head.get(key).map(names).unwrap_or_default().into_iter().take(MOST_NAMES);
    let cut =
        |item: &'t str| if key.ends_with("ools") { item.split('(').next().unwrap_or(item) } else { item };
    items.map(|item| cut(item).trim()).filter(|item| !item.is_empty()).collect()
}

/// The tools that `tools` names and `disallowedTools` does not. None if it stands for every tool.
fn required_tools<'t>(head: &Frontmatter<'t>) -> Vec<&'t str> {
    let (mut tools, disallowed) = (listed(head, "tools"), listed(head, "disallowedTools"));
    let has_all = tools.contains(&"*");
    tools.retain(|tool| !has_all && !disallowed.contains(tool));
    tools
}

fn is_own_tool(host: &Profile, name: &str) -> bool {
    host.hooks.tools.contains(&name) || name == TOOL_ALIAS
}

pub fn references(host: &Profile, source: &Arc<Source>, head: &Frontmatter) -> Vec<Reference> {
    let under = |key, wants| {
        listed(head, key).into_iter().map(move |name| Reference::in_text(wants, key, name, source))
    };
    let tool = |name: &str| match name.strip_prefix(MCP_PREFIX) {
        Some(rest) if !rest.is_empty() && !rest.starts_with('*') => {
            Reference::in_text(Wants::ServerTool, "tools", name, source)
        }
        _ => {
            let found = if is_own_tool(host, name) { Found::Supplied } else { Found::Nothing };
            let meant = meant_tool(host, name).map(String::from);
            Reference { found, meant, ..Reference::in_text(Wants::Tool, "tools", name, source) }
        }
    };
    let tools = required_tools(head).into_iter().map(tool);
    let withheld =
        under("disallowedTools", Wants::Tool).map(|tool| Reference { found: Found::Supplied, ..tool });
    under("mcpServers", Wants::Server)
        .chain(tools)
        .chain(withheld)
        .chain(under("skills", Wants::Skill))
        .collect()
}

/// Other agents' tools, such as `BashOutput`, are close to some of these without being slips.
pub fn meant_tool(host: &Profile, name: &str) -> Option<&'static str> {
    let known =
        || host.hooks.tools.iter().copied().filter(|tool| tool.len() > 2 && !DISPATCH_TOOLS.contains(tool));
    if is_own_tool(host, name) {
        return None;
    }
    suggest::near_miss(name, known()).or_else(|| known().find(|tool| suggest::is_one_slip(name, tool)))
}

/// Names that pick out no tool, where that changes what the subagent can do.
pub fn unknown_tools<'s>(host: &Profile, source: &'s Source, head: &Frontmatter) -> Vec<Draft<'s>> {
    let at = |key: &'static str, name: &str| {
        let effect: crate::rules::Value =
            if key == "tools" { messages::LACKS_THE_TOOL.into() } else { messages::KEEPS_THE_TOOL.into() };
        let draft = rules::SUBAGENT_TOOL_UNKNOWN.at(source, head.span(name));
        draft.with("key", key).quoting("value", name).with("effect", effect)
    };
    let (tools, disallowed) = (required_tools(head), listed(head, "disallowedTools"));
    let mut drafts = Vec::new();
    for (key, names) in [("tools", &tools), ("disallowedTools", &disallowed)] {
        let slips = names.iter().filter_map(|name| Some((*name, meant_tool(host, name)?)));
        let slips: Vec<_> = slips.filter(|(_, meant)| !names.contains(meant)).collect();
        let Some((first, _)) = slips.first() else { continue };
        let (written, meant): (Vec<_>, Vec<_>) = slips.iter().copied().unzip();
        let patch =
            slips.iter().map(|(name, meant)| Patch::replace(head.span(name), *meant)).reduce(Patch::and);
        drafts.push(
            at(key, first)
                .quoting("value", &written.join(", "))
                .with("meant", meant.join(", "))
                .patch(Safety::Unsafe, patch),
        );
    }
    let may_be_real = |name: &&str| is_own_tool(host, name) || name.starts_with("mcp");
    // A list that is cut short or misread has a finding of its own.
    let is_plain = |name: &&&str| name.starts_with(char::is_alphabetic);
    if let Some(first) =
        tools.first().filter(is_plain).filter(|_| drafts.is_empty() && !tools.iter().any(may_be_real))
    {
        drafts.push(at("tools", first).with("effect", messages::HAS_NO_TOOLS));
    }
    let is_pattern = |name: &&&str| {
        name.strip_prefix(MCP_PREFIX).is_some_and(|rest| rest.contains('*') || !rest.contains("__"))
    };
    let pattern = disallowed.iter().find(is_pattern).filter(|_| tools.is_empty());
    drafts.extend(pattern.map(|name| at("disallowedTools", name)));
    drafts
}

/// A model of its own, with no level of reasoning.
pub fn missing_level<'s>(source: &'s Source, head: &Frontmatter) -> Option<Draft<'s>> {
    let field = head.get("model")?;
    let model = text(field).filter(|model| has_provider(model))?;
    let has_level = model.contains('$') || head.get("thoughtLevel").and_then(text).is_some();
    (!has_level)
        .then(|| rules::SUBAGENT_LEVEL_MISSING.at(source, head.line_of(field)).quoting("value", model))
}
