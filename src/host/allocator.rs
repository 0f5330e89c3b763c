//! Counting the bytes that a program holds, and reusing the small blocks that it frees.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;

/// What the running interpreter has used. The interpreters of one thread take turns at its meter.
pub struct Meter {
    /// The [`footprint`] of what was allocated, less that of what was freed.
    pub live: Cell<isize>,
    pub ceiling: Cell<isize>,
    /// How many more calls may be made before the limits are checked.
    pub fuel: Cell<isize>,
}

/// Freed blocks of one size. Each holds the address of the next.
struct FreeList {
    first: Cell<*mut u8>,
    count: Cell<usize>,
}

/// A pool for each size up to this many words.
const POOLED_WORDS: usize = 16;
/// Valgrind sees every block freed only in a build without pools.
const POOL_CAPACITY: usize = if option_env!("QUBIC_NO_POOLS").is_some() { 0 } else { 4_096 };
const WORD: usize = 8;

thread_local! {
    static POOLS: [FreeList; POOLED_WORDS] = const {
        [const { FreeList { first: Cell::new(ptr::null_mut()), count: Cell::new(0) } }; POOLED_WORDS]
    };
    pub static METER: Meter = const { Meter { live: Cell::new(0), ceiling: Cell::new(isize::MAX), fuel: Cell::new(0) } };
}

/// The system's allocator, counting what each interpreter holds. Memory limits work only where it is the
/// `#[global_allocator]`.
pub struct CountingAllocator;

/// What a block takes of the process's memory: a usual `malloc` adds a word and rounds up.
#[inline(always)]
fn footprint(size: usize) -> isize {
    ((size + WORD + 15) & !15).max(4 * WORD) as isize
}

#[inline]
fn count(bytes: isize) {
    METER.with(|meter| {
        meter.live.set(meter.live.get().wrapping_add(bytes));
        if meter.live.get() > meter.ceiling.get() {
            meter.fuel.set(0);
        }
    });
}

/// The layout with which a block is asked of the system. Small ones are made whole words, so that they can be pooled.
#[inline(always)]
fn padded(layout: Layout) -> Layout {
    match layout.align_to(WORD) {
        Ok(aligned) if layout.size() <= POOLED_WORDS * WORD => aligned.pad_to_align(),
        _ => layout,
    }
}

/// Uses the pool for blocks of just this padded layout, if there is one.
#[inline(always)]
fn with_pool<T>(layout: Layout, work: impl FnOnce(&FreeList) -> Option<T>) -> Option<T> {
    let is_small = layout.align() == WORD && layout.size() <= POOLED_WORDS * WORD;
    POOLS.with(|pools| pools.get((layout.size() / WORD).wrapping_sub(1)).filter(|_| is_small).and_then(work))
}

impl FreeList {
    #[inline(always)]
    fn take(&self) -> Option<*mut u8> {
        let block = Some(self.first.get()).filter(|block| !block.is_null())?;
        // SAFETY: `dealloc` wrote the next block's address there.
        self.first.set(unsafe { block.cast::<*mut u8>().read() });
        self.count.update(|count| count - 1);
        Some(block)
    }
}

/// Gives this thread's pooled blocks back to the system. Only a running interpreter pools any.
pub fn empty_pools() {
    for words in 1..=POOLED_WORDS {
        let layout = Layout::from_size_align(words * WORD, WORD).expect("a word is a power of two");
        while let Some(block) = with_pool(layout, FreeList::take) {
            // SAFETY: the block came from `System` with this layout.
            unsafe { System.dealloc(block, layout) }
        }
    }
}

// SAFETY: every block comes from `System`, and is reused only for its padded layout. Counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(footprint(layout.size()));
        let layout = padded(layout);
        // SAFETY: the caller keeps `alloc`'s contract.
        with_pool(layout, FreeList::take).unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(footprint(layout.size()));
        // SAFETY: the caller keeps `alloc_zeroed`'s contract.
        unsafe { System.alloc_zeroed(padded(layout)) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps `realloc`'s contract. A large block came from `System` with its own layout.
        unsafe {
            if layout.size().min(size) > POOLED_WORDS * WORD {
                count(footprint(size) - footprint(layout.size()));
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let is_running = METER.with(|meter| {
            meter.live.set(meter.live.get().wrapping_sub(footprint(layout.size())));
            meter.ceiling.get() != isize::MAX
        });
        let layout = padded(layout);
        let keep = |pool: &FreeList| {
            if !is_running || pool.count.get() == POOL_CAPACITY {
                return None;
            }
            // SAFETY: the block is ours now, and has the size and the alignment for an address.
            unsafe {
                if cfg!(debug_assertions) {
                    // A use after this then fails a test.
                    block.write_bytes(0xdd, layout.size());
                }
                block.cast::<*mut u8>().write(pool.first.replace(block));
            }
            pool.count.update(|count| count + 1);
            Some(())
        };
        // SAFETY: the caller keeps `dealloc`'s contract, and the block came from `System`.
        with_pool(layout, keep).unwrap_or_else(|| unsafe { System.dealloc(block, layout) })
    }
}

/// Runs `work` with the meter starting at `live`. Gives its result and the meter's last reading.
pub fn metered<T>(live: isize, ceiling: isize, work: impl FnOnce() -> T) -> (T, isize) {
    let swap = |live, ceiling| METER.with(|meter| (meter.live.replace(live), meter.ceiling.replace(ceiling)));
    let (outer_live, outer_ceiling) = swap(live, ceiling);
    let result = catch_unwind(AssertUnwindSafe(work));
    let (live, _) = swap(outer_live, outer_ceiling);
    (result.unwrap_or_else(|panic| resume_unwind(panic)), live)
}

/// Runs the host's own work, such as a search with a large table, without charging it to the program.
pub fn unmetered<T>(work: impl FnOnce() -> T) -> T {
    metered(0, isize::MAX, work).0
}
