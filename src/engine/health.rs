//! Does an entry work? Every command takes its answer from here.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Finding, Report};
use crate::base::{Text, threads};
use crate::model::{EntryId, Kind, Severity, Status};
use crate::rules::{Impact, Role};

/// Whether an entry works. Findings that `zdiag.toml` or a baseline hides count too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// It loads, and nothing speaks against it.
    #[default]
    Ok,
    /// It probably does not do what was meant, or zdiag cannot tell that it has what it needs.
    Doubtful,
    /// It loads and cannot work.
    Broken,
    /// Its status is not `active`.
    Inactive,
}

impl Health {
    pub fn of(status: Status, impact: Impact) -> Self {
        match impact {
            _ if status != Status::Active => Self::Inactive,
            Impact::Harmless => Self::Ok,
            Impact::Unknown | Impact::Doubtful => Self::Doubtful,
            Impact::Breaks | Impact::Blocks => Self::Broken,
        }
    }

    pub fn works(self) -> bool {
        self <= Self::Doubtful
    }

    /// What is said of an entry that loads, if there is anything to say.
    pub fn caveat(self) -> Option<Text> {
        match self {
            Self::Doubtful => Some(Text("may not work as intended", "可能无法按预期工作")),
            Self::Broken => Some(Text("cannot work", "无法正常工作")),
            Self::Ok | Self::Inactive => None,
        }
    }
}

/// What the findings say of one entry. Each number is a place in [`Report::every_finding`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Verdict {
    /// The worst that holds once it loads.
    impact: Impact,
    /// The first finding with that impact.
    worst: Option<usize>,
    /// The finding that keeps it from being active.
    decided_by: Option<usize>,
    /// The plugin that it is a part of, and makes less healthy.
    impairs: Option<EntryId>,
}

impl Verdict {
    fn suffer(&mut self, impact: Impact, finding: Option<usize>) {
        if impact > self.impact {
            (self.impact, self.worst) = (impact, finding);
        }
    }
}

impl Report {
    pub fn health(&self, id: EntryId) -> Health {
        let status = if self[id].is_loaded_all_the_same() { Status::Active } else { self[id].status };
        Health::of(status, self.impact(id))
    }

    /// What the files alone give, where the host's records have changed that.
    pub fn health_by_files(&self, id: EntryId) -> Option<Health> {
        self.health_by_files.get(id.0).copied().filter(|health| *health != self.health(id))
    }

    /// The worst that its findings say of an entry, whether or not it loads yet.
    pub fn impact(&self, id: EntryId) -> Impact {
        self.verdicts[id.0].impact
    }

    /// Whether it is broken, or would be if it loaded.
    pub fn cannot_work(&self, id: EntryId) -> bool {
        self.impact(id) >= Impact::Breaks
    }

    /// The finding that gives it its [`Self::impact`].
    pub fn worst_finding(&self, id: EntryId) -> Option<&Finding> {
        self.verdicts[id.0].worst.map(|index| self.finding(index))
    }

    /// The finding that says why it is not ok. A deliberate state may have none.
    pub fn cause_of_health(&self, id: EntryId) -> Option<&Finding> {
        match self.health(id) {
            Health::Ok => None,
            Health::Doubtful | Health::Broken => self.worst_finding(id),
            Health::Inactive => self.verdicts[id.0].decided_by.map(|index| self.finding(index)),
        }
    }

    /// The plugin that this part makes less healthy.
    pub fn impairs(&self, id: EntryId) -> Option<EntryId> {
        self.verdicts[id.0].impairs
    }
}

pub(super) fn judge(report: &Report) -> Vec<Verdict> {
    let mut verdicts = vec![Verdict::default(); report.entries.len()];
    by_own_findings(report, &mut verdicts);
    by_surroundings(report, &mut verdicts);
    by_needs(report, &mut verdicts);
    by_parts(report, &mut verdicts);
    verdicts
}

fn by_own_findings(report: &Report, verdicts: &mut [Verdict]) {
    for (index, finding) in report.every_finding().enumerate() {
        for id in &finding.entries {
            let verdict = &mut verdicts[id.0];
            match finding.role {
                Role::Remark => verdict.suffer(finding.impact(), Some(index)),
                // A rejected file's finding also lists what its switches no longer turn off.
                _ if report[*id].is_active() => verdict.suffer(mild(finding), Some(index)),
                _ => _ = verdict.decided_by.get_or_insert(index),
            }
        }
    }
}

/// The impact of a finding on what it bears on only indirectly.
fn mild(finding: &Finding) -> Impact {
    finding.impact().min(Impact::Doubtful)
}

/// Findings that do not list an entry, and bear on it through its file or its kind.
fn by_surroundings(report: &Report, verdicts: &mut [Verdict]) {
    // The first on each file, the first there that lists no entry, and the first on each kind.
    let (mut on_file, mut on_file_alone, mut on_kind) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for (index, finding) in report.every_finding().enumerate() {
        if finding.impact() >= Impact::Doubtful {
            let file = (finding.host.id, finding.path.as_path());
            on_file.entry(file).or_insert((index, finding));
            if finding.entries.is_empty() {
                on_file_alone.entry(file).or_insert((index, finding));
            }
            if finding.rule.bears_on_kind {
                on_kind.entry((finding.host.id, finding.kind)).or_insert((index, finding));
            }
        }
    }
    threads::map(report.entries.iter().zip(verdicts), |(entry, verdict)| {
        let Some(path) = entry.path.as_deref() else { return };
        // A hook or a server is only a part of its file, and a config file answers for all that it holds.
        let by_file = if entry.kind == Kind::Config { &on_file } else { &on_file_alone };
        let in_file = by_file.get(&(entry.host.id, path)).filter(|_| entry.declaration().is_none());
        if let Some((index, finding)) = in_file.or_else(|| on_kind.get(&(entry.host.id, entry.kind))) {
            verdict.suffer(mild(finding), Some(*index));
        }
    });
}

/// An entry is in doubt if something that it names cannot work, or is not known to be there.
fn by_needs(report: &Report, verdicts: &mut [Verdict]) {
    for (index, holder) in report.entries.iter().enumerate().filter(|(_, entry)| entry.kind != Kind::Config) {
        for reference in holder.references.iter().filter(|reference| reference.is_needed_by(holder)) {
            let target = reference.found.entry().map(|id| verdicts[id.0]).unwrap_or_default();
            if target.impact >= Impact::Breaks {
                verdicts[index].suffer(Impact::Doubtful, target.worst);
            } else if !reference.is_met(holder, &report.entries) {
                verdicts[index].suffer(Impact::Unknown, target.decided_by);
            }
        }
    }
}

/// A plugin is no healthier than its parts. One that is left out on purpose does not count.
fn by_parts(report: &Report, verdicts: &mut [Verdict]) {
    let plugins: HashMap<(_, &Path), EntryId> = (report.ids())
        .filter(|id| report[*id].is_loaded())
        .filter_map(|id| Some(((report[id].host.id, report[id].plugin()?.root.as_path()), id)))
        .collect();
    for id in report.ids().filter(|id| report[*id].kind != Kind::Plugin) {
        let (part, verdict) = (&report[id], verdicts[id.0]);
        let plugin =
            part.origin.plugin.as_ref().and_then(|own| plugins.get(&(part.host.id, own.root.as_path())));
        let Some(&plugin) = plugin else { continue };
        let loss = verdict.decided_by.map(|index| report.finding(index));
        let (impact, finding) = match loss.filter(|loss| loss.usual_severity > Severity::Info) {
            _ if part.status == report[plugin].status => (verdict.impact, verdict.worst),
            Some(_) if matches!(part.status, Status::Dropped | Status::Ignored) => {
                (Impact::Breaks, verdict.decided_by)
            }
            Some(_) => (Impact::Doubtful, verdict.decided_by),
            None if part.status == Status::Untrusted => (Impact::Doubtful, verdict.decided_by),
            None => continue,
        };
        verdicts[id.0].impairs = (impact >= Impact::Doubtful).then_some(plugin);
        verdicts[plugin.0].suffer(impact.min(Impact::Breaks), finding);
    }
    // A part that is never found has no entry.
    for (index, finding) in
        report.every_finding().enumerate().filter(|(_, finding)| finding.entries.is_empty())
    {
        if let Some(plugin) = finding.path.ancestors().find_map(|root| plugins.get(&(finding.host.id, root)))
        {
            verdicts[plugin.0].suffer(mild(finding), Some(index));
        }
    }
}
