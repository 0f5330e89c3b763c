//! From a function's nodes to instructions.
//!
//! Registers are taken and given back like a stack. Every register below `top` holds a value, and an expression writes
//! its destination only as its last act. [`crate::host::unchecked`] relies on both.

mod calls;
mod nth;
mod primitives;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::code::{Activation, ActivationRecord, CodePoint, Fallback, Instruction, Op, Operand, Waiting};
use super::layout::{Label, Listing};
use crate::host::Value;
use crate::host::ir::{GlobalCell, GlobalUse, Group, Local, Node, Prototype, Site, Statement};
use crate::host::unchecked::Register;
use crate::syntax::{Clause, with_stack};

/// The code of one of a group's functions, and how many registers it needs. It takes its parameters in the first
/// registers, and then its closure if [`Group::needs_closure`].
pub fn translate(group: &Rc<Group>, index: usize, counts_calls: bool) -> (Vec<Instruction>, usize) {
    let prototype = group.members[index].clone();
    let parameters: Vec<_> =
        (0..prototype.parameters.len()).map(|at| Operand::Register(Register::FIRST.plus(at))).collect();
    let record =
        if group.is_loop() { ActivationRecord::OnSteel } else { ActivationRecord::Parameters(parameters.clone()) };
    let top = Register::FIRST.plus(parameters.len());
    let mut translator = Translator {
        listing: Listing::default(),
        scope: FxHashMap::default(),
        top,
        highest: top,
        running: Rc::new(Activation { prototype, record }),
        waiting: None,
        open_functions: Vec::new(),
        counts_calls,
    };
    let closure =
        if group.needs_closure() { Operand::Register(translator.take()) } else { Operand::Constant(Value::NULL) };
    let function = KnownFunction { group: group.clone(), index, closure };
    translator.function_body(
        &function,
        parameters.into_iter().map(Knowledge::Value).collect(),
        Some(Register::FIRST),
        ExprPosition { destination: Destination::Return, is_tail: true },
    );
    // A call of a value puts its closure after the arguments.
    (translator.listing.lay_out(), translator.highest.index() + 1)
}

struct Translator {
    listing: Listing,
    /// The variables of the running function.
    scope: FxHashMap<Local, Knowledge>,
    top: Register,
    highest: Register,
    running: Rc<Activation>,
    waiting: Option<Rc<Waiting>>,
    /// The functions whose bodies stand around this point, outermost first.
    open_functions: Vec<OpenFunction>,
    counts_calls: bool,
}

#[derive(Clone)]
enum Knowledge {
    Value(Operand),
    Function(KnownFunction),
    Loop(LoopStart),
    /// The list of a built-in's remaining arguments, which is built only if it is used as a whole.
    Arguments(Vec<Operand>),
}

impl Knowledge {
    fn arguments(items: &[Operand]) -> Knowledge {
        if items.is_empty() {
            Knowledge::Value(Operand::Constant(Value::NULL))
        } else {
            Knowledge::Arguments(items.to_vec())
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
    waiting: Option<Rc<Waiting>>,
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
    fn node(&mut self, node: &Node, position: ExprPosition) {
        let top = self.top;
        with_stack(|| match node {
            _ if let Some(operand) = self.at_hand(node) => self.deliver(&operand, position.destination),
            Node::Constant(_) | Node::Define(..) => {
                unreachable!("a constant is at hand, and only Steel runs a definition")
            }
            Node::Local(local) => self.local(*local, position.destination),
            Node::Global(used) => self.global(used, position.destination),
            Node::SetGlobal(cell, value) => {
                let a = self.in_register(value);
                self.emit(Instruction::new(Op::SetGlobal(cell.clone()), a, a));
                self.deliver(&Operand::Constant(Value::void()), position.destination);
            }
            Node::Cond(clauses, otherwise) => self.cond(clauses, otherwise, position),
            Node::And(tests) => self.and(tests, position),
            Node::Block(statements, result) => self.block(statements, result, position),
            Node::Lambda(group) => self.closure(group, position.destination),
            Node::Native(native, operands, site) => self.native(native, operands, site, position.destination),
            Node::Call(call) => self.call(call, position),
        });
        self.top = top;
    }

    /// Where an expression's value is, if that takes no code.
    fn at_hand(&self, node: &Node) -> Option<Operand> {
        if let Knowledge::Value(operand) = self.meaning(node)? { Some(operand) } else { None }
    }

    /// What is known of an expression's value without running any code.
    fn meaning(&self, node: &Node) -> Option<Knowledge> {
        with_stack(|| match node {
            Node::Constant(value) => Some(Knowledge::Value(Operand::Constant(value.clone()))),
            Node::Local(local) => Some(self.scope[local].clone()),
            Node::Global(used) if used.cell.global.is_built_in() => {
                used.cell.get().map(Operand::Constant).map(Knowledge::Value)
            }
            // The rest settles the optional parameters of an inlined function.
            Node::Native(native, operands, _) if let [operand] = &operands[..] => {
                primitives::folded(native, || self.meaning(operand))
            }
            Node::Cond(clauses, otherwise)
                if let [Clause { test: test @ Node::Native(..), result: Some(result) }] = &clauses[..] =>
            {
                self.meaning(if self.known_truth(test)? { result } else { otherwise })
            }
            _ => None,
        })
    }

    fn known_truth(&self, node: &Node) -> Option<bool> {
        if let Operand::Constant(value) = self.at_hand(node)? { Some(value.is_true()) } else { None }
    }

    fn local(&mut self, local: Local, destination: Destination) {
        match self.scope[&local].clone() {
            Knowledge::Value(operand) => self.deliver(&operand, destination),
            Knowledge::Function(KnownFunction { group, closure, .. }) if group.members.len() == 1 => {
                self.deliver(&closure, destination)
            }
            Knowledge::Function(function) => {
                let a = self.register_of(&function.closure);
                self.produce(Instruction::new(Op::Sibling(function.index), a, a), destination);
            }
            Knowledge::Arguments(items) => self.list(&items, destination),
            Knowledge::Loop(_) => unreachable!("a loop's name is only ever called"),
        }
    }

    fn global(&mut self, used: &GlobalUse, destination: Destination) {
        if let Some(value) = used.cell.steady_value() {
            let changed = self.guard(&used.cell);
            self.deliver(&Operand::Constant(value), destination);
            self.listing.put_label(changed);
        }
        self.read_global(used, destination);
    }

    fn read_global(&mut self, used: &GlobalUse, destination: Destination) {
        let place = self.place(&used.site, Fallback::Global(used.clone()));
        self.produce(Instruction { place, ..Instruction::bare(Op::Global(used.cell.clone())) }, destination);
    }

    /// Lets the code that follows rely on a global's value. Gives the label for the code that does not.
    fn guard(&mut self, cell: &GlobalCell) -> Label {
        let changed = self.listing.new_label();
        cell.is_relied_on.set(true);
        self.emit(Instruction { to: changed.0, ..Instruction::bare(Op::Guard) });
        changed
    }

    fn cond(&mut self, clauses: &[Clause<Node>], otherwise: &Node, position: ExprPosition) {
        let top = self.top;
        for Clause { test, result } in clauses {
            match self.known_truth(test) {
                Some(true) => return self.node(result.as_ref().unwrap_or(test), position),
                Some(false) => continue,
                None => {}
            }
            let (holds, fails) = (self.listing.new_label(), self.listing.new_label());
            match (result, position.destination) {
                (Some(result), _) => {
                    self.node(test, Destination::Branch(holds, fails).into());
                    self.listing.put_label(holds);
                    self.node(result, position);
                }
                (None, Destination::Branch(yes, _)) => self.node(test, Destination::Branch(yes, fails).into()),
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
        self.node(otherwise, position);
    }

    fn and(&mut self, tests: &[Node], position: ExprPosition) {
        let (fails, (last, others)) = (self.listing.new_label(), tests.split_last().expect("`and` is never empty"));
        for test in others {
            self.then(|translator, holds| translator.node(test, Destination::Branch(holds, fails).into()));
        }
        self.node(last, position);
        self.listing.put_label(fails);
        self.deliver(&Operand::Constant(false.into()), position.destination);
    }

    fn block(&mut self, statements: &[Statement], result: &Node, position: ExprPosition) {
        for statement in statements {
            match statement {
                Statement::Run(node) => {
                    self.then(|translator, next| translator.node(node, Destination::Branch(next, next).into()))
                }
                Statement::Bind(local, value) => {
                    let meaning = self.meaning(value).filter(|meaning| !matches!(meaning, Knowledge::Function(_)));
                    let meaning = meaning.unwrap_or_else(|| Knowledge::Value(self.push_node(value)));
                    self.scope.insert(*local, meaning);
                }
                Statement::Functions(group) if group.is_loop() => return self.loops(group, result, position),
                Statement::Functions(group) => {
                    let closure = self.pushed(|translator, destination| translator.closure(group, destination));
                    self.name_members(group, &Operand::Register(closure));
                }
            }
        }
        self.node(result, position);
    }

    fn list(&mut self, items: &[Operand], destination: Destination) {
        let first = self.on_top(items);
        self.produce(Instruction::new(Op::List, first, self.top), destination);
    }

    fn name_members(&mut self, group: &Rc<Group>, closure: &Operand) {
        let function =
            |index| Knowledge::Function(KnownFunction { group: group.clone(), index, closure: closure.clone() });
        self.scope.extend(group.names.iter().copied().zip((0..).map(function)));
    }

    fn closure(&mut self, group: &Rc<Group>, destination: Destination) {
        let first = self.top;
        for local in &group.captures {
            self.pushed(|translator, destination| translator.local(*local, destination));
        }
        self.produce(Instruction::new(Op::Closure(group.clone()), first, self.top), destination);
    }
}

/// Registers and destinations.
impl Translator {
    fn emit(&mut self, instruction: Instruction) {
        self.listing.instructions.push(instruction);
    }

    fn jump(&mut self, label: Label) {
        self.emit(Instruction { to: label.0, ..Instruction::bare(Op::Jump) });
    }

    /// Gives `write` the label of what follows its code.
    fn then(&mut self, write: impl FnOnce(&mut Self, Label)) {
        let next = self.listing.new_label();
        write(self, next);
        self.listing.put_label(next);
    }

    fn place(&self, site: &Option<Rc<Site>>, fallback: Fallback) -> Option<Rc<CodePoint>> {
        self.call_place(site, false, fallback)
    }

    fn call_place(&self, site: &Option<Rc<Site>>, is_tail: bool, fallback: Fallback) -> Option<Rc<CodePoint>> {
        let (running, waiting) = (self.running.clone(), self.waiting.clone());
        Some(Rc::new(CodePoint { site: site.clone(), running, waiting, is_tail, top: self.top, fallback }))
    }

    /// The caller fills the register before any instruction that has a place.
    fn take(&mut self) -> Register {
        let taken = self.top;
        self.top = taken.plus(1);
        self.highest = self.highest.max(self.top);
        taken
    }

    /// A new register with the value that `write` delivers.
    fn pushed(&mut self, write: impl FnOnce(&mut Self, Destination)) -> Register {
        let top = self.top;
        self.then(|translator, next| write(translator, Destination::Register(top, next)));
        self.top = top;
        self.take()
    }

    fn push_node(&mut self, node: &Node) -> Operand {
        Operand::Register(self.pushed(|translator, destination| translator.node(node, destination.into())))
    }

    fn push(&mut self, operand: &Operand) -> Register {
        self.copy(operand, self.top);
        self.take()
    }

    fn operand(&mut self, node: &Node) -> Operand {
        self.at_hand(node).unwrap_or_else(|| self.push_node(node))
    }

    fn register_of(&mut self, operand: &Operand) -> Register {
        if let Operand::Register(register) = operand { *register } else { self.push(operand) }
    }

    fn in_register(&mut self, node: &Node) -> Register {
        let operand = self.operand(node);
        self.register_of(&operand)
    }

    /// Has the topmost registers hold the operands, and gives the first of them.
    fn on_top(&mut self, operands: &[Operand]) -> Register {
        let is_at = |first: Register| {
            operands
                .iter()
                .enumerate()
                .all(|(index, operand)| matches!(operand, Operand::Register(at) if *at == first.plus(index)))
        };
        match operands.first() {
            Some(Operand::Register(first)) if is_at(*first) && first.plus(operands.len()) == self.top => *first,
            _ => self.push_all(operands),
        }
    }

    fn push_all(&mut self, operands: &[Operand]) -> Register {
        let first = self.top;
        operands.iter().for_each(|operand| _ = self.push(operand));
        first
    }

    fn copy(&mut self, operand: &Operand, d: Register) {
        self.highest = self.highest.max(d.plus(1));
        match operand {
            Operand::Register(a) if *a == d => {}
            Operand::Register(a) => self.emit(Instruction { d, ..Instruction::new(Op::Move, *a, *a) }),
            Operand::Constant(value) => {
                self.emit(Instruction { d, ..Instruction::bare(Op::Constant(Box::new(value.clone()))) })
            }
        }
    }

    fn deliver(&mut self, operand: &Operand, destination: Destination) {
        let top = self.top;
        match (destination, operand) {
            (Destination::Return, _) => {
                let a = self.register_of(operand);
                self.emit(Instruction::new(Op::Return, a, a));
            }
            (Destination::Register(d, next), _) => {
                self.copy(operand, d);
                self.jump(next);
            }
            (Destination::Branch(yes, no), Operand::Constant(value)) => {
                self.jump(if value.is_true() { yes } else { no })
            }
            (Destination::Branch(yes, no), _) if yes == no => self.jump(yes),
            (Destination::Branch(..), Operand::Register(a)) => {
                self.test(Instruction::new(Op::IsTrue, *a, *a), destination)
            }
        }
        self.top = top;
    }

    /// Emits an instruction that gives a value.
    fn produce(&mut self, instruction: Instruction, destination: Destination) {
        let top = self.top;
        let d = if let Destination::Register(d, _) = destination { d } else { self.take() };
        self.highest = self.highest.max(d.plus(1));
        self.emit(Instruction { d, ..instruction });
        self.deliver(&Operand::Register(d), destination);
        self.top = top;
    }

    /// Emits an instruction that jumps if it holds.
    fn test(&mut self, instruction: Instruction, destination: Destination) {
        self.boolean(destination, |translator, yes, no| {
            translator.emit(Instruction { to: yes.0, ..instruction });
            translator.jump(no);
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
