//! Counting the bytes that a program holds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// What the running interpreter has used. The interpreters of one thread take turns at its meter.
pub struct Meter {
    /// Bytes allocated, less bytes freed.
    pub live: Cell<isize>,
    pub ceiling: Cell<isize>,
    /// How many more calls may be made before the limits are checked.
    pub fuel: Cell<isize>,
}

thread_local! {
    pub static METER: Meter = const { Meter { live: Cell::new(0), ceiling: Cell::new(isize::MAX), fuel: Cell::new(0) } };
}

/// The system's allocator, counting what each interpreter holds. Memory limits work only where it is the
/// `#[global_allocator]`.
pub struct CountingAllocator;

#[inline]
fn count(bytes: isize) {
    METER.with(|meter| {
        meter.live.set(meter.live.get().wrapping_add(bytes));
        if meter.live.get() > meter.ceiling.get() {
            meter.fuel.set(0);
        }
    });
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

/// Runs `work` with the meter starting at `live`. Gives its result and the meter's last reading.
pub fn metered<T>(live: isize, ceiling: isize, work: impl FnOnce() -> T) -> (T, isize) {
    let outer = METER.with(|meter| (meter.live.replace(live), meter.ceiling.replace(ceiling)));
    let result = work();
    METER.with(|meter| {
        meter.ceiling.set(outer.1);
        (result, meter.live.replace(outer.0))
    })
}

/// Runs the host's own work, such as a search with a large table, without charging it to the program.
pub fn unmetered<T>(work: impl FnOnce() -> T) -> T {
    metered(0, isize::MAX, work).0
}
