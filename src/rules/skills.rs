//! Rules about skills, and the frontmatter that commands and subagents have too.

use super::common::*;

const NOT_CHOSEN: T =
    T("The model seldom or never picks `{name}` by itself.", "模型很少或从不主动选用 `{name}`。");
const LISTING: T = T(
    "Run `zdiag skills --listing` to see what the model sees.",
    "运行 `zdiag skills --listing`，查看模型实际看到的内容。",
);

rules! { Skill;
    SKILL_SHADOWED(Warning, Doubtful) {
        title: T("another skill has the same name", "被同名技能遮蔽"),
        symptom: EDITS_LOST,
        cause: T("{host} loads the first skill that it finds with that `name`, which is {winner|another copy}.", "{host} 加载第一个具有该 `name` 的技能，即 {winner}。"),
        fix: KEEP_ONE_NAME,
        fix if [LinkedToWinner]: ONE_FILE,
        fix if [UsedElsewhere]: KEEP_FOR_OTHER_FOLDERS,
        example: ("name: deploy   (in the user's folder and in the project's)", "name: deploy   and   name: deploy-shop"),
        example_zh: Some(("name: deploy（用户目录和项目中各有一份）", "name: deploy 和 name: deploy-shop")),
        label: SHADOWED_BY,
    }
    SKILL_MISPLACED(Warning, Breaks) {
        title: T("the skill is in the wrong place", "技能放在了不会被读取的位置"),
        symptom: MISSING,
        cause: T("{host} looks only for `FOLDER/SKILL.md`, with exactly that file name, directly inside its skill folders.", "{host} 只在技能目录的下一级查找 `文件夹/SKILL.md`，且文件名必须完全一致。"),
        fix: MOVE_IT,
        fix if [TargetTaken]: PLACE_TAKEN,
        fix if [Has("reader")]: T("To list it as a skill, move it to {target} and update its path in {reader}. No change is needed if it is used only through that path.", "{reader} 按路径引用了它；如果只有这一种用法，无需改动。如需让它也被列出，请把它移到 {target} 并修正该路径。"),
        example: ("skills/ops/deploy/SKILL.md", "skills/deploy/SKILL.md"),
        label: BELONGS_AT,
    }
    SKILL_FOLDER_SKIPPED(Warning, Breaks, zcode) {
        title: T("the skill's folder has a name that is skipped", "技能所在的文件夹名会被跳过"),
        symptom: MISSING,
        cause: T("{host} skips every folder called `{folder}`.", "{host} 不会进入名为 `{folder}` 的文件夹。"),
        fix: T("Rename the folder. You can keep the skill's `name`.", "请重命名该文件夹；技能的 `name` 可以不变。"),
        example: ("skills/build/SKILL.md", "skills/build-app/SKILL.md"),
        label: Some(T("`{folder}` is skipped", "`{folder}` 会被跳过")),
        replaces: &[&SKILL_MISPLACED],
    }
    SKILL_ROOT_ABORTED(Error, Breaks, zcode) {
        title: T("a bad link or folder stops a whole skill folder from loading", "一个有问题的链接或文件夹导致同目录的技能都无法加载"),
        symptom: T("No skill in {root|that skill folder} loads.", "{root|该技能目录} 中的技能全部无法加载。"),
        cause: T("{file} is a link to a file, a link loop or a folder that cannot be opened. {host} then skips the whole skill folder.", "{file} 是指向文件的链接、循环链接或无法进入的文件夹，{host} 遇到后会放弃整个技能目录。"),
        fix: T("Remove {file}, or replace it with a regular file or a readable folder.", "请删除 {file}，或换成真实文件、可访问的文件夹。"),
        example: ("skills/README.md -> ../../README.md", "skills/README.md   (a real file)"),
        example_zh: Some(("skills/README.md -> ../../README.md", "skills/README.md（真实文件）")),
    }
    SKILL_ROOT_MISSING(Warning, Doubtful, zcode) {
        title: T("a configured skill folder does not exist", "配置的技能目录不存在"),
        symptom: T("Its skills are missing.", "该目录中的技能不会加载。"),
        cause: T("`skills.roots` lists `{value}`, and there is no folder at {folder|the path that it resolves to}. Only a leading `~/` is expanded.", "`skills.roots` 中列有 `{value}`，但 {folder|它解析出的路径} 不是文件夹。只有开头的 `~/` 会被展开。"),
        fix: T("Correct the path, or remove it.", "请修正或删除这个路径。"),
        example: (r#""roots": ["$HOME/skills"]"#, r#""roots": ["~/skills"]"#),
    }
    SKILL_NAME_MISSING(Error, Breaks, zcode) {
        title: T("the skill has no name", "技能缺少 name"),
        symptom: T("Settings lists `{name}`, but the agent says \"Unknown skill\".", "设置页能看到 `{name}`，智能体却提示“Unknown skill”。"),
        cause: T("When a skill has frontmatter, {host} requires a `name` in it and does not use the folder's name.", "有 frontmatter 时 {host} 要求必须有 `name`，不会改用文件夹名。"),
        fix: T("Add `name: {name}` to the frontmatter.", "请在 frontmatter 中添加一行 `name: {name}`。"),
        fix if [Is(Fact::KeyMistyped)]: T("Start that line with `name:`.", "请让这一行以 `name:` 开头。"),
        fix if [Is(Fact::ValueWraps)]: T("Move the name up to the line of `name:`.", "请把名称移到 `name:` 的同一行。"),
        example: ("---\ndescription: Ship it\n---", "---\nname: deploy\ndescription: Ship it\n---"),
    }
    SKILL_DESCRIPTION_MISSING(Error, Breaks) {
        title: T("the description is missing", "缺少 description"),
        symptom: MISSING,
        cause: T("{host} drops this {kind}, because its `description` is missing or empty.", "该{kind}的 `description` 缺失或为空，因此被 {host} 丢弃。"),
        fix: T("Add `description:`, and say on the same line when to use the skill.", "请在 `description:` 的同一行写明何时使用该技能。"),
        fix if [Is(Fact::KeyMistyped)]: T("Start that line with `description:`.", "请让这一行以 `description:` 开头。"),
        fix if [Is(Fact::ValueWraps)]: T("Move the text up to the line of `description:`.", "请把内容移到 `description:` 的同一行。"),
        fix if [Of(Kind::Command)]: T("Say after `description:` what the command does, or delete the line.", "请在 `description:` 后写明该命令的用途，或删除这一行。"),
        example: ("name: deploy", "name: deploy\ndescription: Use when shipping the service."),
    }
    SKILL_DESCRIPTION_TOO_LONG(Error, Breaks, zcode) {
        title: T("the description is too long to load", "description 过长，无法加载"),
        symptom: MISSING,
        cause: T("Its `description` has {length} characters, and {host} drops a skill whose description is longer than 1024.", "它的 `description` 有 {length} 个字符；超过 1024 的技能会被 {host} 丢弃。"),
        fix: T("Shorten it to about 250 characters, and move the rest to the body. The model sees only the first 250 characters.", "请精简到 250 个字符左右（模型只能看到这么多），其余内容移入正文。"),
        example: ("description: (1,200 characters)", "description: Use when shipping the service."),
        example_zh: Some(("description: （1,200 个字符）", "description: Use when shipping the service.")),
        label: Some(T("{length} characters; the limit is 1024", "{length} 个字符，上限为 1024")),
    }
    SKILL_DESCRIPTION_CUT(Info, Harmless) {
        title: T("the model sees only the start of the description", "模型只能看到 description 的开头"),
        symptom: T("Words near the end do not help the model pick `{name}`.", "写在末尾的触发条件不会让模型选用 `{name}`。"),
        cause: T("The `description` is listed with {length} characters, and {host} cuts it at 250.", "`description` 在列表中共 {length} 个字符，{host} 会在 250 处截断。"),
        fix: T("Shorten it to 250 characters, and say first when to use the skill.", "请精简到 250 个字符以内，并把使用时机写在最前面。"),
        example: ("description: (300 characters) Use when releasing.", "description: Use when releasing. …"),
        example_zh: Some(("description: （300 个字符）Use when releasing.", "description: Use when releasing. …")),
        label: Some(T("{length} characters; 250 are shown", "{length} 个字符，只显示 250 个")),
        check: LISTING,
    }
    SKILL_TRIGGER_CUT(Warning, Doubtful, zcode) {
        title: T("when_to_use is cut off entirely", "when_to_use 被完全截掉"),
        symptom: NOT_CHOSEN,
        cause: T("The `description` has {length} characters, and it shares a limit of 250 with `when_to_use`.", "`description` 有 {length} 个字符，已占满 250 个字符的额度，`when_to_use` 无法显示。"),
        fix: T("Shorten the description until it and `when_to_use` fit in 250 characters together.", "请精简 description，使它与 `when_to_use` 合计不超过 250 个字符。"),
        example: ("description: (260 characters)\nwhen_to_use: When releasing.", "description: Ships the service.\nwhen_to_use: When releasing."),
        example_zh: Some(("description: （260 个字符）\nwhen_to_use: When releasing.", "description: Ships the service.\nwhen_to_use: When releasing.")),
        check: LISTING,
        guide: Some(T("ZCode's own guide says that `when_to_use` is shown beside the description, but the two share the limit.", "ZCode 官方指南称它会在 description 之外单独显示，但实际上两者共用这一额度。")),
    }
    SKILL_LISTING_OVER_BUDGET(Warning, Doubtful, zcode) {
        title: T("the list of skills is too long to include descriptions", "技能过多，所有描述都被省略"),
        symptom: T("The model stops picking skills by itself.", "技能不再被自动触发。"),
        cause: T("The listing of {count|all the} skills takes {length} characters. Above `skills.metadataBudget` ({budget|a number of characters}), {host} gives the model only their names.", "{count|N} 个技能的列表共 {length} 个字符。超过 `skills.metadataBudget`（{budget|字符数上限}）后，{host} 只把名称提供给模型。"),
        fix: T("Turn some skills off, or raise `skills.metadataBudget` above {length} in ~/.zcode/cli/config.json.", "请关闭部分技能，或在 ~/.zcode/cli/config.json 中把 `skills.metadataBudget` 调到 {length} 以上。"),
        example: ("100 skills and the default budget", r#""skills": { "metadataBudget": 40000 }"#),
        example_zh: Some(("100 个技能，使用默认预算", r#""skills": { "metadataBudget": 40000 }"#)),
        label: Some(T("`zdiag context` says what to cut", "`zdiag context` 会给出精简方案")),
        check: T("Run `zdiag context` to see which skills to cut.", "运行 `zdiag context`，查看可以精简哪些技能。"),
        local: true,
        bears_on_kind: true,
        over_budget: true,
    }
    SKILL_FRONTMATTER_MISSING(Warning, Doubtful) {
        title: T("the skill has no frontmatter", "技能没有 frontmatter"),
        symptom: NOT_CHOSEN,
        cause: T("The model picks a skill by its `description`, and a file that has no frontmatter cannot give one.", "模型依据 `description` 选用技能，而此文件没有 frontmatter，也就没有 `description`。"),
        fix: T("Start the file with `name` and `description` between two `---` lines.", "请在文件开头两行 `---` 之间写上 `name` 和 `description`。"),
        example: ("# Deploy", "---\nname: deploy\ndescription: Use when shipping.\n---\n# Deploy"),
    }
    SKILL_STILL_OFFERED(Warning, Doubtful) {
        title: T("disable-model-invocation does not hide the skill", "disable-model-invocation 没有隐藏该技能"),
        symptom: T("This line does not stop the model from using `{name}` by itself.", "这并不能阻止模型自行使用 `{name}`。"),
        cause: T("`disable-model-invocation: {value}` has no effect: {problem|ZCode never reads the key, and Riot takes only the word `true`}.", "`disable-model-invocation: {value}` 不起作用：{problem|ZCode 不读取这个键，而 Riot 只认 `true` 这个词}。"),
        fix: T("Make it a command, which runs only when typed: move its text to `commands/{name}.md`, and delete the skill.", "请把它改成命令（命令只在输入时运行）：把内容移到 `commands/{name}.md`，并删除该技能。"),
        fix if [With(&messages::ONLY_TRUE_COUNTS)]: T("Write `true` or `false` alone.", "请只写 `true` 或 `false`。"),
        fix if [With(&messages::HAS_OWN_FILES)]: T("Make it a command, which runs only when typed: move its folder out of `skills/`, and write `commands/{name}.md` with its text and the new paths of its files.", "请把它改成命令（命令只在输入时运行）：先把它的文件夹移出 `skills/`，再把内容写入 `commands/{name}.md`，并改用附属文件的新路径。"),
        example: ("disable-model-invocation: yes", "commands/wipe.md"),
        label: PROBLEM,
        check: LISTING,
    }
    SKILL_PLACEHOLDER_UNUSED(Info, Harmless, zcode) {
        title: T("$ARGUMENTS is not replaced in a skill", "技能中的 $ARGUMENTS 不会被替换"),
        symptom: T("The model gets `$ARGUMENTS` as plain text.", "模型读到的就是 `$ARGUMENTS` 这个词本身。"),
        cause: T("{host} fills in arguments for commands only.", "{host} 只为命令填入参数。"),
        fix: T("Refer to \"the user's request\" instead, or make it a command.", "请改写为“用户的请求”之类的说法，或把它改成命令。"),
        example: ("Deploy $ARGUMENTS.", "Deploy the service that the user named."),
    }
    SKILL_SLASH_NAME_TAKEN(Info, Harmless, riot) {
        title: T("a command has the same name as the skill", "技能的 /名称 被同名命令占用"),
        symptom: T("`/{name}` runs the command and not the skill.", "`/{name}` 运行的是命令，而不是该技能。"),
        cause: T("Commands come before skills in the `/` menu, and {winner|a command} is also called `{name}`.", "在 `/` 菜单中命令优先于技能，而 {winner} 也叫 `{name}`。"),
        fix: T("Rename the command or the skill, so that you can use both.", "如需两者都能用 `/` 调用，请重命名其中一个。"),
        example: ("commands/wipe.md and skills/wipe/", "commands/wipe-cache.md and skills/wipe/"),
        example_zh: Some(("commands/wipe.md 和 skills/wipe/", "commands/wipe-cache.md 和 skills/wipe/")),
    }
    BODY_EMPTY(Error, Breaks) {
        title: T("the file has no body", "文件没有正文"),
        symptom: T("`{name}` is missing, or gives the model no task.", "找不到 `{name}`，或它没有给模型任何任务。"),
        cause: T("This {kind} has no text below its frontmatter. The model gets only that text as its task, not the `description`.", "只有正文会发送给模型，而这个{kind}没有正文；`description` 不会代替正文发送。"),
        fix: T("Write the instructions below the frontmatter.", "请在 frontmatter 下方写上指令。"),
        example: ("---\ndescription: Review the diff\n---", "---\ndescription: Review the diff\n---\nReview $ARGUMENTS."),
    }
    FRONTMATTER_UNRECOGNISED(Warning, Doubtful) {
        title: T("the frontmatter is not recognised", "frontmatter 未被识别"),
        symptom: T("`{name}` is missing, or has no proper description.", "找不到 `{name}`，或它的描述不正确。"),
        cause: T("{host} sees no frontmatter, because {problem|the opening `---` is not alone on line 1, or the closing one is missing}.", "{host} 识别不到 frontmatter，因为{problem|开头的 `---` 没有独占第 1 行，或缺少结尾的 `---`}。"),
        fix: T("Put `---` on line 1, then the keys, then another `---` line.", "请把 `---` 放在第 1 行，随后是各个键，最后再写一行 `---`。"),
        example: ("(blank line)\n---\nname: deploy", "---\nname: deploy\n---"),
        example_zh: Some(("（空行）\n---\nname: deploy", "---\nname: deploy\n---")),
        label: PROBLEM,
        replaces: &[&SKILL_FRONTMATTER_MISSING, &super::subagents::SUBAGENT_INVALID],
    }
    FRONTMATTER_VALUE_MISREAD(Warning, Doubtful) {
        title: T("a frontmatter value is misread", "frontmatter 的值没有按 YAML 的方式解析"),
        symptom: T("The `{key}` of `{name}` is incomplete or wrong.", "`{name}` 的 `{key}` 不完整或有误。"),
        cause: T("{host} does not read this as YAML: {problem|a `#` comment stays in the value, or lines after the first are lost}. It reads `{key}` as `{value}`.", "{host} 不按 YAML 解析这里：{problem|例如 `#` 注释会留在值中，或第一行之后的内容会丢失}。它读到的 `{key}` 是 `{value}`。"),
        fix: T("Write the whole value on the key's own line, with no comment after it.", "请把完整的值写在键所在的那一行，后面不要加注释。"),
        fix if [With(&messages::CUT_AT_COMMENT)]: T("Put the whole value in double quotes. If the rest is a comment, delete it.", "请给整个值加上双引号；如果后半部分本就是注释，请删除它。"),
        fix if [With(&messages::QUOTES_STAY_IN_NAMES)]: T("Remove the quotes around each name.", "请去掉每个名称两边的引号。"),
        example: ("description: Ships the service.\n  Use when releasing.", "description: Ships the service. Use when releasing."),
        label: PROBLEM,
    }
    FRONTMATTER_KEY_MISSPELT(Warning, Doubtful) {
        title: T("a frontmatter key is misspelled", "frontmatter 的键名拼写有误"),
        symptom: KEY_INERT,
        cause: T("{host} compares keys exactly, and ignores `{key}` without a warning.", "{host} 严格比较键名，会静默忽略 `{key}`。"),
        fix: T("Write `{meant|the known key that it resembles}`.", "请改为 `{meant|与它相近的已知键名}`。"),
        fix if [With(&messages::MEANT_KEY_INERT)]: T("Delete the line, unless another agent uses this file.", "请删除这一行，除非其他智能体也使用此文件。"),
        fix if [Is(Fact::ValueWraps)]: T("Write `{meant}`, and put its whole value on that same line.", "请改为 `{meant}`，并把完整的值写在同一行。"),
        example: ("argument_hint: [path]", "argument-hint: [path]"),
        label: Some(T("did you mean `{meant}`?", "是否想写 `{meant}`？")),
    }
    FRONTMATTER_KEY_INERT(Info, Harmless) {
        title: T("unsupported frontmatter key", "不支持的 frontmatter 键"),
        symptom: KEY_INERT,
        cause: T("{host} ignores `{key}` in this {kind}.", "{host} 不会处理{kind}中的 `{key}`。"),
        fix: T("Delete it, unless other agents use it.", "可以留给其他智能体使用，也可以删除。"),
        fix if [With(&messages::SWITCH_NOT_READ)]: T("To turn it off, move it out of the folder that {host} reads. Otherwise delete the line.", "如需禁用，请把它移出 {host} 读取的目录；否则请删除这一行。"),
        example: ("allowed-tools: Read", "(no such line)"),
        example_zh: Some(("allowed-tools: Read", "（没有这一行）")),
        label: KEY,
    }
}
