//! `zdiag.toml` as JSON Schema. It leaves out whether a glob is well formed.

use serde_json::{Value, json};

use super::{KEYS, LEVELS, OVERRIDE_KEYS, SYSTEMS, Settings, THRESHOLDS};
use crate::rules::{self, Rule};

impl Settings {
    pub fn schema() -> Value {
        let mut file = table(KEYS.into_iter().map(|key| (key, value_of(key))).collect());
        let levels = LEVELS.map(|(word, _)| word);
        let level =
            |rule: &Rule| (rule.id.to_string(), json!({"description": rule.title.get(), "enum": levels}));
        file["definitions"]["rules"] = table(rules::all().map(level).collect());
        file
    }
}

fn value_of(key: &str) -> Value {
    let one_or_more =
        |item, least| json!({"anyOf": [{"type": "array", "minItems": least, "items": item}, item]});
    match key {
        "fail-on" => json!({"enum": THRESHOLDS.map(|(word, _)| word)}),
        "os" => one_or_more(json!({"enum": SYSTEMS.map(|(word, _)| word)}), 0),
        "zcode-version" => json!({"type": "string", "pattern": r"^\s*[vV]*[1-9]\d*\.\d+\.\d+([.+-].+)?\s*$"}),
        "riot-version" => {
            json!({"type": "string", "pattern": r"^\s*(Riot_)?[vV]*\d+\.\d+\.\d+([.+-].+)?\s*$"})
        }
        "rules" => json!({"$ref": "#/definitions/rules"}),
        "paths" => one_or_more(json!({"type": "string", "minLength": 1}), 1),
        "exclude" => one_or_more(json!({"type": "string", "minLength": 1}), 0),
        "baseline" => json!({"type": "string", "minLength": 1}),
        "skip-fixtures" => json!({"type": "boolean"}),
        "overrides" => {
            let mut item = table(OVERRIDE_KEYS.into_iter().map(|key| (key, value_of(key))).collect());
            item["required"] = json!(OVERRIDE_KEYS);
            one_or_more(item, 0)
        }
        _ => unreachable!("`{key}` needs a schema"),
    }
}

fn table(properties: Value) -> Value {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}
