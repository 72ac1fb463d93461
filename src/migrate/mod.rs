//! Bringing a set-up over from another agent.
//!
//! `sources` read an agent's files into the neutral model of `item`, and `targets` turn each item into
//! a `planned` of writes. `precheck` sets aside what is there already or what the gate refuses, and `trial` asks
//! the engine about the rest, on an overlay. The writing and the undo are `fix`'s.

mod agent;
mod hint;
mod item;
mod merge;
mod note;
mod plan;
mod planned_write;
mod precheck;
mod privacy;
mod reason;
mod remarks;
mod row;
mod sources;
mod staging;
mod targets;
mod trial;

pub use agent::{Agent, Route};
pub use hint::{MigrationHint, Question, hints};
use note::Note;
pub use plan::{MigrationPlan, MigrationRequest};
use reason::Reason;
pub use row::{Row, RowOutcome};
