//! The CPU time for checking one function, and whose calls have taken it.
//!
//! A slow function must cost only its own points. So the calls that only look at the game for another's check, as
//! ShowGame's do, come out of an allowance of their own, and the calls that set up positions are counted apart.

use std::collections::BTreeMap;

use crate::entrant::Function;

/// The functions with which positions are set up.
pub const SETUP: [Function; 2] = [Function::StartGame, Function::MarkMove];
/// With fewer calls of the function under check, a sample says too little.
const SMALLEST_SAMPLE: usize = 8;

#[derive(Default)]
struct Usage {
    calls: usize,
    seconds: f64,
}

pub struct TimeBudget {
    /// The seconds for each check.
    pub granted: f64,
    pub left: f64,
    pub under_check: Function,
    /// The calls in this check, except those that only look.
    spent: BTreeMap<Function, Usage>,
    /// The seconds spent on looking, in all checks.
    looking: BTreeMap<Function, f64>,
    /// The seconds spent on setting up in all checks, and the games begun.
    setup: Usage,
}

impl TimeBudget {
    pub fn new(granted: f64) -> TimeBudget {
        let (spent, looking, setup) = Default::default();
        TimeBudget { granted, left: granted, under_check: Function::StartGame, spent, looking, setup }
    }

    pub fn begin(&mut self, function: Function) {
        self.under_check = function;
        self.left = self.granted;
        self.spent.clear();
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
        let usage = self.spent.entry(function).or_default();
        usage.calls += 1;
        usage.seconds += seconds;
        self.left -= seconds;
    }

    /// Whether there is time for a function to look at the game.
    pub fn affords(&self, function: Function) -> bool {
        let seconds = self.looking.get(&function).copied().unwrap_or_default();
        function == self.under_check || seconds < self.granted / 4.0
    }

    /// How many games to spend on a side question: the `usual` number, or one if a check has time for few games.
    pub fn games_for(&self, usual: usize) -> usize {
        if self.setup.seconds * 500.0 > self.granted * self.setup.calls as f64 { 1 } else { usual }
    }

    /// StartGame or MarkMove, if it took most of another function's time and yet left a sample of that.
    pub fn slow_setup(&self) -> Option<Function> {
        let (&slowest, _) = self.spent.iter().max_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds))?;
        (slowest != self.under_check && self.spent.get(&self.under_check)?.calls >= SMALLEST_SAMPLE).then_some(slowest)
    }

    /// Leaves at least a tenth of the time, so that a fault that is found late still gets a short example.
    pub fn ensure_reserve(&mut self) {
        self.left = self.left.max(self.granted / 10.0);
    }
}
