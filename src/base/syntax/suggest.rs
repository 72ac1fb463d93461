//! "Did you mean". A parked key is no slip for the one that it parks.

use super::stray_chars::is_zero_width;
use super::switches::is_parked;

/// The known key that differs only in letter case, `-`, `_`, a final `s` or what cannot be seen.
pub fn near_miss<'k>(word: &str, known: impl IntoIterator<Item = &'k str> + Clone) -> Option<&'k str> {
    if is_parked(word) || known.clone().into_iter().any(|key| key == word) {
        return None;
    }
    known
        .into_iter()
        .find(|key| letters(key).zip(letters(word)).all(|(a, b)| a == b) && fold(key) == fold(word))
}

/// The known words that `word` is probably a slip for, best first.
pub fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Vec<&'k str> {
    const LONGEST_COMPARED: usize = 100;
    if word.len() > LONGEST_COMPARED {
        return Vec::new();
    }
    let folded = fold(word);
    let allowed = folded.chars().count().div_ceil(4).min(3);
    let comparable = known.into_iter().filter(|other| {
        *other != word && other.len() <= LONGEST_COMPARED && (!is_parked(word) || is_parked(other))
    });
    let mut scored: Vec<_> = comparable
        .map(|other| (strsim::osa_distance(&folded, &fold(other)), other))
        .filter(|(distance, _)| *distance <= allowed && *distance < folded.chars().count().max(1))
        .collect();
    scored.sort_unstable();
    scored.dedup();
    scored.into_iter().map(|(_, other)| other).collect()
}

pub fn closest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    nearest(word, known).first().copied()
}

/// As [`closest`], or else a known word that `word` is the start of.
pub fn closest_or_begun<'k>(word: &str, known: impl Iterator<Item = &'k str> + Clone) -> Option<&'k str> {
    closest(word, known.clone()).or(known.clone().find(|other| word.len() > 2 && other.starts_with(word)))
}

/// Whether one wrong, missing or swapped letter lies between two words of some length.
pub fn is_one_slip(word: &str, other: &str) -> bool {
    // One slip takes at most one letter away from the start.
    let is_missing = |letter: &char| !letters(other).take(4).any(|it| it == *letter);
    let starts_alike = || letters(word).take(3).filter(is_missing).count() <= 1;
    (4..100).contains(&word.len())
        && other.len() < 100
        && starts_alike()
        && letters(word).count().abs_diff(letters(other).count()) <= 2
        && match strsim::osa_distance(&fold(word), &fold(other)) {
            // The slip may be what puts an `s` at the end.
            2 => {
                strsim::osa_distance(&String::from_iter(letters(word)), &String::from_iter(letters(other)))
                    == 1
            }
            distance => distance == 1,
        }
}

/// A sentence that offers the closest known word, or nothing.
pub fn did_you_mean<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    closest(word, known).map(offer).unwrap_or_default()
}

pub fn offer(meant: &str) -> String {
    tr!("Did you mean `{meant}`?", "是否想写 `{meant}`？")
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    let counts = |c: &char| !matches!(c, '-' | '_') && !c.is_whitespace() && !is_zero_width(*c);
    let lower =
        |c: char| if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) };
    word.chars().filter(counts).map(lower)
}

fn fold(word: &str) -> String {
    let mut folded: String = letters(word).collect();
    if folded.ends_with('s') {
        folded.pop();
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses_differ_in_form_only() {
        assert_eq!(near_miss("When-To-Use", ["when_to_use"]), Some("when_to_use"));
        assert_eq!(near_miss("tool", ["tools"]), Some("tools"));
        assert_eq!(near_miss("tags", ["tools"]), None);
        assert_eq!(near_miss("skill", ["skills", "skill"]), None);
    }

    #[test]
    fn one_slip_may_come_with_a_plural_and_other_separators() {
        assert!(is_one_slip("Descrip-ti-ionS", "description"));
        assert!(is_one_slip("when_to_us", "when_to_use"));
        assert!(is_one_slip("allowedtol", "allowed-tools"));
        for slip in ["escription", "xdescription", "edscription", "dexcription", "dexscription"] {
            assert!(is_one_slip(slip, "description"), "{slip}");
        }
        assert!(!is_one_slip("descript", "description"));
    }

    #[test]
    fn slips_are_found_and_strangers_are_not() {
        assert_eq!(nearest("PreToolUes", ["PreToolUse", "Stop"]), ["PreToolUse"]);
        assert!(nearest("Notification", ["PreToolUse", "Stop"]).is_empty());
    }
}
