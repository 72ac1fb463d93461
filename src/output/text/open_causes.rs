//! "Still nothing?": the causes that the files cannot show, and that the host's records have not ruled out.

use super::page::{PLAIN, Page};
use super::{manual, observed};
use crate::engine::View;
use crate::model::{Area, Entry, Kind, Profile};

pub fn show(page: &mut Page, view: &View, host: &Profile, area: Area) {
    page.gap();
    manual::timing(page, view.report.running(host), area);
    let at_run_time = area.kinds().filter_map(|kind| at_run_time(view, kind));
    let causes: Vec<_> = at_run_time.chain(other_folder(view, host)).collect();
    if !causes.is_empty() {
        let heading =
            tr!("Still nothing? zdiag has not ruled out these causes:", "仍然没有效果？以下原因尚未排除：");
        page.paragraph(&heading, PLAIN);
        manual::causes_table(page, causes.into_iter());
    }
}

/// What can go wrong after an entry has loaded, unless every entry of the kind is known to have been used.
fn at_run_time(view: &View, kind: Kind) -> Option<[String; 4]> {
    let is_untried = |entry: &&Entry| {
        entry.kind == kind && entry.is_active() && entry.path.is_some() && entry.uses().unwrap_or(0) == 0
    };
    let untried = view.listed().filter(is_untried);
    untried.clone().next()?;
    let (noun, check) = (kind.noun(), observed::next_step(view.machine, untried));
    Some(match kind {
        Kind::Skill | Kind::Subagent => [
            tr!("The {noun} loads, but the model does not use it.", "{noun}已加载，但模型不使用它。"),
            tr!("Its description does not match what you ask for.", "它的描述与你的请求不匹配。"),
            tr!("Ask the model to use it by name.", "让模型按名称使用它。"),
            tr!(
                "If that works, make its `description` say when to use it.",
                "如果这样有效，请在 `description` 中写明何时使用。"
            ),
        ],
        Kind::Mcp => [
            tr!("The server is listed, but its tools are missing.", "服务器已列出，但没有它的工具。"),
            tr!("It fails to start or to connect.", "它启动或连接失败。"),
            check,
            tr!("Fix the error that the check reports.", "修复检查中报告的错误。"),
        ],
        Kind::Hook => [
            tr!("The hook loads, but has no effect.", "钩子已加载，但没有效果。"),
            tr!("Its command fails, or its output is not used.", "它的命令运行失败，或输出没有被采用。"),
            check,
            tr!("Fix the error that the check reports.", "修复检查中报告的错误。"),
        ],
        Kind::Command => [
            tr!("The command runs, but does the wrong thing.", "命令可以运行，但结果不对。"),
            tr!("Its arguments do not go where you expect.", "参数没有填入你预期的位置。"),
            tr!(
                "Run `zdiag commands NAME --args TEXT` to see the prompt.",
                "运行 `zdiag commands NAME --args TEXT` 查看展开后的提示词。"
            ),
            tr!("Write `$ARGUMENTS` where the arguments belong.", "在需要参数的位置写上 `$ARGUMENTS`。"),
        ],
        Kind::Instructions => [
            tr!("The model does not follow an instruction.", "模型没有遵守某条指令。"),
            tr!(
                "The instruction is vague, or another contradicts it.",
                "这条指令不够明确，或与其他指令矛盾。"
            ),
            tr!(
                "Run `zdiag agents --print` to see what the model gets.",
                "运行 `zdiag agents --print` 查看模型收到的内容。"
            ),
            tr!("Make it specific, and remove what contradicts it.", "把它写具体，并删除与之矛盾的内容。"),
        ],
        Kind::Plugin | Kind::Config => return None,
    })
}

/// A session recorded here rules it out, and so do entries that are all the user's own.
fn other_folder(view: &View, host: &Profile) -> Option<[String; 4]> {
    let mut paths = view.listed().filter_map(|entry| entry.path.as_deref()).peekable();
    let depends_on_folder = paths.peek().is_none() || paths.any(|path| view.machine.in_workspace(path));
    let name = host.name;
    (depends_on_folder && observed::session(view, host).is_none()).then(|| {
        [
            tr!("{name} shows something other than this report.", "{name} 显示的内容与本报告不一致。"),
            tr!("{name} is open in another folder.", "{name} 是在另一个目录中打开的。"),
            tr!(
                "Compare its folder with the one at the top of this report.",
                "对比它的目录和本报告开头的目录。"
            ),
            tr!(
                "Open {name} in this folder, or run zdiag in that one.",
                "在此目录中打开 {name}，或在那个目录中运行 zdiag。"
            ),
        ]
    })
}
