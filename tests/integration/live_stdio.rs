//! `zdiag mcp --probe` against servers that are shell scripts.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::live::{WORKSPACE_CONFIG, eventually, has_ended, riot, zcode};
use crate::support::{Tree, items, problems};

/// Records each start, chatters on stdout, and pings before it lists `tools.json`.
const SERVER: &str = r#"
echo "$PWD|$GIVEN|$INHERITED|$NODE_ENV|$*" >> "$HOME/starts"
echo "listening on stdio"
while read -r line; do
  echo "$line" >> "$HOME/heard"
  id=${line#*\"id\":}; id=${id%%,*}
  case $line in
    *server/discover*) exit 1 ;;
    *\"initialize\"*) echo '{"jsonrpc":"2.0","id":'$id',"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"sample","version":"1.0"}}}' ;;
    *tools/list*) echo '{"jsonrpc":"2.0","id":"p","method":"ping"}'; read -r pong; echo '{"jsonrpc":"2.0","id":'$id',"result":{"tools":'"$(cat "$HOME/tools.json")"'}}' ;;
  esac
done
"#;
const HANGS: &str = "trap '' TERM; sleep 600 & echo $! > child.tmp; mv child.tmp child; wait";

fn equip(mut tree: Tree) -> Tree {
    tree.write("home/server.sh", SERVER).chmod("home/server.sh", 0o755);
    tree.write("home/tools.json", r#"[{"name":"run.query","inputSchema":{"type":"object"}}]"#);
    tree.env.extend([("INHERITED".into(), "yes".into()), ("NODE_ENV".into(), "test".into())]);
    tree
}

fn with_servers(servers: Value) -> Tree {
    equip(zcode(&json!({"mcp": {"servers": servers}})))
}

fn script(text: &str) -> Value {
    json!({"command": "sh", "args": ["-c", text], "protocolVersion": "legacy"})
}

fn riot_with_server() -> Tree {
    let server =
        json!({"id": "db", "command": "sh", "args": ["{{root}}/home/server.sh"], "env": {"GIVEN": "given"}});
    let config = json!({"providers": [], "activeProvider": "", "activeModel": "", "mcpServers": [server]});
    equip(riot("config.json", &config))
}

#[test]
fn zcode_starts_a_server_twice_with_its_folder_and_environment() {
    let tree = with_servers(json!({"my db": {
        "command": "./server.sh", "cwd": "{{root}}/home", "args": ["a b"], "env": {"GIVEN": "given"},
    }}));
    let report = tree.json(&["mcp", "--probe"]);
    assert_eq!(report["probes"][0]["tools"], json!(["mcp__my_db__run_query"]), "{report:#}");
    assert_eq!(report["probes"][0]["server"], "sample 1.0");
    assert_eq!(tree.read("home/starts"), tree.fill("{{root}}/home|given|yes||a b\n").repeat(2));
}

#[test]
fn the_filesystem_server_is_given_the_working_folder() {
    let package = "@modelcontextprotocol/server-filesystem";
    let tree = with_servers(json!({"filesystem": {"command": "{{root}}/home/server.sh", "args": [package]}}));
    tree.run(&["mcp", "--probe"]);
    assert!(tree.read("home/starts").ends_with(&tree.fill(&format!("{package} {{{{root}}}}/repo\n"))));
}

#[test]
fn riot_starts_it_once_with_few_variables_and_needs_no_schema() {
    let tree = riot_with_server();
    tree.write("home/tools.json", r#"[{"name":"run.query"}]"#);
    let report = tree.json(&["mcp", "--probe"]);
    assert_eq!(
        (problems(&report), &report["probes"][0]["tools"]),
        (vec![], &json!(["mcp__db__run_query_05899719"]))
    );
    assert_eq!(tree.read("home/starts"), tree.fill("{{root}}/repo|given|||\n"));
    assert!(tree.read("home/heard").contains(r#""protocolVersion":"2025-06-18""#));
}

#[test]
fn the_size_of_the_tools_is_that_of_what_the_model_gets() {
    let tools = json!([
        {"name": "find", "title": "unseen", "description": " 查找 ", "inputSchema": {"type": "object"}},
        {"name": "draw", "inputSchema": {"type": "object"}, "_meta": {"ui": {"visibility": ["app"]}}},
    ]);
    let probe = |tree: Tree| {
        tree.write("home/tools.json", tools.to_string());
        tree.json(&["mcp", "--probe"])["probes"][0].take()
    };
    let zcode = probe(with_servers(json!({"db": script(". ~/server.sh")})));
    assert_eq!(zcode["tools"], json!(["mcp__db__find"]));
    assert_eq!(
        zcode["tool_chars"],
        r#"mcp__db__find 查找 {"type":"object","properties":{}}"#.chars().count()
    );
    let written = r#"mcp__db__find查找{"type":"object"}mcp__db__draw{"type":"object"}"#;
    assert_eq!(probe(riot_with_server())["tool_chars"], written.chars().count() + 2 * (58 + "db".len()));
    assert_eq!(probe(with_servers(json!({"db": script("exit 1")})))["tool_chars"], Value::Null);
}

#[test]
fn riot_adds_a_suffix_to_names_that_could_clash() {
    let tree = riot_with_server();
    let tools = ["get-page_2", "a__b", "get_12345678", &"x".repeat(60)].map(|name| json!({"name": name}));
    tree.write("home/tools.json", json!(tools).to_string());
    let seen = ["get-page_2", "a__b_9c4c2b9b", "get_12345678_aeea1b0a", &("x".repeat(46) + "_e3439c78")];
    assert_eq!(
        tree.json(&["mcp", "--probe"])["probes"][0]["tools"],
        json!(seen.map(|name| format!("mcp__db__{name}")))
    );
}

#[test]
fn riot_keeps_512_tools() {
    let tree = riot_with_server();
    let tools: Value = (0..513).map(|index| json!({"name": format!("t{index}")})).collect();
    tree.write("home/tools.json", tools.to_string());
    let report = tree.json(&["mcp", "--probe"]);
    assert_eq!((problems(&report), items(&report["probes"][0], "tools").len()), (vec!["mcp-tools-cut"], 512));
}

#[test]
fn an_early_exit_shows_stderr_without_secrets_or_escapes() {
    let text = r#"printf 'Error: bad \033[2Jlogin %s %s %s\n' "$DB" "$1" "$SHOP_TOKEN" >&2; exit 3"#;
    let mut tree = with_servers(json!({"db": {
        "command": "sh", "args": ["{{root}}/home/fails.sh", "arg-secret-1"], "env": {"DB": "env-secret-2"},
    }}));
    tree.write("home/fails.sh", text);
    tree.env.push(("SHOP_TOKEN".into(), "inherited-secret-3".into()));
    let report = tree.json(&["mcp", "--probe"]);
    assert_eq!(problems(&report), ["mcp-exited"]);
    assert_eq!(report["probes"][0]["stderr"], "Error: bad login *** *** ***");
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let run = tree.run(&["mcp", "--probe", "--format", format]);
        assert!(
            run.code == 1 && run.stdout.contains("exit 3") && !run.stdout.contains("-secret-"),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn a_start_that_fails_is_reported_once() {
    let tree = with_servers(
        json!({"odd": {"command": "{{root}}/home/odd"}, "gone": {"command": "no-such-program"}}),
    );
    tree.write("home/odd", "#!/no/such/interpreter\n").chmod("home/odd", 0o755);
    let report = tree.json(&["mcp", "--probe"]);
    assert_eq!(problems(&report), ["script-interpreter-missing", "mcp-program-missing"]);
    assert!(items(&report, "probes").iter().all(|probe| probe["result"] == "failed"));
}

#[test]
fn a_timeout_ends_the_whole_tree() {
    let mut server = script(HANGS);
    server["timeoutMs"] = 2000.into();
    let tree = with_servers(json!({"db": server}));
    assert_eq!(problems(&tree.json(&["mcp", "--probe"])), ["mcp-too-slow"]);
    eventually("the grandchild ends", || has_ended(&tree, "repo/child"));
}

#[test]
fn ctrl_c_ends_the_whole_tree() {
    let tree = with_servers(json!({"db": script(HANGS)}));
    let mut zdiag = tree.command(&["mcp", "--probe"]).spawn().unwrap();
    eventually("the server starts", || tree.path("repo/child").exists());
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", zdiag.id())]).status().unwrap();
    assert_eq!(zdiag.wait().unwrap().code(), Some(130));
    eventually("the grandchild ends", || has_ended(&tree, "repo/child"));
}

#[test]
fn endless_output_is_capped_and_still_times_out() {
    let mut server = script("yes babble >&2 & yes chatter");
    server["timeoutMs"] = 1000.into();
    let run = with_servers(json!({"db": server})).run(&["mcp", "--probe", "--json"]);
    assert_eq!(problems(&run.json()), ["mcp-too-slow"]);
    assert!(run.stdout.len() < 20_000, "{}", run.stdout.len());
}

#[test]
fn servers_are_probed_side_by_side() {
    let waits_for = |own, other| {
        script(&format!("touch {own}; until [ -e {other} ]; do sleep 0.05; done; . ~/server.sh"))
    };
    let report =
        with_servers(json!({"a": waits_for("a", "b"), "b": waits_for("b", "a")})).json(&["mcp", "--probe"]);
    assert_eq!([0, 1].map(|index| &report["probes"][index]["result"]), ["connected"; 2]);
}

#[test]
fn only_run_untrusted_starts_what_is_not_approved() {
    let tree = equip(Tree::new());
    let servers = json!({"db": script(". ~/server.sh"), "off": {"command": "touch", "args": ["off"], "enabled": false}});
    tree.write(WORKSPACE_CONFIG, json!({"mcp": {"servers": servers}}).to_string());
    tree.write("kit/.zcode-plugin/plugin.json", r#"{"name": "kit"}"#);
    tree.write("kit/.mcp.json", json!({"mcpServers": {"own": script(". ~/server.sh")}}).to_string());
    let results = |flags: &[&str]| {
        let report = tree.json(&[&["mcp", "--probe", "--plugin", "../kit"], flags].concat());
        let mut results: Vec<_> =
            items(&report, "probes").iter().map(|probe| probe["result"].to_string()).collect();
        results.sort();
        results.join(" ").replace('"', "")
    };
    for flags in [&[][..], &["--assume-trusted"], &["--scope", "workspace"]] {
        assert_eq!(results(flags), "inactive skipped skipped");
    }
    assert!(tree.text(&["mcp", "--probe"]).contains("--run-untrusted"));
    assert!(!tree.path("home/starts").exists());
    for flags in [&["--run-untrusted"][..], &["--run-untrusted", "--scope", "workspace"]] {
        assert_eq!(results(flags), "connected connected inactive");
    }
    assert!(!tree.path("repo/off").exists());
}

#[test]
fn the_report_fits_80_columns_in_both_languages() {
    let tree = with_servers(json!({"db": script(". ~/server.sh"), "bad": script("echo oops >&2; exit 1")}));
    for (lang, word) in [("en", "connected"), ("zh", "已连接")] {
        let text = tree.text(&["mcp", "--probe", "--lang", lang]);
        assert!(text.contains(word) && text.contains("\n  mcp__db__run_query\n"), "{text}");
        assert!(text.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80), "{text}");
    }
}

#[test]
fn an_answer_glued_to_a_log_line_is_not_called_slow() {
    let mut server = script(
        r#"echo starting; printf 'Loading...'; echo '{"jsonrpc":"2.0","id":1,"result":{}}'; cat >/dev/null"#,
    );
    server["timeoutMs"] = 2000.into();
    let report = with_servers(json!({"db": server})).json(&["mcp", "--probe"]);
    assert_eq!(problems(&report), ["mcp-bad-answer"]);
    assert!(report["findings"][0]["fix"].as_str().unwrap().contains("alone on its line"));
    let mut logs_requests = script(r#"read -r line; echo "got $line"; cat >/dev/null"#);
    logs_requests["timeoutMs"] = 1000.into();
    assert_eq!(
        problems(&with_servers(json!({"db": logs_requests})).json(&["mcp", "--probe"])),
        ["mcp-too-slow"]
    );
}
