//! Doing the same work for many entrants or games at once.

use std::io::{self, ErrorKind};
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

/// How often work is tried when something outside keeps killing its workers.
const ATTEMPTS: usize = 3;
/// Deeply nested source needs more than a thread's usual stack.
const STACK_BYTES: usize = 16 << 20;

/// The result of `work` for each item. Items are started in order, and none after an error.
/// `done` is told of each result as it comes, one at a time.
pub fn map_in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: NonZeroUsize,
    work: impl Fn(&T) -> io::Result<R> + Sync,
    done: impl FnMut(&R) -> io::Result<()> + Send,
) -> io::Result<Vec<R>> {
    let threads = ThreadPoolBuilder::new().num_threads(items.len().clamp(1, jobs.get())).stack_size(STACK_BYTES);
    let done = Mutex::new(done);
    let one = |(place, item): (usize, &T)| {
        let result = with_retries(|| work(item))?;
        done.lock().unwrap_or_else(PoisonError::into_inner)(&result)?;
        Ok((place, result))
    };
    let all = || items.iter().enumerate().par_bridge().map(one).collect::<io::Result<Vec<_>>>();
    let mut results = threads.build().map_err(io::Error::other)?.install(all)?;
    results.sort_by_key(|&(place, _)| place);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

pub fn with_retries<R>(work: impl Fn() -> io::Result<R>) -> io::Result<R> {
    for _ in 1..ATTEMPTS {
        match work() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => return result,
        }
    }
    work()
}
