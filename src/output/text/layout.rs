//! Choosing how much of the findings to show, so that a large set-up stays readable.

use std::cell::RefCell;
use std::collections::HashMap;

use super::findings::{self, Cases};
use super::page::{DIM, Page};
use crate::engine::{Finding, View};
use crate::model::Severity;

/// Without `--all`, a report is made to fit in this many lines.
const MOST_LINES: usize = 100;
/// The findings get this many however much stands above them.
const FEWEST_LINES: usize = 30;
/// The summary, and a pointer to another command.
const CLOSING_LINES: usize = 6;
/// A host's heading and its counts.
const OPENING_LINES: usize = 12;
/// Up to these sizes a set-up is small, and each cause gets its table however long that makes it.
const SMALL_ENTRIES: usize = 100;
const SMALL_PROBLEMS: usize = 10;
/// In a small set-up, more findings than this with the same cause share a table.
const MOST_REPEATED_TABLES: usize = 2;
/// The numbers of a rule's cases to try listing. A few say as much as all.
const CASES: [usize; 3] = [5, 2, 0];

#[derive(Clone, Copy)]
struct Layout {
    /// How many groups come in full.
    tables: usize,
    /// How many groups come at all.
    groups: usize,
    /// How many of a group's findings get a line.
    cases: usize,
}

/// The groups already drawn in full, by their place and their cases, since layouts share most of them.
type Drawn = RefCell<HashMap<(usize, usize, bool), Page>>;

pub fn findings(page: &mut Page, view: &View) {
    let mut groups = findings::grouped(&view.findings);
    if !page.theme.verbose {
        groups.retain(|group| group.iter().copied().any(findings::is_always_shown));
    }
    let problems = view.findings.len() - view.count(Severity::Info);
    let is_small = view.report.entries.len() <= SMALL_ENTRIES && problems <= SMALL_PROBLEMS;
    if is_small || page.theme.all {
        for group in &groups {
            let is_split = is_small && group[0].is_alarm();
            let by_cause = crate::base::grouped(group.iter().copied(), |it| is_split.then_some(&it.cause));
            for alike in by_cause {
                let size = if is_split && alike.len() <= MOST_REPEATED_TABLES { 1 } else { alike.len() };
                alike.chunks(size).for_each(|group| findings::in_full(page, view, group, Cases::ALL));
            }
        }
        return;
    }
    let (room, drawn) = (room(page, view), Drawn::default());
    let fits = |layout: &Layout| {
        let mut trial = Page::new(page.theme);
        draw(&mut trial, view, &groups, *layout, &drawn);
        trial.height() < room
    };
    let layout = choose(groups.len(), fits);
    draw(page, view, &groups, layout, &drawn);
}

/// This host's share of the lines that are left.
fn room(page: &Page, view: &View) -> usize {
    let host = view.findings.first().map(|finding| finding.host);
    let later = view.report.hosts.iter().skip_while(|other| Some(**other) != host).skip(1);
    let taken = page.height() + CLOSING_LINES + OPENING_LINES * later.clone().count();
    let sharers = later.filter(|host| view.report.findings.iter().any(|finding| finding.host == **host));
    (MOST_LINES.saturating_sub(taken) / (1 + sharers.count())).max(FEWEST_LINES)
}

/// The fullest layout that `fits`. Listing more cases comes before a second table.
fn choose(groups: usize, fits: impl Fn(&Layout) -> bool) -> Layout {
    let with_every_group =
        |cases| (1..=groups).map(|tables| Layout { tables, groups, cases }).take_while(&fits).last();
    let bare = |groups| Layout { tables: 1, groups, cases: 0 };
    CASES
        .into_iter()
        .find_map(with_every_group)
        .or_else(|| (1..groups).map(bare).take_while(&fits).last())
        .unwrap_or(bare(1))
}

fn draw(page: &mut Page, view: &View, groups: &[Vec<&Finding>], layout: Layout, drawn: &Drawn) {
    let (shown, hidden) = groups.split_at(layout.groups.min(groups.len()));
    let (full, short) = shown.split_at(layout.tables.min(shown.len()));
    let is_folded = full.len() < groups.len()
        || full.iter().any(|group| group[0].is_alarm() && group.len() - 1 > layout.cases);
    let cases = Cases { most: layout.cases, are_clipped: is_folded };
    for (index, group) in full.iter().enumerate() {
        let mut drawn = drawn.borrow_mut();
        let block = drawn.entry((index, cases.most, cases.are_clipped)).or_insert_with(|| {
            let mut block = Page::new(page.theme);
            findings::in_full(&mut block, view, group, cases);
            block
        });
        page.append(block);
    }
    if !is_folded {
        return;
    }
    page.gap();
    short.iter().for_each(|group| findings::in_short(page, view, group, cases));
    if let rest @ 1.. = hidden.iter().map(Vec::len).sum::<usize>() {
        page.line(&tr!("… and {rest} more from other rules.", "……其他规则另有 {rest} 处。"), DIM);
    }
    page.gap();
    let pointer = tr!(
        "Add --all to see the rest, or run `zdiag why PATH` for details on one file.",
        "加 --all 可显示其余内容；`zdiag why PATH` 可查看单个文件的详情。"
    );
    page.line(&pointer, DIM);
}
