//! CPU time, and the timeout for a worker that cannot stop itself.

use std::fs;
use std::time::Duration;

use crate::entrant::{Cause, Fault};

/// How far past its limit a worker may run before it is taken to be unable to stop itself.
const GRACE_SECONDS: f64 = 1.0;

#[cfg(target_os = "linux")]
fn cpu_seconds_of(process: u32) -> Option<f64> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both calls only write through their last argument, which points to a live local of the right type.
    let known = unsafe {
        libc::clock_getcpuclockid(process as libc::pid_t, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    known.then(|| time.tv_sec as f64 + time.tv_nsec as f64 / 1e9)
}

#[cfg(not(target_os = "linux"))]
fn cpu_seconds_of(_: u32) -> Option<f64> {
    None
}

/// Whether Linux says that one of its threads is running, or waiting only for a core.
fn is_runnable(process: u32) -> bool {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let mut statuses = threads.filter_map(|thread| fs::read_to_string(thread.path().join("status")).ok());
    statuses.any(|status| status.contains("\nState:\tR"))
}

/// Decides when to give up on a reply.
pub struct Timeout {
    process: u32,
    limit: f64,
    /// The worker's CPU time at the first tick. Quick replies need no look at its clock.
    first: Option<f64>,
    used: f64,
    /// How long it has been asleep. We add up ticks instead of reading a clock, so that closing a laptop costs no game.
    waited: f64,
}

impl Timeout {
    pub fn new(process: u32, limit: f64) -> Timeout {
        Timeout { process, limit, first: None, used: 0.0, waited: 0.0 }
    }

    pub fn cpu_seconds(&self) -> f64 {
        self.used
    }

    pub fn tick(&mut self, length: Duration) -> Result<(), Fault> {
        if !is_runnable(self.process) {
            self.waited += length.as_secs_f64();
        }
        let patience = match cpu_seconds_of(self.process) {
            Some(now) => {
                self.used = now - *self.first.get_or_insert(now);
                2.0 * self.limit + 3.0
            }
            None => 5.0 * self.limit + 10.0,
        };
        if self.used > self.limit + GRACE_SECONDS {
            return Err(Fault::out_of_time(self.limit));
        }
        if self.waited > patience {
            return Err(Fault::new(Cause::Time, "waited instead of answering, until the wall-clock limit"));
        }
        Ok(())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_process_that_wants_a_core_is_stopped_only_by_its_cpu_time() {
        // This very thread is running, however long it is said to have taken.
        let mut timeout = Timeout::new(std::process::id(), 100.0);
        assert_eq!(timeout.tick(Duration::from_secs(100_000)), Ok(()));
        timeout.first = timeout.first.map(|start| start - 102.0);
        assert_eq!(timeout.tick(Duration::ZERO), Err(Fault::out_of_time(100.0)));
    }
}
