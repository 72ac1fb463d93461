//! How Riot starts servers and hooks, what it sends them, and what it makes of a hook's reply.

use serde_json::{Value, json};

use crate::base::{Machine, Os, template};
use crate::launch::{
    Client, Effect, Environment, Invocation, ParsedReply, Payload, Reply, Runner, Runtime, Sample,
};
use crate::model::{Entry, Event, Hook, Server, Stdio};
use crate::rules::{Draft, messages};

pub static RUNTIME: Runtime = Runtime {
    servers: Client {
        invocation: server_invocation,
        route: |machine, _, _| super::mcp_client::route(machine),
        session_wait_ms: None,
        discovers: false,
        offers: "2025-06-18",
        accepts: None,
        is_strict: false,
        page_timeout_ms: Some(30_000),
        most_pages: 32,
        most_tools: Some(512),
        timeout_key: None,
        has_oauth: false,
        wire: &super::mcp_client::WIRE,
    },
    hooks: Runner {
        payload,
        twins: &[],
        transcript: |_| String::new(),
        invocation: hook_invocation,
        timeout_ms,
        is_parallel: true,
        linger_ms: None,
        output_bytes: 64 << 10,
        trim: str::trim,
        read,
    },
};

/// All that a server inherits.
const UNIX_VARIABLES: &str = "PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TZ TMPDIR \
    HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy";
const WINDOWS_VARIABLES: &str = "PATH PATHEXT SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC TEMP TMP USERPROFILE \
    APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 HOMEDRIVE HOMEPATH USERNAME \
    COMPUTERNAME NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE OS HTTP_PROXY HTTPS_PROXY NO_PROXY";
const SHUTDOWN_MS: u64 = 4_000;

fn server_invocation(machine: &Machine, _: &Server, stdio: &Stdio) -> Invocation {
    let environment = Environment::inherited(machine, |name| match machine.os {
        Os::Windows => WINDOWS_VARIABLES.split(' ').any(|known| known.eq_ignore_ascii_case(name)),
        _ => UNIX_VARIABLES.split(' ').any(|known| known == name),
    });
    Invocation::new(&stdio.command, &stdio.args, &stdio.cwd, environment.with(stdio.env.clone()))
}

fn hook_invocation(machine: &Machine, _: &Entry, hook: &Hook, _: &Payload) -> Result<Invocation, String> {
    let (shell, flag) = if machine.os == Os::Windows { ("cmd", "/C") } else { ("sh", "-c") };
    let line = template::expand(hook.command(), |name| hook.variable(name));
    let environment =
        Environment::inherited(machine, |_| true).with(super::plugins::exported(hook.variables.clone()));
    Ok(Invocation::new(shell, &[flag, &line], &machine.cwd, environment))
}

fn timeout_ms(event: &Event, subject: Option<&str>, hook: &Hook) -> u64 {
    let is_shutdown = event.name == "SessionEnd" && subject == Some("shutdown");
    if is_shutdown { hook.timeout_ms.min(SHUTDOWN_MS) } else { hook.timeout_ms }
}

fn payload(sample: &Sample) -> Payload {
    let always = json!({"hook_event_name": sample.event, "session_id": Sample::SESSION, "cwd": sample.cwd.to_string_lossy()});
    let tool =
        json!({"tool_name": sample.subject, "tool_input": sample.tool_input(super::hooks::DIALECT.path_key)});
    let (tool, own) = match sample.event {
        "PreToolUse" => (tool, json!({"tool_use_id": Sample::CALL})),
        "PostToolUse" => (tool, json!({"tool_response": Sample::TEXT, "is_error": false})),
        "UserPromptSubmit" => (Value::Null, json!({"prompt": Sample::PROMPT})),
        "SessionStart" => (Value::Null, json!({"source": sample.subject})),
        "SessionEnd" => (
            Value::Null,
            json!({"reason": sample.subject, "transcript_path": sample.transcript.to_string_lossy()}),
        ),
        _ => (Value::Null, json!({"stop_hook_active": false})),
    };
    Sample::join([always, tool, own])
}

fn read(event: &Event, reply: &Reply) -> ParsedReply {
    let takes_context = matches!(event.name, "PostToolUse" | "UserPromptSubmit" | "SessionStart");
    let mut reading = match *reply {
        Reply::Objected(reason) => ParsedReply::of([Effect::Block(reason.into())]),
        Reply::Printed(stdout) if stdout.is_empty() || event.name == "SessionEnd" => ParsedReply::default(),
        Reply::Printed(stdout) if stdout.starts_with("\u{feff}{") => {
            ParsedReply::of(takes_context.then(|| Effect::Context(stdout.into())))
                .losing(ParsedReply::discarded(messages::REPLY_HAS_BOM, messages::PRINT_WITHOUT_BOM))
        }
        Reply::Printed(stdout) => match ParsedReply::parse(stdout) {
            Ok(reply) => ParsedReply::of(effects(&reply)).losing(unread(&reply)),
            Err(_) if takes_context && !stdout.starts_with('{') => {
                ParsedReply::of([Effect::Context(stdout.into())])
            }
            Err(draft) => ParsedReply::default().losing(*draft),
        },
    };
    let is_context = |effect: &Effect| matches!(effect, Effect::Context(_));
    if !takes_context && reading.effects.iter().any(is_context) {
        let problem = messages::takes_no_context(event.name);
        reading = reading.losing(ParsedReply::discarded(problem, ""));
    }
    let heed = |effect: Effect| match (effect, event.name) {
        // The tool has run, so an objection can only be passed on to the model.
        (Effect::Block(reason), "PostToolUse") => Some(Effect::Context(reason)),
        (effect @ Effect::Block(_), _) => Some(effect),
        (effect @ Effect::Context(_), _) => takes_context.then_some(effect),
        (effect, name) => (name == "PreToolUse").then_some(effect),
    };
    ParsedReply { effects: reading.effects.into_iter().filter_map(heed).collect(), ..reading }
        .for_event(event)
}

fn specific_effects(reply: &Value) -> Vec<Effect> {
    let specific = &reply["hookSpecificOutput"];
    let rewrite = specific["updatedInput"].is_object().then_some(Effect::Rewrite);
    [Effect::of_permission(specific), rewrite, Effect::of_context(&specific["additionalContext"])]
        .into_iter()
        .flatten()
        .collect()
}

/// `decision` counts only if `hookSpecificOutput` yields nothing.
fn effects(reply: &Value) -> Vec<Effect> {
    match (specific_effects(reply), reply["decision"].as_str()) {
        (specific, _) if !specific.is_empty() => specific,
        (_, Some("block")) => vec![Effect::Block(reply["reason"].as_str().unwrap_or_default().into())],
        (_, Some("approve")) => vec![Effect::Allow],
        _ => Vec::new(),
    }
}

/// A key that was evidently meant to decide something, and that Riot passes over.
fn unread(reply: &Value) -> Option<Draft<'static>> {
    let specific = &reply["hookSpecificOutput"];
    let is_decided = Effect::of_permission(specific).is_some();
    let blocks = effects(reply).iter().any(|effect| matches!(effect, Effect::Block(_)));
    let problem = match reply["decision"].as_str() {
        _ if blocks => return None,
        Some("block") => messages::DECISION_OUTRANKED,
        Some(word) if word != "approve" && !is_decided => messages::DECISION_UNKNOWN,
        _ if !is_decided && specific["permissionDecision"].is_string() => messages::PERMISSION_UNKNOWN,
        _ if reply["continue"] == false => messages::CONTINUE_UNREAD,
        _ => {
            return ParsedReply::misplaced(
                reply,
                &["permissionDecision", "updatedInput", "additionalContext"],
            );
        }
    };
    Some(ParsedReply::discarded(problem, messages::PRINT_BLOCK_ALONE))
}
