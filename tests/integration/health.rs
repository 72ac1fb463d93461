//! Every command gives one answer to "does it work?".

use serde_json::{Value, json};

use crate::conformance::Sample;
use crate::support::{Tree, items};

const CONFIG: &str = "home/.zcode/cli/config.json";
const SKILL: &str = "---\nname: notes\ndescription: Take notes\n---\nSteps.\n";

/// `why`, `diff` and the report give each entry of a case the same health. Names each health that `why` gave.
pub fn is_the_same_everywhere(Sample { case, tree, report, .. }: &Sample) -> Vec<String> {
    let entries: Vec<_> = items(report, "entries").iter().filter(|entry| !entry["path"].is_null()).collect();
    let health_of =
        |id: &Value| items(report, "entries").iter().find(|it| it["id"] == *id).map(|it| &it["health"]);
    for entry in &entries {
        assert_eq!(entry["health"] == "inactive", entry["status"] != "active", "{entry}");
    }

    // Against an empty report, `diff` lists every entry.
    let mut empty = (*report).clone();
    (empty["entries"], empty["findings"]) = (json!([]), json!([]));
    let stored = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&stored, empty.to_string()).unwrap();
    let diff = tree.json(&case.arguments(&["diff", stored.path().to_str().unwrap()]));
    let appeared = items(&diff["diff"], "entries");
    assert_eq!(appeared.len(), entries.len());
    let has_observations = items(report, "findings").iter().any(crate::support::records::is_observed);
    for entry in appeared.iter().filter(|_| !has_observations) {
        assert_eq!(Some(&entry["after"]["health"]), health_of(&entry["id"]), "{entry}");
    }

    // `why` is asked about one entry of each kind and health.
    let (mut asked, mut answered) = (Vec::new(), Vec::new());
    for entry in entries {
        let (sort, name) = ((&entry["kind"], &entry["health"]), entry["name"].as_str().unwrap());
        if asked.contains(&sort) || name.is_empty() || name.len() > 200 || name.contains(['\0', '{']) {
            continue;
        }
        asked.push(sort);
        let why = tree.run(&[case.arguments(&["why", "--json"]), vec!["--", name]].concat()).json();
        for listed in items(&why, "entries") {
            assert_eq!(Some(&listed["health"]), health_of(&listed["id"]), "{listed}");
        }
        for answer in items(&why, "why").iter().filter(|answer| answer["subjects"] == json!([entry["id"]])) {
            // Hiding a skill is no fault, and yet it answers the question.
            let is_hidden =
                answer["remarks"].to_string().contains("disable-model-invocation") && entry["health"] == "ok";
            assert_eq!(
                answer["health"],
                if is_hidden { json!("doubtful") } else { entry["health"].clone() },
                "{answer}"
            );
            answered.push(answer["health"].to_string());
        }
    }
    answered
}

fn hooks(event: &str, matcher: &str, commands: &[&str]) -> String {
    let handlers: Vec<_> = commands.iter().map(|line| json!({"type": "command", "command": line})).collect();
    json!({"hooks": {"enabled": true, "events": {event: [{"matcher": matcher, "hooks": handlers}]}}})
        .to_string()
}

fn healths(report: &Value, kind: &str) -> Vec<String> {
    let of_kind = items(report, "entries").iter().filter(|entry| entry["kind"] == kind);
    of_kind.map(|entry| entry["health"].as_str().unwrap().into()).collect()
}

fn save(tree: &Tree) {
    tree.write("good.json", tree.run(&["--json"]).stdout);
}

#[test]
#[cfg(unix)]
fn a_guard_that_starts_to_block_every_call_has_stopped_working() {
    let script = "if true; then\n  exit 0\nfi\n";
    let tree = Tree::with(&[(CONFIG, &hooks("PreToolUse", "Bash", &["sh ~/g.sh"])), ("home/g.sh", script)]);
    save(&tree);
    tree.write("home/g.sh", script.replace('\n', "\r\n"));
    assert_eq!(tree.run(&["diff", "{{root}}/good.json"]).code, 1);
    assert_eq!(tree.json(&["why", "PreToolUse"])["why"][0]["health"], "broken");
    assert!(tree.text(&["why", "PreToolUse"]).contains("but cannot work"));

    save(&tree);
    tree.write("home/g.sh", script);
    let diff = tree.run(&["diff", "{{root}}/good.json", "--json"]);
    assert_eq!((diff.code, &diff.json()["diff"]["entries"][0]["change"]), (0, &json!("repaired")));
}

#[test]
fn a_hook_that_cannot_work_is_not_migrated_as_active() {
    let settings =
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "no-such-guard --strict"}]}]}}"#;
    let tree = Tree::with(&[("home/.claude/settings.json", settings)]);
    assert_eq!(tree.json(&["migrate", "--from", "claude"])["migrate"]["items"][0]["outcome"], "stays");
}

#[test]
fn a_dead_matcher_breaks_every_handler_of_its_group() {
    let tree = Tree::with(&[(CONFIG, &hooks("PreToolUse", "bash", &["echo a", "echo b"]))]);
    assert_eq!(healths(&tree.json(&[]), "hook"), ["broken", "broken"]);
}

#[test]
fn hiding_a_finding_does_not_change_health_and_keeps_diff_passing() {
    let tree = Tree::with(&[(CONFIG, &hooks("PreToolUse", "Bash", &["echo a"]))]);
    save(&tree);
    tree.write(CONFIG, hooks("PreToolUse", "bash", &["echo a"]));
    tree.write("known.json", tree.run(&["--json"]).stdout);
    assert_eq!(healths(&tree.json(&["--baseline", "{{root}}/known.json"]), "hook"), ["broken"]);
    assert_eq!(tree.run(&["diff", "{{root}}/good.json"]).code, 1);
    assert_eq!(tree.run(&["diff", "{{root}}/good.json", "--baseline", "{{root}}/known.json"]).code, 0);
}

#[test]
fn a_plugin_is_no_healthier_than_its_parts() {
    let tree = Tree::with(&[
        ("repo/kit/.zcode-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("repo/kit/skills/notes/SKILL.md", SKILL),
    ]);
    let why = || tree.json(&["why", "kit", "--plugin", "kit"])["why"][0].clone();
    assert_eq!(why()["health"], "ok");
    tree.write("repo/kit/skills/draft/SKILL.md", "---\nname: draft\n---\nSteps.\n");
    let answer = why();
    assert_eq!(answer["health"], "broken");
    assert!(answer["verdict"].as_str().unwrap().contains("1 skill (draft)"), "{answer}");
    assert_eq!(items(&answer, "faulty_parts").len(), 1);
}

#[test]
fn diff_fails_once_for_a_plugin_that_gains_a_broken_part_or_whose_part_breaks() {
    let server = |command: &str| json!({"mcpServers": {"db": {"command": command}}}).to_string();
    for (earlier, broken) in [(r#"{"mcpServers": {}}"#.into(), "plugin"), (server("cat"), "mcp")] {
        let tree = Tree::with(&[
            (CONFIG, r#"{"plugins": {"dirs": ["{{root}}/home/kit"]}}"#),
            ("home/kit/.zcode-plugin/plugin.json", r#"{"name": "kit"}"#),
            ("home/kit/skills/notes/SKILL.md", SKILL),
            ("home/kit/.mcp.json", &earlier),
        ]);
        save(&tree);
        tree.write("home/kit/.mcp.json", server("no-such-server"));
        let run = tree.run(&["diff", "{{root}}/good.json", "--json"]);
        let diff = run.json();
        let failing = items(&diff["diff"], "entries").iter().filter(|it| it["change"] == "failing");
        assert_eq!((run.code, failing.map(|it| it["kind"].clone()).collect()), (1, vec![json!(broken)]));
    }
}

#[test]
fn the_digest_of_a_servers_arguments_depends_on_no_password() {
    let digest = |arguments: &[&str]| {
        let config = json!({"mcp": {"servers": {"db": {"command": "cat", "args": arguments}}}});
        let report = Tree::with(&[(CONFIG, &config.to_string())]).json(&[]);
        items(&report, "entries").iter().find(|it| it["kind"] == "mcp").unwrap()["details"]["args_digest"]
            .clone()
    };
    let with =
        |word: &str| digest(&["-p", word, &format!("-p{word}"), "admin", word, &format!("--pin={word}")]);
    assert_eq!(with("hunter2"), with("hunter3"));
    assert_ne!(digest(&["-y", "@acme/db@1"]), digest(&["-y", "@acme/db@2"]));
}

#[test]
fn a_name_is_as_healthy_as_the_copy_in_use_and_an_unknown_one_has_no_health() {
    let tree = Tree::with(&[
        ("home/.zcode/skills/notes/SKILL.md", SKILL),
        ("repo/.zcode/skills/notes/SKILL.md", SKILL),
    ]);
    assert_eq!(tree.json(&["why", "notes"])["why"][0]["health"], "ok");
    assert_eq!(tree.json(&["why", ".zcode/skills/notes"])["why"][0]["health"], "inactive");
    assert_eq!(tree.json(&["why", "nothing-here"])["why"][0].get("health"), Some(&Value::Null));
}

#[test]
fn diff_sees_an_edited_matcher_command_argument_or_description() {
    let config = |matcher, command, program, argument| {
        let mut config: Value = serde_json::from_str(&hooks("PreToolUse", matcher, &[command])).unwrap();
        config["mcp"] = json!({"servers": {"db": {"command": program, "args": [argument]}}});
        config.to_string()
    };
    let tree = Tree::with(&[
        (CONFIG, &config("Bash", "echo a", "cat", "-u")),
        ("repo/.zcode/skills/notes/SKILL.md", SKILL),
    ]);
    save(&tree);
    tree.write(CONFIG, config("Read", "echo b", "sh", "-v"));
    tree.write("repo/.zcode/skills/notes/SKILL.md", SKILL.replace("Take", "Keep"));
    let run = tree.run(&["diff", "{{root}}/good.json", "--json"]);
    let diff = run.json();
    let edits = |kind: &str| {
        items(&diff["diff"], "entries").iter().find(|it| it["kind"] == kind).unwrap()["edits"].clone()
    };
    assert_eq!(run.code, 0);
    assert_eq!(
        edits("hook"),
        json!([{"field": "matcher", "values": ["Bash", "Read"]}, {"field": "command", "values": ["echo a", "echo b"]}])
    );
    assert_eq!(
        edits("mcp"),
        json!([{"field": "command", "values": ["cat", "sh"]}, {"field": "arguments", "values": null}])
    );
    assert_eq!(edits("skill"), json!([{"field": "description", "values": ["Take notes", "Keep notes"]}]));
}
