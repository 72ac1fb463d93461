//! The ways in which authors switch a thing off or narrow it, in any agent's words.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::frontmatter::{Field, Frontmatter, unquote};
use super::json::{Json, Member, Value};

/// Spellings of a switch, and the value of each that means "on".
const SWITCHES: [(&str, bool); 16] = [
    ("enabled", true),
    ("enable", true),
    ("isenabled", true),
    ("active", true),
    ("isactive", true),
    ("autostart", true),
    ("disabled", false),
    ("disable", false),
    ("isdisabled", false),
    ("disableallhooks", false),
    ("inactive", false),
    ("off", false),
    ("skip", false),
    ("ignore", false),
    ("paused", false),
    ("suspended", false),
];
/// A key with one of these words, or its plural, says when a thing applies or to what.
const FILTER_WORDS: &str = "if when unless only except once condition filter match matches matcher pattern \
    regex glob tool paths files extensions branch branches os platform include exclude allowed allowlist \
    denylist whitelist blacklist blocklist blocked deny denied disabled disallowed sandbox";
/// With one of these words too, it narrows nothing.
const OTHER_WORDS: [&str; 8] =
    ["timeout", "env", "log", "config", "cert", "script", "approve", "description"];

/// Whether a key is commented out as people do where there are no comments: `_Stop`, `#Stop`, `Stop_off`.
pub fn is_parked(key: &str) -> bool {
    let is_marked = key.starts_with(['_', '#', '!', '-']) || key.starts_with("//") || key.ends_with('_');
    let is_labelled = key
        .rsplit_once(['_', '-', '.'])
        .is_some_and(|(name, label)| name != "is" && matches!(label, "off" | "disabled"));
    (is_marked || is_labelled) && key.contains(char::is_alphanumeric)
}

/// Whether a member, if it is a switch in some spelling, says "on".
pub fn says_on(Member { key, value, .. }: &Member) -> Option<bool> {
    let is_set = match &value.value {
        Value::Bool(flag) => *flag,
        Value::Number(_) => value.number()? != 0.0,
        Value::String(word) => flag(word)?,
        _ => return None,
    };
    setting(key, is_set)
}

fn flag(word: &str) -> Option<bool> {
    let is_among = |known: [&str; 4]| known.iter().any(|known| known.eq_ignore_ascii_case(word.trim()));
    let is_set = is_among(["true", "yes", "on", "1"]);
    (is_set || is_among(["false", "no", "off", "0"])).then_some(is_set)
}

fn setting(key: &str, is_set: bool) -> Option<bool> {
    let folded = snake_case(key).replace('_', "");
    let (_, means_on) = SWITCHES.iter().find(|(known, _)| *known == folded && !is_parked(key))?;
    Some(is_set == *means_on)
}

impl<'t> Frontmatter<'t> {
    /// A line such as `disabled: true`, which no host reads.
    pub fn off_switch(&self) -> Option<Field<'t>> {
        let is_off = |field: &Field| {
            let mut words = field.value.split_whitespace();
            let word = words.next().filter(|_| words.next().is_none_or(|rest| rest.starts_with('#')));
            word.and_then(|word| setting(field.key, flag(unquote(word))?)) == Some(false)
        };
        self.fields.iter().copied().filter(|field| !matches!(field.key, "name" | "description")).find(is_off)
    }
}

/// Whether a member, if it says what a hook's failure does, makes it block.
pub fn fails_closed(Member { key, value, .. }: &Member) -> Option<bool> {
    let lets_pass = value.is_null()
        || value.bool() == Some(false)
        || matches!(value.str(), Some("allow" | "continue" | "ignore" | "warn"));
    matches!(&*snake_case(key).replace('_', ""), "onerror" | "onfailure" | "failclosed").then_some(!lets_pass)
}

pub fn is_off(member: &Member) -> bool {
    says_on(member) == Some(false)
}

/// Whether a member narrows when its object applies, or what it offers.
pub fn is_filter(member: &Member) -> bool {
    let Member { key, value, .. } = member;
    let words = snake_case(key);
    let has = |known: &[&str]| words.split('_').any(|word| known.contains(&word));
    // An empty list of what is let in lets nothing in.
    let lets_in = || key == "tools" || has(&["enabled", "allowed", "include"]);
    let says_nothing = value.is_null()
        || value.bool() == Some(false)
        || matches!(value.str(), Some("" | "*"))
        || value.items().is_some_and(|items| match items {
            [] => !lets_in(),
            [item] => lets_in() && item.str() == Some("*"),
            _ => false,
        });
    static KNOWN: LazyLock<BTreeSet<&str>> = LazyLock::new(|| FILTER_WORDS.split(' ').collect());
    let narrows =
        |word: &str| KNOWN.contains(word) || word.strip_suffix('s').is_some_and(|word| KNOWN.contains(word));
    words.split('_').any(narrows)
        && !says_nothing
        && !is_parked(key)
        && says_on(member).is_none()
        && !has(&OTHER_WORDS)
}

/// Whether a member switches its object off or narrows it.
pub fn restrains(member: &Member) -> bool {
    is_off(member) || is_filter(member)
}

/// Whether deleting a member would undo what its author parked, switched off or narrowed.
pub fn must_stay(member: &Member) -> bool {
    is_parked(&member.key) || restrains(member) || member.value.members().any(restrains)
}

/// The first key that switches `object` off or narrows it.
pub fn disabling_key(object: &Json) -> Option<String> {
    object.members().find(|member| restrains(member)).map(|member| member.key.clone())
}

/// `disabled_tools`, for `disabledTools` or `DISABLED-TOOLS`.
fn snake_case(key: &str) -> String {
    let mut spaced = String::with_capacity(2 * key.len());
    for (before, c) in std::iter::once(' ').chain(key.chars()).zip(key.chars()) {
        if before.is_lowercase() && c.is_uppercase() {
            spaced.push('_');
        }
        spaced.push(if c == '-' { '_' } else { c.to_ascii_lowercase() });
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::syntax::json::parse;

    fn kept(object: &str) -> Vec<bool> {
        parse(object).root.unwrap().members().map(must_stay).collect()
    }

    #[test]
    fn switches_filters_and_parked_keys_stay() {
        let object = r##"{"is_disabled": 1, "Active": "no", "disabled": "until May", "tool": "Bash", "tools": [],
            "disabled_tools": ["*"], "readOnly": true, "options": {"enabled": false}, "_a": 1, "#a": 1, "a_off": 1}"##;
        assert_eq!(kept(object), [true; 11]);
    }

    #[test]
    fn keys_that_hold_nothing_back_may_go() {
        let object = r#"{"disabled": false, "enabled": true, "disabledTools": [], "tools": ["*"], "once": false,
            "autoApprove": ["a"], "tool_timeout_sec": 9, "envFile": ".env", "description": "d", "//": "note"}"#;
        assert_eq!(kept(object), [false; 10]);
    }
}
