//! Riot's skills: the project's, then the global ones, then plugins'.

use std::collections::HashMap;
use std::path::Path;

use super::plugins::{self, RiotPlugin};
use super::{Folders, commands, frontmatter, trust};
use crate::base::{Encoding, Fences, Frontmatter, Node, Patch, PathExt, Source};
use crate::hosts::common::scan::Scan;
use crate::hosts::common::skill_folders::{self, FILE};
use crate::hosts::common::{self, markdown, plugin_files, strays};
use crate::load::{EncodingFaults, Found, Reader};
use crate::model::{Details, EntryId, Inventory, Kind, Origin, Safety, Severity};
use crate::rules::differences::riot::PLUGINS;
use crate::rules::{Draft, messages, skills as rules};

pub const LISTED_LENGTH: usize = 250;
pub const BUILT_IN: [&str; 14] = [
    "extend-riot",
    "add-mcp",
    "create-plugin",
    "commit",
    "review",
    "verify",
    "debug",
    "simplify",
    "skillify",
    "retro",
    "split-to-prs",
    "pr",
    "fix-ci",
    "address-comments",
];
const HIDING_KEY: &str = "disable-model-invocation";
const INERT_KEYS: [&str; 4] = ["allowed-tools", "model", "context", "when_to_use"];

pub fn discover(reader: Reader, inventory: &mut Inventory, folders: &Folders, plugins: &[RiotPlugin]) {
    let mut scan = Scan::default();
    for origin in folders.each("skills") {
        scan_root(&mut scan, reader, inventory, &origin);
    }
    let mut strays = std::mem::take(&mut scan.strays);
    for pack in folders.global.iter().flat_map(|global| packs(reader, global)) {
        if reader.predates(&PLUGINS, &pack.folder) {
            scan_root(&mut scan, reader, inventory, &pack);
        }
    }
    scan.strays.clear();
    for plugin in plugins {
        let reader = reader.muted_if(plugin.origin.quiet);
        let folders = plugin.paths(reader, "skills", &["skills"]);
        for folder in &folders {
            scan_root(&mut scan, reader, inventory, &plugin.origin.in_folder(folder));
        }
        strays.extend(scan.strays.drain(..).map(|stray| skill_folders::unless_left_out(stray, &folders)));
    }
    let ids = scan.ids;
    trust::hold_back(reader, inventory, &ids);
    super::resolve(reader, inventory, &ids, &rules::SKILL_SHADOWED);
    check_slash_names(reader, inventory, &ids);
    strays::list(reader, inventory, Kind::Skill, strays, &load);
}

/// The skill folders of the packs that came before plugins.
fn packs(reader: Reader, global: &Origin) -> Vec<Origin> {
    let packs = reader.machine.children(&global.folder.join("packs")).into_iter();
    let folders = packs.filter(|pack| !pack.name.starts_with('.')).map(|pack| pack.path.join("skills"));
    folders
        .filter(|folder| reader.machine.is_folder(folder))
        .map(|folder| global.in_folder(&folder))
        .collect()
}

fn scan_root(scan: &mut Scan, reader: Reader, inventory: &mut Inventory, origin: &Origin) {
    let (machine, root) = (reader.machine, &*origin.folder);
    let children = common::open_root(reader, Kind::Skill, origin).unwrap_or_default();
    scan.each(reader, inventory, origin, &children, |scan, reader, inventory, child| {
        let file = child.path.child(FILE);
        if child.is_link {
            common::check_link(reader, Kind::Skill, &child.path);
        }
        let node = machine.node(&file);
        let is_skill = matches!(node, Node::File { .. });
        if is_skill && origin.plugin.as_ref().is_some_and(|plugin| plugins::leaves(machine, plugin, &file)) {
            let unread = load(reader.muted(), inventory, &file, origin);
            reader.ignore(inventory, crate::rules::plugins::PLUGIN_LINK_OUTSIDE.on(&file).about_all(unread));
        } else if is_skill {
            let found = Found { path: &file, node, folder: if child.is_link { &child.path } else { root } };
            scan.ids.extend(load(reader.having_found(found), inventory, &file, origin));
        } else if child.name == FILE {
            scan.strays.push(skill_folders::misplaced(child.path.clone(), root, origin));
        } else if !matches!(child.name.as_str(), "node_modules" | ".git") {
            common::check_link(reader, Kind::Skill, &file);
            scan.strays.extend(skill_folders::near_misses(machine, root, child, origin));
        }
    });
}

pub fn load(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin) -> Option<EntryId> {
    let folder_name = skill_folders::default_name(path);
    let source = match reader.read_entry(inventory, Kind::Skill, &folder_name, path, origin) {
        Ok(source) => std::sync::Arc::new(source),
        Err(listed) => return listed,
    };
    // Behind a BOM the frontmatter is still read here, to name the skill that is lost.
    let fences =
        if source.has_bom() { Fences::whole_lines(&source.text) } else { Fences::prefixes(&source.text) };
    let head = frontmatter::read(&source.text, fences);
    let [(name, _), (description, mut misread), (hiding, _)] = ["name", "description", HIDING_KEY]
        .map(|key| frontmatter::value_in_release(reader, &source, &head, key));
    let for_model = !hiding.as_deref().is_some_and(|value| value.eq_ignore_ascii_case("true"));
    let details = Details::Skill {
        description: markdown::description(&source, description.as_deref().unwrap_or_default()),
        when_to_use: None,
        for_model,
    };
    let id = reader.add(inventory, Kind::Skill, name.unwrap_or(folder_name), path, origin, details);
    let body = frontmatter::body(&source.text, fences);
    let (hides_fence, garbled) = match frontmatter::garbled(&source) {
        Some(draft) if source.encoding == Encoding::Utf16 => (Some(draft.severity(Severity::Error)), None),
        garbled => (None, garbled),
    };
    let mut faults: Vec<_> =
        [frontmatter::unreadable(&source), hides_fence, source.bom_fault()].into_iter().flatten().collect();
    if matches!(fences, Fences::Found { .. } | Fences::Empty { .. }) {
        let absent = || {
            markdown::explain_absent(&source, &head, "description", usize::MAX, None, |span| {
                rules::SKILL_DESCRIPTION_MISSING.at(&source, span)
            })
        };
        if description.is_none() {
            faults.push(
                misread.take().map_or_else(absent, |draft| {
                    draft.severity(Severity::Error).note(messages::SKILL_DROPPED)
                }),
            );
        }
        if body.trim().is_empty() {
            faults.push(rules::BODY_EMPTY.on(path));
        }
    } else {
        let fault =
            markdown::required(&source, fences).unwrap_or_else(|| rules::SKILL_FRONTMATTER_MISSING.on(path));
        faults.push(fault.severity(Severity::Error).note(messages::SKILL_DROPPED));
    }
    reader.reject_all(inventory, id, faults);
    let too_long = head
        .get("description")
        .zip(description.map(|text| text.chars().count()))
        .filter(|(_, length)| for_model && *length > LISTED_LENGTH);
    let remarks = [
        too_long.map(|(field, length)| {
            rules::SKILL_DESCRIPTION_CUT
                .at(&source, head.span(field.key))
                .with("length", length)
                .severity(Severity::Warning)
        }),
        garbled,
        misread,
        markdown::pasted_name(&source, &head),
        frontmatter::wrapped_description(&source, &head),
        frontmatter::cut(&source, body.chars().count()),
        hiding.and_then(|value| odd_switch(&source, &head, &value)),
    ];
    let keys = markdown::misspelt_keys(&source, &head, &["name", HIDING_KEY], &[])
        .into_iter()
        .chain(markdown::inert_keys(&source, &head, &INERT_KEYS));
    reader.report_all(id, remarks.into_iter().flatten().chain(keys));
    if inventory[id].should_check {
        reader.report_all(id, common::skill_links::broken(reader.machine, &source, body));
    }
    let is_plugins = origin.plugin.is_some();
    // A skill that only the user can call is expanded as a command is.
    plugin_files::declare(reader.machine, inventory, id, (&source, body), |used| {
        !for_model && is_plugins && plugins::fills(&used)
    });
    Some(id)
}

fn odd_switch<'s>(source: &'s Source, head: &Frontmatter, value: &str) -> Option<Draft<'s>> {
    let (field, word) = (head.get(HIDING_KEY)?, value.to_ascii_lowercase());
    let is_yes = matches!(word.split_whitespace().next(), Some("yes" | "on" | "1" | "true"));
    let draft = rules::SKILL_STILL_OFFERED.at(source, head.line_of(field)).quoting("value", value);
    let draft = draft.problem(messages::ONLY_TRUE_COUNTS);
    let safety = if word.contains(' ') { Safety::Unsafe } else { Safety::Safe };
    (word != "true" && word != "false")
        .then(|| draft.patch(safety, is_yes.then(|| Patch::replace(head.span(field.value), "true"))))
}

/// A skill can also be typed as `/name`, unless a command has that name.
fn check_slash_names(reader: Reader, inventory: &mut Inventory, ids: &[EntryId]) {
    let commands: HashMap<String, _> = inventory
        .iter()
        .filter(|entry| entry.kind == Kind::Command && entry.is_active())
        .map(|command| (command.name.clone(), command.path.clone()))
        .collect();
    for id in ids.iter().copied() {
        let name = inventory[id].full_name();
        let is_reserved = commands::is_reserved(reader, &name, &inventory.path(id));
        let holder = commands.get(&*name).cloned().or(is_reserved.then_some(None));
        let Some(holder) = holder.filter(|_| inventory[id].is_active()) else { continue };
        let is_slash_only = matches!(inventory[id].details, Details::Skill { for_model: false, .. });
        let draft = rules::SKILL_SLASH_NAME_TAKEN.about(inventory, id).winner(holder.as_deref());
        let unreachable = messages::SKILL_UNREACHABLE;
        reader.report(if is_slash_only {
            draft.severity(Severity::Warning).note(unreachable)
        } else {
            draft
        });
    }
}
