//! `zdiag why`.

use super::{Failure, Outcome, Session};

pub fn run(_: &Session, _: &str) -> Result<Outcome, Failure> {
    Err(String::from("`why` is not built yet").into())
}
