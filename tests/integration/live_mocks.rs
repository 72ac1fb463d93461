//! The probe, and ZCode's client library, against the odd servers of `testdata/mcp-mocks.toml`.

use std::process::Command;

use libtest_mimic::{Failed, Trial};
use serde_json::{Map, Value, json};

use crate::support::live::{riot, zcode};
use crate::support::mocks::{self, Mock, Transport};
use crate::support::{items, project};

pub fn trials() -> Vec<Trial> {
    // It needs Node.js and `npm install` in `scripts/zcode-client`, so only `.ci/run` runs it.
    let mut trials = vec![Trial::test("live_mocks::library", library_agrees).with_ignored_flag(true)];
    for (id, name, mock, transport) in cases() {
        if !mock.zcode_only {
            let (name, mock) = (name.clone(), mock.clone());
            trials.push(Trial::test(format!("live_mocks::riot/{id}"), move || {
                judge(&probe_as_riot(mock.declare(&name, transport)), mock.riot.as_deref(), 1)
            }));
        }
        trials.push(Trial::test(format!("live_mocks::zcode/{id}"), move || {
            let tree = zcode(&json!({"mcp": {"servers": {"mock": mock.declare(&name, transport)}}}));
            judge(&tree.json(&["mcp", "--probe"]), mock.zcode.as_deref(), mock.zcode_tools.unwrap_or(1))
        }));
    }
    trials
}

fn cases() -> impl Iterator<Item = (String, String, Mock, Transport)> {
    mocks::all().into_iter().flat_map(|(name, mock)| {
        let transports = mock.transports().into_iter();
        transports
            .map(move |over| (format!("{name}/{over:?}").to_lowercase(), name.clone(), mock.clone(), over))
    })
}

/// Only a plugin can give Riot a remote server.
fn probe_as_riot(mut server: Value) -> Value {
    let mut config = json!({"providers": [], "activeProvider": "", "activeModel": ""});
    if server.get("command").is_some() {
        server["id"] = "mock".into();
        config["mcpServers"] = json!([server]);
        return riot("config.json", &config).json(&["mcp", "--probe"]);
    }
    let tree = riot("config.json", &config);
    tree.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    tree.write("kit/.mcp.json", json!({"mcpServers": {"mock": server}}).to_string());
    tree.json(&["mcp", "--probe", "--host", "riot", "--plugin", "../kit", "--run-untrusted"])
}

fn judge(report: &Value, failure: Option<&str>, tools: usize) -> Result<(), Failed> {
    let probe = &report["probes"][0];
    let mut errors = items(report, "findings").iter().filter(|finding| finding["severity"] == "error");
    let is_right = match failure {
        None => probe["result"] == "connected" && items(probe, "tools").len() == tools && errors.count() == 0,
        Some(words) => {
            probe["result"] == "failed"
                && errors.any(|error| error["cause"].as_str().unwrap().contains(words))
        }
    };
    let causes: Vec<_> = items(report, "findings").iter().map(|finding| &finding["cause"]).collect();
    if is_right { Ok(()) } else { Err(format!("wanted {failure:?}, got {probe} {causes:?}").into()) }
}

fn library_agrees() -> Result<(), Failed> {
    let servers: Map<_, _> = cases().map(|(id, name, mock, over)| (id, mock.declare(&name, over))).collect();
    let file = tempfile::NamedTempFile::new()?;
    serde_json::to_writer(&file, &servers)?;
    let run = Command::new("node")
        .arg(project().join("scripts/zcode-client/connect.mjs"))
        .arg(file.path())
        .output()?;
    let outcomes: Value =
        serde_json::from_slice(&run.stdout).map_err(|_| String::from_utf8_lossy(&run.stderr).into_owned())?;
    let differences: Vec<_> = cases()
        .filter(|(id, _, mock, _)| match mock.zcode {
            Some(_) => !outcomes[id]["error"].is_string(),
            None => outcomes[id]["tools"] != mock.zcode_tools.unwrap_or(1),
        })
        .map(|(id, ..)| format!("{id}: the library gives {}", outcomes[&id]))
        .collect();
    if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
}
