//! The warnings which, like any error, say that an entry loads and yet cannot do its job.

use super::{Rule, encoding, files, hooks, mcp, plugins, subagents};
use crate::model::Severity;

static OF_FIRST_RELEASE: [&Rule; 9] = [
    &files::FILE_UTF16,
    &hooks::HOOK_MATCHER_DEAD,
    &hooks::HOOK_PATH_UNEXPANDED,
    &hooks::HOOK_PATH_UNQUOTED,
    &hooks::HOOK_PROGRAM_MISSING,
    &hooks::HOOK_QUOTE_UNCLOSED,
    &hooks::HOOK_SCRIPT_RELATIVE,
    &hooks::HOOK_VARIABLE_UNSET,
    &subagents::SUBAGENT_SKILL_ONLY,
];
static ADDED_LATER: [&Rule; 6] = [
    &hooks::HOOK_INPUT_VARIABLE,
    &hooks::HOOK_VARIABLE_FOREIGN,
    &mcp::MCP_SCRIPT_MISSING,
    &plugins::PLUGIN_PATH_RELATIVE,
    &encoding::LINK_AS_TEXT,
    &subagents::SUBAGENT_SERVER_MISSING,
];

pub fn is_fatal(rule: &str, severity: Severity) -> bool {
    match severity {
        Severity::Error => true,
        Severity::Warning => lists(&OF_FIRST_RELEASE, rule) || is_added_later(rule),
        Severity::Info => false,
    }
}

/// Whether a report of zdiag's first release lacks such a finding even where the fault was there.
pub fn is_added_later(rule: &str) -> bool {
    lists(&ADDED_LATER, rule)
}

fn lists(rules: &[&Rule], id: &str) -> bool {
    rules.iter().any(|rule| rule.id.to_string() == id)
}
