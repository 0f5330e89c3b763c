//! The function that every student writes, since the assignment forbids `list-ref`:
//!
//! ```text
//! (define (nth n items) (if (= n 1) (car items) (nth (- n 1) (cdr items))))
//! ```
//!
//! One instruction takes all of its steps. Where that finds no item, the function's own code runs.

use super::calls::names;
use super::{Destination, KnownFunction, Translator};
use crate::host::compiler::code::{Instruction, Op, Operand};
use crate::host::ir::{Application, Local, Node};
use crate::syntax::Clause;

impl Translator {
    pub(super) fn try_nth(&mut self, function: &KnownFunction, arguments: &[Operand], destination: Destination) {
        let shapes = [(0, 1), (1, 0)].into_iter().filter(|_| arguments.len() == 2 && !self.counts_calls);
        let mut found = shapes.filter_map(|(index, list)| Some((index, list, shape(function, index, list)?)));
        let Some((index, list, (origin, again))) = found.next() else { return };
        let (top, general) = (self.top, self.listing.new_label());
        if let Node::Global(used) = &again.operator {
            if used.cell.steady_value().is_none() {
                return;
            }
            let changed = self.guard(&used.cell);
            self.then(|translator, unchanged| {
                translator.jump(unchanged);
                translator.listing.put_label(changed);
                translator.jump(general);
            });
        }
        let (a, b) = (self.register_of(&arguments[index]), self.register_of(&arguments[list]));
        let d = if let Destination::Register(d, _) = destination { d } else { self.take() };
        self.highest = self.highest.max(d.plus(1));
        self.emit(Instruction { d, to: general.0, when: false, ..Instruction::new(Op::Nth(origin), a, b) });
        self.deliver(&Operand::Register(d), destination);
        self.top = top;
        self.listing.put_label(general);
    }
}

/// If the function is an `nth` with its parameters in these positions: the first item's number, and its call of itself.
fn shape(function: &KnownFunction, index_position: usize, list_position: usize) -> Option<(isize, &Application)> {
    let prototype = function.prototype();
    let (Node::Cond(clauses, otherwise), false, 2) = (&prototype.body, prototype.has_rest, prototype.parameters.len())
    else {
        return None;
    };
    let (index, list) = (prototype.parameters[index_position], prototype.parameters[list_position]);
    // A list that has the item is never empty on the way there.
    let mut clauses = clauses.iter().filter(|clause| operation(&clause.test, list) != Some(("null?", None)));
    let (Some(Clause { test, result: Some(result) }), None) = (clauses.next(), clauses.next()) else { return None };
    let (origin, found, again) = match operation(test, index)? {
        ("zero?", None) => (0, result, &**otherwise),
        ("=" | "<=" | "eq?" | "equal?", Some(origin)) => (origin, result, &**otherwise),
        (">", Some(origin)) => (origin, &**otherwise, result),
        _ => return None,
    };
    let Node::Call(again) = again else { return None };
    let is_nth = names(&again.operator, function)
        && again.operands.len() == 2
        && operation(found, list) == Some(("car", None))
        && operation(&again.operands[list_position], list) == Some(("cdr", None))
        && matches!(operation(&again.operands[index_position], index)?, ("sub1", None) | ("-", Some(1)));
    is_nth.then_some((origin, again))
}

/// For `(native variable)` or `(native variable 1)`: the native's name, and the integer.
fn operation(node: &Node, variable: Local) -> Option<(&'static str, Option<isize>)> {
    let Node::Native(native, operands, _) = node else { return None };
    match &operands[..] {
        [Node::Local(local)] if *local == variable => Some((native.names[0], None)),
        [Node::Local(local), Node::Constant(value)] if *local == variable => {
            Some((native.names[0], Some(value.as_word()?)))
        }
        _ => None,
    }
}
