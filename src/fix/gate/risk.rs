//! The ways in which a change may be harmful, and the words for them.

use crate::base::{lang, secrets, shorten};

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
    /// The relative path in a file that would move, which would then lead nowhere.
    LinkBreaks(String),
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
            | Self::LinkBreaks(text)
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
                        "The hook that guards it may not work in {host}: {what}.",
                        "负责把关的钩子在 {host} 中可能不起作用：{what}。"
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
                Self::LinkBreaks(_) => {
                    tr!(
                        "It links to {what}, which it would not find after the move.",
                        "它引用了 {what}，移动后将无法找到。"
                    )
                }
                Self::PutAside(_) => tr!(
                    "The name {what} suggests that it is off on purpose.",
                    "从名称 {what} 来看，它是被有意停用的。"
                ),
            }
        };
        let groups = risks.chunk_by(|a, b| std::mem::discriminant(*a) == std::mem::discriminant(*b));
        lang::paragraph(groups.map(sentence))
    }
}
