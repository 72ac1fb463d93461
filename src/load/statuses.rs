//! Listing entries, and changing their status with a finding as the cause.

use std::path::Path;

use super::{Reader, Unread};
use crate::base::{Source, secrets};
use crate::model::{
    Details, Entry, EntryId, Inventory, Kind, Origin, Scope, Shadowing, Status, StatusChange,
};
use crate::rules::{Draft, Role};

impl Reader<'_> {
    /// Lists an active entry. Nobody wants to hear more of one that a muted reader finds.
    pub fn add(
        self,
        inventory: &mut Inventory,
        kind: Kind,
        name: impl Into<String>,
        path: &Path,
        origin: &Origin,
        details: Details,
    ) -> EntryId {
        inventory.add(Entry {
            path: Some(path.into()),
            details,
            ..self.entry(kind, name.into(), origin.clone())
        })
    }

    pub fn add_builtin(self, inventory: &mut Inventory, kind: Kind, name: &str) -> EntryId {
        inventory.add(self.entry(kind, name.into(), Origin::new(Scope::Builtin, Path::new(""))))
    }

    fn entry(self, kind: Kind, name: String, origin: Origin) -> Entry {
        // A host reads a comment after `name:` as part of the name.
        let is_prose = kind.is_prompt() && name.contains(|c: char| c.is_whitespace() || "#=".contains(c));
        let name = if is_prose { secrets::mask(&name).into() } else { name };
        let (host, status, should_check) = (self.host, Status::Active, !self.is_muted);
        Entry {
            host,
            kind,
            name,
            path: None,
            origin,
            status,
            decision: None,
            should_check,
            details: Details::None,
            references: Vec::new(),
            observed: None,
        }
    }

    /// Reads an entry's file. One that the host cannot read is listed as dropped, under `name`.
    pub fn read_entry(
        self,
        inventory: &mut Inventory,
        kind: Kind,
        name: &str,
        path: &Path,
        origin: &Origin,
    ) -> Result<Source, Option<EntryId>> {
        self.read(kind, path).map_err(|unread| {
            let Unread::Failed(draft) = unread else { return None };
            let id = self.add(inventory, kind, name, path, origin, Details::None);
            self.reject(inventory, draft.about(id));
            Some(id)
        })
    }

    pub fn set_status(self, inventory: &mut Inventory, status: Status, draft: Draft) {
        self.rule(inventory, StatusChange::Held(status), Role::Decides, draft);
    }

    pub fn reject(self, inventory: &mut Inventory, draft: Draft) {
        self.set_status(inventory, Status::Dropped, draft);
    }

    pub fn reject_all(self, inventory: &mut Inventory, id: EntryId, faults: Vec<Draft>) {
        faults.into_iter().for_each(|fault| self.reject(inventory, fault.about(id)));
    }

    pub fn set_aside(self, inventory: &mut Inventory, status: Status, draft: Draft) {
        self.rule(inventory, StatusChange::SetAside(status), Role::Decides, draft);
    }

    pub fn ignore(self, inventory: &mut Inventory, draft: Draft) {
        self.rule(inventory, StatusChange::Unread, Role::Decides, draft);
    }

    /// The draft may use `{winner}`.
    pub fn shadow(self, inventory: &mut Inventory, Shadowing { winner, .. }: Shadowing, draft: Draft) {
        let draft = draft.winner(inventory[winner].path.as_deref());
        self.rule(inventory, StatusChange::LostTo(winner), Role::Decides, draft);
    }

    /// Drops a whole file or plugin if there are any `faults`, and returns it as a blocker.
    pub fn rejected<'s>(
        self,
        inventory: &mut Inventory,
        id: EntryId,
        faults: impl IntoIterator<Item = Draft<'s>>,
    ) -> Option<EntryId> {
        faults.into_iter().fold(None, |_, fault| {
            self.rule(inventory, StatusChange::Held(Status::Dropped), Role::RootCause, fault.about(id));
            Some(id)
        })
    }

    /// As [`Self::rejected`], for a file that gets an entry only when it is at fault.
    pub fn rejected_file(
        self,
        inventory: &mut Inventory,
        kind: Kind,
        origin: &Origin,
        faults: Vec<Draft>,
    ) -> Origin {
        let Some(Draft { path, .. }) = faults.first() else { return origin.clone() };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let id = self.add(inventory, Kind::Config, name, path, origin, Details::None);
        origin.blocked_by(self.rejected(inventory, id, faults.into_iter().map(|fault| fault.kind(kind))))
    }

    fn rule(self, inventory: &mut Inventory, status_change: StatusChange, role: Role, draft: Draft) {
        let ids = draft.entries.clone();
        let cause = self.raise(draft, role);
        ids.into_iter().for_each(|id| inventory.decide(id, status_change, cause));
    }
}
