//! Sharing a long list among the processor's cores.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

use super::FolderCache;

/// Below this many files, starting threads costs more than it saves.
const SHORTEST_LIST: usize = 64;
const SHORTEST_RUN: usize = 8;
/// The work is mostly the system's, which more threads do not speed up.
const MOST_THREADS: usize = 8;
/// Threads that finish early take over the runs that are left.
const RUNS_PER_THREAD: usize = 12;
/// How long a thread looks for more work before it sleeps. A diagnosis shares out many short lists,
/// and a thread that sleeps between them is often woken on a core that is busy.
const STAY_AWAKE: Duration = Duration::from_millis(2);

/// Started only for a long list. `None` on one core, or if the system allows no more threads.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map(usize::from).ok().filter(|cores| *cores > 1)?;
    ThreadPoolBuilder::new().num_threads(cores.min(MOST_THREADS)).use_current_thread().build().ok()
});

thread_local! {
    static IS_HELPING: Cell<bool> = const { Cell::new(false) };
}

pub fn are_worth_it<T>(items: &[T]) -> bool {
    items.len() >= SHORTEST_LIST
}

fn pool_for<T>(items: &[T]) -> Option<&'static ThreadPool> {
    are_worth_it(items).then(|| POOL.as_ref())?
}

/// Runs the pool's jobs until `is_done`, or until there has been none for a while.
fn help_until(is_done: impl Fn() -> bool) {
    let (was_helping, mut last_job) = (IS_HELPING.replace(true), Instant::now());
    while !is_done() && last_job.elapsed() < STAY_AWAKE {
        match rayon::yield_now() {
            Some(Yield::Executed) => last_job = Instant::now(),
            Some(Yield::Idle) => std::thread::yield_now(),
            None => break,
        }
    }
    IS_HELPING.set(was_helping);
}

/// Hands `jobs` to the pool, does `work` meanwhile, and then helps with them.
fn share<W, R: Send>(
    pool: &ThreadPool,
    jobs: impl ExactSizeIterator<Item: FnOnce() -> R + Send>,
    work: impl FnOnce() -> W,
) -> (W, Vec<R>) {
    let (left, mut results) = (&AtomicUsize::new(jobs.len()), Vec::new());
    results.resize_with(jobs.len(), || None);
    pool.spawn_broadcast(|thread| {
        if thread.index() > 0 && !IS_HELPING.get() {
            help_until(|| false);
        }
    });
    let worked = pool.in_place_scope(|scope| {
        for (job, result) in jobs.zip(&mut results) {
            scope.spawn(move |_| {
                let _folders = FolderCache::start();
                *result = Some(job());
                left.fetch_sub(1, Ordering::Relaxed);
            });
        }
        let worked = work();
        help_until(|| left.load(Ordering::Relaxed) == 0);
        worked
    });
    (worked, results.into_iter().flatten().collect())
}

/// Gives the results of both. If `items` are many, `aside` runs on another thread meanwhile.
pub fn join<T, W, A: Send>(
    items: &[T],
    work: impl FnOnce() -> W,
    aside: impl FnOnce() -> A + Send,
) -> (W, A) {
    let Some(pool) = pool_for(items) else { return (work(), aside()) };
    let (worked, mut results) = share(pool, [aside].into_iter(), work);
    (worked, results.remove(0))
}

fn run_length<T>(pool: &ThreadPool, items: &[T]) -> usize {
    SHORTEST_RUN.max(items.len() / (pool.current_num_threads() * RUNS_PER_THREAD))
}

/// Splits `items` into runs, and gives what `work` makes of each, in order. It must change no file.
pub fn map_runs<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    let Some(pool) = pool_for(items) else { return vec![work(items)] };
    share(pool, items.chunks(run_length(pool, items)).map(|run| || work(run)), || ()).1
}

/// What `work` makes of each item, in order. It must change no file.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let mut items = Vec::from_iter(items.into_iter().map(Some));
    let work = |run: &mut [Option<T>]| Vec::from_iter(run.iter_mut().filter_map(Option::take).map(&work));
    let Some(pool) = pool_for(&items) else { return work(&mut items) };
    let (length, mut all) = (run_length(pool, &items), Vec::with_capacity(items.len()));
    let ((), runs) = share(pool, items.chunks_mut(length).map(|run| || work(run)), || ());
    runs.into_iter().for_each(|run| all.extend(run));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_in_lists_of_any_length_and_depth() {
        for count in [0, 1, SHORTEST_LIST - 1, SHORTEST_LIST, 1_001] {
            let numbers = Vec::from_iter(0..count);
            assert_eq!(map_runs(&numbers, <[usize]>::to_vec).concat(), numbers);
            let nested = || map(&numbers, |number| map(0..*number, |_| 1).into_iter().sum::<usize>());
            assert_eq!(join(&numbers, nested, nested), (numbers.clone(), numbers.clone()));
        }
    }

    #[test]
    fn a_slow_job_is_waited_for() {
        let slow = || {
            std::thread::sleep(10 * STAY_AWAKE);
            "done"
        };
        assert_eq!(join(&[(); SHORTEST_LIST], || std::thread::sleep(STAY_AWAKE), slow).1, "done");
    }

    #[test]
    fn a_panic_reaches_the_caller_and_spares_the_next_list() {
        assert!(std::panic::catch_unwind(|| map(0..200, |number| assert_ne!(number, 150))).is_err());
        assert_eq!(map(0..200, |number| number).len(), 200);
    }
}
