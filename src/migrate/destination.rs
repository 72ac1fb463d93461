//! What the host's files hold now of a copy: all of it as it was written, something else, or nothing.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::staging::{self, OldPart, PreparedWrite, StagedFiles};
use super::{folder, merge};
use crate::base::{Json, Machine, PathExt, sha256};
use crate::fix::TextDiff;
use crate::stored::migration::Written;

/// Opens the line that says where a passage came from.
pub const MARK: &str = "<!-- from ";

pub enum Found {
    Missing,
    Untouched(Vec<OldPart>),
    /// With the files of a folder that differ.
    Edited(Vec<String>),
}

type LineIndexes = HashMap<String, Vec<usize>>;

/// A file that holds several copies, read once.
#[derive(Default)]
pub struct SharedFile {
    pub text: String,
    json: OnceCell<Option<Json>>,
    /// Its lines, trimmed, each after a line feed.
    framed: OnceCell<String>,
    /// Its lines, and the indexes of those with each digest.
    lines: OnceCell<(Vec<String>, LineIndexes)>,
}

fn framed(text: &str) -> String {
    merge::lines(text.trim()).fold("\n".to_owned(), |all, line| all + line.trim() + "\n")
}

impl SharedFile {
    /// Whether `passage` stands in it as whole lines.
    pub fn has_lines(&self, passage: &str) -> bool {
        !self.is_blank() && self.framed.get_or_init(|| framed(&self.text)).contains(&framed(passage))
    }

    /// Whether it has most of the lines of `passage`, as a copy of an earlier version would.
    pub fn has_most_of(&self, passage: &str) -> bool {
        let own: HashSet<_> = merge::lines(&self.text).collect();
        let lines = merge::lines(passage).filter(|line| line.contains(char::is_alphanumeric));
        let (shared, new): (Vec<_>, Vec<_>) = lines.partition(|line| own.contains(line));
        let size = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
        !shared.is_empty() && (size(&shared) >= size(&new) || shared.len() >= new.len().max(2))
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn values(&self, keys: &[String]) -> Vec<Value> {
        let slots = self.root().into_iter().flat_map(|root| merge::slots(root, keys));
        slots.map(|slot| slot.value).collect()
    }

    fn root(&self) -> Option<&Json> {
        self.json.get_or_init(|| merge::parse(&self.text).ok()).as_ref()
    }

    /// The text from each line that has this digest on, of at most `count` lines.
    fn passages(&self, first_line_sha256: &str, count: usize) -> impl Iterator<Item = String> {
        let (lines, starts) = self.lines.get_or_init(|| {
            let lines = Vec::from_iter(merge::lines(&self.text).map(String::from));
            let mut starts = LineIndexes::new();
            for (index, line) in lines.iter().enumerate() {
                starts.entry(sha256(line)).or_default().push(index);
            }
            (lines, starts)
        });
        let starts = starts.get(first_line_sha256).into_iter().flatten();
        starts.map(move |start| lines[*start..lines.len().min(start.saturating_add(count))].join("\n"))
    }
}

pub fn written_passage(passage: &str) -> Written {
    let lines: Vec<_> = merge::lines(passage).collect();
    Written::Passage {
        first_line_sha256: sha256(lines.first().unwrap_or(&"")),
        lines: lines.len(),
        sha256: sha256(lines.join("\n")),
        marked: passage.starts_with(MARK),
    }
}

pub struct Destination<'d> {
    machine: &'d Machine,
    /// The digests of the values that are known to be copies.
    copies: &'d HashSet<&'d str>,
    files: RefCell<HashMap<PathBuf, Rc<SharedFile>>>,
}

impl<'d> Destination<'d> {
    pub fn new(machine: &'d Machine, copies: &'d HashSet<&'d str>) -> Self {
        Self { machine, copies, files: RefCell::default() }
    }

    pub fn file(&self, path: &Path) -> Rc<SharedFile> {
        let read = || {
            let text = self.machine.read_text(path).unwrap_or_default();
            Rc::new(SharedFile { text, ..SharedFile::default() })
        };
        self.files.borrow_mut().entry(path.into()).or_insert_with(read).clone()
    }

    /// The values under `keys` that are not known to be copies.
    pub fn strangers(&self, file: &Path, keys: &[String]) -> Vec<Value> {
        let mut values = self.file(file).values(keys);
        values.retain(|value| !self.copies.contains(&*merge::digest(value)));
        values
    }

    /// Where a write would put its copy, and how the record would describe that.
    pub fn describe(&self, PreparedWrite { planned, files, .. }: &PreparedWrite) -> (PathBuf, Written) {
        let path = planned.folder().map_or(&*planned.path, |(_, to)| to);
        let written = match (planned.passage(), planned.value()) {
            (Some(passage), _) => written_passage(passage),
            (_, Some((file, keys, value))) if planned.folder().is_none() => {
                let (sha256, strangers) =
                    (merge::digest(value), planned.hook.iter().flat_map(|_| self.strangers(file, keys)));
                let others = strangers.map(|it| merge::digest(&it)).filter(|it| *it != sha256).collect();
                let id = value["id"].as_str().map(String::from);
                Written::Value { keys: keys.into(), id, sha256, others }
            }
            (_, listing) => Written::Files {
                files: files
                    .iter()
                    .filter_map(|(file, staged)| Some((file.relative_to(path), staged.digest()?)))
                    .collect(),
                listed_in: listing.map(|(file, keys, _)| (file.into(), keys.into())),
            },
        };
        (path.into(), written)
    }

    /// `wanted` are the files that an update would write. One that is as wanted already is no edit.
    pub fn find(&self, path: &Path, written: &Written, wanted: &StagedFiles) -> Found {
        match written {
            Written::Files { files, .. } => self.find_files(path, files, wanted),
            Written::Value { keys, sha256, .. } => {
                let file = self.file(path);
                if file.values(keys).iter().any(|value| merge::digest(value) == *sha256) {
                    let (file, keys, digest) = (path.into(), keys.clone(), sha256.clone());
                    Found::Untouched(vec![OldPart::Value { file, keys, digest }])
                } else if self.edited_value(path, written).is_some() {
                    Found::Edited(Vec::new())
                } else {
                    Found::Missing
                }
            }
            Written::Passage { first_line_sha256, lines, sha256: digest, marked } => {
                let file = self.file(path);
                let passages: Vec<_> = file.passages(first_line_sha256, *lines).collect();
                match passages.iter().find(|text| sha256(text) == *digest) {
                    Some(text) => {
                        Found::Untouched(vec![OldPart::Passage { file: path.into(), text: text.clone() }])
                    }
                    None if file.is_blank() || (*marked && passages.is_empty()) => Found::Missing,
                    None => Found::Edited(Vec::new()),
                }
            }
        }
    }

    /// Whether the copy is there, edited or not.
    pub fn has(&self, path: &Path, written: &Written) -> bool {
        !matches!(self.find(path, written, &StagedFiles::new()), Found::Missing)
    }

    /// What stands in the place of a value that is no longer as it was written.
    fn edited_value(&self, path: &Path, written: &Written) -> Option<Value> {
        let Written::Value { keys, id, others, .. } = written else { return None };
        self.file(path).values(keys).into_iter().find(|value| match id {
            Some(id) => value["id"] == **id,
            // A hook has no name, so any that has appeared since may be the copy.
            None if value.get("hooks").is_some() => {
                let digest = merge::digest(value);
                !others.contains(&digest) && !self.copies.contains(&*digest)
            }
            None => true,
        })
    }

    fn find_files(&self, root: &Path, files: &BTreeMap<String, String>, wanted: &StagedFiles) -> Found {
        let is_folder = !files.contains_key(".");
        // What a link in its place leads to is not the copy.
        if is_folder && self.machine.is_link(root) {
            return Found::Edited(Vec::new());
        }
        let mut all: BTreeMap<_, _> =
            wanted.keys().filter(|path| path.starts_with(root)).map(|path| (path.clone(), None)).collect();
        all.extend(files.iter().map(|(name, digest)| (root.under(name), Some(digest))));
        let (mut parts, mut edited, mut is_there) = (Vec::new(), Vec::new(), false);
        for (path, written) in all.into_iter().filter(|(path, _)| path.starts_with(root)) {
            let now = staging::digest_at(self.machine, &path);
            is_there |= now.is_some();
            let is_wanted = || !wanted.is_empty() && now == wanted.get(&path).and_then(|file| file.digest());
            if now.as_ref() != written && !is_wanted() {
                edited.push(path.relative_to(root));
            } else if let Some(digest) = now {
                parts.push(OldPart::File { path, digest, folder: is_folder.then(|| root.into()) });
            }
        }
        match (is_there, edited.is_empty()) {
            (false, _) => Found::Missing,
            (true, true) => Found::Untouched(parts),
            (true, false) => Found::Edited(if is_folder { edited } else { Vec::new() }),
        }
    }

    /// As [`Self::find`], for taking the copy out: with a plugin's listing, and where an added file is an edit.
    pub fn find_whole(&self, path: &Path, written: &Written) -> Found {
        match (self.find(path, written, &StagedFiles::new()), written) {
            (Found::Untouched(mut parts), Written::Files { files, listed_in }) => {
                let mut added: Vec<_> =
                    folder::contents(self.machine, path).iter().map(|it| it.relative_to(path)).collect();
                added.retain(|name| !files.contains_key(name));
                parts.extend(listed_in.iter().filter_map(|(file, keys)| {
                    let listing =
                        self.file(file).values(keys).into_iter().find(|it| staging::lists(it, path))?;
                    let digest = merge::digest(&listing);
                    Some(OldPart::Value { file: file.clone(), keys: keys.clone(), digest })
                }));
                if added.is_empty() { Found::Untouched(parts) } else { Found::Edited(added) }
            }
            (found, _) => found,
        }
    }

    /// From the copy as it is to what would be written, for each text in which they differ.
    pub fn differences(
        &self,
        path: &Path,
        written: &Written,
        new: &PreparedWrite,
    ) -> Vec<(PathBuf, TextDiff)> {
        const LONGEST_BYTES: u64 = 1 << 20;
        let text_of =
            |path: &Path| String::from_utf8(self.machine.read_at_most(path, LONGEST_BYTES).ok()?).ok();
        let pairs: Vec<(&Path, String, String)> = match (written, new.planned.value()) {
            (Written::Passage { first_line_sha256, .. }, _) => {
                let file = self.file(path);
                let rest = file.passages(first_line_sha256, usize::MAX).next().unwrap_or(file.text.clone());
                let own = rest.split(&format!("\n{MARK}")).next().unwrap_or_default().trim_end();
                vec![(path, own.into(), new.planned.passage().unwrap_or_default().into())]
            }
            (Written::Value { keys, .. }, Some((_, _, value))) => {
                // Under its keys, so that its secrets are masked as they are in the file.
                let shown = |value: Value| {
                    format!("{:#}", keys.iter().rfold(value, |inner, key| Value::from_iter([(key, inner)])))
                };
                Vec::from_iter(
                    self.edited_value(path, written).map(|old| (path, shown(old), shown(value.clone()))),
                )
            }
            _ => Vec::from_iter(new.files.iter().filter_map(|(path, file)| {
                let new = file.text().map(String::from).or_else(|| text_of(file.copied_from.as_ref()?))?;
                Some((&**path, text_of(path).unwrap_or_default(), new)).filter(|(_, old, new)| old != new)
            })),
        };
        pairs
            .into_iter()
            .map(|(path, old, new)| (path.into(), TextDiff::new(path, old.as_bytes(), new.as_bytes())))
            .collect()
    }
}
