//! Trying a guard from the command line: inline input, the payload, and `--expect`.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::{Run, Tree};

const GUARD: &str = r#"input=$(cat)
case "$input" in
*'rm -rf'* | *'.env'*) echo 'Not that.' >&2; exit 2 ;;
*'git push'*) echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}' ;;
*'npm test'*) echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": "Use pnpm."}}' ;;
esac
"#;

fn groups(matcher: &str) -> Value {
    json!([{"matcher": matcher, "hooks": [{"type": "command", "command": "sh ~/guard.sh"}]}])
}

fn guarded(file: &str, event: &str, matcher: &str) -> Tree {
    let config = json!({"hooks": {"enabled": true, "events": {event: groups(matcher)}}});
    Tree::with(&[(file, &config.to_string()), ("home/guard.sh", GUARD)])
}

fn user_guard(matcher: &str) -> Tree {
    guarded("home/.zcode/cli/config.json", "PreToolUse", matcher)
}

fn try_it(tree: &Tree, arguments: &[&str]) -> Run {
    tree.run(&[&["hooks", "--event", "PreToolUse", "--run"], arguments].concat())
}

fn last_line(run: &Run) -> &str {
    run.stdout.lines().last().unwrap()
}

#[test]
fn each_outcome_meets_its_own_expectation_only() {
    let tree = user_guard("Bash");
    let cases: [(&str, &[&str]); 4] = [
        ("rm -rf x", &["deny"]),
        ("git push", &["ask"]),
        ("ls", &["allow"]),
        ("npm test", &["allow", "context"]),
    ];
    for (command, met) in cases {
        for expected in ["allow", "deny", "ask", "context"] {
            let run = try_it(&tree, &["--command", command, "--expect", expected, "--fail-on", "never"]);
            assert_eq!(run.code, i32::from(!met.contains(&expected)), "{command}: {}", run.stdout);
            assert_eq!(run.stdout.contains("No problems"), run.code == 0, "{}", run.stdout);
        }
    }
}

#[test]
fn the_command_is_never_run() {
    let tree = user_guard("Bash");
    assert_eq!(try_it(&tree, &["--command", "touch ran; $(touch ran)"]).code, 0);
    assert!(!tree.path("repo/ran").exists());
}

#[test]
fn inline_input_is_the_tools_or_the_payloads() {
    let tree = user_guard("*");
    let payload =
        |input: &str| try_it(&tree, &["--input", input, "--json"]).json()["events"][0]["payload"].take();
    for input in [r#"{"command": "ls -l"}"#, r#" {"tool_input": {"command": "ls -l"}}"#] {
        let payload = payload(input);
        assert_eq!([&payload["tool_input"], &payload["toolInput"]], [&json!({"command": "ls -l"}); 2]);
        assert_eq!((&payload["tool_name"], &payload["command"]), (&json!("Bash"), &Value::Null));
    }
    let payload = payload(r#"{"file_path": ".env", "content": "x", "mode": "plan"}"#);
    assert_eq!([&payload["tool_name"], &payload["permission_mode"]], ["Write", "plan"]);
    assert_eq!(payload["tool_input"], json!({"file_path": ".env", "content": "x"}));
}

#[test]
fn a_guard_on_the_wrong_tool_is_not_let_off() {
    let run = try_it(&user_guard("Write"), &["--command", "rm -rf x", "--expect", "deny"]);
    assert_eq!(
        (run.code, last_line(&run)),
        (1, "Expected deny in ZCode, but got allow, since no hook fires.")
    );
}

#[test]
fn a_skipped_guard_meets_nothing_and_runs_in_ci_when_told_to() {
    let tree = guarded("repo/.zcode/config.json", "PreToolUse", "Bash");
    let run = try_it(&tree, &["--command", "ls", "--expect", "allow"]);
    assert!(run.code == 1 && last_line(&run).contains("--run-untrusted"), "{}", run.stdout);
    let in_ci = ["--scope", "workspace", "--run-untrusted", "--command", "rm -rf x", "--expect", "deny"];
    assert_eq!(try_it(&tree, &in_ci).code, 0);
}

#[test]
fn only_hosts_with_a_hook_are_held_to_it() {
    let tree = user_guard("Bash");
    let arguments = ["--host", "all", "--command", "rm -rf x", "--expect", "deny", "--json"];
    let run = try_it(&tree, &arguments);
    assert_eq!((run.code, &run.json()["events"][1]["expectation"]), (0, &Value::Null));
    let run = try_it(&Tree::new(), &arguments);
    assert!(run.code == 1 && run.stderr.contains("Expected deny in Riot"), "{}", run.stderr);
}

#[test]
fn riot_takes_a_command_too() {
    let hooks = json!({"hooks": {"PreToolUse": groups("Bash")}}).to_string();
    let mut tree = Tree::with(&[("home/config/riot/hooks.json", &hooks), ("home/guard.sh", GUARD)]);
    tree.env.push(("XDG_CONFIG_HOME".into(), "{{root}}/home/config".into()));
    let run = try_it(&tree, &["--command", "rm -rf x", "--expect", "deny"]);
    assert_eq!((run.code, last_line(&run)), (0, "As expected in Riot: deny."));
}

#[test]
fn bad_input_is_named_and_not_repeated() {
    let tree = user_guard("Bash");
    for (input, told) in [("{command: hunter2}", "double quotes"), ("[\"hunter2\"]", "one JSON object")] {
        let run = try_it(&tree, &["--input", input]);
        assert!(
            run.code == 2 && run.stderr.contains(told) && !run.stderr.contains("hunter2"),
            "{}",
            run.stderr
        );
    }
    let run = tree.run(&["hooks", "--event", "Stop", "--run", "--command", "ls"]);
    assert!(run.code == 2 && run.stderr.contains("--input"), "{}", run.stderr);
}

#[test]
fn verbose_shows_the_payload_with_secrets_masked() {
    let mut tree = user_guard("Bash");
    tree.folder("home/shop/.git");
    tree.cwd = "home/shop".into();
    let input = r#"{"transcript_path": "t", "timestamp": "now", "cwd": ".", "api_key": "abc123"}"#;
    let command = "git push https://me:hunter2hunter2@example.com/shop";
    let times = regex::Regex::new(r"(exit|退出码) 0 · [^│]*").unwrap();
    for lang in ["en", "zh"] {
        let run = try_it(
            &tree,
            &["-v", "--input", input, "--command", command, "--expect", "deny", "--lang", lang],
        );
        assert!(!run.stdout.contains("hunter2") && !run.stdout.contains("abc123"), "{}", run.stdout);
        // A table is as wide as the time that it shows.
        let steady = run.stdout.lines().filter(|line| !line.contains('─'));
        let steady: Vec<_> = steady
            .map(|line| match line.starts_with('│') {
                true => times.replace(line, "[time] ").split_whitespace().collect::<Vec<_>>().join(" "),
                false => line.into(),
            })
            .collect();
        insta::assert_snapshot!(format!("verbose_{lang}"), steady.join("\n"));
    }
}

#[test]
fn a_guard_lost_to_a_misspelt_event_is_no_pass() {
    let tree = guarded("home/.zcode/cli/config.json", "PreTooluse", "Bash");
    tree.write("repo/.riot/hooks.json", json!({"hooks": {"PreToolUse": groups("Bash")}}).to_string());
    let run = try_it(&tree, &["--command", "rm -rf x", "--expect", "deny", "--assume-trusted"]);
    assert!(run.code == 1 && run.stdout.contains("config-unknown-hook-event"), "{}", run.stdout);
}
