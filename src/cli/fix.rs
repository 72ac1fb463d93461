//! `zdiag fix`.

use serde_json::Map;

use super::options::Format;
use super::session::print_json;
use super::{CliError, Exit, Session};
use crate::base::{Text, lang};
use crate::engine::View;
use crate::fix::{self, FixSelection, HeldBack, Plan, WriteCommand};
use crate::model::Safety;
use crate::output::{json, text};
use crate::rules;

#[derive(Debug, clap::Args)]
pub struct FixArgs {
    #[arg(long, help = Text("Apply the changes", "写入修改").get())]
    write: bool,
    #[arg(long = "unsafe", help = Text("Include fixes that guess, delete text or move files", "包括需要推测意图、删除内容或移动文件的修复").get())]
    guess: bool,
    #[arg(long, value_name = "ID", value_delimiter = ',', help = Text(
        "Fix only the findings of this rule (repeatable)", "只修复此规则的问题（可多次指定）",
    ).get())]
    rule: Vec<String>,
    #[arg(long, value_name = "NAME", help = Text(
        "Fix NAME even if it loses a restriction (repeatable)", "即使会失去限制，也修复 NAME（可多次指定）",
    ).get())]
    allow: Vec<String>,
    #[arg(long, conflicts_with_all = ["write", "guess", "rule", "allow"], help = Text(
        "Undo the last --write in this project", "撤销此项目的上一次 --write",
    ).get())]
    pub undo: bool,
}

pub fn run(session: &Session, arguments: &FixArgs) -> Result<Exit, CliError> {
    session.require_text_or_json("fix")?;
    let selection = FixSelection {
        safety: if arguments.guess { Safety::Unsafe } else { Safety::Safe },
        rules: arguments.rule.iter().map(|id| rules::named(id)).collect::<Result<_, _>>()?,
        gate: fix::gate::Gate { allowed: arguments.allow.clone() },
    };
    if arguments.write {
        fix::remove_drafts(&session.machine);
    }
    let plan = Plan::new(&session.machine, &selection, |machine| session.diagnose(machine));
    let is_written = arguments.write && !plan.changed.is_empty();
    let kept = if is_written { fix::write(&plan.machine, WriteCommand::Fix, &plan.changed)? } else { None };
    // The JSON also says of each finding on disk whether it can be fixed.
    let fresh = (is_written || session.format == Format::Json).then(|| session.report_on_files());
    let on_disk = View::whole(&session.machine, fresh.as_ref().unwrap_or(&plan.before));
    let left = View::whole(&session.machine, fresh.as_ref().filter(|_| is_written).unwrap_or(plan.after()));
    let outcome = session.show(
        &on_disk,
        |page| text::fix::plan(page, &plan, &selection, &left, is_written, kept.as_deref()),
        || Map::from_iter([("fix".into(), json::fix::plan(&plan, &left, is_written, kept.as_deref()))]),
    )?;
    match plan.held_back.iter().find(|held| arguments.write && held.skip_reason.is_failure()) {
        Some(HeldBack { path, skip_reason, .. }) => Err(skip_reason.at(&session.machine, path).into()),
        None => Ok(outcome),
    }
}

pub fn undo(session: &Session) -> Result<Exit, CliError> {
    session.require_text_or_json("fix")?;
    let undone = fix::undo(&session.machine)?;
    let recorded = crate::migrate::follow_undo(&session.machine, &undone);
    if session.format == Format::Json {
        print_json("undo", json::fix::undone(&undone))?;
    } else {
        session.print_page(|page| text::undo::undone(page, &session.machine, &undone))?;
    }
    recorded?;
    if undone.refused.is_empty() {
        return Ok(Exit::Clean);
    }
    let changes = lang::counted(undone.refused.len(), "change", Text("changes", "处修改"));
    Err(tr!("{changes} could not be undone", "有 {changes}未能撤销").into())
}
