//! Rules about what a plugin adds to ZCode's desktop app.

use super::common::*;

const REST_LOADS: T = T(
    "Correct this in the plugin's manifest. The rest of the plugin still loads.",
    "请在插件清单中改正。插件的其余部分不受影响。",
);
const LOOK_IN_APP: T =
    T("Look for it in the desktop app, with the plugin on.", "启用该插件后，在桌面端查找它。");

rules! { Plugin, label: PROBLEM, check: LOOK_IN_APP;
    PLUGIN_PANEL_INVALID(Warning, Doubtful, zcode) {
        title: T("a plugin's panel is dropped", "插件的面板被丢弃"),
        symptom: T("A panel of `{name}` is missing from the desktop app.", "桌面端缺少 `{name}` 的某个面板。"),
        cause: T("{problem|An item of `ui.surfaces` lacks a key, has a bad value, or names no server of the plugin}. {host} drops that panel.", "{problem|`ui.surfaces` 中的某一项缺少键、值无效，或没有指向该插件的服务器}。{host} 会丢弃该面板。"),
        fix: REST_LOADS,
        example: (r#""surfaces": [{ "server": "bord", … }]"#, r#""surfaces": [{ "server": "board", … }]"#),
    }
    PLUGIN_EXTENSION_REFUSED(Warning, Doubtful, zcode) {
        title: T("a plugin's extension does not start", "插件的扩展无法启动"),
        symptom: T("The commands and views of the extension in `{name}` are missing.", "`{name}` 中扩展提供的命令和视图都不可用。"),
        cause: T("{problem|`extension` asks for another version of the extension API, or has a key that is missing, unknown or not valid}. {host} does not start the extension.", "{problem|`extension` 要求的扩展 API 版本不符，或其中某个键缺失、未知或无效}。{host} 不会启动该扩展。"),
        fix: REST_LOADS,
        example: (r#""engines": { "zcode": "^4.0.0" }"#, r#""engines": { "zcode": "^1.4.0" }"#),
    }
}
