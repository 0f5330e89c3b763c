//! What an operation can do: read its operands, and say how it ends.
//!
//! # Safety
//! For each method, `at` must be the running instruction of the fiber, and `window` its frame. One that gives `None`
//! has changed nothing that the slow path could not do again.

use std::mem;
use std::ops::Range;
use std::sync::atomic::{Ordering, compiler_fence};

use super::code::{DirectCallee, EntryPoint};
use super::dispatch::Run;
use super::unchecked::{Cursor, Register, Window};
use crate::host::value::{Closure, Slot};
use crate::host::{Native, Value, limits};

pub struct Step<'a, 'machine> {
    pub run: &'a mut Run<'machine>,
    pub at: Cursor,
    pub window: Window,
}

/// The instruction to run next, and its frame.
#[derive(Clone, Copy)]
pub struct Next {
    pub at: Cursor,
    pub window: Window,
    pub flow: Flow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// To the instruction that follows.
    Onward,
    Jump,
    /// The limits are due to be checked first.
    Pause,
}

impl Step<'_, '_> {
    #[inline(always)]
    pub unsafe fn get<'v>(&self, register: &Register) -> &'v Value {
        self.window.get(*register)
    }

    #[inline(always)]
    pub unsafe fn integer(&self, register: &Register) -> Option<isize> {
        self.get(register).as_word()
    }

    #[inline(always)]
    fn go_to(&self, at: Cursor) -> Option<Next> {
        Some(Next { at, window: self.window, flow: Flow::Jump })
    }

    #[inline(always)]
    pub unsafe fn go_on(&self) -> Option<Next> {
        Some(Next { at: self.at.next(), window: self.window, flow: Flow::Onward })
    }

    #[inline(always)]
    pub unsafe fn jump(&self) -> Option<Next> {
        self.go_to(self.at.offset(self.at.get().target))
    }

    #[inline(always)]
    pub unsafe fn branch(&self, holds: bool) -> Option<Next> {
        if holds == self.at.get().jump_if {
            // This keeps it a branch, which the processor can predict, and not a conditional move.
            compiler_fence(Ordering::SeqCst);
            return self.jump();
        }
        self.go_on()
    }

    /// For a value that something else keeps alive.
    #[inline(always)]
    pub unsafe fn give(&self, value: &Value) -> Option<Next> {
        self.window.set(self.at.get().dest, Slot::of(value));
        self.go_on()
    }

    #[inline(always)]
    pub unsafe fn give_integer(&self, integer: isize) -> Option<Next> {
        self.window.set(self.at.get().dest, Slot::integer(integer));
        self.go_on()
    }

    #[inline(always)]
    pub unsafe fn give_all(&self, values: &[Value]) -> Option<Next> {
        for (index, value) in values.iter().enumerate() {
            self.window.set(self.at.get().dest.plus(index), Slot::of(value));
        }
        self.go_on()
    }

    #[inline(always)]
    pub unsafe fn give_new(&mut self, make: impl FnOnce(&Self) -> Value) -> Option<Next> {
        self.run.fiber.room_for_root()?;
        let value = make(self);
        let next = self.give(&value);
        self.run.fiber.adopt(value);
        next
    }

    /// What the place held becomes a root, since a register may have been read from there.
    #[inline(always)]
    pub unsafe fn assign(&mut self, place: &mut Value, value: &Register) -> Option<Next> {
        self.run.fiber.room_for_root()?;
        let old = mem::replace(place, self.get(value).clone());
        if !Slot::of(&old).is_immediate() {
            self.run.fiber.adopt(old);
        }
        self.go_on()
    }

    #[inline(always)]
    pub unsafe fn assign_in(&mut self, holder: &Register, place: &mut Value, value: &Register) -> Option<Next> {
        self.get(holder).note_assignment(self.get(value));
        self.assign(place, value)
    }

    #[inline(always)]
    pub unsafe fn call_native(&mut self, native: &Native, arguments: Range<Register>) -> Option<Next> {
        self.run.fiber.room_for_root()?;
        let succeeds = self.run.give_result_of(native, self.at, self.window, arguments);
        let flow = if limits::charge(0) { Flow::Pause } else { Flow::Onward };
        succeeds.then(|| Next { at: self.at.next(), window: self.window, flow })
    }

    #[inline(always)]
    pub unsafe fn record_library_call(&mut self) {
        if self.at.get().info().site.is_some() {
            self.run.fiber.last_library_call = Some(self.at);
        }
    }

    #[inline(always)]
    pub fn entry_point(&self, callee: &DirectCallee) -> Option<EntryPoint> {
        callee.cache.get().filter(|(generation, _)| *generation == self.run.generation).map(|(_, entry)| entry)
    }

    #[inline(always)]
    pub unsafe fn call(&mut self, entry: EntryPoint, frame: Register) -> Option<Next> {
        let window = self.window.callee(frame);
        self.run.fiber.push_frame(self.at, window, entry.frame_size)?;
        Some(Next { at: entry.start, window, flow: Flow::Jump })
    }

    #[inline(always)]
    pub unsafe fn tail_call(&mut self, entry: EntryPoint, arguments: Range<Register>) -> Option<Next> {
        self.run.fiber.registers.room(self.window, entry.frame_size)?;
        for index in 0..arguments.end.index() - arguments.start.index() {
            self.window.set(Register::FIRST.plus(index), Slot::of(self.window.get(arguments.start.plus(index))));
        }
        self.go_to(entry.start)
    }

    /// The closure goes after its arguments.
    #[inline(always)]
    pub unsafe fn call_closure(
        &mut self,
        callee: &Register,
        closure: &Closure,
        Range { start, end }: Range<Register>,
        is_tail: bool,
    ) -> Option<Next> {
        let function = self.run.machine.recently_compiled(closure)?;
        if function.parameter_count != Some((end.index() - start.index()) as u32) {
            return None;
        }
        if !function.is_user_code {
            self.record_library_call();
        }
        self.window.set(end, Slot::of(self.get(callee)));
        if is_tail { self.tail_call(function.entry, start..end.plus(1)) } else { self.call(function.entry, start) }
    }

    #[inline(always)]
    pub unsafe fn leave(&mut self, result: &Value) -> Option<Next> {
        let (call, result) = (self.run.fiber.pop_frame()?, Slot::of(result));
        let window = self.window.caller(call.get().frame);
        window.set(call.get().dest, result);
        Some(Next { at: call.next(), window, flow: Flow::Jump })
    }
}
