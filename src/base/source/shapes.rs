//! Secrets that their look or their setting gives away. They are masked, and raise no alarm.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::names::{self, SecretKind, Weight};
use super::{literals, logins};
use crate::base::{Span, paths};

/// How tokens start. Most are from the rules of gitleaks (<https://github.com/gitleaks/gitleaks>, MIT).
const TOKEN_STARTS: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- gloas- glagent- \
    npm_ pypi- rubygems_ dckr_pat_ hf_ api_org_ sk- sk_ rk_live_ rk_test_ whsec_ gsk_ xai- pplx- r8_ tvly- \
    AKIA ASIA ABSK AIza GOCSPX- ya29. LTAI AKID AKLT dop_v1_ doo_v1_ HRKU- pul- hvs. dp.pt. dapi sbp_ pscale_ \
    xox xapp- SG. xkeysib- ntn_ secret_ lin_api_ figd_ ATATT3 PMAK- NRAK- glsa_ glc_ sntrys_ sntryu_ shpat_ \
    AKCp ops_ AGE-SECRET-KEY- eyJ";

const SHORTEST_TOKEN: usize = 20;

/// Markdown's emphasis, quotes and the gaps between them.
const DRESS: &str = r#"[ \t*`"'\\“”「」】》　]*"#;

static PASSWORD_NAMES: LazyLock<AhoCorasick> =
    LazyLock::new(|| names::any_of(names::words(SecretKind::Password, Weight::Hint)));
static ALL_NAMES: LazyLock<AhoCorasick> =
    LazyLock::new(|| names::any_of(names::words(SecretKind::Token, Weight::Hint)));

/// A name, a sign and a value, as prose, Markdown, YAML and shells write them. The value may be on the next line.
static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
    let (ascii, chinese): (Vec<_>, Vec<_>) =
        names::words(SecretKind::Token, Weight::Hint).partition(|word| word.is_ascii());
    // The last byte of a garbled character may be one of ASCII.
    let garbled = format!(r"{}[^\x00-\x7f]*[@-~]??", names::GARBLED);
    let name =
        format!("[0-9A-Za-z_-]*(?i-u:{})[0-9A-Za-z_-]*|{garbled}|{}", ascii.join("|"), chinese.join("|"));
    let aside = format!(r"(?:[(（][^)）\n]*[)）]{DRESS})?");
    let wrap = format!(r"(?:[>|]-?)?(?:\r?\n(?:[ \t]*(?:```[a-z]*)?\r?\n)*{DRESS})?");
    let scheme = format!("(?:(?i-u:bearer|basic|token) {DRESS})?");
    let value = r#"[!-~&&[^"'`|&;*\\]][!-~&&[^"'`|;\\]]{2,}"#;
    pattern(&format!(
        r"({name}){DRESS}{aside}(:=|=>|[:=：＝|是为]+|is |[ \t\r\n]|(?-u:\b)){DRESS}{wrap}{scheme}({value})"
    ))
});

/// The body of a private key, also when its end is cut off or its line breaks are written `\n`.
static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let (gap, base64) = (r#"(?:[ \t\r\n>#"',]|\\[rn])*"#, "[0-9A-Za-z+/=]");
    let line = format!(r"{base64}{{16,}}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*");
    pattern(&format!(
        "PRIVATE KEY(?: BLOCK)?-----{gap}((?:{gap}(?:{line}))+)(?:((?:{gap}{base64}+){{1,2}}){gap}-----END)?"
    ))
});

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub fn in_text(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    if longest_word(text) >= SHORTEST_TOKEN {
        found.extend(tokens(text));
    }
    // A pattern is compiled only for text that it may match.
    let has_value = || text.split_ascii_whitespace().any(|word| may_be_token(word) || has_symbol(word));
    if ALL_NAMES.is_match(text) && (has_value() || PASSWORD_NAMES.is_match(text)) {
        found.extend(labelled(text));
        found.extend(after_long_label(text));
        found.extend(in_tables(text));
    }
    found.extend(logins::in_text(text));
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
    let in_value = |span: Span| match span.start == lead && names::is_password(name) {
        true => Span::new(0, value.len()),
        false => Span::new(span.start.saturating_sub(lead), span.end - lead),
    };
    found.map(in_value).collect()
}

/// The length of the longest word of ASCII. This is several times faster than splitting the text.
fn longest_word(text: &str) -> usize {
    let lengths = text.bytes().scan(0, |length, byte| {
        *length = select_unpredictable(byte.is_ascii_graphic(), *length + 1, 0);
        Some(*length)
    });
    lengths.max().unwrap_or(0)
}

fn tokens(text: &str) -> impl Iterator<Item = Span> {
    let chunks = text.split_ascii_whitespace().filter(|chunk| chunk.len() >= SHORTEST_TOKEN);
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
    let long =
        words.map(|word| word.trim_matches(['.', '-', '_'])).filter(|word| word.len() >= SHORTEST_TOKEN);
    long.filter(is_token).map(|word| Span::locate(text, word))
}

/// Whether what follows a well-known start is a token, and not the rest of a name such as `hf_hub_download_2024`.
fn is_token_body(rest: &str) -> bool {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let has_both_cases = rest.contains(char::is_uppercase) && rest.contains(char::is_lowercase);
    let shortest_without_digit = if has_digit(rest) { 16 } else { 32 };
    let is_long = |run: &str| run.len() >= if has_digit(run) { 10 } else { shortest_without_digit };
    (has_digit(rest) && has_both_cases) || runs(rest).any(is_long)
}

/// How a value is tied to the name before it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tie {
    /// It merely follows the name.
    Sentence,
    /// `name: value`, which may be a description.
    Label,
    /// `NAME=value`, `--name value` or a cell of the name's column.
    Assignment,
}

fn labelled(text: &str) -> Vec<Span> {
    const LONGEST_VALUE: usize = 256;
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(parts) = LABELLED.captures_at(text, at) {
        let (_, [name, sign, written]) = parts.extract();
        let start = Span::locate(text, written).start;
        let between = &text[Span::locate(text, name).end..start];
        let is_garbled = name.starts_with(names::GARBLED);
        let tie = match between.trim_end_matches(['\\', '"', '\'']) {
            "=" => Tie::Assignment,
            _ if sign == "==" => Tie::Sentence,
            _ if is_garbled && written.get(1..2) == Some("=") => Tie::Assignment,
            // Its colon may be garbled too.
            _ if is_garbled => Tie::Label,
            " " if name.starts_with('-') => Tie::Assignment,
            _ if !sign.trim().is_empty() || name.starts_with('-') => Tie::Label,
            _ => Tie::Sentence,
        };
        let quote = between.chars().next_back().filter(|c| matches!(c, '"' | '\''));
        let end = if tie == Tie::Assignment && quote.is_none() { "&" } else { "&&" };
        let value = written.split(end).next().unwrap_or(written).trim_end_matches(['*', '.', ',', ')']);
        // Only a Chinese name may touch its value.
        if (sign.is_empty() && name.is_ascii() && !between.contains([' ', '\t']))
            || (is_garbled && (between == "\\" || paths::is_script(value)))
            || !is_secret(name, tie, value)
        {
            // What is no secret may be the next name.
            at = if written.len() > LONGEST_VALUE { parts.get_match().end() } else { start };
            continue;
        }
        // In quotes a password may hold anything.
        let line =
            text[start..text.floor_char_boundary(start + LONGEST_VALUE)].lines().next().unwrap_or_default();
        let quoted = quote.filter(|_| names::is_password(name)).and_then(|quote| line.split_once(quote));
        at = start + quoted.map_or(0, |(inside, _)| inside.trim_end_matches('\\').len()).max(value.len());
        found.push(Span::new(start, at));
    }
    found
}

/// A generated value after a label that goes on past its name, as `key for staging:` does.
fn after_long_label(text: &str) -> impl Iterator<Item = Span> {
    const LONGEST_LABEL: usize = 40;
    const LONGEST_VALUE: usize = 1_000;
    text.match_indices([':', '：']).filter_map(move |(at, colon)| {
        let rest = &text[at + colon.len()..text.floor_char_boundary(at + LONGEST_VALUE)];
        let rest = rest.trim_start_matches([' ', '*', '`', '"', '\'']);
        let value = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"_-.+/".contains(c)).next()?;
        let before = &text[text.ceil_char_boundary(at.saturating_sub(LONGEST_LABEL))..at];
        let label = before.rsplit(['\n', ',', '.', ':', '=', '"', '，', '。', '：']).next()?;
        let mut chinese = names::words(SecretKind::Token, Weight::Hint).filter(|word| !word.is_ascii());
        let name = chinese.find(|word| label.contains(word)).unwrap_or(label);
        (looks_generated(value) && is_secret(name, Tie::Sentence, value))
            .then(|| Span::locate(text, value.trim_end_matches('.')))
    })
}

/// The cells of a Markdown table that stand below a heading such as `Password`.
fn in_tables(text: &str) -> Vec<Span> {
    fn cells(row: &str) -> impl Iterator<Item = &str> {
        let mut previous = ' ';
        let is_bar = move |c: char| std::mem::replace(&mut previous, c) != '\\' && c == '|';
        let row = row.trim_start_matches([' ', '\t', '>']);
        row.strip_prefix('|')
            .unwrap_or(row)
            .split(is_bar)
            .map(|cell| cell.trim_matches([' ', '\t', '*', '`']))
    }
    let (mut found, mut headings, mut previous) = (Vec::new(), Vec::new(), "");
    for row in text.lines() {
        if !row.contains('|') {
            headings.clear();
        } else if row.contains('-') && row.chars().all(|c| "|-:> \t".contains(c)) {
            let names = cells(previous).map(|cell| cell.split(['(', '（']).next().unwrap_or(cell).trim());
            headings = names
                .map(|name| names::kind_of_name(name).map(|_| (name, names::is_password(name))))
                .collect();
        } else {
            for (heading, cell) in headings.iter().zip(cells(row)) {
                let Some((name, is_password)) = *heading else { continue };
                let words = cell.split(|c: char| !c.is_ascii_graphic() || c == '`');
                // A column of keys or secrets often lists their names.
                let tie = |word| match is_password {
                    true if word == cell => Tie::Assignment,
                    true => Tie::Label,
                    false => Tie::Sentence,
                };
                let secrets = words.filter(|word| is_secret(name, tie(*word), word));
                found.extend(secrets.map(|word| Span::locate(text, word)));
            }
        }
        previous = row;
    }
    found
}

fn is_secret(name: &str, tie: Tie, value: &str) -> bool {
    let words = names::split(name);
    let is_elsewhere = value.starts_with(['$', '%', '<', '{', '[', '/', '.', '~', '-'])
        || value.contains("://")
        || value.contains("${")
        || paths::has_drive(value)
        || words.last().is_some_and(|word| names::is_harmless_ending(word));
    if is_elsewhere || words.iter().all(|word| names::kind_of(word).is_none()) {
        return false;
    }
    let is_unlike_a_path = names::is_password(name) && is_mixed(value) && value.contains(char::is_uppercase);
    let is_code =
        value.contains(['(', '[']) || (value.contains('/') && value.contains('.') && !is_unlike_a_path);
    let is_assigned = tie != Tie::Sentence;
    // `pass` and its like mean too much else to count in the middle of a name.
    let is_about_a_password =
        words.iter().any(|word| word.len() > 4 && names::kind_of(word) == Some(SecretKind::Password));
    let is_chosen =
        is_mixed(value) || (!name.contains(char::is_lowercase) && literals::is_secret_value(value));
    let fits_its_name = (names::is_password(name) && is_password(name, tie, value))
        || (tie == Tie::Assignment && has_symbol(value) && names::kind_of_name(name).is_some())
        || (is_assigned && is_about_a_password && value.len() >= 8 && is_chosen)
        || (is_assigned && names::kind_of_name(name).is_some() && value.len() >= 16 && may_be_token(value));
    (fits_its_name && !is_code)
        || (looks_generated(value) && (is_assigned || !value.contains(['/', '=', ':'])))
}

/// Whether what follows the name of a password is one. The looser the tie, the more it must look like one.
fn is_password(name: &str, tie: Tie, value: &str) -> bool {
    const ORDINARY: &str = "true false yes none null nil off n/a tbd todo empty same required optional prompt stdin \
        string text flag option argument and the for with from";
    let has_symbol = value.contains(['@', '#', '!', '$', '%', '^', '&', '*', '+'])
        && value.contains(char::is_alphanumeric);
    let is_likely =
        value.len() >= 6 && (has_symbol || is_mixed(value) || value.bytes().all(|c| c.is_ascii_digit()));
    let is_unmistakable =
        value.len() >= 8 && is_mixed(value) && (has_symbol || value.contains(char::is_uppercase));
    let lower = value.to_ascii_lowercase();
    // As in `connect(password=args.password)`.
    let is_variable =
        name.starts_with(char::is_lowercase) && [".", "pass", "pw"].iter().any(|part| lower.contains(part));
    let is_word = value.len() < 3 || is_variable || ORDINARY.split(' ').any(|word| word == lower);
    match tie {
        Tie::Sentence if name.eq_ignore_ascii_case("pass") => false,
        Tie::Label if name.eq_ignore_ascii_case("pass") => is_unmistakable,
        Tie::Assignment => is_likely || !(is_word || name == "pass" || name == "Pass"),
        Tie::Sentence if name.is_ascii() => is_unmistakable,
        // Chinese needs no sign, since the script shows where the value starts.
        Tie::Label | Tie::Sentence => is_likely,
    }
}

fn runs(value: &str) -> impl Iterator<Item = &str> {
    value.split(|c: char| !c.is_ascii_alphanumeric())
}

pub fn is_mixed(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic())
}

/// As in `REDISCLI_AUTH=Root@2024x`.
fn has_symbol(word: &str) -> bool {
    word.len() >= 8 && word.contains(['@', '#', '!']) && is_mixed(word)
}

fn may_be_token(word: &str) -> bool {
    word.len() >= 12 && (is_mixed(word) || runs(word).any(|run| run.len() >= 20))
}

/// Whether it has a stretch that nobody would choose as a name, unlike `Base64Encoder` or `gpt-4o-2024-08-06`.
pub fn looks_generated(value: &str) -> bool {
    let is_uuid = runs(value).map(str::len).eq([8, 4, 4, 4, 12]) && is_mixed(value);
    let mut long = runs(value).filter(|run| run.len() >= 12 && is_mixed(run));
    is_uuid || long.any(|run| run.len() >= 24 || run.matches(|c: char| c.is_ascii_digit()).count() >= 3)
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
            "【密钥】§",
            "The API key for staging: `§`.",
            "密钥生产环境：§，勿外传",
            "密码：　§",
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
    fn a_password_that_someone_chose_is_masked() {
        for form in [
            "MYSQL_PWD=§ mysql",
            "DB_PASS=§&& run",
            "export DBPWD='§'",
            "Server=db;Uid=sa;Pwd=§;",
            "run --password § -v",
            "keytool -storepass § -list",
            "root:§@tcp(db:3306)/app",
            "DSN=root:§@/app",
            "jdbc:oracle:thin:scott/§@db:1521/x",
            "sqlplus -s scott/§",
            "redis-cli -h db -a § ping",
            "docker login -u ann \\\n  -p § h.io",
            "mongosh -u ann -p '§' shop",
            "sqlcmd -S db -U sa -P § -Q x",
            "ldapsearch -x -w § uid=ann",
            "smbclient //h/s -U ann%§",
            "7z x -p§ a.7z",
            "openssl rsa -passin pass:§ -in a",
            "数据库密码 §",
            "密码§，勿外传",
            "登入密碼：§",
            "- password: §",
            "| Site | Password (test) | Note |\n| --- | :-: | --- |\n| a \\| b | `§` | admin2024 |",
            "账号 | 登录密码\r\n-|-\r\nadmin1 | §\r\n\r\na | Other@2024",
        ] {
            for password in ["Root@2024x", "123456", "hunter2"] {
                assert_masked(&form.replace('§', password), &form.replace('§', "***"));
            }
        }
    }

    #[test]
    fn a_secret_stays_masked_when_its_chinese_name_is_garbled() {
        let mask = |encoding: &'static encoding_rs::Encoding, text: &str| {
            crate::base::source::secrets::mask(&String::from_utf8_lossy(&encoding.encode(text).0))
                .into_owned()
        };
        for encoding in [encoding_rs::GBK, encoding_rs::BIG5] {
            for form in [
                "a # 金鑰：§",
                "密碼: §",
                "口令 §，勿外傳",
                "令牌為`§`",
                "**密碼**：\n§",
                "| 密碼 |\n|-|\n| § |",
            ] {
                for secret in [FAKE, "Root@2024x"] {
                    let masked = mask(encoding, &form.replace('§', secret));
                    assert!(!masked.contains("2024") && !masked.contains("FAKE"), "{form}: {masked}");
                }
            }
        }
        for encoding in [encoding_rs::GBK, encoding_rs::BIG5] {
            for text in ["令牌：correcthorsebatterystaple", "密碼=opensesame", "口令=opensesame"] {
                assert!(mask(encoding, text).ends_with("***"), "{text}");
            }
        }
        for form in ["密钥：§", "密钥: §", "数据库密码§"] {
            assert!(mask(encoding_rs::GBK, &form.replace('§', FAKE)).ends_with("***"), "{form}");
        }
        assert!(
            !mask(encoding_rs::GBK, r"D:\工具\run2024.py 或 ~/工具/run2024.py 先 deploy").contains("***")
        );
    }

    #[test]
    fn tokens_and_passwords_are_masked_whole() {
        for (text, want) in [
            ("see ey¦JhbGciOiJIUzI1NiJ9.ey¦JzdWIiOiIxIn0.c2ln.", "see ***."),
            ("hf¦_abcdefghijklmnopqrstuvwxyzABCDEFGH", "***"),
            ("0123456789abcdef0123456789abcdef¦.FakeFakeFakeFake", "***"),
            ("psql postgres://app:ab/cd@db/p", "psql postgres://***@db/p"),
            ("postgres://app:2024/x@db/p", "postgres://***@db/p"),
            ("https://app:2024/x@h.io/p", "https://***@h.io/p"),
            ("REDISCLI_AUTH=Root@2024x SSHPASS=hunter a", "REDISCLI_AUTH=*** SSHPASS=*** a"),
            ("run --auth Root@2024x", "run --auth ***"),
            ("PGPASSWORD=root psql", "PGPASSWORD=*** psql"),
            ("DB_PASS='ab&c d;e' run", "DB_PASS='***' run"),
            ("密码：Ab&cd1234", "密码：***"),
            ("密码：Xk9/mP2.qa", "密码：***"),
            ("the password Admin@2024 works", "the password *** works"),
            ("xox¦b-1234567890-abcdefghijklmnop", "***"),
            ("a.gl¦pat-Ab3dE_fGh1jK-lmN0pQr", "a.***"),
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
            "PWD=/srv/app2024 BYPASS=always GIT_ASKPASS=echo PASS_THROUGH=model-v2 DB_PASS=$X",
            "pass Base64Encoder to it. PASS: test_case_12. Use the --password flag, or --no-password shop",
            "connect(password=args.pw, pwd=pwd) with USE_PASSWORD=false",
            "docker run --name mongo -p 27017:27017 a; docker login -p $PW; mysql -p shop; sshpass -e ssh -p 22 a",
            "http://registry:4873/pkg@1.0 https://h.io:8443/u/ann@h.io sk-learn-pipeline-v2-notes",
            "| Key | Password | Pass |\n|-|-|-|\n| OPENAI_GPT4_MODEL_NAME | see the vault | 12/12 |\n| a | none | yes |",
            "Never commit -----BEGIN¦ PRIVATE KEY----- blocks.",
        ] {
            assert_masked(text, text);
        }
    }
}
