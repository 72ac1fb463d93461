//! An installed copy that has fallen behind its source in a local marketplace.

use std::path::{Path, PathBuf};

use super::LoadedPlugin;
use super::manifest::Listing;
use super::marketplace::Catalogue;
use crate::base::{Machine, Node};
use crate::load::Reader;
use crate::model::{EntryId, Inventory, Kind};
use crate::rules::plugins as rules;

const DEEPEST: usize = 32;
const MOST_FILES_NAMED: usize = 200;
const COMPONENT_FOLDERS: [&str; 4] = ["skills", "commands", "agents", "hooks"];

/// The folder that an installed plugin was copied from, if it is on this machine.
pub fn source_of<'c>(plugin: &LoadedPlugin, catalogues: &'c [Catalogue]) -> Option<&'c Path> {
    let Listing::Installed(name) = &plugin.listing else { return None };
    let marketplace = plugin.plugin().id.rsplit('@').next();
    let of_marketplace = catalogues.iter().filter(|catalogue| catalogue.id.as_deref() == marketplace);
    Some(&of_marketplace.flat_map(|catalogue| &catalogue.plugins).find(|listed| listed.name == *name)?.root)
}

pub fn check(reader: Reader, inventory: &mut Inventory, plugin: &LoadedPlugin, catalogues: &[Catalogue]) {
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
