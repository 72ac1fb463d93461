//! The findings that an earlier JSON report already had.

use std::borrow::Cow;
use std::collections::HashSet;

use super::Report;
use crate::base::Machine;

/// Gives today's fingerprints of the findings that another release knew by the given ones.
pub type Migration = fn(&HashSet<String>, &Machine, &Report) -> HashSet<String>;

#[derive(Debug, Default)]
pub struct Baseline {
    pub fingerprints: HashSet<String>,
    /// `None` if this release wrote it.
    pub migration: Option<Migration>,
    /// `zdiag.toml` names it, so it hides nothing in the user's own files.
    pub is_the_repositorys: bool,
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
