//! `zdiag why`: a verdict, where the host looked, and what to do, on one screen.

use unicode_width::UnicodeWidthStr;

use super::findings::{self, Cases};
use super::page::{BOLD, DIM, GOOD, PLAIN, Page};
use super::verdict::{is_well, verdict};
use super::{chain, folders, inventory, layout, live, manual, observed};
use crate::base::{Text, grouped, lang};
use crate::engine::{Explanation, Finding, Topic};
use crate::model::{Entry, Kind, Place, Profile, Status, summarise};
use crate::output::{advice, location};
use crate::rules::Role;
use crate::rules::guidance::{self, File};

const MOST_COPIES: usize = 12;
const FEW_COPIES: usize = 3;
const MOST_FINDINGS: usize = 8;
const MOST_ALIKE_APART: usize = 3;
const MOST_LABELS: usize = 5;
const MOST_NOTES_EXPLAINED: usize = 2;

pub fn tell(page: &mut Page, explanation: &Explanation) {
    if let Topic::Unknown(_, nearest) = &explanation.topic {
        page.line(&verdict(explanation, explanation.view.report.hosts[0]), BOLD);
        return page.line(&offer(nearest, "doctor"), PLAIN);
    }
    for host in explanation.hosts() {
        let view = explanation.view.for_host(host);
        let worst = view.findings.iter().map(|finding| finding.severity).max();
        let is_well = is_well(explanation, host);
        page.gap();
        let style =
            worst.filter(|_| !is_well).map_or(if is_well { GOOD } else { PLAIN }, findings::style_of).bold();
        page.line(&verdict(explanation, host), style);
        folders::elsewhere(page, explanation, host);
        occurrences(page, explanation, host);
        for kind in explanation.kinds(host) {
            page.gap();
            match explanation.topic {
                Topic::Unread(..) | Topic::Elsewhere(_) if !explanation.is_known() => {
                    page.line(&proper_place(host, kind), PLAIN)
                }
                _ => search_order(page, explanation, host, kind),
            }
        }
        chain::show(page, explanation, host);
        if page.theme.verbose {
            layout::findings(page, &view);
        } else {
            compact_findings(page, explanation, &view.findings);
        }
        let remarks = remarks(explanation, host);
        if !remarks.is_empty() {
            page.gap();
        }
        remarks.iter().for_each(|remark| page.item(Text("Note: ", "注意：").get(), BOLD, remark, PLAIN));
        super::suppressions(&view).for_each(|sentence| page.line(&sentence, DIM));
        live::evidence(page, &view, host, &view.log());
        observed::account(page, explanation, host);
        let is_read = explanation.subjects_of(host).any(|entry| entry.status != Status::Ignored);
        if is_read && !view.has_alarms() {
            page.gap();
            if !observed::is_up_to_date(explanation, host) {
                for timing in timings(explanation, host) {
                    page.item(manual::TIMING.get(), BOLD, &timing, PLAIN);
                }
            }
            let active = observed::active_subjects(explanation, host);
            if !active.is_empty() {
                observed::all_clear(page, &view, &[host], active.into_iter());
            }
        }
    }
}

/// What is no fault, and may yet be why the subjects do less than was hoped.
pub fn remarks(explanation: &Explanation, host: &'static Profile) -> Vec<String> {
    let (kinds, name) = (explanation.kinds(host), host.name);
    let loaded: Vec<_> = explanation
        .subjects_of(host)
        .filter(|entry| entry.is_loaded() && kinds.contains(&entry.kind))
        .collect();
    let mut remarks = Vec::new();
    if let [skill] = loaded[..]
        && skill.is_hidden_from_model()
    {
        remarks.push(tr!(
            "`disable-model-invocation` keeps it out of the model's list, so it runs only when you type `/{}`. Delete that line to let the model pick it.",
            "`disable-model-invocation` 使它不出现在模型的技能列表中，只有输入 `/{}` 才会运行。如需让模型自行选用，请删除这一行。",
            skill.full_name()
        ));
    }
    if !explanation.view.for_host(host).has_alarms() {
        let guide_on = |entry: &&Entry| (crate::hosts::of(host).guide_on)(explanation.view.machine, entry);
        remarks.extend(loaded.iter().find_map(guide_on).map(|text| text.get().to_owned()));
    }
    if kinds.contains(&Kind::Hook) && explanation.lacks_word_on_subagents(host) {
        remarks.push(tr!(
            "{name} runs no hooks for a subagent's tool calls.",
            "子智能体调用工具时，{name} 不会运行任何钩子。"
        ));
    }
    remarks
}

fn occurrences(page: &mut Page, explanation: &Explanation, host: &Profile) {
    for occurrence in explanation.occurrences.iter().take(MOST_COPIES) {
        let (name, place) =
            (host.name, explanation.view.machine.show_line(&occurrence.path, occurrence.line));
        let line = match explanation.is_read_by(host, &occurrence.path) {
            true => tr!(
                "{place} mentions it, but that does not load it.",
                "{place} 提到了它，但仅仅提到并不会加载它。"
            ),
            false => tr!(
                "It is in {place}, which {name} does not read.",
                "它位于 {place}，而 {name} 不会读取那里。"
            ),
        };
        page.bullet(&line);
    }
}

/// The nearest names, or else the command that lists them all.
pub fn offer(nearest: &[String], command: &str) -> String {
    match nearest {
        [] => tr!("Run `zdiag {command}` to see what exists.", "用 `zdiag {command}` 可列出现有条目。"),
        _ => tr!(
            "Did you mean {}?",
            "你要找的是不是 {}？",
            lang::list(nearest.iter().map(|name| format!("`{name}`")), nearest.len())
        ),
    }
}

pub fn timings(explanation: &Explanation, host: &'static Profile) -> Vec<String> {
    let running = explanation.view.report.running(host);
    let timing = |kind| {
        let entry = explanation.subjects_of(host).find(|entry| entry.kind == kind);
        let file = match explanation.topic {
            Topic::Part(_) => File::Used,
            _ => entry.map_or(File::Own, File::declaring),
        };
        guidance::timing(running, kind, file).text(running)
    };
    let mut timings: Vec<_> = explanation.kinds(host).into_iter().map(timing).collect();
    timings.dedup();
    timings
}

pub fn proper_place(host: &Profile, kind: Kind) -> String {
    let ([own, shared], plural) = (guidance::about(host.id, kind).homes, kind.plural());
    let plural = lang::spaced(plural);
    match kind {
        Kind::Hook | Kind::Mcp | Kind::Plugin if own == shared => {
            tr!("It runs only the {plural} declared in {own}.", "它只运行 {own} 中声明的{plural}。")
        }
        Kind::Hook | Kind::Mcp | Kind::Plugin => tr!(
            "It runs only the {plural} declared in {own} or {shared}.",
            "它只运行 {own} 或 {shared} 中声明的{plural}。"
        ),
        _ if own == shared => tr!("Put {plural} in {own}.", "请把{plural}放在 {own}。"),
        _ => tr!(
            "Put {plural} in {own} (for you) or {shared} (for the project).",
            "请把{plural}放在 {own}（用户级）或 {shared}（工作区）。"
        ),
    }
}

fn search_order(page: &mut Page, explanation: &Explanation, host: &'static Profile, kind: Kind) {
    let (machine, name, release, plural) =
        (explanation.view.machine, host.name, host.release, lang::spaced(kind.plural()));
    let heading = tr!(
        "{name} (rules of {release}) looks for {plural} in this order:",
        "{name}（按 {release} 的规则）按以下顺序查找{plural}："
    );
    page.line(&heading, PLAIN);
    let search_order = explanation.search_order(host, kind);
    let mut number = 1;
    // A run of places that hold nothing shares a line.
    for run in search_order.chunk_by(|(_, a), (_, b)| a.is_empty() && b.is_empty()) {
        let (place, copies) = &run[0];
        let last = number + run.len() - 1;
        let lead = match place {
            None => "  ✗  ".into(),
            Some(_) if last > number => format!("  {number}-{last}. "),
            Some(_) => format!("  {number}. "),
        };
        number = last + 1;
        if copies.is_empty() {
            let places =
                run.iter().filter_map(|(place, _)| *place).map(|place: &Place| machine.show(&place.path));
            page.item(&lead, DIM, &tr!("{}: not here", "{}：未找到", lang::list(places, 8)), DIM);
        }
        // A folder's worth of names is summed up, where the copies of one name are listed.
        let most = if page.theme.all {
            usize::MAX
        } else if copies.len() > MOST_COPIES {
            FEW_COPIES
        } else {
            MOST_COPIES
        };
        for (index, copy) in copies.iter().take(most).enumerate() {
            let lead = if index == 0 { lead.clone() } else { " ".repeat(lead.width()) };
            page.item(&lead, DIM, &copy_line(explanation, copy), inventory::style_of(copy.status));
        }
        if copies.len() > most {
            let rest = summarise(copies[most..].iter().copied());
            page.item("     ", PLAIN, &tr!("… and {rest}", "……另有 {rest}"), DIM);
        }
    }
}

fn copy_line(explanation: &Explanation, entry: &Entry) -> String {
    let (place, status) = (inventory::place(explanation.view.machine, entry), entry.status.word());
    let wins = explanation.view.listed().any(|other| {
        other.winner().is_some_and(|winner| std::ptr::eq(&explanation.view.report[winner], entry))
    });
    match (entry.is_active(), wins) {
        (true, true) => tr!("{place}: {status}, wins", "{place}：{status}，优先采用"),
        // The reason for a shadowed copy is the line that says "wins".
        _ if entry.is_active() || entry.winner().is_some() => tr!("{place}: {status}", "{place}：{status}"),
        _ => tr!("{place}: {status} ({})", "{place}：{status}（{}）", entry.reason()),
    }
}

/// One finding has room for all four parts; several get their cause and fix.
fn compact_findings(page: &mut Page, explanation: &Explanation, all: &[&Finding]) {
    let (main, notes): (Vec<&Finding>, Vec<_>) =
        all.iter().partition(|finding| finding.is_alarm() || finding.role != Role::Remark);
    if !all.is_empty() {
        page.gap();
    }
    // One cause in many files is told once.
    let alike = grouped(main.iter().copied(), |it| (it.rule.id, it.severity, it.role == Role::RootCause));
    let apart = |group: &[_]| if group.len() > MOST_ALIKE_APART { group.len() } else { 1 };
    let groups: Vec<_> = alike.iter().flat_map(|group| group.chunks(apart(group))).collect();
    page.capped("", &groups, MOST_FINDINGS, |page, group| {
        let (finding, is_alone) = (group[0], main.len() == 1);
        let lead = format!("{}[{}] ", finding.severity.word(), finding.rule.id);
        let style = findings::style_of(finding.severity).bold();
        page.item(&lead, style, &location(explanation.view.machine, finding), PLAIN);
        for (heading, text) in
            advice(finding).skip(usize::from(!is_alone)).step_by(if is_alone { 1 } else { 2 })
        {
            page.item(&tr!("  {heading:<8}", "  {heading}  "), BOLD, text, PLAIN);
        }
        let cases = Cases { most: MOST_ALIKE_APART, are_clipped: true };
        findings::other_places(
            page,
            &explanation.view,
            group,
            if page.theme.all { Cases::ALL } else { cases },
        );
    });
    for group in findings::grouped(&notes) {
        if findings::is_notice(group[0]) {
            findings::notices(page, &explanation.view, &group);
            continue;
        }
        findings::title(page, group[0]);
        if notes.len() <= MOST_NOTES_EXPLAINED {
            let mut causes: Vec<_> = group.iter().map(|note| &note.cause).collect();
            causes.dedup();
            page.item("  ", PLAIN, &lang::paragraph(causes.into_iter().chain([&group[0].fix])), DIM);
        } else {
            let mut labels: Vec<_> =
                group.iter().map(|note| &note.label).filter(|label| !label.is_empty()).collect();
            labels.dedup();
            if !labels.is_empty() {
                page.item("  ", PLAIN, &lang::list(labels, MOST_LABELS), DIM);
            }
        }
    }
}
