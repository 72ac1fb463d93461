//! The implementation of the `zdiag` command. Its interface is the command line, not this library.
//!
//! `docs/architecture.md` describes the parts.

#[macro_use]
mod base;

mod checks;
mod cli;
mod engine;
mod fix;
mod hosts;
mod launch;
mod live;
mod load;
mod lsp;
mod migrate;
mod model;
mod output;
mod records;
mod rules;
mod stored;

#[doc(hidden)]
pub use cli::main;
