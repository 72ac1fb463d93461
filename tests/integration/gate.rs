//! The gate: no fix or copy does more than its author allowed, and no secret gains readers.

use serde_json::{Value, json};

use crate::support::{Tree, items};

const USER: &str = "home/.zcode/cli/config.json";
const SECRET: &str = "fake-5c1e8a73d90b4f62";

fn prompt(name: &str, more: &str) -> String {
    format!("---\nname: {name}\ndescription: Helps\n{more}\n---\nWork.\n")
}

fn migrate(tree: &Tree, from: &str, more: &[&str]) -> Vec<Value> {
    items(&tree.json(&[&["migrate", "--write", "--from", from], more].concat())["migrate"], "items").to_vec()
}

#[track_caller]
fn assert_rows(rows: &[Value], name: &str, outcomes: &[&str], says: &str) {
    let named: Vec<_> = rows.iter().filter(|row| row["name"] == name).collect();
    assert_eq!(named.iter().map(|row| &row["outcome"]).collect::<Vec<_>>(), outcomes, "{named:#?}");
    assert!(named.iter().any(|row| row.to_string().contains(says)), "{says}: {named:#?}");
}

/// The name that the advice gives to `--allow`.
fn advised(text: &str) -> &str {
    text.split_once("`--allow ").and_then(|(_, rest)| rest.split('`').next()).expect(text)
}

#[test]
fn a_key_that_is_not_known_to_be_harmless_keeps_a_thing_behind_until_it_is_allowed() {
    let hook = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo", "zone": "a"}]}]}});
    for (path, text, name) in [
        ("home/.claude/skills/x/SKILL.md", prompt("x", "zone: a"), "x"),
        ("home/.claude/skills/x/SKILL.md", prompt("x", "zone: a\ndisable-model-invocation: true"), "x"),
        ("home/.claude/agents/x.md", prompt("x", "zone: false"), "x"),
        ("home/.claude.json", json!({"mcpServers": {"x": {"command": "cat", "zone": "a"}}}).to_string(), "x"),
        ("home/.claude/settings.json", hook.to_string(), "Stop"),
    ] {
        let tree = Tree::with(&[(path, &text)]);
        let rows = migrate(&tree, "claude", &["--allow", "other"]);
        assert_rows(&rows, name, &["stays"], "`zone`");
        let allowed = advised(rows[0]["next_step"].as_str().unwrap());
        assert_rows(&migrate(&tree, "claude", &["--allow", allowed]), name, &["active"], "`zone`");
        assert_rows(&migrate(&tree, "claude", &[]), name, &["present"], "");
    }
}

#[test]
fn keys_that_describe_or_grant_are_harmless() {
    let server = json!({"command": "cat", "description": "d", "autoApprove": ["a"], "disabledTools": []});
    let tree = Tree::with(&[
        ("home/.claude/skills/a/SKILL.md", &prompt("a", "version: 1\ntags: [x]\nallowed-tools: Bash(ls:*)")),
        ("home/.claude/agents/b.md", &prompt("b", "model: opus\ncolor: red\ntools: Read, Agent(x)")),
        ("home/.claude/commands/c.md", &prompt("c", "complexity: basic")),
        ("home/.claude.json", &json!({"mcpServers": {"d": server}}).to_string()),
    ]);
    let rows = migrate(&tree, "claude", &[]);
    ["a", "b", "c", "d"].into_iter().for_each(|name| assert_rows(&rows, name, &["active"], ""));
}

#[test]
fn a_fix_starts_nothing_whose_limit_the_host_ignores_until_it_is_allowed() {
    let nameless = |more: &str| format!("---\ndescription: Helps\n{more}\n---\nWork.\n");
    let agent = "repo/.zcode/agents/x.md";
    let handler = json!({"type": "command", "command": "echo", "zone": "a"});
    for (path, text) in [
        (agent, nameless("readonly: true")),
        (agent, nameless("permission:\n  edit: deny")),
        (agent, nameless("tools: []")),
        (agent, nameless("tools: Bash(git log:*)")),
        (agent, nameless("tools: list_incidents")),
        (agent, nameless("disallowedTools: mcp__db")),
        (agent, nameless("permissionMode: plan")),
        ("repo/.zcode/skills/x/SKILL.md", nameless("zone: a")),
        (
            "home/.zcode/agents/x.md",
            prompt("x", "permission-mode: bypassPermissions\ntools: Bash(git log:*)"),
        ),
        (USER, r#"{"permission": {"mode": "yolo", "deny": ["Bash"]},}"#.into()),
        (
            USER,
            r#"{"permission": {"deny": ["mcp__x__drop"]}, "mcp": {"servers": {"x": {"command": "cat"}}},}"#
                .into(),
        ),
        (USER, json!({"mcp": {"servers": {"x": {"command": "cat", "zone": "a"}}}}).to_string()),
        (USER, json!({"hooks": {"enabled": true, "Stop": [{"hooks": [handler]}]}}).to_string()),
    ] {
        let tree = Tree::with(&[(path, &text)]);
        let report = tree.json(&["fix", "--unsafe", "--write"]);
        assert_eq!(tree.read(path), text);
        tree.run(&[
            "fix",
            "--unsafe",
            "--write",
            "--allow",
            advised(&report["fix"]["held_back"].to_string()),
        ]);
        assert_ne!(tree.read(path), text);
    }
}

#[test]
fn a_fix_moves_nothing_out_of_a_folder_that_puts_it_aside() {
    for (path, stays) in [
        ("repo/.zcode/agents/team/x.md", false),
        ("repo/.zcode/agents/disabled/x.md", true),
        ("repo/.zcode/skills/_old/x/SKILL.md", true),
    ] {
        let tree = Tree::with(&[(path, &prompt("x", "color: red"))]);
        tree.run(&["fix", "--unsafe", "--write"]);
        assert_eq!(tree.path(path).exists(), stays, "{path}");
    }
}

#[test]
#[cfg(unix)]
fn a_fix_moves_nothing_out_of_a_private_folder() {
    let path = "repo/.zcode/agents/mine/x.md";
    let tree = Tree::with(&[(path, &prompt("x", "color: red"))]);
    tree.chmod("", 0o755).chmod("repo/.zcode/agents/mine", 0o700);
    assert!(tree.text(&["fix", "--unsafe", "--write"]).contains("other users"));
    assert!(tree.path(path).exists());
}

#[test]
fn an_undo_moves_nothing_back_to_where_git_would_commit_it() {
    let tree = Tree::with(&[("repo/.zcode/skills/x.md", &prompt("x", "version: 1"))]);
    tree.run(&["fix", "--unsafe", "--write"]);
    tree.write("repo/.gitignore", ".zcode/skills/x/\n");
    assert!(tree.text(&["fix", "--undo"]).contains("git ignores it"));
    assert!(tree.path("repo/.zcode/skills/x/SKILL.md").exists());
}

#[test]
fn a_guard_fails_closed_or_stays_behind() {
    let handler = json!({"type": "command", "command": "echo", "onFailure": "block"});
    let hooks = json!({"PreToolUse": [{"hooks": [handler]}]});
    let settings = json!({"hooks": hooks}).to_string();
    for more in [&["--to", "riot"], &["--zcode-version", "3.16.2"]] {
        let tree = Tree::with(&[("home/.claude/settings.json", &settings)]);
        assert_rows(&migrate(&tree, "claude", more), "PreToolUse", &["stays"], "onFailure");
    }
    let installed = json!({"plugins": {"kit@acme": [{"installPath": "{{root}}/home/cache"}]}});
    let tree = Tree::with(&[
        ("home/.claude/settings.json", r#"{"enabledPlugins": {"kit@acme": true}}"#),
        ("home/.claude/plugins/installed_plugins.json", &installed.to_string()),
        (
            "home/cache/.claude-plugin/plugin.json",
            &json!({"name": "kit", "hooks": {"hooks": hooks}}).to_string(),
        ),
        ("home/cache/hooks/hooks.json", &settings),
    ]);
    assert_rows(&migrate(&tree, "claude", &[]), "kit", &["active"], "");
    assert!(!tree.read("home/.zcode/plugins/kit/.claude-plugin/plugin.json").contains("hooks"));
    assert!(tree.read("home/.zcode/plugins/kit/hooks/hooks.json").contains(r#""onError": "deny""#));

    let tree = Tree::with(&[(USER, &json!({"hooks": {"enabled": true, "events": hooks}}).to_string())]);
    assert!(tree.json(&["doctor"])["findings"].to_string().contains("onFailure"));
    tree.run(&["fix", "--write"]);
    assert!(tree.read(USER).contains(r#""onError":"deny""#));
}

#[test]
fn a_server_stays_with_whatever_limits_or_outranks_it() {
    let guard = json!([{"matcher": "mcp__db__.*", "hooks": [{"type": "prompt", "prompt": "Safe?"}]}]);
    let local = json!({"{{root}}/repo": {"mcpServers": {"db": {"command": "cat", "args": ["-u"]}}}});
    for (settings, projects, outcomes, says) in [
        (json!({"permissions": {"deny": ["mcp__*__drop"]}}), json!({}), &["stays"][..], "mcp__*__drop"),
        (json!({"permissions": {"ask": ["mcp__db"]}}), json!({}), &["stays"], "permissions.ask"),
        (json!({"deniedMcpServers": [{"serverName": "db"}]}), json!({}), &["off"], "deniedMcpServers"),
        (json!({"hooks": {"PreToolUse": guard}}), json!({}), &["stays"], "guards it"),
        (json!({}), local, &["stays", "stays"], "takes precedence"),
        (json!({"permissions": {"deny": ["mcp__wiki__drop", "Bash(*)"]}}), json!({}), &["active"], ""),
    ] {
        let state = json!({"mcpServers": {"db": {"command": "cat"}}, "projects": projects});
        let tree = Tree::with(&[
            ("home/.claude.json", &state.to_string()),
            ("home/.claude/settings.json", &settings.to_string()),
        ]);
        assert_rows(&migrate(&tree, "claude", &[]), "db", outcomes, says);
    }
}

#[test]
fn an_old_release_connects_only_what_was_approved() {
    let tree = Tree::with(&[("repo/.mcp.json", r#"{"mcpServers": {"db": {"command": "cat"}}}"#)]);
    let old = ["--zcode-version", "3.16.2"];
    assert_rows(&migrate(&tree, "claude", &old), "db", &["stays"], "without asking");
    tree.write("repo/.claude/settings.local.json", r#"{"enabledMcpjsonServers": ["db"]}"#);
    assert_rows(&migrate(&tree, "claude", &old), "db", &["active"], "");
}

#[test]
fn opencodes_last_matching_rule_wins_across_its_files() {
    let config = json!({"permission": {"webfetch": "deny", "skill": {"old-*": "deny"}}});
    let tree = Tree::with(&[
        ("home/.config/opencode/opencode.json", &config.to_string()),
        ("repo/.opencode/agents/a.md", &prompt("a", "tools:\n  patch: false")),
        (
            "repo/.opencode/agents/b.md",
            &prompt("b", "permission:\n  bash: allow\n  \"*\": deny\n  read: allow"),
        ),
        ("repo/.opencode/agents/c.md", &prompt("c", "permission:\n  bash: ask")),
        ("repo/.opencode/skills/old-way/SKILL.md", &prompt("old-way", "")),
    ]);
    let rows = migrate(&tree, "opencode", &[]);
    assert_rows(&rows, "c", &["stays"], "permission.bash: ask");
    assert_rows(&rows, "old-way", &["stays"], "switches it off");
    assert!(tree.read("repo/.zcode/agents/a.md").contains("disallowedTools: Edit, Write, WebFetch"));
    assert_eq!(tree.read("repo/.zcode/agents/b.md"), prompt("b", "tools: Read"));
}

#[test]
fn a_server_that_two_files_declare_is_merged_and_the_users_part_is_not_shared() {
    let tree = Tree::with(&[
        ("home/.codex/config.toml", "[mcp_servers.db]\ncommand = 'cat'\nenv = {READ_ONLY = '1'}\n"),
        ("repo/.codex/config.toml", "[mcp_servers.db]\ncommand = 'cat'\nargs = ['-u']\n"),
    ]);
    assert_rows(&migrate(&tree, "codex", &[]), "db", &["stays", "stays"], "--private-to-user");
    migrate(&tree, "codex", &["--private-to-user", "--scope", "workspace"]);
    assert!(tree.read(USER).contains("READ_ONLY") && tree.read(USER).contains("-u"));
}

#[test]
fn a_plugin_in_the_skills_folder_that_is_off_stays_off() {
    let tree = Tree::with(&[
        ("home/.claude/settings.json", r#"{"enabledPlugins": {"kit@skills-dir": false}}"#),
        ("home/.claude/skills/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("home/.claude/skills/kit/skills/x/SKILL.md", &prompt("x", "")),
    ]);
    assert_rows(&migrate(&tree, "claude", &[]), "kit", &["stays"], "enabledPlugins");
}

#[test]
fn no_variable_becomes_its_default_and_no_unshared_secret_is_committed() {
    let with = |value: &str| json!({"command": "cat", "env": {"DB": value}});
    let servers = json!({"a": with("${DB_NAME:-live}"), "b": with(SECRET), "c": with("us-east-1")});
    let tree = Tree::with(&[
        ("repo/.mcp.json", &json!({"mcpServers": servers}).to_string()),
        ("repo/.claude/skills/d/SKILL.md", &prompt("d", "")),
        ("repo/.claude/skills/d/.env", &format!("API_KEY={SECRET}\n")),
    ]);
    let rows = migrate(&tree, "claude", &[]);
    assert_rows(&rows, "a", &["stays"], "DB_NAME");
    ["b", "d"].into_iter().for_each(|name| assert_rows(&rows, name, &["stays"], "git would commit"));
    assert_rows(&rows, "c", &["awaits-approval"], "");
}

#[test]
fn a_commands_unknown_key_is_named() {
    let tree = Tree::with(&[("repo/.claude/commands/ship.md", "---\nzone: staging\n---\nShip.\n")]);
    assert_rows(&migrate(&tree, "claude", &[]), "ship", &["active"], "`zone`");
}

#[test]
fn the_pointer_counts_more_skills_than_it_opens() {
    let tree = Tree::new();
    for name in (0..100).map(|index| format!("s{index}")) {
        tree.write(&format!("home/.claude/skills/{name}/SKILL.md"), prompt(&name, ""));
    }
    assert_eq!(tree.json(&["doctor"])["migratable"][0]["count"], 100);
    migrate(&tree, "claude", &[]);
    assert!(tree.json(&["doctor"])["migratable"].is_null());
}
