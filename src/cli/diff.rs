//! `zdiag diff`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::options::Format;
use super::session::print;
use super::{CliError, Exit, Session};
use crate::base::Text;
use crate::engine::diff::Diff;
use crate::engine::{self, Report, Snapshot, State};
use crate::model::Release;
use crate::output::{json, markdown, text};
use crate::{hosts, stored};

#[derive(Debug, clap::Args)]
pub struct DiffArgs {
    #[arg(value_hint = ValueHint::FilePath, help = Text(
        "An earlier report from `zdiag --json`", "先前用 `zdiag --json` 保存的报告",
    ).get())]
    report: Option<PathBuf>,
    #[arg(long, value_name = "VERSION", conflicts_with = "report", help = Text(
        "Compare with a later ZCode (default: the newest)", "与更高版本的 ZCode 比较（默认为最新版）",
    ).get())]
    upgrade: Option<Option<String>>,
}

pub fn run(session: Session, arguments: &DiffArgs) -> Result<Exit, CliError> {
    if !matches!(session.format, Format::Text | Format::Json | Format::Markdown) {
        return Err(tr!(
            "`diff` prints text, json or markdown only",
            "`diff` 只支持 text、json 和 markdown 格式"
        )
        .into());
    }
    match (&arguments.report, &arguments.upgrade) {
        (Some(report), _) => since(&session, report),
        (None, Some(version)) => upgrade(session, super::session::release("--upgrade", version.as_deref())?),
        (None, None) => Err(tr!(
            "`diff` needs a report saved with `zdiag --json > FILE`, or --upgrade",
            "`diff` 需要一份用 `zdiag --json > 文件` 保存的报告，或 --upgrade"
        )
        .into()),
    }
}

fn since(session: &Session, path: &Path) -> Result<Exit, CliError> {
    let machine = &session.machine;
    let report = session.diagnose(machine);
    let now = State { machine, report: &report };
    let before = stored::report::read(path, now, &session.request)?;
    show(session, &Diff::new(&before, &Snapshot::of(now), now, None))
}

fn upgrade(mut session: Session, target: Option<Release>) -> Result<Exit, CliError> {
    let is_asked = |host: &&_| session.request.hosts.is_empty() || session.request.hosts.contains(host);
    let mut numbered = hosts::ALL.iter().map(|host| host.newest).filter(is_asked);
    let (host, newest) = numbered
        .find_map(|host| Some((host, host.release.number()?)))
        .ok_or_else(|| tr!("--upgrade knows ZCode's releases only", "--upgrade 只适用于 ZCode"))?;
    session.request.hosts = vec![host];
    let present: Report = engine::diagnose(&session.machine, &session.request);
    let installed = present.hosts[0].installs.first().map(|install| install.release);
    let target = target.unwrap_or(newest.max(installed.unwrap_or(newest)));
    match installed {
        Some(installed) if target < installed => {
            return Err(tr!(
                "--upgrade {target}: this is {installed} already",
                "--upgrade {target}：当前版本已是 {installed}"
            )
            .into());
        }
        None if target < newest => {
            return Err(tr!(
                "--upgrade {target}: the present release is not known; name it with --zcode-version",
                "--upgrade {target}：无法确定当前版本，请用 --zcode-version 指定"
            )
            .into());
        }
        Some(installed) if installed < target => session.request.release = Some(target),
        _ => {}
    }
    let (machine, upgraded) = (&session.machine, engine::diagnose(&session.machine, &session.request));
    let [then, now] = [&present, &upgraded].map(|report| State { machine, report });
    let [before, after] = [then, now].map(Snapshot::of);
    let diff = Diff::new(&before, &after, now, Some(&present));
    show(&session, &Diff { upgrade_of: Some(present.hosts[0]), ..diff })
}

fn show(session: &Session, diff: &Diff) -> Result<Exit, CliError> {
    match session.format {
        Format::Json => print(|out| json::write_value(out, &json::diff::Document::of(diff))),
        Format::Markdown => print(|out| out.write_all(markdown::diff::document(diff).as_bytes())),
        _ => session.print_page(|page| text::diff::page(page, diff)),
    }?;
    Ok(if diff.count_broken() > 0 { Exit::Findings } else { Exit::Clean })
}
