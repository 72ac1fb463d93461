//! What `zdiag fix --undo` has taken back.

use super::page::{BAD, BOLD, DOUBTFUL, GOOD, PLAIN, Page};
use crate::base::{Machine, Text, lang};
use crate::fix::{Action, Run, SkipReason, Step, Undone, WriteCommand};

/// A migrated plugin can have thousands of files.
const MOST_LINES: usize = 40;

pub fn undone(page: &mut Page, machine: &Machine, undone: &Undone) {
    for run in &undone.passed_over {
        let run = name(machine, run);
        let skipped = tr!(
            "Skipping {run}: the rest of it still cannot be undone.",
            "跳过{run}：其余的修改仍然无法撤销。"
        );
        page.line(&skipped, DOUBTFUL);
    }
    page.line(&tr!("Undoing {}.", "撤销{}。", name(machine, &undone.run)), BOLD);
    let new_file = Text("removed, because it was a new file", "新建的文件，已删除");
    let restored = undone.restored.iter().map(|step| describe(machine, step, new_file));
    page.section(Text("Restored:", "已还原："), GOOD, restored, MOST_LINES);
    let new_file = Text("a new file that is already gone", "新建的文件，已不在此处");
    let unchanged = undone.unchanged.iter().map(|step| describe(machine, step, new_file));
    page.section(Text("Nothing to undo:", "无需撤销："), PLAIN, unchanged, MOST_LINES);
    let refused = undone.refused.iter().map(|(step, reason)| refusal(machine, step, reason));
    page.section(Text("Not restored:", "未还原："), BAD, refused, MOST_LINES);
    page.gap();
    let unrestored = Text("The originals that were not restored are in:", "未还原的原始内容保存在：");
    let kept =
        Text("The files that the undo removed or overwrote are saved in:", "被撤销删除或覆盖的文件保存在：");
    for (lead, path) in [(unrestored, &undone.run.unrestored()), (kept, &undone.kept)] {
        let Some(path) = path else { continue };
        page.line(lead.get(), PLAIN);
        page.verbatim(&format!("  {}", machine.show_from_home(path)), PLAIN);
    }
    if let Some(next) = undone.next.as_ref().map(|run| name(machine, run)) {
        let again = if undone.refused.is_empty() {
            tr!("Run `zdiag fix --undo` again to undo {next}.", "再次运行 `zdiag fix --undo` 可撤销{next}。")
        } else {
            tr!(
                "Run `zdiag fix --undo` to try the rest again. If nothing has changed by then, it undoes {next} instead.",
                "再次运行 `zdiag fix --undo` 可重试其余的修改；如果届时情况没有变化，则改为撤销{next}。"
            )
        };
        page.line(&again, PLAIN);
    }
}

/// Tells a run from the others: its number, what made it, when, and from where if not from here.
fn name(machine: &Machine, run: &Run) -> String {
    let command = match run.record.command {
        WriteCommand::Fix => "fix",
        WriteCommand::Migrate => "migrate",
        WriteCommand::QuickFix => Text("a quick fix in the editor", "编辑器中的快速修复").get(),
    };
    let when = lang::ago(run.record.time.parse().unwrap_or_default());
    let from = match run.record.project.as_ref().filter(|project| !machine.same_file(project, &machine.root))
    {
        Some(project) => tr!(", from {}", "，来自 {}", machine.show_from_home(project)),
        None => String::new(),
    };
    tr!("run {} ({command}, {when}{from})", "第 {} 次运行（{command}，{when}{from}）", run.number)
}

fn describe(machine: &Machine, step: &Step, new_file: Text) -> String {
    let path = machine.show(&step.path);
    match &step.action {
        Action::Create { .. } | Action::Link { original_target: None, .. } => {
            tr!("{path} ({new_file})", "{path}（{new_file}）")
        }
        Action::Write { .. } | Action::Delete { .. } | Action::Link { .. } => path,
        Action::Chmod { .. } => tr!("{path} (permissions)", "{path}（权限）"),
        Action::Move { to, .. } => tr!("{path} (from {})", "{path}（从 {} 移回）", machine.show(to)),
    }
}

/// The files of a copied folder share one line.
fn refusal(machine: &Machine, step: &Step, reason: &SkipReason) -> String {
    let (subject, reason) = match (&step.group, reason) {
        (Some(folder), SkipReason::Together(..)) => (machine.show(folder), reason.clone()),
        (Some(folder), _) => {
            (machine.show(folder), SkipReason::Together(machine.show(&step.path), reason.clone().into()))
        }
        (None, _) => (describe(machine, step, Text("a new file", "新建的文件")), reason.clone()),
    };
    tr!("{subject}: {reason}", "{subject}：{reason}")
}
