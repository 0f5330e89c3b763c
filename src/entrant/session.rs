//! A program in a worker of its own: calling it, and starting it afresh.

use std::io;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::loading::HOUSEKEEPING_SECONDS;
use super::protocol::{BatchedCall, Reply, Request, Returned, State};
use super::transport::{Connection, Transport};
use super::{Entrant, FailedForm, Fault, Launcher, WireValue};
use crate::submission::Submission;
use crate::syntax::Diagnostic;

/// A worker is replaced after this many loads, which bounds what they can leak.
const LOADS_A_WORKER: usize = 100;
/// After this long a worker starts no further call of a batch, so the host soon learns of a slow program.
const BATCH_SECONDS: f64 = 0.1;

/// A running copy of an entrant. Dropping it ends its worker.
///
/// An `io::Error` from any method is never the program's doing. After a fault of time or memory the program's state
/// is unknown: it is either as the call left it, or freshly loaded.
pub struct Session {
    entrant: Arc<Entrant>,
    worker: Option<Connection>,
    seed: u64,
    load_failures: Vec<FailedForm>,
    loads_left: usize,
}

/// A session between two uses, which any thread may take up.
pub struct IdleSession {
    pub entrant: Arc<Entrant>,
    transport: Box<dyn Transport + Send>,
    loads_left: usize,
}

impl From<IdleSession> for Session {
    fn from(IdleSession { entrant, transport, loads_left }: IdleSession) -> Session {
        let worker = Connection::new(transport, entrant.launcher().limits().memory_mb);
        Session { worker: Some(worker), loads_left, ..Session::new(entrant) }
    }
}

impl Session {
    /// Loads a file for the first time, with seed 0. The inner error says why it cannot be read as a program at all.
    pub fn load(launcher: &Launcher, submission: &Submission) -> io::Result<Result<Session, Diagnostic>> {
        let (entrant, worker) = match Entrant::open(launcher, submission)? {
            Ok(opened) => opened,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let mut session =
            Session { worker: Some(worker), loads_left: LOADS_A_WORKER, ..Session::new(Arc::new(entrant)) };
        Ok(session.reset(0)?.result.map(|()| session).map_err(|fault| fault.diagnostic))
    }

    /// Another copy. Its worker starts when it is first needed.
    pub fn new(entrant: Arc<Entrant>) -> Session {
        Session { entrant, worker: None, seed: 0, load_failures: Vec::new(), loads_left: 0 }
    }

    /// `None` if there is no worker to keep, or it belongs to this thread.
    pub fn into_idle(self) -> Option<IdleSession> {
        Some(IdleSession { entrant: self.entrant, transport: self.worker?.into_send()?, loads_left: self.loads_left })
    }

    pub fn entrant(&self) -> &Arc<Entrant> {
        &self.entrant
    }

    /// Returns to the freshly loaded state. `random` is seeded before the first form.
    pub fn reset(&mut self, seed: u64) -> io::Result<Reply<()>> {
        self.seed = seed;
        let reusable = self.loads_left > 0 && self.worker.as_mut().is_some_and(Connection::is_alive);
        let worker = self.worker.take().filter(|_| reusable);
        self.loads_left = if reusable { self.loads_left - 1 } else { LOADS_A_WORKER };
        let (worker, reply) = self.entrant.load(worker, seed)?;
        self.worker = Some(worker).filter(|_| reply.result.is_ok());
        Ok(reply.map(|failures| self.load_failures = failures))
    }

    /// The top-level forms that were tried in the last [`Session::reset`], and failed.
    pub fn load_failures(&self) -> &[FailedForm] {
        &self.load_failures
    }

    /// Calls a function, which has the time of a move.
    pub fn call(&mut self, function: &str, arguments: &[WireValue]) -> io::Result<Reply> {
        self.call_within(self.entrant.launcher().move_seconds(), function, arguments)
    }

    pub fn call_within(&mut self, seconds: f64, function: &str, arguments: &[WireValue]) -> io::Result<Reply> {
        let request = Request::Call { function: function.into(), arguments: arguments.into(), watch: false };
        Ok(self.ask(request, seconds)?.map(|returned: Returned| returned.value))
    }

    /// Like [`Session::call`], and tells whether the state changed. That is cheaper than comparing two snapshots here.
    pub fn call_watching(&mut self, function: &str, arguments: &[WireValue]) -> io::Result<Reply<Returned>> {
        self.call_watching_within(self.entrant.launcher().move_seconds(), function, arguments)
    }

    pub fn call_watching_within(
        &mut self,
        seconds: f64,
        function: &str,
        arguments: &[WireValue],
    ) -> io::Result<Reply<Returned>> {
        self.ask(Request::Call { function: function.into(), arguments: arguments.into(), watch: true }, seconds)
    }

    /// Makes some of these calls in one round trip: at least the first, and none after one that fails.
    ///
    /// The inner error means that the worker was lost on the way, and it is not known in which call.
    pub fn call_batch(&mut self, calls: Vec<BatchedCall>) -> io::Result<Result<Vec<Reply>, Reply>> {
        let limits = Vec::from_iter(calls.iter().map(|call| call.seconds));
        // The worker holds each call to its own limit. This one is for a worker that cannot stop itself.
        let least = limits.iter().copied().reduce(f64::min).unwrap_or_default();
        let Reply { result, output, seconds } = self.ask(Request::Batch { calls, slice: BATCH_SECONDS }, least)?;
        let replies: Vec<Reply> = match result {
            Ok(replies) => replies,
            Err(fault) => return Ok(Err(Reply { result: Err(fault), output, seconds })),
        };
        let mut worker = self.worker.take().expect("it has just answered");
        let replies = Vec::from_iter(replies.into_iter().zip(limits).map(|(reply, limit)| worker.worded(reply, limit)));
        let spent = replies.iter().any(|reply| reply.result.as_ref().is_err_and(|fault| worker.is_spent_by(fault)));
        self.worker = (!spent).then_some(worker);
        Ok(Ok(replies))
    }

    /// A snapshot of the globals that the program `set!`s.
    pub fn state(&mut self) -> io::Result<Result<State, Fault>> {
        Ok(self.ask(Request::State, HOUSEKEEPING_SECONDS)?.result)
    }

    /// Restarts `random`, and leaves all else as it is.
    pub fn reseed(&mut self, seed: u64) -> io::Result<Result<(), Fault>> {
        Ok(self.ask(Request::Reseed { seed }, HOUSEKEEPING_SECONDS)?.result)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Request, seconds: f64) -> io::Result<Reply<T>> {
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => {
                let Reply { result, output, seconds: spent } = self.reset(self.seed)?;
                return match result {
                    Ok(()) => self.ask(request, seconds),
                    Err(fault) => Ok(Reply { result: Err(fault), output, seconds: spent }),
                };
            }
        };
        let reply: Reply<T> = worker.ask(request, seconds)?;
        let spent = reply.result.as_ref().is_err_and(|fault| worker.is_spent_by(fault));
        self.worker = (!spent).then_some(worker);
        Ok(reply)
    }
}
