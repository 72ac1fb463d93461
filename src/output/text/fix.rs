//! What `zdiag fix` would do or has done.

use std::path::Path;

use owo_colors::Style;

use super::findings::style_of;
use super::page::{BAD, BOLD, DIM, DOUBTFUL, GOOD, NOTE, PLAIN, Page};
use crate::base::{Machine, Text, lang, shorten};
use crate::engine::View;
use crate::fix::{Changed, Deleted, DiffLine, FixEffect, FixSelection, Plan, TextDiff};
use crate::model::{self, Entry, Safety};

/// Without `-v`, no more of what is left is listed.
const MOST_LEFT: usize = 20;
const LONGEST_COMMAND: usize = 200;

const EFFECTS: [(FixEffect, Style, Text); 6] = [
    (FixEffect::Revived, GOOD, Text("Now loads: ", "现在可加载：")),
    (FixEffect::AwaitsApproval, DOUBTFUL, Text("Needs approval: ", "等待信任：")),
    (FixEffect::ApprovalLapsed, DOUBTFUL, Text("Needs approval again: ", "需重新信任：")),
    (FixEffect::Shadowed, DOUBTFUL, Text("Now shadowed: ", "将被遮蔽：")),
    (FixEffect::SwitchedOff, DOUBTFUL, Text("Now disabled: ", "将被禁用：")),
    (FixEffect::Renamed, NOTE, Text("New name: ", "新名称：")),
];

/// `left` is the report once the edits are made, and `kept` is where an earlier run's originals went.
pub fn plan(
    page: &mut Page,
    plan: &Plan,
    selection: &FixSelection,
    left: &View,
    is_written: bool,
    kept: Option<&Path>,
) {
    for host in &plan.before.hosts {
        page.line(&super::heading(&plan.machine, host), BOLD);
    }
    plan.changed.values().for_each(|file| changed(page, &plan.machine, file));
    consequences(page, plan);
    let after = plan.after();
    let starts = plan.starts.iter().map(|id| &after[*id]).map(|entry| {
        let whose = if after.hosts.len() > 1 { format!("{} · ", entry.host.name) } else { String::new() };
        let matcher =
            entry.hook().and_then(|hook| hook.shown_matcher()).filter(|matcher| !matcher.is_empty());
        let when = matcher.map(|matcher| tr!(" ({matcher})", "（{matcher}）")).unwrap_or_default();
        let (noun, name) = (entry.kind.noun(), &entry.name);
        let runs = shorten(&what_runs(entry), LONGEST_COMMAND).into_owned();
        tr!("{whose}{noun} {name}{when}: {runs}", "{whose}{noun} {name}{when}：{runs}")
    });
    page.section(Text("Now runs:", "开始运行："), DOUBTFUL, starts, usize::MAX);
    let deleted = plan.changed.values().filter(|file| !file.deleted.is_empty()).map(|file| {
        tr!("{}: {}", "{}：{}", plan.machine.show(&file.path), lang::list(deletions(file), usize::MAX))
    });
    page.section(Text("Deleted:", "删除的内容："), DOUBTFUL, deleted, usize::MAX);
    let held_back = plan.held_back.iter().map(|held| {
        tr!("{} ({}): {}", "{}（{}）：{}", plan.machine.show(&held.path), held.rule.id, held.skip_reason)
    });
    page.section(Text("Not fixed:", "未应用的修复："), DOUBTFUL, held_back, usize::MAX);
    what_is_left(page, left);
    page.paragraph(&outcome(plan, is_written), BOLD);
    let selected = left.findings.iter().filter(|finding| selection.covers(finding));
    if let count @ 1.. = selected.filter(|finding| finding.fix_safety() > Some(selection.safety)).count() {
        let offer = tr!(
            "Add --unsafe to fix {count} more. Those fixes guess, delete text or move files.",
            "加 --unsafe 可再修复 {count} 项（需要推测意图、删除内容或移动文件）。"
        );
        page.line(&offer, PLAIN);
    }
    earlier_originals(page, &plan.machine, kept);
    if !plan.is_complete {
        let unfinished = tr!(
            "Run this command again after writing: one run cannot fix everything.",
            "一次未能全部修复，请在写入后再运行一次。"
        );
        page.line(&unfinished, DOUBTFUL);
    }
}

pub fn earlier_originals(page: &mut Page, machine: &Machine, kept: Option<&Path>) {
    if let Some(kept) = kept.map(|kept| machine.show_from_home(kept)) {
        let moved = tr!(
            "The originals that an earlier undo could not restore are in {kept}",
            "先前未能撤销的原始内容保存在 {kept}"
        );
        page.line(&moved, DOUBTFUL);
    }
}

fn changed(page: &mut Page, machine: &Machine, file: &Changed) {
    page.heading(&machine.show(&file.path));
    let mut fixed = file.fixed.clone();
    fixed.sort_by_cached_key(|(rule, safety)| (*safety, rule.id.to_string()));
    for alike in fixed.chunk_by(|a, b| (a.0.id, a.1) == (b.0.id, b.1)) {
        let (rule, safety) = alike[0];
        let times = if alike.len() > 1 { format!(" ×{}", alike.len()) } else { String::new() };
        let risk = if safety == Safety::Unsafe { " (--unsafe)" } else { "" };
        page.bullet(&format!("{}{times}{risk}: {}", rule.id, rule.title));
    }
    let diff = file.diff();
    let was_utf16 = diff.as_ref().is_some_and(|diff| diff.was_utf16);
    let remarks = [
        was_utf16.then(|| tr!("re-encoded from UTF-16 to UTF-8", "编码由 UTF-16 转为 UTF-8")),
        diff.as_ref().and_then(TextDiff::line_ends),
        file.made_executable.then(|| tr!("made executable", "添加可执行权限")),
        file.moved_to.as_ref().map(|to| tr!("moved to {}", "移动到 {}", machine.show(to))),
    ];
    remarks.iter().flatten().for_each(|remark| page.item("  → ", DIM, remark, GOOD));
    diff.iter().for_each(|diff| diff_lines(page, diff));
}

pub(super) fn diff_lines(page: &mut Page, diff: &TextDiff) {
    for line in &diff.lines {
        let style = match line {
            DiffLine::Hunk(_) => NOTE,
            DiffLine::Kept(_) => PLAIN,
            DiffLine::Removed(_) => BAD,
            DiffLine::Added(_) => GOOD,
        };
        page.verbatim(&line.unified(), style);
    }
}

fn consequences(page: &mut Page, plan: &Plan) {
    page.gap();
    let after = plan.after();
    for host in &after.hosts {
        for (effect, style, lead) in EFFECTS {
            let affected = plan.affected.iter().filter(|it| it.effect == effect).map(|it| &after[it.now]);
            let listed = model::summarise(affected.filter(|entry| entry.host == *host));
            let whose = if after.hosts.len() > 1 { format!("{} · ", host.name) } else { String::new() };
            if !listed.is_empty() {
                page.item(lead.get(), style.bold(), &(whose + &listed), PLAIN);
            }
        }
    }
}

/// A hook's command line, or a server's command or URL, masked.
pub fn what_runs(entry: &Entry) -> String {
    let of_hook = entry.hook().map(|hook| hook.shown_line());
    of_hook.or_else(|| entry.server().map(|server| server.shown_target())).unwrap_or_default()
}

/// What goes from a file, in words.
pub fn deletions(file: &Changed) -> Vec<String> {
    let mut deleted = file.deleted.clone();
    deleted.sort();
    let words = deleted.chunk_by(PartialEq::eq).map(|alike| match (&alike[0], alike.len()) {
        (Deleted::Key(key), 1) => tr!("the key `{key}` with its value", "键 `{key}` 及其值"),
        (Deleted::Key(key), count) => {
            tr!("{count} keys `{key}` with their values", "{count} 处键 `{key}` 及其值")
        }
        (Deleted::Comment, count) => lang::counted(count, "comment", Text("comments", "条注释")),
        (Deleted::Entries(entries), _) => entries.clone(),
        (Deleted::Value, count) => lang::counted(count, "value", Text("values", "个值")),
    });
    words.collect()
}

/// Paths only: in a preview, line numbers would be those of a text that is not on disk.
fn what_is_left(page: &mut Page, left: &View) {
    let problems: Vec<_> = left.findings.iter().filter(|finding| finding.is_alarm()).collect();
    if problems.is_empty() {
        return;
    }
    let count = problems.len();
    let heading = tr!(
        "Remaining problems ({count}). Run `zdiag` for details:",
        "剩余 {count} 个问题（运行 `zdiag` 查看详情）："
    );
    page.paragraph(&heading, BOLD);
    page.capped("  ", &problems, MOST_LEFT, |page, finding| {
        let lead = format!("  {}[{}] ", finding.severity.word(), finding.rule.id);
        page.item(&lead, style_of(finding.severity), &left.machine.show(&finding.path), PLAIN);
    });
}

fn outcome(plan: &Plan, is_written: bool) -> String {
    let findings = lang::counted(plan.fixed(), "finding", Text("findings", "个问题"));
    // A moved folder is not counted beside the file in it that is fixed too.
    let paths: Vec<_> = plan.changed.keys().collect();
    let holders = paths.windows(2).filter(|pair| pair[1].starts_with(pair[0])).count();
    let files = lang::counted(paths.len() - holders, "file", Text("files", "个文件"));
    match (plan.changed.is_empty(), is_written) {
        (true, _) => tr!("Nothing to change.", "没有可应用的修复。"),
        (false, false) => tr!(
            "This would fix {findings} in {files}. Add --write to apply it.",
            "以上修改可修复 {files}中的 {findings}。加 --write 才会写入。"
        ),
        (false, true) => tr!(
            "Fixed {findings} in {files}. Run `zdiag why` to see whether an open session needs a reload. Run `zdiag fix --undo` to undo the changes.",
            "已修复 {files}中的 {findings}。运行 `zdiag why` 可查看已打开的会话是否需要重新加载。可用 `zdiag fix --undo` 撤销。"
        ),
    }
}
