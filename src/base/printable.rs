//! Text that is safe to put on a terminal.

use std::borrow::Cow;

/// Whether a character could move a terminal's cursor, reorder its text or hide there.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') || super::stray_chars::is_zero_width(c)
}

/// Text on one line, with everything unprintable spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let spell = |c: char| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}
