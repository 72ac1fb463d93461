//! What another agent's files hold. Whatever the host has a copy of needs no advice to copy it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::{Fences, lang, secrets};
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
        ids.sort_by_key(|id| inventory[*id].is_active());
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
            let own = match inventory[id].kind {
                Kind::Instructions => is_within(reader, &path, target).then(|| target.to_owned()),
                _ => self.0.get(&likeness(&inventory[id])).map(|own| inventory.path(*own)),
            };
            let Some(own) = own else {
                lacking.push(id);
                continue;
            };
            ignore_original(reader, inventory, id, &own);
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
    let path = inventory.path(id);
    let agrees = inventory[id].declaration().is_some() || is_within(reader, &path, own);
    let draft = files::OTHER_AGENTS_COPY.on(&path).winner(Some(own));
    reader.muted_if(agrees).ignore(inventory, draft.about(id));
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

/// Whether `own` says all that `theirs` does. What differs from agent to agent does not count: frontmatter, the
/// placeholders for arguments, and `@path` imports, which a copy has pasted in.
fn is_within(reader: Reader, theirs: &Path, own: &Path) -> bool {
    static DIALECT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$\{?[A-Za-z0-9_]+\}?(?:\[[0-9]+\])?|(?:^| )@[^ ]+").expect("the pattern is valid")
    });
    let words = |path| {
        let text = reader.peek(path)?.text;
        let body = text[Fences::whole_lines(&text).body_start()..].trim_start_matches('\u{feff}');
        Some(body.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let Some((own, theirs)) = words(own).zip(words(theirs)) else { return false };
    let after = |rest: &str, piece: &str| rest.find(piece.trim()).map(|at| at + piece.trim().len());
    own.contains(&theirs)
        || DIALECT.split(&theirs).try_fold(0, |at, piece| Some(at + after(&own[at..], piece)?)).is_some()
}
