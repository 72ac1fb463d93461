//! What people need to know about each kind in ZCode.

use crate::base::Text;
use crate::model::Kind;
use crate::rules::guidance::Guidance;
use crate::rules::{commands, config, files, hooks, instructions, mcp, plugins, skills, subagents};

const CONFIG_FILES: [&str; 2] = ["~/.zcode/cli/config.json", ".zcode/config.json"];

pub fn about(kind: Kind) -> &'static Guidance {
    match kind {
        Kind::Skill => &SKILLS,
        Kind::Command => &COMMANDS,
        Kind::Mcp => &MCP,
        Kind::Hook => &HOOKS,
        Kind::Plugin => &PLUGINS,
        Kind::Subagent => &SUBAGENTS,
        Kind::Instructions => &INSTRUCTIONS,
        Kind::Config => &CONFIG,
    }
}

static SKILLS: Guidance = Guidance {
    precedence: Text(
        "If names clash, the first in this order is used: `skills.roots`, user skills, workspace skills (from the working folder up), plugin skills. In each folder `.zcode` comes before `.agents`.",
        "同名技能取第一个：`skills.roots`、用户、工作区（从工作目录逐级向上）、插件。同一目录下 `.zcode` 优先于 `.agents`。",
    ),
    verify: Text("Run `zcode skills list --verbose`.", "运行 `zcode skills list --verbose`。"),
    homes: ["~/.zcode/skills/NAME/SKILL.md", ".zcode/skills/NAME/SKILL.md"],
    troubleshooting: &[
        &skills::SKILL_MISPLACED,
        &skills::SKILL_SHADOWED,
        &skills::SKILL_NAME_MISSING,
        &skills::SKILL_DESCRIPTION_MISSING,
        &skills::SKILL_DESCRIPTION_TOO_LONG,
        &skills::SKILL_DESCRIPTION_CUT,
        &skills::SKILL_LISTING_OVER_BUDGET,
    ],
};

static COMMANDS: Guidance = Guidance {
    precedence: Text(
        "If names clash, the first in this order is used: built-in commands, user commands, workspace commands (from the working folder up), plugin commands. Type `review/code.md` as `/review:code`.",
        "同名命令取第一个：内置、用户、工作区（从工作目录逐级向上）、插件。`review/code.md` 要输入为 `/review:code`。",
    ),
    verify: Text("Run `zcode commands list --verbose`.", "运行 `zcode commands list --verbose`。"),
    homes: ["~/.zcode/commands/NAME.md", ".zcode/commands/NAME.md"],
    troubleshooting: &[
        &commands::COMMAND_MISPLACED,
        &commands::COMMAND_SHADOWED,
        &commands::COMMAND_NAME_INVALID,
        &commands::COMMAND_RESERVED,
        &skills::BODY_EMPTY,
    ],
};

static MCP: Guidance = Guidance {
    precedence: Text(
        "A user server completely replaces a workspace server with the same name. `.agents/mcp.json` is read only if the config file beside it has no servers. Plugin servers are named `plugin:NAME:KEY`.",
        "用户的服务器会完全覆盖工作区的同名服务器。只有对应的配置文件中没有服务器时才读取 `.agents/mcp.json`。插件的服务器以 `plugin:NAME:KEY` 为名运行。",
    ),
    verify: Text(
        "Run `/mcp list` in a session. Settings can show servers that are not loaded.",
        "在会话中输入 `/mcp list`；设置页可能会显示并未加载的服务器。",
    ),
    homes: CONFIG_FILES,
    troubleshooting: &[
        &config::CONFIG_INVALID,
        &mcp::MCP_WRONG_KEY,
        &mcp::MCP_INVALID,
        &mcp::MCP_UNTRUSTED,
        &mcp::MCP_SHADOWED,
        &mcp::MCP_FALLBACK_HIDDEN,
        &mcp::MCP_PROGRAM_MISSING,
        &mcp::MCP_PLACEHOLDER_LITERAL,
        &mcp::MCP_TIMEOUT_IGNORED,
    ],
};

static HOOKS: Guidance = Guidance {
    precedence: Text(
        "All hooks run, one at a time, in this order: user hooks, workspace hooks (in the desktop app only), plugin hooks.",
        "钩子会叠加并依次运行：用户、工作区（仅桌面端）、插件。",
    ),
    verify: Text(
        "Look in Settings → Hooks and in ~/.zcode/cli/log.",
        "查看“设置 → 钩子”和 ~/.zcode/cli/log 中的日志。",
    ),
    homes: CONFIG_FILES,
    troubleshooting: &[
        &hooks::HOOKS_NOT_ENABLED,
        &config::CONFIG_UNKNOWN_HOOK_EVENT,
        &hooks::HOOK_UNTRUSTED,
        &hooks::HOOK_MATCHER_DEAD,
        &hooks::HOOK_TIMEOUT_IN_MS,
        &hooks::HOOK_SCRIPT_MISSING,
        &hooks::HOOK_EXIT_ONE,
    ],
};

static PLUGINS: Guidance = Guidance {
    precedence: Text(
        "If ids clash, the first in this order is used: the user's `plugins.dirs`, the workspace's `plugins.dirs`, built-in plugins, installed plugins. A workspace's on/off switch overrides the user's.",
        "同一 id 取第一个：用户的 `plugins.dirs`、工作区的、内置、已安装。启用开关则是工作区优先于用户。",
    ),
    verify: Text("Run `zcode plugins list`.", "运行 `zcode plugins list`。"),
    homes: ["plugins.dirs (~/.zcode/cli/config.json)", "plugins.dirs (.zcode/config.json)"],
    troubleshooting: &[
        &plugins::PLUGIN_NOT_ENABLED,
        &plugins::PLUGIN_MANIFEST_INVALID,
        &plugins::PLUGIN_CACHE_STALE,
        &plugins::PLUGIN_UNTRUSTED,
        &plugins::PLUGIN_PART_UNSUPPORTED,
    ],
};

static SUBAGENTS: Guidance = Guidance {
    precedence: Text(
        "A workspace subagent overrides a user subagent, which overrides a built-in one. Parent folders are not searched.",
        "子智能体的优先级为：工作区、用户、内置。只读取工作目录，不向上查找。",
    ),
    verify: Text("Ask the agent which subagents it has.", "询问智能体它有哪些子智能体。"),
    homes: ["~/.zcode/agents/NAME.md", ".zcode/agents/NAME.md"],
    troubleshooting: &[&subagents::SUBAGENT_MISPLACED, &subagents::SUBAGENT_INVALID],
};

static INSTRUCTIONS: Guidance = Guidance {
    precedence: Text(
        "The model gets two files: ~/.zcode/AGENTS.md first, then the nearest AGENTS.md from the working folder up to the git root.",
        "最多注入两个文件：先是 ~/.zcode/AGENTS.md，再是从工作目录到 git 根目录之间最近的 AGENTS.md。",
    ),
    verify: Text("Run `zdiag agents --print`.", "运行 `zdiag agents --print`。"),
    homes: ["~/.zcode/AGENTS.md", "AGENTS.md"],
    troubleshooting: &[
        &instructions::INSTRUCTIONS_SHADOWED,
        &instructions::INSTRUCTIONS_MISPLACED,
        &files::FILE_CUT,
        &instructions::IMPORT_UNSUPPORTED,
    ],
};

static CONFIG: Guidance = Guidance {
    precedence: Text(
        "ZCode reads ~/.zcode/cli/config.json, then `zcode.json` and `.zcode/config.json` in each folder from the git root down. Later files override earlier ones, except that the user's MCP servers come first.",
        "先读 ~/.zcode/cli/config.json，再从 git 根目录起逐级读取 `zcode.json` 和 `.zcode/config.json`。后读的优先；只有 MCP 服务器是用户优先。",
    ),
    verify: Text(
        "Look for `config.file.invalid` in ~/.zcode/cli/log.",
        "在 ~/.zcode/cli/log 的日志中查找 `config.file.invalid`。",
    ),
    homes: CONFIG_FILES,
    troubleshooting: &[
        &config::CONFIG_INVALID,
        &files::JSON_SYNTAX,
        &files::FILE_BOM,
        &config::CONFIG_MISPLACED,
        &config::CONFIG_USER_ONLY_KEY,
    ],
};
