//! What can be called.

use std::any::Any;
use std::cell::OnceCell;
use std::num::NonZeroI64;
use std::rc::Rc;

use smallvec::SmallVec;
use steel::SteelVal;

use super::{Exception, ExceptionKind, Fallible, FromValue, Holder, Native, Tracer, Value};
use crate::syntax::{Arity, Diagnostic, Name};

#[repr(u8)]
pub enum Procedure {
    Closure(Closure),
    Native(&'static Native),
    /// One that the program's host registered.
    Primitive(Box<Primitive>),
    /// One that only Steel can call, since it acts on the machine or changes what compiled code relies on.
    Steel(SteelVal),
    Continuation(Box<dyn Calls>),
}

/// A stack of calls. Values know no more of frames than this.
pub trait Calls: Any {
    fn trace(&self, tracer: &mut Tracer);
}

pub struct Primitive {
    pub name: Name,
    pub arity: Arity,
    pub function: PrimitiveFunction,
}

pub type PrimitiveFunction = Box<dyn Fn(&[Value]) -> Fallible>;

/// One function of a group, with the variables that the group captured.
///
/// A function that held itself would have to wait for the collector of cycles. It finds itself, and the others of its
/// group, through the environment that they share.
#[derive(Clone)]
pub struct Closure {
    pub environment: Rc<Environment>,
    pub index: usize,
}

/// The code of a group of functions. Values know no more of the IR than this.
pub trait Code: Any {
    fn arity(&self, index: usize) -> Arity;
}

pub struct Environment {
    pub code: Rc<dyn Code>,
    pub captured: SmallVec<[Value; 3]>,
    /// The first global that was defined as one of the functions, with that function's index.
    name: OnceCell<(usize, Name)>,
    /// What a wrapper, whose code takes any arguments, says that it takes. See [`Procedure::arity_mask`].
    arity_mask: OnceCell<NonZeroI64>,
}

impl Holder for Environment {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.values(&self.captured);
    }
}

impl Closure {
    /// The group's first function.
    pub fn new(code: Rc<dyn Code>, values: &[Value]) -> Closure {
        let mut captured = SmallVec::new();
        for value in values {
            captured.push(value.clone());
        }
        let environment = Environment { code, captured, name: OnceCell::new(), arity_mask: OnceCell::new() };
        Closure { environment: Rc::new(environment), index: 0 }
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

    /// For a `lambda` that stands alone, and passes its arguments on.
    pub fn set_arity_mask(&self, mask: i64) {
        if let Some(mask) = NonZeroI64::new(mask) {
            self.environment.arity_mask.get_or_init(|| mask);
        }
    }
}

impl Procedure {
    pub fn name(&self) -> Option<&str> {
        match self {
            Procedure::Closure(closure) => {
                let (index, name) = closure.environment.name.get()?;
                if *index == closure.index { Some(name) } else { None }
            }
            Procedure::Native(native) => Some(native.names[0]),
            Procedure::Primitive(primitive) => Some(&primitive.name),
            Procedure::Steel(_) | Procedure::Continuation(..) => None,
        }
    }

    #[inline]
    pub fn arity(&self) -> Arity {
        match self {
            Procedure::Closure(closure) => closure.environment.code.arity(closure.index),
            Procedure::Native(native) => native.arity,
            Procedure::Primitive(primitive) => primitive.arity,
            Procedure::Steel(_) | Procedure::Continuation(..) => Arity::at_least(0),
        }
    }

    /// Racket's `procedure-arity-mask`, whose bit `n` says whether it takes `n` arguments. Counts stop at 61.
    pub fn arity_mask(&self) -> i64 {
        if let Procedure::Closure(closure) = self
            && let Some(mask) = closure.environment.arity_mask.get()
        {
            return mask.get();
        }
        let from = |count: usize| -1 << count.min(62);
        match self.arity() {
            Arity { least, most: Some(most) } => from(least) & !from(most + 1),
            Arity { least, most: None } => from(least),
        }
    }
}

impl Value {
    /// Fails, in the user's terms, where a call with `count` arguments would. `name` is what the call names it.
    #[inline(always)]
    pub(in crate::host) fn check_callable(&self, count: usize, name: Option<&str>) -> Fallible<&Procedure> {
        let procedure = <&Procedure>::from_value(self).ok_or_else(|| not_a_function(self, name))?;
        // A native counts its own arguments.
        if matches!(procedure, Procedure::Native(_)) || procedure.arity().accepts(count) {
            return Ok(procedure);
        }
        Err(Exception::arity(procedure.arity(), count).by(name.or(procedure.name()).unwrap_or("the function")))
    }
}

#[cold]
fn not_a_function(value: &Value, name: Option<&str>) -> Exception {
    let message = match name {
        Some(name) => format!("{name}, which is {}, is not a function", value.brief()),
        None => format!("{} is not a function", value.brief()),
    };
    let note = "a bracket calls what follows it; is there a pair too many, or a quote missing?";
    Exception::new(ExceptionKind::Contract, Diagnostic::new(message).with_note(note))
}
