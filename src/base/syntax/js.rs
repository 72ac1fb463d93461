//! JavaScript's ideas of whitespace, length and order.

use std::cmp::Ordering;

pub fn is_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// The length in UTF-16 units.
pub fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// The longest start of `text` that fits in `units` UTF-16 units.
pub fn prefix(text: &str, units: usize) -> &str {
    // No character has more units than bytes.
    if text.len() <= units {
        return text;
    }
    let mut used = 0;
    let end = text.find(|c: char| {
        used += c.len_utf16();
        used > units
    });
    &text[..end.unwrap_or(text.len())]
}

/// The order of `Array.prototype.sort`.
pub fn by_units(a: &str, b: &str) -> Ordering {
    a.encode_utf16().cmp(b.encode_utf16())
}

/// The order of `localeCompare`, exact for ASCII.
pub fn by_locale(a: &str, b: &str) -> Ordering {
    const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let rank = |c: char| PUNCTUATION.find(c).map_or((1, c.to_ascii_lowercase() as usize), |at| (0, at));
    let by_letters = a.chars().map(rank).cmp(b.chars().map(rank));
    by_letters.then_with(|| a.chars().map(char::is_uppercase).cmp(b.chars().map(char::is_uppercase)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locale_order_puts_punctuation_first_and_lower_case_before_upper() {
        let mut names = ["B.md", "a1.md", "a.md", "A.md", "a-b.md", "a_b.md"];
        names.sort_by(|a, b| by_locale(a, b));
        assert_eq!(names, ["a_b.md", "a-b.md", "a.md", "A.md", "a1.md", "B.md"]);
    }

    #[test]
    fn lengths_count_utf16_units() {
        assert_eq!(length("署🚀"), 3);
        assert_eq!(prefix("署🚀", 2), "署");
    }
}
