//! The report as people read it in a terminal.

pub mod chain;
pub mod context;
mod cuts;
pub mod diff;
mod excerpt;
pub mod explanation;
pub mod findings;
pub mod fix;
pub mod folders;
pub mod inventory;
mod layout;
pub mod live;
pub mod manual;
pub mod migrate;
pub mod observed;
mod open_causes;
pub mod page;
pub mod recent;
pub mod undo;
pub mod verdict;

use crate::base::{Machine, ScopeFilter, Text, lang};
use crate::engine::{Suppressor, View};
use crate::hosts::{Part, Preview};
use crate::model::{Area, Profile, Safety, Severity};
use page::{BOLD, DIM, NOTE, PLAIN};
pub use page::{Page, Theme};

pub fn host_and_release(host: &Profile) -> String {
    let (name, release) = (host.name, host.release);
    let found = host.installs.first().filter(|install| install.marker.is_some());
    match found.map(|install| install.source.noun()) {
        Some(source) => {
            tr!("{name} (rules of {release}, from {source})", "{name}（按 {release} 的规则，依据：{source}）")
        }
        None => tr!("{name} (rules of {release})", "{name}（按 {release} 的规则）"),
    }
}

/// Which host, by which release's rules, opened where, and under what assumptions.
pub fn heading(machine: &Machine, host: &Profile) -> String {
    let mut parts = vec![host_and_release(host), machine.show_from_home(&machine.cwd)];
    match machine.scope {
        ScopeFilter::All => {}
        ScopeFilter::User => parts.push(tr!("user scope only", "仅用户级")),
        ScopeFilter::Workspace => parts.push(tr!("workspace only, assumed trusted", "仅工作区，视为已信任")),
    }
    if machine.targets != [machine.os] {
        parts.push(tr!("for {}", "目标系统：{}", lang::list(machine.targets.iter().map(|os| os.name()), 3)));
    }
    parts.join(" · ")
}

/// Runs `section` under each host's heading, on that host's part of the view.
pub fn by_host(page: &mut Page, view: &View, mut section: impl FnMut(&mut Page, &View, &'static Profile)) {
    for host in &view.report.hosts {
        page.paragraph(&heading(view.machine, host), BOLD);
        page.gap();
        section(page, &view.for_host(host), host);
    }
}

pub fn doctor(page: &mut Page, view: &View) {
    by_host(page, view, |page, view, host| {
        if view.entries.is_empty() {
            nothing_found(page, view, host);
        } else {
            inventory::counts(page, view);
        }
        layout::findings(page, view);
    });
    closing(page, view);
    all_clear(page, view);
}

/// One area's entries and findings, and the causes that remain if there is nothing to report.
pub fn area(page: &mut Page, view: &View, area: Area) {
    by_host(page, view, |page, view, host| {
        if view.entries.is_empty() {
            nothing_found(page, view, host);
        }
        inventory::tables(page, view, area);
        layout::findings(page, view);
        if !view.has_alarms() {
            open_causes::show(page, view, host, area);
        }
    });
    closing(page, view);
    if is_clear(view) {
        let guide = tr!(
            "Run `zdiag guide {}` to see the common causes.",
            "运行 `zdiag guide {}` 可查看常见原因。",
            area.id()
        );
        page.line(&lang::sentences(&observed::basis(view, &view.report.hosts), &guide), DIM);
    }
}

/// After a report without errors or warnings: what that rests on, and what could still find one.
pub fn all_clear(page: &mut Page, view: &View) {
    if is_clear(view) {
        observed::all_clear(page, view, &view.report.hosts, view.listed());
    }
}

fn is_clear(view: &View) -> bool {
    !view.has_alarms() && !view.hides_alarms && view.listed().any(|entry| entry.is_active())
}

fn nothing_found(page: &mut Page, view: &View, host: &Profile) {
    let what = view
        .area
        .map_or(tr!("files", "文件"), |area| lang::list(area.kinds().map(|kind| kind.plural().get()), 2));
    let what = lang::spaced(what);
    let heading = tr!("Found no {what} for {}. Looked in:", "没有找到 {} 的{what}。已查找：", host.name);
    page.line(&heading, page::DOUBTFUL);
    let mut seen = std::collections::HashSet::new();
    for place in view.places().filter(|place| place.host == host && seen.insert(&place.path)) {
        page.item("  ", PLAIN, &view.machine.show(&place.path), PLAIN);
    }
}

/// The last line: how many findings there are, and what to run next.
pub fn closing(page: &mut Page, view: &View) {
    page.paragraph(&summary(view, page.theme.verbose), BOLD);
}

pub fn summary(view: &View, notes_are_shown: bool) -> String {
    let counts = [
        (Severity::Error, "error", Text("errors", "个错误")),
        (Severity::Warning, "warning", Text("warnings", "个警告")),
        (Severity::Info, "note", Text("notes", "条提示")),
    ];
    let counted = counts
        .iter()
        .filter(|(severity, ..)| view.count(*severity) > 0)
        .map(|(severity, one, many)| lang::counted(view.count(*severity), one, *many));
    let counted = counted.collect::<Vec<_>>().join(Text(", ", "，").get());
    let has_more = view.count(Severity::Info) > 0 && !notes_are_shown;
    let more =
        if has_more { Text(" (-v shows notes in full)", "（-v 显示提示详情）").get() } else { "" };
    let mut sentences =
        vec![match (view.count(Severity::Error) + view.count(Severity::Warning), counted.is_empty()) {
            (_, true) if view.entries.is_empty() => {
                tr!("Nothing was found to check.", "没有找到可检查的内容。")
            }
            (_, true) if view.hides_alarms => {
                tr!("These have no problems, but other entries do.", "所选条目没有问题，但其他条目存在问题。")
            }
            (_, true) => tr!("No problems found.", "未发现问题。"),
            (0, false) => tr!("No errors or warnings; {counted}{more}.", "没有错误或警告；{counted}{more}。"),
            _ => tr!("{counted}{more}.", "{counted}{more}。"),
        }];
    sentences.extend(suppressions(view));
    sentences.extend(stale_baseline(view));
    sentences.extend(folders::skipped(view));
    sentences.extend(match (view.count_fixable(Safety::Safe), view.count_fixable(Safety::Unsafe)) {
        (0, 0) => None,
        (safe, 0) => Some(tr!("Run `zdiag fix` to fix {safe}.", "运行 `zdiag fix` 可修复 {safe} 项。")),
        (0, risky) => Some(tr!(
            "Run `zdiag fix --unsafe` to fix {risky}.",
            "运行 `zdiag fix --unsafe` 可修复 {risky} 项。"
        )),
        (safe, risky) => Some(tr!(
            "Run `zdiag fix` to fix {safe}, and add --unsafe to fix {risky} more.",
            "运行 `zdiag fix` 可修复 {safe} 项，加 --unsafe 可再修复 {risky} 项。"
        )),
    });
    lang::paragraph(sentences.iter())
}

pub fn stale_baseline(view: &View) -> Option<String> {
    let count = view.report.stale_in_baseline;
    let entries = lang::counted(count, "entry", Text("entries", "条记录"));
    (count > 0).then(|| {
        tr!(
            "The baseline has {entries} that no finding matches. Add `--prune-baseline` to update it.",
            "基线中有 {entries}已不对应任何问题，加 `--prune-baseline` 可将其删除。"
        )
    })
}

/// A sentence for each way in which findings were left out.
fn suppressions(view: &View) -> impl Iterator<Item = String> + use<> {
    let (settings, baseline) =
        (view.count_suppressed(Suppressor::Settings), view.count_suppressed(Suppressor::Baseline));
    let by_settings =
        (settings > 0).then(|| tr!("{settings} hidden by zdiag.toml.", "{settings} 项被 zdiag.toml 隐藏。"));
    let by_baseline =
        (baseline > 0).then(|| tr!("{baseline} hidden by the baseline.", "{baseline} 项被基线隐藏。"));
    by_settings.into_iter().chain(by_baseline)
}

/// What the model gets, with zdiag's remarks in brackets.
pub fn preview(page: &mut Page, title: &str, preview: &Preview) {
    page.heading(title);
    for part in &preview.parts {
        match part {
            Part::Text(text) => page.verbatim(text, PLAIN),
            Part::Remark(remark) => page.item("  ", PLAIN, &format!("[{remark}]"), NOTE),
        }
    }
}
