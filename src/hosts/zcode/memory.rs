//! Memory: its three switches, the project's `MEMORY.md`, and what `memory` does to a subagent.

use super::config::{ConfigFile, Configs};
use super::subagent_file::MEMORIES;
use super::subagent_needs::listed;
use super::subagent_values::text;
use crate::base::{Fences, Frontmatter, Machine, Os, PathExt, Source, js, json, lang, sha256};
use crate::load::Reader;
use crate::model::{Inventory, Kind, Load, Profile, Size};
use crate::rules::{Draft, messages, protection as rules};

const LONGEST_SLUG: usize = 48;
const HASH_DIGITS: usize = 16;
const MOST_LINES: usize = 200;
const MOST_CHARACTERS: usize = 25_000;
const SWITCHES: [[&str; 2]; 2] = [["features", "memory"], ["memory", "use"]];
/// Under `memory`: keys of earlier releases, and guesses at the switch.
const IGNORED_KEYS: [&str; 7] =
    ["enabled", "enable", "disabled", "rootDir", "autoConsolidate", "summaryMaxBytes", "extractionEnabled"];
const WRITING_TOOLS: [&str; 2] = ["Write", "Edit"];

/// What keeps memory off.
enum Off<'c> {
    Config(&'c ConfigFile, String),
    Desktop,
}

impl<'c> Off<'c> {
    fn find(machine: &Machine, host: &Profile, configs: &'c Configs) -> Option<Self> {
        let in_config = SWITCHES.iter().find_map(|path| {
            (configs.setting(path)?.bool() == Some(false))
                .then_some(Self::Config(configs.setter(path)?, path.join(".")))
        });
        // The desktop app has a switch of its own, which is off until it is set. The terminal has none.
        in_config.or_else(|| {
            let text = machine.read(&machine.home.under(".zcode/v2/setting.json")).unwrap_or_default();
            let settings = json::parse(&String::from_utf8_lossy(&text)).root;
            let has_app = settings.is_some() || host.has_only_terminal().is_some();
            let has_terminal = host.installs.iter().any(|install| install.source.is_terminal() == Some(true));
            let is_on = settings.is_some_and(|settings| settings.flag("memoryEnabled") == Some(true));
            (has_app && !has_terminal && !is_on).then_some(Self::Desktop)
        })
    }

    fn explain<'s>(&self, draft: Draft<'s>) -> Draft<'s> {
        match self {
            Self::Config(file, key) => draft
                .problem(messages::switch_is_false(key))
                .with("switch", key)
                .path("place", file.json.path()),
            Self::Desktop => draft.problem(messages::OFF_IN_DESKTOP),
        }
    }
}

/// The project's `MEMORY.md`, which the model gets after AGENTS.md.
pub fn load(machine: &Machine, host: &Profile, configs: &Configs) -> Option<Load> {
    if Off::find(machine, host, configs).is_some() {
        return None;
    }
    let folder = machine.cwd.to_string_lossy();
    let hash = sha256(if machine.os == Os::Windows { folder.to_lowercase() } else { folder.into() });
    let slug = super::slug(&machine.cwd.name(), LONGEST_SLUG).unwrap_or("project".into());
    let path =
        configs.cli.under(format!("memories/projects/{slug}-{}/memory/MEMORY.md", &hash[..HASH_DIGITS]));
    let source = machine.source(&path)?;
    let body = without_comments(&source.text[Fences::whole_lines(&source.text).body_start()..]);
    let lines: String = js::trim(&body).split_inclusive('\n').take(MOST_LINES).collect();
    Load::of_memory(path, Size::of(js::prefix(js::trim(&lines), MOST_CHARACTERS)))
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

pub fn check(reader: Reader, inventory: &Inventory, configs: &Configs) {
    let off = std::cell::LazyCell::new(|| Off::find(reader.machine, reader.host, configs));
    if let Some(file) = &configs.user {
        reader.report_all(file.id, ignored_keys(file));
        let root = &file.json.root;
        let turned_on = SWITCHES.iter().find_map(|[section, key]| {
            let member = root.get(section)?.member(key).filter(|member| member.value.bool() == Some(true))?;
            Some(file.json.at_member(&rules::MEMORY_SWITCHED_OFF, section, member))
        });
        reader.report_all(file.id, turned_on.and_then(|draft| Some(off.as_ref()?.explain(draft))));
    }
    for id in inventory.of_kind(Kind::Subagent) {
        let entry = &inventory[id];
        let path = entry
            .path
            .as_deref()
            .filter(|_| entry.should_check && (entry.is_loaded() || entry.awaits_install()));
        let Some(source) = path.and_then(|path| reader.peek(path)) else { continue };
        let head = Frontmatter::read(&source.text, Fences::whole_lines(&source.text), js::is_space);
        let Some(field) =
            head.get("memory").filter(|field| text(*field).is_some_and(|word| MEMORIES.contains(&word)))
        else {
            continue;
        };
        let is_off_everywhere = match &*off {
            Some(Off::Config(..)) => true,
            Some(Off::Desktop) => reader.host.has_only_terminal() == Some(false),
            None => false,
        };
        let unused = || rules::MEMORY_SWITCHED_OFF.at(&source, head.line_of(field)).with("key", "memory");
        let widened = added_tools(&source, &head).filter(|_| !is_off_everywhere);
        reader.report_all(id, widened.or_else(|| Some(off.as_ref()?.explain(unused()))));
    }
}

fn ignored_keys(file: &ConfigFile) -> Vec<Draft<'_>> {
    let root = &file.json.root;
    let inside = root.entries("memory").filter(|member| IGNORED_KEYS.contains(&member.key.as_str()));
    let inside = inside.map(|member| ("memory", member));
    let ignored = inside.chain(root.member("memoryEnabled").map(|member| ("", member)));
    ignored.map(|(section, member)| file.json.at_key(&rules::MEMORY_KEY_IGNORED, section, member)).collect()
}

/// The tools that `memory` adds to a list that has neither of them.
fn added_tools<'s>(source: &'s Source, head: &Frontmatter) -> Option<Draft<'s>> {
    let (tools, disallowed) = (listed(head, "tools"), listed(head, "disallowedTools"));
    if tools.is_empty() || tools.iter().any(|tool| *tool == "*" || WRITING_TOOLS.contains(tool)) {
        return None;
    }
    let added: Vec<_> = WRITING_TOOLS
        .iter()
        .filter(|tool| !disallowed.contains(tool))
        .map(|tool| format!("`{tool}`"))
        .collect();
    let draft = rules::SUBAGENT_MEMORY_WRITES.at(source, head.line_of(head.get("memory")?));
    // With a shell it could write already.
    (!added.is_empty())
        .then(|| draft.with("added", lang::list(added, WRITING_TOOLS.len())).info_if(tools.contains(&"Bash")))
}
