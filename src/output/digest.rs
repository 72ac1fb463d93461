//! `zdiag report`: Markdown that is short enough for a chat, and safe to post.

use super::markdown::{escape, row};
use super::text::{self, findings};
use crate::base::{ScopeFilter, Text, lang, shorten};
use crate::engine::{Anonymizer, Finding, View};
use crate::model::{Kind, Profile, Status};

const MOST_CHARACTERS: usize = 6_000;
/// Kept free for the line that counts what is left out.
const LAST_LINE_CHARACTERS: usize = 120;
/// How many of the worst come with their cause and fix.
const IN_FULL: usize = 5;
const INSTALLS: usize = 4;
const PLACES: usize = 3;
const LONGEST_TEXT: usize = 300;
const LONGEST_PLACE: usize = 120;

/// `view` must have been worded with `anonymizer`.
pub fn document(view: &View, anonymizer: &Anonymizer) -> String {
    let mut blocks = vec![tr!("## zdiag report", "## zdiag 诊断报告"), facts(view)];
    blocks.extend(view.report.hosts.iter().map(|host| counts(&view.for_host(host), host)));
    blocks.push(escape(&text::summary(view, true)));
    let mut document = blocks.join("\n\n") + "\n\n";
    let groups = findings::grouped(&view.findings);
    for (index, group) in groups.iter().enumerate() {
        let item = item(view, anonymizer, group, index < IN_FULL);
        let length = |text: &str| text.encode_utf16().count();
        if length(&document) + length(&item) + LAST_LINE_CHARACTERS > MOST_CHARACTERS {
            let rest: usize = groups[index..].iter().map(Vec::len).sum();
            document += &tr!("- … and {rest} more\n", "- ……另有 {rest} 处\n");
            break;
        }
        document += &item;
    }
    document.trim_end().to_owned() + "\n"
}

fn facts(view: &View) -> String {
    let machine = view.machine;
    let scope = match machine.scope {
        ScopeFilter::All => Text("user and workspace", "用户级和工作区"),
        ScopeFilter::User => Text("user only", "仅用户级"),
        ScopeFilter::Workspace => Text("workspace only", "仅工作区"),
    };
    let place = match machine.in_repository {
        true if machine.cwd == machine.root => Text("at the root of a git repository", "位于 git 仓库根目录"),
        true => Text("below the root of a git repository", "位于 git 仓库的子目录"),
        false => Text("outside any git repository", "不在 git 仓库中"),
    };
    let (version, system, arch) = (env!("CARGO_PKG_VERSION"), machine.os.name(), std::env::consts::ARCH);
    let mut lines = vec![
        tr!("- zdiag {version} on {system} ({arch})", "- zdiag {version}，{system}（{arch}）"),
        tr!("- Checked: {scope}, {place}", "- 检查范围：{scope}，{place}"),
    ];
    for host in view.report.hosts.iter().filter(|host| !host.installs.is_empty()) {
        let found = host.installs.iter().map(|it| tr!("{} ({})", "{}（{}）", it.release, it.source.noun()));
        lines.push(format!("- {} {}", host.name, escape(&lang::list(found, INSTALLS))));
    }
    if machine.targets != [machine.os] {
        let targets = lang::list(machine.targets.iter().map(|os| os.name()), usize::MAX);
        lines.push(tr!("- For {targets}", "- 目标系统：{targets}"));
    }
    lines.push(format!("- {}", escape(&text::observed::basis(view, &view.report.hosts))));
    lines.join("\n")
}

fn counts(view: &View, host: &Profile) -> String {
    let title = format!("**{}**", escape(&text::host_and_release(host)));
    let own = view.listed().filter(|entry| entry.path.is_some());
    let statuses: Vec<_> =
        Status::ALL.into_iter().filter(|status| own.clone().any(|entry| entry.status == *status)).collect();
    if statuses.is_empty() {
        return tr!("{title}: nothing was found.", "{title}：没有找到任何内容。");
    }
    let line = |first: &str, cell: &dyn Fn(Status) -> String| {
        row(std::iter::once(first.into()).chain(statuses.iter().copied().map(cell)))
    };
    let mut lines = vec![line(&title, &|status| status.word().to_string()), line("---", &|_| "--:".into())];
    for kind in Kind::ALL.into_iter().filter(|kind| own.clone().any(|entry| entry.kind == *kind)) {
        let count = |status| own.clone().filter(|entry| (entry.kind, entry.status) == (kind, status)).count();
        lines.push(line(kind.plural().get(), &|status| count(status).to_string()));
    }
    lines.join("\n")
}

fn item(view: &View, anonymizer: &Anonymizer, group: &[&Finding], is_in_full: bool) -> String {
    let first = group[0];
    let place = |finding: &&Finding| {
        let line = finding.position().map(|at| format!(":{}", at.line)).unwrap_or_default();
        format!("`{}{line}`", shorten(&anonymizer.path(view.machine, &finding.path), LONGEST_PLACE))
    };
    let (severity, rule, title) = (first.severity.word(), first.rule.id, escape(first.rule.title.get()));
    let count = if group.len() > 1 { format!(" × {}", group.len()) } else { String::new() };
    let places = escape(&lang::list(group.iter().map(place), if is_in_full { PLACES } else { 1 }));
    let mut item =
        tr!("- **{severity}** `{rule}`{count}: {title}\n", "- **{severity}** `{rule}`{count}：{title}\n");
    item += &format!("  - {places}\n");
    if is_in_full {
        let [cause, fix] = [&first.cause, &first.fix].map(|text| escape(&shorten(text, LONGEST_TEXT)));
        item += &tr!("  - Cause: {cause}\n  - Fix: {fix}\n", "  - 原因：{cause}\n  - 修复：{fix}\n");
    }
    item
}
