use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// How often work is tried when something outside keeps killing its workers.
const ATTEMPTS: usize = 3;

/// Does `work` for each item, starting them in order, and gives each result to `done` on this thread as it comes.
/// After an error no more items are started.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: NonZeroUsize,
    work: impl Fn(&T) -> io::Result<R> + Sync,
    mut done: impl FnMut(R) -> io::Result<()>,
) -> io::Result<()> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..jobs.get().min(items.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            // Deeply nested source needs more than a thread's usual stack.
            thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, move || {
                while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed))
                    && sender.send(persistently(|| work(item))).is_ok()
                {}
            })?;
        }
        drop(sender);
        results.into_iter().try_for_each(|result| done(result?))
    })
}

/// Like [`in_parallel`], with the results in the order of the items. `progress` is told as each comes.
pub fn map_in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: NonZeroUsize,
    work: impl Fn(&T) -> io::Result<R> + Sync,
    mut progress: impl FnMut(),
) -> io::Result<Vec<R>> {
    let mut results = BTreeMap::new();
    let keep = |(place, result)| {
        results.insert(place, result);
        progress();
        Ok(())
    };
    in_parallel(&Vec::from_iter(items.iter().enumerate()), jobs, |&(place, item)| Ok((place, work(item)?)), keep)?;
    Ok(results.into_values().collect())
}

fn persistently<R>(work: impl Fn() -> io::Result<R>) -> io::Result<R> {
    for _ in 1..ATTEMPTS {
        match work() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => return result,
        }
    }
    work()
}
