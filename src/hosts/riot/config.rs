//! `config.json`, which Riot sets aside whole for any mistake.

use crate::base::syntax::schema::Shape::{Any, Bool, List, OrNull, Str, Tagged};
use crate::base::syntax::schema::{Field, STRING_MAP, STRINGS, Violation, open, optional, required};
use crate::base::{Json, Member, Patch, Shape, Span, json};
use crate::hosts::common::violations;
use crate::load::{JsonFile, Reader};
use crate::model::{Details, EntryId, Inventory, Kind, Origin, Safety};
use crate::rules::{Draft, config as rules, messages};

pub const FILE: &str = "config.json";
const OLD_KEYS: [&str; 4] = ["provider", "model", "baseUrl", "apiKeyEnv"];

const SERVER: Shape = open(&[
    required("id", Str),
    required("command", Str),
    optional("name", OrNull(&Str)),
    optional("args", STRINGS),
    optional("env", STRING_MAP),
    optional("enabled", Bool),
]);
const SOURCE: Shape = Tagged(
    "kind",
    &[
        ("local", Any),
        ("legacy", Any),
        ("git", open(&[required("url", Str)])),
        ("archive", open(&[required("url", Str), required("sha256", Str)])),
    ],
);
const PLUGIN: Shape = open(&[
    required("id", Str),
    required("source", SOURCE),
    optional("enabled", Bool),
    optional("linkedPath", OrNull(&Str)),
]);
const FIELDS: &[Field] = &[
    required("providers", List(&Any)),
    required("activeProvider", Str),
    required("activeModel", Str),
    optional("mcpServers", List(&SERVER)),
    optional("plugins", List(&PLUGIN)),
];

pub struct Config {
    pub id: EntryId,
    pub json: JsonFile,
    /// Blocked if the file is rejected.
    pub origin: Origin,
}

pub fn load(reader: Reader, inventory: &mut Inventory, global: &Origin) -> Option<Config> {
    let path = global.folder.join(FILE);
    for kind in [Kind::Config, Kind::Mcp, Kind::Plugin] {
        reader.look_in(kind, global.scope, &path);
    }
    let (json, (id, blocker)) = reader.with_json(Kind::Config, &path, |file, mut faults| {
        let id = reader.add(inventory, Kind::Config, FILE, &path, global, Details::None);
        faults.extend(super::frontmatter::not_utf8(file));
        let is_old = !file.root.has("providers") && OLD_KEYS.iter().all(|key| file.root.has(key));
        if file.has_root() && !is_old {
            faults.extend(
                open(FIELDS)
                    .check(file.text(), &file.root, "")
                    .iter()
                    .map(|violation| explain(file, violation)),
            );
        }
        let faults = faults
            .into_iter()
            .enumerate()
            .map(|(index, fault)| fault.note_if(index == 0, messages::CONFIG_SET_ASIDE));
        let blocker = reader.rejected(inventory, id, faults);
        let misspelt =
            violations::misspelt_keys(file, &file.root, FIELDS, "").into_iter().filter(|_| !is_old);
        reader.report_all(id, misspelt);
        (id, blocker)
    })?;
    Some(Config { id, json, origin: global.blocked_by(blocker) })
}

fn explain<'f>(file: &'f JsonFile, violation: &Violation) -> Draft<'f> {
    let draft = violations::explain(&rules::CONFIG_INVALID, file, violation);
    let is_remote = |server: &Json| server.has("url") && !server.has("command");
    let node = violation.node;
    if violation.path.starts_with("mcpServers")
        && (is_remote(node) || node.members().any(|member| is_remote(&member.value)))
    {
        return draft.hint("").note(messages::ONLY_PROGRAMS_LISTED);
    }
    if violation.path != "mcpServers" || !violation.node.is_object() {
        return draft;
    }
    let hint = messages::WRITE_SERVERS_AS_LIST;
    draft.hint(hint).patch(Safety::Safe, file.when_sound(|text| map_to_list(text, violation.node)))
}

/// Turns `{"db": {…}}` into `[{"id": "db", …}]`.
pub fn map_to_list(text: &str, map: &Json) -> Option<Patch> {
    let bracket = |at: usize, text: &str| Patch::replace(Span::new(at, at + 1), text);
    let with_id = |member: &Member| {
        let server = Some(&member.value)
            .filter(|server| server.has("command") && !server.has("id") && !member.overridden)?;
        let key = Patch::replace(Span::new(member.key_span.start, server.span.start), "");
        let listed = key.and(json::edit::insert(text, server, "id", member.key_span.of(text)));
        // The list does not read `disabled`, and the server must not start because of this edit.
        match server.member("disabled").filter(|switch| switch.value.bool() != Some(false)) {
            Some(switch) if switch.value.bool().is_none() => None,
            Some(switch) => Some(listed.and(json::edit::rewrite(server, switch, "enabled", false)?)),
            None => Some(listed),
        }
    };
    let brackets = bracket(map.span.start, "[").and(bracket(map.span.end - 1, "]"));
    map.all_members().iter().try_fold(brackets, |patch, member| Some(patch.and(with_id(member)?)))
}
