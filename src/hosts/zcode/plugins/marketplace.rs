//! Marketplace catalogues that are on this machine: the workspace's, and registered local ones.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::catalogue_entry::{Listed, Local, invalid};
use super::manifest::{self, Listing};
use super::{OFFICIAL, ZcodePlugin};
use crate::base::syntax::schema::{open, required};
use crate::base::{Json, Machine, Node, PathExt, Shape, Span, suggest};
use crate::hosts::common::violations;
use crate::hosts::zcode::config::Configs;
use crate::load::{JsonFile, Reader};
use crate::model::{EntryId, Inventory, Kind, Origin, Scope, Severity, agents};
use crate::rules::{Draft, Value, messages, plugins as rules};

const CATALOGUES: [&str; 2] = [".claude-plugin/marketplace.json", "marketplace.json"];
const CATALOGUE: Shape = open(&[required("name", manifest::NAME)]);

pub struct Catalogue {
    /// The id that it is registered under, if it is.
    pub id: Option<String>,
    /// The marketplace's own folder.
    pub root: PathBuf,
    pub plugins: Vec<Local>,
}

pub fn check_all(reader: Reader, inventory: &mut Inventory, configs: &Configs) -> Vec<Catalogue> {
    let machine = reader.machine;
    let mut places = registered(reader, configs);
    for root in [&machine.cwd, &machine.root].into_iter().filter(|_| machine.reads_workspace()) {
        let (found, unread) = (find(machine, root), root.under(".zcode-plugin/marketplace.json"));
        let is_registered = places.iter().any(|(_, path)| *path == unread);
        if found.is_none()
            && !is_registered
            && machine.is_file(&unread)
            && reader.look_in(Kind::Config, Scope::Workspace, &unread)
        {
            let problem = messages::CATALOGUE_NOT_LOOKED_FOR;
            let draft = rules::MARKETPLACE_INVALID
                .on(&unread)
                .problem(problem)
                .with("effect", messages::CANNOT_ADD_MARKETPLACE)
                .belongs_at(&unread, &root.under(CATALOGUES[0]));
            reader.report(draft.severity(Severity::Warning).hint(messages::move_to(CATALOGUES[0])));
        }
        places.extend(found.map(|path| (None, path)));
    }
    places.extend(machine.plugin_folders.iter().filter_map(|root| Some((None, find(machine, root)?))));
    let mut seen = HashSet::new();
    places.retain(|(_, path)| seen.insert(machine.real_path(path)));
    places.into_iter().filter_map(|(id, path)| check(reader, inventory, id, &path)).collect()
}

fn find(machine: &Machine, root: &Path) -> Option<PathBuf> {
    CATALOGUES.iter().map(|name| root.under(name)).find(|path| machine.is_file(path))
}

fn registered(reader: Reader, configs: &Configs) -> Vec<(Option<String>, PathBuf)> {
    let machine = reader.machine;
    let Some(file) =
        reader.consult_json(&configs.cli.under("plugins/known_marketplaces.json")).filter(JsonFile::parses)
    else {
        return Vec::new();
    };
    let mut places = Vec::new();
    for known in file
        .root
        .list("marketplaces")
        .iter()
        .chain(file.root.entries("marketplaces").map(|member| &member.value))
    {
        let id = known.text("id").unwrap_or_default();
        if let Some(failure) = known.member("lastRefreshFailure").filter(|member| !member.value.is_null()) {
            let draft =
                rules::MARKETPLACE_REFRESH_FAILED.at(&file.source, failure.key_span).quoting("id", id);
            reader.report(draft);
        }
        let path = known.get("source").and_then(|source| {
            match (source.text("source")?, machine.cwd.under(source.text("path")?)) {
                ("directory", folder) => find(machine, &folder),
                ("file", path) => Some(path),
                _ => None,
            }
        });
        places.extend(path.map(|path| (Some(id.to_owned()), path)));
    }
    places
}

fn check(reader: Reader, inventory: &mut Inventory, id: Option<String>, path: &Path) -> Option<Catalogue> {
    let folder = path.folder();
    let root = if folder.name() == agents::CLAUDE_PLUGIN_FOLDER { folder.folder() } else { folder };
    // Other tools use this file name too.
    if id.is_none() && folder == root && !reader.peek_json(path)?.root.has("plugins") {
        return None;
    }
    let (_, plugins) = reader.with_json(Kind::Plugin, path, |file, faults| {
        let scope = if reader.machine.in_workspace(path) { Scope::Workspace } else { Scope::User };
        reader.rejected_file(inventory, Kind::Plugin, &Origin::new(scope, root), faults);
        if !file.root.has("plugins") {
            if folder != root && file.parses() {
                reader.report(without_plugins(reader, file, root));
            }
            return Vec::new();
        }
        let mut drafts = violations::check_file(&rules::MARKETPLACE_INVALID, file, &CATALOGUE);
        if id.as_deref().is_some_and(|id| id != OFFICIAL) && file.root.text("name") == Some(OFFICIAL) {
            drafts.push(invalid(file, file.root.span_of("name"), messages::name_reserved(OFFICIAL)));
        }
        let entries = entries(&file.root);
        for draft in drafts {
            reader.report(draft.with("effect", messages::CANNOT_ADD_MARKETPLACE));
        }
        let listed = entries.iter().map(|(name, node)| Listed { file, root, name, node });
        let located: Vec<_> = listed.map(|entry| (entry, entry.locate(reader.machine))).collect();
        let mut sharers: HashMap<PathBuf, usize> = HashMap::new();
        for folder in located.iter().filter_map(|(_, found)| found.as_ref().ok()?.clone()) {
            *sharers.entry(folder).or_default() += 1;
        }
        let mut plugins = Vec::new();
        for (entry, found) in located {
            let faults = match found {
                Ok(Some(folder)) => {
                    let fault = entry.check_manifest(reader, &folder, sharers[&folder]);
                    plugins.push(entry.local(reader.machine, folder));
                    Vec::from_iter(fault)
                }
                Ok(None) => Vec::new(),
                Err(faults) => faults,
            };
            for fault in faults {
                reader.report(fault.with("effect", messages::cannot_install(file.source.shown(entry.name))));
            }
        }
        for fault in dependency_faults(file, &entries) {
            reader.report(fault.with("effect", messages::CANNOT_INSTALL_DEPENDANT));
        }
        plugins
    })?;
    Some(Catalogue { id, root: root.to_owned(), plugins })
}

/// In `.claude-plugin` a file of this name can only be meant as a catalogue.
fn without_plugins<'f>(reader: Reader, file: &'f JsonFile, root: &Path) -> Draft<'f> {
    let manifest = manifest::find(reader.machine, root).and_then(|path| reader.peek_json(&path));
    let misspelt = file.root.members().find(|member| {
        suggest::is_one_slip(&member.key, "plugins") || suggest::near_miss(&member.key, ["plugins"]).is_some()
    });
    let hint: Value = match (manifest.filter(|manifest| manifest.root.has("plugins")), misspelt) {
        (_, Some(_)) => suggest::offer("plugins").into(),
        (Some(manifest), _) => messages::swap_with_manifest(Value::Path(manifest.path().to_owned())).into(),
        (None, None) => messages::ADD_PLUGINS_LIST.into(),
    };
    let span = misspelt.map_or(file.root.span_of("name"), |member| member.key_span);
    let draft = rules::MARKETPLACE_INVALID.at(&file.source, span).problem(messages::CATALOGUE_LISTS_NOTHING);
    draft.with("effect", messages::NOTHING_TO_INSTALL).hint(hint).severity(Severity::Warning)
}

/// The entries that count: named ones, and the first of each name.
fn entries(catalogue: &Json) -> Vec<(&str, &Json)> {
    let listed =
        catalogue.list("plugins").iter().filter_map(|entry| Some((entry.text("name")?.trim(), entry)));
    let keyed = catalogue
        .entries("plugins")
        .map(|member| (member.value.text("name").unwrap_or(&member.key), &member.value));
    let mut seen = HashSet::new();
    listed.chain(keyed).filter(|(name, _)| !name.is_empty() && seen.insert(*name)).collect()
}

fn dependency_faults<'f>(file: &'f JsonFile, entries: &[(&str, &Json)]) -> Vec<Draft<'f>> {
    let own = file.root.text("name").unwrap_or_default();
    let allowed = file.root.strings("allowCrossMarketplaceDependenciesOn");
    let mut needs: HashMap<&str, Vec<(&str, Span)>> =
        entries.iter().map(|(name, _)| (*name, Vec::new())).collect();
    let mut drafts = Vec::new();
    for (name, entry) in entries {
        for (written, span) in
            entry.list("dependencies").iter().filter_map(|item| Some((item.str()?, item.span)))
        {
            let unversioned = written.rsplit_once("@^").map_or(written, |(name, _)| name);
            let (other, marketplace) = unversioned.split_once('@').unwrap_or((unversioned, own));
            let shown = file.source.shown(written);
            if marketplace != own && !allowed.iter().any(|allowed| allowed == marketplace) {
                let problem = messages::dependency_market_not_allowed(shown);
                drafts.push(invalid(file, span, problem));
            } else if marketplace == own && !needs.contains_key(other) {
                drafts.push(invalid(file, span, messages::dependency_not_listed(shown)));
            } else if marketplace == own {
                needs.entry(name).or_default().push((other, span));
            }
        }
    }
    // Whatever cannot be ordered after its dependencies is in a cycle, or behind one.
    let mut waiting: Vec<&str> = entries.iter().map(|(name, _)| *name).collect();
    for _ in 0..crate::base::syntax::json::MAX_DEPTH {
        let blocked: HashSet<&str> = waiting.iter().copied().collect();
        waiting.retain(|name| needs[name].iter().any(|(other, _)| blocked.contains(other)));
        if waiting.len() == blocked.len() {
            let quoted = waiting.iter().map(|name| format!("`{}`", file.source.shown(name)));
            let names = crate::base::lang::list(quoted, 6);
            let problem = messages::dependency_cycle(names);
            drafts.extend(waiting.first().map(|name| invalid(file, needs[name][0].1, problem)));
            break;
        }
    }
    drafts
}

const DEEPEST: usize = 32;
const MOST_FILES_NAMED: usize = 200;
const COMPONENT_FOLDERS: [&str; 4] = ["skills", "commands", "agents", "hooks"];

/// The folder that an installed plugin was copied from, if it is on this machine.
pub fn source_of<'c>(plugin: &ZcodePlugin, catalogues: &'c [Catalogue]) -> Option<&'c Path> {
    let Listing::Installed(name) = &plugin.listing else { return None };
    let marketplace = plugin.plugin().id.rsplit('@').next();
    let of_marketplace = catalogues.iter().filter(|catalogue| catalogue.id.as_deref() == marketplace);
    Some(&of_marketplace.flat_map(|catalogue| &catalogue.plugins).find(|listed| listed.name == *name)?.root)
}

pub fn check_installed_copy(
    reader: Reader,
    inventory: &mut Inventory,
    plugin: &ZcodePlugin,
    catalogues: &[Catalogue],
) {
    let Some(source) = source_of(plugin, catalogues) else { return };
    let (machine, id, copy) = (reader.machine, &plugin.plugin().id, plugin.root());
    let edited = files(machine, source)
        .into_iter()
        .filter(|file| differs(machine, &source.join(file), &copy.join(file)));
    let is_deleted = |file: &PathBuf| {
        COMPONENT_FOLDERS.iter().any(|folder| file.starts_with(folder))
            && !machine.is_taken(&source.join(file))
    };
    let deleted = files(machine, copy).into_iter().filter(is_deleted).map(|file| copy.join(file));
    let mut stale = edited.map(|file| source.join(file)).chain(deleted).take(MOST_FILES_NAMED);
    let Some(first) = stale.next() else { return };
    let is_source = |id: &EntryId| inventory[*id].plugin().is_some_and(|plugin| plugin.root == source);
    let sources: Vec<_> = inventory.of_kind(Kind::Plugin).into_iter().filter(is_source).collect();
    let draft = rules::PLUGIN_CACHE_STALE.on(&first).with("id", id).path("copy", copy).related(copy);
    reader.report(stale.fold(draft, |draft, file| draft.related(&file)).about(plugin.id).about_all(sources));
}

fn files(machine: &Machine, root: &Path) -> Vec<PathBuf> {
    let is_content = |name: &str| !matches!(name, ".git" | "node_modules" | "__pycache__" | ".DS_Store");
    let found =
        machine.walk(root, DEEPEST, |folder| is_content(&folder.name) && !folder.is_link).files.into_iter();
    found
        .filter(|(file, _)| is_content(&file.name))
        .filter_map(|(file, _)| Some(file.path.strip_prefix(root).ok()?.to_owned()))
        .collect()
}

fn differs(machine: &Machine, source: &Path, copy: &Path) -> bool {
    match (machine.node(source), machine.node(copy)) {
        (Node::File { bytes, .. }, Node::File { bytes: copied, .. }) => {
            bytes != copied
                || (bytes <= crate::base::machine::MAX_FILE_BYTES && !machine.same_bytes(source, copy))
        }
        (Node::File { .. }, _) => true,
        _ => false,
    }
}
