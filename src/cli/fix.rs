//! `zdiag fix`.

use super::{Failure, Outcome, Session};

#[derive(Debug, clap::Args)]
pub struct FixArgs {}

pub fn run(_: &Session, _: &FixArgs) -> Result<Outcome, Failure> {
    Err(String::from("`fix` is not built yet").into())
}
