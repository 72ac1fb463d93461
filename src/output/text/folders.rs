//! Pointing to the other folders of a repository.

use std::path::Path;

use super::page::{DOUBTFUL, PLAIN, Page};
use crate::base::{Machine, PathExt, Text, lang};
use crate::engine::{Explanation, OtherPlace, OtherSession, PathRole, SkipCause, Unchecked, View};
use crate::model::Profile;

const FOLDERS_NAMED: usize = 3;
const SESSIONS_NAMED: usize = 6;

/// The lines that end `doctor`, if it has left set-ups unchecked.
pub fn unchecked(page: &mut Page, machine: &Machine, Unchecked { below, in_main_checkout }: &Unchecked) {
    if !below.is_empty() {
        let folders = lang::list(below.iter().map(|folder| folder.relative_to(&machine.cwd)), FOLDERS_NAMED);
        let line = tr!(
            "Not checked: the set-up in {folders}. Add `--scope workspace` to check deeper folders.",
            "未检查 {folders} 中的配置。加 `--scope workspace` 可检查更深的目录。"
        );
        page.line(&line, DOUBTFUL);
    }
    if !in_main_checkout.is_empty() {
        let names =
            lang::list(in_main_checkout.iter().map(|path| format!("`{}`", path.name())), FOLDERS_NAMED);
        let line = tr!(
            "The main checkout has {names}, which this worktree lacks.",
            "主检出目录中有 {names}，而此工作树中没有。"
        );
        page.line(&line, DOUBTFUL);
    }
}

/// A sentence for each cause for which a workspace-only run has left folders out.
pub fn skipped(view: &View) -> impl Iterator<Item = String> {
    [SkipCause::Fixture, SkipCause::Excluded].into_iter().filter_map(|cause| {
        let skipped = view.report.skipped.iter().filter(|(_, own)| *own == cause);
        let names: Vec<_> = skipped.map(|(folder, _)| format!("`{}`", view.machine.show(folder))).collect();
        let count = lang::counted(names.len(), "folder", Text("folders", "个目录"));
        let listed = lang::list(&names, FOLDERS_NAMED);
        (!names.is_empty()).then(|| match cause {
            SkipCause::Fixture => tr!(
                "Skipped {count} of test fixtures: {listed}. Add `-C DIR` to check one.",
                "已跳过 {count}（测试夹具）：{listed}。加 `-C DIR` 可检查其中一个。"
            ),
            SkipCause::Excluded => {
                tr!(
                    "Skipped {count} that zdiag.toml excludes: {listed}.",
                    "已跳过 zdiag.toml 排除的 {count}：{listed}。"
                )
            }
        })
    })
}

/// What `why` says of a name or a path that belongs to another folder.
pub fn elsewhere(page: &mut Page, explanation: &Explanation, host: &Profile) {
    let machine = explanation.view.machine;
    match explanation.path_role(host) {
        Some(PathRole::OtherSession(folder)) => {
            page.line(&how_to_use(machine, host, folder, OtherPlace::Folder), PLAIN)
        }
        Some(PathRole::InPlugin(root)) => {
            page.line(&how_to_use(machine, host, root, OtherPlace::Plugin), PLAIN)
        }
        _ => {}
    }
    let sessions: Vec<_> = explanation.other_sessions.iter().filter(|session| session.host == host).collect();
    page.capped("  ", &sessions, SESSIONS_NAMED, |page, session| {
        page.bullet(&tr!("It is in {}.", "它位于 {}。", machine.show(&session.path)))
    });
    if let Some(first) = sessions.first() {
        page.line(&how_to_use(machine, host, &first.folder, first.place), PLAIN);
    }
}

/// The same in one paragraph.
pub fn pointer(machine: &Machine, other: &OtherSession) -> String {
    let (label, path) = (&other.label, machine.show(&other.path));
    let place =
        tr!("`{label}` is not loaded here. It is in {path}.", "`{label}` 在此目录下未加载，它位于 {path}。");
    lang::sentences(&place, &how_to_use(machine, other.host, &other.folder, other.place))
}

fn how_to_use(machine: &Machine, host: &Profile, folder: &Path, place: OtherPlace) -> String {
    let template = if place == OtherPlace::Plugin { "zdiag --plugin {folder}" } else { "zdiag -C {folder}" };
    let (name, command) = (host.name, machine.shell().command(template, |_| Some(machine.argument(folder))));
    let folder = if folder == machine.root { machine.show_from_home(folder) } else { machine.show(folder) };
    match place {
        OtherPlace::Folder => tr!(
            "Open {name} in {folder} to use it. Run `{command}` to check that folder.",
            "如需使用，请在 {folder} 中打开 {name}。可运行 `{command}` 检查那个目录。"
        ),
        OtherPlace::Faulty => tr!(
            "It does not load in {folder} either. Run `{command}` to see why.",
            "它在 {folder} 中也不会加载。可运行 `{command}` 查看原因。"
        ),
        OtherPlace::Plugin => tr!(
            "Install the plugin in {folder}, or list that folder in {name}'s config. Run `{command}` to check it first.",
            "请安装 {folder} 中的插件，或在 {name} 的配置中列出该目录。可先运行 `{command}` 进行检查。"
        ),
        OtherPlace::MainCheckout => tr!(
            "A worktree gets only what is committed on its branch. Copy it to the same place here, or open {name} in {folder}.",
            "工作树中只有其分支上已提交的文件。请把它复制到这里的相同位置，或在 {folder} 中打开 {name}。"
        ),
    }
}
