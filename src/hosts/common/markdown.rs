//! Findings about frontmatter that read the same for skills, commands and subagents.

use crate::base::{
    Fences, Field, Frontmatter, MASK, Patch, Source, Span, Text, frontmatter, js, secrets, stray_chars,
    suggest, switches,
};
use crate::load::pasting;
use crate::model::Safety;
use crate::rules::{Draft, Fact, Value, encoding, files, messages, skills as rules};

const MOST_KEYS_COMPARED: usize = 1_000;

/// A description fit for an entry.
pub fn description(source: &Source, text: &str) -> String {
    if source.private && !text.is_empty() { MASK.into() } else { secrets::mask(text).into() }
}

/// Why frontmatter that the author evidently wrote is not seen.
pub fn unrecognised(source: &Source, fences: Fences) -> Option<Draft<'_>> {
    let text = &source.text;
    let at = |span, problem: Text| rules::FRONTMATTER_UNRECOGNISED.at(source, span).problem(problem);
    // A `---` with no key after it is a horizontal rule.
    let has_key = |fence: Span| {
        let mut lines = text[fence.end..]
            .split(['\r', '\n'])
            .map(js::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        let key = lines.next().and_then(|line| line.split_once([':', '：'])).map(|(key, _)| key);
        key.is_some_and(|key| key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_')))
    };
    if matches!(fences, Fences::Absent | Fences::Unclosed(_))
        && let Some(draft) = pasted_fence(source).or_else(|| garbled_fence(source, has_key))
    {
        return Some(draft);
    }
    match fences {
        Fences::Unclosed(fence) if has_key(fence) => Some(at(fence, messages::FENCE_UNCLOSED)),
        Fences::Late(fence) if has_key(fence) => {
            let draft = at(fence, messages::FENCE_LATE);
            let above = Span::new(0, fence.start);
            let removal = js::trim(above.of(text)).is_empty().then(|| Patch::replace(above, ""));
            Some(draft.patch(Safety::Safe, removal))
        }
        Fences::LoneCr => {
            let lone = text.match_indices('\r').filter(|(at, _)| !text[*at..].starts_with("\r\n"));
            let edits = lone.map(|(at, _)| (Span::new(at, at + 1), "\n".into())).collect();
            let draft = at(Span::at(0), messages::LONE_CR_LINE_ENDS).hint(messages::SAVE_WITH_LF);
            Some(draft.patch(Safety::Safe, Patch { edits, claim: Span::new(0, text.len()) }))
        }
        _ => None,
    }
}

/// As [`unrecognised`], for a file that must have frontmatter: a chat's whole answer may have been pasted.
pub fn required(source: &Source, fences: Fences) -> Option<Draft<'_>> {
    const LINES_READ: usize = 12;
    let buried = || {
        let mut lines = source.text.lines().take(LINES_READ).skip_while(|line| !line.starts_with("```"));
        let fence = Span::locate(&source.text, lines.next()?);
        let mut keys = lines.take_while(|line| !line.starts_with("```"));
        keys.any(|line| line.starts_with("description:"))
            .then(|| encoding::FILE_IN_CODE_FENCE.at(source, fence))
    };
    unrecognised(source, fences).or_else(buried)
}

/// A command may open with a sample of any other YAML.
fn pasted_fence(source: &Source) -> Option<Draft<'_>> {
    let inside = stray_chars::in_code_fence(&source.text)?.trim_start();
    let head = Frontmatter::read(inside, Fences::whole_lines(inside), js::is_space);
    ["description", "argument-hint"].into_iter().find_map(|key| head.get(key))?;
    let fence = source.text.trim_start_matches(js::is_space).lines().next()?;
    let draft = encoding::FILE_IN_CODE_FENCE.at(source, Span::locate(&source.text, fence));
    Some(draft.patch(Safety::Safe, pasting::unfence(&source.text)))
}

/// Either of the first two lines that look like `---`, if it is something else.
fn garbled_fence(source: &Source, has_key: impl Fn(Span) -> bool) -> Option<Draft<'_>> {
    let text = source.text.strip_prefix('\u{feff}').unwrap_or(&source.text);
    let is_dashed = |line: &str| line.contains(['—', '–', '－']) && line.chars().all(|c| "-—–－".contains(c));
    let is_fence = |line: &&str| is_dashed(line) || stray_chars::visible(line).trim() == "---";
    let mut lines = text.lines().map(str::trim_end);
    let opening = lines.next().filter(|line| is_fence(line) && has_key(Span::locate(&source.text, line)))?;
    let line = [opening].into_iter().chain(lines.find(is_fence)).find(|line| !line.is_ascii())?;
    let problem: Value = match stray_chars::invisible(line) {
        Some(c) => messages::fence_holds_invisible(pasting::code_point(c)).into(),
        None => messages::FENCE_OF_DASHES.into(),
    };
    let span = Span::locate(&source.text, line);
    let draft = rules::FRONTMATTER_UNRECOGNISED.at(source, span).problem(problem);
    Some(draft.hint(messages::RETYPE_FENCE).patch(Safety::Safe, Patch::replace(span, "---")))
}

/// A `name` that nobody could type, since something was pasted along with it.
pub fn pasted_name<'s>(source: &'s Source, head: &Frontmatter) -> Option<Draft<'s>> {
    let name = js::trim(frontmatter::unquote(head.get("name")?.value));
    let (found, span) = (stray_chars::find(name)?, head.span(name));
    let draft = pasting::word(encoding::TEXT_PASTED.at(source, span), found);
    Some(draft.patch(Safety::Unsafe, Patch::replace(span, stray_chars::tidy(name))))
}

/// Keys that are near misses of `known` ones, or listed in `aliases` as standing for one.
pub fn misspelt_keys<'s>(
    source: &'s Source,
    head: &Frontmatter,
    known: &[&'static str],
    aliases: &[(&str, &'static str)],
) -> Vec<Draft<'s>> {
    let absent: Vec<_> = known.iter().copied().filter(|key| head.get(key).is_none()).collect();
    let misspelt = |field: &Field| {
        let alias = aliases.iter().find(|(alias, _)| field.key == *alias).map(|(_, meant)| *meant);
        let meant = alias.or_else(|| meant_key(field.key, known)).filter(|meant| absent.contains(meant))?;
        let draft = rules::FRONTMATTER_KEY_MISSPELT
            .at(source, head.span(field.key))
            .quoting("key", field.key)
            .with("meant", meant)
            .fact_if(field.wraps() && field.list_items().next().is_none(), Fact::ValueWraps);
        Some(draft.patch(Safety::Safe, rename(head, field, meant)))
    };
    head.fields
        .iter()
        .filter(|field| !absent.is_empty() && !known.contains(&field.key))
        .take(MOST_KEYS_COMPARED)
        .filter_map(misspelt)
        .collect()
}

/// The one of `known` that `key` is, or is a slip for.
pub fn meant_key(key: &str, known: &[&'static str]) -> Option<&'static str> {
    let unquoted = frontmatter::unquote(key);
    // One letter turns a short key into another word, as `model` into `mode`. Two that change places do not.
    let is_swap = |key: &str| {
        key.len() == unquoted.len() && key.chars().all(|c| unquoted.matches(c).eq(key.matches(c)))
    };
    let is_meant = |key: &&str| {
        *key == unquoted
            || ((key.len() > 8 || is_swap(key))
                && suggest::is_one_slip(unquoted, key)
                && !switches::is_parked(unquoted))
    };
    known.iter().copied().find(is_meant).or_else(|| suggest::near_miss(unquoted, known.iter().copied()))
}

fn rename(head: &Frontmatter, field: &Field, key: &str) -> Patch {
    Patch::replace(head.span(field.key), key).claiming(head.span(head.head))
}

pub fn inert_keys<'s>(source: &'s Source, head: &Frontmatter, keys: &[&str]) -> Vec<Draft<'s>> {
    let inert =
        |field: Field| rules::FRONTMATTER_KEY_INERT.at(source, head.span(field.key)).with("key", field.key);
    let switch = head
        .off_switch()
        .map(|field| inert(field).note(messages::SWITCH_NOT_READ).severity(crate::model::Severity::Warning));
    keys.iter().filter_map(|key| head.get(key)).map(inert).chain(switch).collect()
}

/// Why a host that reads only the key's own line misses part of this value, if it does.
pub fn lost_lines(field: Field) -> Option<Text> {
    if field.is_block() {
        Some(messages::BLOCK_NOT_UNDERSTOOD)
    } else {
        field.wraps().then_some(messages::LATER_LINES_LOST)
    }
}

/// A value that the host reads as `read`, which is not what YAML would make of it.
pub fn misread<'s>(
    source: &'s Source,
    head: &Frontmatter,
    field: Field,
    problem: impl Into<crate::rules::Value>,
    read: &str,
) -> Draft<'s> {
    let draft = rules::FRONTMATTER_VALUE_MISREAD
        .at(source, head.line_of(field))
        .with("key", field.key)
        .problem(problem);

    draft
        .quoting("value", read)
        .hint(field.indented_key().map(|key| messages::remove_indent(source.shown(key))))
}

/// A value of which the host reads only `read`, the key's own line, with the edit that joins its lines.
pub fn cut_to_first_line<'s>(
    source: &'s Source,
    head: &Frontmatter,
    field: Field,
    read: &str,
    limit: usize,
) -> Option<Draft<'s>> {
    let draft = misread(source, head, field, lost_lines(field)?, read);
    Some(draft.patch(Safety::Safe, join_lines(head, field, limit)))
}

/// The edit that puts a field's whole text on its own line, if it then fits in `limit`.
pub fn join_lines(head: &Frontmatter, field: Field, limit: usize) -> Option<Patch> {
    let meant = head.meant(field).filter(|meant| js::length(meant) <= limit)?;
    Some(head.set_value(field, &frontmatter::scalar(&meant)?))
}

/// Completes a finding about a required key with the way it was mistyped, if it was.
/// If it is simply not there, `default` is offered as its value.
pub fn explain_absent<'s>(
    source: &'s Source,
    head: &Frontmatter,
    key: &'static str,
    limit: usize,
    default: Option<&str>,
    draft_at: impl Fn(Span) -> Draft<'s>,
) -> Draft<'s> {
    if let Some(field) = head.get(key) {
        let draft = draft_at(head.line_of(field));
        return if field.continues() {
            draft
                .note(messages::TEXT_ON_NEXT_LINE)
                .fact_if(true, Fact::ValueWraps)
                .patch(Safety::Safe, join_lines(head, field, limit))
        } else {
            let value = default.filter(|_| field.value.is_empty() && field.list_items().next().is_none());
            let patch = value.and_then(frontmatter::scalar).map(|value| head.set_value(field, &value));
            draft.patch(Safety::Safe, patch)
        };
    }
    let mistyped = |span| draft_at(span).fact_if(true, Fact::KeyMistyped);
    if let Some(field) = head.fields.iter().find(|field| meant_key(field.key, &[key]).is_some()) {
        let written = source.shown(field.key);
        let note = messages::key_spelt_otherwise(written);
        return mistyped(head.span(field.key))
            .note(note)
            .hint(suggest::offer(key))
            .patch(Safety::Safe, rename(head, field, key));
    }
    let mut is_top_level = true;
    for line in head.head.lines() {
        if let Some(colon) = line.strip_prefix(key).map(str::trim_start).filter(|rest| rest.starts_with('：'))
        {
            let span = head.span(&colon[..'：'.len_utf8()]);
            let note = messages::FULL_WIDTH_COLON;
            let ascii = if colon.starts_with("： ") { ":" } else { ": " };
            return mistyped(span).note(note).patch(Safety::Safe, Patch::replace(span, ascii));
        }
        if is_top_level && line.trim_start().strip_prefix(key).is_some_and(|rest| rest.starts_with(':')) {
            let note = messages::KEY_INDENTED;
            return mistyped(head.span(line.trim())).note(note);
        }
        is_top_level &= !line.trim_end().ends_with(':');
    }
    let opening = source.text.find("---").unwrap_or_default();
    let is_parked = head.fields.iter().any(|field| field.key.trim_matches('_') == key);
    let patch = default
        .filter(|_| !is_parked)
        .and_then(frontmatter::scalar)
        .and_then(|value| head.insert(key, &value));
    draft_at(Span::new(opening, opening + 3)).patch(Safety::Safe, patch)
}

/// A file of which the host passes on only the first `limit` bytes.
pub fn cut_at_bytes(source: &Source, limit: usize) -> Option<Draft<'_>> {
    let bytes = |count: usize| messages::bytes(count);
    let draft = || files::FILE_CUT.at(source, Span::at(source.text.floor_char_boundary(limit)));
    let is_cut = source.text.len() > limit && source.encoding == crate::base::source::Encoding::Utf8;
    is_cut.then(|| draft().with("size", bytes(source.text.len())).with("limit", bytes(limit)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_key_is_misspelt_only_by_a_swap() {
        let meant = ["tolos", "toils", "nmae", "game"].map(|key| meant_key(key, &["name", "tools"]));
        assert_eq!(meant, [Some("tools"), None, Some("name"), None]);
    }
}
