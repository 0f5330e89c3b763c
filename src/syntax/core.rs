//! The few forms that every program is expanded to.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Datum, Name, Span, drop_with_stack, with_stack};

/// A form that is wide in the text is wide here too, so that it takes no deep recursion.
pub enum Expr {
    Void,
    Constant(Datum),
    Local(Rc<Variable>, Span),
    Global(Rc<Global>, Span),
    SetLocal(Rc<Variable>, Box<Expr>),
    SetGlobal(Rc<Global>, Box<Expr>, Span),
    Define(Rc<Global>, Box<Expr>),
    /// The result of the first clause whose test holds, or else the last expression. `if` and `or` are this too.
    Cond(Vec<Clause<Expr>>, Box<Expr>),
    /// Never empty.
    And(Vec<Expr>),
    Lambda(Rc<Lambda>),
    /// Never empty.
    Begin(Vec<Expr>),
    Call {
        operator: Box<Expr>,
        operands: Vec<Expr>,
        span: Span,
    },
    /// The values are computed in order, and each may use the variables before it.
    Let(Vec<(Rc<Variable>, Expr)>, Box<Expr>),
    /// Every variable is in scope throughout, and the values are computed in order.
    Letrec(Vec<(Rc<Variable>, Expr)>, Box<Expr>),
}

pub struct Clause<T> {
    pub test: T,
    /// Without one, the test's own value is the result.
    pub result: Option<T>,
}

impl<T> Clause<T> {
    pub fn parts(&self) -> impl Iterator<Item = &T> {
        [&self.test].into_iter().chain(&self.result)
    }
}

impl Drop for Expr {
    fn drop(&mut self) {
        drop_with_stack(self, Expr::Void);
    }
}

impl Expr {
    pub(super) fn sequence(mut steps: Vec<Expr>) -> Expr {
        if steps.len() > 1 { Expr::Begin(steps) } else { steps.pop().unwrap_or(Expr::Void) }
    }

    /// Calls `visit` for this expression, and then for those inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        let mut inside = |part: &Expr| with_stack(|| part.walk(visit));
        match self {
            Expr::Void | Expr::Constant(_) | Expr::Local(..) | Expr::Global(..) => {}
            Expr::SetLocal(_, value) | Expr::SetGlobal(_, value, _) | Expr::Define(_, value) => inside(value),
            Expr::Cond(clauses, last) => clauses.iter().flat_map(Clause::parts).chain([&**last]).for_each(inside),
            Expr::Lambda(lambda) => inside(&lambda.body),
            Expr::Begin(parts) | Expr::And(parts) => parts.iter().for_each(inside),
            Expr::Call { operator, operands, .. } => operands.iter().chain([&**operator]).for_each(inside),
            Expr::Let(bindings, body) | Expr::Letrec(bindings, body) => {
                bindings.iter().map(|(_, value)| value).chain([&**body]).for_each(inside);
            }
        }
    }
}

pub struct Lambda {
    pub parameters: Vec<Rc<Variable>>,
    /// Takes the remaining arguments as a list.
    pub rest: Option<Rc<Variable>>,
    /// What callers may pass. With optional parameters it is narrower than `rest` suggests.
    pub arity: Arity,
    pub body: Expr,
}

/// How many arguments a function takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arity {
    pub least: usize,
    pub most: Option<usize>,
}

impl Arity {
    pub const fn exactly(count: usize) -> Arity {
        Arity { least: count, most: Some(count) }
    }

    pub const fn at_least(least: usize) -> Arity {
        Arity { least, most: None }
    }

    #[inline]
    pub fn accepts(self, count: usize) -> bool {
        count >= self.least && self.most.is_none_or(|most| count <= most)
    }
}

impl fmt::Display for Arity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = if self.most.unwrap_or(self.least) == 1 { "argument" } else { "arguments" };
        match self.most {
            Some(most) if most == self.least => write!(f, "{most} {noun}"),
            Some(most) => write!(f, "{} to {most} {noun}", self.least),
            None => write!(f, "at least {} {noun}", self.least),
        }
    }
}

/// A parameter or a local binding. Each has its own number, so none shadows another.
pub struct Variable {
    pub number: usize,
    pub name: Name,
    pub assigned: Cell<bool>,
    /// Whether it holds a function that may give several values.
    pub is_producer: Cell<bool>,
}

/// A top-level variable, defined or merely mentioned so far.
pub struct Global {
    pub number: usize,
    pub name: Name,
    pub origin: Origin,
    /// Whether any `set!` names it.
    pub assigned: Cell<bool>,
    /// As for a [`Variable`].
    pub is_producer: Cell<bool>,
    /// The latest definition that was seen, which need not have run yet.
    pub declaration: RefCell<Option<Span>>,
}

pub enum Origin {
    /// A program's own. Until its definition runs, it has the value of any built-in whose name it takes.
    Program { shadows: Option<Rc<Global>> },
    /// The host's function with this index in the list that the expander was given.
    Native(usize),
    /// A built-in with this definition, which is expanded when it is first needed.
    Library(Datum),
}

impl Global {
    pub fn is_built_in(&self) -> bool {
        !matches!(self.origin, Origin::Program { .. })
    }
}
