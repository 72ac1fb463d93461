//! What was used, and what that means for `context`.

use super::*;
use crate::support::records::riot_session;

fn uses(tree: &Tree, name: &str) -> Value {
    entry(tree, name)["observed"]["uses"].clone()
}

#[test]
fn each_kind_is_counted_over_the_folders_sessions() {
    on_each_release(|tree, zcode, _| {
        tree.save("repo/.zcode/commands/review.md", "Review.\n", YESTERDAY);
        tree.save("repo/.zcode/commands/idle.md", "Wait.\n", YESTERDAY);
        tree.save("repo/.zcode/agents/tester.md", &skill("tester", "Tests things."), YESTERDAY);
        zcode
            .start("repo", 570, BOTH)
            .prompt("/review main")
            .miss("deploy")
            .skill("deploy")
            .skill("deploy")
            .close();
        let mut session = zcode.start("repo", 125, BOTH);
        session
            .connect("docs", None)
            .prompt("See /idle")
            .skill("deploy")
            .tool("docs", true)
            .tool("docs2", true);
        session.call(
            "Agent",
            json!({"subagent_type": "tester", "prompt": PRIVATE}),
            json!({"output": PRIVATE}),
        );
        assert_eq!(
            ["deploy", "review", "docs", "tester", "idle"].map(|name| uses(tree, name)),
            [3, 1, 1, 1, 0]
        );
        assert!(
            entry(tree, "deploy")["observed"]["last_used"]
                .as_str()
                .unwrap()
                .parse::<jiff::Timestamp>()
                .is_ok()
        );
        assert_eq!(uses(tree, "AGENTS.md"), Value::Null);
        says(tree, &["commands"], &["Last used", "9 hours ago", "never"]);
        for area in ["skills", "mcp", "agents"] {
            says(tree, &[area], &["Last used", "2 hours ago"]);
        }
        says(tree, &["why", "deploy"], &["Called 3 times in this project, last 2 hours ago."]);
    });
}

#[test]
fn calls_that_an_old_release_has_pruned_are_not_taken_for_none() {
    let tree = set_up();
    let zcode = ZCode::new(&tree, Release::V3_11);
    zcode.start("repo", 40 * 24 * 60, BOTH).prompt("Go.").skill("deploy").close();
    assert_eq!(uses(&tree, "deploy"), 1);
    zcode.store.execute_batch("delete from tool_usage").unwrap();
    assert_eq!(uses(&tree, "deploy"), 1);
    zcode.start("repo", 60, BOTH).prompt("Go.").skill("deploy");
    assert_eq!(uses(&tree, "deploy"), 2);
    let fill = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 20)
        insert into part select i, id, session_id, 0, zeroblob(2 << 20)
        from n, (select * from message order by time_created limit 1)";
    zcode.store.execute_batch(fill).unwrap();
    says(&tree, &["why", "deploy"], &["Called once in this project's last 1 session"]);
}

#[test]
fn a_skill_that_is_never_called_shows_its_line() {
    on_each_release(|tree, zcode, _| {
        zcode.start("repo", 60, BOTH).prompt("Go.");
        says(
            tree,
            &["why", "deploy"],
            &["Never called", "- deploy: Ship it. (file: ", "ZCode's record", "by name"],
        );
    });
}

#[test]
fn context_cuts_what_is_never_used_before_what_is_long() {
    on_each_release(|tree, zcode, _| {
        let idle = "repo/.zcode/skills/idle/SKILL.md";
        tree.save(DEPLOY, &skill("deploy", "Ship it. ".repeat(26).trim_end()), YESTERDAY);
        tree.save(idle, &skill("idle", "Wait."), YESTERDAY);
        tree.save(USER_CONFIG, r#"{"skills": {"metadataBudget": 300}}"#, YESTERDAY);
        zcode.start("repo", 60, &[DEPLOY, idle]).prompt("Go.").skill("deploy");
        let report = tree.json(&["context"]);
        let listing =
            items(&report["context"][0], "loads").iter().find(|load| load["kind"] == "skill").unwrap();
        let first = &listing["cuts"][0];
        assert!(
            first["reason"] == "unused" && first["entry"].as_str().unwrap().ends_with("#idle"),
            "{first}"
        );
        says(tree, &["context"], &["never called in this folder"]);
    });
}

fn memory_size(tree: &Tree) -> Option<u64> {
    let report = tree.json(&["context"]);
    items(&report["context"][0], "loads").iter().find(|load| load["path"].is_string())?["characters"].as_u64()
}

#[test]
fn context_counts_zcodes_memory_as_it_is_cut_and_only_while_it_is_on() {
    use sha2::Digest;
    let tree = set_up();
    let folder = tree.path("repo").to_string_lossy().into_owned();
    let hash = sha2::Sha256::digest(if cfg!(windows) { folder.to_lowercase() } else { folder });
    let key: String = hash[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let text = format!("---\na: b\n---\n<!-- one\ntwo -->\n{}", "- note\n".repeat(300));
    tree.write(&format!("home/.zcode/cli/memories/projects/repo-{key}/memory/MEMORY.md"), text);
    assert_eq!(memory_size(&tree), Some(200 * 7 - 1));
    says(&tree, &["context"], &["MEMORY.md"]);
    let file = tree.path(&format!("home/.zcode/cli/memories/projects/repo-{key}/memory/MEMORY.md"));
    says(&tree, &["why", file.to_str().unwrap()], &["No problem was found"]);
    tree.write("home/.zcode/v2/setting.json", r#"{"memoryEnabled": false}"#);
    assert_eq!(memory_size(&tree), None);
    tree.write("home/.zcode/v2/setting.json", r#"{"memoryEnabled": true}"#);
    tree.write(USER_CONFIG, r#"{"memory": {"use": false}}"#);
    assert_eq!(memory_size(&tree), None);
}

#[test]
fn riots_calls_and_memory_are_counted() {
    let mut tree = Tree::new();
    tree.env.push(("XDG_CONFIG_HOME".into(), "{{root}}/home/.config".into()));
    tree.save(AGENTS, "Use tabs.\n", YESTERDAY);
    tree.save("home/.config/riot/skills/deploy/SKILL.md", &skill("deploy", "Ship it."), YESTERDAY);
    let call = |name: &str, works| ("Skill", json!({"name": name}), works);
    riot_session(&tree, 60, &[call("deploy", true), call("lint", false), call("deploy", true)]);
    assert_eq!((uses(&tree, "deploy"), found(&tree)), (json!(2), vec!["warning skill-call-missed".into()]));
    tree.write("home/.config/riot/projects/p/project.json", json!({"root": tree.path("repo")}).to_string());
    tree.write("home/.config/riot/projects/p/memory/MEMORY.md", "- one\n\n- two\n");
    assert_eq!(memory_size(&tree), Some(11));
}
