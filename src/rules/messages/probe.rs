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
    CERTIFICATE_UNTRUSTED: "the server's certificate is not from a trusted authority", "服务器的证书不是由受信任的机构签发的";
    CERTIFICATE_EXPIRED: "the server's certificate has expired, or is not valid yet", "服务器的证书已过期或尚未生效";
    CERTIFICATE_FOR_OTHER_NAME: "the server's certificate is for another host name", "服务器的证书是为其他主机名签发的";
    CERTIFICATE_UNSUPPORTED: "the server's certificate is of an old or unusual kind", "服务器的证书格式过旧或不常见";
    ANSWERS_WITHOUT_TLS: "the server does not use TLS on this port", "服务器在该端口上没有使用 TLS";
    CLIENT_CERTIFICATE_WANTED: "the server asks for a client certificate", "服务器要求提供客户端证书";
    NO_COMMON_TLS: "the server accepts none of the TLS versions and ciphers offered", "服务器不接受所提供的任何 TLS 版本和加密套件";
    CA_FILE_UNREADABLE: "the file that `network.caCertFile` names cannot be read", "无法读取 `network.caCertFile` 指定的文件";
    PROXY_UNREACHABLE: "the proxy cannot be reached", "无法连接到代理";
    PROXY_REFUSED: "the proxy refused the request", "代理拒绝了请求";
    PROXY_UNSUPPORTED: "the proxy is neither HTTP nor SOCKS", "代理既不是 HTTP 也不是 SOCKS 类型";
    proxy_variable_unused(host, variable): "`{variable}` is set, but {host} does not use it for servers. If this one needs a proxy, set `network.httpProxy` in ~/.zcode/cli/config.json.", "虽然设置了 `{variable}`，但 {host} 连接服务器时不会使用它。如果该服务器需要代理，请在 ~/.zcode/cli/config.json 中设置 `network.httpProxy`。";
    ready_too_late(taken, limit): "it took {taken}, and a session waits only {limit}", "它用了 {taken}，而会话只等待 {limit}";
    session_waits_only(limit): "A longer timeout does not help, because a session of this release waits only {limit}.", "调大超时没有用，因为此版本的会话只等待 {limit}。";
}
