//! A finding about a hook or a server, gathered while it ran and reported afterwards.

use crate::model::{Difference, Entry, Severity};
use crate::rules::{Draft, Fact, Rule, Value, messages};

#[must_use]
#[derive(Debug)]
pub struct LiveDraft {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Fills `{problem}`.
    pub problem: String,
    may_be_known: bool,
    /// The key to point at, if the declaration has it.
    key: &'static str,
    values: Vec<(&'static str, Value)>,
    notes: Vec<Value>,
    facts: Vec<Fact>,
    hint: Option<Value>,
    difference: Option<&'static Difference>,
}

impl LiveDraft {
    pub fn new(rule: &'static Rule, problem: impl ToString) -> Self {
        let (problem, (values, notes, hint, difference)) = (problem.to_string(), Default::default());
        Self {
            rule,
            severity: rule.severity,
            problem,
            may_be_known: false,
            key: "",
            values,
            notes,
            facts: Vec::new(),
            hint,
            difference,
        }
    }

    pub fn at(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn hint(self, sentence: impl Into<Value>) -> Self {
        Self { hint: Some(sentence.into()), ..self }
    }

    /// As [`Draft::depending_on`].
    pub fn depending_on(self, difference: &'static Difference) -> Self {
        Self { difference: Some(difference), ..self }
    }

    pub fn or_hint(self, sentence: impl Into<Value>) -> Self {
        if self.hint.is_none() { self.hint(sentence) } else { self }
    }

    /// Leaves it unreported if an error found in the files already says why.
    pub fn if_unexplained(self) -> Self {
        Self { may_be_known: true, ..self }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.values.push((name, value.into()));
        self
    }

    pub fn fact_if(mut self, holds: bool, fact: Fact) -> Self {
        self.facts.extend(holds.then_some(fact));
        self
    }

    pub fn note(mut self, sentence: impl Into<Value>) -> Self {
        self.notes.push(sentence.into());
        self
    }

    /// Adds a line of stderr that is already masked.
    pub fn citing(self, line: Option<String>) -> Self {
        line.map(messages::on_stderr).into_iter().fold(self, Self::note)
    }

    /// `None` if `has_error` from the files already says why.
    pub fn draft(self, entry: &Entry, has_error: bool) -> Option<Draft<'_>> {
        let declared = entry.declaration().filter(|_| !(self.may_be_known && has_error))?;
        let span = match (declared.node.member(self.key), entry.server()) {
            (Some(member), _) => member.span(),
            (None, Some(server)) => server.name_span,
            (None, None) => declared.node.span_of("command"),
        };

        let draft = self.rule.at(&declared.source, span).severity(self.severity);
        let draft = self.difference.into_iter().fold(draft, Draft::depending_on);
        let draft = self.facts.into_iter().fold(draft, |draft, fact| draft.fact_if(true, fact));
        let draft = self.hint.into_iter().fold(draft, Draft::hint);
        let draft = self.values.into_iter().fold(draft, |draft, (name, value)| draft.with(name, value));
        Some(self.notes.into_iter().fold(draft.with("problem", self.problem), |draft, note| draft.note(note)))
    }
}
