//! What the register machine's loop hands over: natives, unusual cases, errors and the check of the limits.

use super::code::{ArgumentCount, Fallback, Instruction, Op, Operand};
use super::fiber::{Address, Fiber, Suspension};
use super::run::Exit;
use super::{EntryPoint, entry_point};
use crate::host::context::{self, Context};
use crate::host::frames::CallerKind;
use crate::host::machine::check_callable;
use crate::host::unchecked::{Register, Slot, Window};
use crate::host::value::Procedure;
use crate::host::{ErrorKind, Exception, Fallible, Native, Value, limits};

/// What the call of a value came to.
pub enum Callee {
    /// Compiled code, whose parameters and closure are in the registers up to this one.
    Code(EntryPoint, Register),
    Result(Slot),
    Steel(Exit),
}

#[cold]
pub fn compile_callee(context: &Context, call: &Instruction) -> EntryPoint {
    let Fallback::Function(group, index) = &call.place().fallback else {
        unreachable!("a direct call names its callee")
    };
    entry_point(context, group, *index)
}

#[cold]
pub fn fail(fiber: &mut Fiber, at: Address, window: Window, exception: Exception) -> Exception {
    fiber.stop = Some(Suspension { at, base: fiber.registers.base_of(window), is_calling: false });
    exception.at(&at.get().place().site)
}

#[cold]
pub fn poll(fiber: &mut Fiber, context: &Context, at: Address, window: Window, top: Register) -> Fallible<()> {
    if limits::is_short_of(0) {
        fiber.collect(window, top);
        limits::free_room(0)?;
    }
    context.limits.check()?;
    context.profile.sample(|| {
        fiber.stop = Some(Suspension { at, base: fiber.registers.base_of(window), is_calling: false });
        let owner = fiber.callers(|| CallerKind::Other).find_map(|caller| caller.owner).map(Into::into);
        fiber.stop = None;
        owner.or_else(|| context.frames.borrow().waiting_owner())
    });
    Ok(())
}

/// `top` gives the end of the registers that are in use.
#[inline(always)]
pub fn call_native(
    fiber: &mut Fiber,
    native: &Native,
    window: Window,
    [first, end]: [Register; 2],
    top: impl FnOnce() -> Register,
) -> Fallible {
    match (native.function)(window.arguments(first, end)) {
        Ok(result) => Ok(Value(result)),
        Err(_) => retry(fiber, native, window, [first, end], top()),
    }
}

/// A native that lacked memory has done nothing yet, and may fit once the frames hold only what they need.
#[cold]
fn retry(fiber: &mut Fiber, native: &Native, window: Window, [first, end]: [Register; 2], top: Register) -> Fallible {
    let thrown = || context::take_thrown().unwrap_or_else(Exception::internal);
    let exception = thrown();
    if exception.0.error.kind != ErrorKind::Memory {
        return Err(exception);
    }
    fiber.collect(window, top);
    (native.function)(window.arguments(first, end)).map(Value).map_err(|_| thrown())
}

/// Does an instruction's unusual case, and gives where to go on.
#[cold]
#[inline(never)]
pub fn fall_back(fiber: &mut Fiber, context: &Context, at: Address, window: Window) -> Fallible<(Address, Window)> {
    let (instruction, place) = (at.get(), at.get().place());
    let (native, operands, is_negated) = match &place.fallback {
        Fallback::Native { native, operands, is_negated } => (native, operands, *is_negated),
        Fallback::Global(used) => return Err(fail(fiber, at, window, context.undefined_global(used))),
        _ => unreachable!("only those two fall back"),
    };
    let window = fiber.registers.reserve(window, place.top.index() + operands.len());
    for (index, operand) in operands.iter().enumerate() {
        let value = match operand {
            Operand::Register(register) => window.get(*register),
            Operand::Constant(value) => value,
        };
        window.set(place.top.plus(index), Slot::of(value));
    }
    let result = call_native(fiber, native, window, [place.top, place.top.plus(operands.len())], || place.top);
    let result = result.map_err(|exception| fail(fiber, at, window, exception))?;
    match instruction.op {
        _ if instruction.op.is_test() => {
            let jumps = (result.is_true() != is_negated) == instruction.when;
            return Ok((at.moved(if jumps { instruction.to } else { 1 }), window));
        }
        Op::VectorSet | Op::Store => {}
        _ => window.set(instruction.d, fiber.hold(result)),
    }
    Ok((at.moved(1), window))
}

/// Any call of a value but the usual one. There are registers for `count` arguments and two more.
#[inline(never)]
pub fn call_value(
    fiber: &mut Fiber,
    context: &Context,
    at: Address,
    window: Window,
    arguments: ArgumentCount,
    count: usize,
) -> Fallible<Callee> {
    let instruction = at.get();
    let (first, end, function) = (instruction.a, instruction.a.plus(count), window.get(instruction.b));
    let name = if let Fallback::Name(name) = &instruction.place().fallback { Some(&**name) } else { None };
    let procedure = check_callable(function, count, name);
    let procedure =
        procedure.map_err(|exception| context.refused_call(exception, function, &instruction.place().site))?;
    if instruction.when && !function.as_closure().is_some_and(|closure| closure.prototype().is_users) {
        fiber.noted = Some(at);
    }
    if let ArgumentCount::Listed = arguments
        && let Some((item, others)) = window.get(first).as_pair()
    {
        let items = [item].into_iter().chain(others.items());
        items.enumerate().for_each(|(index, item)| window.set(first.plus(index), Slot::of(item)));
    }
    let result = match procedure {
        Procedure::Closure(closure) if !closure.prototype().is_top_level => {
            let prototype = closure.prototype();
            context.check_home(prototype)?;
            let after = first.plus(prototype.parameters.len());
            if prototype.has_rest {
                let rest = first.plus(prototype.parameters.len() - 1);
                window.set(rest, fiber.hold(Value::list(window.row(rest, end))));
            }
            window.set(after, Slot::of(function));
            return Ok(Callee::Code(entry_point(context, &closure.environment.group, closure.index), after.plus(1)));
        }
        Procedure::Native(native) => call_native(fiber, native, window, [first, end], || end)?,
        Procedure::Primitive(primitive) => (primitive.function)(window.row(first, end))?,
        _ => return Ok(Callee::Steel(Exit::Call(function.clone(), window.row(first, end).to_vec()))),
    };
    Ok(Callee::Result(fiber.hold(result)))
}
