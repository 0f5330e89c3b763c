//! Calls of natives. The commonest have instructions of their own.

use std::cell::RefCell;
use std::rc::Rc;

use super::known::StaticValue;
use super::{Destination, Receiver, Translator};
use crate::host::ir::Term;
use crate::host::register_machine::code::{DebugInfo, Instruction, Operand};
use crate::host::register_machine::operations::Op;
use crate::host::register_machine::unchecked::Register;
use crate::host::value::{MaybeSite, StructType};
use crate::host::{Native, Value};

const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
/// With more than two operands, these work from the left two at a time.
const FOLDS: [&str; 5] = ["+", "-", "*", "max", "min"];

/// The operation that stands for a call of a native, if there is one. Only then is `load` asked for any registers.
fn select(native: &'static Native, operands: &[Operand], mut load: impl FnMut(&Operand) -> Register) -> Option<Op> {
    use Op::*;
    let name = native.names[0];
    let is_path = name.starts_with('c') && name[1..].trim_start_matches(['a', 'd']) == "r";
    let word = |operand: &Operand| if let Operand::Constant(value) = operand { value.as_word() } else { None };
    let small = |operand: &Operand| u32::try_from(word(operand)?).ok();
    let field = |kind: &Operand, index: &Operand| {
        let Operand::Constant(kind) = kind else { return None };
        let kind: Rc<StructType> = kind.get().ok()?;
        small(index).map(|index| (kind.clone(), kind.inherited() as u32 + index))
    };
    let atom = |operand: &Operand| match operand {
        Operand::Constant(value) if value.as_word().is_some() || value.as_symbol().is_some() => Some(value.clone()),
        Operand::Constant(value) if name == "eq?" && value.is::<&RefCell<Value>>() => Some(value.clone()),
        _ => None,
    };
    Some(match (name, operands) {
        ("car", [pair]) => Car { pair: load(pair) },
        ("cdr", [pair]) => Cdr { pair: load(pair) },
        ("cadr", [pair]) => Cadr { pair: load(pair) },
        ("caddr", [pair]) => Caddr { pair: load(pair) },
        (_, [pair]) if is_path => Path { pair: load(pair), name: &native.names[0] },
        (_, [list]) if let Some(index) = ORDINALS.iter().position(|ordinal| *ordinal == name) => {
            Ordinal { list: load(list), index: index as isize }
        }
        ("rest", [list]) => Rest { list: load(list) },
        ("cons", [car, cdr]) => Cons { car: load(car), cdr: load(cdr) },
        ("list-ref", [list, index]) => ListRef { list: load(list), index: load(index) },
        ("vector-ref", [vector, index]) => VectorRef { vector: load(vector), index: load(index) },
        ("vector-length", [vector]) => VectorLength { vector: load(vector) },
        ("vector-set!", [vector, index, item]) => {
            VectorSet { vector: load(vector), index: load(index), item: load(item) }
        }
        ("%struct-ref", [_, kind, instance, index]) => {
            let (kind, index) = field(kind, index)?;
            Field { kind, index, instance: load(instance) }
        }
        ("%struct-set!", [_, kind, instance, index, value]) => {
            let (kind, index) = field(kind, index)?;
            SetField { kind, index, instance: load(instance), value: load(value) }
        }
        ("%struct-field", [_, instance, index, count]) => {
            MatchedField { index: small(index)?, count: small(count)?, instance: load(instance) }
        }
        ("%struct?", [Operand::Constant(kind), value]) => IsInstance { kind: kind.get().ok()?, value: load(value) },
        ("length", [list]) => Length { list: load(list) },
        ("in-list", [list]) => ProperList { list: load(list) },
        ("%single", [value]) => SingleValue { value: load(value) },
        ("list?", [value]) => IsList { value: load(value) },
        ("%check-lists", [_, list]) => CheckList { list: load(list) },
        ("%check-function", [_, function, count]) => CheckFunction { count: small(count)?, function: load(function) },
        ("%fetch", [variable]) => Fetch { variable: load(variable) },
        ("%store!", [variable, value]) => Store { variable: load(variable), value: load(value) },
        ("%sequence", [sequence]) => Sequence { sequence: load(sequence) },
        ("%start", [sequence]) => Start { sequence: load(sequence) },
        ("%more?", [sequence, position]) => HasMore { sequence: load(sequence), position: load(position) },
        ("%current", [sequence, position]) => Current { sequence: load(sequence), position: load(position) },
        ("%advance", [sequence, position]) => Advance { sequence: load(sequence), position: load(position) },
        ("add1", [left]) => AddInteger { left: load(left), right: 1 },
        ("sub1", [left]) => AddInteger { left: load(left), right: -1 },
        ("+", [left, right] | [right, left]) if let Some(right) = word(right) => AddInteger { left: load(left), right },
        ("+", [left, right]) => Add { left: load(left), right: load(right) },
        ("-", [number]) => Negate { number: load(number) },
        ("-", [left, right]) if let Some(right) = word(right) => {
            AddInteger { right: right.checked_neg()?, left: load(left) }
        }
        ("-", [left, right]) => Subtract { left: load(left), right: load(right) },
        ("*", [left, right] | [right, left]) if let Some(right) = word(right) => {
            MultiplyInteger { left: load(left), right }
        }
        ("sqr", [number]) => Multiply { left: load(number), right: load(number) },
        ("bitwise-and", [left, right]) => BitAnd { left: load(left), right: load(right) },
        ("bitwise-ior", [left, right]) => BitOr { left: load(left), right: load(right) },
        ("abs", [number]) => Abs { number: load(number) },
        ("even?" | "odd?", [number]) => IsEven { number: load(number) },
        ("*", [left, right]) => Multiply { left: load(left), right: load(right) },
        ("quotient", [left, right]) => Quotient { left: load(left), right: load(right) },
        ("remainder", [left, right]) => Remainder { left: load(left), right: load(right) },
        ("modulo", [left, right]) => Modulo { left: load(left), right: load(right) },
        ("max", [left, right]) => Max { left: load(left), right: load(right) },
        ("min", [left, right]) => Min { left: load(left), right: load(right) },
        ("null?", [value]) => IsNull { value: load(value) },
        ("pair?", [value]) => IsPair { value: load(value) },
        ("integer?" | "number?", [value]) => IsInteger { value: load(value) },
        ("zero?", [left]) => EqualsInteger { left: load(left), right: 0 },
        ("positive?", [left]) => GreaterThanInteger { left: load(left), right: 0 },
        ("negative?", [left]) => LessThanInteger { left: load(left), right: 0 },
        ("=", [left, right] | [right, left]) if let Some(right) = word(right) => {
            EqualsInteger { left: load(left), right }
        }
        ("=", [left, right]) => Equals { left: load(left), right: load(right) },
        ("<=", [least, value, most]) | (">=", [most, value, least]) => {
            IsBetween { least: word(least)?, most: word(most)?, value: load(value) }
        }
        ("<", [below, value, above]) | (">", [above, value, below]) => {
            IsBetween { least: word(below)?.checked_add(1)?, most: word(above)?.checked_sub(1)?, value: load(value) }
        }
        // `>=` and `<=` are the negations of these.
        ("<" | ">=", [left, right]) if let Some(right) = word(right) => LessThanInteger { left: load(left), right },
        (">" | "<=", [left, right]) if let Some(right) = word(right) => GreaterThanInteger { left: load(left), right },
        ("<" | ">=", [left, right]) | (">" | "<=", [right, left]) => Less { left: load(left), right: load(right) },
        ("eq?" | "eqv?" | "equal?", [value, Operand::Constant(other)] | [Operand::Constant(other), value])
            if other.is_null() =>
        {
            IsNull { value: load(value) }
        }
        ("eq?" | "eqv?" | "equal?", [value, other] | [other, value]) if let Some(atom) = atom(other) => {
            IsAtom { value: load(value), atom }
        }
        ("eq?", [left, right]) => Eq { left: load(left), right: load(right) },
        ("eqv?", [left, right]) => Eqv { left: load(left), right: load(right) },
        ("equal?", [left, right]) => Equal { left: load(left), right: load(right) },
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn native(
        &mut self,
        native: &'static Native,
        terms: &[Term],
        site: &MaybeSite,
        destination: Destination,
    ) {
        let name = native.names[0];
        if let ("not", [operand]) = (name, terms) {
            return self.boolean(destination, |this, yes, no| this.term(operand, Destination::Branch(no, yes).into()));
        }
        if let [sequence, position] = terms
            && matches!(name, "%more?" | "%advance")
            && let Some(StaticValue::Range(range)) = self.static_value(sequence)
        {
            let (name, other) = match name {
                "%advance" => ("+", Operand::Constant((range.step as i64).into())),
                _ => (if range.step < 0 { ">" } else { "<" }, range.end),
            };
            let operands = [self.operand(position), other];
            return self.apply_native(self.namespace.native(name), &operands, site, destination);
        }
        self.try_with_stable_globals(native, terms, site, destination);
        // An instruction reads its operands where they are. The native itself needs them in a row.
        let stand_ins: Vec<_> =
            terms.iter().map(|term| self.as_operand(term).unwrap_or(Operand::Register(self.top))).collect();
        let reads_in_place = terms.len() == 1
            || name == "values"
            || FOLDS.contains(&name)
            || select(native, &stand_ins, |_| self.top).is_some();
        let operands: Vec<_> =
            terms.iter().map(|term| if reads_in_place { self.operand(term) } else { self.push_term(term) }).collect();
        self.apply_native(native, &operands, site, destination);
    }

    /// If no operand takes code, the optimised version has the values of any globals among them as constants.
    fn try_with_stable_globals(&mut self, native: &'static Native, terms: &[Term], site: &MaybeSite, to: Destination) {
        let mut relied_on = Vec::new();
        let operands = terms.iter().map(|term| match term {
            _ if let Some(operand) = self.as_operand(term) => Some(operand),
            Term::Global(used) => {
                used.cell.stable_value().inspect(|_| relied_on.push(&used.cell)).map(Operand::Constant)
            }
            _ => None,
        });
        let Some(operands) = operands.collect::<Option<Vec<_>>>().filter(|_| !relied_on.is_empty()) else { return };
        let top = self.top;
        self.then(|this, changed| {
            relied_on.iter().for_each(|cell| this.guard(cell, changed));
            this.apply_native(native, &operands, site, to);
        });
        self.top = top;
    }

    pub(super) fn apply_native(
        &mut self,
        native: &'static Native,
        operands: &[Operand],
        site: &MaybeSite,
        destination: Destination,
    ) {
        let name = native.names[0];
        if name == "values" {
            let receiver = self.receivers.iter().find(|receiver| receiver.destination == destination);
            if let Some(&Receiver { destination: Destination::Register(first, _), count, received }) = receiver
                && count == operands.len()
            {
                self.copy_all(operands.to_vec(), first);
                return self.jump(received);
            } else if let [only] = operands {
                return self.deliver(only, destination);
            }
        }
        if let [first, middle @ .., last] = operands
            && !middle.is_empty()
            && FOLDS.contains(&name)
        {
            let mut so_far = first.clone();
            for next in middle {
                let pair = [so_far, next.clone()];
                so_far = Operand::Register(self.push_with(|this, to| this.apply_native(native, &pair, site, to)));
            }
            return self.apply_native(native, &[so_far, last.clone()], site, destination);
        }
        let Some(op) = select(native, operands, |operand| self.in_register(operand)) else {
            let first = if let [Operand::Register(only)] = operands { *only } else { self.on_top(operands) };
            let arguments = first..first.plus(operands.len());
            let op = if name == "list" { Op::List { items: arguments } } else { Op::Native { native, arguments } };
            return self.produce(self.fallible(op, site), destination);
        };
        let is_negated = matches!((name, operands.len()), (">=" | "<=", 2) | ("odd?", _));
        let info = DebugInfo { fallback: Some((native, operands.to_vec())), is_negated, ..self.debug_info(site) };
        let instruction = Instruction { jump_if: !is_negated, info: Some(Rc::new(info)), ..op.into() };
        if instruction.op.is_test() {
            self.test(instruction, destination);
        } else if instruction.op.is_assignment() {
            self.emit(instruction);
            self.deliver(&Operand::Constant(Value::void()), destination);
        } else {
            self.produce(instruction, destination);
        }
    }
}
