//! What knows of no host, entry or rule: languages, the machine, text and its parsers.

#[macro_use]
pub mod lang;

/// A regular expression that is compiled the first time it is used. With `bytes`, it searches bytes.
macro_rules! regex {
    (bytes, $pattern:expr) => { regex!(@ regex::bytes::Regex, $pattern) };
    (@ $type:ty, $pattern:expr) => {{
        static COMPILED: std::sync::OnceLock<$type> = std::sync::OnceLock::new();
        COMPILED.get_or_init(|| <$type>::new($pattern).expect("the pattern is valid"))
    }};
    ($pattern:expr) => { regex!(@ regex::Regex, $pattern) };
}

pub mod machine;
pub mod source;
pub mod syntax;
pub mod threads;
pub mod watch;

pub use lang::{Lang, Text};
pub use machine::paths::{self, PathExt};
pub use machine::{Child, FolderCache, Machine, Node, Os, Program, ScopeFilter};
pub use source::{Encoding, Excerpt, MASK, Position, Source, literals, secrets, shorten};
pub use syntax::frontmatter::{self, Fences, Field, Frontmatter};
pub use syntax::json::{self, Json, Member, edit};
pub use syntax::schema::{self, Shape};
pub use syntax::stray_chars::{is_unprintable, printable};
pub use syntax::{
    Patch, Span, js, matcher, paste, posix, prompt, shell, stray_chars, suggest, switches, template,
};

/// The items that share a key, in the order of each group's first.
pub fn grouped<T, K: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut index_of) = (Vec::<Vec<T>>::new(), std::collections::HashMap::new());
    for item in items {
        let index = *index_of.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(index_of.len(), Vec::new);
        groups[index].push(item);
    }
    groups
}

/// In lower-case hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(&<sha2::Sha256 as sha2::Digest>::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    let digits =
        |byte: u8| [byte >> 4, byte & 0xf].map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)]));
    bytes.iter().copied().flat_map(digits).collect()
}
