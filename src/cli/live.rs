//! `mcp`, `hooks` and `context`, with the flags that start or contact something.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use serde_json::{Map, Value, json};

use super::options::Format;
use super::{CliError, Exit, Session, areas};
use crate::base::Text;
use crate::base::machine::MAX_FILE_BYTES;
use crate::engine::live_check::{self, EventCheck};
use crate::engine::{Context, Selection, View};
use crate::launch::Payload;
use crate::live::hooks::Expected;
use crate::model::{Area, Kind, Profile};
use crate::output::text::{self, live, page};
use crate::rules::Role;

const RUN_UNTRUSTED: Text =
    Text("Also run what you have not approved in the agent", "尚未获得批准的内容也一并运行");

#[derive(Debug, clap::Args)]
pub struct ProbeArgs {
    #[arg(long, help = Text("Connect to each MCP server and list its tools", "连接各个 MCP 服务器并列出其工具").get())]
    pub probe: bool,
    #[arg(long, requires = "probe", help = RUN_UNTRUSTED.get())]
    pub run_untrusted: bool,
}

#[derive(Debug, clap::Args)]
pub struct EventArgs {
    #[arg(long, conflicts_with_all = ["name", "status"], help = Text(
        "Show the hooks that this event runs, in order", "按顺序显示该事件会触发哪些钩子",
    ).get())]
    event: Option<String>,
    #[arg(long, value_name = "NAME", requires = "event", help = Text(
        "The tool, or the session's source, such as compact", "被调用的工具，或会话的来源（如 compact）",
    ).get())]
    tool: Option<String>,
    #[arg(long, requires = "event", help = Text("Run those hooks with sample input", "用示例数据实际运行这些钩子").get())]
    pub run: bool,
    #[arg(long, value_name = "TEXT", requires = "event", allow_hyphen_values = true, help = Text(
        "The Bash command in the input (it is never run)", "假定 Bash 要执行的命令（不会真的执行）",
    ).get())]
    command: Option<String>,
    #[arg(long, value_name = "JSON|FILE", value_hint = ValueHint::FilePath, requires = "event", help = Text(
        "The tool's input or other fields (- for stdin)", "工具的输入或其他字段（- 表示 stdin）",
    ).get())]
    pub input: Option<PathBuf>,
    #[arg(long, value_name = "OUTCOME", requires = "run", help = Text(
        "Exit 1 unless the result is this one: allow, deny, ask, context", "预期结果：allow、deny、ask、context；\n不符时退出码为 1",
    ).get())]
    expect: Option<Expected>,
    #[arg(long, requires = "run", help = RUN_UNTRUSTED.get())]
    run_untrusted: bool,
}

pub fn mcp(session: &Session, only: &Selection, arguments: &ProbeArgs) -> Result<Exit, CliError> {
    if !arguments.probe {
        return list(session, Area::Mcp, only);
    }
    let (report, probes) =
        live_check::probe(&session.machine, &session.request, only, arguments.run_untrusted);
    areas::with_view(session, &session.finished(|| report), Area::Mcp, only, |view| {
        let as_text = |page: &mut text::Page| match probes.is_empty() {
            true => text::area(page, view, Area::Mcp),
            false => live::report(page, view, |page, _, host| live::servers::show(page, host, &probes)),
        };
        session.show(view, as_text, || Map::from_iter([("probes".into(), json!(probes))]))
    })
}

pub fn hooks(session: &Session, only: &Selection, arguments: &EventArgs) -> Result<Exit, CliError> {
    let Some(event) = arguments.event.as_deref() else { return list(session, Area::Hooks, only) };
    let overrides = arguments.input.as_deref().map(read_input).transpose()?.unwrap_or_default();
    let machine = &session.machine;
    let play = EventCheck {
        event,
        subject: arguments.tool.as_deref(),
        overrides,
        command: arguments.command.as_deref(),
        expected: arguments.expect,
        runs: arguments.run,
        run_untrusted: arguments.run_untrusted,
    };
    let (report, plays) = live_check::fire(machine, &session.request, &play)?;
    let report = session.finished(|| report);
    // What takes a whole file down, or names no hook, may be why this event has none.
    let area = View::area(machine, &report, Area::Hooks);
    let mut view = area.named(event);
    let is_general = |ids: &[_]| ids.iter().all(|id| report[*id].kind != Kind::Hook);
    let own: Vec<_> = std::mem::take(&mut view.findings);
    view.findings = area.findings.clone();
    view.findings.retain(|finding| {
        finding.role == Role::RootCause
            || is_general(&finding.entries)
            || own.iter().any(|other| std::ptr::eq(*other, *finding))
    });
    let evidence = view.log();
    let section = |page: &mut text::Page, view: &View, host: &'static Profile| {
        for (_, play) in plays.iter().filter(|(other, _)| *other == host) {
            match play {
                Ok(firing) => live::hooks::show(page, view, firing, arguments.run),
                Err(reason) => page.line(reason, page::DOUBTFUL),
            }
        }
        live::evidence(page, view, host, &evidence);
    };
    let firings: Vec<_> = plays.iter().flat_map(|(_, play)| play).collect();
    let outcome = session.show(
        &view,
        |page| live::hooks::report(page, &view, &firings, section),
        || Map::from_iter([("events".into(), json!(firings)), ("log".into(), json!(evidence))]),
    )?;
    let unmet: Vec<_> =
        firings.iter().filter(|firing| firing.expectation.is_some_and(|it| !it.met)).collect();
    if session.format != Format::Text {
        for line in unmet.iter().filter_map(|firing| live::hooks::verdict(firing)) {
            super::complain(&line);
        }
    }
    Ok(if unmet.is_empty() { outcome } else { Exit::Findings })
}

/// An area's usual listing, with whatever the host's log adds.
fn list(session: &Session, area: Area, only: &Selection) -> Result<Exit, CliError> {
    areas::with_view(session, &session.report(), area, only, |view| {
        let evidence = view.log();
        let as_text = |page: &mut text::Page| match evidence.is_empty() {
            true => text::area(page, view, area),
            false => {
                live::report(page, view, |page, view, host| {
                    text::inventory::tables(page, view, area);
                    live::evidence(page, view, host, &evidence);
                });
                text::all_clear(page, view);
            }
        };
        session.show(view, as_text, || Map::from_iter([("log".into(), json!(evidence))]))
    })
}

fn read_input(path: &Path) -> Result<Payload, CliError> {
    let inline =
        path.to_str().filter(|text| text.trim_start().starts_with(['{', '[', '\'']) && !path.exists());
    // Inline text may hold a secret, so it is not repeated.
    let flag = if inline.is_some() { "--input".into() } else { format!("--input {}", path.display()) };
    let fail = |problem: String| CliError(tr!("{flag}: {problem}", "{flag}：{problem}"));
    let reader: Box<dyn Read> = match path.to_str() {
        Some(text) if inline.is_some() => Box::new(text.as_bytes()),
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).map_err(|error| fail(error.to_string()))?),
    };
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| fail(error.to_string()))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(fail(tr!("it is too large", "文件过大")));
    }
    match serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0) {
        Ok(Value::Object(payload)) => Ok(payload),
        Ok(_) => Err(fail(tr!("it must hold one JSON object", "内容必须是一个 JSON 对象"))),
        Err(error) if inline.is_some_and(|text| !text.contains('"')) => Err(fail(tr!(
            "it is not JSON: {error}. If your shell removed the double quotes, use --command or a file",
            "不是合法的 JSON：{error}。如果双引号被 shell 去掉了，请改用 --command 或文件"
        ))),
        Err(error) => Err(fail(tr!("it is not JSON: {error}", "不是合法的 JSON：{error}"))),
    }
}

pub fn context(session: &Session, arguments: &ProbeArgs) -> Result<Exit, CliError> {
    session.require_text_or_json("context")?;
    let machine = &session.machine;
    let (report, probes) = match arguments.probe {
        true => live_check::probe(machine, &session.request, &Selection::default(), arguments.run_untrusted),
        false => (session.diagnose(machine), Vec::new()),
    };
    let report = session.finished(|| report);
    let contexts: Vec<_> =
        report.hosts.iter().map(|host| Context::measure(machine, &report, host, &probes)).collect();
    let view = Context::view(machine, &report, &contexts);
    session.show(
        &view,
        |page| text::context::show(page, &view, &contexts, arguments.probe),
        || crate::output::json::context::keys(&report, &contexts),
    )
}
