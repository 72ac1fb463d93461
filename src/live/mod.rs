//! The MCP probe and the hook runner, the only code that starts a process or opens a socket.

pub mod hooks;
pub mod mcp;
mod process;
mod progress;
mod redact;

use crate::base::Machine;
use crate::model::{Entry, Status};

/// Whether the host would start an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Approved,
    /// It would ask first. Only `--run-untrusted` starts these.
    Unapproved,
    Inactive,
}

impl Standing {
    pub fn of(machine: &Machine, entry: &Entry) -> Self {
        match entry.status {
            // A workspace-only run reads no approvals, so it can rely on none.
            Status::Active if entry.origin.approved && machine.reads_user() => Self::Approved,
            Status::Active => Self::Unapproved,
            Status::Untrusted if entry.should_check => Self::Unapproved,
            _ => Self::Inactive,
        }
    }

    pub fn may_start(self, run_untrusted: bool) -> bool {
        self == Self::Approved || (self == Self::Unapproved && run_untrusted)
    }
}

fn held_back(entry: &Entry) -> String {
    if crate::rules::differences::starts_unasked(entry) {
        return tr!(
            "it comes from the repository; add --run-untrusted to start it",
            "它来自仓库；加 --run-untrusted 才会运行"
        );
    }
    tr!(
        "{} would ask for approval first; add --run-untrusted to start it anyway",
        "{} 会先要求批准；加 --run-untrusted 可强制运行",
        entry.host.name
    )
}

fn why_inactive(entry: &Entry) -> String {
    tr!("{}: {}", "{}：{}", entry.status.word(), entry.reason())
}

fn milliseconds_since(start: std::time::Instant) -> u64 {
    start.elapsed().as_millis().try_into().unwrap_or(u64::MAX)
}
