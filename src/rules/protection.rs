//! Rules about what is meant to protect people: permission lists, guards and read-only subagents. Memory bears on the last.

use super::common::*;
use super::subagents::ASK_FOR_TOOLS;

const TRY_THE_TOOL: T = T(
    "In the terminal, ask the agent to use the tool on something harmless.",
    "在终端中让智能体用该工具做一件无害的事。",
);

rules! { Config;
    PERMISSION_ITEM_DEAD(Warning, Doubtful, zcode) {
        title: T("an item of a permission list matches no tool", "权限列表中的某一项匹配不到任何工具"),
        symptom: T("`{value}` in `{key}` has no effect.", "`{key}` 中的 `{value}` 既不放行也不拒绝任何操作。"),
        cause: T("{host} compares each item with a tool's full name, including letter case. Patterns and arguments are not supported.", "{host} 会把每一项与工具的完整名称比较，区分大小写，不支持通配符，也不看参数。"),
        fix: T("To refuse every call, list only the tool's full name. To refuse only some calls, delete this item and use a PreToolUse hook.", "如需整个禁用该工具，请写它的完整名称。如果只想拒绝部分调用，请删除这一项，改用 PreToolUse 钩子。"),
        fix if [Has("meant")]: WRITE_MEANT,
        fix if [Has("prefix")]: T("List each of the server's tools in full, as `{prefix}TOOL`. Run `zdiag mcp --probe` to see their names.", "请逐个写出该服务器各工具的全名，形如 `{prefix}TOOL`。可运行 `zdiag mcp --probe` 查看名称。"),
        fix if [Is(Fact::Allows)]: T("Delete it, and choose to always allow the call when {host} asks. Listing only the tool's name would allow every call.", "请删除这一项，改在 {host} 询问时选择始终允许。只写工具名会放行它的所有调用。"),
        example: (r#""disallowedTools": ["Bash(rm:*)"]"#, r#""disallowedTools": ["Bash"]"#),
        label: Some(T("`{value}` has no effect", "`{value}` 不起作用")),
        check: TRY_THE_TOOL,
        once_per_file: true,
    }
    PERMISSION_MODE_SKIPS_LIST(Warning, Doubtful, zcode) {
        title: T("the permission mode skips the list of refused tools", "该权限模式会跳过禁用工具列表"),
        symptom: T("The tools in `disallowedTools` run without asking.", "`disallowedTools` 中的工具会不经询问直接运行。"),
        cause: T("In the mode `{mode|yolo or guarded}`, {host} allows an ordinary tool before it looks at `disallowedTools`.", "在 `{mode|yolo 或 guarded}` 模式下，{host} 会先放行普通工具，不再查看 `disallowedTools`。"),
        fix: T("Set `permission.mode` to `edit` or `build`, or refuse the tools in a PreToolUse hook.", "请把 `permission.mode` 设为 `edit` 或 `build`，或改用 PreToolUse 钩子拒绝这些工具。"),
        example: (r#""mode": "yolo", "disallowedTools": ["Bash"]"#, r#""mode": "edit", "disallowedTools": ["Bash"]"#),
        label: Some(T("skips `disallowedTools`", "会跳过 `disallowedTools`")),
        check: TRY_THE_TOOL,
    }
    PERMISSION_MODE_RESERVED(Warning, Doubtful, zcode) {
        title: T("the permission mode refuses every ordinary tool", "该权限模式会拒绝所有普通工具"),
        symptom: T("In the terminal, the agent cannot read, edit or run anything.", "在终端中，智能体无法读取、编辑或运行任何内容。"),
        cause: T("{host} accepts the mode `auto`, but has not implemented it. Only a mode that is saved for the project or passed with `--mode` overrides it.", "{host} 接受 `auto` 模式，但尚未实现它。只有为项目保存的模式或通过 `--mode` 传入的模式才能覆盖它。"),
        fix: T("Set `permission.mode` to `edit` or `build`.", "请把 `permission.mode` 设为 `edit` 或 `build`。"),
        example: (r#""permission": { "mode": "auto" }"#, r#""permission": { "mode": "edit" }"#),
        label: Some(T("`auto` is reserved", "`auto` 是保留模式")),
        check: TRY_THE_TOOL,
    }
    GUARD_SKIPS_SUBAGENTS(Info, Doubtful, zcode) {
        title: T("a subagent can bypass a hook that guards a tool", "子智能体可以绕过拦截钩子使用工具"),
        symptom: T("The `{name}` hook does not stop what a subagent does.", "`{name}` 钩子拦不住子智能体的操作。"),
        cause: T("{host} runs no hooks for a subagent, and {subagents|some subagents} can use `{tool|the guarded tool}`. So can the built-in `general-purpose`.", "{host} 不会为子智能体运行钩子，而 {subagents|某些子智能体} 可以使用 `{tool|被拦截的工具}`。内置的 `general-purpose` 也是如此。"),
        fix: T("Add `disallowedTools: {tool}` to each such subagent. To stop the built-in subagents too, set `features.subagent` to `false`.", "请在每个这样的子智能体中添加 `disallowedTools: {tool}`。如果还要限制内置的子智能体，请把 `features.subagent` 设为 `false`。"),
        example: ("tools: Read, Bash", "tools: Read, Grep"),
        label: Some(T("hooks do not run for subagents", "子智能体不运行钩子")),
        check: T("Ask a subagent to do something harmless that the hook refuses.", "让子智能体做一件会被该钩子拒绝的无害操作。"),
        once_per_file: true,
    }
    GUARD_STATUS_LOST(Warning, Doubtful) {
        title: T("the command hides the exit status of its guard", "命令掩盖了拦截脚本的退出码"),
        symptom: T("The `{name}` hook allows actions that its script tries to block.", "脚本想要拒绝的操作，`{name}` 钩子仍会放行。"),
        cause: T("The script blocks with exit status 2, but {host} gets the status of the command that follows it.", "脚本用退出码 2 表示拦截，但 {host} 得到的是它后面那条命令的退出码。"),
        fix: T("End the line with the script. Delete the `||`, `;` or `|` after it, with all that follows.", "请让该脚本成为这一行的最后一条命令：删除它后面的 `||`、`;` 或 `|` 及其后的内容。"),
        example: ("sh guard.sh || true", "sh guard.sh"),
        label: Some(T("exit status 2 is lost", "退出码 2 丢失了")),
        check: T("Run `zdiag hooks --event PreToolUse --run` with a call that the script refuses.", "用一个会被该脚本拒绝的调用运行 `zdiag hooks --event PreToolUse --run`。"),
    }
    SUBAGENT_MEMORY_WRITES(Warning, Doubtful, zcode) {
        title: T("memory gives a read-only subagent Write and Edit", "memory 让只读的子智能体获得了 Write 和 Edit"),
        symptom: T("`{name}` can change files, although its `tools` do not say so.", "`{name}` 可以修改文件，尽管它的 `tools` 中没有这样写。"),
        cause: T("While memory is on, `memory` makes {host} add {added|Write and Edit} to `tools`, for any file and not only its notes.", "记忆功能开启时，`memory` 会让 {host} 把 {added|Write 和 Edit} 加入 `tools`，且不限于它自己的记忆文件。"),
        fix: T("Add `disallowedTools: Write, Edit` so that it only reads its memory, or delete `memory`. If you want it to write files, list `Write` in `tools`.", "请添加 `disallowedTools: Write, Edit`，让它只能读取记忆，或删除 `memory`。如果允许它写入，请把 `Write` 列入 `tools`。"),
        example: ("tools: Read, Grep\nmemory: project", "tools: Read, Grep\nmemory: project\ndisallowedTools: Write, Edit"),
        label: Some(T("adds {added}", "会加入 {added}")),
        check: ASK_FOR_TOOLS,
    }
    MEMORY_SWITCHED_OFF(Info, Doubtful, zcode) {
        title: T("memory is turned off by another setting", "需要记忆功能，但它被某个开关关闭了"),
        symptom: T("Nothing is remembered from one session to the next.", "会话之间不会保留任何记忆。"),
        cause: T("`{key}` asks for memory, but {problem|`features.memory`, `memory.use` or the desktop app's own switch is off}. Memory works only when all of its switches are on.", "`{key}` 需要记忆功能，但 {problem|`features.memory`、`memory.use` 或桌面端自己的开关处于关闭状态}。所有开关都打开时它才会生效。"),
        fix: T("Set `{switch}` to `true` in {place|the user config}, if you want memory.", "如需记忆功能，请在 {place|用户配置} 中把 `{switch}` 设为 `true`。"),
        fix if [With(&messages::OFF_IN_DESKTOP)]: T("Turn on Settings → Memory in the desktop app, then start a new session.", "请在桌面端的“设置 → 记忆”中打开开关，然后新建会话。"),
        example: (r#""features": { "memory": true }, "memory": { "use": false }"#, r#""features": { "memory": true }, "memory": { "use": true }"#),
        label: PROBLEM,
        check: T("Ask it to remember something, then ask for that in a new session.", "让它记住一件事，再在新会话中问起。"),
        local: true,
    }
    MEMORY_KEY_IGNORED(Warning, Doubtful, zcode) {
        title: T("unknown memory setting", "未知的记忆设置"),
        symptom: KEY_INERT,
        cause: T("The only memory settings in a config file are `features.memory` and `memory.use`. {host} ignores `{key}` without a warning.", "配置文件中与记忆有关的键，{host} 只读取 `features.memory` 和 `memory.use`，会静默忽略 `{key}`。"),
        fix: T("Delete it. To turn memory off, set `memory.use` to `false`.", "请删除它。如需关闭记忆功能，请把 `memory.use` 设为 `false`。"),
        example: (r#""memory": { "enabled": false }"#, r#""memory": { "use": false }"#),
        label: KEY,
        once_per_file: true,
    }
}
