//! Stopping a program that runs or grows without end.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::{io, panic, thread};

use steel::steel_vm::ThreadStateController;

use super::{Fault, Outcome};

/// The bytes that a program may hold, unless its host says otherwise.
pub const DEFAULT_MEMORY_LIMIT: usize = 256 << 20;
/// What a program that already holds its limit may still use, so that its user can look around and let go of data.
const SLACK: isize = 16 << 20;

struct Meter {
    live: Cell<isize>,
    ceiling: Cell<isize>,
    exceeded: Cell<bool>,
}

thread_local! {
    static METER: Meter = const { Meter { live: Cell::new(0), ceiling: Cell::new(isize::MAX), exceeded: Cell::new(false) } };
    static ALARM: RefCell<Option<ThreadStateController>> = const { RefCell::new(None) };
}

/// The system's allocator, counting what each thread holds. Memory limits work only where it is the `#[global_allocator]`.
pub struct CountingAllocator;

#[inline]
fn count(bytes: isize) {
    METER.with(|meter| {
        meter.live.set(meter.live.get().wrapping_add(bytes));
        if meter.live.get() > meter.ceiling.get() {
            sound_alarm(meter);
        }
    });
}

/// Runs inside the allocator, so it must neither allocate nor panic.
#[cold]
fn sound_alarm(meter: &Meter) {
    meter.ceiling.set(isize::MAX);
    meter.exceeded.set(true);
    ALARM.try_with(|alarm| alarm.try_borrow().map(|it| it.as_ref().map(ThreadStateController::interrupt)).ok()).ok();
}

// SAFETY: every request goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller keeps `alloc`'s contract.
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller keeps `alloc_zeroed`'s contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the caller keeps `realloc`'s contract, and the block came from `System`.
        unsafe { System.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        METER.with(|meter| meter.live.set(meter.live.get().wrapping_sub(layout.size() as isize)));
        // SAFETY: the caller keeps `dealloc`'s contract, and the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

/// How far a thread's heap may grow from where it stood when this was made.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub limit: usize,
    ceiling: isize,
}

impl Allowance {
    pub fn new(limit: usize) -> Allowance {
        Allowance { limit, ceiling: METER.with(|meter| meter.live.get()).saturating_add_unsigned(limit) }
    }

    /// Interrupts the machine if the heap passes the allowance while `run` runs.
    pub fn enforce<T>(self, machine: ThreadStateController, run: impl FnOnce() -> T) -> T {
        ALARM.set(Some(machine));
        METER.with(|meter| meter.ceiling.set(self.ceiling.max(meter.live.get() + SLACK.min(self.limit as isize / 8))));
        let result = run();
        METER.with(|meter| meter.ceiling.set(isize::MAX));
        result
    }
}

pub fn memory_exceeded() -> bool {
    METER.with(|meter| meter.exceeded.get())
}

pub fn forget_excess() {
    METER.with(|meter| meter.exceeded.set(false));
}

/// Refuses, before they are asked for, `count` items of `size` bytes that would not fit.
pub fn make_room(count: usize, size: usize) -> Outcome<()> {
    let room = METER.with(|meter| meter.ceiling.get().saturating_sub(meter.live.get()));
    if memory_exceeded() || count.saturating_mul(size) > room.max(0) as usize {
        Err(Fault::out_of_memory())
    } else {
        Ok(())
    }
}

/// Runs the host's own work, such as a search with a large table, without charging it to the program.
pub fn unmetered<T>(run: impl FnOnce() -> T) -> T {
    let (live, ceiling) = METER.with(|meter| (meter.live.get(), meter.ceiling.replace(isize::MAX)));
    let result = run();
    METER.with(|meter| (meter.live.set(live), meter.ceiling.set(ceiling)));
    result
}

/// Runs `work` on a thread that can host an interpreter with this memory limit.
///
/// Steel frees a list by recursion, so the stack must be in proportion to the longest one. Only the part that is used costs memory.
pub fn on_large_stack<T: Send>(memory_limit: usize, work: impl FnOnce() -> T + Send) -> io::Result<T> {
    let size = memory_limit.saturating_mul(3).saturating_add(256 << 20);
    let explain =
        |error| io::Error::other(format!("cannot reserve {} MB of address space for the stack: {error}", size >> 20));
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(size).spawn_scoped(scope, work).map_err(explain)?;
        Ok(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

/// Stops an interpreter from any thread.
#[derive(Clone, Default)]
pub struct Interrupter(Arc<Signal>);

#[derive(Default)]
struct Signal {
    raised: AtomicBool,
    machine: Mutex<Option<ThreadStateController>>,
}

impl Interrupter {
    /// Makes the running call fail, or the next one if none is running.
    pub fn interrupt(&self) {
        self.set(true);
    }

    /// Takes back an interruption that came too late to stop anything.
    pub fn withdraw(&self) {
        self.set(false);
    }

    /// For natives that work for long.
    pub fn flag(&self) -> &AtomicBool {
        &self.0.raised
    }

    pub fn is_raised(&self) -> bool {
        self.flag().load(Ordering::Relaxed)
    }

    pub(super) fn attach(&self, machine: ThreadStateController) {
        *self.0.machine.lock().unwrap_or_else(PoisonError::into_inner) = Some(machine);
    }

    fn set(&self, raised: bool) {
        let machine = self.0.machine.lock().unwrap_or_else(PoisonError::into_inner);
        self.flag().store(raised, Ordering::Relaxed);
        machine.iter().for_each(if raised { ThreadStateController::interrupt } else { ThreadStateController::resume });
    }
}
