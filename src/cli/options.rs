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
pub struct Options {
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help = Text(
        "Run as if the agent were opened in DIR", "假定在 DIR 中打开智能体",
    ).get())]
    pub directory: Option<PathBuf>,
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help = Text(
        "Use DIR as the home folder", "把 DIR 当作主目录",
    ).get())]
    pub home: Option<PathBuf>,
    #[arg(long, global = true, ignore_case = true, value_parser = host_words(), help = tr!(
        "{} (default: those set up here)", "{}（默认：自动检测）", host_words().join(Text(", ", "、").get()),
    ))]
    pub host: Option<String>,
    #[arg(long, global = true, value_name = "X.Y.Z", help = Text(
        "The ZCode release (default: the installed one)", "ZCode 的版本（默认为已安装的版本）",
    ).get())]
    pub zcode_version: Option<String>,
    #[arg(long, global = true, value_name = "X.Y.Z", help = Text(
        "The Riot release (default: the installed one)", "Riot 的版本（默认为已安装的版本）",
    ).get())]
    pub riot_version: Option<String>,
    #[arg(long, global = true, help = Text("all (default), user, or workspace for CI", "all（默认）、user，或用于 CI 的 workspace").get())]
    pub scope: Option<ScopeFilter>,
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help = Text(
        "Check this plugin as if it were installed", "把此插件当作已安装来检查",
    ).get())]
    pub plugin: Vec<PathBuf>,
    #[arg(long, global = true, help = Text("Assume that everything has been approved", "假定所有内容都已获得信任").get())]
    pub assume_trusted: bool,
    #[arg(long, global = true, value_delimiter = ',', help = Text(
        "Check for these systems: linux, macos, windows", "需要支持的系统：linux、macos、windows",
    ).get())]
    pub os: Vec<Os>,
    #[arg(long, global = true, help = Text(
        "text, concise, json, sarif, github, markdown", "text、concise、json、sarif、github、markdown",
    ).get())]
    pub format: Option<Format>,
    #[arg(long, global = true, conflicts_with = "format", help = Text("Same as --format json", "等同于 --format json").get())]
    pub json: bool,
    #[arg(long, global = true, value_name = "LEVEL", help = Text(
        "Exit 1 on: error (default), warning, info, never", "失败级别：error（默认）、warning、info、never",
    ).get())]
    pub fail_on: Option<FailOn>,
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath, help = Text(
        "Hide the findings that this JSON report has", "隐藏此 JSON 报告中已有的问题",
    ).get())]
    pub baseline: Option<PathBuf>,
    #[arg(long, global = true, conflicts_with = "baseline", help = Text(
        "Ignore the baseline that zdiag.toml names", "不使用 zdiag.toml 指定的基线",
    ).get())]
    pub no_baseline: bool,
    #[arg(long, global = true, conflicts_with_all = ["no_baseline", "watch"], help = Text(
        "Remove fixed findings from the baseline file", "从基线文件中删除已修复的问题",
    ).get())]
    pub prune_baseline: bool,
    #[arg(long, global = true, help = Text("Check again whenever a file changes", "文件变化时自动重新检查").get())]
    pub watch: bool,
    #[arg(long, global = true, help = Text("en, zh (default: the system's)", "en、zh（默认跟随系统）").get())]
    pub lang: Option<Lang>,
    #[arg(long, global = true, value_name = "WHEN", help = Text("auto (default), always, never", "auto（默认）、always、never").get())]
    pub color: Option<clap::ColorChoice>,
    #[arg(long, global = true, help = Text("Show every entry of long lists", "完整显示长列表").get())]
    pub all: bool,
    #[arg(short, long, global = true, help = Text("Same as --all, and show notes in full", "同 --all，并显示提示的详情").get())]
    pub verbose: bool,
}

fn host_words() -> Vec<&'static str> {
    hosts::ALL.iter().map(|host| host.newest).map(|host| host.id.0).chain(["all"]).collect()
}

pub fn schema_names() -> Vec<&'static str> {
    hosts::ALL.iter().flat_map(|host| host.schemas).map(|(name, _)| *name).chain(["zdiag"]).collect()
}
