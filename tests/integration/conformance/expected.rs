//! Comparing what zdiag prints with what a case expects.

use serde_json::Value;

use crate::support::cases::{self, Ask, Case};
use crate::support::{self, Run, Tree, items};

const SEVERITIES: [&str; 3] = ["info", "warning", "error"];
const ADVICE: [&str; 4] = ["symptom", "cause", "check", "fix"];
const BASES: [&str; 4] = ["ran", "read", "guide", "report"];
const KINDS: [&str; 8] = ["skill", "command", "mcp", "hook", "plugin", "subagent", "instructions", "config"];
const ALL_CLEARS: [&str; 2] = ["all is well", "no problems found"];

/// Mistakes in the case itself that would let it pass.
pub fn case_faults(case: &Case) -> Vec<String> {
    let unknown = case.only.iter().filter(|kind| !KINDS.contains(&kind.as_str()));
    let mut faults: Vec<_> = unknown.map(|kind| format!("`only` has the unknown kind {kind}")).collect();
    if case.about.is_empty() || !BASES.contains(&case.basis.as_str()) {
        faults.push("it needs `about` and a known `basis`".into());
    }
    let lists = [
        case.entries.len(),
        case.findings.len(),
        case.only.len(),
        case.never.len(),
        case.hidden.len(),
        case.asks.len(),
        case.after.len(),
    ];
    if lists.iter().all(|length| *length == 0) && !case.clean && case.max_alarms.is_none() {
        faults.push("it asserts nothing".into());
    }
    faults
}

/// An all-clear that a case forbids is forbidden in any wording, so the JSON is asked too.
pub fn gives_forbidden_all_clear(case: &Case, ask: &Ask, tree: &Tree) -> bool {
    let is_forbidden = ask.never.iter().any(|text| ALL_CLEARS.contains(&text.to_lowercase().as_str()));
    if !is_forbidden || ask.args.contains(&"--json".into()) {
        return false;
    }
    let run = tree.run(&case.arguments(&[&super::words(&ask.args)[..], &["--json"]].concat()));
    if run.stdout.is_empty() {
        return false;
    }
    let report = run.json();
    match report["why"].as_array() {
        Some(answers) => answers.iter().all(|answer| answer["health"] == "ok"),
        None => report["findings"].as_array().is_some_and(Vec::is_empty),
    }
}

pub fn answer_faults(ask: &Ask, tree: &Tree, answer: &Run) -> Vec<String> {
    let text = answer.stdout.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let is_said = |word: &&String| text.contains(&tree.fill(word).to_lowercase());
    let unsaid = ask.says.iter().filter(|word| !is_said(word)).map(|word| format!("does not say {word:?}"));
    let said = ask.never.iter().filter(is_said).map(|word| format!("says {word:?}"));
    let lines = answer.stdout.lines().count();
    let too_long = ask.max_lines.filter(|most| lines > *most).map(|_| format!("prints {lines} lines"));
    let wrong_exit = ask.exit.map_or(answer.code > 1, |code| answer.code != code);
    unsaid.chain(said).chain(too_long).chain(wrong_exit.then(|| format!("exits {}", answer.code))).collect()
}

pub fn entry_faults(case: &Case, tree: &Tree, report: &Value) -> Vec<String> {
    let mut unclaimed = items(report, "entries").to_vec();
    let mut faults = Vec::new();
    for want in &case.entries {
        let filled = |value: &Value| value.as_str().map_or(value.clone(), |text| tree.fill(text).into());
        let matches = |got: &Value| {
            got["kind"] == want.kind
                && (want.status == got["status"]
                    || want.status.as_array().is_some_and(|statuses| statuses.contains(&got["status"])))
                && want.name.as_ref().is_none_or(|name| got["name"] == *name)
                && got["path"].as_str() == tree.path(&want.path).to_str()
                && want.details.iter().all(|(key, value)| got["details"][key] == filled(value))
        };
        match unclaimed.iter().position(matches) {
            Some(index) => _ = unclaimed.remove(index),
            None => faults.push(format!("missing {want:?}")),
        }
    }
    let is_extra = |got: &&Value| {
        case.only.iter().any(|kind| got["kind"] == *kind)
            && got["status"] == "active"
            && got["scope"] != "builtin"
    };
    faults.extend(unclaimed.iter().filter(is_extra).map(|got| format!("wrongly active: {}", got["id"])));
    faults
}

pub fn finding_faults(case: &Case, tree: &Tree, report: &Value) -> Vec<String> {
    let findings = items(report, "findings");
    let rank = |severity: &str| SEVERITIES.iter().position(|known| *known == severity).unwrap();
    let advice = |got: &Value| ADVICE.map(|key| got[key].as_str().unwrap()).join(" ").to_lowercase();
    let matches = |want: &cases::Finding, got: &Value| {
        let text = advice(got);
        got["path"].as_str() == tree.path(&want.path).to_str()
            && rank(got["severity"].as_str().unwrap()) >= rank(&want.severity)
            && want.rule.as_ref().is_none_or(|rule| got["rule"] == *rule && got["severity"] == want.severity)
            && want.line.is_none_or(|line| got["line"] == line)
            && want.mentions.iter().all(|word| text.contains(&tree.fill(word).to_lowercase()))
    };
    let missing = case
        .findings
        .iter()
        .filter(|want| !findings.iter().any(|got| matches(want, got)))
        .map(|want| format!("missing {want:?}"));
    let blank = findings
        .iter()
        .filter(|got| ADVICE.iter().any(|key| got[key] == ""))
        .map(|got| format!("{} lacks advice", got["rule"]));
    let forbidden = case
        .never
        .iter()
        .filter(|word| findings.iter().any(|got| advice(got).contains(&tree.fill(word).to_lowercase())))
        .map(|word| format!("a finding says {word:?}"));
    let alarms = support::problems(report);
    let most = if case.clean { Some(0) } else { case.max_alarms };
    let too_many = most.filter(|most| alarms.len() > *most).map(|_| format!("too many alarms: {alarms:?}"));
    missing.chain(blank).chain(forbidden).chain(too_many).collect()
}
