//! `zdiag context`.

use super::live::ProbeArgs;
use super::{CliError, Exit, Session};
use crate::engine::{Context, Selection, trial};
use crate::output::{json, text};

pub fn run(session: &Session, arguments: &ProbeArgs) -> Result<Exit, CliError> {
    session.require_text_or_json("context")?;
    let machine = &session.machine;
    let (report, probes) = match arguments.probe {
        true => trial::probe(machine, &session.request, &Selection::default(), arguments.run_untrusted),
        false => (session.diagnose(machine), Vec::new()),
    };
    let report = session.confirmed(report);
    let contexts: Vec<_> =
        report.hosts.iter().map(|host| Context::measure(machine, &report, host, &probes)).collect();
    let view = Context::view(machine, &report, &contexts);
    session.show(
        &view,
        |page| text::context::show(page, &view, &contexts, arguments.probe),
        || json::context::keys(&report, &contexts),
    )
}
