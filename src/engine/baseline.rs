//! The findings that an earlier JSON report already had.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

use super::Report;
use crate::base::{Machine, Source, Text};

/// A baseline may be a pipe, such as `<(git show main:baseline.json)`, and a pipe may never end.
const MAX_BYTES: u64 = 256 << 20;

/// Gives today's fingerprints of the findings that another release knew by the given ones.
pub type Migration = fn(&HashSet<String>, &Machine, &Report) -> HashSet<String>;

#[derive(Debug, Default)]
pub struct Baseline {
    pub fingerprints: HashSet<String>,
    /// `None` if this release wrote it.
    pub migration: Option<Migration>,
}

impl Baseline {
    /// The fingerprints to leave out of this report.
    pub(super) fn hidden(&self, machine: &Machine, report: &Report) -> Cow<'_, HashSet<String>> {
        match self.migration {
            Some(migrate) => Cow::Owned(migrate(&self.fingerprints, machine, report)),
            None => Cow::Borrowed(&self.fingerprints),
        }
    }
}

/// Reads the keys of a stored JSON report that `T` has. `noun` is what an error calls the file.
pub fn read_report<T: DeserializeOwned>(path: &Path, noun: Text) -> Result<T, String> {
    let shown = path.display();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
        .map_err(|error| tr!("cannot read {noun} {shown}: {error}", "无法读取{noun} {shown}：{error}"))?;
    let source = Source::new(path.into(), bytes, true);
    // The parser's own message may quote a value, and this may be any file.
    serde_json::from_str(source.without_bom()).map_err(|error| {
        let line = error.line().max(1);
        tr!(
            "{shown} is not a report from `zdiag --format json` (line {line})",
            "{shown} 不是 `zdiag --format json` 生成的报告（第 {line} 行）"
        )
    })
}
