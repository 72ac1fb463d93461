//! Applying the edits that findings carry: first in memory, then on disk, and back again.

mod diff;
mod disk;
mod edit;
mod effect;
mod harm;
mod plan;
mod record;
mod skip_reason;
mod store;
mod undo;
mod write;

pub use diff::{DiffLine, TextDiff};
pub use disk::check_writable;
pub use edit::Deleted;
pub use effect::FixEffect;
pub use plan::{Changed, FixSelection, HeldBack, Plan, confirm_fixes};
pub use record::{Action, Step};
pub use skip_reason::SkipReason;
pub use store::folder as state_folder;
pub use undo::{Undone, undo};
pub use write::write;
