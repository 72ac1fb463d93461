//! Rules about ZCode's saved workflows.

use super::common::*;

const NOT_LISTED: T = T("The workflow cannot be run by its name.", "无法按名称运行该工作流。");
const ASK_FOR_LIST: T = T("Ask the agent to list the saved workflows.", "让智能体列出已保存的工作流。");

rules! { Config, check: ASK_FOR_LIST, needs_reload: false;
    WORKFLOW_INVALID(Warning, Breaks, zcode) {
        title: T("a saved workflow is rejected", "已保存的工作流被拒绝"),
        symptom: NOT_LISTED,
        cause: T("{problem|Its name is not valid, or its `/* zcode-workflow` header is missing or has a mistake}, so {host} rejects the workflow.", "{problem|它的名称无效，或 `/* zcode-workflow` 头部注释缺失、有误}，{host} 因此拒绝该工作流。"),
        fix: T("Correct only this file. Other workflows are not affected.", "只需改正这个文件，其他工作流不受影响。"),
        example: ("/* zcode-workflow\nname: release\n*/", "/* zcode-workflow\ndescription: Cut a release\n*/"),
        label: PROBLEM,
    }
    WORKFLOW_MISPLACED(Warning, Breaks, zcode) {
        title: T("a saved workflow has the wrong name or place", "工作流放在了不会被读取的位置"),
        symptom: NOT_LISTED,
        cause: T("{host} lists only files called `NAME.dwf.ts` in `.zcode/workflows`, in the folder that it is opened in and in your home folder.", "{host} 只会列出打开的目录和主目录下 `.zcode/workflows` 中名为 `名称.dwf.ts` 的文件。"),
        fix: T("Rename it to {target|`NAME.dwf.ts`}.", "请把它重命名为 {target|`名称.dwf.ts`}。"),
        fix if [Has("folder")]: T("Open {host} in {folder}, or copy the workflows that you need to {target}.", "请在 {folder} 中打开 {host}，或把需要的工作流复制到 {target}。"),
        example: (".zcode/workflows/release.ts", ".zcode/workflows/release.dwf.ts"),
    }
    WORKFLOW_SHADOWED(Warning, Doubtful, zcode) {
        title: T("a project workflow has the same name", "被项目中的同名工作流遮蔽"),
        symptom: T("Edits to this copy have no effect here.", "在此目录下，修改这一份不会有任何效果。"),
        cause: T("{host} runs the project's workflow of that name, which is {winner|a file in the project's `.zcode/workflows`}.", "{host} 运行的是项目中的同名工作流，即 {winner}。"),
        fix: T("Edit {winner} instead, or rename one of the two.", "请改为编辑 {winner}，或重命名其中一个。"),
        example: ("release.dwf.ts (yours and the project's)", "release.dwf.ts and my-release.dwf.ts"),
        example_zh: Some(("release.dwf.ts（用户目录和项目中各有一份）", "release.dwf.ts 和 my-release.dwf.ts")),
        label: SHADOWED_BY,
    }
}
