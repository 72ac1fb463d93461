//! Rules that forbid or ask by a tool's name, and what they mean for a server.

use super::SourceItems;
use crate::migrate::item::visit_all;
use crate::migrate::{Agent, Note};
use crate::model::Kind;

/// How many of the tools that share a prefix a pattern picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    None,
    Some,
    All,
}

/// Whether a name fits a pattern in which `*` stands for any text.
pub fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    between
        .and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1)))
        .is_some()
}

/// `prefix` ends with what stands between a server's name and a tool's.
pub fn coverage(pattern: &str, prefix: &str) -> Coverage {
    let start = pattern.split('*').next().unwrap_or(pattern);
    if matches(pattern, &format!("{prefix}\0")) || pattern == prefix.trim_end_matches(['_', ':']) {
        Coverage::All
    } else if start.starts_with(prefix) || (start != pattern && prefix.starts_with(start)) {
        Coverage::Some
    } else {
        Coverage::None
    }
}

/// A server's name as it stands in the names of its tools.
pub fn in_tool_names(server: &str) -> String {
    server.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

/// A plugin's server, as the names of its tools have it.
pub fn plugin_server(agent: Agent, plugin: &str, server: &str) -> String {
    match agent {
        Agent::Codex => server.into(),
        Agent::Host(format) => (format.plugin_server)(plugin, server),
        _ => format!("plugin_{plugin}_{server}"),
    }
}

/// What a pattern such as `mcp__db__*` picks of a server's tools.
pub fn mcp_coverage(pattern: &str, server: &str) -> Coverage {
    let each =
        [server.into(), in_tool_names(server)].map(|name| coverage(pattern, &format!("mcp__{name}__")));
    each.into_iter().find(|it| *it != Coverage::None).unwrap_or(Coverage::None)
}

/// Whether a hook's matcher, which is a regular expression, singles out tools of this server.
pub fn matcher_names(matcher: &str, server: &str) -> bool {
    let picks = |(at, _): (usize, &str)| {
        let rest = &matcher[at..];
        let end = rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-')).unwrap_or(rest.len());
        let is_open = !matches!(rest[end..].chars().next(), None | Some('|' | '$' | ')'));
        mcp_coverage(&format!("{}{}", &rest[..end], if is_open { "*" } else { "" }), server) != Coverage::None
    };
    matcher.match_indices("mcp_").any(picks)
}

impl SourceItems<'_> {
    /// Switches off each server that the rule under `key` denies whole. On any other that it touches, it is a limit.
    pub(super) fn limit_servers(
        &mut self,
        data: &super::Data,
        key: &str,
        rule: &str,
        covers: impl Fn(&str) -> Coverage,
    ) {
        visit_all(&mut self.items, |item, plugin| {
            let name = plugin.map_or(item.name.clone(), |it| plugin_server(Agent::Claude, it, &item.name));
            match covers(&name) {
                _ if item.kind != Kind::Mcp => {}
                Coverage::None => {}
                Coverage::All if !key.ends_with("ask") => item.switch_off_in(data, key),
                _ => item.notes.push(Note::limit(format!("{key}: {rule}"))),
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_picks_all_some_or_none_of_a_servers_tools() {
        for (want, patterns) in [
            (Coverage::All, ["*", "mcp__*", "mcp__db", "mcp__d*__*"]),
            (Coverage::Some, ["mcp__db__drop", "mcp__db__drop_*", "mcp__*__drop", "*_drop"]),
            (Coverage::None, ["Bash(*)", "mcp__d", "mcp__dbx", "mcp__wiki__*"]),
        ] {
            assert_eq!(patterns.map(|pattern| coverage(pattern, "mcp__db__")), [want; 4]);
        }
    }
}
