//! Naming what was pasted along with a value or a file, where that is why it fails.

use crate::base::stray_chars::{self, StrayChars};
use crate::base::{MASK, Patch, PathExt, Span, json};
use crate::model::Safety;
use crate::rules::{Draft, Value, encoding, messages, skills};

/// A longer text at fault has other reasons to be so.
const LONGEST_VALUE: usize = 2048;

pub fn code_point(c: char) -> String {
    format!("U+{:04X}", u32::from(c))
}

fn problem(stray_chars: StrayChars) -> Value {
    match stray_chars {
        StrayChars::Invisible(c) => messages::holds_invisible(code_point(c)).into(),
        StrayChars::Quotes(quote) => messages::in_quotes(quote).into(),
        StrayChars::CurlyQuote(quote) => messages::curly_quote(quote).into(),
        StrayChars::FullWidth(c) => messages::full_width(c).into(),
        StrayChars::OuterSpace => messages::HAS_OUTER_SPACE.into(),
    }
}

/// Completes a draft of `text-pasted`.
pub fn word(draft: Draft, stray_chars: StrayChars) -> Draft {
    let workaround = match stray_chars {
        StrayChars::Invisible(_) => messages::RETYPE_IT,
        StrayChars::Quotes(_) => messages::DROP_QUOTES,
        StrayChars::CurlyQuote(_) => messages::STRAIGHTEN_QUOTES,
        StrayChars::FullWidth(_) => messages::TYPE_IN_ASCII,
        StrayChars::OuterSpace => messages::DROP_SPACE,
    };
    draft.problem(problem(stray_chars)).with("cure", workaround)
}

/// Blames the residue in a value that was looked up in vain. Elsewhere it only points one out.
pub(super) fn blame_stray_chars(draft: Draft) -> Draft {
    let Some((source, span)) = draft.place().filter(|(_, span)| span.end - span.start <= LONGEST_VALUE)
    else {
        let in_name =
            stray_chars::invisible(&draft.path.name()).map(|c| messages::name_holds_invisible(code_point(c)));
        return draft.note(in_name);
    };
    let written = span.of(&source.text);
    // The span may hold a key before the value.
    let last = json::tokens(written).last().map_or(span, |(_, last)| last.shifted(span.start));
    let string = serde_json::from_str::<String>(last.of(&source.text)).ok();
    match string {
        Some(whole) if encoding::TEXT_PASTED.explains(draft.rule) => blame_string(draft, last, &whole),
        _ if draft.is_info() || names_stray_chars(&draft) || written.chars().count() < 2 => draft,
        _ => {
            let is_key = source.text[span.end..].trim_start().starts_with(':');
            let in_key = string.as_deref().filter(|_| is_key).and_then(stray_chars::find);
            let hidden = || [written].into_iter().chain(string.as_deref()).find_map(stray_chars::invisible);
            let found = in_key.or_else(|| hidden().map(StrayChars::Invisible));
            found.map(|found| messages::as_written(problem(found))).into_iter().fold(draft, Draft::note)
        }
    }
}

fn names_stray_chars(draft: &Draft) -> bool {
    [encoding::TEXT_PASTED.id, skills::FRONTMATTER_UNRECOGNISED.id].contains(&draft.rule.id)
}

fn blame_string<'s>(draft: Draft<'s>, span: Span, whole: &str) -> Draft<'s> {
    // Of a line for a shell, only the word that was looked up counts.
    let word_at_fault = draft.values.iter().find_map(|(_, value)| match value {
        Value::Quoted(text) => Some(text.as_str()),
        _ => None,
    });
    let word_at_fault = word_at_fault.filter(|word| *word != whole && !word.contains(MASK));
    let (found, meant) = match word_at_fault.map(stray_chars::find) {
        Some(Some(StrayChars::Quotes(quote))) if !quote.is_ascii() => {
            (Some(StrayChars::CurlyQuote(quote)), stray_chars::tidy_line(whole))
        }
        Some(found) => (found, stray_chars::tidy_line(whole)),
        None => (stray_chars::find(whole), stray_chars::tidy(whole)),
    };
    let in_ascii = || {
        let word = word_at_fault.unwrap_or(whole);
        let narrowed: String = word.chars().map(|c| stray_chars::narrow(c).unwrap_or(c)).collect();
        Some((stray_chars::full_width(word)?, whole.replace(word, &narrowed)))
    };
    let pasted = found.filter(|_| meant != whole).map(|found| (found, meant));
    let Some((found, meant)) = pasted.or_else(in_ascii) else { return draft };
    word(draft.recast(&encoding::TEXT_PASTED), found)
        .patch(Safety::Safe, Patch::replace(span, json::quoted(&meant)))
}

/// The edit that takes a whole file out of its code fence.
pub fn unfence(text: &str) -> Option<Patch> {
    let kept = Span::locate(text, stray_chars::in_code_fence(text)?.trim_start());
    let edits = [Span::new(0, kept.start), Span::new(kept.end, text.len())].map(|span| (span, String::new()));
    (kept.end < text.len()).then(|| Patch { edits: edits.into(), claim: Span::new(0, text.len()) })
}
