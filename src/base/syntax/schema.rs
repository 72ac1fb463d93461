//! JSON shapes written as tables, and what in a value breaks them.

use super::json::{self, Json, Member, Value};
use super::{Span, suggest};
use crate::base::lang::{self, Text};

const MAX_VIOLATIONS: usize = 2_000;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Any,
    Bool,
    Str,
    OneOf(&'static [&'static str]),
    /// A scalar that passes a test, which also sees how it is written.
    Scalar(fn(&Json, &str) -> bool, Text),
    /// As `Scalar`, with the JSON Schema that says the same.
    Stated(fn(&Json, &str) -> bool, Text, &'static str),
    List(&'static Shape),
    FilledList(&'static Shape),
    /// Known fields, and the shape of every other key's value.
    Object(&'static [Property], &'static Shape),
    /// Known fields and no others.
    Strict(&'static [Property]),
    /// An object whose shape is chosen by the string under one of its keys.
    Tagged(&'static str, &'static [(&'static str, Shape)]),
    OrNull(&'static Shape),
    /// Any string, or a value of this shape.
    StringOr(&'static Shape),
}

pub const FILLED: Shape = Shape::Stated(
    |node, _| node.str().is_some_and(|text| !text.is_empty()),
    Text("a non-empty string", "非空字符串"),
    r#"{"type": "string", "minLength": 1}"#,
);
pub const POSITIVE: Shape = Shape::Stated(
    |node, _| node.number().is_some_and(|number| number > 0.0 && number.is_finite()),
    Text("a number above 0", "大于 0 的数字"),
    r#"{"type": "number", "exclusiveMinimum": 0}"#,
);
pub const WHOLE: Shape = Shape::Stated(
    |node, _| is_whole(node, 0.0),
    Text("a whole number", "非负整数"),
    r#"{"type": "integer", "minimum": 0, "maximum": 9007199254740991}"#,
);
pub const WHOLE_POSITIVE: Shape = Shape::Stated(
    |node, _| is_whole(node, 1.0),
    Text("a whole number above 0", "大于 0 的整数"),
    r#"{"type": "integer", "minimum": 1, "maximum": 9007199254740991}"#,
);
pub const PLAIN_VALUE: Shape = Shape::Stated(
    |node, _| matches!(node.value, Value::String(_) | Value::Number(_) | Value::Bool(_)),
    Text("a string, number or boolean", "字符串、数字或布尔值"),
    r#"{"type": ["string", "number", "boolean"]}"#,
);
pub const STRINGS: Shape = Shape::List(&Shape::Str);
pub const STRING_MAP: Shape = map(&Shape::Str);

fn is_whole(node: &Json, least: f64) -> bool {
    const LARGEST_EXACT: f64 = 9_007_199_254_740_991.0;
    node.number().is_some_and(|number| number.fract() == 0.0 && (least..=LARGEST_EXACT).contains(&number))
}

/// An object whose unknown keys are ignored.
pub const fn open(fields: &'static [Property]) -> Shape {
    Shape::Object(fields, &Shape::Any)
}

pub const fn map(values: &'static Shape) -> Shape {
    Shape::Object(&[], values)
}

#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub key: &'static str,
    pub shape: Shape,
    pub required: bool,
}

pub const fn optional(key: &'static str, shape: Shape) -> Property {
    Property { key, shape, required: false }
}

pub const fn required(key: &'static str, shape: Shape) -> Property {
    Property { key, shape, required: true }
}

pub fn keys(fields: &'static [Property]) -> impl Iterator<Item = &'static str> + Clone {
    fields.iter().map(|field| field.key)
}

#[derive(Debug)]
pub struct Violation<'j> {
    /// The whole key path, such as `hooks.events.Stop[0]`.
    pub path: String,
    /// The value at fault; for a missing key, the object that lacks it.
    pub node: &'j Json,
    /// The object that holds `node`, and the member that it is there.
    pub holder: Option<(&'j Json, &'j Member)>,
    pub problem: Problem,
}

#[derive(Clone, Copy, Debug)]
pub enum Problem {
    Invalid { expected: Shape, required: bool },
    UnknownKey { known: &'static [Property] },
    MissingKey { key: &'static str, expected: Shape },
}

impl Violation<'_> {
    pub fn key(&self) -> Option<&str> {
        self.holder.map(|(_, member)| member.key.as_str())
    }

    /// What a wrong or missing value should have been, in a few words.
    pub fn requirement(&self) -> Option<String> {
        let path = &self.path;
        match self.problem {
            Problem::Invalid { expected, .. } => {
                Some(tr!("`{path}` must be {}", "`{path}` 必须是 {}", expected.describe()))
            }
            Problem::MissingKey { key, .. } => Some(tr!("`{path}` lacks `{key}`", "`{path}` 缺少 `{key}`")),
            Problem::UnknownKey { .. } => None,
        }
    }

    pub fn span(&self) -> Span {
        match (self.problem, self.holder) {
            (Problem::Invalid { .. }, Some((_, member))) => member.span(),
            (_, Some((_, member))) => member.key_span,
            (_, None) => self.node.span,
        }
    }
}

impl Shape {
    /// Everything wrong with `node`, which lies at `path` in `text`.
    pub fn check<'j>(&self, text: &str, node: &'j Json, path: &str) -> Vec<Violation<'j>> {
        let mut checker = SchemaCheck { text, found: Vec::new() };
        checker.visit(self, node, path, None, true);
        checker.found
    }

    /// As [`Self::check`], for a member of `object`.
    pub fn check_member<'j>(
        &self,
        text: &str,
        object: &'j Json,
        member: &'j Member,
        path: &str,
    ) -> Vec<Violation<'j>> {
        let mut checker = SchemaCheck { text, found: Vec::new() };
        checker.visit(self, &member.value, path, Some((object, member)), false);
        checker.found
    }

    /// Whether `written` is JSON of this shape.
    pub fn accepts(&self, written: &str) -> bool {
        let parsed = json::parse(written);
        parsed.faults.is_empty() && parsed.root.is_some_and(|root| self.check(written, &root, "").is_empty())
    }

    pub fn words(&self) -> Vec<&'static str> {
        match self {
            Self::OneOf(words) => words.to_vec(),
            Self::Tagged(_, variants) => variants.iter().map(|(tag, _)| *tag).collect(),
            _ => Vec::new(),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Any => tr!("any value", "任意值"),
            Self::Bool => tr!("`true` or `false`", "`true` 或 `false`"),
            Self::Str => tr!("a string", "字符串"),
            Self::OneOf(_) | Self::Tagged(..) => {
                let words = lang::list(self.words().iter().map(|word| format!("`{word}`")), 12);
                tr!("one of {words}", "{words} 之一")
            }
            Self::Scalar(_, text) | Self::Stated(_, text, _) => text.to_string(),
            Self::List(_) => tr!("a list `[…]`", "数组 `[…]`"),
            Self::FilledList(_) => tr!("a list with at least one item", "至少含一项的数组"),
            Self::Object(..) | Self::Strict(_) => tr!("an object `{{…}}`", "对象 `{{…}}`"),
            Self::OrNull(inner) => inner.describe(),
            Self::StringOr(inner) => tr!("a string or {}", "字符串或{}", inner.describe()),
        }
    }
}

struct SchemaCheck<'t, 'j> {
    text: &'t str,
    found: Vec<Violation<'j>>,
}

type Parent<'j> = Option<(&'j Json, &'j Member)>;

impl<'j> SchemaCheck<'_, 'j> {
    fn push(&mut self, path: &str, node: &'j Json, holder: Parent<'j>, problem: Problem) {
        let is_lack = matches!(
            problem,
            Problem::MissingKey { .. } | Problem::Invalid { expected: Shape::FilledList(_), .. }
        );
        if self.found.len() < MAX_VIOLATIONS && !(is_lack && node.cut_short) {
            self.found.push(Violation { path: path.into(), node, holder, problem });
        }
    }

    fn visit(&mut self, shape: &Shape, node: &'j Json, path: &str, holder: Parent<'j>, required: bool) {
        let invalid = |expected| Problem::Invalid { expected, required };
        match (shape, &node.value) {
            (Shape::Any, _) | (Shape::Bool, Value::Bool(_)) | (Shape::Str, Value::String(_)) => {}
            (Shape::OrNull(_), Value::Null) | (Shape::StringOr(_), Value::String(_)) => {}
            (Shape::OrNull(inner), _) | (Shape::StringOr(inner), Value::Object(_)) => {
                self.visit(inner, node, path, holder, required)
            }
            (Shape::OneOf(words), Value::String(word)) if words.contains(&word.as_str()) => {}
            (Shape::Scalar(test, _) | Shape::Stated(test, ..), _) if test(node, node.span.of(self.text)) => {}
            (Shape::FilledList(_), Value::Array(items)) if items.is_empty() => {
                self.push(path, node, holder, invalid(*shape))
            }
            (Shape::List(inner) | Shape::FilledList(inner), Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.visit(inner, item, &format!("{path}[{index}]"), None, true);
                }
            }
            (Shape::Object(fields, rest), Value::Object(_)) => {
                self.object(fields, Some(rest), node, path, holder)
            }
            (Shape::Strict(fields), Value::Object(_)) => self.object(fields, None, node, path, holder),
            (Shape::Tagged(key, variants), Value::Object(_)) => {
                let chosen = variants.iter().find(|(tag, _)| node.text(key) == Some(tag));
                match (chosen, node.member(key)) {
                    (Some((_, variant)), _) => self.visit(variant, node, path, holder, required),
                    (None, Some(tag)) => {
                        let problem = Problem::Invalid { expected: *shape, required: true };
                        self.push(&json::key_path(path, key), &tag.value, Some((node, tag)), problem);
                    }
                    (None, None) => {
                        self.push(path, node, holder, Problem::MissingKey { key, expected: *shape })
                    }
                }
            }
            (Shape::Tagged(..), _) => self.push(path, node, holder, invalid(open(&[]))),
            _ => self.push(path, node, holder, invalid(*shape)),
        }
    }

    fn object(
        &mut self,
        fields: &'static [Property],
        rest: Option<&Shape>,
        node: &'j Json,
        path: &str,
        holder: Parent<'j>,
    ) {
        let mut misspelt = Vec::new();
        for member in node.members() {
            let field = fields.iter().find(|field| field.key == member.key);
            let inner = Some((node, member));
            match field.map(|field| &field.shape).or(rest) {
                Some(Shape::Any) => {}
                Some(shape) => {
                    let required = field.is_some_and(|field| field.required);
                    self.visit(shape, &member.value, &json::key_path(path, &member.key), inner, required);
                }
                None => {
                    misspelt.extend(suggest::near_miss(&member.key, keys(fields)));
                    let key_path = json::key_path(path, &member.key);
                    self.push(&key_path, &member.value, inner, Problem::UnknownKey { known: fields });
                }
            }
        }
        for field in fields
            .iter()
            .filter(|field| field.required && !node.has(field.key) && !misspelt.contains(&field.key))
        {
            self.push(path, node, holder, Problem::MissingKey { key: field.key, expected: field.shape });
        }
    }
}
