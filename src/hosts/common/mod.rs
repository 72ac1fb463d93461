//! What the hosts do alike.

pub mod command_files;
pub mod handlers;
pub mod instruction_files;
pub mod markdown;
pub mod other_agents;
pub mod plugin_files;
pub mod plugin_sources;
pub mod refused_keys;
pub mod scan;
pub mod servers;
pub mod skill_folders;
pub mod skill_links;
pub mod strays;
pub mod unread_json;
pub mod violations;

use std::path::Path;

use crate::base::{Child, Node, Source, Span};
use crate::load::Reader;
use crate::model::{Entry, EntryId, Inventory, Kind, Origin, Status};
use crate::rules::files;

/// Reports a link at `path` that zdiag or the host cannot follow.
pub fn check_link(reader: Reader, kind: Kind, path: &Path) {
    match reader.machine.node(path) {
        Node::Missing if reader.machine.is_link(path) => {
            reader.report(files::LINK_DANGLING.on(path).kind(kind))
        }
        Node::OutOfReach => reader.note_if_outside(kind, path),
        _ => {}
    }
}

/// The children of a folder that the host scans. `None` if it has scanned it already.
pub fn open_root(reader: Reader, kind: Kind, origin: &Origin) -> Option<Vec<Child>> {
    let root = &*origin.folder;
    reader.look_in(kind, origin.scope, root).then(|| {
        check_link(reader, kind, root);
        let unreadable = |error| reader.report(files::FILE_UNREADABLE.on(root).kind(kind).problem(error));
        let children = reader.machine.list(root).map_err(unreadable).unwrap_or_default();
        reader.look_for_links_in(kind, &children);
        children
    })
}

/// Marks those of `ids` that are still active as turned off by the key at `span`.
pub fn switch_off(
    reader: Reader,
    inventory: &mut Inventory,
    ids: &[EntryId],
    source: &Source,
    span: Span,
    key: &str,
) {
    let active = inventory.select(ids, Entry::is_active);
    for id in ids {
        inventory.check_only_if(*id, false);
    }
    if !active.is_empty() {
        let draft = files::SWITCHED_OFF.at(source, span).with("key", key).path("place", &source.path);
        reader.set_aside(inventory, Status::Disabled, draft.about_all(active));
    }
}

/// The release in the `Info.plist` of a macOS app.
pub fn bundle_release(
    machine: &crate::base::Machine,
    plist: &std::path::Path,
) -> Option<crate::model::Release> {
    let text = String::from_utf8(machine.read(plist).ok()?).ok()?;
    let (_, rest) = text.split_once("<key>CFBundleShortVersionString</key>")?;
    rest.trim_start().strip_prefix("<string>")?.split_once('<')?.0.parse().ok()
}
