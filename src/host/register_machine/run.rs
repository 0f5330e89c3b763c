//! The register machine's loop.

use std::hint::unreachable_unchecked;
use std::rc::Rc;
use std::sync::atomic::{Ordering, compiler_fence};

use steel::SteelVal::{Boxed, IntV};

use super::RegisterMachine;
use super::code::{Cursor, DirectCallee, EntryPoint, Op};
use super::fiber::Fiber;
use super::slow_paths::{Callee, Yield, call_native, fail};
use super::unchecked::{Register, Slot, Window};
use crate::host::value::{Closure, Procedure, Sequence};
use crate::host::{Fallible, Object, Value, limits};
use crate::syntax::Number;

impl RegisterMachine {
    /// Runs until the outermost frame returns, or a call needs Steel. An error suspends the fiber where it arose.
    ///
    /// # Safety
    /// `window` must be the fiber's running frame, with the registers in use that the instruction at `next` expects.
    pub(super) unsafe fn run(&mut self, fiber: &mut Fiber, mut next: Cursor, mut window: Window) -> Fallible<Yield> {
        let generation = self.generation.number;
        loop {
            let at = next;
            let instruction = at.get();
            next = at.offset(1);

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
                    window.set(instruction.dest, $slot);
                    continue;
                }};
            }
            // For a part of a value that cannot change, which needs no root of its own.
            macro_rules! give_part {
                ($value:expr) => {
                    if let Some(part) = $value {
                        give!(Slot::of(part))
                    }
                };
            }
            macro_rules! give_for_next {
                ($value:expr) => {{
                    window.set(next.get().dest, Slot::of($value));
                    next = next.offset(1);
                    continue;
                }};
            }
            // In `$result`, and in `$test` below, each register's name stands for the small integer in it.
            macro_rules! give_integer {
                ($($register:ident),+ => $result:expr) => {
                    if $(let IntV($register) = window.get($register).0 &&)+ let Some(result) = $result {
                        give!(Slot::integer(result))
                    }
                };
            }
            macro_rules! compare {
                ($($register:ident),+ => $test:expr) => {
                    if $(let IntV($register) = window.get($register).0)&&+ {
                        branch!($test)
                    }
                };
            }
            macro_rules! branch {
                ($test:expr) => {{
                    let holds: bool = $test;
                    if holds == instruction.jump_if {
                        next = at.offset(instruction.target);
                        // This keeps it a branch, which the processor can predict, and not a conditional move.
                        compiler_fence(Ordering::SeqCst);
                    }
                    continue;
                }};
            }
            // The registers below `$top` are in use.
            macro_rules! safepoint {
                ($calls:expr, $top:expr) => {
                    if limits::charge($calls) {
                        attempt!(self.poll(fiber, at, window, $top))
                    }
                };
            }
            macro_rules! jump_to_loop {
                ($at:expr) => {{
                    let at: Cursor = $at;
                    let Op::Loop { source, top } = at.get().op else { unreachable_unchecked() };
                    if source != at.get().dest {
                        window.set(at.get().dest, Slot::of(window.get(source)));
                    }
                    fiber.trim_roots(window, Register::FIRST..top);
                    if limits::charge(1) {
                        self.poll(fiber, at, window, top).map_err(|exception| fail(fiber, at, window, exception))?;
                    }
                    next = at.offset(at.get().target);
                    continue;
                }};
            }
            macro_rules! enter {
                ($entry:expr) => {{
                    let entry: EntryPoint = $entry;
                    fiber.push_frame(at);
                    window = fiber.registers.reserve(window.callee(instruction.frame), entry.frame_size);
                    next = entry.start;
                    continue;
                }};
            }
            macro_rules! replace_frame {
                ($entry:expr, $end:expr) => {{
                    let entry: EntryPoint = $entry;
                    let count = $end.index() - instruction.frame.index();
                    for index in 0..count {
                        window.set(Register::FIRST.plus(index), Slot::of(window.get(instruction.frame.plus(index))));
                    }
                    fiber.trim_roots(window, Register::FIRST..Register::FIRST.plus(count));
                    window = fiber.registers.reserve(window, entry.frame_size);
                    next = entry.start;
                    continue;
                }};
            }
            macro_rules! leave {
                ($register:expr) => {{
                    let register: Register = $register;
                    fiber.trim_roots(window, register..register.plus(1));
                    let Some(call) = fiber.pop_frame() else { return Ok(Yield::Result(window.get(register).clone())) };
                    let result = Slot::of(window.get(register));
                    window = window.caller(call.get().frame);
                    window.set(call.get().dest, result);
                    next = call.offset(1);
                    continue;
                }};
            }

            // An arm that does not `continue` falls back on its native.
            match instruction.op {
                Op::Move { source } => give!(Slot::of(window.get(source))),
                Op::Constant { ref value } => give!(Slot::of(value)),
                Op::Global { ref cell, .. } => {
                    if let Some(value) = &*cell.value.borrow() {
                        give!(fiber.root_copy(value))
                    }
                }
                Op::SetGlobal { ref cell, value } => {
                    cell.value.replace(Some(window.get(value).clone()));
                    continue;
                }
                Op::Closure { ref group, ref captured } => {
                    give!(fiber.root(Closure::new(group.clone(), window.row(captured.clone())).into()))
                }
                Op::Sibling { closure, index } => {
                    give!(fiber.root(closure_in(window.get(closure)).sibling(index).into()))
                }
                Op::Unpack { closure } => {
                    for (index, value) in closure_in(window.get(closure)).environment.captured.iter().enumerate() {
                        window.set(instruction.dest.plus(index), Slot::of(value));
                    }
                    continue;
                }
                Op::Native { native, ref arguments } => {
                    let result =
                        attempt!(call_native(fiber, window, native, arguments.clone(), || instruction.info().top));
                    safepoint!(0, instruction.info().top);
                    give!(fiber.root(result))
                }

                Op::Cons { car, cdr } => {
                    give!(fiber.root(Value::cons(window.get(car).clone(), window.get(cdr).clone())))
                }
                Op::List { ref items } => give!(fiber.root(Value::list(window.row(items.clone())))),
                Op::Car { pair } => give_part!(car(window.get(pair))),
                Op::Cdr { pair } => give_part!(cdr(window.get(pair))),
                Op::Cadr { pair } => give_part!(cdr(window.get(pair)).and_then(car)),
                Op::Caddr { pair } => give_part!(cdr(window.get(pair)).and_then(cdr).and_then(car)),
                Op::Path { pair, native } => give_part!(window.get(pair).along_path(native.names[0])),
                Op::Ordinal { list, index } => {
                    give_part!(tail(window.get(list), index).filter(|tail| is_list_pair(tail)).and_then(car))
                }
                Op::Rest { list } => give_part!(cdr(window.get(list)).filter(|rest| rest.is_pair_or_null())),
                Op::ListRef { list, index } => {
                    if let IntV(index @ 0..) = window.get(index).0 {
                        give_part!(tail(window.get(list), index as usize).and_then(car))
                    }
                }
                Op::VectorRef { vector, index } => {
                    if let Some(Object::Vector(vector)) = window.get(vector).as_object()
                        && let IntV(index) = window.get(index).0
                        && let Some(item) = vector.items.borrow().get(index as usize)
                    {
                        give!(fiber.root_copy(item))
                    }
                }
                Op::VectorSet { vector, index, item } => {
                    if let Some(Object::Vector(vector)) = window.get(vector).as_object()
                        && let IntV(index) = window.get(index).0
                        && vector.mutable
                        && let Some(place) = vector.items.borrow_mut().get_mut(index as usize)
                    {
                        *place = window.get(item).clone();
                        continue;
                    }
                }
                Op::Field { instance, kind, index } => {
                    if let Some(Object::Struct(instance)) = window.get(instance).as_object()
                        && let Some(Object::StructType(kind)) = window.get(kind).as_object()
                        && Rc::ptr_eq(&instance.kind, kind)
                        && kind.parent.is_none()
                    {
                        give!(fiber.root_copy(&instance.fields.borrow()[index as usize]))
                    }
                }
                Op::MatchedField { instance, kind, index, count } => {
                    if let Some(Object::Struct(instance)) = window.get(instance).as_object()
                        && let Some(Object::StructType(kind)) = window.get(kind).as_object()
                        && kind.fields.len() == count as usize
                        && let Some(field) = instance.fields.borrow().get(index as usize)
                    {
                        give!(fiber.root_copy(field))
                    }
                }
                Op::HashFind { table, key, ref missing } => {
                    if let Some(Object::Table(table)) = window.get(table).as_object() {
                        let Some(found) = table.find(window.get(key)) else { give!(Slot::of(missing)) };
                        give!(fiber.root(found))
                    }
                }
                Op::Length { list } => {
                    if let Some(length) = window.get(list).proper_length() {
                        give!(Slot::integer(length as isize))
                    }
                }
                Op::ProperList { list } if window.get(list).is_list() => give!(Slot::of(window.get(list))),
                Op::SingleValue { value } if !matches!(window.get(value).as_object(), Some(Object::Values(_))) => {
                    give!(Slot::of(window.get(value)))
                }
                Op::Sequence { sequence } => {
                    let sequence = window.get(sequence);
                    if sequence.is_list() || matches!(sequence.0, IntV(0..)) {
                        give!(Slot::of(sequence))
                    }
                }
                Op::ProperList { .. } | Op::SingleValue { .. } => {}
                Op::Fetch { variable } => {
                    if let Boxed(content) = &window.get(variable).0 {
                        give!(fiber.root(Value(content.borrow().clone())))
                    }
                }
                Op::Store { variable, value } => {
                    if let Boxed(content) = &window.get(variable).0 {
                        content.replace(window.get(value).clone().0);
                        continue;
                    }
                }
                Op::Add { left, right } => give_integer!(left, right => left.checked_add(right)),
                Op::AddInteger { left, right } => give_integer!(left => left.checked_add(right)),
                Op::Subtract { left, right } => give_integer!(left, right => left.checked_sub(right)),
                Op::Negate { number } => give_integer!(number => number.checked_neg()),
                Op::Multiply { left, right } => give_integer!(left, right => left.checked_mul(right)),
                Op::Quotient { left, right } => give_integer!(left, right => left.checked_div(right)),
                Op::Remainder { left, right } => give_integer!(left, right => left.checked_rem(right)),
                Op::Modulo { left, right } => give_integer!(left, right => (right > 0).then(|| left.rem_euclid(right))),
                Op::Max { left, right } => give_integer!(left, right => Some(left.max(right))),
                Op::Min { left, right } => give_integer!(left, right => Some(left.min(right))),
                Op::Start { sequence } => match window.get(sequence) {
                    list if list.is_pair_or_null() => give!(Slot::of(list)),
                    other if let Some(Object::Sequence(range)) = other.as_object() => give!(Slot::of(&range.start)),
                    _ => give!(Slot::integer(0)),
                },
                Op::Current { sequence, position } => match window.get(position) {
                    position if let Some(item) = car(position) => give!(Slot::of(item)),
                    position @ &Value(IntV(index)) => match window.get(sequence).as_object() {
                        Some(Object::Vector(vector)) => give!(fiber.root_copy(&vector.items.borrow()[index as usize])),
                        Some(Object::Text(_) | Object::Slice(_)) => {}
                        _ => give!(Slot::of(position)),
                    },
                    _ => {}
                },
                Op::AdvanceThenLoop { position, .. } if let Some(rest) = cdr(window.get(position)) => {
                    window.set(instruction.dest, Slot::of(rest));
                    jump_to_loop!(next)
                }
                Op::Advance { sequence, position } | Op::AdvanceThenLoop { sequence, position } => {
                    give_part!(cdr(window.get(position)));
                    if let Some((_, step)) = counter(window.get(sequence)) {
                        give_integer!(position => position.checked_add(step))
                    }
                }

                Op::IsTrue { value } => branch!(window.get(value).is_true()),
                Op::IsNullThenCar { value } if let Some(item) = car(window.get(value)) => give_for_next!(item),
                Op::IsNull { value } | Op::IsNullThenCar { value } => branch!(window.get(value).is_null()),
                Op::IsPair { value } => branch!(window.get(value).as_pair().is_some()),
                Op::IsList { value } => branch!(window.get(value).is_list()),
                Op::IsAtom { value, ref atom } => branch!(window.get(value).is_eq(atom)),
                Op::IsInteger { value } if let IntV(_) = window.get(value).0 => branch!(true),
                Op::CheckList { list } if window.get(list).is_list() => branch!(true),
                Op::CheckFunction { function, count }
                    if let Some(Object::Procedure(function)) = window.get(function).as_object()
                        && function.arity().accepts(count as usize) =>
                {
                    branch!(true)
                }
                Op::IsInteger { .. } | Op::CheckList { .. } | Op::CheckFunction { .. } => {}
                Op::IsInstance { value, kind } => match (window.get(value).as_object(), window.get(kind).as_object()) {
                    (Some(Object::Struct(instance)), Some(Object::StructType(kind))) => branch!(instance.is_a(kind)),
                    (_, Some(Object::StructType(_))) => branch!(false),
                    _ => {}
                },
                Op::HasMoreThenCurrent { position, .. } if let Some(item) = car(window.get(position)) => {
                    give_for_next!(item)
                }
                Op::HasMore { sequence, position } | Op::HasMoreThenCurrent { sequence, position } => {
                    match window.get(position) {
                        position if position.is_pair_or_null() => branch!(!position.is_null()),
                        &Value(IntV(at @ ..isize::MAX)) if let Some((end, step)) = counter(window.get(sequence)) => {
                            branch!(if step < 0 { at > end } else { at < end })
                        }
                        _ => {}
                    }
                }
                Op::Equals { left, right } => compare!(left, right => left == right),
                Op::Less { left, right } => compare!(left, right => left < right),
                Op::EqualsInteger { left, right } => compare!(left => left == right),
                Op::LessThanInteger { left, right } => compare!(left => left < right),
                Op::GreaterThanInteger { left, right } => compare!(left => left > right),
                Op::Eqv { left, right } => branch!(window.get(left).is_eqv(window.get(right))),
                Op::Eq { left, right } => branch!(window.get(left).is_eq(window.get(right))),
                Op::Equal { left, right } => {
                    if let Ok(is_equal) = window.get(left).is_equal(window.get(right)) {
                        branch!(is_equal)
                    }
                }
                Op::Nth { list, index, origin } => {
                    if let IntV(index) = window.get(index).0
                        && let Some(steps @ 0..) = index.checked_sub(origin)
                        && let Some(item) = tail(window.get(list), steps as usize).and_then(car)
                    {
                        window.set(instruction.dest, Slot::of(item));
                        branch!(true)
                    }
                    branch!(false)
                }

                Op::Jump | Op::Guard => {
                    next = at.offset(instruction.target);
                    continue;
                }
                Op::Loop { .. } => jump_to_loop!(at),
                Op::Call { ref callee, end } => {
                    safepoint!(1, end);
                    enter!(self.cached_entry_point(callee, generation))
                }
                Op::TailCall { ref callee, end } => {
                    safepoint!(1, end);
                    replace_frame!(self.cached_entry_point(callee, generation), end)
                }
                Op::CallValue { callee, count, is_tail, has_site } => {
                    safepoint!(1, instruction.info().top);
                    let first = instruction.frame;
                    let outcome = match (window.get(callee).as_object(), count) {
                        (Some(Object::Procedure(Procedure::Closure(closure))), Some(count))
                            if let Some(function) = self.compiled(closure)
                                && function.parameter_count == Some(count) =>
                        {
                            if has_site && !function.is_user_code {
                                fiber.last_library_call = Some(at);
                            }
                            window.set(first.plus(count as usize), Slot::of(window.get(callee)));
                            Callee::Code(function.entry, first.plus(count as usize + 1))
                        }
                        (Some(Object::Procedure(Procedure::Native(native))), Some(count)) => {
                            if has_site {
                                fiber.last_library_call = Some(at);
                            }
                            let end = first.plus(count as usize);
                            let result = attempt!(call_native(fiber, window, native, first..end, || end));
                            Callee::Result(fiber.root(result))
                        }
                        _ => {
                            let count = match count {
                                Some(count) => count as usize,
                                None => window.get(first).items().count(),
                            };
                            window = fiber.registers.reserve(window, first.index() + count + 2);
                            attempt!(self.call_value(fiber, at, window, window.get(callee), count))
                        }
                    };
                    match outcome {
                        Callee::Code(entry, end) if is_tail => replace_frame!(entry, end),
                        Callee::Code(entry, _) => enter!(entry),
                        Callee::Result(result) if is_tail => {
                            window.set(first, result);
                            leave!(first)
                        }
                        Callee::Result(result) => give!(result),
                        Callee::Steel(exit) => {
                            if !is_tail {
                                fiber.suspend(at, window, true);
                            } else if let Some(call) = fiber.pop_frame() {
                                fiber.suspend(call, window.caller(call.get().frame), true);
                            }
                            return Ok(exit);
                        }
                    }
                }
                Op::Return { value } => leave!(value),
                Op::RecordLibraryCall => {
                    fiber.last_library_call = Some(at);
                    continue;
                }
                Op::CountCall => {
                    self.profile.count(&instruction.info().running.prototype);
                    safepoint!(1, instruction.info().top);
                    continue;
                }
            }
            (next, window) = self.fall_back(fiber, at, window)?;
        }
    }

    #[inline(always)]
    fn cached_entry_point(&mut self, callee: &DirectCallee, generation: u64) -> EntryPoint {
        if let Some((cached_in, entry)) = callee.cache.get()
            && cached_in == generation
        {
            return entry;
        }
        std::hint::cold_path();
        let entry = self.entry_point(&callee.code, callee.index);
        callee.cache.set(Some((generation, entry)));
        entry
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
        limits::charge_for_items(steps);
    }
    Some(list)
}

#[inline(always)]
fn is_list_pair(value: &Value) -> bool {
    cdr(value).is_some_and(Value::is_pair_or_null)
}

/// The end and the step of a sequence whose positions are small integers.
#[inline(always)]
fn counter(sequence: &Value) -> Option<(isize, isize)> {
    match (&sequence.0, sequence.as_object()) {
        (IntV(end), _) => Some((*end, 1)),
        (_, Some(Object::Vector(vector))) => Some((vector.items.borrow().len() as isize, 1)),
        (_, Some(Object::Text(text))) => Some((text.characters.borrow().len() as isize, 1)),
        (_, Some(Object::Sequence(Sequence { end, step, .. }))) => {
            let end = match end.as_object() {
                Some(Object::Number(Number::Float(f64::INFINITY))) => isize::MAX,
                _ => end.as_word()?,
            };
            Some((end, step.as_word()?))
        }
        _ => None,
    }
}

#[inline(always)]
fn closure_in(value: &Value) -> &Closure {
    value.as_closure().expect("a function's closure register holds a closure")
}
