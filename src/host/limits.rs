//! An interpreter's limits on time and memory, and its interrupter.
//!
//! Each call uses a unit of fuel, and when that runs out the limits are checked. So no other thread is needed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::ErrorKind;
use super::allocator::{METER, metered};
use super::clock::wall_time;

/// The bytes that a program may hold, unless its host says otherwise.
pub const DEFAULT_MEMORY_LIMIT: usize = 256 << 20;
/// What a program that already holds its limit may still use, so that its user can look around and let go of data.
const SLACK: isize = 16 << 20;
/// The calls between two checks of the limits.
pub const FULL_FUEL: usize = 512;
/// Reading a CPU clock is a system call, so it is read no more often than this.
const CLOCK_INTERVAL: Duration = Duration::from_millis(1);
/// What a check of the limits and a call on Steel count as, in nanoseconds. Compiled code is counted by its checks.
const CHECK_WORK: u64 = 14_000;
pub const STEEL_CALL_WORK: u64 = 500;

thread_local! {
    /// The running program's limits. `Eq` and `Display` must be able to stop, and take no argument for them.
    pub static IN_FORCE: RefCell<Option<Rc<Limits>>> = const { RefCell::new(None) };
}

/// Uses the fuel for so many calls. Says whether the limits are due to be checked.
#[inline(always)]
pub fn charge(calls: usize) -> bool {
    METER.with(|meter| {
        meter.fuel.set(meter.fuel.get().wrapping_sub(calls as isize));
        meter.fuel.get() < 0
    })
}

/// Counts a native's walk over so many items, so that a loop of long walks is stopped as promptly as any other.
#[inline(always)]
pub fn charge_for_items(items: usize) {
    charge(items / 16);
}

pub fn set_fuel(calls: usize) {
    METER.with(|meter| meter.fuel.set(calls as isize));
}

/// The bytes that the running program may hold.
pub fn ceiling() -> usize {
    METER.with(|meter| meter.ceiling.get() as usize)
}

pub fn bytes_in_use() -> usize {
    METER.with(|meter| meter.live.get().max(0) as usize)
}

#[inline]
pub fn would_exceed_memory(more_bytes: usize) -> bool {
    METER.with(|meter| meter.live.get().saturating_add_unsigned(more_bytes) > meter.ceiling.get())
}

#[derive(Default)]
pub struct Limits {
    pub memory: Cell<usize>,
    /// The bytes held, as of the end of the last run.
    pub used: Cell<isize>,
    pub time: Cell<Option<Duration>>,
    /// What `time` goes by, if not the wall clock.
    pub clock: RefCell<Option<Box<dyn Fn() -> Duration>>>,
    /// Whether it goes by the work that was counted instead.
    pub goes_by_work: Cell<bool>,
    work: Cell<u64>,
    pub interrupter: Interrupter,
    /// Lets go of what only a backtrace would show, before a program is blamed for its memory.
    pub make_room: Cell<Option<fn()>>,
    deadline: Cell<Option<Duration>>,
    /// The wall-clock time at which `clock` is next read.
    next_reading: Cell<Duration>,
}

impl Limits {
    fn read_clock(&self) -> Duration {
        if self.goes_by_work.get() { self.work() } else { self.clock.borrow().as_deref().unwrap_or(&wall_time)() }
    }

    #[inline(always)]
    pub fn add_work(&self, nanoseconds: u64) {
        self.work.update(|work| work + nanoseconds);
    }

    pub fn work(&self) -> Duration {
        Duration::from_nanos(self.work.get())
    }

    /// Counts what `work` allocates against this interpreter.
    pub fn meter<T>(&self, work: impl FnOnce() -> T) -> T {
        let limit = isize::try_from(self.memory.get()).unwrap_or(isize::MAX);
        let ceiling = limit.max(self.used.get().saturating_add(SLACK.min(limit / 8)));
        let (result, used) = metered(self.used.get(), ceiling, work);
        // The program may free what its host allocated.
        self.used.set(used.max(0));
        result
    }

    /// Gives the program its full time again.
    pub fn start_clock(&self) {
        self.start_clock_for(self.time.get());
    }

    pub fn start_clock_for(&self, time: Option<Duration>) {
        self.deadline.set(time.and_then(|limit| self.read_clock().checked_add(limit)));
    }

    /// Fails if the program has been interrupted, or is out of time.
    pub fn check(&self) -> Result<(), ErrorKind> {
        if self.interrupter.is_set() {
            return Err(ErrorKind::Interrupted);
        }
        self.add_work(CHECK_WORK);
        if let Some(deadline) = self.deadline.get()
            && let now = wall_time()
            && (now >= self.next_reading.get() || self.goes_by_work.get())
        {
            if self.read_clock() > deadline {
                return Err(ErrorKind::Time);
            }
            self.next_reading.set(now + CLOCK_INTERVAL);
        }
        Ok(())
    }
}

/// Stops an interpreter from any thread.
#[derive(Clone, Debug, Default)]
pub struct Interrupter(Arc<AtomicBool>);

impl Interrupter {
    /// Makes the running call fail, or the next one if none is running.
    pub fn interrupt(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Takes back an interruption that came too late to stop anything.
    pub fn withdraw(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// For natives that work for long.
    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.0
    }
}
