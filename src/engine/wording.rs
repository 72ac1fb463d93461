//! Turning a draft into a finding: its rule's texts filled in, and its edit vetted.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::Request;
use super::advice::Case;
use crate::base::lang::{paragraph, sentences};
use crate::base::syntax::paste::{self, Argument};
use crate::base::{Machine, Text, shorten};
use crate::engine::Finding;
use crate::model::{Change, Fix, Inventory, Kind, Profile, Severity, Side, Status};
use crate::rules::guidance::File;
use crate::rules::{self, Draft, Phrase, Raised, Role, Value, guidance, messages};

const LONGEST_VALUE: usize = 300;

pub struct Wording<'w> {
    pub machine: &'w Machine,
    pub host: &'static Profile,
    pub inventory: &'w Inventory,
    pub request: &'w Request,
    /// No edit may touch these.
    pub protected: &'w [PathBuf],
}

impl Wording<'_> {
    fn usual_severity(&self, draft: &Draft, role: Role) -> Severity {
        let first = draft.entries.first().map(|id| &self.inventory[*id]);
        let is_hypothetical =
            !self.machine.reads_user() || first.is_some_and(|entry| entry.status == Status::Ignored);
        let is_off_on_purpose = first.is_some_and(|entry| {
            entry.kind.is_prompt() && entry.status == Status::Disabled && !entry.should_check
        });
        let is_harmless =
            (draft.rule.local && is_hypothetical) || (role == Role::Remark && is_off_on_purpose);
        let is_in_doubt =
            draft.difference.is_some_and(|difference| self.host.side(difference) == Side::Unknown);
        if is_harmless || is_in_doubt {
            Severity::Info
        } else {
            draft.severity.unwrap_or(draft.rule.severity)
        }
    }

    /// The reason and next step of the entries that it decides, and the finding if it is shown.
    pub fn raised(&self, Raised { draft, role, is_shown }: Raised) -> ((String, String), Option<Finding>) {
        let (label, step) = (draft.rule.label.unwrap_or(draft.rule.title), self.next_step(&draft));
        let decision = (role != Role::Remark).then(|| (self.fill(label, &draft), step.clone()));
        (decision.unwrap_or_default(), is_shown.then(|| self.finding_with(&step, draft, role)))
    }

    pub fn finding(&self, draft: Draft, role: Role) -> Finding {
        self.finding_with(&self.next_step(&draft), draft, role)
    }

    fn finding_with(&self, next_step: &str, mut draft: Draft, role: Role) -> Finding {
        let (rule, kind) = (draft.rule, self.kind_of(&draft));
        let (usual_severity, location) = (self.usual_severity(&draft, role), draft.location.take());
        let severity =
            self.request.settings.level(self.machine, rule, &draft.path).flatten().unwrap_or(usual_severity);
        let (caveat, upgrade) = self.about_the_release(&draft);
        draft.notes.extend(caveat.map(Value::from));
        let particulars = paragraph(draft.notes.iter().map(|note| self.sentence(note, &draft)));
        let guide = rule.guide_for(Some(self.host.id)).map(|guide| self.fill(guide, &draft));
        let cause = paragraph([&self.fill(rule.cause, &draft), &particulars, &guide.unwrap_or_default()]);
        let file = File::fixed_by(rule, &draft.path, draft.entries.first().map(|id| &self.inventory[*id]));
        let reload = guidance::reload(self.host, kind, file)
            .filter(|_| severity > Severity::Info && rule.needs_reload);
        let side_effect = self.case(&draft).side_effect(self.protected).map_or("", Text::get);
        let edit = sentences(next_step, side_effect);
        let label = rule.label.map(|label| self.fill(label, &draft)).unwrap_or_default();
        let quote = location.as_ref().map_or("", |location| &location.identity);
        let subject = draft.filed_under.unwrap_or(draft.entries.first().copied());
        let name = subject.map_or("", |id| &self.inventory[id].name);
        let covered_hook = subject.filter(|id| draft.covers_command && self.inventory[*id].hook().is_some());
        let line = covered_hook.and_then(|id| self.inventory[id].hook()).map(|hook| hook.shown_line());
        Finding {
            rule,
            severity,
            usual_severity,
            host: self.host,
            kind,
            role,
            range: location.as_ref().map(|location| location.range),
            label: if label.is_empty() { self.hint(&draft) } else { label },
            symptom: self.fill(rule.symptom, &draft),
            cause,
            particulars,
            check: self.fill(rule.check_for(kind, role == Role::RootCause), &draft),
            fix: paragraph([&*edit, reload.map_or("", Text::get), &upgrade]),
            remedy: sentences(&edit, &upgrade),
            identity: format!("{name}{}\0{quote}", line.unwrap_or_default()),
            covered_hook,
            span: location.as_ref().map(|location| location.span),
            fingerprint: String::new(),
            repeats: Vec::new(),
            is_repeat: false,
            autofix: draft.autofix.filter(|autofix| self.may_apply(autofix, &draft.path)),
            path: draft.path,
            entries: draft.entries,
            related: draft.related,
            excerpt: location.and_then(|location| location.excerpt),
        }
    }

    /// What to add to the cause, and to the fix.
    fn about_the_release(&self, draft: &Draft) -> (Option<Phrase>, String) {
        match draft.difference.map(|difference| (self.host.side(difference), difference.first_new)) {
            Some((Side::Old, fixed_in)) => (
                Some(messages::holds_in(self.host.name, self.host.release)),
                messages::upgrade_resolves(fixed_in).to_string(),
            ),
            Some((Side::Unknown, known)) => (Some(messages::known_only_from(known)), String::new()),
            _ => (None, String::new()),
        }
    }

    fn next_step(&self, draft: &Draft) -> String {
        sentences(&self.hint(draft), &self.fill(self.case(draft).fix(), draft))
    }

    fn case<'c>(&'c self, draft: &'c Draft) -> Case<'c> {
        let Self { machine, host, inventory, .. } = *self;
        Case { machine, host, inventory, draft, kind: self.kind_of(draft) }
    }

    fn hint(&self, draft: &Draft) -> String {
        draft.hint.as_ref().map(|hint| self.sentence(hint, draft)).unwrap_or_default()
    }

    fn kind_of(&self, draft: &Draft) -> Kind {
        draft.kind.or(draft.entries.first().map(|id| self.inventory[*id].kind)).unwrap_or(draft.rule.kind)
    }

    fn fill(&self, template: Text, draft: &Draft) -> String {
        self.fill_from(template, &draft.values, draft)
    }

    /// Values in a suggested command are quoted for the user's shell.
    fn fill_from(&self, template: Text, values: &[(&str, Value)], draft: &Draft) -> String {
        let value_of = |name: &str| {
            let given =
                values.iter().rfind(|(known, _)| *known == name).map(|(_, value)| Cow::Borrowed(value));
            let value = given.or_else(|| self.implied(name, draft).map(Cow::Owned));
            debug_assert!(value.is_some(), "{} was given no {{{name}}}", draft.rule.id);
            match &self.request.anonymizer {
                Some(anonymizer) => value.map(|value| Cow::Owned(anonymizer.vet(self.machine, name, &value))),
                None => value,
            }
        };
        let word = |name: &str| Some(shorten(&self.spell(&*value_of(name)?, draft), LONGEST_VALUE).into());
        let prose = |text| rules::fill(Text(text, text), word);
        let argument = |name: &str| match &*value_of(name)? {
            Value::Path(path) => Some(self.machine.argument(path)),
            value => Some(Argument::Name(self.spell(value, draft))),
        };
        let (template, mut filled, mut end) = (template.get(), String::new(), 0);
        for span in paste::commands(template) {
            let command = self.machine.shell().command(&template[span.start + 1..span.end - 1], argument);
            filled += &format!("{}`{command}`", prose(&template[end..span.start]));
            end = span.end;
        }
        (filled + &prose(&template[end..])).trim_end().into()
    }

    /// One that was worded elsewhere cannot be vetted, and so is left out of what is to be posted.
    fn sentence(&self, value: &Value, draft: &Draft) -> String {
        let is_withheld = self.request.anonymizer.is_some() && !matches!(value, Value::Words(_));
        if is_withheld { String::new() } else { self.spell(value, draft) }
    }

    fn spell(&self, value: &Value, draft: &Draft) -> String {
        match value {
            Value::Path(path) => self.machine.show(path),
            Value::Words(phrase) => self.fill_from(phrase.text, &phrase.values, draft),
            plain => plain.to_string(),
        }
    }

    /// The values that every finding has.
    fn implied(&self, name: &str, draft: &Draft) -> Option<Value> {
        let mut entries = draft.entries.iter().map(|id| &self.inventory[*id]);
        Some(match name {
            "host" => self.host.name.into(),
            "release" => self.host.release.into(),
            "file" => Value::Path(draft.path.clone()),
            "kind" => self.kind_of(draft).noun().into(),
            "verify" => guidance::about(self.host.id, self.kind_of(draft)).verify.to_string().into(),
            "name" => entries.next()?.label().into(),
            "entries" => crate::model::summarise(entries).into(),
            _ => return None,
        })
    }

    fn may_apply(&self, autofix: &Fix, at_fault: &Path) -> bool {
        let machine = self.machine;
        let is_ours = |path: &Path| {
            let real = machine.real_path(path);
            let covers = |guarded: &Path| {
                path.starts_with(guarded)
                    || real.as_ref().is_some_and(|real| {
                        machine.real_path(guarded).is_some_and(|guarded| real.starts_with(guarded))
                    })
            };
            let is_protected = || self.protected.iter().any(|guarded| covers(guarded));
            machine.is_in_scope(path) && !machine.leads_outside(path) && !is_protected()
        };
        // A repository's own files cannot ask for a change outside it.
        let escapes = machine.in_workspace(at_fault) && !machine.in_workspace(&autofix.path);
        !escapes
            && is_ours(&autofix.path)
            && match &autofix.change {
                // A moved link may dangle, so links stay where they are.
                Change::MoveTo(target) => {
                    let is_movable = machine.is_taken(&autofix.path)
                        && !machine.is_link(&autofix.path)
                        && !target.starts_with(&autofix.path);
                    is_movable && is_ours(target) && !machine.is_taken(target)
                }
                _ => true,
            }
    }
}
