//! ZCode's log, as `docs/hosts/zcode-log.md` describes it.

use std::path::PathBuf;

use serde_json::Value;

use crate::base::{Machine, PathExt};
use crate::launch::log::{Certainty, Concern, HookName, LogFormat, LogRecord, What};
use crate::model::{Entry, Scope};

pub const FORMAT: LogFormat = LogFormat { files, parse, names_hook };
const DAYS_KEPT: usize = 7;

fn files(machine: &Machine) -> Vec<PathBuf> {
    let moved = machine.variable("ZCODE_LOG_DIR").map(str::trim).filter(|folder| !folder.is_empty());
    let folder =
        moved.map_or_else(|| machine.home.under(".zcode/cli/log"), |folder| machine.cwd.under(folder));
    let is_log = |name: &str| name.starts_with("zcode-2") && name.ends_with(".jsonl");
    let logs = machine.children(&folder).into_iter().filter(|child| is_log(&child.name));
    logs.rev().take(DAYS_KEPT).map(|child| child.path).collect()
}

fn parse(line: &str) -> Option<LogRecord> {
    // Nearly every line is about something else, and need not be parsed.
    if !line.contains("\"hook.run.") && !line.contains("\"config.") {
        return None;
    }
    let line: Value = serde_json::from_str(line).ok()?;
    let text = |key: &str| line["context"][key].as_str().map(String::from);
    let what = match (line["event"].as_str()?, line["context"]["outcome"].as_str()) {
        ("hook.run.allowed", _) => What::HookRan,
        (_, Some("cancelled")) => return None,
        ("hook.run.failed", Some("timed_out")) => What::HookTimedOut,
        ("hook.run.failed" | "hook.run.async_failed", _) => What::HookFailed,
        ("config.file.invalid", _) => What::FileInvalid,
        ("config.mcp_server.skipped", _) => What::ServerSkipped,
        _ => return None,
    };
    let concern = match what {
        What::FileInvalid | What::ServerSkipped => {
            Concern::Config(text("configPath")?.into(), text("diagnosticPath").unwrap_or_default())
        }
        _ => {
            Concern::Hook(HookName { source: text("source")?, matcher: text("matcher").unwrap_or_default() })
        }
    };
    Some(LogRecord { time: line["timestamp"].as_str()?.parse().ok()?, what, concern })
}

fn names_hook(name: &HookName, entry: &Entry) -> Option<Certainty> {
    let (hook, event) = (entry.hook()?, &entry.name);
    if !name.source.contains(event) || name.matcher != hook.matcher.as_ref().map_or("", |(text, _)| text) {
        return None;
    }
    let (before, handler) = hook.declared.key_path.strip_suffix(']')?.rsplit_once("].hooks[")?;
    let (_, group) = before.rsplit_once('[')?;
    let source = name.source.as_str();
    match (&entry.origin.plugin, entry.origin.scope) {
        _ if entry.status == crate::model::Status::Ignored => None,
        // A plugin's groups are numbered after those of the user and of other plugins.
        (Some(plugin), _) => {
            let (numbered, index) =
                source.strip_prefix(&format!("plugin.{}.{event}.", plugin.id))?.split_once('.')?;
            let is_possible = index == handler && numbered.parse::<usize>().ok()? >= group.parse().ok()?;
            is_possible.then_some(Certainty::Likely)
        }
        // The line does not say which workspace it comes from.
        (None, Scope::Workspace) => {
            let (_file, rest) = source.strip_prefix("project.workspace-hook-")?.split_once('-')?;
            (rest == format!("{event}-{group}-{handler}")).then_some(Certainty::Likely)
        }
        (None, _) => (source == format!("config.{event}.{group}.{handler}")).then_some(Certainty::Sure),
    }
}
