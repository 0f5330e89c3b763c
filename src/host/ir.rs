//! The intermediate representation: functions whose captured variables are listed, whose constants are built, and whose
//! globals are cells. Both back ends start from it, and it names neither.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::iter;
use std::rc::Rc;

use super::value::{Closure, Code, MaybeSite, SourceSite};
use super::{Native, Value};
use crate::syntax::{Arity, Clause, Global, Lambda, Name, Span, drop_with_stack};

/// A local variable, which never changes. One that the program assigns holds a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local(pub u32);

pub enum Term {
    Constant(Value),
    Local(Local),
    Global(GlobalUse),
    SetGlobal(Rc<GlobalCell>, Box<Term>),
    /// Only a top-level form has this.
    Define(Rc<GlobalCell>, Box<Term>),
    Cond(Vec<Clause<Term>>, Box<Term>),
    And(Vec<Term>),
    Block(Vec<Statement>, Box<Term>),
    /// A closure of a group of one, which does not mention itself.
    Lambda(Rc<Group>),
    Native(&'static Native, Vec<Term>, MaybeSite),
    Call(Box<Application>),
}

impl Drop for Term {
    fn drop(&mut self) {
        drop_with_stack(self, Term::Local(Local(0)));
    }
}

impl Term {
    /// This term and all within it, but for the bodies of functions that are no loops.
    pub fn descendants(&self) -> impl Iterator<Item = &Term> {
        let mut waiting = vec![self];
        iter::from_fn(move || waiting.pop().inspect(|term| term.add_children(&mut waiting)))
    }

    /// This term and those within it that are in tail position, without the bodies of loops.
    pub fn tails(&self) -> impl Iterator<Item = &Term> {
        let mut waiting = vec![self];
        iter::from_fn(move || {
            waiting.pop().inspect(|term| match term {
                Term::Cond(clauses, otherwise) => {
                    waiting.extend(clauses.iter().flat_map(|clause| &clause.result).chain([&**otherwise]))
                }
                Term::And(tests) => waiting.extend(tests.last()),
                Term::Block(_, result) => waiting.push(result),
                _ => {}
            })
        })
    }

    pub fn as_global(&self) -> Option<&GlobalUse> {
        if let Term::Global(used) = self { Some(used) } else { None }
    }

    fn add_children<'a>(&'a self, terms: &mut Vec<&'a Term>) {
        match self {
            Term::Constant(_) | Term::Local(_) | Term::Global(_) | Term::Lambda(_) => {}
            Term::SetGlobal(_, value) | Term::Define(_, value) => terms.push(value),
            Term::Cond(clauses, otherwise) => {
                terms.extend(clauses.iter().flat_map(Clause::parts).chain([&**otherwise]))
            }
            Term::And(parts) | Term::Native(_, parts, _) => terms.extend(parts),
            Term::Call(call) => terms.extend(call.operands.iter().chain([&call.operator])),
            Term::Block(statements, result) => {
                terms.push(result);
                for statement in statements {
                    match statement {
                        Statement::Run(term) | Statement::Bind(_, term) => terms.push(term),
                        Statement::Functions(group) if group.is_loop.get() => {
                            terms.extend(group.members.iter().map(|member| &member.body))
                        }
                        Statement::Functions(_) => {}
                    }
                }
            }
        }
    }
}

pub enum Statement {
    Run(Term),
    Bind(Local, Term),
    /// Binds each of [`Group::names`] to a closure.
    Functions(Rc<Group>),
}

/// The reading of a global, which fails if it has no value.
#[derive(Clone)]
pub struct GlobalUse {
    pub cell: Rc<GlobalCell>,
    pub site: MaybeSite,
    /// Whether this is the check before a `set!`.
    pub is_assignment: bool,
}

pub struct Application {
    /// A constant, a local or a global. It is read after the operands have been computed.
    pub operator: Term,
    pub operands: Vec<Term>,
    /// Whether the one operand is the list of the arguments.
    pub spreads: bool,
    /// Whether the operator is `%call/cc`.
    pub captures_continuation: bool,
    pub origin: CallSite,
}

#[derive(Clone, Default)]
pub struct CallSite {
    pub site: MaybeSite,
    /// The program's global that the call names.
    pub name: Option<Name>,
}

/// Functions that may call each other, and so are closed over their variables together.
pub struct Group {
    pub members: Vec<Rc<Prototype>>,
    /// The variables that stand for the members, inside them and after them. A plain `lambda` has none.
    pub names: Vec<Local>,
    pub captures: Vec<Local>,
    /// Whether its functions are only ever called, and only in tail position of the block that binds them.
    pub is_loop: Cell<bool>,
    /// Where the function around such loops counts as waiting while they run.
    pub loop_site: RefCell<MaybeSite>,
}

impl Group {
    pub fn new(members: Vec<Prototype>, names: Vec<Local>, captures: Vec<Local>) -> Rc<Group> {
        let members = members.into_iter().map(Rc::new).collect();
        Rc::new(Group { members, names, captures, is_loop: Cell::new(false), loop_site: RefCell::new(None) })
    }

    pub fn of(code: &Rc<dyn Code>) -> Rc<Group> {
        Rc::downcast(code.clone()).expect("all code is a group")
    }

    /// Whether a call in a member's body is one of that member, as things stand, with an operand for each parameter.
    pub fn is_called_by(&self, index: usize, call: &Application) -> bool {
        let member = &self.members[index];
        let is_named = match &call.operator {
            Term::Local(local) => self.names.get(index) == Some(local),
            Term::Global(used) if let Some(closure) = used.cell.get().as_ref().and_then(Value::as_closure) => {
                Rc::ptr_eq(closure.prototype(), member)
            }
            _ => false,
        };
        is_named && !call.spreads && !member.has_rest && call.operands.len() == member.parameters.len()
    }

    /// Whether its functions have anything to find in their closure.
    pub fn needs_closure(&self) -> bool {
        !(self.captures.is_empty() && self.names.is_empty())
    }
}

impl Code for Group {
    fn arity(&self, index: usize) -> Arity {
        self.members[index].arity
    }
}

impl Closure {
    #[inline]
    pub fn group(&self) -> &Group {
        (&*self.environment.code as &dyn Any).downcast_ref().expect("all code is a group")
    }

    pub fn prototype(&self) -> &Rc<Prototype> {
        &self.group().members[self.index]
    }
}

/// The code of a function.
pub struct Prototype {
    pub parameters: Vec<Local>,
    /// Whether the last parameter takes the remaining arguments as a list.
    pub has_rest: bool,
    pub arity: Arity,
    pub body: Term,
    /// Whether the user wrote it.
    pub is_user_code: bool,
    /// The user's top-level definition that it is, or stands in.
    pub owner: Option<Name>,
    /// Whether it is the very function that its owner was defined as.
    pub is_definition: bool,
    /// Whether it runs a top-level form. That happens once, and on Steel.
    pub is_top_level: bool,
    pub recordable: Option<Recordable>,
    /// Which interpreter's globals it uses.
    pub interpreter: u64,
    /// Whatever a back end wants freed with the function.
    pub cache: OnceCell<Rc<dyn Any>>,
}

/// What it takes to make the twin that `explain` runs in place of a function.
pub struct Recordable {
    pub name: Span,
    pub lambda: Cell<Option<Rc<Lambda>>>,
    pub twin: OnceCell<Value>,
}

impl Recordable {
    pub fn new(name: Span, lambda: Rc<Lambda>) -> Recordable {
        Recordable { name, lambda: Cell::new(Some(lambda)), twin: OnceCell::new() }
    }
}

/// A call that is under way, as either back end describes it. A function that has made a tail call has none.
pub struct FrameView<'a> {
    /// As in [`Prototype::owner`].
    pub owner: Option<&'a Name>,
    /// Where it waits.
    pub site: Option<&'a SourceSite>,
    pub kind: FrameKind,
}

#[derive(Clone)]
pub enum FrameKind {
    /// A call of the owner, or a loop with which the owner ends.
    Definition {
        parameters: Vec<Value>,
        has_rest: bool,
    },
    /// A loop in the next function out, which waits for it.
    InnerLoop,
    Other,
}

impl FrameKind {
    #[inline(always)]
    pub fn set_parameters(&mut self, values: &[Value], has_rest: bool) {
        match self {
            FrameKind::Definition { parameters, .. } if parameters.len() == values.len() => {
                parameters.clone_from_slice(values)
            }
            _ => *self = FrameKind::Definition { parameters: values.to_vec(), has_rest },
        }
    }
}

/// Where a global's value is kept. Natives cannot read Steel's own globals.
pub struct GlobalCell {
    pub global: Rc<Global>,
    pub value: RefCell<Option<Value>>,
    /// Whether a definition has run. Before that, it may have the value of a built-in of its name.
    pub is_defined: Cell<bool>,
    /// Whether compiled code takes its value for granted.
    pub is_relied_on: Cell<bool>,
    /// How often it has changed while it was relied on.
    invalidations: Cell<u8>,
}

/// After so many, compiling everything afresh each time would cost more than relying on the global saves.
const INVALIDATION_LIMIT: u8 = 10;

impl GlobalCell {
    pub fn new(global: &Rc<Global>) -> GlobalCell {
        let (value, is_defined, is_relied_on, invalidations) = Default::default();
        GlobalCell { global: global.clone(), value, is_defined, is_relied_on, invalidations }
    }

    #[inline]
    pub fn get(&self) -> Option<Value> {
        self.value.borrow().clone()
    }

    pub fn has_value(&self) -> bool {
        self.value.borrow().is_some()
    }

    /// Its value, if that is not expected to change.
    pub fn stable_value(&self) -> Option<Value> {
        self.get().filter(|_| !self.global.assigned.get() && self.invalidations.get() < INVALIDATION_LIMIT)
    }

    /// To be called before a stable value can change. Says whether compiled code must be discarded.
    #[must_use]
    pub fn invalidate(&self) -> bool {
        let was_relied_on = self.is_relied_on.take();
        self.invalidations.update(|count| count + u8::from(was_relied_on));
        was_relied_on
    }

    pub fn define(&self, value: Value) {
        if let Some(closure) = value.as_closure() {
            closure.offer_name(&self.global.name);
        }
        self.value.replace(Some(value));
        self.is_defined.set(true);
    }
}
