//! A diagnosis with a live check in it.

use super::releases::Purpose;
use super::{Report, Request, Selection, sessions};
use crate::base::{Machine, lang};
use crate::hosts;
use crate::launch::Payload;
use crate::live::hooks::{Expected, Firing, Trigger};
use crate::live::mcp::{self, Probe};
use crate::model::{Kind, Profile};

/// Connects to every server, or to those selected.
pub fn probe(
    machine: &Machine,
    request: &Request,
    only: &Selection,
    run_untrusted: bool,
) -> (Report, Vec<Probe>) {
    let report = sessions::gather(machine, request, Purpose::Run);
    let mut ids = report.entries.of_kind(Kind::Mcp);
    ids.retain(|id| only.has(&report[*id]));
    let results = mcp::probe(
        machine,
        &report.entries,
        &ids,
        |entry| &hosts::of(entry.host).runtime.servers,
        run_untrusted,
    );
    let (probes, drafts): (_, Vec<_>) = results.into_iter().unzip();
    let drafts = ids.into_iter().zip(drafts).filter_map(|(id, draft)| Some((id, draft?)));
    (report.conclude(machine, request, drafts), probes)
}

/// An event to try the hooks on.
pub struct EventCheck<'p> {
    pub event: &'p str,
    pub subject: Option<&'p str>,
    pub overrides: Payload,
    /// The command line that the tool is said to run.
    pub command: Option<&'p str>,
    pub expected: Option<Expected>,
    /// Otherwise nothing is started.
    pub runs: bool,
    pub run_untrusted: bool,
}

/// What an event fires in one host, or why that host never sends it.
pub type HostFiring = (&'static Profile, Result<Firing, String>);

pub fn fire(
    machine: &Machine,
    request: &Request,
    check: &EventCheck,
) -> Result<(Report, Vec<HostFiring>), String> {
    let report = sessions::gather(machine, request, if check.runs { Purpose::Run } else { Purpose::Report });
    let plan = |host: &&'static Profile| {
        let runner = &hosts::of(host).runtime.hooks;
        let trigger = Trigger::new(
            &report.entries,
            host,
            runner,
            check.event,
            check.subject,
            check.overrides.clone(),
            check.command,
        );
        (*host, trigger.map(|trigger| Firing::plan(machine, &report.entries, trigger, check.run_untrusted)))
    };
    let mut fired: Vec<HostFiring> = report.hosts.iter().map(plan).collect();
    if fired.iter().all(|(_, firing)| firing.is_err()) {
        let mut reasons: Vec<_> = fired.into_iter().filter_map(|(_, firing)| firing.err()).collect();
        reasons.dedup();
        return Err(lang::paragraph(reasons.iter()));
    }
    let mut drafts = Vec::new();
    for firing in fired.iter_mut().filter(|_| check.runs).flat_map(|(_, firing)| firing) {
        let run = firing.run(machine, &report.entries, check.run_untrusted);
        drafts.extend(
            run.map_err(|error| tr!("cannot write the sample files: {error}", "无法写入示例文件：{error}"))?,
        );
    }
    if let Some(expected) = check.expected {
        // Someone with two hosts may guard only one.
        let any_has_hooks =
            fired.iter().flat_map(|(_, firing)| firing).any(|firing| !firing.hooks.is_empty());
        let firings = fired.iter_mut().flat_map(|(_, firing)| firing);
        firings
            .filter(|firing| !any_has_hooks || !firing.hooks.is_empty())
            .for_each(|firing| firing.hold_against(expected));
    }
    Ok((report.conclude(machine, request, drafts), fired))
}
