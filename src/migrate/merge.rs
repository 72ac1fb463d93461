//! Changing one part of a file without touching the rest of its bytes.

use std::ops::Range;

use serde_json::Value;

use super::planned_write::Merge;
use crate::base::syntax::line_end;
use crate::base::{Json, Patch, Span, edit, json, sha256};

pub const NEW_JSON: &str = "{}\n";
const HANDLERS: &str = "hooks";

/// Why a value cannot go into a JSON text.
#[derive(Debug, PartialEq, Eq)]
pub enum MergeError {
    /// A mistake, or a value of the wrong shape, at this offset.
    Broken(usize),
    Taken,
}

fn line_end_for(text: &str, passage: &str) -> &'static str {
    if text.contains('\n') { line_end(text) } else { line_end(passage) }
}

pub fn append(text: &mut String, passage: &str) {
    let end = line_end_for(text, passage);
    let ends = text[text.trim_end_matches(['\r', '\n']).len()..].matches('\n').count();
    let gap = if text.is_empty() { 0 } else { 2usize.saturating_sub(ends) };
    *text += &end.repeat(gap);
    text.extend(passage.lines().flat_map(|line| [line, end]));
}

/// The lines by which a passage is known, whatever an editor does to their ends.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().map(str::trim_end)
}

/// Puts `new` in place of the whole lines `old`, or takes them out. False if they are not there.
pub fn replace_passage(text: &mut String, old: &str, new: Option<&str>) -> bool {
    let (all, old): (Vec<_>, Vec<_>) = (lines(text).collect(), old.split('\n').collect());
    let Some(found) = all.windows(old.len()).find(|window| *window == old) else { return false };
    let Span { start, end } = Span::locate(text, found[0]).through(Span::locate(text, found[old.len() - 1]));
    let range: Range<usize> = match new {
        Some(_) => start..end,
        None if text[end..].trim().is_empty() => text[..start].trim_end().len()..end,
        None => start..text.len() - text[end..].trim_start_matches(['\r', '\n']).len(),
    };
    let new = new.unwrap_or_default();
    let new = new.lines().collect::<Vec<_>>().join(line_end_for(text, new));
    text.replace_range(range, &new);
    true
}

pub fn parse(text: &str) -> Result<Json, MergeError> {
    let parsed = json::parse(text);
    let first_fault = parsed.faults.first().map(|fault| fault.span.start);
    parsed.root.filter(|_| first_fault.is_none()).ok_or(MergeError::Broken(first_fault.unwrap_or(0)))
}

pub fn value(text: &str, keys: &[String], how: Merge, value: &Value) -> Result<String, MergeError> {
    let root = parse(text)?;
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

/// The same whatever the order of its keys.
pub fn digest(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    sha256(sorted.to_string())
}

/// One server, hook or plugin in a config.
pub struct Slot<'j> {
    /// A hook is a group with that handler alone.
    pub value: Value,
    node: &'j Json,
    /// The list that holds it, if it is no member of an object.
    list: Option<&'j Json>,
    /// It is a handler, and shares its group with others.
    shares_group: bool,
}

/// The value under `keys`, or each of those in the list there.
pub fn slots<'j>(root: &'j Json, keys: &[String]) -> Vec<Slot<'j>> {
    let Some(found) = root.at(keys) else { return Vec::new() };
    let whole = |node: &'j Json, list| Slot { value: node.plain(), node, list, shares_group: false };
    let Some(items) = found.items() else { return vec![whole(found, None)] };
    let of_item = |item: &'j Json| match item.list(HANDLERS) {
        [] | [_] => vec![whole(item, Some(found))],
        handlers => Vec::from_iter(handlers.iter().map(|node| {
            let mut value = item.plain();
            value[HANDLERS] = vec![node.plain()].into();
            Slot { value, node, list: item.get(HANDLERS), shares_group: true }
        })),
    };
    items.iter().flat_map(of_item).collect()
}

/// Puts `new` in place of the value under `keys` that has this digest, or takes that out.
pub fn replace_value(
    text: &str,
    keys: &[String],
    old: &str,
    new: Option<&Value>,
) -> Result<String, MergeError> {
    let root = parse(text)?;
    let slot =
        slots(&root, keys).into_iter().find(|slot| digest(&slot.value) == old).ok_or(MergeError::Taken)?;
    let (last, above) = keys.split_last().ok_or(MergeError::Taken)?;
    let patch = match (new, slot.list.and_then(Json::items)) {
        (Some(new), _) if !slot.shares_group => edit::replace(text, slot.node, new),
        (_, Some(items @ [_, _, ..])) => {
            let index = items.iter().position(|item| item.span == slot.node.span).unwrap_or(0);
            // The first item takes the comma after it, and any other the comma before.
            let span = match index.checked_sub(1) {
                Some(before) => Span::new(items[before].span.end, slot.node.span.end),
                None => Span::new(slot.node.span.start, items[1].span.start),
            };
            Patch::replace(span, "")
        }
        _ => {
            let object = root.at(above).ok_or(MergeError::Taken)?;
            edit::remove(object, object.member(last).ok_or(MergeError::Taken)?)
        }
    };
    match new.filter(|_| slot.shares_group) {
        Some(new) => value(&patch.apply(text), keys, Merge::Push, new),
        None => Ok(patch.apply(text)),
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
            ["", "a", "a\r\n"].map(String::from).map(|mut text| {
                append(&mut text, "b\nc");
                text
            }),
            ["b\nc\n", "a\n\nb\nc\n", "a\r\n\r\nb\r\nc\r\n"]
        );
    }
}
