//! Sends calls to the program under test, many at a time, and keeps account of their time.

use std::collections::BTreeSet;
use std::io;

use web_time::Instant;

use super::check_time::CheckTime;
use crate::entrant::{BatchedCall, Fault, Function, Reply, Session};

const BATCH_SIZES: std::ops::RangeInclusive<usize> = 16..=512;
/// A function that sleeps uses no CPU time, so at least this share of the wall-clock time counts against its check.
const WALL_CLOCK_SHARE: f64 = 0.2;

pub struct Caller {
    pub session: Session,
    /// The functions of which a call has passed a limit.
    pub runaways: BTreeSet<Function>,
    /// The functions that may call `sleep`. The others' time must not depend on how busy the machine is.
    sleepers: BTreeSet<Function>,
    /// How many calls are worth sending together. It is 1 once a batch has been lost.
    batch_size: usize,
}

impl Caller {
    pub fn new(session: Session, sleepers: BTreeSet<Function>) -> Caller {
        Caller { session, runaways: BTreeSet::new(), sleepers, batch_size: *BATCH_SIZES.start() }
    }

    pub fn batch_size(&self) -> usize {
        self.batch_size
    }

    /// The replies to the first of these calls, of which only the last can be a fault.
    ///
    /// There are none if the worker was lost in one of several calls, and the game with it. Calls then go one at a
    /// time, which shows the one to blame.
    pub fn send(&mut self, calls: Vec<(Function, BatchedCall)>, time: &mut CheckTime) -> io::Result<Vec<Reply>> {
        let (functions, calls): (Vec<_>, Vec<_>) = calls.into_iter().take(self.batch_size).unzip();
        let begun = Instant::now();
        let replies = match self.session.call_batch(calls)? {
            Ok(replies) => replies,
            Err(lost) if functions.len() == 1 => {
                lost.result.as_ref().err().map_or(Ok(()), own_up_to_crash)?;
                vec![lost]
            }
            Err(_) => {
                self.batch_size = 1;
                Vec::new()
            }
        };
        if self.batch_size > 1 {
            self.batch_size = (4 * replies.len()).clamp(*BATCH_SIZES.start(), *BATCH_SIZES.end());
        }
        // A batch ends soon after a long wait, so that was the last call's.
        let seconds: f64 = replies.iter().map(|reply| reply.seconds).sum();
        let waited = (WALL_CLOCK_SHARE * begun.elapsed().as_secs_f64() - seconds).max(0.0);
        for (index, (function, reply)) in functions.into_iter().zip(&replies).enumerate() {
            let has_slept = index + 1 == replies.len() && self.sleepers.contains(&function);
            time.charge(function, reply.seconds + if has_slept { waited } else { 0.0 });
            self.runaways.extend(reply.result.as_ref().is_err_and(|fault| fault.is_runaway()).then_some(function));
        }
        Ok(replies)
    }
}

/// Given why a worker was lost, fails if it crashed. No program should be able to cause that, so the defect is ours.
pub fn own_up_to_crash(fault: &Fault) -> io::Result<()> {
    let message = &fault.diagnostic.message;
    if message.starts_with("crashed") { Err(io::Error::other(format!("a worker {message}"))) } else { Ok(()) }
}
