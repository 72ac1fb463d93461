//! What `zdiag migrate` would do or has done, and the line that points to it.

use owo_colors::Style;

use super::page::{BAD, BOLD, Cell, DIM, DOUBTFUL, Frame, GOOD, NOTE, PLAIN, Page};
use crate::base::{Machine, Text, lang, shorten};

use crate::migrate::{MigrationHint, MigrationPlan, Row, RowOutcome};
use crate::model::Kind;

const LONGEST_NAME: usize = 80;

const OUTCOMES: [(RowOutcome, Style, Text); 6] = [
    (RowOutcome::Active, GOOD, Text("active", "生效")),
    (RowOutcome::AwaitsApproval, DOUBTFUL, Text("needs approval", "等待信任")),
    (RowOutcome::AwaitsVariable, DOUBTFUL, Text("needs variable", "缺少变量")),
    (RowOutcome::Off, NOTE, Text("switched off", "保持关闭")),
    (RowOutcome::Present, NOTE, Text("already there", "已存在")),
    (RowOutcome::Stays, BAD, Text("stays behind", "不迁移")),
];

pub fn plan(page: &mut Page, plan: &MigrationPlan, is_written: bool) {
    let machine = &plan.machine;
    let (from, to) = (plan.route.from.name(), plan.route.to().name());
    page.line(&format!("{from} → {}", super::heading(machine, plan.host)), BOLD);
    page.gap();
    if plan.rows.is_empty() {
        page.line(&tr!("Found nothing of {from}'s to carry.", "没有找到 {from} 中可迁移的内容。"), DOUBTFUL);
        return;
    }
    let header = [Text("Found", "条目"), Text("Outcome", "结果"), Text("Details", "详情")];
    let rows: Vec<_> = plan.rows.iter().map(|row| cells(machine, row)).collect();
    page.table(Frame::Ruled(1), &header.map(|text| text.to_string()), &rows);
    if page.theme.verbose {
        files(page, machine, plan);
    }
    page.gap();
    plan.remarks.iter().for_each(|remark| page.item("• ", DIM, remark, PLAIN));
    page.gap();
    let counts = OUTCOMES.iter().filter_map(|(outcome, _, word)| {
        let count = plan.count(*outcome);
        (count > 0).then(|| tr!("{word}: {count}", "{word}：{count}"))
    });
    let mut counts = counts.collect::<Vec<_>>().join(" · ");
    counts.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    page.line(&counts, PLAIN);
    let files = lang::counted(plan.files.len(), "file", Text("files", "个文件"));
    let closing = match (plan.files.is_empty(), is_written) {
        (true, _) => tr!("Nothing to write.", "没有需要写入的内容。"),
        (false, false) if page.theme.verbose => {
            tr!(
                "This would write {files}. Add --write to do it.",
                "预计写入 {files}。确认无误后请加 --write。"
            )
        }
        (false, false) => tr!(
            "This would write {files}. Add --write to do it, or -v to see the diff.",
            "预计写入 {files}。加 -v 可查看差异，确认无误后请加 --write。"
        ),
        (false, true) => tr!(
            "Wrote {files}. Restart {to} to load them. `zdiag fix --undo` takes them back.",
            "已写入 {files}，重启 {to} 后生效。可用 `zdiag fix --undo` 撤销。"
        ),
    };
    page.line(&closing, BOLD);
    if plan.count(RowOutcome::AwaitsApproval) > 0 {
        let next = tr!(
            "Approvals are yours to give in {to}; `zdiag why NAME` says where.",
            "是否信任需要你在 {to} 中自行确认；`zdiag why 名称` 会说明在哪里操作。"
        );
        page.line(&next, PLAIN);
    }
}

fn cells(machine: &Machine, row: &Row) -> Vec<Cell> {
    let name = if row.kind == Kind::Command { format!("/{}", row.name) } else { row.name.clone() };
    let noun = match row.kind {
        Kind::Config => Text("settings", "设置"),
        Kind::Instructions => Text("instructions", "指令文件"),
        kind => kind.noun(),
    };
    let (_, style, word) = OUTCOMES[row.outcome as usize];
    let place = machine.show(&row.path) + &row.line.map(|line| format!(":{line}")).unwrap_or_default();
    let destination = row.destination.as_deref().filter(|path| *path != row.path);
    let arrow = if row.outcome == RowOutcome::Present { '=' } else { '→' };
    let mut details = Cell::new(place, DIM);
    details = row.quotes.iter().fold(details, |cell, quote| cell.and(quote, NOTE));
    details = destination
        .into_iter()
        .fold(details, |cell, path| cell.and(format!("{arrow} {}", machine.show(path)), PLAIN));
    details = row.notes.iter().fold(details, |cell, note| cell.and(note, PLAIN));
    details = row.warnings.iter().fold(details, |cell, warning| cell.and(format!("! {warning}"), DOUBTFUL));
    if let Some((cause, advice)) = &row.reason {
        details = details.and(cause, PLAIN).and(format!("↳ {advice}"), DIM);
    }
    vec![
        Cell::new(shorten(&name, LONGEST_NAME), BOLD).and(noun.get(), DIM),
        // A row has two lines anyway, and the details need the width.
        word.get().split(' ').fold(Cell::default(), |cell, word| cell.and(word, style)),
        details,
    ]
}

/// The diff of each file that is converted or added to, then the plain copies.
fn files(page: &mut Page, machine: &Machine, plan: &MigrationPlan) {
    let mut copies = Vec::new();
    for (path, file) in &plan.files {
        let Some(diff) = file.diff(path) else {
            copies.push(path);
            continue;
        };
        page.gap();
        page.item("── ", DIM, &machine.show(path), BOLD);
        if file.is_private() && cfg!(unix) {
            page.item("  → ", DIM, &tr!("readable by you alone", "仅所有者可读"), GOOD);
        }
        super::fix::diff_lines(page, &diff);
    }
    if !copies.is_empty() {
        page.gap();
        page.item("── ", DIM, &tr!("Copied as they are", "原样复制的文件"), BOLD);
    }
    copies.iter().for_each(|path| page.item("  • ", DIM, &machine.show(path), PLAIN));
}

/// `hints` come with the most promising first.
pub fn pointer(page: &mut Page, hints: &[MigrationHint]) {
    let Some(MigrationHint { route, kinds }) = hints.first() else { return };
    let (from, to, command) = (route.from.name(), route.to().name(), route.command());
    let things = lang::list(kinds.iter().map(|(kind, count)| kind.counted(*count)), kinds.len());
    let mut line = tr!(
        "{from} has what {to} lacks: {things}. `{command}` shows what can be carried over.",
        "{from} 中有 {to} 缺少的内容：{things}。运行 `{command}` 可查看哪些能迁移。"
    );
    let others = hints.iter().skip(1).filter(|other| other.route.to() == route.to());
    let others = lang::list(others.map(|other| format!("--from {}", other.route.from.id())), hints.len());
    if !others.is_empty() {
        line = lang::sentences(&line, &tr!("There is more with {others}.", "{others} 也有可迁移的内容。"));
    }
    page.gap();
    page.line(&line, NOTE);
}
