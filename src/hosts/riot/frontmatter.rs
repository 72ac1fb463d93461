//! Riot's way of reading text: strict UTF-8, no BOM removed, and its own frontmatter values.

use crate::base::{Encoding, Fences, Field, Frontmatter, Source, frontmatter};
use crate::hosts::common::markdown;
use crate::load::{EncodingFaults, Reader};
use crate::model::{Safety, Severity};
use crate::rules::differences::riot::BLOCK_VALUES;
use crate::rules::{Draft, files, messages};

/// Skill and command bodies, and instruction files, are cut at this many characters.
pub const LONGEST_TEXT: usize = 65_536;

pub fn read(text: &str, fences: Fences) -> Frontmatter<'_> {
    Frontmatter::read(text, fences, |c| matches!(c, ' ' | '\t'))
}

/// The text after the frontmatter, as the model gets it.
pub fn body(text: &str, fences: Fences) -> &str {
    text[fences.body_start()..].trim_start_matches('\n').trim_end()
}

fn opens_block(field: Field) -> bool {
    field
        .value
        .strip_prefix(['>', '|'])
        .is_some_and(|options| options.len() <= 2 && options.chars().all(frontmatter::is_block_option))
}

fn starts_below(field: Field) -> bool {
    let first = field.indented.lines().next().unwrap_or_default().trim();
    field.value.is_empty() && !first.is_empty() && !first.contains(": ") && !first.ends_with(':')
}

/// Empty means absent.
pub fn value(head: &Frontmatter, key: &str) -> Option<String> {
    let field = head.get(key)?;
    let text = if opens_block(field) && field.value.starts_with('|') {
        literal_block(field.indented)
    } else if opens_block(field) || starts_below(field) {
        frontmatter::fold(field.indented)
    } else {
        unquote(field.value).into()
    };
    Some(text).filter(|text| !text.is_empty())
}

/// A value as this release reads it, and a finding if an old one misreads it.
pub fn value_in_release<'s>(
    reader: Reader,
    source: &'s Source,
    head: &Frontmatter,
    key: &str,
) -> (Option<String>, Option<Draft<'s>>) {
    let mut pairs = head.head.lines().filter_map(|line| line.split_once(':'));
    let last = pairs.rfind(|(written, _)| written.trim() == key);
    let (old, new) =
        (last.map(|(_, value)| unquote(value)).filter(|text| !text.is_empty()), value(head, key));
    if old == new.as_deref() || !reader.predates(&BLOCK_VALUES, &source.path) {
        return (new, None);
    }
    let misread = head.get(key).filter(|_| new.is_some()).map(|field| {
        let is_own = last.is_some_and(|(written, _)| !written.starts_with([' ', '\t']));
        let problem = if is_own { messages::ONLY_FIRST_LINE_READ } else { messages::INDENTED_KEY_COUNTS };
        let draft = markdown::misread(source, head, field, problem, old.unwrap_or_default());
        draft
            .depending_on(&BLOCK_VALUES)
            .patch(Safety::Safe, markdown::join_lines(head, field, usize::MAX).filter(|_| is_own))
    });
    (old.map(String::from), misread)
}

fn unquote(value: &str) -> &str {
    value.trim().trim_matches('"').trim_matches('\'')
}

fn literal_block(block: &str) -> String {
    let lines: Vec<&str> = block.lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect();
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    let indent = lines.first().map_or(0, |first| indent_of(first));
    let outdented: Vec<_> =
        lines.iter().map(|line| &line[line.ceil_char_boundary(indent.min(indent_of(line)))..]).collect();
    outdented.join("\n").trim_end().into()
}

/// A description whose later lines Riot loses.
pub fn wrapped_description<'s>(source: &'s Source, head: &Frontmatter) -> Option<Draft<'s>> {
    let field = head.get("description").filter(|field| !opens_block(*field) && !field.value.is_empty())?;
    let read = value(head, "description").unwrap_or_default();
    markdown::cut_to_first_line(source, head, field, &read, usize::MAX)
}

/// Riot cannot read a file that is not UTF-8 at all.
pub fn unreadable(source: &Source) -> Option<Draft<'_>> {
    source.encoding_fault().filter(|_| !source.passes_as_utf8).map(|draft| draft.severity(Severity::Error))
}

/// ASCII in UTF-16 without a BOM is valid UTF-8, so Riot passes it on with its NULs.
pub fn garbled(source: &Source) -> Option<Draft<'_>> {
    source.encoding_fault().filter(|_| source.passes_as_utf8).map(|draft| draft.severity(Severity::Warning))
}

pub fn fences(source: &Source) -> Fences {
    let has_nuls = source.encoding == Encoding::Utf16 && source.passes_as_utf8;
    if has_nuls { Fences::Absent } else { Fences::prefixes(&source.text) }
}

/// Says so if `length` characters are more than Riot passes on.
pub fn cut(source: &Source, length: usize) -> Option<Draft<'static>> {
    let characters = |count: usize| messages::characters(count);
    (length > LONGEST_TEXT).then(|| {
        files::FILE_CUT
            .on(&source.path)
            .with("size", characters(length))
            .with("limit", characters(LONGEST_TEXT))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn description(head: &str) -> Option<String> {
        let text = format!("---\n{head}\n---\n");
        value(&read(&text, Fences::prefixes(&text)), "description")
    }

    #[test]
    fn values_have_riots_quirks() {
        assert_eq!(description("description: \"'a' # b\"").unwrap(), "a' # b");
        assert_eq!(description("description: |2-\n\n  a\n   b\n").unwrap(), "a\n b");
        assert_eq!(description("description:\n  a\n  b").unwrap(), "a b");
        assert_eq!(description("description:\n  Use when: a"), None);
    }
}
