//! Following the fixes that a conformance case cannot hold: they need a server, a real git or an odd name.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::live::{Server, USER_CONFIG, WORKSPACE_CONFIG, respond, respond_with, zcode};
use crate::support::mocks;
use crate::support::{self, Tree, items, problems};

const PROBE: &[&str] = &["mcp", "--probe", "--assume-trusted"];
const TOKEN: &str = "k7Qm2xVb9Lr4Tz8Wc1Nd6Hs3";

fn fix_of(report: &Value, rule: &str) -> String {
    let finding = items(report, "findings").iter().find(|finding| finding["rule"] == rule);
    finding.unwrap_or_else(|| panic!("no {rule} in {report:#}"))["fix"].as_str().unwrap().into()
}

fn config(server: Value) -> Value {
    json!({"mcp": {"servers": {"docs": server}}})
}

#[track_caller]
fn assert_fix_says(tree: &Tree, rule: &str, words: &str) {
    let fix = fix_of(&tree.json(PROBE), rule);
    assert!(fix.contains(words), "{fix}");
}

#[track_caller]
fn assert_connects(tree: &Tree) {
    let report = tree.json(PROBE);
    assert!(problems(&report).is_empty(), "{report:#}");
    assert_eq!(report["probes"][0]["result"], "connected", "{report:#}");
}

fn guarded() -> Server {
    Server::new(|request, stream| match request.header("authorization") {
        Some(given) if given.ends_with(TOKEN) => respond_with(stream, request.usual_answer()),
        _ => respond(stream, 401, "", ""),
    })
}

fn with_token(server: &Server, token: &str) -> Value {
    json!({"url": server.url, "headers": {"Authorization": format!("Bearer {token}")}})
}

#[test]
fn a_token_goes_into_the_users_own_file() {
    let server = guarded();
    let tree = zcode(&config(with_token(&server, "old")));
    assert_fix_says(&tree, "mcp-needs-auth", "put a valid one in `headers`.");
    assert_connects(tree.write(USER_CONFIG, config(with_token(&server, TOKEN)).to_string()));
}

#[test]
fn a_token_stays_out_of_a_shared_file() {
    let server = guarded();
    let tree = Tree::with(&[(WORKSPACE_CONFIG, &config(with_token(&server, "old")).to_string())]);
    let report = tree.json(&["mcp", "docs", "--probe", "--run-untrusted"]);
    assert!(fix_of(&report, "mcp-needs-auth").contains("move the server to your user config"));
    tree.write(WORKSPACE_CONFIG, "{}").write(USER_CONFIG, config(with_token(&server, TOKEN)).to_string());
    assert_connects(&tree);
}

#[test]
fn a_plugin_takes_its_token_from_a_variable() {
    let server = guarded();
    let manifest =
        |token| json!({"name": "kit", "mcpServers": {"docs": with_token(&server, token)}}).to_string();
    let mut tree = zcode(&json!({"plugins": {"dirs": ["{{root}}/home/kit"]}}));
    tree.write("home/kit/.zcode-plugin/plugin.json", manifest("old"));
    assert_fix_says(&tree, "mcp-needs-auth", "write it as `${NAME}`");
    tree.env.push(("DOCS_TOKEN".into(), TOKEN.into()));
    assert_connects(tree.write("home/kit/.zcode-plugin/plugin.json", manifest("${DOCS_TOKEN}")));
}

#[test]
fn the_other_transport_connects() {
    let server = Server::streamable();
    let tree = zcode(&config(json!({"type": "sse", "url": server.url})));
    assert_fix_says(&tree, "mcp-wrong-transport", r#""type": "http""#);
    assert_connects(tree.write(USER_CONFIG, config(json!({"type": "http", "url": server.url})).to_string()));
}

#[test]
fn a_server_is_reached_on_the_right_port() {
    let (wrong, right) = (support::live::without_tls(), Server::streamable());
    let tree = zcode(&config(json!({"url": wrong})));
    assert_fix_says(&tree, "mcp-unreachable", "correct the port");
    assert_connects(tree.write(USER_CONFIG, config(json!({"url": right.url})).to_string()));
}

#[test]
fn a_dropped_tool_comes_back_with_a_sound_header() {
    let declared = |name: &str| config(mocks::all()[name].declare(name, mocks::Transport::Http));
    let tree = zcode(&declared("header-parameter-in-a-list"));
    assert_fix_says(&tree, "mcp-tool-dropped", "outside any list");
    assert_connects(tree.write(USER_CONFIG, declared("header-parameter").to_string()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_renamed_folder_loads() {
    let tree = Tree::with(&[("repo/.zcode/skills/a/SKILL.md", "---\nname: a\ndescription: Use it.\n---\n")]);
    let odd: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"\xb2\xbf");
    let (plain, odd) = (tree.path("repo/.zcode/skills/a"), tree.path("repo/.zcode/skills").join(odd));
    std::fs::rename(&plain, &odd).unwrap();
    assert!(fix_of(&tree.json(&[]), "name-not-utf8").contains("Rename the folder"));
    std::fs::rename(odd, plain).unwrap();
    assert!(items(&tree.json(&[]), "findings").is_empty());
}

/// Each command is the Fix's own text, run after a `cd`. The guard must still get its input, and block.
#[test]
fn a_guard_started_from_the_root_still_blocks_in_a_subfolder() {
    for (system, marker, command) in [
        ("linux", "rev-parse", &(|text: &str| format!("sh {text}")) as &dyn Fn(&str) -> String),
        ("windows", "alias.run", &|text| text.replace("COMMAND", "sh tools/guard.sh")),
    ] {
        let hooks = |command: &str| {
            let groups = json!([{"hooks": [{"type": "command", "command": command}]}]);
            json!({"hooks": {"enabled": true, "events": {"PreToolUse": groups}}})
        };
        let mut tree = zcode(&hooks("sh tools/guard.sh"));
        tree.write("repo/tools/guard.sh", "grep -q PreToolUse && echo Guarded >&2 && exit 2\nexit 0\n");
        let mut git = std::process::Command::new("git");
        assert!(
            git.args(["init", "-q"]).env_clear().current_dir(tree.path("repo")).status().unwrap().success()
        );
        let fix = fix_of(&tree.json(&["--os", system]), "hook-path-follows-cd");
        let advised = fix.split('`').find(|code| code.contains(marker)).unwrap();
        tree.write(USER_CONFIG, hooks(&command(advised)).to_string()).folder("repo/web");
        tree.cwd = "repo/web".into();
        let report = tree.json(&["hooks", "--event", "PreToolUse", "--run"]);
        assert!(problems(&report).is_empty() && report.to_string().contains("Guarded"), "{report:#}");
    }
}

#[test]
fn no_title_repeats_its_symptom() {
    let runs_of_three = |text: &serde_json::Value| {
        let text = text.as_str().unwrap().to_lowercase().replace("desktop app", "").replace("built-in", "");
        let words: Vec<_> =
            text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        words.windows(3).map(|run| run.join(" ")).collect::<Vec<_>>()
    };
    for rule in crate::support::items(&Tree::new().json(&["explain"]), "rules") {
        let symptom = runs_of_three(&rule["symptom"]);
        assert!(!runs_of_three(&rule["title"]).iter().any(|run| symptom.contains(run)), "{rule}");
    }
}
