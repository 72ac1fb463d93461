//! What is said once about a migration, rather than of each thing in it.

use std::collections::HashSet;

use super::planned_write::{PlannedWrite, Write};
use super::trial::{self, TrialResult};
use super::{Agent, Route, privacy};
use crate::base::lang;
use crate::model::{self, Kind, Scope, Severity};
use crate::rules::Role;

/// `told` holds the fingerprints of the findings that a row has shown.
pub fn on(
    route: Route,
    carried: &[&PlannedWrite],
    result: &TrialResult,
    told: &HashSet<&str>,
) -> Vec<String> {
    let hooks: Vec<_> = carried.iter().filter(|planned| planned.kind == Kind::Hook).collect();
    let has = |events: &[&str]| hooks.iter().any(|hook| events.contains(&hook.name.as_str()));
    let own_folder = format!(".{}", route.from.id());
    let mentions = [format!("{own_folder}/"), format!("{own_folder}\\")];
    let names_own_folder = |write: &Write| {
        let text = match write {
            Write::Text(_, text) => text.clone(),
            Write::Json { value, .. } => value.to_string(),
            Write::Passage(..) | Write::Folder { .. } => return false,
        };
        mentions.iter().any(|mention| text.contains(mention))
    };
    let of_kind = |kind| carried.iter().filter(move |planned| planned.kind == kind).flat_map(|it| &it.writes);
    let still_needed =
        Kind::ALL.into_iter().filter(|kind| *kind != Kind::Plugin).flat_map(of_kind).any(names_own_folder);
    let has_plugins = of_kind(Kind::Plugin).next().is_some();
    let is_untimed =
        |write: &Write| matches!(write, Write::Json { value, .. } if value.get("timeoutMs").is_none());
    let timeout = result.report().hosts.first().map(|host| host.server_timeout_ms);
    let to_zcode = route.to == Agent::Zcode;
    let lapsed = model::summarise(result.lapsed());
    let remarks = [
        still_needed.then(|| tr!("Some copies still name files in {own_folder}, so keep that folder.", "部分副本仍引用 {own_folder} 中的文件，请保留该目录。")),
        timeout.filter(|_| to_zcode && of_kind(Kind::Mcp).any(is_untimed)).map(|ms| tr!(
            "ZCode gives a server {} s for each call; set `timeoutMs` on a slow one.",
            "ZCode 对服务器的每次调用限时 {} 秒；较慢的服务器请设置 `timeoutMs`。",
            ms / 1000
        )),
        (has_plugins && to_zcode).then(|| tr!(
            "A copied plugin gets no updates; for those, use `zcode plugins marketplace add` and `zcode plugins install`.",
            "复制的插件不会更新；如需更新，请改用 `zcode plugins marketplace add` 和 `zcode plugins install` 安装。"
        )),
        (has_plugins && !to_zcode).then(|| tr!("A copied plugin gets no updates.", "复制的插件不会更新。")),
        (to_zcode && has(&["SessionStart", "UserPromptSubmit"])).then(|| tr!(
            "In ZCode a hook's plain output never reaches the model; print JSON with `additionalContext`.",
            "在 ZCode 中，钩子的纯文本输出不会传给模型；请输出带 `additionalContext` 的 JSON。"
        )),
        (to_zcode && has(&["PostToolUse", "PostToolUseFailure"])).then(|| tr!(
            "In ZCode exit 2 after a tool has run tells the model nothing.",
            "在 ZCode 中，工具运行之后的钩子以 2 退出时，模型不会收到任何信息。"
        )),
        (to_zcode && has(&["PermissionRequest"])).then(|| tr!(
            "In ZCode exit 2 on PermissionRequest denies the call.",
            "在 ZCode 中，PermissionRequest 钩子以 2 退出会拒绝该调用。"
        )),
        (to_zcode && !hooks.is_empty()).then(|| tr!(
            "ZCode's subagents run no hooks, and the transcript that a hook gets is almost empty.",
            "ZCode 的子智能体不运行钩子，且钩子收到的对话记录几乎是空的。"
        )),
        (to_zcode && hooks.iter().any(|hook| hook.scope == Scope::Workspace)).then(|| tr!(
            "Only ZCode's desktop app runs a workspace's hooks; its terminal never does.",
            "只有 ZCode 桌面端会运行工作区钩子，终端版不会。"
        )),
        (!to_zcode && !hooks.is_empty()).then(|| tr!(
            "Riot sets no project variable for a hook's script, and starts it in the project's folder.",
            "Riot 不会为钩子脚本设置项目目录变量，而是直接在项目目录中运行它。"
        )),
        (!lapsed.is_empty()).then(|| tr!("Approve again: {lapsed}.", "需重新信任：{lapsed}。")),
    ];
    let (machine, files) = (&result.trial.machine, &result.trial.files);
    let exposed = files.iter().filter(|(path, file)| {
        cfg!(unix)
            && file.is_secret
            && file.old.is_some()
            && !machine.in_workspace(path)
            && !privacy::is_owner_only(path)
    });
    let exposed = exposed.map(|(path, _)| {
        let command = machine.shell().command("chmod 600 {file}", |_| Some(machine.argument(path)));
        tr!(
            "{} gains something private, and others can read it: run `{command}`.",
            "{} 将包含私密内容，而其他用户可以读取它，请运行 `{command}`。",
            machine.show(path)
        )
    });
    let untold = result.new_findings.iter().filter(|finding| {
        finding.severity > Severity::Info
            && finding.role == Role::Remark
            && !told.contains(&*finding.fingerprint)
    });
    remarks
        .into_iter()
        .flatten()
        .chain(exposed)
        .chain(untold.map(|finding| lang::sentences(&finding.cause, trial::remedy(finding))))
        .collect()
}
