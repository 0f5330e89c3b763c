//! Lowered code: functions whose captured variables are listed, whose constants are built, and whose globals are
//! cells. Steel and the compiler of hot functions both start from it.

use std::cell::{Cell, OnceCell, RefCell};
use std::iter;
use std::rc::Rc;

use super::compiler::EntryPoint;
use super::machine::SteelFunction;
use super::{Native, Value};
use crate::syntax::{Arity, Clause, Global, Name, Span, drop_with_stack};

/// A local variable, which never changes. One that the program assigns holds a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local(pub u32);

/// A place in the user's text where something can go wrong. The library's code has none.
pub struct Site {
    pub span: Span,
    /// The top-level definition that it stands in.
    pub function: Option<Name>,
}

pub enum Node {
    Constant(Value),
    Local(Local),
    Global(GlobalUse),
    SetGlobal(Rc<GlobalCell>, Box<Node>),
    /// Only a top-level form has this.
    Define(Rc<GlobalCell>, Box<Node>),
    Cond(Vec<Clause<Node>>, Box<Node>),
    And(Vec<Node>),
    Block(Vec<Statement>, Box<Node>),
    /// A closure of a group of one, which does not mention itself.
    Lambda(Rc<Group>),
    Native(&'static Native, Vec<Node>, Option<Rc<Site>>),
    Call(Box<Application>),
}

impl Drop for Node {
    fn drop(&mut self) {
        drop_with_stack(self, Node::Local(Local(0)));
    }
}

impl Node {
    /// This node and all within it, but for the bodies of functions that are no loops.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut waiting = vec![self];
        iter::from_fn(move || waiting.pop().inspect(|node| node.add_children(&mut waiting)))
    }

    fn add_children<'a>(&'a self, nodes: &mut Vec<&'a Node>) {
        match self {
            Node::Constant(_) | Node::Local(_) | Node::Global(_) | Node::Lambda(_) => {}
            Node::SetGlobal(_, value) | Node::Define(_, value) => nodes.push(value),
            Node::Cond(clauses, otherwise) => {
                nodes.extend(clauses.iter().flat_map(Clause::parts).chain([&**otherwise]))
            }
            Node::And(parts) | Node::Native(_, parts, _) => nodes.extend(parts),
            Node::Call(call) => nodes.extend(call.operands.iter().chain([&call.operator])),
            Node::Block(statements, result) => {
                nodes.push(result);
                for statement in statements {
                    match statement {
                        Statement::Run(node) | Statement::Bind(_, node) => nodes.push(node),
                        Statement::Functions(group) if group.is_loop() => {
                            nodes.extend(group.members.iter().map(|member| &member.body))
                        }
                        Statement::Functions(_) => {}
                    }
                }
            }
        }
    }
}

pub enum Statement {
    Run(Node),
    Bind(Local, Node),
    /// Binds each of [`Group::names`] to a closure.
    Functions(Rc<Group>),
}

/// The reading of a global, which fails if it has no value.
#[derive(Clone)]
pub struct GlobalUse {
    pub cell: Rc<GlobalCell>,
    pub site: Option<Rc<Site>>,
    /// Whether this is the check before a `set!`.
    pub is_assignment: bool,
}

pub struct Application {
    /// A constant, a local or a global. It is read after the operands have been computed.
    pub operator: Node,
    pub operands: Vec<Node>,
    /// Whether the one operand is the list of the arguments.
    pub spreads: bool,
    pub origin: CallSite,
}

#[derive(Clone, Default)]
pub struct CallSite {
    pub site: Option<Rc<Site>>,
    /// The program's global that the call names.
    pub name: Option<Name>,
}

/// Functions that may call each other, and so are closed over their variables together.
pub struct Group {
    pub members: Vec<Rc<Prototype>>,
    /// The variables that stand for the members, inside them and after them. A plain `lambda` has none.
    pub names: Vec<Local>,
    pub captures: Vec<Local>,
    /// Only a group of loops has this: where the function around them counts as waiting while they run.
    pub loop_site: RefCell<Option<Option<Rc<Site>>>>,
}

impl Group {
    pub fn new(members: Vec<Prototype>, names: Vec<Local>, captures: Vec<Local>) -> Rc<Group> {
        Rc::new(Group {
            members: members.into_iter().map(Rc::new).collect(),
            names,
            captures,
            loop_site: RefCell::new(None),
        })
    }

    /// Whether its functions are only ever called, and only in tail position of the block that binds them.
    #[inline]
    pub fn is_loop(&self) -> bool {
        self.loop_site.borrow().is_some()
    }

    pub fn loop_site(&self) -> Option<Rc<Site>> {
        self.loop_site.borrow().clone().flatten()
    }

    /// Whether its functions have anything to find in their closure.
    pub fn needs_closure(&self) -> bool {
        !(self.captures.is_empty() && self.names.is_empty())
    }
}

/// The code of a function.
pub struct Prototype {
    pub parameters: Vec<Local>,
    /// Whether the last parameter takes the remaining arguments as a list.
    pub has_rest: bool,
    pub arity: Arity,
    pub body: Node,
    /// Whether the user wrote it.
    pub is_users: bool,
    /// The user's top-level definition that it is, or stands in.
    pub owner: Option<Name>,
    /// Whether it is the very function that its owner was defined as.
    pub is_definition: bool,
    /// Whether it runs a top-level form. That happens once, and on Steel.
    pub is_top_level: bool,
    /// Which interpreter's globals it uses.
    pub interpreter: u64,
    pub on_steel: OnceCell<SteelFunction>,
    /// How often Steel has called it.
    pub calls: Cell<u32>,
    pub entry: Cell<Option<EntryPoint>>,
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
    surprises: Cell<u8>,
}

/// After so many, compiling everything afresh each time would cost more than relying on the global saves.
const MOST_SURPRISES: u8 = 10;

impl GlobalCell {
    pub fn new(global: &Rc<Global>) -> GlobalCell {
        let (value, is_defined, is_relied_on, surprises) = Default::default();
        GlobalCell { global: global.clone(), value, is_defined, is_relied_on, surprises }
    }

    #[inline]
    pub fn get(&self) -> Option<Value> {
        self.value.borrow().clone()
    }

    pub fn has_value(&self) -> bool {
        self.value.borrow().is_some()
    }

    /// Its value, if that is not expected to change.
    pub fn steady_value(&self) -> Option<Value> {
        self.get().filter(|_| !self.global.assigned.get() && self.surprises.get() < MOST_SURPRISES)
    }

    /// To be called before a steady value can change. Says whether compiled code must be discarded.
    #[must_use]
    pub fn stop_reliance(&self) -> bool {
        let was_relied_on = self.is_relied_on.take();
        self.surprises.update(|count| count + u8::from(was_relied_on));
        was_relied_on
    }

    pub fn define(&self, value: Value) {
        value.as_closure().inspect(|closure| closure.offer_name(&self.global.name));
        self.value.replace(Some(value));
        self.is_defined.set(true);
    }

    /// `hidden` is the value of the built-in of the same name, if there is one.
    pub fn undefine(&self, hidden: Option<Value>) {
        self.value.replace(hidden);
        self.is_defined.set(false);
    }
}
