//! How ZCode starts servers and hooks, and what it sends them.

use std::path::Path;

use serde_json::{Value, json};

use super::command_file::SKILL_VARIABLES;
use super::{hook_reply, network};
use crate::base::{Machine, Os, shell, template};
use crate::launch::{Client, Environment, Invocation, Payload, Runner, Runtime, Sample};
use crate::model::{Entry, Event, Hook, Launch, Server, Stdio, Transport};
use crate::rules::{differences, messages};

pub static RUNTIME: Runtime = Runtime {
    servers: Client {
        invocation: server_invocation,
        route: network::route,
        session_wait_ms: Some((&differences::LATE_SERVERS, 15_000)),
        discovers: true,
        offers: "2025-11-25",
        accepts: Some(&["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"]),
        is_strict: true,
        page_timeout_ms: None,
        most_pages: 64,
        most_tools: None,
        timeout_key: Some("timeoutMs"),
        has_oauth: true,
        wire: &super::mcp_client::WIRE,
    },
    hooks: Runner {
        payload,
        twins: &[
            ["hook_event_name", "hookEventName"],
            ["session_id", "sessionId"],
            ["permission_mode", "mode"],
            ["transcript_path", "transcriptPath"],
            ["agent_type", "agentName"],
            ["tool_name", "toolName"],
            ["tool_use_id", "toolCallId"],
            ["tool_input", "toolInput"],
            ["tool_response", "toolResponse"],
            ["is_interrupt", "isInterrupt"],
            ["last_assistant_message", "responseText"],
            ["stop_hook_active", "stopHookActive"],
        ],
        transcript,
        invocation: hook_invocation,
        timeout_ms,
        is_parallel: false,
        linger_ms: Some(1_000),
        output_bytes: 32_768,
        trim: crate::base::js::trim,
        read: hook_reply::read,
    },
};

const WITHHELD: [&str; 4] = ["NODE_ENV", "ELECTRON_RUN_AS_NODE", "NODE_NO_WARNINGS", "OTEL_SERVICE_NAME"];
const WITHHELD_FAMILIES: [&str; 4] =
    ["OTEL_EXPORTER_OTLP_", "OTEL_RESOURCE_", "ZCODE_TELEMETRY_", "ZCODE_CUA_PERMISSION_BROKER_"];
const SESSION_VARIABLES: [&str; 3] = ["ZCODE_SESSION_ID", "CLAUDE_SESSION_ID", "CLAUDE_CODE_SESSION_ID"];

fn environment(machine: &Machine) -> Environment {
    Environment::inherited(machine, |name| {
        let name = name.to_ascii_uppercase();
        !WITHHELD.contains(&name.as_str()) && !WITHHELD_FAMILIES.iter().any(|family| name.starts_with(family))
    })
}

fn server_invocation(machine: &Machine, server: &Server, stdio: &Stdio) -> Invocation {
    let (program, arguments) = unwrap_cmd(&stdio.command, &stdio.args, machine.os);
    let environment = environment(machine).with(network::variables(&server.network)).with(stdio.env.clone());
    let mut invocation = Invocation::new(program, arguments, &stdio.cwd, environment);
    if gains_working_folder(machine, server) {
        invocation.arguments.push(machine.cwd.to_string_lossy().into());
    }
    invocation
}

/// Whether ZCode appends the working folder to this server's arguments.
pub fn gains_working_folder(machine: &Machine, server: &Server) -> bool {
    let Some(Transport::Stdio(stdio)) = &server.transport else { return false };
    let is_working_folder = |argument: &String| match machine.os {
        Os::Windows => {
            Path::new(&argument.trim().to_lowercase())
                == Path::new(&machine.cwd.to_string_lossy().to_lowercase())
        }
        _ => Path::new(argument.trim()) == machine.cwd,
    };
    server.full_name == "filesystem"
        && stdio.args.iter().any(|argument| argument.contains("@modelcontextprotocol/server-filesystem"))
        && !stdio.args.iter().any(is_working_folder)
}

fn hook_invocation(
    machine: &Machine,
    entry: &Entry,
    hook: &Hook,
    payload: &Payload,
) -> Result<Invocation, String> {
    if hook
        .words()
        .any(|text| template::variables(text).any(|variable| SKILL_VARIABLES.contains(&variable.body)))
    {
        return Err(messages::USES_SKILL_VARIABLE.to_string());
    }
    let session = payload.get("session_id").and_then(Value::as_str).unwrap_or_default();
    let expand = |text: &str| {
        template::expand(text, |name| {
            hook.variable(name).or(SESSION_VARIABLES.contains(&name).then(|| session.into()))
        })
    };
    let plugin = entry.origin.plugin.iter();
    let environment = environment(machine)
        .with(hook.variables.clone())
        .with(SESSION_VARIABLES.map(|name| (name, session)))
        .with(
            plugin.flat_map(|plugin| [("ZCODE_PLUGIN_ID", &plugin.id), ("ZCODE_PLUGIN_NAME", &plugin.name)]),
        );
    Ok(match &hook.launch {
        Launch::Shell { line, shell } => in_shell(machine, shell.as_deref(), &expand(line), environment),
        Launch::Program { program, arguments } => {
            let arguments: Vec<_> = arguments.iter().map(|argument| expand(argument)).collect();
            Invocation::new(&expand(program), &arguments, &machine.cwd, environment)
        }
    })
}

/// As Node runs a line in a shell.
fn in_shell(machine: &Machine, chosen: Option<&str>, line: &str, environment: Environment) -> Invocation {
    let is_windows = machine.os == Os::Windows;
    let usual = if is_windows { environment.get("ComSpec").unwrap_or("cmd.exe") } else { "/bin/sh" };
    let program = chosen.unwrap_or(usual).to_owned();
    if is_windows && shell::program_name(&program) == "cmd" {
        let arguments = ["/d", "/s", "/c", &format!("\"{line}\"")];
        return Invocation {
            verbatim: true,
            ..Invocation::new(&program, &arguments, &machine.cwd, environment)
        };
    }
    Invocation::new(&program, &["-c", line], &machine.cwd, environment)
}

/// Node's timer fires at once when it overflows.
fn timeout_ms(_: &Event, _: Option<&str>, hook: &Hook) -> u64 {
    if i32::try_from(hook.timeout_ms).is_ok() { hook.timeout_ms } else { 1 }
}

fn payload(sample: &Sample) -> Payload {
    const FAILURE: &str = "The sample call failed.";
    let always = json!({
        "hook_event_name": sample.event,
        "session_id": Sample::SESSION,
        "permission_mode": "build",
        "transcript_path": sample.transcript.to_string_lossy(),
        "cwd": sample.cwd.to_string_lossy(),
        "timestamp": format!("{:.3}", jiff::Timestamp::now()),
        "traceId": "zdiag-sample-trace",
        "turnId": "zdiag-sample-turn",
    });
    let tool = json!({
        "tool_name": sample.subject,
        "tool_use_id": Sample::CALL,
        "tool_input": sample.tool_input(super::hook_dialect::DIALECT.path_key),
    });
    let (tool, own) = match sample.event {
        "SessionStart" => (Value::Null, json!({"source": sample.subject})),
        "UserPromptSubmit" => (Value::Null, json!({"prompt": Sample::PROMPT})),
        "PreToolUse" => (tool, json!({"riskLevel": "low"})),
        "PermissionRequest" => (
            tool,
            json!({"riskLevel": "low", "reason": "A sample request.", "requestId": "zdiag-sample-request"}),
        ),
        "PostToolUse" => (tool, json!({"tool_response": {}, "toolResultPreview": Sample::TEXT})),
        "PostToolUseFailure" => (
            tool,
            json!({"error": FAILURE, "error_details": {"message": FAILURE, "type": "Error"}, "is_interrupt": false}),
        ),
        _ => (
            Value::Null,
            json!({
                "last_assistant_message": Sample::TEXT,
                "responsePreview": Sample::TEXT,
                "stop_hook_active": false,
                "toolCallCount": 0,
            }),
        ),
    };
    Sample::join([always, tool, own])
}

fn transcript(payload: &Payload) -> String {
    let line = |(key, role): (&str, &str)| {
        let content = json!([{"text": payload.get(key)?, "type": "text"}]);
        Some(format!("{}\n", json!({"message": {"content": content, "role": role}})))
    };
    [("prompt", "user"), ("last_assistant_message", "assistant")]
        .into_iter()
        .find_map(line)
        .unwrap_or_default()
}

/// On Windows ZCode starts the program itself rather than through a leading `cmd /c`.
pub fn unwrap_cmd<'s>(command: &'s str, args: &'s [String], os: Os) -> (&'s str, &'s [String]) {
    let is_cmd = os == Os::Windows && ["cmd", "cmd.exe"].iter().any(|cmd| command.eq_ignore_ascii_case(cmd));
    match args {
        [flag, program, rest @ ..] if is_cmd && flag == "/c" && !program.is_empty() => (program, rest),
        _ => (command, args),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::machine::testing;

    #[test]
    fn only_cmd_gets_its_line_verbatim_on_windows() {
        let (_folder, machine) = testing::machine(Os::Windows, &[]);
        let launch = |shell| {
            let invocation = in_shell(&machine, shell, "echo \"a\"", environment(&machine));
            (format!("{} {}", invocation.program, invocation.arguments.join(" ")), invocation.verbatim)
        };
        assert_eq!(launch(None), (r#"cmd.exe /d /s /c "echo "a"""#.into(), true));
        assert_eq!(launch(Some("pwsh")), (r#"pwsh -c echo "a""#.into(), false));
    }
}
