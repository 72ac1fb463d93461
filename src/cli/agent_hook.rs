//! `zdiag agent-hook`, which the plugin has ZCode run.

use std::io::{self, IsTerminal, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::options::Options;
use super::{Exit, Session, complain};
use crate::base::{PathExt, Text};
use crate::engine::EditImpact;
use crate::hosts::agent_hook::{self as zcode, Call, Occasion};
use crate::output::agent;

const MOST_INPUT_BYTES: u64 = 256 << 20;

/// It never fails: ZCode would drop the reply, and the edit is no worse for going unchecked.
pub fn run(options: &Options) -> Exit {
    if io::stdin().is_terminal() {
        complain(
            Text(
                "ZCode runs `agent-hook` for the zdiag plugin. To check your set-up yourself, run `zdiag`.",
                "`agent-hook` 供 ZCode 的 zdiag 插件调用。如需自己检查配置，请直接运行 `zdiag`。",
            )
            .get(),
        );
    } else if let Ok(Some(reply)) = catch_unwind(AssertUnwindSafe(|| answer(options))) {
        _ = writeln!(io::stdout(), "{reply}");
    }
    Exit::Clean
}

fn answer(options: &Options) -> Option<String> {
    let mut bytes = Vec::new();
    io::stdin().take(MOST_INPUT_BYTES).read_to_end(&mut bytes).ok()?;
    let input = String::from_utf8_lossy(&bytes);
    let input = input.trim_start_matches('\u{feff}');
    let call: Call = serde_json::from_str(input).ok()?;
    let occasion = call.occasion()?;
    // The agent may have deleted the folder that it is in.
    let cwd = call.cwd.as_deref().and_then(|cwd| cwd.ancestors().find(|folder| folder.is_dir()));
    let here = bare_in(options, options.directory.as_deref().or(cwd))?.machine;
    let context = match occasion {
        Occasion::SessionStart => {
            let session = open_in(options, &here.cwd)?;
            agent::at_start(&session.machine, &session.diagnose(&session.machine).findings)
        }
        Occasion::Edit(file) => {
            let file = here.cwd.under(file);
            if !(zcode::may_matter(&here, &file) && here.is_file(&file)) {
                return None;
            }
            let session = open_in(options, zcode::folder_for(&here, &file))?;
            after_edit(options, session, &file, zcode::original(input))
        }
    };
    Some(call.reply(&context?))
}

fn after_edit(
    options: &Options,
    mut session: Session,
    file: &Path,
    original: Option<String>,
) -> Option<String> {
    let mut report = session.diagnose(&session.machine);
    // A plugin that this session does not know is checked from its own folder.
    if let Some(root) = zcode::plugin_of(&session.machine, file)
        && !report
            .entries
            .iter()
            .filter_map(|entry| entry.plugin())
            .any(|plugin| session.machine.same_file(&plugin.root, root))
    {
        session = open_in(options, root)?;
        report = session.diagnose(&session.machine);
    }
    let impact = EditImpact::of(&session.machine, &session.request, &report, file, original);
    agent::after_edit(&session.machine, &impact)
}

fn bare_in(options: &Options, folder: Option<&Path>) -> Option<Session> {
    let host = Some(zcode::HOST.id.to_string());
    Session::bare(&Options { directory: folder.map(Into::into), host, ..options.clone() }).ok()
}

fn open_in(options: &Options, folder: &Path) -> Option<Session> {
    let mut session = bare_in(options, Some(folder))?;
    // A broken `zdiag.toml` must not silence the hook.
    _ = session.configure(options);
    Some(session)
}
