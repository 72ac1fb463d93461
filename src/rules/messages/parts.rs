//! Phrases about permissions, memory, saved workflows, and plugins' panels and extensions.

phrases! {
    SUBAGENT_MEMORY: "a subagent's memory", "子智能体的记忆";
    DESKTOP_SETTINGS: "the desktop app's settings", "桌面端的设置";
    DESKTOP_DATA: "the desktop app's own data", "桌面端自己的数据";
    BROWSER_LOGINS: "its browser's logins", "内置浏览器的登录状态";
    PROJECT_MEMORY: "project memory", "项目记忆";
    SAVED_WORKFLOWS: "saved workflows", "已保存的工作流";
    TERMINAL_VARIABLES: "variables, in the terminal only", "环境变量（仅终端版）";
    PATTERNS_NEVER_MATCH as Phrase: "Its patterns would not match anything, even with the correct key.", "即使改用那个键名，其中的通配规则也匹配不到任何内容。";
    switch_is_false(key): "`{key}` is `false`", "`{key}` 为 `false`";
    OFF_IN_DESKTOP as Phrase: "the desktop app's own `memoryEnabled` is off, as it is by default", "桌面端自己的 `memoryEnabled` 处于关闭状态（默认即为关闭）";
    WORKFLOW_LACKS_HEADER: "Its first line is not `/* zcode-workflow`", "它的第一行不是 `/* zcode-workflow`";
    ADD_WORKFLOW_HEADER: "Start the file with that line, then `description: TEXT`, then a line `*/`.", "请在文件开头依次写上这一行、`description: 说明` 和单独一行 `*/`。";
    WORKFLOW_HEADER_UNCLOSED: "Its header has no closing `*/` on a line of its own", "它的头部注释缺少独占一行的 `*/`";
    CLOSE_WORKFLOW_HEADER: "Put `*/` alone on the line after the last key.", "请在最后一个键之后单独写一行 `*/`。";
    WORKFLOW_HEADER_NOT_YAML: "Its header is not valid YAML", "它的头部注释不是合法的 YAML";
    QUOTE_YAML_TEXT: "Put quotes around text that contains `: `, and do not start a line with `*`.", "含有 `: ` 的文字请加上引号，各行不要以 `*` 开头。";
    WORKFLOW_NAME_INVALID: "Its name is not 1 to 64 characters from `A-Z a-z 0-9 _ . -`", "它的名称不是由 1 到 64 个 `A-Z a-z 0-9 _ . -` 字符组成的";
    RENAME_WORKFLOW: "Rename the file.", "请重命名该文件。";
    value_not_valid(subject): "{subject} has a value of the wrong type", "{subject} 的值类型不对";
    allowed_keys(keys): "Use only {keys} there.", "那里只能使用 {keys}。";
    PART_ID: "an id of letters, digits, `_`, `.` and `-`", "由字母、数字、`_`、`.` 和 `-` 组成的 id";
    LOWER_CASE_ID: "an id of up to 64 characters from `a-z 0-9 _ . -`", "由最多 64 个 `a-z 0-9 _ . -` 字符组成的 id";
    PART_TITLE: "a string, or an object with a string for each language", "一段文字，或按语言给出文字的对象";
    PANEL_URI: "an address that starts with `ui://`", "以 `ui://` 开头的地址";
    API_RANGE: "`^x.y.z` or `x.y.z`", "`^x.y.z` 或 `x.y.z`";
    PATH_IN_PLUGIN: "a relative path without `..`", "不含 `..` 的相对路径";
    id_repeated(key): "`{key}` repeats an earlier id", "`{key}` 与前面的 id 重复";
    GIVE_OWN_ID: "Give it a unique id.", "请给它一个不同的 id。";
    panel_server_unknown(key, value): "`{key}` is `{value}`, and the plugin has no server of that name", "`{key}` 是 `{value}`，而插件中没有这个名称的服务器";
    NAME_OWN_SERVER: "Use a name from the plugin's own `mcpServers`.", "请填写该插件自己的 `mcpServers` 中的某个键。";
    api_incompatible(value, version): "`extension.engines.zcode` is `{value}`, but that is the version of the extension API, {version}, and not of the app", "`extension.engines.zcode` 是 `{value}`，但它指的是扩展 API 的版本（{version}），而不是应用的版本";
    write_api_range(version): "Write `^{version}`.", "请写成 `^{version}`。";
    event_unknown(value): "`extension.activationEvents` has `{value}`, which is not `onAvailable`, or `onCommand:ID` or `onView:ID` with an id under `contributes`", "`extension.activationEvents` 中的 `{value}` 既不是 `onAvailable`，也不是指向 `contributes` 中某个 id 的 `onCommand:ID` 或 `onView:ID`";
    DELETE_ACTIVATION_EVENT: "Delete it: each command and view starts the extension anyway.", "请删除它：每个命令和视图本来就会启动扩展。";
    main_missing(value): "`extension.main` is `{value}`, and there is no such file", "`extension.main` 是 `{value}`，但该文件不存在";
    BUILD_MAIN: "Correct the path, or build the file.", "请修正路径，或构建出该文件。";
}
