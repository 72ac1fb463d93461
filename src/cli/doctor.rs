//! `zdiag doctor`, which is also what `zdiag` and `zdiag PATH` run.

use std::collections::HashSet;
use std::path::Path;

use super::args::Command;
use super::options::Options;
use super::{CliError, Exit, Session, complain};
use crate::base::paste::Argument;
use crate::base::{PathExt, Text, lang, sha256, threads};
use crate::engine::View;
use crate::fix::{self, Content, FileChange, WriteCommand};
use crate::hosts;
use crate::output::{json, text};

/// A project's folder is checked as with `-C`. A file, or a folder that is part of a set-up, goes to `why`.
pub fn for_path(typed: &Path, options: &mut Options) -> Result<Command, CliError> {
    let machine = Session::bare(options)?.machine;
    let (path, target) = (machine.cwd.under(typed), typed.to_string_lossy().into_owned());
    if path.symlink_metadata().is_err() {
        let why = machine.shell().command("zdiag why {name}", |_| Some(Argument::Name(target.clone())));
        return Err(tr!(
            "`{target}` is not a command, a file or a folder. Run `{why}` to ask about a name, or `zdiag -h` to list the commands.",
            "`{target}` 不是命令、文件或目录。查询名称请运行 `{why}`，查看全部命令请运行 `zdiag -h`。"
        )
        .into());
    }
    let is_marker = |name: &str| hosts::ALL.iter().any(|host| host.newest.opens_for(name));
    let is_part =
        typed.iter().any(|name| is_marker(&name.to_string_lossy())) || path.join("SKILL.md").is_file();
    if (is_part || !path.is_dir()) && !path.join(".git").exists() {
        return Ok(Command::Why { target: Some(target) });
    }
    options.directory = Some(options.directory.take().unwrap_or_default().join(typed));
    Ok(Command::Doctor { path: None })
}

pub fn run(session: &Session, prunes_baseline: bool) -> Result<Exit, CliError> {
    let mut report = session.report();
    let stale =
        session.baseline.as_ref().and_then(|file| file.stale(&session.machine, &session.request, &report));
    if prunes_baseline {
        prune(session, stale)?;
    } else {
        report.stale_in_baseline = stale.map_or(0, |stale| stale.len());
    }
    let view = View::whole(&session.machine, &report);
    let (machine, request) = (&session.machine, &session.request);
    let pointers = || {
        let hints = || crate::migrate::hints(machine, &report, &request.settings, None);
        threads::join(&report.entries, || crate::engine::Unchecked::by(machine, request, &report), hints)
    };
    let as_json = || {
        let (unchecked, hints) = pointers();
        let (mut keys, below) = (json::migrate::hints(&hints), unchecked.below);
        if !below.is_empty() {
            keys.insert(
                "unchecked_folders".into(),
                below.iter().map(|folder| folder.to_string_lossy()).collect(),
            );
        }
        keys
    };
    let as_text = |page: &mut text::Page| {
        let (unchecked, hints) = pointers();
        text::doctor(page, &view);
        text::folders::unchecked(page, machine, &unchecked);
        text::migrate::pointer(page, &hints);
    };
    let outcome = session.show(&view, as_text, as_json);
    // Unless it watches, the process is about to end, and freeing a large report takes real time.
    if session.held.is_none() {
        std::mem::forget(report);
    }
    outcome
}

/// Takes the `stale` fingerprints out of the baseline's file.
fn prune(session: &Session, stale: Option<HashSet<&str>>) -> Result<(), CliError> {
    let file = session.baseline.as_ref().ok_or_else(|| {
        tr!(
            "--prune-baseline needs --baseline FILE, or `baseline` in zdiag.toml",
            "--prune-baseline 需要配合 --baseline FILE，或在 zdiag.toml 中设置 `baseline`"
        )
    })?;
    let shown = session.machine.show(&file.path);
    let stale = stale.ok_or_else(|| {
        tr!(
            "{shown} was recorded with another --scope or in another folder. Prune it with that --scope, in that folder.",
            "{shown} 是用其他 --scope 或在其他目录中记录的。清理时请使用相同的范围和目录。"
        )
    })?;
    if !stale.is_empty() {
        let pruned = file.without(&stale)?;
        let change = FileChange {
            path: &file.path,
            old_sha256: Some(sha256(&file.bytes)),
            new: Some(Content::Bytes(pruned.as_bytes())),
            mode: fix::new_file_mode(false, false),
            group: None,
            source: None,
        };
        fix::write_files(&session.machine, WriteCommand::Fix, [change], &[])?;
    }
    let entries = lang::counted(stale.len(), "entry", Text("entries", "条记录"));
    complain(&tr!("Removed {entries} from {shown}.", "已从 {shown} 中删除 {entries}。"));
    Ok(())
}
