//! Rules about what happened when a server was probed or a hook was run.

use super::common::*;
use super::messages;

const NO_TOOLS: T = T("The tools of `{name}` are missing.", "`{name}` 的工具都不可用。");
const PROBE_AGAIN: T = T("Run `zdiag mcp {name} --probe` again.", "再次运行 `zdiag mcp {name} --probe`。");
const NO_EFFECT: T =
    T("The `{name}` hook runs, and seems to do nothing.", "`{name}` 钩子运行了，却看不到效果。");
const RUN_AGAIN: T = T(
    "Run `zdiag hooks --event {name} --run -v` to see its output; `--input FILE` gives it a real payload.",
    "运行 `zdiag hooks --event {name} --run -v` 查看其输出；可用 `--input FILE` 传入真实的数据。",
);

/// What stood between the client and a remote server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkFailure {
    Untrusted,
    Expired,
    WrongName,
    NotTls,
    NeedsClientCertificate,
    CaFileUnreadable,
    ProxyUnreachable,
    ProxyRefused,
    /// These three may be limits of zdiag's libraries that Node does not have.
    OddCertificate,
    NoCommonTls,
    OddProxy,
}

impl NetworkFailure {
    pub fn problem(self) -> T {
        match self {
            Self::Untrusted => messages::CERTIFICATE_UNTRUSTED,
            Self::Expired => messages::CERTIFICATE_EXPIRED,
            Self::WrongName => messages::CERTIFICATE_FOR_OTHER_NAME,
            Self::NotTls => messages::ANSWERS_WITHOUT_TLS,
            Self::NeedsClientCertificate => messages::CLIENT_CERTIFICATE_WANTED,
            Self::CaFileUnreadable => messages::CA_FILE_UNREADABLE,
            Self::ProxyUnreachable => messages::PROXY_UNREACHABLE,
            Self::ProxyRefused => messages::PROXY_REFUSED,
            Self::OddCertificate => messages::CERTIFICATE_UNSUPPORTED,
            Self::NoCommonTls => messages::NO_COMMON_TLS,
            Self::OddProxy => messages::PROXY_UNSUPPORTED,
        }
    }
}

rules! { Mcp, label: PROBLEM;
    MCP_CANNOT_START(Error, Breaks) {
        title: T("the server cannot be started", "服务器无法启动"),
        symptom: NO_TOOLS,
        cause: T("The probe failed: {problem|the system refused to run the program, or the request could not be built}.", "探测失败：{problem|系统拒绝运行该程序，或无法构造请求}。"),
        fix: T("Correct the server's settings, or install what it needs.", "请修正声明，或安装它所需的程序。"),
        example: ("a script whose #! names a missing interpreter", "#!/usr/bin/env python3"),
        example_zh: Some(("脚本的 #! 指向不存在的解释器", "#!/usr/bin/env python3")),
        check: PROBE_AGAIN,
    }
    MCP_EXITED(Error, Breaks) {
        title: T("the server exits before it answers", "服务器在应答之前退出"),
        symptom: NO_TOOLS,
        cause: T("The probe failed: {problem|the program ended before it answered}.", "探测失败：{problem|程序在应答之前就已结束}。"),
        fix: T("Fix the error that it prints on stderr. If a variable is missing, add it to `env`. The server must keep reading stdin.", "请根据 stderr 的内容修复；缺少的环境变量应写入 `env`。服务器必须持续读取 stdin。"),
        example: (r#""command": "db-mcp""#, r#""command": "db-mcp", "env": { "DB_URL": "…" }"#),
        check: PROBE_AGAIN,
    }
    MCP_UNREACHABLE(Error, Breaks) {
        title: T("the server cannot be reached", "无法连接到服务器"),
        symptom: NO_TOOLS,
        cause: T("The probe failed: {problem|the host name was not found, the connection was refused, or TLS failed}.", "探测失败：{problem|找不到主机名、连接被拒绝，或 TLS 握手失败}。"),
        fix: T("Start the server, or correct the host and port in `url`.", "请启动服务器，或修正 `url` 中的主机和端口。"),
        fix if [Is(Fact::Network(NetworkFailure::Untrusted)), Has("authorities")]: T("Add the certificate of the server's authority to {authorities}, in PEM form. While `network.caCertFile` is set, {host} trusts only the authorities in that file.", "请把签发机构的证书以 PEM 格式追加到 {authorities}。设置了 `network.caCertFile` 之后，{host} 只信任其中的证书。"),
        fix if [Is(Fact::Network(NetworkFailure::Untrusted)), ZCODE]: T("Set `network.caCertFile` in ~/.zcode/cli/config.json to a PEM file with the certificate of the server's authority. Include the public authorities too, because {host} then trusts only that file. It does not use the system's certificates.", "请在 ~/.zcode/cli/config.json 中把 `network.caCertFile` 设为含有签发机构证书的 PEM 文件。此后 {host} 只信任该文件，所以其中也要包含公共机构的证书。它不使用系统证书。"),
        fix if [Is(Fact::Network(NetworkFailure::Untrusted))]: T("Give the server a certificate from a public authority, or reach it through a local stdio bridge. {host} does not use the system's certificates.", "请为服务器换用公共机构签发的证书，或通过本地的 stdio 桥接程序访问它。{host} 不使用系统证书。"),
        fix if [Is(Fact::Network(NetworkFailure::Expired))]: T("Renew the server's certificate, or correct this computer's clock.", "请更新服务器的证书，或校正本机时间。"),
        fix if [Is(Fact::Network(NetworkFailure::WrongName))]: T("Use a host name in `url` that the certificate lists, or issue a certificate for this one.", "请在 `url` 中使用证书所列的主机名，或为当前主机名重新签发证书。"),
        fix if [Is(Fact::Network(NetworkFailure::OddCertificate))]: T("Issue the server a new certificate that lists its host name under `subjectAltName`.", "请为服务器重新签发证书，并在 `subjectAltName` 中列出它的主机名。"),
        fix if [Is(Fact::Network(NetworkFailure::NotTls))]: T("Change `https` to `http` in `url`, or correct the port.", "请把 `url` 中的 `https` 改为 `http`，或修正端口。"),
        fix if [Is(Fact::Network(NetworkFailure::NeedsClientCertificate))]: T("Reach the server through a local stdio bridge that has the certificate. {host} cannot send one.", "请通过持有该证书的本地 stdio 桥接程序访问服务器。{host} 无法发送客户端证书。"),
        fix if [Is(Fact::Network(NetworkFailure::NoCommonTls))]: T("Enable TLS 1.3 on the server, or TLS 1.2 with ECDHE and AES-GCM.", "请在服务器上启用 TLS 1.3，或启用带 ECDHE 和 AES-GCM 的 TLS 1.2。"),
        fix if [Is(Fact::Network(NetworkFailure::CaFileUnreadable))]: T("Set `network.caCertFile` to the full path of a PEM file. `~` is not expanded there.", "请把 `network.caCertFile` 设为 PEM 文件的完整路径，其中的 `~` 不会被展开。"),
        fix if [Is(Fact::AtProxy), ZCODE]: T("Check the proxy's address and login in `network.httpProxy`, or add the server's host to `network.noProxy`.", "请检查 `network.httpProxy` 中的代理地址和登录信息，或把服务器的主机名加入 `network.noProxy`。"),
        fix if [Is(Fact::AtProxy)]: T("Check the proxy's address and login in `HTTPS_PROXY` and `HTTP_PROXY`, or add the server's host to `NO_PROXY`.", "请检查 `HTTPS_PROXY` 和 `HTTP_PROXY` 中的代理地址和登录信息，或把服务器的主机名加入 `NO_PROXY`。"),
        example: ("nothing listens on the port in url", "the server started first"),
        example_zh: Some(("url 中的端口没有程序在监听", "先启动服务器")),
        check: PROBE_AGAIN,
    }
    MCP_NOT_PROBED(Info, Unknown, zcode) {
        title: T("zdiag cannot connect in the way that ZCode would", "zdiag 无法按 ZCode 的方式连接"),
        symptom: T("It is not known whether `{name}` works.", "无法确定 `{name}` 是否可用。"),
        cause: T("The probe stopped because {problem|the server needs an older kind of TLS than zdiag has}. {host} supports more kinds, and may connect.", "探测中止，因为{problem|服务器需要的 TLS 过旧，zdiag 不支持}。{host} 支持的类型更多，有可能连接成功。"),
        fix: T("No change is needed if it connects there.", "如果它在会话中能够连接，则无需处理。"),
        example: ("TLS 1.2 with only CBC ciphers", "TLS 1.3"),
        example_zh: Some(("只支持 CBC 加密套件的 TLS 1.2", "TLS 1.3")),
        needs_reload: false,
    }
    MCP_TOO_LATE(Error, Breaks, zcode) {
        title: T("the server starts too slowly", "服务器就绪时会话已不再等待"),
        symptom: T("`{name}` shows as connected, but its tools are missing.", "`{name}` 显示为已连接，但它的工具都不可用。"),
        cause: T("{host} stops waiting for it: {problem|a session waits only 15 seconds}. Its tools are not added later.", "服务器启动过慢：{problem|会话只等待 15 秒}。{host} 之后不会再加入它的工具。"),
        fix: T("Make it start faster. If it is downloaded when it starts, install it in advance.", "请缩短它的启动时间。如果它在启动时才下载，请预先安装。"),
        example: (r#""command": "npx", "args": ["-y", "db-mcp"]"#, r#""command": "db-mcp""#),
        check: PROBE_AGAIN,
    }
    MCP_TOO_SLOW(Error, Breaks) {
        title: T("the server does not answer in time", "服务器未能及时应答"),
        symptom: NO_TOOLS,
        cause: T("{host} would stop waiting: {problem|no answer came within the timeout}.", "{host} 会放弃连接：{problem|超时之前没有收到应答}。"),
        fix: T("If it is downloaded when it starts, install it in advance. If it never answers, check that it supports MCP over this transport.", "如果它在启动时才下载，请预先安装。如果始终没有应答，请确认它通过这种传输方式提供 MCP。"),
        example: (r#""command": "npx", "args": ["-y", "db-mcp"]"#, r#"the same, with "timeoutMs": 120000"#),
        example_zh: Some((r#""command": "npx", "args": ["-y", "db-mcp"]"#, r#"同上，再加上 "timeoutMs": 120000"#)),
        check: PROBE_AGAIN,
    }
    MCP_NEEDS_AUTH(Error, Breaks) {
        title: T("the server needs credentials", "服务器要求认证"),
        symptom: T("`{name}` has no tools until it accepts your credentials.", "通过认证之前，`{name}` 的工具都不可用。"),
        cause: T("The probe failed: {problem|the server refused the request because it had no valid credentials}.", "探测失败：{problem|服务器因缺少有效凭据而拒绝了请求}。"),
        fix: T("If it uses a token, put a valid one in `headers`.", "如果它使用令牌，请在 `headers` 中写入有效的令牌。"),
        fix if [Plugin, ZCODE]: T("If it uses a token, write it as `${NAME}` in `headers`, and set that variable before {host} starts.", "如果它使用令牌，请在 `headers` 中写 `${NAME}`，并在启动 {host} 之前设置该环境变量。"),
        fix if [Shared, ZCODE]: T("If it uses a token, move the server to your user config, and put a valid one in `headers` there.", "如果它使用令牌，请把该服务器移到用户配置中，再在 `headers` 中写入有效的令牌。"),
        example: ("no headers", r#""headers": { "Authorization": "Bearer …" }"#),
        example_zh: Some(("没有 headers", r#""headers": { "Authorization": "Bearer …" }"#)),
        check: PROBE_AGAIN,
    }
    MCP_WRONG_TRANSPORT(Error, Breaks) {
        title: T("the server uses another transport", "服务器使用的是另一种传输方式"),
        symptom: NO_TOOLS,
        cause: T("The configured transport fails: {problem|the server does not accept its first request}. The server connects with `{meant|the other transport}`, but {host} does not try that automatically.", "按当前声明连接失败：{problem|服务器不接受这种传输方式的首个请求}。改用 `{meant|另一种传输方式}` 可以连接，但 {host} 不会自行尝试。"),
        fix: T("Set `\"type\": \"{meant|TRANSPORT}\"`.", "请设置 `\"type\": \"{meant|TRANSPORT}\"`。"),
        example: (r#""type": "http", with the URL of an SSE stream"#, r#""type": "sse""#),
        example_zh: Some((r#""type": "http"，而 URL 是 SSE 流的地址"#, r#""type": "sse""#)),
        check: PROBE_AGAIN,
    }
    MCP_NEEDS_LEGACY(Error, Breaks, zcode) {
        title: T("the server needs the legacy handshake", "服务器需要旧版握手"),
        symptom: NO_TOOLS,
        cause: T("{host} sends `server/discover` first, and cannot continue: {problem|the server fails on that request, or answers it wrongly}. The server connects with `initialize`.", "{host} 会先发送 `server/discover`，遇到这种情况不会回退：{problem|服务器处理该请求时出错，或应答有误}。改用 `initialize` 可以连接。"),
        fix: T("Set `\"protocolVersion\": \"legacy\"`.", "请设置 `\"protocolVersion\": \"legacy\"`。"),
        fix if [Before(&differences::PROTOCOL_VERSION)]: T("Update the server, or upgrade {host} to {version} or later, where you can choose the handshake.", "请升级服务器，或把 {host} 升级到 {version} 及以上，那些版本可以选择握手方式。"),
        example: ("no protocolVersion", r#""protocolVersion": "legacy""#),
        example_zh: Some(("没有 protocolVersion", r#""protocolVersion": "legacy""#)),
        check: PROBE_AGAIN,
    }
    MCP_BAD_ANSWER(Error, Breaks) {
        title: T("the server's answer is an error, or is not MCP", "服务器返回了错误，或应答不符合 MCP"),
        symptom: NO_TOOLS,
        cause: T("The probe failed: {problem|the server answered with an error, or with something that is not MCP}.", "探测失败：{problem|服务器返回了错误，或返回的内容不符合 MCP}。"),
        fix: T("Check that this is an MCP server, then read its own log or update it.", "请确认这是 MCP 服务器，然后查看它自己的日志或升级它。"),
        example: (r#""url": "http://localhost:3000""#, r#""url": "http://localhost:3000/mcp""#),
        check: PROBE_AGAIN,
    }
    MCP_TOOL_WITHOUT_SCHEMA(Error, Breaks, zcode) {
        title: T("one of the server's tools has no schema", "一个工具缺少 schema 导致整个服务器不可用"),
        symptom: NO_TOOLS,
        cause: T("{host} rejects the whole list of tools, because {problem|one of them has no valid `inputSchema`}.", "{host} 会拒绝整个工具列表，因为{problem|其中一个工具没有有效的 `inputSchema`}。"),
        fix: T("Update the server, or give that tool `\"inputSchema\": {\"type\": \"object\"}`.", "请升级服务器，或为该工具加上 `\"inputSchema\": {\"type\": \"object\"}`。"),
        example: (r#"{ "name": "ping" }"#, r#"{ "name": "ping", "inputSchema": { "type": "object" } }"#),
        check: PROBE_AGAIN,
    }
    MCP_TOOL_DROPPED(Warning, Doubtful, zcode) {
        title: T("a tool has an invalid `x-mcp-header`", "工具因 `x-mcp-header` 有误而被丢弃"),
        symptom: T("Some tools of `{name}` are missing.", "缺少 `{name}` 的部分工具。"),
        cause: T("{host} drops each tool whose schema misuses `x-mcp-header`, so {problem|the model does not get it}.", "{host} 会丢弃 schema 中误用 `x-mcp-header` 的工具，因此{problem|模型看不到该工具}。"),
        fix: T("Update the server: `x-mcp-header` must be a header name, used once, on a string, number or boolean parameter outside any list or `$defs`.", "请升级服务器：`x-mcp-header` 必须是合法且不重复的请求头名称，只能用在字符串、数字或布尔参数上，且不能位于数组或 `$defs` 之中。"),
        example: (r#"{ "type": "string", "x-mcp-header": "My Region" }"#, r#"{ "type": "string", "x-mcp-header": "Region" }"#),
        check: PROBE_AGAIN,
    }
    MCP_TOOLS_CUT(Warning, Doubtful, riot) {
        title: T("the server has too many tools", "服务器的工具数量超过上限"),
        symptom: T("Some tools of `{name}` are missing.", "缺少 `{name}` 的部分工具。"),
        cause: T("{host} stops listing at 512 tools or 32 pages, so {problem|the rest are left out}.", "{host} 最多读取 512 个工具或 32 页，因此{problem|其余工具会被丢弃}。"),
        fix: T("Configure the server to offer fewer tools.", "请减少服务器提供的工具数量。"),
        example: ("a server with 600 tools", "only the tool sets that you use"),
        example_zh: Some(("一个有 600 个工具的服务器", "只启用用得到的工具集")),
        check: PROBE_AGAIN,
    }
    HOOK_RUN_FAILED(Error, Breaks) {
        title: T("the hook fails when it runs", "钩子运行失败"),
        symptom: NO_EFFECT,
        cause: T("The hook failed: {problem|it could not be started, or it ended with an error}. {host} {consequence}.", "钩子执行失败：{problem|它无法启动，或以错误结束}。{host} {consequence}。"),
        fix: T("Fix the error, so that the hook exits with 0.", "请修复导致失败的问题，让它以 0 退出。"),
        example: ("a script that exits 127", "a script that exits 0"),
        example_zh: Some(("以状态 127 退出的脚本", "以状态 0 退出的脚本")),
        check: RUN_AGAIN,
        needs_reload: false,
    }
    HOOK_CRASH_BLOCKS(Error, Blocks) {
        title: T("the hook is broken, and that blocks the action", "钩子自身出错，因而拦截了操作"),
        symptom: T("The `{name}` hook blocks every time, whatever it was meant to check.", "无论检查结果如何，`{name}` 钩子每次都会拦截。"),
        cause: T("A shell or Python exits with 2 when it cannot read a script, and {host} treats exit 2 as a request to block.", "shell 或 Python 无法读取脚本时会以 2 退出，而 {host} 把退出码 2 当作拦截。"),
        fix: T("Correct the syntax or the path that stderr names.", "请按 stderr 的提示修正语法或路径。"),
        example: ("if [ -f a ] then cat a; fi", "if [ -f a ]; then cat a; fi"),
        check: RUN_AGAIN,
    }
    HOOK_RUN_EXIT_ONE(Warning, Doubtful) {
        title: T("the hook exits 1, which does not block", "钩子以 1 退出，这不会拦截"),
        symptom: T("The action continues even when the `{name}` hook tries to block it or crashes.", "即使 `{name}` 钩子想拦截或自身出错，操作仍会继续。"),
        cause: T("The hook failed: {problem|it exited 1, and only exit 2 blocks}. {host} {consequence}.", "钩子执行失败：{problem|它的退出码是 1，而只有退出码 2 才表示拦截}。{host} {consequence}。"),
        fix: T("To block, write the reason to stderr and `exit 2`. If it crashed, fix the error.", "如需拦截，请把原因写到 stderr 并 `exit 2`；如果是脚本出错，请修复它。"),
        example: ("sys.exit(1)", "sys.exit(2)"),
        check: RUN_AGAIN,
        needs_reload: false,
    }
    HOOK_RUN_TIMED_OUT(Error, Breaks) {
        title: T("the hook does not finish in time", "钩子未能按时结束"),
        symptom: T("The session waits, and then the `{name}` hook has no effect.", "会话会卡住一段时间，而且 `{name}` 钩子没有任何效果。"),
        cause: T("The hook failed: {problem|it was still running at its timeout}. {host} {consequence}.", "钩子执行失败：{problem|超时时仍未结束}。{host} {consequence}。"),
        fix: T("Make it faster, or increase its timeout.", "请缩短它的运行时间，或调大超时。"),
        example: (r#""command": "npm test", "timeout": 5"#, r#""command": "npm test", "timeout": 300"#),
        check: RUN_AGAIN,
    }
    HOOK_REPLY_INVALID(Error, Breaks, zcode) {
        title: T("the hook's JSON reply is invalid", "钩子返回的 JSON 无效"),
        symptom: NO_EFFECT,
        cause: T("The whole reply is rejected: {problem|one of its keys holds a value that is not allowed}. {host} {consequence}.", "整个返回结果都会被拒绝：{problem|其中某个键的值不被允许}。{host} {consequence}。"),
        fix: T("Correct that key in what the hook prints.", "请修正钩子输出中的这个键。"),
        example: (r#"{"decision": "deny"}"#, r#"{"decision": "block"}"#),
        check: RUN_AGAIN,
        needs_reload: false,
    }
    HOOK_OUTPUT_DISCARDED(Warning, Doubtful) {
        title: T("the hook's output is ignored", "钩子的输出被静默丢弃"),
        symptom: NO_EFFECT,
        cause: T("{host} discards it without a warning: {problem|it is not in a form that this event reads, or it is too long}.", "{host} 会丢弃它：{problem|它不是该事件能识别的形式，或者过长}。"),
        fix: T("On stdout, print only a reply that this event accepts. Write logs to stderr.", "stdout 只用于输出该事件能识别的结果，日志请写到 stderr。"),
        example: (r#"echo "Use pnpm""#, r#"echo '{"additionalContext": "Use pnpm"}'"#),
        check: RUN_AGAIN,
        needs_reload: false,
        impact_as_note: crate::rules::Impact::Doubtful,
    }
    HOOK_CANNOT_BLOCK(Warning, Doubtful) {
        title: T("the hook tries to block an event that cannot be blocked", "钩子试图拦截无法拦截的事件"),
        symptom: T("The model is never told that the `{name}` hook tried to block.", "`{name}` 钩子要求拦截，但模型收不到任何消息。"),
        cause: T("{problem|The event cannot be blocked}, so {host} ignores the block and its reason.", "{problem|该事件无法被拦截}，因此 {host} 会忽略这次拦截及其原因。"),
        fix: T("To tell the model, exit 0 and print `additionalContext`. To prevent a call, use `PreToolUse`.", "如需告知模型，请以 0 退出并输出 `additionalContext`；如需阻止调用，请改用 `PreToolUse`。"),
        fix if [RIOT]: T("Make it exit with 0. On `SessionStart`, the model then gets what it prints.", "请让它以 0 退出；在 `SessionStart` 事件中，它的输出会随之传给模型。"),
        example: ("exit 2 on SessionStart", "exit 2 on UserPromptSubmit"),
        example_zh: Some(("在 SessionStart 中 exit 2", "在 UserPromptSubmit 中 exit 2")),
        check: RUN_AGAIN,
        needs_reload: false,
    }
}
