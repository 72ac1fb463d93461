//! One command's `.md`, as ZCode parses it.

use std::path::Path;
use std::sync::Arc;

use super::skill_file::{LONGEST_DESCRIPTION, LONGEST_FILE_BYTES, plain_value, read_head};
use crate::base::{
    Field, Frontmatter, Patch, PathExt, Source, Span, frontmatter, js, prompt, suggest, template,
};
use crate::hosts::common::{command_files, markdown, plugin_files};
use crate::load::{EncodingFaults, Reader};
use crate::model::{Change, Details, EntryId, Inventory, Kind, Origin, Reference, Safety, Severity, Wants};
use crate::rules::differences::{SHELL_STEP_START, SHELL_STEPS};
use crate::rules::{Draft, MAX_FINDINGS_PER_RULE_AND_FILE, commands as rules, messages, releases, skills};

const KEYS: [&str; 4] = ["description", "argument-hint", "skills", "disable-noninteractive"];
const LONGEST_NAME: usize = 64;
const PLUGIN_VARIABLES: [&str; 6] = [
    "ZCODE_PLUGIN_ROOT",
    "ZCODE_PLUGIN_DATA",
    "ZCODE_PLUGIN_ID",
    "ZCODE_PLUGIN_NAME",
    "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PLUGIN_DATA",
];
pub const SKILL_VARIABLES: [&str; 2] = ["ZCODE_SKILL_DIR", "CLAUDE_SKILL_DIR"];

pub fn load(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin) -> Option<EntryId> {
    let written = command_files::name(&origin.folder, path);
    let name = js::trim(&written).to_lowercase();
    let source = match reader.read_entry(inventory, Kind::Command, &name, path, origin) {
        Ok(source) => Arc::new(source),
        Err(listed) => return listed,
    };
    let (fences, head) = read_head(&source);
    let body = js::trim(&source.text[fences.body_start()..]);
    let declared = head.get("description").filter(|field| !field.value.is_empty());
    let whole_text = declared.map_or_else(|| first_line(body), |field| plain_value(field.value));
    let description = js::prefix(whole_text, LONGEST_DESCRIPTION);
    let details = Details::Described(markdown::description(&source, description));
    let id = reader.add(inventory, Kind::Command, &name, path, origin, details);

    if !is_valid_name(&name) {
        let is_parked = name.starts_with(['_', '.']);
        let draft = rules::COMMAND_NAME_INVALID.about(inventory, id).info_if(is_parked);
        reader.reject(inventory, offer_rename(draft, path, &name, is_parked));
        if is_parked {
            return Some(id);
        }
    } else if description.is_empty() {
        let draft = match declared {
            Some(field) => skills::SKILL_DESCRIPTION_MISSING.at(&source, head.line_of(field)),
            None => skills::BODY_EMPTY.on(path),
        };
        reader.reject(inventory, draft.about(id));
    } else if written != name && name != "readme" {
        reader.report(rules::COMMAND_NAME_LOWER_CASED.about(inventory, id));
    }
    let mut remarks: Vec<Draft> =
        source.encoding_fault().map(|draft| draft.severity(Severity::Warning)).into_iter().collect();
    if body.is_empty() && !description.is_empty() {
        remarks.push(skills::BODY_EMPTY.on(path).severity(Severity::Warning));
    }
    if path.stem().eq_ignore_ascii_case("readme") {
        remarks.push(rules::COMMAND_README.on(path));
    }
    remarks.extend(markdown::unrecognised(&source, fences));
    remarks.extend(markdown::cut_at_bytes(&source, LONGEST_FILE_BYTES));
    remarks.extend(check_keys(&source, &head, &name));
    declare_references(reader, inventory, id, &source, &head, body);
    remarks.extend(check_body(reader, &source, fences.body_start(), origin.plugin.is_some()));
    reader.report_all(id, remarks);
    Some(id)
}

pub fn is_valid_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    name.len() <= LONGEST_NAME
        && name.bytes().next().is_some_and(is_plain)
        && name.bytes().all(|byte| is_plain(byte) || b"_:-".contains(&byte))
}

fn offer_rename<'s>(draft: Draft<'s>, path: &Path, name: &str, is_parked: bool) -> Draft<'s> {
    let stem = path.stem().to_lowercase();
    let fixed = stem.split(['.', ' ']).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-");
    if is_parked
        || !name.strip_suffix(&stem).is_some_and(|folders| is_valid_name(&format!("{folders}{fixed}")))
    {
        return draft;
    }
    let file = format!("{fixed}.md");
    if path.name().starts_with('_') {
        // A parked file stays parked.
        return draft.hint(suggest::offer(&file));
    }
    draft.hint(suggest::offer(&file)).change(Safety::Unsafe, path, Change::MoveTo(path.with_file_name(file)))
}

pub fn first_line(body: &str) -> &str {
    let without_marks = |line| {
        let line = str::strip_prefix(line, '#')
            .map_or(line, |rest| rest.trim_start_matches('#').trim_start_matches(js::is_space));
        js::trim(line.strip_prefix(['-', '*']).unwrap_or(line))
    };
    body.lines().map(without_marks).find(|line| !line.is_empty()).unwrap_or_default()
}

/// A one-line list. Quotes round an item stay in it.
pub fn list<'t>(field: Field<'t>) -> impl Iterator<Item = &'t str> {
    let text = plain_value(field.value);
    let text = text.strip_prefix('[').unwrap_or(text);
    text.strip_suffix(']').unwrap_or(text).split(',').map(js::trim).filter(|item| !item.is_empty())
}

fn is_quoted(item: &str) -> bool {
    item.starts_with(['"', '\'']) || item.ends_with(['"', '\''])
}

fn check_keys<'s>(source: &'s Source, head: &Frontmatter, name: &str) -> Vec<Draft<'s>> {
    const INERT_KEYS: [&str; 2] = ["model", "allowed-tools"];
    let mut drafts = markdown::misspelt_keys(source, head, &KEYS, &[]);
    let of_inert = markdown::misspelt_keys(source, head, &INERT_KEYS, &[]).into_iter();
    drafts.extend(of_inert.map(|draft| draft.note(messages::MEANT_KEY_INERT).without_edit()));
    drafts.extend(
        markdown::inert_keys(source, head, &INERT_KEYS)
            .into_iter()
            .map(|draft| draft.note(messages::GUIDE_ON_COMMAND_KEYS)),
    );
    if head.get("name").is_some_and(|field| plain_value(field.value).trim_start_matches('/') != name) {
        let note = messages::name_comes_from_path(name);
        drafts.extend(
            markdown::inert_keys(source, head, &["name"]).into_iter().map(|draft| draft.note(note.clone())),
        );
    }
    let [description, hint, skills, hidden] = KEYS.map(|key| head.get(key));
    for field in [description, hint].into_iter().flatten() {
        let cut = markdown::cut_to_first_line(source, head, field, plain_value(field.value), usize::MAX);
        drafts.extend(cut.map(|draft| draft.note_if(field.is_block(), messages::GUIDE_ON_BLOCKS)));
    }
    if let Some(field) = skills {
        let is_multiline =
            field.continues() || (field.value.is_empty() && field.list_items().next().is_some());
        if is_multiline || list(field).any(is_quoted) {
            let problem: crate::rules::Value = if is_multiline {
                messages::LATER_LINES_LOST.into()
            } else {
                messages::QUOTES_STAY_IN_NAMES.into()
            };
            let items: Vec<_> = list(field)
                .chain(field.list_items())
                .map(|item| frontmatter::unquote(item).trim_matches(['"', '\'']))
                .collect();
            let is_whole =
                !is_multiline || (field.value.is_empty() && !items.is_empty() && !field.tail.contains('#'));
            let patch = is_whole.then(|| head.set_value(field, &format!("[{}]", items.join(", "))));
            let draft =
                markdown::misread(source, head, field, problem, field.value).patch(Safety::Safe, patch);
            drafts.push(draft);
        }
    }
    let hidden = hidden.filter(|field| {
        ["true", "yes"].iter().any(|word| plain_value(field.value).eq_ignore_ascii_case(word))
    });
    drafts.extend(hidden.map(|field| rules::COMMAND_HIDDEN_IN_DESKTOP.at(source, head.line_of(field))));
    drafts
}

fn declare_references(
    reader: Reader,
    inventory: &mut Inventory,
    id: EntryId,
    source: &Arc<Source>,
    head: &Frontmatter,
    body: &str,
) {
    const MOST_SKILLS: usize = 100;
    let skills =
        head.get("skills").into_iter().flat_map(list).take(MOST_SKILLS).filter(|item| !is_quoted(item));
    inventory
        .references_mut(id)
        .extend(skills.map(|item| Reference::in_text(Wants::Skill, "skills", item, source)));
    let steps = std::cell::LazyCell::new(|| prompt::shell_steps(body));
    plugin_files::declare(reader.machine, inventory, id, (source, body), |used| {
        PLUGIN_VARIABLES.contains(&used.name)
            && steps.iter().any(|step| (step.span.start..step.span.end).contains(&used.at))
    });
}

/// The variable that keeps a shell step from being handed to the model.
pub fn unfillable_variable(command: &str, in_plugin: bool) -> Option<&str> {
    let is_unfillable = |used: &template::ShellUse| {
        SKILL_VARIABLES.contains(&used.name)
            || (PLUGIN_VARIABLES.contains(&used.name) && (!in_plugin || used.modified))
    };
    template::shell_uses(command).find(is_unfillable).map(|used| used.name)
}

fn check_body<'s>(reader: Reader, source: &'s Source, body_start: usize, in_plugin: bool) -> Vec<Draft<'s>> {
    let body = &source.text[body_start..];
    let mut drafts = command_files::unknown_placeholders(source, body_start);
    for (index, step) in
        prompt::shell_steps(body).into_iter().take(MAX_FINDINGS_PER_RULE_AND_FILE + 1).enumerate()
    {
        let span = step.span.shifted(body_start);
        if index == 0 && reader.predates(&SHELL_STEPS, &source.path) {
            let draft = releases::COMMAND_SHELL_STEP_REFUSED.at(source, span).depending_on(&SHELL_STEPS);
            drafts.push(draft.info_if(reader.host.has_only_terminal() == Some(false)));
            break;
        }
        drafts.extend(match unfillable_variable(step.command, in_plugin) {
            Some(name) => {
                let problem = messages::variable_unfillable(name);
                let draft = rules::COMMAND_SHELL_STEP_NOT_RUN.at(source, span).problem(problem);
                Some(draft.depending_on(&SHELL_STEPS))
            }
            None => (index == 0).then(|| rules::COMMAND_SHELL_STEP.at(source, span)),
        });
    }
    if let Some(step) = prompt::glued_step(body).filter(|_| reader.predates(&SHELL_STEP_START, &source.path))
    {
        let draft = releases::COMMAND_TEXT_RUN.at(source, step.span.shifted(body_start));
        drafts.push(draft.depending_on(&SHELL_STEP_START));
    }
    drafts.extend(prompt::mistyped_steps(body).take(MAX_FINDINGS_PER_RULE_AND_FILE + 1).map(|step| {
        let span = step.span.shifted(body_start);
        let space = if source.text[..span.start].ends_with([':', '：']) { " " } else { "" };
        let patch = Patch::replace(span, format!("{space}!`{}`", step.command));
        rules::COMMAND_SHELL_STEP_MISTYPED.at(source, span).patch(Safety::Unsafe, patch)
    }));
    let eaten = prompt::positions(body)
        .filter(|span| is_not_an_argument(body, *span))
        .take(MAX_FINDINGS_PER_RULE_AND_FILE + 1);
    drafts.extend(eaten.map(|span| {
        let cents = decimals(&body[span.end..]);
        let span = Span::new(span.start, span.end + cents).shifted(body_start);
        rules::COMMAND_TEXT_EATEN.at(source, span).quoting("placeholder", span.of(&source.text))
    }));
    drafts
}

/// The length of a leading `.50`, or 0.
fn decimals(text: &str) -> usize {
    let digits = text.strip_prefix('.').map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
    if digits > 0 { digits + 1 } else { 0 }
}

fn is_not_an_argument(body: &str, span: Span) -> bool {
    const LOOK_BACK_BYTES: usize = 400;
    let before = &body[body.floor_char_boundary(span.start.saturating_sub(LOOK_BACK_BYTES))..span.start];
    let in_awk = before.rsplit_once("awk ").is_some_and(|(_, since)| is_in_awk_program(since));
    span.of(body) == "$0" || span.end - span.start > 2 || decimals(&body[span.end..]) > 2 || in_awk
}

/// Whether the text since `awk ` ends inside a quoted argument of that same command.
fn is_in_awk_program(since: &str) -> bool {
    let quote = if since.ends_with('\\') { '"' } else { '\'' };
    let parts: Vec<&str> = since.split(quote).collect();
    let [.., before_quote, _] = parts[..] else { return false };
    let is_apostrophe = before_quote.ends_with(char::is_alphanumeric);
    let ends_command = parts.iter().step_by(2).any(|unquoted| unquoted.contains(['`', '|', '\n']));
    parts.len().is_multiple_of(2) && !is_apostrophe && !ends_command
}
