//! One entry of a catalogue: the folder that it leads to, and the manifest that it would install.

use std::path::{Path, PathBuf};

use super::manifest;
use crate::base::syntax::json::Value;
use crate::base::syntax::schema::Shape::Tagged;
use crate::base::syntax::schema::{FILLED, open, required};
use crate::base::{Json, Machine, Member, Node, Patch, PathExt, Shape, Span, edit, json, suggest};
use crate::hosts::common::violations;
use crate::hosts::zcode::trust::is_digest;
use crate::load::{JsonFile, Reader};
use crate::model::Safety;
use crate::rules::{Draft, Phrase, messages, plugins as rules};

const BY_URL: Shape = open(&[required("url", FILLED)]);
const SOURCE: Shape = Tagged(
    "source",
    &[
        ("directory", open(&[required("path", FILLED)])),
        ("github", open(&[required("repo", FILLED)])),
        ("git", BY_URL),
        ("url", BY_URL),
        ("git-subdir", open(&[required("url", FILLED), required("path", FILLED)])),
    ],
);
const DIGEST: Shape = Shape::Scalar(|node, _| node.str().is_some_and(is_digest), messages::HEX_DIGEST);
const ARCHIVE: Shape = open(&[required("sha256", DIGEST)]);

/// A plugin of a catalogue whose folder is on this machine.
pub struct Local {
    pub name: String,
    pub root: PathBuf,
    /// What ZCode writes for an entry with `"strict": false` whose folder has no manifest.
    pub generated: Option<JsonFile>,
}

#[derive(Clone, Copy)]
pub struct Listed<'f> {
    pub file: &'f JsonFile,
    /// The marketplace's own folder.
    pub root: &'f Path,
    pub name: &'f str,
    pub node: &'f Json,
}

impl<'f> Listed<'f> {
    /// The folder that it installs from, or `None` if that is not on this machine.
    pub fn locate(self, machine: &Machine) -> Result<Option<PathBuf>, Vec<Draft<'f>>> {
        let Self { file, root, name, node } = self;
        let written = match node.get("source") {
            Some(source) if source.str().is_none() => {
                let path = format!("plugins.{name}.source");
                let mut found = SOURCE.check(file.text(), source, &path);
                if source.text("type") == Some("zip") {
                    found.extend(ARCHIVE.check(file.text(), source, &path));
                }
                if !found.is_empty() {
                    let explain =
                        |violation| violations::explain(&rules::MARKETPLACE_INVALID, file, violation);
                    return Err(found.iter().map(explain).collect());
                }
                let Some(path) = source.text("path").filter(|_| source.text("source") == Some("directory"))
                else {
                    return Ok(None);
                };
                path
            }
            source => source.and_then(Json::str).unwrap_or(name),
        };
        let declared_base =
            file.root.at(&["metadata", "pluginRoot"]).and_then(Json::str).map(|base| root.under(base));
        let base = declared_base.filter(|base| machine.is_folder(base)).unwrap_or(root.to_owned());
        let tried = [base.under(written), machine.cwd.under(written)];
        match tried.iter().find(|folder| machine.is_folder(folder)) {
            None if machine.node(&tried[0]) != Node::OutOfReach => {
                Err(vec![self.no_folder(machine, &base, written)])
            }
            found => Ok(found.cloned()),
        }
    }

    fn no_folder(self, machine: &Machine, base: &Path, written: &str) -> Draft<'f> {
        let Self { file, node, .. } = self;
        let (name, source) = (file.source.shown(self.name), node.get("source"));
        let problem = match source {
            Some(_) => messages::source_is_no_folder(name, file.source.shown(written)),
            None => messages::source_absent(name),
        };
        let draft = invalid(file, node.span_of("source"), problem);
        if let Some(misplaced) = file.root.member("pluginRoot") {
            let patch =
                file.when_sound(|text| edit::nest_as(text, &file.root, misplaced, "metadata", "pluginRoot"));
            return draft
                .note(messages::TOP_LEVEL_ROOT_UNREAD)
                .hint(messages::MOVE_TO_METADATA)
                .patch(Safety::Safe, patch);
        }
        let Some(folder) = self.folder_meant(machine, base, written) else {
            return if source.is_none() { draft.hint(messages::ADD_SOURCE) } else { draft };
        };
        let meant = format!("./{}", folder.relative_to(base));
        let patch = file.when_sound(|text| match source {
            Some(source) => Some(Patch::replace(source.span, json::quoted(&meant))),
            None => Some(edit::insert(text, node, "source", &json::quoted(&meant))),
        });
        draft.hint(messages::set_source(file.source.shown(&meant))).patch(Safety::Unsafe, patch)
    }

    /// A plugin's folder of this name, or nearly, in the places where the other entries have theirs.
    fn folder_meant(self, machine: &Machine, base: &Path, written: &str) -> Option<PathBuf> {
        const MOST_PLACES: usize = 8;
        let sources = || self.file.root.list("plugins").iter().filter_map(|other| other.text("source"));
        let mut places = vec![base.to_owned(), base.join("plugins")];
        for place in sources().take(100).map(|source| base.under(source).folder().to_owned()) {
            if place.starts_with(base) && places.len() < MOST_PLACES && !places.contains(&place) {
                places.push(place);
            }
        }
        let is_free = |folder: &PathBuf| {
            manifest::find(machine, folder).is_some() && sources().all(|source| base.under(source) != *folder)
        };
        let last = Path::new(written).name();
        let exact = places.iter().flat_map(|place| [place.under(&*last), place.under(self.name)]);
        let near = places.iter().flat_map(|place| machine.children(place));
        let near = near.filter(|child| suggest::is_one_slip(&last, &child.name)).map(|child| child.path);
        exact.chain(near).filter(|folder| folder.starts_with(base)).find(is_free)
    }

    /// `sharers` counts the entries that have this folder.
    pub fn check_manifest(self, reader: Reader, folder: &Path, sharers: usize) -> Option<Draft<'f>> {
        let Self { file, name, node, .. } = self;
        let Some(path) = manifest::find(reader.machine, folder) else {
            let hint =
                if sharers > 1 { messages::SHARED_FOLDER_NEEDS_LENIENCE } else { messages::ADD_MANIFEST };
            return (node.flag("strict") != Some(false)).then(|| {
                invalid(file, node.span_of("source"), messages::no_manifest(file.source.shown(name)))
                    .hint(hint)
            });
        };
        let manifest = reader.peek_json(&path).filter(JsonFile::parses)?;
        let own = manifest.root.text("name").map(str::trim).filter(|own| *own != name)?;
        let draft = rules::PLUGIN_NAME_DIFFERS.at(&manifest.source, manifest.root.span_of("name"));
        let hint = (sharers > 1).then_some(messages::SHARED_FOLDER_HAS_ONE_NAME);
        reader.report(draft.quoting("name", own).quoting("listed", name).hint(hint));
        None
    }

    pub fn local(self, machine: &Machine, root: PathBuf) -> Local {
        let is_generated =
            self.node.flag("strict") == Some(false) && manifest::find(machine, &root).is_none();
        Local { name: self.name.into(), root, generated: is_generated.then(|| self.as_manifest()) }
    }

    /// The entry itself, with the name that a map of entries keeps in its key.
    fn as_manifest(self) -> JsonFile {
        let mut root = self.node.clone();
        if let (false, Value::Object(members)) = (self.node.has("name"), &mut root.value) {
            let value =
                Json { span: self.node.span, value: Value::String(self.name.into()), cut_short: false };
            members.push(Member { key: "name".into(), key_span: self.node.span, value, overridden: false });
        }
        self.file.part(root)
    }
}

pub(super) fn invalid(file: &JsonFile, span: Span, problem: Phrase) -> Draft<'_> {
    let hint = messages::CORRECT_CATALOGUE;
    rules::MARKETPLACE_INVALID.at(&file.source, span).problem(problem).hint(hint)
}
