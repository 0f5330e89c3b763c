//! Where a running program is stopped by its limits. Garbage is freed before it counts against the program.

use super::Fallible;
use super::free::{collect_garbage, collect_garbage_if_due};
use crate::host::{ErrorKind, limits};

/// Counts a step of work, and now and then polls. A native that loops for long calls it.
#[inline]
pub fn tick() -> Fallible<()> {
    if limits::charge(1) { poll() } else { Ok(()) }
}

/// Fails if the program is to stop, and otherwise gives it more fuel.
#[cold]
pub fn poll() -> Fallible<()> {
    if let Some(limits) = limits::IN_FORCE.with_borrow(Option::clone) {
        limits.check()?;
    }
    collect_garbage_if_due();
    reserve_memory(0, 0)?;
    limits::set_fuel(limits::FULL_FUEL);
    Ok(())
}

/// Refuses, before they are asked for, `count` items of `size` bytes that would not fit.
#[inline]
pub fn reserve_memory(count: usize, size: usize) -> Fallible<()> {
    let bytes = count.saturating_mul(size);
    if limits::would_exceed_memory(bytes) || isize::try_from(bytes).is_err() {
        return reclaim_memory(bytes);
    }
    limits::charge_for_items(count);
    Ok(())
}

/// Frees what can be, and fails unless so many more bytes then fit.
#[cold]
pub fn reclaim_memory(bytes: usize) -> Fallible<()> {
    if let Some(limits) = limits::IN_FORCE.with_borrow(Option::clone)
        && let Some(make_room) = limits.make_room.get()
    {
        make_room();
    }
    collect_garbage();
    // Without a margin, a program just under its limit would spend all its time here.
    let margin = limits::ceiling() / 256;
    if limits::would_exceed_memory(bytes.saturating_add(margin)) { Err(ErrorKind::Memory.into()) } else { Ok(()) }
}
