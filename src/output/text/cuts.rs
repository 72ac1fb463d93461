//! The steps that bring a load within its budget.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::path::Path;

use super::inventory::place;
use super::page::{BAD, BOLD, DIM, DOUBTFUL, PLAIN, Page};
use crate::base::lang::{self, figure};
use crate::base::{Text, grouped, json};
use crate::engine::View;
use crate::model::{Budget, Cut, CutReason, Entry, Kind, Load, Remedy, Status, Unit};

/// Without `--all`, a step names no more than this, and no more switches are printed.
const NAMES: usize = 10;
const SWITCHES: usize = 20;
const FOLDERS: usize = 3;
const BUDGET_STEP: usize = 1_000;

pub fn show(page: &mut Page, view: &View, load: &Load) {
    let Some(budget) = load.budget.filter(|_| !load.cuts.is_empty()) else { return };
    page.gap();
    if !load.is_listing() {
        return page.line(&file_is_cut(view, &load.cuts[0], budget), BAD);
    }
    let saved: usize = load.cuts.iter().map(|cut| cut.saves).sum();
    let [needed, limit, left] =
        [budget.needed, budget.limit, budget.needed.saturating_sub(saved)].map(figure);
    if budget.is_passed() {
        let problem = tr!(
            "With descriptions, the skill listing needs {needed} characters. Its budget is {limit}, so the model gets names only.",
            "带上描述时，技能列表需要 {needed} 个字符，而预算只有 {limit}，因此模型只能看到技能名称。"
        );
        page.line(&problem, BAD);
        page.line(&tr!("These steps reduce it to {left}:", "按以下步骤可降到 {left}："), PLAIN);
    } else {
        let fits = tr!(
            "The skill listing fits its budget, but has duplicates:",
            "技能列表没有超出预算，但其中有重复："
        );
        page.line(&fits, PLAIN);
    }
    let likeness = |cut: &Cut| (cut.reason, discriminant(&cut.action), view.report[cut.entry].kind);
    for (index, step) in load.cuts.chunk_by(|a, b| likeness(a) == likeness(b)).enumerate() {
        page.item(&format!("  {}. ", index + 1), BOLD, &instruction(view, step), BOLD);
        page.item("     ", PLAIN, &subjects(view, step, page.theme.all), PLAIN);
    }
    switches(page, view, &load.cuts);
    if let Some((file, key)) = load.setting.as_ref().filter(|_| budget.is_passed()) {
        let (file, enough) =
            (view.machine.show(file), budget.needed.next_multiple_of(BUDGET_STEP) + BUDGET_STEP);
        let other_way = tr!(
            "To keep them all, set `{key}` to {enough} in {file}. Every request then includes the whole listing.",
            "也可以全部保留，代价是每次请求都带上完整列表：在 {file} 中把 `{key}` 设为 {enough}。"
        );
        page.paragraph(&other_way, PLAIN);
    }
}

fn file_is_cut(view: &View, cut: &Cut, budget: Budget) -> String {
    let entry = &view.report[cut.entry];
    let (file, [lost, limit]) = (place(view.machine, entry), [cut.saves, budget.limit].map(figure));
    let unit = match budget.unit {
        Unit::Bytes => Text("bytes", "字节"),
        Unit::Characters => Text("characters", "个字符"),
    };
    let imports = if entry.imports().is_empty() {
        ""
    } else {
        Text(" with its imports", "（含导入内容）").get()
    };
    tr!(
        "{file}{imports} is cut at {limit} {unit}. Shorten it by {lost}: move detail into files that the model can open when needed.",
        "{file}{imports} 会在 {limit} {unit}处被截断。请删减 {lost} {unit}，把细节移到模型可按需打开的文件中。"
    )
}

fn instruction(view: &View, step: &[Cut]) -> String {
    let kind = view.report[step[0].entry].kind;
    // One file may be listed by several paths.
    let names: BTreeSet<_> = step.iter().map(|cut| view.report[cut.entry].full_name()).collect();
    let (things, saved) = (kind.counted(names.len()), figure(step.iter().map(|cut| cut.saves).sum()));
    let copies = lang::counted(step.len(), "identical copy", Text("identical copies", "份完全相同的副本"));
    let what = match (&step[0].action, step[0].reason) {
        (Remedy::RemoveLink(_), _) => tr!(
            "Delete the links that create {copies}, because disabling a link disables the original too",
            "删除链接，去掉 {copies}（用开关会把原件一起关掉）"
        ),
        (Remedy::Shorten(length), _) => tr!(
            "Shorten the description of {things} to {length} characters, `when_to_use` included",
            "把 {things}的描述（含 `when_to_use`）缩短到 {length} 个字符"
        ),
        (_, CutReason::IdenticalCopy) => tr!("Disable {copies}", "禁用 {copies}"),
        (_, CutReason::Shadowed) => {
            tr!("Disable {things}, shadowed but still listed", "禁用 {things}（已被遮蔽，却仍占用列表）")
        }
        (_, CutReason::Unused) => tr!(
            "Disable {things} never called in this folder, unless another project uses them",
            "禁用 {things}（在此目录中从未被调用；其他项目要用的请保留）"
        ),
        _ if kind == Kind::Plugin => {
            tr!("Disable {things} containing only skills", "禁用 {things}（其中只有技能）")
        }
        _ => tr!(
            "Disable {things}: the longest, or any that you never use",
            "禁用 {things}（以下是最长的，也可改为禁用你用不到的）"
        ),
    };
    tr!("{what} (saves {saved})", "{what}，节省 {saved}")
}

fn subjects(view: &View, step: &[Cut], is_whole: bool) -> String {
    let name = |cut: &Cut| match &cut.action {
        Remedy::RemoveLink(link) => view.machine.show(link),
        _ => view.report[cut.entry].full_name().into(),
    };
    let mut names: Vec<String> = step.iter().map(name).collect();
    names.dedup();
    let most = if names.len() > NAMES { NAMES / 2 } else { NAMES };
    let names = lang::list(names, if is_whole { usize::MAX } else { most });
    // A name alone does not say which copy is meant.
    let is_copy = |cut: &&Cut| {
        !matches!(cut.reason, CutReason::Long | CutReason::Unused)
            && !matches!(cut.action, Remedy::RemoveLink(_))
    };
    let folders =
        step.iter().filter(is_copy).map(|cut| view.machine.show(&view.report[cut.entry].origin.folder));
    match lang::list(BTreeSet::from_iter(folders), FOLDERS) {
        folders if folders.is_empty() => names,
        folders => tr!("In {folders}: {names}", "位于 {folders}：{names}"),
    }
}

fn switches(page: &mut Page, view: &View, cuts: &[Cut]) {
    let mut files: BTreeMap<&Path, Vec<&[String; 3]>> = BTreeMap::new();
    for cut in cuts {
        if let Remedy::SwitchOff(file, keys) = &cut.action {
            files.entry(file).or_default().push(keys);
        }
    }
    for (path, keys) in files {
        let (file, count) = (view.machine.show(path), keys.len());
        page.gap();
        let is_rejected = |entry: &Entry| {
            (entry.kind, entry.status, entry.path.as_deref()) == (Kind::Config, Status::Dropped, Some(path))
        };
        if view.report.entries.iter().any(is_rejected) {
            let warning = tr!(
                "Fix {file} first: nothing can be disabled while it is rejected. Run `zdiag` to see how.",
                "{file} 目前无法加载，其中的开关都不会生效。请先运行 `zdiag` 并按提示修复。"
            );
            page.line(&warning, DOUBTFUL);
        }
        if page.theme.all || count <= SWITCHES {
            let lead = tr!("To disable them, merge this into {file}:", "禁用方法：把以下内容合并到 {file}：");
            page.line(&lead, PLAIN);
            page.verbatim(&document(&keys), PLAIN);
        } else {
            let pointer = tr!(
                "Add --all to print all {count} settings to merge into {file}. The first is:",
                "加 --all 可输出全部 {count} 个开关，合并到 {file} 即可。第一个是："
            );
            page.line(&pointer, PLAIN);
            page.verbatim(&document(&keys[..1]), DIM);
        }
    }
}

/// JSON with a line for each switch, so that any can be left out.
fn document(switches: &[&[String; 3]]) -> String {
    let member = |keys: Vec<&[String; 3]>| {
        let (outer, off) = (json::quoted(&keys[0][1]), |key| format!("{}: false", json::quoted(key)));
        match &Vec::from_iter(keys.iter().map(|keys| off(&keys[2])))[..] {
            [only] => format!("    {outer}: {{ {only} }}"),
            all => format!("    {outer}: {{\n      {}\n    }}", all.join(",\n      ")),
        }
    };
    let section = |keys: &[&[String; 3]]| {
        let members = Vec::from_iter(grouped(keys.to_vec(), |&keys| &keys[1]).into_iter().map(member));
        format!("  {}: {{\n{}\n  }}", json::quoted(&keys[0][0]), members.join(",\n"))
    };
    let mut switches = switches.to_vec();
    switches.sort_by_key(|&keys| &keys[..2]);
    format!("{{\n{}\n}}", Vec::from_iter(switches.chunk_by(|a, b| a[0] == b[0]).map(section)).join(",\n"))
}
