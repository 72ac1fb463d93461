//! The least that makes an edit take effect, by host, kind, file and release.

use std::path::Path;

use crate::base::{Text as T, lang};
use crate::model::{Difference, Entry, HostId, Kind, Profile, Side};
use crate::rules::differences::{
    INSTRUCTIONS_REREAD, LIVE_SERVERS, LIVE_SKILLS, LIVE_SUBAGENTS, RELOAD_COMMAND, riot,
};
use crate::rules::{Rule, skills};

/// What the user must do after saving.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Nothing,
    /// Start the session's runtime again, which keeps the conversation.
    Reload,
    /// Nothing in the desktop app, and `Reload` in the terminal.
    ReloadInTerminal,
    NewSession,
    /// Quit the app and open it again.
    Restart,
}

/// Which of an entry's files was edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum File {
    /// The one that declares it.
    Own,
    /// The same, in a plugin.
    InPlugin,
    /// The same, just added.
    New,
    /// A file that it runs or refers to.
    Used,
    /// Any of those that together make up the skill listing, to bring it within its budget.
    Listing,
}

impl File {
    pub fn declaring(entry: &Entry) -> Self {
        if entry.origin.plugin.is_some() { Self::InPlugin } else { Self::Own }
    }

    /// The file that the fix of a finding at `path` edits.
    pub fn fixed_by(rule: &Rule, path: &Path, entry: Option<&Entry>) -> Self {
        match entry {
            _ if rule.id == skills::SKILL_LISTING_OVER_BUDGET.id => Self::Listing,
            Some(entry) if entry.hook().is_some_and(|hook| hook.script.as_deref() == Some(path)) => {
                Self::Used
            }
            Some(entry) => Self::declaring(entry),
            None => Self::Own,
        }
    }
}

#[derive(Clone, Copy)]
enum If {
    In(File),
    /// The release is known to be older than this change.
    Before(&'static Difference),
    /// Only the terminal is installed, or else only the desktop app.
    OnlyTerminal(bool),
}

pub struct Timing {
    kinds: &'static [Kind],
    facts: &'static [If],
    pub step: Step,
    /// When the host reads the file.
    pub reason: T,
}

const fn row(kinds: &'static [Kind], facts: &'static [If], step: Step, reason: T) -> Timing {
    Timing { kinds, facts, step, reason }
}

/// In each host's table, the first row that fits applies.
static HOSTS: [(HostId, &[Timing]); 2] = [(HostId("zcode"), ZCODE), (HostId("riot"), RIOT)];

#[rustfmt::skip]
static ZCODE: &[Timing] = {
    use {If::*, Kind::*, Step::*};
    &[
        row(&[Hook], &[In(File::Used)], Nothing, T("An edit to a hook's script applies immediately, because the script is started again for each event.", "修改钩子脚本会立即生效：每次触发事件都会重新启动脚本。")),
        row(&[Hook], &[], Reload, T("Hooks are read when a session starts or resumes.", "钩子在会话开始或恢复时读取。")),
        row(&[Skill], &[In(File::Used)], Nothing, T("An edit applies the next time the model opens the file.", "模型下次打开该文件时，修改即会生效。")),
        row(&[Skill], &[In(File::Listing), Before(&LIVE_SKILLS)], Reload, T("Skills are listed when a session starts or resumes.", "技能列表在会话开始或恢复时生成。")),
        row(&[Skill], &[In(File::Listing)], NewSession, T("A skill that was listed without its description is not listed again, even when the session resumes.", "丢失了描述的条目不会重新发送，恢复会话也不会。")),
        row(&[Skill], &[Before(&LIVE_SKILLS)], Reload, T("An edit to a skill's body applies the next time it is loaded. A new skill, `name` or `description` is read when a session starts or resumes.", "修改技能正文会在下次加载时生效；新增的技能以及 `name` 或 `description` 的修改，在会话开始或恢复时读取。")),
        row(&[Skill], &[In(File::New)], Nothing, T("Send another prompt, so that the new skill is listed. If the model still does not have it, type /reload or resume the session.", "发送下一条消息时，新技能就会被列出。如果模型仍然没有它，请输入 /reload 或恢复会话。")),
        row(&[Skill], &[], Reload, T("An edit to a skill's body applies the next time it is loaded. An edited `name` or `description`, or a SKILL.md made by hand, applies after the next scan of the skill folders.", "修改技能正文会在下次加载时生效；修改 `name` 或 `description`，或手动新建 SKILL.md，要等到下次扫描。")),
        row(&[Command], &[], Nothing, T("An edit applies immediately: the file is read each time the command runs.", "修改立即生效：每次运行命令都会重新读取文件。")),
        row(&[Mcp], &[In(File::Used)], Reload, T("A running server keeps the code that it started with.", "正在运行的服务器仍使用启动时的代码。")),
        row(&[Mcp], &[Before(&LIVE_SERVERS)], Reload, T("Servers are read when a session starts or resumes, and one that takes over 15 seconds to connect gives no tools.", "服务器在会话开始或恢复时读取；连接耗时超过 15 秒的服务器不会提供任何工具。")),
        row(&[Mcp], &[In(File::InPlugin)], Reload, T("Changes to a plugin's own files are not detected.", "插件自身的文件不会被监视。")),
        row(&[Mcp], &[], Nothing, T("An edit applies immediately, but an edited workspace server must be approved again.", "修改立即生效。工作区服务器在修改后需要重新批准。")),
        row(&[Subagent], &[In(File::InPlugin)], Reload, T("A plugin's subagents are read when a session starts or resumes.", "插件的子智能体在会话开始或恢复时读取。")),
        row(&[Subagent], &[Before(&LIVE_SUBAGENTS)], Reload, T("Subagents are read when a session starts or resumes.", "子智能体在会话开始或恢复时读取。")),
        row(&[Subagent], &[OnlyTerminal(true)], Reload, T("The terminal reads subagents when a session starts or resumes.", "终端版在会话开始或恢复时读取子智能体。")),
        row(&[Subagent], &[OnlyTerminal(false)], Nothing, T("The desktop app applies an edited subagent on the next turn.", "桌面端会在下一轮对话应用修改后的子智能体。")),
        row(&[Subagent], &[], ReloadInTerminal, T("The desktop app applies an edited subagent on the next turn.", "桌面端会在下一轮对话应用修改后的子智能体。")),
        row(&[Instructions], &[Before(&INSTRUCTIONS_REREAD)], Reload, T("Compacting does not read AGENTS.md again; it is read when a session starts or resumes.", "AGENTS.md 在会话开始或恢复时读取；压缩上下文不会重新读取它。")),
        row(&[Instructions], &[], Reload, T("AGENTS.md is read at a session's start, a resume or a compaction.", "AGENTS.md 在会话开始、恢复或压缩上下文时读取。")),
        row(&[Plugin], &[Before(&LIVE_SERVERS)], Reload, T("An edit to an installed plugin needs `zcode plugins update`. Plugins are read when a session starts or resumes.", "已安装的插件需要运行 `zcode plugins update`。插件在会话开始或恢复时读取。")),
        row(&[Plugin], &[], Reload, T("An edit to an installed plugin needs `zcode plugins update`. Turning a plugin on or off applies immediately to its skills, commands and servers. Its hooks, subagents and trust are read when a session starts or resumes.", "已安装的插件需要运行 `zcode plugins update`。技能、命令和服务器随开关立即生效；钩子、子智能体和新的信任在会话开始或恢复时读取。")),
        row(&[Config], &[Before(&LIVE_SERVERS)], Reload, T("The config is read when a session starts or resumes.", "配置在会话开始或恢复时读取。")),
        row(&[Config], &[], Reload, T("Servers and switches apply immediately. Hooks and most other settings are read when a session starts or resumes.", "服务器和开关立即生效；钩子和其他大多数设置在会话开始或恢复时读取。")),
    ]
};

#[rustfmt::skip]
static RIOT: &[Timing] = {
    use {If::*, Kind::*, Step::*};
    &[
        row(&[Skill, Command, Hook], &[], Nothing, T("An edit applies on the next turn.", "修改会在下一轮对话生效。")),
        row(&[Mcp], &[In(File::Used)], Restart, T("A running server keeps the code that it started with.", "正在运行的服务器仍使用启动时的代码。")),
        row(&[Mcp, Plugin, Config], &[Before(&riot::RELOAD_TOOL)], Restart, T("An edit to config.json needs a restart. If you save in Settings before that, your edit is lost.", "修改 config.json 后需要重启；在此之前于设置页保存会覆盖你的修改。")),
        row(&[Mcp, Plugin, Config], &[], Restart, T("config.json is read when Riot starts, and by the ReloadConfig tool. If you save in Settings before that, your edit is lost.", "config.json 在 Riot 启动或使用 ReloadConfig 工具时读取；在此之前于设置页保存会覆盖你的修改。")),
        row(&[Subagent], &[], Nothing, T("Subagents are built in, and get no AGENTS.md.", "子智能体都是内置的，且不会收到 AGENTS.md。")),
        row(&[Instructions], &[], NewSession, T("AGENTS.md is read for a session's first message and after a compaction.", "AGENTS.md 在会话的第一条消息和压缩上下文之后读取。")),
    ]
};

pub fn timing(host: &Profile, kind: Kind, file: File) -> &'static Timing {
    let holds = |fact: &If| match *fact {
        If::In(wanted) => wanted == file,
        If::Before(difference) => host.predates(difference),
        If::OnlyTerminal(wanted) => host.has_only_terminal() == Some(wanted),
    };
    let mut rows = HOSTS.iter().filter(|(id, _)| *id == host.id).flat_map(|(_, rows)| *rows);
    rows.find(|row| row.kinds.contains(&kind) && row.facts.iter().all(holds))
        .expect("each host has a row without facts for every kind")
}

impl Timing {
    /// When the file is read, and what to do about it.
    pub fn text(&self, host: &Profile) -> String {
        lang::sentences(self.reason.get(), self.step.instruction(host).map_or("", T::get))
    }
}

impl Step {
    pub fn instruction(self, host: &Profile) -> Option<T> {
        self.words(host).map(|[alone, _]| alone)
    }

    /// The instruction as it follows a fix.
    pub fn after_fix(self, host: &Profile) -> Option<T> {
        self.words(host).map(|[_, after]| after)
    }

    #[rustfmt::skip]
    fn words(self, host: &Profile) -> Option<[T; 2]> {
        let has_command = host.side(&RELOAD_COMMAND) == Side::New;
        Some(match (self, host.has_only_terminal()) {
            (Self::Nothing, _) => return None,
            (Self::Reload, Some(false)) if has_command => [
                T("Type /reload in ZCode; the conversation is kept.", "在 ZCode 中输入 /reload，对话会保留。"),
                T("Then type /reload in ZCode.", "然后在 ZCode 中输入 /reload。"),
            ],
            (Self::Reload, None) if has_command => [
                T("Type /reload in ZCode (in the terminal, restart it and resume); the conversation is kept.", "在 ZCode 中输入 /reload（终端版则重启并恢复会话），对话会保留。"),
                T("Then type /reload or resume.", "然后输入 /reload 或恢复会话。"),
            ],
            (Self::Reload, _) => [
                T("Restart ZCode and resume the session; the conversation is kept.", "重启 ZCode 并恢复会话，对话会保留。"),
                T("Then restart ZCode and resume the session.", "然后重启 ZCode 并恢复会话。"),
            ],
            (Self::ReloadInTerminal, _) => [
                T("In the terminal, restart ZCode and resume the session.", "终端版需要重启 ZCode 并恢复会话。"),
                T("Then, in the terminal, restart ZCode and resume the session.", "终端版随后需要重启 ZCode 并恢复会话。"),
            ],
            (Self::NewSession, _) => [
                T("Start a new session, or compact this one.", "请新建会话，或压缩当前会话的上下文。"),
                T("Then start a new session, or compact this one.", "然后新建会话，或压缩当前会话的上下文。"),
            ],
            (Self::Restart, _) => [
                T("Restart Riot.", "请重启 Riot。"),
                T("Then restart Riot, before you save anything in Settings.", "然后重启 Riot；重启之前不要在设置页保存。"),
            ],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_has_a_row_without_facts() {
        for (host, rows) in HOSTS {
            let has_one = |kind| rows.iter().any(|row| row.kinds.contains(&kind) && row.facts.is_empty());
            assert!(Kind::ALL.into_iter().all(has_one), "{host}");
        }
    }
}
