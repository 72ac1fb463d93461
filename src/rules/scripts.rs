//! Rules about what is inside the script that a hook or a server runs.

use crate::base::lang::Text as T;

const MISREAD: T = T(
    "The {kind} `{name}` fails. A shell's syntax error exits with 2, which from a hook blocks the action every time.",
    "{kind} `{name}` 会失败。shell 遇到语法错误时退出码为 2，若是钩子，则每次都会拦截操作。",
);
const FIRST_LINE: T = T(
    "Open `{script}`: its very first characters must be `#!`.",
    "打开 `{script}`：最开头的两个字符必须是 `#!`。",
);

rules! { Hook;
    SCRIPT_SHEBANG_MISSING(Error, Blocks) {
        title: T("a script that sh cannot run has no #! line", "sh 无法运行的脚本缺少 #! 行"),
        symptom: MISREAD,
        cause: T("`{script}` is written for `{interpreter}` but has no `#!` line, so only `sh` is ever tried on it.", "`{script}` 是为 `{interpreter}` 编写的，却没有 `#!` 行，因此只会被交给 `sh` 执行。"),
        fix: T("Make `#!/usr/bin/env {interpreter}` its first line.", "请把 `#!/usr/bin/env {interpreter}` 加为第一行。"),
        example: ("import sys", "#!/usr/bin/env python3\nimport sys"),
        label: Some(T("`{script}` has no `#!` line", "`{script}` 没有 `#!` 行")),
        check: FIRST_LINE,
        needs_reload: false,
    }
    SCRIPT_SHEBANG_HIDDEN(Error, Blocks) {
        title: T("something stands before a script's #!", "脚本的 #! 之前还有其他内容"),
        symptom: T("The {kind} `{name}` does not get the interpreter that its script names. If `sh` cannot read the script, a hook blocks every time.", "{kind} `{name}` 不会使用脚本指定的解释器。如果 `sh` 无法解析该脚本，钩子每次都会拦截。"),
        cause: T("`#!` counts only as a file's first two bytes. In `{script}` it does not, so only `sh` is ever tried on it.", "`#!` 只有作为文件的头两个字节才有效。`{script}` 中并非如此，因此它只会被交给 `sh` 执行。"),
        fix: T("Delete whatever is before `#!`, and save it as UTF-8 without a BOM, with LF line ends.", "请删除 `#!` 之前的全部内容，并以不带 BOM 的 UTF-8 编码、LF 换行符保存。"),
        example: (r"\uFEFF#!/usr/bin/env python3", "#!/usr/bin/env python3"),
        label: Some(T("`{script}` does not start with its `#!`", "`{script}` 的 `#!` 不在最开头")),
        check: FIRST_LINE,
        needs_reload: false,
    }
    SCRIPT_CRLF(Warning, Blocks) {
        title: T("a shell script has CRLF line ends", "shell 脚本使用 CRLF 换行"),
        symptom: MISREAD,
        cause: T("`{script}` has Windows line ends. The shell takes the carriage return as part of each line's last word, so `then`, `fi` and `exit 0` are misread.", "`{script}` 使用 Windows 换行符。shell 会把回车符当成每行最后一个词的一部分，`then`、`fi`、`exit 0` 等都会被误读。"),
        fix: T("Save it with LF line ends.", "请改用 LF 换行符保存。"),
        example: (r"exit 0\r\n", r"exit 0\n"),
        label: Some(T("`{script}` has CRLF line ends", "`{script}` 使用 CRLF 换行")),
        check: T("Open `{script}`: the editor's status bar says CRLF.", "打开 `{script}`：编辑器的状态栏会显示 CRLF。"),
        needs_reload: false,
    }
}
