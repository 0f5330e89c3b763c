//! A program in a worker of its own: calling it, and starting it afresh.

use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::loading::CHORE_SECONDS;
use super::process::Process;
use super::protocol::{Reply, Request, Returned, State};
use super::{Cause, Entrant, Fault, Launcher, Value};
use crate::syntax::Diagnostic;

/// A worker is replaced after this many loads, which bounds what they can leak.
const LOADS_A_WORKER: usize = 100;

/// A running copy of an entrant. Dropping it ends its worker.
///
/// An `io::Error` from any method is never the program's doing. After a fault of time or memory the program's state
/// is unknown: it is either as the call left it, or freshly loaded.
pub struct Session {
    entrant: Arc<Entrant>,
    process: Option<Process>,
    seed: u64,
    loads_left: usize,
}

impl Session {
    /// Loads a file for the first time, with seed 0. The inner error says why it cannot be read as a program at all.
    pub fn open(launcher: &Launcher, path: &Path) -> io::Result<Result<Session, Diagnostic>> {
        let (entrant, process) = match Entrant::open(launcher, path)? {
            Ok(opened) => opened,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let mut session =
            Session { process: Some(process), loads_left: LOADS_A_WORKER, ..Session::new(Arc::new(entrant)) };
        Ok(session.reset(0)?.result.map(|()| session).map_err(|fault| fault.diagnostic))
    }

    /// Another copy. Its worker starts when it is first needed.
    pub fn new(entrant: Arc<Entrant>) -> Session {
        Session { entrant, process: None, seed: 0, loads_left: 0 }
    }

    pub fn entrant(&self) -> &Arc<Entrant> {
        &self.entrant
    }

    /// Returns to the freshly loaded state. `random` is seeded before the first form.
    pub fn reset(&mut self, seed: u64) -> io::Result<Reply<()>> {
        self.seed = seed;
        let reusable = self.loads_left > 0 && self.process.as_mut().is_some_and(Process::is_alive);
        let process = self.process.take().filter(|_| reusable);
        self.loads_left = if reusable { self.loads_left - 1 } else { LOADS_A_WORKER };
        let (process, reply) = self.entrant.load(process, seed)?;
        self.process = Some(process).filter(|_| reply.result.is_ok());
        Ok(reply)
    }

    /// Calls a function, which has the time of a move.
    pub fn call(&mut self, function: &str, arguments: &[Value]) -> io::Result<Reply> {
        self.call_within(self.entrant.launcher().move_seconds(), function, arguments)
    }

    pub fn call_within(&mut self, seconds: f64, function: &str, arguments: &[Value]) -> io::Result<Reply> {
        let request = Request::Call { function: function.into(), arguments: arguments.into(), watch: false };
        Ok(self.ask(request, seconds)?.map(|returned: Returned| returned.value))
    }

    /// Like [`Session::call`], and tells whether the state changed, for less than two snapshots cost.
    pub fn call_watching(&mut self, function: &str, arguments: &[Value]) -> io::Result<Reply<Returned>> {
        self.call_watching_within(self.entrant.launcher().move_seconds(), function, arguments)
    }

    pub fn call_watching_within(
        &mut self,
        seconds: f64,
        function: &str,
        arguments: &[Value],
    ) -> io::Result<Reply<Returned>> {
        self.ask(Request::Call { function: function.into(), arguments: arguments.into(), watch: true }, seconds)
    }

    /// A snapshot of the globals that the program `set!`s.
    pub fn state(&mut self) -> io::Result<Result<State, Fault>> {
        Ok(self.ask(Request::State, CHORE_SECONDS)?.result)
    }

    /// Restarts `random`, and leaves all else as it is.
    pub fn reseed(&mut self, seed: u64) -> io::Result<Result<(), Fault>> {
        Ok(self.ask(Request::Reseed { seed }, CHORE_SECONDS)?.result)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Request, seconds: f64) -> io::Result<Reply<T>> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => {
                let Reply { result, output, seconds: spent } = self.reset(self.seed)?;
                return match result {
                    Ok(()) => self.ask(request, seconds),
                    Err(fault) => Ok(Reply { result: Err(fault), output, seconds: spent }),
                };
            }
        };
        let reply: Reply<T> = process.ask(request, seconds)?;
        // A worker that has filled its memory does not give it back.
        let spent = reply.result.as_ref().is_err_and(|fault| fault.cause == Cause::Memory || !process.is_alive());
        self.process = (!spent).then_some(process);
        Ok(reply)
    }
}
