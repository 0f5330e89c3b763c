//! The function that every student writes, since the assignment forbids `list-ref`:
//!
//! ```text
//! (define (nth n items) (if (= n 1) (car items) (nth (- n 1) (cdr items))))
//! ```
//!
//! One instruction takes all of its steps. Where that finds no item, the function's own code runs.

use super::known::KnownFunction;
use super::{Destination, Translator};
use crate::host::ir::{Application, Local, Term};
use crate::host::register_machine::code::{Instruction, Operand};
use crate::host::register_machine::operations::Op;
use crate::syntax::Clause;

impl Translator<'_> {
    pub(super) fn try_nth(&mut self, function: &KnownFunction, arguments: &[Operand], destination: Destination) {
        if arguments.len() != 2 || self.counts_calls {
            return;
        }
        let recognise = |(index, list)| Some((index, list, shape(function, index, list)?));
        let Some((index, list, (origin, again))) = [(0, 1), (1, 0)].into_iter().find_map(recognise) else { return };
        let (top, general) = (self.top, self.listing.new_label());
        if let Term::Global(used) = &again.operator {
            if used.cell.stable_value().is_none() {
                return;
            }
            self.guard(&used.cell, general);
        }
        let op =
            Op::Nth { index: self.in_register(&arguments[index]), list: self.in_register(&arguments[list]), origin };
        self.produce(Instruction { target: general.0, jump_if: false, ..op.into() }, destination);
        self.top = top;
        self.listing.put_label(general);
    }
}

/// If the function is an `nth` with its parameters in these positions: the first item's number, and its call of itself.
fn shape(function: &KnownFunction, index_position: usize, list_position: usize) -> Option<(isize, &Application)> {
    let prototype = function.prototype();
    let Term::Cond(clauses, otherwise) = &prototype.body else { return None };
    if prototype.has_rest || prototype.parameters.len() != 2 {
        return None;
    }
    let (index, list) = (prototype.parameters[index_position], prototype.parameters[list_position]);
    // A list that has the item is never empty on the way there.
    let mut clauses = clauses.iter().filter(|clause| operation(&clause.test, list) != Some(("null?", None)));
    let (Some(Clause { test, result: Some(result) }), None) = (clauses.next(), clauses.next()) else { return None };
    let (origin, found, again) = match operation(test, index)? {
        ("zero?", None) => (0, result, &**otherwise),
        ("=" | "<=" | "eq?" | "eqv?" | "equal?", Some(origin)) => (origin, result, &**otherwise),
        (">", Some(origin)) => (origin, &**otherwise, result),
        _ => return None,
    };
    let Term::Call(again) = again else { return None };
    let is_nth = function.group.is_called_by(function.index, again)
        && operation(found, list) == Some(("car", None))
        && operation(&again.operands[list_position], list) == Some(("cdr", None))
        && matches!(operation(&again.operands[index_position], index)?, ("sub1", None) | ("-", Some(1)));
    is_nth.then_some((origin, again))
}

/// For `(native variable)` or `(native variable 1)`: the native's name, and the integer.
fn operation(term: &Term, variable: Local) -> Option<(&'static str, Option<isize>)> {
    let Term::Native(native, operands, _) = term else { return None };
    match &operands[..] {
        [Term::Local(local)] if *local == variable => Some((native.names[0], None)),
        [Term::Local(local), Term::Constant(value)] if *local == variable => {
            Some((native.names[0], Some(value.as_word()?)))
        }
        _ => None,
    }
}
