//! Freeing values of any depth without a deep stack, and deciding when to collect cycles.
//!
//! Steel frees a pair's parts by recursion, and gives us no say in it. So about one new pair in 64 is an *anchor*: we
//! keep a reference to it, at which the recursion stops. From time to time we let go of the anchors that nothing else
//! holds. They are picked at random, since a program could build its lists in step with any fixed interval.
//!
//! Everything else that holds values is an [`Object`], whose freeing is ours to put off.

use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::rc::Rc;

use steel::SteelVal;
use steel::gc::Gc;
use steel::rvals::Custom;

use super::cycles::Suspects;
use super::{Object, Value};
use crate::host::limits;

/// The most pairs between two anchors.
const LONGEST_GAP: u32 = 128;
/// The fewest new bytes between two collections.
const LEAST_GROWTH: usize = 2 << 20;
/// How many objects may be in the middle of being freed.
const DROP_DEPTH_LIMIT: u32 = 8;

// `cons` and `Drop` take no argument for these. The cells stand apart from the rest because they need no destructor,
// which makes them faster to reach.
thread_local! {
    /// The pairs still to be made before the next anchor.
    static GAP: Cell<u32> = const { Cell::new(0) };
    static HEAP: RefCell<Heap> = RefCell::default();
    static DROP_DEPTH: Cell<u32> = const { Cell::new(0) };
    static HAS_POSTPONED: Cell<bool> = const { Cell::new(false) };
    static POSTPONED: RefCell<Vec<Object>> = const { RefCell::new(Vec::new()) };
}

/// What is needed to free an interpreter's values. Each has its own, so that it gets the credit for them.
#[derive(Default)]
pub struct Heap {
    anchors: Anchors,
    suspects: Suspects,
    /// The bytes in use after the last collection, or the fewest since.
    low_water: usize,
    /// In the thread's own heap, the suspects that its last collection left.
    left_over: usize,
}

#[derive(Default)]
struct Anchors {
    /// Oldest first.
    pairs: Vec<Value>,
    /// How many were left by the last release.
    survivors: usize,
    random_state: u32,
}

/// Does nothing if the thread is ending.
fn with_heap<T>(work: impl FnOnce(&mut Heap) -> T) -> Option<T> {
    HEAP.try_with(|heap| work(&mut heap.borrow_mut())).ok()
}

/// Whether the pair that has just been made is to be an anchor.
#[inline(always)]
pub fn is_anchor_due() -> bool {
    GAP.replace(GAP.get().wrapping_sub(1)) == 0
}

#[cold]
#[inline(never)]
pub fn anchor(pair: Value) {
    GAP.set(with_heap(|heap| heap.anchors.add(pair)).unwrap_or(0));
}

impl Value {
    /// To be called when `new` is put into this vector, box, struct, table or variable.
    #[inline(always)]
    pub(crate) fn note_assignment(&self, new: &Value) {
        if new.has_parts() {
            self.note_suspect();
        }
    }

    #[inline(never)]
    fn note_suspect(&self) {
        self.with_holder(|holder| {
            if Rc::weak_count(holder) == 0 {
                with_heap(|heap| heap.suspects.add(holder));
            }
        });
    }
}

/// Frees all that the running interpreter can no longer reach.
pub fn collect_garbage() {
    with_heap(Heap::collect);
}

/// Collects each time that the memory in use has doubled, so that collecting takes a fixed share of the time.
pub fn collect_garbage_if_due() {
    with_heap(|heap| {
        heap.low_water = heap.low_water.min(limits::bytes_in_use());
        if limits::bytes_in_use() > 2 * heap.low_water + LEAST_GROWTH {
            heap.collect();
        }
    });
}

impl Heap {
    /// Trades places with the heap to which this thread's new values go.
    pub fn swap_with_current(&mut self) {
        with_heap(|heap| mem::swap(self, heap));
    }

    /// Leaves to the thread what outlives the interpreter.
    pub fn hand_over(mut self) {
        self.collect();
        with_heap(|heap| {
            heap.anchors.pairs.append(&mut self.anchors.pairs);
            heap.suspects.append(&mut self.suspects);
            heap.anchors.release_all();
            // What can never be freed stays here, and must not be traced for each later interpreter.
            if heap.suspects.len() > 2 * heap.left_over {
                heap.collect();
                heap.left_over = heap.suspects.len();
            }
        });
    }

    fn collect(&mut self) {
        self.anchors.release_all();
        self.suspects.collect(&self.anchors.pairs);
        self.anchors.release_all();
        self.low_water = limits::bytes_in_use();
    }
}

impl Anchors {
    /// Gives the gap to the next anchor.
    #[cold]
    fn add(&mut self, pair: Value) -> u32 {
        if self.pairs.len() > 2 * self.survivors + 8 {
            self.release(true);
        }
        self.pairs.push(pair);
        self.random_state = self.random_state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.random_state / (u32::MAX / LONGEST_GAP + 1)
    }

    /// A pair holds only older values, so one pass from the newest frees a whole list. A vector or a box can hold
    /// newer ones, which takes further passes.
    fn release_all(&mut self) {
        while self.release(true) && self.release(false) {}
    }

    /// Says whether it freed any.
    fn release(&mut self, newest_first: bool) -> bool {
        let before = self.pairs.len();
        for step in 0..before {
            let anchor = &mut self.pairs[if newest_first { before - 1 - step } else { step }];
            if matches!(anchor.as_steel(), SteelVal::Pair(pair) if Gc::strong_count(pair) == 1) {
                *anchor = Value::NULL;
            }
        }
        self.pairs.retain(|anchor| !anchor.is_null());
        self.survivors = self.pairs.len();
        self.survivors < before
    }
}

impl Drop for Anchors {
    /// The thread is ending. What is still held is leaked, since its last holder would free it by recursion.
    fn drop(&mut self) {
        self.release_all();
        self.pairs.drain(..).for_each(mem::forget);
    }
}

/// An object as Steel holds it.
pub struct HeapObject(pub Object);

impl Custom for HeapObject {}

impl Drop for HeapObject {
    fn drop(&mut self) {
        if matches!(self.0, Object::Number(_) | Object::Text(_)) {
            return;
        }
        let (object, depth) = (mem::replace(&mut self.0, Object::Void), DROP_DEPTH.get());
        if depth == DROP_DEPTH_LIMIT {
            return postpone(object);
        }
        DROP_DEPTH.set(depth + 1);
        drop(object);
        if depth == 0 && HAS_POSTPONED.get() {
            while let Ok(Some(object)) = POSTPONED.try_with(|postponed| postponed.borrow_mut().pop()) {
                drop(object);
            }
            HAS_POSTPONED.set(false);
        }
        DROP_DEPTH.set(depth);
    }
}

#[cold]
fn postpone(object: Object) {
    HAS_POSTPONED.set(true);
    // It is leaked if the thread is ending.
    let object = ManuallyDrop::new(object);
    POSTPONED.try_with(|postponed| postponed.borrow_mut().push(ManuallyDrop::into_inner(object))).ok();
}
