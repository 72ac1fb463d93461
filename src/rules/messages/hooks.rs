//! Phrases about hooks as they are declared.

phrases! {
    TOOL_NAME: "the tool's name", "工具名";
    session_sources(sources): "{sources}", " {sources} ";
    PUT_IN_GROUP: "Put the handler inside a group: `{\"hooks\": [{…}]}`.", "请把钩子放进一个分组：`{\"hooks\": [{…}]}`。";
    no_such_level(key): "there is no `{key}` level here", "这里没有 `{key}` 这一层";
    ONLY_WRAPPER_READ: "with a `hooks` key present, only its value is read", "存在 `hooks` 键时，只会读取它的值";
    HANDLER_OUTSIDE_GROUP: "a handler must be inside a group's `hooks` list", "钩子必须放在分组的 `hooks` 数组中";
    leave_out_events(keys): "Leave out {keys}: there is no such event here.", "请略去 {keys}，这里没有对应的事件。";
    TIMEOUT_CEILING: "Riot stops at 600 s.", "Riot 的上限是 600 秒。";
    HOOKS_ALWAYS_ON: "hooks are always on", "钩子始终处于启用状态";
    SET_TIMEOUT_SECONDS: "Set `timeout` on the handler, in seconds.", "请在钩子上设置 `timeout`，单位是秒。";
    ONLY_TIMEOUT_READ: "only `timeout` is read", "只会读取 `timeout`";
    ONLY_COMMAND_RUN: "only `command` is run", "只会运行 `command`";
    ARGUMENTS_IN_COMMAND: "Put the arguments in `command`.", "请把参数写进 `command`。";
    ALWAYS_WAITED_FOR: "hooks are always waited for", "总是会等待钩子结束";
    BACKGROUND_ITSELF: "Let the script go to the background itself.", "可以让脚本自行转入后台。";
    PROCESS_READS_TIMEOUT_MS: "a `process` hook reads only `timeoutMs`", "`process` 钩子只读取 `timeoutMs`";
    SET_TIMEOUT_MS: "Set `timeoutMs`, in milliseconds.", "请设置 `timeoutMs`，单位是毫秒。";
    USE_COMMAND_TYPE: "If you need it, use `\"type\": \"command\"`, with any `args` inside `command`.", "如果需要它，请改用 `\"type\": \"command\"`，并把 `args` 并入 `command`。";
    NOT_FOR_PROCESS_HOOK: "it is not for a `process` hook", "它不适用于 `process` 钩子";
    ARGS_NEED_PROCESS_HOOK: "only a `process` hook passes `args` on", "只有 `process` 钩子才会传递 `args`";
    DENY_NEEDS_PRE_TOOL_USE: "`deny` works on PreToolUse only", "`deny` 只对 PreToolUse 有效";
    FAILURE_BLOCKS_NOTHING: "if the hook fails, the action goes ahead", "钩子出错时，操作仍会继续";
    USE_ON_ERROR: "Write `\"onError\": \"deny\"` instead.", "请改写为 `\"onError\": \"deny\"`。";
    EXIT_TWO_ON_FAILURE: "Make the script `exit 2` when it fails.", "请让脚本在失败时 `exit 2`。";
    GUIDE_ON_PLUGIN_HOOKS: "ZCode's own guide says that any plugin hook turns config hooks on, but it wakes only the user's.", "ZCode 官方指南称任何插件钩子都会启用配置中的钩子，但实际上只会连带启用用户钩子。";
    NO_HOOKS_OBJECT: "the file has no `hooks` object", "文件中没有 `hooks` 对象";
    GROUP_GOES_TOO: "The other handlers of its group go with it.", "同一分组中的其他钩子也会一并丢弃。";
    RIOT_HOOKS_LAYOUT: "A `hooks.json` of its own is how Riot keeps hooks.", "单独的 `hooks.json` 是 Riot 存放钩子的方式。";
    FILE_PATTERN as FilePattern: "A matcher picks tools by name, and never picks files.", "matcher 只按名称筛选工具，不能筛选文件。";
    USES_PLUGIN_VARIABLE as UsesPluginVariable: "They use a plugin's variable, which is set only for a plugin's own hooks.", "它们使用了插件的变量，而该变量只对插件自己的钩子有效。";
    GUIDE_ON_SESSION_EVENTS: "Riot's own guide lists four events, and not this one, but Riot does run it.", "Riot 官方指南只列出了四个事件，其中没有这一个，但 Riot 确实会运行它。";
    GUIDE_ON_SHEBANG: "Riot's own guide says that a script needs a `#!` line, but `sh` runs this one without it.", "Riot 官方指南称脚本必须有 `#!` 行，但没有它 `sh` 也能运行这个脚本。";
    relative_script(script): "`{script}` is relative, and hooks start in the session's current folder", "`{script}` 是相对路径，而钩子在会话的当前目录中启动";
    variable_follows_cd(variable): "`{variable}` is the session's current folder, which changes with each `cd` of the agent", "`{variable}` 是会话的当前目录，智能体每次执行 `cd` 都会改变它";
    program_not_found(program): "The hook's command calls `{program}`, which the shell cannot find", "钩子的命令调用了 `{program}`，而 shell 找不到它";
    script_calls_missing(script, program): "{script} calls `{program}`, which the shell cannot find", "{script} 调用了 `{program}`，而 shell 找不到它";
    shell_reported(line): "The shell reported `{line}`", "shell 报告了 `{line}`";
}
