//! One masked source line with the text at fault underlined, drawn by miette.

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents,
};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::page::{DIM, PLAIN, Page};
use crate::base::{Excerpt, is_unprintable};

/// Room for the line number and the frame.
const GUTTER: usize = 6;

pub fn draw(page: &mut Page, location: &str, line: usize, excerpt: &Excerpt, label: &str) {
    let digits = line.to_string().len();
    let room = page.theme.width.saturating_sub(GUTTER + digits).max(20);
    let [before, focus, after] = [&excerpt.before, &excerpt.focus, &excerpt.after].map(|part| visible(part));
    let focus = fit(focus.chars(), room * 3 / 4);
    let before_room = (room - focus.width()).saturating_sub(after.width()).max((room - focus.width()) / 2);
    let before: String = fit(before.trim_start().chars().rev(), before_room).chars().rev().collect();
    let after = fit(after.chars(), room.saturating_sub(before.width() + focus.width()));
    // The label hangs from the middle of the underline, if it fits there.
    let label = crate::base::printable(label);
    let fits = !label.is_empty() && before.width() + focus.width() / 2 + 4 + label.width() <= room;
    let span = LabeledSpan::new(fits.then(|| label.to_string()), before.len(), focus.len());
    let snippet = Snippet { text: format!("{before}{focus}{after} "), line, span };
    let theme = if page.theme.color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut drawn = String::new();
    if GraphicalReportHandler::new_themed(theme)
        .with_context_lines(0)
        .render_report(&mut drawn, &snippet)
        .is_err()
    {
        return page.item("  ", PLAIN, location, PLAIN);
    }
    let margin = " ".repeat(digits + 2);
    page.item(&format!("{margin}╭─ "), DIM, location, PLAIN);
    let body: Vec<_> = drawn.lines().skip_while(|line| !line.contains('╭')).skip(1).collect();
    for line in &body[..body.len().saturating_sub(1)] {
        page.raw(line.trim_end());
    }
    if !fits && !label.is_empty() {
        page.item(&format!("{margin}╰─ "), DIM, &label, PLAIN);
    }
}

/// Each unprintable character becomes one that shows, and a tab a space.
fn visible(text: &str) -> String {
    let show = |c: char| match c {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('·'),
        _ if is_unprintable(c) => '·',
        _ => c,
    };
    text.chars().map(show).collect()
}

/// As many characters as fit in `room` columns, with an ellipsis if that is not all.
fn fit(characters: impl Iterator<Item = char>, room: usize) -> String {
    let whole: String = characters.collect();
    if whole.width() <= room {
        return whole;
    }
    let mut used = 1;
    let kept = whole.chars().take_while(|c| {
        used += c.width().unwrap_or(0);
        used <= room
    });
    kept.chain(['…']).collect()
}

#[derive(Debug)]
struct Snippet {
    text: String,
    line: usize,
    span: LabeledSpan,
}

impl std::fmt::Display for Snippet {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Snippet {}

impl miette::Diagnostic for Snippet {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(self.span.clone())))
    }
}

impl SourceCode for Snippet {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (bytes, whole) = (self.text.as_bytes(), (0, self.text.len()).into());
        Ok(Box::new(MietteSpanContents::new(bytes, whole, self.line - 1, 0, 1)))
    }
}
