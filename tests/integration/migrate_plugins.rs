//! `zdiag migrate` on plugins, and on Codex's hooks.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::migrate::{SKILL, assert_row, hooks, migrate};
use crate::support::{Tree, items, problems};

const RIOT: (&str, &str) =
    ("home/.config/riot/config.json", r#"{"providers": [], "activeProvider": "", "activeModel": ""}"#);

fn claude_plugin(files: &[(&str, &str)]) -> Tree {
    let installed = json!({"plugins": {"kit@acme": [{"installPath": "{{root}}/home/cache"}]}});
    let tree = Tree::with(&[
        RIOT,
        ("home/.claude/settings.json", r#"{"enabledPlugins": {"kit@acme": true}}"#),
        ("home/.claude/plugins/installed_plugins.json", &installed.to_string()),
    ]);
    files.iter().for_each(|(name, text)| _ = tree.write(&format!("home/cache/{name}"), text));
    tree
}

/// The names of the active parts of a host's plugins, which must have no fault.
fn parts(tree: &Tree, host: &str) -> String {
    let report = tree.json(&["doctor", "--host", host]);
    assert_eq!(problems(&report), [""; 0], "{:#}", report["findings"]);
    let parts =
        items(&report, "entries").iter().filter(|it| it["scope"] == "plugin" && it["status"] == "active");
    let mut names: Vec<_> = parts.map(|it| it["name"].as_str().unwrap().trim_start_matches("kit:")).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn every_form_of_a_manifest_comes_to_both_hosts_less_the_parts_that_cannot() {
    let stop: Value =
        serde_json::from_str(&hooks("Stop", json!({"type": "command", "command": "cat"}))).unwrap();
    let manifest = json!({
        "name": "kit",
        "skills": ["./more/"],
        "commands": ["./prompts/go.md"],
        "agents": "./crew/scout.md",
        "hooks": stop["hooks"],
        "mcpServers": {"docs": {"command": "cat"}, "gone": {"command": "no-such-program"}, "blank": {"url": ""}},
        "lspServers": "./lsp.json",
    });
    for (host, want) in [("zcode", "Stop docs extra go notes scout"), ("riot", "Stop docs extra go notes")] {
        let tree = claude_plugin(&[
            (".claude-plugin/plugin.json", &manifest.to_string()),
            ("skills/notes/SKILL.md", SKILL),
            ("more/extra/SKILL.md", &SKILL.replace("notes", "extra")),
            ("prompts/go.md", "Go.\n"),
            ("commands/unlisted.md", "Claude Code does not load this.\n"),
            ("crew/scout.md", "---\nname: scout\ndescription: Looks\n---\nLook.\n"),
        ]);
        let plan = migrate(&tree, "claude", &["--to", host]);
        ["Left out: gone", "Left out: blank", "lspServers"]
            .into_iter()
            .for_each(|says| assert_row(&plan, "kit", "active", says));
        assert_eq!(parts(&tree, host), want);
        assert_row(&migrate(&tree, "claude", &["--to", host]), "kit", "present", "Left out: gone");
        assert!(tree.json(&["doctor", "--host", host])["migratable"].is_null());
        let other = if host == "riot" { "zcode" } else { "riot" };
        assert_row(&migrate(&tree, host, &["--to", other]), "kit", "active", "");
        assert_eq!(parts(&tree, other), "Stop docs extra go notes");
    }
}

#[test]
fn a_plugin_needs_a_part_and_its_guards_but_no_manifest() {
    let guard = hooks("PreToolUse", json!({"type": "command", "command": "no-such-program"}));
    let manifest = (".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    for (files, outcome, says) in [
        (&[manifest, (".lsp.json", "{}")][..], "stays", "no part"),
        (&[manifest, ("commands/go.md", "Go.\n"), ("hooks/hooks.json", &guard)], "stays", "guards it"),
        (&[manifest, ("commands/go.md", "Go.\n"), ("hooks/hooks.json", "{")], "stays", "guards it"),
        (&[("commands/go.md", "Go.\n")], "active", ""),
    ] {
        assert_row(&migrate(&claude_plugin(files), "claude", &[]), "kit", outcome, says);
    }
}

#[test]
fn codexs_hooks_come_where_their_input_is_the_same_and_they_were_in_use() {
    let state = |line: &str| {
        format!("[hooks.state.\"{{{{root}}}}/home/.codex/hooks.json:pre_tool_use:0:0\"]\n{line}\n")
    };
    for (matcher, config, outcome, says) in [
        ("^Bash$", state("trusted_hash = 'sha256:0'"), "active", ""),
        ("Bash", String::new(), "active", "no record that you reviewed"),
        ("Bash", "[hooks.state.other]\ntrusted_hash = 'sha256:0'".into(), "stays", "--allow"),
        ("Bash", state("enabled = false"), "stays", "switches it off"),
        ("Bash", "[features]\nhooks = false".into(), "stays", "switches it off"),
        ("Bash|apply_patch", String::new(), "stays", "different input"),
        ("", String::new(), "stays", "different input"),
    ] {
        let group = json!({"matcher": matcher, "hooks": [{"type": "command", "command": "cat"}]});
        let file = json!({"hooks": {"PreToolUse": [group]}}).to_string();
        let tree = Tree::with(&[("home/.codex/hooks.json", &file), ("home/.codex/config.toml", &config)]);
        assert_row(&migrate(&tree, "codex", &[]), "PreToolUse", outcome, says);
    }
}
