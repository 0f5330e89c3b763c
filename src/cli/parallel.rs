//! Doing the same work for many entrants or games at once.

use std::num::NonZeroUsize;
use std::{io, thread};

use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::system;

/// Deeply nested source needs more than a thread's usual stack.
pub const STACK_BYTES: usize = 16 << 20;

/// A job may have three workers, each with three pipes, and needs more while it starts one.
const OPEN_FILES_PER_JOB: u64 = 16;
/// For our own files, and the workers that a tournament keeps idle.
const OTHER_OPEN_FILES: u64 = 40;

#[derive(clap::Args)]
pub struct JobsFlag {
    /// Programs or games to run at once, as far as the limit on open files allows [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl JobsFlag {
    pub fn count(&self) -> NonZeroUsize {
        let room = system::open_file_limit().unwrap_or(u64::MAX).saturating_sub(OTHER_OPEN_FILES) / OPEN_FILES_PER_JOB;
        let most = NonZeroUsize::new(room.try_into().unwrap_or(usize::MAX)).unwrap_or(NonZeroUsize::MIN);
        self.jobs.unwrap_or_else(all_cores).min(most)
    }
}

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
