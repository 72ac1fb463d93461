//! `zdiag context`: a bar for each thing that the model gets.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use owo_colors::Style;

use super::page::{BAD, BOLD, Cell, DIM, DOUBTFUL, Frame, NOTE, PLAIN, Page};
use super::{by_host, cuts, inventory};
use crate::base::lang::{self, figure};
use crate::base::{PathExt, Text, shorten};
use crate::engine::{Context, View};
use crate::model::{Kind, Load, Severity, Size, Unit};

const BAR_COLUMN: usize = 3;
const LONGEST_NAME: usize = 120;
/// Without `--all`, a listing is split into no more folders than this.
const FOLDERS: usize = 5;
const SERVERS_NAMED: usize = 4;

pub fn show(page: &mut Page, view: &View, contexts: &[Context], was_probed: bool) {
    by_host(page, view, |page, view, host| {
        for context in contexts.iter().filter(|context| context.host == host) {
            chart(page, view, context);
            servers(page, view, context, was_probed);
            context.loads.iter().for_each(|load| cuts::show(page, view, load));
        }
    });
    page.gap();
    let method = tr!(
        "Tokens are estimated as 1 for 3 characters, with a Chinese character counted twice. The agent's own prompt and tools are not counted.",
        "token 数为估算值：每 3 个字符算 1 个，汉字按 2 个字符计。不含智能体自带的提示词和工具。"
    );
    page.line(&method, DIM);
    if view.report.findings.iter().any(|finding| finding.severity == Severity::Error) {
        let pointer = tr!(
            "Run `zdiag` to see the errors. Anything that does not load is not counted here.",
            "配置中还有错误，未能加载的内容没有计入。请运行 `zdiag` 查看。"
        );
        page.line(&pointer, DOUBTFUL);
    }
}

fn chart(page: &mut Page, view: &View, context: &Context) {
    let Some(largest) = context.loads.first().map(|load| load.size.tokens().max(1)) else {
        let nothing = tr!(
            "The model gets no instructions, skills or subagents here.",
            "在此目录下，模型不会收到任何指令、技能或子智能体。"
        );
        return page.line(&nothing, PLAIN);
    };
    let room = page.theme.width / 8;
    let row = |name: &str, size: Size, style: Style, bar_style: Option<Style>| {
        let bar = "█".repeat((size.tokens() * room).div_ceil(largest).min(room));
        let bar = bar_style.map(|style| Cell::new(bar, style)).unwrap_or_default();
        let [characters, tokens] =
            [size.characters, size.tokens()].map(|count| Cell::new(figure(count), style));
        vec![Cell::new(shorten(name, LONGEST_NAME), style), characters, tokens, bar, Cell::default()]
    };
    let mut rows = Vec::new();
    for load in &context.loads {
        let is_over = load.budget.is_some_and(|budget| budget.is_passed());
        let mut cells = row(&title(view, load), load.size, PLAIN, Some(if is_over { BAD } else { NOTE }));
        if let Some(budget) = load.budget {
            let share = (budget.needed * 100).div_ceil(budget.limit.max(1));
            let limit = figure(budget.limit) + if budget.unit == Unit::Bytes { " B" } else { "" };
            let style = if is_over { BAD.bold() } else { PLAIN };
            cells[BAR_COLUMN + 1] = Cell::new(tr!("{share}% of {limit}", "{limit} 的 {share}%"), style);
        }
        rows.push(cells);
        let parts = parts(view, load, page.theme.all);
        rows.extend(parts.iter().map(|(name, size)| row(&format!("· {name}"), *size, DIM, None)));
    }
    rows.push(row(Text("Total", "合计").get(), context.total(), BOLD, None));
    let header = [
        Text("Before the first prompt", "首次提问前已占用"),
        Text("characters", "字符"),
        Text("tokens", "token"),
        Text("", ""),
        Text("budget", "预算"),
    ];
    page.table(Frame::Chart(BAR_COLUMN), &header.map(|heading| heading.to_string()), &rows);
}

fn title(view: &View, load: &Load) -> String {
    if let Some(path) = &load.path {
        return tr!("memory ({})", "记忆（{}）", path.name());
    }
    let first = &view.report[load.members[0].0];
    match load.kind {
        Kind::Mcp => tr!("tools of {}", "{} 的工具", first.full_name()),
        kind if load.is_listing() => tr!("listing of {}", "{}的列表", kind.counted(load.members.len())),
        _ => inventory::place(view.machine, first),
    }
}

/// A listing by plugin and folder, largest first, and what a server's tools hold back.
fn parts(view: &View, load: &Load, is_whole: bool) -> Vec<(String, Size)> {
    let mut sources: BTreeMap<String, Vec<Size>> = BTreeMap::new();
    for (id, size) in &load.members {
        let origin = &view.report[*id].origin;
        let plugin = origin.plugin.as_ref().map(|plugin| tr!("plugin {}", "插件 {}", plugin.name));
        sources.entry(plugin.unwrap_or_else(|| view.machine.show(&origin.folder))).or_default().push(*size);
    }
    let part = |(name, sizes): (String, Vec<Size>)| {
        (tr!("{name} ({})", "{name}（{}）", sizes.len()), sizes.into_iter().sum())
    };
    let mut parts: Vec<(String, Size)> =
        if sources.len() > 1 { sources.into_iter().map(part).collect() } else { Vec::new() };
    parts.sort_by_key(|(_, size)| Reverse(size.tokens()));
    if !is_whole && parts.len() > FOLDERS + 1 {
        let rest = parts.split_off(FOLDERS);
        let name = tr!("{} other places", "其他 {} 处", rest.len());
        parts.push((name, rest.into_iter().map(|(_, size)| size).sum()));
    }
    parts.extend(load.deferred.map(|size| (tr!("added if all are looked up", "若全部查询，另需"), size)));
    parts
}

fn servers(page: &mut Page, view: &View, context: &Context, was_probed: bool) {
    let host = context.host.name;
    if context.loads.iter().any(|load| load.kind == Kind::Mcp) {
        let remark = match context.host.lists_tools_by_name {
            true => tr!(
                "{host} lists tools by name, and sends a definition once the model looks it up.",
                "{host} 起初只列出工具名称，模型查询某个工具后才发送其定义。"
            ),
            false => tr!(
                "Tool definitions are sent with every request. If {host}'s tool search is on, only their names are sent until the model looks one up.",
                "工具定义会随每次请求发送；如果 {host} 开启了工具搜索，则起初只发送名称，模型查询后才发送定义。"
            ),
        };
        page.paragraph(&remark, PLAIN);
    }
    if context.unmeasured.is_empty() {
        return;
    }
    let servers = Kind::Mcp.counted(context.unmeasured.len());
    let names = lang::list(context.unmeasured.iter().map(|id| view.report[*id].full_name()), SERVERS_NAMED);
    let remark = match was_probed {
        true => tr!(
            "Not counted: the tools of {servers} that did not connect ({names}). Run `zdiag mcp --probe` to see why.",
            "未计入：{servers}未能连接（{names}）。`zdiag mcp --probe` 可查看原因。"
        ),
        false => tr!(
            "Not counted: the tools of {servers}. Add --probe to connect and count them.",
            "未计入：{servers}的工具。加 --probe 可连接服务器并统计。"
        ),
    };
    page.paragraph(&remark, DOUBTFUL);
}
