//! JSON with spans, as strict as `JSON.parse`, that reads on past the mistakes people make.

pub mod edit;
mod parser;
mod tokens;

pub use parser::{Fault, FaultKind, MAX_DEPTH, MAX_KEYS, MAX_VALUES, parse};
pub use tokens::{Token, inside_quotes, raw_spans, tokens};

use super::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Json {
    pub span: Span,
    pub value: Value,
    /// A syntax error ended the reading inside it, so what it seems to lack may well be there.
    pub cut_short: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Json>),
    Object(Vec<Member>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub key: String,
    pub key_span: Span,
    pub value: Json,
    /// A later member has the same key, and replaces this one.
    pub overridden: bool,
}

impl Member {
    pub fn span(&self) -> Span {
        self.key_span.through(self.value.span)
    }
}

impl Json {
    /// Stands in for a file of which nothing could be read.
    pub const NOTHING: Self = Self { span: Span { start: 0, end: 0 }, value: Value::Null, cut_short: true };

    /// Every member as written, overridden ones included.
    pub fn all_members(&self) -> &[Member] {
        match &self.value {
            Value::Object(members) => members,
            _ => &[],
        }
    }

    /// The members that take effect. Anything but an object has none.
    pub fn members(&self) -> impl Iterator<Item = &Member> + Clone {
        self.all_members().iter().filter(|member| !member.overridden)
    }

    pub fn member(&self, key: &str) -> Option<&Member> {
        self.all_members().iter().rfind(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.member(key).map(|member| &member.value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.member(key).is_some()
    }

    pub fn at(&self, path: &[impl AsRef<str>]) -> Option<&Self> {
        path.iter().try_fold(self, |node, key| node.get(key.as_ref()))
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.str()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.bool()
    }

    pub fn amount(&self, key: &str) -> Option<f64> {
        self.get(key)?.number()
    }

    /// The items of the list under `key`; none if it is anything else.
    pub fn list(&self, key: &str) -> &[Self] {
        self.get(key).and_then(Self::items).unwrap_or_default()
    }

    /// The members of the object under `key`; none if it is anything else.
    pub fn entries(&self, key: &str) -> impl Iterator<Item = &Member> + Clone + use<'_> {
        self.get(key).into_iter().flat_map(Self::members)
    }

    /// The strings in the list under `key`.
    pub fn strings(&self, key: &str) -> Vec<String> {
        self.list(key).iter().filter_map(Self::str).map(String::from).collect()
    }

    /// The string values of the object under `key`.
    pub fn string_pairs(&self, key: &str) -> Vec<(String, String)> {
        let pair = |member: &Member| Some((member.key.clone(), member.value.str()?.to_owned()));
        self.entries(key).filter_map(pair).collect()
    }

    /// The span of the member called `key`, or else of this value.
    pub fn span_of(&self, key: &str) -> Span {
        self.member(key).map_or(self.span, Member::span)
    }

    pub fn str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn bool(&self) -> Option<bool> {
        match self.value {
            Value::Bool(flag) => Some(flag),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self.value {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        match &self.value {
            Value::Array(items) => Some(items),
            _ => None,
        }
    }

    /// The items of a list, or any other value as a list of one.
    pub fn items_or_self(&self) -> &[Self] {
        self.items().unwrap_or(std::slice::from_ref(self))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    pub fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    /// The same value without spans.
    pub fn plain(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            // JavaScript writes a whole number without a fraction.
            Value::Number(number) if number.fract() == 0.0 && number.abs() < 9e18 => (*number as i64).into(),
            Value::Number(number) => (*number).into(),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => items.iter().map(Self::plain).collect(),
            Value::Object(_) => {
                self.members().map(|member| (member.key.clone(), member.value.plain())).collect()
            }
        }
    }
}

/// `text` as a JSON string.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A key path one step deeper, such as `hooks.events.Stop`.
pub fn key_path(parent: &str, key: &str) -> String {
    let key = crate::base::source::shorten(key, 200);
    if parent.is_empty() { key.into() } else { format!("{parent}.{key}") }
}
