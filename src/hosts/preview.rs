//! Text as the model gets it, with zdiag's remarks kept apart.

use std::path::Path;

use crate::base::{Encoding, Machine, Source, secrets};
use crate::rules::messages;

#[derive(Debug, Default)]
pub struct Preview {
    pub parts: Vec<Part>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Part {
    /// What the model reads, with secrets masked.
    Text(String),
    /// zdiag speaking: a cut, a budget, or wording that the host adds.
    Remark(String),
}

impl Preview {
    pub fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.parts.push(Part::Text(secrets::mask(text).into()));
        }
    }

    pub fn remark(&mut self, remark: impl ToString) {
        self.parts.push(Part::Remark(remark.to_string()));
    }

    /// Marks the end of a description that the listing leaves out, if there is any.
    pub fn cut_description(&mut self, limit: usize, lost: &str) {
        if !lost.is_empty() {
            self.remark(messages::description_cut(limit, lost));
        }
    }

    pub fn withhold(&mut self) {
        self.remark(messages::OUTSIDE_REPOSITORY);
    }

    /// Reads a file to show, or remarks on why it is not shown.
    pub fn open(&mut self, machine: &Machine, path: Option<&Path>) -> Option<Source> {
        let source = path.and_then(|path| {
            Some(Source::new(path.into(), machine.read(path).ok()?, machine.leads_outside(path)))
        });
        match source {
            Some(source) if source.private => self.withhold(),
            Some(source) if source.encoding == Encoding::Utf16 => self.remark(messages::UTF16_GARBAGE),
            Some(source) => return Some(source),
            None => self.remark(messages::NO_FILE_TO_SHOW),
        }
        None
    }
}
