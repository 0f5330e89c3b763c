//! The register machine's unchecked access to its registers and code.
//!
//! Counting references would take most of the machine's time, so a register holds an *uncounted* copy of a value.
//! The module keeps this invariant, on which all its `unsafe` code relies:
//!
//! 1. **A register that is in use holds a value that is alive.** It is a constant of the code, or can be reached from a
//!    global or from one of the fiber's roots. Whatever is new becomes a root, and so does whatever an assignment
//!    overwrites. A *sweep* gives each register a root of its own, and only then drops the others. There is one before
//!    anything runs that may overwrite a value without making it a root: Steel, a primitive, or a native that says so.
//! 2. **Code names only registers of its own frame**, and reads one only after writing it. A call makes room for the
//!    callee's whole frame, and every [`Window`] is made anew after the registers have grown.
//! 3. **A [`Cursor`] points into code that is alive.** A fiber holds each generation of code that it is in. Jumps
//!    stay inside their function, and its last instruction does not fall through.

use std::ops::Range;
use std::ptr::{self, NonNull};
use std::slice;

use super::code::Instruction;
use crate::host::Value;
use crate::host::value::Slot;

/// A register of the running function, as its distance in bytes from the first.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
#[derive(Default)]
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

    /// Whether the frame has room for so many registers.
    #[inline(always)]
    pub fn room(&self, window: Window, count: usize) -> Option<()> {
        (window.0.wrapping_add(count).cast_const() <= self.0.as_ptr_range().end).then_some(())
    }

    /// The same frame, with room for so many registers.
    pub fn reserve(&mut self, window: Window, count: usize) -> Window {
        let base = self.base_of(window);
        if base + count > self.0.len() {
            // Growing by little lets a recursion use most of the memory limit.
            let length = (base + count) * 17 / 16 + self.0.len().min(256);
            self.0.reserve_exact(length - self.0.len());
            self.0.resize(length, Slot::integer(0));
        }
        self.window(base)
    }

    /// Of those that there are.
    pub fn copy(&self, Range { start, end }: Range<usize>) -> Registers {
        Registers(self.0[start..end.min(self.0.len())].to_vec())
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
    pub unsafe fn set(self, register: Register, slot: Slot) {
        self.callee(register).0.write(slot);
    }

    /// The frame that starts at this register.
    #[inline(always)]
    pub fn callee(self, start: Register) -> Window {
        Window(self.0.wrapping_byte_add(start.0 as usize))
    }

    /// The frame that starts so many registers further on.
    pub fn above(self, count: usize) -> Window {
        Window(self.0.wrapping_add(count))
    }

    /// The frame in which this one starts at that register.
    #[inline(always)]
    pub fn caller(self, start: Register) -> Window {
        Window(self.0.wrapping_byte_sub(start.0 as usize))
    }
}

/// A position in compiled code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cursor(NonNull<Instruction>);

impl Cursor {
    pub fn start_of(code: &[Instruction]) -> Cursor {
        Cursor(NonNull::from(code).cast())
    }

    pub fn is_in(self, code: &[Instruction]) -> bool {
        code.as_ptr_range().contains(&self.0.as_ptr().cast_const())
    }

    /// # Safety
    /// It must point at an instruction, whose code must be alive for as long as the reference is used.
    #[inline(always)]
    pub unsafe fn get<'a>(self) -> &'a Instruction {
        self.0.as_ref()
    }

    /// # Safety
    /// The code must be alive, and the result must be in it or just past its end.
    #[inline(always)]
    pub unsafe fn offset(self, bytes: i32) -> Cursor {
        Cursor(self.0.byte_offset(bytes as isize))
    }

    /// # Safety
    /// It must point at an instruction of code that is alive.
    #[inline(always)]
    pub unsafe fn next(self) -> Cursor {
        Cursor(self.0.add(1))
    }
}
