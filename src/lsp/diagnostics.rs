//! Findings as diagnostics, file by file.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Range, Url,
};

use super::document::Documents;
use super::ranges::{self, FIRST_LINE, Stretch};
use super::sessions::FolderSessions;
use crate::base::{Machine, Source, printable};
use crate::engine::{Finding, Settings};
use crate::model::Severity;
use crate::output::{advice, concise};

const SOURCE: &str = "zdiag";

pub struct Mark {
    pub diagnostic: Diagnostic,
    /// The numbers of its session and of its finding there.
    pub finding: Option<(usize, usize)>,
}

#[derive(Default)]
pub struct Marks {
    pub by_file: BTreeMap<Url, Vec<Mark>>,
    /// What went wrong that has no place in a file.
    pub complaints: Vec<String>,
}

impl Marks {
    pub fn of(&self, uri: &Url) -> impl Iterator<Item = &Diagnostic> {
        self.by_file.get(uri).into_iter().flatten().map(|mark| &mark.diagnostic)
    }
}

/// The files as the editor has them.
pub struct EditorFiles<'f> {
    pub sessions: &'f FolderSessions,
    pub documents: &'f Documents,
}

impl EditorFiles<'_> {
    /// An open file goes by the editor's own spelling.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        let open = self.sessions.document(self.documents, path).map(|document| document.uri.clone());
        open.or_else(|| Url::from_file_path(path).ok())
    }

    pub fn ranges(&self, machine: &Machine, path: &Path, stretches: &[Stretch]) -> Vec<Range> {
        let source = Source::new(path.into(), machine.read(path).unwrap_or_default(), false);
        let shows_bom = source.has_bom()
            && self.sessions.document(self.documents, path).is_some_and(|document| document.shows_bom);
        ranges::convert(&source.text, shows_bom, stretches)
    }

    pub fn marks(&self) -> Marks {
        let mut marks = Marks { complaints: self.sessions.failures.clone(), ..Marks::default() };
        let mut by_path: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (numbers, finding) in self.sessions.findings() {
            by_path.entry((numbers.0, finding.path.as_os_str())).or_default().push((numbers, finding));
        }
        // Two sessions, or two links, may lead to one finding.
        let mut seen = HashSet::new();
        for ((session, path), findings) in by_path {
            let (session, path) = (&self.sessions.all[session], Path::new(path));
            let Some(uri) = self.uri(path) else { continue };
            let stretches: Vec<_> =
                findings.iter().map(|(_, found)| found.range.unwrap_or(FIRST_LINE)).collect();
            let identity = |finding: &Finding| {
                let start = finding.position().map(|at| (at.line, at.column));
                (uri.clone(), finding.host.id, finding.rule.id, start, finding.identity.clone())
            };
            let listed = marks.by_file.entry(uri.clone()).or_default();
            for ((numbers, finding), range) in
                findings.iter().zip(self.ranges(&session.machine, path, &stretches))
            {
                if !seen.contains(&identity(finding)) {
                    let diagnostic =
                        self.diagnostic(finding, range, &session.machine, session.report.hosts.len() > 1);
                    listed.push(Mark { diagnostic, finding: Some(*numbers) });
                }
            }
            seen.extend(findings.iter().map(|(_, finding)| identity(finding)));
        }
        for session in &self.sessions.all {
            let Some(complaint) = &session.complaint else { continue };
            match self.settings_fault(&session.machine) {
                Some((uri, mark)) => _ = marks.by_file.insert(uri, vec![mark]),
                None => marks.complaints.push(complaint.clone()),
            }
        }
        marks
    }

    fn diagnostic(&self, finding: &Finding, range: Range, machine: &Machine, names_host: bool) -> Diagnostic {
        let severity = match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
        };
        let parts = advice(finding).map(|(heading, text)| tr!("{heading}: {text}", "{heading}：{text}"));
        let lines = std::iter::once(concise::headline(finding, names_host)).chain(parts);
        let message = lines.map(|line| printable(&line).into_owned()).collect::<Vec<_>>().join("\n");
        let related = |path: &PathBuf| {
            let location = Location::new(self.uri(path)?, Range::default());
            Some(DiagnosticRelatedInformation { location, message: printable(&machine.show(path)).into() })
        };
        let related: Vec<_> = finding.related.iter().filter_map(related).collect();
        Diagnostic {
            range,
            severity: Some(severity),
            code: Some(NumberOrString::String(finding.rule.id.to_string())),
            source: Some(SOURCE.into()),
            message,
            related_information: (!related.is_empty()).then_some(related),
            ..Diagnostic::default()
        }
    }

    fn settings_fault(&self, machine: &Machine) -> Option<(Url, Mark)> {
        let (path, fault) = (Settings::path(machine), Settings::read(machine).err()?);
        let diagnostic = Diagnostic {
            range: self.ranges(machine, &path, &[ranges::whole_line(fault.line.unwrap_or(1))])[0],
            severity: Some(DiagnosticSeverity::ERROR),
            source: Some(SOURCE.into()),
            message: printable(&fault.problem).into(),
            ..Diagnostic::default()
        };
        Some((self.uri(&path)?, Mark { diagnostic, finding: None }))
    }
}
