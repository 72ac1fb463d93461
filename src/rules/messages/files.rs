//! Phrases about files, folders and switches.

phrases! {
    FIX_SCRIPT_FIRST: "First mend its `#!` line and line ends, or it will be misread once it can run.", "请先修正它的 `#!` 行和换行符，否则加上可执行权限后会被错误解析。";
    STARTS_WITH_BOM: "It starts with a BOM.", "它以 BOM 开头。";
    TOO_MANY_LINKED_FILES: "has links that lead to too many files", "中的链接指向的文件过多";
    EXACT_INSTRUCTIONS_NAME: "The name must be exactly `AGENTS.md`.", "文件名必须正好是 `AGENTS.md`。";
    bytes(count): "{count} bytes", "{count} 字节";
    CONFIG_SET_ASIDE: "At its next start Riot renames it to config.json.bak, and runs with no provider.", "Riot 下次启动时会把它改名为 config.json.bak，并在没有任何模型服务的状态下运行。";
    characters(count): "{count} characters", "{count} 个字符";
    ZCODE_MANNER: "That is how ZCode writes it.", "这是 ZCode 的写法。";
    too_many_imports(most): "leads to {most} imports or more", "的导入数达到了 {most} 个";
    own_folder_is(own): "Yours are in {own}, not in ~/.riot.", "用户级目录位于 {own}，而不是 ~/.riot。";
    REPOSITORY_ROOT: "the repository's root", "仓库根目录";
    RIOTS_OWN_CONFIG: "Riot's own config.json", "Riot 自己的 config.json";
    SWITCH_SHAPE: "A switch is `\"/abs/path/FILE.md\": {\"enable\": false}`.", "开关应写成 `\"/绝对路径/FILE.md\": {\"enable\": false}`。";
    ENABLE_NOT_ENABLED: "the key inside is `enable`, not `enabled`", "里面的键应为 `enable`，而不是 `enabled`";
    NO_COMMANDS_IN_CONFIG as NoCommandsInConfig: "commands cannot be defined in a config file", "命令不能在配置文件中定义";
    TILDE_NOT_EXPANDED: "`~` is not expanded", "`~` 不会被展开";
    SWITCH_NEEDS_PATH: "the key must be a path, not a name", "键必须是路径，而不是名称";
    SWITCH_NEEDS_ABSOLUTE_PATH: "only absolute paths count under `skills`", "`skills` 下只有绝对路径才有效";
    SWITCH_NEEDS_FILE: "the key must name the file, not its folder", "键必须指向文件，而不是它所在的文件夹";
    SWITCH_NEEDS_LINK: "the key must name the link, not its target", "键必须指向链接本身，而不是它的目标";
    RECORD_REPEATED: "a record is repeated", "存在重复的记录";
    approvals_invalid(file): "No approval counts while {file} is broken.", "只要 {file} 处于损坏状态，所有信任记录都不会生效。";
    ALSO_NOT_UTF8: "The file is also not UTF-8; it may be GBK.", "此外，该文件不是 UTF-8 编码，可能是 GBK。";
    over_mebibytes(size): "is over {size} MiB", "超过 {size} MiB";
    IS_A_FOLDER as IsAFolder: "it is a folder", "它是一个文件夹";
    IS_A_DEVICE: "it is a pipe or a device", "它是管道或设备文件";
    json_too_complex(depth, values, keys): "has over {depth} levels, {values} values or {keys} keys in one object", "超过 {depth} 层、{values} 个值或单个对象 {keys} 个键";
    CONFIG_OVERWRITTEN: "Riot runs with no provider, makes no backup, and overwrites the file at its next save.", "Riot 会在没有任何模型服务的状态下运行，不做备份，并在下次保存时覆盖该文件。";
    first_mistake_on_line(line): "Its first mistake is on line {line}.", "第一处错误在第 {line} 行。";
    HALF_CHARACTER: "a `\\u` escape holds half a character", "`\\u` 转义只包含半个字符";
    NUMBER_TOO_LARGE: "the number is too large", "数字过大";
}
