//! The clocks that a program can read.

use std::sync::LazyLock;
use std::time::Duration;

use web_time::Instant;

/// The wall-clock time since this was first asked.
pub fn wall_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// The CPU time of this thread.
#[cfg(all(unix, feature = "cli"))]
pub fn cpu_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::try_from(time).unwrap_or_default()
}

#[cfg(not(all(unix, feature = "cli")))]
pub use wall_time as cpu_time;
