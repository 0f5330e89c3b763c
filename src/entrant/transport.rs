//! The host's end of the talk with one worker, wherever that runs.

use std::io;

use serde::de::DeserializeOwned;

use super::protocol::{Order, Reply, Request};
use super::{Cause, Fault};
use crate::terminal::clipped;

/// Carries orders to one worker, and its replies back. Dropping it ends the worker.
pub trait Transport {
    /// The JSON of the worker's [`Reply`]. An `io::Error` is never the program's doing; its kind is `Interrupted` if
    /// something else killed the worker.
    fn exchange(&mut self, order: Order) -> io::Result<Result<Vec<u8>, NoReply>>;

    fn is_alive(&mut self) -> bool {
        true
    }

    /// The same transport, if another thread can take it over.
    fn into_send(self: Box<Self>) -> Option<Box<dyn Transport + Send>> {
        None
    }
}

/// The program kept its worker from answering, and that worker is of no more use.
pub struct NoReply {
    pub fault: Fault,
    /// The CPU time that it took, as far as that is known.
    pub seconds: f64,
}

/// A transport whose replies are parsed, and whose faults have the same words under any runtime.
pub struct Connection {
    /// `None` once the worker has been ended.
    transport: Option<Box<dyn Transport>>,
    memory_mb: u32,
}

impl Connection {
    pub fn new(transport: Box<dyn Transport>, memory_mb: u32) -> Connection {
        Connection { transport: Some(transport), memory_mb }
    }

    pub fn is_alive(&mut self) -> bool {
        self.transport.as_mut().is_some_and(|transport| transport.is_alive())
    }

    /// Whether the worker must be replaced after this fault. One that has filled its memory does not give it back.
    pub fn is_spent_by(&mut self, fault: &Fault) -> bool {
        fault.cause == Cause::Memory || !self.is_alive()
    }

    pub fn into_send(self) -> Option<Box<dyn Transport + Send>> {
        self.transport?.into_send()
    }

    /// Sends a request that may take this much CPU time.
    pub fn ask<T: DeserializeOwned>(&mut self, request: Request, seconds: f64) -> io::Result<Reply<T>> {
        let failure = |message| NoReply { fault: Fault::new(Cause::Error, message), seconds: 0.0 };
        let answer = match &mut self.transport {
            Some(transport) => transport.exchange(Order { request, seconds })?,
            None => Err(failure("crashed while it was loaded")),
        };
        let parse = |json: Vec<u8>| {
            serde_json::from_slice(&json).map_err(|_| failure("gave a value that is too large to pass on"))
        };
        Ok(match answer.and_then(parse) {
            Ok(reply) => self.worded(reply, seconds),
            Err(NoReply { fault, seconds }) => {
                self.transport = None;
                Reply { result: Err(fault), output: String::new(), seconds }
            }
        })
    }

    pub fn worded<T>(&self, mut reply: Reply<T>, seconds: f64) -> Reply<T> {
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
}
