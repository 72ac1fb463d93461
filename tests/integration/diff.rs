//! `zdiag diff`, against a stored report and against a later release.

use serde_json::{Value, json};

use crate::support::{self, Tree, items};

const USER: &str = "home/.zcode/cli/config.json";
const SKILL: &str = "---\nname: deploy\ndescription: Use always.\n---\nSteps.\n";
const OWN_SKILL: &str = "repo/.zcode/skills/deploy/SKILL.md";

fn saved(files: &[(&str, &str)]) -> Tree {
    let tree = Tree::with(files);
    tree.write("before.json", tree.run(&["--json"]).stdout);
    tree
}

/// The comparison and the exit status. Every one is held to the published schema.
fn diff(tree: &Tree, arguments: &[&str]) -> (Value, i32) {
    let run = tree.run(&[&["diff", "--json"], arguments].concat());
    let schema =
        serde_json::from_slice(&std::fs::read(support::project().join("docs/diff.schema.json")).unwrap())
            .unwrap();
    jsonschema::validate(&schema, &run.json()).unwrap();
    (run.json()["diff"].take(), run.code)
}

fn since(tree: &Tree) -> (Vec<String>, i32) {
    let (diff, code) = diff(tree, &["../before.json"]);
    (items(&diff, "entries").iter().map(line).collect(), code)
}

fn line(entry: &Value) -> String {
    let [name, change, cause] = ["name", "change", "cause"].map(|key| entry[key].as_str().unwrap());
    format!("{name} {change}{}: {}", if entry["broken"] == true { "!" } else { "" }, cause.replace('\\', "/"))
}

fn hooks(commands: &[&str]) -> String {
    let handlers: Value =
        commands.iter().map(|command| json!({"type": "command", "command": command})).collect();
    json!({"hooks": {"enabled": true, "events": {"Stop": [{"hooks": handlers}]}}}).to_string()
}

#[test]
fn nothing_changes_with_the_language_or_the_encoding_of_the_report() {
    let tree = Tree::demo();
    let report = format!("\u{feff}{}", tree.run(&["--json", "--lang", "zh"]).stdout);
    tree.write("before.json", report.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(tree.text(&["diff", "../before.json"]).ends_with("\n\nNo entry or finding has changed.\n"));
}

#[test]
fn findings_that_a_report_folds_are_not_new() {
    let tree = saved(&[("repo/.zcode/commands/pay.md", "Pay $20,\nor $30.\n")]);
    let text = tree.run_at_width(&["diff", "../before.json"], Some(200)).stdout;
    assert!(text.ends_with("repo\n\nNo entry or finding has changed.\n") && !text.contains('→'), "{text}");
}

#[test]
fn what_loads_and_can_no_longer_work_has_stopped_working() {
    let config = |matcher: &str| {
        let group = json!({"matcher": matcher, "hooks": [{"type": "command", "command": "true"}]});
        let servers = json!({"db": {"command": "sh", "args": ["db.sh"]}});
        json!({"mcp": {"servers": servers}, "hooks": {"enabled": true, "events": {"PreToolUse": [group]}}})
    };
    let tree = saved(&[(USER, &config("Bash").to_string()), ("repo/db.sh", "exit 0\n")]);
    std::fs::remove_file(tree.path("repo/db.sh")).unwrap();
    tree.write(USER, config("bash").to_string());
    let heads = |(changes, code): (Vec<String>, i32)| {
        (changes.iter().map(|change| change.split(':').next().unwrap().to_owned()).collect::<Vec<_>>(), code)
    };
    assert_eq!(heads(since(&tree)), (vec!["db failing!".into(), "PreToolUse failing!".into()], 1));

    // The first zdiag looked for no server's script, so its silence does not say that the server worked.
    let mut report: Value =
        serde_json::from_slice(&std::fs::read(tree.path("before.json")).unwrap()).unwrap();
    report["zdiag_version"] = json!("0.1.0");
    report["hosts"][0].as_object_mut().unwrap().remove("release_source");
    tree.write("before.json", report.to_string()).write(USER, config("Bash").to_string());
    assert_eq!(heads(since(&tree)), (vec![], 0));
    assert!(tree.text(&["diff", "../before.json"]).contains("there are new problems"));
}

#[test]
fn an_install_newer_than_any_known_does_not_differ_from_itself() {
    let tree = Tree::with(&[("home/.zcode/runtime/current/package.json", r#"{"version": "99.0.0"}"#)]);
    let (comparison, _) = diff(&tree, &["--upgrade"]);
    assert_eq!((&comparison["new_findings"], &comparison["resolved_findings"]), (&json!([]), &json!([])));
}

#[test]
fn a_new_copy_that_wins_breaks_the_old_one_and_a_third_changes_its_winner() {
    let tree = saved(&[(OWN_SKILL, SKILL)]);
    tree.write("home/.agents/skills/deploy/SKILL.md", format!("{SKILL}More."));
    let (changes, code) = since(&tree);
    assert!(
        changes[0].starts_with("deploy status!") && changes[0].contains("~/.agents/skills"),
        "{changes:?}"
    );
    assert_eq!(
        (&changes[1..], code),
        (&["deploy appeared: Its file is new, or was not read before.".into()][..], 1)
    );

    tree.write("before.json", tree.run(&["--json"]).stdout)
        .write("home/.zcode/skills/deploy/SKILL.md", SKILL);
    assert!(
        since(&tree)
            .0
            .iter()
            .any(|change| change.starts_with("deploy winner: ") && change.contains("~/.zcode"))
    );
}

#[test]
fn a_deleted_or_renamed_skill_is_broken_and_a_moved_one_is_not() {
    let tree = saved(&[(OWN_SKILL, SKILL)]);
    tree.write(OWN_SKILL, SKILL.replace("deploy", "ship"));
    assert_eq!(since(&tree).0[0], "deploy vanished!: It is now called `ship`.");
    std::fs::remove_file(tree.path(OWN_SKILL)).unwrap();
    assert_eq!(since(&tree), (vec!["deploy vanished!: Its file is gone.".into()], 1));
    tree.write("repo/.agents/skills/deploy/SKILL.md", SKILL);
    let (changes, code) = since(&tree);
    assert_eq!(
        (&*changes[1], code),
        ("deploy vanished: It now comes from .agents/skills/deploy/SKILL.md.", 0)
    );
}

#[test]
fn hooks_are_told_apart_by_their_commands() {
    let tree = saved(&[(USER, &hooks(&["echo a", "echo b"]))]);
    let mut config: Value = serde_json::from_str(&hooks(&["echo new", "echo a", "echo b"])).unwrap();
    config["hooks"]["events"]["Stop"][0]["hooks"][0]["enabled"] = false.into();
    let (changes, code) = since(tree.write(USER, config.to_string()));
    assert!(changes.len() == 1 && changes[0].starts_with("Stop appeared") && code == 0, "{changes:?}");
    let changes = since(tree.write(USER, hooks(&["echo b"]))).0;
    assert_eq!(changes, ["Stop vanished!: Its file no longer declares it."]);
}

#[test]
#[cfg(unix)]
fn a_hook_that_still_loads_but_has_lost_its_script_is_broken() {
    let tree = saved(&[(USER, &hooks(&["sh {{root}}/a.sh"])), ("a.sh", "")]);
    std::fs::remove_file(tree.path("a.sh")).unwrap();
    let (changes, code) = since(&tree);
    assert!(
        changes[0].starts_with("Stop failing!") && changes[0].contains("a.sh") && code == 1,
        "{changes:?}"
    );
}

#[test]
fn a_void_file_is_the_one_cause_of_all_that_it_held() {
    let good = hooks(&["echo a", "echo b"]);
    let tree = saved(&[(USER, &good)]);
    let (comparison, code) = diff(tree.write(USER, good.replace("true", "1")), &["../before.json"]);
    assert_eq!(
        (&comparison["broken"], &comparison["new_findings"][0]["rule"], code),
        (&json!(3), &json!("config-invalid"), 1)
    );
    assert_eq!(tree.text(&["diff", "../before.json"]).matches("`hooks.enabled`").count(), 1);

    tree.write("before.json", tree.run(&["--json"]).stdout).write(USER, &good);
    let (comparison, code) = diff(&tree, &["../before.json"]);
    assert_eq!((&comparison["resolved_findings"][0]["rule"], code), (&json!("config-invalid"), 0));
    assert_eq!(comparison["entries"][0]["after"]["status"], "active");
}

#[test]
fn what_this_run_does_not_look_at_has_not_vanished() {
    let tree = saved(&[
        (USER, &hooks(&["echo a"])),
        (OWN_SKILL, SKILL),
        ("repo/.riot/skills/deploy/SKILL.md", SKILL),
    ]);
    let (comparison, code) = diff(&tree, &["../before.json", "--scope", "workspace", "--host", "zcode"]);
    assert_eq!((&comparison["entries"], code), (&json!([]), 0));
}

#[test]
fn a_report_of_the_first_release_from_another_checkout_still_compares() {
    let tree = Tree::new();
    support::copy(&support::project().join("testdata/stored/0.1.0"), &tree.path("repo"));
    let arguments = ["baseline.json", "--scope", "workspace"];
    let (comparison, code) = diff(&tree, &arguments);
    assert_eq!((&comparison["entries"], &comparison["resolved_findings"], code), (&json!([]), &json!([]), 0));
    std::fs::remove_dir_all(tree.path("repo/web")).unwrap();
    let (comparison, _) = diff(&tree, &arguments);
    assert_eq!(comparison["entries"][0]["path"], json!(tree.path("repo/web/.zcode/config.json")));
}

fn before_an_upgrade() -> Tree {
    Tree::with(&[
        ("home/.zcode/runtime/current/package.json", r#"{"version": "3.16.2"}"#),
        (USER, r#"{"mcp": {"servers": {"a|b": {"command": "echo", "isolation": "session"}}}}"#),
        (
            "repo/.zcode/config.json",
            r#"{"mcp": {"servers": {"docs": {"command": "echo"}}}, "skills": {"roots": ["team"]}}"#,
        ),
        ("repo/team/deploy/SKILL.md", SKILL),
    ])
}

#[test]
#[cfg(unix)]
fn an_upgrade_says_what_it_will_break_and_mend() {
    let tree = before_an_upgrade();
    let (comparison, code) = diff(&tree, &["--upgrade"]);
    assert_eq!(
        (&comparison["hosts"], code),
        (&json!([{"id": "zcode", "before": "3.16.2", "after": "4.0.0"}]), 1)
    );
    insta::assert_snapshot!("upgrade", tree.text(&["diff", "--upgrade"]));
    insta::assert_snapshot!("upgrade_zh", tree.text(&["diff", "--upgrade", "--lang", "zh"]));
    insta::assert_snapshot!(
        "upgrade_markdown",
        tree.text(&["diff", "--upgrade", "3.17.1", "--format", "markdown"])
    );
    assert_eq!(diff(&tree, &["--zcode-version", "3.14.0", "--upgrade", "3.16.2"]).1, 0);
}

#[test]
fn an_upgrade_from_or_to_an_unknown_release_is_no_all_clear() {
    let tree = Tree::with(&[(USER, &hooks(&["echo a"]).replace("[{\"hooks", "[{\"matcher\":\"\",\"hooks"))]);
    let (comparison, _) = diff(&tree, &["--upgrade"]);
    assert_eq!(
        (&comparison["release_source"], &comparison["resolved_findings"]),
        (&json!("assumed"), &json!([]))
    );
    let said = |more: &[&str]| tree.run_at_width(&[&["diff", "--upgrade"], more].concat(), Some(140)).stdout;
    assert!(said(&[]).contains("could not detect it"));
    assert!(said(&["99.0.0", "--zcode-version", "4.0.0"]).contains("nothing to compare"));
    assert!(
        said(&["3.19.1", "--zcode-version", "3.17.1"])
            .contains("Some behaviour of the later release is not known")
    );
}

#[test]
fn misuse_is_named() {
    let tree = before_an_upgrade();
    tree.write("repo/other.json", r#"{"findings": []}"#);
    for (arguments, complaint) in [
        (&[][..], "--upgrade"),
        (&["gone.json"], "cannot read the report"),
        (&["other.json"], "is not a report"),
        (&["other.json", "--upgrade"], "cannot be used with"),
        (&["--upgrade", "soon"], "three numbers"),
        (&["--upgrade", "3.9.2"], "3.16.2 is already installed"),
        (&["--upgrade", "0.1.7", "--host", "riot"], "--riot-version"),
        (&["--upgrade", "--format", "sarif"], "markdown only"),
    ] {
        let run = tree.run(&[&["diff"], arguments].concat());
        assert!(run.code == 2 && run.stderr.contains(complaint), "{arguments:?}: {}", run.stderr);
    }
}

#[test]
fn a_change_of_a_servers_endpoint_is_an_edit() {
    let config = |url| json!({"mcp": {"servers": {"docs": {"type": "http", "url": url}}}}).to_string();
    let tree = saved(&[(USER, &config("https://h.io/sse"))]);
    tree.write(USER, config("https://h.io/mcp"));
    let (changes, _) = since(&tree);
    assert!(changes.iter().any(|change| change.starts_with("docs edited")), "{changes:?}");
}

/// A guard with these keys added.
fn guard(keys: Value) -> String {
    let mut handler = json!({"type": "command", "command": "true"});
    handler.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    json!({"hooks": {"enabled": true, "events": {"PreToolUse": [{"hooks": [handler]}]}}}).to_string()
}

#[test]
fn what_a_hooks_failure_does_and_whether_it_is_waited_for_are_edits() {
    let tree = saved(&[(USER, &guard(json!({})))]);
    for (keys, told) in [
        (json!({"onError": "deny"}), "Its `onError` was empty, and is now `deny`."),
        (json!({"async": true}), "Its `async` was `false`, and is now `true`."),
    ] {
        tree.write(USER, guard(keys));
        assert_eq!(since(&tree), (vec![format!("PreToolUse edited: {told}")], 0));
    }
}

#[test]
fn a_guard_whose_timeout_blocks_every_call_has_stopped_working() {
    let tree = saved(&[(USER, &guard(json!({"onError": "deny"})))]);
    for (keys, code) in [
        (json!({"onError": "deny", "timeoutMs": 5}), 1),
        (json!({"onError": "deny", "timeoutMs": 200}), 0),
        (json!({"timeoutMs": 5}), 0),
    ] {
        tree.write(USER, guard(keys));
        let (changes, status) = since(&tree);
        assert_eq!((status, changes[0].contains("each timeout blocks")), (code, code == 1), "{changes:?}");
    }
}

#[test]
fn a_note_on_an_edited_hook_is_neither_new_nor_resolved() {
    let tree = saved(&[("repo/.zcode/config.json", &hooks(&["true"]))]);
    tree.write("repo/.zcode/config.json", hooks(&["true again"]));
    let (diff, _) = diff(&tree, &["../before.json"]);
    assert_eq!(items(&diff, "entries").len(), 1);
    assert!(
        items(&diff, "new_findings").is_empty() && items(&diff, "resolved_findings").is_empty(),
        "{diff}"
    );
}
