//! The action's last step, run by bash as a runner would, and the pre-commit hooks.
#![cfg(unix)]

use std::process::Command;

use crate::support::{Tree, project};

fn run_step(tree: &Tree, inputs: &[(&str, &str)]) -> (Option<i32>, String) {
    let action = std::fs::read_to_string(project().join("action.yml")).unwrap();
    let script = action.rsplit_once("run: |\n").unwrap().1;
    let mut bash = Command::new("bash");
    bash.args(["-eo", "pipefail", "-c", script]).current_dir(tree.path("repo"));
    bash.env("RUNNER_TEMP", &tree.root).env("INPUT_FAIL_ON", "warning").envs(inputs.iter().copied());
    let output = bash.output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn tree(files: &[(&str, &str)]) -> Tree {
    let tree = Tree::with(files);
    tree.link("zdiag/bin/zdiag", env!("CARGO_BIN_EXE_zdiag"));
    tree
}

/// The lines that the runner would take for commands, less the pairs that stop and resume it.
fn obeyed(log: &str) -> Vec<&str> {
    let (mut lines, mut commands) = (log.lines(), Vec::new());
    while let Some(line) = lines.next() {
        match line.strip_prefix("::stop-commands::") {
            Some(token) => assert!(lines.any(|line| line == format!("::{token}::")), "{log}"),
            None => {
                commands.extend((line.trim_start().starts_with("::") || line.contains("##[")).then_some(line))
            }
        }
    }
    commands
}

#[test]
fn no_name_forges_an_annotation() {
    let tree =
        tree(&[("repo/.zcode/config.json", r###"{"mcp": {"servers": {"##[error]a\n::error::b": {}}}}"###)]);
    for format in ["", "text", "json", "sarif", "markdown", "github"] {
        let (code, log) = run_step(&tree, &[("INPUT_FORMAT", format)]);
        assert_eq!(code, Some(1), "{log}");
        let commands = obeyed(&log);
        assert_eq!(commands.is_empty(), format != "github", "{log}");
        assert!(commands.iter().all(|line| line.contains("title=zdiag") && !line.contains("##[")), "{log}");
    }
    tree.write("repo/zdiag.toml", "\"##[error]c\" = 1");
    let (code, log) = run_step(&tree, &[("INPUT_FORMAT", "github")]);
    assert_eq!((code, obeyed(&log)), (Some(2), vec![]));
    assert!(log.contains("##[error]c"), "{log}");
}

#[test]
fn the_job_summary_has_the_findings_and_not_the_entries() {
    let tree = tree(&[("repo/.zcode/commands/healthy.md", "Go.\n")]);
    let summary = |more_skills| {
        for number in 0..more_skills {
            tree.write(&format!("repo/.zcode/skills/s{number}/SKILL.md"), "---\ndescription: Ship.\n---\n");
        }
        let file = tree.write("summary.md", "").path("summary.md");
        let (code, log) = run_step(&tree, &[("GITHUB_STEP_SUMMARY", file.to_str().unwrap())]);
        assert_eq!(code, Some(1), "{log}");
        tree.read("summary.md")
    };
    let short = summary(1);
    assert!(short.contains("### error `skill-name-missing`") && short.contains("\n1 error."), "{short}");
    assert!(!short.contains("healthy"), "{short}");
    let long = summary(2_500);
    assert!(long.len() < 1 << 20 && long.contains("…\n\n2500 errors."), "{}", long.len());
}

#[test]
fn systems_may_be_listed_with_spaces_or_on_lines() {
    let hooks = r#"{"hooks": {"enabled": true, "events": {"Stop": [{"hooks": [{"type": "command", "command": "./a.sh"}]}]}}}"#;
    let tree = tree(&[("repo/.zcode/config.json", hooks), ("repo/a.sh", "#!/bin/sh\n")]);
    let report = |os| {
        run_step(&tree, &[("INPUT_OS", os), ("INPUT_FORMAT", "json"), ("INPUT_OUTPUT_FILE", "../out.json")]);
        tree.read("out.json")
    };
    assert_ne!(report("linux,windows"), report("linux"));
    for os in ["linux, windows", " linux\nwindows\n"] {
        assert_eq!(report(os), report("linux,windows"));
    }
}

#[test]
fn each_hosts_release_can_be_named() {
    let tree = tree(&[("repo/.zcode/commands/a.md", "Go."), ("repo/.riot/commands/a.md", "Go.")]);
    let (_, log) = run_step(&tree, &[("INPUT_ZCODE_VERSION", "3.16.2"), ("INPUT_RIOT_VERSION", "0.1.16")]);
    assert!(log.contains("rules of 3.16.2") && log.contains("rules of 0.1.16"), "{log}");
}

#[test]
fn every_pre_commit_hook_sets_its_stages() {
    let hooks = std::fs::read_to_string(project().join(".pre-commit-hooks.yaml")).unwrap();
    assert_eq!(hooks.matches("- id: ").count(), hooks.matches("  stages: [pre-commit,").count());
}
