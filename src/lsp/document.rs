//! An open file: from the editor's text to the bytes that saving it would give, and back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::Url;

use crate::base::{Encoding, Machine, PathExt, Source};

const BOM: char = '\u{feff}';

pub type Documents = BTreeMap<PathBuf, OpenFile>;

pub struct OpenFile {
    /// As the editor spells it.
    pub uri: Url,
    pub path: PathBuf,
    pub version: i32,
    pub text: String,
    /// Most editors keep a BOM out of the text, and some keep carriage returns out, yet save both.
    pub shows_bom: bool,
    shows_returns: bool,
    /// The file has been on disk since the last edit, so if it is missing, someone deleted it.
    was_on_disk: bool,
}

/// `None` for what is no file on this machine, such as an untitled buffer.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file")?;
    Some(Path::new("").under(path))
}

impl OpenFile {
    pub fn new(uri: Url, version: i32, text: String) -> Option<Self> {
        let (shows_bom, shows_returns) = (text.starts_with(BOM), text.contains('\r'));
        Some(Self { path: path_of(&uri)?, uri, version, text, shows_bom, shows_returns, was_on_disk: false })
    }

    pub fn edit(&mut self, version: i32, text: String) {
        self.shows_bom |= text.starts_with(BOM);
        self.shows_returns |= text.contains('\r');
        (self.version, self.text, self.was_on_disk) = (version, text, false);
    }

    /// What a host would read once the text is saved. `None` if the disk already has the last word.
    pub fn unsaved(&mut self, disk: &Machine) -> Option<Vec<u8>> {
        let Ok(bytes) = disk.read(&self.path) else {
            return (!self.was_on_disk && !disk.is_taken(&self.path)).then(|| self.text.clone().into());
        };
        self.was_on_disk = true;
        let saved = Source::new(self.path.clone(), bytes, false);
        (self.as_shown(&saved) != self.text).then(|| self.saved_like(&saved))
    }

    /// The text that the editor would hold for a file.
    pub fn as_shown(&self, file: &Source) -> String {
        let text = if self.shows_bom { &file.text } else { file.without_bom() };
        if self.shows_returns { text.into() } else { text.replace("\r\n", "\n") }
    }

    fn saved_like(&self, saved: &Source) -> Vec<u8> {
        let text =
            if self.shows_returns { self.text.clone() } else { self.text.replace('\n', saved.line_end()) };
        let bom = if saved.has_bom() && !self.shows_bom { BOM.to_string() } else { String::new() };
        // Which older encoding it is makes no difference to a host. One byte that is not UTF-8 stands for it.
        let foreign =
            || text.find(char::REPLACEMENT_CHARACTER).or_else(|| text.find(|c: char| !c.is_ascii()));
        match saved.encoding {
            Encoding::Utf16 => {
                let marked = format!("{BOM}{}", text.trim_start_matches(BOM));
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Encoding::Other(_) if let Some(at) = foreign() => {
                let after = &text[text.ceil_char_boundary(at + 1)..];
                [bom.as_bytes(), &text.as_bytes()[..at], b"\xff", after.as_bytes()].concat()
            }
            _ => (bom + &text).into(),
        }
    }
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_windows_uri_is_one_path() {
        let path = |uri| path_of(&Url::parse(uri).unwrap()).unwrap();
        for uri in [
            "file:///c%3A/%E6%8A%80%E8%83%BD/a%20b.md",
            "file:///C:/技能/a b.md",
            "file://localhost/c:/技能/a b.md",
        ] {
            assert_eq!(path(uri), Path::new(r"C:\技能\a b.md"));
        }
        assert_eq!(path("file://server/share/a.md"), Path::new(r"\\server\share\a.md"));
    }
}
