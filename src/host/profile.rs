//! What `(profile expression)` measures: calls exactly, and time by sampling.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::fmt;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::clock::cpu_time;
use super::ir::Prototype;
use super::limits;
use crate::syntax::Name;

#[derive(Default)]
pub struct Profile(RefCell<Option<Measurement>>);

pub struct Measurement {
    functions: FxHashMap<Name, Usage>,
    last_sample: Duration,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    calls: u64,
    /// Its own, with that of the built-ins that it calls.
    time: Duration,
}

impl Profile {
    pub fn is_on(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub fn start(&self) {
        self.0.replace(Some(Measurement { functions: FxHashMap::default(), last_sample: cpu_time() }));
        limits::set_fuel(0);
    }

    pub fn stop(&self) -> Option<Measurement> {
        self.0.take()
    }

    #[inline]
    pub fn count(&self, prototype: &Prototype) {
        if let Some(measurement) = &mut *self.0.borrow_mut()
            && let Some(name) = prototype.owner.as_ref().filter(|_| prototype.is_definition)
        {
            measurement.functions.entry(name.clone()).or_default().calls += 1;
        }
    }

    /// Gives the time since the last sample to the function that is running.
    #[inline]
    pub fn sample(&self, running: impl FnOnce() -> Option<Name>) {
        if let Some(measurement) = &mut *self.0.borrow_mut() {
            let now = cpu_time();
            let elapsed = now - std::mem::replace(&mut measurement.last_sample, now);
            if let Some(tally) = running().and_then(|name| measurement.functions.get_mut(&name)) {
                tally.time += elapsed;
            }
            // At a fixed interval, the samples could keep step with a loop.
            limits::set_fuel(now.subsec_nanos() as usize % 251);
        }
    }
}

/// A table, the function with the most time first.
impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut functions: Vec<_> = self.functions.iter().collect();
        functions.sort_by_key(|(name, tally)| (Reverse((tally.time, tally.calls)), *name));
        let total: Duration = functions.iter().map(|(_, tally)| tally.time).sum();
        if functions.is_empty() {
            return writeln!(f, "None of your functions was called.");
        }
        writeln!(f, " time {:>12}  function", "calls")?;
        functions.iter().try_for_each(|(name, Usage { calls, time })| {
            let share = if total.is_zero() { 0.0 } else { 100.0 * time.div_duration_f64(total) };
            writeln!(f, "{share:>4.0}% {calls:>12}  {name}")
        })
    }
}
