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
#[cfg(feature = "cli")]
pub use crate::system::thread_cpu_time as cpu_time;
#[cfg(not(feature = "cli"))]
pub use wall_time as cpu_time;
