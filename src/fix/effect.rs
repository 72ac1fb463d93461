//! What the edits of a plan do to the entries.

use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::{Comparison, Report};
use crate::model::{Entry, EntryId, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FixEffect {
    Revived,
    /// It is read now, and has yet to be approved.
    AwaitsApproval,
    /// It was approved as it stood before the edit.
    ApprovalLapsed,
    Shadowed,
    SwitchedOff,
    Renamed,
}

#[derive(Debug)]
pub struct Affected {
    pub effect: FixEffect,
    /// In the earlier report, if it was listed there.
    pub was: Option<EntryId>,
    pub now: EntryId,
}

pub fn affected(before: &Report, after: &Report, comparison: &Comparison) -> Vec<Affected> {
    let affected = |now| {
        let was = comparison.earlier(now);
        Some(Affected { effect: effect(was.map(|was| &before[was]), &after[now])?, was, now })
    };
    after.ids().filter(|id| after[*id].path.is_some()).filter_map(affected).collect()
}

/// The hooks and servers of the later report that run, and did not or not on as much.
pub fn starts(before: &Report, after: &Report, comparison: &Comparison) -> Vec<EntryId> {
    let ran = |now: EntryId| {
        comparison.earlier(now).is_some_and(|was| {
            let matcher = before[was].matcher();
            before.health(was).works() && (matches!(matcher, "" | "*") || matcher == after[now].matcher())
        })
    };
    let runs = |id: EntryId| after[id].declaration().is_some() && after.health(id).works();
    after.ids().filter(|id| runs(*id) && !ran(*id)).collect()
}

fn effect(was: Option<&Entry>, now: &Entry) -> Option<FixEffect> {
    let Some(was) = was.filter(|was| was.is_loaded()) else {
        return match now.status {
            Status::Active => Some(FixEffect::Revived),
            Status::Untrusted => Some(FixEffect::AwaitsApproval),
            _ => None,
        };
    };
    match now.status {
        Status::Shadowed => Some(FixEffect::Shadowed),
        Status::Disabled => Some(FixEffect::SwitchedOff),
        _ if was.origin.approved && !now.origin.approved => Some(FixEffect::ApprovalLapsed),
        Status::Untrusted if was.is_active() => Some(FixEffect::ApprovalLapsed),
        Status::Active if !was.is_active() => Some(FixEffect::Revived),
        _ => (was.name != now.name).then_some(FixEffect::Renamed),
    }
}
