//! The servers that a hook's matcher names.

use std::path::Path;

use super::directory::{is_other_form, tool_prefix};
use super::{Holder, at, rewritten};
use crate::base::Span;
use crate::base::syntax::matcher::Matcher;
use crate::model::{Entry, Found, Hook, Kind, MCP_PREFIX, Reference, Subject, Wants};
use crate::rules::{Draft, hooks as rules};

const MOST_NAMES: usize = 50;

pub fn references(entry: &Entry, hook: &Hook) -> Vec<Reference> {
    let is_about_tools =
        entry.host.hooks.event(&entry.name).is_some_and(|event| event.subject == Subject::Tool);
    let Some((text, span)) = hook.matcher.as_ref().filter(|_| is_about_tools) else { return Vec::new() };
    let (source, raw) = (&hook.declared.source, span.of(&hook.declared.source.text));
    let is_list = matches!(Matcher::new(text, entry.host.hooks.flavor), Matcher::Names(_));
    let reference = |(start, _): (usize, &str)| {
        let rest = &raw[start..];
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-'));
        let name = &rest[..end.unwrap_or(rest.len())];
        let place = Span::new(start, start + name.len()).shifted(span.start);
        let reference = Reference::new(Wants::ServerTool, "matcher", name, source, place);
        // A plain name without a tool is a dead matcher, and in a pattern `s?` is no part of a name.
        let is_whole = match reference.server_and_tool() {
            ("", _) => false,
            (_, Some(tool)) => !is_list || !tool.is_empty(),
            (_, None) => !is_list && !rest[name.len()..].starts_with(['?', '*', '{', '[', '\\', '(']),
        };
        is_whole.then_some(reference)
    };
    // What a look-ahead names is what the hook leaves out.
    if text.contains("(?!") {
        return Vec::new();
    }
    raw.match_indices(MCP_PREFIX).take(MOST_NAMES).filter_map(reference).collect()
}

/// `last` is the matcher checked before, which the handlers of one group share.
pub fn check<'s>(holder: Holder<'s>, last: &mut Option<(&'s Path, Span)>) -> Vec<Draft<'s>> {
    let Some((hook, (text, span))) =
        holder.entry.hook().and_then(|hook| Some((hook, hook.matcher.as_ref()?)))
    else {
        return Vec::new();
    };
    let place = (hook.declared.source.path.as_path(), *span);
    if last.replace(place) == Some(place) {
        return Vec::new();
    }
    let matcher = Matcher::new(text, holder.setup.host.hooks.flavor);
    // A file for several agents spells the same server in each one's way.
    let is_covered = |reference: &&Reference| {
        let Found::NearMiss(id) = reference.found else { return false };
        let tool = reference.server_and_tool().1;
        let sample =
            tool_prefix(&holder.setup.inventory[id]) + tool.filter(|tool| !tool.is_empty()).unwrap_or("tool");
        let is_beside = |other: &&Entry| other.name == holder.entry.name && other.path == holder.entry.path;
        let mut beside = holder.setup.inventory.iter().filter(is_beside).flat_map(|other| &other.references);
        matcher.count(&[&sample]) == Ok(1)
            || beside.any(|other| other.found == Found::Entry(id) && other.server_and_tool().1 == tool)
    };
    // A server that is declared and not active has a finding of its own.
    let unmet =
        holder.unmet(Wants::ServerTool).filter(|reference| !matches!(reference.found, Found::Entry(_)));
    let mut unmet: Vec<_> = unmet.filter(|reference| !is_covered(reference)).collect();
    let all = unmet.clone();
    unmet.sort_by_key(|reference| reference.name());
    unmet.dedup_by_key(|reference| reference.name());
    let draft = |reference: &'s Reference| {
        let same_server = all.iter().copied().filter(|other| other.name() == reference.name());
        rewritten(unknown_server(holder, reference), same_server)
    };
    unmet.into_iter().map(draft).collect()
}

fn unknown_server<'s>(holder: Holder<'s>, reference: &'s Reference) -> Draft<'s> {
    let target = reference.found.entry().map(|id| &holder.setup.inventory[id]);
    // A hook may well be ready for a server that only some projects have.
    let is_sure = target.is_some_and(|server| is_other_form(reference.name(), server));
    at(&rules::HOOK_MATCHER_SERVER_UNKNOWN, reference)
        .problem(holder.problem(reference, Kind::Mcp))
        .quoting("server", reference.name())
        .info_if(!is_sure || holder.is_excused(reference))
}
