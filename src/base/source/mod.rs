//! A file's text with its secret ranges: the only way to an excerpt, a quote or a diff.

mod encoding;
mod json_secrets;
pub mod literals;
mod logins;
mod names;
pub mod secrets;
mod shapes;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::{Fences, PathExt, Span};
pub use encoding::{Encoding, utf16_units};
pub use json_secrets::StringRole;
pub use secrets::MASK;

/// Long lines are measured from the nearest checkpoint, so one huge line stays cheap.
const CHECKPOINT_BYTES: usize = 4096;
const EXCERPT_CONTEXT_BYTES: usize = 200;
const QUOTE_CHARS: usize = 200;

/// Both count from 1; the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };
}

/// One masked line, split around the text at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub before: String,
    pub focus: String,
    pub after: String,
}

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    pub encoding: Encoding,
    /// A strict UTF-8 reader accepts its bytes, whatever they were meant as.
    pub passes_as_utf8: bool,
    /// A workspace link leads here from outside the repository, so nothing in it is ever shown.
    pub private: bool,
    /// Set before anything is asked of the text.
    pub masks: &'static Masks,
    secrets: OnceLock<Secrets>,
    /// Where the frontmatter ends, and its secrets.
    head: OnceLock<(usize, Vec<Span>)>,
    checkpoints: OnceLock<Vec<Position>>,
}

/// How secrets are found in free text, in a string of JSON with its key, and in a program's arguments.
#[derive(Debug)]
pub struct Masks {
    pub in_text: fn(&str) -> Vec<Span>,
    pub in_string: fn(StringRole, &str, &str) -> Vec<Span>,
    pub in_arguments: fn(&str, &[&str]) -> Vec<Vec<Span>>,
}

static MASKS: Masks = Masks {
    in_text: secrets::to_mask,
    in_string: json_secrets::in_string,
    in_arguments: logins::in_arguments,
};

#[derive(Debug)]
struct Secrets {
    /// Sorted and disjoint.
    ranges: Vec<Span>,
    /// JSON that does not parse: any string in it might be a secret.
    every_string: bool,
}

impl Secrets {
    fn new(ranges: Vec<Span>, every_string: bool) -> Self {
        Self { ranges: secrets::merged(ranges), every_string }
    }
}

impl Source {
    pub fn new(path: PathBuf, bytes: Vec<u8>, private: bool) -> Self {
        let (text, encoding, passes_as_utf8) = encoding::decode(bytes);
        let (secrets, head, checkpoints) = Default::default();
        Self { path, text, encoding, passes_as_utf8, private, masks: &MASKS, secrets, head, checkpoints }
    }

    pub fn has_bom(&self) -> bool {
        self.text.starts_with('\u{feff}')
    }

    pub fn without_bom(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    pub fn line_end(&self) -> &'static str {
        crate::base::syntax::line_end(&self.text)
    }

    pub fn position(&self, offset: usize) -> Position {
        let bytes = self.text.as_bytes();
        let index = offset / CHECKPOINT_BYTES;
        if index == 0 {
            return advance(Position::START, &bytes[..offset]);
        }
        let checkpoints = self.checkpoints.get_or_init(|| {
            let ends = bytes.chunks(CHECKPOINT_BYTES).scan(Position::START, |at, chunk| {
                *at = advance(*at, chunk);
                Some(*at)
            });
            ends.collect()
        });
        advance(checkpoints[index - 1], &bytes[index * CHECKPOINT_BYTES..offset])
    }

    pub fn excerpt(&self, span: Span) -> Option<Excerpt> {
        if self.private {
            return None;
        }
        let text = &self.text;
        let earliest = text.floor_char_boundary(span.start.saturating_sub(EXCERPT_CONTEXT_BYTES));
        let start = text[earliest..span.start].rfind('\n').map_or(earliest, |at| earliest + at + 1);
        let latest = text.floor_char_boundary(span.start + 2 * EXCERPT_CONTEXT_BYTES);
        let end = text[span.start..latest].find(['\r', '\n']).map_or(latest, |at| span.start + at);
        let focus = Span::new(span.start, span.end.min(end));
        Some(Excerpt {
            before: self.masked(Span::new(start, focus.start)),
            focus: self.masked(focus),
            after: self.masked(Span::new(focus.end, end)),
        })
    }

    /// The text at `span` as written, masked, on one line and of bounded length.
    pub fn quote(&self, span: Span) -> String {
        let end = self.text.floor_char_boundary(span.end.min(span.start + 4 * QUOTE_CHARS + 4));
        let masked = self.masked(Span::new(span.start, end));
        shorten(&masked.lines().map(str::trim).collect::<Vec<_>>().join(" "), QUOTE_CHARS).into()
    }

    /// What a fingerprint takes of the text at `span`.
    pub fn identity(&self, span: Span) -> String {
        self.quote(span).split_whitespace().collect()
    }

    /// A value that was read from this file, made fit to show.
    pub fn shown<'v>(&self, value: &'v str) -> Cow<'v, str> {
        if self.hides_values() { MASK.into() } else { secrets::mask(value) }
    }

    pub fn hides_values(&self) -> bool {
        self.private || (self.is_json() && self.secrets().every_string)
    }

    /// The whole text with its secrets masked and its lines kept.
    pub fn masked_text(&self) -> String {
        self.masked(Span::new(0, self.text.len()))
    }

    fn masked(&self, span: Span) -> String {
        if self.private {
            return MASK.into();
        }
        let ranges = self.secrets_before(span.end);
        let first = ranges.partition_point(|secret| secret.end <= span.start);
        let overlapping = ranges[first..].iter().take_while(|secret| secret.start < span.end);
        secrets::blank_out(&self.text, span, overlapping.copied())
    }

    /// Most findings are in the frontmatter, and nothing after it makes a secret of what it holds.
    fn secrets_before(&self, end: usize) -> &[Span] {
        let (head_end, in_head) = self.head.get_or_init(|| {
            let end = if self.is_json() { 0 } else { Fences::whole_lines(&self.text).body_start() };
            (end, secrets::merged((self.masks.in_text)(&self.text[..end])))
        });
        if end < *head_end { in_head } else { &self.secrets().ranges }
    }

    pub fn is_json(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        extension != "md" && (self.path.name().contains(".json") || self.text.trim_start().starts_with('{'))
    }

    fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| {
            if self.is_json() {
                json_secrets::find(&self.text, self.encoding, self.masks)
            } else {
                Secrets::new((self.masks.in_text)(&self.text), false)
            }
        })
    }
}

/// Cuts text to `most` characters, marking the cut.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", &text[..cut]).into(),
        None => text.into(),
    }
}

fn advance(from: Position, bytes: &[u8]) -> Position {
    let characters = |bytes: &[u8]| bytes.iter().filter(|byte| **byte & 0xc0 != 0x80).count();
    match memchr::memrchr(b'\n', bytes) {
        Some(last) => Position {
            line: from.line + memchr::memchr_iter(b'\n', bytes).count(),
            column: 1 + characters(&bytes[last + 1..]),
        },
        None => Position { column: from.column + characters(bytes), ..from },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(name: &str, text: &str) -> String {
        Source::new(name.into(), text.into(), false).masked_text()
    }

    #[test]
    fn columns_count_characters_across_checkpoints() {
        let text = format!("a\n{}x", "规".repeat(3000));
        let source = Source::new("a.md".into(), text.clone().into(), false);
        assert_eq!(source.position(text.len() - 1), Position { line: 2, column: 3001 });
    }

    #[test]
    fn a_quote_from_the_frontmatter_is_masked_as_the_whole_file_is() {
        for line in ["run --auth Root@2024x", "token: >-\n  Zq8fakeFAKE1234567890x", "密码：Ab&cd1234"] {
            let text = format!("---\n{line}\n---\nPASSWORD=hunter2 and Zq8fakeFAKE1234567890x\n");
            let source = Source::new("a.md".into(), text.into(), false);
            let head = source.masked(Span::new(0, 4 + line.len()));
            assert!(head.ends_with(MASK) && source.masked_text().starts_with(&head), "{head}");
        }
    }

    #[test]
    fn server_values_are_masked_and_keys_kept() {
        let text = r#"{"s":{"command":"run --x","args":["a"],"env":{"P":1,"T":"${T:-d}"},"url":"h.io/t"}}"#;
        let want =
            r#"{"s":{"command":"run ***","args":["***"],"env":{"P":***,"T":"${T***}"},"url":"h.io/***"}}"#;
        assert_eq!(masked("c.json", text), want);
    }

    #[test]
    fn a_server_written_as_a_string_or_a_list_is_masked() {
        let text = r#"{"servers":{"a":"npx -k s","b":"h.io/s","c":["npx","s"]},"mcpServers":["./a/b.json"]}"#;
        let want =
            r#"{"servers":{"a":"npx ***","b":"h.io/***","c":["***","***"]},"mcpServers":["./a/b.json"]}"#;
        assert_eq!(masked("c.json", text), want);
    }

    #[test]
    fn a_server_hides_its_assignments_and_unknown_keys() {
        for (text, want) in [
            (
                r#"{"servers":{"a":{"comand":"x","type":"stdio"}}}"#,
                r#"{"servers":{"a":{"comand":"***","type":"stdio"}}}"#,
            ),
            (r#"{"mcpServers":[{"id":"a","auth":"x"}]}"#, r#"{"mcpServers":[{"id":"a","auth":"***"}]}"#),
            (r#"{"servers":{"a":{"b":{"c":["x"]}}}}"#, r#"{"servers":{"a":{"b":{"c":["***"]}}}}"#),
            (r#"{"a":{"command":"A=b c","pin":"x"}}"#, r#"{"a":{"command":"A=*** ***","pin":"***"}}"#),
            (r#"{"author":{"url":"h.io","email":"x"}}"#, r#"{"author":{"url":"h.io","email":"x"}}"#),
        ] {
            assert_eq!(masked("c.json", text), want);
        }
    }

    #[test]
    fn a_servers_plain_paths_are_shown() {
        let shown =
            r#""${CLAUDE_PLUGIN_ROOT}/bin/a","--config=./a.toml","dist/index.js","C:\\a\\b.py","~/notes""#;
        let hidden = r#""${URL}/hook/a","/hook/a","./Zq8fakeFAKE1234567890x","--key","./a","h.io/a.js?b""#;
        let file = |command, rest| format!(r#"{{"s":{{"command":"{command}","args":[{shown},{rest}]}}}}"#);
        assert_eq!(
            masked("c.json", &file("node -r a ./s.js -k b", hidden)),
            file("node *** ./s.js ***", r#""${URL}***","***","***","***","***","***""#)
        );
    }

    #[test]
    fn a_login_option_is_masked_across_a_hooks_arguments() {
        let text = r#"{"hooks":[{"command":"redis-cli","args":["-h","db","-a","§","ping"]}]}"#;
        assert_eq!(masked("c.json", &text.replace('§', "a b;c")), text.replace('§', "***"));
    }

    #[test]
    fn a_hook_shows_all_but_its_literal_secrets() {
        let text =
            r#"{"hooks":[{"command":"a \"b\" TOKEN=0123456789abc","args":["--token","0123456789abc","c"]}]}"#;
        let want = r#"{"hooks":[{"command":"a \"b\" TOKEN=***","args":["--token","***","c"]}]}"#;
        assert_eq!(masked("c.json", text), want);
    }

    #[test]
    fn broken_json_shows_keys_and_the_offending_escape_only() {
        assert_eq!(
            masked("c.json", r#"{"a": "C:\Users", "b": bare} // note"#),
            r#"{"a": "***\U***", "b": ***} //***"#
        );
    }

    #[test]
    fn a_lost_quote_does_not_turn_a_secret_into_a_key() {
        assert!(!masked("c.json", r#"{"a: "hunter2", "b": "swordfish"}"#).contains("hunter2"));
        assert!(!masked("c.json", r#"{"a": "x, "b": "swordfish", "c": 1}"#).contains("swordfish"));
    }
}
