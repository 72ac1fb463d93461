//! `zdiag schema`.

use super::args::Options;
use super::session::print;
use super::{CliError, Exit, Session};
use crate::base::ScopeFilter;
use crate::base::syntax::json_schema;
use crate::engine::{self, Settings};
use crate::hosts;
use crate::output::json;

const SETTINGS: &str = "zdiag";

pub fn names() -> Vec<&'static str> {
    hosts::ALL.iter().flat_map(|host| host.schemas).map(|(name, _)| *name).chain([SETTINGS]).collect()
}

pub fn run(options: &Options, name: &str) -> Result<Exit, CliError> {
    let mut known = hosts::ALL.iter().flat_map(|host| host.schemas.iter().map(move |schema| (host, schema)));
    let (session, title, schema) = match known.find(|(_, (known, _))| *known == name) {
        Some((host, (_, schema))) => {
            let mut session = Session::open(options)?;
            session.request.hosts = vec![host.newest];
            let host = engine::hosts_for(&session.machine, &session.request)[0];
            let schema = schema(host, session.machine.scope != ScopeFilter::Workspace);
            (session, format!("{name} ({} {})", host.name, host.release), schema)
        }
        // It must not take a sound `zdiag.toml` to learn what one looks like.
        None => (Session::bare(options)?, "zdiag.toml".into(), Settings::schema()),
    };
    session.require_text_or_json("schema")?;
    print(|out| json::write_value(out, &json_schema::document(&title, schema)))?;
    Ok(Exit::Clean)
}
