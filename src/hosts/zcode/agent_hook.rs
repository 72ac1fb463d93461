//! zdiag as one of ZCode's hooks: what ZCode sends, the reply that reaches the model, and which edits matter.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::config::USER_FILE;
use super::plugins;
use crate::base::{Machine, PathExt};
use crate::hosts::common::plugin_sources::{self, surroundings};
use crate::model::{Profile, agents};

pub static HOST: &Profile = &super::NEWEST;

/// What makes a folder the base of a set-up.
const BASE_MARKERS: [&str; 3] = [".zcode", ".agents", "zcode.json"];
/// In lower case. Anything below these may be part of a set-up, in the right place or a wrong one.
const FOLDERS: [&str; 6] = [
    ".zcode",
    ".agents",
    agents::CLAUDE_FOLDER,
    ".zcode-plugin",
    agents::CLAUDE_PLUGIN_FOLDER,
    ".codex-plugin",
];
/// Markdown below these may be reached through a link.
const MARKDOWN_FOLDERS: [&str; 3] = ["skills", "commands", "agents"];
/// Of Markdown and JSON files, in lower case.
const FILE_STEMS: [&str; 7] = ["agents", "agent", "claude", "skill", "zcode", ".zcode", ".mcp"];

/// Only what is needed to pass over an edit, since the line also holds the file several times.
#[derive(Deserialize)]
pub struct Call {
    hook_event_name: String,
    pub cwd: Option<PathBuf>,
    tool_name: Option<String>,
    tool_input: Option<ToolInput>,
}

#[derive(Deserialize)]
struct ToolInput {
    file_path: PathBuf,
}

pub enum Occasion<'c> {
    SessionStart,
    /// The path may be relative to `cwd`.
    Edit(&'c Path),
}

impl Call {
    pub fn occasion(&self) -> Option<Occasion<'_>> {
        match (self.hook_event_name.as_str(), self.tool_name.as_deref()) {
            ("SessionStart", _) => Some(Occasion::SessionStart),
            ("PostToolUse", Some("Write" | "Edit")) => {
                Some(Occasion::Edit(&self.tool_input.as_ref()?.file_path))
            }
            _ => None,
        }
    }

    /// In ASCII, so that no code page can harm it.
    pub fn reply(&self, context: &str) -> String {
        let reply = json!({"hookSpecificOutput": {"hookEventName": self.hook_event_name, "additionalContext": context}});
        let spell = |unit: u16| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        reply.to_string().encode_utf16().map(spell).collect()
    }
}

/// The edited file's earlier text. `None` if it is new.
pub fn original(input: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Sent {
        tool_response: Response,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Response {
        original_file: Option<String>,
    }
    serde_json::from_str::<Sent>(input).ok()?.tool_response.original_file
}

/// The root of the plugin that holds `file`.
pub fn plugin_of<'p>(machine: &Machine, file: &'p Path) -> Option<&'p Path> {
    plugin_sources::around(machine, file.folder(), plugins::is_plugin)
}

/// The folder that the session was opened in. ZCode sends only the one that the agent's `cd` has led to.
fn session_folder(machine: &Machine) -> &Path {
    let is_base = |folder: &&Path| BASE_MARKERS.iter().any(|marker| machine.is_taken(&folder.join(marker)));
    surroundings(machine, &machine.cwd).into_iter().find(is_base).unwrap_or(&machine.root)
}

/// The folder of a session that reads `file`: this one, unless the file is set up for another.
pub fn folder_for<'p>(machine: &'p Machine, file: &'p Path) -> &'p Path {
    let own = session_folder(machine);
    let is_read = |base: &Path| {
        base == own || (machine.in_repository && own.starts_with(base) && base.starts_with(&machine.root))
    };
    let is_held_by = |base: &&Path| BASE_MARKERS.iter().any(|marker| file.starts_with(base.join(marker)));
    let folders = surroundings(machine, file.folder());
    let other_repository =
        || folders.last().copied().filter(|top| *top != machine.root && machine.is_taken(&top.join(".git")));
    match folders.iter().copied().find(is_held_by) {
        Some(base) if !is_read(base) => base,
        None if file.name().eq_ignore_ascii_case("AGENTS.md") => other_repository().unwrap_or(own),
        _ => own,
    }
}

/// Whether editing `file` may change what ZCode loads. It runs at every edit, so it lists no folder.
pub fn may_matter(machine: &Machine, file: &Path) -> bool {
    let name = file.name().to_lowercase();
    let is_named_like = |stem: &&str| {
        name.strip_prefix(stem).is_some_and(|rest| rest.starts_with(".md") || rest.starts_with(".json"))
    };
    let is_marked = |folder: &&Path| {
        let folder = folder.name().to_lowercase();
        FOLDERS.contains(&&*folder) || (name.ends_with(".md") && MARKDOWN_FOLDERS.contains(&&*folder))
    };
    FILE_STEMS.iter().any(is_named_like)
        || name == "marketplace.json"
        || surroundings(machine, file.folder()).iter().any(is_marked)
        || plugin_of(machine, file).is_some()
        || is_named_by_a_config(machine, file)
}

/// A hook's script may lie anywhere, and so may a config file that is reached through a link.
fn is_named_by_a_config(machine: &Machine, file: &Path) -> bool {
    let levels = surroundings(machine, &machine.cwd);
    let configs = levels.iter().flat_map(|level| agents::ZCODE_WORKSPACE_FILES.map(|name| level.join(name)));
    configs.chain([machine.home.under(USER_FILE)]).any(|config| {
        let text = machine.read_text(&config);
        text.is_some_and(|text| text.contains(&*file.name()) || machine.same_file(&config, file))
    })
}
