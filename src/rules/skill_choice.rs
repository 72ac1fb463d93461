//! Rules about a skill that loads, and that the model does not pick or cannot follow.

use super::common::*;

rules! { Skill;
    SKILL_DESCRIPTIONS_ALIKE(Info, Doubtful) {
        title: T("skills have nearly the same description", "多个技能的 description 几乎相同"),
        symptom: T("The model may pick another skill instead of `{name}`.", "模型可能会选用别的技能，而不是 `{name}`。"),
        cause: T("The model picks a skill by its name and description, and the descriptions of {entries|these skills} have nearly the same words.", "模型依据名称和 description 选用技能，而 {entries} 的 description 用词几乎相同。"),
        fix: T("Say in each description when to use that skill and not the others.", "请在每个 description 中写明何时该用这个技能，而不是其他几个。"),
        example: ("description: Review the code for problems   (in two skills)", "description: Use when checking a change for security holes"),
        example_zh: Some(("description: 审查代码中的问题（两个技能相同）", "description: 检查改动是否有安全漏洞时使用")),
        label: Some(T("{entries}", "{entries}")),
        check: T("Run `zdiag skills --listing` to see what the model sees.", "运行 `zdiag skills --listing`，查看模型实际看到的内容。"),
    }
    SKILL_TOOL_REFUSED(Info, Doubtful, zcode) {
        title: T("the tool that loads skills is refused", "加载技能的工具被禁用"),
        symptom: T("In the terminal, the model cannot use any skill.", "在终端中，模型无法使用任何技能。"),
        cause: T("The model loads a skill with the tool `Skill`, which is in `permission.disallowedTools`.", "模型通过 `Skill` 工具加载技能，而该工具在 `permission.disallowedTools` 中。"),
        fix: T("To use skills, delete `Skill` from that list.", "如需使用技能，请从该列表中删除 `Skill`。"),
        example: (r#""disallowedTools": ["Skill", "WebFetch"]"#, r#""disallowedTools": ["WebFetch"]"#),
        label: Some(T("refuses every skill", "会拒绝所有技能")),
        check: T("In the terminal, ask the agent to use a skill.", "在终端中让智能体使用某个技能。"),
    }
    SKILL_LINK_BROKEN(Warning, Doubtful) {
        title: T("a skill links to a missing file", "技能链接的文件不存在"),
        symptom: T("The model cannot follow that part of `{name}`.", "模型无法执行 `{name}` 的这部分内容。"),
        cause: T("The path `{value}` starts at the skill's own folder, and nothing is there.", "路径 `{value}` 从技能所在的目录算起，而那里没有这个文件。"),
        fix: T("Add the file, or correct the path.", "请补上该文件，或修正路径。"),
        example: ("[the API](references/apis.md)", "[the API](references/api.md)"),
        label: Some(T("`{value}`", "`{value}`")),
        check: T("Try to open {target|the file}.", "试着打开 {target|该文件}。"),
        needs_reload: false,
        once_per_file: true,
        impact_as_note: crate::rules::Impact::Doubtful,
    }
}
