//! What the register machine's loop hands over: unusual cases, errors and the check of the limits.
//!
//! # Safety
//! For each `unsafe fn` here, `at` must be the running instruction of `fiber`, and `window` its frame.

use std::ops::Range;

use super::RegisterMachine;
use super::code::{Cursor, EntryPoint, Op, Operand};
use super::fiber::Fiber;
use super::unchecked::{Register, Slot, Window};
use crate::host::ir::FrameKind;
use crate::host::value::{Procedure, safepoint};
use crate::host::{ErrorKind, Exception, Fallible, Native, Value, limits};

/// What compiled code hands back to Steel.
pub enum Yield {
    Result(Value),
    /// Steel is to make this call. If the fiber is suspended, it waits for the result.
    Call(Value, Vec<Value>),
}

/// What the call of a value came to.
pub enum Callee {
    /// Compiled code, whose parameters and closure are in the registers up to this one.
    Code(EntryPoint, Register),
    Result(Slot),
    Steel(Yield),
}

#[cold]
pub unsafe fn fail(fiber: &mut Fiber, at: Cursor, window: Window, exception: Exception) -> Exception {
    fiber.suspend(at, window, false);
    exception.at(&at.get().info().site)
}

/// `top` gives the end of the registers that are in use.
#[inline(always)]
pub unsafe fn call_native(
    fiber: &mut Fiber,
    window: Window,
    native: &Native,
    arguments: Range<Register>,
    top: impl FnOnce() -> Register,
) -> Fallible {
    match (native.function)(window.row(arguments.clone())) {
        // A native that lacked memory has done nothing yet, and may fit once the frames hold only what they need.
        Err(exception) if exception.0.error.kind == ErrorKind::Memory => {
            fiber.collect(window, top());
            (native.function)(window.row(arguments))
        }
        result => result,
    }
}

impl RegisterMachine {
    /// The registers below `top` are in use.
    #[cold]
    pub(super) unsafe fn poll(&self, fiber: &mut Fiber, at: Cursor, window: Window, top: Register) -> Fallible<()> {
        if limits::would_exceed_memory(0) {
            fiber.collect(window, top);
            safepoint::reclaim_memory(0)?;
        }
        safepoint::poll()?;
        self.profile.sample(|outer_function| {
            fiber.suspend(at, window, false);
            let owner = fiber.frames(&FrameKind::Other).find_map(|frame| frame.owner).or(outer_function).cloned();
            fiber.suspension = None;
            owner
        });
        Ok(())
    }

    /// Does an instruction's unusual case, and gives where to go on.
    #[cold]
    #[inline(never)]
    pub(super) unsafe fn fall_back(&self, fiber: &mut Fiber, at: Cursor, window: Window) -> Fallible<(Cursor, Window)> {
        let (instruction, info) = (at.get(), at.get().info());
        if let Op::Global { cell, is_assignment } = &instruction.op {
            let exception = self.namespace.borrow().undefined(&cell.global.name, &info.site, *is_assignment);
            return Err(fail(fiber, at, window, exception));
        }
        let (native, operands) = info.fallback.as_ref().expect("any other that falls back stands for a native");
        let arguments = info.top..info.top.plus(operands.len());
        let window = fiber.registers.reserve(window, arguments.end.index());
        for (index, operand) in operands.iter().enumerate() {
            let value = match operand {
                Operand::Register(register) => window.get(*register),
                Operand::Constant(value) => value,
            };
            window.set(info.top.plus(index), Slot::of(value));
        }
        let result = call_native(fiber, window, native, arguments, || info.top);
        let result = result.map_err(|exception| fail(fiber, at, window, exception))?;
        if instruction.op.is_test() {
            if (result.is_true() != info.is_negated) == instruction.jump_if {
                return Ok((at.offset(instruction.target), window));
            }
        } else if !matches!(instruction.op, Op::VectorSet { .. } | Op::Store { .. }) {
            window.set(instruction.dest, fiber.root(result));
        }
        Ok((at.offset(1), window))
    }

    /// Any call of a value but the usual ones. The frame must have room for `count` arguments and two more registers.
    #[inline(never)]
    pub(super) unsafe fn call_value(
        &mut self,
        fiber: &mut Fiber,
        at: Cursor,
        window: Window,
        function: &Value,
        count: usize,
    ) -> Fallible<Callee> {
        let (instruction, info) = (at.get(), at.get().info());
        let (first, end) = (instruction.frame, instruction.frame.plus(count));
        let procedure = function
            .check_callable(count, info.callee_name.as_deref())
            .map_err(|exception| self.namespace.borrow().refused_call(exception, function, &info.site))?;
        let closure = function.as_closure().map(|closure| (closure, closure.prototype()));
        if info.site.is_some() && !closure.is_some_and(|(_, prototype)| prototype.is_user_code) {
            fiber.last_library_call = Some(at);
        }
        if let Op::CallValue { count: None, .. } = instruction.op
            && let Some((item, others)) = window.get(first).as_pair()
        {
            window.set(first, Slot::of(item));
            for (index, item) in others.items().enumerate() {
                window.set(first.plus(index + 1), Slot::of(item));
            }
        }
        if let Some((closure, prototype)) = closure
            && !prototype.is_top_level
        {
            self.namespace.borrow().check_same_interpreter(prototype)?;
            let after = first.plus(prototype.parameters.len());
            if prototype.has_rest {
                let rest = first.plus(prototype.parameters.len() - 1);
                window.set(rest, fiber.root(Value::list(window.row(rest..end))));
            }
            window.set(after, Slot::of(function));
            return Ok(Callee::Code(self.entry_point(&closure.environment.code, closure.index), after.plus(1)));
        }
        let result = match procedure {
            Procedure::Native(native) => call_native(fiber, window, native, first..end, || end)?,
            Procedure::Primitive(primitive) => (primitive.function)(window.row(first..end))?,
            _ => return Ok(Callee::Steel(Yield::Call(function.clone(), window.row(first..end).to_vec()))),
        };
        Ok(Callee::Result(fiber.root(result)))
    }
}
