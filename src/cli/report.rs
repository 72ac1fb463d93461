//! `zdiag report`.

use std::io::Write;

use super::args::Format;
use super::session::print;
use super::{CliError, Exit, Session};
use crate::engine::{Anonymizer, View};
use crate::output::digest;

/// It describes a set-up and passes no judgement, so findings do not fail it.
pub fn run(mut session: Session) -> Result<Exit, CliError> {
    if !matches!(session.format, Format::Text | Format::Markdown) {
        return Err(tr!("`report` prints Markdown only", "`report` 只输出 Markdown").into());
    }
    // The first diagnosis learns which names are private, and the second is worded without them.
    let anonymizer = Anonymizer::new(&session.machine, &session.diagnose(&session.machine));
    session.request.anonymizer = Some(anonymizer.clone());
    session.format = Format::Text;
    let report = session.report();
    let document = digest::document(&View::whole(&session.machine, &report), &anonymizer);
    print(|out| out.write_all(document.as_bytes()))?;
    Ok(Exit::Clean)
}
