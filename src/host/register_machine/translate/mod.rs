//! From a function's terms to instructions.
//!
//! Registers are taken and given back like a stack. Every register below `top` holds a value, and an expression writes
//! its destination only as its last act. [`super::unchecked`] relies on both.

mod calls;
mod natives;
mod nth;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::code::{Activation, ActivationKind, DebugInfo, InlinedCaller, Instruction, Op, Operand};
use super::layout::{Label, Listing};
use super::unchecked::Register;
use crate::host::Value;
use crate::host::ir::{GlobalCell, GlobalUse, Group, Local, Prototype, Statement, Term};
use crate::host::value::MaybeSite;
use crate::syntax::{Clause, with_stack};

/// The code of one of a group's functions, and how many registers it needs. It takes its parameters in the first
/// registers, and then its closure if [`Group::needs_closure`].
pub fn translate(group: &Rc<Group>, index: usize, counts_calls: bool) -> (Vec<Instruction>, usize) {
    let prototype = group.members[index].clone();
    let count = prototype.parameters.len();
    let parameters: Vec<_> = (0..count).map(|at| Operand::Register(Register::FIRST.plus(at))).collect();
    let kind =
        if group.is_loop.get() { ActivationKind::LoopFromSteel } else { ActivationKind::Call(parameters.clone()) };
    let mut translator = Translator {
        listing: Listing::default(),
        scope: FxHashMap::default(),
        top: Register::FIRST.plus(count),
        frame_end: Register::FIRST.plus(count),
        running: Rc::new(Activation { prototype, kind }),
        callers: None,
        open_functions: Vec::new(),
        counts_calls,
    };
    let closure =
        if group.needs_closure() { Operand::Register(translator.allocate()) } else { Operand::Constant(Value::NULL) };
    let function = KnownFunction { group: group.clone(), index, closure };
    let parameters = parameters.into_iter().map(StaticValue::Value).collect();
    let position = ExprPosition { destination: Destination::Return, is_tail: true };
    translator.function_body(&function, parameters, Some(Register::FIRST), position);
    // A call of a value puts its closure after the arguments.
    (translator.listing.lay_out(), translator.frame_end.index() + 1)
}

struct Translator {
    listing: Listing,
    /// The variables of the running function.
    scope: FxHashMap<Local, StaticValue>,
    top: Register,
    frame_end: Register,
    running: Rc<Activation>,
    callers: Option<Rc<InlinedCaller>>,
    /// The functions whose bodies stand around this point, outermost first.
    open_functions: Vec<OpenFunction>,
    counts_calls: bool,
}

/// What is known of a value while its code is compiled.
#[derive(Clone)]
enum StaticValue {
    Value(Operand),
    Function(KnownFunction),
    Loop(LoopStart),
    /// The list of a built-in's remaining arguments, which is built only if it is used as a whole.
    Arguments(Vec<Operand>),
}

impl StaticValue {
    fn arguments(items: &[Operand]) -> StaticValue {
        if items.is_empty() {
            StaticValue::Value(Operand::Constant(Value::NULL))
        } else {
            StaticValue::Arguments(items.to_vec())
        }
    }
}

#[derive(Clone)]
struct KnownFunction {
    group: Rc<Group>,
    index: usize,
    /// A closure of any function of the group.
    closure: Operand,
}

impl KnownFunction {
    fn prototype(&self) -> &Rc<Prototype> {
        &self.group.members[self.index]
    }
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

/// Expressions.
impl Translator {
    fn term(&mut self, term: &Term, position: ExprPosition) {
        let top = self.top;
        with_stack(|| match term {
            _ if let Some(operand) = self.as_operand(term) => self.deliver(&operand, position.destination),
            Term::Constant(_) | Term::Define(..) => {
                unreachable!("a constant is an operand, and only Steel runs a definition")
            }
            Term::Local(local) => self.local(*local, position.destination),
            Term::Global(used) => self.global(used, position.destination),
            Term::SetGlobal(cell, value) => {
                let value = self.term_in_register(value);
                self.emit(Op::SetGlobal { cell: cell.clone(), value });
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

    /// Where an expression's value is, if that takes no code.
    fn as_operand(&self, term: &Term) -> Option<Operand> {
        if let StaticValue::Value(operand) = self.static_value(term)? { Some(operand) } else { None }
    }

    /// What is known of an expression's value without running any code.
    fn static_value(&self, term: &Term) -> Option<StaticValue> {
        with_stack(|| match term {
            Term::Constant(value) => Some(StaticValue::Value(Operand::Constant(value.clone()))),
            Term::Local(local) => Some(self.scope[local].clone()),
            Term::Global(used) if used.cell.global.is_built_in() => {
                used.cell.get().map(Operand::Constant).map(StaticValue::Value)
            }
            // The rest settles the optional parameters of an inlined function.
            Term::Native(native, operands, _) if let [operand] = &operands[..] => {
                natives::fold_constant(native, || self.static_value(operand))
            }
            Term::Cond(clauses, otherwise)
                if let [Clause { test: test @ Term::Native(..), result: Some(result) }] = &clauses[..] =>
            {
                self.static_value(if self.known_truth(test)? { result } else { otherwise })
            }
            _ => None,
        })
    }

    fn known_truth(&self, term: &Term) -> Option<bool> {
        if let Operand::Constant(value) = self.as_operand(term)? { Some(value.is_true()) } else { None }
    }

    fn local(&mut self, local: Local, destination: Destination) {
        match self.scope[&local].clone() {
            StaticValue::Value(operand) => self.deliver(&operand, destination),
            StaticValue::Function(KnownFunction { group, closure, .. }) if group.members.len() == 1 => {
                self.deliver(&closure, destination)
            }
            StaticValue::Function(function) => {
                let closure = self.in_register(&function.closure);
                self.produce(Op::Sibling { closure, index: function.index }, destination);
            }
            StaticValue::Arguments(items) => self.list(&items, destination),
            StaticValue::Loop(_) => unreachable!("a loop's name is only ever called"),
        }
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
        let op = Op::Global { cell: used.cell.clone(), is_assignment: used.is_assignment };
        self.produce(self.fallible(op, &used.site), destination);
    }

    /// Lets the code that follows rely on a global's value. The code that does not is at `changed`.
    fn guard(&mut self, cell: &GlobalCell, changed: Label) {
        cell.is_relied_on.set(true);
        self.emit(Instruction { target: changed.0, ..Op::Guard.into() });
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
                    let known = self.static_value(value).filter(|known| !matches!(known, StaticValue::Function(_)));
                    let known = known.unwrap_or_else(|| StaticValue::Value(self.push_term(value)));
                    self.scope.insert(*local, known);
                }
                Statement::Functions(group) if group.is_loop.get() => return self.loops(group, result, position),
                Statement::Functions(group) => {
                    let closure = self.push_with(|this, destination| this.closure(group, destination));
                    self.bind_members(group, &Operand::Register(closure));
                }
            }
        }
        self.term(result, position);
    }

    fn list(&mut self, items: &[Operand], destination: Destination) {
        let first = self.on_top(items);
        self.produce(Op::List { items: first..self.top }, destination);
    }

    fn bind_members(&mut self, group: &Rc<Group>, closure: &Operand) {
        for (index, name) in group.names.iter().enumerate() {
            let function = KnownFunction { group: group.clone(), index, closure: closure.clone() };
            self.scope.insert(*name, StaticValue::Function(function));
        }
    }

    fn closure(&mut self, group: &Rc<Group>, destination: Destination) {
        let first = self.top;
        for local in &group.captures {
            self.push_with(|this, destination| this.local(*local, destination));
        }
        self.produce(Op::Closure { group: group.clone(), captured: first..self.top }, destination);
    }
}

/// Registers and destinations.
impl Translator {
    fn emit(&mut self, instruction: impl Into<Instruction>) {
        let instruction = instruction.into();
        self.frame_end = self.frame_end.max(instruction.dest.plus(1));
        self.listing.instructions.push(instruction);
    }

    fn jump(&mut self, label: Label) {
        self.emit(Instruction { target: label.0, ..Op::Jump.into() });
    }

    /// Gives `write` the label of what follows its code.
    fn then(&mut self, write: impl FnOnce(&mut Self, Label)) {
        let next = self.listing.new_label();
        write(self, next);
        self.listing.put_label(next);
    }

    fn debug_info(&self, site: &MaybeSite) -> DebugInfo {
        DebugInfo {
            site: site.clone(),
            running: self.running.clone(),
            callers: self.callers.clone(),
            top: self.top,
            is_tail: false,
            callee_name: None,
            fallback: None,
            is_negated: false,
        }
    }

    fn fallible(&self, op: Op, site: &MaybeSite) -> Instruction {
        Instruction { info: Some(Rc::new(self.debug_info(site))), ..op.into() }
    }

    /// The caller fills the register before any instruction that can fail.
    fn allocate(&mut self) -> Register {
        let taken = self.top;
        self.top = taken.plus(1);
        self.frame_end = self.frame_end.max(self.top);
        taken
    }

    /// A new register with the value that `write` delivers.
    fn push_with(&mut self, write: impl FnOnce(&mut Self, Destination)) -> Register {
        let top = self.top;
        self.then(|this, next| write(this, Destination::Register(top, next)));
        self.top = top;
        self.allocate()
    }

    fn push_term(&mut self, term: &Term) -> Operand {
        Operand::Register(self.push_with(|this, destination| this.term(term, destination.into())))
    }

    fn push(&mut self, operand: &Operand) -> Register {
        self.copy(operand, self.top);
        self.allocate()
    }

    fn operand(&mut self, term: &Term) -> Operand {
        self.as_operand(term).unwrap_or_else(|| self.push_term(term))
    }

    fn in_register(&mut self, operand: &Operand) -> Register {
        if let Operand::Register(register) = operand { *register } else { self.push(operand) }
    }

    fn term_in_register(&mut self, term: &Term) -> Register {
        let operand = self.operand(term);
        self.in_register(&operand)
    }

    /// Has the topmost registers hold the operands, and gives the first of them.
    fn on_top(&mut self, operands: &[Operand]) -> Register {
        if let Some(&Operand::Register(first)) = operands.first()
            && first.plus(operands.len()) == self.top
            && operands.iter().enumerate().all(|(index, operand)| operand.is_in(first.plus(index)))
        {
            return first;
        }
        self.push_all(operands)
    }

    fn push_all(&mut self, operands: &[Operand]) -> Register {
        let first = self.top;
        for operand in operands {
            self.push(operand);
        }
        first
    }

    fn copy(&mut self, operand: &Operand, dest: Register) {
        let op = match operand {
            _ if operand.is_in(dest) => return,
            Operand::Register(source) => Op::Move { source: *source },
            Operand::Constant(value) => Op::Constant { value: Box::new(value.clone()) },
        };
        self.emit(Instruction { dest, ..op.into() });
    }

    fn deliver(&mut self, operand: &Operand, destination: Destination) {
        let top = self.top;
        match (destination, operand) {
            (Destination::Return, _) => {
                let value = self.in_register(operand);
                self.emit(Op::Return { value });
            }
            (Destination::Register(dest, next), _) => {
                self.copy(operand, dest);
                self.jump(next);
            }
            (Destination::Branch(yes, no), Operand::Constant(value)) => {
                self.jump(if value.is_true() { yes } else { no })
            }
            (Destination::Branch(yes, no), _) if yes == no => self.jump(yes),
            (Destination::Branch(..), &Operand::Register(value)) => self.test(Op::IsTrue { value }.into(), destination),
        }
        self.top = top;
    }

    /// Emits an instruction that gives a value.
    fn produce(&mut self, instruction: impl Into<Instruction>, destination: Destination) {
        let top = self.top;
        let dest = if let Destination::Register(dest, _) = destination { dest } else { self.allocate() };
        self.emit(Instruction { dest, ..instruction.into() });
        self.deliver(&Operand::Register(dest), destination);
        self.top = top;
    }

    /// Emits an instruction that jumps if it holds.
    fn test(&mut self, instruction: Instruction, destination: Destination) {
        self.boolean(destination, |this, yes, no| {
            this.emit(Instruction { target: yes.0, ..instruction });
            this.jump(no);
        });
    }

    /// Delivers `#t` or `#f`, as the code of `branch` goes to its first label or its second.
    fn boolean(&mut self, destination: Destination, branch: impl FnOnce(&mut Self, Label, Label)) {
        if let Destination::Branch(yes, no) = destination {
            return branch(self, yes, no);
        }
        let (yes, no) = (self.listing.new_label(), self.listing.new_label());
        branch(self, yes, no);
        for (label, truth) in [(yes, true), (no, false)] {
            self.listing.put_label(label);
            self.deliver(&Operand::Constant(truth.into()), destination);
        }
    }
}
