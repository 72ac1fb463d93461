//! Every finding of every case, one to a line, in `testdata/conformance/snapshots/`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::Failed;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::cases::Case;
use crate::support::{Tree, files_below, items, project};

const FINGERPRINT_DIGITS: usize = 8;
/// Further findings of the same rule share one line, with a digest of theirs.
const LONGEST_RUN: usize = 20;
const HOW_TO_UPDATE: &str =
    "if that is meant, run `UPDATE_GENERATED=1 cargo test --test integration conformance`";

/// The lines of each case, by its id.
pub type Snapshots = BTreeMap<String, String>;

pub fn is_updating() -> bool {
    std::env::var_os("UPDATE_GENERATED").is_some()
}

fn folder() -> PathBuf {
    project().join("testdata/conformance/snapshots")
}

/// The text of each snapshot file, by its path.
fn stored_files() -> BTreeMap<PathBuf, String> {
    let paths = files_below(&folder(), "txt").into_iter();
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn files_of(cases: &[Case], snapshots: &Snapshots) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::<_, String>::new();
    for case in cases {
        if let Some(lines) = snapshots.get(&case.id) {
            files
                .entry(folder().join(format!("{}.txt", case.group)))
                .or_default()
                .extend([&case.id, "\n", lines]);
        }
    }
    files
}

pub fn stored() -> Snapshots {
    let mut snapshots = Snapshots::new();
    for text in stored_files().values() {
        let mut id = "";
        for line in text.split_inclusive('\n') {
            if line.starts_with(' ') {
                snapshots.get_mut(id).unwrap().push_str(line);
            } else {
                id = line.trim_end();
                snapshots.insert(id.into(), String::new());
            }
        }
    }
    snapshots
}

/// Writes what the cases that ran have found, and keeps the lines of the others.
pub fn update(cases: &[Case], fresh: Snapshots) {
    let files = files_of(cases, &stored().into_iter().chain(fresh).collect());
    stored_files().keys().for_each(|path| fs::remove_file(path).unwrap());
    for (path, text) in files {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

pub fn have_no_leftovers(cases: &[Case]) -> Result<(), Failed> {
    let wanted = files_of(cases, &stored());
    match stored_files().iter().find(|(path, text)| wanted.get(*path) != Some(text)) {
        Some((path, _)) if !is_updating() => {
            Err(format!("{path:?} lists a case that has gone or moved; {HOW_TO_UPDATE}").into())
        }
        _ => Ok(()),
    }
}

pub fn fault(stored: Option<&String>, fresh: &str) -> Option<String> {
    (!is_updating() && stored.is_none_or(|stored| stored != fresh)).then(|| {
        let diff = similar::TextDiff::from_lines(stored.map_or("", String::as_str), fresh);
        format!("its snapshot is missing or differs; {HOW_TO_UPDATE}\n{}", diff.unified_diff())
    })
}

pub fn rules(snapshot: &str) -> impl Iterator<Item = &str> {
    snapshot.lines().filter_map(|line| line.split_whitespace().nth(1))
}

pub fn take(tree: &Tree, report: &Value) -> String {
    let is_alike = |a: &Value, b: &Value| ["severity", "rule"].iter().all(|key| a[key] == b[key]);
    let lines = |run: &[Value]| {
        let (shown, rest) = run.split_at(run.len().min(LONGEST_RUN));
        let [shown, folded] =
            [shown, rest].map(|part| part.iter().map(|finding| line(tree, finding)).collect::<String>());
        let Some(next) = rest.first() else { return shown };
        let [severity, rule] = ["severity", "rule"].map(|key| next[key].as_str().unwrap());
        let digest = u32::from_be_bytes(*Sha256::digest(folded).first_chunk().unwrap());
        format!("{shown}  {severity} {rule} and {} more {digest:08x}\n", rest.len())
    };
    items(report, "findings").chunk_by(is_alike).map(lines).collect()
}

fn line(tree: &Tree, finding: &Value) -> String {
    let [severity, rule, path, fingerprint] =
        ["severity", "rule", "path", "fingerprint"].map(|key| finding[key].as_str().unwrap());
    let path = Path::new(path);
    let below = path.strip_prefix(&tree.root).unwrap_or(path);
    let mut place = below.to_string_lossy().replace(char::is_control, "?");
    // The temporary folder's name shifts columns, and goes into a fingerprint with the quoted text or the path.
    let quotes_root = !finding["line"].is_null()
        && fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(&tree.fill("{{root}}")));
    let cwd = tree.path(&tree.cwd);
    let repository = cwd.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&cwd);
    let is_portable = below.starts_with("home") || path.starts_with(repository);
    let column = finding["column"].as_u64().filter(|_| !quotes_root);
    place.extend([finding["line"].as_u64(), column].iter().flatten().map(|number| format!(":{number}")));
    let fingerprint = if is_portable && !quotes_root { &fingerprint[..FINGERPRINT_DIGITS] } else { "-" };
    format!("  {severity} {rule} {place} {fingerprint}\n")
}
