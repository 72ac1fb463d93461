//! Phrases about the text that the model gets.

phrases! {
    description_cut(limit, lost): "cut at {limit} characters; the model never sees: {lost}", "在 {limit} 个字符处截断，模型看不到：{lost}";
    OUTSIDE_REPOSITORY: "not shown: it leads out of the repository", "未显示：它指向仓库之外";
    UTF16_GARBAGE: "UTF-16, which reaches the model as garbage", "UTF-16 编码，模型收到的是乱码";
    NO_FILE_TO_SHOW: "not shown: there is no file to read", "未显示：没有可读取的文件";
    listing_without_budget(used): "{used} characters, beside Riot's built-in skills; there is no budget", "共 {used} 个字符，另有 Riot 的内置技能；没有预算限制";
    SKILL_NOT_EXPANDED: "this is a skill, which is not expanded: the model gets its name and loads it with the Skill tool", "这是一个技能，不会被展开：模型收到的是它的名称，再通过 Skill 工具加载";
    cut_at_characters(limit): "cut at {limit} characters", "在 {limit} 个字符处截断";
    import_starts(path): "imported: {path}", "导入：{path}";
    import_ends(path): "end of {path}", "{path} 结束";
    characters_lost(limit, lost): "cut at {limit} characters; {lost} more are lost", "在 {limit} 个字符处截断，其余 {lost} 个字符丢失";
    LISTED_THOUGH_SHADOWED: "shadowed: listed, but asking for it loads the other copy", "被遮蔽：仍会列出，但实际加载的是另一份";
    budget_used(used, budget, share): "budget: {used} of {budget} characters used ({share}%)", "预算：已用 {used} / {budget} 个字符（{share}%）";
    OVER_BUDGET: "over budget, so every description is left out; `zdiag context` says what to cut", "已超出预算，所有描述都被省略；`zdiag context` 会给出精简方案";
    loads_skills_first(skills): "ZCode first tells the model to load these skills: {skills}", "ZCode 会先要求模型加载这些技能：{skills}";
    step_not_run(name): "a note that a shell step was not run, because it uses {name}", "一条说明：某个 shell 步骤因使用了 {name} 而未执行";
    STEP_STARTS: "the model is asked to run this with Bash", "模型会被要求用 Bash 运行下面的命令";
    STEP_ENDS: "end of the shell step", "shell 步骤结束";
    cut_at_bytes(limit): "cut at {limit} bytes", "在 {limit} 字节处截断";
    bytes_lost(limit, lost): "cut at {limit} bytes; {lost} more are lost", "在 {limit} 字节处截断，其余 {lost} 字节丢失";
}
