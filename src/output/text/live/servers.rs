//! What became of each probed server, and its tools.

use super::{headings, output, time_against};
use crate::base::{Text, lang, shorten};
use crate::live::mcp::{Probe, ProbeResult};
use crate::model::Profile;
use crate::output::text::page::{BAD, BOLD, Cell, DIM, DOUBTFUL, Frame, GOOD, PLAIN, Page};

/// Without `-v`, no more of a server's tools are listed.
const MOST_TOOLS: usize = 40;
const LONGEST_NAME: usize = 120;

pub fn show(page: &mut Page, host: &Profile, probes: &[Probe]) {
    let probes = probes.iter().filter(|probe| probe.host == host.id);
    let rows: Vec<_> = probes.clone().map(row).collect();
    if rows.is_empty() {
        return page.line(&tr!("There is no server to probe.", "没有可探测的服务器。"), PLAIN);
    }
    let header =
        headings([Text("MCP server", "MCP 服务器"), Text("Result", "结果"), Text("Details", "详情")]);
    page.table(Frame::Ruled(1), &header, &rows);
    for probe in probes {
        let name = shorten(&probe.name, LONGEST_NAME);
        if !probe.tools.is_empty() {
            let heading = tr!(
                "Tools of `{name}`, as the model and hook matchers see them:",
                "`{name}` 的工具（模型和钩子的 matcher 使用的名称）："
            );
            page.paragraph(&heading, PLAIN);
            page.capped("  ", &probe.tools, MOST_TOOLS, |page, tool| page.item("  ", PLAIN, tool, PLAIN));
        }
        let title = tr!("The end of stderr from `{name}`:", "`{name}` 的 stderr 末尾：");
        output(page, &title, probe.stderr.as_deref().unwrap_or_default());
    }
}

fn row(probe: &Probe) -> Vec<Cell> {
    let (word, style) = match probe.result {
        ProbeResult::Connected => (Text("connected", "已连接"), GOOD),
        ProbeResult::Failed => (Text("failed", "失败"), BAD),
        ProbeResult::NeedsSignIn => (Text("needs sign-in", "需要登录"), DOUBTFUL),
        ProbeResult::Skipped => (Text("skipped", "已跳过"), DOUBTFUL),
        ProbeResult::Inactive => (Text("not started", "未启动"), DIM),
    };
    let time = probe.connect_ms.map(|elapsed| time_against(elapsed, probe.timeout_ms));
    let mut details = Cell::new(probe.reason.as_deref().unwrap_or_default(), PLAIN);
    if probe.result == ProbeResult::Connected {
        let tools = lang::counted(probe.tools.len(), "tool", Text("tools", "个工具"));
        let listed = probe
            .list_ms
            .map(lang::duration)
            .map(|time| tr!("{tools}, listed in {time}", "{tools}，耗时 {time}"));
        let size = probe.tool_chars.filter(|_| !probe.tools.is_empty()).map(lang::figure);
        let size = size.map(|size| tr!("{size} characters of definitions", "定义共 {size} 个字符"));
        details = details.and(listed.unwrap_or(tools), PLAIN).and(size.unwrap_or_default(), PLAIN);
    }
    let version = probe.protocol_version.as_ref().map(|version| tr!("protocol {version}", "协议 {version}"));
    let forced = !probe.approved && probe.connect_ms.is_some();
    vec![
        Cell::new(shorten(&probe.name, LONGEST_NAME), BOLD),
        Cell::new(word.get(), style).and(time.unwrap_or_default(), DIM),
        details
            .and(probe.server.iter().cloned().chain(version).collect::<Vec<_>>().join(" · "), DIM)
            .and(if forced { super::FORCED.get() } else { "" }, DOUBTFUL),
    ]
}
