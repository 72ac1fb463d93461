//! Riot's config files: servers, hooks and plugins.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::plugin::PluginFormat;
use super::{HostFormat, Writer, compact, file_name, object, transport_value};
use crate::base::shell::{self, Dialect};
use crate::base::{Os, PathExt};
use crate::migrate::item::{Hook, Plugin, Server, Transport};
use crate::migrate::planned_write::{Merge, PlannedWrite, Write};
use crate::migrate::{Note, Reason};
use crate::model::{Kind, Launch, Profile, Scope, Side};
use crate::rules::differences::riot::ENV_REFERENCES;

pub static FORMAT: HostFormat = HostFormat {
    host: &crate::hosts::RIOT,
    folders: [".riot", "riot"],
    user_folder: |target| target.user_place(Kind::Config).folder().into(),
    server,
    hook,
    plugin,
    has_subagents: false,
    fail_closed: |_, _| None,
    has_manual_skills: true,
    skills_take_arguments: true,
    skill_folder_variable: "SKILL_DIR",
    skipped_folders: &[],
    longest_description: usize::MAX,
    longest_command_name: usize::MAX,
    has_ascii_names: false,
    passes_on_steps: false,
    reads_instructions_in_place: true,
    longest_instructions: 65_536,
    length_of: |text| text.chars().count(),
    plugins: PluginFormat {
        manifests: ["plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"],
        other_files: &["mcp.json", "dev.riot/hooks/hooks.json"],
        lists_each_skill: false,
        server: plugin_server,
    },
    plugin_server: |plugin, server| format!("{plugin}--{server}"),
    expands_imports: true,
    fills_env: |host| host.side(&ENV_REFERENCES) == Side::New,
    repeats_hooks: false,
    remarks,
};

const LONGEST_TIMEOUT_SECONDS: u64 = 600;
/// The variables that Riot hands on to a server.
const PASSED_ON: [&str; 2] = ["PATH", "HOME"];

/// It must exist: Riot throws away a config that has no providers.
fn config_file(writer: &Writer) -> Result<PathBuf, Reason> {
    let file = writer.folder().join("config.json");
    if writer.target.machine.is_taken(&file) { Ok(file) } else { Err(Reason::NoConfig(file)) }
}

fn server(writer: &mut Writer, server: &Server) -> Result<PlannedWrite, Reason> {
    let (command, args, env) = match &server.transport {
        Transport::Remote { is_sse, .. } => {
            return Err(Reason::Transport(if *is_sse { "sse" } else { "http" }.into()));
        }
        _ if writer.scope != Scope::User => return Err(Reason::NoProjectServers),
        Transport::Stdio { cwd: Some(_), .. } => return Err(Reason::Needs("cwd".into())),
        Transport::Stdio { command, args, env, .. } => (command, args, env),
    };
    let withheld = server.inherited.iter().filter(|name| !PASSED_ON.contains(&name.as_str()));
    if let Some(name) = withheld.clone().chain(&server.references).next()
        && !(FORMAT.fills_env)(writer.target.host)
    {
        return Err(Reason::VariableNeedsRelease(name.clone(), ENV_REFERENCES.first_new));
    }
    let referred = withheld.map(|name| (name.clone(), format!("${{env:{name}}}")));
    let env: Vec<_> = referred.chain(env.iter().cloned()).collect();
    let words = writer.name.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-'));
    let id = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    if id.is_empty() {
        return Err(Reason::NoUsableName);
    }
    writer.notes.extend((id != writer.name).then(|| Note::Renamed(id.clone())));
    writer.no_effect(Vec::from_iter(server.timeout_ms.map(|_| "timeout".into())));
    let enabled = server.is_off.then_some(false);
    let value = json!({"id": id, "command": command, "args": args, "env": object(&env), "enabled": enabled});
    let file = config_file(writer)?;
    let writes = vec![Write::json(&file, &["mcpServers"], Merge::Push, compact(value))];
    Ok(PlannedWrite { is_off: server.is_off, ..writer.planned(Kind::Mcp, &id, &file, writes) })
}

fn hook(writer: &mut Writer, hook: &Hook) -> Result<PlannedWrite, Reason> {
    let machine = writer.target.machine;
    // Riot calls the tool that starts a subagent by its older name only.
    let renamed = |name| if name == "Agent" { "Task" } else { name };
    let matcher = writer.matcher(hook)?;
    let matcher =
        matcher.as_deref().map(|matcher| matcher.split('|').map(renamed).collect::<Vec<_>>().join("|"));
    // Riot sets no such variable, and runs every hook in the project's folder.
    let name = "(?:CLAUDE|ZCODE)_PROJECT_DIR";
    let variable = regex!(&format!(r"\$\{{{name}\}}|\${name}\b|%{name}%"));
    let in_project = |text: &str| variable.replace_all(text, ".").into_owned();
    let line = match &hook.launch {
        _ if hook.is_background => return Err(Reason::Needs("async".into())),
        Launch::Shell { shell: Some(_), .. } => return Err(Reason::Needs("shell".into())),
        Launch::Shell { line, .. } => in_project(line),
        Launch::Program { program, arguments } => {
            let words =
                std::iter::once(program).chain(arguments).map(|word| quoted(&in_project(word), machine.os));
            words.collect::<Option<Vec<_>>>().ok_or(Reason::Needs("args".into()))?.join(" ")
        }
    };
    writer.fail_closed(hook);
    let seconds = hook.timeout_ms.div_ceil(1000).clamp(1, LONGEST_TIMEOUT_SECONDS);
    let group =
        json!({"matcher": matcher, "hooks": [{"type": "command", "command": line, "timeout": seconds}]});
    let file = writer.folder().join("hooks.json");
    // Beside a `hooks` key, Riot reads nothing else of the file.
    let text = machine.read_text(&file).unwrap_or_default();
    let is_wrapped = crate::base::syntax::json::parse(&text).root.is_some_and(|root| root.has("hooks"));
    let keys = ["hooks", writer.name];
    let writes = vec![Write::json(&file, &keys[usize::from(!is_wrapped)..], Merge::Push, compact(group))];
    let launch = Launch::Shell { line, shell: None };
    Ok(PlannedWrite {
        hook: Some((matcher, launch)),
        ..writer.planned(Kind::Hook, writer.name, &file, writes)
    })
}

/// One word for `sh` or cmd.exe. `None` if cmd.exe has no safe way to take it.
fn quoted(word: &str, os: Os) -> Option<String> {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:".contains(c));
    let dialect = if os == Os::Windows { Dialect::Cmd } else { Dialect::Posix };
    if is_plain { Some(word.into()) } else { shell::quoted(word, dialect) }
}

fn plugin(writer: &mut Writer, plugin: &Plugin) -> Result<PlannedWrite, Reason> {
    let id = file_name(writer.name)?;
    let (folder, record) =
        (writer.folder().join("plugins").join(&id), json!({"id": id, "source": {"kind": "local"}}));
    let listing = Write::json(&config_file(writer)?, &["plugins"], Merge::Push, record);
    writer.plugin_in(plugin, &id, &folder, listing)
}

/// Unlike the user's own, a plugin's server may be remote or have a folder. No variable of the user's is filled in.
fn plugin_server(_: &mut Writer, server: &Server) -> Result<Value, Reason> {
    if matches!(&server.transport, Transport::Remote { oauth, .. } if !oauth.is_empty()) {
        return Err(Reason::Needs("oauth".into()));
    }
    let value = compact(transport_value(&server.transport));
    let text = value.to_string();
    let named = text.split("${").skip(1).filter_map(|rest| rest.split(['}', ':']).next());
    let withheld = server.inherited.iter().map(String::as_str).filter(|name| !PASSED_ON.contains(name));
    let needed = withheld.chain(named).find(|name| !name.starts_with("CLAUDE_PLUGIN_"));
    needed.map_or(Ok(value), |name| Err(Reason::Variable(name.into())))
}

fn remarks(_: &Profile, carried: &[&PlannedWrite]) -> Vec<Option<String>> {
    let has = |kind| carried.iter().any(|planned| planned.kind == kind);
    vec![has(Kind::Hook).then(|| {
        tr!(
            "Riot starts hook scripts in the project's folder, and does not set a variable with that path.",
            "Riot 不会为钩子脚本设置项目目录变量，而是直接在项目目录中运行它。"
        )
    })]
}
