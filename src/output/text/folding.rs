//! Which entries of a long table share a row.

use std::collections::HashMap;
use std::path::Path;

use crate::engine::View;
use crate::model::{Entry, EntryId, Kind, Severity};
use crate::rules::{Role, Rule};

/// A table of no more entries than this is never folded.
const SHORT_TABLE: usize = 20;
const SHORTEST_RUN: usize = 3;

/// Entries of one folder that fare alike, or one entry alone.
pub struct EntryGroup<'r> {
    pub entries: Vec<&'r Entry>,
    /// What keeps them from being active, or else is wrong with them.
    pub trouble: Option<&'static Rule>,
}

/// The rows of a kind's table, each at the place of its first entry.
pub fn runs<'r>(view: &View<'r>, kind: Kind, may_fold: bool) -> Vec<EntryGroup<'r>> {
    let ids: Vec<EntryId> = view.entries.iter().copied().filter(|id| view.report[*id].kind == kind).collect();
    if !may_fold || ids.len() <= SHORT_TABLE {
        return ids
            .into_iter()
            .map(|id| EntryGroup { entries: vec![&view.report[id]], trouble: None })
            .collect();
    }
    let mut troubles: HashMap<EntryId, &'static Rule> = HashMap::new();
    for finding in &view.findings {
        let explains = |id: &&EntryId| match view.report[**id].is_active() {
            // What befalls a whole listing sets no entry apart.
            true => finding.severity > Severity::Info && finding.entries.len() <= SHORT_TABLE,
            false => finding.role != Role::Remark,
        };
        finding
            .entries
            .iter()
            .filter(explains)
            .for_each(|id| _ = troubles.entry(*id).or_insert(finding.rule));
    }
    let likeness = |id: EntryId| {
        let entry = &view.report[id];
        (holder(entry), entry.status as u8, troubles.get(&id).map(|rule| rule.id))
    };
    let mut counts = HashMap::new();
    ids.iter().for_each(|id| *counts.entry(likeness(*id)).or_insert(0) += 1);
    let (mut runs, mut run_of) = (Vec::new(), HashMap::new());
    for id in ids {
        let key = likeness(id);
        let index =
            if counts[&key] < SHORTEST_RUN { runs.len() } else { *run_of.entry(key).or_insert(runs.len()) };
        runs.resize_with(runs.len().max(index + 1), || EntryGroup {
            entries: Vec::new(),
            trouble: troubles.get(&id).copied(),
        });
        runs[index].entries.push(&view.report[id]);
    }
    runs
}

/// The folder that an entry was found in, or the file that declares it.
pub fn holder(entry: &Entry) -> &Path {
    entry.path.as_deref().filter(|_| entry.declaration().is_some()).unwrap_or(&entry.origin.folder)
}
