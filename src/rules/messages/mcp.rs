//! Phrases about MCP servers as they are declared.

phrases! {
    URL_HOST_UNREADABLE as Phrase: "The text after `://` is not a valid host and port.", "`://` 之后不是有效的主机名和端口。";
    OWN_PATH_REPLACES_INHERITED as Phrase: "Its `env.PATH` replaces the inherited PATH, and `$PATH` in it is not expanded.", "它的 `env.PATH` 会替换继承来的 PATH，其中的 `$PATH` 也不会展开。";
    HOME_NOT_EXPANDED as Phrase: "`~` and variables are not expanded here.", "这里不会展开 `~` 和变量。";
    WRITE_SERVERS_AS_LIST: "Write `[{\"id\": \"NAME\", \"command\": …}]`. Only Settings accepts an object with names as keys.", "请写成 `[{\"id\": \"NAME\", \"command\": …}]`；只有设置页才接受映射写法。";
    command_blank(path): "`{path}.command` is blank", "`{path}.command` 为空";
    NAME_THE_PROGRAM: "Set it to the program to start.", "请写明要启动的程序。";
    url_without_type(path): "`{path}` has a `url` but no `type`, and so counts as `stdio`", "`{path}` 有 `url` 却没有 `type`，因此被当作 `stdio`";
    ADD_HTTP_TYPE: "Add `\"type\": \"http\"`.", "请添加 `\"type\": \"http\"`。";
    LISTED_SERVERS: "the servers in this list", "此数组中的服务器";
    ADD_COMMAND_OR_URL: "Add `command` or `url`; a server is never merged with one in another file.", "请添加 `command` 或 `url`；服务器不会与其他文件中的同名项合并。";
    key_not_for_transport(key, kind): "`{key}` does not apply to a server of type `{kind}`.", "`{key}` 不适用于 `{kind}` 类型的服务器。";
    SPLIT_COMMAND_LIST: "Put the program in `command` and the rest in `args`.", "请把程序写在 `command` 中，其余写在 `args` 中。";
    file_is_rejected(rejected): "{rejected} is rejected", "{rejected} 已失效";
    also_declares_servers(file): "{file} declares servers too", "{file} 中也声明了服务器";
    last_mcp_key_counts(file): "only the last file with an `mcp` key counts, which is {file}", "只有最后一个含 `mcp` 键的文件有效，即 {file}";
    FALLBACK_IN_WORKING_FOLDER: "The fallback file is read in the working folder only.", "备用文件只会在工作目录中读取。";
    header_name_invalid(path, name): "`{name}` in `{path}.headers` is not a header name", "`{path}.headers` 中的 `{name}` 不是合法的请求头名称";
    header_repeated(path, name): "`{path}.headers` has `{name}` twice, in different letter case", "`{path}.headers` 中的 `{name}` 以不同的大小写出现了两次";
    STRICT_CWD_START: "in a file with `$schema` it must start with `./` or a plugin variable", "在带有 `$schema` 的文件中，它必须以 `./` 或插件变量开头";
}
