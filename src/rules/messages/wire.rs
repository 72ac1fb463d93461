//! Phrases about why a host cannot call a server, or misses its answer.

phrases! {
    URL_NOT_HTTP: "its `url` is not an http(s) URL", "`url` 不是 http(s) 地址";
    header_invalid(name): "the header `{name}` is not valid HTTP", "请求头 `{name}` 不符合 HTTP 规范";
    ENDLESS_REDIRECTS: "it redirects without end", "重定向次数过多";
    HUNG_UP: "it closed the connection without an answer", "没有应答就关闭了连接";
    ENVELOPE_KEYS: "its answer must have just `\"jsonrpc\": \"2.0\"`, `id`, and one of `result` and `error`", "应答必须只含 `\"jsonrpc\": \"2.0\"`、`id`，以及 `result` 和 `error` 之一";
    ID_DIFFERS: "its answer's `id` must be the whole number that was sent", "应答的 `id` 必须是请求中的那个整数";
    RESULT_NOT_OBJECT: "`result` must be an object", "`result` 必须是对象";
    META_NOT_OBJECT: "`result._meta` must be an object", "`result._meta` 必须是对象";
    ERROR_MALFORMED: "its `error` needs a whole number `code` and a string `message`", "`error` 必须含有整数 `code` 和字符串 `message`";
    ANSWER_TOO_LARGE: "its answer is over 16 MiB, which is more than zdiag reads", "应答超过 16 MiB，超出了 zdiag 的读取上限";
    EVENTS_END_WITH_CR: "its event stream ends lines with CR alone", "事件流只用 CR 作为换行符";
    EVENT_UNFINISHED: "its last event lacks the blank line that ends it", "最后一个事件缺少表示结束的空行";
    URL_HOLDS_LOGIN: "its `url` holds a user name or password, which belongs in an `Authorization` header", "`url` 中含有用户名或密码，应改用 `Authorization` 请求头";
    port_blocked(port): "Node.js refuses to call port {port}, so the server needs another", "Node.js 拒绝访问端口 {port}，服务器需要换一个端口";
    header_beyond_latin_1(name): "the header `{name}` holds a character that HTTP cannot carry, such as Chinese or a curly quote", "请求头 `{name}` 含有 HTTP 无法传输的字符，如中文或全角引号";
    header_refused(name): "Node.js refuses to send the header `{name}`, so delete it from `headers`", "Node.js 拒绝发送请求头 `{name}`，请将它从 `headers` 中删除";
    STREAM_NOT_200: "its event stream must open with HTTP 200", "事件流的 HTTP 状态码必须是 200";
    LIST_HOLDS_OTHER: "its answer is in a list with something that is no message", "应答所在的数组中混有不是消息的内容";
    RESPONSE_LACKS_ANSWER: "its response holds no answer to the request", "响应中没有对该请求的应答";
    NO_EVENT_STREAM: "its response is no event stream", "响应不是事件流";
    ENDPOINT_ELSEWHERE: "it names an endpoint on another origin", "给出的端点属于另一个源";
    ANSWER_IN_POST: "it answers in the response to the POST, not on the event stream", "它把应答放在了 POST 的响应里，而不是事件流中";
    ANSWER_UNDER_202: "it answers with HTTP 202, whose body is not read", "它以 HTTP 202 应答，而这种响应的正文不会被读取";
    CONTENT_TYPE_UNREAD: "its `content-type` is neither `application/json` nor `text/event-stream`", "响应的 `content-type` 既不是 `application/json` 也不是 `text/event-stream`";
    RESPONSE_NEVER_ENDS: "its response never ends; HTTP 202 is due", "响应一直没有结束，应返回 HTTP 202";
    ANSWER_IS_ENDPOINT: "it answers with an SSE endpoint", "返回的是 SSE 端点";
    ANSWER_HAS_BOM: "its answer starts with a byte order mark (BOM)", "应答以字节顺序标记（BOM）开头";
    answer_not_json(line, column): "its answer is not valid JSON (line {line}, column {column})", "应答不是合法的 JSON（第 {line} 行第 {column} 列）";
    ANSWER_IN_LIST: "its answer is wrapped in a list", "应答被包在了数组里";
    ANSWER_TOO_DEEP: "its answer is nested over 127 levels deep", "应答的嵌套超过了 127 层";
    ANSWER_HAS_HALF_CHARACTER: "its answer holds half a character (a lone `\\ud83d` or the like), as when an emoji is cut", "应答中含有半个字符（如孤立的 `\\ud83d`），通常是表情符号被截断所致";
    ANSWER_HAS_HUGE_NUMBER: "its answer holds a number that is too large", "应答中含有过大的数字";
    CLIENT_NEVER_RESUMES: "it ends its event stream before the answer, and this client does not resume one", "它在应答之前就结束了事件流，而该客户端不支持续传";
    RESUMPTION_REFUSED: "it ends its event stream before the answer, and does not let it be resumed", "它在应答之前就结束了事件流，且不支持续传";
    EVENT_MISNAMED: "its answer is in an event not named `message`", "应答所在事件的名称不是 `message`";
    encoding_unread(known): "its `content-encoding` is none of {known}", "`content-encoding` 不受支持（仅支持 {known}）";
    version_unspoken(version): "it does not speak {version}", "不支持 {version}";
    VERSION_UNSUPPORTED: "it chose a protocol version that is not supported", "选择了不受支持的协议版本";
    too_many_pages(most): "its tools go on past {most} pages", "工具列表超过了 {most} 页";
    ANSWER_UNENDED: "its answer lacks the line break that ends it", "应答末尾缺少换行符";
    line_too_long(most): "it prints a line of over {most} MiB", "输出的一行超过了 {most} MiB";
    FRAMED_BY_LENGTH: "it frames messages with `Content-Length`, where MCP wants one to a line", "它用 `Content-Length` 分隔消息，而 MCP 要求每行一条";
    ANSWER_ON_MANY_LINES: "its answer is spread over several lines, and must be on one", "应答被分成了多行，必须写在一行内";
    tools_dropped(names): "the model does not get {names}", "模型看不到 {names}";
    BOOLEAN_HINTS: "an object whose hints are booleans", "各项提示均为布尔值的对象";
}
