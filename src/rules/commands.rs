//! Rules about slash commands.

use super::common::*;

const NOT_IN_MENU: T = T("`{name}` is not in the `/` menu.", "`/` 菜单中没有 `{name}`。");
const EXPAND: T = T(
    "Run `zdiag commands {name} --args \"a b\"` to see the prompt.",
    "运行 `zdiag commands {name} --args \"a b\"`，查看实际的提示词。",
);

rules! { Command;
    COMMAND_SHADOWED(Warning, Doubtful) {
        title: T("another command has the same name", "被同名命令遮蔽"),
        symptom: EDITS_LOST,
        cause: T("{host} runs the first command that it finds with that name, which is {winner|another copy}.", "{host} 运行第一个同名命令，即 {winner}。"),
        fix: KEEP_ONE,
        fix if [LinkedToWinner]: ONE_FILE,
        fix if [UsedElsewhere]: KEEP_FOR_OTHER_FOLDERS,
        example: ("review.md   (in the user's folder and in the project's)", "review.md   and   shop/review.md"),
        example_zh: Some(("review.md（用户目录和项目中各有一份）", "review.md 和 shop/review.md")),
        label: SHADOWED_BY,
    }
    COMMAND_RESERVED(Warning, Breaks) {
        title: T("the name belongs to a built-in command", "名称与内置命令冲突"),
        symptom: T("`{name}` runs the built-in command instead of this file.", "`{name}` 运行的是内置命令，而不是此文件。"),
        cause: T("{host} reserves `{name}`.", "`{name}` 是 {host} 的保留名称。"),
        fix: T("Rename the file, or put it in a subfolder.", "请重命名该文件，或把它放进子文件夹。"),
        example: ("commands/compact.md", "commands/my-compact.md"),
        guide: Some(T("ZCode's own guide wrongly says that such a command is only hidden from the menu.", "ZCode 官方指南称这样的命令只是不显示在菜单中，这与实际不符。")),
        guide_of: Some(crate::model::HostId("zcode")),
    }
    COMMAND_MISPLACED(Warning, Breaks) {
        title: T("the command is in the wrong place", "命令放在了不会被读取的位置"),
        symptom: NOT_IN_MENU,
        cause: T("{host} reads only files ending in `.md` under its `commands` folders.", "{host} 只读取 `commands` 目录下以 `.md` 结尾的文件。"),
        fix: MOVE_IT,
        fix if [TargetTaken]: PLACE_TAKEN,
        example: ("command/review.md.txt", "commands/review.md"),
        label: BELONGS_AT,
    }
    COMMAND_FORMAT_UNREAD(Warning, Breaks) {
        title: T("the command is in another agent's format", "命令使用了其他智能体的格式"),
        symptom: NOT_IN_MENU,
        cause: T("{host} reads only `.md` files as commands, and ignores {file}.", "{host} 只把 `.md` 文件当作命令，会跳过 {file}。"),
        fix: T("Write its prompt into {markdown|a Markdown file beside it}, with `$ARGUMENTS` for the arguments.", "请把其中的提示词写入 {markdown|同目录下的 Markdown 文件}，参数用 `$ARGUMENTS` 表示。"),
        example: ("commands/review.toml", "commands/review.md"),
        label: Some(T("only `.md` files are commands", "只有 `.md` 文件才是命令")),
    }
    COMMAND_NAME_INVALID(Error, Breaks, zcode) {
        title: T("the file name cannot be a command name", "文件名不能用作命令名"),
        symptom: NOT_IN_MENU,
        cause: T("`{name}` is not a valid name. A name, including its folders, has 1 to 64 characters from `a-z 0-9 _ - :` and starts with a letter or digit.", "命令名（含文件夹）只能由 1 到 64 个 `a-z 0-9 _ - :` 组成，且以字母或数字开头；`{name}` 不符合。"),
        fix: T("Rename the file or its folder. Use at most 64 characters, with no dots, spaces or non-ASCII letters.", "请重命名该文件或其所在的文件夹：不含点、空格或中文等非 ASCII 字符，总长不超过 64 个字符。"),
        fix if [Harmless]: T("To use the command, remove the leading `_` or `.`. No change is needed if you turned it off on purpose.", "如果是有意停用，则无需处理；如需使用，请去掉开头的 `_` 或 `.`。"),
        example: ("commands/fix bug.md", "commands/fix-bug.md"),
    }
    COMMAND_NAME_LOWER_CASED(Info, Harmless, zcode) {
        title: T("the command's name is changed to lower case", "命令名会被转为小写"),
        symptom: T("It appears as `{name}`.", "该命令显示为 `{name}`。"),
        cause: T("The path has upper-case letters.", "路径中含有大写字母。"),
        fix: T("Type it in lower case, or rename the file to match.", "请按小写输入，或把文件名也改成小写。"),
        example: ("commands/Deploy.md", "commands/deploy.md"),
    }
    COMMAND_NAME_UNTYPABLE(Warning, Doubtful, riot) {
        title: T("the command's name cannot be typed", "命令名无法直接输入"),
        symptom: T("`{name}` works only when you choose it from the menu.", "`{name}` 只能从菜单中选用。"),
        cause: T("The input box stops reading the name at `{character}`. It accepts only letters, digits and `_ : -`.", "输入框遇到 `{character}` 就认为名称结束；名称只能包含字母、数字和 `_ : -`。"),
        fix: T("Rename the file.", "请重命名该文件。"),
        example: ("commands/deploy.prod.md", "commands/deploy-prod.md"),
    }
    COMMAND_README(Info, Harmless, zcode) {
        title: T("a README became a command", "README 被当成了命令"),
        symptom: T("`{name}` appears in the `/` menu.", "`/` 菜单中出现了 `{name}`。"),
        cause: T("Every `.md` file under a commands folder is a command.", "commands 目录下的每个 `.md` 文件都是命令。"),
        fix: T("Move it out of the commands folder, or rename it to `_README.md`.", "请把它移走，或改名为 `_README.md`。"),
        example: ("commands/README.md", "commands/_README.md"),
    }
    COMMAND_HIDDEN_IN_DESKTOP(Info, Harmless, zcode) {
        title: T("the command is hidden from the desktop menu", "命令不会出现在桌面端菜单中"),
        symptom: T("`{name}` is not in the desktop app's `/` menu, though typing it works.", "桌面端的 `/` 菜单中没有 `{name}`，但直接输入仍然可用。"),
        cause: T("`disable-noninteractive` also applies to the desktop app.", "`disable-noninteractive` 对桌面端同样生效。"),
        fix: T("Delete the key to show the command in that menu.", "如需在该菜单中显示此命令，请删除这个键。"),
        example: ("disable-noninteractive: true", "(no such line)"),
        example_zh: Some(("disable-noninteractive: true", "（没有这一行）")),
    }
    COMMAND_SKILL_UNKNOWN(Warning, Doubtful, zcode) {
        title: T("the command names a skill that is not active", "命令引用的技能未生效"),
        symptom: T("When you run `{name}`, the model gets the error \"Unknown skill\".", "运行 `{name}` 时，模型会收到“Unknown skill”错误。"),
        cause: T("`skills` lists `{skill}`, and no active skill has that name.", "`skills` 中列有 `{skill}`，但已生效的技能中没有这个名称。"),
        fix: T("Correct the name, or add or turn on that skill.", "请修正名称，或者添加、启用该技能。"),
        example: ("skills: depoly", "skills: deploy"),
        label: Some(T("no skill `{skill}`", "没有技能 `{skill}`")),
        check: T("Run `zdiag why {skill}`.", "运行 `zdiag why {skill}`。"),
        local: true,
    }
    COMMAND_PLACEHOLDER_UNKNOWN(Warning, Doubtful) {
        title: T("a placeholder is not filled in", "占位符不会被替换"),
        symptom: T("The model gets the text `{placeholder}` instead of what you typed.", "模型收到的是 `{placeholder}`，而不是你输入的内容。"),
        cause: T("{host} fills in only `$ARGUMENTS` and `$1`, `$2` and so on.", "{host} 只替换 `$ARGUMENTS` 以及 `$1`、`$2` 等。"),
        fix: T("Write `{meant|one of those}` instead.", "请改为 `{meant|上述占位符之一}`。"),
        fix if [Harmless]: T("If it stands for an argument, write `{meant}`. No change is needed if it is part of the code sample.", "如果它属于示例代码，则无需处理；如果它代表命令的参数，请改为 `{meant}`。"),
        example: ("Review ${ARGUMENTS}.", "Review $ARGUMENTS."),
        label: Some(T("did you mean `{meant}`?", "是否想写 `{meant}`？")),
        check: EXPAND,
        once_per_file: true,
    }
    COMMAND_TEXT_EATEN(Warning, Doubtful, zcode) {
        title: T("text is mistaken for an argument", "正文被误当成参数"),
        symptom: T("`{placeholder}` is removed or replaced in the prompt of `{name}`.", "`{name}` 的提示词中，`{placeholder}` 会消失或被覆盖。"),
        cause: T("{host} reads every `$` followed by digits as an argument, even in code. It cannot be escaped.", "{host} 会把每个 `$` 加数字替换为对应的参数（从 1 开始），代码中也不例外，且无法转义。"),
        fix: T("Write it another way, such as `500 USD`, or `$(1)` in awk. If you meant the first argument, write `$1`.", "请换一种写法（如 `500 美元`，awk 中写 `$(1)`）；第一个参数是 `$1`。"),
        example: ("Flag items over $500.", "Flag items over 500 USD."),
        label: Some(T("`{placeholder}` is read as an argument", "`{placeholder}` 被当成参数")),
        check: EXPAND,
        once_per_file: true,
    }
    COMMAND_SHELL_STEP(Info, Harmless, zcode) {
        title: T("a shell step is run by the model", "shell 步骤交由模型执行"),
        symptom: T("`{name}` starts with a Bash call, which may ask for permission.", "`{name}` 会先发起一次 Bash 调用，可能需要授权。"),
        cause: T("{host} asks the model to run the step, instead of running it before the prompt is sent.", "{host} 不会在发送提示词之前执行这个步骤，而是让模型去执行。"),
        fix: NOTHING_TO_DO,
        example: ("Status: !`git status`", "Run `git status`, then …"),
        check: EXPAND,
    }
    COMMAND_SHELL_STEP_MISTYPED(Info, Harmless, zcode) {
        title: T("a shell step is mistyped", "看似 shell 步骤的内容只是普通文本"),
        symptom: T("The prompt of `{name}` contains the shell command as plain text, and it is not run.", "`{name}` 的提示词中只有这条命令的文字，不会要求模型执行。"),
        cause: T("A shell step needs an ASCII `!` directly before the opening backtick. The `!` must start a line or follow a space.", "shell 步骤要求半角 `!` 紧挨在左反引号之前，并且位于行首或空格之后。"),
        fix: T("To run it, put the `!` directly before the opening backtick.", "如果希望执行它，请把 `!` 紧挨着写在左反引号之前。"),
        example: ("Status: `!git status`", "Status: !`git status`"),
        label: Some(T("not a shell step", "这不是 shell 步骤")),
        check: EXPAND,
        once_per_file: true,
    }
    COMMAND_SHELL_STEP_NOT_RUN(Warning, Doubtful) {
        title: T("a shell step never runs", "shell 步骤不会执行"),
        symptom: T("The prompt of `{name}` does not include the step's output.", "`{name}` 的提示词中没有该步骤的输出。"),
        cause: T("{host} does not run this step: {problem|inline shell is plain text here, or the step uses a variable that cannot be filled in}.", "{host} 不会执行这个步骤：{problem|内联 shell 在这里只是普通文本，或该步骤使用了无法填入的变量}。"),
        fix: T("Write a sentence that asks the model to run the command, instead of the step. Use a path with no variables.", "请改用文字让模型运行该命令，路径中不要使用变量。"),
        fix if [ZCODE, Plugin]: T("Start the path with exactly `${CLAUDE_PLUGIN_ROOT}`, without the `:-` part.", "请让路径以 `${CLAUDE_PLUGIN_ROOT}` 开头，不要带 `:-` 部分。"),
        fix if [RIOT]: T("Replace the step with a sentence that asks the model to run the command.", "请删掉这个步骤，改用文字让模型运行该命令。"),
        example: ("!`sh ${CLAUDE_PLUGIN_ROOT}/lint.sh`", "Run `sh tools/lint.sh`, then …"),
        label: PROBLEM,
        check: EXPAND,
    }
}
