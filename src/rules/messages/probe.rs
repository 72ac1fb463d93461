//! Phrases about what a server does when it is probed.

phrases! {
    tools_kept(kept): "only the first {kept} tools are kept", "只保留前 {kept} 个工具";
    server_said(said): "It said: “{said}”.", "它返回的内容：“{said}”。";
    MESSAGE_NEEDS_OWN_LINE: "A message must be alone on its line, so send other text to stderr.", "每条消息必须独占一行，其他文本请写到 stderr。";
    USE_REDIRECT_TARGET: "Put the address that it redirects to in `url`.", "请把重定向后的地址写入 `url`。";
    CHECK_URL_PATH: "Check the path in `url`: it often ends in `/mcp`, or in `/sse` for the `sse` type.", "请检查 `url` 的路径：通常以 `/mcp` 结尾，`sse` 类型则以 `/sse` 结尾。";
    ended_before_answer(how, method): "it ended ({how}) before answering `{method}`", "进程在应答 `{method}` 之前结束（{how}）";
    closed_before_answer(method): "it closed stdout before answering `{method}`", "进程在应答 `{method}` 之前关闭了 stdout";
    no_answer(method, limit): "no answer to `{method}` within {limit}", "`{method}` 在 {limit}内没有应答";
    http_status(status, method): "HTTP {status} in answer to `{method}`", "`{method}` 返回 HTTP {status}";
    bare_error(method, message): "`{method}`: {message}", "`{method}`：{message}";
    error_code(code, method): "error {code} in answer to `{method}`", "`{method}` 返回错误 {code}";
    unusable_answer(method, problem): "`{method}`: {problem}", "`{method}`：{problem}";
    tool_lacks_schema(tool): "the tool `{tool}` has no object `inputSchema`", "工具 `{tool}` 没有 object 类型的 `inputSchema`";
    app_may_supply(host): "{host}'s desktop app may supply its own.", "{host} 桌面端可能自带该程序。";
    LIMIT_IS_FIXED: "This limit cannot be changed.", "该时限无法修改。";
    set_limit(key, longer): "Set `\"{key}\": {longer}`.", "请设置 `\"{key}\": {longer}`。";
    sent_to_other_origin(origin): "The request was sent on to {origin}, and zdiag gives your headers to no other origin.", "请求被转到了 {origin}，而 zdiag 不会把你的请求头发给其他源。";
    TRUST_REDIRECT_TARGET: "If you trust that address, put it in `url`.", "如果信任该地址，请把它写入 `url`。";
    would_sign_in(host): "{host} would start an OAuth sign-in, or use one that it holds; zdiag does neither.", "{host} 会发起 OAuth 登录或使用已有的登录状态；zdiag 不会这样做。";
    sign_in_from_host(host): "If it uses OAuth, sign in from {host}.", "如果它使用 OAuth，请在 {host} 中登录。";
    on_stderr(line): "On stderr: {line}", "stderr 输出：{line}";
}
