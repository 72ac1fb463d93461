//! How serde reads Riot's JSON files, where that is not what a shape says.

use crate::base::json::{self, Json, Member, Value};
use crate::base::syntax::schema::Property;
use crate::base::{Encoding, Shape, Span};
use crate::load::JsonFile;
use crate::rules::{Draft, config, files, messages};

/// `node` as serde takes it for `shape`: a list may stand for an object, with the fields in order, and `{"word": null}` for a word.
/// What does not fit is left as written, for the shape's own check.
pub fn as_read(text: &str, node: &Json, shape: &Shape) -> Json {
    let value = match (shape, &node.value) {
        (Shape::OrNull(inner) | Shape::StringOr(inner), _) => return as_read(text, node, inner),
        (Shape::List(inner), Value::Array(items)) => {
            Value::Array(items.iter().map(|item| as_read(text, item, inner)).collect())
        }
        (Shape::OneOf(words), Value::Object(members))
            if let [only] = &members[..]
                && only.value.is_null()
                && words.contains(&only.key.as_str()) =>
        {
            Value::String(only.key.clone())
        }
        (Shape::Object(fields, _), Value::Object(members)) => {
            let read = |member: &Member| match field(fields, &member.key) {
                Some(field) => Member { value: as_read(text, &member.value, &field.shape), ..member.clone() },
                None => member.clone(),
            };
            Value::Object(members.iter().map(read).collect())
        }
        (Shape::Object(fields @ [_, ..], _), Value::Array(items)) if items.len() <= fields.len() => {
            let named = |(field, item): (&Property, &Json)| Member {
                key: field.key.into(),
                key_span: item.span,
                value: as_read(text, item, &field.shape),
                overridden: false,
            };
            let object =
                Json { value: Value::Object(fields.iter().zip(items).map(named).collect()), ..*node };
            return if shape.check(text, &object, "").is_empty() { object } else { node.clone() };
        }
        _ => return node.clone(),
    };
    Json { value, ..*node }
}

fn field<'f>(fields: &'f [Property], key: &str) -> Option<&'f Property> {
    fields.iter().find(|field| field.key == key)
}

/// What fails a file that is read straight into `shape`, although its last values fit.
pub fn direct_faults<'f>(file: &'f JsonFile, node: &Json, shape: &Shape, path: &str) -> Vec<Draft<'f>> {
    let mut faults = Vec::new();
    match (shape, &node.value) {
        (Shape::Any, _) => {}
        (Shape::OrNull(inner) | Shape::StringOr(inner), _) => return direct_faults(file, node, inner, path),
        (Shape::List(inner), Value::Array(items)) => {
            for (index, item) in items.iter().enumerate() {
                faults.extend(direct_faults(file, item, inner, &format!("{path}[{index}]")));
            }
        }
        (Shape::Tagged(tag, variants), _) => {
            if let Some((_, variant)) = variants.iter().find(|(word, _)| node.text(tag) == Some(word)) {
                return direct_faults(file, node, variant, path);
            }
        }
        (Shape::Object(fields, rest), Value::Object(members)) => {
            for member in members {
                let (known, path) = (field(fields, &member.key), json::key_path(path, &member.key));
                faults.extend(half_character(file, member.key_span));
                if !member.overridden {
                    faults.extend(direct_faults(
                        file,
                        &member.value,
                        known.map_or(rest, |field| &field.shape),
                        &path,
                    ));
                } else if known.is_some() || !rest.check(file.text(), &member.value, "").is_empty() {
                    faults.push(
                        config::CONFIG_KEY_REPEATED.at(&file.source, member.key_span).with("key", path),
                    );
                }
            }
        }
        (_, Value::String(_)) => faults.extend(half_character(file, node.span)),
        _ => {}
    }
    faults
}

fn half_character(file: &JsonFile, string: Span) -> Option<Draft<'_>> {
    let written = string.of(file.text());
    let is_broken = written.starts_with('"')
        && written.contains("\\u")
        && serde_json::from_str::<String>(written).is_err();
    (is_broken && file.parses())
        .then(|| files::JSON_SYNTAX.at(&file.source, string).problem(messages::HALF_CHARACTER))
}

/// What fails a file that is first read whole, and that JavaScript would take: its encoding, half a character or a huge number.
pub fn text_faults(file: &JsonFile) -> Option<Draft<'_>> {
    not_utf8(file).or_else(|| {
        serde_json::from_str::<serde_json::Value>(file.text()).err().filter(|_| file.parses())?;
        json::tokens(file.text()).find_map(|(_, span)| {
            let is_huge = span.of(file.text()).parse::<f64>().is_ok_and(f64::is_infinite);
            let huge = || files::JSON_SYNTAX.at(&file.source, span).problem(messages::NUMBER_TOO_LARGE);
            half_character(file, span).or_else(|| is_huge.then(huge))
        })
    })
}

/// UTF-16 is left out, being among a JSON file's syntax faults already.
pub fn not_utf8(file: &JsonFile) -> Option<Draft<'_>> {
    super::frontmatter::unreadable(&file.source)
        .filter(|_| file.source.encoding != Encoding::Utf16 && !file.text().contains('\0'))
}

pub const U16: Shape = Shape::Scalar(|_, written| written.parse::<u16>().is_ok(), messages::WHOLE_U16);
pub const U32: Shape = Shape::Scalar(|_, written| written.parse::<u32>().is_ok(), messages::WHOLE_U32);
pub const U64: Shape = Shape::Scalar(|_, written| written.parse::<u64>().is_ok(), messages::WHOLE_U64);
pub const NUMBER: Shape =
    Shape::Scalar(|node, _| node.number().is_some_and(f64::is_finite), messages::ANY_NUMBER);
