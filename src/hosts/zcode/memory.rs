//! The project's `MEMORY.md`, which ZCode writes for itself and gives the model after AGENTS.md.

use super::config::Configs;
use crate::base::{Fences, Json, Machine, Os, PathExt, Source, js, json, sha256};
use crate::model::{Load, Profile, Size};

const LONGEST_SLUG: usize = 48;
const HASH_DIGITS: usize = 16;
const MOST_LINES: usize = 200;
const MOST_CHARACTERS: usize = 25_000;

pub fn load(machine: &Machine, host: &Profile, configs: &Configs) -> Option<Load> {
    let is_off = |keys: [&str; 2]| {
        configs.setting(&keys[..1]).and_then(|section| section.flag(keys[1])) == Some(false)
    };
    if is_off(["features", "memory"]) || is_off(["memory", "use"]) || !is_on_in_app(machine, host) {
        return None;
    }
    let folder = machine.cwd.to_string_lossy();
    let hash = sha256(if machine.os == Os::Windows { folder.to_lowercase() } else { folder.into() });
    let slug = super::slug(&machine.cwd.name(), LONGEST_SLUG).unwrap_or("project".into());
    let path =
        configs.cli.under(format!("memories/projects/{slug}-{}/memory/MEMORY.md", &hash[..HASH_DIGITS]));
    let source = Source::new(path.clone(), machine.read(&path).ok()?, true);
    let body = without_comments(&source.text[Fences::whole_lines(&source.text).body_start()..]);
    let lines: String = js::trim(&body).split_inclusive('\n').take(MOST_LINES).collect();
    Load::of_memory(path, Size::of(js::prefix(js::trim(&lines), MOST_CHARACTERS)))
}

/// The desktop app has a switch of its own, which is off until it is set. The terminal has none.
fn is_on_in_app(machine: &Machine, host: &Profile) -> bool {
    let text = machine.read(&machine.home.under(".zcode/v2/setting.json")).unwrap_or_default();
    let settings = json::parse(&String::from_utf8_lossy(&text)).root.unwrap_or(Json::NOTHING);
    let has_terminal = host.installs.iter().any(|install| install.source.is_terminal() == Some(true));
    has_terminal || settings.flag("memoryEnabled").unwrap_or(host.has_only_terminal().is_none())
}

/// Leaves out each HTML comment that starts a line.
fn without_comments(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let comment =
            line.starts_with("<!--").then(|| rest.find("-->").map_or(rest.len(), |end| end + "-->".len()));
        if comment.is_none() {
            kept.push_str(line);
        }
        rest = &rest[comment.unwrap_or(line.len())..];
    }
    kept
}
