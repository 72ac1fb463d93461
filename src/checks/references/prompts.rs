//! The servers, tools, skills and files that skills, commands and subagents name.

use std::collections::HashSet;

use super::directory::tool_prefix;
use super::{Holder, at, rewritten};
use crate::base::suggest;
use crate::model::{Found, Kind, Reference, Wants};
use crate::rules::{Draft, Fact, commands, messages, plugins, subagents as rules};

pub fn check_subagent(holder: Holder<'_>) -> Vec<Draft<'_>> {
    let needed = holder.references(Wants::Server).chain(holder.references(Wants::ServerTool));
    let mut reported = HashSet::new();
    let mut drafts = Vec::new();
    for reference in needed.clone() {
        let same_server = |other: &&Reference| match reference.found.entry() {
            Some(id) => other.found.entry() == Some(id),
            None => other.name() == reference.name(),
        };
        let draft = match holder.is_met(reference) {
            false => Some(rewritten(missing(holder, reference), needed.clone().filter(same_server))),
            true if reference.wants == Wants::Server => unused(holder, reference),
            true => left_out(holder, reference).or_else(|| pattern(holder, reference)),
        };
        // One finding for each server, however many of its tools are listed.
        let server = reference.found.entry().ok_or(reference.name());
        drafts.extend(draft.filter(|draft| reported.insert((server, draft.rule.id))));
    }
    drafts
}

fn missing<'s>(holder: Holder<'s>, reference: &'s Reference) -> Draft<'s> {
    let server = reference.source.shown(reference.name());
    // Taking the only name out of `tools` would grant every tool.
    let otherwise =
        if reference.wants == Wants::Server { messages::OR_DELETE_IT } else { messages::OR_LIST_OTHER_TOOLS };
    let draft = at(&rules::SUBAGENT_SERVER_MISSING, reference)
        .problem(holder.problem(reference, Kind::Mcp))
        .with("server", server)
        .with("otherwise", otherwise)
        .info_if(holder.is_excused(reference));
    match reference.found {
        Found::Entry(id) => draft.with("status", holder.setup.inventory[id].status.word()),
        _ => draft,
    }
}

/// `mcpServers` narrows what `tools` can have.
fn left_out<'s>(holder: Holder<'s>, tool: &'s Reference) -> Option<Draft<'s>> {
    let (id, mut listed) = (tool.found.entry()?, holder.references(Wants::Server).peekable());
    listed.peek()?;
    if listed.any(|server| server.found.entry() == Some(id)) {
        return None;
    }
    let server = holder.setup.inventory[id].full_name();
    Some(
        at(&rules::SUBAGENT_SERVER_MISSING, tool)
            .problem(messages::SERVERS_LEAVE_IT_OUT)
            .with("server", server),
    )
}

/// A server in `mcpServers` adds nothing to a `tools` list.
fn unused<'s>(holder: Holder<'s>, server: &'s Reference) -> Option<Draft<'s>> {
    let id = server.found.entry()?;
    let mut server_tools = holder.references(Wants::ServerTool);
    let has_list = holder
        .references(Wants::Tool)
        .filter(|tool| tool.key == "tools")
        .chain(server_tools.clone())
        .next()
        .is_some();
    let is_used = server_tools.any(|tool| tool.found.entry() == Some(id));
    let prefix = tool_prefix(&holder.setup.inventory[id]);
    (has_list && !is_used).then(|| at(&rules::SUBAGENT_SERVER_UNUSED, server).with("prefix", prefix))
}

/// `tools` takes whole names. The host lets `mcp__SERVER__*` launch, and nothing else that falls short of one.
fn pattern<'s>(holder: Holder<'s>, reference: &'s Reference) -> Option<Draft<'s>> {
    let tool = reference.server_and_tool().1.unwrap_or_default();
    if !tool.is_empty() && !tool.contains('*') {
        return None;
    }
    let prefix = tool_prefix(&holder.setup.inventory[reference.found.entry()?]);
    let effect = if tool == "*" { messages::GETS_NO_SERVER_TOOL } else { messages::FAILS_TO_LAUNCH };
    let draft = at(&rules::SUBAGENT_TOOL_UNKNOWN, reference).with("effect", effect);
    Some(draft.with("prefix", prefix).info_if(tool == "*"))
}

/// The skills and plugin files that a skill, a command or a subagent names.
pub fn check_prompt(holder: Holder<'_>) -> Vec<Draft<'_>> {
    holder.unmet(Wants::Skill).map(|skill| unknown_skill(holder, skill)).chain(plugin_file(holder)).collect()
}

fn unknown_skill<'s>(holder: Holder<'s>, reference: &'s Reference) -> Draft<'s> {
    let rule = match holder.entry.kind {
        Kind::Command => &commands::COMMAND_SKILL_UNKNOWN,
        _ => &rules::SUBAGENT_SKILL_UNKNOWN,
    };
    let is_inactive = matches!(reference.found, Found::Entry(_));
    // A subagent's list only narrows what it sees, and may name skills of other projects.
    let is_spare = holder.entry.kind == Kind::Subagent && reference.found == Found::Nothing;
    at(rule, reference)
        .quoting("skill", &reference.written)
        .note_if(is_inactive, messages::in_fact(holder.problem(reference, Kind::Skill)))
        .hint(reference.shown_meant().as_deref().map(suggest::offer))
        .info_if(is_spare || holder.is_excused(reference))
}

/// One finding for the file, whose edit fixes every such path in it.
fn plugin_file(holder: Holder<'_>) -> Option<Draft<'_>> {
    let all = holder.references(Wants::PluginFile);
    let first = all.clone().next()?;
    let Found::File(path) = &first.found else { return None };
    let others = all.clone().count() - 1;
    let draft = at(&plugins::PLUGIN_VARIABLE_UNFILLED, first).path("path", path);
    let is_foreign =
        !["CLAUDE_PLUGIN_ROOT", "ZCODE_PLUGIN_ROOT"].iter().any(|name| first.written.contains(name));
    let draft = draft.fact_if(is_foreign && !first.written.contains("_SKILL_DIR"), Fact::OtherAgentsVariable);
    // In a plugin for both hosts, either spelling of the skill's folder is wrong for one of them.
    let is_shared = holder.entry.origin.plugin.is_some() && first.written.contains("_SKILL_DIR");
    Some(rewritten(draft.info_if(is_shared).note_if(others > 0, messages::more_such_paths(others)), all))
}
