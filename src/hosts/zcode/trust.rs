//! What the three trust stores have in common.

use super::config::Configs;
use crate::base::syntax::schema::{Property, required};
use crate::base::{Json, Shape};
use crate::hosts::common::violations;
use crate::load::Reader;
use crate::model::{Difference, EntryId, Inventory, Kind, Origin, Scope, Status};
use crate::rules::{Draft, config as rules, messages};

pub const NOT_BLANK: Shape = Shape::Scalar(
    |node, _| node.str().is_some_and(|text| !text.trim().is_empty()),
    messages::NON_BLANK_STRING,
);
pub const DIGEST: Shape = Shape::Scalar(
    |node, _| node.str().is_some_and(|text| is_digest(text) && text == text.to_ascii_lowercase()),
    messages::LOWER_HEX_DIGEST,
);

pub fn is_digest(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
pub const TIME: Shape = Shape::Scalar(|node, _| node.str().is_some_and(is_utc_time), messages::UTC_TIME);
pub const VERSION: Property =
    required("schemaVersion", Shape::Scalar(|node, _| node.number() == Some(1.0), messages::VERSION_ONE));
pub const IDENTITY: Property = required("workspaceIdentity", NOT_BLANK);
pub const GRANTED: Property = required("grantedAt", TIME);

fn is_utc_time(text: &str) -> bool {
    let pattern: String = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let seconds = pattern.strip_prefix("0000-00-00T00:00").and_then(|rest| rest.strip_suffix('Z'));
    seconds.is_some_and(|rest| {
        matches!(rest, "" | ":00")
            || rest.strip_prefix(":00.0").is_some_and(|more| more.bytes().all(|byte| byte == b'0'))
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approval {
    Trusted,
    Lapsed,
    Pending,
}

pub struct TrustStore {
    /// The records for this folder.
    records: Vec<Json>,
    /// The store itself, or the user's config, if being broken makes it trust nothing.
    pub broken_file: Option<EntryId>,
}

impl TrustStore {
    pub fn open(
        reader: Reader,
        inventory: &mut Inventory,
        configs: &Configs,
        kind: Kind,
        shape: &Shape,
        since: &'static Difference,
    ) -> Self {
        let path = configs.trust_folder.join(format!("workspace-{}-trust-v1.json", kind.id()));
        let origin = Origin::new(Scope::User, &configs.trust_folder);
        let read = reader.with_json(kind, &path, |file, mut faults| {
            faults.extend(violations::check_file(&rules::TRUST_STORE_INVALID, file, shape));
            let mut seen = std::collections::HashSet::new();
            let pair = |record: &'_ Json| {
                let text = |key| record.text(key).map(String::from);
                (text("workspaceIdentity"), text("hookDeclarationDigest"))
            };
            let records = file.root.list("records");
            let repeated = records.iter().find(|record| kind == Kind::Hook && !seen.insert(pair(record)));
            let problem = messages::RECORD_REPEATED;
            faults.extend(
                repeated
                    .map(|record| rules::TRUST_STORE_INVALID.at(&file.source, record.span).problem(problem)),
            );
            let faults = faults.into_iter().map(|fault| fault.depending_on(since)).collect();
            reader.rejected_file(inventory, kind, &origin, faults).blocker
        });
        let unparsable_config = configs.user.as_ref().filter(|file| !file.json.parses()).map(|file| file.id);
        let broken_file = read.as_ref().and_then(|(_, blocker)| *blocker).or(unparsable_config);
        let identity = identity(reader);
        let records =
            read.iter().flat_map(|(file, _)| file.root.list("records")).filter(|_| broken_file.is_none());
        Self {
            records: records
                .filter(|record| record.text("workspaceIdentity") == Some(&identity))
                .cloned()
                .collect(),
            broken_file,
        }
    }

    /// `is_same` picks the records for the thing itself, whatever it said when it was approved.
    pub fn approval(
        &self,
        digest_key: &str,
        digest: impl FnOnce() -> Option<String>,
        is_same: impl Fn(&Json) -> bool,
    ) -> Approval {
        match (self.has(digest_key, digest), self.records.iter().any(is_same)) {
            (true, _) => Approval::Trusted,
            (false, true) => Approval::Lapsed,
            (false, false) => Approval::Pending,
        }
    }

    pub fn has(&self, digest_key: &str, digest: impl FnOnce() -> Option<String>) -> bool {
        let digest = (!self.records.is_empty()).then(digest).flatten();
        digest
            .is_some_and(|digest| self.records.iter().any(|record| record.text(digest_key) == Some(&digest)))
    }

    /// Holds an entry back unless it is trusted. `draft` explains a pending or a lapsed approval.
    pub fn gate<'s>(
        &self,
        reader: Reader,
        inventory: &mut Inventory,
        id: EntryId,
        approval: Approval,
        draft: impl FnOnce(Approval) -> Draft<'s>,
    ) {
        if approval == Approval::Trusted {
            return;
        }
        inventory.mark_unapproved(id);
        if !reader.assume_trusted && inventory[id].is_active() {
            let broken_file =
                self.broken_file.map(|broken_file| reader.machine.show(&inventory.path(broken_file)));
            let note = broken_file.map(messages::approvals_invalid);
            reader.set_status(inventory, Status::Untrusted, draft(approval).about(id).note(note));
        }
    }
}

/// The folder that approvals are recorded under. A managed worktree uses its source repository's.
pub fn identity(reader: Reader) -> String {
    let machine = reader.machine;
    let data = machine.variable("ZCODE_DATA_BASE_DIR").map_or(machine.home.clone(), Into::into);
    let is_managed = machine.root.starts_with(data.join(".zcode").join("worktrees"));
    let source = is_managed.then(|| machine.main_checkout(&machine.root)).flatten();
    let below = machine.cwd.strip_prefix(&machine.root).unwrap_or(&machine.cwd);
    source
        .map_or(machine.cwd.clone(), |source| {
            crate::base::machine::paths::PathExt::under(source.as_path(), below)
        })
        .to_string_lossy()
        .into()
}
