//! Why a thing stays behind, and the nearest thing to do about it.

use std::path::PathBuf;

use super::Route;
use crate::base::paste::Argument;
use crate::base::{Machine, Text, lang};
use crate::fix::gate::Refusal;
use crate::model::Scope;

/// Why a copy can be neither updated nor taken for the original. Each has the copy's path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// With the edited files of a folder.
    BothChanged(PathBuf, Vec<String>),
    /// No record says which of the two has changed.
    Unrecorded(PathBuf),
    SimilarHook(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    // The source.
    Unreadable(PathBuf, Option<usize>, String),
    /// The key that switches it off.
    Off(String),
    /// What the engine says of it in the source host.
    UnusedAtSource(String),
    UnreadAtSource,
    /// Only a glance leaves a file so.
    NotOpened,
    /// The key that it lacks.
    Incomplete(&'static str),
    /// It only changes a server of another file.
    Adjustment,
    /// The skill that the source runs under its name.
    BehindSkill(PathBuf),
    /// A link in its folder, behind which a program would miss its neighbours.
    LinkedProgram(PathBuf),
    Empty,
    NoSuchFile,
    TooLarge,
    AboveRepository,
    SetUpInSubfolder(PathBuf),

    // What is private.
    Personal,
    PersonalServer,
    /// The destination, which git would commit.
    WouldCommit(PathBuf),
    /// A server's key, the destination that git would commit, and whose that is.
    MayBeSecret(String, PathBuf, Scope),
    LinksOutside(PathBuf),

    // What the target lacks.
    Setting,
    Guard,
    Refused(Refusal),
    /// The key that it cannot do without.
    Needs(String),
    /// The nearest that it has.
    NoSuchEvent(Option<&'static str>),
    HookType(String),
    ForeignHook,
    Transport(String),
    Variable(String),
    VariableNeedsRelease(String, crate::model::Release),
    NoProjectServers,
    NoSubagents,
    PrimaryAgent,
    ForeignSubagent,
    NoToolsLeft,
    NoUsableName,
    ProjectPlugin,
    NoManifest,
    ForeignPlugin,
    EmptyPlugin,
    /// A part of a plugin, or the file that it would join, and what is wrong with that.
    InPart(String, Box<Reason>),

    // The destination.
    BrokenDestination(PathBuf, Option<usize>),
    NoConfig(PathBuf),
    NameTaken(PathBuf),
    /// With the name that `--keep` takes.
    Conflict(Conflict, String),
    /// The copy that an earlier run made, and why it cannot be updated.
    Outdated(PathBuf, Box<Reason>),
    /// A file of a copy that has become a link at the source, or the reverse.
    ChangedType(PathBuf),
    /// A file of instructions, and the length at which the host cuts it.
    NoRoom(PathBuf, usize),
    IntoSource(PathBuf),
    Unwritable(PathBuf, String),
    /// A session opened in the working folder would not look there.
    Unread(PathBuf),
    /// The folder that it belongs to, and why it fails from the working folder.
    OpenedBelow(PathBuf, Box<Reason>),
    /// The engine's cause and fix.
    Fails(String, String),
    Displaces(String),
    Wakes(String),
}

impl Reason {
    /// Whether a file could not be read or written, as opposed to a thing having no place.
    pub fn is_fault(&self) -> bool {
        match self {
            Self::Outdated(_, reason) => reason.is_fault(),
            _ => matches!(self, Self::Unreadable(..) | Self::BrokenDestination(..) | Self::Unwritable(..)),
        }
    }

    /// Whether things at or below its path may exist and have no item.
    pub fn hides_others(&self) -> bool {
        matches!(self, Self::Unreadable(..) | Self::TooLarge | Self::LinksOutside(_))
    }

    /// Whether the thing is in use at the source, so that its absence can change what others do.
    pub fn leaves_a_gap(&self) -> bool {
        !matches!(
            self,
            Self::Off(_)
                | Self::UnusedAtSource(_)
                | Self::UnreadAtSource
                | Self::Incomplete(_)
                | Self::Adjustment
                | Self::BehindSkill(_)
                | Self::NameTaken(_)
                | Self::Conflict(..)
        )
    }

    pub fn cause(&self, route: Route, machine: &Machine) -> String {
        let (from, to) = (route.from.name(), route.to().name());
        let show = |path: &PathBuf| machine.show(path);
        let place = |path: &PathBuf, line: &Option<usize>| machine.show_line(path, *line);
        match self {
            Self::Unreadable(path, line, problem) => {
                tr!("{} cannot be read: {problem}.", "无法读取 {}：{problem}。", place(path, line))
            }
            Self::Off(key) => tr!("`{key}` switches it off in {from}.", "它在 {from} 中已被 `{key}` 关闭。"),
            Self::UnusedAtSource(why) => {
                tr!("{from} does not use it either: {why}.", "{from} 也没有使用它：{why}。")
            }
            Self::UnreadAtSource => {
                tr!("{from} does not read it from this location either.", "{from} 也不会从这里读取它。")
            }
            Self::Incomplete(key) => tr!("It has no usable `{key}`.", "它缺少可用的 `{key}`。"),
            Self::NoSuchFile => {
                tr!("It does not match any file on this machine.", "它没有指向本机上的任何文件。")
            }
            Self::Empty => tr!("It has no text of its own.", "它本身没有内容。"),
            Self::Adjustment => tr!(
                "It adjusts a server that another file defines, and {to} does not merge servers.",
                "它只是调整另一个文件中的服务器，而 {to} 不会合并同名服务器。"
            ),
            Self::TooLarge | Self::NotOpened => {
                tr!("Its folder is too large to copy.", "它的目录太大，无法复制。")
            }
            Self::SetUpInSubfolder(_) => {
                tr!(
                    "It applies only to sessions that start in that folder.",
                    "它只作用于在该目录中打开的会话。"
                )
            }
            Self::Personal | Self::PersonalServer => tr!(
                "It is private to you, and {to} has no private config for a single project.",
                "它只属于你个人，而 {to} 没有项目级的私有文件。"
            ),
            Self::WouldCommit(path) => {
                tr!(
                    "It is private or may hold a secret, and git would commit {}.",
                    "它是私有内容或可能含有密钥，而 git 会提交 {}。",
                    show(path)
                )
            }
            Self::MayBeSecret(key, path, _) => tr!(
                "`{key}` may hold a secret, and git would commit {}.",
                "`{key}` 可能含有密钥，而 git 会提交 {}。",
                show(path)
            ),
            Self::LinksOutside(path) => {
                tr!("{} links to a place outside the repository.", "{} 是指向仓库之外的链接。", show(path))
            }
            Self::Setting => tr!("These settings apply only to {from}.", "这些是 {from} 自身的设置。"),
            Self::Guard => tr!("{to} will not enforce these rules.", "{to} 不会执行这些规则。"),
            Self::Refused(refusal) => refusal.cause.clone(),
            Self::BehindSkill(path) => tr!(
                "{from} runs the skill of that name instead: {}.",
                "{from} 实际运行的是同名技能：{}。",
                show(path)
            ),
            Self::LinkedProgram(path) => tr!(
                "{} is reached through a link, and a copy of it would not find the files beside it.",
                "{} 是通过链接访问的，复制后将找不到与它同目录的文件。",
                show(path)
            ),
            Self::Needs(key) => {
                tr!("It needs `{key}`, which {to} does not support.", "它依赖 `{key}`，而 {to} 不支持。")
            }
            Self::InPart(file, reason) => tr!("{file}: {}", "{file}：{}", reason.cause(route, machine)),
            Self::AboveRepository => tr!(
                "It is in a folder above the project, which {to} does not read.",
                "它位于项目的上级目录，{to} 不会读取。"
            ),
            Self::NoSuchEvent(_) => tr!("{to} does not support this event.", "{to} 没有这个事件。"),
            Self::HookType(word) => {
                tr!("{to} does not support `{word}` hooks.", "{to} 不支持 `{word}` 类型的钩子。")
            }
            Self::ForeignHook => tr!(
                "{to} sends hooks different input and tool names, so this hook might block nothing.",
                "{to} 传给钩子的输入和工具名不同，用于拦截的钩子可能会一律放行。"
            ),
            Self::Transport(word) => {
                tr!("{to} does not support `{word}` servers here.", "{to} 在此不支持 `{word}` 类型的服务器。")
            }
            Self::Variable(name) => {
                tr!(
                    "It needs {name}, and {to} does not expand a variable that is written this way.",
                    "它需要 {name}，而按目前的写法 {to} 不会展开这个变量。"
                )
            }
            Self::VariableNeedsRelease(name, release) => tr!(
                "It needs {name}, and {to} expands variables only in {release} and later.",
                "它需要 {name}，而 {to} 从 {release} 起才会展开变量。"
            ),
            Self::NoProjectServers => {
                tr!("{to} does not support project servers.", "{to} 没有项目级服务器。")
            }
            Self::NoSubagents => {
                tr!("{to} does not support custom subagents.", "{to} 不支持自定义子智能体。")
            }
            Self::PrimaryAgent => {
                tr!(
                    "It is a primary agent, and {to} supports only subagents.",
                    "它是主智能体，而 {to} 只支持子智能体。"
                )
            }
            Self::ForeignSubagent => tr!(
                "It overrides {from}'s own settings, including the sandbox.",
                "它的作用是覆盖 {from} 自身的设置（含沙箱）。"
            ),
            Self::NoToolsLeft => tr!(
                "{to} has none of its tools, and an empty list would give it every tool.",
                "{to} 没有它列出的任何工具，而空列表会赋予它全部工具。"
            ),
            Self::NoUsableName => {
                tr!(
                    "{to} allows only a-z, 0-9, `_` and `-` in a name.",
                    "{to} 的名称只能包含 a-z、0-9、`_` 和 `-`。"
                )
            }
            Self::ProjectPlugin => tr!("It is installed for this project only.", "它只安装在本项目中。"),
            Self::NoManifest => tr!("Its files are not on this machine.", "本机没有它的文件。"),
            Self::EmptyPlugin => tr!("It has no part that {to} could load.", "它没有 {to} 能够加载的组件。"),
            Self::ForeignPlugin => tr!("It works only in {from}.", "它只适用于 {from}。"),
            Self::BrokenDestination(path, line) => tr!(
                "{} has an error, so zdiag does not change it.",
                "{} 有错误，因此未改动该文件。",
                place(path, line)
            ),
            Self::NoConfig(path) => tr!("{} does not exist yet.", "{} 尚不存在。", show(path)),
            Self::NameTaken(path) => {
                tr!("Something else already has this name: {}.", "已有同名但不同的内容：{}。", show(path))
            }
            Self::Conflict(Conflict::BothChanged(path, files), _) => {
                let path = show(path);
                let both = tr!(
                    "The original and its copy in {path} have both changed.",
                    "它和 {path} 中的副本都被改动过。"
                );
                let edited = (!files.is_empty()).then(|| {
                    tr!(
                        "These files of the copy were edited: {}.",
                        "副本中改动的文件：{}。",
                        lang::list(files, 5)
                    )
                });
                lang::sentences(&both, &edited.unwrap_or_default())
            }
            Self::Conflict(Conflict::Unrecorded(path), _) => tr!(
                "{} has another version of it, and zdiag cannot tell which is newer.",
                "{} 中有它的另一个版本，没有记录可以判断哪个更新。",
                show(path)
            ),
            Self::Conflict(Conflict::SimilarHook(path), _) => tr!(
                "{} has a hook that may be another version of it.",
                "{} 中有一个钩子可能是它的另一个版本。",
                show(path)
            ),
            Self::Outdated(path, reason) => lang::sentences(
                &reason.cause(route, machine),
                &tr!("Its earlier copy is still in {}.", "先前的副本仍在 {} 中。", show(path)),
            ),
            Self::ChangedType(path) => tr!(
                "{} would change from a file to a link, or the reverse.",
                "{} 需要在文件和链接之间转换。",
                show(path)
            ),
            Self::NoRoom(path, limit) => tr!(
                "{} has no room for it: {to} stops reading that file at a length of {}.",
                "{} 已放不下它：{to} 会在长度达到 {} 时截断该文件。",
                show(path),
                lang::figure(*limit)
            ),
            Self::IntoSource(path) => tr!(
                "Writing to {} would change {from}'s own files too.",
                "写入 {} 会同时改动 {from} 自己的文件。",
                show(path)
            ),
            Self::Unwritable(path, why) => {
                tr!("{} cannot be written: {why}.", "无法写入 {}：{why}。", show(path))
            }
            Self::Unread(path) => tr!(
                "{to} would not read {} when it starts in this folder.",
                "在此目录打开时，{to} 不会读取 {}。",
                show(path)
            ),
            Self::Fails(cause, _) => {
                tr!("It would not work in {to}. {cause}", "它在 {to} 中无法工作。{cause}")
            }
            Self::OpenedBelow(_, reason) => lang::sentences(
                &tr!("It belongs to a folder above this one.", "它属于当前目录的上级目录。"),
                &reason.cause(route, machine),
            ),
            Self::Displaces(entries) => tr!("It would override {entries}.", "它会顶替 {entries}。"),
            Self::Wakes(entries) => tr!("It would also switch on {entries}.", "它会连带启用 {entries}。"),
        }
    }

    pub fn advice(&self, route: Route, machine: &Machine) -> String {
        let (from, to) = (route.from.name(), route.to().name());
        let fixed = match self {
            Self::Fails(_, fix) => {
                return lang::sentences(fix, &tr!("Then migrate again.", "然后重新迁移。"));
            }
            Self::SetUpInSubfolder(folder) | Self::OpenedBelow(folder, _) => {
                let option = machine.shell().command("-C {folder}", |_| Some(machine.argument(folder)));
                return tr!("Migrate again with `{option}`.", "请加上 `{option}` 再迁移一次。");
            }
            Self::Off(_) | Self::UnusedAtSource(_) | Self::UnreadAtSource => {
                return tr!(
                    "Get it working in {from} and migrate again, if you want it.",
                    "如果需要，请先让它在 {from} 中生效，再重新迁移。"
                );
            }
            Self::Setting => {
                return tr!("Set what you need in {to}'s settings.", "请在 {to} 的设置中自行配置所需项。");
            }
            Self::ProjectPlugin | Self::NoManifest => {
                return tr!("Install it in {to} from its marketplace.", "请在 {to} 中从它的插件市场安装。");
            }
            Self::NoConfig(_) => {
                return tr!("Start {to} once, and migrate again.", "请先启动一次 {to}，再重新迁移。");
            }
            Self::Unreadable(..) | Self::Incomplete(_) | Self::Unwritable(..) => {
                Text("Fix that, then migrate again.", "请修正后重新迁移。")
            }
            Self::Unread(_) => {
                Text("Migrate from the folder that it belongs to.", "请在它所属的目录中运行迁移。")
            }
            Self::NoSuchFile => Text("Paste its text into AGENTS.md.", "请把它的内容粘贴到 AGENTS.md 中。"),
            Self::Empty => Text("You do not need to do anything.", "不会丢失任何内容。"),
            Self::Adjustment => Text(
                "Make the same change in that server's copy, if you need it.",
                "如有需要，请在该服务器的副本中设置。",
            ),
            Self::TooLarge | Self::NotOpened => Text("Copy it by hand.", "请手动复制。"),
            Self::Personal => Text(
                "Move it to your user files and migrate again, if it suits every project.",
                "如果它适用于所有项目，请移到用户级文件后重新迁移。",
            ),
            Self::PersonalServer => Text(
                "Add --private-to-user to copy it to the user config, which every project reads.",
                "加 --private-to-user 可写入用户配置，对所有项目生效。",
            ),
            Self::MayBeSecret(.., Scope::Workspace) => Text(
                "Make git ignore that file and stop tracking it. If the value is not secret, `git add` the original instead. Then migrate again.",
                "请让 git 忽略并停止跟踪该文件；如果这个值不是密钥，也可以改为 `git add` 原文件。然后重新迁移。",
            ),
            Self::WouldCommit(_) | Self::MayBeSecret(..) => Text(
                "Make git ignore that path and stop tracking it, then migrate again.",
                "请让 git 忽略并停止跟踪该路径，再重新迁移。",
            ),
            Self::LinksOutside(_) => {
                Text("Copy it by hand, if you want to share it.", "如果确实要共享，请手动复制。")
            }
            Self::Guard => Text(
                "Write a PreToolUse hook that blocks the same calls.",
                "可用 PreToolUse 钩子拒绝同样的调用。",
            ),
            Self::Refused(refusal) => return refusal.advice.clone(),
            Self::LinkedProgram(_) => {
                Text("Copy its folder by hand, keeping the links.", "请手动复制它的目录，并保留其中的链接。")
            }
            Self::Needs(_) => {
                Text("Add it by hand, if it works without that.", "如果可以不用该项，请手动添加。")
            }
            Self::NoSuchEvent(Some(near)) => {
                return tr!(
                    "Add it by hand under {near}, if that event is close enough.",
                    "最接近的事件是 {near}；如果合适，请手动添加。"
                );
            }
            Self::NoSuchEvent(None) => {
                Text("Run its command by hand when you need it.", "只能舍弃，或改为手动运行。")
            }
            Self::InPart(_, reason) => return reason.advice(route, machine),
            Self::AboveRepository => {
                Text("Paste what applies into AGENTS.md.", "请把适用的内容粘贴到 AGENTS.md 中。")
            }
            Self::Displaces(_) => Text(
                "Remove or rename one of the two, then migrate again.",
                "二者只能留一个：请删除其中一个或给它改名，再重新迁移。",
            ),
            Self::HookType(_) => Text("Write it as a command hook.", "请改写为 command 钩子。"),
            Self::ForeignHook => Text(
                "Adapt it by hand, and try it with `zdiag hooks --event`.",
                "请手动改写，并用 `zdiag hooks --event` 测试。",
            ),
            Self::Transport(_) => Text(
                "Connect to it through a stdio bridge, such as mcp-remote.",
                "请通过 stdio 桥接程序连接。",
            ),
            Self::VariableNeedsRelease(..) => {
                return tr!("Upgrade {to}, and run this again.", "请升级 {to} 后重新运行。");
            }
            Self::Variable(_) if (route.format.fills_env)(route.format.host.newest) => Text(
                "Add it by hand, and pass the value in `env` as `${env:NAME}`, which is set in Settings.",
                "请手动添加，在 `env` 中用 `${env:NAME}` 传入这个值，并在设置页中填写它。",
            ),
            Self::Variable(_) => {
                return tr!(
                    "Add it to {to}'s user config, with the value in place of the variable.",
                    "请把它加入 {to} 的用户配置，并把变量换成实际的值。"
                );
            }
            Self::NoProjectServers => Text(
                "Add it in Settings, where it applies to every project.",
                "请在设置中添加，对所有项目生效。",
            ),
            Self::NoSubagents | Self::PrimaryAgent | Self::ForeignSubagent => {
                Text("Turn its prompt into a skill or a command.", "可把它的提示词改写为技能或命令。")
            }
            Self::NoToolsLeft => Text("List the tools that it may use.", "请列出允许它使用的工具。"),
            Self::NoUsableName | Self::NameTaken(_) | Self::BehindSkill(_) => {
                Text("Rename it, then migrate again.", "如需迁移，请改名后重试。")
            }
            Self::ForeignPlugin | Self::EmptyPlugin => Text(
                "Look for a hook or an MCP server that does the same job.",
                "可尝试用钩子或 MCP 服务器实现同样的功能。",
            ),
            Self::BrokenDestination(..) => {
                Text("Run `zdiag fix`, then migrate again.", "请先运行 `zdiag fix`，再重新迁移。")
            }
            Self::Conflict(conflict, name) => {
                let option = |flag: &str| {
                    machine
                        .shell()
                        .command(&format!("{flag} {{name}}"), |_| Some(Argument::Name(name.clone())))
                };
                let (keep, allow) = (option("--keep"), option("--allow"));
                return match conflict {
                    Conflict::SimilarHook(_) => tr!(
                        "Delete the existing hook to replace it, add `{keep}` to keep it, or add `{allow}` to run both.",
                        "如需替换，请删除已有的那个；加 `{keep}` 可保留它，加 `{allow}` 则两个都运行。"
                    ),
                    Conflict::BothChanged(path, _) | Conflict::Unrecorded(path)
                        if path.ends_with("AGENTS.md") =>
                    {
                        tr!(
                            "Delete that passage of AGENTS.md to replace it. Or merge the two by hand (-v shows the difference), and add `{keep}`.",
                            "如需替换，请删除 AGENTS.md 中的那一段；也可以手动合并（-v 显示差异），再加上 `{keep}`。"
                        )
                    }
                    _ => tr!(
                        "Delete the copy to replace it. Or merge the two by hand (-v shows the difference), and add `{keep}`.",
                        "如需替换，请删除副本；也可以手动合并（-v 显示差异），再加上 `{keep}`。"
                    ),
                };
            }
            Self::Outdated(_, reason) if matches!(**reason, Self::Off(_)) => {
                return tr!(
                    "Switch it off in {to} too, or delete the copy.",
                    "请在 {to} 中也关闭它，或删除副本。"
                );
            }
            Self::Outdated(_, reason) => return reason.advice(route, machine),
            Self::ChangedType(_) => Text("Delete the copy, and migrate again.", "请删除副本后重新迁移。"),
            Self::NoRoom(..) => Text(
                "Shorten that file or turn this text into a skill, then migrate again.",
                "请精简该文件，或把这段内容改写为技能，再重新迁移。",
            ),
            Self::IntoSource(_) => Text(
                "Remove any link between the two, or add it by hand.",
                "请解除两者之间的链接，或手动添加。",
            ),
            Self::Wakes(_) => {
                Text("Switch those on or remove them, and migrate again.", "请先启用或删除它们，再重新迁移。")
            }
        };
        fixed.to_string()
    }
}
