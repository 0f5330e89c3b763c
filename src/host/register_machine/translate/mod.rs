//! From a function's terms to instructions.
//!
//! Registers are taken and given back like a stack. Every register below `top` holds a value, and an expression writes
//! its destination only as its last act. [`super::unchecked`] relies on both.

mod calls;
mod known;
mod natives;
mod nth;
mod registers;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Activation, ActivationKind, InlinedCaller, Instruction, Operand};
use super::layout::{Label, Listing};
use super::operations::Op;
use super::unchecked::Register;
use crate::host::Value;
use crate::host::ir::{GlobalCell, GlobalUse, Group, Local, Statement, Term};
use crate::host::namespace::Namespace;
use crate::syntax::{Clause, with_stack};
use known::{KnownFunction, Origin, StaticValue};

/// The code of one of a group's functions, and how many registers it needs. It takes its parameters in the first
/// registers, and then its closure if [`Group::needs_closure`].
pub fn translate(group: &Rc<Group>, index: usize, names: &Namespace, counts_calls: bool) -> (Vec<Instruction>, usize) {
    let prototype = &group.members[index];
    let count = prototype.parameters.len();
    let parameters: Vec<_> = (0..count).map(|at| Operand::Register(Register::FIRST.plus(at))).collect();
    let mut allocated = FxHashSet::default();
    loop {
        let kind =
            if group.is_loop.get() { ActivationKind::LoopFromSteel } else { ActivationKind::Call(parameters.clone()) };
        let mut translator = Translator {
            namespace: names,
            listing: Listing::default(),
            scope: FxHashMap::default(),
            top: Register::FIRST.plus(count),
            frame_end: Register::FIRST.plus(count),
            running: Rc::new(Activation { prototype: prototype.clone(), kind }),
            callers: None,
            open_functions: Vec::new(),
            receivers: Vec::new(),
            allocated: &mut allocated,
            must_start_again: false,
            counts_calls,
        };
        let closure = if group.needs_closure() {
            Operand::Register(translator.allocate())
        } else {
            Operand::Constant(Value::NULL)
        };
        let function = KnownFunction { group: group.clone(), index, closure: Some(closure), captured: None };
        let parameters = parameters.iter().cloned().map(StaticValue::Value).collect();
        let position = ExprPosition { destination: Destination::Return, is_tail: true };
        translator.function_body(&function, parameters, Some(Register::FIRST), position);
        if !translator.must_start_again {
            // A call of a value puts its closure after the arguments.
            return (translator.listing.lay_out(), translator.frame_end.index() + 1);
        }
    }
}

struct Translator<'a> {
    namespace: &'a Namespace,
    listing: Listing,
    /// The variables of the running function.
    scope: FxHashMap<Local, StaticValue>,
    top: Register,
    frame_end: Register,
    running: Rc<Activation>,
    callers: Option<Rc<InlinedCaller>>,
    /// The functions whose bodies stand around this point, outermost first.
    open_functions: Vec<OpenFunction>,
    receivers: Vec<Receiver>,
    /// The terms whose values cannot be [virtual](known).
    allocated: &'a mut FxHashSet<Origin>,
    must_start_again: bool,
    counts_calls: bool,
}

/// A place that wants several values. A call of `values` with so many can put them straight into its registers.
struct Receiver {
    /// Where any other result goes.
    destination: Destination,
    count: usize,
    received: Label,
}

#[derive(Clone, Copy)]
struct LoopStart {
    label: Label,
    first_parameter: Register,
    /// The registers below this are in use there.
    top: Register,
}

struct OpenFunction {
    function: KnownFunction,
    /// Where its calls of itself may jump, if they have the same destination and the same callers.
    start: Option<LoopStart>,
    destination: Destination,
    callers: Option<Rc<InlinedCaller>>,
}

/// What becomes of an expression's value. Its code always ends by going there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Destination {
    Return,
    Register(Register, Label),
    /// To the first label unless the value is `#f`. With one label twice, the value is ignored.
    Branch(Label, Label),
}

#[derive(Clone, Copy)]
struct ExprPosition {
    destination: Destination,
    /// Whether the value is that of the running function, be it an inlined one.
    is_tail: bool,
}

impl From<Destination> for ExprPosition {
    fn from(destination: Destination) -> ExprPosition {
        ExprPosition { destination, is_tail: false }
    }
}

impl Translator<'_> {
    fn term(&mut self, term: &Term, position: ExprPosition) {
        let top = self.top;
        with_stack(|| match term {
            _ if let Some(operand) = self.as_operand(term) => self.deliver(&operand, position.destination),
            Term::Constant(_) | Term::Define(..) => {
                unreachable!("a constant is an operand, and only Steel runs a definition")
            }
            Term::Local(local) => self.deliver_known(&self.scope[local].clone(), position.destination),
            Term::Global(used) => self.global(used, position.destination),
            Term::SetGlobal(cell, value) => {
                let value = self.term_in_register(value);
                self.emit(self.fallible(Op::SetGlobal { cell: cell.clone(), value }, &None));
                self.deliver(&Operand::Constant(Value::void()), position.destination);
            }
            Term::Cond(clauses, otherwise) => self.cond(clauses, otherwise, position),
            Term::And(tests) => self.and(tests, position),
            Term::Block(statements, result) => self.block(statements, result, position),
            Term::Lambda(group) => self.closure(group, position.destination),
            Term::Native(native, operands, site) => self.native(native, operands, site, position.destination),
            Term::Call(call) => self.call(call, position),
        });
        self.top = top;
    }

    fn global(&mut self, used: &GlobalUse, destination: Destination) {
        if let Some(value) = used.cell.stable_value() {
            self.then(|this, changed| {
                this.guard(&used.cell, changed);
                this.deliver(&Operand::Constant(value), destination);
            });
        }
        self.read_global(used, destination);
    }

    fn read_global(&mut self, used: &GlobalUse, destination: Destination) {
        let op = Op::Global { used: Box::new(used.clone()) };
        self.produce(self.fallible(op, &used.site), destination);
    }

    /// Lets the code that follows rely on a global's value. The code that does not is at `changed`.
    fn guard(&mut self, cell: &GlobalCell, changed: Label) {
        cell.is_relied_on.set(true);
        self.emit(Instruction { target: changed.0, ..Op::Guard {}.into() });
    }

    fn cond(&mut self, clauses: &[Clause<Term>], otherwise: &Term, position: ExprPosition) {
        let top = self.top;
        for Clause { test, result } in clauses {
            match self.known_truth(test) {
                Some(true) => return self.term(result.as_ref().unwrap_or(test), position),
                Some(false) => continue,
                None => {}
            }
            let (holds, fails) = (self.listing.new_label(), self.listing.new_label());
            match (result, position.destination) {
                (Some(result), _) => {
                    self.term(test, Destination::Branch(holds, fails).into());
                    self.listing.put_label(holds);
                    self.term(result, position);
                }
                (None, Destination::Branch(yes, _)) => self.term(test, Destination::Branch(yes, fails).into()),
                (None, destination) => {
                    let value = self.operand(test);
                    self.deliver(&value, Destination::Branch(holds, fails));
                    self.listing.put_label(holds);
                    self.deliver(&value, destination);
                }
            }
            self.top = top;
            self.listing.put_label(fails);
        }
        self.term(otherwise, position);
    }

    fn and(&mut self, tests: &[Term], position: ExprPosition) {
        let (last, others) = tests.split_last().expect("`and` is never empty");
        let fails = self.listing.new_label();
        for test in others {
            self.then(|this, holds| this.term(test, Destination::Branch(holds, fails).into()));
        }
        self.term(last, position);
        self.listing.put_label(fails);
        self.deliver(&Operand::Constant(false.into()), position.destination);
    }

    fn block(&mut self, statements: &[Statement], result: &Term, position: ExprPosition) {
        for statement in statements {
            match statement {
                Statement::Run(term) => self.then(|this, next| this.term(term, Destination::Branch(next, next).into())),
                Statement::Bind(local, value) => {
                    let known = self.known_value(value);
                    self.scope.insert(*local, known);
                }
                Statement::Functions(group) if group.is_loop.get() => return self.loops(group, result, position),
                Statement::Functions(group) => {
                    let function = self.known_function(group);
                    self.bind_members(&function);
                }
            }
        }
        self.term(result, position);
    }

    fn list(&mut self, items: &[Operand], destination: Destination) {
        let first = self.on_top(items);
        self.produce(self.fallible(Op::List { items: first..self.top }, &None), destination);
    }

    fn bind_members(&mut self, function: &KnownFunction) {
        for (index, name) in function.group.names.iter().enumerate() {
            self.scope.insert(*name, StaticValue::Function(KnownFunction { index, ..function.clone() }));
        }
    }

    fn closure(&mut self, group: &Rc<Group>, destination: Destination) {
        let first = self.top;
        for local in &group.captures {
            self.push_with(|this, destination| this.deliver_known(&this.scope[local].clone(), destination));
        }
        self.produce(
            self.fallible(Op::Closure { group: group.clone(), captured: first..self.top }, &None),
            destination,
        );
    }
}
