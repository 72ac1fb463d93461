//! Rules about the script that a hook or a server runs.

use super::common::*;

const MISREAD: T = T(
    "The {kind} `{name}` fails. A shell syntax error exits with 2, so a hook blocks the action every time.",
    "{kind} `{name}` 会失败。shell 遇到语法错误时退出码为 2，若是钩子，则每次都会拦截操作。",
);
const FAILS_IN_A_CLONE: T = T(
    "The {kind} `{name}` works here, but fails in a fresh clone.",
    "{kind} `{name}` 在这里可以运行，但在新克隆的仓库中会失败。",
);
const FIRST_LINE: T = T(
    "Open `{script}`: its very first characters must be `#!`.",
    "打开 `{script}`：最开头的两个字符必须是 `#!`。",
);

rules! { Hook, needs_reload: false;
    SCRIPT_SHEBANG_MISSING(Error, Blocks) {
        title: T("a script is missing its #! line", "sh 无法运行的脚本缺少 #! 行"),
        symptom: MISREAD,
        cause: T("`{script}` is written for `{interpreter}` but has no `#!` line, so it is run with `sh`.", "`{script}` 是为 `{interpreter}` 编写的，却没有 `#!` 行，因此只会被交给 `sh` 执行。"),
        fix: T("Make `#!/usr/bin/env {interpreter}` its first line.", "请把 `#!/usr/bin/env {interpreter}` 加为第一行。"),
        example: ("import sys", "#!/usr/bin/env python3\nimport sys"),
        label: Some(T("`{script}` has no `#!` line", "`{script}` 没有 `#!` 行")),
        check: FIRST_LINE,
    }
    SCRIPT_SHEBANG_HIDDEN(Error, Blocks) {
        title: T("a script's #! is not at the very start", "脚本的 #! 之前还有其他内容"),
        symptom: T("The {kind} `{name}` does not get the interpreter that its script names. If `sh` cannot read the script, a hook blocks every time.", "{kind} `{name}` 不会使用脚本指定的解释器。如果 `sh` 无法解析该脚本，钩子每次都会拦截。"),
        cause: T("`#!` works only as a file's first two bytes. In `{script}` something comes before it, so it is run with `sh`.", "`#!` 只有作为文件的头两个字节才有效。`{script}` 中并非如此，因此它只会被交给 `sh` 执行。"),
        fix: T("Delete whatever is before `#!`, and save it as UTF-8 without a BOM, with LF line endings.", "请删除 `#!` 之前的全部内容，并以不带 BOM 的 UTF-8 编码、LF 换行符保存。"),
        example: (r"\uFEFF#!/usr/bin/env python3", "#!/usr/bin/env python3"),
        label: Some(T("`{script}` does not start with its `#!`", "`{script}` 的 `#!` 不在最开头")),
        check: FIRST_LINE,
    }
    SCRIPT_CRLF(Warning, Blocks) {
        title: T("a shell script has CRLF line endings", "shell 脚本使用 CRLF 换行"),
        symptom: MISREAD,
        cause: T("`{script}` has Windows line endings. The shell takes the carriage return as part of each line's last word, so `then`, `fi` and `exit 0` are misread.", "`{script}` 使用 Windows 换行符。shell 会把回车符当成每行最后一个词的一部分，`then`、`fi`、`exit 0` 等都会被误读。"),
        fix: T("Save it with LF line endings.", "请改用 LF 换行符保存。"),
        example: (r"exit 0\r\n", r"exit 0\n"),
        label: Some(T("`{script}` has CRLF line endings", "`{script}` 使用 CRLF 换行")),
        check: T("Open `{script}`: the editor's status bar says CRLF.", "打开 `{script}`：编辑器的状态栏会显示 CRLF。"),
    }
    SCRIPT_INTERPRETER_MISSING(Error, Breaks) {
        title: T("a script's interpreter does not exist", "脚本指定的解释器不存在"),
        symptom: T("The {kind} `{name}` cannot start. The error may name `{script}` itself as missing.", "{kind} `{name}` 无法启动。报错中提到的缺失文件可能是 `{script}` 本身。"),
        cause: T("The `#!` line of `{script}` names `{interpreter}`, which is not on this machine. That happens when a virtual environment is moved, or its Python removed.", "`{script}` 的 `#!` 行指定了 `{interpreter}`，但这台机器上没有它。移动虚拟环境或卸载其中的 Python 后就会出现这种情况。"),
        fix: T("Install the tool again, or point its `#!` line at an interpreter that exists.", "请重新安装该工具，或让它的 `#!` 行指向一个存在的解释器。"),
        example: ("#!/old/venv/bin/python3", "#!/usr/bin/env python3"),
        label: Some(T("`{interpreter}` is missing", "找不到 `{interpreter}`")),
        check: T("Open `{script}`, and run the program on its first line.", "打开 `{script}`，运行第一行中的程序。"),
        local: true,
    }
    SCRIPT_PROGRAM_MISSING(Warning, Doubtful) {
        title: T("a script calls a program that is not installed", "脚本调用了未安装的程序"),
        symptom: T("The {kind} `{name}` does not work. If it should block actions, it may allow all of them.", "{kind} `{name}` 无法完成工作；如果它用于拦截，则可能全部放行。"),
        cause: T("{problem|The script calls a program that is not on PATH}. A shell prints \"not found\" and continues, so the script may still exit 0.", "{problem|脚本调用了 PATH 中没有的程序}。shell 只会输出“not found”然后继续执行，因此脚本仍可能以 0 退出。"),
        fix: T("Install the program in a folder that is on PATH, or call it by its full path.", "请把该程序安装到 PATH 中的目录，或用完整路径调用它。"),
        example: ("cmd=$(json-picker .tool_input.command)", "cmd=$(jq -r .tool_input.command)"),
        label: Some(T("{problem}", "{problem}")),
        check: T("Run the script in a terminal, and look for \"not found\".", "在终端中运行该脚本，查看是否出现“not found”。"),
        local: true,
    }
    SCRIPT_NOT_COMMITTED(Warning, Doubtful) {
        title: T("a script has not been added to git", "脚本尚未加入 git"),
        symptom: FAILS_IN_A_CLONE,
        cause: T("Git tracks {file}, but not `{script}`, which it runs.", "git 跟踪了 {file}，却没有跟踪它要运行的 `{script}`。"),
        fix: T("Run `git add {script}`. If each machine builds the script, list it in .gitignore instead.", "请运行 `git add {script}`。如果该脚本由每台机器自行生成，请改为把它写入 .gitignore。"),
        example: ("?? check.sh", "A  check.sh"),
        label: Some(T("git does not track `{script}`", "git 没有跟踪 `{script}`")),
        check: T("Run `git status {script}`. It is not among the changes to be committed.", "运行 `git status {script}`，它不在待提交的变更中。"),
    }
    SCRIPT_MODE_NOT_COMMITTED(Warning, Doubtful) {
        title: T("a script is not marked executable in git", "git 中的脚本没有可执行权限"),
        symptom: FAILS_IN_A_CLONE,
        cause: T("`{script}` is run directly, but git's index does not mark it executable. Git adds files that way on Windows.", "`{script}` 会被直接执行，但 git 的索引没有把它标记为可执行。在 Windows 上添加的文件就是如此。"),
        fix: T("Run `git add --chmod=+x {script}`.", "请运行 `git add --chmod=+x {script}`。"),
        example: ("100644 check.sh", "100755 check.sh"),
        label: Some(T("`{script}` is not executable in git", "`{script}` 在 git 中不可执行")),
        check: T("Run `git ls-files -s {script}`. It shows the mode 100644.", "运行 `git ls-files -s {script}`，显示的模式是 100644。"),
    }
    PATH_CUT_AT_SPACE(Warning, Breaks) {
        title: T("a path is split at a space", "路径在空格处被拆开了"),
        symptom: T("The {kind} `{name}` does not find its file.", "{kind} `{name}` 找不到它的文件。"),
        cause: T("`{value}` exists, but it is split into separate arguments at each space.", "`{value}` 是存在的，但它在每个空格处被拆开，成了多个参数。"),
        fix: T("Join the parts into one string in this file. Saving it from a settings form may split it again.", "请在此文件中把这几段合并成一个字符串。通过设置页保存可能会再次把它们拆开。"),
        fix if [Is(Fact::InShellLine)]: T("Put the path in double quotes: `\"{value}\"`.", "请给路径加上双引号：`\"{value}\"`。"),
        example: (r#""args": ["/srv/My", "Tools/notes.js"]"#, r#""args": ["/srv/My Tools/notes.js"]"#),
        label: Some(T("split at a space", "在空格处被拆开")),
        check: T("Run the command in a terminal, with its arguments as they are written.", "在终端中按原样带参数运行该命令。"),
        replaces: &[&super::hooks::HOOK_SCRIPT_MISSING, &super::hooks::HOOK_SCRIPT_RELATIVE, &super::mcp::MCP_PROGRAM_MISSING],
        needs_reload: true,
    }
}
