//! A finding under construction: a rule, a place, and the values that its texts name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Fact, Phrase, Rule, Value};
use crate::base::{Encoding, Excerpt, Patch, Position, Source, Span, secrets};
use crate::model::variable::Meaning;
use crate::model::{Change, Difference, Entry, EntryId, Fix, Hook, Inventory, Kind, Safety, Severity};

#[must_use]
#[derive(Clone)]
pub struct Draft<'s> {
    pub rule: &'static Rule,
    pub path: PathBuf,
    place: Option<(&'s Source, Span)>,
    /// Stands in for `place` once the draft has left its file.
    pub location: Option<Location>,
    pub values: Vec<(&'static str, Value)>,
    /// They choose among the rule's fixes.
    pub facts: Vec<Fact>,
    pub entries: Vec<EntryId>,
    pub related: Vec<PathBuf>,
    pub severity: Option<Severity>,
    pub kind: Option<Kind>,
    pub notes: Vec<Value>,
    pub hint: Option<Value>,
    pub autofix: Option<Fix>,
    /// The difference between releases without which there would be no such finding.
    pub difference: Option<&'static Difference>,
    /// Its fingerprint covers its hook's command. That of a check does not, and so outlasts an edit to it.
    pub covers_command: bool,
    /// The entry, or none, that its fingerprint names in place of its first.
    pub filed_under: Option<Option<EntryId>>,
    /// For a finding of a live check: the key of its entry's declaration to point at, if that has it.
    key: &'static str,
    /// A finding of a live check that is left out if an error found in the files already says why.
    pub may_be_known: bool,
}

/// The text at fault.
#[derive(Clone, Debug)]
pub struct Location {
    pub span: Span,
    pub range: (Position, Position),
    pub excerpt: Option<Excerpt>,
    /// What fingerprints take from it.
    pub identity: String,
}

impl Rule {
    /// A finding on an entry's own file.
    pub fn about(&'static self, inventory: &Inventory, id: EntryId) -> Draft<'static> {
        self.on(&inventory.path(id)).about(id)
    }

    /// A finding about a whole file or folder.
    pub fn on(&'static self, path: &Path) -> Draft<'static> {
        Draft {
            rule: self,
            path: path.to_owned(),
            place: None,
            location: None,
            values: Vec::new(),
            facts: Vec::new(),
            entries: Vec::new(),
            related: Vec::new(),
            severity: None,
            kind: None,
            notes: Vec::new(),
            hint: None,
            autofix: None,
            difference: super::differences::that_brought(self),
            covers_command: true,
            filed_under: None,
            key: "",
            may_be_known: false,
        }
    }

    /// A finding about a hook or a server that has run. [`Draft::on_declaration`] gives it its place.
    pub fn live(&'static self, problem: impl ToString) -> Draft<'static> {
        self.on(Path::new("")).problem(problem.to_string())
    }

    /// A finding about a hook's command.
    pub fn at_command<'s>(&'static self, hook: &'s Hook) -> Draft<'s> {
        self.at(&hook.declared.source, hook.declared.node.span_of("command"))
    }

    /// A finding about some text in a file.
    pub fn at<'s>(&'static self, source: &'s Source, span: Span) -> Draft<'s> {
        Draft { place: Some((source, span)), ..self.on(&source.path) }
    }
}

impl<'s> Draft<'s> {
    pub fn place(&self) -> Option<(&'s Source, Span)> {
        self.place
    }

    /// A finding of `rule` on the same text and entries, with none of this one's wording or edit.
    pub fn recast(self, rule: &'static Rule) -> Self {
        let severity = self.severity.unwrap_or(self.rule.severity).max(rule.severity);
        let (values, facts, notes) = Default::default();
        Self { rule, severity: Some(severity), values, facts, notes, hint: None, autofix: None, ..self }
    }

    pub fn under_key(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    pub fn if_unexplained(self) -> Self {
        Self { may_be_known: true, ..self }
    }

    /// Puts a finding of a live check where `entry` is declared.
    pub fn on_declaration(self, entry: &'s Entry) -> Option<Self> {
        let declared = entry.declaration()?;
        let span = match (declared.node.member(self.key), entry.server()) {
            (Some(member), _) => member.span(),
            (None, Some(server)) => server.name_span,
            (None, None) => declared.node.span_of("command"),
        };
        Some(Self { path: declared.source.path.clone(), place: Some((&declared.source, span)), ..self })
    }

    /// Its `{problem}`, in words.
    pub fn problem_text(&self) -> String {
        self.value("problem").map(Value::to_string).unwrap_or_default()
    }

    /// Keeps its fingerprint the same whichever entries it lists.
    pub fn filed_under(self, entry: Option<EntryId>) -> Self {
        Self { filed_under: Some(entry), ..self }
    }
}

impl Draft<'_> {
    /// Takes from the file what the wording will need, masked. A draft that is not shown needs no spot.
    pub fn detach(mut self, is_shown: bool) -> Draft<'static> {
        for (_, value) in &mut self.values {
            if let Value::Quoted(text) = value {
                let masked = self.place.map_or_else(|| secrets::mask(text), |(source, _)| source.shown(text));
                *value = Value::Text(masked.into());
            }
        }
        let Self { rule, path, values, entries, related, severity, kind, notes, hint, autofix, .. } = self;
        let location = self.location.or(self.place.filter(|_| is_shown).map(|(source, span)| Location {
            span,
            range: (source.position(span.start), source.position(span.end)),
            excerpt: source.excerpt(span),
            identity: source.identity(span),
        }));
        let whole = Draft {
            facts: self.facts,
            location,
            covers_command: self.covers_command,
            difference: self.difference,
            filed_under: self.filed_under,
            ..rule.on(&path)
        };
        Draft { values, entries, related, severity, kind, notes, hint, autofix, ..whole }
    }

    /// Fills `{name}` with what holds no secret: a key, a number or a phrase.
    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.values.push((name, value.into()));
        self
    }

    /// Fills `{problem}`.
    pub fn problem(self, problem: impl Into<Value>) -> Self {
        self.with("problem", problem)
    }

    /// What fills `{name}`, if it was given one.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.values.iter().rfind(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Fills `{name}` with a value from the file at fault.
    pub fn quoting(mut self, name: &'static str, value: &str) -> Self {
        self.values.push((name, Value::Quoted(value.into())));
        self
    }

    /// Fills `{meant}` with what would work in place of the text at fault, if anything would.
    pub fn meaning(self, meant: Option<String>) -> Self {
        meant.iter().fold(self, |draft, meant| draft.quoting("meant", meant))
    }

    pub fn fact_if(mut self, holds: bool, fact: Fact) -> Self {
        if holds {
            self.facts.push(fact);
        }
        self
    }

    /// Records what the variable at fault stands for.
    pub fn on_variable(mut self, name: &str) -> Self {
        let meaning = Meaning::of(name);
        self.facts.extend(meaning.map(Fact::Variable));
        self.fact_if(matches!(meaning, Some(Meaning::PluginRoot | Meaning::PluginData)), Fact::PluginFolder)
    }

    pub fn has(&self, phrase: &Phrase) -> bool {
        let mut values = self.values.iter().map(|(_, value)| value).chain(&self.notes);
        values.any(|value| matches!(value, Value::Words(own) if own.name == phrase.name))
    }

    pub fn path(mut self, name: &'static str, path: &Path) -> Self {
        self.values.push((name, Value::Path(path.to_owned())));
        self
    }

    /// Names an entry that this affects. The first supplies `{name}` and `{kind}`.
    pub fn about(self, id: EntryId) -> Self {
        self.about_all([id])
    }

    pub fn about_all(mut self, ids: impl IntoIterator<Item = EntryId>) -> Self {
        self.entries.extend(ids);
        self
    }

    pub fn related(mut self, path: &Path) -> Self {
        self.related.push(path.to_owned());
        self
    }

    /// Fills `{winner}` with the copy that wins. One without a path is built in.
    pub fn winner(self, path: Option<&Path>) -> Self {
        match path {
            Some(path) => self.path("winner", path).related(path),
            None => self.with("winner", super::messages::BUILT_IN_ONE),
        }
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = Some(severity);
        self
    }

    /// Lowers it to `info` when the case turns out to be harmless or deliberate.
    pub fn info_if(self, harmless: bool) -> Self {
        if harmless { self.severity(Severity::Info) } else { self }
    }

    /// On an old release the finding says that upgrading cures it, and where the release is in doubt it is a note.
    pub fn depending_on(self, difference: &'static Difference) -> Self {
        Self { difference: Some(difference), ..self }
    }

    pub fn is_info(&self) -> bool {
        self.severity.unwrap_or(self.rule.severity) == Severity::Info
    }

    pub fn kind(mut self, kind: Kind) -> Self {
        self.kind = Some(kind);
        self
    }

    /// Adds a sentence to the cause.
    pub fn note(mut self, sentence: impl Into<Value>) -> Self {
        self.notes.push(sentence.into());
        self
    }

    pub fn note_if(self, applies: bool, sentence: impl Into<Value>) -> Self {
        if applies { self.note(sentence) } else { self }
    }

    /// Opens the fix with a sentence such as "Did you mean…?".
    pub fn hint(mut self, sentence: impl Into<Value>) -> Self {
        self.hint = Some(sentence.into());
        self
    }

    pub fn or_hint(self, sentence: impl Into<Value>) -> Self {
        if self.hint.is_none() { self.hint(sentence) } else { self }
    }

    /// Offers an edit to the file at fault. Spans mean nothing in a file that is not UTF-8.
    pub fn patch(self, safety: Safety, patch: impl Into<Option<Patch>>) -> Self {
        self.shared_patch(safety, patch.into().map(Arc::new))
    }

    pub fn shared_patch(self, safety: Safety, patch: Option<Arc<Patch>>) -> Self {
        match (self.place, patch) {
            (Some((source, _)), Some(patch)) if source.encoding == Encoding::Utf8 => {
                self.change(safety, &source.path, Change::Patch(patch))
            }
            _ => self,
        }
    }

    pub fn apart_from_command(self) -> Self {
        Self { covers_command: false, ..self }
    }

    pub fn without_edit(self) -> Self {
        Self { autofix: None, ..self }
    }

    pub fn change(mut self, safety: Safety, path: &Path, change: Change) -> Self {
        self.autofix = Some(Fix { safety, path: path.to_owned(), change });
        self
    }

    /// Fills `{target}`, and offers to move `from` there.
    pub fn belongs_at(self, from: &Path, target: &Path) -> Self {
        self.path("target", target).change(Safety::Unsafe, from, Change::MoveTo(target.to_owned()))
    }
}
