//! One `SKILL.md`, as ZCode parses it.

use std::path::Path;

use crate::base::{
    Encoding, Fences, Field, Frontmatter, Patch, PathExt, Source, Span, frontmatter, js, syntax,
};
use crate::hosts::common::{markdown, plugin_files, skill_folders, skill_links};
use crate::load::{EncodingFaults, Reader};
use crate::model::{Details, EntryId, Inventory, Kind, Origin, Safety, Severity};
use crate::rules::{Draft, messages, skills as rules};

pub const LONGEST_DESCRIPTION: usize = 1024;
pub const LISTED_LENGTH: usize = 250;
pub const LONGEST_FILE_BYTES: usize = 100_000;
const KEYS: [&str; 3] = ["name", "description", "when_to_use"];
const HIDING_KEY: &str = "disable-model-invocation";
const INERT_KEYS: [&str; 4] = ["allowed-tools", "model", "context", "user-invocable"];

pub fn load(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin) -> Option<EntryId> {
    let folder_name = skill_folders::default_name(path);
    let source = match reader.read_entry(inventory, Kind::Skill, &folder_name, path, origin) {
        Ok(source) => std::sync::Arc::new(source),
        Err(listed) => return listed,
    };
    let (fences, head) = read_head(&source);
    let [name, description, when_to_use] = KEYS.map(|key| head.get(key).and_then(value));
    let details = Details::Skill {
        description: markdown::description(&source, description.as_deref().unwrap_or_default()),
        when_to_use: when_to_use.as_deref().map(|text| markdown::description(&source, text)),
        for_model: true,
    };
    let listed_name = name.as_deref().unwrap_or(&folder_name);
    let id = reader.add(inventory, Kind::Skill, listed_name, path, origin, details);
    let mut remarks: Vec<Draft> =
        source.encoding_fault().map(|draft| draft.severity(Severity::Warning)).into_iter().collect();
    if matches!(fences, Fences::Found { .. }) {
        let faults = fatal_faults(&source, &head, &folder_name, name.is_some(), description.as_deref());
        if faults.is_empty() {
            remarks.extend(markdown::misspelt_keys(&source, &head, &KEYS, &[]));
            let described = description.as_deref().unwrap_or_default();
            remarks.extend(listing_cut(&source, &head, described, when_to_use.as_deref()));
        }
        reader.reject_all(inventory, id, faults);
        remarks.extend(KEYS.iter().filter_map(|key| misread(&source, &head, head.get(key)?)));
        remarks.extend(unread_keys(reader, &source, &head));
        remarks.extend(markdown::pasted_name(&source, &head));
    } else if source.encoding != Encoding::Utf16 {
        remarks.push(
            markdown::required(&source, fences).unwrap_or_else(|| rules::SKILL_FRONTMATTER_MISSING.on(path)),
        );
    }
    remarks.extend(markdown::cut_at_bytes(&source, LONGEST_FILE_BYTES));
    let body = &source.text[fences.body_start()..];
    if let Some(at) = syntax::find_rare(body, "$ARGUMENTS") {
        let draft = rules::SKILL_PLACEHOLDER_UNUSED
            .at(&source, Span::new(at, at + "$ARGUMENTS".len()).shifted(fences.body_start()));
        remarks.push(draft);
    }
    if inventory[id].should_check {
        remarks.extend(skill_links::broken(reader.machine, &source, body));
    }
    reader.report_all(id, remarks);
    plugin_files::declare(reader.machine, inventory, id, (&source, body), |_| false);
    Some(id)
}

/// The frontmatter of a skill, command or subagent. In UTF-16, ZCode finds none.
pub fn read_head(source: &Source) -> (Fences, Frontmatter<'_>) {
    let fences =
        if source.encoding == Encoding::Utf16 { Fences::Absent } else { Fences::whole_lines(&source.text) };
    (fences, Frontmatter::read(&source.text, fences, js::is_space))
}

/// The text that the listing has for a skill, before any cut.
pub fn listed_text(description: &str, when_to_use: Option<&str>) -> String {
    when_to_use.map_or(description.into(), |when| format!("{description} - {when}"))
}

/// A one-line value without its quotes. Empty means absent.
pub fn plain_value(written: &str) -> &str {
    js::trim(frontmatter::unquote(js::trim(written)))
}

fn opens_block(field: Field) -> bool {
    matches!(field.value, ">" | ">+" | ">-" | "|" | "|+" | "|-")
}

fn value(field: Field) -> Option<String> {
    let block = match field.value.as_bytes().first() {
        Some(b'>') if opens_block(field) => Some(frontmatter::fold(field.indented)),
        Some(b'|') if opens_block(field) => Some(literal_block(field.indented)),
        _ => None,
    };
    Some(plain_value(block.as_deref().unwrap_or(field.value)))
        .filter(|text| !text.is_empty())
        .map(String::from)
}

fn literal_block(block: &str) -> String {
    let indent_of = |line: &str| line.chars().take_while(|c| js::is_space(*c)).count();
    let is_blank = |line: &str| js::trim(line).is_empty();
    let indent = block.lines().filter(|line| !is_blank(line)).map(indent_of).min().unwrap_or(0);
    let lines = block
        .lines()
        .map(|line| if is_blank(line) { String::new() } else { line.chars().skip(indent).collect() });
    lines.collect::<Vec<_>>().join("\n")
}

fn fatal_faults<'s>(
    source: &'s Source,
    head: &Frontmatter,
    folder: &str,
    has_name: bool,
    description: Option<&str>,
) -> Vec<Draft<'s>> {
    let absent = |key, default, rule: &'static crate::rules::Rule| {
        markdown::explain_absent(source, head, key, LONGEST_DESCRIPTION, default, |span| {
            rule.at(source, span)
        })
    };
    let of_name = (!has_name).then(|| absent("name", Some(folder), &rules::SKILL_NAME_MISSING));
    let of_description = match (description.map(js::length), head.get("description")) {
        (Some(length), Some(field)) => (length > LONGEST_DESCRIPTION).then(|| {
            rules::SKILL_DESCRIPTION_TOO_LONG.at(source, head.span(field.key)).with("length", length)
        }),
        _ => Some(absent("description", None, &rules::SKILL_DESCRIPTION_MISSING)),
    };
    of_name.into_iter().chain(of_description).collect()
}

fn misread<'s>(source: &'s Source, head: &Frontmatter, field: Field) -> Option<Draft<'s>> {
    if opens_block(field) || (field.value.is_empty() && field.key != "when_to_use") {
        return None;
    }
    let read = plain_value(field.value);
    if let Some(draft) = markdown::cut_to_first_line(source, head, field, read, LONGEST_DESCRIPTION) {
        return Some(draft);
    }
    let comment = (field.key == "name" && read == field.value).then(|| field.value.find(" #"))??;
    let span = head.span(&field.value[field.value[..comment].trim_end().len()..]);
    Some(
        markdown::misread(source, head, field, messages::COMMENT_KEPT, read)
            .patch(Safety::Unsafe, Patch::replace(span, "")),
    )
}

fn listing_cut<'s>(
    source: &'s Source,
    head: &Frontmatter,
    description: &str,
    when_to_use: Option<&str>,
) -> Option<Draft<'s>> {
    let own = js::length(description);
    let total = own + when_to_use.map_or(0, |when| " - ".len() + js::length(when));
    if total <= LISTED_LENGTH {
        return None;
    }
    Some(match when_to_use {
        Some(_) if own + " - ".len() >= LISTED_LENGTH - 1 => {
            rules::SKILL_TRIGGER_CUT.at(source, head.span(head.get("when_to_use")?.key)).with("length", own)
        }
        _ => rules::SKILL_DESCRIPTION_CUT
            .at(source, head.span(head.get("description")?.key))
            .with("length", total),
    })
}

fn unread_keys<'s>(reader: Reader, source: &'s Source, head: &Frontmatter) -> Vec<Draft<'s>> {
    let has_own_files = || reader.machine.children(source.path.folder()).len() > 1;
    let is_true = |field: &Field| plain_value(field.value).eq_ignore_ascii_case("true");
    let is_misspelt =
        |field: &Field| is_true(field) && markdown::meant_key(field.key, &[HIDING_KEY]).is_some();
    let hiding =
        head.get(HIDING_KEY).or_else(|| head.fields.iter().copied().find(is_misspelt)).filter(is_true);
    let still_offered = hiding.map(|field| {
        let draft = rules::SKILL_STILL_OFFERED.at(source, head.line_of(field)).quoting("value", field.value);
        draft.problem(messages::KEY_NEVER_READ).note_if(has_own_files(), messages::HAS_OWN_FILES)
    });
    markdown::inert_keys(source, head, &INERT_KEYS).into_iter().chain(still_offered).collect()
}
