//! Limits on a search, and the meter that enforces them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

/// How long a search may go on.
///
/// A budget of work gives the same answer on every run and machine; a budget of time does not.
///
/// ```
/// use qubic::board::{Board, Game};
/// use qubic::engine::{Budget, Engine};
///
/// let hard = Board::from_moves(Game::QUBIC, [61, 13, 52, 64, 53].map(|number| Game::QUBIC.cell(number).unwrap()))?;
/// assert_eq!(Engine::new().solve(&hard, Budget::work(1_000)), Ok(None));
/// # Ok::<(), qubic::board::IllegalMove>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    work: Option<u64>,
    time: Option<Duration>,
    stop: Option<&'a AtomicBool>,
}

impl<'a> Budget<'a> {
    /// No limit.
    pub const UNLIMITED: Budget<'static> = Budget { work: None, time: None, stop: None };

    /// The usual budget for a move: the work of about a quarter of a second.
    pub const MOVE: Budget<'static> = Budget::work(3_000_000);

    /// At most this much work. A unit is one step of a forcing sequence; see [`Budget::MOVE`] for scale.
    pub const fn work(units: u64) -> Budget<'static> {
        Budget { work: Some(units), ..Budget::UNLIMITED }
    }

    /// At most this much time on the clock.
    pub const fn time(limit: Duration) -> Budget<'static> {
        Budget { time: Some(limit), ..Budget::UNLIMITED }
    }

    /// The same budget, which also ends once the flag is set. The engine never clears the flag.
    pub const fn or_until(self, stop: &'a AtomicBool) -> Budget<'a> {
        Budget { stop: Some(stop), ..self }
    }

    pub(super) fn counts_work(&self) -> bool {
        self.work.is_some()
    }
}

/// The work between two readings of the clock.
const CLOCK_INTERVAL: u64 = 4096;

/// The point at which a search, or a part of one, must end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    work: u64,
    deadline: Option<Instant>,
}

/// Counts one thread's work against a limit.
#[derive(Clone, Debug)]
pub(super) struct WorkMeter<'a> {
    spent: u64,
    limit: Limit,
    next_check: u64,
    stop: Option<&'a AtomicBool>,
}

impl<'a> WorkMeter<'a> {
    pub fn start(budget: Budget<'a>) -> WorkMeter<'a> {
        let deadline = budget.time.and_then(|time| Instant::now().checked_add(time));
        let limit = Limit { work: budget.work.unwrap_or(u64::MAX), deadline };
        WorkMeter { spent: 0, limit, next_check: 0, stop: budget.stop }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn charge(&mut self, work: u64) {
        self.spent += work;
    }

    pub fn is_exhausted(&mut self) -> bool {
        if self.spent < self.next_check {
            return false;
        }
        let exhausted = self.spent >= self.limit.work
            || self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
            || self.limit.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if !exhausted {
            self.next_check = self.limit.work.min(self.spent + CLOCK_INTERVAL);
        }
        exhausted
    }

    /// The limit that allows one of `parts` equal shares of what is left.
    pub fn share(&self, parts: u32) -> Limit {
        let sooner = |deadline: Instant| {
            let now = Instant::now();
            now + deadline.saturating_duration_since(now) / parts
        };
        Limit {
            work: self.spent + self.limit.work.saturating_sub(self.spent) / u64::from(parts),
            deadline: self.limit.deadline.map(sooner),
        }
    }

    /// The limit that allows this much more work, or what is left if that is less.
    pub fn at_most(&self, work: u64) -> Limit {
        Limit { work: self.limit.work.min(self.spent.saturating_add(work)), ..self.limit }
    }

    /// Sets a limit and returns the one that it replaces.
    pub fn replace_limit(&mut self, limit: Limit) -> Limit {
        self.next_check = 0;
        std::mem::replace(&mut self.limit, limit)
    }
}
