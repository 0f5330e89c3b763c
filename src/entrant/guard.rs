//! In the page, a program that crashes takes the referee with it. The game is then played again with a guard, who counts
//! the requests and stops the one that crashed.

use std::io;
use std::sync::Arc;

use super::protocol::{NoReply, Request, Response, Transport};
use super::{Fault, FaultKind, Launcher};

/// It is asked before each request to a worker, and gives the reason if that one is known to crash.
type Guard = fn() -> Option<String>;

struct Guarded(Box<dyn Transport>, Guard);

impl Launcher {
    pub fn guarded(self, guard: Guard) -> Launcher {
        let start = self.start.clone();
        Launcher { start: Arc::new(move |runtime| Ok(Box::new(Guarded(start(runtime)?, guard)) as _)), ..self }
    }
}

impl Transport for Guarded {
    fn exchange(&mut self, request: Request, seconds: f64) -> io::Result<Response> {
        let Guarded(worker, guard) = self;
        match guard() {
            Some(why) => Ok(Err(NoReply { fault: Fault::new(FaultKind::Crash, &why), seconds: 0.0 })),
            None => worker.exchange(request, seconds),
        }
    }
}
