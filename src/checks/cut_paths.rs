//! A path with a space in it that a shell or a settings form has cut into several arguments.

use std::ops::Range;
use std::path::Path;

use crate::base::{Machine, PathExt};

const SEPARATORS: [char; 2] = ['/', '\\'];
const MOST_PIECES: usize = 6;
const MOST_WORDS: usize = 64;

/// The neighbours among `words` that, joined with spaces, name something that exists.
pub fn find(machine: &Machine, folder: &Path, words: &[&str]) -> Option<Range<usize>> {
    let words = &words[..words.len().min(MOST_WORDS)];
    let exists = |text: &str| machine.is_taken(&folder.under(text));
    let goes_on = |word: &&&str| {
        !word.is_empty() && !word.starts_with(['/', '\\']) && (**word == "-" || !word.starts_with('-'))
    };
    (0..words.len()).find_map(|start| {
        let first = without_option(words[start]);
        let more = words[start + 1..].iter().take(MOST_PIECES - 1).take_while(goes_on).count();
        (start + 2..=start + 1 + more).map(|end| start..end).find(|range| {
            let rest = words[start + 1..range.end].join(" ");
            let whole = format!("{first} {rest}");
            // Two arguments that each name something may be meant as two.
            whole.contains(SEPARATORS)
                && !first.starts_with(['-', '@'])
                && exists(&whole)
                && !(exists(first) && exists(&rest))
        })
    })
}

/// The value in `--option=value`.
pub fn without_option(word: &str) -> &str {
    word.split_once('=').filter(|(name, _)| name.starts_with('-')).map_or(word, |(_, value)| value)
}
