//! `zdiag migrate`, run again after edits on either side.

use std::fs;

use serde_json::{Value, json};

use crate::migrate::{SECRET, SKILL, USER, assert_row, hooks, migrate, parsed, row};
use crate::support::{self, Tree, contents, items};
use crate::undo::STATE;

const NAMES: [&str; 6] = ["notes", "ship", "docs", "Stop", "CLAUDE.md", "kit"];
/// Each holds the word `first`, as do the files of the originals.
const COPIES: [&str; 5] = [
    "home/.zcode/skills/notes/more.md",
    "home/.zcode/commands/ship.md",
    USER,
    "home/.zcode/AGENTS.md",
    "home/.zcode/plugins/kit/commands/tidy.md",
];

/// One thing of each kind, each with this word in it.
fn write_originals(tree: &Tree, word: &str) {
    let mut settings: Value =
        serde_json::from_str(&hooks("Stop", json!({"type": "command", "command": format!("echo {word}")})))
            .unwrap();
    settings["enabledPlugins"] = json!({"kit@acme": true});
    let server = json!({"command": "cat", "args": [word], "env": {"API_KEY": SECRET}});
    let installed =
        json!({"plugins": {"kit@acme": [{"installPath": tree.path(&format!("home/cache/{word}"))}]}});
    tree.write("home/.claude/skills/notes/SKILL.md", SKILL)
        .write("home/.claude/skills/notes/more.md", word)
        .write("home/.claude/commands/ship.md", format!("Ship {word}.\n"))
        .write("home/.claude.json", json!({"mcpServers": {"docs": server}}).to_string())
        .write("home/.claude/settings.json", settings.to_string())
        .write("home/.claude/CLAUDE.md", format!("Say {word}.\n"))
        .write("home/.claude/plugins/installed_plugins.json", installed.to_string())
        .write(&format!("home/cache/{word}/.claude-plugin/plugin.json"), r#"{"name": "kit"}"#)
        .write(&format!("home/cache/{word}/commands/tidy.md"), format!("Tidy {word}.\n"))
        .write(&format!("home/cache/{word}/{word}.txt"), "");
}

fn migrated() -> Tree {
    let tree = Tree::new();
    write_originals(&tree, "first");
    assert_copies(&migrate(&tree, "claude", &[]), "new");
    tree
}

#[track_caller]
fn assert_copies(plan: &Value, state: &str) {
    NAMES.into_iter().for_each(|name| assert_eq!(row(plan, name)["copy"], state, "{:#}", row(plan, name)));
}

fn edit_copies(tree: &Tree) {
    COPIES.into_iter().for_each(|copy| _ = tree.write(copy, tree.read(copy).replace("first", "mine")));
}

fn drifted(tree: &Tree) -> Vec<String> {
    let report = tree.json(&["doctor"]);
    let copies = items(&report["migratable"][0], "drifted");
    let mut names: Vec<_> = copies.iter().map(|copy| copy["name"].as_str().unwrap().to_owned()).collect();
    names.sort_by_key(|name| NAMES.iter().position(|known| known == name));
    names
}

fn record(tree: &Tree) -> String {
    tree.read(&format!("{STATE}/copies.json"))
}

#[test]
fn untouched_copies_follow_their_originals_and_an_undo_takes_that_back() {
    let tree = migrated();
    let unchanged = (record(&tree), contents(&tree));
    assert_copies(&migrate(&tree, "claude", &[]), "current");
    assert!((record(&tree), contents(&tree)) == unchanged && drifted(&tree).is_empty());
    assert!(![SECRET, "echo first"].iter().any(|text| record(&tree).contains(text)));
    write_originals(&tree, "second");
    let before = contents(&tree);
    for _ in 0..2 {
        assert_eq!(drifted(&tree), NAMES);
        assert_copies(&migrate(&tree, "claude", &[]), "updated");
        for text in COPIES.map(|copy| tree.read(copy)) {
            assert!(text.contains("second") && !text.contains("first"), "{text}");
        }
        assert!(!tree.path("home/.zcode/plugins/kit/first.txt").exists() && drifted(&tree).is_empty());
        assert_eq!(tree.run(&["fix", "--undo"]).code, 0);
        assert!(contents(&tree) == before);
    }
}

#[test]
fn an_edited_copy_is_kept_and_a_conflict_is_shown_until_it_is_settled() {
    let tree = migrated();
    edit_copies(&tree);
    let edited = COPIES.map(|copy| tree.read(copy));
    assert_copies(&migrate(&tree, "claude", &[]), "edited");
    write_originals(&tree, "second");
    let plan = migrate(&tree, "claude", &[]);
    assert_copies(&plan, "conflict");
    for diff in NAMES.map(|name| row(&plan, name)["conflict_diff"].to_string()) {
        assert!(
            (diff.contains("***") || (diff.contains("mine") && diff.contains("second")))
                && !diff.contains(SECRET),
            "{diff}"
        );
    }
    let advice = NAMES.map(|name| row(&plan, name)["next_step"].as_str().unwrap());
    let keep: Vec<_> =
        advice.iter().flat_map(|advice| advice.split('`').nth(1).unwrap().split(' ')).collect();
    migrate(&tree, "claude", &keep);
    assert_copies(&migrate(&tree, "claude", &[]), "edited");
    assert_eq!(COPIES.map(|copy| tree.read(copy)), edited);
}

#[test]
fn without_a_record_identical_copies_are_adopted_and_no_other_is_doubled() {
    let forget = |tree: &Tree| fs::remove_dir_all(tree.path(STATE)).unwrap();
    let tree = migrated();
    forget(&tree);
    assert_copies(&migrate(&tree, "claude", &[]), "current");
    write_originals(&tree, "second");
    assert_copies(&migrate(&tree, "claude", &[]), "updated");
    forget(&tree);
    write_originals(&tree, "third");
    let plan = migrate(&tree, "claude", &[]);
    assert_copies(&plan, "conflict");
    assert_eq!(plan["written"], false);
}

#[test]
fn a_copy_whose_original_is_gone_is_removed_only_by_prune_and_only_if_unedited() {
    for is_edited in [false, true] {
        let tree = migrated();
        fs::remove_dir_all(tree.path("home/.claude")).unwrap();
        fs::remove_file(tree.path("home/.claude.json")).unwrap();
        if is_edited {
            edit_copies(&tree);
        }
        let before = contents(&tree);
        assert!(drifted(&tree).is_empty(), "Claude Code has no files here");
        assert_copies(&migrate(&tree, "claude", &[]), "orphaned");
        assert!(contents(&tree) == before);
        assert_eq!(migrate(&tree, "claude", &["--prune"])["written"], !is_edited);
        if !is_edited {
            let report = tree.json(&["doctor"]);
            assert!(
                items(&report, "entries").iter().all(|it| it["kind"] == "config" || it["path"].is_null()),
                "{report:#}"
            );
            assert!(support::problems(&report).is_empty() && !tree.path("home/.zcode/skills/notes").exists());
            assert_eq!(tree.run(&["fix", "--undo"]).code, 0);
        }
        assert!(contents(&tree) == before);
        assert_copies(&migrate(&tree, "claude", &[]), "orphaned");
    }
}

#[test]
fn a_source_that_cannot_be_read_has_lost_nothing() {
    let tree = migrated();
    tree.write("home/.claude/settings.json", "{").write("home/.claude.json", "{");
    assert_eq!(migrate(&tree, "claude", &["--prune"])["written"], false);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for a POSIX shell")]
fn hooks_are_followed_through_reordering_and_edits_of_their_matchers() {
    let settings = |groups: &[(&str, &str)]| {
        let group = |(matcher, command): &(&str, &str)| json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
        json!({"hooks": {"PostToolUse": Vec::from_iter(groups.iter().map(group))}}).to_string()
    };
    let tree =
        Tree::with(&[("home/.claude/settings.json", &settings(&[("Edit", "cat -u"), ("Bash", "date -u")]))]);
    migrate(&tree, "claude", &[]);
    tree.write(
        "home/.claude/settings.json",
        settings(&[("Read", "env"), ("Bash|Read", "date"), ("Write", "cat -u")]),
    );
    migrate(&tree, "claude", &[]);
    let config = parsed(&tree, USER);
    let groups = items(&config["hooks"]["events"], "PostToolUse").iter();
    let groups: Vec<_> = groups
        .map(|it| format!("{} {}", it["matcher"], it["hooks"][0]["command"]).replace('"', ""))
        .collect();
    assert_eq!(groups, ["Write cat -u", "Bash|Read date", "Read env"]);
}

#[test]
fn a_skill_that_becomes_manual_takes_its_earlier_copy_away() {
    let tree = Tree::with(&[("repo/.claude/skills/notes/SKILL.md", SKILL)]);
    migrate(&tree, "claude", &[]);
    tree.write(
        "repo/.claude/skills/notes/SKILL.md",
        SKILL.replace("name:", "disable-model-invocation: true\nname:"),
    );
    assert_row(&migrate(&tree, "claude", &[]), "notes", "active", "updated");
    assert!(
        tree.path("repo/.zcode/commands/notes.md").exists()
            && !tree.path("repo/.zcode/skills/notes").exists()
    );
    tree.write("repo/.claude/settings.json", r#"{"skillOverrides": {"notes": "off"}}"#);
    assert_row(&migrate(&tree, "claude", &[]), "notes", "stays", "earlier copy");
}

#[cfg(unix)]
#[test]
fn links_in_a_skill_still_work_and_are_updated_and_taken_back() {
    let skill = |name: &str| format!("home/.claude/skills/notes/{name}");
    let tree = Tree::with(&[
        (&skill("SKILL.md"), &format!("{SKILL}See [this](../../docs/a.md) and [that](tool/a.js).\n")),
        (&skill("tool/a.js"), "a"),
        (&skill("tool/b.js"), "b"),
        ("home/.claude/docs/a.md", ""),
        ("home/shared/c.js", "c"),
    ]);
    tree.link(&skill("run.js"), "tool/a.js")
        .link(&skill("lib"), "tool")
        .link(&skill("c.js"), "{{root}}/home/shared/c.js");
    let original = contents(&tree);
    let copy = |name: &str| tree.path("home/.zcode/skills/notes").join(name);
    migrate(&tree, "claude", &[]);
    let real = ["run.js", "lib/b.js", "c.js"].map(|name| copy(name).canonicalize().unwrap());
    assert_eq!(real, [copy("tool/a.js"), copy("tool/b.js"), tree.path("home/shared/c.js")]);
    assert!(
        tree.read("home/.zcode/skills/notes/SKILL.md")
            .contains("(../../../.claude/docs/a.md) and [that](tool/a.js)")
    );
    let point = |target| {
        fs::remove_file(tree.path(&skill("run.js"))).unwrap();
        tree.link(&skill("run.js"), target);
    };
    point("tool/b.js");
    assert_row(&migrate(&tree, "claude", &[]), "notes", "active", "updated");
    assert_eq!(fs::read_to_string(copy("run.js")).unwrap(), "b");
    point("tool/a.js");
    assert_eq!([0; 2].map(|_| tree.run(&["fix", "--undo"]).code), [0; 2]);
    assert!(contents(&tree) == original);
}

/// Never regenerate this file.
#[cfg(unix)]
#[test]
fn a_version_1_record_still_opens_and_a_later_one_is_left_alone() {
    let tree = migrated();
    let stored = fs::read_to_string(support::project().join("testdata/copies/version-1.json")).unwrap();
    tree.write(&format!("{STATE}/copies.json"), tree.fill(&stored));
    write_originals(&tree, "second");
    assert_copies(&migrate(&tree, "claude", &[]), "updated");
    tree.write(&format!("{STATE}/copies.json"), r#"{"version": 2}"#);
    let run = tree.run(&["migrate", "--from", "claude", "--write"]);
    assert!(run.code == 1 && run.stdout.contains("copies.json") && record(&tree) == r#"{"version": 2}"#);
}

#[test]
fn a_long_plan_keeps_to_100_lines_with_what_stays_first() {
    let tree = Tree::new();
    for n in 0..60 {
        tree.write(&format!("repo/.claude/commands/fine{n}.md"), "Go.\n").write(
            &format!("repo/.claude/commands/limited{n}.md"),
            format!("---\nagent: zone{n}\n---\nGo.\n"),
        );
    }
    for language in ["en", "zh"] {
        let plan = tree.text(&["migrate", "--from", "claude", "--lang", language]);
        assert!(
            plan.lines().count() <= 100 && plan.find("/limited0").unwrap() < plan.find("/fine0").unwrap(),
            "{plan}"
        );
    }
    assert!(tree.text(&["migrate", "--from", "claude", "-v"]).contains("zone59"));
}

#[test]
fn a_cursor_rule_that_changes_its_kind_leaves_a_copy_to_prune() {
    let tree =
        Tree::with(&[("repo/.cursor/rules/db.mdc", "---\ndescription: Database work\n---\nUse SQL.\n")]);
    migrate(&tree, "cursor", &[]);
    tree.write("repo/.cursor/rules/db.mdc", "---\nalwaysApply: true\n---\nUse SQL.\n");
    assert_eq!(row(&migrate(&tree, "cursor", &[]), "db")["copy"], "orphaned");
    assert_row(&migrate(&tree, "cursor", &["--prune"]), "db", "removed", "");
    assert!(
        !tree.path("repo/.zcode/skills/db/SKILL.md").exists()
            && tree.read("repo/AGENTS.md").contains("Use SQL.")
    );
    tree.write("repo/.cursor/rules/db.mdc", "---\ndescription: Database work\n---\nUse SQL.\n");
    assert_row(&migrate(&tree, "cursor", &["--prune"]), "db.mdc", "removed", "");
    assert!(!tree.path("repo/AGENTS.md").exists());
}

#[test]
fn a_passage_that_both_hosts_read_is_updated_through_either() {
    let tree = Tree::with(&[("repo/.claude/rules/a.md", "First.\n")]);
    migrate(&tree, "claude", &[]);
    migrate(&tree, "claude", &["--to", "riot"]);
    for (text, host) in [("Second.\n", "zcode"), ("Third.\n", "riot"), ("Fourth.\n", "zcode")] {
        tree.write("repo/.claude/rules/a.md", text);
        assert_eq!(row(&migrate(&tree, "claude", &["--to", host]), "a.md")["copy"], "updated");
    }
    assert_eq!(tree.run(&["fix", "--undo"]).code, 0);
    assert_eq!(row(&migrate(&tree, "claude", &["--to", "riot"]), "a.md")["copy"], "updated");
}
