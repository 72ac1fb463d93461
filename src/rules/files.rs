//! Rules about files as such: reading, encoding, JSON syntax, and what a shared file must not hold.

use super::common::*;

const VALIDATE: T = T("Open the file at the line shown.", "打开文件，查看所示的那一行。");
const ENCODING: T = T("Look at the encoding in your editor's status bar.", "查看编辑器状态栏中的文件编码。");
const MISREAD: T = T("{host} skips this file or misreads it.", "{host} 会跳过或误读此文件。");
const LIST_IT: T =
    T("List the file with `ls -l` (`dir` on Windows).", "用 `ls -l`（Windows 上用 `dir`）查看该文件。");
const CANNOT_RUN: T = T(
    "The {kind} `{name}` fails to start, often with no error message.",
    "{kind} `{name}` 启动失败，而且往往没有任何提示。",
);
const DELETE_EMPTY: T = T(
    "Delete the file. Writing `{}` in it does not help, because that is rejected too.",
    "请删除它；在这里写 `{}` 同样会被拒绝。",
);
const SWITCH_IS_PERSONAL: T = T("Move this switch to your user config.", "请把这个开关移到用户配置中。");

rules! { Config;
    FILE_UNREADABLE(Error, Breaks) {
        title: T("the file cannot be read", "文件无法读取"),
        symptom: FILE_INERT,
        cause: T("{host} cannot read {file}: {problem|permission is denied, or it is not a regular file}.", "{host} 无法读取 {file}：{problem|例如没有权限，或它不是普通文件}。"),
        fix: T("Give your account permission to read it, or replace it with a readable file.", "请为当前账户添加读取权限，或换成可读的文件或文件夹。"),
        fix if [With(&messages::IS_A_FOLDER)]: T("Move the folder somewhere else, and create a regular file with this name.", "请移走这个文件夹，换成普通文件。"),
        example: ("config.json/   (a folder)", "config.json"),
        example_zh: Some(("config.json/（是文件夹）", "config.json")),
        label: PROBLEM,
        check: LIST_IT,
    }
    FILE_NOT_CHECKED(Warning, Doubtful) {
        title: T("the file is too large for zdiag to check", "文件超出 zdiag 的处理上限，未检查"),
        symptom: T("This report does not cover the file's contents.", "本报告不包含此文件的内容。"),
        cause: T("{file} {limit|is too large, or leads to too many other files}, so zdiag stopped. {host} may still load it.", "{file} {limit|过大，或指向的文件过多}，zdiag 已停止检查。这不代表 {host} 会如何处理它。"),
        fix: T("Make the file smaller, or remove it if it is there by mistake.", "请减小文件体积；如果它是误放在这里的，请删除。"),
        example: ("SKILL.md   (200 MB)", "SKILL.md   (8 KB)"),
        check: LIST_IT,
        needs_reload: false,
    }
    OUTSIDE_REPOSITORY(Info, Harmless) {
        title: T("a link or import points outside the repository", "链接或导入指向仓库之外，未被读取"),
        symptom: T("Its contents can be different on each machine.", "它提供的内容因机器而异。"),
        cause: T("zdiag did not follow {file}, because `--scope workspace` reads only inside the repository.", "{file} 指向仓库之外，而 `--scope workspace` 不读取那里的内容。"),
        fix: T("Commit the real file if everyone needs it.", "如果所有人都需要它，请把文件本身提交到仓库。"),
        example: (".zcode/skills -> ~/my-skills", ".zcode/skills/deploy/SKILL.md"),
        check: T("Run zdiag without `--scope` to follow it.", "去掉 `--scope` 再运行 zdiag，即可读取它指向的内容。"),
    }
    FINDINGS_CAPPED(Info, Harmless) {
        title: T("there are too many findings to list", "问题过多，未全部列出"),
        symptom: T("The list for this file is incomplete.", "此文件的问题列表不完整。"),
        cause: T("{file} has over {limit|1,000} findings of `{rule}`.", "{file} 中 `{rule}` 的问题超过 {limit|1000} 个。"),
        fix: T("Fix the ones that are listed, then run zdiag again.", "请先修复已列出的问题，再重新运行 zdiag。"),
        example: ("5000 servers with one mistake each", "no mistakes"),
        example_zh: Some(("5000 个服务器，各有一处错误", "没有错误")),
        check: VALIDATE,
    }
    HOME_MISSING(Info, Harmless) {
        title: T("the home folder does not exist", "主目录不存在"),
        symptom: T("The report lists no user files.", "没有列出任何用户级内容。"),
        cause: T("There is no folder at {folder|the path given as the home folder}.", "{folder|指定为主目录的路径} 不是文件夹。"),
        fix: T("Pass `--home DIR`, or use `--scope workspace` in CI.", "请传入 `--home DIR`；在 CI 中请使用 `--scope workspace`。"),
        example: ("HOME=/nonexistent zdiag", "zdiag --scope workspace"),
        check: T("Print `HOME` (`USERPROFILE` on Windows).", "查看 `HOME`（Windows 上是 `USERPROFILE`）的值。"),
    }
    FILE_BOM(Error, Breaks) {
        title: T("the file starts with a byte order mark", "文件以 BOM（字节顺序标记）开头"),
        symptom: MISREAD,
        cause: T("{host} does not remove the invisible byte order mark (BOM) from this file. Notepad and Windows PowerShell add one.", "文件开头有一个不可见的 BOM，{host} 在这里不会去掉它。记事本和 Windows PowerShell 会写入 BOM。"),
        fix: T("Save it as UTF-8 without a BOM.", "请另存为不带 BOM 的 UTF-8。"),
        example: ("UTF-8 with BOM", "UTF-8"),
        example_zh: Some(("带 BOM 的 UTF-8", "UTF-8")),
        label: Some(T("an invisible BOM", "不可见的 BOM")),
        check: ENCODING,
    }
    FILE_UTF16(Error, Breaks) {
        title: T("the file is saved as UTF-16", "文件是 UTF-16 编码"),
        symptom: MISREAD,
        cause: T("{host} reads UTF-8 only. Windows PowerShell's `>` and `Out-File` write UTF-16.", "{host} 只读取 UTF-8，而 Windows PowerShell 的 `>` 和 `Out-File` 写出的是 UTF-16。"),
        fix: T("Save it as UTF-8 without a BOM.", "请另存为不带 BOM 的 UTF-8。"),
        example: ("UTF-16 LE", "UTF-8"),
        label: Some(T("saved as UTF-16", "以 UTF-16 保存")),
        replaces: &[&super::skills::SKILL_FRONTMATTER_MISSING, &super::subagents::SUBAGENT_INVALID, &FILE_NOT_UTF8, &JSON_SYNTAX],
        check: ENCODING,
    }
    FILE_NOT_UTF8(Warning, Doubtful) {
        title: T("the file is not UTF-8", "文件不是 UTF-8 编码"),
        symptom: T("{host} misreads the text, or skips the file.", "{host} 读到的是乱码，或者直接跳过该文件。"),
        cause: T("It was saved in another encoding, such as GBK or \"ANSI\".", "文件含有非 UTF-8 字节，通常是以 GBK 或“ANSI”编码保存的。"),
        fix: T("Reopen it in its real encoding, and save it as UTF-8.", "请用实际编码重新打开，再另存为 UTF-8。"),
        example: ("GBK", "UTF-8"),
        label: Some(T("not UTF-8", "不是 UTF-8")),
        check: ENCODING,
    }
    NAME_NOT_UTF8(Warning, Doubtful) {
        title: T("a name is not UTF-8", "名称不是 UTF-8 编码"),
        symptom: MISSING,
        cause: T("{host} cannot open a file or folder whose name is not valid UTF-8. Such names often come from an archive made on Windows.", "{host} 会先把名称转成文本再打开，而这个名称转换后已无法对应原文件。解压 Windows 上制作的压缩包常会留下这类名称。"),
        fix: T("Rename the folder.", "请重命名该文件夹。"),
        example: (r"skills/\xb2\xbf\xca\xf0/", "skills/部署/"),
        check: LIST_IT,
    }
    NAME_CASE_DIFFERS(Warning, Harmless) {
        title: T("a name has the wrong letter case", "名称只在不区分大小写的系统上有效"),
        symptom: T("It works on Windows and macOS, and is missing on Linux.", "它在 Windows 和 macOS 上正常，在 Linux 上却找不到。"),
        cause: T("{host} looks for {wanted|one spelling}, but the name on disk is {file|another}.", "{host} 查找的是 {wanted|一种写法}，而磁盘上的名称是 {file|另一种写法}。"),
        fix: T("Make the letter case match. Use `git mv` to rename a file, so that git records the change.", "请让大小写保持一致；用 `git mv` 才能记录这类重命名。"),
        example: ("skills/deploy/skill.md", "skills/deploy/SKILL.md"),
        check: T("Run `git ls-files` to see the committed spelling.", "运行 `git ls-files`，查看已提交的写法。"),
    }
    FILE_CUT(Warning, Doubtful) {
        title: T("the file is too long", "文件会被截断"),
        symptom: T("The model never sees the end of it.", "模型看不到文件的末尾部分。"),
        cause: T("Its size is {size|more than the limit}, and {host} sends the model only the first {limit|part}.", "文件过长（{size|超出上限}），{host} 只传入前 {limit|一部分}。"),
        fix: T("Shorten it. Move details into files that the model can open when needed.", "请精简内容，把细节移到模型可按需打开的文件中。"),
        example: ("one 150 KB file", "a short file that names references/api.md"),
        example_zh: Some(("一个 150 KB 的文件", "一个简短的文件，其中指向 references/api.md")),
        label: Some(T("{size}; cut at {limit}", "{size}，在 {limit} 处截断")),
        check: T("Ask the model about its last lines.", "向模型询问文件最后几行的内容。"),
        over_budget: true,
    }
    LINK_DANGLING(Warning, Doubtful) {
        title: T("a symbolic link is broken", "链接指向的目标不存在"),
        symptom: T("The linked file or folder is not loaded.", "缺少该链接本应提供的内容。"),
        cause: T("The target of {file|the link} does not exist, and {host} ignores the link without a warning.", "{file|该链接} 的目标不存在，{host} 会静默跳过它。"),
        fix: T("Point the link at the right place, or delete it.", "请让链接指向正确的位置，或删除它。"),
        example: ("deploy -> ../old/deploy", "deploy -> ../kit/deploy"),
        check: LIST_IT,
    }
    OTHER_AGENTS_FILE(Info, Harmless) {
        title: T("the file belongs to another agent", "条目位于其他智能体的文件或目录中"),
        symptom: T("{host} does not have {entries}.", "{host} 不会加载 {entries}。"),
        cause: T("{host} never reads {file}.", "{host} 不会读取 {file}。"),
        fix: T("To use it in {host} too, put it in {target}.", "如果也想在 {host} 中使用，请放入 {target}。"),
        fix if [Of(Kind::Hook), ZCODE, Shared, Before(&differences::WORKSPACE_HOOKS)]: HOOKS_TO_USER,
        fix if [Of(Kind::Hook), ZCODE]: T("To use them in {host} too, put them under `hooks.events` in {target}, and set `hooks.enabled` to `true`. An event or `type` that {host} does not support makes it reject that file.", "如果也想在 {host} 中使用，请把它们写到 {target} 的 `hooks.events` 下，并把 `hooks.enabled` 设为 `true`。注意：{host} 不支持的事件或 `type` 会让整个文件失效。"),
        fix if [Of(Kind::Mcp), ZCODE, TargetNamed("mcp.json")]: T("To use them in {host} too, add them to `mcpServers` in {target}.", "如果也想在 {host} 中使用，请把它们加到 {target} 的 `mcpServers` 中。"),
        fix if [Of(Kind::Mcp), ZCODE]: T("To use them in {host} too, put them under `mcp.servers` in {target}.", "如果也想在 {host} 中使用，请把它们写到 {target} 的 `mcp.servers` 下。"),
        fix if [Of(Kind::Instructions)]: T("To use it in {host} too, add its text to {target}.", "如果也想在 {host} 中使用，请把它的内容添加到 {target}。"),
        example: (".claude/skills/deploy/SKILL.md", ".agents/skills/deploy/SKILL.md"),
    }
    OTHER_AGENTS_COPY(Info, Harmless) {
        title: T("another agent's copy is different", "其他智能体的副本内容不同"),
        symptom: T("In {host}, edits to this copy of `{name}` have no effect.", "修改这份 `{name}` 对 {host} 不起作用。"),
        cause: T("{host} never reads {file}. It has {winner|a copy of its own}, whose text differs.", "{host} 不会读取 {file}，它用的是 {winner|自己的那一份}，两者正文不同。"),
        fix: T("If they should match, make the same edits in {winner}.", "如果两份应当一致，请对 {winner} 做同样的修改。"),
        example: (".claude/skills/deploy/SKILL.md   (edited alone)", ".claude/skills/deploy -> ../../.agents/skills/deploy"),
        example_zh: Some((".claude/skills/deploy/SKILL.md（只改了这一份）", ".claude/skills/deploy -> ../../.agents/skills/deploy")),
        label: Some(T("{host} has its own copy, {winner}", "{host} 用的是 {winner}")),
        replaces: &[&OTHER_AGENTS_FILE],
    }
    SWITCHED_OFF(Info, Harmless) {
        title: T("the entry is turned off", "条目已被禁用"),
        symptom: T("Not in use: {entries}.", "未启用：{entries}。"),
        cause: T("`{key}` in {place|its own file or a config file} turns it off.", "{place|它自己的文件或配置文件} 中的 `{key}` 禁用了它。"),
        fix: T("To turn it on, change `{key}` in {place|its own file or a config file}.", "如需启用，请修改 {place|它自己的文件或配置文件} 中的 `{key}`。"),
        example: (r#""enabled": false"#, r#""enabled": true"#),
        label: Some(T("turned off by `{key}`", "被 `{key}` 禁用")),
        replaces: &[&super::hooks::HOOK_EVENT_UNKNOWN],
    }
    JSON_COMMENT(Error, Breaks) {
        title: T("the JSON file contains a comment", "JSON 中不能有注释"),
        symptom: FILE_INERT,
        cause: T("{host} does not allow comments in JSON, and rejects the whole file.", "{host} 按严格的 JSON 解析，一条注释就会让整个文件被拒绝。"),
        fix: T("Delete the comment.", "请删除注释。"),
        example: ("{\n  // my servers\n  \"mcp\": {}\n}", "{\n  \"mcp\": {}\n}"),
        label: Some(T("a comment", "注释")),
        once_per_file: true,
    }
    JSON_TRAILING_COMMA(Error, Breaks) {
        title: T("the JSON file has a trailing comma", "JSON 中有多余的尾随逗号"),
        symptom: FILE_INERT,
        cause: T("{host} does not allow a comma after the last item in JSON, and rejects the whole file.", "{host} 按严格的 JSON 解析，最后一项后面的逗号会让整个文件被拒绝。"),
        fix: T("Delete the comma.", "请删除这个逗号。"),
        example: (r#"{ "mcp": {}, }"#, r#"{ "mcp": {} }"#),
        label: Some(T("a comma after the last item", "最后一项后面的逗号")),
    }
    JSON_EMPTY(Error, Breaks) {
        title: T("the JSON file is empty", "JSON 文件为空"),
        symptom: FILE_INERT,
        cause: T("An empty file is not valid JSON, so {host} rejects it.", "空文件不是合法的 JSON，{host} 会把它当作损坏的文件。"),
        fix: T("Write `{}` in it, or delete it.", "请写入 `{}`，或删除该文件。"),
        fix if [FileNamed(&["plugin.json"])]: T("Write the manifest in it, with at least a `name`.", "请写入插件清单的内容，至少要有 `name`。"),
        fix if [RIOT, FileNamed(&["config.json"])]: DELETE_EMPTY,
        fix if [ZCODE, FileNamed(&["hooks", "trust"])]: DELETE_EMPTY,
        example: ("(an empty file)", "{}"),
        example_zh: Some(("（空文件）", "{}")),
    }
    JSON_BACKSLASH(Error, Breaks) {
        title: T("a backslash in JSON is not doubled", "JSON 中的反斜杠没有转义"),
        symptom: FILE_INERT,
        cause: T("`{escape}` is not a JSON escape, so {host} rejects the whole file. A Windows path is the usual cause.", "`{escape}` 不是合法的 JSON 转义，{host} 会拒绝整个文件。通常是 Windows 路径造成的。"),
        fix: T(r"Write each backslash as `\\`, or use `/` in the path.", r"请把每个反斜杠写成 `\\`，或在路径中改用 `/`。"),
        example: (r#""C:\Users\me""#, r#""C:\\Users\\me""#),
        label: Some(T("`{escape}` is not an escape", "`{escape}` 不是合法转义")),
    }
    JSON_PATH_GARBLED(Warning, Doubtful) {
        title: T("a Windows path in JSON has single backslashes", "JSON 中的 Windows 路径被读成了控制字符"),
        symptom: T("The file loads, but this path is not found.", "文件可以加载，但找不到这个路径。"),
        cause: T("In JSON `{escape}` is one control character, not a backslash and a letter.", "在 JSON 中，`{escape}` 是一个控制字符，而不是反斜杠加字母。"),
        fix: T(r"Write each backslash as `\\`, or use `/` in the path.", r"请把每个反斜杠写成 `\\`，或在路径中改用 `/`。"),
        example: (r#""D:\tools\bin""#, r#""D:\\tools\\bin""#),
        label: Some(T("`{escape}` is a control character", "`{escape}` 是控制字符")),
        check: T("Look for single backslashes in this string.", "查看这个字符串中是否有单个的反斜杠。"),
    }
    JSON_FULL_WIDTH(Error, Breaks) {
        title: T("the JSON file has full-width punctuation or a special space", "JSON 中有全角标点或特殊空格"),
        symptom: FILE_INERT,
        cause: T("`{found}` ({code|a look-alike character}) is not the ASCII `{wanted}` that JSON needs, so {host} rejects the whole file. Such characters come from an input method or from pasted text.", "`{found}`（{code|形近字符}）不是 JSON 的 `{wanted}`，{host} 会拒绝整个文件。这类字符多来自中文输入法或粘贴。"),
        fix: T("Replace it with the ASCII `{wanted}`.", "请改为半角的 `{wanted}`。"),
        example: (r#"{ "a"：1，"b": 2 }"#, r#"{ "a": 1, "b": 2 }"#),
        label: Some(T("{code} instead of `{wanted}`", "{code} 应为 `{wanted}`")),
        replaces: &[&JSON_SYNTAX],
    }
    JSON_SYNTAX(Error, Breaks) {
        title: T("the file is not valid JSON", "文件不是合法的 JSON"),
        symptom: FILE_INERT,
        cause: T("{host} rejects the whole file: {problem|a comma, quote or bracket is missing or out of place}.", "{host} 会拒绝整个文件：{problem|逗号、引号或括号缺失或位置不对}。"),
        fix: T("Correct the syntax at the place shown.", "请修正所示位置的语法。"),
        example: (r#"{ "a": 1 "b": 2 }"#, r#"{ "a": 1, "b": 2 }"#),
        label: PROBLEM,
    }
    JSON_DUPLICATE_KEY(Warning, Doubtful) {
        title: T("a key is written twice", "同一个键出现了两次"),
        symptom: T("This `{key}` has no effect.", "这里的 `{key}` 不起作用。"),
        cause: T("`{key}` appears again later in the file, and only the last one is used.", "`{key}` 在后面再次出现，后者会完全覆盖这里的值。"),
        fix: T("Merge the two into one.", "请把两处合并为一处。"),
        example: (r#"{ "mcp": {…}, "mcp": {…} }"#, r#"{ "mcp": {… both …} }"#),
        example_zh: Some((r#"{ "mcp": {…}, "mcp": {…} }"#, r#"{ "mcp": {…两者合并…} }"#)),
        label: Some(T("replaced by a later `{key}`", "被后面的 `{key}` 替换")),
        check: VALIDATE,
    }
    SCRIPT_NOT_EXECUTABLE(Error, Breaks) {
        title: T("a script is not executable", "脚本没有可执行权限"),
        symptom: CANNOT_RUN,
        cause: T("`{script}` is run directly, so it needs execute permission.", "`{script}` 被直接执行，却没有可执行权限。"),
        fix: T("Run `chmod +x {script}`.", "请运行 `chmod +x {script}`。"),
        example: ("-rw-r--r-- check.sh", "-rwxr-xr-x check.sh"),
        label: Some(T("`{script}` is not executable", "`{script}` 不可执行")),
        check: LIST_IT,
        needs_reload: false,
    }
    SCRIPT_CRLF_SHEBANG(Error, Blocks) {
        title: T("a script's #! line ends in CRLF", "脚本的 #! 行以 CRLF 结尾"),
        symptom: CANNOT_RUN,
        cause: T("`{script}` has Windows line endings, so the carriage return becomes part of the interpreter's name.", "`{script}` 使用 Windows 换行符，回车符会被当成解释器名称的一部分。"),
        fix: T("Save it with LF line endings.", "请改用 LF 换行符保存。"),
        example: (r"#!/bin/sh\r\n", r"#!/bin/sh\n"),
        label: Some(T("`{script}` has CRLF line endings", "`{script}` 使用 CRLF 换行")),
        check: T("Run it by hand: it fails with \"bad interpreter\" or \"not found\".", "手动运行它，会报“bad interpreter”或“not found”。"),
        needs_reload: false,
    }
    MACHINE_DEPENDENT(Info, Harmless) {
        title: T("a program or file is needed on every machine", "依赖项需要在每台机器上另行安装"),
        symptom: T("The {kind} `{name}` fails on any machine that does not have `{needed}`.", "在缺少 `{needed}` 的机器上，{kind} `{name}` 会失败。"),
        cause: T("This run of zdiag does not look for `{needed}`, on PATH or elsewhere.", "`{needed}` 需要在每台机器上另行准备，本次运行不会在 PATH 或其他位置查找它。"),
        fix: T("Install or create it on each machine. In a shared project, mention it in the set-up instructions.", "请在每台机器上安装或创建它；如果是多人项目，请在环境搭建说明中写明。"),
        example: (r#""command": "my-tool""#, r#""command": "./tools/my-tool""#),
        label: Some(T("needs `{needed}`", "依赖 `{needed}`")),
        check: T("Run zdiag without `--scope` or `--os` on that machine.", "在那台机器上不带 `--scope` 和 `--os` 运行 zdiag。"),
        replaces: &[&super::mcp::MCP_COMMAND_UNSPLIT],
    }
    SECRET_IN_WORKSPACE(Warning, Harmless) {
        title: T("a secret is written in a shared file", "共享文件中写有明文密钥"),
        symptom: T("Everyone who can read the repository gets the secret of `{name}`.", "任何能读取仓库的人都能拿到 `{name}` 的密钥。"),
        cause: T("`{key}` holds a secret in plain text (`{secret}`), and git does not ignore this file.", "`{key}` 中含有明文密钥（`{secret}`），而 git 没有忽略此文件。"),
        fix: T("Move the {kind} to your user config. Revoke the secret if it was ever pushed.", "请把该{kind}移到用户配置中；如果密钥已经推送过，请将其吊销。"),
        fix if [Of(Kind::Hook)]: T("Make the hook's script read it from a variable that is set before {host} starts. Revoke the secret if it was ever pushed.", "请改为让钩子的脚本从环境变量读取（在启动 {host} 之前设置）；如果密钥已经推送过，请将其吊销。"),
        fix if [Plugin, ZCODE, Is(Fact::TakesVariables)]: T("Replace it with `${NAME}`, and set that variable before {host} starts. Revoke the secret if it was ever pushed.", "请把它换成 `${NAME}`，并在启动 {host} 之前设置该环境变量；如果密钥已经推送过，请将其吊销。"),
        fix if [Plugin, Remote]: T("Keep this file out of git: list it in `.gitignore`, and untrack it. Revoke the secret if it was ever pushed.", "请不要把此文件提交到 git：将它加入 `.gitignore` 并取消跟踪；如果密钥已经推送过，请将其吊销。"),
        fix if [Plugin]: T("Start the server through a script that reads it from a file outside the repository. Revoke the secret if it was ever pushed.", "请改用脚本启动服务器，由脚本从仓库之外的文件读取密钥；如果密钥已经推送过，请将其吊销。"),
        fix if [ZCODE, Is(Fact::InEnvironment)]: T("Delete the line and set `{variable}` before {host} starts, or move the server to your user config. The desktop app does not get tokens from `.zshrc`. Revoke the secret if it was ever pushed.", "请删除这一行，改在启动 {host} 之前设置环境变量 `{variable}`，或把该服务器移到用户配置中（桌面端不会从 `.zshrc` 获取令牌）；如果密钥已经推送过，请将其吊销。"),
        example: (r#""env": { "API_TOKEN": "(the token itself)" }"#, "export API_TOKEN=…   (before starting the agent)"),
        example_zh: Some((r#""env": { "API_TOKEN": "（令牌明文）" }"#, "export API_TOKEN=…（在启动智能体之前）")),
        label: Some(T("a literal `{secret}`", "明文的 `{secret}`")),
        check: T("Run `git log -- {file}` to see if it was committed.", "运行 `git log -- {file}`，查看是否已提交。"),
        needs_reload: false,
    }
    HOME_PATH_COMMITTED(Warning, Harmless) {
        title: T("a shared file names someone's home folder", "共享文件中写有某个人的主目录路径"),
        symptom: T("It works on one machine only.", "该配置只在一台机器上可用。"),
        cause: T("`{key}` holds an absolute path under `{prefix}`, which other people do not have.", "`{key}` 含有 `{prefix}` 下的绝对路径，其他人的机器上没有这个路径。"),
        fix: T("Use a path inside the repository or a program on PATH, or move this to your user config.", "请改用仓库内的路径或 PATH 上的程序，或把这项移到用户配置中。"),
        fix if [Plugin]: T("Include the file in the plugin and start its path with `${CLAUDE_PLUGIN_ROOT}`, or use a program on PATH.", "请把该文件放进插件，路径以 `${CLAUDE_PLUGIN_ROOT}` 开头；或改用 PATH 上的程序。"),
        fix if [Of(Kind::Skill)]: SWITCH_IS_PERSONAL,
        fix if [Of(Kind::Command)]: SWITCH_IS_PERSONAL,
        example: (r#""command": "/home/me/shop/tools/db""#, r#""command": "./tools/db""#),
        label: Some(T("`{key}` points into `{prefix}`", "`{key}` 指向 `{prefix}`")),
        check: T("Try it in a fresh clone under another account.", "换一个账户重新克隆仓库，再试一次。"),
        needs_reload: false,
    }
}
