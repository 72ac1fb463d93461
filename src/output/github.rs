//! GitHub Actions annotations, one line for each finding, then the summary.

use std::io::{self, Write};

use super::{advice, concise, location, text};
use crate::base::{Text, printable};
use crate::engine::{self, View};
use crate::model::Severity;

/// Unless `annotates_notes`, a note is only a line of the log, so that a pull request shows the faults alone.
pub fn write(out: &mut impl Write, view: &View, annotates_notes: bool) -> io::Result<()> {
    for finding in &view.findings {
        // The job's log shows the message alone, so that has to say where too.
        let place = format!("{}: {}", location(view.machine, finding), finding.rule.id);
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info if annotates_notes => "notice",
            Severity::Info => {
                let line = format!("{place}: {}", concise::headline(finding, view.report.hosts.len() > 1));
                writeln!(out, "{}{}", Text("note: ", "提示："), logged(&line))?;
                continue;
            }
        };
        let file = engine::portable(view.machine, &view.machine.path_in_git(&finding.path));
        let mut properties = format!("file={}", property(&file));
        if let Some((start, end)) = finding.range {
            properties += &format!(",line={},endLine={}", start.line, end.line);
            // GitHub takes columns only within one line.
            if start.line == end.line {
                properties += &format!(",col={},endColumn={}", start.column, end.column);
            }
        }
        let title = property(&format!("zdiag ({}): {}", finding.rule.id, finding.rule.title));
        let parts = advice(finding).map(|(heading, text)| tr!("{heading}: {text}", "{heading}：{text}"));
        let lines: Vec<_> = std::iter::once(place).chain(parts).map(|line| data(&printable(&line))).collect();
        writeln!(out, "::{command} {properties},title={title}::{}", lines.join("%0A"))?;
    }
    // Nobody opens the log of a job that passes.
    if let Some(sentence) = text::stale_baseline(view) {
        writeln!(out, "::notice title=zdiag::{}", data(&sentence))?;
    }
    writeln!(out, "zdiag: {}", logged(&text::summary(view, annotates_notes)))
}

/// The log takes `##[` for a command wherever it stands in a line.
fn logged(text: &str) -> String {
    printable(text).replace("##[", r"##\[")
}

fn data(text: &str) -> String {
    logged(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
