//! Gathering the skills or commands in a host's folders.

use super::strays::Stray;
use crate::load::Reader;
use crate::model::{EntryId, Inventory, Origin};

/// What the folders have given so far.
#[derive(Default)]
pub struct Scan {
    /// What the host reads, in its order.
    pub ids: Vec<EntryId>,
    pub strays: Vec<Stray>,
}

impl Scan {
    /// Visits each item of the folder of `origin`, on several threads if there are many, and gives what each visit returns.
    /// A visit sees neither the earlier entries nor the earlier scan.
    pub fn each<T: Sync, R: Send>(
        &mut self,
        reader: Reader,
        inventory: &mut Inventory,
        origin: &Origin,
        items: &[T],
        visit: impl Fn(&mut Self, Reader, &mut Inventory, &T) -> R + Sync,
    ) -> Vec<R> {
        let runs = reader.in_parallel(inventory, origin, items, |reader, inventory, run| {
            let mut scan = Self::default();
            let results: Vec<_> = run.iter().map(|item| visit(&mut scan, reader, inventory, item)).collect();
            (scan, results)
        });
        let mut all = Vec::new();
        for ((scan, results), first) in runs {
            self.ids.extend(scan.ids.into_iter().map(|id| EntryId(first + id.0)));
            self.strays.extend(scan.strays);
            all.extend(results);
        }
        all
    }
}
