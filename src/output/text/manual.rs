//! The rule catalogue as pages: `guide` and `explain`.

use super::findings;
use super::page::{BAD, BOLD, Cell, DIM, Frame, GOOD, PLAIN, Page};
use crate::base::Text;
use crate::model::{Area, Kind, Profile};
use crate::output::ADVICE_HEADINGS;
use crate::rules::{self, Rule, guidance};

/// The complaints that people arrive with.
pub const COMPLAINTS: [(Area, Text); 7] = [
    (Area::Skills, Text("A skill is missing, or never triggers", "技能找不到，或从不触发")),
    (
        Area::Commands,
        Text("A /command is missing, or runs the wrong prompt", "斜杠命令找不到，或运行的不是预期内容"),
    ),
    (Area::Mcp, Text("An MCP server will not connect, or has no tools", "MCP 服务器连不上，或没有工具")),
    (Area::Hooks, Text("A hook does not fire", "钩子不触发")),
    (Area::Plugins, Text("A plugin is not listed, or part of it is missing", "插件不显示，或缺少部分内容")),
    (
        Area::Agents,
        Text("An edit to AGENTS.md or a subagent changes nothing", "修改 AGENTS.md 或子智能体后没有效果"),
    ),
    (
        Area::Config,
        Text("Servers, hooks and settings all stop working at once", "服务器、钩子和开关同时失效"),
    ),
];

/// An area's usual causes, each with the kind that it is told for.
pub fn usual_causes(host: &Profile, area: Area) -> impl Iterator<Item = (Kind, &'static Rule)> {
    area.kinds().flat_map(|kind| guidance::troubleshooting(host, kind).map(move |rule| (kind, rule)))
}

fn rows(parts: [Cell; 4]) -> impl Iterator<Item = Vec<Cell>> {
    ADVICE_HEADINGS.into_iter().zip(parts).map(|(heading, cell)| vec![Cell::new(heading.get(), BOLD), cell])
}

/// One table, with a symptom, a cause, a check and a fix for each cause.
pub fn causes_table(page: &mut Page, causes: impl Iterator<Item = [String; 4]>) {
    let cells = causes.flat_map(|parts| rows(parts.map(|text| Cell::new(text, PLAIN))));
    page.table(Frame::Ruled(ADVICE_HEADINGS.len()), &[], &cells.collect::<Vec<_>>());
}

fn general_advice(host: &Profile, kind: Kind, rule: &Rule) -> [String; 4] {
    let [symptom, _, check, fix] = rule.general_advice(Some(host.id), Some(kind));
    // Where the fix depends on the case, an example stands in for it.
    let is_vague = rule.fix.0.contains("{meant") || rule.fix.0.contains("once");
    let fix = if is_vague {
        tr!("Change `{}` to `{}`.", "把 `{}` 改为 `{}`。", rule.example().0, rule.example().1)
    } else {
        fix
    };
    [symptom, format!("[{}] {}", rule.id, rule.title), check, fix]
}

pub const TIMING: Text = Text("Timing: ", "生效时机：");

pub fn timing(page: &mut Page, host: &Profile, area: Area) {
    area.kinds().for_each(|kind| page.item(TIMING.get(), BOLD, &guidance::usual_timing(host, kind), PLAIN));
}

pub fn guide(page: &mut Page, host: &Profile, area: Area) {
    let complaint =
        COMPLAINTS.iter().find(|(of, _)| *of == area).map_or("", |(_, complaint)| complaint.get());
    page.paragraph(&format!("{} · {complaint}", host.name), BOLD);
    page.gap();
    for precedence in area.kinds().map(|kind| guidance::about(host.id, kind).precedence) {
        page.item(Text("Precedence: ", "优先级：").get(), BOLD, &precedence.to_string(), PLAIN);
    }
    timing(page, host, area);
    page.gap();
    let advice = |(kind, rule)| general_advice(host, kind, rule);
    causes_table(page, usual_causes(host, area).map(advice));
    let pointer = tr!(
        "Run `zdiag explain RULE` to read more about a rule in brackets.",
        "方括号中是规则名，详见 `zdiag explain RULE`。"
    );
    page.line(&pointer, DIM);
}

pub fn overview(page: &mut Page, host: &Profile) {
    let row = |(area, complaint): &(Area, Text)| {
        let causes = usual_causes(host, *area).take(2).map(|(_, rule)| format!("• {}", rule.title));
        let command = if *area == Area::Config { "doctor" } else { area.id() };
        vec![
            Cell::new(complaint.get(), PLAIN),
            Cell::new(format!("zdiag {command}"), BOLD).and_each(causes, PLAIN),
        ]
    };
    page.paragraph(&tr!("{}: from a symptom to its cause", "{}：从症状找原因", host.name), BOLD);
    let headings = [ADVICE_HEADINGS[0].to_string(), tr!("Look here first", "先看这里")];
    page.table(Frame::Ruled(1), &headings, &COMPLAINTS.each_ref().map(row));
    let to_why = tr!(
        "Run `zdiag why NAME|PATH` to check one name or file.",
        "排查某个文件或名称：`zdiag why NAME|PATH`。"
    );
    page.line(&to_why, PLAIN);
    let to_guide = tr!(
        "Run `zdiag guide AREA` for a full table, for example `zdiag guide hooks`.",
        "完整的排查表：`zdiag guide AREA`，例如 `zdiag guide hooks`。"
    );
    page.line(&to_guide, PLAIN);
}

pub fn explain(page: &mut Page, rule: &Rule) {
    let lead = format!("{}[{}]: ", rule.severity.word(), rule.id);
    page.item(&lead, findings::style_of(rule.severity).bold(), rule.title.get(), BOLD);
    let cells = rows(rule.general_advice(None, None).map(|text| Cell::new(text, PLAIN))).collect::<Vec<_>>();
    page.table(Frame::Boxed, &[], &cells);
    for (heading, style, example) in [
        (Text("Wrong", "错误示例"), BAD, rule.example().0),
        (Text("Right", "正确示例"), GOOD, rule.example().1),
    ] {
        page.paragraph(heading.get(), style.bold());
        example.lines().for_each(|line| page.item("  ", PLAIN, line, PLAIN));
    }
}

pub fn rule_list(page: &mut Page) {
    for (section, rules) in rules::SECTIONS {
        let row = |rule: &&Rule| {
            vec![
                Cell::new(rule.id.to_string(), PLAIN),
                Cell::new(rule.severity.word().get(), findings::style_of(rule.severity)),
                Cell::new(rule.title.get(), PLAIN),
            ]
        };
        page.paragraph(section.get(), BOLD);
        page.table(Frame::Keyed, &[], &rules.iter().map(row).collect::<Vec<_>>());
    }
    let pointer = tr!(
        "Run `zdiag explain RULE` to see one rule, with an example.",
        "用 `zdiag explain RULE` 可查看某条规则的说明和示例。"
    );
    page.line(&pointer, DIM);
}
