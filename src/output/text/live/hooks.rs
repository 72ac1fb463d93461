//! The hooks of one event: which fire, and what came of running them.

use super::{headings, output, time_against};
use crate::base::{Text, lang, shorten};
use crate::engine::View;
use crate::launch::Effect;
use crate::live::hooks::{Expectation, Firing, HookRun, HookStep};
use crate::model::{Entry, Profile};
use crate::output::text::inventory::place;
use crate::output::text::page::{BAD, BOLD, Cell, DIM, DOUBTFUL, Frame, GOOD, NOTE, PLAIN, Page};
use crate::output::text::{by_host, closing, layout};

const LONGEST_COMMAND: usize = 160;

/// `section` and the findings for each host, and last of all how `--expect` fared.
pub fn report(
    page: &mut Page,
    view: &View,
    firings: &[&Firing],
    mut section: impl FnMut(&mut Page, &View, &'static Profile),
) {
    by_host(page, view, |page, view, host| {
        section(page, view, host);
        layout::findings(page, view);
    });
    let is_met = |firing: &&Firing| firing.expectation.is_none_or(|expectation| expectation.met);
    if firings.iter().all(is_met) || !view.findings.is_empty() {
        closing(page, view);
    } else {
        page.gap();
    }
    for firing in firings {
        let style = if is_met(firing) { GOOD } else { BAD };
        verdict(firing).iter().for_each(|line| page.line(line, style.bold()));
    }
}

pub fn verdict(firing: &Firing) -> Option<String> {
    let Expectation { expected, actual, met } = firing.expectation?;
    let (host, expected) = (firing.trigger.host.name, expected.id());
    let why = if firing.outcome.is_none() {
        Text(", since no hook fires", "（没有钩子被触发）")
    } else {
        Text("", "")
    };
    Some(match actual.map(|actual| actual.id()) {
        _ if met => {
            tr!("As expected in {host}: {expected}{why}.", "{host} 中的结果符合预期：{expected}{why}。")
        }
        Some(actual) => tr!(
            "Expected {expected} in {host}, but got {actual}{why}.",
            "预期为 {expected}，但 {host} 中的结果是 {actual}{why}。"
        ),
        None => tr!(
            "Expected {expected} in {host}, but a hook was skipped. Add --run-untrusted to run it.",
            "预期为 {expected}，但 {host} 中有钩子被跳过；加 --run-untrusted 可运行它。"
        ),
    })
}

pub fn show(page: &mut Page, view: &View, firing: &Firing, was_run: bool) {
    page.line(&title(firing), PLAIN);
    if let Some(doubt) = firing.trigger.doubt() {
        page.line(&doubt, DOUBTFUL);
    }
    if firing.hooks.is_empty() {
        return;
    }
    if let Some(payload) = firing.payload.as_ref().filter(|_| page.theme.verbose) {
        page.paragraph(&tr!("The payload on stdin:", "通过 stdin 传入的数据："), PLAIN);
        page.verbatim(&format!("{payload:#}"), DIM);
        page.gap();
    }
    let row = |step: &HookStep| {
        let order = step.order.map_or("-".into(), |order| order.to_string());
        vec![
            Cell::new(order, BOLD),
            result(&view.report[step.id], step),
            declaration(view, &view.report[step.id]),
        ]
    };
    let header = headings([Text("#", "#"), Text("Result", "结果"), Text("Hook", "钩子")]);
    page.table(Frame::Ruled(1), &header, &firing.hooks.iter().map(row).collect::<Vec<_>>());
    for (order, run) in firing.hooks.iter().filter_map(|step| step.order.zip(step.run.as_ref())) {
        for (stream, text, is_telling) in [
            ("stdout", &run.stdout, run.failure.is_some() || run.discarded.is_some()),
            ("stderr", &run.stderr, run.failure.is_some()),
        ] {
            if is_telling || page.theme.verbose {
                output(page, &tr!("{stream} of #{order}:", "第 {order} 个钩子的 {stream}："), text);
            }
        }
    }
    page.gap();
    match firing.outcome {
        Some(outcome) => {
            let (host, outcome) = (firing.trigger.host.name, outcome.word());
            let sentence = match firing.hooks.iter().any(|step| step.run.is_some() && !step.approved) {
                true => tr!(
                    "With these hooks approved, {host} would {outcome}.",
                    "信任这些钩子后，{host} 将{outcome}。"
                ),
                false => tr!("{host} would {outcome}.", "{host} 将{outcome}。"),
            };
            page.line(&sentence, BOLD)
        }
        None if was_run => page.line(&tr!("Nothing was run.", "没有运行任何钩子。"), PLAIN),
        None if firing.hooks.iter().any(|step| step.fires) => page.line(
            &tr!(
                "Nothing was run. Add --run to try them on a sample payload.",
                "没有运行任何钩子；加 --run 可用示例数据试运行。"
            ),
            DIM,
        ),
        None => {}
    }
}

fn title(firing: &Firing) -> String {
    let trigger = &firing.trigger;
    let event = match &trigger.subject {
        Some(subject) => tr!("{} for `{subject}`", "{}（`{subject}`）", trigger.event.name),
        None => trigger.event.name.into(),
    };
    let (firing_count, total) = (firing.hooks.iter().filter(|step| step.fires).count(), firing.hooks.len());
    let manner = match (firing_count, firing.parallel) {
        (0 | 1, _) => Text("", ""),
        (_, true) => Text(", in parallel", "，并行运行"),
        (_, false) => Text(", one after another", "，依次运行"),
    };
    if total == 0 {
        return tr!("{event}: there is no hook for this event.", "{event}：该事件没有任何钩子。");
    }
    let hooks = lang::counted(total, "hook", Text("hooks", "个钩子"));
    let sentence = tr!(
        "{event}: {firing_count} of {hooks} would fire{manner}.",
        "{event}：{hooks}中有 {firing_count} 个会触发{manner}。"
    );
    let assumed =
        trigger.subject_assumed.then(|| tr!("Use --tool to choose another.", "可用 --tool 另行指定。"));
    lang::sentences(&sentence, &assumed.unwrap_or_default())
}

fn declaration(view: &View, entry: &Entry) -> Cell {
    let Some(hook) = entry.hook() else { return Cell::new(place(view.machine, entry), DIM) };
    let matcher = hook.shown_matcher().filter(|matcher| !matcher.is_empty());
    let matcher = matcher.map(|matcher| format!("({})", shorten(&matcher, LONGEST_COMMAND)));
    Cell::new(format!("$ {}", shorten(&hook.shown_line(), LONGEST_COMMAND)), PLAIN)
        .and(matcher.unwrap_or_default(), DIM)
        .and(place(view.machine, entry), DIM)
}

fn result(entry: &Entry, step: &HookStep) -> Cell {
    let cell = match (&step.run, &step.skipped, &step.reason) {
        (Some(run), ..) => ran(run).and(if step.approved { "" } else { super::FORCED.get() }, DOUBTFUL),
        (_, Some(why), _) => return Cell::new(Text("skipped", "已跳过").get(), DOUBTFUL).and(why, PLAIN),
        (_, _, Some(why)) => {
            return Cell::new(Text("does not fire", "不触发").get(), DOUBTFUL).and(why, PLAIN);
        }
        _ => Cell::new(Text("fires", "触发").get(), GOOD),
    };
    let caveats = entry.hook().into_iter().flat_map(|hook| {
        [
            (
                hook.background,
                Text("in the background: its result is not read", "在后台运行，结果不会被读取"),
            ),
            (hook.desktop_only, Text("desktop app only", "仅桌面端")),
        ]
    });
    caveats.filter(|(applies, _)| *applies).fold(cell, |cell, (_, caveat)| cell.and(caveat.get(), DIM))
}

fn ran(run: &HookRun) -> Cell {
    let labelled = |word: Text, text: &str| match text {
        "" => word.to_string(),
        _ => tr!("{word}: {text}", "{word}：{text}"),
    };
    let failed = run.failure.iter().map(|why| (labelled(Text("fails", "失败"), why), BAD));
    let effects = run.effects.iter().map(|effect| {
        (labelled(effect.word(), effect.text()), if *effect == Effect::Allow { GOOD } else { NOTE })
    });
    let lost = run.discarded.iter().map(|why| (labelled(Text("discarded", "被丢弃"), why), DOUBTFUL));
    let mut lines: Vec<_> = failed.chain(effects).chain(lost).collect();
    if lines.is_empty() {
        lines.push((tr!("does not block", "未拦截"), GOOD));
    }
    let exit =
        run.exit_code.filter(|_| run.failure.is_none()).map(|code| tr!("exit {code} · ", "退出码 {code} · "));
    let cell = lines.into_iter().fold(Cell::default(), |cell, (text, style)| cell.and(text, style));
    cell.and(exit.unwrap_or_default() + &time_against(run.elapsed_ms, run.timeout_ms), DIM)
}
