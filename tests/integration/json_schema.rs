//! What the commands really print satisfies `docs/report.schema.json`, and has no key that it lacks.

use serde_json::{Value, json};

use crate::support::{self, Tree, cases, items};

/// The published schema allows keys that a later release adds. This one does not.
fn closed(mut schema: Value) -> Value {
    let mut pending = vec![&mut schema];
    while let Some(node) = pending.pop() {
        match node {
            Value::Object(object) => {
                if object.contains_key("properties") {
                    object.insert("unevaluatedProperties".into(), false.into());
                }
                pending.extend(object.values_mut());
            }
            Value::Array(items) => pending.extend(items),
            _ => {}
        }
    }
    schema
}

fn assert_satisfies_schema(reports: impl IntoIterator<Item = (String, Value)>) {
    let schema = std::fs::read_to_string(support::project().join("docs/report.schema.json")).unwrap();
    let published: Value = serde_json::from_str(&schema).unwrap();
    let [open, validator] =
        [published.clone(), closed(published)].map(|schema| jsonschema::validator_for(&schema).unwrap());
    for (name, mut report) in reports {
        assert!(open.is_valid(&report), "{name}");
        validator
            .validate(&report)
            .unwrap_or_else(|error| panic!("{name}: {}: {error}", error.instance_path()));
        let ids: Vec<_> = items(&report, "entries").iter().map(|entry| &entry["id"]).collect();
        assert_eq!(
            ids.len(),
            ids.iter().collect::<std::collections::HashSet<_>>().len(),
            "{name} repeats an id"
        );
        let mut named = items(&report, "findings").iter().flat_map(|finding| items(finding, "entries"));
        let is_whole = name.starts_with("doctor");
        assert!(!is_whole || named.all(|id| ids.contains(&id)), "{name} names an entry that it lacks");
        for key in report.as_object().unwrap().keys().cloned().collect::<Vec<_>>() {
            let real = std::mem::replace(&mut report[&key], json!([{}]));
            assert!(!open.is_valid(&report), "the schema says nothing of {key}");
            report[&key] = real;
        }
    }
}

#[test]
fn every_subcommand_satisfies_the_schema() {
    let commands = [
        "doctor",
        "doctor --scope workspace",
        "doctor --scope user --lang zh",
        "skills",
        "skills deploy",
        "skills deplyo",
        "skills --listing",
        "commands",
        "commands review:code --args src",
        "mcp",
        "hooks",
        "hooks --event Stop",
        "hooks --event Stop --run",
        "plugins",
        "agents",
        "context",
        "agents --print",
        "why deploy",
        "why .zcode/command/ship.md",
        "why nothing-at-all",
        "fix",
        "fix --unsafe --write",
        "fix --undo",
        "explain",
        "explain link-as-text --lang zh",
        "guide",
        "guide hooks --host all",
    ];
    let tree = Tree::demo();
    assert_satisfies_schema(commands.map(|line| (line.into(), tree.json(&Vec::from_iter(line.split(' '))))));
}

#[cfg(unix)]
#[test]
fn a_probe_satisfies_the_schema() {
    const SERVER: &str = r#"while read -r line; do
  id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
  case $line in
    *'"initialize"'*) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"db","version":"1"}}' ;;
    *tools/list*) answer='"result":{"tools":[{"name":"query","inputSchema":{"type":"object"}}]}' ;;
    *) answer='"error":{"code":-32601,"message":"unknown"}' ;;
  esac
  [ -z "$id" ] || echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$answer}"
done"#;
    let servers = json!({"db": {"command": "sh", "args": ["db.sh"], "protocolVersion": "legacy"}, "gone": {"command": "no-such-server"}});
    let config = json!({"mcp": {"servers": servers}}).to_string();
    let tree = Tree::with(&[("home/.zcode/cli/config.json", &config), ("repo/db.sh", SERVER)]);
    let report = tree.json(&["mcp", "--probe"]);
    assert_eq!(
        Vec::from_iter(items(&report, "probes").iter().map(|probe| &probe["result"])),
        ["connected", "failed"]
    );
    assert_satisfies_schema([("mcp --probe".into(), report)]);
}

#[test]
fn every_answer_that_a_case_asks_for_satisfies_the_schema() {
    let answers = |case: cases::Case| {
        let tree = case.build();
        let asks = case.asks.iter().filter(|ask| ask.args[0] == "why" && ask.exit != Some(2));
        let answer = |ask: &cases::Ask| {
            tree.json(&case.arguments(&Vec::from_iter(ask.args.iter().map(String::as_str))))
        };
        asks.map(|ask| (case.id.clone(), answer(ask))).collect::<Vec<_>>()
    };
    assert_satisfies_schema(cases::all().into_iter().filter(|case| !case.asks.is_empty()).flat_map(answers));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the cases describe Linux")]
fn every_conformance_case_satisfies_the_schema() {
    let reports = |case: cases::Case| {
        let tree = case.build();
        ["all", "workspace"]
            .map(|scope| (format!("doctor {}", case.id), tree.json(&case.arguments(&["--scope", scope]))))
    };
    assert_satisfies_schema(cases::all().into_iter().flat_map(reports));
}
