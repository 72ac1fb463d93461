//! Which JSON files Riot takes, value by value, as serde decides it.

use crate::support::live::riot;
use crate::support::{Tree, items};

fn with_file(name: &str, text: &str) -> Tree {
    let tree = riot(name, &serde_json::Value::Null);
    tree.write(&format!("home/config/riot/{name}"), text);
    tree
}

/// The status of each entry of this kind.
fn statuses(tree: &Tree, kind: &str) -> Vec<String> {
    let report = tree.json(&[]);
    let entries = items(&report, "entries").iter().filter(|entry| entry["kind"] == kind);
    entries.map(|entry| entry["status"].as_str().unwrap().into()).collect()
}

fn config(more: &str) -> Tree {
    let provider = r#""id": "a", "name": "A", "protocol": "openai", "baseUrl": "u", "apiKeyEnv": "K""#;
    let (own, rest) =
        more.strip_prefix("provider ").map_or((String::new(), more), |own| (format!(", {own}"), r#""x": 1"#));
    with_file(
        "config.json",
        &format!(
            r#"{{"providers": [{{{provider}{own}}}], "activeProvider": "a", "activeModel": "", {rest}}}"#
        ),
    )
}

#[test]
fn a_config_loads_with_whatever_serde_takes() {
    for more in [
        r#""maxTurns": 4294967295, "defaultMode": null, "sandbox": {"off": null}"#,
        r#""defaultMode": "dontAsk""#,
        r#"provider "openaiApi": "responses""#,
        r#""web": [], "sampling": [1, null, 2], "remote": {"port": 65535}"#,
        r#""other": 1, "other": "\ud800", "third": 1e999"#,
        r#""mcpServers": [["db", "", "cat"], {"id": "b", "command": "cat", "env": {"A": "1", "A": "2"}}]"#,
        r#""plugins": [{"id": "p", "enabled": false, "source": {"kind": "git", "url": "u", "gitRef": 1}, "marketplace": null}]"#,
        r#"provider "models": ["m", {"id": "n", "contextWindow": null}], "fallbackModel": null"#,
        r#"provider "sampling": {"temperature": 1e39, "topK": null}"#,
    ] {
        assert_eq!(statuses(&config(more), "config"), ["active"], "{more}");
    }
}

#[test]
fn one_wrong_value_anywhere_rejects_a_config() {
    for more in [
        r#""maxTurns": 4294967296"#,
        r#""maxTurns": 1.0"#,
        r#""askTimeoutSecs": -0"#,
        r#""projects": null"#,
        r#""defaultMode": "Plan""#,
        r#""sandbox": {"off": true}"#,
        r#""web": [true, true, "", "", 1]"#,
        r#""visionModel": "\ud800""#,
        r#""activeModel": "again""#,
        r#""remote": {"port": 65536}"#,
        r#""prompts": [{"title": "t"}]"#,
        r#""pluginMarketplaces": [{"id": "m"}]"#,
        r#""plugins": [{"id": "p", "source": {"kind": "local", "kind": "local"}}]"#,
        r#""mcpServers": [["db"]]"#,
        r#""mcpServers": [{"id": "b", "command": "cat", "env": {"A": 1, "A": "2"}}]"#,
        r#"provider "name": "again""#,
        r#"provider "openaiApi": "chat""#,
        r#"provider "models": [1]"#,
        r#"provider "models": [{"id": "m", "vision": null}]"#,
        r#"provider "sampling": {"topP": 1e999}"#,
    ] {
        assert_eq!(statuses(&config(more), "config"), ["dropped"], "{more}");
    }
}

#[test]
fn the_old_shape_is_tried_when_the_new_one_fails() {
    let old = |more: &str| {
        let text = format!(r#"{{"provider": "p", "model": "m", "baseUrl": "u", "apiKeyEnv": "K", {more}}}"#);
        statuses(&with_file("config.json", &text), "config")
    };
    assert_eq!(old(r#""providers": 1"#), ["active"]);
    assert_eq!(old(r#""maxOutputTokens": "1""#), ["dropped"]);
}

#[test]
fn only_a_config_that_is_text_is_said_to_get_a_backup() {
    let tree = with_file("config.json", "{");
    assert!(tree.json(&[]).to_string().contains("renames it"));
    tree.write("home/config/riot/config.json", b"{\"a\": \"\xb2\xbf\"}");
    assert!(tree.json(&[]).to_string().contains("makes no backup"));
}

#[test]
fn a_backup_is_an_alarm_until_riot_is_set_up_again_and_shows_no_secret() {
    let backup =
        r#"{"providers": [1], "mcpServers": [{"id": "db", "command": "cat", "env": {"A": "k7Qm2xVb9Lr4"}}]}"#;
    let errors = |tree: Tree| {
        let report = tree.write("home/config/riot/config.json.1.bak", backup).json(&[]);
        assert!(report.to_string().contains("config-set-aside") && !report.to_string().contains("k7Qm2"));
        report["summary"]["errors"].clone()
    };
    assert_eq!(
        errors(with_file("config.json", r#"{"providers": [], "activeProvider": "", "activeModel": ""}"#)),
        1
    );
    assert_eq!(errors(config(r#""x": 1"#)), 0);
}

#[test]
fn hooks_are_read_whole_and_then_as_serde_takes_them() {
    for (text, files, hooks) in [
        (r#"{"hooks": []}"#, &[][..], &[][..]),
        (r#"{"Stop": [[], ["", [["command", "cat", null]]]]}"#, &[], &["active"]),
        (r#"{"Stop": 1, "Stop": [{"hooks": [{"command": " "}]}]}"#, &[], &["ignored"]),
        (r#"{"Stop": [{"hooks": [{"command": "cat", "note": "\ud800"}]}]}"#, &["dropped"], &["dropped"]),
        (r#"{"Stop": [{"hooks": [{"command": "cat"}]}], "note": 1e999}"#, &["dropped"], &["dropped"]),
    ] {
        let tree = with_file("hooks.json", text);
        assert!(statuses(&tree, "config") == files && statuses(&tree, "hook") == hooks, "{text}");
    }
}
