//! Applying the edits that findings carry: first in memory, then on disk, and back again.

mod diff;
mod disk;
mod drafts;
mod edit;
mod effect;
pub mod gate;
pub mod halving;
mod left_behind;
mod mentions;
mod plan;
mod prune;
mod record;
mod skip_reason;
mod store;
mod undo;
mod write;

pub use diff::{DiffLine, TextDiff};
pub use disk::{Content, check_writable, digest, is_more_readable};
pub use edit::Deleted;
pub use effect::FixEffect;
pub use plan::{Changed, FixSelection, HeldBack, Plan, confirm_fixes};
pub use record::{Action, Step, WriteCommand};
pub use skip_reason::SkipReason;
pub use store::{Run, remove_drafts, save_state, state_folder};
pub use undo::{Undone, undo};
pub use write::{FileChange, LinkChange, new_file_mode, write, write_files};
