//! The line that `zdiag why` opens with.

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use crate::base::{PathExt, Text, lang};
use crate::engine::{Explanation, Health, OtherPlace, PathRole, Topic};
use crate::model::{Entry, Kind, Profile, Severity, summarise};
use crate::rules::{Impact, Rule, observed};

const VERDICT_WIDTH: usize = 80;

fn count_problems(explanation: &Explanation, host: &Profile) -> usize {
    explanation.view.findings.iter().filter(|finding| finding.host == host && finding.is_alarm()).count()
}

fn count_notes(explanation: &Explanation, host: &Profile) -> usize {
    explanation.view.for_host(host).count(Severity::Info)
}

/// Whether the file only lies in a skill or a plugin, which says nothing about its being used.
pub fn is_bystander(explanation: &Explanation, host: &'static Profile) -> bool {
    matches!(explanation.topic, Topic::Part(_))
        && explanation.subjects_of(host).all(|entry| matches!(entry.kind, Kind::Skill | Kind::Plugin))
}

/// Whether `zdiag.toml` or the baseline hides something about it.
fn has_suppressed(explanation: &Explanation, host: &Profile) -> bool {
    super::suppressions(&explanation.view.for_host(host)).next().is_some()
}

/// Whether nothing speaks against it but that zdiag does not know what this release does.
fn is_release_in_doubt(explanation: &Explanation, host: &Profile) -> bool {
    let own = explanation.view.findings.iter().filter(|finding| finding.host == host);
    own.map(|finding| finding.impact()).max() == Some(Impact::Unknown)
}

fn has_alarm(explanation: &Explanation, host: &Profile, rule: &Rule) -> bool {
    let mut findings = explanation.view.findings.iter();
    findings.any(|finding| finding.host == host && finding.rule.id == rule.id && finding.is_alarm())
}

pub fn is_well(explanation: &Explanation, host: &'static Profile) -> bool {
    explanation.is_known()
        && count_problems(explanation, host) + count_notes(explanation, host) == 0
        && !matches!(explanation.topic, Topic::Unread(..))
        && !is_bystander(explanation, host)
        && !has_suppressed(explanation, host)
        && explanation.health(host).is_none_or(|health| health == Health::Ok)
        && !explanation.lacks_something(host)
        && explanation.subjects_of(host).all(Entry::is_active)
}

/// One line, with the reason if there is room for it.
pub fn verdict(explanation: &Explanation, host: &'static Profile) -> String {
    let (name, problems) =
        (host.name, lang::counted(count_problems(explanation, host), "problem", Text("problems", "个问题")));
    let kinds = explanation.kinds(host);
    let subjects: Vec<&Entry> = explanation
        .subjects_of(host)
        .filter(|entry| kinds.contains(&entry.kind) && entry.path.is_some())
        .collect();
    let active: Vec<&Entry> = subjects.iter().copied().filter(|entry| entry.is_active()).collect();
    let is_one_thing = subjects.windows(2).all(|pair| {
        pair[0].kind == pair[1].kind && pair[0].name == pair[1].name && pair[0].kind != Kind::Hook
    });
    let entry = match (&explanation.topic, active.first().or(subjects.first())) {
        (Topic::Unknown(target, _), _) => {
            return tr!(
                "Nothing is called `{target}`, and no such file exists.",
                "没有名为 `{target}` 的条目，也没有这个文件。"
            );
        }
        (Topic::Wanted(target), _) => {
            let noun = lang::spaced(kinds.first().map_or(Text("entry", "条目"), |kind| kind.noun()));
            return tr!(
                "A file refers to `{target}`, but {name} has no such {noun} here.",
                "有文件引用了 `{target}`，但 {name} 在这里找不到这个{noun}。"
            );
        }
        (Topic::Elsewhere(target), _) => {
            let noun = lang::spaced(kinds[0].noun());
            return tr!("{name} has no {noun} `{target}`.", "{name} 中没有名为 `{target}` 的{noun}。");
        }
        (Topic::Undeclared(event), _) if kinds == [Kind::Hook] => {
            return tr!(
                "{name} has no hook for the event `{event}`.",
                "{name} 中没有为事件 `{event}` 声明钩子。"
            );
        }
        (Topic::Undeclared(target), _) => {
            return tr!(
                "`{target}` is built into {name}, and no file has that name.",
                "`{target}` 是 {name} 内置的，没有同名的文件。"
            );
        }
        (Topic::OtherFolder(_), _) => return in_other_folder(explanation, host),
        (Topic::Unread(path, _), _) => return without_entry(explanation, host, path),
        (Topic::Holder(path), None) if count_problems(explanation, host) <= 1 => {
            let path = explanation.view.machine.show(path);
            return match explanation.view.for_host(host).findings.first() {
                Some(note) => tr!("{path}: {}.", "{path}：{}。", note.rule.title),
                None => {
                    tr!(
                        "No problem was found in {path} for {name}.",
                        "按 {name} 的规则，{path} 中未发现错误。"
                    )
                }
            };
        }
        (_, None) => return tr!("This has {problems} in {name}.", "按 {name} 的规则，这里有 {problems}。"),
        (_, Some(entry)) if is_one_thing => entry,
        (_, Some(_)) => {
            let (total, working) = (subjects.len(), active.len());
            let idle =
                subjects.iter().filter(|entry| !entry.is_active()).map(|it| format!("`{}`", it.label()));
            let state = match working {
                0 => tr!(
                    "None of the {total} entries here is active in {name}",
                    "这里的 {total} 个条目都没有在 {name} 中生效"
                ),
                _ if working == total => tr!(
                    "All {total} entries here are active in {name}",
                    "这里的 {total} 个条目都已在 {name} 中生效"
                ),
                _ => tr!(
                    "{name} loads {working} of the {total} entries here (not {})",
                    "这里的 {total} 个条目中有 {working} 个在 {name} 中生效（未生效：{}）",
                    lang::list(idle, 1)
                ),
            };
            return if count_problems(explanation, host) == 0 {
                tr!("{state}.", "{state}。")
            } else {
                tr!("{state}, with {problems}.", "{state}，有 {problems}。")
            };
        }
    };
    let (noun, label) = (entry.kind.noun(), entry.label());
    let subject = match &explanation.topic {
        Topic::Part(path) => {
            let noun = lang::spaced(noun);
            tr!("`{}` belongs to the {noun} `{label}`, which", "`{}` 属于{noun} `{label}`，它", path.name())
        }
        Topic::Holder(_) => tr!("This {noun}, `{label}`,", "{noun} `{label}` "),
        _ => tr!("The {noun} `{label}`", "{noun} `{label}` "),
    };
    let (status, reason) = (entry.status.word(), entry.reason());
    let idle_parts =
        explanation.subjects_of(host).filter(|part| !kinds.contains(&part.kind) && !part.is_active()).count();
    let (health, faulty_parts) = (explanation.health(host), explanation.faulty_parts(host));
    let notes = lang::counted(count_notes(explanation, host), "note", Text("notes", "条提示"));
    let (problem_count, other_copies) = (count_problems(explanation, host), subjects.len() - active.len());
    let loads = |rest: String| {
        let long = tr!("{subject} loads in {name}, {rest}.", "{subject}已在 {name} 中加载，{rest}。");
        fitting(long, tr!("{subject} loads, {rest}.", "{subject}已加载，{rest}。"))
    };
    let is_active = |rest: String| {
        let long = tr!("{subject} is active in {name}, {rest}.", "{subject}已在 {name} 中生效，{rest}。");
        fitting(long, tr!("{subject} is active, {rest}.", "{subject}已生效，{rest}。"))
    };
    match () {
        () if entry.is_loaded_all_the_same() && !entry.is_active() => tr!(
            "{subject} should be {status}, but {name}'s record shows that it loads.",
            "{subject}按规则{status}，但 {name} 的记录显示它已加载。"
        ),
        () if !entry.is_active() => fitting(
            tr!("{subject} is {status}: {reason}.", "{subject}{status}：{reason}。"),
            tr!("{subject} is {status} in {name}.", "{subject}在 {name} 中{status}。"),
        ),
        () if !faulty_parts.is_empty() => {
            let parts = summarise(faulty_parts.iter().map(|id| &explanation.view.report[*id]));
            loads(tr!("but has a problem with {parts}", "但其中的 {parts}有问题"))
        }
        () if health == Some(Health::Broken) => loads(tr!("but cannot work", "但无法正常工作")),
        () if problem_count == 1 && has_alarm(explanation, host, &observed::SESSION_OUTDATED) => tr!(
            "{subject} is valid, but your open session has not seen this edit.",
            "{subject}有效，但当前打开的会话还没有看到这次修改。"
        ),
        () if has_alarm(explanation, host, &observed::RECORD_DISAGREES) => tr!(
            "{subject} should load, but {name}'s record shows otherwise.",
            "{subject}应当加载，但 {name} 的记录并非如此。"
        ),
        () if problem_count == 1 && has_alarm(explanation, host, &observed::HOOK_FAILED_IN_SESSION) => {
            loads(tr!("but the log shows a failure", "但日志中有失败记录"))
        }
        () if problem_count == 0 && entry.is_hidden_from_model() => {
            loads(tr!("but is hidden from the model", "但对模型不可见"))
        }
        () if other_copies > 0 => {
            let copies = lang::counted(other_copies, "other copy", Text("other copies", "份副本"));
            is_active(tr!("with {copies} not in use", "另有 {copies}未生效"))
        }
        () if problem_count > 0 => loads(tr!("but has {problems}", "但有 {problems}")),
        () if explanation.lacks_something(host) => {
            loads(tr!("but something it needs may be missing", "但它引用的内容可能缺失"))
        }
        () if idle_parts > 0 => {
            let parts = lang::counted(idle_parts, "entry", Text("entries", "个条目"));
            loads(tr!("with {parts} not in use", "但其中 {parts}未生效"))
        }
        () if is_release_in_doubt(explanation, host) => fitting(
            tr!(
                "{subject} probably loads in this release of {name}.",
                "{subject}在此版本的 {name} 中应该会加载，但尚未确认。"
            ),
            tr!("{subject} probably loads.", "{subject}应该会加载。"),
        ),
        () if health == Some(Health::Doubtful) && count_notes(explanation, host) > 0 => tr!(
            "{subject} has {notes}, and may not work as intended.",
            "{subject}有 {notes}，可能无法按预期工作。"
        ),
        () if health == Some(Health::Doubtful) => {
            loads(tr!("but may not work as intended", "但可能无法按预期工作"))
        }
        () if has_suppressed(explanation, host) => loads(tr!("with hidden findings", "但有被隐藏的问题")),
        () if count_notes(explanation, host) > 0 => is_active(tr!("with {notes}", "另有 {notes}")),
        () if is_bystander(explanation, host) => {
            tr!("{subject} is active in {name}.", "{subject}已在 {name} 中生效。")
        }
        () => is_active(tr!("and all is well", "一切正常")),
    }
}

fn fitting(long: String, short: String) -> String {
    if long.width() <= VERDICT_WIDTH { long } else { short }
}

fn in_other_folder(explanation: &Explanation, host: &Profile) -> String {
    let Some(first) = explanation.other_sessions.iter().find(|session| session.host == host) else {
        return String::new();
    };
    let (name, noun, label) = (host.name, first.kind.noun(), &first.label);
    match first.place {
        OtherPlace::Folder | OtherPlace::Faulty => tr!(
            "{name} does not load the {} `{label}` in this folder.",
            "在此目录打开时，{name} 不会加载{} `{label}`。",
            lang::spaced(noun)
        ),
        OtherPlace::Plugin => tr!(
            "The {noun} `{label}` is in a plugin that is not installed.",
            "{noun} `{label}` 位于一个尚未安装的插件中。"
        ),
        OtherPlace::MainCheckout => tr!(
            "The {noun} `{label}` is in the main checkout, and not in this worktree.",
            "{noun} `{label}` 位于主检出目录中，此工作树里没有它。"
        ),
    }
}

fn without_entry(explanation: &Explanation, host: &Profile, path: &Path) -> String {
    let (machine, name) = (explanation.view.machine, host.name);
    let role = explanation.path_role(host).unwrap_or(PathRole::NotChecked);
    let is_root = role == PathRole::InPlugin(path);
    let path = machine.show(path);
    match role {
        PathRole::Used(purpose) => tr!(
            "{name} uses {path} for {purpose}. zdiag does not check it.",
            "{name} 用 {path} 存放{purpose}。zdiag 不检查它。"
        ),
        PathRole::InPlugin(_) if is_root => {
            tr!(
                "{path} is a plugin that {name} does not list.",
                "{path} 是一个插件，但 {name} 的配置中没有列出它。"
            )
        }
        PathRole::InPlugin(_) => {
            tr!(
                "{path} is in a plugin that {name} does not list.",
                "{path} 位于一个插件中，但 {name} 的配置中没有列出该插件。"
            )
        }
        PathRole::OtherSession(_) => {
            tr!(
                "{name} does not read {path} when opened in this folder.",
                "在此目录打开时，{name} 不会读取 {path}。"
            )
        }
        PathRole::LacksSkillFile => {
            tr!("{path} has no SKILL.md, so it is not a skill.", "{path} 中没有 SKILL.md，因此不算技能。")
        }
        PathRole::InSkippedFolder(folder) => tr!(
            "{name} never reads {path}: it skips `{folder}`.",
            "{name} 不会读取 {path}：它不会进入 `{folder}`。"
        ),
        PathRole::NotMarkdown => {
            tr!(
                "{name} never reads {path}: it is not a `.md` file.",
                "{name} 不会读取 {path}：它不是 `.md` 文件。"
            )
        }
        PathRole::NeverRead => tr!("{name} never reads {path}.", "{name} 不会读取 {path}。"),
        PathRole::NotChecked => tr!(
            "zdiag does not check {path}, and cannot say whether {name} reads it.",
            "zdiag 不检查 {path}，无法判断 {name} 是否会读取它。"
        ),
    }
}
