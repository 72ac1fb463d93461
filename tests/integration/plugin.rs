//! The ZCode plugin in `plugin/`, and the marketplace that offers it.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Tree, copy, items, problems, project};

/// A copy of what ZCode fetches, with zdiag on PATH.
fn marketplace() -> Tree {
    let mut tree = Tree::new();
    for folder in [".claude-plugin", "plugin"] {
        copy(&project().join(folder), &tree.path("market").join(folder));
    }
    let programs = std::path::absolute(Path::new(env!("CARGO_BIN_EXE_zdiag")).parent().unwrap()).unwrap();
    tree.env.push(("PATH".into(), programs.to_string_lossy().into()));
    tree
}

fn read(tree: &Tree, name: &str) -> Value {
    serde_json::from_str(&tree.read(name)).unwrap()
}

/// As `zcode plugins install` leaves things.
fn installed() -> Tree {
    let tree = marketplace();
    let source = read(&tree, "market/.claude-plugin/marketplace.json")["plugins"][0]["source"].take();
    let cache = tree.path("home/.zcode/cli/plugins/cache/zdiag/zdiag/0");
    copy(&tree.path("market").join(source.as_str().unwrap()), &cache);
    let record = json!({
        "id": "zdiag@zdiag", "name": "zdiag", "marketplace": "zdiag", "version": "0",
        "installPath": cache, "installedAt": "2026-01-01T00:00:00Z", "scope": "user",
    });
    tree.write("home/.zcode/cli/plugins/installed_plugins.json", json!({"plugins": [record]}).to_string());
    tree.write("home/.zcode/cli/config.json", r#"{"plugins": {"enabledPlugins": {"zdiag@zdiag": true}}}"#);
    tree
}

#[test]
fn it_passes_on_every_system() {
    let tree = marketplace();
    for os in ["linux", "macos", "windows"] {
        let report = tree.json(&["--plugin", "../market/plugin", "--os", os]);
        assert_eq!(problems(&report), [""; 0], "{os}");
        let active = items(&report, "entries").iter().filter(|entry| entry["status"] == "active");
        let mut kinds: Vec<_> = active.map(|entry| entry["kind"].as_str().unwrap()).collect();
        kinds.sort_unstable();
        assert_eq!(kinds, ["command", "hook", "hook", "plugin", "skill"], "{os}");
    }
}

#[test]
fn the_marketplace_is_sound_and_its_versions_are_the_programs() {
    let tree = marketplace();
    assert_eq!(problems(&tree.json(&["-C", "../market"])), [""; 0]);
    let entry = read(&tree, "market/.claude-plugin/marketplace.json")["plugins"][0].take();
    let manifest = read(&tree, "market/plugin/.zcode-plugin/plugin.json");
    assert_eq!([&entry["version"], &manifest["version"]], [env!("CARGO_PKG_VERSION"); 2]);
}

#[test]
fn its_answers_reach_the_model() {
    let tree = installed();
    tree.write("repo/edit.json", json!({"tool_input": {"file_path": "zcode.json"}}).to_string());
    for event in [&["SessionStart"][..], &["PostToolUse", "--tool", "Edit", "--input", "edit.json"]] {
        let effects = |config: &str| {
            tree.write("repo/zcode.json", config);
            let report = tree.json(&[&["hooks", "--run", "--event"], event].concat());
            let hooks = items(&report["events"][0], "hooks");
            let run = &hooks.iter().find(|hook| hook["fires"] == true).unwrap()["run"];
            assert_eq!(
                [&run["exit_code"], &run["failure"], &run["discarded"]],
                [&json!(0), &json!(null), &json!(null)]
            );
            items(run, "effects").to_vec()
        };
        assert_eq!(effects("{}"), [Value::Null; 0]);
        let [told] = &effects(r#"{"hooks": {"events": {"SubagentStop": []}}}"#)[..] else {
            panic!("not one effect")
        };
        assert_eq!(told["effect"], "context");
        assert!(told["text"].as_str().unwrap().contains("config-unknown-hook-event"));
    }
}

#[test]
fn every_command_that_it_teaches_exists() {
    let tree = marketplace();
    let text =
        tree.read("market/plugin/skills/zdiag/SKILL.md") + &tree.read("market/plugin/commands/zdiag.md");
    let lines: Vec<_> = text.split('`').filter_map(|span| span.strip_prefix("zdiag ")).collect();
    assert!(lines.len() > 10);
    for line in lines {
        let run = tree.run(&line.split(' ').chain(["--help"]).collect::<Vec<_>>());
        assert_eq!(run.code, 0, "{line}: {}", run.stderr);
    }
}
