//! `zdiag hooks --event`, with and without `--run`.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::live::{WORKSPACE_CONFIG, eventually, has_ended, riot, zcode};
use crate::support::{Tree, items, problems};

fn group(matcher: &str, command: &str) -> Value {
    json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]})
}

fn config(event: &str, groups: Value) -> Value {
    json!({"hooks": {"enabled": true, "events": {event: groups}}})
}

fn one_hook(event: &str, handler: Value) -> Tree {
    zcode(&config(event, json!([{"hooks": [handler]}])))
}

fn steps(report: &Value) -> &[Value] {
    items(&report["events"][0], "hooks")
}

/// The outcome, the effects and the rules that come of running `script`.
fn verdict(tree: &Tree, event: &str, script: &str) -> String {
    tree.write("home/hook.sh", script);
    let report = tree.json(&["hooks", "--event", event, "--run"]);
    let effects = items(&steps(&report)[0]["run"], "effects").iter().map(|effect| &effect["effect"]);
    let words = std::iter::once(&report["events"][0]["outcome"]).chain(effects).filter_map(Value::as_str);
    words.chain(problems(&report)).collect::<Vec<_>>().join(" ")
}

fn prints(reply: Value) -> String {
    format!("echo '{reply}'")
}

#[test]
fn the_plan_gives_the_order_and_each_reason_and_runs_nothing() {
    let off = json!({"hooks": [{"type": "command", "command": "touch ran", "enabled": false}]});
    let groups = json!([
        group("Write", "touch ran"),
        group("Task", "touch ran"),
        off,
        group("(", "true"),
        group("^Ag", "true")
    ]);
    let tree = zcode(&config("PreToolUse", groups));
    tree.write(WORKSPACE_CONFIG, config("PreToolUse", json!([group("*", "touch ran")])).to_string());
    let report = tree.json(&["hooks", "--event", "PreToolUse", "--tool", "Agent"]);
    let told = steps(&report)
        .iter()
        .map(|step| step["reason"].as_str().map_or(step["order"].to_string(), String::from));
    let starts = [
        "1",
        "2",
        "its matcher does not match `Agent`",
        "disabled",
        "its matcher is not a valid",
        "untrusted",
    ];
    assert_eq!(steps(&report).len(), starts.len());
    told.zip(starts).for_each(|(told, start)| assert!(told.starts_with(start), "{told}"));
    assert!(!tree.path("repo/ran").exists());
}

#[test]
fn without_a_tool_one_is_chosen_that_a_hook_listens_for() {
    let report = zcode(&config("PostToolUse", json!([group("Edit", "true")]))).json(&[
        "hooks",
        "--event",
        "PostToolUse",
    ]);
    assert_eq!(
        (&report["events"][0]["subject"], &steps(&report)[0]["fires"]),
        (&json!("Edit"), &json!(true))
    );
}

#[test]
fn zcode_reads_each_result_its_own_way() {
    let specific = |event: &str, key: &str, value: Value| {
        prints(json!({"hookSpecificOutput": {"hookEventName": event, key: value}}))
    };
    for (event, script, result, rule) in [
        ("PreToolUse", "true".into(), "proceed", ""),
        ("PreToolUse", "echo no >&2; exit 2".into(), "block block", ""),
        ("PreToolUse", "exit 1".into(), "proceed", "hook-run-exit-one"),
        ("PreToolUse", "no-such-program".into(), "proceed", "hook-run-failed script-program-missing"),
        ("PreToolUse", prints(json!({"decision": "deny"})), "proceed", "hook-reply-invalid"),
        ("PreToolUse", prints(json!({"decision": "approve", "extra": 1})), "allow allow", ""),
        ("PreToolUse", prints(json!({"continue": false})), "block block", ""),
        ("PreToolUse", prints(json!({"reason": null})), "proceed", "hook-reply-invalid"),
        ("PreToolUse", prints(json!({"permissionDecision": "deny"})), "proceed", "hook-output-discarded"),
        ("PreToolUse", specific("PreToolUse", "permissionDecision", "ask".into()), "ask ask", ""),
        ("PreToolUse", specific("PreToolUse", "updatedInput", json!({})), "proceed rewrite", ""),
        (
            "PreToolUse",
            specific("Stop", "permissionDecision", "deny".into()),
            "proceed",
            "hook-reply-invalid",
        ),
        (
            "PreToolUse",
            format!("echo log; {}", prints(json!({"decision": "block"}))),
            "proceed",
            "hook-output-discarded",
        ),
        (
            "PermissionRequest",
            specific("PermissionRequest", "decision", json!({"behavior": "deny"})),
            "block block",
            "",
        ),
        (
            "PermissionRequest",
            specific("PermissionRequest", "decision", json!({"behavior": "allow"})),
            "allow allow",
            "",
        ),
        (
            "PreToolUse",
            specific("PreToolUse", "decision", json!({"behavior": "deny"})),
            "proceed",
            "hook-output-discarded",
        ),
        (
            "PermissionRequest",
            specific("PermissionRequest", "additionalContext", "Hi".into()),
            "proceed",
            "hook-output-discarded",
        ),
        ("PreToolUse", "if true then echo; fi".into(), "block block", "hook-crash-blocks"),
        ("PreToolUse", "echo 'if fi' > theirs.sh; sh -n theirs.sh; exit 2".into(), "block block", ""),
        ("PreToolUse", "echo 'if fi' | sh -n || exit 2".into(), "block block", ""),
        ("PreToolUse", "read x < absent; echo denied >&2; exit 2".into(), "block block", ""),
        ("SessionStart", "echo Use pnpm".into(), "proceed", "hook-output-discarded"),
        ("SessionStart", "echo '{oops'".into(), "proceed", "hook-output-discarded"),
        ("SessionStart", prints(json!({"additionalContext": "Use pnpm"})), "proceed context", ""),
        (
            "SessionStart",
            r#"printf '{"additionalContext":"%40000s"}' x"#.into(),
            "proceed",
            "hook-output-discarded",
        ),
        ("PostToolUse", "exit 2".into(), "proceed", "hook-cannot-block"),
        ("PostToolUse", "exit 1".into(), "proceed", "hook-run-failed"),
        ("Stop", "exit 2".into(), "continue continue", ""),
        ("Stop", prints(json!({"decision": "block", "reason": "Test first"})), "continue continue", ""),
        ("Stop", prints(json!({"decision": "block"})), "proceed", "hook-output-discarded"),
    ] {
        let tree = one_hook(event, json!({"type": "command", "command": "sh ~/hook.sh"}));
        assert_eq!(
            verdict(&tree, event, &script),
            format!("{result} {rule}").trim_end(),
            "{event}: {script}"
        );
    }
}

#[test]
fn riot_reads_each_result_its_own_way() {
    let hidden = json!({"decision": "block", "hookSpecificOutput": {"additionalContext": "x"}});
    for (event, script, result, rule) in [
        ("SessionStart", "echo Use pnpm".into(), "proceed context", ""),
        ("SessionStart", "exit 2".into(), "proceed", "hook-cannot-block"),
        ("SessionStart", prints(json!({"additionalContext": "x"})), "proceed", "hook-output-discarded"),
        ("SessionEnd", "echo bye".into(), "proceed", ""),
        ("PreToolUse", "echo no".into(), "proceed", "hook-output-discarded"),
        ("PreToolUse", prints(json!({"decision": "deny"})), "proceed", "hook-output-discarded"),
        (
            "PreToolUse",
            prints(json!({"hookSpecificOutput": {"permissionDecision": "deny"}})),
            "block block",
            "",
        ),
        ("UserPromptSubmit", prints(hidden), "proceed context", "hook-output-discarded"),
        ("PostToolUse", "echo lint >&2; exit 2".into(), "proceed context", ""),
        ("Stop", prints(json!({"decision": "block"})), "continue continue", ""),
    ] {
        let tree = riot("hooks.json", &json!({event: [group("", "sh ~/hook.sh")]}));
        assert_eq!(
            verdict(&tree, event, &script),
            format!("{result} {rule}").trim_end(),
            "{event}: {script}"
        );
    }
}

#[test]
fn on_error_deny_blocks_and_a_background_hook_never_does() {
    let with = |key: &str, value: Value| {
        one_hook("PreToolUse", json!({"type": "command", "command": "sh ~/hook.sh", key: value}))
    };
    assert_eq!(
        verdict(&with("onError", "deny".into()), "PreToolUse", "exit 1"),
        "block block hook-run-failed"
    );
    assert_eq!(verdict(&with("async", true.into()), "PreToolUse", "exit 2"), "proceed");
}

#[test]
fn the_payload_has_both_spellings_and_takes_overrides() {
    let script = r#"cat > payload; echo "$1|$CLAUDE_SESSION_ID|$PWD" > seen"#;
    let handler =
        json!({"type": "process", "command": "sh", "args": ["-c", script, "sh", "${ZCODE_PROJECT_DIR}"]});
    let tree = one_hook("PreToolUse", handler);
    tree.write(
        "repo/input.json",
        concat!(
            "\u{feff}",
            r#"{"toolName": "Write", "tool_input": {"file_path": ".env"}, "session_id": "s1"}"#
        ),
    );
    tree.run(&["hooks", "--event", "PreToolUse", "--run", "--input", "input.json"]);
    let payload: Value = serde_json::from_str(&tree.read("repo/payload")).unwrap();
    assert_eq!([&payload["tool_name"], &payload["toolName"]], ["Write"; 2]);
    assert_eq!(
        [&payload["tool_input"], &payload["toolInput"]],
        [&json!({"file_path": ".env", "content": "hello\n"}); 2]
    );
    assert_eq!(tree.read("repo/seen"), tree.fill("{{root}}/repo|s1|{{root}}/repo\n"));
    assert!(!std::path::Path::new(payload["transcript_path"].as_str().unwrap()).exists());
}

#[test]
fn zcode_runs_every_hook_in_turn_and_riot_runs_a_repeat_once() {
    let groups = json!([group("*", "echo a >> ran; exit 2"), group("*", "echo a >> ran; exit 2")]);
    for (tree, want) in [
        (zcode(&config("Stop", groups.clone())), "a\na\n"),
        (riot("hooks.json", &json!({"Stop": groups})), "a\n"),
    ] {
        tree.run(&["hooks", "--event", "Stop", "--run"]);
        assert_eq!(tree.read("repo/ran"), want);
    }
}

#[test]
fn a_timeout_ends_the_whole_tree() {
    let tree = one_hook(
        "Stop",
        json!({"type": "command", "command": "sleep 600 & echo $! > child; wait", "timeout": 2}),
    );
    assert_eq!(problems(&tree.json(&["hooks", "--event", "Stop", "--run"])), ["hook-run-timed-out"]);
    eventually("the grandchild ends", || has_ended(&tree, "repo/child"));
}

#[test]
fn a_child_that_holds_the_pipes_stalls_riot_but_not_zcode() {
    let handler = json!({"type": "command", "command": "sh ~/hook.sh", "timeout": 3});
    let in_riot = riot("hooks.json", &json!({"Stop": [{"hooks": [handler]}]}));
    assert_eq!(verdict(&in_riot, "Stop", "sleep 600 &"), "proceed hook-run-timed-out");
    assert_eq!(verdict(&one_hook("Stop", handler), "Stop", "sleep 600 &"), "proceed");
}

#[test]
fn only_run_untrusted_runs_what_is_not_approved() {
    let groups = json!([group("*", "touch ran")]);
    for (file, content) in [
        (WORKSPACE_CONFIG, config("Stop", groups.clone())),
        ("repo/.riot/hooks.json", json!({"Stop": groups})),
    ] {
        let tree = Tree::with(&[(file, &content.to_string())]);
        let run = |flags: &[&str]| tree.json(&[&["hooks", "--event", "Stop", "--run"], flags].concat());
        for flags in [&[][..], &["--assume-trusted"], &["--scope", "workspace"]] {
            assert!(steps(&run(flags))[0]["skipped"].as_str().unwrap().contains("--run-untrusted"));
            assert!(!tree.path("repo/ran").exists());
        }
        assert_eq!(steps(&run(&["--run-untrusted"]))[0]["run"]["exit_code"], 0);
        assert!(tree.path("repo/ran").exists());
        let text = tree.text(&["hooks", "--event", "Stop", "--run", "--run-untrusted"]);
        assert!(text.contains("With these hooks approved, "), "{text}");
    }
}

#[test]
fn a_plugin_under_test_needs_run_untrusted_and_gets_its_variables() {
    let hooks =
        json!({"hooks": {"Stop": [group("*", r#"echo "${CLAUDE_PLUGIN_ROOT}|$CLAUDE_PLUGIN_ROOT" > ran"#)]}});
    for host in ["zcode", "riot"] {
        let tree = Tree::with(&[
            ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
            ("kit/hooks/hooks.json", &hooks.to_string()),
        ]);
        let arguments =
            ["hooks", "--event", "Stop", "--run", "--plugin", "../kit", "--host", host, "--run-untrusted"];
        tree.run(&arguments[..8]);
        assert!(!tree.path("repo/ran").exists(), "{host}");
        tree.run(&arguments);
        assert_eq!(tree.read("repo/ran"), tree.fill("{{root}}/kit|{{root}}/kit\n"));
    }
}

#[test]
fn output_is_masked_capped_and_fits_80_columns() {
    let command =
        "echo $SHOP_TOKEN; f() { echo $2 >&2; }; yes | head -c 9000000; f --token 0123456789abcdef; exit 3";
    let mut tree = one_hook("Stop", json!({"type": "command", "command": command}));
    tree.env.push(("SHOP_TOKEN".into(), "inherited-secret".into()));
    for flags in [&["--json"][..], &["-v", "--lang", "zh"], &[]] {
        let text = tree.text(&[&["hooks", "--event", "Stop", "--run"], flags].concat());
        assert!(
            text.contains("***") && !text.contains("inherited-secret") && !text.contains("0123456789abcdef")
        );
        assert!(text.len() < 40_000, "{}", text.len());
        assert!(
            flags == ["--json"] || text.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80)
        );
    }
}

#[test]
fn misuse_is_explained() {
    let tree = Tree::with(&[("repo/list.json", "[]"), ("repo/other.json", r#"{"hook_event_name": "Stop"}"#)]);
    for (arguments, says) in [
        (&["--event", "pretooluse"][..], "Did you mean `PreToolUse`?"),
        (&["--event", "Stop", "--tool", "Bash"], "leave out --tool"),
        (&["--event", "SessionStart", "--tool", "boot"], "never for `boot`"),
        (&["--event", "Stop", "--input", "list.json"], "one JSON object"),
        (&["--event", "Stop", "--input", "gone.json"], "gone.json"),
        (&["--event", "PreToolUse", "--input", "other.json"], "is for the event"),
        (&["--run"], "--event"),
    ] {
        let run = tree.run(&[&["hooks"], arguments].concat());
        assert!(run.code == 2 && run.stderr.contains(says), "{arguments:?}: {}", run.stderr);
    }
}

#[test]
fn a_tool_that_only_a_matcher_names_is_chosen() {
    let tree = zcode(&config("PreToolUse", json!([group("mcp__git-hub__create_issue", "true")])));
    assert_eq!(
        tree.json(&["hooks", "--event", "PreToolUse"])["events"][0]["subject"],
        "mcp__git-hub__create_issue"
    );
}
