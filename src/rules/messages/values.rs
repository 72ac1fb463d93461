//! Phrases about JSON values, and what they must be.

phrases! {
    TOP_LEVEL: "the top level", "顶层";
    wrong_value(subject, found, wanted): "{subject} is {found}, but must be {wanted}", "{subject} 是 {found}，但必须是{wanted}";
    make_it(wanted): "Make it {wanted}.", "请改为{wanted}。";
    lacks_key(subject, key): "{subject} lacks `{key}`", "{subject} 缺少 `{key}`";
    add_key(key, wanted): "Add `{key}`: {wanted}.", "请添加 `{key}`：{wanted}。";
    unknown_key(subject): "{subject} is not a known key here", "{subject} 不是这里允许的键";
    delete_key(key): "Delete `{key}`.", "请删除 `{key}`。";
    A_LIST: "a list", "数组";
    AN_OBJECT: "an object", "对象";
    REMOVE_QUOTES: "Remove the quotes.", "请去掉引号。";
    ADD_QUOTES: "Put it in double quotes.", "请加上双引号。";
    DELETE_TO_UNSET: "Delete the key to leave it unset.", "如果不想设置，请删除这个键。";
    WHOLE_SECONDS: "a whole number, with no quotes or `.`", "不带引号和小数点的非负整数";
    PLUGIN_SCHEMA_URL: "`https://agent-plugins.org/schemas/1.0.0/plugin.schema.json`", "`https://agent-plugins.org/schemas/1.0.0/plugin.schema.json`";
    STANDARD_PLUGIN_NAME: "1 to 64 characters from `a-z 0-9 - .`, with no `-` or `.` doubled or at either end", "1 到 64 个 `a-z 0-9 - .`，且 `-`、`.` 不能连用或位于首尾";
    FOREIGN_PLUGIN_NAME: "1 to 64 characters from `A-Z a-z 0-9 - _ .`, with no leading `.` and no `..`", "1 到 64 个 `A-Z a-z 0-9 - _ .`，且不以 `.` 开头、不含 `..`";
    SECURE_URL: "an https URL (http on this machine only) with no user or `#` part", "不含用户信息和 `#` 的 https 地址（http 仅限本机）";
    MCP_SCHEMA_URL: "`https://agent-plugins.org/schemas/1.0.0/mcp.schema.json`", "`https://agent-plugins.org/schemas/1.0.0/mcp.schema.json`";
    TRUE_OR_SHELL: "`true` or a shell's path", "`true` 或 shell 的路径";
    HOOK_EVENT: "a hook event", "钩子事件名";
    PLUGIN_NAME: "1 to 128 characters from `a-z 0-9 . _ -`, starting with a letter or digit", "由 `a-z 0-9 . _ -` 组成、以字母或数字开头的 1 到 128 个字符";
    HEX_DIGEST: "64 hex digits", "64 位十六进制数";
    NON_BLANK_STRING: "a non-blank string", "非空白字符串";
    LOWER_HEX_DIGEST: "64 lower-case hex digits", "64 位小写十六进制数";
    UTC_TIME: "an ISO time ending in Z", "以 Z 结尾的 ISO 时间";
    VERSION_ONE: "`1`", "`1`";
    WHOLE_U16: "a whole number from 0 to 65535", "0 到 65535 之间的整数";
    WHOLE_U32: "a whole number from 0 to 4294967295", "0 到 4294967295 之间的整数";
    WHOLE_U64: "a whole number that is not negative", "非负整数";
    ANY_NUMBER: "a number", "数字";
    NOT_BLANK: "a string that is not blank", "非空白字符串";
}
