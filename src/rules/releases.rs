//! Rules about which release applies, and about what only some releases do.

use super::common::*;

const ABOUT_WINDOW: T = T("See which version the desktop app says it is.", "在桌面端查看它的版本号。");

/// These are about the diagnosis itself, so even a short report gives them.
pub static NOTICES: [&super::Rule; 4] =
    [&RELEASE_UNKNOWN, &RELEASE_UNCERTAIN, &RELEASE_NEWER, &RELEASES_DIFFER];

rules! { Config;
    RELEASE_UNKNOWN(Info, Harmless, zcode) {
        title: T("an older release would treat this set-up differently", "旧版本对这套配置的处理有所不同"),
        symptom: T("If your {host} is older than {release|the newest}, part of this report does not hold for it.", "如果你的 {host} 低于 {release|最新版}，本报告的部分结论并不适用。"),
        cause: T("No installed {host} was found.", "没有找到已安装的 {host}。"),
        fix: T("If yours is older, name it with `--zcode-version`.", "如果你用的是旧版本，请用 `--zcode-version` 指定。"),
        example: ("zdiag", "zdiag --zcode-version 3.16.2"),
        check: ABOUT_WINDOW,
        needs_reload: false,
    }
    RELEASE_UNCERTAIN(Info, Unknown, zcode) {
        title: T("it is not known what this release does here", "尚不清楚此版本在这里的行为"),
        symptom: T("{host} may not treat {file} as this report says.", "{host} 对 {file} 的处理可能与本报告不同。"),
        cause: T("What {release|this release} does is not confirmed.", "{release|此版本} 的行为尚未确认。"),
        fix: T("Try it in {host}, or upgrade to {version|the first release that is known} or later.", "请在 {host} 中实际试一下，或升级到 {version|行为已确认的版本} 及以上。"),
        example: ("ZCode 3.17.0", "ZCode 3.17.1"),
        needs_reload: false,
    }
    RELEASE_NEWER(Info, Harmless, zcode) {
        title: T("this release is newer than any that zdiag knows", "此版本高于 zdiag 已知的最新版本"),
        symptom: T("What {version|that release} has changed is missing from this report.", "本报告没有考虑 {version|该版本} 中的改动。"),
        cause: T("zdiag does not know {host} {version|of that release}, and applies the rules of {release|the newest that it knows}.", "zdiag 还不了解 {host} {version|的这个版本}，因此按 {release|已知最新版} 的规则诊断。"),
        fix: T("Update zdiag.", "请更新 zdiag。"),
        example: ("ZCode upgraded, zdiag not", "both upgraded"),
        example_zh: Some(("只升级了 ZCode", "ZCode 和 zdiag 都已升级")),
        check: ABOUT_WINDOW,
        needs_reload: false,
    }
    RELEASES_DIFFER(Info, Harmless, zcode) {
        title: T("more than one release is in use here", "这里同时存在多个版本"),
        symptom: T("The same file may work in one and not in the other.", "同一个文件可能在一个版本中生效，在另一个中不生效。"),
        cause: T("This report is for {version|the first release found}, according to {source|the most reliable marker}.", "本报告针对 {version|最先找到的版本}（依据：{source|最可靠的标记文件}）。"),
        fix: T("Bring them to one release, or check the other with `--zcode-version {other}`.", "请统一为同一个版本，或用 `--zcode-version {other}` 检查另一个。"),
        example: ("ZCode.app 3.18.0, CLI 3.16.2", "ZCode.app 3.18.0, CLI 3.18.0"),
        check: ABOUT_WINDOW,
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
        symptom: T("These never fire: {entries}.", "{entries|该文件中的钩子都}不会触发。"),
        cause: T("{host} passes over `hooks` in a workspace file, and has no way to trust one.", "{host} 会忽略工作区配置中的 `hooks`，也没有办法信任它们。"),
        fix: T("Move them to ~/.zcode/cli/config.json, where they run in every folder.", "请把它们移到 ~/.zcode/cli/config.json；在那里它们对所有目录生效。"),
        example: (r#".zcode/config.json: "hooks": {…}"#, r#"~/.zcode/cli/config.json: "hooks": {…}"#),
        check: T("Look for `config_project_hooks_ignored` in ~/.zcode/cli/log.", "在 ~/.zcode/cli/log 的日志中查找 `config_project_hooks_ignored`。"),
    }
    COMMAND_SHELL_STEP_REFUSED(Warning, Doubtful, zcode) {
        title: T("the terminal refuses a command with a shell step", "终端会拒绝含有 shell 步骤的命令"),
        symptom: T("`{name}` fails in the terminal.", "`{name}` 在终端中无法运行。"),
        cause: T("{host}'s terminal rejects the whole command for one shell step. Only the desktop app runs them.", "只要有一个 shell 步骤，{host} 的终端就会拒绝整条命令；只有桌面端会执行它们。"),
        fix: T("Ask the model in words to run the command.", "请改用文字让模型运行该命令。"),
        example: ("Status: !`git status`", "Run `git status`, then …"),
    }
    COMMAND_TAKEN_BY_APP(Warning, Doubtful, zcode) {
        title: T("the desktop app takes this name for itself", "该名称已被桌面端占用"),
        symptom: T("In the desktop app `{name}` restarts the task, and never runs this file.", "在桌面端，`{name}` 会重启任务，而不会运行此文件。"),
        cause: T("The app handles `{name}` before it looks for a command.", "桌面端会先自行处理 `{name}`，不会再查找同名命令。"),
        fix: T("Rename the file, or put it in a subfolder.", "请重命名该文件，或把它放进子文件夹。"),
        example: ("commands/reload.md", "commands/reload-dev.md"),
        check: T("Type `{name}` in the desktop app.", "在桌面端输入 `{name}`。"),
    }
    MCP_FALLBACK_DESKTOP_ONLY(Info, Harmless, zcode) {
        title: T("only the desktop app reads the fallback file", "只有桌面端会读取备用文件"),
        symptom: T("Missing in the terminal: {entries}.", "终端中没有：{entries}。"),
        cause: T("{host}'s terminal does not read {file}.", "{host} 的终端不会读取 {file}。"),
        fix: T("For the terminal, move them under `mcp.servers` in {target|the config file}.", "如需在终端中使用，请把它们移到 {target|配置文件} 的 `mcp.servers` 下。"),
        example: (r#".agents/mcp.json: "mcpServers": {…}"#, r#".zcode/config.json: "mcp": { "servers": {…} }"#),
    }
}
