//! What the system enforces, should an entrant get past its runtime.

use std::io;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Resource, Rlimit, getppid, getrlimit, setrlimit};

/// Confines this process, which must have only one thread so far.
pub fn confine(host: i32, memory_limit: usize, racket: Option<&Path>, libraries: &[PathBuf]) -> io::Result<()> {
    lower(Resource::Core, 0)?;
    lower(Resource::Fsize, 0)?;
    if cfg!(target_os = "linux") {
        // The runtimes count memory themselves. This leaves room for their stacks and for a collector's copy.
        lower(Resource::As, 5 * memory_limit as u64 + (1 << 30))?;
    }
    #[cfg(target_os = "linux")]
    super::linux::confine(racket, libraries)?;
    #[cfg(not(target_os = "linux"))]
    let _ = (racket, libraries);
    if is_orphan(host) { Err(io::Error::other("the host has gone")) } else { Ok(()) }
}

pub fn is_orphan(host: i32) -> bool {
    Pid::as_raw(getppid()) != host
}

fn lower(resource: Resource, wanted: u64) -> io::Result<()> {
    let limit = Some(getrlimit(resource).current.map_or(wanted, |current| current.min(wanted)));
    Ok(setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}
