//! What `zdiag migrate` would do or has done, and the line that points to it.

use owo_colors::Style;

use super::page::{BAD, BOLD, Cell, DIM, DOUBTFUL, Frame, GOOD, NOTE, PLAIN, Page};
use crate::base::lang::{self, capitalised};
use crate::base::{Machine, Text, grouped, shorten};
use crate::migrate::{CopyState, MigrationHint, MigrationPlan, Row, RowOutcome};
use crate::model::Kind;

const LONGEST_NAME: usize = 80;
/// With the few lines that may follow it, a plan keeps to 100.
const MOST_LINES: usize = 96;
/// This many rows that fare alike share one.
const SMALLEST_GROUP: usize = 4;
const MOST_NAMED: usize = 8;

enum_with_words! {
    /// What a row is called. Those that need a decision come first.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Label, fn words() -> (Style, Text) {
        Conflict => (BAD, Text("conflict", "冲突")),
        Orphaned => (DOUBTFUL, Text("original gone", "原件已删除")),
        Stays => (BAD, Text("stays behind", "不迁移")),
        AwaitsApproval => (DOUBTFUL, Text("needs approval", "等待信任")),
        AwaitsVariable => (DOUBTFUL, Text("needs variable", "缺少变量")),
        Removed => (NOTE, Text("removed", "删除")),
        Updated => (GOOD, Text("updated", "更新")),
        Active => (GOOD, Text("active", "生效")),
        Off => (NOTE, Text("switched off", "保持关闭")),
        Edited => (NOTE, Text("edited here", "副本已改动")),
        Present => (NOTE, Text("already there", "已存在")),
    }
}

impl Label {
    fn of(row: &Row) -> Self {
        match (row.outcome, row.copy) {
            (_, Some(CopyState::Conflict)) => Self::Conflict,
            (RowOutcome::Removed, _) => Self::Removed,
            (_, Some(CopyState::Orphaned)) => Self::Orphaned,
            (RowOutcome::Stays, _) => Self::Stays,
            (RowOutcome::AwaitsApproval, _) => Self::AwaitsApproval,
            (RowOutcome::AwaitsVariable, _) => Self::AwaitsVariable,
            (RowOutcome::Off, _) => Self::Off,
            (_, Some(CopyState::Updated)) => Self::Updated,
            (_, Some(CopyState::Edited)) => Self::Edited,
            (RowOutcome::Active, _) => Self::Active,
            (RowOutcome::Present, _) => Self::Present,
        }
    }
}

pub fn plan(page: &mut Page, plan: &MigrationPlan, is_written: bool) {
    let machine = &plan.machine;
    let (from, to) = (plan.route.from.name(), plan.route.to().name());
    page.line(&format!("{from} → {}", super::heading(machine, plan.host)), BOLD);
    page.gap();
    if plan.rows.is_empty() {
        let nothing = tr!("Found nothing to migrate from {from}.", "没有找到 {from} 中可迁移的内容。");
        return page.line(&nothing, DOUBTFUL);
    }
    let mut rows: Vec<_> = plan.rows.iter().collect();
    rows.sort_by_key(|row| {
        (!row.is_fault, Label::of(row), row.warnings.is_empty(), row.kind != Kind::Config)
    });
    let draw = |body: &dyn Fn(&mut Page), most_remarks: usize| {
        let mut draft = Page::new(page.theme);
        body(&mut draft);
        draft.gap();
        draft.capped("  ", &plan.remarks, most_remarks, |page, remark| page.item("• ", DIM, remark, PLAIN));
        draft.gap();
        summary(&mut draft, plan, is_written, to);
        draft
    };
    let fits = |draft: &Page| page.height() + draft.height() <= MOST_LINES;
    let draft = if page.theme.all {
        let all = |page: &mut Page| {
            table(page, rows.iter().map(|row| cells(machine, row)).collect());
            if page.theme.verbose {
                files(page, machine, plan);
            }
        };
        draw(&all, usize::MAX)
    } else {
        let alike =
            grouped(rows.clone(), |&row| (Label::of(row), row.kind, &row.reason, &row.notes, &row.warnings));
        let folded = |group: &Vec<&Row>| match group.len() {
            SMALLEST_GROUP.. if group[0].kind != Kind::Config => vec![group_cells(group)],
            _ => group.iter().map(|row| cells(machine, row)).collect(),
        };
        // A row takes three lines at least.
        let as_table = (alike.len() * 3 < MOST_LINES)
            .then(|| draw(&|page| table(page, alike.iter().flat_map(folded).collect()), usize::MAX));
        let as_list = |most: usize| draw(&|page| list(page, &rows, most), most / 4);
        as_table.filter(fits).or_else(|| (1..40).rev().map(as_list).find(fits)).unwrap_or_else(|| as_list(0))
    };
    page.append(&draft);
}

fn table(page: &mut Page, rows: Vec<Vec<Cell>>) {
    let header = [Text("Found", "条目"), Text("Outcome", "结果"), Text("Details", "详情")];
    page.table(Frame::Ruled(1), &header.map(|text| text.to_string()), &rows);
}

/// For a plan that is too long for a table: a line or two for each outcome, and below it at most `most`
/// reasons and warnings in all.
fn list(page: &mut Page, rows: &[&Row], mut most: usize) {
    for rows in grouped(rows.iter().copied(), |row| Label::of(row)) {
        let (style, word) = Label::of(rows[0]).words();
        let (plain, others): (Vec<_>, Vec<_>) =
            rows.iter().copied().partition(|row| row.reason.is_none() && row.warnings.is_empty());
        let counts = grouped(&rows, |row| row.kind).into_iter().map(|rows| rows[0].kind.counted(rows.len()));
        let counts = lang::list(counts, Kind::ALL.len());
        page.paragraph(&capitalised(tr!("{word}: {counts}", "{word}：{counts}")), style.bold());
        let groups = grouped(others, |&row| {
            (
                row.topic,
                row.kind == Kind::Config,
                row.topic.is_none().then_some((&row.warnings, row.is_fault)),
            )
        });
        for group in groups.iter().take(most) {
            let row = group[0];
            let quotes = group.iter().filter(|row| row.kind == Kind::Config).flat_map(|row| &row.quotes);
            page.item("  • ", DIM, &names(group), BOLD);
            let quotes = lang::list(quotes.map(|quote| shorten(quote, LONGEST_NAME)), MOST_NAMED);
            if !quotes.is_empty() {
                page.item("    ", PLAIN, &quotes, NOTE);
            }
            if let Some((cause, advice)) = &row.reason {
                let is_shared =
                    group.iter().all(|other| other.reason.as_ref().is_some_and(|(own, _)| own == cause));
                let example = tr!("For example, {}: {cause}", "例如 {}：{cause}", name(row));
                page.item("    ", PLAIN, if is_shared { cause } else { &example }, PLAIN);
                page.item("    ↳ ", DIM, advice, DIM);
            }
            page.capped("    ", &row.warnings, 3, |page, warning| {
                page.item("    ! ", DOUBTFUL, warning, DOUBTFUL)
            });
        }
        let unexplained: Vec<_> = groups.iter().skip(most).flatten().copied().chain(plain).collect();
        most = most.saturating_sub(groups.len());
        if !unexplained.is_empty() {
            page.bullet(&names(&unexplained));
        }
    }
    page.paragraph(&tr!("Add -v to see every row.", "加 -v 可查看每一项。"), DIM);
}

fn summary(page: &mut Page, plan: &MigrationPlan, is_written: bool, to: &str) {
    let mut labels: Vec<_> = plan.rows.iter().map(Label::of).collect();
    labels.sort();
    let counts =
        labels.chunk_by(Label::eq).map(|alike| tr!("{}: {}", "{}：{}", alike[0].words().1, alike.len()));
    page.line(&capitalised(counts.collect::<Vec<_>>().join(" · ")), PLAIN);
    let files = lang::counted(plan.files.len(), "file", Text("files", "个文件"));
    let closing = match (plan.files.is_empty(), is_written) {
        (true, _) => tr!("There is nothing to change.", "没有需要写入的内容。"),
        (false, false) if page.theme.verbose => {
            tr!("Add --write to change {files}.", "将改动 {files}。确认无误后请加 --write。")
        }
        (false, false) => tr!(
            "Add --write to change {files}, or -v to see the diff.",
            "将改动 {files}。加 -v 可查看差异，确认无误后请加 --write。"
        ),
        (false, true) => tr!(
            "Changed {files}. Restart {to} to apply the changes, or run `zdiag fix --undo` to undo them.",
            "已改动 {files}，重启 {to} 后生效。可用 `zdiag fix --undo` 撤销。"
        ),
    };
    page.line(&closing, BOLD);
    if labels.contains(&Label::AwaitsApproval) {
        let next = tr!(
            "Approve the copies that need it in {to}. Run `zdiag why NAME` to see where.",
            "是否信任需要你在 {to} 中自行确认；`zdiag why 名称` 会说明在哪里操作。"
        );
        page.line(&next, PLAIN);
    }
}

fn name(row: &Row) -> String {
    let slash = if row.kind == Kind::Command { "/" } else { "" };
    format!("{slash}{}", shorten(&row.name, LONGEST_NAME))
}

fn names(rows: &[&Row]) -> String {
    let counted = |alike: Vec<&&Row>| match alike.len() {
        1 => name(alike[0]),
        count => format!("{} ×{count}", name(alike[0])),
    };
    lang::list(grouped(rows, |row| name(row)).into_iter().map(counted), MOST_NAMED)
}

fn outcome_cell(row: &Row) -> Cell {
    let (style, word) = Label::of(row).words();
    // A row has two lines anyway, and the details need the width.
    Cell::default().and_each(word.get().split(' '), style)
}

/// Adds what changes about a thing, or why it stays behind.
fn explained(mut details: Cell, row: &Row) -> Cell {
    if row.copy == Some(CopyState::Updated) && Label::of(row) != Label::Updated {
        details = details.and(tr!("It replaces its earlier copy.", "它会替换先前的副本。"), PLAIN);
    }
    let (cause, advice) = row.reason.as_ref().map(|(cause, advice)| (cause, format!("↳ {advice}"))).unzip();
    let warnings = row.warnings.iter().map(|warning| format!("! {warning}"));
    details
        .and_each(&row.notes, PLAIN)
        .and_each(warnings, DOUBTFUL)
        .and_each(cause, PLAIN)
        .and_each(advice, DIM)
}

fn group_cells(rows: &[&Row]) -> Vec<Cell> {
    let found = Cell::new(rows[0].kind.counted(rows.len()), BOLD);
    vec![found, outcome_cell(rows[0]), explained(Cell::new(names(rows), PLAIN), rows[0])]
}

fn cells(machine: &Machine, row: &Row) -> Vec<Cell> {
    let noun = match row.kind {
        Kind::Config => Text("settings", "设置"),
        Kind::Instructions => Text("instructions", "指令文件"),
        kind => kind.noun(),
    };
    let place = machine.show_line(&row.path, row.line);
    let destination = row.destination.as_deref().filter(|path| *path != row.path);
    let arrow = if Label::of(row) == Label::Present { '=' } else { '→' };
    let destination = destination.map(|path| format!("{arrow} {}", machine.show(path)));
    let details = Cell::new(place, DIM).and_each(&row.quotes, NOTE).and_each(destination, PLAIN);
    vec![Cell::new(name(row), BOLD).and(noun.get(), DIM), outcome_cell(row), explained(details, row)]
}

/// The diff of each conflict and of each file that is converted or changed, then the other files.
fn files(page: &mut Page, machine: &Machine, plan: &MigrationPlan) {
    for (path, diff) in plan.rows.iter().flat_map(|row| &row.differences) {
        let path = machine.show(path);
        page.heading(&tr!("{path}: the copy (-) and its original (+)", "{path}：副本（-）与原件（+）"));
        super::fix::diff_lines(page, diff);
    }
    let (mut copies, mut removed) = (Vec::new(), Vec::new());
    for (path, file) in &plan.files {
        let Some(diff) = file.diff(path) else {
            if file.is_removed() { &mut removed } else { &mut copies }.push(path);
            continue;
        };
        page.heading(&machine.show(path));
        if file.is_private() && cfg!(unix) {
            page.item("  → ", DIM, &tr!("readable by you alone", "仅所有者可读"), GOOD);
        }
        super::fix::diff_lines(page, &diff);
    }
    for (heading, paths) in
        [(Text("Copied unchanged", "原样复制的文件"), copies), (Text("Removed", "删除的文件"), removed)]
    {
        if !paths.is_empty() {
            page.heading(heading.get());
        }
        paths.iter().for_each(|path| page.bullet(&machine.show(path)));
    }
}

/// `hints` come with the most promising first.
pub fn pointer(page: &mut Page, hints: &[MigrationHint]) {
    for MigrationHint { route, drifted, .. } in hints.iter().filter(|hint| !hint.drifted.is_empty()) {
        let (from, to, command) = (route.from.name(), route.to().name(), route.command());
        let name = |(kind, name): &(Kind, String)| match kind {
            Kind::Command => format!("/{name}"),
            Kind::Hook => tr!("a {name} hook", "{name} 钩子"),
            _ => shorten(name, LONGEST_NAME).into(),
        };
        let mut names: Vec<_> = drifted.iter().map(name).collect();
        names.dedup();
        let names = lang::list(names, MOST_NAMED);
        let line = tr!(
            "These copies in {to} no longer match {from}: {names}. Run `{command}` to see what can be updated.",
            "{to} 中的这些副本已与 {from} 不一致：{names}。运行 `{command}` 可查看哪些能更新。"
        );
        page.paragraph(&line, NOTE);
    }
    let hints: Vec<_> = hints.iter().filter(|hint| !hint.kinds.is_empty()).collect();
    let Some(MigrationHint { route, kinds, .. }) = hints.first() else { return };
    let (from, to, command) = (route.from.name(), route.to().name(), route.command());
    let things = lang::list(kinds.iter().map(|(kind, count)| kind.counted(*count)), kinds.len());
    let mut line = tr!(
        "Found in {from} only: {things}. Run `{command}` to see what can be copied to {to}.",
        "仅在 {from} 中找到：{things}。运行 `{command}` 可查看哪些能迁移到 {to}。"
    );
    let others = hints.iter().skip(1).filter(|other| other.route.to() == route.to());
    let others = lang::list(others.map(|other| format!("--from {}", other.route.from.id())), hints.len());
    if !others.is_empty() {
        line = lang::sentences(&line, &tr!("Try {others} too.", "{others} 也有可迁移的内容。"));
    }
    page.paragraph(&line, NOTE);
}
