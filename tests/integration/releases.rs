//! Each difference between a host's releases on both sides of its boundary, and how the release is chosen.
// Some set-ups need a Unix.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

use serde_json::{Value, json};

use crate::support::{self, Tree, items, problems};

const USER: &str = "home/.zcode/cli/config.json";
const WORKSPACE: &str = "repo/.zcode/config.json";
const CLI: &str = "home/.zcode/runtime/current/package.json";
const SKILL: &str = "---\nname: a\ndescription: Use always.\n---\nSteps.\n";
const PLUGIN: (&str, &str) = ("repo/tools/.zcode-plugin/plugin.json", r#"{"name": "tools"}"#);
const WORKSPACE_SERVER: (&str, &str) = (WORKSPACE, r#"{"mcp": {"servers": {"a": {"command": "cat"}}}}"#);

/// A release, the status of the entry under test there, and every rule that raises an alarm.
type Fate = (&'static str, &'static str, &'static [&'static str]);

struct Boundary {
    tree: Tree,
    kind: &'static str,
    old: Fate,
    /// A release in between, if there can be one.
    between: Option<&'static str>,
    new: Fate,
}

fn server(more: Value) -> Tree {
    let mut server = json!({"command": "cat"});
    server.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    Tree::with(&[(USER, &json!({"mcp": {"servers": {"a": server}}}).to_string())])
}

fn hook(file: &str, matcher: &str, on_error: Option<&str>) -> Tree {
    let mut handler = json!({"type": "command", "command": "cat"});
    on_error.into_iter().for_each(|value| handler["onError"] = value.into());
    let events = json!({"PreToolUse": [{"matcher": matcher, "hooks": [handler]}]});
    Tree::with(&[(file, &json!({"hooks": {"enabled": true, "events": events}}).to_string())])
}

fn case(id: &str) -> Tree {
    support::cases::named(id).build()
}

#[rustfmt::skip]
fn boundaries() -> Vec<Boundary> {
    let row = |tree, kind, old, between, new| Boundary { tree, kind, old, between, new };
    let plugin_folder = || Tree::with(&[(WORKSPACE, r#"{"plugins": {"dirs": ["{{root}}/repo/tools"]}}"#), PLUGIN]);
    let plugin_option = Tree::with(&[
        (USER, r#"{"plugins": {"dirs": ["{{root}}/repo/tools"]}}"#),
        (WORKSPACE, r#"{"plugins": {"options": {"tools@inline": {"db": "shop"}}}}"#),
        (PLUGIN.0, r#"{"name": "tools", "userConfig": {"db": {"type": "string"}}}"#),
        ("repo/tools/.mcp.json", r#"{"mcpServers": {"a": {"command": "cat", "args": ["${user_config.db}"]}}}"#),
    ]);
    let skills_off = Tree::with(&[(WORKSPACE, r#"{"features": {"skill": false}}"#), ("repo/.zcode/skills/a/SKILL.md", SKILL)]);
    let command = |name: &str, text| Tree::with(&[(&format!("repo/.zcode/commands/{name}.md"), text)]);
    vec![
        row(server(json!({"enabled": true, "enable": false})), "mcp", ("3.6.0", "active", &["mcp-key-ignored"]), None, ("3.6.1", "disabled", &[])),
        row(hook(WORKSPACE, "Bash", None), "hook", ("3.7.7", "ignored", &["workspace-hooks-ignored"]), Some("3.8.0"), ("3.8.1", "untrusted", &[])),
        row(Tree::with(&[(USER, r#"{"provider": {"p": {"npm": "x"}}}"#)]), "config", ("3.10.1", "dropped", &["config-invalid"]), Some("3.12.3"), ("3.14.0", "active", &[])),
        row(server(json!({"protocolVersion": "legacy"})), "mcp", ("3.10.1", "dropped", &["mcp-invalid"]), Some("3.12.3"), ("3.14.0", "active", &[])),
        row(Tree::with(&[(USER, r#"{"permission": {"mode": "guarded"}}"#)]), "config", ("3.14.0", "dropped", &["config-invalid"]), Some("3.15.3"), ("3.16.2", "active", &[])),
        row(server(json!({"alwaysLoad": true})), "mcp", ("3.14.0", "dropped", &["mcp-invalid"]), Some("3.15.3"), ("3.16.2", "active", &[])),
        row(server(json!({"isolation": "session"})), "mcp", ("3.16.2", "dropped", &["mcp-invalid"]), Some("3.16.3"), ("3.17.1", "active", &[])),
        row(hook(USER, "Bash", Some("block")), "hook", ("3.16.2", "active", &[]), Some("3.16.3"), ("3.17.1", "dropped", &["config-invalid"])),
        row(Tree::with(&[WORKSPACE_SERVER]), "mcp", ("3.16.2", "active", &[]), Some("3.16.3"), ("3.17.1", "untrusted", &[])),
        row(skills_off, "skill", ("3.16.2", "disabled", &[]), Some("3.16.3"), ("3.17.1", "active", &["config-user-only-key"])),
        row(plugin_folder(), "plugin", ("3.16.2", "active", &[]), Some("3.16.3"), ("3.17.1", "ignored", &["config-user-only-key"])),
        row(command("reload", "Restart it."), "command", ("3.17.0", "active", &[]), Some("3.16.2"), ("3.17.1", "active", &["command-taken-by-app"])),
        row(command("a", "See !`date`."), "command", ("3.16.2", "active", &["command-shell-step-refused"]), Some("3.17.1"), ("3.17.2", "active", &[])),
        row(hook(USER, "", None), "hook", ("3.17.1", "dropped", &["config-invalid"]), Some("3.19.1"), ("4.0.0", "active", &[])),
        row(plugin_option, "mcp", ("3.17.1", "active", &[]), Some("3.19.1"), ("4.0.0", "dropped", &["plugin-server-value-missing", "config-user-only-key"])),
        row(case("release-skill-switches-old"), "skill", ("3.17.1", "active", &["switches-replaced"]), Some("3.19.1"), ("4.0.0", "disabled", &[])),
        row(plugin_folder(), "plugin", ("3.18.0", "ignored", &["config-user-only-key"]), Some("3.19.1"), ("4.0.0", "untrusted", &[])),
        row(case("release-script-digest-old"), "hook", ("3.18.0", "active", &[]), Some("3.19.1"), ("4.0.0", "untrusted", &["hook-trust-lapsed"])),
        row(case("release-fallback-in-the-terminal-old"), "mcp", ("3.18.0", "active", &["mcp-fallback-desktop-only"]), Some("3.19.1"), ("4.0.0", "active", &[])),
    ]
}

/// A difference, by some words of its old behaviour, with a set-up and what shows only on its old and only on its new side.
/// With no arguments, what shows is each entry with its status, and each alarm's rule.
struct Contrast(&'static str, Tree, &'static [&'static str], [&'static str; 2]);

const RIOT: &str = "home/.config/riot";

fn riot_config(more: &str) -> Tree {
    let config = format!(r#"{{"providers": [], "activeProvider": "", "activeModel": "", {more}}}"#);
    Tree::with(&[(&format!("{RIOT}/config.json"), &config)])
}

#[rustfmt::skip]
fn contrasts(host: &str) -> Vec<Contrast> {
    let file = |path: &str, text: &str| Tree::with(&[(path, text)]);
    let with = |tree: Tree, path: &str, text: &str| { tree.write(path, text); tree };
    let subagent = |more: &str| format!("---\nname: a\ndescription: Use always.\n{more}---\nSteps.\n");
    let listening = |event: &str, matcher: &str| {
        let groups = json!([{"matcher": matcher, "hooks": [{"type": "command", "command": "cat >&2"}]}]);
        file(USER, &json!({"hooks": {"enabled": true, "events": {event: groups}}}).to_string())
    };
    let plugin = |manifest: &str| Tree::with(&[(USER, r#"{"plugins": {"dirs": ["{{root}}/repo/tools"]}}"#), (PLUGIN.0, manifest)]);
    let with_secret = with(
        plugin(r#"{"name": "tools", "userConfig": {"db": {"type": "string"}}, "mcpServers": {"a": {"command": "cat", "args": ["${user_config.db}"]}}}"#),
        "home/.zcode/cli/plugin-secrets.json",
        r#"{"version": 1, "user": {"tools@inline": {"db": "shop"}}}"#,
    );
    let nested_skills = with(with(plugin(PLUGIN.1), "repo/tools/skills/SKILL.md", &SKILL.replace("name: a", "name: b")), "repo/tools/skills/a/SKILL.md", SKILL);
    let with_app_tool = case("server-slower-than-the-session");
    let script = with_app_tool.read("home/index.sh").replace("sleep 0.2; ", "");
    with_app_tool.write("home/index.sh", script.replace(r#""find","#, r#""draw","_meta":{"ui":{"visibility":["app"]}},"#));
    let in_riot = |path: &str, text: &str| file(&format!("{RIOT}/{path}"), text);
    if host == "riot" {
        return vec![
            Contrast("one line", in_riot("skills/a/SKILL.md", "---\ndescription:\n  Use always.\n---\nSteps.\n"), &[], ["skill a dropped", "skill a active"]),
            Contrast("no plugins", with(case("riot-plugin-skills-path-with-variable"), &format!("{RIOT}/packs/p/skills/a/SKILL.md"), SKILL), &[], ["skill a active", "skill deploy active"]),
            Contrast("needs a restart", riot_config(r#""maxTurns": 9"#), &["guide", "mcp"], ["needs a restart.", "ReloadConfig"]),
            Contrast("later settings", riot_config(r#""remote": true"#), &[], ["config.json active", "config.json dropped"]),
            Contrast("`fork`", in_riot("commands/fork.md", "Fork it."), &[], ["", "command fork shadowed"]),
            Contrast("`SessionEnd`", in_riot("hooks.json", r#"{"SessionEnd": [{"hooks": [{"command": "cat"}]}]}"#), &[], ["SessionEnd ignored", "SessionEnd active"]),
            Contrast("plain text", case("riot-env-reference-not-set"), &[], ["mcp-placeholder-literal", "mcp-variable-not-in-settings"]),
            Contrast("always load", file("repo/.riot/commands/a.md", "Go."), &[], ["command a active", "command a untrusted"]),
        ];
    }
    vec![
        Contrast("its own app", with_app_tool, &["mcp", "--probe", "--json"], ["mcp__index__draw", ""]),
        Contrast("subfolders", file("home/.zcode/agents/team/a.md", &subagent("")), &[], ["subagent a active", "subagent a ignored"]),
        Contrast("`auto` or `plan`", file("home/.zcode/agents/a.md", &subagent("permissionMode: acceptEdits\n")), &[], ["subagent-value-ignored", ""]),
        Contrast("edited subagent is read", file("home/.zcode/agents/a.md", &subagent("")), &["why", "a"], ["read when a session starts", "on the next turn"]),
        Contrast("`workflow`", file("repo/.zcode/commands/workflow.md", "Go."), &[], ["", "command workflow shadowed"]),
        Contrast("no `node`", case("older-desktop-brings-no-node"), &["--json"], ["mcp-program-missing", "mcp-node-missing"]),
        Contrast("`agents/NAME.md`", case("older-plugin-subagent-named-unlike-its-file"), &[], ["code-reviewer dropped", "code-reviewer active"]),
        Contrast("any `!`", case("older-prose-is-taken-for-a-shell-step"), &[], ["command-text-run", ""]),
        Contrast("can bypass", case("older-plugin-subagent-does-bypass-permissions"), &[], ["", "subagent-value-ignored"]),
        Contrast("only from the config", with_secret, &[], ["mcp a dropped", "mcp a active"]),
        Contrast("`compact`", listening("SessionStart", "startup|compact"), &[], ["hook-misses-calls", ""]),
        Contrast("source `fork`", listening("SessionStart", "fork"), &[], ["hook-misses-calls", ""]),
        Contrast("`skills` adds", case("older-plugin-skills-field-adds"), &[], ["skill deploy active", "skill deploy ignored"]),
        Contrast("searched for more", nested_skills, &[], ["skill a active", ""]),
        Contrast("not validated", case("older-plugin-options-are-not-validated"), &[], ["plugin kit active", "plugin kit dropped"]),
        Contrast("AGENTS.md again", file("repo/AGENTS.md", "Be brief."), &["why", "AGENTS.md"], ["Compacting does not", "or a compaction"]),
        Contrast("no `ToolSearch`", listening("PreToolUse", "ToolSearch"), &[], ["hook-misses-calls", ""]),
        Contrast("exits non-zero", listening("PostToolUseFailure", "Bash"), &["hooks", "--event", "PostToolUseFailure"], ["Up to 3.18.0", ""]),
        Contrast("skills does not change", file("repo/.zcode/skills/a/SKILL.md", SKILL), &["guide", "skills"], ["A new skill", "made by hand"]),
        Contrast("15 seconds", case("server-slower-than-the-session"), &["mcp", "--probe"], ["mcp-too-late", ""]),
    ]
}

#[test]
#[cfg(unix)]
fn each_other_difference_shows_on_its_own_side_only_and_in_an_upgrade() {
    assert_eq!(contrasts("riot").len(), documented("riot").len());
    for host in ["zcode", "riot"] {
        let (rows, flag) = (documented(host), format!("--{host}-version"));
        for Contrast(words, tree, arguments, [old, new]) in contrasts(host) {
            let row = rows.iter().find(|row| row[1].contains(words)).unwrap();
            let run = |arguments: &[&str], release| {
                tree.run(&[arguments, &["--host", host, &flag, release]].concat())
            };
            let shown = |release| {
                if !arguments.is_empty() {
                    return run(arguments, release).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
                }
                let report = run(&["--json"], release).json();
                let entries = items(&report, "entries").iter();
                let entries = entries.map(|entry| {
                    ["kind", "name", "status"].map(|key| entry[key].as_str().unwrap()).join(" ")
                });
                entries.chain(problems(&report).into_iter().map(String::from)).collect::<Vec<_>>().join("\n")
            };
            let (before, after) = (shown(row[0]), shown(row[2]));
            for (text, own, other) in [(old, &before, &after), (new, &after, &before)] {
                assert!(
                    text.is_empty() || (own.contains(text) && !other.contains(text)),
                    "{words}: {text}\n{own}\n--\n{other}"
                );
            }
            let upgrade = run(&["diff", "--upgrade", row[2], "--json"], row[0]).stdout;
            assert!(upgrade.contains(row[3]), "{words}: {upgrade}");
        }
    }
}

#[test]
fn riots_release_is_told_from_files_and_named_as_zcodes_is() {
    let mut tree = riot_config(r#""maxTurns": 9"#);
    tree.env.push(("XDG_CONFIG_HOME".into(), "{{root}}/home/.config".into()));
    assert_eq!(chosen(&tree, &[]), "0.1.17 assumed");
    tree.write(&format!("{RIOT}/crash.log"), "=== 1 app v0.1.0\nat v9.9.9\n=== 2 kernel v0.1.7\n");
    assert_eq!(chosen(&tree, &[]), "0.1.7 crash-log");
    assert!(tree.text(&["diff", "--upgrade"]).contains("0.1.7 → 0.1.17"));
    tree.write(&format!("{RIOT}/trusted_projects.json"), "{}");
    assert_eq!(chosen(&tree, &[]), "0.1.17 trust-store");
    let plist = "<key>CFBundleShortVersionString</key>\n<string>0.1.16</string>";
    tree.write("home/Applications/Riot.app/Contents/Info.plist", plist);
    assert!(tree.text(&[]).starts_with("Riot (rules of 0.1.16, from the desktop app)"));
    tree.write("repo/zdiag.toml", "riot-version = \"0.1.4\"\nzcode-version = \"3.16.2\"");
    assert_eq!(chosen(&tree, &[]), "0.1.4 settings");
    assert_eq!(chosen(&tree, &["--riot-version", "Riot_0.1.5", "--zcode-version", "3.14.0"]), "0.1.5 flag");
}

#[test]
#[cfg(unix)]
fn an_old_riot_is_no_leave_to_run_a_repositorys_hook() {
    let tree =
        Tree::with(&[("repo/.riot/hooks.json", r#"{"Stop": [{"hooks": [{"command": ": > started"}]}]}"#)]);
    let text = tree.text(&["hooks", "--event", "Stop", "--run", "--riot-version", "0.1.16"]);
    assert!(text.contains("--run-untrusted") && !tree.path("repo/started").exists(), "{text}");
}

/// The cells of each row of a host's generated table.
fn documented(host: &str) -> Vec<Vec<&'static str>> {
    let page = support::project().join(format!("docs/hosts/{host}-releases.md"));
    let page = std::fs::read_to_string(page).unwrap().leak();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Up to")).skip(2);
    rows.take_while(|row| !row.is_empty()).map(|row| row[2..].split(" | ").collect()).collect()
}

/// The report for a machine whose CLI is of this release.
fn on(tree: &Tree, release: &str) -> Value {
    tree.write(CLI, json!({"version": release}).to_string()).json(&[])
}

fn findings<'r>(report: &'r Value, rule: &str) -> Vec<&'r Value> {
    items(report, "findings").iter().filter(|finding| finding["rule"] == rule).collect()
}

fn said(finding: &Value, key: &str, text: &str) -> bool {
    finding[key].as_str().unwrap().contains(text)
}

#[test]
#[cfg(unix)]
fn each_difference_shows_on_both_sides_and_is_a_note_in_between() {
    let (mut rows, others) = (documented("zcode"), contrasts("zcode"));
    rows.retain(|row| !others.iter().any(|other| row[1].contains(other.0)));
    assert_eq!(boundaries().len(), rows.len());
    for (Boundary { tree, kind, old, between, new }, row) in boundaries().into_iter().zip(rows) {
        let [last_old, then, first_new, now, _] = row[..] else { panic!("{row:?}") };
        assert!([old.0, "unknown"].contains(&last_old) && new.0 == first_new, "{row:?}");
        for (release, status, alarms) in [old, new] {
            let report = on(&tree, release);
            let entry = items(&report, "entries").iter().find(|entry| entry["kind"] == kind).unwrap();
            assert_eq!(
                (&entry["status"], &problems(&report)[..]),
                (&json!(status), alarms),
                "{release}: {then}"
            );
        }
        for alarm in old.2 {
            let report = on(&tree, old.0);
            let finding = findings(&report, alarm)[0];
            assert!(
                said(finding, "cause", old.0) && said(finding, "fix", &format!("Upgrading to {first_new}")),
                "{finding}"
            );
        }
        if let Some(release) = between {
            let report = on(&tree, release);
            assert_eq!(problems(&report), [""; 0], "{release}: {now}");
            assert!(
                findings(&report, "release-uncertain").iter().any(|note| said(note, "cause", now)),
                "{now}"
            );
        }
        assert!(
            !items(&on(&tree, "4.0.0"), "findings").iter().any(|finding| said(finding, "rule", "release")),
            "{now}"
        );
        let unknown = on(&tree, "unreadable");
        let notes = findings(&unknown, "release-unknown");
        assert_eq!(notes.len(), usize::from(last_old != "unknown"), "{then}");
    }
}

#[test]
fn a_set_up_that_every_release_treats_alike_gets_no_note() {
    let tree = hook(USER, "Bash", Some("allow"));
    tree.write("repo/.zcode/skills/a/SKILL.md", SKILL);
    for release in ["unreadable", "3.14.0", "3.19.1"] {
        let report = on(&tree, release);
        assert!(
            !items(&report, "findings").iter().any(|finding| said(finding, "rule", "release")),
            "{report}"
        );
    }
}

fn chosen(tree: &Tree, arguments: &[&str]) -> String {
    let host = &tree.json(arguments)["hosts"][0];
    format!("{} {}", host["release"].as_str().unwrap(), host["release_source"].as_str().unwrap())
}

#[test]
fn the_flag_outranks_the_settings_and_those_the_install() {
    let tree = Tree::with(&[WORKSPACE_SERVER]);
    assert_eq!(chosen(&tree, &[]), "4.0.0 assumed");
    tree.write(CLI, "\u{feff}{\"version\": \"3.16.2\"}\r\n");
    assert_eq!(chosen(&tree, &[]), "3.16.2 cli");
    assert!(tree.text(&[]).starts_with("ZCode (rules of 3.16.2, from the CLI)"));
    assert_eq!(chosen(&tree, &["--scope", "workspace"]), "4.0.0 assumed");
    assert!(findings(&tree.json(&["--scope", "workspace"]), "release-unknown").is_empty());
    tree.write("repo/zdiag.toml", "zcode-version = \"3.17.1\"");
    assert_eq!(chosen(&tree, &["--scope", "workspace"]), "3.17.1 settings");
    assert!(said(findings(&tree.json(&[]), "releases-differ")[0], "cause", "the CLI is at 3.16.2"));
    assert_eq!(chosen(&tree, &["--zcode-version", "v3.9.2-17"]), "3.9.2 flag");
}

fn install_desktop(tree: &Tree, folder: &str, release: &str) {
    let package = json!({"name": "@zcode/desktop", "version": release}).to_string();
    let index = json!({"files": {"package.json": {"size": package.len(), "offset": "0"}}}).to_string();
    let prefix = [4, index.len() + 8, index.len() + 4, index.len()].map(|size| (size as u32).to_le_bytes());
    let bytes = [prefix.as_flattened(), index.as_bytes(), package.as_bytes()].concat();
    tree.write(&format!("{folder}/resources/app.asar"), bytes);
}

#[test]
#[cfg(target_os = "linux")]
fn the_desktop_app_decides_unless_home_rules_it_out() {
    let tree = Tree::with(&[(CLI, r#"{"version": "3.16.2"}"#)]);
    install_desktop(&tree, "opt/ZCode", "3.18.0");
    assert_eq!(chosen(&tree, &[]), "3.18.0 desktop");
    let text = tree.text(&[]).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("But the CLI is at 3.16.2") && text.contains("`--zcode-version 3.16.2`"), "{text}");
    assert_eq!(chosen(&tree, &["--home", "../home"]), "3.16.2 cli");
    install_desktop(&tree, "home/AppData/Local/Programs/ZCode", "3.17.1");
    assert_eq!(chosen(&tree, &["--home", "../home"]), "3.17.1 desktop");
}

#[test]
fn a_marker_that_says_no_release_is_passed_over() {
    let tree = Tree::with(&[("home/.zcode/server/current.json", r#"{"version": "3.17.1"}"#)]);
    tree.write("opt/ZCode/resources/app.asar", [0xff; 40]);
    for marker in ["", "{", "[]", r#"{"version": 4}"#, r#"{"version": "0.17.0"}"#, r#"{"version": "next"}"#] {
        assert_eq!(chosen(tree.write(CLI, marker), &[]), "3.17.1 server", "{marker}");
    }
}

#[test]
fn a_malformed_version_is_a_usage_error() {
    let tree = Tree::new();
    for (version, complaint) in [("3.x", "three numbers"), ("", "three numbers"), ("0.17.0", "agent")] {
        let run = tree.run(&["--zcode-version", version]);
        assert!(run.code == 2 && run.stderr.contains(complaint), "{}", run.stderr);
    }
    for value in ["3.16", "\"latest\""] {
        let run = tree.write("repo/zdiag.toml", format!("\nzcode-version = {value}")).run(&[]);
        assert!(
            run.code == 2 && run.stderr.contains("zdiag.toml:2") && run.stderr.contains("such as"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn an_old_release_is_told_of_no_approval_and_of_its_own_timing() {
    let text = |release| Tree::with(&[WORKSPACE_SERVER]).text(&["guide", "mcp", "--zcode-version", release]);
    assert!(text("4.0.0").contains("mcp-untrusted") && text("4.0.0").contains("applies immediately"));
    assert!(!text("3.16.2").contains("approv") && text("3.16.2").contains("when a session starts"));
}

#[test]
#[cfg(unix)]
fn an_old_release_is_no_leave_to_start_a_repositorys_server() {
    let config = r#"{"mcp": {"servers": {"a": {"command": "sh", "args": ["-c", ": > started"]}}}}"#;
    let tree = Tree::with(&[(WORKSPACE, config), ("repo/zdiag.toml", "zcode-version = \"3.16.2\"")]);
    assert_eq!(chosen(&tree, &["mcp", "--probe"]), "4.0.0 assumed");
    let probe = &tree.json(&["mcp", "--probe", "--zcode-version", "3.16.2"])["probes"][0];
    assert!(said(probe, "reason", "comes from the repository") && !tree.path("repo/started").exists());
    tree.run(&["mcp", "--probe", "--zcode-version", "3.16.2", "--run-untrusted"]);
    assert!(tree.path("repo/started").exists());
}

#[test]
#[cfg(unix)]
fn migrate_writes_only_what_this_release_takes() {
    let tree = Tree::new();
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "cat"}]}]}});
    tree.write("repo/.claude/settings.json", hooks.to_string());
    tree.write("home/.claude.json", r#"{"mcpServers": {"docs": {"command": "cat", "alwaysLoad": true}}}"#);
    let report = tree.json(&["migrate", "--from", "claude", "--write", "--zcode-version", "3.7.7"]);
    assert_eq!(problems(&report), [""; 0], "{report:#}");
    assert!(tree.read(USER).contains("docs") && !tree.read(USER).contains("alwaysLoad"));
    assert!(!tree.path(WORKSPACE).exists(), "3.7.7 never runs a workspace's hooks");
}
