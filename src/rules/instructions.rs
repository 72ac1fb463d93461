//! Rules about AGENTS.md and its imports.

use super::common::*;

const RULES_MISSED: T =
    T("The model does not follow the rules in this file.", "模型不会遵循此文件中的规则。");
const IMPORT_MISSED: T =
    T("The model does not follow the rules in `{import}`.", "模型不会遵循 `{import}` 中的规则。");
const PRINT: T = T(
    "Run `zdiag agents --print` to see what the model gets.",
    "运行 `zdiag agents --print`，查看模型实际收到的内容。",
);

rules! { Instructions;
    INSTRUCTIONS_SHADOWED(Warning, Doubtful) {
        title: T("another instruction file is used instead", "被另一个指令文件遮蔽"),
        symptom: RULES_MISSED,
        cause: T("{host} gives the model only one project file. In this folder, that is {winner|another file}.", "{host} 只把一个项目级文件提供给模型，不做合并；这里采用的是 {winner}。"),
        fix: T("Tell the model in {winner} to read `{import|this file}` too, or copy its rules there. Keep this file, because sessions in other folders use it.", "请在 {winner} 中写明还要阅读 `{import|此文件}`，或把其中的规则复制过去。此文件请保留，其他目录中的会话还在使用它。"),
        fix if [RIOT]: T("To use both, add the line `@./CLAUDE.md` to {winner}.", "如需两者都生效，请在 {winner} 中加一行 `@./CLAUDE.md`。"),
        example: ("AGENTS.md and web/AGENTS.md, opened in web", "web/AGENTS.md says: read ../AGENTS.md first"),
        example_zh: Some(("同时有 AGENTS.md 和 web/AGENTS.md，在 web 中打开", "在 web/AGENTS.md 中写明：先阅读 ../AGENTS.md")),
        label: SHADOWED_BY,
        check: PRINT,
    }
    INSTRUCTIONS_MISPLACED(Warning, Breaks) {
        title: T("the instruction file has the wrong name or place", "指令文件的名称或位置不对，不会被读取"),
        symptom: RULES_MISSED,
        cause: T("{host} does not read {file} when it is opened in this folder.", "在此目录下，{host} 不会读取 {file}。"),
        fix: MOVE_IT,
        fix if [With(&messages::HAS_IMPORTS)]: T("Copy it to {target}, and there replace each `@` line with the text of that file.", "请把它复制到 {target}，并在副本中把每个 `@` 行替换为对应文件的内容。"),
        fix if [Has("import")]: T("Add the line `@{import}` to {target}, or open {host} in that file's folder.", "请在 {target} 中加一行 `@{import}`，或在该文件所在的目录中打开 {host}。"),
        fix if [TargetTaken]: T("Add this text to {target}, which already exists, and delete this file.", "{target} 已存在。请把这里的内容并入其中，然后删除此文件。"),
        fix if [ZCODE, FileNamed(&["CLAUDE.md"])]: T("Copy it to {target}. Keep this file, because other agents need it.", "请把它复制为 {target}；原文件其他智能体还要用。"),
        example: ("agents.md", "AGENTS.md"),
        label: BELONGS_AT,
        check: PRINT,
    }
    INSTRUCTIONS_BLANK(Info, Doubtful) {
        title: T("the instruction file is blank", "指令文件为空"),
        symptom: T("It gives the model nothing.", "模型不会从中得到任何内容。"),
        cause: T("{file} holds only white space.", "{file} 中只有空白字符。"),
        fix: T("Write your rules in it, or delete it.", "请写入规则，或删除它。"),
        example: ("(an empty AGENTS.md)", "Run the tests before you commit."),
        example_zh: Some(("（空的 AGENTS.md）", "提交前先运行测试。")),
        check: PRINT,
    }
    INSTRUCTIONS_LARGE(Info, Harmless, riot) {
        title: T("the instructions are large", "指令内容过多"),
        symptom: T("They use a large part of the model's context in every request.", "每次请求都要为它们占用大量上下文。"),
        cause: T("They have {length} characters, including imports. {host} logs a warning above 40960.", "连同导入的内容共 {length} 个字符，超过了 {host} 的告警阈值 40960。"),
        fix: T("Move what is seldom needed into skills.", "请把不常用的内容移入技能。"),
        example: ("one 50,000-character AGENTS.md", "a short AGENTS.md and a few skills"),
        example_zh: Some(("一个 50,000 字符的 AGENTS.md", "简短的 AGENTS.md 加几个技能")),
        check: PRINT,
    }
    IMPORT_UNSUPPORTED(Warning, Doubtful, zcode) {
        title: T("an @path line is not an import", "@路径 不会被当作导入"),
        symptom: IMPORT_MISSED,
        cause: T("{host} sends `@{import}` to the model as plain text, and never opens that file.", "{host} 把 `@{import}` 当作普通文本发给模型，不会打开那个文件。"),
        fix: T("Replace the line with that file's text, or with a sentence that tells the model to read it.", "请把这一行换成该文件的内容，或改用文字让模型去读取它。"),
        example: ("@docs/style.md", "Read docs/style.md before you edit code."),
        example_zh: Some(("@docs/style.md", "修改代码前先阅读 docs/style.md。")),
        check: PRINT,
        once_per_file: true,
    }
    IMPORT_NEEDS_PATH(Warning, Doubtful, riot) {
        title: T("an @name without a slash is not an import", "不含斜杠的 @名称 不会被当作导入"),
        symptom: IMPORT_MISSED,
        cause: T("`@{import}` has no `/` and no leading `.` or `~`, so it stays plain text.", "`@{import}` 不含 `/`，也不以 `.` 或 `~` 开头，因此只是普通文本。"),
        fix: T("Write `@./{import}`.", "请改为 `@./{import}`。"),
        example: ("@CLAUDE.md", "@./CLAUDE.md"),
        check: PRINT,
        guide: Some(T("Older copies of Riot's own guide say that any `@path` is an import.", "Riot 旧版的官方指南称任何 `@路径` 都是导入。")),
    }
    IMPORT_MISSING(Warning, Doubtful, riot) {
        title: T("an imported file cannot be read", "导入的文件无法读取"),
        symptom: IMPORT_MISSED,
        cause: T("There is no readable UTF-8 file at {target|the imported path}, and {host} skips the import without a warning. The path includes everything up to the next white space.", "{target|导入的路径} 不是可读的 UTF-8 文件，{host} 会静默跳过这次导入。路径会一直延续到下一个空白字符。"),
        fix: T("Correct the path, and put a space after it. It is relative to this file's folder.", "请修正路径（从此文件所在目录算起），并在其后留一个空格。"),
        fix if [With(&messages::IMPORT_NOT_UTF8)]: T("Save {target} as UTF-8.", "请把 {target} 另存为 UTF-8。"),
        example: ("@./docs/sytle.md", "@./docs/style.md"),
        check: PRINT,
    }
    IMPORT_TOO_DEEP(Warning, Doubtful, riot) {
        title: T("an import is nested too deeply", "导入的嵌套层级过深"),
        symptom: IMPORT_MISSED,
        cause: T("{host} expands 4 levels of imports, and `@{import}` is the fifth.", "{host} 只展开 4 层导入，而 `@{import}` 是第 5 层。"),
        fix: T("Import it from AGENTS.md directly.", "请直接在 AGENTS.md 中导入它。"),
        example: ("AGENTS.md → a → b → c → d → e", "AGENTS.md → e"),
        check: PRINT,
        guide: Some(T("Riot's own guide says 5 levels, but counts the top file as one.", "Riot 官方指南称支持 5 层，但其中包含了顶层文件。")),
    }
    MEMORY_INDEX_EDITED(Warning, Doubtful, riot) {
        title: T("a line added to Riot's memory index will be lost", "手动加入 Riot 记忆索引的内容会丢失"),
        symptom: T("The model gets this line for now, and then it disappears.", "模型暂时能看到这一行，但它之后会消失。"),
        cause: T("{host} rebuilds {file} from the notes in its folder each time it saves a note, and this line is not in any note.", "{host} 每次保存记忆时都会根据同目录的记忆文件重建 {file}，而这一行没有对应的记忆文件。"),
        fix: T("Move the line to AGENTS.md, or ask {host} to remember it.", "请把这一行移到 AGENTS.md，或让 {host} 记住它。"),
        example: ("memory/MEMORY.md: Use pnpm.", "AGENTS.md: Use pnpm."),
    }
}
