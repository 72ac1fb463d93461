//! What a host's records say of the entries at hand, and what an all-clear rests on.

use super::page::{DIM, PLAIN, Page};
use crate::base::syntax::paste::Argument;
use crate::base::{Machine, Program, Text, lang};
use crate::engine::{Explanation, Topic, View};
use crate::hosts::{self, Part};
use crate::model::{Entry, Kind, Loaded, Profile, Transport};
use crate::records::{self, History, Session, State};
use crate::rules::guidance::{self, File, Step};

/// Every desktop app has these on its PATH.
const SYSTEM_FOLDERS: [&str; 5] = ["/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin", "/usr/sbin"];

pub fn session<'r>(view: &View<'r>, host: &Profile) -> Option<&'r Session> {
    view.report.records_of(host)?.session.as_ref()
}

fn history<'r>(view: &View<'r>, host: &Profile) -> Option<&'r History> {
    view.report.records_of(host)?.history.as_ref()
}

/// What the newest session has of these entries, unless a finding says so.
pub fn loading(view: &View, host: &Profile, entries: &[&Entry]) -> Option<String> {
    let session = session(view, host)?;
    let (time, states) = (lang::clock(session.started), entries.iter().map(|entry| entry.loaded()));
    if !entries.is_empty() && states.clone().all(|loaded| loaded == Some(Loaded::Current)) {
        return Some(match session.state {
            State::Closed => tr!(
                "The last session, which started at {time}, loaded it.",
                "最近一次会话（开始于 {time}）加载了它。"
            ),
            _ => tr!("The session that started at {time} has loaded it.", "{time} 开始的会话已加载它。"),
        });
    }
    let is_newer = |entry: &&Entry| {
        let saved = entry.path.as_deref().and_then(|path| view.machine.modified(path));
        entry.loaded().is_some_and(|loaded| loaded != Loaded::Current) && saved > Some(session.started)
    };
    (session.state == State::Closed && entries.iter().any(is_newer)).then(|| {
        tr!(
            "The last session started at {time}, before this edit. The next one will load it.",
            "最近一次会话开始于 {time}，早于这次修改。下一个会话就会加载它。"
        )
    })
}

/// How often an entry was called, if that is recorded.
pub fn uses(view: &View, entry: &Entry) -> Option<String> {
    let (observed, history) = (entry.observed?, history(view, entry.host)?);
    let sessions = lang::counted(history.sessions, "session", Text("sessions", "个会话"));
    let Some(last) = observed.last_used.map(lang::ago) else {
        return observed.uses.map(|_| match history.is_partial {
            true => tr!(
                "Not called in this project's last {sessions}.",
                "在本项目最近的 {sessions}中没有被调用过。"
            ),
            false => tr!("Never called in this project ({sessions}).", "在本项目的 {sessions}中从未被调用。"),
        });
    };
    Some(match (observed.uses?, history.is_partial) {
        (count, true) => tr!(
            "Called {} in this project's last {sessions}, last {last}.",
            "在本项目最近的 {sessions}中调用过 {}，最近一次：{last}。",
            times(count)
        ),
        (1, false) => tr!("Called once in this project, {last}.", "在本项目中调用过 1 次（{last}）。"),
        (count, false) => tr!(
            "Called {count} times in this project, last {last}.",
            "在本项目中调用过 {count} 次，最近一次：{last}。"
        ),
    })
}

fn times(count: usize) -> String {
    if count == 1 { tr!("once", "1 次") } else { tr!("{count} times", "{count} 次") }
}

/// What `why` adds about its active subjects.
pub fn account(page: &mut Page, explanation: &Explanation, host: &'static Profile) {
    let (view, subjects) = (&explanation.view, active_subjects(explanation, host));
    if matches!(explanation.topic, Topic::Part(_)) {
        return;
    }
    let only = if let [only] = subjects[..] { Some(only) } else { None };
    let sentences = [
        loading(view, host, &subjects),
        only.and_then(|entry| uses(view, entry)),
        only.and_then(|entry| program_on_path(view.machine, entry)),
    ];
    let text = lang::paragraph(sentences.iter().flatten());
    let line =
        only.filter(|entry| entry.uses().is_none_or(|uses| uses == 0)).and_then(|it| listing_line(view, it));
    if !text.is_empty() || line.is_some() {
        page.gap();
    }
    if !text.is_empty() {
        page.line(&text, PLAIN);
    }
    if let Some(line) = line {
        let lead = tr!(
            "The model decides whether to use it from this line:",
            "模型只根据下面这一行决定是否使用它："
        );
        page.line(&lead, PLAIN);
        page.item("  ", PLAIN, &line, DIM);
        if only.is_some_and(|it| it.loaded() == Some(Loaded::Current) && is_listed_by_name_only(view, it)) {
            let timing = guidance::timing(view.report.running(host), Kind::Skill, File::Listing);
            let cause = tr!(
                "The session got only its name, because the listing was over its budget. Run `zdiag context` for details.",
                "由于技能列表超出预算，该会话只收到了它的名称；详见 `zdiag context`。"
            );
            page.line(&lang::sentences(&cause, &timing.text(view.report.running(host))), PLAIN);
        }
    }
}

/// Whether the records already say that no step is needed, where the usual timing would ask for one.
pub fn is_up_to_date(explanation: &Explanation, host: &'static Profile) -> bool {
    let (view, subjects) = (&explanation.view, active_subjects(explanation, host));
    let needs_a_step = |entry: &&Entry| {
        guidance::timing(view.report.running(host), entry.kind, File::declaring(entry)).step != Step::Nothing
    };
    !matches!(explanation.topic, Topic::Part(_))
        && subjects.iter().any(needs_a_step)
        && loading(view, host, &subjects).is_some()
}

pub fn active_subjects<'r>(explanation: &Explanation<'r>, host: &'static Profile) -> Vec<&'r Entry> {
    let kinds = explanation.kinds(host);
    let subjects = explanation.subjects_of(host).filter(|entry| entry.is_active() && entry.path.is_some());
    subjects.filter(|entry| kinds.contains(&entry.kind)).collect()
}

/// A skill's line in the listing that its files give.
pub fn listing_line(view: &View, skill: &Entry) -> Option<String> {
    let path = skill.path.as_deref().filter(|_| skill.kind == Kind::Skill)?;
    let entries: Vec<_> = view.report.entries.iter().filter(|entry| entry.host == skill.host).collect();
    let texts = (hosts::of(skill.host).listing)(view.machine, &entries).parts.into_iter();
    let start = format!("- {}", skill.full_name());
    let is_its = |line: &String| [": ", " ("].iter().any(|next| line.starts_with(&format!("{start}{next}")));
    let lines = texts.filter_map(|part| if let Part::Text(line) = part { Some(line) } else { None });
    let (own, whole): (Vec<_>, _) = (lines.filter(is_its).collect(), path.to_string_lossy());
    let line = own.iter().find(|line| line.contains(&*whole)).or(own.first())?;
    Some(line.replace(&*whole, &view.machine.show(path)))
}

fn is_listed_by_name_only(view: &View, skill: &Entry) -> bool {
    let key = |path: &str| records::path_key(view.machine, path);
    let path = skill.path.as_deref().map(|path| key(&path.to_string_lossy()));
    let listing = session(view, skill.host).and_then(|session| session.skills.as_ref());
    let mut items = listing.into_iter().flat_map(|listing| &listing.items);
    items.rfind(|item| Some(key(&item.path)) == path).is_some_and(|item| item.is_name_only)
}

/// Where this shell finds a server's program, if the desktop app may not, and no session shows that it does.
fn program_on_path(machine: &Machine, entry: &Entry) -> Option<String> {
    let Transport::Stdio(stdio) = entry.transport()? else { return None };
    let Program::Found(path) = machine.program(&stdio.command, &stdio.cwd, None) else { return None };
    let is_everywhere =
        path.parent().is_some_and(|folder| SYSTEM_FOLDERS.iter().any(|it| folder.as_os_str() == *it));
    let is_searched = !machine.names_a_path(&stdio.command) && stdio.search_path().is_none();
    let is_in_doubt =
        entry.host.has_only_terminal() != Some(true) && entry.uses().is_none_or(|uses| uses == 0);
    let path = machine.show_from_home(&path);
    (is_searched && !is_everywhere && is_in_doubt).then(|| {
        tr!(
            "This shell finds its program at {path}. The desktop app reads its own PATH when it starts. Restart it after you change PATH, or write the full path in `command`.",
            "当前 shell 在 {path} 找到了它的程序。桌面端的 PATH 是启动时另行获取的：修改 PATH 后请退出并重新打开桌面端，或在 `command` 中写完整路径。"
        )
    })
}

/// For a name that nothing has: whether the model has asked for it.
pub fn missed(page: &mut Page, view: &View, name: &str) {
    for host in &view.report.hosts {
        let calls = history(view, host).into_iter().flat_map(|history| &history.calls);
        let mut misses = calls.filter(|call| call.kind == Kind::Skill && call.failed && call.name == name);
        if let Some(last) = misses.next_back() {
            let (times, last, host) = (times(misses.count() + 1), lang::ago(last.time), host.name);
            let sentence = tr!(
                "The model asked {host} for a skill of this name {times}, last {last}, and could not get it.",
                "模型向 {host} 请求过这个名称的技能 {times}（最近一次：{last}），但没有得到。"
            );
            page.line(&sentence, PLAIN);
        }
    }
}

/// What an answer about these hosts rests on.
pub fn basis(view: &View, hosts: &[&'static Profile]) -> String {
    let with_session =
        hosts.iter().filter_map(|host| Some((host.name, lang::clock(session(view, host)?.started))));
    let records: Vec<_> = with_session
        .map(|(name, time)| {
            tr!("{name}'s record of the session that started at {time}", "{name} 对 {time} 开始的会话的记录")
        })
        .collect();
    let has_looked = |host: &&Profile| view.report.records_of(host).is_some_and(|it| it.unreadable.is_none());
    match records.join(Text(" and ", " 和 ").get()) {
        records if !records.is_empty() => {
            tr!("This is based on the files and on {records}.", "以上依据配置文件和 {records}。")
        }
        _ if hosts.iter().all(has_looked) => tr!(
            "This is based on the files alone: no session is recorded in this folder.",
            "以上仅依据配置文件：此目录没有会话记录。"
        ),
        _ if hosts.iter().any(|host| view.report.records_of(host).is_some()) => tr!(
            "This is based on the files alone: the session records cannot be read.",
            "以上仅依据配置文件：无法读取会话记录。"
        ),
        _ => tr!("This is based on the files alone.", "以上仅依据配置文件。"),
    }
}

/// What could still find a fault in these entries. One that is alone of its kind is named.
pub fn next_step<'e>(machine: &Machine, entries: impl Iterator<Item = &'e Entry> + Clone) -> String {
    let active = entries.filter(|entry| entry.is_active() && entry.path.is_some());
    let of_kind = |kind| active.clone().filter(move |entry| entry.kind == kind);
    let run = |template, entry: &Entry| {
        machine.shell().command(template, |_| Some(Argument::Name(entry.name.clone())))
    };
    let only = active.clone().next().filter(|_| active.clone().nth(1).is_none());
    if let Some(server) = of_kind(Kind::Mcp).next() {
        let command =
            if only.is_some() { run("zdiag mcp {name} --probe", server) } else { "zdiag mcp --probe".into() };
        return tr!("Run `{command}` to try connecting.", "可运行 `{command}` 实际连接一次。");
    }
    if let Some(hook) = of_kind(Kind::Hook).next() {
        let command = run("zdiag hooks --event {name} --run", hook);
        return tr!("Run `{command}` to try the hooks.", "可运行 `{command}` 实际执行钩子。");
    }
    match only.map(|entry| (entry.kind, entry)) {
        Some((Kind::Skill | Kind::Subagent, _)) => tr!(
            "Ask the model to use it by name. If only that works, make its description say when to use it.",
            "可让模型按名称使用它。如果只有这样才有效，请在描述中写明何时使用。"
        ),
        Some((Kind::Command, command)) => {
            let command = run("zdiag commands {name} --args TEXT", command);
            tr!(
                "Run `{command}` to see the prompt that it expands to.",
                "可运行 `{command}` 查看它展开后的提示词。"
            )
        }
        Some((Kind::Instructions, _)) => {
            tr!(
                "Run `zdiag agents --print` to see what the model gets.",
                "可运行 `zdiag agents --print` 查看模型收到的内容。"
            )
        }
        _ => tr!(
            "Run `zdiag why NAME` for anything that still has no effect.",
            "如果某一项仍然没有效果，可运行 `zdiag why NAME`。"
        ),
    }
}

/// The last lines of an answer that found no problem.
pub fn all_clear<'e>(
    page: &mut Page,
    view: &View,
    hosts: &[&'static Profile],
    entries: impl Iterator<Item = &'e Entry> + Clone,
) {
    page.line(&lang::sentences(&basis(view, hosts), &next_step(view.machine, entries)), DIM);
}
