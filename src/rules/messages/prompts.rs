//! Phrases about skills, commands and subagents.

phrases! {
    LATER_LINES_LOST: "lines after the first are lost", "第一行之后的内容会丢失";
    BLOCK_NOT_UNDERSTOOD: "this `>` or `|` block is not understood", "不支持这种 `>` 或 `|` 块写法";
    COMMENT_KEPT: "a `#` comment stays in the value", "`#` 注释会留在值中";
    FENCE_UNCLOSED: "the closing `---` is missing", "缺少结尾的 `---`";
    TEXT_ON_NEXT_LINE: "Its text starts on the next line, which is not read.", "它的内容从下一行开始，而下一行不会被读取。";
    FENCE_LATE: "the opening `---` is not at the very start", "开头的 `---` 不在文件的最开始";
    LONE_CR_LINE_ENDS: "the lines end in CR alone", "各行只以 CR 结尾";
    SAVE_WITH_LF: "Save it with LF or CRLF line ends.", "请以 LF 或 CRLF 换行保存。";
    remove_indent(key): "If `{key}` is a key, remove its indent.", "如果 `{key}` 是一个键，请去掉它的缩进。";
    key_spelt_otherwise(written): "It is written `{written}`, and keys are compared exactly.", "这里写成了 `{written}`，而键名是严格比较的。";
    FULL_WIDTH_COLON: "Its colon is the full-width `：`, and only the ASCII `:` counts.", "这里用的是全角冒号 `：`，只有半角的 `:` 才有效。";
    KEY_INDENTED: "The key is indented, and indented lines are skipped.", "这个键带有缩进，而缩进的行会被跳过。";
    INLINE_SHELL_IS_TEXT: "inline shell is plain text here", "内联 shell 在这里只是普通文本";
    SKILL_DROPPED: "Riot drops such a skill.", "Riot 会丢弃这样的技能。";
    ONLY_TRUE_COUNTS as OnlyTrueCounts: "only the word `true` counts", "只有 `true` 这个词才有效";
    SKILL_UNREACHABLE: "The model may not call it either, so nothing can.", "模型也不能调用它，因此它完全无法使用。";
    GUIDE_ON_COMMAND_KEYS: "ZCode's own guide says that it applies, but only the prompt is passed on.", "ZCode 官方指南称它会生效，但实际传递的只有提示词。";
    name_comes_from_path(name): "The name comes from the path: `/{name}`.", "命令名由路径决定：`/{name}`。";
    QUOTES_STAY_IN_NAMES as QuotesStayInNames: "the quotes stay in each name", "引号会留在每个名称中";
    variable_unfillable(name): "`{name}` cannot be filled in here", "这里无法填入 `{name}`";
    folder_depth_limit(deepest): "It goes {deepest} folders deep, and no further.", "它最多只进入 {deepest} 层子目录。";
    GUIDE_ON_ROOT_ORDER: "ZCode's own guide puts every `.zcode` before any `.agents`, but ZCode goes folder by folder, deepest first.", "ZCode 官方指南称所有 `.zcode` 都优先于 `.agents`，但实际上是从最深的目录起逐层比较。";
    KEY_NEVER_READ: "the key is never read", "这个键不会被读取";
    no_plain_value(key): "it has no `{key}` that is plain text", "它没有纯文本的 `{key}`";
    NO_FRONTMATTER: "it has no frontmatter", "它没有 frontmatter";
    CUT_AT_COMMENT as CutAtComment: "the text is cut at ` #`", "文本在 ` #` 处被截断";
    GETS_EVERY_TOOL: "That gives it every tool.", "这会让它获得全部工具。";
    LIST_TOOLS_NOT_SWITCHES: "It takes names, not switches: list only the tools that it may use, as in `tools: Read, Grep, Glob`.", "这里只能写工具名，不能写开关：请只列出允许使用的工具，如 `tools: Read, Grep, Glob`。";
    SEPARATE_WITH_COMMAS: "Separate the names with commas.", "请用逗号分隔各个名称。";
    must_be_one_of(words): "it must be one of {words}", "它必须是 {words} 之一";
    NEEDS_PROVIDER: "it must be `provider/model`", "它必须写成 `provider/model`";
    NEEDS_POSITIVE_NUMBER: "it must be a whole number above 0", "它必须是大于 0 的整数";
    NOT_FOR_WORKSPACE as NotForWorkspace: "a workspace file cannot set it", "工作区文件不能设置它";
    PLUGIN_ONLY_TIGHTENS as PluginOnlyTightens: "a plugin can only tighten the mode", "插件只能收紧权限模式";
    EVERY_TOOL as EveryTool: "every tool", "全部工具";
    whole_tool(tool): "all of `{tool}`", "整个 `{tool}`";
    FIRST_IN_PLUGIN_WINS: "Within a plugin the first file wins.", "同一插件内，排在最前的文件生效。";
    LAST_READ_WINS: "Of such files the one read last wins.", "这种情况下，最后读取的文件生效。";
    WORKSPACE_OUTRANKS_USER: "For subagents, the workspace outranks the user.", "对子智能体而言，工作区优先于用户。";
    USER_FOLDER_MOVED: "`ZCODE_STORAGE_DIR`, `storage.dir` or a beta release has moved the user's folder.", "`ZCODE_STORAGE_DIR`、`storage.dir` 或 beta 版本改变了用户级目录的位置。";
}
