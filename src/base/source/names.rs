//! The words that give a name away as that of a secret.

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use SecretKind::{Password, Token};
use Weight::{Alarm, Hint, Mask};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SecretKind {
    Token,
    /// People choose it, so it may be short.
    Password,
}

/// What becomes of any long value whose name ends in the word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Nothing, unless the value looks like a secret too.
    Hint,
    Mask,
    Alarm,
}

/// What is left of a name in GBK or Big5 that is read as UTF-8. It may have been any name.
pub const GARBLED: &str = "\u{fffd}";

/// The fingerprints of 0.1.0 depend on which words weigh more than a hint, so a new word is a hint.
const WORDS: [(&[&str], SecretKind, Weight); 7] = [
    (&["password", "secret"], Password, Alarm),
    (&["passwd", "_pass"], Password, Mask),
    (&["token", "key", "authorization"], Token, Alarm),
    (&["cookie", "credential"], Token, Mask),
    (&["passphrase", "passcode", "pass", "pwd", "pw", "密码", "密碼", "口令", GARBLED], Password, Hint),
    (&["pat", "auth", "bearer", "credentials"], Token, Hint),
    (&["密钥", "秘钥", "私钥", "密鑰", "金鑰", "令牌", "凭证", "凭据", "授权码"], Token, Hint),
];

/// The words of at least this kind and weight.
pub fn words(kind: SecretKind, weight: Weight) -> impl Iterator<Item = &'static str> {
    WORDS.iter().filter(move |it| it.1 >= kind && it.2 >= weight).flat_map(|it| it.0).copied()
}

/// Looks for all of `words` in one pass, in any letter case. Prose sets off a prefilter too often.
pub fn any_of<'w>(words: impl IntoIterator<Item = &'w str>) -> AhoCorasick {
    let mut builder = AhoCorasick::builder();
    builder.kind(Some(AhoCorasickKind::DFA)).prefilter(false).ascii_case_insensitive(true);
    builder.build(words).expect("the words are few")
}

/// The lower-case words of `SECRET_KEY_BASE` or `apiKeyProd`, less their numbers.
pub fn split(name: &str) -> Vec<String> {
    if name.contains(GARBLED) {
        return vec![GARBLED.into()];
    }
    let mut spaced = String::new();
    for (previous, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// Whether a word of a name is `known`. Words also run together, as in `PGPASSWORD` and `apikey`, but `compat` is no `pat`.
fn is(word: &str, known: &str) -> bool {
    let is_lead = |lead: &str| match known {
        "pass" => !["by", "com", "sur", "over", "ask"].contains(&lead),
        _ => known.len() > 3 || ["", "api", "db", "user", "root", "admin"].contains(&lead),
    };
    word.strip_suffix(known).is_some_and(is_lead)
}

/// What one word of a name stands for.
pub fn kind_of(word: &str) -> Option<SecretKind> {
    [Password, Token].into_iter().find(|kind| words(*kind, Hint).any(|known| is(word, known)))
}

/// Whether a name that ends in this word says where a secret is, or of what kind.
pub fn is_harmless_ending(word: &str) -> bool {
    "name file path dir url uri type method mode env var algorithm version"
        .split(' ')
        .any(|known| is(word, known))
}

/// What a name stands for, going by its last word.
pub fn kind_of_name(name: &str) -> Option<SecretKind> {
    kind_of(split(name).last()?)
}

/// Whether a name is that of a password itself, unlike `SECRET`, `PASSWORD_HINT` and `--no-password`.
pub fn is_password(name: &str) -> bool {
    match &split(name)[..] {
        [.., before, _] if before == "no" || before == "ask" => false,
        [.., last] => kind_of(last) == Some(Password) && !last.ends_with("secret"),
        [] => false,
    }
}
