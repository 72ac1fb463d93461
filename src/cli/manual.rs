//! The subcommands that print reference material: `guide`, `explain`, `schema` and `completions`.

use std::io::Write;

use super::options::{Format, Options};
use super::session::{print, print_json};
use super::{CliError, Exit, Session, args};
use crate::base::ScopeFilter;
use crate::base::syntax::json_schema;
use crate::engine::{self, Settings};
use crate::model::Area;
use crate::output::text::manual;
use crate::output::{json, markdown};
use crate::{hosts, rules};

pub fn guide(session: &Session, area: Option<Area>) -> Result<Exit, CliError> {
    session.require_text_or_json("guide")?;
    let hosts = engine::hosts_for(&session.machine, &session.request);
    if session.format == Format::Json {
        let complaints = manual::COMPLAINTS.iter().filter(|(of, _)| area.is_none_or(|area| area == *of));
        let pages = hosts.iter().flat_map(|host| {
            complaints.clone().map(|(area, complaint)| json::manual::guide(host, *area, complaint.get()))
        });
        print_json("guides", pages.collect())?;
    } else {
        session.print_page(|page| {
            for host in hosts {
                match area {
                    Some(area) => manual::guide(page, host, area),
                    None => manual::overview(page, host),
                }
            }
        })?;
    }
    Ok(Exit::Clean)
}

pub fn explain(session: &Session, id: Option<&str>) -> Result<Exit, CliError> {
    let rule = id.map(rules::named).transpose()?;
    let chosen = rules::all().filter(|other| rule.is_none_or(|rule| rule.id == other.id));
    match (session.format, rule) {
        (Format::Json, _) => {
            print_json("rules", chosen.map(|rule| json::manual::rule(rule, None, None)).collect())
        }
        (Format::Markdown, Some(rule)) => print(|out| out.write_all(markdown::rule_page(rule).as_bytes())),
        (Format::Markdown, None) => print(|out| out.write_all(markdown::rule_catalogue().as_bytes())),
        (Format::Text, Some(rule)) => session.print_page(|page| manual::explain(page, rule)),
        (Format::Text, None) => session.print_page(manual::rule_list),
        _ => Err(tr!(
            "`explain` prints text, json or markdown only",
            "`explain` 只支持 text、json 和 markdown 格式"
        )
        .into()),
    }?;
    Ok(Exit::Clean)
}

pub fn completions(shell: clap_complete::Shell) -> Result<Exit, CliError> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut args::grammar(), "zdiag", &mut script);
    print(|out| out.write_all(&script))?;
    Ok(Exit::Clean)
}

pub fn schema(options: &Options, name: &str) -> Result<Exit, CliError> {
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
