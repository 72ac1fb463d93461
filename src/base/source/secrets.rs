//! Masking secrets in free text, in URLs and in command lines.

use std::borrow::Cow;

use super::{literals, logins, names, shapes};
use crate::base::literals::Literal;
use crate::base::{Span, paths, syntax};

pub const MASK: &str = "***";

/// Each URL password, and each named secret that is not inline code.
pub fn written_out(text: &str) -> Vec<Literal<'_>> {
    let mut found = literals::in_text(text);
    found.retain(|literal| literals::is_secret_name(literal.name) && !literal.is_code(text));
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
    less_scoped_names(text, [by_name_or_url(text), by_shape("", text)].concat())
}

/// The secrets that their look or setting gives away in a value that `name`, which may be empty, stands before.
pub fn by_shape(name: &str, value: &str) -> Vec<Span> {
    let is_unnamed = name.is_empty() || value.starts_with('-');
    let found = if is_unnamed { shapes::in_text(value) } else { shapes::in_value(name, value) };
    found.into_iter().flat_map(|part| less_variable_names(value, part)).collect()
}

/// Long values under a secret name, and the secret parts of URLs. The fingerprints of 0.1.0 depend on it.
pub fn by_name_or_url(text: &str) -> Vec<Span> {
    let in_urls = urls(text)
        .flat_map(|url| url.credentials.into_iter().chain(url.query).chain(tokens_in_path(text, url.path)));
    let named = literals::in_text(text).into_iter().map(|literal| literal.value);
    named
        .chain(in_urls)
        .chain(proxy_credentials(text))
        .flat_map(|part| less_variable_names(text, part))
        .collect()
}

/// What is never shown of a hook's argument, which follows the argument `flag`.
pub fn in_argument(flag: &str, argument: &str) -> Vec<Span> {
    let shaped = by_shape(if flag.starts_with('-') { flag } else { "" }, argument);
    less_scoped_names(argument, [named_argument(flag, argument), by_name_or_url(argument), shaped].concat())
}

/// A program's arguments, masked.
pub fn mask_arguments(program: &str, arguments: &[&str]) -> Vec<String> {
    let pairs = std::iter::once(&"").chain(arguments).zip(arguments);
    let masked = pairs.zip(logins::in_arguments(program, arguments)).map(|((flag, argument), login)| {
        mask_ranges(argument, [in_argument(flag, argument), login].concat()).into_owned()
    });
    masked.collect()
}

/// The long value that fills an argument after a secret flag.
pub fn named_argument(flag: &str, argument: &str) -> Vec<Span> {
    let literal = literals::in_argument(flag, argument);
    literal.map(|literal| less_variable_names(argument, literal.value)).unwrap_or_default()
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

/// Tokens turn up in paths, so a server's URL shows only its scheme, its host and the usual words of an endpoint.
pub fn in_server_url(url: &str) -> Vec<Span> {
    let [credentials, rest] = credentials_and_rest(url);
    let parts =
        credentials.into_iter().chain(rest.into_iter().flat_map(|rest| less_endpoint_words(url, rest)));
    less_scoped_names(url, parts.flat_map(|part| less_variable_names(url, part)).collect())
}

/// `rest`, which follows a URL's host, without the words such as `api` or `v1` that its path starts and ends with.
fn less_endpoint_words(url: &str, rest: Span) -> Vec<Span> {
    const WORDS: [&str; 9] = ["", "api", "mcp", "sse", "http", "stream", "messages", "rpc", "readonly"];
    let is_version = |word: &str| {
        word.strip_prefix('v').is_some_and(|number| number.len() <= 2 && number.parse::<u8>().is_ok())
    };
    if !url[..rest.start].ends_with('/') {
        return vec![rest];
    }
    let (path, query) =
        rest.of(url).split_once(['?', '#']).map_or((rest.of(url), None), |(a, b)| (a, Some(b)));
    let unknown = path.split('/').filter(|word| !WORDS.contains(word) && !is_version(word));
    let middle = unknown.map(|word| Span::locate(url, word)).reduce(|first, last| first.through(last));
    middle.into_iter().chain(query.map(|query| Span::locate(url, query))).collect()
}

/// A server URL's credentials, and all that follows its host. The fingerprints of 0.1.0 depend on it.
pub fn credentials_and_rest(url: &str) -> [Option<Span>; 2] {
    let start = url.find("://").filter(|at| !url[..*at].contains(['/', '?'])).map_or(0, |at| at + 3);
    let path = url[start..].find(['/', '?', '#']).map_or(url.len(), |at| start + at);
    // A password may itself hold a slash, so the credentials run to the last `@` if a colon precedes it.
    let user_end = url[start..].rfind('@').map(|at| start + at);
    let user_end = user_end.filter(|end| *end < path || url[start..path].contains(':'));
    let credentials = user_end.or(url[..path].rfind('@')).map(|end| Span::new(start.min(end), end));
    let rest = (path + 1 < url.len()).then(|| Span::new(path + 1, url.len()));
    [credentials, rest]
}

/// In a server's command everything after the first word is secret but for paths, as is a value that this word assigns.
pub fn in_server_command(command: &str) -> Vec<Span> {
    let words: Vec<_> = command.split_whitespace().collect();
    let mut found = [to_mask(command), assigned(command)].concat();
    if words.first().is_some_and(|first| first.contains("://")) {
        found.extend(in_server_url(command));
    }
    let pairs: Vec<_> = words.windows(2).collect();
    for run in pairs.split(|pair| is_plain_path(pair[0], pair[1].trim_matches(['"', '\'']))) {
        if let (Some(first), Some(last)) = (run.first(), run.last()) {
            let span = Span::locate(command, first[1]).through(Span::locate(command, last[1]));
            found.extend(less_variable_names(command, span));
        }
    }
    less_scoped_names(command, found)
}

/// A value in a section such as `env` or `args` is secret, unless it is plainly a path.
pub fn in_secret_section(name: &str, value: &str) -> Vec<Span> {
    if is_plain_path(name, value) { to_mask(value) } else { less_scoped_names(value, whole(value)) }
}

/// Whether a value starts from a folder or names a script, and neither it nor its name hints at a secret.
fn is_plain_path(name: &str, value: &str) -> bool {
    const FOLDERS: [&str; 5] = ["ROOT}", "DIR}", "HOME}", "DATA}", "Folder}"];
    const SCRIPTS: [&str; 10] = [".js", ".mjs", ".cjs", ".ts", ".py", ".sh", ".ps1", ".cmd", ".exe", ".jar"];
    let is_plain = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "/\\._-@".contains(c));
    let option = value.split_once('=').filter(|(flag, _)| flag.starts_with("--") && is_plain(flag));
    let (name, path) = option.unwrap_or((name, value));
    let (start, rest) = path.split_once(['/', '\\']).unwrap_or(("", path));
    let is_variable = start.strip_prefix("${").is_some_and(|name| {
        FOLDERS.iter().any(|end| name.ends_with(end)) && is_plain(name.trim_end_matches('}'))
    });
    let is_script =
        SCRIPTS.iter().any(|end| path.ends_with(end)) && (is_plain(start) || paths::has_drive(path));
    (is_variable || [".", "..", "~"].contains(&start) || is_script)
        && is_plain(rest)
        && !shapes::looks_generated(path)
        && names::kind_of_name(name).is_none()
}

/// The value of each `NAME=value` among the words of a server's command.
pub fn assigned(command: &str) -> Vec<Span> {
    let values = command.split_whitespace().filter_map(|word| word.split_once('='));
    let values =
        values.filter(|(name, _)| !name.contains(['/', '\\'])).map(|(_, value)| Span::locate(command, value));
    values.flat_map(|value| less_variable_names(command, value)).collect()
}

/// A whole value, but for the names of its variables.
pub fn whole(value: &str) -> Vec<Span> {
    less_variable_names(value, Span::new(0, value.len()))
}

/// `span` without the `${NAME` and `}` of each variable in it. A default value stays secret.
pub fn less_variable_names(text: &str, span: Span) -> Vec<Span> {
    let mut parts = Vec::new();
    let mut at = span.start;
    for variable in syntax::template::variables(span.of(text)) {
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

/// `spans` without the `:NAME` of each `${env:NAME}` and `${input:NAME}`, which is not a default value.
pub(super) fn less_scoped_names(text: &str, mut spans: Vec<Span>) -> Vec<Span> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
            && !shapes::looks_generated(name)
            && shapes::in_text(name).is_empty()
    };
    spans.retain(|span| {
        let is_scoped = ["${env", "${input"].iter().any(|start| text[..span.start].ends_with(start));
        !(is_scoped
            && text[span.end..].starts_with('}')
            && span.of(text).strip_prefix(':').is_some_and(is_name))
    });
    spans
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

/// The `user:password` of a proxy that is written without a scheme: one with a port, or one named as a proxy.
fn proxy_credentials(text: &str) -> impl Iterator<Item = Span> {
    let is_gap = |c: char| c.is_whitespace() || "\"'`()".contains(c);
    let words = text.contains('@').then(|| text.split(is_gap).filter(|word| !word.is_empty()));
    let mut previous = "";
    words.into_iter().flatten().filter_map(move |word| {
        let flag = std::mem::replace(&mut previous, word);
        let (name, value) =
            word.split_once('=').filter(|(name, _)| !name.contains(':')).unwrap_or((flag, word));
        let (credentials, address) = value.rsplit_once('@')?;
        let (_, password) = credentials.split_once(':')?;
        let port =
            address.trim_end_matches(['/', ';', ',']).split_once(':').map(|(_, port)| port.parse::<u16>());
        let is_proxy =
            matches!(port, Some(Ok(_))) || name == "-x" || name.to_ascii_lowercase().ends_with("proxy");
        let is_variable = password.starts_with('$') || (password.starts_with('%') && password.ends_with('%'));
        (is_proxy && !is_variable && !password.starts_with("//")).then(|| Span::locate(text, credentials))
    })
}

struct Url {
    path: Span,
    credentials: Option<Span>,
    query: Option<Span>,
}

fn urls(text: &str) -> impl Iterator<Item = Url> {
    let mut at = 0;
    let mut word_end = 0;
    std::iter::from_fn(move || {
        let start = at + syntax::find_rare(&text[at..], "://")? + 3;
        let before = text[..start - 3].trim_end_matches(|c: char| c.is_ascii_alphanumeric());
        let quote = before.chars().next_back().filter(|c| matches!(c, '"' | '\''));
        let end_at =
            |is_end: &dyn Fn(char) -> bool| text[start..].find(is_end).map_or(text.len(), |at| start + at);
        if word_end < start {
            word_end =
                end_at(&|c| c.is_whitespace() || matches!(c, '"' | '`') || (c == '\'' && quote != Some('"')));
        }
        // Another URL may follow in the same word, unless it is part of this one's query.
        let next = text[start..word_end].find("://").map_or(word_end, |length| start + length);
        let body = &text[start..next];
        // In quotes a query may hold spaces.
        let query_end = || quote.map_or(word_end, |quote| end_at(&|c| c == quote || c == '\n').max(word_end));
        let query = body.find('?').map(|mark| Span::new(start + mark + 1, query_end()));
        at = query.map_or(next, |query| query.end);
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
            (r#"curl "https://u:p'q@h.io/a?b=c d" -s"#, r#"curl "https://***@h.io/a?***" -s"#),
            ("-H 'Authorization: ApiKey 0123456789abcdef'", "-H 'Authorization: ApiKey ***'"),
            ("-H 'Authorization: Bearer '0123456789abcdef", "-H 'Authorization: Bearer '***"),
            (r"-H Authorization:\ Bot\ 0123456789abcdef", r"-H Authorization:\ Bot\ ***"),
            ("-H 'Authorization: abcdefghijklmnop' url", "-H 'Authorization: ***' url"),
            ("run --token \\\n 0123456789abcdef", "run --token \\\n ***"),
            ("run --token ${T:-0123456789abcdef}", "run --token ${T***}"),
            ("PASSWORD='$ecretPassw0rd' x", "PASSWORD='***' x"),
            ("echo ghp_0123456789abcdefghij | gh auth", "echo *** | gh auth"),
            ("curl -u admin:0123456789abcdef x", "curl -u admin:*** x"),
            ("curl -x bob:hunter2@proxy:8080 x", "curl -x ***@proxy:8080 x"),
            ("(curl -x bob:pw==@proxy)", "(curl -x ***@proxy)"),
            ("https_proxy=bob:pw@proxy a $U:$P@proxy:80", "https_proxy=***@proxy a $U:$P@proxy:80"),
            ("npx npm:a@1 git@h:22 img:1@sha256:0a", "npx npm:a@1 git@h:22 img:1@sha256:0a"),
            ("DB_PASS=0123456789abcdef x", "DB_PASS=*** x"),
            ("-H 'Cookie: s=0123456789abcdef'", "-H 'Cookie: ***'"),
            ("ACCESS_KEY=/x9Qr+K7MDENGbPxRfi/CY x", "ACCESS_KEY=*** x"),
        ] {
            assert_eq!(mask(text), want);
        }
    }

    #[test]
    fn an_argument_is_secret_to_its_end() {
        let shown = |flag, argument| mask_ranges(argument, in_argument(flag, argument)).into_owned();
        assert_eq!(shown("", "--password=correct horse battery"), "--password=***");
        assert_eq!(shown("--password", "correct horse battery"), "***");
        assert_eq!(shown("-u", "bob:short"), "bob:***");
        assert_eq!(shown("-s", "-ubob:short"), "-ubob:***");
        assert_eq!(shown("-u", "node:node"), "node:node");
        assert_eq!(shown("--message", "correct horse battery"), "correct horse battery");
    }

    #[test]
    fn a_server_url_keeps_its_host_and_endpoint_words() {
        let shown = |url| mask_ranges(url, in_server_url(url)).into_owned();
        assert_eq!(shown("https://u:p@h.io:8/t/x?y"), "https://***@h.io:8/***?***");
        assert_eq!(shown("https://h.io/api/v1/a/mcp/b/sse"), "https://h.io/api/v1/***/sse");
        assert_eq!(shown("localhost:3000/abc"), "localhost:3000/***");
        assert_eq!(shown("https://h.io/${TOKEN}"), "https://h.io/${TOKEN}");
    }
}
