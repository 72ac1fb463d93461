//! `zdiag diff` in a terminal, and the words that its Markdown shares.

use super::findings;
use super::page::{BAD, BOLD, DIM, DOUBTFUL, PLAIN, Page};
use crate::base::{Text, grouped, lang, shorten};
use crate::engine::diff::{ChangeKind, Diff, EntryChange};
use crate::engine::{FindingState, Health};
use crate::model::{Difference, Kind, Severity};
use crate::rules::{messages, releases};

/// Without `-v`, no more lines than this under one cause or rule, and no more of those under one heading.
const MOST_LINES: usize = 5;
const MOST_GROUPS: usize = 10;
const LONGEST_NAME: usize = 120;

pub const DIFFERENCES: Text = Text("What the later release changes here", "新版本中与此相关的改动");

pub fn heading(diff: &Diff) -> String {
    let hosts = diff.after.hosts.iter().map(|host| {
        let then = diff.before.hosts.iter().find(|then| then.id == host.id && then.release != host.release);
        let (name, release) = (&host.name, &host.release);
        let releases =
            then.map_or(release.clone(), |then| format!("{} → {release}", shorten(&then.release, 20)));
        tr!("{name} (rules of {releases})", "{name}（按 {releases} 的规则）")
    });
    let mut folders =
        [&diff.before, &diff.after].map(|side| diff.machine.show_from_home(&side.working_folder)).to_vec();
    folders.dedup();
    hosts.chain([folders.join(" → ")]).collect::<Vec<_>>().join(" · ")
}

pub fn difference(difference: &Difference) -> String {
    messages::from_on(difference.first_new, difference.new).to_string()
}

/// The changes under their headings.
pub fn entry_sections<'d>(diff: &'d Diff) -> impl Iterator<Item = (Text, &'d [EntryChange<'d>])> {
    let (broken, others) = diff.changes.split_at(diff.count_broken());
    let heading = match diff.upgrade_of {
        Some(_) => Text("Will stop working", "将会失效"),
        None => Text("Stopped working", "已失效"),
    };
    let rest =
        if broken.is_empty() { Text("Changes", "变化") } else { Text("Other changes", "其他变化") };
    [(heading, broken), (rest, others)].into_iter().filter(|(_, changes)| !changes.is_empty())
}

pub fn finding_sections<'d>(diff: &'d Diff) -> impl Iterator<Item = (Text, &'d [&'d FindingState<'d>])> {
    let sections = [
        (Text("New findings", "新出现的问题"), &diff.new_findings[..]),
        (Text("Resolved findings", "已解决的问题"), &diff.resolved_findings[..]),
    ];
    sections.into_iter().filter(|(_, findings)| !findings.is_empty())
}

pub fn kind(change: &EntryChange) -> String {
    let status = change.entry.status.word();
    match (change.kind, change.before) {
        (ChangeKind::Vanished, _) => tr!("gone (was {status})", "已消失（原为{status}）"),
        (ChangeKind::Winner, _) => tr!("shadowed by another copy", "遮蔽它的副本变了"),
        (ChangeKind::Failing, _) if change.entry.kind == Kind::Plugin => {
            tr!("loads, but part of it cannot work", "仍会加载，但部分内容无法正常工作")
        }
        (ChangeKind::Failing, _) => tr!("loads, but cannot work", "仍会加载，但无法正常工作"),
        (ChangeKind::Repaired, _) => tr!("works again", "已恢复正常"),
        (ChangeKind::Edited, _) => tr!("edited", "已修改"),
        (_, Some(before)) => format!("{} → {status}", before.status.word()),
        (_, None) if change.entry.health == Health::Broken => {
            tr!("appeared, but cannot work", "新出现，但无法正常工作")
        }
        (_, None) => tr!("appeared ({status})", "新出现（{status}）"),
    }
}

/// With two hosts in the comparison, each line has to say whose it is.
pub fn host_prefix(diff: &Diff, id: &str) -> String {
    let mut hosts = diff.after.hosts.iter().chain(&diff.before.hosts);
    let has_others = hosts.clone().any(|host| host.id != id);
    hosts.find(|host| has_others && host.id == id).map(|host| format!("[{}] ", host.name)).unwrap_or_default()
}

pub fn summary(diff: &Diff) -> String {
    if let Some(key) = diff.upgrade_of.filter(|host| host.installs.is_empty()).map(|host| host.version_key())
    {
        return tr!(
            "Give your release with `--{key}`. zdiag could not detect it, so nothing was compared.",
            "无法确定已安装的版本，只能假定为最新版，因此没有进行比较。请用 `--{key}` 指定你的版本。"
        );
    }
    if let (Some(_), [then], [now]) = (diff.upgrade_of, &diff.before.hosts[..], &diff.after.hosts[..])
        && then.release == now.release
    {
        return tr!(
            "Both releases follow the rules of {}, so there is nothing to compare.",
            "两边都按 {} 的规则诊断，没有可比较的内容。",
            now.release
        );
    }
    let caveat = Text("Some behaviour of the later release is not known.", "较高版本的部分行为尚未确认。");
    let is_in_doubt = diff.new_findings.iter().any(|finding| is_notice(finding));
    lang::sentences(&outcome(diff), if is_in_doubt { caveat.get() } else { "" })
}

fn is_notice(finding: &FindingState) -> bool {
    releases::NOTICES.iter().any(|rule| rule.id.to_string() == finding.rule)
}

fn outcome(diff: &Diff) -> String {
    let entries = lang::counted(diff.count_broken(), "entry", Text("entries", "个条目"));
    let is_same = diff.changes.is_empty() && finding_sections(diff).next().is_none();
    match (diff.upgrade_of.is_some(), diff.count_broken()) {
        (false, 0) if is_same => tr!("No entry or finding has changed.", "条目和问题都没有变化。"),
        (true, 0) if is_same => {
            tr!("The upgrade changes no entry or finding.", "升级不会改变任何条目或问题。")
        }
        (false, 0) if diff.new_findings.iter().any(|finding| finding.severity > Severity::Info) => tr!(
            "Everything that worked still loads, but there are new problems.",
            "原本生效的内容仍会加载，但出现了新的问题。"
        ),
        (false, 0) => tr!("Everything that worked still loads.", "原本生效的内容仍然生效。"),
        (true, 0) => tr!("Everything that works will still load.", "目前生效的内容在升级后仍然生效。"),
        (false, _) => tr!("{entries} stopped working.", "{entries}已失效。"),
        (true, _) => tr!("{entries} will stop working.", "升级后将有 {entries}失效。"),
    }
}

pub fn page(page: &mut Page, diff: &Diff) {
    page.line(&heading(diff), BOLD);
    page.section(DIFFERENCES, PLAIN, diff.differences.iter().map(|it| difference(it)), usize::MAX);
    for (heading, changes) in entry_sections(diff) {
        page.paragraph(heading.get(), BOLD);
        let by_cause = grouped(changes.iter(), |change| (&change.cause, change.next_step));
        page.capped("  ", &by_cause, MOST_GROUPS, |page, alike| entries(page, diff, alike));
    }
    for (heading, findings) in finding_sections(diff) {
        page.paragraph(heading.get(), BOLD);
        let by_rule = grouped(findings.iter().copied(), |finding| (&finding.rule, finding.severity));
        page.capped("  ", &by_rule, MOST_GROUPS, |page, alike| rule(page, diff, alike));
    }
    page.gap();
    let next = match (diff.new_findings.is_empty(), diff.upgrade_of) {
        (true, ..) => String::new(),
        (_, Some(_)) => {
            let flags =
                diff.after.hosts.iter().map(|host| format!(" --{}-version {}", host.id, host.release));
            tr!("Run `zdiag{}` for details.", "详见 `zdiag{}`。", flags.collect::<String>())
        }
        _ => tr!("Run `zdiag` for details.", "详见 `zdiag`。"),
    };
    let is_assumed = diff.upgrade_of.is_some_and(|host| host.installs.is_empty());
    page.line(&lang::sentences(&summary(diff), &next), if is_assumed { DOUBTFUL } else { BOLD });
}

fn entries(page: &mut Page, diff: &Diff, alike: &[&EntryChange]) {
    page.capped("    ", alike, MOST_LINES, |page, change| {
        let entry = change.entry;
        let (noun, name, kind) = (entry.kind.noun(), entry.label(), kind(change));
        let place = entry.place(diff.machine);
        let (host, name) = (host_prefix(diff, &entry.host), shorten(&name, LONGEST_NAME));
        let line = tr!("{host}{noun} `{name}`: {kind} · {place}", "{host}{noun} `{name}`：{kind} · {place}");
        let (mark, style) = if change.breaks { ("  ✗ ", BAD) } else { ("  • ", DIM) };
        page.item(mark, style, &line, PLAIN);
    });
    page.item("    ↳ ", DIM, &alike[0].cause, PLAIN);
    alike[0].next_step.into_iter().for_each(|step| page.item("    → ", DIM, step, PLAIN));
}

fn rule(page: &mut Page, diff: &Diff, alike: &[&FindingState]) {
    let FindingState { severity, rule, title, .. } = alike[0];
    let lead = format!("{}[{}]: ", severity.word(), shorten(rule, LONGEST_NAME));
    page.item("  ", PLAIN, &(lead + title), findings::style_of(*severity));
    page.capped("    ", alike, MOST_LINES, |page, finding| {
        let place = match finding.fresh.filter(|_| is_notice(finding)) {
            Some(notice) => notice.cause.clone(),
            None => diff.machine.show_line(&finding.path, finding.line),
        };
        page.item("    ", PLAIN, &(host_prefix(diff, &finding.host) + &place), PLAIN);
    });
}
