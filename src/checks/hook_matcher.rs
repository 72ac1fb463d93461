//! Matchers that can never match, or that the event ignores.

use std::collections::HashMap;

use super::Setup;
use crate::base::syntax::matcher::{MatchError, Matcher};
use crate::base::{Patch, json, lang, suggest};
use crate::model::{Hook, HookDialect, Kind, Safety, Subject};
use crate::rules::{Draft, Fact, Value, hooks as rules, messages};

const SERVERS_SAMPLED: usize = 200;
const MOST_MATCHERS: usize = 5_000;

struct MatcherCheck {
    dialect: &'static HookDialect,
    /// One made-up tool name for each server here, for patterns that pick a server out.
    server_tools: Vec<String>,
    /// How many subjects each event and matcher has been found to match.
    counts: HashMap<(String, String), Result<usize, MatchError>>,
}

pub fn check(setup: Setup<'_>) -> Vec<Draft<'_>> {
    let servers = setup.inventory.iter().filter(|entry| entry.kind == Kind::Mcp).take(SERVERS_SAMPLED);
    let server_tools = servers.map(|entry| (setup.host.tool_name)(&entry.full_name(), "tool")).collect();
    let mut checker = MatcherCheck { dialect: setup.host.hooks, server_tools, counts: HashMap::new() };
    let inventory = setup.inventory;
    let hooks = inventory.ids().filter(|id| inventory[*id].should_check);
    let hooks: Vec<_> = hooks.filter_map(|id| Some((id, inventory[id].hook()?))).collect();
    // The handlers of one group share a matcher, and so a finding.
    let groups = hooks.chunk_by(|(_, a), (_, b)| {
        a.matcher == b.matcher && a.declared.source.path == b.declared.source.path
    });
    let check = |group: &[_]| {
        let (first, hook) = group[0];
        Some(checker.check(&inventory[first].name, hook)?.about_all(group.iter().map(|(id, _)| *id)))
    };
    groups.filter_map(check).collect()
}

impl MatcherCheck {
    fn check<'h>(&mut self, event: &str, hook: &'h Hook) -> Option<Draft<'h>> {
        let (text, span) = hook.matcher.as_ref()?;
        let source = &hook.declared.source;
        let matcher = Matcher::new(text, self.dialect.flavor);
        if matcher == Matcher::Everything {
            return None;
        }
        let subject = self.dialect.event(event)?.subject;
        let draft = |rule: &'static crate::rules::Rule| rule.at(source, *span).quoting("matcher", text);
        let known = match subject {
            Subject::Tool => self.dialect.tools,
            Subject::OneOf(sources) => sources,
            Subject::Nothing => {
                let arbitrary = ["a", "Z 9", "部署"];
                return (matcher.count(&arbitrary) != Ok(arbitrary.len()))
                    .then(|| draft(&rules::HOOK_MATCHER_IGNORED));
            }
        };
        if self.counts.len() > MOST_MATCHERS {
            return Some(draft(&rules::HOOK_MATCHER_NOT_CHECKED));
        }
        let is_tool = subject == Subject::Tool;
        let count = *self.counts.entry((event.into(), text.clone())).or_insert_with(|| {
            let servers = self.server_tools.iter().map(String::as_str).filter(|_| is_tool);
            matcher.count(&known.iter().copied().chain(servers).collect::<Vec<_>>())
        });
        let is_unlisted = is_tool && self.may_match_unlisted_tool(&matcher);
        let fixed = autofix(text, known, is_tool).filter(|(fixed, _)| fixed != text);
        let is_listed = |name: &str| text.trim().split('|').any(|listed| listed == name);
        let adds_a_name = fixed.as_ref().is_some_and(|(fixed, _)| !fixed.split('|').all(is_listed));
        let rule = match count {
            Err(MatchError::Invalid) => &rules::HOOK_MATCHER_INVALID,
            Err(MatchError::GaveUp) => return Some(draft(&rules::HOOK_MATCHER_NOT_CHECKED)),
            Ok(0) if !is_unlisted => &rules::HOOK_MATCHER_DEAD,
            Ok(_) if matches!(matcher, Matcher::Names(_)) && adds_a_name => &rules::HOOK_MATCHER_PARTLY_DEAD,
            Ok(_) => return None,
        };
        let subjects = if is_tool {
            messages::TOOL_NAME.into()
        } else {
            Value::from(messages::session_sources(lang::list(known, known.len())))
        };
        let is_permission_rule =
            text.split_once('(').is_some_and(|(tool, _)| is_tool && known.contains(&tool));
        let draft =
            draft(rule).with("subjects", subjects).note_if(is_permission_rule, messages::NO_PERMISSION_RULES);
        if is_tool && !is_permission_rule && fixed.is_none() && is_file_pattern(text) {
            return Some(draft.note(messages::FILE_PATTERN));
        }
        Some(match fixed {
            Some((fixed, safety)) => draft
                .hint(suggest::offer(&source.shown(&fixed)))
                .patch(safety, Patch::replace(*span, json::quoted(&fixed))),
            None => {
                let hint = suggest::did_you_mean(text.trim(), known.iter().copied());
                // With an open list of tools, a plain name unlike any of them may well be real.
                let is_plain = matches!(&matcher, Matcher::Names(names) if !names.iter().any(|name| name.starts_with("mcp__")));
                let may_be_real =
                    is_tool && is_plain && hint.is_empty() && !self.dialect.unlisted_tools.is_empty();
                let own_name = own_name(text.trim(), known).filter(|_| is_tool);
                let draft = draft.fact_if(!is_tool && hint.is_empty(), Fact::UnknownSource);
                draft.hint(own_name.map_or(hint, suggest::offer)).info_if(may_be_real)
            }
        })
    }

    fn may_match_unlisted_tool(&self, matcher: &Matcher) -> bool {
        let families = self.dialect.unlisted_tools;
        match matcher {
            Matcher::Everything => true,
            Matcher::Names(names) => names
                .iter()
                .any(|name| is_mcp_tool(name) || families.iter().any(|family| name.starts_with(family))),
            Matcher::Pattern(pattern, _) => {
                ["mcp", "__"].iter().chain(families).any(|part| pattern.contains(part))
                    || self.may_pick_server_tools(pattern)
            }
        }
    }

    /// A pattern is unanchored, so `create_issue$` finds a server's tool without naming the server.
    fn may_pick_server_tools(&self, pattern: &str) -> bool {
        let mut words = pattern.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_built_in = |word: &str| self.dialect.tools.iter().any(|tool| tool.eq_ignore_ascii_case(word));
        let is_anchored = pattern.starts_with('^') && !pattern.starts_with("^.");
        (!self.server_tools.is_empty() || pattern.contains('_'))
            && !is_anchored
            && !pattern.contains([' ', ',', '，', '｜', '/'])
            && !words.clone().any(is_built_in)
            && words.any(|word| word.len() > 2 && !word.starts_with(char::is_uppercase))
    }
}

/// Whether a matcher was written to pick files, as `**/*.go` or `\.py$` is.
fn is_file_pattern(text: &str) -> bool {
    let has_ending = |start: &str| {
        text.split(start)
            .skip(1)
            .any(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || "({".contains(c)))
    };
    text.contains("**") || text.contains("/*") || has_ending("*.") || has_ending("\\.")
}

/// What this host calls a tool that other agents know as `name`.
fn own_name(name: &str, known: &[&str]) -> Option<&'static str> {
    const COUNTERPARTS: [(&str, &str); 6] = [
        ("MultiEdit", "Edit"),
        ("apply_patch", "Edit"),
        ("Agent", "Task"),
        ("Shell", "Bash"),
        ("run_shell_command", "Bash"),
        ("write_file", "Write"),
    ];
    COUNTERPARTS.iter().find(|(other, own)| *other == name && known.contains(own)).map(|(_, own)| *own)
}

fn is_mcp_tool(name: &str) -> bool {
    name.strip_prefix("mcp__")
        .and_then(|rest| rest.split_once("__"))
        .is_some_and(|(_, tool)| !tool.is_empty())
}

/// The matcher that was probably meant, and whether writing it instead is beyond doubt.
fn autofix(text: &str, known: &[&str], is_tool: bool) -> Option<(String, Safety)> {
    if is_tool && text.starts_with("mcp__") && !is_mcp_tool(text) && !text.contains(['|', '(', '*']) {
        return Some((format!("{}__.*", text.trim_end_matches('_')), Safety::Unsafe));
    }
    // Cutting off a permission-style argument widens what the hook sees.
    let (names, safety) =
        text.split_once('(').map_or((text, Safety::Safe), |(names, _)| (names, Safety::Unsafe));
    let spelt = |name: &str| known.iter().find(|known| known.eq_ignore_ascii_case(name)).copied();
    let parts: Vec<&str> = names.split(['|', ',', '，', '｜', ' ']).filter(|part| !part.is_empty()).collect();
    let mut seen = std::collections::HashSet::new();
    let fixed = parts.iter().map(|part| spelt(part).unwrap_or(part)).filter(|name| seen.insert(*name));
    let fixed = fixed.collect::<Vec<_>>().join("|");
    let is_list = fixed.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '|'));
    (is_list && parts.iter().any(|part| spelt(part).is_some())).then_some((fixed, safety))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_is_safe_only_when_nothing_is_widened() {
        let fixed = |text| autofix(text, &["Bash", "Edit", "Write"], true);
        assert_eq!(fixed("edit , Write"), Some(("Edit|Write".into(), Safety::Safe)));
        assert_eq!(fixed("Bash(git:*)"), Some(("Bash".into(), Safety::Unsafe)));
        assert_eq!(fixed("mcp__db"), Some(("mcp__db__.*".into(), Safety::Unsafe)));
        assert_eq!(fixed("Nothing"), None);
    }
}
