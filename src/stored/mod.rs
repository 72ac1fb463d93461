//! Opens what users have stored, and migrates what an earlier release wrote.

pub mod baseline;
mod fingerprints;
pub mod undo;
