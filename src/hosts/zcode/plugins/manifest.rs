//! A plugin's manifest, and the paths that it declares.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::syntax::schema::Shape::{Bool, OneOf, Stated, Str};
use crate::base::syntax::schema::{PLAIN_VALUE, Property, map, open, optional, required};
use crate::base::{Json, Machine, Node, PathExt, Shape, js, lang, paths};
use crate::hosts::common::strays::Loader;
use crate::hosts::common::violations;
use crate::hosts::zcode::config::Configs;
use crate::load::{JsonFile, Reader};
use crate::model::{
    Details, EntryId, Inventory, Kind, Origin, Plugin, Profile, Scope, Severity, Side, agents, summarise,
};
use crate::rules::differences::OPTIONS_VALIDATED;
use crate::rules::{Draft, Value, messages, plugins as rules};

pub const MANIFESTS: [&str; 3] =
    [".zcode-plugin/plugin.json", ".claude-plugin/plugin.json", ".codex-plugin/plugin.json"];
const NEVER_RUN: [&str; 4] = ["channels", "lspServers", "outputStyles", "settings"];
pub const NAME: Shape = Stated(
    |node, _| node.str().is_some_and(|name| is_valid_name(js::trim(name))),
    messages::PLUGIN_NAME,
    r#"{"type": "string", "pattern": "^\\s*[a-z0-9][a-z0-9._-]{0,127}\\s*$"}"#,
);
const OPTION: Shape = open(&[
    optional("type", OneOf(&["string", "number", "boolean", "directory", "file"])),
    optional("default", PLAIN_VALUE),
    optional("title", Str),
    optional("description", Str),
    optional("required", Bool),
    optional("sensitive", Bool),
]);
const OPTIONS: Shape = map(&OPTION);

/// What a manifest must be for this release to load the plugin.
pub fn manifest_shape(host: &Profile) -> Shape {
    const FIELDS: &[Property] = &[required("name", NAME), optional("userConfig", OPTIONS)];
    open(if host.side(&OPTIONS_VALIDATED) == Side::New { FIELDS } else { &FIELDS[..1] })
}

fn is_valid_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    name.len() <= 128
        && name.bytes().next().is_some_and(is_plain)
        && name.bytes().all(|byte| is_plain(byte) || b"._-".contains(&byte))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Listing {
    UserFolder,
    WorkspaceFolder,
    Builtin,
    /// With the name in its record.
    Installed(String),
    /// Diagnosed as though it were installed, because the user asked.
    Assumed,
    Unregistered,
}

pub struct Candidate {
    pub root: PathBuf,
    pub marketplace: String,
    pub listing: Listing,
    pub origin: Origin,
    /// The catalogue's entry, where that stands in for a manifest.
    pub generated: Option<JsonFile>,
}

pub struct ZcodePlugin {
    pub id: EntryId,
    pub manifest: JsonFile,
    /// What its components inherit.
    pub origin: Origin,
    /// Its manifest is an entry of a catalogue, and other entries may have the same folder.
    pub is_generated: bool,
    pub(super) listing: Listing,
    plugin: Arc<Plugin>,
}

/// What a manifest key's paths must lead to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    Folder,
    File,
}

pub fn find(machine: &Machine, root: &Path) -> Option<PathBuf> {
    MANIFESTS.iter().map(|name| root.under(name)).find(|path| machine.is_file(path))
}

pub fn load(
    reader: Reader,
    inventory: &mut Inventory,
    configs: &Configs,
    candidate: Candidate,
    is_off: bool,
) -> Option<ZcodePlugin> {
    let Candidate { root, marketplace, listing, origin, generated } = candidate;
    let is_generated = generated.is_some();
    let describe = |name: &str| {
        let id = format!("{name}@{marketplace}");
        let data = configs.cli.join("plugins").join("data").join(super::folder_name(&id));
        Arc::new(Plugin { name: name.into(), id, root: root.clone(), data })
    };
    let Some(path) =
        generated.as_ref().map(|entry| entry.path().to_owned()).or_else(|| find(reader.machine, &root))
    else {
        let details = Details::Plugin(describe(&root.name()));
        let id = reader.add(inventory, Kind::Plugin, root.name(), &root, &origin, details);
        let draft = rules::PLUGIN_MANIFEST_MISSING
            .on(&root)
            .with("manifests", lang::list(MANIFESTS, MANIFESTS.len()));
        let faults = [draft.info_if(is_off).belongs_at(&root.join("plugin.json"), &root.under(MANIFESTS[0]))];
        reader.rejected(inventory, id, faults);
        return None;
    };
    let (manifest, (id, plugin)) = {
        let reader = reader.muted_if(origin.quiet);
        let mut list = |file: &JsonFile, faults: Vec<Draft>| {
            let name =
                file.root.text("name").map(js::trim).filter(|name| !name.is_empty() && !file.source.private);
            let plugin = describe(name.unwrap_or(&root.name()));
            let details = Details::Plugin(plugin.clone());
            let id = reader.add(inventory, Kind::Plugin, &plugin.name, &path, &origin, details);
            reader.rejected(inventory, id, faults.into_iter().map(|fault| fault.info_if(is_off)));
            let has_bad_options = file
                .root
                .get("userConfig")
                .is_some_and(|options| !OPTIONS.check(file.text(), options, "").is_empty());
            if has_bad_options {
                reader.depends_on(&OPTIONS_VALIDATED, &path);
            }
            let invalid =
                violations::check_file(&rules::PLUGIN_MANIFEST_INVALID, file, &manifest_shape(reader.host));
            reader.rejected(inventory, id, invalid.into_iter().map(|fault| fault.info_if(is_off)));
            reader.report_all(id, file.duplicate_keys());
            (id, plugin)
        };
        match generated {
            Some(entry) => {
                let listed = list(&entry, Vec::new());
                Some((entry, listed))
            }
            None => reader.with_json(Kind::Plugin, &path, |file, faults| list(file, faults)),
        }
    }?;
    if let Listing::Installed(listed) = &listing
        && *listed != plugin.name
        && inventory[id].is_active()
    {
        let draft = rules::PLUGIN_NAME_DIFFERS.at(&manifest.source, manifest.root.span_of("name"));
        reader.report(draft.with("listed", format!("{listed}@{marketplace}")).about(id));
    }
    let scope = if origin.scope == Scope::Builtin { Scope::Builtin } else { Scope::Plugin };
    let origin = Origin { scope, plugin: Some(plugin.clone()), ..origin };
    Some(ZcodePlugin { id, manifest, origin, is_generated, listing, plugin })
}

/// A value's items, through any nesting of lists.
pub fn flatten(node: &Json) -> Vec<&Json> {
    node.items().map_or(vec![node], |items| items.iter().flat_map(flatten).collect())
}

impl ZcodePlugin {
    pub fn plugin(&self) -> &Plugin {
        &self.plugin
    }

    /// Whether ZCode itself knows of it.
    pub fn is_listed(&self) -> bool {
        !matches!(self.listing, Listing::Assumed | Listing::Unregistered)
    }

    pub fn root(&self) -> &Path {
        &self.plugin.root
    }

    /// The folder that holds its manifest, once it is installed.
    pub fn manifest_folder(&self) -> PathBuf {
        if self.is_generated {
            self.root().join(agents::CLAUDE_PLUGIN_FOLDER)
        } else {
            self.manifest.path().folder().into()
        }
    }

    /// Where a declared path leads, unless it is absolute or climbs out. The test is textual.
    pub fn inside(&self, written: &str) -> Option<PathBuf> {
        let path = self.root().under(written);
        let climbs =
            path.strip_prefix(self.root()).map_or(true, |below| below.to_string_lossy().starts_with(".."));
        (!paths::looks_absolute(written) && !climbs).then_some(path)
    }

    pub fn bad_path(&self, key: &str, node: &Json, problem: impl Into<Value>) -> Draft<'_> {
        let draft =
            rules::PLUGIN_PATH_INVALID.at(&self.manifest.source, node.span).with("key", key).problem(problem);
        draft.quoting("value", node.str().unwrap_or("…")).about(self.id)
    }

    /// Resolves one declared path, reporting it if it leads to nothing usable.
    pub fn resolve(&self, reader: Reader, key: &str, node: &Json, wanted: PathKind) -> Option<PathBuf> {
        let (machine, written) = (reader.machine, node.str()?);
        let Some(path) = self.inside(written) else {
            reader.report(self.bad_path(key, node, messages::LEAVES_PLUGIN));
            return None;
        };
        let problem: Value = match (machine.node(&path), wanted) {
            (Node::Folder, PathKind::Folder)
            | (Node::File { .. }, PathKind::File)
            | (Node::OutOfReach, _) => return Some(path),
            // `ignore_listed_files` reports these together.
            (Node::File { .. }, _) => return None,
            (Node::Folder, _) if path.join("hooks.json") == self.root().under("hooks/hooks.json") => {
                messages::DEFAULT_HOOKS_LOAD_ANYWAY.into()
            }
            (Node::Folder, _) => messages::FOLDER_NOT_FILE.into(),
            _ if written.contains('$') => messages::VARIABLES_NOT_EXPANDED.into(),
            _ => messages::DOES_NOT_EXIST.into(),
        };
        let severity = if wanted == PathKind::File { Severity::Error } else { Severity::Warning };
        reader.report(self.bad_path(key, node, problem).severity(severity));
        None
    }

    /// The usable paths that the manifest has under `key`.
    pub fn declared_paths(&self, reader: Reader, key: &str, wanted: PathKind) -> Vec<(&Json, PathBuf)> {
        let mut paths = Vec::new();
        for node in self.declared(key) {
            if node.is_object() && key != "commands" {
                let problem = messages::NOT_INLINE;
                reader.report(
                    self.bad_path(key, node, problem)
                        .note(messages::GUIDE_ON_INLINE_PARTS)
                        .severity(Severity::Warning),
                );
            }
            paths.extend(self.resolve(reader, key, node, wanted).map(|path| (node, path)));
        }
        paths
    }

    /// Reports, as one fault, the files that `key` lists in place of a folder, and lists what they hold.
    pub fn ignore_listed_files(&self, reader: Reader, inventory: &mut Inventory, key: &str, load: Loader) {
        let folders: Vec<_> = self
            .declared(key)
            .into_iter()
            .filter_map(|node| Some((node, self.inside(node.str()?)?)))
            .collect();
        let (mut files, folders): (Vec<_>, Vec<_>) =
            folders.into_iter().partition(|(_, path)| reader.machine.is_file(path));
        let default = self.root().join(key);
        let is_covered = |file: &Path| {
            let mut read = folders.iter().map(|(_, folder)| folder).chain([&default]);
            match key {
                // Declaring skills replaces the default folder.
                "skills" => false,
                "agents" => read.any(|folder| file.folder() == folder),
                _ => read.any(|folder| file.starts_with(folder)),
            }
        };
        files.retain(|(_, file)| !is_covered(file));
        let Some((first, _)) = files.first() else { return };
        let known: HashSet<_> = inventory.iter().filter_map(|entry| entry.path.clone()).collect();
        let lost = files
            .iter()
            .map(|(_, file)| file)
            .filter(|file| file.name().ends_with(".md") && !known.contains(*file));
        let ids: Vec<_> = lost
            .filter_map(|file| load(reader.muted(), inventory, file, &self.origin.in_folder(file.folder())))
            .collect();
        let mut draft = self.bad_path(key, first, messages::ONLY_A_FOLDER).severity(Severity::Warning);
        if ids.is_empty() {
            return reader.report(draft);
        }
        draft = draft.note(messages::not_loaded(summarise(ids.iter().map(|id| &inventory[*id]))));
        draft.entries = ids;
        reader.ignore(inventory, draft.kind(Kind::Plugin).filed_under(Some(self.id)));
    }

    pub fn declared(&self, key: &str) -> Vec<&Json> {
        self.manifest.root.get(key).map(flatten).unwrap_or_default()
    }

    pub(super) fn check_unsupported(&self, reader: Reader) {
        for member in NEVER_RUN.iter().filter_map(|key| self.manifest.root.member(key)) {
            reader.report(self.manifest.at_key(&rules::PLUGIN_PART_UNSUPPORTED, "", member).about(self.id));
        }
    }

    /// Files that the plugin's author may have taken for `default`, which does not exist.
    pub fn near_misses(
        &self,
        reader: Reader,
        default: &str,
        names: &[&str],
        read: &[PathBuf],
    ) -> Vec<(PathBuf, Draft<'static>)> {
        let (machine, target) = (reader.machine, self.root().under(default));

        let at_root = names.iter().map(|name| self.root().under(name)).filter(|_| !machine.is_taken(&target));
        let beside_manifest = names.iter().chain([&default]).map(|name| self.manifest_folder().under(name));
        let unread =
            at_root.chain(beside_manifest).filter(|path| machine.is_file(path) && !read.contains(path));
        let draft = |path: &Path| {
            rules::PLUGIN_PART_UNREAD
                .on(path)
                .problem(messages::only_default_and_declared(default))
                .belongs_at(path, &target)
        };
        unread.map(|path| (path.clone(), draft(&path))).collect()
    }
}
