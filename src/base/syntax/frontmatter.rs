//! The line-based frontmatter that both hosts read in place of YAML.
//!
//! This finds the fences and the fields. What a value means is each host's own business.

use super::{Patch, Span, js};

/// Longer fields are not worth handing to a YAML parser.
const LONGEST_YAML_FIELD: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fences {
    Found {
        head: Span,
        body_start: usize,
    },
    /// Both fences, with nothing between them.
    Empty {
        body_start: usize,
    },
    Unclosed(Span),
    /// A fence that follows blank lines or a comment, and so is not on line 1.
    Late(Span),
    /// The lines end in CR alone, so the file reads as one line.
    LoneCr,
    Absent,
}

impl Fences {
    /// Fences that are whole lines, after at most one BOM.
    pub fn whole_lines(text: &str) -> Self {
        let content = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut lines = lines_with_ends(content);
        let first = lines.next().unwrap_or_default();
        if !first.starts_with("---") || js::trim(first) != "---" {
            return Self::missing(text);
        }
        let opening = Span::locate(text, first);
        let Some(closing) = lines.find(|line| js::trim(line) == "---") else {
            return Self::Unclosed(Span::new(opening.start, opening.start + 3));
        };
        let closing = Span::locate(text, closing);
        match Span::new(opening.end, closing.start) {
            head if matches!(head.of(text), "" | "\n" | "\r\n") => Self::Empty { body_start: closing.end },
            head => Self::Found { head, body_start: closing.end },
        }
    }

    /// Fences that are only the first three characters of their lines. A BOM hides the first.
    pub fn prefixes(text: &str) -> Self {
        if !text.starts_with("---") {
            return Self::missing(text);
        }
        match text.find("\n---") {
            Some(end) => Self::Found { head: Span::new(3, end + 1), body_start: end + 4 },
            None if Self::missing(text) == Self::LoneCr => Self::LoneCr,
            None => Self::Unclosed(Span::new(0, 3)),
        }
    }

    fn missing(text: &str) -> Self {
        let content = text.trim_start_matches(js::is_space);
        let after_comment = content.strip_prefix("<!--").and_then(|comment| comment.split_once("-->"));
        let content = after_comment.map_or(content, |(_, rest)| rest.trim_start_matches(js::is_space));
        match content.strip_prefix("---") {
            Some(rest) if rest.starts_with('\r') && !rest.starts_with("\r\n") => Self::LoneCr,
            Some(rest) if rest.lines().next().is_some_and(|line| js::trim(line).is_empty()) => {
                Self::Late(Span::locate(text, &content[..3]))
            }
            _ => Self::Absent,
        }
    }

    pub fn body_start(self) -> usize {
        match self {
            Self::Found { body_start, .. } | Self::Empty { body_start } => body_start,
            _ => 0,
        }
    }
}

/// One unindented `key: value` line and what follows it. Every part is a slice of the file's text.
#[derive(Clone, Copy, Debug)]
pub struct Field<'t> {
    pub key: &'t str,
    /// The rest of the key's line, trimmed.
    pub value: &'t str,
    /// The blank and indented lines that follow directly.
    pub indented: &'t str,
    /// Every line up to the next field.
    pub tail: &'t str,
}

#[derive(Debug, Default)]
pub struct Frontmatter<'t> {
    pub text: &'t str,
    pub fields: Vec<Field<'t>>,
    pub head: &'t str,
}

impl<'t> Frontmatter<'t> {
    /// Reads the fields between `fences`. A line that starts with an `is_indent` character is none.
    pub fn read(text: &'t str, fences: Fences, is_indent: fn(char) -> bool) -> Self {
        let Fences::Found { head, .. } = fences else {
            return Self { text, head: &text[..0], fields: Vec::new() };
        };
        let mut fields: Vec<Field> = Vec::new();
        let grow =
            |part: &str, line: &str| Span::locate(text, part).through(Span::locate(text, line)).of(text);
        for line in lines_with_ends(head.of(text)) {
            let continues = js::trim(line).is_empty() || line.starts_with(is_indent);
            let pair = line
                .split_once(':')
                .filter(|(key, _)| !continues && !key.is_empty() && !key.starts_with('#'));
            match (pair, fields.last_mut()) {
                (Some((key, value)), _) => {
                    let (rest, value) = (
                        &line[line.len()..],
                        if js::trim(value).is_empty() { &value[..0] } else { js::trim(value) },
                    );
                    fields.push(Field { key: js::trim(key), value, indented: rest, tail: rest });
                }
                (None, Some(field)) => {
                    if continues && field.indented.len() == field.tail.len() {
                        field.indented = grow(field.indented, line);
                    }
                    field.tail = grow(field.tail, line);
                }
                (None, None) => {}
            }
        }
        Self { text, fields, head: head.of(text) }
    }

    /// The field that counts: the last of that name.
    pub fn get(&self, key: &str) -> Option<Field<'t>> {
        self.fields.iter().rfind(|field| field.key == key).copied()
    }

    pub fn span(&self, part: &str) -> Span {
        Span::locate(self.text, part)
    }

    /// The key and the value on its line.
    pub fn line_of(&self, field: Field) -> Span {
        self.span(field.key).through(self.span(field.value))
    }

    /// Replaces a field's whole value, following lines included, with one line.
    pub fn set_value(&self, field: Field, value: &str) -> Patch {
        let items_end = field.list_items().last().map(|item| self.span(item));
        let indented =
            Some(field.indented.trim_end()).filter(|lines| !lines.is_empty()).map(|lines| self.span(lines));
        let whole = [items_end, indented].into_iter().flatten().fold(self.span(field.value), Span::through);
        Patch::replace(whole, if field.value.is_empty() { format!(" {value}") } else { value.into() })
    }

    /// Adds a field at the top.
    pub fn insert(&self, key: &str, value: &str) -> Option<Patch> {
        let line = format!("{key}: {value}{}", super::line_end(self.text));
        Some(Patch::replace(Span::at(self.span(self.fields.first()?.key).start), line))
    }

    /// What a YAML reader, and so the author, takes this field's text to be, on one line.
    pub fn meant(&self, field: Field) -> Option<String> {
        let is_doubtful = field.indented_key().is_some() || field.runs_on();
        if is_doubtful || field.value.len() + field.indented.len() > LONGEST_YAML_FIELD {
            return None;
        }
        let yaml = format!("key: {}\n{}", field.value, field.indented);
        let parsed = yaml_serde::from_str::<std::collections::BTreeMap<String, String>>(&yaml);
        let text = match parsed {
            Ok(mut map) => map.remove("key").filter(|_| map.is_empty())?,
            // Prose with a colon in it is not YAML, but its lines plainly belong together.
            Err(_)
                if !field.value.is_empty() && !field.value.starts_with(['"', '\'', '>', '|', '[', '{']) =>
            {
                format!("{}\n{}", field.value, field.indented)
            }
            Err(_) => return None,
        };
        // YAML ends plain text at ` #`; joining the lines must not lose what follows.
        let commented = !field.is_block() && (field.value.contains(" #") || field.indented.contains(" #"));
        Some(fold(&text).replace('\n', " ")).filter(|text| !text.is_empty() && !commented)
    }
}

impl<'t> Field<'t> {
    /// Whether text, other than a comment, follows on indented lines.
    pub fn continues(&self) -> bool {
        self.indented.lines().map(js::trim).any(|line| !line.is_empty() && !line.starts_with('#'))
    }

    /// Whether the value goes on, without an indent, on a line that is no key.
    fn runs_on(&self) -> bool {
        let next = self.tail.lines().next().unwrap_or_default();
        !self.value.is_empty()
            && !next.is_empty()
            && !next.starts_with(|c| js::is_space(c) || matches!(c, '#' | '-'))
            && key_of(next).is_none()
    }

    /// Whether there is more to the value than its first line.
    pub fn wraps(&self) -> bool {
        self.continues() || self.runs_on()
    }

    /// A key below a plain value, which is more likely indented by mistake than part of it.
    pub fn indented_key(&self) -> Option<&'t str> {
        let is_plain = !self.value.starts_with(['"', '\'', '>', '|']);
        self.indented.lines().find_map(|line| key_of(js::trim(line))).filter(|_| is_plain)
    }

    /// Whether the value starts as YAML's `>` or `|` header does.
    pub fn is_block(&self) -> bool {
        let rest = self
            .value
            .strip_prefix(['>', '|'])
            .map(|rest| rest.trim_start_matches(is_block_option).trim_start());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
    }

    /// The `- item` lines that follow, up to the first line that is no item, blank or comment.
    pub fn list_items(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let lines = self.tail.lines().map(js::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines
            .map_while(|line| line.strip_prefix('-').filter(|item| item.starts_with(js::is_space)))
            .map(js::trim)
    }
}

/// As `split_inclusive`, which is slow on lines as long as a description.
fn lines_with_ends(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |at| at + 1);
        let line;
        (line, text) = text.split_at(end);
        (end > 0).then_some(line)
    })
}

fn key_of(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once([':', '：'])?;
    let is_word = key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    (is_word && !rest.starts_with("//")).then_some(key)
}

pub fn is_block_option(c: char) -> bool {
    matches!(c, '+' | '-') || c.is_ascii_digit()
}

/// YAML's `>`: lines join with a space, and a run of blank lines becomes one line break.
pub fn fold(block: &str) -> String {
    let lines: Vec<&str> = block.lines().map(js::trim).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n")
}

/// Removes one pair of matching outer quotes.
pub fn unquote(value: &str) -> &str {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(value)
}

/// One line that YAML and both hosts all read as `text`, if there is one.
pub fn scalar(text: &str) -> Option<String> {
    let special = text.starts_with(|c: char| c.is_ascii_punctuation()) || text.ends_with([':', '"', '\'']);
    if !special && !text.contains(": ") && !text.contains(" #") {
        return Some(text.into());
    }
    match (text.contains(['"', '\\']), text.contains('\'')) {
        (false, _) => Some(format!("\"{text}\"")),
        (true, false) => Some(format!("'{text}'")),
        (true, true) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Frontmatter<'_> {
        Frontmatter::read(text, Fences::whole_lines(text), js::is_space)
    }

    #[test]
    fn fences_have_their_quirks() {
        assert!(matches!(Fences::whole_lines("\u{feff}--- \r\na: b\r\n  ---\r\n"), Fences::Found { .. }));
        assert!(matches!(Fences::whole_lines("---\n\n---\n"), Fences::Empty { .. }));
        assert!(matches!(Fences::whole_lines("\n---\na: b\n---\n"), Fences::Late(_)));
        assert_eq!(Fences::whole_lines("---\ra: b\r---\r"), Fences::LoneCr);
        assert_eq!(Fences::prefixes("---\na: b\n----x").body_start(), 12);
    }

    #[test]
    fn the_last_unindented_key_wins() {
        let head = read("---\na:1\nmeta:\n  a: 2\n# a: 3\na: x: y \n---\n");
        assert_eq!(head.get("a").unwrap().value, "x: y");
        assert_eq!(head.fields.len(), 3);
    }

    #[test]
    fn a_wrapped_value_joins_into_one_line() {
        let text = "---\r\nd: >\r\n  Use when: a\r\n  b\r\nn: x\r\n---\r\n";
        let head = read(text);
        let field = head.get("d").unwrap();
        let joined = scalar(&head.meant(field).unwrap()).unwrap();
        assert_eq!(
            head.set_value(field, &joined).apply(text),
            "---\r\nd: \"Use when: a b\"\r\nn: x\r\n---\r\n"
        );
    }
}
