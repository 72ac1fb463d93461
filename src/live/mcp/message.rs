//! From a text that a server sent to the JSON-RPC messages that the host finds in it.

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::base::Text;
use crate::base::json::{self, Token};
use crate::launch::{Carrier, Wire};
use crate::rules::messages;

pub const BOM: char = '\u{feff}';
/// The most levels that serde_json reads.
const DEEPEST: usize = 127;

#[derive(Debug)]
pub enum Heard {
    Message(Value),
    /// An answer that the host misses, and why. `id` is that of its request, if it can be told.
    Missed {
        id: Option<Value>,
        problem: String,
    },
}

impl Heard {
    pub fn flaw(problem: impl ToString) -> Self {
        Self::Missed { id: None, problem: problem.to_string() }
    }

    pub fn is_response(&self) -> bool {
        matches!(self, Self::Message(message) if message.get("method").is_none())
    }
}

/// What is heard if the host misses all of it. Only a missed answer explains a failure.
pub fn missed(heard: Vec<Heard>, problem: impl ToString) -> Vec<Heard> {
    let miss = |heard: Heard| match heard {
        Heard::Message(message) if message.get("method").is_some() => None,
        Heard::Message(message) => {
            Some(Heard::Missed { id: Some(message["id"].clone()), problem: problem.to_string() })
        }
        Heard::Missed { .. } => Some(heard),
    };
    heard.into_iter().filter_map(miss).collect()
}

/// Nothing, if the text is not JSON-RPC.
pub fn read(whole: &str, carrier: Carrier, wire: &Wire) -> Vec<Heard> {
    let text = whole.trim_start_matches(BOM);
    let has_bom = text.len() < whole.len() && !(carrier == Carrier::Body && wire.uses_fetch);
    let (value, excess) = match serde_json::from_str(text) {
        Ok(value) => (value, None),
        Err(error) => match beyond_serde(text) {
            Some((value, excess)) => (value, Some(excess).filter(|_| !wire.is_javascript)),
            None if looks_like_answer(text) => {
                return vec![Heard::flaw(messages::answer_not_json(error.line(), error.column()))];
            }
            None => return Vec::new(),
        },
    };
    let is_stray_batch = value.is_array() && !wire.batches.contains(&carrier);
    let values = match value {
        Value::Array(batch) => batch,
        value => vec![value],
    };
    let is_message = |value: &Value| ["method", "result", "error"].iter().any(|key| value.get(key).is_some());
    let mixed = (wire.is_javascript && !values.iter().all(is_message)).then_some(messages::LIST_HOLDS_OTHER);
    let heard = values.into_iter().filter(is_message).map(Heard::Message).collect();
    let batch = is_stray_batch.then_some(messages::ANSWER_IN_LIST);
    match has_bom.then_some(messages::ANSWER_HAS_BOM).or(excess).or(batch).or(mixed) {
        Some(problem) => missed(heard, problem),
        None => heard,
    }
}

pub fn looks_like_answer(text: &str) -> bool {
    text.trim_start().starts_with("{\"") && text.contains("\"jsonrpc\"") && text.contains("\"result\"")
}

/// JSON that `JSON.parse` takes and serde_json does not, with stand-ins for what is in the way, and what that is.
fn beyond_serde(text: &str) -> Option<(Value, Text)> {
    // Skipping checks the grammar alone.
    serde_json::from_str::<IgnoredAny>(text).ok()?;
    let (mut tame, mut excess, mut depth) = (String::with_capacity(text.len()), None, 0);
    let mut folded = 0;
    for (token, span) in json::tokens(text) {
        let written = span.of(text);
        depth += usize::from(matches!(token, Token::OpenArray | Token::OpenObject));
        let is_too_deep = depth > DEEPEST;
        depth -= usize::from(matches!(token, Token::CloseArray | Token::CloseObject));
        match token {
            _ if is_too_deep => {
                folded += written.chars().count();
                if depth == DEEPEST {
                    // As long as what it stands for, so that a tool keeps its size.
                    tame.extend(["\"", &"-".repeat(std::mem::take(&mut folded) - 2), "\""]);
                    excess = Some(messages::ANSWER_TOO_DEEP);
                }
            }
            Token::String { .. } if serde_json::from_str::<String>(written).is_err() => {
                tame += &Value::from(json::parse(written).root?.str()?).to_string();
                excess = Some(messages::ANSWER_HAS_HALF_CHARACTER);
            }
            Token::Word if serde_json::from_str::<Value>(written).is_err() => {
                tame += "null";
                excess = Some(messages::ANSWER_HAS_HUGE_NUMBER);
            }
            _ => tame += written,
        }
    }
    serde_json::from_str(&tame).ok().zip(excess)
}

/// Whether a line that is no message has a response glued to other text.
pub fn is_glued(line: &str) -> bool {
    let is_response = |text| {
        serde_json::from_str::<Value>(text)
            .is_ok_and(|value| value.get("result").or(value.get("error")).is_some())
    };
    line.contains("\"jsonrpc\"")
        && line.find('{').is_some_and(|start| start > 0 && is_response(&line[start..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_depth_is_read_and_keeps_its_size() {
        for depth in [DEEPEST + 1, DEEPEST + 2, 100_000] {
            let text = "[".repeat(depth) + &"]".repeat(depth);
            assert_eq!(beyond_serde(&text).unwrap().0.to_string().len(), text.len());
        }
    }

    #[test]
    fn only_the_half_character_is_replaced() {
        let (value, _) = beyond_serde(r#"{"\udc00": "\ud83d\ude00 \\ud83d “\ud83d”"}"#).unwrap();
        assert_eq!(value, serde_json::json!({"\u{fffd}": "😀 \\ud83d “\u{fffd}”"}));
        assert!(beyond_serde(r#"["\ud83d",]"#).is_none());
    }
}
