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
    let (probes, troubles): (_, Vec<_>) = results.into_iter().unzip();
    let troubles = ids.into_iter().zip(troubles).filter_map(|(id, trouble)| Some((id, trouble?)));
    (report.conclude(machine, request, troubles), probes)
}

/// An event to play to the hooks.
pub struct Play<'p> {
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
pub type Played = (&'static Profile, Result<Firing, String>);

pub fn play(machine: &Machine, request: &Request, play: &Play) -> Result<(Report, Vec<Played>), String> {
    let report = sessions::gather(machine, request, if play.runs { Purpose::Run } else { Purpose::Report });
    let plan = |host: &&'static Profile| {
        let runner = &hosts::of(host).runtime.hooks;
        let trigger = Trigger::new(
            &report.entries,
            host,
            runner,
            play.event,
            play.subject,
            play.overrides.clone(),
            play.command,
        );
        (*host, trigger.map(|trigger| Firing::plan(machine, &report.entries, trigger, play.run_untrusted)))
    };
    let mut played: Vec<Played> = report.hosts.iter().map(plan).collect();
    if played.iter().all(|(_, firing)| firing.is_err()) {
        let mut reasons: Vec<_> = played.into_iter().filter_map(|(_, firing)| firing.err()).collect();
        reasons.dedup();
        return Err(reasons.iter().fold(String::new(), |text, reason| lang::sentences(&text, reason)));
    }
    let mut troubles = Vec::new();
    for firing in played.iter_mut().filter(|_| play.runs).flat_map(|(_, firing)| firing) {
        let run = firing.run(machine, &report.entries, play.run_untrusted);
        troubles.extend(
            run.map_err(|error| tr!("cannot write the sample files: {error}", "无法写入示例文件：{error}"))?,
        );
    }
    if let Some(expected) = play.expected {
        // Someone with two hosts may guard only one.
        let any_has_hooks =
            played.iter().flat_map(|(_, firing)| firing).any(|firing| !firing.hooks.is_empty());
        let firings = played.iter_mut().flat_map(|(_, firing)| firing);
        firings
            .filter(|firing| !any_has_hooks || !firing.hooks.is_empty())
            .for_each(|firing| firing.hold_against(expected));
    }
    Ok((report.conclude(machine, request, troubles), played))
}
