//! The subcommands that cover one area, and their views of what the model gets.

use serde_json::{Map, json};

use super::options::Format;
use super::{CliError, Exit, Session};
use crate::base::lang;
use crate::engine::{self, Report, Selection, View};
use crate::hosts::{self, Part, Preview};
use crate::model::{Area, Details, Entry, Kind, Profile, Severity, Status, summarise};
use crate::output::json;
use crate::output::text::{self, page};

pub fn list(session: &Session, area: Area, only: &Selection) -> Result<Exit, CliError> {
    with_view(session, &session.report(), area, only, |view| {
        session.show(view, |page| text::area(page, view, area), Map::new)
    })
}

/// Runs `show` on an area, or on its selected entries. A name that matches nothing gets the nearest.
pub fn with_view(
    session: &Session,
    report: &Report,
    area: Area,
    only: &Selection,
    show: impl FnOnce(&View) -> Result<Exit, CliError>,
) -> Result<Exit, CliError> {
    let whole = View::area(&session.machine, report, area);
    if only.is_everything() {
        return show(&whole);
    }
    let mut named = whole.narrowed(|entry| only.has(entry));
    named.hides_alarms =
        only.name.is_none() && whole.findings.iter().any(|finding| finding.severity > Severity::Info);
    if !named.entries.is_empty() {
        return show(&named);
    }
    let nouns = lang::spaced(lang::list(area.kinds().map(|kind| kind.plural().get()), 2));
    let Some(name) = only.name.as_deref().filter(|_| !whole.listed().any(|entry| only.names(entry))) else {
        let words: Vec<_> = only.statuses.iter().map(|status| status.word().get()).collect();
        let statuses = words.join(&tr!(" or ", "或"));
        let none = tr!("Nothing here is {statuses}.", "没有状态为“{statuses}”的条目。");
        return session.show(&named, |page| page.line(&none, page::PLAIN), Map::new);
    };
    let nearest = whole.nearest_names(name.trim_matches('*'));
    let problem = match only.is_glob() {
        true => tr!("None of the {nouns} matches `{name}`.", "没有与 `{name}` 匹配的{nouns}。"),
        false => tr!("None of the {nouns} is called `{name}`.", "没有名为 `{name}` 的{nouns}。"),
    };
    let mut elsewhere = engine::other_sessions(&session.machine, &session.request, report, name);
    elsewhere.retain(|other| area.kinds().any(|kind| kind == other.kind));
    let message = match elsewhere.first() {
        Some(other) => text::folders::pointer(&session.machine, other),
        None => lang::sentences(&problem, &text::explanation::offer(&nearest, area.id())),
    };
    if session.format != Format::Text {
        super::complain(&message);
    }
    let suggestions = || Map::from_iter([("suggestions".into(), json!(nearest))]);
    session.show(&named, |page| page.line(&message, page::PLAIN), suggestions)?;
    Ok(Exit::Findings)
}

pub fn listing(session: &Session, only: &Selection) -> Result<Exit, CliError> {
    previews(session, &session.report(), Area::Skills, only, "skills --listing", |view, host| {
        // The budget is shared, so the whole listing is shown whatever the name.
        let entries: Vec<&Entry> = view.report.entries.iter().filter(|entry| entry.host == host).collect();
        let mut preview = (hosts::of(host).listing)(view.machine, &entries);
        let waiting =
            entries.iter().filter(|entry| entry.kind == Kind::Skill && entry.status == Status::Untrusted);
        let waiting = summarise(waiting.copied());
        if !waiting.is_empty() {
            preview.parts.push(Part::Remark(tr!(
                "left out until trusted: {waiting}",
                "获得信任之前不会列出：{waiting}"
            )));
        }
        vec![(tr!("The skill listing that the model gets", "模型收到的技能列表"), preview)]
    })
}

pub fn prompt(session: &Session, only: &Selection, typed: &str) -> Result<Exit, CliError> {
    let report = session.report();
    let is_skill = |name: &&str| {
        !report.entries.iter().any(|entry| entry.kind == Kind::Command && entry.goes_by(name))
            && report.entries.iter().any(|entry| entry.answers_to_command(name))
    };
    let (area, only) = match only.name.as_deref().filter(is_skill) {
        Some(skill) => (Area::Skills, &Selection::new(Some(skill.trim_start_matches('/')), &only.statuses)),
        None => (Area::Commands, only),
    };
    previews(session, &report, area, only, "commands --args", |view, host| {
        let expand = |entry: &Entry| {
            let title =
                format!("{} {typed} · {}", entry.label(), text::inventory::place(view.machine, entry));
            let mut preview = (hosts::of(host).prompt)(view.machine, entry, typed);
            let (status, reason) = (entry.status.word(), entry.reason());
            let caveat = (!entry.is_active()).then(|| {
                tr!(
                    "this would be the prompt, but the command is {status}: {reason}",
                    "以下是展开后的提示词，但该命令{status}：{reason}"
                )
            });
            preview.parts.splice(..0, caveat.map(Part::Remark));
            (title, preview)
        };
        let mut from_files = view.listed().filter(|entry| {
            entry.path.is_some() && (entry.kind == Kind::Command || host.skills_are_commands)
        });
        let active = from_files.clone().find(|entry| entry.is_active());
        Vec::from_iter(active.or(from_files.next()).map(expand))
    })
}

pub fn instructions(session: &Session, only: &Selection) -> Result<Exit, CliError> {
    previews(session, &session.report(), Area::Agents, only, "agents --print", |view, host| {
        let injected = view.listed().filter(|entry| {
            entry.is_active() && matches!(entry.details, Details::Instructions { order: Some(_), .. })
        });
        let (machine, preview) = (view.machine, hosts::of(host).instructions);
        injected.map(|entry| (text::inventory::place(machine, entry), preview(machine, entry))).collect()
    })
}

fn previews(
    session: &Session,
    report: &Report,
    area: Area,
    only: &Selection,
    what: &str,
    of_host: impl Fn(&View, &'static Profile) -> Vec<(String, Preview)>,
) -> Result<Exit, CliError> {
    session.require_text_or_json(what)?;
    with_view(session, report, area, only, |view| {
        let as_text = |page: &mut text::Page| {
            text::by_host(page, view, |page, view, host| {
                let previews = of_host(view, host);
                if previews.is_empty() {
                    let nothing = tr!("The model gets nothing here.", "在此目录下，模型不会收到任何内容。");
                    page.line(&nothing, page::PLAIN);
                }
                previews.iter().for_each(|(title, preview)| text::preview(page, title, preview));
            });
            if view.findings.iter().any(|finding| finding.severity > Severity::Info) {
                page.gap();
                let pointer = tr!(
                    "Run `zdiag {}` to see the problems that were found.",
                    "另外还存在问题，请运行 `zdiag {}`。",
                    area.id()
                );
                page.line(&pointer, page::DOUBTFUL);
            }
        };
        let as_json = || {
            let all = view.report.hosts.iter().flat_map(|host| {
                of_host(&view.for_host(host), host).into_iter().map(|titled| json::preview(host, titled))
            });
            Map::from_iter([("previews".into(), all.collect())])
        };
        session.show(view, as_text, as_json)
    })
}
