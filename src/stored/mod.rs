//! Opens what users have stored, and migrates what an earlier release wrote.

pub mod baseline;
mod fingerprints;
pub mod migration;
pub mod report;
pub mod undo;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::base::Text;

/// A baseline may be a pipe, such as `<(git show main:baseline.json)`, and a pipe may never end.
const MAX_BYTES: u64 = 256 << 20;

/// Reads the keys of a stored JSON report that `T` has. `noun` is what an error calls the file.
fn read_json<T: DeserializeOwned>(path: &Path, noun: Text) -> Result<T, String> {
    parse_json(path, &read_bytes(path, noun)?)
}

fn read_bytes(path: &Path, noun: Text) -> Result<Vec<u8>, String> {
    let shown = path.display();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
        .map_err(|error| tr!("cannot read {noun} {shown}: {error}", "无法读取{noun} {shown}：{error}"))?;
    Ok(bytes)
}

fn parse_json<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<T, String> {
    let (shown, (text, ..)) = (path.display(), encoding_rs::UTF_8.decode(bytes));
    // The parser's own message may quote a value, and this may be any file.
    serde_json::from_str(&text).map_err(|error| {
        let line = error.line().max(1);
        tr!(
            "{shown} is not a report from `zdiag --format json` (line {line})",
            "{shown} 不是 `zdiag --format json` 生成的报告（第 {line} 行）"
        )
    })
}
