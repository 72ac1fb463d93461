//! Entries in tables: counts by kind and status, and each kind in its order of precedence.

use std::collections::HashMap;
use std::path::Path;

use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::page::{BAD, BOLD, Cell, DIM, DOUBTFUL, Frame, GOOD, PLAIN, Page};
use crate::base::{Machine, Text, lang, shorten};
use crate::engine::View;
use crate::model::{Area, Details, Entry, EntryId, Import, ImportOutcome, Kind, Status};
use crate::rules::{Role, Rule};

const LONGEST_NAME: usize = 120;
const LONGEST_COMMAND: usize = 160;
/// A longer run of healthy entries is only counted.
const HEALTHY_NAMES: usize = 6;
const UNHEALTHY_NAMES: usize = 20;

pub fn style_of(status: Status) -> Style {
    match status {
        Status::Active => GOOD,
        Status::Dropped => BAD,
        Status::Shadowed | Status::Untrusted | Status::Ignored => DOUBTFUL,
        Status::Disabled => DIM,
    }
}

/// A line for each kind that has entries, with the statuses that occur.
pub fn counts(page: &mut Page, view: &View) {
    let mut counts = [[0; Status::ALL.len()]; Kind::ALL.len()];
    for entry in view.listed().filter(|entry| entry.path.is_some()) {
        counts[entry.kind as usize][entry.status as usize] += 1;
    }
    let found = Kind::ALL.iter().zip(&counts).filter(|(_, counts)| counts.iter().any(|count| *count > 0));
    let widest = found.clone().map(|(kind, _)| kind.plural().get().width()).max().unwrap_or(0);
    for (kind, counts) in found {
        let present = Status::ALL.iter().zip(counts).filter(|(_, count)| **count > 0);
        let parts: Vec<_> = present
            .map(|(status, count)| (tr!("{count} {}", "{count} 个{}", status.word()), style_of(*status)))
            .collect();
        let name = kind.plural().get();
        page.styled_list(&format!("{name}{}", " ".repeat(widest - name.width() + 2)), &parts);
    }
}

/// A table for each of an area's kinds.
pub fn tables(page: &mut Page, view: &View, area: Area) {
    let mut is_folded = false;
    for kind in area.kinds() {
        let runs = runs(view, kind, !page.theme.all && !view.is_selection);
        is_folded |= runs.iter().any(|run| run.entries.len() > 1);
        table(page, view.machine, kind, &runs);
    }
    if is_folded {
        let pointer = tr!(
            "Add --all to list each one, or filter with --status or a pattern like \"git*\".",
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
    let header = [
        Some(if kind == Kind::Hook { Text("event", "事件") } else { kind.noun() }),
        Some(Text("Status", "状态")),
        has_timeout.then_some(Text("Timeout", "超时")),
        has_uses.then_some(Text("Last used", "最近使用")),
        Some(Text("From", "来源")),
    ];
    let header: Vec<_> =
        header.into_iter().flatten().map(|text| lang::capitalised(text.to_string())).collect();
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
    let line = entry.declaration().map(|declared| declared.line);
    entry.path.as_deref().map_or(tr!("built in", "内置"), |path| machine.show_line(path, line))
}

fn source(machine: &Machine, entry: &Entry) -> Cell {
    let runs = match (&entry.details, entry.transport()) {
        (Details::Hook(hook), _) => format!("$ {}", hook.shown_line()),
        (Details::Server(server), Some(way)) => format!("{}: {}", way.id(), server.shown_target()),
        _ => String::new(),
    };
    let is_desktop_only = entry.hook().is_some_and(|hook| hook.desktop_only);
    Cell::new(place(machine, entry), PLAIN)
        .and(shorten(&runs, LONGEST_COMMAND), DIM)
        .and_each(is_desktop_only.then(|| tr!("desktop app only", "仅桌面端")), DIM)
        .and_each(entry.imports().iter().map(|import| import_line(machine, import)), DIM)
        .and_each((!entry.is_active()).then(|| format!("↳ {}", entry.reason())), style_of(entry.status))
}

fn shared_source(machine: &Machine, EntryGroup { entries, cause }: &EntryGroup) -> Cell {
    let first = entries[0];
    let mut names: Vec<String> =
        entries.iter().map(|entry| shorten(&entry.label(), LONGEST_NAME).into()).collect();
    names.dedup();
    let cell = Cell::new(machine.show(holder(first)), PLAIN);
    if first.is_active() && cause.is_none() {
        return cell.and_each((names.len() <= HEALTHY_NAMES).then(|| lang::list(names, HEALTHY_NAMES)), DIM);
    }
    let is_shared = !first.is_active() && entries.iter().all(|entry| entry.reason() == first.reason());
    let reason = if is_shared { Some(first.reason()) } else { cause.map(|rule| rule.title.get()) };
    let style = if first.is_active() { DOUBTFUL } else { style_of(first.status) };
    cell.and(lang::list(names, UNHEALTHY_NAMES), PLAIN).and_each(reason.map(|it| format!("↳ {it}")), style)
}

fn import_line(machine: &Machine, import: &Import) -> String {
    let outcome = match import.outcome {
        ImportOutcome::Included => Text("", ""),
        ImportOutcome::Repeated => Text(" (already included)", "（已导入过）"),
        ImportOutcome::Missing => Text(" (missing)", "（缺失）"),
        ImportOutcome::TooDeep => Text(" (too deep)", "（层级过深）"),
        ImportOutcome::NotRead => Text(" (not read)", "（未被读取）"),
    };
    format!("{}└ @{}{outcome}", "  ".repeat(import.depth - 1), machine.show(&import.path))
}

/// A table of no more entries than this is never folded.
const SHORT_TABLE: usize = 20;
const SHORTEST_RUN: usize = 3;

/// Entries of one folder that fare alike, or one entry alone.
pub struct EntryGroup<'r> {
    pub entries: Vec<&'r Entry>,
    /// What keeps them from being active, or else is wrong with them.
    pub cause: Option<&'static Rule>,
}

/// The rows of a kind's table, each at the place of its first entry.
pub fn runs<'r>(view: &View<'r>, kind: Kind, may_fold: bool) -> Vec<EntryGroup<'r>> {
    let ids: Vec<EntryId> = view.entries.iter().copied().filter(|id| view.report[*id].kind == kind).collect();
    if !may_fold || ids.len() <= SHORT_TABLE {
        let alone = |id| EntryGroup { entries: vec![&view.report[id]], cause: None };
        return ids.into_iter().map(alone).collect();
    }
    let mut causes: HashMap<EntryId, &'static Rule> = HashMap::new();
    for finding in &view.findings {
        let explains = |id: &&EntryId| match view.report[**id].is_active() {
            // What befalls a whole listing sets no entry apart.
            true => finding.is_alarm() && finding.entries.len() <= SHORT_TABLE,
            false => finding.role != Role::Remark,
        };
        for id in finding.entries.iter().filter(explains) {
            causes.entry(*id).or_insert(finding.rule);
        }
    }
    let likeness = |id: EntryId| {
        let entry = &view.report[id];
        (holder(entry), entry.status as u8, causes.get(&id).map(|rule| rule.id))
    };
    let mut counts = HashMap::new();
    ids.iter().for_each(|id| *counts.entry(likeness(*id)).or_insert(0) += 1);
    let run_of = |id: &EntryId| (likeness(*id), (counts[&likeness(*id)] < SHORTEST_RUN).then_some(*id));
    let group = |ids: Vec<EntryId>| EntryGroup {
        entries: ids.iter().map(|id| &view.report[*id]).collect(),
        cause: causes.get(&ids[0]).copied(),
    };
    crate::base::grouped(ids, run_of).into_iter().map(group).collect()
}

/// The folder that an entry was found in, or the file that declares it.
pub fn holder(entry: &Entry) -> &Path {
    entry.path.as_deref().filter(|_| entry.declaration().is_some()).unwrap_or(&entry.origin.folder)
}
