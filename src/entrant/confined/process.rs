//! The transport to a worker's process: lines of JSON over its standard streams.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::process::{ChildStdin, ChildStdout};

use super::watchdog::{Timeout, Watchdog};
use crate::entrant::protocol::{NoReply, Request, Response, Transport};
use crate::entrant::{Fault, FaultKind};
use crate::system::{self, WorkerPlan};
use crate::terminal::clipped;

/// What a worker says first.
pub const READY: &str = "ready\n";
const REPLY_LIMIT: u64 = 64 << 20;
/// The room that Racket's collector may need for Racket's own data.
const COLLECTOR_BYTES: u64 = 128 << 20;
const START_SECONDS: f64 = 60.0;

pub struct Process {
    watchdog: Watchdog,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    memory_mb: u32,
    is_racket: bool,
}

impl Process {
    /// Sends the preamble and waits until the worker is ready. No entrant is to blame for what happens before that.
    pub fn start(plan: WorkerPlan, preamble: &[u8]) -> io::Result<Process> {
        let failure = |why: String| io::Error::other(format!("cannot start a worker: {why}"));
        let (memory_mb, is_racket) = (plan.memory_mb, plan.racket.is_some());
        let watchdog = Watchdog::start(plan).map_err(|error| failure(error.to_string()))?;
        let input = watchdog.lock().child.stdin.take().expect("it is a pipe");
        let output = watchdog.lock().child.stdout.take().expect("it is a pipe");
        let mut process = Process { watchdog, input, output: BufReader::new(output), memory_mb, is_racket };
        match process.send_and_receive(preamble, START_SECONDS)? {
            Ok(line) if line == READY.as_bytes() => Ok(process),
            Ok(line) => Err(failure(format!("it said {:?}", clipped(&String::from_utf8_lossy(&line), 300)))),
            Err(NoReply { fault, .. }) => Err(failure(format!("it {}", fault.diagnostic.message))),
        }
    }

    fn send_and_receive(&mut self, message: &[u8], seconds: f64) -> io::Result<Response> {
        self.watchdog.lock().timeout = Some(Timeout::new(seconds));
        let mut line = Vec::new();
        // Either fails or ends early only if the worker has gone.
        if self.input.write_all(message).is_ok() {
            _ = (&mut self.output).take(REPLY_LIMIT).read_until(b'\n', &mut line);
        }
        let timeout = self.watchdog.lock().timeout.take().unwrap_or_default();
        let fault = match timeout.overdue {
            Some(fault) => fault,
            None if line.ends_with(b"\n") || line.len() as u64 == REPLY_LIMIT => return Ok(Ok(line)),
            None => self.cause_of_death()?,
        };
        Ok(Err(NoReply { fault, seconds: timeout.cpu_seconds.min(seconds) }))
    }

    fn cause_of_death(&mut self) -> io::Result<Fault> {
        let child = &mut self.watchdog.lock().child;
        let mut stderr = Vec::new();
        if let Some(errors) = child.stderr.take() {
            errors.take(1 << 16).read_to_end(&mut stderr)?;
        }
        _ = child.kill();
        let (status, stderr) = (child.wait()?, String::from_utf8_lossy(&stderr));
        // These are the last words of Racket and of Rust's runtime.
        if ["out of memory", "memory allocation", "overflowed its stack"].iter().any(|sign| stderr.contains(sign)) {
            return Ok(Fault::out_of_memory(self.memory_mb));
        }
        if stderr.is_empty() && system::was_stopped_from_outside(status) {
            let message = format!("a worker was stopped from outside ({status})");
            return Err(io::Error::new(ErrorKind::Interrupted, message));
        }
        Ok(Fault::new(FaultKind::Crash, format!("crashed ({status}) {}", clipped(stderr.trim(), 300)).trim_end()))
    }
}

impl Transport for Process {
    fn exchange(&mut self, request: Request, seconds: f64) -> io::Result<Response> {
        let mut line = serde_json::to_vec(&request)?;
        line.push(b'\n');
        let response = self.send_and_receive(&line, seconds)?;
        // Racket looks at its memory only between calls, and one call can take any amount. By now it has its language.
        if self.is_racket
            && response.is_ok()
            && let Request::Open { memory_limit, .. } = request
        {
            system::cap_growth(&self.watchdog.lock().child, (memory_limit as u64 / 4 * 5).max(COLLECTOR_BYTES));
        }
        Ok(response)
    }

    fn is_alive(&mut self) -> bool {
        matches!(self.watchdog.lock().child.try_wait(), Ok(None))
    }

    fn into_send(self: Box<Self>) -> Option<Box<dyn Transport + Send>> {
        Some(self)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let child = &mut self.watchdog.lock().child;
        // Either fails only if the worker has gone already.
        _ = child.kill();
        _ = child.wait();
    }
}
