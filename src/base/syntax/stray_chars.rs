//! What comes along when a value is copied from a web page, a chat or a file manager.

use std::borrow::Cow;

/// Opening quotes, each with its closer.
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StrayChars {
    Invisible(char),
    /// The whole value stands in quotes, which open with this one.
    Quotes(char),
    CurlyQuote(char),
    OuterSpace,
    FullWidth(char),
}

/// Whether it takes up no room. Joiners are left out, since some scripts and emoji need them.
pub fn is_zero_width(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200c}' | '\u{200d}')
}

/// Whether it looks like a space and is none.
fn is_odd_space(c: char) -> bool {
    c.is_whitespace() && !c.is_ascii()
}

/// Where the characters are that cannot be seen, or told from a space. Chinese prose has its own space.
fn invisibles(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|(_, c)| !c.is_ascii()).filter(|(at, c)| {
        let follows_ascii = text[..*at].chars().next_back().is_none_or(|before| before.is_ascii());
        is_zero_width(*c) || ((is_joiner(*c) || is_odd_space(*c)) && follows_ascii)
    })
}

pub fn invisible(text: &str) -> Option<char> {
    invisibles(text).next().map(|(_, c)| c)
}

/// The text as it looks.
pub fn visible(text: &str) -> String {
    let spell = |(at, c): (usize, char)| ((at..at + c.len_utf8()).into(), " ".repeat(is_odd_space(c).into()));
    super::Patch { edits: invisibles(text).map(spell).collect(), claim: Default::default() }.apply(text)
}

fn in_quotes(text: &str) -> Option<(char, &str)> {
    QUOTES.into_iter().find_map(|(open, close)| {
        let inside = text.strip_prefix(open)?.strip_suffix(close)?;
        (!inside.is_empty() && !inside.contains([open, close])).then_some((open, inside))
    })
}

/// The value that was meant: without invisible characters, outer spaces or quotes round it.
pub fn tidy(text: &str) -> String {
    let text = visible(text);
    in_quotes(text.trim()).map_or(text.trim(), |(_, inside)| inside).into()
}

/// As [`tidy`], for a line in which a shell needs its quotes.
pub fn tidy_line(line: &str) -> String {
    visible(line).replace(['“', '”'], "\"").replace(['‘', '’'], "'")
}

pub fn find(text: &str) -> Option<StrayChars> {
    let curly = || text.chars().next().filter(|c| matches!(c, '“' | '”' | '‘')).map(StrayChars::CurlyQuote);
    let is_padded = text.trim() != text && !text.trim().is_empty();
    invisible(text)
        .map(StrayChars::Invisible)
        .or_else(|| in_quotes(text.trim()).map(|(quote, _)| StrayChars::Quotes(quote)))
        .or_else(curly)
        .or(is_padded.then_some(StrayChars::OuterSpace))
}

/// The ASCII that an input method made `c` of, if it could be part of a program's name, a path or a matcher.
pub fn narrow(c: char) -> Option<char> {
    const OFFSET: u32 = 0xfee0;
    let ascii = char::from_u32(u32::from(c).checked_sub(OFFSET)?)?;
    (ascii.is_ascii_alphanumeric() || ":/\\.-_|~".contains(ascii)).then_some(ascii)
}

/// A full-width character that follows nothing but ASCII. In a Chinese name it may be meant.
pub fn full_width(text: &str) -> Option<StrayChars> {
    let first = text.chars().find(|c| !c.is_ascii())?;
    narrow(first).map(|_| StrayChars::FullWidth(first))
}

/// What stands in a code fence that opens the text: all up to the last fence, or to the end.
pub fn in_code_fence(text: &str) -> Option<&str> {
    let (opening, rest) = text.trim_start_matches(super::js::is_space).split_once('\n')?;
    let language = opening.trim_start_matches(['`', '~']);
    let fence = &opening[..opening.len() - language.len()];
    let closed = rest.trim_end().strip_suffix(fence).filter(|inside| inside.ends_with('\n'));
    (fence.len() >= 3 && !language.contains(['`', '!'])).then(|| closed.unwrap_or(rest))
}

/// Whether a character could move a terminal's cursor, reorder its text or hide there.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') || is_zero_width(c)
}

/// Text on one line, with everything unprintable spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let spell = |c: char| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stray_character_is_named_and_removed() {
        for (text, stray_chars, meant) in [
            ("cat\u{200b}", StrayChars::Invisible('\u{200b}'), "cat"),
            ("\u{202a}C:\\a.exe", StrayChars::Invisible('\u{202a}'), "C:\\a.exe"),
            ("a\u{a0}b", StrayChars::Invisible('\u{a0}'), "a b"),
            ("\"/a b/c\"", StrayChars::Quotes('"'), "/a b/c"),
            ("“cat”", StrayChars::Quotes('“'), "cat"),
            ("cat\n", StrayChars::OuterSpace, "cat"),
        ] {
            assert_eq!((find(text), tidy(text)), (Some(stray_chars), meant.into()));
        }
    }

    #[test]
    fn ordinary_text_has_none() {
        for text in ["\"a\" \"b\"", "it’s", "部署\u{3000}服务", "👩\u{200d}💻", "می\u{200c}شود", " ", ""]
        {
            assert_eq!(find(text), None, "{text}");
        }
    }
}
