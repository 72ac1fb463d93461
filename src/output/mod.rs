//! A file for each format, each escaping users' text for its own medium.

pub mod github;
pub mod json;
pub mod markdown;
pub mod sarif;
pub mod text;

use std::borrow::Cow;

use crate::finding::Finding;
use crate::lang::Text;
use crate::machine::Machine;

pub const ADVICE_HEADINGS: [Text; 4] =
    [Text("Symptom", "症状"), Text("Cause", "原因"), Text("Check", "检查"), Text("Fix", "修复")];

/// A finding's four parts, each with its heading.
pub fn advice(finding: &Finding) -> impl Iterator<Item = (Text, &str)> {
    ADVICE_HEADINGS
        .into_iter()
        .zip([&finding.symptom, &finding.cause, &finding.check, &finding.fix].map(String::as_str))
}

/// `path:line:column`, as far as it is known.
pub fn location(machine: &Machine, finding: &Finding) -> String {
    let path = machine.show(&finding.path);
    finding.position().map_or(path.clone(), |at| format!("{path}:{}:{}", at.line, at.column))
}

/// Whether a character could move a terminal's cursor, reorder its text or hide there.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Text on one line, with everything unprintable spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let spell = |c: char| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}
