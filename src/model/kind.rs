//! The categories that entries and findings are filed under.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Text, lang};

// Its JSON name, the word for one, and the word for several.
enum_with_words! {
    /// What sort of thing an entry or a finding is about.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
    #[serde(rename_all = "lowercase")]
    pub enum Kind, fn words() -> (&'static str, Text, Text) {
        Skill => ("skill", Text("skill", "技能"), Text("skills", "技能")),
        Command => ("command", Text("command", "命令"), Text("commands", "命令")),
        Mcp => ("mcp", Text("MCP server", "MCP 服务器"), Text("MCP servers", "MCP 服务器")),
        Hook => ("hook", Text("hook", "钩子"), Text("hooks", "钩子")),
        Plugin => ("plugin", Text("plugin", "插件"), Text("plugins", "插件")),
        Instructions => ("instructions", Text("instruction file", "指令文件"), Text("instruction files", "指令文件")),
        Subagent => ("subagent", Text("subagent", "子智能体"), Text("subagents", "子智能体")),
        Config => ("config", Text("config file", "配置文件"), Text("config files", "配置文件")),
    }
}

impl Kind {
    pub fn id(self) -> &'static str {
        self.words().0
    }

    pub fn noun(self) -> Text {
        self.words().1
    }

    pub fn plural(self) -> Text {
        self.words().2
    }

    pub fn counted(self, count: usize) -> String {
        let noun = if count == 1 { self.noun() } else { self.plural() };
        tr!("{count} {}", "{count} 个{}", lang::spaced(noun))
    }

    /// Whether each entry of it is one Markdown file below a root.
    pub fn is_prompt(self) -> bool {
        matches!(self, Self::Skill | Self::Command | Self::Subagent)
    }

    pub fn area(self) -> Area {
        match self {
            Self::Skill => Area::Skills,
            Self::Command => Area::Commands,
            Self::Mcp => Area::Mcp,
            Self::Hook => Area::Hooks,
            Self::Plugin => Area::Plugins,
            Self::Subagent | Self::Instructions => Area::Agents,
            Self::Config => Area::Config,
        }
    }
}

enum_with_words! {
    /// The kinds that one subcommand or one page of the guide covers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
    pub enum Area, pub fn id() -> &'static str {
        #[value(alias = "skill")]
        Skills => "skills",
        #[value(alias = "command")]
        Commands => "commands",
        Mcp => "mcp",
        #[value(alias = "hook")]
        Hooks => "hooks",
        #[value(alias = "plugin")]
        Plugins => "plugins",
        #[value(alias = "agent")]
        Agents => "agents",
        Config => "config",
    }
}

impl Area {
    pub fn kinds(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(move |kind| kind.area() == self)
    }
}

enum_with_words! {
    /// How much a finding matters.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
    #[serde(rename_all = "lowercase")]
    pub enum Severity, pub fn word() -> Text {
        /// Worth knowing, or a deliberate state.
        Info => Text("info", "提示"),
        /// It loads or is outranked, and very likely does not do what its author meant.
        Warning => Text("warning", "警告"),
        /// The host throws it away, or it cannot work.
        Error => Text("error", "错误"),
    }
}
