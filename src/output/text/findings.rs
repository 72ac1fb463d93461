//! Findings in blocks: one table for each rule, and a line for each further case of it.

use std::collections::{BTreeMap, HashMap, HashSet};

use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::excerpt;
use super::page::{BAD, BOLD, BULLET, Cell, DIM, DOUBTFUL, Frame, NOTE, PLAIN, Page, without_long_commands};
use crate::base::{Text, lang};
use crate::engine::{Finding, View};
use crate::model::{self, Safety, Severity};
use crate::output::{advice, location};
use crate::rules::Role;
use crate::rules::releases::NOTICES;

const MOST_EXCEPTIONS: usize = 3;
const MOST_NOTE_STEPS: usize = 5;
/// Up to this many rejected files of one rule get a table each.
const MOST_FILES_APART: usize = 3;
const HEADINGS_AND_BORDERS: usize = 14;

pub fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD,
        Severity::Warning => DOUBTFUL,
        Severity::Info => NOTE,
    }
}

/// How the findings of a group that get no table are listed.
#[derive(Clone, Copy)]
pub struct Cases {
    pub most: usize,
    /// Each keeps to one line.
    pub are_clipped: bool,
}

impl Cases {
    pub const ALL: Self = Self { most: usize::MAX, are_clipped: false };
}

/// Without `-v`, the only notes shown are those on the release, on the session, and on what is not active.
pub fn is_always_shown(finding: &Finding) -> bool {
    finding.is_alarm() || is_notice(finding) || tells_of_inactive(finding) || tells_of_session(finding)
}

/// Whether it says that the answer from the files may not hold for the session.
fn tells_of_session(note: &Finding) -> bool {
    note.is_unseen_edit() || note.is_contradiction() || note.is_unreadable_record()
}

fn tells_of_inactive(note: &Finding) -> bool {
    note.role != Role::Remark && !note.entries.is_empty()
}

pub fn in_full(page: &mut Page, view: &View, group: &[&Finding], cases: Cases) {
    if is_notice(group[0]) {
        notices(page, view, group);
    } else if group[0].is_alarm() || page.theme.verbose {
        block(page, view, group, cases);
    } else if tells_of_session(group[0]) {
        session_notes(page, view, group);
    } else {
        brief(page, view, group);
    }
}

/// The title, and a line for each case.
pub fn in_short(page: &mut Page, view: &View, group: &[&Finding], cases: Cases) {
    let first = group[0];
    if cases.most == 0 {
        let count = if group.len() > 1 { format!("{} × ", group.len()) } else { String::new() };
        let lead = format!("{count}{}[{}]: ", first.severity.word(), first.rule.id);
        page.clipped(&lead, style_of(first.severity).bold(), first.rule.title.get());
        return exceptions(page, view, group, "");
    }
    if first.severity == Severity::Info && is_notice(first) {
        return notices(page, view, group);
    }
    title(page, first);
    if first.is_alarm() || tells_of_session(first) {
        list(page, view, group, cases);
        return exceptions(page, view, group, "");
    }
    let entries = group.iter().flat_map(|finding| &finding.entries).map(|id| &view.report[*id]);
    page.clipped(BULLET, DIM, &model::summarise(entries));
}

/// Findings of one rule and severity belong together. A rejected file stands alone, unless there are many.
pub fn grouped<'r>(findings: &[&'r Finding]) -> Vec<Vec<&'r Finding>> {
    let rejects_file = |finding: &Finding| finding.role == Role::RootCause && finding.entries.len() > 1;
    let mut files: HashMap<_, HashSet<_>> = HashMap::new();
    for finding in findings.iter().filter(|finding| rejects_file(finding)) {
        files.entry(finding.rule.id).or_default().insert(&finding.path);
    }
    crate::base::grouped(findings.iter().copied(), |finding| {
        let is_apart = rejects_file(finding) && files[&finding.rule.id].len() <= MOST_FILES_APART;
        let file = is_apart.then_some(&finding.path);
        (finding.rule.id, finding.severity, file)
    })
}

pub fn title(page: &mut Page, finding: &Finding) {
    let lead = format!("{}[{}]: ", finding.severity.word(), finding.rule.id);
    page.item(&lead, style_of(finding.severity).bold(), finding.rule.title.get(), BOLD);
}

/// The first finding in full, and a line for each of the rest.
pub fn block(page: &mut Page, view: &View, group: &[&Finding], cases: Cases) {
    let first = group[0];
    page.gap();
    title(page, first);
    match (&first.excerpt, first.position()) {
        (Some(shown), Some(at)) if !is_notice(first) => {
            let label = if rows_repeat_label(first) { "" } else { first.label.as_str() };
            excerpt::draw(page, &location(view.machine, first), at.line, shown, label)
        }
        _ => page.item("   ╭─ ", DIM, &location(view.machine, first), PLAIN),
    }
    let (room, mut commands) = (page.theme.width.saturating_sub(HEADINGS_AND_BORDERS), Vec::new());
    let mut fitted = |text: &str| {
        let (text, long) = without_long_commands(text, room);
        commands.extend(long);
        text
    };
    let row =
        |(heading, text): (Text, &str)| vec![Cell::new(heading.get(), BOLD), Cell::new(fitted(text), PLAIN)];
    let mut rows: Vec<_> = advice(first).map(row).collect();
    if let (Some(autofix), Some(fix)) = (&first.autofix, rows.last_mut()) {
        let flag = if autofix.safety == Safety::Safe { "" } else { " --unsafe" };
        let offer = tr!("Run `zdiag fix{flag}` to fix this.", "运行 `zdiag fix{flag}` 可自动修复。");
        fix[1] = fix[1].clone().and(fitted(&offer), DIM);
    }
    page.table(Frame::Boxed, &[], &rows);
    page.commands(&commands);
    other_places(page, view, group, cases);
}

/// What follows the first finding of a group.
pub fn other_places(page: &mut Page, view: &View, group: &[&Finding], cases: Cases) {
    let [first, rest @ ..] = group else { return };
    if rest.is_empty() {
        return;
    }
    let places = lang::counted(rest.len(), "more place", Text("more places", "处"));
    if cases.most == 0 {
        page.line(&tr!("The same problem occurs in {places}.", "同类问题还有 {places}。"), PLAIN);
    } else {
        page.line(&tr!("The same problem occurs in {places}:", "同类问题还有 {places}："), PLAIN);
        list(page, view, rest, cases);
    }
    exceptions(page, view, group, &first.particulars);
}

/// Whether the title and the rows give every name and number in the label, or else all of its words.
fn rows_repeat_label(finding: &Finding) -> bool {
    let rows = advice(finding).map(|(_, text)| text).chain([finding.rule.title.get()]);
    let rows = rows.collect::<Vec<_>>().join(" ").to_lowercase();
    let label = finding.label.to_lowercase();
    let quoted = label.split('`').skip(1).step_by(2);
    let numbers = label.split(|c: char| !c.is_ascii_digit());
    let facts: Vec<_> = quoted.chain(numbers).filter(|fact| !fact.is_empty()).collect();
    if facts.is_empty() { rows.contains(&label) } else { facts.iter().all(|fact| rows.contains(fact)) }
}

/// What holds for only some of a group, rarest first, less what has been `told`. It may be the worst of it.
fn exceptions(page: &mut Page, view: &View, group: &[&Finding], told: &str) {
    let mut alike: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
    group.iter().for_each(|finding| alike.entry(&finding.particulars).or_default().push(finding));
    alike.retain(|text, some| !["", told].contains(text) && some.len() < group.len());
    let mut alike = Vec::from_iter(alike);
    alike.sort_by_key(|(_, some)| some.len());
    for (text, some) in alike.iter().take(if page.theme.all { usize::MAX } else { MOST_EXCEPTIONS }) {
        let places = lang::list(some.iter().map(|finding| location(view.machine, finding)), 1);
        page.item("  ! ", style_of(some[0].severity), &tr!("{places}: {text}", "{places}：{text}"), PLAIN);
    }
}

fn list(page: &mut Page, view: &View, findings: &[&Finding], cases: Cases) {
    // A line that says "1 more" might as well name it.
    let shown = if findings.len() - 1 <= cases.most { findings.len() } else { cases.most };
    for finding in &findings[..shown] {
        let first = finding.entries.first().map(|id| &view.report[*id]);
        let name = first.filter(|entry| entry.declaration().is_some()).map(|entry| entry.label());
        let (name, place) = (name.unwrap_or_default(), location(view.machine, finding));
        let parts = [name.as_str(), &finding.label];
        let both = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        // Half a label says something else, so one that does not fit is left out.
        let lines = [both.as_str(), &name].map(|detail| format!("{place}  {detail}").trim_end().to_owned());
        let fits = |line: &&String| !cases.are_clipped || BULLET.width() + line.width() <= page.theme.width;
        page.bullet(lines.iter().find(fits).unwrap_or(&place));
    }
    if let rest @ 1.. = findings.len() - shown {
        page.item("  ", PLAIN, &tr!("… and {rest} more", "……另有 {rest} 处"), DIM);
    }
}

/// What is not active for a harmless reason, and the next step.
fn brief(page: &mut Page, view: &View, group: &[&Finding]) {
    let steps = crate::base::grouped(group.iter().filter(|note| tells_of_inactive(note)), |note| &note.fix);
    if steps.is_empty() {
        return;
    }
    page.gap();
    title(page, group[0]);
    page.capped("  ", &steps, MOST_NOTE_STEPS, |page, alike| {
        let entries = alike.iter().flat_map(|finding| &finding.entries).map(|id| &view.report[*id]);
        page.bullet(&model::summarise(entries));
        page.item("    → ", DIM, &alike[0].fix, PLAIN);
    });
}

fn session_notes(page: &mut Page, view: &View, group: &[&Finding]) {
    page.gap();
    title(page, group[0]);
    page.capped("  ", group, MOST_NOTE_STEPS, |page, note| {
        let (place, cause) = (location(view.machine, note), &note.cause);
        let placed = tr!("{place}: {cause}", "{place}：{cause}");
        page.bullet(if cause.starts_with(&place) { cause } else { &placed });
        page.item("    → ", DIM, &note.fix, PLAIN);
    });
}

/// Whether it says which release was applied. That qualifies the whole report, so even a short one gives it.
pub fn is_notice(finding: &Finding) -> bool {
    NOTICES.iter().any(|rule| rule.id == finding.rule.id)
}

/// Each of `group` has a cause of its own, so none stands for the others.
pub fn notices(page: &mut Page, view: &View, group: &[&Finding]) {
    if page.theme.verbose || group[0].is_alarm() {
        return group.chunks(1).for_each(|one| block(page, view, one, Cases::ALL));
    }
    page.gap();
    title(page, group[0]);
    for alike in group.chunk_by(|a, b| a.fix == b.fix) {
        alike.iter().for_each(|finding| page.bullet(&finding.cause));
        page.item("    → ", DIM, &alike[0].fix, PLAIN);
    }
}
