//! Phrases about releases, and about what only some of them do.

phrases! {
    up_to(version, behaviour): "Up to {version}, {behaviour}.", "在 {version} 及更早的版本中，{behaviour}。";
    from_on(version, behaviour): "From {version} on, {behaviour}.", "从 {version} 起，{behaviour}。";
    holds_in(agent, version): "This is so in {agent} {version}.", "这是 {agent} {version} 的行为。";
    known_only_from(version): "This is known only from {version} on, and may not hold for your release.", "这一点只在 {version} 及之后的版本中得到确认，你的版本未必如此。";
    upgrade_resolves(version): "Upgrading to {version} or later also cures it.", "升级到 {version} 或更高版本也能解决。";
    other_install(source, version, marker): "But {source} is at {version} ({marker}).", "但{source}的版本是 {version}（{marker}）。";
    key_refused(key): "`{key}` is not allowed", "不允许使用 `{key}`";
    string_refused(key, value): "`{key}` cannot be `\"{value}\"`", "`{key}` 不能是 `\"{value}\"`";
    CHOOSE_ANOTHER_VALUE: "Choose another value.", "请改用其他值。";
    ON_ERROR_UNKNOWN: "a hook that crashes or times out lets the call through", "钩子崩溃或超时后，调用仍会被放行";
    DECLARATION_CHANGED: "Trust covers the handler and its timeout, and one of them has changed.", "信任只针对当时的钩子声明和超时，而其中之一已经改变。";
    DECLARATION_OR_SCRIPT_CHANGED: "Trust covers the handler, its timeout and its script's bytes, and one of them has changed.", "信任只针对当时的钩子声明、超时和脚本内容，而其中之一已经改变。";
    trusted_before(version, behaviour): "It was trusted on a release before {version}. Now {behaviour}.", "它是在 {version} 之前的版本中获得信任的。现在，{behaviour}。";
    TRUSTED_ON_LATER_RELEASE: "It was trusted on a later release, whose records this one does not recognise.", "它是在更高的版本中获得信任的，此版本无法识别那条记录。";
    STEP_REFUSED: "the terminal of this release refuses the whole command for this shell step; the desktop app runs it", "此版本的终端会因这个 shell 步骤而拒绝整条命令；桌面端则会执行它";
}
