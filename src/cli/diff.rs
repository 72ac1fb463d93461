//! `zdiag diff`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::options::Format;
use super::session::print;
use super::{CliError, Exit, Session};
use crate::base::Text;
use crate::engine::diff::Diff;
use crate::engine::{self, Diagnosis, Report, Snapshot};
use crate::model::Profile;
use crate::output::{json, markdown, text};
use crate::{hosts, stored};

#[derive(Debug, clap::Args)]
pub struct DiffArgs {
    #[arg(value_hint = ValueHint::FilePath, help = Text(
        "An earlier report from `zdiag --json`", "先前用 `zdiag --json` 保存的报告",
    ).get())]
    report: Option<PathBuf>,
    #[arg(long, value_name = "VERSION", conflicts_with = "report", help = Text(
        "Compare with a later release (default: the newest)", "与更高的版本比较（默认为最新版）",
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
        (None, Some(version)) => upgrade(session, version.as_deref()),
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
    let now = Diagnosis { machine, report: &report };
    let before = stored::report::read(path, now, &session.request)?;
    show(session, &Diff::new(&before, &Snapshot::of(now), now, None))
}

/// The hosts to compare: the one that `target` is a release of, or else each whose release is known.
fn upgradable(session: &Session, target: Option<&str>) -> Vec<&'static Profile> {
    let mut present = engine::hosts_for(&session.machine, &session.request);
    let is_wanted = |host: &&Profile| match target {
        Some(target) => host.parse_release(target).is_ok(),
        None => !host.installs.is_empty(),
    };
    if present.iter().any(is_wanted) {
        present.retain(is_wanted);
    }
    if target.is_some() || present[0].installs.is_empty() {
        present.truncate(1);
    }
    present
}

fn upgrade(mut session: Session, target: Option<&str>) -> Result<Exit, CliError> {
    let chosen = upgradable(&session, target);
    session.request.hosts = chosen.iter().map(|host| hosts::of(host).newest).collect();
    let present: Report = engine::diagnose(&session.machine, &session.request);
    for host in chosen {
        let (newest, installed) =
            (hosts::of(host).newest.release, host.installs.first().map(|install| install.release));
        let target = match target {
            Some(written) => host
                .parse_release(written)
                .map_err(|problem| tr!("--upgrade: {problem}", "--upgrade：{problem}"))?,
            None => newest.max(installed.unwrap_or(newest)),
        };
        match installed {
            Some(installed) if target < installed => {
                return Err(tr!(
                    "--upgrade {target}: {installed} is already installed",
                    "--upgrade {target}：当前版本已是 {installed}"
                )
                .into());
            }
            None if target < newest => {
                let key = host.version_key();
                return Err(tr!(
                    "--upgrade {target}: the installed release is not known; give it with --{key}",
                    "--upgrade {target}：无法确定当前版本，请用 --{key} 指定"
                )
                .into());
            }
            Some(installed) if installed < target => _ = session.request.releases.insert(host.id, target),
            _ => {}
        }
    }
    let (machine, upgraded) = (&session.machine, engine::diagnose(&session.machine, &session.request));
    let [then, now] = [&present, &upgraded].map(|report| Diagnosis { machine, report });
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
