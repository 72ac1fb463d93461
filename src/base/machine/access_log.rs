//! The paths that a run has asked about, whether or not they exist. Its result depends on no others.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// At the path itself.
    At,
    /// At the names in a folder.
    Into,
    /// At a file that another program writes all the time, such as a log.
    Busy,
}

pub type AccessRecord = (OsString, Access);

/// Copies of a machine share one access log. The default records nothing.
#[derive(Clone, Debug, Default)]
pub struct AccessLog(Option<Arc<Mutex<Vec<AccessRecord>>>>);

impl AccessLog {
    pub fn recording() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn note(&self, path: &Path, access: Access) {
        let Some(steps) = &self.0 else { return };
        let mut steps = steps.lock().unwrap_or_else(PoisonError::into_inner);
        if steps.last().is_none_or(|last| last.0 != path.as_os_str() || last.1 != access) {
            steps.push((path.into(), access));
        }
    }

    /// The steps since the last call.
    pub fn take(&self) -> Vec<AccessRecord> {
        let take =
            |steps: &Mutex<_>| std::mem::take(&mut *steps.lock().unwrap_or_else(PoisonError::into_inner));
        self.0.as_deref().map(take).unwrap_or_default()
    }
}
