//! Secrets that their look or their setting gives away. They are masked, and raise no alarm.

use std::sync::LazyLock;

use regex::Regex;

use super::literals;
use super::names::{self, Kind, Weight};
use crate::base::syntax::Span;

/// How tokens start. Most are from the rules of gitleaks (<https://github.com/gitleaks/gitleaks>, MIT).
const TOKEN_STARTS: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- gloas- glagent- \
    npm_ pypi- rubygems_ dckr_pat_ hf_ api_org_ sk- sk_ rk_live_ rk_test_ whsec_ gsk_ xai- pplx- r8_ tvly- \
    AKIA ASIA ABSK AIza GOCSPX- ya29. LTAI AKID AKLT dop_v1_ doo_v1_ HRKU- pul- hvs. dp.pt. dapi sbp_ pscale_ \
    xox xapp- SG. xkeysib- ntn_ secret_ lin_api_ figd_ ATATT3 PMAK- NRAK- glsa_ glc_ sntrys_ sntryu_ shpat_ \
    AKCp ops_ AGE-SECRET-KEY- eyJ";

/// Markdown's emphasis, quotes and the gaps between them.
const DRESS: &str = r#"[ \t*`"'\\“”「」]*"#;

/// A name, a sign and a value, as prose, Markdown, YAML and shells write them. The value may be on the next line.
static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
    let (ascii, chinese): (Vec<_>, Vec<_>) =
        names::words(Kind::Token, Weight::Hint).partition(|word| word.is_ascii());
    let name = format!("[0-9A-Za-z_-]*(?i-u:{})[0-9A-Za-z_-]*|{}", ascii.join("|"), chinese.join("|"));
    let aside = format!(r"(?:[(（][^)）\n]*[)）]{DRESS})?");
    let wrap = format!(r"(?:[>|]-?)?(?:\r?\n(?:[ \t]*(?:```[a-z]*)?\r?\n)*{DRESS})?");
    let scheme = format!("(?:(?i-u:bearer|basic|token) {DRESS})?");
    let value = r#"[!-~&&[^"'`|&;*\\]][!-~&&[^"'`|&;\\]]{7,}"#;
    pattern(&format!(
        r"({name}){DRESS}{aside}(:=|=>|[:=：＝|是为]+|is |[ \t\r\n]){DRESS}{wrap}{scheme}({value})"
    ))
});

/// `-u NAME:PASSWORD`, in each way that curl takes it.
static LOGIN: LazyLock<Regex> = LazyLock::new(|| {
    let flag = r#"(?:^|[ \t\n"'`])(?:-[A-Za-z]*?[uU]|--(?:proxy-)?user)(?:[ \t=]|\\\r?\n)*"#;
    let user = r#"([^ \t\r\n:"'`]*)"#;
    pattern(&format!(r#"{flag}(?:\\?"{user}:([^"\n]*)|'{user}:([^'\n]*)|{user}:["']?([^ \t\r\n"'`;|]*))"#))
});

/// The programs that take a password after `-p`. MySQL's allow no gap.
static PASSWORD_FLAG: LazyLock<Regex> = LazyLock::new(|| {
    let mysql = r#"(?:mysql|mariadb)[a-z-]*(?:\.exe)?["']?(?:[ \t]+[^ \t\r\n;|&]+)*?[ \t]+-p"#;
    let value = r#"\\?"([^"\\\n]+)|'([^'\n]+)|([^ \t\r\n"'`;|&\\]+)"#;
    pattern(&format!(r"(?:{mysql}|sshpass[ \t]+-p[ \t]*)(?:{value})"))
});

static URL_LOGIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"([a-z]*)://([^ \t\r\n/:?@"'`\[]*:([^ \t\r\n"'`]+))@"#));

/// The body of a private key, also when its end is cut off or its line breaks are written `\n`.
static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let (gap, base64) = (r#"(?:[ \t\r\n>#"',]|\\[rn])*"#, "[0-9A-Za-z+/=]");
    let line = format!(r"{base64}{{16,}}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*");
    pattern(&format!(
        "PRIVATE KEY(?: BLOCK)?-----{gap}((?:{gap}(?:{line}))+)(?:((?:{gap}{base64}+){{1,2}}){gap}-----END)?"
    ))
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub fn in_text(text: &str) -> Vec<Span> {
    let mut found: Vec<_> = tokens(text).collect();
    // A pattern is compiled only for text that it may match.
    let lower = text.to_ascii_lowercase();
    let has = |list: &[&str]| list.iter().any(|word| lower.contains(word));
    let kind = if text.split_ascii_whitespace().any(may_be_token) { Kind::Token } else { Kind::Password };
    if names::words(kind, Weight::Hint).any(|word| lower.contains(word)) {
        found.extend(labelled(text));
    }
    if text.contains(':') && (lower.contains("-u") || lower.contains("curl")) {
        found.extend(logins(text));
    }
    if text.contains("-p") && has(&["mysql", "mariadb", "sshpass"]) {
        let values =
            PASSWORD_FLAG.captures_iter(text).filter_map(|parts| parts.iter().skip(1).flatten().next());
        found.extend(
            values.filter(|value| !value.as_str().starts_with('$')).map(|value| Span::from(value.range())),
        );
    }
    if text.contains("://") && text.contains('@') {
        found.extend(url_logins(text));
    }
    if text.contains("PRIVATE KEY") {
        let keys = PRIVATE_KEY.captures_iter(text).filter(|key| {
            text[..key.get_match().start()]
                .rsplit("-----")
                .next()
                .is_some_and(|kind| kind.starts_with("BEGIN"))
        });
        found.extend(
            keys.flat_map(|key| [key.get(1), key.get(2)]).flatten().map(|body| Span::from(body.range())),
        );
    }
    found
}

/// The secrets in a value that a key, a flag or a variable names.
pub fn in_value(name: &str, value: &str) -> Vec<Span> {
    let lead = name.len() + 1;
    let found = in_text(&format!("{name}={value}")).into_iter().filter(|span| span.end > lead);
    found.map(|span| Span::new(span.start.saturating_sub(lead), span.end - lead)).collect()
}

fn tokens(text: &str) -> impl Iterator<Item = Span> {
    const SHORTEST: usize = 20;
    let chunks = text.split_ascii_whitespace().filter(|chunk| chunk.len() >= SHORTEST);
    let words =
        chunks.flat_map(|chunk| chunk.split(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c)));
    let is_token = |word: &&str| {
        let mut rests = TOKEN_STARTS.split(' ').filter_map(|start| word.strip_prefix(start));
        // A key for Zhipu's models, which ZCode uses, is 32 hex digits, a dot and 16 characters.
        let is_zhipu = word.split_once('.').is_some_and(|(id, key)| {
            (id.len(), key.len()) == (32, 16) && id.chars().all(|c| c.is_ascii_hexdigit())
        });
        let is_jwt = word.starts_with("eyJ") && word.contains(".eyJ");
        is_zhipu || is_jwt || rests.any(is_token_body)
    };
    let words = words.flat_map(|word| std::iter::once(word).chain(word.split('.').skip(1)));
    let long = words.map(|word| word.trim_matches(['.', '-', '_'])).filter(|word| word.len() >= SHORTEST);
    long.filter(is_token).map(|word| Span::locate(text, word))
}

/// Whether what follows a well-known start is a token, and not the rest of a name such as `hf_hub_download_2024`.
fn is_token_body(rest: &str) -> bool {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let has_both_cases = rest.contains(char::is_uppercase) && rest.contains(char::is_lowercase);
    let is_long = |run: &str| {
        run.len()
            >= if has_digit(run) {
                10
            } else if has_digit(rest) {
                16
            } else {
                32
            }
    };
    (has_digit(rest) && has_both_cases) || runs(rest).any(is_long)
}

fn labelled(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(parts) = LABELLED.captures_at(text, at) {
        let (_, [name, sign, written]) = parts.extract();
        let value = written.trim_end_matches(['*', '.', ',', ')']);
        let span = Span::locate(text, value);
        let is_secret = is_secret(name, !sign.trim().is_empty() || name.starts_with('-'), value);
        found.extend(is_secret.then_some(span));
        // What is no secret may be the next name.
        at = if is_secret || written.len() > 256 { parts.get_match().end() } else { span.start };
    }
    found
}

/// `is_assigned` is false where the value merely follows the name in a sentence.
fn is_secret(name: &str, is_assigned: bool, value: &str) -> bool {
    let words = names::split(name);
    let is_elsewhere = value.starts_with(['$', '%', '<', '{', '[', '/', '.', '~', '-'])
        || value.contains("://")
        || value.contains("${")
        || words.last().is_some_and(|word| names::is_harmless_ending(word));
    let is_code = value.contains(['(', '[']) || (value.contains('/') && value.contains('.'));
    let is_chosen =
        is_mixed(value) || (!name.contains(char::is_lowercase) && literals::is_secret_value(value));
    let is_label = words.last().is_some_and(|word| names::kind_of(word).is_some());
    match words.iter().filter_map(|word| names::kind_of(word)).max() {
        _ if is_elsewhere => false,
        Some(Kind::Password) if is_assigned && is_chosen && !is_code => true,
        None => false,
        _ if is_assigned && is_label && !is_code && value.len() >= 16 && may_be_token(value) => true,
        _ => looks_generated(value) && (is_assigned || !value.contains(['/', '=', ':'])),
    }
}

fn runs(value: &str) -> impl Iterator<Item = &str> {
    value.split(|c: char| !c.is_ascii_alphanumeric())
}

fn is_mixed(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic())
}

fn may_be_token(word: &str) -> bool {
    word.len() >= 12 && (is_mixed(word) || runs(word).any(|run| run.len() >= 20))
}

/// Whether it has a stretch that nobody would choose as a name, unlike `Base64Encoder` or `gpt-4o-2024-08-06`.
fn looks_generated(value: &str) -> bool {
    let is_uuid = runs(value).map(str::len).eq([8, 4, 4, 4, 12]) && is_mixed(value);
    let mut long = runs(value).filter(|run| run.len() >= 12 && is_mixed(run));
    is_uuid || long.any(|run| run.len() >= 24 || run.matches(|c: char| c.is_ascii_digit()).count() >= 3)
}

/// Other programs have a `-u` too, so outside a curl command only a likely password counts.
fn logins(text: &str) -> Vec<Span> {
    const LONGEST_COMMAND: usize = 1_000;
    let mut found = Vec::new();
    for (whole, [user, password]) in LOGIN.captures_iter(text).map(|parts| parts.extract()) {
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

/// Credentials run to the last `@`, past any `/` or `?`, unless what follows the colon is a port.
fn url_logins(text: &str) -> impl Iterator<Item = Span> {
    URL_LOGIN.captures_iter(text).filter_map(|parts| {
        let (_, [scheme, credentials, password]) = parts.extract();
        let first = password.split(['/', '?', '#', ',']).next().unwrap_or_default();
        let is_port = first.parse::<u16>().is_ok() || first.eq_ignore_ascii_case("port");
        let is_login = scheme != "file" && !is_port && !first.starts_with(['$', '<', '{']);
        is_login.then(|| Span::locate(text, credentials))
    })
}

#[cfg(test)]
mod tests {
    const FAKE: &str = "Zq8fakeFAKE1234567890x";

    /// A `¦` keeps secret scanners from taking a sample for the real thing.
    fn assert_masked(text: &str, want: &str) {
        assert_eq!(crate::base::source::secrets::mask(&text.replace('¦', "")), want.replace('¦', ""));
    }

    #[test]
    fn a_secret_is_masked_and_its_setting_kept() {
        for form in [
            "SECRET_KEY_BASE=§ rails s",
            "GH_PAT=§; run",
            "$env:API_KEY_2 = '§'",
            "setx OPENAI_KEY §",
            "mysql -uroot -p§ -e x",
            "mariadb-dump --port 1 -p'§' shop",
            "sshpass -p § ssh -p 22 box",
            "run --api-key-prod § -v",
            "- **API key:** §",
            "- __Token__: `§`.",
            "**Key** (staging): **§**",
            "| API key | `§` |",
            "token：§，勿外传",
            "接口密钥为“§”",
            "The token is §.",
            "Use Bearer §",
            "token: >-\n  § as is",
            "API key:\n\n```text\n§\n```",
            "curl --user=admin:§ x",
            "curl -sSuadmin:§ x",
            "curl -u §: x",
            "curl --proxy-user 'bob:§' x",
            "-----BEGIN¦ RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----\nThen deploy.",
            r"-----BEGIN¦ PRIVATE KEY-----\n§\n-----END PRIVATE KEY-----\n",
        ] {
            assert_masked(&form.replace('§', FAKE), &form.replace('§', "***"));
        }
    }

    #[test]
    fn tokens_and_passwords_are_masked_whole() {
        for (text, want) in [
            ("see ey¦JhbGciOiJIUzI1NiJ9.ey¦JzdWIiOiIxIn0.c2ln.", "see ***."),
            ("hf¦_abcdefghijklmnopqrstuvwxyzABCDEFGH", "***"),
            ("0123456789abcdef0123456789abcdef¦.FakeFakeFakeFake", "***"),
            ("psql postgres://app:ab/cd@db/p", "psql postgres://***@db/p"),
            ("redis://:ab?cd@db", "redis://***"),
            ("curl -u 'bob:two words' x", "curl -u 'bob:***' x"),
            ("curl -s \\\n  -u bob:short x", "curl -s \\\n  -u bob:*** x"),
            ("API_KEY_PROD=00000000-fa4e-fa4e-fa4e-000000000000", "API_KEY_PROD=***"),
            ("**Token**: correcthorsebatterystaple", "**Token**: ***"),
            ("令牌：fake-1234-fake-5678", "令牌：***"),
            ("DB_PASSWORD=hunter2fake run", "DB_PASSWORD=*** run"),
            ("SECRET_KEY_BASE=abcdefabcdefabcdef", "SECRET_KEY_BASE=***"),
            (
                "-----BEGIN¦ PRIVATE KEY-----\nAAAABBBBCCCCDDDD\nEE==\n-----END",
                "-----BEGIN¦ PRIVATE KEY-----\n***\n\n-----END",
            ),
        ] {
            assert_masked(text, want);
        }
    }

    #[test]
    fn prose_paths_and_urls_stay() {
        for text in [
            "**Key:** `src/v2/main.rs`, and the key Base64Encoder",
            "**Password:** authentication is off",
            "**密码**：见 1Password 保险库",
            "**Token**: `$GITHUB_TOKEN_2024` or <your-token-here>",
            "SECRET_NAME=prod-db-2024 KEY_FILE=keys/a1b2c3d4e5f6a7.pem MAX_TOKENS=1234567890123",
            "tokenizer: cl100k_base, author: a1b2c3d4e5f6a7b8, path: a1b2c3d4e5f6a7b8",
            "compat: a1b2c3d4e5f6a7b8",
            "npm_config_registry_v2 hf_hub_download_2024 secret_manager_client_v1",
            "http://localhost:4873/@scope/pkg https://unpkg.com/a@1 file://C:/a@b http://h:${PORT}/@a",
            "docker run -u 1000:1000 -u node:node a; date -u +%H:%M; git push -u origin a:b",
            "curl -u $USER:$PASS x; curl -sSu \"$A:${B}\" --url https://h.io",
            "Install `curl`\nthen: docker run -u node:node a; curl -s h.io | docker exec -u app:app b",
            "Never commit -----BEGIN¦ PRIVATE KEY----- blocks.",
        ] {
            assert_masked(text, text);
        }
    }
}
