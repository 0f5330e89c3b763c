//! Calls of natives. The commonest have instructions of their own.

use std::rc::Rc;

use super::{Destination, Knowledge, Translator};
use crate::host::compiler::code::{Fallback, Instruction, Op, Operand};
use crate::host::ir::{Node, Site};
use crate::host::value::Procedure;
use crate::host::{Native, Value};

const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
/// With more than two operands, these work from the left two at a time.
const FOLDS: [&str; 5] = ["+", "-", "*", "max", "min"];

/// What a native gives for a constant or a list of arguments, where that is worth knowing.
pub(super) fn folded(native: &Native, operand: impl FnOnce() -> Option<Knowledge>) -> Option<Knowledge> {
    let name = Some(native.names[0])
        .filter(|name| ["null?", "pair?", "car", "cdr", "cadr", "cddr", "procedure?"].contains(name))?;
    let truth = |truth: bool| Knowledge::Value(Operand::Constant(truth.into()));
    Some(match (name, operand()?) {
        ("null?", Knowledge::Value(Operand::Constant(value))) => truth(value.is_null()),
        ("pair?", Knowledge::Value(Operand::Constant(value))) => truth(value.as_pair().is_some()),
        ("procedure?", Knowledge::Value(Operand::Constant(value))) => truth(value.is::<&Procedure>()),
        ("null?" | "pair?", Knowledge::Arguments(_)) => truth(name == "pair?"),
        ("car", Knowledge::Arguments(items)) => Knowledge::Value(items.first()?.clone()),
        ("cadr", Knowledge::Arguments(items)) => Knowledge::Value(items.get(1)?.clone()),
        ("cdr", Knowledge::Arguments(items)) => Knowledge::arguments(items.get(1..)?),
        ("cddr", Knowledge::Arguments(items)) => Knowledge::arguments(items.get(2..)?),
        _ => return None,
    })
}

/// An instruction that stands for a native.
struct Choice {
    op: Op,
    /// Which of the native's operands are its `a` and its `b`.
    operands: [usize; 2],
    is_negated: bool,
}

fn choose(native: &'static Native, operands: &[Operand]) -> Option<Choice> {
    use Op::*;
    let integer =
        |index: usize| if let Some(Operand::Constant(value)) = operands.get(index) { value.as_word() } else { None };
    let atom = |index: usize| match &operands[index] {
        Operand::Constant(value) if !value.has_parts() || native.names[0] == "eq?" => Some(Box::new(value.clone())),
        _ => None,
    };
    let name = native.names[0];
    let is_path = name.len() > 3
        && name
            .strip_prefix('c')
            .and_then(|rest| rest.strip_suffix('r'))
            .is_some_and(|steps| steps.trim_matches(['a', 'd']).is_empty());
    let (op, operands) = match (name, operands.len(), integer(0), integer(1)) {
        ("car", 1, ..) => (Car, [0, 0]),
        ("cdr", 1, ..) => (Cdr, [0, 0]),
        ("cadr", 1, ..) => (Cadr, [0, 0]),
        ("caddr", 1, ..) => (Caddr, [0, 0]),
        (_, 1, ..) if is_path => (Path(native), [0, 0]),
        (_, 1, ..) if let Some(index) = ORDINALS.iter().position(|ordinal| *ordinal == name) => {
            (Ordinal(index), [0, 0])
        }
        ("rest", 1, ..) => (Rest, [0, 0]),
        ("cons", 2, ..) => (Cons, [0, 1]),
        ("list-ref", 2, ..) => (ListRef, [0, 1]),
        ("vector-ref", 2, ..) => (VectorRef, [0, 1]),
        ("%struct-ref", 4, ..) => (Field(integer(3)?.try_into().ok()?), [2, 1]),
        ("%struct-field", 4, ..) => {
            (MatchedField { index: integer(2)?.try_into().ok()?, count: integer(3)?.try_into().ok()? }, [1, 0])
        }
        ("%struct?", 2, ..) => (IsInstance, [1, 0]),
        ("length", 1, ..) => (Length, [0, 0]),
        ("in-list", 1, ..) => (ProperList, [0, 0]),
        ("%single", 1, ..) => (Single, [0, 0]),
        ("list?", 1, ..) => (IsList, [0, 0]),
        ("%check-lists", 2, ..) => (CheckList, [1, 1]),
        ("%check-function", 3, ..) => (CheckFunction(integer(2)?.try_into().ok()?), [1, 1]),
        ("%hash-find", 3, ..) if let Operand::Constant(missing) = &operands[2] => {
            (HashFind(Box::new(missing.clone())), [0, 1])
        }
        ("%fetch", 1, ..) => (Fetch, [0, 0]),
        ("%sequence", 1, ..) => (Sequence, [0, 0]),
        ("%start", 1, ..) => (Start, [0, 0]),
        ("%more?", 2, ..) => (HasMore, [0, 1]),
        ("%current", 2, ..) => (Current, [0, 1]),
        ("%advance", 2, ..) => (Advance, [0, 1]),
        ("add1", 1, ..) => (AddInteger(1), [0, 0]),
        ("sub1", 1, ..) => (AddInteger(-1), [0, 0]),
        ("+", 2, _, Some(term)) => (AddInteger(term), [0, 0]),
        ("+", 2, Some(term), _) => (AddInteger(term), [1, 1]),
        ("+", 2, ..) => (Add, [0, 1]),
        ("-", 1, ..) => (Negate, [0, 0]),
        ("-", 2, _, Some(term)) => (AddInteger(term.checked_neg()?), [0, 0]),
        ("-", 2, ..) => (Subtract, [0, 1]),
        ("*", 2, ..) => (Multiply, [0, 1]),
        ("quotient", 2, ..) => (Quotient, [0, 1]),
        ("remainder", 2, ..) => (Remainder, [0, 1]),
        ("modulo", 2, ..) => (Modulo, [0, 1]),
        ("max", 2, ..) => (Max, [0, 1]),
        ("min", 2, ..) => (Min, [0, 1]),
        ("null?", 1, ..) => (IsNull, [0, 0]),
        ("pair?", 1, ..) => (IsPair, [0, 0]),
        ("integer?" | "number?", 1, ..) => (IsInteger, [0, 0]),
        ("zero?", 1, ..) => (EqualsInteger(0), [0, 0]),
        ("positive?", 1, ..) => (GreaterThanInteger(0), [0, 0]),
        ("negative?", 1, ..) => (LessThanInteger(0), [0, 0]),
        ("=", 2, _, Some(other)) => (EqualsInteger(other), [0, 0]),
        ("=", 2, Some(other), _) => (EqualsInteger(other), [1, 1]),
        ("=", 2, ..) => (Equals, [0, 1]),
        ("<" | ">=", 2, _, Some(other)) => (LessThanInteger(other), [0, 0]),
        ("<" | ">=", 2, ..) => (Less, [0, 1]),
        (">" | "<=", 2, _, Some(other)) => (GreaterThanInteger(other), [0, 0]),
        (">" | "<=", 2, ..) => (Less, [1, 0]),
        ("eq?" | "equal?", 2, ..) if let Some(atom) = atom(1) => (IsAtom(atom), [0, 0]),
        ("eq?" | "equal?", 2, ..) if let Some(atom) = atom(0) => (IsAtom(atom), [1, 1]),
        ("eq?", 2, ..) => (Eqv, [0, 1]),
        ("equal?", 2, ..) => (Equal, [0, 1]),
        _ => return None,
    };
    Some(Choice { op, operands, is_negated: matches!(name, ">=" | "<=") })
}

impl Translator {
    pub(super) fn native(
        &mut self,
        native: &'static Native,
        nodes: &[Node],
        site: &Option<Rc<Site>>,
        destination: Destination,
    ) {
        let name = native.names[0];
        if let ("not", [operand]) = (name, nodes) {
            return self.boolean(destination, |translator, yes, no| {
                translator.node(operand, Destination::Branch(no, yes).into())
            });
        }
        // An instruction reads its operands where they are. The native itself needs them in a row.
        let stand_ins: Vec<_> =
            nodes.iter().map(|node| self.at_hand(node).unwrap_or(Operand::Register(self.top))).collect();
        let is_scattered = nodes.len() == 1
            || FOLDS.contains(&name)
            || matches!(name, "vector-set!" | "%store!")
            || choose(native, &stand_ins).is_some();
        let operands: Vec<_> =
            nodes.iter().map(|node| if is_scattered { self.operand(node) } else { self.push_node(node) }).collect();
        self.apply_native(native, &operands, site, destination);
    }

    pub(super) fn apply_native(
        &mut self,
        native: &'static Native,
        operands: &[Operand],
        site: &Option<Rc<Site>>,
        destination: Destination,
    ) {
        let fallback = |is_negated| Fallback::Native { native, operands: operands.to_vec(), is_negated };
        match (native.names[0], operands) {
            (name, [first, middle @ .., last]) if FOLDS.contains(&name) && !middle.is_empty() => {
                let mut so_far = first.clone();
                for next in middle {
                    let pair = [so_far, next.clone()];
                    so_far = Operand::Register(
                        self.pushed(|translator, to| translator.apply_native(native, &pair, site, to)),
                    );
                }
                self.apply_native(native, &[so_far, last.clone()], site, destination);
            }
            ("vector-set!", [_, _, item]) | ("%store!", [_, item]) => {
                let [a, b] = [0, 1].map(|index| self.register_of(&operands[index]));
                let (op, d) =
                    if operands.len() == 3 { (Op::VectorSet, self.register_of(item)) } else { (Op::Store, b) };
                self.emit(Instruction { d, place: self.place(site, fallback(false)), ..Instruction::new(op, a, b) });
                self.deliver(&Operand::Constant(Value::void()), destination);
            }
            _ if let Some(Choice { op, operands: [first, second], is_negated }) = choose(native, operands) => {
                let a = self.register_of(&operands[first]);
                let b = if second == first { a } else { self.register_of(&operands[second]) };
                let place = self.place(site, fallback(is_negated));
                let instruction = Instruction { when: !is_negated, place, ..Instruction::new(op, a, b) };
                if instruction.op.is_test() {
                    self.test(instruction, destination)
                } else {
                    self.produce(instruction, destination)
                }
            }
            (name, _) => {
                let first = if let [Operand::Register(only)] = operands { *only } else { self.on_top(operands) };
                let op = if name == "list" { Op::List } else { Op::Native(native) };
                let place = self.place(site, Fallback::None);
                self.produce(
                    Instruction { place, ..Instruction::new(op, first, first.plus(operands.len())) },
                    destination,
                );
            }
        }
    }
}
