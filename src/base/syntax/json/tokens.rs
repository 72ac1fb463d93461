//! Splitting text into JSON's tokens, and into what people type in their place.

use crate::base::syntax::Span;
use crate::base::syntax::stray_chars::is_zero_width;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    OpenObject,
    CloseObject,
    OpenArray,
    CloseArray,
    Colon,
    Comma,
    /// In straight, single or curly quotes. An unclosed one ends with its line.
    String {
        closed: bool,
    },
    /// A number, a keyword or stray text.
    Word,
    Comment,
    /// A BOM, or a zero-width, no-break or full-width space.
    ForeignSpace,
}

const PUNCTUATION: [(char, char, Token); 6] = [
    ('{', '｛', Token::OpenObject),
    ('}', '｝', Token::CloseObject),
    ('[', '［', Token::OpenArray),
    (']', '］', Token::CloseArray),
    (':', '：', Token::Colon),
    (',', '，', Token::Comma),
];

/// The ASCII punctuation that a full-width mark stands for.
pub(super) fn ascii_for(mark: char) -> Option<char> {
    PUNCTUATION.iter().find(|(_, wide, _)| *wide == mark).map(|(ascii, ..)| *ascii)
}

fn punctuation(c: char) -> Option<Token> {
    PUNCTUATION.iter().find(|(ascii, wide, _)| c == *ascii || c == *wide).map(|(.., token)| *token)
}

pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Span)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start_matches([' ', '\t', '\r', '\n']);
        let first = rest.chars().next()?;
        let (token, length) = match first {
            '"' | '\'' | '“' | '”' => string(rest, first),
            '/' if rest.starts_with("//") => (Token::Comment, rest.find(['\r', '\n']).unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => {
                (Token::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4))
            }
            _ if is_zero_width(first) || first.is_whitespace() => (Token::ForeignSpace, first.len_utf8()),
            _ => match punctuation(first) {
                Some(token) => (token, first.len_utf8()),
                None => (Token::Word, word_length(rest)),
            },
        };
        let start = text.len() - rest.len();
        at = start + length;
        Some((token, Span::new(start, at)))
    })
}

fn word_length(rest: &str) -> usize {
    let ends = |(at, c): &(usize, char)| {
        let comment = rest[*at..].starts_with("//") || rest[*at..].starts_with("/*");
        c.is_whitespace() || is_zero_width(*c) || *c == '"' || comment || punctuation(*c).is_some()
    };
    rest.char_indices().skip(1).find(ends).map_or(rest.len(), |(at, _)| at)
}

fn string(rest: &str, opening: char) -> (Token, usize) {
    let mut escaped = false;
    for (at, c) in rest.char_indices().skip(1) {
        let closes = c == opening || (!opening.is_ascii() && matches!(c, '”' | '“' | '"'));
        match c {
            '\r' | '\n' => return (Token::String { closed: false }, at),
            _ if closes && !escaped => return (Token::String { closed: true }, at + c.len_utf8()),
            _ => escaped = c == '\\' && !escaped,
        }
    }
    (Token::String { closed: false }, rest.len())
}

pub fn inside_quotes(text: &str, token: Span, closed: bool) -> Span {
    let mut characters = token.of(text).chars();
    characters.next();
    if closed {
        characters.next_back();
    }
    Span::locate(text, characters.as_str())
}

/// One character of a string, and where it is written. `None` for an escape that JSON lacks.
pub(super) fn characters(raw: &str) -> impl Iterator<Item = (Option<char>, Span)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = &raw[at..];
        let first = rest.chars().next()?;
        let (character, length) = if first == '\\' { escape(rest) } else { (Some(first), first.len_utf8()) };
        at += length;
        Some((character, Span::new(at - length, at)))
    })
}

fn escape(rest: &str) -> (Option<char>, usize) {
    let unit = |at: usize| {
        let digits = rest.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    };
    if let Some(first) = unit(0) {
        // A lone surrogate is valid JSON to JavaScript.
        let decoded = char::decode_utf16([first, unit(6).unwrap_or(0)]).next().and_then(Result::ok);
        let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        return (Some(character), 6 * character.len_utf16());
    }
    const SIMPLE: [(char, char); 8] = [
        ('"', '"'),
        ('\\', '\\'),
        ('/', '/'),
        ('b', '\u{8}'),
        ('f', '\u{c}'),
        ('n', '\n'),
        ('r', '\r'),
        ('t', '\t'),
    ];
    let letter = rest[1..].chars().next();
    let known = SIMPLE.iter().find(|(name, _)| Some(*name) == letter);
    (known.map(|(_, character)| *character), 1 + letter.map_or(0, char::len_utf8))
}

/// Maps sorted, disjoint spans of a valid string's value to where they are written in `text`.
pub fn raw_spans(text: &str, string: Span, decoded: Vec<Span>) -> Vec<Span> {
    let inside = inside_quotes(text, string, true);
    let mut characters = characters(inside.of(text));
    let (mut decoded_at, mut raw_at) = (0, 0);
    let mut raw_offset = |offset: usize| {
        while decoded_at < offset
            && let Some((character, written)) = characters.next()
        {
            decoded_at += character.map_or(0, char::len_utf8);
            raw_at = written.end;
        }
        inside.start + raw_at
    };
    decoded.into_iter().map(|span| Span::new(raw_offset(span.start), raw_offset(span.end))).collect()
}
