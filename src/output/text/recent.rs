//! `zdiag why` with no argument: a few lines on each file that was saved lately.

use owo_colors::Style;

use super::page::{BOLD, DOUBTFUL, GOOD, PLAIN, Page};
use super::{explanation, findings, observed, verdict};
use crate::base::lang;
use crate::engine::{Finding, Health, Recent, Topic, View};
use crate::model::{Entry, Kind, Profile, Severity};
use crate::rules::observed as rules;

/// What is said of one file for one host.
pub struct Summary {
    /// It follows "saved 4 minutes ago:".
    pub verdict: String,
    /// The cause, and what to do.
    pub advice: String,
    style: Style,
}

pub fn show(page: &mut Page, view: &View, files: &[Recent]) {
    if files.is_empty() {
        return super::doctor(page, view);
    }
    for file in files {
        for host in hosts(file) {
            let Summary { verdict, advice, style } = summary(file, host);
            let (mut subject, saved) = (subject(file, host), lang::ago(file.saved));
            if view.report.hosts.len() > 1 {
                subject = tr!("{subject} in {}", "{subject} · {}", host.name);
            }
            let line = tr!("{subject}, saved {saved}: {verdict}", "{subject}（{saved}保存）：{verdict}");
            page.line(&line, style);
            if !advice.is_empty() {
                page.item("  ", PLAIN, &advice, PLAIN);
            }
        }
    }
    page.gap();
    let is_alarm = |finding: &&Finding| finding.is_alarm() && !finding.is_repeat;
    let here = view.findings.iter().copied().filter(is_alarm).count();
    for note in view.findings.iter().filter(|finding| finding.is_unreadable_record()) {
        page.line(&note.cause, DOUBTFUL);
    }
    let next = if view.report.findings.iter().filter(is_alarm).count() > here {
        tr!("Run `zdiag` to see the problems in other files.", "其他文件存在问题，请运行 `zdiag`。")
    } else if here > 0 {
        tr!(
            "Run `zdiag why NAME` for details on one of these.",
            "运行 `zdiag why NAME` 可查看某一项的完整说明。"
        )
    } else {
        let entries = files[0].explanation.subjects.iter().map(|id| &view.report[*id]);
        return observed::all_clear(page, view, &view.report.hosts, entries);
    };
    page.line(&next, BOLD);
}

/// Where one host reads the file, another's passing it over is no news.
pub fn hosts(file: &Recent) -> Vec<&'static Profile> {
    let mut hosts = file.explanation.hosts();
    let is_active = |host: &&'static Profile| file.explanation.subjects_of(host).any(Entry::is_active);
    if hosts.iter().any(is_active) {
        hosts.retain(is_active);
    }
    hosts
}

fn subject(file: &Recent, host: &'static Profile) -> String {
    let mut subjects = file.explanation.subjects_of(host);
    match (subjects.next(), subjects.next()) {
        (Some(entry), None) if entry.is_active() && entry.kind.is_prompt() => {
            format!("{} `{}`", entry.kind.noun(), entry.label())
        }
        _ => file.explanation.view.machine.show(&file.path),
    }
}

pub fn summary(file: &Recent, host: &'static Profile) -> Summary {
    let (explanation, view) = (&file.explanation, file.explanation.view.for_host(host));
    let subjects: Vec<_> = explanation.subjects_of(host).collect();
    let told = |verdict, finding: &Finding| {
        // In a file of several entries, the symptom says which one it is.
        let symptom =
            if subjects.len() > 1 && finding.range.is_some() { finding.symptom.as_str() } else { "" };
        let advice = lang::paragraph([symptom, &finding.cause, &finding.fix]);
        Summary { verdict, advice, style: findings::style_of(finding.severity) }
    };
    let active = observed::active_subjects(explanation, host);
    let unseen = view.findings.iter().find(|finding| finding.is_unseen_edit());
    let contradiction = view.findings.iter().find(|finding| finding.is_contradiction());
    if let Some(record) = contradiction.filter(|_| subjects.iter().any(|it| it.is_loaded_all_the_same())) {
        let verdict = tr!("loaded, though zdiag expected otherwise.", "已加载，与 zdiag 的预期不同。");
        return told(verdict, record);
    }
    let alarms = view.findings.iter().filter(|finding| finding.is_alarm() && !finding.is_unseen_edit());
    let alarm = alarms.rev().max_by_key(|finding| (finding.severity, finding.impact()));
    if let Some(entry) = subjects.first().filter(|_| subjects.iter().all(|entry| !entry.is_active())) {
        let verdict = tr!("{} ({}).", "{}（{}）。", entry.status.word(), entry.reason());
        let advice = entry.decision.as_ref().map(|decision| decision.next_step.clone()).unwrap_or_default();
        return alarm.map_or(Summary { verdict: verdict.clone(), advice, style: DOUBTFUL }, |alarm| {
            told(verdict, alarm)
        });
    }
    match (alarm, unseen) {
        (Some(alarm), _) if rules::has(alarm.rule) => {
            return told(tr!("valid, but {}.", "有效，但{}。", alarm.rule.title), alarm);
        }
        (Some(alarm), _) => return told(tr!("{}.", "{}。", alarm.rule.title), alarm),
        (None, Some(unseen))
            if !matches!(explanation.topic, Topic::Part(_)) || subjects[0].kind != Kind::Hook =>
        {
            let verdict = match unseen.usual_severity {
                Severity::Info => tr!(
                    "valid, but your open session may not have seen this edit.",
                    "有效，但当前打开的会话可能还没有看到这次修改。"
                ),
                _ => tr!(
                    "valid, but your open session has not seen this edit.",
                    "有效，但当前打开的会话还没有看到这次修改。"
                ),
            };
            return told(verdict, unseen);
        }
        _ => {}
    }
    if subjects.is_empty() {
        let advice = explanation.kinds(host).first().map(|kind| explanation::proper_place(host, *kind));
        let (verdict, advice) = (verdict::verdict(explanation, host), advice.unwrap_or_default());
        return Summary { verdict, advice, style: DOUBTFUL };
    }
    let loading =
        observed::loading(&view, host, &active).filter(|_| matches!(explanation.topic, Topic::Holder(_)));
    let only = if let [only] = active[..] { Some(only) } else { None };
    let is_current = active.iter().all(|entry| entry.loaded() == Some(crate::model::Loaded::Current));
    let is_used = only.is_some_and(|entry| entry.uses() > Some(0));
    let is_ok = explanation.health(host).is_none_or(|health| health == Health::Ok);
    let state = match is_used {
        _ if !is_ok => tr!("it loads, but may not work as intended.", "已加载，但可能无法按预期工作。"),
        true => tr!("in use.", "正在使用。"),
        false => tr!("valid.", "有效。"),
    };
    let uses = only.and_then(|entry| observed::uses(&view, entry));
    let loaded = loading.clone().filter(|_| !(is_used && is_current));
    let verdict = lang::paragraph([Some(state), loaded, uses].iter().flatten());
    // Without a record, all that can be said is when an edit takes effect.
    let timing = explanation::timings(explanation, host).into_iter().next().filter(|_| loading.is_none());
    let note = view.findings.iter().find(|finding| !finding.entries.is_empty() && !finding.is_unseen_edit());
    let note = note.map(|note| tr!("Note: {}.", "提示：{}。", note.rule.title));
    let line =
        only.filter(|entry| entry.uses() == Some(0)).and_then(|skill| observed::listing_line(&view, skill));
    let line = line.map(|line| tr!("The model gets this line: {line}", "模型收到的是这一行：{line}"));
    let advice = lang::paragraph([note, timing, line].iter().flatten());
    Summary { verdict, advice, style: if is_ok { GOOD } else { DOUBTFUL } }
}
