//! From a machine to a report, with no command line involved.

mod advice;
mod anonymizer;
mod baseline;
mod chain;
mod context;
pub mod diff;
mod edit_impact;
pub mod evidence;
mod explanation;
mod finding;
mod occurrences;
mod path_topic;
mod releases;
mod repeats;
mod replay;
mod report;
mod selection;
mod sessions;
mod settings;
pub mod trial;
mod view;
mod wording;

pub use anonymizer::Anonymizer;
pub use baseline::Baseline;
pub use chain::Link;
pub use context::Context;
pub use edit_impact::EditImpact;
pub use explanation::{Explanation, Topic};
pub use finding::Finding;
pub use report::{Report, Suppressor, portable};
pub use selection::Selection;
pub use sessions::{Request, diagnose, hosts_for, is_set_up};
pub use settings::{FailOn, Settings};
pub use view::View;
