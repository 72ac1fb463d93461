//! The findings raised so far. None is ever changed or withdrawn, so a shared reference is enough to add one.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Draft, Rule, RuleId, files};
use crate::model::{Difference, EntryId};

/// Past this, more findings of one rule in one file teach nobody anything.
pub const MAX_FINDINGS_PER_RULE_AND_FILE: usize = 1_000;

/// What a finding does to the entries that it lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// They keep their status.
    Remark,
    /// It is why they are not active.
    Decides,
    /// It takes a whole file or plugin out of action, with everything inside.
    RootCause,
}

/// What a finding means for an entry, once that entry loads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    /// It does what was meant.
    #[default]
    Harmless,
    /// zdiag does not know what the host does with it.
    Unknown,
    /// It probably does not do what was meant.
    Doubtful,
    /// It cannot work.
    Breaks,
    /// It cannot work, and its shell exits with 2, which a host takes for a refusal.
    Blocks,
}

pub struct Raised {
    pub draft: Draft<'static>,
    pub role: Role,
    /// False if it only supplies an entry's reason.
    pub is_shown: bool,
}

#[derive(Default)]
pub struct Findings {
    raised: RefCell<Vec<Raised>>,
    tally: RefCell<HashMap<(RuleId, PathBuf), usize>>,
}

impl Findings {
    /// Returns the finding's number.
    pub fn push(&self, draft: Draft, role: Role, is_shown: bool) -> usize {
        let is_shown = is_shown && self.has_room_for(&draft);
        let mut raised = self.raised.borrow_mut();
        let number = raised.len();
        if is_shown || role != Role::Remark {
            raised.push(Raised { draft: draft.detach(is_shown), role, is_shown });
        }
        number
    }

    /// Takes over findings on other files, and returns the number of the first. `new_id` renumbers their entries.
    pub fn append(&self, other: Self, new_id: impl Fn(EntryId) -> EntryId) -> usize {
        let (mut raised, mut more) = (self.raised.borrow_mut(), other.raised.into_inner());
        for Raised { draft, .. } in &mut more {
            let ids = draft.entries.iter_mut().chain(draft.filed_under.iter_mut().flatten());
            ids.for_each(|id| *id = new_id(*id));
        }
        self.tally.borrow_mut().extend(other.tally.into_inner());
        let first = raised.len();
        raised.extend(more);
        first
    }

    pub fn has(&self, rule: &Rule, path: &Path) -> bool {
        self.tally.borrow().contains_key(&(rule.id, path.to_owned()))
    }

    /// The file of each finding that only some releases have.
    pub fn dependent(&self) -> Vec<(&'static Difference, PathBuf)> {
        let raised = self.raised.borrow();
        let shown = raised.iter().filter(|raised| raised.is_shown).map(|raised| &raised.draft);
        shown.filter_map(|draft| Some((draft.difference?, draft.path.clone()))).collect()
    }

    pub fn into_raised(self) -> Vec<Raised> {
        self.raised.into_inner()
    }

    fn has_room_for(&self, Draft { rule, path, .. }: &Draft) -> bool {
        let key = (rule.id, path.clone());
        let count = *self.tally.borrow_mut().entry(key).and_modify(|count| *count += 1).or_insert(0);
        if count == MAX_FINDINGS_PER_RULE_AND_FILE {
            let notice = files::FINDINGS_CAPPED.on(path).kind(rule.kind).with("rule", rule.id);
            self.push(notice.with("limit", count), Role::Remark, true);
        }
        count < MAX_FINDINGS_PER_RULE_AND_FILE
    }
}
