//! What the hosts' own records add to every answer.

mod edits;
mod failures;
mod recent;
mod safety;
mod uses;

use serde_json::{Value, json};

use crate::support::live::USER_CONFIG;
use crate::support::records::{PRIVATE, RELEASES, Release, ZCode};
use crate::support::{Tree, items};

const AGENTS: &str = "repo/AGENTS.md";
const DEPLOY: &str = "repo/.zcode/skills/deploy/SKILL.md";
const BOTH: &[&str] = &[AGENTS, DEPLOY];
/// In minutes, as all times here are.
const YESTERDAY: u64 = 26 * 60;
const NONE: [&str; 0] = [];

fn skill(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\nSteps.\n")
}

fn with_server(command: &str) -> String {
    json!({"mcp": {"servers": {"docs": {"command": command}}}}).to_string()
}

fn with_hook(event: &str, command: &str) -> String {
    let groups = json!([{"hooks": [{"type": "command", "command": command}]}]);
    json!({"hooks": {"enabled": true, "events": {event: groups}}}).to_string()
}

/// A healthy set-up from yesterday, with an AGENTS.md, a skill and a server.
fn set_up() -> Tree {
    let tree = Tree::new();
    tree.save(AGENTS, "Use tabs.\n", YESTERDAY + 2).save(DEPLOY, &skill("deploy", "Ship it."), YESTERDAY + 1);
    tree.save(USER_CONFIG, &with_server("cat"), YESTERDAY + 3);
    tree
}

fn on_each_release(test: impl Fn(&Tree, &ZCode, Release)) {
    for release in RELEASES {
        let tree = set_up();
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            test(&tree, &ZCode::new(&tree, release), release);
        }));
        assert!(result.is_ok(), "it fails on {release:?}");
    }
}

fn entry(tree: &Tree, name: &str) -> Value {
    let report = tree.json(&[]);
    items(&report, "entries").iter().find(|entry| entry["name"] == name).unwrap().clone()
}

fn loaded(tree: &Tree, name: &str) -> Value {
    entry(tree, name)["observed"]["loaded"].clone()
}

/// Each finding's severity and rule, less the notes on the release.
fn found(tree: &Tree) -> Vec<String> {
    let told = |it: &Value| format!("{} {}", it["severity"].as_str().unwrap(), it["rule"].as_str().unwrap());
    items(&tree.json(&[]), "findings").iter().map(told).filter(|it| !it.contains("release-")).collect()
}

/// Asserts that the output has these words, however it is wrapped, and nothing of a conversation.
#[track_caller]
fn says(tree: &Tree, arguments: &[&str], phrases: &[&str]) -> String {
    let text = tree.text(arguments).replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        phrases.iter().all(|phrase| text.contains(phrase)) && !text.contains(PRIVATE),
        "{phrases:?}: {text}"
    );
    text
}

#[track_caller]
fn assert_no_difference(tree: &Tree, stored: &str) {
    let run = tree.run(&["diff", tree.path(stored).to_str().unwrap(), "--json"]);
    let is_empty = |key| items(&run.json()["diff"], key).is_empty();
    let is_same = ["entries", "new_findings", "resolved_findings"].into_iter().all(is_empty);
    assert!(run.code == 0 && is_same, "{stored}: {}", run.stdout);
}
