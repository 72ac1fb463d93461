//! Rules about what happens to text on its way into a file, and cannot be seen there.

use super::common::*;
use super::{files, hooks, mcp, plugins, skills, subagents};
use crate::base::lang::Text as T;

rules! { Config;
    LINK_AS_TEXT(Warning, Breaks) {
        title: T("a link was checked out as a text file", "符号链接被检出成了文本文件"),
        symptom: T("{host} never sees what is in {original|the file or folder that the link stood for}.", "{host} 读不到 {original|链接本应指向的文件或文件夹} 的内容。"),
        cause: T("{file} contains only the path `{written}`. Git writes a symbolic link this way when links are turned off, which is the default on Windows.", "{file} 中只有 `{written}` 这个路径。未启用符号链接时（Windows 默认如此），git 会把链接检出成这样的文件。"),
        fix: T("Replace it with a copy of {original|what it names}. {restore|Or turn on the git setting core.symlinks, so that git makes real links.}", "请用 {original|它所指内容} 的副本替换它。{restore|也可以开启 git 的 core.symlinks 设置，检出真正的链接。}"),
        example: ("AGENTS.md   (holds only docs/rules.md)", "AGENTS.md -> docs/rules.md"),
        example_zh: Some(("AGENTS.md（内容只有 docs/rules.md）", "AGENTS.md -> docs/rules.md")),
        label: Some(T("a link to `{written}` that became text", "指向 `{written}` 的链接变成了文本")),
        check: T("Run `git ls-files -s {file}`: mode 120000 marks a link.", "运行 `git ls-files -s {file}`，模式为 120000 即表示链接。"),
        replaces: &[&skills::SKILL_FRONTMATTER_MISSING, &subagents::SUBAGENT_INVALID, &files::JSON_SYNTAX],
    }
    FILE_PARTLY_UTF16(Warning, Doubtful) {
        title: T("part of the file is UTF-16", "文件中混有 UTF-16 内容"),
        symptom: T("{host} misreads those lines, or skips the file.", "{host} 读到的这些行是乱码，或者直接跳过该文件。"),
        cause: T("The text from line {line|N} on has the zero bytes of UTF-16. Windows PowerShell's `>>` appends UTF-16 to any file.", "从第 {line|N} 行起出现了 UTF-16 特有的零字节。Windows PowerShell 的 `>>` 总是以 UTF-16 追加内容。"),
        fix: T("Delete those lines and type them again in an editor.", "请删除这些行，在编辑器中重新输入。"),
        example: (r#""Use pnpm" >> AGENTS.md"#, r#"Add-Content -Encoding utf8 AGENTS.md "Use pnpm""#),
        label: Some(T("UTF-16 from line {line} on", "从第 {line} 行起是 UTF-16")),
        check: T("Open it in an editor: a gap or a strange symbol follows each letter.", "用编辑器打开，每个字母后面都会有空隙或奇怪的符号。"),
        replaces: &[&files::FILE_NOT_UTF8, &files::JSON_SYNTAX],
    }
    TEXT_PASTED(Warning, Doubtful) {
        title: T("a value contains unwanted characters", "值中混入了多余的字符"),
        symptom: T("The value looks correct, but it is not found or not accepted.", "看起来没有问题，却找不到或不被接受。"),
        cause: T("{host} takes the value exactly as written, and {problem|it has an invisible character, a space or quotes that were pasted with it}.", "{host} 会原样使用这个值，而{problem|其中有粘贴时带入的不可见字符、空格或引号}。"),
        fix: T("{cure|Delete them, or type the value again by hand.}", "{cure|请删除这些字符，或手动重新输入。}"),
        example: (r#""command": "\"C:\\tools\\db.exe\"""#, r#""command": "C:\\tools\\db.exe""#),
        label: PROBLEM,
        replaces: &[
            &files::MACHINE_DEPENDENT, &mcp::MCP_PROGRAM_MISSING, &mcp::MCP_COMMAND_UNSPLIT, &mcp::MCP_CWD_MISSING, &mcp::MCP_URL_INVALID, &mcp::MCP_REQUEST_REFUSED,
            &hooks::HOOK_PROGRAM_MISSING, &hooks::HOOK_COMMAND_UNSPLIT, &hooks::HOOK_SCRIPT_MISSING, &hooks::HOOK_SCRIPT_RELATIVE, &hooks::HOOK_MATCHER_DEAD,
            &plugins::PLUGIN_FOLDER_MISSING, &plugins::PLUGIN_FOLDER_RELATIVE, &plugins::PLUGIN_PATH_INVALID, &skills::SKILL_ROOT_MISSING,
        ],
    }
    FILE_IN_CODE_FENCE(Warning, Doubtful) {
        title: T("the file was pasted with its code fence", "粘贴时带上了代码块标记"),
        symptom: T("{host} skips this file or misreads it.", "{host} 会跳过或误读此文件。"),
        cause: T("Its frontmatter is inside a code fence, as in text copied from a chat, so {host} does not find `---` at the very start.", "它的 frontmatter 被包在代码块里（从对话中复制时常会如此），因此 {host} 在文件最开始找不到 `---`。"),
        fix: T("Delete the opening and closing lines of the code fence, and any text above it. The file must start with the keys between two `---` lines.", "请删除代码块首尾的两行标记及其上方的内容，让文件以夹在两行 `---` 之间的各个键开头。"),
        example: ("~~~markdown\n---\nname: deploy", "---\nname: deploy"),
        label: Some(T("a pasted code fence", "粘贴时带入的代码块标记")),
        check: T("Look at the file's first lines.", "查看文件的开头几行。"),
        replaces: &[&skills::SKILL_FRONTMATTER_MISSING, &subagents::SUBAGENT_INVALID],
    }
}
