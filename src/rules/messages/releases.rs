//! Phrases about releases, and about what only some of them do.

phrases! {
    up_to(version, behaviour): "Up to {version}, {behaviour}.", "在 {version} 及更早的版本中，{behaviour}。";
    from_on(version, behaviour): "From {version} on, {behaviour}.", "从 {version} 起，{behaviour}。";
    holds_in(agent, version): "This applies to {agent} {version}.", "这是 {agent} {version} 的行为。";
    known_only_from(version): "This is known only from {version} on, and may not apply to your release.", "这一点只在 {version} 及之后的版本中得到确认，你的版本未必如此。";
    upgrade_resolves(version): "Upgrading to {version} or later also fixes this.", "升级到 {version} 或更高版本也能解决。";
    other_install(source, version, marker): "But {source} is at {version} ({marker}).", "但{source}的版本是 {version}（{marker}）。";
    key_refused(key): "`{key}` is not allowed", "不允许使用 `{key}`";
    string_refused(key, value): "`{key}` cannot be `\"{value}\"`", "`{key}` 不能是 `\"{value}\"`";
    CHOOSE_ANOTHER_VALUE: "Choose another value.", "请改用其他值。";
    ON_ERROR_UNKNOWN: "a hook that crashes or times out does not block the call", "钩子崩溃或超时后，调用仍会被放行";
    DECLARATION_CHANGED: "Trust covers the handler and its timeout, and one of them has changed.", "信任只针对当时的钩子声明和超时，而其中之一已经改变。";
    DECLARATION_OR_SCRIPT_CHANGED: "Trust covers the handler, its timeout and its script's contents, and one of them has changed.", "信任只针对当时的钩子声明、超时和脚本内容，而其中之一已经改变。";
    trusted_before(version, behaviour): "It was trusted on a release before {version}. Now {behaviour}.", "它是在 {version} 之前的版本中获得信任的。现在，{behaviour}。";
    TRUSTED_ON_LATER_RELEASE: "It was trusted on a later release, whose records this one does not recognise.", "它是在更高的版本中获得信任的，此版本无法识别那条记录。";
    STEP_REFUSED: "the terminal of this release refuses the whole command for this shell step; the desktop app runs it", "此版本的终端会因这个 shell 步骤而拒绝整条命令；桌面端则会执行它";
    ONLY_FIRST_LINE_READ: "only the text on the key's own line is read", "只会读取键所在那一行的文本";
    INDENTED_KEY_COUNTS: "an indented key of the same name further down replaces it", "下方缩进的同名键会覆盖它";
    packs_suggest(version): "The `packs` folder suggests {version} or earlier.", "从 `packs` 目录看，你的版本可能是 {version} 或更早。";
    no_trust_store_suggests(version): "There is no trusted_projects.json beside config.json, which suggests {version} or earlier, unless the file was written by hand.", "config.json 旁边没有 trusted_projects.json；除非该配置是手写的，否则你的版本可能是 {version} 或更早。";
    KEEP_IT_IN_INSTRUCTIONS: "Put anything that is needed after a compaction in AGENTS.md.", "需要在压缩后保留的内容请写入 AGENTS.md。";
    LISTEN_AFTER_EVERY_CALL: "Move it to `PostToolUse`, and make it check `tool_response` for a failure.", "请把它移到 `PostToolUse`，并让它根据 `tool_response` 判断是否失败。";
    SECRETS_FILE_UNREAD: "its value is only in plugin-secrets.json, which this release does not read", "它的值只存在于 plugin-secrets.json 中，而此版本不会读取该文件";
    TEXT_TAKEN_FOR_STEP: "this release reads a later `!` before a backtick as a shell step, so the command fails", "此版本会把下文中反引号前的 `!` 当作 shell 步骤，命令因此失败";
}
