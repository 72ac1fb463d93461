//! The command line's grammar and its help.

use clap::{Args, Parser, Subcommand, ValueHint};

use super::options::{Options, schema_names};
use crate::base::Text;
use crate::engine::Selection;
use crate::model::{Area, Status};

#[derive(Debug, Parser)]
#[command(name = "zdiag", bin_name = "zdiag", version, about = Text(
    "Find out why a skill, command, MCP server, hook, plugin or AGENTS.md has no effect",
    "查明技能、命令、MCP 服务器、钩子、插件或 AGENTS.md 为什么不生效",
).get(), after_help = Text(
    "Exit status: 0 if no finding reaches --fail-on; 1 if one does, or NAME matches nothing; 2 if zdiag was misused or failed.",
    "退出码：0 表示没有达到 --fail-on 级别的问题；1 表示有，或 NAME 没有匹配项；2 表示用法错误或 zdiag 自身出错。",
).get())]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(about = Text("Check everything (the default)", "检查全部内容（默认）").get())]
    Doctor,
    #[command(about = Text("Tell the story of one name or file", "查明某个名称或文件是否生效，以及原因").get())]
    Why {
        #[arg(value_name = "NAME|PATH", value_hint = ValueHint::AnyPath, help = Text(
            "A skill, /command, server, event, plugin or subagent, or any path (default: the files saved last)",
            "技能、/命令、服务器、事件、插件、子智能体的名称，或任意路径（默认为最近保存的文件）",
        ).get())]
        target: Option<String>,
    },
    #[command(about = Text("List skills and their problems", "列出技能及其问题").get())]
    Skills {
        #[command(flatten)]
        only: Only,
        #[arg(long, help = Text("Show the listing that the model gets", "显示模型实际收到的技能列表").get())]
        listing: bool,
    },
    #[command(about = Text("List slash commands and their problems", "列出斜杠命令及其问题").get())]
    Commands {
        #[command(flatten)]
        only: Only,
        #[arg(long, value_name = "TEXT", requires = "name", allow_hyphen_values = true, help = Text(
            "Show the prompt that NAME becomes with these arguments",
            "显示命令 NAME 带上这些参数后展开的提示词",
        ).get())]
        args: Option<String>,
    },
    #[command(about = Text("List MCP servers and their problems", "列出 MCP 服务器及其问题").get())]
    Mcp {
        #[command(flatten)]
        only: Only,
        #[command(flatten)]
        live: super::live::ProbeArgs,
    },
    #[command(about = Text("List hooks and their problems", "列出钩子及其问题").get())]
    Hooks {
        #[command(flatten)]
        only: Only,
        #[command(flatten)]
        live: super::live::EventArgs,
    },
    #[command(about = Text("List plugins and their problems", "列出插件及其问题").get())]
    Plugins {
        #[command(flatten)]
        only: Only,
    },
    #[command(about = Text("List the AGENTS.md chain and subagents", "列出 AGENTS.md 链和子智能体").get())]
    Agents {
        #[command(flatten)]
        only: Only,
        #[arg(long, help = Text("Show the instruction text that the model gets", "显示模型实际收到的指令文本").get())]
        print: bool,
    },
    #[command(about = Text("Show what the set-up costs the model, and what to cut", "查看配置占用了多少上下文，以及如何精简").get())]
    Context(super::live::ProbeArgs),
    #[command(about = Text("Print a short report to paste into a bug report or a chat", "生成简短的报告，便于贴到 issue 或群聊中求助").get())]
    Report,
    #[command(about = Text("Show, apply or undo the mechanical fixes", "预览、应用或撤销自动修复").get())]
    Fix(super::fix::FixArgs),
    #[command(about = Text("Copy a set-up over from another agent", "从其他智能体迁移配置").get())]
    Migrate(super::migrate::MigrateArgs),
    #[command(about = Text("Compare with an earlier report, or with a later ZCode", "与先前的报告或更高版本的 ZCode 比较").get())]
    Diff(super::diff::DiffArgs),
    #[command(about = Text("Print the troubleshooting tables", "显示故障排查表").get())]
    Guide {
        #[arg(help = "skills, commands, mcp, hooks, plugins, agents, config")]
        area: Option<Area>,
    },
    #[command(about = Text("Explain one rule, or list them all", "解释某条规则，或列出全部规则").get())]
    Explain {
        #[arg(help = Text("A rule's id, such as skill-shadowed", "规则 id，例如 skill-shadowed").get())]
        rule: Option<String>,
    },
    #[command(about = Text("Run the language server, for an editor", "运行语言服务器，供编辑器使用").get())]
    Lsp {
        /// Some editors pass this to every server.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    #[command(about = Text("Answer ZCode's hooks, for the zdiag plugin", "响应 ZCode 的钩子，供 zdiag 插件调用").get())]
    AgentHook,
    #[command(about = Text("Print a file's JSON Schema, for an editor", "输出配置文件的 JSON Schema，供编辑器使用").get())]
    Schema {
        #[arg(value_parser = schema_names(), help = schema_names().join(", "))]
        file: String,
    },
    #[command(about = Text("Print shell completions", "输出 shell 补全脚本").get())]
    Completions {
        #[arg(help = "bash, zsh, fish, powershell, elvish")]
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
pub struct Only {
    #[arg(help = Text("Only the entries of this name, or of a pattern such as \"git*\"", "只显示此名称的条目，可用 \"git*\" 这样的通配符").get())]
    name: Option<String>,
    #[arg(long, value_delimiter = ',', help = Text(
        "Only active, shadowed, dropped, disabled, untrusted or ignored ones (repeatable)",
        "按状态筛选：active、shadowed、dropped、disabled、untrusted、ignored（可多次指定）",
    ).get())]
    status: Vec<Status>,
}

impl Only {
    pub fn selection(&self) -> Selection {
        Selection::new(self.name.as_deref(), &self.status)
    }
}
