//! `zdiag diff` as Markdown, for a bug report or a pull request.

use super::{code, escape, prose, row};
use crate::base::{Text, lang};
use crate::engine::FindingState;
use crate::engine::diff::{Diff, EntryChange};
use crate::output::text::diff as words;

const PLACE: Text = Text("Where", "位置");
const ENTRY_HEADINGS: [Text; 5] =
    [Text("Kind", "类型"), Text("Name", "名称"), Text("Change", "变化"), PLACE, Text("Cause", "原因")];
const FINDING_HEADINGS: [Text; 4] =
    [Text("Severity", "级别"), Text("Rule", "规则"), Text("Finding", "问题"), PLACE];

pub fn document(diff: &Diff) -> String {
    let machine = diff.machine;
    let entry = |change: &EntryChange| {
        let entry = change.entry;
        [
            escape(&(words::host_prefix(diff, &entry.host) + entry.kind.noun().get())),
            code(machine, &entry.label()),
            words::kind(change),
            code(machine, &words::place(machine, entry.path.as_deref(), entry.line)),
            prose(machine, &lang::sentences(&change.cause, change.next_step.unwrap_or_default())),
        ]
    };
    let finding = |finding: &&FindingState| {
        [
            finding.severity.word().to_string(),
            code(machine, &finding.rule),
            escape(&(words::host_prefix(diff, &finding.host) + &finding.title)),
            code(machine, &words::place(machine, Some(&finding.path), finding.line)),
        ]
    };
    let mut blocks =
        vec![format!("# {}", prose(machine, &words::heading(diff))), escape(&words::summary(diff))];
    if !diff.differences.is_empty() {
        let items =
            diff.differences.iter().map(|changed| format!("\n- {}", escape(&words::difference(changed))));
        blocks.push(format!("## {}\n{}", words::DIFFERENCES, String::from_iter(items)));
    }
    blocks.extend(
        words::entry_sections(diff).map(|(title, all)| table(title, ENTRY_HEADINGS, all.iter().map(entry))),
    );
    blocks.extend(
        words::finding_sections(diff)
            .map(|(title, all)| table(title, FINDING_HEADINGS, all.iter().map(finding))),
    );
    blocks.join("\n\n") + "\n"
}

fn table<const N: usize>(
    title: Text,
    headings: [Text; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let head = [format!("## {title}\n"), row(headings), row(["---"; N])];
    head.into_iter().chain(rows.map(row)).collect::<Vec<_>>().join("\n")
}
