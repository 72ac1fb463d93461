//! Reading a file of JSON lines from its end, in little memory however large it is.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use regex::bytes::{Captures, Regex};
use serde::de::DeserializeOwned;

use crate::base::Machine;
use crate::base::machine::access_log::Access;

const BLOCK_BYTES: u64 = 128 << 10;
/// A longer line comes in pieces, none of which parses.
const LONGEST_LINE_BYTES: u64 = 4 << 20;

pub struct Backwards {
    file: File,
    length: u64,
    /// Everything from here on has been given out.
    end: u64,
    buffer: Vec<u8>,
}

impl Backwards {
    pub fn open(machine: &Machine, path: &Path) -> Option<Self> {
        machine.access_log.note(path, Access::Busy);
        let file = machine.is_file(path).then(|| File::open(path))?.ok()?;
        let length = file.metadata().ok()?.len();
        Some(Self { file, length, end: length, buffer: Vec::new() })
    }

    pub fn bytes_read(&self) -> u64 {
        self.length - self.end
    }

    pub fn is_finished(&self) -> bool {
        self.end == 0
    }

    /// The whole lines just before those of the last call.
    pub fn block(&mut self) -> Option<&[u8]> {
        let mut size = BLOCK_BYTES;
        while self.end > 0 {
            let start = self.end.saturating_sub(size);
            self.buffer.resize((self.end - start) as usize, 0);
            self.file
                .seek(SeekFrom::Start(start))
                .and_then(|_| self.file.read_exact(&mut self.buffer))
                .ok()?;
            let first_line = match memchr::memchr(b'\n', &self.buffer) {
                _ if start == 0 => 0,
                Some(at) => at,
                None if size >= LONGEST_LINE_BYTES => 0,
                None => {
                    size *= 2;
                    continue;
                }
            };
            self.end = start + first_line as u64;
            return Some(&self.buffer[first_line..]);
        }
        None
    }
}

/// The lines of `block` in which `pattern` occurs, last first. Nearly all others need not be parsed.
pub fn lines_with<'b>(block: &'b [u8], pattern: &Regex) -> Vec<&'b [u8]> {
    let (mut lines, mut from) = (Vec::new(), 0);
    while let Some(found) = pattern.find_at(block, from) {
        let start = memchr::memrchr(b'\n', &block[..found.start()]).map_or(0, |at| at + 1);
        from = memchr::memchr(b'\n', &block[found.end()..]).map_or(block.len(), |at| found.end() + at);
        lines.push(&block[start..from]);
    }
    lines.reverse();
    lines
}

/// JSON as JavaScript writes it, where half of a surrogate pair may stand alone. That half is read as U+FFFD.
pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Option<T> {
    let escapes = regex!(bytes, r"(?i-u)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)");
    let replace = |escape: &Captures| if escape.get(1).is_some() { br"\ufffd" } else { &escape[0] }.to_vec();
    serde_json::from_slice(json).or_else(|_| serde_json::from_slice(&escapes.replace_all(json, replace))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Os, machine::testing};

    #[test]
    fn every_line_comes_whole_and_last_first() {
        let sizes = [10, 300_000, 0, 131_070, 131_071, 5, 5 << 20, 7];
        let lines: Vec<_> = sizes.iter().map(|size| format!("<{}>", "x".repeat(*size))).collect();
        let (_folder, machine) = testing::machine(Os::THIS, &[("log", &(lines.join("\n") + "\n"))]);
        let mut file = Backwards::open(&machine, &machine.home.with_file_name("log")).unwrap();
        let (whole, mut found) = (Regex::new("<x*>").unwrap(), Vec::new());
        while let Some(block) = file.block() {
            found.extend(lines_with(block, &whole).iter().map(|line| line.len() - 2));
        }
        assert_eq!(found, [7, 5, 131_071, 131_070, 0, 300_000, 10]);
    }

    #[test]
    fn half_an_emoji_is_a_replacement_character() {
        let text: String = parse(br#""\ud83d\ude80 \\ud83d \ud83d...""#).unwrap();
        assert_eq!(text, "🚀 \\ud83d \u{fffd}...");
    }
}
