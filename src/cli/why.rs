//! `zdiag why`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::ValueEnum;

use super::{CliError, Exit, Session, areas};
use crate::base::Node;
use crate::engine::{Explanation, Recent, Selection, Topic, Unchecked, View};
use crate::migrate::{self, Question};
use crate::model::Area;
use crate::output::json;
use crate::output::text::{self, Page, explanation, observed};

pub fn run(session: &Session, target: &str) -> Result<Exit, CliError> {
    let report = session.report();
    let path = locate(session, target);
    let explanation = Explanation::about(&session.machine, &session.request, &report, target, path.clone());
    // `why hooks` asks about them all, unless something has that name.
    if !explanation.is_known()
        && let Ok(area) = Area::from_str(target, true)
    {
        return areas::list(session, area, &Selection::default());
    }
    if !explanation.is_known() && is_out_of_scope(&explanation, target) {
        return Err(
            tr!("`{target}` is outside the chosen --scope", "`{target}` 不在 --scope 指定的范围内").into()
        );
    }
    let question = Question { name: target, path: path.as_deref() };
    let hints = || migrate::hints(&session.machine, &report, &session.request.settings, Some(question));
    let as_json =
        || json::why::keys(&explanation).into_iter().chain(json::migrate::hints(&hints())).collect();
    let as_text = |page: &mut Page| {
        explanation::tell(page, &explanation);
        if explanation.subjects.is_empty() {
            observed::missed(page, &explanation.view, target);
        }
        text::migrate::pointer(page, &hints());
    };
    let outcome = session.show(&explanation.view, as_text, as_json)?;
    Ok(if explanation.is_known() { outcome } else { Exit::Findings })
}

/// With no argument, it answers for the files that were saved last.
pub fn recent(session: &Session) -> Result<Exit, CliError> {
    let (machine, report) = (&session.machine, session.report());
    let files = Recent::files(machine, &session.request, &report);
    let views = || files.iter().map(|file| &file.explanation.view);
    let entries: BTreeSet<_> = views().flat_map(|view| view.entries.iter().copied()).collect();
    let view = View::of(machine, &report, Vec::from_iter(entries), |finding| {
        files.is_empty()
            || finding.is_unreadable_record()
            || views().flat_map(|view| &view.findings).any(|own| std::ptr::eq(*own, finding))
    });
    session.show(
        &view,
        |page| {
            text::recent::show(page, &view, &files);
            text::folders::unchecked(page, machine, &Unchecked::by(machine, &session.request, &report));
        },
        || json::why::recent_keys(&view, &files),
    )
}

fn is_out_of_scope(explanation: &Explanation, target: &str) -> bool {
    let machine = explanation.view.machine;
    match &explanation.topic {
        Topic::Unread(path, _) if machine.in_workspace(path) => !machine.reads_workspace(),
        _ => {
            machine.node(&machine.expand_home(&machine.cwd, target)) == Node::OutOfReach
                && target.contains(['/', '\\'])
        }
    }
}

/// A relative path may start at `-C`, as with git, or where the shell completed it.
fn locate(session: &Session, target: &str) -> Option<PathBuf> {
    let machine = &session.machine;
    let target = if cfg!(windows) { target.replace('\\', "/") } else { target.into() };
    let mut paths =
        [&machine.cwd, &session.started_in].into_iter().map(|base| machine.expand_home(base, &target));
    paths.find(|path| !target.is_empty() && machine.is_taken(path))
}
