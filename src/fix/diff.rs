//! The difference between two versions of a file, as it may be shown.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag, DiffOp};

use crate::base::syntax::json::Token;
use crate::base::{Encoding, MASK, Patch, Source, Span, Text, json, lang};

const CONTEXT_LINES: usize = 2;
/// After this the diff is still right, but no longer the shortest.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, PartialEq, Eq)]
pub enum DiffLine {
    Hunk(String),
    Kept(String),
    Removed(String),
    Added(String),
}

impl DiffLine {
    /// As in a unified diff.
    pub fn unified(&self) -> String {
        match self {
            Self::Hunk(ranges) => format!("@@ {ranges} @@"),
            Self::Kept(text) => format!(" {text}"),
            Self::Removed(text) => format!("-{text}"),
            Self::Added(text) => format!("+{text}"),
        }
    }
}

#[derive(Debug)]
pub struct TextDiff {
    pub was_utf16: bool,
    /// How many lines differ in nothing but their end, as CRLF turned to LF and as LF turned to CRLF.
    new_ends: [usize; 2],
    /// Secrets are masked, and line ends left out.
    pub lines: Vec<DiffLine>,
}

impl TextDiff {
    pub fn new(path: &Path, old: &[u8], new: &[u8]) -> Self {
        let [old, new] = [old, new].map(|bytes| Source::new(path.to_owned(), bytes.to_vec(), false));
        let masked = [masked_as_in_both(&old, &new), masked_as_in_both(&new, &old)];
        let [old_shown, new_shown] = masked.each_ref().map(|text| text.split('\n').collect::<Vec<_>>());
        let [old_lines, new_lines] = [&old, &new].map(|side| side.text.lines().collect::<Vec<_>>());
        let trimmed = |line: &str| line.strip_suffix('\r').unwrap_or(line).into();
        let deadline = Some(Instant::now() + PATIENCE);
        let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, &old_lines, &new_lines, deadline);
        let [was_crlf, is_crlf] = [&old, &new].map(|side| {
            side.text.split_inclusive('\n').map(|line| line.ends_with("\r\n")).collect::<Vec<_>>()
        });
        let kept = steps.iter().filter(|step| matches!(step, DiffOp::Equal { .. }));
        let ends = kept.flat_map(|step| was_crlf[step.old_range()].iter().zip(&is_crlf[step.new_range()]));
        let new_ends =
            [(&true, &false), (&false, &true)].map(|turn| ends.clone().filter(|end| *end == turn).count());
        let mut lines = Vec::new();
        for hunk in similar::group_diff_ops(steps, CONTEXT_LINES) {
            lines.push(DiffLine::Hunk(format!(
                "-{} +{}",
                extent(&hunk, DiffOp::old_range),
                extent(&hunk, DiffOp::new_range)
            )));
            for change in hunk.iter().flat_map(|step| step.iter_changes(&old_lines, &new_lines)) {
                let was = change.old_index().map_or("", |index| old_shown[index]);
                let now = change.new_index().map_or("", |index| new_shown[index]);
                lines.push(match change.tag() {
                    ChangeTag::Equal => DiffLine::Kept(trimmed(stricter(was, now))),
                    ChangeTag::Delete => DiffLine::Removed(trimmed(was)),
                    ChangeTag::Insert => DiffLine::Added(trimmed(now)),
                });
            }
        }
        Self { was_utf16: old.encoding == Encoding::Utf16, new_ends, lines }
    }

    /// A change of line ends in words. As a diff it would print the whole file, with any secret in it.
    pub fn line_ends(&self) -> Option<String> {
        let (count, old, new) = match self.new_ends {
            [0, 0] => return None,
            [0, count] => (count, "LF", "CRLF"),
            [count, _] => (count, "CRLF", "LF"),
        };
        let lines = lang::counted(count, "line", Text("lines", "行"));
        Some(tr!("line ends changed from {old} to {new} on {lines}", "{lines}的换行符由 {old} 改为 {new}"))
    }

    /// The whole of it as text. A backslash starts a remark, as in any unified diff.
    pub fn unified(&self) -> String {
        let remark = self.line_ends().map(|remark| format!("\\ {remark}"));
        self.lines.iter().map(DiffLine::unified).chain(remark).map(|line| line + "\n").collect()
    }
}

/// The lines of one side of a hunk, as `first,count`, where an empty side names the line before it.
fn extent(hunk: &[DiffOp], side: fn(&DiffOp) -> std::ops::Range<usize>) -> String {
    let start = hunk.first().map_or(0, |step| side(step).start);
    let count: usize = hunk.iter().map(|step| side(step).len()).sum();
    format!("{},{count}", start + count.min(1))
}

fn stricter<'l>(a: &'l str, b: &'l str) -> &'l str {
    std::cmp::min_by_key(a, b, |line| line.replace(MASK, "").len())
}

/// Masks `side`, and also what only `other` knows for a secret: the values under a misspelt `env`,
/// or a token that was wrapped away from its name, must not show on the line that corrects them.
fn masked_as_in_both(side: &Source, other: &Source) -> String {
    let masked = side.masked_text();
    if other.encoding != Encoding::Utf8 || (other.is_json() && !json::parse(&other.text).faults.is_empty()) {
        return masked;
    }
    let (values, mask): (fn(&str) -> Vec<Span>, _) =
        if other.is_json() { (strings, json::quoted(MASK)) } else { (long_words, MASK.into()) };
    let other_masked = other.masked_text();
    let shown: HashSet<_> = values(&other_masked).into_iter().map(|span| span.of(&other_masked)).collect();
    let hidden: HashSet<_> = values(&other.text)
        .into_iter()
        .map(|span| span.of(&other.text))
        .filter(|text| !shown.contains(text))
        .collect();
    let exposed = values(&masked).into_iter().filter(|span| hidden.contains(span.of(&masked)));
    let edits = exposed.map(|span| (span, mask.clone())).collect();
    Patch { edits, claim: Span::new(0, masked.len()) }.apply(&masked)
}

fn strings(text: &str) -> Vec<Span> {
    json::tokens(text)
        .filter(|(token, _)| matches!(token, Token::String { .. }))
        .map(|(_, span)| span)
        .collect()
}

fn long_words(text: &str) -> Vec<Span> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-+".contains(c));
    words.filter(|word| word.len() >= 8).map(|word| Span::locate(text, word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unified(name: &str, old: &str, new: &str) -> Vec<String> {
        let diff = TextDiff::new(Path::new(name), old.as_bytes(), new.as_bytes());
        diff.lines.iter().map(DiffLine::unified).collect()
    }

    #[test]
    fn what_either_side_hides_is_hidden_on_both() {
        let lines = unified("c.json", r#"{"evn": {"A": "hunter2"}}"#, r#"{"env": {"A": "hunter2"}}"#);
        assert_eq!(lines, ["@@ -1,1 +1,1 @@", r#"-{"evn": {"A": "***"}}"#, r#"+{"env": {"A": "***"}}"#]);
    }

    #[test]
    fn a_secret_that_was_wrapped_is_hidden_on_its_old_line() {
        let lines = unified(
            "a.md",
            "d: run --token\n  correcthorsebattery\n",
            "d: run --token correcthorsebattery\n",
        );
        assert_eq!(lines[1..], ["-d: run --token", "-  ***", "+d: run --token ***"]);
    }

    #[test]
    fn a_change_of_line_ends_is_summed_up() {
        let diff = TextDiff::new(Path::new("a.sh"), b"a\r\nb\r\nc\n", b"a\nb\nc\n");
        assert_eq!(diff.unified(), "\\ line ends changed from CRLF to LF on 2 lines\n");
        assert_eq!(unified("a.md", "a\r\n", "b\r\n")[1..], ["-a", "+b"]);
    }
}
