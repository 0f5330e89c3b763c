//! The register machine's loop.

use std::rc::Rc;
use std::sync::atomic::{Ordering, compiler_fence};

use steel::SteelVal::{self, Boxed, IntV};

use super::EntryPoint;
use super::code::{ArgumentCount, Instruction, Op};
use super::fiber::{Address, Fiber, Suspension};
use super::slow_paths::{Callee, call_native, call_value, compile_callee, fail, fall_back, poll};
use crate::host::context::Context;
use crate::host::ir::Prototype;
use crate::host::unchecked::{Register, Slot, Window};
use crate::host::value::{Closure, Procedure, Sequence};
use crate::host::{Fallible, Object, Value, limits};

pub enum Exit {
    Result(Value),
    /// Steel is to make this call. If the fiber has a `stop`, it waits for the result.
    Call(Value, Vec<Value>),
}

/// Runs until the outermost frame returns, or a call needs Steel. After an error, the fiber's `stop` is where it arose.
pub fn run(fiber: &mut Fiber, context: &Context, mut next: Address, mut window: Window) -> Fallible<Exit> {
    let generation = context.compiler.generation().number;
    loop {
        let at = next;
        let instruction = at.get();
        let Instruction { a, b, d, .. } = instruction;
        next = at.moved(1);

        macro_rules! attempt {
            ($outcome:expr) => {
                match $outcome {
                    Ok(value) => value,
                    Err(exception) => return Err(fail(fiber, at, window, exception)),
                }
            };
        }
        macro_rules! give {
            ($slot:expr) => {{
                window.set(*d, $slot);
                continue;
            }};
        }
        macro_rules! give_part {
            ($value:expr) => {
                if let Some(part) = $value {
                    give!(Slot::of(part))
                }
            };
        }
        macro_rules! give_for_next {
            ($value:expr) => {{
                window.set(next.get().d, Slot::of($value));
                next = next.moved(1);
                continue;
            }};
        }
        macro_rules! give_integer {
            (|$x:ident $(, $y:ident)?| $result:expr) => {
                if let IntV($x) = window.get(*a).0 $(&& let IntV($y) = window.get(*b).0)? && let Some(result) = $result {
                    give!(Slot::immediate(IntV(result)))
                }
            };
        }
        macro_rules! branch {
            ($test:expr) => {{
                let holds: bool = $test;
                if holds == instruction.when {
                    next = at.moved(instruction.to);
                    // This keeps it a branch, which the processor can predict, and not a conditional move.
                    compiler_fence(Ordering::SeqCst);
                }
                continue;
            }};
        }
        macro_rules! compare {
            (|$x:ident $(, $y:ident)?| $test:expr) => {
                if let IntV($x) = window.get(*a).0 $(&& let IntV($y) = window.get(*b).0)? {
                    branch!($test)
                }
            };
        }
        // The registers below `$top` are in use.
        macro_rules! burn {
            ($calls:expr, $top:expr) => {
                if limits::burn($calls) {
                    attempt!(poll(fiber, context, at, window, $top))
                }
            };
        }
        macro_rules! go_round {
            ($at:expr) => {{
                let (at, Instruction { a, b, d, to, .. }): (Address, _) = ($at, $at.get());
                if a != d {
                    window.set(*d, Slot::of(window.get(*a)));
                }
                fiber.tidy(window, Register::FIRST, *b);
                if limits::burn(1) {
                    poll(fiber, context, at, window, *b).map_err(|exception| fail(fiber, at, window, exception))?;
                }
                next = at.moved(*to);
                continue;
            }};
        }
        macro_rules! enter {
            ($entry:expr) => {{
                let entry: EntryPoint = $entry;
                fiber.push_frame(at);
                (next, window) = (entry.start, fiber.registers.reserve(window.from(*a), entry.registers));
                continue;
            }};
        }
        macro_rules! replace_frame {
            ($entry:expr, $end:expr) => {{
                let (entry, count): (EntryPoint, usize) = ($entry, $end.index() - a.index());
                (0..count)
                    .for_each(|index| window.set(Register::FIRST.plus(index), Slot::of(window.get(a.plus(index)))));
                fiber.tidy(window, Register::FIRST, Register::FIRST.plus(count));
                (next, window) = (entry.start, fiber.registers.reserve(window, entry.registers));
                continue;
            }};
        }
        macro_rules! leave {
            ($register:expr) => {{
                let register: Register = $register;
                fiber.tidy(window, register, register.plus(1));
                let Some(call) = fiber.pop_frame() else { return Ok(Exit::Result(window.get(register).clone())) };
                let result = Slot::of(window.get(register));
                (next, window) = (call.moved(1), window.back(call.get().a));
                window.set(call.get().d, result);
                continue;
            }};
        }
        macro_rules! code_of {
            ($prototype:expr) => {
                match $prototype.entry.get() {
                    Some(entry) if entry.generation == generation => entry,
                    _ => compile_callee(context, instruction),
                }
            };
        }

        match &instruction.op {
            Op::Move => give!(Slot::of(window.get(*a))),
            Op::Constant(value) => give!(Slot::of(value)),
            Op::Global(cell) => {
                if let Some(value) = &*cell.value.borrow() {
                    give!(fiber.hold_copy(value))
                }
            }
            Op::SetGlobal(cell) => {
                cell.value.replace(Some(window.get(*a).clone()));
                continue;
            }
            Op::Closure(group) => give!(fiber.hold(Closure::new(group, window.row(*a, *b)).into())),
            Op::Sibling(index) => give!(fiber.hold(closure_in(window.get(*a)).sibling(*index).into())),
            Op::Unpack => {
                let captured = closure_in(window.get(*a)).environment.captured.iter();
                captured.enumerate().for_each(|(index, value)| window.set(d.plus(index), Slot::of(value)));
                continue;
            }
            Op::Native(native) => {
                let result = attempt!(call_native(fiber, native, window, [*a, *b], || instruction.place().top));
                burn!(0, instruction.place().top);
                give!(fiber.hold(result))
            }

            Op::Cons => give!(fiber.hold(Value::cons(window.get(*a).clone(), window.get(*b).clone()))),
            Op::List => give!(fiber.hold(Value::list(window.row(*a, *b)))),
            Op::Car => give_part!(car(window.get(*a))),
            Op::Cdr => give_part!(cdr(window.get(*a))),
            Op::Cadr => give_part!(cdr(window.get(*a)).and_then(car)),
            Op::Caddr => give_part!(cdr(window.get(*a)).and_then(cdr).and_then(car)),
            Op::Path(native) => give_part!(window.get(*a).along_path(native.names[0])),
            Op::Ordinal(index) => {
                give_part!(tail(window.get(*a), *index).filter(|tail| is_list_pair(tail)).and_then(car))
            }
            Op::Rest => give_part!(Some(window.get(*a)).filter(|list| is_list_pair(list)).and_then(cdr)),
            Op::ListRef => {
                if let IntV(index @ 0..) = window.get(*b).0 {
                    give_part!(tail(window.get(*a), index as usize).and_then(car))
                }
            }
            Op::VectorRef => {
                if let (Some(Object::Vector(vector)), IntV(index)) = (window.get(*a).as_object(), &window.get(*b).0)
                    && let Some(item) = vector.items.borrow().get(*index as usize)
                {
                    give!(fiber.hold_copy(item))
                }
            }
            Op::VectorSet => {
                if let (Some(Object::Vector(vector)), IntV(index)) = (window.get(*a).as_object(), &window.get(*b).0)
                    && vector.mutable
                    && let Some(item) = vector.items.borrow_mut().get_mut(*index as usize)
                {
                    *item = window.get(*d).clone();
                    continue;
                }
            }
            Op::Field(index) => {
                if let (Some(Object::Struct(instance)), Some(Object::StructType(kind))) =
                    (window.get(*a).as_object(), window.get(*b).as_object())
                    && Rc::ptr_eq(&instance.kind, kind)
                    && kind.parent.is_none()
                {
                    give!(fiber.hold_copy(&instance.fields.borrow()[*index]))
                }
            }
            Op::MatchedField { index, count } => {
                if let (Some(Object::Struct(instance)), Some(Object::StructType(kind))) =
                    (window.get(*a).as_object(), window.get(*b).as_object())
                    && kind.fields.len() == *count as usize
                    && let Some(field) = instance.fields.borrow().get(*index as usize)
                {
                    give!(fiber.hold_copy(field))
                }
            }
            Op::HashFind(missing) => {
                if let Some(Object::Table(table)) = window.get(*a).as_object() {
                    give!(table.find(window.get(*b)).map_or(Slot::of(missing), |found| fiber.hold(found)))
                }
            }
            Op::Length => {
                if let Some(length) = window.get(*a).proper_length() {
                    give!(Slot::immediate(IntV(length as isize)))
                }
            }
            Op::ProperList => give_part!(Some(window.get(*a)).filter(|list| list.proper_length().is_some())),
            Op::Single => {
                give_part!(Some(window.get(*a)).filter(|value| !matches!(value.as_object(), Some(Object::Values(_)))))
            }
            Op::Fetch => {
                if let Boxed(variable) = &window.get(*a).0 {
                    give!(fiber.hold(Value(variable.borrow().clone())))
                }
            }
            Op::Store => {
                if let Boxed(variable) = &window.get(*a).0 {
                    variable.replace(window.get(*b).clone().0);
                    continue;
                }
            }
            Op::Add => give_integer!(|x, y| x.checked_add(y)),
            Op::AddInteger(term) => give_integer!(|x| x.checked_add(*term)),
            Op::Subtract => give_integer!(|x, y| x.checked_sub(y)),
            Op::Negate => give_integer!(|x| x.checked_neg()),
            Op::Multiply => give_integer!(|x, y| x.checked_mul(y)),
            Op::Quotient => give_integer!(|x, y| x.checked_div(y)),
            Op::Remainder => give_integer!(|x, y| x.checked_rem(y)),
            Op::Modulo => give_integer!(|x, y| (y > 0).then(|| x.rem_euclid(y))),
            Op::Max => give_integer!(|x, y| Some(x.max(y))),
            Op::Min => give_integer!(|x, y| Some(x.min(y))),
            Op::Sequence => {
                give_part!(
                    Some(window.get(*a))
                        .filter(|value| value.proper_length().is_some() || matches!(value.0, IntV(0..)))
                )
            }
            Op::Start => match window.get(*a) {
                list if Value::starts_as_list(list) => give!(Slot::of(list)),
                sequence if let Some(Object::Sequence(range)) = sequence.as_object() => give!(Slot::of(&range.start)),
                _ => give!(Slot::immediate(IntV(0))),
            },
            Op::Current => match window.get(*b) {
                position if let Some(item) = car(position) => give!(Slot::of(item)),
                position @ Value(IntV(index)) => match window.get(*a).as_object() {
                    Some(Object::Vector(vector)) => give!(fiber.hold_copy(&vector.items.borrow()[*index as usize])),
                    _ => give!(Slot::of(position)),
                },
                _ => {}
            },
            Op::AdvanceThenLoop if let Some(rest) = cdr(window.get(*b)) => {
                window.set(*d, Slot::of(rest));
                go_round!(next)
            }
            Op::Advance | Op::AdvanceThenLoop => match window.get(*b) {
                position if let Some(rest) = cdr(position) => give!(Slot::of(rest)),
                Value(IntV(position))
                    if let Some((_, step)) = counter(window.get(*a))
                        && let Some(position) = position.checked_add(step) =>
                {
                    give!(Slot::immediate(IntV(position)))
                }
                _ => {}
            },

            Op::IsTrue => branch!(window.get(*a).is_true()),
            Op::IsNullThenCar if let Some(item) = car(window.get(*a)) => give_for_next!(item),
            Op::IsNull | Op::IsNullThenCar => branch!(window.get(*a).is_null()),
            Op::IsPair => branch!(window.get(*a).as_pair().is_some()),
            Op::IsList => branch!(window.get(*a).proper_length().is_some()),
            Op::IsAtom(atom) => branch!(window.get(*a).is_eqv(atom)),
            Op::CheckList => {
                if window.get(*a).proper_length().is_some() {
                    branch!(true)
                }
            }
            Op::CheckFunction(count) => {
                if matches!(window.get(*a).as_object(), Some(Object::Procedure(function)) if function.arity().accepts(*count))
                {
                    branch!(true)
                }
            }
            Op::IsInteger => compare!(|_x| true),
            Op::IsInstance => match (window.get(*a).as_object(), window.get(*b).as_object()) {
                (Some(Object::Struct(instance)), Some(Object::StructType(kind))) => branch!(instance.is_a(kind)),
                (_, Some(Object::StructType(_))) => branch!(false),
                _ => {}
            },
            Op::HasMoreThenCurrent if let Some(item) = car(window.get(*b)) => give_for_next!(item),
            Op::HasMore | Op::HasMoreThenCurrent => match window.get(*b) {
                position if Value::starts_as_list(position) => branch!(!position.is_null()),
                Value(IntV(position @ ..isize::MAX)) if let Some((end, step)) = counter(window.get(*a)) => {
                    branch!(if step < 0 { *position > end } else { *position < end })
                }
                _ => {}
            },
            Op::Equals => compare!(|x, y| x == y),
            Op::Less => compare!(|x, y| x < y),
            Op::EqualsInteger(other) => compare!(|x| x == *other),
            Op::LessThanInteger(other) => compare!(|x| x < *other),
            Op::GreaterThanInteger(other) => compare!(|x| x > *other),
            Op::Eqv => branch!(window.get(*a).is_eqv(window.get(*b))),
            Op::Equal => {
                if let Ok(is_equal) = window.get(*a).is_equal(window.get(*b)) {
                    branch!(is_equal)
                }
            }
            Op::Nth(origin) => {
                let steps =
                    window.get(*a).as_word().and_then(|index| usize::try_from(index.checked_sub(*origin)?).ok());
                let item = steps.and_then(|steps| tail(window.get(*b), steps)).and_then(car).map(Slot::of);
                branch!(item.map(|item| window.set(*d, item)).is_some())
            }

            Op::Jump | Op::Guard => {
                next = at.moved(instruction.to);
                continue;
            }
            Op::Loop => go_round!(at),
            Op::Call(prototype) => {
                burn!(1, *b);
                enter!(code_of!(prototype))
            }
            Op::TailCall(prototype) => {
                burn!(1, *b);
                replace_frame!(code_of!(prototype), *b)
            }
            Op::CallValue(arguments) | Op::TailCallValue(arguments) => {
                burn!(1, instruction.place().top);
                let is_tail = matches!(instruction.op, Op::TailCallValue(_));
                let callee = match (arguments, window.get(*b).as_closure().map(Closure::prototype)) {
                    (ArgumentCount::Counted(count), Some(prototype))
                        if let Some(entry) = prototype.entry.get()
                            && entry.generation == generation
                            && takes_just(prototype, *count as usize) =>
                    {
                        if instruction.when && !prototype.is_users {
                            fiber.noted = Some(at);
                        }
                        window.set(a.plus(*count as usize), Slot::of(window.get(*b)));
                        Callee::Code(entry, a.plus(*count as usize + 1))
                    }
                    (ArgumentCount::Counted(count), None)
                        if let Some(Object::Procedure(Procedure::Native(native))) = window.get(*b).as_object() =>
                    {
                        fiber.noted = instruction.when.then_some(at).or(fiber.noted);
                        let end = a.plus(*count as usize);
                        let result = attempt!(call_native(fiber, native, window, [*a, end], || end));
                        Callee::Result(fiber.hold(result))
                    }
                    _ => {
                        let count = match arguments {
                            ArgumentCount::Counted(count) => *count as usize,
                            ArgumentCount::Listed => window.get(*a).items().count(),
                        };
                        window = fiber.registers.reserve(window, a.index() + count + 2);
                        attempt!(call_value(fiber, context, at, window, *arguments, count))
                    }
                };
                match callee {
                    Callee::Code(entry, end) if is_tail => replace_frame!(entry, end),
                    Callee::Code(entry, _) => enter!(entry),
                    Callee::Result(result) if is_tail => {
                        window.set(*a, result);
                        leave!(*a)
                    }
                    Callee::Result(result) => give!(result),
                    Callee::Steel(exit) => {
                        let waiting = if is_tail {
                            fiber.pop_frame().map(|call| (call, window.back(call.get().a)))
                        } else {
                            Some((at, window))
                        };
                        fiber.stop = waiting.map(|(at, window)| Suspension {
                            at,
                            base: fiber.registers.base_of(window),
                            is_calling: true,
                        });
                        return Ok(exit);
                    }
                }
            }
            Op::Return => leave!(*a),
            Op::Note => {
                fiber.noted = Some(at);
                continue;
            }
            Op::Count => {
                context.profile.count(&instruction.place().running.prototype);
                burn!(1, instruction.place().top);
                continue;
            }
        }
        (next, window) = fall_back(fiber, context, at, window)?;
    }
}

#[inline(always)]
fn car(value: &Value) -> Option<&Value> {
    Some(value.as_pair()?.0)
}

#[inline(always)]
fn cdr(value: &Value) -> Option<&Value> {
    Some(value.as_pair()?.1)
}

#[inline(always)]
fn tail(mut list: &Value, steps: usize) -> Option<&Value> {
    for _ in 0..steps {
        list = cdr(list)?;
    }
    if steps > 64 {
        limits::burn_for_items(steps);
    }
    Some(list)
}

#[inline(always)]
fn is_list_pair(value: &Value) -> bool {
    cdr(value).is_some_and(Value::starts_as_list)
}

/// The end and the step of a sequence whose positions are small integers.
#[inline(always)]
fn counter(sequence: &Value) -> Option<(isize, isize)> {
    match (&sequence.0, sequence.as_object()) {
        (IntV(end), _) => Some((*end, 1)),
        (_, Some(Object::Vector(vector))) => Some((vector.items.borrow().len() as isize, 1)),
        (_, Some(Object::Sequence(Sequence { end, step, .. }))) => {
            let is_endless = matches!(end.0, SteelVal::NumV(f64::INFINITY));
            Some((if is_endless { isize::MAX } else { end.as_word()? }, step.as_word()?))
        }
        _ => None,
    }
}

#[inline(always)]
fn closure_in(value: &Value) -> &Closure {
    value.as_closure().expect("a function's closure register holds a closure")
}

#[inline(always)]
fn takes_just(prototype: &Prototype, count: usize) -> bool {
    !prototype.has_rest && prototype.parameters.len() == count
}
