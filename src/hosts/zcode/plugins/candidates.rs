//! The folders that ZCode takes for plugins, in the order that it tries them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::catalogue_entry::Local;
use super::manifest::{self, Candidate, Listing};
use super::marketplace::Catalogue;
use super::{OFFICIAL, folder_name, switches};
use crate::base::syntax::schema::Shape::{OneOf, Str};
use crate::base::syntax::schema::required;
use crate::base::{Json, Node, Patch, PathExt, Shape, json, paths, schema};
use crate::hosts::common::{plugin_sources, violations};
use crate::hosts::zcode::config::{ConfigFile, Configs};
use crate::hosts::zcode::{config_schema, roots};
use crate::load::home_paths::committed_home_path;
use crate::load::{JsonFile, Reader};
use crate::model::{Inventory, Kind, Origin, Safety, Scope};
use crate::rules::{Fact, config, files, plugins as rules};

const RECORD: Shape = schema::open(&[
    required("id", Str),
    required("name", Str),
    required("marketplace", Str),
    required("version", Str),
    required("installPath", Str),
    required("installedAt", Str),
    required("scope", OneOf(&["user", "workspace"])),
]);

impl Candidate {
    fn inline(root: PathBuf, listing: Listing, origin: &Origin) -> Self {
        Self { origin: origin.in_folder(&root), root, marketplace: "inline".into(), listing, generated: None }
    }
}

pub fn list(
    reader: Reader,
    inventory: &mut Inventory,
    configs: &Configs,
    catalogues: &[Catalogue],
) -> Vec<Candidate> {
    let machine = reader.machine;
    let unlisted = |root: PathBuf, listing| {
        Candidate::inline(root.clone(), listing, &plugin_sources::origin(machine, &root))
    };
    let of_catalogue = |local: &Local, listing| Candidate {
        generated: local.generated.clone(),
        ..unlisted(local.root.clone(), listing)
    };
    let is_plugin =
        |local: &&Local| local.generated.is_some() || manifest::find(machine, &local.root).is_some();
    // A marketplace that is no plugin itself stands for those that it lists.
    let assumed = |root: &PathBuf| {
        let listed = catalogues
            .iter()
            .filter(|catalogue| catalogue.root == *root)
            .flat_map(|catalogue| &catalogue.plugins);
        let listed: Vec<_> =
            listed.filter(is_plugin).map(|local| of_catalogue(local, Listing::Assumed)).collect();
        match listed.is_empty() || manifest::find(machine, root).is_some() {
            true => vec![unlisted(root.clone(), Listing::Assumed)],
            false => listed,
        }
    };
    let mut candidates: Vec<_> = machine.plugin_folders.iter().flat_map(assumed).collect();
    for assumed in &candidates {
        reader.look_in(Kind::Plugin, assumed.origin.scope, &assumed.root);
    }
    super::look_in_store(reader, &configs.user_path);
    // A rejected file's folders come last, so that they never stand in the way of a valid file's.
    let files = configs.valid().chain(configs.all().filter(|file| !file.is_valid()));
    candidates
        .extend(files.flat_map(|file| listed_folders(reader.muted_if(switches::all_are_off(configs)), file)));
    let mut seen = HashSet::new();
    candidates.retain(|candidate| candidate.generated.is_some() || seen.insert(candidate.root.clone()));
    if machine.reads_user() {
        candidates.extend(builtins(reader, &configs.cli.join("plugins")));
        candidates.extend(installed(reader, inventory, configs));
    }

    let mut seen: HashSet<_> =
        candidates.iter().filter_map(|candidate| machine.real_path(&candidate.root)).collect();
    let mut is_new = |root: &PathBuf| {
        manifest::find(machine, root).is_some()
            && machine.real_path(root).is_some_and(|real| seen.insert(real))
    };
    // In CI the repository's own plugins are what is being checked.
    let own = if machine.reads_user() { Listing::Unregistered } else { Listing::Assumed };
    let sources =
        catalogues.iter().flat_map(|catalogue| catalogue.plugins.iter().map(|local| local.root.clone()));
    let roots: Vec<_> = plugin_sources::here(machine, super::is_plugin)
        .into_iter()
        .map(Path::to_owned)
        .chain(sources)
        .filter(&mut is_new)
        .collect();
    candidates.extend(roots.into_iter().map(|root| unlisted(root, own.clone())));
    let others = catalogues.iter().filter(|catalogue| {
        !machine.plugin_folders.contains(&catalogue.root)
            || manifest::find(machine, &catalogue.root).is_some()
    });
    let generated = others.flat_map(|catalogue| &catalogue.plugins).filter(|local| local.generated.is_some());
    candidates.extend(generated.map(|local| of_catalogue(local, own.clone())));
    let copied_in = roots::bases(machine)
        .into_iter()
        .flat_map(|(_, base)| machine.children(&base.under(".zcode/plugins")));
    // A copy from the cache has a folder for its version.
    let with_versions = copied_in.flat_map(|child| match super::is_plugin(machine, &child.path) {
        true => vec![child],
        false => machine.children(&child.path),
    });
    for root in with_versions.map(|child| child.path).filter(is_new) {
        let mut copy = unlisted(root, Listing::Unregistered);
        copy.origin.is_plugin_source = false;
        candidates.push(copy);
    }
    candidates
}

fn listed_folders(reader: Reader, file: &ConfigFile) -> Vec<Candidate> {
    let (machine, json) = (reader.machine, &file.json);
    let Some((plugins, dirs)) =
        json.root.get("plugins").and_then(|plugins| Some((plugins, plugins.member("dirs")?)))
    else {
        return Vec::new();
    };
    reader.look_in(Kind::Plugin, file.origin.scope, json.path());
    if !file.is_user() {
        for violation in config_schema::FOLDERS.check_member(json.text(), plugins, dirs, "plugins.dirs") {
            let draft =
                violations::explain(&config::CONFIG_VALUE_SKIPPED, json, &violation).kind(Kind::Plugin);
            reader.report(draft);
        }
    }
    let (base, listing) = if file.is_user() {
        (&*machine.cwd, Listing::UserFolder)
    } else {
        (&*file.origin.folder, Listing::WorkspaceFolder)
    };
    let (origin, mut candidates) = (file.origin.clone().listed_in(json.path()), Vec::new());
    for (item, written) in plugins
        .list("dirs")
        .iter()
        .filter_map(|item| Some((item, item.str().filter(|text| !text.is_empty())?)))
    {
        let root = base.under(written);
        let at = |rule: &'static crate::rules::Rule| {
            rule.at(&json.source, item.span).quoting("value", written).with("key", "plugins.dirs")
        };
        let is_relative = !paths::looks_absolute(written) && !written.starts_with(['~', '$', '%']);
        match (machine.node(&root), committed_home_path(machine, &json.source, item.span, written)) {
            (_, Some(draft)) => reader.report(draft.with("key", "plugins.dirs").kind(Kind::Plugin)),
            _ if machine.is_for_target_only(written) => {}
            (Node::Folder, _) => candidates.push(Candidate::inline(root, listing.clone(), &origin)),
            (Node::OutOfReach, _) => reader.report(at(&files::OUTSIDE_REPOSITORY).kind(Kind::Plugin)),
            _ => {
                let meant = machine.expand_home(base, written);
                let patch = (file.is_user() && machine.is_folder(&meant))
                    .then(|| Patch::replace(item.span, json::quoted(&meant.to_string_lossy())));
                let draft = at(&rules::PLUGIN_FOLDER_MISSING)
                    .fact_if(true, Fact::PathWrittenByUser)
                    .quoting("folder", &root.to_string_lossy())
                    .patch(Safety::Safe, patch);
                reader.report(draft);
            }
        }
        if file.is_user() && is_relative {
            reader.report(at(&rules::PLUGIN_FOLDER_RELATIVE));
        }
    }
    candidates
}

fn builtins(reader: Reader, store: &Path) -> Vec<Candidate> {
    let (machine, cache) = (reader.machine, store.join("cache").join(OFFICIAL));
    let bundle =
        reader.consult_json(&store.join("marketplaces").join(OFFICIAL).join("bundled-marketplace.json"));
    let roots: Vec<PathBuf> =
        match bundle.filter(|file| file.parses() && file.root.amount("version") == Some(1.0)) {
            Some(file) => {
                let listed =
                    file.root.get("manifest").map_or(&[][..], |manifest| manifest.list("plugins")).iter();
                let root_of = |plugin: &Json| {
                    Some(cache.under(plugin.text("cachePath")?))
                        .filter(|root| root.starts_with(cache.join(plugin.text("name").unwrap_or("."))))
                };
                listed.filter_map(root_of).collect()
            }
            None => machine
                .children(&cache)
                .iter()
                .flat_map(|name| machine.children(&name.path))
                .map(|version| version.path)
                .collect(),
        };
    if !roots.is_empty() {
        super::look_in_store(reader, &cache);
    }
    let candidate = |root: PathBuf| {
        let origin = Origin { quiet: true, ..Origin::new(Scope::Builtin, &root) };
        Candidate { root, marketplace: OFFICIAL.into(), listing: Listing::Builtin, origin, generated: None }
    };
    roots.into_iter().filter(|root| manifest::find(machine, root).is_some()).map(candidate).collect()
}

fn installed(reader: Reader, inventory: &mut Inventory, configs: &Configs) -> Vec<Candidate> {
    let store = &configs.cli.join("plugins");
    let path = store.join("installed_plugins.json");
    super::look_in_store(reader, &path);
    let read = reader.with_json(Kind::Plugin, &path, |file, faults| {
        let listed = Origin::new(Scope::User, store).listed_in(&path);
        let origin = reader.rejected_file(inventory, Kind::Plugin, &listed, faults);
        let (mut candidates, mut seen) = (Vec::new(), HashSet::new());
        for (record, name, marketplace) in records(reader, file) {
            let cached = || {
                [marketplace, name, record.text("version").unwrap_or("0.0.0")]
                    .iter()
                    .fold(store.join("cache"), |path, part| path.join(folder_name(part)))
            };
            let root = record
                .text("installPath")
                .filter(|path| !path.is_empty())
                .map_or_else(cached, |path| store.under(path));
            // One copy may be recorded once for each scope.
            if !seen.insert((root.clone(), marketplace)) {
                continue;
            }
            if reader.machine.is_folder(&root) {
                let listing = Listing::Installed(name.into());
                candidates.push(Candidate {
                    origin: origin.in_folder(&root),
                    root,
                    marketplace: marketplace.into(),
                    listing,
                    generated: None,
                });
            } else {
                let draft = rules::PLUGIN_FOLDER_MISSING
                    .at(&file.source, record.span_of("installPath"))
                    .with("key", "installPath");
                let id = format!("{name}@{marketplace}");
                let draft = draft
                    .info_if(switches::is_off(configs, &id))
                    .quoting("value", &id)
                    .quoting("folder", &root.to_string_lossy());
                reader.report(draft);
            }
        }
        candidates
    });
    let candidates = read.map(|(_, candidates)| candidates).unwrap_or_default();
    reader.protect(candidates.iter().map(|candidate| candidate.root.clone()));
    candidates
}

/// Each usable record, with its plugin's name and marketplace.
fn records<'f>(reader: Reader, file: &'f JsonFile) -> Vec<(&'f Json, &'f str, &'f str)> {
    let mut records = Vec::new();
    for (index, record) in file.root.list("plugins").iter().enumerate() {
        match RECORD.check(file.text(), record, &format!("plugins[{index}]")).first() {
            Some(violation) => reader.report(
                violations::explain(&config::CONFIG_VALUE_SKIPPED, file, violation).kind(Kind::Plugin),
            ),
            None => records.extend(
                record
                    .text("name")
                    .zip(record.text("marketplace"))
                    .map(|(name, market)| (record, name, market)),
            ),
        }
    }
    for member in file.root.entries("plugins") {
        let Some((name, marketplace)) = member.key.rsplit_once('@') else { continue };
        let items = member.value.items_or_self();
        records.extend(
            items
                .iter()
                .filter(|item| item.text("installPath").is_some())
                .map(|item| (item, name, marketplace)),
        );
    }
    records
}
