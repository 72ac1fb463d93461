//! The catalogue. Each rule's id, severity and texts stand here once, for findings and docs alike.
//!
//! A `{word}` in a text is filled from the finding. Every finding has `{host}`, `{file}`, `{kind}`
//! and `{verify}`; one about entries also has `{name}` and `{entries}`. The manual has no finding, so it shows
//! the general words of `{word|general words}`, as prose; without any, `WORD`, which suits only a code span.

use std::fmt;

use crate::base::{Lang, Text, lang, suggest};
use crate::model::{HostId, Kind, Severity};

/// Declares rules, and an `ALL` that lists them. The fields after the kind hold for each rule that does not set them.
/// Each `fix if` is a fix for the case that its facts describe. Fields after `example` are optional.
macro_rules! rules {
    ($kind:ident $(, $shared:ident: $default:expr)*; $($id:ident($severity:ident, $impact:ident $(, $host:ident)?) {
        title: $title:expr, symptom: $symptom:expr, cause: $cause:expr, fix: $fix:expr,
        $(fix if [$($when:expr),*]: $case:expr,)*
        example: $example:expr, $($field:ident: $value:expr,)*
    })*) => {
        const SECTION: super::Rule =
            super::Rule { kind: crate::model::Kind::$kind, $($shared: $default,)* ..super::Rule::DEFAULTS };
        $(pub static $id: super::Rule = super::Rule {
            id: super::RuleId(stringify!($id)),
            severity: crate::model::Severity::$severity,
            impact: super::Impact::$impact,
            title: $title,
            symptom: $symptom,
            cause: $cause,
            fix: $fix,
            fixes: &[$((&[$($when),*], $case)),*],
            example: $example,
            $(only_for: Some(crate::model::HostId(stringify!($host))),)?
            $($field: $value,)*
            ..SECTION
        };)*
        pub static ALL: &[&super::Rule] = &[$(&$id),*];
    };
}

#[cfg(test)]
mod audit;
pub mod commands;
pub mod config;
pub mod differences;
mod draft;
pub mod encoding;
pub mod extensions;
pub mod files;
mod findings;
pub mod folders;
pub mod guidance;
pub mod hooks;
pub mod instructions;
pub mod live;
pub mod mcp;
pub mod messages;
pub mod observed;
pub mod plugins;
pub mod portability;
pub mod protection;
pub mod releases;
pub mod scripts;
pub mod skill_choice;
pub mod skills;
pub mod subagents;
mod value;
mod when;
pub mod workflows;

pub use draft::Draft;
pub use findings::{Findings, Impact, MAX_FINDINGS_PER_RULE_AND_FILE, Raised, Role};
pub use value::{Phrase, Value};
pub use when::{Fact, When};

/// The catalogue's sections, in the order that the docs give them.
pub static SECTIONS: &[(Text, &[&Rule])] = &[
    (Text("Files", "文件"), files::ALL),
    (Text("Saving, pasting and checking out", "保存、粘贴与检出"), encoding::ALL),
    (Text("Config", "配置"), config::ALL),
    (Text("Several folders", "多个目录"), folders::ALL),
    (Text("Permissions, guards and memory", "权限、拦截与记忆"), protection::ALL),
    (Text("Skills", "技能"), skills::ALL),
    (Text("Skills that load and are not picked", "已加载却未被选用的技能"), skill_choice::ALL),
    (Text("Commands", "命令"), commands::ALL),
    (Text("MCP servers", "MCP 服务器"), mcp::ALL),
    (Text("Hooks", "钩子"), hooks::ALL),
    (Text("Scripts", "脚本"), scripts::ALL),
    (Text("Plugins", "插件"), plugins::ALL),
    (Text("Plugins' panels and extensions", "插件的面板与扩展"), extensions::ALL),
    (Text("Saved workflows", "已保存的工作流"), workflows::ALL),
    (Text("Subagents", "子智能体"), subagents::ALL),
    (Text("AGENTS.md", "AGENTS.md"), instructions::ALL),
    (Text("Other systems", "跨平台"), portability::ALL),
    (Text("Releases", "版本"), releases::ALL),
    (Text("What the agent recorded", "智能体的记录"), observed::ALL),
    (Text("Live checks", "实际运行检查"), live::ALL),
];

/// Shown in kebab-case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(&'static str);

impl fmt::Display for RuleId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.to_ascii_lowercase().replace('_', "-"))
    }
}

#[derive(Debug)]
pub struct Rule {
    pub id: RuleId,
    /// The usual severity; a finding may differ when the case is harmless or fatal.
    pub severity: Severity,
    pub impact: Impact,
    /// The kind of its findings that name no entry.
    pub kind: Kind,
    /// The one host that it applies to.
    pub only_for: Option<HostId>,
    /// One line with no placeholders.
    pub title: Text,
    /// A few words on one case, shown under its excerpt and as an entry's reason.
    pub label: Option<Text>,
    pub symptom: Text,
    pub cause: Text,
    /// What the host's published guide says instead.
    pub guide: Option<Text>,
    /// The host whose guide that is, if the rule applies to several.
    pub guide_of: Option<HostId>,
    /// The impact of a finding that is lowered to a note.
    pub impact_as_note: Impact,
    pub check: Text,
    /// The manual shows it, and so does a finding that none of `fixes` fits.
    pub fix: Text,
    /// Fixes for particular cases. The first that fits is given.
    pub fixes: &'static [when::FixFor],
    /// A wrong and a right way to write it.
    example: (&'static str, &'static str),
    /// For an example that describes as well as quotes.
    example_zh: Option<(&'static str, &'static str)>,
    /// It depends on this machine or user, so a workspace-only run lowers it to `info`.
    pub local: bool,
    /// The fix is an edit, which the host may need a reload to see.
    pub needs_reload: bool,
    /// Its findings bear on their related files as much as on their own.
    pub bears_on_related: bool,
    /// Its findings name no entry, and bear on each active one of their kind.
    pub bears_on_kind: bool,
    /// The host leaves text out because a limit on its length is passed.
    pub over_budget: bool,
    /// The file is right, and the entry only waits for a value that the user enters in the host.
    pub awaits_value: bool,
    /// Its findings in one file that have the same fix are shown as one.
    pub once_per_file: bool,
    /// Rules whose findings it replaces where it knows the cause better. A baseline that has those hides its own.
    pub replaces: &'static [&'static Rule],
}

impl Rule {
    const DEFAULTS: Self = Self {
        id: RuleId(""),
        severity: Severity::Info,
        impact: Impact::Harmless,
        kind: Kind::Config,
        only_for: None,
        title: Text("", ""),
        label: None,
        symptom: Text("", ""),
        cause: Text("", ""),
        guide: None,
        guide_of: None,
        impact_as_note: Impact::Harmless,
        check: Text("{verify}", "{verify}"),
        fix: Text("", ""),
        fixes: &[],
        example: ("", ""),
        example_zh: None,
        local: false,
        needs_reload: true,
        bears_on_related: false,
        bears_on_kind: false,
        over_budget: false,
        awaits_value: false,
        once_per_file: false,
        replaces: &[],
    };

    /// The impact of a finding that has this severity, whatever `zdiag.toml` makes of it.
    pub fn impact_at(&self, severity: Severity) -> Impact {
        match severity {
            _ if severity == self.severity => self.impact,
            Severity::Info => self.impact_as_note,
            Severity::Warning => self.impact.max(Impact::Doubtful),
            Severity::Error => self.impact.max(Impact::Breaks),
        }
    }

    /// The host's way to verify a config file shows only that it rejected the file.
    pub fn check_for(&self, kind: Kind, is_rejection: bool) -> Text {
        const TRY_IT: Text = Text(
            "Start a new session, and see whether the setting takes effect.",
            "新建会话，看该设置是否生效。",
        );
        if kind == Kind::Config && !is_rejection && self.check == Self::DEFAULTS.check {
            TRY_IT
        } else {
            self.check
        }
    }

    pub fn guide_for(&self, host: Option<HostId>) -> Option<Text> {
        self.guide.filter(|_| self.guide_of.zip(host).is_none_or(|(own, host)| own == host))
    }

    pub fn explains(&self, other: &Rule) -> bool {
        self.replaces.iter().any(|replaced| replaced.id == other.id)
    }

    pub fn example(&self) -> (&'static str, &'static str) {
        self.example_zh.filter(|_| Lang::current() == Lang::Zh).unwrap_or(self.example)
    }

    /// Symptom, cause, check and fix with no finding to fill them, as the manual shows them.
    pub fn general_advice(&self, host: Option<HostId>, kind: Option<Kind>) -> [String; 4] {
        let is_hosts_own = |facts: &[When]| matches!(facts, [When::Host(id)] if Some(*id) == host);
        let fix = self.fixes.iter().find(|(facts, _)| is_hosts_own(facts)).map_or(self.fix, |(_, fix)| *fix);
        let check = self.check_for(kind.unwrap_or(self.kind), self.severity == Severity::Error);
        let [symptom, cause, check, fix] =
            [self.symptom, self.cause, check, fix].map(|text| self.in_general(text, host, kind));
        [symptom, lang::sentences(&cause, self.guide_for(host).map_or("", Text::get)), check, fix]
    }

    fn in_general(&self, text: Text, host: Option<HostId>, kind: Option<Kind>) -> String {
        let guidance = |host| guidance::about(host, kind.unwrap_or(self.kind));
        let host = host.or(self.only_for);
        let filled = fill_as(true, text, |name| {
            Some(match (name, host) {
                ("host", Some(host)) => guidance::of(host).0.into(),
                ("verify", Some(host)) => guidance(host).verify.to_string(),
                ("target", Some(host)) => match guidance(host).homes {
                    [own, shared] if own == shared => own.into(),
                    [own, shared] => tr!("{own} or {shared}", "{own} 或 {shared}"),
                },
                ("kind", _) => kind.map_or(Text("entry", "条目"), Kind::noun).to_string(),
                ("entries", _) => {
                    let kind = kind.unwrap_or(self.kind);
                    let held = if kind == Kind::Config { Text("entries", "条目") } else { kind.plural() };
                    fill(Text("the file's {held}", "该文件中的{held}"), |_| Some(held.to_string()))
                }
                _ => GENERAL_WORDS
                    .iter()
                    .find(|(known, _)| *known == name)
                    .map_or(name.to_ascii_uppercase(), |(_, word)| word.to_string()),
            })
        });
        let capitalised = |sentence: &str| {
            sentence.strip_prefix("the ").map_or(sentence.into(), |rest| format!("The {rest}"))
        };
        filled.split(". ").map(capitalised).collect::<Vec<_>>().join(". ")
    }
}

const GENERAL_WORDS: [(&str, Text); 9] = [
    ("host", Text("the agent", "智能体")),
    ("verify", Text("Run `zdiag why NAME`.", "运行 `zdiag why NAME`。")),
    ("file", Text("the file", "该文件")),
    ("target", Text("the place that the finding names", "诊断结果给出的位置")),
    ("winner", Text("the copy that is used", "生效的那一份")),
    (
        "consequence",
        Text(
            "continues, unless the hook is set to block on errors",
            "会继续执行，除非该钩子被设为出错时拦截",
        ),
    ),
    ("length", Text("N", "N")),
    ("effective", Text("N seconds", "N 秒")),
    ("subjects", Text("the tool's name", "工具名")),
];

pub fn all() -> impl Iterator<Item = &'static Rule> + Clone {
    SECTIONS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

/// The rule with this id, or a message that offers the nearest.
pub fn named(id: &str) -> Result<&'static Rule, String> {
    all().find(|rule| rule.id.to_string() == id).ok_or_else(|| {
        let ids: Vec<_> = all().map(|rule| rule.id.to_string()).collect();
        let ids = ids.iter().map(String::as_str);
        let advice = match suggest::closest(id, ids.clone()).or(ids.clone().find(|known| known.contains(id)))
        {
            Some(meant) => tr!("did you mean `{meant}`?", "是否想写 `{meant}`？"),
            None => tr!("`zdiag explain` lists them", "`zdiag explain` 可列出全部规则"),
        };
        tr!("unknown rule `{id}`; {advice}", "未知的规则 `{id}`；{advice}")
    })
}

/// Fills each `{word}` of a template. What is filled in is never scanned again.
pub fn fill(template: Text, value_of: impl FnMut(&str) -> Option<String>) -> String {
    fill_as(false, template, value_of)
}

fn fill_as(in_general: bool, template: Text, mut value_of: impl FnMut(&str) -> Option<String>) -> String {
    let mut parts = template.get().split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (inside, mut rest) = part.split_once('}').unwrap_or_default();
        let (name, general) = inside.split_once('|').unwrap_or((inside, ""));
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_worded = in_general && !general.is_empty();
        if is_worded && filled.ends_with('`') && rest.starts_with('`') {
            filled.pop();
            rest = &rest[1..];
        }
        let is_in_code = in_general && name == "file" && filled.matches('`').count() % 2 == 1;
        let general = if is_in_code { "FILE" } else { general };
        let value = || if is_worded || is_in_code { Some(general.into()) } else { value_of(name) };
        match is_name.then(value).flatten() {
            Some(value) => [&value, rest].into_iter().for_each(|more| lang::append(&mut filled, more)),
            None => filled.extend(["{", part]),
        }
    }
    crate::base::paste::in_message(template.0, filled)
}

/// Texts that several rules share.
mod common {
    pub use super::when::When::*;
    pub use super::when::{RIOT, ZCODE};
    pub use super::{Fact, differences, messages};
    pub use crate::base::Text as T;
    pub use crate::model::Kind;
    pub use crate::model::variable::Meaning;

    pub const MISSING: T = T("The {kind} `{name}` is missing.", "找不到{kind} `{name}`。");
    pub const FILE_INERT: T = T("Nothing in this file takes effect.", "此文件中的内容都不会生效。");
    pub const KEY_INERT: T = T("`{key}` has no effect.", "`{key}` 不起作用。");
    pub const EDITS_LOST: T =
        T("Edits to this copy of `{name}` have no effect.", "修改这份 `{name}` 不会有任何效果。");
    pub const SHADOWED_BY: Option<T> = Some(T("{winner} is used", "生效的是 {winner}"));
    pub const KEEP_ONE: T = T(
        "Edit {winner} instead, or rename or delete one copy.",
        "请改为编辑 {winner}，或将其中一份重命名或删除。",
    );
    pub const KEEP_ONE_NAME: T = T(
        "Edit {winner} instead, or change the `name` in one copy, or delete one copy.",
        "请改为编辑 {winner}，或者修改其中一份的 `name`，或者删除其中一份。",
    );
    pub const ONE_FILE: T = T(
        "No change is needed: both paths lead to the same file. To tidy up, remove the link and keep its target.",
        "无需处理：两者通过链接指向同一个文件。如需整理，请删除链接，不要删除它指向的文件。",
    );
    pub const HOOKS_TO_USER: T = T(
        "Put them under `hooks.events` in ~/.zcode/cli/config.json, and set `hooks.enabled` to `true`. There they run in every project. This release does not run workspace hooks.",
        "此版本不运行工作区钩子。请把它们写到 ~/.zcode/cli/config.json 的 `hooks.events` 下，并把 `hooks.enabled` 设为 `true`；那里的钩子对所有项目生效。",
    );
    pub const PLACE_TAKEN: T = T(
        "Merge this into {target}, which already exists, or move it to the same folder under another name.",
        "{target} 已存在。请把两者合并，或换个名称再移到它旁边。",
    );
    pub const KEEP_FOR_OTHER_FOLDERS: T = T(
        "Edit, rename or delete the copy in {winner}. Keep this one, because sessions in other folders use it.",
        "请编辑、重命名或删除 {winner} 中的那一份。这一份请保留，其他目录中的会话还在使用它。",
    );
    pub const WRITE_MEANT: T = T("Write `{meant}` instead.", "请改写为 `{meant}`。");
    pub const INSTALLED_OFF_PATH: T = T(
        "Add the folder of {installed} to PATH: the program is installed there. If only you use this file, you can write the full path instead.",
        "该程序已安装在 {installed}，请把它所在的目录加入 PATH。如果此文件只有你自己使用，也可以写完整路径。",
    );
    pub const FULL_PATH: T = T("Write the full path.", "请写完整路径。");
    pub const INSTALL_ON_PATH: T =
        T("Install it in a folder that is on PATH.", "请安装它，并确保它所在的目录在 PATH 中。");
    pub const ADD_BRACES: T = T(
        "Put the variable's name in braces, as `${NAME}`, so that {host} fills it in.",
        "请给变量名加上花括号，写成 `${NAME}`，{host} 会自行替换。",
    );
    pub const NO_SUCH_EVENT: T = T(
        "Delete `{event}`, or move its hooks to one of those events if one is suitable.",
        "请删除 `{event}`；如果上述某个事件也能满足需要，可把钩子移到那里。",
    );
    pub const MOVE_IT: T = T("Move it to {target}.", "请移动到 {target}。");
    pub const BELONGS_AT: Option<T> = Some(T("belongs at {target}", "应放在 {target}"));
    pub const PROBLEM: Option<T> = Some(T("{problem}", "{problem}"));
    pub const KEY: Option<T> = Some(T("`{key}` has no effect", "`{key}` 不起作用"));
    pub const NOTHING_TO_DO: T =
        T("No change is needed if this is what you want.", "如果这是有意为之，则无需处理。");
}

#[cfg(test)]
mod tests {
    use super::*;

    pub fn placeholders(template: &'static str) -> std::collections::BTreeSet<String> {
        let mut names = std::collections::BTreeSet::new();
        fill(Text(template, template), |name| names.insert(name.to_owned()).then(String::new));
        names
    }

    #[test]
    fn ids_are_unique_and_hosts_exist() {
        let ids: std::collections::HashSet<_> = all().map(|rule| rule.id).collect();
        assert_eq!(ids.len(), all().count());
        assert!(all().filter_map(|rule| rule.only_for).all(|host| !guidance::of(host).0.is_empty()));
    }

    #[test]
    fn every_value_in_a_suggested_command_gets_quoted() {
        use crate::base::syntax::paste::{self, Argument, Shell};
        for text in
            all().flat_map(|rule| [rule.cause, rule.check, rule.fix]).flat_map(|text| [text.0, text.1])
        {
            let known = paste::commands(text);
            for (at, verb) in ["Run `", "run `", "运行 `"].iter().flat_map(|verb| text.match_indices(verb))
            {
                let command = text[at + verb.len()..].split('`').next().unwrap();
                let is_known = known.iter().any(|span| span.start + 1 == at + verb.len());
                let filled = Shell::Posix.command(command, |_| is_known.then(|| Argument::Name("a".into())));
                assert!(!filled.contains('{'), "{text}");
            }
        }
    }

    #[test]
    fn every_text_is_translated_with_the_same_placeholders() {
        for rule in all() {
            assert!(placeholders(rule.title.0).is_empty(), "{}", rule.id);
            assert!(!rule.example.0.is_empty() && rule.example.0 != rule.example.1, "{}", rule.id);
            let (wrong, right) = rule.example_zh.unwrap_or(rule.example);
            let describes =
                |text: &str| ["a ", "no ", "one ", "the "].iter().any(|word| text.starts_with(word));
            assert!(!describes(wrong) && !describes(right), "{} needs example_zh", rule.id);
            let fixes = rule.fixes.iter().map(|(_, fix)| *fix);
            let texts = [rule.title, rule.symptom, rule.cause, rule.check, rule.fix];
            for Text(en, zh) in texts.into_iter().chain(rule.label).chain(rule.guide).chain(fixes) {
                assert_eq!(placeholders(en), placeholders(zh), "{}", rule.id);
                let has_prose = fill(Text(en, en), |_| Some(String::new())).contains(' ');
                assert!(!has_prose || !zh.is_ascii(), "{}: {zh}", rule.id);
            }
        }
    }
}
