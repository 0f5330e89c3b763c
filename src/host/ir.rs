//! Lowered code: functions whose captured variables are listed, whose constants are built, and whose globals are
//! cells. Steel and the compiler of hot functions both start from it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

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
    Call(Box<Call>),
}

impl Drop for Node {
    fn drop(&mut self) {
        drop_with_stack(self, Node::Local(Local(0)));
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

pub struct Call {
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
    pub members: Vec<Prototype>,
    /// The variables that stand for the members, inside them and after them. A plain `lambda` has none.
    pub names: Vec<Local>,
    pub captures: Vec<Local>,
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
    /// Which interpreter's globals it uses.
    pub interpreter: u64,
    pub on_steel: OnceCell<SteelFunction>,
}

/// Where a global's value is kept. Natives cannot read Steel's own globals.
pub struct GlobalCell {
    pub global: Rc<Global>,
    pub value: RefCell<Option<Value>>,
    /// Whether a definition has run. Before that, it may have the value of a built-in of its name.
    pub is_defined: Cell<bool>,
}

impl GlobalCell {
    pub fn new(global: &Rc<Global>) -> GlobalCell {
        GlobalCell { global: global.clone(), value: RefCell::new(None), is_defined: Cell::new(false) }
    }

    #[inline]
    pub fn get(&self) -> Option<Value> {
        self.value.borrow().clone()
    }

    pub fn has_value(&self) -> bool {
        self.value.borrow().is_some()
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
