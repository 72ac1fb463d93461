//! What people read, pinned by snapshots of the demo.
#![cfg(unix)]

use unicode_width::UnicodeWidthStr;

use crate::support::{self, Tree};

const AREAS: [&str; 6] = ["skills", "commands", "mcp", "hooks", "plugins", "agents"];
const SCREEN_LINES: usize = 24;

/// Each mistake in the demo, by the file that its author would have edited.
const EDITED: [(&str, &str); 5] = [
    ("shadowed_skill", ".zcode/skills/deploy/SKILL.md"),
    ("nameless_skill", ".zcode/skills/release-notes/SKILL.md"),
    ("misplaced_command", ".zcode/command/ship.md"),
    ("void_config", ".zcode/config.json"),
    ("user_config", "~/.zcode/cli/config.json"),
];

fn on_screen(tree: &Tree, arguments: &[&str]) -> String {
    let text = tree.text(arguments);
    assert!(text.lines().all(|line| line.width() <= 80), "{text}");
    text
}

/// The heading holds the temporary folder, and so wraps differently from machine to machine.
fn demo_at_home() -> Tree {
    let mut tree = Tree::demo();
    std::fs::rename(tree.path("repo"), tree.path("home/shop")).unwrap();
    tree.cwd = "home/shop".into();
    tree
}

#[test]
fn every_subcommand() {
    let tree = demo_at_home();
    for command in ["doctor"].iter().chain(&AREAS) {
        insta::assert_snapshot!(*command, on_screen(&tree, &[command]));
    }
    insta::assert_snapshot!("doctor_zh", on_screen(&tree, &["--lang", "zh"]));
}

#[test]
fn why_gives_each_cause_and_fix_on_one_screen() {
    let tree = demo_at_home();
    for ((name, path), (lang, headings)) in EDITED
        .into_iter()
        .flat_map(|edited| [(edited, ("en", ["Cause", "Fix"])), (edited, ("zh", ["原因", "修复"]))])
    {
        let text = on_screen(&tree, &["why", path, "--lang", lang]);
        assert!(
            text.lines().count() <= SCREEN_LINES && headings.iter().all(|heading| text.contains(heading)),
            "{text}"
        );
        insta::assert_snapshot!(format!("why_{name}_{lang}"), text);
    }
}

#[test]
fn the_manual() {
    let tree = Tree::new();
    insta::assert_snapshot!("guide", on_screen(&tree, &["guide"]));
    insta::assert_snapshot!("guide_hooks", on_screen(&tree, &["guide", "hooks"]));
    insta::assert_snapshot!("explain", on_screen(&tree, &["explain", "hook-timeout-in-ms"]));
    for (area, host) in AREAS.iter().chain(&["config"]).flat_map(|area| [(area, "zcode"), (area, "riot")]) {
        assert!(on_screen(&tree, &["guide", area, "--host", host, "--lang", "zh"]).contains("优先级"));
    }
    assert!(on_screen(&tree, &["explain"]).contains("config-unknown-hook-event"));
}

#[test]
fn tables_follow_columns_and_stay_aligned_with_wide_characters() {
    let mut tree = demo_at_home();
    tree.write(
        "home/shop/.zcode/skills/审查 代码/SKILL.md",
        "---\nname: 代码审查\ndescription: 审查改动时使用。\n---\n步骤。\n",
    );
    tree.env.push(("COLUMNS".into(), "50".into()));
    let text = tree.text(&["skills", "--lang", "zh"]);
    assert!(text.lines().all(|line| line.width() <= 50), "{text}");
    for table in text.split('┌').skip(1) {
        let widths: Vec<_> = table
            .lines()
            .skip(1)
            .take_while(|line| line.starts_with(['│', '├', '└']))
            .map(UnicodeWidthStr::width)
            .collect();
        assert!(widths.windows(2).all(|pair| pair[0] == pair[1]), "{table}");
    }
}

#[test]
fn many_findings_of_one_rule_share_one_table() {
    let tree = Tree::new();
    (0..40).for_each(|index| {
        _ = tree.write(&format!("repo/.zcode/skills/s{index}/SKILL.md"), "---\ndescription: x\n---\n")
    });
    for (arguments, places) in [(&[][..], 6), (&["--all"], 40)] {
        let text = tree.text(arguments);
        assert_eq!((text.matches("Symptom").count(), text.matches("/SKILL.md:1:1").count()), (1, places));
    }
}

#[test]
fn what_is_not_active_has_its_next_step_without_verbose() {
    let tree =
        Tree::with(&[("repo/.zcode/config.json", r#"{"mcp": {"servers": {"docs": {"command": "cat"}}}}"#)]);
    let text = tree.text(&[]);
    assert!(text.contains("1 MCP server (docs)") && text.contains("Settings → MCP"), "{text}");
}

#[test]
fn every_table_has_the_width_of_the_page() {
    let tree = demo_at_home();
    for command in ["doctor"].iter().chain(&AREAS) {
        let text = on_screen(&tree, &[command]);
        let mut boxed = text.lines().filter(|line| line.starts_with(['┌', '│', '├', '└']));
        assert!(boxed.all(|line| line.width() == 80), "{text}");
    }
}

#[test]
fn still_nothing_lists_only_what_is_not_ruled_out() {
    let skill = "---\nname: deploy\ndescription: Use when deploying.\n---\nSteps.\n";
    for (scope, depends_on_folder) in [("home", false), ("repo", true)] {
        let text =
            Tree::with(&[(&format!("{scope}/.zcode/skills/deploy/SKILL.md"), skill)]).text(&["skills"]);
        assert!(text.contains("the model does not use it") && !text.contains("[skill-"), "{text}");
        assert_eq!(text.contains("is open in another folder"), depends_on_folder, "{text}");
    }
}

#[test]
fn finding_nothing_says_where_it_looked() {
    let text = Tree::new().text(&[]);
    assert!(
        text.contains("~/.zcode/cli/config.json") && text.ends_with("Nothing was found to check.\n"),
        "{text}"
    );
}

#[test]
fn the_readmes_show_real_output() {
    let mut tree = Tree::without_git();
    support::copy(
        &support::project().join("testdata/demo"),
        &tree.folder("home/zdiag/.git").path("home/zdiag/testdata/demo"),
    );
    tree.cwd = "home/zdiag".into();
    for name in ["README.md", "README.zh-CN.md"] {
        let readme = std::fs::read_to_string(support::project().join(name)).unwrap();
        let (command, rest) = readme.split_once("$ cargo run -q -- ").unwrap().1.split_once('\n').unwrap();
        let output = tree.text(&command.split(' ').collect::<Vec<_>>());
        let shown = rest.split_once("```").unwrap().0;
        assert!(shown.split("…\n").all(|part| output.contains(part)), "{name} is stale:\n{output}");
    }
}

#[test]
fn the_readmes_fit_two_screens_and_lead_to_every_page() {
    const MOST_LINES: usize = 80;
    for name in ["README.md", "README.zh-CN.md"] {
        let readme = std::fs::read_to_string(support::project().join(name)).unwrap();
        assert!(readme.lines().count() <= MOST_LINES, "{name}: move detail into docs/");
        for page in std::fs::read_dir(support::project().join("docs")).unwrap() {
            let page = page.unwrap().file_name().into_string().unwrap();
            assert!(
                !page.ends_with(".md") || readme.contains(&format!("(docs/{page}")),
                "{name} lacks {page}"
            );
        }
    }
}
