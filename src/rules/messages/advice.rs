//! Phrases that tell one case of a rule from another, and what may follow any fix.

phrases! {
    UPDATE_OVERWRITES: "An update of the plugin overwrites edits to this installed copy.", "这是已安装的副本，对它的修改会在插件更新时被覆盖。";
    APPROVE_AGAIN: "An edit voids its approval, so approve it again.", "修改后原有的信任会失效，需要重新批准。";
    BUILT_IN_ONE as Phrase: "the built-in one", "内置的同名项";
    OTHER_AGENTS_EVENT as Phrase: "It is an event of other agents.", "该事件只有其他智能体支持。";
    COMMAND_IS_AN_ADDRESS as Phrase: "This is a remote server's address, not a program.", "这是远程服务器的地址，不是程序。";
    NO_PERMISSION_RULES as Phrase: "A matcher never sees a tool's arguments.", "matcher 看不到工具的参数。";
    HAS_OWN_FILES as Phrase: "It has files of its own, and a command has no folder to find them in.", "它带有附属文件，而命令没有自己的目录，找不到这些文件。";
    KEY_ALREADY_THERE as Phrase: "The right key is there too.", "正确的键也已存在。";
    ONLY_USER_FILE_SETS_IT as Phrase: "Even spelt right, a workspace file cannot set it.", "即使拼写正确，工作区配置也不能设置它。";
    IMPORT_NOT_UTF8 as Phrase: "The file is there, but in another encoding.", "该文件存在，但使用的是其他编码。";
    SWITCH_NOT_READ as Phrase: "It does not switch anything off.", "它起不到禁用的作用。";
    ONLY_PROGRAMS_ARE_HOOKS: "No other `type` does this. Rewrite it as a script, run by `\"type\": \"command\"` and `command`; or delete it, with its group if it is alone there.", "改成其他 `type` 也无法实现。请把它改写成脚本，用 `\"type\": \"command\"` 和 `command` 运行；或者删除它（分组中只有它时，连同分组一起删除）。";
    JOIN_ARGUMENTS: "Make it `\"type\": \"command\"`, and move any `args` into `command`.", "请改为 `\"type\": \"command\"`，并把 `args` 并入 `command`。";
    ONLY_PROGRAMS_LISTED as Phrase: "A server there cannot have a `url`.", "这里的服务器不能使用 `url`。";
    FILL_OR_DROP_GROUP: "Add a handler, or delete the group.", "请添加一个钩子，或删除这个分组。";
    tagged_object(tag, words): "an object whose `{tag}` is {words}", "一个对象，其 `{tag}` 为 {words}";
    NEVER_WAKES_MODEL: "the hook never wakes the model from the background", "钩子不会从后台唤醒模型";
    SESSION_WAITS: "the session waits for the hook", "会话会一直等到钩子结束";
    RUN_IN_BACKGROUND: "For a background run, set `\"async\": true` on a `command` hook; its result is then not used.", "如需后台运行，请在 `command` 钩子上设置 `\"async\": true`，此时它的结果不会被采用。";
    WAIT_TO_BE_HEARD: "For the model to hear of its result, delete `async` too.", "如需让模型收到它的结果，请同时删除 `async`。";
    EVENT_CANNOT_BLOCK: "This event cannot block; to stop a tool, use PreToolUse.", "该事件无法拦截；如需阻止工具调用，请改用 PreToolUse。";
    ADDRESS_BELONGS_IN_URL: "Rename `command` to `url`, and set `\"type\": \"http\"`.", "请把 `command` 改为 `url`，并设置 `\"type\": \"http\"`。";
}
