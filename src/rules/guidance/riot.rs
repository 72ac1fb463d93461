//! What people need to know about each kind in Riot.

use crate::base::Text;
use crate::model::Kind;
use crate::rules::guidance::Guidance;
use crate::rules::{commands, config, files, hooks, instructions, mcp, plugins, skills, subagents};

const CONFIG_FILE: [&str; 2] = ["~/.config/riot/config.json"; 2];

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
        "If names clash, the first in this order is used: project skills (once trusted), global skills, plugin skills (as `ID:name`), built-in skills. Parent folders are not searched.",
        "同名技能取第一个：项目（需先信任）、全局、插件（名为 `ID:name`）、内置。不会向上查找。",
    ),
    verify: Text("Look in Settings → Skills.", "查看“设置 → 技能”。"),
    homes: ["~/.config/riot/skills/NAME/SKILL.md", ".riot/skills/NAME/SKILL.md"],
    troubleshooting: &[
        &config::PROJECT_UNTRUSTED,
        &skills::SKILL_MISPLACED,
        &skills::SKILL_SHADOWED,
        &files::FILE_BOM,
        &skills::SKILL_DESCRIPTION_MISSING,
        &skills::SKILL_DESCRIPTION_CUT,
    ],
};

static COMMANDS: Guidance = Guidance {
    precedence: Text(
        "If names clash, the first in this order is used: built-in commands, project commands (once trusted), global commands, plugin commands, skills. Type `git/pr.md` as `/git:pr`.",
        "同名命令取第一个：内置、项目（需先信任）、全局、插件、技能。`git/pr.md` 要输入为 `/git:pr`。",
    ),
    verify: Text("Type `/` in the input box and look for it.", "在输入框中输入 `/`，查看是否列出。"),
    homes: ["~/.config/riot/commands/NAME.md", ".riot/commands/NAME.md"],
    troubleshooting: &[
        &config::PROJECT_UNTRUSTED,
        &commands::COMMAND_MISPLACED,
        &commands::COMMAND_SHADOWED,
        &skills::BODY_EMPTY,
        &commands::COMMAND_NAME_UNTYPABLE,
    ],
};

static MCP: Guidance = Guidance {
    precedence: Text(
        "Servers come from the `mcpServers` list in config.json, and from plugins as `ID--key`. A project cannot declare servers.",
        "服务器来自 config.json 的 `mcpServers` 数组和插件（名为 `ID--key`）；项目不能自带服务器。",
    ),
    verify: Text("Look in Settings → MCP.", "查看“设置 → MCP”。"),
    homes: CONFIG_FILE,
    troubleshooting: &[
        &mcp::MCP_MISPLACED,
        &mcp::MCP_PROGRAM_MISSING,
        &mcp::MCP_COMMAND_UNSPLIT,
        &config::CONFIG_INVALID,
        &mcp::MCP_ID_INVALID,
    ],
};

static HOOKS: Guidance = Guidance {
    precedence: Text(
        "Hooks are always on. Global hooks, project hooks (once trusted) and plugin hooks all run, in parallel.",
        "钩子始终启用、相互叠加且并行运行：全局、项目（需先信任）、插件。",
    ),
    verify: Text("Look in Settings → Hooks.", "查看“设置 → 钩子”。"),
    homes: ["~/.config/riot/hooks.json", ".riot/hooks.json"],
    troubleshooting: &[
        &config::PROJECT_UNTRUSTED,
        &hooks::HOOK_MATCHER_DEAD,
        &hooks::HOOK_SCRIPT_MISSING,
        &hooks::HOOK_EVENT_UNKNOWN,
        &hooks::HOOK_TIMEOUT_CLAMPED,
        &hooks::HOOK_EXIT_ONE,
    ],
};

static PLUGINS: Guidance = Guidance {
    precedence: Text(
        "Only plugins listed in config.json load, in the order of their ids.",
        "只加载 config.json 中列出的插件，按 id 排序。",
    ),
    verify: Text("Look in Settings → Plugins.", "查看“设置 → 插件”。"),
    homes: CONFIG_FILE,
    troubleshooting: &[
        &plugins::PLUGIN_NOT_REGISTERED,
        &plugins::PLUGIN_MANIFEST_INVALID,
        &plugins::PLUGIN_PART_UNSUPPORTED,
    ],
};

static SUBAGENTS: Guidance = Guidance {
    precedence: Text("There are no custom subagents.", "不支持自定义子智能体。"),
    verify: Text("Ask the agent which subagents it has.", "询问智能体它有哪些子智能体。"),
    homes: SKILLS.homes,
    troubleshooting: &[&subagents::SUBAGENT_UNSUPPORTED],
};

static INSTRUCTIONS: Guidance = Guidance {
    precedence: Text(
        "Riot reads the global AGENTS.md, then the opened folder's AGENTS.md, or its CLAUDE.md if there is none. `@./path` imports a file, up to four levels deep.",
        "先注入全局的 AGENTS.md，再注入所打开目录的 AGENTS.md（没有则用 CLAUDE.md）。`@./路径` 可导入文件，最多 4 层。",
    ),
    verify: Text("Run `zdiag agents --print`.", "运行 `zdiag agents --print`。"),
    homes: ["~/.config/riot/AGENTS.md", "AGENTS.md"],
    troubleshooting: &[
        &instructions::INSTRUCTIONS_MISPLACED,
        &instructions::IMPORT_NEEDS_PATH,
        &instructions::IMPORT_MISSING,
        &files::FILE_CUT,
    ],
};

static CONFIG: Guidance = Guidance {
    precedence: Text(
        "There is one config.json, in ~/.config/riot (%APPDATA%\\riot on Windows, ~/Library/Application Support/riot on macOS). XDG_CONFIG_HOME changes the location.",
        "只有一个 config.json，位于 ~/.config/riot（Windows 上是 %APPDATA%\\riot，macOS 上是 ~/Library/Application Support/riot；XDG_CONFIG_HOME 可改变位置）。",
    ),
    verify: Text(
        "Check whether Settings shows it, and whether a config.json.bak has appeared.",
        "查看设置页是否显示其内容，以及是否出现了 config.json.bak。",
    ),
    homes: CONFIG_FILE,
    troubleshooting: &[
        &config::CONFIG_INVALID,
        &files::JSON_SYNTAX,
        &files::FILE_BOM,
        &config::CONFIG_MISPLACED,
        &config::TRUST_STORE_INVALID,
    ],
};
