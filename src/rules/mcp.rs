//! Rules about MCP servers.

use super::common::*;

const NO_TOOLS: T = T(
    "The server `{name}` does not connect, so its tools are missing.",
    "服务器 `{name}` 无法连接，它的工具都不可用。",
);
const SERVERS_MISSING: T = T("{host} does not load {entries}.", "{host} 没有加载 {entries}。");
const PROBE: T = T("Run `zdiag mcp {name} --probe`.", "运行 `zdiag mcp {name} --probe`。");
const APPROVE: T = T(
    "Review it and approve it in the desktop app under Settings → MCP, then reload or resume the session.",
    "请审阅后在桌面端的“设置 → MCP”中批准，然后重新加载或恢复会话。",
);
const DROP_OWN_PATH: T = T(
    "Delete `env.PATH`, or list the program's folder in it.",
    "请删除 `env.PATH`，或把该程序所在的目录加进去。",
);
pub(super) const REMOTE_NEEDS_PLUGIN: T = T(
    "Declare the remote server in a plugin's `mcp.json`, with `\"type\": \"http\"` and `url`. {host}'s config.json accepts only local programs.",
    "{host} 的 config.json 只支持本地程序。远程服务器请改在插件的 `mcp.json` 中声明，写明 `\"type\": \"http\"` 和 `url`。",
);

rules! { Mcp;
    MCP_INVALID(Error, Breaks) {
        title: T("the server has an invalid or unknown key", "服务器因键或值有误而被丢弃"),
        symptom: MISSING,
        cause: T("{problem|A key of the server is missing or unknown, or holds a value that is not valid for it}. {host} drops this server and loads the rest of the file.", "{problem|服务器缺少某个键、含有未知的键，或某个键的值无效}。{host} 会跳过该服务器，文件的其余部分不受影响。"),
        fix: T("Correct every invalid key. The server will load when none is left.", "请改正所有无效的键，服务器即可加载。"),
        example: (r#""db": { "command": "db-mcp", "disabled": false }"#, r#""db": { "command": "db-mcp", "enabled": true }"#),
        label: PROBLEM,
    }
    MCP_LIST_INVALID(Error, Breaks) {
        title: T("the servers are not in a JSON object", "服务器列表不是以名称为键的对象"),
        symptom: T("Every server in this file is missing.", "此文件中的服务器都不会加载。"),
        cause: T("`{key}` must be an object with one key for each server.", "`{key}` 必须是对象，每个服务器对应一个键。"),
        fix: T("Write `{\"NAME\": {\"command\": …}}`.", "请写成 `{\"NAME\": {\"command\": …}}`。"),
        example: (r#""servers": [{ "name": "db", … }]"#, r#""servers": { "db": {…} }"#),
    }
    MCP_WRONG_KEY(Warning, Breaks) {
        title: T("servers are under the wrong key", "服务器写在了不会被读取的键下"),
        symptom: SERVERS_MISSING,
        cause: T("In this file {host} reads servers from `{meant|one key}` only, and ignores `{key}` without a warning.", "在此文件中，{host} 只从 `{meant|一个键}` 读取服务器，会静默忽略 `{key}`。"),
        fix: T("Move them under `{meant|the key that the finding names}`.", "请把它们移到 `{meant|诊断结果给出的键}` 下。"),
        fix if [RIOT, Remote]: REMOTE_NEEDS_PLUGIN,
        fix if [RIOT]: T("Move them into the list `mcpServers`, each as `{\"id\": \"NAME\", \"command\": …}`.", "请把它们移入 `mcpServers` 数组，每项写成 `{\"id\": \"NAME\", \"command\": …}`。"),
        example: (r#""mcpServers": { "db": {…} }"#, r#""mcp": { "servers": { "db": {…} } }"#),
        label: Some(T("belongs under `{meant}`", "应放在 `{meant}` 下")),
    }
    MCP_MISPLACED(Warning, Breaks) {
        title: T("servers are in the wrong file", "服务器写在了不会被读取的文件中"),
        symptom: T("The servers in this file are missing.", "此文件中的服务器不会加载。"),
        cause: T("{host} does not read {file} when it is opened in this folder.", "在此目录下，{host} 不会读取 {file}。"),
        fix: T("Move them to {target}.", "请把它们移到 {target}。"),
        fix if [RIOT, Remote]: REMOTE_NEEDS_PLUGIN,
        fix if [RIOT]: T("Move them into the list `mcpServers` in {target}, each as `{\"id\": \"NAME\", \"command\": …}`.", "请把它们移入 {target} 的 `mcpServers` 数组，每项写成 `{\"id\": \"NAME\", \"command\": …}`。"),
        fix if [TargetNamed("mcp.json")]: T("Move them under `mcpServers` in {target}.", "请把它们移到 {target} 的 `mcpServers` 下。"),
        fix if [ZCODE]: T("Move them under `mcp.servers` in {target}.", "请把它们移到 {target} 的 `mcp.servers` 下。"),
        example: (".zcode/mcp.json", ".zcode/config.json, under mcp.servers"),
        example_zh: Some((".zcode/mcp.json", ".zcode/config.json 中的 mcp.servers")),
        label: BELONGS_AT,
    }
    MCP_FALLBACK_HIDDEN(Warning, Breaks, zcode) {
        title: T("the fallback file is shadowed by a config file", "备用文件被配置文件遮蔽"),
        symptom: SERVERS_MISSING,
        cause: T("{host} reads {file} only if {target|the config file of the same scope (user or workspace)} has no valid server. That file has one. A server counts even when it is disabled.", "只有当 {target} 中没有有效的服务器时，{host} 才读取 {file}。只要有一个（即使已禁用），整个文件都会被屏蔽。"),
        fix: T("Move these servers under `mcp.servers` in {target}.", "请把这些服务器移到 {target} 的 `mcp.servers` 下。"),
        example: ("servers in both .agents/mcp.json and .zcode/config.json", "all servers in .zcode/config.json"),
        example_zh: Some((".agents/mcp.json 和 .zcode/config.json 中都有服务器", "所有服务器都写在 .zcode/config.json 中")),
        label: Some(T("{target} is used instead", "生效的是 {target}")),
    }
    MCP_SHADOWED(Warning, Doubtful) {
        title: T("another server has the same name", "被同名服务器遮蔽"),
        symptom: EDITS_LOST,
        cause: T("`{name}` is also declared in {winner|another file}, and that declaration completely replaces this one.", "{winner} 中也声明了 `{name}`，会完全覆盖这里的声明。"),
        fix: KEEP_ONE,
        fix if [With(&messages::BUILT_IN_ONE)]: T("Rename this server, or delete it and use the built-in one.", "请重命名该服务器，或删除它并使用内置的那个。"),
        fix if [UsedElsewhere]: KEEP_FOR_OTHER_FOLDERS,
        example: (r#""docs" in the user's config and in the workspace's"#, r#""docs" and "shop-docs""#),
        example_zh: Some((r#"用户配置和工作区配置中都有 "docs""#, r#""docs" 和 "shop-docs""#)),
        label: SHADOWED_BY,
    }
    MCP_UNTRUSTED(Info, Harmless, zcode) {
        title: T("a workspace server is not approved yet", "工作区服务器等待批准"),
        symptom: NO_TOOLS,
        cause: T("`{name}` needs your approval for this folder before it connects.", "`{name}` 尚未在此目录下获得批准。"),
        fix: APPROVE,
        example: ("a fresh clone", "approved in Settings → MCP"),
        example_zh: Some(("刚克隆的仓库", "已在“设置 → MCP”中批准")),
        guide: Some(T("ZCode's own guide says that workspace servers connect by themselves, which is no longer true.", "ZCode 官方指南称工作区服务器会自动连接，但现在已不是这样。")),
    }
    MCP_TRUST_LAPSED(Warning, Doubtful, zcode) {
        title: T("a server must be approved again", "服务器的批准已失效"),
        symptom: T("`{name}` used to connect and has stopped.", "`{name}` 以前能连接，现在已无法连接。"),
        cause: T("The approval covers the exact declaration and the list of config files, and one of them has changed.", "批准只针对当时的声明内容和配置文件列表，而其中之一已经改变。"),
        fix: APPROVE,
        example: ("args edited after approval", "approved again"),
        example_zh: Some(("args 在批准后又有修改", "重新批准")),
        needs_reload: false,
    }
    MCP_STRANDED(Warning, Breaks, zcode) {
        title: T("a workspace server can never be approved", "工作区服务器永远无法被批准"),
        symptom: T("`{name}` stays untrusted, and Settings offers nothing to approve.", "`{name}` 一直处于未被信任的状态，设置页中也没有可批准的项。"),
        cause: T("{host} does not offer it for approval, because {problem|it takes the workspace's servers from one valid config file only}.", "{host} 的批准流程看不到它，因为{problem|它只从一个有效的配置文件中读取工作区的服务器}。"),
        fix: T("Keep all workspace servers in one config file, and fix any config file that is rejected.", "请把工作区的所有服务器放在同一个配置文件中，并修复已失效的配置文件。"),
        fix if [Has("target")]: T("Move it under `mcp.servers` in {target}, so that one file has all the workspace's servers.", "请把它移到 {target} 的 `mcp.servers` 下，让工作区的服务器都在同一个文件中。"),
        example: ("servers in both zcode.json and .zcode/config.json", "all servers in .zcode/config.json"),
        example_zh: Some(("zcode.json 和 .zcode/config.json 中都有服务器", "所有服务器都写在 .zcode/config.json 中")),
        label: PROBLEM,
        bears_on_related: true,
    }
    MCP_APPROVAL_NEVER_MATCHES(Warning, Breaks, zcode) {
        title: T("approving this server has no effect", "批准这个服务器不起作用"),
        symptom: T("`{name}` stays untrusted however often it is approved.", "无论批准多少次，`{name}` 都处于未被信任的状态。"),
        cause: T("{host} adds the working folder to the `args` of a server called `filesystem`, but approves the `args` as written, so the two never match.", "{host} 会把工作目录追加到名为 `filesystem` 的服务器的 `args` 中，批准的却是原本的 `args`，因此两者永远对不上。"),
        fix: T("Give the server another name, with `.` in `args` if it needs the working folder. Then approve it.", "请给服务器换个名称（如需访问工作目录，在 `args` 中写上 `.`），然后再批准。"),
        example: (r#""filesystem": { "args": ["@modelcontextprotocol/server-filesystem", "."], … }"#, r#""files": { "args": ["@modelcontextprotocol/server-filesystem", "."], … }"#),
    }
    MCP_APPROVAL_BLOCKED(Warning, Doubtful, zcode) {
        title: T("an invalid url prevents approval of all workspace servers", "一个 url 有误，导致所有工作区服务器都无法批准"),
        symptom: T("Settings cannot offer these for approval: {entries}.", "{entries}不会出现在设置页的待批准列表中。"),
        cause: T("`{key}` is not a URL. {host} parses the URL of every workspace server, even a disabled one, and one error stops the whole list.", "`{key}` 不是有效的 URL。{host} 会解析每个工作区服务器的 url（包括已禁用的），一旦失败就放弃整个列表。"),
        fix: T("Write a complete URL there, or delete that server. Then approve the others.", "请把它改为完整的 URL，或删除该服务器，然后再批准其余的服务器。"),
        example: (r#""docs": { "url": "${DOCS_URL}", "enabled": false }"#, r#""docs": { "url": "https://docs.example/mcp", "enabled": false }"#),
        label: Some(T("this is not a URL", "这不是有效的 URL")),
    }
    MCP_MARKED_AS_COMPUTER_USE(Error, Breaks, zcode) {
        title: T("the server uses the computer-use plugin's id", "服务器因带有 computer-use 插件的 id 而被移除"),
        symptom: MISSING,
        cause: T("`{key}` names the built-in computer-use plugin, so {host} removes `{name}` as a copy of it.", "`{key}` 的值是内置的 computer-use 插件，{host} 因此把 `{name}` 当作它的副本移除。"),
        fix: T("Delete `ZCODE_PLUGIN_ID`, or use the built-in computer-use plugin.", "请删除 `ZCODE_PLUGIN_ID`，或改用内置的 computer-use 插件。"),
        example: (r#""env": { "ZCODE_PLUGIN_ID": "computer-use@zcode-plugins-official" }"#, r#""env": {}"#),
    }
    MCP_NAME_RESERVED(Error, Breaks, zcode) {
        title: T("the server is removed as a copy of computer-use", "服务器被当作 computer-use 的副本移除"),
        symptom: MISSING,
        cause: T("{host} removes a stdio server that is named `computer-use` or runs the `zcode-cua` package.", "名为 `computer-use` 或运行 `zcode-cua` 包的 stdio 服务器会被 {host} 移除。"),
        fix: T("Delete it, and use the built-in computer-use plugin. If it only shares the name, rename it.", "请删除它，改用内置的 computer-use 插件；如果只是恰好同名，重命名即可。"),
        example: (r#""computer-use": {…}"#, r#""desktop": {…}"#),
    }
    MCP_ID_INVALID(Error, Breaks, riot) {
        title: T("the server's id is invalid or repeated", "服务器的 id 无效或重复"),
        symptom: T("Saving in Settings and reloading the config both fail.", "在设置页保存和重新加载配置都会失败。"),
        cause: T("An `id` must be unique and use only `A-Z a-z 0-9 _ -`, which is not true of `{name}`.", "`id` 必须唯一，且只能由 `A-Z a-z 0-9 _ -` 组成；`{name}` 不符合。"),
        fix: T("Change the `id`. You can put any text in `name`.", "请修改 `id`；显示名称可以写在 `name` 中。"),
        example: (r#""id": "my db""#, r#""id": "my-db""#),
    }
    MCP_BESIDE_PLUGIN(Info, Harmless, zcode) {
        title: T("a config file and a plugin declare the same server", "配置中的服务器与插件中的同名服务器同时运行"),
        symptom: T("There are two sets of `{name}` tools.", "出现了两套 `{name}` 工具。"),
        cause: T("The plugin's server has the full name `{other}`, so both run.", "插件中的服务器实际名为 `{other}`。"),
        fix: T("To replace the plugin's server, rename yours to `{other}`.", "如需替换它，请把你的服务器命名为 `{other}`。"),
        example: (r#""notes": {…}"#, r#""plugin:tools:notes": {…}"#),
        guide: Some(T("ZCode's own guide wrongly says that a server in a config file replaces the plugin's server.", "ZCode 官方指南称配置中的服务器会替换它，但实际上两者都会运行。")),
    }
    MCP_PROGRAM_MISSING(Error, Breaks) {
        title: T("the server's program is not found", "找不到服务器的程序"),
        symptom: NO_TOOLS,
        cause: T("`{program}` was not found. The desktop app's PATH may differ from this shell's.", "找不到可启动的 `{program}`。桌面端的 PATH 可能与当前 shell 不同。"),
        fix: INSTALL_ON_PATH,
        fix if [Has("meant")]: WRITE_MEANT,
        fix if [With(&messages::COMMAND_IS_AN_ADDRESS), RIOT]: REMOTE_NEEDS_PLUGIN,
        fix if [With(&messages::COMMAND_IS_AN_ADDRESS)]: T("Rename `command` to `url`, and set `\"type\": \"http\"`. Delete any `args`, `env` and `cwd`.", "请把 `command` 改为 `url`，设置 `\"type\": \"http\"`，并删除 `args`、`env` 和 `cwd`。"),
        fix if [With(&messages::HOME_NOT_EXPANDED), Personal]: FULL_PATH,
        fix if [With(&messages::HOME_NOT_EXPANDED)]: T("Use a program on PATH, or one that is shared together with this file.", "请改用 PATH 上的程序，或随此文件一起分发的程序。"),
        fix if [Has("folder")]: T("Correct the path, or add the file. A relative path starts at {folder}.", "请修正路径，或补上该文件。相对路径从 {folder} 算起。"),
        fix if [With(&messages::OWN_PATH_REPLACES_INHERITED)]: DROP_OWN_PATH,
        fix if [Has("installed")]: INSTALLED_OFF_PATH,
        fix if [Personal]: T("Install it, or put its full path in `command`.", "请安装它，或在 `command` 中写完整路径。"),
        example: (r#""command": "~/bin/db-mcp""#, r#""command": "/opt/db/bin/db-mcp""#),
        label: Some(T("`{program}` is not found", "找不到 `{program}`")),
        check: PROBE,
        replaces: &[&MCP_COMMAND_UNSPLIT],
    }
    MCP_NODE_MISSING(Info, Harmless, zcode) {
        title: T("Node.js is not on PATH", "PATH 中没有 Node.js"),
        symptom: T("`{name}` may connect in the desktop app only.", "`{name}` 可能只在桌面端能连接。"),
        cause: T("`{program}` is not on PATH. The desktop app has its own copy of it. In the terminal, ZCode may provide `node`, but no other program.", "PATH 中没有 `{program}`。桌面端会自带一份，终端版最多只提供 `node`。"),
        fix: T("Install Node.js to use it in the terminal too.", "如需在终端中使用，请安装 Node.js。"),
        fix if [With(&messages::OWN_PATH_REPLACES_INHERITED)]: DROP_OWN_PATH,
        example: ("npx, without Node.js installed", "npx, with Node.js on PATH"),
        example_zh: Some(("npx，但没有安装 Node.js", "npx，且 Node.js 在 PATH 中")),
    }
    MCP_COMMAND_UNSPLIT(Error, Breaks) {
        title: T("the server has arguments in its command", "服务器的 command 中混入了参数"),
        symptom: NO_TOOLS,
        cause: T("There is no shell to split `command` at spaces, so {host} looks for one program called `{program}`.", "`command` 不经过 shell 拆分，{host} 会把 `{program}` 整个当作程序名。"),
        fix: T("Keep only the program in `command`, and list the rest in `args`.", "请在 `command` 中只保留程序，其余内容写入 `args`。"),
        example: (r#""command": "npx -y db-mcp""#, r#""command": "npx", "args": ["-y", "db-mcp"]"#),
        check: PROBE,
    }
    MCP_CWD_MISSING(Error, Breaks) {
        title: T("the server's working folder does not exist", "服务器的工作目录不存在"),
        symptom: T("`{name}` fails with ENOENT, as if its command were missing.", "`{name}` 报 ENOENT 错误，看起来像是命令不存在。"),
        cause: T("`cwd` is `{value}`, and there is no such folder.", "`cwd` 为 `{value}`，但该文件夹不存在。"),
        fix: T("Correct `cwd`, or remove it.", "请修正或删除 `cwd`。"),
        fix if [Has("meant")]: WRITE_MEANT,
        example: (r#""cwd": "~/notes""#, r#""cwd": "/srv/notes""#),
        check: PROBE,
    }
    MCP_URL_INVALID(Error, Breaks) {
        title: T("the server's url is not an http(s) URL", "服务器的 url 不是 http(s) 地址"),
        symptom: NO_TOOLS,
        cause: T("`url` is `{value}`, which is not an absolute http or https URL.", "`url` 为 `{value}`，不是完整的 http 或 https 地址。"),
        fix: T("Start it with `http://` or `https://`.", "请以 `http://` 或 `https://` 开头。"),
        fix if [With(&messages::URL_HOST_UNREADABLE)]: T("Correct the host and the port. A user name and password belong in an `Authorization` header, not in the URL.", "请更正主机名和端口。用户名和密码应放在 `Authorization` 请求头中，不要写在 URL 里。"),
        example: (r#""url": "localhost:3000/mcp""#, r#""url": "http://localhost:3000/mcp""#),
    }
    MCP_REQUEST_REFUSED(Error, Breaks, zcode) {
        title: T("the server's url or a header cannot be sent", "服务器的 url 或请求头无法发送"),
        symptom: NO_TOOLS,
        cause: T("{host} cannot send any request to `{name}`: {problem|its `url` contains a user name or password, or a header contains a character that is not allowed there, such as a Chinese one}.", "{host} 不会向 `{name}` 发送任何请求：{problem|`url` 中含有登录信息，或请求头中含有中文等字符}。"),
        fix: T("Remove the user name and password from the URL, and send them in the `Authorization` header. Its value is `Basic`, a space, and `USER:PASSWORD` in base64.", "请把登录信息从 URL 中删掉，改用 `Authorization` 请求头：`Basic`、一个空格，再加上 `用户名:密码` 的 base64 编码。"),
        fix if [Has("header")]: T("Write the value of `{header}` in ASCII. If it is a placeholder, replace it with the real value.", "请只用 ASCII 字符填写 `{header}` 的值；如果现在写的是占位文字，请换成实际的值。"),
        example: (r#""headers": { "X-Team": "研发" }"#, r#""headers": { "X-Team": "research" }"#),
        check: PROBE,
    }
    MCP_PLACEHOLDER_LITERAL(Warning, Doubtful) {
        title: T("a ${…} placeholder is not expanded", "${…} 占位符不会被展开"),
        symptom: T("`{name}` gets the text `{placeholder}`, and fails with a 401 or a bad path.", "`{name}` 收到的是字面文本 `{placeholder}`，会因 401 或路径错误而失败。"),
        cause: T("{host} does not expand `{placeholder}` in `{key}`.", "{host} 不会展开 `{key}` 中的 `{placeholder}`。"),
        fix: T("Replace it with the actual value. If that is a secret, keep the server in your user config.", "请直接写入实际的值；如果是密钥，请把该服务器放在用户配置中。"),
        fix if [Has("meant")]: WRITE_MEANT,
        fix if [Plugin, ZCODE, Is(Fact::InEnvOrHeaders), Is(Fact::HasDefault)]: T("Write `${{variable}}` alone, with no default, and set it before {host} starts.", "请只写 `${{variable}}`，不带默认值，并在启动 {host} 之前设置该变量。"),
        fix if [Plugin, ZCODE]: T("Declare an option under `userConfig` in the manifest, with a `default`, and write `${user_config.KEY}`.", "请在清单的 `userConfig` 下声明一个带 `default` 的选项，并写成 `${user_config.KEY}`。"),
        fix if [Plugin, Remote]: T("Replace it with the actual value. If that is a secret, do this only in your own copy of the plugin.", "请直接写入实际的值；如果是密钥，只能写在你自己的那份插件中。"),
        fix if [Plugin]: T("Delete it, and start the server through a script in the plugin that reads the value from a file.", "请删除它，改用插件内的脚本启动服务器，由脚本从文件中读取这个值。"),
        fix if [ZCODE, Has("inherited")]: T("Delete this line, and set `{variable}` before {host} starts; the server inherits it. For the desktop app, write the actual value in your user config, because the app does not get tokens from `.zshrc` or `.bashrc`.", "请删除这一行，并在启动 {host} 之前设置 `{variable}`，服务器会自动继承。桌面端不会从 `.zshrc` 或 `.bashrc` 获取令牌：使用桌面端时，请在用户配置中直接写入实际的值。"),
        fix if [ZCODE, Is(Fact::Variable(Meaning::Project))]: T("Replace it with `.`. Without `cwd`, the server starts in the project's folder.", "请把它换成 `.`：未设置 `cwd` 时，服务器就在项目目录中启动。"),
        fix if [Has("moved")]: T("Move it to `env`, the only place where {host} fills in `${env:{variable}}`. If the server takes it only as an argument, start the server through `sh -c` and read the variable there.", "请把它移到 `env` 中，{host} 只在那里替换 `${env:{variable}}`。如果服务器只接受参数形式，请通过 `sh -c` 启动它，并在其中读取该变量。"),
        fix if [Has("reference")]: T("Write `${env:{variable}}`, and add `{variable}` under Settings → Environment Variables.", "请写成 `${env:{variable}}`，并在“设置 → 环境变量”中添加 `{variable}`。"),
        fix if [Personal]: T("Replace it with the actual value, even if that is a secret. This file is not part of any project.", "请直接写入实际的值；此文件不属于任何项目，密钥也可以写在这里。"),
        example: (r#""env": { "TOKEN": "${TOKEN}" }"#, "no such line, and TOKEN exported"),
        example_zh: Some((r#""env": { "TOKEN": "${TOKEN}" }"#, "删除这一行，并导出 TOKEN 环境变量")),
        label: Some(T("`{placeholder}` stays as written", "`{placeholder}` 保持原样")),
        check: PROBE,
    }
    MCP_TILDE_IN_ARGS(Info, Harmless, zcode) {
        title: T("~ in args is not expanded", "args 中的 ~ 不会被展开"),
        symptom: T("`{name}` may not find a file.", "`{name}` 可能找不到文件。"),
        cause: T("{host} passes the `~` in `{key}` to the server unchanged, and only some servers expand it.", "{host} 会原样传递 `{key}` 中的 `~`，只有部分服务器会自行展开。"),
        fix: T("Write the full path.", "请写完整路径。"),
        fix if [Shared]: T("Use a path inside the repository, or move the server to your user config and write the full path.", "请改用仓库内的路径，或把该服务器移到用户配置中并写完整路径。"),
        example: (r#""args": ["~/notes"]"#, r#""args": ["/srv/notes"]"#),
        check: PROBE,
    }
    MCP_TIMEOUT_IGNORED(Warning, Doubtful, zcode) {
        title: T("the server's timeout key is ignored", "服务器的超时设置会被丢弃"),
        symptom: T("`{name}` still times out after 30 s.", "`{name}` 仍然在 30 秒后超时。"),
        cause: T("{host} ignores `{key}` ({value|whatever its value}), and reads only `timeoutMs`.", "{host} 会直接移除 `{key}`（{value|无论取值多少}）而不做换算，只读取 `timeoutMs`。"),
        fix: T("Set `timeoutMs`, in milliseconds.", "请设置 `timeoutMs`，单位是毫秒。"),
        example: (r#""timeout": 120"#, r#""timeoutMs": 120000"#),
        label: Some(T("ignored; did you mean `timeoutMs`?", "会被丢弃；是否想写 `timeoutMs`？")),
    }
    MCP_KEY_IGNORED(Warning, Doubtful) {
        title: T("a server's switch is not read", "服务器的开关不会被读取"),
        symptom: T("`{name}` stays on.", "`{name}` 仍处于启用状态。"),
        cause: T("{host} ignores `{key}` here, and reads only `enabled`, which must be `true` or `false`.", "{host} 会忽略这里的 `{key}`；真正的开关是布尔值 `enabled`。"),
        fix: T("To turn it off, replace this key with `\"enabled\": false`.", "如需关闭，请把这个键换成 `\"enabled\": false`。"),
        example: (r#""disabled": true"#, r#""enabled": false"#),
        label: KEY,
    }
    MCP_RESTRICTION_IGNORED(Warning, Doubtful) {
        title: T("a restriction on a server is not read", "对服务器的限制不会被读取"),
        symptom: T("`{name}` runs, and offers all its tools.", "`{name}` 照常运行，并提供它的全部工具。"),
        cause: T("{host} ignores `{key}` here.", "{host} 会忽略这里的 `{key}`。"),
        fix: T("Replace this key with one of the server's own options, or remove the server.", "请删除这个键，改用服务器自身的选项加以限制；或者移除该服务器。"),
        fix if [Remote]: T("Restrict access on the server, for example with a token that has fewer permissions, and delete this key. Or remove the server.", "请在服务端加以限制（例如换用权限更小的令牌）并删除这个键；或者移除该服务器。"),
        example: (r#""disabledTools": ["write"]"#, r#""args": ["--read-only"]"#),
        label: KEY,
    }
    MCP_TOOL_PREFIX_CLASH(Warning, Doubtful, zcode) {
        title: T("two servers share a tool prefix", "两个服务器的工具前缀相同"),
        symptom: T("Tools of `{name}` and `{other}` can get the same name.", "`{name}` 和 `{other}` 的工具会互相冲突。"),
        cause: T("In tool names every character except `A-Z a-z 0-9 _ -` becomes `_`, so both servers get the prefix `{prefix}`.", "工具名中 `A-Z a-z 0-9 _ -` 以外的字符都会变成 `_`，因此两者的前缀都是 `{prefix}`。"),
        fix: T("Give the servers different ASCII names.", "请改用互不相同的英文名称。"),
        example: (r#""文档" and "搜索""#, r#""docs" and "search""#),
        example_zh: Some((r#""文档" 和 "搜索""#, r#""docs" 和 "search""#)),
    }
    TIMEOUT_TOO_SHORT(Warning, Doubtful, zcode) {
        title: T("timeoutMs looks like seconds", "timeoutMs 的值像是按秒写的"),
        symptom: T("The {kind} is stopped almost immediately.", "该{kind}几乎立刻就会被终止。"),
        cause: T("`{key}` is in milliseconds, so {value|30} is {seconds|0.03} s.", "`{key}` 的单位是毫秒，{value|30} 只有 {seconds|0.03} 秒。"),
        fix: T("For {value|30} seconds, write `\"timeoutMs\": {meant|30000}`.", "如果想要 {value|30} 秒，请写 `\"timeoutMs\": {meant|30000}`。"),
        example: (r#""timeoutMs": 30"#, r#""timeoutMs": 30000"#),
        label: Some(T("{value} ms is {seconds} s; did you mean {meant}?", "{value} 毫秒即 {seconds} 秒；是否想写 {meant}？")),
    }
    MCP_SCRIPT_MISSING(Warning, Breaks) {
        title: T("the server's script does not exist", "服务器的脚本不存在"),
        symptom: NO_TOOLS,
        cause: T("`args` names `{value}`, and there is no such file, so the server exits immediately.", "`args` 指定了 `{value}`，但该文件不存在，服务器一启动就会退出。"),
        fix: T("Correct the path, or build or restore the file.", "请修正路径，或通过构建、恢复补上该文件。"),
        fix if [With(&messages::HOME_NOT_EXPANDED), Personal]: FULL_PATH,
        fix if [With(&messages::HOME_NOT_EXPANDED)]: T("Keep the script with this file, or move the server to your user config and write the full path of your home folder.", "请让脚本随此文件一起分发，或把该服务器移到用户配置中并写出主目录的完整路径。"),
        fix if [Personal, Has("folder")]: T("Make the path absolute, because this file applies to every project.", "此文件对所有项目生效，请写绝对路径。"),
        example: (r#""args": ["/srv/notes/index.js"]"#, r#""args": ["/srv/notes/dist/index.js"]"#),
        label: Some(T("no such file", "文件不存在")),
        check: PROBE,
    }
    MCP_VARIABLE_NOT_IN_SETTINGS(Error, Breaks, riot) {
        title: T("a variable that the server uses is not set in Riot", "服务器引用的变量未在 Riot 中设置"),
        symptom: T("`{name}` is never started.", "`{name}` 不会被启动。"),
        cause: T("`{key}` names `{variable}`, which has no value in {host}'s Settings. Your shell's variables are not used.", "`{key}` 引用了 `{variable}`，但 {host} 的设置中没有它的值。shell 中的环境变量不算数。"),
        fix: T("Add `{variable}` under Settings → Environment Variables.", "请在“设置 → 环境变量”中添加 `{variable}`。"),
        example: (r#""TOKEN": "${env:TOKEN}", with TOKEN exported"#, "the same, with TOKEN in Settings"),
        example_zh: Some((r#""TOKEN": "${env:TOKEN}"，而 TOKEN 只在 shell 中导出"#, "同上，并在设置页中添加 TOKEN")),
        label: Some(T("`{variable}` is not set in Settings", "设置页中没有 `{variable}`")),
        awaits_value: true,
        needs_reload: false,
    }
}
