//! Rules about what works on one system and not on another. `--os` chooses the systems.

use super::common::*;

const FAILS_ON_WINDOWS: T =
    T("The {kind} `{name}` fails on Windows.", "{kind} `{name}` 在 Windows 上会失败。");
const TRY_IN_CMD: T = T(
    "Paste the command into cmd.exe, not into PowerShell or Git Bash.",
    "把命令粘贴到 cmd.exe 中试试（不是 PowerShell 或 Git Bash）。",
);

rules! { Hook;
    WINDOWS_POSIX_SYNTAX(Warning, Doubtful) {
        title: T("POSIX shell syntax does not work under cmd.exe", "POSIX shell 语法在 cmd.exe 中不可用"),
        symptom: FAILS_ON_WINDOWS,
        cause: T("On Windows, hooks run in cmd.exe, which does not support `{syntax}`.", "在 Windows 上，钩子由 cmd.exe 执行，而它不支持 `{syntax}`。"),
        fix: T("Move the logic into a script, and run that with `node` or `python`. Do not set the `shell` key.", "请把逻辑移入脚本，用 `node` 或 `python` 运行，且不要设置 `shell`。"),
        fix if [ZCODE, Is(Fact::LacksBraces), Is(Fact::Variable(Meaning::Project))]: ADD_BRACES,
        fix if [Plugin, Is(Fact::LacksBraces), Is(Fact::PluginFolder)]: ADD_BRACES,
        example: (r#"node "$HOME/check.js" 2>/dev/null"#, "node scripts/check.js"),
        label: Some(T("cmd.exe does not know `{syntax}`", "cmd.exe 不支持 `{syntax}`")),
        check: TRY_IN_CMD,
    }
    WINDOWS_SHELL_SCRIPT(Warning, Doubtful) {
        title: T("Windows cannot run a .sh file directly", "Windows 无法直接运行 .sh 文件"),
        symptom: FAILS_ON_WINDOWS,
        cause: T("Windows ignores the `#!` line of `{program}`, and at best opens the file in another program.", "Windows 不识别 `{program}` 的 `#!` 行，最多只会用其他程序打开它。"),
        fix: T("Run it through Git's `bash.exe` by its full path, or rewrite it for `node` or `python`.", "请用 Git 的 `bash.exe`（写完整路径）运行它，或改写成 `node`、`python` 脚本。"),
        fix if [Unix]: T("Rewrite it for `node` or `python`, which run on every system.", "请改写成 `node` 或 `python` 脚本，这样在所有系统上都能运行。"),
        example: ("./scripts/check.sh", "node scripts/check.js"),
        check: TRY_IN_CMD,
    }
    WINDOWS_PYTHON3(Warning, Doubtful) {
        title: T("python3 is not a command on Windows", "Windows 上没有 python3 命令"),
        symptom: FAILS_ON_WINDOWS,
        cause: T("The Windows installer provides `python` and `py`. `python3` is usually a stub that opens the Microsoft Store.", "Windows 安装程序提供的是 `python` 和 `py`；`python3` 通常只是打开 Microsoft Store 的占位程序。"),
        fix: T("Write `python` instead.", "请改为 `python`。"),
        fix if [Unix]: T("Start the script with `uv run`: neither `python` nor `python3` is on every system.", "请改用 `uv run` 启动脚本：`python` 和 `python3` 都不是每个系统都有。"),
        example: ("python3 check.py", "uv run check.py"),
        check: T("Run `where python3` in cmd.exe.", "在 cmd.exe 中运行 `where python3`。"),
    }
    WINDOWS_BASH_IS_WSL(Warning, Doubtful, zcode) {
        title: T("\"shell\": \"bash\" starts WSL on Windows", "在 Windows 上 \"shell\": \"bash\" 会进入 WSL"),
        symptom: FAILS_ON_WINDOWS,
        cause: T("The first `bash` on a Windows PATH is usually WSL's launcher, which has different paths and programs.", "Windows 的 PATH 中第一个 `bash` 通常是 WSL 的启动器，它看到的路径和程序都不一样。"),
        fix: T("Give `shell` the full path of Git's `bash.exe`.", "请把 `shell` 设为 Git 的 `bash.exe` 的完整路径。"),
        fix if [Unix]: T("Delete `shell`, and move the logic into a script for `node` or `python`. No path to bash works on every system.", "没有哪个 bash 路径适用于所有系统。请删除 `shell`，把逻辑移入 `node` 或 `python` 脚本。"),
        example: (r#""shell": "bash""#, r#""shell": "C:/Program Files/Git/bin/bash.exe""#),
        check: T("Run `where bash` in cmd.exe.", "在 cmd.exe 中运行 `where bash`。"),
    }
    WINDOWS_ONLY_COMMAND(Warning, Doubtful) {
        title: T("the command works on Windows only", "该命令只能在 Windows 上运行"),
        symptom: T("The {kind} `{name}` fails on {systems|Linux or macOS}.", "{kind} `{name}` 在 {systems|Linux 或 macOS} 上会失败。"),
        cause: T("`{program}` works on Windows only. Other systems have no cmd.exe, `.exe` or `.cmd` files, or drive letters.", "`{program}` 只能在 Windows 上使用。其他系统没有 cmd.exe、`.exe`、`.cmd` 文件和盘符。"),
        fix: T("Name the program without `cmd /c` or an extension, and use paths inside the repository. Rewrite a batch file for `node` or `python`.", "请直接写程序名，去掉 `cmd /c` 和扩展名，并使用仓库内的路径；批处理文件请改写成 `node` 或 `python` 脚本。"),
        fix if [Is(Fact::WindowsPowerShell)]: T("Use `pwsh`, which can be installed on every system.", "请改用 `pwsh`，它在所有系统上都能安装。"),
        fix if [Is(Fact::PercentVariable)]: T("Read the variable inside a script, and run that with `node` or `python`.", "请改在脚本中读取该变量，再用 `node` 或 `python` 运行脚本。"),
        example: (r#""command": "cmd", "args": ["/c", "npx", "db-mcp"]"#, r#""command": "npx", "args": ["db-mcp"]"#),
        label: Some(T("`{program}` is Windows-only", "`{program}` 仅适用于 Windows")),
        check: T("Run the command by hand on {systems|Linux or macOS}.", "在 {systems|Linux 或 macOS} 上手动运行该命令。"),
    }
    VARIABLE_SHELL_ONLY(Warning, Doubtful, zcode) {
        title: T("the desktop app does not get this shell's token", "桌面端拿不到当前 shell 中的令牌"),
        symptom: T("The {kind} `{name}` works in the terminal, and not in the desktop app.", "{kind} `{name}` 在终端版中正常，在桌面端却不行。"),
        cause: T("`{variable}` is set in this shell. The desktop app gets PATH from your login shell, but not the tokens or keys that you export in `.zshrc` or `.bashrc`.", "`{variable}` 在当前 shell 中已设置。桌面端会从登录 shell 获取 PATH，但不会获取令牌或密钥，因此在 `.zshrc` 或 `.bashrc` 中导出的值它拿不到。"),
        fix: T("Read the value from a file, or use a plugin option for it. Or quit the app, and start it from this shell.", "请改为从文件读取该值，或使用插件选项；也可以退出桌面端，再从当前 shell 启动它。"),
        example: ("curl -H \"X-Key: $NOTIFY_TOKEN\" …", "curl -H @$HOME/.notify-header …"),
        label: Some(T("the desktop app lacks `{variable}`", "桌面端没有 `{variable}`")),
        local: true,
        needs_reload: false,
    }
}
