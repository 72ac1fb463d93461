//! The part of `zdiag why` that shows what a thing names, and what names it.

use super::inventory;
use super::page::{BAD, DIM, GOOD, PLAIN, Page};
use crate::base::{Machine, Text};
use crate::engine::{Explanation, Link, Report};
use crate::model::{Entry, Found, Profile, Reference, Wants};

const MOST_LINKS: usize = 8;

pub fn show(page: &mut Page, explanation: &Explanation, host: &'static Profile) {
    let (machine, report) = (explanation.view.machine, explanation.view.report);
    let has_one_subject = explanation.subjects_of(host).count() == 1;
    section(page, Text("It refers to:", "它引用了："), &explanation.needs(host), |link| {
        let (name, end) = (written(link.reference), destination(machine, report, link));
        match has_one_subject || link.depth > 0 {
            true => format!("{name} → {end}"),
            false => format!("{} → {name} → {end}", report[link.holder].label()),
        }
    });
    section(page, Text("These refer to it:", "引用它的有："), &explanation.needed_by(host), |link| {
        let (holder, reference) = (&report[link.holder], link.reference);
        let (noun, label, name) = (holder.kind.noun(), holder.label(), written(reference));
        let place = machine.show_line(&reference.source.path, Some(reference.line()));
        let line =
            tr!("the {noun} `{label}` ({place}), as {name}", "{noun} `{label}`（{place}），写作 {name}");
        match reference.shown_meant() {
            Some(meant) => tr!("{line} and not `{meant}`", "{line}，而不是 `{meant}`"),
            None => line,
        }
    });
}

fn section(page: &mut Page, heading: Text, links: &[Link], text: impl Fn(&Link) -> String) {
    if links.is_empty() {
        return;
    }
    page.paragraph(heading.get(), PLAIN);
    page.capped("  ", links, MOST_LINKS, |page, link| {
        let (mark, style) = match link.reference.found {
            _ if link.holds => ("✓", GOOD),
            Found::Elsewhere => ("?", DIM),
            _ => ("✗", BAD),
        };
        page.item(&format!("  {}{mark} ", "  ".repeat(link.depth)), style, &text(link), PLAIN);
    });
}

fn written(reference: &Reference) -> String {
    match reference.key {
        "" => format!("`{}`", reference.shown()),
        key => format!("`{key}: {}`", reference.shown()),
    }
}

/// Where a name leads, in words.
pub fn destination(machine: &Machine, report: &Report, link: &Link) -> String {
    let reference = link.reference;
    let lost = |what: String| match reference.shown_meant() {
        Some(meant) => tr!("{what}; `{meant}` would work", "{what}；应写作 `{meant}`"),
        None => what,
    };
    match (&reference.found, reference.wants) {
        (Found::Entry(id), _) => {
            let entries =
                std::iter::successors(Some(&report[*id]), |entry| Some(&report[entry.origin.blocker?]));
            let steps: Vec<_> = entries.map(|entry| step(machine, entry)).collect();
            let outcome = match () {
                () if link.holds || !report[*id].is_active() => "",
                () if link.has_broken_target(report) => Text(", but cannot work", "，但无法工作").get(),
                () => Text(", but no tool has this name", "，但这不是任何工具的名称").get(),
            };
            steps.join(" → ") + outcome
        }
        (Found::File(path), Wants::PluginFile) => {
            tr!("not expanded, so {} is not found", "不会被替换，因此找不到 {}", machine.show(path))
        }
        (Found::File(path), _) if link.holds => machine.show(path),
        (Found::File(_), _) => lost(tr!("looked for in the project", "会在项目目录中查找")),
        (Found::Supplied, Wants::PluginOption) => tr!("has a value", "已有值"),
        (Found::Supplied, _) => tr!("built in", "内置"),
        (Found::Elsewhere, _) => tr!("depends on each user's machine", "取决于每位用户的机器"),
        (_, Wants::Variable) => lost(tr!("never set", "不会被设置")),
        (_, Wants::PluginOption) => lost(tr!("has no value", "没有值")),
        (_, Wants::Path) => tr!("no such file", "文件不存在"),
        (_, wants) => {
            let noun = wants.kind().map_or(Text("tool", "工具"), |kind| kind.noun());
            lost(tr!("no such {}", "没有这个{}", crate::base::lang::spaced(noun)))
        }
    }
}

fn step(machine: &Machine, entry: &Entry) -> String {
    let (place, status) = (inventory::place(machine, entry), entry.status.word());
    match entry.is_active() || entry.origin.blocker.is_some() {
        true => tr!("{place}: {status}", "{place}：{status}"),
        false => tr!("{place}: {status} ({})", "{place}：{status}（{}）", entry.reason()),
    }
}
