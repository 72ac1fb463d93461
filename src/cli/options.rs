//! The options that every subcommand takes.

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};

use crate::base::{Lang, Os, ScopeFilter, Text};
use crate::engine::FailOn;
use crate::hosts;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Github,
    Markdown,
    Concise,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = Text("Global options", "全局选项").get())]
pub struct Options {
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help = Text(
        "The folder that the agent is opened in", "在哪个目录中打开智能体",
    ).get())]
    pub directory: Option<PathBuf>,
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help = Text("The home folder", "主目录").get())]
    pub home: Option<PathBuf>,
    #[arg(long, global = true, ignore_case = true, value_parser = host_words(), help = tr!(
        "{} (default: each that has files here)", "{}（默认：自动检测）", host_words().join(", "),
    ))]
    pub host: Option<String>,
    #[arg(long, global = true, value_name = "VERSION", help = Text(
        "The ZCode release (default: the installed one)", "ZCode 的版本（默认为已安装的版本）",
    ).get())]
    pub zcode_version: Option<String>,
    #[arg(long, global = true, value_name = "VERSION", help = Text(
        "The Riot release (default: the installed one)", "Riot 的版本（默认为已安装的版本）",
    ).get())]
    pub riot_version: Option<String>,
    #[arg(long, global = true, help = Text("all (default), user, or workspace for CI", "all（默认）、user，或用于 CI 的 workspace").get())]
    pub scope: Option<ScopeFilter>,
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help = Text(
        "Check this plugin as though it were installed", "把此插件当作已安装来检查",
    ).get())]
    pub plugin: Vec<PathBuf>,
    #[arg(long, global = true, help = Text("Report as though every approval were given", "假定所有内容都已获得信任").get())]
    pub assume_trusted: bool,
    #[arg(long, global = true, value_delimiter = ',', help = Text(
        "linux, macos, windows: where it must work (repeatable)", "需要支持的系统：linux、macos、windows（可多次指定）",
    ).get())]
    pub os: Vec<Os>,
    #[arg(long, global = true, help = Text("text (default), concise, json, sarif, github, markdown", "text（默认）、concise、json、sarif、github、markdown").get())]
    pub format: Option<Format>,
    #[arg(long, global = true, conflicts_with = "format", help = Text("Short for --format json", "等同于 --format json").get())]
    pub json: bool,
    #[arg(long, global = true, value_name = "LEVEL", help = Text("error (default), warning, info, never", "error（默认）、warning、info、never").get())]
    pub fail_on: Option<FailOn>,
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath, help = Text(
        "Hide the findings of an earlier JSON report", "隐藏先前 JSON 报告中已有的问题",
    ).get())]
    pub baseline: Option<PathBuf>,
    #[arg(long, global = true, help = Text("Check again whenever a file changes", "文件变化时自动重新检查").get())]
    pub watch: bool,
    #[arg(long, global = true, help = Text("en, zh (default: the system's)", "en、zh（默认跟随系统）").get())]
    pub lang: Option<Lang>,
    #[arg(long, global = true, value_name = "WHEN", help = Text("auto (default), always, never", "auto（默认）、always、never").get())]
    pub color: Option<clap::ColorChoice>,
    #[arg(long, global = true, help = Text("Fold no long list", "不折叠长列表").get())]
    pub all: bool,
    #[arg(short, long, global = true, help = Text("As --all, and show notes in full", "同 --all，并显示提示的详情").get())]
    pub verbose: bool,
}

fn host_words() -> Vec<&'static str> {
    hosts::ALL.iter().map(|host| host.newest).map(|host| host.id.0).chain(["all"]).collect()
}

pub fn schema_names() -> Vec<&'static str> {
    hosts::ALL.iter().flat_map(|host| host.schemas).map(|(name, _)| *name).chain(["zdiag"]).collect()
}
