//! Laying out text for a terminal. Everything put on a page is made printable first.

use comfy_table::{CellAlignment, ColumnConstraint, ContentLineStyle, LineStyle, Table, Width, presets};
use owo_colors::{OwoColorize, Style};
use textwrap::core::{Word, break_words};
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_width::UnicodeWidthStr;

use crate::base::{Text, lang, paste, printable};

pub const BULLET: &str = "  • ";
const NARROWEST_COLUMN: usize = 6;
/// A path longer than this may break at a separator.
const LONG_WORD: usize = 44;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = Style::new().green();
pub const BAD: Style = Style::new().red();
pub const DOUBTFUL: Style = Style::new().yellow();
pub const NOTE: Style = Style::new().cyan();

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    pub width: usize,
    pub color: bool,
    pub verbose: bool,
    /// Nothing is folded to save lines.
    pub all: bool,
}

pub struct Page {
    pub theme: Theme,
    text: String,
}

/// A table cell: paragraphs, each in one style.
#[derive(Clone, Default)]
pub struct Cell(Vec<(String, Style)>);

impl Cell {
    pub fn new(text: impl AsRef<str>, style: Style) -> Self {
        Self::default().and(text, style)
    }

    /// Adds a paragraph, unless it is empty.
    pub fn and(mut self, text: impl AsRef<str>, style: Style) -> Self {
        let text = printable(text.as_ref());
        if !text.is_empty() {
            self.0.push((text.into(), style));
        }
        self
    }

    pub fn and_each(self, texts: impl IntoIterator<Item = impl AsRef<str>>, style: Style) -> Self {
        texts.into_iter().fold(self, |cell, text| cell.and(text, style))
    }

    fn width(&self) -> usize {
        self.0.iter().map(|(text, _)| text.width()).max().unwrap_or(0)
    }

    /// The width below which a name or a word in it would break.
    fn least_width(&self, is_a_name: bool) -> usize {
        let breaks =
            |c: char| c.is_whitespace() || (!is_a_name && (matches!(c, '/' | '\\') || c >= '\u{2e80}'));
        let pieces = self.0.iter().flat_map(|(text, _)| text.split_inclusive(breaks));
        pieces.map(|piece| piece.trim_end().width()).max().unwrap_or(0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Frame {
    /// A box with no lines between rows.
    Boxed,
    /// As `Boxed`, where the first column is to be copied and so stays whole if it can.
    Keyed,
    /// As `Boxed`, where the first column holds names, which stay whole up to half of the page.
    Named,
    /// A box with a line after every so many rows.
    Ruled(usize),
    /// No lines, numbers to the right, and bars in this column. Only the names in the first give way.
    Chart(usize),
}

impl Frame {
    fn is_bare(self) -> bool {
        matches!(self, Self::Chart(_))
    }
}

impl Page {
    pub fn new(theme: Theme) -> Self {
        Self { theme, text: String::new() }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// Another page's text, after a gap.
    pub fn append(&mut self, other: &Self) {
        if !other.text.is_empty() {
            self.gap();
            self.text.push_str(&other.text);
        }
    }

    pub fn height(&self) -> usize {
        self.text.lines().count()
    }

    /// As much of `text` as fits on one line.
    pub fn clipped(&mut self, lead: &str, lead_style: Style, text: &str) {
        let text = printable(text);
        let room = self.theme.width.saturating_sub(lead.width());
        let shown = if text.width() <= room {
            text.to_string()
        } else {
            let fitting = words(&text, 0).scan(0, |used, word| {
                *used += word.word.width() + word.whitespace.len();
                (*used < room).then_some([word.word, word.whitespace])
            });
            let start: String = fitting.flatten().collect();
            if start.is_empty() { start } else { start + "…" }
        };
        self.item(lead, lead_style, &shown, PLAIN);
    }

    /// One empty line, unless there is one already.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn line(&mut self, text: &str, style: Style) {
        self.item("", PLAIN, text, style);
    }

    /// A line after a gap.
    pub fn paragraph(&mut self, text: &str, style: Style) {
        self.gap();
        self.line(text, style);
    }

    /// The name of a file or of a part of the output, after a gap.
    pub fn heading(&mut self, title: &str) {
        self.gap();
        self.item("── ", DIM, title, BOLD);
    }

    pub fn bullet(&mut self, text: &str) {
        self.item(BULLET, DIM, text, PLAIN);
    }

    /// A heading with at most `most` bullets, unless there are none.
    pub fn section(&mut self, heading: Text, style: Style, lines: impl Iterator<Item = String>, most: usize) {
        let mut lines: Vec<_> = lines.collect();
        lines.dedup();
        if !lines.is_empty() {
            self.paragraph(heading.get(), style.bold());
        }
        self.capped("  ", &lines, most, |page, line| page.bullet(line));
    }

    /// Shows the first `most` items, or with `--all` each, and counts the rest.
    pub fn capped<T>(&mut self, indent: &str, items: &[T], most: usize, mut show: impl FnMut(&mut Self, &T)) {
        let most = if self.theme.all { items.len() } else { most };
        items.iter().take(most).for_each(|item| show(self, item));
        if let rest @ 1.. = items.len().saturating_sub(most) {
            let more = tr!("… and {rest} more (-v lists them).", "……另有 {rest} 处（-v 全部列出）。");
            self.item(indent, PLAIN, &more, DIM);
        }
    }

    /// Wrapped text that hangs from a lead, such as a bullet or an indent.
    pub fn item(&mut self, lead: &str, lead_style: Style, text: &str, style: Style) {
        let (lead, text) = (printable(lead), printable(text));
        // A long lead would leave no room to hang from.
        let hang = if lead.width() > self.theme.width / 4 { 2 } else { lead.width() };
        let rooms = [lead.width(), hang].map(|margin| self.theme.width.saturating_sub(margin).max(1));
        let (text, commands) = without_long_commands(&text, rooms[1]);
        let rest = " ".repeat(hang);
        for (index, line) in wrap(&text, rooms).iter().enumerate() {
            let (margin, margin_style) = if index == 0 { (&*lead, lead_style) } else { (&*rest, PLAIN) };
            let painted = self.paint(margin, margin_style) + &self.paint(line, style);
            self.raw(painted.trim_end());
        }
        self.commands(&commands);
    }

    /// A list after a lead. Its parts keep their styles if it fits on one line.
    pub fn styled_list(&mut self, lead: &str, parts: &[(String, Style)]) {
        let plain = lang::list(parts.iter().map(|(text, _)| text), parts.len());
        if lead.width() + plain.width() > self.theme.width {
            return self.item(lead, PLAIN, &plain, PLAIN);
        }
        let painted = parts.iter().map(|(text, style)| self.paint(&printable(text), *style));
        let line = format!("{}{}", printable(lead), lang::list(painted, parts.len()));
        self.raw(&line);
    }

    /// Each on one line however long, since half a command may do something else.
    pub fn commands(&mut self, commands: &[String]) {
        commands.iter().for_each(|command| self.verbatim(&format!("  {}", printable(command)), BOLD));
    }

    /// Someone's own lines, never wrapped, so that they can be copied or piped.
    pub fn verbatim(&mut self, text: &str, style: Style) {
        for line in text.lines() {
            let line: Vec<_> = line.split('\t').map(printable).collect();
            self.raw(&self.paint(&line.join("\t"), style));
        }
    }

    /// A line that is already safe and laid out.
    pub(super) fn raw(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }

    pub fn table(&mut self, frame: Frame, header: &[String], rows: &[Vec<Cell>]) {
        let header: Vec<Cell> = header.iter().map(|heading| Cell::new(heading, BOLD)).collect();
        let widths = self.column_widths(frame, rows.iter().chain([&header]));
        let mut table = Table::new();
        table.load_style(match frame {
            Frame::Chart(_) => presets::NOTHING,
            _ => presets::UTF8_FULL_CONDENSED
                .header_lines(ContentLineStyle::new('│', '│', '│'))
                .header_separator(LineStyle::new('├', '─', '┼', '┤'))
                .content_lines(ContentLineStyle::new('│', '│', '│')),
        });
        let render = |row: &[Cell]| {
            row.iter().zip(&widths).map(|(cell, width)| self.wrap_cell(cell, *width)).collect::<Vec<_>>()
        };
        if !header.is_empty() {
            table.set_header(render(&header));
        }
        match frame {
            Frame::Ruled(group) => {
                table.load_style(table.style().row_separator(LineStyle::new('├', '─', '┼', '┤')));
                table.add_rows(rows.chunks(group).map(|rows| stack(rows.iter().map(|row| render(row)))));
            }
            _ => _ = table.add_rows(rows.iter().map(|row| render(row))),
        }
        for (index, (column, width)) in table.column_iter_mut().zip(&widths).enumerate() {
            if !frame.is_bare() {
                let padded = u16::try_from(width + 2).unwrap_or(u16::MAX);
                column.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(padded)));
            } else if index > 0 && frame != Frame::Chart(index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        self.raw(&table.trim_fmt());
    }

    /// Each column's natural width, with the widest narrowed until the table fits. A box fills the page.
    fn column_widths<'c>(
        &self,
        frame: Frame,
        rows: impl Iterator<Item = &'c Vec<Cell>> + Clone,
    ) -> Vec<usize> {
        let mut widths: Vec<usize> = Vec::new();
        for row in rows.clone() {
            widths.resize(widths.len().max(row.len()), 1);
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.width().clamp(*width, self.theme.width);
            }
        }
        let borders = if frame.is_bare() { 2 * widths.len() } else { 3 * widths.len() + 1 };
        if let (Frame::Chart(_), [names, figures @ ..]) = (frame, &mut widths[..]) {
            let room = self.theme.width.saturating_sub(borders + figures.iter().sum::<usize>());
            *names = room.max(self.theme.width / 4).min(*names);
        }
        let least = |index: usize| {
            let cells = rows.clone().filter_map(|row| row.get(index));
            let widest = cells.map(|cell| cell.least_width(index == 0 && frame == Frame::Named)).max();
            widest.unwrap_or(0).min(self.theme.width / if index > 0 && frame == Frame::Named { 4 } else { 2 })
        };
        let least: Vec<usize> = (0..widths.len()).map(least).collect();
        while widths.iter().sum::<usize>() + borders > self.theme.width {
            // The last column holds the prose, and gives way only when it is twice as wide as the rest.
            let last = widths.len() - 1;
            let pressure = |index: &usize| match *index {
                0 if frame == Frame::Keyed => 0,
                index if index == last => widths[last] / 2,
                index => widths[index],
            };
            let narrowable = (0..widths.len()).filter(|index| widths[*index] > NARROWEST_COLUMN);
            let harmless =
                narrowable.clone().filter(|index| widths[*index] > least[*index] && pressure(index) > 0);
            let Some(widest) = harmless.max_by_key(pressure).or(narrowable.max_by_key(pressure)) else {
                break;
            };
            widths[widest] -= 1;
        }
        let spare = self.theme.width.saturating_sub(widths.iter().sum::<usize>() + borders);
        if let Some(last) = widths.last_mut().filter(|_| !frame.is_bare()) {
            *last += spare;
        }
        widths
    }

    fn wrap_cell(&self, cell: &Cell, width: usize) -> String {
        let lines = cell.0.iter().flat_map(|(text, style)| {
            wrap(text, [width; 2]).into_iter().map(|line| self.paint(&line, *style))
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    fn paint(&self, text: &str, style: Style) -> String {
        if self.theme.color && !text.trim().is_empty() { text.style(style).to_string() } else { text.into() }
    }
}

/// Joins rows into one, keeping each row's cells level with each other.
fn stack(rows: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    let mut columns: Vec<Vec<String>> = Vec::new();
    for row in rows {
        let height = row.iter().map(|cell| cell.split('\n').count()).max().unwrap_or(1);
        columns.resize(row.len(), Vec::new());
        for (column, cell) in columns.iter_mut().zip(&row) {
            column.extend(cell.split('\n').chain(std::iter::repeat("")).take(height).map(String::from));
        }
    }
    columns.into_iter().map(|lines| lines.join("\n")).collect()
}

/// Takes out the suggested commands that do not fit in `room` columns.
pub fn without_long_commands(text: &str, room: usize) -> (String, Vec<String>) {
    let (mut kept, mut commands, mut end) = (String::new(), Vec::new(), 0);
    for span in paste::commands(text).into_iter().filter(|span| text[span.clone()].width() > room) {
        lang::append(&mut kept, &text[end..span.start]);
        let starts_sentence = kept.is_empty() || kept.ends_with(". ");
        let below = if starts_sentence { "The command below" } else { "the command below" };
        lang::append(&mut kept, Text(below, "下方的命令").get());
        commands.push(text[span.start + 1..span.end - 1].to_owned());
        end = span.end;
    }
    lang::append(&mut kept, &text[end..]);
    (kept, commands)
}

/// `rooms` is the width of the first line, and of the rest.
fn wrap(text: &str, rooms: [usize; 2]) -> Vec<String> {
    let at = |marks: &'static [char]| move |word| split_if_wider(word, rooms[1], marks);
    let words =
        words(text, rooms[1]).flat_map(at(&['/', '\\'])).flat_map(at(&['-', '_', ':', '.', '@', '|', ',']));
    let mut words = break_words(words, rooms[1]);
    // So that a word too wide for the first line can start on the second.
    words.splice(..0, (rooms[0] < rooms[1]).then(|| Word::from("")));
    let join = |line: &&[Word]| line.iter().flat_map(|word| [word.word, word.whitespace]).collect::<String>();
    let lines = wrap_first_fit(&words, &rooms.map(|room| room as f64));
    lines.iter().map(|line| join(line).trim_end_matches(' ').to_owned()).collect()
}

/// A word that cannot stay whole breaks after one of `marks` rather than between two letters.
fn split_if_wider<'t>(word: Word<'t>, room: usize, marks: &[char]) -> Vec<Word<'t>> {
    if word.word.width() <= room {
        return vec![word];
    }
    let mut parts: Vec<_> = word.word.split_inclusive(marks).map(Word::from).collect();
    parts.last_mut().into_iter().for_each(|last| last.whitespace = word.whitespace);
    parts
}

/// Lines break at spaces and between Chinese characters. Only a long path breaks, at a separator.
/// A suggested command that fits in `room` stays whole.
fn words(line: &str, room: usize) -> impl Iterator<Item = Word<'_>> {
    let is_boundary = |before: char, after: char| {
        let is_wide = before >= '\u{2e80}' || after >= '\u{2e80}';
        after != ' '
            && (before == ' ' || is_wide)
            && !"，。；：、？！）”".contains(after)
            && !"（“".contains(before)
    };
    let mut whole = paste::commands(line);
    whole.retain(|span| line[span.clone()].width() <= room);
    let may_break = move |at: usize, before: char, after: char| {
        match whole.iter().find(|span| span.start < at && at <= span.end) {
            Some(span) if at < span.end => false,
            // Punctuation would make it too wide.
            Some(span) if after != ' ' && line[span.clone()].width() + 2 > room => true,
            _ => is_boundary(before, after),
        }
    };
    let pairs = line.chars().zip(line.char_indices().skip(1));
    let ends = pairs
        .filter(move |(before, (at, after))| may_break(*at, *before, *after))
        .map(|(_, (at, _))| at)
        .chain([line.len()]);
    let words = ends.scan(0, |start, end| Some(&line[std::mem::replace(start, end)..end]));
    let parts = words.flat_map(|word| {
        let is_long_path = word.len() > LONG_WORD && paste::commands(word).is_empty();
        word.split_inclusive(move |c| is_long_path && matches!(c, '/' | '\\'))
    });
    parts.map(Word::from)
}
