//! The implementation of the `zdiag` command. Its interface is the command line, not this library.
//!
//! `docs/architecture.md` describes the parts.

#[macro_use]
mod lang;

mod checks;
mod cli;
mod diagnose;
mod finding;
mod fix;
mod hosts;
mod inventory;
mod live;
mod machine;
mod output;
mod precedence;
mod report;
mod rules;
mod source;
mod survey;
mod syntax;

#[doc(hidden)]
pub use cli::main;

/// In lower-case hex.
fn sha256(bytes: impl AsRef<[u8]>) -> String {
    use sha2::Digest;
    let digits =
        |byte: u8| [byte >> 4, byte & 0xf].map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)]));
    sha2::Sha256::digest(bytes).into_iter().flat_map(digits).collect()
}
