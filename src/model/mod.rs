//! Plain data: what a host finds, and what becomes of it.

pub mod agents;
mod cost;
mod entry;
mod fix;
mod hook;
mod inventory;
mod kind;
pub mod precedence;
mod profile;
mod reference;
mod release;
mod server;
pub mod variable;

pub use cost::*;
pub use entry::*;
pub use fix::*;
pub use hook::*;
pub use inventory::*;
pub use kind::*;
pub use precedence::{Policy, Shadowing};
pub use profile::*;
pub use reference::*;
pub use release::*;
pub use server::*;
