//! Opens a baseline of any release.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::fingerprints;
use crate::base::{Machine, Text};
use crate::engine::{self, Baseline, Migration, Report};

#[derive(Deserialize)]
struct Stored {
    zdiag_version: Option<String>,
    schema_version: Option<IgnoredAny>,
    findings: Vec<StoredFinding>,
}

#[derive(Deserialize)]
struct StoredFinding {
    fingerprint: String,
    repeats: Option<Vec<StoredFinding>>,
}

pub fn read(path: &Path) -> Result<Baseline, String> {
    let stored: Stored = super::read_json(path, Text("the baseline", "基线文件"))?;
    let migration: Option<Migration> = match stored.zdiag_version.as_deref() {
        Some(env!("CARGO_PKG_VERSION")) => None,
        None | Some("0.1.0") if stored.schema_version.is_none() => Some(migrate_abridged),
        _ => Some(migrate),
    };
    let all = stored.findings.iter().flat_map(|finding| finding.repeats.iter().flatten().chain([finding]));
    Ok(Baseline { fingerprints: all.map(|finding| finding.fingerprint.clone()).collect(), migration })
}

fn migrate(stored: &HashSet<String>, machine: &Machine, report: &Report) -> HashSet<String> {
    let earlier = fingerprints::earlier(machine, report).into_iter();
    let known =
        earlier.filter(|earlier| earlier.replaced.iter().chain([&earlier.own]).any(|it| stored.contains(it)));
    known.map(|earlier| &earlier.finding.fingerprint).chain(stored).cloned().collect()
}

/// A report that was cut down to its findings may have lost their `repeats`, so it hides them all.
fn migrate_abridged(stored: &HashSet<String>, machine: &Machine, report: &Report) -> HashSet<String> {
    let mut hidden = migrate(stored, machine, report);
    let known = report.findings.iter().filter(|finding| hidden.contains(&finding.fingerprint));
    let runs: HashSet<_> = known.filter_map(engine::run_of).collect();
    let repeats = report
        .findings
        .iter()
        .filter(|finding| engine::run_of(finding).is_some_and(|run| runs.contains(&run)));
    hidden.extend(repeats.map(|finding| finding.fingerprint.clone()));
    hidden
}
