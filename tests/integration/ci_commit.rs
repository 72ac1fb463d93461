//! `--scope workspace` fails a commit whose clone would lack a script, or its execute bit.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Tree, items, problems};

const CI: [&str; 4] = ["--scope", "workspace", "--os", "linux"];
const NONE: [&str; 0] = [];

fn git(tree: &Tree, line: &str) -> bool {
    let mut git = Command::new("git");
    git.args(line.split(' ')).current_dir(tree.path("repo")).env("HOME", tree.path("home"));
    git.env_remove("GIT_INDEX_FILE").env_remove("GIT_DIR").output().unwrap().status.success()
}

/// A repository that has added its config, and not `guard.sh`.
fn repository(config: &Value) -> Tree {
    let tree =
        Tree::with(&[("repo/.zcode/config.json", &config.to_string()), ("repo/guard.sh", "#!/bin/sh\n")]);
    #[cfg(unix)]
    tree.chmod("repo/guard.sh", 0o755);
    assert!(git(&tree, "init -q") && git(&tree, "add .zcode"));
    tree
}

fn hook(command: &str) -> Value {
    json!({"hooks": {"enabled": true, "events": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}})
}

fn server(command: &str, arguments: &[&str]) -> Value {
    json!({"mcp": {"servers": {"db": {"command": command, "args": arguments}}}})
}

/// The report on a hook whose script has been added without its execute bit, or not at all.
pub fn report(is_added: bool) -> Value {
    let tree = repository(&hook("./guard.sh"));
    assert!(!is_added || git(&tree, "add --chmod=-x guard.sh"));
    tree.json(&CI)
}

/// Runs the git command that the one fault's fix gives.
fn follow_fix(tree: &Tree, rule: &str) {
    let report = tree.json(&CI);
    assert_eq!(problems(&report), [rule]);
    let fix = items(&report, "findings")[0]["fix"].as_str().unwrap();
    assert!(git(tree, fix.split('`').nth(1).unwrap().strip_prefix("git ").unwrap()), "{fix}");
}

#[test]
fn a_script_must_be_added_and_needs_its_bit_if_it_is_run_directly() {
    for (config, is_run_directly) in [
        (hook("\"$ZCODE_PROJECT_DIR\"/guard.sh --strict"), true),
        (hook("sh guard.sh"), false),
        (hook("echo start && ./guard.sh"), true),
        (server("./guard.sh", &[]), true),
        (server("sh", &["./guard.sh"]), false),
    ] {
        let tree = repository(&config);
        assert!(git(&tree, "config core.fileMode false"));
        follow_fix(&tree, "script-not-committed");
        if is_run_directly {
            follow_fix(&tree, "script-mode-not-committed");
        }
        assert_eq!(problems(&tree.json(&CI)), NONE, "{config}");
    }
}

#[test]
fn the_intent_to_add_a_script_is_not_enough() {
    let tree = repository(&hook("sh guard.sh"));
    assert!(git(&tree, "add -N guard.sh"));
    follow_fix(&tree, "script-not-committed");
    assert_eq!(problems(&tree.json(&CI)), NONE);
}

#[test]
#[cfg(unix)]
fn a_link_and_the_script_behind_it_must_both_be_added() {
    for (added, rule) in [
        ("add run.sh", "script-not-committed"),
        ("add guard.sh", "script-not-committed"),
        ("add --chmod=-x guard.sh", "script-mode-not-committed"),
    ] {
        let tree = repository(&hook("./run.sh"));
        assert!(git(tree.link("repo/run.sh", "guard.sh"), added));
        assert!(rule == "script-not-committed" || git(&tree, "add run.sh"));
        follow_fix(&tree, rule);
        assert_eq!(problems(&tree.json(&CI)), NONE, "{added}");
    }
}

#[test]
#[cfg(unix)]
fn a_link_that_another_leads_to_must_be_added_too() {
    for (command, first, middle) in
        [("sh ./first", "middle", "guard.sh"), ("sh ./first/guard.sh", "middle/", ".")]
    {
        let tree = repository(&hook(command));
        assert!(git(tree.link("repo/first", first).link("repo/middle", middle), "add guard.sh first"));
        follow_fix(&tree, "script-not-committed");
        assert_eq!(problems(&tree.json(&CI)), NONE, "{command}");
    }
}

#[test]
#[cfg(unix)]
fn a_path_climbs_out_of_a_linked_folder_where_that_really_lies() {
    for config in [hook("./link/../run.sh"), hook("sh link/../run.sh"), server("sh", &["./link/../run.sh"])] {
        let tree = repository(&config);
        tree.write("repo/tools/run.sh", "#!/bin/sh\n").chmod("repo/tools/run.sh", 0o755);
        assert!(git(tree.write("repo/tools/inner/x", "").link("repo/link", "tools/inner"), "add tools"));
        follow_fix(&tree, "script-not-committed");
        assert_eq!(problems(&tree.json(&CI)), NONE, "{config}");
    }
    for (command, want) in [
        ("sh link/../guard.sh", &["hook-script-missing"][..]),
        ("node link/../run.js", &["hook-script-missing"]),
        ("node link/../top.js", &[]),
        ("sh tools/../guard.sh", &[]),
    ] {
        let tree = repository(&hook(command));
        tree.write("repo/tools/inner/x", "").write("repo/tools/run.js", "").write("repo/top.js", "");
        assert!(git(tree.link("repo/link", "tools/inner"), "add ."));
        assert_eq!(problems(&tree.json(&CI)), want, "{command}");
    }
}

#[test]
fn work_that_no_commit_depends_on_is_no_fault() {
    let tree = repository(&hook("./guard.sh"));
    assert!(!tree.text(&["--json"]).contains("script-not-committed"));
    assert_eq!(problems(&tree.write("repo/.gitignore", "guard.sh\n").json(&CI)), NONE);
    assert!(git(tree.write("repo/.gitignore", ""), "rm -q --cached .zcode/config.json"));
    assert_eq!(problems(&tree.json(&CI)), NONE);
}

#[test]
#[cfg(unix)]
fn the_index_of_commit_all_counts_and_fix_still_sets_the_bit() {
    let tree = repository(&hook("./guard.sh"));
    assert!(git(tree.chmod("repo/guard.sh", 0o644), "add guard.sh"));
    tree.run(&[&CI[..], &["fix", "--write"]].concat());
    let check = format!("#!/bin/sh\n'{}' --scope workspace --fail-on warning\n", env!("CARGO_BIN_EXE_zdiag"));
    tree.write("repo/.git/hooks/pre-commit", check).chmod("repo/.git/hooks/pre-commit", 0o755);
    let commit = "-c user.name=a -c user.email=a@example.com commit -m a";
    assert_eq!(problems(&tree.json(&CI)), ["script-mode-not-committed"]);
    assert!(!git(&tree, commit) && git(&tree, &format!("{commit} -a")));
}
