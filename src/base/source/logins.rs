//! Passwords in programs' options, in URLs and in the addresses of databases.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::shapes::{is_mixed, looks_generated, pattern};
use super::{literals, names};
use crate::base::syntax::Span;

/// Programs, and a pattern for what comes before their password, where a space is any gap and `…` any other options.
const OPTIONS: [(&str, &str); 11] = [
    ("mysql,mariadb,7z,unrar", "…-p"),
    ("sshpass", " -p *"),
    ("redis-cli,redis-benchmark,valkey-cli", "…-a "),
    ("mongosh,mongodump,mongorestore,mongoexport,mongoimport,mongo", "…-p *"),
    ("docker login,podman login,nerdctl login,buildah login,skopeo login,oras login", "…-p=? *"),
    ("registry login,auth login,acr login,az login,cf login,oc login", "…-p=? *"),
    ("sqlcmd,bcp,mosquitto_pub,mosquitto_sub,ipmitool,unzip,zip", "…-P *"),
    ("ldapsearch,ldapadd,ldapmodify,ldapdelete,ldapwhoami", "…-w *"),
    ("smbclient", "…-U *[0-9A-Za-z_.-]+%"),
    ("sqlplus,expdp,impdp", "…[0-9A-Za-z_]+/"),
    ("openssl", "…pass:"),
];

static PROGRAMS: LazyLock<AhoCorasick> =
    LazyLock::new(|| names::any_of(OPTIONS.iter().flat_map(|(programs, _)| programs.split(','))));

/// A pattern is compiled only for text that it may match.
pub fn in_text(text: &str) -> Vec<Span> {
    let mut found = in_options(text);
    if text.contains(':')
        && let lower = text.to_ascii_lowercase()
        && (lower.contains("-u") || lower.contains("curl"))
    {
        found.extend(after_user_flag(text));
    }
    if !text.contains('@') {
        return found;
    }
    if text.contains("://") {
        found.extend(in_urls(text));
    }
    if ["@tcp", "@unix(", "@/", "thin:"].iter().any(|mark| text.contains(mark)) {
        // Go's `user:password@tcp(host)/db`, and Oracle's `thin:user/password@host`.
        let secret = r#"([^ \t\r\n"'`/$%<{][^ \t\r\n"'`]*)"#;
        let go = r"@(?:(?:tcp[46]?|unix)\(|/[A-Za-z])";
        let address = regex!(&format!("thin:[0-9A-Za-z_]+/{secret}@|[0-9A-Za-z_]:{secret}{go}"));
        found.extend(first_groups(address, text));
    }
    found
}

/// For each argument of a program, the password that it holds as the value of an option.
pub fn in_arguments(program: &str, arguments: &[&str]) -> Vec<Vec<Span>> {
    let mut line = program.to_owned();
    let mut add = |argument: &&str| {
        line.push(' ');
        line.push_str(&argument.replace(|c: char| c.is_ascii_whitespace() || "\"'`;|&\\".contains(c), "_"));
        Span::new(line.len() - argument.len(), line.len())
    };
    let words: Vec<_> = arguments.iter().map(&mut add).collect();
    let found = if words.is_empty() { Vec::new() } else { in_options(&line) };
    let within = |word: Span| {
        let inside = found.iter().filter(|span| word.start <= span.start && span.end <= word.end);
        inside.map(|span| Span::new(span.start - word.start, span.end - word.start)).collect()
    };
    words.into_iter().map(within).collect()
}

fn in_options(text: &str) -> Vec<Span> {
    static PATTERNS: [OnceLock<Regex>; OPTIONS.len()] = [const { OnceLock::new() }; OPTIONS.len()];
    let mut found = Vec::new();
    if memchr::memchr3(b'-', b'/', b':', text.as_bytes()).is_none() || !PROGRAMS.is_match(text) {
        return found;
    }
    for ((programs, lead), compiled) in OPTIONS.iter().zip(&PATTERNS) {
        let option = lead.trim_start_matches(['…', ' ']).get(..2).filter(|start| start.starts_with('-'));
        if option.is_none_or(|option| text.contains(option))
            && programs.split(',').any(|program| text.contains(program))
        {
            let compile = || {
                let gap = r"(?:[ \t]|\\\r?\n)";
                let lead = lead.replace(' ', gap).replace('…', &format!(r"(?:{gap}+[^ \t\r\n;|&]+)*?{gap}+"));
                let value = r#"\\?"([^"\\\n]+)|'([^'\n]+)|([^ \t\r\n"'`;|&\\]+)"#;
                let programs = programs.replace(',', "|");
                pattern(&format!(r#"(?-u:\b)(?:{programs})[a-z-]*(?:\.exe)?["']?{lead}(?:{value})"#))
            };
            found.extend(first_groups(compiled.get_or_init(compile), text));
        }
    }
    // A container that is named after the program has `-p` for its ports.
    let is_ports =
        |value: &str| value.contains(':') && value.chars().all(|c| c.is_ascii_digit() || ":.".contains(c));
    found.retain(|span| !span.of(text).starts_with(['$', '<', '-']) && !is_ports(span.of(text)));
    found
}

fn first_groups<'t>(pattern: &'t Regex, text: &'t str) -> impl Iterator<Item = Span> {
    pattern
        .captures_iter(text)
        .filter_map(|parts| Some(parts.iter().skip(1).flatten().next()?.range().into()))
}

/// Other programs have a `-u` too, so outside a curl command only a likely password counts.
fn after_user_flag(text: &str) -> Vec<Span> {
    const LONGEST_COMMAND: usize = 1_000;
    // `-u NAME:PASSWORD`, in each way that curl takes it.
    let flag = r#"(?:^|[ \t\n"'`])(?:-[A-Za-z]*?[uU]|--(?:proxy-)?user)(?:[ \t=]|\\\r?\n)*"#;
    let user = r#"([^ \t\r\n:"'`]*)"#;
    let login = regex!(&format!(
        r#"{flag}(?:\\?"{user}:([^"\n]*)|'{user}:([^'\n]*)|{user}:["']?([^ \t\r\n"'`;|]*))"#
    ));
    let mut found = Vec::new();
    for (whole, [user, password]) in login.captures_iter(text).map(|parts| parts.extract()) {
        let at = Span::locate(text, user).start;
        let before = &text[text.floor_char_boundary(at.saturating_sub(LONGEST_COMMAND))..at];
        // A lone argument does not say whose it is.
        let is_lone = whole == text && user != password;
        let is_curl = is_lone
            || before.rsplit_once("curl").is_some_and(|(_, since)| {
                since.lines().rev().skip(1).all(|line| line.ends_with(" `") || line.ends_with(['\\', '^']))
                    && !["| ", "&& "].iter().any(|end| since.contains(end))
            });
        let password = password.trim_end_matches('\\');
        let is_literal = !password.starts_with(['$', '%', '<', '{', '/']) && password.parse::<u16>().is_err();
        let is_password = is_literal && (is_curl || (password.len() >= 8 && is_mixed(password)));
        // Many services take their key as the user's name.
        let is_key =
            looks_generated(user) || (password.is_empty() && is_curl && literals::is_secret_value(user));
        found.extend([is_key.then_some(user), is_password.then_some(password)].into_iter().flatten());
    }
    found.into_iter().map(|part| Span::locate(text, part)).collect()
}

/// Credentials run to the last `@`, past any `/` or `?`, unless the colon is that of a port.
fn in_urls(text: &str) -> impl Iterator<Item = Span> {
    let login = regex!(r#"([a-z]*)://(([^ \t\r\n/:?@"'`\[]*):([^ \t\r\n"'`]+))@([0-9A-Za-z.-]*)"#);
    login.captures_iter(text).filter_map(|parts| {
        let (_, [scheme, credentials, user, password, host]) = parts.extract();
        let first = password.split(['/', '?', '#', ',']).next().unwrap_or_default();
        let may_be_port = first.parse::<u16>().is_ok() || first.eq_ignore_ascii_case("port");
        // Only a web address has `@` in its path, as in `h.io:8443/ann@h.io` and `registry:4873/pkg@1.0`.
        let is_web = ["http", "https", "ws", "wss", "git", "ssh", "docker", "oci"].contains(&scheme);
        let is_host = host.contains('.') && host.starts_with(char::is_alphabetic) && !password.ends_with('/');
        let is_port = may_be_port && is_web && (user.contains('.') || user == "localhost" || !is_host);
        let is_login = scheme != "file" && !is_port && !first.starts_with(['$', '<', '{']);
        is_login.then(|| Span::locate(text, credentials))
    })
}
