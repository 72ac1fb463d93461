//! Parsers that keep positions. They know the hosts' dialects, but none of their folders.

pub mod document;
pub mod frontmatter;
pub mod js;
pub mod json;
pub mod json_schema;
pub mod matcher;
pub mod paste;
pub mod posix;
pub mod prompt;
pub mod schema;
pub mod shell;
pub mod stray_chars;
pub mod suggest;
pub mod switches;
pub mod template;

/// A range of bytes in a text, on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The empty span at `offset`, for an insertion.
    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// Where `part`, a slice of `text`, lies in it.
    pub fn locate(text: &str, part: &str) -> Self {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Self::new(start, start + part.len())
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    pub fn through(self, last: Self) -> Self {
        Self::new(self.start.min(last.start), self.end.max(last.end))
    }

    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl From<std::ops::Range<usize>> for Span {
    fn from(range: std::ops::Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// Replacements in one text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    /// Disjoint spans and what replaces each.
    pub edits: Vec<(Span, String)>,
    /// The text that the edits rely on. Patches whose claims touch cannot be applied together.
    pub claim: Span,
}

impl Patch {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { edits: vec![(span, text.into())], claim: span }
    }

    pub fn claiming(mut self, span: Span) -> Self {
        self.claim = self.claim.through(span);
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.edits.extend(other.edits);
        self.claiming(other.claim)
    }

    pub fn apply(&self, text: &str) -> String {
        let mut edits: Vec<_> = self.edits.iter().collect();
        edits.sort_by_key(|(span, _)| *span);
        let mut patched = String::with_capacity(text.len());
        let mut at = 0;
        for (span, replacement) in edits {
            patched.push_str(&text[at..span.start]);
            patched.push_str(replacement);
            at = span.end;
        }
        patched + &text[at..]
    }
}

/// The line end that a text uses, judged by its first line.
pub fn line_end(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// As `str::find`, and much faster where the first byte of `word` is rare.
pub fn find_rare(text: &str, word: &str) -> Option<usize> {
    memchr::memchr_iter(*word.as_bytes().first()?, text.as_bytes()).find(|at| text[*at..].starts_with(word))
}

#[cfg(test)]
mod properties;
