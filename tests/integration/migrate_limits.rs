//! `zdiag migrate`: a server never loses what limits it, and `--allow` frees one thing.

use serde_json::{Value, json};

use crate::migrate::{USER, assert_row, migrate};
use crate::support::{Tree, items};

const SETTINGS: &str = "home/.claude/settings.json";
const PROJECT_SETTINGS: &str = "repo/.claude/settings.json";

fn with_server(name: &str, path: &str, settings: &str) -> Tree {
    let state = json!({"mcpServers": {name: {"command": "cat"}}});
    Tree::with(&[("home/.claude.json", &state.to_string()), (path, settings)])
}

fn guard(server: &str, command: &str) -> String {
    let group = json!({"matcher": format!("mcp__{server}__drop"), "hooks": [{"type": "command", "command": command}]});
    json!({"hooks": {"PreToolUse": [group]}}).to_string()
}

fn outcomes(plan: &Value, name: &str) -> Vec<String> {
    let named = items(plan, "items").iter().filter(|row| row["name"] == name);
    named.map(|row| format!("{} {}", row["kind"], row["outcome"]).replace('"', "")).collect()
}

#[test]
fn a_server_comes_only_once_its_guard_is_there() {
    let tree = with_server("db", SETTINGS, &guard("db", "exit 2"));
    assert_row(&migrate(&tree, "claude", &["--only", "mcp"]), "db", "stays", "guards it");
    migrate(&tree, "claude", &["--only", "hook"]);
    assert_row(&migrate(&tree, "claude", &["--only", "mcp"]), "db", "active", "");
}

#[test]
fn a_server_stays_if_its_guard_would_not_run() {
    let tree = with_server("db", SETTINGS, &guard("db", "exit 2"));
    tree.write(USER, r#"{"hooks": {"enabled": false}}"#);
    assert_row(&migrate(&tree, "claude", &[]), "db", "stays", "guards it");

    let tree = with_server("db", SETTINGS, &guard("db", "sh ~/missing/guard.sh"));
    assert_row(&migrate(&tree, "claude", &[]), "db", "stays", "guards it");

    let tree = with_server("db", PROJECT_SETTINGS, &guard("db", "exit 2"));
    assert_row(&migrate(&tree, "claude", &["--scope", "user"]), "db", "stays", "guards it");
}

#[test]
fn a_server_stays_if_its_guard_is_written_for_another_shell() {
    let tree = with_server("db", SETTINGS, &guard("db", "cat >/dev/null; exit 2"));
    // The second run finds the guard in place.
    for _ in 0..2 {
        assert_row(&migrate(&tree, "claude", &["--os", "windows"]), "db", "stays", "guards it");
    }
    assert_row(&migrate(&tree, "claude", &["--os", "linux"]), "db", "active", "");
}

#[test]
#[cfg_attr(windows, ignore = "Riot has another folder there")]
fn a_server_stays_if_its_guard_would_miss_its_new_name() {
    let tree = with_server("my.db", SETTINGS, &guard("my_db", "exit 2"));
    tree.write(
        "home/.config/riot/config.json",
        r#"{"providers": [], "activeProvider": "", "activeModel": ""}"#,
    );
    assert_row(&migrate(&tree, "claude", &["--to", "riot"]), "my.db", "stays", "no longer match");
    assert_row(&migrate(&tree, "claude", &[]), "my.db", "active", "");
}

#[test]
fn a_projects_deny_rule_binds_the_users_server_in_any_scope() {
    let tree = with_server("db", PROJECT_SETTINGS, r#"{"permissions": {"deny": ["mcp__db__drop"]}}"#);
    let plan = migrate(&tree, "claude", &["--scope", "user"]);
    assert_row(&plan, "db", "stays", "mcp__db__drop");
    assert_eq!(items(&plan, "items").len(), 1);
}

#[test]
fn settings_that_cannot_be_read_may_deny_a_server() {
    let tree = with_server("db", SETTINGS, r#"{"permissions": {"deny": ["mcp__db"]},,}"#);
    assert_row(&migrate(&tree, "claude", &[]), "db", "stays", "settings.json` cannot be read");
    assert_row(&migrate(&tree, "claude", &["--allow", "db"]), "db", "active", "");
}

#[test]
fn allow_frees_one_thing() {
    let skill = "---\nname: github\ndescription: Helps\nzone: a\n---\nWork.\n";
    let tree = with_server("github", SETTINGS, r#"{"permissions": {"deny": ["mcp__github__delete"]}}"#);
    tree.write("home/.claude/skills/github/SKILL.md", skill);
    let plan = migrate(&tree, "claude", &["--allow", "github", "--keep", "typo"]);
    assert_eq!(outcomes(&plan, "github"), ["skill stays", "mcp stays"]);
    for says in ["`--allow skill:github`", "several things", "`--keep typo`"] {
        assert!(plan.to_string().contains(says), "{says}: {plan:#}");
    }
    let plan = migrate(&tree, "claude", &["--allow", "skill:github"]);
    assert_eq!(outcomes(&plan, "github"), ["skill active", "mcp stays"]);
}

#[test]
fn allow_tells_apart_two_things_of_one_kind() {
    let agent = "---\nname: scout\ndescription: Helps\ntools: Bash(ls:*)\n---\nWork.\n";
    let tree =
        Tree::with(&[("home/.claude/agents/scout.md", agent), ("repo/.claude/agents/scout.md", agent)]);
    let plan = migrate(&tree, "claude", &[]);
    let advice = items(&plan, "items")[1]["next_step"].as_str().unwrap();
    let name = advice.split_once("--allow ").unwrap().1.split('`').next().unwrap();
    let plan = migrate(&tree, "claude", &["--allow", name]);
    assert_eq!(outcomes(&plan, "scout"), ["subagent stays", "subagent active"]);
}

#[test]
fn only_values_that_are_known_to_be_harmless_reach_git() {
    let token = "Zx9Qw8Er7Ty6Ui5Op4As3Df2";
    let cases = [
        (json!({"args": ["-t", token]}), Some("args[1]")),
        (json!({"args": ["--header", format!("X-Api: {token}")]}), Some("args[1]")),
        (json!({"args": ["-p", "swordfish"]}), Some("args[1]")),
        (json!({"args": ["--login=admin:hunter2"]}), Some("args[0]")),
        (json!({"args": ["ab12-cd34-ef56"]}), Some("args[0]")),
        (json!({"env": {"DB": "hunter2"}}), Some("env.DB")),
        (json!({"url": format!("https://example.com/s/{token}/mcp")}), Some("url")),
        (
            json!({"env": {"MODEL": "gpt-4o", "CHAT_MODEL": "llama3:8b", "A": "claude-3-5-sonnet-20241022"}}),
            None,
        ),
        (json!({"args": ["-y", "@modelcontextprotocol/server-git@1.2.0", "{{root}}/repo/myData"]}), None),
        (
            json!({"args": ["@upstash/context7-mcp", "--port=8080", "-t", "stdio", "-e", "GITHUB_TOKEN", "image"]}),
            None,
        ),
        (json!({"url": "https://mcp.context7.com/v1/mcp"}), None),
        (json!({"args": [r"D:\tools\server.js"]}), None),
        (json!({"args": [format!("D:/{token}")]}), Some("args[0]")),
    ];
    let mut servers = json!({});
    for (index, (server, _)) in cases.iter().enumerate() {
        let copy = &mut servers[format!("s{index}")];
        *copy = server.clone();
        if server["url"].is_null() {
            copy["command"] = "cat".into();
        }
    }
    let tree = Tree::with(&[("repo/.mcp.json", &json!({"mcpServers": servers}).to_string())]);
    let plan = migrate(&tree, "claude", &[]);
    for (index, (_, key)) in cases.iter().enumerate() {
        let outcome = if key.is_some() { "stays" } else { "awaits-approval" };
        assert_row(
            &plan,
            &format!("s{index}"),
            outcome,
            &key.map(|key| format!("`{key}`")).unwrap_or_default(),
        );
    }
    assert!(!plan.to_string().contains(token) && !tree.read("repo/.zcode/config.json").contains(token));
}
