//! Undo records of versions 1 and 2, which were one file each with the originals inside.

use std::collections::HashSet;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::base::{PathExt, sha256};

const LAST: &str = "undo.json";
/// The record of a run that was killed.
const PENDING: &str = "undo.pending.json";
/// Marks the last record as holding what an undo could not restore.
const REFUSED: &str = "undo.refused";

/// An earlier record in the form of version 3.
pub struct Upgraded {
    pub record: Value,
    /// For each step, the contents that it replaced.
    pub originals: Vec<Option<Vec<u8>>>,
}

/// Version 1 is version 2 without `create` steps.
#[derive(Deserialize)]
struct OldRecord {
    steps: Vec<OldStep>,
}

#[derive(Deserialize)]
struct OldStep {
    path: PathBuf,
    repository: Option<PathBuf>,
    action: String,
    original: Option<Original>,
    #[serde(default)]
    created_folders: Vec<PathBuf>,
    #[serde(flatten)]
    unchanged_keys: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Original {
    Text(String),
    Bytes(Vec<u8>),
}

/// Reads a record that has one of these versions.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], versions: RangeInclusive<u64>) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    // serde's own message may quote a value, and a record may hold secrets.
    let damaged = |error: serde_json::Error| tr!("it is damaged at line {}", "第 {} 行已损坏", error.line());
    match serde_json::from_slice::<Versioned>(bytes).map_err(damaged)?.version {
        version if versions.contains(&version) => serde_json::from_slice(bytes).map_err(damaged),
        version => Err(tr!(
            "it has format version {version}, which needs a newer zdiag",
            "其格式版本为 {version}，请升级 zdiag"
        )),
    }
}

/// The records that earlier releases left in the state folder, oldest first.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let rank = |path: &Path| match &*path.name() {
        LAST => Some((1, 0)),
        PENDING => Some((2, 0)),
        name => Some((0, name.strip_prefix("undo.kept-")?.strip_suffix(".json")?.parse::<u64>().ok()?)),
    };
    let listed = fs::read_dir(folder).into_iter().flatten().flatten().map(|found| found.path());
    let mut files: Vec<_> = listed.filter(|path| rank(path).is_some()).collect();
    files.sort_by_key(|path| rank(path));
    files
}

pub fn upgrade(file: &Path) -> Result<Upgraded, String> {
    let OldRecord { steps } = parse(&fs::read(file).map_err(|error| error.to_string())?, 1..=2)?;
    let time = file.metadata().and_then(|found| found.modified()).ok();
    let time = time.and_then(|time| Timestamp::try_from(time).ok()).unwrap_or_default();
    let undo_tried = match &*file.name() {
        LAST => file.with_file_name(REFUSED).exists(),
        name => name != PENDING,
    };
    let command = if steps.iter().any(|step| step.action == "create") { "migrate" } else { "fix" };
    let project = steps.iter().find_map(|step| step.repository.clone());
    let copied = copied_folders(&steps);
    let upgrade_step = |step: OldStep| {
        let original = step.original.map(|original| match original {
            Original::Text(text) => text.into_bytes(),
            Original::Bytes(bytes) => bytes,
        });
        let mut keys = Value::Object(step.unchanged_keys);
        keys["group"] = json!(step.path.ancestors().filter(|folder| copied.contains(*folder)).last());
        keys["original_sha256"] = json!(original.as_ref().map(sha256));
        (keys["path"], keys["repository"]) = (json!(step.path), json!(step.repository));
        (keys["action"], keys["created_folders"]) = (json!(step.action), json!(step.created_folders));
        (keys, original)
    };
    let (steps, originals): (Vec<_>, Vec<_>) = steps.into_iter().map(upgrade_step).unzip();
    let record = json!({
        "version": 3,
        "command": command,
        "time": format!("{time:.0}"),
        "project": project,
        "undo_tried": undo_tried,
        "steps": steps,
    });
    Ok(Upgraded { record, originals })
}

/// Moves an upgraded record, as it is, into the folder of the run that it has become.
pub fn retire(file: &Path, run_folder: &Path) -> std::io::Result<()> {
    if file.ends_with(LAST) {
        _ = fs::remove_file(file.with_file_name(REFUSED));
    }
    fs::rename(file, run_folder.join(&*file.name()))
}

/// Version 2 does not name the skills and plugins that it copied, so their main files tell.
fn copied_folders(steps: &[OldStep]) -> HashSet<PathBuf> {
    let folder_of = |step: &OldStep| {
        let folder = step.path.folder();
        match &*step.path.name() {
            "plugin.json" if folder.name().ends_with("-plugin") => Some(folder.folder().to_owned()),
            "SKILL.md" | "plugin.json" => Some(folder.to_owned()),
            _ => None,
        }
    };
    steps.iter().filter(|step| step.action == "create").filter_map(folder_of).collect()
}
