//! GitHub Actions annotations, one line for each finding.

use std::io::{self, Write};

use super::{advice, printable};
use crate::finding::Severity;
use crate::report::{self, View};

pub fn write(out: &mut impl Write, view: &View) -> io::Result<()> {
    for finding in &view.findings {
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "notice",
        };
        let mut properties = format!("file={}", property(&report::portable(view.machine, &finding.path)));
        if let Some((start, end)) = finding.range {
            properties += &format!(",line={},endLine={},col={}", start.line, end.line, start.column);
            if start.line == end.line {
                properties += &format!(",endColumn={}", end.column);
            }
        }
        let title = property(&format!("zdiag ({}): {}", finding.rule.id, finding.rule.title));
        let message: Vec<_> =
            advice(finding).map(|(heading, text)| format!("{heading}: {}", data(&printable(text)))).collect();
        writeln!(out, "::{command} {properties},title={title}::{}", message.join("%0A"))?;
    }
    Ok(())
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
