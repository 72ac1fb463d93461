//! What one edit of one file has broken.

use std::collections::HashSet;
use std::path::Path;

use super::{Comparison, Diagnosis, Finding, Report, Request, diagnose};
use crate::base::{Encoding, Machine, Source};
use crate::model::{Entry, Kind};
use crate::rules::{Role, files};

#[derive(Default)]
pub struct EditImpact<'r> {
    /// The errors and warnings that came with the edit, in any file.
    pub new: Vec<&'r Finding>,
    /// The file was rejected before the edit, so the new ones may only have been hidden.
    pub was_rejected: bool,
    /// Older ones that keep the whole file from loading, so that the edit has no effect.
    pub in_the_way: Vec<&'r Finding>,
    /// The edit added to another agent's file. That is no fault, but a model does it from habit.
    pub astray: Option<&'r Finding>,
}

impl<'r> EditImpact<'r> {
    /// `after` is the machine's report, and `original` the file's earlier text, unless it is new.
    pub fn of(
        machine: &Machine,
        request: &Request,
        after: &'r Report,
        file: &Path,
        original: Option<String>,
    ) -> Self {
        let is_here =
            |entry: &&Entry| entry.path.as_deref().is_some_and(|path| machine.same_file(path, file));
        let entries_here =
            |finding: &'r Finding| finding.entries.iter().map(|id| &after[*id]).filter(is_here);
        let (alarms, notes): (Vec<_>, Vec<_>) = after.findings.iter().partition(|finding| finding.is_alarm());
        let astray = notes
            .into_iter()
            .find(|note| note.rule.id == files::OTHER_AGENTS_FILE.id && entries_here(note).next().is_some());
        if alarms.is_empty() && astray.is_none() {
            return Self::default();
        }
        let before = diagnose(&undone(machine, file, original), request);
        let comparison =
            Comparison::of(Diagnosis { machine, report: &before }, Diagnosis { machine, report: after });
        let fresh: HashSet<_> =
            comparison.new_findings.iter().map(|index| &after.finding(*index).fingerprint).collect();
        let (new, mut in_the_way): (Vec<_>, Vec<_>) =
            alarms.into_iter().partition(|finding| fresh.contains(&finding.fingerprint));
        // One server or hook is only a part of its file.
        let is_lost_whole =
            |entry: &Entry| !matches!(entry.kind, Kind::Mcp | Kind::Hook) && !entry.is_active();
        in_the_way.retain(|finding| finding.role != Role::Remark && entries_here(finding).any(is_lost_whole));
        let mut resolved = comparison.resolved_findings.iter().map(|index| before.finding(*index));
        let was_rejected =
            resolved.any(|finding| finding.role == Role::RootCause && machine.same_file(&finding.path, file));
        let has_gained = || after.ids().any(|id| comparison.earlier(id).is_none() && is_here(&&after[id]));
        Self { new, was_rejected, in_the_way, astray: astray.filter(|_| has_gained()) }
    }
}

/// The machine as it was before the edit.
fn undone(machine: &Machine, file: &Path, original: Option<String>) -> Machine {
    let mut earlier = machine.clone();
    match original {
        Some(text) => _ = earlier.overlay.put(file, as_saved(text, &machine.read(file).unwrap_or_default())),
        // The overlay cannot delete, but no host looks here.
        None => earlier.overlay.add_move(file, &machine.home.join(".zdiag-absent")),
    }
    earlier
}

/// The host sends the earlier text decoded and with LF, and gives the new text the file's line ends and encoding.
fn as_saved(earlier: String, now: &[u8]) -> Vec<u8> {
    let source = Source::new(Default::default(), now.to_vec(), false);
    let has_crlf = source.text.matches("\r\n").count() * 2 > source.text.matches('\n').count();
    let text = if has_crlf && !earlier.contains('\r') { earlier.replace('\n', "\r\n") } else { earlier };
    if source.encoding != Encoding::Utf16 {
        return text.into_bytes();
    }
    let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
    marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
