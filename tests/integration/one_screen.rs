//! Folding, so that a large set-up is as easy to read as a small one.
#![cfg(unix)]

use std::collections::BTreeSet;

use unicode_width::UnicodeWidthStr;

use crate::support::{Tree, items, large, problems};

const NAMELESS: &str = "---\ndescription: Use it.\n---\n";

/// The listing's length counts each skill's path, and so differs with the temporary folder.
fn read(tree: &Tree, arguments: &[&str]) -> String {
    let text = tree.text(arguments);
    assert!(text.lines().all(|line| line.width() <= 80), "{text}");
    regex::Regex::new(r"\b[5-9]\d{4}\b").unwrap().replace_all(&text, "NNNNN").into()
}

fn names(tree: &Tree, arguments: &[&str]) -> Vec<String> {
    items(&tree.json(arguments), "entries")
        .iter()
        .map(|entry| entry["name"].as_str().unwrap().into())
        .collect()
}

#[test]
fn doctor_fits_and_places_every_finding() {
    let tree = large::set_up();
    let report = tree.json(&[]);
    let (rules, entries) = (problems(&report), items(&report, "entries"));
    assert_eq!((rules.len(), BTreeSet::from_iter(&rules).len()), (20, 8), "{rules:?}");
    assert_eq!(entries.iter().filter(|entry| entry["kind"] == "skill").count(), 300);
    for lang in ["en", "zh"] {
        let text = read(&tree, &["--lang", lang]);
        assert!(text.lines().count() <= 100 && text.contains("--all"), "{text}");
        for finding in items(&report, "findings").iter().filter(|finding| finding["severity"] != "info") {
            let path = finding["path"].as_str().unwrap();
            let line = finding["line"].as_u64().map(|line| format!(":{line}:")).unwrap_or_default();
            assert!(text.contains(&format!("{}{line}", &path[path.rfind("/.").unwrap() + 1..])), "{path}");
        }
        insta::assert_snapshot!(format!("doctor_{lang}"), text);
    }
    assert_eq!(read(&tree, &["--all"]).matches("Symptom").count(), 8);
}

#[test]
fn doctor_fits_with_hundreds_of_findings_in_two_hosts() {
    let tree = large::set_up();
    for index in 0..110 {
        tree.write(&format!("home/shop/.zcode/skills/bad-{index}/SKILL.md"), NAMELESS);
        tree.write(&format!("home/shop/.riot/skills/bad-{index}/SKILL.md"), "No frontmatter.");
        tree.write(
            &format!("home/shop/part-{index}/.zcode/config.json"),
            r#"{"mcp": {"servers": {"a": {"command": "cat"}}}, "hooks": 1}"#,
        );
    }
    for arguments in [&[][..], &["--host", "zcode"], &["--scope", "workspace"], &["--lang", "zh"]] {
        let text = read(&tree, arguments);
        assert!(text.lines().count() <= 100 && text.contains("--all"), "{text}");
    }
}

#[test]
fn a_small_set_up_gets_a_table_for_each_cause() {
    let tree = large::empty();
    (0..9).for_each(|index| _ = tree.write(&format!("home/.zcode/skills/s{index}/SKILL.md"), NAMELESS));
    tree.write("home/.zcode/skills/other/SKILL.md", "---\nname: other\n---\nSteps.\n");
    let text = read(&tree, &[]);
    assert_eq!((text.matches("Symptom").count(), text.contains("--all")), (2, false), "{text}");
    assert!((0..9).all(|index| text.contains(&format!("s{index}/SKILL.md"))), "{text}");
}

#[test]
fn one_cause_in_24_files_fits_in_40_lines() {
    let rejected = r#"{"mcp": {"servers": {"a": {"command": "cat"}}}, "hooks": 1}"#;
    for (path, content) in [(".zcode/skills/s§/SKILL.md", NAMELESS), ("p§/.zcode/config.json", rejected)] {
        let tree = Tree::new();
        for index in 0..24 {
            tree.write(&format!("repo/{}", path.replace('§', &index.to_string())), content);
        }
        for lang in ["en", "zh"] {
            let text = tree.text(&["--scope", "workspace", "--lang", lang]);
            assert!(text.lines().count() <= 40 && text.contains("--all"), "{text}");
            if content == NAMELESS {
                let text = tree.text(&["why", ".zcode/skills", "--lang", lang]);
                assert!(text.lines().count() <= 40 && text.contains("s0/SKILL.md:1:1"), "{text}");
            }
        }
    }
}

#[test]
fn areas_fold_what_is_healthy_and_show_what_is_not() {
    let tree = large::set_up();
    let text = read(&tree, &["skills"]);
    for name in names(&tree, &["skills", "--status", "shadowed,dropped"]) {
        assert!(text.split("--all").next().unwrap().contains(&name), "{name}");
    }
    assert!(text.lines().count() <= 100, "{text}");
    insta::assert_snapshot!("skills_en", text);
    insta::assert_snapshot!("skills_zh", read(&tree, &["skills", "--lang", "zh"]));
    insta::assert_snapshot!("commands", read(&tree, &["commands"]));
    assert_eq!(read(&tree, &["skills", "--all"]).matches("│ active ").count(), 276);
    assert_eq!(names(&tree, &["skills"]).len(), 300);
}

#[test]
fn patterns_and_statuses_select_and_are_never_folded() {
    let tree = large::set_up();
    assert_eq!(names(&tree, &["commands", "/GIT-{debug,review}*"]), ["git-debug-1", "git-review-1"]);
    assert_eq!(names(&tree, &["skills", "toolkit:*"]).len(), 30);
    assert_eq!(read(&tree, &["skills", "toolkit:*"]).matches("│ active ").count(), 30);
    assert_eq!(names(&tree, &["skills", "git-review-?", "--status", "shadowed"]), ["git-review-1"]);
    let probed = tree.json(&["mcp", "git-r*", "--probe"]);
    assert_eq!(items(&probed, "probes").len(), 1);

    let none = tree.run(&["skills", "--status", "untrusted", "--status", "disabled"]);
    assert_eq!((none.code, none.stdout.as_str()), (0, "Nothing here is untrusted or disabled.\n"));
    let none = tree.run(&["skills", "zz*"]);
    assert!(none.code == 1 && none.stdout.contains("matches `zz*`"), "{}", none.stdout);
    tree.write("home/.zcode/skills/odd/SKILL.md", large::skill("a[b", 1));
    assert_eq!(names(&tree, &["skills", "a[b"]), ["a[b"]);
}

#[test]
fn names_stay_whole_or_break_between_words() {
    let tree = large::empty();
    let fitting = ["react-performance-best-practices-review", "审查前端代码的性能与可访问性问题"];
    let long = "kubernetes-deployment-troubleshooting-and-observability-runbook";
    for name in fitting.iter().chain([&long]) {
        tree.write(&format!("home/.zcode/skills/{name}/SKILL.md"), large::skill(name, 1));
    }
    let text = read(&tree, &["skills"]);
    assert!(fitting.iter().all(|name| text.contains(&format!("│ {name} "))), "{text}");
    let (table, _) = text.split_once("Timing").unwrap();
    assert!(long.split('-').all(|word| table.matches(word).count() == 2), "{text}");
}

#[test]
fn a_choice_by_status_is_no_all_clear() {
    let tree = Tree::with(&[("home/.zcode/skills/good/SKILL.md", &large::skill("good", 1))]);
    let arguments = ["skills", "--status", "active"];
    assert!(tree.text(&arguments).contains("No problems found.\n"));
    tree.write("home/.zcode/skills/bad/SKILL.md", "---\ndescription: Nameless\n---\n");
    assert!(tree.text(&arguments).ends_with("other entries do.\n"));
}
