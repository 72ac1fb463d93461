//! The results of live checks, and what a host's log adds.

pub mod hooks;
pub mod servers;

use std::path::Path;

use super::page::{BAD, Cell, DIM, Frame, GOOD, PLAIN, Page};
use super::{inventory, layout};
use crate::base::{Text, lang};
use crate::engine::{Evidence, View};
use crate::model::Profile;
use crate::records::What;

/// Without `-v`, no more of a child's output is shown.
const OUTPUT_LINES: usize = 12;
const FORCED: Text = Text("not approved; started by --run-untrusted", "尚未批准；因 --run-untrusted 而运行");

/// `section` and then the findings, for each host.
pub fn report(page: &mut Page, view: &View, mut section: impl FnMut(&mut Page, &View, &'static Profile)) {
    super::by_host(page, view, |page, view, host| {
        section(page, view, host);
        layout::findings(page, view);
    });
    super::closing(page, view);
}

/// One host's lines of `evidence`, if it has any.
pub fn evidence(page: &mut Page, view: &View, host: &Profile, evidence: &[&Evidence]) {
    let row = |line: &&Evidence| {
        let count = if line.count > 1 { tr!("{} times", "共 {} 次", line.count) } else { String::new() };
        let what = Cell::new(line.what.word().get(), if line.what == What::HookRan { GOOD } else { BAD });
        let about = match line.id.map(|id| &view.report[id]) {
            Some(entry) => Cell::new(entry.label(), PLAIN).and(inventory::place(view.machine, entry), DIM),
            None => Cell::new(view.machine.show(Path::new(&line.path)), PLAIN),
        };
        let doubt = Text("probably this one: the log does not say which", "推测：日志无法确定是哪一个");
        let about = about
            .and(line.key.as_deref().unwrap_or_default(), DIM)
            .and(if line.certain { "" } else { doubt.get() }, DIM);
        let time =
            Cell::new(line.time.strftime("%F %R UTC").to_string(), PLAIN).and(lang::ago(line.time), DIM);
        vec![what.and(count, DIM), time, about]
    };
    let rows: Vec<_> = evidence.iter().filter(|line| line.host == host.id).map(row).collect();
    if !rows.is_empty() {
        page.gap();
        let heading = tr!(
            "From {}'s log, since these files last changed:",
            "{} 日志中的记录（自文件上次修改以来）：",
            host.name
        );
        page.line(&heading, PLAIN);
        page.table(Frame::Ruled(1), &[], &rows);
    }
}

fn headings<const N: usize>(texts: [Text; N]) -> [String; N] {
    texts.map(|text| text.to_string())
}

fn time_against(elapsed_ms: u64, limit_ms: u64) -> String {
    let (elapsed, limit) = (lang::duration(elapsed_ms), lang::duration(limit_ms));
    tr!("{elapsed} of {limit}", "{elapsed}，限时 {limit}")
}

/// The last lines of what a child printed, already masked.
fn output(page: &mut Page, title: &str, text: &str) {
    let lines: Vec<_> = text.lines().collect();
    if lines.is_empty() {
        return;
    }
    page.paragraph(title, PLAIN);
    let hidden = if page.theme.verbose { 0 } else { lines.len().saturating_sub(OUTPUT_LINES) };
    if hidden > 0 {
        let more = tr!("… {hidden} more above (-v shows them)", "……上面还有 {hidden} 行（-v 显示）");
        page.item("  │ ", DIM, &more, DIM);
    }
    lines[hidden..].iter().for_each(|line| page.item("  │ ", DIM, &line.replace('\t', "    "), PLAIN));
}
