//! `zdiag.toml` as JSON Schema. It leaves out whether a glob is well formed.

use serde_json::{Value, json};

use super::{FailOn, KEYS, LEVELS, OVERRIDE_KEYS, Os, Settings, words};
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
        "fail-on" => json!({"enum": Vec::from_iter(words::<FailOn>().into_iter().map(|it| it.0))}),
        "os" => one_or_more(json!({"enum": Vec::from_iter(words::<Os>().into_iter().map(|it| it.0))}), 0),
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
