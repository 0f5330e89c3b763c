//! Recursion over nested code, on a thread of any size.

/// The most stack that is used between two checks.
#[cfg(not(target_family = "wasm"))]
const RED_ZONE: usize = 256 << 10;

/// Runs one level of a recursion, on a new piece of stack if this one is nearly used up.
/// WebAssembly cannot switch stacks, so there the host's own limit applies.
#[inline]
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    #[cfg(not(target_family = "wasm"))]
    return stacker::maybe_grow(RED_ZONE, 8 * RED_ZONE, level);
    #[cfg(target_family = "wasm")]
    level()
}

/// For the `Drop` of a tree: where stack is short, frees `node` on a new piece and leaves a `leaf` in its place.
#[inline]
pub fn drop_with_stack<T>(node: &mut T, leaf: T) {
    #[cfg(not(target_family = "wasm"))]
    if stacker::remaining_stack().is_some_and(|left| left < RED_ZONE) {
        let tree = std::mem::replace(node, leaf);
        return with_stack(|| drop(tree));
    }
    // Dropping the leaf would come back here.
    std::mem::forget((node, leaf));
}
