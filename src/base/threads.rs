//! Sharing a long list among the processor's cores.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::FolderCache;

/// Below this many files, waking a thread costs more than it saves.
const SHORTEST_RUN: usize = 32;
/// The work is mostly the system's, which more threads do not speed up.
const MOST_THREADS: usize = 8;
/// Threads that finish early take over the runs that are left.
const RUNS_PER_THREAD: usize = 8;

/// Started only for a long list. `None` if the system allows no more threads.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ThreadPoolBuilder::new().num_threads(cores.min(MOST_THREADS)).use_current_thread().build().ok()
});

pub fn are_worth_it<T>(items: &[T]) -> bool {
    items.len() >= 2 * SHORTEST_RUN
}

fn pool_for<T>(items: &[T]) -> Option<&'static ThreadPool> {
    are_worth_it(items).then(|| POOL.as_ref())?
}

/// Gives the results of both. If `items` are many, `aside` runs on another thread meanwhile.
pub fn join<T, W, A: Send>(
    items: &[T],
    work: impl FnOnce() -> W,
    aside: impl FnOnce() -> A + Send,
) -> (W, A) {
    let Some(pool) = pool_for(items) else { return (work(), aside()) };
    let mut result = None;
    let worked = pool.in_place_scope(|scope| {
        scope.spawn(|_| result = Some(aside()));
        work()
    });
    (worked, result.expect("a scope waits for its jobs"))
}

/// Splits `items` into runs, and gives what `work` makes of each, in order. It must change no file.
pub fn map_runs<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    let Some(pool) = pool_for(items) else { return vec![work(items)] };
    let length = SHORTEST_RUN.max(items.len() / (pool.current_num_threads() * RUNS_PER_THREAD));
    pool.install(|| items.par_chunks(length).map_init(FolderCache::start, |_, run| work(run)).collect())
}

/// What `work` makes of each item, in order. It must change no file.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let items = Vec::from_iter(items);
    let Some(pool) = pool_for(&items) else { return items.into_iter().map(work).collect() };
    let items = items.into_par_iter().with_min_len(SHORTEST_RUN);
    pool.install(|| items.map_init(FolderCache::start, |_, item| work(item)).collect())
}
