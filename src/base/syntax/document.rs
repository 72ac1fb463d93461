//! A Markdown file with frontmatter, read as its author meant it and written as the hosts read it.

use serde_json::Value;

use crate::base::syntax::frontmatter::{self, Fences, Frontmatter};
use crate::base::syntax::{Span, js, line_end};

/// Longer fields are not worth handing to a YAML parser.
const LONGEST_YAML_FIELD: usize = 64 << 10;

#[derive(Clone, Debug)]
pub struct Document {
    /// Comments above the first field.
    preface: String,
    fields: Vec<DocumentField>,
    pub body: String,
    line_end: &'static str,
}

#[derive(Clone, Debug)]
struct DocumentField {
    key: String,
    /// All its lines, which are kept as they are unless it is set.
    written: String,
    value: Value,
}

impl Document {
    pub fn of_body(body: impl Into<String>) -> Self {
        let body = body.into();
        Self { preface: String::new(), fields: Vec::new(), line_end: line_end(&body), body }
    }

    /// `None` if the frontmatter is never closed.
    pub fn parse(text: &str) -> Option<Self> {
        let opened = text.trim_start_matches(js::is_space);
        let (head, body_start) = match Fences::whole_lines(opened) {
            Fences::Found { head, body_start } => (head.of(opened), body_start),
            Fences::Empty { body_start } => ("", body_start),
            Fences::Unclosed(_) | Fences::LoneCr => return None,
            Fences::Late(_) | Fences::Absent => return Some(Self::of_body(text)),
        };
        let head = if head.starts_with([' ', '\t']) { textwrap::dedent(head) } else { head.into() };
        let whole = Fences::Found { head: Span::new(0, head.len()), body_start: head.len() };
        let found = Frontmatter::read(&head, whole, |c| js::is_space(c) || c == '-');
        let field = |field: &frontmatter::Field| {
            let written = found.span(field.key).through(found.span(field.tail)).of(&head);
            let key = frontmatter::unquote(field.key);
            DocumentField { key: key.into(), written: written.into(), value: meant(key, field, written) }
        };
        let first = found.fields.first().map_or(head.len(), |field| found.span(field.key).start);
        Some(Self {
            preface: head[..first].into(),
            fields: found.fields.iter().map(field).collect(),
            body: opened[body_start..].into(),
            line_end: line_end(text),
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| field.key.as_str())
    }

    /// The whole frontmatter, as an object.
    pub fn fields(&self) -> Value {
        self.fields.iter().map(|field| (&field.key, field.value.clone())).collect()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields.iter().rfind(|field| field.key == key).map(|field| &field.value)
    }

    /// A scalar, on one line. A blank one is as good as none.
    pub fn text(&self, key: &str) -> Option<String> {
        Some(one_line(&scalar(self.get(key)?)?)).filter(|text| !text.is_empty())
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.text(key).is_some_and(|word| matches!(&*word.to_lowercase(), "true" | "yes" | "on" | "1"))
    }

    /// A list of scalars, or a text split at commas outside brackets. `None` for any other shape.
    pub fn list(&self, key: &str) -> Option<Vec<String>> {
        self.split(key, |c| c == ',')
    }

    /// As [`Self::list`], where white space separates too.
    pub fn words(&self, key: &str) -> Option<Vec<String>> {
        self.split(key, |c| c == ',' || c.is_whitespace())
    }

    fn split(&self, key: &str, separates: fn(char) -> bool) -> Option<Vec<String>> {
        let text = match self.get(key)? {
            Value::Array(items) => return items.iter().map(scalar).collect(),
            value => scalar(value)?,
        };
        let text = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(&text);
        let mut depth = 0;
        let parts = text.split(|c| {
            depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
            depth <= 0 && separates(c)
        });
        let parts = parts.map(|part| frontmatter::unquote(part.trim()));
        Some(parts.filter(|part| !part.is_empty()).map(String::from).collect())
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.fields.extract_if(.., |field| field.key == key).last().map(|field| field.value)
    }

    /// Writes a value on one line and without escapes. A new `name` goes first, and other keys last.
    pub fn set(&mut self, key: &str, text: &str) {
        let is_typed = text.parse::<f64>().is_ok() || matches!(text, "true" | "false" | "null");
        let quoted = frontmatter::scalar(text).filter(|_| !is_typed).unwrap_or(format!("\"{text}\""));
        self.set_written(key, &quoted, text.into());
    }

    pub fn set_value(&mut self, key: &str, value: Value) {
        match value {
            Value::String(text) => self.set(key, &one_line(&text)),
            value => self.set_written(key, &value.to_string(), value),
        }
    }

    fn set_written(&mut self, key: &str, written: &str, value: Value) {
        let at = self.fields.iter().position(|field| field.key == key);
        self.remove(key);
        let field =
            DocumentField { key: key.into(), written: format!("{key}: {written}{}", self.line_end), value };
        self.fields.insert(at.unwrap_or(if key == "name" { 0 } else { self.fields.len() }), field);
    }

    /// Puts a field that takes several lines, or escapes, on one plain line.
    pub fn flatten(&mut self, key: &str) {
        let Some((field, text)) = self.fields.iter().rfind(|field| field.key == key).zip(self.text(key))
        else {
            return;
        };
        let written = field.written.strip_prefix(key).and_then(|rest| rest.strip_prefix(':')).map(str::trim);
        let is_plain = |written: &str| {
            let is_quoted = written.len() > text.len();
            frontmatter::unquote(written) == text
                && (is_quoted || !(text.contains(" #") || text.starts_with('[')))
        };
        if !written.is_some_and(is_plain) {
            self.set(key, &text);
        }
    }

    pub fn prepend(&mut self, paragraph: &str) {
        self.body =
            format!("{paragraph}{0}{0}{1}", self.line_end, self.body.trim_start_matches(['\r', '\n']));
    }

    /// The body's first line of text, less the marks of a heading.
    pub fn first_line(&self) -> Option<String> {
        let mut lines = self.body.lines().map(|line| line.trim_start_matches(['#', ' ']).trim());
        lines.find(|line| !line.is_empty()).map(String::from)
    }

    pub fn render(&self) -> String {
        if self.fields.is_empty() {
            return self.body.clone();
        }
        let head: String = self.fields.iter().map(|field| field.written.as_str()).collect();
        format!("---{0}{1}{head}---{0}{2}", self.line_end, self.preface, self.body)
    }
}

/// A field as YAML, and failing that as the text that it plainly is.
fn meant(key: &str, field: &frontmatter::Field, written: &str) -> Value {
    let as_written = || {
        let lines = field.tail.lines().filter(|line| !line.starts_with('#'));
        let text = std::iter::once(field.value).chain(lines).collect::<Vec<_>>().join("\n");
        Value::from(frontmatter::unquote(text.trim()))
    };
    // In prose, ` #12` is no comment and `[beta]` no list.
    let start = if field.value.is_empty() { field.tail.trim_start() } else { field.value };
    let is_prose = matches!(key, "description" | "when_to_use" | "argument-hint")
        && !start.starts_with(['"', '\'', '>', '|']);
    if is_prose || written.len() > LONGEST_YAML_FIELD {
        return as_written();
    }
    let parsed = yaml_serde::from_str::<serde_json::Map<String, Value>>(written);
    parsed.ok().and_then(|mut map| map.remove(key)).unwrap_or_else(as_written)
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn one_line(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flattened(head: &str) -> String {
        let mut document = Document::parse(&format!("---\n{head}\n---\n")).unwrap();
        document.flatten("description");
        document.render().replace("---\n", "")
    }

    #[test]
    fn an_untouched_document_keeps_its_bytes() {
        let text = "---\r\n# note\r\nname: a\r\nmeta:\r\n  x: [1]\r\ntools:\r\n- a: b\r\n---\r\n\r\nBody\r\n";
        assert_eq!(Document::parse(text).unwrap().render(), text);
    }

    #[test]
    fn a_description_comes_out_on_one_plain_line() {
        for (written, want) in [
            ("description: Use when: asked", "description: Use when: asked\n"),
            ("description: Fix #12", "description: \"Fix #12\"\n"),
            ("description: |-\n  a\n\n  b", "description: a b\n"),
            ("description:\n  Use when: a\n  b", "description: \"Use when: a b\"\n"),
            (r#"description: "say \"hi\"""#, "description: 'say \"hi\"'\n"),
            ("  description: a\n    b", "description: a b\n"),
        ] {
            assert_eq!(flattened(written), want);
        }
    }

    #[test]
    fn lists_are_split_outside_brackets() {
        let document =
            Document::parse("---\ntools: Read Bash(a, b), Edit\nglobs: *.{a,b}, c\n---\n").unwrap();
        assert_eq!(document.words("tools").unwrap(), ["Read", "Bash(a, b)", "Edit"]);
        assert_eq!(document.list("globs").unwrap(), ["*.{a,b}", "c"]);
    }
}
