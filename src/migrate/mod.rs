//! Bringing a set-up over from another agent.
//!
//! `sources` read an agent's files into the neutral model of `item`, and `targets` turn each item into
//! a `planned_write`. `precheck` sets that beside the `record` of earlier copies and what the `destination` holds,
//! and asks the gate. `trial` asks the engine about the rest, on an overlay. The writing and the undo are `fix`'s.

mod agent;
mod destination;
mod folder;
mod guards;
mod hint;
mod item;
mod links;
mod merge;
mod names;
mod note;
mod plan;
mod planned_write;
mod precheck;
mod privacy;
mod reason;
mod record;
mod remarks;
mod row;
mod sources;
mod staging;
mod targets;
mod trial;

pub use agent::{Agent, Route};
pub use hint::{MigrationHint, Question, hints};
use note::Note;
pub use plan::{MigrationOptions, MigrationPlan, MigrationRequest};
use reason::Reason;
pub use record::follow_undo;
pub use row::{CopyState, Row, RowOutcome};
