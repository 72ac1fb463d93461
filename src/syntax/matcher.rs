//! Hook matchers: everything, a list of whole names, or a regular expression.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

pub const LONGEST_PATTERN: usize = 4096;
const MATCH_DEADLINE: Duration = Duration::from_millis(400);
/// Each runaway pattern keeps a thread busy until the process ends.
const MAX_RUNAWAYS: usize = 2;
const PATTERN_STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    JavaScript,
    /// The `regex-lite` crate, applied to the trimmed matcher.
    Lite,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Matcher<'t> {
    Everything,
    Names(Vec<&'t str>),
    Pattern(&'t str, Flavor),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Invalid,
    /// Too long or too slow to try.
    GaveUp,
}

impl<'t> Matcher<'t> {
    pub fn new(text: &'t str, flavor: Flavor) -> Self {
        let text = if flavor == Flavor::Lite { text.trim() } else { text };
        if matches!(text, "" | "*") {
            Self::Everything
        } else if text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '|')) {
            Self::Names(text.split('|').collect())
        } else {
            Self::Pattern(text, flavor)
        }
    }

    /// How many of `subjects` match.
    pub fn count(&self, subjects: &[&str]) -> Result<usize, Failure> {
        match self {
            Self::Everything => Ok(subjects.len()),
            Self::Names(names) => Ok(subjects.iter().filter(|subject| names.contains(subject)).count()),
            Self::Pattern(pattern, _) if pattern.len() > LONGEST_PATTERN => Err(Failure::GaveUp),
            Self::Pattern(pattern, Flavor::Lite) => {
                let regex = regex_lite::Regex::new(pattern).map_err(|_| Failure::Invalid)?;
                Ok(subjects.iter().filter(|subject| regex.is_match(subject)).count())
            }
            Self::Pattern(pattern, Flavor::JavaScript) => count_backtracking(pattern, subjects),
        }
    }
}

/// JavaScript patterns backtrack and cannot be interrupted, so they run on a thread of their own.
fn count_backtracking(pattern: &str, subjects: &[&str]) -> Result<usize, Failure> {
    static RUNAWAYS: AtomicUsize = AtomicUsize::new(0);
    if RUNAWAYS.load(Ordering::Relaxed) >= MAX_RUNAWAYS {
        return Err(Failure::GaveUp);
    }
    let (pattern, subjects): (String, Vec<String>) =
        (pattern.into(), subjects.iter().map(|&s| s.into()).collect());
    let (sender, receiver) = mpsc::channel();
    let search = move || {
        let regex = regress::Regex::new(&pattern).map_err(|_| Failure::Invalid);
        sender
            .send(regex.map(|regex| subjects.iter().filter(|subject| regex.find(subject).is_some()).count()))
    };
    std::thread::Builder::new().stack_size(PATTERN_STACK_BYTES).spawn(search).map_err(|_| Failure::GaveUp)?;
    receiver.recv_timeout(MATCH_DEADLINE).unwrap_or_else(|_| {
        RUNAWAYS.fetch_add(1, Ordering::Relaxed);
        Err(Failure::GaveUp)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_whole_and_patterns_unanchored() {
        let count = |text| Matcher::new(text, Flavor::JavaScript).count(&["Edit", "MultiEdit"]);
        assert_eq!(["Edit", "Edit$", "edit", "*"].map(count), [Ok(1), Ok(2), Ok(0), Ok(2)]);
    }

    #[test]
    fn the_two_flavors_accept_different_syntax() {
        let count = |text, flavor| Matcher::new(text, flavor).count(&["Bash"]);
        assert_eq!(count("^(?!Read)", Flavor::JavaScript), Ok(1));
        assert_eq!(count("^(?!Read)", Flavor::Lite), Err(Failure::Invalid));
        assert_eq!(count("(?i)bash", Flavor::JavaScript), Err(Failure::Invalid));
        assert_eq!(count(" (?i)bash ", Flavor::Lite), Ok(1));
    }
}
