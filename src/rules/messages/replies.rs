//! Phrases about what a hook does when it runs.

phrases! {
    takes_no_context(event): "`{event}` takes no context", "`{event}` 事件不接收上下文";
    PRINT_BLOCK_ALONE: "To block, print `{\"decision\": \"block\"}` alone.", "如需拦截，请只输出 `{\"decision\": \"block\"}`。";
    DECISION_OUTRANKED: "`decision` is not read once `hookSpecificOutput` says anything", "只要 `hookSpecificOutput` 有内容，`decision` 就不会被读取";
    DECISION_UNKNOWN: "`decision` is neither `approve` nor `block`", "`decision` 既不是 `approve` 也不是 `block`";
    PERMISSION_UNKNOWN: "`permissionDecision` is not `allow`, `ask` or `deny`", "`permissionDecision` 不是 `allow`、`ask` 或 `deny`";
    CONTINUE_UNREAD: "`continue` is not read", "`continue` 不会被读取";
    WRAP_AS_CONTEXT: "To reach the model, print JSON: `{\"additionalContext\": \"…\"}`.", "如需让模型看到，请输出 JSON：`{\"additionalContext\": \"…\"}`。";
    event_name_must_be(name): "`hookSpecificOutput.hookEventName` must be `{name}`", "`hookSpecificOutput.hookEventName` 必须是 `{name}`";
    STOP_NEEDS_REASON: "a block on `Stop` needs a `reason`", "在 `Stop` 事件中拦截必须带 `reason`";
    CONTEXT_DOES_NOT_CONTINUE: "context alone does not make the model go on", "仅提供上下文不会让模型继续工作";
    PRINT_BLOCK_WITH_REASON: "To make the model go on, print `{\"decision\": \"block\", \"reason\": \"…\"}`.", "如需让模型继续工作，请输出 `{\"decision\": \"block\", \"reason\": \"…\"}`。";
    DECISION_NEEDS_PERMISSION_REQUEST: "`hookSpecificOutput.decision` is read on `PermissionRequest` only", "`hookSpecificOutput.decision` 只在 `PermissionRequest` 事件中读取";
    REQUEST_TAKES_NO_CONTEXT: "`PermissionRequest` takes no `additionalContext`", "`PermissionRequest` 不接受 `additionalContext`";
    PERMISSION_NEEDS_PRE_TOOL_USE: "`permissionDecision` is read on `PreToolUse` only", "`permissionDecision` 只在 `PreToolUse` 事件中读取";
    USES_SKILL_VARIABLE: "it uses a variable that only skills have", "使用了只有技能才有的变量";
    FAILURE_BLOCKS: "blocks the action, as `onError` asks", "会按 `onError` 的要求拦截该操作";
    FAILURE_ONLY_LOGGED: "only logs this, and carries on", "只会记录日志，然后继续";
    still_running(limit): "still running after {limit}", "{limit}后仍未结束";
    child_holds_output(limit): "a child of the hook held its output open for {limit}", "钩子的子进程占用输出管道达 {limit}";
    REDIRECT_CHILD: "Redirect the child's stdout and stderr.", "请重定向该子进程的 stdout 和 stderr。";
    INTERPRETERS_EXIT_TWO: "its exit 2 is the interpreter's own error", "退出码 2 来自解释器自身的错误";
    stdout_cut(limit): "stdout is cut at {limit} bytes", "stdout 在 {limit} 字节处被截断";
    PRINT_LESS: "Print less.", "请减少输出。";
    REPLY_HAS_BOM: "stdout starts with a byte order mark (BOM), so the JSON counts as plain text", "stdout 以字节顺序标记（BOM）开头，因此其中的 JSON 被当成了纯文本";
    PRINT_WITHOUT_BOM: "Print it as UTF-8 without a BOM.", "请以不带 BOM 的 UTF-8 输出。";
}
