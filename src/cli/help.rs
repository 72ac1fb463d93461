//! The help screens. Each has at most 40 lines of 80 columns, in both languages.
//!
//! Every command accepts every option of [`Options`](super::options::Options), before or after its name.
//! Its screen shows those that have an effect on it.

use clap::builder::styling::Styles;
use clap::{Arg, Command};

use super::args;
use crate::base::Text;

const WIDTH: usize = 80;

/// What one command's help has besides its own arguments.
struct Screen {
    /// Empty for zdiag itself.
    command: &'static str,
    /// The words after the command, and what they do.
    examples: &'static [(&'static str, Text)],
    /// The shared options that it describes, by id.
    described: &'static str,
    /// Those that it takes too, and leaves to the help of `doctor` to describe.
    named: &'static [&'static str],
}

const WHERE: &str = "home zcode_version riot_version";
const AS_IF: &str = "plugin assume_trusted os";
const BASELINE: &str = "baseline no_baseline";

/// A command that prints findings in any format.
const fn listing(command: &'static str, examples: &'static [(&'static str, Text)]) -> Screen {
    let described = "directory host scope format json watch all verbose";
    Screen { command, examples, described, named: &[WHERE, AS_IF, "fail_on", BASELINE, "lang color"] }
}

const SCREENS: &[Screen] = &[
    Screen {
        command: "",
        examples: &[
            ("", Text("Check this folder and your home folder", "检查当前目录和主目录中的配置")),
            ("why deploy", Text("Find out why `deploy` does not work", "查明 `deploy` 为什么不生效")),
            ("--scope workspace", Text("Check a whole repository, as in CI", "检查整个仓库，适用于 CI")),
        ],
        described: "directory json lang",
        named: &[],
    },
    Screen {
        command: "doctor",
        examples: &[
            ("../shop", Text("Check another folder", "检查另一个目录")),
            ("--scope workspace", Text("Check a whole repository, as in CI", "检查整个仓库，适用于 CI")),
        ],
        described: "directory home host zcode_version riot_version scope plugin assume_trusted os format json \
                    fail_on baseline no_baseline prune_baseline watch lang color all verbose",
        named: &[],
    },
    listing(
        "why",
        &[
            ("", Text("Check the files that you saved last", "检查最近保存的文件")),
            ("/deploy", Text("Ask about a command", "查询某个命令")),
            (".zcode/config.json", Text("Ask about a file", "查询某个文件")),
        ],
    ),
    listing(
        "skills",
        &[
            ("deploy", Text("Show every copy of one skill", "显示某个技能的所有副本")),
            ("--status dropped", Text("List the skills that were rejected", "列出被丢弃的技能")),
        ],
    ),
    listing(
        "commands",
        &[("review --args main", Text("Show the prompt of `/review main`", "显示 `/review main` 的提示词"))],
    ),
    listing(
        "mcp",
        &[(
            "docs --probe",
            Text("Start the server `docs` and list its tools", "启动服务器 `docs` 并列出其工具"),
        )],
    ),
    listing(
        "hooks",
        &[
            ("--event PreToolUse --tool Bash", Text("Show the hooks that it runs", "显示会触发哪些钩子")),
            ("--event Stop --run", Text("Run the hooks of an event", "运行某个事件的钩子")),
        ],
    ),
    listing(
        "plugins",
        &[("--plugin ./kit", Text("Check a plugin before you install it", "在安装之前检查插件"))],
    ),
    listing(
        "agents",
        &[("--print", Text("Show the instructions that the model gets", "显示模型收到的指令"))],
    ),
    Screen {
        command: "context",
        examples: &[("--probe", Text("Count the tools of MCP servers too", "把 MCP 服务器的工具也计算在内"))],
        described: "directory host scope json watch all verbose",
        named: &[WHERE, AS_IF, "fail_on", BASELINE, "lang color"],
    },
    Screen {
        command: "report",
        examples: &[(
            "> report.md",
            Text("Save the report, to read it before you post it", "保存报告，发布前先自己看一遍"),
        )],
        described: "directory host scope lang",
        named: &[WHERE, AS_IF, BASELINE],
    },
    Screen {
        command: "fix",
        examples: &[
            ("", Text("Show the changes, and write nothing", "只预览修改，不写入")),
            ("--write", Text("Apply them", "写入修改")),
        ],
        described: "directory host scope json all verbose",
        named: &[WHERE, AS_IF, "fail_on", BASELINE, "lang color"],
    },
    Screen {
        command: "migrate",
        examples: &[
            ("--from claude", Text("Show the plan, and write nothing", "只预览计划，不写入")),
            ("--from claude --write", Text("Copy the files", "复制文件")),
        ],
        described: "directory scope json all verbose",
        named: &[WHERE, "assume_trusted os lang color"],
    },
    Screen {
        command: "diff",
        examples: &[
            ("before.json", Text("Show what changed since that report", "显示那份报告之后的变化")),
            ("--upgrade", Text("Show what an upgrade would break", "显示升级后哪些配置会失效")),
        ],
        described: "directory host scope format json all verbose",
        named: &[WHERE, AS_IF, BASELINE, "lang color"],
    },
    Screen {
        command: "guide",
        examples: &[(
            "hooks",
            Text("Show the usual reasons why a hook does not run", "显示钩子不运行的常见原因"),
        )],
        described: "host json lang color",
        named: &[],
    },
    Screen {
        command: "explain",
        examples: &[(
            "skill-shadowed",
            Text("Explain this rule, with an example", "解释这条规则，并给出示例"),
        )],
        described: "format json lang color",
        named: &[],
    },
    Screen {
        command: "lsp",
        examples: &[(
            "",
            Text(
                "Give this to your editor as the server's command",
                "在编辑器中把它设为语言服务器的启动命令",
            ),
        )],
        described: "directory host scope lang",
        named: &[WHERE, AS_IF, BASELINE],
    },
    Screen {
        command: "agent-hook",
        examples: &[("< event.json", Text("Answer one event, as the plugin does", "像插件那样响应一个事件"))],
        described: "directory lang",
        named: &["home zcode_version scope", AS_IF, BASELINE],
    },
    Screen {
        command: "schema",
        examples: &[(
            "zcode-config > schema.json",
            Text("Save the schema of config.json", "保存 config.json 的 Schema"),
        )],
        described: "directory home zcode_version riot_version scope lang",
        named: &[],
    },
    Screen {
        command: "completions",
        examples: &[("bash > zdiag.bash", Text("Save the script for bash", "保存 bash 的补全脚本"))],
        described: "lang",
        named: &[],
    },
];

/// The commands by job. Those that list one kind of entry share a row.
const GROUPS: [(Text, &[&str]); 4] = [
    (Text("Find problems:", "查找问题："), &["doctor", "why", KINDS, "diff", "context"]),
    (Text("Change files:", "修改文件："), &["fix", "migrate"]),
    (Text("Get help:", "获取帮助："), &["guide", "explain", "report"]),
    (Text("Integrations:", "集成："), &["lsp", "agent-hook", "schema", "completions"]),
];
const KINDS: &str = "skills, commands, mcp, hooks, plugins, agents";

/// The grammar, with each command's screen as its help.
pub fn screens() -> Command {
    let grammar = args::grammar();
    let shared: Vec<_> = grammar.get_arguments().filter(|option| option.is_global_set()).cloned().collect();
    let commands = command_groups(&grammar);
    let root = grammar
        .mut_subcommands(|command| with_screen(command, &shared))
        .mut_args(|option| SCREENS[0].show_or_hide(option));
    let more = Text(
        "Run `zdiag doctor -h` for every option, or `zdiag COMMAND -h` for a command's.",
        "全部选项见 `zdiag doctor -h`，各命令的帮助见 `zdiag COMMAND -h`。",
    );
    root.help_template(SCREENS[0].template(&commands, more.get()))
}

fn with_screen(command: Command, shared: &[Arg]) -> Command {
    let Some(screen) = SCREENS.iter().find(|screen| screen.command == command.get_name()) else {
        return command;
    };
    let arguments = match command.get_positionals().next() {
        Some(_) => format!("{}\n{{positionals}}\n\n", heading(Text("Arguments:", "参数："))),
        None => String::new(),
    };
    let named = screen.named.iter().flat_map(|ids| ids.split(' '));
    let flags: Vec<_> = named.map(|id| format!("--{}", id.replace('_', "-"))).collect();
    let footer = match screen.command {
        "doctor" => tr!(
            "Exit status: 0 if no finding reaches --fail-on, 1 if one does, 2 on an error.",
            "退出码：0 表示没有达到 --fail-on 级别的问题，1 表示有，2 表示出错。"
        ),
        _ if flags.is_empty() => String::new(),
        _ => {
            let title = Text("More options (see `zdiag doctor -h`):", "更多选项（见 `zdiag doctor -h`）：");
            let layout = textwrap::Options::new(WIDTH - 2)
                .word_separator(textwrap::WordSeparator::AsciiSpace)
                .word_splitter(textwrap::WordSplitter::NoHyphenation);
            format!(
                "{}\n{}",
                heading(title),
                textwrap::indent(&textwrap::fill(&flags.join(", "), layout), "  ")
            )
        }
    };
    // A command's own copy of a shared option takes the place of the one that it would inherit.
    let copies = shared
        .iter()
        .zip(100..)
        .map(|(option, place)| screen.show_or_hide(option.clone()).display_order(place));
    command.args(copies).help_template(screen.template(&arguments, &footer))
}

impl Screen {
    fn show_or_hide(&self, option: Arg) -> Arg {
        match (option.get_id().as_str(), self.command) {
            ("help" | "version", _) => option,
            ("format", "diff" | "explain") => {
                option.help(Text("text (default), json, markdown", "text（默认）、json、markdown").get())
            }
            (id, _) => {
                let is_described = self.described.split(' ').any(|described| described == id);
                option.hide(!is_described)
            }
        }
    }

    fn template(&self, sections: &str, footer: &str) -> String {
        let typed = |words| {
            Vec::from_iter(["zdiag", self.command, words].into_iter().filter(|it| !it.is_empty())).join(" ")
        };
        let width = self.examples.iter().map(|(words, _)| typed(words).len()).max().unwrap_or_default();
        let rows: String =
            self.examples.iter().map(|(words, effect)| row(&typed(words), width, effect.get())).collect();
        let space = Text(" ", "");
        let [examples, usage, options] =
            [Text("Examples:", "示例："), Text("Usage:", "用法："), Text("Options:", "选项：")].map(heading);
        format!(
            "{{about}}\n\n{examples}\n{rows}\n{usage}{space}{{usage}}\n\n{sections}{options}\n{{options}}\n\n{footer}"
        )
    }
}

fn command_groups(grammar: &Command) -> String {
    let command_row = |name: &&str| {
        let about = grammar.find_subcommand(name).and_then(Command::get_about).map(ToString::to_string);
        let about = about.unwrap_or_else(|| tr!("List one kind and its problems", "列出某一类条目及其问题"));
        row(name, "completions".len(), &about)
    };
    let group = |(title, names): (Text, &[&str])| {
        format!("{}\n{}\n", heading(title), names.iter().map(command_row).collect::<String>())
    };
    GROUPS.map(group).concat()
}

fn heading(title: Text) -> String {
    let style = *Styles::default().get_header();
    format!("{style}{}{style:#}", title.get())
}

/// What is typed, in a column of this width, and then its meaning.
fn row(typed: &str, width: usize, meaning: &str) -> String {
    let style = *Styles::default().get_literal();
    let gap =
        if typed.len() > width { format!("\n  {:width$}", "") } else { " ".repeat(width - typed.len()) };
    format!("  {style}{typed}{style:#}{gap}  {meaning}\n")
}
