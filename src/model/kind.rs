//! The categories that entries and findings are filed under.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Text;

/// What sort of thing an entry or a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Skill,
    Command,
    Mcp,
    Hook,
    Plugin,
    Instructions,
    Subagent,
    Config,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Skill,
        Self::Command,
        Self::Mcp,
        Self::Hook,
        Self::Plugin,
        Self::Instructions,
        Self::Subagent,
        Self::Config,
    ];

    /// Its JSON name, the word for one, and the word for several.
    fn words(self) -> (&'static str, Text, Text) {
        match self {
            Self::Skill => ("skill", Text("skill", "技能"), Text("skills", "技能")),
            Self::Command => ("command", Text("command", "命令"), Text("commands", "命令")),
            Self::Mcp => ("mcp", Text("MCP server", "MCP 服务器"), Text("MCP servers", "MCP 服务器")),
            Self::Hook => ("hook", Text("hook", "钩子"), Text("hooks", "钩子")),
            Self::Plugin => ("plugin", Text("plugin", "插件"), Text("plugins", "插件")),
            Self::Subagent => ("subagent", Text("subagent", "子智能体"), Text("subagents", "子智能体")),
            Self::Instructions => {
                ("instructions", Text("instruction file", "指令文件"), Text("instruction files", "指令文件"))
            }
            Self::Config => ("config", Text("config file", "配置文件"), Text("config files", "配置文件")),
        }
    }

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
        tr!("{count} {noun}", "{count} 个{noun}").replace("个MCP", "个 MCP")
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

/// The kinds that one subcommand or one page of the guide covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Area {
    #[value(alias = "skill")]
    Skills,
    #[value(alias = "command")]
    Commands,
    Mcp,
    #[value(alias = "hook")]
    Hooks,
    #[value(alias = "plugin")]
    Plugins,
    #[value(alias = "agent")]
    Agents,
    Config,
}

impl Area {
    pub fn id(self) -> &'static str {
        match self {
            Self::Skills => "skills",
            Self::Commands => "commands",
            Self::Mcp => "mcp",
            Self::Hooks => "hooks",
            Self::Plugins => "plugins",
            Self::Agents => "agents",
            Self::Config => "config",
        }
    }

    pub fn kinds(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(move |kind| kind.area() == self)
    }
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing, or a deliberate state.
    Info,
    /// It loads or is outranked, and very likely does not do what its author meant.
    Warning,
    /// The host throws it away, or it cannot work.
    Error,
}

impl Severity {
    pub fn word(self) -> Text {
        match self {
            Self::Info => Text("info", "提示"),
            Self::Warning => Text("warning", "警告"),
            Self::Error => Text("error", "错误"),
        }
    }
}
