//! Adding to a file without touching the bytes that it has.

use serde_json::Value;

use super::planned_write::Merge;
use crate::base::syntax::line_end;
use crate::base::{edit, json};

pub const NEW_JSON: &str = "{}\n";

/// Why a value cannot go into a JSON text.
#[derive(Debug, PartialEq, Eq)]
pub enum MergeError {
    /// A mistake, or a value of the wrong shape, at this offset.
    Broken(usize),
    Taken,
}

pub fn passage(text: &str, passage: &str) -> String {
    let end = if text.contains('\n') { line_end(text) } else { line_end(passage) };
    let ended = text.replace('\r', "");
    let gap = match ended.len() - ended.trim_end_matches('\n').len() {
        _ if text.is_empty() => 0,
        ends => 2usize.saturating_sub(ends),
    };
    passage.lines().fold(text.to_owned() + &end.repeat(gap), |text, line| text + line + end)
}

pub fn value(text: &str, keys: &[String], how: Merge, value: &Value) -> Result<String, MergeError> {
    let parsed = json::parse(text);
    let first_fault = parsed.faults.first().map(|fault| fault.span.start);
    let root =
        parsed.root.filter(|_| first_fault.is_none()).ok_or(MergeError::Broken(first_fault.unwrap_or(0)))?;
    let mut node = &root;
    for (depth, key) in keys.iter().enumerate() {
        if !node.is_object() {
            return Err(MergeError::Broken(node.span.start));
        }
        let Some(inner) = node.get(key) else {
            let leaf = if how == Merge::Push { Value::Array(vec![value.clone()]) } else { value.clone() };
            let nest = |inner, key: &String| Value::from_iter([(key.clone(), inner)]);
            let nested = keys[depth + 1..].iter().rev().fold(leaf, nest);
            return Ok(edit::push(text, node, Some(key), &nested).apply(text));
        };
        node = inner;
    }
    match (how, node.items()) {
        (Merge::Add, _) => Err(MergeError::Taken),
        (Merge::Default, _) => Ok(text.into()),
        (Merge::Push, Some(_)) => Ok(edit::push(text, node, None, value).apply(text)),
        (Merge::Push, None) => Err(MergeError::Broken(node.span.start)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(text: &str, how: Merge) -> Result<String, MergeError> {
        value(text, &["a".into(), "b".into()], how, &1.into())
    }

    #[test]
    fn a_value_takes_the_files_own_layout() {
        for (text, want) in [
            (NEW_JSON, "{\n  \"a\": {\n    \"b\": [\n      1\n    ]\n  }\n}\n"),
            (
                "{\r\n\t\"a\": {\r\n\t\t\"x\": 0\r\n\t}\r\n}",
                "{\r\n\t\"a\": {\r\n\t\t\"x\": 0,\r\n\t\t\"b\": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}",
            ),
            (r#"{"a":{"b":[0 ]}}"#, r#"{"a":{"b":[0, 1 ]}}"#),
        ] {
            assert_eq!(merged(text, Merge::Push).as_deref(), Ok(want));
        }
    }

    #[test]
    fn nothing_is_overwritten() {
        let text = r#"{"a": {"b": false}}"#;
        assert_eq!(merged(text, Merge::Add), Err(MergeError::Taken));
        assert_eq!(merged(text, Merge::Default).as_deref(), Ok(text));
        assert_eq!(merged(text, Merge::Push), Err(MergeError::Broken(12)));
        assert_eq!(merged("{,}", Merge::Add), Err(MergeError::Broken(1)));
    }

    #[test]
    fn a_passage_follows_one_blank_line() {
        assert_eq!(
            ["", "a", "a\r\n"].map(|text| passage(text, "b\nc")),
            ["b\nc\n", "a\n\nb\nc\n", "a\r\n\r\nb\r\nc\r\n"]
        );
    }
}
