//! The host's `unsafe` access to Steel's values, and the register machine's to its registers and code.
//!
//! Counting references would take most of the machine's time, so a register holds an *uncounted* copy of a value.
//! The functions here are not marked `unsafe`, but only `compiler/` may use them, and it keeps this invariant:
//!
//! 1. **A register that is in use holds a value that is alive.** The value is a constant of the code, or is held by
//!    the fiber's `owners`, or is a part of a live pair, closure or range, which never change. Whatever is new, or read from
//!    a place that can change, goes to `owners` first. An entry is removed only when its frame returns, loops or is
//!    collected, and then the registers in use are first given entries of their own.
//! 2. **Code names only registers of its own frame**, and reads one only after writing it. A call makes room for the
//!    callee's whole frame, and every [`Window`] is made anew after the registers have grown.
//! 3. **A [`Cursor`] points into code that is alive.** A fiber holds each generation of code that it has run. Jumps
//!    stay inside their function, and its last instruction does not fall through.

use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::{self, NonNull};
use std::slice;

use steel::SteelVal;
use steel::gc::Gc;
use steel::rvals::as_underlying_type;

use super::value::{HeapObject, Object, Value};

/// The object in a value. Asking Steel would cost two calls through a pointer.
#[inline(always)]
pub fn object_in(value: &Value) -> Option<&Object> {
    let SteelVal::Custom(custom) = &value.0 else { return None };
    // SAFETY: the only custom type in a `Value` is `HeapObject`. Steel borrows one mutably only to free it.
    unsafe {
        let contents = &**custom.as_ref().as_ptr();
        debug_assert!(as_underlying_type::<HeapObject>(contents).is_some());
        Some(&(*ptr::from_ref(contents).cast::<HeapObject>()).0)
    }
}

/// Steel's own `cons` would copy the cdr, and its pair's type has no public name.
#[inline(always)]
#[allow(clippy::missing_transmute_annotations, reason = "the type cannot be named")]
pub fn new_pair(car: Value, cdr: Value) -> Value {
    // SAFETY: in the pinned Steel a pair is a struct of two values. Were they in the other order, every test would fail.
    Value(SteelVal::Pair(Gc::new(unsafe { std::mem::transmute([car.0, cdr.0]) })))
}

/// An uncounted copy of a value. `SteelVal` is `repr(C, u8)`, so this is its layout.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Slot {
    tag: u8,
    payload: MaybeUninit<u64>,
}

const _: () = assert!(size_of::<Slot>() == size_of::<Value>() && align_of::<Slot>() == align_of::<Value>());

impl Slot {
    /// The fields are copied apart, because one wide load after two narrow stores would stall the processor.
    #[inline(always)]
    pub fn of(value: &Value) -> Slot {
        let slot = ptr::from_ref(value).cast::<Slot>();
        // SAFETY: the layouts are the same, and the payload may be uninitialised.
        unsafe { Slot { tag: (*slot).tag, payload: (*slot).payload } }
    }

    /// For a value that is not on the heap.
    #[inline(always)]
    pub fn immediate(value: SteelVal) -> Slot {
        Slot::of(&ManuallyDrop::new(Value(value)))
    }
}

/// A register of the running function, as its distance in bytes from the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register(u32);

impl Register {
    pub const FIRST: Register = Register(0);

    #[inline(always)]
    pub fn plus(self, count: usize) -> Register {
        Register(self.0 + (count * size_of::<Slot>()) as u32)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize / size_of::<Slot>()
    }
}

/// The registers of all of a fiber's frames.
#[derive(Clone, Default)]
pub struct Registers(Vec<Slot>);

impl Registers {
    /// The frame whose first register has this index.
    pub fn window(&mut self, base: usize) -> Window {
        Window(self.0.as_mut_ptr().wrapping_add(base))
    }

    #[inline(always)]
    pub fn base_of(&self, window: Window) -> usize {
        (window.0.addr() - self.0.as_ptr().addr()) / size_of::<Slot>()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The same frame, with room for so many registers.
    #[inline(always)]
    pub fn reserve(&mut self, window: Window, count: usize) -> Window {
        let has_room = window.0.wrapping_add(count).cast_const() <= self.0.as_ptr().wrapping_add(self.0.len());
        if has_room { window } else { self.grow(self.base_of(window), count) }
    }

    #[cold]
    fn grow(&mut self, base: usize, count: usize) -> Window {
        // Growing by little lets a recursion use most of the memory limit.
        let length = (base + count) * 17 / 16 + 256;
        self.0.reserve_exact(length - self.0.len());
        self.0.resize(length, Slot::immediate(SteelVal::Void));
        self.window(base)
    }

    /// A register of a frame that is not running.
    pub fn get(&self, base: usize, register: Register) -> &Value {
        // SAFETY: by part 1 of the invariant.
        unsafe { &*ptr::from_ref(&self.0[base + register.index()]).cast() }
    }
}

/// The registers of one frame.
#[derive(Clone, Copy)]
pub struct Window(*mut Slot);

impl Window {
    /// The reference must not be used once the register has been written.
    #[inline(always)]
    pub fn get<'a>(self, register: Register) -> &'a Value {
        // SAFETY: by parts 1 and 2 of the invariant.
        unsafe { &*self.from(register).0.cast() }
    }

    #[inline(always)]
    pub fn set(self, register: Register, Slot { tag, payload }: Slot) {
        let slot = self.from(register).0;
        // SAFETY: by part 2 of the invariant.
        unsafe { ((*slot).tag, (*slot).payload) = (tag, payload) }
    }

    /// The registers from `first` up to `end`, with the same caution as [`Window::get`].
    #[inline(always)]
    pub fn row<'a>(self, first: Register, end: Register) -> &'a [Value] {
        // SAFETY: by parts 1 and 2 of the invariant.
        unsafe { slice::from_raw_parts(self.from(first).0.cast(), end.index() - first.index()) }
    }

    /// Such a row as Steel passes it to a native.
    #[inline(always)]
    pub fn arguments<'a>(self, first: Register, end: Register) -> &'a mut [SteelVal] {
        // SAFETY: as for `row`. Our natives only read their arguments, so no uncounted copy is moved out.
        unsafe { slice::from_raw_parts_mut(self.from(first).0.cast(), end.index() - first.index()) }
    }

    /// The frame that starts at this register.
    #[inline(always)]
    pub fn from(self, register: Register) -> Window {
        Window(self.0.wrapping_byte_add(register.0 as usize))
    }

    /// The frame in which this one starts at `register`.
    #[inline(always)]
    pub fn back(self, register: Register) -> Window {
        Window(self.0.wrapping_byte_sub(register.0 as usize))
    }
}

/// A position in compiled code.
pub struct Cursor<T>(NonNull<T>);

impl<T> Clone for Cursor<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Cursor<T> {}

impl<T> Cursor<T> {
    pub fn start_of(code: &[T]) -> Cursor<T> {
        Cursor(NonNull::from(code).cast())
    }

    #[inline(always)]
    pub fn get<'a>(self) -> &'a T {
        // SAFETY: by part 3 of the invariant.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub fn moved(self, distance: i32) -> Cursor<T> {
        // SAFETY: by part 3 of the invariant, the result is in the same code or just past its end.
        Cursor(unsafe { self.0.offset(distance as isize) })
    }
}
