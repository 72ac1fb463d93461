//! Rules about hooks.

use super::common::*;

const NEVER_FIRES: T = T("The `{name}` hook never runs.", "`{name}` 钩子不会触发。");
const HOOKS_MISSING: T = T("These never run: {entries}.", "{entries|该文件中的钩子都}不会运行。");
const FAILS_UNSEEN: T =
    T("The `{name}` hook fails with no error message.", "`{name}` 钩子执行失败，且没有任何提示。");
const WHICH_FIRE: T = T(
    "Run `zdiag hooks --event {name}` to see which hooks would run.",
    "运行 `zdiag hooks --event {name}`，查看哪些钩子会触发。",
);
const DRY_RUN: T = T(
    "Run `zdiag hooks --event {name} --run` to try it.",
    "运行 `zdiag hooks --event {name} --run` 试运行该钩子。",
);
const GRANT: T = T(
    "Review it and trust it under Settings → Hooks → Workspace. It will run on the next event.",
    "请审阅后在“设置 → 钩子 → 工作区”中信任它，下次触发事件时即会运行。",
);

const TOOL_ALONE: T = T(
    "Match only the tool's name, and test its arguments inside the script.",
    "请只匹配工具名，参数改在脚本中判断。",
);
const FILE_IN_SCRIPT: T = T(
    "Match `Edit|Write`, and make the script test the file's path, which is in `tool_input`.",
    "请匹配 `Edit|Write`，再由脚本判断 `tool_input` 中的文件路径。",
);
const SCRIPT_FINDS_HOME: T = T(
    "Run a script inside the project or plugin, and find the home folder in that script.",
    "请改为运行项目或插件内的脚本，由脚本自行查找主目录。",
);
const FROM_PLUGIN_ROOT: T =
    T("Start the path with `${CLAUDE_PLUGIN_ROOT}`.", "请让路径以 `${CLAUDE_PLUGIN_ROOT}` 开头。");

pub const STAYS_ON: T = T("the hook stays on", "钩子仍处于启用状态");
pub const ALWAYS_RUNS: (T, T) = (
    T("the hook runs every time", "钩子每次都会运行"),
    T("Do that inside the script.", "请在脚本中实现这一点。"),
);
pub const NARROW_IT: T = T(
    "Limit when it runs with the group's `matcher`, or inside the script.",
    "请用分组的 `matcher` 或在脚本中限定范围。",
);
pub const SWITCH_EACH_HANDLER: T =
    T("Write `\"enabled\": false` on each handler instead.", "请改为在每个钩子上写 `\"enabled\": false`。");
pub const SWITCH_THE_FILE: T =
    T("Set `hooks.enabled` to `false` instead.", "请改为把 `hooks.enabled` 设为 `false`。");
pub const REMOVE_TO_STOP: T =
    T("To stop a hook, remove it from the file.", "如需停用钩子，请把它从文件中删除。");

rules! { Hook;
    HOOKS_NOT_ENABLED(Warning, Breaks, zcode) {
        title: T("hooks are off until \"enabled\" is true", "未设置 \"enabled\": true，钩子不会运行"),
        symptom: HOOKS_MISSING,
        cause: T("`hooks.enabled` is not set, and {host} does not run the hooks in a config file without it.", "没有设置 `hooks.enabled`，缺少它时 {host} 不运行配置中的任何钩子。"),
        fix: T("Add `\"enabled\": true` inside `hooks`.", "请在 `hooks` 中添加 `\"enabled\": true`。"),
        example: (r#""hooks": { "events": {…} }"#, r#""hooks": { "enabled": true, "events": {…} }"#),
        label: Some(T("`hooks.enabled` is not set", "未设置 `hooks.enabled`")),
    }
    HOOKS_WOKEN_BY_PLUGIN(Info, Harmless, zcode) {
        title: T("your hooks run only because a plugin has hooks", "你的钩子能运行，只是因为某个插件带有钩子"),
        symptom: T("They will stop when that plugin is turned off.", "该插件一旦关闭，它们就会停止运行。"),
        cause: T("`hooks.enabled` is not set, but any plugin hook also turns on the user's hooks.", "没有设置 `hooks.enabled`，但任何插件钩子都会连带启用用户钩子。"),
        fix: T("Set `hooks.enabled` to `true` to keep them on, or to `false` to turn them off.", "如需保留它们，请把 `hooks.enabled` 设为 `true`；如需关闭，请设为 `false`。"),
        example: (r#""hooks": { "events": {…} }"#, r#""hooks": { "enabled": true, "events": {…} }"#),
    }
    HOOK_MISPLACED(Warning, Breaks) {
        title: T("hooks are in the wrong file", "钩子写在了不会被读取的文件中"),
        symptom: T("The hooks in this file never run.", "此文件中的钩子不会运行。"),
        cause: T("{host} does not read {file} when it is opened in this folder.", "在此目录下，{host} 不会读取 {file}。"),
        fix: T("Move them to {target}.", "请把它们移到 {target}。"),
        fix if [With(&messages::USES_PLUGIN_VARIABLE)]: T("Put the file in its plugin, as `hooks/hooks.json`, and install that plugin.", "请把该文件放进所属插件，命名为 `hooks/hooks.json`，然后安装该插件。"),
        fix if [ZCODE, Shared, Before(&differences::WORKSPACE_HOOKS)]: HOOKS_TO_USER,
        fix if [ZCODE]: T("Move them under `hooks.events` in {target}, and set `hooks.enabled` to `true` there.", "请把它们移到 {target} 的 `hooks.events` 下，并把其中的 `hooks.enabled` 设为 `true`。"),
        example: (".zcode/hooks.json", ".zcode/config.json, under hooks.events"),
        example_zh: Some((".zcode/hooks.json", ".zcode/config.json 中的 hooks.events")),
        label: BELONGS_AT,
    }
    HOOK_EVENT_UNKNOWN(Warning, Breaks) {
        title: T("the hook's event is unknown", "未知的钩子事件"),
        symptom: T("The hooks under `{event}` never run.", "`{event}` 下的钩子不会触发。"),
        cause: T("{host} ignores `{key}`. The valid events are {events|listed in the finding}.", "{host} 会跳过 `{key}`。它支持的事件为：{events|见诊断结果}。"),
        fix: T("Rename or delete `{event}`.", "请重命名或删除 `{event}`。"),
        fix if [With(&messages::OTHER_AGENTS_EVENT), Plugin]: T("Delete it, unless other agents use this plugin. {host} ignores only this key.", "如果其他智能体也使用这个插件，请保留它，{host} 只会跳过这一个键；否则可以删除。"),
        fix if [With(&messages::OTHER_AGENTS_EVENT)]: NO_SUCH_EVENT,
        example: (r#""SubagentStop": […]"#, r#""Stop": […]"#),
        label: Some(T("`{event}` is not an event", "`{event}` 不是有效事件")),
    }
    HOOK_NESTING_WRONG(Error, Breaks) {
        title: T("hooks are nested at the wrong level", "钩子的嵌套层级有误"),
        symptom: T("The hooks under `{key}` never run.", "`{key}` 下的钩子不会触发。"),
        cause: T("{host} ignores `{key}`: {problem|a level is missing or extra, as when a handler is not inside a group's `hooks` list}.", "{host} 会忽略 `{key}`：{problem|少了或多了一层，例如钩子没有放在分组的 `hooks` 列表中}。"),
        fix: T("Use the structure `{shape|that the finding shows}`.", "请写成 `{shape}` 的结构。"),
        example: (r#"{ "hooks": { "events": { "Stop": […] } } }"#, r#"{ "hooks": { "Stop": [{ "hooks": […] }] } }"#),
        label: PROBLEM,
    }
    HOOK_INVALID(Error, Breaks) {
        title: T("the hook has an invalid value", "钩子因值有误而被丢弃"),
        symptom: T("The hook never runs.", "该钩子不会触发。"),
        cause: T("{problem|A key of the hook is missing, or holds a value that is not valid for it}. {host} drops this hook and loads the rest of the file.", "{problem|钩子缺少某个键，或某个键的值无效}。{host} 会跳过它，文件的其余部分不受影响。"),
        fix: T("Correct every invalid value. The hook will load when none is left.", "请改正所有无效的值。全部改对之后，钩子即可加载。"),
        example: (r#"{ "type": "prompt", "prompt": "Done?" }"#, r#"{ "type": "command", "command": "./done.sh" }"#),
        label: PROBLEM,
    }
    HOOK_UNTRUSTED(Info, Harmless, zcode) {
        title: T("a workspace hook is not trusted yet", "工作区钩子等待信任"),
        symptom: NEVER_FIRES,
        cause: T("Each workspace handler runs only after you trust it for this folder.", "每个工作区钩子都需要在此目录下单独信任，而该钩子尚未获得信任。"),
        fix: GRANT,
        example: ("a fresh clone", "zcode hooks trust grant …"),
        example_zh: Some(("刚克隆的仓库", "zcode hooks trust grant …")),
        guide: Some(T("ZCode's own guide says that workspace hooks need no trust, which is no longer true.", "ZCode 官方指南称工作区钩子无需信任，但现在已不是这样。")),
    }
    HOOK_TRUST_LAPSED(Warning, Doubtful, zcode) {
        title: T("a hook must be trusted again", "钩子的信任已失效"),
        symptom: T("The `{name}` hook used to run and has stopped.", "`{name}` 钩子以前能运行，现在已停止运行。"),
        cause: T("{problem|Trust covers the handler, its timeout and its script's contents. One of them has changed, or the agent was upgraded.}", "{problem|信任只针对当时的钩子声明、超时和脚本内容。其中之一已改变，或智能体升级过。}"),
        fix: GRANT,
        example: ("guard.sh edited after it was trusted", "trusted again"),
        example_zh: Some(("guard.sh 在被信任后又有修改", "重新信任")),
        needs_reload: false,
    }
    HOOK_DESKTOP_ONLY(Info, Harmless, zcode) {
        title: T("workspace hooks run in the desktop app only", "工作区钩子只在桌面端运行"),
        symptom: T("In the terminal these never run: {entries}.", "在终端中，{entries|该文件中的钩子都}不会运行。"),
        cause: T("The terminal does not run workspace hooks, even trusted ones.", "终端界面不会启用工作区钩子，无论是否已信任。"),
        fix: T("To use them in the terminal, move them to your user config or a plugin. There they run in every project, so give their scripts full paths.", "如需在终端中运行，请把它们移到用户配置或插件中。那里的钩子对所有项目生效，脚本要写完整路径。"),
        example: (".zcode/config.json", "~/.zcode/cli/config.json"),
        needs_reload: false,
    }
    HOOK_MATCHER_INVALID(Error, Breaks) {
        title: T("the matcher is not a valid regular expression", "matcher 不是合法的正则表达式"),
        symptom: NEVER_FIRES,
        cause: T("`{matcher}` is not valid in {host}'s regular expression syntax, so it matches nothing.", "`{matcher}` 无法按 {host} 的正则语法编译，因此匹配不到任何内容，也不会报错。"),
        fix: T("Correct the pattern, or list full names separated by `|`.", "请修正正则，或用 `|` 连接完整的名称。"),
        fix if [With(&messages::NO_PERMISSION_RULES)]: TOOL_ALONE,
        fix if [With(&messages::FILE_PATTERN)]: FILE_IN_SCRIPT,
        example: (r#""matcher": "Write|*Edit""#, r#""matcher": "Write|Edit""#),
        label: Some(T("`{matcher}` does not compile", "`{matcher}` 无法编译")),
        check: WHICH_FIRE,
    }
    HOOK_MATCHER_DEAD(Warning, Breaks) {
        title: T("the matcher matches nothing", "matcher 匹配不到任何内容"),
        symptom: NEVER_FIRES,
        cause: T("`{matcher}` is tested only against {subjects}. Letter case and spaces matter, and a plain name must match exactly.", "`{matcher}` 只与{subjects}比较；区分大小写，空格也参与匹配，普通名称必须完整匹配。"),
        fix: T("Use exact names, separated by `|`.", "请使用准确的名称，并用 `|` 连接。"),
        fix if [Is(Fact::UnknownSource)]: T("Match one of those instead. No change is needed if this group is for another agent: {host} skips it.", "请改为匹配上述某一项。如果这一组是给其他智能体用的，{host} 跳过它也没有影响。"),
        fix if [With(&messages::NO_PERMISSION_RULES)]: TOOL_ALONE,
        fix if [With(&messages::FILE_PATTERN)]: FILE_IN_SCRIPT,
        example: (r#""matcher": "bash""#, r#""matcher": "Bash""#),
        check: WHICH_FIRE,
    }
    HOOK_MATCHER_PARTLY_DEAD(Info, Doubtful) {
        title: T("part of the matcher has the wrong letter case", "matcher 中部分名称的大小写有误"),
        symptom: T("The `{name}` hook runs for only some of the names.", "`{name}` 钩子只对其中部分名称触发。"),
        cause: T("The names in `{matcher}` are compared exactly.", "`{matcher}` 中的名称是严格比较的。"),
        fix: T("Spell each name as {host} does.", "请按 {host} 中的写法拼写每个名称。"),
        example: (r#""matcher": "Edit|write""#, r#""matcher": "Edit|Write""#),
        check: WHICH_FIRE,
    }
    HOOK_MATCHER_IGNORED(Warning, Doubtful) {
        title: T("this event ignores its matcher", "此事件会忽略 matcher"),
        symptom: T("The `{name}` hook runs on every `{name}` event.", "`{name}` 钩子每次都会触发。"),
        cause: T("{host} ignores the matcher `{matcher}` for the `{name}` event.", "在 `{name}` 事件中，{host} 不会用 `{matcher}` 做任何匹配。"),
        fix: T("Remove the `matcher`, and test the input inside the script.", "请删除 `matcher`，改在脚本中判断输入。"),
        example: (r#""Stop": [{ "matcher": "deploy", … }]"#, r#""Stop": [{ "hooks": […] }]"#),
        check: WHICH_FIRE,
        guide: Some(T("ZCode's own guide wrongly says that it is tested against the prompt or the response.", "ZCode 官方指南称它会与提示词或回复进行匹配，这与实际不符。")),
        guide_of: Some(crate::model::HostId("zcode")),
    }
    HOOK_MATCHER_EMPTY(Info, Harmless, zcode) {
        title: T("older releases reject an empty matcher", "空的 matcher 在旧版本中会让文件失效"),
        symptom: T("On {host} {version|3.x} and earlier, nothing in this file takes effect.", "在 {host} {version|3.x} 及更早的版本中，此文件完全不生效。"),
        cause: T("In {release|the newest release}, `\"matcher\": \"\"` matches everything. Older releases reject the whole file.", "{release|最新版} 把 `\"matcher\": \"\"` 视为匹配全部；旧版本会因此拒绝整个文件。"),
        fix: T("Delete the `matcher` key.", "请删除 `matcher` 键。"),
        example: (r#"{ "matcher": "", "hooks": […] }"#, r#"{ "hooks": […] }"#),
    }
    HOOK_MATCHER_NOT_CHECKED(Warning, Doubtful) {
        title: T("the matcher is too slow or long to check", "matcher 过长或匹配太慢，未检查"),
        symptom: T("zdiag cannot say when the `{name}` hook runs.", "zdiag 无法判断 `{name}` 钩子何时触发。"),
        cause: T("zdiag stopped testing `{matcher}`. A pattern with nested repeats can take a very long time.", "zdiag 已放弃检查 `{matcher}`。嵌套的量词可能导致匹配耗时呈指数增长。"),
        fix: T("Simplify the pattern.", "请简化这个正则。"),
        example: (r#""matcher": "((.*)*)*!""#, r#""matcher": "Edit|Write""#),
    }
    HOOK_TIMEOUT_IN_MS(Warning, Doubtful) {
        title: T("timeout looks like milliseconds", "timeout 的值像是按毫秒写的"),
        symptom: T("A stuck `{name}` hook makes the session wait for {effective}.", "`{name}` 钩子一旦卡住，会话会被阻塞 {effective}。"),
        cause: T("`timeout` is in seconds, so {seconds|5000} is {time|over an hour}.", "`timeout` 的单位是秒，{seconds|5000} 即 {time|一个多小时}。"),
        fix: T("For {seconds|5000} ms, write `{meant|`\"timeout\": 5`}`.", "如果想要 {seconds|5000} 毫秒，请写 `{meant|`\"timeout\": 5`}`。"),
        example: (r#""timeout": 5000"#, r#""timeout": 5"#),
        label: Some(T("{seconds} s is {time}; did you mean `{meant}`?", "{seconds} 秒即 {time}；是否想写 `{meant}`？")),
        check: T("Run `zdiag hooks` to see each effective timeout.", "运行 `zdiag hooks`，查看各钩子实际的超时。"),
    }
    HOOK_TIMEOUT_CLAMPED(Warning, Doubtful, riot) {
        title: T("the timeout is outside 1 to 600 seconds", "超时不在 1 到 600 秒之间"),
        symptom: T("The `{name}` hook gets a timeout of {effective} instead.", "`{name}` 钩子实际的超时是 {effective}。"),
        cause: T("`timeout` is {value|out of range}, and {host} keeps it between 1 and 600 seconds.", "`timeout` 为 {value|超出范围的值}，而 {host} 会把它限制在 1 到 600 秒之间。"),
        fix: T("Write a number from 1 to 600.", "请写 1 到 600 之间的数字。"),
        example: (r#""timeout": 0"#, r#""timeout": 600"#),
    }
    HOOK_TIMEOUT_OVERFLOWS(Error, Breaks, zcode) {
        title: T("the timeout is too large", "超时值过大，导致钩子立即超时"),
        symptom: T("The hook is killed after 1 ms.", "钩子在 1 毫秒后就被终止。"),
        cause: T("`{key}` is {value|a very long time}. The timer overflows above 2147483647 ms.", "`{key}` 为 {value|一段极长的时间}，超过了 2147483647 毫秒，计时器会溢出。"),
        fix: T("Use a smaller value. `timeout` is in seconds, and `timeoutMs` is in milliseconds.", "请改用较小的值；`timeout` 的单位是秒，`timeoutMs` 是毫秒。"),
        example: (r#""timeout": 3600000"#, r#""timeoutMs": 3600000"#),
    }
    HOOK_TIMEOUT_TWICE(Info, Harmless, zcode) {
        title: T("both timeout and timeoutMs are set", "同时设置了 timeout 和 timeoutMs"),
        symptom: T("`timeout` has no effect.", "`timeout` 不起作用。"),
        cause: T("`timeoutMs` is used instead, so the timeout is {effective}.", "以 `timeoutMs` 为准，即 {effective}。"),
        fix: T("Delete one of them.", "请删除其中一个。"),
        example: (r#""timeout": 30, "timeoutMs": 8000"#, r#""timeoutMs": 8000"#),
    }
    HOOK_KEY_IGNORED(Warning, Doubtful) {
        title: T("unsupported key in a hook", "钩子中有不支持的键"),
        symptom: KEY_INERT,
        cause: T("{host} ignores `{key}`: {problem|it belongs to another agent, or to another type of hook}.", "{host} 不会因 `{key}` 报错，但会忽略它：{problem|它属于其他智能体，或属于另一种类型的钩子}。"),
        fix: T("You can delete the key.", "可以删除这个键。"),
        example: (r#"{ "type": "command", "command": "sh", "args": ["a.sh"] }"#, r#"{ "type": "command", "command": "sh a.sh" }"#),
        label: PROBLEM,
    }
    HOOK_ASYNC(Info, Harmless, zcode) {
        title: T("the hook runs in the background", "钩子在后台运行"),
        symptom: T("The output of the `{name}` hook is not used.", "`{name}` 钩子的输出不会被使用。"),
        cause: T("`async` is true.", "`async` 为 true。"),
        fix: NOTHING_TO_DO,
        example: (r#""async": true, on a hook that adds context"#, r#""async": true, on a logger"#),
        example_zh: Some((r#""async": true，用于添加上下文的钩子"#, r#""async": true，用于记录日志的钩子"#)),
        guide: Some(T("ZCode's own guide wrongly says that `async` has no effect.", "ZCode 官方指南称 `async` 不起作用，这与实际不符。")),
        needs_reload: false,
    }
    HOOK_ASYNC_GUARD(Warning, Doubtful, zcode) {
        title: T("a background hook cannot block", "后台钩子无法拦截"),
        symptom: T("The `{name}` hook never blocks anything.", "`{name}` 钩子拦不住任何操作。"),
        cause: T("With `async`, its exit status and `onError` are ignored.", "设置 `async` 后，它的退出码和 `onError` 都不会被检查。"),
        fix: T("Delete `async`.", "请删除 `async`。"),
        example: (r#""command": "check || exit 2", "async": true"#, r#""command": "check || exit 2""#),
        guide: Some(T("ZCode's own guide wrongly says that `async` has no effect.", "ZCode 官方指南称 `async` 不起作用，这与实际不符。")),
    }
    HOOK_EXIT_ONE(Info, Doubtful) {
        title: T("exit 1 does not block", "exit 1 不会拦截"),
        symptom: T("The action continues even when the `{name}` hook tries to block it.", "即使 `{name}` 钩子想拦截，操作仍会继续。"),
        cause: T("Only `exit 2` blocks; `exit 1` is logged as a failure.", "只有 `exit 2` 会拦截；`exit 1` 只会被记为一次失败。"),
        fix: T("To block, write the reason to stderr and `exit 2`.", "如需拦截，请把原因写到 stderr 并 `exit 2`。"),
        example: ("check || exit 1", "check || exit 2"),
        check: DRY_RUN,
        guide: Some(T("The sample hooks in Riot's own guide make this mistake.", "Riot 官方指南中的示例钩子也有这个问题。")),
        guide_of: Some(crate::model::HostId("riot")),
    }
    HOOK_SCRIPT_MISSING(Error, Breaks) {
        title: T("the hook's script does not exist", "钩子的脚本不存在"),
        symptom: T("The `{name}` hook fails with no error message, or blocks the action every time.", "`{name}` 钩子会静默失败，或者每次都拦截。"),
        cause: T("`{script}` was not found. If a script is missing, Python and the dash shell exit 2, which blocks the action.", "`{script}` 不存在。脚本缺失时 Python 和 dash 的退出码是 2，会造成拦截。"),
        fix: T("Correct the path, or add the script.", "请修正路径，或补上该脚本。"),
        example: (r#""command": "./scripts/gaurd.sh""#, r#""command": "./scripts/guard.sh""#),
        label: Some(T("`{script}` does not exist", "`{script}` 不存在")),
        check: DRY_RUN,
    }
    HOOK_SCRIPT_RELATIVE(Warning, Breaks) {
        title: T("a script's relative path is not found in this workspace", "相对路径指向的脚本不在此工作区中"),
        symptom: FAILS_UNSEEN,
        cause: T("`{script}` is not in {folder|the folder that the session is in}. A relative path starts there, not at the file that declares the hook.", "`{script}` 是从 {folder|会话所在的目录} 开始查找的（而不是声明钩子的文件所在的目录），但该目录下没有这个脚本。"),
        fix: T("Use the script's absolute path.", "请使用脚本的绝对路径。"),
        fix if [Plugin]: FROM_PLUGIN_ROOT,
        example: (r#""command": "sh hooks/check.sh""#, r#""command": "sh ~/hooks/check.sh""#),
        label: Some(T("`{script}` is not here", "这里没有 `{script}`")),
        check: DRY_RUN,
    }
    HOOK_PROGRAM_MISSING(Warning, Breaks) {
        title: T("the hook's program is not on PATH", "在 PATH 中找不到钩子要运行的程序"),
        symptom: FAILS_UNSEEN,
        cause: T("`{program}` is not on PATH. Hooks do not read your shell profile, and the desktop app's PATH may differ from this shell's.", "PATH 中没有 `{program}`。钩子不读取 shell 配置文件，桌面端的 PATH 也可能与当前 shell 不同。"),
        fix: T("Install it, or write its full path.", "请安装它，或写完整路径。"),
        fix if [Has("installed")]: INSTALLED_OFF_PATH,
        fix if [Shared]: INSTALL_ON_PATH,
        example: (r#""command": "prettier --write .""#, r#""command": "npx prettier --write .""#),
        label: Some(T("`{program}` is not on PATH", "PATH 中没有 `{program}`")),
        check: DRY_RUN,
        local: true,
    }
    HOOK_COMMAND_UNSPLIT(Error, Breaks, zcode) {
        title: T("a process hook has arguments in its command", "process 钩子的 command 中混入了参数"),
        symptom: FAILS_UNSEEN,
        cause: T("A `process` hook has no shell, so {host} looks for one program called `{value}`.", "`process` 钩子不经过 shell，{host} 会把 `{value}` 整个当作程序名。"),
        fix: T("Move the arguments to `args`, or use `\"type\": \"command\"` with no `args`.", "请把参数移入 `args`，或改用 `\"type\": \"command\"`（不带 `args`）。"),
        example: (r#""type": "process", "command": "sh a.sh""#, r#""type": "process", "command": "sh", "args": ["a.sh"]"#),
        check: DRY_RUN,
    }
    HOOK_VARIABLE_UNSET(Warning, Breaks) {
        title: T("the hook uses a variable that is not set", "钩子使用了未设置的变量"),
        symptom: FAILS_UNSEEN,
        cause: T("{host} does not set `{variable}` for this hook, so a path that begins with it starts at the root of the file system.", "{host} 不会为此钩子设置 `{variable}`，以它开头的路径会因此指向文件系统的根目录。"),
        fix: T("Write the path without the variable. A relative path starts at the project folder.", "请直接写路径；相对路径从项目目录算起。"),
        fix if [Plugin, Is(Fact::Variable(Meaning::PluginRoot))]: FROM_PLUGIN_ROOT,
        fix if [Personal, Is(Fact::PluginFolder)]: FULL_PATH,
        example: (r#""${CLAUDE_PLUGIN_ROOT}/check.sh", outside a plugin"#, r#""./check.sh""#),
        example_zh: Some((r#""${CLAUDE_PLUGIN_ROOT}/check.sh"，不在插件中"#, r#""./check.sh""#)),
        label: Some(T("`{variable}` is not set", "`{variable}` 未设置")),
        check: DRY_RUN,
    }
    HOOK_SKILL_VARIABLE(Error, Breaks, zcode) {
        title: T("the hook uses a skill's variable", "钩子使用了技能专用的变量"),
        symptom: FAILS_UNSEEN,
        cause: T("`{variable}` exists only in skills, so a hook that uses it fails in {host}.", "`{variable}` 只存在于技能中，钩子一旦用到它，{host} 就会判定该钩子失败。"),
        fix: T("Replace the variable with `${ZCODE_PROJECT_DIR}`, followed by the path to the skill's folder.", "请改为从 `${ZCODE_PROJECT_DIR}` 写起，一直写到技能所在的目录。"),
        fix if [Plugin]: T("Replace the variable with `${ZCODE_PLUGIN_ROOT}`, followed by the path to the skill's folder.", "请改为从 `${ZCODE_PLUGIN_ROOT}` 写起，一直写到技能所在的目录。"),
        fix if [Personal]: FULL_PATH,
        example: ("${ZCODE_SKILL_DIR}/check.sh", "${ZCODE_PROJECT_DIR}/check.sh"),
    }
    HOOK_PATH_UNEXPANDED(Warning, Breaks, zcode) {
        title: T("a process hook's path is not expanded", "process 钩子的路径不会被展开"),
        symptom: FAILS_UNSEEN,
        cause: T("A `process` hook has no shell, so `{value}` is used as written.", "`process` 钩子不经过 shell，`{value}` 会被原样使用。"),
        fix: T("Use `\"type\": \"command\"`, and move any `args` into `command`.", "请改用 `\"type\": \"command\"`，并把 `args` 并入 `command`。"),
        fix if [Has("meant")]: WRITE_MEANT,
        fix if [Is(Fact::LacksBraces)]: ADD_BRACES,
        fix if [Personal]: FULL_PATH,
        fix if [Windows]: SCRIPT_FINDS_HOME,
        example: (r#""type": "process", "command": "~/a.sh""#, r#""type": "command", "command": "~/a.sh""#),
        check: DRY_RUN,
    }
    HOOK_PATH_UNQUOTED(Warning, Breaks) {
        title: T("a path with a space is not quoted", "含空格的路径没有加引号"),
        symptom: FAILS_UNSEEN,
        cause: T("`{variable}` stands for a folder with a space in its name, and the shell splits the path there.", "`{variable}` 代表一个名称含空格的目录，shell 会在空格处把路径拆开。"),
        fix: T("Put double quotes around the path.", "请给路径加上双引号。"),
        example: ("sh ${CLAUDE_PLUGIN_ROOT}/a.sh", r#"sh "${CLAUDE_PLUGIN_ROOT}/a.sh""#),
        check: DRY_RUN,
    }
    HOOK_TILDE_QUOTED(Error, Breaks) {
        title: T("a `~` in quotes is not the home folder", "引号中的 `~` 不代表主目录"),
        symptom: FAILS_UNSEEN,
        cause: T("The shell expands `~` only outside quotes, so it looks for `{script}` in a folder called `~`.", "shell 只展开引号之外的 `~`，因此会到名为 `~` 的目录中查找 `{script}`。"),
        fix: T("Replace `~` with `$HOME`, and use double quotes.", "请把 `~` 改成 `$HOME`，并使用双引号。"),
        fix if [Windows]: SCRIPT_FINDS_HOME,
        example: (r#"sh "~/hooks/a.sh""#, r#"sh "$HOME/hooks/a.sh""#),
        check: DRY_RUN,
    }
    HOOK_QUOTE_UNCLOSED(Warning, Blocks) {
        title: T("a quote in the hook's command is never closed", "钩子命令中的引号没有闭合"),
        symptom: T("The `{name}` hook fails every time, and may block the action too.", "`{name}` 钩子每次都会失败，还可能拦截操作。"),
        cause: T("The shell finds no closing `{quote}`. It stops with a syntax error and exit status 2, which blocks the action.", "shell 找不到与 `{quote}` 配对的引号，因语法错误而退出，而退出码 2 表示“拦截”。"),
        fix: T("Close the quote, or put text that has an apostrophe in double quotes.", "请补上引号；含撇号的文字请放进双引号。"),
        example: ("echo Don't push >&2", r#"echo "Don't push" >&2"#),
        label: Some(T("a `{quote}` is never closed", "`{quote}` 没有闭合")),
        check: DRY_RUN,
    }
    HOOK_PATH_FOLLOWS_CD(Info, Doubtful, zcode) {
        title: T("the hook's path breaks after the agent changes folder", "智能体切换目录后，钩子的路径会失效"),
        symptom: T("The `{name}` hook works at first, and fails after a `cd`.", "`{name}` 钩子起初正常，执行 `cd` 之后就会失败。"),
        cause: T("{problem|A relative path and `ZCODE_PROJECT_DIR` both follow the session's current folder}. If a script is missing, Python and the dash shell exit 2, which blocks the action.", "{problem|相对路径和 `ZCODE_PROJECT_DIR` 都会跟随会话的当前目录}。脚本缺失时 Python 和 dash 的退出码是 2，会造成拦截。"),
        fix: T("Write the path as `\"$(git rev-parse --show-toplevel)/{rooted|PATH}\"`.", "请把路径写成 `\"$(git rev-parse --show-toplevel)/{rooted|PATH}\"`。"),
        fix if [OutsideGit]: FULL_PATH,
        fix if [Windows]: T("In a `\"type\": \"command\"` hook, write `git -c \"alias.run=!COMMAND\" run`. Git then starts the command at the repository's root, where the script is `{rooted}`.", "可以让 git 在仓库根目录下启动它（脚本路径相应写成 `{rooted}`）：在 `\"type\": \"command\"` 的钩子中写 `git -c \"alias.run=!原命令\" run`。"),
        fix if [Process]: T("Change the hook to `\"type\": \"command\"`, move any `args` into `command`, and start the path at the root: `\"$(git rev-parse --show-toplevel)/{rooted}\"`. A `process` hook has no shell, so it cannot find the root.", "`process` 钩子不经过 shell，无法查找仓库根目录。请改用 `\"type\": \"command\"`，把 `args` 并入 `command`，路径写成 `\"$(git rev-parse --show-toplevel)/{rooted}\"`。"),
        example: ("sh scripts/guard.sh", r#"sh "$(git rev-parse --show-toplevel)/scripts/guard.sh""#),
    }
    HOOK_BASH_SYNTAX(Warning, Doubtful) {
        title: T("the hook uses bash syntax, but runs under dash", "钩子使用了 bash 语法，却由 dash 执行"),
        symptom: T("The `{name}` hook fails, and a syntax error blocks the action every time.", "`{name}` 钩子会失败；若是语法错误，则每次都会拦截。"),
        cause: T("Hooks run in `/bin/sh`. Where that is dash, as on Debian and Ubuntu, `{syntax}` does not work.", "钩子由 `/bin/sh` 执行。在 Debian、Ubuntu 等系统上它是 dash，不支持 `{syntax}`。"),
        fix: T("Use POSIX syntax, or move it into a script run by `bash`.", "请改用 POSIX 语法，或放进由 `bash` 执行的脚本。"),
        example: ("[[ -f a ]] && cat a", "[ -f a ] && cat a"),
        check: DRY_RUN,
        local: true,
    }
    HOOK_MATCHER_SERVER_UNKNOWN(Warning, Doubtful) {
        title: T("the matcher names an unknown server", "matcher 引用的服务器不存在"),
        symptom: T("The `{name}` hook does not run for `{value}`.", "`{name}` 钩子不会因 `{value}` 而触发。"),
        cause: T("The matcher has `{value}`, but {problem|no server's tools have names that start this way}.", "matcher 中写有 `{value}`，但{problem|没有哪个服务器的工具名以此开头}。"),
        fix: T("Use a name that `zdiag mcp` lists. No change is needed if `{server}` exists only in other projects or for other people.", "如果 `{server}` 只存在于其他项目或其他人的机器上，则无需处理；否则请使用 `zdiag mcp` 列出的名称。"),
        fix if [Plugin, Has("meant")]: T("Use `{meant}`. If other agents run this plugin too, keep the old spelling as another alternative, after a `|`.", "请改用 `{meant}`。如果其他智能体也使用这个插件，请保留原来的写法，用 `|` 与它并列。"),
        fix if [Has("meant")]: WRITE_MEANT,
        example: (r#""matcher": "mcp__memo__.*""#, r#""matcher": "mcp__plugin_checkout_memo__.*""#),
        check: WHICH_FIRE,
        replaces: &[&HOOK_MATCHER_PARTLY_DEAD],
    }
    HOOK_VARIABLE_FOREIGN(Warning, Breaks) {
        title: T("the hook uses another agent's variable", "钩子使用了其他智能体的变量"),
        symptom: FAILS_UNSEEN,
        cause: T("{host} never sets `{value}` for a hook, so the command runs without its value.", "{host} 不会为钩子设置 `{value}`，命令运行时拿不到它的值。"),
        fix: T("Write the path without the variable. A relative path starts at the project folder.", "请直接写路径；相对路径从项目目录算起。"),
        fix if [Has("meant")]: WRITE_MEANT,
        fix if [Is(Fact::Variable(Meaning::PluginOption))]: T("Remove the variable, and make the script read the value from its own file. Hooks do not get plugin options.", "钩子拿不到插件选项。请把它去掉，改由脚本从自己的配置文件中读取该值。"),
        example: (r#"sh "${CODEX_PLUGIN_ROOT}/check.sh""#, r#"sh "${CLAUDE_PLUGIN_ROOT}/check.sh""#),
        label: Some(T("`{value}` is not set", "`{value}` 未设置")),
        check: DRY_RUN,
    }
    HOOK_INPUT_VARIABLE(Warning, Breaks) {
        title: T("the hook expects its input in a variable", "钩子试图从环境变量读取输入"),
        symptom: T("The `{name}` hook runs with empty input. If it should block actions, it allows all of them.", "`{name}` 钩子会运行，却读不到任何内容，用于拦截的钩子因此会全部放行。"),
        cause: T("{host} sends a hook its input as JSON on stdin, and never sets `{value}`.", "{host} 通过 stdin 以 JSON 形式向钩子传入数据，不会设置 `{value}`。"),
        fix: T("Read the JSON on stdin, and take `{field}` from it instead of `{value}`.", "请从 stdin 读取 JSON，用其中的 `{field}` 代替 `{value}`。"),
        example: (r#"echo "$TOOL_INPUT" | grep -q secret"#, "jq -r .tool_input | grep -q secret"),
        label: Some(T("`{value}` is not set", "`{value}` 未设置")),
        check: DRY_RUN,
    }
    HOOK_INPUT_KEY_WRONG(Warning, Doubtful) {
        title: T("the hook looks for the file under another agent's key", "钩子按其他智能体的键名读取文件路径"),
        symptom: T("The `{name}` hook runs but does not get the file's path. If it should block actions, it allows all of them.", "`{name}` 钩子会运行，但始终读不到文件路径，因此起不到拦截作用。"),
        cause: T("The hook reads `{key}`, but {host}'s Read, Write and Edit tools send the file's path in `{meant|another key}`.", "钩子读取的是 `{key}`，而 {host} 的 Read、Write 和 Edit 通过 `{meant|另一个键}` 传递文件路径。"),
        fix: T("Read `{meant|the agent's own key}` instead of `{key}`, or read both if other agents run this hook too.", "请改为读取 `{meant|智能体自己的键}`，不要读取 `{key}`；如果其他智能体也运行此钩子，可两者都读。"),
        example: ("jq -r .tool_input.file_path", "jq -r '.tool_input.file_path // .tool_input.path'"),
        label: Some(T("reads `{key}`, but gets `{meant}`", "读取 `{key}`，实际传入的是 `{meant}`")),
        check: T("Run `zdiag hooks --event {name} --tool Write --run -v` to see what it gets.", "运行 `zdiag hooks --event {name} --tool Write --run -v`，查看它收到的数据。"),
    }
}
