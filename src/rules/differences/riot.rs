//! What differs between Riot's releases.

use crate::base::lang::Text as T;
use crate::model::{Difference, HostId, Kind, Release};

/// The last release whose source was read.
pub const NEWEST: Release = Release(0, 1, 17);

differences! { riot;
    BLOCK_VALUES(Config): (0, 1, 0) => (0, 1, 5), "frontmatter.rs" {
        old: T("a frontmatter value is one line, so `>-` is itself the description, and indented keys count", "frontmatter 的值只能写一行，因此 `>-` 本身会被当成描述，缩进的键也会生效"),
        new: T("a frontmatter value may be a block of lines, and indented keys are skipped", "frontmatter 的值可以写成多行块，缩进的键会被跳过"),
    }
    PLUGINS(Config): (0, 1, 4) => (0, 1, 5), "plugins/mod.rs" {
        old: T("there are no plugins, and the skills in `packs` load without a prefix", "没有插件功能，`packs` 中的技能加载时不带前缀"),
        new: T("plugins load, and each pack becomes one, so its skills get a prefix", "插件可以加载，每个能力包都会转为插件，其技能因此带上前缀"),
    }
    RELOAD_TOOL(Config): (0, 1, 7) => (0, 1, 8), "reload_config.rs" {
        old: T("an edit to config.json needs a restart", "修改 config.json 后需要重启"),
        new: T("the ReloadConfig tool applies an edit to config.json", "可以用 ReloadConfig 工具使 config.json 的修改生效"),
    }
    LATER_SETTINGS(Config): (0, 1, 0) => (0, 1, 17), "config.rs" {
        old: T("later settings such as `remote` and `prompts` are ignored", "`remote`、`prompts` 等后来加入的设置会被忽略"),
        new: T("a wrong value in a setting such as `remote` or `prompts` makes config.json invalid", "`remote`、`prompts` 等设置的值有误会使整个 config.json 无效"),
    }
    FORK_COMMAND(Command): (0, 1, 4) => (0, 1, 17), "slash.rs" {
        old: T("a command can be called `fork`", "命令可以命名为 `fork`"),
        new: T("`/fork` is built in", "`/fork` 是内置命令"),
    }
    SESSION_EVENTS(Hook): (0, 1, 7) => (0, 1, 17), "hooks.rs" {
        old: T("`SessionStart` and `SessionEnd` hooks are ignored", "`SessionStart` 和 `SessionEnd` 钩子会被忽略"),
        new: T("`SessionStart` and `SessionEnd` hooks run", "`SessionStart` 和 `SessionEnd` 钩子会运行"),
    }
    ENV_REFERENCES(Mcp): (0, 1, 7) => (0, 1, 17), "config.rs" {
        old: T("`${env:NAME}` in a server's `env` is plain text", "服务器 `env` 中的 `${env:NAME}` 只是普通文本"),
        new: T("`${env:NAME}` in a server's `env` is filled in from Settings, and must be set there", "服务器 `env` 中的 `${env:NAME}` 会替换为设置页中的值，且必须已在那里设置"),
    }
    PROJECT_TRUST(Config): (0, 1, 16) => (0, 1, 17), "trust.rs" {
        old: T("a project's skills, commands and hooks always load", "项目的技能、命令和钩子总是会加载"),
        new: T("a project's skills, commands and hooks load once it is trusted", "项目获得信任后，其技能、命令和钩子才会加载"),
    }
}
