//! `zdiag schema` against the loaders: a schema rejects a file exactly when the loader does.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use jsonschema::Validator;
use serde_json::{Map, Value, json};

use crate::conformance::Sample;
use crate::support::{self, Tree, cases, items};

const CONFIG: &str = "home/.zcode/cli/config.json";
/// The rules for a config file that ZCode rejects, or one of whose servers it does.
const REJECTIONS: [&str; 5] = [
    "config-invalid",
    "config-unknown-hook-event",
    "config-events-level-missing",
    "mcp-invalid",
    "mcp-list-invalid",
];

fn validator(arguments: &[&str]) -> Validator {
    let schema = Tree::new().run(&[&["schema"], arguments].concat()).json();
    jsonschema::draft7::meta::validate(&schema).unwrap();
    jsonschema::draft7::new(&schema).unwrap()
}

fn findings_on<'r>(report: &'r Value, path: &'r Value) -> impl Iterator<Item = &'r str> {
    let findings = items(report, "findings").iter().filter(move |finding| finding["path"] == *path);
    findings.filter_map(|finding| finding["rule"].as_str())
}

/// Which schema is for this entry's file, if ZCode validates it.
fn schema_for(entry: &Value) -> Option<&'static str> {
    let path = Path::new(entry["path"].as_str()?);
    let is_workspace_file = path.ends_with(".zcode/config.json") || path.ends_with("zcode.json");
    match (entry["host"].as_str()?, entry["kind"].as_str()?, entry["scope"].as_str()?) {
        _ if entry["status"] == "ignored" => None,
        ("zcode", "config", "user") if path.ends_with(".zcode/cli/config.json") => Some("zcode-config"),
        ("zcode", "config", "workspace") if is_workspace_file => Some("zcode-config --scope workspace"),
        ("zcode", "plugin", _) if path.ends_with("plugin.json") => Some("zcode-plugin"),
        _ => None,
    }
}

/// Gives the schema and the verdict for each of the case's files that has one.
pub fn agrees_with_the_loader(&Sample { case, tree, report, .. }: &Sample) -> Vec<String> {
    static VALIDATORS: Mutex<BTreeMap<String, Validator>> = Mutex::new(BTreeMap::new());
    let mut verdicts = Vec::new();
    // It may switch off the very rules that tell the loader's verdict.
    let settings = std::fs::read_to_string(tree.path("repo/zdiag.toml")).unwrap_or_default();
    if settings.contains("\"off\"") || case.args.contains(&"--baseline".into()) {
        return verdicts;
    }
    for entry in items(report, "entries") {
        let Some(name) = schema_for(entry) else { continue };
        let bytes = std::fs::read(entry["path"].as_str().unwrap()).unwrap_or_default();
        let Ok(file) = serde_json::from_slice::<Value>(&bytes) else { continue };
        let release = items(report, "hosts").iter().find(|host| host["id"] == "zcode").unwrap();
        let command = format!("{name} --zcode-version {}", release["release"].as_str().unwrap());
        let is_valid = (VALIDATORS.lock().unwrap().entry(command))
            .or_insert_with_key(|words| validator(&words.split(' ').collect::<Vec<_>>()))
            .is_valid(&file);
        let is_rejected = findings_on(report, &entry["path"]).any(|rule| match name {
            "zcode-plugin" => rule == "plugin-manifest-invalid",
            _ => REJECTIONS.contains(&rule),
        });
        assert_ne!(is_valid, is_rejected, "{name}, rejected by the loader: {is_rejected}");
        verdicts.push(format!("{name}, rejected: {is_rejected}"));
    }
    verdicts
}

/// Every way to give each key one of its values, or none.
fn combinations(choices: &[(&str, Value)]) -> Vec<Map<String, Value>> {
    choices.iter().fold(vec![Map::new()], |objects, (key, values)| {
        let with = |object: &Map<_, _>, value: &Value| {
            object.clone().into_iter().chain([(key.to_string(), value.clone())]).collect()
        };
        let filled = objects
            .iter()
            .flat_map(|object| values.as_array().unwrap().iter().map(move |value| with(object, value)));
        filled.chain(objects.clone()).collect()
    })
}

#[test]
fn they_agree_on_every_way_to_choose_a_transport_or_to_migrate_a_key() {
    let odd = || json!([null, true, 0, 1.5, "", "auto", "session", ["a"], [1], {"a": "b"}, {"a": 1}]);
    let transports = [
        ("type", json!(["stdio", "http", "sse", "remote", "local", 1, null])),
        ("command", json!(["a", " ", "", 1])),
        ("url", json!(["https://h.example", " ", 1])),
    ];
    let mut servers = combinations(&transports);
    for base in [json!({"command": "a"}), json!({"url": "https://h.example"})] {
        let pairs = [["env", "environment"], ["headers", "http_headers"], ["enable", "enabled"]];
        let values = || json!([null, true, false, {"a": "b"}]);
        let paired = pairs.iter().flat_map(|pair| combinations(&pair.map(|key| (key, values()))));
        let singles =
            "args cwd timeoutMs timeout alwaysLoad isolation protocolVersion oauth other".split(' ');
        let extras = paired.chain(singles.flat_map(|key| combinations(&[(key, odd())])));
        servers
            .extend(extras.map(|extra| base.as_object().unwrap().clone().into_iter().chain(extra).collect()));
    }
    let named: Map<_, _> =
        servers.iter().enumerate().map(|(n, server)| (format!("s{n}"), json!(server))).collect();
    let tree = Tree::with(&[(CONFIG, &json!({"mcp": {"servers": named}}).to_string())]);
    for release in ["3.10.1", "4.0.0"] {
        let schema = validator(&["zcode-config", "--zcode-version", release]);
        let report = tree.json(&["mcp", "--zcode-version", release]);
        let listed: Vec<_> =
            items(&report, "entries").iter().filter(|entry| entry["kind"] == "mcp").collect();
        assert_eq!(listed.len(), servers.len());
        for entry in listed {
            let server = &named[entry["name"].as_str().unwrap()];
            let is_valid = schema.is_valid(&json!({"mcp": {"servers": {"a": server}}}));
            assert_eq!(is_valid, entry["status"] != "dropped", "{release}: {server}");
        }
    }
}

#[test]
fn they_agree_on_the_edges_of_each_kind_of_value() {
    let handler = |key: &str, value: &Value| json!({"hooks": {"events": {"Stop": [{"hooks": [{"type": "command", "command": "a", key: value}]}]}}});
    let schema = validator(&["zcode-config"]);
    for value in json!([true, false, null, 0, -1, 0.5, 1.0, 9_007_199_254_740_992_u64, "", " ", []])
        .as_array()
        .unwrap()
    {
        let files = [
            handler("shell", value),
            handler("timeout", value),
            handler("statusMessage", value),
            json!({"modelAnomalyGuard": {"toolCallWarningThreshold": value}}),
            json!({"modelAnomalyGuard": {"maxBudgetWarningsPerTurn": value}}),
            json!({"plugins": {"options": {"a": {"b": value}}}}),
        ];
        for file in files {
            let report = Tree::with(&[(CONFIG, &file.to_string())]).json(&[]);
            assert_eq!(
                schema.is_valid(&file),
                !support::problems(&report).contains(&"config-invalid"),
                "{file}"
            );
        }
    }
    let schema = validator(&["zcode-plugin"]);
    for name in ["a", " a.b_c-1 ", "A", "-a", "a b", "", "插件", &"a".repeat(128), &"a".repeat(129)] {
        let file = json!({"name": name});
        let report =
            Tree::with(&[("repo/.zcode-plugin/plugin.json", &file.to_string())]).json(&["--plugin", "."]);
        assert_eq!(
            schema.is_valid(&file),
            !support::problems(&report).contains(&"plugin-manifest-invalid"),
            "{file}"
        );
    }
}

#[test]
fn the_settings_schema_agrees_with_its_loader() {
    let written = [
        "",
        "fail-on = 'never'\nos = 'linux'\nzcode-version = 'v3.16.2.8769'",
        "os = ['macos', 'windows']\n[rules]\nskill-shadowed = 'off'",
        "[[overrides]]\npaths = ['a/**']\nrules = { file-bom = 'info' }",
        "[overrides]\npaths = 'a'\nrules = {}",
        "fail-on = 'off'",
        "fail_on = 'error'",
        "os = ['mac']",
        "zcode-version = '3.16'",
        "zcode-version = '0.17.0'",
        "zcode-version = 4",
        "rules = 'off'",
        "[rules]\nskill-shadow = 'off'",
        "[rules]\nskill-shadowed = 'never'",
        "[[overrides]]\npaths = []\nrules = {}",
        "[[overrides]]\npaths = ['']\nrules = {}",
        "[[overrides]]\npaths = ['a']",
        "[[overrides]]\npaths = ['a']\nrules = {}\nos = 'linux'",
    ];
    let of_cases = cases::all().iter().filter(|case| case.files.contains_key("repo/zdiag.toml"));
    let of_cases = of_cases.map(|case| case.build().read("repo/zdiag.toml"));
    let schema = validator(&["zdiag"]);
    for text in written.map(String::from).into_iter().chain(of_cases) {
        let Ok(file) = toml::from_str::<Value>(&text) else { continue };
        let tree = Tree::with(&[("repo/zdiag.toml", &text)]);
        assert_eq!(schema.is_valid(&file), tree.run(&[]).code != 2, "{text}");
        assert_eq!(tree.run(&["schema", "zdiag"]).code, 0);
    }
}
