//! A JSON file, and the findings for the mistakes in its text.

use std::path::Path;
use std::sync::Arc;

use super::pasting;
use super::reading::{bom_fault, mixture, utf16_fault};
use crate::base::syntax::json::{Fault, FaultKind, Value};
use crate::base::{Encoding, Json, Member, Patch, Source, Span, Text, edit, json, paths};
use crate::model::{Safety, Severity};
use crate::rules::{Draft, MAX_FINDINGS_PER_RULE_AND_FILE, Rule, files, messages};

/// A JSON file, read as far as its mistakes allow.
#[derive(Clone, Debug)]
pub struct JsonFile {
    pub source: Arc<Source>,
    /// `null` if nothing could be read.
    pub root: Json,
    pub(super) faults: Vec<Fault>,
}

impl JsonFile {
    /// Stands in for a file that could not be read.
    pub fn blank(path: &Path) -> Self {
        let source = Source::new(path.to_owned(), Vec::new(), true).into();
        Self { source, root: Json::NOTHING, faults: Vec::new() }
    }

    /// One value of this file, for a reader that takes it for a file of its own.
    pub fn part(&self, root: Json) -> Self {
        Self { source: self.source.clone(), root, faults: self.faults.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// Whether there is a value to check, even if the text around it has faults.
    pub fn has_root(&self) -> bool {
        !self.root.span.is_empty()
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn parses(&self) -> bool {
        self.faults.is_empty() && self.source.encoding != Encoding::Utf16
    }

    /// Offers a structural edit, which is sound only in a file without syntax faults.
    pub fn when_sound(&self, edit: impl FnOnce(&str) -> Option<Patch>) -> Option<Patch> {
        self.parses().then(|| edit(self.text())).flatten()
    }

    /// The edit that deletes a member of `object`, if it is sound.
    pub fn removal(&self, object: &Json, member: &Member) -> Option<Patch> {
        self.parses().then(|| edit::remove(object, member))
    }

    /// A finding on the key of `member`, which lies under `path`, with `{key}` filled.
    pub fn at_key(&self, rule: &'static Rule, path: &str, member: &Member) -> Draft<'_> {
        rule.at(&self.source, member.key_span).with("key", json::key_path(path, &member.key))
    }

    /// As [`Self::at_key`], on the key and its value.
    pub fn at_member(&self, rule: &'static Rule, path: &str, member: &Member) -> Draft<'_> {
        rule.at(&self.source, member.span()).with("key", json::key_path(path, &member.key))
    }

    /// Why a strict JSON reader rejects this file.
    pub fn syntax_faults(&self) -> Vec<Draft<'_>> {
        let faults = self.faults.iter().map(|fault| self.explain(*fault));
        utf16_fault(&self.source).into_iter().chain(faults).collect()
    }

    /// Drive paths such as `D:\tools\bin`, whose single backslashes all happen to be valid escapes.
    pub(super) fn garbled_paths(&self) -> Vec<Draft<'_>> {
        let text = self.text();
        let is_garbled = |string: &Span| {
            let written = &string.of(text)[1..];
            paths::has_drive(written)
                && matches!(written.as_bytes().get(2..4), Some([b'\\', b'b' | b'f' | b'n' | b'r' | b't']))
                && json::parse(string.of(text)).faults.is_empty()
        };
        let tokens = text.contains(":\\").then(|| json::tokens(text)).into_iter().flatten();
        let strings = tokens.map(|(_, span)| span).filter(|span| span.of(text).starts_with('"'));
        let draft = |string: Span| {
            let escape = Span::new(string.start + 3, string.start + 5);
            let draft = files::JSON_PATH_GARBLED.at(&self.source, string).with("escape", escape.of(text));
            double_backslashes(draft, text, string)
        };
        strings.filter(is_garbled).take(MAX_FINDINGS_PER_RULE_AND_FILE + 1).map(draft).collect()
    }

    /// Each repeated key, of which only the last counts.
    pub fn duplicate_keys(&self) -> Vec<Draft<'_>> {
        let mut found = Vec::new();
        let mut pending = vec![(String::new(), &self.root)];
        let has_children = |node: &Json| matches!(node.value, Value::Array(_) | Value::Object(_));
        while let Some((path, node)) = pending.pop() {
            for member in node.all_members() {
                if member.overridden && found.len() <= MAX_FINDINGS_PER_RULE_AND_FILE && !is_note(&member.key)
                {
                    let draft = files::JSON_DUPLICATE_KEY.at(&self.source, member.key_span);
                    found.push(draft.with("key", json::key_path(&path, &member.key)));
                } else if !member.overridden && has_children(&member.value) {
                    pending.push((json::key_path(&path, &member.key), &member.value));
                }
            }
            let items =
                node.items().unwrap_or_default().iter().enumerate().filter(|(_, item)| has_children(item));
            pending.extend(items.map(|(index, item)| (format!("{path}[{index}]"), item)));
        }
        found
    }

    fn explain(&self, Fault { kind, span }: Fault) -> Draft<'_> {
        let (source, text) = (&*self.source, self.text());
        match kind {
            FaultKind::Bom => bom_fault(source),
            FaultKind::Empty => {
                let patch = Patch::replace(Span::at(text.len()), format!("{{}}{}", source.line_end()));
                files::JSON_EMPTY.at(source, span).patch(Safety::Safe, patch)
            }
            FaultKind::Comment => {
                files::JSON_COMMENT.at(source, span).patch(Safety::Unsafe, edit::remove_comment(text, span))
            }
            FaultKind::TrailingComma => {
                files::JSON_TRAILING_COMMA.at(source, span).patch(Safety::Safe, Patch::replace(span, ""))
            }
            FaultKind::Escape(string) => {
                let draft = files::JSON_BACKSLASH.at(source, span).with("escape", source.quote(span));
                double_backslashes(draft, text, string)
            }
            FaultKind::Foreign(ascii) => {
                let found = span.of(text).chars().next().unwrap_or_default();
                let draft =
                    files::JSON_FULL_WIDTH.at(source, span).with("found", found).with("wanted", ascii);
                draft
                    .with("code", pasting::code_point(found))
                    .patch(Safety::Safe, Patch::replace(span, ascii))
            }
            FaultKind::Other(_) if let Some(draft) = mixture(source) => draft.severity(Severity::Error),
            FaultKind::Other(problem) => {
                syntax_fault(source, span, problem).patch(Safety::Safe, pasting::unfence(text))
            }
        }
    }
}

/// In a drive path every backslash is a separator, even before `n` or `t`.
fn double_backslashes<'s>(draft: Draft<'s>, text: &str, string: Span) -> Draft<'s> {
    let written = string.of(text);
    // `\u5f20` may be a character or a folder.
    let has_code_point =
        written.split("\\u").skip(1).any(|rest| rest.bytes().take_while(u8::is_ascii_hexdigit).count() >= 4);
    let is_path =
        written.get(1..).is_some_and(paths::has_drive) && !written.contains("\\\"") && !has_code_point;
    // After an argument such as `a.py`, `\n` may be the line break that it looks like.
    let may_break_line = written.match_indices("\\n").any(|(at, _)| {
        let part = written[..at].rsplit('\\').next().unwrap_or_default();
        part.split_once(' ').is_some_and(|(program, _)| program.contains('.'))
    });
    // At the start of an argument `\\` may be a UNC prefix or one backslash, and `\t` a tab.
    let mut opens_argument = false;
    let double = |word: &str| {
        opens_argument |= word.starts_with('\\');
        let doubled = word.replace("\\\\", "\\").replace('\\', "\\\\");
        let is_bare_unc = word.starts_with(r"\\") && !word.starts_with(r"\\\");
        if is_bare_unc { format!(r"\\{doubled}") } else { doubled }
    };
    let doubled: String = written.split_inclusive([' ', '=', '\'', ';', ',', '>', '<']).map(double).collect();
    let safety = if may_break_line || opens_argument { Safety::Unsafe } else { Safety::Safe };
    draft.patch(safety, is_path.then(|| Patch::replace(string, doubled)))
}

/// People repeat keys such as `"//"` on purpose, as comments.
fn is_note(key: &str) -> bool {
    key.starts_with(['/', '#']) && key.len() <= 2 || key.trim_start_matches(['$', '_']) == "comment"
}

fn syntax_fault(source: &Source, span: Span, problem: Text) -> Draft<'_> {
    let draft = files::JSON_SYNTAX.at(source, span).problem(problem);
    let is_legacy = matches!(source.encoding, Encoding::Other(_));
    draft.note_if(is_legacy, messages::ALSO_NOT_UTF8)
}
