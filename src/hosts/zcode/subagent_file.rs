//! One subagent's `.md`. Its parser is neither YAML nor that of skills.

use std::path::Path;
use std::sync::Arc;

use super::skill_file::read_head;
use super::subagent_needs::{self, DISPATCH_TOOLS};
use super::subagent_values::{FieldValue, has_provider, names, text, uncommented, value};
use crate::base::{Encoding, Fences, Field, Frontmatter, PathExt, Source, frontmatter, js, lang, suggest};
use crate::hosts::common::{markdown, plugin_files};
use crate::load::{EncodingFaults, Reader};
use crate::model::{Details, EntryId, Inventory, Kind, Origin, Safety, Scope, Severity};
use crate::rules::{Draft, differences, messages, subagents as rules};

const KEYS: [&str; 14] = [
    "name",
    "description",
    "mcpServers",
    "model",
    "thoughtLevel",
    "tools",
    "disallowedTools",
    "skills",
    "permissionMode",
    "memory",
    "maxTurns",
    "background",
    "injectAgentsMd",
    "color",
];
const ALIASES: [(&str, &str); 3] =
    [("allowed-tools", "tools"), ("allowedTools", "tools"), ("allowed_tools", "tools")];
const LISTS: [&str; 3] = ["tools", "disallowedTools", "skills"];
const PARENT_MODELS: [&str; 5] = ["inherit", "main", "sonnet", "opus", "haiku"];
const PERMISSION_MODES: [&str; 6] =
    ["default", "acceptEdits", "auto", "plan", "dontAsk", "bypassPermissions"];
/// Those that the oldest releases have.
const FIRST_MODES: [&str; 2] = ["auto", "plan"];
pub const MEMORIES: [&str; 3] = ["user", "project", "local"];

pub fn load(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin) -> Option<EntryId> {
    let source = match reader.read_entry(inventory, Kind::Subagent, &path.stem(), path, origin) {
        Ok(source) => Arc::new(source),
        Err(listed) => return listed,
    };
    let (fences, head) = read_head(&source);
    let [name, description] = ["name", "description"].map(|key| head.get(key).and_then(text));
    let details = Details::Described(markdown::description(
        &source,
        &description.unwrap_or_default().replace("\\n", "\n"),
    ));
    let id = reader.add(inventory, Kind::Subagent, name.unwrap_or(&path.stem()), path, origin, details);
    let mut faults = Vec::new();
    if matches!(fences, Fences::Found { .. }) {
        let absent = |key: &'static str, default: Option<&str>| {
            markdown::explain_absent(&source, &head, key, usize::MAX, default, |span| {
                rules::SUBAGENT_INVALID.at(&source, span).problem(messages::no_plain_value(key))
            })
        };
        if name.is_none() {
            faults.push(absent("name", Some(&path.stem())));
        }
        if description.is_none() {
            faults.push(absent("description", None));
        }
        faults.extend(head.get("mcpServers").and_then(|field| bad_servers(&source, &head, field)));
        let misspelt = markdown::misspelt_keys(&source, &head, &KEYS[2..], &ALIASES);
        let garbled = source.encoding_fault().into_iter().chain(misspelt);
        reader.report_all(
            id,
            garbled
                .chain(["name", "description"].into_iter().filter_map(|key| cut_text(&source, &head, key)))
                .chain(LISTS.into_iter().filter_map(|key| cut_list(&source, &head, key)))
                .chain(markdown::pasted_name(&source, &head))
                .chain(discarded(reader, &source, &head, origin))
                .chain(markdown::inert_keys(&source, &head, &[]))
                .chain(tool_traps(&source, &head))
                .chain(subagent_needs::unknown_tools(reader.host, &source, &head))
                .chain(subagent_needs::missing_level(&source, &head)),
        );
        if faults.is_empty() {
            inventory.references_mut(id).extend(subagent_needs::references(reader.host, &source, &head));
            let body = &source.text[fences.body_start()..];
            plugin_files::declare(reader.machine, inventory, id, (&source, body), |_| false);
        }
    } else {
        let known_cause = source
            .encoding_fault()
            .filter(|_| source.encoding == Encoding::Utf16)
            .or(markdown::required(&source, fences));
        let plain = || rules::SUBAGENT_INVALID.on(path).problem(messages::NO_FRONTMATTER);
        faults.push(
            known_cause
                .map_or_else(plain, |draft| draft.severity(Severity::Error))
                .info_if(path.stem().to_ascii_lowercase().starts_with("readme")),
        );
    }
    reader.reject_all(inventory, id, faults);
    Some(id)
}

fn bad_servers<'s>(source: &'s Source, head: &Frontmatter, field: Field) -> Option<Draft<'s>> {
    let is_name = |item: &&str| {
        let is_quoted = frontmatter::unquote(item) != *item;
        let is_other_type = item.ends_with(':')
            || item.contains(": ")
            || item.starts_with(['{', '['])
            || ["null", "~", "true", "false"].iter().any(|word| item.eq_ignore_ascii_case(word))
            || (item.parse::<f64>().is_ok() && item.contains(|c: char| c.is_ascii_digit()));
        !js::trim(frontmatter::unquote(item)).is_empty() && (is_quoted || !is_other_type)
    };
    let draft = rules::SUBAGENT_SERVERS_INVALID.at(source, head.line_of(field));
    match value(field) {
        FieldValue::List(items)
            if items.iter().all(is_name) && !(items.is_empty() && field.value.is_empty()) =>
        {
            None
        }
        FieldValue::Text(_)
            if names(field).iter().all(is_name) && !field.continues() && !field.value.contains('#') =>
        {
            Some(draft.patch(Safety::Safe, head.set_value(field, &format!("[{}]", names(field).join(", ")))))
        }
        _ => Some(draft),
    }
}

fn cut_text<'s>(source: &'s Source, head: &Frontmatter, key: &str) -> Option<Draft<'s>> {
    let field = head.get(key)?;
    let read = text(field)?;
    if let Some(draft) = markdown::cut_to_first_line(source, head, field, read, usize::MAX) {
        return Some(draft);
    }
    let is_cut = key == "description" && uncommented(field.value) == read && read != field.value;
    let draft = markdown::misread(source, head, field, messages::CUT_AT_COMMENT, read);
    // It may be a comment after all.
    is_cut.then(|| {
        let patch = frontmatter::scalar(field.value).map(|quoted| head.set_value(field, &quoted));
        draft.patch(Safety::Unsafe, patch)
    })
}

/// A list over several lines that are not `- item` lines.
fn cut_list<'s>(source: &'s Source, head: &Frontmatter, key: &str) -> Option<Draft<'s>> {
    let field = head.get(key).filter(|field| field.continues())?;
    let written = uncommented(field.value);
    if written.is_empty() && field.list_items().next().is_some() {
        return None;
    }
    // With `skills` the worse effect has a finding of its own.
    if key == "tools"
        && written.is_empty()
        && head.get("skills").is_some_and(|skills| !names(skills).is_empty())
    {
        return None;
    }
    let problem = markdown::lost_lines(field)?;
    let draft =
        markdown::misread(source, head, field, problem, if written.is_empty() { "[]" } else { written });
    let note = messages::GETS_EVERY_TOOL;
    let is_map = key == "tools" && field.indented.contains(':');
    let hint = if is_map { messages::LIST_TOOLS_NOT_SWITCHES } else { messages::SEPARATE_WITH_COMMAS };
    Some(draft.note_if(key == "tools" && written.is_empty(), note).hint(hint))
}

fn discarded<'s>(reader: Reader, source: &'s Source, head: &Frontmatter, origin: &Origin) -> Vec<Draft<'s>> {
    let one_of = |words: &[&str]| messages::must_be_one_of(lang::list(words, words.len())).into();
    let draft = |key: &'static str| {
        let field = head.get(key).filter(|field| !field.value.is_empty())?;
        let word = frontmatter::unquote(uncommented(field.value));
        let is_loosened = origin.plugin.is_some() && matches!(word, "dontAsk" | "bypassPermissions");
        let mut difference = None;
        let (problem, known): (crate::rules::Value, &[&str]) = match key {
            // `default` is discarded too, which leaves the model that was meant.
            "model" if !has_provider(word) && !PARENT_MODELS.contains(&word) && word != "default" => {
                (messages::NEEDS_PROVIDER.into(), &[])
            }
            "memory" if !MEMORIES.contains(&word) => (one_of(&MEMORIES), &MEMORIES),
            "maxTurns" if !word.parse::<u64>().is_ok_and(|turns| turns > 0) => {
                (messages::NEEDS_POSITIVE_NUMBER.into(), &[])
            }
            "permissionMode" if origin.scope == Scope::Workspace && word != "default" => {
                (messages::NOT_FOR_WORKSPACE.into(), &[])
            }
            "permissionMode" if !PERMISSION_MODES.contains(&word) => {
                (one_of(&PERMISSION_MODES), &PERMISSION_MODES)
            }

            "permissionMode"
                if word != "default"
                    && !FIRST_MODES.contains(&word)
                    && reader.predates(&differences::PERMISSION_MODES, &source.path) =>
            {
                difference = Some(&differences::PERMISSION_MODES).filter(|_| !is_loosened);
                (one_of(&FIRST_MODES), &[])
            }
            "permissionMode"
                if is_loosened && reader.is_since(&differences::PLUGIN_MODE_LIMIT, &source.path) =>
            {
                (messages::PLUGIN_ONLY_TIGHTENS.into(), &[])
            }
            _ => return None,
        };
        let draft = rules::SUBAGENT_VALUE_IGNORED
            .at(source, head.line_of(field))
            .with("key", key)
            .quoting("value", word);
        let draft = difference.into_iter().fold(draft, Draft::depending_on);
        Some(draft.problem(problem).hint(suggest::did_you_mean(word, known.iter().copied())))
    };
    ["model", "permissionMode", "memory", "maxTurns"].into_iter().filter_map(draft).collect()
}

fn tool_traps<'s>(source: &'s Source, head: &Frontmatter) -> Option<Draft<'s>> {
    let tools = head.get("tools");
    let wider = |field, value: &str, meaning: crate::rules::Value| {
        rules::SUBAGENT_TOOLS_WIDER
            .at(source, head.line_of(field))
            .quoting("value", value)
            .with("meaning", meaning)
    };
    let listed = tools.map(names).unwrap_or_default();
    if let Some(skills) = head.get("skills").filter(|skills| !names(*skills).is_empty() && listed.is_empty())
    {
        let has_alias = ALIASES.iter().any(|(alias, _)| head.get(alias).is_some());
        let patch = head
            .insert("tools", "\"*\"")
            .filter(|_| tools.is_none() && !has_alias)
            .map(|patch| patch.claiming(head.span(head.head)));
        let is_misread = tools.is_some_and(|tools| tools.continues());
        let draft = rules::SUBAGENT_SKILL_ONLY.at(source, head.line_of(skills));
        return Some(draft.note_if(is_misread, messages::TOOLS_READ_AS_EMPTY).patch(Safety::Unsafe, patch));
    }
    let field = tools?;
    if listed.is_empty() && field.value.starts_with('[') {
        return Some(wider(field, "[]", messages::EVERY_TOOL.into()));
    }
    if listed.is_empty() && field.value.starts_with('{') {
        return Some(
            wider(field, field.value, messages::EVERY_TOOL.into()).hint(messages::LIST_TOOLS_NOT_SWITCHES),
        );
    }
    let mut narrowed = listed.iter().filter_map(|item| Some((item, item.split_once('(')?.0)));
    let (item, tool) = narrowed.find(|(_, tool)| !DISPATCH_TOOLS.contains(tool))?;
    (!listed.contains(&tool)).then(|| wider(field, item, messages::whole_tool(source.shown(tool)).into()))
}
