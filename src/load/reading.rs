//! Reading a file for a host, with a finding for whatever stands in the way.

use std::path::Path;

use super::{Found, JsonFile, Reader};
use crate::base::machine::{MAX_FILE_BYTES, ReadError};
use crate::base::{Encoding, Json, Node, Patch, PathExt, Source, Span, json};
use crate::model::{Change, Kind, Safety};
use crate::rules::{Draft, Value, encoding, files, messages};

pub enum Unread {
    Missing,
    /// zdiag chose not to read it, and has said so.
    Skipped,
    /// The host cannot read it either.
    Failed(Box<Draft<'static>>),
}

impl Reader<'_> {
    pub fn read(self, kind: Kind, path: &Path) -> Result<Source, Unread> {
        let found = self.found.filter(|found| found.path.as_os_str() == path.as_os_str());
        let found =
            found.unwrap_or_else(|| Found { path, node: self.machine.node(path), folder: path.folder() });
        let problem: Value = match self.machine.read_found(path, found.node, MAX_FILE_BYTES) {
            Ok(bytes) => {
                if let Some(spelt) = self.machine.other_spelling(path) {
                    self.report(files::NAME_CASE_DIFFERS.on(&spelt).kind(kind).path("wanted", path));
                }
                if let Some(link) = self.machine.link_in(path, &bytes) {
                    self.note_link(kind, link);
                }
                return Ok(Source::new(path.to_owned(), bytes, self.leads_outside(found)));
            }
            Err(ReadError::Missing) => return Err(Unread::Missing),
            Err(ReadError::TooLarge) => {
                return Err(self.not_checked(kind, path, messages::over_mebibytes(MAX_FILE_BYTES >> 20)));
            }
            Err(ReadError::OutOfReach) => {
                self.note_if_outside(kind, path);
                return Err(Unread::Skipped);
            }
            Err(ReadError::Folder) => messages::IS_A_FOLDER.into(),
            Err(ReadError::Special) => messages::IS_A_DEVICE.into(),
            Err(ReadError::Io(error)) => error.into(),
        };
        Err(Unread::Failed(files::FILE_UNREADABLE.on(path).kind(kind).problem(problem).into()))
    }

    /// Neighbours share one answer, which spares each file a look at every folder above it.
    fn leads_outside(self, Found { path, node, folder }: Found) -> bool {
        if matches!(node, Node::File { is_linked: true, .. }) {
            return self.machine.leads_outside(path);
        }
        let mut last = self.journal.last_folder.borrow_mut();
        if last.0.as_os_str() != folder.as_os_str() {
            *last = (folder.into(), self.machine.leads_outside(folder));
        }
        last.1
    }

    pub fn read_json(self, kind: Kind, path: &Path) -> Result<JsonFile, Unread> {
        let source = self.read(kind, path)?;
        let parsed = json::parse(&source.text);
        if parsed.too_complex {
            let (depth, values, keys) = (json::MAX_DEPTH, json::MAX_VALUES, json::MAX_KEYS);
            let limit = messages::json_too_complex(depth, values, keys);
            return Err(self.not_checked(kind, path, limit));
        }
        let root = parsed.root.unwrap_or(Json::NOTHING);
        Ok(JsonFile { source: source.into(), root, faults: parsed.faults })
    }

    /// Reads a JSON file, with every reason that a strict reader would have to reject it.
    /// `work` gets the file and those reasons; a missing or skipped file gives `None`.
    pub fn with_json<T>(
        self,
        kind: Kind,
        path: &Path,
        work: impl for<'f> FnOnce(&'f JsonFile, Vec<Draft<'f>>) -> T,
    ) -> Option<(JsonFile, T)> {
        let (file, unreadable) = match self.read_json(kind, path) {
            Ok(file) => (file, None),
            Err(Unread::Failed(draft)) => (JsonFile::blank(path), Some(*draft)),
            Err(Unread::Missing | Unread::Skipped) => return None,
        };
        self.note_consulted(path);
        self.report_each(kind, file.garbled_paths());
        let result = work(&file, unreadable.into_iter().chain(file.syntax_faults()).collect());
        Some((file, result))
    }

    /// Records that the host reads a file that has no entry.
    pub fn note_consulted(self, path: &Path) {
        self.journal.consulted.borrow_mut().push(path.to_owned());
    }

    /// Reads a file of the host's own, which the host passes over if it does not parse.
    pub fn consult_json(self, path: &Path) -> Option<JsonFile> {
        self.note_consulted(path);
        let file = self.peek_json(path)?;
        if let Some(fault) = file.syntax_faults().into_iter().next() {
            self.report(fault.without_edit().info_if(true));
        }
        Some(file)
    }

    /// Reads a file that is none of this host's business, and says nothing about its state.
    pub fn peek_json(self, path: &Path) -> Option<JsonFile> {
        self.muted().read_json(Kind::Config, path).ok()
    }

    pub fn peek(self, path: &Path) -> Option<Source> {
        self.muted().read(Kind::Config, path).ok()
    }

    pub fn not_checked(self, kind: Kind, path: &Path, limit: impl Into<Value>) -> Unread {
        self.report(files::FILE_NOT_CHECKED.on(path).kind(kind).with("limit", limit));
        Unread::Skipped
    }

    /// In a workspace-only run, says that a link on the way to `path` was not followed.
    pub fn note_if_outside(self, kind: Kind, path: &Path) {
        let machine = self.machine;
        if !machine.reads_user()
            && !self.is_muted
            && machine.leads_outside(path)
            && let Some(link) = path.ancestors().take_while(|part| machine.leads_outside(part)).last()
        {
            self.journal.unfollowed.borrow_mut().push((kind, link.into()));
        }
    }
}

pub trait EncodingFaults {
    /// Why a host that insists on UTF-8 cannot use this file, or one that does not will garble it.
    fn encoding_fault(&self) -> Option<Draft<'_>>;
    fn bom_fault(&self) -> Option<Draft<'_>>;
}

impl EncodingFaults for Source {
    fn encoding_fault(&self) -> Option<Draft<'_>> {
        let Encoding::Other(at) = self.encoding else { return utf16_fault(self).or_else(|| mixture(self)) };
        let bad_byte = Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8());
        mixture(self).or_else(|| Some(files::FILE_NOT_UTF8.at(self, bad_byte)))
    }

    fn bom_fault(&self) -> Option<Draft<'_>> {
        self.has_bom().then(|| bom_fault(self))
    }
}

pub(super) fn utf16_fault(source: &Source) -> Option<Draft<'_>> {
    let draft =
        || files::FILE_UTF16.at(source, Span::at(0)).change(Safety::Safe, &source.path, Change::ToUtf8);
    (source.encoding == Encoding::Utf16).then(draft)
}

/// It gets no excerpt, since no secret would be recognised between the NULs.
pub(super) fn mixture(source: &Source) -> Option<Draft<'static>> {
    let first = memchr::memchr(0, source.text.as_bytes()).filter(|_| source.text.contains("\n\0"))?;
    Some(encoding::FILE_PARTLY_UTF16.on(&source.path).with("line", source.position(first).line))
}

pub(super) fn bom_fault(source: &Source) -> Draft<'_> {
    let bom = Span::new(0, '\u{feff}'.len_utf8());
    files::FILE_BOM.at(source, bom).patch(Safety::Safe, Patch::replace(bom, ""))
}
