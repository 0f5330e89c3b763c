//! The register machine's unchecked access to its registers and code.
//!
//! Counting references would take most of the machine's time, so a register holds an *uncounted* copy of a value.
//! The module keeps this invariant, on which all its `unsafe` code relies:
//!
//! 1. **A register that is in use holds a value that is alive.** The value is a constant of the code, or one of the
//!    fiber's roots, or a part of a live pair, closure or range, which never change. Whatever is new, or read from a
//!    place that can change, becomes a root first. Roots are removed only when their frame returns, loops or is
//!    collected, and then the registers in use are first given roots of their own.
//! 2. **Code names only registers of its own frame**, and reads one only after writing it. A call makes room for the
//!    callee's whole frame, and every [`Window`] is made anew after the registers have grown.
//! 3. **A [`Cursor`] points into code that is alive.** A fiber holds each generation of code that it has run. Jumps
//!    stay inside their function, and its last instruction does not fall through.

use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::slice;

use steel::SteelVal;

use crate::host::Value;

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

    #[inline(always)]
    pub fn integer(integer: isize) -> Slot {
        Slot::of(&ManuallyDrop::new(Value(SteelVal::IntV(integer))))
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
        self.0.resize(length, Slot::integer(0));
        self.window(base)
    }

    /// # Safety
    /// The register must be in use in the frame that starts at `base`.
    pub unsafe fn get(&self, base: usize, register: Register) -> &Value {
        &*ptr::from_ref(&self.0[base + register.index()]).cast()
    }
}

/// The registers of one frame.
#[derive(Clone, Copy)]
pub struct Window(*mut Slot);

impl Window {
    /// # Safety
    /// The register must be in use. The reference must not be used once it is written, or the registers have grown.
    #[inline(always)]
    pub unsafe fn get<'a>(self, register: Register) -> &'a Value {
        &*self.callee(register).0.cast()
    }

    /// # Safety
    /// As for [`Window::get`], for each register of the row.
    #[inline(always)]
    pub unsafe fn row<'a>(self, row: Range<Register>) -> &'a [Value] {
        slice::from_raw_parts(self.callee(row.start).0.cast(), row.end.index() - row.start.index())
    }

    /// # Safety
    /// The frame must have room for the register, and the value must live for as long as the register is in use.
    #[inline(always)]
    pub unsafe fn set(self, register: Register, Slot { tag, payload }: Slot) {
        let slot = self.callee(register).0;
        (*slot).tag = tag;
        (*slot).payload = payload;
    }

    /// The frame that starts at this register.
    #[inline(always)]
    pub fn callee(self, start: Register) -> Window {
        Window(self.0.wrapping_byte_add(start.0 as usize))
    }

    /// The frame in which this one starts at that register.
    #[inline(always)]
    pub fn caller(self, start: Register) -> Window {
        Window(self.0.wrapping_byte_sub(start.0 as usize))
    }
}

/// A position in compiled code.
#[derive(Clone)]
pub struct Cursor<T>(NonNull<T>);

impl<T: Clone> Copy for Cursor<T> {}

impl<T> Cursor<T> {
    pub fn start_of(code: &[T]) -> Cursor<T> {
        Cursor(NonNull::from(code).cast())
    }

    /// # Safety
    /// It must point at an instruction, whose code must be alive for as long as the reference is used.
    #[inline(always)]
    pub unsafe fn get<'a>(self) -> &'a T {
        self.0.as_ref()
    }

    /// # Safety
    /// The code must be alive, and the result must be in it or just past its end.
    #[inline(always)]
    pub unsafe fn offset(self, distance: i32) -> Cursor<T> {
        Cursor(self.0.offset(distance as isize))
    }
}
