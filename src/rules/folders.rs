//! Rules about a repository with a set-up in more than one folder.

use super::common::*;

rules! { Config;
    PARENT_FOLDER_NOT_READ(Warning, Breaks) {
        title: T("a parent folder's files are not read from here", "在此目录下不会读取上级目录的文件"),
        symptom: T("Not loaded here: {entries}.", "在此目录下未加载：{entries}。"),
        cause: T("{host} reads {place|these files} only in a session opened in {folder|their own folder}. It does not search parent folders for them.", "只有在 {folder|它们所在的目录} 中打开会话时，{host} 才会读取 {place|这些文件}，它不会向上查找。"),
        fix: T("Open {host} in {folder|that folder}. To use them here too, copy them to {target}, and keep the originals for the sessions opened there.", "请在 {folder|那个目录} 中打开 {host}。如果这里也要使用，请把它们复制到 {target}，并保留原文件供那里的会话使用。"),
        fix if [Of(Kind::Mcp)]: T("Open {host} in {folder}, or move the servers under `mcp.servers` in {target}, which is also read from its subfolders.", "请在 {folder} 中打开 {host}，或把这些服务器移到 {target} 的 `mcp.servers` 下，其下各级目录都会读取该文件。"),
        example: (".zcode/agents/reviewer.md, opened in web", "opened in the repository's root"),
        example_zh: Some((".zcode/agents/reviewer.md，在 web 中打开", "在仓库根目录中打开")),
        label: Some(T("read only in {folder}", "只在 {folder} 中读取")),
        check: T("Run `zdiag` in that folder, where they are found.", "在那个目录中运行 `zdiag`，即可找到它们。"),
        needs_reload: false,
        replaces: &[
            &super::skills::SKILL_MISPLACED,
            &super::commands::COMMAND_MISPLACED,
            &super::subagents::SUBAGENT_MISPLACED,
            &super::hooks::HOOK_MISPLACED,
            &super::mcp::MCP_MISPLACED,
        ],
    }
}
