//! Hook matchers: everything, a list of whole names, or a regular expression.

use regex_lite::{Captures, Regex};

pub const LONGEST_PATTERN: usize = 4096;
const MOST_BACKTRACKS: usize = 10_000;
/// Parsers recurse into groups, and a group that matches no text repeats without backtracking.
const MOST_GROUPS: usize = 64;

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
pub enum MatchError {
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
    pub fn count(&self, subjects: &[&str]) -> Result<usize, MatchError> {
        match self {
            Self::Everything => Ok(subjects.len()),
            Self::Names(names) => Ok(subjects.iter().filter(|subject| names.contains(subject)).count()),
            Self::Pattern(pattern, _) if pattern.len() > LONGEST_PATTERN => Err(MatchError::GaveUp),
            Self::Pattern(pattern, Flavor::Lite) => {
                let regex = Regex::new(pattern).map_err(|_| MatchError::Invalid)?;
                Ok(subjects.iter().filter(|subject| regex.is_match(subject)).count())
            }
            Self::Pattern(pattern, Flavor::JavaScript) => count_javascript(pattern, subjects),
        }
    }
}

/// `regress` knows JavaScript's syntax but cannot be stopped, so it only tells which characters each
/// escape or class stands for. `fancy_regex` searches, in linear time or a bounded number of steps.
fn count_javascript(pattern: &str, subjects: &[&str]) -> Result<usize, MatchError> {
    const SHARED: &str = r"\{\d+,?\d*\}|\\[bB1-9]|\\k<\w+>";
    const CHARACTER: &str =
        r"\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|c[a-zA-Z]|.)|\[(?:\\.|[^\]\\])*\]|[{}\]]";
    let tokens = regex!(@ Regex, &format!("(?s){SHARED}|({CHARACTER})"));
    let pieces = pattern.split('{').zip(pattern.split('{').skip(1));
    let counts =
        pieces.filter(|(before, _)| before.trim_end_matches(char::is_numeric).ends_with([')', '>', '\\']));
    let repeats = counts.filter_map(|(_, count)| count.split([',', '}']).next()?.parse::<f64>().ok());
    if pattern.matches('(').count() > MOST_GROUPS
        || repeats.map(|n| n.max(1.)).product::<f64>() > MOST_GROUPS as f64
    {
        return Err(MatchError::GaveUp);
    }
    regress::Regex::new(pattern).map_err(|_| MatchError::Invalid)?;
    let others = subjects.iter().flat_map(|subject| subject.chars()).filter(|c| !c.is_ascii());
    let spelt_out = tokens.replace_all(pattern, |token: &Captures| {
        let Some(Ok(class)) = token.get(1).map(|class| regress::Regex::new(class.as_str())) else {
            return token[0].into();
        };
        let members = ('\0'..='\x7f')
            .chain(others.clone())
            .filter(|c| class.find(c.encode_utf8(&mut [0; 4])).is_some());
        // No name holds U+10FFFF, which keeps the class from being empty.
        format!(r"[\u{{10ffff}}{}]", members.flat_map(char::escape_unicode).collect::<String>())
    });
    let regex = fancy_regex::RegexBuilder::new(&spelt_out).backtrack_limit(MOST_BACKTRACKS).build();
    let regex = regex.map_err(|_| MatchError::GaveUp)?;
    subjects
        .iter()
        .map(|subject| regex.is_match(*subject).map(usize::from).map_err(|_| MatchError::GaveUp))
        .sum()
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
        assert_eq!(count("^(?!Read)", Flavor::Lite), Err(MatchError::Invalid));
        assert_eq!(count("(?i)bash", Flavor::JavaScript), Err(MatchError::Invalid));
        assert_eq!(count(" (?i)bash ", Flavor::Lite), Ok(1));
    }
}
