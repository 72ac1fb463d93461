//! Rules about what a host's own records show. They hold on one machine for a while, so no baseline or `diff` counts them.

use super::common::*;

const NO_TOOLS: T = T("The tools of `{name}` are missing.", "`{name}` 的工具都不可用。");
const PROBE: T = T("Run `zdiag mcp {name} --probe`.", "运行 `zdiag mcp {name} --probe`。");
const WHY_AGAIN: T = T("Send a prompt, then run `zdiag why`.", "发送一条消息后运行 `zdiag why`。");

pub fn has(rule: &super::Rule) -> bool {
    ALL.iter().any(|own| own.id == rule.id)
}

rules! { Config, needs_reload: false;
    SESSION_OUTDATED(Warning, Doubtful) {
        title: T("the open session has not seen this edit", "当前打开的会话还没有看到这次修改"),
        symptom: T("{host} behaves as it did before the edit.", "{host} 的行为和修改之前一样。"),
        cause: T("{problem|The session read the file before it was saved.}", "{problem|会话读取该文件的时间早于文件保存的时间。}"),
        fix: T("{step|Reload or resume the session. In Riot, start a new one.}", "{step|请重新加载或恢复会话；在 Riot 中请新建会话。}"),
        example: ("edit AGENTS.md, and carry on", "edit AGENTS.md, and type /reload"),
        example_zh: Some(("修改 AGENTS.md 后继续对话", "修改 AGENTS.md 后输入 /reload")),
        check: WHY_AGAIN,
    }
    RECORD_DISAGREES(Warning, Doubtful) {
        title: T("the agent's record contradicts zdiag", "智能体的记录与 zdiag 的判断不符"),
        symptom: T("{host} did not treat {file} as zdiag expects. Where they differ, the record is correct.", "{host} 对 {file} 的处理与 zdiag 的预期不同，请以记录为准。"),
        cause: T("{problem|The file has not changed since the session started, and the session's record does not match it.}", "{problem|该文件自会话开始后没有改动，但会话的记录与它应有的结果不符。}"),
        fix: T("{step|Reload the session.} If the record stays the same, your release of {host} behaves differently. Set the release with `--zcode-version`, or send the output of `zdiag report` to zdiag's maintainers.", "{step|请重新加载会话。}如果记录依旧，说明你所用的 {host} 版本规则不同；请用 `--zcode-version` 指定版本，或把 `zdiag report` 的输出发给 zdiag 的维护者。"),
        fix if [Has("expected")]: T("No change is needed while you use this release of {host}.", "只要仍使用这个版本的 {host}，就无需修改。"),
        example: ("a valid skill that the session's listing lacks", "a valid skill that is listed"),
        example_zh: Some(("技能有效，却不在会话的技能列表中", "技能有效，且已列出")),
        check: WHY_AGAIN,
    }
    MCP_CONNECTION_FAILED(Warning, Breaks, zcode) {
        title: T("the server failed to connect inside the agent", "服务器在智能体中连接失败"),
        symptom: NO_TOOLS,
        cause: T("{host}'s log says that `{name}` failed to connect at {time|its last try}, and shows no success after that.", "{host} 的日志显示 `{name}` 在 {time|最近一次尝试} 连接失败，此后没有成功的记录。"),
        fix: T("Run the server with `--probe` to see the error. If the probe connects, the desktop app lacks something that this shell has: write the program's full path in `command`, and any variable that it needs in `env`.", "请用 `--probe` 连接该服务器，查看具体错误。如果探测能连上，说明桌面端缺少当前 shell 中的某些设置：请在 `command` 中写程序的完整路径，并把所需的环境变量写入 `env`。"),
        fix if [Has("program")]: T("Write the full path, {program}, in `command`. Or put its folder on your login shell's PATH, and quit and reopen the app.", "请在 `command` 中写完整路径 {program}；或把它所在的目录加入登录 shell 的 PATH，然后退出并重新打开桌面端。"),
        fix if [Is(Fact::TimedOut)]: T("Run the server with `--probe` to see how long it takes, and increase its `timeoutMs`.", "请用 `--probe` 查看它的耗时，并调大 `timeoutMs`。"),
        fix if [Is(Fact::Unauthorized)]: T("Correct the token in `headers`, or sign in under Settings → MCP.", "请修正 `headers` 中的令牌，或在“设置 → MCP”中登录。"),
        fix if [Remote]: T("Run the server with `--probe` to see the error. If the probe connects, compare this shell's proxy with `network` in the user config.", "请用 `--probe` 连接该服务器，查看具体错误。如果探测能连上，请对比当前 shell 的代理与用户配置中的 `network`。"),
        example: (r#""command": "npx""#, r#""command": "/opt/node/bin/npx""#),
        label: Some(T("failed at {time|its last try}", "{time|最近一次尝试} 连接失败")),
        check: PROBE,
        needs_reload: true,
    }
    MCP_CONNECTED_LATE(Warning, Breaks, zcode) {
        title: T("the server connected too late for its tools to be used", "服务器连接得太晚，工具未被采用"),
        symptom: NO_TOOLS,
        cause: T("{host}'s log says that `{name}` connected at {time|its last try}, after the session had built its list of tools. This release builds that list only once.", "{host} 的日志显示 `{name}` 在 {time|最近一次尝试} 才连上，而会话此前已经取完工具。此版本只取一次。"),
        fix: T("Make it start faster, for example by installing the package that `npx` or `uvx` downloads. Or upgrade {host}.", "请让它启动得更快，例如预先安装 `npx` 或 `uvx` 要下载的包；或者升级 {host}。"),
        example: (r#""command": "npx", "args": ["-y", "db-mcp@latest"]"#, r#""command": "db-mcp""#),
        label: Some(T("connected too late", "连接得太晚")),
        check: PROBE,
        needs_reload: true,
    }
    MCP_CALLS_FAIL(Warning, Doubtful) {
        title: T("calls to the server's tools fail", "对服务器工具的调用失败了"),
        symptom: T("The model calls a tool of `{name}` and gets an error.", "模型调用 `{name}` 的工具时得到错误。"),
        cause: T("{problem|The last calls to its tools failed.}", "{problem|最近对它的工具的调用都失败了。}"),
        fix: T("Read the error in that conversation. Check the server's token, quota and settings first.", "请在那次对话中查看错误信息，并先检查服务器的令牌、配额和设置。"),
        example: ("a token that has expired", "a new token in `env` or `headers`"),
        example_zh: Some(("令牌已过期", "在 `env` 或 `headers` 中换上新令牌")),
        label: Some(T("its calls fail", "调用失败")),
        check: T("Ask the model to call one of its tools, then run `zdiag why {name}`.", "让模型调用它的一个工具，然后运行 `zdiag why {name}`。"),
    }
    HOOK_FAILED_IN_SESSION(Warning, Doubtful, zcode) {
        title: T("the hook failed inside the agent", "钩子在智能体中运行失败"),
        symptom: T("The `{name}` hook seems to do nothing.", "`{name}` 钩子看起来没有任何效果。"),
        cause: T("{problem|The log says that it failed or timed out, and shows no success after that.}", "{problem|日志显示它运行失败或超时，此后没有成功的记录。}"),
        fix: T("Run the hook with `--run` to see the error. If it works in this shell, the desktop app lacks a program or a variable that the shell has: use full paths, and read tokens from a file.", "请用 `--run` 运行该钩子，查看具体错误。如果在当前 shell 中正常，说明桌面端缺少 shell 中的某个程序或环境变量：请使用完整路径，并从文件中读取令牌。"),
        fix if [Has("limit")]: T("Make it finish within {limit}, or increase its timeout.", "请让它在 {limit} 内结束，或调大超时。"),
        example: (r#""command": "ruff check""#, r#""command": "/opt/ruff/bin/ruff check""#),
        label: Some(T("failed in a session", "在会话中运行失败")),
        check: T("Run `zdiag hooks --event {name} --run -v`.", "运行 `zdiag hooks --event {name} --run -v`。"),
    }
    SKILL_CALL_MISSED(Warning, Doubtful) {
        title: T("the model asked for a skill that it could not get", "模型没能得到它请求的技能"),
        symptom: T("The model continues without the skill `{skill}`.", "模型在没有技能 `{skill}` 的情况下继续工作。"),
        cause: T("The model asked for `{skill}` at {time|some point}, and {host} could not load a skill of that name.", "模型在 {time|某个时刻} 请求了 `{skill}`，但 {host} 无法加载这个名称的技能。"),
        fix: T("Add the skill, or correct the name in the instructions or command that ask for it.", "请添加该技能，或修正引用它的指令或命令中的名称。"),
        fix if [Has("meant")]: T("If `{meant}` was meant, correct the name in the instructions or command that ask for it.", "如果想用的是 `{meant}`，请修正引用它的指令或命令中的名称。"),
        fix if [Has("status")]: T("Fix the skill so that it loads. It is now {status}.", "请先让该技能能够加载：它目前{status}。"),
        fix if [Has("winner")]: T("Ask for it again, since {winner} is valid. If that fails again, a subagent's `skills` leaves it out, or your release of {host} behaves differently.", "{winner} 本身是有效的，请再请求一次。如果仍然失败，说明某个子智能体的 `skills` 没有包含它，或你所用的 {host} 版本规则不同。"),
        example: ("Use the deploy-app skill.", "Use the deploy skill."),
        check: T("Run `zdiag why {skill}`.", "运行 `zdiag why {skill}`。"),
    }
    RECORDS_UNREADABLE(Info, Harmless) {
        title: T("the agent's record of its sessions cannot be read", "无法读取智能体的会话记录"),
        symptom: T("This report does not say what a session has loaded or used.", "本报告无法说明会话加载或使用了什么。"),
        cause: T("{file} {problem|is locked, damaged or in a form that zdiag does not know}.", "{file} {problem|已被锁定、已损坏，或格式无法识别}。"),
        fix: T("Try again later, or with a newer zdiag. The findings about your files are still correct.", "请稍后重试，或更新 zdiag。对配置文件的诊断不受影响。"),
        example: ("a store that another program has locked", "a store that only the agent has open"),
        example_zh: Some(("会话库被其他程序锁定", "会话库只由智能体打开")),
        check: T("Run `zdiag` again.", "再次运行 `zdiag`。"),
    }
}
