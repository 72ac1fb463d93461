//! Why a file is left as it is.

use std::path::Path;
use std::{fmt, io};

use super::gate::Refusal;
use crate::base::Machine;
use crate::rules::RuleId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SkipReason {
    /// The entries that the edit would take out of action.
    Loses(String),
    /// The thing for which the gate refuses it.
    Refused(String, Refusal),
    /// The hook that would start, and what is wrong with its script.
    Blocks(String, RuleId),
    Raises(RuleId),
    Idle,
    Unignores,
    LeavesPrivateFolder,
    /// The name that shows a linked file to be another tool's.
    Foreign(&'static str),
    Unparsable,
    Circular,
    Lossy,
    BreaksLink,
    Outside,
    OutOfScope,
    NameNotUnicode,
    ReadOnly,
    #[cfg_attr(not(unix), allow(dead_code, reason = "only Unix is asked about a folder"))]
    FolderReadOnly,
    #[cfg_attr(not(unix), allow(dead_code, reason = "only Unix gives a link count"))]
    HardLinked,
    #[cfg_attr(not(unix), allow(dead_code, reason = "only Unix names an owner"))]
    OtherOwner,
    DeadLink,
    Edited,
    /// Someone has put this file in a copied folder.
    Added,
    /// Another file of its copied folder cannot be taken back, for this reason.
    Together(String, Box<Self>),
    /// This file stays, and holds the path of a copied folder.
    Names,
    OriginalLost,
    Gone,
    Taken,
    Relinked,
    System(String),
}

impl SkipReason {
    /// As an error message about `path`.
    pub fn at(&self, machine: &Machine, path: &Path) -> String {
        tr!("cannot change {}: {self}.", "无法修改 {}：{self}。", machine.show(path))
    }

    /// Whether zdiag could not write, as opposed to having thought better of it.
    pub fn is_failure(&self) -> bool {
        matches!(
            self,
            Self::ReadOnly | Self::FolderReadOnly | Self::HardLinked | Self::OtherOwner | Self::System(_)
        )
    }
}

impl From<io::Error> for SkipReason {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Gone,
            io::ErrorKind::AlreadyExists => Self::Taken,
            _ => Self::System(error.to_string()),
        }
    }
}

impl fmt::Display for SkipReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Loses(entries) => tr!("the edit would break {entries}", "修改会导致 {entries}失效"),
            Self::Refused(thing, Refusal { cause, advice }) => {
                let why = crate::base::lang::sentences(cause, advice);
                tr!("the edit is not safe for {thing}. {why}", "修改对 {thing} 不安全。{why}")
            }
            Self::Blocks(hook, rule) => tr!(
                "the edit would start {hook}, whose script could block every call; fix {rule} first",
                "修改会让 {hook}开始运行，而它的脚本可能拦截所有调用；请先修复 {rule}"
            ),
            Self::Raises(rule) => tr!("the edit would cause {rule}", "修改会引发 {rule}"),
            Self::Foreign(name) => tr!(
                "another tool ({name}) shares it through a link",
                "该文件通过链接与其他工具共用（{name}）"
            ),
            Self::Together(file, reason) => {
                tr!("all of it is kept because of {file} ({reason})", "因 {file} 而整体保留（{reason}）")
            }
            Self::System(message) => message.clone(),
            Self::Idle => tr!("the edit would change nothing for the agent", "修改对智能体没有任何影响"),
            Self::Unignores => {
                tr!("git ignores it here, and would commit it there", "它现在被 git 忽略，移动后会被提交")
            }
            Self::LeavesPrivateFolder => tr!(
                "its folder keeps other users out, and they could read it there",
                "它所在的目录不允许其他用户访问，移动后其他用户就能读取"
            ),
            Self::Unparsable => tr!("the edit would break its syntax", "修改会破坏文件的语法"),
            Self::Circular => {
                tr!("the edit would reverse an earlier fix", "修改会让文件退回先前的状态")
            }
            Self::Lossy => tr!("it cannot be re-encoded without loss", "无法无损地转换编码"),
            Self::BreaksLink => tr!("moving it would break a link", "移动会使链接失效"),
            Self::Outside => tr!("it is outside the repository", "它位于仓库之外"),
            Self::OutOfScope => tr!("it is outside the chosen --scope", "它不在 --scope 指定的范围内"),
            Self::NameNotUnicode => tr!("its path is not valid Unicode", "路径不是有效的 Unicode"),
            Self::ReadOnly => tr!("it is read-only", "文件是只读的"),
            Self::FolderReadOnly => tr!("its folder is read-only", "所在目录是只读的"),
            Self::HardLinked => tr!("replacing it would break its hard links", "替换文件会断开它的硬链接"),
            Self::Edited => tr!("it has been changed in the meantime", "它在此期间被改动过"),
            Self::OtherOwner => tr!("it belongs to another user", "它属于其他用户"),
            Self::DeadLink => tr!("its path contains a broken link", "路径中有一个失效的链接"),
            Self::Added => tr!("it has been added in the meantime", "它是在此期间新增的"),
            Self::Names => tr!("that file has been edited, and refers to it", "该文件被改动过，并且引用了它"),
            Self::OriginalLost => {
                tr!("its saved original is missing or damaged", "保存的原始内容已丢失或损坏")
            }
            Self::Gone => tr!("it is no longer there", "它已不存在"),
            Self::Taken => tr!("something else already exists at that path", "目标位置已被占用"),
            Self::Relinked => {
                tr!("its path now leads elsewhere through a link", "该路径现在通过链接指向别处")
            }
        };
        text.fmt(formatter)
    }
}
