//! What differs between a host's releases: ZCode's here, and Riot's in [`riot`]. The tables in `docs/hosts/` are generated from these rows.

use super::{Rule, config, hooks, mcp, plugins, releases};
use crate::base::lang::Text as T;
use crate::model::{Difference, Entry, HostId, KeyHolder, Kind, RefusedKey, Release, Safety};

/// The last release whose source was read.
pub const NEWEST: Release = Release(4, 0, 0);

/// Each row is `NAME(kind): last known old => first known new, evidence`.
macro_rules! differences {
    (@maybe) => { None };
    (@maybe $value:expr) => { Some($value) };
    ($host:ident; $($name:ident($kind:ident): $(($($old:literal),*))? => ($($new:literal),*), $evidence:literal {
        old: $then:expr, new: $now:expr, $(refuses: $key:expr,)?
    })*) => {
        $(pub static $name: Difference = Difference {
            host: HostId(stringify!($host)),
            last_old: differences!(@maybe $(Release($($old),*))?),
            first_new: Release($($new),*),
            kind: Kind::$kind,
            old: $then,
            new: $now,
            evidence: $evidence,
            refused_key: differences!(@maybe $($key)?),
        };)*
        pub static ALL: &[&Difference] = &[$(&$name),*];
    };
}

pub mod riot;

const fn server_key(path: &'static str) -> RefusedKey {
    RefusedKey { holder: KeyHolder::Server, path, value: None, removal: Some(Safety::Unsafe) }
}

const fn config_key(path: &'static str, value: Option<&'static str>, removal: Option<Safety>) -> RefusedKey {
    RefusedKey { holder: KeyHolder::Config, path, value, removal }
}

differences! { zcode;
    OFF_SWITCH_WINS(Mcp): (3, 6, 0) => (3, 6, 1), "zai-org/feedback#139" {
        old: T("a server with both `\"enabled\": true` and `\"enable\": false` is on", "同时写有 `\"enabled\": true` 和 `\"enable\": false` 的服务器会启用"),
        new: T("a server with both `\"enabled\": true` and `\"enable\": false` is off", "同时写有 `\"enabled\": true` 和 `\"enable\": false` 的服务器会停用"),
    }
    WORKSPACE_HOOKS(Hook): (3, 7, 7) => (3, 8, 1), "mindfold-ai/Trellis#556" {
        old: T("workspace hooks never run", "工作区钩子不会运行"),
        new: T("workspace hooks run once they are trusted", "工作区钩子获得信任后才会运行"),
    }
    PROVIDER_NPM(Config): (3, 10, 1) => (3, 14, 0), "zai-org/feedback#527" {
        old: T("`npm` in a provider makes the config file invalid", "provider 中的 `npm` 会使配置文件失效"),
        new: T("`npm` in a provider is ignored", "provider 中的 `npm` 会被忽略"),
        refuses: config_key("provider.*.npm", None, Some(Safety::Unsafe)),
    }
    PROTOCOL_VERSION(Mcp): (3, 10, 1) => (3, 14, 0), "zai-org/feedback#710" {
        old: T("a server with `protocolVersion` is dropped", "带有 `protocolVersion` 的服务器会被丢弃"),
        new: T("a server may have `protocolVersion`", "服务器可以使用 `protocolVersion`"),
        refuses: server_key("protocolVersion"),
    }
    GUARDED_MODE(Config): (3, 14, 0) => (3, 16, 2), "config/schema.ts" {
        old: T("the permission mode `guarded` makes the config file invalid", "权限模式 `guarded` 会使配置文件失效"),
        new: T("`guarded` is a permission mode", "可以使用权限模式 `guarded`"),
        refuses: config_key("permission.mode", Some("guarded"), None),
    }
    ALWAYS_LOAD(Mcp): (3, 14, 0) => (3, 16, 2), "config/schema.ts" {
        old: T("a server with `alwaysLoad` is dropped", "带有 `alwaysLoad` 的服务器会被丢弃"),
        new: T("a server may have `alwaysLoad`", "服务器可以使用 `alwaysLoad`"),
        refuses: server_key("alwaysLoad"),
    }
    APP_TOOLS(Mcp): (3, 14, 0) => (3, 16, 2), "mcp/descriptor.ts" {
        old: T("the model also gets the tools that a server means only for its own app", "服务器仅供自身界面使用的工具也会提供给模型"),
        new: T("a server may include an app, and the model does not get the tools meant only for that app", "服务器可以自带界面，仅供界面使用的工具不再提供给模型"),
    }
    FLAT_SUBAGENTS(Subagent): (3, 14, 0) => (3, 16, 2), "bootstrap/src/subagents.ts" {
        old: T("subfolders of `agents` are read", "会读取 `agents` 的子文件夹"),
        new: T("subfolders of `agents` are not read", "不再读取 `agents` 的子文件夹"),
    }
    PERMISSION_MODES(Subagent): (3, 14, 0) => (3, 16, 2), "subagent/profile.ts" {
        old: T("a subagent's `permissionMode` can only be `auto` or `plan`", "子智能体的 `permissionMode` 只能是 `auto` 或 `plan`"),
        new: T("a subagent's `permissionMode` has six values, `bypassPermissions` among them", "子智能体的 `permissionMode` 有六种取值，包括 `bypassPermissions`"),
    }
    LIVE_SUBAGENTS(Subagent): (3, 14, 0) => (3, 16, 2), "app/runtime-config.ts" {
        old: T("an edited subagent is read when a session starts or resumes", "子智能体在会话开始或恢复时读取"),
        new: T("the desktop app applies an edited subagent on the next turn", "桌面端会在下一轮应用对子智能体的修改"),
    }
    WORKFLOW_COMMAND(Command): (3, 14, 0) => (3, 16, 2), "custom-command-prompt.ts" {
        old: T("a command can be called `workflow`, and runs while workflows are on", "命令可以命名为 `workflow`，并在工作流功能开启时运行"),
        new: T("`/workflow` is built in", "`/workflow` 是内置命令"),
    }
    ISOLATION(Mcp): (3, 16, 2) => (3, 17, 1), "config/schema.ts" {
        old: T("a server with `isolation` is dropped", "带有 `isolation` 的服务器会被丢弃"),
        new: T("a server may have `isolation`", "服务器可以使用 `isolation`"),
        refuses: server_key("isolation"),
    }
    ON_ERROR(Hook): (3, 16, 2) => (3, 17, 1), "config/schema.ts" {
        old: T("a hook's `onError` is ignored", "钩子的 `onError` 会被忽略"),
        new: T("a hook's `onError` is used, must be valid, and is covered by trust", "钩子的 `onError` 会生效，取值必须有效，且计入信任范围"),
    }
    SERVER_APPROVAL(Mcp): (3, 16, 2) => (3, 17, 1), "app/runtime-config.ts" {
        old: T("workspace servers connect without approval", "工作区服务器无需批准即可连接"),
        new: T("workspace servers wait for approval", "工作区服务器需要批准才能连接"),
    }
    WORKSPACE_KEYS(Config): (3, 16, 2) => (3, 17, 1), "config/project-config.adapter.ts" {
        old: T("a workspace file can set every key of the user file", "工作区配置可以设置用户配置的所有键"),
        new: T("a workspace file sets only servers, hooks, switches and some plugin keys", "工作区配置只能设置服务器、钩子、开关和部分插件键"),
    }
    PLUGIN_FOLDERS_IGNORED(Plugin): (3, 16, 2) => (3, 17, 1), "config/project-config.adapter.ts" {
        old: T("a workspace's `plugins.dirs` loads without approval", "工作区的 `plugins.dirs` 无需信任即可加载"),
        new: T("a workspace's `plugins.dirs` no longer loads without approval", "工作区的 `plugins.dirs` 不再自动加载"),
    }
    BUNDLED_NODE(Mcp): (3, 16, 2) => (3, 17, 1), "mcp/node-fallback.ts" {
        old: T("the desktop app has no `node`, `npm` or `npx` of its own", "桌面端不自带 `node`、`npm` 和 `npx`"),
        new: T("the desktop app supplies `node`, `npm` and `npx`", "桌面端自带 `node`、`npm` 和 `npx`"),
    }
    PLUGIN_SUBAGENT_PATH(Subagent): (3, 16, 2) => (3, 17, 1), "bootstrap/src/subagents.ts" {
        old: T("a plugin's subagent loads only from `agents/NAME.md`, where NAME is its `name`", "插件的子智能体只能从 `agents/NAME.md` 加载，NAME 即其 `name`"),
        new: T("a plugin's subagent loads from the file that declares it", "插件的子智能体从声明它的文件加载"),
    }
    RELOAD_COMMAND(Command): => (3, 17, 1), "v4/ConversationComposer.tsx" {
        old: T("a command can be called `reload`", "命令可以命名为 `reload`"),
        new: T("the desktop app reserves `/reload`", "`/reload` 由桌面端自己处理"),
    }
    SHELL_STEPS(Command): (3, 16, 2) => (3, 17, 2), "commands/index.ts" {
        old: T("the terminal refuses a command that has a shell step", "终端会拒绝含有 shell 步骤的命令"),
        new: T("a command's shell steps are passed to the model", "命令中的 shell 步骤会交给模型执行"),
    }
    SHELL_STEP_START(Command): (3, 16, 2) => (3, 17, 2), "commands/index.ts" {
        old: T("any `!` before a backtick starts a shell step", "反引号前的任何 `!` 都会开始一个 shell 步骤"),
        new: T("the `!` of a shell step must start a line or follow a space", "shell 步骤的 `!` 必须位于行首或空白之后"),
    }
    PLUGIN_MODE_LIMIT(Subagent): (3, 17, 1) => (3, 17, 2), "bootstrap/src/subagents.ts" {
        old: T("a plugin's subagent can bypass permissions", "插件的子智能体可以绕过权限确认"),
        new: T("a plugin's subagent can only restrict permissions", "插件的子智能体只能收紧权限"),
    }
    PLUGIN_SECRETS(Mcp): (3, 14, 0) => (3, 18, 0), "plugin-secrets.adapter.ts" {
        old: T("a plugin's options come only from the config and its defaults", "插件选项只来自配置文件和默认值"),
        new: T("a plugin's options also come from `plugin-secrets.json`", "插件选项也可以来自 `plugin-secrets.json`"),
    }
    COMPACT_SOURCE(Hook): (3, 17, 1) => (3, 18, 0), "runtime/methods/hooks.ts" {
        old: T("`SessionStart` does not run after a compaction, so `compact` never matches", "压缩后不会触发 `SessionStart`，因此 `compact` 永远匹配不到"),
        new: T("`SessionStart` runs again after a compaction, with the source `compact`", "压缩后会再次触发 `SessionStart`，来源为 `compact`"),
    }
    FORK_SOURCE(Hook): (3, 17, 1) => (3, 18, 0), "runtime/methods/hooks.ts" {
        old: T("`SessionStart` has no source `fork`", "`SessionStart` 没有 `fork` 这一来源"),
        new: T("`SessionStart` has the source `fork`", "`SessionStart` 有 `fork` 这一来源"),
    }
    SKILLS_FIELD_REPLACES(Config): (3, 17, 1) => (3, 18, 0), "plugins/index.ts" {
        old: T("a manifest's `skills` adds to the plugin's `skills/`", "清单中的 `skills` 是对插件 `skills/` 的补充"),
        new: T("a manifest's `skills` replaces the plugin's `skills/`", "清单中的 `skills` 会取代插件的 `skills/`"),
    }
    SKILL_SCAN_STOPS(Config): (3, 17, 1) => (3, 18, 0), "skills/scan.ts" {
        old: T("a plugin's skill folder with its own SKILL.md is searched for more skills", "插件的技能目录即使自带 SKILL.md，其中的其他技能也会被读取"),
        new: T("a plugin's skill folder with its own SKILL.md is one skill", "自带 SKILL.md 的插件技能目录只算一个技能"),
    }
    OPTIONS_VALIDATED(Plugin): (3, 17, 1) => (3, 18, 0), "plugins/index.ts" {
        old: T("a manifest's `userConfig` is not validated", "不会校验清单中的 `userConfig`"),
        new: T("an invalid `userConfig` makes the plugin invalid", "`userConfig` 无效会使整个插件无法加载"),
    }
    INSTRUCTIONS_REREAD(Instructions): (3, 17, 1) => (3, 18, 0), "runtime/methods/context.ts" {
        old: T("a compaction does not read AGENTS.md again", "压缩后不会重新读取 AGENTS.md"),
        new: T("a compaction reads AGENTS.md again", "压缩后会重新读取 AGENTS.md"),
    }
    NEWER_TOOLS(Hook): (3, 14, 0) => (4, 0, 0), "tool/handlers/index.ts" {
        old: T("there is no `ToolSearch`, and there are no tools for plugins or other sessions", "没有 `ToolSearch`，也没有用于插件或其他会话的工具"),
        new: T("there are tools such as `ToolSearch`, `SearchPlugins` and `CreateSession`", "提供 `ToolSearch`、`SearchPlugins`、`CreateSession` 等工具"),
    }
    EMPTY_MATCHER(Config): (3, 17, 1) => (4, 0, 0), "config/schema.ts" {
        old: T("an empty `matcher` makes the config file invalid", "空的 `matcher` 会使配置文件失效"),
        new: T("an empty `matcher` matches everything", "空的 `matcher` 表示匹配全部"),
        refuses: config_key("hooks.events.*.*.matcher", Some(""), Some(Safety::Safe)),
    }
    PLUGIN_OPTIONS_IGNORED(Config): (3, 17, 1) => (4, 0, 0), "config/project-config.adapter.ts" {
        old: T("a workspace's `plugins.options` applies", "工作区的 `plugins.options` 会生效"),
        new: T("a workspace's `plugins.options` is ignored", "工作区的 `plugins.options` 会被忽略"),
    }
    SWITCHES_MERGE(Config): (3, 17, 1) => (4, 0, 0), "config/config-merger.ts" {
        old: T("a workspace's skill or command switches replace all of the user's", "工作区的技能或命令开关会整体替换用户的开关"),
        new: T("the skill and command switches of all files are combined", "各配置文件中的技能和命令开关会合并"),
    }
    PLUGIN_TRUST(Plugin): (3, 18, 0) => (4, 0, 0), "config/project-config.adapter.ts" {
        old: T("there is no way to trust a workspace's `plugins.dirs`", "工作区的 `plugins.dirs` 无法通过信任来启用"),
        new: T("a workspace's `plugins.dirs` loads once it is trusted", "工作区的 `plugins.dirs` 获得信任后才会加载"),
    }
    SCRIPT_DIGEST(Hook): (3, 18, 0) => (4, 0, 0), "workspace-hook-digest.ts" {
        old: T("trust in a hook does not cover its script", "对钩子的信任不包含其脚本内容"),
        new: T("trust in a hook covers its script, so a hook trusted in an older release must be trusted again", "对钩子的信任包含其脚本内容，旧版本中授予的信任因此失效"),
    }
    FAILURE_EVENT(Hook): (3, 18, 0) => (4, 0, 0), "executor/call-runner.ts" {
        old: T("a Bash command that exits non-zero, or an MCP result with `isError`, runs `PostToolUse` and not `PostToolUseFailure`", "Bash 命令以非零状态退出或 MCP 结果带有 `isError` 时，触发的是 `PostToolUse` 而不是 `PostToolUseFailure`"),
        new: T("a Bash command that exits non-zero, or an MCP result with `isError`, runs `PostToolUseFailure` and not `PostToolUse`", "Bash 命令以非零状态退出或 MCP 结果带有 `isError` 时，触发的是 `PostToolUseFailure` 而不是 `PostToolUse`"),
    }
    LIVE_SKILLS(Skill): (3, 18, 0) => (4, 0, 0), "runtime/methods/context.ts" {
        old: T("the list of skills does not change after a session starts", "技能列表在会话开始时就已固定"),
        new: T("the list of skills is updated when the folders change", "技能列表会随目录内容更新"),
    }
    LATE_SERVERS(Mcp): (3, 18, 0) => (4, 0, 0), "runtime/methods/mcp.ts" {
        old: T("a server that takes over 15 seconds to connect gives no tools", "连接耗时超过 15 秒的服务器不会提供任何工具"),
        new: T("a slow server's tools are added when it is ready", "较慢的服务器就绪后，其工具仍会被加入"),
    }
    LIVE_SERVERS(Mcp): (3, 18, 0) => (4, 0, 0), "mcp/config-loader.ts" {
        old: T("servers load once for a session, and only the desktop app reads `.agents/mcp.json`", "服务器只在会话开始时加载，且只有桌面端读取 `.agents/mcp.json`"),
        new: T("servers reload as they are edited, and the terminal reads `.agents/mcp.json` too", "服务器修改后立即重新加载，终端也会读取 `.agents/mcp.json`"),
    }
}

/// The rules that hold only from a difference on.
static BROUGHT_IN: [(&Difference, &[&Rule]); 6] = [
    (&riot::PROJECT_TRUST, &[&config::PROJECT_UNTRUSTED]),
    (&riot::ENV_REFERENCES, &[&mcp::MCP_VARIABLE_NOT_IN_SETTINGS]),
    (&WORKSPACE_HOOKS, &[&hooks::HOOK_UNTRUSTED, &hooks::HOOK_TRUST_LAPSED, &hooks::HOOK_DESKTOP_ONLY]),
    (
        &SERVER_APPROVAL,
        &[&mcp::MCP_UNTRUSTED, &mcp::MCP_TRUST_LAPSED, &mcp::MCP_STRANDED, &mcp::MCP_APPROVAL_BLOCKED],
    ),
    (&PLUGIN_TRUST, &[&plugins::PLUGIN_UNTRUSTED, &plugins::PLUGIN_TRUST_LAPSED]),
    (&RELOAD_COMMAND, &[&releases::COMMAND_TAKEN_BY_APP]),
];

pub fn that_brought(rule: &Rule) -> Option<&'static Difference> {
    let has_it = |(_, rules): &&(_, &[&Rule])| rules.iter().any(|other| other.id == rule.id);
    BROUGHT_IN.iter().find(has_it).map(|(difference, _)| *difference)
}

/// The differences that no file shows, and that may bear on any active entry of their kind.
pub fn at_run_time(entries: &[Entry]) -> impl Iterator<Item = &'static Difference> {
    let has = |kind| entries.iter().any(|entry| entry.kind == kind && entry.is_active());
    let timings = [&LIVE_SERVERS, &LIVE_SUBAGENTS, &INSTRUCTIONS_REREAD, &LIVE_SKILLS, &riot::RELOAD_TOOL];
    timings.into_iter().chain([&APP_TOOLS, &LATE_SERVERS]).filter(move |difference| has(difference.kind))
}

/// Whether this release has no approval for a workspace's entry, and simply starts it.
pub fn starts_unasked(entry: &Entry) -> bool {
    match entry.origin.plugin {
        Some(_) => entry.host.predates(&PLUGIN_FOLDERS_IGNORED),
        None if entry.kind == Kind::Mcp => entry.host.predates(&SERVER_APPROVAL),
        None => entry.host.predates(&riot::PROJECT_TRUST),
    }
}
