//! Phrases about one thing that names another.

phrases! {
    no_such_target(noun): "no {noun} has that name", "没有叫这个名称的{noun}";
    target_out_of_scope(noun): "no {noun} in this run's scope has that name", "本次检查范围内没有叫这个名称的{noun}";
    target_not_active(noun, path, status): "the {noun} of that name in {path} is {status}", "该{noun}（位于 {path}）的状态是“{status}”";
    named_after_plugin(server, full): "`{server}` comes from a plugin, so its name here is `{full}`", "服务器 `{server}` 由插件提供，在这里的名称是 `{full}`";
    spelt_in_tool_names(prefix): "some characters of a server's name become `_` in its tools' names, so these start with `{prefix}`", "服务器名称中的部分字符在工具名里会变成 `_`，因此它的工具名以 `{prefix}` 开头";
    in_fact(problem): "At present, {problem}.", "目前，{problem}。";
    OR_DELETE_IT: "If it is not needed, delete its name here.", "如果用不到它，请在这里删除它的名称。";
    OR_LIST_OTHER_TOOLS: "If it is not needed, list only other tools; an empty `tools` grants them all.", "如果用不到它，请只列出其他工具；注意 `tools` 为空时会授予全部工具。";
    SERVERS_LEAVE_IT_OUT as ServersLeaveItOut: "`mcpServers` leaves that server out", "该服务器没有列在 `mcpServers` 中";
    FAILS_TO_LAUNCH: "fails each time that it is launched", "每次启动都会失败";
    GETS_NO_SERVER_TOOL: "launches without that server's tools", "能启动，但得不到该服务器的工具";
    LACKS_THE_TOOL: "lacks a tool that it was meant to have", "缺少本应具备的工具";
    KEEPS_THE_TOOL as KeepsTheTool: "still has a tool that it was meant to lose", "仍能使用本应禁用的工具";
    HAS_NO_TOOLS: "cannot read, edit or run anything", "无法读取、编辑或运行任何内容";
    read_in_script(script): "It is read in {script}.", "该变量是在 {script} 中读取的。";
    more_such_paths(count): "The same goes for {count} more in this file.", "此文件中还有 {count} 处同样的写法。";
    STARTS_IN_PROJECT: "The plugin has it, but a plugin's server starts in the user's project.", "它位于插件中，但插件的服务器是在用户的项目目录中启动的。";
    relative_path_starts_at(folder): "A relative path starts at {folder}.", "相对路径从 {folder} 算起。";
}
