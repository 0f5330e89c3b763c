//! The other end: a process that confines itself, then runs one entrant.

mod confine;
#[cfg(target_os = "linux")]
mod linux;
mod steel;
mod values;
mod watchdog;

use std::io;
use std::path::PathBuf;

use super::racket;

/// How the host starts a worker.
#[derive(clap::Args)]
pub struct Arguments {
    /// The process that the worker must not outlive
    #[arg(long)]
    host: i32,
    #[arg(long)]
    memory_mb: u32,
    /// Become this Racket
    #[arg(long)]
    racket: Option<PathBuf>,
    /// A folder that Racket may read
    #[arg(long)]
    library: Vec<PathBuf>,
}

/// Answers requests on standard input until the host goes away.
pub fn serve(Arguments { host, memory_mb, racket, library }: Arguments) -> io::Result<()> {
    let memory_limit = (memory_mb as usize) << 20;
    let channel = racket.is_none().then(steel::take_channel).transpose()?;
    confine::confine(host, memory_limit, racket.as_deref(), &library)?;
    match (channel, racket) {
        (Some(channel), _) => steel::serve(channel, host, memory_limit),
        (None, executable) => Err(racket::become_worker(&executable.unwrap_or_default())),
    }
}
