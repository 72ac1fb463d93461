//! `zdiag fix` judges an edit by what it does, and says what that is.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::{self, Tree, items};

const USER: &str = "home/.zcode/cli/config.json";
const PROJECT: &str = "repo/.zcode/config.json";
const RIOT_HOOKS: &str = "home/.config/riot/hooks.json";

fn column<'v>(report: &'v Value, list: &str, key: &str) -> Vec<&'v str> {
    items(&report["fix"], list).iter().map(|item| item[key].as_str().unwrap()).collect()
}

fn with_groups(groups: Value) -> String {
    json!({"hooks": {"enabled": true, "events": {"PreToolUse": groups}}}).to_string()
}

fn group(matcher: &str, command: &str) -> Value {
    json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]})
}

/// Asserts that `fix` holds the one edit back for `reason`, and that `doctor` does not promise it.
fn assert_held_back(tree: &Tree, reason: &str) {
    let report = tree.json(&["fix", "--unsafe", "--write"]);
    let reasons = column(&report, "held_back", "reason");
    assert!(!reasons.is_empty() && reasons.iter().all(|given| given.contains(reason)), "{}", report["fix"]);
    assert_eq!(report["fix"]["written"], false);
    assert!(items(&tree.json(&["doctor"]), "findings").iter().all(|finding| finding["fixable"] == false));
    assert!(
        !tree.text(&["doctor", "-v"]).contains("to fix this")
            && !tree.text(&["fix"]).contains("--unsafe to fix")
    );
}

#[test]
fn an_edit_that_changes_nothing_for_the_host_is_not_made() {
    assert_held_back(&Tree::with(&[(USER, &with_groups(json!([group("Agent|task", "echo")])))]), "nothing");
}

#[test]
fn an_edit_that_raises_an_alarm_is_held_back() {
    let lines = format!("  {}\n", "word ".repeat(20).trim()).repeat(30);
    let skill = format!("---\nname: a\ndescription: Use it\n{lines}---\nSteps.\n");
    assert_held_back(&Tree::with(&[("repo/.riot/skills/a/SKILL.md", &skill)]), "would cause");
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for a POSIX shell")]
fn a_fault_that_was_only_hidden_does_not_hold_an_edit_back() {
    let config = with_groups(json!([group("Bash", "/no/such/script.sh")])).replace("]}}}", ",]}}}");
    let report = Tree::with(&[(USER, &config)]).json(&["fix", "--write"]);
    assert_eq!((&report["fix"]["written"], items(&report["fix"], "starts").len()), (&json!(true), 0));
}

#[test]
fn of_many_hooks_only_the_narrowed_ones_stay_asleep() {
    let groups = (0..300).map(|number| {
        let mut group = group("bash", &format!("echo {number}"));
        if number % 3 == 0 {
            group["hooks"][0]["if"] = json!("Bash(git push*)");
        }
        group
    });
    let tree = Tree::with(&[(USER, &with_groups(groups.collect()))]);
    assert_eq!(tree.json(&["doctor"])["summary"]["fixable"], 200);
    let report = tree.json(&["fix", "--write"]);
    assert_eq!((column(&report, "starts", "runs").len(), &report["fix"]["complete"]), (200, &json!(true)));
    assert_eq!(tree.read(USER).matches("\"bash\"").count(), 100);
}

#[test]
fn nothing_that_git_ignores_is_moved_to_where_git_commits_it() {
    let skill = ("repo/.zcode/skill/a/SKILL.md", "---\nname: a\ndescription: d\n---\nSteps.\n");
    let ignoring =
        |pattern| Tree::with(&[skill, ("repo/.zcode/skill/a/.env", ""), ("repo/.gitignore", pattern)]);
    for pattern in ["skill/", ".zcode/skill/a/.env"] {
        assert_held_back(&ignoring(pattern), "git ignores it");
    }
    for pattern in [".env", ".zcode/"] {
        assert_eq!(ignoring(pattern).json(&["fix", "--unsafe", "--write"])["fix"]["written"], true);
    }
}

#[cfg(unix)]
#[test]
fn another_tools_file_is_not_rewritten_through_a_link() {
    let servers = r#"{"mcpServers": {"a": {"command": "cat"}}}"#;
    assert_held_back(Tree::with(&[("repo/.mcp.json", servers)]).link(PROJECT, "../.mcp.json"), ".mcp.json");
    assert_held_back(
        Tree::with(&[(PROJECT, servers)]).link("repo/.mcp.json", ".zcode/config.json"),
        ".mcp.json",
    );
    let dotfiles = Tree::with(&[("home/dotfiles/zcode.json", servers)]);
    assert_eq!(
        dotfiles.link(USER, "../../dotfiles/zcode.json").json(&["fix", "--write"])["fix"]["written"],
        true
    );
}

#[test]
fn the_summary_names_what_starts_and_what_is_deleted() {
    let events =
        json!({"PreToolUse": [group("bash", "echo guard")], "Notification": [group("", "echo ding")]});
    let config = format!("// mine\n{}", json!({"hooks": {"enabled": true, "events": events}}));
    let tree = Tree::with(&[(USER, &config)]);
    let report = tree.json(&["fix", "--unsafe"]);
    assert_eq!(column(&report, "starts", "runs"), ["echo guard"]);
    assert_eq!(
        report["fix"]["changes"][0]["deleted"],
        json!(["the key `Notification` with its value", "1 comment", "1 hook (Notification)"])
    );
    let text = tree.text(&["fix", "--unsafe"]);
    assert!(text.contains("Now runs:\n  • hook PreToolUse (Bash): echo guard\n\nDeleted:\n"), "{text}");
}

#[test]
fn originals_that_an_undo_refused_outlive_later_runs() {
    let tree = Tree::with(&[(USER, "{} // the only copy")]);
    tree.run(&["fix", "--write", "--unsafe"]);
    assert_eq!(tree.write(USER, "{ }").run(&["fix", "--undo"]).code, 2);
    let rerun =
        || tree.write(PROJECT, "\u{feff}{}").json(&["fix", "--write"])["fix"]["earlier_originals"].clone();
    let kept = rerun();
    assert_eq!((rerun(), tree.run(&["fix", "--undo"]).code), (Value::Null, 0));
    assert!(fs::read_to_string(kept.as_str().unwrap()).unwrap().contains("the only copy"));
}

#[test]
fn five_hundred_folders_move_in_one_run() {
    let tree = Tree::new();
    for number in 0..500 {
        let skill = format!("---\nname: s{number}\ndescription: d\n---\nSteps.\n");
        tree.write(&format!("repo/.zcode/skill/s{number}/SKILL.md"), skill);
    }
    assert_eq!(tree.json(&["doctor"])["summary"]["fixable_unsafe"], 500);
    assert_eq!(column(&tree.json(&["fix", "--unsafe", "--write"]), "effects", "effect"), ["revived"; 500]);
    assert_eq!(fs::read_dir(tree.path("repo/.zcode/skills")).unwrap().count(), 500);
}

/// How an author holds a hook back: a key and its value, on the group or on the handler.
const RESTRAINTS: [(bool, &str, &str); 6] = [
    (true, "enabled", "false"),
    (true, "disabled", "true"),
    (true, "tool", "\"Read\""),
    (false, "enabled", "false"),
    (false, "disabled", "true"),
    (false, "if", "\"Bash(git push*)\""),
];
/// Each script's extension and text. All but the last let a call pass.
const SCRIPTS: [(&str, &str); 3] = [
    ("sh", "#!/bin/sh\n: > \"$0.ran\"\n"),
    ("sh", "#!/bin/sh\r\n: > \"$0.ran\"\r\n"),
    ("py", "def main():\n    pass\n"),
];

#[derive(Clone, Debug)]
struct Hook {
    event: &'static str,
    matcher: &'static str,
    restraint: Option<(bool, &'static str, &'static str)>,
    script: (&'static str, &'static str),
    mode: u32,
}

fn hooks() -> impl Strategy<Value = Vec<Hook>> {
    use prop::sample::select;
    let parts = (
        select(&["PreToolUse", "PreToolUse", "PreToolUse", "preToolUse", "_PreToolUse"]),
        select(&["Bash", "bash", "Edit|bash"]),
        prop::option::weighted(0.3, select(&RESTRAINTS)),
        select(&SCRIPTS),
        select(&[0o644, 0o755]),
    );
    let hook = |(event, matcher, restraint, script, mode)| Hook { event, matcher, restraint, script, mode };
    prop::collection::vec(parts.prop_map(hook), 1..4)
}

#[cfg(target_os = "linux")]
proptest! {
    #![proptest_config(ProptestConfig {
        cases: 160,
        max_shrink_iters: 32,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The hooks are really run, before and after, so this does not rest on the planner's own view.
    #[test]
    fn no_safe_fix_starts_what_was_off_or_adds_an_alarm(
        is_riot in any::<bool>(),
        hooks in hooks(),
        server_switch in prop::sample::select(&[("disabled", "true"), ("enabled", "false"), ("disabledTools", "[\"rm\"]")]),
        servers_key in prop::sample::select(&["mcpServers", "_mcpServers"]),
        fault in prop::sample::select(&["", "bom", "comma"]),
    ) {
        let (tree, mut events) = (Tree::new(), json!({}));
        let name = |index: usize| format!("home/h{index}.{}", hooks[index].script.0);
        for (index, hook) in hooks.iter().enumerate() {
            tree.write(&name(index), hook.script.1).chmod(&name(index), hook.mode);
            let mut group = group(hook.matcher, tree.path(&name(index)).to_str().unwrap());
            if let Some((is_on_group, key, value)) = hook.restraint {
                let holder = if is_on_group { &mut group } else { &mut group["hooks"][0] };
                holder[key] = value.parse().unwrap();
            }
            let others = items(&events, hook.event).iter().cloned();
            events[hook.event] = others.chain([group]).collect();
        }
        let write = |name: &str, value: Value| {
            let text = value.to_string();
            tree.write(name, match fault {
                "bom" => format!("\u{feff}{text}"),
                "comma" => format!("{},}}", &text[..text.len() - 1]),
                _ => text,
            });
        };
        let servers = json!({servers_key: {"db": {"command": "cat", server_switch.0: server_switch.1.parse::<Value>().unwrap()}}});
        write(if is_riot { "home/.config/riot/config.json" } else { PROJECT }, servers);
        match is_riot {
            true => write(RIOT_HOOKS, events),
            false => write(USER, json!({"hooks": {"enabled": true, "events": events}})),
        }
        let observe = || {
            let run = tree.run(&["hooks", "--event", "PreToolUse", "--tool", "Bash", "--run", "--json"]);
            let ran = (0..hooks.len()).map(|index| fs::remove_file(tree.path(&(name(index) + ".ran"))).is_ok());
            (ran.collect::<Vec<_>>(), run.stdout.matches("\"outcome\": \"block\"").count(), tree.json(&["--assume-trusted"]))
        };
        let (ran_before, blocks_before, before) = observe();
        let fixed = tree.json(&["fix", "--write"]);
        let (ran_after, blocks_after, after) = observe();
        for (index, hook) in hooks.iter().enumerate() {
            let is_off = hook.restraint.is_some() || hook.event.starts_with('_');
            prop_assert!(!is_off || ran_before[index] || !ran_after[index], "hook {} woke: {}", index, fixed["fix"]);
        }
        prop_assert!(blocks_after <= blocks_before, "a hook blocks now: {}", fixed["fix"]);
        let serves = |report: &Value| items(report, "entries").iter().any(|entry| entry["kind"] == "mcp" && entry["status"] == "active");
        prop_assert!(serves(&before) || !serves(&after), "the server woke: {}", fixed["fix"]);
        // Where everything loaded and no error stood in the way, nothing can have been hidden.
        if before["summary"]["errors"] == 0 && items(&before, "entries").iter().all(|entry| entry["status"] == "active") {
            let known = support::problems(&before);
            prop_assert_eq!(support::problems(&after).into_iter().find(|rule| !known.contains(rule)), None);
        }
        prop_assert_eq!(before["summary"]["fixable"] != 0, fixed["fix"]["written"] == true);
    }
}

#[test]
fn a_skill_is_not_moved_away_from_a_file_that_it_links_to() {
    let tree = |file: &str, text: &str| {
        let head = "---\nname: a\ndescription: Ship it\n---\n";
        let tree =
            Tree::with(&[("repo/.zcode/skills/g/a/SKILL.md", head), ("repo/.zcode/skills/g/common.md", "x")]);
        tree.write("repo/.zcode/skills/g/my notes.md", "x");
        tree.write("repo/docs/guide.md", "x").write("repo/.zcode/skills/g/a/own/x.md", "x");
        tree.write(&format!("repo/.zcode/skills/g/a/{file}"), format!("{head}{text}"));
        tree
    };
    for (file, text) in [
        ("SKILL.md", "See [this](../common.md)."),
        ("SKILL.md", "Read ${CLAUDE_SKILL_DIR}/../common.md first."),
        ("own/y.md", "See ../../../../../docs/guide.md."),
        ("SKILL.md", "See [this](../my%20notes.md)."),
        ("SKILL.md", "See [this](<../my notes.md>)."),
        ("SKILL.md", "请看../common.md再继续。"),
    ] {
        assert_held_back(&tree(file, text), "would not find after the move");
    }
    let harmless = tree("SKILL.md", "See [this](own/x.md), docs/guide.md, ../gone.md and /etc/passwd.");
    assert_eq!(harmless.json(&["fix", "--unsafe", "--write"])["fix"]["written"], true);
}

#[test]
fn a_loose_skill_is_not_moved_away_from_the_files_beside_it() {
    let tree = |text: &str, is_utf16: bool| {
        let tree = Tree::with(&[("repo/.zcode/skills/notes.txt", "x"), ("repo/.zcode/skills/说明.txt", "x")]);
        let text = format!("---\nname: a\ndescription: Ship it\n---\n{text}\n");
        let wide = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        for name in ["scripts/run.py", "Q&A (1).txt", "Makefile"] {
            tree.write(&format!("repo/.zcode/skills/{name}"), "x");
        }
        tree.write("repo/.zcode/skills/a.md", if is_utf16 { wide } else { text.into_bytes() });
        tree
    };
    for text in [
        "See [this](notes.txt).",
        "Run ${CLAUDE_SKILL_DIR}/scripts/run.py",
        "先读说明.txt再继续",
        "`notes.txt`",
        "[x](%E8%AF%B4%E6%98%8E.txt)",
        "See _notes.txt_",
        r"cat ./Q\&A\ (1).txt",
        "Use `Makefile`",
        "<skill-dir>/scripts/run.py",
    ] {
        assert_held_back(&tree(text, false), "would not find after the move");
    }
    let wide = tree("See [this](notes.txt).", true);
    wide.run(&["fix", "--unsafe", "--write"]);
    assert!(wide.path("repo/.zcode/skills/a.md").is_file());
    let harmless = tree(
        "This is a.md. Run /scripts, e.g. on package.json. See the notes, docs/notes.txt, ../notes.txt and Makefiles.",
        false,
    );
    assert_eq!(harmless.json(&["fix", "--unsafe", "--write"])["fix"]["written"], true);
}

#[test]
fn a_move_is_not_blamed_for_what_an_earlier_fix_brought_to_light() {
    let tree = Tree::with(&[
        ("repo/.zcode/commands/empty.md", "\n---\ndescription: Has no body\n---\n"),
        ("repo/.zcode/skills/g/a/SKILL.md", "---\nname: a\ndescription: Ship it\n---\nSteps.\n"),
    ]);
    assert_eq!(tree.json(&[])["summary"]["fixable_unsafe"], 1);
    assert_eq!(column(&tree.json(&["fix", "--unsafe", "--write"]), "held_back", "reason"), [""; 0]);
    assert!(tree.path("repo/.zcode/skills/a/SKILL.md").is_file());
}

#[test]
fn of_two_moves_to_one_place_only_the_first_is_promised() {
    let skill = "---\nname: a\ndescription: Ship it\n---\nSteps.\n";
    let tree =
        Tree::with(&[("repo/.zcode/skills/g/a/SKILL.md", skill), ("repo/.zcode/skills/h/a/SKILL.md", skill)]);
    assert_eq!(tree.json(&[])["summary"]["fixable_unsafe"], 1);
}
