//! Arguments by position. Claude Code counts from 0 and can name them; both hosts count from 1.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::migrate::Note;
use crate::migrate::item::Prompt;

/// An escaped `$`, the `$0` of a script or an awk program, `$ARGUMENTS[N]`, an amount such as `$5.50`, or `$name`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let others = r#"\\\$|\bawk\b[^'\n]*'[^']*'|\b(?:dir|base)name "?\$0"#;
    let ours = r"\$ARGUMENTS\[([0-9]{1,2})\]|\$([0-9]+(?:[.,][0-9]+)?)|\$([A-Za-z_][A-Za-z0-9_]*)";
    Regex::new(&format!("{others}|{ours}")).expect("the pattern is valid")
});

fn digit(found: &Captures) -> Option<usize> {
    found.get(2).filter(|it| it.len() == 1)?.as_str().parse().ok()
}

/// The position that a placeholder stands for, from 0. `names` are those that the prompt declares.
fn index(found: &Captures, names: &[String]) -> Option<usize> {
    let named = || names.iter().position(|name| Some(name.as_str()) == found.get(3).map(|it| it.as_str()));
    found.get(1).and_then(|it| it.as_str().parse().ok()).or_else(|| digit(found)).or_else(named)
}

/// With only `$1`, `$2`… it was most likely written when Claude Code counted from 1.
pub fn counts_from_zero(prompt: &Prompt) -> bool {
    let names = prompt.document.words("arguments").unwrap_or_default();
    let shows_it =
        |found: Captures| index(&found, &names).is_some() && digit(&found).is_none_or(|it| it == 0);
    prompt.counts_from_zero && PLACEHOLDER.captures_iter(&prompt.document.body).any(shows_it)
}

pub fn count_from_one(prompt: &mut Prompt) -> Option<Note> {
    let body = &prompt.document.body;
    if !counts_from_zero(prompt) {
        let has_positions = PLACEHOLDER.captures_iter(body).any(|found| digit(&found).is_some());
        return (prompt.counts_from_zero && has_positions).then_some(Note::PositionsKept);
    }
    let names = prompt.document.words("arguments").unwrap_or_default();
    let shifted = |found: &Captures| {
        index(found, &names).map_or(found[0].to_owned(), |index| format!("${}", index + 1))
    };
    prompt.document.body = PLACEHOLDER.replace_all(body, shifted).into();
    prompt.document.remove("arguments");
    Some(Note::PositionsShifted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::syntax::document::Document;

    fn converted(text: &str) -> String {
        let mut prompt = Prompt { document: Document::parse(text).unwrap(), counts_from_zero: true };
        count_from_one(&mut prompt);
        prompt.document.render()
    }

    #[test]
    fn positions_move_only_where_counting_from_zero_is_evident() {
        for (text, want) in [
            ("$0 to $1, for $100 or $1.50, \\$2", "$1 to $2, for $100 or $1.50, \\$2"),
            ("$ARGUMENTS[1] of $ARGUMENTS", "$2 of $ARGUMENTS"),
            ("---\narguments: [issue, branch]\n---\n$branch $issue $issues", "$2 $1 $issues"),
            ("awk '{print $0}' $1; dirname $0", "awk '{print $0}' $1; dirname $0"),
            ("$1 and $2 cost $0.50", "$1 and $2 cost $0.50"),
        ] {
            assert_eq!(converted(text), want);
        }
    }
}
