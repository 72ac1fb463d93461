//! Opens a baseline of any release, and finds the entries that it no longer needs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::fingerprints;
use crate::base::{Machine, PathExt, Text};
use crate::engine::{self, Baseline, Migration, Report, Request};

pub struct BaselineFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    stored: StoredBaseline,
    is_the_repositorys: bool,
}

/// A report may have been cut down to its fingerprints, so all else is optional.
#[derive(Deserialize)]
struct StoredBaseline {
    zdiag_version: Option<String>,
    schema_version: Option<IgnoredAny>,
    working_folder: Option<String>,
    repository_root: Option<String>,
    looked_in: Option<Vec<StoredPlace>>,
    findings: Vec<StoredFinding>,
}

#[derive(Deserialize)]
struct StoredPlace {
    scope: Option<String>,
}

#[derive(Deserialize)]
struct StoredFinding {
    fingerprint: String,
    host: Option<String>,
    repeats: Option<Vec<StoredFinding>>,
}

impl StoredFinding {
    fn fingerprints(&self) -> impl Iterator<Item = &str> {
        self.repeats.iter().flatten().chain([self]).map(|finding| finding.fingerprint.as_str())
    }
}

impl BaselineFile {
    /// The file that the command line names.
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = super::read_bytes(path, Text("the baseline", "基线文件"))?;
        let stored = super::parse_json(path, &bytes)?;
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        Ok(Self { path, bytes, stored, is_the_repositorys: false })
    }

    /// The file that `zdiag.toml` names, which must lie in the repository.
    pub fn of_repository(machine: &Machine, name: &str) -> Result<Self, String> {
        let path = machine.root.under(name);
        let bytes =
            (!machine.leads_outside(&path)).then(|| machine.read_at_most(&path, super::MAX_BYTES).ok());
        // A shell empties the file before the run that is to fill it again.
        let bytes = bytes.flatten().filter(|bytes| !bytes.is_empty()).ok_or_else(|| {
            tr!(
                "zdiag.toml names the baseline {name}, which is missing, empty or unreadable. To record it, save the output of `zdiag --scope workspace --no-baseline --json` there.",
                "zdiag.toml 指定的基线文件 {name} 不存在、为空或无法读取。请把 `zdiag --scope workspace --no-baseline --json` 的输出保存到该文件。"
            )
        })?;
        let stored = super::parse_json(Path::new(name), &bytes)?;
        Ok(Self { path, bytes, stored, is_the_repositorys: true })
    }

    pub fn baseline(&self) -> Baseline {
        let all = self.stored.findings.iter().flat_map(StoredFinding::fingerprints);
        Baseline {
            fingerprints: all.map(Into::into).collect(),
            migration: self.migration(),
            is_the_repositorys: self.is_the_repositorys,
        }
    }

    fn migration(&self) -> Option<Migration> {
        match self.stored.zdiag_version.as_deref() {
            Some(env!("CARGO_PKG_VERSION")) => None,
            None | Some("0.1.0") if self.stored.schema_version.is_none() => Some(migrate_abridged),
            _ => Some(migrate),
        }
    }

    /// The fingerprints that match no finding any more. `None` if this run has checked other files
    /// than the recorded one did, and so cannot tell.
    pub fn stale(&self, machine: &Machine, request: &Request, report: &Report) -> Option<HashSet<&str>> {
        if !self.stored.is_of_same_files(machine) {
            return None;
        }
        let mut matched: HashSet<_> =
            report.every_finding().map(|finding| finding.fingerprint.clone()).collect();
        if self.migration().is_some() {
            let earlier = fingerprints::earlier(machine, report).into_iter();
            matched.extend(earlier.flat_map(|earlier| earlier.replaced.into_iter().chain([earlier.own])));
        }
        let is_checked = |finding: &&StoredFinding| {
            request.hosts.is_empty()
                || request.hosts.iter().any(|host| finding.host.as_deref() == Some(host.id.0))
        };
        let checked = self.stored.findings.iter().filter(is_checked).flat_map(StoredFinding::fingerprints);
        Some(checked.filter(|fingerprint| !matched.contains(*fingerprint)).collect())
    }

    /// The file's text without these fingerprints. It is ASCII, as a redirected report is.
    pub fn without(&self, stale: &HashSet<&str>) -> Result<String, String> {
        let is_stale = |finding: &Value| finding["fingerprint"].as_str().is_some_and(|it| stale.contains(it));
        let mut document: Value = super::parse_json(&self.path, &self.bytes)?;
        if let Some(findings) = document.get_mut("findings").and_then(Value::as_array_mut) {
            findings.retain_mut(|finding| {
                let is_gone = is_stale(finding);
                let Some(repeats) = finding.get_mut("repeats").and_then(Value::as_array_mut) else {
                    return !is_gone;
                };
                repeats.retain(|repeat| !is_stale(repeat));
                // The first repeat that is left takes the place of a finding that is gone.
                if is_gone && !repeats.is_empty() {
                    finding["fingerprint"] = repeats.remove(0)["fingerprint"].take();
                }
                !is_stale(finding)
            });
        }
        let ascii = |unit: u16| match u8::try_from(unit) {
            Ok(byte @ ..=b'~') => char::from(byte).to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        Ok(format!("{document:#}\n").encode_utf16().map(ascii).collect())
    }
}

impl StoredBaseline {
    /// A report that does not say is taken to be of `--scope workspace` at the repository's root.
    fn is_of_same_files(&self, machine: &Machine) -> bool {
        let has = |scope| {
            let mut places = self.looked_in.iter().flatten();
            places.any(|place| place.scope.as_deref() == Some(scope))
        };
        let below_root = self.working_folder.as_ref().zip(self.repository_root.as_ref());
        let folder = below_root.and_then(|(folder, root)| folder.strip_prefix(root)).unwrap_or_default();
        (has("user"), has("workspace") || self.looked_in.is_none())
            == (machine.reads_user(), machine.reads_workspace())
            && machine.root.under(folder.replace('\\', "/").trim_start_matches('/')) == machine.cwd
    }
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
