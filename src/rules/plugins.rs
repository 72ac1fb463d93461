//! Rules about plugins and marketplaces.

use super::common::*;

const PART_MISSING: T = T("Part of the plugin is missing.", "插件的部分内容缺失。");
const GRANT: T = T(
    "Review it and trust it under Settings → Plugins, in the project view, then reload or resume the session.",
    "请审阅后在“设置 → 插件”的项目视图中信任它，然后重新加载或恢复会话。",
);
const TEXT_OR_SKILL: T = T(
    "Put the file's text in the prompt, or move this step to a skill of the plugin, which can start the path at `${CLAUDE_SKILL_DIR}`.",
    "请把文件内容直接写进提示词，或把这一步移到该插件的技能中，技能可以用 `${CLAUDE_SKILL_DIR}` 作为路径的起点。",
);

rules! { Plugin;
    PLUGIN_MANIFEST_INVALID(Error, Breaks) {
        title: T("the plugin's manifest is invalid", "清单有误，整个插件被丢弃"),
        symptom: MISSING,
        cause: T("{problem|A key of the manifest is missing, or holds a value that is not valid for it}. As a result, {host} rejects the plugin.", "{problem|清单缺少某个键，或某个键的值无效}。{host} 因此拒绝该插件。"),
        fix: T("Correct every mistake in the manifest. The plugin will load when none is left.", "请改正清单中的所有错误。全部改对之后，插件即可加载。"),
        example: (r#"{ "name": "Team Tools" }"#, r#"{ "name": "team-tools" }"#),
        label: PROBLEM,
    }
    PLUGIN_MANIFEST_MISSING(Error, Breaks) {
        title: T("the plugin folder has no manifest", "插件目录中没有清单"),
        symptom: MISSING,
        cause: T("{host} looks in {file|the plugin's folder} for {manifests|each manifest that it knows}, and finds none.", "{host} 在 {file|插件目录} 中查找 {manifests|它支持的各种清单文件}，但都没有找到。"),
        fix: T("Put the manifest at {target}, or list the plugin's own folder instead of its parent.", "请把清单放到 {target}，或指定插件自身的目录而不是它的上级目录。"),
        example: ("tools/manifest.json", "tools/.claude-plugin/plugin.json"),
    }
    PLUGIN_FOLDER_MISSING(Error, Breaks) {
        title: T("the plugin's folder does not exist", "插件目录不存在"),
        symptom: T("The plugin is not listed.", "插件没有出现在列表中。"),
        cause: T("`{key}` names `{value}`, and there is no folder at {folder|the path that it resolves to}. `~` and variables are not expanded.", "`{key}` 指定了 `{value}`，但 {folder|它解析出的路径} 不是文件夹。`~` 和变量不会被展开。"),
        fix: T("Correct the path. For an installed plugin, install it again or uninstall it.", "请修正路径；如果是已安装的插件，请重新安装或卸载。"),
        fix if [Shared]: T("Keep the plugin in the repository, and write its path relative to the folder that contains `zcode.json` or `.zcode`.", "请把插件放在仓库内，路径从 `zcode.json` 或 `.zcode` 所在的目录写起。"),
        fix if [Is(Fact::PathWrittenByUser)]: T("Write the folder's full path, or delete the entry.", "请写出目录的完整路径，或删除这一项。"),
        example: (r#""dirs": ["~/dev/tools"]"#, r#""dirs": ["/srv/dev/tools"]"#),
        label: Some(T("no folder for `{value}`", "`{value}` 对应的目录不存在")),
    }
    PLUGIN_FOLDER_RELATIVE(Warning, Doubtful, zcode) {
        title: T("a plugin folder in the user config is relative", "用户配置中的插件目录是相对路径"),
        symptom: T("The plugin loads in one folder only.", "该插件只在一个目录下能加载。"),
        cause: T("`{value}` in `plugins.dirs` is relative to the folder that {host} was started in.", "`plugins.dirs` 中的 `{value}` 相对于 {host} 的启动目录。"),
        fix: T("Write the folder's full path.", "请写出目录的完整路径。"),
        example: (r#""dirs": ["plugins/tools"]"#, r#""dirs": ["/srv/shop/plugins/tools"]"#),
    }
    PLUGIN_SHADOWED(Warning, Doubtful) {
        title: T("another plugin has the same id", "被相同 id 的插件遮蔽"),
        symptom: EDITS_LOST,
        cause: T("Only the first plugin with this id is used, even if it is turned off. The first one is {winner|another copy}.", "同一 id 只采用第一个插件（即使它已关闭），即 {winner}。"),
        fix: T("Remove one of the two from the list, or change its `name`.", "请从配置中移除其中一个，或修改它的 `name`。"),
        example: (r#""dirs": ["/dev/tools-old", "/dev/tools"]"#, r#""dirs": ["/dev/tools"]"#),
        label: SHADOWED_BY,
    }
    PLUGIN_NOT_REGISTERED(Info, Harmless) {
        title: T("the plugin is not installed", "插件未安装"),
        symptom: T("This copy of `{name}` does not load.", "`{name}` 的这份副本不会加载。"),
        cause: T("{host} loads only plugins that its config lists, and does not list this folder.", "{host} 只加载配置中列出的插件，而此目录未被列出。"),
        fix: T("To use it, install it or list it under `plugins` in {target}. `zdiag --plugin DIR` checks it without installing it.", "如需使用，请安装它，或在 {target} 的 `plugins` 下列出它。`zdiag --plugin DIR` 可按已安装的状态检查。"),
        fix if [With(&messages::ONLY_THROUGH_MARKETPLACE)]: T("To use it, add the marketplace and install it from there. `zdiag --plugin DIR`, given the marketplace's folder, checks it without installing it.", "如需使用，请添加该插件市场并从中安装。把插件市场的目录传给 `zdiag --plugin DIR`，可按已安装的状态检查。"),
        fix if [ZCODE]: T("To use it, install it or add its folder's full path to `plugins.dirs` in {target}. `zdiag --plugin DIR` checks it without installing it.", "如需使用，请安装它，或把它所在目录的完整路径加入 {target} 的 `plugins.dirs`。`zdiag --plugin DIR` 可按已安装的状态检查。"),
        fix if [RIOT]: T("To use it, install it or add `{\"id\": \"{name|NAME}\", \"source\": {\"kind\": \"local\"}, \"linkedPath\": \"FOLDER\"}` to `plugins` in {target}.", "如需使用，请安装它，或在 {target} 的 `plugins` 中添加 `{\"id\": \"{name|NAME}\", \"source\": {\"kind\": \"local\"}, \"linkedPath\": \"目录\"}`。"),
        example: ("a folder copied into plugins/", "a plugin installed from Settings"),
        example_zh: Some(("直接复制到 plugins/ 的文件夹", "从设置中安装的插件")),
    }
    PLUGIN_SOURCE_NOT_RUN(Info, Harmless, zcode) {
        title: T("this is the source of an installed plugin", "这是已安装插件的源码"),
        symptom: T("Edits here have no effect until the plugin is updated.", "更新插件之前，这里的修改不会生效。"),
        cause: T("{host} runs its own copy of `{id}` in {copy|the plugin cache}.", "{host} 运行的是 {copy|插件缓存} 中 `{id}` 的副本。"),
        fix: T("After an edit, run `zcode plugins update {id}`. While developing, list the source in `plugins.dirs` and turn the installed copy off.", "修改后请运行 `zcode plugins update {id}`。开发期间可把源码目录列入 `plugins.dirs`，并关闭已安装的副本。"),
        example: ("develop a plugin installed from a local marketplace", "develop it from `plugins.dirs`"),
        example_zh: Some(("开发从本地插件市场安装的插件", "通过 `plugins.dirs` 加载并开发")),
        label: Some(T("the installed copy runs instead", "运行的是已安装的副本")),
    }
    PLUGIN_NOT_ENABLED(Warning, Breaks, zcode) {
        title: T("the plugin is not turned on", "插件未启用"),
        symptom: T("`{name}` is installed but does nothing.", "`{name}` 已安装，但不起作用。"),
        cause: T("It is off until `plugins.enabledPlugins` has its full id, `{id}`.", "在 `plugins.enabledPlugins` 中写入完整 id `{id}` 之前，它处于关闭状态。"),
        fix: T("To use it, turn it on in Settings, or add `\"{id}\": true` to `plugins.enabledPlugins`.", "如需使用，请在设置中启用，或在 `plugins.enabledPlugins` 中添加 `\"{id}\": true`。"),
        example: (r#""enabledPlugins": {}"#, r#""enabledPlugins": { "tools@team": true }"#),
    }
    PLUGIN_SWITCH_UNKNOWN(Warning, Doubtful, zcode) {
        title: T("a plugin switch matches no plugin", "插件开关没有对应的插件"),
        symptom: T("The switch for `{id}` has no effect.", "`{id}` 的开关不起作用。"),
        cause: T("`plugins.enabledPlugins` takes exact ids, `NAME@MARKETPLACE`, and no plugin here has the id `{id}`. A switch does not install a plugin.", "`plugins.enabledPlugins` 要求准确的 id（`名称@市场`），而这里没有 id 为 `{id}` 的插件。开关不会安装插件。"),
        fix: T("Correct the id, or install the plugin.", "请修正 id，或安装该插件。"),
        example: (r#""enabledPlugins": { "tools": true }"#, r#""enabledPlugins": { "tools@team": true }"#),
    }
    PLUGIN_SWITCH_REVERSED(Info, Harmless, zcode) {
        title: T("the workspace overrides your plugin switch", "工作区覆盖了你的插件开关"),
        symptom: T("Your own switch for `{id}` has no effect here.", "你为 `{id}` 设置的开关在此工作区不起作用。"),
        cause: T("This file sets `{id}` to the opposite value.", "此文件对 `{id}` 的设置与你的相反。"),
        fix: T("To use your own setting, change the switch in this file.", "如果想采用自己的设置，请在此文件中修改。"),
        example: (r#"user: "tools@team": true; workspace: false"#, "the key in one file only"),
        example_zh: Some((r#"用户："tools@team": true；工作区：false"#, "只在一个文件中写这个键")),
        guide: Some(T("ZCode's own guide wrongly says that the user's setting is used.", "ZCode 官方指南称用户配置优先，这与实际不符。")),
    }
    PLUGIN_SUPPRESSED(Info, Harmless, zcode) {
        title: T("a built-in plugin is uninstalled", "内置插件已被卸载"),
        symptom: T("`{id}` is not listed.", "列表中没有 `{id}`。"),
        cause: T("`plugins.suppressedBuiltins` lists `{id}`.", "`plugins.suppressedBuiltins` 中列有 `{id}`。"),
        fix: T("To restore it, remove it from `plugins.suppressedBuiltins`.", "如需恢复，请把它从 `plugins.suppressedBuiltins` 中移除。"),
        example: (r#""suppressedBuiltins": ["pdf@zcode-plugins-official"]"#, r#""suppressedBuiltins": []"#),
    }
    PLUGIN_NAME_DIFFERS(Warning, Doubtful, zcode) {
        title: T("the manifest's name differs from the listed one", "清单中的名称与登记的名称不一致"),
        symptom: T("`{listed}` shows as enabled, and loads nothing.", "`{listed}` 显示为已启用，却没有加载任何内容。"),
        cause: T("The id comes from the manifest's `name`, `{name}`, but the plugin is listed and turned on as `{listed}`.", "id 取自清单的 `name`（`{name}`），而插件是以 `{listed}` 登记和开关的。"),
        fix: T("Use the same name in the manifest and the catalogue, and install again.", "请在插件清单和插件市场清单中使用同一个名称，然后重新安装。"),
        example: (r#"catalogue: "tools"; manifest: "team-tools""#, r#""tools" in both"#),
        example_zh: Some((r#"插件市场："tools"；清单："team-tools""#, r#"两处都写 "tools""#)),
    }
    PLUGIN_UNTRUSTED(Info, Harmless, zcode) {
        title: T("a workspace plugin is not trusted yet", "工作区插件等待信任"),
        symptom: T("`{name}` does not load, and {host} does not ask you to trust it.", "`{name}` 的内容都不会加载，{host} 也不会提示。"),
        cause: T("A plugin in a workspace's `plugins.dirs` must be trusted for this folder.", "工作区 `plugins.dirs` 中的插件必须在此目录下获得信任。"),
        fix: GRANT,
        example: ("a fresh clone", "trusted in Settings → Plugins"),
        example_zh: Some(("刚克隆的仓库", "已在“设置 → 插件”中信任")),
        guide: Some(T("ZCode's own guide says that plugins need no trust, which is no longer true.", "ZCode 官方指南称插件无需信任，但现在已不是这样。")),
    }
    PLUGIN_TRUST_LAPSED(Warning, Doubtful, zcode) {
        title: T("a plugin must be trusted again", "插件的信任已失效"),
        symptom: T("`{name}` used to load and has stopped.", "`{name}` 以前能加载，现在已不再加载。"),
        cause: T("Trust covers the manifest and the hook and server files, and one of them has changed.", "信任只针对当时的清单、钩子和服务器文件，而其中之一已经改变。"),
        fix: GRANT,
        example: ("plugin.json edited after it was trusted", "trusted again"),
        example_zh: Some(("plugin.json 在被信任后又有修改", "重新信任")),
        needs_reload: false,
    }
    PLUGIN_CACHE_STALE(Warning, Doubtful, zcode) {
        title: T("the installed copy runs, not the edited source", "运行的是已安装的副本，而不是改过的源码"),
        symptom: T("Edits to {file} have no effect.", "修改 {file} 没有任何效果。"),
        cause: T("{host} runs its own copy of `{id}` in {copy|the plugin cache}, and the source has changed since.", "{host} 运行的是 {copy|插件缓存} 中 `{id}` 的副本，而源码在那之后已有改动。"),
        fix: T("Run `zcode plugins update {id}`. While developing, list the source in `plugins.dirs` and turn the installed copy off.", "请运行 `zcode plugins update {id}`。开发期间可把源码目录列入 `plugins.dirs`，并关闭已安装的副本。"),
        example: ("edit the source and start a session", "edit, then `zcode plugins update tools@team`"),
        example_zh: Some(("修改源文件后直接开始会话", "修改后运行 `zcode plugins update tools@team`")),
        bears_on_related: true,
    }
    PLUGIN_PATH_INVALID(Error, Breaks) {
        title: T("a path in the manifest cannot be used", "清单中的路径无法使用"),
        symptom: PART_MISSING,
        cause: T("`{key}` names `{value}`, but {problem|it does not exist, or it points outside the plugin}.", "`{key}` 指定了 `{value}`，但{problem|它不存在，或指向了插件之外}。"),
        fix: T("Give a relative path inside the plugin, to the right kind of file or folder.", "请给出插件内部的相对路径，并指向正确类型的文件或文件夹。"),
        fix if [With(&messages::SOURCE_OR_CONTENT)]: T("Give it either a `source` file or its `content`.", "请在 `source`（文件）和 `content`（内容）中只写一个。"),
        fix if [With(&messages::COMMAND_NAME_INVALID)]: T("Rename the key, using only `a-z 0-9 _ - :`.", "请修改键名，只使用 `a-z 0-9 _ - :`。"),
        fix if [With(&messages::DEFAULT_HOOKS_LOAD_ANYWAY)]: T("Delete this path from the manifest.", "请从清单中删除这个路径。"),
        fix if [With(&messages::NOT_INLINE)]: T("Put each in a file under the plugin's `{key}/`, and delete this key.", "请把每一项写成插件 `{key}/` 目录下的文件，并删除这个键。"),
        fix if [With(&messages::ONLY_A_FOLDER)]: T("List the folder that contains the files, instead of each file.", "请改为指定它所在的文件夹，不要逐个列出文件。"),
        example: (r#""skills": "../shared-skills""#, r#""skills": "./skills""#),
        label: PROBLEM,
        once_per_file: true,
    }
    PLUGIN_PART_UNREAD(Warning, Doubtful, zcode) {
        title: T("part of the plugin is not read", "插件的部分内容放在了不会被读取的位置"),
        symptom: T("Missing from the plugin: {file}.", "插件中缺少：{file}。"),
        cause: T("{host} does not read it, because {problem|it is neither in the default place nor declared in the manifest, or the manifest declares something else in its place}.", "{host} 不会读取它，因为{problem|它既不在默认位置也未在清单中声明，或被某项声明遮蔽}。"),
        fix: T("Put the real file in the plugin's standard place, or declare it in the manifest.", "请把真实文件放到插件的标准位置，或在清单中声明它。"),
        fix if [With(&messages::DEFAULT_SKILLS_REPLACED)]: T("Add its folder to the manifest's `skills`, or delete that key to load all of `skills/`.", "请把它的目录加入清单的 `skills`；或删除该键，加载整个 `skills/` 目录。"),
        fix if [With(&messages::SKILL_NOT_PICKED)]: T("To load it, add its folder to the manifest's `skills`. No change is needed if you left it out on purpose.", "如果是有意排除的，则无需处理；否则请把它的目录加入清单的 `skills`。"),
        fix if [With(&messages::HIDDEN_BY_AGENTS_MAP)]: T("Delete the `agents` map from the manifest.", "请从清单中删除 `agents` 映射。"),
        fix if [With(&messages::LINKS_NOT_FOLLOWED)]: T("Replace the link with a copy of its target.", "请把链接换成它所指内容的副本。"),
        fix if [With(&messages::BESIDE_MANIFEST)]: T("Move it out of the manifest's folder, to the same place under the plugin's root.", "请把它从清单所在的目录移到插件根目录下的对应位置。"),
        fix if [TargetTaken]: T("Merge it into {target}, and delete it.", "请把它并入 {target}，然后删除它。"),
        fix if [Has("target")]: MOVE_IT,
        example: (".zcode-plugin/commands/ship.md", "commands/ship.md"),
        label: PROBLEM,
    }
    PLUGIN_PART_UNSUPPORTED(Warning, Doubtful) {
        title: T("part of the plugin is not supported", "插件的部分内容不会运行"),
        symptom: KEY_INERT,
        cause: T("{host} recognises `{key}` in a plugin, but does not use it.", "{host} 只记录插件的 `{key}`，不会实际使用。"),
        fix: T("Remove it, unless other agents use it.", "可以留给其他智能体使用，也可以删除。"),
        fix if [With(&messages::STANDARD_MANIFEST_DECLARES_NOTHING)]: T("Move the key to `.claude-plugin/plugin.json`, or delete it and use the default places.", "请把这个键移到 `.claude-plugin/plugin.json`，或删除它并使用默认位置。"),
        example: (r#""lspServers": {…}"#, r#""mcpServers": {…}"#),
        label: KEY,
    }
    PLUGIN_SERVER_VALUE_MISSING(Error, Breaks, zcode) {
        title: T("a plugin server's placeholder cannot be filled", "插件服务器的占位符无法填充"),
        symptom: MISSING,
        cause: T("`{key}` uses `{placeholder}`, and {host} drops the server because {problem|the placeholder has no value, or is not allowed in that key}.", "`{key}` 使用了 `{placeholder}`，{host} 丢弃了该服务器，因为{problem|它没有值，或不能用在那里}。"),
        fix: T("Declare the option under `userConfig`, and give it a `default` or a value in the plugin's settings.", "请在 `userConfig` 下声明该选项，并给它一个 `default`，或在插件设置中填写。"),
        fix if [Has("meant")]: WRITE_MEANT,
        fix if [With(&messages::NO_SESSION_FOR_SERVERS), Is(Fact::SkillFolder)]: T("Replace the variable with `${CLAUDE_PLUGIN_ROOT}`, followed by the path to the skill's folder.", "请改为从 `${CLAUDE_PLUGIN_ROOT}` 写起，一直写到技能所在的目录。"),
        fix if [With(&messages::NO_SESSION_FOR_SERVERS)]: T("Remove the placeholder. A server cannot get the session's id; only a hook can.", "请删除这个占位符：服务器无论如何都拿不到会话 id，只有钩子可以。"),
        fix if [With(&messages::SENSITIVE_OPTION_REFUSED)]: T("Pass the option in `env` or `headers` instead.", "请改用 `env` 或 `headers` 传递该选项。"),
        example: (r#""args": ["${user_config.api_key}"]"#, r#""env": { "API_KEY": "${user_config.api_key}" }"#),
        label: PROBLEM,
    }
    PLUGIN_SERVER_VARIABLE_UNSET(Warning, Doubtful, zcode) {
        title: T("a plugin server needs a variable that is not set", "插件服务器所需的环境变量未设置"),
        symptom: MISSING,
        cause: T("`{key}` uses `{variable}`, which is not set here, so {host} drops the server. The desktop app's environment may differ.", "`{key}` 使用了 `{variable}`，但它在这里未设置，{host} 因此丢弃该服务器。桌面端的环境变量可能有所不同。"),
        fix: T("Set `{variable}` before {host} starts. On macOS and Linux the desktop app does not get tokens from `.zshrc` or `.bashrc`, so quit it and start it from a shell where the variable is set.", "请在启动 {host} 之前设置 `{variable}`。在 macOS 和 Linux 上，桌面端不会从 `.zshrc` 或 `.bashrc` 获取令牌，请退出它，再从已设置该变量的 shell 启动它。"),
        fix if [Has("meant")]: WRITE_MEANT,
        example: ("zcode", "NOTES_TOKEN=… zcode"),
        label: Some(T("`{variable}` is not set", "`{variable}` 未设置")),
        local: true,
    }
    MARKETPLACE_INVALID(Error, Breaks, zcode) {
        title: T("the marketplace catalogue has a mistake", "插件市场清单有误"),
        symptom: T("{effect|Adding the marketplace, or installing from it, fails.}", "{effect|添加该插件市场或从中安装时会失败。}"),
        cause: T("{problem|The catalogue is in the wrong place, or one of its keys is missing, misplaced or not valid}.", "{problem|插件市场清单的位置不对，或其中某个键缺失、位置不对或无效}。"),
        fix: T("Correct the catalogue (marketplace.json). Refresh the marketplace after that.", "请改正插件市场清单（marketplace.json），然后刷新该插件市场。"),
        example: (r#""pluginRoot": "plugins""#, r#""metadata": { "pluginRoot": "plugins" }"#),
        label: PROBLEM,
        needs_reload: false,
    }
    MARKETPLACE_REFRESH_FAILED(Info, Harmless, zcode) {
        title: T("a marketplace's last refresh failed", "插件市场上次刷新失败"),
        symptom: T("`{id}` offers old versions.", "`{id}` 提供的是旧版本。"),
        cause: T("ZCode recorded a failed refresh in `lastRefreshFailure`. When it clones a marketplace, it takes the proxy from `ZCODE_HTTP_PROXY` and ignores `http_proxy`.", "该插件市场有 `lastRefreshFailure` 记录。克隆时使用的是 `ZCODE_HTTP_PROXY`，而不是 `http_proxy`。"),
        fix: T("Refresh it again in Settings. If you need a proxy, set `ZCODE_HTTP_PROXY` first.", "请在设置中再次刷新。如需使用代理，请先设置 `ZCODE_HTTP_PROXY`。"),
        example: ("http_proxy=…", "ZCODE_HTTP_PROXY=…"),
    }
    PLUGIN_PATH_RELATIVE(Warning, Breaks) {
        title: T("a plugin names its own file by a relative path", "插件用相对路径引用了自己的文件"),
        symptom: T("The {kind} `{name}` fails, except in a session opened in the plugin's own folder.", "除非会话就在插件自己的目录中打开，否则{kind} `{name}` 无法运行。"),
        cause: T("`{key}` names `{value}`, which is in the plugin, but {host} starts the {kind} in the user's project.", "`{key}` 指定的 `{value}` 位于插件中，但 {host} 是在用户的项目目录中启动该{kind}的。"),
        fix: T("Write `{meant|a path that starts with the variable for the plugin's folder}` instead.", "请改写为 `{meant|以插件根目录变量开头的路径}`。"),
        example: (r#""args": ["./start.sh"]"#, r#""args": ["${CLAUDE_PLUGIN_ROOT}/start.sh"]"#),
        label: Some(T("looked for in the user's project", "会在用户的项目中查找")),
        check: T("Run `zdiag --plugin DIR` from any other folder.", "在其他任意目录中运行 `zdiag --plugin DIR`。"),
    }
    PLUGIN_SERVER_PACKAGES_MISSING(Info, Doubtful) {
        title: T("a plugin server's packages are not installed", "插件服务器的依赖包未安装"),
        symptom: T("`{name}` is likely to exit with \"Cannot find package\".", "`{name}` 很可能报“Cannot find package”并退出。"),
        cause: T("Its script needs {packages|packages}, listed in {manifest|its package.json}, and no `node_modules` came with the plugin. {host} does not install them.", "它的脚本依赖 {manifest|package.json} 中列出的 {packages|依赖包}，但插件没有附带 `node_modules`，{host} 也不会代为安装。"),
        fix: T("Install them with npm in {folder|the folder of that file}. The plugin's author can bundle them into the script instead.", "请在 {folder|该文件所在目录} 中用 npm 安装它们。插件作者也可以把它们打包进脚本。"),
        example: (r#""args": ["${CLAUDE_PLUGIN_ROOT}/src/server.mjs"]"#, r#""args": ["${CLAUDE_PLUGIN_ROOT}/dist/bundle.mjs"]"#),
        check: T("Run `zdiag mcp {name} --probe`.", "运行 `zdiag mcp {name} --probe`。"),
    }
    PLUGIN_OPTION_WITHOUT_DEFAULT(Warning, Doubtful, zcode) {
        title: T("a plugin option has no default", "可选的插件选项没有默认值"),
        symptom: T("The server `{name}` does not load for anyone who leaves `{option}` unset.", "没有填写 `{option}` 的用户将无法使用服务器 `{name}`。"),
        cause: T("The server uses `{option}`, which has no `default`. {host} drops a server whose option has no value, whatever `required` says.", "该服务器用到了 `{option}`，而它没有 `default`。只要选项没有值，{host} 就会丢弃该服务器，与 `required` 无关。"),
        fix: T("Give it a `default`, or mark it `\"required\": true` if the server needs it.", "请为它设置 `default`；如果服务器离不开它，请标记为 `\"required\": true`。"),
        fix if [Has("default")]: T("Give it a `default`. An empty string, `\"\"`, is enough.", "请为它设置 `default`，写 `\"\"` 即可。"),
        example: (r#""profile_dir": { "required": false }"#, r#""profile_dir": { "required": false, "default": "" }"#),
    }
    PLUGIN_VARIABLE_UNFILLED(Warning, Doubtful) {
        title: T("a path variable in a prompt is not filled in", "提示词中的目录变量不会被替换"),
        symptom: T("With `{name}`, the model cannot find {path|a file of the plugin}.", "使用 `{name}` 时，模型找不到 {path|插件中的文件}。"),
        cause: T("{host} passes `{value}` to the model as written, and the variable is not set in the model's shell either.", "{host} 会把 `{value}` 原样交给模型，模型所用的 shell 中也没有这个变量。"),
        fix: TEXT_OR_SKILL,
        fix if [Has("meant")]: WRITE_MEANT,
        fix if [Before(&differences::SHELL_STEPS)]: TEXT_OR_SKILL,
        fix if [Of(Kind::Command), Is(Fact::OtherAgentsVariable)]: T("Start the path with `${CLAUDE_PLUGIN_ROOT}` instead, and put it in a code block that opens with ```!. Only such a block has that variable filled in.", "请改为让路径以 `${CLAUDE_PLUGIN_ROOT}` 开头，并把它放进以 ```! 开头的代码块；只有这种代码块中才会替换该变量。"),
        fix if [Of(Kind::Command)]: T("Use the path in a shell step, where it is filled in: open the code block with ```! instead. To read a file, use `cat` in that step.", "请把该路径放进 shell 步骤（以 ```! 开头的代码块），那里会替换该变量。如果只是要读取文件，可在步骤中使用 `cat`。"),
        example: ("sh ${CLAUDE_PLUGIN_ROOT}/bin/draw.sh", "sh ${CLAUDE_SKILL_DIR}/../../bin/draw.sh"),
        label: Some(T("stays as written", "保持原样")),
        check: T("Use it once, and see which path the model tries.", "实际使用一次，看模型尝试访问的是哪个路径。"),
    }
    PLUGIN_LINK_OUTSIDE(Error, Breaks, riot) {
        title: T("a link points outside the plugin", "链接指向了插件之外"),
        symptom: PART_MISSING,
        cause: T("{file} is reached through a link that leaves the plugin's folder, so {host} does not load it.", "{file} 通过链接指向插件目录之外，因此 {host} 不会加载它。"),
        fix: T("Replace the link with a copy of its target.", "请把链接替换为它所指内容的副本。"),
        example: ("skills/deploy -> ../../shared/deploy", "skills/deploy/SKILL.md"),
    }
    PLUGIN_HOOKS_IN_LIST(Error, Breaks, riot) {
        title: T("hooks written inside a list are ignored", "写在数组中的钩子会被忽略"),
        symptom: T("The hooks in this object never run.", "该对象中的钩子都不会触发。"),
        cause: T("In a manifest's `hooks` list, {host} reads only file paths.", "清单中的 `hooks` 是数组时，{host} 只读取其中的路径。"),
        fix: T("Make the object the whole value of `hooks`, or move it to hooks/hooks.json.", "请把该对象直接作为 `hooks` 的值，或把它移到 hooks/hooks.json。"),
        example: (r#""hooks": [{ "Stop": […] }]"#, r#""hooks": { "Stop": […] }"#),
    }
    PLUGIN_EXTENSION_INVALID(Warning, Doubtful, riot) {
        title: T("one of the plugin's keys for Riot is invalid", "插件中供 Riot 使用的键有误"),
        symptom: KEY_INERT,
        cause: T("{problem|A key under `dev.riot` holds a value that is not valid for it}. {host} skips it, and loads the rest of the plugin.", "{problem|`dev.riot` 下某个键的值无效}。{host} 会跳过它，插件的其余部分照常加载。"),
        fix: T("Correct this value, so that the key takes effect.", "请改正该值，这个键即可生效。"),
        example: (r#""pathPrepend": "./bin""#, r#""pathPrepend": ["./bin"]"#),
        label: PROBLEM,
    }
}
