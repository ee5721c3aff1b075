//! Spreads work over the cores.

use std::panic::resume_unwind;
use std::thread;

const MOST_THREADS: usize = 8;
/// Fewer items are done sooner than a thread starts.
const FEWEST_ITEMS: usize = 256;
/// Deep enough for the parsers' own limit of 128 levels, in a debug build too.
const STACK: usize = 16 << 20;

pub fn cores() -> usize {
    thread::available_parallelism()
        .map_or(1, usize::from)
        .min(MOST_THREADS)
}

pub fn worker() -> thread::Builder {
    thread::Builder::new().stack_size(STACK)
}

/// The results are in the order of the items.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let run = |part: &[T]| Vec::from_iter(part.iter().map(&work));
    if items.len() < FEWEST_ITEMS {
        return run(items);
    }
    thread::scope(|scope| {
        let mut parts = items.chunks(items.len().div_ceil(cores()));
        let own = parts.next().unwrap_or_default();
        let start = |part| (part, worker().spawn_scoped(scope, move || run(part)));
        let others = Vec::from_iter(parts.map(start));
        let mut results = run(own);
        for (part, thread) in others {
            results.extend(match thread {
                Ok(thread) => thread.join().unwrap_or_else(|it| resume_unwind(it)),
                Err(_) => run(part),
            });
        }
        results
    })
}
