//! Long values under a secret-sounding name, and how sure it is that they are secrets.
//!
//! The fingerprints of 0.1.0 depend on what [`in_text`] and [`in_argument`] find, so new kinds go in `shapes`.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::names::{self, SecretKind, Weight};
use crate::base::{Span, paths, template};

const LOGIN_FLAGS: [&str; 2] = ["-u ", "--user "];
const SHORTEST_SECRET: usize = 12;
const SCHEMES: [&str; 3] = ["bearer ", "basic ", "token "];

static NAMES: LazyLock<AhoCorasick> =
    LazyLock::new(|| names::any_of(names::words(SecretKind::Token, Weight::Mask).chain(LOGIN_FLAGS)));

/// A name with its value: `NAME=value`, `Name: value`, `"name": "value"` or `--name value`.
static NAMED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let name = format!(
        "[0-9A-Za-z_.-]*(?i-u:{})",
        Vec::from_iter(names::words(SecretKind::Token, Weight::Mask)).join("|")
    );
    let scheme = format!("(?i-u:{})?", SCHEMES.join("|"));
    let (gap, word) = (r"(?:\\?[ \t]|\\\r?\n)", r#"([^ \t\r\n"'&;|`]+)"#);
    // This header's scheme can be any word, and the shell's quotes may end between it and the token.
    let header =
        format!(r#"([0-9A-Za-z_.-]*(?i-u:authorization)):{gap}*[A-Za-z][A-Za-z_-]{{1,10}}{gap}+["']?{word}"#);
    let label = format!(r#"(?:(-{name}){gap}+|({name})\\?["']?[ \t]*[=:]{gap}*)"#);
    let value = format!(r#"(?:\\?"{scheme}([^"\n]*)|'{scheme}([^'\n]*)|{scheme}{word})"#);
    let login = format!(r#"({})["']?[^ \t\r\n:]+:{word}"#, LOGIN_FLAGS.join("|"));
    Regex::new(&format!("{header}|{login}|{label}{value}")).expect("the pattern is valid")
});

/// A secret written out in the text.
pub struct Literal<'t> {
    pub name: &'t str,
    pub value: Span,
}

pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    names::words(SecretKind::Token, Weight::Alarm).any(|ending| name.ends_with(ending))
}

/// Whether a value under a secret name may be the real thing, and no template, path or placeholder.
pub fn is_secret_value(value: &str) -> bool {
    is_written_out(value) || defaults(value).any(is_written_out)
}

fn defaults(value: &str) -> impl Iterator<Item = &str> {
    template::variables(value).filter_map(|variable| {
        variable.body[variable.name().len()..].trim_start_matches(':').strip_prefix(['-', '='])
    })
}

fn is_written_out(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let bare = SCHEMES.iter().find_map(|scheme| lower.strip_prefix(scheme)).unwrap_or(&lower);
    let written = &value[value.len() - bare.len()..];
    let variable = written.strip_prefix('$').is_some_and(|rest| !is_random(template::identifier_at(rest)));
    let template = variable || bare.starts_with(['%', '<']) || bare.contains("${") || bare.contains("{{");
    // One base64 key in 64 starts with a slash.
    let is_base64 = written.chars().all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c))
        && written.split('/').any(is_random);
    let path = (paths::looks_absolute(bare) && !is_base64)
        || ["./", "../", "~/"].iter().any(|start| bare.starts_with(start));
    let placeholder = ["your-", "your_", "your "].iter().any(|start| bare.contains(start));
    bare.chars().count() >= SHORTEST_SECRET && !template && !path && !placeholder
}

fn is_random(word: &str) -> bool {
    let classes = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    word.len() >= SHORTEST_SECRET && classes.iter().all(|class| word.as_bytes().iter().any(class))
}

pub fn in_text(text: &str) -> Vec<Literal<'_>> {
    let mut found = Vec::new();
    // Most text has no such name, and then the pattern need not even be compiled.
    let has_sign = memchr::memchr3(b'=', b':', b'-', text.as_bytes()).is_some();
    let mut at = if has_sign && NAMES.is_match(text) { 0 } else { text.len() };
    while at < text.len()
        && let Some(parts) = NAMED_VALUE.captures_at(text, at)
    {
        let mut groups = parts.iter().skip(1).flatten();
        let (Some(name), Some(value)) = (groups.next(), groups.next()) else { break };
        let is_secret = is_secret_value(value.as_str());
        if is_secret {
            found.push(Literal { name: name.as_str(), value: value.range().into() });
        }
        // A short value may be the next name, as in `--key --token VALUE` or `Cookie: token=VALUE`.
        let is_settled = is_secret && is_secret_name(name.as_str());
        at = if is_settled || value.len() > 256 { value.end() } else { value.start() };
    }
    found
}

/// The secret that fills a program's argument, spaces and all: after `flag`, or after its own `--name=`.
pub fn in_argument<'t>(flag: &'t str, argument: &'t str) -> Option<Literal<'t>> {
    let is_secret = |(name, value): &(&str, &str)| {
        name.starts_with('-') && !name.contains(' ') && is_secret_name(name) && is_secret_value(value)
    };
    let (name, value) = std::iter::once((flag, argument)).chain(argument.split_once('=')).find(is_secret)?;
    Some(Literal { name, value: Span::locate(argument, value) })
}

/// Whether it only stands for a secret. It is still masked, just in case, but is no reason for an alarm.
pub fn is_stand_in(value: &str) -> bool {
    const PLACEHOLDERS: [&str; 8] =
        ["xxxxxx", "replace", "changeme", "placeholder", "填入", "填写", "你的", "替换"];
    const STARTS: [&str; 3] = ["--", "{env:", "{file:"];
    const ENDS: [&str; 7] = [".json", ".pem", ".key", ".txt", ".p12", "_here", "-here"];
    let lower = value.to_lowercase();
    let is_in_a_vault = lower.split_once("://").is_some_and(|(scheme, rest)| {
        template::is_identifier(scheme) && !scheme.starts_with("http") && !rest.contains('@')
    });
    PLACEHOLDERS.iter().any(|word| lower.contains(word))
        || STARTS.iter().any(|start| lower.starts_with(start))
        || ENDS.iter().any(|end| lower.ends_with(end))
        || is_in_a_vault
        || value.strip_prefix('$').is_some_and(template::is_identifier)
}

impl Literal<'_> {
    /// Whether it reads as an expression or a pattern in inline code, such as `key=os.path.getmtime`.
    pub fn is_code(&self, text: &str) -> bool {
        let value = self.value.of(text);
        let is_member = value.contains('.') && !value.contains(|c: char| c.is_ascii_digit());
        is_member || value.contains(['(', '[', '\\']) || text[..self.value.start].ends_with(" = ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn templates_paths_and_placeholders_are_not_secrets() {
        for text in [
            "TOKEN=${MY_LONG_VARIABLE}",
            "TOKEN=$MY_LONG_VARIABLE_2",
            "--token ${A:-$ANOTHER_VARIABLE}",
            "--key /etc/ssl/server.key",
            "--key /Users/Ann2/keys/deploy",
            "KEY=your-api-key-here",
            "MAX_TOKENS=1234567890123",
            "Authorization: Bearer $MY_LONG_VARIABLE",
        ] {
            assert!(in_text(text).is_empty(), "{text}");
        }
    }

    #[test]
    fn code_is_told_from_a_token() {
        let is_code = |text| in_text(text)[0].is_code(text);
        for text in ["const token = longVariableName", "key=os.path.getmtime)", "password=[^[:space:]]+"] {
            assert!(is_code(text), "{text}");
        }
        for text in ["const token = 'correcthorsebattery'", "TOKEN=eyJhbGci.eyJzdWI1.c2ln"] {
            assert!(!is_code(text), "{text}");
        }
    }
}
