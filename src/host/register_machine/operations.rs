//! What each instruction does in its usual case. For any other it gives `None`, and [`super::slow_paths`] takes over.

use std::any::Any;
use std::hint::unreachable_unchecked;
use std::ops::Range;
use std::rc::Rc;

use steel::SteelVal::{Boxed, IntV};

use super::code::DirectCallee;
use super::dispatch::{Handler, IS_THREADED, Operation, handle, handle_any};
use super::step::{Next, Step};
use super::unchecked::Register;
use crate::host::ir::{GlobalCell, GlobalUse, Group};
use crate::host::value::{Closure, Procedure, Struct, StructType};
use crate::host::{Native, Object, Value};
use crate::syntax::Number;

/// Declares [`Op`], and an [`Operation`] for each of its kinds. A field that is a register, or a range of them, is read.
macro_rules! operations {
    ($step:ident; $($(#[$doc:meta])* $name:ident { $($field:ident: $kind:ty),* } => $body:expr,)*) => {
        #[derive(Clone)]
        pub enum Op {
            $($(#[$doc])* $name { $($field: $kind),* },)*
        }

        pub mod kinds {
            $(pub struct $name;)*
        }

        $(impl Operation for kinds::$name {
            #[inline(always)]
            #[allow(unused_mut, clippy::toplevel_ref_arg, reason = "operations differ in what they need")]
            unsafe fn execute(mut $step: Step) -> Option<Next> {
                let Op::$name { $($field),* } = &$step.at.get().op else { unreachable_unchecked() };
                $body
            }
        })*

        impl Op {
            #[inline(always)]
            pub unsafe fn execute(&self, step: Step) -> Option<Next> {
                match self {
                    $(Op::$name { .. } => kinds::$name::execute(step),)*
                }
            }

            pub fn handler(&self) -> Handler {
                match self {
                    _ if !IS_THREADED => handle_any,
                    $(Op::$name { .. } => handle::<kinds::$name>,)*
                }
            }

            pub fn reads(&self, register: Register) -> bool {
                match self {
                    $(Op::$name { $($field),* } => false $(|| names($field, register))*,)*
                }
            }
        }
    };
}

fn names(field: &dyn Any, register: Register) -> bool {
    field.downcast_ref() == Some(&register)
        || field.downcast_ref::<Range<Register>>().is_some_and(|row| row.contains(&register))
}

operations! { step;
    Move { source: Register } => step.give(step.get(source)),
    Constant { value: Value } => step.give(value),
    Global { used: Box<GlobalUse> } => step.give((*used.cell.value.as_ptr()).as_ref()?),
    SetGlobal { cell: Rc<GlobalCell>, value: Register } => step.assign((*cell.value.as_ptr()).as_mut()?, value),
    Closure { group: Rc<Group>, captured: Range<Register> } => step.give_new(|step| closure(group, step.window.row(captured.clone()))),
    /// Another function of the closure's group.
    Sibling { closure: Register, index: usize } => step.give_new(|step| sibling(step.get(closure), *index)),
    /// Copies what the closure captured to the registers from `dest` on.
    Unpack { closure: Register } => step.give_all(&step.get(closure).as_closure()?.environment.captured),
    Native { native: &'static Native, arguments: Range<Register> } => step.call_native(native, arguments.clone()),

    // Each of these stands for a native.
    Cons { car: Register, cdr: Register } => step.give_new(|step| Value::cons(step.get(car).clone(), step.get(cdr).clone())),
    List { items: Range<Register> } => step.give_new(|step| list(step.window.row(items.clone()))),
    Car { pair: Register } => step.give(car(step.get(pair))?),
    Cdr { pair: Register } => step.give(cdr(step.get(pair))?),
    Cadr { pair: Register } => step.give(car(cdr(step.get(pair))?)?),
    Caddr { pair: Register } => step.give(car(cdr(cdr(step.get(pair))?)?)?),
    /// Any other of that family, by the letters of its name.
    Path { pair: Register, name: &'static &'static str } => step.give(step.get(pair).along_path(name)?),
    /// `first`, `second` and so on.
    Ordinal { list: Register, index: isize } => step.give(item(step.get(list), *index)?),
    Rest { list: Register } => step.give(cdr(step.get(list)).filter(|_| step.get(list).is_list())?),
    ListRef { list: Register, index: Register } => step.give(item(step.get(list), step.integer(index)?)?),
    Length { list: Register } => step.give_integer(step.get(list).proper_length()? as isize),
    VectorRef { vector: Register, index: Register } => step.give(items(step.get(vector))?.get(step.integer(index)? as usize)?),
    VectorLength { vector: Register } => step.give_integer(items(step.get(vector))?.len() as isize),
    VectorSet { vector: Register, index: Register, item: Register } => {
        let Object::Vector(target) = step.get(vector).as_object()? else { return None };
        let place = (&mut *target.items.as_ptr()).get_mut(step.integer(index)? as usize).filter(|_| target.mutable)?;
        step.assign_in(vector, place, item)
    },
    Field { instance: Register, kind: Rc<StructType>, index: u32 } => step.give(field(step.get(instance), kind, *index)?),
    SetField { instance: Register, kind: Rc<StructType>, index: u32, value: Register } => {
        step.assign_in(instance, field(step.get(instance), kind, *index)?, value)
    },
    /// A field for a pattern that has `count` of them.
    MatchedField { instance: Register, index: u32, count: u32 } => {
        let fields = &*instance_in(step.get(instance))?.fields.as_ptr();
        step.give(fields.get(*index as usize).filter(|_| fields.len() == *count as usize)?)
    },
    /// These two read and write the box of an assigned variable.
    Fetch { variable: Register } => step.give(content(step.get(variable))?),
    Store { variable: Register, value: Register } => step.assign_in(variable, content(step.get(variable))?, value),
    /// These three give their operand back if it passes the check.
    ProperList { list: Register } => step.give(Some(step.get(list)).filter(|list| list.is_list())?),
    SingleValue { value: Register } => match step.get(value).as_object() {
        Some(Object::Values(_)) => None,
        _ => step.give(step.get(value)),
    },
    Sequence { sequence: Register } => match step.get(sequence) {
        value if value.is_list() || matches!(value.as_steel(), IntV(0..)) || items(value).is_some() => step.give(value),
        _ => None,
    },
    /// These three, with `HasMore`, are the steps of a `for` loop.
    Start { sequence: Register } => match step.get(sequence) {
        list if list.is_pair_or_null() => step.give(list),
        other if let Some(Object::Sequence(range)) = other.as_object() => step.give(&range.start),
        other => counter(other).and_then(|_| step.give_integer(0)),
    },
    Current { sequence: Register, position: Register } => match (step.get(sequence), step.get(position)) {
        (_, tail) if let Some(item) = car(tail) => step.give(item),
        (vector, index) if let Some(items) = items(vector) => step.give(items.get(index.as_word()? as usize)?),
        (other, number) => counter(other).and_then(|_| step.give(number)),
    },
    Advance { sequence: Register, position: Register } => match cdr(step.get(position)) {
        Some(rest) => step.give(rest),
        None => step.give_integer(step.integer(position)?.checked_add(counter(step.get(sequence))?.1)?),
    },

    Add { left: Register, right: Register } => step.give_integer(step.integer(left)?.checked_add(step.integer(right)?)?),
    AddInteger { left: Register, right: isize } => step.give_integer(step.integer(left)?.checked_add(*right)?),
    Subtract { left: Register, right: Register } => step.give_integer(step.integer(left)?.checked_sub(step.integer(right)?)?),
    Multiply { left: Register, right: Register } => step.give_integer(step.integer(left)?.checked_mul(step.integer(right)?)?),
    MultiplyInteger { left: Register, right: isize } => step.give_integer(step.integer(left)?.checked_mul(*right)?),
    Quotient { left: Register, right: Register } => step.give_integer(step.integer(left)?.checked_div(step.integer(right)?)?),
    Remainder { left: Register, right: Register } => step.give_integer(step.integer(left)?.checked_rem(step.integer(right)?)?),
    Modulo { left: Register, right: Register } => {
        step.give_integer(step.integer(left)?.rem_euclid(step.integer(right).filter(|right| *right > 0)?))
    },
    Max { left: Register, right: Register } => step.give_integer(step.integer(left)?.max(step.integer(right)?)),
    Min { left: Register, right: Register } => step.give_integer(step.integer(left)?.min(step.integer(right)?)),
    BitAnd { left: Register, right: Register } => step.give_integer(step.integer(left)? & step.integer(right)?),
    BitOr { left: Register, right: Register } => step.give_integer(step.integer(left)? | step.integer(right)?),
    Negate { number: Register } => step.give_integer(step.integer(number)?.checked_neg()?),
    Abs { number: Register } => step.give_integer(step.integer(number)?.checked_abs()?),

    // Tests.
    IsTrue { value: Register } => step.branch(step.get(value).is_true()),
    IsNull { value: Register } => step.branch(step.get(value).is_null()),
    IsPair { value: Register } => step.branch(step.get(value).as_pair().is_some()),
    IsList { value: Register } => step.branch(step.get(value).is_list()),
    IsEven { number: Register } => step.branch(step.integer(number)? % 2 == 0),
    /// Whether it is this symbol, small integer or box.
    IsAtom { value: Register, atom: Value } => step.branch(step.get(value).is_identical(atom)),
    IsInstance { value: Register, kind: Rc<StructType> } => {
        step.branch(instance_in(step.get(value)).is_some_and(|instance| instance.is_a(kind)))
    },
    /// These three hold, or else leave the answer to their natives.
    IsInteger { value: Register } => step.integer(value).and_then(|_| step.branch(true)),
    CheckList { list: Register } => step.get(list).proper_length().and_then(|_| step.branch(true)),
    CheckFunction { function: Register, count: u32 } => match step.get(function).as_object()? {
        Object::Procedure(function) if accepts(function, *count) => step.branch(true),
        _ => None,
    },
    HasMore { sequence: Register, position: Register } => match step.get(position) {
        tail if tail.is_pair_or_null() => step.branch(!tail.is_null()),
        number => {
            let at = number.as_word().filter(|at| *at < isize::MAX)?;
            let (end, stride) = counter(step.get(sequence))?;
            step.branch(if stride < 0 { at > end } else { at < end })
        }
    },
    Equals { left: Register, right: Register } => step.branch(step.integer(left)? == step.integer(right)?),
    Less { left: Register, right: Register } => step.branch(step.integer(left)? < step.integer(right)?),
    EqualsInteger { left: Register, right: isize } => step.branch(step.integer(left)? == *right),
    LessThanInteger { left: Register, right: isize } => step.branch(step.integer(left)? < *right),
    GreaterThanInteger { left: Register, right: isize } => step.branch(step.integer(left)? > *right),
    IsBetween { value: Register, least: isize, most: isize } => step.branch((*least..=*most).contains(&step.integer(value)?)),
    Eq { left: Register, right: Register } => step.branch(step.get(left).is_eq(step.get(right))),
    Eqv { left: Register, right: Register } => step.branch(step.get(left).is_eqv(step.get(right))),
    Equal { left: Register, right: Register } => match (step.get(left), step.get(right)) {
        (left, right) if left.has_parts() && right.has_parts() => step.branch(are_equal(left, right)?),
        (left, right) => step.branch(left.is_eqv(right)),
    },
    /// Whether the list has this item, the first having the index `origin`. If so, it goes to `dest`.
    Nth { list: Register, index: Register, origin: isize } => {
        let found = step.integer(index).and_then(|index| item(step.get(list), index.checked_sub(*origin)?));
        found.and_then(|item| step.give(item));
        step.branch(found.is_some())
    },

    Jump {} => step.jump(),
    /// A jump to a loop's start, which the limits can interrupt.
    Loop {} => step.jump(),
    /// Jumps in the deoptimised code, and is left out of the optimised code.
    Guard {} => step.jump(),
    Call { callee: Rc<DirectCallee>, arguments: Range<Register> } => step.call(step.entry_point(callee)?, arguments.start),
    TailCall { callee: Rc<DirectCallee>, arguments: Range<Register> } => {
        step.tail_call(step.entry_point(callee)?, arguments.clone())
    },
    /// If it `spreads`, the one argument is the list of them all. Even in tail position, a native gives a result.
    CallValue { callee: Register, arguments: Range<Register>, spreads: bool, is_tail: bool } => {
        match step.get(callee).as_object().filter(|_| !spreads)? {
            Object::Procedure(Procedure::Closure(closure)) => step.call_closure(callee, closure, arguments.clone(), *is_tail),
            Object::Procedure(Procedure::Native(native)) => {
                step.record_library_call();
                step.call_native(native, arguments.clone())
            }
            _ => None,
        }
    },
    Return { value: Register } => step.leave(step.get(value)),
    /// Makes this the user's latest call of the library, which gets the blame for errors in there.
    RecordLibraryCall {} => {
        step.run.fiber.last_library_call = Some(step.at);
        step.go_on()
    },
    /// Counts a call for `profile`.
    CountCall {} => None,
}

impl Op {
    #[rustfmt::skip]
    pub fn is_test(&self) -> bool {
        use Op::*;
        matches!(self, IsTrue { .. } | IsNull { .. } | IsPair { .. } | IsList { .. } | IsEven { .. } | IsAtom { .. }
            | IsInstance { .. } | IsInteger { .. } | CheckList { .. } | CheckFunction { .. } | HasMore { .. }
            | Equals { .. } | Less { .. } | EqualsInteger { .. } | LessThanInteger { .. } | GreaterThanInteger { .. }
            | IsBetween { .. } | Eq { .. } | Eqv { .. } | Equal { .. } | Nth { .. })
    }

    /// Whether it is done for its effect, and gives nothing.
    pub fn is_assignment(&self) -> bool {
        matches!(self, Op::VectorSet { .. } | Op::SetField { .. } | Op::Store { .. })
    }

    /// Whether its instruction's `target` is where it may jump.
    pub fn jumps(&self) -> bool {
        self.is_test() || matches!(self, Op::Jump {} | Op::Loop {} | Op::Guard {})
    }

    pub fn falls_through(&self) -> bool {
        use Op::*;
        !matches!(self, Jump {} | Loop {} | TailCall { .. } | Return { .. })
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

/// A long walk is left to code that counts it against the limits.
#[inline(always)]
unsafe fn item(mut list: &Value, index: isize) -> Option<&Value> {
    if index as usize >= list.proper_length()?.min(1_024) {
        return None;
    }
    for _ in 0..index {
        list = cdr(list).unwrap_unchecked();
    }
    Some(car(list).unwrap_unchecked())
}

// No native is under way while an instruction runs, so these three need not borrow their cells.

#[inline(always)]
unsafe fn items(vector: &Value) -> Option<&[Value]> {
    if let Object::Vector(vector) = vector.as_object()? { Some(&*vector.items.as_ptr()) } else { None }
}

#[inline(always)]
unsafe fn content<'a>(variable: &Value) -> Option<&'a mut Value> {
    if let Boxed(content) = variable.as_steel() { Some(&mut *content.as_ref().as_ptr().cast()) } else { None }
}

#[inline(always)]
unsafe fn field<'a>(instance: &Value, kind: &Rc<StructType>, index: u32) -> Option<&'a mut Value> {
    let instance = instance_in(instance).filter(|instance| instance.is_a(kind))?;
    (&mut *instance.fields.as_ptr()).get_mut(index as usize)
}

#[inline(always)]
fn instance_in(value: &Value) -> Option<&Struct> {
    if let Object::Struct(instance) = value.as_object()? { Some(instance) } else { None }
}

/// The end and the step of a sequence whose positions are small integers.
#[inline(always)]
unsafe fn counter(sequence: &Value) -> Option<(isize, isize)> {
    match (sequence.as_steel(), sequence.as_object()) {
        (IntV(end), _) => Some((*end, 1)),
        (_, Some(Object::Sequence(range))) => {
            let is_endless = matches!(range.end.as_object(), Some(Object::Number(Number::Float(f64::INFINITY))));
            Some((if is_endless { isize::MAX } else { range.end.as_word()? }, range.step.as_word()?))
        }
        _ => Some((items(sequence)?.len() as isize, 1)),
    }
}

// These stand apart, since a handler that has anything on the stack cannot end with a jump to the next.

#[inline(never)]
fn list(items: &[Value]) -> Value {
    Value::list(items)
}

#[inline(never)]
fn closure(group: &Rc<Group>, captured: &[Value]) -> Value {
    Closure::new(group.clone(), captured).into()
}

#[inline(never)]
fn sibling(closure: &Value, index: usize) -> Value {
    closure.as_closure().expect("a function's closure register holds a closure").sibling(index).into()
}

#[inline(never)]
fn accepts(function: &Procedure, count: u32) -> bool {
    function.arity().accepts(count as usize)
}

#[inline(never)]
fn are_equal(left: &Value, right: &Value) -> Option<bool> {
    left.is_equal(right).ok()
}
