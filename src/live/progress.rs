//! Running jobs side by side, with one line on a terminal that names those still going.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthStr;

use super::process::lock;
use crate::base::printable;

pub const SIDE_BY_SIDE: usize = 16;
const REFRESH: Duration = Duration::from_millis(50);

/// Each job's result, in the jobs' order. At most `workers` run at a time.
pub fn run_all<J: Sync, R: Send>(
    jobs: &[J],
    workers: usize,
    name: impl Fn(&J) -> String,
    work: impl Fn(&J) -> R + Sync,
) -> Vec<R> {
    let results: Vec<Mutex<Option<R>>> = jobs.iter().map(|_| Mutex::default()).collect();
    let next = AtomicUsize::new(0);
    let worker = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(job) = jobs.get(index)
        {
            let result = work(job);
            *lock(&results[index]) = Some(result);
        }
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..workers.min(jobs.len())).map(|_| scope.spawn(worker)).collect();
        let (start, mut line) = (Instant::now(), StatusLine::default());
        while std::io::stderr().is_terminal() && !threads.iter().all(|thread| thread.is_finished()) {
            let pending = || jobs.iter().zip(&results).filter(|(_, result)| lock(result).is_none());
            let (done, total, seconds) =
                (jobs.len() - pending().count(), jobs.len(), start.elapsed().as_secs());
            let names = crate::base::lang::list(pending().take(workers).map(|(job, _)| name(job)), 3);
            line.show(&tr!(
                "[{done}/{total}] {seconds} s, waiting for {names}",
                "[{done}/{total}] 已用 {seconds} 秒，正在等待 {names}"
            ));
            thread::sleep(REFRESH);
        }
        line.show("");
    });
    results.iter().filter_map(|result| lock(result).take()).collect()
}

/// A line of stderr that is overwritten in place, with no escape codes for an old console to trip on.
#[derive(Default)]
struct StatusLine(String);

impl StatusLine {
    fn show(&mut self, text: &str) {
        let size = terminal_size::terminal_size_of(std::io::stderr());
        let room = size.map_or(80, |(width, _)| usize::from(width.0)).saturating_sub(1);
        let mut text = printable(text).into_owned();
        while text.width() > room {
            text.pop();
        }
        if text != self.0 {
            _ = write!(std::io::stderr(), "\r{}\r{text}", " ".repeat(self.0.width()));
            self.0 = text;
        }
    }
}
