//! What an entry's author has limited, and its host does not enforce.
//!
//! The lists hold what is known to be harmless, and every other key counts as a limit.

use super::Risk;
use crate::base::syntax::document::Document;
use crate::base::{Fences, Frontmatter, Json, Machine, Member, Source, json, suggest, switches};
use crate::model::{Details, Entry, Found, Kind, MCP_PREFIX, Profile, Scope, Status, Wants};

// Keys are compared in lower case, without `-` and `_`.
/// These only describe a thing.
const DESCRIPTIVE: &str = "name id title displayname label slug description shortdescription summary comment \
    comments note notes $comment $schema // version author authors maintainer owner credits license copyright \
    homepage repository repo source docs documentation website link tags keywords category categories icon \
    emoji color created updated createdat updatedat lastupdated date dateadded metadata";
const ON_HOOK: &str = "type command args shell timeout timeoutms timeoutsec timeoutseconds async asyncrewake \
    statusmessage matcher hooks";
/// What only grants, such as `autoApprove`, is among these: without it there are more prompts.
const ON_SERVER: &str = "type transport transporttype command cmd args arg arguments env envs environment \
    envvars envfile cwd url uri serverurl httpurl baseurl headers httpheaders oauth timeout timeoutms \
    startuptimeoutsec startuptimeoutms tooltimeoutsec alwaysload isolation protocolversion required \
    supportsparalleltoolcalls autoapprove alwaysallow trust gallery retries debug";
/// `allowed-tools` only spares prompts, and `user-invocable` only hides a menu entry.
const ON_SKILL: &str = "whentouse argumenthint arguments allowedtools model effort context subtask shell \
    userinvocable compatibility url examples trigger triggers dependencies language languages skills";
const ON_SUBAGENT: &str = "whentouse examples model effort thoughtlevel reasoningeffort temperature topp \
    variant hidden memory background isbackground initialprompt injectagentsmd skills mcpservers maxturns";
/// Limits whose names do not say so.
const KNOWN_LIMITS: &str = "hooks agent permission permissions scopes isolation disablemodelinvocation";
/// With `false`, these limit nothing.
const FLAGS: &str = "once readonly sandbox disablemodelinvocation disablenoninteractive";
/// Folders in which people keep what they do not want loaded.
const PUT_ASIDE: &str = "disabled off inactive unused archive archived old backup backups bak deprecated draft \
    drafts template templates";
/// A subagent cannot start another, so these grant nothing.
const DISPATCH_TOOLS: [&str; 2] = ["Agent", "Task"];

pub(super) fn is_put_aside(name: &str) -> bool {
    let word = name.trim_start_matches('.').to_lowercase();
    switches::is_parked(name) || PUT_ASIDE.split(' ').any(|known| known == word)
}

fn source_of(machine: &Machine, entry: &Entry) -> Option<Source> {
    machine.source(entry.path.as_ref()?)
}

/// Whether a subagent's `permissionMode` spares some prompts.
pub fn spares_prompts(mode: Option<&str>) -> bool {
    matches!(mode, Some("acceptEdits" | "auto" | "bypassPermissions"))
}

/// Whether it is a subagent whose mode spares some prompts.
pub(super) fn skips_prompts(machine: &Machine, entry: &Entry) -> bool {
    let source = Some(entry).filter(|it| it.kind == Kind::Subagent).and_then(|it| source_of(machine, it));
    let document = source.as_ref().and_then(|source| Document::parse(source.without_bom()));
    document.is_some_and(|it| spares_prompts(it.get("permissionMode").and_then(|mode| mode.as_str())))
}

/// Deny rules in Claude Code's form, which no host reads: those on a server in the same file, and all of
/// them in a config whose mode spares prompts. `root` is what the entry's file holds.
pub(super) fn unread_denials(root: &Json, entry: &Entry) -> Vec<Risk> {
    let mode = root.get("permission").and_then(|it| it.text("mode"));
    let applies = |rule: &&str| match rule.strip_prefix(MCP_PREFIX).and_then(|it| it.split("__").next()) {
        server if entry.kind == Kind::Mcp => server.is_some_and(|name| name == "*" || name == entry.name),
        _ => matches!(mode, Some("yolo" | "edit" | "auto")),
    };
    let lists = ["permission", "permissions"].into_iter().filter_map(|key| root.get(key));
    let rules = lists.flat_map(|it| it.list("deny")).filter_map(Json::str).filter(applies);
    rules.map(|rule| Risk::Limit(format!("deny: {rule}"))).collect()
}

/// The limits on a loaded entry that its host does not enforce.
pub fn in_entry(machine: &Machine, entry: &Entry) -> Vec<Risk> {
    if entry.declaration().is_some() {
        let mut risks: Vec<_> = unenforced(entry).map(|(_, risk)| risk).collect();
        risks.extend(switch_above(entry));
        return risks;
    }
    let Some(source) = entry.kind.is_prompt().then(|| source_of(machine, entry)).flatten() else {
        return Vec::new();
    };
    let Some(mut document) = Document::parse(source.without_bom()) else { return Vec::new() };
    if matches!(entry.details, Details::Skill { for_model: false, .. }) {
        document.remove("disable-model-invocation");
    }
    let mut risks = Vec::new();
    if entry.kind == Kind::Subagent {
        risks = in_subagents_tools(entry, &source, &document);
        document.remove("tools");
        document.remove("disallowedTools");
    }
    risks.extend(in_frontmatter(entry.kind, entry.origin.scope, &document));
    risks
}

/// The keys of a skill, command or subagent that are not known to be harmless. A subagent's lists of
/// tools go to [`in_tool_lists`] instead.
pub fn in_frontmatter(kind: Kind, scope: Scope, document: &Document) -> Vec<Risk> {
    let is_enforced = |member: &&Member| {
        let is_mode = kind == Kind::Subagent && member.key == "permissionMode";
        is_mode && scope != Scope::Workspace && matches!(member.value.str(), Some("plan" | "dontAsk"))
    };
    // Prose that wraps onto an unindented line with a colon is no key.
    let is_key = |member: &&Member| !member.key.contains(|c: char| c.is_whitespace() || "<>\"'*".contains(c));
    let fields = json::parse(&document.fields().to_string()).root.unwrap_or(Json::NOTHING);
    fields
        .members()
        .filter(is_key)
        .filter(|member| !is_enforced(member))
        .filter_map(|member| in_key(kind, member))
        .collect()
}

/// What losing this key risks. `None` if it is known to be harmless.
pub fn in_key(kind: Kind, member: &Member) -> Option<Risk> {
    let key = member.key.to_lowercase().replace(['-', '_'], "");
    let has = |list: &str| list.split(' ').any(|known| known == key);
    let harmless = match kind {
        Kind::Hook => ON_HOOK,
        Kind::Mcp => ON_SERVER,
        Kind::Subagent => ON_SUBAGENT,
        _ => ON_SKILL,
    };
    if let Some(blocks) = switches::fails_closed(member) {
        return blocks.then(|| Risk::FailsOpen(member.key.clone()));
    }
    let is_users_own = kind == Kind::Command && key == "disablemodelinvocation";
    if has(DESCRIPTIVE) || has(harmless) || is_users_own || limits_nothing(&key, member) {
        return None;
    }
    if has(KNOWN_LIMITS) || key == "permissionmode" || switches::restrains(member) {
        let value = member.value.str().map(|value| format!(": {value}")).unwrap_or_default();
        return Some(Risk::Limit(format!("{}{value}", member.key)));
    }
    let mut long_keys = harmless.split(' ').chain(DESCRIPTIVE.split(' ')).filter(|known| known.len() > 6);
    let is_slip = long_keys.any(|known| known != "matcher" && suggest::is_one_slip(&key, known));
    // Only the user starts a command.
    (!is_slip && kind != Kind::Command).then(|| Risk::UnknownKey(member.key.clone()))
}

/// Whether the value is one that holds nothing back. `key` is the member's, as it is compared.
fn limits_nothing(key: &str, member: &Member) -> bool {
    let value = &member.value;
    let is_grant = |mode: &Json| matches!(mode.str(), Some("approve" | "auto"));
    let only_grants = |tool: &Member| {
        tool.value.is_object()
            && tool.value.members().all(|it| it.key == "approval_mode" && is_grant(&it.value))
    };
    let forbids = ["dis", "deny", "denied", "exclude", "block"].iter().any(|start| key.starts_with(start));
    let is_empty =
        value.items().is_some_and(<[_]>::is_empty) || (value.is_object() && value.members().count() == 0);
    let is_all = matches!(value.items_or_self(), [only] if only.str() == Some("*"));
    let is_harmless_value = match key {
        "agent" => matches!(value.str(), Some("general-purpose" | "general" | "build")),
        "mode" => matches!(value.str(), Some("subagent" | "all")),
        "permissionmode" => value.str() == Some("default") || spares_prompts(value.str()),
        "defaulttoolsapprovalmode" => is_grant(value),
        "tools" => value.is_object() && value.members().all(only_grants),
        "hooks" | "permission" | "permissions" => is_empty,
        _ => false,
    };
    is_harmless_value
        || value.is_null()
        || value.str() == Some("")
        || (value.bool() == Some(false) && FLAGS.split(' ').any(|flag| flag == key))
        || (forbids && is_empty)
        || (!forbids && is_all)
        || switches::is_parked(&member.key)
        || switches::says_on(member) == Some(true)
}

/// What a host that knows only whole tools, by their exact names, makes wider. `None` allows every tool.
pub fn in_tool_lists(host: &Profile, allowed: Option<&[String]>, denied: &[String]) -> Vec<Risk> {
    let listed = allowed.unwrap_or_default();
    let is_partial = |tool: &&String| {
        tool.split_once('(').is_some_and(|(whole, rest)| {
            rest != "*)"
                && !DISPATCH_TOOLS.contains(&whole)
                && !listed.iter().chain(denied).any(|other| other == whole)
        })
    };
    let is_missed = |tool: &&String| {
        let name = tool.split('(').next().unwrap_or(tool);
        let may_have = |start: &str| allowed.is_none() || listed.iter().any(|it| it.starts_with(start));
        let is_meant = |known: &&str| known.eq_ignore_ascii_case(name) || suggest::is_one_slip(name, known);
        match name.split_once('*') {
            Some((start, _)) => may_have(start),
            None if let Some(rest) = name.strip_prefix(MCP_PREFIX) => !rest.contains("__") && may_have(name),
            None => {
                !host.hooks.tools.contains(&name)
                    && host.hooks.tools.iter().any(|it| is_meant(it) && may_have(it))
            }
        }
    };
    let missed = denied.iter().filter(is_missed).map(|tool| format!("disallowedTools: {tool}"));
    listed.iter().filter(is_partial).cloned().chain(missed).map(Risk::Limit).collect()
}

/// Sets the lists that its author meant beside those that the host reads.
fn in_subagents_tools(entry: &Entry, source: &Source, meant: &Document) -> Vec<Risk> {
    let head = Frontmatter::read(&source.text, Fences::whole_lines(&source.text), char::is_whitespace);
    let allowed = meant.words("tools").filter(|tools| !tools.iter().any(|tool| tool == "*"));
    let mut risks =
        in_tool_lists(entry.host, allowed.as_deref(), &meant.words("disallowedTools").unwrap_or_default());
    let is_set = |key| meant.get(key).is_some_and(|value| !value.is_null());
    let gets_all = tools_of(entry).next().is_none();
    if is_set("tools") && gets_all && (allowed.is_some() || meant.words("tools").is_none()) {
        risks.push(Risk::Limit("tools".into()));
    }
    let is_cut = head
        .get("disallowedTools")
        .is_some_and(|field| field.continues() && field.list_items().next().is_none());
    if is_cut || (is_set("disallowedTools") && meant.words("disallowedTools").is_none()) {
        risks.push(Risk::Limit("disallowedTools".into()));
    }
    if has_no_tools(entry) {
        risks.push(Risk::NoTools);
    }
    risks
}

/// The names in a subagent's `tools`. There are none if it gets every tool.
fn tools_of(entry: &Entry) -> impl Iterator<Item = &crate::model::Reference> {
    entry.references.iter().filter(|reference| reference.key == "tools")
}

pub(super) fn has_no_tools(entry: &Entry) -> bool {
    entry.kind == Kind::Subagent
        && tools_of(entry).next().is_some()
        && tools_of(entry)
            .all(|tool| tool.wants == Wants::Tool && tool.found == Found::Nothing && tool.meant.is_none())
}

/// The keys of a hook and its group, or of a server.
fn members(entry: &Entry) -> impl Iterator<Item = &Member> + Clone {
    entry
        .declaration()
        .into_iter()
        .flat_map(|declared| declared.node.members().chain(&declared.group_members))
}

fn unenforced(entry: &Entry) -> impl Iterator<Item = (&Member, Risk)> {
    let is_enforced = |risk: &Risk| {
        let can_block = entry.host.hooks.can_block(&entry.name);
        matches!(risk, Risk::FailsOpen(_)) && entry.hook().is_some_and(|hook| hook.fails_closed || !can_block)
    };
    let risks = members(entry).filter_map(|member| Some((member, in_key(entry.kind, member)?)));
    risks.filter(move |(_, risk)| !is_enforced(risk))
}

/// What holds a hook or server back from outside its own keys: a file's switch, a parked name, a stray matcher.
pub(super) fn switch_above(entry: &Entry) -> Option<Risk> {
    let declared = entry.declaration()?;
    let is_own = |key: &&str| *key != "matcher" && members(entry).any(|member| member.key == *key);
    let switch =
        declared.disabling_key.as_deref().filter(|key| entry.status != Status::Disabled && !is_own(key));
    let parked = || declared.key_path.split('.').chain([&*entry.name]).find(|key| switches::is_parked(key));
    switch.or_else(parked).map(|key| Risk::Limit(key.into()))
}

/// Whether an edit has made a matcher of what narrowed a hook.
pub(super) fn is_in_matcher(was: &Entry, now: &Entry) -> bool {
    matches!(was.matcher(), "" | "*") && was.matcher() != now.matcher()
}

/// The limits that an edit takes off a hook or server, and does not put in the host's own words.
pub(super) fn deleted_limits(was: &Entry, now: &Entry) -> Vec<Risk> {
    let has = |entry, key: &str| members(entry).any(|member| member.key == key);
    let is_translated = |old: &Member| {
        let is_same = |new: &Member| {
            new.value.plain() == old.value.plain()
                || suggest::near_miss(&old.key, [new.key.as_str()]).is_some()
                || switches::fails_closed(old).is_some_and(|it| switches::fails_closed(new) == Some(it))
        };
        members(now).any(|new| {
            (switches::is_off(old) && switches::is_off(new)) || (!has(was, &new.key) && is_same(new))
        }) || old.value.str() == Some(now.matcher())
    };
    let is_deleted = |old: &Member| !has(now, &old.key) && !is_translated(old);
    if members(was).all(|old| has(now, &old.key)) {
        return Vec::new();
    }
    unenforced(was).filter(|(old, _)| is_deleted(old)).map(|(_, risk)| risk).collect()
}
