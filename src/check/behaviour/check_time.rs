//! The CPU time for checking one function, and whose calls have taken it.
//!
//! A slow function must cost only its own points. So the calls that only look at the game for another's check, as
//! ShowGame's do, come out of an allowance of their own, and the calls that set up positions are counted apart.

use std::collections::BTreeMap;

use super::SETUP;
use crate::entrant::Function;

/// With fewer calls of the function under check, a sample says too little.
const LEAST_SAMPLE: usize = 8;

#[derive(Clone, Copy, Default)]
struct Tally {
    calls: usize,
    seconds: f64,
}

pub struct CheckTime {
    granted: u32,
    left: f64,
    under_check: Function,
    /// The calls in this check, but for those that only look.
    spent: BTreeMap<Function, Tally>,
    /// The seconds spent on looking, in all checks.
    looking: BTreeMap<Function, f64>,
    /// The seconds spent on setting up in all checks, and the games begun.
    setup: Tally,
}

impl CheckTime {
    pub fn new(seconds: u32) -> CheckTime {
        let (spent, looking, setup) = Default::default();
        CheckTime { granted: seconds, left: seconds.into(), under_check: Function::StartGame, spent, looking, setup }
    }

    pub fn begin(&mut self, function: Function) {
        (self.under_check, self.left) = (function, self.granted.into());
        self.spent.clear();
    }

    pub fn under_check(&self) -> Function {
        self.under_check
    }

    pub fn granted(&self) -> u32 {
        self.granted
    }

    pub fn is_spent(&self) -> bool {
        self.left <= 0.0
    }

    pub fn charge(&mut self, function: Function, seconds: f64) {
        if SETUP.contains(&function) {
            self.setup.seconds += seconds;
            self.setup.calls += usize::from(function == Function::StartGame);
        } else if function != self.under_check {
            *self.looking.entry(function).or_default() += seconds;
            return;
        }
        let tally = self.spent.entry(function).or_default();
        (tally.calls, tally.seconds) = (tally.calls + 1, tally.seconds + seconds);
        self.left -= seconds;
    }

    /// Whether there is time for a function to look at the game.
    pub fn affords(&self, function: Function) -> bool {
        let seconds = self.looking.get(&function).copied().unwrap_or_default();
        function == self.under_check || seconds < f64::from(self.granted) / 4.0
    }

    /// How many games to spend on a side question: the `usual` number, or one if a check has time for few games.
    pub fn games_for(&self, usual: usize) -> usize {
        if self.setup.seconds * 500.0 > f64::from(self.granted) * self.setup.calls as f64 { 1 } else { usual }
    }

    /// StartGame or MarkMove, if it took most of another function's time and yet left a sample of that.
    pub fn slow_setup(&self) -> Option<Function> {
        let (&slowest, _) = self.spent.iter().max_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds))?;
        (slowest != self.under_check && self.spent.get(&self.under_check)?.calls >= LEAST_SAMPLE).then_some(slowest)
    }

    /// Leaves at least a tenth of the time, so that a fault that is found late still gets a short example.
    pub fn top_up(&mut self) {
        self.left = self.left.max(f64::from(self.granted) / 10.0);
    }

    /// Gives back all that was spent, and returns how much that is.
    pub fn refill(&mut self) -> f64 {
        let granted = f64::from(self.granted);
        granted - std::mem::replace(&mut self.left, granted)
    }

    /// Takes again what `refill` gave back.
    pub fn deduct(&mut self, seconds: f64) {
        self.left -= seconds;
    }
}
