//! A function as the text that Steel compiles.
//!
//! The text has no name of the user's, no nested `lambda` and no large constant. What it cannot spell, it refers to by
//! an index into one of the function's tables. So functions of one shape have one text, which Steel compiles once.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fmt::Write;
use std::rc::Rc;

use steel::SteelVal;

use crate::host::ir::{Application, CallSite, GlobalCell, GlobalUse, Group, Local, Prototype, Statement, Term};
use crate::host::value::SourceSite;
use crate::host::{Native, Value};
use crate::syntax::Clause;

/// Steel compiles by recursion, in time that grows faster than the depth. Deeper code is cut into pieces.
const DEPTH_LIMIT: usize = 24;

/// Adds words to an [`Emitter`]'s text, and a space after them.
macro_rules! emit {
    ($emitter:expr, $($words:tt)*) => {
        write!($emitter.text, "{} ", format_args!($($words)*)).expect("a string takes any text")
    };
}

#[derive(Default)]
pub struct SteelFunction {
    /// Forms that end with a list of closures: the function, then its pieces.
    pub text: Rc<str>,
    pub has_rest: bool,
    pub is_definition: bool,
    pub constants: Vec<Value>,
    pub reads: Vec<GlobalUse>,
    pub writes: Vec<Rc<GlobalCell>>,
    pub groups: Vec<Rc<Group>>,
    pub calls: Vec<SteelCall>,
    /// If the function calls itself in tail position, which the text does by a jump: the index of that call.
    pub own_call: Option<usize>,
    /// The offset in the text of each native that the user calls.
    pub(super) sites: Vec<(usize, Rc<SourceSite>)>,
    /// What Steel made of the text, and after how many clearings of its tables.
    pub(super) closures: RefCell<Rc<[Value]>>,
    pub(super) clearings: Cell<Option<u64>>,
    call_count: Cell<u32>,
}

#[derive(Default)]
pub struct SteelCall {
    pub origin: CallSite,
    /// How many operands it has in the text.
    pub count: usize,
    pub is_tail: bool,
    /// The operator, if it is a global. The text then leaves it out.
    pub global: Option<GlobalUse>,
}

/// Steel's name for a native. The prefix keeps it from meaning one of Steel's own.
pub fn native_name(native: &Native) -> String {
    format!("n:{}", native.names[0])
}

impl SteelFunction {
    /// It is written at the first call, and lasts as long as the prototype.
    #[inline]
    pub fn of(group: &Group, index: usize) -> Rc<SteelFunction> {
        let cached = group.members[index].cache.get_or_init(|| Rc::new(SteelFunction::new(group, index)));
        cached.clone().downcast().expect("only this back end uses the cache")
    }

    /// Gives the number of calls so far.
    pub fn count_call(&self) -> u32 {
        self.call_count.update(|count| count.saturating_add(1));
        self.call_count.get()
    }

    pub fn piece(&self, index: usize) -> Value {
        self.closures.borrow()[index].clone()
    }

    fn new(group: &Group, index: usize) -> SteelFunction {
        let (prototype, (text, function, pieces)) = (&group.members[index], Default::default());
        let (scope, parameters) = (prototype.parameters.clone(), names(&prototype.parameters));
        let is_own_call = |term: &&Term| matches!(term, Term::Call(call) if group.is_called_by(index, call));
        let own_call = prototype.body.tails().find(is_own_call);
        let jumps = own_call.map(|_| index);
        let mut emitter = Emitter { group, jumps, text, function, scope, depth: 0, pieces, piece_count: 0 };
        // Steel makes a jump only of the call of a global.
        emit!(emitter, "{} (lambda", if jumps.is_some() { "(define %self" } else { "(%closures" });
        let mut closing = String::from(")");
        match prototype.parameters.split_last().filter(|_| prototype.has_rest) {
            Some((rest, fixed)) => {
                let formals = if fixed.is_empty() { "r_".into() } else { format!("({} . r_)", names(fixed)) };
                emit!(emitter, "{formals} (%plain-let (({} (%rest r_)))", name(*rest));
                closing.push(')');
            }
            None => emit!(emitter, "({parameters})"),
        }
        let shown = if prototype.is_definition { &parameters } else { "" };
        if let Some(Term::Call(call)) = own_call {
            let global = call.operator.as_global().cloned();
            let callee = if global.is_some() { String::new() } else { format!("(%sibling {index})") };
            let call = SteelCall { origin: call.origin.clone(), count: call.operands.len(), is_tail: true, global };
            emitter.function.own_call = Some(add(&mut emitter.function.calls, call));
            // The body comes last, since Steel lets go of a variable at its last mention.
            emit!(emitter, "(if (%enter {shown}) ((%callee 0 {callee}) {parameters})");
            closing += ")) (%closures %self";
        } else if prototype.is_definition {
            emit!(emitter, "(if (%enter {shown}) #f");
            closing.push(')');
        }
        emitter.part(Part::Term(&prototype.body), true);
        emitter.text += &closing;
        emitter.jumps = None;
        while let Some((scope, part, is_tail)) = emitter.pieces.pop_front() {
            emitter.scope = scope;
            emit!(emitter, "(lambda ({})", names(&emitter.scope));
            emitter.part(part, is_tail);
            emitter.text.push(')');
        }
        let Prototype { has_rest, is_definition, .. } = **prototype;
        SteelFunction { text: (emitter.text + ")").into(), has_rest, is_definition, ..emitter.function }
    }
}

/// An expression, or what is left of a wide one.
#[derive(Clone, Copy)]
enum Part<'a> {
    Term(&'a Term),
    Cond(&'a [Clause<Term>], &'a Term),
    And(&'a [Term]),
    Block(&'a [Statement], &'a Term),
}

struct Emitter<'a> {
    group: &'a Group,
    /// The function's index in its group, where its calls of itself can be jumps.
    jumps: Option<usize>,
    text: String,
    function: SteelFunction,
    /// The function's own variables that are bound here.
    scope: Vec<Local>,
    depth: usize,
    /// The pieces still to be written, each with the variables that it is passed and whether it is in tail position.
    pieces: VecDeque<(Vec<Local>, Part<'a>, bool)>,
    piece_count: usize,
}

/// The name ends in no digit, because Steel renames a local by appending its depth: `v1` at 23 would be `v12` at 3.
fn name(Local(number): Local) -> String {
    format!("v{number}_")
}

fn names(locals: &[Local]) -> String {
    locals.iter().map(|local| name(*local)).collect::<Vec<_>>().join(" ")
}

/// Gives the item's index.
fn add<T>(table: &mut Vec<T>, item: T) -> usize {
    table.push(item);
    table.len() - 1
}

impl<'a> Emitter<'a> {
    /// Writes the last operands of a call.
    fn close(&mut self, operands: impl IntoIterator<Item = &'a Term>) {
        for operand in operands {
            self.operand(operand);
        }
        self.text.push(')');
    }

    fn operand(&mut self, term: &'a Term) {
        self.part(Part::Term(term), false);
    }

    fn part(&mut self, part: Part<'a>, is_tail: bool) {
        if self.depth >= DEPTH_LIMIT
            && !matches!(part, Part::Term(Term::Constant(_) | Term::Local(_) | Term::Global(_)))
        {
            self.pieces.push_back((self.scope.clone(), part, is_tail));
            self.piece_count += 1;
            return emit!(self, "((%piece {}) {})", self.piece_count, names(&self.scope));
        }
        let outer_scope = self.scope.len();
        self.depth += 1;
        self.part_here(part, is_tail);
        self.depth -= 1;
        self.scope.truncate(outer_scope);
    }

    fn part_here(&mut self, part: Part<'a>, is_tail: bool) {
        match part {
            Part::Term(term) | Part::Cond([], term) | Part::And([term]) | Part::Block([], term) => {
                self.term(term, is_tail)
            }
            Part::Cond([Clause { test, result: Some(result) }, others @ ..], otherwise) => {
                emit!(self, "(if");
                self.operand(test);
                self.part(Part::Term(result), is_tail);
                self.part(Part::Cond(others, otherwise), is_tail);
                self.text.push(')');
            }
            Part::Cond([Clause { test, result: None }, others @ ..], otherwise) => {
                let depth = self.depth;
                emit!(self, "(%plain-let ((t{depth}_");
                self.operand(test);
                emit!(self, ")) (if t{depth}_ t{depth}_");
                self.part(Part::Cond(others, otherwise), is_tail);
                self.text.push_str("))");
            }
            Part::And([]) => unreachable!("`and` is never empty"),
            Part::And([test, others @ ..]) => {
                emit!(self, "(if");
                self.operand(test);
                self.part(Part::And(others), is_tail);
                self.text.push_str("#f)");
            }
            Part::Block(statements, result) => self.block(statements, result, is_tail),
        }
    }

    fn block(&mut self, mut statements: &'a [Statement], result: &'a Term, is_tail: bool) {
        emit!(self, "(begin");
        while let [Statement::Run(term), later @ ..] = statements {
            self.operand(term);
            statements = later;
        }
        let mut open_brackets = 1;
        match statements.split_off_first() {
            Some(Statement::Bind(local, value)) => {
                emit!(self, "(%plain-let (({}", name(*local));
                self.operand(value);
                emit!(self, "))");
                self.scope.push(*local);
                open_brackets += 1;
            }
            Some(Statement::Functions(group)) => {
                let first = name(group.names[0]);
                emit!(self, "(%plain-let (({first}");
                self.closure(group);
                emit!(self, "))");
                open_brackets += 1;
                if group.names.len() > 1 {
                    emit!(self, "(%plain-let (");
                    for (index, local) in group.names.iter().enumerate().skip(1) {
                        emit!(self, "({} (%sibling {index} {first}))", name(*local));
                    }
                    emit!(self, ")");
                    open_brackets += 1;
                }
                self.scope.extend(&group.names);
            }
            Some(Statement::Run(_)) | None => {}
        }
        self.part(Part::Block(statements, result), is_tail);
        self.text.push_str(&")".repeat(open_brackets));
    }

    fn term(&mut self, term: &'a Term, is_tail: bool) {
        match term {
            Term::Constant(value) => self.constant(value),
            Term::Local(local) => self.local(*local),
            Term::Global(used) => emit!(self, "(%global {})", add(&mut self.function.reads, used.clone())),
            Term::SetGlobal(cell, value) | Term::Define(cell, value) => {
                let native = if matches!(term, Term::Define(..)) { "%define" } else { "%set" };
                emit!(self, "({native} {}", add(&mut self.function.writes, cell.clone()));
                self.close([&**value]);
            }
            Term::Cond(clauses, otherwise) => self.part(Part::Cond(clauses, otherwise), is_tail),
            Term::And(tests) => self.part(Part::And(tests), is_tail),
            Term::Block(statements, result) => self.block(statements, result, is_tail),
            Term::Lambda(group) => self.closure(group),
            Term::Native(native, operands, site) => {
                if let Some(site) = site {
                    self.function.sites.push((self.text.len() + 1, site.clone()));
                }
                emit!(self, "({}", native_name(native));
                self.close(operands);
            }
            Term::Call(call) if is_tail && self.jumps.is_some_and(|index| self.group.is_called_by(index, call)) => {
                emit!(self, "(%self");
                self.close(&call.operands);
            }
            Term::Call(call) => self.call(call, is_tail),
        }
    }

    /// Steel copies its table of literals whenever that grows, so only a small set may go there.
    fn constant(&mut self, value: &Value) {
        match value.as_steel() {
            SteelVal::BoolV(_) | SteelVal::IntV(-10..=100) => emit!(self, "{value}"),
            SteelVal::Void => emit!(self, "%null"),
            _ if value.is_void() => emit!(self, "%void"),
            _ => emit!(self, "(%constant {})", add(&mut self.function.constants, value.clone())),
        }
    }

    fn local(&mut self, local: Local) {
        let position = |locals: &[Local]| locals.iter().position(|other| *other == local);
        match (position(&self.group.captures), position(&self.group.names)) {
            (Some(index), _) => emit!(self, "(%captured {index})"),
            (_, Some(index)) => emit!(self, "(%sibling {index})"),
            _ => emit!(self, "{}", name(local)),
        }
    }

    fn closure(&mut self, group: &Rc<Group>) {
        emit!(self, "(%closure {}", add(&mut self.function.groups, group.clone()));
        for local in &group.captures {
            self.local(*local);
        }
        self.text.push(')');
    }

    /// Steel computes an operator last, so `%callee` starts the callee's frame just before the call.
    fn call(&mut self, Application { operator, operands, spreads, origin, .. }: &'a Application, is_tail: bool) {
        let global = operator.as_global().cloned();
        let spelt_operator = global.is_none().then_some(operator);
        let call = SteelCall { origin: origin.clone(), count: operands.len(), is_tail, global };
        let index = add(&mut self.function.calls, call);
        if !is_tail {
            emit!(self, "(%return");
        }
        if *spreads {
            emit!(self, "(%plain-let ((s_");
            self.close(operands);
            emit!(self, ") (%apply (%callee {index}");
            self.operand(operator);
            emit!(self, "s_) (%steel-list s_)))");
        } else {
            emit!(self, "((%callee {index}");
            self.close(spelt_operator);
            self.close(operands);
        }
        if !is_tail {
            self.text.push(')');
        }
    }
}
