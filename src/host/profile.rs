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
    /// The user's function that compiled code of the library is working for.
    outer_function: Option<Name>,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    calls: u64,
    /// Its own, with that of the built-ins that it calls.
    time: Duration,
}

impl Profile {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub fn start(&self) {
        self.0.replace(Some(Measurement {
            functions: FxHashMap::default(),
            last_sample: cpu_time(),
            outer_function: None,
        }));
        limits::set_fuel(0);
    }

    pub fn stop(&self) -> Option<Measurement> {
        self.0.take()
    }

    #[inline]
    pub fn count(&self, prototype: &Prototype) {
        if let Some(measurement) = &mut *self.0.borrow_mut()
            && prototype.is_definition
            && let Some(name) = &prototype.owner
        {
            measurement.functions.entry(name.clone()).or_default().calls += 1;
        }
    }

    #[inline]
    pub fn set_outer_function(&self, function: impl FnOnce() -> Option<Name>) {
        if let Some(measurement) = &mut *self.0.borrow_mut() {
            measurement.outer_function = function();
        }
    }

    /// Gives the time since the last sample to the function that is running. `running` is told the outer function.
    #[inline]
    pub fn sample(&self, running: impl FnOnce(Option<&Name>) -> Option<Name>) {
        if let Some(measurement) = &mut *self.0.borrow_mut() {
            let now = cpu_time();
            let elapsed = now - std::mem::replace(&mut measurement.last_sample, now);
            if let Some(name) = running(measurement.outer_function.as_ref())
                && let Some(usage) = measurement.functions.get_mut(&name)
            {
                usage.time += elapsed;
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
        functions.sort_by_key(|(name, usage)| (Reverse((usage.time, usage.calls)), *name));
        let total: Duration = functions.iter().map(|(_, usage)| usage.time).sum();
        if functions.is_empty() {
            return writeln!(f, "None of your functions was called.");
        }
        writeln!(f, " time {:>12}  function", "calls")?;
        for (name, Usage { calls, time }) in functions {
            let share = if total.is_zero() { 0.0 } else { 100.0 * time.div_duration_f64(total) };
            writeln!(f, "{share:>4.0}% {calls:>12}  {name}")?;
        }
        Ok(())
    }
}
