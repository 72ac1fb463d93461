//! Rules about subagents.

use super::common::*;

pub const ASK_FOR_TOOLS: T = T("Launch it, and ask which tools it has.", "启动该子智能体，问它有哪些工具。");

rules! { Subagent;
    SUBAGENT_INVALID(Error, Breaks, zcode) {
        title: T("the subagent's file is incomplete or invalid", "子智能体文件不完整或无效"),
        symptom: MISSING,
        cause: T("{host} drops it, because {problem|it has no frontmatter, or a key that it needs is missing or not valid}.", "{host} 丢弃了它，因为{problem|它没有 frontmatter，或必需的键缺失或无效}。"),
        fix: T("Give it frontmatter with `name` and `description`, each on one line.", "请提供 frontmatter，并把 `name` 和 `description` 各写在一行。"),
        example: ("---\ndescription: Reviews a diff\n---", "---\nname: reviewer\ndescription: Reviews a diff\n---"),
        label: PROBLEM,
    }
    SUBAGENT_SERVERS_INVALID(Error, Breaks, zcode) {
        title: T("mcpServers is not a list of names", "mcpServers 不是名称列表"),
        symptom: MISSING,
        cause: T("`mcpServers` must list the names of servers that are declared elsewhere. With any other value, the subagent is dropped.", "`mcpServers` 必须是别处已声明的服务器的名称列表，其他写法都会导致子智能体被丢弃。"),
        fix: T("Declare the server in a config file, and write `mcpServers: [NAME]`.", "请在配置文件中声明服务器，并写成 `mcpServers: [NAME]`。"),
        example: ("mcpServers: pages", "mcpServers: [pages]"),
    }
    SUBAGENT_SHADOWED(Warning, Doubtful, zcode) {
        title: T("another subagent has the same name", "被同名子智能体遮蔽"),
        symptom: EDITS_LOST,
        cause: T("{winner} has the same `name`.", "{winner} 的 `name` 与它相同。"),
        fix: KEEP_ONE_NAME,
        fix if [LinkedToWinner]: ONE_FILE,
        example: ("name: reviewer   (in two files)", "name: reviewer   and   name: my-reviewer"),
        example_zh: Some(("name: reviewer（出现在两个文件中）", "name: reviewer 和 name: my-reviewer")),
        label: SHADOWED_BY,
    }
    SUBAGENT_MISPLACED(Warning, Breaks, zcode) {
        title: T("the subagent is in the wrong place", "子智能体放在了不会被读取的位置"),
        symptom: MISSING,
        cause: T("{host} reads only regular `.md` files directly inside an `agents` folder. It does not read links, subfolders or parent folders.", "{host} 只读取 `agents` 目录下的真实 `.md` 文件：不会跟随链接，不进入子文件夹，也不向上查找。"),
        fix: T("Put the file itself at {target}.", "请把文件本身放到 {target}。"),
        fix if [TargetTaken]: PLACE_TAKEN,
        example: (".zcode/agents/backend/reviewer.md", ".zcode/agents/reviewer.md"),
        label: BELONGS_AT,
    }
    SUBAGENT_UNSUPPORTED(Warning, Breaks, riot) {
        title: T("custom subagents are not supported", "不支持自定义子智能体"),
        symptom: MISSING,
        cause: T("{host} has only its built-in `general-purpose` and `explore`.", "{host} 只有内置的 `general-purpose` 和 `explore`。"),
        fix: T("Turn it into a skill.", "请把它改写成技能。"),
        example: ("agents/reviewer.md", "skills/reviewer/SKILL.md"),
    }
    SUBAGENT_VALUE_IGNORED(Warning, Doubtful, zcode) {
        title: T("a subagent's setting is ignored", "子智能体的设置被忽略"),
        symptom: T("`{name}` runs as though `{key}` were not set.", "`{name}` 的行为与未设置 `{key}` 时相同。"),
        cause: T("{host} ignores `{key}: {value}`, because {problem|the value is not valid, or a file in this place may not set it}.", "{host} 会静默忽略 `{key}: {value}`，因为{problem|该值无效，或此位置的文件不能设置它}。"),
        fix: T("Correct the value, or delete the line.", "请修正这个值，或删除这一行。"),
        fix if [With(&messages::NOT_FOR_WORKSPACE)]: T("Delete the line, or move the file to ~/.zcode/agents, where this setting applies.", "请删除这一行，或把该文件移到 ~/.zcode/agents，在那里它才会生效。"),
        fix if [With(&messages::PLUGIN_ONLY_TIGHTENS)]: T("Delete the line, and choose the mode in the session.", "请删除这一行，改在会话中选择权限模式。"),
        example: ("model: glm-4.6", "model: zai/glm-4.6"),
        label: PROBLEM,
    }
    SUBAGENT_TOOLS_WIDER(Warning, Doubtful, zcode) {
        title: T("the subagent gets more tools than intended", "子智能体获得的工具比预期的多"),
        symptom: T("`{name}` can do more than its `tools` suggest.", "`{name}` 实际拥有的权限比 `tools` 中写的更大。"),
        cause: T("{host} reads `{value}` in `tools` as {meaning|more than it seems to allow, such as all of Bash for `Bash(git:*)`}.", "{host} 把 `tools` 中的 `{value}` 理解为{meaning|比字面更宽的权限，例如 `Bash(git:*)` 等于整个 Bash}。"),
        fix: T("Remove the tool from `tools`, or write only its name if you want to allow every use of it. A hook cannot restrict it, because hooks do not run for subagents.", "请把该工具从 `tools` 中去掉；如果可以完全放开，则只写工具名。子智能体不运行钩子，因此无法用钩子来限制。"),
        fix if [With(&messages::EVERY_TOOL)]: T("List at least one tool that it may use.", "请列出允许它使用的工具，至少一个。"),
        example: ("tools: Read, Bash(git:*)", "tools: Read, Grep"),
        check: ASK_FOR_TOOLS,
    }
    SUBAGENT_SKILL_ONLY(Warning, Breaks, zcode) {
        title: T("the subagent has only the Skill tool", "只写 skills 不写 tools，就只剩 Skill 工具"),
        symptom: T("`{name}` cannot read or edit anything.", "`{name}` 无法读取或编辑任何内容。"),
        cause: T("`skills` adds `Skill` to `tools`. Because `tools` is not set, `Skill` becomes the only tool.", "`skills` 会把 `Skill` 加入 `tools`；没有 `tools` 时，它就成了唯一的工具。"),
        fix: T("Add `tools: \"*\"`, or the tools that it needs.", "请添加 `tools: \"*\"`，或列出它需要的工具。"),
        fix if [With(&messages::TOOLS_READ_AS_EMPTY)]: T("Write the whole list on the line of `tools`, as in `tools: Read, Bash`.", "请把整个列表写在 `tools` 所在的那一行，例如 `tools: Read, Bash`。"),
        example: ("skills: deploy", "skills: deploy\ntools: \"*\""),
        check: ASK_FOR_TOOLS,
    }
    SUBAGENT_SERVER_MISSING(Warning, Breaks, zcode) {
        title: T("the subagent needs a server that is not available", "子智能体依赖的服务器不可用"),
        symptom: T("`{name}` is listed, and fails each time that it is launched.", "`{name}` 出现在列表中，但每次启动都会失败。"),
        cause: T("`{key}` names `{value}`, but {problem|no active server has that name}. {host} does not launch a subagent without it.", "`{key}` 中写有 `{value}`，但{problem|已生效的服务器中没有这个名称}。缺少它时，{host} 不会启动该子智能体。"),
        fix: T("Declare the server `{server}` under `mcp.servers` in a config file. {otherwise|Or remove it from this file.}", "请在配置文件的 `mcp.servers` 下声明服务器 `{server}`。{otherwise|也可以不再引用它。}"),
        fix if [With(&messages::SERVERS_LEAVE_IT_OUT)]: T("Add `{server}` to `mcpServers`.", "请把 `{server}` 加入 `mcpServers`。"),
        fix if [Has("meant")]: WRITE_MEANT,
        fix if [Has("status")]: T("Run `zdiag why {server}` to see what would make the server active. {otherwise}", "请运行 `zdiag why {server}`，查看如何让该服务器生效。{otherwise}"),
        example: ("mcpServers: [memo]", "mcpServers: [plugin:checkout:memo]"),
        check: ASK_FOR_TOOLS,
        label: PROBLEM,
    }
    SUBAGENT_SERVER_UNUSED(Warning, Doubtful, zcode) {
        title: T("the subagent's tools do not include its server's tools", "tools 中没有列出该服务器的工具"),
        symptom: T("`{name}` never sees the tools of `{value}`.", "`{name}` 看不到 `{value}` 的工具。"),
        cause: T("`mcpServers` names `{value}`, but the subagent gets only the tools in `tools`, and none of them is from that server.", "`mcpServers` 中写有 `{value}`，但它不会向 `tools` 列表添加任何内容，而该列表中没有这个服务器的工具。"),
        fix: T("Add each tool that it needs to `tools`, as `{prefix|mcp__SERVER__}TOOL`. Run `zdiag mcp --probe` to see their names.", "请把需要的工具逐个加入 `tools`，形如 `{prefix|mcp__SERVER__}TOOL`；可用 `zdiag mcp --probe` 查看名称。"),
        example: ("tools: Read\nmcpServers: [finder]", "tools: Read, mcp__finder__search\nmcpServers: [finder]"),
        check: ASK_FOR_TOOLS,
    }
    SUBAGENT_TOOL_UNKNOWN(Warning, Doubtful, zcode) {
        title: T("the subagent lists an unknown tool", "子智能体的工具列表中有无效的名称"),
        symptom: T("`{name}` {effect|lacks a tool that it should have, or keeps one that it should not}.", "`{name}` {effect|缺少应有的工具，或仍能使用本应禁用的工具}。"),
        cause: T("No tool is called `{value}`. `{key}` needs full names in the exact letter case, and does not support patterns.", "`{key}` 只接受完整的工具名，区分大小写，也不支持通配符，而没有名为 `{value}` 的工具。"),
        fix: T("Use ZCode's names, such as `Read, Grep, Glob, Edit, Write, Bash`.", "请使用 ZCode 的工具名，例如 `Read, Grep, Glob, Edit, Write, Bash`。"),
        fix if [Has("meant")]: WRITE_MEANT,
        fix if [Has("prefix")]: T("List each tool in full, as `{prefix}TOOL`. Run `zdiag mcp --probe` to see their names.", "请逐个写出工具的全名，形如 `{prefix}TOOL`；可用 `zdiag mcp --probe` 查看名称。"),
        fix if [With(&messages::KEEPS_THE_TOOL)]: T("Name each tool in full, or list under `tools` only those that it may use.", "请逐个写出工具的全名，或在 `tools` 中只列出允许使用的工具。"),
        example: ("tools: read, mcp__finder", "tools: Read, mcp__finder__search"),
        check: ASK_FOR_TOOLS,
        label: Some(T("no tool `{value}`", "没有工具 `{value}`")),
    }
    SUBAGENT_SKILL_UNKNOWN(Warning, Doubtful, zcode) {
        title: T("the subagent names a skill that is not active", "子智能体引用的技能未生效"),
        symptom: T("`{name}` runs without `{skill}`.", "`{name}` 运行时用不了 `{skill}`。"),
        cause: T("`skills` lists `{skill}`, and no active skill has that name.", "`skills` 中列有 `{skill}`，但已生效的技能中没有这个名称。"),
        fix: T("Correct the name, or add that skill.", "请修正名称，或添加该技能。"),
        example: ("skills: depoly", "skills: deploy"),
        label: Some(T("no skill `{skill}`", "没有技能 `{skill}`")),
        check: T("Run `zdiag why {skill}`.", "运行 `zdiag why {skill}`。"),
    }
    SUBAGENT_LEVEL_MISSING(Info, Doubtful, zcode) {
        title: T("the subagent's model has no reasoning level", "子智能体的模型没有指定思考档位"),
        symptom: T("`{name}` may fail to launch, with `reasoning-level-missing`.", "`{name}` 可能启动失败，并报 `reasoning-level-missing`。"),
        cause: T("`model` is `{value}`, with no `$level` after it and no `thoughtLevel`. Some releases reject that. It is not known whether the newest does.", "`model` 是 `{value}`，后面没有 `$档位`，也没有设置 `thoughtLevel`。部分版本会因此拒绝启动；最新版本是否如此尚未确认。"),
        fix: T("Add `thoughtLevel` with a level that the model picker offers for this model.", "请添加 `thoughtLevel`，取值为模型选择器中该模型提供的某个档位。"),
        example: ("model: zai/glm-4.6", "model: zai/glm-4.6\nthoughtLevel: high"),
        check: ASK_FOR_TOOLS,
    }
}
