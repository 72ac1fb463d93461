//! Secrets in free text: URL credentials, and long values under a secret-sounding name.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::machine::paths;
use crate::syntax::Span;

pub const MASK: &str = "***";
const SECRET_NAMES: [&str; 5] = ["token", "key", "secret", "password", "authorization"];
const SHORTEST_SECRET: usize = 12;
const SCHEMES: [&str; 3] = ["bearer ", "basic ", "token "];

/// `NAME=value`, `Name: value`, `"name": "value"` or `--name value`.
static NAMED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let name = format!("[0-9A-Za-z_.-]*(?i-u:{})", SECRET_NAMES.join("|"));
    let scheme = format!("(?i-u:{})?", SCHEMES.join("|"));
    let label = format!(r#"(?:(-{name})[ \t]+|({name})\\?["']?[ \t]*[=:][ \t]*)"#);
    let value = format!(r#"(?:\\?"{scheme}([^"\n]*)|'{scheme}([^'\n]*)|{scheme}([^ \t\r\n"'&;|`]+))"#);
    Regex::new(&format!("{label}{value}")).expect("the pattern is valid")
});

/// A secret written out in the text.
pub struct Literal<'t> {
    pub name: &'t str,
    pub value: Span,
}

pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SECRET_NAMES.iter().any(|ending| name.ends_with(ending))
}

/// Whether a value under a secret name is the real thing, and no template, path or placeholder.
pub fn is_secret_value(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let bare = SCHEMES.iter().find_map(|scheme| lower.strip_prefix(scheme)).unwrap_or(&lower);
    let template = bare.starts_with(['$', '%', '<']) || bare.contains("${") || bare.contains("{{");
    let path = paths::looks_absolute(bare) || ["./", "../", "~/"].iter().any(|start| bare.starts_with(start));
    let placeholder = ["your-", "your_", "your "].iter().any(|start| bare.contains(start));
    bare.chars().count() >= SHORTEST_SECRET && !template && !path && !placeholder
}

/// Whether `value`, the list item after `flag`, is a secret.
pub fn is_flag_value(flag: &str, value: &str) -> bool {
    flag.starts_with('-') && is_secret_name(flag) && is_secret_value(value)
}

pub fn literals(text: &str) -> Vec<Literal<'_>> {
    let mut found = Vec::new();
    // Most text has no such name, and then the pattern need not even be compiled.
    let lower = text.to_ascii_lowercase();
    let mut at = if SECRET_NAMES.iter().any(|name| lower.contains(name)) { 0 } else { text.len() };
    while at < text.len()
        && let Some(parts) = NAMED_VALUE.captures_at(text, at)
    {
        let mut groups = parts.iter().skip(1).flatten();
        let (Some(name), Some(value)) = (groups.next(), groups.next()) else { break };
        let is_secret = is_secret_value(value.as_str());
        if is_secret {
            found.push(Literal { name: name.as_str(), value: value.range().into() });
        }
        // A short value may be the next name, as in `--key --token VALUE`.
        at = if is_secret || value.len() > 256 { value.end() } else { value.start() };
    }
    for url in urls(text) {
        let Some(credentials) = url.credentials else { continue };
        if let Some((_, password)) = credentials.of(text).split_once(':')
            && !password.is_empty()
            && !password.starts_with(['$', '%', '<', '{'])
        {
            let value = Span::new(credentials.end - password.len(), credentials.end);
            found.push(Literal { name: "password", value });
        }
    }
    found
}

/// Everything in free text that is never shown.
pub fn to_mask(text: &str) -> Vec<Span> {
    let in_urls = urls(text)
        .flat_map(|url| url.credentials.into_iter().chain(url.query).chain(tokens_in_path(text, url.path)));
    let in_urls = in_urls.flat_map(|part| less_variable_names(text, part));
    literals(text).into_iter().map(|literal| literal.value).chain(in_urls).collect()
}

pub fn mask(text: &str) -> Cow<'_, str> {
    mask_ranges(text, to_mask(text))
}

pub fn mask_ranges(text: &str, ranges: Vec<Span>) -> Cow<'_, str> {
    if ranges.is_empty() {
        return text.into();
    }
    blank_out(text, Span::new(0, text.len()), merged(ranges).into_iter()).into()
}

/// In a server's URL everything but the scheme and host is secret, since tokens turn up in paths.
pub fn in_server_url(url: &str) -> Vec<Span> {
    let start = url.find("://").filter(|at| !url[..*at].contains(['/', '?'])).map_or(0, |at| at + 3);
    let path = url[start..].find(['/', '?', '#']).map_or(url.len(), |at| start + at);
    // A password may itself hold a slash, so the credentials run to the last `@` if a colon precedes it.
    let user_end = url[start..].rfind('@').map(|at| start + at);
    let user_end = user_end.filter(|end| *end < path || url[start..path].contains(':'));
    let credentials = user_end.or(url[..path].rfind('@')).map(|end| Span::new(start.min(end), end));
    let rest = (path + 1 < url.len()).then(|| Span::new(path + 1, url.len()));
    credentials.into_iter().chain(rest).flat_map(|part| less_variable_names(url, part)).collect()
}

/// In a server's command everything after the first word is secret.
pub fn in_server_command(command: &str) -> Vec<Span> {
    let first_word = command.trim_start().split(char::is_whitespace).next().unwrap_or_default();
    let rest = command.trim_start()[first_word.len()..].trim_start();
    let mut ranges = less_variable_names(command, Span::new(command.len() - rest.len(), command.len()));
    ranges.extend(to_mask(command));
    ranges
}

/// `span` without the `${NAME` and `}` of each variable in it. A default value stays secret.
pub fn less_variable_names(text: &str, span: Span) -> Vec<Span> {
    let mut parts = Vec::new();
    let mut at = span.start;
    for variable in crate::syntax::template::variables(span.of(text)) {
        let whole = variable.span.shifted(span.start);
        let name = variable.name();
        if name.is_empty() {
            continue;
        }
        parts.push(Span::new(at, whole.start));
        parts.push(Span::new(whole.start + 2 + name.len(), whole.end - 1));
        at = whole.end;
    }
    parts.push(Span::new(at, span.end));
    parts.retain(|part| !part.is_empty());
    parts
}

pub(super) fn merged(mut ranges: Vec<Span>) -> Vec<Span> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

/// The text of `window`, with each secret replaced by the mask and its line breaks kept.
pub(super) fn blank_out(text: &str, window: Span, secrets: impl Iterator<Item = Span>) -> String {
    let mut shown = String::new();
    let mut at = window.start;
    for secret in secrets {
        let hidden = Span::new(secret.start.max(window.start), secret.end.min(window.end));
        shown.push_str(&text[at..hidden.start]);
        shown.push_str(if hidden.is_empty() { "" } else { MASK });
        shown.extend(hidden.of(text).matches('\n'));
        at = hidden.end;
    }
    shown + &text[at..window.end]
}

/// Webhooks keep their token in the path, as a long part with digits in it.
fn tokens_in_path(text: &str, path: Span) -> impl Iterator<Item = Span> {
    const SHORTEST: usize = 16;
    let is_token = |part: &&str| part.len() >= SHORTEST && part.contains(|c: char| c.is_ascii_digit());
    path.of(text).split('/').filter(is_token).map(|part| Span::locate(text, part))
}

struct Url {
    path: Span,
    credentials: Option<Span>,
    query: Option<Span>,
}

fn urls(text: &str) -> impl Iterator<Item = Url> {
    let mut at = 0;
    let is_end = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`');
    let mut word_end = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find("://")? + 3;
        if word_end < start {
            word_end = text[start..].find(is_end).map_or(text.len(), |length| start + length);
        }
        // Another URL may follow in the same word, unless it is part of this one's query.
        let next = text[start..word_end].find("://").map_or(word_end, |length| start + length);
        let body = &text[start..next];
        let query = body.find('?').map(|mark| Span::new(start + mark + 1, word_end));
        at = if query.is_some() { word_end } else { next };
        let authority = body.split(['/', '?']).next().unwrap_or_default();
        let path = Span::new(start + authority.len(), query.map_or(next, |query| query.start - 1));
        Some(Url { path, credentials: authority.rfind('@').map(|end| Span::new(start, start + end)), query })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literal_secrets_are_masked_in_every_form() {
        for (text, want) in [
            ("API_KEY=0123456789abcdef run", "API_KEY=*** run"),
            ("run --token 0123456789abcdef -v", "run --token *** -v"),
            ("run --key --token 0123456789abcdef", "run --key --token ***"),
            ("-H 'Authorization: Bearer 0123456789abcdef'", "-H 'Authorization: Bearer ***'"),
            ("PASSWORD='correct horse battery' x", "PASSWORD='***' x"),
            ("curl https://h.io/hook/0123-4567-89ab-cdef -s", "curl https://h.io/hook/*** -s"),
            ("curl https://u:p@h.io/a?b=c", "curl https://***@h.io/a?***"),
        ] {
            assert_eq!(mask(text), want);
        }
    }

    #[test]
    fn templates_paths_and_placeholders_are_not_secrets() {
        for text in [
            "TOKEN=${MY_LONG_VARIABLE}",
            "--key /etc/ssl/server.key",
            "KEY=your-api-key-here",
            "MAX_TOKENS=1234567890123",
        ] {
            assert!(literals(text).is_empty(), "{text}");
        }
    }

    #[test]
    fn a_server_url_keeps_only_its_host() {
        let shown = |url| mask_ranges(url, in_server_url(url)).into_owned();
        assert_eq!(shown("https://u:p@h.io:8/t/x?y"), "https://***@h.io:8/***");
        assert_eq!(shown("localhost:3000/abc"), "localhost:3000/***");
        assert_eq!(shown("https://h.io/${TOKEN}"), "https://h.io/${TOKEN}");
    }
}
