//! Shapes as JSON Schema, draft 7, which is the one that every editor reads.

use serde_json::{Map, Value, json};

use super::schema::{Property, Shape};

/// Makes a whole document of a schema.
pub fn document(title: &str, mut schema: Value) -> Value {
    let mut whole = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": title});
    for (key, value) in schema.as_object_mut().map(std::mem::take).unwrap_or_default() {
        whole[key] = value;
    }
    whole
}

/// Matches an object that has `key`, with a value that matches `value`.
pub fn having(key: &str, value: Value) -> Value {
    json!({"required": [key], "properties": {key: value}})
}

/// An editor completes by `schema`, and objects to nothing.
pub fn offering(schema: Value) -> Value {
    json!({"anyOf": [schema, {}]})
}

/// Adds a further condition to `schema`.
pub fn also(schema: &mut Value, condition: Value) {
    match schema["allOf"].as_array_mut() {
        Some(conditions) => conditions.push(condition),
        None => schema["allOf"] = json!([condition]),
    }
}

pub fn of(shape: &Shape) -> Value {
    match shape {
        Shape::Any => json!({}),
        Shape::Bool => json!({"type": "boolean"}),
        Shape::Str => json!({"type": "string"}),
        Shape::OneOf(words) => json!({"enum": words}),
        Shape::Scalar(_, text) => json!({"description": text.get()}),
        Shape::Stated(_, _, schema) => serde_json::from_str(schema).expect("a stated schema is JSON"),
        Shape::List(items) => json!({"type": "array", "items": of(items)}),
        Shape::FilledList(items) => json!({"type": "array", "minItems": 1, "items": of(items)}),
        Shape::Object(fields, Shape::Any) => object(fields, None),
        Shape::Object(fields, rest) => object(fields, Some(of(rest))),
        Shape::Strict(fields) => object(fields, Some(false.into())),
        Shape::Tagged(key, variants) => {
            let mut schema =
                json!({"type": "object", "required": [key], "properties": {*key: {"enum": shape.words()}}});
            for (tag, variant) in *variants {
                also(&mut schema, json!({"if": having(key, json!({"const": tag})), "then": of(variant)}));
            }
            schema
        }
        Shape::StringOr(inner) => json!({"anyOf": [of(inner), {"type": "string"}]}),
        Shape::OrNull(inner) => json!({"anyOf": [of(inner), {"type": "null"}]}),
    }
}

fn object(fields: &[Property], rest: Option<Value>) -> Value {
    let properties: Map<_, _> = fields.iter().map(|field| (field.key.into(), of(&field.shape))).collect();
    let required: Vec<_> = fields.iter().filter(|field| field.required).map(|field| field.key).collect();
    let parts = [
        ("type", Some(json!("object"))),
        ("required", (!required.is_empty()).then(|| json!(required))),
        ("properties", (!properties.is_empty()).then_some(Value::Object(properties))),
        ("additionalProperties", rest),
    ];
    parts.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}
