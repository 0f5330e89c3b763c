//! A program in a worker of its own: calling it, and starting it afresh.

use std::io;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::protocol::{Form, LoadReport, NoReply, Request, Step, Transport};
use super::{Call, Entrant, FailedForm, Fault, FaultKind, Reply, State, WireValue, WorkerFailure};
use crate::terminal::clipped;

/// CPU time for our own work in a worker, such as starting Racket.
pub const HOUSEKEEPING_SECONDS: f64 = 20.0;
/// A worker is replaced after this many loads, which bounds what they can leak.
const LOADS_PER_WORKER: usize = 100;
/// After this long a worker starts no further call of a batch, so the host soon learns of a slow program.
const BATCH_SECONDS: f64 = 0.1;
/// Work that is counted may take several times as long, and the clock is not to cut it short.
const WORK_MARGIN_SECONDS: f64 = 5.0;

/// A running copy of an entrant. Dropping it ends its worker.
///
/// A [`Fault`] from any method is the program's doing, and an `io::Error` never is. After a fault of time or memory the
/// program's state is unknown: it is either as the call left it, or freshly loaded.
pub struct Session {
    pub(super) entrant: Arc<Entrant>,
    worker: Option<Box<dyn Transport>>,
    /// How often that worker has loaded the program.
    loads: usize,
    seed: u64,
    load_failures: Vec<FailedForm>,
}

/// A session between two uses, which any thread may take up.
pub struct IdleSession {
    pub entrant: Arc<Entrant>,
    worker: Box<dyn Transport + Send>,
    loads: usize,
}

impl From<IdleSession> for Session {
    fn from(idle: IdleSession) -> Session {
        Session { worker: Some(idle.worker), loads: idle.loads, ..Session::new(idle.entrant) }
    }
}

impl Session {
    /// Its worker starts when it is first needed.
    pub fn new(entrant: Arc<Entrant>) -> Session {
        Session { entrant, worker: None, loads: 0, seed: 0, load_failures: Vec::new() }
    }

    /// Gives up the worker, unless there is none or it belongs to this thread.
    pub fn take_idle(&mut self) -> Option<IdleSession> {
        Some(IdleSession { entrant: self.entrant.clone(), worker: self.worker.take()?.into_send()?, loads: self.loads })
    }

    pub fn entrant(&self) -> &Arc<Entrant> {
        &self.entrant
    }

    /// Returns to the freshly loaded state. `random` is seeded before the first form.
    pub fn reset(&mut self, seed: u64) -> io::Result<Reply<()>> {
        let Reply { result, output, seconds, .. } = self.load_steps(seed, &self.entrant.steps.clone())?;
        let result = result.map(|report| {
            let failures = report.failures.into_iter();
            self.load_failures = failures.map(|(step, fault)| self.entrant.failed_form(step, fault)).collect();
        });
        Ok(Reply { result, output, seconds, changed_state: false })
    }

    /// The top-level forms that were tried in the last [`Session::reset`], and failed.
    pub fn load_failures(&self) -> &[FailedForm] {
        &self.load_failures
    }

    pub fn call(&mut self, call: Call) -> io::Result<Reply> {
        Ok(self.call_batch(vec![call])?.pop().expect("a single call always has a reply"))
    }

    pub fn call_within(&mut self, seconds: f64, function: &str, arguments: &[WireValue]) -> io::Result<Reply> {
        self.call(Call::new(function, arguments, seconds))
    }

    /// Makes some of these calls in one round trip: at least the first, and none after one that fails.
    ///
    /// There is no reply at all if the worker was lost in one of several calls, since it is not known in which.
    pub fn call_batch(&mut self, calls: Vec<Call>) -> io::Result<Vec<Reply>> {
        let limits: Vec<f64> = calls.iter().map(|call| call.seconds).collect();
        // The worker holds each call to its own limit. This one is for a worker that cannot stop itself.
        let least = limits.iter().copied().reduce(f64::min).unwrap_or_default();
        let batch: Reply<Vec<Reply>> = self.ask(Request::Calls { calls, slice: BATCH_SECONDS }, least)?;
        let mut replies = match batch.result {
            Ok(replies) => replies,
            Err(fault) if limits.len() == 1 => return Ok(vec![Reply::failed(fault, batch.seconds)]),
            Err(_) => return Ok(Vec::new()),
        };
        for (reply, limit) in replies.iter_mut().zip(limits) {
            self.entrant.launcher.charge(reply.seconds)?;
            if let Err(fault) = &mut reply.result {
                self.interpret(fault, limit)?;
            }
        }
        Ok(replies)
    }

    /// The value of the last form of a text, which may use the program's definitions.
    pub fn evaluate(&mut self, text: &str, seconds: f64) -> io::Result<Result<WireValue, Fault>> {
        Ok(self.ask(Request::Text { text: text.into(), seconds }, seconds)?.result)
    }

    /// A snapshot of the globals that the program `set!`s.
    pub fn state(&mut self) -> io::Result<Result<State, Fault>> {
        Ok(self.ask(Request::State, HOUSEKEEPING_SECONDS)?.result)
    }

    /// Restarts `random`, and leaves all else as it is. A worker that can't do this fails the next call too.
    pub fn reseed(&mut self, seed: u64) -> io::Result<()> {
        self.ask::<()>(Request::Reseed(seed), HOUSEKEEPING_SECONDS).map(drop)
    }

    /// Replaces the worker with one that has read the program, and gives the program's forms.
    pub(super) fn start_worker(&mut self) -> io::Result<Result<Vec<Form>, Fault>> {
        let launcher = &self.entrant.launcher;
        self.loads = 0;
        // The old worker's memory is freed first.
        self.worker = None;
        self.worker = Some((launcher.start)(launcher.runtime)?);
        let request = Request::Open {
            files: self.entrant.sources.files_to_run(),
            compilation: launcher.limits.compilation,
            counts_work: launcher.allowance.is_some(),
            library_folders: launcher.library_folders.clone(),
            memory_limit: (launcher.limits.memory_mb as usize).saturating_mul(1 << 20),
        };
        Ok(self.ask(request, HOUSEKEEPING_SECONDS)?.result)
    }

    /// Loads these forms afresh, in the same worker if it is still fit.
    pub(super) fn load_steps(&mut self, seed: u64, steps: &[Step]) -> io::Result<Reply<LoadReport>> {
        let is_reused = self.loads < LOADS_PER_WORKER && self.has_live_worker();
        if !is_reused && let Err(fault) = self.start_worker()? {
            return Err(io::Error::other(format!("a worker failed to start: {fault}")));
        }
        self.loads += 1;
        self.seed = seed;
        let assigned = self.entrant.globals.iter().filter(|global| global.assigned);
        let state = assigned.map(|global| global.name.clone()).collect();
        let seconds = HOUSEKEEPING_SECONDS + 3.0 * self.entrant.load_seconds;
        let mut reply: Reply<LoadReport> = self.ask(Request::Load { seed, steps: steps.into(), state }, seconds)?;
        match &mut reply.result {
            Ok(report) if report.needs_restart && is_reused => {
                self.worker = None;
                return self.load_steps(seed, steps);
            }
            Ok(report) => report.failures.iter_mut().try_for_each(|(_, fault)| self.explain(fault))?,
            Err(_) => self.worker = None,
        }
        Ok(reply)
    }

    /// Sends a request that may take this much CPU time. If the last worker was lost, a new one loads the program first.
    pub(super) fn ask<T: DeserializeOwned>(&mut self, request: Request, seconds: f64) -> io::Result<Reply<T>> {
        let Some(worker) = &mut self.worker else {
            let reload = self.reset(self.seed)?;
            return match reload.result {
                Ok(()) => self.ask(request, seconds),
                Err(fault) => Ok(Reply::failed(fault, reload.seconds)),
            };
        };
        let parse = |json: Vec<u8>| {
            let too_large = || Fault::new(FaultKind::Error, "gave a value that is too large to pass on");
            serde_json::from_slice::<Reply<T>>(&json).map_err(|_| NoReply { fault: too_large(), seconds: 0.0 })
        };
        let margin = if self.entrant.launcher.allowance.is_some() { WORK_MARGIN_SECONDS } else { 0.0 };
        match worker.exchange(request, seconds + margin)?.and_then(parse) {
            Ok(mut reply) => {
                self.entrant.launcher.charge(reply.seconds)?;
                if let Err(fault) = &mut reply.result {
                    self.interpret(fault, seconds)?;
                }
                Ok(reply)
            }
            Err(NoReply { mut fault, seconds }) => {
                self.worker = None;
                self.entrant.launcher.charge(seconds)?;
                self.explain(&mut fault)?;
                Ok(Reply::failed(fault, seconds))
            }
        }
    }

    fn has_live_worker(&mut self) -> bool {
        self.worker.as_mut().is_some_and(|worker| worker.is_alive())
    }

    /// Gives a worker's fault the same words under either runtime, and drops a worker that can't go on.
    fn interpret(&mut self, fault: &mut Fault, seconds: f64) -> io::Result<()> {
        // A worker that has filled its memory does not give it back.
        if fault.kind == FaultKind::Memory || !self.has_live_worker() {
            self.worker = None;
        }
        fault.diagnostic.message = match fault.kind {
            FaultKind::Time => Fault::out_of_time(seconds).diagnostic.message,
            FaultKind::Memory => Fault::out_of_memory(self.entrant.launcher.limits.memory_mb).diagnostic.message,
            FaultKind::Exit => "called exit".into(),
            _ => clipped(&fault.diagnostic.message, 2_000),
        };
        self.explain(fault)
    }

    /// Fails if the fault is ours. Otherwise adds what no worker knows: why a helper file is missing.
    fn explain(&self, fault: &mut Fault) -> io::Result<()> {
        if matches!(fault.kind, FaultKind::Crash | FaultKind::Internal) {
            return Err(io::Error::other(WorkerFailure { program: self.entrant.path.clone(), fault: fault.clone() }));
        }
        if let Some(reason) = self.entrant.absence_behind(fault) {
            fault.diagnostic.message.clone_from(&reason.message);
            fault.diagnostic.location.clone_from(&reason.location);
        }
        Ok(())
    }
}
