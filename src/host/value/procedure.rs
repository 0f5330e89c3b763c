//! What can be called.

use std::cell::OnceCell;
use std::rc::Rc;

use smallvec::SmallVec;
use steel::SteelVal;

use super::{Object, Value};
use crate::host::frames::Frames;
use crate::host::ir::{Group, Prototype};
use crate::host::{Fallible, Native};
use crate::syntax::{Arity, Name};

pub enum Procedure {
    Closure(Closure),
    Native(&'static Native),
    /// One that the program's host registered.
    Primitive(Box<Primitive>),
    /// One that only Steel can call, since it acts on the machine or changes what compiled code relies on.
    Steel(SteelVal),
    /// Steel's continuation, and the calls that were under way in it.
    Continuation(SteelVal, Frames),
}

pub struct Primitive {
    pub name: Name,
    pub arity: Arity,
    pub function: PrimitiveFunction,
}

pub type PrimitiveFunction = Box<dyn Fn(&[Value]) -> Fallible>;

/// One function of a group, with the variables that the group captured.
///
/// Values are freed by counting references, so a function that held itself would leak. It finds itself, and the
/// others of its group, through the environment that they share.
#[derive(Clone)]
pub struct Closure {
    pub environment: Rc<Environment>,
    pub index: usize,
}

pub struct Environment {
    pub group: Rc<Group>,
    /// The values of [`Group::captures`].
    pub captured: SmallVec<[Value; 3]>,
    /// The first global that was defined as one of the functions, with that function's index.
    name: OnceCell<(usize, Name)>,
}

impl Closure {
    /// The group's first function.
    pub fn new(group: &Rc<Group>, captured: &[Value]) -> Closure {
        let (values, mut captured) = (captured, SmallVec::new());
        values.iter().for_each(|value| captured.push(value.clone()));
        Closure {
            environment: Rc::new(Environment { group: group.clone(), captured, name: OnceCell::new() }),
            index: 0,
        }
    }

    #[inline]
    pub fn prototype(&self) -> &Rc<Prototype> {
        &self.environment.group.members[self.index]
    }

    pub fn sibling(&self, index: usize) -> Closure {
        Closure { environment: self.environment.clone(), index }
    }

    /// What is the same for two closures just when they are `eq?`.
    pub fn identity(&self) -> (usize, usize) {
        (Rc::as_ptr(&self.environment).addr(), self.index)
    }

    /// Gives the name by which it prints, unless it has one.
    pub fn offer_name(&self, name: &Name) {
        self.environment.name.get_or_init(|| (self.index, name.clone()));
    }
}

impl Procedure {
    pub fn name(&self) -> Option<&str> {
        match self {
            Procedure::Closure(closure) => {
                closure.environment.name.get().filter(|(index, _)| *index == closure.index).map(|(_, name)| &**name)
            }
            Procedure::Native(native) => Some(native.names[0]),
            Procedure::Primitive(primitive) => Some(&primitive.name),
            Procedure::Steel(_) | Procedure::Continuation(..) => None,
        }
    }

    #[inline]
    pub fn arity(&self) -> Arity {
        match self {
            Procedure::Closure(closure) => closure.prototype().arity,
            Procedure::Native(native) => native.arity,
            Procedure::Primitive(primitive) => primitive.arity,
            Procedure::Steel(_) | Procedure::Continuation(..) => Arity::at_least(0),
        }
    }
}

impl From<Procedure> for Value {
    fn from(procedure: Procedure) -> Value {
        Object::Procedure(procedure).into()
    }
}

impl From<Closure> for Value {
    fn from(closure: Closure) -> Value {
        Procedure::Closure(closure).into()
    }
}
