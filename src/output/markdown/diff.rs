//! `zdiag diff` as Markdown, for a bug report or a pull request.

use super::{code, escape, prose, table};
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
            code(machine, &entry.place(machine)),
            prose(machine, &lang::sentences(&change.cause, change.next_step.unwrap_or_default())),
        ]
    };
    let finding = |finding: &&FindingState| {
        [
            finding.severity.word().to_string(),
            code(machine, &finding.rule),
            escape(&(words::host_prefix(diff, &finding.host) + &finding.title)),
            code(machine, &machine.show_line(&finding.path, finding.line)),
        ]
    };
    let mut blocks =
        vec![format!("# {}", prose(machine, &words::heading(diff))), escape(&words::summary(diff))];
    if !diff.differences.is_empty() {
        let items =
            diff.differences.iter().map(|changed| format!("\n- {}", escape(&words::difference(changed))));
        blocks.push(format!("## {}\n{}", words::DIFFERENCES, String::from_iter(items)));
    }
    for (title, all) in words::entry_sections(diff) {
        blocks.extend([format!("## {title}"), table(ENTRY_HEADINGS, all.iter().map(entry))]);
    }
    for (title, all) in words::finding_sections(diff) {
        blocks.extend([format!("## {title}"), table(FINDING_HEADINGS, all.iter().map(finding))]);
    }
    blocks.join("\n\n") + "\n"
}
