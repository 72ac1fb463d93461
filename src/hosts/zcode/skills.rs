//! Where ZCode looks for skills, and which it uses.

use std::path::{Path, PathBuf};

use super::config::Configs;
use super::plugins::{PathKind, ZcodePlugin};
use super::{previews, roots, skill_file, switches};
use crate::base::{Child, Machine, Node, Patch, PathExt};
use crate::hosts::common::scan::Scan;
use crate::hosts::common::skill_folders::{self, FILE};
use crate::hosts::common::strays::{self, Stray, Why};
use crate::hosts::common::{self};
use crate::load::{Found, Reader};
use crate::model::{EntryId, Inventory, Kind, Origin, Safety, agents};
use crate::rules::differences::{SKILL_SCAN_STOPS, SKILLS_FIELD_REPLACES};
use crate::rules::{files, messages, skills as rules};

const SKIPPED_FOLDERS: [&str; 7] = ["dist", "build", "out", "target", "vendor", "coverage", "__pycache__"];

pub fn discover(reader: Reader, inventory: &mut Inventory, configs: &Configs, plugins: &[ZcodePlugin]) {
    let machine = reader.machine;
    let mut scan = Scan::default();
    let mut origins = configured_roots(reader, configs);
    origins.extend(roots::standard(machine, "skills"));
    // A rejected file's roots come last, so that they never stand in for one that is read.
    origins.sort_by_key(|origin| origin.blocker.is_some());
    for origin in origins {
        scan_root(&mut scan, reader, inventory, &origin);
    }
    for plugin in plugins {
        scan_plugin(&mut scan, reader.muted_if(plugin.origin.quiet), inventory, plugin);
    }
    configs.apply_master_switch(reader, inventory, "features", "skill", &scan.ids);
    configs.apply_master_switch(reader, inventory, "skills", "enabled", &scan.ids);
    switches::apply(reader, inventory, configs, Kind::Skill, &scan.ids);
    roots::resolve(reader, inventory, &scan.ids, &rules::SKILL_SHADOWED);
    check_budget(reader, inventory, configs);

    for (wrong, origin) in roots::near_misses(machine, "skills") {
        let found = skill_folders::find_under(machine, &wrong).into_iter();
        scan.strays.extend(
            found.map(|path| skill_folders::misplaced(path, &origin.folder, &origin.in_folder(&wrong))),
        );
    }
    for (scope, base) in roots::bases(machine) {
        let (origin, ours) = (
            Origin::new(scope, &base.join(agents::CLAUDE_FOLDER).join("skills")),
            base.under(".agents/skills"),
        );
        let found = skill_folders::find_under(machine, &origin.folder).into_iter();
        let why = |path: &Path| {
            as_command(reader, base, path).map_or(Why::OtherAgent(ours.clone()), Why::Converted)
        };
        scan.strays.extend(found.map(|path| why(&path).at(path, &origin)));
        scan.strays.extend(beside_the_root(machine, &Origin::new(scope, &base.join(".zcode"))));
    }
    strays::list(reader, inventory, Kind::Skill, scan.strays, &skill_file::load);
}

/// Only as a command can a skill be kept from the model.
fn as_command(reader: Reader, base: &Path, skill: &Path) -> Option<PathBuf> {
    let command = base.under(format!(".zcode/commands/{}.md", skill.folder().name()));
    let is_manual = || reader.peek(skill).is_some_and(|file| file.text.contains("disable-model-invocation"));
    (reader.machine.is_file(&command) && is_manual()).then_some(command)
}

/// Skills put straight into `.zcode`, without the `skills` level.
fn beside_the_root(machine: &Machine, origin: &Origin) -> Vec<Stray> {
    let folders = machine
        .children(&origin.folder)
        .into_iter()
        .filter(|child| child.is_plain_folder && child.name != "skills");
    let files = folders.map(|child| child.path.join(FILE)).filter(|path| machine.is_file(path));
    files.map(|path| skill_folders::misplaced(path, &origin.folder.join("skills"), origin)).collect()
}

fn configured_roots(reader: Reader, configs: &Configs) -> Vec<Origin> {
    let Some(file) = configs.setter(&["skills", "roots"]).or(configs.user.as_ref()) else {
        return Vec::new();
    };
    let machine = reader.machine;
    let mut origins = Vec::new();
    for item in file.json.root.get("skills").map_or(&[][..], |skills| skills.list("roots")) {
        let written = item.str().unwrap_or_default();
        if written.is_empty() && !file.is_valid() {
            continue;
        }
        let folder = machine.expand_home(&machine.cwd, written);
        if machine.is_folder(&folder) {
            origins.push(file.origin.in_folder(&folder));
        } else if !machine.is_for_target_only(written) {
            let draft = rules::SKILL_ROOT_MISSING
                .at(&file.json.source, item.span)
                .quoting("value", written)
                .path("folder", &folder);
            reader.report(draft);
        }
    }
    origins
}

fn scan_root(scan: &mut Scan, reader: Reader, inventory: &mut Inventory, origin: &Origin) {
    let (machine, root) = (reader.machine, &*origin.folder);
    let Some(mut children) = common::open_root(reader, Kind::Skill, origin) else { return };
    // Roots may overlap, and a skill in two of them is listed once.
    let is_listed = |folder: &Path, other_root: &Path| {
        reader.has_looked_in(Kind::Skill, other_root)
            && scan.ids.iter().any(|id| inventory[*id].path == Some(folder.join(FILE)))
    };
    let (is_new, first) = (!is_listed(root, root.folder()), scan.ids.len());
    children.retain(|child| !is_listed(&child.path, &child.path));
    if machine.is_file(&root.join(FILE)) {
        if is_new {
            let file = root.join(FILE);
            load(scan, reader, inventory, &file, machine.is_link(&file), origin);
        }
        let holds_more = || children.iter().any(|child| machine.is_file(&child.path.join(FILE)));
        if origin.plugin.is_some() && (!holds_more() || reader.is_since(&SKILL_SCAN_STOPS, &root.join(FILE)))
        {
            return;
        }
    }
    let culprits = scan.each(reader, inventory, origin, &children, |scan, reader, inventory, child| {
        scan_child(scan, reader, inventory, child, origin)
    });
    for culprit in culprits.into_iter().flatten() {
        let draft = rules::SKILL_ROOT_ABORTED
            .on(&culprit)
            .path("root", root)
            .about_all(scan.ids[first..].iter().copied());
        reader.reject(inventory, draft);
    }
}

/// Returns the link or folder at fault if this child makes ZCode abandon the root.
fn scan_child(
    scan: &mut Scan,
    reader: Reader,
    inventory: &mut Inventory,
    child: &Child,
    origin: &Origin,
) -> Option<PathBuf> {
    let (machine, root, file) = (reader.machine, &*origin.folder, child.path.child(FILE));
    let is_skipped = SKIPPED_FOLDERS.contains(&child.name.as_str());
    if matches!(child.name.as_str(), "node_modules" | ".git") {
        return None;
    }
    let is_hidden = child.name.starts_with('.') && child.name != ".system";
    if (is_skipped || is_hidden) && machine.is_file(&file) {
        let draft = rules::SKILL_FOLDER_SKIPPED.on(&file).with("folder", &child.name);
        // A leading dot is how people park a skill.
        let draft = match is_hidden {
            true => draft.note(messages::DOT_FOLDERS_SKIPPED).info_if(true),
            false => draft
                .note(messages::GUIDE_ON_SKIPPED_FOLDERS)
                .belongs_at(&child.path, &root.join(format!("{}-skill", child.name))),
        };
        scan.strays.push(Stray { path: file, origin: origin.clone(), why: Why::Custom(draft.into()) });
        return None;
    }
    let is_entered = !is_skipped && !is_hidden;
    let node = if is_entered && (child.is_plain_folder || child.is_link) {
        machine.node(&file)
    } else {
        Node::Missing
    };
    match node {
        Node::Blocked(_) if origin.plugin.is_some() && child.is_link => {}
        Node::Blocked(_) => return Some(if machine.is_link(&file) { file } else { child.path.clone() }),
        Node::Missing => {
            if is_entered {
                let link = if child.is_link && !machine.is_folder(&child.path) { &child.path } else { &file };
                common::check_link(reader, Kind::Skill, link);
            }
            scan.strays.extend(skill_folders::near_misses(machine, root, child, origin));
        }
        _ if child.path.file_name().is_some_and(|name| name.to_str().is_none()) => {
            scan.strays.push(Why::Custom(files::NAME_NOT_UTF8.on(&file).into()).at(file, origin));
        }
        _ => {
            let found = Found { path: &file, node, folder: if child.is_link { &child.path } else { root } };
            let is_plain = matches!(node, Node::File { is_linked: false, .. });
            let is_linked = child.is_link || (!is_plain && machine.is_link(&file));
            load(scan, reader.having_found(found), inventory, &file, is_linked, origin);
        }
    }
    None
}

/// `is_linked` says whether there is a link on the way from the root to `file`.
fn load(
    scan: &mut Scan,
    reader: Reader,
    inventory: &mut Inventory,
    file: &Path,
    is_linked: bool,
    origin: &Origin,
) {
    let is_refused = |plugin: &crate::model::Plugin| {
        is_linked || (*origin.folder != plugin.root && reader.machine.is_link(&origin.folder))
    };
    if origin.plugin.as_deref().is_some_and(is_refused) {
        scan.strays.push(Why::PluginPart(messages::LINKS_NOT_FOLLOWED).at(file, origin));
    } else {
        scan.ids.extend(skill_file::load(reader, inventory, file, origin));
    }
}

fn scan_plugin(scan: &mut Scan, reader: Reader, inventory: &mut Inventory, plugin: &ZcodePlugin) {
    let (machine, default) = (reader.machine, plugin.root().join("skills"));
    let (mut declared, earlier) = (Vec::new(), std::mem::take(&mut scan.strays));
    for (node, folder) in plugin.declared_paths(reader, "skills", PathKind::Folder) {
        declared.push(folder.clone());
        let before = (scan.ids.len(), scan.strays.len());
        let is_new = !reader.has_looked_in(Kind::Skill, &folder);
        scan_root(scan, reader, inventory, &plugin.origin.in_folder(&folder));
        let is_here = |id: &EntryId| inventory.path(*id).starts_with(&folder);
        if is_new && before == (scan.ids.len(), scan.strays.len()) && !scan.ids.iter().any(is_here) {
            let draft = plugin
                .bad_path("skills", node, messages::HOLDS_NO_SKILL)
                .severity(crate::model::Severity::Warning);
            reader.report(draft);
        }
    }
    plugin.ignore_listed_files(reader, inventory, "skills", &skill_file::load);
    let found = std::mem::replace(&mut scan.strays, earlier).into_iter();
    scan.strays.extend(found.map(|stray| skill_folders::unless_left_out(stray, &declared)));
    let mut unread = vec![(plugin.manifest_folder().join("skills"), messages::BESIDE_MANIFEST)];
    let is_replaced = plugin.manifest.root.has("skills") && {
        let is_unread = |child: &Child| {
            let file = child.path.join(FILE);
            machine.is_file(&file) && !declared.contains(&default) && !declared.contains(&child.path)
        };
        !machine.children(&default).iter().any(is_unread)
            || reader.is_since(&SKILLS_FIELD_REPLACES, plugin.manifest.path())
    };
    if is_replaced {
        unread.push((default, messages::DEFAULT_SKILLS_REPLACED));
    } else {
        scan_root(scan, reader, inventory, &plugin.origin.in_folder(&default));
    }
    for (folder, problem) in unread {
        let found = skill_folders::find_under(machine, &folder).into_iter();
        let why = |path: &Path| match skill_folders::is_left_out(path, &folder, &declared) {
            true => left_out(path),
            false => Why::PluginPart(problem.clone()),
        };
        scan.strays.extend(found.map(|path| why(&path).at(path, &plugin.origin.in_folder(&folder))));
    }
}

fn left_out(path: &Path) -> Why {
    let draft = crate::rules::plugins::PLUGIN_PART_UNREAD.on(path).problem(messages::SKILL_NOT_PICKED);
    Why::Custom(draft.info_if(true).into())
}

fn check_budget(reader: Reader, inventory: &mut Inventory, configs: &Configs) {
    let setting = configs.setting(&["skills", "metadataBudget"]);
    let budget = previews::budget(configs);
    let listed: Vec<_> = inventory.iter().filter(|entry| previews::is_listed(entry)).collect();
    let length = previews::listing_length(&listed);
    let Some(last) = listed.last().filter(|_| length as f64 > budget) else { return };
    let draft = match (configs.setter(&["skills", "metadataBudget"]), setting) {
        (Some(file), Some(node)) => {
            let raised = Patch::replace(node.span, length.next_multiple_of(1000).to_string());
            rules::SKILL_LISTING_OVER_BUDGET.at(&file.json.source, node.span).patch(Safety::Unsafe, raised)
        }
        (Some(file), None) => rules::SKILL_LISTING_OVER_BUDGET.on(file.json.path()),
        (None, _) => rules::SKILL_LISTING_OVER_BUDGET.on(last.path.as_deref().unwrap_or(&configs.user_path)),
    };
    let draft = draft.with("count", listed.len()).with("length", length).with("budget", budget);
    reader.report(draft);
}
