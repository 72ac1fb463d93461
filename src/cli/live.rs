//! `mcp` and `hooks`, with the flags that start or contact something.

use super::{Failure, Outcome, Session, areas};
use crate::inventory::Area;

#[derive(Debug, clap::Args)]
pub struct ProbeArgs {}

#[derive(Debug, clap::Args)]
pub struct EventArgs {}

pub fn mcp(session: &Session, name: Option<&str>, _: &ProbeArgs) -> Result<Outcome, Failure> {
    areas::list(session, Area::Mcp, name)
}

pub fn hooks(session: &Session, name: Option<&str>, _: &EventArgs) -> Result<Outcome, Failure> {
    areas::list(session, Area::Hooks, name)
}
