//! All that differs between operating systems. Each has a file that provides the names below.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(all(unix, not(target_os = "linux")), path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;
#[cfg(unix)]
mod unix;

use std::path::PathBuf;
use std::process::Command;

/// This binary, such that replacing its file does not change what starts.
pub use current::OwnBinary;
/// What follows `qubic worker`.
pub use current::WorkerArguments;
/// The folders in which Racket's installer makes its own.
pub use current::application_folders;
/// Lets a child grow by only so many more bytes, where the system can.
pub use current::cap_growth;
/// The CPU time of a child, where the system tells.
pub use current::cpu_time_of;
/// In a worker: finishes its confinement, and gives the way to the host, which is then no longer standard output.
pub use current::enter_worker;
/// Whether a child is running or is kept from it, as opposed to sleeping, where the system tells.
pub use current::is_runnable;
/// The layers of confinement that workers should have here, and that this kernel lacks.
pub use current::missing_confinement;
/// How many files this process may have open, where there is a limit.
pub use current::open_file_limit;
/// Makes the terminal take escape sequences.
pub use current::prepare_console;
/// Starts a worker, with pipes for its standard streams. It lives at most as long as the calling thread and the
/// guard that comes with it.
pub use current::spawn_worker;
/// Where a user's programs keep such things as their history.
pub use current::state_folder;
/// The CPU time of the calling thread.
pub use current::thread_cpu_time;
/// Whether a process with this status was ended by another, as opposed to crashing.
pub use current::was_stopped_from_outside;

/// A worker that is to be started.
pub struct WorkerPlan {
    pub qubic: PathBuf,
    /// What runs in place of the built-in Scheme.
    pub racket: Option<Command>,
    /// What Racket may read.
    #[cfg_attr(windows, expect(dead_code, reason = "a job object does not limit files"))]
    pub readable: Vec<PathBuf>,
    pub memory_mb: u32,
}

/// The system's limit on a worker. The runtimes count memory themselves, and this leaves room for their stacks and
/// for a collector's copy.
#[cfg(any(target_os = "linux", windows))]
fn memory_backstop(memory_mb: u32) -> u64 {
    (5 * u64::from(memory_mb) + 1024) << 20
}
