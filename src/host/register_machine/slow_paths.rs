//! What the operations hand over: unusual cases, errors and the check of the limits.
//!
//! # Safety
//! For each `unsafe fn` here, `at` must be the running instruction of the fiber, and `window` its frame.

use std::iter::successors;
use std::ops::Range;

use super::code::Operand;
use super::dispatch::{CHAIN, Run};
use super::liveness::Liveness;
use super::operations::Op;
use super::step::Step;
use super::unchecked::{Cursor, Register, Window};
use crate::host::ir::{FrameKind, GlobalUse};
use crate::host::value::{Procedure, Slot, safepoint};
use crate::host::{ErrorKind, Exception, Fallible, Native, Value, limits};

/// What compiled code hands back to Steel.
pub enum Yield {
    Result(Value),
    /// Steel is to make this call. If the fiber is suspended, it waits for the result.
    Call(Value, Vec<Value>),
}

const FRESH_BYTES: usize = 16 << 10;

type Position = (Cursor, Window);

impl Run<'_> {
    /// Calls a native, and makes its result that of the instruction. If it fails, that is kept for the slow path.
    #[inline(never)]
    pub unsafe fn give_result_of(&mut self, native: &Native, at: Cursor, window: Window, row: Range<Register>) -> bool {
        if native.overwrites {
            return self.give_outcome(|run| run.call_native(native, at, window, row), at, window);
        }
        // The usual case stands apart, since to move a `Result` stalls the processor.
        match (native.function)(window.row(row.clone())) {
            Ok(result) => window.set(at.get().dest, self.fiber.root(result)),
            Err(exception) => {
                return self.give_outcome(|run| run.retry(exception, native, at, window, row), at, window);
            }
        }
        true
    }

    #[inline(never)]
    unsafe fn give_outcome(&mut self, call: impl FnOnce(&mut Self) -> Fallible, at: Cursor, window: Window) -> bool {
        match call(self) {
            Ok(result) => window.set(at.get().dest, self.fiber.root(result)),
            Err(exception) => self.failure = Some(exception),
        }
        self.failure.is_none()
    }

    unsafe fn call_native(&mut self, native: &Native, at: Cursor, window: Window, row: Range<Register>) -> Fallible {
        if native.overwrites {
            self.fiber.sweep(window, at.get().info().top.max(row.end));
        }
        (native.function)(window.row(row.clone())).or_else(|exception| self.retry(exception, native, at, window, row))
    }

    /// A native that lacked memory has done nothing yet, and may fit once the frames hold only what they need.
    #[cold]
    unsafe fn retry(
        &mut self,
        failure: Exception,
        native: &Native,
        at: Cursor,
        window: Window,
        row: Range<Register>,
    ) -> Fallible {
        if failure.0.error.kind != ErrorKind::Memory {
            return Err(failure);
        }
        self.drop_dead_values(at, window, row.clone());
        (native.function)(window.row(row))
    }

    unsafe fn drop_dead_values(&mut self, at: Cursor, window: Window, operands: Range<Register>) {
        self.fiber.drop_dead_values(self.fiber.position(at, window, false), operands, &mut Liveness::default());
    }

    #[cold]
    pub unsafe fn poll(&mut self, at: Cursor, window: Window) -> Fallible<()> {
        let info = at.get().info();
        self.fiber.sweep(window, info.top);
        self.sweep_at = limits::bytes_in_use() + FRESH_BYTES;
        let mut outcome = safepoint::poll();
        if outcome.as_ref().is_err_and(|exception| exception.0.error.kind == ErrorKind::Memory) {
            self.drop_dead_values(at, window, Range::default());
            outcome = safepoint::reclaim_memory(0).and_then(|()| safepoint::poll());
        }
        if let Err(exception) = outcome {
            // In the library, the limit is laid on the user's code that it was inlined in.
            let mut callers = successors(info.callers.as_deref(), |caller| caller.outer.as_deref());
            let site = info.site.clone().or_else(|| callers.find_map(|caller| caller.site.clone()));
            return Err(self.fail(at, window, exception).at(&site));
        }
        self.machine.profile.sample(|outer_function| {
            let here = self.fiber.position(at, window, false);
            self.fiber.frames(here, &FrameKind::Other).find_map(|frame| frame.owner).or(outer_function).cloned()
        });
        Ok(())
    }

    unsafe fn fail(&mut self, at: Cursor, window: Window, exception: Exception) -> Exception {
        self.fiber.suspend(at, window, false);
        exception.at(&at.get().info().site)
    }

    /// Does an instruction's unusual case, or makes it usual. Gives where to go on, unless it sets the exit.
    #[cold]
    #[inline(never)]
    pub unsafe fn slow_path(&mut self, at: Cursor, mut window: Window) -> Position {
        // Most of the chain has probably not run.
        self.steps -= CHAIN as i32 * 15 / 16;
        self.unusual_case(at, &mut window).unwrap_or_else(|exception| {
            self.exit = Some(Err(self.fail(at, window, exception)));
            (at, window)
        })
    }

    /// It keeps `window` up to date as the registers grow.
    unsafe fn unusual_case(&mut self, at: Cursor, window: &mut Window) -> Fallible<Position> {
        let instruction = at.get();
        match &instruction.op {
            _ if let Some(exception) = self.failure.take() => return Err(exception),
            Op::Return { value } => self.exit = Some(Ok(Yield::Result(window.get(*value).clone()))),
            _ if self.fiber.room_for_root().is_none() => self.fiber.sweep(*window, instruction.info().top),
            Op::Call { callee, arguments } | Op::TailCall { callee, arguments } => {
                let entry = self.machine.entry_point(&callee.code, callee.index);
                callee.cache.set(Some((self.generation, entry)));
                *window = self.fiber.reserve_frame(*window, arguments.start.index() + entry.frame_size);
            }
            Op::CallValue { callee, arguments, spreads, is_tail } => {
                return self.call_value(at, window, *callee, arguments.clone(), *spreads, *is_tail);
            }
            Op::Global { used } => {
                let GlobalUse { cell, site, is_assignment } = &**used;
                return Err(self.machine.namespace.borrow().undefined(&cell.global.name, site, *is_assignment));
            }
            Op::SetGlobal { cell, .. } => drop(cell.value.replace(Some(Value::NULL))),
            Op::CountCall {} => {
                self.machine.profile.count(&instruction.info().running.prototype);
                return Ok((at.next(), *window));
            }
            _ => return self.fall_back(at, window),
        }
        Ok((at, *window))
    }

    /// Calls the native that the instruction stands for.
    unsafe fn fall_back(&mut self, at: Cursor, window: &mut Window) -> Fallible<Position> {
        let (instruction, info) = (at.get(), at.get().info());
        let (native, operands) = info.fallback.as_ref().expect("any other that falls back stands for a native");
        let arguments = info.top..info.top.plus(operands.len());
        *window = self.fiber.registers.reserve(*window, arguments.end.index());
        for (index, operand) in operands.iter().enumerate() {
            let value = match operand {
                Operand::Register(register) => window.get(*register),
                Operand::Constant(value) => value,
            };
            window.set(info.top.plus(index), Slot::of(value));
        }
        let result = self.call_native(native, at, *window, arguments)?;
        if instruction.op.is_test() && (result.is_true() != info.is_negated) == instruction.jump_if {
            return Ok((at.offset(instruction.target), *window));
        } else if instruction.writes_dest {
            window.set(instruction.dest, self.fiber.root(result));
        }
        Ok((at.next(), *window))
    }

    unsafe fn call_value(
        &mut self,
        at: Cursor,
        window: &mut Window,
        callee: Register,
        Range { start, mut end }: Range<Register>,
        spreads: bool,
        is_tail: bool,
    ) -> Fallible<Position> {
        let (info, function) = (at.get().info(), window.get(callee).clone());
        let count = match spreads {
            true => window.get(start).proper_length().expect("`apply` has checked its list"),
            false => end.index() - start.index(),
        };
        let procedure = function
            .check_callable(count, info.callee_name.as_deref())
            .map_err(|exception| self.machine.namespace.borrow().refused_call(exception, &function, &info.site))?;
        let closure = function.as_closure().map(|closure| (closure, closure.prototype()));
        if !closure.is_some_and(|(_, prototype)| prototype.is_user_code) {
            Step { run: self, at, window: *window }.record_library_call();
        }
        *window = self.fiber.registers.reserve(*window, start.index() + count + 2);
        if spreads {
            limits::charge_for_items(count);
            let list = window.get(start).clone();
            for (index, item) in list.items().enumerate() {
                window.set(start.plus(index), Slot::of(item));
            }
            end = start.plus(count);
        }
        let result = match (procedure, closure) {
            (_, Some((closure, prototype))) if !prototype.is_top_level => {
                self.machine.namespace.borrow().check_same_interpreter(prototype)?;
                let after = start.plus(prototype.parameters.len());
                if prototype.has_rest {
                    let rest = start.plus(prototype.parameters.len() - 1);
                    window.set(rest, self.fiber.root(Value::list(window.row(rest..end))));
                }
                window.set(after, Slot::of(&function));
                let entry = self.machine.entry_point(&closure.environment.code, closure.index);
                *window = self.fiber.reserve_frame(*window, start.index() + entry.frame_size);
                let mut step = Step { run: self, at, window: *window };
                let next = if is_tail { step.tail_call(entry, start..after.plus(1)) } else { step.call(entry, start) };
                return Ok(next.map(|next| (next.at, next.window)).expect("there is room for the frame"));
            }
            (Procedure::Native(native), _) => self.call_native(native, at, *window, start..end)?,
            (Procedure::Primitive(primitive), _) => {
                // It may hand a vector to another interpreter, which may change it.
                self.fiber.sweep(*window, end);
                (primitive.function)(window.row(start..end))?
            }
            _ => {
                self.exit = Some(Ok(Yield::Call(function.clone(), window.row(start..end).to_vec())));
                if !is_tail {
                    self.fiber.suspend(at, *window, true);
                } else if let Some(call) = self.fiber.pop_frame() {
                    self.fiber.suspend(call, window.caller(call.get().frame), true);
                }
                return Ok((at, *window));
            }
        };
        window.set(at.get().dest, self.fiber.root(result));
        Ok((at.next(), *window))
    }
}
