//! `zdiag migrate`.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::options::Format;
use super::{CliError, Exit, Session};
use crate::base::Text;
use crate::engine::View;
use crate::fix::gate::Gate;
use crate::migrate::{Agent, MigrationOptions, MigrationPlan, MigrationRequest, Route};
use crate::model::Kind;
use crate::output::json;
use crate::output::text::{self, Page};

#[derive(Debug, clap::Args)]
pub struct MigrateArgs {
    #[arg(
        long,
        value_name = "AGENT",
        ignore_case = true,
        help = Text("Copy from: claude, codex, cursor, opencode, riot, zcode", "来源：claude、codex、cursor、opencode、riot、zcode").get()
    )]
    from: Agent,
    #[arg(long, value_name = "HOST", ignore_case = true, value_parser = host_words(), help = Text(
        "Copy to: zcode (default), riot", "目标：zcode（默认）、riot",
    ).get())]
    to: Option<String>,
    #[arg(long, help = Text("Copy the files", "复制文件").get())]
    write: bool,
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kinds(), help = Text(
        "Copy only these kinds: skill, command, mcp, hook, plugin, instructions, subagent", "只迁移这些类型：skill、command、mcp、hook、\nplugin、instructions、subagent",
    ).get())]
    only: Vec<Kind>,
    #[arg(long, help = Text(
        "Copy this project's private servers to the user config, which every project reads", "把本项目的私有服务器写入用户配置（全局生效）",
    ).get())]
    private_to_user: bool,
    #[arg(long, value_name = "NAME", help = Text(
        "Copy NAME even if it loses a restriction (repeatable)", "即使会失去限制，也迁移 NAME（可多次指定）",
    ).get())]
    allow: Vec<String>,
    #[arg(long, value_name = "NAME", help = Text(
        "Keep this copy as it is, in a conflict or if its original is gone (repeatable)",
        "在发生冲突或原件已删除时，保留这份副本（可多次指定）",
    ).get())]
    keep: Vec<String>,
    #[arg(long, help = Text("Remove unedited copies whose original is gone", "删除原件已不存在且未被改动的副本").get())]
    prune: bool,
}

fn host_words() -> Vec<&'static str> {
    Agent::hosts().map(|host| host.id.0).collect()
}

/// Each kind's word, which may be in the plural as the subcommands are.
fn kinds() -> impl TypedValueParser<Value = Kind> {
    let carried = Kind::ALL.into_iter().filter(|kind| *kind != Kind::Config);
    let words = carried.map(|kind| PossibleValue::new(kind.id()).alias(format!("{}s", kind.id())));
    let kind_of = |word: String| Kind::ALL.into_iter().find(|kind| word.starts_with(kind.id()));
    PossibleValuesParser::new(words).map(move |word| kind_of(word).expect("clap has checked the word"))
}

pub fn run(mut session: Session, arguments: &MigrateArgs) -> Result<Exit, CliError> {
    session.require_text_or_json("migrate")?;
    let known = session.request.hosts.iter().copied().chain(Agent::hosts());
    let (route, to) = known
        .filter(|host| arguments.to.as_ref().is_none_or(|to| to.eq_ignore_ascii_case(host.id.0)))
        .find_map(|host| Some((Route::new(arguments.from, host)?, host)))
        .expect("clap has checked the word");
    if route.from == route.to() {
        let name = to.name;
        return Err(tr!(
            "the source and the target are both {name}; choose another --from or --to",
            "来源和目标都是 {name}，请修改 --from 或 --to"
        )
        .into());
    }
    session.request.hosts = vec![to];
    let mut releases = session.request.settings.releases.clone();
    releases.extend(session.request.releases.clone());
    let request = MigrationRequest {
        route,
        to,
        only: arguments.only.clone(),
        options: MigrationOptions {
            gate: Gate { allowed: arguments.allow.clone() },
            private_to_user: arguments.private_to_user,
            keep: arguments.keep.clone(),
            prune: arguments.prune,
            needs_modes: arguments.write || session.format != Format::Text || session.theme.verbose,
        },
        assume_trusted: session.request.assume_trusted,
        releases,
    };
    let plan = MigrationPlan::new(&session.machine, &request);
    let is_written = arguments.write && !plan.files.is_empty();
    if arguments.write {
        crate::fix::remove_drafts(&session.machine);
    }
    let kept = if arguments.write { plan.write()? } else { None };
    let as_text = |page: &mut Page| {
        text::migrate::plan(page, &plan, is_written);
        text::fix::earlier_originals(page, &session.machine, kept.as_deref());
    };
    // Only the JSON holds the host's report.
    if session.format == Format::Text {
        session.print_page(as_text)?;
    } else {
        let report = session.report_on_files();
        let view = View::whole(&session.machine, &report);
        session.show(&view, as_text, || json::migrate::keys(&plan, is_written, kept.as_deref()))?;
    }
    Ok(if plan.has_faults() { Exit::Findings } else { Exit::Clean })
}
