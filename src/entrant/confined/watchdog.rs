//! A worker keeps to its limits by itself. This thread kills one that cannot.

use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;
use std::{io, thread};

use crate::entrant::{Fault, FaultKind};
use crate::system::{self, WorkerPlan};

const TICK: Duration = Duration::from_millis(250);
/// How far past its limit a worker may run before it is taken to be unable to stop itself.
const GRACE_SECONDS: f64 = 1.0;

pub struct Watchdog(Arc<Mutex<Watched>>);

pub struct Watched {
    pub child: Child,
    /// For the reply that is awaited, if one is.
    pub timeout: Option<Timeout>,
}

impl Watchdog {
    /// The watching thread starts the worker too, because a worker ends with the thread that started it.
    pub fn start(plan: WorkerPlan) -> io::Result<Watchdog> {
        let (sender, started) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let (child, _guard) = match system::spawn_worker(plan) {
                Ok(spawned) => spawned,
                Err(error) => return drop(sender.send(Err(error))),
            };
            let watched = Arc::new(Mutex::new(Watched { child, timeout: None }));
            let in_use = Arc::downgrade(&watched);
            _ = sender.send(Ok(Watchdog(watched)));
            while let Some(watchdog) = in_use.upgrade().map(Watchdog) {
                watchdog.lock().tick();
                drop(watchdog);
                thread::sleep(TICK);
            }
        })?;
        started.recv().map_err(io::Error::other)?
    }

    pub fn lock(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watched {
    fn tick(&mut self) {
        let Some(timeout) = &mut self.timeout else { return };
        timeout.tick(TICK, system::cpu_time_of(&self.child), system::is_runnable(&self.child));
        if timeout.overdue.is_some() {
            _ = self.child.kill();
        }
    }
}

/// Decides when to give up on a reply.
#[derive(Default)]
pub struct Timeout {
    limit: f64,
    /// The worker's CPU time at the first tick. Quick replies need no look at its clock.
    first_reading: Option<Duration>,
    pub cpu_seconds: f64,
    /// We add up ticks instead of reading a clock, so that closing a laptop costs no game.
    seconds_asleep: f64,
    pub overdue: Option<Fault>,
}

impl Timeout {
    pub fn new(limit: f64) -> Timeout {
        Timeout { limit, ..Timeout::default() }
    }

    fn tick(&mut self, length: Duration, cpu_time: Option<Duration>, is_runnable: Option<bool>) {
        if let Some(now) = cpu_time {
            self.cpu_seconds = now.saturating_sub(*self.first_reading.get_or_insert(now)).as_secs_f64();
        }
        if is_runnable != Some(true) {
            self.seconds_asleep += length.as_secs_f64();
        }
        // Where sleep cannot be told from work, the wall clock has to allow for a busy machine.
        let sleep_limit = if is_runnable.is_some() { 2.0 * self.limit + 3.0 } else { 5.0 * self.limit + 10.0 };
        if self.cpu_seconds > self.limit + GRACE_SECONDS {
            self.overdue = Some(Fault::out_of_time(self.limit));
        } else if self.seconds_asleep > sleep_limit {
            self.overdue = Some(Fault::new(FaultKind::Time, "waited instead of answering, until the wall-clock limit"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_that_wants_a_core_is_stopped_only_by_its_cpu_time() {
        let mut timeout = Timeout::new(100.0);
        timeout.tick(Duration::from_secs(100_000), Some(Duration::from_secs(5)), Some(true));
        assert_eq!(timeout.overdue, None);
        timeout.tick(Duration::ZERO, Some(Duration::from_secs(107)), Some(true));
        assert_eq!(timeout.overdue, Some(Fault::out_of_time(100.0)));
    }

    #[test]
    fn a_process_that_may_be_at_work_gets_more_time_than_one_asleep() {
        let is_overdue = |seconds, is_runnable| {
            let mut timeout = Timeout::new(10.0);
            timeout.tick(Duration::from_secs(seconds), None, is_runnable);
            timeout.overdue.is_some()
        };
        assert_eq!([23, 24].map(|seconds| is_overdue(seconds, Some(false))), [false, true]);
        assert_eq!([60, 61].map(|seconds| is_overdue(seconds, None)), [false, true]);
    }
}
