//! What each host puts in front of the model, with the tools that a probe found.

use std::cmp::Reverse;

use super::{Report, View};
use crate::base::Machine;
use crate::hosts;
use crate::live::mcp::Probe;
use crate::model::{EntryId, Kind, Load, Profile, Size};

pub struct Context {
    pub host: &'static Profile,
    /// Largest first.
    pub loads: Vec<Load>,
    /// Active servers whose tools are not known: there was no probe, or it did not connect.
    pub unmeasured: Vec<EntryId>,
}

impl Context {
    pub fn measure(machine: &Machine, report: &Report, host: &'static Profile, probes: &[Probe]) -> Self {
        let mut loads = (hosts::of(host).loads)(machine, host, &report.entries);
        let mut unmeasured = Vec::new();
        for id in report.entries.of_kind(Kind::Mcp).into_iter().filter(|id| report[*id].host == host) {
            let probe = probes.iter().find(|probe| probe.entry == report.stable_id(id));
            match probe.and_then(|probe| tools(id, probe, host)) {
                Some(load) => loads.push(load),
                None => unmeasured.extend(report[id].is_active().then_some(id)),
            }
        }
        loads.retain(|load| !load.members.is_empty() || load.path.is_some());
        loads.sort_by_key(|load| Reverse(load.size.tokens()));
        Self { host, loads, unmeasured }
    }

    pub fn total(&self) -> Size {
        self.loads.iter().map(|load| load.size).sum()
    }

    /// The entries that were measured or are to be cut, with only the findings that a budget is passed.
    pub fn view<'r>(machine: &'r Machine, report: &'r Report, contexts: &[Self]) -> View<'r> {
        let loads = contexts.iter().flat_map(|context| &context.loads);
        let members = loads.clone().flat_map(|load| &load.members).map(|(id, _)| *id);
        let cut = loads.flat_map(|load| &load.cuts).map(|cut| cut.entry);
        let unmeasured = contexts.iter().flat_map(|context| context.unmeasured.iter().copied());
        let entries: std::collections::BTreeSet<_> = members.chain(cut).chain(unmeasured).collect();
        let mut view = View::of(machine, report, Vec::new(), |finding| {
            finding.rule.over_budget && (finding.rule.bears_on_kind || finding.kind == Kind::Instructions)
        });
        view.entries.extend(entries);
        view
    }
}

fn tools(id: EntryId, probe: &Probe, host: &Profile) -> Option<Load> {
    let definitions = Size::default().with_length(probe.tool_chars?);
    if !host.lists_tools_by_name {
        return Some(Load::new(Kind::Mcp, vec![(id, definitions)]));
    }
    let names = probe.tools.iter().map(|tool| Size::of(&format!("- {tool}\n"))).sum();
    Some(Load { deferred: Some(definitions), ..Load::new(Kind::Mcp, vec![(id, names)]) })
}
