//! A file for each format, each escaping users' text for its own medium.

pub mod agent;
pub mod concise;
pub mod digest;
pub mod github;
pub mod json;
pub mod markdown;
pub mod sarif;
pub mod text;

use crate::base::{Machine, Text};
use crate::engine::Finding;

pub const ADVICE_HEADINGS: [Text; 4] =
    [Text("Symptom", "症状"), Text("Cause", "原因"), Text("Check", "检查"), Text("Fix", "修复")];

/// A finding's four parts, each with its heading.
pub fn advice(finding: &Finding) -> impl Iterator<Item = (Text, &str)> {
    ADVICE_HEADINGS
        .into_iter()
        .zip([&finding.symptom, &finding.cause, &finding.check, &finding.fix].map(String::as_str))
}

/// Where a finding is: `path:line:column`, as far as it is known.
pub fn location(machine: &Machine, finding: &Finding) -> String {
    let path = machine.show(&finding.path);
    finding.position().map_or(path.clone(), |at| format!("{path}:{}:{}", at.line, at.column))
}
