//! An installed copy that has fallen behind its source in a local marketplace.

use std::path::{Path, PathBuf};

use super::Loaded;
use super::candidates::Listing;
use super::marketplace::Catalogue;
use crate::machine::{Machine, Node};
use crate::rules::plugins as rules;
use crate::survey::Survey;

const DEEPEST: usize = 32;
const COMPONENT_FOLDERS: [&str; 4] = ["skills", "commands", "agents", "hooks"];

pub fn check(survey: &mut Survey, plugin: &Loaded, catalogues: &[Catalogue]) {
    let Listing::Installed(name) = &plugin.listing else { return };
    let (machine, id, copy) = (survey.machine, &plugin.plugin().id, plugin.root());
    let of_marketplace =
        catalogues.iter().filter(|catalogue| catalogue.id.as_deref() == id.rsplit('@').next());
    let Some((_, source)) =
        of_marketplace.flat_map(|catalogue| &catalogue.plugins).find(|(listed, _)| listed == name)
    else {
        return;
    };
    let edited = files(machine, source)
        .into_iter()
        .find(|file| differs(machine, &source.join(file), &copy.join(file)));
    let is_deleted = |file: &PathBuf| {
        COMPONENT_FOLDERS.iter().any(|folder| file.starts_with(folder))
            && !machine.is_taken(&source.join(file))
    };
    let found = edited
        .map(|file| source.join(file))
        .or_else(|| files(machine, copy).into_iter().find(is_deleted).map(|file| copy.join(file)));
    if let Some(path) = found {
        let sources = survey
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.plugin().is_some_and(|plugin| plugin.root == *source));
        let sources: Vec<_> = sources.map(|(index, _)| crate::inventory::EntryId(index)).collect();
        survey.report(
            rules::PLUGIN_CACHE_STALE
                .on(&path)
                .with("id", id)
                .path("copy", copy)
                .related(copy)
                .about(plugin.id)
                .about_all(sources),
        );
    }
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
            bytes != copied || (bytes <= crate::machine::MAX_FILE_BYTES && !machine.same_bytes(source, copy))
        }
        (Node::File { .. }, _) => true,
        _ => false,
    }
}
