//! `zdiag why` with no argument, and what an all-clear rests on.

use super::*;

#[test]
fn the_files_saved_last_are_answered_for() {
    on_each_release(|tree, zcode, _| {
        zcode
            .start("repo", 125, BOTH)
            .connect("docs", None)
            .prompt("Go.")
            .skill("deploy")
            .skill("deploy")
            .skill("deploy");
        tree.save(AGENTS, "Use spaces.\n", 4);
        let first = "AGENTS.md, saved 4 minutes ago: valid, but your open session has not seen this edit. The session started at";
        let second =
            "skill `deploy`, saved yesterday: in use. Called 3 times in this project, last 2 hours ago.";
        assert!(says(tree, &["why"], &[second]).starts_with(first));
        says(tree, &["why", "--lang", "zh"], &["AGENTS.md（4 分钟前保存）"]);
        let report = tree.json(&["why"]);
        assert_eq!(report["recent"][0]["path"], json!(tree.path(AGENTS)));
        assert_eq!((items(&report, "recent").len(), &report["why"][0]["rests_on"]), (3, &json!("records")));
    });
}

#[test]
fn misplaced_files_are_answered_for_without_any_records() {
    let tree = set_up();
    tree.save("repo/.zcode/commands/review.txt", "Review.\n", 1).save(
        "repo/.zcode/AGENTS.md",
        "Use pnpm.\n",
        2,
    );
    let text = says(
        &tree,
        &["why"],
        &["review.txt, saved 1 minute ago", "AGENTS.md, saved 2 minutes ago: ignored", "/reload"],
    );
    assert!(text.starts_with(".zcode"), "{text}");
    says(&Tree::new(), &["why"], &["Looked in"]);
}

#[test]
fn an_all_clear_says_what_it_rests_on_and_ends_with_a_next_step() {
    on_each_release(|tree, zcode, _| {
        let ends_with_probe = |basis| {
            for arguments in [&["doctor"][..], &["mcp"], &["why", "docs"]] {
                // `mcp` gives the step in its table of causes, and ends with the guide.
                let end = if arguments == ["mcp"] { "common causes." } else { "--probe` to try connecting." };
                assert!(says(tree, arguments, &[basis, "--probe`"]).ends_with(end));
            }
        };
        ends_with_probe("the files alone");
        zcode.start("repo", 60, BOTH).connect("docs", None).prompt("Go.");
        ends_with_probe("the files and on ZCode's record");
    });
}

#[test]
fn deeper_set_ups_are_named() {
    let tree = set_up();
    tree.save("repo/api/.zcode/skills/new/SKILL.md", &skill("new", "New."), 1);
    says(&tree, &["why"], &["Not checked: the set-up in api"]);
}

#[test]
fn a_plugin_that_is_switched_on_later_is_not_said_to_be_loaded() {
    on_each_release(|tree, zcode, _| {
        tree.save("home/kit/.zcode-plugin/plugin.json", r#"{"name": "kit"}"#, YESTERDAY);
        zcode.start("repo", 60, BOTH).prompt("Go.");
        tree.save(USER_CONFIG, r#"{"plugins": {"dirs": ["{{root}}/home/kit"]}}"#, 5);
        assert_eq!(loaded(tree, "kit"), Value::Null);
    });
}
