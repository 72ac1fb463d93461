//! What another agent's files hold. Whatever the host has a copy of needs no advice to copy it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::base::syntax::document::Document;
use crate::base::{Child, Json, Machine, Node, PathExt, lang, secrets};
use crate::load::Reader;
use crate::model::{Entry, EntryId, Inventory, Kind, Status};
use crate::rules::{files, messages};

const MOST_EVENTS: usize = 8;

/// What the host finds in its own files, for better or worse.
pub struct Own(HashMap<(Kind, String), EntryId>);

impl Own {
    pub fn of(inventory: &Inventory, kind: Kind) -> Self {
        Self::apart_from(inventory, kind, &[])
    }

    /// The same, less `unruled`, which are sorted and whose status is yet to be set.
    pub fn apart_from(inventory: &Inventory, kind: Kind, unruled: &[EntryId]) -> Self {
        let mut ids = inventory.of_kind(kind);
        ids.retain(|id| unruled.binary_search(id).is_err());
        ids.retain(|id| inventory[*id].status != Status::Ignored && inventory[*id].path.is_some());
        ids.sort_by_key(|id| (inventory[*id].origin.plugin.is_none(), inventory[*id].is_active()));
        Self(ids.into_iter().map(|id| (likeness(&inventory[id]), id)).collect())
    }

    /// Whether the host has a copy of `entry`.
    pub fn has(&self, entry: &Entry) -> bool {
        self.0.contains_key(&likeness(entry))
    }

    /// Rules that the host never reads `ids`, which are in one file. `target` is its own place for them.
    pub fn ignore(&self, reader: Reader, inventory: &mut Inventory, ids: &[EntryId], target: &Path) {
        let Some(first) = ids.first() else { return };
        let (path, mut lacking) = (inventory.path(*first), Vec::new());
        for id in ids.iter().copied() {
            if inventory[id].kind == Kind::Instructions && is_within(reader, &path, target) {
                report_original(reader, inventory, id, target, true);
            } else if let Some(own) =
                self.0.get(&likeness(&inventory[id])).filter(|_| inventory[id].kind != Kind::Instructions)
            {
                let agrees = agree(reader, &inventory[id], &inventory[*own]);
                report_original(reader, inventory, id, &inventory.path(*own), agrees);
            } else {
                lacking.push(id);
            }
        }
        if !lacking.is_empty() {
            let hooks = lacking.iter().map(|id| &inventory[*id]).filter(|entry| entry.kind == Kind::Hook);
            let unknown = hooks.filter(|hook| reader.host.hooks.event(&hook.name).is_none());
            let unknown: BTreeSet<_> =
                unknown.map(|hook| format!("`{}`", secrets::mask(&hook.name))).collect();
            let leave_out =
                (!unknown.is_empty()).then(|| messages::leave_out_events(lang::list(unknown, MOST_EVENTS)));
            let draft = files::OTHER_AGENTS_FILE.on(&path).path("target", target).hint(leave_out);
            reader.ignore(inventory, draft.about_all(lacking).filed_under(Some(*first)));
        }
    }
}

/// Rules that the host reads `own` in its place, and says so only if the two differ.
pub fn ignore_original(reader: Reader, inventory: &mut Inventory, id: EntryId, own: &Path) {
    let agrees = is_within(reader, &inventory.path(id), own);
    report_original(reader, inventory, id, own, agrees);
}

fn report_original(reader: Reader, inventory: &mut Inventory, id: EntryId, own: &Path, agrees: bool) {
    let draft = files::OTHER_AGENTS_COPY.about(inventory, id).winner(Some(own));
    reader.muted_if(agrees).ignore(inventory, draft);
}

/// Whether the host's own entry says what the other agent's does. A plugin is not the user's to edit.
fn agree(reader: Reader, theirs: &Entry, own: &Entry) -> bool {
    let (machine, Some((their_path, own_path))) =
        (reader.machine, theirs.path.as_deref().zip(own.path.as_deref()))
    else {
        return true;
    };
    match (theirs.declaration(), own.declaration()) {
        _ if own.origin.plugin.is_some() => true,
        (Some(theirs), Some(copy)) if own.kind == Kind::Mcp => {
            ["command", "args", "url"].into_iter().all(|key| {
                let [theirs, own] = [theirs, copy]
                    .map(|it| it.node.get(key).filter(|it| it.items() != Some(&[])).map(Json::plain));
                theirs == own || theirs.is_some_and(|it| it.to_string().contains("${"))
            })
        }
        (Some(_), _) => true,
        _ => {
            is_within(reader, their_path, own_path)
                && (own.kind != Kind::Skill || has_files_of(machine, their_path.folder(), own_path.folder()))
        }
    }
}

/// Whether a skill's copy has each of its other files. Large ones are compared by size, and private ones not at all.
fn has_files_of(machine: &Machine, theirs: &Path, own: &Path) -> bool {
    const LARGEST_COMPARED: u64 = 64 << 10;
    let is_wanted = |child: &Child| {
        !child.is_link
            && !child.name.starts_with('.')
            && !["node_modules", "__pycache__"].contains(&&*child.name)
    };
    let mut files = machine.walk(theirs, 4, is_wanted).files.into_iter().map(|(child, _)| child);
    files.all(|file| {
        let copy = || own.join(file.path.strip_prefix(theirs).unwrap_or(&file.path));
        !is_wanted(&file)
            || file.name.eq_ignore_ascii_case("SKILL.md")
            || match (machine.node(&file.path), machine.node(&copy())) {
                (Node::File { bytes, .. }, Node::File { bytes: copied, .. }) => {
                    bytes == copied && (bytes > LARGEST_COMPARED || machine.same_bytes(&file.path, &copy()))
                }
                _ => machine.git_ignores_where_it_lies(&file.path) == Some(true),
            }
    })
}

/// The same for two copies of one thing, whichever agent each is written for.
fn likeness(entry: &Entry) -> (Kind, String) {
    let runs = entry.hook().map(|hook| {
        hook.line()
            .replace("CLAUDE_", "ZCODE_")
            .replace(".claude", ".zcode")
            .replace(['"', '\'', '{', '}'], "")
    });
    let name = if entry.kind == Kind::Command { before_renaming(entry) } else { entry.name.clone() };
    (entry.kind, format!("{name}\0{}", runs.unwrap_or_default()))
}

/// A copy's name has `-` for what the host forbids, and the agent's name added if the host reserves it.
fn before_renaming(command: &Entry) -> String {
    let is_reserved = |name: &&str| command.host.kind_called(name) == Some(Kind::Command);
    let name = command.name.strip_suffix("-claude").filter(is_reserved).unwrap_or(&command.name);
    let runs = name.split(|c: char| !c.is_alphanumeric() && c != ':').filter(|run| !run.is_empty());
    runs.collect::<Vec<_>>().join("-").to_lowercase()
}

/// Whether `own` says all that `theirs` does, in its description and its body. What differs from agent to agent
/// does not count: other keys, quotes, the placeholders for arguments, links' paths, and `@path` imports.
fn is_within(reader: Reader, theirs: &Path, own: &Path) -> bool {
    const DIALECT: &str = r#"\$\{?[A-Za-z0-9_]+\}?(?:\[[0-9]+\])?|(?:^| )@[^ ]+|\]\([^)]*\)|\]: [^ ]+"#;
    let Some((own, theirs)) = reader.peek(own).zip(reader.peek(theirs)) else { return false };
    if own.text == theirs.text {
        return true;
    }
    let [(own_description, own), (description, theirs)] = [own, theirs].map(|source| {
        let document =
            Document::parse(source.without_bom()).unwrap_or_else(|| Document::of_body(source.without_bom()));
        let description = document.text("description").map(|it| it.replace(['"', '\''], ""));
        (description, document.body.split_whitespace().collect::<Vec<_>>().join(" "))
    });
    // The end of a description that is too long has moved into the body.
    let is_described_alike = description.is_none_or(|it| {
        own_description.is_some_and(|start| it == start || (own.starts_with('…') && it.starts_with(&start)))
    });
    let after = |rest: &str, piece: &str| rest.find(piece.trim()).map(|at| at + piece.trim().len());
    is_described_alike
        && (own.contains(&theirs)
            || regex!(DIALECT)
                .split(&theirs)
                .try_fold(0, |at, piece| Some(at + after(&own[at..], piece)?))
                .is_some())
}
