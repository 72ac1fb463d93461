//! The instruction files and the skill listing as ZCode sends them, read back and set beside the files.

use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::base::{MASK, Machine, js, sha256};
use crate::hosts::zcode::instructions::LONGEST_BYTES;
use crate::hosts::zcode::previews;
use crate::model::{Entry, Kind};
use crate::records::{self, Backwards, Item, Received};

const FILE_HEADING: &str = "Contents of ";
const LISTING_HEADING: &str = "The following skills are available";
const CUT_MARK: &str = "\n\n[File truncated: AGENTS.md]";
const FINGERPRINT_DIGITS: usize = 16;
/// A file of request records starts afresh at this size, unless the user keeps them all.
const MOST_REQUEST_BYTES: u64 = 64 << 20;
/// More headings than this are quoted in a file, and not ZCode's own.
const MOST_FILES: usize = 16;

/// Each file under a line `Contents of PATH (TYPE):`, with all the text after it.
pub fn instruction_files(text: &str) -> Vec<Item> {
    let file = |(at, _): (usize, &str)| {
        let (heading, rest) = text[at + FILE_HEADING.len()..].split_once('\n')?;
        let (path, _type) = heading.strip_suffix("):")?.rsplit_once(" (")?;
        Some(Item { path: path.into(), text: Some(js::trim(rest).into()), ..Item::default() })
    };
    text.match_indices(FILE_HEADING).filter_map(file).take(MOST_FILES).collect()
}

/// The lines of a listing. `delta` has their fingerprints in the same order, from 4.0.0 on.
pub fn skills(text: &str, delta: &Value) -> Vec<Item> {
    let (mut items, mut rest) = (Vec::new(), text.find("- ").map_or("", |at| &text[at..]));
    let mut length = 0;
    // A description may have several lines, and the last ends with the path.
    for last in rest.split_inclusive('\n') {
        length += last.len();
        if let Some((_, path)) = last.trim_end().strip_suffix(')').and_then(|end| end.rsplit_once(" (file: "))
        {
            let line = js::trim(&rest[..length]);
            let is_name_only = !line.split('(').next().unwrap_or_default().contains(": ");
            items.push(Item { path: path.into(), text: Some(line.into()), is_name_only, digest: None });
            (rest, length) = (&rest[length..], 0);
        }
    }
    let fingerprints = delta["fingerprints"].as_array().filter(|all| all.len() == items.len());
    for (item, fingerprint) in items.iter_mut().zip(fingerprints.into_iter().flatten()) {
        item.digest = fingerprint.as_str().map(String::from);
    }
    items
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RequestRecord {
    completed_at: String,
    request: ModelRequest,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ModelRequest {
    messages: Vec<Message>,
    #[serde(default)]
    tool_names: Vec<String>,
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    content: Value,
}

/// The conversation's last request of those that are wanted, and its time.
fn last_request(
    machine: &Machine,
    path: &Path,
    is_wanted: fn(&[u8]) -> bool,
) -> Option<(ModelRequest, Timestamp)> {
    let main_turn = regex!(bytes, r#""main_turn""#);
    let mut file = Backwards::open(machine, path)?;
    while file.bytes_read() <= MOST_REQUEST_BYTES {
        let mut lines = records::lines_with(file.block()?, main_turn).into_iter();
        if let Some(line) = lines.find(|line| is_wanted(line)) {
            let RequestRecord { completed_at, request } = records::parse(line)?;
            return Some((request, completed_at.parse().ok()?));
        }
    }
    None
}

/// The tools that the last request offered, if it was made since `start`.
pub fn tools_since(machine: &Machine, path: &Path, start: Timestamp) -> Option<Vec<String>> {
    let (request, time) = last_request(machine, path, |_| true)?;
    Some(request.tool_names).filter(|tools| time >= start && !tools.is_empty())
}

/// The instructions and the skills of the last request that was recorded whole.
pub fn in_requests(machine: &Machine, path: &Path) -> Option<(Received, Option<Received>)> {
    let is_whole = |line: &[u8]| !regex!(bytes, r#""messagesKind": ?"(delta|tail)""#).is_match(line);
    let (request, time) = last_request(machine, path, is_whole)?;
    let texts = request.messages.iter().flat_map(|message| {
        let parts = message.content.as_array().into_iter().flatten().map(|part| &part["text"]);
        parts.chain([&message.content]).filter_map(Value::as_str)
    });
    // ZCode's own come before anything that the conversation quotes.
    let files = texts.clone().map(instruction_files).find(|files| !files.is_empty()).unwrap_or_default();
    let listing =
        texts.clone().find_map(|text| Some(skills(&text[text.find(LISTING_HEADING)?..], &Value::Null)));
    let listing = match listing {
        Some(items) => Some(items).filter(|items| !items.is_empty()),
        None => request.tool_names.iter().any(|tool| tool == "Skill").then(Vec::new),
    };
    texts.clone().next()?;
    Some((Received { items: files, time }, listing.map(|items| Received { items, time })))
}

pub fn is_same(machine: &Machine, entry: &Entry, item: &Item) -> Option<bool> {
    match entry.kind {
        Kind::Skill => is_same_skill(entry, item),
        _ => is_same_file(&machine.read(entry.path.as_deref()?).ok()?, item),
    }
}

fn is_same_file(bytes: &[u8], item: &Item) -> Option<bool> {
    let kept = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_BYTES)]);
    let whole = kept + if bytes.len() > LONGEST_BYTES { CUT_MARK } else { "" };
    let body = js::trim(&whole);
    if let Some(digest) = &item.digest {
        return Some(*digest == sha256(body));
    }
    let Some(rest) = item.text.as_deref()?.strip_prefix(body).map(js::trim) else { return Some(false) };
    // Anything else may be ZCode's own words, or a part that has since been deleted.
    (rest.is_empty() || rest.starts_with(FILE_HEADING) || rest.starts_with("</system-reminder>"))
        .then_some(true)
}

fn is_same_skill(entry: &Entry, item: &Item) -> Option<bool> {
    let (line, lost) = previews::line(entry, item.digest.is_some() || !item.is_name_only);
    let (start, _path) = line.rsplit_once(" (file: ")?;
    let line = format!("{start} (file: {})", item.path);
    // A cut through an emoji leaves half of it, where zdiag's line has none.
    let with_half = start
        .rfind("...")
        .filter(|_| !lost.is_empty())
        .map(|at| [&line[..at], "\u{fffd}", &line[at..]].concat());
    let is_it = |line: &String| match &item.digest {
        Some(digest) => *digest == sha256(line)[..FINGERPRINT_DIGITS],
        None => item.text.as_ref() == Some(line),
    };
    let is_same = is_it(&line) || with_half.iter().any(is_it);
    // zdiag keeps a description only with its secrets masked.
    (is_same || !start.contains(MASK)).then_some(is_same)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_may_have_several_lines_and_brackets() {
        let text = "Skills:\n\n- a: (new) One\n- two (x)\nthree (file: /p (1)/a.md)\n- p:b (also loadable as b) (file: /b.md)\n</x>";
        let found: Vec<_> =
            skills(text, &Value::Null).into_iter().map(|it| (it.path, it.is_name_only)).collect();
        assert_eq!(found, [("/p (1)/a.md".into(), false), ("/b.md".into(), true)]);
    }

    #[test]
    fn text_of_unknown_end_proves_a_change_and_not_always_its_absence() {
        let files =
            instruction_files("Contents of /a (b)/AGENTS.md (workspace instructions):\n\nOne.\n\nTwo.\n");
        assert_eq!(files[0].path, "/a (b)/AGENTS.md");
        let verdicts =
            ["\u{feff}One.\n\nTwo.\n", "One.", "Three."].map(|now| is_same_file(now.as_bytes(), &files[0]));
        assert_eq!(verdicts, [Some(true), None, Some(false)]);
    }
}
