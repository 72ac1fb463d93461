//! How ZCode reads the values in a subagent's frontmatter.

use crate::base::{Field, frontmatter, js, json};

#[derive(Debug, PartialEq)]
pub enum FieldValue<'t> {
    Text(&'t str),
    /// Items keep their quotes.
    List(Vec<&'t str>),
    /// A boolean, a number or an object.
    Other,
}

/// The parts of `text` between the characters that `splits` accepts outside quotes and parentheses.
fn split_outside(text: &str, splits: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut quote, mut depth) = (None, 0_usize);
    let parts = text.split(|c: char| {
        match (c, quote) {
            ('"' | '\'', None) => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            ('(', None) => depth += 1,
            (')', None) => depth = depth.saturating_sub(1),
            _ => {}
        }
        quote.is_none() && depth == 0 && splits(c)
    });
    parts.map(js::trim).filter(|part| !part.is_empty()).collect()
}

/// A value up to its comment. An apostrophe in a word opens a quote like any other.
pub fn uncommented(value: &str) -> &str {
    let (mut quote, mut previous) = (None, 'x');
    let end = value.find(|c: char| {
        let starts_comment = c == '#' && quote.is_none() && js::is_space(previous);
        if matches!(c, '"' | '\'') && previous != '\\' {
            quote = if quote == Some(c) { None } else { quote.or(Some(c)) };
        }
        previous = c;
        starts_comment
    });
    js::trim(&value[..end.unwrap_or(value.len())])
}

pub fn value(field: Field<'_>) -> FieldValue<'_> {
    let written = uncommented(field.value);
    let is_object = || written.starts_with('{') && json::parse(written).faults.is_empty();
    match written.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        _ if written.is_empty() => FieldValue::List(field.list_items().map(uncommented).collect()),
        Some(inside) => FieldValue::List(split_outside(inside, |c| c == ',')),
        None if matches!(written, "true" | "false")
            || written.bytes().all(|byte| byte.is_ascii_digit())
            || is_object() =>
        {
            FieldValue::Other
        }
        None => FieldValue::Text(frontmatter::unquote(written)),
    }
}

pub fn text(field: Field<'_>) -> Option<&str> {
    if let FieldValue::Text(text) = value(field) {
        Some(js::trim(text)).filter(|text| !text.is_empty())
    } else {
        None
    }
}

pub fn names(field: Field<'_>) -> Vec<&str> {
    match value(field) {
        FieldValue::Text(text) => split_outside(text, |c| c == ',' || js::is_space(c)),
        FieldValue::List(items) => items.into_iter().map(frontmatter::unquote).collect(),
        FieldValue::Other => Vec::new(),
    }
}

pub fn has_provider(model: &str) -> bool {
    model.split_once('/').is_some_and(|(provider, model)| !provider.is_empty() && !model.is_empty())
        || model.strip_prefix("custom:").is_some_and(|rest| rest.contains(':'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_apostrophe_shields_a_later_hash() {
        assert_eq!(uncommented("fixes issue #12"), "fixes issue");
        assert_eq!(uncommented("it's issue #12"), "it's issue #12");
        assert_eq!(uncommented("C# code"), "C# code");
    }

    #[test]
    fn lists_split_outside_quotes_and_parentheses() {
        assert_eq!(split_outside("Read, Bash(a, b), 'x,y'", |c| c == ','), ["Read", "Bash(a, b)", "'x,y'"]);
    }
}
