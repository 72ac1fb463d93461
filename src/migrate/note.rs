//! What changes about a thing that is carried.

use std::path::PathBuf;

use super::{Reason, Route};
use crate::base::{Machine, lang};
use crate::fix::gate::Risk;

const MOST_NAMED: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Renamed(String),
    BecomesCommand(String),
    DescriptionCut,
    PositionsShifted,
    PositionsKept,
    /// Keys and placeholders that do nothing in the target.
    NoEffect(Vec<String>),
    /// The gate refuses the thing for this, unless it is overruled.
    Risk(Risk),
    /// The gate lets this pass, or has been overruled for one part of a plugin.
    Allowed(Risk),
    /// A tool that was partly denied, and now wholly is.
    WhollyDenied(String),
    SkillsAsked,
    Inherited(Vec<String>),
    /// The source's key for a tool's file, and the target's.
    InputKey(&'static str, &'static str),
    /// The key that switches it off for this person or project only.
    OffForAll(String),
    WasOff(String),
    NowEverywhere,
    SignInAgain,
    RunsTwice,
    AlwaysLoaded,
    LeftOut(Vec<PathBuf>),
    BecomesPointer,
    /// The parts of a plugin that stay behind for one reason.
    PartsLeft(Vec<String>, Reason),
    OverSse,
    LastTakesAll,
    /// The last position, which took all the remaining arguments.
    LastTakesOne(String),
    /// The source may not have been running it.
    TrustUnknown,
    StepsToModel,
    OutrankedHere(PathBuf),
    NotCompared,
    /// Why the copy that is there already is not active.
    Standing(String),
    /// What the engine says of the copy.
    Warning(String),
}

impl Note {
    pub fn limit(written: impl Into<String>) -> Self {
        Self::Risk(Risk::Limit(written.into()))
    }

    pub fn risk(&self) -> Option<Risk> {
        if let Self::Risk(risk) = self { Some(risk.clone()) } else { None }
    }

    /// Whether it is worth a colour: the copy may not do what the original does.
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::Risk(_)
                | Self::Allowed(_)
                | Self::Warning(_)
                | Self::RunsTwice
                | Self::LeftOut(_)
                | Self::PartsLeft(..)
                | Self::LastTakesOne(_)
                | Self::TrustUnknown
        )
    }

    pub fn words(&self, route: Route, machine: &Machine) -> String {
        let (from, to) = (route.from.name(), route.to().name());
        match self {
            Self::Renamed(name) => tr!("It is called {name} in {to}.", "它在 {to} 中名为 {name}。"),
            Self::BecomesCommand(name) => tr!(
                "It becomes the command {name}, so that only you can call it.",
                "已改为命令 {name}，这样仍然只能手动调用。"
            ),
            Self::DescriptionCut => {
                tr!(
                    "Its description is too long, so the end of it moves into the body.",
                    "描述过长，末尾部分已移入正文。"
                )
            }
            Self::PositionsShifted => tr!("Arguments now count from $1.", "参数改为从 $1 开始计数。"),
            Self::PositionsKept => tr!(
                "Check its arguments: $1 is the first one here, but the second in recent releases of {from}.",
                "$1 是第一个参数；较新的 {from} 会把它当作第二个。"
            ),
            Self::NoEffect(words) => {
                tr!("{to} ignores {}.", "在 {to} 中无效：{}。", lang::list(words, MOST_NAMED))
            }
            Self::Risk(risk) | Self::Allowed(risk) => Risk::describe(std::slice::from_ref(risk), to),
            Self::WhollyDenied(tool) => {
                tr!(
                    "{tool} was partly denied, and is now denied completely.",
                    "{tool} 原为部分禁用，现改为完全禁用。"
                )
            }
            Self::SkillsAsked => {
                tr!("Its prompt now tells it to load its skills.", "改为在提示词中要求加载它的技能。")
            }
            Self::Inherited(names) => tr!(
                "Set {} in the environment that {to} starts in, so that the server inherits it.",
                "请在启动 {to} 的环境中设置 {}，服务器会继承。",
                lang::list(names, MOST_NAMED)
            ),
            Self::InputKey(old, new) => tr!(
                "It now reads `{new}`, which {to} sends in place of `{old}`.",
                "{to} 传入的是 `{new}` 而不是 `{old}`，命令已相应修改。"
            ),
            Self::OffForAll(key) => tr!(
                "`{key}` switched it off only for you or this project. The copy is off wherever its file is used.",
                "原先 `{key}` 只为你在本项目中禁用它；现在凡是使用该文件的地方都会禁用。"
            ),
            Self::WasOff(key) => {
                tr!("`{key}` switches it off in {from}.", "它在 {from} 中已被 `{key}` 关闭。")
            }
            Self::NowEverywhere => tr!("It now applies to every project.", "它现在对所有项目生效。"),
            Self::SignInAgain => tr!("Sign in to it again.", "需要重新登录。"),
            Self::RunsTwice => {
                tr!(
                    "Your user config has the same hook, and {to} runs both.",
                    "用户级也有同样的钩子，{to} 会各运行一次。"
                )
            }
            Self::AlwaysLoaded => {
                tr!(
                    "It is now always loaded, under a heading that lists its paths.",
                    "它现在总会加载，适用路径写在标题中。"
                )
            }
            Self::LeftOut(paths) => tr!(
                "Left out because they are private or unreadable: {}.",
                "以下内容是私有的或无法读取，已跳过：{}。",
                lang::list(paths.iter().map(|path| machine.show(path)), MOST_NAMED)
            ),
            Self::BecomesPointer => tr!(
                "AGENTS.md points to it, and says when to read it.",
                "AGENTS.md 会指向该文件，并说明何时阅读。"
            ),
            Self::PartsLeft(parts, reason) => {
                let left = tr!("Left out: {}.", "未迁移：{}。", lang::list(parts, MOST_NAMED));
                let advice = if let Reason::Refused(refusal) = reason { &*refusal.advice } else { "" };
                lang::sentences(&lang::sentences(&left, &reason.cause(route, machine)), advice)
            }
            Self::OverSse => tr!(
                "Its URL ends in /sse, so its type is `sse`: {to} does not fall back to that.",
                "它的地址以 /sse 结尾，而 {to} 不会自动改用 SSE，因此类型设为 `sse`。"
            ),
            Self::LastTakesAll => tr!(
                "$1 took all the arguments, so it becomes $ARGUMENTS.",
                "$1 原本会接收全部参数，已改为 $ARGUMENTS。"
            ),
            Self::LastTakesOne(last) => tr!(
                "Put the last argument in quotes: {last} took all the remaining words, and now takes one.",
                "请给最后一个参数加上引号：{last} 原本会接收其余所有的词，现在只接收一个。"
            ),
            Self::TrustUnknown => tr!(
                "Check its command: {from} has no record that you reviewed it, and {to} will not ask.",
                "请检查它的命令：{from} 中没有你审查过它的记录，而 {to} 不会询问。"
            ),
            Self::StepsToModel => tr!("The model now runs its !`…` steps.", "其中的 !`…` 步骤改由模型执行。"),
            Self::OutrankedHere(path) => {
                tr!("In this project, {} overrides it.", "在本项目中以 {} 为准。", machine.show(path))
            }
            Self::NotCompared => {
                tr!("{to} has one with the same name, which may be different.", "名称相同，内容可能不同。")
            }
            Self::Standing(text) | Self::Warning(text) => text.clone(),
        }
    }
}
