//! OpenCode's `tools` and `permission`: one list of rules, in which the last that matches wins.

use serde_json::{Map, Value};

use super::deny_rules::{self, Coverage};
use crate::migrate::item::Subagent;
use crate::migrate::{Note, Reason};

/// Each permission, and the tools that it stands for in the hosts.
const TOOLS: [(&str, &[&str]); 16] = [
    ("read", &["Read"]),
    ("edit", &["Edit", "Write"]),
    ("bash", &["Bash"]),
    ("grep", &["Grep"]),
    ("glob", &["Glob"]),
    ("list", &[]),
    ("webfetch", &["WebFetch"]),
    ("websearch", &["WebSearch"]),
    ("codesearch", &[]),
    ("task", &[]),
    ("todowrite", &["TodoWrite"]),
    ("todoread", &["TodoRead"]),
    ("skill", &["Skill"]),
    ("question", &["AskUserQuestion"]),
    ("lsp", &[]),
    ("doom_loop", &[]),
];
/// These tools share the permission `edit`.
const EDITORS: [&str; 5] = ["edit", "write", "patch", "apply_patch", "multiedit"];
const OUTSIDE: &str = "external_directory";
/// Stands for any tool that no rule names.
const OTHER_TOOL: &str = "\0";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Allow,
    Ask,
    Deny,
}

#[derive(Clone)]
pub struct PermissionRule {
    permission: String,
    /// What the tool is called on, such as a command or a skill's name.
    pattern: String,
    pub action: Action,
    /// As its author wrote it.
    pub written: String,
}

impl PermissionRule {
    pub fn risk(&self) -> Note {
        Note::limit(self.written.clone())
    }
}

/// The rules in a config or an agent, in the order in which they apply.
pub fn rules(holder: &Value) -> Vec<PermissionRule> {
    let mut merged = Map::new();
    let mut paths = std::collections::HashMap::new();
    for key in ["tools", "permission"] {
        let one_for_all = || Map::from_iter([("*".into(), holder[key].clone())]);
        let table = holder[key].as_object().cloned().or_else(|| (!holder[key].is_null()).then(one_for_all));
        let mut forbids_edits = false;
        for (name, rule) in table.into_iter().flatten() {
            let is_editor = EDITORS.contains(&name.as_str());
            // In `permission` only `edit` grants, but the author of `write: deny` meant it.
            let is_edit = is_editor && (key == "tools" || name == "edit" || action(&rule) == Action::Deny);
            let permission = if is_edit { "edit" } else { &name };
            if !(is_edit && forbids_edits) {
                forbids_edits |= is_edit && !rule.is_object() && action(&rule) == Action::Deny;
                paths.insert(permission.to_owned(), format!("{key}.{name}"));
                merged.insert(permission.into(), rule);
            }
        }
    }
    let mut rules = Vec::new();
    for (permission, rule) in &merged {
        let mut push = |pattern: &str, path: String, rule: &Value| {
            let written = format!("{path}: {}", rule.as_str().map_or(rule.to_string(), String::from));
            let (permission, pattern) = (permission.clone(), pattern.into());
            rules.push(PermissionRule { permission, pattern, action: action(rule), written });
        };
        match rule.as_object() {
            Some(patterns) => {
                patterns.iter().for_each(|(it, rule)| push(it, format!("{}.{it}", paths[permission]), rule))
            }
            None => push("*", paths[permission].clone(), rule),
        }
    }
    rules
}

/// A value that says neither yes nor no counts as asking, which no host can do.
fn action(rule: &Value) -> Action {
    match rule {
        _ if *rule == true || rule == "allow" => Action::Allow,
        _ if *rule == false || rule == "deny" => Action::Deny,
        _ => Action::Ask,
    }
}

/// The rule that decides one use of a permission.
pub fn deciding<'r>(rules: &'r [PermissionRule], permission: &str, on: &str) -> Option<&'r PermissionRule> {
    rules.iter().rfind(|rule| {
        deny_rules::matches(&rule.permission, permission) && deny_rules::matches(&rule.pattern, on)
    })
}

/// The rule that denies all of it, or else those that limit it.
fn judge(
    rules: &[PermissionRule],
    covers: impl Fn(&str) -> Coverage,
) -> Result<Vec<Note>, (&PermissionRule, bool)> {
    // In force are the last rule that covers everything, and the later ones that cover a part.
    let last = rules.iter().rposition(|it| covers(&it.permission) == Coverage::All && it.pattern == "*");
    let later = rules[last.map_or(0, |at| at + 1)..].iter();
    let mut parts = later.filter(|rule| covers(&rule.permission) != Coverage::None);
    let whole = last.map(|at| &rules[at]);
    if let Some(whole) = whole.filter(|rule| rule.action == Action::Deny) {
        return Err((whole, parts.any(|rule| rule.action != Action::Deny)));
    }
    let limits = whole.into_iter().chain(parts).filter(|rule| rule.action != Action::Allow);
    Ok(limits.map(PermissionRule::risk).collect())
}

/// Whether a permission is one of OpenCode's own, and so names no server's tool.
fn is_own(permission: &str) -> bool {
    permission == OUTSIDE || TOOLS.iter().any(|(known, _)| *known == permission)
}

/// The limits on a server's tools, or the rule that denies them all.
pub fn on_server(rules: &[PermissionRule], name: &str) -> Result<Vec<Note>, String> {
    let prefix = deny_rules::in_tool_names(name) + "_";

    let covers = |it: &str| if is_own(it) { Coverage::None } else { deny_rules::coverage(it, &prefix) };
    judge(rules, covers).map_err(|(rule, _)| rule.written.clone())
}

/// Narrows a subagent to what `agent`, its merged settings, allows on top of the config's `shared` rules.
pub fn limit(
    subagent: &mut Subagent,
    agent: &Value,
    shared: &[PermissionRule],
    notes: &mut Vec<Note>,
) -> Result<(), Reason> {
    if let Some(key) = ["disable", "disabled"].into_iter().find(|key| agent[key] == true) {
        return Err(Reason::Off(key.into()));
    }
    if agent["mode"] == "primary" {
        return Err(Reason::PrimaryAgent);
    }
    let document = &mut subagent.document;
    for (key, value) in agent.as_object().into_iter().flatten() {
        match key.as_str() {
            "tools" | "permission" | "mode" | "disable" | "prompt" => _ = document.remove(key),
            "steps" | "maxSteps" => {
                document.remove(key);
                let least = document.get("maxTurns").filter(|turns| turns.as_u64() < value.as_u64());
                document.set_value("maxTurns", least.unwrap_or(value).clone());
            }
            _ if document.get(key).is_none() => document.set_value(key, value.clone()),
            _ => {}
        }
    }
    let own = rules(agent);
    // A skill that the config denies by name stays behind itself.
    let shared = shared.iter().filter(|rule| rule.permission != "skill" || rule.pattern == "*");
    let all: Vec<_> = shared.chain(&own).cloned().collect();
    let only = |name: &'static str| {
        move |it: &str| if deny_rules::matches(it, name) { Coverage::All } else { Coverage::None }
    };
    let others = judge(&all, only(OTHER_TOOL));
    let mut allowed = Vec::new();
    for (name, tools) in TOOLS.into_iter().filter(|(_, tools)| !tools.is_empty()) {
        let tools = tools.iter().map(ToString::to_string);
        match judge(&all, only(name)) {
            Ok(risks) => {
                notes.extend(risks);
                allowed.extend(tools);
            }
            Err((_, has_exceptions)) => {
                notes.extend(has_exceptions.then(|| Note::WhollyDenied(name.into())));
                subagent.denied_tools.extend(tools.filter(|_| others.is_ok()));
            }
        }
    }
    let outside = all.iter().filter(|it| it.permission == OUTSIDE && it.action == Action::Deny);
    notes.extend(outside.map(PermissionRule::risk));
    match others {
        Ok(risks) => {
            // The config's own rules for a server's tools are judged with that server.
            let is_known = |name: &str| name == "*" || is_own(name);
            let on_servers =
                own.iter().filter(|rule| rule.action != Action::Allow && !is_known(&rule.permission));
            notes.extend(risks.into_iter().chain(on_servers.map(PermissionRule::risk)));
        }
        Err(_) => subagent.tools.get_or_insert(allowed.clone()).retain(|tool| allowed.contains(tool)),
    }
    Ok(())
}
