//! `--format concise`, and the VS Code task that reads it.

use regex::Regex;
use serde_json::Value;

use crate::support::{Tree, items};

/// The task in the manual.
fn task() -> Value {
    let page = include_str!("../../docs/editors.md");
    let mut blocks = page.split("```json").skip(1).filter_map(|rest| rest.split("```").next());
    let tasks: Value =
        serde_json::from_str(blocks.find(|block| block.contains("problemMatcher")).unwrap()).unwrap();
    tasks["tasks"][0].clone()
}

#[test]
fn the_manuals_task_finds_every_finding_in_either_language() {
    let (tree, task) = (Tree::demo(), task());
    tree.write("home/.zcode/skills/技 能/SKILL.md", "---\nname: a\n---\n");
    let pattern = &task["problemMatcher"]["pattern"];
    let expression = Regex::new(pattern["regexp"].as_str().unwrap()).unwrap();
    let arguments = items(&task, "args").iter().filter_map(Value::as_str).filter(|word| *word != "--watch");
    let report = tree.json(&[]);
    for language in ["en", "zh"] {
        let run = tree.run(&arguments.clone().chain(["--lang", language]).collect::<Vec<_>>());
        assert_eq!((run.code, run.stdout.lines().count()), (1, items(&report, "findings").len()));
        for (line, finding) in run.stdout.lines().zip(items(&report, "findings")) {
            let parts = expression.captures(line).unwrap_or_else(|| panic!("{line}"));
            let part = |name: &str| &parts[pattern[name].as_u64().unwrap() as usize];
            assert_eq!(tree.path("repo").join(part("file")).to_str(), finding["path"].as_str());
            for key in ["line", "column"] {
                assert_eq!(part(key), finding[key].as_u64().unwrap_or(1).to_string());
            }
            assert_eq!([part("severity"), part("code")], [&finding["severity"], &finding["rule"]]);
        }
    }
}

#[test]
fn a_path_starts_where_zdiag_was_started() {
    let mut tree = Tree::with(&[("repo/.zcode/config.json", "{\n  \"mcp\": {},\n}")]);
    tree.cwd = String::new();
    let text = tree.text(&["-C", "repo", "--format", "concise"]).replace('\\', "/");
    assert!(text.starts_with("repo/.zcode/config.json:2:12: error[json-trailing-comma] "), "{text}");
    assert_eq!(text.lines().count(), 1);
}

#[test]
fn nothing_is_printed_when_all_is_well() {
    let run = Tree::new().run(&["--format", "concise"]);
    assert_eq!((run.code, run.stdout.as_str()), (0, ""));
}

#[cfg(unix)]
#[test]
fn a_name_cannot_start_a_second_line() {
    let tree =
        Tree::with(&[("repo/.zcode/skills/a\nb:1:1: error[x] \x1b[2J/SKILL.md", "---\nname: a\n---\n")]);
    let text = tree.text(&["--format", "concise", "-v"]);
    assert_eq!(text.lines().count(), items(&tree.json(&[]), "findings").len());
    assert!(text.contains(r"a\nb") && !text.contains('\x1b'), "{text}");
}
