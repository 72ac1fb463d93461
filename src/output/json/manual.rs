//! The pages of `zdiag guide` and `zdiag explain`.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::model::{Area, HostId, Kind, Profile, Severity};
use crate::output::text::manual;
use crate::rules::{Rule, guidance};

/// One host's troubleshooting page for one area.
#[derive(Serialize, JsonSchema)]
pub(super) struct Guide<'g> {
    host: HostId,
    area: &'static str,
    /// The complaint that leads to this page.
    symptom: &'g str,
    /// Which copy wins, for each kind in the area.
    precedence: Vec<&'static str>,
    /// When an edit takes effect, for each kind in the area.
    timing: Vec<String>,
    /// The usual causes.
    rules: Vec<RulePage>,
}

/// A rule, in general words.
#[derive(Serialize, JsonSchema)]
pub(super) struct RulePage {
    id: String,
    /// The usual one; a finding may differ.
    severity: Severity,
    title: &'static str,
    symptom: String,
    cause: String,
    check: String,
    fix: String,
    /// An example that sets it off.
    wrong: &'static str,
    /// That example, fixed.
    right: &'static str,
}

pub fn guide(host: &Profile, area: Area, complaint: &str) -> Value {
    let causes = manual::usual_causes(host, area);
    json!(Guide {
        host: host.id,
        area: area.id(),
        symptom: complaint,
        precedence: area.kinds().map(|kind| guidance::about(host.id, kind).precedence.get()).collect(),
        timing: area.kinds().map(|kind| guidance::usual_timing(host, kind)).collect(),
        rules: causes.map(|(kind, usual)| page(usual, Some(host), Some(kind))).collect(),
    })
}

pub fn rule(rule: &Rule, host: Option<&Profile>, kind: Option<Kind>) -> Value {
    json!(page(rule, host, kind))
}

fn page(rule: &Rule, host: Option<&Profile>, kind: Option<Kind>) -> RulePage {
    let [symptom, cause, check, fix] = rule.general_advice(host.map(|host| host.id), kind);
    let (id, title, (wrong, right)) = (rule.id.to_string(), rule.title.get(), rule.example());
    RulePage { id, severity: rule.severity, title, symptom, cause, check, fix, wrong, right }
}
