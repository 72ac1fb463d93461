//! The notes on which release was applied. They qualify the whole report, so even a short one gives them.

use super::findings;
use super::page::{DIM, PLAIN, Page};
use crate::engine::{Finding, View};
use crate::model::Severity;
use crate::rules::releases::NOTICES;

pub fn is_one(finding: &Finding) -> bool {
    NOTICES.iter().any(|rule| rule.id == finding.rule.id)
}

/// Each of `group` has a cause of its own, so none stands for the others.
pub fn all(page: &mut Page, view: &View, group: &[&Finding]) {
    if page.theme.verbose || group[0].severity > Severity::Info {
        return group.chunks(1).for_each(|one| findings::block(page, view, one, findings::Cases::ALL));
    }
    page.gap();
    findings::title(page, group[0]);
    for alike in group.chunk_by(|a, b| a.fix == b.fix) {
        alike.iter().for_each(|finding| page.item("  • ", DIM, &finding.cause, PLAIN));
        page.item("    → ", DIM, &alike[0].fix, PLAIN);
    }
}
