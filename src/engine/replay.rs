//! One session of one host: discovery, then the checks, then the wording.

use std::path::PathBuf;

use super::wording::Wording;
use super::{Finding, Request, releases};
use crate::base::{Machine, threads};
use crate::checks::{self, Setup};
use crate::hosts;
use crate::load::{Journal, Reader};
use crate::model::{Details, Difference, Inventory, Kind, Place, Profile};
use crate::rules::{Draft, Role};

pub struct Replay {
    pub host: &'static Profile,
    pub inventory: Inventory,
    pub findings: Vec<Finding>,
    pub places: Vec<Place>,
    pub consulted: Vec<PathBuf>,
    pub differences: Vec<&'static Difference>,
}

impl Replay {
    /// `notice` is a finding about the run itself.
    pub fn run(machine: &Machine, host: &'static Profile, request: &Request, notice: Option<Draft>) -> Self {
        let (journal, mut inventory) = (Journal::default(), Inventory::default());
        let mut reader = Reader::new(machine, host, &journal);
        reader.assume_trusted |= request.assume_trusted;
        (hosts::of(host).discover)(reader, &mut inventory);
        let hooks = inventory.select(&inventory.of_kind(Kind::Hook), |entry| entry.should_check);
        let scripts = threads::map(&hooks, |id| checks::script_of(machine, inventory[*id].hook()?));
        for (id, script) in hooks.into_iter().zip(scripts) {
            if let Details::Hook(hook) = inventory.details_mut(id) {
                hook.script = script;
            }
        }
        checks::resolve(machine, host, &mut inventory);
        let setup = Setup { machine, host, inventory: &inventory, scripts: &checks::ScriptFiles::default() };
        checks::run(setup, &hosts::of(host).runtime.hooks, |draft| reader.report(draft));
        notice.into_iter().for_each(|draft| reader.report(draft));
        reader.report_links(&inventory);
        let dependencies =
            releases::dependencies(host, &[journal.dependent.take(), journal.findings.dependent()].concat());
        releases::notices(machine, host, &inventory, &dependencies)
            .into_iter()
            .for_each(|draft| reader.report(draft));
        let differences = dependencies.into_iter().map(|(difference, _)| difference);
        let differences = differences.chain(crate::rules::differences::at_run_time(&inventory)).collect();

        let wording =
            Wording { machine, host, inventory: &inventory, request, protected: &journal.protected.take() };
        let worded = threads::map(journal.findings.into_raised(), |raised| wording.raised(raised));
        let (causes, findings): (Vec<_>, Vec<_>) = worded.into_iter().unzip();
        let mut findings: Vec<_> = findings.into_iter().flatten().collect();
        for decision in inventory.decisions_mut() {
            (decision.reason, decision.next_step) =
                decision.cause.map(|number| causes[number].clone()).unwrap_or_default();
            if let Some((noun, word)) = decision.blocked_by.map(|(kind, status)| (kind.noun(), status.word()))
            {
                decision.reason = tr!("its {noun} is {word}", "所属的{noun}{word}");
            }
        }
        for cause in findings.iter_mut().filter(|finding| finding.role == Role::RootCause) {
            cause.entries.extend(inventory.take_blame(cause.entries[0]));
        }
        Self {
            host,
            inventory,
            findings,
            places: journal.places.take(),
            consulted: journal.consulted.take(),
            differences,
        }
    }
}
