//! Rules about config files and trust stores.

use super::common::*;

pub const WRITE_ENABLED_FALSE: T =
    T("Write `\"enabled\": false` instead.", "请改写为 `\"enabled\": false`。");
pub const KEEP_RESTRICTION: T =
    T("Delete it only if you do not need the restriction.", "只有在不需要这项限制时才删除它。");
pub const NO_PARKING: T = T(
    "Unused keys are not allowed here. To keep the text, save it in another file.",
    "这里不能靠改名来停用某个键，请把它的内容移到别处保存。",
);
pub const NO_PARKED_EVENTS: T = T(
    "Renaming an event does not turn it off. To turn a hook off, set `\"enabled\": false` on its handler.",
    "这里不能靠改名停用事件；在钩子上写 `\"enabled\": false` 即可保持关闭。",
);

rules! { Config;
    CONFIG_INVALID(Error, Breaks) {
        title: T("the config file has an invalid value", "一个值有误，导致整个文件失效"),
        symptom: FILE_INERT,
        cause: T("{problem|A key is missing or not allowed, or holds a value that is not valid for it}. As a result, {host} rejects the whole file.", "{problem|某个键缺失、不被允许，或其值无效}。{host} 因此拒绝整个文件。"),
        fix: T("Correct every invalid value. The file will load when none is left.", "请改正所有无效的值。全部改对之后，文件即可加载。"),
        fix if [With(&messages::ONLY_PROGRAMS_LISTED)]: super::mcp::REMOTE_NEEDS_PLUGIN,
        example: (r#""ui": { "locale": "en" }"#, r#""ui": { "locale": "en-US" }"#),
        label: PROBLEM,
    }
    CONFIG_VALUE_SKIPPED(Warning, Doubtful) {
        title: T("a value has the wrong type", "类型错误的值被跳过"),
        symptom: KEY_INERT,
        cause: T("{problem|A key holds a value of the wrong type, or one that is not allowed}. {host} ignores it without a warning.", "{problem|某个键的值类型不对，或不在允许范围内}。{host} 会静默跳过它。"),
        fix: T("Correct only this value. The rest of the file is not affected.", "只需改正这个值，文件的其余部分不受影响。"),
        example: (r#""dirs": "plugins/tools""#, r#""dirs": ["plugins/tools"]"#),
        label: PROBLEM,
    }
    CONFIG_UNKNOWN_HOOK_EVENT(Error, Breaks, zcode) {
        title: T("the config file has an unknown hook event", "未知的钩子事件导致整个文件失效"),
        symptom: FILE_INERT,
        cause: T("`{key}` is not an event, so {host} rejects the whole file without a warning. The valid events are {events|listed in the finding}.", "`{key}` 不是有效事件，{host} 会静默拒绝整个文件。有效事件为：{events|见诊断结果}。"),
        fix: T("Rename or delete `{event}`.", "请重命名或删除 `{event}`。"),
        fix if [With(&messages::OTHER_AGENTS_EVENT)]: NO_SUCH_EVENT,
        example: (r#""events": { "SubagentStop": […] }"#, r#""events": { "Stop": […] }"#),
        label: Some(T("`{event}` is not one of the seven events", "`{event}` 不是支持的七个事件之一")),
    }
    CONFIG_EVENTS_LEVEL_MISSING(Error, Breaks, zcode) {
        title: T("a hook event is not under \"hooks.events\"", "事件直接写在 \"hooks\" 下，导致整个文件失效"),
        symptom: FILE_INERT,
        cause: T("`{key}` uses the layout of other agents. {host} expects `hooks.events.{event}`, and rejects the whole file without a warning.", "`{key}` 是其他智能体的写法。{host} 要求写成 `hooks.events.{event}`，否则会静默拒绝整个文件。"),
        fix: T("Move `{event}` under `hooks.events`.", "请把 `{event}` 移到 `hooks.events` 下。"),
        example: (r#""hooks": { "Stop": […] }"#, r#""hooks": { "enabled": true, "events": { "Stop": […] } }"#),
        label: Some(T("`{event}` belongs under `events`", "`{event}` 应放在 `events` 下")),
    }
    CONFIG_MISPLACED(Warning, Breaks) {
        title: T("the config file is in the wrong place", "配置文件放在了不会被读取的位置"),
        symptom: FILE_INERT,
        cause: T("{host} never opens {file}.", "{host} 不会读取 {file}。"),
        fix: T("Move its settings to {target}.", "请把其中的设置移到 {target}。"),
        fix if [RIOT, Remote]: super::mcp::REMOTE_NEEDS_PLUGIN,
        fix if [RIOT]: T("Merge its settings into {target} without removing the providers there. Then delete this file.", "请把其中的设置合并到 {target}（保留那里已有的模型服务配置），然后删除此文件。"),
        fix if [FileNamed(&[".local."])]: T("Move these personal settings to ~/.zcode/cli/config.json. There they stay private and apply in every project.", "这是个人配置，请把其中的设置移到 ~/.zcode/cli/config.json；那里不会被提交，但对所有项目都生效。"),
        fix if [Shared]: T("Move its servers (`mcp.servers`), hooks (`hooks.events`), plugin folders and switches to {target}, and any other settings to ~/.zcode/cli/config.json.", "请把其中的服务器（`mcp.servers`）、钩子（`hooks.events`）、插件目录和开关移到 {target}，其余设置移到 ~/.zcode/cli/config.json。"),
        example: ("~/.zcode/config.json", "~/.zcode/cli/config.json"),
        label: BELONGS_AT,
    }
    CONFIG_OUTSIDE_WALK(Info, Harmless, zcode) {
        title: T("a parent folder's config file is not read from here", "在此目录下不会读取上级目录的配置文件"),
        symptom: FILE_INERT,
        cause: T("{host} searches parent folders only up to the nearest `.git`. Without a `.git`, it reads only the working folder.", "{host} 只向上查找到最近的 `.git`；没有 `.git` 时只读取工作目录。"),
        fix: T("Open {host} in that folder, or copy the settings here.", "请在那个目录中打开 {host}，或把设置复制到这里。"),
        example: ("shop/zcode.json, opened in shop/web with no .git", "run `git init` in shop"),
        example_zh: Some(("shop/zcode.json，在 shop/web 中打开且没有 .git", "在 shop 中运行 `git init`")),
    }
    CONFIG_USER_ONLY_KEY(Warning, Doubtful, zcode) {
        title: T("a workspace file cannot set this key", "工作区配置不能设置这个键"),
        symptom: KEY_INERT,
        cause: T("{host} ignores `{key}` in a workspace file, without a warning.", "{host} 会静默移除工作区配置中的 `{key}`。"),
        fix: T("Move it to ~/.zcode/cli/config.json.", "请把它移到 ~/.zcode/cli/config.json。"),
        example: (r#".zcode/config.json: "features": {…}"#, r#"~/.zcode/cli/config.json: "features": {…}"#),
        label: Some(T("`{key}` is for the user file only", "`{key}` 只能写在用户配置中")),
        guide: Some(T("ZCode's own guide wrongly says that both files take the same settings.", "ZCode 官方指南称两个文件支持相同的设置，这与实际不符。")),
    }
    CONFIG_KEY_MISSPELT(Warning, Doubtful) {
        title: T("a key is misspelled", "键名拼写有误"),
        symptom: KEY_INERT,
        cause: T("{host} does not know `{key}`, and ignores it without a warning.", "{host} 无法识别 `{key}`，会静默忽略它。"),
        fix: T("Write `{meant|the known key that it resembles}`.", "请改为 `{meant|与它相近的已知键名}`。"),
        fix if [With(&messages::ONLY_USER_FILE_SETS_IT)]: T("Move it to ~/.zcode/cli/config.json, as `{meant}`.", "请把它移到 ~/.zcode/cli/config.json，键名写作 `{meant}`。"),
        fix if [With(&messages::PATTERNS_NEVER_MATCH)]: T("Write `{meant}`, and list only full tool names in it. To restrict a tool's arguments, use a PreToolUse hook.", "请改为 `{meant}`，其中只保留完整的工具名。针对工具参数的规则需要用 PreToolUse 钩子实现。"),
        fix if [With(&messages::KEY_ALREADY_THERE)]: T("Merge it into `{meant}`, and delete it.", "请把它并入 `{meant}`，然后删除它。"),
        fix if [Has("unfit")]: T("Write `{meant}`, and also correct or delete `{unfit}`, whose value is not valid.", "请改为 `{meant}`，并同时修正或删除 `{unfit}`：它的值无法通过校验。"),
        example: (r#""permissions": {…}"#, r#""permission": {…}"#),
        label: Some(T("did you mean `{meant}`?", "是否想写 `{meant}`？")),
    }
    CONFIG_SECTION_WIPED(Warning, Doubtful, zcode) {
        title: T("an environment variable replaces a whole config section", "环境变量覆盖了整个配置段"),
        symptom: T("These settings are not used: {keys|the other keys of the section}.", "这些设置不生效：{keys|该部分的其他键}。"),
        cause: T("`{variable}` is set. It replaces all of `{section}`, although it sets only one key.", "设置了 `{variable}`。它会替换整个 `{section}` 配置段，而不只是对应的那个键。"),
        fix: T("Unset `{variable}` and put its value in the file.", "请取消设置 `{variable}`，把它的值写进配置文件。"),
        example: (r#"ZCODE_HTTP_TIMEOUT=60000 with "network": { "httpProxy": … }"#, r#""network": { "httpProxy": …, "timeout": 60000 }"#),
        example_zh: Some((r#"ZCODE_HTTP_TIMEOUT=60000，同时设置 "network": { "httpProxy": … }"#, r#""network": { "httpProxy": …, "timeout": 60000 }"#)),
        check: T("Print `{variable}` in the shell that starts {host}.", "在启动 {host} 的 shell 中查看 `{variable}`。"),
    }
    CONFIG_PERMISSION_UNUSED(Info, Harmless, zcode) {
        title: T("permission lists do not apply in the desktop app", "权限列表在桌面端不生效"),
        symptom: T("The desktop app behaves as though `{key}` were not set.", "桌面端的行为与未设置 `{key}` 时相同。"),
        cause: T("A desktop session always sets a permission mode, and that replaces the whole `permission` section.", "桌面端会话总会传入一个模式，从而替换整个 `permission` 配置段。"),
        fix: T("To block or allow a tool there, use a PreToolUse hook. Hooks do not run for subagents, so also limit the `tools` list of each subagent.", "如需在桌面端拦截或放行工具，请使用 PreToolUse 钩子。子智能体不运行钩子，需另行限制其 `tools`。"),
        example: (r#""permission": { "disallowedTools": ["Bash"] }"#, "a PreToolUse hook on Bash that exits 2"),
        example_zh: Some((r#""permission": { "disallowedTools": ["Bash"] }"#, "为 Bash 添加以状态 2 退出的 PreToolUse 钩子")),
        check: T("Try the tool in the terminal and in the app.", "分别在终端和桌面端试用该工具。"),
    }
    SWITCH_INEFFECTIVE(Warning, Doubtful, zcode) {
        title: T("a setting fails to turn something off", "禁用设置的写法有误"),
        symptom: T("The {kind} stays on.", "该{kind}仍处于启用状态。"),
        cause: T("`{key}` is not a valid switch: {problem|it does not name a file by its path, or its value has the wrong form}.", "`{key}` 没有起到禁用作用：{problem|它没有用路径指明文件，或其值不是开关的写法}。"),
        fix: T("Use the file's absolute path as the key, with the value `{\"enable\": false}`.", "请以文件的绝对路径为键，值写成 `{\"enable\": false}`。"),
        fix if [With(&messages::NO_COMMANDS_IN_CONFIG)]: T("Put its text in a file, `.zcode/commands/NAME.md`, and delete it here.", "请把它的内容写入 `.zcode/commands/NAME.md`，并从这里删除。"),
        fix if [Shared]: T("Move it to ~/.zcode/cli/config.json. The key must be the file's absolute path, and the value `{\"enable\": false}`.", "请把它移到 ~/.zcode/cli/config.json，以文件的绝对路径为键，值写成 `{\"enable\": false}`。"),
        example: (r#""skills": { "deploy": { "enabled": false } }"#, r#""skills": { "/abs/deploy/SKILL.md": { "enable": false } }"#),
        label: PROBLEM,
    }
    SWITCH_RELATIVE(Info, Harmless, zcode) {
        title: T("a switch has a relative path", "开关使用了相对路径"),
        symptom: T("It applies only when {host} starts in this folder.", "只有在此目录启动 {host} 时它才生效。"),
        cause: T("The path in `{key}` is relative to the folder that {host} was started in.", "`{key}` 中的路径相对于 {host} 的启动目录。"),
        fix: T("Use the absolute path if it should always apply.", "如需始终生效，请使用绝对路径。"),
        fix if [Shared]: T("If it should always apply, move it to ~/.zcode/cli/config.json with the absolute path.", "如需始终生效，请改用绝对路径，并移到 ~/.zcode/cli/config.json。"),
        example: (r#""command": { ".zcode/commands/a.md": {…} }"#, r#""command": { "/abs/.zcode/commands/a.md": {…} }"#),
    }
    SWITCH_STALE(Info, Harmless, zcode) {
        title: T("a switch names a file that does not exist", "开关指向的文件已不存在"),
        symptom: KEY_INERT,
        cause: T("There is no file at the path in `{key}`.", "`{key}` 中的路径下没有文件。"),
        fix: T("Delete the switch.", "请删除这个开关。"),
        example: (r#""skills": { "/gone/SKILL.md": { "enable": false } }"#, r#""skills": {}"#),
    }
    TRUST_STORE_INVALID(Error, Breaks) {
        title: T("the file of saved approvals cannot be read", "信任记录文件无法读取"),
        symptom: T("None of the approvals in it apply.", "其中保存的信任记录全部失效。"),
        cause: T("{host} rejects the whole file: {problem|it is not valid JSON, or one of its records is malformed or repeated}.", "{host} 会丢弃整个信任记录文件：{problem|它不是合法的 JSON，或其中有记录格式错误或重复}。"),
        fix: T("Undo the edit, or delete the file and approve again in {host}.", "请撤销对它的修改，或删除该文件后在 {host} 中重新信任。"),
        example: ("a store edited by hand", "a store written by the agent's own settings"),
        example_zh: Some(("手动编辑过的信任记录", "由智能体的设置页写入的信任记录")),
        label: PROBLEM,
    }
    PROJECT_UNTRUSTED(Info, Harmless, riot) {
        title: T("the project is not trusted yet", "项目尚未被信任"),
        symptom: T("Not loaded: {entries}.", "未加载：{entries}。"),
        cause: T("{host} loads a project's skills, commands and hooks only after you trust its folder.", "只有信任项目目录后，{host} 才会加载其中的技能、命令和钩子。"),
        fix: T("Review the files, then trust this folder in {host}.", "请先审阅这些文件，再在 {host} 中信任此目录。"),
        example: (r#"trusted_projects.json: { "projects": [] }"#, r#"{ "projects": ["/abs/shop"] }"#),
        guide: Some(T("Riot's own guide does not mention this step.", "Riot 官方指南没有提到这一步。")),
    }
    TRUST_ENTRY_EMPTY(Warning, Doubtful, riot) {
        title: T("an empty entry trusts every folder", "空的信任项会信任所有目录"),
        symptom: T("Any repository's hooks run without asking.", "任何仓库的钩子都会不经询问直接运行。"),
        cause: T("`{key}` holds an empty path, and an empty path matches every folder.", "`{key}` 中有一个空路径，而空路径会匹配任何目录。"),
        fix: T("Remove the empty entry. If it is in a variable, unset the variable instead of leaving it empty.", "请删除这个空项；如果是环境变量，请取消设置，不要留空。"),
        example: (r#""projects": [""]"#, r#""projects": ["/abs/shop"]"#),
    }
    CONFIG_KEY_REPEATED(Error, Breaks, riot) {
        title: T("the config file repeats a key", "同一个键写了两次，导致整个文件被拒绝"),
        symptom: FILE_INERT,
        cause: T("`{key}` appears again in the same object, so {host} rejects the whole file.", "`{key}` 在同一个对象中再次出现，因此 {host} 会拒绝整个文件。"),
        fix: T("Merge the two `{key}` keys into one.", "请把两个 `{key}` 合并为一个。"),
        example: (r#""mcpServers": [], …, "mcpServers": [{…}]"#, r#""mcpServers": [{…}]"#),
        label: Some(T("`{key}` appears again later", "`{key}` 在后面再次出现")),
    }
    CONFIG_OLD_SHAPE(Warning, Breaks, riot) {
        title: T("an old-format config cannot hold servers or plugins", "单模型格式的配置不支持服务器和插件"),
        symptom: KEY_INERT,
        cause: T("The file uses the old format, with `provider` and `model` at the top. {host} ignores `{key}` in it, and removes that key the next time it saves.", "该文件是旧格式，顶层写有 `provider` 和 `model`。{host} 转换时会丢弃 `{key}`，下次保存时还会删除这个键。"),
        fix: T("Rewrite the file with `providers`, `activeProvider` and `activeModel`, and keep `{key}` beside them.", "请用 `providers`、`activeProvider` 和 `activeModel` 改写该文件，并把 `{key}` 与它们并列。"),
        example: (r#"{ "provider": "acme", "model": "m1", …, "mcpServers": […] }"#, r#"{ "providers": […], "activeProvider": "acme", "activeModel": "m1", "mcpServers": […] }"#),
        label: KEY,
    }
    CONFIG_SET_ASIDE(Error, Breaks, riot) {
        title: T("Riot renamed a config that it could not read", "Riot 已把无法解析的配置改名"),
        symptom: T("The providers, servers and plugins in {file} are not loaded.", "{file} 中的模型服务、服务器和插件都不见了。"),
        cause: T("{host} rejected config.json when it started, renamed it, and used the default settings.", "{host} 启动时拒绝了 config.json，把它改名后按默认设置继续运行。"),
        fix: T("Quit {host}, and move or merge this file into {target}. Then run `zdiag` and fix what it reports before you start {host} again. If you no longer need the file, delete it.", "请退出 {host}，把此文件移回或合并到 {target}，然后运行 `zdiag` 并修复它报告的问题，再启动 {host}。如果不再需要此文件，请删除它。"),
        example: ("riot/config.json.bak", "riot/config.json"),
        label: Some(T("it is in {file}, which {host} does not read", "位于 {file}，{host} 不会读取该文件")),
        needs_reload: false,
    }
}
