//! The command line's grammar.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Args, CommandFactory, Parser, Subcommand, ValueHint};

use super::options::{Options, schema_names};
use crate::base::Text;
use crate::engine::Selection;
use crate::model::{Area, Status};

#[derive(Debug, Parser)]
#[command(name = "zdiag", bin_name = "zdiag", version, about = Text("Find out why a ZCode or Riot skill, command, MCP server or hook has no effect", "查明 ZCode 或 Riot 的技能、命令、MCP 服务器、钩子或插件为什么不生效").get())]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub options: Options,
}

pub fn grammar() -> clap::Command {
    let help = Arg::new("help").short('h').long("help").action(ArgAction::Help).global(true);
    let version = Arg::new("version").short('V').long("version").action(ArgAction::Version);
    // Each argument's help lists its values itself, in the reader's language.
    let prepare = |command: clap::Command| {
        command.max_term_width(80).args_override_self(true).mut_args(|argument| {
            let takes_value = argument.get_action().takes_values();
            argument.hide_possible_values(takes_value)
        })
    };
    prepare(Cli::command())
        .mut_subcommands(prepare)
        .disable_help_flag(true)
        .disable_version_flag(true)
        .disable_help_subcommand(true)
        .arg(help.help(Text("Print help", "显示帮助").get()))
        .arg(version.help(Text("Print the version", "显示版本").get()))
}

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(about = Text("Check everything (the default)", "检查全部内容（默认）").get())]
    Doctor {
        #[arg(value_hint = ValueHint::AnyPath, help = Text(
            "A folder to check (default: this one), or a file to explain", "要检查的目录（默认为当前目录），或要查询的文件",
        ).get())]
        path: Option<PathBuf>,
    },
    #[command(about = Text("Explain why a name or file does or does not load", "查明某个名称或文件是否生效，以及原因").get())]
    Why {
        #[arg(value_name = "NAME|PATH", value_hint = ValueHint::AnyPath, help = Text(
            "A skill, /command, server, event, plugin, subagent or path", "技能、/命令、服务器、事件、插件、子智能体的名称，或路径",
        ).get())]
        target: Option<String>,
    },
    #[command(about = Text("List skills and their problems", "列出技能及其问题").get())]
    Skills {
        #[command(flatten)]
        only: Only,
        #[arg(long, help = Text("Show the list of skills that the model gets", "显示模型实际收到的技能列表").get())]
        listing: bool,
    },
    #[command(about = Text("List slash commands and their problems", "列出斜杠命令及其问题").get())]
    Commands {
        #[command(flatten)]
        only: Only,
        #[arg(long, value_name = "TEXT", requires = "name", allow_hyphen_values = true, help = Text(
            "Show the prompt of NAME with these arguments", "显示命令 NAME 带上这些参数后的提示词",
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
    #[command(about = Text("List AGENTS.md files, subagents and their problems", "列出 AGENTS.md 文件、子智能体及其问题").get())]
    Agents {
        #[command(flatten)]
        only: Only,
        #[arg(long, help = Text("Show the instructions that the model gets", "显示模型实际收到的指令文本").get())]
        print: bool,
    },
    #[command(about = Text("Show how much context your set-up uses, and what to cut", "查看配置占用了多少上下文，以及如何精简").get())]
    Context(super::live::ProbeArgs),
    #[command(about = Text("Print a short report to paste into an issue or a chat", "生成简短的报告，便于贴到 issue 或群聊中求助").get())]
    Report,
    #[command(about = Text("Preview, apply or undo automatic fixes", "预览、应用或撤销自动修复").get())]
    Fix(super::fix::FixArgs),
    #[command(about = Text("Copy a set-up from another agent", "从其他智能体迁移配置").get())]
    Migrate(super::migrate::MigrateArgs),
    #[command(about = Text("Compare with an earlier report or a later release", "与先前的报告或更高的版本比较").get())]
    Diff(super::diff::DiffArgs),
    #[command(about = Text("Show the usual symptoms, causes and fixes", "显示故障排查表").get())]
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
    #[command(about = Text("Check the agent's edits, for the zdiag plugin", "检查智能体所做的修改，供 zdiag 插件调用").get())]
    AgentHook,
    #[command(about = Text("Print a config file's JSON Schema, for an editor", "输出配置文件的 JSON Schema，供编辑器使用").get())]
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
    #[arg(help = Text("Show only this name, or names that match a pattern such as \"git*\"", "只显示此名称的条目，可用 \"git*\" 这样的通配符").get())]
    name: Option<String>,
    #[arg(long, value_delimiter = ',', help = Text(
        "Show only active, shadowed, dropped, disabled, untrusted or ignored entries", "只显示 active、shadowed、dropped、\ndisabled、untrusted 或 ignored 的条目",
    ).get())]
    status: Vec<Status>,
}

impl Only {
    pub fn selection(&self) -> Selection {
        Selection::new(self.name.as_deref(), &self.status)
    }
}
