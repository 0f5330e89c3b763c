//! Stopping a program that runs or grows without end.
//!
//! Each call burns a unit of fuel, and when that runs out the limits are checked. So no other thread is needed.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::allocator::{METER, metered};
use super::clock::wall_time;
use super::value::release_anchors;
use super::{Exception, Fallible};

/// The bytes that a program may hold, unless its host says otherwise.
pub const DEFAULT_MEMORY_LIMIT: usize = 256 << 20;
/// What a program that already holds its limit may still use, so that its user can look around and let go of data.
const SLACK: isize = 16 << 20;
/// The calls between two checks of the limits.
const FUEL: usize = 512;
/// Reading a CPU clock is a system call, so it is read no more often than this.
const CLOCK_INTERVAL: Duration = Duration::from_millis(1);

/// Counts work that is worth so many calls. Says whether the limits are due to be checked.
#[inline(always)]
pub fn burn(calls: usize) -> bool {
    METER.with(|meter| {
        meter.fuel.set(meter.fuel.get().wrapping_sub(calls as isize));
        meter.fuel.get() < 0
    })
}

/// Counts a native's walk over so many items, so that a loop of long walks is stopped as promptly as any other.
#[inline(always)]
pub fn burn_for_items(items: usize) {
    burn(items / 16);
}

/// The bytes that the running program may hold.
pub fn ceiling() -> usize {
    METER.with(|meter| meter.ceiling.get() as usize)
}

/// Whether so many more bytes would pass the memory limit.
#[inline]
pub fn is_short_of(bytes: usize) -> bool {
    METER.with(|meter| meter.live.get().saturating_add_unsigned(bytes) > meter.ceiling.get())
}

/// Refuses, before they are asked for, `count` items of `size` bytes that would not fit.
#[inline]
pub fn make_room(count: usize, size: usize) -> Fallible<()> {
    let bytes = count.saturating_mul(size);
    if is_short_of(bytes) || isize::try_from(bytes).is_err() {
        return free_room(bytes);
    }
    burn_for_items(count);
    Ok(())
}

/// Lets go of what can be, and fails unless so many more bytes then fit.
#[cold]
pub fn free_room(bytes: usize) -> Fallible<()> {
    release_anchors();
    // Without a margin, a program just under its limit would spend all its time here.
    let margin = ceiling() / 256;
    if is_short_of(bytes.saturating_add(margin)) { Err(Exception::out_of_memory()) } else { Ok(()) }
}

/// One interpreter's limits, and how much of them it has used.
pub struct Quotas {
    pub memory: Cell<usize>,
    /// The bytes held, as of the end of the last turn.
    pub used: Cell<isize>,
    pub time: Cell<Option<Duration>>,
    pub clock: RefCell<Box<dyn Fn() -> Duration>>,
    pub interrupter: Interrupter,
    deadline: Cell<Option<Duration>>,
    /// The wall-clock time at which `clock` is next read.
    next_reading: Cell<Duration>,
}

impl Quotas {
    pub fn new(memory: usize) -> Quotas {
        Quotas {
            memory: Cell::new(memory),
            used: Cell::new(0),
            time: Cell::new(None),
            clock: RefCell::new(Box::new(wall_time)),
            interrupter: Interrupter::default(),
            deadline: Cell::new(None),
            next_reading: Cell::default(),
        }
    }

    /// Charges what `work` allocates to this interpreter.
    pub fn charge<T>(&self, work: impl FnOnce() -> T) -> T {
        let (limit, used) = (isize::try_from(self.memory.get()).unwrap_or(isize::MAX), self.used.get());
        let (result, used) = metered(used, limit.max(used.saturating_add(SLACK.min(limit / 8))), work);
        // The program may free what its host allocated.
        self.used.set(used.max(0));
        result
    }

    /// Gives the program its full time again.
    pub fn start_clock(&self) {
        self.deadline.set(self.time.get().and_then(|limit| self.read_clock().checked_add(limit)));
    }

    /// Fails if the program is to stop, and otherwise gives it more fuel.
    pub fn check(&self) -> Fallible<()> {
        if self.interrupter.is_raised() {
            return Err(Exception::interrupted());
        }
        if let Some(deadline) = self.deadline.get()
            && let now = wall_time()
            && now >= self.next_reading.get()
        {
            if self.read_clock() > deadline {
                return Err(Exception::out_of_time());
            }
            self.next_reading.set(now + CLOCK_INTERVAL);
        }
        make_room(0, 0)?;
        refuel();
        Ok(())
    }

    fn read_clock(&self) -> Duration {
        self.clock.borrow()()
    }
}

pub fn refuel() {
    set_fuel(FUEL);
}

pub fn set_fuel(calls: usize) {
    METER.with(|meter| meter.fuel.set(calls as isize));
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

    /// For natives that work for long.
    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.0
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
