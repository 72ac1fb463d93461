//! What the commands really print satisfies `docs/report.schema.json`, and has no key that it lacks.

use std::sync::LazyLock;

use jsonschema::Validator;
use serde_json::{Value, json};

use crate::conformance::Sample;
use crate::support::{self, Tree, items};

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

/// The published schema, and its closed form.
static SCHEMAS: LazyLock<[Validator; 2]> = LazyLock::new(|| {
    let schema = std::fs::read_to_string(support::project().join("docs/report.schema.json")).unwrap();
    let published: Value = serde_json::from_str(&schema).unwrap();
    [published.clone(), closed(published)].map(|schema| jsonschema::validator_for(&schema).unwrap())
});

fn assert_satisfies_schema(reports: impl IntoIterator<Item = (String, Value)>) {
    let [open, validator] = &*SCHEMAS;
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

/// The reports in both scopes, and the answer to each `why` that the case asks.
pub fn holds_for(&Sample { case, tree, report, in_workspace }: &Sample) {
    let reports = [("doctor", report.clone()), ("doctor --scope workspace", in_workspace.json())];
    assert_satisfies_schema(reports.map(|(name, report)| (name.into(), report)));
    for ask in case.asks.iter().filter(|ask| ask.args[0] == "why" && ask.exit != Some(2)) {
        let answer = tree.json(&case.arguments(&Vec::from_iter(ask.args.iter().map(String::as_str))));
        assert_satisfies_schema([(ask.args.join(" "), answer)]);
    }
}
