//! `eq?`, `eqv?` and `equal?`.

use std::hash::{Hash, Hasher};
use std::mem;
use std::rc::Rc;

use rustc_hash::{FxHashSet, FxHasher};
use steel::SteelVal;

use super::{Fallible, Object, Procedure, Table, Value, View, safepoint};
use crate::syntax::{Number, with_stack};

/// How many parts of a key its hash covers, which is plenty for a board.
const HASHED_PARTS: usize = 512;
/// How long `equal?` goes on before it starts to record what it has compared.
const UNRECORDED_STEPS: usize = 100_000;

impl Value {
    /// `eq?`. As in Racket, a float, a fraction or a large integer is not the same as one that was computed apart.
    #[inline(always)]
    pub(crate) fn is_eq(&self, other: &Value) -> bool {
        self.is_same(other, Equivalence::Eq)
    }

    /// `eqv?`.
    #[inline(always)]
    pub(crate) fn is_eqv(&self, other: &Value) -> bool {
        self.is_same(other, Equivalence::Eqv)
    }

    #[inline(always)]
    fn is_same(&self, other: &Value, equivalence: Equivalence) -> bool {
        match (self.as_steel(), other.as_steel()) {
            (SteelVal::IntV(a), SteelVal::IntV(b)) => a == b,
            (SteelVal::SymbolV(a), SteelVal::SymbolV(b)) => std::ptr::eq::<String>(&***a, &***b),
            (SteelVal::Void, SteelVal::Void) => true,
            (SteelVal::BoolV(a), SteelVal::BoolV(b)) => a == b,
            (SteelVal::Pair(a), SteelVal::Pair(b)) => a.as_ptr() == b.as_ptr(),
            (SteelVal::CharV(a), SteelVal::CharV(b)) => a == b,
            (SteelVal::Custom(a), SteelVal::Custom(b)) if std::ptr::addr_eq(a.as_ptr(), b.as_ptr()) => true,
            (a, b) => mem::discriminant(a) == mem::discriminant(b) && self.is_same_slow_path(other, equivalence),
        }
    }

    #[inline(never)]
    fn is_same_slow_path(&self, other: &Value, equivalence: Equivalence) -> bool {
        let (Some(one), Some(other)) = (self.as_object(), other.as_object()) else { return false };
        match (one, other) {
            (Object::Procedure(Procedure::Closure(a)), Object::Procedure(Procedure::Closure(b))) => {
                a.identity() == b.identity()
            }
            (Object::Keyword(a), Object::Keyword(b)) => a == b,
            (Object::Text(_), Object::Text(_)) | (Object::Vector(_), Object::Vector(_)) => {
                is_empty_and_mutable(one) && is_empty_and_mutable(other)
            }
            (Object::Number(a), Object::Number(b)) => match (a, b) {
                (Number::Small(a), Number::Small(b)) => a == b,
                _ if equivalence == Equivalence::Eq => false,
                (Number::Float(a), Number::Float(b)) => a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan()),
                _ => a == b,
            },
            _ => false,
        }
    }

    /// `equal?`. It fails only when the program is being stopped.
    #[inline(always)]
    pub(crate) fn is_equal(&self, other: &Value) -> Fallible<bool> {
        // Most comparisons are of atoms, or of lists of them.
        let (mut a, mut b) = (self, other);
        while let (Some((car_a, cdr_a)), Some((car_b, cdr_b))) = (a.as_pair(), b.as_pair()) {
            match (car_a.as_steel(), car_b.as_steel()) {
                (SteelVal::IntV(x), SteelVal::IntV(y)) if x != y => return Ok(false),
                (SteelVal::IntV(_), SteelVal::IntV(_)) => (a, b) = (cdr_a, cdr_b),
                _ => break,
            }
        }
        if a.has_parts() && b.has_parts() { a.has_equal_parts(b) } else { Ok(a.is_eqv(b)) }
    }

    /// Whether `equal?` may say more of it than `eqv?` does.
    #[inline(always)]
    pub(in crate::host) fn has_parts(&self) -> bool {
        matches!(self.as_steel(), SteelVal::Pair(_) | SteelVal::Custom(_))
    }

    fn has_equal_parts(&self, other: &Value) -> Fallible<bool> {
        if let (Some(Object::Text(a)), Some(Object::Text(b))) = (self.as_object(), other.as_object()) {
            return Ok(a.characters.borrow().iter().eq(b.characters.borrow().iter()));
        }
        let mut waiting = Vec::new();
        let mut same = compare_spines(self, other, &mut waiting);
        let (mut steps, mut compared) = (0_usize, FxHashSet::default());
        while same && let Some((a, b)) = waiting.pop() {
            steps += 1;
            // Values that hold themselves, or share their parts, would be compared without end.
            if steps < UNRECORDED_STEPS || compared.insert((a.address(), b.address())) {
                same = compare_spines(&a, &b, &mut waiting);
            }
            safepoint::tick()?;
        }
        Ok(same)
    }
}

/// Racket has only one such string, and one such vector.
fn is_empty_and_mutable(object: &Object) -> bool {
    match object {
        Object::Text(text) => text.mutable && text.characters.borrow().is_empty(),
        Object::Vector(vector) => vector.mutable && vector.items.borrow().is_empty(),
        _ => false,
    }
}

/// Compares along the cdrs, and leaves what is nested for later, so that no depth overflows the stack.
fn compare_spines(mut a: &Value, mut b: &Value, waiting: &mut Vec<(Value, Value)>) -> bool {
    while let (Some((car_a, cdr_a)), Some((car_b, cdr_b))) = (a.as_pair(), b.as_pair()) {
        if a.address() == b.address() {
            return true;
        } else if car_a.as_pair().is_some() {
            waiting.push((car_a.clone(), car_b.clone()));
        } else if !compare_leaves(car_a, car_b, waiting) {
            return false;
        }
        (a, b) = (cdr_a, cdr_b);
    }
    compare_leaves(a, b, waiting)
}

fn compare_leaves(a: &Value, b: &Value, waiting: &mut Vec<(Value, Value)>) -> bool {
    if a.is_eqv(b) {
        return true;
    }
    let (Some(a), Some(b)) = (a.as_object(), b.as_object()) else { return false };
    let mut defer = |a: &[Value], b: &[Value]| {
        let compare = |(a, b): (&Value, &Value)| {
            let is_nested = a.has_parts() && b.has_parts();
            if is_nested {
                waiting.push((a.clone(), b.clone()));
            }
            is_nested || a.is_eqv(b)
        };
        a.len() == b.len() && a.iter().zip(b).all(compare)
    };
    match (a, b) {
        (Object::Text(a), Object::Text(b)) => a.characters == b.characters,
        (Object::Vector(a), Object::Vector(b)) => defer(&a.items.borrow(), &b.items.borrow()),
        (Object::Box(a), Object::Box(b)) => defer(&[a.borrow().clone()], &[b.borrow().clone()]),
        (Object::Struct(a), Object::Struct(b)) => {
            a.kind.transparent && Rc::ptr_eq(&a.kind, &b.kind) && defer(&a.fields.borrow(), &b.fields.borrow())
        }
        (Object::Table(a), Object::Table(b)) => {
            (a.equivalence, a.is_mutable(), a.len()) == (b.equivalence, b.is_mutable(), b.len())
                && a.entries().into_iter().all(|(key, this)| b.find(&key).is_some_and(|that| defer(&[this], &[that])))
        }
        _ => false,
    }
}

/// How a hash table compares its keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Equivalence {
    Eq,
    Eqv,
    Equal,
}

#[derive(Clone)]
pub struct Key {
    pub value: Value,
    equivalence: Equivalence,
    pub hash: u64,
}

impl Key {
    #[inline]
    pub fn new(value: &Value, equivalence: Equivalence) -> Key {
        let mut hasher = FxHasher::default();
        match value.as_word() {
            Some(integer) => integer.hash(&mut hasher),
            None => hash_parts(value, equivalence, &mut { HASHED_PARTS }, &mut hasher),
        }
        Key { value: value.clone(), equivalence, hash: hasher.finish() }
    }
}

fn hash_parts(value: &Value, equivalence: Equivalence, budget: &mut usize, hasher: &mut FxHasher) {
    let Some(left) = budget.checked_sub(1) else { return };
    *budget = left;
    let mut each = |parts: &mut dyn Iterator<Item = &Value>, hasher: &mut FxHasher| {
        for part in parts.take(left) {
            hash_parts(part, equivalence, budget, hasher);
        }
    };
    match (value.view(), equivalence) {
        (View::Integer(integer), _) => integer.hash(hasher),
        (View::Character(character), _) => character.hash(hasher),
        (View::Procedure, _) if let Some(closure) = value.as_closure() => closure.identity().hash(hasher),
        (View::Boolean(truth), _) => truth.hash(hasher),
        (View::Float(float), Equivalence::Eqv | Equivalence::Equal) => {
            if !float.is_nan() {
                float.to_bits().hash(hasher);
            }
        }
        (View::Pair(car, cdr), Equivalence::Equal) => each(&mut [car, cdr].into_iter(), hasher),
        (View::Object(object), _) => match (object, equivalence) {
            (Object::Number(number), Equivalence::Eqv | Equivalence::Equal) => number.to_float().to_bits().hash(hasher),
            (Object::Text(text), Equivalence::Equal) => text.characters.borrow().hash(hasher),
            (Object::Vector(vector), Equivalence::Equal) => each(&mut vector.items.borrow().iter(), hasher),
            (Object::Struct(instance), Equivalence::Equal) if instance.kind.transparent => {
                each(&mut instance.fields.borrow().iter(), hasher)
            }
            (Object::Box(content), Equivalence::Equal) => each(&mut [&*content.borrow()].into_iter(), hasher),
            (Object::Table(table), Equivalence::Equal) => hash_table(table, budget).hash(hasher),
            (Object::Keyword(name), _) => name.hash(hasher),
            _ if is_empty_and_mutable(object) => {}
            _ => value.address().hash(hasher),
        },
        _ => value.address().hash(hasher),
    }
}

/// Equal tables list their entries in different orders, so each entry gets an even share of the budget.
fn hash_table(table: &Table, budget: &mut usize) -> u64 {
    let (share, mut sum) = (mem::take(budget) / table.len().max(1), table.len() as u64);
    if share > 0 {
        for (key, value) in table.entries() {
            let mut hasher = FxHasher::default();
            hash_parts(&Value::cons(value, key), Equivalence::Equal, &mut { share }, &mut hasher);
            sum = sum.wrapping_add(hasher.finish().wrapping_mul(hasher.finish() | 1));
        }
    }
    sum
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Key) -> bool {
        match self.equivalence {
            Equivalence::Eq => self.value.is_eq(&other.value),
            Equivalence::Eqv => self.value.is_eqv(&other.value),
            Equivalence::Equal if !self.value.has_parts() => self.value.is_eqv(&other.value),
            // A comparison that is cut short no longer matters: the program stops at its next step.
            Equivalence::Equal => with_stack(|| self.value.is_equal(&other.value)).unwrap_or(false),
        }
    }
}

impl Eq for Key {}
