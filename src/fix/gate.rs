//! May it be written? `fix`, `migrate` and the editor's quick fixes all ask here.
//!
//! A change is refused if what results can do more than its author allowed. The lists below hold
//! what is known to be harmless, and every other key counts as a limit.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::syntax::document::Document;
use crate::base::syntax::paste::Argument;
use crate::base::{
    Fences, Frontmatter, Json, Machine, Member, PathExt, Source, json, lang, secrets, shorten, suggest,
    switches,
};
use crate::engine::{Comparison, Diagnosis};
use crate::model::{Details, Entry, EntryId, Found, Kind, MCP_PREFIX, Profile, Scope, Status, Wants};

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
const MOST_NAMED: usize = 6;

/// One way in which a change is not known to be harmless.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// A limit that the host does not enforce, as its author wrote it.
    Limit(String),
    UnknownKey(String),
    /// The key that makes a failed hook block.
    FailsOpen(String),
    /// The hook that guards it, and does not come along.
    LostGuard(String),
    /// The hook that guards it under a name which it loses.
    GuardMisses(String),
    /// The file of settings that cannot be read, and may limit it.
    UnreadSettings(String),
    /// The file of the namesake that outranks it, and does not come along.
    Outranked(String),
    NoApproval,
    NoTools,
    /// The file that names a path which would move.
    PathNamed(String),
    /// The name, such as `disabled`, with which its author keeps it out of use.
    PutAside(String),
}

impl Risk {
    /// The same risk, said of one part of a plugin.
    pub fn in_part(self, part: &str) -> Self {
        match self {
            Self::Limit(text) => Self::Limit(format!("{part}: {text}")),
            Self::UnknownKey(text) => Self::UnknownKey(format!("{part}: {text}")),
            Self::FailsOpen(text) => Self::FailsOpen(format!("{part}: {text}")),
            other => other,
        }
    }

    fn quote(&self) -> &str {
        match self {
            Self::Limit(text)
            | Self::UnknownKey(text)
            | Self::FailsOpen(text)
            | Self::GuardMisses(text)
            | Self::UnreadSettings(text)
            | Self::LostGuard(text)
            | Self::Outranked(text)
            | Self::PathNamed(text)
            | Self::PutAside(text) => text,
            Self::NoApproval | Self::NoTools => "",
        }
    }

    /// One sentence for each sort of risk, with secrets masked.
    pub fn describe(risks: &[Self], host: &str) -> String {
        let mut risks: Vec<_> = risks.iter().collect();
        risks.sort();
        risks.dedup();
        let sentence = |alike: &[&Self]| {
            let quoted = alike.iter().map(|risk| format!("`{}`", shorten(&secrets::mask(risk.quote()), 100)));
            let what = lang::list(quoted, MOST_NAMED);
            match alike[0] {
                Self::Limit(_) => tr!(
                    "{host} does not enforce {what}, so it could do more than its author allowed.",
                    "{host} 不会执行 {what} 的限制，它的权限会超出作者的本意。"
                ),
                Self::UnknownKey(_) => {
                    tr!(
                        "{host} does not read {what}, which may be a restriction.",
                        "{host} 不读取 {what}，而这可能是一项限制。"
                    )
                }
                Self::FailsOpen(_) => tr!(
                    "{host} does not support {what} here, so a hook that fails would block nothing.",
                    "{host} 在此不支持 {what}，钩子出错时不会拦截任何操作。"
                ),
                Self::LostGuard(_) => {
                    tr!(
                        "The hook that guards it would not run in {host}: {what}.",
                        "负责把关的钩子不会在 {host} 中运行：{what}。"
                    )
                }
                Self::GuardMisses(_) => tr!(
                    "It gets a new name in {host}, so the hook that guards it would no longer match: {what}.",
                    "它在 {host} 中会改名，负责把关的钩子将不再匹配：{what}。"
                ),
                Self::UnreadSettings(_) => tr!(
                    "{what} cannot be read, and may have a rule that denies it.",
                    "无法读取 {what}，其中可能有禁用它的规则。"
                ),
                Self::Outranked(_) => tr!(
                    "It would run here instead of the one in {what}, which takes precedence but cannot be migrated.",
                    "{what} 中的同名条目优先级更高却无法迁移，它会在本项目中取而代之。"
                ),
                Self::NoApproval => tr!(
                    "It needs approval now, and this release of {host} would connect without asking.",
                    "它目前需要批准才能连接，而此版本的 {host} 不经询问就会连接。"
                ),
                Self::NoTools => {
                    tr!("A subagent would be left with no tool.", "子智能体将没有任何可用的工具。")
                }
                Self::PathNamed(_) => {
                    tr!("Its current path is used in {what}.", "{what} 中引用了它现在的路径。")
                }
                Self::PutAside(_) => tr!(
                    "The name {what} suggests that it is off on purpose.",
                    "从名称 {what} 来看，它是被有意停用的。"
                ),
            }
        };
        let groups = risks.chunk_by(|a, b| std::mem::discriminant(*a) == std::mem::discriminant(*b));
        groups.map(sentence).reduce(|all, next| lang::sentences(&all, &next)).unwrap_or_default()
    }
}

/// Why the gate refuses one thing, and how to overrule it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub cause: String,
    pub advice: String,
}

#[derive(Clone, Debug, Default)]
pub struct Gate {
    /// The names given with `--allow`.
    pub allowed: Vec<String>,
}

impl Gate {
    pub fn check(
        &self,
        machine: &Machine,
        host: &Profile,
        name: &str,
        risks: &[Risk],
    ) -> Result<(), Refusal> {
        if risks.is_empty() {
            return Ok(());
        }
        let shown = secrets::mask(name);
        if self.allowed.iter().any(|allowed| allowed == name || *allowed == shown) {
            return Ok(());
        }
        let option = machine.shell().command("--allow {name}", |_| Some(Argument::Name(shown.to_string())));
        let advice = if risks.iter().all(|risk| matches!(risk, Risk::UnknownKey(_))) {
            tr!(
                "Remove it or add `{option}`, if it is not a restriction.",
                "如果不是限制，请删除它，或加上 `{option}`。"
            )
        } else if risks.iter().all(|risk| matches!(risk, Risk::LostGuard(_))) {
            tr!(
                "Migrate that hook too, or add `{option}` to do without it.",
                "请一并迁移该钩子；如果可以不要它，请加上 `{option}`。"
            )
        } else if risks.iter().all(|risk| matches!(risk, Risk::UnreadSettings(_))) {
            tr!(
                "Fix that file and migrate again, or add `{option}`.",
                "请修正该文件后重新迁移，或加上 `{option}`。"
            )
        } else {
            tr!("To accept that, add `{option}`.", "如果可以接受，请加上 `{option}`。")
        };
        Err(Refusal { cause: Risk::describe(risks, host.name), advice })
    }

    /// The entries of `after` for which edits are refused.
    pub fn check_edits(
        &self,
        before: Diagnosis,
        after: Diagnosis,
        comparison: &Comparison,
    ) -> Vec<(EntryId, Refusal)> {
        let refusal = |id: EntryId| {
            let (was, now) = (comparison.earlier(id).map(|was| &before.report[was]), &after.report[id]);
            // What a rejected config file took down comes back with it, as it was before that broke.
            let blocker = was.and_then(|was| was.origin.blocker).map(|it| before.report[it].kind);
            let returns = now.declaration().is_none() && blocker == Some(Kind::Config);
            let starts = starts(before, after, comparison, id) && !returns;
            let asks_less = || {
                was.is_some_and(|was| {
                    skips_prompts(after.machine, now) && !skips_prompts(before.machine, was)
                })
            };
            let mut risks = if starts || asks_less() { in_entry(after.machine, now) } else { Vec::new() };
            if starts {
                risks.extend(unread_denials(after.machine, now));
            }
            if let Some(was) = was {
                risks.extend(deleted_limits(was, now));
                risks.extend(switch_above(was).filter(|_| starts && !is_in_matcher(was, now)));
                if was.is_loaded() && has_no_tools(now) && !has_no_tools(was) {
                    risks.push(Risk::NoTools);
                }
            }
            if risks.is_empty() {
                return None;
            }
            let name = now.hook().map_or(now.name.clone(), |hook| hook_name(&now.name, hook.command()));
            Some((id, self.check(after.machine, now.host, &name, &risks).err()?))
        };
        after.report.ids().filter(|id| after.report[*id].path.is_some()).filter_map(refusal).collect()
    }

    /// Refuses each of these moves, by the path that it starts at, if other text names that path or
    /// its author put the thing aside there.
    pub fn check_moves(&self, now: Diagnosis, moves: &[(&Path, &Path)]) -> HashMap<PathBuf, Refusal> {
        let Some(host) = now.report.hosts.first().filter(|_| !moves.is_empty()) else {
            return HashMap::new();
        };
        let mentions = super::mentions::of_moved_paths(now, moves);
        let refusal = |&(from, to): &(&Path, &Path)| {
            let named = mentions.get(from).into_iter().flatten();
            let left = from.ancestors().take_while(|folder| !to.starts_with(folder));
            let aside = left.map(|part| part.name()).filter(|name| is_put_aside(name) && *name != to.name());
            let risks: Vec<_> = (named.map(|file| Risk::PathNamed(now.machine.show(file))))
                .chain(aside.map(|name| Risk::PutAside(name.into())))
                .collect();
            Some((from.to_owned(), self.check(now.machine, host, &from.name(), &risks).err()?))
        };
        moves.iter().filter_map(refusal).collect()
    }
}

/// What `--allow` calls a hook, since an event has many: `PreToolUse:3fa9c1`.
pub fn hook_name(event: &str, command: &str) -> String {
    format!("{event}:{}", &crate::base::sha256(&*secrets::mask(command))[..6])
}

/// Whether an entry of `after` works and did not, or is a hook that runs on other tools.
pub(super) fn starts(before: Diagnosis, after: Diagnosis, comparison: &Comparison, id: EntryId) -> bool {
    let now = &after.report[id];
    now.is_loaded()
        && comparison.earlier(id).is_none_or(|was| {
            !before.report[was].is_loaded()
                || before.report[was].matcher() != now.matcher()
                || (before.report.cannot_work(was) && !after.report.cannot_work(id))
        })
}

fn is_put_aside(name: &str) -> bool {
    let word = name.trim_start_matches('.').to_lowercase();
    switches::is_parked(name) || PUT_ASIDE.split(' ').any(|known| known == word)
}

fn source_of(machine: &Machine, entry: &Entry) -> Option<Source> {
    let path = entry.path.as_ref()?;
    Some(Source::new(path.clone(), machine.read(path).ok()?, false))
}

/// Whether it is a subagent whose mode spares some prompts.
fn skips_prompts(machine: &Machine, entry: &Entry) -> bool {
    let source = Some(entry).filter(|it| it.kind == Kind::Subagent).and_then(|it| source_of(machine, it));
    source.as_ref().and_then(|source| Document::parse(source.without_bom())).is_some_and(|document| {
        let mode = document.get("permissionMode").and_then(|mode| mode.as_str());
        matches!(mode, Some("acceptEdits" | "auto" | "bypassPermissions"))
    })
}

/// Deny rules in Claude Code's form, which no host reads: those on a server in the same file, and all of
/// them in a config whose mode spares prompts.
fn unread_denials(machine: &Machine, entry: &Entry) -> Vec<Risk> {
    let source = Some(entry).filter(|it| matches!(it.kind, Kind::Config | Kind::Mcp));
    let root = source.and_then(|it| source_of(machine, it)).and_then(|it| json::parse(it.without_bom()).root);
    let Some(root) = root else { return Vec::new() };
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
        "permissionmode" => {
            matches!(value.str(), Some("default" | "acceptEdits" | "auto" | "bypassPermissions"))
        }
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

fn has_no_tools(entry: &Entry) -> bool {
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
fn switch_above(entry: &Entry) -> Option<Risk> {
    let declared = entry.declaration()?;
    let is_own = |key: &&str| *key != "matcher" && members(entry).any(|member| member.key == *key);
    let switch =
        declared.disabling_key.as_deref().filter(|key| entry.status != Status::Disabled && !is_own(key));
    let parked = || declared.key_path.split('.').chain([&*entry.name]).find(|key| switches::is_parked(key));
    switch.or_else(parked).map(|key| Risk::Limit(key.into()))
}

/// Whether an edit has made a matcher of what narrowed a hook.
fn is_in_matcher(was: &Entry, now: &Entry) -> bool {
    matches!(was.matcher(), "" | "*") && was.matcher() != now.matcher()
}

/// The limits that an edit takes off a hook or server, and does not put in the host's own words.
fn deleted_limits(was: &Entry, now: &Entry) -> Vec<Risk> {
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
