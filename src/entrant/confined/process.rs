//! The transport to a worker's process. A worker keeps to its limits by itself; this kills one that cannot.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::time::Duration;

use super::clock::Timeout;
use crate::entrant::protocol::Order;
use crate::entrant::transport::{NoReply, Transport};
use crate::entrant::{Cause, Fault};
use crate::terminal::clipped;

const TICK: Duration = Duration::from_millis(250);
const REPLY_LIMIT: u64 = 64 << 20;

pub struct Process {
    child: Child,
    channel: BufReader<UnixStream>,
    /// What is still to be sent.
    outbox: Vec<u8>,
    memory_mb: u32,
}

/// Why no reply came.
enum Silence {
    Overdue(Fault),
    Gone,
}

impl Process {
    pub fn new(child: Child, channel: UnixStream, preamble: Vec<u8>, memory_mb: u32) -> io::Result<Process> {
        let process = Process { child, channel: BufReader::new(channel), outbox: preamble, memory_mb };
        process.channel.get_ref().set_read_timeout(Some(TICK))?;
        process.channel.get_ref().set_write_timeout(Some(TICK))?;
        Ok(process)
    }

    fn send_and_receive(&mut self, timeout: &mut Timeout) -> Result<Vec<u8>, Silence> {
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
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => timeout.tick(TICK).map_err(Silence::Overdue)?,
                Ok(0) | Err(_) => return Err(Silence::Gone),
            }
        }
    }

    fn cause_of_death(&mut self) -> io::Result<Fault> {
        let mut stderr = Vec::new();
        if let Some(errors) = self.child.stderr.take() {
            errors.take(1 << 16).read_to_end(&mut stderr)?;
        }
        self.kill();
        let stderr = String::from_utf8_lossy(&stderr);
        let status = self.child.wait()?;
        if ["out of memory", "memory allocation", "overflowed its stack"].iter().any(|sign| stderr.contains(sign)) {
            return Ok(Fault::out_of_memory(self.memory_mb));
        }
        // Only our own `main` writes this, when the worker cannot be set up.
        if let Some(trouble) = stderr.strip_prefix("error: ") {
            return Err(io::Error::other(format!("cannot start a worker: {}", trouble.trim())));
        }
        match status.signal() {
            Some(libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP) => {
                Err(io::Error::new(ErrorKind::Interrupted, format!("a worker was stopped from outside ({status})")))
            }
            _ => Ok(Fault::new(Cause::Error, format!("crashed ({status}) {}", clipped(stderr.trim(), 300)))),
        }
    }

    fn kill(&mut self) {
        // Either fails only if the worker has gone already.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Transport for Process {
    fn exchange(&mut self, order: Order) -> io::Result<Result<Vec<u8>, NoReply>> {
        serde_json::to_writer(&mut self.outbox, &order)?;
        self.outbox.push(b'\n');
        let mut timeout = Timeout::new(self.child.id(), order.seconds);
        let fault = match self.send_and_receive(&mut timeout) {
            Ok(line) => return Ok(Ok(line)),
            Err(Silence::Overdue(fault)) => fault,
            Err(Silence::Gone) => self.cause_of_death()?,
        };
        Ok(Err(NoReply { fault, seconds: timeout.cpu_seconds().min(order.seconds) }))
    }

    fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    fn into_send(self: Box<Self>) -> Option<Box<dyn Transport + Send>> {
        Some(self)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
