//! A value as two words, laid out as Steel's, for what Steel's own interface does too slowly or not at all.
//!
//! Its `clone` and `drop` are calls into large functions, and moving its enum stalls the processor. That took a third of
//! the time of a program that builds lists. All here relies on three facts, which [`check_layout`] tests:
//!
//! 1. A value is a tag and a payload, as `SteelVal` is `repr(C, u8)`.
//! 2. The payload of a counted value is an `Rc`, which points at its strong count.
//! 3. A pair is its car and then its cdr.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop, MaybeUninit};
use std::rc::Rc;
use std::{ptr, slice};

use steel::SteelVal;
use steel::gc::Gc;

use super::{Holder, Tracer, free};

const INTEGER: u8 = 3;
const NULL: u8 = 7;
const PAIR: u8 = 24;
/// The tags of symbols, objects, pairs and the boxes of variables, as a set of bits.
const COUNTED: u64 = 1 << 10 | 1 << 11 | 1 << PAIR | 1 << 30;
/// Those of booleans, integers, characters and the empty list.
const IMMEDIATE: u64 = 1 << 1 | 1 << INTEGER | 1 << 5 | 1 << NULL;

/// A Scheme value. Copies share it, and it displays as `write` shows it.
#[repr(transparent)]
pub struct Value(Slot, PhantomData<SteelVal>);

/// An uncounted copy of a value.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Slot {
    /// The tag is its first byte. All eight are written at once, since to read more than was just written is a stall.
    head: MaybeUninit<u64>,
    payload: MaybeUninit<u64>,
}

/// Steel's pair. The last four bytes of its car's head are padding to Steel. They hold the length of the list that starts
/// here, or 0 if there is a dot in it, so that `list?` and `length` take no walk.
#[repr(C)]
struct RawPair {
    car: Slot,
    cdr: Slot,
}

const _: () = assert!(size_of::<Slot>() == size_of::<SteelVal>() && align_of::<Slot>() == align_of::<SteelVal>());

pub fn check_layout() {
    let has_tag = |tags: u64, value: &Value| tags >> Slot::of(value).tag() & 1 == 1;
    let pair = Value::cons(Value::NULL, true.into());
    let SteelVal::Pair(steels) = pair.as_steel() else { panic!("Steel has another tag for a pair") };
    assert!(size_of_val(&**steels) == size_of::<RawPair>() && matches!(steels.car_ref(), SteelVal::Void));
    let count = Gc::strong_count(steels);
    let _copy = pair.clone();
    assert_eq!(Gc::strong_count(steels), count + 1);
    let counted =
        [Value::uninterned_symbol(""), Value::void(), Value::from_steel(SteelVal::Boxed(Gc::new_mut(SteelVal::Void)))];
    assert!(counted.iter().all(|value| has_tag(COUNTED, value)));
    assert!(has_tag(IMMEDIATE, &true.into()) && has_tag(IMMEDIATE, &'a'.into()));
    assert!(has_tag(1 << INTEGER, &1.into()) && Value::NULL.is_null());
}

impl Slot {
    #[inline(always)]
    const fn new(tag: u8, payload: MaybeUninit<u64>) -> Slot {
        Slot { head: MaybeUninit::new(u64::from_ne_bytes([tag, 0, 0, 0, 0, 0, 0, 0])), payload }
    }

    #[inline(always)]
    fn tag(self) -> u8 {
        // SAFETY: that byte is always set.
        unsafe { self.head.as_ptr().cast::<u8>().read() }
    }

    #[inline(always)]
    pub fn of(value: &Value) -> Slot {
        value.0
    }

    #[inline(always)]
    pub fn integer(integer: isize) -> Slot {
        Slot::leak(Value::from_steel(SteelVal::IntV(integer)))
    }

    /// Takes over the value's count.
    #[inline(always)]
    fn leak(value: Value) -> Slot {
        Slot::of(&ManuallyDrop::new(value))
    }

    #[inline(always)]
    pub fn is_immediate(self) -> bool {
        IMMEDIATE >> self.tag() & 1 == 1
    }

    /// # Safety
    /// The caller must give up a count of the value.
    #[inline(always)]
    unsafe fn into_value(self) -> Value {
        Value(self, PhantomData)
    }

    /// # Safety
    /// The value must be counted and alive.
    #[inline(always)]
    unsafe fn count(self) -> *mut usize {
        // SAFETY: the payload starts with a pointer.
        unsafe { self.payload.as_ptr().cast::<*mut usize>().read() }
    }

    /// Adds a count.
    ///
    /// # Safety
    /// The value must be alive.
    #[inline(always)]
    unsafe fn retain(self) {
        // SAFETY: a count cannot overflow, since each one takes memory. Steel's `clone` of a pointer gives that pointer.
        unsafe {
            if COUNTED >> self.tag() & 1 == 1 {
                *self.count() += 1;
            } else if !self.is_immediate() {
                self.retain_steels_own();
            }
        }
    }

    #[cold]
    unsafe fn retain_steels_own(self) {
        // SAFETY: the value is not dropped.
        mem::forget(ManuallyDrop::new(unsafe { self.into_value() }).as_steel().clone());
    }

    /// # Safety
    /// The caller must give up a count of the value.
    #[inline(always)]
    unsafe fn release(self) {
        // SAFETY: that count keeps it alive.
        unsafe {
            if COUNTED >> self.tag() & 1 == 1 && *self.count() > 1 {
                *self.count() -= 1;
            } else if !self.is_immediate() {
                self.free();
            }
        }
    }

    /// The anchors bound its recursion, as they do Steel's.
    #[inline(never)]
    unsafe fn free(mut self) {
        // SAFETY: the last count of a pair gives the right to its block, and to the counts of its parts.
        unsafe {
            while self.tag() == PAIR && *self.count() == 1 {
                let pair: Rc<RawPair> = self.payload.as_ptr().cast::<Rc<RawPair>>().read();
                let car = pair.car;
                self = pair.cdr;
                // Unlike `drop`, this is inlined.
                Rc::into_inner(pair);
                car.release();
            }
            if COUNTED >> self.tag() & 1 == 1 && *self.count() > 1 {
                *self.count() -= 1;
            } else if !self.is_immediate() {
                drop(self.into_value().into_steel());
            }
        }
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Value {
        let slot = Slot::of(self);
        // SAFETY: it is alive, and the new count is the copy's.
        unsafe {
            slot.retain();
            slot.into_value()
        }
    }
}

impl Drop for Value {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: it owns a count.
        unsafe { self.0.release() }
    }
}

/// The layouts are the same, and so is what each owns.
impl Value {
    #[inline(always)]
    pub(in crate::host) fn from_steel(value: SteelVal) -> Value {
        let slot = Value::in_steel(&ManuallyDrop::new(value)).0;
        Value(Slot::new(slot.tag(), slot.payload), PhantomData)
    }

    #[inline(always)]
    pub(in crate::host) fn into_steel(self) -> SteelVal {
        // SAFETY: see above.
        unsafe { mem::transmute(self) }
    }

    #[inline(always)]
    pub(in crate::host) fn as_steel(&self) -> &SteelVal {
        // SAFETY: see above.
        unsafe { &*ptr::from_ref(self).cast() }
    }

    #[inline(always)]
    pub(in crate::host) fn in_steel(value: &SteelVal) -> &Value {
        &Value::all_in_steel(slice::from_ref(value))[0]
    }

    #[inline(always)]
    pub(in crate::host) fn all_in_steel(values: &[SteelVal]) -> &[Value] {
        // SAFETY: see above.
        unsafe { slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
    }
}

impl Value {
    /// The empty list.
    pub const NULL: Value = Value(Slot::new(NULL, MaybeUninit::new(0)), PhantomData);

    /// A pair.
    #[inline(always)]
    pub fn cons(car: Value, cdr: Value) -> Value {
        let length = cdr.proper_length().map_or(0, |length| (length as u32).saturating_add(1));
        let (car, [a, b, c, d]) = (Slot::leak(car), length.to_ne_bytes());
        let head = MaybeUninit::new(u64::from_ne_bytes([car.tag(), 0, 0, 0, a, b, c, d]));
        let pair = Rc::new(RawPair { car: Slot { head, ..car }, cdr: Slot::leak(cdr) });
        // SAFETY: the block has the layout of Steel's pair, which now owns the two counts.
        let pair = Value::from_steel(SteelVal::Pair(unsafe { Gc::from_raw(Rc::into_raw(pair).cast()) }));
        if free::is_anchor_due() {
            free::anchor(pair.clone());
        }
        pair
    }

    /// Whether it is the same word as a symbol, a small integer or a box.
    #[inline(always)]
    pub(crate) fn is_identical(&self, atom: &Value) -> bool {
        let (own, atom) = (Slot::of(self), Slot::of(atom));
        // SAFETY: the payload of those kinds starts with a word.
        own.tag() == atom.tag()
            && unsafe { own.payload.as_ptr().cast::<usize>().read() == atom.payload.as_ptr().cast::<usize>().read() }
    }

    /// The length of a list that has no dot.
    #[inline(always)]
    pub(crate) fn proper_length(&self) -> Option<usize> {
        match self.as_steel() {
            // SAFETY: `cons` made it, and Steel never copies or changes a pair.
            SteelVal::Pair(pair) => match unsafe { pair.as_ptr().cast::<u32>().add(1).read() } {
                0 => None,
                length => Some(length as usize),
            },
            SteelVal::Void => Some(0),
            _ => None,
        }
    }

    /// Uses the `Rc` of a value that may hold others, which Steel keeps to itself.
    #[inline(always)]
    pub(super) fn with_holder(&self, work: impl FnOnce(&Rc<dyn Holder>)) {
        // SAFETY: each `Gc` is an `Rc` of that layout. It is only lent, so the count stays the value's.
        let holder: Rc<dyn Holder> = unsafe {
            match self.as_steel() {
                SteelVal::Pair(pair) => Rc::from_raw(pair.as_ptr().cast::<RawPair>()),
                SteelVal::Custom(object) => Rc::<RefCell<_>>::from_raw(object.as_ptr()),
                SteelVal::Boxed(variable) => Rc::<RefCell<_>>::from_raw(variable.as_ptr()),
                _ => return,
            }
        };
        work(&ManuallyDrop::new(holder));
    }
}

impl Holder for RawPair {
    fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: a pair is two values.
        tracer.values(unsafe { &*ptr::from_ref(self).cast::<[Value; 2]>() });
    }
}
