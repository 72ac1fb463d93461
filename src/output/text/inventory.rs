//! Entries in tables: counts by kind and status, and each kind in its order of precedence.

use owo_colors::Style;

use super::folding::{self, EntryGroup};
use super::page::{BAD, BOLD, Cell, DIM, DOUBTFUL, Frame, GOOD, PLAIN, Page};
use crate::base::{Machine, Text, lang, shorten};
use crate::engine::View;
use crate::model::{Area, Details, Entry, Import, ImportOutcome, Kind, Status};

const LONGEST_NAME: usize = 120;
const LONGEST_COMMAND: usize = 160;
/// A longer run of healthy entries is only counted.
const HEALTHY_NAMES: usize = 6;
const TROUBLED_NAMES: usize = 20;

pub fn style_of(status: Status) -> Style {
    match status {
        Status::Active => GOOD,
        Status::Dropped => BAD,
        Status::Shadowed | Status::Untrusted | Status::Ignored => DOUBTFUL,
        Status::Disabled => DIM,
    }
}

pub fn counts(page: &mut Page, view: &View) {
    let mut counts = [[0; Status::ALL.len()]; Kind::ALL.len()];
    for entry in view.listed().filter(|entry| entry.path.is_some()) {
        counts[entry.kind as usize][entry.status as usize] += 1;
    }
    let row = |(kind, counts): (&Kind, &[usize; Status::ALL.len()])| {
        let figure = |(status, count): (&Status, &usize)| {
            if *count == 0 { Cell::new("-", DIM) } else { Cell::new(count.to_string(), style_of(*status)) }
        };
        std::iter::once(Cell::new(kind.plural().get(), PLAIN))
            .chain(Status::ALL.iter().zip(counts).map(figure))
            .collect()
    };
    let rows: Vec<Vec<Cell>> = Kind::ALL
        .iter()
        .zip(&counts)
        .filter(|(_, counts)| counts.iter().any(|count| *count > 0))
        .map(row)
        .collect();
    let header: Vec<_> =
        std::iter::once(String::new()).chain(Status::ALL.map(|status| status.word().to_string())).collect();
    page.table(Frame::Figures, &header, &rows);
}

/// A table for each of an area's kinds.
pub fn tables(page: &mut Page, view: &View, area: Area) {
    let mut is_folded = false;
    for kind in area.kinds() {
        let runs = folding::runs(view, kind, !page.theme.all && !view.is_selection);
        is_folded |= runs.iter().any(|run| run.entries.len() > 1);
        table(page, view.machine, kind, &runs);
    }
    if is_folded {
        let pointer = tr!(
            "--all lists each one; --status or a pattern such as \"git*\" lists some.",
            "加 --all 可逐个列出；也可用 --status 或 \"git*\" 这样的通配符筛选。"
        );
        page.line(&pointer, DIM);
    }
}

fn table(page: &mut Page, machine: &Machine, kind: Kind, runs: &[EntryGroup]) {
    let has_timeout = matches!(kind, Kind::Mcp | Kind::Hook);
    let has_uses = runs.iter().flat_map(|run| &run.entries).any(|entry| entry.uses().is_some());
    let row = |run: &EntryGroup| {
        let (entry, is_alone) = (run.entries[0], run.entries.len() == 1);
        let timeout =
            entry.hook().map(|hook| hook.timeout_ms).or(entry.server().map(|server| server.timeout_ms));
        let status = Cell::new(entry.status.word().get(), style_of(entry.status));
        let cells = [
            Some(if is_alone { name(entry) } else { Cell::new(kind.counted(run.entries.len()), PLAIN) }),
            Some(status),
            has_timeout.then(|| {
                Cell::new(timeout.filter(|_| is_alone).map(lang::duration).unwrap_or_default(), PLAIN)
            }),
            has_uses.then(|| last_used(&run.entries)),
            Some(if is_alone { source(machine, entry) } else { shared_source(machine, run) }),
        ];
        cells.into_iter().flatten().collect()
    };
    let rows: Vec<Vec<Cell>> = runs.iter().map(row).collect();
    if rows.is_empty() {
        return;
    }
    let mut first = if kind == Kind::Hook { Text("event", "事件") } else { kind.noun() }.to_string();
    first.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    let rest = [
        Some(Text("Status", "状态")),
        has_timeout.then_some(Text("Timeout", "超时")),
        has_uses.then_some(Text("Last used", "最近使用")),
        Some(Text("From", "来源")),
    ];
    let header: Vec<_> =
        std::iter::once(first).chain(rest.into_iter().flatten().map(|text| text.to_string())).collect();
    page.gap();
    page.table(if has_timeout { Frame::Ruled(1) } else { Frame::Named }, &header, &rows);
}

/// When any of them was last called, and how many never were.
fn last_used(entries: &[&Entry]) -> Cell {
    let unused = entries.iter().filter(|entry| entry.uses() == Some(0)).count();
    match entries.iter().filter_map(|entry| entry.observed?.last_used).max() {
        Some(time) if unused > 0 => {
            Cell::new(lang::ago(time), PLAIN).and(tr!("{unused} never", "{unused} 个从未使用"), DIM)
        }
        Some(time) => Cell::new(lang::ago(time), PLAIN),
        None if unused > 0 => Cell::new(tr!("never", "从未"), DIM),
        None => Cell::default(),
    }
}

fn name(entry: &Entry) -> Cell {
    let name = if entry.kind == Kind::Command { entry.label() } else { entry.full_name().into() };
    let below = match &entry.details {
        Details::Hook(hook) => {
            hook.shown_matcher().filter(|matcher| !matcher.is_empty()).map(|matcher| format!("({matcher})"))
        }
        Details::Instructions { order: Some(order), .. } => {
            Some(tr!("(injected #{})", "（第 {} 个注入）", order + 1))
        }
        _ => None,
    };
    Cell::new(shorten(&name, LONGEST_NAME), if entry.is_active() { BOLD } else { PLAIN })
        .and(shorten(&below.unwrap_or_default(), LONGEST_NAME), DIM)
}

/// Its path, with a line number if it shares the file with others.
pub fn place(machine: &Machine, entry: &Entry) -> String {
    let path = entry.path.as_deref().map_or(tr!("built in", "内置"), |path| machine.show(path));
    entry.declaration().map_or(path.clone(), |declared| format!("{path}:{}", declared.line))
}

fn source(machine: &Machine, entry: &Entry) -> Cell {
    let mut cell = Cell::new(place(machine, entry), PLAIN);
    match &entry.details {
        Details::Hook(hook) => {
            cell = cell.and(format!("$ {}", shorten(&hook.shown_line(), LONGEST_COMMAND)), DIM);
            cell = cell
                .and(if hook.desktop_only { Text("desktop app only", "仅桌面端").get() } else { "" }, DIM);
        }
        Details::Server(server) => {
            let target = server
                .transport
                .as_ref()
                .map(|transport| format!("{}: {}", transport.id(), server.shown_target()));
            cell = cell.and(shorten(&target.unwrap_or_default(), LONGEST_COMMAND), DIM);
        }
        Details::Instructions { imports, .. } => {
            cell = imports.iter().fold(cell, |cell, import| cell.and(import_line(machine, import), DIM))
        }
        _ => {}
    }
    if entry.is_active() { cell } else { cell.and(format!("↳ {}", entry.reason()), style_of(entry.status)) }
}

fn shared_source(machine: &Machine, EntryGroup { entries, trouble }: &EntryGroup) -> Cell {
    let first = entries[0];
    let mut names: Vec<String> =
        entries.iter().map(|entry| shorten(&entry.label(), LONGEST_NAME).into()).collect();
    names.dedup();
    let cell = Cell::new(machine.show(folding::holder(first)), PLAIN);
    if first.is_active() && trouble.is_none() {
        return if names.len() > HEALTHY_NAMES {
            cell
        } else {
            cell.and(lang::list(names, HEALTHY_NAMES), DIM)
        };
    }
    let is_shared = !first.is_active() && entries.iter().all(|entry| entry.reason() == first.reason());
    let reason = if is_shared { Some(first.reason()) } else { trouble.map(|rule| rule.title.get()) };
    let style = if first.is_active() { DOUBTFUL } else { style_of(first.status) };
    let cell = cell.and(lang::list(names, TROUBLED_NAMES), PLAIN);
    cell.and(reason.map(|reason| format!("↳ {reason}")).unwrap_or_default(), style)
}

fn import_line(machine: &Machine, import: &Import) -> String {
    let outcome = match import.outcome {
        ImportOutcome::Included => Text("", ""),
        ImportOutcome::Repeated => Text(" (already included)", "（已导入过）"),
        ImportOutcome::Missing => Text(" (missing)", "（缺失）"),
        ImportOutcome::TooDeep => Text(" (too deep)", "（层级过深）"),
        ImportOutcome::NotRead => Text(" (not read)", "（未读取）"),
    };
    format!("{}└ @{}{outcome}", "  ".repeat(import.depth - 1), machine.show(&import.path))
}
