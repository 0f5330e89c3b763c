//! From the expander's forms to the functions of [`super::ir`].

mod globals;
mod letrec;
mod loops;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use globals::Globals;

use super::ir::{Application, CallSite, GlobalCell, GlobalUse, Group, Local, Node, Prototype, Site, Statement};
use super::value::{Closure, Procedure};
use super::{Exception, Fallible, FromValue, Object, Value};
use crate::syntax::{Arity, Clause, Expander, Expr, Global, Lambda, Name, Origin, Span, Variable, with_stack};
use letrec::{LetBinding, Schedule};

/// A function of no arguments that runs a top-level form.
pub fn lower(expression: &Expr, globals: &mut Globals, expander: &mut Expander) -> Fallible {
    let mut lowering = Lowering::new(globals, expander, true);
    let body = lowering.expression(expression)?;
    if let Expr::Define(global, _) = expression {
        lowering.enter_definition(global);
    }
    lowering.globals.pending.retain(|(cell, _)| !cell.has_value());
    let call = |(_, function): &(_, Value)| {
        let operator = Node::Constant(function.clone());
        Statement::Run(Node::Call(Box::new(Application {
            operator,
            operands: Vec::new(),
            spreads: false,
            origin: CallSite::default(),
        })))
    };
    let prologue = lowering.globals.pending.iter().map(call).collect();
    Ok(lowering.thunk(block(prologue, body)))
}

pub fn cell_of(global: &Rc<Global>, globals: &mut Globals, expander: &mut Expander) -> Fallible<Rc<GlobalCell>> {
    Lowering::new(globals, expander, false).cell(global)
}

/// The lowering of one top-level form, or of one built-in.
struct Lowering<'a> {
    globals: &'a mut Globals,
    expander: &'a mut Expander,
    /// By the expander's number for each.
    variables: FxHashMap<usize, Bound>,
    local_count: u32,
    /// What each of the functions around this point captures, outermost first.
    captures: Vec<IndexSet<Local, FxBuildHasher>>,
    is_users: bool,
    /// The user's top-level definition that is being lowered.
    owner: Option<Name>,
}

#[derive(Clone, Copy)]
struct Bound {
    local: Local,
    /// How many functions stand around its binding.
    depth: usize,
    /// It may be read before it has a value.
    is_early: bool,
}

fn block(statements: Vec<Statement>, result: Node) -> Node {
    if statements.is_empty() { result } else { Node::Block(statements, Box::new(result)) }
}

impl<'a> Lowering<'a> {
    fn new(globals: &'a mut Globals, expander: &'a mut Expander, is_users: bool) -> Lowering<'a> {
        let (variables, captures) = Default::default();
        Lowering { globals, expander, variables, local_count: 0, captures, is_users, owner: None }
    }

    fn expression(&mut self, expression: &Expr) -> Fallible<Node> {
        with_stack(|| match expression {
            Expr::Void => Ok(Node::Constant(Value::void())),
            Expr::Constant(datum) => Ok(Node::Constant(datum.into())),
            Expr::Local(variable, span) => self.read(variable, span),
            Expr::Global(global, span) => self.global(global, span),
            Expr::SetLocal(variable, value) => self.store(variable, value),
            Expr::SetGlobal(global, value, span) => self.assignment(global, value, span),
            Expr::Define(global, value) => self.definition(global, value),
            Expr::Cond(clauses, otherwise) => self.cond(clauses, otherwise),
            Expr::And(tests) => self.expressions(tests).map(Node::And),
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::Begin(steps) => self.sequence(steps),
            Expr::Call { operator, operands, span } => self.call(operator, operands, span),
            Expr::Let(bindings, body) => self.let_(bindings, body),
            Expr::Letrec(bindings, body) => self.letrec(bindings, body),
        })
    }

    fn expressions(&mut self, expressions: &[Expr]) -> Fallible<Vec<Node>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn sequence(&mut self, steps: &[Expr]) -> Fallible<Node> {
        let mut steps = self.expressions(steps)?;
        let last = steps.pop().unwrap_or_else(|| Node::Constant(Value::void()));
        Ok(block(steps.into_iter().map(Statement::Run).collect(), last))
    }

    fn cond(&mut self, clauses: &[Clause<Expr>], otherwise: &Expr) -> Fallible<Node> {
        let lower = |clause: &Clause<Expr>| {
            let test = self.expression(&clause.test)?;
            Ok(Clause { test, result: clause.result.as_ref().map(|result| self.expression(result)).transpose()? })
        };
        Ok(Node::Cond(clauses.iter().map(lower).collect::<Fallible<_>>()?, Box::new(self.expression(otherwise)?)))
    }

    fn site(&self, span: &Span) -> Option<Rc<Site>> {
        (!span.is_library()).then(|| Rc::new(Site { span: span.clone(), function: self.owner.clone() }))
    }

    /// A call of one of the natives that lowered code relies on.
    fn helper(&mut self, name: &str, operands: Vec<Node>, site: Option<Rc<Site>>) -> Fallible<Node> {
        let cell = self.expander.built_in(name).map(|global| self.cell(&global)).transpose()?;
        match cell.and_then(|cell| cell.get()).as_ref().and_then(<&Procedure>::from_value) {
            Some(Procedure::Native(native)) => Ok(Node::Native(native, operands, site)),
            _ => Err(Exception::plain(format!("the library lacks {name}"))),
        }
    }
}

/// Globals.
impl Lowering<'_> {
    /// A global's cell. A built-in is defined here, when it is first mentioned.
    fn cell(&mut self, global: &Rc<Global>) -> Fallible<Rc<GlobalCell>> {
        if let Some(cell) = self.globals.cells.get(&global.number) {
            return Ok(cell.clone());
        }
        let cell = Rc::new(GlobalCell::new(global));
        self.globals.cells.insert(global.number, cell.clone());
        let mut library = Lowering::new(self.globals, self.expander, false);
        let value = match &global.origin {
            Origin::Native(index) => Some(Node::Constant(library.globals.natives[*index].clone())),
            Origin::Library(definition) => {
                let definition = library.expander.expand_built_in(definition)?;
                Some(library.expression(&definition)?)
            }
            Origin::Program { shadows: Some(shadowed) } if shadowed.is_built_in() => {
                Some(library.global(shadowed, &Span::nowhere())?)
            }
            Origin::Program { shadows: Some(shadowed) } => library.cell(shadowed)?.get().map(Node::Constant),
            Origin::Program { shadows: None } => None,
        };
        match value {
            Some(Node::Constant(ref value)) if global.is_built_in() => cell.define(value.clone()),
            Some(Node::Constant(ref value)) => drop(cell.value.replace(Some(value.clone()))),
            Some(value) => {
                let set = if global.is_built_in() { Node::Define } else { Node::SetGlobal };
                let function = library.thunk(set(cell.clone(), Box::new(value)));
                self.globals.pending.push((cell.clone(), function));
            }
            None => {}
        }
        Ok(cell)
    }

    /// A built-in never changes, so one that has its value is a constant.
    fn global(&mut self, global: &Rc<Global>, span: &Span) -> Fallible<Node> {
        let cell = self.cell(global)?;
        Ok(match cell.get() {
            Some(value) if global.is_built_in() => Node::Constant(value),
            _ => Node::Global(GlobalUse { cell, site: self.site(span), is_assignment: false }),
        })
    }

    fn assignment(&mut self, global: &Rc<Global>, value: &Expr, span: &Span) -> Fallible<Node> {
        let cell = self.cell(global)?;
        self.globals.has_stale_code |= cell.stop_reliance();
        let check =
            (!cell.has_value()).then(|| GlobalUse { cell: cell.clone(), site: self.site(span), is_assignment: true });
        let check = check.map(Node::Global).map(Statement::Run);
        Ok(block(check.into_iter().collect(), Node::SetGlobal(cell, Box::new(self.expression(value)?))))
    }

    fn definition(&mut self, global: &Rc<Global>, value: &Expr) -> Fallible<Node> {
        let cell = self.cell(global)?;
        let outer = (self.is_users, self.owner.take());
        self.enter_definition(global);
        let value = match value {
            // A top-level function has no variables to capture.
            Expr::Lambda(lambda) if self.is_users => {
                let prototype = Prototype { is_definition: true, ..self.function(lambda)? };
                Node::Constant(Closure::new(&Group::new(vec![prototype], Vec::new(), Vec::new()), &[]).into())
            }
            _ => self.expression(value)?,
        };
        (self.is_users, self.owner) = outer;
        Ok(Node::Define(cell, Box::new(value)))
    }

    /// The prelude's definitions are the program's globals, yet not the user's code.
    fn enter_definition(&mut self, global: &Global) {
        self.is_users = global.declaration.borrow().as_ref().is_some_and(|span| !span.is_library());
        self.owner = self.is_users.then(|| global.name.clone());
    }
}

/// Local variables.
impl Lowering<'_> {
    fn new_local(&mut self) -> Local {
        self.local_count += 1;
        Local(self.local_count)
    }

    fn declare(&mut self, variable: &Variable, is_early: bool) -> Local {
        let local = self.new_local();
        self.variables.insert(variable.number, Bound { local, depth: self.captures.len(), is_early });
        local
    }

    fn bind(&mut self, variable: &Variable, value: Node) -> Fallible<Statement> {
        let value = if variable.assigned.get() { self.helper("%variable", vec![value], None)? } else { value };
        Ok(Statement::Bind(self.declare(variable, false), value))
    }

    /// Has each function between here and the variable's binding capture it.
    fn mention(&mut self, variable: &Variable) -> Fallible<Bound> {
        let bound = self.variables.get(&variable.number).copied();
        let bound = bound.ok_or_else(|| Exception::plain(format!("{} is used outside its scope", variable.name)))?;
        self.captures[bound.depth..].iter_mut().for_each(|captures| _ = captures.insert(bound.local));
        Ok(bound)
    }

    fn read(&mut self, variable: &Variable, span: &Span) -> Fallible<Node> {
        let Bound { local, is_early, .. } = self.mention(variable)?;
        if !is_early && !variable.assigned.get() {
            return Ok(Node::Local(local));
        }
        let value = self.helper("%fetch", vec![Node::Local(local)], None)?;
        if !is_early {
            return Ok(value);
        }
        self.helper("%defined", vec![value, Node::Constant(Value::symbol(&variable.name))], self.site(span))
    }

    fn store(&mut self, variable: &Variable, value: &Expr) -> Fallible<Node> {
        let operands = vec![Node::Local(self.mention(variable)?.local), self.expression(value)?];
        self.helper("%store!", operands, None)
    }

    fn let_(&mut self, bindings: &[LetBinding], body: &Expr) -> Fallible<Node> {
        let bind = |(variable, value): &LetBinding| self.expression(value).and_then(|value| self.bind(variable, value));
        let statements = bindings.iter().map(bind).collect::<Fallible<_>>()?;
        Ok(block(statements, self.expression(body)?))
    }

    fn letrec(&mut self, bindings: &[LetBinding], body: &Expr) -> Fallible<Node> {
        let Schedule { steps, is_early } = Schedule::of(bindings);
        let mut statements = Vec::new();
        for ((variable, _), _) in bindings.iter().zip(&is_early).filter(|(_, is_early)| **is_early) {
            let empty = self.helper("%variable", vec![Node::Constant(Object::Undefined.into())], None)?;
            statements.push(Statement::Bind(self.declare(variable, true), empty));
        }
        for step in steps {
            let (early, plain): (Vec<usize>, Vec<usize>) = step.partition(|&index| is_early[index]);
            let function = |&index: &usize| Some((&*bindings[index].0, letrec::function(&bindings[index])?));
            let (variables, lambdas): (Vec<_>, Vec<_>) = plain.iter().filter_map(function).unzip();
            if !lambdas.is_empty() {
                statements.push(Statement::Functions(self.group(&variables, &lambdas)?));
            } else if let [index] = plain[..] {
                let value = self.expression(&bindings[index].1)?;
                statements.push(self.bind(&bindings[index].0, value)?);
            }
            for (variable, value) in early.iter().map(|&index| &bindings[index]) {
                statements.push(Statement::Run(self.store(variable, value)?));
            }
        }
        let body = self.expression(body)?;
        if let Some(Statement::Functions(group)) = statements.last() {
            loops::mark(group, &body);
        }
        Ok(block(statements, body))
    }
}

/// Functions and calls.
impl Lowering<'_> {
    fn lambda(&mut self, lambda: &Lambda) -> Fallible<Node> {
        let group = self.group(&[], &[lambda])?;
        // As in Racket, a `lambda` that captures nothing always gives the same function.
        Ok(if group.captures.is_empty() {
            Node::Constant(Closure::new(&group, &[]).into())
        } else {
            Node::Lambda(group)
        })
    }

    fn group(&mut self, variables: &[&Variable], lambdas: &[&Lambda]) -> Fallible<Rc<Group>> {
        // The members need not capture each other, so inside them the names count as bound there.
        self.captures.push(IndexSet::default());
        let names = variables.iter().map(|variable| self.declare(variable, false)).collect();
        let members = lambdas.iter().map(|lambda| self.function(lambda)).collect::<Fallible<_>>()?;
        let captures = self.captures.pop().into_iter().flatten().collect();
        for variable in variables {
            self.variables.entry(variable.number).and_modify(|bound| bound.depth -= 1);
        }
        Ok(Group::new(members, names, captures))
    }

    fn function(&mut self, lambda: &Lambda) -> Fallible<Prototype> {
        let (mut parameters, mut boxings) = (Vec::new(), Vec::new());
        for variable in lambda.parameters.iter().chain(&lambda.rest) {
            let incoming = self.declare(variable, false);
            parameters.push(incoming);
            if variable.assigned.get() {
                boxings.push(self.bind(variable, Node::Local(incoming))?);
            }
        }
        let body = block(boxings, self.expression(&lambda.body)?);
        Ok(Prototype { parameters, has_rest: lambda.rest.is_some(), arity: lambda.arity, ..self.prototype(body) })
    }

    /// A function of no parameters.
    fn prototype(&self, body: Node) -> Prototype {
        Prototype {
            parameters: Vec::new(),
            has_rest: false,
            arity: Arity::exactly(0),
            body,
            is_users: self.is_users,
            owner: self.owner.clone(),
            interpreter: self.globals.interpreter,
            is_definition: false,
            is_top_level: false,
            on_steel: OnceCell::new(),
            calls: Cell::new(0),
            entry: Cell::new(None),
        }
    }

    fn thunk(&self, body: Node) -> Value {
        let prototype = Prototype { is_top_level: true, ..self.prototype(body) };
        Closure::new(&Group::new(vec![prototype], Vec::new(), Vec::new()), &[]).into()
    }

    fn call(&mut self, operator: &Expr, operands: &[Expr], span: &Span) -> Fallible<Node> {
        let global = if let Expr::Global(global, _) = operator { Some(global) } else { None };
        let spreads = global.is_some_and(|global| global.is_built_in() && &*global.name == "%apply");
        let (operator, operands) = if spreads { (&operands[0], &operands[1..]) } else { (operator, operands) };
        let (mut operator, operands) = (self.expression(operator)?, self.expressions(operands)?);
        let site = self.site(span);
        let name = global.filter(|global| !global.is_built_in()).map(|global| global.name.clone());
        let mut statements = Vec::new();
        match &mut operator {
            Node::Constant(value)
                if !spreads && let Some(Procedure::Native(native)) = <&Procedure>::from_value(value) =>
            {
                return Ok(Node::Native(native, operands, site));
            }
            Node::Constant(_) | Node::Local(_) => {}
            Node::Global(used) if !used.cell.global.assigned.get() => {
                if used.cell.global.declaration.borrow().is_some() {
                    used.site.clone_from(&site);
                } else if !used.cell.has_value() {
                    // A name that is defined nowhere is reported before its operands run.
                    statements.push(Statement::Run(Node::Global(used.clone())));
                }
            }
            // The operator is computed first, as in Racket.
            computed => {
                let local = self.new_local();
                statements.push(Statement::Bind(local, std::mem::replace(computed, Node::Local(local))));
            }
        }
        Ok(block(
            statements,
            Node::Call(Box::new(Application { operator, operands, spreads, origin: CallSite { site, name } })),
        ))
    }
}
