//! Places as the protocol counts them: from 0, in UTF-16 units, with a lone carriage return ending a line too.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use lsp_types::{Position, Range, TextEdit};
use similar::{Algorithm, DiffTag};

use crate::base::source;

/// After this the edits get coarser, and stay right.
const DIFF_TIME: Duration = Duration::from_millis(200);

pub type Stretch = (source::Position, source::Position);

/// Where a finding about a whole file is shown.
pub const FIRST_LINE: Stretch = whole_line(1);

pub const fn whole_line(line: usize) -> Stretch {
    (source::Position { line, column: 1 }, source::Position { line, column: usize::MAX })
}

/// The ranges of findings in a host's `text`, found in one pass. A column past its line means the line's end.
pub fn convert(text: &str, shows_bom: bool, stretches: &[Stretch]) -> Vec<Range> {
    let key = |at: source::Position| (at.line, at.column);
    let wanted: BTreeSet<_> = stretches.iter().flat_map(|(start, end)| [key(*start), key(*end)]).collect();
    let (mut wanted, mut found) = (wanted.into_iter().peekable(), HashMap::new());
    let (mut line, mut column, mut at) = (1, 1, Position::default());
    for (offset, c) in text.char_indices() {
        let reached = (line, if c == '\n' { usize::MAX } else { column });
        found.extend(
            std::iter::from_fn(|| wanted.next_if(|place| *place <= reached)).map(|place| (place, at)),
        );
        if wanted.peek().is_none() {
            break;
        }
        (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        let is_hidden = (offset == 0 && c == '\u{feff}' && !shows_bom) || text[offset..].starts_with("\r\n");
        if !is_hidden {
            at = advance(at, c.encode_utf8(&mut [0; 4]));
        }
    }
    let place = |wanted| found.get(&key(wanted)).copied().unwrap_or(at);
    stretches.iter().map(|(start, end)| Range::new(place(*start), place(*end))).collect()
}

/// Past one character, word or line end.
fn advance(at: Position, token: &str) -> Position {
    match token {
        "\n" | "\r" | "\r\n" => Position::new(at.line + 1, 0),
        _ => Position::new(at.line, at.character + token.encode_utf16().count() as u32),
    }
}

/// The least edits that turn one text into another, so that the cursor stays and no secret is repeated.
pub fn edits(old: &str, new: &str) -> Vec<TextEdit> {
    let token = regex!(r"(?s)\r\n|[0-9A-Za-z_]+|.");
    let [old, new] = [old, new].map(|text| token.find_iter(text).map(|it| it.as_str()).collect::<Vec<_>>());
    let deadline = Some(Instant::now() + DIFF_TIME);
    let (mut at, mut edits) = (Position::default(), Vec::new());
    for step in similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline) {
        let start = at;
        at = old[step.old_range()].iter().fold(at, |at, token| advance(at, token));
        if step.tag() != DiffTag::Equal {
            edits.push(TextEdit::new(Range::new(start, at), new[step.new_range()].concat()));
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(text: &str, shows_bom: bool, line: usize, columns: [usize; 2]) -> [u32; 4] {
        let [start, end] = columns.map(|column| source::Position { line, column });
        let Range { start, end } = convert(text, shows_bom, &[(start, end)])[0];
        [start.line, start.character, end.line, end.character]
    }

    #[test]
    fn columns_count_utf16_units_of_what_the_editor_shows() {
        assert_eq!(range("a\r\n技😀x\r\n", false, 2, [3, 4]), [1, 3, 1, 4]);
        assert_eq!(range("\u{feff}ab", false, 1, [2, 3]), [0, 0, 0, 1]);
        assert_eq!(range("\u{feff}ab", true, 1, [2, 3]), [0, 1, 0, 2]);
        assert_eq!(range("a\rb", false, 1, [3, 4]), [1, 0, 1, 1]);
    }

    #[test]
    fn a_range_stops_at_the_end_of_its_line_or_text() {
        assert_eq!(range("ab\r\nc", false, 1, [1, usize::MAX]), [0, 0, 0, 2]);
        assert_eq!(range("", false, 3, [1, 9]), [0, 0, 0, 0]);
    }

    #[test]
    fn an_edit_never_splits_a_line_end() {
        let at = Position::new(1, 0);
        assert_eq!(edits("a\r\nc", "a\r\nb\r\nc"), [TextEdit::new(Range::new(at, at), "b\r\n".into())]);
    }
}
