//! The other end: a process that confines itself, then runs one entrant.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::Duration;
use std::{process, thread};

use super::{confine, racket};
use crate::entrant::worker::Worker;
use crate::syntax::with_stack;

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
    let channel = racket.is_none().then(take_channel).transpose()?;
    confine::confine(host, memory_limit, racket.as_deref(), &library)?;
    match (channel, racket) {
        // Once confined, it cannot learn the size of its own stack, and would make a new one for every request.
        (Some(channel), _) => with_stack(|| serve_steel(channel, host)),
        (None, executable) => Err(racket::become_worker(&executable.unwrap_or_default())),
    }
}

/// Moves the channel off the standard streams, to which Steel itself can write.
fn take_channel() -> io::Result<File> {
    let channel = io::stdin().as_fd().try_clone_to_owned()?;
    let nothing = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nothing)?;
    rustix::stdio::dup2_stdout(&nothing)?;
    Ok(channel.into())
}

fn serve_steel(channel: File, host: i32) -> io::Result<()> {
    // Linux ends a worker whose host has gone. Elsewhere a busy worker would not notice.
    if cfg!(not(target_os = "linux")) {
        thread::Builder::new().spawn(move || {
            while !confine::is_orphan(host) {
                thread::sleep(Duration::from_millis(100));
            }
            process::exit(1)
        })?;
    }
    let mut worker = Worker::default();
    for line in BufReader::new(&channel).lines() {
        let mut reply = worker.answer(serde_json::from_str(&line?)?)?;
        reply.push(b'\n');
        (&channel).write_all(&reply)?;
    }
    Ok(())
}
