//! ZCode's config files: servers, hooks and plugins.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::plugin::PluginFormat;
use super::{HostFormat, Target, Writer, compact, file_name, object, seconds, transport_value};
use crate::base::{PathExt, json};
use crate::fix::gate::Risk;
use crate::migrate::item::{Hook, Plugin, Server, Transport};
use crate::migrate::planned_write::{Merge, PlannedWrite, Write};
use crate::migrate::{Note, Reason};
use crate::model::agents::{ZCODE_FALLBACK_FILE, ZCODE_USER_FILE, ZCODE_WORKSPACE_FILES};
use crate::model::{Kind, Launch, Profile, Scope, Status};
use crate::rules::differences::{ALWAYS_LOAD, ON_ERROR, SERVER_APPROVAL};

pub static FORMAT: HostFormat = HostFormat {
    host: &crate::hosts::ZCODE,
    folders: [".zcode", ".agents"],
    user_folder: |target| target.machine.home.join(".zcode"),
    server,
    hook,
    plugin,
    has_subagents: true,
    fail_closed: |host, event| {
        (event == "PreToolUse" && !host.predates(&ON_ERROR)).then_some(("onError", "deny"))
    },
    has_manual_skills: false,
    skills_take_arguments: false,
    skill_folder_variable: "ZCODE_SKILL_DIR",
    skipped_folders: &["build", "dist", "out", "target", "vendor", "coverage", "node_modules", "__pycache__"],
    longest_description: 1024,
    longest_command_name: 64,
    has_ascii_names: true,
    passes_on_steps: true,
    reads_instructions_in_place: false,
    longest_instructions: 102_400,
    length_of: str::len,
    plugins: PluginFormat {
        manifests: [".zcode-plugin/plugin.json", ".claude-plugin/plugin.json", ".codex-plugin/plugin.json"],
        other_files: &[],
        lists_each_skill: true,
        server: |writer, server| Ok(compact(server_value(writer, &writer.location.base, server)?)),
    },
    plugin_server: |plugin, server| format!("plugin_{plugin}_{server}"),
    expands_imports: false,
    fills_env: |_| false,
    repeats_hooks: true,
    remarks,
};

/// A file that is there already, as a new one would undo the approval of the workspace's servers.
fn config_file(writer: &Writer) -> PathBuf {
    let machine = writer.target.machine;
    if writer.scope == Scope::User {
        return machine.home.under(ZCODE_USER_FILE);
    }
    let [first, last] = ZCODE_WORKSPACE_FILES.map(|name| writer.location.base.under(name));
    if machine.is_taken(&first) && !machine.is_taken(&last) { first } else { last }
}

/// The file whose servers are in effect, and its base. Any other would strand or hide them.
fn server_file(writer: &Writer) -> (PathBuf, PathBuf) {
    let Target { machine, report, host, .. } = writer.target;
    let is_user = writer.scope == Scope::User;
    let near = if is_user { &machine.home } else { &machine.cwd };
    let fallback = near.under(ZCODE_FALLBACK_FILE);
    let is_read = |status| !matches!(status, Status::Ignored);
    let servers = report
        .entries
        .iter()
        .filter(|it| it.host == *host && it.kind == Kind::Mcp && it.origin.scope == writer.scope);
    let (in_fallback, elsewhere): (Vec<_>, Vec<_>) =
        servers.filter(|it| is_read(it.status)).partition(|it| it.path.as_ref() == Some(&fallback));
    if !in_fallback.is_empty() && elsewhere.iter().all(|entry| entry.status == Status::Dropped) {
        return (fallback, near.clone());
    }
    let has_servers = |path: &Path| {
        let text = machine.read_text(path);
        text.is_some_and(|text| json::parse(&text).root.is_some_and(|root| root.has("mcp")))
    };
    let levels = if is_user { Vec::new() } else { machine.levels() };
    let last_first =
        |base: &Path| [1, 0].map(|index| (base.under(ZCODE_WORKSPACE_FILES[index]), base.to_owned()));
    let in_effect = levels.into_iter().flat_map(last_first).find(|(path, _)| has_servers(path));
    in_effect.unwrap_or_else(|| (config_file(writer), writer.location.base.clone()))
}

/// `base` is that of the file which it goes to.
fn server_value(writer: &mut Writer, base: &Path, server: &Server) -> Result<Value, Reason> {
    if let Some(name) = server.references.first() {
        return Err(Reason::Variable(name.clone()));
    }
    let mut value = transport_value(&server.transport);
    match &server.transport {
        Transport::Stdio { command, args, cwd, .. } => {
            let words = std::iter::once(command).chain(args);
            value["cwd"] = working_folder(writer, base, cwd.as_deref(), words).into();
        }
        Transport::Remote { oauth, .. } => {
            value["oauth"] = object(oauth);
            if let Some(keys) = value["oauth"].as_object_mut().filter(|keys| !keys.is_empty()) {
                keys.entry("type").or_insert("authorization_code".into());
            }
        }
    }
    value["timeoutMs"] = server.timeout_ms.into();
    if server.always_loads && writer.target.host.predates(&ALWAYS_LOAD) {
        writer.notes.push(Note::NoEffect(vec!["alwaysLoad".into()]));
    } else {
        value["alwaysLoad"] = server.always_loads.then_some(true).into();
    }
    let keeps_approval = writer.scope == Scope::User || !writer.target.host.predates(&SERVER_APPROVAL);
    if server.needs_approval && !server.is_off && !keeps_approval {
        writer.risks([Risk::NoApproval]);
    }
    value["enabled"] = server.is_off.then_some(false).into();
    writer.notes.extend((!server.inherited.is_empty()).then(|| Note::Inherited(server.inherited.clone())));
    Ok(value)
}

fn server(writer: &mut Writer, server: &Server) -> Result<PlannedWrite, Reason> {
    let (file, base) = server_file(writer);
    let value = server_value(writer, &base, server)?;
    let keys: &[&str] = if file.ends_with(ZCODE_FALLBACK_FILE) {
        &["mcpServers", writer.name]
    } else {
        &["mcp", "servers", writer.name]
    };
    let writes = vec![Write::json(&file, keys, Merge::Add, compact(value))];
    Ok(PlannedWrite { is_off: server.is_off, ..writer.planned(Kind::Mcp, writer.name, &file, writes) })
}

/// A server that moves to another file must still find the project's files that it names.
fn working_folder<'w>(
    writer: &Writer,
    new_base: &Path,
    written: Option<&str>,
    mut words: impl Iterator<Item = &'w String>,
) -> Option<String> {
    let (machine, base) = (writer.target.machine, &writer.location.base);
    let folder = base.under(written.unwrap_or("."));
    let is_relative = |word: &String| {
        !word.is_empty() && Path::new(word).is_relative() && machine.is_taken(&base.under(word))
    };
    let has_moved =
        writer.location.scope == Scope::Workspace && (writer.scope == Scope::User || new_base != base);
    match writer.scope {
        _ if !has_moved || (written.is_none() && !words.any(is_relative)) => written.map(String::from),
        Scope::User => Some(folder.to_string_lossy().into()),
        _ => Some(folder.relative_to(new_base)),
    }
}

fn hook(writer: &mut Writer, hook: &Hook) -> Result<PlannedWrite, Reason> {
    let matcher = writer.matcher(hook)?;
    let mut launch = hook.launch.clone();
    // A path of this machine has no place in a shared file.
    if let (Launch::Shell { shell, .. }, Some(bash), Scope::User) =
        (&mut launch, &hook.windows_shell, writer.scope)
        && matches!(shell.as_deref(), None | Some("bash"))
    {
        *shell = Some(bash.to_string_lossy().into());
    }
    let mut handler = match &launch {
        Launch::Shell { line, shell } => json!({
            "type": "command",
            "command": line,
            "shell": shell,
            "timeout": seconds(hook.timeout_ms),
            "async": hook.is_background.then_some(true),
        }),
        Launch::Program { .. } if hook.is_background => return Err(Reason::Needs("async".into())),
        Launch::Program { program, arguments } => {
            json!({"type": "process", "command": program, "args": arguments, "timeoutMs": hook.timeout_ms})
        }
    };
    if let Some((key, value)) = writer.fail_closed(hook) {
        handler[key] = value.into();
    }
    handler["statusMessage"] = hook.status_message.clone().into();
    let (file, group) =
        (config_file(writer), compact(json!({"matcher": matcher, "hooks": [compact(handler)]})));
    let writes = vec![
        Write::json(&file, &["hooks", "enabled"], Merge::Default, Value::Bool(true)),
        Write::json(&file, &["hooks", "events", writer.name], Merge::Push, group),
    ];
    Ok(PlannedWrite {
        hook: Some((matcher, launch)),
        ..writer.planned(Kind::Hook, writer.name, &file, writes)
    })
}

/// A copy, since the source's folder changes with each update.
fn plugin(writer: &mut Writer, plugin: &Plugin) -> Result<PlannedWrite, Reason> {
    let folder = writer.folder().join("plugins").join(file_name(writer.name)?);
    let listing =
        Write::json(&config_file(writer), &["plugins", "dirs"], Merge::Push, folder.to_string_lossy().into());
    writer.plugin_in(plugin, writer.name, &folder, listing)
}

fn remarks(host: &Profile, carried: &[&PlannedWrite]) -> Vec<Option<String>> {
    let of = |kind| carried.iter().filter(move |planned| planned.kind == kind);
    let has = |events: &[&str]| of(Kind::Hook).any(|hook| events.contains(&hook.name.as_str()));
    let is_untimed =
        |write: &Write| matches!(write, Write::Json { value, .. } if value.get("timeoutMs").is_none());
    vec![
        of(Kind::Mcp).flat_map(|server| &server.writes).any(is_untimed).then(|| tr!(
            "Set `timeoutMs` on any slow server. ZCode allows {} s for each call.",
            "ZCode 对服务器的每次调用限时 {} 秒；较慢的服务器请设置 `timeoutMs`。",
            host.server_timeout_ms / 1000
        )),
        has(&["SessionStart", "UserPromptSubmit"]).then(|| tr!(
            "Make hooks print JSON with `additionalContext`. ZCode does not show their plain output to the model.",
            "在 ZCode 中，钩子的纯文本输出不会传给模型；请输出带 `additionalContext` 的 JSON。"
        )),
        has(&["PostToolUse", "PostToolUseFailure"]).then(|| tr!(
            "ZCode tells the model nothing when a hook exits with 2 after a tool has run.",
            "在 ZCode 中，工具运行之后的钩子以 2 退出时，模型不会收到任何信息。"
        )),
        has(&["PermissionRequest"]).then(|| tr!(
            "ZCode denies the call when a PermissionRequest hook exits with 2.",
            "在 ZCode 中，PermissionRequest 钩子以 2 退出会拒绝该调用。"
        )),
        of(Kind::Hook).next().is_some().then(|| tr!(
            "ZCode's subagents run no hooks, and the transcript that a hook gets is almost empty.",
            "ZCode 的子智能体不运行钩子，且钩子收到的对话记录几乎是空的。"
        )),
        of(Kind::Hook).any(|hook| hook.scope == Scope::Workspace).then(|| tr!(
            "Use ZCode's desktop app for workspace hooks. ZCode does not run them in a terminal.",
            "只有 ZCode 桌面端会运行工作区钩子，终端版不会。"
        )),
    ]
}
