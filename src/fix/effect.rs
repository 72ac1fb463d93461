//! What edits do, for better or worse: the report before them, against the report after.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::edit::{self, Edit};
use super::{FixSelection, SkipReason, gate};
use crate::base::syntax::matcher::Matcher;
use crate::base::{Position, Source, secrets};
use crate::engine::{Comparison, Diagnosis, Finding, Report};
use crate::model::{self, Change, Entry, EntryId, Safety, Status};
use crate::rules::{Impact, Role};

pub struct Harm {
    /// The entry that suffers, if the earlier report lists it, and its file before any move.
    pub subject: (Option<EntryId>, PathBuf),
    pub skip_reason: SkipReason,
}

/// One pass of edits, tried out.
pub struct Trial<'t> {
    pub before: Diagnosis<'t>,
    pub after: Diagnosis<'t>,
    pub comparison: Comparison,
    pub edits: &'t [Edit<'t>],
    pub selection: &'t FixSelection,
}

impl Trial<'_> {
    pub fn harms(&self) -> Vec<Harm> {
        let mut harms = losses(self.before, self.after, &self.comparison, |_| false);
        harms.extend(self.refusals());
        harms.extend(self.bad_hooks());
        harms.extend(self.alarms());
        harms
    }

    /// Whether the next pass sees to it.
    fn is_passing(&self, finding: &Finding) -> bool {
        let machine = self.after.machine;
        self.selection.covers(finding)
            && finding.fix_safety() == Some(Safety::Safe)
            && edit::next_pass(machine, [finding].into_iter()).iter().all(|edit| edit.vet(machine).is_ok())
    }

    fn refusals(&self) -> Vec<Harm> {
        let refused = self.selection.gate.check_edits(self.before, self.after, &self.comparison);
        let harm = |(id, refusal): (EntryId, _)| {
            let entry = &self.after.report[id];
            let thing = format!("{} `{}`", entry.kind.noun(), secrets::mask(&entry.label()));
            self.harm(id, SkipReason::Refused(thing, refusal))
        };
        refused.into_iter().filter_map(harm).collect()
    }

    fn harm(&self, id: EntryId, skip_reason: SkipReason) -> Option<Harm> {
        let home = self.after.home(self.after.report[id].path.as_deref()?);
        Some(Harm { subject: (self.comparison.earlier(id), home), skip_reason })
    }

    /// Hooks that start only to block every call, and matchers that change to no effect.
    fn bad_hooks(&self) -> Vec<Harm> {
        let (before, after) = (self.before.report, self.after.report);
        let misread: HashMap<_, _> = after
            .every_finding()
            .filter(|finding| finding.impact() == Impact::Blocks && !self.is_passing(finding))
            .filter_map(|finding| Some((*finding.entries.first()?, finding.rule.id)))
            .collect();
        let harm = |id: EntryId| {
            let (was, now) = (self.comparison.earlier(id), &after[id]);
            let starts_to_block = || {
                now.host.hooks.can_block(&now.name)
                    && gate::starts(self.before, self.after, &self.comparison, id)
            };
            let skip_reason = match misread.get(&id) {
                Some(rule) if starts_to_block() => {
                    SkipReason::Blocks(model::summarise([now].into_iter()), *rule)
                }
                _ if was.is_some_and(|was| is_only_respelt(&before[was], now)) => SkipReason::Idle,
                _ => return None,
            };
            self.harm(id, skip_reason)
        };
        after.ids().filter(|id| after[*id].hook().is_some()).filter_map(harm).collect()
    }

    /// New errors and warnings, but for those that a fixed fault had hidden. A finding that gives an
    /// entry its status is none of these: that is a loss, or an effect that the summary tells.
    fn alarms(&self) -> Vec<Harm> {
        let (before, after) = (self.before, self.after);
        let fixed = || self.edits.iter().flat_map(|edit| &edit.findings);
        let files: HashSet<_> = fixed().map(|finding| before.home(&finding.path)).collect();
        let entries: HashSet<_> = fixed().flat_map(|finding| &finding.entries).collect();
        let rejections: HashSet<_> = (fixed().filter(|finding| finding.role != Role::Remark))
            .map(|finding| before.home(&finding.path))
            .collect();
        let written = std::cell::OnceCell::new();
        let is_on_new_text = |finding: &Finding| {
            let spans = after.machine.real_path(&finding.path);
            let spans = spans.and_then(|real| written.get_or_init(|| self.written()).get(real.as_path()));
            // In frontmatter a line is one value, and a finding about it points at its key.
            let is_by_line = finding.path.extension().is_some_and(|extension| extension == "md");
            let place = |at: &Position| (at.line, if is_by_line { 0 } else { at.column });
            (finding.range.zip(spans)).is_some_and(|((start, end), spans)| {
                spans.iter().any(|(from, to)| place(from) <= place(&start) && place(&end) <= place(to))
            })
        };
        let alarm = |finding: &Finding| {
            let home = after.home(&finding.path);
            let subjects: Vec<_> = finding.entries.iter().map(|id| self.comparison.earlier(*id)).collect();
            let was_out_of_action = |was: &Option<EntryId>| {
                was.is_none_or(|was| !before.report[was].is_loaded() || before.report.cannot_work(was))
            };
            let is_beside_fault =
                files.contains(&home) || subjects.iter().flatten().any(|was| entries.contains(was));
            let was_hidden = subjects.iter().any(was_out_of_action)
                || (subjects.is_empty() && !rejections.is_empty())
                || (is_beside_fault && !is_on_new_text(finding));
            let subject = (subjects.first().copied().flatten(), home);
            (!was_hidden).then_some(Harm { subject, skip_reason: SkipReason::Raises(finding.rule.id) })
        };
        (self.comparison.new_faults().map(|index| after.report.finding(index)))
            .filter(|finding| finding.is_alarm() && finding.role == Role::Remark && !self.is_passing(finding))
            .filter_map(alarm)
            .collect()
    }

    /// Where the text that the edits put in stands now, by each file's real path.
    fn written(&self) -> HashMap<&Path, Vec<(Position, Position)>> {
        let mut by_file: HashMap<&Path, Vec<_>> = HashMap::new();
        for edit in self.edits {
            if let Change::Patch(patch) = &edit.autofix.change {
                by_file.entry(&edit.real).or_default().extend(&patch.edits);
            }
        }
        let located = by_file.into_iter().map(|(real, mut edits)| {
            let source =
                Source::new(real.to_owned(), self.after.machine.overlay.contents[real].clone(), false);
            edits.sort_by_key(|(span, _)| *span);
            let (mut added, mut removed) = (0, 0);
            let spans = edits.into_iter().map(|(span, text)| {
                let start = span.start + added - removed;
                (added, removed) = (added + text.len(), removed + span.end - span.start);
                (source.position(start), source.position(start + text.len()))
            });
            (real, spans.collect())
        });
        located.collect()
    }
}

/// What was loaded and is now dropped, ignored or gone. `broke_earlier` excuses the latest move.
pub fn losses(
    before: Diagnosis,
    after: Diagnosis,
    comparison: &Comparison,
    broke_earlier: impl Fn(EntryId) -> bool,
) -> Vec<Harm> {
    let has_moved = before.machine.overlay.moves().len() < after.machine.overlay.moves().len();
    let is_lost = |was: &EntryId| {
        comparison.later(*was).is_none_or(|now| {
            matches!(after.report[now].status, Status::Dropped | Status::Ignored)
                // A move can also take away what an entry needs, such as its script.
                || (has_moved && !before.report.cannot_work(*was) && after.report.cannot_work(now) && !broke_earlier(*was))
        })
    };
    let loss = |id: EntryId| {
        let entry = &before.report[id];
        let subject = (Some(id), before.home(entry.path.as_deref()?));
        Some(Harm { subject, skip_reason: SkipReason::Loses(model::summarise([entry].into_iter())) })
    };
    before.report.ids().filter(|id| before.report[*id].is_loaded() && is_lost(id)).filter_map(loss).collect()
}

/// Whether its matcher is written differently and picks the same tools, as `Agent|Task` for `Agent|task`.
fn is_only_respelt(was: &Entry, now: &Entry) -> bool {
    let dialect = now.host.hooks;
    let texts = [was, now].map(Entry::matcher);
    let [Matcher::Names(old), Matcher::Names(new)] = texts.map(|text| Matcher::new(text, dialect.flavor))
    else {
        return false;
    };
    let was_picked = |name: &&str| {
        let mut aliases = dialect.aliases.iter().filter(|pair| pair.contains(name)).flatten();
        old.contains(name) || aliases.any(|alias| old.contains(alias))
    };
    texts[0] != texts[1]
        && was.status == now.status
        && new.iter().all(was_picked)
        && old.iter().all(|name| new.iter().any(|kept| kept.eq_ignore_ascii_case(name)))
}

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
