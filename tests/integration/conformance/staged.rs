//! A real finding for each rule that no case can raise: it needs a live run, or more than a case file can hold.

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::support::live::{Server, USER_CONFIG, respond, respond_with, riot, without_tls, zcode};
use crate::support::mocks;
use crate::support::{Tree, items, records};

/// Sets the scene and gives the report.
type Stage = fn() -> Value;

/// Only a file system that ignores letter case can raise it, so it cannot be tried on Linux.
const NEEDS_CASE_IGNORED: &str = "name-case-differs";

pub const RULES: &[(&str, Stage)] = &[
    ("home-missing", || {
        let tree = Tree::new();
        std::fs::remove_dir(tree.path("home")).unwrap();
        tree.json(&[])
    }),
    #[cfg(unix)]
    ("name-not-utf8", || {
        let tree = Tree::new();
        let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"\xb2\xbf");
        let folder = tree.path("repo/.zcode/skills").join(name);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("SKILL.md"), SKILL).unwrap();
        tree.json(&[])
    }),
    (NEEDS_CASE_IGNORED, || {
        Tree::with(&[("repo/.zcode/skills/a/skill.md", SKILL)]).json(&["--os", "linux,macos,windows"])
    }),
    ("script-not-committed", || crate::ci_commit::report(false)),
    ("script-mode-not-committed", || crate::ci_commit::report(true)),
    ("hook-matcher-not-checked", || with_hook("PreToolUse", &"a.".repeat(5_000), "cat").json(&[])),
    ("mcp-cannot-start", || probe(json!({"url": Server::streamable().url, "headers": {"X Key": "a"}}))),
    ("mcp-exited", || probe(json!({"command": "sh", "args": ["-c", "exit 3"]}))),
    ("mcp-unreachable", || probe(json!({"url": without_tls()}))),
    ("mcp-not-probed", || probe(json!({"url": crate::live_network::without_common_cipher()}))),
    ("mcp-too-late", || {
        let mut tree = zcode(&json!({"mcp": {"servers": {"docs": {"url": slow().url}}}}));
        tree.env.push(("ZDIAG_TEST_CLOCK_SPEED".into(), "1000".into()));
        tree.json(&["mcp", "--probe", "--zcode-version", "3.18.0"])
    }),
    ("mcp-too-slow", || probe(json!({"command": "sleep", "args": ["600"], "timeoutMs": 1000}))),
    ("mcp-needs-auth", || probe(json!({"url": refusing(401).url, "headers": {"Authorization": "Bearer a"}}))),
    ("mcp-wrong-transport", || probe(json!({"type": "sse", "url": Server::streamable().url}))),
    ("mcp-needs-legacy", || probe(json!({"url": Server::streamable().url, "protocolVersion": "2026-07-28"}))),
    ("mcp-bad-answer", || probe(json!({"url": refusing(404).url}))),
    ("mcp-tool-without-schema", || probe(json!({"url": without_schema().url}))),
    ("mcp-tool-dropped", || {
        let name = "header-parameter-in-a-list";
        probe(mocks::all()[name].declare(name, mocks::Transport::Http))
    }),
    ("mcp-tools-cut", || {
        let tools: Value = (0..513).map(|index| json!({"name": format!("t{index}")})).collect();
        let result = json!({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "tools": tools});
        let server =
            json!({"id": "db", "command": "sh", "args": ["-c", ANSWERS_ALL, "sh", "{{root}}/result"]});
        let config =
            json!({"providers": [], "activeProvider": "", "activeModel": "", "mcpServers": [server]});
        riot("config.json", &config).write("result", result.to_string()).json(&["mcp", "--probe"])
    }),
    ("hook-run-failed", || run_hook("PostToolUse", "exit 1")),
    ("hook-crash-blocks", || run_hook("PreToolUse", "if true then echo; fi")),
    ("hook-run-exit-one", || run_hook("PreToolUse", "exit 1")),
    ("hook-run-timed-out", || {
        let hooks = json!([{"hooks": [{"type": "command", "command": "sleep 600", "timeout": 1}]}]);
        zcode(&json!({"hooks": {"enabled": true, "events": {"Stop": hooks}}}))
            .json(&["hooks", "--event", "Stop", "--run"])
    }),
    ("hook-reply-invalid", || run_hook("PreToolUse", r#"echo '{"decision": "deny"}'"#)),
    ("hook-output-discarded", || run_hook("SessionStart", "echo Use pnpm")),
    ("session-outdated", || recorded(&[], |session| _ = session.prompt("Go."))),
    ("record-disagrees", || recorded(&[AGENTS], |session| _ = session.prompt("Go."))),
    ("mcp-connected-late", || recorded(&[], |session| _ = session.prompt("Go.").connect("docs", None))),
    ("mcp-calls-fail", || recorded(&[], |session| _ = session.prompt("Go.").tool("docs", false))),
    ("skill-call-missed", || recorded(&[], |session| _ = session.prompt("Go.").miss("lint"))),
    ("hook-failed-in-session", || {
        recorded(&[], |session| _ = session.log("hook.run.failed", json!({"source": "config.Stop.0.0"})))
    }),
    ("records-unreadable", || Tree::with(&[(records::STORE, "no database")]).json(&[])),
    ("hook-cannot-block", || run_hook("PostToolUse", "exit 2")),
];

const AGENTS: &str = "repo/AGENTS.md";
const SKILL: &str = "---\nname: a\ndescription: Use always.\n---\n";
/// A stdio server that answers every request with the file named in `$1`.
const ANSWERS_ALL: &str = r#"while read -r line; do
  case $line in *\"id\":*) id=${line#*\"id\":}; echo '{"jsonrpc":"2.0","id":'${id%%,*}',"result":'"$(cat "$1")}" ;; esac
done"#;

pub fn trials() -> impl Iterator<Item = Trial> {
    RULES.iter().map(|(rule, stage)| {
        let raises = move || {
            let report = stage();
            let is_raised = items(&report, "findings").iter().any(|finding| finding["rule"] == *rule);
            if is_raised { Ok(()) } else { Err(format!("not among {:#}", report["findings"]).into()) }
        };
        Trial::test(format!("conformance::every-rule-fires/{rule}"), raises)
            .with_ignored_flag(cfg!(target_os = "linux") == (*rule == NEEDS_CASE_IGNORED))
    })
}

/// The report after a session that started an hour ago with these files. AGENTS.md is newer, and the rest older.
fn recorded(files: &[&str], act: fn(&mut records::Session)) -> Value {
    let hooks =
        json!({"enabled": true, "events": {"Stop": [{"hooks": [{"type": "command", "command": "cat"}]}]}});
    let config = json!({"hooks": hooks, "mcp": {"servers": {"docs": {"command": "cat"}}}});
    let tree = Tree::with(&[(AGENTS, "Use tabs.")]);
    tree.save(USER_CONFIG, &config.to_string(), 90).save("repo/.zcode/skills/a/SKILL.md", SKILL, 90);
    act(&mut records::ZCode::new(&tree, records::Release::V3_18).start("repo", 60, files));
    tree.json(&[])
}

fn probe(server: Value) -> Value {
    zcode(&json!({"mcp": {"servers": {"docs": server}}})).json(&["mcp", "--probe"])
}

fn refusing(status: u16) -> Server {
    Server::new(move |_, stream| respond(stream, status, "", ""))
}

fn without_schema() -> Server {
    Server::new(|request, stream| match request.method() {
        "tools/list" => respond_with(stream, Some(request.result(json!({"tools": [{"name": "a"}]})))),
        _ => respond_with(stream, request.usual_answer()),
    })
}

fn with_hook(event: &str, matcher: &str, command: &str) -> Tree {
    let groups = json!([{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]);
    zcode(&json!({"hooks": {"enabled": true, "events": {event: groups}}}))
}

fn run_hook(event: &str, script: &str) -> Value {
    with_hook(event, "*", "sh ~/hook.sh")
        .write("home/hook.sh", script)
        .json(&["hooks", "--event", event, "--run"])
}

fn slow() -> Server {
    Server::new(|request, stream| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        respond_with(stream, request.usual_answer())
    })
}
