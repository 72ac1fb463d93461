//! Where ZCode looks for slash commands, and which it runs.

use std::path::PathBuf;

use super::config::Configs;
use super::plugins::{PathKind, ZcodePlugin};
use super::{command_file, roots, switches};
use crate::base::{Member, PathExt, Text};
use crate::hosts::common::scan::Scan;
use crate::hosts::common::strays::{self, Stray, Why};
use crate::hosts::common::{command_files, markdown};
use crate::load::Reader;
use crate::model::{Details, Entry, EntryId, Inventory, Kind, Origin, Severity, agents};
use crate::rules::{commands as rules, differences, messages, releases};

const DEEPEST: usize = 12;
pub const RESERVED: [&str; 28] = [
    "compact", "dwf", "effort", "expert", "fork", "goal", "help", "init", "locale", "login", "logout", "mcp",
    "mode", "model", "new", "plugins", "resume", "rewind", "skill", "workflow", "clear", "continue",
    "language", "plugin", "target", "variant", "compress", "plan",
];

pub fn discover(reader: Reader, inventory: &mut Inventory, configs: &Configs, plugins: &[ZcodePlugin]) {
    let machine = reader.machine;
    let mut scan = Scan::default();
    for origin in roots::standard(machine, "commands") {
        scan_root(&mut scan, reader, inventory, &origin);
    }
    for plugin in plugins {
        scan_plugin(&mut scan, reader.muted_if(plugin.origin.quiet), inventory, plugin);
    }
    switches::apply(reader, inventory, configs, Kind::Command, &scan.ids);
    let may_clash = |id: &EntryId| {
        inventory[*id].name != "workflow"
            || reader.is_since(&differences::WORKFLOW_COMMAND, &inventory.path(*id))
    };
    let candidates: Vec<_> = scan.ids.iter().copied().filter(may_clash).collect();
    command_files::yield_to_builtins(reader, inventory, &candidates, &RESERVED);
    roots::resolve(reader, inventory, &scan.ids, &rules::COMMAND_SHADOWED);
    for id in scan.ids.iter().filter(|id| inventory[**id].name == "reload" && inventory[**id].is_active()) {
        reader
            .muted_if(inventory[*id].origin.quiet)
            .report(releases::COMMAND_TAKEN_BY_APP.about(inventory, *id));
    }

    for (wrong, origin) in roots::near_misses(machine, "commands") {
        scan.strays.extend(command_files::in_wrong_folder(machine, &wrong, &origin.folder, &origin));
    }
    for (scope, base) in roots::bases(machine) {
        let (theirs, ours) =
            (base.join(agents::CLAUDE_FOLDER).join("commands"), base.under(".zcode/commands"));
        let found =
            command_files::in_wrong_folder(machine, &theirs, &ours, &Origin::new(scope, &theirs)).into_iter();
        scan.strays.extend(found.map(|stray| Stray { why: Why::OtherAgent(ours.clone()), ..stray }));
    }
    strays::list(reader, inventory, Kind::Command, scan.strays, &command_file::load);
}

/// A file under a root that has the wrong ending, or lies too deep.
fn misplaced(path: PathBuf, depth: usize, origin: &Origin) -> Option<Stray> {
    if depth <= DEEPEST {
        return command_files::misplaced(path.clone(), path.folder(), origin);
    }
    let limit = messages::folder_depth_limit(DEEPEST);
    Some(command_files::misplaced(path, &origin.folder, origin)?.because(limit))
}

pub fn guide_on(entry: &Entry) -> Option<Text> {
    let has_capitals = entry.path.as_deref()?.stem().contains(|c: char| c.is_ascii_uppercase());
    (entry.kind == Kind::Command && has_capitals).then_some(messages::GUIDE_ON_UPPER_CASE)
}

fn scan_root(scan: &mut Scan, reader: Reader, inventory: &mut Inventory, origin: &Origin) {
    if !reader.look_in(Kind::Command, origin.scope, &origin.folder) {
        return;
    }
    let files = command_files::walk(reader, &origin.folder);
    scan.each(reader, inventory, origin, &files, |scan, reader, inventory, (file, depth)| {
        let is_markdown = file.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"));
        if is_markdown && *depth <= DEEPEST {
            scan.ids.extend(command_file::load(reader, inventory, &file.path, origin));
        } else if !command_files::name(&origin.folder, &file.path).starts_with(['_', '.'])
            && !command_files::list_other_format(reader, inventory, &file.path, origin)
        {
            scan.strays.extend(misplaced(file.path.clone(), *depth, origin));
        }
    });
}

fn scan_plugin(scan: &mut Scan, reader: Reader, inventory: &mut Inventory, plugin: &ZcodePlugin) {
    let machine = reader.machine;
    scan_root(scan, reader, inventory, &plugin.origin.in_folder(&plugin.root().join("commands")));
    for (_, folder) in plugin.declared_paths(reader, "commands", PathKind::Folder) {
        scan_root(scan, reader, inventory, &plugin.origin.in_folder(&folder));
    }
    plugin.ignore_listed_files(reader, inventory, "commands", &command_file::load);
    for member in plugin.manifest.root.entries("commands") {
        scan_generated(scan, reader, inventory, plugin, member);
    }
    let beside = plugin.manifest_folder().join("commands");
    let found = command_files::in_wrong_folder(machine, &beside, plugin.root(), &plugin.origin).into_iter();
    scan.strays.extend(found.map(|stray| Stray { why: Why::PluginPart(messages::BESIDE_MANIFEST), ..stray }));
}

/// A command written out in the manifest, for which ZCode generates a file.
fn scan_generated(
    scan: &mut Scan,
    reader: Reader,
    inventory: &mut Inventory,
    plugin: &ZcodePlugin,
    member: &Member,
) {
    let (node, name) = (&member.value, member.key.trim_start_matches('/').to_lowercase());
    let folder = plugin.plugin().data.join("generated-commands");
    let file =
        node.text("source").and_then(|source| plugin.inside(source)).and_then(|path| reader.peek(&path));
    let text = file.as_ref().map(|file| file.text.as_str()).or(node.text("content"));
    let body =
        text.map(|text| &text[crate::base::syntax::frontmatter::Fences::whole_lines(text).body_start()..]);
    let description = node.text("description").unwrap_or(command_file::first_line(body.unwrap_or_default()));
    let details = Details::Described(markdown::description(
        file.as_ref().unwrap_or(&plugin.manifest.source),
        description,
    ));
    let path = folder.under(format!("{}.md", name.replace(['/', '\\'], ":")));
    let origin = plugin.origin.in_folder(&folder);
    let id = reader.add(inventory, Kind::Command, &name, &path, &origin, details);
    scan.ids.push(id);
    let problem: crate::rules::Value = match (node.has("source"), node.has("content")) {
        (true, true) | (false, false) => messages::SOURCE_OR_CONTENT.into(),
        _ if text.is_none() => messages::SOURCE_NOT_IN_PLUGIN.into(),
        _ if !command_file::is_valid_name(&name) => messages::COMMAND_NAME_INVALID.into(),
        _ => return,
    };
    let draft =
        plugin.bad_path("commands", node, problem).with("value", &member.key).severity(Severity::Error);
    reader.reject(inventory, draft.about(id));
}
