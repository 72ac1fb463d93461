//! SARIF 2.1.0, for code scanning.

use std::path::Path;

use serde_json::{Value, json};

use super::{ADVICE_HEADINGS, advice, printable};
use crate::finding::{Finding, Severity};
use crate::machine::Machine;
use crate::report::{self, View};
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
    let help: Vec<_> =
        ADVICE_HEADINGS.iter().zip(&parts).map(|(heading, text)| format!("{heading}: {text}")).collect();
    json!({
        "id": rule.id.to_string(),
        "shortDescription": {"text": rule.title.get()},
        "fullDescription": {"text": parts[1]},
        "help": {"text": help.join("\n"), "markdown": super::markdown::rule_help(rule)},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(machine: &Machine, finding: &Finding, rule_index: usize) -> Value {
    // `[text](target)` in a message is a link.
    let line = |(heading, text): (_, &str)| format!("{heading}: {}", printable(text).replace("](", "\\]("));
    let mut location =
        json!({"artifactLocation": artifact(machine, &finding.path), "region": {"startLine": 1}});
    if let Some((start, end)) = finding.range {
        location["region"] = json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column});
    }
    let related = |(index, path): (usize, &std::path::PathBuf)| json!({"id": index, "physicalLocation": {"artifactLocation": artifact(machine, path), "region": {"startLine": 1}}});
    json!({
        "ruleId": finding.rule.id.to_string(),
        "ruleIndex": rule_index,
        "level": level(finding.severity),
        "message": {"text": advice(finding).map(line).collect::<Vec<_>>().join("\n")},
        "locations": [{"physicalLocation": location}],
        "relatedLocations": finding.related.iter().enumerate().map(related).collect::<Vec<_>>(),
        "partialFingerprints": {"zdiag/v1": finding.fingerprint},
        "properties": {"host": finding.host.id, "kind": finding.kind},
    })
}

fn artifact(machine: &Machine, path: &Path) -> Value {
    if !machine.in_workspace(path) {
        return json!({"uri": url::Url::from_file_path(path).map(String::from).unwrap_or_default()});
    }
    let relative = report::portable(machine, path);
    let encode = |part: &str| {
        url::form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>().replace('+', "%20")
    };
    json!({"uri": relative.split('/').map(encode).collect::<Vec<_>>().join("/"), "uriBaseId": ROOT})
}
