//! Sharing the files of a large folder among threads, with the result that one thread would give.

use std::cell::RefCell;

use super::{Journal, Reader};
use crate::base::threads;
use crate::model::{EntryId, Inventory, Origin};

/// What one thread has made of some of the items. Its entries and findings are numbered from 0.
struct Share<R> {
    journal: Journal,
    inventory: Inventory,
    result: R,
}

impl Reader<'_> {
    /// Runs `work` on runs of `items`, which lie in the folder of `origin`. It may touch only the entries that it adds.
    /// Gives each run's result, with the number to add to the ids in it.
    pub fn in_parallel<T: Sync, R: Send>(
        self,
        inventory: &mut Inventory,
        origin: &Origin,
        items: &[T],
        work: impl Fn(Reader, &mut Inventory, &[T]) -> R + Sync,
    ) -> Vec<(R, usize)> {
        // A blocker is an entry that the other threads cannot see.
        if !threads::are_worth_it(items) || origin.blocker.is_some() {
            return vec![(work(self, inventory, items), 0)];
        }
        let Self { machine, host, assume_trusted, is_muted, .. } = self;
        let mut places = self.journal.places.borrow().clone();
        places
            .retain(|place| origin.folder.starts_with(&place.path) || place.path.starts_with(&origin.folder));
        let links = self.journal.links.borrow().clone();
        let shares = threads::map_runs(items, |run| {
            let journal =
                Journal { places: places.clone().into(), links: links.clone().into(), ..Journal::default() };
            let mut inventory = Inventory::default();
            inventory.reserve(run.len());
            let reader = Reader { machine, host, assume_trusted, journal: &journal, is_muted, found: None };
            let result = work(reader, &mut inventory, run);
            journal.places.borrow_mut().drain(..places.len());
            journal.links.borrow_mut().drain(..links.len());
            Share { journal, inventory, result }
        });
        inventory.reserve(items.len());
        let merge = |share: Share<R>| {
            let first_entry = inventory.len();
            let first_finding = self.journal.append(share.journal, first_entry);
            inventory.append(share.inventory, first_finding);
            (share.result, first_entry)
        };
        shares.into_iter().map(merge).collect()
    }
}

impl Journal {
    /// Returns the number that the first of the other's findings gets.
    fn append(&self, other: Self, first_entry: usize) -> usize {
        fn extend<T>(own: &RefCell<impl Extend<T>>, more: RefCell<impl IntoIterator<Item = T>>) {
            own.borrow_mut().extend(more.into_inner());
        }
        let Self {
            findings,
            places,
            consulted,
            protected,
            dependent,
            pasted,
            links,
            unfollowed,
            last_folder: _,
        } = other;
        extend(&self.places, places);
        extend(&self.consulted, consulted);
        extend(&self.protected, protected);
        extend(&self.dependent, dependent);
        extend(&self.pasted, pasted);
        extend(&self.links, links);
        extend(&self.unfollowed, unfollowed);
        self.findings.append(findings, |id| EntryId(first_entry + id.0))
    }
}
