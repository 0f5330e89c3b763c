//! Doing the same work for many entrants or games at once.

use std::num::NonZeroUsize;
use std::{io, thread};

use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

/// Deeply nested source needs more than a thread's usual stack.
const STACK_BYTES: usize = 16 << 20;

/// The result of `work` for each item. Items are started in order, and none after an error.
pub fn map_in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: NonZeroUsize,
    work: impl Fn(&T) -> io::Result<R> + Sync,
) -> io::Result<Vec<R>> {
    let threads = ThreadPoolBuilder::new().num_threads(items.len().clamp(1, jobs.get())).stack_size(STACK_BYTES);
    let one = |(place, item): (usize, &T)| Ok((place, work(item)?));
    let all = || items.iter().enumerate().par_bridge().map(one).collect::<io::Result<Vec<_>>>();
    let mut results = threads.build().map_err(io::Error::other)?.install(all)?;
    results.sort_by_key(|&(place, _)| place);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

pub fn all_cores() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}
