//! Phrases that tell one case of a rule from another, and what may follow any fix.

phrases! {
    UPDATE_OVERWRITES: "An update of the plugin overwrites edits to this installed copy.", "这是已安装的副本，对它的修改会在插件更新时被覆盖。";
    APPROVE_AGAIN: "After you edit it, approve it again.", "修改后原有的信任会失效，需要重新批准。";
    BUILT_IN_ONE as Phrase: "the built-in one", "内置的同名项";
    OTHER_AGENTS_EVENT as Phrase: "Only other agents have this event.", "该事件只有其他智能体支持。";
    COMMAND_IS_AN_ADDRESS as Phrase: "This is a remote server's address, not a program.", "这是远程服务器的地址，不是程序。";
    NO_PERMISSION_RULES as Phrase: "A matcher never sees a tool's arguments.", "matcher 看不到工具的参数。";
    HAS_OWN_FILES as Phrase: "The skill has other files, and a command has no folder of its own for them.", "它带有附属文件，而命令没有自己的目录，找不到这些文件。";
    KEY_ALREADY_THERE as Phrase: "The correct key is also present.", "正确的键也已存在。";
    ONLY_USER_FILE_SETS_IT as Phrase: "A workspace file cannot set it, even with the correct spelling.", "即使拼写正确，工作区配置也不能设置它。";
    IMPORT_NOT_UTF8 as Phrase: "The file is there, but in another encoding.", "该文件存在，但使用的是其他编码。";
    SWITCH_NOT_READ as Phrase: "It does not turn anything off.", "它起不到禁用的作用。";
    ONLY_PROGRAMS_ARE_HOOKS: "Rewrite it as a script, and run that with `\"type\": \"command\"` and `command`; no other `type` can replace it. Or delete it, and its group too if that becomes empty.", "改成其他 `type` 也无法实现。请把它改写成脚本，用 `\"type\": \"command\"` 和 `command` 运行；或者删除它（分组中只有它时，连同分组一起删除）。";
    JOIN_ARGUMENTS: "Make it `\"type\": \"command\"`, and move any `args` into `command`.", "请改为 `\"type\": \"command\"`，并把 `args` 并入 `command`。";
    ONLY_PROGRAMS_LISTED as Phrase: "A server there cannot have a `url`.", "这里的服务器不能使用 `url`。";
    FILL_OR_DROP_GROUP: "Add a handler, or delete the group.", "请添加一个钩子，或删除这个分组。";
    tagged_object(tag, words): "an object whose `{tag}` is {words}", "一个对象，其 `{tag}` 为 {words}";
    NEVER_WAKES_MODEL: "a background hook cannot notify the model", "钩子不会从后台唤醒模型";
    SESSION_WAITS: "the session waits for the hook", "会话会一直等到钩子结束";
    RUN_IN_BACKGROUND: "To run it in the background, set `\"async\": true` on a `command` hook. Its result is then not used.", "如需后台运行，请在 `command` 钩子上设置 `\"async\": true`，此时它的结果不会被采用。";
    WAIT_TO_BE_HEARD: "To give the model its result, delete `async` too.", "如需让模型收到它的结果，请同时删除 `async`。";
    EVENT_CANNOT_BLOCK: "To stop a tool, use PreToolUse. This event cannot block.", "该事件无法拦截；如需阻止工具调用，请改用 PreToolUse。";
    ADDRESS_BELONGS_IN_URL: "Rename `command` to `url`, and set `\"type\": \"http\"`.", "请把 `command` 改为 `url`，并设置 `\"type\": \"http\"`。";
}
