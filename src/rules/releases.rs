//! Rules about which release applies, and about what only some releases do.

use super::common::*;

const ABOUT_WINDOW: T = T("Look up the version number in the desktop app.", "在桌面端查看它的版本号。");

/// These are about the diagnosis itself, so even a short report gives them.
pub static NOTICES: [&super::Rule; 5] =
    [&RELEASE_UNKNOWN, &RELEASE_NOT_READ, &RELEASE_UNCERTAIN, &RELEASE_NEWER, &RELEASES_DIFFER];

/// Completes a draft of [`RELEASE_TOO_OLD`].
pub fn lacking<'s>(
    draft: super::Draft<'s>,
    difference: &'static crate::model::Difference,
) -> super::Draft<'s> {
    draft.with("behaviour", difference.old).with("version", difference.first_new).depending_on(difference)
}

rules! { Config;
    RELEASE_UNKNOWN(Info, Harmless) {
        title: T("an older release would treat this set-up differently", "旧版本对这套配置的处理有所不同"),
        symptom: T("If you use a release of {host} that is older than {release|the newest one}, part of this report does not apply to it.", "如果你的 {host} 低于 {release|最新版}，本报告的部分结论并不适用。"),
        cause: T("zdiag did not find {host} on this machine, so it does not know your release.", "zdiag 在本机没有找到 {host}，因此不知道你用的是哪个版本。"),
        fix: T("If yours is older, pass its version with `--{agent}-version`.", "如果你用的是旧版本，请用 `--{agent}-version` 指定。"),
        example: ("zdiag", "zdiag --zcode-version 3.16.2"),
        check: ABOUT_WINDOW,
        needs_reload: false,
    }
    RELEASE_UNCERTAIN(Info, Unknown) {
        title: T("it is not known what this release does here", "尚不清楚此版本在这里的行为"),
        symptom: T("{host} may not treat {file} as this report says.", "{host} 对 {file} 的处理可能与本报告不同。"),
        cause: T("What {release|this release} does is not confirmed.", "{release|此版本} 的行为尚未确认。"),
        fix: T("Try it in {host}, or upgrade to {version|the release that the finding names} or later.", "请在 {host} 中实际试一下，或升级到 {version|行为已确认的版本} 及以上。"),
        example: ("ZCode 3.17.0", "ZCode 3.17.1"),
        needs_reload: false,
    }
    RELEASE_NEWER(Info, Harmless) {
        title: T("this release is newer than any that zdiag knows", "此版本高于 zdiag 已知的最新版本"),
        symptom: T("This report does not cover the changes in {version|that release}.", "本报告没有考虑 {version|该版本} 中的改动。"),
        cause: T("zdiag does not know how {host} {version|in this release} behaves, so it applies the rules of {release|the newest release that it knows}.", "zdiag 还不了解 {host} {version|的这个版本}，因此按 {release|已知最新版} 的规则诊断。"),
        fix: T("Update zdiag.", "请更新 zdiag。"),
        example: ("ZCode upgraded, zdiag not", "both upgraded"),
        example_zh: Some(("只升级了 ZCode", "ZCode 和 zdiag 都已升级")),
        check: ABOUT_WINDOW,
        needs_reload: false,
    }
    RELEASE_NOT_READ(Info, Harmless) {
        title: T("this release is older than any that zdiag knows", "此版本低于 zdiag 已知的最早版本"),
        symptom: T("{host} {release|in this release} may differ from this report in ways that zdiag does not know.", "{host} {release|的这个版本} 可能还有 zdiag 不了解的差异，与本报告不符。"),
        cause: T("zdiag's rules are based on the source code of {version|the oldest release that it knows} and newer ones, and on public bug reports.", "zdiag 的规则依据的是 {version|它已知的最早版本} 及之后版本的源码，以及公开的问题报告。"),
        fix: T("Upgrade to {version|the oldest release that zdiag knows} or later if something does not work as reported.", "如果实际表现与报告不符，请升级到 {version|较新的版本} 及以上。"),
        example: ("ZCode 3.10.1", "ZCode 3.14.0"),
        check: ABOUT_WINDOW,
        needs_reload: false,
    }
    RELEASES_DIFFER(Info, Harmless) {
        title: T("more than one release is in use here", "这里同时存在多个版本"),
        symptom: T("The same file may work in one and not in the other.", "同一个文件可能在一个版本中生效，在另一个中不生效。"),
        cause: T("This report is for {version|the first release found}, according to {source|the most reliable record of the version}.", "本报告针对 {version|最先找到的版本}（依据：{source|最可靠的标记文件}）。"),
        fix: T("Update them to the same release, or check the other with `--{agent}-version {other}`.", "请统一为同一个版本，或用 `--{agent}-version {other}` 检查另一个。"),
        example: ("ZCode.app 3.18.0, CLI 3.16.2", "ZCode.app 3.18.0, CLI 3.18.0"),
        check: ABOUT_WINDOW,
        needs_reload: false,
    }
    RELEASE_TOO_OLD(Warning, Breaks) {
        title: T("this needs a later release", "此功能需要更高的版本"),
        symptom: T("The {kind} `{name}` has no effect.", "{kind} `{name}` 不起作用。"),
        cause: T("In this release, {behaviour|the feature does not exist yet}.", "在此版本中，{behaviour|该功能尚不存在}。"),
        fix: T("To use it, upgrade first.", "如需使用，请先升级。"),
        example: ("SessionStart in Riot 0.1.7", "SessionStart in Riot 0.1.17"),
        example_zh: Some(("在 Riot 0.1.7 中使用 SessionStart", "在 Riot 0.1.17 中使用 SessionStart")),
        label: Some(T("needs {host} {version}", "需要 {host} {version}")),
        needs_reload: false,
    }
    SWITCHES_REPLACED(Warning, Doubtful, zcode) {
        title: T("another file's switches replace this one", "开关被另一个文件的开关整体替换"),
        symptom: T("The {kind} `{name}` is on again.", "{kind} `{name}` 又被启用了。"),
        cause: T("{target|A later config file} has switches too, and {host} keeps only those of the last file.", "{target|后读取的配置文件} 中也有开关，而 {host} 只保留最后一个文件中的开关。"),
        fix: T("Repeat this switch in {target|that file}, or move its switches here.", "请把这个开关也写进 {target|那个文件}，或把其中的开关都移到这里。"),
        example: (r#"user: "skills": { "/a/SKILL.md": … }; workspace: "skills": { "/b/SKILL.md": … }"#, r#"user: "skills": { "/a/SKILL.md": …, "/b/SKILL.md": … }"#),
        example_zh: Some((r#"用户："skills": { "/a/SKILL.md": … }；工作区："skills": { "/b/SKILL.md": … }"#, r#"用户："skills": { "/a/SKILL.md": …, "/b/SKILL.md": … }"#)),
        label: Some(T("replaced by {target}", "被 {target} 替换")),
    }
    WORKSPACE_HOOKS_IGNORED(Warning, Breaks, zcode) {
        title: T("this release never runs workspace hooks", "此版本不会运行工作区钩子"),
        symptom: T("These never run: {entries|the hooks in this file}.", "{entries|该文件中的钩子都}不会触发。"),
        cause: T("{host} ignores `hooks` in a workspace file, and gives you no way to trust workspace hooks.", "{host} 会忽略工作区配置中的 `hooks`，也没有办法信任它们。"),
        fix: T("Move them to ~/.zcode/cli/config.json, where they run in every folder.", "请把它们移到 ~/.zcode/cli/config.json；在那里它们对所有目录生效。"),
        example: (r#".zcode/config.json: "hooks": {…}"#, r#"~/.zcode/cli/config.json: "hooks": {…}"#),
        check: T("Look for `config_project_hooks_ignored` in ~/.zcode/cli/log.", "在 ~/.zcode/cli/log 的日志中查找 `config_project_hooks_ignored`。"),
    }
    COMMAND_SHELL_STEP_REFUSED(Warning, Doubtful, zcode) {
        title: T("the terminal refuses a command with a shell step", "终端会拒绝含有 shell 步骤的命令"),
        symptom: T("`{name}` fails in the terminal.", "`{name}` 在终端中无法运行。"),
        cause: T("{host}'s terminal rejects any command that contains a shell step. Only the desktop app runs shell steps.", "只要有一个 shell 步骤，{host} 的终端就会拒绝整条命令；只有桌面端会执行它们。"),
        fix: T("Replace the step with a sentence that asks the model to run the command.", "请改用文字让模型运行该命令。"),
        example: ("Status: !`git status`", "Run `git status`, then …"),
        kind: Kind::Command,
    }
    COMMAND_TAKEN_BY_APP(Warning, Doubtful, zcode) {
        title: T("the desktop app reserves this name", "该名称已被桌面端占用"),
        symptom: T("In the desktop app `{name}` restarts the task, and never runs this file.", "在桌面端，`{name}` 会重启任务，而不会运行此文件。"),
        cause: T("The app handles `{name}` before it looks for a command.", "桌面端会先自行处理 `{name}`，不会再查找同名命令。"),
        fix: T("Rename the file, or put it in a subfolder.", "请重命名该文件，或把它放进子文件夹。"),
        example: ("commands/reload.md", "commands/reload-dev.md"),
        check: T("Type `{name}` in the desktop app.", "在桌面端输入 `{name}`。"),
    }
    MCP_FALLBACK_DESKTOP_ONLY(Info, Harmless, zcode) {
        title: T("only the desktop app reads the fallback file", "只有桌面端会读取备用文件"),
        symptom: T("Missing in the terminal: {entries|the MCP servers in this file}.", "终端中没有：{entries|该文件中的 MCP 服务器}。"),
        cause: T("{host}'s terminal does not read {file}.", "{host} 的终端不会读取 {file}。"),
        fix: T("To use them in the terminal, move them under `mcp.servers` in {target|the config file}.", "如需在终端中使用，请把它们移到 {target|配置文件} 的 `mcp.servers` 下。"),
        example: (r#".agents/mcp.json: "mcpServers": {…}"#, r#".zcode/config.json: "mcp": { "servers": {…} }"#),
    }
    MCP_SECTION_REPLACED(Warning, Breaks, zcode) {
        title: T("a later workspace file's `mcp` replaces this one", "`mcp` 被后读取的工作区配置整体替换"),
        symptom: MISSING,
        cause: T("{target|A later workspace file} has an `mcp` key too, and {host} takes the workspace's servers only from the last such file.", "{target|后读取的工作区配置} 中也有 `mcp` 键，而 {host} 只从最后一个这样的文件读取工作区服务器。"),
        fix: T("Move the server under `mcp.servers` in {target|that file}.", "请把该服务器移到 {target|那个文件} 的 `mcp.servers` 下。"),
        example: ("servers in both zcode.json and .zcode/config.json", "all servers in .zcode/config.json"),
        example_zh: Some(("zcode.json 和 .zcode/config.json 中都有服务器", "所有服务器都在 .zcode/config.json 中")),
        label: Some(T("replaced by {target}", "被 {target} 替换")),
        bears_on_related: true,
        kind: Kind::Mcp,
    }
    HOOK_MISSES_CALLS(Warning, Doubtful, zcode) {
        title: T("the hook misses some events in this release", "此版本不会在钩子期望的所有情况下触发它"),
        symptom: T("The `{name}` hook does not run when you expect it to.", "`{name}` 钩子在预期的时机没有触发。"),
        cause: T("In this release, {behaviour|the hook does not run in one of the cases that its matcher lists}.", "在此版本中，{behaviour|matcher 所列的某种情况不会触发该事件}。"),
        fix: T("Do not rely on the hook for that case.", "请不要在这种情况下依赖此钩子。"),
        example: (r#""PostToolUseFailure" for Bash in ZCode 3.18.0"#, r#""PostToolUse", with a check of the exit code"#),
        example_zh: Some((r#"在 ZCode 3.18.0 中对 Bash 使用 "PostToolUseFailure""#, r#"改用 "PostToolUse" 并检查退出码"#)),
        label: Some(T("needs {host} {version} to run in every case", "需要 {host} {version} 才能在所有情况下触发")),
        kind: Kind::Hook,
    }
    SUBAGENT_FILE_MISNAMED(Error, Breaks, zcode) {
        title: T("a plugin subagent's file name does not match its name", "插件的子智能体不在与其同名的文件中"),
        symptom: MISSING,
        cause: T("{host} looks for `{name}` only in {target|agents/NAME.md}.", "{host} 只会在 {target|agents/NAME.md} 中查找 `{name}`。"),
        fix: T("Move the file to {target|that place}.", "请把该文件移到 {target|该位置}。"),
        example: ("agents/review.md with name: code-reviewer", "agents/code-reviewer.md"),
        example_zh: Some(("agents/review.md 中写有 name: code-reviewer", "agents/code-reviewer.md")),
        label: BELONGS_AT,
        kind: Kind::Subagent,
    }
    COMMAND_TEXT_RUN(Warning, Breaks, zcode) {
        title: T("ordinary text is read as a shell step", "普通文本被当成了 shell 步骤"),
        symptom: T("`{name}` fails, or runs some of its text in a shell.", "`{name}` 会失败，或把部分正文当作 shell 命令执行。"),
        cause: T("{host} reads any `!` before a backtick as the start of a shell step. The terminal refuses the command, and the desktop app runs the text up to the next backtick.", "{host} 会把反引号前的任何 `!` 当作 shell 步骤的开头。终端会拒绝整条命令，桌面端则会执行到下一个反引号为止的文本。"),
        fix: T("Put a space or another character between the `!` and the backtick.", "请在 `!` 和反引号之间加一个空格或其他字符。"),
        example: ("Replace `println!` with `info`.", "Replace `println!()` with `info`."),
        kind: Kind::Command,
    }
}
