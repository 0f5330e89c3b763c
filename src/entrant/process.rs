//! The host's end of one worker. A worker keeps to its limits by itself; this kills one that cannot.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::clock::Backstop;
use super::protocol::{Order, Reply, Request};
use super::{Cause, Fault};
use crate::terminal::clipped;

const TICK: Duration = Duration::from_millis(250);
const REPLY_LIMIT: u64 = 64 << 20;

pub struct Process {
    child: Child,
    channel: BufReader<UnixStream>,
    /// What is still to be sent.
    outbox: Vec<u8>,
    memory_mb: u32,
    killed: bool,
}

/// Why no reply came.
enum Silence {
    Overdue(Fault),
    Gone,
}

impl Process {
    pub fn new(child: Child, channel: UnixStream, preamble: Vec<u8>, memory_mb: u32) -> io::Result<Process> {
        let process = Process { child, channel: BufReader::new(channel), outbox: preamble, memory_mb, killed: false };
        process.channel.get_ref().set_read_timeout(Some(TICK))?;
        process.channel.get_ref().set_write_timeout(Some(TICK))?;
        Ok(process)
    }

    pub fn is_alive(&mut self) -> bool {
        !self.killed && matches!(self.child.try_wait(), Ok(None))
    }

    /// An error is never the program's doing. Its kind is `Interrupted` if something else killed the worker.
    pub fn ask<T: DeserializeOwned>(&mut self, request: Request, seconds: f64) -> io::Result<Reply<T>> {
        serde_json::to_writer(&mut self.outbox, &Order { request, seconds })?;
        self.outbox.push(b'\n');
        let mut backstop = Backstop::new(self.child.id(), seconds);
        let fault = match self.exchange(&mut backstop).map(|line| serde_json::from_slice(&line)) {
            Ok(Ok(reply)) => return Ok(self.worded(reply, seconds)),
            Ok(Err(_)) => Fault::new(Cause::Error, "gave a value that is too large to pass on"),
            Err(Silence::Overdue(fault)) => fault,
            Err(Silence::Gone) => self.cause_of_death()?,
        };
        self.kill();
        Ok(Reply { result: Err(fault), output: String::new(), seconds: backstop.cpu_seconds().min(seconds) })
    }

    fn exchange(&mut self, backstop: &mut Backstop) -> Result<Vec<u8>, Silence> {
        let mut line = Vec::new();
        loop {
            let progress = if self.outbox.is_empty() {
                (&mut self.channel).take(REPLY_LIMIT - line.len() as u64).read_until(b'\n', &mut line)
            } else {
                self.channel.get_mut().write(&self.outbox).inspect(|&sent| _ = self.outbox.drain(..sent))
            };
            match progress.map_err(|error| error.kind()) {
                Ok(_) if line.ends_with(b"\n") || line.len() as u64 == REPLY_LIMIT => return Ok(line),
                Ok(1..) | Err(ErrorKind::Interrupted) => {}
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => backstop.tick(TICK).map_err(Silence::Overdue)?,
                Ok(0) | Err(_) => return Err(Silence::Gone),
            }
        }
    }

    /// Gives a passed limit the same words under either runtime.
    fn worded<T>(&self, mut reply: Reply<T>, seconds: f64) -> Reply<T> {
        if let Err(Fault { cause, diagnostic }) = &mut reply.result {
            match cause {
                Cause::Time => diagnostic.message = Fault::out_of_time(seconds).diagnostic.message,
                Cause::Memory => diagnostic.message = Fault::out_of_memory(self.memory_mb).diagnostic.message,
                Cause::Exit => diagnostic.message = "called exit".into(),
                Cause::Error => diagnostic.message = clipped(&diagnostic.message, 2_000),
            }
        }
        reply
    }

    fn cause_of_death(&mut self) -> io::Result<Fault> {
        let mut last_words = Vec::new();
        if let Some(errors) = self.child.stderr.take() {
            errors.take(1 << 16).read_to_end(&mut last_words)?;
        }
        self.kill();
        let last_words = String::from_utf8_lossy(&last_words);
        let status = self.child.wait()?;
        if ["out of memory", "memory allocation", "overflowed its stack"].iter().any(|sign| last_words.contains(sign)) {
            return Ok(Fault::out_of_memory(self.memory_mb));
        }
        // Only our own `main` writes this, when the worker cannot be set up.
        if let Some(trouble) = last_words.strip_prefix("error: ") {
            return Err(io::Error::other(format!("cannot start a worker: {}", trouble.trim())));
        }
        match status.signal() {
            Some(libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP) => {
                Err(io::Error::new(ErrorKind::Interrupted, format!("a worker was stopped from outside ({status})")))
            }
            _ => Ok(Fault::new(Cause::Error, format!("crashed ({status}) {}", clipped(last_words.trim(), 300)))),
        }
    }

    fn kill(&mut self) {
        self.killed = true;
        // Either fails only if the worker has gone already.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
