//! Freeing values of any depth without a deep stack.
//!
//! Steel frees a pair's parts by recursion, and gives us no say in it. So about one new pair in 64 is an *anchor*: we
//! keep a reference to it, at which the recursion stops. From time to time we let go of the anchors that nothing else
//! holds. They are picked at random, since a program could build its lists in step with any fixed interval.
//!
//! Everything else that holds values is an [`Object`], whose freeing is ours to put off.

use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};

use steel::SteelVal;
use steel::gc::Gc;
use steel::rvals::Custom;

use super::{Object, Value};

/// The most pairs between two anchors.
const LONGEST_GAP: u32 = 128;
/// How many objects may be in the middle of being freed.
const DROP_DEPTH_LIMIT: u32 = 8;

// `cons` and `Drop` take no argument for these. The cells stand apart from the rest because they need no destructor,
// which makes them faster to reach.
thread_local! {
    /// The pairs still to be made before the next anchor.
    static GAP: Cell<u32> = const { Cell::new(0) };
    static ANCHORS: RefCell<Anchors> = RefCell::default();
    static DROP_DEPTH: Cell<u32> = const { Cell::new(0) };
    static HAS_POSTPONED: Cell<bool> = const { Cell::new(false) };
    static POSTPONED: RefCell<Vec<Object>> = const { RefCell::new(Vec::new()) };
}

/// Each interpreter has its own, so that it gets the credit for what they free.
#[derive(Default)]
pub struct Anchors {
    /// Oldest first.
    pairs: Vec<Value>,
    /// How many were left by the last release.
    survivors: usize,
    random_state: u32,
}

#[inline(always)]
pub fn note_new_pair(pair: &Value) {
    match GAP.get() {
        0 => GAP.set(ANCHORS.try_with(|anchors| anchors.borrow_mut().add(pair.clone())).unwrap_or(0)),
        gap => GAP.set(gap - 1),
    }
}

/// Frees all that only the running interpreter's anchors hold.
pub fn release_anchors() {
    ANCHORS.try_with(|anchors| anchors.borrow_mut().release_all()).ok();
}

impl Anchors {
    /// Trades places with the anchors to which this thread's new pairs go.
    pub fn swap_with_current(&mut self) {
        ANCHORS.try_with(|anchors| mem::swap(self, &mut anchors.borrow_mut())).ok();
    }

    /// Leaves to the thread the anchors of values that outlive their interpreter.
    pub fn hand_over(mut self) {
        self.release_all();
        ANCHORS.try_with(|anchors| anchors.borrow_mut().pairs.append(&mut self.pairs)).ok();
        release_anchors();
    }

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
            if matches!(&anchor.0, SteelVal::Pair(pair) if Gc::strong_count(pair) == 1) {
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
