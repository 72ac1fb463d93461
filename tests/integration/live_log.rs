//! Evidence from ZCode's log.

use serde_json::{Value, json};

use crate::support::live::{USER_CONFIG, WORKSPACE_CONFIG, zcode};
use crate::support::{Tree, items};

const LOG: &str = "home/.zcode/cli/log/zcode-2099-01-01.jsonl";
const BEFORE_THE_EDIT: &str = "2001-01-01T00:00:00.000Z";
const LATER: &str = "2099-01-01T10:00:00.000Z";
const LATEST: &str = "2099-01-01T11:00:00.000Z";

fn line(time: &str, event: &str, context: Value) -> String {
    format!(
        "{}\n",
        json!({"timestamp": time, "event": event, "message": "private prompt", "context": context})
    )
}

fn guard(time: &str, event: &str, source: &str) -> String {
    line(time, event, json!({"source": source, "matcher": "Bash", "prompt": "private prompt"}))
}

fn hooks() -> Value {
    let group = json!({"matcher": "Bash", "hooks": [{"type": "command", "command": "exit 0"}]});
    json!({"hooks": {"enabled": true, "events": {"PreToolUse": [group]}}})
}

fn told(tree: &Tree, arguments: &[&str]) -> Vec<String> {
    let tell = |line: &Value| {
        format!("{} {} {} {}", line["what"], line["time"], line["count"], line["certain"]).replace('"', "")
    };
    items(&tree.json(arguments), "log").iter().map(tell).collect()
}

#[test]
fn the_last_run_and_failure_since_the_edit_are_shown() {
    let (tree, source) = (zcode(&hooks()), "config.PreToolUse.0.0");
    let lines = [
        guard(BEFORE_THE_EDIT, "hook.run.allowed", source),
        guard(LATER, "hook.run.allowed", source),
        "not json \"hook.run.failed\"\n".into(),
        guard(LATER, "hook.run.failed", source),
        guard(LATEST, "hook.run.failed", source),
        guard(LATEST, "hook.run.allowed", "config.PreToolUse.1.0"),
    ];
    tree.write(LOG, lines.concat());
    for arguments in [&["hooks"][..], &["hooks", "--event", "PreToolUse"], &["why", "PreToolUse"]] {
        assert_eq!(
            told(&tree, arguments),
            ["hook-failed 2099-01-01T11:00:00Z 2 true", "hook-ran 2099-01-01T10:00:00Z 1 true"]
        );
        let text = tree.text(arguments);
        assert!(
            text.contains("last failed")
                && text.contains("2099-01-01 11:00 UTC")
                && !text.contains("private"),
            "{text}"
        );
    }
}

#[test]
fn why_calls_all_well_only_if_the_last_run_was() {
    let (tree, source) = (zcode(&hooks()), "config.PreToolUse.0.0");
    let verdict = |earlier, later| {
        tree.write(LOG, guard(LATER, earlier, source) + &guard(LATEST, later, source));
        tree.json(&["why", "PreToolUse"])["why"][0]["verdict"].to_string()
    };
    assert!(verdict("hook.run.allowed", "hook.run.failed").contains("log shows a failure"));
    assert!(verdict("hook.run.failed", "hook.run.allowed").contains("all is well"));
}

#[test]
fn a_workspace_hook_is_only_probable_and_ci_reads_no_log() {
    let tree = Tree::with(&[(WORKSPACE_CONFIG, &hooks().to_string())]);
    tree.write(LOG, guard(LATER, "hook.run.failed", "project.workspace-hook-0-PreToolUse-0-0"));
    assert_eq!(told(&tree, &["hooks"]), ["hook-failed 2099-01-01T10:00:00Z 1 false"]);
    assert_eq!(told(&tree, &["hooks", "--scope", "workspace"]), [""; 0]);
}

#[test]
fn rejected_files_and_skipped_servers_are_shown_without_the_hosts_message() {
    let about = |tree: &Tree, event, key| {
        let context = json!({"configPath": tree.path(USER_CONFIG), "diagnosticPath": key, "diagnosticMessage": "private"});
        tree.write(LOG, line(LATER, event, context));
    };
    let void = Tree::with(&[(USER_CONFIG, "{\"hooks\": ")]);
    about(&void, "config.file.invalid", "");
    assert_eq!(told(&void, &["hooks"]), ["file-invalid 2099-01-01T10:00:00Z 1 true"]);
    assert!(!void.text(&["hooks", "--json"]).contains("\"private"));

    let servers = zcode(
        &json!({"mcp": {"servers": {"db": {"command": "x", "disabled": false}, "docs": {"command": "x"}}}}),
    );
    about(&servers, "config.mcp_server.skipped", "mcp.servers.db");
    assert_eq!(told(&servers, &["mcp", "db"]), ["server-skipped 2099-01-01T10:00:00Z 1 true"]);
    assert_eq!(told(&servers, &["mcp", "docs"]), [""; 0]);
}

#[test]
fn only_the_tail_of_a_moved_log_is_read() {
    let (mut tree, source) = (zcode(&hooks()), "config.PreToolUse.0.0");
    tree.env.push(("ZCODE_LOG_DIR".into(), "{{root}}/logs".into()));
    let lines = [
        guard(LATER, "hook.run.failed", source),
        "x".repeat(9 << 20) + "\n",
        guard(LATEST, "hook.run.allowed", source),
    ];
    tree.write("logs/zcode-2099-01-01.jsonl", lines.concat());
    assert_eq!(told(&tree, &["hooks"]), ["hook-ran 2099-01-01T11:00:00Z 1 true"]);
}
