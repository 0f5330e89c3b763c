//! Interrupts the interpreter when its CPU time is up.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, process, thread};

use crate::entrant::confined::clock::own_cpu_seconds;
use crate::entrant::confined::confine::is_orphan;
use crate::host::Interrupter;

const TICK: Duration = Duration::from_millis(25);

/// The CPU time at which to interrupt, and whom.
type Alarm = Option<(f64, Interrupter)>;

#[derive(Clone, Default)]
pub struct Watchdog(Arc<Mutex<Alarm>>);

impl Watchdog {
    /// It also ends this process once the host has gone, for systems that do not.
    pub fn start(host: i32) -> io::Result<Watchdog> {
        let watchdog = Watchdog::default();
        let shared = watchdog.clone();
        thread::Builder::new().spawn(move || {
            while !is_orphan(host) {
                thread::sleep(TICK);
                // Held meanwhile, so that no interruption arrives after its call has ended.
                let alarm = shared.alarm();
                if let Some((_, interrupter)) = alarm.as_ref().filter(|(deadline, _)| own_cpu_seconds() > *deadline) {
                    interrupter.interrupt();
                }
            }
            process::exit(1)
        })?;
        Ok(watchdog)
    }

    pub fn within<T>(&self, seconds: f64, interrupter: Interrupter, work: impl FnOnce() -> T) -> T {
        *self.alarm() = Some((own_cpu_seconds() + seconds, interrupter.clone()));
        let result = work();
        *self.alarm() = None;
        interrupter.withdraw();
        result
    }

    fn alarm(&self) -> MutexGuard<'_, Alarm> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
