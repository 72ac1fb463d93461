//! SARIF 2.1.0, for code scanning.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{ADVICE_HEADINGS, advice};
use crate::base::{Machine, Position, printable};
use crate::engine::{self, Finding, Suppressor, View};
use crate::model::Severity;
use crate::rules::Rule;

const ROOT: &str = "%SRCROOT%";

pub fn document(view: &View) -> Value {
    let mut rules: Vec<&Rule> = view.findings.iter().map(|finding| finding.rule).collect();
    rules.sort_by_key(|rule| rule.id);
    rules.dedup_by_key(|rule| rule.id);
    let index_of = |finding: &Finding| rules.partition_point(|rule| rule.id < finding.rule.id);
    let results: Vec<_> =
        view.findings.iter().map(|finding| result(view.machine, finding, index_of(finding))).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "zdiag",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().copied().map(descriptor).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": results,
            "properties": {
                "suppressed": view.count_suppressed(Suppressor::Settings),
                "baselined": view.count_suppressed(Suppressor::Baseline),
                "skippedFolders": view.report.skipped.len(),
                "staleInBaseline": view.report.stale_in_baseline,
            },
        }],
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

fn descriptor(rule: &Rule) -> Value {
    let parts = rule.general_advice(None, None);
    let help = ADVICE_HEADINGS
        .iter()
        .zip(&parts)
        .map(|(heading, text)| tr!("{heading}: {text}", "{heading}：{text}"));
    json!({
        "id": rule.id.to_string(),
        "shortDescription": {"text": rule.title.get()},
        "fullDescription": {"text": parts[1]},
        "help": {"text": help.collect::<Vec<_>>().join("\n"), "markdown": super::markdown::rule_help(rule)},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(machine: &Machine, finding: &Finding, rule_index: usize) -> Value {
    let lines = advice(finding).map(|(heading, text)| tr!("{heading}: {}", "{heading}：{}", literal(text)));
    let related = |(index, path): (usize, &PathBuf)| {
        json!({
            "id": index + 1,
            "physicalLocation": location(machine, path, None),
            "message": {"text": literal(&engine::portable(machine, path))},
        })
    };
    json!({
        "ruleId": finding.rule.id.to_string(),
        "ruleIndex": rule_index,
        "level": level(finding.severity),
        "message": {"text": lines.collect::<Vec<_>>().join("\n")},
        "locations": [{"physicalLocation": location(machine, &finding.path, finding.range)}],
        "relatedLocations": finding.related.iter().enumerate().map(related).collect::<Vec<_>>(),
        "partialFingerprints": {"zdiag/v1": finding.fingerprint},
        "properties": {"host": finding.host.id, "kind": finding.kind},
    })
}

/// In a SARIF message, `{0}` is a placeholder and `[text](target)` is a link.
fn literal(text: &str) -> String {
    printable(text).replace('{', "{{").replace('}', "}}").replace("](", "] (")
}

fn location(machine: &Machine, path: &Path, range: Option<(Position, Position)>) -> Value {
    // Code scanning wants a region even for a whole file.
    let (start, end) = range.unwrap_or((Position::START, Position::START));
    let region = json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column});
    json!({"artifactLocation": artifact(machine, &machine.path_in_git(path)), "region": region})
}

fn artifact(machine: &Machine, path: &Path) -> Value {
    if !machine.in_workspace(path)
        && let Ok(url) = url::Url::from_file_path(path)
    {
        return json!({"uri": url.as_str()});
    }
    let relative = engine::portable(machine, path);
    let encode = |part: &str| {
        url::form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>().replace('+', "%20")
    };
    json!({"uri": relative.split('/').map(encode).collect::<Vec<_>>().join("/"), "uriBaseId": ROOT})
}
