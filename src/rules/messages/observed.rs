//! Phrases about what a host's records show.

phrases! {
    has_earlier_text(time): "The session started at {time} and has the old text.", "会话开始于 {time}，其中仍是修改前的内容。";
    has_deleted_file(time): "The session started at {time} and still has this file, which no longer exists.", "会话开始于 {time}，其中仍有这个已不存在的文件。";
    has_names_only(time): "The session started at {time} and got skills' names without their descriptions, because the listing was over its budget.", "会话开始于 {time}；当时技能列表超出预算，它只收到了技能的名称，没有描述。";
    started_without_it(time): "The session started at {time} and does not have it.", "会话开始于 {time}，其中没有它。";
    started_before_save(time): "The session started at {time}, before the file was saved.", "会话开始于 {time}，早于文件保存的时间。";
    MAY_BE_CLOSED: "It may have been closed since, which is not recorded.", "该会话也可能已经关闭，但没有相关记录。";
    ONLY_IF_LISTED_PART: "That matters only if the skill is new, or its `name` or `description` changed.", "只有新增技能，或修改了 `name` 或 `description` 时才有影响。";
    UNLESS_ONLY_SERVERS: "That does not matter if only servers changed.", "如果只修改了服务器，则没有影响。";
    record_lacks(time): "The file has not changed since the session started at {time}. zdiag expects it to load, but the session's record does not have it.", "该文件自 {time} 会话开始后没有改动。按 zdiag 的规则它应当加载，但会话的记录中没有它。";
    no_tools_offered(time): "zdiag expects this server to load, but the session that started at {time} has offered the model none of its tools.", "按 zdiag 的规则该服务器应当加载，但 {time} 开始的会话没有向模型提供它的任何工具。";
    record_differs(time): "The file has not changed since the session started at {time}, but the session's record has different text.", "该文件自 {time} 会话开始后没有改动，但会话记录中的内容与 zdiag 读到的不同。";
    record_has(time, expected): "zdiag expects this to be {expected}, but the session that started at {time} has loaded it, and the file has not changed since.", "按 zdiag 的规则它{expected}，但 {time} 开始的会话已经加载了它，且文件此后没有改动。";
    log_rejects(time): "zdiag expects this to be valid, but the log says that it was rejected at {time}, and the file has not changed since.", "按 zdiag 的规则它是有效的，但日志显示它在 {time} 被拒绝，且文件此后没有改动。";
    MAY_HAVE_ARRIVED_LATER: "It may have been moved here or turned on since then.", "它也可能是此后才移到这里或启用的。";
    OVERRULED_BY_RECORD: "The session's record shows that it loads anyway.", "不过会话的记录显示它仍然被加载了。";
    LOGGED_NOT_FOUND: "The program was not found. The desktop app does not use this shell's PATH.", "找不到该程序。桌面端的 PATH 与当前 shell 不同。";
    LOGGED_TIMEOUT: "It did not answer in time.", "它没有及时应答。";
    LOGGED_UNAUTHORIZED: "The server refused its credentials.", "服务器拒绝了它的凭据。";
    last_call_failed(time): "The last call to one of its tools failed, at {time}.", "最近一次对它的工具的调用失败了（{time}）。";
    last_calls_failed(count, time): "The last {count} calls to its tools failed, the latest at {time}.", "最近 {count} 次对它的工具的调用都失败了，最后一次在 {time}。";
    hook_failed_at(time): "The log says that it failed at {time}, and shows no success after that.", "日志显示它在 {time} 运行失败，此后没有成功的记录。";
    hook_timed_out_at(time): "The log says that it timed out at {time}, and shows no success after that.", "日志显示它在 {time} 运行超时，此后没有成功的记录。";
    MAY_BE_ANOTHER_HOOK: "The line could also be about another hook of this event.", "该日志也可能指的是同一事件的另一个钩子。";
    NOT_IN_LATER_SESSION: "It has not happened again in the newest session.", "在最新的会话中没有再次出现。";
    SAVED_SINCE: "Its file has been saved since. If that edit fixed it, the next session clears this note.", "此后该文件又保存过。如果那次修改已解决问题，下一个会话开始后此提示就会消失。";
    STORE_LOCKED: "is locked by another program", "已被其他程序锁定";
    STORE_DENIED: "cannot be opened", "无法打开";
    STORE_DAMAGED: "is damaged", "已损坏";
    STORE_UNFAMILIAR: "is in a form that zdiag does not know", "的格式无法识别";
}
